// Keeps a worker's logs, and decides when each is checked. recording.c appends to them.
//
// The threadgroups of a dispatch mostly do just the same to their own memory. So each one's log is
// first compared with the last that had no race, then prefiltered, and only then checked in full. A
// log of device memory has to wait until those of all earlier threadgroups have been checked.
#include "cpu/validation/races/races.h"

#include "base/memory.h"
#include "base/system/process.h"
#include "cpu/lower/lower.h"
#include "cpu/validation/races/recording.h"
#include <string.h>

enum {
    LONGEST_LOG = 4 << 20, // Bytes. A longer one is checked part by part.
};

static struct process_condition turn_passed;

static struct cpu_races *create(struct cpu_shader_worker *worker) {
    struct cpu_races *races = memory_allocate(1, sizeof *races);
    if (races) {
        const struct cpu_execution *execution = worker->execution;
        races->worker = worker;
        bool is_watched = execution->hazards && execution->hazards->is_watched;
        races->device_checker = is_watched ? execution->device->checker : NULL;
    }
    return races;
}

static void attach(struct cpu_shader_worker *worker, struct cpu_races *races, bool is_complete) {
    if (is_complete && (!races->device_checker || cpu_log_grow(&races->device))) {
        worker->races = races;
    } else {
        cpu_races_destroy(races);
        worker->is_out_of_memory = true;
        worker->execution->device->checker->is_abandoned = true;
    }
}

static bool prepare_for_threadgroup_memory(struct cpu_races *races) {
    struct cpu_prefilter *prefilter = &races->prefilter;
    prefilter->cell_shift = cpu_cell_shift_for(races->worker->shader);
    prefilter->cell_count =
        (races->setting.threadgroup_bytes >> prefilter->cell_shift) + 4 * sizeof(uint64_t);
    prefilter->cells = memory_allocate(prefilter->cell_count, sizeof *prefilter->cells);
    return prefilter->cells && cpu_log_grow(&races->logs.threadgroup) &&
           cpu_log_grow(&races->clean) && cpu_log_grow(&races->logs.digests);
}

void cpu_races_attach(struct cpu_shader_worker *worker, struct cpu_race_setting setting) {
    struct cpu_races *races = create(worker);
    if (races) {
        races->setting = setting;
        if (setting.pass) {
            races->device_checker = setting.pass->device_checker;
            races->setting.runs_alone = true;
        }
        races->logs_calls = ir_has_functions(worker->shader->code);
    }
    attach(worker, races,
           races && (!setting.threadgroup_bytes || prepare_for_threadgroup_memory(races)));
}

void cpu_races_attach_to_pass(struct cpu_shader_worker *worker) {
    struct cpu_races *races = create(worker);
    attach(worker, races, races != NULL);
}

void cpu_races_destroy(struct cpu_races *races) {
    if (races) {
        cpu_log_release(&races->logs.threadgroup);
        cpu_log_release(&races->logs.digests);
        cpu_log_release(&races->clean);
        cpu_log_release(&races->device);
        cpu_threadgroup_checker_destroy(races->checker);
        memory_free(races->prefilter.cells);
        memory_free(races);
    }
}

// ---- Checking the logs

static void rewind_log(struct cpu_log *log) {
    log->cursor = log->start;
}

// Returns whether the threadgroup has had no finding so far.
static bool check_threadgroup_log(struct cpu_races *races) {
    if (!races->checker) {
        races->checker = cpu_threadgroup_checker_create(races->worker, races->prefilter.cell_shift,
                                                        races->prefilter.cell_count);
        races->worker->is_out_of_memory |= !races->checker;
    }
    if (!races->checker) {
        return false;
    }
    if (!races->is_being_checked) {
        cpu_threadgroup_checker_begin(races->checker, &races->threads);
        races->is_being_checked = true;
    }
    return cpu_threadgroup_checker_replay(races->checker, &races->logs.threadgroup,
                                          &races->logs.digests, !races->setting.takes_turns);
}

static void finish_threadgroup_log(struct cpu_races *races) {
    struct cpu_log *log = &races->logs.threadgroup;
    size_t size = cpu_log_size(log);
    if (races->is_being_checked) {
        check_threadgroup_log(races);
        return;
    }
    if (size == cpu_log_size(&races->clean) && memcmp(log->start, races->clean.start, size) == 0) {
        return;
    }
    if (races->was_clean_prefiltered && cpu_prefilter_alike(log, &races->clean)) {
        return;
    }
    bool passes_prefilter = cpu_prefilter_passes(&races->prefilter, log);
    if (passes_prefilter || check_threadgroup_log(races)) {
        races->was_clean_prefiltered = passes_prefilter;
        struct cpu_log spare = races->clean;
        races->clean = *log;
        *log = spare;
    }
}

