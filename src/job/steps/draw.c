// Reads one draw of a `render` step: its pipeline, its settings, its bindings and its counts.
#include "job/steps/draw.h"

#include "base/formats/indices.h"
#include "job/library.h"
#include "job/resources/function_tables.h"
#include <string.h>

#define AT(member) offsetof(pw_vertex_attribute, member)
static const struct job_key attribute_keys[] = {
    {"format", JOB_KEY_ENUM, AT(format), PW_ENUM_VERTEX_FORMAT},
    {"offset", JOB_KEY_UINT, AT(offset)},
    {"bufferIndex", JOB_KEY_UINT, AT(buffer_index)},
    {0},
};
#undef AT

#define AT(member) offsetof(pw_vertex_buffer_layout, member)
static const struct job_key layout_keys[] = {
    {"stride", JOB_KEY_UINT, AT(stride)},
    {"stepFunction", JOB_KEY_ENUM, AT(step_function), PW_ENUM_VERTEX_STEP_FUNCTION},
    {"stepRate", JOB_KEY_UINT, AT(step_rate)},
    {0},
};
#undef AT

const struct job_key job_vertex_descriptor_keys[] = {
    {"attributes", JOB_KEY_INDEXED, offsetof(pw_vertex_descriptor, attributes),
     .keys = attribute_keys, PW_MAX_VERTEX_ATTRIBUTES, sizeof(pw_vertex_attribute)},
    {"layouts", JOB_KEY_INDEXED, offsetof(pw_vertex_descriptor, layouts), .keys = layout_keys,
     PW_MAX_BUFFERS, sizeof(pw_vertex_buffer_layout)},
    {0},
};

#define AT(member) offsetof(pw_pipeline_color_attachment, member)
static const struct job_key blending_keys[] = {
    {"pixelFormat", JOB_KEY_ENUM, AT(pixel_format), PW_ENUM_PIXEL_FORMAT},
    {"writeMask", JOB_KEY_FLAGS, AT(write_mask), PW_ENUM_COLOR_WRITE_MASK},
    {"isBlendingEnabled", JOB_KEY_BOOL, AT(is_blending_enabled)},
    {"sourceRGBBlendFactor", JOB_KEY_ENUM, AT(source_rgb_blend_factor), PW_ENUM_BLEND_FACTOR},
    {"destinationRGBBlendFactor", JOB_KEY_ENUM, AT(destination_rgb_blend_factor),
     PW_ENUM_BLEND_FACTOR},
    {"sourceAlphaBlendFactor", JOB_KEY_ENUM, AT(source_alpha_blend_factor), PW_ENUM_BLEND_FACTOR},
    {"destinationAlphaBlendFactor", JOB_KEY_ENUM, AT(destination_alpha_blend_factor),
     PW_ENUM_BLEND_FACTOR},
    {"rgbBlendOperation", JOB_KEY_ENUM, AT(rgb_blend_operation), PW_ENUM_BLEND_OPERATION},
    {"alphaBlendOperation", JOB_KEY_ENUM, AT(alpha_blend_operation), PW_ENUM_BLEND_OPERATION},
    {0},
};
#undef AT

#define AT(member) offsetof(pw_stencil_descriptor, member)
static const struct job_key stencil_keys[] = {
    {"stencilCompareFunction", JOB_KEY_ENUM, AT(stencil_compare_function),
     PW_ENUM_COMPARE_FUNCTION},
    {"stencilFailureOperation", JOB_KEY_ENUM, AT(stencil_failure_operation),
     PW_ENUM_STENCIL_OPERATION},
    {"depthFailureOperation", JOB_KEY_ENUM, AT(depth_failure_operation), PW_ENUM_STENCIL_OPERATION},
    {"depthStencilPassOperation", JOB_KEY_ENUM, AT(depth_stencil_pass_operation),
     PW_ENUM_STENCIL_OPERATION},
    {"readMask", JOB_KEY_STENCIL_MASK, AT(read_mask)},
    {"writeMask", JOB_KEY_STENCIL_MASK, AT(write_mask)},
    {0},
};
#undef AT

