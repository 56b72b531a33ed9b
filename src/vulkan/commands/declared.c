// Readies the textures that an encoder has declared, for shaders that find them in buffers.
#include "vulkan/commands/commands.h"

#include "vulkan/resources/texture.h"
#include <string.h>

// There may be thousands of textures, and the commands of an encoder mostly have the same ones.
static bool can_keep_bindless(const struct vulkan_recorder *recorder,
                              const struct backend_command *command,
                              struct vulkan_texture_needs needs) {
    const struct vulkan_bindless *bindless = &recorder->bindless;
    return bindless->command && bindless->command->pass == command->pass &&
           bindless->command->declared_count == command->declared_count &&
           memcmp(&bindless->needs, &needs, sizeof needs) == 0 &&
           bindless->image_changes == recorder->image_changes && bindless->over_buffers.count == 0;
}

// A heap's textures are all declared together, so those that have lost their memory are left out.
bool vulkan_acquire_declared(struct vulkan_recorder *recorder,
                             const struct backend_command *command,
                             struct vulkan_texture_needs needs) {
    if (can_keep_bindless(recorder, command, needs)) {
        return true;
    }
    struct arena *arena = &recorder->arena;
    struct map seen = {0};
    vulkan_texture_list textures = {0};
    vulkan_texture_list over_buffers = {0};
    for (uint32_t i = 0; i < command->declared_count; i++) {
        pw_texture *texture = recorder->execution->declared_textures[command->first_declared + i];
        if (map_get_pointer(&seen, texture) || vulkan_is_aliased(texture)) {
            continue;
        }
        map_set_pointer(arena, &seen, texture, texture);
        ARRAY_PUSH(arena, &textures, texture);
        if (texture->root->descriptor.buffer) {
            ARRAY_PUSH(arena, &over_buffers, texture);
        }
        if (!vulkan_acquire(recorder, &texture->object)) {
            return false;
        }
    }
    if (!vulkan_set_bindless(recorder, textures, needs)) {
        return false;
    }
    recorder->bindless.over_buffers = over_buffers;
    recorder->bindless.command = command;
    recorder->bindless.needs = needs;
    recorder->bindless.image_changes = recorder->image_changes;
    return true;
}
