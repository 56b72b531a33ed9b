// Stops the program with a message, and allocates memory or aborts.
#include "sdk/objc/native.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    STATUS_UNSUPPORTED = 3
};

static void report(const char *format, va_list arguments, const char *ending) {
    fflush(stdout);
    flockfile(stderr);
    fputs("pewter: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs(ending, stderr);
    funlockfile(stderr);
}

void sdk_unsupported(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(format, arguments, " is not implemented\n");
    va_end(arguments);
    // Exit handlers would release objects that this thread and others are still using.
    fflush(NULL);
    _exit(STATUS_UNSUPPORTED);
}

void sdk_abort(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(format, arguments, "\n");
    va_end(arguments);
    abort();
}

static void *required(void *memory) {
    if (!memory) {
        sdk_abort("out of memory");
    }
    return memory;
}

void *sdk_allocate(size_t count, size_t size) {
    return required(calloc(MAXIMUM(count, 1), size));
}

void *sdk_allocate_aligned(size_t alignment, size_t size) {
    return memset(required(aligned_alloc(alignment, align_up(size, alignment))), 0, size);
}

void *sdk_resize(void *memory, size_t count, size_t size) {
    return required(reallocarray(memory, MAXIMUM(count, 1), size));
}

char *sdk_copy_text(const char *text) {
    return required(strdup(text));
}
