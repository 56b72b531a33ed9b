// Textures in host memory, tightly packed with the top row first. A cube is six faces, one below
// the other.
#include "sdk/appkit/bitmap.h"
#include "sdk/modelio/modelio.h"

static const MDLTextureChannelEncoding encodings[] = {
    [PW_IMAGE_TYPE_UINT8] = MDLTextureChannelEncodingUInt8,
    [PW_IMAGE_TYPE_UINT16] = MDLTextureChannelEncodingUInt16,
    [PW_IMAGE_TYPE_FLOAT32] = MDLTextureChannelEncodingFloat32,
};

static pw_image_type type_of(MDLTextureChannelEncoding encoding) {
    for (size_t type = 0; type < COUNT_OF(encodings); type++) {
        if (encodings[type] == encoding) {
            return type;
        }
    }
    sdk_unsupported("the MDLTextureChannelEncoding %#lx", encoding);
}

static size_t row_size(pw_image image) {
    image.height = 1;
    return pw_image_byte_size(&image);
}

static void *adopt(struct MDLTexture *texture, const pw_image *image, void *name) {
    texture->name = native_copy(name);
    texture->texels = native_retain(ns_data(image->pixels, pw_image_byte_size(image)));
    texture->dimensions = (vector_int2){(int)image->width, (int)image->height};
    texture->rowStride = (NSInteger)row_size(*image);
    texture->channelCount = image->channels;
    texture->channelEncoding = encodings[image->type];
    return texture;
}

struct MDLTexture *texture_from_image(const pw_image *image, void *name) {
    return native_autorelease(adopt(NATIVE_NEW(MDLTexture), image, name));
}

pw_image texture_image(const struct MDLTexture *texture) {
    size_t length;
    return (pw_image){texture->dimensions[0], texture->dimensions[1], texture->channelCount,
                      type_of(texture->channelEncoding),
                      (void *)ns_data_bytes(texture->texels, &length)};
}

pw_image flip_image(pw_image image, uint32_t band_height) {
    const uint8_t *rows = image.pixels;
    size_t size = row_size(image);
    image.pixels = scratch(image.height, size);
    for (size_t row = 0; row < image.height; row++) {
        size_t mirrored = row - row % band_height + band_height - 1 - row % band_height;
        memcpy((uint8_t *)image.pixels + row * size, rows + mirrored * size, size);
    }
    return image;
}

void *MDLTexture_texelDataWithBottomLeftOrigin(struct MDLTexture *self) {
    pw_image flipped = flip_image(texture_image(self), self->dimensions[1]);
    return ns_data(flipped.pixels, pw_image_byte_size(&flipped));
}

void *
MDLTexture_initWithData_topLeftOrigin_name_dimensions_rowStride_channelCount_channelEncoding_isCube(
    struct MDLTexture *self, struct NSData *data, BOOL isFromTop, struct NSString *name,
    vector_int2 dimensions, NSInteger rowStride, NSUInteger channels,
    MDLTextureChannelEncoding encoding, BOOL isCube) {
    pw_image image = {dimensions[0], dimensions[1], saturate(channels), type_of(encoding)};
    size_t length;
    const uint8_t *bytes = ns_data_bytes(data, &length);
    size_t size = row_size(image);
    if (dimensions[0] < 1 || dimensions[1] < 1 || channels < 1 || channels > 4 ||
        rowStride < (NSInteger)size || (data && length / rowStride < image.height)) {
        ns_raise("NSInvalidArgumentException",
                 "%zu bytes in rows of %ld are not a texture of %dx%d with %lu channels", length,
                 rowStride, dimensions[0], dimensions[1], channels);
    }
    image.pixels = scratch(image.height, size);
    for (size_t row = 0; data && row < image.height; row++) {
        memcpy((uint8_t *)image.pixels + row * size,
               bytes + (isFromTop ? row : image.height - 1 - row) * rowStride, size);
    }
    self->isCube = isCube;
    return adopt(self, &image, name);
}

// Finishes an `init`. No error can be returned, so the reason is printed.
static void *load(struct MDLTexture *texture, const char *path, void *name) {
    pw_image image;
    pw_error error;
    if (!pw_image_load(&image, path ?: ns_describe(name), &error)) {
        metal_print("warning: %s", error.message);
        return fail_init(texture);
    }
    adopt(texture, &image, name);
    pw_image_release(&image);
    return texture;
}

void *MDLURLTexture_initWithURL_name(struct MDLURLTexture *self, struct NSURL *url,
                                     struct NSString *name) {
    self->URL = native_retain(url);
    return load(&self->base, ns_url_path(url), name);
}

void *MDLTexture_class_textureNamed_bundle(Class self, struct NSString *name,
                                           struct NSBundle *bundle) {
    return native_autorelease(
        load(native_new(self), find_image_named(bundle, ns_string_text(name)), name));
}

// The names are of the six faces, or of one image that holds them all.
void *MDLTexture_class_textureCubeWithImagesNamed_bundle(Class self, struct NSArray *names,
                                                         struct NSBundle *bundle) {
    void *texels = SEND(void *, NATIVE_CLASS_OF(NSMutableData), "data");
    struct MDLTexture *cube = NULL;
    FOR_EACH_OBJECT(struct NSString, name, names) {
        struct MDLTexture *face = MDLTexture_class_textureNamed_bundle(self, name, bundle);
        if (!face || (cube && (face->rowStride != cube->rowStride ||
                               face->dimensions[0] != cube->dimensions[0]))) {
            return NULL;
        }
        SEND(void, texels, "appendData:", face->texels);
        face->dimensions[1] += cube ? cube->dimensions[1] : 0;
        cube = face;
    }
    if (!cube || cube->dimensions[1] != 6 * cube->dimensions[0]) {
        return NULL;
    }
    native_assign(&cube->texels, texels);
    cube->isCube = YES;
    return cube;
}
