// The geometry stage, which turns a piece of a draw into binned triangles.
#pragma once

#include "cpu/raster/geometry/tessellator.h"
#include "cpu/raster/pass.h"

enum {
    RASTER_PIECE_CORNERS = 3 * RASTER_PIECE_PRIMITIVES,
    RASTER_SLOT_TABLE_SIZE = 1 << 16,
    RASTER_LIST_PADDING = 64,   // So that vectors may run past the end of a list.
    RASTER_VERTEX_PADDING = 16, // The same for stored vertices.
};

// The `x` of a stored vertex that lies outside a clip plane. Its `y` then has a bit for each of
// the planes that it is outside.
#define RASTER_OUTSIDE INT32_MIN

enum raster_plane {
    PLANE_EYE, // Keeps w a little above zero.
    PLANE_NEAR,
    PLANE_FAR,
    PLANE_GUARD, // Low x, high x, low y, high y.
    PLANE_USER = PLANE_GUARD + 4,
    PLANE_COUNT = PLANE_USER + RASTER_MAX_CLIP_DISTANCES,
};

#define RASTER_SMALLEST_W 0x1p-100F

// A range of tiles in one layer, with both ends included.
union raster_place {
    uint64_t bits;
    struct {
        uint8_t first_column, first_row, last_column, last_row;
        uint32_t layer;
    };
};

// Consecutive triangles that touch the same tiles. It ends where the next begins.
struct raster_placed_run {
    union raster_place place;
    uint32_t first;
};

// One of the bins that a placed run touches.
struct raster_bin_entry {
    uint32_t bin, placed;
};

struct raster_geometry {
    struct raster_worker *worker;
    struct raster_store *store;
    struct raster_draw draw;
    RASTER_LIST(struct raster_placed_run) placed;
    RASTER_LIST(struct raster_bin_entry) entries;
    RASTER_LIST(uint32_t) bin_runs; // By bin. All zero, except while a piece is being binned.
    struct cpu_runner *runner;      // NULL until it has run an object or mesh function.
    bool has_told_placeless;        // For an inspection: see `has_no_place`.

    // Instances, and draws that repeat a mesh, share what can be kept of this piece's work.
    const struct raster_piece *assembled; // The piece whose slots are below, or NULL.
    bool has_attributes;                  // The rows have its vertices' IDs and attributes.

    // A batch is the primitives whose vertices are shaded together. A slot is the number of a
    // vertex within it.
    uint32_t primitive_count;
    uint32_t slot_count;
    uint32_t first_cell; // Of slot 0. The slots of further instances follow the first one's.
    uint32_t slots[RASTER_PIECE_CORNERS + RASTER_LIST_PADDING]; // For each corner.
    uint32_t vertex_ids[RASTER_PIECE_CORNERS +
                        RASTER_LIST_PADDING]; // For each slot. In a patch, its ID.
    uint16_t slot_table[RASTER_SLOT_TABLE_SIZE];
    // The fixed rows of each slot, for clipping.
    union {
        float floats[RASTER_PIECE_CORNERS + RASTER_LIST_PADDING];
        uint32_t integers[RASTER_PIECE_CORNERS + RASTER_LIST_PADDING];
    } fixed[VERTEX_FIXED_ROWS];
    float domain[2][RASTER_PIECE_CORNERS +
                    RASTER_LIST_PADDING]; // The u and v of each slot of a patch.
    struct raster_patch_pattern pattern;  // Of the last patch.
};

// Has the draw's feeder run the steps below, and bins the result. Sets the pass's flag if memory
// runs out.
CPU_SIMD_DECLARE(void, raster_process_piece, (struct raster_geometry * geometry, uint32_t piece));

// Fills in `primitive_count`, `slots`, `slot_count` and `vertex_ids`.
CPU_SIMD_DECLARE(void, raster_assemble,
                 (struct raster_geometry * geometry, const struct raster_piece *piece));

// Shades every slot for each of `count` instances, and stores the vertices from `first_cell` on.
CPU_SIMD_DECLARE(bool, raster_shade_vertices,
                 (struct raster_geometry * geometry, const struct raster_piece *piece,
                  uint32_t first_instance, uint32_t count));

// Stores the vertices of `count` slots, whose outputs are in the worker's rows.
CPU_SIMD_DECLARE(void, raster_store_vertices,
                 (struct raster_geometry * geometry, uint32_t first_slot, uint32_t count));

// Culls, clips and places the primitives of the batch, whose vertices have been stored.
CPU_SIMD_DECLARE(bool, raster_add_batch,
                 (struct raster_geometry * geometry, const struct raster_piece *piece,
                  uint32_t instance));

// The general path: clips one point, line or triangle, and adds triangles with vertices of their
// own for what is left. Returns false if memory runs out.
bool raster_add_primitive(struct raster_geometry *geometry, const uint32_t *slots,
                          uint32_t primitive_id);

// Hands the piece's triangles to the bins.
bool raster_bin_piece(struct raster_geometry *geometry, uint32_t piece);

// An index of a layer that the pass does not have selects the first layer.
static inline uint32_t raster_layer_of(const struct raster_geometry *geometry, uint32_t slot) {
    uint64_t layer = geometry->draw.state->view.render_target_array_index_offset;
    if (raster_writes_row(geometry->draw.pipeline, VERTEX_ROW_LAYER)) {
        layer += geometry->fixed[VERTEX_ROW_LAYER].integers[slot];
    }
    return layer < geometry->worker->pass->layer_count ? (uint32_t)layer : 0;
}

// The [[primitive_id]] of a primitive of the batch. All triangles of a patch have the patch's ID.
static inline uint32_t raster_primitive_id(const struct raster_geometry *geometry,
                                           const struct raster_piece *piece, uint32_t index) {
    return geometry->draw.source->kind != BACKEND_DRAW_PATCHES
               ? piece->first_primitive_id + index
               : geometry->vertex_ids[geometry->slots[(size_t)index * geometry->draw.corner_count]];
}

// Makes room for the vertices of `count` slots, and sets `first_cell`.
static inline bool raster_reserve_vertices(struct raster_geometry *geometry, uint32_t count) {
    struct raster_store *store = geometry->store;
    uint32_t cells = geometry->draw.pipeline->vertex_cells;
    uint32_t padded = (count + RASTER_VERTEX_PADDING) * cells;
    if (!RASTER_RESERVE(&store->cells, padded)) {
        return false;
    }
    geometry->first_cell = store->cells.count;
    store->cells.count += count * cells;
    return true;
}

static inline bool raster_reserve_triangles(struct raster_geometry *geometry, uint32_t count) {
    return RASTER_RESERVE(&geometry->store->triangles, count) &&
           RASTER_RESERVE(&geometry->placed, count + 1);
}

// Says where the store's triangles belong, from index `first` on.
static inline void raster_place(struct raster_geometry *geometry, union raster_place place,
                                uint32_t first) {
    uint32_t count = geometry->placed.count;
    if (count == 0 || geometry->placed.items[count - 1].place.bits != place.bits) {
        geometry->placed.items[geometry->placed.count++] = (struct raster_placed_run){place, first};
    }
}
