// The tests of rays against boxes and triangles. A lane is a pair of a ray and a primitive, so one
// ray against several primitives and several rays against one do the same arithmetic.
//
// The triangle test is that of Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection"
// (2013). No product is fused, so the sign of an edge function is right or is zero, and a zero is
// inside both triangles of the edge.
#pragma once

#include "cpu/rays/search.h"
#include "cpu/simd.h"

#define RAY_VECTORS(row, first) ((simd_float)simd_load(&(row).words[first]))

SIMD_INLINE simd_float ray_least(simd_float a, simd_float b, simd_float c) {
    return simd_minimum_float(simd_minimum_float(a, b), c);
}

SIMD_INLINE simd_float ray_greatest(simd_float a, simd_float b, simd_float c) {
    return simd_maximum_float(simd_maximum_float(a, b), c);
}

// The axes in an order that puts the longest of a ray's direction last. As a word, that axis is
// above a bit for each axis along which the ray goes backwards.
struct ray_axes {
    uint32_t order[3];
    uint32_t entry_rows[3]; // Of a node's bounds, in floats. The exit row is this ^ RAY_NODE_WIDTH.
};

SIMD_INLINE struct ray_axes ray_unpack_axes(uint32_t word) {
    struct ray_axes axes;
    SIMD_UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t axis = 0x21021 >> 4 * ((word >> 3) + i) & 3; // (longest + 1 + i) % 3
        axes.order[i] = axis;
        axes.entry_rows[i] = (2 * axis + (word >> axis & 1)) * RAY_NODE_WIDTH;
    }
    return axes;
}

// All of it is in the order of the axes.
struct ray_vectors {
    simd_float origin[3];
    simd_float inverse[3]; // Of the direction.
    simd_float padding;    // The part of a box's padding that is due to the origin.
    // For nodes: the origin, moved so that a box seems to be larger.
    simd_float entry_origin[3], exit_origin[3];
    // For triangles.
    simd_float shear[2], step;
};

SIMD_INLINE void ray_prepare(struct ray_vectors *ray, const simd_float origin[3],
                             const simd_float direction[3], enum ray_tree_kind kind) {
    ray->padding =
        ray_greatest(simd_absolute(origin[0]), simd_absolute(origin[1]), simd_absolute(origin[2])) *
        ray_padding(kind);
    SIMD_UNROLL
    for (int i = 0; i < 3; i++) {
        simd_float forward = (simd_float)((simd_int)(ray->padding + ray->padding) |
                                          ((simd_int)direction[i] & INT32_MIN));
        ray->origin[i] = origin[i];
        ray->inverse[i] = 1 / direction[i];
        ray->entry_origin[i] = origin[i] + forward;
        ray->exit_origin[i] = origin[i] - forward;
    }
    ray->shear[0] = direction[0] / direction[2];
    ray->shear[1] = direction[1] / direction[2];
    ray->step = direction[2];
}

struct ray_interval {
    simd_float entry, exit;
};

// Narrows an interval, which starts at zero or later, to a box of a node. Floats that are not
// negative compare as integers do, and those are quicker.
SIMD_INLINE uint32_t ray_intersect_node(const struct ray_vectors *ray, const simd_float entries[3],
                                        const simd_float exits[3], struct ray_interval *interval) {
    simd_int in[3];
    simd_int out[3];
    SIMD_UNROLL
    for (int i = 0; i < 3; i++) {
        in[i] = (simd_int)((entries[i] - ray->entry_origin[i]) * ray->inverse[i]);
        out[i] = (simd_int)((exits[i] - ray->exit_origin[i]) * ray->inverse[i]);
    }
    simd_int entry =
        simd_maximum(simd_maximum(in[0], in[1]), simd_maximum(in[2], (simd_int)interval->entry));
    simd_int exit =
        simd_minimum(simd_minimum(out[0], out[1]), simd_minimum(out[2], (simd_int)interval->exit));
    interval->entry = (simd_float)entry;
#if SIMD_WIDTH == 16
    return _mm512_cmple_epi32_mask((simd_register)entry, (simd_register)exit);
#else
    return simd_mask_to_bits(entry > exit) ^ SIMD_ALL_LANES;
#endif
}

