// Acceleration structures for ray tracing, and the encoder that builds them.
//
// A structure is an opaque resource (see <pewter/resources.h>). It is created empty, with a size,
// and holds primitives or instances once a command has built it.
#ifndef PEWTER_ACCELERATION_STRUCTURES_H
#define PEWTER_ACCELERATION_STRUCTURES_H

#include <pewter/encoders.h>
#include <pewter/formats.h>
#include <pewter/resources.h>

typedef struct pw_acceleration_structure pw_acceleration_structure;
typedef struct pw_acceleration_structure_encoder pw_acceleration_structure_encoder;

enum {
    PW_MAX_STRUCTURE_PRIMITIVES = 1 << 28,
    PW_MAX_STRUCTURE_GEOMETRIES = 1 << 24,
    PW_MAX_STRUCTURE_INSTANCES = 1 << 24,
    PW_MAX_MOTION_KEYFRAMES = 1 << 16,
};

typedef struct pw_buffer_location {
    pw_buffer *buffer;
    uint64_t offset;
} pw_buffer_location;

typedef enum pw_geometry_type {
    PW_GEOMETRY_TYPE_TRIANGLE,
    PW_GEOMETRY_TYPE_BOUNDING_BOX, // Six floats: the least corner, and then the greatest.
    PW_GEOMETRY_TYPE_CURVE,
} pw_geometry_type;

// Of a matrix of four columns and three rows, packed in twelve floats.
typedef enum pw_matrix_layout {
    PW_MATRIX_LAYOUT_COLUMN_MAJOR,
    PW_MATRIX_LAYOUT_ROW_MAJOR,
} pw_matrix_layout;

typedef enum pw_curve_type {
    PW_CURVE_TYPE_ROUND,
    PW_CURVE_TYPE_FLAT,
} pw_curve_type;

typedef enum pw_curve_basis {
    PW_CURVE_BASIS_BSPLINE,
    PW_CURVE_BASIS_CATMULL_ROM,
    PW_CURVE_BASIS_LINEAR,
    PW_CURVE_BASIS_BEZIER,
} pw_curve_basis;

typedef enum pw_curve_end_caps {
    PW_CURVE_END_CAPS_NONE,
    PW_CURVE_END_CAPS_DISK,
    PW_CURVE_END_CAPS_SPHERE,
} pw_curve_end_caps;

// A stride of 0 is the size of an element.
typedef struct pw_geometry_descriptor {
    const char *label;
    pw_geometry_type type;
    bool is_opaque;
    uint64_t primitive_count; // Triangles, boxes or segments.
    uint64_t intersection_function_table_offset;

    // Vertices, boxes or control points. With motion, `keyframes` has one location for each of the
    // structure's keyframes instead.
    pw_buffer_location elements;
    const pw_buffer_location *keyframes;
    uint32_t keyframe_count;
    uint64_t stride;
    pw_vertex_format format; // Of a vertex or a control point. The default is float3.

    // Three for each triangle, if any, or the first control point of each segment.
    pw_buffer_location indices;
    pw_index_type index_type;

    pw_buffer_location transformation_matrix; // For triangles. Optional.
    pw_matrix_layout transformation_matrix_layout;

    // Optional. The build copies it into the structure.
    pw_buffer_location primitive_data;
    uint64_t primitive_data_stride;
    uint64_t primitive_data_element_size;

    // Curves only.
    pw_buffer_location radii;
    const pw_buffer_location *radius_keyframes; // As many as `keyframes`.
    uint64_t radius_stride;
    pw_vertex_format radius_format; // The default is float.
    uint64_t control_point_count;
    uint32_t segment_control_point_count; // The default is 2 if it is linear, and otherwise 4.
    pw_curve_type curve_type;
    pw_curve_basis curve_basis;
    pw_curve_end_caps curve_end_caps;
} pw_geometry_descriptor;

typedef enum pw_motion_border_mode {
    PW_MOTION_BORDER_MODE_CLAMP,
    PW_MOTION_BORDER_MODE_VANISH,
} pw_motion_border_mode;

// Keyframes are evenly spaced from the start time to the end time.
typedef struct pw_motion_range {
    pw_motion_border_mode start_border_mode;
    pw_motion_border_mode end_border_mode;
    float start_time;
    float end_time;
} pw_motion_range;

