// Every allocation that Pewter makes goes through here, so that tests can make any one fail.
#pragma once

#include "base/common.h"

// These return NULL on failure. New memory is zeroed, except what `memory_resize` adds and what
// `memory_allocate_aligned` returns.
void *memory_allocate(size_t count, size_t size);
void *memory_allocate_aligned(size_t alignment, size_t size);
void *memory_resize(void *memory, size_t count, size_t size);
char *memory_copy_string(const char *string);
void memory_free(void *memory);

// Runs `work`, and returns false if it was cut short because an arena could not grow. Code that
// keeps all of its memory in arenas therefore checks no allocation. Whatever else `work` acquires
// must be reachable from `context`, for the caller to release. Guards nest.
bool memory_guard(void (*work)(void *context), void *context);

// Leaves for the innermost guard of this thread.
_Noreturn void memory_exhausted(void);

// For tests: makes the allocation after the next `count` fail, once. Negative turns that off.
// Returns what was left of the previous count, which is negative if its failure has happened.
long memory_fail_after(long count);

// True if this allocation is the one to fail. For memory that comes from elsewhere, such as mmap.
bool memory_should_fail(void);
