#include "backend/structure_inputs.h"

#include "base/formats/vertex_format.h"
#include <string.h>

void ray_read_matrix(const uint8_t *bytes, pw_matrix_layout layout, float matrix[12]) {
    for (size_t i = 0; i < 12; i++) {
        size_t from = layout == PW_MATRIX_LAYOUT_ROW_MAJOR ? i % 3 * 4 + i / 3 : i;
        memcpy(&matrix[i], bytes + from * sizeof(float), sizeof(float));
    }
}

bool ray_invert(const float matrix[12], float inverse[12]) {
    double cofactors[3][3];
    for (int column = 0; column < 3; column++) {
        const float *a = &matrix[(column + 1) % 3 * 3L];
        const float *b = &matrix[(column + 2) % 3 * 3L];
        for (int row = 0; row < 3; row++) {
            int next = (row + 1) % 3;
            int last = (row + 2) % 3;
            cofactors[column][row] = (double)a[next] * b[last] - (double)a[last] * b[next];
        }
    }
    double determinant =
        cofactors[0][0] * matrix[0] + cofactors[0][1] * matrix[1] + cofactors[0][2] * matrix[2];
    for (int row = 0; row < 3; row++) {
        double translation = 0;
        for (int column = 0; column < 3; column++) {
            double element = cofactors[row][column] / determinant;
            inverse[3 * column + row] = (float)element;
            translation -= element * matrix[9 + column];
        }
        inverse[9 + row] = (float)translation;
    }
    return ray_are_finite(inverse, 12);
}

bool ray_read_element(pw_buffer_location from, uint64_t offset, pw_vertex_format format,
                      float values[4]) {
    if (offset + vertex_format_get(format)->size > from.buffer->descriptor.length - from.offset) {
        return false;
    }
    if (format == PW_VERTEX_FORMAT_FLOAT3) {
        memcpy(values, ray_bytes_at(from) + offset, sizeof(float[3]));
    } else {
        vertex_unpack(vertex_format_get(format), ray_bytes_at(from) + offset, values);
    }
    return true;
}

static bool has_area(const float vertices[9]) {
    double edges[2][3];
    for (int axis = 0; axis < 3; axis++) {
        edges[0][axis] = (double)vertices[3 + axis] - vertices[axis];
        edges[1][axis] = (double)vertices[6 + axis] - vertices[axis];
    }
    return edges[0][0] * edges[1][1] != edges[0][1] * edges[1][0] ||
           edges[0][1] * edges[1][2] != edges[0][2] * edges[1][1] ||
           edges[0][2] * edges[1][0] != edges[0][0] * edges[1][2];
}

enum ray_defect ray_read_triangle(const pw_geometry_descriptor *geometry, uint32_t primitive,
                                  uint32_t keyframe, float *floats) {
    float matrix[12];
    bool is_transformed = geometry->transformation_matrix.buffer != NULL;
    if (is_transformed) {
        ray_read_matrix(ray_bytes_at(geometry->transformation_matrix),
                        geometry->transformation_matrix_layout, matrix);
    }
    for (size_t corner = 0; corner < 3; corner++) {
        uint64_t position = UINT64_C(3) * primitive + corner;
        uint64_t index = geometry->indices.buffer ? ray_read_index(geometry, position) : position;
        float vertex[4];
        if (!ray_read_element(geometry->keyframes[keyframe], index * geometry->stride,
                              geometry->format, vertex)) {
            return RAY_DEFECT_VERTEX_INDEX;
        }
        if (is_transformed) {
            ray_transform_point(matrix, vertex, &floats[3 * corner]);
        } else {
            memcpy(&floats[3 * corner], vertex, sizeof(float[3]));
        }
    }
    return has_area(floats) ? RAY_NO_DEFECT : RAY_DEFECT_DEGENERATE;
}

enum ray_defect ray_read_box(const pw_geometry_descriptor *geometry, uint32_t primitive,
                             uint32_t keyframe, float *floats) {
    memcpy(floats, ray_bytes_at(geometry->keyframes[keyframe]) + primitive * geometry->stride,
           sizeof(float[6]));
    bool is_inside_out = floats[0] > floats[3] || floats[1] > floats[4] || floats[2] > floats[5];
    return is_inside_out ? RAY_DEFECT_DEGENERATE : RAY_NO_DEFECT;
}

#define COMMON_MEMBERS(from)                        \
    .options = (from).options, .mask = (from).mask, \
    .table_offset = (from).intersection_function_table_offset, .user_id = (from).user_id
#define MOTION_MEMBERS(from)                                 \
    .first_transform = (from).motion_transforms_start_index, \
    .transform_count = (from).motion_transforms_count, .motion = (from).motion

struct ray_instance_input ray_decode_instance(const pw_instances_descriptor *instances,
                                              uint32_t index) {
    union {
        pw_instance plain;
        pw_motion_instance moving;
        pw_indirect_instance indirect;
        pw_indirect_motion_instance indirect_moving;
    } from;
    memset(&from, 0, sizeof from);
    memcpy(&from, ray_bytes_at(instances->descriptors) + index * instances->stride,
           backend_instance_size(instances->type));
    struct ray_instance_input instance;
    switch (instances->type) {
    case PW_INSTANCE_DESCRIPTOR_TYPE_MOTION:
        return (struct ray_instance_input){.structure = from.moving.acceleration_structure_index,
                                           COMMON_MEMBERS(from.moving),
                                           MOTION_MEMBERS(from.moving)};
    case PW_INSTANCE_DESCRIPTOR_TYPE_INDIRECT_MOTION:
        return (struct ray_instance_input){.structure =
                                               from.indirect_moving.acceleration_structure_id,
                                           COMMON_MEMBERS(from.indirect_moving),
                                           MOTION_MEMBERS(from.indirect_moving)};
    case PW_INSTANCE_DESCRIPTOR_TYPE_INDIRECT:
        instance = (struct ray_instance_input){.structure = from.indirect.acceleration_structure_id,
                                               COMMON_MEMBERS(from.indirect)};
        break;
    default:
        instance = (struct ray_instance_input){.structure = from.plain.acceleration_structure_index,
                                               COMMON_MEMBERS(from.plain)};
    }
    ray_read_matrix((const uint8_t *)&from, instances->transformation_matrix_layout,
                    instance.to_world);
    return instance;
}
