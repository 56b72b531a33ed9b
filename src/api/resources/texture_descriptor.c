// Which textures and views can exist, and what their descriptors leave unsaid.
#include "api/resources/resources.h"

#include <inttypes.h>

enum {
    MAX_TEXTURE_BUFFER_WIDTH = 1 << 28,
    LINEAR_TEXTURE_ALIGNMENT = 16,
};

// Textures of one family can be views of each other.
enum family {
    FAMILY_1D,
    FAMILY_2D,
    FAMILY_MULTISAMPLE,
    FAMILY_3D,
    FAMILY_BUFFER
};

static const struct texture_type {
    enum family family;
    uint32_t dimensions;
    uint32_t max_size;
    bool is_array;
    bool has_mipmaps;
} texture_types[] = {
    [PW_TEXTURE_TYPE_1D] = {FAMILY_1D, 1, PW_MAX_TEXTURE_SIZE, false, false},
    [PW_TEXTURE_TYPE_1D_ARRAY] = {FAMILY_1D, 1, PW_MAX_TEXTURE_SIZE, true, false},
    [PW_TEXTURE_TYPE_2D] = {FAMILY_2D, 2, PW_MAX_TEXTURE_SIZE, false, true},
    [PW_TEXTURE_TYPE_2D_ARRAY] = {FAMILY_2D, 2, PW_MAX_TEXTURE_SIZE, true, true},
    [PW_TEXTURE_TYPE_CUBE] = {FAMILY_2D, 2, PW_MAX_TEXTURE_SIZE, false, true},
    [PW_TEXTURE_TYPE_CUBE_ARRAY] = {FAMILY_2D, 2, PW_MAX_TEXTURE_SIZE, true, true},
    [PW_TEXTURE_TYPE_2D_MULTISAMPLE] = {FAMILY_MULTISAMPLE, 2, PW_MAX_TEXTURE_SIZE, false, false},
    [PW_TEXTURE_TYPE_2D_MULTISAMPLE_ARRAY] = {FAMILY_MULTISAMPLE, 2, PW_MAX_TEXTURE_SIZE, true,
                                              false},
    [PW_TEXTURE_TYPE_3D] = {FAMILY_3D, 3, PW_MAX_TEXTURE_SIZE_3D, false, true},
    [PW_TEXTURE_TYPE_TEXTURE_BUFFER] = {FAMILY_BUFFER, 1, MAX_TEXTURE_BUFFER_WIDTH, false, false},
};

static const char *type_name(const pw_texture_descriptor *descriptor) {
    return pw_enum_name(PW_ENUM_TEXTURE_TYPE, descriptor->texture_type);
}

static bool check_size(const pw_texture_descriptor *descriptor, pw_error *error) {
    static const char *const names[] = {"width", "height", "depth"};
    const struct texture_type *type = &texture_types[descriptor->texture_type];
    uint32_t sizes[] = {descriptor->width, descriptor->height, descriptor->depth};
    for (uint32_t i = 0; i < 3; i++) {
        if (i >= type->dimensions && sizes[i] != 1) {
            return api_fail(error, RULE_TEXTURE_TYPE, "a %s texture cannot have a %s of %u",
                            type_name(descriptor), names[i], sizes[i]);
        }
        if (sizes[i] > type->max_size) {
            return api_fail(error, RULE_TEXTURE_SIZE, "the texture's %s is %u, and the limit is %u",
                            names[i], sizes[i], type->max_size);
        }
    }
    bool is_cube = backend_texture_is_cube(descriptor);
    if (is_cube && descriptor->width != descriptor->height) {
        return api_fail(error, RULE_TEXTURE_TYPE, "the faces of a cube must be square, not %ux%u",
                        descriptor->width, descriptor->height);
    }
    if (!type->is_array && descriptor->array_length != 1) {
        return api_fail(error, RULE_TEXTURE_TYPE, "a %s texture cannot have an arrayLength of %u",
                        type_name(descriptor), descriptor->array_length);
    }
    uint32_t limit = PW_MAX_TEXTURE_LAYERS / (is_cube ? 6 : 1);
    return descriptor->array_length <= limit ||
           api_fail(error, RULE_TEXTURE_SIZE,
                    "the texture's arrayLength is %u, and the limit is %u",
                    descriptor->array_length, limit);
}

