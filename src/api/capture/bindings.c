// Writes what a draw or a dispatch binds to one function.
#include "api/capture/session.h"

#include "api/resources/resources.h"
#include <inttypes.h>
#include <string.h>

// Finds the reflection of a buffer binding, by the name of its argument. NULL if there is none.
static const pw_binding *find_argument(const pw_function_reflection *function,
                                       const struct ir_binding *binding) {
    for (uint32_t i = 0; binding->kind == IR_BINDING_BUFFER && i < function->binding_count; i++) {
        const pw_binding *argument = function->bindings[i];
        if (argument->binding_type == PW_BINDING_TYPE_BUFFER &&
            strcmp(argument->name, binding->name) == 0 &&
            (argument->index == binding->index || argument->index >= PW_INDEX_ABSENT)) {
            return argument;
        }
    }
    return NULL;
}

bool capture_takes_argument_buffer(const pw_function_reflection *function) {
    for (uint32_t i = 0; function && i < function->binding_count; i++) {
        const pw_binding *argument = function->bindings[i];
        if (argument->binding_type == PW_BINDING_TYPE_BUFFER && argument->type->holds_resources) {
            return true;
        }
    }
    return false;
}

static void write_inline_bytes(struct text *text, const struct backend_binding *slot) {
    size_t size = slot->length % sizeof(uint32_t) == 0 ? sizeof(uint32_t) : 1;
    text_format(text, "{type: %s, data: [", size == 1 ? "uchar" : "uint");
    for (uint64_t offset = 0; offset < slot->length; offset += size) {
        uint32_t value = 0;
        memcpy(&value, (const char *)slot->memory + offset, size);
        text_format(text, value > UINT16_MAX * 256 ? "%#x, " : "%u, ", value);
    }
    capture_close(text, "], ");
}

static void write_buffer(struct capture *capture, const struct backend_binding *slot,
                         const pw_binding *argument, bool is_written, struct text *text) {
    bool holds_resources = argument && argument->type->holds_resources;
    if (((const pw_buffer *)slot->resource)->holds_inline_bytes) {
        write_inline_bytes(text, slot);
        if (holds_resources) {
            capture_inline_references(capture, slot, argument, text);
        }
        capture_close(text, "}");
        return;
    }
    const char *name =
        capture_buffer(capture, slot->resource, argument ? argument->type : NULL, is_written);
    if (slot->offset > 0) {
        text_format(text, "{buffer: %s, offset: %" PRIu64 "}", name, slot->offset);
    } else {
        text_append(text, name);
    }
    if (holds_resources) {
        capture_references(capture, slot, argument);
    }
}

// The empty buffer that replaces an unbound argument does not count, so the job leaves that
// argument unbound too.
static bool is_bound(const struct capture *capture, enum ir_binding_kind kind,
                     const struct backend_binding *slot) {
    if (kind == IR_BINDING_SAMPLER || kind == IR_BINDING_THREADGROUP) {
        return kind == IR_BINDING_THREADGROUP || slot->value != 0;
    }
    return slot->resource && slot->resource != capture->commands->empty_buffer;
}

static void write_slot(struct capture *capture, const struct capture_stage *stage,
                       const struct ir_binding *binding, const struct backend_binding *slot,
                       struct text *text) {
    if (binding->kind == IR_BINDING_BUFFER) {
        write_buffer(capture, slot, find_argument(stage->function, binding), binding->is_written,
                     text);
    } else if (binding->kind == IR_BINDING_TEXTURE) {
        text_append(text, capture_texture(capture, slot->resource,
                                          binding->texture.access >= IR_ACCESS_WRITE));
    } else if (binding->kind == IR_BINDING_SAMPLER) {
        capture_sampler(text, slot->value);
    } else if (ir_shares_tile_memory(stage->shader)) {
        text_format(text, "{length: %" PRIu64 ", offset: %" PRIu64 "}", slot->length, slot->value);
    } else {
        text_format(text, "%" PRIu64, slot->length);
    }
}

// The inputs of a kernel or a vertex function can come from one buffer, which is listed once.
static void write_table(struct capture *capture, const struct capture_stage *stage,
                        enum ir_binding_kind kind, struct text *text) {
    bool is_listed[PW_MAX_TEXTURES] = {false};
    const struct backend_binding *slot = stage->slots;
    ARRAY_FOR_EACH(binding, &stage->shader->bindings) {
        for (uint32_t i = 0; i < MAXIMUM(binding->array_length, 1U); i++, slot++) {
            uint32_t index = binding->index + i;
            if (binding->kind == kind && binding->is_used && !binding->supply &&
                is_bound(capture, kind, slot) && !is_listed[index]) {
                is_listed[index] = true;
                text_format(text, "%u: ", index);
                write_slot(capture, stage, binding, slot, text);
                text_append(text, ", ");
            }
        }
    }
    for (uint32_t i = 0; kind == IR_BINDING_BUFFER && i < PW_MAX_BUFFERS; i++) {
        if (stage->fetched_buffers >> i & 1 && !is_listed[i] &&
            is_bound(capture, kind, &stage->vertex_buffers[i])) {
            text_format(text, "%u: ", i);
            write_buffer(capture, &stage->vertex_buffers[i], NULL, false, text);
            text_append(text, ", ");
        }
    }
}

void capture_bindings(struct capture *capture, const struct capture_stage *stage,
                      struct text *text) {
    for (enum ir_binding_kind kind = 0; kind <= IR_BINDING_THREADGROUP; kind++) {
        struct text table = {.arena = &capture->scratch};
        write_table(capture, stage, kind, &table);
        if (table.length > 0) {
            text_format(text, "%s: {%s", stage->keys[kind], text_string(&table));
            capture_close(text, "}, ");
        }
    }
}
