#include "backend/thread.h"

#include "base/memory.h"
#include <errno.h>
#include <signal.h>
#include <string.h>

bool backend_start_thread(pthread_t *thread, void *(*run)(void *context), void *context,
                          pw_error *error) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGPROF};
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        sigdelset(&blocked, faults[i]);
    }
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, BACKEND_STACK_SIZE);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    int result = memory_should_fail() ? ENOMEM : pthread_create(thread, &attributes, run, context);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return result == 0 || error_set(error, PW_STATUS_OUT_OF_MEMORY, "out-of-memory",
                                    "cannot start a thread: %s", strerror(result));
}
