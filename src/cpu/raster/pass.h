// What the workers share during a render pass, and what passes from the geometry stage to tiles.
#pragma once

#include "backend/attachments.h"
#include "cpu/isa.h"
#include "cpu/raster/draw.h"
#include "cpu/raster/storage.h"

enum {
    RASTER_TILE_BITS = 6,
    RASTER_TILE_SIZE = 1 << RASTER_TILE_BITS,
    RASTER_MOST_BLOCKS = 16, // The most of Metal's tiles that one of the rasteriser's holds.
    RASTER_BIN_LEVELS = 9,   // Enough to bring the largest target down to one bin.
    RASTER_PIECE_PRIMITIVES = 8192,
    RASTER_FLUSH_PIECES = 1 << 16,
    RASTER_DEPTH_TARGET = BACKEND_DEPTH_ATTACHMENT,
    RASTER_STENCIL_TARGET = BACKEND_STENCIL_ATTACHMENT,
    RASTER_TARGET_COUNT = BACKEND_ATTACHMENT_COUNT,
};

// A stored vertex is one cell of position, and then its varyings, four to a cell.
union raster_cell {
    struct {
        int32_t x, y; // In subpixels.
        float z, inverse_w;
    };
    float floats[4];
    int32_t integers[4];
};

// In a draw that `draws_squares`, all three corners are the centre of a square. Interpolation then
// gives that vertex's values everywhere, whatever `inverse_area` holds.
struct raster_triangle {
    uint32_t corners[3]; // Byte offsets into the cells. The first gives flat varyings.
    union {
        float inverse_area; // Of the parallelogram, in subpixels. Positive if clockwise.
        float radius;       // Of a square, in subpixels.
    };
};

// Triangles that are stored one after another.
struct raster_run {
    uint32_t first;
    uint32_t count;
};

// The triangles that one piece put in one bin. A store's segments are linked by their index + 1,
// and 0 ends the list.
struct raster_segment {
    uint32_t earlier;
    uint32_t piece, draw;
    uint32_t bin;
    uint32_t first_run;
    uint32_t run_count;
};

// What one worker has made of its pieces since the last flush.
struct raster_store {
    _Alignas(64) RASTER_LIST(union raster_cell) cells;
    RASTER_LIST(struct raster_triangle) triangles;
    RASTER_LIST(struct raster_run) runs;
    RASTER_LIST(struct raster_segment) segments;
    RASTER_LIST(uint32_t) bins; // The latest segment of each bin. Not set while `used_levels` is 0.
    uint32_t used_levels;       // A bit for each level whose bins have any segment.
};

static inline const union raster_cell *raster_cell_at(const union raster_cell *cells,
                                                      uint32_t offset) {
    return (const union raster_cell *)((const char *)cells + offset);
}

// Fragments name their triangle by its byte offset, which saves the inner loops a shift.
static inline const struct raster_triangle *raster_triangle_at(const struct raster_store *store,
                                                               uint32_t offset) {
    return (const struct raster_triangle *)((const char *)store->triangles.items + offset);
}

// The unit of work of the geometry stage: some primitives of some instances of one draw. How
// draws are cut depends only on the commands.
struct raster_piece {
    uint32_t draw;
    uint32_t first_element; // The vertex or index where its first primitive starts.
    uint32_t primitive_count;
    uint32_t first_primitive_id;
    uint32_t strip_length; // Elements since the strip last restarted, up to `first_element`.
    uint32_t first_instance, instance_count;
    uint32_t base_vertex, base_instance;
    uint32_t instance_size; // The primitives of a whole instance.
};

// Bins of level n are 2^n tiles on a side.
struct raster_bin_level {
    uint32_t first, columns, rows;
};

// An attachment. In a tile it has a plane for each 32-bit word of each sample.
struct raster_target {
    const pw_attachment *attachment;   // NULL if the pass has none here.
    const struct pixel_format *format; // Of its planes, which may be finer than the texture's.
    const struct pixel_format *stored_format;
    uint32_t first_plane;
    uint32_t word_count;
    uint32_t size; // The bytes of a texel that it stands for.
    bool loads, stores, resolves;
    bool has_fast_clear; // See `extended_pack_fast_clear`.
};

// Where an explicit imageblock is in the memory of one of Metal's tiles, in bytes.
struct raster_imageblock {
    uint32_t start, length;
    uint32_t stride; // From sample to sample.
};

// All zero unless the pass uses tiles. See tile/tile_memory.h.
struct raster_tile_memory {
    uint32_t shifts[2]; // A block is 2^n pixels on a side.
    uint32_t first_plane;
    uint32_t length; // Of a block: its threadgroup memory, and then its imageblocks.
    struct raster_imageblock imageblocks[2]; // The second stands in for the attachments.
    bool has_shadow, starts_unset;
    uint32_t *functions; // The items of the pass that are tile functions.
    uint32_t function_count;
    uint32_t first_function, end_function; // Those of the present flush.
};

struct raster_pass {
    const struct backend_render_pass *source;
    const pw_render_pass_descriptor *descriptor;
    struct backend_execution *execution;
    bool removes_hidden_surfaces;
    bool counts;
    uint64_t number;  // Its number among the device's passes.
    uint32_t variant; // Of its shaders.
    atomic_bool is_out_of_memory;
    struct raster_inspection *inspection; // NULL unless one was asked for.

