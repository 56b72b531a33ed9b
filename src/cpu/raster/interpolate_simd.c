// Fills the fragment function's input rows, straight from the stored vertices.
//
// Nothing is set up for each triangle, because small triangles would never earn it back. A span
// has one triangle, whose numbers are broadcast; loose quads each load their own. Both do the same
// arithmetic, so it does not matter which way a quad comes.
#include "cpu/raster/depth_stencil.h"

enum {
    WEIGHT_SETS = 6
};

// The triangles under one vector of lanes.
struct triangles {
    struct raster_shape shape;
    simd_float inverse_w[3];
    const void *vertices[3][SIMD_QUADS];
};

// What the inner loops need, in a local variable.
struct interpolator {
    const struct raster_draw *draw;
    const struct raster_pipeline *pipeline;
    const struct raster_triangle *triangles;
    const union raster_cell *cells;
    union raster_row *rows;
    int32_t origin[2]; // The tile's, in subpixels.
    int32_t place[2];  // Where in a pixel the shader runs.
    uint32_t sample_count;
};

SIMD_INLINE void load_one(const struct interpolator *in, uint32_t index, struct triangles *out) {
    const struct raster_triangle *triangle = &in->triangles[index];
    const union raster_cell *first = &in->cells[triangle->corners[0]];
    SIMD_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        const union raster_cell *vertex = &in->cells[triangle->corners[corner]];
        out->vertices[corner][0] = vertex;
        out->shape.z[corner] = simd_splat_float(vertex->z);
        out->inverse_w[corner] = simd_splat_float(vertex->inverse_w);
        SIMD_UNROLL
        for (int axis = 0; corner > 0 && axis < 2; axis++) {
            out->shape.sides[corner - 1][axis] =
                simd_splat_float((float)(vertex->integers[axis] - first->integers[axis]));
        }
    }
    out->shape.origin[0] = simd_splat(first->x);
    out->shape.origin[1] = simd_splat(first->y);
    out->shape.inverse_area = simd_splat_float(triangle->inverse_area);
}

SIMD_INLINE void load_each(const struct interpolator *in, const struct raster_fragments *quads,
                           struct triangles *out) {
    const void *records[SIMD_QUADS];
    SIMD_UNROLL
    for (int quad = 0; quad < SIMD_QUADS; quad++) {
        const struct raster_triangle *triangle = &in->triangles[quads[quad].triangle];
        records[quad] = triangle;
        SIMD_UNROLL
        for (int corner = 0; corner < 3; corner++) {
            out->vertices[corner][quad] = &in->cells[triangle->corners[corner]];
        }
    }
    simd_int first = simd_load_quads(out->vertices[0], 1, 0);
    SIMD_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        simd_int cell = corner == 0 ? first : simd_load_quads(out->vertices[corner], 1, 0);
        out->shape.z[corner] = (simd_float)simd_spread(cell, 2);
        out->inverse_w[corner] = (simd_float)simd_spread(cell, 3);
        simd_float side = simd_to_float((simd_int)((simd_uint)cell - (simd_uint)first));
        SIMD_UNROLL
        for (int axis = 0; corner > 0 && axis < 2; axis++) {
            out->shape.sides[corner - 1][axis] = (simd_float)simd_spread((simd_int)side, axis);
        }
    }
    out->shape.origin[0] = simd_spread(first, 0);
    out->shape.origin[1] = simd_spread(first, 1);
    out->shape.inverse_area = (simd_float)simd_spread(simd_load_quads(records, 1, 0), 3);
}

// The weights of the second and third corners on the screen, at a distance from the first.
SIMD_INLINE void linear_weights(const struct raster_shape *shape, simd_float x, simd_float y,
                                simd_float weights[2]) {
    weights[0] =
        simd_multiply_add(x, shape->sides[1][1], -(y * shape->sides[1][0])) * shape->inverse_area;
    weights[1] =
        simd_multiply_add(y, shape->sides[0][0], -(x * shape->sides[0][1])) * shape->inverse_area;
}

// Where all three corners have one w, the weights stay as they are. That spares full-screen passes
// and sprites the division, and its rounding.
SIMD_INLINE void correct_weights(const simd_float inverse_w[3], const simd_float linear[2],
                                 simd_float weights[2]) {
    simd_int differs = ((simd_int)inverse_w[0] ^ (simd_int)inverse_w[1]) |
                       ((simd_int)inverse_w[0] ^ (simd_int)inverse_w[2]);
    weights[0] = linear[0];
    weights[1] = linear[1];
    if (!simd_any(-differs)) {
        return;
    }
    simd_float second = linear[0] * inverse_w[1];
    simd_float third = linear[1] * inverse_w[2];
    simd_float scale =
        1 / simd_multiply_add(1 - linear[0] - linear[1], inverse_w[0], second + third);
    weights[0] = simd_select_float(differs != 0, second * scale, linear[0]);
    weights[1] = simd_select_float(differs != 0, third * scale, linear[1]);
}

