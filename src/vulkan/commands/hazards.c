// What must happen to a resource around a command: an image's first transition, another after its
// memory was aliased, and the copies between a 2D texture's image and the buffer under it.
#include "vulkan/commands/commands.h"

#include "vulkan/commands/compressed.h"
#include "vulkan/driver/formats.h"

static bool overlaps(const struct vulkan_texture *texture, uint64_t offset, uint64_t size) {
    uint64_t start = texture->common->descriptor.heap_offset;
    return start < offset + size && offset < start + texture->heap_size;
}

static void invalidate_overlapping(struct vulkan_recorder *recorder, const struct vulkan_heap *heap,
                                   uint64_t offset, uint64_t size) {
    for (struct vulkan_texture *other = heap->textures; other; other = other->next_in_heap) {
        if (other->is_initialized && overlaps(other, offset, size)) {
            other->is_initialized = false;
            recorder->image_changes++;
        }
    }
}

bool vulkan_is_aliased(const pw_texture *texture) {
    const struct vulkan_texture *native = vulkan_root(texture);
    const struct vulkan_texture *other =
        native->heap && !native->is_initialized ? native->heap->textures : NULL;
    for (; other; other = other->next_in_heap) {
        if (other->is_initialized &&
            overlaps(other, native->common->descriptor.heap_offset, native->heap_size)) {
            return true;
        }
    }
    return false;
}

static bool initialize_image(struct vulkan_recorder *recorder, struct vulkan_texture *native) {
    const pw_texture_descriptor *descriptor = &native->common->descriptor;
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkImageSubresourceRange whole = {vulkan_aspects(descriptor->pixel_format), 0,
                                     VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
    VkImageMemoryBarrier transition = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .image = native->image,
        .subresourceRange = whole,
    };
    ARRAY_PUSH(&recorder->arena, &recorder->initialized_textures, native);
    native->is_initialized = true;
    recorder->image_changes++;
    vkCmdPipelineBarrier(recorder->commands, all, all, 0, 0, NULL, 0, NULL, 1, &transition);
    if (!native->is_decoded &&
        (descriptor->heap || !(native->usage & VK_IMAGE_USAGE_TRANSFER_DST_BIT))) {
        return true;
    }
    if (pixel_format_is_compressed(pixel_format_get(descriptor->pixel_format))) {
        return vulkan_fill_compressed_image(recorder, native);
    }
    if (whole.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT) {
        vkCmdClearColorImage(recorder->commands, native->image, VK_IMAGE_LAYOUT_GENERAL,
                             &(VkClearColorValue){{0}}, 1, &whole);
    } else {
        vkCmdClearDepthStencilImage(recorder->commands, native->image, VK_IMAGE_LAYOUT_GENERAL,
                                    &(VkClearDepthStencilValue){0}, 1, &whole);
    }
    vulkan_barrier(recorder);
    return true;
}

// Vulkan does not let the program choose an image's row pitch, so the image is a copy of the
// buffer.
static bool synchronize_with_buffer(struct vulkan_recorder *recorder, pw_texture *root,
                                    pw_texture_region region, bool to_texture) {
    const pw_texture_descriptor *descriptor = &root->descriptor;
    if (!vulkan_is_2d_over_buffer(root)) {
        return true;
    }
    uint64_t offset = (uint64_t)region.origin.y * descriptor->bytes_per_row +
                      (uint64_t)region.origin.x * pw_pixel_format_size(descriptor->pixel_format);
    struct backend_blit_end buffer = {
        descriptor->buffer,
        descriptor->buffer_offset + offset,
        {descriptor->bytes_per_row, descriptor->bytes_per_row * descriptor->height}};
    struct backend_blit_end texture = {.texture = root, .region = region};
    struct backend_blit blit =
        to_texture ? (struct backend_blit){BACKEND_BLIT_BUFFER_TO_TEXTURE, buffer, texture}
                   : (struct backend_blit){BACKEND_BLIT_TEXTURE_TO_BUFFER, texture, buffer};
    vulkan_barrier(recorder);
    bool succeeded = vulkan_record_blit(recorder, &blit);
    vulkan_barrier(recorder);
    return succeeded;
}

bool vulkan_acquire(struct vulkan_recorder *recorder, const struct backend_object *resource) {
    if (resource->kind == BACKEND_OBJECT_BUFFER) {
        const pw_buffer_descriptor *buffer = &((const pw_buffer *)resource)->descriptor;
        if (buffer->heap) {
            invalidate_overlapping(recorder, buffer->heap->native, buffer->heap_offset,
                                   buffer->length);
        }
        return true;
    }
    pw_texture *root = ((const pw_texture *)resource)->root;
    struct vulkan_texture *native = root->native;
    if (native->image && !native->is_initialized) {
        if (native->heap) {
            invalidate_overlapping(recorder, native->heap, root->descriptor.heap_offset,
                                   native->heap_size);
        }
        if (!initialize_image(recorder, native)) {
            return false;
        }
    }
    struct vulkan_texture *owner = vulkan_image_owner((const pw_texture *)resource);
    if (owner != native &&
        (!owner->is_initialized || owner->block_writes != native->block_writes)) {
        return initialize_image(recorder, owner);
    }
    return !root->descriptor.buffer ||
           (vulkan_acquire(recorder, &root->descriptor.buffer->object) &&
            synchronize_with_buffer(
                recorder, root,
                (pw_texture_region){.size = backend_level_size(&root->descriptor, 0)}, true));
}

bool vulkan_write_back(struct vulkan_recorder *recorder, const pw_texture *texture,
                       pw_texture_region region) {
    return synchronize_with_buffer(recorder, texture->root, region, false);
}