static bool check_levels_and_samples(const pw_device *device,
                                     const pw_texture_descriptor *descriptor, pw_error *error) {
    const struct texture_type *type = &texture_types[descriptor->texture_type];
    uint32_t sizes = descriptor->width | descriptor->height | descriptor->depth;
    uint32_t limit = type->has_mipmaps ? 32 - __builtin_clz(sizes) : 1;
    if (descriptor->mipmap_level_count > limit) {
        return api_fail(error, RULE_MIPMAP_COUNT,
                        "mipmapLevelCount is %u, and a %ux%u %s texture has at most %u",
                        descriptor->mipmap_level_count, descriptor->width, descriptor->height,
                        type_name(descriptor), limit);
    }
    if ((type->family == FAMILY_MULTISAMPLE) != (descriptor->sample_count > 1)) {
        return api_fail(error, RULE_TEXTURE_TYPE, "a %s texture cannot have a sampleCount of %u",
                        type_name(descriptor), descriptor->sample_count);
    }
    return api_check_sample_count(device, descriptor->sample_count, error);
}

static bool check_compressed(const pw_texture_descriptor *descriptor, pw_error *error) {
    const struct pixel_format *format = pixel_format_get(descriptor->pixel_format);
    if (descriptor->storage_mode == PW_STORAGE_MODE_MEMORYLESS) {
        return api_fail(error, RULE_STORAGE_MODE, "a %s texture cannot be memoryless",
                        format->name);
    }
    if (!pixel_format_is_subsampled(format)) {
        return true;
    }
    if (descriptor->mipmap_level_count > 1) {
        return api_fail(error, RULE_MIPMAP_COUNT, "a %s texture has only one level", format->name);
    }
    return descriptor->width % 2 == 0 ||
           api_fail(error, RULE_BLOCK_ALIGNMENT,
                    "a %s texture has pairs of texels, so it cannot be %u wide", format->name,
                    descriptor->width);
}

static bool suits_type(const struct pixel_format *format, pw_texture_type texture_type) {
    const struct texture_type *type = &texture_types[texture_type];
    if (pixel_format_is_subsampled(format)) {
        return texture_type == PW_TEXTURE_TYPE_2D;
    }
    if (pixel_format_is_compressed(format)) {
        return type->family == FAMILY_2D || type->family == FAMILY_3D;
    }
    return pixel_format_is_color(format) || type->dimensions == 2;
}

static bool check_format_and_storage(const pw_texture_descriptor *descriptor, pw_error *error) {
    const struct pixel_format *format = pixel_format_get(descriptor->pixel_format);
    bool is_flat = texture_types[descriptor->texture_type].dimensions == 2;
    if (!suits_type(format, descriptor->texture_type)) {
        return api_fail(error, RULE_TEXTURE_TYPE, "a %s texture cannot have the format %s",
                        type_name(descriptor), format->name);
    }
    if (pixel_format_is_compressed(format)) {
        return check_compressed(descriptor, error);
    }
    if (descriptor->pixel_format == PW_PIXEL_FORMAT_X32_STENCIL8) {
        return api_fail(error, RULE_VIEW_FORMAT,
                        "x32_stencil8 is only for a view of a depth32Float_stencil8 texture");
    }
    return descriptor->storage_mode != PW_STORAGE_MODE_MEMORYLESS ||
           (is_flat && descriptor->mipmap_level_count == 1 && !descriptor->buffer) ||
           api_fail(error, RULE_STORAGE_MODE,
                    "only a two-dimensional texture with one level can be memoryless");
}

// A multisample texture can be written only from an imageblock slice. The usage must therefore be
// asked for explicitly, and `unknown` does not include it.
static bool is_written_multisample(const pw_texture_descriptor *descriptor) {
    return descriptor->texture_type == PW_TEXTURE_TYPE_2D_MULTISAMPLE &&
           descriptor->usage & PW_TEXTURE_USAGE_SHADER_WRITE &&
           pixel_format_is_color(pixel_format_get(descriptor->pixel_format));
}

// All that Pewter can do with the texture, which is more than Metal's debug layer allows.
static uint32_t possible_usage(const pw_texture_descriptor *descriptor) {
    const struct pixel_format *format = pixel_format_get(descriptor->pixel_format);
    uint32_t usage = PW_TEXTURE_USAGE_UNKNOWN | PW_TEXTURE_USAGE_SHADER_READ |
                     PW_TEXTURE_USAGE_PIXEL_FORMAT_VIEW;
    if (descriptor->texture_type != PW_TEXTURE_TYPE_TEXTURE_BUFFER &&
        !pixel_format_is_compressed(format)) {
        usage |= PW_TEXTURE_USAGE_RENDER_TARGET;
    }
    if (pixel_format_is_color(format) && descriptor->sample_count == 1) {
        usage |= PW_TEXTURE_USAGE_SHADER_WRITE;
        if (channel_encoding_is_integer(format->encoding) && format->channels[0].bits == 32) {
            usage |= PW_TEXTURE_USAGE_SHADER_ATOMIC;
        }
    }
    return usage | (is_written_multisample(descriptor) ? PW_TEXTURE_USAGE_SHADER_WRITE : 0);
}

