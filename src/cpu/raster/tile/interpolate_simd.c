// Fills the fragment function's input rows, straight from the stored vertices.
//
// There is no set-up for each triangle, because it would not pay for small triangles. A span has
// one triangle, whose numbers are broadcast; loose quads each load their own. Both do the same
// arithmetic, so it does not matter which way a quad comes. Each step is a short loop over the
// whole queue, which keeps its numbers in registers.
#include "cpu/raster/tile/depth_stencil.h"

// The triangles under one vector of lanes.
struct triangles {
    simd_int corners[3]; // Their cells of position, one for each quad.
    struct raster_shape shape;
    bool has_perspective; // In some triangle, the corners differ in w.
};

// What the inner loops need, in a local variable.
struct interpolator {
    const struct raster_queue *queue;
    const struct raster_pipeline *pipeline;
    const union raster_cell *cells;
    union raster_row *rows;
    int32_t origin[2]; // The tile's, in subpixels.
    int32_t place[2];  // Where in a pixel the shader runs.
    uint32_t sample_count;
    uint32_t needs;
    bool has_linear_varyings;
};

enum step {
    STEP_PIXELS,
    STEP_BUILT_INS,
    STEP_WEIGHTS,
    STEP_CENTROID_WEIGHTS,
};

// The cells at `cells` past the corners of each of a vector's triangles.
SIMD_INLINE void load_corners(const union raster_cell *cells,
                              const struct raster_triangle *triangles, simd_int corners[3]) {
    SIMD_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = simd_load_quads(cells, (const uint32_t *)triangles + corner,
                                          sizeof *triangles / sizeof(uint32_t), 1);
    }
}

SIMD_INLINE simd_float inverse_w_of(const struct triangles *triangles, int corner) {
    return (simd_float)simd_spread(triangles->corners[corner], 3);
}

SIMD_INLINE simd_int differences_of(const simd_int corners[3]) {
    return (corners[0] ^ corners[1]) | (corners[0] ^ corners[2]);
}

