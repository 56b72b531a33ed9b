// Queues. A queue lets its work through in order, as barriers allow, to the queue that it targets.
// The chain of targets ends at the global queue or the main queue, which have the threads. All the
// work of a serial queue is barriers.
#include "sdk/dispatch/internal.h"
#include "sdk/objc/table.h"

#include <stdlib.h>

struct dispatch_queue_s {
    struct dispatch_object object;
    char *label;
    bool is_serial;
    struct work_list waiting;
    size_t running_count;
    bool barrier_is_running;
    struct table specifics;
};

struct specific {
    void *context;
    dispatch_function_t destructor;
};

// The queues whose work this thread is inside, innermost first.
struct frame {
    dispatch_queue_t queue;
    bool is_barrier;
    struct frame *outer;
};

pthread_mutex_t dispatch_lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local struct frame *frames;

static void free_specific(struct specific *specific) {
    if (specific && specific->destructor) {
        specific->destructor(specific->context);
    }
    free(specific);
}

static void destroy_queue(dispatch_queue_t queue) {
    TABLE_FOR_EACH(entry, &queue->specifics) {
        free_specific(entry->value);
    }
    table_clear(&queue->specifics);
    native_release(queue->object.target);
    free(queue->label);
}

DISPATCH_CLASS(OS_dispatch_queue, NSObject, struct dispatch_queue_s, destroy_queue);

// Programs may release these two without having retained them.
static struct dispatch_queue_s global_queue = {
    .object.base = {NATIVE_CLASS_OF(OS_dispatch_queue), ENDLESS_REFERENCES},
    .label = "com.apple.root.default-qos",
};
static struct dispatch_queue_s main_queue = {
    .object.base = {NATIVE_CLASS_OF(OS_dispatch_queue), ENDLESS_REFERENCES},
    .label = "com.apple.main-thread",
    .is_serial = true,
};

static bool is_root(dispatch_queue_t queue) {
    return queue == &global_queue || queue == &main_queue;
}

static dispatch_queue_t target_of(dispatch_queue_t queue) {
    return queue->object.target ? queue->object.target : &global_queue;
}

static bool may_start(dispatch_queue_t queue, const struct work *work) {
    return !queue->object.suspensions && !queue->barrier_is_running &&
           !(work->is_barrier && queue->running_count);
}

static void let_work_through(struct dispatch_object *object) {
    dispatch_queue_t queue = (dispatch_queue_t)object;
    while (queue->waiting.first && may_start(queue, queue->waiting.first)) {
        struct work *work = work_list_take(&queue->waiting);
        queue->running_count++;
        queue->barrier_is_running = work->is_barrier;
        if (work->waiter) {
            pthread_cond_signal(work->waiter);
            work->waiter = NULL;
        } else {
            work_submit(work_create(target_of(queue), work, work_run));
        }
    }
}

struct work *work_create(dispatch_queue_t queue, void *context, dispatch_function_t function) {
    if (!queue) {
        sdk_abort("work was dispatched to a null queue");
    }
    struct work *work = sdk_allocate(1, sizeof *work);
    *work = (struct work){.function = function,
                          .context = context,
                          .queue = native_retain(queue),
                          .is_barrier = queue->is_serial};
    return work;
}

void work_submit(struct work *work) {
    if (work->queue == &global_queue) {
        workers_add(work);
    } else if (work->queue == &main_queue) {
        main_thread_add(work);
    } else {
        work_list_add(&work->queue->waiting, work);
        let_work_through(&work->queue->object);
    }
}

static void finish(struct work *const *finished) {
    struct work *work = *finished;
    frames = frames->outer;
    if (!is_root(work->queue)) {
        HOLD_LOCK(&dispatch_lock);
        work->queue->running_count--;
        work->queue->barrier_is_running = false;
        let_work_through(&work->queue->object);
    }
    native_release(work->queue);
    if (work->group) {
        dispatch_group_leave(work->group);
    }
    free(work);
}

// The queue goes on even if the work throws, which the caller of dispatch_sync may catch.
void work_run(void *context) {
    struct frame frame = {.outer = frames};
    __attribute__((cleanup(finish))) struct work *const work = context;
    frame.queue = work->queue;
    frame.is_barrier = work->is_barrier;
    frames = &frame;
    if (work->is_awaited) {
        work->function(work->context);
        return;
    }
    void *pool = native_push_pool();
    work->function(work->context);
    native_pop_pool(pool);
}

static void run_later(dispatch_queue_t queue, void *context, dispatch_function_t function,
                      bool is_barrier) {
    struct work *work = work_create(queue, context, function);
    work->is_barrier |= is_barrier;
    HOLD_LOCK(&dispatch_lock);
    work_submit(work);
}

static void refuse_deadlock(const struct work *work) {
    bool deadlocks = work->queue == &main_queue && is_main_thread();
    for (struct frame *frame = frames; frame && !is_root(work->queue); frame = frame->outer) {
        deadlocks |= frame->queue == work->queue && (frame->is_barrier || work->is_barrier);
    }
    if (deadlocks) {
        sdk_abort("dispatch_sync on the queue '%s' from its own work can never return",
                  work->queue->label);
    }
}

// Returns the target of the queue.
static dispatch_queue_t wait_for_turn(struct work *work) {
    pthread_cond_t turn = PTHREAD_COND_INITIALIZER;
    HOLD_LOCK(&dispatch_lock);
    work->waiter = &turn;
    work_submit(work);
    while (work->waiter) {
        pthread_cond_wait(&turn, &dispatch_lock);
    }
    return target_of(work->queue);
}

