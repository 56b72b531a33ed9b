// Checks what is bound against the arguments that a shader uses, and copies it into the slots of a
// draw or a dispatch.
#include "api/encoders/arguments.h"

#include "api/resources/resources.h"
#include "backend/formats.h"
#include "ir/interface/sampler.h"
#include <inttypes.h>
#include <stdio.h>

enum {
    CONSTANT_BUFFER_ALIGNMENT = 4,
    LARGEST_REQUIRED_ALIGNMENT = 16,
};

// One slot that a shader uses.
struct argument {
    const struct ir_shader *shader;
    const struct ir_binding *binding;
    uint32_t index;
    pw_command_buffer *commands;
};

enum outcome {
    FAILS,
    MAY_GO_ON, // If the device relaxes the rule.
};

// Returns whether encoding goes on.
static PRINTF_LIKE(4, 5) bool report(const struct argument *argument, enum outcome outcome,
                                     enum rule rule, const char *format, ...) {
    pw_command_buffer *commands = argument->commands;
    if (outcome == MAY_GO_ON && api_has_warned(commands->object.device, rule)) {
        return true;
    }
    char fault[1024];
    int length = snprintf(
        fault, sizeof fault, "argument '%.200s' of %s function '%.200s', at [[%s(%u)]], ",
        argument->binding->name, ir_stages[argument->shader->stage].name, argument->shader->name,
        api_binding_tables[argument->binding->kind].name, argument->index);
    va_list values;
    va_start(values, format);
    vsnprintf(fault + length, sizeof fault - length, format, values);
    va_end(values);
    return outcome == MAY_GO_ON
               ? api_relax(commands->object.device, &commands->failure, rule, "%s", fault)
               : api_fail(&commands->failure, rule, "%s", fault);
}

static uint32_t required_alignment(const struct ir_binding *binding) {
    uint32_t least = binding->is_constant ? CONSTANT_BUFFER_ALIGNMENT : 1;
    return CLAMP(binding->alignment, least, (uint32_t)LARGEST_REQUIRED_ALIGNMENT);
}

static inline bool buffer_fits(const struct ir_binding *binding,
                               const struct backend_binding *buffer) {
    return buffer->length >= binding->minimum_size &&
           (buffer->offset & (required_alignment(binding) - 1)) == 0;
}

// GPU code relies on a buffer's alignment, so a misaligned range is copied by a blit just before
// the command.
static bool realign(pw_command_buffer *commands, struct api_arguments *arguments,
                    struct backend_binding *slot) {
    if (slot->length == 0) {
        return api_record_empty_buffer(commands, slot);
    }
    struct backend_blit blit = {
        .kind = BACKEND_BLIT_COPY_BUFFER,
        .source = {slot->resource, slot->offset},
        .destination = {api_record_buffer(commands, api_name(slot->resource), NULL, slot->length)},
        .length = slot->length,
    };
    if (!blit.destination.buffer) {
        return false;
    }
    *slot = api_buffer_binding(blit.destination.buffer, 0);
    arguments->is_current = false; // The next command needs a newer copy.
    return api_record_blit(commands, &blit);
}

static inline bool may_write_inline_bytes(const struct api_arguments *arguments,
                                          const struct ir_binding *binding, uint32_t index) {
    return binding->is_writable && arguments->inline_buffers >> index & 1;
}

