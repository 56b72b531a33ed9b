// Parallel loops. The caller takes part and waits only for iterations that have begun, so nested
// loops finish even when every worker is busy.
#include "sdk/dispatch/internal.h"
#include "sdk/system/machine.h"

#include <stdlib.h>

struct loop {
    void (*function)(void *context, size_t index);
    void *context;
    size_t count;
    size_t thread_count;
    _Atomic size_t next;
    _Atomic size_t finished_count;
    _Atomic size_t users;
    dispatch_semaphore_t finished;
};

static void leave(struct loop *loop) {
    if (--loop->users == 0) {
        native_release(loop->finished);
        free(loop);
    }
}

static void take_iterations(struct loop *loop) {
    size_t taken = 0;
    for (size_t index; (index = loop->next++) < loop->count; taken++) {
        loop->function(loop->context, index);
    }
    if (taken && atomic_fetch_add(&loop->finished_count, taken) + taken == loop->count) {
        dispatch_semaphore_signal(loop->finished);
    }
}

static void help(void *loop) {
    take_iterations(loop);
    leave(loop);
}

static void lead(void *context) {
    struct loop *loop = context;
    for (size_t i = 1; i < loop->thread_count; i++) {
        dispatch_async_f(dispatch_get_global_queue(0, 0), loop, help);
    }
    take_iterations(loop);
    dispatch_semaphore_wait(loop->finished, DISPATCH_TIME_FOREVER);
    leave(loop);
}

void dispatch_apply_f(size_t count, dispatch_queue_t queue, void *context,
                      void (*function)(void *context, size_t index)) {
    if (!count) {
        return;
    }
    size_t processors = queue_is_serial(queue) ? 1 : machine_usable_processors();
    struct loop *loop = sdk_allocate(1, sizeof *loop);
    loop->function = function;
    loop->context = context;
    loop->count = count;
    loop->users = loop->thread_count = MINIMUM(count, processors);
    loop->finished = dispatch_semaphore_create(0);
    dispatch_sync_f(queue ? queue : dispatch_get_global_queue(0, 0), loop, lead);
}

static void call_with_index(void *block, size_t index) {
    BLOCK_CALL(void, block, index);
}

void dispatch_apply(size_t count, dispatch_queue_t queue, dispatch_apply_block_t block) {
    dispatch_apply_f(count, queue, block, call_with_index);
}
