// Events and fences.
#include "api/commands/event.h"

#include "api/commands/command_buffer.h"
#include "base/memory.h"

struct listener {
    uint64_t value;
    pw_event_listener function;
    void *context;
    struct host_mode mode;
    struct listener *next;
};

// All of it is under the process lock.
struct pw_event {
    struct backend_object object;
    uint64_t value;
    struct process_condition has_changed;
    struct listener *listeners; // By value, and then by age.
    struct listener *last_listener;
    struct api_event_waiter *waiters;
    uint32_t generation; // Of the process on whose stacks the waiters are.
};

struct pw_fence {
    struct backend_object object;
};

static void call_listeners(struct listener *listener, pw_event *event, uint64_t value) {
    while (listener) {
        struct listener *next = listener->next;
        HOST_HANDLER(listener->mode, listener->function(event, value, listener->context));
        memory_free(listener);
        listener = next;
    }
}

static void destroy_event(void *object) {
    pw_event *event = object;
    call_listeners(event->listeners, NULL, event->value);
}

pw_event *pw_event_create(pw_device *device, pw_error *error) {
    if (!api_require(device, "the device", error)) {
        return NULL;
    }
    return api_object_create(sizeof(pw_event), device, NULL, destroy_event, error);
}

uint64_t pw_event_signaled_value(pw_event *event) {
    process_lock();
    uint64_t value = event->value;
    process_unlock();
    return value;
}

static struct api_event_waiter **waiters_of(pw_event *event) {
    if (event->generation != process_generation()) {
        event->generation = process_generation();
        event->waiters = NULL;
    }
    return &event->waiters;
}

// Cuts off the listeners whose values have been reached.
static struct listener *take_due_listeners(pw_event *event) {
    struct listener *due = event->listeners;
    struct listener **link = &due;
    while (*link && (*link)->value <= event->value) {
        link = &(*link)->next;
    }
    event->listeners = *link;
    *link = NULL;
    return due;
}

static void change_value(pw_event *event, uint64_t value, bool may_lower) {
    process_lock();
    value = event->value = may_lower ? value : MAXIMUM(event->value, value);
    for (struct api_event_waiter *waiter = *waiters_of(event); waiter; waiter = waiter->next) {
        waiter->has_reached |= waiter->value <= value;
    }
    struct listener *due = take_due_listeners(event);
    process_wake(&event->has_changed);
    // A waiter that wakes may release the event while the listeners are still being called.
    pw_event *kept = due ? pw_retain(event) : NULL;
    process_unlock();
    call_listeners(due, event, value);
    pw_release(kept);
}

void pw_event_signal(pw_event *event, uint64_t value) {
    change_value(event, value, false);
}

void pw_event_set_value(pw_event *event, uint64_t value) {
    change_value(event, value, true);
}

void api_event_signal_in_child(pw_event *event, uint64_t value) {
    event->value = MAXIMUM(event->value, value);
}

// Values mostly come in rising order, and then the search starts at the end.
static void insert_listener(pw_event *event, struct listener *listener) {
    bool is_last = event->listeners && event->last_listener->value <= listener->value;
    struct listener **link = is_last ? &event->last_listener->next : &event->listeners;
    while (*link && (*link)->value <= listener->value) {
        link = &(*link)->next;
    }
    listener->next = *link;
    *link = listener;
    if (!listener->next) {
        event->last_listener = listener;
    }
}

bool pw_event_notify(pw_event *event, uint64_t value, pw_event_listener listener, void *context,
                     pw_error *error) {
    if (!api_require(event, "the event", error) || !api_require(listener, "the listener", error)) {
        return false;
    }
    struct listener *kept = memory_allocate(1, sizeof *kept);
    if (!kept) {
        return error_out_of_memory(error);
    }
    *kept = (struct listener){value, listener, context, host_lasting_mode()};
    process_lock();
    insert_listener(event, kept);
    struct listener *due = take_due_listeners(event);
    uint64_t reached = event->value;
    process_unlock();
    call_listeners(due, event, reached);
    return true;
}

void api_event_begin_waiting(struct api_event_waiter *waiter) {
    process_lock();
    struct api_event_waiter **first = waiters_of(waiter->event);
    waiter->has_reached = waiter->value <= waiter->event->value;
    waiter->next = *first;
    *first = waiter;
    process_unlock();
}

bool api_event_wait(struct api_event_waiter *waiter, double timeout_seconds) {
    struct timespec until = backend_timespec(backend_seconds() + timeout_seconds);
    process_lock();
    for (bool has_time = true; has_time && !waiter->has_reached;) {
        has_time = process_wait(&waiter->event->has_changed, &until);
    }
    bool has_reached = waiter->has_reached;
    process_unlock();
    return has_reached;
}

bool api_event_end_waiting(struct api_event_waiter *waiter) {
    process_lock();
    struct api_event_waiter **link = &waiter->event->waiters;
    while (*link != waiter) {
        link = &(*link)->next;
    }
    *link = waiter->next;
    process_unlock();
    return waiter->has_reached;
}

bool pw_event_wait(pw_event *event, uint64_t value, double timeout_seconds) {
    HOST_CALL();
    struct api_event_waiter waiter = {event, value};
    api_event_begin_waiting(&waiter);
    api_event_wait(&waiter, timeout_seconds);
    return api_event_end_waiting(&waiter);
}

static void encode(pw_command_buffer *commands, pw_event *event, uint64_t value, bool is_wait) {
    if (api_is_between_encoders(commands) && api_use(commands, event, "the event")) {
        struct api_event_command command = {commands->commands.count, event, value, is_wait};
        (void)API_APPEND(commands, &commands->events, command);
    }
}

void pw_command_buffer_encode_signal_event(pw_command_buffer *commands, pw_event *event,
                                           uint64_t value) {
    encode(commands, event, value, false);
}

void pw_command_buffer_encode_wait_for_event(pw_command_buffer *commands, pw_event *event,
                                             uint64_t value) {
    encode(commands, event, value, true);
}

pw_fence *pw_fence_create(pw_device *device, pw_error *error) {
    if (!api_require(device, "the device", error)) {
        return NULL;
    }
    return api_object_create(sizeof(pw_fence), device, NULL, NULL, error);
}
