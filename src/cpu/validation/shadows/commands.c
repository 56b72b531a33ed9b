// Puts the shadows that a command can reach where its shaders find them, for as long as it runs.
#include "cpu/validation/shadows/storage.h"

#include "backend/slots.h"
#include "base/error.h"
#include "base/memory.h"
#include "ir/ir.h"

struct binder {
    const struct cpu_shadow_tracker *tracker;
    struct cpu_execution *execution;
    const struct backend_render_pass *pass; // NULL for a dispatch.
    struct arena arena;
    ARRAY(uint32_t) ids;
    ARRAY(struct cpu_texture_shadow *) markers;
    bool has_bound_all; // For a shader with argument buffers.
    bool is_out_of_memory;
};

typedef void resource_visitor(struct binder *binder, const struct backend_object *resource,
                              bool is_written);

// ---- Binding shadows

static void bind_view(struct binder *binder, const pw_texture *texture,
                      const struct cpu_texture_shadow *shadow, uint32_t id_bit) {
    struct cpu_texture *view = ARENA_NEW(&binder->arena, struct cpu_texture);
    shadow_view(view, &shadow->texels, texture);
    ARRAY_PUSH(&binder->arena, &binder->ids, texture->id | id_bit);
    binder->execution->device->textures[texture->id | id_bit] = view;
}

static void bind_marker(struct binder *binder, const pw_texture *texture) {
    struct cpu_texture_shadow *marker =
        arena_copy(&binder->arena, texture->root->shadow, sizeof *marker);
    marker->texels.data = NULL;
    marker->is_undefined = false;
    ARRAY_PUSH(&binder->arena, &binder->markers, marker);
    if (shadow_mark_attachments(binder->pass, texture->root, marker) && shadow_expand(marker)) {
        bind_view(binder, texture, marker, CPU_MARKER_ID_BIT);
    } else {
        binder->is_out_of_memory = true;
    }
}

static void bind_texture(struct binder *binder, const pw_texture *texture) {
    const struct cpu_texture **textures = binder->execution->device->textures;
    struct cpu_texture_shadow *shadow = texture->root->shadow;
    if (!shadow || textures[texture->id | CPU_SHADOW_ID_BIT] ||
        textures[texture->id | CPU_MARKER_ID_BIT]) {
        return;
    }
    if (!shadow_is_all_defined(shadow) && shadow_expand(shadow)) {
        bind_view(binder, texture, shadow, CPU_SHADOW_ID_BIT);
    } else {
        binder->is_out_of_memory |= !shadow_is_all_defined(shadow);
    }
    if (binder->pass && shadow_mark_attachments(binder->pass, texture->root, NULL)) {
        bind_marker(binder, texture);
    }
}

static void bind_buffer(struct binder *binder, const pw_buffer *buffer) {
    static const uint32_t marker[16] = {1};
    struct cpu_allocation *allocations = binder->execution->device->allocations;
    uint8_t *bytes = shadow_bytes_of(buffer);
    if (bytes && !allocations[buffer->id | CPU_SHADOW_ID_BIT].base) {
        ARRAY_PUSH(&binder->arena, &binder->ids, buffer->id | CPU_SHADOW_ID_BIT);
        ARRAY_PUSH(&binder->arena, &binder->ids, buffer->id | CPU_MARKER_ID_BIT);
        allocations[buffer->id | CPU_SHADOW_ID_BIT] =
            (struct cpu_allocation){bytes, buffer->descriptor.length};
        allocations[buffer->id | CPU_MARKER_ID_BIT] = (struct cpu_allocation){
            arena_copy(&binder->arena, marker, sizeof marker), sizeof marker};
    }
}

// Without spare IDs shaders cannot reach a shadow to update it, so its resource counts as defined.
static void mark_all_defined(const struct backend_object *resource) {
    const pw_texture *texture = (const pw_texture *)resource;
    const pw_buffer *buffer = (const pw_buffer *)resource;
    if (resource->kind == BACKEND_OBJECT_TEXTURE && texture->root->shadow) {
        shadow_set_all(texture->root->shadow, false);
    } else if (resource->kind == BACKEND_OBJECT_BUFFER) {
        shadow_blit(&(struct backend_blit){BACKEND_BLIT_FILL,
                                           .destination.buffer = (pw_buffer *)buffer,
                                           .length = buffer->descriptor.length});
    }
}

static void bind_shadow(struct binder *binder, const struct backend_object *resource,
                        bool is_written) {
    (void)is_written;
    if (binder->tracker->has_no_spare_ids) {
        mark_all_defined(resource);
    } else if (resource->kind == BACKEND_OBJECT_TEXTURE) {
        bind_texture(binder, (const pw_texture *)resource);
    } else if (resource->kind == BACKEND_OBJECT_BUFFER) {
        bind_buffer(binder, (const pw_buffer *)resource);
    }
}

static void note_write(struct binder *binder, const struct backend_object *resource,
                       bool is_written) {
    (void)binder;
    if (is_written) {
        shadow_note_write(resource);
    }
}

// ---- What a command can reach

