// The table in which shaders look up the bounds of a pointer that they found in memory.
//
// It lists all the device's buffers, and not only those that an encoder declared. Nothing could
// report a missing declaration here, so leaving a buffer out would silently turn it into zeros.
#include "vulkan/commands/recorder.h"

#include "base/memory.h"
#include <stdlib.h>

enum {
    // The length of the search is compiled into a shader, so it grows several steps at a time.
    STEPS_PER_STRIDE = 4
};

static int compare_starts(const void *first, const void *second) {
    uint64_t a = ((const struct spirv_buffer_range *)first)->start;
    uint64_t b = ((const struct spirv_buffer_range *)second)->start;
    return (a > b) - (a < b);
}

// The first range is empty, so that a search always has an entry to end at. NULL if memory ran out.
static struct spirv_buffer_range *list_ranges(struct vulkan_device *device, uint32_t *count) {
    pthread_mutex_lock(&device->memory_lock);
    *count = 1;
    for (const struct vulkan_buffer *buffer = device->buffers; buffer; buffer = buffer->next) {
        ++*count;
    }
    struct spirv_buffer_range *ranges = memory_allocate(*count, sizeof *ranges);
    uint32_t index = 1;
    for (const struct vulkan_buffer *buffer = device->buffers; buffer && ranges;
         buffer = buffer->next) {
        ranges[index++] = (struct spirv_buffer_range){buffer->address, buffer->length};
    }
    pthread_mutex_unlock(&device->memory_lock);
    return ranges;
}

// Buffers that overlap or touch become one range, since an address cannot tell them apart.
static uint32_t merge_ranges(struct spirv_buffer_range *ranges, uint32_t count) {
    qsort(ranges, count, sizeof *ranges, compare_starts);
    struct spirv_buffer_range *last = ranges;
    for (uint32_t i = 1; i < count; i++) {
        if (ranges[i].start <= last->start + last->size) {
            last->size = MAXIMUM(last->size, ranges[i].start + ranges[i].size - last->start);
        } else {
            *++last = ranges[i];
        }
    }
    return last - ranges + 1;
}

bool vulkan_make_buffer_table(struct vulkan_recorder *recorder) {
    if (recorder->buffer_table.address) {
        return true;
    }
    uint32_t count = 0;
    struct spirv_buffer_range *ranges = list_ranges(recorder->device, &count);
    if (!ranges) {
        return error_out_of_memory(recorder->error);
    }
    recorder->buffer_table.ranges = ranges;
    count = merge_ranges(ranges, count);
    struct vulkan_scratch scratch;
    if (!vulkan_copy_to_scratch(recorder, ranges, count * sizeof *ranges, &scratch)) {
        return false;
    }
    recorder->buffer_table.address = scratch.address;
    recorder->buffer_table.last = count - 1;
    while (count > UINT64_C(1) << recorder->buffer_table.search_steps) {
        recorder->buffer_table.search_steps += STEPS_PER_STRIDE;
    }
    return true;
}
