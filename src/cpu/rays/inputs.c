// Converts a descriptor's primitives and instances to the form in which a structure holds them, and
// finds their defects.
#include "cpu/rays/inputs.h"

#include "cpu/rays/boxes.h"
#include "cpu/rays/motion.h"
#include <string.h>

// ---- Primitives

// The weights, in sixths, of a segment's control points in each point of the same cubic Bézier.
static const int8_t *bezier_weights(const pw_geometry_descriptor *geometry) {
    static const int8_t weights[][2][16] = {
        [PW_CURVE_BASIS_BSPLINE] = {{3, 3, 0, 0, 1, 5, 0, 0, 0, 5, 1, 0, 0, 3, 3, 0},
                                    {1, 4, 1, 0, 0, 4, 2, 0, 0, 2, 4, 0, 0, 1, 4, 1}},
        [PW_CURVE_BASIS_CATMULL_ROM] = {{0}, {0, 6, 0, 0, -1, 6, 1, 0, 0, 1, 6, -1, 0, 0, 6, 0}},
        [PW_CURVE_BASIS_LINEAR] = {{6, 0, 0, 0, 4, 2, 0, 0, 2, 4, 0, 0, 0, 6, 0, 0}},
        [PW_CURVE_BASIS_BEZIER] = {{6, 0, 0, 0, 2, 4, 0, 0, 0, 4, 2, 0, 0, 0, 6, 0},
                                   {6, 0, 0, 0, 0, 6, 0, 0, 0, 0, 6, 0, 0, 0, 0, 6}},
    };
    return weights[geometry->curve_basis][geometry->segment_control_point_count == 4];
}

static enum ray_defect read_curve(const pw_geometry_descriptor *geometry, uint32_t primitive,
                                  uint32_t keyframe, float *floats) {
    uint64_t first = ray_read_index(geometry, primitive);
    if (first + geometry->segment_control_point_count > geometry->control_point_count) {
        return RAY_DEFECT_VERTEX_INDEX;
    }
    float points[4][4] = {0};
    for (uint32_t i = 0; i < geometry->segment_control_point_count; i++) {
        float radius[4] = {0};
        ray_read_element(geometry->keyframes[keyframe], (first + i) * geometry->stride,
                         geometry->format, points[i]);
        ray_read_element(geometry->radius_keyframes[keyframe],
                         (first + i) * geometry->radius_stride, geometry->radius_format, radius);
        points[i][3] = radius[0];
    }
    const int8_t *weights = bezier_weights(geometry);
    for (int i = 0; i < 16; i++) {
        double sum = 0;
        int row = i - i % 4;
        for (int point = 0; point < 4; point++) {
            sum += (double)weights[row + point] * points[point][i % 4];
        }
        floats[i] = (float)(sum / 6);
    }
    bool is_thick = floats[3] > 0 || floats[7] > 0 || floats[11] > 0 || floats[15] > 0;
    return is_thick ? RAY_NO_DEFECT : RAY_DEFECT_DEGENERATE;
}

enum ray_defect ray_read_primitive(const pw_geometry_descriptor *geometry, uint32_t primitive,
                                   uint32_t keyframe, float floats[RAY_MOST_FLOATS]) {
    enum ray_defect defect = (geometry->type == PW_GEOMETRY_TYPE_TRIANGLE ? ray_read_triangle
                              : geometry->type == PW_GEOMETRY_TYPE_CURVE
                                  ? read_curve
                                  : ray_read_box)(geometry, primitive, keyframe, floats);
    return defect == RAY_DEFECT_VERTEX_INDEX ||
                   ray_are_finite(floats, ray_float_count((enum ray_tree_kind)geometry->type))
               ? defect
               : RAY_DEFECT_NOT_FINITE;
}

void ray_bound_primitive(pw_geometry_type type, const float *floats, struct ray_box *box) {
    bool has_radii = type == PW_GEOMETRY_TYPE_CURVE;
    for (uint32_t i = 0; i < ray_float_count((enum ray_tree_kind)type); i += has_radii ? 4 : 3) {
        ray_add_ball(box, &floats[i], has_radii ? fabsf(floats[i + 3]) : 0);
    }
}

