// Finds the samples that triangles cover in a tile, and runs the early tests on them.
//
// Triangles are set up a vector at a time. If all are small they stay that way, one in each lane,
// while every sample near them is tried. Otherwise they go to spans_simd.c.
#include "cpu/raster/tile/spans.h"

enum {
    // A triangle is small if what it can cover lies in a window this many quads on a side.
    WINDOW_QUADS = 4,
    WINDOW_SIZE = WINDOW_QUADS * WINDOW_QUADS,
    // Its edge functions, which are products of two distances, must also fit in 32 bits.
    SMALL_EXTENT = 1 << 14,
};

// What is stored of a vector of triangles.
struct loaded {
    simd_int corners[3][3]; // x and y from the tile's corner, and z.
    simd_float inverse_area;
};

SIMD_INLINE void load_triangles(struct loaded *loaded, const struct raster_tile *tile,
                                const uint32_t *triangles) {
    const struct raster_store *store = tile->store;
    simd_int words[4];
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        words[i] = simd_load_quads(store->triangles.items, triangles + i, 4, 1);
    }
    simd_transpose(words);
    loaded->inverse_area = (simd_float)words[3];
    SIMD_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        uint32_t offsets[SIMD_WIDTH];
        SIMD_UNROLL
        for (int lane = 0; lane < SIMD_WIDTH; lane++) {
            offsets[lane] = raster_triangle_at(store, triangles[lane])->corners[corner];
        }
        SIMD_UNROLL
        for (int i = 0; i < 4; i++) {
            words[i] = simd_load_quads(store->cells.items, offsets + i, 4, 1);
        }
        simd_transpose(words);
        loaded->corners[corner][0] = words[0] - (int32_t)tile->origin[0] * RASTER_PIXEL;
        loaded->corners[corner][1] = words[1] - (int32_t)tile->origin[1] * RASTER_PIXEL;
        loaded->corners[corner][2] = words[2];
    }
}

// The edges of a square have no length, and exclude nothing.
SIMD_INLINE void set_up_edges(struct raster_group *group, const simd_int corners[3][3],
                              bool draws_squares) {
    simd_int flip = (simd_int)group->inverse_area >> 31;
    SIMD_UNROLL
    for (int e = 0; e < 3; e++) {
        const simd_int *from = corners[e];
        const simd_int *to = corners[(e + 1) % 3];
        struct raster_edges *edge = &group->edges[e];
        edge->start[0] = from[0];
        edge->start[1] = from[1];
        edge->steps[0] = ((from[1] - to[1]) ^ flip) - flip;
        edge->steps[1] = ((to[0] - from[0]) ^ flip) - flip;
        simd_int is_top = (simd_int)((simd_uint)-edge->steps[1] >> 31);
        edge->bias = (edge->steps[0] + is_top - (draws_squares ? 0 : 1)) >> 31;
    }
}

// Returns the lanes that may cover something.
SIMD_INLINE uint32_t set_up_bounds(const struct raster_tile *tile, struct raster_group *group,
                                   const simd_int corners[3][3]) {
    const struct raster_box *box = &tile->draw.viewport.box;
    const struct raster_pass *pass = tile->worker->pass;
    // With several samples, testing a window costs more and spans save more, so fewer triangles
    // count as small.
    int32_t window_quads = pass->sample_count == 1 ? WINDOW_QUADS : WINDOW_QUADS / 2;
    simd_int is_empty = {0};
    simd_int is_large = {0};
    SIMD_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        simd_int lowest =
            simd_minimum(corners[0][axis], simd_minimum(corners[1][axis], corners[2][axis]));
        simd_int highest =
            simd_maximum(corners[0][axis], simd_maximum(corners[1][axis], corners[2][axis]));
        if (tile->draw.draws_squares) {
            lowest -= simd_to_int(group->inverse_area);
            highest += simd_to_int(group->inverse_area);
        }
        int32_t minimum = MAXIMUM(box->minimum[axis] - (int32_t)tile->origin[axis], 0);
        int32_t maximum =
            MINIMUM(box->maximum[axis] - (int32_t)tile->origin[axis], RASTER_TILE_SIZE - 1);
        simd_int first =
            simd_maximum(RASTER_FIRST_PIXEL(lowest, pass->sample_reach), simd_splat(minimum));
        simd_int last =
            simd_minimum(RASTER_LAST_PIXEL(highest, pass->sample_reach), simd_splat(maximum));
        group->first[axis] = first;
        group->last[axis] = last;
        is_empty |= last - first;
        is_large |=
            ((first >> 1) + (window_quads - 1) - (last >> 1)) | (SMALL_EXTENT - (highest - lowest));
    }
    group->small = ~simd_mask_to_bits(is_large);
    return ~simd_mask_to_bits(is_empty);
}

