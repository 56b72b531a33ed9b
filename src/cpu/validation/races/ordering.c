// Metal's rules for the order of two accesses to device memory: within a SIMD-group, a dispatch or
// a render pass, and between commands.
#include "cpu/validation/races/device_access.h"

static uint64_t bytes_of_other_threads(struct cpu_touch_layout a, struct cpu_touch_layout b,
                                       uint64_t bytes) {
    if (a.origin == b.origin && a.stride == b.stride && a.first_thread == b.first_thread) {
        return 0;
    }
    if (!a.stride && !b.stride) {
        return a.first_thread == b.first_thread ? 0 : bytes;
    }
    for (uint64_t left = bytes; left; left &= left - 1) {
        uint32_t byte = __builtin_ctzll(left);
        bytes &= ~((uint64_t)(cpu_thread_at(a, byte) == cpu_thread_at(b, byte)) << byte);
    }
    return bytes;
}

static bool is_handed_over(const struct cpu_accessor *accessor, const struct cpu_touch *earlier,
                           const struct cpu_touch *later, int way) {
    const struct cpu_hand_over *from = hand_overs_of(accessor, earlier->group);
    return from && cpu_is_handed_over(&from[way], &hand_overs_of(accessor, later->group)[way],
                                      earlier->time);
}

// The views of an amplified draw repeat each other's work, which a GPU may do only once.
static bool are_different_views(const struct cpu_accessor *accessor, uint32_t group,
                                uint32_t other) {
    const struct cpu_draw_threadgroup *groups = accessor->draw_threadgroups.items;
    return groups && groups[group].view != groups[other].view;
}

// A write by one lane alone is the usual way for a SIMD-group to replace a value that all its lanes
// have read.
static enum cpu_race_cause order_in_simdgroup(const struct access *access,
                                              const struct cpu_touch *earlier, uint64_t *bytes) {
    const struct cpu_threadgroup_order *order = access->order;
    uint32_t simdgroup = cpu_layout_of(earlier).first_thread / IR_LANE_COUNT;
    if (earlier->time < MAXIMUM(order->synchronized_at[simdgroup], order->reads_ordered_at)) {
        return CPU_CAUSE_NONE;
    }
    *bytes = bytes_of_other_threads(cpu_layout_of(earlier), cpu_layout_of(&access->touch), *bytes);
    if (!*bytes) {
        return CPU_CAUSE_NONE;
    }
    uint32_t lanes = access->record->header.lanes;
    bool is_lone_writer = !cpu_kind_writes(earlier->kind) && !(lanes & (lanes - 1));
    return is_lone_writer || earlier->time < order->met_at[simdgroup] ? CPU_CAUSE_LOCKSTEP
                                                                      : CPU_CAUSE_NO_BARRIER;
}

static enum cpu_race_cause order_in_dispatch(const struct access *access,
                                             const struct cpu_accessor *accessor,
                                             const struct cpu_touch *earlier, uint64_t *bytes) {
    const struct cpu_touch *later = &access->touch;
    const struct cpu_threadgroup_order *order = access->order;
    if (earlier->group != later->group) {
        if (is_handed_over(accessor, earlier, later, WITH_FENCES) ||
            are_different_views(accessor, earlier->group, later->group)) {
            return CPU_CAUSE_NONE;
        }
        return is_handed_over(accessor, earlier, later, WITHOUT_FENCES) ? CPU_CAUSE_NO_FENCES
                                                                        : CPU_CAUSE_THREADGROUPS;
    }
    uint32_t ordered_at = cpu_kind_writes(earlier->kind)
                              ? order->writes_ordered_at[earlier->is_texel]
                              : order->reads_ordered_at;
    if (earlier->time < ordered_at ||
        cpu_is_handed_over(&order->hand_over, &order->hand_over, earlier->time)) {
        return CPU_CAUSE_NONE;
    }
    if (cpu_layout_of(earlier).first_thread / IR_LANE_COUNT ==
        cpu_layout_of(later).first_thread / IR_LANE_COUNT) {
        return order_in_simdgroup(access, earlier, bytes);
    }
    return earlier->time < order->reads_ordered_at ? CPU_CAUSE_BARRIER_FLAGS : CPU_CAUSE_NO_BARRIER;
}

