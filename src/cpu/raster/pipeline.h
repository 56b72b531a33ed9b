// A render pipeline as the rasteriser uses it: two functions, and what the fixed stages around
// them have to do.
#pragma once

#include "base/formats/vertex_format.h"
#include "cpu/raster/blending.h"
#include "cpu/raster/shaders/shaders.h"

struct raster_attribute {
    struct pixel_format format; // The vertex format, in the form that texel conversion takes.
    pw_vertex_buffer_layout layout;
    uint32_t input; // Its place among the inputs of the shader.
    uint32_t buffer_index;
    uint32_t offset;
    uint32_t row;
    uint32_t component_count; // How many components the shader takes.
    bool wants_floats;
};

// A colour attachment that the fragment function changes.
struct raster_output {
    uint32_t index;
    pw_pipeline_color_attachment state;
    bool keeps_channels; // The write mask leaves out some that the format has.
    struct raster_blend blend;
};

// What the fragment function needs in its rows besides varyings.
enum raster_need {
    NEED_XY = 1 << 0,
    NEED_Z = 1 << 1,
    NEED_W = 1 << 2,
    NEED_FACING = 1 << 3,
    NEED_LIVE = 1 << 4,
    NEED_COVERAGE = 1 << 5,
    NEED_CENTROID = 1 << 6,
    NEED_SAMPLE_DEPTHS = 1 << 7, // For the late tests. That depends on the draw too.
};

// What a fragment function does with the explicit imageblock.
struct raster_imageblock_use {
    const struct ir_binding *data; // NULL if it does not use one.
    uint32_t written_words;        // A bit for each.
    uint32_t written_bits[PW_MAX_IMAGEBLOCK_SAMPLE_LENGTH / 4];
};

struct raster_shader {
    const struct ir_shader *source; // NULL if the pipeline has none, or if it has no effect.
    struct cpu_executables all;
    // By variant. All but the first are NULL until they are used.
    struct cpu_executable *_Atomic executables[CPU_VARIANT_COUNT];
    uint32_t slot_count;        // Of its bindings.
    uint64_t steps_before_pass; // The steps that the running pass's variant had run before it.
};

// Where one of the worker's rows comes from, in the memory of a mesh.
struct raster_mesh_row {
    uint16_t row;
    uint16_t word; // 0 for a row of zeros.
    bool is_per_primitive;
};

struct raster_mesh {
    struct raster_mesh_row rows[VERTEX_FIXED_ROWS + RASTER_MAX_VARYINGS];
    uint32_t row_count;
    uint32_t culled_word; // Where the row of [[primitive_culled]] is, or 0.
    bool has_primitive_rows;
};

struct raster_pipeline {
    const struct ir_shader *vertex_source; // The vertex or the mesh function.
    struct raster_shader shaders[IR_RENDER_STAGE_COUNT];
    struct raster_attribute attributes[PW_MAX_VERTEX_ATTRIBUTES];
    uint32_t attribute_count;
    uint64_t last_pass; // The number of the last pass that drew with it.
    struct raster_mesh mesh;
    uint32_t fixed_rows; // A bit for each of the VERTEX_FIXED_ROWS that is written.
    uint32_t clip_distance_count;
    bool is_validated;
    bool rasterizes;
    // Some varyings belong to the primitive, so triangles cannot share their vertices.
    bool has_private_vertices;

    struct raster_varyings varyings;
    uint32_t vertex_cells;        // The size of a stored vertex, in units of 16 bytes.
    uint32_t viewport_varying;    // The varying that holds the viewport's index, or RASTER_NO_ROW.
    uint32_t point_coord_varying; // The first of two, or RASTER_NO_ROW.
    uint32_t weight_sets;         // A bit for each `raster_weight_set` in use.

    uint32_t needs;      // enum raster_need
    uint32_t tile_reads; // A bit for each [[color(n)]] input.
    struct raster_output outputs[PW_MAX_COLOR_ATTACHMENTS];
    uint32_t output_count;
    uint32_t written_attachments; // A bit for each output, and then one for the imageblock.
    bool runs_per_sample;
    bool discards, writes_sample_mask, writes_depth, writes_stencil;
    bool has_alpha_to_coverage, has_alpha_to_one;
    bool has_side_effects;
    bool has_post_depth_coverage;
    bool tests_late;
    bool must_shade_all; // No later draw may remove its fragments as hidden.
    // What it writes does not depend on what was there, so earlier fragments need no shading.
    bool is_opaque;
    bool replaces_colors; // It neither blends nor reads the tile, though it may discard.
    // Its tests are late, yet it need not run for a fragment that is sure to fail them.
    bool allows_rejection;
    enum ir_depth_promise depth_promise;

    bool uses_tiles;        // Its fragments are shaded in one of Metal's tiles at a time.
    bool has_unseen_stores; // It stores to a tile's memory in ways that validation cannot follow.
    struct raster_imageblock_use imageblock;
};

// Makes the pipeline's shaders ready, unless they are. Safe to call from several threads.
bool raster_prepare_pipeline(struct raster_pipeline *pipeline, const struct cpu_device *device,
                             uint32_t variant, pw_error *error);

// A bit for each channel that the format has.
uint32_t raster_channels_of(const struct pixel_format *format);

// unread_outputs.c: sets the `unread_components` of both shaders' outputs.
void raster_mark_unread_outputs(pw_render_pipeline *pipeline);

// Varyings that are interpolated alike share their barycentric weights.
static inline uint32_t raster_weight_set(const struct raster_varying *varying) {
    return 2U * varying->location + varying->interpolation;
}

static inline bool raster_writes_row(const struct raster_pipeline *pipeline,
                                     enum raster_vertex_row row) {
    return pipeline->fixed_rows >> row & 1;
}
