// A command queue: a list of command buffers, and the thread that runs them in order.
#include "api/queue.h"

#include "backend/thread.h"

enum {
    MAX_SPARE_WORKSPACES = 4
};

// A queue's thread may drop the last reference to it, and must then leave without touching it.
static _Thread_local bool has_destroyed_own_queue;

struct pw_command_queue {
    struct backend_object object;
    pthread_t thread;
    bool has_thread;

    pthread_mutex_t lock;
    pthread_cond_t has_work;
    pthread_cond_t has_finished;
    pw_command_buffer *first;
    pw_command_buffer **end; // The link after the last.
    bool is_busy;            // A command buffer has left the list and is running.
    bool is_closing;
    struct api_workspace *spares[MAX_SPARE_WORKSPACES];
    uint32_t spare_count;
};

static void unlink_command_buffer(pw_command_queue *queue, const pw_command_buffer *commands) {
    pw_command_buffer **link = &queue->first;
    while (*link != commands) {
        link = &(*link)->next_in_queue;
    }
    *link = commands->next_in_queue;
    if (!*link) {
        queue->end = link;
    }
}

// Under the lock. NULL if nothing can start.
static pw_command_buffer *ready(const pw_command_queue *queue) {
    bool is_ready = !queue->is_busy && queue->first &&
                    queue->first->status == PW_COMMAND_BUFFER_STATUS_COMMITTED;
    return is_ready ? queue->first : NULL;
}

// Entered with the lock, which it gives up while the commands run.
static void run_first(pw_command_queue *queue) {
    pw_command_buffer *commands = queue->first;
    unlink_command_buffer(queue, commands);
    queue->is_busy = true;
    pthread_mutex_unlock(&queue->lock);
    api_run_command_buffer(commands);
    pthread_mutex_lock(&queue->lock);
    queue->is_busy = false;
    commands->has_left_queue = true;
    pthread_cond_broadcast(&queue->has_finished);
}

// The queue lets go of a command buffer before a waiter can wake. So a program that waits and then
// releases everything has destroyed everything, on its own thread.
static void *serve(void *context) {
    pw_command_queue *queue = context;
    pthread_mutex_lock(&queue->lock);
    while (!queue->is_closing) {
        pw_command_buffer *commands = ready(queue);
        if (!commands) {
            pthread_cond_wait(&queue->has_work, &queue->lock);
            continue;
        }
        run_first(queue);
        if (!api_try_release(&commands->object)) {
            pthread_mutex_unlock(&queue->lock);
            pw_release(commands);
            if (has_destroyed_own_queue) {
                return NULL;
            }
            pthread_mutex_lock(&queue->lock);
        }
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

static void stop_thread(pw_command_queue *queue) {
    if (pthread_equal(queue->thread, pthread_self())) {
        has_destroyed_own_queue = true;
        pthread_detach(queue->thread);
        return;
    }
    pthread_mutex_lock(&queue->lock);
    queue->is_closing = true;
    pthread_cond_signal(&queue->has_work);
    pthread_mutex_unlock(&queue->lock);
    pthread_join(queue->thread, NULL);
}

// Every command buffer retains its queue, so there are none left.
static void destroy_queue(void *object) {
    pw_command_queue *queue = object;
    if (queue->has_thread) {
        stop_thread(queue);
    }
    for (uint32_t i = 0; i < queue->spare_count; i++) {
        api_workspace_destroy(queue->spares[i]);
    }
    pthread_cond_destroy(&queue->has_work);
    pthread_cond_destroy(&queue->has_finished);
    pthread_mutex_destroy(&queue->lock);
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
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->has_work, NULL);
    pthread_cond_init(&queue->has_finished, NULL);
    queue->has_thread = backend_start_thread(&queue->thread, serve, queue, error);
    return api_object_finish(queue, queue->has_thread);
}

pw_device *pw_command_queue_device(const pw_command_queue *queue) {
    return queue->object.device;
}

void api_queue_add(pw_command_buffer *commands, pw_command_buffer_status status) {
    pw_command_queue *queue = commands->queue;
    pthread_mutex_lock(&queue->lock);
    if (commands->status == PW_COMMAND_BUFFER_STATUS_NOT_ENQUEUED) {
        *queue->end = commands;
        queue->end = &commands->next_in_queue;
    }
    commands->status = status;
    if (status == PW_COMMAND_BUFFER_STATUS_COMMITTED) {
        pw_retain(commands);
    }
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->has_work);
}

void api_queue_remove(pw_command_buffer *commands) {
    pw_command_queue *queue = commands->queue;
    pthread_mutex_lock(&queue->lock);
    unlink_command_buffer(queue, commands);
    pthread_cond_signal(&queue->has_work);
    pthread_mutex_unlock(&queue->lock);
}

// A waiter that gets there first submits to a GPU itself, which saves two wakings and finds the
// commands in its own cache. Handlers are promised the queue's thread, and CPU shaders its stack.
static bool waiter_can_run(const pw_command_queue *queue, const pw_command_buffer *commands) {
    return ready(queue) == commands && commands->handlers.count == 0 &&
           queue->object.device->backend->is_gpu;
}

// A handler runs on the queue's thread, and would wait for itself.
void api_queue_wait(pw_command_buffer *commands) {
    pw_command_queue *queue = commands->queue;
    if (pthread_equal(queue->thread, pthread_self())) {
        return;
    }
    pthread_mutex_lock(&queue->lock);
    if (waiter_can_run(queue, commands)) {
        run_first(queue);
        api_try_release(&commands->object); // The queue's reference; the waiter has another.
        if (ready(queue)) {
            pthread_cond_signal(&queue->has_work);
        }
    }
    while (!commands->has_left_queue) {
        pthread_cond_wait(&queue->has_finished, &queue->lock);
    }
    pthread_mutex_unlock(&queue->lock);
}

struct api_workspace *api_take_workspace(pw_command_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    struct api_workspace *spare = queue->spare_count ? queue->spares[--queue->spare_count] : NULL;
    pthread_mutex_unlock(&queue->lock);
    return spare ? spare : api_workspace_create();
}

void api_return_workspace(pw_command_queue *queue, struct api_workspace *workspace) {
    bool is_kept = api_workspace_reset(workspace);
    pthread_mutex_lock(&queue->lock);
    is_kept = is_kept && queue->spare_count < MAX_SPARE_WORKSPACES;
    if (is_kept) {
        queue->spares[queue->spare_count++] = workspace;
    }
    pthread_mutex_unlock(&queue->lock);
    if (!is_kept) {
        api_workspace_destroy(workspace);
    }
}
