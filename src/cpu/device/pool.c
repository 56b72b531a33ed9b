// The pool of worker threads.
//
// A job is published by raising `state`'s generation. A worker joins it by raising the count in the
// same word, which fails once the caller has closed the job. So the caller waits only for workers
// that really joined, and one that the system has not scheduled holds nobody up.
#include "cpu/device/pool.h"

#include "backend/execution.h"
#include "base/memory.h"
#include "base/numbers/denormals.h"
#include "base/system/process.h"
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

// The fields of `state`.
enum {
    JOINED_MASK = 0x1ff,
    IS_CLOSED = 0x200,
    GENERATION_SHIFT = 10,
};

enum {
    SPINS_BEFORE_YIELD = 64
};

// How long an idle worker spins, in seconds. The least outlasts the gap between two jobs of a
// frame, and the most outlasts the gap between frames. A core that has slept comes back slowly: in
// a virtual machine, that takes milliseconds.
#define LEAST_SPIN 50e-6
#define MOST_SPIN 2e-3

struct worker {
    struct cpu_pool *pool;
    uint32_t index;
    pthread_t thread;
};

// A word that threads can wait on.
struct signal {
    _Alignas(64) atomic_uint value;
    atomic_uint sleepers;
};

// A run of a job's indices.
struct share {
    _Alignas(128) _Atomic uint64_t next; // Processors fetch cache lines in pairs.
    uint32_t end;
};

struct cpu_pool {
    struct signal state;
    struct signal finished; // How many workers have joined the job and left it.

    _Alignas(64) void (*work)(void *context, uint32_t index, uint32_t worker);
    void *context;
    uint32_t share_count;
    bool is_closing;
    bool is_alone;
    uint32_t worker_count;
    uint32_t generation; // Of the process that has its threads.
    struct worker workers[CPU_MAX_WORKERS];
    struct share shares[CPU_MAX_WORKERS];
};

