#include "api/encoders/arguments.h"

#include "api/pipelines/compute_pipeline.h"
#include "api/resources/resources.h"
#include <inttypes.h>
#include <string.h>

_Static_assert((int)IR_SUPPLIED_INDEX == (int)PW_MAX_BUFFERS, "nothing can be bound there");

struct api_arguments *api_take_argument_tables(pw_command_buffer *commands, uint32_t stage_count) {
    const size_t size = sizeof(struct api_arguments);
    if (commands->argument_tables) {
        return memset(commands->argument_tables, 0, stage_count * size);
    }
    return commands->argument_tables = api_keep_memory(commands, IR_RENDER_STAGE_COUNT * size);
}

bool api_record_empty_buffer(pw_command_buffer *commands, struct backend_binding *binding) {
    if (!commands->empty_buffer) {
        // The buffer has real memory, so that a back end can redirect an out-of-bounds access to
        // it.
        commands->empty_buffer = api_record_buffer(commands, "nothing", NULL, PW_MAX_INLINE_BYTES);
    }
    if (commands->empty_buffer) {
        *binding = api_buffer_binding(commands->empty_buffer, 0);
        binding->length = 0;
    }
    return commands->empty_buffer != NULL;
}

static bool check_index(enum ir_binding_kind kind, uint32_t index, pw_error *error) {
    return index < api_binding_tables[kind].size ||
           api_fail(error, RULE_BINDING_INDEX, "there is no %s index %u; the limit is %u, from 0",
                    api_binding_tables[kind].name, index, api_binding_tables[kind].size);
}

static bool begin_change(pw_command_buffer *commands, struct api_arguments *arguments,
                         enum ir_binding_kind kind, uint32_t index) {
    if (!check_index(kind, index, &commands->failure)) {
        return false;
    }
    arguments->is_current = false;
    if (kind == IR_BINDING_BUFFER) {
        arguments->changed_buffers |= 1U << index;
        arguments->opaque_buffers &= ~(1U << index);
    }
    return true;
}

void api_bind_buffer(pw_command_buffer *commands, struct api_arguments *arguments,
                     pw_buffer *buffer, uint64_t offset, uint32_t index) {
    if (!begin_change(commands, arguments, IR_BINDING_BUFFER, index)) {
        return;
    }
    arguments->inline_buffers &= ~(1U << index);
    if (!buffer) {
        arguments->buffers[index] = (struct backend_binding){0};
    } else if (api_use(commands, buffer, "the buffer") &&
               (offset <= buffer->descriptor.length ||
                api_relax(commands->object.device, &commands->failure, RULE_BUFFER_RANGE,
                          "the binding is at offset %" PRIu64 ", and buffer '%s' has %" PRIu64
                          " bytes",
                          offset, api_name(buffer), buffer->descriptor.length))) {
        arguments->buffers[index] =
            api_buffer_binding(buffer, MINIMUM(offset, buffer->descriptor.length));
        arguments->opaque_buffers |= (uint32_t)(buffer->kind != PW_TYPE_KIND_POINTER) << index;
    }
}

void api_bind_resource(pw_command_buffer *commands, struct api_arguments *arguments, void *resource,
                       uint32_t index) {
    if (resource && !api_as_opaque_resource(resource)) {
        api_fail(&commands->failure, RULE_RESOURCE_KIND, "'%s' is no opaque resource",
                 api_name(resource));
    } else {
        api_bind_buffer(commands, arguments, resource, 0, index);
    }
}

void api_bind_buffer_offset(pw_command_buffer *commands, struct api_arguments *arguments,
                            uint64_t offset, uint32_t index) {
    if (!check_index(IR_BINDING_BUFFER, index, &commands->failure)) {
        return;
    }
    pw_buffer *buffer = arguments->buffers[index].resource;
    if (buffer && !(arguments->inline_buffers >> index & 1)) {
        api_bind_buffer(commands, arguments, buffer, offset, index);
    } else if (api_relax(commands->object.device, &commands->failure, RULE_UNBOUND_ARGUMENT,
                         "the offset of buffer %u was set, and no buffer is bound there", index)) {
        api_bind_buffer(commands, arguments, NULL, 0, index);
    }
}

