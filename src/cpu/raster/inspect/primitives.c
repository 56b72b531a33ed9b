// Says what the geometry stage made of a primitive, and why it does not reach the pixel.
//
// To find the reason, the primitive goes through the general path again with one obstacle after
// another taken away. So points, lines and every rule of coverage need no second description.
#include "cpu/raster/inspect/inspection.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

// Taking one away also takes away those before it.
enum obstacle {
    CULLING_AND_SCISSOR,
    DEPTH_CLIPPING,
    CLIP_DISTANCES,
};

struct subject {
    struct raster_geometry *geometry;
    const struct raster_added *added;
    const uint32_t *slots;
};

// What came of adding the primitive again.
struct probe {
    bool has_triangles;
    uint32_t covered_samples; // Of the pixel.
    bool is_front_facing;
};

static struct raster_pass *pass_of(const struct subject *subject) {
    return subject->geometry->worker->pass;
}

static uint32_t id_of(const struct subject *subject) {
    return raster_primitive_id(subject->geometry, subject->added->piece, subject->added->index);
}

static float position_of(const struct subject *subject, uint32_t corner, uint32_t axis) {
    return subject->geometry->fixed[VERTEX_ROW_POSITION + axis].floats[subject->slots[corner]];
}

static uint32_t samples_covered_by(const struct subject *subject, uint32_t triangle) {
    const struct raster_pass *pass = pass_of(subject);
    const pw_origin *at = &pass->inspection->asked->pixel;
    if (!pass->inspection->has_pixel) {
        return 0;
    }
    const int32_t pixel[2] = {(int32_t)at->x * RASTER_PIXEL, (int32_t)at->y * RASTER_PIXEL};
    const struct raster_store *store = subject->geometry->store;
    uint64_t quad = CPU_SIMD_SELECT(raster_cover_quad)(store, &store->triangles.items[triangle],
                                                       pixel, pass->sample_count);
    return raster_lane_samples(quad, 0);
}

static bool is_pixel_inside(const struct subject *subject,
                            const struct backend_render_state *state) {
    const struct raster_geometry *geometry = subject->geometry;
    uint32_t index = raster_writes_row(geometry->draw.pipeline, VERTEX_ROW_VIEWPORT)
                         ? geometry->fixed[VERTEX_ROW_VIEWPORT].integers[subject->slots[0]]
                         : 0;
    struct raster_draw tried = geometry->draw;
    tried.state = state;
    struct raster_box box = raster_viewport_of(&tried, index).box;
    const pw_origin *at = &pass_of(subject)->inspection->asked->pixel;
    return (int32_t)at->x >= box.minimum[0] && (int32_t)at->x <= box.maximum[0] &&
           (int32_t)at->y >= box.minimum[1] && (int32_t)at->y <= box.maximum[1];
}

// `whole` must live as long as the result.
static struct backend_render_state without_obstacles(const struct subject *subject,
                                                     pw_scissor_rect *whole) {
    const pw_render_pass_descriptor *descriptor = pass_of(subject)->descriptor;
    *whole =
        (pw_scissor_rect){0, 0, descriptor->render_target_width, descriptor->render_target_height};
    struct backend_render_state state = *subject->geometry->draw.state;
    state.cull_mode = PW_CULL_MODE_NONE;
    state.scissors = whole;
    state.scissor_count = 1;
    return state;
}

// Adds the primitive with the state of the geometry's present draw, sees what it covers, and takes
// it away again.
static struct probe probe_primitive(const struct subject *subject) {
    struct raster_geometry *geometry = subject->geometry;
    struct raster_store *store = geometry->store;
    uint32_t cell_count = store->cells.count;
    uint32_t triangle_count = store->triangles.count;
    uint32_t placed_count = geometry->placed.count;
    uint64_t counters[PW_MAX_COUNTERS];
    memcpy(counters, geometry->worker->counters, sizeof counters);
    if (!raster_add_primitive(geometry, subject->slots, id_of(subject))) {
        raster_out_of_memory(pass_of(subject));
    }
    struct probe probe = {store->triangles.count > triangle_count};
    for (uint32_t i = triangle_count; i < store->triangles.count; i++) {
        probe.covered_samples |= samples_covered_by(subject, i);
        probe.is_front_facing =
            raster_is_front_facing(&geometry->draw, store->triangles.items[i].inverse_area);
    }
    store->cells.count = cell_count;
    store->triangles.count = triangle_count;
    geometry->placed.count = placed_count;
    memcpy(geometry->worker->counters, counters, sizeof counters);
    return probe;
}

