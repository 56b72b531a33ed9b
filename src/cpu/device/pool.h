// The CPU device's worker threads. The caller works too, as worker 0.
//
// Between jobs a worker spins for up to 2 ms before it sleeps, so that jobs which follow each other
// closely cost about a microsecond each to start. One job runs at a time.
#pragma once

#include "backend/thread.h"

enum {
    CPU_MAX_WORKERS = BACKEND_MAX_THREADS,
    CPU_WORKER_STACK_SIZE = BACKEND_STACK_SIZE, // The same as a command queue's thread.
};

struct cpu_pool;

struct cpu_pool *cpu_pool_create(uint32_t worker_count, pw_error *error);
void cpu_pool_destroy(struct cpu_pool *pool);
uint32_t cpu_pool_worker_count(const struct cpu_pool *pool);

// False in the child of a fork, where the pool can only be destroyed.
bool cpu_pool_has_threads(const struct cpu_pool *pool);

// While this is set, `cpu_pool_for_each` leaves all the work to the caller.
void cpu_pool_set_alone(struct cpu_pool *pool, bool is_alone);

// Calls `work` for each index below `count`, handed out in order to whichever worker is free, with
// denormals flushed as on a GPU. It does not wait for workers that wake too late to help, and wakes
// none for a count of 1.
void cpu_pool_for_each(struct cpu_pool *pool, uint32_t count,
                       void (*work)(void *context, uint32_t index, uint32_t worker), void *context);

// The same, but each worker starts on a run of indices of its own, and helps the others when that
// is done. Neighbouring work then finds its memory in the worker's cache, also in the next job.
void cpu_pool_for_each_in_shares(struct cpu_pool *pool, uint32_t count,
                                 void (*work)(void *context, uint32_t index, uint32_t worker),
                                 void *context);

// How many indices of a job in shares are begun before this one, if all workers keep pace.
uint32_t cpu_pool_turn_of(const struct cpu_pool *pool, uint32_t count, uint32_t index);

// Call in each iteration, counted from 1, of a loop that waits for another worker.
void cpu_pool_pause(uint32_t spin);
