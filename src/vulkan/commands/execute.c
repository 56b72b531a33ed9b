// Records a list of commands, with barriers and timestamps between them, and starts them.
#include "vulkan/commands/commands.h"

#include "backend/attachments.h"
#include "backend/slots.h"
#include "vulkan/commands/barriers.h"
#include "vulkan/driver/gate.h"
#include "vulkan/pipelines/pipeline.h"
#include "vulkan/rays/rays.h"
#include "vulkan/resources/imports.h"
#include "vulkan/resources/texture.h"

struct submission {
    struct backend_execution *execution;
    const struct backend_command *commands;
    uint32_t count;
    bool has_heap_buffers; // Anywhere in the command buffer.
    // One before and one after each command. Without statistics, only the first and the last.
    VkQueryPool timestamps;
    uint32_t timestamp_count;
    uint64_t *ticks;
    struct vulkan_barriers barriers;
};

// The resources of one command, each once.
struct uses {
    struct arena *arena;
    bool has_heap_buffers;
    struct vulkan_paged_uses *paged;
    struct map seen;
    ARRAY(const struct backend_object *) used;
    ARRAY(const pw_texture *) written_copies; // The images of textures over buffers.
    bool has_copies;
    bool stores_handles; // Some shader of the command keeps textures or samplers in buffers.
    bool writes_unknown_textures;
    struct vulkan_texture_needs needs; // Of those shaders.
};

static bool is_heap_buffer(const struct backend_object *object) {
    return object->kind == BACKEND_OBJECT_BUFFER && ((const pw_buffer *)object)->descriptor.heap;
}

// An ordinary buffer that is only read needs nothing, and a draw may have many.
static void add_use(struct uses *uses, const void *resource, bool is_written) {
    const struct backend_object *object = resource;
    if (object && is_written) {
        vulkan_use_pages(uses->arena, uses->paged, object, true);
    }
    if (!object || (object->kind == BACKEND_OBJECT_BUFFER && !is_heap_buffer(object))) {
        return;
    }
    uintptr_t key = (uintptr_t)resource | is_written;
    struct map_entry *entry = map_insert(uses->arena, &uses->seen, &key, sizeof key);
    if (entry->value) {
        return;
    }
    entry->value = uses;
    ARRAY_PUSH(uses->arena, &uses->used, object);
    if (object->kind == BACKEND_OBJECT_TEXTURE && vulkan_is_2d_over_buffer(resource)) {
        uses->has_copies = true;
        if (is_written) {
            ARRAY_PUSH(uses->arena, &uses->written_copies, resource);
        }
    }
}

static void add_bindings(struct uses *uses, struct vulkan_pipeline *pipeline,
                         const struct ir_shader *shader, const struct backend_binding *slots) {
    BACKEND_FOR_EACH_SLOT(binding, slot, shader, slots) {
        bool is_in_place = binding->kind == IR_BINDING_TEXTURE &&
                           vulkan_is_in_place(pipeline, shader, binding, slot->resource);
        add_use(uses,
                is_in_place ? ((const pw_texture *)slot->resource)->descriptor.buffer
                            : slot->resource,
                binding->is_written);
    }
    if (shader->summary.uses_indirect_resources) {
        const struct vulkan_accesses *accesses = vulkan_accesses_of(pipeline, shader);
        uses->paged->reads_any = true;
        uses->paged->writes_any |= accesses->unknown_buffer.first_write != 0;
    }
    if (pipeline->stores_handles) {
        uses->stores_handles = true;
        uses->needs.storage |= pipeline->needs.storage;
        uses->needs.level_counts |= pipeline->needs.level_counts;
        uses->needs.formats |= pipeline->needs.formats;
        uses->writes_unknown_textures |=
            vulkan_accesses_of(pipeline, shader)->unknown_texture.first_write != 0;
    }
}

