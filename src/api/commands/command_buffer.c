// A command buffer's life from the user's side: created, committed, waited for, asked for results.
#include "api/commands/queue.h"

#include "api/capture/capture.h"
#include "api/resources/residency_set.h"
#include "base/memory.h"

static void destroy_command_buffer(void *object) {
    pw_command_buffer *commands = object;
    if (commands->status == PW_COMMAND_BUFFER_STATUS_ENQUEUED) {
        api_queue_remove(commands);
    }
    api_release_recording(commands);
    ARRAY_FOR_EACH(part, &commands->parts) {
        pw_release(*part);
    }
    memory_free(commands->parts.items);
    memory_free(commands->barriers.items);
    memory_free(commands->residency_sets.items);
    memory_free(commands->commands.items);
    memory_free(commands->declared_textures.items);
    memory_free(commands->objects.items);
    memory_free(commands->events.items);
    memory_free(commands->fence_uses.items);
    memory_free(commands->handlers.items);
    memory_free(commands->passes.items);
    arena_release(&commands->arena);
    backend_execution_release(&commands->execution);
    pw_release(commands->queue);
}

pw_command_buffer *api_create_command_buffer(pw_command_queue *queue,
                                             const pw_command_buffer_descriptor *descriptor,
                                             pw_error *error) {
    static _Atomic uint64_t last_serial;
    const struct backend *backend = pw_command_queue_device(queue)->backend;
    if (backend->check_driver && !backend->check_driver(error)) {
        return NULL;
    }
    pw_command_buffer *commands =
        api_object_create(sizeof *commands, pw_command_queue_device(queue),
                          descriptor ? descriptor->label : NULL, destroy_command_buffer, error);
    if (!commands) {
        return NULL;
    }
    commands->queue = pw_retain(queue);
    commands->serial = ++last_serial;
    commands->collects_statistics = descriptor && descriptor->collects_statistics;
    backend_execution_initialize(&commands->execution);
    commands->workspace = api_take_workspace(queue);
    return api_object_finish(commands, commands->workspace || error_out_of_memory(error));
}

pw_command_buffer *pw_command_buffer_create(pw_command_queue *queue,
                                            const pw_command_buffer_descriptor *descriptor,
                                            pw_error *error) {
    if (!api_require(queue, "the queue", error)) {
        return NULL;
    }
    api_queue_wait_for_room(queue);
    return api_create_command_buffer(queue, descriptor, error);
}

pw_device *pw_command_buffer_device(const pw_command_buffer *commands) {
    return commands->object.device;
}

pw_command_queue *pw_command_buffer_queue(const pw_command_buffer *commands) {
    return commands->queue;
}

static bool is_committed(pw_command_buffer *commands) {
    return commands->status >= PW_COMMAND_BUFFER_STATUS_COMMITTED;
}

static bool has_finished(pw_command_buffer *commands) {
    return commands && commands->status >= PW_COMMAND_BUFFER_STATUS_COMPLETED;
}

static void add_handler(pw_command_buffer *commands, pw_command_buffer_handler handler,
                        void *context, bool awaits_completion) {
    if (!commands || !handler) {
        return;
    }
    if (is_committed(commands)) {
        commands->was_encoded_late = true;
        return;
    }
    (void)API_APPEND(
        commands, &commands->handlers,
        (struct api_handler){handler, context, host_lasting_mode(), awaits_completion});
}

void pw_command_buffer_add_completed_handler(pw_command_buffer *commands,
                                             pw_command_buffer_handler handler, void *context) {
    add_handler(commands, handler, context, true);
}

void pw_command_buffer_add_scheduled_handler(pw_command_buffer *commands,
                                             pw_command_buffer_handler handler, void *context) {
    add_handler(commands, handler, context, false);
}

void pw_command_buffer_enqueue(pw_command_buffer *commands) {
    if (commands && !is_committed(commands)) {
        api_queue_add(commands, PW_COMMAND_BUFFER_STATUS_ENQUEUED);
    }
}

