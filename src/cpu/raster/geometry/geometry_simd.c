// Takes a piece through the geometry stage. Filled triangles and squares are culled and placed a
// vector at a time. Other points and lines go to shapes_simd.c, and what needs clipping to
// primitives.c.
#include "cpu/raster/geometry/feeder.h"
#include "cpu/raster/geometry/shapes.h"
#include "cpu/raster/inspect/inspection.h"
#include "cpu/raster/vectors.h"
#include <math.h>

enum {
    // Instances of a small mesh are set up together, so that their triangles fill the vectors.
    SLOTS_OF_INSTANCES = 512,
    SORTED_TRIANGLES = 128,
};

typedef double simd_double __attribute__((vector_size(SIMD_WIDTH * 8)));

// A vector of triangles, and what is to become of each.
struct sorted {
    simd_int offsets[3], x[3], y[3]; // Of each corner.
    struct raster_triangle triangles[SIMD_WIDTH];
    simd_uint tiles; // The four bytes of a `union raster_place`.
    uint32_t kept;
    uint32_t to_clip;
};

// Doubles hold the products exactly, so the sign is right for the thinnest sliver.
SIMD_INLINE simd_float area_of(const simd_int x[3], const simd_int y[3]) {
#define WIDEN(to, from) \
    __builtin_convertvector((simd_int)((simd_uint)(to) - (simd_uint)(from)), simd_double)
    return __builtin_convertvector(
        WIDEN(x[1], x[0]) * WIDEN(y[2], y[0]) - WIDEN(x[2], x[0]) * WIDEN(y[1], y[0]), simd_float);
#undef WIDEN
}

// Gives the first tile in byte 0 and the last in byte 2, and clears the bits of `kept` for
// triangles that reach no sample of the box.
SIMD_INLINE simd_uint tiles_along(const struct raster_geometry *geometry, int axis,
                                  const simd_int at[3], uint32_t *kept) {
    const struct raster_box *box = &geometry->draw.viewport.box;
    int32_t reach = geometry->worker->pass->sample_reach;
    simd_int lowest = simd_minimum(at[0], simd_minimum(at[1], at[2]));
    simd_int highest = simd_maximum(at[0], simd_maximum(at[1], at[2]));
    highest = simd_maximum(highest, simd_splat(RASTER_GUARD_LOW * RASTER_PIXEL));
    simd_int first =
        simd_maximum(RASTER_FIRST_PIXEL(lowest, reach), simd_splat(box->minimum[axis]));
    simd_int last = simd_minimum(RASTER_LAST_PIXEL(highest, reach), simd_splat(box->maximum[axis]));
    *kept &= ~simd_mask_to_bits(last - first);
    return (simd_uint)first >> RASTER_TILE_BITS | (simd_uint)last >> RASTER_TILE_BITS << 16;
}

SIMD_INLINE uint32_t facing_survivors(const struct raster_draw *draw, simd_float area) {
    uint32_t clockwise = simd_less_bits(simd_splat_float(0), area);
    uint32_t counter_clockwise = simd_less_bits(area, simd_splat_float(0));
    return (raster_is_culled(draw, draw->front_is_clockwise) ? 0 : clockwise) |
           (raster_is_culled(draw, !draw->front_is_clockwise) ? 0 : counter_clockwise);
}

// The triangles that lie wholly beyond one side of the viewport.
SIMD_INLINE uint32_t beyond_side(const struct raster_viewport *viewport, int axis,
                                 const simd_int at[3]) {
    float reach = fabsf(viewport->scale[axis]);
    simd_float lowest = simd_to_float(simd_minimum(at[0], simd_minimum(at[1], at[2])));
    simd_float highest = simd_to_float(simd_maximum(at[0], simd_maximum(at[1], at[2])));
    return simd_less_bits(highest, simd_splat_float(viewport->offset[axis] - reach)) |
           simd_less_bits(simd_splat_float(viewport->offset[axis] + reach), lowest);
}

// Counts the triangles that were dropped. Those that go on to be clipped are counted by the
// clipper.
SIMD_INLINE void count_dropped(const struct raster_geometry *geometry, const simd_int x[3],
                               const simd_int y[3], simd_float area, uint32_t inside,
                               uint32_t rejected) {
    const struct raster_draw *draw = &geometry->draw;
    uint32_t beyond =
        inside & (beyond_side(&draw->viewport, 0, x) | beyond_side(&draw->viewport, 1, y));
    uint32_t culled =
        inside & ~beyond & simd_mask_to_bits(area != 0) & ~facing_survivors(draw, area);
    uint64_t *counters = geometry->worker->counters;
    counters[PW_COUNTER_CLIPPED_PRIMITIVES] += (uint32_t)__builtin_popcount(beyond | rejected);
    counters[PW_COUNTER_CULLED_PRIMITIVES] += (uint32_t)__builtin_popcount(culled);
}

