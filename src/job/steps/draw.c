// Reads one draw of a `render` step: its pipeline, its settings, its bindings and its counts.
#include "job/steps/draw.h"

#include "base/formats/indices.h"
#include "job/library.h"
#include "job/resources/function_tables.h"
#include "job/steps/draw_keys.h"
#include <string.h>

// The API would read a step rate of 0 as its default, 1, so that is refused here.
static void check_step_rates(struct job *job, const struct job_node *node,
                             const pw_vertex_descriptor *descriptor) {
    for (uint32_t i = 0; i < PW_MAX_BUFFERS; i++) {
        const pw_vertex_buffer_layout *layout = &descriptor->layouts[i];
        if (layout->step_rate == 0 && layout->step_function != PW_VERTEX_STEP_FUNCTION_CONSTANT) {
            job_fail(job, job_find(node, "vertexDescriptor"),
                     "layout %u has a 'stepRate' of 0, which is only for 'stepFunction: constant'",
                     i);
        }
    }
}

// Fills in the pipeline's settings that follow from the keys of the draw.
static void complete_pipeline(struct job *job, const struct job_node *node,
                              struct job_draw_description *description) {
    pw_render_pipeline_descriptor *pipeline = &description->pipeline;
    pipeline->tessellation.is_factor_scale_enabled =
        job_find(node, "tessellationFactorScale") != NULL;
    if (!job_find(node, "tessellationControlPointIndexType")) {
        pipeline->tessellation.control_point_index_type = job_control_point_index_type(job, node);
    }
    if (!pipeline->max_vertex_amplification_count) {
        pipeline->max_vertex_amplification_count = description->settings.view_count;
    }
}

static pw_function **function_of(pw_render_pipeline_descriptor *pipeline, pw_render_stage stage) {
    pw_function **functions[PW_RENDER_STAGE_COUNT] = {
        [PW_RENDER_STAGE_VERTEX] = &pipeline->vertex_function,
        [PW_RENDER_STAGE_OBJECT] = &pipeline->object_function,
        [PW_RENDER_STAGE_MESH] = &pipeline->mesh_function,
        [PW_RENDER_STAGE_FRAGMENT] = &pipeline->fragment_function,
        [PW_RENDER_STAGE_TILE] = &pipeline->tile_function,
    };
    return functions[stage];
}

static void find_functions(struct job *job, const struct job_node *node,
                           struct job_draw_description *description) {
    pw_render_pipeline_descriptor *descriptor = &description->pipeline;
    if (description->functions[PW_RENDER_STAGE_TILE]) {
        job_forbid_keys(job, node,
                        JOB_WORDS("vertexFunction", "objectFunction", "meshFunction",
                                  "fragmentFunction", "vertexCount", "mesh", "indexBuffer",
                                  "indirectBuffer"),
                        "to a tile function");
        descriptor->tile_function = job_find_function(
            job, description->functions[PW_RENDER_STAGE_TILE], description->constants);
        return;
    }
    job_forbid_keys(job, node, JOB_WORDS("threadsPerTile"), "without 'tileFunction'");
    if (description->functions[PW_RENDER_STAGE_OBJECT] ||
        description->functions[PW_RENDER_STAGE_MESH]) {
        job_require(job, node, "meshFunction");
        job_forbid_keys(job, node, JOB_WORDS("vertexFunction"), "with 'meshFunction'");
    } else {
        job_require(job, node, "vertexFunction");
        job_forbid_keys(job, node, JOB_WORDS("threads", "threadgroups"), "without 'meshFunction'");
    }
    for (uint32_t stage = 0; stage < PW_RENDER_STAGE_COUNT; stage++) {
        if (description->functions[stage]) {
            *function_of(descriptor, stage) =
                job_find_function(job, description->functions[stage], description->constants);
        }
    }
}

static pw_render_pipeline *find_pipeline(struct job *job, const struct job_draw *draw,
                                         struct job_draw_description *description) {
    const struct job_node *node = draw->place;
    pw_render_pipeline_descriptor *descriptor = &description->pipeline;
    for (uint32_t stage = 0; stage < PW_RENDER_STAGE_COUNT; stage++) {
        if (draw->bindings[stage].reached) {
            job_read_linked_functions(job, description->linked_functions[stage],
                                      draw->bindings[stage].reached,
                                      &descriptor->linked_functions[stage]);
        }
    }
    void **pipeline = job_shared_object(job, "render pipeline", descriptor, sizeof *descriptor);
    if (!*pipeline) {
        *pipeline = job_keep(job, node,
                             pw_render_pipeline_create(job->device, descriptor, &job->api_error));
    }
    return *pipeline;
}

