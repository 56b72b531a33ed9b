// Metal leaves the places of points and the choice of diagonals open. These are those of the
// tessellator that Direct3D 11 specifies, whose counts of points Apple's GPUs match.
//
// A patch is a set of concentric rings. The outermost follows the factors of the edges, and the
// rest that of the inside. Places along a side are in fixed point and mirrored about its middle, so
// two patches that share an edge and its factor meet exactly, whichever way each runs along it.
#include "cpu/raster/geometry/tessellator.h"

#include <math.h>
#include <string.h>

enum {
    ONE = 1 << 16,
    HALF = ONE / 2,
    THIRD = ONE / 3,
    MOST_POINTS = PW_MAX_TESSELLATION_FACTOR + 1, // Along a side.
};

// ---- Levels

// A NaN becomes the lowest level.
static uint32_t level_of(const pw_tessellation_descriptor *rules, float factor) {
    pw_tessellation_partition_mode mode = rules->partition_mode;
    uint32_t lowest = mode == PW_TESSELLATION_PARTITION_MODE_FRACTIONAL_EVEN ? 2 : 1;
    uint32_t highest = mode == PW_TESSELLATION_PARTITION_MODE_FRACTIONAL_ODD
                           ? (rules->max_factor - 1) | 1
                           : rules->max_factor;
    float clamped = factor < (float)highest ? factor : (float)highest;
    clamped = factor > (float)lowest && highest > lowest ? clamped : (float)lowest;
    if (mode >= PW_TESSELLATION_PARTITION_MODE_FRACTIONAL_ODD) {
        return (uint32_t)(clamped * ONE + 0.5F);
    }
    uint32_t whole = (uint32_t)clamped;
    whole += (float)whole < clamped;
    bool rounds_to_power = mode == PW_TESSELLATION_PARTITION_MODE_POW2 && whole > 1;
    return (rounds_to_power ? 2U << (31 - __builtin_clz(whole - 1)) : whole) * ONE;
}

static bool is_odd(const pw_tessellation_descriptor *rules, uint32_t level) {
    return rules->partition_mode >= PW_TESSELLATION_PARTITION_MODE_FRACTIONAL_ODD
               ? rules->partition_mode == PW_TESSELLATION_PARTITION_MODE_FRACTIONAL_ODD
               : level / ONE % 2 == 1;
}

bool raster_find_patch_levels(const pw_tessellation_descriptor *rules, pw_patch_type type,
                              const float *factors, struct raster_patch_levels *levels) {
    uint32_t side_count = type == PW_PATCH_TYPE_QUAD ? 4 : 3;
    *levels = (struct raster_patch_levels){.side_count = side_count,
                                           .is_clockwise =
                                               rules->output_winding_order == PW_WINDING_CLOCKWISE};
    uint32_t highest = ONE;
    for (uint32_t i = 0; i < side_count; i++) {
        if (!(factors[i] > 0)) {
            return false;
        }
        levels->edges[i] = level_of(rules, factors[i]);
        levels->odd_edges |= (uint32_t)is_odd(rules, levels->edges[i]) << i;
        highest = MAXIMUM(highest, levels->edges[i]);
    }
    for (uint32_t i = 0; i < side_count - 2; i++) {
        levels->inside[i] = level_of(rules, factors[side_count + i]);
        highest = MAXIMUM(highest, levels->inside[i]);
    }
    // If anything is divided, there has to be an inner ring to join the edges to.
    bool is_fractional = rules->partition_mode == PW_TESSELLATION_PARTITION_MODE_FRACTIONAL_ODD;
    for (uint32_t i = 0; i < side_count - 2; i++) {
        if (levels->inside[i] == ONE && highest > ONE) {
            levels->inside[i] = is_fractional ? ONE + 1 : 2 * ONE;
        }
        levels->odd_inside |= (uint32_t)is_odd(rules, levels->inside[i]) << i;
    }
    return true;
}

