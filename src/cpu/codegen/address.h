// Takes a pointer apart: the object that it points into, a scalar offset, and what differs between
// lanes. Bounds are checked on those parts in 64 bits, before anything is narrowed.
#pragma once

#include "cpu/codegen/emitter.h"

// A buffer or a variable. All are scalars, and the numbers are i64.
struct cpu_object {
    LLVMValueRef memory;  // Not for thread space.
    LLVMValueRef place;   // Where it starts in thread or threadgroup memory.
    LLVMValueRef address; // Of `memory`, as the shader sees it.
    LLVMValueRef before;  // A buffer bound at an offset has bytes before `memory`.
    LLVMValueRef size;    // Those included.
    LLVMValueRef origin;  // The i32 `source_id` of what names it, or CPU_UNKNOWN_SOURCE.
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
    uint32_t first; // Of the instruction's values, this access moves `count` from here.
    uint32_t count;
    uint32_t length; // Bytes, of all `count` values.
    LLVMValueRef mask;
    struct cpu_object object;
    LLVMValueRef start;
    ARRAY(struct cpu_address_term) terms; // None if all lanes touch the same bytes.
};

// ---- address.c

// A pointer to a copy of some bytes, or to zeros, that is part of the code.
LLVMValueRef cpu_embed(struct cpu_builder *b, const void *contents, uint32_t size);

// Embeds the variables in constant space.
void cpu_emit_constants(struct cpu_emitter *e);

// The value of a LOCAL, GLOBAL or BINDING.
LLVMValueRef cpu_emit_origin(struct cpu_emitter *e, const struct ir_instruction *at);

// What tells the objects of an access apart, or NULL if it can only touch one.
LLVMValueRef cpu_object_key(struct cpu_emitter *e, const struct ir_instruction *at);

// `key` is a scalar from `cpu_object_key`.
struct cpu_address cpu_resolve_address(struct cpu_emitter *e, const struct ir_instruction *at,
                                       LLVMValueRef key);

// Sets `start` and `terms` to the pointer's offset, plus `adjustment`, over `divisor`.
void cpu_split_pointer(struct cpu_emitter *e, struct cpu_address *address, uint32_t divisor,
                       int64_t adjustment);

// Of a STORE or an ATOMIC. NULL if it has no such operand.
static inline LLVMValueRef cpu_stored_value(struct cpu_emitter *e,
                                            const struct cpu_address *address, uint32_t index) {
    return cpu_operand(e, address->instruction, 1 + address->first + index);
}

// The sum of the terms in one lane.
LLVMValueRef cpu_terms_in_lane(struct cpu_emitter *e, const struct cpu_address *address, int lane);

// The same in all lanes, wrapped to `type`. NULL if there are none.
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

// A scalar: whether the path may be taken.
LLVMValueRef cpu_path_is_usable(struct cpu_emitter *e, const struct cpu_address *address,
                                const struct cpu_access_path *path);

// ---- runs.c

// Also returns the values as `cpu_interleave` would.
LLVMValueRef cpu_load_runs(struct cpu_emitter *e, const struct cpu_address *address,
                           const struct cpu_access_path *path, LLVMValueRef *results);
void cpu_store_runs(struct cpu_emitter *e, const struct cpu_address *address,
                    const struct cpu_access_path *path);

// One vector with the `count` values of lane 0, then those of lane 1, and so on.
LLVMValueRef cpu_interleave(struct cpu_builder *b, const LLVMValueRef *values, uint32_t count);

// ---- butterflies.c

// For a path with `flipped_bits`: the offset of the block that the lanes share out, less `start`.
LLVMValueRef cpu_butterfly_block(struct cpu_emitter *e, const struct cpu_address *address);
void cpu_move_butterfly(struct cpu_emitter *e, const struct cpu_address *address,
                        const struct cpu_access_path *path, LLVMValueRef *results);

// ---- prefetch.c

void cpu_prefetch_line(struct cpu_builder *b, LLVMValueRef pointer);
// Asks for what the path says that a load will need later, if anything.
void cpu_prefetch(struct cpu_emitter *e, const struct cpu_address *address,
                  const struct cpu_access_path *path);

// ---- matrices.c

// From the interleaved values of a matrix.
LLVMValueRef cpu_in_row_order(struct cpu_builder *b, LLVMValueRef interleaved);

// ---- each_lane.c

// Loads or stores with one plain access for each lane: where `path` has them, or if that is NULL at
// their own addresses. Lanes that are off or outside then load zeros, and store nothing.
void cpu_move_each_lane(struct cpu_emitter *e, const struct cpu_address *address,
                        const struct cpu_access_path *path, LLVMValueRef *results);
// An atomic in threadgroup memory.
void cpu_update_each_lane(struct cpu_emitter *e, const struct cpu_address *address,
                          LLVMValueRef *results);

// ---- planes.c

// If the variable is stored in planes, gives an access to one plane for each value. Returns how
// many.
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
// A store, or a load of one value.
void cpu_move_in_lane_loop(struct cpu_emitter *e, const struct cpu_address *address,
                           LLVMValueRef *results);
