// Lowers a shader to lane IR: what the interpreter runs, and what the LLVM emitter translates.
//
// Lane IR is the ordinary IR, run by the 32 lanes of a SIMD-group in step, with the further opcodes
// at the end of ir/opcodes.h. The first passes settle what the program means, and both engines obey
// their instructions and tables. The later ones only make compiled code faster.
#pragma once

#include "cpu/lower/plan/access_plans.h"
#include "cpu/target.h"
#include "ir/analysis/lanes.h"
#include "ir/analysis/origins.h"
#include <pewter/types.h>

// What a kernel is given for the race checker and for its schedule. Zeros in other stages.
struct cpu_kernel_options {
    // A bit for the index of each buffer argument whose accesses are logged, and
    // CPU_UNKNOWN_BUFFER: a uint32_t, as bytes that need no alignment.
    uint8_t watched_buffers[4];
    bool watches_textures;
    bool takes_turns;    // It yields in loops that wait, and is never split at its barriers.
    bool orders_atomics; // The lanes of an atomic go in the order of the worker's schedule.
    bool yields_at_atomics;
};

// Further flags of `immediate.barrier.memory`, which only lane IR has.
enum {
    CPU_BARRIER_YIELDS = 0x100,   // It orders nothing, and only lets other SIMD-groups run.
    CPU_BARRIER_IS_FENCE = 0x200, // A CHECK_BARRIER that stands for a FENCE.
};

// The options that a shader is compiled with. The struct has no padding, so that it can be part of
// a cache key.
struct cpu_shader_options {
    bool validates;
    bool traces;
    bool reaches_large_buffers; // Offsets into buffers keep all 64 bits.
    bool follows_shadows;       // A buffer or texture has undefined parts. See validation/shadows/.
    bool counts_lines;
    struct cpu_kernel_options kernel;
};

struct cpu_lowering_options {
    struct cpu_shader_options shader;
    struct ir_lane_layout layout; // Kernels only. Zeros promise nothing.
    struct cpu_target target;     // Only the passes for speed read it.
};

// Something that a pointer can point into, besides a buffer: a variable or a threadgroup argument.
struct cpu_variable {
    uint32_t number;                    // Its place among the variables.
    enum ir_type space;                 // The type of pointers into it.
    const struct ir_variable *declared; // NULL for an argument.
    uint32_t slot;                      // For an argument: its slot among the command's bindings.
    uint32_t source_id;                 // Of an instruction that names it, for reports.
    uint64_t address;                   // Of its first byte, as the shader sees it.
    // Its offset within one lane's thread memory, or within threadgroup memory. An argument lies a
    // further `value` bytes on, as its binding says, and has the binding's `length`.
    uint32_t start;
    bool escapes; // A pointer of unknown origin may point into it.

    // Set by the passes for speed.
    uint32_t record_size; // 0 unless it is stored in planes. See choose_planes.c.
    uint32_t member_size;
};

// Bytes from threadgroup memory to its shadow. A BINDING with a `slot.location` of 1 names the
// shadow of an argument.
enum {
    // This includes a mesh and a payload. The race checker counts offsets in 16 bits.
    CPU_MOST_THREADGROUP_BYTES = 60 << 10,
    CPU_THREADGROUP_SHADOW_OFFSET = CPU_MOST_THREADGROUP_BYTES + 4096,
};

enum {
    CPU_MAX_GUARD_TERMS = 8
};

// One term of a guard, which is the conjunction of its terms.
struct cpu_guard_term {
    const struct ir_value *condition; // A uniform value, or a comparison with one uniform operand.
    bool is_negated;
    bool may_wrap;
    uint8_t varying;  // The index of the operand that is not uniform.
    uint8_t lanes[2]; // The lanes in which that operand is least and greatest.
};

