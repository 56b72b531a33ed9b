// Reads an attribute's integers, each of which corrects a prediction from the values before it.
//
// Products are unsigned, so that those of damaged data wrap around.
#include "scene/model/draco/decoder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define UNKNOWN "its prediction is of an unknown kind"

enum method {
    METHOD_DIFFERENCE = 0,
    METHOD_PARALLELOGRAM = 1,
    METHOD_PARALLELOGRAMS = 4,
    METHOD_UV = 5,
    METHOD_NORMAL = 6,
    METHOD_NONE = 254,
};

enum {
    TRANSFORM_WRAP = 1,
    TRANSFORM_OCTAHEDRON = 3,
    MOST_PARALLELOGRAMS = 4,
};

struct predictor {
    struct draco_decoder *decoder;
    struct integer_values result;
    enum method method;
    bool is_octahedral;
    int64_t lowest, highest; // Of the values. The middle of the octahedron is half of the highest.
    // For each number of parallelograms, which to leave out. Or, in the first, which normals to
    // flip.
    struct draco_ans flags[MOST_PARALLELOGRAMS];
    bool *orientations; // Of the faces in UV space, from the last.
    uint32_t orientation_count;
};

struct vector {
    uint64_t x, y, z;
};

static const int32_t *get_value(const struct integer_values *from, uint32_t index) {
    return from->values + (size_t)index * from->width;
}

// The next corner of a vertex: to the left from `first`, and then to the right if it is open.
static uint32_t go_round(const struct corner_table *table, uint32_t first, uint32_t corner,
                         bool *has_turned) {
    corner = *has_turned ? swing_right(table, corner) : swing_left(table, corner);
    if (corner == NO_CORNER && !*has_turned) {
        *has_turned = true;
        return swing_right(table, first);
    }
    return corner == first ? NO_CORNER : corner;
}

// Completes the face across from the corner, if its three values come before `index`.
static bool complete_parallelogram(const struct integer_values *from, uint32_t index,
                                   uint32_t corner, int32_t *predicted) {
    uint32_t across = from->order->table->opposite[corner];
    const int32_t *values[3];
    for (int side = 0; side < 3; side++, across = next_corner(across)) {
        if (across == NO_CORNER || value_at_corner(from->order, across) >= index) {
            return false;
        }
        values[side] = get_value(from, value_at_corner(from->order, across));
    }
    for (uint32_t part = 0; part < from->width; part++) {
        predicted[part] = (int32_t)((int64_t)values[1][part] + values[2][part] - values[0][part]);
    }
    return true;
}

static void average_parallelograms(struct predictor *predictor, uint32_t index,
                                   int32_t *predicted) {
    const struct integer_values *from = &predictor->result;
    int32_t candidates[MOST_PARALLELOGRAMS][DRACO_WIDEST_ATTRIBUTE];
    uint32_t count = 0;
    bool has_turned = false;
    uint32_t first = from->order->corners[index];
    for (uint32_t corner = first; corner != NO_CORNER && count < MOST_PARALLELOGRAMS;
         corner = go_round(from->order->table, first, corner, &has_turned)) {
        count += complete_parallelogram(from, index, corner, candidates[count]);
    }
    uint32_t totals[DRACO_WIDEST_ATTRIBUTE] = {0};
    int32_t used = 0;
    for (uint32_t candidate = 0; candidate < count; candidate++) {
        bool is_used = !draco_read_flag(&predictor->flags[count - 1]);
        for (uint32_t part = 0; is_used && part < from->width; part++) {
            totals[part] += candidates[candidate][part];
        }
        used += is_used;
    }
    for (uint32_t part = 0; used > 0 && part < from->width; part++) {
        predicted[part] = (int32_t)totals[part] / used;
    }
}

static struct vector edge_between(const struct draco_decoder *decoder, uint32_t from, uint32_t to) {
    const struct integer_values *positions = &decoder->positions;
    const int32_t *start = get_value(positions, value_at_corner(positions->order, from));
    const int32_t *end = get_value(positions, value_at_corner(positions->order, to));
    return (struct vector){(int64_t)end[0] - start[0], (int64_t)end[1] - start[1],
                           (int64_t)end[2] - start[2]};
}

