// What a shader reads at the address of an acceleration structure: a header, and then a table of
// instances or of geometries. The driver's trees know only where things are. Options, opacity, wide
// masks and all that describes a hit are here, so that Metal's rules for them are the shader's.
#pragma once

#include <stdint.h>

// Other numbers mean that it has not been built.
enum spirv_structure_signature {
    SPIRV_HOLDS_PRIMITIVES = 0x6d697270,
    SPIRV_HOLDS_INSTANCES = 0x74736e69,
};

struct spirv_structure {
    uint64_t top_level; // The address of the driver's structure that a query starts at.
    uint32_t signature;
    uint32_t geometry_count;
    // The words of IR_RAY_DESCRIBE_STRUCTURE.
    uint32_t instance_count;
    uint32_t keyframe_count;
    float start_time;
    float end_time;
};

struct spirv_instance {
    // The words of IR_RAY_DESCRIBE_INSTANCE, and those of IR_RAY_TRANSFORMS.
    uint64_t structure;
    uint32_t user_id;
    uint32_t table_offset;
    float to_world[12];
    float to_object[12];
    uint32_t options; // pw_instance_option
    uint32_t mask;
};

// Offsets count from the header.
struct spirv_geometry {
    uint64_t data_offset;
    uint64_t boxes_offset; // Of six floats for each box. One that no ray may hit is inside out.
    uint32_t data_size;    // Of each primitive's data.
    uint32_t table_offset;
    uint32_t is_opaque;
    uint32_t primitive_count;
    uint32_t type; // pw_geometry_type
};

// A box grows by this much of its largest coordinate, and of that of a ray's origin, so that
// rounding loses no hit.
#define SPIRV_BOX_PADDING 0x1p-20F

// The driver's masks have 8 bits. Two masks that share a bit still do after this.
static inline uint32_t spirv_fold_mask(uint32_t mask) {
    mask |= mask >> 16;
    return (mask | mask >> 8) & UINT8_MAX;
}
