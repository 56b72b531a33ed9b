// Finds the samples that triangles cover in a tile, and runs the early tests on them.
//
// Triangles are set up a vector at a time. Small ones stay that way, one in each lane, while every
// sample near them is tried; large ones are walked singly, with the pixels of a span in the lanes.
#include "cpu/raster/depth_stencil.h"

enum {
    // A triangle is small if what it can cover lies in a window this many quads on a side,
    WINDOW_QUADS = 4,
    // and its edge functions, which are products of two distances, fit in 32 bits.
    SMALL_EXTENT = 1 << 14,
    // The most that a vector of small triangles and one large one can add.
    MOST_NEW_FRAGMENTS = SIMD_WIDTH * WINDOW_QUADS * WINDOW_QUADS + TILE_SPANS,
};

// Edge e runs from corner e to the next. Its function is not negative on the inside:
//     steps[0] * (x - start[0]) + steps[1] * (y - start[1]) + bias
struct edges {
    simd_int start[2];
    simd_int steps[2];
    simd_int bias; // -1 unless it is a top or a left edge, which owns the samples that lie on it.
};

// A vector of triangles, with coordinates from the tile's corner.
struct group {
    struct edges edges[3];
    simd_int first[2], last[2]; // The pixels that each may cover.
    simd_float inverse_area;
    struct raster_depth_plane depth;
    uint32_t present, small; // A bit for each lane.
    const uint32_t *triangles;
};

// The state of the inner loops.
struct emitter {
    struct raster_tile *tile;
    struct raster_fragments *next;
    struct raster_depth_test depth_test;
    int32_t *depths;
    const int32_t (*samples)[2];
    bool counts;
    uint64_t rejected_lanes, visible_samples;
};

SIMD_INLINE void set_up_edges(struct group *group, simd_int corners[3][4]) {
    simd_int flip = (simd_int)group->inverse_area >> 31;
    SIMD_UNROLL
    for (int e = 0; e < 3; e++) {
        const simd_int *from = corners[e];
        const simd_int *to = corners[(e + 1) % 3];
        struct edges *edge = &group->edges[e];
        edge->start[0] = from[0];
        edge->start[1] = from[1];
        edge->steps[0] = ((from[1] - to[1]) ^ flip) - flip;
        edge->steps[1] = ((to[0] - from[0]) ^ flip) - flip;
        simd_int is_top = (simd_int)((simd_uint)-edge->steps[1] >> 31);
        edge->bias = (edge->steps[0] + is_top - 1) >> 31;
    }
}

SIMD_INLINE void set_up_bounds(const struct raster_tile *tile, struct group *group,
                               simd_int corners[3][4], int32_t window_quads) {
    const struct raster_box *box = &tile->draw.viewport.box;
    int32_t reach = tile->worker->pass->sample_reach;
    simd_int is_empty = {0};
    simd_int is_large = {0};
    SIMD_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        simd_int lowest =
            simd_minimum(corners[0][axis], simd_minimum(corners[1][axis], corners[2][axis]));
        simd_int highest =
            simd_maximum(corners[0][axis], simd_maximum(corners[1][axis], corners[2][axis]));
        int32_t minimum = MAXIMUM(box->minimum[axis] - (int32_t)tile->origin[axis], 0);
        int32_t maximum =
            MINIMUM(box->maximum[axis] - (int32_t)tile->origin[axis], RASTER_TILE_SIZE - 1);
        simd_int first = simd_maximum(RASTER_FIRST_PIXEL(lowest, reach), simd_splat(minimum));
        simd_int last = simd_minimum(RASTER_LAST_PIXEL(highest, reach), simd_splat(maximum));
        group->first[axis] = first;
        group->last[axis] = last;
        is_empty |= last - first;
        is_large |=
            ((first >> 1) + (window_quads - 1) - (last >> 1)) | (SMALL_EXTENT - (highest - lowest));
    }
    group->present &= ~simd_mask_to_bits(is_empty);
    group->small = group->present & ~simd_mask_to_bits(is_large);
}

