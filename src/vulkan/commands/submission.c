// A recorder's life: its commands are recorded, sent to the queue in parts, and waited for.
#include "vulkan/commands/recorder.h"

#include "base/memory.h"
#include "vulkan/driver/gate.h"
#include "vulkan/resources/texture.h"

// ---- Frames

static void destroy_frame(struct vulkan_device *device, struct vulkan_frame *frame) {
    ARRAY_FOR_EACH(pool, &frame->descriptor_pools) {
        vkDestroyDescriptorPool(device->handle, *pool, NULL);
    }
    vkDestroyQueryPool(device->handle, frame->timestamps, NULL);
    vkDestroyFence(device->handle, frame->fence, NULL);
    vkDestroyCommandPool(device->handle, frame->command_pool, NULL);
    memory_free(frame);
}

void vulkan_destroy_frames(struct vulkan_device *device) {
    while (device->spare_frames) {
        struct vulkan_frame *frame = device->spare_frames;
        device->spare_frames = frame->next;
        destroy_frame(device, frame);
    }
}

static struct vulkan_frame *take_frame(struct vulkan_device *device, pw_error *error) {
    struct vulkan_frame *frame = device->spare_frames;
    if (frame) {
        device->spare_frames = frame->next;
        return frame;
    }
    frame = memory_allocate(1, sizeof *frame);
    if (!frame) {
        error_out_of_memory(error);
        return NULL;
    }
    const char *action = "prepare the queue";
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = device->queue_family};
    VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (vulkan_check(vkCreateCommandPool(device->handle, &pool, NULL, &frame->command_pool), action,
                     error) &&
        vulkan_check(vkCreateFence(device->handle, &fence, NULL, &frame->fence), action, error)) {
        return frame;
    }
    destroy_frame(device, frame);
    return NULL;
}

// ---- Recording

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

static bool begin_part(struct vulkan_recorder *recorder) {
    VkCommandBuffer *part = &recorder->frame->parts[recorder->part_count++];
    VkCommandBufferAllocateInfo allocation = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                              .commandPool = recorder->frame->command_pool,
                                              .commandBufferCount = 1};
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    VkResult result =
        *part ? VK_SUCCESS : vkAllocateCommandBuffers(recorder->device->handle, &allocation, part);
    recorder->commands = *part;
    recorder->bound_kernel = VK_NULL_HANDLE;
    return vulkan_check(result == VK_SUCCESS ? vkBeginCommandBuffer(*part, &info) : result,
                        "record commands", recorder->error);
}

static void record_guarded(void *context) {
    struct vulkan_recorder *recorder = context;
    recorder->was_recorded = recorder->job.record(recorder, recorder->job.context);
}

static bool record(struct vulkan_recorder *recorder) {
    stop_clock(recorder);
    bool has_finished =
        memory_guard(record_guarded, recorder) || error_out_of_memory(recorder->error);
    restart_clock(recorder);
    return has_finished && recorder->was_recorded;
}

// ---- Running

// Whether to go on. If not, it sets either the error or `was_stopped`.
static bool is_still_wanted(struct vulkan_recorder *recorder) {
    recorder->was_stopped = recorder->execution && backend_should_stop(recorder->execution);
    return !recorder->was_stopped && vulkan_is_gate_open(recorder->error);
}

static bool check_run(struct vulkan_recorder *recorder, VkResult result) {
    struct vulkan_device *device = recorder->device;
    if (result == VK_TIMEOUT) {
        device->is_abandoned = true;
    }
    if (result == VK_TIMEOUT || result == VK_ERROR_DEVICE_LOST) {
        device->is_lost = true;
    }
    if (result == VULKAN_ERROR_PINNED) {
        return vulkan_refuse(
            device, recorder->error,
            "a way to follow writes to a shared buffer now that the process has "
            "pinned memory; use a managed buffer, or set PEWTER_VULKAN_PAGING=off");
    }
    return result != VK_TIMEOUT && vulkan_check(result, "run commands", recorder->error);
}

static bool send_part(struct vulkan_recorder *recorder, VkFence fence) {
    if (!vulkan_check(vkEndCommandBuffer(recorder->commands), "record commands", recorder->error) ||
        !is_still_wanted(recorder) ||
        !check_run(recorder, vulkan_submit_to_queue(recorder->device, recorder->commands, fence,
                                                    &recorder->paged_uses, recorder->execution))) {
        return false;
    }
    recorder->initialized_textures.count = 0;
    recorder->is_running = true;
    return true;
}

bool vulkan_send(struct vulkan_recorder *recorder) {
    return recorder->part_count == VULKAN_MAX_PARTS ||
           (send_part(recorder, VK_NULL_HANDLE) && begin_part(recorder));
}

// The barrier also orders the last part before whatever is submitted next.
static bool send_last_part(struct vulkan_recorder *recorder) {
    vulkan_barrier(recorder);
    return send_part(recorder, recorder->frame->fence);
}