static void run_on_main_thread(struct work *work) {
    dispatch_group_t group = dispatch_group_create();
    dispatch_group_async_f(group, &main_queue, work, work_run);
    dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
    native_release(group);
}

static void run_now(dispatch_queue_t queue, void *context, dispatch_function_t function,
                    bool is_barrier) {
    struct work *work = work_create(queue, context, function);
    work->is_barrier |= is_barrier;
    work->is_awaited = true;
    refuse_deadlock(work);
    if (queue == &global_queue) {
        work_run(work);
    } else if (queue == &main_queue) {
        run_on_main_thread(work);
    } else {
        run_now(wait_for_turn(work), work, work_run, false);
    }
}

void dispatch_async_f(dispatch_queue_t queue, void *context, dispatch_function_t function) {
    run_later(queue, context, function, false);
}

void dispatch_barrier_async_f(dispatch_queue_t queue, void *context, dispatch_function_t function) {
    run_later(queue, context, function, true);
}

void dispatch_sync_f(dispatch_queue_t queue, void *context, dispatch_function_t function) {
    run_now(queue, context, function, false);
}

void dispatch_barrier_sync_f(dispatch_queue_t queue, void *context, dispatch_function_t function) {
    run_now(queue, context, function, true);
}

void dispatch_async(dispatch_queue_t queue, dispatch_block_t block) {
    run_later(queue, native_copy_block(block), call_copied_block, false);
}

void dispatch_barrier_async(dispatch_queue_t queue, dispatch_block_t block) {
    run_later(queue, native_copy_block(block), call_copied_block, true);
}

void dispatch_sync(dispatch_queue_t queue, dispatch_block_t block) {
    run_now(queue, block, call_block, false);
}

void dispatch_barrier_sync(dispatch_queue_t queue, dispatch_block_t block) {
    run_now(queue, block, call_block, true);
}

dispatch_queue_attr_t dispatch_queue_attr_make_with_qos_class(dispatch_queue_attr_t attributes,
                                                              qos_class_t quality, int priority) {
    (void)quality, (void)priority;
    return attributes;
}

dispatch_queue_t dispatch_queue_create_with_target(const char *label,
                                                   dispatch_queue_attr_t attributes,
                                                   dispatch_queue_t target) {
    dispatch_queue_t queue = native_new(NATIVE_CLASS_OF(OS_dispatch_queue));
    queue->object.target = native_retain(target);
    queue->object.proceed = let_work_through;
    queue->label = sdk_copy_text(label ? label : "");
    queue->is_serial = attributes != DISPATCH_QUEUE_CONCURRENT;
    return queue;
}

dispatch_queue_t dispatch_queue_create(const char *label, dispatch_queue_attr_t attributes) {
    return dispatch_queue_create_with_target(label, attributes, NULL);
}

dispatch_queue_t dispatch_get_global_queue(intptr_t priority, uintptr_t flags) {
    (void)priority, (void)flags;
    return &global_queue;
}

dispatch_queue_t dispatch_get_main_queue(void) {
    return &main_queue;
}

bool queue_is_serial(dispatch_queue_t queue) {
    HOLD_LOCK(&dispatch_lock);
    while (queue && !queue->is_serial) {
        queue = queue->object.target;
    }
    return queue;
}

static dispatch_queue_t current_queue(void) {
    return frames ? frames->queue : is_main_thread() ? &main_queue : &global_queue;
}

const char *dispatch_queue_get_label(dispatch_queue_t queue) {
    return (queue ? queue : current_queue())->label;
}

bool is_inside_queue(dispatch_queue_t queue) {
    bool is_inside = queue == &main_queue && is_main_thread();
    for (struct frame *frame = frames; frame; frame = frame->outer) {
        is_inside |= frame->queue == queue;
    }
    return is_inside;
}

void dispatch_assert_queue(dispatch_queue_t queue) {
    if (!is_inside_queue(queue)) {
        sdk_abort("this code was expected to run on the queue '%s'", queue->label);
    }
}

void dispatch_queue_set_specific(dispatch_queue_t queue, const void *key, void *context,
                                 dispatch_function_t destructor) {
    if (!key) {
        return;
    }
    struct specific *specific = sdk_allocate(1, sizeof *specific);
    *specific = (struct specific){context, context ? destructor : NULL};
    pthread_mutex_lock(&dispatch_lock);
    struct table_entry *entry = table_insert(&queue->specifics, key);
    struct specific *previous = entry->value;
    entry->value = specific;
    pthread_mutex_unlock(&dispatch_lock);
    free_specific(previous);
}

static void *own_specific(dispatch_queue_t queue, const void *key) {
    struct specific *specific = table_get(&queue->specifics, key);
    return specific ? specific->context : NULL;
}

void *dispatch_queue_get_specific(dispatch_queue_t queue, const void *key) {
    HOLD_LOCK(&dispatch_lock);
    return own_specific(queue, key);
}

void *dispatch_get_specific(const void *key) {
    HOLD_LOCK(&dispatch_lock);
    void *context = NULL;
    for (dispatch_queue_t queue = current_queue(); queue && !context;
         queue = queue->object.target) {
        context = own_specific(queue, key);
    }
    return context;
}
