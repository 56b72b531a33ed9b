// Lists what shaders may find in argument buffers.
//
// With descriptor indexing, textures that need the same code are a group, which is one array of
// descriptors, and a table gives each ID its group and its place there. So a pipeline is compiled
// again only when a new kind of texture turns up, or a group doubles. Without it each texture is a
// group of its own and shaders compare IDs, which suits tens of textures rather than thousands.
#include "vulkan/commands/commands.h"

#include "backend/formats.h"
#include "vulkan/resources/texture.h"
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_CAPACITY_SHIFT = 4
};

// Whatever no shader depends on is left out, so that groups are few.
static struct spirv_bindless_texture describe(const struct vulkan_device *device,
                                              const pw_texture *texture,
                                              struct vulkan_texture_needs needs) {
    const pw_texture_descriptor *descriptor = &texture->descriptor;
    bool has_texels = descriptor->storage_mode != PW_STORAGE_MODE_MEMORYLESS;
    bool is_writable =
        needs.storage && has_texels && (descriptor->usage & PW_TEXTURE_USAGE_SHADER_WRITE);
    // A texture buffer's size is passed as words, which only a slot of its own has.
    bool is_indexed =
        vulkan_indexes_descriptors(&device->capabilities) && !vulkan_is_texture_buffer(texture);
    return (struct spirv_bindless_texture){
        .shape = backend_texture_shape(descriptor->texture_type),
        .texel = backend_kind_of_encoding(pixel_format_get(descriptor->pixel_format)->encoding),
        .is_readable = has_texels && (descriptor->usage & PW_TEXTURE_USAGE_SHADER_READ),
        .is_writable = is_writable,
        .image_format = is_writable ? vulkan_storage_format(descriptor->pixel_format) : 0,
        .level_count = needs.level_counts ? descriptor->mipmap_level_count : 0,
        .lacks_alpha = vulkan_is_texture_buffer(texture) && vulkan_lacks_alpha(texture),
        .pixel_format = is_writable || needs.formats ? descriptor->pixel_format : 0,
        .capacity_shift = is_indexed ? LEAST_CAPACITY_SHIFT : 0,
    };
}

static int compare_groups(const void *first, const void *second) {
    return memcmp(&(*(const struct vulkan_texture_group *const *)first)->description,
                  &(*(const struct vulkan_texture_group *const *)second)->description,
                  sizeof(struct spirv_bindless_texture));
}

// They are sorted, so that the order in which textures were declared does not matter.
static void form_groups(struct vulkan_recorder *recorder, struct vulkan_bindless *bindless,
                        struct vulkan_texture_needs needs) {
    struct arena *arena = &recorder->arena;
    struct map by_description = {0};
    ARRAY_FOR_EACH(texture, &bindless->textures) {
        struct spirv_bindless_texture description = describe(recorder->device, *texture, needs);
        struct map_entry *entry =
            map_insert(arena, &by_description, &description, sizeof description);
        struct vulkan_texture_group *group = description.capacity_shift ? entry->value : NULL;
        if (!group) {
            entry->value = group = ARENA_NEW(arena, struct vulkan_texture_group);
            group->description = description;
            ARRAY_PUSH(arena, &bindless->groups, group);
        }
        ARRAY_PUSH(arena, &group->members, *texture);
        group->description.capacity_shift +=
            group->members.count > 1U << group->description.capacity_shift;
    }
    if (bindless->groups.count > 0) {
        qsort(bindless->groups.items, bindless->groups.count, sizeof(struct vulkan_texture_group *),
              compare_groups);
    }
}

// A group's slot is checked as a bound texture is. So it holds a member that cannot be filtered, if
// there is one.
static struct backend_binding bind_group(const struct vulkan_device *device,
                                         const struct vulkan_texture_group *group) {
    const pw_texture *chosen = group->members.items[0];
    ARRAY_FOR_EACH(texture, &group->members) {
        if (!(device->formats[(*texture)->descriptor.pixel_format].of_images &
              VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT)) {
            chosen = *texture;
        }
    }
    return (struct backend_binding){.value = chosen->id, .resource = (void *)chosen};
}

// Every sample reads the table, so it is in the GPU's own memory if the host can write there.
static bool make_table(struct vulkan_recorder *recorder, struct vulkan_bindless *bindless) {
    ARRAY_FOR_EACH(texture, &bindless->textures) {
        bindless->last_id = MAXIMUM(bindless->last_id, (*texture)->id);
    }
    bindless->last_id++; // Larger IDs are taken as this one, which is no texture's.
    uint32_t *table = ARENA_ARRAY(&recorder->arena, uint32_t, bindless->last_id + 1);
    for (uint32_t group = 0; group < bindless->groups.count; group++) {
        const vulkan_texture_list *members = &bindless->groups.items[group]->members;
        for (uint32_t i = 0; i < members->count; i++) {
            table[members->items[i]->id] = spirv_texture_table_entry(group, i);
        }
    }
    bindless->table_address =
        vulkan_upload(recorder, table, (bindless->last_id + 1) * sizeof *table);
    return bindless->table_address != 0;
}

static bool list_samplers(struct vulkan_recorder *recorder, struct vulkan_bindless *bindless) {
    const pw_device *common = recorder->device->common;
    for (int i = 0; common->exposed_samplers[i] != 0; i++) {
        if (i + 1 == BACKEND_MAX_EXPOSED_SAMPLERS) {
            return vulkan_refuse(recorder->device, recorder->error,
                                 "room for more than %d sampler states in argument buffers", i);
        }
        ARRAY_PUSH(&recorder->arena, &bindless->samplers, common->exposed_samplers[i]);
    }
    return true;
}

static const void *identify(struct vulkan_recorder *recorder,
                            const struct vulkan_bindless *bindless) {
    struct vulkan_device *device = recorder->device;
    struct text key = {&recorder->arena};
    text_append_bytes(&key, (const char *)&bindless->groups.count, sizeof bindless->groups.count);
    ARRAY_FOR_EACH(description, &bindless->descriptions) {
        text_append_bytes(&key, (const char *)description, sizeof *description);
    }
    ARRAY_FOR_EACH(bits, &bindless->samplers) {
        text_append_bytes(&key, (const char *)bits, sizeof *bits);
    }
    return map_insert(&device->arena, &device->bindless_layouts, key.characters, key.length)->key;
}

bool vulkan_set_bindless(struct vulkan_recorder *recorder, vulkan_texture_list textures,
                         struct vulkan_texture_needs needs) {
    struct vulkan_device *device = recorder->device;
    struct vulkan_bindless bindless = {.textures = textures};
    form_groups(recorder, &bindless, needs);
    bool has_arrays = false;
    ARRAY_FOR_EACH(group, &bindless.groups) {
        ARRAY_PUSH(&recorder->arena, &bindless.descriptions, (*group)->description);
        ARRAY_PUSH(&recorder->arena, &bindless.bindings, bind_group(device, *group));
        has_arrays |= (*group)->description.capacity_shift != 0;
    }
    if (has_arrays && bindless.groups.count > SPIRV_MOST_TEXTURE_GROUPS) {
        return vulkan_refuse(device, recorder->error,
                             "room for more than %d texture buffers and kinds of texture in "
                             "argument buffers",
                             SPIRV_MOST_TEXTURE_GROUPS);
    }
    if ((has_arrays && !make_table(recorder, &bindless)) || !list_samplers(recorder, &bindless)) {
        return false;
    }
    bindless.identity = identify(recorder, &bindless);
    recorder->bindless = bindless;
    return true;
}
