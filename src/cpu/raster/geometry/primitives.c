// The general path for one primitive: clipping, and varyings that belong to the primitive.
#include "cpu/raster/geometry/shapes.h"
#include <math.h>
#include <string.h>

enum {
    // Each plane adds one corner to a convex polygon. Rounding can make it add more.
    MAX_POLYGON_CORNERS = 2 * (3 + PLANE_COUNT),
};

// A point of the primitive, in clip space.
struct point {
    double position[4];
    double weights[3]; // Of the primitive's corners.
};

struct polygon {
    struct point corners[MAX_POLYGON_CORNERS];
    uint32_t count;
};

struct primitive {
    struct raster_geometry *geometry;
    const struct raster_draw *draw;
    const uint32_t *slots;
    uint32_t id;
    uint32_t layer;
    struct raster_viewport viewport;
    struct point corners[3];
    uint32_t crossed_planes;
};

static double fixed_value(const struct primitive *primitive, uint32_t row, uint32_t corner) {
    return primitive->geometry->fixed[row].floats[primitive->slots[corner]];
}

// The signed distance to a clip plane. It is not negative on the side that is kept.
static double distance_to(const struct primitive *primitive, uint32_t plane,
                          const struct point *point) {
    const double *position = point->position;
    if (plane == PLANE_EYE) {
        return position[3] - RASTER_SMALLEST_W;
    }
    if (plane < PLANE_GUARD) {
        double distance = plane == PLANE_NEAR ? position[2] : position[3] - position[2];
        return primitive->draw->clips_depth ? distance : 0;
    }
    if (plane < PLANE_USER) {
        uint32_t axis = (plane - PLANE_GUARD) / 2;
        return (plane - PLANE_GUARD) % 2 == 0
                   ? position[axis] - primitive->viewport.guard_low[axis] * position[3]
                   : primitive->viewport.guard_high[axis] * position[3] - position[axis];
    }
    double distance = 0;
    for (uint32_t i = 0; i < primitive->draw->corner_count; i++) {
        distance += point->weights[i] *
                    fixed_value(primitive, VERTEX_ROW_CLIP_DISTANCE + plane - PLANE_USER, i);
    }
    return distance;
}

// Returns false if nothing of the primitive can be seen, or a corner is not finite.
static bool read_corners(struct primitive *primitive) {
    uint32_t plane_count = PLANE_USER + primitive->draw->pipeline->clip_distance_count;
    uint32_t shared_planes = UINT32_MAX;
    for (uint32_t i = 0; i < primitive->draw->corner_count; i++) {
        struct point *corner = &primitive->corners[i];
        *corner = (struct point){0};
        corner->weights[i] = 1;
        double sum = 0;
        for (uint32_t axis = 0; axis < 4; axis++) {
            corner->position[axis] = fixed_value(primitive, VERTEX_ROW_POSITION + axis, i);
            sum += corner->position[axis];
        }
        uint32_t outside = 0;
        for (uint32_t plane = 0; plane < plane_count; plane++) {
            double distance = distance_to(primitive, plane, corner);
            outside |= distance < 0 ? 1U << plane : 0;
            sum += distance;
        }
        if (!isfinite(sum)) {
            return false;
        }
        shared_planes &= outside;
        primitive->crossed_planes |= outside;
    }
    return shared_planes == 0;
}

// Between huge coordinates of opposite signs, rounding can miss the guard band altogether.
static void place_on_guard(const struct raster_viewport *viewport, uint32_t side,
                           struct point *point) {
    const float *bounds = side % 2 == 0 ? viewport->guard_low : viewport->guard_high;
    point->position[side / 2] = bounds[side / 2] * point->position[3];
}

// The cut is always measured from the inside point, so that two triangles cut their common edge at
// the same place.
static struct point cut(const struct primitive *primitive, uint32_t plane,
                        const struct point *inside, const struct point *outside) {
    double inside_distance = distance_to(primitive, plane, inside);
    double outside_distance = distance_to(primitive, plane, outside);
    double far_share = inside_distance / (inside_distance - outside_distance);
    double near_share = outside_distance / (outside_distance - inside_distance);
    struct point point;
    for (int i = 0; i < 4; i++) {
        point.position[i] = near_share * inside->position[i] + far_share * outside->position[i];
    }
    for (int i = 0; i < 3; i++) {
        point.weights[i] = near_share * inside->weights[i] + far_share * outside->weights[i];
    }
    if (plane >= PLANE_GUARD && plane < PLANE_USER) {
        place_on_guard(&primitive->viewport, plane - PLANE_GUARD, &point);
    }
    return point;
}

