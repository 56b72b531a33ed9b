// Encoders, which record render, compute and blit passes into a command buffer.
//
// A command buffer has one encoder at a time. It owns its encoders, and using one after its
// `end_encoding` is a failure. If a `begin` function fails it returns NULL and the command buffer
// keeps the error; every function here accepts a NULL encoder and does nothing. So a frame can be
// encoded with no checks until `pw_command_buffer_commit`.
#ifndef PEWTER_ENCODERS_H
#define PEWTER_ENCODERS_H

#include <pewter/resources.h>

typedef struct pw_render_encoder pw_render_encoder;
typedef struct pw_compute_encoder pw_compute_encoder;
typedef struct pw_blit_encoder pw_blit_encoder;
typedef struct pw_parallel_render_encoder pw_parallel_render_encoder;

// These take any kind of encoder. The label is copied, and names the pass.
PW_API const char *pw_encoder_label(const void *encoder);
PW_API void pw_encoder_set_label(void *encoder, const char *label);
PW_API void pw_encoder_push_debug_group(void *encoder, const char *name);
PW_API void pw_encoder_pop_debug_group(void *encoder);

// How shaders use a resource that they reach through an argument buffer.
typedef enum pw_resource_usage {
    PW_RESOURCE_USAGE_READ = 1 << 0,
    PW_RESOURCE_USAGE_WRITE = 1 << 1,
} pw_resource_usage;

// Render passes

typedef enum pw_load_action {
    PW_LOAD_ACTION_DEFAULT, // Don't care for colour; clear for depth and stencil.
    PW_LOAD_ACTION_DONT_CARE,
    PW_LOAD_ACTION_LOAD,
    PW_LOAD_ACTION_CLEAR,
} pw_load_action;

typedef enum pw_store_action {
    PW_STORE_ACTION_DEFAULT, // Store for colour; don't care for depth and stencil.
    PW_STORE_ACTION_DONT_CARE,
    PW_STORE_ACTION_STORE,
    PW_STORE_ACTION_MULTISAMPLE_RESOLVE,
    PW_STORE_ACTION_STORE_AND_MULTISAMPLE_RESOLVE,
    PW_STORE_ACTION_UNKNOWN, // To be set on the encoder, before it ends.
} pw_store_action;

typedef enum pw_depth_resolve_filter {
    PW_DEPTH_RESOLVE_FILTER_SAMPLE0,
    PW_DEPTH_RESOLVE_FILTER_MIN,
    PW_DEPTH_RESOLVE_FILTER_MAX,
} pw_depth_resolve_filter;

typedef enum pw_stencil_resolve_filter {
    PW_STENCIL_RESOLVE_FILTER_SAMPLE0,
    PW_STENCIL_RESOLVE_FILTER_DEPTH_RESOLVED_SAMPLE,
} pw_stencil_resolve_filter;

// One struct serves colour, depth and stencil; each reads its own clear value and filter.
typedef struct pw_attachment {
    pw_texture *texture; // NULL marks an attachment that is not used.
    uint32_t level, slice, depth_plane;
    pw_load_action load_action;
    pw_store_action store_action;
    double clear_color[4]; // Default: opaque black.
    double clear_depth;    // 0 means 1 with the default load action, but 0 with CLEAR.
    uint32_t clear_stencil;
    pw_texture *resolve_texture;
    uint32_t resolve_level, resolve_slice, resolve_depth_plane;
    pw_depth_resolve_filter depth_resolve_filter;
    pw_stencil_resolve_filter stencil_resolve_filter;
    bool has_clear_color; // Needed only to make a `clear_color` of four zeros count.
} pw_attachment;

