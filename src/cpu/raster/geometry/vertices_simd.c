// Fetches attributes, runs the vertex function, and stores each vertex projected and snapped.
#include "cpu/raster/geometry/geometry.h"
#include "cpu/raster/vectors.h"
#include "cpu/validation/findings.h"
#include <float.h>

// The slots that are in the worker's rows.
struct chunk {
    uint32_t first;
    uint32_t count;
    uint32_t highest_id;
    uint32_t instance;   // From 0.
    uint32_t first_slot; // Of the instance, in the batch.
};

// Makes the channels the type that the shader declared, and stores as many as it takes.
SIMD_INLINE void store_attribute(const struct raster_attribute *attribute, const simd_int words[4],
                                 union raster_row *rows, uint32_t lane) {
    const struct pixel_format *format = &attribute->format;
    bool gives_floats = !channel_encoding_is_integer(format->encoding);
    for (uint32_t c = 0; c < attribute->component_count; c++) {
        simd_int value = (simd_int)texel_decode_channel(format, (int)c, words);
        if (attribute->wants_floats && format->encoding == CHANNEL_UINT) {
            value = (simd_int) __builtin_convertvector((simd_uint)value, simd_float);
        } else if (attribute->wants_floats && !gives_floats) {
            value = (simd_int)simd_to_float(value);
        } else if (!attribute->wants_floats && gives_floats) {
            value = simd_to_int(simd_clamp_float((simd_float)value, -0x1p31F, 0x1.fffffep30F));
        } else if (format->encoding == CHANNEL_FLOAT && format->channels[0].bits == 16) {
            value = simd_select(simd_is_nan((simd_float)value), simd_splat(0x7fc00000), value);
        }
        simd_store(&rows[c].integers[lane], value);
    }
}

static uint64_t start_of(const struct raster_attribute *attribute, uint32_t element) {
    return (uint64_t)element * attribute->layout.stride + attribute->offset;
}

// An attribute that is not wholly inside its buffer reads as zero.
static void read_checked(const struct raster_attribute *attribute,
                         const struct backend_binding *buffer, uint32_t element, int32_t words[4]) {
    uint64_t start = start_of(attribute, element);
    if (start + sizeof(quad_int) <= buffer->length) {
        quad_store(words, quad_load((const uint8_t *)buffer->memory + start));
        return;
    }
    quad_store(words, quad_splat(0));
    if (start + attribute->format.size <= buffer->length) {
        memcpy(words, (const uint8_t *)buffer->memory + start, attribute->format.size);
    }
}

static void fetch_shared(const struct raster_attribute *attribute,
                         const struct backend_binding *buffer, uint32_t element,
                         union raster_row *rows, uint32_t lane_count) {
    int32_t read[4];
    read_checked(attribute, buffer, element, read);
    simd_int words[4] = {simd_splat(read[0]), simd_splat(read[1]), simd_splat(read[2]),
                         simd_splat(read[3])};
    for (uint32_t lane = 0; lane < lane_count; lane += SIMD_WIDTH) {
        store_attribute(attribute, words, rows, lane);
    }
}

// The first `skipped` words were loaded only to stay inside the buffer.
SIMD_INLINE void store_loaded(const struct raster_attribute *attribute, const simd_int loaded[4],
                              uint32_t skipped, union raster_row *rows, uint32_t lane) {
    const struct pixel_format *format = &attribute->format;
    const simd_int words[4] = {loaded[skipped], loaded[(skipped + 1) % 4],
                               loaded[(skipped + 2) % 4], loaded[(skipped + 3) % 4]};
    if (format->channels[0].bits != 32 || attribute->component_count > format->channel_count ||
        attribute->wants_floats != (format->encoding == CHANNEL_FLOAT)) {
        store_attribute(attribute, words, rows, lane);
        return;
    }
    SIMD_UNROLL
    for (int c = 0; c < 4; c++) {
        simd_store(&rows[c].integers[lane], words[c]);
    }
}

static void fetch_checked(const struct raster_attribute *attribute,
                          const struct backend_binding *buffer, const uint32_t *ids, uint32_t count,
                          union raster_row *rows) {
    for (uint32_t lane = 0; lane < count; lane += SIMD_WIDTH) {
        int32_t copies[SIMD_WIDTH][4];
        for (uint32_t i = 0; i < MINIMUM(count - lane, (uint32_t)SIMD_WIDTH); i++) {
            read_checked(attribute, buffer, ids[lane + i], copies[i]);
        }
        simd_int last = simd_splat((int32_t)(count - lane - 1));
        simd_int words[4];
        simd_load_transposed(
            copies, simd_minimum(SIMD_LANE_NUMBERS, last) * (int32_t)sizeof *copies, words);
        store_loaded(attribute, words, 0, rows, lane);
    }
}

