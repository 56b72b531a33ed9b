// Takes a pointer apart: the object that it points into, a scalar offset, and what differs between
// lanes. Bounds are checked on those parts in 64 bits, before anything is narrowed.
#pragma once

#include "cpu/codegen/emitter.h"

// With more loads and stores than this, a shader does without some code that is faster but longer,
// which it would pay for in compile time.
enum {
    CPU_MANY_ACCESSES = 64
};

// A buffer or a variable. All are scalars, and the numbers are i64.
struct cpu_object {
    LLVMValueRef memory;  // Not for thread space.
    LLVMValueRef place;   // Where it starts in thread or threadgroup memory.
    LLVMValueRef address; // Of `memory`, as the shader sees it.
    LLVMValueRef before;  // A buffer bound at an offset has bytes before `memory`.
    LLVMValueRef size;    // Those included.
    LLVMValueRef origin;  // The i32 site that names it, or CPU_UNKNOWN_SITE.
    uint64_t known_size;  // At least this many bytes follow `memory`.
};

struct cpu_address_term {
    const struct ir_value *index;
    uint32_t stride;
    bool is_signed;
};

// A LOAD, STORE or ATOMIC. A lane touches `object.memory + start + the sum of its terms`.
struct cpu_address {
    const struct ir_instruction *instruction;
    enum ir_type space;
    enum ir_type type;
    uint32_t first; // Of the instruction's values, this access moves `count` from here.
    uint32_t count;
    uint32_t length; // Bytes, of all `count` values.
    LLVMValueRef mask;
    struct cpu_object object;
    const struct ir_lane_pattern *pattern;
    LLVMValueRef start;
    ARRAY(struct cpu_address_term) terms; // None if all lanes touch the same bytes.
    bool is_always_inside;                // In lanes that are off too.
    bool is_reported;                     // Validation has seen it already.
};

// ---- address.c

// Lays out the shader's variables, and clears those in thread space.
void cpu_place_variables(struct cpu_emitter *e);

struct cpu_variable *cpu_find_variable(struct cpu_emitter *e, const struct ir_instruction *origin);

// A number of bytes, of which an instruction that makes a pointer moves it by some multiple.
static inline uint64_t cpu_step_of(const struct ir_instruction *at) {
    return at->opcode == IR_OFFSET  ? (uint64_t)at->immediate.offset
           : at->opcode == IR_INDEX ? at->immediate.index.stride
                                    : at->opcode == IR_REINTERPRET;
}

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

// How many offsets, counted from the object's first byte, leave room for `length` bytes.
LLVMValueRef cpu_room_for(struct cpu_builder *b, const struct cpu_object *object, uint64_t length);

// The lanes, on or off, whose access lies wholly inside the object.
LLVMValueRef cpu_lanes_inside(struct cpu_emitter *e, const struct cpu_address *address);

// All but how lanes are indexed.
union cpu_access_shape cpu_shape_of(const struct cpu_address *address);

// Describes the access in the worker's scratch memory, for a routine.
union cpu_access_shape cpu_describe_access(struct cpu_emitter *e,
                                           const struct cpu_address *address);

// ---- runs.c

// Lanes whose bytes lie close together, so that one vector can hold them all.
struct cpu_run {
    int first_lane; // Has the lowest address of the run's class.
    int64_t offset; // From that lane's address.
    uint32_t element_count;
};

enum {
    CPU_MAX_RUNS = 8
};

struct cpu_runs {
    struct cpu_run runs[CPU_MAX_RUNS];
    uint32_t count;
    uint32_t vector_length;      // A power of two that holds the longest.
    uint8_t run_of[CPU_LANES];   // For each lane.
    uint16_t element[CPU_LANES]; // Where its first value is in its run.
};

// False if the lanes' addresses do not form runs that vectors can load or store.
bool cpu_find_runs(struct cpu_emitter *e, const struct cpu_address *address, struct cpu_runs *runs);

// A scalar: whether the next two may be used, because all of the runs are inside the object.
LLVMValueRef cpu_runs_are_usable(struct cpu_emitter *e, const struct cpu_address *address,
                                 const struct cpu_runs *runs);
// Also returns the values as `cpu_interleave` would.
LLVMValueRef cpu_load_runs(struct cpu_emitter *e, const struct cpu_address *address,
                           const struct cpu_runs *runs, LLVMValueRef *results);
void cpu_store_runs(struct cpu_emitter *e, const struct cpu_address *address,
                    const struct cpu_runs *runs);

// One vector with the `count` values of lane 0, then those of lane 1, and so on.
LLVMValueRef cpu_interleave(struct cpu_builder *b, const LLVMValueRef *values, uint32_t count);

// Picks the 32 `indices`, which it may change, from a vector of `length` elements.
LLVMValueRef cpu_pick_lanes(struct cpu_builder *b, LLVMValueRef elements, uint32_t length,
                            int32_t *indices);

// ---- guesses.c

enum {
    CPU_MAX_GUESSES = 2
};

// For an access with no known pattern, gives some that are worth testing for. Returns how many.
uint32_t cpu_guess_patterns(struct cpu_emitter *e, const struct cpu_address *address,
                            struct ir_lane_pattern guesses[CPU_MAX_GUESSES]);

// ---- planes.c

// Sets the `record_size` of the threadgroup variables that are better stored in planes.
void cpu_choose_planes(struct cpu_emitter *e);

// If the variable is stored so, gives an access to one plane for each value. Returns how many.
uint32_t cpu_split_into_planes(struct cpu_emitter *e, const struct cpu_address *address,
                               struct cpu_address parts[4]);

// ---- words.c

// Thread space.
void cpu_load_local(struct cpu_emitter *e, const struct cpu_address *address, LLVMValueRef inside,
                    LLVMValueRef *results);
void cpu_store_local(struct cpu_emitter *e, const struct cpu_address *address, LLVMValueRef inside);

// The other spaces.
void cpu_gather_values(struct cpu_emitter *e, const struct cpu_address *address,
                       LLVMValueRef inside, LLVMValueRef *results);
void cpu_scatter_values(struct cpu_emitter *e, const struct cpu_address *address,
                        LLVMValueRef inside);