SIMD_INLINE simd_float mix(simd_float first, simd_float to_second, simd_float to_third,
                           const simd_float weights[2]) {
    return simd_multiply_add(to_third, weights[1], simd_multiply_add(to_second, weights[0], first));
}

SIMD_INLINE void fill_from_one(const struct interpolator *in, const struct triangles *triangles,
                               simd_float weights[WEIGHT_SETS][2], uint32_t lane) {
    const float *values[3];
    SIMD_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        values[corner] = (const float *)triangles->vertices[corner][0] + 4;
    }
    const struct raster_varyings *varyings = &in->pipeline->varyings;
    for (uint32_t i = 0, count = varyings->count; i < count; i++) {
        int32_t bits;
        memcpy(&bits, &values[0][i], sizeof bits);
        simd_float value = (simd_float)simd_splat(bits);
        if (varyings->items[i].interpolation != IR_INTERPOLATE_FLAT) {
            value = mix(value, values[1][i] - value, values[2][i] - value,
                        weights[raster_weight_set(&varyings->items[i])]);
        }
        simd_store_float(&in->rows[FRAGMENT_ROW_VARYING + i].floats[lane], value);
    }
}

SIMD_INLINE void fill_from_each(const struct interpolator *in, const struct triangles *triangles,
                                simd_float weights[WEIGHT_SETS][2], uint32_t lane) {
    const struct raster_varyings *varyings = &in->pipeline->varyings;
    for (uint32_t base = 0, count = varyings->count; base < count; base += 4) {
        size_t offset = sizeof(union raster_cell) + base * sizeof(float);
        simd_float first = (simd_float)simd_load_quads(triangles->vertices[0], 1, offset);
        simd_float to_second =
            (simd_float)simd_load_quads(triangles->vertices[1], 1, offset) - first;
        simd_float to_third =
            (simd_float)simd_load_quads(triangles->vertices[2], 1, offset) - first;
        SIMD_UNROLL
        for (int i = 0; i < 4; i++) {
            if (base + i == count) {
                break;
            }
            const struct raster_varying *varying = &varyings->items[base + i];
            simd_float value = (simd_float)simd_spread((simd_int)first, i);
            if (varying->interpolation != IR_INTERPOLATE_FLAT) {
                value = mix(value, (simd_float)simd_spread((simd_int)to_second, i),
                            (simd_float)simd_spread((simd_int)to_third, i),
                            weights[raster_weight_set(varying)]);
            }
            simd_store_float(&in->rows[FRAGMENT_ROW_VARYING + base + i].floats[lane], value);
        }
    }
}

// `pixel` is the top left of each lane's pixel, measured from its triangle's first corner.
SIMD_INLINE void fill_built_ins(const struct interpolator *in, const struct triangles *triangles,
                                const simd_float pixel[2], uint32_t lane) {
    const struct raster_shape *shape = &triangles->shape;
    const struct raster_viewport *viewport = &in->draw->viewport;
    uint32_t needs = in->pipeline->needs;
    union raster_row *position = &in->rows[FRAGMENT_ROW_POSITION];
    const simd_float at[2] = {pixel[0] + (float)in->place[0], pixel[1] + (float)in->place[1]};
    for (int axis = 0; (needs & NEED_XY) && axis < 2; axis++) {
        simd_store_float(&position[axis].floats[lane],
                         (at[axis] + simd_to_float(shape->origin[axis])) * (1.0F / RASTER_PIXEL));
    }
    if (needs & (NEED_Z | NEED_SAMPLE_DEPTHS)) {
        struct raster_depth_plane plane = raster_depth_plane(in->draw, shape);
        simd_store_float(&position[2].floats[lane],
                         simd_clamp_float(raster_depth_at(&plane, at[0], at[1]),
                                          viewport->depth_low, viewport->depth_high));
        for (uint32_t sample = 0; (needs & NEED_SAMPLE_DEPTHS) && sample < in->sample_count;
             sample++) {
            const int32_t *place = raster_sample_places(in->sample_count)[sample];
            simd_store_float(
                &in->rows[FRAGMENT_ROW_SAMPLE_DEPTH + sample].floats[lane],
                raster_depth_at(&plane, pixel[0] + (float)place[0], pixel[1] + (float)place[1]));
        }
    }
    if (needs & NEED_W) {
        const simd_float *inverse_w = triangles->inverse_w;
        simd_float weights[2];
        linear_weights(shape, at[0], at[1], weights);
        simd_store_float(&position[3].floats[lane], mix(inverse_w[0], inverse_w[1] - inverse_w[0],
                                                        inverse_w[2] - inverse_w[0], weights));
    }
    if (needs & NEED_FACING) {
        simd_int is_counter_clockwise = (simd_int)shape->inverse_area >> 31;
        simd_store(&in->rows[FRAGMENT_ROW_FRONT_FACING].integers[lane],
                   in->draw->front_is_clockwise ? ~is_counter_clockwise : is_counter_clockwise);
    }
}