SIMD_INLINE void set_up(const struct raster_tile *tile, struct group *group, int32_t window_quads) {
    const struct raster_triangle *triangles = tile->store->triangles.items;
    const union raster_cell *cells = tile->store->cells.items;
    simd_int corners[3][4];
    const void *from[SIMD_WIDTH];
    SIMD_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        SIMD_UNROLL
        for (int lane = 0; lane < SIMD_WIDTH; lane++) {
            from[lane] = &cells[triangles[group->triangles[lane]].corners[corner]];
        }
        simd_load_transposed(from, corners[corner]);
        corners[corner][0] -= (int32_t)tile->origin[0] * RASTER_PIXEL;
        corners[corner][1] -= (int32_t)tile->origin[1] * RASTER_PIXEL;
    }
    SIMD_UNROLL
    for (int lane = 0; lane < SIMD_WIDTH; lane++) {
        from[lane] = &triangles[group->triangles[lane]];
    }
    simd_int words[4];
    simd_load_transposed(from, words);
    struct raster_shape shape = {.inverse_area = (simd_float)words[3]};
    SIMD_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        shape.z[corner] = (simd_float)corners[corner][2];
    }
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        shape.sides[i / 2][i % 2] = simd_to_float(corners[1 + i / 2][i % 2] - corners[0][i % 2]);
    }
    group->inverse_area = shape.inverse_area;
    group->depth = raster_depth_plane(&tile->draw, &shape);
    set_up_edges(group, corners);
    set_up_bounds(tile, group, corners, window_quads);
}

// ---- Early tests

// `x` and `y` go from the triangle's first corner to the top left of each pixel.
SIMD_INLINE quad_float quad_depth(const struct group *group, uint32_t lane, quad_float x,
                                  quad_float y, const int32_t place[2]) {
    quad_float down =
        quad_multiply_add(quad_splat_float(group->depth.slopes[1][lane]), y + (float)place[1],
                          quad_splat_float(group->depth.at_origin[lane]));
    return quad_multiply_add(quad_splat_float(group->depth.slopes[0][lane]), x + (float)place[0],
                             down);
}

SIMD_INLINE quad_float quad_distances(const struct group *group, uint32_t lane, uint32_t quad,
                                      int axis) {
    static const quad_int offsets[2] = {{0, RASTER_PIXEL, 0, RASTER_PIXEL},
                                        {0, 0, RASTER_PIXEL, RASTER_PIXEL}};
    uint32_t index = axis == 0 ? quad % QUADS_ACROSS : quad / QUADS_ACROSS;
    int32_t distance = (int32_t)index * 2 * RASTER_PIXEL - group->edges[0].start[axis][lane];
    return __builtin_convertvector(distance + offsets[axis], quad_float);
}

// Without a fragment function, the tests were all that there was to do.
SIMD_INLINE void keep_fragments(const struct emitter *emitter) {
    struct raster_tile *tile = emitter->tile;
    if (tile->draw.pipeline->fragment_shader) {
        tile->fragment_count = (uint32_t)(emitter->next - tile->fragments);
    }
}

// Calls `step`, which may shade or move the tile's fragments.
SIMD_INLINE void interrupt(struct emitter *emitter, void (*step)(struct raster_tile *tile)) {
    keep_fragments(emitter);
    step(emitter->tile);
    emitter->next = &emitter->tile->fragments[emitter->tile->fragment_count];
}

// The stencil test, and rejection by a promise. `coverage` is that of a span.
static __attribute__((noinline)) uint64_t test_generally(struct raster_tile *tile,
                                                         const struct group *group, uint32_t lane,
                                                         uint32_t first_quad, uint64_t coverage) {
    static const int32_t centre[2] = {RASTER_PIXEL / 2, RASTER_PIXEL / 2};
    const struct raster_pass *pass = tile->worker->pass;
    const struct raster_draw *draw = &tile->draw;
    bool only_rejects = draw->early_test == EARLY_REJECTION;
    struct raster_depth_test depth_test =
        only_rejects ? raster_depth_test(draw, draw->promised_outcomes, false)
                     : raster_depth_test(draw, draw->depth_outcomes, draw->writes_depth);
    const struct raster_stencil *stencil =
        &draw->stencil[!raster_is_front_facing(draw, group->inverse_area[lane])];
    uint64_t passed = 0;
    for (uint64_t left = coverage; left;) {
        uint32_t shift = (uint32_t)__builtin_ctzll(left) & ~3U;
        left &= ~(UINT64_C(0xf) << shift);
        struct raster_tested_quad quad = {
            .reference = quad_splat(stencil->reference),
            .covered = quad_mask_from_bits((uint32_t)(coverage >> shift)),
            .quad = first_quad + shift / 4 % SPAN_QUADS,
            .sample = shift / SPAN_LANES,
            .stencil = stencil,
        };
        // A promise is about the depth that the shader sees.
        bool at_centre = only_rejects && !draw->pipeline->runs_per_sample;
        quad.depth =
            quad_depth(group, lane, quad_distances(group, lane, quad.quad, 0),
                       quad_distances(group, lane, quad.quad, 1),
                       at_centre ? centre : raster_sample_places(pass->sample_count)[quad.sample]);
        int32_t *depths = raster_plane(tile, RASTER_DEPTH_TARGET, quad.sample, 0);
        quad_int mask = only_rejects
                            ? raster_test_depth(&depth_test, depths + (size_t)4 * quad.quad,
                                                quad.depth, quad.covered)
                            : raster_test_quad(tile, draw, &depth_test, &quad);
        passed |= (uint64_t)quad_mask_to_bits(mask) << shift;
    }
    return passed;
}

