// Captures one batch of commands while it runs them.
#include "api/capture/session.h"

struct batch {
    pw_command_buffer *commands;
    uint32_t first, end;
    api_executor *execute;
    bool has_succeeded; // So far: `first` moves on as commands run.
};

static void execute_until(struct batch *batch, uint32_t end) {
    batch->has_succeeded =
        batch->has_succeeded && batch->execute(batch->commands, batch->first, end);
    batch->first = end;
}

static bool has_argument_buffer(const struct backend_object *pipeline) {
    const struct captured_pipeline *captured = pipeline->captured;
    for (enum ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (capture_takes_argument_buffer(captured->functions[stage])) {
            return true;
        }
    }
    return false;
}

static bool reads_argument_buffer(const struct backend_command *command) {
    if (command->kind == BACKEND_COMMAND_DISPATCH) {
        return has_argument_buffer(&command->dispatch->pipeline->object);
    }
    for (uint32_t i = 0; command->kind == BACKEND_COMMAND_RENDER && i < command->render->draw_count;
         i++) {
        if (has_argument_buffer(&command->render->draws[i].pipeline->object)) {
            return true;
        }
    }
    return false;
}

static void begin_batch(struct capture *capture, pw_command_buffer *commands) {
    capture->commands = commands;
    capture->batch++;
    capture->used = (__typeof__(capture->used)){0};
    capture->uses_aliasable = capture->has_indexed_resources = false;
    capture->textures_by_id = (struct map){0};
    capture->buffers_by_address = (__typeof__(capture->buffers_by_address)){0};
    for (int rule = 0; rule < API_RULE_COUNT; rule++) {
        capture->relaxes_rules |= api_has_warned(commands->object.device, rule);
    }
}

static void finish_batch(struct capture *capture, struct batch *batch, uint32_t end) {
    // The job is saved before the commands run, because a capture is most useful when they hang or
    // crash the program.
    capture_complete(capture, false);
    execute_until(batch, end);
    ARRAY_FOR_EACH(used, &capture->used) {
        if ((*used)->is_written && batch->has_succeeded) {
            capture_changes(capture, *used, (*used)->is_discarded ? NULL : "expect");
        }
    }
    capture_complete(capture, !batch->has_succeeded);
}

static void capture_batch(struct capture *capture, void *context) {
    struct batch *batch = context;
    begin_batch(capture, batch->commands);
    for (uint32_t i = batch->first; i < batch->end; i++) {
        const struct backend_command *command = &batch->commands->commands.items[i];
        // Earlier commands may fill the argument buffer, so they must run before it is read.
        if (reads_argument_buffer(command)) {
            execute_until(batch, i);
        }
        capture_step(capture, command);
        // The job's resources never alias. A batch therefore ends after each command that uses
        // aliasable memory, so that what it leaves in an alias is captured as a write.
        if (capture->uses_aliasable && i + 1 < batch->end) {
            finish_batch(capture, batch, i + 1);
            begin_batch(capture, batch->commands);
        }
    }
    finish_batch(capture, batch, batch->end);
    capture->commands = NULL;
}

bool api_capture_commands(pw_command_buffer *commands, uint32_t first, uint32_t end,
                          api_executor *execute) {
    struct batch batch = {commands, first, end, execute, true};
    capture_do(capture_batch, &batch);
    execute_until(&batch, end); // What is left, if the capture has ended.
    return batch.has_succeeded;
}
