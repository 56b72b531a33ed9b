#include "vulkan/commands/recorder.h"

#include "base/memory.h"
#include "vulkan/driver/gate.h"
#include "vulkan/resources/texture.h"
#include <string.h>

enum {
    SCRATCH_BUFFER_SIZE = 1 << 20,
    SCRATCH_ALIGNMENT = 64,
    SETS_PER_POOL = 1024,
    DESCRIPTORS_PER_POOL = 4096, // Of each type.
};

struct recording {
    struct vulkan_recorder *recorder;
    const struct vulkan_job *job;
    bool succeeded;
};

void vulkan_barrier(struct vulkan_recorder *recorder) {
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(recorder->commands, all, all | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier,
                         0, NULL, 0, NULL);
}

bool vulkan_take_scratch(struct vulkan_recorder *recorder, uint64_t size,
                         struct vulkan_scratch *scratch) {
    size = align_up(size, SCRATCH_ALIGNMENT);
    if (size > recorder->scratch_left) {
        ARRAY_PUSH(&recorder->arena, &recorder->scratch_buffers,
                   ARENA_NEW(&recorder->arena, struct vulkan_buffer));
        recorder->scratch_left = MAXIMUM(size, SCRATCH_BUFFER_SIZE);
        if (!vulkan_buffer_initialize(recorder->device, ARRAY_LAST(&recorder->scratch_buffers),
                                      recorder->scratch_left, VULKAN_MEMORY_HOST,
                                      recorder->error)) {
            return false;
        }
    }
    const struct vulkan_buffer *buffer = ARRAY_LAST(&recorder->scratch_buffers);
    recorder->scratch_left -= size;
    uint64_t offset = recorder->scratch_left;
    *scratch = (struct vulkan_scratch){
        {buffer->handle, offset}, buffer->contents + offset, buffer->address + offset};
    return true;
}

bool vulkan_copy_to_scratch(struct vulkan_recorder *recorder, const void *bytes, uint64_t size,
                            struct vulkan_scratch *scratch) {
    if (!vulkan_take_scratch(recorder, size, scratch)) {
        return false;
    }
    memcpy(scratch->contents, bytes, size);
    return true;
}

void vulkan_copy_bytes(struct vulkan_recorder *recorder, struct vulkan_place from,
                       struct vulkan_place to, uint64_t size) {
    if (size > 0) {
        recorder->has_pending_copies = true;
        vkCmdCopyBuffer(recorder->commands, from.buffer, to.buffer, 1,
                        &(VkBufferCopy){from.offset, to.offset, size});
    }
}

bool vulkan_make_zeros(struct vulkan_recorder *recorder) {
    static const uint8_t zeros[SPIRV_LARGEST_LOAD];
    return recorder->zeros.address ||
           vulkan_copy_to_scratch(recorder, zeros, sizeof zeros, &recorder->zeros);
}

uint64_t vulkan_faults_address(struct vulkan_recorder *recorder, const struct ir_shader *shader) {
    ARRAY_FOR_EACH(faults, &recorder->faults) {
        if (faults->shader == shader) {
            return faults->memory.address;
        }
    }
    struct vulkan_faults faults = {shader};
    struct spirv_faults none = {SPIRV_CHECKED_TURNS};
    if (!vulkan_copy_to_scratch(recorder, &none, sizeof none, &faults.memory)) {
        return 0;
    }
    ARRAY_PUSH(&recorder->arena, &recorder->faults, faults);
    return faults.memory.address;
}

static bool check_faults(const struct vulkan_recorder *recorder) {
    const struct vulkan_device *device = recorder->device;
    ARRAY_FOR_EACH(faults, &recorder->faults) {
        const struct spirv_faults *reported = (const struct spirv_faults *)faults->memory.contents;
        if (reported->was_loop_cut) {
            return vulkan_refuse(
                device, recorder->error,
                "loops of more than 65,535 turns in all, and cut short those of '%s'",
                faults->shader->name);
        }
        if (reported->was_point_too_large) {
            return vulkan_refuse(device, recorder->error,
                                 "largePoints of more than %g pixels, which '%s' drew",
                                 vulkan_limits(device)->pointSizeRange[1], faults->shader->name);
        }
    }
    return true;
}

