// How an acceleration structure lies in its buffer.
//
// It holds offsets and no pointers, so a copy of its bytes is a copy of it. A heap lets a program
// write over those bytes, so whatever follows an offset or a link checks it first.
#pragma once

#include "backend/structure_inputs.h"
#include "cpu/device/device.h"
#include "ir/interface/rays.h"

enum {
    RAY_NODE_WIDTH = 8,
    RAY_TREE_HEIGHT_LIMIT = 40,
    RAY_SLACK = 64, // Bytes after the last array, which a vector load may reach.
};

struct ray_box {
    float corners[2][3]; // The least, and the greatest.
};

// A link is the index of a node, or else it has this bit, and names consecutive primitives.
#define RAY_LINK_IS_LEAF 0x80000000U
#define RAY_NO_LINK UINT32_MAX

static inline uint32_t ray_leaf_link(uint32_t first, uint32_t count) {
    return RAY_LINK_IS_LEAF | first << 3 | (count - 1);
}

static inline uint32_t ray_leaf_first(uint32_t link) {
    return (link & ~RAY_LINK_IS_LEAF) >> 3;
}

static inline uint32_t ray_leaf_count(uint32_t link) {
    return (link & 7) + 1;
}

// A node comes before its children. A child that is missing has a box that holds nothing.
struct ray_node {
    _Alignas(64) float bounds[3][2][RAY_NODE_WIDTH]; // By axis, and then least or greatest.
    uint32_t links[RAY_NODE_WIDTH];
};

// The first three are the values of `pw_geometry_type`.
enum ray_tree_kind {
    RAY_TRIANGLES,
    RAY_BOXES,
    RAY_CURVES,
    RAY_INSTANCES,
    RAY_TREE_KIND_COUNT,
};

// A leaf is rows of words, with a word in each row for each of its primitives. After these two come
// the floats of each keyframe: three vertices, two corners, or four Bézier points with their radii.
// The floats of a primitive that no ray may hit are NaN.
enum ray_leaf_row {
    RAY_ROW_GEOMETRY, // With the flags below.
    RAY_ROW_PRIMITIVE,
    RAY_ROW_FLOATS,
};

enum {
    RAY_MOST_FLOATS = 16,
    RAY_GEOMETRY_MASK = PW_MAX_STRUCTURE_GEOMETRIES - 1,
    RAY_IS_OPAQUE = 1 << 24,
    RAY_CURVE_IS_FLAT = 1 << 25,
    RAY_CURVE_CAPS_SHIFT = 26, // Two bits of `pw_curve_end_caps` for each end.
};

static inline uint32_t ray_float_count(enum ray_tree_kind kind) {
    return kind == RAY_TRIANGLES ? 9 : kind == RAY_BOXES ? 6 : kind == RAY_CURVES ? 16 : 0;
}

static inline uint32_t ray_leaf_limit(enum ray_tree_kind kind) {
    return kind == RAY_TRIANGLES ? 4 : kind == RAY_BOXES ? 4 : 1;
}

struct ray_array {
    uint64_t offset;
    uint32_t count;
};

// A tree that has primitives has its root at node 0.
struct ray_tree {
    struct ray_array nodes;
    struct ray_array primitives;
};

struct ray_geometry {
    uint64_t data_offset;
    uint32_t data_size; // Of each primitive's data.
    uint32_t primitive_count;
    uint32_t table_offset;
    uint32_t type;
};

struct ray_instance {
    float to_object[12]; // Four columns.
    struct ray_box box;  // Around everywhere that it can be at any time.
    // As the descriptor gave it, but `structure` is the address of the instanced structure, or 0.
    struct ray_instance_input input;
};

struct ray_header {
    uint64_t signature; // Set once it has been built.
    uint64_t size;      // Its compacted size.
    uint32_t usage;
    uint32_t has_instances;
    uint32_t keyframe_count;
    uint32_t transform_type;
    pw_motion_range motion;
    struct ray_box box;
    struct ray_tree trees[RAY_TREE_KIND_COUNT];
    struct ray_array geometries;
    struct ray_array instances;
    struct ray_array transforms; // Each takes the room of a `pw_component_transform`.
};

#define RAY_SIGNATURE UINT64_C(0x3873796152726577)

