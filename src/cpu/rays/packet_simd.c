// Traverses a bounding volume hierarchy with a packet of coherent rays, one in each SIMD lane.
//
// Interval arithmetic over the whole packet rules out most of a node's children at once. Each child
// that is left is tested against every ray when it is taken from the stack. Where few rays remain,
// they go on as single rays.
#include "cpu/rays/intersections.h"

#include <math.h>

enum {
    VECTOR_COUNT = IR_LANE_COUNT / SIMD_WIDTH,
    MOST_RAYS_ALONE = 2,
};

// Bounds on the packet's rays. Signs are turned so that every ray goes forwards along each axis.
struct frustum {
    float signs[3];
    float latest_origin[3], earliest_origin[3];
    float least_inverse[3], greatest_inverse[3];
    float nearest, farthest;
};

struct packet {
    struct ray_vectors rays[VECTOR_COUNT];
    struct ray_interval intervals[VECTOR_COUNT];
    const struct ray_level *level;
    const struct ray_tree_view *tree;
    struct ray_axes axes;
    struct frustum frustum;
};

// The greatest value of the lanes that are on.
SIMD_INLINE float greatest_of(const simd_float values[VECTOR_COUNT], uint32_t lanes) {
    simd_float greatest = simd_splat_float(-INFINITY);
    SIMD_UNROLL
    for (size_t v = 0; v < VECTOR_COUNT; v++) {
        greatest = simd_select_float(simd_mask_from_bits(lanes >> v * SIMD_WIDTH),
                                     simd_maximum_float(values[v], greatest), greatest);
    }
#define ACROSS_8(lane) (((lane) ^ 8) % SIMD_WIDTH)
#define ACROSS_4(lane) (((lane) ^ 4) % SIMD_WIDTH)
#define ACROSS_2(lane) ((lane) ^ 2)
#define ACROSS_1(lane) ((lane) ^ 1)
    greatest = simd_maximum_float(greatest, SIMD_SHUFFLE(greatest, greatest, ACROSS_8));
    greatest = simd_maximum_float(greatest, SIMD_SHUFFLE(greatest, greatest, ACROSS_4));
    greatest = simd_maximum_float(greatest, SIMD_SHUFFLE(greatest, greatest, ACROSS_2));
    return simd_maximum_float(greatest, SIMD_SHUFFLE(greatest, greatest, ACROSS_1))[0];
}

static void update_intervals(struct packet *packet, uint32_t lanes) {
    const struct ray_level *level = packet->level;
    simd_float exits[VECTOR_COUNT];
    SIMD_UNROLL
    for (size_t v = 0; v < VECTOR_COUNT; v++) {
        exits[v] = packet->intervals[v].exit =
            simd_minimum_float(RAY_VECTORS(level->search->best[IR_HIT_DISTANCE], v * SIMD_WIDTH),
                               RAY_VECTORS(level->end, v * SIMD_WIDTH));
    }
    packet->frustum.farthest = greatest_of(exits, lanes);
}

static void bound_axis(struct packet *packet, int i, uint32_t lanes) {
    struct frustum *frustum = &packet->frustum;
    float sign = packet->axes.entry_rows[i] & RAY_NODE_WIDTH ? -1 : 1;
    simd_float values[4][VECTOR_COUNT];
    SIMD_UNROLL
    for (size_t v = 0; v < VECTOR_COUNT; v++) {
        values[0][v] = packet->rays[v].entry_origin[i] * sign;
        values[1][v] = packet->rays[v].exit_origin[i] * -sign;
        values[2][v] = packet->rays[v].inverse[i] * sign;
        values[3][v] = -values[2][v];
    }
    frustum->signs[i] = sign;
    frustum->latest_origin[i] = greatest_of(values[0], lanes);
    frustum->earliest_origin[i] = -greatest_of(values[1], lanes);
    frustum->greatest_inverse[i] = greatest_of(values[2], lanes);
    frustum->least_inverse[i] = -greatest_of(values[3], lanes);
}

static void prepare(struct packet *packet, uint32_t lanes) {
    const struct ray_level *level = packet->level;
    packet->axes = ray_unpack_axes(level->axes.words[__builtin_ctz(lanes)]);
    simd_float negated_entries[VECTOR_COUNT];
    for (size_t v = 0; v < VECTOR_COUNT; v++) {
        simd_float origin[3];
        simd_float direction[3];
        SIMD_UNROLL
        for (int i = 0; i < 3; i++) {
            origin[i] = RAY_VECTORS(level->origin[packet->axes.order[i]], v * SIMD_WIDTH);
            direction[i] = RAY_VECTORS(level->direction[packet->axes.order[i]], v * SIMD_WIDTH);
        }
        ray_prepare(&packet->rays[v], origin, direction, packet->tree->kind);
        packet->intervals[v].entry = simd_maximum_float(
            RAY_VECTORS(level->search->previous[IR_HIT_DISTANCE], v * SIMD_WIDTH),
            RAY_VECTORS(level->start, v * SIMD_WIDTH));
        negated_entries[v] = -packet->intervals[v].entry;
    }
    for (int i = 0; i < 3; i++) {
        bound_axis(packet, i, lanes);
    }
    packet->frustum.nearest = -greatest_of(negated_entries, lanes);
    update_intervals(packet, lanes);
}

