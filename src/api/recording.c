// What all encoders share: their state, the memory that they record into, and keeping alive what
// they use.
#include "api/command_buffer.h"

#include "api/queue.h"
#include "api/resources.h"
#include "base/memory.h"
#include <string.h>

enum {
    INLINE_ALIGNMENT = 16
};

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

void *api_begin_encoder(pw_command_buffer *commands, enum api_encoder_kind kind, size_t size,
                        const char *label) {
    if (!api_is_between_encoders(commands)) {
        return NULL;
    }
    if (!commands->encoders[kind]) {
        commands->encoders[kind] = api_record_allocate(commands, size);
    }
    struct api_encoder *encoder = commands->encoders[kind];
    const char *kept_label = label ? api_record_copy(commands, label, strlen(label) + 1) : "";
    if (!encoder || !kept_label ||
        !API_APPEND(commands, &commands->passes, (pw_pass_statistics){kept_label})) {
        return NULL;
    }
    memset(encoder, 0, size);
    *encoder = (struct api_encoder){commands, .is_open = true};
    return encoder;
}

void api_end_encoder(void *encoder) {
    if (api_is_recording(encoder)) {
        ((struct api_encoder *)encoder)->is_open = false;
    }
}

struct allocation {
    struct arena *arena;
    size_t size;
    void *memory;
};

static void allocate_in_arena(void *context) {
    struct allocation *allocation = context;
    allocation->memory = arena_allocate(allocation->arena, 1, allocation->size);
}

void *api_record_allocate(pw_command_buffer *commands, size_t size) {
    struct allocation allocation = {&commands->arena, size};
    if (!memory_guard(allocate_in_arena, &allocation)) {
        error_out_of_memory(&commands->failure);
    }
    return allocation.memory;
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

static bool add_inline_block(pw_command_buffer *commands) {
    pw_buffer *block = api_take_inline_block(commands->queue, &commands->failure);
    if (!block || !API_APPEND(commands, &commands->inline_blocks, block)) {
        pw_release(block);
        return false;
    }
    commands->inline_bytes_used = 0;
    return api_use(commands, block, "inline bytes");
}

bool api_record_inline_bytes(pw_command_buffer *commands, const void *bytes, uint32_t length,
                             struct backend_binding *binding) {
    bool has_room = commands->inline_blocks.count > 0 &&
                    commands->inline_bytes_used + length <= API_INLINE_BLOCK_SIZE;
    if (!has_room && !add_inline_block(commands)) {
        return false;
    }
    pw_buffer *block = ARRAY_LAST(&commands->inline_blocks);
    memcpy(block->contents + commands->inline_bytes_used, bytes, length);
    *binding = api_buffer_binding(block, commands->inline_bytes_used);
    binding->length = length;
    commands->inline_bytes_used += align_up(length, INLINE_ALIGNMENT);
    return true;
}

void api_encode_use_resource(void *encoder, void *resource) {
    if (api_is_recording(encoder)) {
        api_use(((struct api_encoder *)encoder)->commands, resource, "the resource to use");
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
    ARRAY_FOR_EACH(block, &commands->inline_blocks) {
        api_return_inline_block(commands->queue, *block);
    }
    commands->objects.count = 0;
    commands->inline_blocks.count = 0;
}