typedef struct pw_render_pass_descriptor {
    const char *label;
    pw_attachment color_attachments[PW_MAX_COLOR_ATTACHMENTS];
    pw_attachment depth_attachment;
    pw_attachment stencil_attachment;
    uint32_t render_target_array_length; // For layered rendering.
    // Default: the smallest attachment's. A pass with no attachments must give them.
    uint32_t render_target_width, render_target_height;
    uint32_t default_raster_sample_count; // Of a pass with no attachments. Default: 1.
    pw_buffer *visibility_result_buffer;
    // 32x32, 32x16 or 16x16. Default: the largest that holds the next two.
    uint32_t tile_width, tile_height;
    uint32_t imageblock_sample_length;  // The largest of its pipelines'. Default: its colours'.
    uint32_t threadgroup_memory_length; // Bytes that each tile keeps throughout the pass.
} pw_render_pass_descriptor;

typedef enum pw_primitive_type {
    PW_PRIMITIVE_TYPE_TRIANGLE,
    PW_PRIMITIVE_TYPE_TRIANGLE_STRIP,
    PW_PRIMITIVE_TYPE_LINE,
    PW_PRIMITIVE_TYPE_LINE_STRIP,
    PW_PRIMITIVE_TYPE_POINT,
} pw_primitive_type;

typedef enum pw_index_type {
    PW_INDEX_TYPE_UINT16,
    PW_INDEX_TYPE_UINT32,
} pw_index_type;

typedef enum pw_cull_mode {
    PW_CULL_MODE_NONE,
    PW_CULL_MODE_FRONT,
    PW_CULL_MODE_BACK,
} pw_cull_mode;

typedef enum pw_winding {
    PW_WINDING_CLOCKWISE,
    PW_WINDING_COUNTER_CLOCKWISE,
} pw_winding;

typedef enum pw_triangle_fill_mode {
    PW_TRIANGLE_FILL_MODE_FILL,
    PW_TRIANGLE_FILL_MODE_LINES,
} pw_triangle_fill_mode;

typedef enum pw_depth_clip_mode {
    PW_DEPTH_CLIP_MODE_CLIP,
    PW_DEPTH_CLIP_MODE_CLAMP,
} pw_depth_clip_mode;

typedef enum pw_visibility_result_mode {
    PW_VISIBILITY_RESULT_MODE_DISABLED,
    PW_VISIBILITY_RESULT_MODE_BOOLEAN,
    PW_VISIBILITY_RESULT_MODE_COUNTING,
} pw_visibility_result_mode;

typedef struct pw_viewport {
    double x, y, width, height, znear, zfar;
} pw_viewport;

typedef struct pw_scissor_rect {
    uint32_t x, y, width, height;
} pw_scissor_rect;

// Every form of Metal's drawPrimitives and drawIndexedPrimitives.
typedef struct pw_draw {
    pw_primitive_type primitive_type;
    uint32_t vertex_start, vertex_count; // Without an index buffer.
    pw_buffer *index_buffer;
    uint64_t index_buffer_offset;
    pw_index_type index_type;
    uint32_t index_count;
    int32_t base_vertex;
    uint32_t instance_count; // Default: 1.
    uint32_t base_instance;
    // Holds one of the two structs below, which then replaces the counts and bases above.
    pw_buffer *indirect_buffer;
    uint64_t indirect_buffer_offset;
    bool has_instance_count; // Makes an `instance_count` of 0 draw nothing.
} pw_draw;

typedef struct pw_draw_indirect_arguments {
    uint32_t vertex_count, instance_count, vertex_start, base_instance;
} pw_draw_indirect_arguments;

typedef struct pw_draw_indexed_indirect_arguments {
    uint32_t index_count, instance_count, index_start;
    int32_t base_vertex;
    uint32_t base_instance;
} pw_draw_indexed_indirect_arguments;