uint32_t raster_most_patch_triangles(const pw_tessellation_descriptor *rules, float factor) {
    uint32_t level = level_of(rules, factor);
    uint32_t segments = (level + ONE - 1) / ONE;
    segments += segments % 2 != is_odd(rules, level);
    return 2 * segments * segments;
}

// ---- Places along a side

struct division {
    uint32_t segment_count;
    uint32_t places[MOST_POINTS];
};

static uint32_t without_highest_bit(uint32_t number) {
    return number & ~(1U << (31 - __builtin_clz(number)));
}

static uint32_t reciprocal(uint32_t count) {
    return (ONE + count / 2) / count;
}

// A fractional level is a blend of the two whole levels of its parity around it. In each half of
// the side one segment grows from nothing. Which one does is given by the ruler function, as in
// Direct3D's tessellator.
static void divide(uint32_t level, bool is_odd_count, struct division *division) {
    uint32_t half = (level + 1) / 2 + (is_odd_count ? HALF : 0);
    uint32_t fewer = half / ONE;
    uint32_t more = (half + ONE - 1) / ONE;
    uint32_t fraction = half % ONE;
    uint32_t count = division->segment_count = 2 * more - is_odd_count;
    uint32_t split = fewer > is_odd_count ? 2 * without_highest_bit(fewer - is_odd_count) + 1 : 0;
    uint32_t coarse_step = reciprocal(2 * fewer - is_odd_count);
    uint32_t fine_step = reciprocal(count);
    for (uint32_t i = 0; i < more; i++) {
        uint32_t coarse = (i > split ? i - 1 : i) * coarse_step;
        uint32_t fine = i * fine_step;
        uint32_t place =
            fraction ? (coarse * (ONE - fraction) + fine * fraction + HALF) / ONE : fine;
        division->places[i] = place;
        division->places[count - i] = ONE - place;
    }
    if (!is_odd_count) {
        division->places[more] = HALF;
    }
}

// ---- Triangles

// One side of a ring, from corner to corner. Rings run with their inside on the left, where u is to
// the right and v is up.
struct side {
    uint32_t segment_count;
    uint32_t points[MOST_POINTS];
};

static uint32_t add_point(struct raster_patch_pattern *pattern, uint32_t u, uint32_t v) {
    pattern->u[pattern->point_count] = (float)u / ONE;
    pattern->v[pattern->point_count] = (float)v / ONE;
    return pattern->point_count++;
}

// The corners are counter-clockwise.
static void add_triangle(struct raster_patch_pattern *pattern, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *corners = &pattern->corners[(size_t)3 * pattern->triangle_count++];
    corners[0] = a;
    corners[1] = pattern->levels.is_clockwise ? c : b;
    corners[2] = pattern->levels.is_clockwise ? b : c;
}

// A place along the band between a side and the one inside it.
struct seam {
    struct raster_patch_pattern *pattern;
    const uint32_t *outer, *inner;
};

static void advance_outer(struct seam *seam) {
    add_triangle(seam->pattern, seam->outer[0], seam->outer[1], seam->inner[0]);
    seam->outer++;
}

static void advance_inner(struct seam *seam) {
    add_triangle(seam->pattern, seam->inner[0], seam->outer[0], seam->inner[1]);
    seam->inner++;
}

// Two triangles, whose diagonal leans forwards or backwards from the outer side.
static void advance_both(struct seam *seam, bool leans_forwards) {
    if (leans_forwards) {
        advance_inner(seam);
        advance_outer(seam);
    } else {
        advance_outer(seam);
        advance_inner(seam);
    }
}

// Half a side can have 31 segments after its first. Segment number `segment` exists once that half
// has more segments than this returns.
static uint32_t birth_of(uint32_t segment) {
    uint32_t zeros = (uint32_t)__builtin_ctz(segment);
    return (16U >> zeros) + (segment >> (zeros + 1));
}