// Each lane loads 16 bytes, whatever the format's size. Near the end of the buffer those may start
// before the attribute. The vertices of the next chunk are prefetched meanwhile.
static void fetch_per_vertex(const struct raster_geometry *geometry,
                             const struct raster_attribute *attribute, const struct chunk *chunk) {
    const struct backend_binding *buffer =
        &geometry->draw.source->vertex_buffers[attribute->buffer_index];
    const uint32_t *ids = &geometry->vertex_ids[chunk->first];
    union raster_row *rows = &geometry->worker->rows[attribute->row];
    uint32_t stride = attribute->layout.stride;
    uint64_t end = start_of(attribute, chunk->highest_id) + sizeof(quad_int);
    // The offsets of lanes are signed 32-bit numbers.
    uint64_t excess = end - MINIMUM(end, MINIMUM(buffer->length, INT32_MAX));
    uint64_t skipped = divide_rounding_up(excess, 4);
    if (4 * skipped > MINIMUM(attribute->offset, sizeof(quad_int) - attribute->format.size)) {
        fetch_checked(attribute, buffer, ids, chunk->count, rows);
        return;
    }
    const uint8_t *memory = (const uint8_t *)buffer->memory + attribute->offset - 4 * skipped;
    uint32_t later_count = geometry->slot_count - chunk->first - chunk->count;
    for (uint32_t lane = 0, count = chunk->count; lane < count; lane += SIMD_WIDTH) {
        simd_int words[4];
        simd_load_transposed(memory, (simd_int)((simd_uint)simd_load(&ids[lane]) * stride), words);
        if (skipped == 0) {
            store_loaded(attribute, words, 0, rows, lane);
        } else {
            store_loaded(attribute, words, (uint32_t)skipped, rows, lane);
        }
        SIMD_UNROLL
        for (uint32_t i = 0; i < SIMD_WIDTH && lane < later_count; i += 2) {
            uintptr_t offset = (uintptr_t)ids[RASTER_LANES + lane + i] * stride;
            __builtin_prefetch((const void *)((uintptr_t)memory + offset), 0, 2);
        }
    }
}

static uint32_t element_of(const struct raster_geometry *geometry, const struct chunk *chunk,
                           const pw_vertex_buffer_layout *layout, uint32_t vertex_id) {
    if (layout->step_function == PW_VERTEX_STEP_FUNCTION_PER_INSTANCE) {
        return geometry->worker->call.base_instance + chunk->instance / layout->step_rate;
    }
    return layout->step_function == PW_VERTEX_STEP_FUNCTION_PER_VERTEX ? vertex_id : 0;
}

static void report_stray_reads(struct raster_geometry *geometry, const struct chunk *chunk,
                               const struct raster_attribute *attribute, uint64_t length) {
    const struct raster_call *call = &geometry->worker->call;
    for (uint32_t i = 0; i < chunk->count; i++) {
        uint32_t id = geometry->vertex_ids[chunk->first + i];
        uint64_t start = start_of(attribute, element_of(geometry, chunk, &attribute->layout, id));
        if (start + attribute->format.size > length) {
            cpu_report_attribute(call->worker, attribute->input, id, call->instance_id, start,
                                 length);
        }
    }
}

static void fetch_attributes(struct raster_geometry *geometry, const struct chunk *chunk) {
    struct raster_worker *worker = geometry->worker;
    const struct raster_pipeline *pipeline = geometry->draw.pipeline;
    for (uint32_t i = 0; i < pipeline->attribute_count; i++) {
        const struct raster_attribute *attribute = &pipeline->attributes[i];
        const struct backend_binding *buffer =
            &geometry->draw.source->vertex_buffers[attribute->buffer_index];
        if (attribute->layout.step_function != PW_VERTEX_STEP_FUNCTION_PER_VERTEX) {
            uint32_t element = element_of(geometry, chunk, &attribute->layout, 0);
            fetch_shared(attribute, buffer, element, &worker->rows[attribute->row], chunk->count);
        } else if (!geometry->has_attributes) {
            fetch_per_vertex(geometry, attribute, chunk);
        }
        if (pipeline->is_validated) {
            report_stray_reads(geometry, chunk, attribute, buffer->length);
        }
    }
}

