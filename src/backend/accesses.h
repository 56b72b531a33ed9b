// What a command may read and write, as sets of memory. They may be too large, but never too small.
#pragma once

#include "backend/commands.h"

// A range of a resource, of a heap, or of the host's own memory if `owner` is NULL.
struct backend_access {
    const void *owner;
    uint64_t first, end;
    bool is_write;
};

static inline bool backend_accesses_overlap(const struct backend_access *a,
                                            const struct backend_access *b) {
    return a->owner == b->owner && a->first < b->end && b->first < a->end;
}

// All the memory of a buffer, or of a texture that is its own `backend_memory_owner`.
struct backend_access backend_memory_of(const struct backend_object *owner);

enum {
    BACKEND_MAX_ACCESSES = 48
};

// Zeros are an empty set. One that outgrows its list stands for all memory.
struct backend_accesses {
    bool reads_anything, writes_anything;
    uint32_t count;
    struct backend_access items[BACKEND_MAX_ACCESSES];
};

static inline void backend_clear_accesses(struct backend_accesses *set) {
    set->reads_anything = set->writes_anything = false;
    set->count = 0;
}

void backend_list_accesses(const struct backend_command *command, struct backend_accesses *set);
void backend_merge_accesses(struct backend_accesses *set, const struct backend_accesses *more);

// Whether one set writes something that the other reads or writes.
bool backend_accesses_conflict(const struct backend_accesses *a, const struct backend_accesses *b);