// Joins an edge to the first inner ring. Segments pair up by their places in the ruler sequence, so
// that triangles appear one by one as either factor grows, and none flips.
static void join_edge(struct raster_patch_pattern *pattern, const struct side *outer,
                      const struct side *inner) {
    struct seam seam = {pattern, outer->points, inner->points};
    uint32_t outer_half = outer->segment_count / 2;
    uint32_t inner_half = inner->segment_count / 2 + 1;
    uint32_t longer = MAXIMUM(outer_half, inner_half);
    uint32_t stride = longer > 1 ? 16U >> (31 - __builtin_clz(longer - 1)) : 32;
    if (outer_half > 0) {
        advance_outer(&seam);
    }
    for (uint32_t segment = stride; segment < 32; segment += stride) {
        if (birth_of(segment) < inner_half) {
            advance_inner(&seam);
        }
        if (birth_of(segment) < outer_half) {
            advance_outer(&seam);
        }
    }
    if (inner->segment_count % 2) {
        advance_inner(&seam);
    }
    if (outer->segment_count % 2) {
        advance_outer(&seam);
    }
    for (uint32_t segment = 32 - stride; segment > 0; segment -= stride) {
        if (birth_of(segment) < outer_half) {
            advance_outer(&seam);
        }
        if (birth_of(segment) < inner_half) {
            advance_inner(&seam);
        }
    }
    if (outer_half > 0) {
        advance_outer(&seam);
    }
}

// Joins a side to one that is two segments shorter. Diagonals point at the middle.
static void join_sides(struct raster_patch_pattern *pattern, const struct side *outer,
                       const struct side *inner) {
    struct seam seam = {pattern, outer->points, inner->points};
    advance_outer(&seam);
    for (uint32_t i = 0; i < inner->segment_count; i++) {
        advance_both(&seam, 2 * i < inner->segment_count);
    }
    advance_outer(&seam);
}

static void join_rings(struct raster_patch_pattern *pattern, const struct side *outer,
                       const struct side *inner, uint32_t inner_ring) {
    for (uint32_t i = 0; i < pattern->levels.side_count; i++) {
        (inner_ring == 1 ? join_edge : join_sides)(pattern, &outer[i], &inner[i]);
    }
}

// Each side ends at the first point of the next.
static void close_ring(struct side *sides, uint32_t side_count) {
    for (uint32_t i = 0; i < side_count; i++) {
        sides[i].points[sides[i].segment_count] = sides[(i + 1) % side_count].points[0];
    }
}

static void add_edges(struct raster_patch_pattern *pattern, struct side *sides) {
    // Where each side starts, and its direction.
    static const int8_t courses[2][4][4] = {
        {{0, 1, 0, -1}, {0, 0, 1, 0}, {1, 0, -1, 1}},
        {{0, 1, 0, -1}, {0, 0, 1, 0}, {1, 0, 0, 1}, {1, 1, -1, 0}},
    };
    const struct raster_patch_levels *levels = &pattern->levels;
    for (uint32_t i = 0; i < levels->side_count; i++) {
        const int8_t *course = courses[levels->side_count - 3][i];
        struct division edge;
        divide(levels->edges[i], levels->odd_edges >> i & 1, &edge);
        sides[i].segment_count = edge.segment_count;
        for (uint32_t k = 0; k < edge.segment_count; k++) {
            int32_t along = (int32_t)edge.places[k];
            sides[i].points[k] = add_point(pattern, course[0] * ONE + course[2] * along,
                                           course[1] * ONE + course[3] * along);
        }
    }
    close_ring(sides, levels->side_count);
}

// ---- Triangular patches

static void add_triangular_ring(struct raster_patch_pattern *pattern, const struct division *inside,
                                uint32_t ring, struct side *sides) {
    uint32_t count = inside->segment_count - 2 * ring;
    uint32_t depth = (inside->places[ring] * (2 * THIRD) + HALF) / ONE;
    uint32_t centre = count == 0 ? add_point(pattern, THIRD, THIRD) : 0;
    for (uint32_t i = 0; i < 3; i++) {
        sides[i].segment_count = count;
        sides[i].points[0] = centre;
        for (uint32_t k = 0; k < count; k++) {
            uint32_t along = inside->places[ring + (i == 1 ? k : count - k)] - (depth + 1) / 2;
            sides[i].points[k] =
                i == 0 ? add_point(pattern, depth, along)
                       : add_point(pattern, along, i == 1 ? depth : ONE - along - depth);
        }
    }
    close_ring(sides, 3);
}

