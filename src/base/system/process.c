#include "base/system/process.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

// How C++ registers the destructor of a thread_local, which C has no name for.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);
extern void *__dso_handle;
// NOLINTEND(bugprone-reserved-identifier)

static uint32_t generation = 1;
static atomic_bool is_exiting;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct process_condition *changed; // Under the lock: its waiters are yet to be woken.
// Each compilation holds this for reading, and a fork or an exit takes it for writing. Writers go
// first, so that a stream of compilations cannot hold up a fork.
static pthread_rwlock_t compilers = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static _Thread_local uint32_t compiling_depth;

uint32_t process_generation(void) {
    return generation;
}

void process_lock(void) {
    pthread_mutex_lock(&lock);
}

static void wake_waiters(struct process_condition *condition) {
    syscall(SYS_futex, &condition->changes, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

// Waiters are woken only after unlocking, or they would at once block on the lock. The condition
// may be freed by now, but waking reads nothing, and every wait allows for an early end.
void process_unlock(void) {
    struct process_condition *condition = changed;
    changed = NULL;
    pthread_mutex_unlock(&lock);
    if (condition) {
        wake_waiters(condition);
    }
}

bool process_wait(struct process_condition *condition, const struct timespec *until) {
    uint32_t seen = condition->changes;
    condition->waiters++;
    process_unlock();
    bool has_expired = syscall(SYS_futex, &condition->changes, FUTEX_WAIT_BITSET_PRIVATE, seen,
                               until, NULL, FUTEX_BITSET_MATCH_ANY) != 0 &&
                       errno == ETIMEDOUT;
    process_lock();
    condition->waiters--;
    return !has_expired;
}

void process_wake(struct process_condition *condition) {
    if (condition->waiters > 0) {
        condition->changes++;
        if (changed && changed != condition) {
            wake_waiters(changed);
        }
        changed = condition;
    }
}

void process_mutex_lock(struct process_mutex *mutex) {
    process_lock();
    while (mutex->generation == generation) {
        process_wait(&mutex->is_free, NULL);
    }
    mutex->generation = generation;
    process_unlock();
}

void process_mutex_unlock(struct process_mutex *mutex) {
    process_lock();
    mutex->generation = 0;
    process_wake(&mutex->is_free);
    process_unlock();
}

void process_begin_compiling(void) {
    if (compiling_depth++ == 0) {
        pthread_rwlock_rdlock(&compilers);
    }
}

void process_end_compiling(void) {
    if (--compiling_depth == 0) {
        pthread_rwlock_unlock(&compilers);
    }
}

bool process_is_exiting(void) {
    return is_exiting;
}

// A signal handler may call `exit` on a thread that is compiling, which must not wait for itself.
static void begin_exit(void) {
    is_exiting = true;
    if (compiling_depth == 0) {
        pthread_rwlock_wrlock(&compilers);
        pthread_rwlock_unlock(&compilers);
    }
}

void process_watch_for_exit(void) {
    atexit(begin_exit);
}

static void end_main_thread(void *unused) {
    (void)unused;
    begin_exit();
}

// A library registers the destructor of a local static when that is first used, which may be after
// any `atexit` of ours. Only the destructors of the main thread are sure to run before them all.
static void watch_main_thread(void) {
    if (gettid() == getpid()) {
        __cxa_thread_atexit_impl(end_main_thread, NULL, (void *)&__dso_handle);
    }
}

static void before_fork(void) {
    pthread_rwlock_wrlock(&compilers);
    process_lock();
}

static void after_fork_in_parent(void) {
    process_unlock();
    pthread_rwlock_unlock(&compilers);
}

// The read-write lock remembers waiters that are gone, and a writer whose thread ID has changed.
static void after_fork_in_child(void) {
    generation++;
    process_unlock();
    compilers = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    watch_main_thread();
}

// Before the host's own constructors, which may call Pewter.
__attribute__((constructor(101))) static void watch_process(void) {
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
    watch_main_thread();
}
