// Turns the records of a log into accesses for the checker of device memory, and follows the
// barriers, fences and atomics between them.
#include "cpu/validation/races/device_access.h"

#include <string.h>

static struct access begin_access(struct cpu_device_checker *checker,
                                  const struct cpu_device_record *record) {
    // An atomic update reads too, but whatever races with it would also race with an atomic store.
    bool updates = record->header.kind == CPU_RECORD_ATOMIC_UPDATE;
    return (struct access){
        .checker = checker,
        .record = record,
        .touch = {.source_id = record->header.source_id,
                  .kind = updates ? CPU_RECORD_ATOMIC_STORE : record->header.kind,
                  .is_texel = record->texture != NULL,
                  .accessor = checker->accessor},
        .length = record->header.length,
        .weight = 1,
    };
}

static void touch_lanes(struct access *access, const struct cpu_lane_run *run, uint32_t first,
                        uint32_t count) {
    const struct cpu_device_record *record = access->record;
    uint32_t lane = run->first_lane + first;
    if (record->header.kind == CPU_RECORD_WRITE) {
        access->digests = (const uint32_t *)(record->runs + record->header.detail) + lane;
    }
    cpu_touch_run(access, (struct thread_run){(uintptr_t)record->memory + run->offset +
                                                  (size_t)first * record->stride,
                                              record->header.simdgroup * IR_LANE_COUNT + lane,
                                              count, record->stride});
}

struct replay {
    struct cpu_device_checker *checker;
    struct cpu_threadgroup_order *order;
};

static void check_kernel_access(const struct replay *replay,
                                const struct cpu_device_record *record) {
    struct cpu_device_checker *checker = replay->checker;
    if (record->header.flags & CPU_LANES_HAVE_MET) {
        replay->order->met_at[record->header.simdgroup] = ++checker->clock;
    }
    struct access access = begin_access(checker, record);
    struct cpu_draw_threadgroup *groups =
        checker->accessors.items[checker->accessor]->draw_threadgroups.items;
    if (groups) {
        groups[replay->order->group].has_touches = true;
    }
    access.order = replay->order;
    access.touch.group = replay->order->group;
    access.touch.time = checker->clock;
    for (const struct cpu_lane_run *run = record->runs; run < record->runs + record->header.detail;
         run++) {
        if (record->stride || run->count == 1) {
            touch_lanes(&access, run, 0, run->count);
        } else if (record->header.kind == CPU_RECORD_WRITE) {
            for (uint32_t i = 0; i < run->count; i++) {
                touch_lanes(&access, run, i, 1);
            }
        } else { // Of lanes that share an address, two are enough to show every race.
            touch_lanes(&access, run, 0, 1);
            access.weight = run->count - 1;
            touch_lanes(&access, run, run->count - 1, 1);
            access.weight = 1;
        }
    }
}

static void note_hand_over(const struct replay *replay, const struct cpu_record *record) {
    struct cpu_device_checker *checker = replay->checker;
    const struct cpu_accessor *accessor = checker->accessors.items[checker->accessor];
    struct cpu_hand_over *own = &replay->order->hand_over;
    struct cpu_hand_over *across = hand_overs_of(accessor, replay->order->group);
    uint32_t time = ++checker->clock;
    if (record->kind == CPU_RECORD_FENCE && (record->detail & ~IR_MEMORY_THREADGROUP)) {
        cpu_hand_over_fence(own, time);
        if (record->length == IR_SCOPE_DEVICE) {
            cpu_hand_over_fence(&across[WITH_FENCES], time);
        }
    } else if (record->kind == CPU_RECORD_SIGNAL) {
        cpu_hand_over_signal(own, record->detail, time);
        if (record->length == IR_SCOPE_DEVICE) {
            cpu_hand_over_signal(&across[WITH_FENCES], record->detail, time);
            across[WITHOUT_FENCES].fenced_at = time;
            cpu_hand_over_signal(&across[WITHOUT_FENCES], record->detail, time);
            cpu_hand_over_fence(&across[WITHOUT_FENCES], time);
        }
    }
}

static void end_round(const struct replay *replay, uint32_t memory) {
    struct cpu_threadgroup_order *order = replay->order;
    order->reads_ordered_at = ++replay->checker->clock;
    if (memory & IR_MEMORY_DEVICE) {
        order->writes_ordered_at[false] = order->reads_ordered_at;
    }
    if (memory & IR_MEMORY_TEXTURE) {
        order->writes_ordered_at[true] = order->reads_ordered_at;
    }
}

static void visit(void *context, const struct cpu_record *record) {
    const struct replay *replay = context;
    struct cpu_device_checker *checker = replay->checker;
    switch (record->kind) {
    case CPU_RECORD_THREADGROUP_START:
        if (checker->clock > INT32_MAX) { // Times must not wrap around.
            cpu_history_clear(&checker->history);
            checker->clock = 0;
            *replay->order = (struct cpu_threadgroup_order){0};
        }
        replay->order->group = record->source_id;
        end_round(replay, IR_MEMORY_DEVICE | IR_MEMORY_TEXTURE);
        break;
    case CPU_RECORD_THREADGROUP_BARRIER:
        end_round(replay, record->detail);
        break;
    case CPU_RECORD_SIMDGROUP_BARRIER:
        replay->order->synchronized_at[record->simdgroup] = ++checker->clock;
        break;
    case CPU_RECORD_FENCE:
    case CPU_RECORD_SIGNAL:
        note_hand_over(replay, record);
        break;
    case CPU_RECORD_CALLS:
        memcpy(checker->calls, record + 1, sizeof checker->calls);
        break;
    default:
        check_kernel_access(replay, (const struct cpu_device_record *)record);
    }
}

void cpu_device_checker_replay(struct cpu_device_checker *checker,
                               struct cpu_threadgroup_order *order, const struct cpu_log *log,
                               bool sorts) {
    if (!checker->reporter.is_out_of_memory) {
        cpu_log_replay(log, sorts, visit, &(struct replay){checker, order});
    }
}

// Notes which vertex or fragment a lane is, in the way that report.c reads.
static void identify_lane(struct cpu_touch *touch, const struct cpu_shader_worker *worker,
                          uint32_t lane) {
    uint32_t x = worker->position[0][lane];
    uint32_t y = worker->position[1][lane];
    bool is_vertex = worker->shader->stage == IR_STAGE_VERTEX;
    touch->group = is_vertex ? x : x | y << 16;
    touch->time = is_vertex ? y : worker->call_count;
}

void cpu_device_checker_check_draw(struct cpu_device_checker *checker,
                                   const struct cpu_shader_worker *worker,
                                   const struct cpu_device_record *record) {
    if (!cpu_device_checker_enter_draw(checker, worker)) {
        return;
    }
    struct access access = begin_access(checker, record);
    for (const struct cpu_lane_run *run = record->runs; run < record->runs + record->header.detail;
         run++) {
        for (uint32_t i = 0; i < run->count; i++) {
            identify_lane(&access.touch, worker, run->first_lane + i);
            touch_lanes(&access, run, i, 1);
        }
    }
}
