// One stage's tables of buffers, textures and samplers, and the snapshots that commands take.
#pragma once

#include "api/commands/command_buffer.h"
#include "ir/ir.h"

enum {
    API_THREADGROUP_ALIGNMENT = 16
};

// Each table's name in attributes, and its number of slots.
static const struct {
    const char *name;
    uint32_t size;
} api_binding_tables[] = {
    [IR_BINDING_BUFFER] = {"buffer", PW_MAX_BUFFERS},
    [IR_BINDING_TEXTURE] = {"texture", PW_MAX_TEXTURES},
    [IR_BINDING_SAMPLER] = {"sampler", PW_MAX_SAMPLERS},
    [IR_BINDING_THREADGROUP] = {"threadgroup", PW_MAX_BUFFERS},
};

struct api_arguments {
    struct backend_binding buffers[PW_MAX_BUFFERS];
    pw_texture *textures[PW_MAX_TEXTURES];
    uint64_t samplers[PW_MAX_SAMPLERS];
    uint32_t threadgroup_lengths[PW_MAX_BUFFERS];
    uint16_t threadgroup_offsets[PW_MAX_BUFFERS]; // In a tile's memory.
    uint8_t imageblock_shifts[2];     // A compute kernel's imageblock is 2^n pixels on a side.
    uint32_t threadgroup_lengths_set; // A bit for each.
    uint32_t inline_buffers;          // A bit for each.
    uint32_t opaque_buffers;          // A bit for each that holds an opaque resource.
    uint32_t changed_buffers; // A bit for each. Code that tracks changes clears the mask first.
    // Bindings that the draw supplies. Changing one must clear `is_current`.
    const struct backend_binding *draw_values, *control_point_indices;

    // The last snapshot.
    bool is_current;
    uint32_t slot_count;
    const struct ir_shader *shader;
    const struct backend_binding *snapshot;
    uint32_t threadgroup_size;
};

// Empty tables for each stage of the encoder that has just begun, or NULL after a failure.
struct api_arguments *api_take_argument_tables(pw_command_buffer *commands, uint32_t stage_count);

// Binds the stand-in for a missing buffer, where that rule is relaxed. It reads as zeros and
// ignores writes.
bool api_record_empty_buffer(pw_command_buffer *commands, struct backend_binding *binding);

// These take an encoder that is recording.
void api_bind_buffer(pw_command_buffer *commands, struct api_arguments *arguments,
                     pw_buffer *buffer, uint64_t offset, uint32_t index);
void api_bind_buffer_offset(pw_command_buffer *commands, struct api_arguments *arguments,
                            uint64_t offset, uint32_t index);
void api_bind_resource(pw_command_buffer *commands, struct api_arguments *arguments, void *resource,
                       uint32_t index);
void api_bind_bytes(pw_command_buffer *commands, struct api_arguments *arguments, const void *bytes,
                    size_t length, uint32_t index);
void api_bind_texture(pw_command_buffer *commands, struct api_arguments *arguments,
                      pw_texture *texture, uint32_t index);
void api_bind_sampler(pw_command_buffer *commands, struct api_arguments *arguments,
                      pw_sampler *sampler, uint32_t index);
void api_bind_threadgroup_memory(pw_command_buffer *commands, struct api_arguments *arguments,
                                 uint32_t length, uint32_t index);

// snapshot.c: checks the tables against what the shader uses, and brings `snapshot` up to date.
bool api_snapshot_arguments(pw_command_buffer *commands, struct api_arguments *arguments,
                            const struct ir_shader *shader);

// For a shader that has threadgroups. The first is also false if `group` is empty.
bool api_check_threadgroup(pw_command_buffer *commands, const struct ir_shader *shader,
                           pw_threadgroup_limits limits, pw_size group);
bool api_check_threadgroup_memory(pw_command_buffer *commands, const struct ir_shader *shader,
                                  uint32_t given);
