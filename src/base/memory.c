#include "base/memory.h"

#include <setjmp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static atomic_long allocations_before_failure = -1;
static _Thread_local jmp_buf *innermost_guard;

long memory_fail_after(long count) {
    return atomic_exchange(&allocations_before_failure, count);
}

bool memory_should_fail(void) {
    if (atomic_load_explicit(&allocations_before_failure, memory_order_relaxed) < 0) {
        return false;
    }
    return atomic_fetch_sub(&allocations_before_failure, 1) == 0;
}

// Sizes are at least 1, so that NULL always means failure.
void *memory_allocate(size_t count, size_t size) {
    return memory_should_fail() ? NULL : calloc(MAXIMUM(count, 1), MAXIMUM(size, 1));
}

void *memory_allocate_aligned(size_t alignment, size_t size) {
    if (memory_should_fail() || size > SIZE_MAX - alignment) {
        return NULL;
    }
    return aligned_alloc(alignment, align_up(MAXIMUM(size, 1), alignment));
}

void *memory_resize(void *memory, size_t count, size_t size) {
    return memory_should_fail() ? NULL : reallocarray(memory, MAXIMUM(count, 1), MAXIMUM(size, 1));
}

char *memory_copy_string(const char *string) {
    return memory_should_fail() ? NULL : strdup(string);
}

void memory_free(void *memory) {
    free(memory);
}

bool memory_guard(void (*work)(void *context), void *context) {
    jmp_buf guard;
    jmp_buf *outer = innermost_guard;
    innermost_guard = &guard;
    if (setjmp(guard) != 0) {
        innermost_guard = outer;
        return false;
    }
    work(context);
    innermost_guard = outer;
    return true;
}

void memory_exhausted(void) {
    if (!innermost_guard) {
        abort(); // A fault in Pewter: every use of an arena belongs under a guard.
    }
    longjmp(*innermost_guard, 1);
}
