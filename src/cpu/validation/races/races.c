// Appends a worker's accesses and barriers to its logs, and decides when each log is checked.
//
// The threadgroups of a dispatch mostly do just the same to their own memory. So each one's log is
// first compared with the last that had no race, then prefiltered, and only then checked in full. A
// log of device memory has to wait until those of all earlier threadgroups have been checked.
#include "cpu/validation/races/races.h"

#include "base/memory.h"
#include "base/system/process.h"
#include "cpu/lower/lower.h"
#include "cpu/validation/races/barriers.h"
#include "cpu/validation/races/device.h"
#include "cpu/validation/races/threadgroup.h"
#include <string.h>

enum {
    LONGEST_LOG = 4 << 20, // Bytes. A longer one is checked part by part.
    THREADGROUP_LOG = 0,
    DEVICE_LOG = 1,
};

struct cpu_races {
    struct cpu_race_logs logs;
    struct cpu_shader_worker *worker;
    struct cpu_race_setting setting;
    struct cpu_thread_block threads;
    bool logs_calls;

    struct cpu_barrier_arrivals arrivals[CPU_MAX_SIMDGROUPS];
    uint32_t simdgroup_count; // Of those that have been entered.
    uint32_t round_memory;    // What this round's barrier orders.

    struct cpu_log clean;       // The last log that had no finding.
    bool was_clean_prefiltered; // It passed the prefilter, which does not look at write-backs.
    struct cpu_prefilter prefilter;
    struct cpu_threadgroup_checker *checker; // Made when it is first needed.
    bool is_being_checked;                   // The checker has had the start of this threadgroup.

