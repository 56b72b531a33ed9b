// Traverses a bounding volume hierarchy with one ray. The SIMD lanes hold a node's children, or a
// leaf's primitives.
#define SIMD_AT_MOST_8_LANES
#include "cpu/rays/intersections.h"

#include "cpu/rays/boxes.h"
#include "cpu/rays/inputs.h"
#include "cpu/rays/motion.h"

struct traversal {
    const struct ray_level *level;
    const struct ray_tree_view *tree;
    uint32_t lane;
    struct ray_axes axes;
    struct ray_moment moment;
};

// ---- Leaves

struct leaf {
    const uint32_t *rows;
    size_t count;
};

// Float number `index` of the primitives from `first` on, at the ray's time.
SIMD_INLINE simd_float load_floats(const struct traversal *traversal, struct leaf leaf,
                                   uint32_t first, enum ray_tree_kind kind, bool moves,
                                   uint32_t index) {
    const uint32_t *row = leaf.rows + (RAY_ROW_FLOATS + index) * leaf.count + first;
    if (!moves) {
        return (simd_float)simd_load(row);
    }
    size_t keyframe_size = ray_float_count(kind) * leaf.count;
    simd_float earlier = (simd_float)simd_load(row + traversal->moment.earlier * keyframe_size);
    simd_float later = (simd_float)simd_load(row + traversal->moment.later * keyframe_size);
    return earlier + (later - earlier) * traversal->moment.weight;
}

static inline struct ray_hit name_hit(enum ir_hit_type type, struct leaf leaf, uint32_t index) {
    return (struct ray_hit){type, leaf.rows[RAY_ROW_GEOMETRY * leaf.count + index],
                            leaf.rows[RAY_ROW_PRIMITIVE * leaf.count + index]};
}

SIMD_INLINE void intersect_triangles(const struct traversal *traversal,
                                     const struct ray_vectors *ray, struct ray_interval interval,
                                     struct leaf leaf, bool moves) {
    for (uint32_t first = 0; first < leaf.count; first += SIMD_WIDTH) {
        simd_float vertices[3][3];
        SIMD_UNROLL
        for (uint32_t i = 0; i < 9; i++) {
            vertices[i / 3][i % 3] = load_floats(traversal, leaf, first, RAY_TRIANGLES, moves,
                                                 i / 3 * 3 + traversal->axes.order[i % 3]);
        }
        struct ray_triangle_hits hits;
        uint32_t found = ray_intersect_triangles(ray, vertices, interval, traversal->level->options,
                                                 ((1U << leaf.count) - 1) >> first, &hits);
        CPU_FOR_EACH_LANE(i, found) {
            struct ray_hit hit = name_hit(IR_HIT_TRIANGLE, leaf, first + i);
            hit.distance = hits.distance[i];
            hit.u = hits.u[i];
            hit.v = hits.v[i];
            hit.is_front_facing = hits.front_facing >> i & 1;
            ray_consider_hit(traversal->level, traversal->lane, &hit);
        }
        if (SIMD_WIDTH == RAY_NODE_WIDTH) {
            break;
        }
    }
}

static void intersect_boxes(const struct traversal *traversal, const struct ray_vectors *ray,
                            struct ray_interval interval, struct leaf leaf) {
    bool moves = traversal->tree->keyframe_count > 1;
    simd_float start = simd_splat_float(traversal->level->start.floats[traversal->lane]);
    for (uint32_t first = 0; first < leaf.count; first += SIMD_WIDTH) {
        simd_float least[3];
        simd_float greatest[3];
        for (int i = 0; i < 3; i++) {
            least[i] =
                load_floats(traversal, leaf, first, RAY_BOXES, moves, traversal->axes.order[i]);
            greatest[i] =
                load_floats(traversal, leaf, first, RAY_BOXES, moves, 3 + traversal->axes.order[i]);
        }
        struct ray_interval box = ray_intersect_box(ray, least, greatest, RAY_BOXES);
        simd_float distance = simd_maximum_float(box.entry, start);
        uint32_t found = simd_at_most_bits(distance, box.exit) &
                         simd_at_most_bits(interval.entry, distance) &
                         simd_at_most_bits(distance, interval.exit);
        CPU_FOR_EACH_LANE(i, found & ((1U << leaf.count) - 1) >> first) {
            struct ray_hit hit = name_hit(IR_HIT_BOUNDING_BOX, leaf, first + i);
            hit.distance = distance[i];
            ray_consider_hit(traversal->level, traversal->lane, &hit);
        }
    }
}

