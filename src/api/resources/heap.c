// Heaps, and the places of their resources.
#include "api/resources/heap.h"

#include "base/memory.h"
#include <inttypes.h>

// All but `common` is under the process lock.
struct api_heap {
    pw_heap common;
    TAILQ_HEAD(, api_placement) placements;
    size_t placement_count;
    struct api_range *occupied; // The ranges of resources that have a size and are not aliasable.
    uint64_t counted_size;      // The sum of their sizes.
    // The last pass to use the heap, unless a resource has been made since.
    uint64_t last_user_serial;
    uint32_t last_user_pass;
};

static void destroy_heap(void *object) {
    struct api_heap *heap = object;
    pw_device *device = heap->common.object.device;
    device->backend->destroy_heap(&heap->common);
    api_device(device)->allocated_size -= heap->common.descriptor.size;
}

static bool check_descriptor(const pw_heap_descriptor *descriptor, pw_error *error) {
    if (!api_check_enum(PW_ENUM_STORAGE_MODE, descriptor->storage_mode, "storage_mode", error) ||
        !api_check_enum(PW_ENUM_HEAP_TYPE, descriptor->type, "the heap's type", error)) {
        return false;
    }
    if (descriptor->storage_mode == PW_STORAGE_MODE_MEMORYLESS ||
        descriptor->storage_mode == PW_STORAGE_MODE_MANAGED) {
        return api_fail(error, RULE_STORAGE_MODE, "a heap cannot be %s",
                        pw_enum_name(PW_ENUM_STORAGE_MODE, descriptor->storage_mode));
    }
    const uint64_t limit = UINT64_C(1) << 40;
    return (descriptor->size > 0 && descriptor->size <= limit) ||
           api_fail(error, RULE_BUFFER_LENGTH,
                    "the heap has %" PRIu64 " bytes, and must have 1 to %" PRIu64, descriptor->size,
                    limit);
}

pw_heap *pw_heap_create(pw_device *device, const pw_heap_descriptor *descriptor, pw_error *error) {
    if (!api_require(device, "the device", error) ||
        !api_require(descriptor, "the descriptor", error) || !check_descriptor(descriptor, error)) {
        return NULL;
    }
    struct api_heap *heap =
        api_object_create(sizeof *heap, device, descriptor->label, destroy_heap, error);
    if (!heap) {
        return NULL;
    }
    heap->common.object.kind = BACKEND_OBJECT_HEAP;
    TAILQ_INIT(&heap->placements);
    heap->common.descriptor = *descriptor;
    heap->common.descriptor.label = pw_label(heap);
    api_device(device)->allocated_size += descriptor->size;
    return api_object_finish(heap, device->backend->create_heap(&heap->common, error));
}

uint64_t pw_heap_size(const pw_heap *heap) {
    return heap->descriptor.size;
}

// Metal does not count the padding after a buffer.
static uint64_t counted_size(const struct api_placement *placement) {
    return placement->resource->kind == BACKEND_OBJECT_BUFFER
               ? ((const pw_buffer *)placement->resource)->descriptor.length
               : placement->range.size;
}

struct coverage {
    uint64_t size;
    uint64_t end;
};

static void cover(const struct api_range *range, void *context) {
    struct coverage *coverage = context;
    uint64_t end = range->offset + counted_size((const struct api_placement *)range);
    if (end > coverage->end) {
        coverage->size += end - MAXIMUM(range->offset, coverage->end);
        coverage->end = end;
    }
}

uint64_t pw_heap_used_size(pw_heap *heap) {
    struct api_heap *own = (struct api_heap *)heap;
    struct coverage coverage = {0};
    process_lock();
    if (heap->descriptor.type == PW_HEAP_TYPE_PLACEMENT) {
        // Only in a placement heap can ranges overlap.
        api_visit_ranges(own->occupied, cover, &coverage);
    } else {
        coverage.size = own->counted_size;
    }
    process_unlock();
    return coverage.size;
}

const pw_heap_descriptor *pw_heap_get_descriptor(const pw_heap *heap) {
    return &heap->descriptor;
}

uint64_t pw_heap_max_available_size(pw_heap *heap, uint64_t alignment) {
    // No resource has a smaller alignment than a buffer.
    alignment = MAXIMUM(alignment, pw_heap_buffer_size_and_align(heap->object.device, 1).align);
    process_lock();
    uint64_t largest =
        api_largest_fit(((struct api_heap *)heap)->occupied, heap->descriptor.size, alignment);
    process_unlock();
    return largest;
}