#define LANE_BEFORE(i) ((i) == 0 ? 0 : (i)-1)
#define EVERY_THIRD(i) (3 * (i) < 2 * SIMD_WIDTH ? 3 * (i) : 0)
#define THEN_THE_REST(i) (3 * (i) < 2 * SIMD_WIDTH ? (i) : 3 * (i)-SIMD_WIDTH)

SIMD_INLINE simd_int load_every_third(const uint32_t *from) {
    simd_int start = SIMD_SHUFFLE(simd_load(from), simd_load(from + SIMD_WIDTH), EVERY_THIRD);
    return SIMD_SHUFFLE(start, simd_load(from + SIMD_WIDTH + SIMD_WIDTH), THEN_THE_REST);
}

SIMD_INLINE void load_corners(const struct raster_geometry *geometry, const uint32_t *slots,
                              struct sorted *sorted) {
    uint32_t vertex_size = geometry->draw.pipeline->vertex_cells * sizeof(union raster_cell);
    uint32_t first_vertex = geometry->first_cell * sizeof(union raster_cell);
    const union raster_cell *cells = geometry->store->cells.items;
    SIMD_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        sorted->offsets[corner] =
            (simd_int)((simd_uint)load_every_third(slots + corner) * vertex_size + first_vertex);
        simd_int cell[4];
        simd_load_transposed(cells, sorted->offsets[corner], cell);
        sorted->x[corner] = cell[0];
        sorted->y[corner] = cell[1];
    }
}

SIMD_INLINE void sort_triangles(const struct raster_geometry *geometry, uint32_t present,
                                struct sorted *restrict sorted) {
    const simd_int *x = sorted->x;
    const simd_int *y = sorted->y;
    simd_int any_outside = simd_minimum(x[0], simd_minimum(x[1], x[2])) == RASTER_OUTSIDE;
    sorted->to_clip = simd_mask_to_bits(any_outside) & present;
    simd_float area = area_of(x, y);
    sorted->kept = present & ~sorted->to_clip & facing_survivors(&geometry->draw, area);
    sorted->tiles = tiles_along(geometry, 0, x, &sorted->kept);
    sorted->tiles |= tiles_along(geometry, 1, y, &sorted->kept) << 8;
    if (sorted->to_clip) {
        simd_int all_outside = simd_maximum(x[0], simd_maximum(x[1], x[2])) == RASTER_OUTSIDE;
        sorted->to_clip &= ~simd_mask_to_bits(all_outside & ((y[0] & y[1] & y[2]) != 0));
    }
    if (__builtin_expect(geometry->worker->pass->counts, false)) {
        uint32_t outside = simd_mask_to_bits(any_outside) & present;
        count_dropped(geometry, x, y, area, present & ~outside, outside & ~sorted->to_clip);
    }
    simd_int words[4] = {sorted->offsets[0], sorted->offsets[1], sorted->offsets[2],
                         (simd_int)(1 / area)};
    simd_store_transposed(sorted->triangles, sizeof *sorted->triangles, words);
}

