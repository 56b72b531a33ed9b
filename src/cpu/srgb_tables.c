// The sRGB tables of texels.h, filled when the program starts.
#include "cpu/texels.h"
#include <math.h>

float cpu_srgb_decoded[256];
uint32_t cpu_srgb_steps[CPU_SRGB_RANGE_COUNT];

static double decode(double code) {
    double encoded = code / 255;
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

// The bits of the least float that is encoded above `code`.
static uint32_t step_after(uint32_t code) {
    double step = decode(code + 0.5);
    return float_to_bits((float)step) + ((float)step < step);
}

__attribute__((constructor)) static void fill_tables(void) {
    for (uint32_t code = 0; code < COUNT_OF(cpu_srgb_decoded); code++) {
        cpu_srgb_decoded[code] = (float)decode(code);
    }
    uint32_t code = 0;
    uint32_t step = step_after(code);
    for (uint32_t range = 0; range < CPU_SRGB_RANGE_COUNT; range++) {
        uint32_t end = (CPU_SRGB_FIRST_RANGE + range + 1) << 16;
        cpu_srgb_steps[range] = code << 16;
        if (step < end) {
            cpu_srgb_steps[range] += end - step;
            step = step_after(++code);
        }
    }
}
