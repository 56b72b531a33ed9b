// Where a resource's memory is: in a heap, or counted against its device.
#pragma once

#include "api/device.h"
#include "api/resources/range_tree.h"
#include <sys/queue.h>

struct api_placement {
    struct api_range range; // First, so that a range in the tree can be cast to its placement.
    struct backend_object *resource;
    pw_heap *heap; // Retained. NULL for memory of the resource's own.
    atomic_bool is_aliasable;
    atomic_bool is_complete; // The resource is fully made, so other threads may find it.
    TAILQ_ENTRY(api_placement) in_heap;
};

// Finds room in `heap`, and updates `*offset`; or, if `heap` is NULL, only counts the memory.
bool api_place(struct api_placement *placement, struct backend_object *resource, pw_heap *heap,
               pw_size_and_align needs, uint64_t *offset, pw_error *error);

// The resource is fully made.
void api_complete_placement(struct api_placement *placement);

// Does nothing to a zeroed placement.
void api_unplace(struct api_placement *placement);

void api_make_aliasable(struct api_placement *placement);

// Checks that a resource may be in `heap`, which may be NULL, and gives it the heap's mode.
bool api_adopt_heap_mode(const pw_device *device, const pw_heap *heap, pw_storage_mode *mode,
                         pw_error *error);

// Notes that a pass of the command buffer with that serial uses the heap. Returns false if it
// has done so before, and the heap has no resource that is new since.
bool api_note_heap_use(pw_heap *heap, uint64_t serial, uint32_t pass);

// A list for the caller to free, with a new reference to each live resource of the heap. NULL if
// memory runs out.
struct backend_object **api_heap_resources(pw_heap *heap, size_t *count);
