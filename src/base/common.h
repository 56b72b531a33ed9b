// Small definitions that every folder uses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, arguments_at) \
    __attribute__((format(printf, format_at, arguments_at)))

// These evaluate their arguments more than once.
#define MINIMUM(a, b) ((a) < (b) ? (a) : (b))
#define MAXIMUM(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MINIMUM(MAXIMUM(value, low), high)

static inline uint64_t divide_rounding_up(uint64_t value, uint64_t divisor) {
    return (value + divisor - 1) / divisor;
}

// `alignment` is a power of two.
static inline uint64_t align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}
