// Starts the rays of a SIMD-group, sorts them into packets, and takes them into instances.
#include "cpu/rays/intersections.h"

#include "cpu/rays/motion.h"
#include <math.h>

enum {
    FEWEST_RAYS_IN_PACKET = 8
};

#define FOR_EACH_VECTOR(first) \
    for (uint32_t first = 0; (first) < IR_LANE_COUNT; (first) += SIMD_WIDTH)

SIMD_INLINE void store(union cpu_ray_row *row, uint32_t first, simd_float values) {
    simd_store(&row->words[first], (simd_int)values);
}

// The lanes whose word is that of `lane`.
SIMD_INLINE uint32_t lanes_like(const union cpu_ray_row *row, uint32_t lane) {
    uint32_t lanes = 0;
    FOR_EACH_VECTOR(first) {
        lanes |= simd_mask_to_bits(simd_load(&row->words[first]) == (int32_t)row->words[lane])
                 << first;
    }
    return lanes;
}

SIMD_INLINE void set_directions(struct ray_level *level, uint32_t first,
                                const simd_float direction[3]) {
    simd_int signs = {0};
    simd_float lengths[3];
    SIMD_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        store(&level->direction[axis], first, direction[axis]);
        signs |= (simd_int)((simd_uint)direction[axis] >> 31 << axis);
        lengths[axis] = simd_absolute(direction[axis]);
    }
    simd_int longest = simd_select(lengths[2] > simd_maximum_float(lengths[0], lengths[1]),
                                   simd_splat(2), (lengths[1] > lengths[0]) & 1);
    simd_store(&level->axes.words[first], longest << 3 | signs);
}

static void trace_tree(const struct ray_level *level, const struct ray_tree_view *tree,
                       uint32_t lanes) {
    uint32_t alone = 0;
    // Each ray has its own time, so moving primitives have no packets.
    while (__builtin_popcount(lanes) >= FEWEST_RAYS_IN_PACKET && tree->keyframe_count == 1) {
        uint32_t alike = lanes & lanes_like(&level->axes, __builtin_ctz(lanes));
        lanes &= ~alike;
        if (__builtin_popcount(alike) >= FEWEST_RAYS_IN_PACKET) {
            CPU_SIMD_NAME(ray_trace_packet)(level, tree, alike);
        } else {
            alone |= alike;
        }
    }
    CPU_FOR_EACH_LANE(lane, lanes | alone) {
        CPU_SIMD_NAME(ray_trace_single)(level, tree, lane, 0);
    }
}

static void trace_level(const struct ray_level *level, uint32_t lanes) {
    for (enum ray_tree_kind kind = 0; kind < RAY_TREE_KIND_COUNT; kind++) {
        bool is_skipped = kind != RAY_INSTANCES && level->options & IR_RAY_SKIPS_TRIANGLES << kind;
        if (level->structure.header->trees[kind].nodes.count == 0 || is_skipped) {
            continue;
        }
        struct ray_tree_view tree = ray_view_tree(level->structure, kind);
        if (tree.nodes) {
            trace_tree(level, &tree, lanes & level->search->running);
        }
    }
}

static void note_fault(const struct ray_search *search, uint32_t lanes, enum ir_ray_fault fault) {
    CPU_FOR_EACH_LANE(lane, lanes) {
        search->best[IR_HIT_FAULT].words[lane] = fault;
    }
}

// ---- Instances

// The search's own choice of opacity comes first, and then that of the innermost instance.
static uint32_t options_within(const struct ray_level *outer, uint32_t instance_options) {
    const uint32_t forcing = IR_RAY_FORCES_OPAQUE | IR_RAY_FORCES_NON_OPAQUE;
    uint32_t options = outer->options;
    if (instance_options & PW_INSTANCE_OPTION_DISABLE_TRIANGLE_CULLING) {
        options &= ~(uint32_t)(IR_RAY_CULLS_FRONT | IR_RAY_CULLS_BACK);
    }
    if (instance_options & PW_INSTANCE_OPTION_TRIANGLE_FRONT_FACING_WINDING_COUNTER_CLOCKWISE) {
        options |= IR_RAY_FRONT_IS_COUNTERCLOCKWISE;
    }
    uint32_t forced = instance_options & PW_INSTANCE_OPTION_OPAQUE       ? IR_RAY_FORCES_OPAQUE
                      : instance_options & PW_INSTANCE_OPTION_NON_OPAQUE ? IR_RAY_FORCES_NON_OPAQUE
                                                                         : 0;
    return forced && !(outer->search->options & forcing) ? (options & ~forcing) | forced : options;
}

