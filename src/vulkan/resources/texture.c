#include "vulkan/resources/texture.h"

#include "backend/blocks.h"
#include "base/memory.h"
#include "vulkan/driver/formats.h"
#include "vulkan/resources/imports.h"
#include <string.h>

enum {
    ATTACHMENT_USAGE = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT |
                       VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
};

struct vulkan_view {
    struct vulkan_view_key key;
    VkImageView handle;
    struct vulkan_view *next;
};

static const struct {
    VkImageType image;
    VkImageViewType view;
} types[] = {
    [PW_TEXTURE_TYPE_1D] = {VK_IMAGE_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D},
    [PW_TEXTURE_TYPE_1D_ARRAY] = {VK_IMAGE_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D_ARRAY},
    [PW_TEXTURE_TYPE_2D] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D},
    [PW_TEXTURE_TYPE_2D_ARRAY] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY},
    [PW_TEXTURE_TYPE_2D_MULTISAMPLE] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D},
    [PW_TEXTURE_TYPE_2D_MULTISAMPLE_ARRAY] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY},
    [PW_TEXTURE_TYPE_CUBE] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE},
    [PW_TEXTURE_TYPE_CUBE_ARRAY] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY},
    [PW_TEXTURE_TYPE_3D] = {VK_IMAGE_TYPE_3D, VK_IMAGE_VIEW_TYPE_3D},
};

static const struct {
    pw_texture_usage usage;
    VkFormatFeatureFlags feature;
    VkImageUsageFlags image_usage;
    const char *purpose;
} usages[] = {
    {PW_TEXTURE_USAGE_SHADER_READ, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT, VK_IMAGE_USAGE_SAMPLED_BIT,
     "shader reads"},
    {PW_TEXTURE_USAGE_SHADER_WRITE, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT, VK_IMAGE_USAGE_STORAGE_BIT,
     "shader writes"},
    {PW_TEXTURE_USAGE_RENDER_TARGET, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT,
     VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT, "rendering"},
    {PW_TEXTURE_USAGE_RENDER_TARGET, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT,
     VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, "rendering"},
};

bool vulkan_check_format(const struct vulkan_device *device, pw_pixel_format format,
                         VkFormatFeatureFlags2 features, const char *purpose, pw_error *error) {
    return (device->formats[format].of_images & features) == features ||
           vulkan_refuse(device, error, "%s with the format %s", purpose,
                         pixel_format_get(format)->name);
}

// A usage that the format cannot have is left out here, and refused if it is ever tried.
static VkImageUsageFlags image_usage(const struct vulkan_device *device,
                                     const pw_texture_descriptor *descriptor) {
    VkFormatFeatureFlags2 features = device->formats[descriptor->pixel_format].of_images;
    // A texture that is only resolved into is an attachment to Vulkan, though not to Metal.
    uint32_t wanted = descriptor->usage | PW_TEXTURE_USAGE_SHADER_READ;
    if (types[descriptor->texture_type].image != VK_IMAGE_TYPE_1D) {
        wanted |= PW_TEXTURE_USAGE_RENDER_TARGET;
    }
    if (descriptor->width > vulkan_limits(device)->maxFramebufferWidth ||
        descriptor->height > vulkan_limits(device)->maxFramebufferHeight) {
        wanted &= ~PW_TEXTURE_USAGE_RENDER_TARGET;
    }
    VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    for (size_t i = 0; i < COUNT_OF(usages); i++) {
        if ((wanted & usages[i].usage) && (features & usages[i].feature)) {
            usage |= usages[i].image_usage;
        }
    }
    if (descriptor->storage_mode == PW_STORAGE_MODE_MEMORYLESS && (usage & ATTACHMENT_USAGE)) {
        return (usage & ATTACHMENT_USAGE) | VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    }
    return usage;
}

static bool can_create(const struct vulkan_device *device, const VkImageCreateInfo *info) {
    VkImageFormatProperties limits;
    return info->format != VK_FORMAT_UNDEFINED &&
           vkGetPhysicalDeviceImageFormatProperties(device->capabilities.physical, info->format,
                                                    info->imageType, info->tiling, info->usage,
                                                    info->flags, &limits) == VK_SUCCESS &&
           info->extent.width <= limits.maxExtent.width &&
           info->extent.height <= limits.maxExtent.height &&
           info->extent.depth <= limits.maxExtent.depth && info->mipLevels <= limits.maxMipLevels &&
           info->arrayLayers <= limits.maxArrayLayers && (limits.sampleCounts & info->samples);
}

