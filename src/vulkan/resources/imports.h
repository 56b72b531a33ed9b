// Buffers over the program's own memory.
//
// Importing pages takes a driver far longer than copying a few of them, and it may refuse some,
// such as those of a mapped file. Yet programs wrap memory thousands of times only to copy from it
// or into it. So a buffer is imported when it is first needed for more than that, and until then
// the host moves its bytes. Its pw_buffer has no address even afterwards.
#pragma once

#include "vulkan/commands/recorder.h"

static inline bool vulkan_awaits_import(const pw_buffer *buffer) {
    return !((const struct vulkan_buffer *)buffer->native)->is_listed;
}

// Does nothing to any other buffer, or to one that has been imported.
bool vulkan_import_buffer(const pw_buffer *buffer, pw_error *error);

// Imports what these commands need.
bool vulkan_import_buffers(const struct backend_execution *execution,
                           const struct backend_command *commands, uint32_t count, pw_error *error);

// A copy between buffers, either of which may await its import.
bool vulkan_record_buffer_copy(struct vulkan_recorder *recorder, const struct backend_blit *copy);
