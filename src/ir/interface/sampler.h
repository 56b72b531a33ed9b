// A sampler's whole state in 64 bits.
//
// A `constexpr sampler` is an IR_SAMPLER constant with these bits, so it can be copied, passed and
// stored like any other value. A back end may also use them as the resource id of a sampler made
// through the API; if it uses anything else, it leaves `is_state` clear. Zero in every other field
// is Metal's default, apart from `maximum_level`.
#pragma once

#include "base/common.h"

enum ir_filter {
    IR_FILTER_NEAREST,
    IR_FILTER_LINEAR,
    IR_FILTER_BICUBIC, // As either filter, it serves for both, and reads only the first level.
};

enum ir_mip_filter {
    IR_MIP_NONE,
    IR_MIP_NEAREST,
    IR_MIP_LINEAR,
};

enum ir_address_mode {
    IR_ADDRESS_CLAMP_TO_EDGE,
    IR_ADDRESS_MIRROR_CLAMP_TO_EDGE,
    IR_ADDRESS_REPEAT,
    IR_ADDRESS_MIRROR_REPEAT,
    IR_ADDRESS_CLAMP_TO_ZERO,
    IR_ADDRESS_CLAMP_TO_BORDER,
};

enum ir_border_color {
    IR_BORDER_TRANSPARENT_BLACK,
    IR_BORDER_OPAQUE_BLACK,
    IR_BORDER_OPAQUE_WHITE,
};

// A comparison is a set of these outcomes, so 0 is never, 3 is less or equal and 7 is always.
enum ir_compare {
    IR_COMPARE_LESS = 1,
    IR_COMPARE_EQUAL = 2,
    IR_COMPARE_GREATER = 4,
};

enum {
    IR_SAMPLER_LEVEL_SCALE = 256, // Level clamps have 8 fraction bits.
    IR_SAMPLER_LEVEL_LIMIT = 0xffff,
};

// <metal_texture> builds the same bits; the first field is the lowest.
union ir_sampler {
    uint64_t bits;
    struct {
        uint64_t magnify : 2;              // 0: enum ir_filter
        uint64_t minify : 2;               // 2: enum ir_filter
        uint64_t mip_filter : 2;           // 4: enum ir_mip_filter
        uint64_t address_s : 3;            // 6: enum ir_address_mode
        uint64_t address_t : 3;            // 9
        uint64_t address_r : 3;            // 12
        uint64_t pixel_coordinates : 1;    // 15
        uint64_t compare : 3;              // 16: enum ir_compare
        uint64_t border_color : 2;         // 19: enum ir_border_color
        uint64_t anisotropy_minus_one : 4; // 21
        uint64_t unused : 6;               // 25: zero
        uint64_t is_state : 1;             // 31: one
        uint64_t minimum_level : 16;       // 32
        uint64_t maximum_level : 16;       // 48: IR_SAMPLER_LEVEL_LIMIT for no clamp
    };
};

static inline bool ir_sampler_is_bicubic(union ir_sampler sampler) {
    return (sampler.magnify | sampler.minify) & IR_FILTER_BICUBIC;
}
