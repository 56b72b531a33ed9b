// What all encoders share: their state, the memory that they record into, and keeping alive what
// they use.
#include "api/command_buffer.h"

#include "api/queue.h"
#include "api/resources.h"
#include "base/memory.h"
#include <string.h>

static bool accepts_commands(pw_command_buffer *commands) {
    if (commands->status >= PW_COMMAND_BUFFER_STATUS_COMMITTED) {
        commands->was_encoded_late = true;
        return false;
    }
    return commands->failure.status == PW_STATUS_OK;
}

bool api_is_recording(void *encoder) {
    const struct api_encoder *base = encoder;
    return base && accepts_commands(base->commands) &&
           (base->is_open || api_fail(&base->commands->failure, API_RULE_ENCODER_ENDED,
                                      "an encoder was used after its encoding had ended"));
}

bool api_is_between_encoders(pw_command_buffer *commands) {
    if (!commands || !accepts_commands(commands)) {
        return false;
    }
    for (int kind = 0; kind < API_ENCODER_KIND_COUNT; kind++) {
        if (commands->encoders[kind] && commands->encoders[kind]->is_open) {
            return api_fail(&commands->failure, API_RULE_ENCODER_OPEN,
                            "the encoder of pass %u is still open", commands->passes.count - 1);
        }
    }
    return true;
}

struct beginning {
    pw_command_buffer *commands;
    enum api_encoder_kind kind;
    size_t size;
    const char *label;
};

static void allocate_encoder(void *context) {
    struct beginning *beginning = context;
    pw_command_buffer *commands = beginning->commands;
    if (!commands->encoders[beginning->kind]) {
        commands->encoders[beginning->kind] = arena_allocate(&commands->arena, 1, beginning->size);
    }
    beginning->label =
        arena_copy_string(&commands->arena, beginning->label, strlen(beginning->label));
}

void *api_begin_encoder(pw_command_buffer *commands, enum api_encoder_kind kind, size_t size,
                        const char *label) {
    struct beginning beginning = {commands, kind, size, label ? label : ""};
    if (!api_is_between_encoders(commands) ||
        !(memory_guard(allocate_encoder, &beginning) || error_out_of_memory(&commands->failure)) ||
        !API_APPEND(commands, &commands->passes, (pw_pass_statistics){beginning.label})) {
        return NULL;
    }
    commands->first_declared = commands->declared_textures.count;
    struct api_encoder *encoder = memset(commands->encoders[kind], 0, size);
    *encoder = (struct api_encoder){commands, .is_open = true};
    return encoder;
}

void api_end_encoder(void *encoder) {
    if (api_is_recording(encoder)) {
        ((struct api_encoder *)encoder)->is_open = false;
    }
}

void *api_record_copy(pw_command_buffer *commands, const void *bytes, size_t size) {
    void *copy = api_record_allocate(commands, size);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

bool api_grow(pw_command_buffer *commands, void *items, uint32_t *capacity, size_t item_size) {
    void *old = NULL;
    memcpy(&old, items, sizeof old);
    uint32_t larger = MAXIMUM(*capacity * 2, 16U);
    void *grown = larger > *capacity ? memory_resize(old, larger, item_size) : NULL;
    if (!grown) {
        return error_out_of_memory(&commands->failure);
    }
    memcpy(items, &grown, sizeof grown);
    *capacity = larger;
    return true;
}

bool api_record_command(pw_command_buffer *commands, struct backend_command command) {
    command.pass = commands->passes.count - 1;
    command.first_declared = commands->first_declared;
    command.declared_count = commands->declared_textures.count - commands->first_declared;
    return API_APPEND(commands, &commands->commands, command);
}

bool api_record_blit(pw_command_buffer *commands, const struct backend_blit *blit) {
    struct backend_command command = {.kind = BACKEND_COMMAND_BLIT};
    command.blit = api_record_copy(commands, blit, sizeof *blit);
    return command.blit && api_record_command(commands, command);
}

// Two threads that use one object can overwrite each other's mark. It is then only retained twice.
bool api_use(pw_command_buffer *commands, void *object, const char *what) {
    struct backend_object *header = object;
    if (header &&
        atomic_load_explicit(&header->last_user, memory_order_relaxed) == commands->serial) {
        return true;
    }
    if (!header || header->device != commands->object.device) {
        api_check_device(commands->object.device, object, what, &commands->failure);
        return false;
    }
    if (!API_APPEND(commands, &commands->objects, header)) {
        return false;
    }
    pw_retain(object);
    atomic_store_explicit(&header->last_user, commands->serial, memory_order_relaxed);
    return true;
}

const struct backend_binding *api_use_range(pw_command_buffer *commands, pw_buffer *buffer,
                                            uint64_t offset, uint64_t length, uint32_t alignment,
                                            const char *what) {
    if (!api_use(commands, buffer, what) ||
        !api_check_buffer_range(buffer, offset, length, what, &commands->failure) ||
        !api_check_alignment(offset, alignment, what, &commands->failure)) {
        return NULL;
    }
    struct backend_binding binding = api_buffer_binding(buffer, offset);
    return api_record_copy(commands, &binding, sizeof binding);
}

bool api_record_inline_bytes(pw_command_buffer *commands, const void *bytes, uint32_t length,
                             struct backend_binding *binding) {
    struct api_blocks *blocks = &commands->workspace->inline_bytes;
    uint32_t offset = 0;
    if (!api_take_room(blocks, length, commands->object.device, &offset, &commands->failure) ||
        (offset == 0 && !api_use(commands, blocks->current->buffer, "inline bytes"))) {
        return false;
    }
    *binding = api_buffer_binding(blocks->current->buffer, offset);
    binding->length = length;
    memcpy(binding->memory, bytes, length);
    return true;
}

void api_encode_use_resource(void *encoder, void *resource) {
    if (!api_is_recording(encoder)) {
        return;
    }
    pw_command_buffer *commands = ((struct api_encoder *)encoder)->commands;
    if (api_use(commands, resource, "the resource to use") &&
        ((struct backend_object *)resource)->kind == BACKEND_OBJECT_TEXTURE) {
        (void)API_APPEND(commands, &commands->declared_textures, resource);
    }
}

void api_encode_use_heap(void *encoder, pw_heap *heap) {
    if (!api_is_recording(encoder)) {
        return;
    }
    pw_command_buffer *commands = ((struct api_encoder *)encoder)->commands;
    if (!api_use(commands, heap, "the heap to use")) {
        return;
    }
    size_t count = 0;
    struct backend_object **resources = api_heap_resources(heap, &count);
    if (!resources) {
        error_out_of_memory(&commands->failure);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        api_encode_use_resource(encoder, resources[i]);
        pw_release(resources[i]);
    }
    memory_free(resources);
}

// Every command already sees what the ones before it wrote, which is all that a fence can ask.
void api_encode_fence(void *encoder, pw_fence *fence) {
    if (api_is_recording(encoder)) {
        api_use(((struct api_encoder *)encoder)->commands, fence, "the fence");
    }
}

void api_release_recording(pw_command_buffer *commands) {
    ARRAY_FOR_EACH(object, &commands->objects) {
        pw_release(*object);
    }
    commands->objects.count = 0;
    if (commands->workspace) {
        api_return_workspace(commands->queue, commands->workspace);
        commands->workspace = NULL;
    }
}
