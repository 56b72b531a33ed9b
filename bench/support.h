// What all of the benchmark's programs need. Unlike the library, they stop at the first failure.
#pragma once

#include "base/common.h"

_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1, 2);
void *allocate(size_t count, size_t size);
double milliseconds_now(void);

// A file in the program's own folder. The caller frees the path.
char *path_beside_program(const char *format, ...) PRINTF_LIKE(1, 2);
