// Gives the interpreter the positions of a kernel's threads, and each SIMD-group its turns.
#include "cpu/compute/interpret.h"

#include "cpu/validation/findings.h"
#include "cpu/validation/races/races.h"
#include <string.h>

enum {
    THREADGROUP_AREA,
    SIMDGROUP_AREA,
};

// A threadgroup that has run fewer steps finishes on the interpreter, even if machine code has
// arrived.
enum {
    FEWEST_STEPS_UNDONE = 1 << 20
};

// ---- Translating

static struct cpu_temporary *local_position(struct cpu_translator *t, uint32_t axis,
                                            bool is_uniform) {
    size_t offset =
        offsetof(struct cpu_simdgroup, position) + axis * sizeof(uint32_t[IR_LANE_COUNT]);
    return translator_read_area(t, SIMDGROUP_AREA, offset, is_uniform ? CPU_PER_RUN : CPU_PER_LANE);
}

static struct cpu_temporary *grid_position(struct cpu_translator *t, uint32_t axis,
                                           bool is_uniform) {
    size_t origin = offsetof(struct cpu_threadgroup, origin) + axis * sizeof(uint32_t);
    struct cpu_temporary *local = local_position(t, axis, is_uniform);
    return translator_compute(t, IR_ADD, IR_I32,
                              translator_read_area(t, THREADGROUP_AREA, origin, CPU_PER_RUN), local,
                              NULL);
}

static struct cpu_temporary *simdgroup_index(struct cpu_translator *t) {
    return translator_read_area(t, SIMDGROUP_AREA, offsetof(struct cpu_simdgroup, index),
                                CPU_PER_RUN);
}

static struct cpu_temporary *read_builtin(struct cpu_translator *t, const void *context,
                                          const struct ir_instruction *at) {
    (void)context;
    enum ir_builtin builtin = at->immediate.slot.index;
    uint32_t axis = at->immediate.slot.component;
    switch (builtin) {
    case IR_BUILTIN_THREAD_POSITION_IN_GRID:
        return grid_position(t, axis, translator_is_uniform(t, at->results));
    case IR_BUILTIN_THREAD_POSITION_IN_THREADGROUP:
        return local_position(t, axis, translator_is_uniform(t, at->results));
    case IR_BUILTIN_THREAD_INDEX_IN_THREADGROUP: {
        struct cpu_temporary *first =
            translator_compute(t, IR_MULTIPLY, IR_I32, simdgroup_index(t),
                               translator_constant(t, IR_I32, IR_LANE_COUNT), NULL);
        return translator_compute(t, IR_ADD, IR_I32, first,
                                  translator_lane_number(t, UINT32_MAX, 0), NULL);
    }
    case IR_BUILTIN_SIMDGROUP_INDEX_IN_THREADGROUP:
        return simdgroup_index(t);
    case IR_BUILTIN_GRID_ORIGIN:
        return translator_constant(t, IR_I32, 0);
    default: {
        size_t member = cpu_threadgroup_member(builtin);
        bool is_fixed = member >= offsetof(struct cpu_threadgroup, full_size);
        return translator_read_area(t, THREADGROUP_AREA, member + axis * sizeof(uint32_t),
                                    is_fixed ? CPU_PER_COMMAND : CPU_PER_RUN);
    }
    }
}

static void name_threads(struct cpu_translator *t, const void *context,
                         struct cpu_temporary *names[3]) {
    (void)context;
    for (uint32_t axis = 0; axis < 3; axis++) {
        names[axis] = grid_position(t, axis, false);
    }
}

const struct cpu_stage_translator cpu_kernel_translator = {name_threads, read_builtin};

// ---- Handing over

static void count_steps(struct cpu_kernel_interpreter *interpreter, uint64_t threadgroups_left) {
    interpreter->step_count += interpreter->uncounted_steps;
    uint64_t each = interpreter->step_count / interpreter->threadgroup_count;
    uint64_t ahead;
    cpu_executable_count_steps(
        interpreter->executable, interpreter->worker->execution, interpreter->uncounted_steps,
        __builtin_mul_overflow(each, threadgroups_left, &ahead) ? UINT64_MAX : ahead);
    interpreter->uncounted_steps = 0;
}

void cpu_kernel_interpreter_end(struct cpu_kernel_interpreter *interpreter) {
    if (interpreter->executable) {
        count_steps(interpreter, 0);
    }
    cpu_undo_log_release(&interpreter->undo_log);
}

static bool undo_if_worthwhile(struct cpu_kernel_interpreter *interpreter,
                               struct cpu_executable *executable, uint64_t own_steps) {
    struct cpu_undo_log *log = &interpreter->undo_log;
    if (log->is_incomplete) {
        return false;
    }
    bool is_filling = log->size > CPU_UNDO_LOG_CAPACITY / 2;
    if (is_filling) {
        cpu_executable_wait_for_code(executable, interpreter->worker->execution);
    }
    // A threadgroup that runs alone may be waiting for others, so it makes way even if compiling
    // has failed.
    bool has_better_way = interpreter->runs_alone ? !cpu_executable_may_compile(executable)
                                                  : cpu_executable_code(executable) != NULL;
    if (!has_better_way || !(is_filling || own_steps >= FEWEST_STEPS_UNDONE)) {
        return false;
    }
    cpu_undo_log_apply(log);
    cpu_findings_discard(interpreter->worker);
    return true;
}

// ---- Running

static struct cpu_frame *frame_at(uint8_t *frames, const struct cpu_bytecode *bytecode,
                                  size_t index) {
    return (struct cpu_frame *)(frames + index * bytecode->frame_size);
}