static void intersect_curve(const struct traversal *traversal, const struct ray_vectors *ray,
                            struct ray_interval interval, struct leaf leaf, uint32_t index) {
    float floats[RAY_MOST_FLOATS];
    for (uint32_t i = 0; i < RAY_MOST_FLOATS; i++) {
        floats[i] = load_floats(traversal, leaf, index, RAY_CURVES,
                                traversal->tree->keyframe_count > 1, i)[0];
    }
    struct ray_box bounds = ray_empty_box();
    ray_bound_primitive(PW_GEOMETRY_TYPE_CURVE, floats, &bounds);
    float origin[3];
    float direction[3];
    simd_float least[3];
    simd_float greatest[3];
    for (int i = 0; i < 3; i++) {
        origin[i] = traversal->level->origin[i].floats[traversal->lane];
        direction[i] = traversal->level->direction[i].floats[traversal->lane];
        least[i] = simd_splat_float(bounds.corners[0][traversal->axes.order[i]]);
        greatest[i] = simd_splat_float(bounds.corners[1][traversal->axes.order[i]]);
    }
    struct ray_interval box = ray_intersect_box(ray, least, greatest, RAY_CURVES);
    struct ray_hit hit = name_hit(IR_HIT_CURVE, leaf, index);
    if (box.entry[0] <= box.exit[0] && ray_intersect_curve(origin, direction, floats, &hit)) {
        hit.distance = CLAMP(hit.distance, box.entry[0], box.exit[0]) + 0;
        if (hit.distance >= interval.entry[0] && hit.distance <= interval.exit[0]) {
            ray_consider_hit(traversal->level, traversal->lane, &hit);
        }
    }
}

// It takes its arguments by value, so that the caller's can stay in registers.
static __attribute__((noinline)) void intersect_others(struct traversal traversal,
                                                       struct ray_vectors ray,
                                                       struct ray_interval interval,
                                                       struct leaf leaf) {
    if (traversal.tree->kind == RAY_TRIANGLES) {
        intersect_triangles(&traversal, &ray, interval, leaf, true);
    } else if (traversal.tree->kind == RAY_BOXES) {
        intersect_boxes(&traversal, &ray, interval, leaf);
    }
    for (uint32_t i = 0; traversal.tree->kind == RAY_CURVES && i < leaf.count; i++) {
        intersect_curve(&traversal, &ray, interval, leaf, i);
    }
}

SIMD_INLINE void intersect_leaf(const struct traversal *traversal, const struct ray_vectors *ray,
                                struct ray_interval interval, uint32_t link) {
    struct leaf leaf = {ray_leaf_rows(traversal->tree, link), ray_leaf_count(link)};
    if (!leaf.rows) {
        return;
    }
    if (traversal->tree->kind == RAY_TRIANGLES && traversal->tree->keyframe_count == 1) {
        intersect_triangles(traversal, ray, interval, leaf, false);
    } else if (traversal->tree->kind == RAY_INSTANCES) {
        CPU_SIMD_NAME(ray_enter_instance)
        (traversal->level, leaf.rows[RAY_ROW_PRIMITIVE * leaf.count], 1U << traversal->lane);
    } else {
        intersect_others(*traversal, *ray, interval, leaf);
    }
}

// ---- Nodes

// Returns the children that the ray crosses, and where it enters each.
SIMD_INLINE uint32_t intersect_children(const struct ray_vectors *ray, const struct ray_axes *axes,
                                        const struct ray_node *node, struct ray_interval interval,
                                        float distances[RAY_NODE_WIDTH]) {
    const float *bounds = (const float *)node->bounds;
    uint32_t children = 0;
    SIMD_UNROLL
    for (uint32_t first = 0; first < RAY_NODE_WIDTH; first += SIMD_WIDTH) {
        simd_float entries[3];
        simd_float exits[3];
        SIMD_UNROLL
        for (int i = 0; i < 3; i++) {
            entries[i] = (simd_float)simd_load(bounds + axes->entry_rows[i] + first);
            exits[i] =
                (simd_float)simd_load(bounds + (axes->entry_rows[i] ^ RAY_NODE_WIDTH) + first);
        }
        struct ray_interval inside = interval;
        children |= ray_intersect_node(ray, entries, exits, &inside) << first;
        simd_store(distances + first, (simd_int)inside.entry);
    }
    return children;
}

