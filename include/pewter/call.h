// Runs a kernel on the caller's own memory, in one call.
//
// It does nothing that the rest of the API cannot. It is for languages in which each call into C
// costs more than a small kernel does.
#ifndef PEWTER_CALL_H
#define PEWTER_CALL_H

#include <pewter/commands.h>
#include <pewter/encoders.h>

typedef struct pw_kernel_argument {
    uint32_t index;
    // Becomes a buffer, as with `bytes_no_copy`. With NULL, the argument is threadgroup memory.
    void *bytes;
    uint64_t length;
    const char *label; // Names the buffer in errors. May be NULL.
} pw_kernel_argument;

typedef struct pw_kernel_call {
    pw_compute_pipeline *pipeline; // Its label names the encoder.
    const pw_kernel_argument *arguments;
    uint32_t argument_count;
    bool counts_threadgroups; // `grid` is in threadgroups, not in threads.
    pw_size grid;
    pw_size threads_per_threadgroup;
    double wait_seconds; // At most. It may be INFINITY.
} pw_kernel_call;

// Commits a command buffer with that one dispatch, and waits for it. If it has by then completed,
// with no report, log or trace, `*commands` is NULL. Otherwise it is the caller's, to wait for, ask
// and release, and the memory must last until it has finished. Returns false if nothing was
// committed.
PW_API bool pw_command_queue_call_kernel(pw_command_queue *queue, const pw_kernel_call *call,
                                         pw_command_buffer **commands, pw_error *error);

#endif
