#include "backend/accesses.h"

#include "backend/attachments.h"
#include "backend/slots.h"
#include "ir/ir.h"

enum {
    MOST_LISTED_DRAWS = 16 // A barrier that is not needed costs little beside a longer pass.
};

static void add_anything(struct backend_accesses *set, bool is_write) {
    set->reads_anything = true;
    set->writes_anything |= is_write;
}

static void add_access(struct backend_accesses *set, struct backend_access access) {
    for (struct backend_access *known = set->items; known < set->items + set->count; known++) {
        if (known->owner == access.owner && known->first == access.first &&
            known->end == access.end) {
            known->is_write |= access.is_write;
            return;
        }
    }
    if (set->count < BACKEND_MAX_ACCESSES) {
        set->items[set->count++] = access;
    } else {
        add_anything(set, access.is_write);
    }
}

// Resources of a heap can alias, and a buffer over the user's memory can lie over any other that
// the host can address.
struct backend_access backend_memory_of(const struct backend_object *owner) {
    if (owner->kind == BACKEND_OBJECT_TEXTURE) {
        const pw_heap *heap = ((const pw_texture *)owner)->descriptor.heap;
        return (struct backend_access){heap ? (const void *)heap : owner, 0, UINT64_MAX};
    }
    const pw_buffer_descriptor *buffer = &((const pw_buffer *)owner)->descriptor;
    if (buffer->heap) {
        return (struct backend_access){buffer->heap, buffer->heap_offset,
                                       buffer->heap_offset + buffer->length};
    }
    uintptr_t first = (uintptr_t)((const pw_buffer *)owner)->contents;
    return (struct backend_access){first ? NULL : owner, first, first + buffer->length};
}

// A buffer or a texture, or NULL.
static void add_resource(struct backend_accesses *set, const void *resource, bool is_write) {
    if (resource) {
        struct backend_access access = backend_memory_of(backend_memory_owner(resource));
        access.is_write = is_write;
        add_access(set, access);
    }
}

static void add_read(struct backend_accesses *set, const struct backend_binding *binding) {
    add_resource(set, binding ? binding->resource : NULL, false);
}

static void add_shader(struct backend_accesses *set, const struct ir_shader *shader,
                       const struct backend_binding *slots) {
    BACKEND_FOR_EACH_SLOT(binding, slot, shader, slots) {
        add_resource(set, binding->is_used ? slot->resource : NULL, binding->is_written);
    }
    if (shader->summary.uses_indirect_resources) {
        add_anything(set, shader->summary.has_side_effects);
    }
}

static void add_draw(struct backend_accesses *set, const struct backend_draw *draw) {
    if (draw->kind != BACKEND_DRAW_PRIMITIVES) {
        add_anything(set, true);
        return;
    }
    BACKEND_FOR_EACH_STAGE(stage, draw->pipeline) {
        add_shader(set, draw->pipeline->shaders[stage], draw->bindings[stage]);
    }
    for (uint32_t left = draw->pipeline->fetched_buffers; left; left &= left - 1) {
        add_read(set, &draw->vertex_buffers[__builtin_ctz(left)]);
    }
    add_read(set, draw->indices);
    add_read(set, draw->indirect);
}

static void add_pass(struct backend_accesses *set, const struct backend_render_pass *pass) {
    if (pass->draw_count > MOST_LISTED_DRAWS || pass->is_continued) {
        add_anything(set, true);
        return;
    }
    for (uint32_t i = 0; i < BACKEND_ATTACHMENT_COUNT; i++) {
        add_resource(set, backend_attachment_at(pass, i)->texture, true);
        add_resource(set, backend_attachment_at(pass, i)->resolve_texture, true);
    }
    add_resource(set, pass->descriptor.visibility_result_buffer, true);
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        add_draw(set, &pass->draws[i]);
    }
}

void backend_list_accesses(const struct backend_command *command, struct backend_accesses *set) {
    backend_clear_accesses(set);
    if (command->kind == BACKEND_COMMAND_RENDER) {
        add_pass(set, command->render);
    } else if (command->kind == BACKEND_COMMAND_DISPATCH) {
        add_shader(set, command->dispatch->pipeline->kernel, command->dispatch->bindings);
        add_read(set, command->dispatch->indirect);
    } else if (command->kind == BACKEND_COMMAND_BLIT) {
        add_resource(set, command->blit->source.buffer, false);
        add_resource(set, command->blit->source.texture, false);
        add_resource(set, command->blit->destination.buffer, true);
        add_resource(set, command->blit->destination.texture, true);
    } else {
        add_anything(set, true);
    }
}

void backend_merge_accesses(struct backend_accesses *set, const struct backend_accesses *more) {
    set->reads_anything |= more->reads_anything;
    set->writes_anything |= more->writes_anything;
    for (uint32_t i = 0; i < more->count; i++) {
        add_access(set, more->items[i]);
    }
}

static bool writes_what_is_used(const struct backend_accesses *writer,
                                const struct backend_accesses *user) {
    if (writer->writes_anything) {
        return user->reads_anything || user->count > 0;
    }
    for (const struct backend_access *write = writer->items; write < writer->items + writer->count;
         write++) {
        if (write->is_write && user->reads_anything) {
            return true;
        }
        for (uint32_t i = 0; i < user->count && write->is_write; i++) {
            if (backend_accesses_overlap(write, &user->items[i])) {
                return true;
            }
        }
    }
    return false;
}

bool backend_accesses_conflict(const struct backend_accesses *a, const struct backend_accesses *b) {
    return writes_what_is_used(a, b) || writes_what_is_used(b, a);
}