    struct cpu_device_checker *device_checker; // NULL if nothing is watched.
    struct cpu_log device;
    size_t finished_size;     // The part of the log that is about threadgroups which have ended.
    uint64_t first_unchecked; // The first threadgroup in the log.
    struct cpu_threadgroup_order order;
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

// ---- Appending

// A log that cannot grow is dropped, and the command then fails.
static void grow(struct cpu_races *races, struct cpu_log *log) {
    if (!cpu_log_grow(log)) {
        races->worker->is_out_of_memory = true;
        rewind_log(&races->logs.threadgroup);
        rewind_log(log);
        races->finished_size = 0;
    }
}

static void make_room(struct cpu_races *races, struct cpu_log *log) {
    if (log == &races->device && cpu_log_size(log) - races->finished_size > LONGEST_LOG) {
        check_device_log(races);
    } else if (log != &races->device && cpu_log_size(log) > LONGEST_LOG) {
        check_threadgroup_log(races);
        rewind_log(&races->logs.threadgroup);
        rewind_log(&races->logs.digests);
    } else {
        grow(races, log);
    }
}

static inline void advance(struct cpu_races *races, struct cpu_log *log, size_t size) {
    log->cursor += size;
    if (log->cursor > log->limit) {
        make_room(races, log);
    }
}

static void make_room_in_threadgroup_logs(struct cpu_races *races) {
    advance(races, &races->logs.threadgroup, 0);
    if (races->logs.digests.cursor > races->logs.digests.limit) {
        grow(races, &races->logs.digests);
    }
}

void cpu_make_room_in_log(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                          uint64_t detail) {
    (void)source_id;
    (void)lanes;
    (void)detail;
    make_room_in_threadgroup_logs(worker->races);
}

static void note_in(struct cpu_races *races, struct cpu_log *log, struct cpu_record record) {
    record.size = sizeof record;
    record.simdgroup = races->logs.simdgroup;
    if (log->start) {
        *(struct cpu_record *)log->cursor = record;
        advance(races, log, sizeof record);
    }
}

static void note(struct cpu_races *races, enum cpu_record_kind kind, uint32_t detail,
                 enum ir_scope scope) {
    struct cpu_record record = {.kind = kind, .detail = detail, .length = scope};
    note_in(races, &races->logs.threadgroup, record);
    note_in(races, &races->device, record);
}

static void note_calls(struct cpu_races *races, struct cpu_log *log) {
    struct cpu_record *record = (struct cpu_record *)log->cursor;
    *record = (struct cpu_record){.size = sizeof *record + sizeof races->worker->calls,
                                  .kind = CPU_RECORD_CALLS,
                                  .simdgroup = races->logs.simdgroup};
    memcpy(record + 1, races->worker->calls, sizeof races->worker->calls);
    advance(races, log, record->size);
}

// Writes the header of an access at the cursor of one of the two logs, and returns it.
static inline struct cpu_record *begin_access(struct cpu_races *races, int which,
                                              struct cpu_record header) {
    struct cpu_log *log = which == DEVICE_LOG ? &races->device : &races->logs.threadgroup;
    if (races->logs_calls) {
        note_calls(races, log);
    }
    bool *have_lanes_met = &races->logs.have_lanes_met[races->logs.simdgroup][which];
    header.simdgroup = races->logs.simdgroup;
    header.flags = *have_lanes_met ? CPU_LANES_HAVE_MET : 0;
    *have_lanes_met = false;
    struct cpu_record *record = (struct cpu_record *)log->cursor;
    *record = header;
    return record;
}

static void log_threadgroup_access(struct cpu_races *races, struct cpu_record header) {
    const struct cpu_access *access = &races->worker->scratch.access;
    struct cpu_threadgroup_record *record = (void *)begin_access(races, THREADGROUP_LOG, header);
    record->header.size = sizeof *record + sizeof(uint16_t[IR_LANE_COUNT]);
    record->header.detail = access->size;
    record->digests_at = cpu_log_size(&races->logs.digests);
    record->start = record->place = access->start;
    record->origin = access->origin;
    uint16_t *restrict offsets = record->offsets;
    for (uint32_t lane = 0; lane < IR_LANE_COUNT; lane++) {
        offsets[lane] = access->index.narrow[lane];
    }
    if (header.kind == CPU_RECORD_WRITE) {
        memcpy(races->logs.digests.cursor, access->values[0].narrow,
               sizeof access->values[0].narrow);
        races->logs.digests.cursor += sizeof access->values[0].narrow;
    }
    races->logs.threadgroup.cursor += record->header.size;
    make_room_in_threadgroup_logs(races);
}

// The lanes whose offset is `stride` more than that of the lane before.
static uint32_t find_followers(const union cpu_lane_values *offsets, bool is_wide, int64_t stride) {
    if (!is_wide) {
        return cpu_lanes_that_follow(offsets->narrow, (uint32_t)stride);
    }
    uint32_t followers = 0;
    for (uint32_t lane = 1; lane < IR_LANE_COUNT; lane++) {
        uint64_t distance = (uint64_t)offsets->wide[lane] - offsets->wide[lane - 1];
        followers |= (uint32_t)(distance == (uint64_t)stride) << lane;
    }
    return followers;
}

static inline int64_t offset_in(const union cpu_lane_values *offsets, bool is_wide, uint32_t lane) {
    return is_wide ? offsets->wide[lane] : offsets->narrow[lane];
}

// Takes the record's stride from the first two neighbours, and cuts its lanes into runs.
static void find_runs(struct cpu_device_record *record, const union cpu_lane_values *offsets,
                      bool is_wide) {
    uint32_t lanes = record->header.lanes;
    uint32_t followers = lanes & lanes << 1;
    int64_t stride = record->header.length;
    if (followers) {
        uint32_t second = __builtin_ctz(followers);
        int64_t step =
            offset_in(offsets, is_wide, second) - offset_in(offsets, is_wide, second - 1);
        stride = step == 0 || (step >= stride && step <= CPU_LINE_SIZE) ? step : stride;
        followers &= find_followers(offsets, is_wide, stride);
    }
    record->stride = stride;
    uint32_t count = 0;
    CPU_FOR_EACH_LANE(lane, lanes & ~followers) {
        record->runs[count++] = (struct cpu_lane_run){offset_in(offsets, is_wide, lane), lane,
                                                      cpu_length_of_run(followers, lane)};
    }
    record->header.detail = count;
}

// When this is inlined, the description stays in registers. Reading it back from memory would wait
// for the shader's stores.
__attribute__((always_inline)) static inline void
log_device_access(struct cpu_races *races, const struct cpu_device_record *described,
                  const union cpu_lane_values *offsets, bool is_wide, const int32_t *digests) {
    struct cpu_device_record *record = (void *)begin_access(races, DEVICE_LOG, described->header);
    record->memory = described->memory;
    record->texture = described->texture;
    record->origin = described->origin;
    find_runs(record, offsets, is_wide);
    record->header.size = sizeof *record + record->header.detail * sizeof *record->runs;
    if (record->header.kind == CPU_RECORD_WRITE) {
        memcpy(record->runs + record->header.detail, digests, sizeof(int32_t[IR_LANE_COUNT]));
        record->header.size += sizeof(int32_t[IR_LANE_COUNT]);
    }
    if (ir_has_threadgroups(races->worker->shader)) {
        advance(races, &races->device, record->header.size);
    } else {
        cpu_device_checker_check_draw(races->device_checker, races->worker, record);
    }
}

static enum cpu_record_kind kind_of_atomic(enum ir_operation operation) {
    return operation == IR_OPERATION_LOAD    ? CPU_RECORD_ATOMIC_LOAD
           : operation == IR_OPERATION_STORE ? CPU_RECORD_ATOMIC_STORE
                                             : CPU_RECORD_ATOMIC_UPDATE;
}

static void note_signal(struct cpu_races *races, enum cpu_record_kind kind, enum ir_scope scope) {
    if (races->setting.may_hand_over && cpu_kind_is_atomic(kind)) {
        note(races, CPU_RECORD_SIGNAL, kind, scope);
    }
}

void cpu_check_races(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                     uint64_t detail) {
    struct cpu_races *races = worker->races;
    union cpu_access_shape shape = {detail};
    if (!lanes || !races) {
        return;
    }
    const struct cpu_access *access = &worker->scratch.access;
    struct cpu_record header = {
        source_id,
        lanes,
        .kind = shape.is_atomic  ? kind_of_atomic(shape.operation)
                : shape.is_write ? CPU_RECORD_WRITE
                                 : CPU_RECORD_READ,
        .length = shape.element_size * shape.element_count,
    };
    if (shape.rule == CPU_RULE_THREADGROUP_BOUNDS) {
        log_threadgroup_access(races, header);
        note_signal(races, header.kind, IR_SCOPE_THREADGROUP);
        return;
    }
    uintptr_t first = (uintptr_t)access->memory - access->before;
    if (races->device_checker &&
        (shape.is_write ||
         cpu_is_contested(races->device_checker->hazards,
                          (struct cpu_memory_range){first, first + access->size}))) {
        log_device_access(
            races, &(struct cpu_device_record){header, access->memory, NULL, access->origin},
            &access->index, shape.index_kind == CPU_INDEX_WIDE, access->values[0].narrow);
        note_signal(races, header.kind, IR_SCOPE_DEVICE);
    }
}

static void digest_texels(const struct cpu_texture_frame *frame,
                          union cpu_texture_operation operation, int32_t *digests) {
    memset(digests, 0, sizeof(int32_t[IR_LANE_COUNT]));
    CPU_FOR_EACH_LANE(operand, operation.present & UINT32_MAX << IR_OPERAND_VALUE) {
        for (uint32_t lane = 0; lane < IR_LANE_COUNT; lane++) {
            uint32_t mixed = ((uint32_t)digests[lane] + frame->operands[operand].integers[lane]);
            mixed = (mixed ^ mixed >> 16) * 0x2c1b3c6dU;
            digests[lane] = (int32_t)(mixed ^ mixed >> 15);
        }
    }
}

void cpu_check_texel_races(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                           uint64_t detail) {
    struct cpu_races *races = worker->races;
    union cpu_texture_operation operation = {detail};
    const struct cpu_texture *texture = worker->texel_access.texture;
    enum cpu_texture_routine_index routine = worker->texel_access.routine;
    if (!races || !races->device_checker || routine == CPU_TEXTURE_LEVEL_OF_DETAIL ||
        !cpu_is_contested(races->device_checker->hazards, cpu_range_of_texels(texture))) {
        return;
    }
    union cpu_lane_values offsets = {0};
    struct cpu_record header = {
        source_id,
        cpu_find_touched_texels(worker, operation, lanes, offsets.wide),
        .kind = routine == CPU_TEXTURE_ATOMIC  ? kind_of_atomic(operation.selector)
                : routine == CPU_TEXTURE_WRITE ? CPU_RECORD_WRITE
                                               : CPU_RECORD_READ,
        .length = texture->texel_size,
    };
    int32_t digests[IR_LANE_COUNT];
    if (header.kind == CPU_RECORD_WRITE) {
        digest_texels(&worker->scratch.texture, operation, digests);
    }
    if (header.lanes) {
        log_device_access(
            races, &(struct cpu_device_record){header, texture->data, texture, CPU_UNKNOWN_SOURCE},
            &offsets, true, digests);
        note_signal(races, header.kind, IR_SCOPE_DEVICE);
    }
}

// ---- Barriers

void cpu_check_barrier(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                       uint64_t detail) {
    struct cpu_races *races = worker->races;
    union ir_immediate immediate = {detail};
    uint32_t memory = immediate.barrier.memory;
    if (memory & CPU_BARRIER_YIELDS) {
        worker->has_yielded = true;
    } else if (memory & CPU_BARRIER_IS_FENCE) {
        if (races->setting.may_hand_over) {
            note(races, CPU_RECORD_FENCE, memory & ~CPU_BARRIER_IS_FENCE, immediate.barrier.scope);
        }
    } else if (immediate.barrier.scope == IR_SCOPE_SIMDGROUP) {
        note(races, CPU_RECORD_SIMDGROUP_BARRIER, memory, IR_SCOPE_SIMDGROUP);
    } else {
        races->arrivals[races->logs.simdgroup].waiting = lanes;
        races->arrivals[races->logs.simdgroup].waiting_barrier = source_id;
        races->round_memory |= memory;
    }
}

void cpu_note_round(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                    uint64_t detail) {
    (void)source_id;
    (void)lanes;
    note(worker->races, CPU_RECORD_THREADGROUP_BARRIER, (union ir_immediate){detail}.barrier.memory,
         IR_SCOPE_THREADGROUP);
}

void cpu_note_return(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                     uint64_t detail) {
    (void)source_id;
    (void)detail;
    worker->races->arrivals[worker->races->logs.simdgroup].returned |= lanes;
}

void cpu_races_enter_simdgroup(struct cpu_races *races, uint32_t index, uint32_t lanes) {
    races->logs.simdgroup = index;
    races->arrivals[index].lanes = lanes;
    races->simdgroup_count = MAXIMUM(races->simdgroup_count, index + 1);
}

void cpu_races_end_round(struct cpu_races *races) {
    if (cpu_note_arrivals(races->arrivals, races->simdgroup_count)) {
        note(races, CPU_RECORD_THREADGROUP_BARRIER, races->round_memory, IR_SCOPE_THREADGROUP);
    }
    races->round_memory = 0;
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
        note_in(races, &races->device,
                (struct cpu_record){(uint32_t)number, .kind = CPU_RECORD_THREADGROUP_START});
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