// ---- Nodes

// Returns the children that some ray may cross, and a bound on where each is entered. Only
// distances that are not negative matter, so one product on each side is enough.
SIMD_INLINE uint32_t intersect_children(const struct packet *packet, const struct ray_node *node,
                                        float *distances) {
    const struct frustum *frustum = &packet->frustum;
    const float *bounds = (const float *)node->bounds;
    uint32_t children = 0;
    for (uint32_t first = 0; first < RAY_NODE_WIDTH; first += SIMD_WIDTH) {
        simd_float entry = simd_splat_float(frustum->nearest);
        simd_float exit = simd_splat_float(frustum->farthest);
        SIMD_UNROLL
        for (int i = 0; i < 3; i++) {
            uint32_t row = packet->axes.entry_rows[i];
            simd_float in = (simd_float)simd_load(bounds + row + first) * frustum->signs[i];
            simd_float out =
                (simd_float)simd_load(bounds + (row ^ RAY_NODE_WIDTH) + first) * frustum->signs[i];
            entry = simd_maximum_float((in - frustum->latest_origin[i]) * frustum->least_inverse[i],
                                       entry);
            exit = simd_minimum_float(
                (out - frustum->earliest_origin[i]) * frustum->greatest_inverse[i], exit);
        }
        children |= simd_at_most_bits(entry, exit) << first;
        simd_store(distances + first, (simd_int)entry);
    }
    return children & ((1U << RAY_NODE_WIDTH) - 1);
}

// The rays that cross one child.
SIMD_INLINE uint32_t intersect_child(const struct packet *packet, const struct ray_node *node,
                                     uint32_t child) {
    const float *bounds = (const float *)node->bounds + child;
    simd_float entries[3];
    simd_float exits[3];
    SIMD_UNROLL
    for (int i = 0; i < 3; i++) {
        entries[i] = simd_splat_float(bounds[packet->axes.entry_rows[i]]);
        exits[i] = simd_splat_float(bounds[packet->axes.entry_rows[i] ^ RAY_NODE_WIDTH]);
    }
    uint32_t lanes = 0;
    SIMD_UNROLL
    for (size_t v = 0; v < VECTOR_COUNT; v++) {
        struct ray_interval interval = packet->intervals[v];
        lanes |= ray_intersect_node(&packet->rays[v], entries, exits, &interval) << v * SIMD_WIDTH;
    }
    return lanes;
}

// ---- Leaves

SIMD_INLINE void store_where(uint32_t lanes, uint32_t *to, simd_int values) {
#if SIMD_WIDTH == 16
    _mm512_mask_storeu_epi32(to, (__mmask16)lanes, (simd_register)values);
#else
    simd_store(to, simd_select(simd_mask_from_bits(lanes), values, simd_load(to)));
#endif
}

// As `ray_consider_hit`, for a vector of lanes from `first` on. Ties are rare, and are left to that
// function.
SIMD_INLINE void consider_hit(const struct ray_level *level, uint32_t first, uint32_t lanes,
                              struct ray_hit hit, const struct ray_triangle_hits *hits) {
    struct ray_search *search = level->search;
    union cpu_ray_row *best = search->best;
    uint32_t clear =
        lanes & simd_less_bits(hits->distance, RAY_VECTORS(best[IR_HIT_DISTANCE], first)) &
        simd_less_bits(RAY_VECTORS(search->previous[IR_HIT_DISTANCE], first), hits->distance);
    int32_t opacity = ray_is_opaque(level->options, hit.geometry_word) ? IR_HIT_IS_OPAQUE : 0;
    store_where(clear, &best[IR_HIT_TYPE].words[first], simd_splat(IR_HIT_TRIANGLE));
    store_where(clear, &best[IR_HIT_DISTANCE].words[first], (simd_int)hits->distance);
    store_where(clear, &best[IR_HIT_GEOMETRY].words[first],
                simd_splat((int32_t)(hit.geometry_word & RAY_GEOMETRY_MASK)));
    store_where(clear, &best[IR_HIT_PRIMITIVE].words[first], simd_splat((int32_t)hit.primitive));
    store_where(clear, &best[IR_HIT_U].words[first], (simd_int)hits->u);
    store_where(clear, &best[IR_HIT_V].words[first], (simd_int)hits->v);
    store_where(clear, &best[IR_HIT_FLAGS].words[first],
                (simd_mask_from_bits(hits->front_facing) & IR_HIT_IS_FRONT_FACING) | opacity);
    store_where(clear, &best[IR_HIT_INSTANCE_COUNT].words[first],
                simd_splat((int32_t)level->depth));
    for (uint32_t i = 0; i < level->depth; i++) {
        store_where(clear, &best[IR_HIT_INSTANCES + i].words[first],
                    simd_splat((int32_t)search->instances[i]));
    }
    search->running &= level->options & IR_RAY_TAKES_ANY_HIT ? ~(clear << first) : UINT32_MAX;
    CPU_FOR_EACH_LANE(lane, lanes & ~clear) {
        hit.distance = hits->distance[lane];
        hit.u = hits->u[lane];
        hit.v = hits->v[lane];
        hit.is_front_facing = hits->front_facing >> lane & 1;
        ray_consider_hit(level, first + lane, &hit);
    }
}

