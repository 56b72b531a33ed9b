// The `signalEvent` and `waitForEvent` steps. An event exists from the first time it is named.
#include "job/steps/steps.h"
#include <string.h>

struct event {
    pw_event *handle;
    uint64_t highest_value; // That the steps loaded so far signal.
};

struct event_step {
    const char *name;
    uint64_t value;
    struct event *event;
};

static const struct job_key event_keys[] = {
    {"event", JOB_KEY_STRING, offsetof(struct event_step, name)},
    {"value", JOB_KEY_BYTES, offsetof(struct event_step, value)},
    {0},
};

static struct event_step *read_step(struct job *job, const struct job_node *node) {
    struct event_step *step = ARENA_NEW(job->arena, struct event_step);
    job_read_keys(job, node, event_keys, step);
    job_require(job, node, "event");
    job_require(job, node, "value");
    void **slot = job_shared_object(job, "event", step->name, strlen(step->name));
    step->event = *slot;
    if (!step->event) {
        *slot = step->event = ARENA_NEW(job->arena, struct event);
        step->event->handle = job_keep(job, node, pw_event_create(job->device, &job->api_error));
    }
    return step;
}

static void *load_signal(struct job *job, const struct job_node *node) {
    struct event_step *step = read_step(job, node);
    step->event->highest_value = MAXIMUM(step->event->highest_value, step->value);
    return step;
}

static void *load_wait(struct job *job, const struct job_node *node) {
    struct event_step *step = read_step(job, node);
    if (step->value > step->event->highest_value) {
        job_fail(job, node, "this would wait for ever: no earlier step signals that value of '%s'",
                 step->name);
    }
    return step;
}

static void encode_signal(struct job *job, const void *plan, pw_command_buffer *commands) {
    (void)job;
    const struct event_step *step = plan;
    pw_command_buffer_encode_signal_event(commands, step->event->handle, step->value);
}

static void encode_wait(struct job *job, const void *plan, pw_command_buffer *commands) {
    (void)job;
    const struct event_step *step = plan;
    pw_command_buffer_encode_wait_for_event(commands, step->event->handle, step->value);
}

const struct job_step_type job_signal_step = {"signalEvent", event_keys, load_signal,
                                              encode_signal};
const struct job_step_type job_wait_step = {"waitForEvent", event_keys, load_wait, encode_wait};
