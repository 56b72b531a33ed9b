// How many scalars a type comes apart into. Values are lists of them, in order of address.
#pragma once

#include "ir/types.h"
#include "msl/types/entity.h"

// Consecutive scalars of one type.
struct msl_run {
    uint64_t offset;
    enum ir_type type;
    uint32_t count;
};

// The alignment of what lies `offset` bytes after an address that has `alignment`.
static inline uint32_t msl_alignment_at(uint32_t alignment, uint64_t offset) {
    uint64_t bits = alignment | offset;
    return (uint32_t)(bits & -bits);
}

uint64_t msl_scalar_count(const struct msl_type *type);
uint64_t msl_scalars_before(const struct msl_record *record, const struct msl_field *field);
bool msl_holds_pointers(const struct msl_type *type);

// The scalars of an opaque record are not those of its fields: a texture or a sampler is one
// handle, and a union or a struct with bit-fields is plain words.
bool msl_is_opaque_record(const struct msl_type *type);
// Those scalars. For any other record, none.
struct msl_run msl_opaque_run(const struct msl_type *type);