SIMD_INLINE uint64_t test_slowly(struct emitter *emitter, const struct group *group, uint32_t lane,
                                 uint32_t first_quad, uint64_t coverage) {
    struct raster_tile *tile = emitter->tile;
    if (tile->draw.early_test != EARLY_REJECTION) {
        return test_generally(tile, group, lane, first_quad, coverage);
    }
    // The depth of a fragment that has yet to be shaded may be what rejects this one.
    uint64_t *unshaded = &tile->unshaded[first_quad / SPAN_QUADS];
    if (*unshaded & coverage) {
        interrupt(emitter, CPU_SIMD_NAME(raster_shade_fragments));
    }
    uint64_t passed = test_generally(tile, group, lane, first_quad, coverage);
    *unshaded |= passed;
    return passed;
}

// Whether a fragment passes is hard to predict, so there is no branch on it.
SIMD_INLINE void emit(struct emitter *emitter, uint32_t triangle, uint32_t first_quad,
                      uint64_t covered, uint64_t passed) {
    *emitter->next = (struct raster_fragments){passed, triangle, first_quad};
    emitter->next += passed != 0;
    if (__builtin_expect(emitter->counts, false)) {
        emitter->rejected_lanes += raster_count_lanes(covered) - raster_count_lanes(passed);
        emitter->visible_samples += (uint64_t)__builtin_popcountll(passed);
    }
}

// ---- Large triangles

// Edge functions in units of whole pixels: dividing by RASTER_PIXEL and rounding down keeps their
// signs, and lets them fit in 32 bits anywhere in a tile.
struct walk {
    simd_int offsets[RASTER_MAX_SAMPLES][3][SPAN_LANES / SIMD_WIDTH]; // From the span's value.
    int32_t at_origin[3];
    int32_t steps[3][2];
    int32_t least[3], most[3]; // Of the offsets.
};

SIMD_INLINE void begin_walk(struct walk *walk, const struct group *group, uint32_t lane,
                            const int32_t (*samples)[2], uint32_t sample_count) {
    SIMD_UNROLL
    for (int e = 0; e < 3; e++) {
        const struct edges *edge = &group->edges[e];
        int64_t across = edge->steps[0][lane];
        int64_t down = edge->steps[1][lane];
        int64_t at_corner =
            edge->bias[lane] - across * edge->start[0][lane] - down * edge->start[1][lane];
        int64_t whole = at_corner >> RASTER_SUBPIXEL_BITS;
        int64_t fraction = at_corner & (RASTER_PIXEL - 1);
        // Further out than this, the sign is the same all over the tile.
        walk->at_origin[e] = (int32_t)CLAMP(whole, -(1 << 30), 1 << 30);
        walk->steps[e][0] = (int32_t)across;
        walk->steps[e][1] = (int32_t)down;
        walk->least[e] = (int32_t)(MINIMUM(across, 0) * SPAN_WIDTH + MINIMUM(down, 0) * 2);
        walk->most[e] = (int32_t)(MAXIMUM(across, 0) * SPAN_WIDTH + MAXIMUM(down, 0) * 2);
        SIMD_UNROLL
        for (int part = 0; part < SPAN_LANES / SIMD_WIDTH; part++) {
            simd_int pixels =
                LANE_COLUMNS(part * SIMD_WIDTH) * (int32_t)across + (-LANE_ROWS & (int32_t)down);
            for (uint32_t sample = 0; sample < sample_count; sample++) {
                int64_t inside_pixel =
                    fraction + across * samples[sample][0] + down * samples[sample][1];
                walk->offsets[sample][e][part] =
                    pixels + (int32_t)(inside_pixel >> RASTER_SUBPIXEL_BITS);
            }
        }
    }
}