// Yields as it spins, so that on a busy machine the wait costs the others little.
void cpu_pool_pause(uint32_t spin) {
    if (spin % SPINS_BEFORE_YIELD == 0) {
        sched_yield();
        return;
    }
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

// Spins for as long as the caller has just worked, so at most half of a worker's time is lost.
static uint32_t wait_for_change(struct signal *signal, uint32_t seen, double seconds_worked) {
    double end = 0;
    for (uint32_t spin = 1; signal->value == seen; spin++) {
        cpu_pool_pause(spin);
        if (spin == SPINS_BEFORE_YIELD) {
            end = monotonic_seconds() + CLAMP(seconds_worked, LEAST_SPIN, MOST_SPIN);
        } else if (spin % SPINS_BEFORE_YIELD == 0 && monotonic_seconds() > end) {
            break;
        }
    }
    uint32_t value = signal->value;
    for (; value == seen; value = signal->value) {
        signal->sleepers++;
        syscall(SYS_futex, &signal->value, FUTEX_WAIT_PRIVATE, seen, NULL, NULL, 0);
        signal->sleepers--;
    }
    return value;
}

static void wake(struct signal *signal, uint32_t count) {
    if (signal->sleepers > 0) {
        syscall(SYS_futex, &signal->value, FUTEX_WAKE_PRIVATE, count, NULL, NULL, 0);
    }
}

static void do_share(struct cpu_pool *pool, uint32_t worker) {
    FLUSH_DENORMALS();
    for (uint32_t i = 0; i < pool->share_count; i++) {
        struct share *share = &pool->shares[(worker + i) % pool->share_count];
        // Reading before incrementing keeps a finished share's cache line from moving between
        // cores.
        for (uint64_t index; share->next < share->end && (index = share->next++) < share->end;) {
            pool->work(pool->context, (uint32_t)index, worker);
        }
    }
}

static void *serve(void *context) {
    const struct worker *worker = context;
    struct cpu_pool *pool = worker->pool;
    uint32_t state = 0;
    uint32_t last_generation = 0;
    double seconds_worked = 0;
    for (bool is_closing = false; !is_closing;) {
        if ((state & IS_CLOSED) || state >> GENERATION_SHIFT == last_generation) {
            last_generation = state >> GENERATION_SHIFT;
            state = wait_for_change(&pool->state, state, seconds_worked);
            seconds_worked = state >> GENERATION_SHIFT == last_generation ? seconds_worked : 0;
        } else if (atomic_compare_exchange_weak(&pool->state.value, &state, state + 1)) {
            last_generation = state >> GENERATION_SHIFT;
            is_closing = pool->is_closing;
            double start = monotonic_seconds();
            do_share(pool, worker->index);
            seconds_worked = monotonic_seconds() - start;
            pool->finished.value++;
            wake(&pool->finished, 1);
        }
    }
    return NULL;
}

static void wait_for_workers(struct cpu_pool *pool, uint32_t count) {
    for (uint32_t finished = pool->finished.value; finished != count;) {
        finished = wait_for_change(&pool->finished, finished, 0);
    }
}

static void publish_job(struct cpu_pool *pool, uint32_t workers_to_wake) {
    pool->finished.value = 0;
    pool->state.value = ((pool->state.value >> GENERATION_SHIFT) + 1) << GENERATION_SHIFT;
    wake(&pool->state, workers_to_wake);
}

static void run_job(struct cpu_pool *pool, uint32_t workers_to_wake) {
    publish_job(pool, workers_to_wake);
    do_share(pool, 0);
    wait_for_workers(pool, atomic_fetch_or(&pool->state.value, IS_CLOSED) & JOINED_MASK);
}

void cpu_pool_set_alone(struct cpu_pool *pool, bool is_alone) {
    pool->is_alone = is_alone;
}

static void for_each(struct cpu_pool *pool, uint32_t count, uint32_t share_count,
                     void (*work)(void *context, uint32_t index, uint32_t worker), void *context) {
    if (count <= 1 || pool->worker_count == 1 || pool->is_alone) {
        FLUSH_DENORMALS();
        for (uint32_t index = 0; index < count; index++) {
            work(context, index, 0);
        }
        return;
    }
    pool->work = work;
    pool->context = context;
    pool->share_count = share_count;
    for (uint64_t i = 0; i < share_count; i++) {
        atomic_store_explicit(&pool->shares[i].next, count * i / share_count, memory_order_relaxed);
        pool->shares[i].end = (uint32_t)(count * (i + 1) / share_count);
    }
    run_job(pool, MINIMUM(count, pool->worker_count) - 1);
}

void cpu_pool_for_each(struct cpu_pool *pool, uint32_t count,
                       void (*work)(void *context, uint32_t index, uint32_t worker),
                       void *context) {
    for_each(pool, count, 1, work, context);
}

void cpu_pool_for_each_in_shares(struct cpu_pool *pool, uint32_t count,
                                 void (*work)(void *context, uint32_t index, uint32_t worker),
                                 void *context) {
    for_each(pool, count, MINIMUM(count, pool->worker_count), work, context);
}

// Shares begin at multiples of `count / share_count`, rounded down. The term `share_count - 1`
// makes up for that rounding, without which a share's first index would seem to be the last to
// begin.
uint32_t cpu_pool_turn_of(const struct cpu_pool *pool, uint32_t count, uint32_t index) {
    uint64_t share_count = pool->is_alone ? 1 : MINIMUM(count, pool->worker_count);
    uint64_t place_in_share = (index * share_count + share_count - 1) % count / share_count;
    return (uint32_t)(place_in_share * share_count);
}

struct cpu_pool *cpu_pool_create(uint32_t worker_count, pw_error *error) {
    struct cpu_pool *pool = memory_allocate_aligned(_Alignof(struct cpu_pool), sizeof *pool);
    if (!pool) {
        error_out_of_memory(error);
        return NULL;
    }
    *pool = (struct cpu_pool){.worker_count = 1, .generation = process_generation()};
    while (pool->worker_count < worker_count) {
        struct worker *worker = &pool->workers[pool->worker_count];
        *worker = (struct worker){pool, pool->worker_count};
        if (!backend_start_thread(&worker->thread, serve, worker, error)) {
            cpu_pool_destroy(pool);
            return NULL;
        }
        pool->worker_count++;
    }
    return pool;
}

void cpu_pool_destroy(struct cpu_pool *pool) {
    if (!pool || !cpu_pool_has_threads(pool)) {
        memory_free(pool);
        return;
    }
    // The last job is empty and is never closed, so every worker joins it, and then ends.
    pool->is_closing = true;
    pool->share_count = 0;
    publish_job(pool, INT_MAX);
    for (uint32_t i = 1; i < pool->worker_count; i++) {
        pthread_join(pool->workers[i].thread, NULL);
    }
    memory_free(pool);
}

uint32_t cpu_pool_worker_count(const struct cpu_pool *pool) {
    return pool->worker_count;
}

bool cpu_pool_has_threads(const struct cpu_pool *pool) {
    return pool->generation == process_generation();
}