static void add_pass(struct uses *uses, const struct backend_render_pass *pass) {
    for (uint32_t i = 0; i < BACKEND_ATTACHMENT_COUNT; i++) {
        add_use(uses, backend_attachment_at(pass, i)->texture, true);
        add_use(uses, backend_attachment_at(pass, i)->resolve_texture, true);
    }
    add_use(uses, pass->descriptor.visibility_result_buffer, true);
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        const struct backend_draw *draw = &pass->draws[i];
        struct vulkan_pipeline *pipeline = draw->pipeline->native;
        if (pipeline->only_reads_bound_buffers && !uses->has_heap_buffers) {
            continue;
        }
        BACKEND_FOR_EACH_STAGE(stage, draw->pipeline) {
            if (i == 0 || draw->bindings[stage] != draw[-1].bindings[stage]) {
                add_bindings(uses, pipeline, draw->pipeline->shaders[stage], draw->bindings[stage]);
            }
        }
    }
}

static void find_uses(struct uses *uses, const struct backend_command *command) {
    if (command->kind == BACKEND_COMMAND_RENDER) {
        add_pass(uses, command->render);
    } else if (command->kind == BACKEND_COMMAND_DISPATCH) {
        const pw_compute_pipeline *pipeline = command->dispatch->pipeline;
        add_bindings(uses, pipeline->native, pipeline->kernel, command->dispatch->bindings);
    } else if (command->kind == BACKEND_COMMAND_STRUCTURE) {
        for (uint32_t i = 0; i < command->structure->range_count; i++) {
            const struct backend_range *range = &command->structure->ranges[i];
            add_use(uses, range->buffer, range->is_written);
        }
    } else {
        add_use(uses, command->blit->source.texture, false);
        add_use(uses, command->blit->destination.texture, true);
        add_use(uses, command->blit->destination.buffer, true);
    }
}

static void add_declared_over_buffers(struct uses *uses, const struct vulkan_bindless *bindless) {
    ARRAY_FOR_EACH(texture, &bindless->over_buffers) {
        bool is_copy = vulkan_is_2d_over_buffer(*texture);
        uses->has_copies |= is_copy;
        if (uses->writes_unknown_textures &&
            ((*texture)->descriptor.usage & PW_TEXTURE_USAGE_SHADER_WRITE)) {
            vulkan_use_pages(uses->arena, uses->paged, &(*texture)->object, true);
            if (is_copy) {
                ARRAY_PUSH(uses->arena, &uses->written_copies, *texture);
            }
        }
    }
}

static bool record_work(struct vulkan_recorder *recorder, const struct backend_command *command) {
    switch (command->kind) {
    case BACKEND_COMMAND_RENDER:
        return vulkan_record_render_pass(recorder, command->render);
    case BACKEND_COMMAND_DISPATCH:
        return vulkan_record_dispatch(recorder, command->dispatch);
    case BACKEND_COMMAND_STRUCTURE:
        return vulkan_run_structure_command(recorder, command->structure);
    default:
        return vulkan_record_blit(recorder, command->blit);
    }
}

// Only the region that the command wrote is copied back, since the host may be writing the rest of
// the texture's buffer meanwhile.
static pw_texture_region written_region(const struct backend_command *command,
                                        const pw_texture *texture) {
    if (command->kind == BACKEND_COMMAND_BLIT &&
        command->blit->kind != BACKEND_BLIT_GENERATE_MIPMAPS) {
        return command->blit->destination.region;
    }
    return (pw_texture_region){.size = backend_level_size(&texture->descriptor, 0)};
}

static void stamp(struct vulkan_recorder *recorder, const struct submission *submission,
                  uint32_t moment) {
    bool is_last = moment == 2 * submission->count - 1;
    if (submission->execution->statistics || moment == 0 || is_last) {
        vkCmdWriteTimestamp(recorder->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                            submission->timestamps,
                            is_last ? submission->timestamp_count - 1 : moment);
    }
}

static bool record_command(struct vulkan_recorder *recorder, struct submission *submission,
                           uint32_t index) {
    struct uses uses = {&recorder->arena, submission->has_heap_buffers, &recorder->paged_uses};
    find_uses(&uses, &submission->commands[index]);
    vulkan_order_command(recorder, &submission->barriers, &submission->commands[index]);
    ARRAY_FOR_EACH(resource, &uses.used) {
        if (!vulkan_acquire(recorder, *resource)) {
            return false;
        }
    }
    if (uses.stores_handles) {
        if (!vulkan_acquire_declared(recorder, &submission->commands[index], uses.needs)) {
            return false;
        }
        add_declared_over_buffers(&uses, &recorder->bindless);
    }
    if (uses.has_copies && !vulkan_check_aliases(recorder, &submission->commands[index])) {
        return false;
    }
    stamp(recorder, submission, 2 * index);
    if (!record_work(recorder, &submission->commands[index])) {
        return false;
    }
    stamp(recorder, submission, 2 * index + 1);
    ARRAY_FOR_EACH(texture, &uses.written_copies) {
        if (!vulkan_write_back(recorder, *texture,
                               written_region(&submission->commands[index], *texture))) {
            return false;
        }
    }
    return true;
}

