// Turns the API's recorded commands into Vulkan's.
#pragma once

#include "vulkan/commands/recorder.h"

bool vulkan_record_render_pass(struct vulkan_recorder *recorder,
                               const struct backend_render_pass *pass);
bool vulkan_record_dispatch(struct vulkan_recorder *recorder,
                            const struct backend_dispatch *dispatch);
bool vulkan_record_blit(struct vulkan_recorder *recorder, const struct backend_blit *blit);

// Plain memory with texels in it.
struct vulkan_linear_texels {
    struct vulkan_place place;
    pw_texel_layout layout;
};

// Copies between such memory and a region of a texture.
bool vulkan_copy_linear(struct vulkan_recorder *recorder, struct vulkan_linear_texels linear,
                        const struct backend_blit_end *textured, pw_blit_option option,
                        bool to_texture);

enum {
    VULKAN_LONG_PASS = 700 // A pass of this many draws is worth a submission of its own.
};

static inline bool vulkan_is_long_pass(const struct backend_command *command) {
    return command->kind == BACKEND_COMMAND_RENDER &&
           command->render->draw_count >= VULKAN_LONG_PASS;
}

// Returns equivalent commands in which long passes are cut into parts, and updates their count.
const struct backend_command *vulkan_cut_long_passes(struct vulkan_recorder *recorder,
                                                     const struct backend_command *commands,
                                                     uint32_t *count);

// Readies a buffer, or the image of a texture, for the next command.
bool vulkan_acquire(struct vulkan_recorder *recorder, const struct backend_object *resource);
// Call after a command has written that part of a texture's image, to update the buffer under it.
bool vulkan_write_back(struct vulkan_recorder *recorder, const pw_texture *texture,
                       pw_texture_region region);

// Refuses a command that would go wrong because the image of a texture over a buffer is a copy. The
// recorder's `bindless` must be set.
bool vulkan_check_aliases(struct vulkan_recorder *recorder, const struct backend_command *command);

// Whether another texture that shares its memory in a heap was used more recently.
bool vulkan_is_aliased(const pw_texture *texture);

// Acquires the textures that the command's encoder declared, and sets the recorder's `bindless`.
bool vulkan_acquire_declared(struct vulkan_recorder *recorder,
                             const struct backend_command *command,
                             struct vulkan_texture_needs needs);
bool vulkan_set_bindless(struct vulkan_recorder *recorder, vulkan_texture_list textures,
                         struct vulkan_texture_needs needs);

// For the back-end table.
bool vulkan_submit(pw_device *common, struct backend_execution *execution,
                   const struct backend_command *commands, uint32_t count, pw_error *error);
bool vulkan_transfer_texels(pw_texture *texture, pw_texture_region region, void *bytes,
                            pw_texel_layout layout, bool to_texture, pw_error *error);