// Cuts the rays down to the instance's box, and returns those that have something left.
SIMD_INLINE uint32_t clip(const struct ray_level *outer, const struct ray_instance *instance,
                          uint32_t first, struct ray_level *inner) {
    simd_float origin[3];
    simd_float direction[3];
    simd_float least[3];
    simd_float greatest[3];
    SIMD_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = RAY_VECTORS(outer->origin[axis], first);
        direction[axis] = RAY_VECTORS(outer->direction[axis], first);
        least[axis] = simd_splat_float(instance->box.corners[0][axis]);
        greatest[axis] = simd_splat_float(instance->box.corners[1][axis]);
    }
    struct ray_vectors ray;
    ray_prepare(&ray, origin, direction, RAY_INSTANCES);
    struct ray_interval box = ray_intersect_box(&ray, least, greatest, RAY_INSTANCES);
    simd_float start = simd_maximum_float(box.entry, RAY_VECTORS(outer->start, first));
    simd_float end = simd_minimum_float(box.exit, RAY_VECTORS(outer->end, first)) + 0;
    store(&inner->start, first, start);
    store(&inner->end, first, end);
    simd_int masks = simd_load(&outer->search->operands[IR_RAY_MASK].words[first]);
    return simd_at_most_bits(start, end) &
           simd_mask_to_bits((masks & (int32_t)instance->input.mask) != 0);
}

// Returns the lanes at whose times the instance is there.
static uint32_t place_in_time(const struct ray_level *outer, const struct ray_instance *instance,
                              const float *times, uint32_t lanes, simd_float matrix[12]) {
    CPU_FOR_EACH_LANE(lane, lanes) {
        float to_world[12];
        float to_object[12];
        if (!ray_place_instance(outer->structure, instance, times[lane], to_world, to_object)) {
            lanes &= ~(1U << lane);
            continue;
        }
        for (int i = 0; i < 12; i++) {
            matrix[i][lane] = to_object[i];
        }
    }
    return lanes;
}

SIMD_INLINE void transform(const struct ray_level *outer, const simd_float matrix[12],
                           uint32_t first, struct ray_level *inner) {
    simd_float direction[3];
    SIMD_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        store(&inner->origin[axis], first,
              matrix[axis] * RAY_VECTORS(outer->origin[0], first) +
                  matrix[3 + axis] * RAY_VECTORS(outer->origin[1], first) +
                  matrix[6 + axis] * RAY_VECTORS(outer->origin[2], first) + matrix[9 + axis]);
        direction[axis] = matrix[axis] * RAY_VECTORS(outer->direction[0], first) +
                          matrix[3 + axis] * RAY_VECTORS(outer->direction[1], first) +
                          matrix[6 + axis] * RAY_VECTORS(outer->direction[2], first);
    }
    set_directions(inner, first, direction);
}

// Returns the lanes that go in.
SIMD_INLINE uint32_t move_rays_into(const struct ray_level *outer,
                                    const struct ray_instance *instance, uint32_t lanes,
                                    struct ray_level *inner) {
    uint32_t entering = 0;
    FOR_EACH_VECTOR(first) {
        uint32_t own = lanes >> first & SIMD_ALL_LANES;
        own = own ? own & clip(outer, instance, first, inner) : 0;
        if (!own) {
            continue;
        }
        simd_float matrix[12];
        SIMD_UNROLL
        for (int i = 0; i < 12; i++) {
            matrix[i] = simd_splat_float(instance->to_object[i]);
        }
        if (instance->input.transform_count > 0) {
            own = place_in_time(outer, instance,
                                &outer->search->operands[IR_RAY_TIME].floats[first], own, matrix);
        }
        transform(outer, matrix, first, inner);
        entering |= own << first;
    }
    return entering;
}

void CPU_SIMD_NAME(ray_enter_instance)(const struct ray_level *outer, uint32_t index,
                                       uint32_t lanes) {
    struct ray_search *search = outer->search;
    const struct ray_instance *instance = ray_instance_at(outer->structure, index);
    // Nested instances can take longer than any timeout, so the stop flag is polled here.
    if (!instance ||
        (outer->depth > 0 && atomic_load_explicit(search->stop, memory_order_relaxed))) {
        return;
    }
    struct ray_level inner;
    lanes = move_rays_into(outer, instance, lanes, &inner);
    if (!lanes) {
        return;
    }
    inner.search = search;
    inner.depth = outer->depth + 1;
    inner.options = options_within(outer, instance->input.options);
    enum ir_ray_fault fault =
        inner.depth > search->options >> IR_RAY_LEVELS_SHIFT
            ? IR_RAY_TOO_DEEP
            : ray_open(search->allocations, instance->input.structure, &inner.structure);
    if (fault != IR_RAY_SOUND) {
        note_fault(search, lanes, fault);
        return;
    }
    search->instances[outer->depth] = index;
    trace_level(&inner, lanes);
}