bool pw_command_buffer_commit(pw_command_buffer *commands, pw_error *error) {
    if (!api_require(commands, "the command buffer", error)) {
        return false;
    }
    if (is_committed(commands)) {
        return api_fail(error, RULE_ALREADY_COMMITTED, "the command buffer was committed twice");
    }
    if (!api_queue_ensure_thread(commands->queue, error)) {
        return false;
    }
    bool is_valid = api_is_between_encoders(commands) && api_declare_residents(commands);
    commands->failed_in_encoding = !is_valid;
    if (!is_valid) {
        api_locate_failure(commands);
    }
    if (!is_valid && error) {
        *error = commands->failure;
    }
    api_queue_add(commands, PW_COMMAND_BUFFER_STATUS_COMMITTED);
    // While capturing, a commit lets its commands run before it returns. Programs do write to
    // buffers that are still in use, and no replay could repeat that race.
    if (api_is_capturing()) {
        HOST_CALL();
        api_queue_let_run(commands);
    }
    return is_valid;
}

bool pw_command_buffer_check(pw_command_buffer *commands, pw_error *error) {
    if (!api_require(commands, "the command buffer", error)) {
        return false;
    }
    bool is_running =
        is_committed(commands) && !has_finished(commands) && !commands->failed_in_encoding;
    if (!is_running && commands->failure.status != PW_STATUS_OK) {
        if (error) {
            *error = commands->failure;
        }
        return false;
    }
    return !commands->was_encoded_late ||
           api_fail(error, RULE_ALREADY_COMMITTED,
                    "something was added to the command buffer after its commit, and did not run");
}

static bool check_committed(pw_command_buffer *commands, pw_error *error) {
    return api_require(commands, "the command buffer", error) &&
           (is_committed(commands) ||
            api_fail(error, RULE_NOT_COMMITTED, "the command buffer would be waited for for ever"));
}

bool pw_command_buffer_wait_until_completed(pw_command_buffer *commands, pw_error *error) {
    if (!check_committed(commands, error)) {
        return false;
    }
    api_queue_wait(commands, NULL);
    if (!has_finished(commands)) {
        return api_fail(error, RULE_WAIT_IN_HANDLER,
                        "a handler waits for a later command buffer of its own queue");
    }
    return pw_command_buffer_check(commands, error);
}

bool pw_command_buffer_wait(pw_command_buffer *commands, double timeout_seconds) {
    HOST_CALL();
    struct timespec until = backend_timespec(monotonic_seconds() + timeout_seconds);
    return check_committed(commands, NULL) && api_queue_wait(commands, &until);
}

bool pw_command_buffer_wait_until_scheduled(pw_command_buffer *commands, pw_error *error) {
    if (!check_committed(commands, error)) {
        return false;
    }
    api_queue_wait_until_scheduled(commands);
    return pw_command_buffer_check(commands, error);
}

pw_command_buffer_status pw_command_buffer_get_status(pw_command_buffer *commands) {
    return commands->status;
}

void pw_command_buffer_cancel(pw_command_buffer *commands) {
    if (commands) {
        commands->execution.stop = PW_STATUS_CANCELLED;
    }
}

double pw_command_buffer_gpu_start_time(pw_command_buffer *commands) {
    return has_finished(commands) ? commands->start_time : 0;
}

double pw_command_buffer_gpu_end_time(pw_command_buffer *commands) {
    return has_finished(commands) ? commands->end_time : 0;
}

uint32_t pw_command_buffer_pass_count(const pw_command_buffer *commands) {
    return commands ? commands->passes.count : 0;
}

const pw_pass_statistics *pw_command_buffer_pass_statistics(pw_command_buffer *commands,
                                                            uint32_t pass) {
    bool exists =
        has_finished(commands) && commands->collects_statistics && pass < commands->passes.count;
    return exists ? &commands->passes.items[pass] : NULL;
}

uint32_t pw_command_buffer_report_count(pw_command_buffer *commands) {
    return has_finished(commands) ? commands->execution.reports.count : 0;
}

const pw_shader_report *pw_command_buffer_report(pw_command_buffer *commands, uint32_t index) {
    bool exists = index < pw_command_buffer_report_count(commands);
    return exists ? &commands->execution.reports.items[index] : NULL;
}

const char *pw_command_buffer_log(pw_command_buffer *commands) {
    return has_finished(commands) ? text_string(&commands->execution.log) : "";
}

const char *pw_command_buffer_trace(pw_command_buffer *commands) {
    return has_finished(commands) ? text_string(&commands->execution.trace) : "";
}
