// Seeded random numbers for property tests.
#pragma once

#include "base/numbers/random.h"

static inline uint32_t random_below(uint64_t *state, uint32_t limit) {
    return (uint32_t)(random_next(state) % limit);
}

static inline float random_between(uint64_t *state, float low, float high) {
    return low + (high - low) * (float)(random_next(state) >> 40) * 0x1p-24F;
}
