// The `compute` step: one dispatch, or several in one pass.
#include "job/library.h"
#include "job/resources/function_tables.h"
#include "job/steps/indirect.h"
#include "job/steps/steps.h"
#include <inttypes.h>
#include <string.h>

struct dispatch {
    const struct job_node *function, *constants, *used_resources, *used_heaps, *linked_functions;
    const struct job_node *tables[JOB_BINDING_TYPE_COUNT];
    pw_compute_pipeline_descriptor descriptor;
    pw_size grid, threads_per_threadgroup, imageblock_size;
    pw_buffer *indirect_buffer;
    uint64_t indirect_buffer_offset;
    bool promises_full_simdgroups;
    bool follows_barrier;
    struct job_indirect indirect;

    bool counts_threadgroups;
    pw_compute_pipeline *pipeline;
    struct job_bindings bindings;
    struct job_uses uses;
};

// A step can hold the keys of a dispatch itself, so it begins with one.
struct pass {
    struct dispatch own; // Its only dispatch, unless it has a list.
    const struct job_node *list;
    uint32_t dispatch_type; // pw_dispatch_type
    const char *label, *updated_fence_name, *awaited_fence_name;

    pw_fence *updated_fence, *awaited_fence;
    struct dispatch *dispatches;
    uint32_t count;
};

#define AT(member) offsetof(struct dispatch, member)
#define DISPATCH_KEYS                                                                   \
    {"function", JOB_KEY_NODE, AT(function), .keys = job_function_keys},                \
        {"constants", JOB_KEY_COLLECTION, AT(constants)},                               \
        {"buffers", JOB_KEY_COLLECTION, AT(tables[PW_BINDING_TYPE_BUFFER]),             \
         .keys = job_buffer_argument_keys},                                             \
        {"textures", JOB_KEY_COLLECTION, AT(tables[PW_BINDING_TYPE_TEXTURE])},          \
        {"samplers", JOB_KEY_COLLECTION, AT(tables[PW_BINDING_TYPE_SAMPLER]),           \
         .keys = job_sampler_keys},                                                     \
        {"threadgroupMemoryLength", JOB_KEY_COLLECTION,                                 \
         AT(tables[PW_BINDING_TYPE_THREADGROUP_MEMORY])},                               \
        {"threads", JOB_KEY_SIZE, AT(grid)}, {"threadgroups", JOB_KEY_SIZE, AT(grid)},  \
        {"threadsPerThreadgroup", JOB_KEY_SIZE, AT(threads_per_threadgroup)},           \
        {"imageblockSize", JOB_KEY_SIZE, AT(imageblock_size)},                          \
        {"indirectBuffer", JOB_KEY_BUFFER, AT(indirect_buffer)},                        \
        {"indirectBufferOffset", JOB_KEY_BYTES, AT(indirect_buffer_offset)},            \
        {"maxTotalThreadsPerThreadgroup", JOB_KEY_UINT,                                 \
         AT(descriptor.max_total_threads_per_threadgroup)},                             \
        {"threadGroupSizeIsMultipleOfThreadExecutionWidth", JOB_KEY_BOOL,               \
         AT(promises_full_simdgroups)},                                                 \
        {"stageInputDescriptor", JOB_KEY_STRUCT, AT(descriptor.stage_input_descriptor), \
         .keys = job_vertex_descriptor_keys},                                           \
        JOB_INDIRECT_KEYS(AT(indirect)),                                                \
        {"linkedFunctions", JOB_KEY_NODE, AT(linked_functions),                         \
         .keys = job_linked_functions_keys},                                            \
        {"maxCallStackDepth", JOB_KEY_POSITIVE,                                         \
         AT(descriptor.linked_functions.max_call_stack_depth)},                         \
        {"useResources", JOB_KEY_NODE, AT(used_resources)}, {                           \
        "useHeaps", JOB_KEY_NODE, AT(used_heaps)                                        \
    }

static const struct job_key dispatch_keys[] = {
    DISPATCH_KEYS,
    {"memoryBarrier", JOB_KEY_BOOL, AT(follows_barrier)},
    {0},
};

static const struct job_key compute_keys[] = {
    DISPATCH_KEYS,
    {"dispatches", JOB_KEY_LIST, offsetof(struct pass, list), .keys = dispatch_keys},
    {"dispatchType", JOB_KEY_WORD, offsetof(struct pass, dispatch_type),
     .words = JOB_WORDS("serial", "concurrent")},
    {"updateFence", JOB_KEY_STRING, offsetof(struct pass, updated_fence_name)},
    {"waitForFence", JOB_KEY_STRING, offsetof(struct pass, awaited_fence_name)},
    {"label", JOB_KEY_STRING, offsetof(struct pass, label)},
    {0},
};

