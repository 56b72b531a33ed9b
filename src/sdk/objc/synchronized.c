// @synchronized. An object has a lock only while some thread holds it or waits for it.
#include "sdk/objc/internal.h"

#include <objc/objc-sync.h>
#include <stdlib.h>

struct object_lock {
    pthread_mutex_t mutex;
    size_t users;
};

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static struct table locks;

static struct object_lock *use_lock(id object) {
    HOLD_LOCK(&table_lock);
    struct table_entry *entry = table_insert(&locks, object);
    struct object_lock *lock = entry->value;
    if (!lock) {
        lock = entry->value = sdk_allocate(1, sizeof *lock);
        lock->mutex = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    }
    lock->users++;
    return lock;
}

int objc_sync_enter(id object) {
    if (object) {
        pthread_mutex_lock(&use_lock(object)->mutex);
    }
    return OBJC_SYNC_SUCCESS;
}

int objc_sync_exit(id object) {
    if (!object) {
        return OBJC_SYNC_SUCCESS;
    }
    HOLD_LOCK(&table_lock);
    struct table_entry *entry = table_find(&locks, object);
    struct object_lock *lock = entry ? entry->value : NULL;
    if (!lock || pthread_mutex_unlock(&lock->mutex) != 0) {
        return OBJC_SYNC_NOT_OWNING_THREAD_ERROR;
    }
    if (--lock->users == 0) {
        table_remove(&locks, entry);
        pthread_mutex_destroy(&lock->mutex);
        free(lock);
    }
    return OBJC_SYNC_SUCCESS;
}
