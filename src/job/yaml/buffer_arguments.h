// The ways to give a buffer where it is used: by name, as a part of one, or as data or fields.
#pragma once

#include "job/yaml/fields.h"

struct job_bytes {
    void *bytes;
    uint64_t length;
};

// Nested lists of numbers, tightly packed.
struct job_bytes job_pack_data(struct job *job, struct arena *arena, pw_scalar_type type,
                               const struct job_node *data);

// A name, `{buffer, offset}`, `{type, data}` or `{fields}`.
struct job_buffer_argument {
    struct job_resource *buffer; // NULL for inline bytes.
    uint64_t offset;
    struct job_bytes inline_data;
    pw_scalar_type scalar;
    struct job_uses uses; // Of inline fields.
};

// `type` lays out fields, and may be NULL where there can be none.
struct job_buffer_argument job_read_buffer_argument(struct job *job, const struct job_node *node,
                                                    const pw_type *type);

// Moves inline bytes into a buffer, for the places where Metal takes only a buffer.
void job_argument_to_buffer(struct job *job, const struct job_node *place,
                            struct job_buffer_argument *argument);

extern const struct job_key job_buffer_argument_keys[];
