// The state of emitting one shader, shared by the files of this folder and by validation.
//
// All 32 lanes compute every value, and a mask says which of them count. Code runs only while some
// lane is on, apart from short stretches of pure arithmetic. A pointer is an i64, as the shader
// would see it after a cast; half and bfloat are i16.
#pragma once

#include "cpu/codegen/shader.h"
#include "cpu/codegen/worker.h"

// A variable, or a threadgroup argument: something that a pointer can point into, besides a buffer.
struct cpu_variable {
    const struct ir_instruction *origin;
    uint64_t address;
    uint32_t start;        // Within thread or threadgroup memory.
    LLVMValueRef contents; // In constant space.
    bool escapes;          // A pointer of unknown origin may point into it.
    uint32_t record_size;  // 0 unless it is stored in planes. See planes.c.
    uint32_t member_size;
};

struct cpu_barrier {
    LLVMValueRef branch;
    LLVMBasicBlockRef resume;
};

struct cpu_emitter {
    struct cpu_builder *b;
    const struct cpu_shader_site *site;
    const struct ir_shader *shader;
    struct ir_lanes lanes;
    LLVMValueRef *values;  // By value id.
    LLVMValueRef **parts;  // By value id: the same in registers, or NULL. See width.c.
    bool *is_data;         // By value id, once guesses.c has needed it.
    bool *is_used;         // By value id.
    uint32_t *sites;       // By instruction id.
    uint32_t access_count; // Loads and stores.
    bool has_loops;

    LLVMValueRef mask;
    LLVMValueRef live; // A variable, if the shader discards.
    struct cpu_construct *innermost;
    bool is_rare; // The code being emitted seldom runs.
    LLVMBasicBlockRef exit;
    LLVMValueRef (*outputs)[CPU_MAX_OUTPUT_COMPONENTS]; // Variables.

    ARRAY(struct cpu_variable *) variables;
    struct map variables_by_origin;
    uint32_t constant_count;
    LLVMValueRef thread_memory;
    uint32_t thread_memory_size;   // For one lane.
    uint64_t thread_pointer_steps; // `cpu_step_of` all pointers into it, ORed together.
    LLVMValueRef zeros;            // What a uniform load outside its object reads.

    struct map
        interleaved; // By LOAD: its results in the order of memory, for a STORE that copies them.
    const struct ir_instruction *waiting_product; // To be emitted together with the next.
    struct map products;                          // By their first result.

    LLVMValueRef resume_switch;
    ARRAY(struct cpu_barrier) barriers;

    bool validates;
    const uint32_t *nan_lines; // By value id: the line to mark its NaNs with, or 0.
    LLVMValueRef traced;       // The mask of the lanes to trace.
};

#define CPU_WORKER_MEMBER(e, member) \
    cpu_at((e)->b, (e)->site->worker, offsetof(struct cpu_shader_worker, member))

// ---- shader.c

LLVMTypeRef cpu_type_of(struct cpu_builder *b, enum ir_type type);
LLVMValueRef cpu_value(struct cpu_emitter *e, const struct ir_value *value);
LLVMValueRef cpu_operand(struct cpu_emitter *e, const struct ir_instruction *at, uint32_t index);
void cpu_define(struct cpu_emitter *e, const struct ir_value *value, LLVMValueRef definition);

// One lane of a value, computed with scalars where that saves waiting for the vector.
LLVMValueRef cpu_value_in_lane(struct cpu_emitter *e, const struct ir_value *value, int lane);

// The lanes that are on and are not helpers.
LLVMValueRef cpu_writing_mask(struct cpu_emitter *e);

// A member of the `struct backend_binding` in slot `slot`.
LLVMValueRef cpu_load_binding(struct cpu_emitter *e, uint32_t slot, size_t member,
                              LLVMTypeRef type);

// Where `scratch.values[index]` is. Whatever is in the scratch memory lasts for one instruction.
LLVMValueRef cpu_scratch_values(struct cpu_emitter *e, uint32_t index);
void cpu_call_routine(struct cpu_emitter *e, enum cpu_routine_index routine,
                      const struct ir_instruction *at, LLVMValueRef mask, uint64_t detail);

void cpu_emit_instruction(struct cpu_emitter *e, const struct ir_instruction *at);

// ---- width.c

// On CPU_MOST_LANES, emits some of the arithmetic that starts at `first`. Returns what follows it.
const struct ir_instruction *cpu_emit_staggered(struct cpu_emitter *e,
                                                const struct ir_instruction *first);

// ---- control.c

void cpu_emit_region(struct cpu_emitter *e, const struct ir_region *region);
// Whether running it for no lane at all is better than a branch around it.
bool cpu_region_is_cheap(const struct ir_region *region);
void cpu_emit_control(struct cpu_emitter *e, const struct ir_instruction *at);

// A branch on a scalar that is seldom taken, and has no else.
struct cpu_if cpu_begin_rare(struct cpu_emitter *e, LLVMValueRef condition);
void cpu_end_rare(struct cpu_emitter *e, struct cpu_if *branch);

// Emits an instruction that needs some values to be the same in all lanes, such as the texture that
// it samples. `emit` sets the results; it runs once for each combination of `keys` among the lanes,
// under a mask of those that have it. NULL keys are skipped.
typedef void cpu_keyed_emit(struct cpu_emitter *e, const struct ir_instruction *at,
                            const LLVMValueRef *keys, LLVMValueRef *results);
enum {
    CPU_KEY_COUNT = 2
};
void cpu_emit_for_each_key(struct cpu_emitter *e, const struct ir_instruction *at,
                           const LLVMValueRef keys[CPU_KEY_COUNT], cpu_keyed_emit *emit);

// ---- barriers.c

void cpu_begin_resumable(struct cpu_emitter *e);
void cpu_emit_barrier(struct cpu_emitter *e, const struct ir_instruction *at);
// Keeps what must outlive a barrier in the frame, after its first `used` bytes. Returns its size.
uint32_t cpu_finish_resumable(struct cpu_emitter *e, uint32_t used);

// ---- arithmetic.c

bool cpu_is_arithmetic(enum ir_opcode opcode);
LLVMValueRef cpu_emit_arithmetic(struct cpu_emitter *e, const struct ir_instruction *at,
                                 const LLVMValueRef *operands);
LLVMValueRef cpu_float_extreme(struct cpu_builder *b, bool is_maximum, LLVMValueRef x,
                               LLVMValueRef y);
// Any float type, as a float.
LLVMValueRef cpu_to_float(struct cpu_builder *b, LLVMValueRef value, enum ir_type type);

// ---- cross_lane.c, matrices.c, textures.c and memory.c

void cpu_emit_cross_lane(struct cpu_emitter *e, const struct ir_instruction *at);
void cpu_emit_matrix_product(struct cpu_emitter *e, const struct ir_instruction *at);
void cpu_emit_texture(struct cpu_emitter *e, const struct ir_instruction *at);
void cpu_emit_memory(struct cpu_emitter *e, const struct ir_instruction *at);
