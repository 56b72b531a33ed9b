// Finds the spans that a vector of triangles cover, without trying any sample.
//
// Each edge is solved for the column at which it crosses a row of samples. The three columns bound
// an interval, which two shifts turn into coverage. A lane holds a strip: one row of spans of one
// triangle. Strips of different triangles share a vector, so the cost follows their heights, and no
// branch depends on the shape of a single one.
//
// The solution is exact. For most triangles floats alone are precise enough, and for larger ones
// their result is checked in integers.
//
// Edge functions are kept in units of whole pixels: dividing by RASTER_PIXEL and rounding down
// keeps their signs, and lets them fit in 32 bits anywhere in a tile.
#include "cpu/raster/tile/spans.h"

enum {
    // Further from zero than this, an edge function has one sign all over a tile.
    FAR_FROM_EDGE = 1 << 30,
    // Subtracted from the column where an interval ends, to tell it from one where it starts.
    END_MARK = 2 * RASTER_TILE_SIZE,
    CENTRE = RASTER_TILE_SIZE / 2,
    // Half a unit from an edge that is `a` subpixels high and `b` wide is 1 / 2a of a pixel. Within
    // CENTRE of the tile's centre, rounding moves a `struct side` by under 2^-24 (64b + 99a) / a.
    LONGEST_SIDE = 3 << 14,
};

// A function `value + step * pixel` along one axis, which is negative outside a triangle. One that
// falls is complemented, so that it rises through zero where the inside ends.
struct crossing {
    simd_int step;
    simd_float pixels_per_unit; // -1 / step.
    simd_int mark;              // -END_MARK if it was complemented, and else 0.
};

// An edge as it crosses rows. All its numbers are complemented along with `across`.
struct row_edge {
    struct crossing across;
    simd_int down;
    simd_int at_origin[RASTER_MAX_SAMPLES];
};

// The first pixel, and the one after the last.
struct interval {
    simd_int first, end;
};

// An edge as the column where it crosses a row, once that is rounded. Both are counted from CENTRE.
struct side {
    simd_float slope;
    simd_float at_centre[RASTER_MAX_SAMPLES];
};

struct outline {
    union {
        struct row_edge edges[3];
        struct side sides[2][2]; // Left and right. Where there is only one, it is there twice.
    };
    struct interval bounds[2];
};

// Each strip is named by its first span, as in `struct raster_span`.
struct strips {
    uint16_t names[MOST_STRIPS + QUADS_ACROSS];
    uint32_t first_spans[MOST_STRIPS];
    uint32_t span_counts[MOST_STRIPS];
};

SIMD_INLINE struct crossing crossing_of(simd_int step) {
    simd_int falls = step >> 31;
    simd_int rise = (step ^ falls) - falls;
    return (struct crossing){rise, -1 / simd_to_float(rise), falls & -END_MARK};
}

// Cuts an interval, whose `end` is marked, at the first pixel where the function is not negative.
// The quotient is within one of that pixel, and the exact value there settles which it is.
SIMD_INLINE void cut_at(struct interval *interval, const struct crossing *crossing,
                        simd_int value) {
    simd_int near = simd_round_to_int(
        simd_clamp_float(simd_to_float(value) * crossing->pixels_per_unit, 0, RASTER_TILE_SIZE));
    simd_int marked = near + crossing->mark - ((value + near * crossing->step) >> 31);
    interval->first = simd_maximum(interval->first, marked);
    interval->end = simd_minimum(interval->end, marked);
}

// ---- Triangles

// The integer product wraps around only where the estimate is far from the edge, and there only its
// sign matters.
SIMD_INLINE simd_int value_at_whole_pixels(const struct raster_edges *edge) {
    simd_uint wrapped = {0};
    simd_float estimate = {0};
    SIMD_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        simd_int distance = -(edge->start[axis] >> RASTER_SUBPIXEL_BITS);
        wrapped += (simd_uint)edge->steps[axis] * (simd_uint)distance;
        estimate += simd_to_float(edge->steps[axis]) * simd_to_float(distance);
    }
    simd_int far = simd_to_int(simd_clamp_float(estimate, -FAR_FROM_EDGE, FAR_FROM_EDGE));
    return simd_select(simd_absolute(estimate) < FAR_FROM_EDGE, (simd_int)wrapped, far);
}

