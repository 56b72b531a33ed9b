// One dispatch on the caller's memory, made of the API's other functions.
#include "api/rules.h"
#include <pewter/call.h>
#include <pewter/inspection.h>

static bool bind(pw_device *device, pw_compute_encoder *encoder, const pw_kernel_argument *argument,
                 pw_error *error) {
    if (!argument->bytes) {
        pw_compute_encoder_set_threadgroup_memory_length(
            encoder, (uint32_t)MINIMUM(argument->length, UINT32_MAX), argument->index);
        return true;
    }
    pw_buffer_descriptor descriptor = {argument->label, argument->length,
                                       .bytes_no_copy = argument->bytes};
    pw_buffer *buffer = pw_buffer_create(device, &descriptor, error);
    pw_compute_encoder_set_buffer(encoder, buffer, 0, argument->index);
    pw_release(buffer);
    return buffer != NULL;
}

static bool encode(pw_device *device, pw_command_buffer *commands, const pw_kernel_call *call,
                   pw_error *error) {
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, pw_label(call->pipeline));
    pw_compute_encoder_set_pipeline(encoder, call->pipeline);
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (!bind(device, encoder, &call->arguments[i], error)) {
            return false;
        }
    }
    (call->counts_threadgroups
         ? pw_compute_encoder_dispatch_threadgroups
         : pw_compute_encoder_dispatch_threads)(encoder, call->grid, call->threads_per_threadgroup);
    pw_compute_encoder_end_encoding(encoder);
    return true;
}

static bool has_nothing_to_tell(pw_command_buffer *commands) {
    return pw_command_buffer_get_status(commands) == PW_COMMAND_BUFFER_STATUS_COMPLETED &&
           pw_command_buffer_report_count(commands) == 0 && !*pw_command_buffer_log(commands) &&
           !*pw_command_buffer_trace(commands) && pw_command_buffer_site_count(commands) == 0;
}

bool pw_command_queue_call_kernel(pw_command_queue *queue, const pw_kernel_call *call,
                                  pw_command_buffer **commands, pw_error *error) {
    if (!api_require(commands, "the place for the command buffer", error)) {
        return false;
    }
    *commands = NULL;
    if (!api_require(call, "the call", error) ||
        !api_require(call->pipeline, "the pipeline", error) ||
        (call->argument_count && !api_require(call->arguments, "the list of arguments", error))) {
        return false;
    }
    pw_command_buffer *made = pw_command_buffer_create(queue, NULL, error);
    bool is_committed = made && encode(pw_command_queue_device(queue), made, call, error) &&
                        pw_command_buffer_commit(made, error);
    if (is_committed &&
        !(pw_command_buffer_wait(made, call->wait_seconds) && has_nothing_to_tell(made))) {
        *commands = made;
    } else {
        pw_release(made);
    }
    return is_committed;
}
