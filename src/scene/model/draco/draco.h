// Decodes a triangle mesh from version 2.2 of the Draco bitstream, which glTF prescribes. Draco's
// own library has no interface for C, and reports a lack of memory by an exception.
#pragma once

#include "base/containers/arena.h"

struct draco_attribute {
    uint32_t id;
    uint32_t width;
    uint32_t largest_integer; // Of the type that it was stored as; 0 for floats.
    bool is_normalized;       // The values themselves never are.
    float *values;            // `width` for each point.
};

// Its points are in the order that Draco's library gives them, on which morph targets rely.
struct draco_mesh {
    uint32_t point_count, index_count, attribute_count;
    uint32_t *indices;
    struct draco_attribute *attributes;
};

// Returns NULL, or what is wrong with the data. All memory is in the arena.
const char *draco_decode(struct arena *arena, const uint8_t *bytes, size_t size,
                         struct draco_mesh *mesh);
