// A command queue: a list of command buffers, and the thread that runs them in order.
#include "api/commands/queue.h"

#include "backend/thread.h"

enum {
    MAX_SPARE_WORKSPACES = 4
};

// The process lock guards every member.
struct pw_command_queue {
    struct backend_object object;
    pthread_t thread;
    atomic_bool has_thread;
    pw_command_queue *next_in_process;

    struct process_condition has_work;
    struct process_condition has_advanced; // A command buffer has reached a later status.
    pw_command_buffer *first;
    pw_command_buffer **end;    // The link after the last.
    pw_command_buffer *running; // No longer in the list.
    bool is_closing;
    uint32_t unfinished_count; // Counts only committed command buffers.
    uint32_t max_unfinished_count;
    struct api_workspace *spares[MAX_SPARE_WORKSPACES];
    uint32_t spare_count;
    pw_residency_set *residency_sets[API_MAX_QUEUE_RESIDENCY_SETS];
};

static pw_command_queue *all_queues;
static uint64_t commit_count;
static struct process_condition has_any_finished;

// The queue whose thread this is. The thread may drop the last reference to it, and must then leave
// without touching it.
static _Thread_local pw_command_queue *served_queue;

static void unlink_command_buffer(pw_command_queue *queue, pw_command_buffer *commands) {
    pw_command_buffer **link = &queue->first;
    while (*link != commands) {
        link = &(*link)->next_in_queue;
    }
    *link = commands->next_in_queue;
    commands->next_in_queue = NULL;
    if (!*link) {
        queue->end = link;
    }
}

// The command buffer that can start now, or NULL.
static pw_command_buffer *ready(const pw_command_queue *queue) {
    pw_command_buffer *first = queue->first;
    bool is_ready = !queue->running && first &&
                    first->status >= PW_COMMAND_BUFFER_STATUS_COMMITTED &&
                    !first->is_being_scheduled;
    return is_ready ? first : NULL;
}

// This function and the next are called with the process lock held, and release it while they work.
static void schedule(pw_command_buffer *commands) {
    if (commands->status != PW_COMMAND_BUFFER_STATUS_COMMITTED) {
        return;
    }
    commands->status = PW_COMMAND_BUFFER_STATUS_SCHEDULED;
    if (commands->handlers.count > 0) {
        commands->is_being_scheduled = true;
        commands->scheduler = pthread_self();
        process_unlock();
        api_call_handlers(commands, false);
        process_lock();
        commands->is_being_scheduled = false;
        process_wake(&commands->queue->has_advanced);
        process_wake(&commands->queue->has_work);
    }
}

// As on a Mac, a command buffer that waits for events is scheduled only after the last of them.
static bool is_held_by_events(const pw_command_buffer *commands) {
    return commands && commands->status == PW_COMMAND_BUFFER_STATUS_COMMITTED &&
           api_last_event_wait(commands);
}

void api_queue_schedule_held(pw_command_buffer *commands) {
    process_lock();
    schedule(commands);
    process_wake(&commands->queue->has_advanced);
    process_unlock();
}

static bool waits_for_fence_of(const pw_command_buffer *waiter, const pw_command_buffer *updater) {
    if (!updater || updater->commit_number > waiter->commit_number ||
        updater->status >= PW_COMMAND_BUFFER_STATUS_COMPLETED) {
        return false;
    }
    ARRAY_FOR_EACH(wait, &waiter->fence_uses) {
        ARRAY_FOR_EACH(update, &updater->fence_uses) {
            if (wait->is_wait && !update->is_wait && wait->fence == update->fence) {
                return true;
            }
        }
    }
    return false;
}