// Every form of drawPatches and drawIndexedPatches.
typedef struct pw_patch_draw {
    uint32_t control_point_count; // Of each patch. Default: the vertex function's.
    uint32_t patch_start, patch_count;
    // Optional: a uint32_t for each patch, which is its [[patch_id]] and selects its attributes.
    pw_buffer *patch_index_buffer;
    uint64_t patch_index_buffer_offset;
    // Needed if, and only if, the pipeline has a `control_point_index_type`.
    pw_buffer *control_point_index_buffer;
    uint64_t control_point_index_buffer_offset;
    uint32_t instance_count; // Default: 1.
    uint32_t base_instance;
    // Holds the struct below, which then replaces those four numbers.
    pw_buffer *indirect_buffer;
    uint64_t indirect_buffer_offset;
    bool has_instance_count; // Makes an `instance_count` of 0 draw nothing.
} pw_patch_draw;

typedef struct pw_patch_draw_indirect_arguments {
    uint32_t patch_count, instance_count, patch_start, base_instance;
} pw_patch_draw_indirect_arguments;

// What one view of an amplified draw adds to the indices that its primitives choose.
typedef struct pw_view_mapping {
    uint32_t viewport_array_index_offset, render_target_array_index_offset;
} pw_view_mapping;

PW_API pw_render_encoder *pw_render_encoder_begin(pw_command_buffer *commands,
                                                  const pw_render_pass_descriptor *descriptor);
PW_API void pw_render_encoder_end_encoding(pw_render_encoder *encoder);

// For an attachment whose store action was PW_STORE_ACTION_UNKNOWN.
PW_API void pw_render_encoder_set_color_store_action(pw_render_encoder *encoder,
                                                     pw_store_action action, uint32_t index);
PW_API void pw_render_encoder_set_depth_store_action(pw_render_encoder *encoder,
                                                     pw_store_action action);
PW_API void pw_render_encoder_set_stencil_store_action(pw_render_encoder *encoder,
                                                       pw_store_action action);

PW_API void pw_render_encoder_set_pipeline(pw_render_encoder *encoder,
                                           pw_render_pipeline *pipeline);
// NULL restores the default, in which every fragment passes and nothing is written.
PW_API void pw_render_encoder_set_depth_stencil_state(pw_render_encoder *encoder,
                                                      pw_depth_stencil_state *state);
PW_API void pw_render_encoder_set_stencil_reference_values(pw_render_encoder *encoder,
                                                           uint32_t front, uint32_t back);
PW_API void pw_render_encoder_set_cull_mode(pw_render_encoder *encoder, pw_cull_mode mode);
PW_API void pw_render_encoder_set_front_facing(pw_render_encoder *encoder, pw_winding winding);
PW_API void pw_render_encoder_set_triangle_fill_mode(pw_render_encoder *encoder,
                                                     pw_triangle_fill_mode mode);
PW_API void pw_render_encoder_set_depth_clip_mode(pw_render_encoder *encoder,
                                                  pw_depth_clip_mode mode);
PW_API void pw_render_encoder_set_depth_bias(pw_render_encoder *encoder, float bias,
                                             float slope_scale, float clamp);
PW_API void pw_render_encoder_set_blend_color(pw_render_encoder *encoder, float red, float green,
                                              float blue, float alpha);
PW_API void pw_render_encoder_set_viewport(pw_render_encoder *encoder, pw_viewport viewport);
PW_API void pw_render_encoder_set_viewports(pw_render_encoder *encoder,
                                            const pw_viewport *viewports, uint32_t count);
PW_API void pw_render_encoder_set_scissor_rect(pw_render_encoder *encoder, pw_scissor_rect rect);
PW_API void pw_render_encoder_set_scissor_rects(pw_render_encoder *encoder,
                                                const pw_scissor_rect *rects, uint32_t count);
// The samples that pass go into the uint64_t at `offset` of the pass's visibility result buffer.
PW_API void pw_render_encoder_set_visibility_result_mode(pw_render_encoder *encoder,
                                                         pw_visibility_result_mode mode,
                                                         uint64_t offset);

