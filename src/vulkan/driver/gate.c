#include "vulkan/driver/gate.h"

#include "backend/thread.h"
#include "base/system/host.h"
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

// The gate has no lock, since a fork could leave it held.
static _Atomic(const char *) reason_for_closing;
static bool is_forked;
static atomic_bool is_shut; // Closed even to `vulkan_enter_to_finish`.
static atomic_uint visit_count;
static atomic_int running_count;
// A signal handler may call `exit` on a thread that is inside.
static _Thread_local unsigned own_visit_count;
static atomic_bool defers_signals;
static _Thread_local bool is_deferring;
static _Thread_local sigset_t own_signal_mask; // Valid while it is deferring.

static void close_in_child(void) {
    reason_for_closing = "this process was forked after Vulkan was opened, and a driver does not "
                         "survive that. Fork first, or start a new program (in Python's "
                         "multiprocessing, with 'spawn'), or use the CPU device";
    is_forked = true;
    is_shut = true;
}

static void end_process(int status, void *context) {
    (void)context;
    fflush(NULL);
    _exit(status);
}

// In a child, the driver's exit handlers would join threads that are not there, and crash or hang.
// There is no way to drop only those, so the process ends before them. A handler that is registered
// now runs next, and is told the status.
static void close_and_wait(void) {
    if (is_forked) {
        on_exit(end_process, NULL);
        return;
    }
    const struct timespec pause = {.tv_nsec = 1000000};
    reason_for_closing = "the process is exiting, and the driver has shut down";
    for (int pauses = 0; running_count > 0 && pauses < 500; pauses++) {
        nanosleep(&pause, NULL);
    }
    is_shut = true;
    while (visit_count > own_visit_count) {
        nanosleep(&pause, NULL);
    }
}

static void watch_for_forks(void) {
    pthread_atfork(NULL, NULL, close_in_child);
}

// Exit handlers run in the reverse order of their registration.
void vulkan_close_gate_at_exit(void) {
    atexit(close_and_wait);
}

bool vulkan_is_gate_open(pw_error *error) {
    const char *reason = reason_for_closing;
    return !reason || error_set(error, RULE_NO_DEVICE, "Vulkan cannot be used: %s", reason);
}

void vulkan_count_running_commands(int change) {
    running_count += change;
}

void vulkan_defer_signals(void) {
    defers_signals = true;
}

static void block_signals(void) {
    backend_block_signals(&own_signal_mask);
    is_deferring = true;
}

static void unblock_signals(void) {
    is_deferring = false;
    pthread_sigmask(SIG_SETMASK, &own_signal_mask, NULL);
}

void vulkan_deliver_signals(void) {
    if (is_deferring) {
        unblock_signals();
        block_signals();
    }
}

static bool enter(struct vulkan_visit *visit, bool is_to_finish, pw_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_forks);
    visit->has_blocked_signals = defers_signals && !is_deferring;
    if (visit->has_blocked_signals) {
        block_signals();
    }
    own_visit_count++;
    visit_count++;
    visit->is_outermost_call = host_enter();
    bool is_open = (is_to_finish && !is_shut) || vulkan_is_gate_open(error);
    if (!is_open) {
        vulkan_leave(visit);
    }
    return is_open;
}

bool vulkan_enter(struct vulkan_visit *visit, pw_error *error) {
    return enter(visit, false, error);
}

bool vulkan_enter_to_finish(struct vulkan_visit *visit, pw_error *error) {
    return enter(visit, true, error);
}

void vulkan_leave(const struct vulkan_visit *visit) {
    host_leave(&visit->is_outermost_call);
    visit_count--;
    own_visit_count--;
    if (visit->has_blocked_signals) {
        unblock_signals();
    }
}
