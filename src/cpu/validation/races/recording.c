// The routines with which a running shader appends its accesses and barriers to its worker's logs.
#include "cpu/validation/races/recording.h"

#include "cpu/lower/lower.h"
#include <string.h>

enum {
    THREADGROUP_LOG = 0,
    DEVICE_LOG = 1,
};

// ---- Accesses

static inline void advance(struct cpu_races *races, struct cpu_log *log, size_t size) {
    log->cursor += size;
    if (log->cursor > log->limit) {
        cpu_races_make_room(races, log);
    }
}

static void make_room_in_threadgroup_logs(struct cpu_races *races) {
    advance(races, &races->logs.threadgroup, 0);
    if (races->logs.digests.cursor > races->logs.digests.limit) {
        cpu_races_grow_log(races, &races->logs.digests);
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

// ---- Barriers and threadgroups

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

void cpu_races_note_threadgroup_start(struct cpu_races *races, uint64_t number) {
    note_in(races, &races->device,
            (struct cpu_record){(uint32_t)number, .kind = CPU_RECORD_THREADGROUP_START});
}