// The two products fit in 32 bits, and so does their mean, but not their sum.
SIMD_INLINE simd_int value_within_pixel(const struct raster_edges *edge, const int32_t place[2]) {
    simd_int a = edge->steps[0] * (place[0] - (edge->start[0] & (RASTER_PIXEL - 1)));
    simd_int b = edge->steps[1] * (place[1] - (edge->start[1] & (RASTER_PIXEL - 1))) + edge->bias;
    return ((a & b) + ((a ^ b) >> 1)) >> (RASTER_SUBPIXEL_BITS - 1);
}

// Leaves out the rows where an edge excludes all of the triangle's columns. Those are most of the
// rows of a long, thin triangle.
SIMD_INLINE void narrow_rows(struct interval *rows, const struct raster_group *group,
                             const struct raster_edges *edge, const simd_int at_origin[],
                             uint32_t sample_count) {
    simd_int most = at_origin[0];
    SIMD_UNROLL
    for (uint32_t sample = 1; sample < sample_count; sample++) {
        most = simd_maximum(most, at_origin[sample]);
    }
    simd_int best_column = simd_select(edge->steps[0] >> 31, group->first[0], group->last[0]);
    most += edge->steps[0] * (best_column & (RASTER_TILE_SIZE - 1));
    struct crossing downwards = crossing_of(edge->steps[1]);
    cut_at(rows, &downwards, most ^ edge->steps[1] >> 31);
}

SIMD_INLINE void set_up_row_edge(struct row_edge *row_edge, const struct raster_edges *edge,
                                 const simd_int at_origin[], uint32_t sample_count) {
    simd_int falls = edge->steps[0] >> 31;
    row_edge->across = crossing_of(edge->steps[0]);
    row_edge->down = (edge->steps[1] ^ falls) - falls;
    SIMD_UNROLL
    for (uint32_t sample = 0; sample < sample_count; sample++) {
        row_edge->at_origin[sample] = at_origin[sample] ^ falls;
    }
}

// The side runs half a unit outside the edge, where no sample is. A level edge is tilted too little
// to matter.
SIMD_INLINE void set_up_side(struct side *side, const struct raster_edges *edge,
                             const simd_int at_origin[], uint32_t sample_count) {
    simd_float across = simd_to_float(edge->steps[0]);
    simd_float pixels_per_unit =
        -1 / simd_select_float(across == 0, simd_splat_float(0x1p-7F), across);
    side->slope = simd_to_float(edge->steps[1]) * pixels_per_unit;
    SIMD_UNROLL
    for (uint32_t sample = 0; sample < sample_count; sample++) {
        simd_int value = at_origin[sample] + (edge->steps[0] + edge->steps[1]) * CENTRE;
        side->at_centre[sample] =
            simd_multiply_add(simd_to_float(value) + 0.5F, pixels_per_unit, simd_splat_float(0.5F));
    }
}

// The first of three that `is_passed_over` does not mark.
SIMD_INLINE simd_float choose(simd_float a, simd_float b, simd_float c,
                              const simd_lanes is_passed_over[2]) {
    return simd_select_lanes(is_passed_over[0], simd_select_lanes(is_passed_over[1], c, b), a);
}

// An edge whose function falls to the right is on the right.
SIMD_INLINE void sort_sides(struct side sorted[2][2], const struct side sides[3],
                            const struct raster_group *group, uint32_t sample_count) {
    SIMD_UNROLL
    for (size_t i = 0; i < 4; i++) {
        int32_t wants_right = i < 2 ? 0 : -1;
        const struct side *first = &sides[i % 2 * 2];
        const struct side *last = &sides[2 - i % 2 * 2];
        const simd_lanes is_other[2] = {
            simd_negative_lanes(group->edges[i % 2 * 2].steps[0] ^ wants_right),
            simd_negative_lanes(group->edges[1].steps[0] ^ wants_right)};
        struct side *to = &sorted[i / 2][i % 2];
        to->slope = choose(first->slope, sides[1].slope, last->slope, is_other);
        SIMD_UNROLL
        for (uint32_t s = 0; s < sample_count; s++) {
            to->at_centre[s] =
                choose(first->at_centre[s], sides[1].at_centre[s], last->at_centre[s], is_other);
        }
    }
}