pw_texture_descriptor api_widen_usage(const pw_device *device, pw_texture_descriptor descriptor) {
    if (device->options.relaxes_debug_rules) {
        descriptor.usage = possible_usage(&descriptor);
    }
    return descriptor;
}

uint32_t api_usage_beyond_format(const pw_texture_descriptor *descriptor) {
    uint32_t can = pixel_format_get(descriptor->pixel_format)->capabilities;
    bool is_buffer = descriptor->texture_type == PW_TEXTURE_TYPE_TEXTURE_BUFFER;
    uint32_t usage = can & FORMAT_ATOMIC ? 0 : PW_TEXTURE_USAGE_SHADER_ATOMIC;
    if (!(can & (is_buffer ? FORMAT_TEXTURE_BUFFER_WRITE : FORMAT_WRITE))) {
        usage |= PW_TEXTURE_USAGE_SHADER_WRITE;
    }
    if (is_buffer && !(can & FORMAT_TEXTURE_BUFFER_READ)) {
        usage |= PW_TEXTURE_USAGE_SHADER_READ;
    }
    return usage;
}

// With the usage `unknown`, what the format cannot do is found when a shader is given the texture.
static bool check_usage_of_format(pw_device *device, const pw_texture_descriptor *descriptor,
                                  pw_error *error) {
    uint32_t beyond = descriptor->usage & api_usage_beyond_format(descriptor);
    return beyond == 0 || descriptor->usage & PW_TEXTURE_USAGE_UNKNOWN ||
           api_relax(device, error, RULE_FORMAT_CAPABILITY,
                     "a %s %s texture cannot have the usage %s",
                     pixel_format_get(descriptor->pixel_format)->name, type_name(descriptor),
                     pw_enum_name(PW_ENUM_TEXTURE_USAGE, beyond & -beyond));
}

// The usage `unknown` asks only for what is possible. A descriptor that is copied from a texture
// with that usage has the other bits too.
static bool resolve_multisample_writes(const pw_device *device, pw_texture_descriptor *descriptor,
                                       pw_error *error) {
    if (!device->backend->is_gpu || !is_written_multisample(descriptor)) {
        return true;
    }
    descriptor->usage &= ~(uint32_t)PW_TEXTURE_USAGE_SHADER_WRITE;
    return descriptor->usage & PW_TEXTURE_USAGE_UNKNOWN ||
           api_fail(error, RULE_MISSING_FEATURE,
                    "writing to a multisample texture needs tile shading, which only the CPU "
                    "device has");
}

static bool resolve_usage(pw_texture_descriptor *descriptor, pw_error *error) {
    uint32_t possible = possible_usage(descriptor);
    if (descriptor->usage & PW_TEXTURE_USAGE_UNKNOWN) {
        descriptor->usage = possible;
    } else if (descriptor->usage == 0) {
        descriptor->usage = PW_TEXTURE_USAGE_SHADER_READ;
    }
    uint32_t impossible = descriptor->usage & ~possible;
    uint32_t first = impossible & -impossible;
    return first == 0 ||
           (api_check_enum(PW_ENUM_TEXTURE_USAGE, first, "a bit of usage", error) &&
            api_fail(error, RULE_TEXTURE_USAGE, "a %s %s texture cannot have the usage %s",
                     pixel_format_get(descriptor->pixel_format)->name, type_name(descriptor),
                     pw_enum_name(PW_ENUM_TEXTURE_USAGE, first)));
}

static bool resolve_swizzle(pw_texture_swizzle swizzle[4], pw_error *error) {
    for (int i = 0; i < 4; i++) {
        if (!api_check_enum(PW_ENUM_TEXTURE_SWIZZLE, swizzle[i], "a swizzle", error)) {
            return false;
        }
        if (swizzle[i] == PW_TEXTURE_SWIZZLE_DEFAULT) {
            swizzle[i] = PW_TEXTURE_SWIZZLE_RED + i;
        }
    }
    return true;
}

