// Widens points and lines into pairs of triangles, or a point into one square.
#include "cpu/raster/geometry/shapes.h"
#include "cpu/simd_quads.h"
#include <math.h>
#include <stdlib.h>

enum {
    PREFETCH_DISTANCE = 2048,
    MOST_VERTEX_CELLS = 1 + RASTER_MAX_VARYINGS / 4,
};

// Two corners come from each end, one on either side of it, in the order of a triangle strip.
struct parallelogram {
    const union raster_cell *ends[2]; // Whole vertices.
    int32_t shifts[2][2];             // Of each end.
    int32_t across[2];                // From an end to its second corner.
};

// Returns the cell of the first corner, or 0 if nothing was added.
SIMD_INLINE uint32_t add_parallelogram(const struct raster_destination *to,
                                       const struct parallelogram *shape) {
    union raster_cell corners[4];
    struct raster_box extent;
    SIMD_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        int32_t start = shape->ends[0]->integers[axis] + shape->shifts[0][axis];
        int32_t end = shape->ends[1]->integers[axis] + shape->shifts[1][axis];
        extent.minimum[axis] = MINIMUM(start, end) - abs(shape->across[axis]);
        extent.maximum[axis] = MAXIMUM(start, end) + abs(shape->across[axis]);
        SIMD_UNROLL
        for (int i = 0; i < 4; i++) {
            corners[i].integers[axis] =
                (i & 2 ? end : start) + (i & 1 ? 1 : -1) * shape->across[axis];
        }
    }
    float area = (float)raster_area_of(&corners[0], &corners[1], &corners[2]);
    if (area == 0 || !raster_place_extent(to, extent)) {
        return 0;
    }
    struct raster_store *store = to->geometry->store;
    uint32_t size = to->geometry->draw.pipeline->vertex_cells;
    uint32_t first = store->cells.count;
    union raster_cell *added = &store->cells.items[first];
    raster_prefetch_for_writing(added, PREFETCH_DISTANCE, sizeof *added * 4 * size);
    for (size_t cell = 0; cell < size; cell++) {
        SIMD_UNROLL
        for (size_t i = 0; i < 4; i++) {
            quad_store(&added[i * size + cell], quad_load(&shape->ends[i / 2][cell]));
        }
    }
    SIMD_UNROLL
    for (size_t i = 0; i < 4; i++) {
        added[i * size].x = corners[i].x;
        added[i * size].y = corners[i].y;
    }
    store->cells.count += 4 * size;
    raster_store_triangle(to, (uint32_t[]){first, first + size, first + 2 * size}, area);
    raster_store_triangle(to, (uint32_t[]){first + 3 * size, first + 2 * size, first + size}, area);
    return first;
}

// ---- Points

SIMD_INLINE void add_square(const struct raster_destination *to, uint32_t cell, int32_t radius) {
    struct raster_store *store = to->geometry->store;
    const union raster_cell *centre = &store->cells.items[cell];
    if (raster_place_extent(to, (struct raster_box){{centre->x - radius, centre->y - radius},
                                                    {centre->x + radius, centre->y + radius}})) {
        uint32_t offset = cell * (uint32_t)sizeof *centre;
        store->triangles.items[store->triangles.count++] =
            (struct raster_triangle){{offset, offset, offset}, .radius = (float)radius};
    }
}

// Apple's GPUs drop a point whose centre is far outside the viewport, however large the point is.
SIMD_INLINE bool is_far_outside(const struct raster_geometry *geometry, uint32_t slot) {
    float x = fabsf(geometry->fixed[VERTEX_ROW_POSITION].floats[slot]);
    float y = fabsf(geometry->fixed[VERTEX_ROW_POSITION + 1].floats[slot]);
    return MAXIMUM(x, y) > 1.5 * geometry->fixed[VERTEX_ROW_POSITION + 3].floats[slot];
}

