// Copies blocks into compressed textures whose format the device lacks, and decodes them on the
// host.
#include "vulkan/commands/compressed.h"

#include "backend/blocks.h"
#include <math.h>
#include <string.h>

// `texture` owns the image.
static void copy_to_image(struct vulkan_recorder *recorder, struct vulkan_place packed,
                          const pw_texture *texture, pw_texture_region region) {
    VkBufferImageCopy copy = {
        .bufferOffset = packed.offset,
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, region.level, region.slice, 1},
        .imageOffset = {(int32_t)region.origin.x, (int32_t)region.origin.y,
                        (int32_t)region.origin.z},
        .imageExtent = {region.size.width, region.size.height, region.size.depth},
    };
    const struct vulkan_texture *native = texture->native;
    vkCmdCopyBufferToImage(recorder->commands, packed.buffer, native->image,
                           VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
}

// Vulkan has no channels of 11, 12 or 14 bits, so each becomes the nearest of 16.
static void widen_channels(const struct pixel_format *format, uint16_t *codes, uint64_t count) {
    bool is_signed = format->encoding == CHANNEL_SNORM;
    double scale = (is_signed ? INT16_MAX : UINT16_MAX) / (double)format->code_of_one;
    for (uint64_t i = 0; i < count; i++) {
        codes[i] = (uint16_t)lrint((int16_t)codes[i] * scale);
    }
}

static bool decode_into_image(struct vulkan_recorder *recorder, const pw_texture *texture,
                              pw_texture_region region) {
    const struct pixel_format *format = backend_format_of(texture);
    uint64_t row = (uint64_t)region.size.width * format->decoded->size;
    pw_texel_layout layout = {row, row * region.size.height};
    uint64_t size = layout.bytes_per_image * region.size.depth;
    struct vulkan_scratch texels;
    if (!vulkan_take_scratch(recorder, size, &texels)) {
        return false;
    }
    backend_decode_region(texture, region, format, vulkan_root(texture)->texels.contents,
                          texels.contents, layout);
    if (format->decoded->code_of_one) {
        widen_channels(format->decoded, (uint16_t *)texels.contents, size / 2);
    }
    copy_to_image(recorder, texels.place, texture, region);
    return true;
}

bool vulkan_copy_blocks(struct vulkan_recorder *recorder, const struct backend_blit_end *textured,
                        struct vulkan_place place, pw_texel_layout layout, bool to_texture) {
    const pw_texture *texture = textured->texture;
    struct vulkan_texture *root = vulkan_root(texture);
    struct backend_block_box box = backend_locate_blocks(texture, textured->region);
    pw_size size = backend_size_in_blocks(texture, textured->region.size);
    for (uint32_t z = 0; z < size.depth; z++) {
        for (uint32_t y = 0; y < size.height; y++) {
            struct vulkan_place given = {place.buffer, place.offset + z * layout.bytes_per_image +
                                                           y * layout.bytes_per_row};
            struct vulkan_place kept = {root->texels.handle, box.offset +
                                                                 z * box.layout.bytes_per_image +
                                                                 y * box.layout.bytes_per_row};
            vulkan_copy_bytes(recorder, to_texture ? given : kept, to_texture ? kept : given,
                              (uint64_t)size.width * backend_format_of(texture)->size);
        }
    }
    if (!to_texture) {
        return true;
    }
    root->block_writes++;
    pw_texture_region affected = backend_affected_region(texture, textured->region);
    if (!vulkan_flush(recorder)) {
        return false;
    }
    // If these commands never run, the image will lack what the blocks now hold, and must be
    // initialised again.
    ARRAY_PUSH(&recorder->arena, &recorder->initialized_textures, root);
    return decode_into_image(recorder, texture->root, backend_region_in_root(texture, affected));
}

bool vulkan_fill_compressed_image(struct vulkan_recorder *recorder, struct vulkan_texture *native) {
    const pw_texture *texture = native->common;
    const pw_texture_descriptor *descriptor = &texture->descriptor;
    struct vulkan_scratch zeros = {0};
    if (!native->is_decoded) {
        uint64_t size =
            descriptor->depth * pixel_format_image_size(backend_format_of(texture),
                                                        descriptor->width, descriptor->height);
        if (!vulkan_take_scratch(recorder, size, &zeros)) {
            return false;
        }
        memset(zeros.contents, 0, size);
    }
    native->block_writes = vulkan_root(texture)->block_writes;
    for (uint32_t level = 0; level < descriptor->mipmap_level_count; level++) {
        for (uint32_t slice = 0; slice < backend_slice_count(descriptor); slice++) {
            pw_texture_region whole = {level, slice, .size = backend_level_size(descriptor, level)};
            if (!native->is_decoded) {
                copy_to_image(recorder, zeros.place, texture, whole);
            } else if (!decode_into_image(recorder, texture, whole)) {
                return false;
            }
        }
    }
    vulkan_barrier(recorder);
    return true;
}