// A bytesPerRow of zero asks for tightly packed rows, which only Pewter offers.
static bool check_linear_alignment(pw_device *device, pw_texture_descriptor *descriptor,
                                   pw_error *error) {
    uint64_t offset = descriptor->buffer_offset;
    if (descriptor->texture_type == PW_TEXTURE_TYPE_TEXTURE_BUFFER) {
        // Where the rule is relaxed, one that starts inside a texel is rounded down, as on a Mac.
        if (offset % pixel_format_get(descriptor->pixel_format)->size != 0) {
            descriptor->buffer_offset -= offset % LINEAR_TEXTURE_ALIGNMENT;
        }
        return offset % LINEAR_TEXTURE_ALIGNMENT == 0 ||
               api_relax(device, error, RULE_OFFSET_ALIGNMENT,
                         "the texture buffer is at offset %" PRIu64
                         ", which is not a multiple of %d",
                         offset, LINEAR_TEXTURE_ALIGNMENT);
    }
    return api_check_alignment(offset, LINEAR_TEXTURE_ALIGNMENT, "the texture in its buffer",
                               error) &&
           (descriptor->bytes_per_row % LINEAR_TEXTURE_ALIGNMENT == 0 ||
            api_fail(error, RULE_TEXEL_LAYOUT,
                     "bytesPerRow is %" PRIu64
                     ", and must be a multiple of %d for a texture over a buffer",
                     descriptor->bytes_per_row, LINEAR_TEXTURE_ALIGNMENT));
}

static bool adopt_buffer_mode(pw_device *device, pw_texture_descriptor *descriptor,
                              pw_error *error) {
    pw_storage_mode asked = descriptor->storage_mode;
    descriptor->storage_mode = descriptor->buffer->descriptor.storage_mode;
    return asked == descriptor->storage_mode ||
           api_relax(device, error, RULE_BUFFER_STORAGE_MODE,
                     "the texture is %s, and its buffer '%s' is %s",
                     pw_enum_name(PW_ENUM_STORAGE_MODE, asked), api_name(descriptor->buffer),
                     pw_enum_name(PW_ENUM_STORAGE_MODE, descriptor->storage_mode));
}

static bool resolve_buffer(pw_device *device, pw_texture_descriptor *descriptor, pw_error *error) {
    const struct pixel_format *format = pixel_format_get(descriptor->pixel_format);
    if (!api_check_device(device, descriptor->buffer, "the texture's buffer", error)) {
        return false;
    }
    if ((descriptor->texture_type != PW_TEXTURE_TYPE_2D &&
         descriptor->texture_type != PW_TEXTURE_TYPE_TEXTURE_BUFFER) ||
        descriptor->mipmap_level_count > 1 || !pixel_format_is_color(format) || descriptor->heap) {
        return api_fail(error, RULE_TEXTURE_OVER_BUFFER,
                        "a texture over a buffer must be type2D or typeTextureBuffer, with an "
                        "uncompressed colour "
                        "format, one level and no heap");
    }
    pw_texel_layout layout = {descriptor->bytes_per_row};
    uint64_t extent = 0;
    bool fits = api_resolve_layout(&layout, backend_level_size(descriptor, 0), format->size,
                                   &extent, error) &&
                check_linear_alignment(device, descriptor, error) &&
                api_check_alignment(descriptor->buffer_offset, format->size,
                                    "the texture in its buffer", error) &&
                api_check_buffer_range(descriptor->buffer, descriptor->buffer_offset, extent,
                                       "the texture", error);
    descriptor->bytes_per_row = layout.bytes_per_row;
    return fits && adopt_buffer_mode(device, descriptor, error);
}

bool api_resolve_texture_descriptor(pw_device *device, pw_texture_descriptor *descriptor,
                                    pw_error *error) {
    uint32_t *counts[] = {&descriptor->width,        &descriptor->height,
                          &descriptor->depth,        &descriptor->mipmap_level_count,
                          &descriptor->sample_count, &descriptor->array_length};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        *counts[i] = MAXIMUM(*counts[i], 1U);
    }
    if (descriptor->pixel_format == PW_PIXEL_FORMAT_INVALID) {
        descriptor->pixel_format = PW_PIXEL_FORMAT_RGBA8_UNORM;
    }
    return api_check_enum(PW_ENUM_TEXTURE_TYPE, descriptor->texture_type, "texture_type", error) &&
           api_check_enum(PW_ENUM_PIXEL_FORMAT, descriptor->pixel_format, "pixel_format", error) &&
           api_adopt_heap_mode(device, descriptor->heap, &descriptor->storage_mode, error) &&
           check_size(descriptor, error) && check_levels_and_samples(device, descriptor, error) &&
           check_format_and_storage(descriptor, error) &&
           resolve_multisample_writes(device, descriptor, error) &&
           resolve_usage(descriptor, error) && check_usage_of_format(device, descriptor, error) &&
           resolve_swizzle(descriptor->swizzle, error) &&
           (!descriptor->buffer || resolve_buffer(device, descriptor, error));
}