SIMD_INLINE uint64_t cover_span(const struct walk *walk, const int32_t values[3],
                                uint32_t sample_count) {
    uint64_t all = sample_count == 4 ? UINT64_MAX : (UINT64_C(1) << SPAN_LANES * sample_count) - 1;
    if (((values[0] + walk->least[0]) | (values[1] + walk->least[1]) |
         (values[2] + walk->least[2])) >= 0) {
        return all;
    }
    uint64_t outside = 0;
    SIMD_UNROLL
    for (uint32_t sample = 0; sample < sample_count; sample++) {
        SIMD_UNROLL
        for (uint32_t part = 0; part < SPAN_LANES / SIMD_WIDTH; part++) {
            simd_int signs = (walk->offsets[sample][0][part] + values[0]) |
                             (walk->offsets[sample][1][part] + values[1]) |
                             (walk->offsets[sample][2][part] + values[2]);
            outside |= (uint64_t)simd_mask_to_bits(signs)
                       << (SPAN_LANES * sample + SIMD_WIDTH * part);
        }
    }
    return all & ~outside;
}

// `x` and `y` go from the triangle's first corner to the top left of the span.
SIMD_INLINE uint64_t test_span_depth(const struct emitter *emitter,
                                     const struct raster_depth_plane *plane, int32_t x, int32_t y,
                                     uint32_t first_quad, uint64_t covered, uint32_t sample_count) {
    const struct raster_depth_test *test = &emitter->depth_test;
    uint64_t passed = 0;
    SIMD_UNROLL
    for (uint32_t sample = 0; sample < sample_count; sample++) {
        SIMD_UNROLL
        for (int part = 0; part < SPAN_LANES / SIMD_WIDTH; part++) {
            const int32_t *place = emitter->samples[sample];
            simd_int lane_x = LANE_COLUMNS(part * SIMD_WIDTH) * RASTER_PIXEL + place[0];
            simd_int lane_y = LANE_ROWS * RASTER_PIXEL + place[1];
            simd_float depth =
                raster_depth_at(plane, simd_to_float(lane_x + x), simd_to_float(lane_y + y));
            depth = simd_clamp_float(depth, test->low, test->high);
            if (test->is_unorm) {
                depth = RASTER_TO_UNORM_DEPTH(depth);
            }
            int32_t *stored_at =
                &emitter->depths[sample * PLANE_WORDS + 4 * first_quad + part * SIMD_WIDTH];
            uint32_t less = simd_less_bits(depth, simd_load_float(stored_at));
            uint32_t equal = simd_equal_bits(depth, simd_load_float(stored_at));
            uint32_t shift = SPAN_LANES * sample + SIMD_WIDTH * part;
            uint32_t bits = (less & test->if_less[0]) | (equal & test->if_equal[0]) |
                            (~(less | equal) & test->if_greater[0]);
            bits &= (uint32_t)(covered >> shift) & SIMD_ALL_LANES;
            simd_store_where(stored_at, (simd_int)depth, bits & test->write_mask[0]);
            passed |= (uint64_t)bits << shift;
        }
    }
    return passed;
}

// The lanes of a span, for every sample, whose column is below `column`.
SIMD_INLINE uint64_t columns_before(int32_t column) {
    static const uint16_t lanes[] = {0, 0x5, 0xf, 0x5f, 0xff, 0x5ff, 0xfff, 0x5fff, 0xffff};
    return lanes[column] * EVERY_SAMPLE;
}

SIMD_INLINE uint64_t rows_within(int32_t y, int32_t first, int32_t last) {
    return (y >= first ? 0x3333 * EVERY_SAMPLE : 0) | (y < last ? 0xcccc * EVERY_SAMPLE : 0);
}

