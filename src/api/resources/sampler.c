// Samplers, which are nothing but their state packed as the IR packs a constexpr sampler's.
#include "api/resources/resources.h"

#include "ir/interface/sampler.h"
#include <math.h>

enum {
    MAX_ANISOTROPY = 16
};

// The public enums are in the IR's order, so their values go into the bits as they are.
_Static_assert((int)PW_SAMPLER_FILTER_LINEAR == IR_FILTER_LINEAR, "filters");
_Static_assert((int)PW_SAMPLER_MIP_FILTER_LINEAR == IR_MIP_LINEAR, "mip filters");
_Static_assert((int)PW_SAMPLER_ADDRESS_MODE_CLAMP_TO_ZERO == IR_ADDRESS_CLAMP_TO_ZERO, "addresses");
_Static_assert((int)PW_SAMPLER_BORDER_COLOR_OPAQUE_WHITE == IR_BORDER_OPAQUE_WHITE, "borders");
_Static_assert(PW_COMPARE_FUNCTION_GREATER - PW_COMPARE_FUNCTION_NEVER == IR_COMPARE_GREATER,
               "tests");

static bool check_enums(const pw_sampler_descriptor *state, pw_error *error) {
    const pw_enum address = PW_ENUM_SAMPLER_ADDRESS_MODE;
    return api_check_enum(PW_ENUM_SAMPLER_FILTER, state->min_filter, "min_filter", error) &&
           api_check_enum(PW_ENUM_SAMPLER_FILTER, state->mag_filter, "mag_filter", error) &&
           api_check_enum(PW_ENUM_SAMPLER_MIP_FILTER, state->mip_filter, "mip_filter", error) &&
           api_check_enum(address, state->s_address_mode, "s_address_mode", error) &&
           api_check_enum(address, state->t_address_mode, "t_address_mode", error) &&
           api_check_enum(address, state->r_address_mode, "r_address_mode", error) &&
           api_check_enum(PW_ENUM_SAMPLER_BORDER_COLOR, state->border_color, "border_color",
                          error) &&
           api_check_enum(PW_ENUM_COMPARE_FUNCTION, state->compare_function, "compare_function",
                          error);
}

static bool repeats(pw_sampler_address_mode mode) {
    return mode == PW_SAMPLER_ADDRESS_MODE_REPEAT || mode == PW_SAMPLER_ADDRESS_MODE_MIRROR_REPEAT;
}

static bool check_state(const pw_sampler_descriptor *state, pw_error *error) {
    if (state->max_anisotropy > MAX_ANISOTROPY) {
        return api_fail(error, RULE_SAMPLER_RANGE, "maxAnisotropy is %u, and must be 1 to %d",
                        state->max_anisotropy, MAX_ANISOTROPY);
    }
    if (!(state->lod_min_clamp <= state->lod_max_clamp)) {
        return api_fail(error, RULE_SAMPLER_RANGE,
                        "lodMinClamp is %g, and must be at most lodMaxClamp, which is %g",
                        state->lod_min_clamp, state->lod_max_clamp);
    }
    bool is_plain = state->min_filter == state->mag_filter && state->max_anisotropy == 1 &&
                    state->mip_filter == PW_SAMPLER_MIP_FILTER_NOT_MIPMAPPED &&
                    !repeats(state->s_address_mode) && !repeats(state->t_address_mode) &&
                    !repeats(state->r_address_mode);
    return !state->pixel_coordinates || is_plain ||
           api_fail(
               error, RULE_SAMPLER_PIXEL_COORDINATES,
               "a sampler in pixel coordinates must clamp, have equal filters, and use neither "
               "mipmaps nor anisotropy");
}

static uint32_t fixed_level(float level) {
    return (uint32_t)fminf(fmaxf(roundf(level * IR_SAMPLER_LEVEL_SCALE), 0),
                           IR_SAMPLER_LEVEL_LIMIT);
}

// Apple's GPUs give an axis that clamps to zero the sampler's border colour.
static uint32_t address_mode(const pw_sampler_descriptor *state, pw_sampler_address_mode mode) {
    bool has_color = state->border_color != PW_SAMPLER_BORDER_COLOR_TRANSPARENT_BLACK;
    return has_color && mode == PW_SAMPLER_ADDRESS_MODE_CLAMP_TO_ZERO ? IR_ADDRESS_CLAMP_TO_BORDER
                                                                      : mode;
}

static uint64_t pack(const pw_sampler_descriptor *state) {
    union ir_sampler sampler = {
        .magnify = state->mag_filter,
        .minify = state->min_filter,
        .mip_filter = state->mip_filter,
        .address_s = address_mode(state, state->s_address_mode),
        .address_t = address_mode(state, state->t_address_mode),
        .address_r = address_mode(state, state->r_address_mode),
        .pixel_coordinates = state->pixel_coordinates,
        .compare =
            state->compare_function ? state->compare_function - PW_COMPARE_FUNCTION_NEVER : 0,
        .border_color = state->border_color,
        .anisotropy_minus_one = state->max_anisotropy - 1,
        .is_state = 1,
        .minimum_level = fixed_level(state->lod_min_clamp),
        .maximum_level = fixed_level(state->lod_max_clamp),
    };
    return sampler.bits;
}

pw_sampler_descriptor api_describe_sampler(uint64_t bits) {
    const union ir_sampler sampler = {bits};
    return (pw_sampler_descriptor){
        .mag_filter = sampler.magnify,
        .min_filter = sampler.minify,
        .mip_filter = sampler.mip_filter,
        .s_address_mode = sampler.address_s,
        .t_address_mode = sampler.address_t,
        .r_address_mode = sampler.address_r,
        .pixel_coordinates = sampler.pixel_coordinates,
        .compare_function = sampler.compare + PW_COMPARE_FUNCTION_NEVER,
        .border_color = sampler.border_color,
        .max_anisotropy = sampler.anisotropy_minus_one + 1,
        .lod_min_clamp = (float)sampler.minimum_level / IR_SAMPLER_LEVEL_SCALE,
        .lod_max_clamp = (float)sampler.maximum_level / IR_SAMPLER_LEVEL_SCALE,
        .has_lod_max_clamp = sampler.maximum_level != IR_SAMPLER_LEVEL_LIMIT,
    };
}

pw_sampler *pw_sampler_create(pw_device *device, const pw_sampler_descriptor *descriptor,
                              pw_error *error) {
    HOST_CALL();
    if (!api_require(device, "the device", error) ||
        !api_require(descriptor, "the descriptor", error)) {
        return NULL;
    }
    pw_sampler_descriptor state = *descriptor;
    state.max_anisotropy = MAXIMUM(state.max_anisotropy, 1U);
    if (state.lod_max_clamp == 0 && !state.has_lod_max_clamp) {
        state.lod_max_clamp = INFINITY;
    }
    if (!check_enums(&state, error) || !check_state(&state, error)) {
        return NULL;
    }
    pw_sampler *sampler = api_object_create(sizeof *sampler, device, state.label, NULL, error);
    if (sampler) {
        sampler->bits = pack(&state);
    }
    return sampler;
}

uint64_t pw_sampler_gpu_resource_id(const pw_sampler *sampler) {
    for (int i = 0; sampler && i < BACKEND_MAX_EXPOSED_SAMPLERS; i++) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&sampler->object.device->exposed_samplers[i], &found,
                                           sampler->bits) ||
            found == sampler->bits) {
            break;
        }
    }
    return sampler ? sampler->bits : 0;
}