// Creates the pool first, if there is none.
static VkQueryPool reset_queries(struct vulkan_recorder *recorder, VkQueryPool *pool,
                                 VkQueryType type, uint32_t count) {
    VkQueryPoolCreateInfo info = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = type,
                                  .queryCount = count};
    if (!*pool && !vulkan_check(vkCreateQueryPool(recorder->device->handle, &info, NULL, pool),
                                "create queries", recorder->error)) {
        return VK_NULL_HANDLE;
    }
    vkCmdResetQueryPool(recorder->commands, *pool, 0, count);
    return *pool;
}

VkQueryPool vulkan_take_queries(struct vulkan_recorder *recorder, VkQueryType type,
                                uint32_t count) {
    ARRAY_PUSH(&recorder->arena, &recorder->query_pools, VK_NULL_HANDLE);
    return reset_queries(recorder, &ARRAY_LAST(&recorder->query_pools), type, count);
}

VkQueryPool vulkan_take_timestamps(struct vulkan_recorder *recorder, uint32_t count) {
    const uint32_t kept_count = 256;
    if (count > kept_count) {
        return vulkan_take_queries(recorder, VK_QUERY_TYPE_TIMESTAMP, count);
    }
    return reset_queries(recorder, &recorder->device->timestamps, VK_QUERY_TYPE_TIMESTAMP,
                         kept_count);
}

static bool use_next_descriptor_pool(struct vulkan_recorder *recorder) {
    static const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_SAMPLER, DESCRIPTORS_PER_POOL},
        {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, DESCRIPTORS_PER_POOL},
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, DESCRIPTORS_PER_POOL},
        {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, DESCRIPTORS_PER_POOL},
        {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, DESCRIPTORS_PER_POOL},
        {VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, DESCRIPTORS_PER_POOL},
    };
    struct vulkan_device *device = recorder->device;
    if (recorder->descriptor_pools_used == device->descriptor_pools.count) {
        ARRAY_PUSH(&device->arena, &device->descriptor_pools, VK_NULL_HANDLE);
    }
    VkDescriptorPool *pool = &device->descriptor_pools.items[recorder->descriptor_pools_used++];
    VkDescriptorPoolCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = SETS_PER_POOL, .poolSizeCount = COUNT_OF(sizes),
                                       .pPoolSizes = sizes};
    VkResult result = *pool ? vkResetDescriptorPool(device->handle, *pool, 0)
                            : vkCreateDescriptorPool(device->handle, &info, NULL, pool);
    return vulkan_check(result, "create descriptors", recorder->error);
}

static VkResult allocate_set(struct vulkan_recorder *recorder, VkDescriptorSetLayout layout,
                             VkDescriptorSet *set) {
    VkDescriptorSetAllocateInfo info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
        recorder->device->descriptor_pools.items[recorder->descriptor_pools_used - 1], 1, &layout};
    return vkAllocateDescriptorSets(recorder->device->handle, &info, set);
}

VkDescriptorSet vulkan_take_descriptor_set(struct vulkan_recorder *recorder,
                                           VkDescriptorSetLayout layout) {
    VkDescriptorSet set = VK_NULL_HANDLE;
    bool has_set =
        (recorder->descriptor_pools_used > 0 &&
         allocate_set(recorder, layout, &set) == VK_SUCCESS) ||
        (use_next_descriptor_pool(recorder) &&
         vulkan_check(allocate_set(recorder, layout, &set), "create descriptors", recorder->error));
    return has_set ? set : VK_NULL_HANDLE;
}

static void record_guarded(void *context) {
    struct recording *recording = context;
    recording->succeeded = recording->job->record(recording->recorder, recording->job->context);
}

// Recording is when pipelines are compiled, so it does not count towards the timeout.
static void stop_clock(struct vulkan_recorder *recorder) {
    if (recorder->execution) {
        recorder->recording_start = backend_begin_compiling(recorder->execution);
    }
}

static void restart_clock(const struct vulkan_recorder *recorder) {
    if (recorder->execution) {
        backend_end_compiling(recorder->execution, recorder->recording_start);
    }
}

static bool begin(struct vulkan_recorder *recorder) {
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return vulkan_check(vkBeginCommandBuffer(recorder->commands, &info), "record commands",
                        recorder->error);
}