// Does what `raster_add_point` does, for a vector of squares. It leaves to the general path those
// whose centre is outside the view volume, and those that have to be counted as dropped.
SIMD_INLINE void sort_squares(const struct raster_geometry *geometry, const uint32_t *slots,
                              uint32_t present, struct sorted *restrict sorted) {
    uint32_t vertex_size = geometry->draw.pipeline->vertex_cells * sizeof(union raster_cell);
    simd_uint slot = (simd_uint)simd_load(slots);
    simd_int offsets =
        (simd_int)(slot * vertex_size + geometry->first_cell * (uint32_t)sizeof(union raster_cell));
    simd_int cell[4];
    simd_load_transposed(geometry->store->cells.items, offsets, cell);
    simd_float size = simd_splat_float(1);
    if (raster_writes_row(geometry->draw.pipeline, VERTEX_ROW_POINT_SIZE)) {
        size =
            (simd_float)simd_gather(geometry->fixed[VERTEX_ROW_POINT_SIZE].floats, (simd_int)slot);
    }
    simd_int radius =
        simd_round_to_int(simd_clamp_float(size, 1, RASTER_MAX_POINT_SIZE) * (RASTER_PIXEL / 2.0F));
    simd_int is_outside = cell[0] == RASTER_OUTSIDE;
    uint32_t is_beyond = 0;
    sorted->kept = present;
    sorted->tiles = (simd_uint){0};
    SIMD_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        simd_int centre = cell[axis] & ~is_outside;
        const simd_int at[3] = {centre - radius, centre, centre + radius};
        sorted->tiles |= tiles_along(geometry, axis, at, &sorted->kept) << 8 * axis;
        is_beyond |=
            beyond_side(&geometry->draw.viewport, axis, (simd_int[]){centre, centre, centre});
    }
    uint32_t is_uncounted = geometry->worker->pass->counts ? ~sorted->kept : 0;
    sorted->to_clip = present & (simd_mask_to_bits(is_outside) | is_beyond | is_uncounted);
    sorted->kept &= ~sorted->to_clip;
    simd_int words[4] = {offsets, offsets, offsets, (simd_int)simd_to_float(radius)};
    simd_store_transposed(sorted->triangles, sizeof *sorted->triangles, words);
}

// In a mesh, whole vectors of triangles often survive, and few of them start a new run.
SIMD_INLINE bool add_together(struct raster_geometry *geometry, const struct sorted *sorted) {
    if (sorted->kept != SIMD_ALL_LANES ||
        raster_writes_row(geometry->draw.pipeline, VERTEX_ROW_LAYER)) {
        return false;
    }
    struct raster_store *store = geometry->store;
    uint32_t first = store->triangles.count;
    uint64_t layer = (uint64_t)raster_layer_of(geometry, 0) << 32;
    simd_uint previous = SIMD_SHUFFLE(sorted->tiles, sorted->tiles, LANE_BEFORE);
    for (uint32_t starts = simd_mask_to_bits(sorted->tiles != previous) | 1; starts;
         starts &= starts - 1) {
        int lane = __builtin_ctz(starts);
        raster_place(geometry, (union raster_place){.bits = layer | sorted->tiles[lane]},
                     first + lane);
    }
    struct raster_triangle *added = &store->triangles.items[first];
    SIMD_UNROLL
    for (int lane = 0; lane < SIMD_WIDTH; lane += SIMD_QUADS) {
        simd_store(&added[lane], simd_load(&sorted->triangles[lane]));
    }
    store->triangles.count += SIMD_WIDTH;
    return true;
}

// Each triangle writes a new run, which is counted only if its place differs from the last. A
// branch on that could not be predicted.
SIMD_INLINE void add_kept(struct raster_geometry *geometry, const struct sorted *sorted,
                          const uint32_t *slots, uint32_t lanes) {
    struct raster_triangle *triangles = geometry->store->triangles.items;
    uint32_t count = geometry->store->triangles.count;
    struct raster_placed_run *next = &geometry->placed.items[geometry->placed.count];
    uint64_t last_place = geometry->placed.count ? next[-1].place.bits : UINT64_MAX;
    bool has_layers = raster_writes_row(geometry->draw.pipeline, VERTEX_ROW_LAYER);
    uint64_t layer = has_layers ? 0 : raster_layer_of(geometry, 0);
    for (; lanes; lanes &= lanes - 1) {
        size_t lane = (size_t)__builtin_ctz(lanes);
        if (has_layers) {
            layer = raster_layer_of(geometry, slots[geometry->draw.corner_count * lane]);
        }
        uint64_t place = layer << 32 | sorted->tiles[lane];
        next->place.bits = place;
        next->first = count;
        next += place != last_place;
        last_place = place;
        triangles[count++] = sorted->triangles[lane];
    }
    geometry->store->triangles.count = count;
    geometry->placed.count = (uint32_t)(next - geometry->placed.items);
}

SIMD_INLINE bool add_singly(struct raster_geometry *geometry, const struct sorted *sorted,
                            const uint32_t *slots) {
    uint32_t kept = sorted->kept;
    for (uint32_t to_clip = sorted->to_clip; to_clip; to_clip &= to_clip - 1) {
        size_t lane = (size_t)__builtin_ctz(to_clip);
        add_kept(geometry, sorted, slots, kept & ((1U << lane) - 1));
        kept &= UINT32_MAX << lane;
        if (!raster_add_primitive(geometry, &slots[geometry->draw.corner_count * lane], 0) ||
            !raster_reserve_triangles(geometry, SIMD_WIDTH)) {
            return false;
        }
    }
    add_kept(geometry, sorted, slots, kept);
    return true;
}

