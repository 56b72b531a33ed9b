// What a draw of meshes adds to a pipeline and to a pass. spirv/stages/meshes.c describes its
// stages.
#include "backend/slots.h"
#include "vulkan/render/render.h"

static struct vulkan_mesh_stage describe_stage(const struct backend_draw *draw, enum ir_stage stage,
                                               pw_size group) {
    const struct ir_shader *shader = draw->pipeline->shaders[stage];
    if (!shader) {
        return (struct vulkan_mesh_stage){0};
    }
    uint64_t end = 0;
    BACKEND_FOR_EACH_SLOT(binding, slot, shader, draw->bindings[stage]) {
        end =
            MAXIMUM(end, binding->kind == IR_BINDING_THREADGROUP ? slot->value + slot->length : 0);
    }
    return (struct vulkan_mesh_stage){{group.width, group.height, group.depth},
                                      MINIMUM(divide_rounding_up(end, 4), UINT16_MAX)};
}

void vulkan_add_meshes_to_key(struct vulkan_key *key, const struct backend_draw *draw) {
    key->render.object = describe_stage(draw, IR_STAGE_OBJECT, draw->meshes->object_threadgroup);
    key->render.mesh = describe_stage(draw, IR_STAGE_MESH, draw->meshes->mesh_threadgroup);
}

// An upper bound: each output takes 16 bytes, and each primitive has indices and a culling flag
// too.
static uint32_t output_bytes(const VkPhysicalDeviceMeshShaderPropertiesEXT *limits,
                             const struct ir_shader *shader) {
    uint32_t counts[2] = {0, 2};
    ARRAY_FOR_EACH(output, &shader->outputs) {
        counts[output->is_per_primitive] += divide_rounding_up(output->component_count, 4);
    }
    uint64_t vertices =
        align_up(shader->mesh.max_vertices, MAXIMUM(limits->meshOutputPerVertexGranularity, 1U));
    uint64_t primitives = align_up(shader->mesh.max_primitives,
                                   MAXIMUM(limits->meshOutputPerPrimitiveGranularity, 1U));
    return 16 * (counts[0] * vertices + counts[1] * primitives);
}

static bool check_limits(const struct vulkan_recorder *recorder, const struct ir_shader *shader,
                         const struct spirv_options *options) {
    const VkPhysicalDeviceMeshShaderPropertiesEXT *limits =
        &recorder->device->capabilities.mesh_limits;
    bool is_mesh = shader->stage == IR_STAGE_MESH;
    const uint32_t *size = options->local_size;
    const uint32_t *longest = is_mesh ? limits->maxMeshWorkGroupSize : limits->maxTaskWorkGroupSize;
    uint32_t shared = shader->summary.threadgroup_size + options->dynamic_threadgroup_size;
    uint32_t outputs = is_mesh ? output_bytes(limits, shader) : 0;
#define EITHER(name) (is_mesh ? limits->maxMesh##name : limits->maxTask##name)
    const struct {
        uint32_t wanted, limit;
        const char *what;
    } demands[] = {
        {size[0] * size[1] * size[2], EITHER(WorkGroupInvocations), "threads"},
        {size[0], longest[0], "threads along x"},
        {size[1], longest[1], "threads along y"},
        {size[2], longest[2], "threads along z"},
        {shared, MINIMUM(EITHER(SharedMemorySize), UINT16_MAX), "bytes of shared memory"},
        {shared + options->payload_length, EITHER(PayloadAndSharedMemorySize),
         "bytes of shared memory and payload"},
        {shader->mesh.max_vertices, limits->maxMeshOutputVertices, "vertices"},
        {shader->mesh.max_primitives, limits->maxMeshOutputPrimitives, "primitives"},
        {outputs, limits->maxMeshOutputMemorySize, "bytes of outputs"},
        {outputs + options->payload_length, limits->maxMeshPayloadAndOutputMemorySize,
         "bytes of outputs and payload"},
    };
#undef EITHER
    for (size_t i = 0; i < COUNT_OF(demands); i++) {
        if (demands[i].wanted > demands[i].limit) {
            return vulkan_refuse(recorder->device, recorder->error,
                                 "room for the %u %s of '%s'; its limit is %u", demands[i].wanted,
                                 demands[i].what, shader->name, demands[i].limit);
        }
    }
    return true;
}

