// Textures and their views, and the host's access to their texels.
#include "api/resources/resources.h"

#include <inttypes.h>

static void destroy_texture(void *object) {
    struct api_texture *own = object;
    pw_texture *texture = &own->common;
    texture->object.device->backend->destroy_texture(texture);
    api_unplace(&own->placement);
    api_return_id(&texture->object, texture->id);
    pw_release(texture->descriptor.buffer);
    pw_release(own->parent);
}

static struct api_texture *allocate(pw_device *device, const pw_texture_descriptor *descriptor,
                                    const char *label, pw_error *error) {
    struct api_texture *own = api_object_create(sizeof *own, device, label, destroy_texture, error);
    if (own) {
        own->common.object.kind = BACKEND_OBJECT_TEXTURE;
        own->common.descriptor = *descriptor;
        own->common.descriptor.label = pw_label(own);
        own->common.root = &own->common;
        pw_retain(descriptor->buffer);
    }
    return own;
}

// A view takes no room, but is listed in its heap so that `use_heap` covers it.
static pw_texture *finish(struct api_texture *own, uint32_t declared_usage, pw_size_and_align needs,
                          uint64_t *heap_offset, pw_error *error) {
    HOST_CALL();
    pw_texture *texture = &own->common;
    bool succeeded = api_take_id(&texture->object, &texture->id, error) &&
                     api_place(&own->placement, &texture->object, texture->descriptor.heap, needs,
                               heap_offset, error) &&
                     texture->object.device->backend->create_texture(texture, error);
    own->declared = texture->descriptor;
    own->declared.usage = texture->declared_usage = declared_usage;
    if (succeeded) {
        api_complete_placement(&own->placement);
    }
    return api_object_finish(texture, succeeded);
}

pw_texture *pw_texture_create(pw_device *device, const pw_texture_descriptor *descriptor,
                              pw_error *error) {
    if (!api_require(device, "the device", error) ||
        !api_require(descriptor, "the descriptor", error)) {
        return NULL;
    }
    pw_texture_descriptor resolved = *descriptor;
    if (!api_resolve_texture_descriptor(device, &resolved, error)) {
        return NULL;
    }
    uint32_t usage = resolved.usage;
    resolved = api_widen_usage(device, resolved);
    pw_size_and_align needs = {0, 1};
    if (!resolved.buffer && resolved.storage_mode != PW_STORAGE_MODE_MEMORYLESS) {
        needs = device->backend->measure_texture(device, &resolved);
    }
    struct api_texture *own = allocate(device, &resolved, descriptor->label, error);
    pw_texture *texture =
        own ? finish(own, usage, needs, &own->common.descriptor.heap_offset, error) : NULL;
    if (texture) {
        own->declared.buffer_offset = descriptor->buffer_offset;
    }
    return texture;
}

pw_texture *pw_texture_create_view(pw_texture *texture,
                                   const pw_texture_view_descriptor *descriptor, pw_error *error) {
    pw_texture_descriptor resolved;
    if (!api_require(texture, "the texture", error) ||
        !api_require(descriptor, "the descriptor", error) ||
        !api_resolve_view_descriptor(texture, descriptor, &resolved, error)) {
        return NULL;
    }
    const char *label = descriptor->label ? descriptor->label : pw_label(texture);
    struct api_texture *own = allocate(texture->object.device, &resolved, label, error);
    if (!own) {
        return NULL;
    }
    own->parent = pw_retain(texture);
    own->common.root = texture->root;
    own->common.first_level = texture->first_level + descriptor->first_level;
    own->common.first_slice = texture->first_slice + descriptor->first_slice;
    uint64_t unused_offset = 0;
    return finish(own, pw_texture_get_descriptor(texture)->usage, (pw_size_and_align){0, 1},
                  &unused_offset, error);
}

const pw_texture_descriptor *pw_texture_get_descriptor(const pw_texture *texture) {
    return &((const struct api_texture *)texture)->declared;
}

pw_texture *pw_texture_parent(const pw_texture *texture) {
    return ((const struct api_texture *)texture)->parent;
}