SIMD_INLINE bool needs_no_clamping(const struct raster_group *group,
                                   const struct raster_viewport *viewport) {
    simd_float extremes[2];
    raster_find_extreme_depths(group, extremes);
    return (simd_less_bits(simd_splat_float(viewport->depth_low), extremes[0]) &
            simd_at_most_bits(extremes[1], simd_splat_float(viewport->depth_high))) ==
           SIMD_ALL_LANES;
}

SIMD_INLINE uint32_t set_up(const struct raster_tile *tile, struct raster_group *group,
                            const struct loaded *loaded) {
    const struct raster_draw *draw = &tile->draw;
    const simd_int(*corners)[3] = loaded->corners;
    group->inverse_area = loaded->inverse_area;
    set_up_edges(group, corners, draw->draws_squares);
    uint32_t present = set_up_bounds(tile, group, corners);
    struct raster_shape shape = {.inverse_area = loaded->inverse_area};
    SIMD_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        shape.z[corner] = (simd_float)corners[corner][2];
    }
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        shape.sides[i / 2][i % 2] = simd_to_float(corners[1 + i / 2][i % 2] - corners[0][i % 2]);
    }
    group->depth = raster_depth_plane(draw, &shape);
    group->counts = tile->worker->pass->counts ||
                    draw->state->visibility_mode != PW_VISIBILITY_RESULT_MODE_DISABLED;
    group->is_as_stored = draw->early_test == EARLY_DEPTH && !draw->has_unorm_depth &&
                          needs_no_clamping(group, &draw->viewport);
    return present;
}

// ---- Small triangles

// What each lane's triangle covers of the window that starts at its first quad. The arrays are
// transposed, so that one triangle's share of one quad is 16 bytes: that of lane l and quad q is
// quad l / 4 of vector l % 4 * WINDOW_SIZE + q.
struct windows {
    simd_int fragments[4 * WINDOW_SIZE];
    // For a depth test, these take the place of the coverage. They are NaN where there is none.
    simd_int depths[RASTER_MAX_SAMPLES][4 * WINDOW_SIZE];
    uint16_t occupied[SIMD_WIDTH]; // A bit for each quad that has coverage.
};

// The edge functions at the first sample of a quad. The arithmetic is unsigned because it
// overflows in the lanes of large triangles.
struct cursor {
    simd_uint values[3];
    simd_int pixel[2];
    const int32_t *place; // Of that sample.
    int32_t index;        // In the window.
};

typedef uint16_t simd_ushort __attribute__((vector_size(SIMD_WIDTH * 2)));

SIMD_INLINE void store_transposed(simd_int *to, simd_int words[4]) {
    simd_transpose(words);
    SIMD_UNROLL
    for (size_t i = 0; i < 4; i++) {
        to[i * WINDOW_SIZE] = words[i];
    }
}

// Negative for each of a quad's two pixels along `axis` that is outside the lane's bounds.
SIMD_INLINE void find_excluded(simd_int excluded[2], const struct raster_group *group,
                               const struct cursor *cursor, int axis) {
    simd_int to_last = group->last[axis] - cursor->pixel[axis];
    excluded[0] = (cursor->pixel[axis] - group->first[axis]) | to_last;
    excluded[1] = to_last - 1;
}

// Negative for each of a quad's pixels whose sample at `place` is not covered.
SIMD_INLINE void find_uncovered(simd_int signs[4], const struct raster_group *group,
                                const struct cursor *cursor, simd_int excluded[2][2],
                                const int32_t place[2]) {
    SIMD_UNROLL
    for (int pixel = 0; pixel < 4; pixel++) {
        signs[pixel] = excluded[0][pixel % 2] | excluded[1][pixel / 2];
    }
    SIMD_UNROLL
    for (int e = 0; e < 3; e++) {
        simd_uint across = (simd_uint)group->edges[e].steps[0];
        simd_uint down = (simd_uint)group->edges[e].steps[1];
        simd_uint top = cursor->values[e] + (across * (uint32_t)(place[0] - cursor->place[0]) +
                                             down * (uint32_t)(place[1] - cursor->place[1]));
        simd_uint bottom = top + down * RASTER_PIXEL;
        signs[0] |= (simd_int)top;
        signs[1] |= (simd_int)(top + across * RASTER_PIXEL);
        signs[2] |= (simd_int)bottom;
        signs[3] |= (simd_int)(bottom + across * RASTER_PIXEL);
    }
}

