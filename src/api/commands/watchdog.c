#include "api/commands/watchdog.h"

#include "backend/thread.h"
#include "base/system/process.h"
#include <math.h>

double api_watchdog_deadline(const struct api_watchdog *watchdog) {
    double timeout = watchdog->timeout_seconds;
    return timeout > 0 ? monotonic_seconds() + timeout : INFINITY;
}

bool api_watchdog_poll(struct api_watchdog *watchdog, struct backend_execution *execution,
                       double deadline) {
    unsigned running = 0;
    if (atomic_load(&watchdog->is_cancelled)) {
        atomic_compare_exchange_strong(&execution->stop, &running, PW_STATUS_CANCELLED);
    } else if (monotonic_seconds() >= deadline) {
        atomic_compare_exchange_strong(&execution->stop, &running, PW_STATUS_TIMEOUT);
    }
    return backend_should_stop(execution);
}

static double running_deadline(const struct api_watchdog *watchdog) {
    const double recheck_seconds = 0.05;
    if (watchdog->watched->is_compiling) {
        return MAXIMUM(watchdog->deadline, monotonic_seconds() + recheck_seconds);
    }
    return watchdog->deadline + watchdog->watched->compiling_seconds;
}

// While idle it sleeps for one whole timeout. Nothing that starts meanwhile can be due sooner, so
// starting work never has to wake it.
static void *keep_watch(void *context) {
    struct api_watchdog *watchdog = context;
    process_lock();
    while (!watchdog->is_closing) {
        double next = api_watchdog_deadline(watchdog);
        if (watchdog->watched) {
            double deadline = running_deadline(watchdog);
            next = api_watchdog_poll(watchdog, watchdog->watched, deadline)
                       ? next
                       : MINIMUM(next, deadline);
        }
        struct timespec until = backend_timespec(next);
        process_unlock();
        sem_clockwait(&watchdog->wake, CLOCK_MONOTONIC, &until);
        process_lock();
    }
    process_unlock();
    return NULL;
}

static bool ensure_thread(struct api_watchdog *watchdog, pw_error *error) {
    if (watchdog->generation == process_generation()) {
        return true;
    }
    watchdog->watched = NULL;
    if (!backend_start_thread(&watchdog->thread, keep_watch, watchdog, error)) {
        return false;
    }
    watchdog->generation = process_generation();
    return true;
}

bool api_watchdog_start(struct api_watchdog *watchdog, double timeout_seconds, pw_error *error) {
    watchdog->timeout_seconds = timeout_seconds;
    sem_init(&watchdog->wake, 0, 0);
    return ensure_thread(watchdog, error);
}

void api_watchdog_stop(struct api_watchdog *watchdog) {
    if (watchdog->generation == process_generation()) {
        process_lock();
        watchdog->is_closing = true;
        process_unlock();
        sem_post(&watchdog->wake);
        pthread_join(watchdog->thread, NULL);
    }
    sem_destroy(&watchdog->wake);
}

bool api_watchdog_watch(struct api_watchdog *watchdog, struct backend_execution *execution,
                        pw_error *error) {
    if (execution && !ensure_thread(watchdog, error)) {
        return false;
    }
    process_lock();
    watchdog->watched = execution;
    watchdog->deadline = api_watchdog_deadline(watchdog);
    if (execution) {
        execution->compiling_seconds = 0;
        api_watchdog_poll(watchdog, execution, watchdog->deadline);
    }
    process_unlock();
    return true;
}

void api_watchdog_cancel(struct api_watchdog *watchdog) {
    atomic_store(&watchdog->is_cancelled, true);
    sem_post(&watchdog->wake);
}