uint32_t pw_texture_parent_relative_level(const pw_texture *texture) {
    const pw_texture *parent = pw_texture_parent(texture);
    return parent ? texture->first_level - parent->first_level : 0;
}

uint32_t pw_texture_parent_relative_slice(const pw_texture *texture) {
    const pw_texture *parent = pw_texture_parent(texture);
    return parent ? texture->first_slice - parent->first_slice : 0;
}

uint64_t pw_texture_gpu_resource_id(const pw_texture *texture) {
    return texture ? texture->id : 0;
}

void pw_texture_make_aliasable(pw_texture *texture) {
    api_make_aliasable(&((struct api_texture *)texture)->placement);
}

pw_size_and_align pw_heap_texture_size_and_align(pw_device *device,
                                                 const pw_texture_descriptor *descriptor) {
    pw_texture_descriptor resolved = *descriptor;
    if (!api_resolve_texture_descriptor(device, &resolved, NULL)) {
        return (pw_size_and_align){0};
    }
    resolved = api_widen_usage(device, resolved);
    return device->backend->measure_texture(device, &resolved);
}

bool api_check_usage(const pw_texture *texture, pw_texture_usage usage, const char *purpose,
                     pw_error *error) {
    const char *name = pw_enum_name(PW_ENUM_TEXTURE_USAGE, usage);
    if (!(texture->descriptor.usage & usage)) {
        return api_fail(error, RULE_TEXTURE_USAGE,
                        "texture '%s' lacks the usage %s, so it cannot be %s", api_name(texture),
                        name, purpose);
    }
    return (pw_texture_get_descriptor(texture)->usage & usage) ||
           api_relax(texture->object.device, error, RULE_TEXTURE_USAGE,
                     "texture '%s' lacks the usage %s, and is %s", api_name(texture), name,
                     purpose);
}

bool api_check_unswizzled(const pw_texture *texture, pw_error *error) {
    return !backend_texture_is_swizzled(&texture->descriptor) ||
           api_fail(error, RULE_SWIZZLED_WRITE,
                    "texture '%s' has a swizzle, so it can only be read", api_name(texture));
}

static bool fits(uint32_t origin, uint32_t size, uint32_t limit) {
    return origin <= limit && size <= limit - origin;
}

// Returns false if the range splits a block.
static bool fit_to_blocks(uint32_t origin, uint32_t *size, uint32_t limit, uint32_t block) {
    uint64_t end = (uint64_t)origin + *size;
    if (origin < limit && end > limit && end <= divide_rounding_up(limit, block) * block) {
        *size = limit - origin;
    }
    return origin % block == 0 && (*size % block == 0 || end >= limit);
}

bool api_resolve_region(const pw_texture *texture, pw_texture_region *region, pw_error *error) {
    const pw_texture_descriptor *descriptor = &texture->descriptor;
    if (descriptor->storage_mode == PW_STORAGE_MODE_MEMORYLESS) {
        return api_fail(error, RULE_STORAGE_MODE,
                        "texture '%s' is memoryless, so it has no texels outside a render pass",
                        api_name(texture));
    }
    if (region->level >= descriptor->mipmap_level_count ||
        region->slice >= backend_slice_count(descriptor)) {
        return api_fail(error, RULE_TEXTURE_RANGE,
                        "texture '%s' has %u levels and %u slices, so no level %u of slice %u",
                        api_name(texture), descriptor->mipmap_level_count,
                        backend_slice_count(descriptor), region->level, region->slice);
    }
    pw_size level = backend_level_size(descriptor, region->level);
    pw_origin origin = region->origin;
    pw_size size = api_resolve_size(region->size);
    if ((region->size.width | region->size.height | region->size.depth) == 0) {
        size = (pw_size){level.width - MINIMUM(origin.x, level.width - 1),
                         level.height - MINIMUM(origin.y, level.height - 1),
                         level.depth - MINIMUM(origin.z, level.depth - 1)};
    }
    const struct pixel_format *format = api_format_of(texture);
    if (!fit_to_blocks(origin.x, &size.width, level.width, format->block_width) ||
        !fit_to_blocks(origin.y, &size.height, level.height, format->block_height)) {
        return api_fail(error, RULE_BLOCK_ALIGNMENT,
                        "%ux%u texels at (%u, %u) split the %ux%u blocks of %s texture '%s'",
                        size.width, size.height, origin.x, origin.y, format->block_width,
                        format->block_height, format->name, api_name(texture));
    }
    region->size = size;
    return (fits(origin.x, size.width, level.width) && fits(origin.y, size.height, level.height) &&
            fits(origin.z, size.depth, level.depth)) ||
           api_fail(
               error, RULE_TEXTURE_RANGE,
               "%ux%ux%u texels at (%u, %u, %u) leave level %u of texture '%s', which is %ux%ux%u",
               size.width, size.height, size.depth, origin.x, origin.y, origin.z, region->level,
               api_name(texture), level.width, level.height, level.depth);
}