static pw_compute_pipeline *find_pipeline(struct job *job, struct dispatch *dispatch,
                                          pw_function *function) {
    pw_compute_pipeline_descriptor *descriptor = &dispatch->descriptor;
    descriptor->compute_function = function;
    void **pipeline = job_shared_object(job, "compute pipeline", descriptor, sizeof *descriptor);
    if (!*pipeline) {
        descriptor->label = pw_label(function);
        *pipeline = job_keep(job, dispatch->function,
                             pw_compute_pipeline_create(job->device, descriptor, &job->api_error));
    }
    return *pipeline;
}

// Without `threadsPerThreadgroup`, a group is a row or a square that any pipeline can run.
static pw_size default_threadgroup(const struct dispatch *dispatch) {
    uint32_t threads = MINIMUM(pw_compute_pipeline_max_threads(dispatch->pipeline), 64);
    uint32_t width = dispatch->grid.height > 1 ? MINIMUM(threads, 8) : threads;
    return (pw_size){width, threads / width, 1};
}

static void check_full_simdgroups(struct job *job, const struct job_node *node,
                                  const struct dispatch *dispatch) {
    pw_size group = dispatch->threads_per_threadgroup;
    uint32_t width = pw_compute_pipeline_thread_execution_width(dispatch->pipeline);
    if (group.width * group.height * group.depth % width != 0) {
        job_fail(job, job_find(node, "threadGroupSizeIsMultipleOfThreadExecutionWidth"),
                 "a threadgroup of %ux%ux%u threads is no multiple of the execution width, %u",
                 group.width, group.height, group.depth, width);
    }
}

static void encode_indirectly(struct job *job, const struct dispatch *dispatch) {
    const struct job_indirect *indirect = &dispatch->indirect;
    pw_indirect_command_buffer *commands = indirect->commands->handle;
    job_encode_pipeline(job, indirect, dispatch->pipeline, &dispatch->uses);
    job_encode_bindings(job, indirect, PW_FUNCTION_TYPE_KERNEL, &dispatch->bindings);
    job_check(job, indirect->encode_into,
              pw_indirect_command_set_imageblock_size(
                  commands, indirect->range.first, dispatch->imageblock_size.width,
                  dispatch->imageblock_size.height, &job->api_error) &&
                  pw_indirect_command_set_barrier(commands, indirect->range.first,
                                                  dispatch->follows_barrier, &job->api_error) &&
                  (dispatch->counts_threadgroups ? pw_indirect_command_dispatch_threadgroups
                                                 : pw_indirect_command_dispatch_threads)(
                      commands, indirect->range.first, dispatch->grid,
                      dispatch->threads_per_threadgroup, &job->api_error));
}

static void load_dispatch(struct job *job, const struct job_node *node, struct dispatch *dispatch) {
    job_choose_key(job, node,
                   JOB_WORDS("threads", "threadgroups", "indirectBuffer", "executeCommands"), true);
    dispatch->descriptor.supports_indirect_commands =
        job_read_indirect(job, node, &dispatch->indirect);
    dispatch->counts_threadgroups = !job_find(node, "threads") && !dispatch->indirect.execute;
    if (dispatch->counts_threadgroups) {
        job_require(job, node, "threadsPerThreadgroup");
    }
    pw_function *function =
        job_find_function(job, job_require(job, node, "function"), dispatch->constants);
    dispatch->bindings = job_read_bindings(
        job, function, dispatch->tables,
        job_attribute_buffers(&dispatch->descriptor.stage_input_descriptor), &dispatch->uses);
    job_read_uses(job, dispatch->used_resources, dispatch->used_heaps, &dispatch->uses);
    job_read_linked_functions(job, dispatch->linked_functions, &dispatch->uses,
                              &dispatch->descriptor.linked_functions);
    dispatch->pipeline = find_pipeline(job, dispatch, function);
    if (!job_find(node, "threadsPerThreadgroup")) {
        dispatch->threads_per_threadgroup = default_threadgroup(dispatch);
    }
    if (dispatch->promises_full_simdgroups) {
        check_full_simdgroups(job, node, dispatch);
    }
    if (dispatch->indirect.encode_into) {
        encode_indirectly(job, dispatch);
    }
}

