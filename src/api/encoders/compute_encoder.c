// Records dispatches.
#include "api/encoders/compute_encoder.h"

#include "api/pipelines/compute_pipeline.h"
#include "api/resources/resources.h"
#include <inttypes.h>

pw_compute_encoder *pw_compute_encoder_begin_with_dispatch_type(pw_command_buffer *commands,
                                                                const char *label,
                                                                pw_dispatch_type type) {
    pw_compute_encoder *encoder = api_begin_encoder(commands, sizeof *encoder, label);
    if (!encoder) {
        return NULL;
    }
    if ((unsigned)type > PW_DISPATCH_TYPE_CONCURRENT) {
        api_fail(&commands->failure, RULE_UNKNOWN_ENUMERATOR,
                 "the dispatch type is %u, which means nothing", type);
        return NULL;
    }
    encoder->dispatch_type = type;
    encoder->arguments = api_take_argument_tables(commands, 1);
    return encoder->arguments ? encoder : NULL;
}

pw_compute_encoder *pw_compute_encoder_begin(pw_command_buffer *commands, const char *label) {
    return pw_compute_encoder_begin_with_dispatch_type(commands, label, PW_DISPATCH_TYPE_SERIAL);
}

pw_dispatch_type pw_compute_encoder_dispatch_type(const pw_compute_encoder *encoder) {
    return encoder ? encoder->dispatch_type : PW_DISPATCH_TYPE_SERIAL;
}

void pw_compute_encoder_memory_barrier(pw_compute_encoder *encoder) {
    if (api_is_recording(encoder)) {
        encoder->has_unfinished_dispatch = false;
    }
}

void pw_compute_encoder_end_encoding(pw_compute_encoder *encoder) {
    api_end_encoder(encoder);
}

void pw_compute_encoder_set_pipeline(pw_compute_encoder *encoder, pw_compute_pipeline *pipeline) {
    if (api_is_recording(encoder) && api_use(encoder->base.commands, pipeline, "the pipeline")) {
        encoder->pipeline = pipeline;
    }
}

void pw_compute_encoder_set_buffer(pw_compute_encoder *encoder, pw_buffer *buffer, uint64_t offset,
                                   uint32_t index) {
    if (api_is_recording(encoder)) {
        api_bind_buffer(encoder->base.commands, encoder->arguments, buffer, offset, index);
    }
}

void pw_compute_encoder_set_buffer_offset(pw_compute_encoder *encoder, uint64_t offset,
                                          uint32_t index) {
    if (api_is_recording(encoder)) {
        api_bind_buffer_offset(encoder->base.commands, encoder->arguments, offset, index);
    }
}

void pw_compute_encoder_set_bytes(pw_compute_encoder *encoder, const void *bytes, size_t length,
                                  uint32_t index) {
    if (api_is_recording(encoder)) {
        api_bind_bytes(encoder->base.commands, encoder->arguments, bytes, length, index);
    }
    // See `backend_inline_bytes`.
    if (api_is_recording(encoder) && encoder->base.commands->object.device->backend->is_gpu &&
        length > 0 && length <= PW_MAX_INLINE_BYTES) {
        encoder->arguments->buffers[index].memory =
            api_record_copy(encoder->base.commands, bytes, length);
    }
}

void pw_compute_encoder_set_texture(pw_compute_encoder *encoder, pw_texture *texture,
                                    uint32_t index) {
    if (api_is_recording(encoder)) {
        api_bind_texture(encoder->base.commands, encoder->arguments, texture, index);
    }
}

void pw_compute_encoder_set_sampler(pw_compute_encoder *encoder, pw_sampler *sampler,
                                    uint32_t index) {
    if (api_is_recording(encoder)) {
        api_bind_sampler(encoder->base.commands, encoder->arguments, sampler, index);
    }
}

void pw_compute_encoder_set_threadgroup_memory_length(pw_compute_encoder *encoder, uint32_t length,
                                                      uint32_t index) {
    if (api_is_recording(encoder)) {
        api_bind_threadgroup_memory(encoder->base.commands, encoder->arguments, length, index);
    }
}

void pw_compute_encoder_set_resource(pw_compute_encoder *encoder, void *resource, uint32_t index) {
    if (api_is_recording(encoder)) {
        api_bind_resource(encoder->base.commands, encoder->arguments, resource, index);
    }
}

void pw_compute_encoder_use_resource(pw_compute_encoder *encoder, void *resource, uint32_t usage) {
    (void)usage; // Every command is ordered after the last, whether it reads or writes.
    api_encode_use(encoder, resource);
}

void pw_compute_encoder_use_heap(pw_compute_encoder *encoder, pw_heap *heap) {
    api_encode_use(encoder, heap);
}

void pw_compute_encoder_update_fence(pw_compute_encoder *encoder, pw_fence *fence) {
    api_encode_fence(encoder, fence, false);
}

void pw_compute_encoder_wait_for_fence(pw_compute_encoder *encoder, pw_fence *fence) {
    api_encode_fence(encoder, fence, true);
}

