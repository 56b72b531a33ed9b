// Apple's GPUs take a denormal float for zero, as an operand and as a result. So does the
// processor, at no cost, in the mode that this sets.
#pragma once

#include "base/common.h"

// Sets that mode until the enclosing block ends. A compiler may move arithmetic across either end,
// so the block should do its own in a call, or from and to volatile variables.
#define FLUSH_DENORMALS()                                                                     \
    __attribute__((cleanup(denormals_restore), unused)) const uint64_t mode_before_flushing = \
        denormals_flush()

// These are for the macro.
uint64_t denormals_flush(void);
void denormals_restore(const uint64_t *mode);