static pw_depth_stencil_state *find_depth_stencil(struct job *job, const struct job_node *node) {
    pw_depth_stencil_descriptor *descriptor =
        ARENA_NEW(&job->scratch.arena, pw_depth_stencil_descriptor);
    job_read_keys(job, node, job_depth_stencil_keys, descriptor);
    void **state = job_shared_object(job, "depth stencil", descriptor, sizeof *descriptor);
    if (!*state) {
        *state = job_keep(job, node,
                          pw_depth_stencil_state_create(job->device, descriptor, &job->api_error));
    }
    return *state;
}

static struct job_draw_settings read_settings(struct job *job,
                                              const struct job_draw_description *description) {
    struct job_draw_settings settings = description->settings;
    if (description->depth_stencil) {
        settings.depth_stencil = find_depth_stencil(job, description->depth_stencil);
    }
    const struct job_node *reference = description->stencil_reference;
    if (reference && reference->kind == JOB_NODE_MAP) {
        job_read_keys(job, reference, job_stencil_reference_keys, settings.stencil_references);
    } else if (reference) {
        settings.stencil_references[0] = job_read_uint(job, reference);
        settings.stencil_references[1] = settings.stencil_references[0];
    }
    const struct job_node *bias = description->depth_bias;
    if (bias && bias->kind == JOB_NODE_MAP) {
        job_read_keys(job, bias, job_depth_bias_keys, &settings.depth_bias);
    } else if (bias) {
        double values[3] = {0};
        job_read_doubles(job, bias, values, 1, 3);
        settings.depth_bias = (struct job_depth_bias){values[0], values[1], values[2]};
    }
    return settings;
}

static void add_viewport(struct job *job, const struct job_node *node, struct job_draw *draw) {
    double values[6] = {[5] = 1};
    job_read_doubles(job, node, values, 4, 6);
    ARRAY_PUSH(job->arena, &draw->viewports,
               (pw_viewport){values[0], values[1], values[2], values[3], values[4], values[5]});
}

static void add_scissor_rect(struct job *job, const struct job_node *node, struct job_draw *draw) {
    if (job_item_count(node) != 4) {
        job_fail(job, node, "a scissor rectangle is [x, y, width, height]");
    }
    uint32_t values[4];
    for (uint32_t i = 0; i < 4; i++) {
        values[i] = job_read_uint(job, node->items[i]);
    }
    ARRAY_PUSH(job->arena, &draw->scissor_rects,
               (pw_scissor_rect){values[0], values[1], values[2], values[3]});
}

static void read_regions(struct job *job, const struct job_draw_description *description,
                         struct job_draw *draw) {
    job_choose_key(job, draw->place, JOB_WORDS("viewport", "viewports"), false);
    job_choose_key(job, draw->place, JOB_WORDS("scissorRect", "scissorRects"), false);
    if (description->viewport) {
        add_viewport(job, description->viewport, draw);
    }
    for (uint32_t i = 0; i < job_item_count(description->viewports); i++) {
        add_viewport(job, description->viewports->items[i], draw);
    }
    if (description->scissor_rect) {
        add_scissor_rect(job, description->scissor_rect, draw);
    }
    for (uint32_t i = 0; i < job_item_count(description->scissor_rects); i++) {
        add_scissor_rect(job, description->scissor_rects->items[i], draw);
    }
}

static void read_indices(struct job *job, const struct job_node *node, struct job_draw *draw) {
    struct job_buffer_argument indices = job_read_buffer_argument(job, node, NULL);
    job_argument_to_buffer(job, node, &indices);
    pw_draw *call = &draw->call;
    call->index_buffer = indices.buffer->handle;
    call->index_buffer_offset += indices.offset;
    if (!job_find(draw->place, "indexType")) {
        if (indices.scalar != PW_SCALAR_TYPE_USHORT && indices.scalar != PW_SCALAR_TYPE_UINT) {
            job_fail(job, node, "an index buffer has 'type: ushort' or 'type: uint', not %s",
                     pw_scalar_type_name(indices.scalar));
        }
        call->index_type =
            indices.scalar == PW_SCALAR_TYPE_UINT ? PW_INDEX_TYPE_UINT32 : PW_INDEX_TYPE_UINT16;
    }
    uint64_t length = pw_buffer_length(call->index_buffer);
    if (!job_find(draw->place, "indexCount") && !call->indirect_buffer) {
        call->index_count = (length - MINIMUM(call->index_buffer_offset, length)) /
                            index_type_size(call->index_type);
    }
}