SIMD_INLINE void prefetch(const struct ray_tree_view *tree, uint32_t link) {
    uintptr_t start =
        link & RAY_LINK_IS_LEAF
            ? (uintptr_t)tree->words + (size_t)ray_leaf_first(link) * tree->row_count * 4
            : (uintptr_t)tree->nodes + link * sizeof(struct ray_node);
    SIMD_UNROLL
    for (int line = 0; line < 4; line++) {
        __builtin_prefetch((const void *)(start + line * (uintptr_t)64));
    }
}

// Returns the link to follow first, and puts the others on the stack.
SIMD_INLINE uint32_t order_children(const struct ray_tree_view *tree, const struct ray_node *node,
                                    uint32_t children, const float *distances, bool is_sorted,
                                    uint64_t **top) {
    uint32_t child = __builtin_ctz(children);
    children &= children - 1;
    if (__builtin_expect(!children, true)) {
        return node->links[child];
    }
    uint64_t *first = *top;
    uint64_t next = ray_stack_entry(distances[child], node->links[child]);
    prefetch(tree, node->links[child]);
    do {
        child = __builtin_ctz(children);
        children &= children - 1;
        prefetch(tree, node->links[child]);
        uint64_t other = ray_stack_entry(distances[child], node->links[child]);
        if (is_sorted) {
            ray_push_in_order(first, (*top)++, MAXIMUM(next, other));
            next = MINIMUM(next, other);
        } else {
            *(*top)++ = next;
            next = other;
        }
    } while (children);
    return (uint32_t)next;
}

SIMD_INLINE void traverse(const struct traversal *traversal, const struct ray_vectors *ray,
                          uint32_t link, bool is_sorted) {
    const struct ray_tree_view tree = *traversal->tree;
    float farthest = ray_farthest(traversal->level, traversal->lane);
    struct ray_interval interval = {
        simd_splat_float(ray_nearest(traversal->level, traversal->lane)),
        simd_splat_float(farthest)};
    uint64_t stack[RAY_STACK_SIZE];
    uint64_t *top = stack;
    // A valid tree has no node twice, and does not fill the stack.
    for (uint32_t nodes_left = tree.node_count;;) {
        if (link < tree.node_count) {
            if (nodes_left-- == 0 || top > stack + RAY_STACK_SIZE - RAY_NODE_WIDTH) {
                return;
            }
            _Alignas(32) float distances[RAY_NODE_WIDTH];
            uint32_t children =
                intersect_children(ray, &traversal->axes, &tree.nodes[link], interval, distances);
            if (children) {
                link =
                    order_children(&tree, &tree.nodes[link], children, distances, is_sorted, &top);
                continue;
            }
        } else {
            intersect_leaf(traversal, ray, interval, link);
            if (!is_sorted && !(traversal->level->search->running >> traversal->lane & 1)) {
                return;
            }
            farthest = ray_farthest(traversal->level, traversal->lane);
            interval.exit = simd_splat_float(farthest);
        }
        do {
            if (top == stack) {
                return;
            }
            link = (uint32_t)(*--top);
        } while (is_sorted && ray_entry_distance(*top) > farthest);
    }
}

void CPU_SIMD_NAME(ray_trace_single)(const struct ray_level *level,
                                     const struct ray_tree_view *tree, uint32_t lane,
                                     uint32_t link) {
    struct traversal traversal = {level, tree, lane, ray_unpack_axes(level->axes.words[lane])};
    if (tree->keyframe_count > 1) {
        struct ray_moment moment;
        if (!ray_find_moment(&level->structure.header->motion, tree->keyframe_count,
                             level->search->operands[IR_RAY_TIME].floats[lane], &moment)) {
            return;
        }
        traversal.moment = moment;
    }
    simd_float origin[3];
    simd_float direction[3];
    SIMD_UNROLL
    for (int i = 0; i < 3; i++) {
        origin[i] = simd_splat_float(level->origin[traversal.axes.order[i]].floats[lane]);
        direction[i] = simd_splat_float(level->direction[traversal.axes.order[i]].floats[lane]);
    }
    struct ray_vectors ray;
    ray_prepare(&ray, origin, direction, tree->kind);
    if (level->options & IR_RAY_TAKES_ANY_HIT) {
        traverse(&traversal, &ray, link, false);
    } else {
        traverse(&traversal, &ray, link, true);
    }
}