typedef enum pw_instance_option {
    PW_INSTANCE_OPTION_DISABLE_TRIANGLE_CULLING = 1 << 0,
    PW_INSTANCE_OPTION_TRIANGLE_FRONT_FACING_WINDING_COUNTER_CLOCKWISE = 1 << 1,
    PW_INSTANCE_OPTION_OPAQUE = 1 << 2,
    PW_INSTANCE_OPTION_NON_OPAQUE = 1 << 3,
} pw_instance_option;

// What the buffer of instances holds: one of the four structs below, as Metal lays them out.
typedef enum pw_instance_descriptor_type {
    PW_INSTANCE_DESCRIPTOR_TYPE_PLAIN, // A `pw_instance` without its `user_id`.
    PW_INSTANCE_DESCRIPTOR_TYPE_USER_ID,
    PW_INSTANCE_DESCRIPTOR_TYPE_MOTION,
    PW_INSTANCE_DESCRIPTOR_TYPE_INDIRECT,
    PW_INSTANCE_DESCRIPTOR_TYPE_INDIRECT_MOTION,
} pw_instance_descriptor_type;

typedef struct pw_instance {
    float transformation_matrix[12];
    uint32_t options; // pw_instance_option
    uint32_t mask;
    uint32_t intersection_function_table_offset;
    uint32_t acceleration_structure_index;
    uint32_t user_id;
} pw_instance;

typedef struct pw_motion_instance {
    uint32_t options;
    uint32_t mask;
    uint32_t intersection_function_table_offset;
    uint32_t acceleration_structure_index;
    uint32_t user_id;
    uint32_t motion_transforms_start_index;
    uint32_t motion_transforms_count;
    pw_motion_range motion;
} pw_motion_instance;

typedef struct pw_indirect_instance {
    float transformation_matrix[12];
    uint32_t options;
    uint32_t mask;
    uint32_t intersection_function_table_offset;
    uint32_t user_id;
    uint64_t acceleration_structure_id; // Its `pw_resource_gpu_id`.
} pw_indirect_instance;

typedef struct pw_indirect_motion_instance {
    uint32_t options;
    uint32_t mask;
    uint32_t intersection_function_table_offset;
    uint32_t user_id;
    uint64_t acceleration_structure_id;
    uint32_t motion_transforms_start_index;
    uint32_t motion_transforms_count;
    pw_motion_range motion;
} pw_indirect_motion_instance;

typedef enum pw_transform_type {
    PW_TRANSFORM_TYPE_PACKED_FLOAT4X3,
    PW_TRANSFORM_TYPE_COMPONENT,
} pw_transform_type;

// A point is scaled, sheared and moved by the pivot, then rotated, and then translated.
typedef struct pw_component_transform {
    float scale[3];
    float shear[3]; // Of x by y, of x by z, and of y by z.
    float pivot[3];
    float rotation[4]; // A quaternion, with its real part last.
    float translation[3];
} pw_component_transform;

typedef struct pw_instances_descriptor {
    pw_instance_descriptor_type type;
    pw_buffer_location descriptors;
    uint64_t stride;
    uint64_t count;
    pw_buffer_location count_buffer; // Optional: a uint32_t. `count` is then the most there can be.
    pw_matrix_layout transformation_matrix_layout;
    pw_acceleration_structure *const *structures; // What `acceleration_structure_index` indexes.
    uint32_t structure_count;

    pw_buffer_location motion_transforms;
    pw_transform_type motion_transform_type;
    uint64_t motion_transform_stride;
    uint64_t motion_transform_count;
    pw_buffer_location motion_transform_count_buffer; // As `count_buffer`.
} pw_instances_descriptor;

typedef enum pw_acceleration_structure_usage {
    PW_ACCELERATION_STRUCTURE_USAGE_REFIT = 1 << 0,
    PW_ACCELERATION_STRUCTURE_USAGE_PREFER_FAST_BUILD = 1 << 1,
    PW_ACCELERATION_STRUCTURE_USAGE_EXTENDED_LIMITS = 1 << 2, // Masks have 32 bits instead of 8.
    PW_ACCELERATION_STRUCTURE_USAGE_PREFER_FAST_INTERSECTION = 1 << 4,
    PW_ACCELERATION_STRUCTURE_USAGE_MINIMIZE_MEMORY = 1 << 5,
} pw_acceleration_structure_usage;