SIMD_INLINE void walk_triangle(struct emitter *emitter, const struct group *group, uint32_t lane,
                               uint32_t sample_count) {
    struct walk walk;
    begin_walk(&walk, group, lane, emitter->samples, sample_count);
    enum raster_early_test early_test = emitter->tile->draw.early_test;
    struct raster_depth_plane plane = {
        simd_splat_float(group->depth.at_origin[lane]),
        {simd_splat_float(group->depth.slopes[0][lane]),
         simd_splat_float(group->depth.slopes[1][lane])},
    };
    const int32_t origin[2] = {group->edges[0].start[0][lane], group->edges[0].start[1][lane]};
    const int32_t first[2] = {group->first[0][lane], group->first[1][lane]};
    const int32_t last[2] = {group->last[0][lane], group->last[1][lane]};
    uint32_t triangle = group->triangles[lane];
    int32_t first_x = first[0] & -SPAN_WIDTH;
    uint64_t first_columns = ~columns_before(first[0] - first_x);
    uint64_t last_columns = columns_before(last[0] % SPAN_WIDTH + 1);
    for (int32_t y = first[1] & ~1; y <= last[1]; y += 2) {
        uint64_t rows = rows_within(y, first[1], last[1]);
        int32_t values[3];
        SIMD_UNROLL
        for (int e = 0; e < 3; e++) {
            values[e] = walk.at_origin[e] + walk.steps[e][0] * first_x + walk.steps[e][1] * y;
        }
        uint64_t bounds = rows & first_columns;
        for (int32_t x = first_x; x <= last[0]; x += SPAN_WIDTH, bounds = rows) {
            if (((values[0] + walk.most[0]) | (values[1] + walk.most[1]) |
                 (values[2] + walk.most[2])) >= 0) {
                bounds &= x + SPAN_WIDTH > last[0] ? last_columns : UINT64_MAX;
                uint64_t covered = bounds & cover_span(&walk, values, sample_count);
                uint32_t quad = (uint32_t)(y / 2 * QUADS_ACROSS + x / 2);
                uint64_t passed = covered;
                if (early_test == EARLY_DEPTH) {
                    passed =
                        test_span_depth(emitter, &plane, x * RASTER_PIXEL - origin[0],
                                        y * RASTER_PIXEL - origin[1], quad, covered, sample_count);
                } else if (early_test != EARLY_NONE) {
                    passed = test_slowly(emitter, group, lane, quad, covered);
                }
                emit(emitter, triangle, quad, covered, passed);
            }
            SIMD_UNROLL
            for (int e = 0; e < 3; e++) {
                values[e] += walk.steps[e][0] * SPAN_WIDTH;
            }
        }
    }
}

// ---- Small triangles

// What each lane's triangle covers of the window that starts at its first quad.
struct windows {
    simd_int coverage[WINDOW_QUADS * WINDOW_QUADS]; // Four bits for each sample.
    simd_int first_quad;
    uint16_t occupied[SIMD_WIDTH + 3]; // A bit for each quad that has coverage. Read in fours.
};

typedef uint16_t simd_ushort __attribute__((vector_size(SIMD_WIDTH * 2)));

// `values` are the edge functions at the quad's top left corner. The arithmetic is unsigned because
// it overflows in the lanes of large triangles.
SIMD_INLINE simd_int cover_quad(const simd_uint values[3], simd_uint steps[3][2],
                                simd_uint to_samples[][3], uint32_t sample_count) {
    simd_int covered = {0};
    SIMD_UNROLL
    for (uint32_t sample = 0; sample < sample_count; sample++) {
        simd_uint signs[4] = {0};
        SIMD_UNROLL
        for (int e = 0; e < 3; e++) {
            simd_uint top_left = values[e] + to_samples[sample][e];
            signs[0] |= top_left;
            signs[1] |= top_left + steps[e][0];
            signs[2] |= top_left + steps[e][1];
            signs[3] |= top_left + steps[e][1] + steps[e][0];
        }
        SIMD_UNROLL
        for (uint32_t pixel = 0; pixel < 4; pixel++) {
            covered |= ~((simd_int)signs[pixel] >> 31) & 1 << (4 * sample + pixel);
        }
    }
    return covered;
}

// The pixels of the window's quad number `index` along `axis` that are within each lane's bounds.
SIMD_INLINE simd_int pixels_within(const struct group *group, int axis, int32_t index) {
    int32_t first_pixels = axis == 0 ? 0x5555 : 0x3333;
    simd_int at = (group->first[axis] & ~1) + 2 * index;
    simd_int first_is_out = ((at - group->first[axis]) | (group->last[axis] - at)) >> 31;
    simd_int second_is_in = (at - group->last[axis]) >> 31;
    return (~first_is_out & first_pixels) | (second_is_in & (0xffff ^ first_pixels));
}

