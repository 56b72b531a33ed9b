// The lowering passes, one in each file. lower.c gives their order.
#pragma once

#include "base/rules.h"
#include "cpu/device/pool.h"
#include "cpu/lower/lower.h"
#include "ir/passes/rewrite.h"

// In bytes, for one lane. For 32 lanes, that is half of a worker's stack.
enum {
    CPU_MAX_THREAD_MEMORY = CPU_WORKER_STACK_SIZE / 2 / IR_LANE_COUNT
};

void cpu_instrument(struct cpu_program *program);
void cpu_track_unset_values(struct cpu_program *program);
void cpu_check_infinities(struct cpu_program *program);
void cpu_count_accesses(struct cpu_program *program);
void cpu_place_variables(struct cpu_program *program);
void cpu_choose_planes(struct cpu_program *program);
void cpu_simplify(struct cpu_program *program);
void cpu_specialize_divisions(struct cpu_program *program);
void cpu_keep_sums_in_rows(struct cpu_program *program);
void cpu_hoist_bounds(struct cpu_program *program);
void cpu_hoist_bounds_of_threads(struct cpu_program *program);
void cpu_merge_accesses(struct cpu_program *program);
void cpu_split_at_barriers(struct cpu_program *program);
void cpu_choose_widths(struct cpu_program *program);
void cpu_plan_accesses(struct cpu_program *program);
void cpu_thin_race_checks(struct cpu_program *program);
void cpu_plan_branches(struct cpu_program *program);
void cpu_plan_products(struct cpu_program *program);
void cpu_lay_out_frame(struct cpu_program *program);

// By instruction id: whether all 32 lanes of a kernel's SIMD-group certainly run it together. The
// table is in the shader's scratch arena.
const bool *cpu_find_converged(struct cpu_program *program, const struct ir_lanes *lanes);

// Sets `lane_count` and `is_staggered`.
void cpu_choose_lane_count(struct cpu_program *program);

// The parameters or results that a LOOP, CONTINUE or BREAK gives its operands to. Else NULL.
static inline const struct ir_value *cpu_receivers_of(const struct ir_instruction *at) {
    return at->opcode == IR_LOOP       ? at->parameters
           : at->opcode == IR_CONTINUE ? at->target->parameters
           : at->opcode == IR_BREAK    ? at->target->results
                                       : NULL;
}

static inline struct ir_value *cpu_emit_all_lanes(struct ir_builder *builder,
                                                  struct ir_value *condition) {
    return ir_is_constant(condition)
               ? condition
               : ir_emit(builder, IR_ALL_LANES, (union ir_immediate){0}, &condition, 1, IR_BOOL, 1)
                     ->results;
}

// `ir_rewrite`, after which the program's `origins` and `lanes` are worked out again.
void cpu_rewrite(struct cpu_program *program, struct ir_rewriter *rewriter);

// NOLINTBEGIN(bugprone-macro-parentheses): `at` is a name being declared.
#define CPU_FOR_EACH_INSTRUCTION(at, program)                                        \
    for (const struct ir_instruction *at = (program)->shader->code->body->first; at; \
         at = ir_next_in_program(at))
// Visits the instruction `whole`, which must not be a terminator, and all that it contains.
#define CPU_FOR_EACH_WITHIN(at, whole)                                   \
    for (const struct ir_instruction *at = (whole); at != (whole)->next; \
         at = ir_next_in_program(at))
// NOLINTEND(bugprone-macro-parentheses)

// Refuses the shader as unsupported. Only the first refusal is kept; the pass may go on.
void cpu_refuse(struct cpu_program *program, enum rule rule, const char *format, ...)
    PRINTF_LIKE(3, 4);
