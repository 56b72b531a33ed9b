// Indirect command buffers. No back end knows of them: an encoder leaves a placeholder, and when
// its turn comes the host reads the commands and records them again as ordinary ones.
#pragma once

#include "api/encoders/compute_encoder.h"
#include "api/encoders/render_encoder.h"
#include "api/resources/addresses.h"
#include "api/resources/resources.h"
#include <pewter_internal/indirect_layout.h>

struct pw_indirect_command_buffer {
    struct api_opaque_resource resource;
    pw_indirect_command_buffer_descriptor descriptor;
    struct indirect_header header; // A copy, since a shader could overwrite the one in the buffer.
};

// What a placeholder stands for.
struct backend_indirect_commands {
    const pw_indirect_command_buffer *commands;
    pw_indirect_command_range range;
    // The encoder as it was, with a copy of its tables of arguments.
    union {
        pw_render_encoder render;
        pw_compute_encoder compute;
    };
};

static inline uint64_t api_command_offset(const pw_indirect_command_buffer *commands,
                                          uint32_t number) {
    return sizeof commands->header + (uint64_t)number * commands->header.stride;
}

static inline struct indirect_command *api_command_at(const pw_indirect_command_buffer *commands,
                                                      uint32_t number) {
    return (void *)(commands->resource.buffer.common.contents +
                    api_command_offset(commands, number));
}

static inline uint64_t *api_command_table(const struct indirect_command *command, uint32_t table) {
    return (uint64_t *)(command + 1) + (size_t)table * INDIRECT_SLOT_COUNT;
}

bool api_check_command_range(const pw_indirect_command_buffer *commands, uint32_t first,
                             uint32_t count, pw_error *error);
bool api_check_command_type(const pw_indirect_command_buffer *commands, uint32_t type,
                            pw_error *error);

// state.c

// Gives the encoder what the buffer does not inherit.
void api_replay_state(const pw_indirect_command_buffer *commands,
                      const struct indirect_state *state, pw_render_encoder *encoder);

// replay.c

// Sorted by address.
struct api_buffers {
    pw_buffer **items;
    uint32_t count;
    uint32_t capacity;
};

// One placeholder's commands, on their way into a command buffer that is never committed.
struct api_replay {
    pw_command_buffer *whole;    // The one that is running.
    struct api_buffers *buffers; // The buffers that `whole` retains.
    pw_command_buffer *part;
    const struct backend_indirect_commands *source;
    uint32_t draw_number;
};

// Both record into `part`, and leave any failure there.
void api_replay_dispatches(struct api_replay *replay, pw_indirect_command_range range);
void api_replay_draws(struct api_replay *replay, pw_indirect_command_range range,
                      pw_render_encoder *encoder);
