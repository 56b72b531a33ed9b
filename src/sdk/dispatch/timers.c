// Deadlines, and one thread that submits work when its time has come.
#include "sdk/dispatch/internal.h"

#include <mach/mach.h>

struct timer {
    dispatch_time_t when;
    uint64_t order; // Timers with the same time fire in the order in which they were set.
    struct work *work;
};

// A binary heap, with the earliest first.
static struct timer *timers;
static size_t timer_count, timer_capacity;
static uint64_t set_count;
static pthread_cond_t timers_changed = PTHREAD_COND_INITIALIZER;

dispatch_time_t dispatch_time(dispatch_time_t when, int64_t nanoseconds) {
    if (when == DISPATCH_TIME_FOREVER) {
        return when;
    }
    __int128 sum = (__int128)(when ? when : mach_absolute_time()) + nanoseconds;
    return sum >= INT64_MAX ? DISPATCH_TIME_FOREVER : (dispatch_time_t)MAXIMUM(sum, 1);
}

dispatch_time_t deadline_after(double seconds) {
    static const double century = 3.2e9;
    return seconds < century
               ? dispatch_time(DISPATCH_TIME_NOW, (int64_t)(MAXIMUM(seconds, 0) * 1e9))
               : DISPATCH_TIME_FOREVER;
}

dispatch_time_t dispatch_walltime(const struct timespec *when, int64_t nanoseconds) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    double ahead =
        when ? difftime(when->tv_sec, now.tv_sec) + (when->tv_nsec - now.tv_nsec) / 1e9 : 0;
    return deadline_after(ahead + nanoseconds / 1e9);
}

bool condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, dispatch_time_t deadline) {
    if (deadline == DISPATCH_TIME_FOREVER) {
        return pthread_cond_wait(condition, mutex) == 0;
    }
    struct timespec time = timespec_of(deadline);
    return pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &time) == 0;
}

static bool is_earlier(struct timer a, struct timer b) {
    return a.when != b.when ? a.when < b.when : a.order < b.order;
}

static void remove_earliest(void) {
    struct timer last = timers[--timer_count];
    size_t gap = 0;
    for (size_t child = 1; child < timer_count; gap = child, child = 2 * gap + 1) {
        child += child + 1 < timer_count && is_earlier(timers[child + 1], timers[child]);
        if (is_earlier(last, timers[child])) {
            break;
        }
        timers[gap] = timers[child];
    }
    timers[gap] = last;
}

static void *run_timers(void *unused) {
    pthread_mutex_lock(&dispatch_lock);
    for (;;) {
        dispatch_time_t next = timer_count ? timers[0].when : DISPATCH_TIME_FOREVER;
        if (next <= mach_absolute_time()) {
            work_submit(timers[0].work);
            remove_earliest();
        } else {
            condition_wait(&timers_changed, &dispatch_lock, next);
        }
    }
    return unused;
}

void work_submit_at(dispatch_time_t when, struct work *work) {
    if (set_count == 0) {
        start_thread(run_timers, NULL);
    }
    if (timer_count == timer_capacity) {
        timer_capacity = MAXIMUM(timer_capacity * 2, 8);
        timers = sdk_resize(timers, timer_capacity, sizeof *timers);
    }
    struct timer timer = {when, set_count++, work};
    size_t gap = timer_count++;
    for (; gap && is_earlier(timer, timers[(gap - 1) / 2]); gap = (gap - 1) / 2) {
        timers[gap] = timers[(gap - 1) / 2];
    }
    timers[gap] = timer;
    pthread_cond_signal(&timers_changed);
}

void timers_forget(void) {
    timer_count = set_count = 0;
    timers_changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
}

void dispatch_after_f(dispatch_time_t when, dispatch_queue_t queue, void *context,
                      dispatch_function_t function) {
    HOLD_LOCK(&dispatch_lock);
    work_submit_at(when, work_create(queue, context, function));
}

void dispatch_after(dispatch_time_t when, dispatch_queue_t queue, dispatch_block_t block) {
    dispatch_after_f(when, queue, native_copy_block(block), call_copied_block);
}