static void read_call(struct job *job, const struct job_draw_description *description,
                      struct job_draw *draw) {
    const struct job_node *node = draw->place;
    if (description->pipeline.tile_function) {
        draw->kind = JOB_DRAW_TILES;
        draw->threads_per_tile = description->threads_per_tile;
        return;
    }
    if (description->pipeline.mesh_function) {
        draw->kind = JOB_DRAW_MESHES;
        draw->meshes = description->meshes;
        job_read_meshes(job, &description->call, draw);
        return;
    }
    if (pw_function_get_reflection(description->pipeline.vertex_function)->patch_type) {
        draw->kind = JOB_DRAW_PATCHES;
        draw->patches = description->patches;
        job_read_patches(job, &description->call, draw);
        return;
    }
    job_forbid_keys(job, node, JOB_WORDS("patchCount", "tessellationFactorBuffer"),
                    "to a vertex function that has no [[patch]]");
    draw->call = description->call;
    if (draw->call.indirect_buffer) {
        job_forbid_keys(job, node,
                        JOB_WORDS("vertexStart", "vertexCount", "indexCount", "instanceCount",
                                  "baseVertex", "baseInstance"),
                        "with 'indirectBuffer', which holds it");
    }
    // Draws share keys through YAML merges, so a key that does not apply is allowed if its value
    // changes nothing.
    if (job_choose_key(job, node, JOB_WORDS("indexBuffer", "mesh"), false)) {
        if (draw->call.vertex_start != 0) {
            job_forbid_keys(job, node, JOB_WORDS("vertexStart"),
                            "to an indexed draw; use 'baseVertex'");
        }
        if (!description->mesh && !job_find(node, "indexCount")) {
            job_forbid_keys(job, node, JOB_WORDS("vertexCount"),
                            "to an indexed draw; use 'indexCount'");
        }
        draw->call.vertex_count = 0;
    } else {
        job_forbid_keys(job, node, JOB_WORDS("indexCount", "indexBufferOffset"),
                        "without 'indexBuffer'");
        if (draw->call.base_vertex != 0) {
            job_forbid_keys(job, node, JOB_WORDS("baseVertex"),
                            "without 'indexBuffer'; use 'vertexStart'");
        }
        job_choose_key(job, node, JOB_WORDS("vertexCount", "indexBuffer", "mesh", "indirectBuffer"),
                       true);
    }
    if (description->mesh) {
        job_load_mesh(job, description->mesh, &description->pipeline, draw);
    } else if (description->index_buffer) {
        read_indices(job, description->index_buffer, draw);
    }
    draw->call.has_instance_count = job_find(node, "instanceCount") != NULL;
}

void job_load_draw(struct job *job, const struct job_node *node,
                   const pw_render_pipeline_descriptor *defaults, struct job_draw *draw) {
    // Pipelines are shared by the bytes of their descriptors, so the padding must stay zero.
    struct job_draw_description *description =
        ARENA_NEW(&job->scratch.arena, struct job_draw_description);
    memcpy(&description->pipeline, defaults, sizeof *defaults);
    for (uint32_t i = 0; i < PW_MAX_BUFFERS; i++) {
        description->pipeline.vertex_descriptor.layouts[i].step_rate = 1;
    }
    job_read_keys(job, node, job_draw_keys, description);
    const pw_render_pipeline_descriptor *pipeline = &description->pipeline;
    check_step_rates(job, node, &pipeline->vertex_descriptor);
    complete_pipeline(job, node, description);
    draw->place = node;
    draw->indirect = description->indirect;
    description->pipeline.supports_indirect_commands =
        job_read_indirect(job, node, &draw->indirect);
    find_functions(job, node, description);
    draw->settings = read_settings(job, description);
    read_regions(job, description, draw);
    draw->bindings[PW_RENDER_STAGE_VERTEX] = job_read_bindings(
        job, pipeline->vertex_function, description->tables[PW_RENDER_STAGE_VERTEX],
        job_attribute_buffers(&pipeline->vertex_descriptor), &draw->uses);
    draw->bindings[PW_RENDER_STAGE_FRAGMENT] =
        job_read_bindings(job, pipeline->fragment_function,
                          description->tables[PW_RENDER_STAGE_FRAGMENT], 0, &draw->uses);
    for (uint32_t stage = 0; stage < PW_RENDER_STAGE_COUNT; stage++) {
        pw_function *function = *function_of(&description->pipeline, stage);
        if (function && stage != PW_RENDER_STAGE_VERTEX && stage != PW_RENDER_STAGE_FRAGMENT) {
            draw->bindings[stage] =
                job_read_bindings(job, function, description->tables[stage], 0, &draw->uses);
        }
    }
    draw->pipeline = find_pipeline(job, draw, description);
    job_read_uses(job, description->used_resources, description->used_heaps, &draw->uses);
    if (!draw->indirect.execute) {
        read_call(job, description, draw);
    }
    if (draw->indirect.encode_into) {
        job_encode_draw(job, draw);
    }
}
