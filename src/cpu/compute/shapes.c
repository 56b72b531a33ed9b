// Finds the sizes of threadgroup that a dispatch has, places their threads in lanes, and gets the
// code for each size.
#include "cpu/compute/launch.h"

#include "backend/threadgroups.h"
#include "base/memory.h"
#include <string.h>

const uint32_t cpu_any_counts[3] = {2, 2, 2};

struct ir_lane_layout cpu_layout_for(const uint32_t size[3], const uint32_t full_size[3],
                                     const uint32_t threadgroups[3]) {
    struct ir_lane_layout layout = {.size_limit = {full_size[0], full_size[1], full_size[2]}};
    layout.row_length = ir_row_length_of(size);
    uint32_t length = layout.row_length;
    layout.is_aligned = length && (threadgroups[0] == 1 || full_size[0] % length == 0) &&
                        (threadgroups[1] == 1 || full_size[1] % (IR_LANE_COUNT / length) == 0);
    return layout;
}

void cpu_place_threads(struct shape *shape, const uint32_t packing[3]) {
    uint32_t count = packing[0] * packing[1] * packing[2];
    shape->simdgroup_count = divide_rounding_up(count, IR_LANE_COUNT);
    uint32_t position[3] = {0};
    for (uint32_t thread = 0; thread < shape->simdgroup_count * IR_LANE_COUNT; thread++) {
        struct cpu_simdgroup *group = &shape->simdgroups[thread / IR_LANE_COUNT];
        uint32_t lane = thread % IR_LANE_COUNT;
        bool is_inside = true;
        for (int axis = 0; axis < 3; axis++) {
            group->position[axis][lane] = position[axis];
            is_inside &= position[axis] < shape->size[axis];
        }
        group->index = thread / IR_LANE_COUNT;
        group->lanes = (lane ? group->lanes : 0) | (uint32_t)is_inside << lane;
        for (int axis = 0; axis < 3 && ++position[axis] == packing[axis] && axis < 2; axis++) {
            position[axis] = 0;
        }
    }
}

// Finds the size of the threadgroups that are partial along exactly those axes. Returns false if
// there are none.
static bool find_size(const struct cpu_threadgroup *common, uint32_t partial_axes,
                      uint32_t size[3]) {
    for (int axis = 0; axis < 3; axis++) {
        uint32_t full = common->full_size[axis];
        bool is_partial = partial_axes >> axis & 1;
        size[axis] = is_partial ? common->threads_per_grid[axis] % full : full;
        if (size[axis] == 0 || (!is_partial && common->threads_per_grid[axis] < full)) {
            return false;
        }
    }
    return true;
}

const uint32_t *cpu_launch_packing(const struct launch *launch, const uint32_t size[3]) {
    return backend_sees_thread_numbers(launch->kernel) ? size : launch->common.full_size;
}

// The code of an indirect dispatch is prepared before its counts exist, so it must not depend on
// them.
static struct cpu_executable *executable_for(const struct launch *launch, const uint32_t size[3],
                                             pw_error *error) {
    const struct cpu_threadgroup *common = &launch->common;
    struct ir_lane_layout layout =
        cpu_layout_for(cpu_launch_packing(launch, size), common->full_size,
                       launch->dispatch->indirect ? cpu_any_counts : common->threadgroups_per_grid);
    layout.has_exact_size = true;
    for (int axis = 0; axis < 3; axis++) {
        layout.has_exact_size &= common->threads_per_grid[axis] % common->full_size[axis] == 0;
    }
    layout.is_full = layout.has_exact_size && size[0] * size[1] * size[2] % IR_LANE_COUNT == 0;
    return cpu_kernel_executable(launch->dispatch->pipeline, launch->execution, layout, error);
}

static bool has_threadgroup_shadow(const struct cpu_executable *executable) {
    return executable->bytecode ? executable->bytecode->program->has_threadgroup_shadow
                                : executable->code.metadata[CPU_METADATA_HAS_THREADGROUP_SHADOW];
}

static bool prepare_shape(struct launch *launch, uint32_t partial_axes, pw_error *error) {
    uint32_t size[3];
    if (!find_size(&launch->common, partial_axes, size)) {
        return true;
    }
    struct shape *shape = launch->shapes[partial_axes] = memory_allocate_aligned(64, sizeof *shape);
    if (!shape) {
        return error_out_of_memory(error);
    }
    memcpy(shape->size, size, sizeof size);
    cpu_place_threads(shape, cpu_launch_packing(launch, size));
    shape->executable = executable_for(launch, size, error);
    launch->has_threadgroup_shadow |=
        shape->executable && has_threadgroup_shadow(shape->executable);
    return shape->executable != NULL;
}

bool cpu_launch_prepare_shapes(struct launch *launch, pw_error *error) {
    bool succeeded = true;
    for (uint32_t axes = 0; axes < CPU_SHAPE_COUNT && succeeded; axes++) {
        succeeded = prepare_shape(launch, axes, error);
    }
    return succeeded;
}

bool cpu_launch_prepare_code(const struct launch *launch, pw_error *error) {
    bool succeeded = true;
    for (uint32_t axes = 0; axes < CPU_SHAPE_COUNT && succeeded; axes++) {
        uint32_t size[3];
        succeeded = !find_size(&launch->common, axes, size) || executable_for(launch, size, error);
    }
    return succeeded;
}

const struct shape *cpu_launch_find_shape(const struct launch *launch,
                                          struct cpu_threadgroup *threadgroup) {
    uint32_t partial_axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        threadgroup->origin[axis] = threadgroup->position[axis] * threadgroup->full_size[axis];
        uint32_t left = threadgroup->threads_per_grid[axis] - threadgroup->origin[axis];
        partial_axes |= (left < threadgroup->full_size[axis] ? 1U : 0U) << axis;
    }
    const struct shape *shape = launch->shapes[partial_axes];
    memcpy(threadgroup->size, shape->size, sizeof shape->size);
    return shape;
}