// A structure whose header is known to be inside its buffer.
struct ray_structure {
    struct ray_header *header;
    uint64_t size; // Of the buffer, without the slack.
};

static inline enum ir_ray_fault ray_open(const struct cpu_allocation *allocations, uint64_t address,
                                         struct ray_structure *structure) {
    const struct cpu_allocation *memory = &allocations[address >> CPU_POINTER_OFFSET_BITS];
    *structure =
        (struct ray_structure){(struct ray_header *)memory->base, memory->size - RAY_SLACK};
    if (!memory->base) {
        return address ? IR_RAY_NOT_RESIDENT : IR_RAY_NULL_STRUCTURE;
    }
    bool is_built = memory->size >= sizeof(struct ray_header) + RAY_SLACK &&
                    (uintptr_t)memory->base % _Alignof(struct ray_node) == 0 &&
                    structure->header->signature == RAY_SIGNATURE &&
                    structure->header->keyframe_count - 1 < PW_MAX_MOTION_KEYFRAMES;
    return is_built ? IR_RAY_SOUND : IR_RAY_NOT_BUILT;
}

// The first element, or NULL if the array is empty or is not inside the structure.
static inline void *ray_array_start(struct ray_structure structure, struct ray_array array,
                                    uint64_t element_size) {
    bool is_inside = array.count > 0 && array.offset % _Alignof(struct ray_node) == 0 &&
                     array.offset <= structure.size &&
                     array.count * element_size <= structure.size - array.offset;
    return is_inside ? (uint8_t *)structure.header + array.offset : NULL;
}

static inline void *ray_array_element(struct ray_structure structure, struct ray_array array,
                                      uint64_t element_size, uint64_t index) {
    uint8_t *start = index < array.count ? ray_array_start(structure, array, element_size) : NULL;
    return start ? start + index * element_size : NULL;
}

static inline struct ray_instance *ray_instance_at(struct ray_structure structure, uint32_t index) {
    return ray_array_element(structure, structure.header->instances, sizeof(struct ray_instance),
                             index);
}

static inline struct ray_geometry *ray_geometry_at(struct ray_structure structure, uint32_t index) {
    return ray_array_element(structure, structure.header->geometries, sizeof(struct ray_geometry),
                             index);
}

static inline uint32_t ray_row_count(enum ray_tree_kind kind, uint32_t keyframe_count) {
    return RAY_ROW_FLOATS + ray_float_count(kind) * keyframe_count;
}

// A tree whose arrays are known to be inside the structure.
struct ray_tree_view {
    enum ray_tree_kind kind;
    struct ray_node *nodes; // NULL if it is empty.
    uint32_t *words;
    uint32_t node_count;
    uint32_t primitive_count;
    uint32_t keyframe_count;
    uint32_t row_count;
};

static inline struct ray_tree_view ray_view_tree(struct ray_structure structure,
                                                 enum ray_tree_kind kind) {
    struct ray_tree tree = structure.header->trees[kind];
    uint32_t keyframe_count = CLAMP(structure.header->keyframe_count, 1U, PW_MAX_MOTION_KEYFRAMES);
    uint32_t row_count = ray_row_count(kind, keyframe_count);
    uint32_t *words = ray_array_start(structure, tree.primitives, row_count * sizeof *words);
    return (struct ray_tree_view){
        kind,
        words ? ray_array_start(structure, tree.nodes, sizeof(struct ray_node)) : NULL,
        words,
        tree.nodes.count,
        tree.primitives.count,
        keyframe_count,
        row_count,
    };
}

// The first row of a leaf, or NULL if the link leads nowhere.
static inline uint32_t *ray_leaf_rows(const struct ray_tree_view *tree, uint32_t link) {
    uint32_t first = ray_leaf_first(link);
    return first + ray_leaf_count(link) <= tree->primitive_count
               ? tree->words + (size_t)first * tree->row_count
               : NULL;
}

// A triangle test rounds the vertices by a few units in the last place of the largest coordinate of
// the triangle or of the ray's origin. Boxes grow by this much of each, so that no hit is lost.
// An instance's transform rounds the ray by more.
static inline float ray_padding(enum ray_tree_kind kind) {
    return kind == RAY_INSTANCES ? 0x1p-16F : 0x1p-20F;
}