SIMD_INLINE void describe(struct triangles *triangles, simd_float inverse_area) {
    triangles->shape = raster_shape_of_cells(triangles->corners, inverse_area);
    simd_int differences = differences_of(triangles->corners) & ((SIMD_LANE_NUMBERS & 3) == 3);
    triangles->has_perspective = !simd_all_equal(differences, simd_splat(0));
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
SIMD_INLINE void correct_weights(const struct triangles *triangles, const simd_float linear[2],
                                 simd_float weights[2], bool is_one_triangle) {
    weights[0] = linear[0];
    weights[1] = linear[1];
    if (!triangles->has_perspective) {
        return;
    }
    const simd_float inverse_w[3] = {inverse_w_of(triangles, 0), inverse_w_of(triangles, 1),
                                     inverse_w_of(triangles, 2)};
    simd_float second = linear[0] * inverse_w[1];
    simd_float third = linear[1] * inverse_w[2];
    simd_float scale =
        1 / simd_multiply_add(1 - linear[0] - linear[1], inverse_w[0], second + third);
    weights[0] = second * scale;
    weights[1] = third * scale;
    if (!is_one_triangle) {
        simd_lanes is_level = simd_zero_lanes(simd_spread(differences_of(triangles->corners), 3));
        weights[0] = simd_select_lanes(is_level, linear[0], weights[0]);
        weights[1] = simd_select_lanes(is_level, linear[1], weights[1]);
    }
}

SIMD_INLINE simd_float mix(simd_float first, simd_float to_second, simd_float to_third,
                           const simd_float weights[2]) {
    return simd_multiply_add(to_third, weights[1], simd_multiply_add(to_second, weights[0], first));
}

// `at` is the centre of each lane's pixel, measured from its triangle's first corner.
SIMD_INLINE void fill_built_ins(const struct interpolator *in, const struct triangles *triangles,
                                const simd_float at[2], uint32_t lane) {
    const struct raster_shape *shape = &triangles->shape;
    const struct raster_viewport *viewport = &in->queue->draw.viewport;
    uint32_t needs = in->needs;
    union raster_row *position = &in->rows[FRAGMENT_ROW_POSITION];
    if (needs & (NEED_Z | NEED_SAMPLE_DEPTHS)) {
        struct raster_depth_plane plane = raster_depth_plane(&in->queue->draw, shape);
        simd_store_float(&position[2].floats[lane],
                         simd_clamp_float(raster_depth_at(&plane, at[0], at[1]),
                                          viewport->depth_low, viewport->depth_high));
        for (uint32_t sample = 0; (needs & NEED_SAMPLE_DEPTHS) && sample < in->sample_count;
             sample++) {
            const int32_t *place = raster_sample_places(in->sample_count)[sample];
            simd_store_float(&in->rows[FRAGMENT_ROW_SAMPLE_DEPTH + sample].floats[lane],
                             raster_depth_at(&plane, at[0] + (float)(place[0] - in->place[0]),
                                             at[1] + (float)(place[1] - in->place[1])));
        }
    }
    if (needs & NEED_W) {
        simd_float first = inverse_w_of(triangles, 0);
        simd_float weights[2];
        linear_weights(shape, at[0], at[1], weights);
        simd_store_float(&position[3].floats[lane],
                         mix(first, inverse_w_of(triangles, 1) - first,
                             inverse_w_of(triangles, 2) - first, weights));
    }
    if (needs & NEED_FACING) {
        simd_int is_counter_clockwise = (simd_int)shape->inverse_area >> 31;
        simd_store(&in->rows[FRAGMENT_ROW_FRONT_FACING].integers[lane],
                   in->queue->draw.front_is_clockwise ? ~is_counter_clockwise
                                                      : is_counter_clockwise);
    }
}

SIMD_INLINE void store_weights(const struct interpolator *in, uint32_t set,
                               const simd_float weights[2], uint32_t lane) {
    union raster_row *rows = &in->rows[FRAGMENT_ROW_WEIGHTS + 2 * set];
    simd_store_float(&rows[0].floats[lane], weights[0]);
    simd_store_float(&rows[1].floats[lane], weights[1]);
}

// Does one step for one vector. `places` is the interpolator's `place` in each lane's pixel,
// measured from the triangle's first corner or, for STEP_PIXELS, from the target's corner. `sets`
// is the first of two sets of weights.
SIMD_INLINE void take_step(const struct interpolator *in, enum step step, uint32_t sets,
                           const struct triangles *triangles, const simd_float places[2],
                           uint32_t lane, bool is_one_triangle) {
    if (step == STEP_BUILT_INS) {
        fill_built_ins(in, triangles, places, lane);
        return;
    }
    simd_float at[2] = {places[0], places[1]};
    SIMD_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        if (step == STEP_CENTROID_WEIGHTS) {
            const float *centroid = &in->rows[FRAGMENT_ROW_CENTROID + axis].floats[lane];
            at[axis] += simd_load_float(centroid) * (float)RASTER_PIXEL - (float)in->place[axis];
        } else if (step == STEP_PIXELS) {
            simd_store_float(&in->rows[FRAGMENT_ROW_POSITION + axis].floats[lane],
                             at[axis] * (1.0F / RASTER_PIXEL));
        }
    }
    if (step == STEP_PIXELS) {
        return;
    }
    simd_float linear[2];
    simd_float corrected[2];
    linear_weights(&triangles->shape, at[0], at[1], linear);
    correct_weights(triangles, linear, corrected, is_one_triangle);
    store_weights(in, sets + IR_INTERPOLATE_PERSPECTIVE, corrected, lane);
    if (__builtin_expect(in->has_linear_varyings, false)) {
        store_weights(in, sets + IR_INTERPOLATE_LINEAR, linear, lane);
    }
}

SIMD_INLINE void step_spans(const struct interpolator *in, enum step step, uint32_t sets) {
    const struct raster_fragments *span = in->queue->spans;
    const struct raster_fragments *end = span + in->queue->span_count;
    simd_int first_x = LANE_COLUMNS(0) * RASTER_PIXEL + (in->origin[0] + in->place[0]);
    simd_int first_y = LANE_ROWS * RASTER_PIXEL + (in->origin[1] + in->place[1]);
    for (uint32_t lane = 0; span < end;) {
        uint32_t offset = span->triangle;
        struct triangles triangles = {0};
        if (step != STEP_PIXELS) {
            const struct raster_triangle *triangle = raster_triangle_at(in->queue->store, offset);
            raster_repeat_corners(in->cells, triangle, triangles.corners);
            describe(&triangles, simd_splat_float(triangle->inverse_area));
        }
        simd_float x = simd_to_float(first_x - triangles.shape.origin[0]);
        simd_float y = simd_to_float(first_y - triangles.shape.origin[1]);
        do {
            size_t quad = span->quad;
            simd_float places[2] = {x, y + raster_quad_places[quad / QUADS_ACROSS]};
            SIMD_UNROLL
            for (size_t part = 0; part < SPAN_QUADS; part += SIMD_QUADS, lane += SIMD_WIDTH) {
                places[0] = x + raster_quad_places[quad % QUADS_ACROSS + part];
                take_step(in, step, sets, &triangles, places, lane, true);
            }
            span++;
        } while (span < end && span->triangle == offset);
    }
}

