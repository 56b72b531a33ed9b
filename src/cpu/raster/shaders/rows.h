// How the rasteriser passes values to and from generated code: through rows, each of which holds
// one scalar for many lanes.
//
// Generated code only loads rows, runs the shader and stores rows. Fetching, interpolation and
// blending are compiled ahead of time, so LLVM sees nothing but the shader, and pipelines that
// differ only in formats or blending share their machine code.
#pragma once

#include "cpu/runtime/worker.h"
#include "ir/interface/interface.h"

enum {
    RASTER_LANES = 256, // For each call.
    RASTER_MAX_SAMPLES = 4,
    RASTER_MAX_VARYINGS = 144, // Scalars: Metal's 124, and those that stand for built-ins.
    RASTER_MAX_CLIP_DISTANCES = 8,
    RASTER_WEIGHT_SETS = 6, // With and without perspective, at the centre, centroid or sample.
    RASTER_NO_ROW = 0xffff,
};

// The padding keeps rows from falling into the same cache sets.
union raster_row {
    _Alignas(64) float floats[RASTER_LANES + 16];
    int32_t integers[RASTER_LANES + 16];
};

// What a vertex function gives to the fixed stages comes first.
enum raster_vertex_row {
    VERTEX_ROW_POSITION,
    VERTEX_ROW_POINT_SIZE = VERTEX_ROW_POSITION + 4,
    VERTEX_ROW_LAYER,
    VERTEX_ROW_VIEWPORT,
    VERTEX_ROW_CLIP_DISTANCE,
    VERTEX_FIXED_ROWS = VERTEX_ROW_CLIP_DISTANCE + RASTER_MAX_CLIP_DISTANCES,
    VERTEX_ROW_ID = VERTEX_FIXED_ROWS,
    VERTEX_ROW_VARYING,
    VERTEX_ROW_ATTRIBUTE = VERTEX_ROW_VARYING + RASTER_MAX_VARYINGS, // Four for each index.
    VERTEX_ROW_POSITION_IN_PATCH = VERTEX_ROW_ATTRIBUTE, // A patch's function fetches for itself.
    VERTEX_ROW_COUNT = VERTEX_ROW_ATTRIBUTE + 4 * PW_MAX_VERTEX_ATTRIBUTES,
};

enum raster_fragment_row {
    FRAGMENT_ROW_POSITION,
    FRAGMENT_ROW_FRONT_FACING = FRAGMENT_ROW_POSITION + 4,
    FRAGMENT_ROW_LIVE,     // Zero for a helper. On return, also for a lane that discarded.
    FRAGMENT_ROW_COVERAGE, // The shader's [[sample_mask]] input.
    FRAGMENT_ROW_CENTROID, // x and y, from the top left of the pixel.
    FRAGMENT_ROW_SAMPLE_DEPTH = FRAGMENT_ROW_CENTROID + 2,
    // Not for the shader: two barycentric weights for each way of interpolating.
    FRAGMENT_ROW_WEIGHTS = FRAGMENT_ROW_SAMPLE_DEPTH + RASTER_MAX_SAMPLES,
    FRAGMENT_ROW_VARYING = FRAGMENT_ROW_WEIGHTS + 2 * RASTER_WEIGHT_SETS,
    FRAGMENT_ROW_TILE_COLOR = FRAGMENT_ROW_VARYING + RASTER_MAX_VARYINGS, // Four for each index.
    // Outputs.
    FRAGMENT_ROW_COLOR = FRAGMENT_ROW_TILE_COLOR + 4 * PW_MAX_COLOR_ATTACHMENTS,
    FRAGMENT_ROW_SECOND_COLOR = FRAGMENT_ROW_COLOR + 4 * PW_MAX_COLOR_ATTACHMENTS,
    FRAGMENT_ROW_DEPTH = FRAGMENT_ROW_SECOND_COLOR + 4,
    FRAGMENT_ROW_STENCIL,
    FRAGMENT_ROW_SAMPLE_MASK,
    FRAGMENT_ROW_IMAGEBLOCK, // One for each word of a sample.
    FRAGMENT_ROW_COUNT = FRAGMENT_ROW_IMAGEBLOCK + PW_MAX_IMAGEBLOCK_SAMPLE_LENGTH / 4,
};

// What all lanes of a call share.
struct raster_call {
    const struct backend_binding *bindings;
    struct cpu_shader_worker *worker;
    uint32_t lane_count;
    uint32_t instance_id, base_vertex, base_instance;
    uint32_t sample_id, sample_count;
    float sample_positions[RASTER_MAX_SAMPLES][2];
    // For a fragment function that uses tile memory. All of its lanes are then in one of Metal's
    // tiles.
    uint8_t *tile_memory;
    uint32_t tile_size[2], tile_index, imageblock_stride;
};

typedef void raster_function(const struct raster_call *call, union raster_row *rows);

// Where a varying comes from.
enum raster_source {
    SOURCE_VERTEX_OUTPUT,
    SOURCE_LATER_CORNER, // That output at the second or third vertex of the primitive.
    SOURCE_POINT_COORD,
    SOURCE_BARYCENTRIC,
    SOURCE_PRIMITIVE_ID,
    SOURCE_ZERO,
};

// One scalar that vertices store for the fragment function.
struct raster_varying {
    uint8_t source;        // enum raster_source
    uint8_t interpolation; // enum ir_interpolation
    uint8_t location;      // enum ir_location
    uint8_t component;
    uint16_t corner; // For SOURCE_LATER_CORNER, from 0.
    uint16_t output; // In the vertex function's outputs.
    uint16_t reader; // In the fragment function's inputs, or RASTER_BUILTIN_READER + a built-in.
};

enum {
    RASTER_BUILTIN_READER = 0x8000
};

struct raster_varyings {
    uint32_t count;
    struct raster_varying items[RASTER_MAX_VARYINGS];
};

// The row of an output's first component, or RASTER_NO_ROW for a varying.
uint32_t raster_output_row(const struct ir_stage_value *output);

// True if the shader can tell a helper from another lane.
bool raster_shader_sees_helpers(const struct ir_shader *shader);

// True if generated code reads or writes FRAGMENT_ROW_LIVE.
bool raster_shader_needs_live_row(const struct cpu_device *device, const struct ir_shader *shader);

// True if reports, logs or traces may name a lane by its position.
bool raster_shader_names_lanes(const struct cpu_device *device, const struct ir_shader *shader);