// A view may be written although the texture's own format, such as an sRGB one, cannot be.
static void allow_writable_views(const struct vulkan_device *device, VkImageCreateInfo *info) {
    VkImageCreateInfo extended = *info;
    extended.flags |= VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    extended.usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    if (can_create(device, &extended)) {
        *info = extended;
    }
}

static VkFormat image_format(pw_pixel_format format, bool is_decoded) {
    return vulkan_pixel_format(is_decoded ? vulkan_decoded_format(format) : format);
}

static VkImageCreateInfo describe(const struct vulkan_device *device,
                                  const pw_texture_descriptor *descriptor, bool is_decoded) {
    const struct pixel_format *format = pixel_format_get(descriptor->pixel_format);
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = types[descriptor->texture_type].image,
        .format = image_format(descriptor->pixel_format, is_decoded),
        .extent = {descriptor->width, descriptor->height, descriptor->depth},
        .mipLevels = descriptor->mipmap_level_count,
        .arrayLayers = backend_slice_count(descriptor),
        .samples = (VkSampleCountFlagBits)descriptor->sample_count,
        .usage = image_usage(device, descriptor),
    };
    bool has_srgb_twin = format->encoding == CHANNEL_UNORM && format->channels[0].bits == 8;
    if (pixel_format_is_compressed(format) ||
        (pixel_format_is_color(format) &&
         (has_srgb_twin || (descriptor->usage & PW_TEXTURE_USAGE_PIXEL_FORMAT_VIEW)))) {
        info.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
    }
    if (info.imageType == VK_IMAGE_TYPE_2D && info.arrayLayers >= 6 && info.samples == 1 &&
        descriptor->width == descriptor->height) {
        info.flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    }
    if (info.imageType == VK_IMAGE_TYPE_3D && (info.usage & ATTACHMENT_USAGE)) {
        info.flags |= VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
    }
    if ((info.flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT) &&
        (descriptor->usage & PW_TEXTURE_USAGE_SHADER_WRITE) &&
        !(info.usage & (VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT))) {
        allow_writable_views(device, &info);
    }
    return info;
}

// A device may have a compressed format, but not in three dimensions.
static bool needs_decoding(const struct vulkan_device *device,
                           const pw_texture_descriptor *descriptor) {
    if (!pixel_format_is_compressed(pixel_format_get(descriptor->pixel_format))) {
        return false;
    }
    VkImageCreateInfo info = describe(device, descriptor, false);
    return device->formats[descriptor->pixel_format].is_decoded || !can_create(device, &info);
}

uint64_t vulkan_texel_span(const pw_texture_descriptor *descriptor) {
    return (uint64_t)(descriptor->height - 1) * descriptor->bytes_per_row +
           (uint64_t)descriptor->width * pw_pixel_format_size(descriptor->pixel_format);
}

pw_size_and_align vulkan_measure_texture(pw_device *common,
                                         const pw_texture_descriptor *descriptor) {
    struct vulkan_device *device = common->native;
    if (descriptor->texture_type == PW_TEXTURE_TYPE_TEXTURE_BUFFER) {
        return vulkan_measure_buffer(common, vulkan_texel_span(descriptor));
    }
    VkImageCreateInfo info = describe(device, descriptor, needs_decoding(device, descriptor));
    VkImage image = VK_NULL_HANDLE;
    VkMemoryRequirements needs = {.alignment = 1};
    if (can_create(device, &info) &&
        vkCreateImage(device->handle, &info, NULL, &image) == VK_SUCCESS) {
        vkGetImageMemoryRequirements(device->handle, image, &needs);
        vkDestroyImage(device->handle, image, NULL);
    }
    return vulkan_image_room(device, needs);
}

