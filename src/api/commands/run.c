// Runs one committed command buffer: its commands on the device, its events between them, and
// then its handlers.
#include "api/commands/queue.h"

#include "api/capture/capture.h"
#include "api/commands/event.h"
#include "api/indirect/expand.h"

void api_point_passes_at_draws(pw_command_buffer *commands) {
    size_t first = 0;
    ARRAY_FOR_EACH(command, &commands->commands) {
        if (command->kind == BACKEND_COMMAND_RENDER && command->render->draw_count > 0) {
            ((struct backend_render_pass *)command->render)->draws =
                commands->workspace->draws.items + first;
            first += command->render->draw_count;
        }
    }
}

static bool check_not_stopped(pw_command_buffer *commands) {
    const struct backend_execution *execution = &commands->execution;
    const char *separator = execution->stopped_at ? ", in " : "";
    const char *place = execution->stopped_at ? execution->stopped_at : "";
    if (execution->stop == PW_STATUS_TIMEOUT) {
        return api_fail(&commands->failure, RULE_TIMEOUT,
                        "the commands were stopped at the timeout of %g seconds%s%s",
                        commands->object.device->options.timeout_seconds, separator, place);
    }
    return execution->stop == 0 ||
           api_fail(&commands->failure, RULE_CANCELLED, "the command buffer was cancelled%s%s",
                    separator, place);
}

static void begin_run(pw_command_buffer *commands) {
    struct backend_execution *execution = &commands->execution;
    execution->statistics = commands->collects_statistics ? commands->passes.items : NULL;
    execution->declared_textures = commands->declared_textures.items;
    execution->fence_uses = commands->fence_uses.items;
    execution->fence_use_count = commands->fence_uses.count;
    commands->start_time = monotonic_seconds();
    if (!commands->failed_in_encoding) {
        api_point_passes_at_draws(commands);
    }
}

static bool prepare(pw_command_buffer *commands, uint32_t first, uint32_t end) {
    pw_device *device = commands->object.device;
    commands->execution.objects = commands->objects.items;
    commands->execution.object_count = commands->objects.count;
    return !device->backend->prepare ||
           device->backend->prepare(device, &commands->execution, commands->commands.items + first,
                                    end - first, &commands->failure);
}

// This function and the next two run under the device's execution lock.
static bool submit(pw_command_buffer *commands, uint32_t first, uint32_t end) {
    pw_device *device = commands->object.device;
    return api_watchdog_watch(&api_device(device)->watchdog, &commands->execution,
                              &commands->failure) &&
           (backend_should_stop(&commands->execution) ||
            device->backend->submit(device, &commands->execution, commands->commands.items + first,
                                    end - first, &commands->failure));
}

// Whether all of its commands go to the device at once, with nothing for the host to do between.
static bool is_one_batch(const pw_command_buffer *commands) {
    ARRAY_FOR_EACH(event, &commands->events) {
        if (event->is_wait || event->position < commands->commands.count) {
            return false;
        }
    }
    return !commands->failed_in_encoding && commands->commands.count > 0 && !api_is_capturing() &&
           !api_uses_indirect_commands(commands);
}

// While a GPU runs one command buffer the next is submitted, so that the GPU need not wait for it.
static bool finish(pw_command_buffer *commands) {
    pw_command_buffer *next = api_queue_next(commands->queue);
    if (next && !backend_should_stop(&commands->execution) && is_one_batch(commands) &&
        is_one_batch(next)) {
        begin_run(next);
        next->was_submitted_early = true;
        (void)(prepare(next, 0, next->commands.count) && submit(next, 0, next->commands.count));
    }
    pw_device *device = commands->object.device;
    bool is_watched =
        api_watchdog_watch(&api_device(device)->watchdog, &commands->execution, &commands->failure);
    bool has_run = device->backend->finish(&commands->execution, &commands->failure);
    commands->execution.submission = NULL;
    return is_watched && has_run;
}

static bool execute(pw_command_buffer *commands, uint32_t first, uint32_t end) {
    if (first == end) {
        return true;
    }
    if (!commands->was_submitted_early && !prepare(commands, first, end)) {
        return false;
    }
    struct api_device *device = api_device(commands->object.device);
    process_mutex_lock(&device->execution_lock);
    bool succeeded = commands->was_submitted_early ? commands->failure.status == PW_STATUS_OK
                                                   : submit(commands, first, end);
    if (commands->execution.submission) {
        succeeded = finish(commands);
    }
    api_watchdog_watch(&device->watchdog, NULL, NULL);
    process_mutex_unlock(&device->execution_lock);
    return succeeded && check_not_stopped(commands);
}

