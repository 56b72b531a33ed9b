// Lowers a shader to lane IR: what the interpreter runs, and what the LLVM emitter translates.
//
// Lane IR is the ordinary IR, run by the 32 lanes of a SIMD-group in step, with the further opcodes
// at the end of ir/opcodes.h. The first passes settle what the program means, and both engines obey
// their instructions and tables. The later ones only make compiled code faster.
#pragma once

#include "cpu/target.h"
#include "ir/lanes.h"
#include "ir/origins.h"

// What is compiled in besides the shader. It has no padding: make it part of the code's key.
struct cpu_shader_options {
    bool validates;
    bool traces;
    bool reaches_large_buffers; // Offsets into buffers keep all 64 bits.
};

struct cpu_lowering_options {
    struct cpu_shader_options shader;
    struct ir_lane_layout layout; // Kernels only. Zeros promise nothing.
    struct cpu_target target;     // Only the passes for speed read it.
};

// Something that a pointer can point into, besides a buffer: a variable or a threadgroup argument.
struct cpu_variable {
    enum ir_type space;                 // The type of pointers into it.
    const struct ir_variable *declared; // NULL for an argument.
    uint32_t slot;                      // An argument's, among the bindings of the command.
    uint32_t source_id;                 // Of an instruction that names it, for reports.
    uint64_t address;                   // Of its first byte, as the shader sees it.
    // Within one lane's thread memory, or within threadgroup memory. An argument lies a further
    // `value` bytes on, as its binding says, and has the binding's `length`.
    uint32_t start;
    bool escapes; // A pointer of unknown origin may point into it.

    // Set by the passes for speed.
    uint32_t record_size; // 0 unless it is stored in planes. See choose_planes.c.
    uint32_t member_size;
};

struct cpu_program {
    // The lane IR. It shares its interface, positions and summary with the shader that it came
    // from, which must outlive it. The `source_id` of each instruction names one of that shader's.
    struct ir_shader *shader;
    struct cpu_lowering_options options;
    struct arena arena; // For the tables below.

    // From "place-variables".
    ARRAY(struct cpu_variable *) variables;
    struct map variables_by_identity;
    uint32_t thread_memory_size; // For one lane: a multiple of 8. It starts as zeros.
    struct ir_origins origins;   // Always of the code as it now is.

    // From "analyze-lanes".
    struct ir_lanes lanes;
    // From "choose-width": IR_LANE_COUNT, or twice that for some fragment functions.
    uint32_t lane_count;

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
           opcode == IR_SELECT || opcode == IR_OFFSET || opcode == IR_INDEX;
}

// The sum of the OFFSETs that a pointer was made with.
int64_t cpu_constant_offset(const struct ir_value *pointer);
// Where such an offset falls in a record of a variable that is stored in planes.
uint32_t cpu_place_in_record(const struct cpu_variable *variable, int64_t offset);

// Whether running a region for no lane at all is better than a branch around it.
bool cpu_region_is_cheap(const struct ir_region *region);

// The program as text, with its tables as comments, in `arena`. Needs a memory guard.
const char *cpu_print_program(struct arena *arena, const struct cpu_program *program);