static void visit_shader(struct binder *binder, const struct ir_shader *shader,
                         const struct backend_binding *slots, resource_visitor *visit) {
    if (!shader) {
        return;
    }
    BACKEND_FOR_EACH_SLOT(binding, slot, shader, slots) {
        bool is_resource =
            binding->kind == IR_BINDING_BUFFER || binding->kind == IR_BINDING_TEXTURE;
        if (is_resource && binding->is_used && slot->resource) {
            visit(binder, slot->resource, binding->is_written);
        }
    }
    const struct backend_execution *shared = binder->execution->shared;
    if (shader->summary.uses_indirect_resources && !binder->has_bound_all) {
        binder->has_bound_all = true;
        for (uint32_t i = 0; i < shared->object_count; i++) {
            visit(binder, shared->objects[i], false);
        }
    }
}

static void visit_command(struct binder *binder, const struct backend_command *command,
                          resource_visitor *visit) {
    if (!binder->pass) {
        visit_shader(binder, command->dispatch->pipeline->kernel, command->dispatch->bindings,
                     visit);
    }
    for (uint32_t i = 0; binder->pass && i < binder->pass->draw_count; i++) {
        const struct backend_draw *draw = &binder->pass->draws[i];
        BACKEND_FOR_EACH_STAGE(stage, draw->pipeline) {
            visit_shader(binder, draw->pipeline->shaders[stage], draw->bindings[stage], visit);
        }
    }
}

struct beginning {
    struct binder *binder;
    const struct backend_command *command;
};

static void begin(void *context) {
    const struct beginning *beginning = context;
    visit_command(beginning->binder, beginning->command, bind_shadow);
}

static bool end(struct binder *binder, const struct backend_command *command) {
    struct cpu_device *device = binder->execution->device;
    ARRAY_FOR_EACH(id, &binder->ids) {
        device->allocations[*id] = (struct cpu_allocation){0};
        device->textures[*id] = NULL;
    }
    ARRAY_FOR_EACH(marker, &binder->markers) {
        shadow_set_all(*marker, false);
    }
    arena_release(&binder->arena);
    visit_command(binder, command, note_write);
    return !binder->pass || shadow_end_pass(binder->pass);
}

static void look_at_resources(struct cpu_shadow_tracker *tracker,
                              const struct backend_execution *shared) {
    tracker->has_looked = true;
    for (uint32_t i = 0; i < shared->object_count; i++) {
        const struct backend_object *object = shared->objects[i];
        uint32_t id = 0;
        if (object->kind == BACKEND_OBJECT_TEXTURE) {
            tracker->is_needed = true;
            id = ((const pw_texture *)object)->id;
        } else if (object->kind == BACKEND_OBJECT_BUFFER) {
            tracker->is_needed |= ((const pw_buffer *)object)->descriptor.heap != NULL;
            id = ((const pw_buffer *)object)->id;
        }
        // Constant variables have the reserved IDs, whose shadows and markers must be nothing too.
        tracker->has_no_spare_ids |= id >= BACKEND_FIRST_RESERVED_ID % CPU_MARKER_ID_BIT;
    }
}

static bool define_written_ranges(const struct backend_structure_command *command) {
    bool has_memory = true;
    for (const struct backend_range *range = command->ranges;
         range < command->ranges + command->range_count; range++) {
        has_memory &= !range->is_written ||
                      shadow_blit(&(struct backend_blit){
                          BACKEND_BLIT_FILL, .destination = {range->buffer, range->offset},
                          .length = range->length});
    }
    return has_memory;
}

bool cpu_run_with_shadows(struct cpu_shadow_tracker *tracker, struct cpu_execution *execution,
                          const struct backend_command *command, cpu_command_runner *run,
                          pw_error *error) {
    if (!tracker->has_looked && execution->device->options.shader_validation) {
        look_at_resources(tracker, execution->shared);
    }
    if (!tracker->is_needed) {
        return run(execution, command, error);
    }
    if (command->kind == BACKEND_COMMAND_BLIT || command->kind == BACKEND_COMMAND_STRUCTURE) {
        process_mutex_lock(&cpu_shadow_lock);
        bool has_memory = command->kind == BACKEND_COMMAND_BLIT
                              ? shadow_blit(command->blit)
                              : define_written_ranges(command->structure);
        process_mutex_unlock(&cpu_shadow_lock);
        return has_memory ? run(execution, command, error) : error_out_of_memory(error);
    }
    struct binder binder = {tracker, execution,
                            command->kind == BACKEND_COMMAND_RENDER ? command->render : NULL};
    process_mutex_lock(&cpu_shadow_lock);
    bool has_memory = (!binder.pass || shadow_begin_pass(execution, binder.pass)) &&
                      memory_guard(begin, &(struct beginning){&binder, command}) &&
                      !binder.is_out_of_memory;
    process_mutex_unlock(&cpu_shadow_lock);
    // A tile function reads attachments as textures, and the rasteriser binds their shadows.
    bool reads_attachments = binder.pass && binder.pass->tiles.is_used;
    execution->follows_shadows =
        binder.ids.count > 0 || (reads_attachments && !tracker->has_no_spare_ids);
    bool succeeded = !has_memory || run(execution, command, error);
    execution->follows_shadows = false;
    process_mutex_lock(&cpu_shadow_lock);
    has_memory &= end(&binder, command);
    process_mutex_unlock(&cpu_shadow_lock);
    return succeeded && (has_memory || error_out_of_memory(error));
}