// As on a Mac, a fence waits for updates that were committed earlier, unless an event holds those
// back.
static bool is_fenced_by(const pw_command_buffer *waiter, const pw_command_queue *other) {
    if (other == waiter->queue || is_held_by_events(other->running)) {
        return false;
    }
    const pw_command_buffer *updater = other->running;
    for (const pw_command_buffer *next = other->first; !waits_for_fence_of(waiter, updater);
         next = next->next_in_queue) {
        if (!next || next->commit_number == 0 || next->commit_number > waiter->commit_number ||
            is_held_by_events(next)) {
            return false;
        }
        updater = next;
    }
    return true;
}

static void wait_for_fences(const pw_command_buffer *commands) {
    for (const pw_command_queue *other = all_queues; other && commands->fence_uses.count > 0;) {
        if (is_fenced_by(commands, other)) {
            process_wait(&has_any_finished, NULL);
            other = all_queues;
        } else {
            other = other->next_in_process;
        }
    }
}

pw_command_buffer *api_queue_next(const pw_command_queue *queue) {
    process_lock();
    pw_command_buffer *next = queue->first;
    next = next && next->status >= PW_COMMAND_BUFFER_STATUS_COMMITTED ? next : NULL;
    for (const pw_command_queue *other = all_queues; other && next && next->fence_uses.count > 0;
         other = other->next_in_process) {
        next = is_fenced_by(next, other) ? NULL : next;
    }
    process_unlock();
    return next;
}

void api_queue_announce_completion(void) {
    process_lock();
    process_wake(&has_any_finished);
    process_unlock();
}

static void run_first(pw_command_queue *queue) {
    pw_command_buffer *commands = queue->first;
    unlink_command_buffer(queue, commands);
    queue->running = commands;
    if (!is_held_by_events(commands)) {
        schedule(commands);
    }
    wait_for_fences(commands);
    process_unlock();
    api_run_command_buffer(commands);
    process_lock();
    queue->running = NULL;
    queue->unfinished_count--;
    commands->has_left_queue = true;
    process_wake(&has_any_finished);
    process_wake(&queue->has_advanced);
}

// The queue lets go of a command buffer before a waiter can wake. So a program that waits and then
// releases everything has destroyed everything, on its own thread.
static void *serve(void *context) {
    pw_command_queue *queue = context;
    served_queue = queue;
    process_lock();
    while (served_queue && !queue->is_closing) {
        pw_command_buffer *commands = ready(queue);
        if (!commands) {
            process_wait(&queue->has_work, NULL);
            continue;
        }
        run_first(queue);
        if (!api_try_release(&commands->object)) {
            process_unlock();
            pw_release(commands);
            process_lock();
        }
    }
    process_unlock();
    return NULL;
}

// The parent runs what was committed. A place that was only reserved is given up, since the thread
// that would have committed may be gone.
static void empty_queues_in_child(void) {
    for (pw_command_queue *queue = all_queues; queue; queue = queue->next_in_process) {
        queue->has_thread = queue == served_queue;
        if (queue->running && !queue->has_thread) {
            api_abandon_command_buffer(queue->running);
            queue->running = NULL;
        }
        queue->unfinished_count = queue->running != NULL;
        while (queue->first) {
            pw_command_buffer *commands = queue->first;
            unlink_command_buffer(queue, commands);
            if (commands->status == PW_COMMAND_BUFFER_STATUS_ENQUEUED) {
                commands->status = PW_COMMAND_BUFFER_STATUS_NOT_ENQUEUED;
            } else {
                api_abandon_command_buffer(commands);
            }
        }
    }
}

__attribute__((constructor(102))) static void watch_for_forks(void) {
    pthread_atfork(NULL, NULL, empty_queues_in_child);
}

bool api_queue_ensure_thread(pw_command_queue *queue, pw_error *error) {
    if (queue->has_thread) {
        return true;
    }
    process_lock();
    if (!queue->has_thread) {
        queue->has_thread = backend_start_thread(&queue->thread, serve, queue, error);
    }
    process_unlock();
    return queue->has_thread;
}