// Fills in everything but the size of the grid. Returns false after a failure, and also for an
// empty threadgroup where that rule is relaxed, since such a dispatch does nothing.
static bool prepare(pw_compute_encoder *encoder, pw_size threads_per_threadgroup,
                    struct backend_dispatch *dispatch) {
    if (!api_is_recording(encoder)) {
        return false;
    }
    pw_command_buffer *commands = encoder->base.commands;
    const pw_compute_pipeline *pipeline = encoder->pipeline;
    if (!pipeline) {
        api_fail(&commands->failure, RULE_NO_PIPELINE, "a dispatch has no compute pipeline");
        return false;
    }
    pw_size group = api_resolve_size(threads_per_threadgroup);
    if (!api_check_threadgroup(
            commands, pipeline->kernel,
            (pw_threadgroup_limits){pipeline->max_threads,
                                    pw_compute_pipeline_required_threads(pipeline)},
            group) ||
        !api_snapshot_arguments(commands, encoder->arguments, pipeline->kernel)) {
        return false;
    }
    *dispatch = (struct backend_dispatch){
        .pipeline = pipeline,
        .bindings = encoder->arguments->snapshot,
        .threads_per_threadgroup = {group.width, group.height, group.depth},
        .dynamic_threadgroup_size = encoder->arguments->threadgroup_size,
        .imageblock_size = {1U << encoder->arguments->imageblock_shifts[0],
                            1U << encoder->arguments->imageblock_shifts[1]},
    };
    return api_check_threadgroup_memory(commands, pipeline->kernel,
                                        dispatch->dynamic_threadgroup_size);
}

static void record(pw_compute_encoder *encoder, const struct backend_dispatch *dispatch) {
    pw_command_buffer *commands = encoder->base.commands;
    struct backend_command command = {.kind = BACKEND_COMMAND_DISPATCH,
                                      .is_concurrent = encoder->has_unfinished_dispatch};
    encoder->has_unfinished_dispatch = encoder->dispatch_type == PW_DISPATCH_TYPE_CONCURRENT;
    command.dispatch = api_record_copy(commands, dispatch, sizeof *dispatch);
    if (command.dispatch) {
        api_record_command(commands, command);
    }
}

// Checks that the kernel's arguments can hold every position along the axis. Where the rule is
// relaxed, positions wrap around and several threads get the same one.
static bool check_grid_arguments(pw_command_buffer *commands,
                                 const struct backend_dispatch *dispatch, int axis) {
    static const char *const measures[] = {"the grid's threads", "the grid's threadgroups",
                                           "a threadgroup's threads"};
    const struct api_compute_pipeline *pipeline = (const void *)dispatch->pipeline;
    const uint32_t sizes[API_GRID_MEASURE_COUNT] = {
        dispatch->threads[axis], dispatch->threadgroups[axis],
        MINIMUM(dispatch->threads_per_threadgroup[axis], dispatch->threads[axis])};
    for (int i = 0; i < API_GRID_MEASURE_COUNT; i++) {
        const struct api_grid_limit *limit = &pipeline->limits[i];
        if (limit->attribute && sizes[i] > limit->sizes[axis]) {
            return api_relax(commands->object.device, &commands->failure, RULE_GRID_ARGUMENT,
                             "%s number %u along %c, and the [[%s]] of '%s' allows %" PRIu64,
                             measures[i], sizes[i], 'x' + axis, limit->attribute,
                             dispatch->pipeline->kernel->name, limit->sizes[axis]);
        }
    }
    return true;
}

static void dispatch_grid(pw_compute_encoder *encoder, pw_size grid, bool counts_threadgroups,
                          pw_size threads_per_threadgroup) {
    struct backend_dispatch dispatch;
    if (!prepare(encoder, threads_per_threadgroup, &dispatch) || grid.width == 0) {
        return;
    }
    grid = api_resolve_size(grid);
    uint64_t counts[] = {grid.width, grid.height, grid.depth};
    for (int axis = 0; axis < 3; axis++) {
        uint32_t group = dispatch.threads_per_threadgroup[axis];
        uint64_t threads = counts_threadgroups ? counts[axis] * group : counts[axis];
        if (threads > UINT32_MAX) {
            api_fail(&encoder->base.commands->failure, RULE_GRID_SIZE,
                     "the grid has %" PRIu64 " threads along %c, and positions have 32 bits",
                     threads, 'x' + axis);
            return;
        }
        dispatch.threads[axis] = (uint32_t)threads;
        dispatch.threadgroups[axis] = (uint32_t)divide_rounding_up(threads, group);
        if (!check_grid_arguments(encoder->base.commands, &dispatch, axis)) {
            return;
        }
    }
    record(encoder, &dispatch);
}

void pw_compute_encoder_dispatch_threads(pw_compute_encoder *encoder, pw_size threads,
                                         pw_size threads_per_threadgroup) {
    dispatch_grid(encoder, threads, false, threads_per_threadgroup);
}

void pw_compute_encoder_dispatch_threadgroups(pw_compute_encoder *encoder, pw_size threadgroups,
                                              pw_size threads_per_threadgroup) {
    dispatch_grid(encoder, threadgroups, true, threads_per_threadgroup);
}

void pw_compute_encoder_dispatch_indirect(pw_compute_encoder *encoder, pw_buffer *buffer,
                                          uint64_t offset, pw_size threads_per_threadgroup) {
    struct backend_dispatch dispatch;
    if (!prepare(encoder, threads_per_threadgroup, &dispatch)) {
        return;
    }
    dispatch.indirect =
        api_use_range(encoder->base.commands, buffer, offset, sizeof dispatch.threadgroups,
                      sizeof(uint32_t), "the indirect dispatch");
    if (dispatch.indirect) {
        record(encoder, &dispatch);
    }
}