static void clip_polygon(const struct primitive *primitive, uint32_t plane,
                         struct polygon *polygon) {
    struct point kept[MAX_POLYGON_CORNERS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < polygon->count && count + 2 <= MAX_POLYGON_CORNERS; i++) {
        const struct point *from = &polygon->corners[i];
        const struct point *to = &polygon->corners[(i + 1) % polygon->count];
        double from_distance = distance_to(primitive, plane, from);
        double to_distance = distance_to(primitive, plane, to);
        if (from_distance >= 0) {
            kept[count++] = *from;
        }
        if (from_distance > 0 && to_distance < 0) {
            kept[count++] = cut(primitive, plane, from, to);
        } else if (from_distance < 0 && to_distance > 0) {
            kept[count++] = cut(primitive, plane, to, from);
        }
    }
    memcpy(polygon->corners, kept, count * sizeof *kept);
    polygon->count = count;
}

// The eye plane comes last: the other planes nearly always leave it nothing to clip, and a point
// cut there is too far away to be cut again precisely.
static uint32_t take_plane(uint32_t *planes) {
    uint32_t others = *planes & ~(1U << PLANE_EYE);
    uint32_t plane = others ? (uint32_t)__builtin_ctz(others) : PLANE_EYE;
    *planes &= ~(1U << plane);
    return plane;
}

static bool clip_line(const struct primitive *primitive, struct point ends[2]) {
    for (uint32_t planes = primitive->crossed_planes; planes;) {
        uint32_t plane = take_plane(&planes);
        double distances[2] = {distance_to(primitive, plane, &ends[0]),
                               distance_to(primitive, plane, &ends[1])};
        int out = distances[1] < 0;
        if (distances[!out] < 0) {
            return false;
        }
        if (distances[out] < 0) {
            ends[out] = cut(primitive, plane, &ends[!out], &ends[out]);
        }
    }
    return true;
}

// The same arithmetic as `project` in vertices_simd.c.
static union raster_cell project(const struct primitive *primitive, const struct point *point) {
    const struct raster_viewport *viewport = &primitive->viewport;
    float w = (float)point->position[3];
    union raster_cell cell = {.inverse_w = 1 / w};
    for (int axis = 0; axis < 2; axis++) {
        float screen = (float)point->position[axis] * cell.inverse_w * viewport->scale[axis] +
                       viewport->offset[axis];
        screen = CLAMP(screen, RASTER_GUARD_LOW * RASTER_PIXEL, RASTER_GUARD_HIGH * RASTER_PIXEL);
        cell.integers[axis] = (int32_t)rintf(screen);
    }
    cell.z = (float)point->position[2] / w * viewport->scale[2] + viewport->offset[2];
    return cell;
}

static const float *varyings_of(const struct primitive *primitive, uint32_t corner) {
    const struct raster_geometry *geometry = primitive->geometry;
    uint32_t vertex = primitive->slots[corner] * primitive->draw->pipeline->vertex_cells;
    return (const float *)&geometry->store->cells.items[geometry->first_cell + vertex + 1];
}

static float mix_varying(const struct primitive *primitive, const struct point *point,
                         uint32_t index) {
    const struct raster_varying *varying = &primitive->draw->pipeline->varyings.items[index];
    double value = 0;
    for (uint32_t i = 0; i < primitive->draw->corner_count; i++) {
        double weight = point->weights[i];
        if (weight == 0) {
            continue;
        }
        if (varying->interpolation == IR_INTERPOLATE_LINEAR) {
            weight *= primitive->corners[i].position[3] / point->position[3];
        }
        value +=
            weight * (varying->source == SOURCE_BARYCENTRIC ? (float)(varying->component == i)
                                                            : varyings_of(primitive, i)[index]);
    }
    return (float)value;
}

