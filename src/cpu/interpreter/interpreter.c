// The interpreter's dispatch loop.
#include "cpu/interpreter/steps/steps.h"

#include "base/memory.h"
#include <string.h>

void cpu_frame_prepare(struct cpu_frame *frame, const struct cpu_bytecode *bytecode) {
    frame->bytecode = bytecode;
    frame->mask = frame->live = CPU_ALL_LANES;
    frame->stop = frame->worker->stop;
    frame->worker->bindings = frame->bindings;
    for (const struct cpu_step *step = bytecode->prologue; step;) {
        step = step->run(step, frame);
    }
}

void cpu_frame_start(struct cpu_frame *frame, uint32_t lanes) {
    const struct cpu_bytecode *bytecode = frame->bytecode;
    frame->mask = frame->live = lanes;
    frame->resume = bytecode->body;
    if (bytecode->thread_memory < bytecode->frame_size) {
        memset(cpu_thread_memory(frame), 0, bytecode->frame_size - bytecode->thread_memory);
    }
}

enum cpu_frame_state cpu_frame_run(struct cpu_frame *frame, uint64_t *step_count) {
    const struct cpu_step *step = frame->resume;
    frame->resume = NULL;
    uint32_t count = 0;
    for (; step && count < CPU_STEPS_BETWEEN_PAUSES; count++) {
        step = step->run(step, frame);
    }
    *step_count += count;
    if (step) {
        frame->resume = step;
        return CPU_FRAME_PAUSED;
    }
    return frame->resume ? CPU_FRAME_AT_BARRIER : CPU_FRAME_ENDED;
}

void cpu_bytecode_destroy(struct cpu_bytecode *bytecode) {
    if (bytecode) {
        cpu_program_destroy(bytecode->program);
        arena_release(&bytecode->arena);
        memory_free(bytecode);
    }
}
