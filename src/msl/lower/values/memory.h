// Makes places, and reads and writes them.
#pragma once

#include "msl/lower/values/value.h"

struct msl_place msl_held_place(const struct msl_type *type, struct msl_value value);
struct msl_place msl_place_at(const struct msl_type *type, struct ir_value *pointer);
// The part of a place in memory that is `offset` bytes in.
struct msl_place msl_part_of(struct msl_walker *walker, struct msl_place whole,
                             const struct msl_type *type, uint64_t offset);
void msl_check_size(struct msl_walker *walker, const char *name, const struct msl_type *type);
struct ir_variable *msl_new_variable(struct msl_walker *walker, const char *name,
                                     const struct msl_type *type, enum ir_type pointer_type);
struct msl_place msl_new_local(struct msl_walker *walker, const char *name,
                               const struct msl_type *type);
// Read-only memory in the constant address space.
struct msl_place msl_constant_data(struct msl_walker *walker, const char *name,
                                   const struct msl_type *type, const uint8_t *bytes);
// The bytes that a pointer into such memory points at, if they are known, and how many follow.
const uint8_t *msl_known_bytes(const struct ir_value *pointer, uint64_t *size);
// A copy of a held place in memory. Unless it `may_be_written`, that may be constant data.
struct msl_place msl_spill(struct msl_walker *walker, const char *name, struct msl_place place,
                           bool may_be_written);
struct msl_value msl_load(struct msl_walker *walker, struct msl_place place);
void msl_store(struct msl_walker *walker, struct msl_place place, struct msl_value value);
// The address of a constant that the shader computes is really in the thread's memory. It may be
// passed to functions and dereferenced, but this refuses it where the IR needs the type that was
// declared.
void msl_require_ir_types(struct msl_walker *walker, struct msl_value value,
                          const enum ir_type *types);
// Leaves a construct with a value of `type`.
void msl_break(struct msl_walker *walker, struct ir_instruction *target,
               const struct msl_type *type, struct msl_value value);
// Copies `size` bytes, or writes zeros if `source` is NULL.
void msl_copy_bytes(struct msl_walker *walker, struct msl_place target,
                    const struct msl_place *source, uint64_t size);
// Copies a small object in the widest words that both places allow, with no loop.
void msl_copy_words(struct msl_walker *walker, struct msl_place target, struct msl_place source);
