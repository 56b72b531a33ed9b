// What all encoders share: their state, the memory that they record into, and keeping alive what
// they use.
#include "api/commands/command_buffer.h"

#include "api/commands/queue.h"
#include "api/resources/resources.h"
#include "base/memory.h"
#include <string.h>

bool api_accepts_commands(pw_command_buffer *commands) {
    if (commands->status >= PW_COMMAND_BUFFER_STATUS_COMMITTED) {
        commands->was_encoded_late = true;
        return false;
    }
    return commands->failure.status == PW_STATUS_OK;
}

bool api_is_recording(void *encoder) {
    const struct api_encoder *base = encoder;
    if (!base || base->is_open) {
        return base && api_accepts_commands(base->commands);
    }
    pw_command_buffer *commands = base->commands->whole ? base->commands->whole : base->commands;
    return api_accepts_commands(commands) &&
           api_fail(&commands->failure, RULE_ENCODER_ENDED,
                    "an encoder was used after its encoding had ended");
}

bool api_is_between_encoders(pw_command_buffer *commands) {
    if (!commands || !api_accepts_commands(commands)) {
        return false;
    }
    return !commands->encoder || !commands->encoder->is_open ||
           api_fail(&commands->failure, RULE_ENCODER_OPEN, "the encoder of pass %u is still open",
                    commands->encoder->pass);
}

struct allocation {
    struct arena *arena;
    size_t size;
    void *memory;
};

static void allocate(void *context) {
    struct allocation *allocation = context;
    allocation->memory = arena_allocate(allocation->arena, 1, allocation->size);
}

void *api_keep_memory(pw_command_buffer *commands, size_t size) {
    struct allocation allocation = {&commands->arena, size};
    if (!memory_guard(allocate, &allocation)) {
        error_out_of_memory(&commands->failure);
    }
    return allocation.memory;
}

const char *api_keep_string(pw_command_buffer *commands, const char *string) {
    if (!string || !*string) {
        return "";
    }
    size_t size = strlen(string) + 1;
    char *copy = api_keep_memory(commands, size);
    return copy ? memcpy(copy, string, size) : NULL;
}

// Encoders' memory is never reused, so a stale handle still refers to an encoder that has ended.
void *api_begin_encoder(pw_command_buffer *commands, size_t size, const char *label) {
    if (!api_is_between_encoders(commands)) {
        return NULL;
    }
    struct api_encoder *encoder = api_keep_memory(commands, size);
    label = api_keep_string(commands, label);
    if (!encoder || !label ||
        !API_APPEND(commands, &commands->passes, (pw_pass_statistics){label})) {
        return NULL;
    }
    commands->first_declared = commands->declared_textures.count;
    *encoder =
        (struct api_encoder){commands, true, commands->passes.count - 1, commands->debug_group};
    commands->encoder = encoder;
    return encoder;
}

void api_end_encoder(void *encoder) {
    struct api_encoder *base = encoder;
    if (api_is_recording(encoder)) {
        base->is_open = false;
        base->commands->debug_group = base->outer_group;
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
    const struct api_opaque_resource *opaque = api_as_opaque_resource(object);
    return !opaque || !opaque->backing || api_use(commands, opaque->backing, what);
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
    api_prefetch_after(binding->memory);
    memcpy(binding->memory, bytes, length);
    return true;
}

pw_buffer *api_record_buffer(pw_command_buffer *commands, const char *label, const void *bytes,
                             uint64_t length) {
    pw_buffer *buffer = pw_buffer_create(commands->object.device,
                                         &(pw_buffer_descriptor){label, length, .bytes = bytes},
                                         &commands->failure);
    bool is_kept = buffer && api_use(commands, buffer, label);
    pw_release(buffer);
    return is_kept ? buffer : NULL;
}

static void declare_heap(pw_command_buffer *commands, pw_heap *heap) {
    size_t count = 0;
    struct backend_object **resources = api_heap_resources(heap, &count);
    if (!resources) {
        error_out_of_memory(&commands->failure);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        api_declare(commands, resources[i]);
        pw_release(resources[i]);
    }
    memory_free(resources);
}

void api_declare(pw_command_buffer *commands, void *allocation) {
    if (commands->failure.status != PW_STATUS_OK ||
        !api_use(commands, allocation, "the resource or heap to use")) {
        return;
    }
    enum backend_object_kind kind = ((struct backend_object *)allocation)->kind;
    if (kind == BACKEND_OBJECT_TEXTURE) {
        (void)API_APPEND(commands, &commands->declared_textures, allocation);
    } else if (kind == BACKEND_OBJECT_HEAP) {
        declare_heap(commands, allocation);
    }
}

// Programs name a heap again before every draw, which must not cost as much as all its resources.
void api_encode_use(void *encoder, void *allocation) {
    const struct api_encoder *base = encoder;
    const struct backend_object *object = allocation;
    if (api_is_recording(encoder) &&
        (!object || object->kind != BACKEND_OBJECT_HEAP ||
         api_note_heap_use(allocation, base->commands->serial, base->pass))) {
        api_declare(base->commands, allocation);
    }
}

void api_encode_fence(void *encoder, pw_fence *fence, bool is_wait) {
    const struct api_encoder *base = encoder;
    if (api_is_recording(encoder) && api_use(base->commands, fence, "the fence")) {
        (void)API_APPEND(base->commands, &base->commands->fence_uses,
                         (struct backend_fence_use){fence, base->pass, is_wait});
    }
}

void api_release_recording(pw_command_buffer *commands) {
    // The count is cleared first. The child of a fork then sees a count only if every object is
    // still alive.
    uint32_t count = commands->objects.count;
    commands->objects.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        pw_release(commands->objects.items[i]);
    }
    ARRAY_FOR_EACH(part, &commands->parts) {
        if ((*part)->whole) { // One that never ended may still be recording.
            api_release_recording(*part);
        }
    }
    if (commands->workspace) {
        api_return_workspace(commands->queue, commands->workspace);
        commands->workspace = NULL;
    }
}
