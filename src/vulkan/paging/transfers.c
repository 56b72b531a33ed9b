// Records and submits the pager's copies, in batches that go through a staging buffer.
#include "vulkan/paging/transfers.h"

#include "vulkan/commands/recorder.h"
#include "vulkan/driver/gate.h"
#include "vulkan/paging/parallel.h"
#include <math.h>

enum {
    BATCH_SIZE = 8 << 20
};

bool paging_initialize_transfers(struct vulkan_device *device, struct paging_transfers *transfers) {
    transfers->device = device;
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                    VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    device->queue_family};
    if (vkCreateCommandPool(device->handle, &pool, NULL, &transfers->command_pool) != VK_SUCCESS) {
        return false;
    }
    VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    for (int i = 0; i < PAGING_BATCH_COUNT; i++) {
        if (vkCreateFence(device->handle, &fence, NULL, &transfers->fences[i]) != VK_SUCCESS) {
            return false;
        }
    }
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = transfers->command_pool,
                                            .commandBufferCount = PAGING_BATCH_COUNT};
    return vkAllocateCommandBuffers(device->handle, &commands, transfers->commands) == VK_SUCCESS &&
           vulkan_buffer_initialize(device, &transfers->staging,
                                    (uint64_t)PAGING_BATCH_COUNT * BATCH_SIZE, VULKAN_MEMORY_HOST,
                                    NULL);
}

void paging_release_transfers(struct paging_transfers *transfers) {
    struct vulkan_device *device = transfers->device;
    paging_await_batch(transfers, transfers->last_batch);
    vulkan_buffer_release(device, &transfers->staging);
    for (int i = 0; i < PAGING_BATCH_COUNT; i++) {
        vkDestroyFence(device->handle, transfers->fences[i], NULL);
    }
    vkDestroyCommandPool(device->handle, transfers->command_pool, NULL);
}

static bool check(const struct paging_transfers *transfers, VkResult result) {
    if (result == VK_TIMEOUT) {
        transfers->device->is_abandoned = true;
    }
    if (result != VK_SUCCESS) {
        transfers->device->is_lost = true;
    }
    return result == VK_SUCCESS;
}

// The thread that would notice a timeout may itself be waiting for the pager's lock, so this has a
// limit of its own. Two command buffers may be ahead in the queue.
static VkResult wait_for_fence(const struct paging_transfers *transfers, VkFence fence) {
    const struct vulkan_device *device = transfers->device;
    const uint64_t slice_nanoseconds = 20000000;
    const double grace_seconds = 0.5;
    double timeout = device->common->options.timeout_seconds;
    double limit = timeout > 0 ? monotonic_seconds() + 2 * timeout + grace_seconds : INFINITY;
    for (;;) {
        VkResult result = vkWaitForFences(device->handle, 1, &fence, VK_TRUE, slice_nanoseconds);
        if (result != VK_TIMEOUT || device->is_lost || monotonic_seconds() > limit) {
            return result;
        }
        if (!vulkan_is_gate_open(NULL) ||
            (transfers->execution && backend_should_stop(transfers->execution))) {
            limit = MINIMUM(limit, monotonic_seconds() + grace_seconds);
        }
    }
}

void paging_await_batch(struct paging_transfers *transfers, uint64_t batch) {
    while (transfers->last_finished < batch && !transfers->device->is_lost) {
        VkFence fence = transfers->fences[++transfers->last_finished % PAGING_BATCH_COUNT];
        if (check(transfers, wait_for_fence(transfers, fence))) {
            check(transfers, vkResetFences(transfers->device->handle, 1, &fence));
        }
    }
}

static VkCommandBuffer current_commands(const struct paging_transfers *transfers) {
    return transfers->commands[transfers->last_batch % PAGING_BATCH_COUNT];
}

static uint64_t staging_offset(uint64_t batch) {
    return batch % PAGING_BATCH_COUNT * BATCH_SIZE;
}

// Begins a batch, unless one is being recorded.
static bool begin_batch(struct paging_transfers *transfers) {
    if (transfers->is_recording) {
        return true;
    }
    uint64_t batch = transfers->last_batch + 1;
    paging_await_batch(transfers, batch > PAGING_BATCH_COUNT ? batch - PAGING_BATCH_COUNT : 0);
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (transfers->device->is_lost ||
        !check(transfers,
               vkBeginCommandBuffer(transfers->commands[batch % PAGING_BATCH_COUNT], &info))) {
        return false;
    }
    transfers->last_batch = batch;
    transfers->is_recording = true;
    transfers->staged = 0;
    vulkan_full_barrier(current_commands(transfers));
    return true;
}

void paging_send_batch(struct paging_transfers *transfers) {
    if (!transfers->is_recording) {
        return;
    }
    transfers->is_recording = false;
    VkCommandBuffer commands = current_commands(transfers);
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                         .pCommandBuffers = &commands};
    vulkan_full_barrier(commands);
    if (check(transfers, vkEndCommandBuffer(commands))) {
        check(transfers,
              vkQueueSubmit(transfers->device->queue, 1, &info,
                            transfers->fences[transfers->last_batch % PAGING_BATCH_COUNT]));
    }
}

void paging_clear(struct paging_transfers *transfers, VkBuffer buffer) {
    if (begin_batch(transfers)) {
        vkCmdFillBuffer(current_commands(transfers), buffer, 0, VK_WHOLE_SIZE, 0);
        vulkan_full_barrier(current_commands(transfers));
    }
}

void paging_upload(struct paging_transfers *transfers, struct vulkan_place to, const uint8_t *bytes,
                   uint64_t size) {
    for (uint64_t done = 0; done < size && begin_batch(transfers);) {
        VkBufferCopy copy = {staging_offset(transfers->last_batch) + transfers->staged,
                             to.offset + done,
                             MINIMUM(size - done, BATCH_SIZE - transfers->staged)};
        paging_copy(transfers->staging.contents + copy.srcOffset, bytes + done, copy.size);
        vkCmdCopyBuffer(current_commands(transfers), transfers->staging.handle, to.buffer, 1,
                        &copy);
        done += copy.size;
        transfers->staged += copy.size;
        if (transfers->staged == BATCH_SIZE) {
            paging_send_batch(transfers);
        }
    }
}

static void request(struct paging_transfers *transfers, struct vulkan_place from, uint64_t size) {
    if (begin_batch(transfers)) {
        VkBufferCopy copy = {from.offset, staging_offset(transfers->last_batch),
                             MINIMUM(size, (uint64_t)BATCH_SIZE)};
        vkCmdCopyBuffer(current_commands(transfers), from.buffer, transfers->staging.handle, 1,
                        &copy);
        paging_send_batch(transfers);
    }
}

// The device fills the next slot while the host empties one.
bool paging_download(struct paging_transfers *transfers, struct vulkan_place from, uint8_t *bytes,
                     uint64_t size) {
    uint64_t requested = 0;
    uint64_t batch = transfers->last_batch + 1;
    for (uint64_t done = 0; done < size; done += BATCH_SIZE, batch++) {
        for (; requested < MINIMUM(size, done + (uint64_t)PAGING_BATCH_COUNT * BATCH_SIZE);
             requested += BATCH_SIZE) {
            request(transfers, (struct vulkan_place){from.buffer, from.offset + requested},
                    size - requested);
        }
        paging_await_batch(transfers, batch);
        if (transfers->device->is_lost) {
            return false;
        }
        paging_copy(bytes + done, transfers->staging.contents + staging_offset(batch),
                    MINIMUM(size - done, (uint64_t)BATCH_SIZE));
    }
    return true;
}