static bool check_buffer(struct api_arguments *arguments, const struct argument *argument,
                         struct backend_binding *slot) {
    const struct ir_binding *binding = argument->binding;
    const pw_buffer *buffer = slot->resource;
    pw_type_kind declared = binding->opaque_kind ? binding->opaque_kind : PW_TYPE_KIND_POINTER;
    if (!api_resource_fits(buffer, declared)) {
        return report(argument, FAILS, RULE_RESOURCE_KIND, "needs %s, and '%s' is %s",
                      resource_kind_get(declared)->description, api_name(buffer),
                      resource_kind_get(buffer->kind)->description);
    }
    if (may_write_inline_bytes(arguments, binding, argument->index) &&
        !report(argument, MAY_GO_ON, RULE_INLINE_BYTES_WRITABLE,
                "may be written, and is given inline bytes, which are read-only")) {
        return false;
    }
    if (slot->length < binding->minimum_size &&
        !report(argument, MAY_GO_ON, RULE_BUFFER_TOO_SHORT,
                "needs %" PRIu64 " bytes, and has %" PRIu64 " from '%s'", binding->minimum_size,
                slot->length, api_name(slot->resource))) {
        return false;
    }
    if (slot->offset % required_alignment(binding) == 0) {
        return true;
    }
    bool is_gpu = argument->commands->object.device->backend->is_gpu;
    return report(argument, is_gpu && binding->is_written ? FAILS : MAY_GO_ON,
                  RULE_OFFSET_ALIGNMENT,
                  "is bound at offset %" PRIu64 ", which is not a multiple of %u", slot->offset,
                  required_alignment(binding)) &&
           (!is_gpu || realign(argument->commands, arguments, slot));
}

// On a Mac a texture with a swizzle loses its shaderWrite usage, but only the debug layer checks
// that.
static bool check_swizzled_write(const struct argument *argument, const pw_texture *texture) {
    const pw_device *device = texture->object.device;
    if (!device->options.relaxes_debug_rules || device->backend->is_gpu) {
        return api_check_unswizzled(texture, &argument->commands->failure);
    }
    return !backend_texture_is_swizzled(&texture->descriptor) ||
           report(argument, MAY_GO_ON, RULE_TEXTURE_USAGE, "can write, and '%s' has a swizzle",
                  api_name(texture));
}

static bool check_access_to_format(const struct argument *argument, const pw_texture *texture,
                                   uint32_t needed_usage) {
    const struct pixel_format *format = api_format_of(texture);
    uint32_t beyond = needed_usage & api_usage_beyond_format(&texture->descriptor);
    if (beyond) {
        return report(argument, MAY_GO_ON, RULE_FORMAT_CAPABILITY,
                      "needs the usage %s, which the format of '%s', %s, does not allow",
                      pw_enum_name(PW_ENUM_TEXTURE_USAGE, beyond & -beyond), api_name(texture),
                      format->name);
    }
    uint32_t tier = MAXIMUM(texture->object.device->info.read_write_texture_tier, 1U);
    return argument->binding->texture.access != IR_ACCESS_READ_WRITE ||
           format->capabilities &
               (tier > 1 ? FORMAT_READ_WRITE_TIER_2 : FORMAT_READ_WRITE_TIER_1) ||
           report(
               argument, MAY_GO_ON, RULE_FORMAT_CAPABILITY,
               "has access::read_write, and the format of '%s', %s, is not in read-write tier %u",
               api_name(texture), format->name, tier);
}

static bool check_texture(const struct argument *argument, const pw_texture *texture) {
    const struct ir_texture_type *declared = &argument->binding->texture;
    const pw_texture_descriptor *descriptor = &texture->descriptor;
    const struct pixel_format *format = api_format_of(texture);
    if (backend_texture_shape(descriptor->texture_type) != declared->shape) {
        pw_texture_type wanted = backend_texture_type(declared->shape);
        return report(argument, FAILS, RULE_TEXTURE_ARGUMENT, "needs a %s texture, and '%s' is %s",
                      pw_enum_name(PW_ENUM_TEXTURE_TYPE, wanted), api_name(texture),
                      pw_enum_name(PW_ENUM_TEXTURE_TYPE, descriptor->texture_type));
    }
    if (backend_kind_of_encoding(format->encoding) != declared->texel ||
        (declared->is_depth && !format->has_depth)) {
        return report(argument, FAILS, RULE_TEXTURE_ARGUMENT,
                      "needs a format of %s, and '%s' is %s",
                      declared->is_depth ? "depths" : backend_kind_name(declared->texel),
                      api_name(texture), format->name);
    }
    if (descriptor->storage_mode == PW_STORAGE_MODE_MEMORYLESS) {
        return report(argument, FAILS, RULE_STORAGE_MODE, "is given '%s', which is memoryless",
                      api_name(texture));
    }
    if (declared->access >= IR_ACCESS_WRITE && !check_swizzled_write(argument, texture)) {
        return false;
    }
    uint32_t needed = (declared->access != IR_ACCESS_WRITE ? PW_TEXTURE_USAGE_SHADER_READ : 0) |
                      (declared->access >= IR_ACCESS_WRITE ? PW_TEXTURE_USAGE_SHADER_WRITE : 0);
    uint32_t missing = needed & ~pw_texture_get_descriptor(texture)->usage;
    return (missing == 0 ||
            report(argument, needed & ~descriptor->usage ? FAILS : MAY_GO_ON, RULE_TEXTURE_USAGE,
                   "needs the usage %s, which %s texture '%s' lacks",
                   pw_enum_name(PW_ENUM_TEXTURE_USAGE, missing & -missing), format->name,
                   api_name(texture))) &&
           check_access_to_format(argument, texture, needed);
}