#define AT(member) offsetof(pw_depth_stencil_descriptor, member)
static const struct job_key depth_stencil_keys[] = {
    {"depthCompareFunction", JOB_KEY_ENUM, AT(depth_compare_function), PW_ENUM_COMPARE_FUNCTION},
    {"isDepthWriteEnabled", JOB_KEY_BOOL, AT(is_depth_write_enabled)},
    {"frontFaceStencil", JOB_KEY_STRUCT, AT(front_face_stencil), .keys = stencil_keys},
    {"backFaceStencil", JOB_KEY_STRUCT, AT(back_face_stencil), .keys = stencil_keys},
    {"label", JOB_KEY_STRING, AT(label)},
    {0},
};
#undef AT

static const struct job_key depth_bias_keys[] = {
    {"depthBias", JOB_KEY_FLOAT, offsetof(struct job_depth_bias, bias)},
    {"bias", JOB_KEY_FLOAT, offsetof(struct job_depth_bias, bias)},
    {"slopeScale", JOB_KEY_FLOAT, offsetof(struct job_depth_bias, slope_scale)},
    {"clamp", JOB_KEY_FLOAT, offsetof(struct job_depth_bias, clamp)},
    {0},
};

static const struct job_key stencil_reference_keys[] = {
    {"front", JOB_KEY_UINT, 0},
    {"back", JOB_KEY_UINT, sizeof(uint32_t)},
    {0},
};

struct description {
    pw_render_pipeline_descriptor pipeline;
    struct job_draw_settings settings;
    pw_draw call;
    struct job_indirect indirect;
    struct job_patches patches;
    pw_mesh_draw meshes;
    pw_size threads_per_tile;
    const struct job_node *factors, *patch_indices, *control_point_indices;
    const struct job_node *functions[PW_RENDER_STAGE_COUNT];
    const struct job_node *linked_functions[PW_RENDER_STAGE_COUNT];
    const struct job_node *tables[PW_RENDER_STAGE_COUNT][JOB_BINDING_TYPE_COUNT];
    const struct job_node *constants, *depth_stencil, *stencil_reference, *depth_bias;
    const struct job_node *viewport, *viewports, *scissor_rect, *scissor_rects;
    const struct job_node *index_buffer, *mesh, *submeshes, *used_resources, *used_heaps;
};

