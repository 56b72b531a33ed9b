// Finds the buffers, textures and samplers in an argument buffer, by following its type in the
// shader. The job refers to them by name, since their addresses and IDs differ when it runs.
#include "api/capture/session.h"

#include "api/resources/addresses.h"
#include <inttypes.h>
#include <string.h>

// Bytes that hold values of a type, one after another.
struct range {
    pw_buffer *buffer;
    uint64_t offset;
    const pw_type *type;
    uint64_t count;
};

struct search {
    struct capture *capture;
    ARRAY(struct range) ranges; // Still to be walked. Argument buffers can form cycles.
    const uint8_t *bytes;
    struct captured_resource *owner; // Of the bytes. NULL if they are inline.
    struct text found;
};

// Shaders reach only what the command buffer retains.
static void index_resources(struct capture *capture) {
    if (capture->has_indexed_resources) {
        return;
    }
    capture->has_indexed_resources = true;
    ARRAY_FOR_EACH(object, &capture->commands->objects) {
        if ((*object)->kind == BACKEND_OBJECT_BUFFER) {
            ARRAY_PUSH(&capture->scratch, &capture->buffers_by_address, (pw_buffer *)*object);
        } else if ((*object)->kind == BACKEND_OBJECT_TEXTURE) {
            uint64_t id = ((pw_texture *)*object)->id;
            map_insert(&capture->scratch, &capture->textures_by_id, &id, sizeof id)->value =
                *object;
        }
    }
    api_sort_by_address(capture->buffers_by_address.items, capture->buffers_by_address.count);
}

static void add_range(struct search *search, pw_buffer *buffer, uint64_t offset,
                      const pw_type *type, bool is_one) {
    struct capture *capture = search->capture;
    if (!type || !type->holds_resources) {
        return;
    }
    uint64_t count = (buffer->descriptor.length - offset) / type->size;
    const struct range range = {buffer, offset, type, is_one ? MINIMUM(count, 1) : count};
    struct map_entry *seen = map_insert(&capture->scratch, &capture->walked, &range, sizeof range);
    if (!seen->value) {
        seen->value = buffer;
        ARRAY_PUSH(&capture->scratch, &search->ranges, range);
    }
}

// The job's text for a reference. NULL if the value names no resource, and is to be kept as plain
// bytes.
static const char *describe(struct search *search, const pw_type *type, uint64_t value) {
    struct capture *capture = search->capture;
    bool is_written = type->access != PW_BINDING_ACCESS_READ_ONLY;
    if (type->kind == PW_TYPE_KIND_TEXTURE) {
        pw_texture *texture = map_get(&capture->textures_by_id, &value, sizeof value);
        return texture ? capture_texture(capture, texture, is_written) : NULL;
    }
    struct text text = {.arena = &capture->scratch};
    if (type->kind == PW_TYPE_KIND_SAMPLER) {
        for (int i = 0; i < BACKEND_MAX_EXPOSED_SAMPLERS && !text.length; i++) {
            if (capture->commands->object.device->exposed_samplers[i] == value) {
                capture_sampler(&text, value);
            }
        }
        return text.length ? text_string(&text) : NULL;
    }
    pw_buffer *buffer = api_find_by_address(capture->buffers_by_address.items,
                                            capture->buffers_by_address.count, value);
    if (!buffer) {
        return NULL;
    }
    if (buffer->kind != PW_TYPE_KIND_POINTER) {
        return capture_buffer(capture, buffer, NULL, false);
    }
    uint64_t offset = value - pw_buffer_gpu_address(buffer);
    text_format(&text, "{buffer: %s, offset: %" PRIu64 "}",
                capture_buffer(capture, buffer, type->element, is_written), offset);
    add_range(search, buffer, offset, type->element, false);
    return text_string(&text);
}

// Returns false if the job's buffer already holds this reference at this offset.
static bool is_new(struct search *search, uint64_t offset, const char *description) {
    if (!search->owner) {
        return true;
    }
    struct arena *arena = &search->capture->arena;
    struct map_entry *entry = map_insert(arena, &search->owner->references, &offset, sizeof offset);
    if (entry->value && strcmp(entry->value, description) == 0) {
        return false;
    }
    entry->value = arena_format(arena, "%s", description);
    return true;
}

static void walk(struct search *search, const pw_type *type, uint64_t offset) {
    if (type->kind == PW_TYPE_KIND_STRUCT && type->holds_resources) {
        for (uint32_t i = 0; i < type->member_count; i++) {
            walk(search, type->members[i]->type, offset + type->members[i]->offset);
        }
    } else if (type->kind == PW_TYPE_KIND_ARRAY && type->holds_resources) {
        for (uint64_t i = 0; i < type->length; i++) {
            walk(search, type->element, offset + i * type->stride);
        }
    } else if (type->holds_resources) {
        uint64_t value = 0;
        memcpy(&value, search->bytes + offset, sizeof value);
        const char *description = value ? describe(search, type, value) : NULL;
        if (description && is_new(search, offset, description)) {
            text_format(&search->found, "%" PRIu64 ": %s, ", offset, description);
        }
    }
}

static void walk_elements(struct search *search, const uint8_t *bytes, struct range range) {
    search->bytes = bytes;
    search->found = (struct text){.arena = &search->capture->scratch};
    for (uint64_t i = 0; i < range.count; i++) {
        walk(search, range.type, range.offset + i * range.type->size);
    }
}

static void walk_ranges(struct search *search) {
    struct capture *capture = search->capture;
    for (uint32_t i = 0; i < search->ranges.count; i++) {
        const struct range range = search->ranges.items[i];
        if (!range.buffer->contents) {
            capture_end(capture, "this device cannot read the private argument buffer '%s'",
                        api_name(range.buffer));
            return;
        }
        search->owner = range.buffer->object.captured;
        search->owner->holds_references = true;
        walk_elements(search, range.buffer->contents, range);
        if (search->found.length > 0) {
            text_format(&capture->steps.text, "  - write: {buffer: %s, references: {%s",
                        search->owner->name, text_string(&search->found));
            capture_close(&capture->steps.text, "}}\n");
        }
    }
}

void capture_references(struct capture *capture, const struct backend_binding *slot,
                        const pw_binding *argument) {
    struct search search = {capture};
    index_resources(capture);
    add_range(&search, slot->resource, slot->offset, argument->type, argument->is_reference);
    walk_ranges(&search);
}

void capture_inline_references(struct capture *capture, const struct backend_binding *slot,
                               const pw_binding *argument, struct text *text) {
    struct search search = {capture};
    index_resources(capture);
    walk_elements(&search, slot->memory,
                  (struct range){NULL, 0, argument->type, slot->length / argument->type->size});
    if (search.found.length > 0) {
        text_format(text, "references: {%s", text_string(&search.found));
        capture_close(text, "}, ");
    }
    walk_ranges(&search);
}
