// Command queues, as command buffers see them.
#pragma once

#include "api/command_buffer.h"

// A queue keeps a few workspaces for its next command buffers. NULL if memory runs out.
struct api_workspace *api_take_workspace(pw_command_queue *queue);
void api_return_workspace(pw_command_queue *queue, struct api_workspace *workspace);

// Gives the command buffer its place, if it has none, and sets its status to enqueued or committed.
// The queue holds a reference to it only once it is committed.
void api_queue_add(pw_command_buffer *commands, pw_command_buffer_status status);

// For one that is destroyed while it is enqueued.
void api_queue_remove(pw_command_buffer *commands);

void api_queue_wait(pw_command_buffer *commands);

// Runs a committed command buffer and its handlers.
void api_run_command_buffer(pw_command_buffer *commands);