SIMD_INLINE void store_depths(simd_int *to, const struct raster_group *group,
                              const struct raster_depth_test *test, const struct cursor *cursor,
                              const int32_t place[2], const simd_int signs[4]) {
    simd_float x =
        simd_to_float(cursor->pixel[0] * RASTER_PIXEL + (place[0] - group->edges[0].start[0]));
    simd_float y =
        simd_to_float(cursor->pixel[1] * RASTER_PIXEL + (place[1] - group->edges[0].start[1]));
    simd_int depths[4];
    SIMD_UNROLL
    for (int pixel = 0; pixel < 4; pixel++) {
        simd_float depth = raster_depth_at(&group->depth, pixel & 1 ? x + (float)RASTER_PIXEL : x,
                                           pixel & 2 ? y + (float)RASTER_PIXEL : y);
        depths[pixel] = (simd_int)raster_depth_to_store(test, depth) | signs[pixel] >> 31;
    }
    store_transposed(to, depths);
}

// Builds each lane's `struct raster_fragments`, and returns a mask of those that are empty. `test`
// is NULL if depth is not to be tested here.
SIMD_INLINE simd_int fill_quad(struct windows *windows, const struct raster_group *group,
                               const struct cursor *cursor, simd_int excluded[2][2],
                               const struct raster_depth_test *test, uint32_t sample_count) {
    simd_int words[4] = {0};
    simd_int is_empty = simd_splat(-1);
    SIMD_UNROLL
    for (uint32_t sample = 0; sample < sample_count; sample++) {
        const int32_t *place = raster_sample_places(sample_count)[sample];
        simd_int signs[4];
        find_uncovered(signs, group, cursor, excluded, place);
        is_empty &= signs[0] & signs[1] & signs[2] & signs[3];
        if (test) {
            store_depths(&windows->depths[sample][cursor->index], group, test, cursor, place,
                         signs);
            continue;
        }
        SIMD_UNROLL
        for (uint32_t pixel = 0; pixel < 4; pixel++) {
            words[sample / 2] |= ~(signs[pixel] >> 31) & 1 << (pixel + sample % 2 * SPAN_LANES);
        }
    }
    simd_uint shift = (simd_uint)cursor->pixel[0] % SPAN_WIDTH * 2;
    words[0] = (simd_int)((simd_uint)words[0] << shift);
    words[1] = (simd_int)((simd_uint)words[1] << shift);
    words[2] = group->triangles;
    words[3] =
        cursor->pixel[1] * (QUADS_ACROSS / 2) + (cursor->pixel[0] >> 1) + (1 << 16); // Loose.
    store_transposed(&windows->fragments[cursor->index], words);
    return is_empty >> 31;
}

SIMD_INLINE void advance(struct cursor *cursor, const struct raster_group *group, int axis) {
    SIMD_UNROLL
    for (int e = 0; e < 3; e++) {
        cursor->values[e] += (simd_uint)group->edges[e].steps[axis] * (2 * RASTER_PIXEL);
    }
    cursor->pixel[axis] += 2;
    cursor->index += axis == 0 ? 1 : WINDOW_QUADS;
}

SIMD_INLINE void fill_windows(struct windows *restrict windows,
                              const struct raster_group *restrict group, uint32_t lanes,
                              const struct raster_depth_test *test, uint32_t sample_count) {
    struct cursor row = {.pixel = {group->first[0] & ~1, group->first[1] & ~1},
                         .place = raster_sample_places(sample_count)[0]};
    SIMD_UNROLL
    for (int e = 0; e < 3; e++) {
        const struct raster_edges *edge = &group->edges[e];
        row.values[e] = (simd_uint)edge->bias;
        SIMD_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            row.values[e] +=
                (simd_uint)edge->steps[axis] *
                (simd_uint)(row.pixel[axis] * RASTER_PIXEL + row.place[axis] - edge->start[axis]);
        }
    }
    simd_int occupied = {0};
    // Each loop ends when no triangle reaches further, which is within the window.
    for (; ~simd_mask_to_bits(group->last[1] - row.pixel[1]) & lanes; advance(&row, group, 1)) {
        simd_int excluded[2][2];
        find_excluded(excluded[1], group, &row, 1);
        for (struct cursor quad = row; ~simd_mask_to_bits(group->last[0] - quad.pixel[0]) & lanes;
             advance(&quad, group, 0)) {
            find_excluded(excluded[0], group, &quad, 0);
            occupied |=
                ~fill_quad(windows, group, &quad, excluded, test, sample_count) & 1 << quad.index;
        }
    }
    occupied &= simd_mask_from_bits(lanes);
    simd_ushort narrow = __builtin_convertvector(occupied, simd_ushort);
    memcpy(windows->occupied, &narrow, sizeof narrow);
}

