// Locks and waits that survive `fork`, and what Pewter knows of the process's end.
//
// A child has one thread, and a copy of whatever the others were doing. So state that threads share
// changes only under the process lock or while compiling, and a fork waits for both to end. It does
// not wait for shaders or the host's handlers, which may never end.
#pragma once

#include "base/common.h"
#include <time.h>

// Starts at 1, and is one higher in each forked child. Threads that were started in another
// generation do not exist.
uint32_t process_generation(void);

// For short bookkeeping. It does not nest, and nothing may be released or called back under it.
void process_lock(void);
void process_unlock(void);

// A condition variable for the process lock. It starts as zeros and needs no destruction. Unlike
// the C library's, it does not count on its waiters being alive.
struct process_condition {
    _Atomic uint32_t changes;
    uint32_t waiters;
};

// Both need the process lock. `until` is on CLOCK_MONOTONIC, or NULL. A wait may end early, and
// returns false once the time has passed.
bool process_wait(struct process_condition *condition, const struct timespec *until);
void process_wake(struct process_condition *condition);

// A lock for long work, which is free again in a child. It starts as zeros.
struct process_mutex {
    uint32_t generation; // That of its holder, or 0.
    struct process_condition is_free;
};

void process_mutex_lock(struct process_mutex *mutex);
void process_mutex_unlock(struct process_mutex *mutex);

// Both a fork and the start of an exit wait for the work between these. They nest on one thread,
// which must not wait for another of Pewter's threads, or call the host, meanwhile.
void process_begin_compiling(void);
void process_end_compiling(void);

// True once `exit` has begun, after which other libraries may have destroyed their statics.
bool process_is_exiting(void);

// Call after opening such a library, so that an exit is noticed before its destructors run.
void process_watch_for_exit(void);
