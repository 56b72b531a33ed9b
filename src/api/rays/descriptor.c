#include "api/rays/descriptor.h"

#include "base/formats/vertex_format.h"
#include "base/memory.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

// Every product of a count and a size then fits in 64 bits.
#define LARGEST_STRIDE (UINT64_C(1) << 30)

uint32_t api_geometry_element_size(const pw_geometry_descriptor *geometry) {
    return geometry->type == PW_GEOMETRY_TYPE_BOUNDING_BOX
               ? sizeof(float[6])
               : vertex_format_get(geometry->format)->size;
}

static bool check_count(uint64_t count, uint64_t limit, const char *what, pw_error *error) {
    return count <= limit ||
           api_fail(error, RULE_STRUCTURE_DESCRIPTOR,
                    "%s is %" PRIu64 ", and the limit is %" PRIu64, what, count, limit);
}

static bool resolve_stride(uint64_t *stride, uint64_t element_size, const char *what,
                           pw_error *error) {
    *stride = *stride ? *stride : element_size;
    return check_count(*stride, LARGEST_STRIDE, what, error) &&
           (*stride >= element_size ||
            api_fail(error, RULE_STRUCTURE_DESCRIPTOR,
                     "%s is %" PRIu64 ", and an element has %" PRIu64 " bytes", what, *stride,
                     element_size));
}

static bool resolve_format(pw_vertex_format *format, pw_vertex_format usual, const char *what,
                           pw_error *error) {
    *format = *format ? *format : usual;
    return api_check_enum(PW_ENUM_VERTEX_FORMAT, *format, what, error);
}

static const pw_buffer_location *copy_keyframes(struct arena *arena, const pw_buffer_location *list,
                                                const pw_buffer_location *only, uint32_t count) {
    pw_buffer_location *copy = ARENA_ARRAY(arena, pw_buffer_location, count);
    memcpy(copy, list ? list : only, (list ? count : 1) * sizeof *copy);
    return copy;
}

static bool resolve_curves(pw_geometry_descriptor *curves, pw_error *error) {
    if (!api_check_enum(PW_ENUM_CURVE_TYPE, curves->curve_type, "the curve type", error) ||
        !api_check_enum(PW_ENUM_CURVE_BASIS, curves->curve_basis, "the curve basis", error) ||
        !api_check_enum(PW_ENUM_CURVE_END_CAPS, curves->curve_end_caps, "the end caps", error) ||
        !resolve_format(&curves->radius_format, PW_VERTEX_FORMAT_FLOAT, "the radius format",
                        error) ||
        !resolve_stride(&curves->radius_stride, vertex_format_get(curves->radius_format)->size,
                        "the radius stride", error) ||
        !check_count(curves->control_point_count, UINT32_MAX, "the count of control points",
                     error)) {
        return false;
    }
    uint32_t most = curves->curve_basis == PW_CURVE_BASIS_LINEAR ? 2 : 4;
    uint32_t fewest = curves->curve_basis == PW_CURVE_BASIS_CATMULL_ROM ? 4 : MINIMUM(most, 3U);
    uint32_t *count = &curves->segment_control_point_count;
    *count = *count ? *count : most;
    return (*count >= fewest && *count <= most) ||
           api_fail(error, RULE_STRUCTURE_DESCRIPTOR,
                    "a segment of a %s curve cannot have %u control points",
                    pw_enum_name(PW_ENUM_CURVE_BASIS, curves->curve_basis), *count);
}

static bool resolve_geometry(struct arena *arena, pw_geometry_descriptor *geometry,
                             uint32_t keyframe_count, pw_error *error) {
    if (geometry->type > PW_GEOMETRY_TYPE_CURVE) {
        return api_fail(error, RULE_UNKNOWN_ENUMERATOR, "the geometry's type is %u",
                        geometry->type);
    }
    if (geometry->keyframes && geometry->keyframe_count != keyframe_count) {
        return api_fail(error, RULE_STRUCTURE_DESCRIPTOR,
                        "a geometry has %u keyframes, and its structure has %u",
                        geometry->keyframe_count, keyframe_count);
    }
    geometry->label = arena_format(arena, "%s", geometry->label ? geometry->label : "");
    geometry->keyframe_count = keyframe_count;
    geometry->keyframes =
        copy_keyframes(arena, geometry->keyframes, &geometry->elements, keyframe_count);
    geometry->radius_keyframes =
        copy_keyframes(arena, geometry->radius_keyframes, &geometry->radii, keyframe_count);
    return resolve_format(&geometry->format, PW_VERTEX_FORMAT_FLOAT3, "the vertex format", error) &&
           resolve_stride(&geometry->stride, api_geometry_element_size(geometry),
                          "a geometry's stride", error) &&
           resolve_stride(&geometry->primitive_data_stride, geometry->primitive_data_element_size,
                          "the stride of primitive data", error) &&
           check_count(geometry->primitive_count, PW_MAX_STRUCTURE_PRIMITIVES,
                       "a geometry's count of primitives", error) &&
           check_count(geometry->intersection_function_table_offset, UINT32_MAX,
                       "the offset in the intersection function table", error) &&
           api_check_enum(PW_ENUM_INDEX_TYPE, geometry->index_type, "the index type", error) &&
           api_check_enum(PW_ENUM_MATRIX_LAYOUT, geometry->transformation_matrix_layout,
                          "the matrix layout", error) &&
           (geometry->type != PW_GEOMETRY_TYPE_CURVE || resolve_curves(geometry, error));
}

