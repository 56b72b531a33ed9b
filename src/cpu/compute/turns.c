// Runs a dispatch whose threads may wait for each other, or whose order the user has chosen.
//
// Such a kernel yields in its waiting loops. Each thread of the pool keeps some threadgroups
// resident, and goes round them and round their SIMD-groups. If none of them ends, they may be
// waiting for one that has not begun, so it takes on more.
#include "cpu/compute/launch.h"

#include "base/memory.h"
#include "base/numbers/random.h"

enum {
    PATIENCE = 32, // How often a SIMD-group may yield before the next has its turn.
    // Rounds of barriers that a threadgroup may pass before the next has its turn.
    ROUNDS_IN_VISIT = 64,
    RANDOM_RESIDENTS = 4,
    // A random visit is only one turn, so many more pass before a threadgroup ends.
    RANDOM_PATIENCE = 256,
};

struct resident {
    struct cpu_threadgroup threadgroup;
    struct cpu_threadgroup_run run;
    const struct cpu_code *code; // NULL if it is interpreted.
    uint8_t *frames;
    uint32_t running;    // A bit for each SIMD-group that has not ended,
    uint32_t at_barrier; // and for each of those that waits at a barrier.
    uint32_t resume_at[CPU_MAX_SIMDGROUPS];
};

struct turns {
    const struct launch *launch;
    pw_schedule schedule;
    uint64_t random;
    struct resident *residents; // By worker.
    _Atomic uint32_t workers_begun;
    _Atomic uint64_t threadgroups_begun;
};

// What one thread of the pool holds.
struct share {
    uint32_t workers[CPU_MOST_RESIDENTS];
    uint32_t worker_count;
    uint32_t busy_count; // This many of `workers`, from the first, have a threadgroup.
};

// ---- Admitting threadgroups

// A bijection of the numbers below a power of two, applied until it gives one below `count`.
static uint64_t shuffle(uint64_t number, uint64_t count, uint64_t seed) {
    int bits = 64 - __builtin_clzll(count);
    uint64_t mask = UINT64_MAX >> (64 - bits);
    do {
        uint64_t keys = seed;
        for (int round = 0; round < 4; round++) {
            uint64_t key = random_next(&keys);
            number = (number * (key | 1) + (key >> 32)) & mask;
            number ^= number >> (bits + 1) / 2;
        }
    } while (number >= count);
    return number;
}

static uint64_t number_in_order(const struct turns *turns, uint64_t place) {
    const struct launch *launch = turns->launch;
    if (turns->schedule == PW_SCHEDULE_RANDOM) {
        return shuffle(place, launch->threadgroup_count,
                       launch->execution->device->options.schedule_seed);
    }
    return turns->schedule == PW_SCHEDULE_REVERSE ? launch->threadgroup_count - 1 - place : place;
}

static bool add_worker(struct turns *turns, struct share *share) {
    uint32_t index = turns->workers_begun;
    do {
        if (index == turns->launch->worker_count) {
            return false;
        }
    } while (!atomic_compare_exchange_weak(&turns->workers_begun, &index, index + 1));
    cpu_launch_begin_workers(turns->launch, index, 1);
    share->workers[share->worker_count++] = index;
    return true;
}

static void begin_resident(struct turns *turns, uint32_t index, uint64_t place) {
    const struct launch *launch = turns->launch;
    struct cpu_shader_worker *worker = &launch->workers[index];
    struct resident *resident = &turns->residents[index];
    uint64_t number = number_in_order(turns, place);
    *resident = (struct resident){cpu_launch_prepare_worker(launch, index, number)};
    const struct shape *shape = cpu_launch_find_shape(launch, &resident->threadgroup);
    resident->run =
        (struct cpu_threadgroup_run){shape->executable, &resident->threadgroup, shape->simdgroups,
                                     shape->simdgroup_count, launch->threadgroup_count - place - 1};
    resident->code = cpu_executable_code(shape->executable);
    worker->schedule = turns->schedule;
    worker->random = turns->schedule == PW_SCHEDULE_RANDOM ? random_next(&turns->random) : 0;
    cpu_launch_begin_threadgroup(launch, worker, &resident->threadgroup, number);
    if (resident->code) {
        launch->interpreters[index].prepared = NULL; // Machine code will overwrite the frames.
        resident->frames =
            cpu_worker_frames(worker, (size_t)resident->code->metadata[CPU_METADATA_FRAME_SIZE] *
                                          shape->simdgroup_count);
    } else {
        cpu_interpret_begin(&launch->interpreters[index], &resident->run);
    }
    resident->running = worker->is_out_of_memory
                            ? 0
                            : cpu_simdgroups_with_lanes(shape->simdgroups, shape->simdgroup_count);
}

static void admit(struct turns *turns, struct share *share, uint32_t wanted_count) {
    uint64_t count = turns->launch->threadgroup_count;
    while (share->busy_count < wanted_count && turns->threadgroups_begun < count &&
           (share->busy_count < share->worker_count || add_worker(turns, share))) {
        uint64_t place = turns->threadgroups_begun++;
        if (place < count) {
            begin_resident(turns, share->workers[share->busy_count++], place);
        }
    }
}

// ---- Turns