SIMD_INLINE simd_int cover_windows(struct windows *windows, const struct group *group,
                                   const int32_t (*samples)[2], uint32_t sample_count) {
    simd_uint row_values[3];
    simd_uint steps[3][2];
    simd_uint to_samples[RASTER_MAX_SAMPLES][3];
    SIMD_UNROLL
    for (int e = 0; e < 3; e++) {
        const struct edges *edge = &group->edges[e];
        row_values[e] = (simd_uint)edge->bias;
        SIMD_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            simd_int distance = (group->first[axis] & ~1) * RASTER_PIXEL - edge->start[axis];
            row_values[e] += (simd_uint)edge->steps[axis] * (simd_uint)distance;
            steps[e][axis] = (simd_uint)edge->steps[axis] * RASTER_PIXEL;
        }
        SIMD_UNROLL
        for (uint32_t sample = 0; sample < sample_count; sample++) {
            to_samples[sample][e] = (simd_uint)edge->steps[0] * (uint32_t)samples[sample][0] +
                                    (simd_uint)edge->steps[1] * (uint32_t)samples[sample][1];
        }
    }
    simd_int is_small = simd_mask_from_bits(group->small);
    simd_int occupied = {0};
    for (int32_t row = 0; row < WINDOW_QUADS; row++) {
        simd_int rows = pixels_within(group, 1, row) & is_small;
        simd_uint values[3] = {row_values[0], row_values[1], row_values[2]};
        for (int32_t column = 0; column < WINDOW_QUADS; column++) {
            simd_int bounds = pixels_within(group, 0, column) & rows;
            if (!simd_any(-bounds)) {
                break;
            }
            simd_int covered = bounds & cover_quad(values, steps, to_samples, sample_count);
            windows->coverage[row * WINDOW_QUADS + column] = covered;
            occupied |= -covered >> 31 & 1 << (row * WINDOW_QUADS + column);
            SIMD_UNROLL
            for (int e = 0; e < 3; e++) {
                values[e] += 2 * steps[e][0];
            }
        }
        SIMD_UNROLL
        for (int e = 0; e < 3; e++) {
            row_values[e] += 2 * steps[e][1];
        }
    }
    windows->first_quad = (group->first[1] >> 1) * QUADS_ACROSS + (group->first[0] >> 1);
    return occupied;
}

// `nibbles` has four bits for each sample.
SIMD_INLINE void emit_quad(struct emitter *emitter, const struct group *group, uint32_t lane,
                           uint32_t quad, uint32_t nibbles, enum raster_early_test early_test,
                           uint32_t sample_count) {
    uint32_t shift = 4 * (quad % SPAN_QUADS);
    uint32_t first_quad = quad - quad % SPAN_QUADS;
    uint64_t covered = sample_count == 1 ? nibbles : 0;
    SIMD_UNROLL
    for (uint32_t sample = 0; sample_count > 1 && sample < sample_count; sample++) {
        covered |= (uint64_t)(nibbles >> 4 * sample & 0xf) << SPAN_LANES * sample;
    }
    covered <<= shift;
    uint64_t passed = covered;
    if (early_test == EARLY_DEPTH) {
        quad_float x = quad_distances(group, lane, quad, 0);
        quad_float y = quad_distances(group, lane, quad, 1);
        passed = 0;
        SIMD_UNROLL
        for (uint32_t sample = 0; sample < sample_count; sample++) {
            quad_int mask = raster_test_depth(
                &emitter->depth_test, &emitter->depths[sample * PLANE_WORDS + 4 * quad],
                quad_depth(group, lane, x, y, emitter->samples[sample]),
                quad_mask_from_bits(nibbles >> 4 * sample));
            passed |= (uint64_t)quad_mask_to_bits(mask) << SPAN_LANES * sample;
        }
        passed <<= shift;
    } else if (early_test != EARLY_NONE) {
        passed = test_slowly(emitter, group, lane, first_quad, covered);
    }
    emit(emitter, group->triangles[lane], first_quad, covered, passed);
}

// ---- Both, in the order in which they were drawn

