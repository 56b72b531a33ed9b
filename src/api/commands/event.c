// Events and fences.
#include "api/commands/event.h"

#include "api/commands/command_buffer.h"
#include "base/memory.h"

// Waiting listeners form a leftist heap, ordered by value and then by age.
struct listener {
    uint64_t value;
    pw_event_listener function;
    void *context;
    struct host_mode mode;
    uint64_t serial;
    struct listener *left, *right;
    uint32_t rank;         // The length of its rightmost path, which is its shortest.
    struct listener *next; // Among those that are due.
};

// The process lock guards every member.
struct pw_event {
    struct backend_object object;
    uint64_t value;
    struct process_condition has_changed;
    struct listener *listeners;
    uint64_t listener_serial;
    struct api_event_waiter *waiters;
    uint32_t generation; // The process generation whose threads' stacks hold the waiters.
};

struct pw_fence {
    struct backend_object object;
};

static uint32_t rank_of(const struct listener *listener) {
    return listener ? listener->rank : 0;
}

static struct listener *merge(struct listener *a, struct listener *b) {
    if (!a || !b) {
        return a ? a : b;
    }
    if (a->value != b->value ? a->value > b->value : a->serial > b->serial) {
        return merge(b, a);
    }
    struct listener *merged = merge(a->right, b);
    bool is_longer = rank_of(merged) > rank_of(a->left);
    a->right = is_longer ? a->left : merged;
    a->left = is_longer ? merged : a->left;
    a->rank = rank_of(a->right) + 1;
    return a;
}

// Removes the listeners that are due at `value`, and returns them as a list in the heap's order.
static struct listener *take_listeners_up_to(pw_event *event, uint64_t value) {
    struct listener *due = NULL;
    for (struct listener **link = &due; event->listeners && event->listeners->value <= value;
         link = &(*link)->next) {
        *link = event->listeners;
        event->listeners = merge((*link)->left, (*link)->right);
    }
    return due;
}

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
    call_listeners(take_listeners_up_to(event, UINT64_MAX), NULL, event->value);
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

static void change_value(pw_event *event, uint64_t value, bool may_lower) {
    process_lock();
    value = event->value = may_lower ? value : MAXIMUM(event->value, value);
    for (struct api_event_waiter *waiter = *waiters_of(event); waiter; waiter = waiter->next) {
        waiter->has_reached |= waiter->value <= value;
    }
    struct listener *due = take_listeners_up_to(event, event->value);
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

bool pw_event_notify(pw_event *event, uint64_t value, pw_event_listener listener, void *context,
                     pw_error *error) {
    if (!api_require(event, "the event", error) || !api_require(listener, "the listener", error)) {
        return false;
    }
    struct listener *kept = memory_allocate(1, sizeof *kept);
    if (!kept) {
        return error_out_of_memory(error);
    }
    *kept = (struct listener){value, listener, context, host_lasting_mode(), .rank = 1};
    process_lock();
    kept->serial = event->listener_serial++;
    event->listeners = merge(event->listeners, kept);
    struct listener *due = take_listeners_up_to(event, event->value);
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
    struct timespec until = backend_timespec(monotonic_seconds() + timeout_seconds);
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