static struct probe probe_without(const struct subject *subject, enum obstacle obstacle) {
    struct raster_draw *draw = &subject->geometry->draw;
    struct raster_draw real = *draw;
    pw_scissor_rect whole;
    struct backend_render_state state = without_obstacles(subject, &whole);
    struct raster_pipeline unclipped;
    draw->state = &state;
    draw->viewport = raster_viewport_of(draw, 0);
    draw->clips_depth &= obstacle < DEPTH_CLIPPING;
    if (obstacle == CLIP_DISTANCES) {
        unclipped = *draw->pipeline;
        unclipped.clip_distance_count = 0;
        draw->pipeline = &unclipped;
    }
    struct probe probe = probe_primitive(subject);
    *draw = real;
    return probe;
}

static pw_outcome outcome_of(const struct subject *subject) {
    const struct raster_added *added = subject->added;
    if (added->is_clipped || added->is_culled) {
        return added->is_clipped ? PW_OUTCOME_CLIPPED : PW_OUTCOME_CULLED;
    }
    if (subject->geometry->store->triangles.count > added->first_triangle) {
        return PW_OUTCOME_DRAWN;
    }
    return probe_without(subject, CULLING_AND_SCISSOR).has_triangles ? PW_OUTCOME_SCISSORED
                                                                     : PW_OUTCOME_MISSED;
}

static pw_primitive describe(const struct subject *subject, struct raster_values vertices[3]) {
    const struct raster_geometry *geometry = subject->geometry;
    pw_primitive primitive = {
        .pass = pass_of(subject)->execution->pass,
        .draw = geometry->draw.source->number,
        .instance = subject->added->piece->base_instance + subject->added->instance,
        .id = id_of(subject),
        .outcome = outcome_of(subject),
        .vertex_count = geometry->draw.corner_count,
    };
    for (uint32_t i = 0; i < primitive.vertex_count; i++) {
        vertices[i].count = 0;
        raster_list_vertex(&vertices[i], geometry, subject->slots[i]);
        primitive.vertex_ids[i] = geometry->vertex_ids[subject->slots[i]];
        primitive.vertices[i] = (pw_stage_values){vertices[i].items, vertices[i].count};
    }
    return primitive;
}

static void add_event(const struct subject *subject, struct raster_event event,
                      const char *reason) {
    struct raster_pass *pass = pass_of(subject);
    struct raster_values vertices[3];
    pw_primitive primitive = describe(subject, vertices);
    for (uint32_t i = 0; i < primitive.vertex_count; i++) {
        primitive.vertices[i] = raster_keep_values(pass, &vertices[i]);
    }
    event.told.primitive = raster_keep(pass, &primitive, sizeof primitive);
    event.draw = subject->added->piece->draw;
    event.piece = (uint32_t)(subject->added->piece - pass->pieces);
    snprintf(event.reason, sizeof event.reason, "%s", reason);
    raster_add_event(pass, &event);
}

// Adds an event for each triangle that covers the pixel. Returns whether there were any.
static bool add_events_for_tile(const struct subject *subject) {
    const struct raster_geometry *geometry = subject->geometry;
    const struct raster_store *store = geometry->store;
    bool has_added = false;
    for (uint32_t i = subject->added->first_triangle; i < store->triangles.count; i++) {
        struct raster_event event = {
            .told.covered_samples = samples_covered_by(subject, i),
            .told.is_front_facing =
                raster_is_front_facing(&geometry->draw, store->triangles.items[i].inverse_area),
            .triangle = {geometry->worker->index, i * sizeof *store->triangles.items},
            .reaches_tile = true,
        };
        if (event.told.covered_samples && is_pixel_inside(subject, geometry->draw.state)) {
            add_event(subject, event, "");
            has_added = true;
        }
    }
    return has_added;
}

static void add_stopped(const struct subject *subject, struct probe probe, pw_outcome outcome,
                        const char *reason) {
    pw_pixel_event told = {.outcome = outcome,
                           .is_front_facing = probe.is_front_facing,
                           .covered_samples = probe.covered_samples};
    add_event(subject, (struct raster_event){told, .has_no_place = !probe.covered_samples}, reason);
}

// Finds which state stopped a primitive that covers the pixel once culling and the scissor are
// gone.
static void blame_state(const struct subject *subject, struct probe probe) {
    const struct raster_draw *draw = &subject->geometry->draw;
    pw_scissor_rect whole;
    struct backend_render_state open = without_obstacles(subject, &whole);
    if (subject->added->is_culled) {
        char reason[96];
        snprintf(reason, sizeof reason, "it is %s on the screen, which makes it a %s face",
                 probe.is_front_facing == draw->front_is_clockwise ? "clockwise"
                                                                   : "counter-clockwise",
                 probe.is_front_facing ? "front" : "back");
        add_stopped(subject, probe, PW_OUTCOME_CULLED, reason);
    } else if (!is_pixel_inside(subject, &open)) {
        add_stopped(subject, probe, PW_OUTCOME_CLIPPED, "the pixel is outside the viewport");
    } else if (!is_pixel_inside(subject, draw->state)) {
        add_stopped(subject, probe, PW_OUTCOME_SCISSORED,
                    "the pixel is outside the scissor rectangle");
    }
}