// Each stage has its own tables of arguments.
typedef enum pw_render_stage {
    PW_RENDER_STAGE_VERTEX,
    PW_RENDER_STAGE_OBJECT,
    PW_RENDER_STAGE_MESH,
    PW_RENDER_STAGE_FRAGMENT,
    PW_RENDER_STAGE_TILE,
} pw_render_stage;

enum {
    PW_RENDER_STAGE_COUNT = 5
};

// A NULL buffer, texture or sampler unbinds the index.
PW_API void pw_render_encoder_set_buffer(pw_render_encoder *encoder, pw_render_stage stage,
                                         pw_buffer *buffer, uint64_t offset, uint32_t index);
PW_API void pw_render_encoder_set_buffer_offset(pw_render_encoder *encoder, pw_render_stage stage,
                                                uint64_t offset, uint32_t index);
PW_API void pw_render_encoder_set_bytes(pw_render_encoder *encoder, pw_render_stage stage,
                                        const void *bytes, size_t length, uint32_t index);
PW_API void pw_render_encoder_set_texture(pw_render_encoder *encoder, pw_render_stage stage,
                                          pw_texture *texture, uint32_t index);
PW_API void pw_render_encoder_set_sampler(pw_render_encoder *encoder, pw_render_stage stage,
                                          pw_sampler *sampler, uint32_t index);

// An opaque resource, at the index of a buffer.
PW_API void pw_render_encoder_set_resource(pw_render_encoder *encoder, pw_render_stage stage,
                                           void *resource, uint32_t index);

// The same, for the two usual stages.
PW_API void pw_render_encoder_set_vertex_buffer(pw_render_encoder *encoder, pw_buffer *buffer,
                                                uint64_t offset, uint32_t index);
PW_API void pw_render_encoder_set_vertex_buffer_offset(pw_render_encoder *encoder, uint64_t offset,
                                                       uint32_t index);
PW_API void pw_render_encoder_set_vertex_bytes(pw_render_encoder *encoder, const void *bytes,
                                               size_t length, uint32_t index);
PW_API void pw_render_encoder_set_vertex_texture(pw_render_encoder *encoder, pw_texture *texture,
                                                 uint32_t index);
PW_API void pw_render_encoder_set_vertex_sampler(pw_render_encoder *encoder, pw_sampler *sampler,
                                                 uint32_t index);
PW_API void pw_render_encoder_set_fragment_buffer(pw_render_encoder *encoder, pw_buffer *buffer,
                                                  uint64_t offset, uint32_t index);
PW_API void pw_render_encoder_set_fragment_buffer_offset(pw_render_encoder *encoder,
                                                         uint64_t offset, uint32_t index);
PW_API void pw_render_encoder_set_fragment_bytes(pw_render_encoder *encoder, const void *bytes,
                                                 size_t length, uint32_t index);
PW_API void pw_render_encoder_set_fragment_texture(pw_render_encoder *encoder, pw_texture *texture,
                                                   uint32_t index);
PW_API void pw_render_encoder_set_fragment_sampler(pw_render_encoder *encoder, pw_sampler *sampler,
                                                   uint32_t index);

// `resource` is a buffer or a texture, and `usage` has pw_resource_usage bits.
PW_API void pw_render_encoder_use_resource(pw_render_encoder *encoder, void *resource,
                                           uint32_t usage);
PW_API void pw_render_encoder_use_heap(pw_render_encoder *encoder, pw_heap *heap);
PW_API void pw_render_encoder_update_fence(pw_render_encoder *encoder, pw_fence *fence);
PW_API void pw_render_encoder_wait_for_fence(pw_render_encoder *encoder, pw_fence *fence);

// Each later draw is made for `count` views. `mappings` has one for each, or is NULL for zeros.
PW_API void pw_render_encoder_set_vertex_amplification(pw_render_encoder *encoder, uint32_t count,
                                                       const pw_view_mapping *mappings);

PW_API void pw_render_encoder_draw(pw_render_encoder *encoder, const pw_draw *draw);