// Returns the coverage that passes. `depths` are those of the first sample.
SIMD_INLINE uint64_t test_quad(const struct raster_depth_test *test, int32_t *plane, size_t word,
                               const char *depths, struct raster_tally *tally,
                               uint32_t sample_count) {
    uint64_t covered = 0;
    uint64_t passed = 0;
    SIMD_UNROLL
    for (size_t sample = 0; sample < sample_count; sample++) {
        quad_float depth =
            (quad_float)quad_load(depths + sample * 4 * WINDOW_SIZE * sizeof(simd_int));
        quad_int mask = raster_test_depth(test, &plane[sample * PLANE_WORDS + word], depth);
        passed |= (uint64_t)quad_mask_to_bits(mask) << SPAN_LANES * sample;
        covered |= (uint64_t)quad_mask_to_bits((quad_int)depth != -1) << SPAN_LANES * sample;
    }
    if (tally) {
        raster_tally(tally, covered, passed);
    }
    return passed << word % SPAN_LANES;
}

// Adds the quads in order. Four lanes share a loop, since it is the loop's end that cannot be
// predicted.
SIMD_INLINE struct raster_fragments *add_quads(struct raster_tile *tile,
                                               const struct windows *windows,
                                               const struct raster_depth_test *test,
                                               struct raster_tally *tally, uint32_t sample_count) {
    int32_t *plane = raster_plane(tile, RASTER_DEPTH_TARGET, 0, 0);
    struct raster_fragments *next = &tile->fragments[tile->fragment_count];
    for (size_t four = 0; four < SIMD_QUADS; four++) {
        uint64_t occupied;
        memcpy(&occupied, &windows->occupied[4 * four], sizeof occupied);
        const char *first = (const char *)windows->fragments + four * sizeof(quad_int);
        for (; occupied; occupied &= occupied - 1) {
            const char *at = first + (size_t)__builtin_ctzll(occupied) * sizeof(simd_int);
            const struct raster_fragments *quad = (const struct raster_fragments *)at;
            if (!test) {
                quad_store(next++, quad_load(quad));
                continue;
            }
            uint64_t passed = test_quad(test, plane, (size_t)4 * quad->quad,
                                        at + offsetof(struct windows, depths), tally, sample_count);
            quad_store(next, quad_load(quad));
            next->coverage = passed;
            next += passed != 0;
        }
    }
    return next;
}

// The commonest test, a "less" that writes depth, gets a copy of the loop in which it is a
// constant.
SIMD_INLINE void test_quads(struct raster_tile *tile, const struct raster_group *group,
                            const struct windows *windows, uint32_t sample_count) {
    const struct raster_depth_test less = {OUTCOME_LESS, -1};
    const struct raster_depth_test test = raster_early_depth_test(tile);
    struct raster_tally tally = {0};
    const struct raster_fragments *end = group->counts
                                             ? add_quads(tile, windows, &test, &tally, sample_count)
                                         : test.outcomes == OUTCOME_LESS && test.write_mask
                                             ? add_quads(tile, windows, &less, NULL, sample_count)
                                             : add_quads(tile, windows, &test, NULL, sample_count);
    raster_keep_fragments(tile, group, end, tally);
}

SIMD_INLINE void cover_small(struct raster_tile *tile, const struct raster_group *group,
                             uint32_t lanes, uint32_t sample_count) {
    struct windows windows;
    if (tile->draw.early_test != EARLY_DEPTH) {
        fill_windows(&windows, group, lanes, NULL, sample_count);
        raster_add_untested(tile, group, add_quads(tile, &windows, NULL, NULL, sample_count));
        return;
    }
    if (group->is_as_stored) {
        const struct raster_depth_test test = {.is_as_stored = true};
        fill_windows(&windows, group, lanes, &test, sample_count);
    } else {
        const struct raster_depth_test test = raster_early_depth_test(tile);
        fill_windows(&windows, group, lanes, &test, sample_count);
    }
    test_quads(tile, group, &windows, sample_count);
}

// ---- Both sizes

