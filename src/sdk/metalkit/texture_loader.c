#include "sdk/metalkit/texture_loader.h"

#include "base/error.h"
#include "base/formats/pixel_format.h"
#include "sdk/appkit/bitmap.h"
#include "sdk/modelio/modelio.h"
#include <pewter/texture_file.h>

enum {
    CUBE_FACES = 6
};

struct texture_request {
    bool is_srgb, is_flipped, is_cube, is_array, allocates_mipmaps, generates_mipmaps;
    MTLTextureUsage usage;
    MTLStorageMode storage_mode;
    MTLCPUCacheMode cache_mode;
};

void *MTKTextureLoader_initWithDevice(struct MTKTextureLoader *self, struct MTLDevice *device) {
    self->device = native_retain(REQUIRED(device));
    self->queue = SEND(void *, device, "newCommandQueue");
    return self;
}

void *loader_find(struct NSString *name, struct NSBundle *bundle) {
    return ns_string(find_image_named(bundle, ns_string_text(name))) ?: name;
}

static long long option_or(void *options, MTKTextureLoaderOption key, long long fallback) {
    void *number = ns_dictionary_get(options, key);
    return number ? ns_integer_value(number) : fallback;
}

static struct texture_request read_options(void *options) {
    void *origin = ns_dictionary_get(options, MTKTextureLoaderOptionOrigin);
    return (struct texture_request){
        .is_srgb = option_or(options, MTKTextureLoaderOptionSRGB, true),
        .is_flipped = origin && !SEND(BOOL, origin, "isEqual:", MTKTextureLoaderOriginTopLeft),
        .is_cube = ns_dictionary_get(options, MTKTextureLoaderOptionCubeLayout),
        .is_array = option_or(options, MTKTextureLoaderOptionLoadAsArray, false),
        .allocates_mipmaps = option_or(options, MTKTextureLoaderOptionAllocateMipmaps, false),
        .generates_mipmaps = option_or(options, MTKTextureLoaderOptionGenerateMipmaps, false),
        .usage = option_or(options, MTKTextureLoaderOptionTextureUsage, MTLTextureUsageShaderRead),
        .storage_mode =
            option_or(options, MTKTextureLoaderOptionTextureStorageMode, MTLStorageModeManaged),
        .cache_mode = option_or(options, MTKTextureLoaderOptionTextureCPUCacheMode, 0),
    };
}

// A texture set of an asset catalogue has its own settings, which count in place of the options.
static void read_texture_set(const char *path, struct texture_request *request) {
    const char *end = strstr(path, ".textureset/");
    if (!end) {
        return;
    }
    void *settings =
        SEND(void *, NATIVE_CLASS_OF(NSString), "stringWithContentsOfFile:encoding:error:",
             ns_string_format("%.*s.textureset/Contents.json", (int)(end - path), path),
             NSUTF8StringEncoding, (void *)NULL);
    const char *text = ns_string_text(settings) ?: "";
    request->is_flipped = strstr(text, "\"bottom-left\"");
    request->is_srgb = !strstr(text, "\"data\"");
    request->generates_mipmaps = true;
}

static struct MDLTexture *decode(void *source, struct texture_request *request, pw_error *error) {
    pw_image image = {0};
    if (native_is_kind(source, NATIVE_CLASS_OF(MDLTexture))) {
        request->is_cube |= MDLTexture_isCube(source);
        return source;
    }
    if (native_is_kind(source, NATIVE_CLASS_OF(NSData))) {
        source = tiff_decode(source) ?: source;
    }
    if (native_is_kind(source, NATIVE_CLASS_OF(CGImage))) {
        image = bitmap_to_image(source);
        return texture_from_image(&image, NULL);
    }
    if (!source) {
        error_set(error, RULE_TEXTURE_LOADER_SOURCE, "the image to load is nil");
    } else if (native_is_kind(source, NATIVE_CLASS_OF(NSURL))) {
        pw_image_load(&image, ns_url_path(source), error);
    } else if (native_is_kind(source, NATIVE_CLASS_OF(NSData))) {
        size_t size;
        const void *bytes = ns_data_bytes(source, &size);
        pw_image_decode(&image, bytes, size, "the image's data", error);
    } else {
        read_texture_set(ns_string_text(source), request);
        pw_image_load(&image, ns_string_text(source), error);
    }
    struct MDLTexture *texture = image.pixels ? texture_from_image(&image, NULL) : NULL;
    pw_image_release(&image);
    return texture;
}

