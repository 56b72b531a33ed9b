#include "job/steps/draw_keys.h"

#include "job/library.h"
#include "job/resources/function_tables.h"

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
const struct job_key job_depth_stencil_keys[] = {
    {"depthCompareFunction", JOB_KEY_ENUM, AT(depth_compare_function), PW_ENUM_COMPARE_FUNCTION},
    {"isDepthWriteEnabled", JOB_KEY_BOOL, AT(is_depth_write_enabled)},
    {"frontFaceStencil", JOB_KEY_STRUCT, AT(front_face_stencil), .keys = stencil_keys},
    {"backFaceStencil", JOB_KEY_STRUCT, AT(back_face_stencil), .keys = stencil_keys},
    {"label", JOB_KEY_STRING, AT(label)},
    {0},
};
#undef AT

const struct job_key job_depth_bias_keys[] = {
    {"depthBias", JOB_KEY_FLOAT, offsetof(struct job_depth_bias, bias)},
    {"bias", JOB_KEY_FLOAT, offsetof(struct job_depth_bias, bias)},
    {"slopeScale", JOB_KEY_FLOAT, offsetof(struct job_depth_bias, slope_scale)},
    {"clamp", JOB_KEY_FLOAT, offsetof(struct job_depth_bias, clamp)},
    {0},
};

const struct job_key job_stencil_reference_keys[] = {
    {"front", JOB_KEY_UINT, 0},
    {"back", JOB_KEY_UINT, sizeof(uint32_t)},
    {0},
};

#define AT(member) offsetof(struct job_draw_description, member)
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

    {"depthStencil", JOB_KEY_NODE, AT(depth_stencil), .keys = job_depth_stencil_keys},
    {"stencilReferenceValue", JOB_KEY_NODE, AT(stencil_reference),
     .keys = job_stencil_reference_keys},
    {"cullMode", JOB_KEY_ENUM, AT(settings.cull_mode), PW_ENUM_CULL_MODE},
    {"frontFacing", JOB_KEY_ENUM, AT(settings.front_facing), PW_ENUM_WINDING},
    {"triangleFillMode", JOB_KEY_ENUM, AT(settings.fill_mode), PW_ENUM_TRIANGLE_FILL_MODE},
    {"depthClipMode", JOB_KEY_ENUM, AT(settings.depth_clip_mode), PW_ENUM_DEPTH_CLIP_MODE},
    {"viewport", JOB_KEY_LIST, AT(viewport)},
    {"viewports", JOB_KEY_LIST, AT(viewports)},
    {"scissorRect", JOB_KEY_LIST, AT(scissor_rect)},
    {"scissorRects", JOB_KEY_LIST, AT(scissor_rects)},
    {"blendColor", JOB_KEY_DOUBLES, AT(settings.blend_color), .count = 4},
    {"depthBias", JOB_KEY_NODE, AT(depth_bias), .keys = job_depth_bias_keys},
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
