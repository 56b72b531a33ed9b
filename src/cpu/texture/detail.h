// Chooses levels of detail. For *_simd.c files.
#pragma once

#include "cpu/texture/fetch.h"
#include "ir/interface/sampler.h"

#define QUAD_TOP_LEFT(lane) ((lane) & ~3)
#define QUAD_TOP_RIGHT(lane) (((lane) & ~3) + 1)
#define QUAD_BOTTOM_LEFT(lane) (((lane) & ~3) + 2)

// A quad shares one pair of differences, and so one level of detail.
SIMD_INLINE simd_float quad_step_x(simd_float value) {
    return SIMD_SHUFFLE(value, value, QUAD_TOP_RIGHT) - SIMD_SHUFFLE(value, value, QUAD_TOP_LEFT);
}

SIMD_INLINE simd_float quad_step_y(simd_float value) {
    return SIMD_SHUFFLE(value, value, QUAD_BOTTOM_LEFT) - SIMD_SHUFFLE(value, value, QUAD_TOP_LEFT);
}

// The base 2 logarithm of a length, from its square. It is rounded to 8 fraction bits, so that
// noise in the coordinates cannot tip a one-to-one mapping into the next level or the other filter.
SIMD_INLINE simd_float detail_from_squared_length(simd_float squared) {
    simd_int bits = (simd_int)simd_clamp_float(squared, 0x1p-100F, 0x1p100F);
    simd_float excess = (simd_float)((bits & 0x7fffff) | 0x3f800000) - 1;
    // log2(1 + x) = x + x (1 - x) p(x) is exact at both ends, and within 0.0002 between them.
    simd_float curve =
        simd_multiply_add(excess, simd_splat_float(0.0803073F), simd_splat_float(-0.2366934F));
    curve = simd_multiply_add(excess, curve, simd_splat_float(0.4380733F));
    simd_float fraction = simd_multiply_add(excess * (1 - excess), curve, excess);
    simd_int fixed = simd_round_to_int(fraction * 128) + ((bits >> 23) - 127) * 128;
    return simd_to_float(fixed) * (1.0F / 256);
}

// The whole part of that, or 0 if it is negative, in far fewer steps one after another.
SIMD_INLINE simd_int whole_detail_from_squared_length(simd_float squared) {
    enum {
        ROUNDED_UP = 0xb1eb // How many of the largest mantissas give the next whole number.
    };
    simd_int bits = (simd_int)simd_maximum_float(squared, simd_splat_float(1));
    return (bits + (ROUNDED_UP - (127 << 23))) >> 24;
}

SIMD_INLINE simd_float detail_clamp(union ir_sampler sampler, simd_float detail) {
    return simd_clamp_float(detail, (float)sampler.minimum_level / IR_SAMPLER_LEVEL_SCALE,
                            (float)sampler.maximum_level / IR_SAMPLER_LEVEL_SCALE);
}

struct level_choice {
    simd_int first;
    simd_float weight; // Of the next.
};

// `detail` has been through `detail_clamp`.
SIMD_INLINE struct level_choice detail_choose_levels(const struct cpu_texture *texture,
                                                     enum ir_mip_filter filter, simd_float detail) {
    int32_t last = filter == IR_MIP_NONE ? 0 : (int32_t)texture->level_count - 1;
    detail = simd_minimum_float(detail, simd_splat_float((float)last));
    if (filter != IR_MIP_LINEAR) {
        simd_int nearest = -simd_floor_to_int(0.5F - detail); // A tie takes the finer level.
        return (struct level_choice){nearest, simd_splat_float(0)};
    }
    simd_int first = simd_to_int(detail);
    return (struct level_choice){first, detail - simd_to_float(first)};
}

// The first level if `which` is 0, and else the next, where there is one.
SIMD_INLINE simd_int detail_level(const struct cpu_texture *texture,
                                  const struct level_choice *levels, int which) {
    return which ? simd_minimum(levels->first + 1, simd_splat((int32_t)texture->level_count - 1))
                 : levels->first;
}