SIMD_INLINE void weigh(const struct triangles *triangles, enum ir_location location, simd_float x,
                       simd_float y, simd_float weights[WEIGHT_SETS][2]) {
    simd_float *linear = weights[2 * location + IR_INTERPOLATE_LINEAR];
    linear_weights(&triangles->shape, x, y, linear);
    correct_weights(triangles->inverse_w, linear,
                    weights[2 * location + IR_INTERPOLATE_PERSPECTIVE]);
}

// `x` and `y` are the top left of each lane's pixel, in subpixels.
SIMD_INLINE void fill_vector(const struct interpolator *in, const struct triangles *triangles,
                             simd_int x, simd_int y, uint32_t lane, bool is_one_triangle) {
    const simd_float pixel[2] = {simd_to_float(x - triangles->shape.origin[0]),
                                 simd_to_float(y - triangles->shape.origin[1])};
    if (in->pipeline->needs & (NEED_XY | NEED_Z | NEED_W | NEED_FACING | NEED_SAMPLE_DEPTHS)) {
        fill_built_ins(in, triangles, pixel, lane);
    }
    simd_float weights[WEIGHT_SETS][2];
    uint32_t sets = in->pipeline->weight_sets;
    if (sets >> 2 * IR_AT_CENTER & 3) {
        float half = 0.5F * RASTER_PIXEL;
        weigh(triangles, IR_AT_CENTER, pixel[0] + half, pixel[1] + half, weights);
    }
    if (__builtin_expect(sets >> 2 * IR_AT_CENTROID & 3, false)) {
        const union raster_row *centroid = &in->rows[FRAGMENT_ROW_CENTROID];
        weigh(triangles, IR_AT_CENTROID,
              pixel[0] + simd_load_float(&centroid[0].floats[lane]) * (float)RASTER_PIXEL,
              pixel[1] + simd_load_float(&centroid[1].floats[lane]) * (float)RASTER_PIXEL, weights);
    }
    if (__builtin_expect(sets >> 2 * IR_AT_SAMPLE & 3, false)) {
        weigh(triangles, IR_AT_SAMPLE, pixel[0] + (float)in->place[0],
              pixel[1] + (float)in->place[1], weights);
    }
    if (is_one_triangle) {
        fill_from_one(in, triangles, weights, lane);
    } else {
        fill_from_each(in, triangles, weights, lane);
    }
}

SIMD_INLINE void fill_spans(const struct interpolator *in, const struct raster_queue *queue) {
    for (uint32_t span = 0; span < queue->span_count;) {
        uint32_t triangle = queue->spans[span].triangle;
        struct triangles triangles;
        load_one(in, triangle, &triangles);
        do {
            uint32_t quad = queue->spans[span].quad;
            int32_t x = in->origin[0] + (int32_t)(quad % QUADS_ACROSS) * 2 * RASTER_PIXEL;
            int32_t y = in->origin[1] + (int32_t)(quad / QUADS_ACROSS) * 2 * RASTER_PIXEL;
            for (int lane = 0; lane < SPAN_LANES; lane += SIMD_WIDTH) {
                fill_vector(in, &triangles,
                            LANE_COLUMNS(0) * RASTER_PIXEL + (x + lane / 2 * RASTER_PIXEL),
                            LANE_ROWS * RASTER_PIXEL + y, span * SPAN_LANES + lane, true);
            }
            span++;
        } while (span < queue->span_count && queue->spans[span].triangle == triangle);
    }
}