SIMD_INLINE void set_up_outline(struct outline *outline, const struct raster_group *group,
                                bool has_sides, uint32_t sample_count) {
    struct interval rows = {group->first[1], group->last[1] + (1 - END_MARK)};
    struct side sides[3] = {0};
    SIMD_UNROLL
    for (int e = 0; e < 3; e++) {
        const struct raster_edges *edge = &group->edges[e];
        simd_int whole = value_at_whole_pixels(edge);
        simd_int at_origin[RASTER_MAX_SAMPLES] = {0};
        SIMD_UNROLL
        for (uint32_t sample = 0; sample < sample_count; sample++) {
            at_origin[sample] =
                whole + value_within_pixel(edge, raster_sample_places(sample_count)[sample]);
        }
        narrow_rows(&rows, group, edge, at_origin, sample_count);
        if (has_sides) {
            set_up_side(&sides[e], edge, at_origin, sample_count);
        } else {
            set_up_row_edge(&outline->edges[e], edge, at_origin, sample_count);
        }
    }
    if (has_sides) {
        sort_sides(outline->sides, sides, group, sample_count);
    }
    outline->bounds[0] = (struct interval){group->first[0], group->last[0] + 1};
    outline->bounds[1] = (struct interval){rows.first, rows.end + END_MARK};
}

// Squares have no edges on the right.
SIMD_INLINE bool can_have_sides(const struct raster_group *group, uint32_t lanes) {
    simd_int falls = {0};
    simd_int is_long = {0};
    SIMD_UNROLL
    for (int e = 0; e < 3; e++) {
        const simd_int *steps = group->edges[e].steps;
        falls |= steps[0];
        is_long |= (LONGEST_SIDE - steps[0]) | (LONGEST_SIDE + steps[0]) |
                   (LONGEST_SIDE - steps[1]) | (LONGEST_SIDE + steps[1]);
    }
    return (simd_mask_to_bits(is_long | ~falls) & lanes) == 0;
}

// ---- Strips

// Writes the names of as many strips as a triangle can have, and counts only those that it has. The
// last vector is padded with the top strip of one of `lanes`.
SIMD_INLINE uint32_t list_strips(uint16_t *names, struct interval rows, uint32_t lanes) {
    simd_int first = rows.first >> 1;
    int32_t first_names[SIMD_WIDTH];
    int32_t counts[SIMD_WIDTH];
    simd_store(first_names, SIMD_LANE_NUMBERS * TILE_SPANS + first * SPANS_ACROSS);
    simd_store(counts, (((rows.end + 1) >> 1) - first) & simd_mask_from_bits(lanes) &
                           (rows.first < rows.end));
    typedef uint16_t pairs __attribute__((vector_size(sizeof(simd_int))));
    pairs steps = (pairs)((SIMD_LANE_NUMBERS * 0x20002 + 0x10000) * SPANS_ACROSS);
    uint16_t *next = names;
    SIMD_UNROLL
    for (int lane = 0; lane < SIMD_WIDTH; lane++) {
        pairs listed = steps + (uint16_t)first_names[lane];
        SIMD_UNROLL
        for (int strip = 0; strip < QUADS_ACROSS; strip += 2 * SIMD_WIDTH) {
            simd_store(next + strip, (simd_int)(listed + (uint16_t)(strip * SPANS_ACROSS)));
        }
        next += counts[lane];
    }
    simd_store(next, simd_splat(__builtin_ctz(lanes) * TILE_SPANS * 0x10001));
    return (uint32_t)(next - names);
}

SIMD_INLINE simd_float permute_floats(simd_float values, simd_int lanes) {
    return (simd_float)simd_permute((simd_int)values, lanes);
}

// These two cut the `bounds` of the strips' upper and lower rows to what each sample covers. `y` is
// the upper row of each.

SIMD_INLINE void cut_at_edges(struct interval intervals[][2], const struct outline *outline,
                              const struct interval bounds[2], simd_int lanes, simd_int y,
                              uint32_t sample_count) {
    SIMD_UNROLL
    for (uint32_t i = 0; i < 2 * sample_count; i++) {
        intervals[i / 2][i % 2] =
            (struct interval){bounds[i % 2].first, bounds[i % 2].end - END_MARK};
    }
    SIMD_UNROLL
    for (int e = 0; e < 3; e++) {
        const struct row_edge *edge = &outline->edges[e];
        struct crossing across = {
            simd_permute(edge->across.step, lanes),
            permute_floats(edge->across.pixels_per_unit, lanes),
            simd_permute(edge->across.mark, lanes),
        };
        simd_int down = simd_permute(edge->down, lanes);
        SIMD_UNROLL
        for (uint32_t sample = 0; sample < sample_count; sample++) {
            simd_int value = simd_permute(edge->at_origin[sample], lanes) + down * y;
            cut_at(&intervals[sample][0], &across, value);
            cut_at(&intervals[sample][1], &across, value + down);
        }
    }
    SIMD_UNROLL
    for (uint32_t i = 0; i < 2 * sample_count; i++) {
        intervals[i / 2][i % 2].end += END_MARK;
    }
}

