// Runs the parts of a long copy on a few threads of their own.
#include "vulkan/paging/parallel.h"

#include <pthread.h>
#include <string.h>

enum {
    MOST_PARTS = 4,
    PART_ALIGNMENT = 2 << 20, // What one page table covers. Less is not worth a thread.
    STACK_SIZE = 256 << 10,
};

struct part {
    bool (*work)(const void *context, uint64_t offset, uint64_t size);
    const void *context;
    uint64_t offset, size;
    pthread_t thread;
    bool has_thread;
    bool has_succeeded;
};

static void *do_part(void *context) {
    struct part *part = context;
    part->has_succeeded = part->work(part->context, part->offset, part->size);
    return NULL;
}

// The thread gets a small stack, which the C library keeps for the next.
static bool start_thread(struct part *part) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    bool is_started = pthread_attr_setstacksize(&attributes, STACK_SIZE) == 0 &&
                      pthread_create(&part->thread, &attributes, do_part, part) == 0;
    pthread_attr_destroy(&attributes);
    return is_started;
}

bool paging_in_parallel(bool (*work)(const void *context, uint64_t offset, uint64_t size),
                        const void *context, uint64_t size) {
    uint64_t step = align_up(divide_rounding_up(size, MOST_PARTS), PART_ALIGNMENT);
    struct part parts[MOST_PARTS];
    uint32_t count = 0;
    for (uint64_t offset = 0; offset < size; offset += step, count++) {
        parts[count] = (struct part){work, context, offset, MINIMUM(step, size - offset)};
        parts[count].has_thread = count > 0 && start_thread(&parts[count]);
    }
    bool has_succeeded = true;
    for (struct part *part = parts; part < parts + count; part++) {
        if (part->has_thread) {
            pthread_join(part->thread, NULL);
        } else {
            do_part(part);
        }
        has_succeeded &= part->has_succeeded;
    }
    return has_succeeded;
}

struct copy {
    uint8_t *to;
    const uint8_t *from;
};

static bool copy_part(const void *context, uint64_t offset, uint64_t size) {
    const struct copy *copy = context;
    memcpy(copy->to + offset, copy->from + offset, size);
    return true;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is written through the struct.
void paging_copy(uint8_t *to, const uint8_t *from, uint64_t size) {
    paging_in_parallel(copy_part, &(struct copy){to, from}, size);
}
