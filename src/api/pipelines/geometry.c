#include "api/pipelines/geometry.h"

#include "api/pipelines/attributes.h"
#include "api/rules.h"

enum {
    DEFAULT_MAX_TESSELLATION_FACTOR = 16
};

static bool resolve_max_factor(pw_device *device, pw_tessellation_descriptor *tessellation,
                               pw_error *error) {
    uint32_t factor =
        tessellation->max_factor ? tessellation->max_factor : DEFAULT_MAX_TESSELLATION_FACTOR;
    pw_tessellation_partition_mode mode = tessellation->partition_mode;
    bool suits_mode = mode == PW_TESSELLATION_PARTITION_MODE_POW2
                          ? (factor & (factor - 1)) == 0
                          : mode == PW_TESSELLATION_PARTITION_MODE_INTEGER || factor % 2 == 0;
    tessellation->max_factor = MINIMUM(factor, (uint32_t)PW_MAX_TESSELLATION_FACTOR);
    return (suits_mode && factor <= PW_MAX_TESSELLATION_FACTOR) ||
           api_relax(device, error, RULE_TESSELLATION_FACTOR,
                     "maxTessellationFactor is %u, and the partition mode is %s", factor,
                     pw_enum_name(PW_ENUM_TESSELLATION_PARTITION_MODE, mode));
}

static bool resolve_tessellation(pw_render_pipeline *pipeline, pw_error *error) {
    pw_tessellation_descriptor *tessellation = &pipeline->descriptor.tessellation;
    return api_check_enum(PW_ENUM_TESSELLATION_PARTITION_MODE, tessellation->partition_mode,
                          "the partition mode", error) &&
           api_check_enum(PW_ENUM_TESSELLATION_FACTOR_STEP_FUNCTION,
                          tessellation->factor_step_function, "the factors' step function",
                          error) &&
           api_check_enum(PW_ENUM_CONTROL_POINT_INDEX_TYPE, tessellation->control_point_index_type,
                          "the control points' index type", error) &&
           api_check_enum(PW_ENUM_WINDING, tessellation->output_winding_order,
                          "the tessellator's winding", error) &&
           resolve_max_factor(pipeline->object.device, tessellation, error) &&
           api_fetch_attributes(pipeline->shaders[IR_STAGE_VERTEX],
                                &pipeline->descriptor.vertex_descriptor,
                                api_control_point_index_size(pipeline), error);
}

bool api_resolve_geometry(pw_render_pipeline *pipeline, pw_error *error) {
    uint32_t *view_count = &pipeline->descriptor.max_vertex_amplification_count;
    *view_count = MAXIMUM(*view_count, 1U);
    if (*view_count > PW_MAX_VERTEX_AMPLIFICATION_COUNT) {
        return api_fail(error, RULE_AMPLIFICATION_COUNT, "maxVertexAmplificationCount is %u",
                        *view_count);
    }
    BACKEND_FOR_EACH_STAGE(stage, pipeline) {
        const struct ir_binding *values =
            ir_find_supplied(pipeline->shaders[stage], IR_SUPPLY_DRAW_VALUES);
        pipeline->takes_draw_values |= values && values->is_used;
    }
    return api_draw_kind_of(pipeline) != BACKEND_DRAW_PATCHES ||
           resolve_tessellation(pipeline, error);
}

enum backend_draw_kind api_draw_kind_of(const pw_render_pipeline *pipeline) {
    const struct ir_shader *vertex = pipeline->shaders[IR_STAGE_VERTEX];
    if (vertex && !pipeline->is_for_tiles) {
        return vertex->patch.type ? BACKEND_DRAW_PATCHES : BACKEND_DRAW_PRIMITIVES;
    }
    return pipeline->is_for_tiles ? BACKEND_DRAW_TILES : BACKEND_DRAW_MESHES;
}