// A side is under 2^31 pixels away, so its column fits an integer.
SIMD_INLINE void cut_at_sides(struct interval intervals[][2], const struct outline *outline,
                              const struct interval bounds[2], simd_int lanes, simd_int y,
                              uint32_t sample_count) {
    simd_float slopes[4];
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        slopes[i] = permute_floats(outline->sides[i / 2][i % 2].slope, lanes);
    }
    SIMD_UNROLL
    for (uint32_t sample = 0; sample < sample_count; sample++) {
        SIMD_UNROLL
        for (int row = 0; row < 2; row++) {
            simd_float columns[4];
            SIMD_UNROLL
            for (int i = 0; i < 4; i++) {
                columns[i] = simd_multiply_add(
                    slopes[i], simd_to_float(y + (row - CENTRE)),
                    permute_floats(outline->sides[i / 2][i % 2].at_centre[sample], lanes));
            }
            simd_float left = simd_minimum_float(simd_maximum_float(columns[0], columns[1]),
                                                 simd_splat_float(CENTRE));
            simd_float right = simd_minimum_float(columns[2], columns[3]);
            intervals[sample][row] =
                (struct interval){simd_maximum(simd_round_to_int(left) + CENTRE, bounds[row].first),
                                  simd_minimum(simd_round_to_int(right) + CENTRE, bounds[row].end)};
        }
    }
}

SIMD_INLINE void find_intervals(struct interval intervals[][2], const struct outline *outline,
                                simd_int names, bool has_sides, uint32_t sample_count) {
    simd_int lanes = names >> TILE_SPAN_BITS;
    simd_int y = (names & (TILE_SPANS - 1)) >> 2;
    simd_int first = simd_permute(outline->bounds[0].first, lanes);
    simd_int end = simd_permute(outline->bounds[0].end, lanes);
    // Only a strip's upper row can be above the bounds, and only its lower row below them.
    simd_int is_above = (y - simd_permute(outline->bounds[1].first, lanes)) >> 31;
    simd_int is_below = (simd_permute(outline->bounds[1].end, lanes) - y - 2) >> 31;
    const struct interval bounds[2] = {{first, end & ~is_above}, {first, end & ~is_below}};
    if (has_sides) {
        cut_at_sides(intervals, outline, bounds, lanes, y, sample_count);
    } else {
        cut_at_edges(intervals, outline, bounds, lanes, y, sample_count);
    }
}

// The spans that hold all of the intervals.
SIMD_INLINE struct interval enclose(struct interval intervals[][2], uint32_t sample_count) {
    struct interval hull = {simd_splat(RASTER_TILE_SIZE), simd_splat(0)};
    SIMD_UNROLL
    for (uint32_t i = 0; i < 2 * sample_count; i++) {
        const struct interval *interval = &intervals[i / 2][i % 2];
        simd_int has_pixels = interval->first < interval->end;
        hull.first = simd_minimum(hull.first, interval->first | (~has_pixels & RASTER_TILE_SIZE));
        hull.end = simd_maximum(hull.end, interval->end & has_pixels);
    }
    return (struct interval){hull.first >> 3, (hull.end + (SPAN_WIDTH - 1)) >> 3};
}

// The lanes of two spans from the first on. Pixel x of an upper row is lane 2x - x % 2.
SIMD_INLINE simd_int lanes_from(simd_int pixel, simd_int first_lane) {
    simd_int lane = pixel + (pixel & ~1) - first_lane;
    return simd_shift_left(simd_splat(-1), simd_maximum(lane, simd_splat(0)));
}

// The coverage of the two spans from `column` on.
SIMD_INLINE simd_int cover_pair(const struct interval rows[2], simd_int column) {
    simd_int first_lane = column * SPAN_LANES;
    simd_int upper = lanes_from(rows[0].first, first_lane) & ~lanes_from(rows[0].end, first_lane);
    simd_int lower = lanes_from(rows[1].first, first_lane) & ~lanes_from(rows[1].end, first_lane);
    return simd_select(simd_splat(0x33333333), upper, (simd_int)((simd_uint)lower << 2));
}