static bool is_bound(const struct api_arguments *arguments, enum ir_binding_kind kind,
                     uint32_t index) {
    if (index >= api_binding_tables[kind].size) {
        return false;
    }
    switch (kind) {
    case IR_BINDING_BUFFER:
        return arguments->buffers[index].resource != NULL;
    case IR_BINDING_TEXTURE:
        return arguments->textures[index] != NULL;
    case IR_BINDING_SAMPLER:
        return arguments->samplers[index] != 0;
    default:
        return arguments->threadgroup_lengths_set >> index & 1;
    }
}

static bool fill_slot(struct api_arguments *arguments, const struct argument *argument,
                      struct backend_binding *slot) {
    uint32_t index = argument->index;
    switch (argument->binding->kind) {
    case IR_BINDING_BUFFER:
        *slot = arguments->buffers[index];
        return check_buffer(arguments, argument, slot);
    case IR_BINDING_TEXTURE: {
        pw_texture *texture = arguments->textures[index];
        *slot = (struct backend_binding){texture->native, texture->id, .resource = texture};
        return check_texture(argument, texture);
    }
    case IR_BINDING_SAMPLER:
        *slot = (struct backend_binding){.value = arguments->samplers[index]};
        return true;
    default:
        *slot = (struct backend_binding){.value = ir_shares_tile_memory(argument->shader)
                                                      ? arguments->threadgroup_offsets[index]
                                                      : arguments->threadgroup_size,
                                         .length = arguments->threadgroup_lengths[index]};
        arguments->threadgroup_size += slot->length;
        return true;
    }
}

// A slot of zeros is already a null texture, or threadgroup memory of no bytes.
static bool stand_in_for_unbound(const struct argument *argument, struct backend_binding *slot) {
    if (argument->binding->kind == IR_BINDING_SAMPLER) {
        slot->value = (union ir_sampler){.is_state = 1}.bits;
    }
    return argument->binding->kind != IR_BINDING_BUFFER ||
           api_record_empty_buffer(argument->commands, slot);
}

static struct backend_binding supplied_slot(struct api_arguments *arguments,
                                            const struct ir_binding *binding) {
    if (binding->kind == IR_BINDING_THREADGROUP) {
        struct backend_binding slot = {.value = arguments->threadgroup_size,
                                       .length = binding->minimum_size};
        arguments->threadgroup_size += align_up(slot.length, API_THREADGROUP_ALIGNMENT);
        return slot;
    }
    if (!binding->is_used) {
        return (struct backend_binding){0};
    }
    return binding->supply == IR_SUPPLY_DRAW_VALUES ? *arguments->draw_values
                                                    : *arguments->control_point_indices;
}

