// What the files of dispatch share.
#pragma once

#include "sdk/dispatch/main_queue.h"
#include "sdk/objc/lock.h"
#include "sdk/objc/native.h"

#include <dispatch/dispatch.h>

// Guards every queue, group, source and timer. No code of a program runs under it.
extern pthread_mutex_t dispatch_lock;

struct work {
    struct work *next;
    dispatch_function_t function;
    void *context;
    dispatch_queue_t queue; // Retained.
    dispatch_group_t group; // To leave afterwards.
    bool is_barrier;
    bool is_awaited;        // By dispatch_sync, whose caller may use what it autoreleases.
    pthread_cond_t *waiter; // Of the thread in dispatch_sync, until it is that thread's turn.
};

struct work_list {
    struct work *first;
    struct work *last;
};

static inline void work_list_add(struct work_list *list, struct work *work) {
    work->next = NULL;
    *(list->first ? &list->last->next : &list->first) = work;
    list->last = work;
}

static inline struct work *work_list_take(struct work_list *list) {
    struct work *work = list->first;
    list->first = work->next;
    return work;
}

// What a queue and a source have in common.
struct dispatch_object {
    struct NSObject base;
    dispatch_queue_t target;
    size_t suspensions;
    bool is_inactive;                                // Until it is first resumed.
    void (*proceed)(struct dispatch_object *object); // Called under the lock when it is resumed.
};

// queues.c
struct work *work_create(dispatch_queue_t queue, void *context, dispatch_function_t function);
// Hands the work to its queue. The lock is held.
void work_submit(struct work *work);
// Runs and frees work that its queue has let through.
void work_run(void *context);
bool queue_is_serial(dispatch_queue_t queue);

// workers.c. The lock is held.
void workers_add(struct work *work);
void main_thread_add(struct work *work);

// timers.c. The lock is held.
void work_submit_at(dispatch_time_t when, struct work *work);
// In the child of a fork.
void timers_forget(void);

// Functions for work whose context is a block. The second releases it.
static inline void call_block(void *block) {
    BLOCK_CALL(void, block);
}

static inline void call_copied_block(void *block) {
    call_block(block);
    native_release(block);
}

// Defines a class whose only method is the one that releases its fields.
#define DISPATCH_CLASS(Name, Superclass, type, destroy)                                       \
    static const struct native_method Name##_methods[] = {{"dealloc", (IMP)(destroy), "v@:"}, \
                                                          {0}};                               \
    NATIVE_CLASS(Name, Superclass, sizeof(type), Name##_methods, NULL, NULL)