static uint64_t count_covered_lanes(struct raster_spans *spans, const struct raster_group *group,
                                    uint32_t lanes, uint32_t sample_count) {
    if (lanes == 0) {
        return 0;
    }
    CPU_SIMD_NAME(raster_find_spans)(spans, group, lanes, sample_count);
    if (spans->whole_lane != NO_MORE_SPANS) {
        return (uint64_t)RASTER_TILE_SIZE * RASTER_TILE_SIZE;
    }
    uint64_t count = 0;
    for (const struct raster_span *span = spans->items; span->lane != NO_MORE_SPANS; span++) {
        count += raster_count_lanes(raster_span_coverage(spans, *span, sample_count));
    }
    return count;
}

// What hierarchical depth leaves out counts as rejected. Its coverage is worked out only for that
// counter.
static __attribute__((noinline)) uint32_t leave_out_and_count(struct raster_tile *tile,
                                                              struct raster_group *group,
                                                              uint32_t lanes,
                                                              struct raster_spans *spans) {
    const struct raster_group whole = *group;
    uint32_t kept = CPU_SIMD_NAME(raster_leave_out_hidden)(tile, group, lanes);
    if (tile->occlusion.direction != 0) {
        uint32_t sample_count = tile->worker->pass->sample_count;
        tile->worker->counters[PW_COUNTER_EARLY_DEPTH_REJECTED] +=
            count_covered_lanes(spans, &whole, lanes, sample_count) -
            count_covered_lanes(spans, group, kept, sample_count);
    }
    return kept;
}

static __attribute__((noinline)) void cover_large(struct raster_tile *tile,
                                                  struct raster_group *group, uint32_t lanes) {
    struct raster_spans spans;
    lanes = tile->worker->pass->counts ? leave_out_and_count(tile, group, lanes, &spans)
                                       : CPU_SIMD_NAME(raster_leave_out_hidden)(tile, group, lanes);
    if (lanes != 0) {
        CPU_SIMD_NAME(raster_find_spans)(&spans, group, lanes, tile->worker->pass->sample_count);
        CPU_SIMD_NAME(raster_add_spans)(tile, group, &spans);
        tile->occlusion.span_count += spans.inner_count;
    }
}

SIMD_INLINE void cover_group(struct raster_tile *tile, struct raster_group *group,
                             uint32_t present) {
    uint32_t sample_count = tile->worker->pass->sample_count;
    if (present & ~group->small) {
        cover_large(tile, group, present);
    } else if (sample_count == 1) {
        cover_small(tile, group, present, 1);
    } else if (sample_count == 2) {
        cover_small(tile, group, present, 2);
    } else {
        cover_small(tile, group, present, 4);
    }
}

// Neighbours in a mesh share most of their vertices.
SIMD_INLINE void prefetch_vertices(const struct raster_store *store, const uint32_t *triangles) {
    SIMD_UNROLL
    for (uint32_t i = 0; i < SIMD_WIDTH; i += 2) {
        const uint32_t *first = raster_triangle_at(store, triangles[i])->corners;
        const uint32_t *second = raster_triangle_at(store, triangles[i + 1])->corners;
        __builtin_prefetch(raster_cell_at(store->cells.items, first[0]));
        __builtin_prefetch(raster_cell_at(store->cells.items, second[1]));
    }
}

// Each step is a long chain of dependent operations. In loops of their own, many chains overlap.
void CPU_SIMD_NAME(raster_cover_triangles)(struct raster_tile *tile, const uint32_t *triangles,
                                           uint32_t count, uint32_t later_count) {
    struct loaded loaded[BATCH_TRIANGLES / SIMD_WIDTH];
    for (uint32_t first = 0; first < count; first += SIMD_WIDTH) {
        load_triangles(&loaded[first / SIMD_WIDTH], tile, &triangles[first]);
    }
    struct raster_group groups[BATCH_TRIANGLES / SIMD_WIDTH];
    uint32_t present[BATCH_TRIANGLES / SIMD_WIDTH];
    for (uint32_t first = 0, i = 0; first < count; first += SIMD_WIDTH, i++) {
        groups[i].triangles = simd_load(&triangles[first]);
        present[i] = set_up(tile, &groups[i], &loaded[i]) &
                     ((1U << MINIMUM(count - first, (uint32_t)SIMD_WIDTH)) - 1);
    }
    for (uint32_t i = 0; i * SIMD_WIDTH < count; i++) {
        if (tile->fragment_count >= TILE_MAX_FRAGMENTS - MOST_SPANS) {
            CPU_SIMD_NAME(raster_make_room)(tile);
        }
        if (i * SIMD_WIDTH < later_count) {
            prefetch_vertices(tile->store, &triangles[count + i * SIMD_WIDTH]);
        }
        cover_group(tile, &groups[i], present[i]);
    }
}
