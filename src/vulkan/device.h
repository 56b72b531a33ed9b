// The Vulkan device's own state.
//
// Every image stays in the general layout, so a barrier between commands is one for all memory.
#pragma once

#include "backend/backend.h"
#include "base/containers/map.h"
#include "vulkan/driver/capabilities.h"
#include "vulkan/driver/formats.h"
#include "vulkan/resources/memory.h"

struct vulkan_device {
    const pw_device *common;
    VkDevice handle;
    struct vulkan_capabilities capabilities;
    uint32_t queue_family;
    bool can_draw;
    struct vulkan_format_features formats[PIXEL_FORMAT_COUNT];
    // Commands are running that cannot be stopped, so nothing may be destroyed or submitted.
    atomic_bool is_abandoned;
    atomic_bool is_lost; // Lost or abandoned. A driver need not report a loss more than once.

    pthread_mutex_t import_lock; // Taken before the next.
    pthread_mutex_t memory_lock;
    struct vulkan_block *blocks;
    uint32_t block_count;
    struct vulkan_buffer *buffers; // Those of the API, linked.
    struct vulkan_pager *pager;    // NULL if no buffer is paged.

    // Held while commands are recorded and sent. It guards what follows, and also whatever is made
    // on first use: image views and the variants of pipelines.
    pthread_mutex_t queue_lock;
    bool has_run_shaders;
    VkQueue queue;
    uint32_t running_count; // Of jobs that have been started and not finished.
    bool needs_barrier;     // The last job failed part of the way, and so did not end with one.
    struct vulkan_frame *spare_frames;
    struct arena arena;
    struct map samplers; // To VkSampler.
    uint32_t sampler_count;
    struct map render_passes;    // To VkRenderPass.
    struct map bindless_layouts; // Only the keys matter.
};

static inline struct vulkan_device *vulkan_device_of(const void *object) {
    return ((const struct backend_object *)object)->device->native;
}

static inline const VkPhysicalDeviceLimits *vulkan_limits(const struct vulkan_device *device) {
    return &device->capabilities.properties.properties.limits;
}

// Returns false, with an error saying that the device "lacks ...".
bool vulkan_refuse(const struct vulkan_device *device, pw_error *error, const char *format, ...)
    PRINTF_LIKE(3, 4);

// Fails on a device that can only compute, with an error that names `purpose`.
bool vulkan_check_drawing(const struct vulkan_device *device, const char *purpose, pw_error *error);

// For the objects that last as long as the device. Returns where the handle for a key is kept; it
// is null at first. Needs the queue lock and a memory guard.
void **vulkan_cached(struct vulkan_device *device, struct map *cache, const void *key, size_t size);

// For the back-end table.
uint32_t vulkan_list_devices(pw_device_info *infos, uint32_t capacity, pw_error *error);
bool vulkan_device_create(pw_device *common, pw_error *error);
void vulkan_device_destroy(pw_device *common);