// Returns the highest ID.
static uint32_t copy_ids(const uint32_t *ids, uint32_t count, union raster_row *row) {
    simd_int flipped = simd_splat(INT32_MIN);
    for (uint32_t lane = 0; lane < count; lane += SIMD_WIDTH) {
        simd_int id = simd_load(&ids[lane]);
        simd_store(&row->integers[lane], id);
        flipped = simd_maximum(flipped, id ^ INT32_MIN);
    }
    int32_t highest = flipped[0];
    for (int lane = 1; lane < SIMD_WIDTH; lane++) {
        highest = MAXIMUM(highest, flipped[lane]);
    }
    return (uint32_t)(highest ^ INT32_MIN);
}

static void copy_domain(struct raster_geometry *geometry, const struct chunk *chunk) {
    union raster_row *rows = &geometry->worker->rows[VERTEX_ROW_POSITION_IN_PATCH];
    for (uint32_t lane = 0; lane < chunk->count; lane += SIMD_WIDTH) {
        simd_float u = simd_load_float(&geometry->domain[0][chunk->first + lane]);
        simd_float v = simd_load_float(&geometry->domain[1][chunk->first + lane]);
        simd_store(&rows[0].floats[lane], (simd_int)u);
        simd_store(&rows[1].floats[lane], (simd_int)v);
        simd_store(&rows[2].floats[lane], (simd_int)(1 - u - v));
    }
}

// A NaN is outside every plane that it is tested against.
SIMD_INLINE simd_int planes_outside(const struct raster_draw *draw, const simd_float position[4],
                                    const union raster_row *rows, uint32_t lane) {
    simd_float w = position[3];
    simd_int outside = ~((w >= RASTER_SMALLEST_W) & (w <= FLT_MAX)) & 1 << PLANE_EYE;
    if (draw->clips_depth) {
        outside |= ~(position[2] >= 0) & 1 << PLANE_NEAR;
        outside |= ~(position[2] <= w) & 1 << PLANE_FAR;
    } else {
        outside |= ~(simd_absolute(position[2]) <= FLT_MAX) & 1 << PLANE_NEAR;
    }
    SIMD_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        int low_plane = 1 << (PLANE_GUARD + 2 * axis);
        outside |= ~(position[axis] > draw->viewport.guard_low[axis] * w) & low_plane;
        outside |= ~(position[axis] < draw->viewport.guard_high[axis] * w) & low_plane << 1;
    }
    for (uint32_t i = 0; i < draw->pipeline->clip_distance_count; i++) {
        simd_float distance = simd_load_float(&rows[VERTEX_ROW_CLIP_DISTANCE + i].floats[lane]);
        outside |= ~(distance >= 0) & 1 << (PLANE_USER + i);
    }
    return outside;
}

// `project` in primitives.c does the same arithmetic, so that a clipped triangle meets its
// neighbours exactly.
SIMD_INLINE void project(const struct raster_draw *draw, const union raster_row *rows,
                         uint32_t lane, simd_int cell[4]) {
    const struct raster_viewport *viewport = &draw->viewport;
    simd_float position[4];
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        position[i] = simd_load_float(&rows[VERTEX_ROW_POSITION + i].floats[lane]);
    }
    simd_float inverse_w = 1 / position[3];
    SIMD_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        simd_float screen =
            position[axis] * inverse_w * viewport->scale[axis] + viewport->offset[axis];
        cell[axis] = simd_round_to_int(simd_clamp_float(screen, RASTER_GUARD_LOW * RASTER_PIXEL,
                                                        RASTER_GUARD_HIGH * RASTER_PIXEL));
    }
    // A true division, so that a sky at z = w lands exactly on the far plane.
    cell[2] = (simd_int)(position[2] / position[3] * viewport->scale[2] + viewport->offset[2]);
    cell[3] = (simd_int)inverse_w;
    simd_int outside = planes_outside(draw, position, rows, lane);
    cell[0] = simd_select(outside != 0, simd_splat(RASTER_OUTSIDE), cell[0]);
    cell[1] = simd_select(outside != 0, outside, cell[1]);
}

