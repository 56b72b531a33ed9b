// Numbers that Metal leaves open, as measured on Apple's GPUs. Every device follows them.
#pragma once

#include "base/common.h"

// Alpha to coverage keeps ceil(alpha * samples - threshold) samples. These are the thresholds of a
// quad's pixels, row by row. With one sample, the threshold is 1/2 everywhere.
#define BACKEND_COVERAGE_DITHER \
    { 0.125F, 0.625F, 0.875F, 0.375F }

// Hexadecimal digit n, from the lowest, is the mask with which alpha to coverage keeps n samples.
static inline uint32_t backend_coverage_masks(uint32_t sample_count) {
    return sample_count == 4 ? 0xfb910 : 0x310;
}

// The steps of a 16-bit depth by which a draw is biased, if it has a constant or a slope at all.
static inline float backend_unorm_depth_bias(float constant) {
    return constant < 0 ? constant - 1 : constant + 1;
}
