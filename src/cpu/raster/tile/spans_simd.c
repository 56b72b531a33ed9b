// Finds what one large triangle covers, with the pixels of a span in the lanes.
//
// Edge functions are kept in units of whole pixels: dividing by RASTER_PIXEL and rounding down
// keeps their signs, and lets them fit in 32 bits anywhere in a tile.
#include "cpu/raster/tile/coverage.h"

enum {
    SPANS_ACROSS = QUADS_ACROSS / SPAN_QUADS,
    SPAN_PARTS = SPAN_LANES / SIMD_WIDTH,
};

typedef uint8_t simd_bytes __attribute__((vector_size(SIMD_WIDTH)));

struct walk {
    simd_int offsets[RASTER_MAX_SAMPLES][3][SPAN_PARTS]; // From the value at a span's corner.
    int32_t at_origin[3];
    int32_t steps[3][2];
    // For each row of spans from the triangle's first, a bit for each span. Read in eights.
    uint8_t touched[QUADS_ACROSS], filled[QUADS_ACROSS];
};

SIMD_INLINE void begin_walk(struct walk *walk, const struct raster_group *group, uint32_t lane,
                            uint32_t sample_count) {
    const int32_t(*samples)[2] = raster_sample_places(sample_count);
    SIMD_UNROLL
    for (int e = 0; e < 3; e++) {
        const struct raster_edges *edge = &group->edges[e];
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
        SIMD_UNROLL
        for (int part = 0; part < SPAN_PARTS; part++) {
            simd_int pixels =
                LANE_COLUMNS(part * SIMD_WIDTH) * (int32_t)across + (-LANE_ROWS & (int32_t)down);
            SIMD_UNROLL
            for (uint32_t sample = 0; sample < sample_count; sample++) {
                int64_t inside_pixel =
                    fraction + across * samples[sample][0] + down * samples[sample][1];
                walk->offsets[sample][e][part] =
                    pixels + (int32_t)(inside_pixel >> RASTER_SUBPIXEL_BITS);
            }
        }
    }
}

// Tests each edge at the corners of the spans, with a row of them in each lane.
SIMD_INLINE void classify_spans(struct walk *walk, const struct raster_group *group, uint32_t lane,
                                int32_t first_row) {
    int32_t first_column = group->first[0][lane] / SPAN_WIDTH;
    int32_t last_column = group->last[0][lane] / SPAN_WIDTH;
    int32_t last_row = group->last[1][lane] / 2;
    for (int32_t row = first_row; row <= (last_row - first_row) / 8 * 8 + 7 + first_row;
         row += SIMD_WIDTH) {
        simd_int rows = simd_minimum(SIMD_LANE_NUMBERS + row, simd_splat(last_row));
        simd_int most[3];
        int32_t spread[3];
        SIMD_UNROLL
        for (int e = 0; e < 3; e++) {
            int32_t across = walk->steps[e][0] * SPAN_WIDTH;
            int32_t down = walk->steps[e][1] * 2;
            most[e] = rows * down + (walk->at_origin[e] + first_column * across +
                                     MAXIMUM(across, 0) + MAXIMUM(down, 0));
            spread[e] = __builtin_abs(across) + __builtin_abs(down);
        }
        simd_int touched = {0};
        simd_int filled = {0};
        for (int32_t column = first_column; column <= last_column; column++) {
            touched |= ~((most[0] | most[1] | most[2]) >> 31) & 1 << column;
            filled |=
                ~(((most[0] - spread[0]) | (most[1] - spread[1]) | (most[2] - spread[2])) >> 31) &
                1 << column;
            SIMD_UNROLL
            for (int e = 0; e < 3; e++) {
                most[e] = (simd_int)((simd_uint)most[e] + (uint32_t)walk->steps[e][0] * SPAN_WIDTH);
            }
        }
        touched &= (SIMD_LANE_NUMBERS + (row - last_row - 1)) >> 31;
        simd_bytes bytes = __builtin_convertvector(touched, simd_bytes);
        memcpy(&walk->touched[row - first_row], &bytes, sizeof bytes);
        bytes = __builtin_convertvector(filled, simd_bytes);
        memcpy(&walk->filled[row - first_row], &bytes, sizeof bytes);
    }
}