SIMD_INLINE void add_point(const struct raster_destination *to, uint32_t centre, uint32_t slot) {
    const struct raster_geometry *geometry = to->geometry;
    const struct raster_pipeline *pipeline = geometry->draw.pipeline;
    if (is_far_outside(geometry, slot)) {
        return;
    }
    float size = raster_writes_row(pipeline, VERTEX_ROW_POINT_SIZE)
                     ? geometry->fixed[VERTEX_ROW_POINT_SIZE].floats[slot]
                     : 1;
    int32_t radius = (int32_t)rintf(CLAMP(size, 1, RASTER_MAX_POINT_SIZE) * RASTER_PIXEL / 2);
    if (geometry->draw.draws_squares) {
        add_square(to, centre, radius);
        return;
    }
    union raster_cell *cells = geometry->store->cells.items;
    struct parallelogram shape = {
        {&cells[centre], &cells[centre]}, {{0, -radius}, {0, radius}}, {radius, 0}};
    uint32_t first = add_parallelogram(to, &shape);
    for (uint32_t i = 0; first && pipeline->point_coord_varying != RASTER_NO_ROW && i < 4; i++) {
        float *varyings = (float *)&cells[first + i * pipeline->vertex_cells + 1];
        varyings[pipeline->point_coord_varying] = i & 1 ? 1 : 0;
        varyings[pipeline->point_coord_varying + 1] = i & 2 ? 1 : 0;
    }
}

void CPU_SIMD_NAME(raster_add_point)(const struct raster_destination *to, uint32_t centre,
                                     uint32_t slot) {
    add_point(to, centre, slot);
}

// ---- Lines

// With one sample, a line covers one pixel in each column, or in each row if it is steep. It has
// its first pixel and not its last, whichever way it runs, so one that runs backwards is nudged.
// Where it passes exactly between two pixels, the nudge must leave the choice as the top-left rule
// makes it. The direction is hard to predict, so there is no branch on it.
SIMD_INLINE void widen_by_pixels(struct parallelogram *shape, int32_t x, int32_t y) {
    int32_t is_steep = -(abs(y) > abs(x));
    int32_t is_backwards = ((x & ~is_steep) | (y & is_steep)) >> 31;
    shape->across[0] = RASTER_PIXEL / 2 & is_steep;
    shape->across[1] = RASTER_PIXEL / 2 & ~is_steep;
    shape->shifts[0][0] = is_backwards & ((1 & ~is_steep) | (-(x > 0) & is_steep));
    shape->shifts[0][1] = is_backwards & ((((y < 0) - (y > 0)) & ~is_steep) | (1 & is_steep));
    memcpy(shape->shifts[1], shape->shifts[0], sizeof shape->shifts[0]);
}

// With more samples, it is a rectangle one pixel wide.
SIMD_INLINE void widen_squarely(struct parallelogram *shape, double x, double y) {
    double length = sqrt(x * x + y * y);
    shape->across[0] = (int32_t)rint(-y / length * RASTER_PIXEL / 2);
    shape->across[1] = (int32_t)rint(x / length * RASTER_PIXEL / 2);
}

static void add_line(const struct raster_destination *to, const union raster_cell *start,
                     const union raster_cell *end) {
    struct parallelogram shape = {{start, end}};
    int32_t x = end->x - start->x;
    int32_t y = end->y - start->y;
    if ((x | y) == 0) {
        return;
    }
    if (to->geometry->worker->pass->sample_count > 1) {
        widen_squarely(&shape, x, y);
    } else {
        widen_by_pixels(&shape, x, y);
    }
    add_parallelogram(to, &shape);
}

void CPU_SIMD_NAME(raster_add_line)(const struct raster_destination *to, uint32_t start,
                                    uint32_t end) {
    const union raster_cell *cells = to->geometry->store->cells.items;
    add_line(to, &cells[start], &cells[end]);
}

// ---- Primitives that need no clipping

// A mask of the varyings that come from a primitive's first corner.
struct flat_varyings {
    union raster_cell cells[MOST_VERTEX_CELLS];
};

static void find_flat_varyings(struct flat_varyings *flat, const struct raster_pipeline *pipeline) {
    memset(flat->cells, 0, pipeline->vertex_cells * sizeof *flat->cells);
    for (uint32_t i = 0; i < pipeline->varyings.count; i++) {
        flat->cells[1 + i / 4].integers[i % 4] =
            -(pipeline->varyings.items[i].interpolation == IR_INTERPOLATE_FLAT);
    }
}