// It describes instances if `instances` is not NULL, and otherwise primitives.
typedef struct pw_acceleration_structure_descriptor {
    uint32_t usage; // pw_acceleration_structure_usage
    const pw_geometry_descriptor *geometries;
    uint32_t geometry_count;
    uint32_t motion_keyframe_count; // The default is 1: no motion.
    pw_motion_range motion;         // If both of its times are 0, the end is 1.
    const pw_instances_descriptor *instances;
} pw_acceleration_structure_descriptor;

typedef struct pw_acceleration_structure_sizes {
    uint64_t acceleration_structure_size;
    uint64_t build_scratch_buffer_size;
    uint64_t refit_scratch_buffer_size;
} pw_acceleration_structure_sizes;

// The descriptor needs no buffers yet. The sizes are all 0 after a failure.
PW_API pw_acceleration_structure_sizes pw_device_acceleration_structure_sizes(
    pw_device *device, const pw_acceleration_structure_descriptor *descriptor, pw_error *error);

// `heap` may be NULL. In one, it takes the room of a buffer of that size, and `heap_offset` counts
// if that is a placement heap.
PW_API pw_acceleration_structure *pw_acceleration_structure_create(pw_device *device, uint64_t size,
                                                                   pw_heap *heap,
                                                                   uint64_t heap_offset,
                                                                   pw_error *error);
PW_API uint64_t pw_acceleration_structure_size(const pw_acceleration_structure *structure);

// Its commands read their buffers when they run, and fail the command buffer with a report if an
// index in them is out of range. A shader reaches what an instance structure refers to only if that
// is declared with `use_resource`, as does a build that refers to structures by their IDs.
PW_API pw_acceleration_structure_encoder *
pw_acceleration_structure_encoder_begin(pw_command_buffer *commands, const char *label);
PW_API void
pw_acceleration_structure_encoder_end_encoding(pw_acceleration_structure_encoder *encoder);

PW_API void
pw_acceleration_structure_encoder_build(pw_acceleration_structure_encoder *encoder,
                                        pw_acceleration_structure *structure,
                                        const pw_acceleration_structure_descriptor *descriptor,
                                        pw_buffer *scratch, uint64_t scratch_offset);

typedef enum pw_refit_option {
    PW_REFIT_OPTION_VERTEX_DATA = 1 << 0,
    PW_REFIT_OPTION_PER_PRIMITIVE_DATA = 1 << 1,
} pw_refit_option;

// Moves the primitives or instances and keeps the tree. A NULL `destination` is the source.
// `options` says what is read again, and 0 is everything.
PW_API void pw_acceleration_structure_encoder_refit(
    pw_acceleration_structure_encoder *encoder, pw_acceleration_structure *source,
    const pw_acceleration_structure_descriptor *descriptor, pw_acceleration_structure *destination,
    pw_buffer *scratch, uint64_t scratch_offset, uint32_t options);

// The destination needs the size of the source, or for the second its compacted size.
PW_API void pw_acceleration_structure_encoder_copy(pw_acceleration_structure_encoder *encoder,
                                                   pw_acceleration_structure *source,
                                                   pw_acceleration_structure *destination);
PW_API void
pw_acceleration_structure_encoder_copy_and_compact(pw_acceleration_structure_encoder *encoder,
                                                   pw_acceleration_structure *source,
                                                   pw_acceleration_structure *destination);

// Writes a uint32_t, or with `is_64_bit` a uint64_t.
PW_API void pw_acceleration_structure_encoder_write_compacted_size(
    pw_acceleration_structure_encoder *encoder, pw_acceleration_structure *structure,
    pw_buffer *buffer, uint64_t offset, bool is_64_bit);

// `resource` may be a heap.
PW_API void
pw_acceleration_structure_encoder_use_resource(pw_acceleration_structure_encoder *encoder,
                                               void *resource);
PW_API void
pw_acceleration_structure_encoder_update_fence(pw_acceleration_structure_encoder *encoder,
                                               pw_fence *fence);
PW_API void
pw_acceleration_structure_encoder_wait_for_fence(pw_acceleration_structure_encoder *encoder,
                                                 pw_fence *fence);

#endif