// Some GPUs cannot keep an image in memory that the host maps. An image of a shared heap then gets
// memory of its own, which Metal allows: what aliased textures hold is undefined.
static bool bind_image(struct vulkan_device *device, struct vulkan_texture *native,
                       pw_error *error) {
    const pw_texture_descriptor *descriptor = &native->common->descriptor;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device->handle, native->image, &needs);
    pw_size_and_align room = vulkan_image_room(device, needs);
    bool is_placed = descriptor->heap && native->common->root == native->common;
    struct vulkan_heap *heap = is_placed ? descriptor->heap->native : NULL;
    const struct vulkan_memory *memory = &native->memory;
    uint64_t offset = 0;
    if (heap && (needs.memoryTypeBits >> heap->memory.type & 1) &&
        heap->memory.offset % room.align == 0) {
        memory = &heap->memory;
        offset = descriptor->heap_offset;
        pthread_mutex_lock(&device->queue_lock);
        native->heap = heap;
        native->heap_size = room.size;
        native->next_in_heap = heap->textures;
        heap->textures = native;
        pthread_mutex_unlock(&device->queue_lock);
    } else {
        bool is_transient = descriptor->storage_mode == PW_STORAGE_MODE_MEMORYLESS;
        if (!vulkan_allocate(device,
                             (VkMemoryRequirements){room.size, room.align, needs.memoryTypeBits},
                             is_transient ? VULKAN_MEMORY_TRANSIENT : VULKAN_MEMORY_DEVICE,
                             &native->memory, error)) {
            return false;
        }
    }
    return vulkan_check(
        vkBindImageMemory(device->handle, native->image, memory->handle, memory->offset + offset),
        "give a texture its memory", error);
}

static bool create_image(struct vulkan_device *device, struct vulkan_texture *native,
                         pw_error *error) {
    const pw_texture_descriptor *descriptor = &native->common->descriptor;
    VkImageCreateInfo info = describe(device, descriptor, native->is_decoded);
    native->usage = info.usage;
    if (vulkan_aspects(descriptor->pixel_format) != VK_IMAGE_ASPECT_COLOR_BIT &&
        !vulkan_check_drawing(device, "depth and stencil textures", error)) {
        return false;
    }
    if (!can_create(device, &info)) {
        return vulkan_refuse(
            device, error, "%s %s textures of %ux%ux%u with %u layers and %u samples",
            pixel_format_get(descriptor->pixel_format)->name,
            pw_enum_name(PW_ENUM_TEXTURE_TYPE, descriptor->texture_type), descriptor->width,
            descriptor->height, descriptor->depth, info.arrayLayers, descriptor->sample_count);
    }
    return vulkan_check(vkCreateImage(device->handle, &info, NULL, &native->image),
                        "create a texture", error) &&
           bind_image(device, native, error);
}

struct vulkan_place vulkan_place_of_texels(const pw_texture *texture) {
    const pw_buffer *buffer = texture->descriptor.buffer;
    return buffer ? vulkan_place_of(buffer, texture->descriptor.buffer_offset)
                  : (struct vulkan_place){vulkan_root(texture)->texels.handle};
}

// Returns false if the device cannot have such a view.
static bool describe_texel_view(const struct vulkan_device *device, struct vulkan_texture *native,
                                VkBufferViewCreateInfo *info) {
    const VkFormatFeatureFlags2 needed =
        VK_FORMAT_FEATURE_2_UNIFORM_TEXEL_BUFFER_BIT | VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT;
    const pw_texture_descriptor *descriptor = &native->common->descriptor;
    uint32_t texel_size = pw_pixel_format_size(descriptor->pixel_format);
    struct vulkan_place place = vulkan_place_of_texels(native->common);
    uint64_t before = place.offset % vulkan_limits(device)->minTexelBufferOffsetAlignment;
    native->first_texel = before / texel_size;
    *info = (VkBufferViewCreateInfo){
        .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
        .buffer = place.buffer,
        .format = vulkan_pixel_format(descriptor->pixel_format),
        .offset = place.offset - before,
        .range = before + vulkan_texel_span(descriptor),
    };
    return (device->formats[descriptor->pixel_format].of_buffers & needed) == needed &&
           before % texel_size == 0 &&
           info->range / texel_size <= vulkan_limits(device)->maxTexelBufferElements &&
           !backend_texture_is_swizzled(descriptor);
}

static bool create_texel_view(struct vulkan_device *device, struct vulkan_texture *native,
                              const VkBufferViewCreateInfo *info, pw_error *error) {
    return vulkan_check(vkCreateBufferView(device->handle, info, NULL, &native->texel_view),
                        "create a texture", error);
}

static bool create_zeroed_texels(struct vulkan_device *device, struct vulkan_texture *native,
                                 uint64_t size, pw_error *error) {
    if (!vulkan_buffer_initialize(device, &native->texels, size, VULKAN_MEMORY_SHARED, error)) {
        return false;
    }
    memset(native->texels.contents, 0, size);
    return true;
}