static bool check_view_format(const pw_texture *texture, pw_pixel_format viewed, pw_error *error) {
    pw_pixel_format stored = texture->descriptor.pixel_format;
    if (api_without_srgb(stored) == api_without_srgb(viewed)) {
        return true;
    }
    const struct pixel_format *from = pixel_format_get(stored);
    const struct pixel_format *to = pixel_format_get(viewed);
    bool is_stencil_view =
        stored == PW_PIXEL_FORMAT_DEPTH32_FLOAT_STENCIL8 && viewed == PW_PIXEL_FORMAT_X32_STENCIL8;
    bool are_alike =
        pixel_format_is_compressed(from)
            ? blocks_are_alike(from, to)
            : pixel_format_is_color(from) && pixel_format_is_color(to) && from->size == to->size;
    if (!is_stencil_view && !are_alike) {
        return api_fail(error, RULE_VIEW_FORMAT, "texture '%s' is %s, and cannot be viewed as %s",
                        api_name(texture), from->name, to->name);
    }
    return api_check_usage(texture, PW_TEXTURE_USAGE_PIXEL_FORMAT_VIEW, "viewed in another format",
                           error);
}

// A count of 0 becomes all that are left.
static bool resolve_range(const pw_texture *texture, const char *what, uint32_t first,
                          uint32_t *count, uint32_t total, pw_error *error) {
    if (first >= total || *count > total - first) {
        return api_fail(error, RULE_TEXTURE_RANGE,
                        "the view takes %u %s from number %u, and texture '%s' has %u",
                        MAXIMUM(*count, 1U), what, first, api_name(texture), total);
    }
    *count = *count ? *count : total - first;
    return true;
}

static bool resolve_view_shape(const pw_texture *texture, const pw_texture_view_descriptor *view,
                               pw_texture_descriptor *descriptor, pw_error *error) {
    const pw_texture_descriptor *parent = &texture->descriptor;
    const struct texture_type *type = &texture_types[view->texture_type];
    if (type->family != texture_types[parent->texture_type].family) {
        return api_fail(error, RULE_VIEW_TYPE, "texture '%s' is %s, and cannot be viewed as %s",
                        api_name(texture), type_name(parent), type_name(descriptor));
    }
    uint32_t faces = backend_texture_is_cube(descriptor) ? 6 : 1;
    uint32_t slices = view->slice_count || type->is_array ? view->slice_count : faces;
    descriptor->mipmap_level_count = view->level_count;
    if (!resolve_range(texture, "levels", view->first_level, &descriptor->mipmap_level_count,
                       parent->mipmap_level_count, error) ||
        !resolve_range(texture, "slices", view->first_slice, &slices, backend_slice_count(parent),
                       error)) {
        return false;
    }
    pw_size size = backend_level_size(parent, view->first_level);
    descriptor->width = size.width;
    descriptor->height = size.height;
    descriptor->depth = size.depth;
    descriptor->array_length = slices / faces;
    if (slices % faces != 0) {
        return api_fail(error, RULE_VIEW_TYPE, "%u slices do not make whole cubes", slices);
    }
    return check_size(descriptor, error);
}

bool api_resolve_view_descriptor(const pw_texture *texture, const pw_texture_view_descriptor *view,
                                 pw_texture_descriptor *descriptor, pw_error *error) {
    *descriptor = texture->descriptor;
    descriptor->texture_type = view->texture_type;
    descriptor->pixel_format = view->pixel_format ? view->pixel_format : descriptor->pixel_format;
    if (descriptor->storage_mode == PW_STORAGE_MODE_MEMORYLESS) {
        return api_fail(error, RULE_STORAGE_MODE, "texture '%s' is memoryless, so it has no views",
                        api_name(texture));
    }
    pw_texture_view_descriptor resolved = *view;
    if (!api_check_enum(PW_ENUM_TEXTURE_TYPE, view->texture_type, "texture_type", error) ||
        !check_view_format(texture, descriptor->pixel_format, error) ||
        !resolve_view_shape(texture, view, descriptor, error) ||
        !resolve_swizzle(resolved.swizzle, error)) {
        return false;
    }
    // An M3 Max gives a view of a texture buffer its own swizzle alone.
    bool replaces = descriptor->texture_type == PW_TEXTURE_TYPE_TEXTURE_BUFFER;
    for (int i = 0; i < 4; i++) {
        pw_texture_swizzle source = resolved.swizzle[i];
        descriptor->swizzle[i] = replaces || source < PW_TEXTURE_SWIZZLE_RED
                                     ? source
                                     : texture->descriptor.swizzle[source - PW_TEXTURE_SWIZZLE_RED];
    }
    return true;
}