// ---- The outermost structure

// Returns the lanes whose rays are valid. Programs make a ray idle with a range that is empty, so
// that is no fault.
SIMD_INLINE uint32_t begin_rays(struct cpu_ray_frame *frame, uint32_t first,
                                struct ray_level *level) {
    const union cpu_ray_row *operands = frame->operands;
    simd_float direction[3];
    simd_float zero_if_finite = {0};
    SIMD_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        simd_float origin = RAY_VECTORS(operands[IR_RAY_ORIGIN + axis], first);
        direction[axis] = RAY_VECTORS(operands[IR_RAY_DIRECTION + axis], first);
        zero_if_finite += origin * 0 + direction[axis] * 0;
        store(&level->origin[axis], first, origin);
    }
    set_directions(level, first, direction);
    simd_float minimum = RAY_VECTORS(operands[IR_RAY_MINIMUM], first) + 0;
    simd_float maximum = RAY_VECTORS(operands[IR_RAY_MAXIMUM], first) + 0;
    store(&level->start, first, minimum);
    store(&level->end, first, maximum);
    simd_int is_idle = (minimum > maximum) | (minimum < 0) | (minimum == INFINITY);
    simd_int is_valid = (zero_if_finite == 0) & (minimum <= maximum) &
                        ((direction[0] != 0) | (direction[1] != 0) | (direction[2] != 0));
    SIMD_UNROLL
    for (int word = 0; word < IR_HIT_INSTANCES; word++) {
        store(&frame->results[word], first, word == IR_HIT_DISTANCE ? maximum : (simd_float){0});
    }
    simd_store(&frame->results[IR_HIT_FAULT].words[first],
               ~(is_idle | is_valid) & IR_RAY_NOT_FINITE);
    union cpu_ray_row *previous = &frame->operands[IR_RAY_PREVIOUS];
    store(&previous[IR_HIT_DISTANCE], first,
          simd_select_float(simd_load(&previous[IR_HIT_TYPE].words[first]) == IR_HIT_NONE,
                            simd_splat_float(-1), RAY_VECTORS(previous[IR_HIT_DISTANCE], first)));
    return simd_mask_to_bits(is_valid & ~is_idle);
}

void CPU_SIMD_NAME(ray_trace)(const struct cpu_allocation *allocations, const atomic_uint *stop,
                              struct cpu_ray_frame *frame, uint32_t lanes) {
    const union cpu_ray_row *operands = frame->operands;
    struct ray_search search;
    search.allocations = allocations;
    search.stop = stop;
    search.operands = operands;
    search.previous = &operands[IR_RAY_PREVIOUS];
    search.best = frame->results;
    struct ray_level level;
    level.search = &search;
    level.depth = 0;
    uint32_t valid = 0;
    FOR_EACH_VECTOR(first) {
        valid |= begin_rays(frame, first, &level) << first;
    }
    // The count of levels is a constant of the instruction.
    uint32_t levels =
        MINIMUM(operands[IR_RAY_OPTIONS].words[__builtin_ctz(lanes)] >> IR_RAY_LEVELS_SHIFT,
                IR_RAY_MOST_LEVELS - 1U);
    memset(&frame->results[IR_HIT_INSTANCES], 0, MAXIMUM(levels, 1U) * sizeof *frame->results);
    for (lanes &= valid; lanes;) {
        uint32_t lane = __builtin_ctz(lanes);
        search.running = lanes & lanes_like(&operands[IR_RAY_STRUCTURE + 1], lane) &
                         lanes_like(&operands[IR_RAY_OPTIONS], lane);
        lanes &= ~search.running;
        level.options = search.options =
            (uint16_t)operands[IR_RAY_OPTIONS].words[lane] | levels << IR_RAY_LEVELS_SHIFT;
        enum ir_ray_fault fault =
            ray_open(allocations, ray_structure_address(operands, lane), &level.structure);
        if (fault == IR_RAY_SOUND && !level.structure.header->has_instances != !levels) {
            fault = IR_RAY_WRONG_KIND;
        }
        if (fault == IR_RAY_SOUND) {
            trace_level(&level, search.running);
        } else {
            note_fault(&search, search.running, fault);
        }
    }
}
