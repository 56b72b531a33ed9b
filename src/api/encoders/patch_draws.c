// Records draws of patches.
#include "api/encoders/render_encoder.h"

#include "api/pipelines/geometry.h"
#include "api/resources/resources.h"
#include "base/numbers/floats.h"
#include <inttypes.h>

enum {
    FACTOR_ALIGNMENT = 4
};

void pw_render_encoder_set_tessellation_factor_buffer(pw_render_encoder *encoder, pw_buffer *buffer,
                                                      uint64_t offset, uint64_t instance_stride) {
    if (!api_is_recording(encoder)) {
        return;
    }
    pw_command_buffer *commands = encoder->base.commands;
    encoder->patches.factor_instance_stride = instance_stride;
    encoder->patches.factors = buffer ? api_use_range(commands, buffer, offset, 0, FACTOR_ALIGNMENT,
                                                      "the tessellation factor buffer")
                                      : NULL;
}

void pw_render_encoder_set_tessellation_factor_scale(pw_render_encoder *encoder, float scale) {
    HOST_CALL();
    if (api_is_recording(encoder)) {
        encoder->patches.factor_scale = half_to_float(half_from_float(scale));
    }
}

static bool resolve_control_points(const pw_render_pipeline *pipeline, const pw_patch_draw *draw,
                                   uint32_t *count, pw_error *error) {
    const struct ir_shader *vertex = pipeline->shaders[IR_STAGE_VERTEX];
    uint32_t declared = vertex->patch.control_point_count;
    *count = draw->control_point_count ? draw->control_point_count : declared;
    if (*count > PW_MAX_CONTROL_POINTS || (declared && *count != declared)) {
        return api_fail(error, RULE_CONTROL_POINTS,
                        "the draw has %u control points for each patch, and '%s' takes %s%u",
                        *count, vertex->name, declared ? "" : "at most ",
                        declared ? declared : PW_MAX_CONTROL_POINTS);
    }
    pw_control_point_index_type type = pipeline->descriptor.tessellation.control_point_index_type;
    return !type == !draw->control_point_index_buffer ||
           api_fail(error, RULE_CONTROL_POINTS,
                    "the draw has %s indices of control points, and the index type of pipeline "
                    "'%s' is %s",
                    type ? "no" : "a buffer with", api_name(pipeline),
                    pw_enum_name(PW_ENUM_CONTROL_POINT_INDEX_TYPE, type));
}

// The vertex function fetches the indices of control points, so shader validation checks their
// range.
static bool use_indices(pw_render_encoder *encoder, const pw_patch_draw *draw,
                        struct backend_patches *patches) {
    pw_command_buffer *commands = encoder->base.commands;
    if (draw->patch_index_buffer) {
        uint64_t count =
            draw->indirect_buffer ? 0 : (uint64_t)draw->patch_start + draw->patch_count;
        patches->patch_indices =
            api_use_range(commands, draw->patch_index_buffer, draw->patch_index_buffer_offset,
                          count * sizeof(uint32_t), sizeof(uint32_t), "the list of patch indices");
        if (!patches->patch_indices) {
            return false;
        }
    }
    if (!draw->control_point_index_buffer) {
        return true;
    }
    struct api_arguments *arguments = &encoder->arguments[IR_STAGE_VERTEX];
    patches->control_point_indices = arguments->control_point_indices = api_use_range(
        commands, draw->control_point_index_buffer, draw->control_point_index_buffer_offset, 0,
        api_control_point_index_size(encoder->pipeline), "the list of control point indices");
    arguments->is_current = false;
    return patches->control_point_indices != NULL;
}

// A patch whose factors are outside the buffer is left out.
static bool check_factors(const struct backend_draw *draw, pw_error *error) {
    const struct backend_binding *factors = draw->patches->factors;
    uint64_t end = backend_factors_offset(draw, draw->first + draw->count - 1,
                                          draw->base_instance + draw->instance_count - 1) +
                   backend_factors_size(draw->pipeline);
    return end <= factors->length ||
           api_relax(draw->pipeline->object.device, error, RULE_BUFFER_RANGE,
                     "the tessellation factors of the draw end at byte %" PRIu64
                     ", and buffer '%s' has %" PRIu64 " after its offset",
                     end, api_name(factors->resource), factors->length);
}

static const struct backend_patches *describe_patches(pw_render_encoder *encoder,
                                                      const pw_patch_draw *draw) {
    pw_command_buffer *commands = encoder->base.commands;
    struct backend_patches patches = encoder->patches;
    if (!encoder->pipeline->descriptor.tessellation.is_factor_scale_enabled) {
        patches.factor_scale = 1;
    }
    bool is_valid =
        api_require(patches.factors, "the tessellation factor buffer", &commands->failure) &&
        resolve_control_points(encoder->pipeline, draw, &patches.control_point_count,
                               &commands->failure) &&
        use_indices(encoder, draw, &patches);
    return is_valid ? api_record_copy(commands, &patches, sizeof patches) : NULL;
}

void pw_render_encoder_draw_patches(pw_render_encoder *encoder, const pw_patch_draw *draw) {
    if (!api_begin_draw(encoder, BACKEND_DRAW_PATCHES, draw)) {
        return;
    }
    struct backend_draw record = {
        .pipeline = encoder->pipeline,
        .kind = BACKEND_DRAW_PATCHES,
        .first = draw->patch_start,
        .count = MINIMUM(draw->patch_count, UINT32_MAX - draw->patch_start),
        .instance_count =
            draw->has_instance_count ? draw->instance_count : MAXIMUM(draw->instance_count, 1U),
        .base_instance = draw->base_instance,
        .patches = describe_patches(encoder, draw),
    };
    if (!record.patches) {
        return;
    }
    bool has_work = draw->indirect_buffer || (record.count > 0 && record.instance_count > 0);
    if (draw->indirect_buffer
            ? api_use_indirect_arguments(encoder, &record, draw->indirect_buffer,
                                         draw->indirect_buffer_offset,
                                         sizeof(pw_patch_draw_indirect_arguments))
            : !has_work || check_factors(&record, &encoder->base.commands->failure)) {
        api_record_draw(encoder, &record, has_work);
    }
}