static bool record(struct vulkan_recorder *recorder, const struct vulkan_job *job) {
    struct recording recording = {recorder, job};
    stop_clock(recorder);
    bool has_finished =
        memory_guard(record_guarded, &recording) || error_out_of_memory(recorder->error);
    restart_clock(recorder);
    return has_finished && recording.succeeded;
}

// Whether there is reason to go on. If not, it sets either the error or `was_stopped`.
static bool is_still_wanted(struct vulkan_recorder *recorder) {
    recorder->was_stopped = recorder->execution && backend_should_stop(recorder->execution);
    return !recorder->was_stopped && vulkan_is_gate_open(recorder->error);
}

// Vulkan cannot stop running commands. If they outlast a short grace, this returns VK_TIMEOUT.
static VkResult wait_for_commands(struct vulkan_recorder *recorder) {
    const struct vulkan_device *device = recorder->device;
    const uint64_t slice_nanoseconds = 20000000;
    int slices_of_grace = 25;
    VkResult result = VK_TIMEOUT;
    while (result == VK_TIMEOUT && slices_of_grace > 0) {
        result = vkWaitForFences(device->handle, 1, &device->fence, VK_TRUE, slice_nanoseconds);
        slices_of_grace -= result == VK_TIMEOUT && !is_still_wanted(recorder);
    }
    return result;
}

static bool submit(struct vulkan_recorder *recorder) {
    struct vulkan_device *device = recorder->device;
    vulkan_barrier(recorder);
    if (!vulkan_check(vkEndCommandBuffer(recorder->commands), "record commands", recorder->error) ||
        !is_still_wanted(recorder)) {
        return false;
    }
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                         .pCommandBuffers = &recorder->commands};
    VkResult result = vkResetFences(device->handle, 1, &device->fence);
    if (result == VK_SUCCESS) {
        result = vkQueueSubmit(device->queue, 1, &info, device->fence);
    }
    if (result == VK_SUCCESS) {
        result = wait_for_commands(recorder);
    }
    device->is_abandoned = result == VK_TIMEOUT;
    device->is_lost = device->is_abandoned || result == VK_ERROR_DEVICE_LOST;
    if (device->is_abandoned || !vulkan_check(result, "run commands", recorder->error)) {
        return false;
    }
    recorder->started_textures.count = 0;
    recorder->has_pending_copies = false;
    return check_faults(recorder);
}

bool vulkan_flush(struct vulkan_recorder *recorder) {
    struct vulkan_device *device = recorder->device;
    restart_clock(recorder);
    bool has_run = submit(recorder);
    stop_clock(recorder);
    return has_run &&
           vulkan_check(vkResetCommandPool(device->handle, device->command_pool, 0),
                        "record commands", recorder->error) &&
           begin(recorder);
}

static void release(struct vulkan_recorder *recorder) {
    struct vulkan_device *device = recorder->device;
    vkResetCommandPool(device->handle, device->command_pool, 0);
    ARRAY_FOR_EACH(texture, &recorder->started_textures) {
        (*texture)->is_started = false;
    }
    ARRAY_FOR_EACH(buffer, &recorder->scratch_buffers) {
        vulkan_buffer_release(device, *buffer);
    }
    ARRAY_FOR_EACH(framebuffer, &recorder->framebuffers) {
        vkDestroyFramebuffer(device->handle, *framebuffer, NULL);
    }
    ARRAY_FOR_EACH(pool, &recorder->query_pools) {
        vkDestroyQueryPool(device->handle, *pool, NULL);
    }
    memory_free(recorder->buffer_table.ranges);
    arena_release(&recorder->arena);
}

bool vulkan_run(struct vulkan_device *device, const struct vulkan_job *job, pw_error *error) {
    pthread_mutex_lock(&device->queue_lock);
    struct vulkan_recorder recorder = {device, device->command_buffer, error, job->execution};
    bool succeeded =
        vulkan_check(device->is_lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS, "run commands", error) &&
        begin(&recorder) && record(&recorder, job) && submit(&recorder);
    if (succeeded && job->collect) {
        job->collect(&recorder, job->context);
    }
    if (recorder.has_shaders && !device->has_run_shaders) {
        device->has_run_shaders = true;
        vulkan_close_gate_at_exit(); // The driver has loaded its compiler.
    }
    if (!device->is_abandoned) {
        release(&recorder);
    }
    pthread_mutex_unlock(&device->queue_lock);
    return succeeded || recorder.was_stopped;
}
