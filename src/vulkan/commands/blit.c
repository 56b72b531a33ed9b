// Records fills, copies and mipmap generation.
#include "vulkan/commands/commands.h"

#include "backend/blocks.h"
#include "vulkan/commands/compressed.h"
#include "vulkan/driver/formats.h"
#include "vulkan/resources/imports.h"

enum {
    WORD = 4
}; // Vulkan fills only whole words, and copies depth and stencil only at them.

static VkImageSubresourceLayers layers_of(const pw_texture *texture, pw_texture_region region,
                                          pw_blit_option option) {
    VkImageAspectFlags aspects = vulkan_aspects(texture->descriptor.pixel_format);
    if (option != PW_BLIT_OPTION_NONE) {
        aspects = option == PW_BLIT_OPTION_DEPTH_FROM_DEPTH_STENCIL ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                                    : VK_IMAGE_ASPECT_STENCIL_BIT;
    }
    return (VkImageSubresourceLayers){aspects, texture->first_level + region.level,
                                      texture->first_slice + region.slice, 1};
}

static VkOffset3D offset_of(pw_origin origin) {
    return (VkOffset3D){(int32_t)origin.x, (int32_t)origin.y, (int32_t)origin.z};
}

static VkExtent3D extent_of(pw_size size) {
    return (VkExtent3D){size.width, size.height, size.depth};
}

static bool fill(struct vulkan_recorder *recorder, const struct backend_blit *blit) {
    struct vulkan_place start = vulkan_place_of(blit->destination.buffer, blit->destination.offset);
    uint64_t end = start.offset + blit->length;
    uint64_t first_word = MINIMUM(align_up(start.offset, WORD), end);
    uint64_t last_word = MAXIMUM(end / WORD * WORD, first_word);
    uint32_t word = blit->value * 0x01010101U;
    if (first_word < last_word) {
        vkCmdFillBuffer(recorder->commands, start.buffer, first_word, last_word - first_word, word);
    }
    if (first_word == start.offset && last_word == end) {
        return true;
    }
    struct vulkan_scratch edge;
    if (!vulkan_copy_to_scratch(recorder, &word, sizeof word, &edge)) {
        return false;
    }
    vulkan_copy_bytes(recorder, edge.place, start, first_word - start.offset);
    vulkan_copy_bytes(recorder, edge.place, (struct vulkan_place){start.buffer, last_word},
                      end - last_word);
    return true;
}

static struct vulkan_linear_texels linear_of(const struct backend_blit_end *end) {
    if (end->buffer) {
        return (struct vulkan_linear_texels){vulkan_place_of(end->buffer, end->offset),
                                             end->layout};
    }
    uint64_t texel_size = backend_copied_texel_size(end->texture, PW_BLIT_OPTION_NONE);
    struct vulkan_linear_texels linear = {
        vulkan_place_of_texels(end->texture),
        {end->region.size.width * texel_size, end->region.size.width * texel_size}};
    linear.place.offset += end->region.origin.x * texel_size;
    return linear;
}