static bool create_compressed(struct vulkan_device *device, struct vulkan_texture *native,
                              pw_error *error) {
    const pw_texture *texture = native->common;
    const pw_texture_descriptor *descriptor = &texture->descriptor;
    if (texture->root == texture) {
        native->is_decoded = needs_decoding(device, descriptor);
        return (!native->is_decoded ||
                create_zeroed_texels(device, native, backend_size_of_blocks(descriptor), error)) &&
               create_image(device, native, error);
    }
    const struct pixel_format *viewed = backend_format_of(texture);
    const struct pixel_format *stored = backend_format_of(texture->root);
    native->is_decoded = vulkan_root(texture)->is_decoded;
    if (native->is_decoded) {
        return blocks_decode_alike(viewed, stored) || create_image(device, native, error);
    }
    return !device->formats[descriptor->pixel_format].is_decoded ||
           vulkan_refuse(device, error, "%s views of %s textures", viewed->name, stored->name);
}

static bool create_texture_buffer(struct vulkan_device *device, struct vulkan_texture *native,
                                  pw_error *error) {
    const pw_texture *texture = native->common;
    const pw_texture_descriptor *descriptor = &texture->descriptor;
    if (texture->root == texture && !descriptor->buffer &&
        !create_zeroed_texels(device, native, vulkan_texel_span(descriptor), error)) {
        return false;
    }
    VkBufferViewCreateInfo info;
    if (!describe_texel_view(device, native, &info)) {
        return vulkan_refuse(device, error, "%stexture buffers of %u %s texels",
                             backend_texture_is_swizzled(descriptor) ? "swizzled " : "",
                             descriptor->width, pixel_format_get(descriptor->pixel_format)->name);
    }
    return create_texel_view(device, native, &info, error);
}

// A texture that is used in place is bound as a storage texel buffer, whether shaders read or write
// it.
static bool can_be_in_place(const struct vulkan_device *device, pw_pixel_format format) {
    const VkPhysicalDeviceFeatures *features = &device->capabilities.core.features;
    const VkFormatFeatureFlags2 unformatted = VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT |
                                              VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;
    return vulkan_storage_format(format) ||
           (features->shaderStorageImageReadWithoutFormat &&
            features->shaderStorageImageWriteWithoutFormat &&
            (device->formats[format].of_buffers & unformatted) == unformatted);
}

bool vulkan_texture_create(pw_texture *texture, pw_error *error) {
    struct vulkan_texture *native = memory_allocate(1, sizeof *native);
    texture->native = native;
    if (!native) {
        return error_out_of_memory(error);
    }
    native->common = texture;
    struct vulkan_device *device = vulkan_device_of(texture);
    if (texture->descriptor.buffer && !vulkan_import_buffer(texture->descriptor.buffer, error)) {
        return false;
    }
    if (vulkan_is_texture_buffer(texture)) {
        return create_texture_buffer(device, native, error);
    }
    if (pixel_format_is_compressed(backend_format_of(texture))) {
        return create_compressed(device, native, error);
    }
    VkBufferViewCreateInfo info;
    bool has_texel_view = texture->descriptor.buffer &&
                          texture->descriptor.texture_type == PW_TEXTURE_TYPE_2D &&
                          can_be_in_place(device, texture->descriptor.pixel_format) &&
                          describe_texel_view(device, native, &info);
    return (!has_texel_view || create_texel_view(device, native, &info, error)) &&
           (texture->root != texture || create_image(device, native, error));
}

static void leave_heap(struct vulkan_device *device, const struct vulkan_texture *native) {
    pthread_mutex_lock(&device->queue_lock);
    struct vulkan_texture **link = &native->heap->textures;
    while (*link != native) {
        link = &(*link)->next_in_heap;
    }
    *link = native->next_in_heap;
    pthread_mutex_unlock(&device->queue_lock);
}

void vulkan_texture_destroy(pw_texture *texture) {
    struct vulkan_device *device = vulkan_device_of(texture);
    struct vulkan_texture *native = texture->native;
    if (native->heap) {
        leave_heap(device, native);
    }
    while (native->views) {
        struct vulkan_view *view = native->views;
        native->views = view->next;
        vkDestroyImageView(device->handle, view->handle, NULL);
        memory_free(view);
    }
    vkDestroyBufferView(device->handle, native->texel_view, NULL);
    vulkan_buffer_release(device, &native->texels);
    vkDestroyImage(device->handle, native->image, NULL);
    vulkan_free(device, &native->memory);
    memory_free(native);
}

