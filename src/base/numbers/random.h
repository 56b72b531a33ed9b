// Pseudo-random numbers that are the same on every machine.
#pragma once

#include "base/common.h"

// SplitMix64, by Steele, Lea and Flood. Any state is a good seed.
static inline uint64_t random_next(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}
