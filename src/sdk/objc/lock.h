// Holding a mutex until the end of a scope, even if an exception passes through it.
#pragma once

#include <pthread.h>

// NOLINTBEGIN(bugprone-macro-parentheses): it is a declaration.
#define HOLD_LOCK(mutex) \
    __attribute__((cleanup(unlock_held), unused)) pthread_mutex_t *held_lock = lock_to_hold(mutex)
// NOLINTEND(bugprone-macro-parentheses)

static inline pthread_mutex_t *lock_to_hold(pthread_mutex_t *mutex) {
    pthread_mutex_lock(mutex);
    return mutex;
}

static inline void unlock_held(pthread_mutex_t **mutex) {
    pthread_mutex_unlock(*mutex);
}
