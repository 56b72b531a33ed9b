#include "api/pipelines/depth_stencil.h"

const pw_depth_stencil_descriptor api_default_depth_stencil = {
    .label = "",
    .depth_compare_function = PW_COMPARE_FUNCTION_ALWAYS,
    .front_face_stencil = {PW_COMPARE_FUNCTION_ALWAYS, .read_mask = 0xff, .write_mask = 0xff},
    .back_face_stencil = {PW_COMPARE_FUNCTION_ALWAYS, .read_mask = 0xff, .write_mask = 0xff},
};

static bool resolve_comparison(pw_compare_function *function, pw_error *error) {
    *function = *function ? *function : PW_COMPARE_FUNCTION_ALWAYS;
    return api_check_enum(PW_ENUM_COMPARE_FUNCTION, *function, "a compare function", error);
}

static bool resolve_face(pw_stencil_descriptor *face, pw_error *error) {
    const pw_enum type = PW_ENUM_STENCIL_OPERATION;
    face->read_mask = face->read_mask ? face->read_mask & 0xff : 0xff;
    face->write_mask = face->write_mask ? face->write_mask & 0xff : 0xff;
    return resolve_comparison(&face->stencil_compare_function, error) &&
           api_check_enum(type, face->stencil_failure_operation, "a stencil operation", error) &&
           api_check_enum(type, face->depth_failure_operation, "a stencil operation", error) &&
           api_check_enum(type, face->depth_stencil_pass_operation, "a stencil operation", error);
}

pw_depth_stencil_state *pw_depth_stencil_state_create(pw_device *device,
                                                      const pw_depth_stencil_descriptor *descriptor,
                                                      pw_error *error) {
    if (!api_require(device, "the device", error) ||
        !api_require(descriptor, "the descriptor", error)) {
        return NULL;
    }
    pw_depth_stencil_state *state =
        api_object_create(sizeof *state, device, descriptor->label, NULL, error);
    if (!state) {
        return NULL;
    }
    state->descriptor = *descriptor;
    state->descriptor.label = ""; // Encoders copy the descriptor, and do not keep the state alive.
    return api_object_finish(state,
                             resolve_comparison(&state->descriptor.depth_compare_function, error) &&
                                 resolve_face(&state->descriptor.front_face_stencil, error) &&
                                 resolve_face(&state->descriptor.back_face_stencil, error));
}

bool api_uses_depth(const pw_depth_stencil_descriptor *state) {
    return state->is_depth_write_enabled ||
           state->depth_compare_function != PW_COMPARE_FUNCTION_ALWAYS;
}

static bool is_active(const pw_stencil_descriptor *face) {
    return face->stencil_compare_function != PW_COMPARE_FUNCTION_ALWAYS ||
           face->depth_failure_operation != PW_STENCIL_OPERATION_KEEP ||
           face->depth_stencil_pass_operation != PW_STENCIL_OPERATION_KEEP;
}

bool api_uses_stencil(const pw_depth_stencil_descriptor *state) {
    return is_active(&state->front_face_stencil) || is_active(&state->back_face_stencil);
}
