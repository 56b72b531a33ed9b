// Takes a pointer apart: the object that it points into, a scalar offset, and what differs between
// lanes. Bounds are checked on those parts in 64 bits, before anything is narrowed.
#pragma once

#include "cpu/codegen/emitter.h"

// A buffer or a variable. Every member is a scalar, and offsets and sizes are i64.
struct cpu_object {
    LLVMValueRef memory;  // Unused in thread space.
    LLVMValueRef place;   // Where it starts in thread or threadgroup memory.
    LLVMValueRef address; // The address of `memory`, as the shader sees it.
    LLVMValueRef before;  // A buffer bound at an offset has bytes before `memory`.
    LLVMValueRef size;    // In bytes, including those `before`.
    // The i32 `source_id` of the instruction that names it, or CPU_UNKNOWN_SOURCE.
    LLVMValueRef origin;
    const struct cpu_variable *variable; // NULL for a buffer, or if it is not known.
};

struct cpu_address_term {
    const struct ir_value *index;
    uint32_t stride;
    bool is_signed;
};

// An access. A lane touches `object.memory + start + the sum of its terms`.
struct cpu_address {
    const struct ir_instruction *instruction;
    const struct cpu_access_plan *plan;
    enum ir_type space;
    enum ir_type type;
    uint32_t first; // The access moves `count` of the instruction's values, starting at this one.
    uint32_t count;
    uint32_t length; // The size in bytes of all `count` values.
    LLVMValueRef mask;
    struct cpu_object object;
    LLVMValueRef start;
    ARRAY(struct cpu_address_term) terms; // None if all lanes touch the same bytes.
};

// ---- address.c

// Embeds a copy of some bytes, or zeros, in the code, and returns a pointer to it.
LLVMValueRef cpu_embed(struct cpu_builder *b, const void *contents, uint32_t size);

// Embeds the variables in constant space.
void cpu_emit_constants(struct cpu_emitter *e);

// The value of a LOCAL, GLOBAL or BINDING.
LLVMValueRef cpu_emit_origin(struct cpu_emitter *e, const struct ir_instruction *at);

// A value that says which object each lane of an access touches, or NULL if there can be only one.
LLVMValueRef cpu_object_key(struct cpu_emitter *e, const struct ir_instruction *at);

// `key` is a scalar from `cpu_object_key`.
struct cpu_address cpu_resolve_address(struct cpu_emitter *e, const struct ir_instruction *at,
                                       LLVMValueRef key);

// Sets `start` and `terms` to the pointer's offset, plus `adjustment`, over `divisor`.
void cpu_split_pointer(struct cpu_emitter *e, struct cpu_address *address, uint32_t divisor,
                       int64_t adjustment);

// A value that a STORE or an ATOMIC writes, or NULL if the instruction has no such operand.
static inline LLVMValueRef cpu_stored_value(struct cpu_emitter *e,
                                            const struct cpu_address *address, uint32_t index) {
    return cpu_operand(e, address->instruction, 1 + address->first + index);
}

// The sum of the terms in one lane.
LLVMValueRef cpu_terms_in_lane(struct cpu_emitter *e, const struct cpu_address *address, int lane);

// The sum of the terms in every lane, wrapped to `type`. NULL if there are no terms.
LLVMValueRef cpu_sum_of_terms(struct cpu_emitter *e, const struct cpu_address *address,
                              LLVMTypeRef type);

// The offsets from `object.memory`, wrapped to `type`.
LLVMValueRef cpu_offsets(struct cpu_emitter *e, const struct cpu_address *address,
                         LLVMTypeRef type);

// Describes the access in the worker's scratch memory, for a routine.
union cpu_access_shape cpu_describe_access(struct cpu_emitter *e,
                                           const struct cpu_address *address);

// ---- checks.c

// A CHECK_BOUNDS or a CHECK_RACE.
void cpu_emit_access_check(struct cpu_emitter *e, const struct cpu_address *address);

// ---- bounds.c

// The lanes, on or off, whose access lies wholly inside the object.
LLVMValueRef cpu_lanes_inside(struct cpu_emitter *e, const struct cpu_address *address);

// For CPU_ACCESS_ELEMENT: whether its index is among those from the binding's offset to its end.
LLVMValueRef cpu_is_element_inside(struct cpu_emitter *e, const struct cpu_address *address);

// Returns a scalar condition: whether the access may take this fast path.
LLVMValueRef cpu_path_is_usable(struct cpu_emitter *e, const struct cpu_address *address,
                                const struct cpu_access_path *path);

// ---- runs.c

// Sets `results`, and also returns them interleaved as `cpu_interleave` would.
LLVMValueRef cpu_load_runs(struct cpu_emitter *e, const struct cpu_address *address,
                           const struct cpu_access_path *path, LLVMValueRef *results);
void cpu_store_runs(struct cpu_emitter *e, const struct cpu_address *address,
                    const struct cpu_access_path *path);

// One vector with the `count` values of lane 0, then those of lane 1, and so on.
LLVMValueRef cpu_interleave(struct cpu_builder *b, const LLVMValueRef *values, uint32_t count);

// ---- butterflies.c

// For a path with `flipped_bits`: the offset from `start` of the block of memory that the lanes
// permute.
LLVMValueRef cpu_butterfly_block(struct cpu_emitter *e, const struct cpu_address *address);
void cpu_move_butterfly(struct cpu_emitter *e, const struct cpu_address *address,
                        const struct cpu_access_path *path, LLVMValueRef *results);

// ---- prefetch.c

void cpu_prefetch_line(struct cpu_builder *b, LLVMValueRef pointer);
// Prefetches what a load will need later, if its path asks for that.
void cpu_prefetch(struct cpu_emitter *e, const struct cpu_address *address,
                  const struct cpu_access_path *path);

// ---- matrices.c

// Shuffles the interleaved values of a SIMD-group matrix into row-major order.
LLVMValueRef cpu_in_row_order(struct cpu_builder *b, LLVMValueRef interleaved);

// ---- each_lane.c

// Loads or stores with one plain access for each lane. The addresses are those of `path` or, if
// that is NULL, the lanes' own. In the second case, lanes that are off or out of bounds load zeros
// and store nothing.
void cpu_move_each_lane(struct cpu_emitter *e, const struct cpu_address *address,
                        const struct cpu_access_path *path, LLVMValueRef *results);
// Emits an atomic operation on threadgroup memory, one lane after another.
void cpu_update_each_lane(struct cpu_emitter *e, const struct cpu_address *address,
                          LLVMValueRef *results);

// ---- planes.c

// If the variable is stored in planes, splits the access into one for each value, each in its own
// plane. Returns the number of parts.
uint32_t cpu_split_into_planes(struct cpu_emitter *e, const struct cpu_address *address,
                               struct cpu_address parts[4]);

// ---- thread_memory.c

void cpu_load_local(struct cpu_emitter *e, const struct cpu_address *address,
                    LLVMValueRef *results);
void cpu_store_local(struct cpu_emitter *e, const struct cpu_address *address);

// ---- gathers.c

// The narrowest type that holds every offset inside the object.
LLVMTypeRef cpu_offset_type(const struct cpu_emitter *e, const struct cpu_address *address);
void cpu_gather_values(struct cpu_emitter *e, const struct cpu_address *address,
                       LLVMValueRef *results);
void cpu_scatter_values(struct cpu_emitter *e, const struct cpu_address *address);
// Emits a store, or a load of one value, as a loop over the lanes.
void cpu_move_in_lane_loop(struct cpu_emitter *e, const struct cpu_address *address,
                           LLVMValueRef *results);
