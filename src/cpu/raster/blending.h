// How a colour attachment's blend is computed, worked out once for each pipeline.
//
// Apple's GPUs have no blend unit. Their compiler appends the blend to the fragment function, so
// it has the precision of the function's output, and fast maths fuses and regroups it. Recorded
// results can only be matched by rounding in the same places.
#pragma once

#include "backend/backend.h"
#include "base/formats/pixel_format.h"
#include "ir/ir.h"

// The ways to compute s * S + d * D, for a source S and a destination D with factors s and d.
enum raster_blend_form {
    BLEND_FUSED_DESTINATION,   // fma(d, D, s * S)
    BLEND_FUSED_SOURCE,        // fma(s, S, D), when d is 1.
    BLEND_MIX_TO_SOURCE,       // fma(s, S - D, D), when d is 1 - s.
    BLEND_MIX_TO_DESTINATION,  // fma(d, D - S, S), when s is 1 - d.
    BLEND_COMMON_DESTINATION,  // D * (S + d), when s is D.
    BLEND_SOURCE_PRODUCT,      // s * S, when d is 0.
    BLEND_DESTINATION_PRODUCT, // d * D, when s is 0.
    BLEND_UNFUSED,
};

// A blend factor that is `constant` + `slope` * the source's alpha.
struct raster_alpha_factor {
    float constant, slope;
    int32_t alpha_mask; // Zero if the slope is, so that an infinite alpha has no effect.
};

// Of the three colour channels, or of alpha.
struct raster_blend_equation {
    pw_blend_operation operation;
    pw_blend_factor source, destination;
    enum raster_blend_form form;
    struct raster_alpha_factor source_by_alpha, destination_by_alpha;
};

struct raster_blend {
    struct raster_blend_equation equations[2]; // For colour, and for alpha.
    bool is_half;                              // Every step rounds to half.
    // Sums whose factors depend only on the source's alpha: ordinary, premultiplied and additive
    // transparency. They get loops of their own.
    bool is_by_alpha;
};

struct raster_blend raster_blend_of(const pw_pipeline_color_attachment *state,
                                    const struct ir_stage_value *output, bool is_fast_math);