SIMD_INLINE uint64_t find_outside(const struct walk *walk, uint32_t span, uint32_t sample_count) {
    int32_t x = (int32_t)(span % SPANS_ACROSS * SPAN_WIDTH);
    int32_t y = (int32_t)(span / SPANS_ACROSS * 2);
    simd_int values[3];
    SIMD_UNROLL
    for (int e = 0; e < 3; e++) {
        values[e] = simd_splat(walk->at_origin[e] + walk->steps[e][0] * x + walk->steps[e][1] * y);
    }
    uint64_t outside = 0;
    SIMD_UNROLL
    for (uint32_t sample = 0; sample < sample_count; sample++) {
        SIMD_UNROLL
        for (uint32_t part = 0; part < SPAN_PARTS; part++) {
            simd_int signs = (walk->offsets[sample][0][part] + values[0]) |
                             (walk->offsets[sample][1][part] + values[1]) |
                             (walk->offsets[sample][2][part] + values[2]);
            outside |= (uint64_t)simd_mask_to_bits(signs)
                       << (SPAN_LANES * sample + SIMD_WIDTH * part);
        }
    }
    return outside;
}

// Lists 64 spans in a row, from `first` on, and returns their end.
SIMD_INLINE struct raster_fragments *list_whole_spans(struct raster_fragments *to,
                                                      struct raster_fragments first) {
    int32_t word = offsetof(struct raster_fragments, quad) / sizeof(int32_t);
    simd_int step = ((SIMD_LANE_NUMBERS & 3) == word) & SPAN_QUADS;
    simd_int spans = simd_repeat_quad(&first) + step * (SIMD_LANE_NUMBERS >> 2);
    for (int i = 0; i < 64; i += SIMD_QUADS) {
        simd_store(&to[i], spans);
        spans += step * (int32_t)SIMD_QUADS;
    }
    return to + 64;
}

SIMD_INLINE uint32_t list_spans(const struct raster_group *group, uint32_t lane,
                                uint32_t sample_count, struct raster_fragments *spans) {
    struct walk walk;
    begin_walk(&walk, group, lane, sample_count);
    int32_t first_row = group->first[1][lane] / 2;
    int32_t row_count = group->last[1][lane] / 2 - first_row + 1;
    classify_spans(&walk, group, lane, first_row);
    uint64_t all = UINT64_MAX >> (64 - SPAN_LANES * sample_count);
    uint32_t triangle = (uint32_t)group->triangles[lane];
    struct raster_fragments *next = spans;
    for (int32_t row = 0; row < row_count; row += 8) {
        uint64_t touched;
        uint64_t filled;
        memcpy(&touched, &walk.touched[row], sizeof touched);
        memcpy(&filled, &walk.filled[row], sizeof filled);
        uint32_t first_span = (uint32_t)(first_row + row) * SPANS_ACROSS;
        if ((touched & filled) == UINT64_MAX) {
            next = list_whole_spans(next, (struct raster_fragments){
                                              all, triangle, (uint16_t)(SPAN_QUADS * first_span)});
            continue;
        }
        for (; touched; touched &= touched - 1) {
            uint32_t span = first_span + (uint32_t)__builtin_ctzll(touched);
            uint64_t coverage =
                filled & touched & -touched ? all : all & ~find_outside(&walk, span, sample_count);
            *next = (struct raster_fragments){coverage, triangle, (uint16_t)(SPAN_QUADS * span)};
            next += coverage != 0;
        }
    }
    return (uint32_t)(next - spans);
}

// The lanes of a span whose column is below `column`.
static uint32_t columns_before(int32_t column) {
    static const uint16_t lanes[] = {0, 0x5, 0xf, 0x5f, 0xff, 0x5ff, 0xfff, 0x5fff, 0xffff};
    return lanes[CLAMP(column, 0, SPAN_WIDTH)];
}

static void cut_to_box(const struct raster_box *box, struct raster_fragments *spans,
                       uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        int32_t x = spans[i].quad % QUADS_ACROSS * 2;
        int32_t y = spans[i].quad / QUADS_ACROSS * 2;
        uint32_t columns =
            columns_before(box->maximum[0] + 1 - x) & ~columns_before(box->minimum[0] - x);
        uint32_t rows = (y >= box->minimum[1] ? 0x3333 : 0) | (y < box->maximum[1] ? 0xcccc : 0);
        spans[i].coverage &= (columns & rows) * EVERY_SAMPLE;
    }
}

uint32_t CPU_SIMD_NAME(raster_list_spans)(const struct raster_group *group, uint32_t lane,
                                          uint32_t sample_count, struct raster_fragments *spans) {
    uint32_t count = sample_count == 1   ? list_spans(group, lane, 1, spans)
                     : sample_count == 2 ? list_spans(group, lane, 2, spans)
                                         : list_spans(group, lane, 4, spans);
    const struct raster_box *box = &group->box;
    if ((box->minimum[0] | (box->maximum[0] + 1)) % SPAN_WIDTH ||
        (box->minimum[1] | (box->maximum[1] + 1)) % 2) {
        cut_to_box(box, spans, count);
    }
    return count;
}
