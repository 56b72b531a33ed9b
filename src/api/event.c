// Events and fences.
#include "api/command_buffer.h"

struct pw_event {
    struct backend_object object;
    pthread_mutex_t lock;
    pthread_cond_t has_risen;
    uint64_t value;
};

struct pw_fence {
    struct backend_object object;
};

static void destroy_event(void *object) {
    pw_event *event = object;
    pthread_cond_destroy(&event->has_risen);
    pthread_mutex_destroy(&event->lock);
}

pw_event *pw_event_create(pw_device *device, pw_error *error) {
    if (!api_require(device, "the device", error)) {
        return NULL;
    }
    pw_event *event = api_object_create(sizeof *event, device, NULL, destroy_event, error);
    if (event) {
        pthread_condattr_t attributes;
        pthread_condattr_init(&attributes);
        pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
        pthread_cond_init(&event->has_risen, &attributes);
        pthread_condattr_destroy(&attributes);
        pthread_mutex_init(&event->lock, NULL);
    }
    return event;
}

uint64_t pw_event_signaled_value(pw_event *event) {
    pthread_mutex_lock(&event->lock);
    uint64_t value = event->value;
    pthread_mutex_unlock(&event->lock);
    return value;
}

void pw_event_signal(pw_event *event, uint64_t value) {
    pthread_mutex_lock(&event->lock);
    event->value = MAXIMUM(event->value, value);
    pthread_cond_broadcast(&event->has_risen);
    pthread_mutex_unlock(&event->lock);
}

bool pw_event_wait(pw_event *event, uint64_t value, double timeout_seconds) {
    struct timespec until = api_timespec(backend_seconds() + timeout_seconds);
    pthread_mutex_lock(&event->lock);
    int result = 0;
    while (event->value < value && result == 0) {
        result = pthread_cond_timedwait(&event->has_risen, &event->lock, &until);
    }
    bool has_reached = event->value >= value;
    pthread_mutex_unlock(&event->lock);
    return has_reached;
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