static uint64_t dot(struct vector a, struct vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static uint64_t square_root(uint64_t number) {
    return (uint64_t)sqrtl(number);
}

// Gives the face the same shape in UV space as it has in space, from the two corners that are
// known.
static void predict_uv(struct predictor *predictor, uint32_t index, int32_t *predicted) {
    const struct integer_values *from = &predictor->result;
    uint32_t tip = from->order->corners[index];
    uint32_t next = value_at_corner(from->order, next_corner(tip));
    uint32_t previous = value_at_corner(from->order, previous_corner(tip));
    if (next >= index) {
        return;
    }
    const int32_t *start = get_value(from, next);
    const int32_t *end = get_value(from, previous);
    memcpy(predicted, start, 2 * sizeof *start);
    struct vector base = edge_between(predictor->decoder, next_corner(tip), previous_corner(tip));
    int64_t base_squared = (int64_t)dot(base, base);
    if (previous >= index || base_squared <= 0 || (start[0] == end[0] && start[1] == end[1])) {
        return;
    }
    struct vector side = edge_between(predictor->decoder, next_corner(tip), tip);
    uint64_t along = dot(base, side);
    struct vector height = {side.x - (int64_t)(base.x * along) / base_squared,
                            side.y - (int64_t)(base.y * along) / base_squared,
                            side.z - (int64_t)(base.z * along) / base_squared};
    uint64_t across = square_root(dot(height, height) * base_squared);
    draco_require(predictor->decoder, predictor->orientation_count > 0, "its UVs are cut short");
    across = predictor->orientations[--predictor->orientation_count] ? across : -across;
    uint64_t u = (int64_t)end[0] - start[0];
    uint64_t v = (int64_t)end[1] - start[1];
    predicted[0] = (int32_t)((int64_t)((uint64_t)start[0] * base_squared + u * along + v * across) /
                             base_squared);
    predicted[1] = (int32_t)((int64_t)((uint64_t)start[1] * base_squared + v * along - u * across) /
                             base_squared);
}

// The normals of the faces around the vertex, weighted by their areas.
static void predict_normal(struct predictor *predictor, uint32_t index, int32_t *predicted) {
    const struct value_order *order = predictor->result.order;
    struct vector sum = {0};
    bool has_turned = false;
    uint32_t first = order->corners[index];
    for (uint32_t corner = first; corner != NO_CORNER;
         corner = go_round(order->table, first, corner, &has_turned)) {
        struct vector a = edge_between(predictor->decoder, corner, next_corner(corner));
        struct vector b = edge_between(predictor->decoder, corner, previous_corner(corner));
        sum = (struct vector){sum.x + a.y * b.z - a.z * b.y, sum.y + a.z * b.x - a.x * b.z,
                              sum.z + a.x * b.y - a.y * b.x};
    }
    int64_t normal[3] = {(int64_t)sum.x, (int64_t)sum.y, (int64_t)sum.z};
    uint64_t size = 0;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t part = normal[axis] < 0 ? -(uint64_t)normal[axis] : (uint64_t)normal[axis];
        size += MINIMUM(part, (uint64_t)INT64_MAX - size);
    }
    for (int axis = 0; axis < 3 && size >> 29 > 0; axis++) {
        normal[axis] /= (int64_t)(size >> 29);
    }
    draco_fold_normal(normal, draco_read_flag(&predictor->flags[0]), predictor->highest / 2,
                      predicted);
}

static void read_range(struct predictor *predictor) {
    struct draco_decoder *decoder = predictor->decoder;
    int32_t first = (int32_t)draco_read_integer(decoder, 4);
    int32_t second = (int32_t)draco_read_integer(decoder, 4);
    predictor->lowest = predictor->is_octahedral ? 0 : first;
    predictor->highest = predictor->is_octahedral ? (int64_t)first - 1 : second;
    draco_require(decoder, predictor->lowest <= predictor->highest, "a range of values is empty");
}

// Each flag says that a face is turned as the one before is.
static void read_orientations(struct predictor *predictor) {
    struct draco_decoder *decoder = predictor->decoder;
    predictor->orientation_count = draco_read_integer(decoder, 4);
    draco_require(decoder, predictor->orientation_count <= predictor->result.order->count,
                  "it has too many UVs");
    predictor->orientations = draco_allocate(decoder, predictor->orientation_count, sizeof(bool));
    struct draco_ans flags = draco_begin_flags(decoder);
    bool orientation = true;
    for (uint32_t index = 0; index < predictor->orientation_count; index++) {
        orientation = orientation == draco_read_flag(&flags);
        predictor->orientations[index] = orientation;
    }
}