// Stores a vertex at `position` with the varyings of `point`, and returns its cell.
static uint32_t add_vertex(const struct primitive *primitive, const struct point *point,
                           union raster_cell position) {
    const struct raster_pipeline *pipeline = primitive->draw->pipeline;
    struct raster_store *store = primitive->geometry->store;
    uint32_t cell = store->cells.count;
    store->cells.count += pipeline->vertex_cells;
    store->cells.items[cell] = position;
    float *values = (float *)&store->cells.items[cell + 1];
    // Flat varyings keep this copy: the bits of the first corner.
    memcpy(values, varyings_of(primitive, 0), (pipeline->vertex_cells - 1) * sizeof position);
    bool is_first_corner = point->weights[1] == 0 && point->weights[2] == 0;
    for (uint32_t i = 0; i < pipeline->varyings.count; i++) {
        const struct raster_varying *varying = &pipeline->varyings.items[i];
        if (is_first_corner && varying->source == SOURCE_VERTEX_OUTPUT) {
            continue;
        }
        if (varying->source == SOURCE_PRIMITIVE_ID) {
            memcpy(&values[i], &primitive->id, sizeof *values);
        } else if (varying->source == SOURCE_LATER_CORNER) {
            uint32_t corner = MINIMUM(varying->corner, primitive->draw->corner_count - 1);
            memcpy(&values[i], &varyings_of(primitive, corner)[i], sizeof *values);
        } else if (varying->source == SOURCE_POINT_COORD) {
            values[i] = 0;
        } else if (varying->interpolation != IR_INTERPOLATE_FLAT) {
            values[i] = mix_varying(primitive, point, i);
        }
    }
    return cell;
}

static struct raster_destination destination_of(const struct primitive *primitive,
                                                bool is_front_facing) {
    return (struct raster_destination){primitive->geometry, primitive->viewport.box,
                                       primitive->layer, is_front_facing};
}

static void add_triangle(const struct raster_destination *to, const uint32_t corners[3]) {
    const union raster_cell *cells = to->geometry->store->cells.items;
    struct raster_box extent;
    for (int axis = 0; axis < 2; axis++) {
        int32_t a = cells[corners[0]].integers[axis];
        int32_t b = cells[corners[1]].integers[axis];
        int32_t c = cells[corners[2]].integers[axis];
        extent.minimum[axis] = MINIMUM(a, MINIMUM(b, c));
        extent.maximum[axis] = MAXIMUM(a, MAXIMUM(b, c));
    }
    float area = (float)raster_area_of(&cells[corners[0]], &cells[corners[1]], &cells[corners[2]]);
    if (area != 0 && raster_place_extent(to, extent)) {
        raster_store_triangle(to, corners, area);
    }
}

static void add_point(const struct primitive *primitive) {
    const struct point *point = &primitive->corners[0];
    struct raster_destination to = destination_of(primitive, true);
    uint32_t centre = add_vertex(primitive, point, project(primitive, point));
    CPU_SIMD_SELECT(raster_add_point)(&to, centre, primitive->slots[0]);
}

static void add_line(const struct primitive *primitive, uint32_t first, uint32_t second,
                     bool is_front_facing) {
    struct point ends[2] = {primitive->corners[first], primitive->corners[second]};
    if (clip_line(primitive, ends)) {
        struct raster_destination to = destination_of(primitive, is_front_facing);
        uint32_t start = add_vertex(primitive, &ends[0], project(primitive, &ends[0]));
        uint32_t end = add_vertex(primitive, &ends[1], project(primitive, &ends[1]));
        CPU_SIMD_SELECT(raster_add_line)(&to, start, end);
    }
}

