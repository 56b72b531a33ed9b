// The state of emitting one shader, shared by the files of this folder.
//
// All lanes compute every value, and a mask says which of them count. Code runs only while some
// lane is on, apart from short stretches of pure arithmetic. A pointer is an i64, as the shader
// would see it after a cast; half and bfloat are i16.
#pragma once

#include "cpu/codegen/shader.h"
#include "cpu/runtime/worker.h"

struct cpu_barrier {
    LLVMValueRef branch;
    LLVMBasicBlockRef resume;
};

struct cpu_emitter {
    struct cpu_builder *b;
    const struct cpu_invocation *invocation;
    const struct cpu_program *program;
    const struct ir_shader *shader;
    struct ir_lanes lanes;
    LLVMValueRef *values; // By value id.
    LLVMValueRef **parts; // By value id: the value split into registers, or NULL. See width.c.
    const bool *is_used;  // By value id.
    bool names_lanes;     // Findings or printed lines need the position of each lane.

    LLVMValueRef mask;
    LLVMValueRef live; // A variable, if the shader discards.
    struct cpu_construct *innermost;
    bool is_rare; // The code being emitted seldom runs.
    LLVMBasicBlockRef exit;
    LLVMValueRef (*outputs)[CPU_MAX_OUTPUT_COMPONENTS]; // An LLVM variable for each component.

    struct map constants;    // The contents of each variable in constant space.
    LLVMValueRef frame;      // The frame of the running SIMD-group. It starts with thread memory.
    LLVMValueRef first_row;  // The running lanes' first row of thread memory, as last computed.
    LLVMValueRef lane_table; // Room for an i64 of each lane, to read them one by one.
    LLVMValueRef first_lane; // The first lane of the running slice, as an i32.
    LLVMValueRef threadgroup_steps[CPU_MAX_LOAD_HISTORIES]; // See `struct cpu_load_history`.
    struct map imports;              // The array that holds each vector for the slices.
    LLVMBasicBlockRef before_slices; // Left unterminated, so that imports can be added.
    LLVMValueRef zeros;              // What a uniform load outside its object reads.

    // By load: its results in the order of memory, for a store that copies them or for a product.
    struct map interleaved;

    struct map stored_matrices;
    LLVMValueRef product_subroutines[2]; // For one matrix product, and for two.

    struct map functions;   // By FUNCTION.
    size_t call_area_size;  // Enough for the arguments or the results of any function.
    LLVMValueRef call_area; // NULL until there is a call.

    LLVMValueRef resume_switch;
    ARRAY(struct cpu_barrier) barriers;

    LLVMValueRef traced; // The mask of the lanes to trace.
};

#define CPU_WORKER_MEMBER(e, member) \
    cpu_at((e)->b, (e)->invocation->worker, offsetof(struct cpu_shader_worker, member))

// ---- shader.c

LLVMTypeRef cpu_type_of(struct cpu_builder *b, enum ir_type type);
LLVMValueRef cpu_constant(struct cpu_builder *b, enum ir_type type, uint64_t bits);
LLVMValueRef cpu_value(struct cpu_emitter *e, const struct ir_value *value);
LLVMValueRef cpu_operand(struct cpu_emitter *e, const struct ir_instruction *at, uint32_t index);
void cpu_define(struct cpu_emitter *e, const struct ir_value *value, LLVMValueRef definition);

// Rebuilds all lanes of a value from its first. Its lane pattern must have one class, and must not
// wrap.
LLVMValueRef cpu_from_first_lane(struct cpu_emitter *e, const struct ir_value *value,
                                 LLVMValueRef first);

// Rematerialises an index or a guard. Code that seldom runs uses this, so that the common path need
// not keep the vector.
LLVMValueRef cpu_value_afresh(struct cpu_emitter *e, const struct ir_value *value);

// One lane of a value, computed with scalars where that saves waiting for the vector.
LLVMValueRef cpu_value_in_lane(struct cpu_emitter *e, const struct ir_value *value, int lane);

// The lanes that are on and are not helpers.
LLVMValueRef cpu_writing_mask(struct cpu_emitter *e);

// These access the running lanes' part of an array that has an element for each lane of the
// SIMD-group.
void cpu_store_lanes_in(struct cpu_emitter *e, LLVMValueRef value, LLVMValueRef array);
LLVMValueRef cpu_load_lanes_from(struct cpu_emitter *e, LLVMTypeRef element, LLVMValueRef array);

// A member of the `struct backend_binding` in slot `slot`.
LLVMValueRef cpu_load_binding(struct cpu_emitter *e, uint32_t slot, size_t member,
                              LLVMTypeRef type);