// As on a Mac, grey has one channel, and 8-bit colour is in the order blue, green, red.
static pw_pixel_format choose_format(const pw_image *image, bool is_srgb) {
    const pw_pixel_format formats[][2] = {
        [PW_IMAGE_TYPE_UINT8] = {PW_PIXEL_FORMAT_R8_UNORM,
                                 pw_pixel_format_with_srgb(PW_PIXEL_FORMAT_BGRA8_UNORM, is_srgb)},
        [PW_IMAGE_TYPE_UINT16] = {PW_PIXEL_FORMAT_R16_UNORM, PW_PIXEL_FORMAT_RGBA16_UNORM},
        [PW_IMAGE_TYPE_FLOAT32] = {PW_PIXEL_FORMAT_R32_FLOAT, PW_PIXEL_FORMAT_RGBA32_FLOAT},
    };
    return formats[image->type][image->channels > 1];
}

static void swap_red_and_blue(const pw_image *image) {
    uint8_t *pixel = image->pixels;
    for (const uint8_t *end = pixel + pw_image_byte_size(image); pixel < end; pixel += 4) {
        uint8_t red = pixel[0];
        pixel[0] = pixel[2];
        pixel[2] = red;
    }
}

static MTLTextureSwizzle swizzle_of(const pw_texture_descriptor *shape, int channel) {
    return enum_from_core(&MTLTextureSwizzle_table,
                          shape->swizzle[channel] ?: PW_TEXTURE_SWIZZLE_RED + (uint32_t)channel);
}

static struct MTLTextureDescriptor *describe(const pw_texture_file *file,
                                             const struct texture_request *request) {
    static const pw_texture_type as_array[PW_TEXTURE_TYPE_TEXTURE_BUFFER] = {
        [PW_TEXTURE_TYPE_1D] = PW_TEXTURE_TYPE_1D_ARRAY,
        [PW_TEXTURE_TYPE_2D] = PW_TEXTURE_TYPE_2D_ARRAY,
        [PW_TEXTURE_TYPE_CUBE] = PW_TEXTURE_TYPE_CUBE_ARRAY,
    };
    const pw_texture_descriptor *shape = &file->descriptor;
    struct MTLTextureDescriptor *descriptor =
        MTLTextureDescriptor_class_texture2DDescriptorWithPixelFormat_width_height_mipmapped(
            Nil, enum_from_core(&MTLPixelFormat_table, shape->pixel_format), shape->width,
            shape->height, false);
    bool becomes_array = request->is_array && as_array[shape->texture_type];
    descriptor->textureType = enum_from_core(
        &MTLTextureType_table, becomes_array ? as_array[shape->texture_type] : shape->texture_type);
    descriptor->depth = shape->depth;
    descriptor->arrayLength = shape->array_length;
    descriptor->mipmapLevelCount = request->allocates_mipmaps || request->generates_mipmaps
                                       ? pw_texture_file_level_count_with_mipmaps(file)
                                       : shape->mipmap_level_count;
    descriptor->swizzle = (MTLTextureSwizzleChannels){swizzle_of(shape, 0), swizzle_of(shape, 1),
                                                      swizzle_of(shape, 2), swizzle_of(shape, 3)};
    descriptor->usage = request->usage;
    descriptor->cpuCacheMode = request->cache_mode;
    return descriptor;
}

static pw_size size_of_level(const pw_texture_descriptor *shape, uint32_t level) {
    return (pw_size){MAXIMUM(shape->width >> level, 1U), MAXIMUM(shape->height >> level, 1U),
                     MAXIMUM(shape->depth >> level, 1U)};
}

static void fill(struct MTLTexture *texture, const pw_texture_file *file) {
    const struct pixel_format *format = pixel_format_get(file->descriptor.pixel_format);
    for (uint32_t level = 0; level < file->descriptor.mipmap_level_count; level++) {
        pw_size size = size_of_level(&file->descriptor, level);
        uint64_t slice_size = pw_texture_file_slice_size(file, level);
        for (uint32_t slice = 0; slice < pw_texture_file_slice_count(file); slice++) {
            MTLTexture_replaceRegion_mipmapLevel_slice_withBytes_bytesPerRow_bytesPerImage(
                texture, (MTLRegion){.size = {size.width, size.height, size.depth}}, level, slice,
                (const uint8_t *)file->levels[level] + slice * slice_size,
                pixel_format_image_size(format, size.width, 1), slice_size / size.depth);
        }
    }
}