static pw_outcome add_polygon(const struct primitive *primitive) {
    struct polygon polygon;
    memcpy(polygon.corners, primitive->corners, sizeof primitive->corners);
    polygon.count = 3;
    for (uint32_t planes = primitive->crossed_planes; planes;) {
        clip_polygon(primitive, take_plane(&planes), &polygon);
    }
    union raster_cell positions[MAX_POLYGON_CORNERS];
    int64_t area = 0;
    for (uint32_t i = 0; i < polygon.count; i++) {
        positions[i] = project(primitive, &polygon.corners[i]);
        area += i >= 2 ? raster_area_of(&positions[0], &positions[i - 1], &positions[i]) : 0;
    }
    bool is_front_facing = raster_is_front_facing(primitive->draw, (float)area);
    if (area == 0 || raster_is_culled(primitive->draw, is_front_facing)) {
        return polygon.count == 0 ? PW_OUTCOME_CLIPPED
               : area == 0        ? PW_OUTCOME_MISSED
                                  : PW_OUTCOME_CULLED;
    }
    if (primitive->draw->state->fill_mode == PW_TRIANGLE_FILL_MODE_LINES) {
        for (uint32_t i = 0; i < 3; i++) {
            add_line(primitive, i, (i + 1) % 3, is_front_facing);
        }
        return PW_OUTCOME_DRAWN;
    }
    struct raster_destination to = destination_of(primitive, is_front_facing);
    uint32_t cells[MAX_POLYGON_CORNERS];
    for (uint32_t i = 0; i < polygon.count; i++) {
        cells[i] = add_vertex(primitive, &polygon.corners[i], positions[i]);
        // Snapping can turn a sliver of the fan inside out.
        if (i >= 2 &&
            (raster_area_of(&positions[0], &positions[i - 1], &positions[i]) > 0) == (area > 0)) {
            add_triangle(&to, (uint32_t[]){cells[0], cells[i - 1], cells[i]});
        }
    }
    return PW_OUTCOME_DRAWN;
}

static bool is_beyond_a_side(const struct primitive *primitive) {
    uint32_t shared_sides = UINT32_MAX;
    for (uint32_t i = 0; i < primitive->draw->corner_count; i++) {
        const double *position = primitive->corners[i].position;
        shared_sides &= (position[0] < -position[3]) | (position[0] > position[3]) << 1 |
                        (position[1] < -position[3]) << 2 | (position[1] > position[3]) << 3;
    }
    return shared_sides != 0;
}

// A wide point can reach into the view from beyond a side, and is then not counted as clipped.
static pw_outcome add_shape(struct primitive *primitive) {
    if (!read_corners(primitive)) {
        return PW_OUTCOME_CLIPPED;
    }
    const struct raster_store *store = primitive->geometry->store;
    uint32_t triangles_before = store->triangles.count;
    pw_outcome outcome = PW_OUTCOME_DRAWN;
    if (primitive->draw->corner_count == 1) {
        add_point(primitive);
    } else if (primitive->draw->corner_count == 2) {
        add_line(primitive, 0, 1, true);
    } else {
        outcome = add_polygon(primitive);
    }
    bool is_gone = store->triangles.count == triangles_before;
    return is_gone && is_beyond_a_side(primitive) ? PW_OUTCOME_CLIPPED : outcome;
}

bool raster_add_primitive(struct raster_geometry *geometry, const uint32_t *slots,
                          uint32_t primitive_id) {
    const struct raster_draw *draw = &geometry->draw;
    uint32_t most_cells = MAX_POLYGON_CORNERS * draw->pipeline->vertex_cells;
    if (!RASTER_RESERVE(&geometry->store->cells, most_cells) ||
        !raster_reserve_triangles(geometry, MAX_POLYGON_CORNERS)) {
        return false;
    }
    struct primitive primitive = {
        .geometry = geometry,
        .draw = draw,
        .slots = slots,
        .id = primitive_id,
        .layer = raster_layer_of(geometry, slots[0]),
        .viewport = draw->viewport,
    };
    if (raster_writes_row(draw->pipeline, VERTEX_ROW_VIEWPORT)) {
        uint32_t index = geometry->fixed[VERTEX_ROW_VIEWPORT].integers[slots[0]];
        primitive.viewport = raster_viewport_of(draw, index);
    }
    pw_outcome outcome = add_shape(&primitive);
    geometry->worker->counters[PW_COUNTER_CULLED_PRIMITIVES] += outcome == PW_OUTCOME_CULLED;
    geometry->worker->counters[PW_COUNTER_CLIPPED_PRIMITIVES] += outcome == PW_OUTCOME_CLIPPED;
    return true;
}