static void blame_clipping(const struct subject *subject) {
    const struct raster_draw *draw = &subject->geometry->draw;
    bool is_near = false;
    bool is_far = false;
    bool is_behind = true;
    bool is_finite = true;
    for (uint32_t i = 0; i < draw->corner_count; i++) {
        is_near |= position_of(subject, i, 2) < 0;
        is_far |= position_of(subject, i, 2) > position_of(subject, i, 3);
        is_behind &= position_of(subject, i, 3) <= 0;
        for (uint32_t axis = 0; axis < 4; axis++) {
            is_finite &= isfinite(position_of(subject, i, axis)) != 0;
        }
    }
    struct probe probe = {0};
    const char *reason = NULL;
    if (is_behind || !is_finite) {
        reason = is_finite ? "it is behind the eye: w is not above 0" : "a position is not finite";
    } else if (draw->clips_depth && (is_near || is_far) &&
               (probe = probe_without(subject, DEPTH_CLIPPING)).covered_samples) {
        reason = !is_far    ? "z is below 0 here, in front of the near plane"
                 : !is_near ? "z is above w here, past the far plane"
                            : "z is not between 0 and w here";
    } else if (draw->pipeline->clip_distance_count &&
               (probe = probe_without(subject, CLIP_DISTANCES)).covered_samples) {
        reason = "a clip distance is negative here";
    }
    // One primitive that has no place is enough to explain a piece.
    bool *has_told = &subject->geometry->has_told_placeless;
    if (reason && (probe.covered_samples || !*has_told)) {
        *has_told |= !probe.covered_samples;
        add_stopped(subject, probe, PW_OUTCOME_CLIPPED, reason);
    }
}

// This is false for most of a mesh, which then need not be probed.
static bool may_be_near_pixel(const struct subject *subject) {
    const struct raster_geometry *geometry = subject->geometry;
    const struct raster_draw *draw = &geometry->draw;
    const pw_origin *at = &pass_of(subject)->inspection->asked->pixel;
    if (raster_layer_of(geometry, subject->slots[0]) != at->z) {
        return false;
    }
    if (draw->corner_count == 1 || raster_writes_row(draw->pipeline, VERTEX_ROW_VIEWPORT)) {
        return true;
    }
    const int32_t pixel[2] = {(int32_t)at->x, (int32_t)at->y};
    uint32_t shared_sides = UINT32_MAX;
    for (uint32_t i = 0; i < draw->corner_count; i++) {
        uint32_t vertex = subject->slots[i] * draw->pipeline->vertex_cells;
        const union raster_cell *cell =
            &geometry->store->cells.items[geometry->first_cell + vertex];
        uint32_t sides = 0;
        for (int axis = 0; axis < 2 && cell->x != RASTER_OUTSIDE; axis++) {
            int32_t distance = (cell->integers[axis] >> RASTER_SUBPIXEL_BITS) - pixel[axis];
            sides |= (uint32_t)((distance < -1) | (distance > 1) << 1) << 2 * axis;
        }
        shared_sides &= sides;
    }
    return shared_sides == 0;
}

static void explain_pixel(const struct subject *subject) {
    if (!may_be_near_pixel(subject) || add_events_for_tile(subject)) {
        return;
    }
    struct probe probe = probe_without(subject, CULLING_AND_SCISSOR);
    if (probe.covered_samples) {
        blame_state(subject, probe);
    } else {
        blame_clipping(subject);
    }
}

static uint32_t count_told(const struct raster_geometry *geometry, const struct raster_piece *piece,
                           uint32_t instance) {
    const pw_inspection *asked = geometry->worker->pass->inspection->asked;
    uint64_t earlier = (uint64_t)instance * piece->instance_size + piece->first_primitive_id;
    bool has_room = asked->primitive_handler && earlier < asked->primitive_limit;
    return has_room ? MINIMUM(asked->primitive_limit - (uint32_t)earlier, geometry->primitive_count)
                    : 0;
}

uint32_t raster_count_inspected_primitives(const struct raster_geometry *geometry,
                                           const struct raster_piece *piece, uint32_t instance) {
    return geometry->worker->pass->inspection->has_pixel ? geometry->primitive_count
                                                         : count_told(geometry, piece, instance);
}

void raster_inspect_primitive(struct raster_geometry *geometry, const struct raster_added *added) {
    const uint32_t *slots = &geometry->slots[(size_t)added->index * geometry->draw.corner_count];
    struct subject subject = {geometry, added, slots};
    struct raster_pass *pass = pass_of(&subject);
    if (added->index < count_told(geometry, added->piece, added->instance)) {
        struct raster_values vertices[3];
        pw_primitive primitive = describe(&subject, vertices);
        RASTER_CALL_HANDLER(pass, primitive_handler, &primitive);
    }
    if (pass->inspection->has_pixel) {
        explain_pixel(&subject);
    }
}