#define AT(member) offsetof(struct description, member)
#define TABLE(stage, type) \
    JOB_KEY_COLLECTION, AT(tables[PW_RENDER_STAGE_##stage][PW_BINDING_TYPE_##type])
#define LINKS(stage) \
    JOB_KEY_NODE, AT(linked_functions[PW_RENDER_STAGE_##stage]), .keys = job_linked_functions_keys
#define DEPTH(stage) \
    JOB_KEY_POSITIVE, AT(pipeline.linked_functions[PW_RENDER_STAGE_##stage].max_call_stack_depth)
const struct job_key job_draw_keys[] = {
    {"vertexFunction", JOB_KEY_NODE, AT(functions[PW_RENDER_STAGE_VERTEX]),
     .keys = job_function_keys},
    {"fragmentFunction", JOB_KEY_NODE, AT(functions[PW_RENDER_STAGE_FRAGMENT]),
     .keys = job_function_keys},
    {"constants", JOB_KEY_COLLECTION, AT(constants)},
    {"vertexDescriptor", JOB_KEY_STRUCT, AT(pipeline.vertex_descriptor),
     .keys = job_vertex_descriptor_keys},
    {"colorAttachments", JOB_KEY_INDEXED, AT(pipeline.color_attachments), .keys = blending_keys,
     PW_MAX_COLOR_ATTACHMENTS, sizeof(pw_pipeline_color_attachment)},
    {"depthAttachmentPixelFormat", JOB_KEY_ENUM, AT(pipeline.depth_attachment_pixel_format),
     PW_ENUM_PIXEL_FORMAT},
    {"stencilAttachmentPixelFormat", JOB_KEY_ENUM, AT(pipeline.stencil_attachment_pixel_format),
     PW_ENUM_PIXEL_FORMAT},
    {"rasterSampleCount", JOB_KEY_POSITIVE, AT(pipeline.raster_sample_count)},
    {"sampleCount", JOB_KEY_POSITIVE, AT(pipeline.raster_sample_count)},
    {"inputPrimitiveTopology", JOB_KEY_ENUM, AT(pipeline.input_primitive_topology),
     PW_ENUM_PRIMITIVE_TOPOLOGY},
    {"isAlphaToCoverageEnabled", JOB_KEY_BOOL, AT(pipeline.is_alpha_to_coverage_enabled)},
    {"isAlphaToOneEnabled", JOB_KEY_BOOL, AT(pipeline.is_alpha_to_one_enabled)},
    {"isRasterizationEnabled", JOB_KEY_NOT, AT(pipeline.is_rasterization_disabled)},
    {"vertexLinkedFunctions", LINKS(VERTEX)},
    {"fragmentLinkedFunctions", LINKS(FRAGMENT)},
    {"maxVertexCallStackDepth", DEPTH(VERTEX)},
    {"maxFragmentCallStackDepth", DEPTH(FRAGMENT)},
    {"label", JOB_KEY_STRING, AT(pipeline.label)},

    {"depthStencil", JOB_KEY_NODE, AT(depth_stencil), .keys = depth_stencil_keys},
    {"stencilReferenceValue", JOB_KEY_NODE, AT(stencil_reference), .keys = stencil_reference_keys},
    {"cullMode", JOB_KEY_ENUM, AT(settings.cull_mode), PW_ENUM_CULL_MODE},
    {"frontFacing", JOB_KEY_ENUM, AT(settings.front_facing), PW_ENUM_WINDING},
    {"triangleFillMode", JOB_KEY_ENUM, AT(settings.fill_mode), PW_ENUM_TRIANGLE_FILL_MODE},
    {"depthClipMode", JOB_KEY_ENUM, AT(settings.depth_clip_mode), PW_ENUM_DEPTH_CLIP_MODE},
    {"viewport", JOB_KEY_LIST, AT(viewport)},
    {"viewports", JOB_KEY_LIST, AT(viewports)},
    {"scissorRect", JOB_KEY_LIST, AT(scissor_rect)},
    {"scissorRects", JOB_KEY_LIST, AT(scissor_rects)},
    {"blendColor", JOB_KEY_DOUBLES, AT(settings.blend_color), .count = 4},
    {"depthBias", JOB_KEY_NODE, AT(depth_bias), .keys = depth_bias_keys},
    {"visibilityResultMode", JOB_KEY_ENUM, AT(settings.visibility_mode),
     PW_ENUM_VISIBILITY_RESULT_MODE},
    {"visibilityResultOffset", JOB_KEY_BYTES, AT(settings.visibility_offset)},

    {"vertexBuffers", TABLE(VERTEX, BUFFER), .keys = job_buffer_argument_keys},
    {"vertexTextures", TABLE(VERTEX, TEXTURE)},
    {"vertexSamplers", TABLE(VERTEX, SAMPLER), .keys = job_sampler_keys},
    {"fragmentBuffers", TABLE(FRAGMENT, BUFFER), .keys = job_buffer_argument_keys},
    {"fragmentTextures", TABLE(FRAGMENT, TEXTURE)},
    {"fragmentSamplers", TABLE(FRAGMENT, SAMPLER), .keys = job_sampler_keys},
    {"useResources", JOB_KEY_NODE, AT(used_resources)},
    {"useHeaps", JOB_KEY_NODE, AT(used_heaps)},

    {"primitiveType", JOB_KEY_ENUM, AT(call.primitive_type), PW_ENUM_PRIMITIVE_TYPE},
    {"vertexStart", JOB_KEY_UINT, AT(call.vertex_start)},
    {"vertexCount", JOB_KEY_UINT, AT(call.vertex_count)},
    {"indexBuffer", JOB_KEY_NODE, AT(index_buffer), .keys = job_buffer_argument_keys},
    {"indexBufferOffset", JOB_KEY_BYTES, AT(call.index_buffer_offset)},
    {"indexType", JOB_KEY_ENUM, AT(call.index_type), PW_ENUM_INDEX_TYPE},
    {"indexCount", JOB_KEY_UINT, AT(call.index_count)},
    {"instanceCount", JOB_KEY_UINT, AT(call.instance_count)},
    {"baseVertex", JOB_KEY_INT, AT(call.base_vertex)},
    {"baseInstance", JOB_KEY_UINT, AT(call.base_instance)},
    {"indirectBuffer", JOB_KEY_BUFFER, AT(call.indirect_buffer)},
    {"indirectBufferOffset", JOB_KEY_BYTES, AT(call.indirect_buffer_offset)},
    JOB_INDIRECT_KEYS(AT(indirect)),
    {"mesh", JOB_KEY_NODE, AT(mesh)},
    {"submeshes", JOB_KEY_NODE, AT(submeshes)},

    {"tessellationPartitionMode", JOB_KEY_ENUM, AT(pipeline.tessellation.partition_mode),
     PW_ENUM_TESSELLATION_PARTITION_MODE},
    {"maxTessellationFactor", JOB_KEY_POSITIVE, AT(pipeline.tessellation.max_factor)},
    {"tessellationFactorStepFunction", JOB_KEY_ENUM, AT(pipeline.tessellation.factor_step_function),
     PW_ENUM_TESSELLATION_FACTOR_STEP_FUNCTION},
    {"tessellationControlPointIndexType", JOB_KEY_ENUM,
     AT(pipeline.tessellation.control_point_index_type), PW_ENUM_CONTROL_POINT_INDEX_TYPE},
    {"tessellationOutputWindingOrder", JOB_KEY_ENUM, AT(pipeline.tessellation.output_winding_order),
     PW_ENUM_WINDING},
    {"tessellationFactorBuffer", JOB_KEY_NODE, AT(factors), .keys = job_buffer_argument_keys},
    {"tessellationFactorInstanceStride", JOB_KEY_BYTES, AT(patches.factor_instance_stride)},
    {"tessellationFactorScale", JOB_KEY_FLOAT, AT(patches.factor_scale)},
    {"numberOfPatchControlPoints", JOB_KEY_UINT, AT(patches.call.control_point_count)},
    {"patchStart", JOB_KEY_UINT, AT(patches.call.patch_start)},
    {"patchCount", JOB_KEY_UINT, AT(patches.call.patch_count)},
    {"patchIndexBuffer", JOB_KEY_NODE, AT(patch_indices), .keys = job_buffer_argument_keys},
    {"controlPointIndexBuffer", JOB_KEY_NODE, AT(control_point_indices),
     .keys = job_buffer_argument_keys},

    {"objectFunction", JOB_KEY_NODE, AT(functions[PW_RENDER_STAGE_OBJECT]),
     .keys = job_function_keys},
    {"objectLinkedFunctions", LINKS(OBJECT)},
    {"maxObjectCallStackDepth", DEPTH(OBJECT)},
    {"maxTotalThreadsPerObjectThreadgroup", JOB_KEY_UINT,
     AT(pipeline.object_threadgroups.max_total_threads)},
    {"objectBuffers", TABLE(OBJECT, BUFFER), .keys = job_buffer_argument_keys},
    {"objectTextures", TABLE(OBJECT, TEXTURE)},
    {"objectSamplers", TABLE(OBJECT, SAMPLER), .keys = job_sampler_keys},
    {"threadsPerObjectThreadgroup", JOB_KEY_SIZE, AT(meshes.threads_per_object_threadgroup)},
    {"meshFunction", JOB_KEY_NODE, AT(functions[PW_RENDER_STAGE_MESH]), .keys = job_function_keys},
    {"meshLinkedFunctions", LINKS(MESH)},
    {"maxMeshCallStackDepth", DEPTH(MESH)},
    {"maxTotalThreadsPerMeshThreadgroup", JOB_KEY_UINT,
     AT(pipeline.mesh_threadgroups.max_total_threads)},
    {"meshBuffers", TABLE(MESH, BUFFER), .keys = job_buffer_argument_keys},
    {"meshTextures", TABLE(MESH, TEXTURE)},
    {"meshSamplers", TABLE(MESH, SAMPLER), .keys = job_sampler_keys},
    {"threadsPerMeshThreadgroup", JOB_KEY_SIZE, AT(meshes.threads_per_mesh_threadgroup)},
    {"objectThreadgroupMemoryLength", TABLE(OBJECT, THREADGROUP_MEMORY)},
    {"payloadMemoryLength", JOB_KEY_UINT, AT(pipeline.payload_memory_length)},
    {"threadgroups", JOB_KEY_SIZE, AT(meshes.grid)},
    {"threads", JOB_KEY_SIZE, AT(meshes.grid)},

    {"tileFunction", JOB_KEY_NODE, AT(functions[PW_RENDER_STAGE_TILE]), .keys = job_function_keys},
    {"tileLinkedFunctions", LINKS(TILE)},
    {"maxTileCallStackDepth", DEPTH(TILE)},
    {"maxTotalThreadsPerThreadgroup", JOB_KEY_UINT, AT(pipeline.max_total_threads_per_threadgroup)},
    {"threadgroupSizeMatchesTileSize", JOB_KEY_BOOL,
     AT(pipeline.threadgroup_size_matches_tile_size)},
    {"tileBuffers", TABLE(TILE, BUFFER), .keys = job_buffer_argument_keys},
    {"tileTextures", TABLE(TILE, TEXTURE)},
    {"tileSamplers", TABLE(TILE, SAMPLER), .keys = job_sampler_keys},
    {"tileThreadgroupMemoryLength", TABLE(TILE, THREADGROUP_MEMORY), .keys = job_tile_memory_keys},
    {"fragmentThreadgroupMemoryLength", TABLE(FRAGMENT, THREADGROUP_MEMORY),
     .keys = job_tile_memory_keys},
    {"threadsPerTile", JOB_KEY_SIZE, AT(threads_per_tile)},

    {"maxVertexAmplificationCount", JOB_KEY_POSITIVE, AT(pipeline.max_vertex_amplification_count)},
    {"vertexAmplificationCount", JOB_KEY_POSITIVE, AT(settings.view_count)},
    {"viewMappings", JOB_KEY_INDEXED, AT(settings.views), .keys = job_view_mapping_keys,
     PW_MAX_VERTEX_AMPLIFICATION_COUNT, sizeof(pw_view_mapping)},
    {0},
};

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
                              struct description *description) {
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
                           struct description *description) {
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
                                         struct description *description) {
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
    job_read_keys(job, node, depth_stencil_keys, descriptor);
    void **state = job_shared_object(job, "depth stencil", descriptor, sizeof *descriptor);
    if (!*state) {
        *state = job_keep(job, node,
                          pw_depth_stencil_state_create(job->device, descriptor, &job->api_error));
    }
    return *state;
}

static struct job_draw_settings read_settings(struct job *job,
                                              const struct description *description) {
    struct job_draw_settings settings = description->settings;
    if (description->depth_stencil) {
        settings.depth_stencil = find_depth_stencil(job, description->depth_stencil);
    }
    const struct job_node *reference = description->stencil_reference;
    if (reference && reference->kind == JOB_NODE_MAP) {
        job_read_keys(job, reference, stencil_reference_keys, settings.stencil_references);
    } else if (reference) {
        settings.stencil_references[0] = job_read_uint(job, reference);
        settings.stencil_references[1] = settings.stencil_references[0];
    }
    const struct job_node *bias = description->depth_bias;
    if (bias && bias->kind == JOB_NODE_MAP) {
        job_read_keys(job, bias, depth_bias_keys, &settings.depth_bias);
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

static void read_regions(struct job *job, const struct description *description,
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

static void read_call(struct job *job, const struct description *description,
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
    struct description *description = ARENA_NEW(&job->scratch.arena, struct description);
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
