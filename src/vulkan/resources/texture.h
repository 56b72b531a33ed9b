// Textures on the Vulkan device.
#pragma once

#include "vulkan/commands/recorder.h"

// A pw_texture's `native`. A view has only the first four members; the rest is its root's, unless
// it has a decoded image of its own: see commands/compressed.h.
struct vulkan_texture {
    const pw_texture *common;
    struct vulkan_view *views;
    // Of a texture buffer, which has no image. A 2D texture over a buffer has both, if it can.
    VkBufferView texel_view;
    uint32_t first_texel; // In that view, which may have to begin earlier to be aligned.
    // The memory of a texture buffer that was given no buffer, or a decoded texture's compressed
    // blocks.
    struct vulkan_buffer texels;

    VkImage image;
    VkImageUsageFlags usage;
    struct vulkan_memory memory;
    bool is_initialized; // It is in the general layout, and nothing has since aliased it.
    bool is_decoded;
    // A root counts the writes to its blocks. A view has the count that its image has seen.
    uint64_t block_writes;
    // If it lies in a heap's memory.
    struct vulkan_heap *heap;
    uint64_t heap_size;
    struct vulkan_texture *next_in_heap;
};

// No padding, since it is compared as bytes.
struct vulkan_view_key {
    VkImageUsageFlags usage; // One bit, or an attachment's.
    uint32_t is_flat;        // A 2D array, whatever the texture is.
    uint32_t level;          // Of an attachment or a storage image.
    uint32_t first_layer;    // These two for an attachment only.
    uint32_t layer_count;
};

static inline struct vulkan_texture *vulkan_root(const pw_texture *texture) {
    return texture->root->native;
}

static inline struct vulkan_texture *vulkan_image_owner(const pw_texture *texture) {
    struct vulkan_texture *native = texture->native;
    return native->image ? native : vulkan_root(texture);
}

static inline bool vulkan_is_texture_buffer(const pw_texture *texture) {
    return texture->descriptor.texture_type == PW_TEXTURE_TYPE_TEXTURE_BUFFER;
}

static inline bool vulkan_is_2d_over_buffer(const pw_texture *texture) {
    return texture->descriptor.buffer && !vulkan_is_texture_buffer(texture);
}

static inline bool vulkan_lacks_alpha(const pw_texture *texture) {
    return pixel_format_get(texture->descriptor.pixel_format)->channels[3].bits == 0;
}

// Made when first asked for. Null on failure, as when the format cannot have that usage.
VkImageView vulkan_image_view(struct vulkan_recorder *recorder, const pw_texture *texture,
                              struct vulkan_view_key key);

// For a texture buffer or a texture over a buffer: where its texels begin, and the bytes from there
// to the end of the last.
struct vulkan_place vulkan_place_of_texels(const pw_texture *texture);
uint64_t vulkan_texel_span(const pw_texture_descriptor *descriptor);

// Fails unless the format has those features on the device. The error names `purpose`, such as
// "blending".
bool vulkan_check_format(const struct vulkan_device *device, pw_pixel_format format,
                         VkFormatFeatureFlags2 features, const char *purpose, pw_error *error);

// For the back-end table.
pw_size_and_align vulkan_measure_texture(pw_device *common,
                                         const pw_texture_descriptor *descriptor);
bool vulkan_texture_create(pw_texture *texture, pw_error *error);
void vulkan_texture_destroy(pw_texture *texture);