static void fill_triangle(struct raster_patch_pattern *pattern, struct side rings[2][4]) {
    struct division inside;
    divide(pattern->levels.inside[0], pattern->levels.odd_inside & 1, &inside);
    uint32_t ring = 1;
    for (; 2 * ring <= inside.segment_count; ring++) {
        add_triangular_ring(pattern, &inside, ring, rings[ring % 2]);
        join_rings(pattern, rings[(ring - 1) % 2], rings[ring % 2], ring);
    }
    const struct side *last = rings[(ring - 1) % 2];
    if (inside.segment_count % 2) {
        add_triangle(pattern, last[0].points[0], last[1].points[0], last[2].points[0]);
    }
}

// ---- Quads

// The inner points of a quad, row after row.
struct grid {
    uint32_t first;
    uint32_t segment_counts[2]; // Across the whole patch.
};

static void trace_rectangular_ring(const struct grid *grid, uint32_t ring, struct side *sides) {
    int32_t row = (int32_t)grid->segment_counts[0] - 1;
    const int32_t steps[4] = {-row, 1, row, -1};
    uint32_t point = grid->first + (grid->segment_counts[1] - ring - 1) * row + ring - 1;
    for (uint32_t i = 0; i < 4; i++) {
        sides[i].segment_count = grid->segment_counts[i % 2 == 0] - 2 * ring;
        for (uint32_t k = 0; k < sides[i].segment_count; k++, point += steps[i]) {
            sides[i].points[k] = point;
        }
        sides[i].points[sides[i].segment_count] = point;
    }
}

// The last ring may be one segment wide, around a strip of cells.
static void fill_strip(struct raster_patch_pattern *pattern, const struct side *sides) {
    bool runs_along_u = sides[1].segment_count > sides[0].segment_count;
    const struct side *outer = &sides[runs_along_u];
    uint32_t count = outer->segment_count;
    uint32_t opposite[MOST_POINTS];
    for (uint32_t i = 0; i <= count; i++) {
        opposite[i] = outer[2].points[count - i];
    }
    struct seam seam = {pattern, outer->points, opposite};
    for (uint32_t i = 0; i < count; i++) {
        advance_both(&seam, !runs_along_u && 2 * i + 1 == count);
    }
}

static void fill_quad(struct raster_patch_pattern *pattern, struct side rings[2][4]) {
    struct division inside[2];
    struct grid grid = {pattern->point_count};
    for (uint32_t axis = 0; axis < 2; axis++) {
        divide(pattern->levels.inside[axis], pattern->levels.odd_inside >> axis & 1, &inside[axis]);
        grid.segment_counts[axis] = inside[axis].segment_count;
    }
    for (uint32_t row = 1; row < grid.segment_counts[1]; row++) {
        for (uint32_t column = 1; column < grid.segment_counts[0]; column++) {
            add_point(pattern, inside[0].places[column], inside[1].places[row]);
        }
    }
    uint32_t narrower = MINIMUM(grid.segment_counts[0], grid.segment_counts[1]);
    uint32_t ring = 1;
    for (; 2 * ring <= narrower; ring++) {
        trace_rectangular_ring(&grid, ring, rings[ring % 2]);
        join_rings(pattern, rings[(ring - 1) % 2], rings[ring % 2], ring);
    }
    if (narrower % 2) {
        fill_strip(pattern, rings[(ring - 1) % 2]);
    }
}

void raster_tessellate(const struct raster_patch_levels *levels,
                       struct raster_patch_pattern *pattern) {
    if (memcmp(levels, &pattern->levels, sizeof *levels) == 0) {
        return;
    }
    pattern->levels = *levels;
    pattern->point_count = pattern->triangle_count = 0;
    struct side rings[2][4];
    add_edges(pattern, rings[0]);
    (levels->side_count == 4 ? fill_quad : fill_triangle)(pattern, rings);
}