SIMD_INLINE void cover_strips(struct raster_spans *spans, struct strips *strips,
                              const struct outline *outline, uint32_t first, bool has_sides,
                              uint32_t sample_count) {
    simd_int names = simd_widen_shorts(&strips->names[first]);
    struct interval intervals[RASTER_MAX_SAMPLES][2] = {0};
    find_intervals(intervals, outline, names, has_sides, sample_count);
    struct interval columns = enclose(intervals, sample_count);
    uint32_t mask = first * SPANS_ACROSS * sample_count;
    simd_store(&strips->first_spans[first],
               (names + columns.first) << 16 | (2 * SIMD_LANE_NUMBERS + (int32_t)mask));
    simd_store(&strips->span_counts[first],
               simd_maximum(columns.end - columns.first, simd_splat(0)));
    do {
        SIMD_UNROLL
        for (uint32_t sample = 0; sample < sample_count; sample++, mask += SAMPLE_MASKS_APART) {
            simd_store(&spans->masks[mask], cover_pair(intervals[sample], columns.first));
        }
        columns.first += 2;
    } while (simd_any(columns.first - columns.end));
}

// ---- Spans

// Lists a whole row for each strip, and counts only the spans that it has.
SIMD_INLINE uint32_t list_spans(struct raster_span *items, const struct strips *strips,
                                uint32_t strip_count, uint32_t sample_count) {
    typedef uint32_t row __attribute__((vector_size(SPANS_ACROSS * sizeof *items)));
    const row columns = {0, 1, 2, 3, 4, 5, 6, 7};
    const row steps =
        columns << 16 | (columns / 2 * sample_count * SAMPLE_MASKS_APART + columns % 2);
    struct raster_span *next = items;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < strip_count; i++) {
        row listed = steps + strips->first_spans[i];
        memcpy(next, &listed, sizeof listed);
        next += strips->span_counts[i];
    }
    next->lane = NO_MORE_SPANS;
    return (uint32_t)(next - items);
}

// Whether the triangle covers the whole tile. The test is conservative: no edge may enter the tile
// at all.
static bool covers_tile(const struct raster_group *group, uint32_t lane) {
    bool covers = (group->first[0][lane] | group->first[1][lane]) == 0 &&
                  (group->last[0][lane] & group->last[1][lane]) == RASTER_TILE_SIZE - 1;
    for (const struct raster_edges *edge = group->edges; covers && edge < group->edges + 3;
         edge++) {
        int64_t least = edge->bias[lane];
        for (int axis = 0; axis < 2; axis++) {
            int64_t step = edge->steps[axis][lane];
            least +=
                step * ((step < 0 ? RASTER_TILE_SIZE * RASTER_PIXEL : 0) - edge->start[axis][lane]);
        }
        covers = least >= 0;
    }
    return covers;
}

SIMD_INLINE void find_spans(struct raster_spans *spans, const struct raster_group *group,
                            uint32_t lanes, bool has_sides, uint32_t sample_count) {
    struct outline outline;
    if (SIMD_WIDTH == 4) { // Without inlining, the compiler cannot tell which samples are read.
        outline = (struct outline){0};
    }
    struct strips strips;
    set_up_outline(&outline, group, has_sides, sample_count);
    uint32_t strip_count = list_strips(strips.names, outline.bounds[1], lanes);
    spans->whole_lane = strips.names[0] >> TILE_SPAN_BITS;
    if (sample_count == 1 && strip_count == QUADS_ACROSS && covers_tile(group, spans->whole_lane)) {
        spans->inner_count = TILE_SPANS;
        return;
    }
    spans->whole_lane = NO_MORE_SPANS;
    for (uint32_t first = 0; first < strip_count; first += SIMD_WIDTH) {
        cover_strips(spans, &strips, &outline, first, has_sides, sample_count);
    }
    uint32_t count = list_spans(spans->items, &strips, strip_count, sample_count);
    spans->inner_count = count - MINIMUM(count, strip_count);
}

SIMD_INLINE void find_for_samples(struct raster_spans *spans, const struct raster_group *group,
                                  uint32_t lanes, uint32_t sample_count) {
    if (can_have_sides(group, lanes)) {
        find_spans(spans, group, lanes, true, sample_count);
    } else {
        find_spans(spans, group, lanes, false, sample_count);
    }
}

void CPU_SIMD_NAME(raster_find_spans)(struct raster_spans *spans, const struct raster_group *group,
                                      uint32_t lanes, uint32_t sample_count) {
    if (sample_count == 1) {
        find_for_samples(spans, group, lanes, 1);
    } else if (sample_count == 2) {
        find_for_samples(spans, group, lanes, 2);
    } else {
        find_for_samples(spans, group, lanes, 4);
    }
}
