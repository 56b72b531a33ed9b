// The labels of encoders, and debug groups: what a program calls the places in its commands.
#include "api/commands/command_buffer.h"

#include <stdio.h>
#include <string.h>

const char *pw_encoder_label(const void *encoder) {
    const struct api_encoder *base = encoder;
    return base ? base->commands->passes.items[base->pass].label : "";
}

void pw_encoder_set_label(void *encoder, const char *label) {
    struct api_encoder *base = encoder;
    if (!base || !api_accepts_commands(base->commands)) {
        return;
    }
    const char *kept = api_keep_string(base->commands, label);
    if (kept) {
        base->commands->passes.items[base->pass].label = kept;
    }
}

void pw_command_buffer_push_debug_group(pw_command_buffer *commands, const char *name) {
    if (!commands || !api_accepts_commands(commands)) {
        return;
    }
    struct api_debug_group *group = api_keep_memory(commands, sizeof *group);
    name = api_keep_string(commands, name);
    if (group && name) {
        *group = (struct api_debug_group){commands->debug_group, name};
        commands->debug_group = group;
    }
}

// After a failure nothing is popped, so the groups that were open then still are at the commit.
void pw_command_buffer_pop_debug_group(pw_command_buffer *commands) {
    if (commands && api_accepts_commands(commands) && commands->debug_group) {
        commands->debug_group = commands->debug_group->outer;
    }
}

void pw_encoder_push_debug_group(void *encoder, const char *name) {
    if (api_is_recording(encoder)) {
        pw_command_buffer_push_debug_group(((struct api_encoder *)encoder)->commands, name);
    }
}

void pw_encoder_pop_debug_group(void *encoder) {
    struct api_encoder *base = encoder;
    if (api_is_recording(encoder) && base->commands->debug_group != base->outer_group) {
        pw_command_buffer_pop_debug_group(base->commands);
    }
}

void api_locate_failure(pw_command_buffer *commands) {
    char *message = commands->failure.message;
    for (const struct api_debug_group *group = commands->debug_group; group; group = group->outer) {
        size_t length = strlen(message);
        snprintf(message + length, sizeof commands->failure.message - length,
                 "\n  in debug group '%s'", group->name);
    }
}