    uint32_t sample_count;
    int32_t sample_reach; // How far samples lie from a pixel's centre, along either axis.
    uint32_t layer_count;
    struct raster_target targets[RASTER_TARGET_COUNT];
    uint32_t plane_count;
    struct raster_tile_memory tile_memory;

    struct raster_bin_level levels[RASTER_BIN_LEVELS];
    uint32_t level_count;
    uint32_t bin_count;

    struct cpu_execution *cpu;
    const struct raster_piece *pieces;
    const union raster_cell *launches; // The planner's list of mesh launches.
    struct raster_store *stores;       // By worker.
    uint32_t store_count;
    bool is_last_flush;
    // For a pass that overflows the bins: every tile's planes, and which of them have been begun.
    int32_t *spilled_planes;
    bool *is_spilled;
};

// What a worker needs in both stages.
struct raster_worker {
    union raster_row rows[MAXIMUM((int)VERTEX_ROW_COUNT, (int)FRAGMENT_ROW_COUNT)];
    struct raster_pass *pass;
    uint32_t index;
    struct raster_call call;
    struct raster_progress progress;
    uint64_t counters[PW_MAX_COUNTERS];
    // How much of each counter an inspection has attributed to draws.
    uint64_t charged[PW_MAX_COUNTERS];
};

// Where the samples of a pixel are, in subpixels.
static inline const int32_t (*raster_sample_places(uint32_t sample_count))[2] {
    static const int32_t one[][2] = {{128, 128}};
    static const int32_t two[][2] = {{192, 192}, {64, 64}};
    static const int32_t four[][2] = {{96, 32}, {224, 96}, {32, 160}, {160, 224}};
    return sample_count == 1 ? one : sample_count == 2 ? two : four;
}

static inline uint32_t raster_bin_index(const struct raster_bin_level *bins, uint32_t layer,
                                        uint32_t column, uint32_t row) {
    return bins->first + (layer * bins->rows + row) * bins->columns + column;
}

// Fills in the pass's samples, `targets` and `levels` from its descriptor.
void raster_lay_out_pass(struct raster_pass *pass);

struct raster_geometry;

// Has the workers call `task` with each number below `count`. It is for use while a flush is being
// planned.
typedef void raster_task(void *context, struct raster_geometry *geometry, uint32_t number);
void raster_share_out(struct raster_pass *pass, uint32_t count, raster_task *task, void *context);

// Adds samples that passed every test to the draw's visibility result, if it has one.
void raster_add_visible_samples(const struct raster_pass *pass, const struct raster_draw *draw,
                                uint64_t count);

// Returns false, for the caller to pass on.
static inline bool raster_out_of_memory(struct raster_pass *pass) {
    atomic_store_explicit(&pass->is_out_of_memory, true, memory_order_relaxed);
    return false;
}

static inline bool raster_should_stop(struct raster_pass *pass) {
    return backend_should_stop(pass->execution) ||
           atomic_load_explicit(&pass->is_out_of_memory, memory_order_relaxed);
}

// Runs the selected shader over the first `lane_count` lanes of the worker's rows.
static inline void raster_run_shader(struct raster_worker *worker,
                                     const struct raster_shader *shader, uint32_t lane_count) {
    struct cpu_executable *executable = shader->executables[worker->pass->variant];
    const struct cpu_code *code = cpu_executable_code(executable);
    worker->call.lane_count = lane_count;
    worker->call.worker->call_count++;
    if (code) {
        ((raster_function *)code->functions[0])(&worker->call, worker->rows);
    } else {
        raster_interpret(executable, shader->steps_before_pass, &worker->call, worker->rows,
                         &worker->progress);
    }
}

static inline void raster_select_shader(struct raster_worker *worker,
                                        const struct backend_draw *draw, enum ir_stage stage) {
    worker->call.bindings = draw->bindings[stage];
    worker->call.worker->shader = draw->pipeline->shaders[stage];
    worker->call.worker->draws_points = draw->primitive_type == PW_PRIMITIVE_TYPE_POINT;
    worker->call.worker->order = cpu_order_in_pass(draw->number, stage);
}

// A small draw spends much of its time waiting for memory that the encoder's core wrote. Each of
// these three functions prefetches what the next one reads.

static inline void raster_prefetch_draw(const struct backend_draw *draw) {
    __builtin_prefetch(draw);
    __builtin_prefetch((const char *)(draw + 1) - 1);
}

static inline void raster_prefetch_bindings(const struct backend_draw *draw, enum ir_stage stage) {
    __builtin_prefetch(draw->bindings[stage]);
    __builtin_prefetch((const void *)((uintptr_t)draw->bindings[stage] + 64));
}

static inline void raster_prefetch_arguments(const struct backend_draw *draw, enum ir_stage stage) {
    const struct raster_pipeline *pipeline = draw->pipeline->native;
    for (uint32_t i = 0; i < MINIMUM(pipeline->shaders[stage].slot_count, 3U); i++) {
        const void *memory = draw->bindings[stage][i].memory;
        if (memory) {
            __builtin_prefetch(memory);
            __builtin_prefetch((const void *)((uintptr_t)memory + 64));
        }
    }
}
