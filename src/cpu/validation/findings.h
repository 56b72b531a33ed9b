// What shaders get wrong and what they print, collected by each worker on its own and put in order
// afterwards, so that the result does not depend on which worker ran what.
#pragma once

#include "base/containers/text.h"
#include "cpu/runtime/worker.h"

enum cpu_rule {
    CPU_RULE_BUFFER_BOUNDS,
    CPU_RULE_THREADGROUP_BOUNDS,
    CPU_RULE_LOCAL_BOUNDS,
    CPU_RULE_RACE,
    CPU_RULE_DIVERGENT_BARRIER,
    CPU_RULE_NULL_TEXTURE,
    CPU_RULE_TEXTURE_MISMATCH,
    CPU_RULE_INDEX_IN_BUFFER,
    CPU_RULE_SAME_VALUE_RACE,
    CPU_RULE_LOCKSTEP_RACE,
    CPU_RULE_DEVICE_RACE,
    CPU_RULE_TEXTURE_RACE,
    CPU_RULE_COMMAND_RACE,
    CPU_RULE_DEVICE_SAME_VALUE_RACE,
    CPU_RULE_DEVICE_LOCKSTEP_RACE,
    CPU_RULE_UNFENCED_HAND_OVER,
    CPU_RULE_DIVERGENT_QUAD,
    CPU_RULE_UNWRITTEN_READ,
    CPU_RULE_SIGNED_OVERFLOW,
    CPU_RULE_DIVISION_BY_ZERO,
    CPU_RULE_DEPTH_PROMISE,
    CPU_RULE_NAN_OUTPUT,
    CPU_RULE_UNSET_VALUE,
    CPU_RULE_INACTIVE_LANE,
    CPU_RULE_UNDEFINED_CONTENTS,
    CPU_RULE_FEEDBACK_LOOP,
    CPU_RULE_MISSING_POINT_SIZE,
    CPU_RULE_MISALIGNED,
    CPU_RULE_BEFORE_OFFSET,
    CPU_RULE_TEXTURE_BOUNDS,
    CPU_RULE_DIVERGENT_MATRIX,
    CPU_RULE_VARYING_MATRIX_ADDRESS,
    CPU_RULE_ASSERTION,
    CPU_RULE_INFINITE_OUTPUT,
    CPU_RULE_FAST_MATH,
    CPU_RULE_FAULT, // Its instruction says which.
    CPU_RULE_COUNT,
};

// The rule that an access breaks by leaving its object.
static inline enum cpu_rule cpu_bounds_rule(enum ir_type pointer_type) {
    return pointer_type == IR_THREAD_POINTER        ? CPU_RULE_LOCAL_BOUNDS
           : pointer_type == IR_THREADGROUP_POINTER ? CPU_RULE_THREADGROUP_BOUNDS
                                                    : CPU_RULE_BUFFER_BOUNDS;
}

// A thread or a pixel, in the order in which they are reported.
struct cpu_thread {
    uint64_t order;
    uint32_t position[3];
};

static inline int cpu_compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static inline int cpu_compare_threads(const struct cpu_thread *a, const struct cpu_thread *b) {
    int order = cpu_compare_numbers(a->order, b->order);
    for (int axis = 2; axis >= 0 && order == 0; axis--) {
        order = cpu_compare_numbers(a->position[axis], b->position[axis]);
    }
    return order;
}

// One violation of a rule. What `values` hold depends on the rule.
struct cpu_finding {
    enum cpu_rule rule;
    uint32_t source_id;
    const struct ir_shader *shader;
    struct cpu_thread thread;
    int64_t values[3];
    int32_t origin;          // The `source_id` of the variable or binding, or CPU_UNKNOWN_SOURCE.
    const char *argument;    // Else the name of an argument that has the same buffer, or NULL.
    int32_t other_source_id; // Of the other access in a race, or of another barrier.
    uint32_t other_position[3]; // Of the other thread.
    // For a race on device memory: see races/device.h.
    const struct cpu_accessor *other_accessor;
    uint8_t other_kind;                       // enum cpu_record_kind
    uint8_t cause;                            // enum cpu_race_cause
    uint32_t calls[IR_FUNCTION_HEIGHT_LIMIT]; // A copy of the worker's `calls`.
    uint64_t count;
};

// ---- findings.c

// A finding for the first of `lanes` in reporting order, counted once for each.
struct cpu_finding cpu_finding_for(const struct cpu_shader_worker *worker, enum cpu_rule rule,
                                   uint32_t source_id, uint32_t lanes, uint32_t *first_lane);

// Adds to the count of its rule and instruction. The details of the first thread are kept.
void cpu_add_finding(struct cpu_shader_worker *worker, const struct cpu_finding *finding);

// Runs a LOG, a TRACE or a COUNTER, with its operands in `scratch.values` and its opcode as detail.
cpu_routine cpu_print_lanes;

static inline bool cpu_prints_as_signed(const struct ir_instruction *at, uint32_t operand) {
    return at->opcode != IR_COUNTER && at->immediate.message->operand_kinds[operand] == 'd';
}

// Forgets all that the worker has found and printed.
void cpu_findings_discard(struct cpu_shader_worker *worker);

// Puts back findings that were taken from the worker, and adds to them what it has found since.
void cpu_findings_restore(struct cpu_shader_worker *worker, struct cpu_findings *earlier);

// Returns false if memory ran out, now or earlier.
bool cpu_findings_deliver(struct cpu_shader_worker *workers, uint32_t count);

// ---- checks.c

// Reports that a vertex's attribute, which begins at byte `start` of a buffer of `length` bytes,
// does not end inside it.
void cpu_report_attribute(struct cpu_shader_worker *worker, uint32_t input, uint32_t vertex,
                          uint32_t instance, uint64_t start, uint64_t length);

// Flags that join the rule in the detail of `cpu_report_lanes`. That takes two values for each lane
// from `scratch.values`, of 32 bits unless the first flag is set.
enum {
    CPU_REPORT_HAS_WIDE_VALUES = 0x100,
    CPU_REPORT_IS_FOR_POINTS = 0x200, // It counts only in a draw of points.
    // The second value is a texture's ID above a bit for each of four channels, and it counts only
    // if the texture has one of those.
    CPU_REPORT_IS_FOR_CHANNELS = 0x400,
};
cpu_routine cpu_report_lanes;
cpu_routine cpu_check_bounds;
// ---- reports.c

// The strings are in `arena`.
pw_shader_report cpu_write_report(struct arena *arena, const struct cpu_finding *finding);

// Appends "thread (1, 2, 0)", "pixel (1, 2)" or "vertex 1".
void cpu_name_thread(struct text *text, const struct ir_shader *shader, const uint32_t position[3]);

// ---- printing.c. An operand is an int64_t, or for a float the bits of a double.

void cpu_write_log_line(struct text *text, const struct ir_instruction *at,
                        const int64_t *operands);
void cpu_write_trace_line(struct text *text, const struct ir_shader *shader,
                          const struct cpu_thread *thread, const struct ir_instruction *at,
                          const int64_t *operands);