// Every command buffer retains its queue, so there are none left.
static void destroy_queue(void *object) {
    pw_command_queue *queue = object;
    process_lock();
    pw_command_queue **link = &all_queues;
    while (*link != queue) {
        link = &(*link)->next_in_process;
    }
    *link = queue->next_in_process;
    queue->is_closing = true;
    process_wake(&queue->has_work);
    process_unlock();
    if (queue == served_queue) {
        served_queue = NULL;
        pthread_detach(queue->thread);
    } else if (queue->has_thread) {
        pthread_join(queue->thread, NULL);
    }
    for (uint32_t i = 0; i < queue->spare_count; i++) {
        api_workspace_destroy(queue->spares[i]);
    }
    for (size_t i = 0; i < COUNT_OF(queue->residency_sets); i++) {
        pw_release(queue->residency_sets[i]);
    }
}

pw_command_queue *pw_command_queue_create(pw_device *device, pw_error *error) {
    if (!api_require(device, "the device", error)) {
        return NULL;
    }
    pw_command_queue *queue = api_object_create(sizeof *queue, device, NULL, destroy_queue, error);
    if (!queue) {
        return NULL;
    }
    queue->end = &queue->first;
    process_lock();
    queue->next_in_process = all_queues;
    all_queues = queue;
    process_unlock();
    return api_object_finish(queue, api_queue_ensure_thread(queue, error));
}

pw_device *pw_command_queue_device(const pw_command_queue *queue) {
    return queue->object.device;
}

void pw_command_queue_set_max_command_buffer_count(pw_command_queue *queue, uint32_t count) {
    process_lock();
    queue->max_unfinished_count = count;
    process_wake(&queue->has_advanced);
    process_unlock();
}

void api_queue_wait_for_room(pw_command_queue *queue) {
    process_lock();
    while (queue != served_queue && queue->max_unfinished_count > 0 &&
           queue->unfinished_count >= queue->max_unfinished_count) {
        process_wait(&queue->has_advanced, NULL);
    }
    process_unlock();
}

static bool has_unfinished_commit(const pw_command_queue *queue, uint64_t last_commit) {
    const pw_command_buffer *commands = queue->first;
    while (commands && (commands->commit_number == 0 || commands->commit_number > last_commit)) {
        commands = commands->next_in_queue;
    }
    return commands || (queue->running && queue->running->commit_number <= last_commit);
}

// Queues come and go during a wait, so the search starts again after each.
void pw_device_wait_until_idle(pw_device *device) {
    process_lock();
    const uint64_t last_commit = commit_count;
    for (const pw_command_queue *queue = all_queues; queue;) {
        if (queue->object.device == device && queue != served_queue &&
            has_unfinished_commit(queue, last_commit)) {
            process_wait(&has_any_finished, NULL);
            queue = all_queues;
        } else {
            queue = queue->next_in_process;
        }
    }
    process_unlock();
}

pw_residency_set **api_queue_residency_sets(pw_command_queue *queue) {
    return queue->residency_sets;
}

void api_queue_add(pw_command_buffer *commands, pw_command_buffer_status status) {
    pw_command_queue *queue = commands->queue;
    process_lock();
    if (commands->status == PW_COMMAND_BUFFER_STATUS_NOT_ENQUEUED) {
        *queue->end = commands;
        queue->end = &commands->next_in_queue;
    } else {
        process_wake(&queue->has_advanced); // Those behind it can now be scheduled.
    }
    commands->status = status;
    if (status == PW_COMMAND_BUFFER_STATUS_COMMITTED) {
        pw_retain(commands);
        commands->commit_number = ++commit_count;
        queue->unfinished_count++;
    }
    process_wake(&queue->has_work);
    process_unlock();
}

void api_queue_remove(pw_command_buffer *commands) {
    pw_command_queue *queue = commands->queue;
    process_lock();
    unlink_command_buffer(queue, commands);
    process_wake(&queue->has_work);
    process_wake(&queue->has_advanced);
    process_unlock();
}