// An `if` that tests ranges, as in `id < count`. Its extreme lanes can show that all lanes go one
// way, and then a copy of that side runs with the mask unchanged.
struct cpu_branch_plan {
    struct cpu_guard_term terms[CPU_MAX_GUARD_TERMS];
    uint32_t term_count;
    const struct ir_region *if_all;  // What runs if the guard holds in all lanes, or NULL.
    const struct ir_region *if_none; // What runs if it holds in none, or NULL.
};

// One MATRIX_MULTIPLY_ADD, or two with the same left matrix.
struct cpu_products {
    const struct ir_instruction *instructions[2];
    uint32_t count;
    bool are_in_memory; // A subroutine multiplies them, instead of inline code.
};

struct cpu_program {
    // The lane IR. It shares its interface, positions and summary with the shader that it came
    // from, which must outlive it. The `source_id` of each instruction names one of that shader's.
    struct ir_shader *shader;
    struct cpu_lowering_options options;
    struct arena arena; // For the tables below.

    // From "track-unset": it keeps the unset bits of threadgroup memory, which must start as zeros.
    bool has_threadgroup_shadow;

    // From "place-variables".
    ARRAY(struct cpu_variable *) variables;
    struct map variables_by_identity;
    uint32_t thread_memory_size; // For one lane: a multiple of 8. It starts as zeros.

    // These describe the code as it now is: `origins` from "place-variables" on, and `lanes` from
    // "analyze-lanes" on.
    struct ir_origins origins;
    struct ir_lanes lanes;
    struct arena analysis_arena;

    // From "merge-accesses".
    ARRAY(const struct cpu_span *) spans;
    // From "split-at-barriers": one call runs a kernel's whole threadgroup, not one SIMD-group.
    bool runs_threadgroup;
    // From "choose-widths": IR_LANE_COUNT, or twice that for some fragment functions.
    uint32_t lane_count;
    bool is_staggered; // Its arithmetic is emitted one register at a time.
    // From "plan-accesses", by instruction id.
    struct cpu_access_plan **plans;
    uint32_t history_count; // How many loads prefetch for the next threadgroup.
    // From "plan-branches", by instruction id. NULL for most.
    const struct cpu_branch_plan **branches;
    // From "plan-products", by instruction id. NULL for a product that is emitted together with the
    // next.
    const struct cpu_products **products;
    // From "lay-out-frame". A SIMD-group's frame starts with its thread memory.
    uint32_t *slot_offsets; // By instruction id.
    uint32_t mask_offset;   // Of a bit for each lane that has not returned, if `tracks_returns`.
    bool tracks_returns;
    uint32_t history_offset; // In the first frame: `history_count` times `struct cpu_load_history`.
    uint32_t spare_row_offset; // Where lanes that are off store, in place of thread memory.
    uint32_t frame_size;

    pw_error *error; // While passes run.
    bool has_failed;
};

struct cpu_pass {
    const char *name;
    const char *summary;
    void (*run)(struct cpu_program *program); // Under a memory guard.
};

// In the order in which they run. The list ends with an entry of zeros.
extern const struct cpu_pass cpu_passes[];

// The passes after this one change only how fast compiled code runs.
#define CPU_LAST_SEMANTIC_PASS "place-variables"

// Runs the passes up to and including `last_pass`, or all of them if it is NULL, on a shader that
// has been through `ir_optimize`. Returns NULL on failure. Safe to call from several threads.
struct cpu_program *cpu_lower(const struct ir_shader *source, struct cpu_lowering_options options,
                              const char *last_pass, pw_error *error);
void cpu_program_destroy(struct cpu_program *program);

// Whether an instruction gives the address of a `struct cpu_variable`.
static inline bool cpu_names_variable(const struct ir_instruction *at) {
    return at->opcode == IR_LOCAL || at->opcode == IR_GLOBAL ||
           (at->opcode == IR_BINDING && at->results->type == IR_THREADGROUP_POINTER);
}

