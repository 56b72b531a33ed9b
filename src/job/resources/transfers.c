// Reads and writes resources from the host, through a staging buffer if their memory is private.
#include "job/resources/resources.h"
#include <string.h>

pw_buffer *job_staging_buffer(struct job *job, const struct job_node *place, uint64_t length) {
    const pw_buffer_descriptor descriptor = {.label = "staging", .length = length};
    return job_register(job, &job->scratch, place,
                        pw_buffer_create(job->device, &descriptor, &job->api_error), pw_release);
}

pw_blit_encoder *job_begin_transfer(struct job *job, const struct job_node *place,
                                    pw_command_buffer **commands) {
    *commands =
        job_register(job, &job->scratch, place,
                     pw_command_buffer_create(job->queue, NULL, &job->api_error), pw_release);
    return pw_blit_encoder_begin(*commands, "transfer");
}

void job_finish_transfer(struct job *job, const struct job_node *place, pw_blit_encoder *encoder,
                         pw_command_buffer *commands) {
    pw_blit_encoder_end_encoding(encoder);
    job_check(job, place, pw_command_buffer_commit(commands, &job->api_error));
    job_check(job, place, pw_command_buffer_wait_until_completed(commands, &job->api_error));
}

void *job_read_buffer(struct job *job, const struct job_resource *buffer, uint64_t offset,
                      uint64_t length) {
    char *contents = pw_buffer_contents(buffer->handle);
    if (contents) {
        return contents + offset;
    }
    length = MAXIMUM(length, 1); // A struct may be empty, but no buffer.
    pw_buffer *staging = job_staging_buffer(job, buffer->place, length);
    pw_command_buffer *commands = NULL;
    pw_blit_encoder *encoder = job_begin_transfer(job, buffer->place, &commands);
    pw_blit_encoder_copy_buffer(encoder, buffer->handle, offset, staging, 0, length);
    job_finish_transfer(job, buffer->place, encoder, commands);
    return pw_buffer_contents(staging);
}

void job_write_buffer(struct job *job, const struct job_node *place,
                      const struct job_resource *buffer, uint64_t offset, const void *bytes,
                      uint64_t length) {
    char *contents = pw_buffer_contents(buffer->handle);
    if (contents) {
        memcpy(contents + offset, bytes, length);
        return;
    }
    pw_buffer *staging = job_staging_buffer(job, place, length);
    memcpy(pw_buffer_contents(staging), bytes, length);
    pw_command_buffer *commands = NULL;
    pw_blit_encoder *encoder = job_begin_transfer(job, place, &commands);
    pw_blit_encoder_copy_buffer(encoder, staging, 0, buffer->handle, offset, length);
    job_finish_transfer(job, place, encoder, commands);
}