// The factors are halves: three edges and one inside for a triangle, four and two for a quad.
PW_API void pw_render_encoder_set_tessellation_factor_buffer(pw_render_encoder *encoder,
                                                             pw_buffer *buffer, uint64_t offset,
                                                             uint64_t instance_stride);
// Until it is set the scale is 0, and a pipeline that enables it draws nothing.
PW_API void pw_render_encoder_set_tessellation_factor_scale(pw_render_encoder *encoder,
                                                            float scale);
PW_API void pw_render_encoder_draw_patches(pw_render_encoder *encoder, const pw_patch_draw *draw);

// Later draws see what earlier ones wrote to buffers and textures. The pass is stored and loaded
// again there, so it cannot have memoryless attachments.
PW_API void pw_render_encoder_memory_barrier(pw_render_encoder *encoder);

// One pass that several threads record at once, each with a render encoder of its own. Their draws
// run in the order in which the encoders were begun, and all must end before this one does.
PW_API pw_parallel_render_encoder *
pw_parallel_render_encoder_begin(pw_command_buffer *commands,
                                 const pw_render_pass_descriptor *descriptor);
PW_API pw_render_encoder *
pw_parallel_render_encoder_begin_render_encoder(pw_parallel_render_encoder *encoder);
PW_API void pw_parallel_render_encoder_set_color_store_action(pw_parallel_render_encoder *encoder,
                                                              pw_store_action action,
                                                              uint32_t index);
PW_API void pw_parallel_render_encoder_set_depth_store_action(pw_parallel_render_encoder *encoder,
                                                              pw_store_action action);
PW_API void pw_parallel_render_encoder_set_stencil_store_action(pw_parallel_render_encoder *encoder,
                                                                pw_store_action action);
PW_API void pw_parallel_render_encoder_end_encoding(pw_parallel_render_encoder *encoder);

// Compute passes. Each dispatch sees all that the ones before it wrote.

// The label may be NULL.
PW_API pw_compute_encoder *pw_compute_encoder_begin(pw_command_buffer *commands, const char *label);
PW_API void pw_compute_encoder_end_encoding(pw_compute_encoder *encoder);

// Concurrent dispatches may overlap, as they do on Vulkan. On the CPU they stay in order, and
// shader validation reports those that race for want of a barrier.
typedef enum pw_dispatch_type {
    PW_DISPATCH_TYPE_SERIAL,
    PW_DISPATCH_TYPE_CONCURRENT,
} pw_dispatch_type;

PW_API pw_compute_encoder *pw_compute_encoder_begin_with_dispatch_type(pw_command_buffer *commands,
                                                                       const char *label,
                                                                       pw_dispatch_type type);
PW_API pw_dispatch_type pw_compute_encoder_dispatch_type(const pw_compute_encoder *encoder);
PW_API void pw_compute_encoder_memory_barrier(pw_compute_encoder *encoder);

PW_API void pw_compute_encoder_set_pipeline(pw_compute_encoder *encoder,
                                            pw_compute_pipeline *pipeline);
PW_API void pw_compute_encoder_set_buffer(pw_compute_encoder *encoder, pw_buffer *buffer,
                                          uint64_t offset, uint32_t index);
PW_API void pw_compute_encoder_set_buffer_offset(pw_compute_encoder *encoder, uint64_t offset,
                                                 uint32_t index);
PW_API void pw_compute_encoder_set_bytes(pw_compute_encoder *encoder, const void *bytes,
                                         size_t length, uint32_t index);
PW_API void pw_compute_encoder_set_texture(pw_compute_encoder *encoder, pw_texture *texture,
                                           uint32_t index);
PW_API void pw_compute_encoder_set_sampler(pw_compute_encoder *encoder, pw_sampler *sampler,
                                           uint32_t index);
// An opaque resource, at the index of a buffer.
PW_API void pw_compute_encoder_set_resource(pw_compute_encoder *encoder, void *resource,
                                            uint32_t index);
