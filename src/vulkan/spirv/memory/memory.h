// Emits loads, stores, atomics and barriers, with the proofs of alignment and the tests of bounds.
#pragma once

#include "vulkan/spirv/emitter.h"

// ---- alignment.c

void spirv_plan_alignments(struct spirv_emitter *emitter);
// What the code relies on in the address that a buffer is bound at.
uint32_t spirv_buffer_alignment(const struct ir_binding *binding);
// The alignment of the address of a LOAD or a STORE, up to 16: what its types promise, and as much
// of that as holds whatever the shader's casts claim.
uint32_t spirv_promised_alignment(const struct ir_instruction *access);
uint32_t spirv_proven_alignment(const struct spirv_emitter *emitter,
                                const struct ir_instruction *access);

// ---- bounds.c

static inline bool spirv_is_buffer_pointer(enum ir_type type) {
    return type == IR_DEVICE_POINTER || type == IR_CONSTANT_POINTER;
}

static inline bool spirv_has_bounds(const struct spirv_emitter *emitter, enum ir_type type) {
    return emitter->bounds && spirv_is_buffer_pointer(type);
}

void spirv_plan_bounds(struct spirv_emitter *emitter);
// Gives bounds to the results of an instruction that is not a construct, once it has been emitted.
void spirv_pass_on_bounds(struct spirv_emitter *emitter, const struct ir_instruction *instruction);
struct spirv_bounds spirv_bounds_of(struct spirv_emitter *emitter, const struct ir_value *pointer);
// Whether `size` bytes at `address` lie in a buffer. The address and the bounds are `pointer`'s, in
// this lane or another.
spirv_id spirv_lies_in_buffer(struct spirv_emitter *emitter, const struct ir_value *pointer,
                              struct spirv_bounds bounds, spirv_id address, uint32_t size);
spirv_id spirv_lies_in_any_buffer(struct spirv_emitter *emitter, spirv_id address, uint32_t size);
// The same, but it may be false beyond 4 GiB, or for a pointer whose bounds are unknown.
spirv_id spirv_surely_lies_in_buffer(struct spirv_emitter *emitter, const struct ir_value *pointer,
                                     uint32_t size);
// Whether an access stays inside its object, or zero if that is not to be checked.
spirv_id spirv_bounds_condition(struct spirv_emitter *emitter, const struct ir_value *pointer,
                                uint32_t size);

// ---- storage.c

// Thread and threadgroup pointers are offsets in their storage, plus this, so that none is null.
#define SPIRV_POINTER_BIAS 256U

static inline bool spirv_is_own_memory(enum ir_type type) {
    return type == IR_THREAD_POINTER || type == IR_THREADGROUP_POINTER;
}

void spirv_plan_storage(struct spirv_emitter *emitter);

// What a thread or threadgroup pointer plainly comes from, or NULL.
struct spirv_placement *spirv_placement_of(struct spirv_emitter *emitter,
                                           const struct ir_value *pointer);
struct spirv_storage *spirv_storage_of(struct spirv_emitter *emitter,
                                       const struct ir_value *pointer);

// The size of the pieces in which an access moves its scalars, if its address is aligned for them.
uint32_t spirv_largest_piece(const struct ir_instruction *access);

// The element of a word-sized storage that `pointer` points at.
spirv_id spirv_storage_word(struct spirv_emitter *emitter, const struct ir_value *pointer);
void spirv_access_storage(struct spirv_emitter *emitter, const struct ir_instruction *access,
                          uint32_t alignment, spirv_id *values, uint32_t count);

// ---- accesses.c

enum spirv_buffer_use {
    SPIRV_BUFFER_PLAIN,
    SPIRV_BUFFER_READ_ONLY,
    SPIRV_BUFFER_COHERENT,
};

spirv_id spirv_buffer_pointer(struct spirv_emitter *emitter, spirv_id address, spirv_id type,
                              enum spirv_buffer_use use);

// Loads a scalar from memory that the device filled in, `offset` bytes from `address`.
spirv_id spirv_load_supplied(struct spirv_emitter *emitter, enum ir_type type, spirv_id address,
                             uint32_t offset);
// Does a LOAD at `address`, whatever its own pointer, if `is_inside`. Otherwise it gives zeros.
void spirv_load_if_inside(struct spirv_emitter *emitter, const struct ir_instruction *load,
                          spirv_id is_inside, spirv_id address, spirv_id *values);
spirv_id spirv_emit_address(struct spirv_emitter *emitter,
                            const struct ir_instruction *instruction);
void spirv_emit_access(struct spirv_emitter *emitter, const struct ir_instruction *access);

// ---- atomics.c

// `pointer` is to an integer. `expected` is for IR_OPERATION_COMPARE_EXCHANGE.
spirv_id spirv_integer_atomic(struct spirv_writer *writer, enum ir_operation operation,
                              spirv_id type, spirv_id pointer, SpvScope scope, spirv_id value,
                              spirv_id expected);
void spirv_emit_atomic(struct spirv_emitter *emitter, const struct ir_instruction *atomic);
void spirv_emit_barrier(struct spirv_emitter *emitter, const struct ir_instruction *barrier);
