// Reads primitives, instances and matrices from the buffers that a structure's descriptor names.
// Those must have `contents`. An affine matrix is twelve floats in four columns.
#pragma once

#include "backend/structures.h"
#include "base/formats/indices.h"
#include <math.h>

// What can be wrong with a primitive or an instance. No ray hits it then.
enum ray_defect {
    RAY_NO_DEFECT,
    RAY_DEFECT_VERTEX_INDEX,
    RAY_DEFECT_STRUCTURE_INDEX,
    RAY_DEFECT_TRANSFORM_INDEX,
    RAY_DEFECT_NOT_RESIDENT,
    RAY_DEFECT_NOT_BUILT,
    RAY_DEFECT_NOT_FINITE,
    RAY_DEFECT_DEGENERATE,
    RAY_DEFECT_SINGULAR,
    RAY_DEFECT_MASK,
    RAY_DEFECT_COUNT,
};

static inline const uint8_t *ray_bytes_at(pw_buffer_location location) {
    return location.buffer->contents + location.offset;
}

static inline bool ray_are_finite(const float *values, size_t count) {
    bool are_finite = true;
    for (size_t i = 0; i < count; i++) {
        are_finite &= isfinite(values[i]) != 0;
    }
    return are_finite;
}

static inline void ray_transform_point(const float matrix[12], const float point[3],
                                       float result[3]) {
    for (int axis = 0; axis < 3; axis++) {
        result[axis] = matrix[axis] * point[0] + matrix[3 + axis] * point[1] +
                       matrix[6 + axis] * point[2] + matrix[9 + axis];
    }
}

void ray_read_matrix(const uint8_t *bytes, pw_matrix_layout layout, float matrix[12]);

// Returns false if the matrix is singular or not finite.
bool ray_invert(const float matrix[12], float inverse[12]);

static inline uint32_t ray_read_index(const pw_geometry_descriptor *geometry, uint64_t position) {
    return index_read(ray_bytes_at(geometry->indices), geometry->index_type, position);
}

// Returns false if it is not inside the buffer.
bool ray_read_element(pw_buffer_location from, uint64_t offset, pw_vertex_format format,
                      float values[4]);

// Three vertices, or two corners. They may not be finite.
enum ray_defect ray_read_triangle(const pw_geometry_descriptor *geometry, uint32_t primitive,
                                  uint32_t keyframe, float *floats);
enum ray_defect ray_read_box(const pw_geometry_descriptor *geometry, uint32_t primitive,
                             uint32_t keyframe, float *floats);

// What every type of instance descriptor says. A member that its type lacks is zero.
struct ray_instance_input {
    uint64_t structure; // The index of a direct instance's, or the ID of an indirect one's.
    uint32_t options, mask;
    uint32_t first_transform;
    uint32_t transform_count; // 0 if the instance stands still.
    pw_motion_range motion;
    // A search reads these rarely, so they come last.
    uint32_t table_offset, user_id;
    float to_world[12];
};

struct ray_instance_input ray_decode_instance(const pw_instances_descriptor *instances,
                                              uint32_t index);