static VkComponentSwizzle swizzle_of(const pw_texture *texture, int channel) {
    // Apart from the default, which has been resolved, the two enums are in the same order.
    VkComponentSwizzle source = (VkComponentSwizzle)texture->descriptor.swizzle[channel];
    if (texture->descriptor.pixel_format != PW_PIXEL_FORMAT_A8_UNORM ||
        source < VK_COMPONENT_SWIZZLE_R) {
        return source;
    }
    return source == VK_COMPONENT_SWIZZLE_A ? VK_COMPONENT_SWIZZLE_R : VK_COMPONENT_SWIZZLE_ZERO;
}

static VkImageViewCreateInfo describe_view(const pw_texture *texture, struct vulkan_view_key key) {
    const pw_texture_descriptor *descriptor = &texture->descriptor;
    VkImageAspectFlags aspects = vulkan_aspects(descriptor->pixel_format);
    const struct vulkan_texture *owner = vulkan_image_owner(texture);
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = owner->image,
        .viewType =
            key.is_flat ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : types[descriptor->texture_type].view,
        .format = image_format(descriptor->pixel_format, owner->is_decoded),
        // Of a format with depth and stencil, a shader reads the depth, whose aspect is the lower
        // bit.
        .subresourceRange = {aspects & -aspects, texture->first_level - owner->common->first_level,
                             descriptor->mipmap_level_count,
                             texture->first_slice - owner->common->first_slice,
                             backend_slice_count(descriptor)},
    };
    if (key.usage == VK_IMAGE_USAGE_SAMPLED_BIT) {
        info.components = (VkComponentMapping){swizzle_of(texture, 0), swizzle_of(texture, 1),
                                               swizzle_of(texture, 2), swizzle_of(texture, 3)};
    } else if (key.usage == VK_IMAGE_USAGE_STORAGE_BIT) {
        info.subresourceRange.baseMipLevel += key.level;
        info.subresourceRange.levelCount = 1;
    } else {
        bool is_1d = types[descriptor->texture_type].image == VK_IMAGE_TYPE_1D;
        info.viewType =
            is_1d ? VK_IMAGE_VIEW_TYPE_1D_ARRAY
                  : (key.layer_count > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D);
        info.subresourceRange =
            (VkImageSubresourceRange){vulkan_aspects(texture->root->descriptor.pixel_format),
                                      texture->first_level + key.level, 1,
                                      texture->first_slice + key.first_layer, key.layer_count};
    }
    return info;
}

static bool check_view_usage(struct vulkan_recorder *recorder, const pw_texture *texture,
                             VkImageUsageFlags usage) {
    size_t row = 0;
    while (usages[row].image_usage != usage) {
        row++;
    }
    return vulkan_check_format(recorder->device, texture->descriptor.pixel_format,
                               usages[row].feature, usages[row].purpose, recorder->error) &&
           ((vulkan_root(texture)->usage & usage) == usage ||
            vulkan_refuse(recorder->device, recorder->error, "%s through a view of a %s texture",
                          usages[row].purpose,
                          pixel_format_get(texture->root->descriptor.pixel_format)->name));
}

VkImageView vulkan_image_view(struct vulkan_recorder *recorder, const pw_texture *texture,
                              struct vulkan_view_key key) {
    struct vulkan_texture *native = texture->native;
    for (const struct vulkan_view *view = native->views; view; view = view->next) {
        if (memcmp(&view->key, &key, sizeof key) == 0) {
            return view->handle;
        }
    }
    if (!check_view_usage(recorder, texture, key.usage)) {
        return VK_NULL_HANDLE;
    }
    struct vulkan_view *view = memory_allocate(1, sizeof *view);
    if (!view) {
        memory_exhausted();
    }
    VkImageViewUsageCreateInfo usage = {VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, NULL,
                                        key.usage};
    VkImageViewCreateInfo info = describe_view(texture, key);
    info.pNext = &usage;
    if (!vulkan_check(vkCreateImageView(recorder->device->handle, &info, NULL, &view->handle),
                      "view a texture", recorder->error)) {
        memory_free(view);
        return VK_NULL_HANDLE;
    }
    view->key = key;
    view->next = native->views;
    native->views = view;
    return view->handle;
}