static void load_list(struct job *job, const struct job_node *node, struct pass *pass) {
    for (const struct job_key *key = dispatch_keys; key->name; key++) {
        job_forbid_keys(job, node, JOB_WORDS(key->name), "beside 'dispatches'");
    }
    pass->count = pass->list->count;
    pass->dispatches = ARENA_ARRAY(job->arena, struct dispatch, pass->count);
    for (uint32_t i = 0; i < pass->count; i++) {
        job_read_keys(job, pass->list->items[i], dispatch_keys, &pass->dispatches[i]);
        load_dispatch(job, pass->list->items[i], &pass->dispatches[i]);
    }
}

static void *load(struct job *job, const struct job_node *node) {
    struct pass *pass = ARENA_NEW(job->arena, struct pass);
    job_read_keys(job, node, compute_keys, pass);
    if (pass->list) {
        load_list(job, node, pass);
    } else {
        pass->dispatches = &pass->own;
        pass->count = 1;
        load_dispatch(job, node, &pass->own);
    }
    pass->updated_fence = job_find_fence(job, pass->updated_fence_name);
    pass->awaited_fence = job_find_fence(job, pass->awaited_fence_name);
    return pass;
}

static void bind(pw_compute_encoder *encoder, const struct job_binding *binding) {
    const struct job_bytes *data = &binding->inline_data;
    if (binding->type == PW_BINDING_TYPE_TEXTURE) {
        pw_compute_encoder_set_texture(encoder, binding->handle, binding->index);
    } else if (binding->type == PW_BINDING_TYPE_SAMPLER) {
        pw_compute_encoder_set_sampler(encoder, binding->handle, binding->index);
    } else if (binding->type == PW_BINDING_TYPE_THREADGROUP_MEMORY) {
        pw_compute_encoder_set_threadgroup_memory_length(encoder, data->length, binding->index);
    } else if (binding->handle) {
        pw_compute_encoder_set_buffer(encoder, binding->handle, binding->offset, binding->index);
    } else {
        pw_compute_encoder_set_bytes(encoder, data->bytes, data->length, binding->index);
    }
}

static void encode_uses(pw_compute_encoder *encoder, const struct job_uses *uses) {
    ARRAY_FOR_EACH(use, uses) {
        if (use->resource->kind == JOB_HEAP) {
            pw_compute_encoder_use_heap(encoder, use->resource->handle);
        } else {
            pw_compute_encoder_use_resource(encoder, use->resource->handle, use->usage);
        }
    }
}

static void encode_dispatch(struct job *job, const struct dispatch *dispatch,
                            pw_compute_encoder *encoder) {
    if (dispatch->indirect.encode_into) {
        return;
    }
    if (dispatch->follows_barrier) {
        pw_compute_encoder_memory_barrier(encoder);
    }
    pw_compute_encoder_set_pipeline(encoder, dispatch->pipeline);
    ARRAY_FOR_EACH(binding, &dispatch->bindings) {
        bind(encoder, binding);
        job->latest_output = binding->is_written_texture ? binding->handle : job->latest_output;
    }
    encode_uses(encoder, &dispatch->uses);
    pw_compute_encoder_set_imageblock_size(encoder, MAXIMUM(dispatch->imageblock_size.width, 1U),
                                           MAXIMUM(dispatch->imageblock_size.height, 1U));
    pw_size group = dispatch->threads_per_threadgroup;
    const struct job_indirect *indirect = &dispatch->indirect;
    if (indirect->execute) {
        encode_uses(encoder, &indirect->commands->uses);
        pw_compute_encoder_execute_commands(encoder, indirect->commands->handle, &indirect->range);
    } else if (dispatch->indirect_buffer) {
        pw_compute_encoder_dispatch_indirect(encoder, dispatch->indirect_buffer,
                                             dispatch->indirect_buffer_offset, group);
    } else if (dispatch->counts_threadgroups) {
        pw_compute_encoder_dispatch_threadgroups(encoder, dispatch->grid, group);
    } else {
        pw_compute_encoder_dispatch_threads(encoder, dispatch->grid, group);
    }
}

static void encode(struct job *job, const void *plan, pw_command_buffer *commands) {
    const struct pass *pass = plan;
    pw_compute_encoder *encoder =
        pw_compute_encoder_begin_with_dispatch_type(commands, pass->label, pass->dispatch_type);
    if (pass->awaited_fence) {
        pw_compute_encoder_wait_for_fence(encoder, pass->awaited_fence);
    }
    for (uint32_t i = 0; i < pass->count; i++) {
        encode_dispatch(job, &pass->dispatches[i], encoder);
    }
    if (pass->updated_fence) {
        pw_compute_encoder_update_fence(encoder, pass->updated_fence);
    }
    pw_compute_encoder_end_encoding(encoder);
}

const struct job_step_type job_compute_step = {"compute", compute_keys, load, encode};