SIMD_INLINE struct emitter begin_emitting(struct raster_tile *tile, uint32_t sample_count) {
    const struct raster_draw *draw = &tile->draw;
    if (tile->fragment_count > TILE_MAX_FRAGMENTS - MOST_NEW_FRAGMENTS) {
        CPU_SIMD_NAME(raster_make_room)(tile);
    }
    return (struct emitter){
        .tile = tile,
        .next = &tile->fragments[tile->fragment_count],
        .depth_test = raster_depth_test(draw, draw->depth_outcomes, draw->writes_depth),
        .depths = raster_plane(tile, RASTER_DEPTH_TARGET, 0, 0),
        .samples = raster_sample_places(sample_count),
        .counts = tile->worker->pass->counts ||
                  draw->state->visibility_mode != PW_VISIBILITY_RESULT_MODE_DISABLED,
    };
}

SIMD_INLINE void end_emitting(struct emitter emitter) {
    struct raster_tile *tile = emitter.tile;
    keep_fragments(&emitter);
    if (emitter.counts) {
        tile->worker->counters[PW_COUNTER_EARLY_DEPTH_REJECTED] += emitter.rejected_lanes;
        if (!tile->draw.pipeline->tests_late) {
            raster_add_visible_samples(tile->worker->pass, &tile->draw, emitter.visible_samples);
        }
    }
}

SIMD_INLINE void cover_large(struct raster_tile *tile, const struct group *group, uint32_t lane,
                             uint32_t sample_count) {
    struct emitter emitter = begin_emitting(tile, sample_count);
    walk_triangle(&emitter, group, lane, sample_count);
    end_emitting(emitter);
}

// Emits the quads of the lanes from `first_lane` up to `end_lane`.
SIMD_INLINE void cover_small(struct raster_tile *tile, const struct group *group,
                             const struct windows *windows, uint32_t first_lane, uint32_t end_lane,
                             uint32_t sample_count) {
    struct emitter emitter = begin_emitting(tile, sample_count);
    enum raster_early_test early_test = tile->draw.early_test;
    // Four lanes share a loop, since it is the loop's end that cannot be predicted.
    for (uint32_t base = first_lane; base < end_lane; base += 4) {
        uint64_t occupied;
        memcpy(&occupied, &windows->occupied[base], sizeof occupied);
        occupied &= UINT64_MAX >> (64 - 16 * MINIMUM(end_lane - base, 4U));
        for (; occupied; occupied &= occupied - 1) {
            uint32_t bit = (uint32_t)__builtin_ctzll(occupied);
            uint32_t lane = base + bit / 16;
            uint32_t index = bit % 16;
            uint32_t quad = (uint32_t)windows->first_quad[lane] + index % WINDOW_QUADS +
                            index / WINDOW_QUADS * QUADS_ACROSS;
            emit_quad(&emitter, group, lane, quad, (uint32_t)windows->coverage[index][lane],
                      early_test, sample_count);
        }
    }
    end_emitting(emitter);
}

SIMD_INLINE void cover_group(struct raster_tile *tile, struct group *group, uint32_t sample_count) {
    set_up(tile, group, sample_count == 1 ? WINDOW_QUADS : WINDOW_QUADS / 2);
    struct windows windows;
    if (group->small) {
        simd_int occupied =
            cover_windows(&windows, group, raster_sample_places(sample_count), sample_count);
        simd_ushort narrow = __builtin_convertvector(occupied, simd_ushort);
        memcpy(windows.occupied, &narrow, sizeof narrow);
    }
    uint32_t large = group->present & ~group->small;
    for (uint32_t left = group->present; left;) {
        uint32_t lane = (uint32_t)__builtin_ctz(left);
        uint32_t end = lane + 1;
        if (large >> lane & 1) {
            cover_large(tile, group, lane, sample_count);
        } else {
            end = (uint32_t)__builtin_ctz((large & left) | 1U << SIMD_WIDTH);
            cover_small(tile, group, &windows, lane, end, sample_count);
        }
        left &= UINT32_MAX << end;
    }
}

void CPU_SIMD_NAME(raster_cover_triangles)(struct raster_tile *tile, const uint32_t *triangles,
                                           uint32_t count) {
    struct group group;
    group.triangles = triangles;
    group.present = (1U << count) - 1;
    uint32_t sample_count = tile->worker->pass->sample_count;
    if (sample_count == 1) {
        cover_group(tile, &group, 1);
    } else if (sample_count == 2) {
        cover_group(tile, &group, 2);
    } else {
        cover_group(tile, &group, 4);
    }
}