bool vulkan_describe_mesh_stage(const struct vulkan_recorder *recorder,
                                const pw_render_pipeline *pipeline, enum ir_stage stage,
                                const struct vulkan_key *key, struct spirv_options *options) {
    const struct vulkan_mesh_stage *own =
        stage == IR_STAGE_MESH ? &key->render.mesh : &key->render.object;
    for (int axis = 0; axis < 3; axis++) {
        options->threadgroup_size[axis] = options->local_size[axis] = own->threadgroup_size[axis];
    }
    options->dynamic_threadgroup_size = 4 * own->argument_words;
    options->payload_length =
        pipeline->shaders[IR_STAGE_OBJECT] ? pipeline->descriptor.payload_memory_length : 0;
    return check_limits(recorder, pipeline->shaders[stage], options);
}

static bool has_indirect_grid(const struct backend_draw *draw) {
    return draw->kind == BACKEND_DRAW_MESHES && draw->indirect;
}

// The host reads and checks indirect grids, since one beyond the device's limits is undefined in
// Vulkan, and lavapipe crashes on it.
bool vulkan_read_mesh_grids(struct vulkan_recorder *recorder, struct backend_render_pass *pass) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        count += has_indirect_grid(&pass->draws[i]);
    }
    if (count == 0) {
        return true;
    }
    struct vulkan_scratch grids;
    if (!vulkan_take_scratch(recorder, count * sizeof(pw_size), &grids)) {
        return false;
    }
    for (const struct backend_draw *draw = pass->draws; draw < pass->draws + pass->draw_count;
         draw++) {
        if (has_indirect_grid(draw)) {
            vulkan_copy_bytes(recorder,
                              vulkan_place_of(draw->indirect->resource, draw->indirect->offset),
                              grids.place, sizeof(pw_size));
            grids.place.offset += sizeof(pw_size);
        }
    }
    if (!vulkan_flush(recorder)) {
        return false;
    }
    const pw_size *grid = (const pw_size *)grids.contents;
    struct backend_draw *draws =
        ARENA_ARRAY(&recorder->arena, struct backend_draw, pass->draw_count);
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        draws[i] = pass->draws[i];
        if (has_indirect_grid(&draws[i])) {
            struct backend_meshes *meshes = ARENA_NEW(&recorder->arena, struct backend_meshes);
            *meshes = *draws[i].meshes;
            meshes->grid = *grid++;
            draws[i].meshes = meshes;
            draws[i].indirect = NULL;
        }
    }
    pass->draws = draws;
    return true;
}

// Every device takes the largest grid of meshes that Metal does.
bool vulkan_issue_meshes(struct vulkan_recorder *recorder, const struct backend_draw *draw) {
    const VkPhysicalDeviceMeshShaderPropertiesEXT *limits =
        &recorder->device->capabilities.mesh_limits;
    pw_size grid = draw->meshes->grid;
    pw_size unit =
        draw->meshes->counts_threads ? draw->meshes->object_threadgroup : (pw_size){1, 1, 1};
    if (grid.width % unit.width || grid.height % unit.height || grid.depth % unit.depth) {
        return vulkan_refuse(recorder->device, recorder->error, "partial object threadgroups");
    }
    grid = (pw_size){grid.width / unit.width, grid.height / unit.height, grid.depth / unit.depth};
    const uint32_t *most = limits->maxTaskWorkGroupCount;
    if (!draw->pipeline->shaders[IR_STAGE_OBJECT] && !backend_mesh_grid_fits(grid)) {
        return true;
    }
    if (draw->pipeline->shaders[IR_STAGE_OBJECT] &&
        (grid.width > most[0] || grid.height > most[1] || grid.depth > most[2] ||
         (double)grid.width * grid.height * grid.depth > limits->maxTaskWorkGroupTotalCount)) {
        return vulkan_refuse(recorder->device, recorder->error,
                             "room for %ux%ux%u object threadgroups", grid.width, grid.height,
                             grid.depth);
    }
    vkCmdDrawMeshTasksEXT(recorder->commands, grid.width, grid.height, grid.depth);
    return true;
}
