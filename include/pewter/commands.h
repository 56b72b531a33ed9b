// Queues, command buffers, what a finished command buffer can tell, and events and fences.
#ifndef PEWTER_COMMANDS_H
#define PEWTER_COMMANDS_H

#include <pewter/types.h>

// A queue runs its command buffers in order, on a thread of its own.
PW_API pw_command_queue *pw_command_queue_create(pw_device *device, pw_error *error);
PW_API pw_device *pw_command_queue_device(const pw_command_queue *queue);

// From now on, creating a command buffer waits while this many of the queue's are committed and
// unfinished, unless it is done in one of their handlers. 0, the default, is no limit.
PW_API void pw_command_queue_set_max_command_buffer_count(pw_command_queue *queue, uint32_t count);

typedef struct pw_command_buffer_descriptor {
    const char *label;
    bool collects_statistics; // Counters and times for each pass.
} pw_command_buffer_descriptor;

typedef enum pw_command_buffer_status {
    PW_COMMAND_BUFFER_STATUS_NOT_ENQUEUED,
    PW_COMMAND_BUFFER_STATUS_ENQUEUED,
    PW_COMMAND_BUFFER_STATUS_COMMITTED,
    PW_COMMAND_BUFFER_STATUS_SCHEDULED,
    PW_COMMAND_BUFFER_STATUS_COMPLETED,
    PW_COMMAND_BUFFER_STATUS_ERROR,
} pw_command_buffer_status;

// Called on the queue's thread, whether the command buffer succeeded or not.
typedef void (*pw_command_buffer_handler)(pw_command_buffer *commands, void *context);

// The descriptor may be NULL.
PW_API pw_command_buffer *pw_command_buffer_create(pw_command_queue *queue,
                                                   const pw_command_buffer_descriptor *descriptor,
                                                   pw_error *error);
PW_API pw_device *pw_command_buffer_device(const pw_command_buffer *commands);
PW_API pw_command_queue *pw_command_buffer_queue(const pw_command_buffer *commands);
PW_API void pw_command_buffer_add_completed_handler(pw_command_buffer *commands,
                                                    pw_command_buffer_handler handler,
                                                    void *context);

// Called before the commands start: on the queue's thread, or on one that waits for this.
PW_API void pw_command_buffer_add_scheduled_handler(pw_command_buffer *commands,
                                                    pw_command_buffer_handler handler,
                                                    void *context);

// Groups nest, and the message of a failure in encoding names those that are open.
PW_API void pw_command_buffer_push_debug_group(pw_command_buffer *commands, const char *name);
PW_API void pw_command_buffer_pop_debug_group(pw_command_buffer *commands);

// Reserves the next place in the queue, so that threads can encode at once and commit in any order.
PW_API void pw_command_buffer_enqueue(pw_command_buffer *commands);

// Returns at once. If a rule was broken while encoding, it returns false and nothing runs; the
// handlers are still called.
PW_API bool pw_command_buffer_commit(pw_command_buffer *commands, pw_error *error);

// Waits for the commands and their handlers. Returns false if they failed.
PW_API bool pw_command_buffer_wait_until_completed(pw_command_buffer *commands, pw_error *error);

// The same wait with a time limit. Returns whether the commands have ended, with or without error.
PW_API bool pw_command_buffer_wait(pw_command_buffer *commands, double timeout_seconds);

// Waits until all that is ahead in the queue has been committed, and the scheduled handlers have
// returned. It does not wait for earlier commands to run.
PW_API bool pw_command_buffer_wait_until_scheduled(pw_command_buffer *commands, pw_error *error);

// Returns false if anything has failed so far, in encoding or in running. Does not wait.
PW_API bool pw_command_buffer_check(pw_command_buffer *commands, pw_error *error);
PW_API pw_command_buffer_status pw_command_buffer_get_status(pw_command_buffer *commands);

// Makes the command buffer fail promptly with PW_STATUS_CANCELLED. Safe in a signal handler.
PW_API void pw_command_buffer_cancel(pw_command_buffer *commands);

// Results. They are empty until the command buffer has finished, and live as long as it does.

