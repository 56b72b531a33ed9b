// Command queues, as command buffers see them.
#pragma once

#include "api/commands/command_buffer.h"

// A queue keeps a few workspaces for its next command buffers. NULL if memory runs out.
struct api_workspace *api_take_workspace(pw_command_queue *queue);
void api_return_workspace(pw_command_queue *queue, struct api_workspace *workspace);

// Waits until the queue is below its limit of unfinished command buffers.
void api_queue_wait_for_room(pw_command_queue *queue);

// Gives the command buffer its place, if it has none, and sets its status to enqueued or committed.
// The queue holds a reference to it only once it is committed.
void api_queue_add(pw_command_buffer *commands, pw_command_buffer_status status);

// Removes a command buffer that is destroyed while it is enqueued.
void api_queue_remove(pw_command_buffer *commands);

// Starts the queue's thread again in the child of a fork.
bool api_queue_ensure_thread(pw_command_queue *queue, pw_error *error);

// `until` may be NULL. Returns whether the command buffer has finished.
bool api_queue_wait(pw_command_buffer *commands, const struct timespec *until);
void api_queue_wait_until_scheduled(pw_command_buffer *commands);
// Gives the commands a second to complete, unless they wait for the host. Handlers may still run.
void api_queue_let_run(pw_command_buffer *commands);

// NULL if the command buffer waits for no event.
const struct api_event_command *api_last_event_wait(const pw_command_buffer *commands);
// Schedules the running command buffer, once its last wait for an event is over.
void api_queue_schedule_held(pw_command_buffer *commands);
// The command buffer after the running one, if it is committed and no fence holds it back.
pw_command_buffer *api_queue_next(const pw_command_queue *queue);
// Wakes those who wait for a command buffer's commands, and not for its handlers.
void api_queue_announce_completion(void);

enum {
    API_MAX_QUEUE_RESIDENCY_SETS = 32
};

// The queue's residency sets, which it retains, with NULL in the free places. Under the process
// lock.
pw_residency_set **api_queue_residency_sets(pw_command_queue *queue);

// Runs a command buffer and its completed handlers.
void api_run_command_buffer(pw_command_buffer *commands);
void api_call_handlers(pw_command_buffer *commands, bool has_completed);

// In the child of a fork, fails a command buffer that the parent is left to run.
void api_abandon_command_buffer(pw_command_buffer *commands);