static bool runs_in_tiles(const struct cpu_accessor *accessor) {
    return accessor->shader->stage == IR_STAGE_FRAGMENT || accessor->shader->stage == IR_STAGE_TILE;
}

// The tile of a touch, with its column in the low half and its row in the high one.
static uint32_t tile_of(const struct cpu_device_checker *checker,
                        const struct cpu_accessor *accessor, const struct cpu_touch *touch) {
    if (accessor->shader->stage == IR_STAGE_TILE) {
        const uint32_t *tile = accessor->draw_threadgroups.items[touch->group].tile;
        return tile[0] | tile[1] << 16;
    }
    const pw_render_pass_descriptor *pass =
        &checker->commands[accessor->command].render->descriptor;
    return (touch->group & UINT16_MAX) / pass->tile_width | (touch->group >> 16) / pass->tile_height
                                                                << 16;
}

// For two accessors, of which one has threadgroups. A tile function waits for what came before it
// in its own tile, and a draw's meshes wait for its objects.
static enum cpu_race_cause order_with_threadgroups(const struct cpu_device_checker *checker,
                                                   const struct cpu_accessor *first,
                                                   const struct cpu_touch *earlier,
                                                   const struct cpu_accessor *second,
                                                   const struct cpu_touch *later) {
    if (runs_in_tiles(first)) {
        return tile_of(checker, first, earlier) == tile_of(checker, second, later)
                   ? CPU_CAUSE_NONE
                   : CPU_CAUSE_TILES;
    }
    return first->draw == second->draw ? CPU_CAUSE_NONE : CPU_CAUSE_DRAWS;
}

// A tile-based GPU does all the geometry of a pass before its tiles.
static enum cpu_race_cause order_in_pass(const struct cpu_device_checker *checker,
                                         const struct cpu_accessor *first,
                                         const struct cpu_touch *earlier,
                                         const struct cpu_accessor *second,
                                         const struct cpu_touch *later) {
    if (!first->shader || !second->shader || runs_in_tiles(first) != runs_in_tiles(second) ||
        (first == second && earlier->group == later->group && earlier->time == later->time)) {
        return CPU_CAUSE_NONE;
    }
    if (ir_has_threadgroups(first->shader) || ir_has_threadgroups(second->shader)) {
        return order_with_threadgroups(checker, first, earlier, second, later);
    }
    if (first->shader->stage == IR_STAGE_VERTEX) {
        return CPU_CAUSE_VERTICES;
    }
    if (earlier->group != later->group) {
        return CPU_CAUSE_PIXELS;
    }
    return first->shader->has_raster_order_groups && second->shader->has_raster_order_groups
               ? CPU_CAUSE_NONE
               : CPU_CAUSE_FRAGMENTS;
}

enum cpu_race_cause cpu_find_race_cause(const struct access *access,
                                        const struct cpu_touch *earlier, uint64_t *bytes) {
    const struct cpu_device_checker *checker = access->checker;
    const struct cpu_accessor *first = checker->accessors.items[earlier->accessor];
    const struct cpu_accessor *second = checker->accessors.items[checker->accessor];
    if (first == second && access->order) {
        return order_in_dispatch(access, first, earlier, bytes);
    }
    uint32_t distance = second->command - first->command;
    if (distance == 0) {
        return order_in_pass(checker, first, earlier, second, &access->touch);
    }
    if (distance > CPU_HAZARD_WINDOW || !(checker->hazards->conflicts >> (distance - 1) & 1)) {
        return CPU_CAUSE_NONE;
    }
    return first->pass == second->pass ? CPU_CAUSE_CONCURRENT_DISPATCHES : CPU_CAUSE_UNTRACKED;
}