// Commands that were submitted early started before the capture could look at their inputs, so they
// are not captured.
static bool run_plain_batch(pw_command_buffer *commands, uint32_t first, uint32_t end) {
    return first < end && !commands->was_submitted_early && api_is_capturing()
               ? api_capture_commands(commands, first, end, execute)
               : execute(commands, first, end);
}

static bool run_batch(pw_command_buffer *commands, uint32_t first, uint32_t end) {
    return first < end && api_uses_indirect_commands(commands)
               ? api_run_with_indirect_commands(commands, first, end, run_plain_batch)
               : run_plain_batch(commands, first, end);
}

// A signal handler can cancel but cannot wake a condition variable, so the wait is in slices.
static bool wait_for_event(pw_command_buffer *commands, const struct api_event_command *wait) {
    const double slice_seconds = 0.02;
    struct api_watchdog *watchdog = &api_device(commands->object.device)->watchdog;
    double deadline = api_watchdog_deadline(watchdog);
    struct api_event_waiter waiter = {wait->event, wait->value};
    api_event_begin_waiting(&waiter);
    for (bool is_over = false; !is_over;) {
        is_over = api_event_wait(&waiter, slice_seconds) ||
                  api_watchdog_poll(watchdog, &commands->execution, deadline);
    }
    if (api_event_end_waiting(&waiter)) {
        return true;
    }
    commands->execution.stopped_at = "a wait for an event";
    return check_not_stopped(commands);
}

const struct api_event_command *api_last_event_wait(const pw_command_buffer *commands) {
    for (uint32_t i = commands->events.count; i-- > 0;) {
        if (commands->events.items[i].is_wait) {
            return &commands->events.items[i];
        }
    }
    return NULL;
}

// Events are signalled even after a failure, so that nothing waits for them for ever.
static bool run_commands(pw_command_buffer *commands) {
    bool is_valid = !commands->failed_in_encoding;
    const struct api_event_command *last_wait = api_last_event_wait(commands);
    uint32_t done = 0;
    ARRAY_FOR_EACH(event, &commands->events) {
        is_valid = is_valid && run_batch(commands, done, event->position);
        done = event->position;
        if (event->is_wait) {
            is_valid = is_valid && wait_for_event(commands, event);
        } else {
            pw_event_signal(event->event, event->value);
        }
        if (event == last_wait) {
            api_queue_schedule_held(commands);
        }
    }
    return is_valid && run_batch(commands, done, commands->commands.count);
}

static bool check_reports(pw_command_buffer *commands) {
    if (commands->execution.is_out_of_memory) {
        return error_out_of_memory(&commands->failure);
    }
    ARRAY_FOR_EACH(report, &commands->execution.reports) {
        if (report->is_error) {
            return error_set(&commands->failure, RULE_SHADER_VALIDATION, "%s", report->message);
        }
    }
    return true;
}

void api_run_command_buffer(pw_command_buffer *commands) {
    HOST_CALL();
    struct backend_execution *execution = &commands->execution;
    if (!commands->was_submitted_early) {
        begin_run(commands);
    }
    bool succeeded = run_commands(commands) && check_reports(commands);
    commands->end_time = commands->commands.count ? monotonic_seconds() : commands->start_time;
    commands->start_time = MAXIMUM(commands->start_time, execution->start_time);
    api_release_recording(commands);
    commands->status =
        succeeded ? PW_COMMAND_BUFFER_STATUS_COMPLETED : PW_COMMAND_BUFFER_STATUS_ERROR;
    if (commands->fence_uses.count > 0 || api_is_capturing()) {
        api_queue_announce_completion();
    }
    api_call_handlers(commands, true);
}

void api_call_handlers(pw_command_buffer *commands, bool has_completed) {
    ARRAY_FOR_EACH(handler, &commands->handlers) {
        if (handler->awaits_completion == has_completed) {
            HOST_HANDLER(handler->mode, handler->function(commands, handler->context));
        }
    }
}

// The parent's thread may have been halfway through writing the results, or through releasing
// resources, when the process forked. So the child drops the results, and never releases the
// queue's reference.
void api_abandon_command_buffer(pw_command_buffer *commands) {
    commands->has_left_queue = true;
    commands->is_being_scheduled = false;
    if (commands->status >= PW_COMMAND_BUFFER_STATUS_COMPLETED) {
        return;
    }
    commands->execution.reports.count = commands->execution.sites.count = 0;
    commands->execution.log = commands->execution.trace = (struct text){0};
    api_fail(&commands->failure, RULE_FORKED,
             "the command buffer had not finished when this process was forked");
    commands->status = PW_COMMAND_BUFFER_STATUS_ERROR;
    for (uint32_t i = 0; i < commands->events.count && commands->objects.count > 0; i++) {
        const struct api_event_command *event = &commands->events.items[i];
        if (!event->is_wait) {
            api_event_signal_in_child(event->event, event->value);
        }
    }
}
