// Compute pipelines and dispatches.
//
// Vulkan has no partial threadgroups. If the kernel cannot tell, whole ones run and the extra
// threads return at once. Otherwise the grid is cut into up to eight boxes, in each of which the
// threadgroups are all of one size.
#include "backend/threadgroups.h"
#include "vulkan/commands/arguments.h"
#include "vulkan/commands/commands.h"
#include "vulkan/driver/limits.h"
#include "vulkan/pipelines/cache.h"
#include <inttypes.h>
#include <string.h>

bool vulkan_compute_pipeline_create(pw_compute_pipeline *pipeline, pw_error *error) {
    pipeline->max_threads =
        MINIMUM(pipeline->max_threads,
                vulkan_largest_threadgroup(vulkan_device_of(pipeline), pipeline->kernel));
    pipeline->native = vulkan_pipeline_create(pipeline->object.device, &pipeline->kernel, 1, error);
    return pipeline->native != NULL;
}

void vulkan_compute_pipeline_destroy(pw_compute_pipeline *pipeline) {
    vulkan_pipeline_destroy(vulkan_device_of(pipeline), pipeline->native);
}

static bool build_variant(struct vulkan_recorder *recorder, const void *owner,
                          const struct vulkan_key *key, struct vulkan_variant *variant) {
    const pw_compute_pipeline *pipeline = owner;
    struct spirv_options options = {
        .slots = key->slots,
        .dynamic_threadgroup_size = key->compute.dynamic_threadgroup_size,
        .guards_grid = key->compute.guards_grid,
        .assumptions = key->compute.assumptions,
    };
    memcpy(options.threadgroup_size, key->compute.threadgroup_size,
           sizeof options.threadgroup_size);
    memcpy(options.local_size, key->compute.local_size, sizeof options.local_size);
    if (!vulkan_check_threadgroup_limits(recorder->device, pipeline->kernel, key,
                                         recorder->error) ||
        !vulkan_add_stage(recorder, pipeline->native, variant, 1, pipeline->kernel, options)) {
        return false;
    }
    struct vulkan_device *device = recorder->device;
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = vulkan_stage_info(device, &variant->stages[0]),
                                        .layout = variant->layout};
    return vulkan_check(vulkan_compile_variant(device, variant, &info), "compile a kernel",
                        recorder->error);
}

static bool sees_its_threadgroup(const struct ir_shader *kernel) {
    return backend_sees_thread_numbers(kernel) || kernel->summary.has_threadgroup_barrier ||
           (kernel->summary.builtins >> IR_BUILTIN_THREADS_PER_THREADGROUP & 1);
}

static const struct vulkan_variant *bind_variant(struct vulkan_recorder *recorder,
                                                 const struct backend_dispatch *dispatch,
                                                 const uint32_t local_size[3], bool guards_grid) {
    struct vulkan_key key;
    vulkan_clear_key(&key);
    key.compute.dynamic_threadgroup_size = dispatch->dynamic_threadgroup_size;
    key.compute.guards_grid = guards_grid;
    struct vulkan_pipeline *pipeline = dispatch->pipeline->native;
    key.compute.assumptions =
        vulkan_assumptions_for(&pipeline->alignments, dispatch, &pipeline->arena, &recorder->arena);
    memcpy(key.compute.threadgroup_size, dispatch->threads_per_threadgroup,
           sizeof key.compute.threadgroup_size);
    memcpy(key.compute.local_size, local_size, sizeof key.compute.local_size);
    vulkan_add_slots(&key, pipeline, dispatch->pipeline->kernel, dispatch->bindings);
    const struct vulkan_variant *variant =
        vulkan_find_variant(recorder, pipeline, &key, build_variant, dispatch->pipeline);
    if (!variant) {
        return NULL;
    }
    if (variant->handle != recorder->bound_kernel) {
        vkCmdBindPipeline(recorder->commands, VK_PIPELINE_BIND_POINT_COMPUTE, variant->handle);
        recorder->bound_kernel = variant->handle;
    }
    return vulkan_bind_descriptors(recorder, variant, 0, dispatch->bindings, NULL) ? variant : NULL;
}

// Threadgroups of one size.
struct box {
    uint32_t first[3];
    uint32_t count[3];
    uint32_t local_size[3];
};

// Limits the number of parts, since garbage in an indirect grid could otherwise use up the host's
// memory on commands.
static bool check_part_count(struct vulkan_recorder *recorder, const struct box *box) {
    const double most_parts = 1 << 20;
    double parts = 1;
    for (int axis = 0; axis < 3; axis++) {
        parts *= divide_rounding_up(
            box->count[axis], vulkan_limits(recorder->device)->maxComputeWorkGroupCount[axis]);
    }
    return parts <= most_parts ||
           vulkan_refuse(
               recorder->device, recorder->error,
               "the maxComputeWorkGroupCount for %ux%ux%u threadgroups, even in a million parts",
               box->count[0], box->count[1], box->count[2]);
}