// Gives a corner after the first the same bits as clipping would. That adds weighted corners to
// zero, which turns -0 into +0.
SIMD_INLINE void finish_corner(union raster_cell *finished, const union raster_cell *corner,
                               const union raster_cell *first, const struct flat_varyings *flat,
                               uint32_t size) {
    finished[0] = corner[0];
    for (uint32_t cell = 1; cell < size; cell++) {
        quad_float sum = (quad_float)quad_load(&corner[cell]) + 0.0F;
        quad_store(&finished[cell], quad_select(quad_load(&flat->cells[cell]),
                                                quad_load(&first[cell]), (quad_int)sum));
    }
}

SIMD_INLINE void add_lines(struct raster_destination *to, const union raster_cell *const corners[3],
                           const struct flat_varyings *flat, uint32_t corner_count) {
    const struct raster_draw *draw = &to->geometry->draw;
    if (corner_count == 3) {
        int64_t area = raster_area_of(corners[0], corners[1], corners[2]);
        to->is_front_facing = raster_is_front_facing(draw, (float)area);
        if (area == 0 || raster_is_culled(draw, to->is_front_facing)) {
            return;
        }
    }
    union raster_cell later[2][MOST_VERTEX_CELLS];
    SIMD_UNROLL
    for (uint32_t i = 1; i < corner_count; i++) {
        finish_corner(later[i - 1], corners[i], corners[0], flat, draw->pipeline->vertex_cells);
    }
    add_line(to, corners[0], later[0]);
    if (corner_count == 3) {
        add_line(to, later[0], later[1]);
        add_line(to, later[1], corners[0]);
    }
}

// The general path takes the primitives that have to be clipped, and counts those that leave no
// triangle.
SIMD_INLINE bool add_outlines(struct raster_geometry *geometry, uint32_t first, uint32_t end,
                              uint32_t corner_count) {
    struct raster_store *store = geometry->store;
    uint32_t size = geometry->draw.pipeline->vertex_cells;
    struct raster_destination to = {geometry, geometry->draw.viewport.box, .is_front_facing = true};
    struct flat_varyings flat;
    find_flat_varyings(&flat, geometry->draw.pipeline);
    for (size_t i = first; i < end; i++) {
        if (!RASTER_RESERVE(&store->cells, (size_t)3 * 4 * size) ||
            !raster_reserve_triangles(geometry, 3 * 2)) {
            return false;
        }
        const uint32_t *slots = &geometry->slots[i * corner_count];
        const union raster_cell *corners[3];
        bool is_inside = true;
        SIMD_UNROLL
        for (uint32_t corner = 0; corner < corner_count; corner++) {
            corners[corner] = &store->cells.items[geometry->first_cell + slots[corner] * size];
            is_inside &= corners[corner]->x != RASTER_OUTSIDE;
        }
        uint32_t count_before = store->triangles.count;
        raster_prefetch_for_writing(&store->triangles.items[count_before], PREFETCH_DISTANCE, 1);
        to.layer = raster_layer_of(geometry, slots[0]);
        if (is_inside && corner_count == 1) {
            add_point(&to, geometry->first_cell + slots[0] * size, slots[0]);
        } else if (is_inside) {
            add_lines(&to, corners, &flat, corner_count);
        }
        bool is_uncounted =
            geometry->worker->pass->counts && store->triangles.count == count_before;
        if ((!is_inside || is_uncounted) && !raster_add_primitive(geometry, slots, 0)) {
            return false;
        }
    }
    return true;
}

bool CPU_SIMD_NAME(raster_add_outlines)(struct raster_geometry *geometry, uint32_t first,
                                        uint32_t end) {
    uint32_t corner_count = geometry->draw.corner_count;
    return corner_count == 1   ? add_outlines(geometry, first, end, 1)
           : corner_count == 2 ? add_outlines(geometry, first, end, 2)
                               : add_outlines(geometry, first, end, 3);
}
