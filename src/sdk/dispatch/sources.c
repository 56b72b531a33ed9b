// Sources. Events add to a pending number, and one call of the handler at a time takes it.
#include "sdk/dispatch/internal.h"

#include <mach/mach.h>
#include <stdlib.h>

struct dispatch_source_s {
    struct dispatch_object object;
    void *event_handler;
    void *cancel_handler;
    uintptr_t pending;
    uintptr_t data;
    bool is_delivering;
    bool is_cancelled;
    dispatch_time_t next_tick;
    uint64_t interval;
    struct tick *tick; // The one that the timer now waits for.
};

// It does not keep its source alive, so that releasing a timer stops it.
struct tick {
    dispatch_source_t source; // Weak.
};

static void destroy_source(dispatch_source_t source) {
    native_release(source->event_handler);
    native_release(source->cancel_handler);
    native_release(source->object.target);
}

DISPATCH_CLASS(OS_dispatch_source, NSObject, struct dispatch_source_s, destroy_source);

static void deliver(void *context);

static void deliver_if_due(struct dispatch_object *object) {
    dispatch_source_t source = (dispatch_source_t)object;
    bool is_due = source->is_cancelled ? source->event_handler || source->cancel_handler
                                       : source->pending && source->event_handler;
    if (is_due && !source->is_delivering && !object->suspensions) {
        source->is_delivering = true;
        dispatch_queue_t queue = object->target ? object->target : dispatch_get_global_queue(0, 0);
        work_submit(work_create(queue, native_retain(source), deliver));
    }
}

// A cancelled source lets go of its handlers, which often hold its owner.
static void deliver(void *context) {
    dispatch_source_t source = context;
    void *handler = NULL, *dropped = NULL;
    pthread_mutex_lock(&dispatch_lock);
    if (source->is_cancelled) {
        handler = source->cancel_handler;
        dropped = source->event_handler;
        source->cancel_handler = source->event_handler = NULL;
    } else if (!source->object.suspensions) {
        handler = native_retain(source->event_handler);
        source->data = source->pending;
        source->pending = 0;
    }
    pthread_mutex_unlock(&dispatch_lock);
    if (handler) {
        call_copied_block(handler);
    }
    native_release(dropped);
    pthread_mutex_lock(&dispatch_lock);
    source->is_delivering = false;
    deliver_if_due(&source->object);
    pthread_mutex_unlock(&dispatch_lock);
    native_release(source);
}

static void on_tick(void *context);

static void wait_for_tick(dispatch_source_t source, struct tick *tick) {
    work_submit_at(source->next_tick, work_create(dispatch_get_global_queue(0, 0), tick, on_tick));
}

// Returns whether the timer goes on.
static bool count_ticks(dispatch_source_t source, struct tick *tick) {
    HOLD_LOCK(&dispatch_lock);
    if (source->tick != tick || source->is_cancelled) {
        return false;
    }
    uint64_t count = 1 + (mach_absolute_time() - source->next_tick) / source->interval;
    source->pending += count;
    deliver_if_due(&source->object);
    source->next_tick = dispatch_time(source->next_tick, (int64_t)(count * source->interval));
    if (source->next_tick == DISPATCH_TIME_FOREVER) {
        source->tick = NULL;
        return false;
    }
    wait_for_tick(source, tick);
    return true;
}

static void on_tick(void *context) {
    struct tick *tick = context;
    dispatch_source_t source = native_load_weak(&tick->source);
    if (!source || !count_ticks(source, tick)) {
        native_assign_weak(&tick->source, NULL);
        free(tick);
    }
}

dispatch_source_t dispatch_source_create(dispatch_source_type_t type, uintptr_t handle,
                                         uintptr_t mask, dispatch_queue_t queue) {
    (void)handle, (void)mask;
    if (type != DISPATCH_SOURCE_TYPE_TIMER && type != DISPATCH_SOURCE_TYPE_DATA_ADD) {
        sdk_unsupported("this type of dispatch source");
    }
    dispatch_source_t source = native_new(NATIVE_CLASS_OF(OS_dispatch_source));
    source->object.target = native_retain(queue);
    source->object.suspensions = 1;
    source->object.is_inactive = true;
    source->object.proceed = deliver_if_due;
    return source;
}

void dispatch_source_set_timer(dispatch_source_t source, dispatch_time_t start, uint64_t interval,
                               uint64_t leeway) {
    (void)leeway;
    struct tick *tick = NULL;
    if (start != DISPATCH_TIME_FOREVER) {
        tick = sdk_allocate(1, sizeof *tick);
        native_assign_weak(&tick->source, source);
    }
    HOLD_LOCK(&dispatch_lock);
    source->tick = tick;
    source->pending = 0;
    source->next_tick = dispatch_time(start, 0);
    source->interval = CLAMP(interval, 1, (uint64_t)INT64_MAX);
    if (tick) {
        wait_for_tick(source, tick);
    }
}

static void set_handler(dispatch_source_t source, void **field, dispatch_block_t handler) {
    handler = native_copy_block(handler);
    pthread_mutex_lock(&dispatch_lock);
    void *previous = *field;
    *field = handler;
    deliver_if_due(&source->object);
    pthread_mutex_unlock(&dispatch_lock);
    native_release(previous);
}

void dispatch_source_set_event_handler(dispatch_source_t source, dispatch_block_t handler) {
    set_handler(source, &source->event_handler, handler);
}

void dispatch_source_set_cancel_handler(dispatch_source_t source, dispatch_block_t handler) {
    set_handler(source, &source->cancel_handler, handler);
}

void dispatch_source_merge_data(dispatch_source_t source, uintptr_t value) {
    HOLD_LOCK(&dispatch_lock);
    source->pending += value;
    deliver_if_due(&source->object);
}

uintptr_t dispatch_source_get_data(dispatch_source_t source) {
    HOLD_LOCK(&dispatch_lock);
    return source->data;
}

void dispatch_source_cancel(dispatch_source_t source) {
    HOLD_LOCK(&dispatch_lock);
    source->is_cancelled = true;
    deliver_if_due(&source->object);
}

intptr_t dispatch_source_testcancel(dispatch_source_t source) {
    HOLD_LOCK(&dispatch_lock);
    return source->is_cancelled;
}
