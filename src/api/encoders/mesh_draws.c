// Records draws of meshes.
#include "api/encoders/render_encoder.h"

#include "api/resources/resources.h"

void pw_render_encoder_set_object_threadgroup_memory_length(pw_render_encoder *encoder,
                                                            uint32_t length, uint32_t index) {
    if (api_is_recording(encoder)) {
        api_bind_threadgroup_memory(encoder->base.commands, &encoder->arguments[IR_STAGE_OBJECT],
                                    length, index);
    }
}

static bool check_threadgroup(pw_render_encoder *encoder, enum ir_stage stage, pw_size group) {
    const pw_render_pipeline *pipeline = encoder->pipeline;
    const struct ir_shader *shader = pipeline->shaders[stage];
    if (!shader) {
        return true;
    }
    uint32_t given = 0;
    ARRAY_FOR_EACH(binding, &shader->bindings) {
        if (binding->kind == IR_BINDING_THREADGROUP && binding->is_used && !binding->supply) {
            given += encoder->arguments[stage].threadgroup_lengths[binding->index];
        }
    }
    pw_threadgroup_limits limits =
        pw_render_pipeline_threadgroup_limits(pipeline, (pw_render_stage)stage);
    return api_check_threadgroup(encoder->base.commands, shader, limits, group) &&
           api_check_threadgroup_memory(encoder->base.commands, shader, given);
}

static bool check_object_grid(const struct backend_meshes *meshes, pw_error *error) {
    pw_size grid = meshes->grid;
    pw_size group = meshes->object_threadgroup;
    uint64_t longest = (uint64_t)grid.width * group.width | (uint64_t)grid.height * group.height |
                       (uint64_t)grid.depth * group.depth;
    uint64_t count = 0;
    bool overflows = __builtin_mul_overflow((uint64_t)grid.width * grid.height, grid.depth, &count);
    return (!overflows && (meshes->counts_threads || longest <= UINT32_MAX)) ||
           api_fail(
               error, RULE_GRID_SIZE,
               "a grid of %ux%ux%u for an object function has more threads than can be numbered",
               grid.width, grid.height, grid.depth);
}

// Without an object function, the grid is one of whole mesh threadgroups.
static bool resolve_mesh_grid(pw_command_buffer *commands, struct backend_meshes *meshes) {
    pw_size *grid = &meshes->grid;
    pw_size group = meshes->mesh_threadgroup;
    if (meshes->counts_threads) {
        *grid = (pw_size){grid->width / group.width, grid->height / group.height,
                          grid->depth / group.depth};
        meshes->counts_threads = false;
    }
    return backend_mesh_grid_fits(*grid) ||
           api_relax(commands->object.device, &commands->failure, RULE_MESH_GRID,
                     "the draw has %ux%ux%u mesh threadgroups, and the limits are %d along an axis "
                     "and %d in all",
                     grid->width, grid->height, grid->depth, PW_MAX_MESH_GRID_LENGTH,
                     PW_MAX_MESH_GRID_THREADGROUPS);
}

static const struct backend_meshes *describe_meshes(pw_render_encoder *encoder,
                                                    const pw_mesh_draw *draw) {
    pw_command_buffer *commands = encoder->base.commands;
    struct backend_meshes meshes = {
        .grid = draw->indirect_buffer ? (pw_size){0} : api_resolve_size(draw->grid),
        .counts_threads = draw->counts_threads && !draw->indirect_buffer,
        .object_threadgroup = api_resolve_size(draw->threads_per_object_threadgroup),
        .mesh_threadgroup = api_resolve_size(draw->threads_per_mesh_threadgroup),
    };
    bool is_valid = check_threadgroup(encoder, IR_STAGE_OBJECT, meshes.object_threadgroup) &&
                    check_threadgroup(encoder, IR_STAGE_MESH, meshes.mesh_threadgroup) &&
                    (encoder->pipeline->shaders[IR_STAGE_OBJECT]
                         ? check_object_grid(&meshes, &commands->failure)
                         : resolve_mesh_grid(commands, &meshes));
    return is_valid ? api_record_copy(commands, &meshes, sizeof meshes) : NULL;
}

void pw_render_encoder_draw_meshes(pw_render_encoder *encoder, const pw_mesh_draw *draw) {
    if (!api_begin_draw(encoder, BACKEND_DRAW_MESHES, draw)) {
        return;
    }
    uint32_t corner_count = encoder->pipeline->shaders[IR_STAGE_MESH]->mesh.corner_count;
    struct backend_draw record = {
        .kind = BACKEND_DRAW_MESHES,
        .primitive_type = corner_count == 1   ? PW_PRIMITIVE_TYPE_POINT
                          : corner_count == 2 ? PW_PRIMITIVE_TYPE_LINE
                                              : PW_PRIMITIVE_TYPE_TRIANGLE,
        .meshes = describe_meshes(encoder, draw),
    };
    if (record.meshes &&
        (!draw->indirect_buffer ||
         api_use_indirect_arguments(encoder, &record, draw->indirect_buffer,
                                    draw->indirect_buffer_offset, sizeof(uint32_t[3])))) {
        api_record_draw(encoder, &record, record.indirect || record.meshes->grid.width > 0);
    }
}
