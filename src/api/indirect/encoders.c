// What encoders do with an indirect command buffer.
#include "api/indirect/indirect.h"

static struct backend_indirect_commands *describe(void *encoder,
                                                  pw_indirect_command_buffer *indirect,
                                                  const pw_indirect_command_range *range,
                                                  bool is_for_dispatches) {
    if (!api_is_recording(encoder)) {
        return NULL;
    }
    pw_command_buffer *commands = ((struct api_encoder *)encoder)->commands;
    if (!api_use(commands, indirect, "the indirect command buffer") ||
        !api_require(range, "the range", &commands->failure)) {
        return NULL;
    }
    if (indirect->header.holds_dispatches != is_for_dispatches) {
        api_fail(&commands->failure, RULE_INDIRECT_COMMAND,
                 "'%s' holds %s, which this encoder cannot execute", api_name(indirect),
                 is_for_dispatches ? "draws" : "dispatches");
        return NULL;
    }
    bool is_in_range =
        range->indirect_buffer
            ? api_use_range(commands, range->indirect_buffer, range->indirect_buffer_offset,
                            2 * sizeof(uint32_t), sizeof(uint32_t), "the range of commands") != NULL
            : api_check_command_range(indirect, range->first, range->count, &commands->failure);
    struct backend_indirect_commands source = {indirect, *range};
    return is_in_range ? api_record_copy(commands, &source, sizeof source) : NULL;
}

void pw_render_encoder_execute_commands(pw_render_encoder *encoder,
                                        pw_indirect_command_buffer *commands,
                                        const pw_indirect_command_range *range) {
    struct backend_indirect_commands *source = describe(encoder, commands, range, false);
    if (!source) {
        return;
    }
    pw_command_buffer *recording = encoder->base.commands;
    source->render = *encoder;
    source->render.arguments = api_record_copy(recording, encoder->arguments,
                                               IR_RENDER_STAGE_COUNT * sizeof *encoder->arguments);
    struct backend_draw placeholder = {.kind = BACKEND_DRAW_INDIRECT_COMMANDS,
                                       .indirect_commands = source,
                                       .number = encoder->pass.recorded->call_count++};
    encoder->pass.recorded->draw_count +=
        API_APPEND(recording, &recording->workspace->draws, placeholder);
}

void pw_compute_encoder_execute_commands(pw_compute_encoder *encoder,
                                         pw_indirect_command_buffer *commands,
                                         const pw_indirect_command_range *range) {
    struct backend_indirect_commands *source = describe(encoder, commands, range, true);
    if (!source) {
        return;
    }
    pw_command_buffer *recording = encoder->base.commands;
    source->compute = *encoder;
    source->compute.arguments =
        api_record_copy(recording, encoder->arguments, sizeof *encoder->arguments);
    api_record_command(recording, (struct backend_command){BACKEND_COMMAND_INDIRECT_COMMANDS,
                                                           .indirect_commands = source});
}

static bool is_to_blit(pw_blit_encoder *encoder, const pw_indirect_command_buffer *commands,
                       uint32_t first, uint32_t count) {
    return api_is_recording(encoder) &&
           api_check_command_range(commands, first, count,
                                   &((struct api_encoder *)encoder)->commands->failure) &&
           count > 0;
}

void pw_blit_encoder_reset_commands(pw_blit_encoder *encoder, pw_indirect_command_buffer *commands,
                                    uint32_t first, uint32_t count) {
    if (is_to_blit(encoder, commands, first, count)) {
        pw_blit_encoder_fill_buffer(encoder, &commands->resource.buffer.common,
                                    api_command_offset(commands, first),
                                    (uint64_t)count * commands->header.stride, 0);
    }
}

void pw_blit_encoder_copy_commands(pw_blit_encoder *encoder, pw_indirect_command_buffer *source,
                                   uint32_t first, uint32_t count,
                                   pw_indirect_command_buffer *destination,
                                   uint32_t destination_first) {
    if (!is_to_blit(encoder, source, first, count) ||
        !is_to_blit(encoder, destination, destination_first, count)) {
        return;
    }
    if (source->descriptor.command_types != destination->descriptor.command_types) {
        api_fail(&((struct api_encoder *)encoder)->commands->failure, RULE_INDIRECT_COMMAND,
                 "'%s' and '%s' were made for different types of command", api_name(source),
                 api_name(destination));
        return;
    }
    pw_blit_encoder_copy_buffer(
        encoder, &source->resource.buffer.common, api_command_offset(source, first),
        &destination->resource.buffer.common, api_command_offset(destination, destination_first),
        (uint64_t)count * source->header.stride);
}