static void *refuse_texture(pw_error *error) {
    error_set(error, RULE_TEXTURE_LOADER_MEMORY, "the device could not make the texture");
    return NULL;
}

// The texels go into a texture that the host can reach, and from there to one that it cannot.
static void *upload(struct MTKTextureLoader *loader, const pw_texture_file *file,
                    const struct texture_request *request, pw_error *error) {
    struct MTLTextureDescriptor *descriptor = describe(file, request);
    bool is_private = request->storage_mode == MTLStorageModePrivate;
    descriptor->storageMode = is_private ? MTLStorageModeManaged : request->storage_mode;
    struct MTLTexture *filled =
        native_autorelease(MTLDevice_newTextureWithDescriptor(loader->device, descriptor));
    descriptor->storageMode = request->storage_mode;
    void *texture =
        is_private
            ? native_autorelease(MTLDevice_newTextureWithDescriptor(loader->device, descriptor))
            : filled;
    if (!filled || !texture) {
        return refuse_texture(error);
    }
    fill(filled, file);
    void *commands = SEND(void *, loader->queue, "commandBuffer");
    void *encoder = SEND(void *, commands, "blitCommandEncoder");
    if (request->generates_mipmaps &&
        descriptor->mipmapLevelCount > file->descriptor.mipmap_level_count) {
        SEND(void, encoder, "generateMipmapsForTexture:", filled);
    }
    if (is_private) {
        SEND(void, encoder, "copyFromTexture:toTexture:", filled, texture);
    }
    SEND(void, encoder, "endEncoding");
    SEND(void, commands, "commit");
    SEND(void, commands, "waitUntilCompleted");
    return SEND(void *, commands, "error") ? refuse_texture(error) : texture;
}

static void *create_from_image(struct MTKTextureLoader *loader, void *source, void *options,
                               pw_error *error) {
    struct texture_request request = read_options(options);
    struct MDLTexture *decoded = decode(source, &request, error);
    if (!decoded) {
        return NULL;
    }
    pw_image image = texture_image(decoded);
    if (request.is_cube && image.height != CUBE_FACES * image.width) {
        error_set(error, RULE_TEXTURE_LOADER,
                  "an image of %ux%u is not six square faces, one below the other", image.width,
                  image.height);
        return NULL;
    }
    if (request.is_flipped) {
        image = flip_image(image, request.is_cube ? image.width : image.height);
    }
    // No 16-bit format decodes sRGB, so if that is asked for it is done here.
    bool decodes =
        image.type == PW_IMAGE_TYPE_UINT16 && option_or(options, MTKTextureLoaderOptionSRGB, false);
    pw_image texels;
    if (!pw_image_convert(&texels, &image, image.channels == 1 ? 1 : 4, image.type,
                          decodes ? PW_IMAGE_TRANSFER_DECODE_SRGB : PW_IMAGE_TRANSFER_NONE,
                          error)) {
        return NULL;
    }
    if (texels.type == PW_IMAGE_TYPE_UINT8 && texels.channels == 4) {
        swap_red_and_blue(&texels);
    }
    const pw_texture_file file = {
        {.texture_type = request.is_cube ? PW_TEXTURE_TYPE_CUBE : PW_TEXTURE_TYPE_2D,
         .pixel_format = choose_format(&texels, request.is_srgb),
         .width = texels.width,
         .height = request.is_cube ? texels.width : texels.height,
         .depth = 1,
         .mipmap_level_count = 1,
         .array_length = 1},
        {texels.pixels},
    };
    void *texture = upload(loader, &file, &request, error);
    pw_image_release(&texels);
    return texture;
}

// ---- KTX, KTX2 and DDS files

