// Records indirect commands again through the encoders, which check them as they do any others. A
// shader may have written anything here, so no field is trusted.
#include "api/indirect/indirect.h"

#include "api/pipelines/gpu_id.h"
#include <inttypes.h>
#include <string.h>

// One command, while it is being recorded.
struct step {
    struct api_replay *replay;
    const pw_indirect_command_buffer *commands;
    const struct indirect_command *command;
    pw_error *error;
};

// On a Mac, a command often reaches a buffer that was never made resident. So a device that relaxes
// the rule searches all of its buffers.
static pw_buffer *find_unused_buffer(const struct step *step, uint64_t address) {
    struct api_replay *replay = step->replay;
    pw_device *device = replay->whole->object.device;
    pw_buffer *buffer = api_find_live_buffer(device, address);
    if (!buffer) {
        api_fail(step->error, RULE_INDIRECT_COMMAND, "%#" PRIx64 " is the address of no buffer",
                 address);
        return NULL;
    }
    bool is_kept =
        api_relax(device, step->error, RULE_NOT_RESIDENT,
                  "an indirect command has buffer '%s', which is not resident", api_name(buffer)) &&
        api_use(replay->whole, buffer, "the buffer") &&
        API_APPEND(replay->part, replay->buffers, buffer);
    pw_release(buffer);
    api_sort_by_address(replay->buffers->items, replay->buffers->count);
    return is_kept ? buffer : NULL;
}

// On a GPU, the end of one buffer can be the start of another.
static bool is_past(const pw_buffer *buffer, uint64_t address) {
    if (address - pw_buffer_gpu_address(buffer) < buffer->descriptor.length) {
        return false;
    }
    pw_buffer *next = api_find_live_buffer(buffer->object.device, address);
    bool exists = next != NULL;
    pw_release(next);
    return exists;
}

// NULL for the address 0, and after a failure.
static pw_buffer *find_buffer(const struct step *step, uint64_t address, uint64_t *offset) {
    const struct api_buffers *buffers = step->replay->buffers;
    pw_buffer *buffer =
        address ? api_find_by_address(buffers->items, buffers->count, address) : NULL;
    if (address && (!buffer || is_past(buffer, address))) {
        buffer = find_unused_buffer(step, address);
    }
    *offset = buffer ? address - pw_buffer_gpu_address(buffer) : 0;
    return buffer;
}

// Where a stage's arguments are in a command.
struct stage_tables {
    uint32_t buffers, lengths;
    size_t limit; // The offset of its count of buffers in the descriptor.
};