static bool resolve_pitch(uint64_t *pitch, uint64_t least, uint64_t unit, const char *name,
                          pw_error *error) {
    const uint64_t most = UINT64_C(1) << 40;
    *pitch = *pitch ? *pitch : least;
    return (*pitch >= least && *pitch <= most && *pitch % MAXIMUM(unit, 1) == 0) ||
           api_fail(error, RULE_TEXEL_LAYOUT,
                    "%s is %" PRIu64 ", and must be a multiple of %" PRIu64 " from %" PRIu64
                    " to 2^40",
                    name, *pitch, unit, least);
}

bool api_resolve_layout(pw_texel_layout *layout, pw_size size, uint32_t texel_size,
                        uint64_t *extent, pw_error *error) {
    uint64_t row = (uint64_t)size.width * texel_size;
    if (size.depth == 1) {
        layout->bytes_per_image = 0;
    }
    if (!resolve_pitch(&layout->bytes_per_row, row, texel_size, "bytesPerRow", error) ||
        !resolve_pitch(&layout->bytes_per_image, layout->bytes_per_row * size.height, texel_size,
                       "bytesPerImage", error)) {
        return false;
    }
    *extent = layout->bytes_per_image * (size.depth - 1) +
              layout->bytes_per_row * (size.height - 1) + row;
    return true;
}

static bool transfer(pw_texture *texture, pw_texture_region region, void *bytes,
                     pw_texel_layout layout, bool to_texture, pw_error *error) {
    HOST_CALL();
    uint64_t extent = 0;
    if (!api_require(texture, "the texture", error) || !api_require(bytes, "the bytes", error) ||
        !api_resolve_region(texture, &region, error) ||
        !api_resolve_layout(&layout, backend_size_in_blocks(texture, region.size),
                            api_format_of(texture)->size, &extent, error)) {
        return false;
    }
    if (texture->descriptor.storage_mode == PW_STORAGE_MODE_PRIVATE) {
        return api_fail(error, RULE_STORAGE_MODE,
                        "texture '%s' is private, so only a blit can copy its texels",
                        api_name(texture));
    }
    if (texture->descriptor.sample_count > 1) {
        return api_fail(error, RULE_TEXTURE_TYPE,
                        "the host cannot reach the samples of multisample texture '%s'",
                        api_name(texture));
    }
    const struct backend *backend = texture->object.device->backend;
    return region.size.width == 0 ||
           backend->transfer_texels(texture, region, bytes, layout, to_texture, error);
}

bool pw_texture_replace_region(pw_texture *texture, pw_texture_region region, const void *bytes,
                               pw_texel_layout layout, pw_error *error) {
    return transfer(texture, region, (void *)bytes, layout, true, error);
}

bool pw_texture_get_bytes(pw_texture *texture, pw_texture_region region, void *bytes,
                          pw_texel_layout layout, pw_error *error) {
    return transfer(texture, region, bytes, layout, false, error);
}

bool pw_texture_find_undefined(const pw_texture *texture, pw_texture_region region,
                               pw_origin *first) {
    HOST_CALL();
    const struct backend *backend = texture->object.device->backend;
    return backend->find_undefined_texel && api_resolve_region(texture, &region, NULL) &&
           backend->find_undefined_texel(texture, region, first);
}
