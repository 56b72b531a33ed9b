#include "cpu/raster/blending.h"
#include <string.h>

// In the enum, each "one minus" factor follows its counterpart.
static bool is_one_minus(pw_blend_factor factor, pw_blend_factor other) {
    const uint32_t counterparts =
        1U << PW_BLEND_FACTOR_SOURCE_COLOR | 1U << PW_BLEND_FACTOR_SOURCE_ALPHA |
        1U << PW_BLEND_FACTOR_DESTINATION_COLOR | 1U << PW_BLEND_FACTOR_DESTINATION_ALPHA |
        1U << PW_BLEND_FACTOR_BLEND_COLOR | 1U << PW_BLEND_FACTOR_BLEND_ALPHA;
    return (counterparts >> other & 1) && factor == other + 1;
}

// Apple's compiler sees a mix only where the factor has the shape of the value: it does not when
// an alpha has been spread over the colour channels.
static bool is_mix(pw_blend_factor weight, pw_blend_factor rest, bool is_alpha) {
    return is_one_minus(rest, weight) &&
           (is_alpha || weight == PW_BLEND_FACTOR_SOURCE_COLOR ||
            weight == PW_BLEND_FACTOR_DESTINATION_COLOR || weight == PW_BLEND_FACTOR_BLEND_COLOR);
}

static enum raster_blend_form form_of(const struct raster_blend_equation *equation, bool is_alpha,
                                      bool is_fast_math) {
    pw_blend_factor source = equation->source;
    pw_blend_factor destination = equation->destination;
    bool adds = equation->operation == PW_BLEND_OPERATION_ADD;
    if (source == PW_BLEND_FACTOR_ZERO || destination == PW_BLEND_FACTOR_ZERO) {
        return !adds || source == destination   ? BLEND_UNFUSED
               : source == PW_BLEND_FACTOR_ZERO ? BLEND_DESTINATION_PRODUCT
                                                : BLEND_SOURCE_PRODUCT;
    }
    if (!is_fast_math) {
        return BLEND_UNFUSED;
    }
    if (destination == PW_BLEND_FACTOR_ONE) {
        return BLEND_FUSED_SOURCE;
    }
    if (adds && is_mix(source, destination, is_alpha)) {
        return BLEND_MIX_TO_SOURCE;
    }
    if (adds && is_mix(destination, source, is_alpha)) {
        return BLEND_MIX_TO_DESTINATION;
    }
    bool is_common = source == PW_BLEND_FACTOR_DESTINATION_COLOR ||
                     (is_alpha && source == PW_BLEND_FACTOR_DESTINATION_ALPHA);
    return is_common ? BLEND_COMMON_DESTINATION : BLEND_FUSED_DESTINATION;
}

static bool as_alpha_factor(pw_blend_factor factor, struct raster_alpha_factor *result) {
    bool is_inverse = factor == PW_BLEND_FACTOR_ONE_MINUS_SOURCE_ALPHA;
    bool uses_alpha = is_inverse || factor == PW_BLEND_FACTOR_SOURCE_ALPHA;
    *result = (struct raster_alpha_factor){
        .constant = is_inverse || factor == PW_BLEND_FACTOR_ONE ? 1 : 0,
        .slope = is_inverse ? -1 : (float)uses_alpha,
        .alpha_mask = uses_alpha ? -1 : 0,
    };
    return uses_alpha || factor == PW_BLEND_FACTOR_ONE || factor == PW_BLEND_FACTOR_ZERO;
}

// The packed 16-bit and the extended-range formats blend in half whatever the output is, and other
// formats that half cannot hold blend in float.
static bool blends_in_half(const struct pixel_format *format, const struct ir_stage_value *output) {
    uint32_t bits = MAXIMUM(format->channels[0].bits, format->channels[3].bits);
    bool fits = bits <= (format->encoding == CHANNEL_FLOAT ? 16U : 8U);
    bool is_half_output = strncmp(output->type_name, "half", strlen("half")) == 0;
    return format->encoding == CHANNEL_EXTENDED_RANGE ||
           (fits && (is_half_output || format->is_packed));
}

struct raster_blend raster_blend_of(const pw_pipeline_color_attachment *state,
                                    const struct ir_stage_value *output, bool is_fast_math) {
    const struct pixel_format *format = pixel_format_get(state->pixel_format);
    struct raster_blend blend = {
        .equations = {{state->rgb_blend_operation, state->source_rgb_blend_factor,
                       state->destination_rgb_blend_factor},
                      {state->alpha_blend_operation, state->source_alpha_blend_factor,
                       state->destination_alpha_blend_factor}},
        .is_half = blends_in_half(format, output),
        .is_by_alpha = state->is_blending_enabled && !format->is_packed &&
                       format->encoding != CHANNEL_EXTENDED_RANGE,
    };
    for (int i = 0; i < 2; i++) {
        struct raster_blend_equation *equation = &blend.equations[i];
        equation->form = form_of(equation, i == 1, is_fast_math);
        blend.is_by_alpha &=
            equation->operation == PW_BLEND_OPERATION_ADD &&
            (equation->source != PW_BLEND_FACTOR_ZERO ||
             equation->destination != PW_BLEND_FACTOR_ZERO) &&
            as_alpha_factor(equation->source, &equation->source_by_alpha) &&
            as_alpha_factor(equation->destination, &equation->destination_by_alpha);
    }
    return blend;
}