static bool has_turn(const struct cpu_races *races) {
    return races->setting.runs_alone ||
           races->device_checker->next_threadgroup == races->first_unchecked;
}

static void check_device_log(struct cpu_races *races) {
    if (!has_turn(races)) {
        process_lock();
        while (!has_turn(races) && !races->device_checker->is_abandoned &&
               !backend_should_stop(races->worker->execution->shared)) {
            struct timespec until = backend_timespec(monotonic_seconds() + BACKEND_COMPILING_GAP);
            process_wait(&turn_passed, &until);
        }
        process_unlock();
    }
    if (has_turn(races)) {
        cpu_device_checker_replay(races->device_checker, &races->order, &races->device,
                                  !races->setting.takes_turns);
    }
    rewind_log(&races->device);
    races->finished_size = 0;
}

void cpu_races_grow_log(struct cpu_races *races, struct cpu_log *log) {
    if (!cpu_log_grow(log)) {
        races->worker->is_out_of_memory = true;
        rewind_log(&races->logs.threadgroup);
        rewind_log(log);
        races->finished_size = 0;
    }
}

void cpu_races_make_room(struct cpu_races *races, struct cpu_log *log) {
    if (log == &races->device && cpu_log_size(log) - races->finished_size > LONGEST_LOG) {
        check_device_log(races);
    } else if (log != &races->device && cpu_log_size(log) > LONGEST_LOG) {
        check_threadgroup_log(races);
        rewind_log(&races->logs.threadgroup);
        rewind_log(&races->logs.digests);
    } else {
        cpu_races_grow_log(races, log);
    }
}

// ---- Threadgroups

void cpu_races_locate_lane(const struct cpu_races *races, uint32_t lane, uint32_t position[3]) {
    cpu_locate_thread(&races->threads, races->logs.simdgroup * IR_LANE_COUNT + lane, position);
}

void cpu_races_begin_threadgroup(struct cpu_races *races, uint64_t number,
                                 const struct cpu_thread_block *threads) {
    races->threads = *threads;
    memset(races->arrivals, 0, races->simdgroup_count * sizeof *races->arrivals);
    memset(races->logs.have_lanes_met, 0, sizeof races->logs.have_lanes_met);
    races->simdgroup_count = races->round_memory = races->logs.simdgroup = 0;
    rewind_log(&races->logs.threadgroup);
    rewind_log(&races->logs.digests);
    races->is_being_checked = false;
    if (races->device_checker) {
        races->device.cursor = races->device.start + races->finished_size;
        cpu_races_note_threadgroup_start(races, number);
    }
}

void cpu_races_begin_draw_threadgroup(struct cpu_races *races,
                                      const struct cpu_thread_block *threads,
                                      const uint32_t position[3], uint32_t view) {
    const struct cpu_accessor *accessor =
        races->device_checker
            ? cpu_device_checker_enter_threadgroup(
                  races->device_checker, races->worker,
                  &(struct cpu_draw_threadgroup){*threads, {position[0], position[1]}, view})
            : NULL;
    races->setting.may_hand_over = accessor && accessor->may_hand_over;
    cpu_races_begin_threadgroup(races, accessor ? accessor->draw_threadgroups.count - 1 : 0,
                                threads);
}

void cpu_races_pause(struct cpu_races *races) {
    if (races->device_checker) {
        check_device_log(races);
    }
}

void cpu_races_end_threadgroup(struct cpu_races *races) {
    cpu_report_divergent_barriers(races->worker, races->arrivals, races->simdgroup_count,
                                  &races->threads);
    if (races->logs.threadgroup.start) {
        finish_threadgroup_log(races);
    }
    races->finished_size = cpu_log_size(&races->device);
    if (races->device_checker && (has_turn(races) || races->finished_size > LONGEST_LOG)) {
        check_device_log(races);
    }
}

void cpu_races_begin_batch(struct cpu_races *races, uint64_t first) {
    races->first_unchecked = first;
}

void cpu_races_end_batch(struct cpu_races *races, uint64_t end) {
    if (!races->device_checker) {
        return;
    }
    races->device.cursor = races->device.start + races->finished_size;
    check_device_log(races);
    if (has_turn(races)) {
        process_lock();
        races->device_checker->next_threadgroup = end;
        process_wake(&turn_passed);
        process_unlock();
    }
}