// The address of `scratch.values[index]`. The contents of scratch memory last for one instruction.
LLVMValueRef cpu_scratch_values(struct cpu_emitter *e, uint32_t index);
void cpu_call_routine(struct cpu_emitter *e, enum cpu_routine_index routine,
                      const struct ir_instruction *at, LLVMValueRef mask, uint64_t detail);

void cpu_emit_instruction(struct cpu_emitter *e, const struct ir_instruction *at);

// ---- width.c

// In a staggered program, emits a run of arithmetic that starts at `first`, one register at a time.
// Returns the instruction after the run.
const struct ir_instruction *cpu_emit_staggered(struct cpu_emitter *e,
                                                const struct ir_instruction *first);

// ---- control.c

void cpu_emit_region(struct cpu_emitter *e, const struct ir_region *region);
void cpu_emit_control(struct cpu_emitter *e, const struct ir_instruction *at);

// One lane of a parameter of a loop that is being emitted, carried round that loop as a scalar.
LLVMValueRef cpu_parameter_in_lane(struct cpu_emitter *e, const struct ir_value *parameter,
                                   int lane);

// Emits the body of an EACH_SIMDGROUP or EACH_SLICE for the lanes of `e->mask`, all but its final
// BREAK. Returns the lanes that reach it.
LLVMValueRef cpu_emit_loop_body(struct cpu_emitter *e, const struct ir_instruction *at,
                                LLVMBasicBlockRef next);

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

// ---- lane_loops.c

// These pass a value through memory: as one scalar if it is uniform, and otherwise as the running
// lanes' part of an array.
void cpu_spill(struct cpu_emitter *e, LLVMValueRef value, enum ir_type type, bool is_uniform,
               LLVMValueRef place);
LLVMValueRef cpu_reload(struct cpu_emitter *e, enum ir_type type, bool is_uniform,
                        LLVMValueRef place);

// Clears thread memory, and notes which lanes there are, in all the frames of a threadgroup.
void cpu_prepare_frames(struct cpu_emitter *e);
// EACH_SIMDGROUP, EACH_SLICE, and the instructions that carry values in and out of them.
void cpu_emit_lane_loop(struct cpu_emitter *e, const struct ir_instruction *at);

// ---- prefetch.c

// At the start of a threadgroup: works out how far each load that has a history moved in the last
// one.
void cpu_begin_prefetching(struct cpu_emitter *e);

// ---- functions.c

void cpu_emit_function(struct cpu_emitter *e, const struct ir_instruction *at);
void cpu_emit_call(struct cpu_emitter *e, const struct ir_instruction *at);

// ---- barriers.c

void cpu_begin_resumable(struct cpu_emitter *e);
void cpu_emit_barrier(struct cpu_emitter *e, const struct ir_instruction *at);
// Spills the values that live across a barrier to the frame, after its first `used` bytes. Returns
// the size of the frame.
uint32_t cpu_finish_resumable(struct cpu_emitter *e, uint32_t used);

// ---- arithmetic.c

LLVMValueRef cpu_emit_arithmetic(struct cpu_emitter *e, const struct ir_instruction *at,
                                 const LLVMValueRef *operands);
LLVMValueRef cpu_float_extreme(struct cpu_builder *b, bool is_maximum, LLVMValueRef x,
                               LLVMValueRef y);
// Converts a value of any floating-point type to float.
LLVMValueRef cpu_to_float(struct cpu_builder *b, LLVMValueRef value, enum ir_type type);

// ---- checks.c

// Tells the worker which threads are running, so that findings and lines can name them.
void cpu_begin_checks(struct cpu_emitter *e, const LLVMValueRef positions[3]);
// Tells the race checker, if there is one, which SIMD-group of a split kernel is running.
void cpu_note_simdgroup(struct cpu_emitter *e, LLVMValueRef index);
// Code that runs only if the race checker is watching. End it with `cpu_end_rare`.
struct cpu_if cpu_begin_watched(struct cpu_emitter *e);
// A REPORT, or a CHECK or NOTE that has no pointer.
void cpu_emit_check(struct cpu_emitter *e, const struct ir_instruction *at);
// A LOG, a TRACE or a COUNTER.
void cpu_emit_print(struct cpu_emitter *e, const struct ir_instruction *at);

// ---- cross_lane.c, matrices.c, textures.c, rays.c and memory.c

LLVMValueRef cpu_combine(struct cpu_builder *b, enum ir_operation operation, LLVMValueRef x,
                         LLVMValueRef y);
void cpu_emit_cross_lane(struct cpu_emitter *e, const struct ir_instruction *at);
void cpu_emit_matrix_product(struct cpu_emitter *e, const struct ir_instruction *at);
void cpu_emit_texture(struct cpu_emitter *e, const struct ir_instruction *at);
void cpu_emit_ray_operation(struct cpu_emitter *e, const struct ir_instruction *at);
void cpu_emit_memory(struct cpu_emitter *e, const struct ir_instruction *at);
