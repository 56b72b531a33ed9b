// Interpolates the transforms of moving instances, and bounds their motion.
#include "cpu/rays/motion.h"

#include "cpu/rays/boxes.h"
#include <string.h>

union transform {
    float matrix[12];
    pw_component_transform components;
    float floats[16];
};

bool ray_find_moment(const pw_motion_range *motion, uint32_t keyframe_count, float time,
                     struct ray_moment *moment) {
    float last = (float)(keyframe_count - 1);
    float place = (time - motion->start_time) / (motion->end_time - motion->start_time) * last;
    place = place > 0 ? MINIMUM(place, last) : 0; // A range of no length gives a NaN.
    moment->earlier = MINIMUM((uint32_t)place, keyframe_count - 1);
    moment->later = MINIMUM(moment->earlier + 1, keyframe_count - 1);
    moment->weight = place - (float)moment->earlier;
    return !(time < motion->start_time &&
             motion->start_border_mode == PW_MOTION_BORDER_MODE_VANISH) &&
           !(time > motion->end_time && motion->end_border_mode == PW_MOTION_BORDER_MODE_VANISH);
}

// The part of a component transform that applies before the rotation: scale, shear and pivot.
static void write_scaling(const pw_component_transform *from, float matrix[12]) {
    const float columns[4][3] = {{from->scale[0], 0, 0},
                                 {from->shear[0], from->scale[1], 0},
                                 {from->shear[1], from->shear[2], from->scale[2]},
                                 {from->pivot[0], from->pivot[1], from->pivot[2]}};
    memcpy(matrix, columns, sizeof columns);
}

// The quaternion may have any length.
static void compose(const pw_component_transform *from, float matrix[12]) {
    float x = from->rotation[0];
    float y = from->rotation[1];
    float z = from->rotation[2];
    float w = from->rotation[3];
    float s = 2 / (x * x + y * y + z * z + w * w);
    const float rotation[4][3] = {
        {1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
        {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
        {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}};
    float scaling[12];
    write_scaling(from, scaling);
    for (size_t column = 0; column < 4; column++) {
        ray_transform_point((const float *)rotation, &scaling[3 * column], &matrix[3 * column]);
    }
    for (int axis = 0; axis < 3; axis++) {
        matrix[9 + axis] += from->translation[axis];
    }
}

static const union transform *keyframe_of(struct ray_structure structure,
                                          const struct ray_instance *instance, uint32_t keyframe) {
    return ray_array_element(structure, structure.header->transforms, sizeof(union transform),
                             (uint64_t)instance->input.first_transform + keyframe);
}

static bool has_components(struct ray_structure structure) {
    return structure.header->transform_type == PW_TRANSFORM_TYPE_COMPONENT;
}

// Of the two quaternions for a rotation, the one nearer to `other` turns the short way to it.
static void face_rotation(float rotation[4], const float other[4]) {
    float cosine = 0;
    for (int i = 0; i < 4; i++) {
        cosine += rotation[i] * other[i];
    }
    for (int i = 0; i < 4 && cosine < 0; i++) {
        rotation[i] = -rotation[i];
    }
}

static bool interpolate(struct ray_structure structure, const struct ray_instance *instance,
                        float time, float to_world[12]) {
    struct ray_moment moment;
    if (!ray_find_moment(&instance->input.motion, instance->input.transform_count, time, &moment)) {
        return false;
    }
    const union transform *earlier = keyframe_of(structure, instance, moment.earlier);
    const union transform *later = keyframe_of(structure, instance, moment.later);
    if (!earlier || !later) {
        return false;
    }
    union transform mixed = *later;
    if (has_components(structure)) {
        face_rotation(mixed.components.rotation, earlier->components.rotation);
    }
    for (size_t i = 0; i < COUNT_OF(mixed.floats); i++) {
        mixed.floats[i] =
            earlier->floats[i] + (mixed.floats[i] - earlier->floats[i]) * moment.weight;
    }
    if (has_components(structure)) {
        compose(&mixed.components, to_world);
    } else {
        memcpy(to_world, mixed.matrix, sizeof mixed.matrix);
    }
    return true;
}

bool ray_place_instance(struct ray_structure structure, const struct ray_instance *instance,
                        float time, float to_world[12], float to_object[12]) {
    if (instance->input.transform_count > 0) {
        return interpolate(structure, instance, time, to_world) && ray_invert(to_world, to_object);
    }
    memcpy(to_world, instance->input.to_world, sizeof instance->input.to_world);
    memcpy(to_object, instance->to_object, sizeof instance->to_object);
    return true;
}

static struct ray_box transform_box(const float matrix[12], const struct ray_box *box) {
    struct ray_box result = ray_empty_box();
    for (int corner = 0; corner < 8; corner++) {
        float point[3];
        float moved[3];
        ray_box_corner(box, corner, point);
        ray_transform_point(matrix, point, moved);
        ray_add_ball(&result, moved, 0);
    }
    return result;
}

// Whatever the rotation, the box stays in a ball about the translation.
static struct ray_box bound_components(const pw_component_transform *from,
                                       const struct ray_box *box) {
    float scaling[12];
    write_scaling(from, scaling);
    struct ray_box scaled = transform_box(scaling, box);
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        double reach = MAXIMUM(-scaled.corners[0][axis], scaled.corners[1][axis]);
        square += reach * reach;
    }
    struct ray_box result = ray_empty_box();
    ray_add_ball(&result, from->translation, (float)sqrt(square));
    return result;
}

struct ray_box ray_bound_instance(struct ray_structure structure,
                                  const struct ray_instance *instance, const struct ray_box *box) {
    struct ray_box result = ray_empty_box();
    if (instance->input.transform_count == 0) {
        return transform_box(instance->input.to_world, box);
    }
    for (uint32_t i = 0; i < instance->input.transform_count; i++) {
        const union transform *keyframe = keyframe_of(structure, instance, i);
        if (!keyframe || !ray_are_finite(keyframe->floats, COUNT_OF(keyframe->floats))) {
            return ray_empty_box();
        }
        struct ray_box placed = has_components(structure)
                                    ? bound_components(&keyframe->components, box)
                                    : transform_box(keyframe->matrix, box);
        ray_add_box(&result, &placed);
    }
    return result;
}
