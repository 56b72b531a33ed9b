// Finds the commands that would give wrong results because of a texture over a buffer.
//
// Where it can, a shader reaches such a texture in place, as the buffer's own bytes. But a sampler
// and a render pass need an image, and that is a copy: it is filled before the command, and copied
// back if the command wrote it. The copy back would erase what the command wrote to those bytes in
// another way, and neither the image nor the buffer sees the other's writes meanwhile.
#include "vulkan/commands/commands.h"

#include "backend/accesses.h"
#include "backend/slots.h"
#include "vulkan/pipelines/pipeline.h"
#include "vulkan/resources/texture.h"

// One way in which a command reaches the bytes of a buffer.
struct alias {
    struct backend_access bytes;
    const pw_texture *copied; // The root texture, if it is through its image.
    struct vulkan_access access;
};

typedef ARRAY(struct alias) alias_list;

struct search {
    struct vulkan_recorder *recorder;
    alias_list of_shader;
    alias_list writers; // Of the whole command.
};

static const struct vulkan_access written = {.first_write = 1};

static void add_buffer(struct search *search, alias_list *list, const pw_buffer *buffer,
                       struct vulkan_access access) {
    if (buffer) {
        ARRAY_PUSH(&search->recorder->arena, list,
                   (struct alias){backend_memory_of(&buffer->object), .access = access});
    }
}

static void add_texture(struct search *search, alias_list *list, const pw_texture *texture,
                        bool is_in_place, struct vulkan_access access) {
    if (!texture || !texture->descriptor.buffer) {
        return;
    }
    struct alias alias = {backend_memory_of(&texture->descriptor.buffer->object), .access = access};
    alias.bytes.first += texture->descriptor.buffer_offset;
    alias.bytes.end = alias.bytes.first + vulkan_texel_span(&texture->descriptor);
    alias.copied = is_in_place || vulkan_is_texture_buffer(texture) ? NULL : texture->root;
    ARRAY_PUSH(&search->recorder->arena, list, alias);
}

// Whether two aliases may be the same bytes, but are reached through different copies.
static bool are_split(const struct alias *a, const struct alias *b) {
    return a->copied != b->copied && backend_accesses_overlap(&a->bytes, &b->bytes);
}

static bool refuse(const struct search *search, const pw_texture *copied, const char *what) {
    return vulkan_refuse(search->recorder->device, search->recorder->error,
                         "images that share a buffer's bytes: '%s' lies over a buffer, is used "
                         "here as a copy, and %s. "
                         "Use two commands, or give the texture a buffer of its own",
                         copied->object.label, what);
}

static void add_bindings(struct search *search, struct vulkan_pipeline *pipeline,
                         const struct ir_shader *shader, const struct backend_binding *slots) {
    const struct vulkan_accesses *accesses = vulkan_accesses_of(pipeline, shader);
    BACKEND_FOR_EACH_SLOT(binding, slot, shader, slots) {
        struct vulkan_access access = accesses->bindings[binding - shader->bindings.items];
        if (binding->kind == IR_BINDING_BUFFER) {
            add_buffer(search, &search->of_shader, slot->resource, access);
        } else if (binding->kind == IR_BINDING_TEXTURE) {
            add_texture(search, &search->of_shader, slot->resource,
                        vulkan_is_in_place(pipeline, shader, binding, slot->resource), access);
        }
    }
}

// Adds the resources that the shader may find in argument buffers.
static void add_indirect(struct search *search, struct vulkan_pipeline *pipeline,
                         const struct ir_shader *shader) {
    const struct vulkan_accesses *accesses = vulkan_accesses_of(pipeline, shader);
    const struct backend_execution *execution = search->recorder->execution;
    for (uint32_t i = 0; i < execution->object_count; i++) {
        if (execution->objects[i]->kind == BACKEND_OBJECT_BUFFER) {
            add_buffer(search, &search->of_shader, (const pw_buffer *)execution->objects[i],
                       accesses->unknown_buffer);
        }
    }
    const vulkan_texture_list *textures = &search->recorder->bindless.over_buffers;
    for (uint32_t i = 0; pipeline->stores_handles && i < textures->count; i++) {
        struct vulkan_access access = accesses->unknown_texture;
        if (!(textures->items[i]->descriptor.usage & PW_TEXTURE_USAGE_SHADER_WRITE)) {
            access.first_write = 0;
        }
        add_texture(search, &search->of_shader, textures->items[i], false, access);
    }
}

static bool check_reads_of_copy(const struct search *search, const struct alias *copy) {
    ARRAY_FOR_EACH(other, &search->of_shader) {
        if (are_split(copy, other) && (vulkan_may_see_write(copy->access, other->access) ||
                                       vulkan_may_see_write(other->access, copy->access))) {
            return refuse(search, copy->copied,
                          "the shader may read in one way what it has written in the other");
        }
    }
    return true;
}

static bool check_shader(struct search *search, struct vulkan_pipeline *pipeline,
                         const struct ir_shader *shader, const struct backend_binding *bindings) {
    if (!shader || !shader->summary.has_side_effects) {
        return true;
    }
    search->of_shader.count = 0;
    add_bindings(search, pipeline, shader, bindings);
    if (shader->summary.uses_indirect_resources) {
        add_indirect(search, pipeline, shader);
    }
    ARRAY_FOR_EACH(alias, &search->of_shader) {
        if (alias->copied && !check_reads_of_copy(search, alias)) {
            return false;
        }
        if (alias->access.first_write) {
            ARRAY_PUSH(&search->recorder->arena, &search->writers, *alias);
        }
    }
    return true;
}

static bool check_pass(struct search *search, const struct backend_render_pass *pass) {
    for (int i = 0; i < PW_MAX_COLOR_ATTACHMENTS; i++) {
        const pw_attachment *color = &pass->descriptor.color_attachments[i];
        add_texture(search, &search->writers, color->texture, false, written);
        add_texture(search, &search->writers, color->resolve_texture, false, written);
    }
    add_buffer(search, &search->writers, pass->descriptor.visibility_result_buffer, written);
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        const struct backend_draw *draw = &pass->draws[i];
        const pw_render_pipeline *pipeline = draw->pipeline;
        BACKEND_FOR_EACH_STAGE(stage, pipeline) {
            if (!check_shader(search, pipeline->native, pipeline->shaders[stage],
                              draw->bindings[stage])) {
                return false;
            }
        }
    }
    return true;
}

static bool check_writers(struct search *search) {
    struct map checked = {0};
    ARRAY_FOR_EACH(copy, &search->writers) {
        if (!copy->copied || map_get_pointer(&checked, copy->copied)) {
            continue;
        }
        map_set_pointer(&search->recorder->arena, &checked, copy->copied, copy);
        ARRAY_FOR_EACH(other, &search->writers) {
            if (are_split(copy, other)) {
                return refuse(search, copy->copied, "the command writes both it and that buffer");
            }
        }
    }
    return true;
}

// A blit has one source and one destination, so it needs no check.
bool vulkan_check_aliases(struct vulkan_recorder *recorder, const struct backend_command *command) {
    struct search search = {recorder};
    if (command->kind == BACKEND_COMMAND_DISPATCH) {
        const pw_compute_pipeline *pipeline = command->dispatch->pipeline;
        return check_shader(&search, pipeline->native, pipeline->kernel,
                            command->dispatch->bindings) &&
               check_writers(&search);
    }
    return command->kind != BACKEND_COMMAND_RENDER ||
           (check_pass(&search, command->render) && check_writers(&search));
}