// The variable that such an instruction names.
struct cpu_variable *cpu_find_variable(const struct cpu_program *program,
                                       const struct ir_instruction *origin);

// Whether an opcode computes one result from its operands, lane by lane.
static inline bool cpu_is_arithmetic(enum ir_opcode opcode) {
    return (ir_opcodes[opcode].signature != IR_SIGNATURE_SPECIAL &&
            ir_opcode_is(opcode, IR_PURE)) ||
           opcode == IR_SELECT || opcode == IR_OFFSET || opcode == IR_INDEX ||
           opcode == IR_ASSUME_INSIDE;
}

// The sum of the OFFSETs that a pointer was made with.
int64_t cpu_constant_offset(const struct ir_value *pointer);
// Where such an offset falls in a record of a variable that is stored in planes.
uint32_t cpu_place_in_record(const struct cpu_variable *variable, int64_t offset);

// Whether the opcode is one of the checks that validation adds.
static inline bool cpu_is_check(enum ir_opcode opcode) {
    return opcode >= IR_REPORT && opcode <= IR_NOTE_LANES_MET;
}

// Whether instructions with this opcode have a `struct cpu_access_plan`.
static inline bool cpu_is_access(enum ir_opcode opcode) {
    return ir_follows_pointer(opcode) && !cpu_is_arithmetic(opcode);
}

// Whether texture instructions may have to be shown to the race checker. Outside kernels, that is
// known only when they run.
static inline bool cpu_watches_textures(const struct cpu_program *program) {
    return program->options.shader.validates && (!ir_has_threadgroups(program->shader) ||
                                                 program->options.shader.kernel.watches_textures);
}

// The span that an instruction moves, or NULL.
static inline const struct cpu_span *cpu_span_of(const struct cpu_program *program,
                                                 const struct ir_instruction *at) {
    bool is_span = at->opcode == IR_LOAD_SPAN || at->opcode == IR_STORE_SPAN;
    return is_span ? program->spans.items[at->immediate.bits] : NULL;
}

// How many bytes an access touches in one lane.
uint32_t cpu_length_of(const struct cpu_program *program, const struct ir_instruction *at);

// The type in which a value is spilled. A mask takes 32 bits for each lane, which needs no
// unpacking.
static inline enum ir_type cpu_stored_type(enum ir_type type) {
    return type == IR_BOOL ? IR_I32 : type;
}

// Whether nothing more runs after `at`, as after a `return` in a function that is called last.
bool cpu_ends_thread(const struct ir_instruction *at);

// The load whose results a store writes just as they are, or NULL.
const struct ir_instruction *cpu_copied_load(const struct ir_instruction *store);

// In lane IR after "keep-sums-in-rows", the addend and the results of a MATRIX_MULTIPLY_ADD are in
// the order of rows: the first value holds rows 0 to 3, and the second the rest.
enum {
    CPU_MATRIX_SIDE = 8,
    // The first of each matrix's two operands.
    CPU_LEFT = 0,
    CPU_RIGHT = 2,
    CPU_ADDEND = 4,
};

// The LOAD whose two results are a matrix's values, at most converted to float. Else NULL.
const struct ir_instruction *cpu_matrix_load(struct ir_value *const pair[2]);

// Running this many pure instructions with no lane on is cheaper than a mispredicted branch.
enum {
    CPU_LONGEST_UNGUARDED_REGION = 16
};

// Whether running a region for no lane at all is better than a branch around it.
bool cpu_region_is_cheap(const struct ir_region *region);

// By value id, in `arena`: whether any instruction has the value as an operand.
const bool *cpu_find_used_values(struct arena *arena, const struct cpu_program *program);

// Whether findings or printed lines may need the position of each lane.
bool cpu_names_lanes(const struct cpu_program *program);

// The program as text, with its tables as comments, in `arena`. Needs a memory guard.
const char *cpu_print_program(struct arena *arena, const struct cpu_program *program);
