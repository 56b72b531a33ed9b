// Holding a mutex until the end of a scope, even if an exception passes through it.
#pragma once

#include <pthread.h>

#define HOLD_LOCK(mutex) \
    __attribute__((cleanup(unlock_held), unused)) pthread_mutex_t *held_lock = lock_to_hold(mutex)

static inline pthread_mutex_t *lock_to_hold(pthread_mutex_t *mutex) {
    pthread_mutex_lock(mutex);
    return mutex;
}

static inline void unlock_held(pthread_mutex_t **mutex) {
    pthread_mutex_unlock(*mutex);
}