// Stores one cell for each vertex of a vector. It stops after the group of four that holds the
// first `count`.
SIMD_INLINE void store_cells(union raster_cell *cells, size_t cell_count, simd_int words[4],
                             uint32_t count) {
    simd_transpose(words);
    SIMD_UNROLL
    for (uint32_t lane = 0; lane < SIMD_WIDTH; lane++) {
        if (lane % 4 == 0 && lane >= count) {
            break;
        }
        quad_store(&cells[lane * cell_count], simd_quad(words[lane % 4], (int)lane / 4));
    }
}

static void store_vertices(struct raster_geometry *geometry, uint32_t first_slot, uint32_t count) {
    const struct raster_pipeline *pipeline = geometry->draw.pipeline;
    const union raster_row *rows = geometry->worker->rows;
    size_t cell_count = pipeline->vertex_cells;
    size_t size = cell_count * sizeof(union raster_cell);
    union raster_cell *cells =
        &geometry->store->cells.items[geometry->first_cell + first_slot * cell_count];
    for (uint32_t lane = 0; lane < count; lane += SIMD_WIDTH) {
        union raster_cell *vertices = &cells[lane * cell_count];
        raster_prefetch_for_writing(vertices, RASTER_LANES * size,
                                    MINIMUM(count - lane, (uint32_t)SIMD_WIDTH) * size);
        simd_int words[4];
        project(&geometry->draw, rows, lane, words);
        store_cells(vertices, cell_count, words, count - lane);
        for (size_t cell = 1; cell < cell_count; cell++) {
            const union raster_row *varyings = &rows[VERTEX_ROW_VARYING + 4 * (cell - 1)];
            SIMD_UNROLL
            for (int i = 0; i < 4; i++) {
                words[i] = simd_load(&varyings[i].integers[lane]);
            }
            store_cells(vertices + cell, cell_count, words, count - lane);
        }
    }
    for (uint32_t written = pipeline->fixed_rows; written; written &= written - 1) {
        int row = __builtin_ctz(written);
        uint32_t *fixed = &geometry->fixed[row].integers[first_slot];
        for (uint32_t lane = 0; lane < count; lane += SIMD_WIDTH) {
            simd_store(&fixed[lane], simd_load(&rows[row].integers[lane]));
        }
    }
}

void CPU_SIMD_NAME(raster_store_vertices)(struct raster_geometry *geometry, uint32_t first_slot,
                                          uint32_t count) {
    store_vertices(geometry, first_slot, count);
}

static void shade_chunk(struct raster_geometry *geometry, struct chunk *chunk) {
    struct raster_worker *worker = geometry->worker;
    const struct raster_pipeline *pipeline = geometry->draw.pipeline;
    const struct raster_shader *shader = &pipeline->shaders[IR_STAGE_VERTEX];
    if (!geometry->has_attributes) {
        chunk->highest_id = copy_ids(&geometry->vertex_ids[chunk->first], chunk->count,
                                     &worker->rows[VERTEX_ROW_ID]);
    }
    if (geometry->draw.source->kind == BACKEND_DRAW_PATCHES) {
        copy_domain(geometry, chunk);
    } else {
        fetch_attributes(geometry, chunk);
    }
    raster_run_shader(worker, shader, chunk->count);
    if (pipeline->rasterizes) {
        store_vertices(geometry, chunk->first_slot + chunk->first, chunk->count);
    }
    geometry->has_attributes =
        geometry->slot_count <= RASTER_LANES && !shader->source->summary.has_side_effects;
}

bool CPU_SIMD_NAME(raster_shade_vertices)(struct raster_geometry *geometry,
                                          const struct raster_piece *piece, uint32_t first_instance,
                                          uint32_t count) {
    struct raster_worker *worker = geometry->worker;
    uint32_t slot_count = geometry->slot_count;
    if (!raster_reserve_vertices(geometry, count * slot_count)) {
        return false;
    }
    worker->call.base_instance = piece->base_instance;
    worker->call.base_vertex = piece->base_vertex;
    for (uint32_t i = 0; i < count; i++) {
        worker->call.instance_id = piece->base_instance + first_instance + i;
        for (uint32_t first = 0; first < slot_count; first += RASTER_LANES) {
            struct chunk chunk = {
                .first = first,
                .count = MINIMUM(slot_count - first, (uint32_t)RASTER_LANES),
                .instance = first_instance + i,
                .first_slot = i * slot_count,
            };
            shade_chunk(geometry, &chunk);
        }
    }
    worker->counters[PW_COUNTER_VERTEX_INVOCATIONS] += (uint64_t)count * slot_count;
    return true;
}