// Runs a SIMD-group until it yields, reaches a barrier or ends. Returns whether it yielded.
static bool take_turn(const struct turns *turns, uint32_t index, uint32_t simdgroup) {
    const struct launch *launch = turns->launch;
    struct cpu_shader_worker *worker = &launch->workers[index];
    struct resident *resident = &turns->residents[index];
    if (worker->races) {
        cpu_races_enter_simdgroup(worker->races, simdgroup,
                                  resident->run.simdgroups[simdgroup].lanes);
    }
    worker->has_yielded = false;
    bool goes_on;
    if (resident->code) {
        size_t frame_size = resident->code->metadata[CPU_METADATA_FRAME_SIZE];
        resident->resume_at[simdgroup] = ((cpu_simdgroup_function)resident->code->functions[0])(
            launch->dispatch->bindings, worker, &resident->threadgroup,
            &resident->run.simdgroups[simdgroup], resident->frames + simdgroup * frame_size,
            resident->resume_at[simdgroup]);
        goes_on = resident->resume_at[simdgroup] != 0;
    } else {
        goes_on = cpu_interpret_turn(&launch->interpreters[index], &resident->run, simdgroup);
    }
    resident->running &= ~((goes_on ? 0U : 1U) << simdgroup);
    resident->at_barrier |= (uint32_t)(goes_on && !worker->has_yielded) << simdgroup;
    if (resident->at_barrier == resident->running) {
        resident->at_barrier = 0;
        if (worker->races) {
            cpu_races_end_round(worker->races);
        }
    }
    return goes_on && worker->has_yielded;
}

static void visit_in_order(const struct turns *turns, uint32_t index) {
    const struct resident *resident = &turns->residents[index];
    bool is_waiting = false;
    for (int round = 0; round < ROUNDS_IN_VISIT && resident->running && !is_waiting; round++) {
        for (uint32_t left = resident->running & ~resident->at_barrier; left;) {
            uint32_t simdgroup = cpu_take_scheduled(&left, turns->schedule, NULL);
            int yields = 0;
            while (yields < PATIENCE && take_turn(turns, index, simdgroup)) {
                yields++;
            }
            is_waiting |= yields == PATIENCE;
        }
    }
}

// Returns whether the threadgroup has ended.
static bool visit(struct turns *turns, uint32_t index) {
    struct cpu_shader_worker *worker = &turns->launch->workers[index];
    const struct resident *resident = &turns->residents[index];
    uint32_t ready = resident->running & ~resident->at_barrier;
    if (turns->schedule != PW_SCHEDULE_RANDOM) {
        visit_in_order(turns, index);
    } else if (ready) {
        take_turn(turns, index, cpu_take_scheduled(&ready, turns->schedule, &turns->random));
    }
    if (worker->races && cpu_worker_can_go_on(worker)) {
        (resident->running ? cpu_races_pause : cpu_races_end_threadgroup)(worker->races);
    }
    return !resident->running;
}

// Returns whether any threadgroup has ended. Those that have not stay in their order.
static bool go_round(struct turns *turns, struct share *share, bool goes_backwards) {
    uint32_t count = share->busy_count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = turns->schedule == PW_SCHEDULE_RANDOM ? random_next(&turns->random) % count
                         : goes_backwards                      ? count - 1 - i
                                                               : i;
        if (turns->residents[share->workers[place]].running) {
            visit(turns, share->workers[place]);
        }
    }
    share->busy_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = share->workers[i];
        if (turns->residents[index].running) {
            share->workers[i] = share->workers[share->busy_count];
            share->workers[share->busy_count++] = index;
        }
    }
    return share->busy_count < count;
}

// After a request to stop, the resident threadgroups run on until their loops notice it, so that
// the error can name a loop.
static void run_share(void *context, uint32_t task, uint32_t thread) {
    (void)task;
    (void)thread;
    struct turns *turns = context;
    bool is_random = turns->schedule == PW_SCHEDULE_RANDOM;
    struct share share = {0};
    uint32_t idle_rounds = 0;
    for (bool goes_backwards = false;; goes_backwards = !goes_backwards) {
        // The more threadgroups are resident, the longer they must wait before their number
        // doubles. So work that is merely long takes little memory.
        bool is_stuck =
            idle_rounds > (share.busy_count / 16 + 1) * (is_random ? RANDOM_PATIENCE : 1);
        bool must_stop = backend_should_stop(turns->launch->execution->shared);
        if (!must_stop) {
            admit(turns, &share,
                  is_stuck    ? 2 * share.busy_count
                  : is_random ? RANDOM_RESIDENTS
                              : 1);
        }
        if (share.busy_count == 0) {
            return;
        }
        share.busy_count = must_stop ? 1 : share.busy_count;
        idle_rounds = go_round(turns, &share, goes_backwards) || is_stuck ? 0 : idle_rounds + 1;
    }
}

uint32_t cpu_run_in_turns(const struct launch *launch) {
    const struct cpu_device *device = launch->execution->device;
    struct turns turns = {
        launch,
        device->options.schedule,
        device->options.schedule_seed,
        memory_allocate(launch->worker_count, sizeof *turns.residents),
    };
    if (!turns.residents) {
        cpu_launch_begin_workers(launch, 0, 1);
        launch->workers->is_out_of_memory = true;
        return 1;
    }
    uint32_t thread_count = launch->setting.runs_alone ? 1 : cpu_pool_worker_count(device->pool);
    cpu_pool_for_each(device->pool, MINIMUM(thread_count, launch->worker_count), run_share, &turns);
    memory_free(turns.residents);
    return turns.workers_begun;
}