// Each step is a long chain of dependent operations. In loops of their own, many chains overlap.
static bool add_some_filled(struct raster_geometry *geometry, const uint32_t *slots, size_t count) {
    struct sorted sorted[SORTED_TRIANGLES / SIMD_WIDTH];
    size_t corner_count = geometry->draw.corner_count;
    for (size_t i = 0; corner_count == 3 && i < count; i += SIMD_WIDTH) {
        load_corners(geometry, &slots[3 * i], &sorted[i / SIMD_WIDTH]);
    }
    for (size_t i = 0; i < count; i += SIMD_WIDTH) {
        uint32_t present = (1U << MINIMUM(count - i, (size_t)SIMD_WIDTH)) - 1;
        if (corner_count == 3) {
            sort_triangles(geometry, present, &sorted[i / SIMD_WIDTH]);
        } else {
            sort_squares(geometry, &slots[i], present, &sorted[i / SIMD_WIDTH]);
        }
    }
    const struct raster_store *store = geometry->store;
    for (size_t i = 0; i < count; i += SIMD_WIDTH) {
        if (!raster_reserve_triangles(geometry, SIMD_WIDTH)) {
            return false;
        }
        raster_prefetch_for_writing(&store->triangles.items[store->triangles.count],
                                    SORTED_TRIANGLES * sizeof *store->triangles.items,
                                    sizeof sorted->triangles);
        if (!add_together(geometry, &sorted[i / SIMD_WIDTH]) &&
            !add_singly(geometry, &sorted[i / SIMD_WIDTH], &slots[corner_count * i])) {
            return false;
        }
    }
    return true;
}

static bool add_filled(struct raster_geometry *geometry, size_t first, size_t end) {
    for (; first < end; first += SORTED_TRIANGLES) {
        if (!add_some_filled(geometry, &geometry->slots[geometry->draw.corner_count * first],
                             MINIMUM(end - first, (size_t)SORTED_TRIANGLES))) {
            return false;
        }
    }
    return true;
}

static bool add_primitives(struct raster_geometry *geometry, const struct raster_piece *piece,
                           uint32_t first, uint32_t end) {
    const struct raster_draw *draw = &geometry->draw;
    bool is_filled =
        draw->corner_count == 3 && draw->state->fill_mode == PW_TRIANGLE_FILL_MODE_FILL;
    bool is_plain =
        !draw->pipeline->has_private_vertices && draw->pipeline->clip_distance_count == 0;
    if (is_filled ? !draw->pipeline->has_private_vertices : is_plain && draw->draws_squares) {
        return add_filled(geometry, first, end);
    }
    if (is_plain) {
        return CPU_SIMD_NAME(raster_add_outlines)(geometry, first, end);
    }
    for (uint32_t i = first; i < end; i++) {
        const uint32_t *slots = &geometry->slots[(size_t)i * draw->corner_count];
        if (!raster_add_primitive(geometry, slots, raster_primitive_id(geometry, piece, i))) {
            return false;
        }
    }
    return true;
}

// An inspection is shown its primitives one at a time.
static bool add_all_primitives(struct raster_geometry *geometry, const struct raster_piece *piece,
                               uint32_t instance) {
    const uint64_t *counters = geometry->worker->counters;
    uint32_t shown = geometry->worker->pass->inspection
                         ? raster_count_inspected_primitives(geometry, piece, instance)
                         : 0;
    for (uint32_t i = 0; i < shown; i++) {
        uint64_t culled = counters[PW_COUNTER_CULLED_PRIMITIVES];
        uint64_t clipped = counters[PW_COUNTER_CLIPPED_PRIMITIVES];
        struct raster_added added = {piece, instance, i, geometry->store->triangles.count};
        if (!add_primitives(geometry, piece, i, i + 1)) {
            return false;
        }
        added.is_culled = counters[PW_COUNTER_CULLED_PRIMITIVES] > culled;
        added.is_clipped = counters[PW_COUNTER_CLIPPED_PRIMITIVES] > clipped;
        raster_inspect_primitive(geometry, &added);
    }
    return add_primitives(geometry, piece, shown, geometry->primitive_count);
}