// Vulkan cannot stop running commands. If they outlast a short grace period after a request to
// stop, the device is abandoned.
static bool wait_for_commands(struct vulkan_recorder *recorder) {
    const struct vulkan_device *device = recorder->device;
    const VkFence *fence = &recorder->frame->fence;
    const uint64_t slice_nanoseconds = 20000000;
    int slices_of_grace = 25;
    VkResult result = VK_TIMEOUT;
    while (result == VK_TIMEOUT && slices_of_grace > 0) {
        result = vkWaitForFences(device->handle, 1, fence, VK_TRUE, slice_nanoseconds);
        if (result == VK_TIMEOUT) {
            vulkan_deliver_signals();
        }
        slices_of_grace -= result == VK_TIMEOUT && !is_still_wanted(recorder);
    }
    recorder->is_running = false;
    return check_run(recorder,
                     result == VK_SUCCESS ? vkResetFences(device->handle, 1, fence) : result);
}

// After a failure, waits for the parts that were sent before it. The first error is kept.
static void drain(struct vulkan_recorder *recorder) {
    struct vulkan_device *device = recorder->device;
    pw_error *error = recorder->error;
    bool was_stopped = recorder->was_stopped;
    recorder->error = NULL;
    if (check_run(recorder, vulkan_submit_to_queue(device, VK_NULL_HANDLE, recorder->frame->fence,
                                                   NULL, NULL))) {
        wait_for_commands(recorder);
    }
    recorder->error = error;
    recorder->was_stopped = was_stopped;
    device->needs_barrier = true;
}

bool vulkan_flush(struct vulkan_recorder *recorder) {
    restart_clock(recorder);
    bool has_run =
        send_last_part(recorder) && wait_for_commands(recorder) && vulkan_check_faults(recorder);
    stop_clock(recorder);
    recorder->has_pending_copies = false;
    recorder->part_count = 0;
    return has_run &&
           vulkan_check(
               vkResetCommandPool(recorder->device->handle, recorder->frame->command_pool, 0),
               "record commands", recorder->error) &&
           begin_part(recorder);
}

static void release(struct vulkan_recorder *recorder) {
    struct vulkan_device *device = recorder->device;
    vkResetCommandPool(device->handle, recorder->frame->command_pool, 0);
    recorder->frame->next = device->spare_frames;
    device->spare_frames = recorder->frame;
    ARRAY_FOR_EACH(texture, &recorder->initialized_textures) {
        (*texture)->is_initialized = false;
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
    ARRAY_FOR_EACH(pool, &recorder->array_pools) {
        vkDestroyDescriptorPool(device->handle, *pool, NULL);
    }
    memory_free(recorder->buffer_table.ranges);
    arena_release(&recorder->arena);
}

// Under the queue lock. Returns what the job's caller is to be told.
static bool end(struct vulkan_recorder *recorder, bool succeeded) {
    struct vulkan_device *device = recorder->device;
    if (recorder->has_shaders && !device->has_run_shaders) {
        device->has_run_shaders = true;
        vulkan_close_gate_at_exit(); // The driver has loaded its compiler.
    }
    if (recorder->frame && !device->is_abandoned) {
        release(recorder);
    }
    succeeded |= recorder->was_stopped;
    memory_free(recorder);
    return succeeded;
}

static bool record_and_send(struct vulkan_recorder *recorder) {
    struct vulkan_device *device = recorder->device;
    if (!vulkan_check(device->is_lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS, "run commands",
                      recorder->error)) {
        return false;
    }
    recorder->frame = take_frame(device, recorder->error);
    recorder->has_pending_copies = device->running_count > 0;
    if (!recorder->frame || !begin_part(recorder)) {
        return false;
    }
    if (device->needs_barrier) {
        vulkan_barrier(recorder);
    }
    bool is_sent = record(recorder) && send_last_part(recorder);
    device->needs_barrier &= !is_sent;
    if (!is_sent && recorder->is_running) {
        drain(recorder);
    }
    return is_sent;
}

bool vulkan_start(struct vulkan_device *device, const struct vulkan_job *job,
                  struct vulkan_recorder **running, pw_error *error) {
    struct vulkan_recorder *recorder = memory_allocate(1, sizeof *recorder);
    *running = NULL;
    if (!recorder) {
        return error_out_of_memory(error);
    }
    *recorder =
        (struct vulkan_recorder){device, .error = error, .execution = job->execution, .job = *job};
    pthread_mutex_lock(&device->queue_lock);
    bool succeeded = record_and_send(recorder);
    if (succeeded) {
        device->running_count++;
        vulkan_count_running_commands(1);
        *running = recorder;
    } else {
        succeeded = end(recorder, false);
    }
    pthread_mutex_unlock(&device->queue_lock);
    return succeeded;
}

bool vulkan_finish(struct vulkan_recorder *recorder) {
    struct vulkan_device *device = recorder->device;
    bool succeeded = wait_for_commands(recorder) && vulkan_check_faults(recorder);
    vulkan_count_running_commands(-1);
    pthread_mutex_lock(&device->queue_lock);
    device->running_count--;
    if (succeeded && recorder->job.collect) {
        recorder->job.collect(recorder, recorder->job.context);
    }
    succeeded = end(recorder, succeeded);
    pthread_mutex_unlock(&device->queue_lock);
    return succeeded;
}

bool vulkan_run(struct vulkan_device *device, const struct vulkan_job *job, pw_error *error) {
    struct vulkan_recorder *running = NULL;
    return vulkan_start(device, job, &running, error) && (!running || vulkan_finish(running));
}