// A quad's corner is worked out as a cell is laid out, with x and y side by side.
SIMD_INLINE void step_quads(const struct interpolator *in, enum step step, uint32_t sets) {
    const struct raster_queue *queue = in->queue;
    const int32_t quad_size = 2 * RASTER_PIXEL;
    simd_int is_x = (SIMD_LANE_NUMBERS & 3) == 0;
    simd_uint scales =
        (simd_uint)simd_select(is_x, simd_splat(quad_size), simd_splat(quad_size / QUADS_ACROSS));
    simd_int origin = simd_select(is_x, simd_splat(in->origin[0] + in->place[0]),
                                  simd_splat(in->origin[1] + in->place[1]));
    uint32_t lane = queue->span_count * SPAN_LANES;
    for (size_t i = 0, count = queue->quad_count; i < count; i += SIMD_QUADS, lane += SIMD_WIDTH) {
        struct triangles triangles = {0};
        if (step != STEP_PIXELS) {
            load_corners(in->cells, &queue->quad_triangles[i], triangles.corners);
            describe(&triangles, (simd_float)simd_spread(simd_load(&queue->quad_triangles[i]), 3));
        }
        simd_uint quad = (simd_uint)simd_spread(
            simd_load(&queue->quads[i]), offsetof(struct raster_fragments, quad) / sizeof(int32_t));
        simd_uint in_tile = quad * scales & (uint32_t)((QUADS_ACROSS - 1) * quad_size);
        simd_int corner = (simd_int)simd_to_float(
            (simd_int)(in_tile + (simd_uint)origin - (simd_uint)triangles.corners[0]));
        const simd_float places[2] = {(simd_float)simd_spread(corner, 0) +
                                          simd_to_float((SIMD_LANE_NUMBERS & 1) * RASTER_PIXEL),
                                      (simd_float)simd_spread(corner, 1) +
                                          simd_to_float(LANE_ROWS * RASTER_PIXEL)};
        take_step(in, step, sets, &triangles, places, lane, false);
    }
}

SIMD_INLINE void step_all(struct interpolator in, enum step step, uint32_t sets) {
    step_spans(&in, step, sets);
    step_quads(&in, step, sets);
}

static void fill_weights(const struct interpolator *in) {
    for (uint32_t location = IR_AT_CENTER; location <= IR_AT_SAMPLE; location++) {
        if (!(in->pipeline->weight_sets >> 2 * location & 3)) {
            continue;
        }
        struct interpolator there = *in;
        if (location == IR_AT_SAMPLE) {
            memcpy(there.place, raster_sample_places(in->sample_count)[in->queue->sample],
                   sizeof there.place);
        }
        there.has_linear_varyings =
            in->pipeline->weight_sets >> (2 * location + IR_INTERPOLATE_LINEAR) & 1;
        if (location == IR_AT_CENTROID) {
            step_all(there, STEP_CENTROID_WEIGHTS, 2 * location);
        } else {
            step_all(there, STEP_WEIGHTS, 2 * location);
        }
    }
}

// ---- Varyings

// The first few varyings of a cell, interpolated alike.
struct varying_run {
    const union raster_cell *cells;  // Moved on to that cell.
    const union raster_row *weights; // NULL if they are flat.
    union raster_row *rows;          // The row of the cell's first varying.
    uint32_t end;                    // Within the cell.
    bool is_of_point;                // They are not flat, but all corners have one vertex's values.
};

SIMD_INLINE void fill_vector(const struct varying_run *run, simd_float values[3][4], size_t lane) {
    simd_float weights[2] = {0};
    if (run->weights) {
        weights[0] = simd_load_float(&run->weights[0].floats[lane]);
        weights[1] = simd_load_float(&run->weights[1].floats[lane]);
    }
    SIMD_UNROLL
    for (uint32_t i = 0; i < 4; i++) {
        if (i < run->end) {
            simd_store_float(&run->rows[i].floats[lane],
                             run->weights ? mix(values[0][i], values[1][i], values[2][i], weights)
                                          : values[0][i]);
        }
    }
}

