#include "backend/thread.h"

#include "base/memory.h"
#include "base/system/host.h"
#include <errno.h>
#include <string.h>

struct start {
    void *(*run)(void *context);
    void *context;
    struct host_mode mode;
};

// A thread inherits the floating-point mode of its creator, and takes the process's locale.
static void *begin(void *allocated) {
    struct start start = *(struct start *)allocated;
    memory_free(allocated);
    host_adopt_thread(start.mode);
    return start.run(start.context);
}

void backend_block_signals(sigset_t *previous) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGPROF};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        sigdelset(&blocked, faults[i]);
    }
    pthread_sigmask(SIG_SETMASK, &blocked, previous);
}

bool backend_start_thread(pthread_t *thread, void *(*run)(void *context), void *context,
                          pw_error *error) {
    struct start *start = memory_allocate(1, sizeof *start);
    if (!start) {
        return error_out_of_memory(error);
    }
    *start = (struct start){run, context, host_lasting_mode()};
    sigset_t previous;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, BACKEND_STACK_SIZE);
    backend_block_signals(&previous);
    int result = memory_should_fail() ? ENOMEM : pthread_create(thread, &attributes, begin, start);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    if (result != 0) {
        memory_free(start);
    }
    return result == 0 ||
           error_set(error, RULE_OUT_OF_MEMORY, "cannot start a thread: %s", strerror(result));
}