bool CPU_SIMD_NAME(raster_add_batch)(struct raster_geometry *geometry,
                                     const struct raster_piece *piece, uint32_t instance) {
    struct raster_store *store = geometry->store;
    uint32_t triangles_before = store->triangles.count;
    // Lanes past the end then work on a vertex that exists.
    memset(&geometry->slots[(size_t)geometry->primitive_count * geometry->draw.corner_count], 0,
           sizeof(simd_int) * 3);
    if (geometry->draw.pipeline->rasterizes && !add_all_primitives(geometry, piece, instance)) {
        return false;
    }
    geometry->worker->counters[PW_COUNTER_PRIMITIVES] += geometry->primitive_count;
    if (store->triangles.count == triangles_before) {
        store->cells.count = geometry->first_cell;
    }
    return true;
}

static bool has_same_corners(const struct raster_piece *a, const struct backend_draw *a_draw,
                             const struct raster_piece *b, const struct backend_draw *b_draw) {
    return a_draw->indices == b_draw->indices && a_draw->index_type == b_draw->index_type &&
           a_draw->primitive_type == b_draw->primitive_type &&
           a->first_element == b->first_element && a->primitive_count == b->primitive_count &&
           a->strip_length == b->strip_length && a->base_vertex == b->base_vertex;
}

static void assemble(struct raster_geometry *geometry, const struct raster_piece *piece) {
    const struct backend_draw *draw = geometry->draw.source;
    const struct raster_piece *last = geometry->assembled;
    const struct backend_draw *last_draw =
        last ? &geometry->worker->pass->source->draws[last->draw] : NULL;
    if (last && has_same_corners(piece, draw, last, last_draw)) {
        geometry->has_attributes &= draw->pipeline == last_draw->pipeline &&
                                    draw->vertex_buffers == last_draw->vertex_buffers;
    } else {
        CPU_SIMD_NAME(raster_assemble)(geometry, piece);
        geometry->has_attributes = false;
    }
    geometry->assembled = piece;
}

// Repeats the primitives for as many instances as can share a batch, and returns that number.
// Primitives that are told their IDs, or shown to an inspection, need a batch for each.
static uint32_t repeat_primitives(struct raster_geometry *geometry,
                                  const struct raster_piece *piece) {
    const struct raster_inspection *inspection = geometry->worker->pass->inspection;
    if (piece->instance_count == 1 || geometry->slot_count == 0 ||
        geometry->draw.pipeline->has_private_vertices ||
        (inspection && (inspection->has_pixel || inspection->asked->primitive_handler))) {
        return 1;
    }
    uint32_t count = CLAMP(SLOTS_OF_INSTANCES / geometry->slot_count, 1, piece->instance_count);
    size_t corner_count = (size_t)geometry->primitive_count * geometry->draw.corner_count;
    for (size_t i = corner_count; i < count * corner_count; i++) {
        geometry->slots[i] = geometry->slots[i - corner_count] + geometry->slot_count;
    }
    return count;
}

bool CPU_SIMD_NAME(raster_feed_vertices)(struct raster_geometry *geometry,
                                         const struct raster_piece *piece) {
    raster_select_shader(geometry->worker, geometry->draw.source, IR_STAGE_VERTEX);
    assemble(geometry, piece);
    uint32_t instance_size = geometry->primitive_count;
    uint32_t at_once = repeat_primitives(geometry, piece);
    bool succeeded = true;
    for (uint32_t i = 0; i < piece->instance_count && succeeded; i += at_once) {
        uint32_t instance = piece->first_instance + i;
        uint32_t count = MINIMUM(at_once, piece->instance_count - i);
        geometry->primitive_count = count * instance_size;
        succeeded = CPU_SIMD_NAME(raster_shade_vertices)(geometry, piece, instance, count) &&
                    CPU_SIMD_NAME(raster_add_batch)(geometry, piece, instance);
    }
    geometry->primitive_count = instance_size;
    return succeeded;
}

void CPU_SIMD_NAME(raster_process_piece)(struct raster_geometry *geometry, uint32_t piece) {
    struct raster_pass *pass = geometry->worker->pass;
    const struct raster_piece *work = &pass->pieces[piece];
    const struct backend_draw *source = &pass->source->draws[work->draw];
    raster_draw_select(&geometry->draw, pass->descriptor, source, 0);
    if (source->kind != BACKEND_DRAW_PRIMITIVES) {
        geometry->assembled = NULL;
    }
    geometry->placed.count = 0;
    geometry->has_told_placeless = false;
    if (!raster_feeder_of(source)->feed(geometry, work) || !raster_bin_piece(geometry, piece)) {
        raster_out_of_memory(pass);
    }
    if (pass->inspection) {
        raster_charge_draw(geometry->worker, work->draw, CHARGE_GEOMETRY);
    }
}