static void read_parameters(struct predictor *predictor) {
    struct draco_decoder *decoder = predictor->decoder;
    enum method method = predictor->method;
    bool is_pair = predictor->result.width == 2;
    bool has_faces = predictor->result.order->table != NULL;
    bool has_shape = has_faces && is_pair && decoder->positions.values;
    draco_require(
        decoder,
        (is_pair || !predictor->is_octahedral) &&
            (method == METHOD_DIFFERENCE || (method == METHOD_UV && has_shape) ||
             (method == METHOD_NORMAL && has_shape && predictor->is_octahedral) ||
             ((method == METHOD_PARALLELOGRAM || method == METHOD_PARALLELOGRAMS) && has_faces)),
        UNKNOWN);
    for (int index = 0; method == METHOD_PARALLELOGRAMS && index < MOST_PARALLELOGRAMS; index++) {
        if (draco_read_varint(decoder) > 0) {
            predictor->flags[index] = draco_begin_flags(decoder);
        }
    }
    if (method == METHOD_UV) {
        read_orientations(predictor);
    }
    read_range(predictor);
    if (method == METHOD_NORMAL) {
        predictor->flags[0] = draco_begin_flags(decoder);
    }
}

// Where a method has nothing to go by, the prediction is the value before.
static void restore_value(struct predictor *predictor, uint32_t index) {
    const struct integer_values *result = &predictor->result;
    int32_t predicted[DRACO_WIDEST_ATTRIBUTE] = {0};
    if (index > 0) {
        memcpy(predicted, get_value(result, index - 1), result->width * sizeof *predicted);
    }
    if (predictor->method == METHOD_PARALLELOGRAM) {
        complete_parallelogram(result, index, result->order->corners[index], predicted);
    } else if (predictor->method == METHOD_PARALLELOGRAMS) {
        average_parallelograms(predictor, index, predicted);
    } else if (predictor->method == METHOD_UV) {
        predict_uv(predictor, index, predicted);
    } else if (predictor->method == METHOD_NORMAL) {
        predict_normal(predictor, index, predicted);
    }
    int32_t *value = result->values + (size_t)index * result->width;
    if (predictor->is_octahedral) {
        draco_correct_normal(predicted, predictor->highest / 2, value);
        return;
    }
    int64_t span = predictor->highest - predictor->lowest + 1;
    for (uint32_t part = 0; part < result->width; part++) {
        int64_t sum =
            CLAMP((int64_t)predicted[part], predictor->lowest, predictor->highest) + value[part];
        value[part] = (int32_t)(sum > predictor->highest  ? sum - span
                                : sum < predictor->lowest ? sum + span
                                                          : sum);
    }
}

static uint32_t *read_corrections(struct draco_decoder *decoder, size_t count, uint32_t width) {
    if (draco_read_integer(decoder, 1) > 0) {
        return draco_read_symbols(decoder, count, width);
    }
    uint32_t size = draco_read_integer(decoder, 1);
    draco_require(decoder, size <= sizeof(uint32_t), "its integers are too wide");
    uint32_t *numbers = draco_allocate(decoder, count * width, sizeof *numbers);
    for (size_t index = 0; index < count * width; index++) {
        numbers[index] = draco_read_integer(decoder, size);
    }
    return numbers;
}

struct integer_values draco_read_integers(struct draco_decoder *decoder,
                                          const struct value_order *order, uint32_t width) {
    struct predictor predictor = {decoder, {order, width}, draco_read_integer(decoder, 1)};
    uint32_t transform =
        predictor.method == METHOD_NONE ? TRANSFORM_WRAP : draco_read_integer(decoder, 1);
    draco_require(decoder, transform == TRANSFORM_WRAP || transform == TRANSFORM_OCTAHEDRON,
                  UNKNOWN);
    predictor.is_octahedral = transform == TRANSFORM_OCTAHEDRON;
    uint32_t *numbers = read_corrections(decoder, order->count, width);
    // The corrections of normals are never negative. All others have their sign in the lowest bit.
    for (size_t index = 0; !predictor.is_octahedral && index < (size_t)order->count * width;
         index++) {
        numbers[index] = numbers[index] >> 1 ^ -(numbers[index] & 1);
    }
    predictor.result.values = (int32_t *)numbers;
    if (predictor.method != METHOD_NONE) {
        read_parameters(&predictor);
        for (uint32_t index = 0; index < order->count; index++) {
            restore_value(&predictor, index);
        }
    }
    return predictor.result;
}