// Spreads the first corner's values, and the differences to the other two.
SIMD_INLINE void spread_values(const struct varying_run *run, simd_int cells[3],
                               simd_float values[3][4]) {
    if (run->is_of_point) {
        // What interpolation between equal values would give, also for a zero or an infinity.
        simd_float value = (simd_float)cells[0];
        cells[0] = (simd_int)(value + (value - value)); // NOLINT(misc-redundant-expression)
    }
    SIMD_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        simd_int cell =
            corner == 0 ? cells[0] : (simd_int)((simd_float)cells[corner] - (simd_float)cells[0]);
        SIMD_UNROLL
        for (int i = 0; i < 4; i++) {
            values[corner][i] = (simd_float)simd_spread(cell, i);
        }
    }
}

SIMD_INLINE void fill_run(const struct raster_queue *queue, struct varying_run run) {
    simd_int cells[3];
    simd_float values[3][4];
    size_t lane = 0;
    for (const struct raster_fragments *span = queue->spans, *end = span + queue->span_count;
         span < end;) {
        uint32_t triangle = span->triangle;
        raster_repeat_corners(run.cells, raster_triangle_at(queue->store, triangle), cells);
        spread_values(&run, cells, values);
        do {
            SIMD_UNROLL
            for (int part = 0; part < SPAN_QUADS; part += SIMD_QUADS, lane += SIMD_WIDTH) {
                fill_vector(&run, values, lane);
            }
            span++;
        } while (span < end && span->triangle == triangle);
    }
    for (size_t i = 0, count = queue->quad_count; i < count; i += SIMD_QUADS, lane += SIMD_WIDTH) {
        load_corners(run.cells, &queue->quad_triangles[i], cells);
        spread_values(&run, cells, values);
        fill_vector(&run, values, lane);
    }
}

static bool is_constant(const struct interpolator *in, const struct raster_varying *varying) {
    return in->queue->draw.corner_count == 1 && varying->source != SOURCE_POINT_COORD &&
           varying->source != SOURCE_BARYCENTRIC;
}

// A run starts at the beginning of its cell, and so overwrites the rows of the earlier varyings of
// that cell. The runs are filled from last to first, so that those rows end up right.
static void fill_varyings(const struct interpolator *in) {
    const struct raster_varying *varyings = in->pipeline->varyings.items;
    for (uint32_t end = in->pipeline->varyings.count; end > 0;) {
        uint32_t cell = (end - 1) / 4;
        const struct raster_varying *last = &varyings[end - 1];
        struct varying_run run = {in->cells + 1 + cell, NULL,
                                  &in->rows[FRAGMENT_ROW_VARYING + 4 * cell], end - 4 * cell};
        // Each call becomes a loop of its own, with no test of `weights` in it.
        if (last->interpolation == IR_INTERPOLATE_FLAT) {
            fill_run(in->queue, run);
        } else if (is_constant(in, last)) {
            run.is_of_point = true;
            fill_run(in->queue, run);
        } else {
            run.weights = &in->rows[FRAGMENT_ROW_WEIGHTS + 2 * raster_weight_set(last)];
            fill_run(in->queue, run);
        }
        do {
            end--;
        } while (end % 4 != 0 && varyings[end - 1].interpolation == last->interpolation &&
                 varyings[end - 1].location == last->location &&
                 is_constant(in, &varyings[end - 1]) == is_constant(in, last));
    }
}

void CPU_SIMD_NAME(raster_interpolate)(struct raster_tile *tile) {
    const struct raster_queue *queue = &tile->queue;
    struct interpolator in = {
        .queue = queue,
        .pipeline = queue->draw.pipeline,
        .cells = queue->store->cells.items,
        .rows = tile->worker->rows,
        .origin = {(int32_t)tile->origin[0] * RASTER_PIXEL,
                   (int32_t)tile->origin[1] * RASTER_PIXEL},
        .place = {RASTER_PIXEL / 2, RASTER_PIXEL / 2},
        .sample_count = tile->worker->pass->sample_count,
        .needs = queue->draw.pipeline->needs,
    };
    if (raster_tests_in_full_late(&queue->draw) && !in.pipeline->writes_depth) {
        in.needs |= NEED_SAMPLE_DEPTHS;
    }
    if (in.needs & (NEED_COVERAGE | NEED_CENTROID)) {
        CPU_SIMD_NAME(raster_fill_coverage_rows)(tile);
    }
    if (in.needs & NEED_XY) {
        step_all(in, STEP_PIXELS, 0);
    }
    if (in.needs & (NEED_Z | NEED_W | NEED_FACING | NEED_SAMPLE_DEPTHS)) {
        step_all(in, STEP_BUILT_INS, 0);
    }
    if (!queue->draw.draws_squares) {
        fill_weights(&in);
    }
    fill_varyings(&in);
}
