// What QuartzCore gives to C and C++ too.
#pragma once

#include <CoreGraphics/CoreGraphics.h>
#include <CoreVideo/CVDisplayLink.h>

// Seconds on the clock of mach_absolute_time.
CF_EXPORT CFTimeInterval CACurrentMediaTime(void);

typedef struct CAFrameRateRange {
    float minimum, maximum, preferred;
} CAFrameRateRange;

static const CAFrameRateRange CAFrameRateRangeDefault = {0, 0, 0};

static inline CAFrameRateRange CAFrameRateRangeMake(float minimum, float maximum, float preferred) {
    CAFrameRateRange range = {minimum, maximum, preferred};
    return range;
}