bool vulkan_copy_linear(struct vulkan_recorder *recorder, struct vulkan_linear_texels linear,
                        const struct backend_blit_end *textured, pw_blit_option option,
                        bool to_texture) {
    const pw_texture *texture = textured->texture;
    uint32_t texel_size = backend_copied_texel_size(texture, option);
    if (vulkan_is_texture_buffer(texture)) {
        struct vulkan_linear_texels from = to_texture ? linear : linear_of(textured);
        struct vulkan_linear_texels to = to_texture ? linear_of(textured) : linear;
        vulkan_copy_bytes(recorder, from.place, to.place,
                          (uint64_t)textured->region.size.width * texel_size);
        return true;
    }
    if (vulkan_root(texture)->is_decoded) {
        return vulkan_copy_blocks(recorder, textured, linear.place, linear.layout, to_texture);
    }
    const struct pixel_format *format = backend_format_of(texture);
    VkBufferImageCopy copy = {
        .bufferOffset = linear.place.offset,
        .bufferRowLength =
            (uint32_t)(linear.layout.bytes_per_row / texel_size) * format->block_width,
        .bufferImageHeight =
            (uint32_t)(linear.layout.bytes_per_image / linear.layout.bytes_per_row) *
            format->block_height,
        .imageSubresource = layers_of(texture, textured->region, option),
        .imageOffset = offset_of(textured->region.origin),
        .imageExtent = extent_of(textured->region.size),
    };
    bool is_color = copy.imageSubresource.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT;
    if (!vulkan_check_alignment(recorder->device, copy.bufferOffset, is_color ? texel_size : WORD,
                                is_color ? "copies of texels" : "copies of depth or stencil",
                                recorder->error)) {
        return false;
    }
    VkImage image = vulkan_root(texture)->image;
    if (to_texture) {
        vkCmdCopyBufferToImage(recorder->commands, linear.place.buffer, image,
                               VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
    } else {
        vkCmdCopyImageToBuffer(recorder->commands, image, VK_IMAGE_LAYOUT_GENERAL,
                               linear.place.buffer, 1, &copy);
    }
    return true;
}

static bool copy_texels(struct vulkan_recorder *recorder, const struct backend_blit *blit) {
    const struct backend_blit_end *from = &blit->source;
    const struct backend_blit_end *to = &blit->destination;
    if (to->texture && (from->buffer || vulkan_is_texture_buffer(from->texture))) {
        return vulkan_copy_linear(recorder, linear_of(from), to, blit->option, true);
    }
    if (to->buffer || vulkan_is_texture_buffer(to->texture)) {
        return vulkan_copy_linear(recorder, linear_of(to), from, blit->option, false);
    }
    VkImageCopy copy = {layers_of(from->texture, from->region, PW_BLIT_OPTION_NONE),
                        offset_of(from->region.origin),
                        layers_of(to->texture, to->region, PW_BLIT_OPTION_NONE),
                        offset_of(to->region.origin), extent_of(from->region.size)};
    vkCmdCopyImage(recorder->commands, vulkan_root(from->texture)->image, VK_IMAGE_LAYOUT_GENERAL,
                   vulkan_root(to->texture)->image, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
    return true;
}

static bool generate_mipmaps(struct vulkan_recorder *recorder, const pw_texture *texture) {
    const pw_texture_descriptor *descriptor = &texture->descriptor;
    const VkFormatFeatureFlags needed = VK_FORMAT_FEATURE_BLIT_SRC_BIT |
                                        VK_FORMAT_FEATURE_BLIT_DST_BIT |
                                        VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    if (descriptor->pixel_format != texture->root->descriptor.pixel_format) {
        return vulkan_refuse(recorder->device, recorder->error,
                             "mipmap generation through a view of another format");
    }
    if (!vulkan_check_drawing(recorder->device, "mipmap generation", recorder->error) ||
        !vulkan_check_format(recorder->device, descriptor->pixel_format, needed,
                             "mipmap generation", recorder->error)) {
        return false;
    }
    VkImage image = vulkan_root(texture)->image;
    for (uint32_t level = 1; level < descriptor->mipmap_level_count; level++) {
        pw_size from = backend_level_size(descriptor, level - 1);
        pw_size to = backend_level_size(descriptor, level);
        VkImageSubresourceLayers layers = {VK_IMAGE_ASPECT_COLOR_BIT,
                                           texture->first_level + level - 1, texture->first_slice,
                                           backend_slice_count(descriptor)};
        VkImageBlit blit = {layers,
                            {{0}, offset_of((pw_origin){from.width, from.height, from.depth})},
                            layers,
                            {{0}, offset_of((pw_origin){to.width, to.height, to.depth})}};
        blit.dstSubresource.mipLevel++;
        vulkan_barrier(recorder);
        vkCmdBlitImage(recorder->commands, image, VK_IMAGE_LAYOUT_GENERAL, image,
                       VK_IMAGE_LAYOUT_GENERAL, 1, &blit, VK_FILTER_LINEAR);
    }
    return true;
}

bool vulkan_record_blit(struct vulkan_recorder *recorder, const struct backend_blit *blit) {
    switch (blit->kind) {
    case BACKEND_BLIT_FILL:
        return fill(recorder, blit);
    case BACKEND_BLIT_COPY_BUFFER:
        return vulkan_record_buffer_copy(recorder, blit);
    case BACKEND_BLIT_GENERATE_MIPMAPS:
        return generate_mipmaps(recorder, blit->destination.texture);
    default:
        return copy_texels(recorder, blit);
    }
}
