// The undo log. An entry is the old bytes followed by their address, so that the log can be read
// backwards.
#include "cpu/interpreter/undo_log.h"

#include "base/memory.h"
#include "cpu/texture/routines.h"
#include <string.h>

enum {
    FIRST_CAPACITY = 4096
};

struct place {
    void *memory;
    size_t length;
};

static bool grow(struct cpu_undo_log *log) {
    size_t capacity = MAXIMUM(2 * log->capacity, FIRST_CAPACITY);
    uint8_t *entries =
        capacity <= CPU_UNDO_LOG_CAPACITY ? memory_resize(log->entries, capacity, 1) : NULL;
    if (entries) {
        log->entries = entries;
        log->capacity = capacity;
    }
    return entries != NULL;
}

void cpu_undo_log_record(struct cpu_undo_log *log, void *memory, uint32_t length) {
    struct place place = {memory, length};
    while (!log->is_incomplete && log->size + length + sizeof place > log->capacity) {
        log->is_incomplete = !grow(log);
    }
    if (!log->is_incomplete) {
        memcpy(log->entries + log->size, memory, length);
        memcpy(log->entries + log->size + length, &place, sizeof place);
        log->size += length + sizeof place;
    }
}

void cpu_undo_log_record_texels(struct cpu_undo_log *log, const struct cpu_texture *texture,
                                union cpu_texture_operation operation, uint32_t active,
                                const struct cpu_texture_frame *frame) {
    uint8_t *texels[IR_LANE_COUNT];
    size_t count = CPU_SIMD_SELECT(cpu_texture_locate)(texture, operation, active, frame, texels);
    for (size_t i = 0; i < count; i++) {
        cpu_undo_log_record(log, texels[i], texture->texel_size);
    }
}

void cpu_undo_log_apply(struct cpu_undo_log *log) {
    while (log->size) {
        struct place place;
        memcpy(&place, log->entries + log->size - sizeof place, sizeof place);
        log->size -= place.length + sizeof place;
        memcpy(place.memory, log->entries + log->size, place.length);
    }
}

void cpu_undo_log_release(struct cpu_undo_log *log) {
    memory_free(log->entries);
    *log = (struct cpu_undo_log){0};
}
