// Replaces each placeholder with the commands that it executes. Everything before a placeholder
// finishes first, since that work may write the indirect command buffer or the range.
#include "api/indirect/expand.h"

#include "api/indirect/indirect.h"
#include "base/memory.h"
#include <string.h>

struct run {
    pw_command_buffer *commands;
    api_executor *execute;
    struct api_buffers buffers;
    struct backend_command placeholder; // Or the pass that has some.
};

static bool holds_placeholder(const struct backend_command *command) {
    for (uint32_t i = 0; command->kind == BACKEND_COMMAND_RENDER && i < command->render->draw_count;
         i++) {
        if (command->render->draws[i].kind == BACKEND_DRAW_INDIRECT_COMMANDS) {
            return true;
        }
    }
    return command->kind == BACKEND_COMMAND_INDIRECT_COMMANDS;
}

// On a GPU, buffers that share memory share addresses. A command has only an address, so it gets
// the buffer that reaches furthest from there: one inside another would cut its accesses short.
static void drop_inner_buffers(struct api_buffers *buffers) {
    uint32_t kept = 0;
    uint64_t furthest = 0;
    ARRAY_FOR_EACH(buffer, buffers) {
        uint64_t end = pw_buffer_gpu_address(*buffer) + (*buffer)->descriptor.length;
        if (end > furthest) {
            furthest = end;
            buffers->items[kept++] = *buffer;
        }
    }
    buffers->count = kept;
}

static bool list_buffers(struct run *run) {
    ARRAY_FOR_EACH(object, &run->commands->objects) {
        if ((*object)->kind == BACKEND_OBJECT_BUFFER &&
            !API_APPEND(run->commands, &run->buffers, (pw_buffer *)*object)) {
            return false;
        }
    }
    api_sort_by_address(run->buffers.items, run->buffers.count);
    drop_inner_buffers(&run->buffers);
    return true;
}

// Shaders reach only what the running command buffer holds, and the part may have made buffers.
static bool take_over_buffers(const struct run *run, const pw_command_buffer *part) {
    pw_command_buffer *commands = run->commands;
    ARRAY_FOR_EACH(object, &part->objects) {
        pw_buffer *buffer = (*object)->kind == BACKEND_OBJECT_BUFFER ? (pw_buffer *)*object : NULL;
        if (buffer &&
            buffer != api_find_by_address(run->buffers.items, run->buffers.count,
                                          pw_buffer_gpu_address(buffer)) &&
            !api_use(commands, buffer, "a buffer")) {
            return false;
        }
    }
    return true;
}

// The part's commands go at the end of the list for as long as they run, in the placeholder's pass.
static bool run_part(struct run *run, pw_command_buffer *part) {
    pw_command_buffer *commands = run->commands;
    if (part->failure.status != PW_STATUS_OK) {
        commands->failure = part->failure;
        return false;
    }
    api_point_passes_at_draws(part);
    uint32_t first = commands->commands.count;
    bool succeeded = take_over_buffers(run, part);
    ARRAY_FOR_EACH(command, &part->commands) {
        command->pass = run->placeholder.pass;
        command->first_declared = run->placeholder.first_declared;
        command->declared_count = run->placeholder.declared_count;
        succeeded = succeeded && API_APPEND(commands, &commands->commands, *command);
    }
    succeeded = succeeded && run->execute(commands, first, commands->commands.count);
    commands->commands.count = first;
    return succeeded;
}

static pw_command_buffer *create_part(const struct run *run) {
    return api_create_command_buffer(run->commands->queue, NULL, &run->commands->failure);
}

// The buffer may be private on a GPU, so the range is copied to where the host can read it.
static bool read_range(struct run *run, pw_indirect_command_range *range) {
    if (!range->indirect_buffer) {
        return true;
    }
    uint32_t words[2];
    pw_command_buffer *part = create_part(run);
    pw_buffer *copy = part ? api_record_buffer(part, "range", NULL, sizeof words) : NULL;
    if (copy) {
        api_record_blit(
            part, &(struct backend_blit){BACKEND_BLIT_COPY_BUFFER,
                                         {range->indirect_buffer, range->indirect_buffer_offset},
                                         {copy},
                                         sizeof words});
    }
    bool succeeded = part && run_part(run, part) && copy;
    if (succeeded) {
        memcpy(words, copy->contents, sizeof words);
        *range = (pw_indirect_command_range){words[0], words[1]};
    }
    pw_release(part);
    return succeeded;
}

static bool expand_dispatches(struct run *run, struct api_replay *replay) {
    replay->source = run->placeholder.indirect_commands;
    pw_indirect_command_range range = replay->source->range;
    if (!read_range(run, &range)) {
        return false;
    }
    api_replay_dispatches(replay, range);
    return true;
}

static bool expand_pass(struct run *run, struct api_replay *replay) {
    const struct backend_render_pass *pass = run->placeholder.render;
    pw_command_buffer *part = replay->part;
    pw_render_encoder *encoder = api_resume_render_pass(part, pass);
    for (uint32_t i = 0; i < pass->draw_count && api_is_recording(encoder); i++) {
        const struct backend_draw *draw = &pass->draws[i];
        if (draw->kind != BACKEND_DRAW_INDIRECT_COMMANDS) {
            encoder->pass.recorded->draw_count += API_APPEND(part, &part->workspace->draws, *draw);
            continue;
        }
        replay->source = draw->indirect_commands;
        replay->draw_number = draw->number;
        pw_indirect_command_range range = replay->source->range;
        if (!read_range(run, &range)) {
            return false;
        }
        api_replay_draws(replay, range, encoder);
        encoder->pass.recorded->call_count = pass->call_count;
    }
    pw_render_encoder_end_encoding(encoder);
    return true;
}

static bool expand(struct run *run) {
    struct api_replay replay = {run->commands, &run->buffers, create_part(run)};
    bool succeeded =
        replay.part && (run->buffers.count > 0 || list_buffers(run)) &&
        (run->placeholder.kind == BACKEND_COMMAND_RENDER ? expand_pass
                                                         : expand_dispatches)(run, &replay) &&
        run_part(run, replay.part);
    pw_release(replay.part);
    return succeeded;
}

bool api_uses_indirect_commands(const pw_command_buffer *commands) {
    ARRAY_FOR_EACH(object, &commands->objects) {
        if ((*object)->kind == BACKEND_OBJECT_BUFFER &&
            ((const pw_buffer *)*object)->kind == PW_TYPE_KIND_INDIRECT_COMMAND_BUFFER) {
            return true;
        }
    }
    return false;
}

bool api_run_with_indirect_commands(pw_command_buffer *commands, uint32_t first, uint32_t end,
                                    api_executor *execute) {
    struct run run = {commands, execute};
    bool succeeded = true;
    for (uint32_t i = first; i < end && succeeded; i++) {
        run.placeholder = commands->commands.items[i];
        if (holds_placeholder(&run.placeholder)) {
            succeeded = execute(commands, first, i) && expand(&run);
            first = i + 1;
        }
    }
    memory_free(run.buffers.items);
    return succeeded && execute(commands, first, end);
}
