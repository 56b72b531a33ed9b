// Keeps the two copies of a paged buffer in step: one in the host's memory, one in the device's.
//
// The buffer is cut into chunks, each with a state that says which copy is current. A chunk that
// the host is to read is downloaded when it faults, and one that it has written is uploaded before
// commands use the buffer. All of these need the pager's lock.
#pragma once

#include "vulkan/paging/mappings.h"
#include "vulkan/paging/pins.h"
#include "vulkan/paging/transfers.h"

// Each state lets the host do more without a fault than the one before.
enum paging_state {
    PAGING_ON_DEVICE, // Hidden, and the host's copy is out of date.
    PAGING_ON_BOTH,   // Hidden.
    PAGING_READABLE,  // On both, and shown for reading.
    PAGING_WRITABLE,  // The device's copy is out of date.
};

struct vulkan_pages {
    struct paging_mapping mapping;
    const struct vulkan_buffer *buffer;
    struct vulkan_device *device;
    struct vulkan_pages *previous, *next; // Of that device.
    uint64_t last_batch;                  // The last batch that wrote the device's copy.
    bool is_cleared;                      // The device's copy has been given its first zeros.
    bool has_writable_chunks;
    bool is_all_on_device;
    uint32_t chunk_count;
    uint8_t states[]; // enum paging_state
};

// It starts as `length` bytes, which may be NULL, and then zeros. `size` is whole pages.
struct vulkan_pages *paging_create_pages(const struct paging_fault_source *source, uint64_t size,
                                         const void *bytes, uint64_t length);
void paging_destroy_pages(struct vulkan_pages *pages);

// Readies the device's copy for the commands that are submitted next. Fails if the buffer may be
// pinned, since its writes could not be followed.
bool paging_give_to_device(struct paging_transfers *transfers, struct paging_pins *pins,
                           struct vulkan_pages *pages, bool is_written);

// Serves a fault. What can no longer be downloaded reads as bytes of 255, as the memory of an
// unplugged card does. `transfers` is NULL if the driver has shut down.
void paging_give_to_host(const struct paging_fault_source *source,
                         struct paging_transfers *transfers, struct vulkan_pages *pages,
                         struct paging_fault fault);