// In seconds, on CLOCK_MONOTONIC.
PW_API double pw_command_buffer_gpu_start_time(pw_command_buffer *commands);
PW_API double pw_command_buffer_gpu_end_time(pw_command_buffer *commands);

typedef enum pw_counter {
    PW_COUNTER_VERTEX_INVOCATIONS,
    PW_COUNTER_KERNEL_INVOCATIONS,
    PW_COUNTER_QUADS,
    PW_COUNTER_FRAGMENT_INVOCATIONS,
    PW_COUNTER_HELPER_INVOCATIONS,
    PW_COUNTER_EARLY_DEPTH_REJECTED,
    PW_COUNTER_HIDDEN_SURFACE_REMOVED,
    PW_COUNTER_BYTES_LOADED,
    PW_COUNTER_BYTES_STORED,
    PW_COUNTER_PRIMITIVES,
    PW_COUNTER_CULLED_PRIMITIVES,
    PW_COUNTER_CLIPPED_PRIMITIVES,
} pw_counter;

enum {
    PW_MAX_COUNTERS = 16
};

// A pass is the work of one encoder.
typedef struct pw_pass_statistics {
    const char *label;
    double gpu_seconds;
    uint64_t counters[PW_MAX_COUNTERS]; // By pw_counter. See `pw_device_info.counters`.
} pw_pass_statistics;

// The number of encoders begun so far, which is also the index that the next will have.
PW_API uint32_t pw_command_buffer_pass_count(const pw_command_buffer *commands);

// NULL without `collects_statistics`, or past the last pass.
PW_API const pw_pass_statistics *pw_command_buffer_pass_statistics(pw_command_buffer *commands,
                                                                   uint32_t pass);

// What shader validation found at one place in the source.
typedef struct pw_shader_report {
    bool is_error;       // An error fails the command buffer; a warning does not.
    const char *rule;    // A stable name such as "buffer-out-of-bounds".
    const char *message; // For people: the place, its calls, the thread and the values.
    const char *file;
    uint32_t line, column;
    const char *function; // The entry point.
    pw_origin position;   // Of the first thread or pixel; x alone for a vertex.
    uint64_t count;       // How many times it happened.
    uint32_t pass;
} pw_shader_report;

PW_API uint32_t pw_command_buffer_report_count(pw_command_buffer *commands);
PW_API const pw_shader_report *pw_command_buffer_report(pw_command_buffer *commands,
                                                        uint32_t index);

// Lines of text, in an order that does not depend on threads: what shaders printed with `os_log`,
// and what the traced thread did. Never NULL.
PW_API const char *pw_command_buffer_log(pw_command_buffer *commands);
PW_API const char *pw_command_buffer_trace(pw_command_buffer *commands);

// Events order work between queues and the host. Each is shared.

PW_API pw_event *pw_event_create(pw_device *device, pw_error *error);
PW_API uint64_t pw_event_signaled_value(pw_event *event);

// A signal never lowers the value, and setting it may. Whatever waits for a value that the event
// reaches goes on, however soon it is lowered again.
PW_API void pw_event_signal(pw_event *event, uint64_t value);
PW_API void pw_event_set_value(pw_event *event, uint64_t value);

// `value` is what the event has reached. `event` is NULL if it was destroyed first.
typedef void (*pw_event_listener)(pw_event *event, uint64_t value, void *context);

// The listener is called once: at once if the event has reached the value, or else on the thread
// that brings it there, which may be a queue's.
PW_API bool pw_event_notify(pw_event *event, uint64_t value, pw_event_listener listener,
                            void *context, pw_error *error);

// Returns false if the event has not reached the value in that time.
PW_API bool pw_event_wait(pw_event *event, uint64_t value, double timeout_seconds);

// Between encoders only.
PW_API void pw_command_buffer_encode_signal_event(pw_command_buffer *commands, pw_event *event,
                                                  uint64_t value);
PW_API void pw_command_buffer_encode_wait_for_event(pw_command_buffer *commands, pw_event *event,
                                                    uint64_t value);

// Fences order passes within a queue. Pewter runs passes in order anyway, and shader validation
// reports a fence that Metal would need for untracked resources.
PW_API pw_fence *pw_fence_create(pw_device *device, pw_error *error);

#endif