// A segment goes on from the one before it if its control points follow that one's.
static bool continues(const pw_geometry_descriptor *curves, uint64_t segment) {
    uint32_t step =
        curves->curve_basis == PW_CURVE_BASIS_BEZIER ? curves->segment_control_point_count - 1 : 1;
    return segment > 0 && segment < curves->primitive_count &&
           ray_read_index(curves, segment) == ray_read_index(curves, segment - 1) + step;
}

uint32_t ray_primitive_flags(const pw_geometry_descriptor *geometry, uint32_t primitive) {
    uint32_t flags = geometry->is_opaque ? RAY_IS_OPAQUE : 0;
    if (geometry->type != PW_GEOMETRY_TYPE_CURVE) {
        return flags;
    }
    // Straight segments meet in an elbow, and the others meet smoothly.
    pw_curve_end_caps joint = geometry->curve_basis == PW_CURVE_BASIS_LINEAR
                                  ? PW_CURVE_END_CAPS_SPHERE
                                  : PW_CURVE_END_CAPS_NONE;
    for (uint32_t end = 0; end < 2; end++) {
        pw_curve_end_caps cap =
            continues(geometry, primitive + end) ? joint : geometry->curve_end_caps;
        flags |= cap << (RAY_CURVE_CAPS_SHIFT + 2 * end);
    }
    return flags | (geometry->curve_type == PW_CURVE_TYPE_FLAT ? RAY_CURVE_IS_FLAT : 0);
}

// ---- Instances

static enum ray_defect bound_instance(const struct cpu_allocation *allocations,
                                      struct ray_structure structure,
                                      struct ray_instance *instance) {
    struct ray_structure inner;
    enum ir_ray_fault fault = ray_open(allocations, instance->input.structure, &inner);
    if (fault != IR_RAY_SOUND) {
        return fault == IR_RAY_NULL_STRUCTURE ? RAY_NO_DEFECT
               : fault == IR_RAY_NOT_RESIDENT ? RAY_DEFECT_NOT_RESIDENT
                                              : RAY_DEFECT_NOT_BUILT;
    }
    if (instance->input.transform_count == 0 &&
        !ray_invert(instance->input.to_world, instance->to_object)) {
        return RAY_DEFECT_SINGULAR;
    }
    if (ray_box_is_empty(&inner.header->box)) {
        return RAY_NO_DEFECT;
    }
    struct ray_box box = ray_bound_instance(structure, instance, &inner.header->box);
    if (!ray_are_finite((const float *)&box, 6)) {
        return RAY_DEFECT_SINGULAR;
    }
    instance->box = box;
    return RAY_NO_DEFECT;
}

enum ray_defect ray_read_instance(const pw_instances_descriptor *instances, uint32_t index,
                                  const struct cpu_allocation *allocations,
                                  struct ray_structure structure, struct ray_instance *instance) {
    *instance = (struct ray_instance){.box = ray_empty_box(),
                                      .input = ray_decode_instance(instances, index)};
    if (instances->type < PW_INSTANCE_DESCRIPTOR_TYPE_INDIRECT) {
        bool exists = instance->input.structure < instances->structure_count;
        instance->input.structure =
            exists ? ((const pw_buffer *)instances->structures[instance->input.structure])->address
                   : 0;
        if (!exists) {
            return RAY_DEFECT_STRUCTURE_INDEX;
        }
    }
    uint64_t end = (uint64_t)instance->input.first_transform + instance->input.transform_count;
    if (backend_instances_move(instances) &&
        (instance->input.transform_count == 0 || end > structure.header->transforms.count)) {
        return RAY_DEFECT_TRANSFORM_INDEX;
    }
    if (!(structure.header->usage & PW_ACCELERATION_STRUCTURE_USAGE_EXTENDED_LIMITS)) {
        bool is_lost = instance->input.mask > UINT8_MAX && (instance->input.mask & UINT8_MAX) == 0;
        instance->input.mask &= UINT8_MAX;
        if (is_lost) {
            return RAY_DEFECT_MASK;
        }
    }
    return bound_instance(allocations, structure, instance);
}
