// Recorded commands. All of it has been validated, and is immutable while a back end runs it.
//
// Nothing has to be replayed: each draw and dispatch points at snapshots of all of its state. A
// snapshot is shared for as long as it does not change, so equal pointers mean equal state.
// Draws and dispatches that are known to be empty are not recorded.
#pragma once

#include "backend/structures.h"
#include <pewter/meshes.h>

// One slot of a shader's arguments. A shader gets an array of them in the order of its
// `ir_shader.bindings`, where an array of textures or samplers takes a slot for each element. A
// slot that the shader does not use, or may find unbound, can be all zero. Inline bytes arrive as
// part of a buffer. The layout is fixed, so that generated code can read it in place.
struct backend_binding {
    // A buffer's contents at the bound offset, or a texture's `native`.
    void *memory;
    // A buffer's GPU address at the bound offset, a texture's resource ID, a sampler's bits, or
    // the offset of a threadgroup argument from the start of the dynamic threadgroup memory.
    uint64_t value;
    uint64_t length; // Bytes from `memory` to the end.
    uint64_t offset; // Bytes from the start of the buffer to `memory`.
    void *resource;  // The pw_buffer or pw_texture.
};

// The inline bytes of a buffer's slot in a dispatch on a GPU, or else NULL. Their `memory` is a
// copy that the host can read quickly.
static inline const uint8_t *backend_inline_bytes(const struct backend_binding *slot) {
    const pw_buffer *buffer = slot->resource;
    return slot->memory && slot->memory != buffer->contents + slot->offset ? slot->memory : NULL;
}

// The first slot of `shader->bindings[binding]`; for `bindings.count`, the number of slots.
uint32_t backend_first_slot(const struct ir_shader *shader, uint32_t binding);

struct backend_render_state {
    pw_depth_stencil_descriptor depth_stencil;
    uint8_t stencil_reference[2]; // Front, back.
    pw_cull_mode cull_mode;
    pw_winding front_facing;
    pw_triangle_fill_mode fill_mode;
    pw_depth_clip_mode depth_clip_mode;
    float depth_bias, depth_slope_scale, depth_bias_clamp;
    float blend_color[4];
    uint32_t viewport_count;         // At least 1.
    uint32_t scissor_count;          // At least 1. A viewport past the last uses the first.
    const pw_viewport *viewports;    // Finite.
    const pw_scissor_rect *scissors; // Inside the render target.
    // The API has zeroed the uint64_t at this offset, with a blit before the pass.
    pw_visibility_result_mode visibility_mode;
    uint32_t visibility_offset;
    // An amplified draw is recorded once for each view, with one `number`.
    uint32_t amplification_id, amplification_count;
    pw_view_mapping view;         // Of `amplification_id`.
    const pw_view_mapping *views; // All of them, or NULL for zeros.
};

// What an item of a render pass does. Every kind has a pipeline, a state, the bindings of the
// pipeline's stages and a number, so code that only follows resources needs no case for any.
enum backend_draw_kind {
    BACKEND_DRAW_PRIMITIVES,        // From a vertex function.
    BACKEND_DRAW_TILES,             // Runs a tile function in every tile, with `threads_per_tile`.
    BACKEND_DRAW_INDIRECT_COMMANDS, // A placeholder with no pipeline, which no back end meets.
    BACKEND_DRAW_PATCHES,           // From the tessellator, with `patches`.
    BACKEND_DRAW_MESHES,            // From a mesh function, with `meshes`.
};

// In a draw of patches `first` and `count` count those, and the primitive type is triangle.
struct backend_patches {
    const struct backend_binding *factors; // Some patches' may be past its end.
    uint64_t factor_instance_stride;
    float factor_scale; // Already rounded to a half. 1 unless the pipeline enables it.
    uint32_t control_point_count;
    const struct backend_binding *patch_indices;         // May be NULL.
    const struct backend_binding *control_point_indices; // May be NULL. Shaders fetch them.
};

// A draw of meshes takes its primitive type from the mesh, and uses none of the vertex, index or
// instance counts.
struct backend_meshes {
    pw_size grid;        // Of its first stage. The draw's `indirect` replaces it.
    bool counts_threads; // Only if that is an object function.
    pw_size object_threadgroup, mesh_threadgroup;
};

// One item of a render pass.
struct backend_draw {
    const pw_render_pipeline *pipeline;
    const struct backend_render_state *state;
    const struct backend_binding *bindings[IR_RENDER_STAGE_COUNT]; // NULL where there is no shader.
    // By buffer index. Only those in the pipeline's `fetched_buffers` may be read. Fetches are not
    // known to stay inside them.
    const struct backend_binding *vertex_buffers;
    const struct backend_binding *indices; // NULL unless indexed.
    // If not NULL, it holds the counts and starts in place of the members below.
    const struct backend_binding *indirect;
    pw_primitive_type primitive_type;
    pw_index_type index_type;
    uint32_t first; // Vertex or index.
    uint32_t count;
    int32_t base_vertex; // 0 unless indexed.
    uint32_t instance_count;
    uint32_t base_instance;
    uint32_t number; // Among the draws of its encoder, of which the empty ones count too.
    enum backend_draw_kind kind;
    union { // What only some kinds have.
        pw_size threads_per_tile;
        const struct backend_indirect_commands *indirect_commands;
        const struct backend_patches *patches;
        const struct backend_meshes *meshes;
    };
};

