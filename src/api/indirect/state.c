// The fixed-function state that the commands of a buffer set, where they do not inherit it.
#include "api/indirect/indirect.h"

#include "api/pipelines/depth_stencil.h"

// ---- Encoding

// NULL after a failure. `sets` is the offset of the descriptor's flag.
static struct indirect_state *find_state(pw_indirect_command_buffer *commands, uint32_t number,
                                         size_t sets, const char *what, pw_error *error) {
    bool is_settable =
        api_check_command_range(commands, number, 1, error) &&
        (*((const bool *)&commands->descriptor + sets) ||
         api_fail(error, RULE_INDIRECT_COMMAND, "a command sets its %s, and '%s' inherits that",
                  what, api_name(commands)));
    return is_settable ? &api_command_at(commands, number)->state : NULL;
}

#define FIND_STATE(flag, what) \
    find_state(commands, number, offsetof(pw_indirect_command_buffer_descriptor, flag), what, error)

bool pw_indirect_command_set_depth_stencil_state(pw_indirect_command_buffer *commands,
                                                 uint32_t number, pw_depth_stencil_state *state,
                                                 pw_error *error) {
    struct indirect_state *own = FIND_STATE(sets_depth_stencil_state, "depth-stencil state");
    if (own) {
        own->depth_stencil = pw_depth_stencil_state_gpu_resource_id(state);
    }
    return own != NULL;
}

bool pw_indirect_command_set_depth_bias(pw_indirect_command_buffer *commands, uint32_t number,
                                        float bias, float slope_scale, float clamp,
                                        pw_error *error) {
    struct indirect_state *own = FIND_STATE(sets_depth_bias, "depth bias");
    if (own) {
        own->depth_bias = bias;
        own->depth_slope_scale = slope_scale;
        own->depth_bias_clamp = clamp;
    }
    return own != NULL;
}

static bool set_enum(uint32_t *member, pw_enum type, uint32_t value, pw_error *error) {
    if (!api_check_enum(type, value, "a command's state", error)) {
        return false;
    }
    *member = value;
    return true;
}

bool pw_indirect_command_set_depth_clip_mode(pw_indirect_command_buffer *commands, uint32_t number,
                                             pw_depth_clip_mode mode, pw_error *error) {
    struct indirect_state *own = FIND_STATE(sets_depth_clip_mode, "depth clip mode");
    return own && set_enum(&own->depth_clip_mode, PW_ENUM_DEPTH_CLIP_MODE, mode, error);
}

bool pw_indirect_command_set_cull_mode(pw_indirect_command_buffer *commands, uint32_t number,
                                       pw_cull_mode mode, pw_error *error) {
    struct indirect_state *own = FIND_STATE(sets_cull_mode, "cull mode");
    return own && set_enum(&own->cull_mode, PW_ENUM_CULL_MODE, mode, error);
}

bool pw_indirect_command_set_front_facing(pw_indirect_command_buffer *commands, uint32_t number,
                                          pw_winding winding, pw_error *error) {
    struct indirect_state *own = FIND_STATE(sets_front_facing, "winding");
    return own && set_enum(&own->front_facing, PW_ENUM_WINDING, winding, error);
}

bool pw_indirect_command_set_triangle_fill_mode(pw_indirect_command_buffer *commands,
                                                uint32_t number, pw_triangle_fill_mode mode,
                                                pw_error *error) {
    struct indirect_state *own = FIND_STATE(sets_triangle_fill_mode, "fill mode");
    return own && set_enum(&own->fill_mode, PW_ENUM_TRIANGLE_FILL_MODE, mode, error);
}

// ---- Executing

void api_replay_state(const pw_indirect_command_buffer *commands,
                      const struct indirect_state *state, pw_render_encoder *encoder) {
    const pw_indirect_command_buffer_descriptor *flags = &commands->descriptor;
    if (flags->sets_depth_stencil_state) {
        pw_render_encoder_set_depth_stencil_state(encoder, NULL);
        encoder->state.depth_stencil = api_depth_stencil_of_id(state->depth_stencil);
    }
    if (flags->sets_depth_bias) {
        pw_render_encoder_set_depth_bias(encoder, state->depth_bias, state->depth_slope_scale,
                                         state->depth_bias_clamp);
    }
    if (flags->sets_depth_clip_mode) {
        pw_render_encoder_set_depth_clip_mode(encoder, state->depth_clip_mode);
    }
    if (flags->sets_cull_mode) {
        pw_render_encoder_set_cull_mode(encoder, state->cull_mode);
    }
    if (flags->sets_front_facing) {
        pw_render_encoder_set_front_facing(encoder, state->front_facing);
    }
    if (flags->sets_triangle_fill_mode) {
        pw_render_encoder_set_triangle_fill_mode(encoder, state->fill_mode);
    }
}
