// The threads that run work: the main thread, and workers that start when none is free. Work may
// block, so there can be more workers than processors.
#include "sdk/dispatch/internal.h"

enum {
    MAX_WORKERS = 256,
    IDLE_SECONDS = 5
};

static struct workers {
    struct work_list ready;
    size_t ready_count;
    size_t count;
    size_t idle_count;
    pthread_cond_t has_work;
} workers = {.has_work = PTHREAD_COND_INITIALIZER};

static struct work_list main_work;
static size_t main_work_count;
static pthread_cond_t main_has_work = PTHREAD_COND_INITIALIZER;

static void before_fork(void) {
    pthread_mutex_lock(&dispatch_lock);
}

static void after_fork(void) {
    pthread_mutex_unlock(&dispatch_lock);
}

// The child has none of the threads, so it must not count on them.
static void after_fork_in_child(void) {
    workers = (struct workers){0};
    main_has_work = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    timers_forget();
    after_fork();
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

void start_thread(void *(*function)(void *), void *argument) {
    pthread_t thread;
    int error = pthread_create(&thread, NULL, function, argument);
    if (error) {
        sdk_abort("cannot start a thread: %s", strerror(error));
    }
    pthread_detach(thread);
}

// Returns NULL when the worker has been idle for long enough to end.
static struct work *next_work(bool has_worked) {
    HOLD_LOCK(&dispatch_lock);
    workers.idle_count += has_worked;
    dispatch_time_t deadline = deadline_after(IDLE_SECONDS);
    while (!workers.ready.first && condition_wait(&workers.has_work, &dispatch_lock, deadline)) {
    }
    workers.idle_count--;
    if (!workers.ready.first) {
        workers.count--;
        return NULL;
    }
    workers.ready_count--;
    return work_list_take(&workers.ready);
}

static void *run_worker(void *unused) {
    for (struct work *work = next_work(false); work; work = next_work(true)) {
        work_run(work);
    }
    return unused;
}

void workers_add(struct work *work) {
    work_list_add(&workers.ready, work);
    if (++workers.ready_count > workers.idle_count && workers.count < MAX_WORKERS) {
        workers.count++;
        workers.idle_count++;
        start_thread(run_worker, NULL);
    }
    pthread_cond_signal(&workers.has_work);
}

void main_thread_add(struct work *work) {
    work_list_add(&main_work, work);
    main_work_count++;
    pthread_cond_signal(&main_has_work);
}

bool is_main_thread(void) {
    return gettid() == getpid();
}

static size_t wait_for_main_work(dispatch_time_t deadline) {
    HOLD_LOCK(&dispatch_lock);
    while (!main_work_count && condition_wait(&main_has_work, &dispatch_lock, deadline)) {
    }
    return main_work_count;
}

// Work that runs a loop of its own may have emptied the list.
static struct work *take_main_work(void) {
    HOLD_LOCK(&dispatch_lock);
    if (!main_work_count) {
        return NULL;
    }
    main_work_count--;
    return work_list_take(&main_work);
}

// Work that is added meanwhile waits for the next call, so that the caller gets its turn.
bool main_queue_run(dispatch_time_t deadline) {
    size_t count = wait_for_main_work(deadline);
    struct work *work;
    for (size_t i = 0; i < count && (work = take_main_work()); i++) {
        work_run(work);
    }
    return count;
}

void dispatch_main(void) {
    for (;;) {
        main_queue_run(DISPATCH_TIME_FOREVER);
    }
}