// A waiting thread that is ahead of the queue's thread submits to a GPU itself. That saves two
// wake-ups, and the commands are still in its cache. It cannot if there are handlers, which must
// run on the queue's thread, or on the CPU device, whose shaders need that thread's large stack.
static bool waiter_can_run(const pw_command_queue *queue, const pw_command_buffer *commands) {
    return ready(queue) == commands && commands->handlers.count == 0 &&
           queue->object.device->backend->is_gpu;
}

static bool is_in_own_scheduled_handler(const pw_command_buffer *commands) {
    return commands->is_being_scheduled && pthread_equal(commands->scheduler, pthread_self());
}

bool api_queue_wait(pw_command_buffer *commands, const struct timespec *until) {
    pw_command_queue *queue = commands->queue;
    process_lock();
    bool would_wait_for_itself = queue == served_queue || is_in_own_scheduled_handler(commands);
    if (!until && !would_wait_for_itself && waiter_can_run(queue, commands)) {
        run_first(queue);
        api_try_release(&commands->object); // The queue's reference; the waiter has another.
        if (ready(queue)) {
            process_wake(&queue->has_work);
        }
    }
    for (bool has_time = !would_wait_for_itself; has_time && !commands->has_left_queue;) {
        has_time = process_wait(&queue->has_advanced, until);
    }
    bool has_finished = commands->has_left_queue;
    process_unlock();
    return has_finished;
}

static bool must_wait_to_schedule(const pw_command_buffer *commands) {
    if (commands->status != PW_COMMAND_BUFFER_STATUS_COMMITTED) {
        return commands->is_being_scheduled && !is_in_own_scheduled_handler(commands);
    }
    if (is_held_by_events(commands) || is_held_by_events(commands->queue->running)) {
        return true;
    }
    const pw_command_buffer *ahead = commands->queue->first;
    while (ahead != commands && ahead->status != PW_COMMAND_BUFFER_STATUS_ENQUEUED &&
           !is_held_by_events(ahead)) {
        ahead = ahead->next_in_queue;
    }
    return ahead != commands;
}

// The queue's thread may be held by earlier commands that wait for this very caller, so the caller
// does the scheduling if it gets there first.
void api_queue_wait_until_scheduled(pw_command_buffer *commands) {
    process_lock();
    while (must_wait_to_schedule(commands)) {
        process_wait(&commands->queue->has_advanced, NULL);
    }
    schedule(commands);
    process_unlock();
}

// The wait is limited to a second, because a kernel may poll for a value that the host has yet to
// write, and a handler may need a lock that the caller holds.
void api_queue_let_run(pw_command_buffer *commands) {
    struct timespec until = backend_timespec(monotonic_seconds() + 1);
    process_lock();
    bool has_time = commands->queue != served_queue;
    while (has_time && commands->status < PW_COMMAND_BUFFER_STATUS_COMPLETED &&
           !(commands->status == PW_COMMAND_BUFFER_STATUS_COMMITTED &&
             must_wait_to_schedule(commands))) {
        has_time = process_wait(&has_any_finished, &until);
    }
    process_unlock();
}

struct api_workspace *api_take_workspace(pw_command_queue *queue) {
    process_lock();
    struct api_workspace *spare = queue->spare_count ? queue->spares[--queue->spare_count] : NULL;
    process_unlock();
    return spare ? spare : api_workspace_create();
}

void api_return_workspace(pw_command_queue *queue, struct api_workspace *workspace) {
    bool is_kept = api_workspace_reset(workspace);
    process_lock();
    is_kept = is_kept && queue->spare_count < MAX_SPARE_WORKSPACES;
    if (is_kept) {
        queue->spares[queue->spare_count++] = workspace;
    }
    process_unlock();
    if (!is_kept) {
        api_workspace_destroy(workspace);
    }
}