bool api_adopt_heap_mode(const pw_device *device, const pw_heap *heap, pw_storage_mode *mode,
                         pw_error *error) {
    if (!api_check_enum(PW_ENUM_STORAGE_MODE, *mode, "storage_mode", error)) {
        return false;
    }
    if (!heap) {
        return true;
    }
    pw_storage_mode heap_mode = heap->descriptor.storage_mode;
    if (*mode != PW_STORAGE_MODE_SHARED && *mode != heap_mode) {
        return api_fail(error, RULE_STORAGE_MODE, "the resource is %s, and its heap '%s' is %s",
                        pw_enum_name(PW_ENUM_STORAGE_MODE, *mode), api_name(heap),
                        pw_enum_name(PW_ENUM_STORAGE_MODE, heap_mode));
    }
    *mode = heap_mode;
    return api_check_device(device, heap, "the heap", error);
}

static bool find_room(const struct api_heap *heap, pw_size_and_align needs, uint64_t *offset,
                      pw_error *error) {
    *offset = api_first_fit(heap->occupied, needs.size, needs.align);
    return *offset + needs.size <= heap->common.descriptor.size ||
           api_fail(error, RULE_HEAP_FULL,
                    "heap '%s' of %" PRIu64 " bytes has no room for %" PRIu64 " more",
                    api_name(heap), heap->common.descriptor.size, needs.size);
}

static bool check_offset(const pw_heap *heap, pw_size_and_align needs, uint64_t offset,
                         pw_error *error) {
    uint64_t size = heap->descriptor.size;
    return (offset % needs.align == 0 && offset <= size && needs.size <= size - offset) ||
           api_fail(error, RULE_HEAP_PLACEMENT,
                    "%" PRIu64 " bytes aligned to %" PRIu64 " cannot go at offset %" PRIu64
                    " of heap '%s', which has %" PRIu64,
                    needs.size, needs.align, offset, api_name(heap), size);
}

static bool occupies_room(const struct api_placement *placement) {
    return !placement->is_aliasable && placement->range.size > 0;
}

static void vacate(struct api_heap *heap, const struct api_placement *placement) {
    if (occupies_room(placement)) {
        heap->occupied = api_remove_range(heap->occupied, &placement->range);
        heap->counted_size -= counted_size(placement);
    }
}

bool api_place(struct api_placement *placement, struct backend_object *resource, pw_heap *heap,
               pw_size_and_align needs, uint64_t *offset, pw_error *error) {
    if (!heap) {
        *placement = (struct api_placement){.resource = resource, .range.size = needs.size};
        api_device(resource->device)->allocated_size += needs.size;
        return true;
    }
    struct api_heap *own = (struct api_heap *)heap;
    process_lock();
    bool fits = heap->descriptor.type == PW_HEAP_TYPE_PLACEMENT
                    ? check_offset(heap, needs, *offset, error)
                    : find_room(own, needs, offset, error);
    if (fits) {
        *placement = (struct api_placement){{*offset, needs.size}, resource, pw_retain(heap)};
        TAILQ_INSERT_TAIL(&own->placements, placement, in_heap);
        own->placement_count++;
    }
    if (fits && occupies_room(placement)) {
        own->occupied = api_add_range(own->occupied, &placement->range);
        own->counted_size += counted_size(placement);
    }
    process_unlock();
    return fits;
}

void api_complete_placement(struct api_placement *placement) {
    placement->is_complete = true;
    if (placement->heap) {
        process_lock();
        ((struct api_heap *)placement->heap)->last_user_serial = 0;
        process_unlock();
    }
}

void api_unplace(struct api_placement *placement) {
    struct api_heap *heap = (struct api_heap *)placement->heap;
    if (!heap) {
        if (placement->resource) {
            api_device(placement->resource->device)->allocated_size -= placement->range.size;
        }
        return;
    }
    process_lock();
    vacate(heap, placement);
    TAILQ_REMOVE(&heap->placements, placement, in_heap);
    heap->placement_count--;
    process_unlock();
    pw_release(heap);
}

void api_make_aliasable(struct api_placement *placement) {
    struct api_heap *heap = (struct api_heap *)placement->heap;
    if (heap) {
        process_lock();
        vacate(heap, placement);
        placement->is_aliasable = true;
        process_unlock();
    }
}

bool api_note_heap_use(pw_heap *heap, uint64_t serial, uint32_t pass) {
    struct api_heap *own = (struct api_heap *)heap;
    process_lock();
    bool is_new = own->last_user_serial != serial || own->last_user_pass != pass;
    own->last_user_serial = serial;
    own->last_user_pass = pass;
    process_unlock();
    return is_new;
}

struct backend_object **api_heap_resources(pw_heap *heap, size_t *count) {
    struct api_heap *own = (struct api_heap *)heap;
    *count = 0;
    process_lock();
    struct backend_object **resources = memory_allocate(own->placement_count, sizeof *resources);
    const struct api_placement *at;
    TAILQ_FOREACH(at, &own->placements, in_heap) {
        if (resources && at->is_complete && api_try_retain(at->resource)) {
            resources[(*count)++] = at->resource;
        }
    }
    process_unlock();
    return resources;
}
