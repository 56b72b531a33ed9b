// The steps that decide which step runs next, and for which lanes.
#include "cpu/interpreter/steps/steps.h"

const struct cpu_step *cpu_step_end(const struct cpu_step *step, struct cpu_frame *frame) {
    (void)step;
    (void)frame;
    return NULL;
}

const struct cpu_step *cpu_step_jump(const struct cpu_step *step, struct cpu_frame *frame) {
    (void)frame;
    return cpu_step_target(step);
}

// The empty statement keeps this a branch, which the processor can run ahead of. A conditional move
// would make it wait for the condition before it could find the next step.
static const struct cpu_step *jump_if(const struct cpu_step *step, bool condition) {
    if (condition) {
        __asm__ volatile("");
        return cpu_step_target(step);
    }
    return cpu_step_after(step, 1);
}

const struct cpu_step *cpu_step_jump_if(const struct cpu_step *step, struct cpu_frame *frame) {
    return jump_if(step, *cpu_lane_set(frame, step->registers[0]) != 0);
}

const struct cpu_step *cpu_step_jump_unless(const struct cpu_step *step, struct cpu_frame *frame) {
    return jump_if(step, *cpu_lane_set(frame, step->registers[0]) == 0);
}

const struct cpu_step *cpu_step_next_iteration(const struct cpu_step *step,
                                               struct cpu_frame *frame) {
    if (__builtin_expect(!atomic_load_explicit(frame->stop, memory_order_relaxed), true)) {
        return cpu_step_target(step);
    }
    struct cpu_shader_worker *worker = frame->worker;
    uint32_t loop = step->immediate.jump.source_id;
    worker->stopped_loop = MINIMUM(worker->stopped_loop, loop);
    if (--worker->iterations_left > 0) {
        return cpu_step_target(step);
    }
    worker->routines[CPU_ROUTINE_STOPPED](worker, loop, CPU_ALL_LANES, 0);
    return NULL;
}

const struct cpu_step *cpu_step_call(const struct cpu_step *step, struct cpu_frame *frame) {
    *(const struct cpu_step **)cpu_contents(frame, step->registers[0]) = cpu_step_after(step, 2);
    frame->worker->calls[cpu_read_lane(frame, step->registers[1], 0)] =
        step->immediate.jump.source_id;
    return cpu_step_target(step);
}

const struct cpu_step *cpu_step_return(const struct cpu_step *step, struct cpu_frame *frame) {
    return *(const struct cpu_step **)cpu_contents(frame, step->registers[0]);
}

const struct cpu_step *cpu_step_save_lanes(const struct cpu_step *step, struct cpu_frame *frame) {
    *cpu_lane_set(frame, step->registers[0]) = frame->mask;
    return cpu_step_after(step, 1);
}

const struct cpu_step *cpu_step_add_lanes(const struct cpu_step *step, struct cpu_frame *frame) {
    *cpu_lane_set(frame, step->registers[0]) |= frame->mask;
    return cpu_step_target(step);
}

const struct cpu_step *cpu_step_take_lanes(const struct cpu_step *step, struct cpu_frame *frame) {
    frame->mask = *cpu_lane_set(frame, step->registers[0]);
    return jump_if(step, frame->mask == 0);
}

const struct cpu_step *cpu_step_barrier(const struct cpu_step *step, struct cpu_frame *frame) {
    frame->resume = cpu_step_after(step, 0);
    return NULL;
}

const struct cpu_step *cpu_step_fence(const struct cpu_step *step, struct cpu_frame *frame) {
    (void)frame;
// ThreadSanitizer supports no fences, and does not watch a shader's memory.
#ifndef __SANITIZE_THREAD__
    atomic_thread_fence(memory_order_seq_cst);
#endif
    return cpu_step_after(step, 0);
}

const struct cpu_step *cpu_step_discard(const struct cpu_step *step, struct cpu_frame *frame) {
    frame->live &= ~frame->mask;
    return cpu_step_after(step, 0);
}
