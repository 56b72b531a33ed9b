// Copies between the host's memory and a buffer on the device, in order with all else on the queue.
//
// They do not go through a recorder, since a thread that is recording may be the one that waits for
// a page. All of these need the pager's lock. After any failure the device counts as lost.
#pragma once

#include "vulkan/resources/buffer.h"

enum {
    PAGING_BATCH_COUNT = 2
};

// Batches are numbered from 1, and take the slots in turn.
struct paging_transfers {
    struct vulkan_device *device;
    struct backend_execution *execution; // Waiting ends if this is to stop. May be NULL.
    VkCommandPool command_pool;
    struct vulkan_buffer staging;
    VkCommandBuffer commands[PAGING_BATCH_COUNT];
    VkFence fences[PAGING_BATCH_COUNT];
    uint64_t last_batch;
    uint64_t last_finished;
    bool is_recording; // The last batch has not been sent.
    uint64_t staged;   // Bytes, by that batch.
};

// `release` must follow, even if this fails.
bool paging_initialize_transfers(struct vulkan_device *device, struct paging_transfers *transfers);
void paging_release_transfers(struct paging_transfers *transfers);

// These two add to the last batch, and have no further need of `bytes` when they return.
void paging_clear(struct paging_transfers *transfers, VkBuffer buffer);
void paging_upload(struct paging_transfers *transfers, struct vulkan_place to, const uint8_t *bytes,
                   uint64_t size);
void paging_send_batch(struct paging_transfers *transfers);
void paging_await_batch(struct paging_transfers *transfers, uint64_t batch);

// Waits for all that has been submitted.
bool paging_download(struct paging_transfers *transfers, struct vulkan_place from, uint8_t *bytes,
                     uint64_t size);