// Prepares `count` frames for the next threadgroup. Returns NULL if memory runs out.
static uint8_t *prepare_frames(struct cpu_kernel_interpreter *interpreter,
                               const struct cpu_threadgroup_run *run, uint32_t count) {
    const struct cpu_bytecode *bytecode = run->executable->bytecode;
    interpreter->executable = run->executable;
    interpreter->threadgroup_count++;
    if (interpreter->prepared == bytecode && interpreter->prepared_count >= count) {
        return interpreter->worker->frames;
    }
    uint8_t *frames = cpu_worker_frames(interpreter->worker, (size_t)count * bytecode->frame_size);
    if (!frames) {
        return NULL;
    }
    struct cpu_frame *first = frame_at(frames, bytecode, 0);
    *first =
        (struct cpu_frame){interpreter->worker, interpreter->bindings, run->threadgroup->memory,
                           .areas[THREADGROUP_AREA] = run->threadgroup};
    cpu_frame_prepare(first, bytecode);
    for (uint32_t i = 1; i < count; i++) {
        memcpy(frame_at(frames, bytecode, i), first, bytecode->prologue_size);
    }
    interpreter->prepared = bytecode;
    interpreter->prepared_count = count;
    return frames;
}

// Runs a SIMD-group up to its next barrier or its end. It is left paused only if it was undone.
static enum cpu_frame_state take_turn(struct cpu_kernel_interpreter *interpreter,
                                      const struct cpu_threadgroup_run *run,
                                      struct cpu_frame *frame, uint64_t first_step) {
    enum cpu_frame_state state;
    do {
        state = cpu_frame_run(frame, &interpreter->uncounted_steps);
        if (interpreter->uncounted_steps < CPU_STEPS_BETWEEN_PAUSES) {
            continue;
        }
        count_steps(interpreter, run->threadgroups_left);
        if (frame->undo_log && undo_if_worthwhile(interpreter, run->executable,
                                                  interpreter->step_count - first_step)) {
            return CPU_FRAME_PAUSED;
        }
    } while (state == CPU_FRAME_PAUSED);
    return state;
}

static void start_frame(struct cpu_frame *frame, const struct cpu_threadgroup_run *run,
                        uint32_t simdgroup, struct cpu_undo_log *log) {
    frame->areas[THREADGROUP_AREA] = run->threadgroup;
    frame->areas[SIMDGROUP_AREA] = (void *)&run->simdgroups[simdgroup];
    frame->undo_log = log;
    cpu_frame_start(frame, run->simdgroups[simdgroup].lanes);
}

void cpu_interpret_begin(struct cpu_kernel_interpreter *interpreter,
                         const struct cpu_threadgroup_run *run) {
    uint8_t *frames = prepare_frames(interpreter, run, run->simdgroup_count);
    CPU_FOR_EACH_LANE(
        index, frames ? cpu_simdgroups_with_lanes(run->simdgroups, run->simdgroup_count) : 0) {
        start_frame(frame_at(frames, run->executable->bytecode, index), run, index, NULL);
    }
}

bool cpu_interpret_turn(struct cpu_kernel_interpreter *interpreter,
                        const struct cpu_threadgroup_run *run, uint32_t simdgroup) {
    struct cpu_frame *frame =
        frame_at(interpreter->worker->frames, run->executable->bytecode, simdgroup);
    return take_turn(interpreter, run, frame, 0) != CPU_FRAME_ENDED;
}

// Returns false if the threadgroup was undone, which can happen only if `log` is given.
static bool run_rounds(struct cpu_kernel_interpreter *interpreter,
                       const struct cpu_threadgroup_run *run, struct cpu_undo_log *log) {
    const struct cpu_bytecode *bytecode = run->executable->bytecode;
    struct cpu_races *races = interpreter->worker->races;
    // Without barriers the SIMD-groups run one after another, and can share a frame.
    bool has_barriers = bytecode->program->shader->summary.has_threadgroup_barrier;
    uint8_t *frames = prepare_frames(interpreter, run, has_barriers ? run->simdgroup_count : 1);
    uint64_t first_step = interpreter->step_count + interpreter->uncounted_steps;

    uint32_t running =
        frames ? cpu_simdgroups_with_lanes(run->simdgroups, run->simdgroup_count) : 0;
    for (bool is_first_round = true; running; is_first_round = false) {
        CPU_FOR_EACH_LANE(index, running) {
            struct cpu_frame *frame = frame_at(frames, bytecode, has_barriers ? index : 0);
            if (is_first_round) {
                start_frame(frame, run, index, log);
            }
            if (races) {
                cpu_races_enter_simdgroup(races, index, run->simdgroups[index].lanes);
            }
            enum cpu_frame_state state = take_turn(interpreter, run, frame, first_step);
            if (state == CPU_FRAME_PAUSED) {
                return false;
            }
            running &= ~((state == CPU_FRAME_ENDED ? 1U : 0U) << index);
        }
        if (races) {
            cpu_races_end_round(races);
        }
    }
    return true;
}

bool cpu_interpret_threadgroup(struct cpu_kernel_interpreter *interpreter,
                               const struct cpu_threadgroup_run *run) {
    if (!run->executable->bytecode->has_loops ||
        !(interpreter->runs_alone || cpu_executable_may_compile(run->executable))) {
        return run_rounds(interpreter, run, NULL);
    }
    interpreter->undo_log.size = 0;
    interpreter->undo_log.is_incomplete = false;
    // Earlier findings are set aside, so that undoing the threadgroup discards only its own.
    struct cpu_findings *earlier = interpreter->worker->findings;
    interpreter->worker->findings = NULL;
    bool has_ended = run_rounds(interpreter, run, &interpreter->undo_log);
    cpu_findings_restore(interpreter->worker, earlier);
    return has_ended;
}