// The interval in which the line of a ray is inside the padded box of a primitive or an instance.
SIMD_INLINE struct ray_interval ray_intersect_box(const struct ray_vectors *ray,
                                                  const simd_float least[3],
                                                  const simd_float greatest[3],
                                                  enum ray_tree_kind kind) {
    simd_float magnitude = simd_maximum_float(-ray_least(least[0], least[1], least[2]),
                                              ray_greatest(greatest[0], greatest[1], greatest[2]));
    simd_float padding = magnitude * ray_padding(kind) + ray->padding;
    simd_float in[3];
    simd_float out[3];
    SIMD_UNROLL
    for (int i = 0; i < 3; i++) {
        simd_float a = (least[i] - ray->origin[i] - padding) * ray->inverse[i];
        simd_float b = (greatest[i] - ray->origin[i] + padding) * ray->inverse[i];
        in[i] = simd_minimum_float(a, b);
        out[i] = simd_maximum_float(a, b);
    }
    return (struct ray_interval){ray_greatest(in[0], in[1], in[2]),
                                 ray_least(out[0], out[1], out[2])};
}

struct ray_triangle_hits {
    simd_float distance, u, v;
    uint32_t front_facing;
};

// `vertices` is by vertex, and then in the order of the axes. Returns those of `lanes` that hit
// within `interval` a face that is not culled.
SIMD_INLINE uint32_t ray_intersect_triangles(const struct ray_vectors *ray,
                                             simd_float vertices[3][3],
                                             struct ray_interval interval, uint32_t options,
                                             uint32_t lanes, struct ray_triangle_hits *hits) {
    simd_float x[3];
    simd_float y[3];
    simd_float z[3];
    SIMD_UNROLL
    for (int i = 0; i < 3; i++) {
        z[i] = vertices[i][2] - ray->origin[2];
        x[i] = vertices[i][0] - ray->origin[0] - ray->shear[0] * z[i];
        y[i] = vertices[i][1] - ray->origin[1] - ray->shear[1] * z[i];
    }
    const simd_float zero = {0};
    simd_float weights[3] = {x[2] * y[1] - y[2] * x[1], x[0] * y[2] - y[0] * x[2],
                             x[1] * y[0] - y[1] * x[0]};
    lanes &= simd_at_most_bits(zero, ray_least(weights[0], weights[1], weights[2])) |
             simd_at_most_bits(ray_greatest(weights[0], weights[1], weights[2]), zero);
    if (!lanes) {
        return 0;
    }
    simd_float least[3];
    simd_float greatest[3];
    SIMD_UNROLL
    for (int i = 0; i < 3; i++) {
        least[i] = ray_least(vertices[0][i], vertices[1][i], vertices[2][i]);
        greatest[i] = ray_greatest(vertices[0][i], vertices[1][i], vertices[2][i]);
    }
    struct ray_interval box = ray_intersect_box(ray, least, greatest, RAY_TRIANGLES);
    simd_float area = weights[0] + weights[1] + weights[2];
    simd_float distance =
        (weights[0] * z[0] + weights[1] * z[1] + weights[2] * z[2]) / (area * ray->step);
    // Adding zero leaves no negative zero.
    hits->distance = simd_minimum_float(simd_maximum_float(distance, box.entry), box.exit) + zero;
    hits->u = weights[1] / area + zero;
    hits->v = weights[2] / area + zero;
    uint32_t counterclockwise = simd_mask_to_bits((simd_int)area ^ (simd_int)ray->step);
    hits->front_facing =
        options & IR_RAY_FRONT_IS_COUNTERCLOCKWISE ? counterclockwise : ~counterclockwise;
    lanes &= options & IR_RAY_CULLS_FRONT ? ~hits->front_facing : lanes;
    lanes &= options & IR_RAY_CULLS_BACK ? hits->front_facing : lanes;
    return lanes & simd_less_bits(zero, simd_absolute(area)) &
           simd_at_most_bits(box.entry, box.exit) &
           simd_at_most_bits(interval.entry, hits->distance) &
           simd_at_most_bits(hits->distance, interval.exit);
}

// An entry of a stack is a distance above a link, so that entries compare as distances do.
static inline uint64_t ray_stack_entry(float distance, uint32_t link) {
    return (uint64_t)float_to_bits(distance) << 32 | link;
}

static inline float ray_entry_distance(uint64_t entry) {
    return float_from_bits((uint32_t)(entry >> 32));
}

// Keeps the entries from `first` up sorted, with the nearest on top.
static inline void ray_push_in_order(const uint64_t *first, uint64_t *top, uint64_t entry) {
    for (; top > first && top[-1] < entry; top--) {
        *top = top[-1];
    }
    *top = entry;
}
