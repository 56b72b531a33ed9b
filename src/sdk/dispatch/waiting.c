// Semaphores, groups and dispatch_once. Zeroed mutexes and conditions are ready for use in glibc.
#include "sdk/dispatch/internal.h"

struct dispatch_semaphore_s {
    struct NSObject base;
    pthread_mutex_t mutex;
    pthread_cond_t signalled;
    intptr_t value;
    intptr_t waiter_count;
};

struct dispatch_group_s {
    struct NSObject base;
    pthread_cond_t emptied;
    size_t count;
    size_t times_emptied; // The group may be entered again before a waiter wakes.
    struct work_list notifications;
};

NATIVE_CLASS(OS_dispatch_semaphore, NSObject, sizeof(struct dispatch_semaphore_s), NULL, NULL,
             NULL);
NATIVE_CLASS(OS_dispatch_group, NSObject, sizeof(struct dispatch_group_s), NULL, NULL, NULL);

enum {
    TIMED_OUT = 49
}; // Mach's KERN_OPERATION_TIMED_OUT.

dispatch_semaphore_t dispatch_semaphore_create(intptr_t value) {
    if (value < 0) {
        return NULL;
    }
    dispatch_semaphore_t semaphore = native_new(NATIVE_CLASS_OF(OS_dispatch_semaphore));
    semaphore->value = value;
    return semaphore;
}

intptr_t dispatch_semaphore_wait(dispatch_semaphore_t semaphore, dispatch_time_t deadline) {
    HOLD_LOCK(&semaphore->mutex);
    semaphore->waiter_count++;
    while (!semaphore->value &&
           condition_wait(&semaphore->signalled, &semaphore->mutex, deadline)) {
    }
    semaphore->waiter_count--;
    if (!semaphore->value) {
        return TIMED_OUT;
    }
    semaphore->value--;
    return 0;
}

intptr_t dispatch_semaphore_signal(dispatch_semaphore_t semaphore) {
    HOLD_LOCK(&semaphore->mutex);
    pthread_cond_signal(&semaphore->signalled);
    return semaphore->waiter_count > semaphore->value++;
}

dispatch_group_t dispatch_group_create(void) {
    return native_new(NATIVE_CLASS_OF(OS_dispatch_group));
}

// Each entry keeps the group alive.
void dispatch_group_enter(dispatch_group_t group) {
    HOLD_LOCK(&dispatch_lock);
    native_retain(group);
    group->count++;
}

static void notify_if_empty(dispatch_group_t group) {
    while (!group->count && group->notifications.first) {
        work_submit(work_list_take(&group->notifications));
    }
}

void dispatch_group_leave(dispatch_group_t group) {
    pthread_mutex_lock(&dispatch_lock);
    if (!group->count) {
        sdk_abort("a dispatch group was left more often than it was entered");
    }
    if (--group->count == 0) {
        group->times_emptied++;
        pthread_cond_broadcast(&group->emptied);
    }
    notify_if_empty(group);
    pthread_mutex_unlock(&dispatch_lock);
    native_release(group);
}

intptr_t dispatch_group_wait(dispatch_group_t group, dispatch_time_t deadline) {
    HOLD_LOCK(&dispatch_lock);
    size_t wanted = group->times_emptied + (group->count > 0);
    while (group->times_emptied < wanted &&
           condition_wait(&group->emptied, &dispatch_lock, deadline)) {
    }
    return group->times_emptied < wanted ? TIMED_OUT : 0;
}

void dispatch_group_async_f(dispatch_group_t group, dispatch_queue_t queue, void *context,
                            dispatch_function_t function) {
    struct work *work = work_create(queue, context, function);
    work->group = group;
    dispatch_group_enter(group);
    HOLD_LOCK(&dispatch_lock);
    work_submit(work);
}

void dispatch_group_notify_f(dispatch_group_t group, dispatch_queue_t queue, void *context,
                             dispatch_function_t function) {
    HOLD_LOCK(&dispatch_lock);
    work_list_add(&group->notifications, work_create(queue, context, function));
    notify_if_empty(group);
}

void dispatch_group_async(dispatch_group_t group, dispatch_queue_t queue, dispatch_block_t block) {
    dispatch_group_async_f(group, queue, native_copy_block(block), call_copied_block);
}

void dispatch_group_notify(dispatch_group_t group, dispatch_queue_t queue, dispatch_block_t block) {
    dispatch_group_notify_f(group, queue, native_copy_block(block), call_copied_block);
}

// Until it is done, a dispatch_once_t holds zero or the identifier of the thread that runs it.
enum {
    ONCE_DONE = -1
};
static pthread_cond_t once_finished = PTHREAD_COND_INITIALIZER;

static bool claim(_Atomic dispatch_once_t *state) {
    HOLD_LOCK(&dispatch_lock);
    if (*state == gettid()) {
        sdk_abort("dispatch_once was called again from its own block");
    }
    while (*state > 0) {
        pthread_cond_wait(&once_finished, &dispatch_lock);
    }
    dispatch_once_t unclaimed = 0;
    return atomic_compare_exchange_strong(state, &unclaimed, gettid());
}

void dispatch_once_f(dispatch_once_t *once, void *context, dispatch_function_t function) {
    _Atomic dispatch_once_t *state = (_Atomic dispatch_once_t *)once;
    if (*state != ONCE_DONE && claim(state)) {
        function(context);
        HOLD_LOCK(&dispatch_lock);
        *state = ONCE_DONE;
        pthread_cond_broadcast(&once_finished);
    }
}

void dispatch_once(dispatch_once_t *once, dispatch_block_t block) {
    dispatch_once_f(once, block, call_block);
}