static bool resolve_motion(pw_acceleration_structure_descriptor *descriptor, pw_error *error) {
    pw_motion_range *motion = &descriptor->motion;
    descriptor->motion_keyframe_count = MAXIMUM(descriptor->motion_keyframe_count, 1U);
    if (motion->start_time == 0 && motion->end_time == 0) {
        motion->end_time = 1;
    }
    return check_count(descriptor->motion_keyframe_count, PW_MAX_MOTION_KEYFRAMES,
                       "the count of keyframes", error) &&
           api_check_enum(PW_ENUM_MOTION_BORDER_MODE, motion->start_border_mode,
                          "the start border mode", error) &&
           api_check_enum(PW_ENUM_MOTION_BORDER_MODE, motion->end_border_mode,
                          "the end border mode", error) &&
           ((isfinite(motion->end_time - motion->start_time) &&
             motion->start_time <= motion->end_time) ||
            api_fail(error, RULE_STRUCTURE_DESCRIPTOR, "the motion runs from time %g to %g",
                     motion->start_time, motion->end_time));
}

static bool resolve_primitives(struct arena *arena,
                               pw_acceleration_structure_descriptor *descriptor, pw_error *error) {
    uint32_t count = descriptor->geometry_count;
    if (!resolve_motion(descriptor, error) ||
        !check_count(count, PW_MAX_STRUCTURE_GEOMETRIES, "the count of geometries", error) ||
        (count > 0 && !api_require(descriptor->geometries, "the list of geometries", error))) {
        return false;
    }
    pw_geometry_descriptor *geometries = ARENA_ARRAY(arena, pw_geometry_descriptor, count);
    uint64_t primitive_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        geometries[i] = descriptor->geometries[i];
        if (!resolve_geometry(arena, &geometries[i], descriptor->motion_keyframe_count, error)) {
            return false;
        }
        primitive_count += geometries[i].primitive_count;
    }
    descriptor->geometries = geometries;
    return check_count(primitive_count, PW_MAX_STRUCTURE_PRIMITIVES, "the count of primitives",
                       error);
}

static bool resolve_instances(struct arena *arena, pw_acceleration_structure_descriptor *descriptor,
                              pw_error *error) {
    pw_instances_descriptor *own = arena_copy(arena, descriptor->instances, sizeof *own);
    if (descriptor->geometry_count > 0) {
        return api_fail(error, RULE_STRUCTURE_DESCRIPTOR,
                        "the structure has both geometries and instances");
    }
    *descriptor = (pw_acceleration_structure_descriptor){
        descriptor->usage, .motion_keyframe_count = 1, .instances = own};
    if (!api_check_enum(PW_ENUM_INSTANCE_DESCRIPTOR_TYPE, own->type, "the type of the instances",
                        error) ||
        !api_check_enum(PW_ENUM_TRANSFORM_TYPE, own->motion_transform_type, "the transform type",
                        error) ||
        (own->structure_count > 0 &&
         !api_require(own->structures, "the list of instanced structures", error))) {
        return false;
    }
    if (own->structure_count > 0) {
        own->structures = arena_copy(arena, own->structures, own->structure_count * sizeof(void *));
    }
    own->motion_transform_count *= backend_instances_move(own);
    return api_check_enum(PW_ENUM_MATRIX_LAYOUT, own->transformation_matrix_layout,
                          "the matrix layout", error) &&
           check_count(own->count, PW_MAX_STRUCTURE_INSTANCES, "the count of instances", error) &&
           check_count(own->motion_transform_count, UINT32_MAX, "the count of motion transforms",
                       error) &&
           resolve_stride(&own->stride, backend_instance_size(own->type),
                          "the stride of the instances", error) &&
           resolve_stride(&own->motion_transform_stride,
                          backend_transform_size(own->motion_transform_type),
                          "the stride of the motion transforms", error);
}

struct resolution {
    struct arena *arena;
    pw_acceleration_structure_descriptor *descriptor;
    pw_error *error;
    bool succeeded;
};

static void resolve(void *context) {
    struct resolution *own = context;
    own->succeeded = (own->descriptor->instances ? resolve_instances : resolve_primitives)(
        own->arena, own->descriptor, own->error);
}

bool api_resolve_structure_descriptor(struct arena *arena,
                                      pw_acceleration_structure_descriptor *descriptor,
                                      pw_error *error) {
    struct resolution resolution = {arena, descriptor, error};
    return memory_guard(resolve, &resolution) ? resolution.succeeded : error_out_of_memory(error);
}