// Whether so many mesh threadgroups draw anything.
static inline bool backend_mesh_grid_fits(pw_size grid) {
    return (grid.width | grid.height | grid.depth) <= PW_MAX_MESH_GRID_LENGTH &&
           (uint64_t)grid.width * grid.height * grid.depth <= PW_MAX_MESH_GRID_THREADGROUPS;
}

// The bytes of one patch's tessellation factors.
uint32_t backend_factors_size(const pw_render_pipeline *pipeline);

// Where those of a patch are, from the start of `patches->factors`. It saturates.
uint64_t backend_factors_offset(const struct backend_draw *draw, uint32_t patch,
                                uint32_t instance_id);

struct backend_render_pass {
    // The render target's width and height are filled in, its array length is at least 1, and
    // `default_raster_sample_count` is the sample count of the pass. So is the size of its tiles.
    pw_render_pass_descriptor descriptor;
    const struct backend_draw *draws;
    uint32_t draw_count;
    uint32_t call_count; // The next draw's `number`, while the pass is recorded.
    bool is_continued;   // It is what follows a memory barrier in its encoder.
    struct backend_tile_use tiles;
};

struct backend_dispatch {
    const pw_compute_pipeline *pipeline;
    const struct backend_binding *bindings;
    // If not NULL, it holds the three counts of whole threadgroups, in place of the next two.
    const struct backend_binding *indirect;
    uint32_t threadgroups[3];
    uint32_t threads[3]; // Less than the threadgroups hold, if those at the far edges are partial.
    uint32_t threads_per_threadgroup[3];
    uint32_t dynamic_threadgroup_size; // Bytes. Each argument starts at a multiple of 16.
    uint32_t imageblock_size[2];
};

enum backend_blit_kind {
    BACKEND_BLIT_FILL,              // `destination.buffer`, `length`, `value`
    BACKEND_BLIT_COPY_BUFFER,       // Both buffers, `length`. The ranges do not overlap.
    BACKEND_BLIT_BUFFER_TO_TEXTURE, // With `option`.
    BACKEND_BLIT_TEXTURE_TO_BUFFER, // With `option`.
    BACKEND_BLIT_COPY_TEXTURE,      // Texels of one size, equal sample counts, and no overlap.
                                    // Neither texture is compressed.
    BACKEND_BLIT_GENERATE_MIPMAPS,  // `destination.texture`
};

// A buffer with its offset and layout, or a texture with its region.
struct backend_blit_end {
    pw_buffer *buffer;
    uint64_t offset;
    pw_texel_layout layout;
    pw_texture *texture;
    pw_texture_region region;
};

struct backend_blit {
    enum backend_blit_kind kind;
    struct backend_blit_end source;
    struct backend_blit_end destination;
    uint64_t length;
    uint8_t value;
    pw_blit_option option;
};

enum backend_command_kind {
    BACKEND_COMMAND_RENDER,
    BACKEND_COMMAND_DISPATCH,
    BACKEND_COMMAND_BLIT,
    BACKEND_COMMAND_INDIRECT_COMMANDS, // A placeholder, which no back end meets.
    BACKEND_COMMAND_STRUCTURE,
};

// Each command sees all that the ones before it wrote, unless it is concurrent with them.
struct backend_command {
    enum backend_command_kind kind;
    uint32_t pass; // The encoder that recorded it.
    // What that encoder had been told to use: a range of `backend_execution.declared_textures`.
    uint32_t first_declared, declared_count;
    // Metal would let it overlap the command before it: both are dispatches of a concurrent
    // encoder, with no barrier between them.
    bool is_concurrent;
    union {
        const struct backend_render_pass *render;
        const struct backend_dispatch *dispatch;
        const struct backend_blit *blit;
        const struct backend_indirect_commands *indirect_commands;
        const struct backend_structure_command *structure;
    };
};

// A pass updates a fence, or waits for it. Only validation needs to know.
struct backend_fence_use {
    const pw_fence *fence;
    uint32_t pass;
    bool is_wait;
};

static inline pw_primitive_topology backend_topology(pw_primitive_type type) {
    if (type == PW_PRIMITIVE_TYPE_POINT) {
        return PW_PRIMITIVE_TOPOLOGY_POINT;
    }
    bool is_line = type == PW_PRIMITIVE_TYPE_LINE || type == PW_PRIMITIVE_TYPE_LINE_STRIP;
    return is_line ? PW_PRIMITIVE_TOPOLOGY_LINE : PW_PRIMITIVE_TOPOLOGY_TRIANGLE;
}

// The bytes of each texel or block that a copy between a buffer and a texture moves.
static inline uint32_t backend_copied_texel_size(const pw_texture *texture, pw_blit_option option) {
    if (option == PW_BLIT_OPTION_NONE) {
        return pixel_format_get(texture->descriptor.pixel_format)->size;
    }
    return option == PW_BLIT_OPTION_DEPTH_FROM_DEPTH_STENCIL ? sizeof(float) : 1;
}