static void flip_rows(const pw_texture_file *file) {
    uint32_t texel_size = pw_pixel_format_size(file->descriptor.pixel_format);
    for (uint32_t level = 0; level < file->descriptor.mipmap_level_count; level++) {
        pw_size size = size_of_level(&file->descriptor, level);
        pw_image rows = {size.width * texel_size,
                         size.height * size.depth * pw_texture_file_slice_count(file), 1,
                         PW_IMAGE_TYPE_UINT8, file->levels[level]};
        memcpy(rows.pixels, flip_image(rows, size.height).pixels, pw_image_byte_size(&rows));
    }
}

// The file says whether it is sRGB and which way up it is, unless the options do.
static void *create_from_texture_file(struct MTKTextureLoader *loader, pw_texture_file *file,
                                      void *options, pw_error *error) {
    struct texture_request request = read_options(options);
    request.generates_mipmaps |= file->asks_for_mipmaps;
    pw_pixel_format *format = &file->descriptor.pixel_format;
    *format = pw_pixel_format_with_srgb(*format, option_or(options, MTKTextureLoaderOptionSRGB,
                                                           pixel_format_get(*format)->is_srgb));
    void *origin = ns_dictionary_get(options, MTKTextureLoaderOptionOrigin);
    if (origin && !SEND(BOOL, origin, "isEqual:",
                        file->is_bottom_up ? MTKTextureLoaderOriginBottomLeft
                                           : MTKTextureLoaderOriginTopLeft)) {
        if (pixel_format_is_compressed(pixel_format_get(*format))) {
            error_set(error, RULE_TEXTURE_LOADER,
                      "the option MTKTextureLoaderOptionOrigin cannot flip a compressed texture");
            return NULL;
        }
        flip_rows(file);
    }
    return upload(loader, file, &request, error);
}

// A source of any other kind fails with RULE_IMAGE_FORMAT.
static bool read_texture_file(void *source, pw_texture_file *file, pw_error *error) {
    if (native_is_kind(source, NATIVE_CLASS_OF(NSURL))) {
        return pw_texture_file_load(file, ns_url_path(source), error);
    }
    if (native_is_kind(source, NATIVE_CLASS_OF(NSString))) {
        return pw_texture_file_load(file, ns_string_text(source), error);
    }
    size_t size = 0;
    const void *bytes =
        native_is_kind(source, NATIVE_CLASS_OF(NSData)) ? ns_data_bytes(source, &size) : NULL;
    return pw_texture_file_decode(file, bytes, size, "the texture's data", error);
}

static void *create_texture(struct MTKTextureLoader *loader, void *source, void *options,
                            pw_error *error) {
    pw_texture_file file;
    if (!read_texture_file(source, &file, error)) {
        bool is_of_another_kind = error_is(error, RULE_IMAGE_FORMAT);
        return is_of_another_kind ? create_from_image(loader, source, options, error) : NULL;
    }
    void *texture = create_from_texture_file(loader, &file, options, error);
    pw_texture_file_release(&file);
    return texture;
}

void *loader_load(struct MTKTextureLoader *loader, void *source, void *options, void *error) {
    pw_error failure;
    void *pool = native_push_pool();
    void *texture = native_retain(create_texture(loader, source, options, &failure));
    native_pop_pool(pool);
    return texture ?: metal_set_error(error, MTKTextureLoaderErrorDomain, 0, &failure);
}

static void load_and_call(const struct metal_task *task) {
    void *error = NULL;
    void *texture = native_autorelease(
        loader_load(task->receiver, task->arguments[0], task->arguments[1], &error));
    BLOCK_CALL(void, task->handler, texture, error);
}

void loader_load_later(struct MTKTextureLoader *loader, void *source, void *options,
                       void *handler) {
    metal_run_later((struct metal_task){
        load_and_call, loader, {source, snapshot(options)}, .handler = handler});
}

// A file that fails is NSNull in the array.
void *MTKTextureLoader_newTexturesWithContentsOfURLs_options_error(struct MTKTextureLoader *self,
                                                                   struct NSArray *urls,
                                                                   struct NSDictionary *options,
                                                                   struct NSError **error) {
    void *textures = ns_mutable_array();
    FOR_EACH_OBJECT(void, url, urls) {
        ns_array_add(textures, native_autorelease(loader_load(self, url, options, error))
                                   ?: SEND(void *, NATIVE_CLASS_OF(NSNull), "null"));
    }
    return native_retain(textures);
}