// In a compute kernel the imageblock is threadgroup memory. In a render pass the back end fills the
// slot in.
static struct backend_binding imageblock_slot(struct api_arguments *arguments,
                                              const struct argument *argument) {
    struct backend_binding slot = {0};
    if (argument->shader->stage == IR_STAGE_KERNEL &&
        argument->binding->kind == IR_BINDING_IMAGEBLOCK_DATA) {
        uint64_t size = MINIMUM(argument->binding->minimum_size, 2UL * PW_MAX_THREADGROUP_MEMORY);
        slot.value = arguments->threadgroup_size;
        slot.length =
            align_up(size << (arguments->imageblock_shifts[0] + arguments->imageblock_shifts[1]),
                     API_THREADGROUP_ALIGNMENT);
        arguments->threadgroup_size += slot.length;
    }
    return slot;
}

// Which elements of an array a shader reaches is not known, so only one need be bound.
static __attribute__((noinline)) bool fill_slots(struct api_arguments *arguments,
                                                 struct argument *argument,
                                                 struct backend_binding *slots) {
    const struct ir_binding *binding = argument->binding;
    if (binding->supply) {
        *slots = supplied_slot(arguments, binding);
        return true;
    }
    if (binding->kind >= IR_BINDING_IMAGEBLOCK_DATA) {
        *slots = imageblock_slot(arguments, argument);
        return true;
    }
    bool is_any_bound = false;
    for (uint32_t i = 0; i < MAXIMUM(binding->array_length, 1U); i++) {
        argument->index = binding->index + i;
        if (!binding->is_used || !is_bound(arguments, binding->kind, argument->index)) {
            slots[i] = (struct backend_binding){0};
        } else if (fill_slot(arguments, argument, &slots[i])) {
            is_any_bound = true;
        } else {
            return false;
        }
    }
    argument->index = binding->index;
    return is_any_bound || !binding->is_used || binding->is_null_tested ||
           (report(argument, MAY_GO_ON, RULE_UNBOUND_ARGUMENT, "is not bound") &&
            stand_in_for_unbound(argument, slots));
}

// Whether the binding is one plain buffer that passes every check. Most changes between draws are
// of such buffers, so they get a fast path.
static bool is_valid_plain_buffer(const struct api_arguments *arguments,
                                  const struct ir_binding *binding) {
    return binding->kind == IR_BINDING_BUFFER && binding->is_used && binding->array_length <= 1 &&
           is_bound(arguments, IR_BINDING_BUFFER, binding->index) &&
           !(binding->opaque_kind | (arguments->opaque_buffers >> binding->index & 1)) &&
           buffer_fits(binding, &arguments->buffers[binding->index]) &&
           !may_write_inline_bytes(arguments, binding, binding->index);
}

// A load that is wider than the store before it must wait until all earlier stores have left the
// processor, and those of inline bytes may be going to a GPU. `volatile` keeps the loads narrow.
static void copy_fresh_binding(struct backend_binding *to,
                               const volatile struct backend_binding *from) {
    *to = (struct backend_binding){from->memory, from->value, from->length, from->offset,
                                   from->resource};
}

bool api_snapshot_arguments(pw_command_buffer *commands, struct api_arguments *arguments,
                            const struct ir_shader *shader) {
    if (arguments->shader == shader && arguments->is_current) {
        return true;
    }
    if (arguments->shader != shader) {
        arguments->shader = shader;
        arguments->slot_count = backend_first_slot(shader, shader->bindings.count);
    }
    struct backend_binding *slots =
        api_record_allocate(commands, arguments->slot_count * sizeof *slots);
    if (!slots) {
        return false;
    }
    arguments->snapshot = slots;
    arguments->is_current = true;
    arguments->threadgroup_size = 0;
    ARRAY_FOR_EACH(binding, &shader->bindings) {
        if (is_valid_plain_buffer(arguments, binding)) {
            copy_fresh_binding(slots++, &arguments->buffers[binding->index]);
            continue;
        }
        struct argument argument = {shader, binding, binding->index, commands};
        if (!fill_slots(arguments, &argument, slots)) {
            return false;
        }
        slots += MAXIMUM(binding->array_length, 1U);
    }
    return true;
}
