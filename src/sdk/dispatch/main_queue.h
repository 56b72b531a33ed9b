// What run loops, threads and locks need of dispatch.
#pragma once

#include <dispatch/dispatch.h>
#include <pthread.h>

// On the main thread: waits until the main queue has work, or until the deadline, and runs the
// work that is there. Returns whether there was any. A deadline of DISPATCH_TIME_NOW only polls.
bool main_queue_run(dispatch_time_t deadline);

bool is_main_thread(void);
bool is_inside_queue(dispatch_queue_t queue);
// The thread is detached.
void start_thread(void *(*function)(void *), void *argument);

// A time that many seconds from now, which may be negative or infinite.
dispatch_time_t deadline_after(double seconds);

// Returns false if the deadline has passed.
bool condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, dispatch_time_t deadline);

// On CLOCK_MONOTONIC.
static inline struct timespec timespec_of(dispatch_time_t time) {
    return (struct timespec){(time_t)(time / NSEC_PER_SEC), (long)(time % NSEC_PER_SEC)};
}
