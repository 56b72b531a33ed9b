// Connects generated code to the device and to the running command.
#include "cpu/runtime/worker.h"

#include "base/memory.h"
#include "base/numbers/random.h"
#include "cpu/rays/rays.h"
#include "cpu/validation/findings.h"
#include "cpu/validation/races/races.h"
#include <string.h>

// A short loop inside an endless one nearly always sees the stop flag first. Loops therefore run on
// for this many iterations, so that the error can name the outer one.
enum {
    ITERATIONS_AFTER_STOP = 1 << 14
};

const struct ir_instruction *cpu_instruction_at(const struct ir_shader *shader,
                                                uint32_t source_id) {
    const struct ir_instruction *at = shader->code->body->first;
    while (at->id != source_id) {
        at = ir_next_in_program(at);
    }
    return at;
}

static void name_stopped_loop(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                              uint64_t detail) {
    (void)lanes;
    (void)detail;
    const struct ir_instruction *loop =
        cpu_instruction_at(worker->shader, MINIMUM(source_id, worker->stopped_loop));
    const struct ir_position *position = ir_user_position(loop->position);
    if (position) {
        backend_set_stopped_at(worker->execution->shared, worker->shader->name, position->file,
                               position->line);
    }
    worker->stopped_loop = UINT32_MAX; // The worker's next shader may be a different one.
}

static cpu_routine *const routines[CPU_ROUTINE_COUNT] = {
    [CPU_ROUTINE_LOAD] = cpu_load_lanes,
    [CPU_ROUTINE_STORE] = cpu_store_lanes,
    [CPU_ROUTINE_LOAD_SPAN] = cpu_load_span,
    [CPU_ROUTINE_STORE_SPAN] = cpu_store_span,
    [CPU_ROUTINE_ATOMIC] = cpu_update_lanes,
    [CPU_ROUTINE_CHECK_BOUNDS] = cpu_check_bounds,
    [CPU_ROUTINE_CHECK_RACES] = cpu_check_races,
    [CPU_ROUTINE_REPORT] = cpu_report_lanes,
    [CPU_ROUTINE_CHECK_BARRIER] = cpu_check_barrier,
    [CPU_ROUTINE_CHECK_TEXEL_RACES] = cpu_check_texel_races,
    [CPU_ROUTINE_NOTE_ROUND] = cpu_note_round,
    [CPU_ROUTINE_MAKE_ROOM_IN_LOG] = cpu_make_room_in_log,
    [CPU_ROUTINE_NOTE_RETURN] = cpu_note_return,
    [CPU_ROUTINE_PRINT] = cpu_print_lanes,
    [CPU_ROUTINE_STOPPED] = name_stopped_loop,
    [CPU_ROUTINE_RAY_OPERATION] = cpu_run_ray_operation,
};

uint32_t cpu_take_scheduled(uint32_t *set, pw_schedule schedule, uint64_t *random) {
    uint32_t left = *set;
    if (schedule == PW_SCHEDULE_RANDOM) {
        for (uint64_t count = random_next(random) % __builtin_popcount(left); count; count--) {
            left &= left - 1;
        }
    }
    uint32_t member =
        schedule == PW_SCHEDULE_REVERSE ? 31 - __builtin_clz(left) : __builtin_ctz(left);
    *set &= ~(1U << member);
    return member;
}

void cpu_shader_workers_begin(struct cpu_shader_worker *workers, uint32_t count,
                              struct cpu_execution *execution) {
    const struct cpu_device *device = execution->device;
    for (struct cpu_shader_worker *worker = workers; worker < workers + count; worker++) {
        memset(worker, 0, offsetof(struct cpu_shader_worker, scratch));
        memcpy(worker->routines, routines, sizeof routines);
        worker->allocations = device->allocations;
        worker->textures = device->textures;
        worker->null_texture = &cpu_texture_null;
        worker->stop = &execution->shared->stop;
        worker->iterations_left = ITERATIONS_AFTER_STOP;
        worker->stopped_loop = UINT32_MAX;
        worker->traced[0] = device->options.trace_position.x;
        worker->traced[1] = device->options.trace_position.y;
        worker->traced[2] = device->options.trace_position.z;
        worker->execution = execution;
    }
}

void *cpu_worker_frames(struct cpu_shader_worker *worker, size_t size) {
    if (!worker->frames || size > worker->frames_size) {
        memory_free(worker->frames);
        worker->frames_size = align_up(size, 64);
        worker->frames = memory_allocate_aligned(64, worker->frames_size + CPU_WORKER_GAP);
        worker->is_out_of_memory |= !worker->frames;
    }
    return worker->frames;
}

bool cpu_shader_workers_end(struct cpu_shader_worker *workers, uint32_t count, pw_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        memory_free(workers[i].frames);
        cpu_races_destroy(workers[i].races);
    }
    return cpu_findings_deliver(workers, count) || error_out_of_memory(error);
}