#define LIMIT(stage) \
    offsetof(pw_indirect_command_buffer_descriptor, max_##stage##_buffer_bind_count)
static const struct stage_tables stage_tables[IR_STAGE_COUNT] = {
    [IR_STAGE_VERTEX] = {INDIRECT_VERTEX_BUFFERS, INDIRECT_TABLE_COUNT, LIMIT(vertex)},
    [IR_STAGE_OBJECT] = {INDIRECT_OBJECT_BUFFERS, INDIRECT_OBJECT_LENGTHS, LIMIT(object)},
    [IR_STAGE_MESH] = {INDIRECT_MESH_BUFFERS, INDIRECT_TABLE_COUNT, LIMIT(mesh)},
    [IR_STAGE_FRAGMENT] = {INDIRECT_FRAGMENT_BUFFERS, INDIRECT_TABLE_COUNT, LIMIT(fragment)},
    [IR_STAGE_TILE] = {INDIRECT_TABLE_COUNT, INDIRECT_TABLE_COUNT},
    [IR_STAGE_KERNEL] = {INDIRECT_KERNEL_BUFFERS, INDIRECT_KERNEL_LENGTHS, LIMIT(kernel)},
};

static bool is_filled(const struct step *step, uint32_t table, uint32_t index) {
    return table < step->commands->header.table_count && step->command->filled[table] >> index & 1;
}

static bool check_bind_count(const struct step *step, enum ir_stage stage, uint32_t index) {
    uint32_t limit = 0;
    memcpy(&limit, (const char *)&step->commands->descriptor + stage_tables[stage].limit,
           sizeof limit);
    return index < limit ||
           api_relax(step->replay->whole->object.device, step->error, RULE_INDIRECT_BIND_COUNT,
                     "an indirect command sets %s buffer %u, and '%s' was made for %u",
                     ir_stages[stage].name, index, api_name(step->commands), limit);
}

static void bind_buffer(const struct step *step, enum ir_stage stage,
                        struct api_arguments *arguments, uint32_t index) {
    uint32_t table = stage_tables[stage].buffers;
    uint64_t address = 0;
    if (is_filled(step, table, index) && check_bind_count(step, stage, index)) {
        address = api_command_table(step->command, table)[index];
    }
    // Draws share their snapshots for as long as nothing is bound.
    if (address == 0 || address != arguments->buffers[index].value) {
        uint64_t offset = 0;
        pw_buffer *buffer = find_buffer(step, address, &offset);
        api_bind_buffer(step->replay->part, arguments, buffer, offset, index);
    }
}

static void bind_length(const struct step *step, enum ir_stage stage,
                        struct api_arguments *arguments, const struct api_arguments *inherited,
                        uint32_t index) {
    uint32_t table = stage_tables[stage].lengths;
    if (is_filled(step, table, index)) {
        uint64_t length = api_command_table(step->command, table)[index];
        api_bind_threadgroup_memory(step->replay->part, arguments, MINIMUM(length, UINT32_MAX),
                                    index);
        return;
    }
    arguments->is_current = false;
    arguments->threadgroup_lengths[index] = inherited->threadgroup_lengths[index];
    arguments->threadgroup_offsets[index] = inherited->threadgroup_offsets[index];
    arguments->threadgroup_lengths_set &= ~(1U << index);
    arguments->threadgroup_lengths_set |= inherited->threadgroup_lengths_set & 1U << index;
}

// Only what the shader uses is looked at, as the rest may be stale. `needed` has further buffers.
static void bind_stage(const struct step *step, const struct ir_shader *shader, uint32_t needed,
                       struct api_arguments *arguments, const struct api_arguments *inherited) {
    ARRAY_FOR_EACH(binding, &shader->bindings) {
        bool is_given = binding->is_used && !binding->supply;
        if (is_given && binding->kind == IR_BINDING_BUFFER) {
            needed |= 1U << binding->index;
        } else if (is_given && binding->kind == IR_BINDING_THREADGROUP) {
            bind_length(step, shader->stage, arguments, inherited, binding->index);
        }
    }
    needed = step->commands->descriptor.inherits_buffers ? 0 : needed;
    for (; needed && step->error->status == PW_STATUS_OK; needed &= needed - 1) {
        bind_buffer(step, shader->stage, arguments, __builtin_ctz(needed));
    }
}

// The command's own pipeline, which the part then keeps alive, or else the encoder's.
static void *find_pipeline(const struct step *step, pw_type_kind kind, const void *inherited,
                           const struct backend_object *current) {
    if (step->commands->descriptor.inherits_pipeline) {
        bool is_valid = inherited ? api_check_resource_kind(inherited, kind, step->error)
                                  : api_fail(step->error, RULE_NO_PIPELINE,
                                             "the encoder has no pipeline to inherit");
        return is_valid ? (void *)inherited : NULL;
    }
    uint64_t id = step->command->pipeline;
    if (id && current && current->gpu_id == id) {
        return (void *)current;
    }
    void *pipeline = api_find_pipeline(step->replay->whole->object.device, kind, id);
    bool is_kept = pipeline ? api_use(step->replay->part, pipeline, "the pipeline")
                            : api_fail(step->error, RULE_NO_PIPELINE,
                                       id ? "its pipeline no longer exists" : "it has no pipeline");
    pw_release(pipeline);
    return is_kept ? pipeline : NULL;
}

static pw_size size_of(const uint32_t size[3]) {
    return size[0] && size[1] && size[2] ? (pw_size){size[0], size[1], size[2]} : (pw_size){0};
}

// A command that sets no imageblock size inherits the encoder's.
static void set_imageblock_size(pw_compute_encoder *encoder, const struct indirect_command *command,
                                const struct api_arguments *inherited) {
    const uint32_t *own = command->imageblock_size;
    const uint8_t *shifts = inherited->imageblock_shifts;
    pw_compute_encoder_set_imageblock_size(encoder, own[0] ? own[0] : 1U << shifts[0],
                                           own[0] ? own[1] : 1U << shifts[1]);
}

static void replay_dispatch(const struct step *step, void *context) {
    pw_compute_encoder *encoder = context;
    const pw_compute_encoder *saved = &step->replay->source->compute;
    const struct indirect_command *command = step->command;
    pw_compute_pipeline *pipeline = find_pipeline(step, PW_TYPE_KIND_COMPUTE_PIPELINE,
                                                  saved->pipeline, (const void *)encoder->pipeline);
    if (!pipeline) {
        return;
    }
    encoder->pipeline = pipeline;
    bind_stage(step, pipeline->kernel, 0, encoder->arguments, saved->arguments);
    if (ir_uses_tiles(pipeline->kernel)) {
        set_imageblock_size(encoder, command, saved->arguments);
    }
    if (command->has_barrier) {
        pw_compute_encoder_memory_barrier(encoder);
    }
    (command->type == INDIRECT_DISPATCH_THREADS ? pw_compute_encoder_dispatch_threads
                                                : pw_compute_encoder_dispatch_threadgroups)(
        encoder, size_of(command->grid), size_of(command->group_size));
}

static void draw_primitives(const struct step *step, pw_render_encoder *encoder) {
    const struct indirect_command *command = step->command;
    pw_draw draw = {.primitive_type = command->primitive_type,
                    .instance_count = command->instance_count,
                    .base_instance = command->base_instance,
                    .has_instance_count = true};
    if (command->type == INDIRECT_DRAW_INDEXED) {
        draw.index_buffer = find_buffer(step, command->indices, &draw.index_buffer_offset);
        draw.index_type = command->index_type;
        draw.index_count = command->count;
        draw.base_vertex = (int32_t)command->base_vertex;
    } else {
        draw.vertex_start = command->first;
        draw.vertex_count = command->count;
    }
    pw_render_encoder_draw(encoder, &draw);
}

static void draw_patches(const struct step *step, pw_render_encoder *encoder) {
    const struct indirect_command *command = step->command;
    pw_patch_draw draw = {.control_point_count = command->control_point_count,
                          .patch_start = command->first,
                          .patch_count = command->count,
                          .instance_count = command->instance_count,
                          .base_instance = command->base_instance,
                          .has_instance_count = true};
    draw.patch_index_buffer =
        find_buffer(step, command->patch_indices, &draw.patch_index_buffer_offset);
    if (command->type == INDIRECT_DRAW_INDEXED_PATCHES) {
        draw.control_point_index_buffer =
            find_buffer(step, command->indices, &draw.control_point_index_buffer_offset);
    }
    uint64_t offset = 0;
    pw_buffer *factors = find_buffer(step, command->factors, &offset);
    pw_render_encoder_set_tessellation_factor_buffer(encoder, factors, offset,
                                                     command->factor_stride);
    pw_render_encoder_draw_patches(encoder, &draw);
}

static void draw_meshes(const struct indirect_command *command, pw_render_encoder *encoder) {
    pw_mesh_draw draw = {size_of(command->grid), command->type == INDIRECT_DRAW_MESH_THREADS,
                         size_of(command->group_size), size_of(command->mesh_group_size)};
    pw_render_encoder_draw_meshes(encoder, &draw);
}

static void replay_draw(const struct step *step, void *context) {
    pw_render_encoder *encoder = context;
    const pw_render_encoder *saved = &step->replay->source->render;
    pw_render_pipeline *pipeline = find_pipeline(step, PW_TYPE_KIND_RENDER_PIPELINE,
                                                 saved->pipeline, (const void *)encoder->pipeline);
    if (!pipeline) {
        return;
    }
    pw_render_encoder_set_pipeline(encoder, pipeline);
    api_replay_state(step->commands, &step->command->state, encoder);
    BACKEND_FOR_EACH_STAGE(stage, pipeline) {
        bind_stage(step, pipeline->shaders[stage],
                   stage == IR_STAGE_VERTEX ? pipeline->fetched_buffers : 0,
                   &encoder->arguments[stage], &saved->arguments[stage]);
    }
    if (step->command->has_barrier) {
        pw_render_encoder_memory_barrier(encoder);
    }
    // All of the draws count as the one call that executes them.
    encoder->pass.recorded->call_count = step->replay->draw_number;
    if (step->command->type & (INDIRECT_DRAW | INDIRECT_DRAW_INDEXED)) {
        draw_primitives(step, encoder);
    } else if (step->command->type & (INDIRECT_DRAW_PATCHES | INDIRECT_DRAW_INDEXED_PATCHES)) {
        draw_patches(step, encoder);
    } else {
        draw_meshes(step->command, encoder);
    }
}

static void replay_each(struct api_replay *replay, pw_indirect_command_range range,
                        void (*replay_one)(const struct step *, void *), void *encoder) {
    const pw_indirect_command_buffer *commands = replay->source->commands;
    pw_error *error = &replay->part->failure;
    if (!api_check_command_range(commands, range.first, range.count, error)) {
        return;
    }
    for (uint32_t number = range.first; number - range.first < range.count; number++) {
        const struct step step = {replay, commands, api_command_at(commands, number), error};
        if (step.command->type && api_check_command_type(commands, step.command->type, error)) {
            replay_one(&step, encoder);
        }
        if (error->status != PW_STATUS_OK) {
            error_forward(error, error->status, error->rule, "command %u of '%s': %s", number,
                          api_name(commands), error->message);
            return;
        }
    }
}

// Snapshots are taken anew, since buffers that are not inherited must not show through.
static void inherit_arguments(struct api_arguments *arguments, const struct api_arguments *saved,
                              const pw_indirect_command_buffer *commands) {
    *arguments = *saved;
    arguments->is_current = false;
    if (!commands->descriptor.inherits_buffers) {
        memset(arguments->buffers, 0, sizeof arguments->buffers);
        arguments->inline_buffers = arguments->opaque_buffers = 0;
    }
}

void api_replay_dispatches(struct api_replay *replay, pw_indirect_command_range range) {
    pw_compute_encoder *encoder = pw_compute_encoder_begin_with_dispatch_type(
        replay->part, NULL, PW_DISPATCH_TYPE_CONCURRENT);
    if (encoder) {
        inherit_arguments(encoder->arguments, replay->source->compute.arguments,
                          replay->source->commands);
        replay_each(replay, range, replay_dispatch, encoder);
        pw_compute_encoder_end_encoding(encoder);
    }
}

void api_replay_draws(struct api_replay *replay, pw_indirect_command_range range,
                      pw_render_encoder *encoder) {
    const pw_render_encoder own = *encoder;
    *encoder = replay->source->render;
    encoder->base = own.base;
    encoder->pass = own.pass;
    encoder->is_part = false;
    encoder->arguments = own.arguments;
    encoder->vertex_buffers = NULL;
    for (int stage = 0; stage < IR_RENDER_STAGE_COUNT; stage++) {
        inherit_arguments(&encoder->arguments[stage], &replay->source->render.arguments[stage],
                          replay->source->commands);
    }
    replay_each(replay, range, replay_draw, encoder);
}
