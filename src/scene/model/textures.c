// Decodes a model's images, each of them once.
#include "base/memory.h"
#include "files/file.h"
#include "scene/model/loader.h"

#include <stb_image.h>
#include <webp/decode.h>

#define WEBP_FUNCTIONS(X) X(WebPGetInfo) X(WebPDecodeRGBAInto)

static bool is_webp(struct byte_span file) {
    return file.size >= 12 && memcmp(file.bytes, "RIFF", 4) == 0 &&
           memcmp(file.bytes + 8, "WEBP", 4) == 0;
}

static bool fail_as_damaged(const char *name, pw_error *error) {
    return error_set(error, RULE_IMAGE_INVALID, "'%s' is damaged, or too large", name);
}

static bool decode_webp(pw_image *image, const char *name, struct byte_span file, pw_error *error) {
    struct {
        WEBP_FUNCTIONS(SHARED_FUNCTION_MEMBER)
    } webp;
    if (!shared_library_open("libwebp.so.7", WEBP_FUNCTIONS(SHARED_FUNCTION_NAME), &webp, error)) {
        return false;
    }
    int width;
    int height;
    if (!webp.WebPGetInfo(file.bytes, file.size, &width, &height)) {
        return fail_as_damaged(name, error);
    }
    if (!pw_image_create(image, width, height, 4, PW_IMAGE_TYPE_UINT8, error)) {
        return false;
    }
    if (!webp.WebPDecodeRGBAInto(file.bytes, file.size, image->pixels, pw_image_byte_size(image),
                                 4 * width)) {
        pw_image_release(image);
        return fail_as_damaged(name, error);
    }
    return true;
}

// Models keep textures as WebP, TGA, BMP and GIF too, which nothing else in Pewter reads.
static bool decode_texture(pw_image *image, const char *name, struct byte_span file,
                           pw_error *error) {
    if (is_webp(file)) {
        return decode_webp(image, name, file, error);
    }
    if (!file_has_extension(name, ".tga") && !file_has_extension(name, ".bmp") &&
        !file_has_extension(name, ".gif")) {
        return pw_image_decode(image, file.bytes, file.size, name, error);
    }
    int width = 0;
    int height = 0;
    int channels;
    int size = (int)MINIMUM(file.size, INT_MAX);
    bool fits = stbi_info_from_memory(file.bytes, size, &width, &height, &channels) &&
                MAXIMUM(width, abs(height)) <= PW_IMAGE_MAX_SIZE;
    uint8_t *pixels =
        fits ? stbi_load_from_memory(file.bytes, size, &width, &height, &channels, 4) : NULL;
    if (!pixels) {
        return fail_as_damaged(name, error);
    }
    bool succeeded =
        pw_image_convert(image, &(pw_image){width, height, 4, PW_IMAGE_TYPE_UINT8, pixels}, 4,
                         PW_IMAGE_TYPE_UINT8, PW_IMAGE_TRANSFER_NONE, error);
    stbi_image_free(pixels);
    return succeeded;
}

static bool load_texture(struct loader *loader, pw_image *image, const char *name,
                         pw_error *error) {
    char found[PATH_MAX];
    if (!loader_find_file(loader, name, found)) {
        return error_set(error, RULE_FILE_READ, "cannot find '%s'", name);
    }
    size_t size;
    char *bytes = file_read(found, INT_MAX, &size, error);
    bool succeeded =
        bytes &&
        decode_texture(image, name, (struct byte_span){(const uint8_t *)bytes, size}, error);
    memory_free(bytes);
    return succeeded;
}

static bool decode_embedded(pw_image *image, const char *name, const struct aiTexture *texture,
                            pw_error *error) {
    if (texture->mHeight == 0) { // Then it is a whole file, and the width its size.
        return decode_texture(image, name,
                              (struct byte_span){(const uint8_t *)texture->pcData, texture->mWidth},
                              error);
    }
    if (!pw_image_create(image, texture->mWidth, texture->mHeight, 4, PW_IMAGE_TYPE_UINT8, error)) {
        return false;
    }
    for (size_t index = 0; index < (size_t)image->width * image->height; index++) {
        struct aiTexel texel = texture->pcData[index];
        memcpy((uint8_t *)image->pixels + 4 * index,
               (uint8_t[]){texel.r, texel.g, texel.b, texel.a}, 4);
    }
    return true;
}

// With neither `file` nor `embedded`, the name is that of a file to find.
static const struct model_image *read_image(struct loader *loader, const char *name,
                                            const struct byte_span *file,
                                            const struct aiTexture *embedded) {
    struct model_image *image = map_get(&loader->images_by_name, name, strlen(name));
    if (!image) {
        image = model_add_image(loader->model, name);
        map_insert(&loader->scratch, &loader->images_by_name, image->name, strlen(name))->value =
            image;
        pw_error error;
        bool succeeded = file       ? decode_texture(&image->pixels, name, *file, &error)
                         : embedded ? decode_embedded(&image->pixels, name, embedded, &error)
                                    : load_texture(loader, &image->pixels, name, &error);
        if (!succeeded && error.status == PW_STATUS_OUT_OF_MEMORY) {
            memory_exhausted();
        }
        if (!succeeded) {
            model_warn(loader->model, "a texture is left out: %s", error.message);
        }
    }
    return image->pixels.pixels ? image : NULL;
}

static const char *base_name(const char *path) {
    for (const char *at = path; *at; at++) {
        path = *at == '/' || *at == '\\' ? at + 1 : path;
    }
    return path;
}

// assimp names an embedded image "*" and its number, or by the file that it once was.
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
    for (unsigned index = 0; scene && index < scene->mNumTextures; index++) {
        const struct aiTexture *texture = scene->mTextures[index];
        if (name[0] == '*' ? strtoul(name + 1, NULL, 10) == index
                           : strcmp(base_name(texture->mFilename.data), base_name(name)) == 0) {
            return texture;
        }
    }
    return NULL;
}

const struct model_image *loader_load_image(struct loader *loader, const char *name) {
    return read_image(loader, name, NULL, find_embedded(loader->scene, name));
}

const struct model_image *loader_decode_image(struct loader *loader, const char *name,
                                              struct byte_span file) {
    return read_image(loader, name, &file, NULL);
}