SIMD_INLINE void fill_quads(const struct interpolator *in, const struct raster_queue *queue) {
    simd_int first_x = (SIMD_LANE_NUMBERS & 1) * RASTER_PIXEL + in->origin[0];
    simd_int first_y = LANE_ROWS * RASTER_PIXEL + in->origin[1];
    uint32_t lane = queue->span_count * SPAN_LANES;
    for (uint32_t i = 0, count = queue->quad_count; i < count;
         i += SIMD_QUADS, lane += SIMD_WIDTH) {
        struct triangles triangles;
        load_each(in, &queue->quads[i], &triangles);
        simd_uint quad = (simd_uint)simd_spread(
            simd_load(&queue->quads[i]), offsetof(struct raster_fragments, quad) / sizeof(int32_t));
        fill_vector(in, &triangles, first_x + (simd_int)(quad % QUADS_ACROSS * 2 * RASTER_PIXEL),
                    first_y + (simd_int)(quad / QUADS_ACROSS * 2 * RASTER_PIXEL), lane, false);
    }
}

// The samples of a pixel that a triangle covers. The queue has only those that are still visible,
// and what a shader sees must not depend on later draws.
static uint32_t covered_samples(const struct interpolator *in, uint32_t index, int32_t x,
                                int32_t y) {
    const struct raster_triangle *triangle = &in->triangles[index];
    int64_t sign = triangle->inverse_area > 0 ? 1 : -1;
    uint32_t covered = (1U << in->sample_count) - 1;
    for (int e = 0; e < 3; e++) {
        const union raster_cell *from = &in->cells[triangle->corners[e]];
        const union raster_cell *to = &in->cells[triangle->corners[(e + 1) % 3]];
        int64_t across = sign * (from->y - to->y);
        int64_t down = sign * (to->x - from->x);
        bool is_top_left = across > 0 || (across == 0 && down > 0);
        for (uint32_t sample = 0; sample < in->sample_count; sample++) {
            const int32_t *place = raster_sample_places(in->sample_count)[sample];
            if (across * (x + place[0] - from->x) + down * (y + place[1] - from->y) <
                !is_top_left) {
                covered &= ~(1U << sample);
            }
        }
    }
    return covered;
}

// The centroid is the centre of a pixel that is wholly covered, and else its first covered sample.
static void fill_coverage(struct interpolator in, const struct raster_queue *queue) {
    uint32_t all = (1U << in.sample_count) - 1;
    for (uint32_t lane = 0; lane < raster_queued_lanes(queue); lane++) {
        struct raster_fragments quad = raster_queued_quad(queue, lane / 4);
        int32_t x = (int32_t)(quad.quad % QUADS_ACROSS * 2 + lane % 2) * RASTER_PIXEL;
        int32_t y = (int32_t)(quad.quad / QUADS_ACROSS * 2 + lane / 2 % 2) * RASTER_PIXEL;
        uint32_t covered = covered_samples(&in, quad.triangle, in.origin[0] + x, in.origin[1] + y);
        for (int axis = 0; axis < 2; axis++) {
            int32_t place =
                covered == 0 || covered == all
                    ? RASTER_PIXEL / 2
                    : raster_sample_places(in.sample_count)[__builtin_ctz(covered)][axis];
            in.rows[FRAGMENT_ROW_CENTROID + axis].floats[lane] = (float)place / RASTER_PIXEL;
        }
        for (uint32_t sample = 0; sample < in.sample_count; sample++) {
            bool has_failed = !(quad.coverage >> (SPAN_LANES * sample + lane % 4) & 1);
            if ((in.pipeline->runs_per_sample && sample != queue->sample) ||
                (in.pipeline->has_post_depth_coverage && has_failed)) {
                covered &= ~(1U << sample);
            }
        }
        in.rows[FRAGMENT_ROW_COVERAGE].integers[lane] = (int32_t)covered;
    }
}

void CPU_SIMD_NAME(raster_interpolate)(struct raster_tile *tile) {
    const struct raster_queue *queue = &tile->queue;
    struct interpolator in = {
        .draw = &queue->draw,
        .pipeline = queue->draw.pipeline,
        .triangles = queue->store->triangles.items,
        .cells = queue->store->cells.items,
        .rows = tile->worker->rows,
        .origin = {(int32_t)tile->origin[0] * RASTER_PIXEL,
                   (int32_t)tile->origin[1] * RASTER_PIXEL},
        .sample_count = tile->worker->pass->sample_count,
    };
    const int32_t *place =
        raster_sample_places(in.pipeline->runs_per_sample ? in.sample_count : 1)[queue->sample];
    in.place[0] = place[0];
    in.place[1] = place[1];
    if (in.pipeline->needs & (NEED_COVERAGE | NEED_CENTROID)) {
        fill_coverage(in, queue);
    }
    fill_spans(&in, queue);
    fill_quads(&in, queue);
}