void api_bind_bytes(pw_command_buffer *commands, struct api_arguments *arguments, const void *bytes,
                    size_t length, uint32_t index) {
    if (!begin_change(commands, arguments, IR_BINDING_BUFFER, index) ||
        (length > 0 && !api_require(bytes, "the pointer to inline bytes", &commands->failure))) {
        return;
    }
    bytes = bytes ? bytes : ""; // An empty std::vector has no address.
    if (length <= PW_MAX_INLINE_BYTES) {
        arguments->inline_buffers |= 1U << index;
        api_record_inline_bytes(commands, bytes, (uint32_t)length, &arguments->buffers[index]);
    } else if (api_relax(commands->object.device, &commands->failure, RULE_INLINE_BYTES,
                         "buffer %u was given %zu inline bytes, and the limit is %d", index, length,
                         PW_MAX_INLINE_BYTES)) {
        api_bind_buffer(commands, arguments,
                        api_record_buffer(commands, "inline bytes", bytes, length), 0, index);
    }
}

void api_bind_texture(pw_command_buffer *commands, struct api_arguments *arguments,
                      pw_texture *texture, uint32_t index) {
    if (begin_change(commands, arguments, IR_BINDING_TEXTURE, index) &&
        (!texture || api_use(commands, texture, "the texture"))) {
        arguments->textures[index] = texture;
    }
}

void api_bind_sampler(pw_command_buffer *commands, struct api_arguments *arguments,
                      pw_sampler *sampler, uint32_t index) {
    if (begin_change(commands, arguments, IR_BINDING_SAMPLER, index) &&
        (!sampler || api_use(commands, sampler, "the sampler"))) {
        arguments->samplers[index] = sampler ? sampler->bits : 0;
    }
}

void api_bind_threadgroup_memory(pw_command_buffer *commands, struct api_arguments *arguments,
                                 uint32_t length, uint32_t index) {
    if (length > PW_MAX_THREADGROUP_MEMORY) {
        api_fail(&commands->failure, RULE_THREADGROUP_MEMORY,
                 "threadgroup memory %u was given %u bytes, and the limit is %d (32 KiB)", index,
                 length, PW_MAX_THREADGROUP_MEMORY);
    } else if ((length % API_THREADGROUP_ALIGNMENT == 0 ||
                api_relax(commands->object.device, &commands->failure,
                          RULE_THREADGROUP_MEMORY_LENGTH,
                          "threadgroup memory %u was given %u bytes, which is not a multiple of %d",
                          index, length, API_THREADGROUP_ALIGNMENT)) &&
               begin_change(commands, arguments, IR_BINDING_THREADGROUP, index)) {
        arguments->threadgroup_lengths[index] = align_up(length, API_THREADGROUP_ALIGNMENT);
        arguments->threadgroup_lengths_set |= 1U << index;
    }
}

bool api_check_threadgroup(pw_command_buffer *commands, const struct ir_shader *shader,
                           pw_threadgroup_limits limits, pw_size group) {
    if (group.width == 0) {
        api_relax(commands->object.device, &commands->failure, RULE_THREADGROUP_SIZE,
                  "a threadgroup has 0 threads, and '%s' takes from 1 to a limit of %u",
                  shader->name, limits.max_total_threads);
        return false;
    }
    if (!api_check_required_threads(limits.required_threads, group, shader->name,
                                    &commands->failure)) {
        return false;
    }
    uint64_t threads = 0;
    if (__builtin_mul_overflow((uint64_t)group.width * group.height, group.depth, &threads)) {
        threads = UINT64_MAX;
    }
    return threads <= limits.max_total_threads ||
           api_fail(&commands->failure, RULE_THREADGROUP_SIZE,
                    "a threadgroup of %ux%ux%u has %" PRIu64
                    " threads, and '%s' takes from 1 to a limit of %u",
                    group.width, group.height, group.depth, threads, shader->name,
                    limits.max_total_threads);
}

bool api_check_threadgroup_memory(pw_command_buffer *commands, const struct ir_shader *shader,
                                  uint32_t given) {
    uint32_t declared = shader->summary.threadgroup_size;
    return declared + given <= PW_MAX_THREADGROUP_MEMORY ||
           api_fail(&commands->failure, RULE_THREADGROUP_MEMORY,
                    "'%s' declares %u bytes of threadgroup memory and is given %u more, and the "
                    "limit is %d (32 KiB)",
                    shader->name, declared, given, PW_MAX_THREADGROUP_MEMORY);
}