SIMD_INLINE void intersect_triangles(struct packet *packet, const uint32_t *rows, size_t count,
                                     uint32_t lanes) {
    const struct ray_level *level = packet->level;
    for (const uint32_t *column = rows; column < rows + count; column++) {
        struct ray_hit hit = {IR_HIT_TRIANGLE, column[RAY_ROW_GEOMETRY * count],
                              column[RAY_ROW_PRIMITIVE * count]};
        if (ray_culls_opacity(level->options, ray_is_opaque(level->options, hit.geometry_word))) {
            continue;
        }
        simd_float vertices[3][3];
        SIMD_UNROLL
        for (uint32_t i = 0; i < 9; i++) {
            uint32_t row = RAY_ROW_FLOATS + i / 3 * 3 + packet->axes.order[i % 3];
            vertices[i / 3][i % 3] = (simd_float)simd_splat((int32_t)column[row * count]);
        }
        lanes &= level->search->running;
        for (size_t v = 0; v < VECTOR_COUNT; v++) {
            struct ray_triangle_hits hits;
            uint32_t own = lanes >> v * SIMD_WIDTH & SIMD_ALL_LANES;
            own = own ? ray_intersect_triangles(&packet->rays[v], vertices, packet->intervals[v],
                                                level->options, own, &hits)
                      : 0;
            if (own) {
                consider_hit(level, v * SIMD_WIDTH, own, hit, &hits);
            }
        }
    }
}

static void intersect_subtree(struct packet *packet, uint32_t link, uint32_t lanes) {
    const struct ray_tree_view *tree = packet->tree;
    const uint32_t *rows = link & RAY_LINK_IS_LEAF ? ray_leaf_rows(tree, link) : NULL;
    if (rows && tree->kind == RAY_TRIANGLES) {
        intersect_triangles(packet, rows, ray_leaf_count(link), lanes);
    } else if (rows && tree->kind == RAY_INSTANCES) {
        CPU_SIMD_NAME(ray_enter_instance)
        (packet->level, rows[(size_t)RAY_ROW_PRIMITIVE * ray_leaf_count(link)], lanes);
    } else {
        CPU_FOR_EACH_LANE(lane, lanes) {
            CPU_SIMD_NAME(ray_trace_single)(packet->level, tree, lane, link);
        }
    }
}

// ---- The tree

// In place of a link, an entry of the stack has the index of a node above that of its child.
SIMD_INLINE uint64_t *push_children(const struct packet *packet, uint32_t index, uint64_t *top) {
    _Alignas(64) float distances[MAXIMUM(SIMD_WIDTH, RAY_NODE_WIDTH)];
    const uint64_t *first = top;
    CPU_FOR_EACH_LANE(child, intersect_children(packet, &packet->tree->nodes[index], distances)) {
        ray_push_in_order(packet->level->options & IR_RAY_TAKES_ANY_HIT ? top : first, top,
                          ray_stack_entry(distances[child], index * RAY_NODE_WIDTH + child));
        top++;
    }
    return top;
}

void CPU_SIMD_NAME(ray_trace_packet)(const struct ray_level *level,
                                     const struct ray_tree_view *tree, uint32_t lanes) {
    struct packet packet;
    packet.level = level;
    packet.tree = tree;
    prepare(&packet, lanes);
    uint64_t stack[RAY_STACK_SIZE];
    uint64_t *top = push_children(&packet, 0, stack);
    // A valid tree has no node twice, and does not fill the stack.
    for (uint32_t nodes_left = tree->node_count; top > stack && lanes;) {
        uint64_t entry = *--top;
        if (ray_entry_distance(entry) > packet.frustum.farthest) {
            continue;
        }
        const struct ray_node *parent = &tree->nodes[(uint32_t)entry / RAY_NODE_WIDTH];
        uint32_t link = parent->links[entry % RAY_NODE_WIDTH];
        uint32_t crossing = lanes & intersect_child(&packet, parent, entry % RAY_NODE_WIDTH);
        if (link < tree->node_count && __builtin_popcount(crossing) > MOST_RAYS_ALONE) {
            if (nodes_left-- == 0 || top > stack + RAY_STACK_SIZE - RAY_NODE_WIDTH) {
                return;
            }
            top = push_children(&packet, link, top);
        } else if (crossing) {
            intersect_subtree(&packet, link, crossing);
            lanes &= level->search->running;
            update_intervals(&packet, lanes);
        }
    }
}
