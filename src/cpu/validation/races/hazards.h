// Works out, before commands run, which of them conflict: Metal would let them overlap, and one may
// write memory that the other uses.
//
// Most commands have no conflict, and most of their arguments are written by nobody meanwhile. The
// race checker then needs no record of those, and forgets each command as it ends.
#pragma once

#include "cpu/device/device.h"

// Commands or passes that are further apart are taken to be ordered.
enum {
    CPU_HAZARD_WINDOW = 64
};

// A range of the host's addresses.
struct cpu_memory_range {
    uintptr_t first;
    uintptr_t end;
};

static inline bool cpu_ranges_overlap(struct cpu_memory_range a, struct cpu_memory_range b) {
    return a.first < b.end && b.first < a.end;
}

struct cpu_command_hazards {
    // Bit i is for the command i + 1 before: nothing orders the two, and they may conflict.
    uint64_t conflicts;
    bool has_conflicts; // With an earlier command or a later one.
    bool needs_history; // It, or a later command, conflicts with one that came before it.
    bool is_watched;    // It has conflicts, or shaders that write.
    // What its own shaders, and the commands that it conflicts with, may write. No read of anything
    // else can race.
    ARRAY(struct cpu_memory_range) contested;
    // For a dispatch: a bit for the index of each buffer argument that may be contested, and
    // whether a texture may be.
    uint32_t watched_buffers;
    bool watches_textures;
};

// Returns one for each command, in `arena`. Needs a memory guard.
const struct cpu_command_hazards *cpu_find_hazards(struct arena *arena,
                                                   const struct backend_execution *execution,
                                                   const struct backend_command *commands,
                                                   uint32_t count);

static inline bool cpu_is_contested(const struct cpu_command_hazards *hazards,
                                    struct cpu_memory_range range) {
    ARRAY_FOR_EACH(contested, &hazards->contested) {
        if (cpu_ranges_overlap(*contested, range)) {
            return true;
        }
    }
    return false;
}

// These take a buffer or a texture. Any other object has an empty range, and is tracked.
struct cpu_memory_range cpu_range_of_resource(const struct backend_object *resource);
bool cpu_is_untracked(const struct backend_object *resource);

struct cpu_memory_range cpu_range_of_texels(const struct cpu_texture *texture);

// ---- fixed_function.c

// What a command reads or writes apart from its shaders.
struct cpu_fixed_access {
    const char *what; // Such as "a copy".
    const struct backend_object *resource;
    struct cpu_memory_range range;
    bool is_write;
};

typedef void cpu_fixed_visitor(void *context, const struct cpu_fixed_access *access);

// Visits only bytes that the command is sure to touch, and at least some of each resource.
void cpu_visit_fixed_accesses(const struct backend_command *command, cpu_fixed_visitor *visit,
                              void *context);
