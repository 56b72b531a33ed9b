// A thread that stops a device's running commands when they take too long or are cancelled.
#pragma once

#include "backend/execution.h"
#include <semaphore.h>

struct api_watchdog {
    double timeout_seconds; // 0 for none.
    atomic_bool is_cancelled;
    sem_t wake; // A semaphore, because a signal handler may post it.
    pthread_t thread;
    uint32_t generation; // Of the process that has the thread, or 0.

    // Under the process lock.
    bool is_closing;
    struct backend_execution *watched;
    double deadline;
};

// `stop` must follow, even if this fails.
bool api_watchdog_start(struct api_watchdog *watchdog, double timeout_seconds, pw_error *error);
void api_watchdog_stop(struct api_watchdog *watchdog);

// Starts the clock on an execution, for one caller at a time. NULL ends the watch, and cannot fail.
bool api_watchdog_watch(struct api_watchdog *watchdog, struct backend_execution *execution,
                        pw_error *error);

void api_watchdog_cancel(struct api_watchdog *watchdog);

// The time at which something that begins now has taken too long.
double api_watchdog_deadline(const struct api_watchdog *watchdog);

// Sets the execution's stop flag if there is a reason to, and returns whether it is set.
bool api_watchdog_poll(struct api_watchdog *watchdog, struct backend_execution *execution,
                       double deadline);
