// What a draw or a dispatch binds to the arguments of one function.
#pragma once

#include "job/yaml/buffer_arguments.h"

struct job_binding {
    pw_binding_type type;
    uint32_t index;
    void *handle;                 // NULL for inline bytes and threadgroup memory.
    uint64_t offset;              // Into a buffer, or into the threadgroup memory of a tile.
    struct job_bytes inline_data; // For threadgroup memory, a length alone.
    bool is_written_texture;
};

#define JOB_NO_OFFSET UINT64_MAX // Threadgroup memory that was given only a length.

extern const struct job_key job_tile_memory_keys[];

struct job_bindings {
    struct job_binding *items;
    uint32_t count;
    uint32_t capacity;
    struct job_uses *reached; // The opaque resources among them, and all that they point at.
};

#define JOB_BINDING_TYPE_COUNT (PW_BINDING_TYPE_SAMPLER + 1)

// The mask of the buffers that attributes come from.
uint32_t job_attribute_buffers(const pw_vertex_descriptor *descriptor);

// `tables` has a node or NULL for each pw_binding_type. Entries that the function has no argument
// for are left out, but for the buffers in the mask `extra_buffers`. What the bindings reach
// through argument buffers is added to `uses`. `function` may be NULL.
struct job_bindings job_read_bindings(struct job *job, pw_function *function,
                                      const struct job_node *const *tables, uint32_t extra_buffers,
                                      struct job_uses *uses);

bool job_is_bound(const struct job_bindings *bindings, pw_binding_type type, uint32_t index);

// Adds the resources that a `useResources` or a `useHeaps` list names. A heap's usage is 0.
void job_read_uses(struct job *job, const struct job_node *resources, const struct job_node *heaps,
                   struct job_uses *uses);

// A fence exists from the first time that it is named. NULL for no name.
pw_fence *job_find_fence(struct job *job, const char *name);