PW_API void pw_compute_encoder_set_threadgroup_memory_length(pw_compute_encoder *encoder,
                                                             uint32_t length, uint32_t index);
PW_API void pw_compute_encoder_use_resource(pw_compute_encoder *encoder, void *resource,
                                            uint32_t usage);
PW_API void pw_compute_encoder_use_heap(pw_compute_encoder *encoder, pw_heap *heap);
PW_API void pw_compute_encoder_update_fence(pw_compute_encoder *encoder, pw_fence *fence);
PW_API void pw_compute_encoder_wait_for_fence(pw_compute_encoder *encoder, pw_fence *fence);

// Runs exactly `threads`, in smaller threadgroups at the far edges.
PW_API void pw_compute_encoder_dispatch_threads(pw_compute_encoder *encoder, pw_size threads,
                                                pw_size threads_per_threadgroup);
PW_API void pw_compute_encoder_dispatch_threadgroups(pw_compute_encoder *encoder,
                                                     pw_size threadgroups,
                                                     pw_size threads_per_threadgroup);
// The buffer holds the three counts of threadgroups, as uint32_t.
PW_API void pw_compute_encoder_dispatch_indirect(pw_compute_encoder *encoder, pw_buffer *buffer,
                                                 uint64_t offset, pw_size threads_per_threadgroup);

// Blit passes

// Which part of a depth32Float_stencil8 texture is copied: four bytes a texel, or one.
typedef enum pw_blit_option {
    PW_BLIT_OPTION_NONE,
    PW_BLIT_OPTION_DEPTH_FROM_DEPTH_STENCIL,
    PW_BLIT_OPTION_STENCIL_FROM_DEPTH_STENCIL,
} pw_blit_option;

typedef struct pw_buffer_texture_copy {
    pw_buffer *buffer;
    uint64_t offset;
    pw_texel_layout layout;
    pw_texture *texture;
    pw_texture_region region;
    pw_blit_option option;
} pw_buffer_texture_copy;

PW_API pw_blit_encoder *pw_blit_encoder_begin(pw_command_buffer *commands, const char *label);
PW_API void pw_blit_encoder_end_encoding(pw_blit_encoder *encoder);

PW_API void pw_blit_encoder_fill_buffer(pw_blit_encoder *encoder, pw_buffer *buffer,
                                        uint64_t offset, uint64_t length, uint8_t value);
PW_API void pw_blit_encoder_copy_buffer(pw_blit_encoder *encoder, pw_buffer *source,
                                        uint64_t source_offset, pw_buffer *destination,
                                        uint64_t destination_offset, uint64_t length);
PW_API void pw_blit_encoder_copy_buffer_to_texture(pw_blit_encoder *encoder,
                                                   const pw_buffer_texture_copy *copy);
PW_API void pw_blit_encoder_copy_texture_to_buffer(pw_blit_encoder *encoder,
                                                   const pw_buffer_texture_copy *copy);
// The size of the destination region is ignored: it is the source's.
PW_API void pw_blit_encoder_copy_texture_region(pw_blit_encoder *encoder, pw_texture *source,
                                                pw_texture_region source_region,
                                                pw_texture *destination,
                                                pw_texture_region destination_region);
// Copies every level and slice that both have. If their sizes differ, it starts at the level of the
// larger one that matches the other.
PW_API void pw_blit_encoder_copy_texture(pw_blit_encoder *encoder, pw_texture *source,
                                         pw_texture *destination);
PW_API void pw_blit_encoder_generate_mipmaps(pw_blit_encoder *encoder, pw_texture *texture);
PW_API void pw_blit_encoder_update_fence(pw_blit_encoder *encoder, pw_fence *fence);
PW_API void pw_blit_encoder_wait_for_fence(pw_blit_encoder *encoder, pw_fence *fence);

#endif