// A box with more threadgroups along an axis than Vulkan takes at once is halved.
static bool dispatch_box(struct vulkan_recorder *recorder, const struct vulkan_variant *variant,
                         const struct backend_dispatch *dispatch, struct box box) {
    for (int axis = 0; axis < 3; axis++) {
        if (box.count[axis] > vulkan_limits(recorder->device)->maxComputeWorkGroupCount[axis]) {
            struct box rest = box;
            box.count[axis] /= 2;
            rest.first[axis] += box.count[axis];
            rest.count[axis] -= box.count[axis];
            return dispatch_box(recorder, variant, dispatch, box) &&
                   dispatch_box(recorder, variant, dispatch, rest);
        }
    }
    struct vulkan_grid grid = {dispatch, {box.first[0], box.first[1], box.first[2]}};
    if (!vulkan_push_words(recorder, variant, &dispatch->bindings, &grid)) {
        return false;
    }
    vkCmdDispatch(recorder->commands, box.count[0], box.count[1], box.count[2]);
    return true;
}

// Bit n of `edges` picks the partial threadgroups of axis n. Returns false if there are none.
static bool cut_box(const struct backend_dispatch *dispatch, uint32_t edges, struct box *box) {
    for (int axis = 0; axis < 3; axis++) {
        uint32_t size = dispatch->threads_per_threadgroup[axis];
        uint32_t whole = dispatch->threads[axis] / size;
        bool is_edge = edges >> axis & 1;
        box->first[axis] = is_edge ? whole : 0;
        box->count[axis] = is_edge ? dispatch->threadgroups[axis] - whole : whole;
        box->local_size[axis] = is_edge ? dispatch->threads[axis] % size : size;
    }
    return box->count[0] && box->count[1] && box->count[2];
}

static bool dispatch_in_boxes(struct vulkan_recorder *recorder,
                              const struct backend_dispatch *dispatch) {
    for (uint32_t edges = 0; edges < 8; edges++) {
        struct box box;
        if (!cut_box(dispatch, edges, &box)) {
            continue;
        }
        if (edges > 0) {
            vulkan_barrier(recorder); // The boxes write the same textures.
        }
        const struct vulkan_variant *variant =
            bind_variant(recorder, dispatch, box.local_size, false);
        if (!variant || !dispatch_box(recorder, variant, dispatch, box)) {
            return false;
        }
    }
    return true;
}

// An indirect grid may be larger than Vulkan takes at once, and only the host can cut it up. So the
// commands before it are run first, and it becomes an ordinary dispatch.
static bool dispatch_indirectly(struct vulkan_recorder *recorder,
                                struct backend_dispatch dispatch) {
    struct vulkan_scratch counts;
    if (!vulkan_take_scratch(recorder, sizeof dispatch.threadgroups, &counts)) {
        return false;
    }
    vulkan_copy_bytes(recorder,
                      vulkan_place_of(dispatch.indirect->resource, dispatch.indirect->offset),
                      counts.place, sizeof dispatch.threadgroups);
    if (!vulkan_flush(recorder)) {
        return false;
    }
    memcpy(dispatch.threadgroups, counts.contents, sizeof dispatch.threadgroups);
    dispatch.indirect = NULL;
    if (!dispatch.threadgroups[0] || !dispatch.threadgroups[1] || !dispatch.threadgroups[2]) {
        return true;
    }
    for (int axis = 0; axis < 3; axis++) {
        uint64_t threads =
            (uint64_t)dispatch.threadgroups[axis] * dispatch.threads_per_threadgroup[axis];
        if (threads > UINT32_MAX) {
            return vulkan_refuse(recorder->device, recorder->error,
                                 "positions for the %" PRIu64
                                 " threads along %c of an indirect grid",
                                 threads, 'x' + axis);
        }
        dispatch.threads[axis] = (uint32_t)threads;
    }
    return vulkan_record_dispatch(recorder, &dispatch);
}

bool vulkan_record_dispatch(struct vulkan_recorder *recorder,
                            const struct backend_dispatch *dispatch) {
    if (dispatch->indirect) {
        return dispatch_indirectly(recorder, *dispatch);
    }
    bool is_partial = false;
    struct box whole = {0};
    for (int axis = 0; axis < 3; axis++) {
        is_partial |= dispatch->threads[axis] % dispatch->threads_per_threadgroup[axis] != 0;
        whole.count[axis] = dispatch->threadgroups[axis];
    }
    if (!check_part_count(recorder, &whole)) {
        return false;
    }
    if (is_partial && sees_its_threadgroup(dispatch->pipeline->kernel)) {
        return dispatch_in_boxes(recorder, dispatch);
    }
    const struct vulkan_variant *variant =
        bind_variant(recorder, dispatch, dispatch->threads_per_threadgroup, is_partial);
    return variant && dispatch_box(recorder, variant, dispatch, whole);
}