// The device works on one part while the next is recorded. Each submission has a fixed cost, so the
// parts grow longer.
static bool record_in_parts(struct vulkan_recorder *recorder, struct submission *submission) {
    const uint32_t largest_part = 1024;
    uint32_t part_size = 32;
    uint32_t unsent = 0;
    for (uint32_t i = 0; i < submission->count; i++) {
        if (unsent >= part_size || (i > 0 && vulkan_is_long_pass(&submission->commands[i - 1]))) {
            if (!vulkan_send(recorder)) {
                return false;
            }
            unsent = 0;
            part_size = MINIMUM(2 * part_size, largest_part);
        }
        if (!vulkan_is_gate_open(recorder->error) || !record_command(recorder, submission, i)) {
            return false;
        }
        const struct backend_command *command = &submission->commands[i];
        unsent +=
            1 + (command->kind == BACKEND_COMMAND_RENDER ? command->render->draw_count / 4 : 0);
    }
    return true;
}

static bool record_all(struct vulkan_recorder *recorder, void *context) {
    // The submission is copied, because its times are collected after the caller has returned.
    struct submission *submission = arena_copy(&recorder->arena, context, sizeof *submission);
    recorder->job.context = submission;
    submission->commands =
        vulkan_cut_long_passes(recorder, submission->commands, &submission->count);
    for (uint32_t i = 0; i < submission->execution->object_count && recorder->device->pager; i++) {
        vulkan_use_pages(&recorder->arena, &recorder->paged_uses, submission->execution->objects[i],
                         false);
    }
    submission->timestamp_count = submission->execution->statistics ? 2 * submission->count : 2;
    submission->ticks = ARENA_ARRAY(&recorder->arena, uint64_t, submission->timestamp_count);
    submission->timestamps = vulkan_take_timestamps(recorder, submission->timestamp_count);
    vulkan_mark_stale_structures(recorder);
    return submission->timestamps && record_in_parts(recorder, submission);
}

static double seconds_between(const struct vulkan_device *device, uint64_t first, uint64_t last) {
    return last > first ? (double)(last - first) * vulkan_limits(device)->timestampPeriod * 1e-9
                        : 0;
}

static void collect_times(struct vulkan_recorder *recorder, void *context) {
    const struct submission *submission = context;
    struct backend_execution *execution = submission->execution;
    const uint64_t *ticks = submission->ticks;
    uint32_t count = submission->timestamp_count;
    if (vkGetQueryPoolResults(recorder->device->handle, submission->timestamps, 0, count,
                              count * sizeof *ticks, submission->ticks, sizeof *ticks,
                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT) != VK_SUCCESS) {
        return;
    }
    if (execution->start_time == 0) {
        execution->start_time =
            monotonic_seconds() - seconds_between(recorder->device, ticks[0], ticks[count - 1]);
    }
    for (size_t i = 0; i < submission->count && execution->statistics; i++) {
        execution->statistics[submission->commands[i].pass].gpu_seconds +=
            seconds_between(recorder->device, ticks[2 * i], ticks[2 * i + 1]);
    }
}

bool vulkan_submit(pw_device *common, struct backend_execution *execution,
                   const struct backend_command *commands, uint32_t count, pw_error *error) {
    struct submission submission = {execution, commands, count};
    for (uint32_t i = 0; i < execution->object_count; i++) {
        submission.has_heap_buffers |= is_heap_buffer(execution->objects[i]);
    }
    struct vulkan_recorder *running = NULL;
    bool succeeded =
        vulkan_import_buffers(execution, commands, count, error) &&
        vulkan_start(common->native,
                     &(struct vulkan_job){record_all, collect_times, &submission, execution},
                     &running, error);
    execution->submission = running;
    return succeeded;
}
