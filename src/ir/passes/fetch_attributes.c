// Turns the [[stage_in]] attributes of a kernel or a post-tessellation vertex function into loads
// from buffers.
#include "ir/passes/passes.h"

#include "base/formats/vertex_format.h"
#include "ir/passes/rewrite.h"

struct fetcher {
    struct ir_rewriter rewriter;
    const pw_vertex_descriptor *descriptor;
    uint32_t index_size; // Of the indices of control points, or 0.
    // Each input has a binding of its own, from this one on. That of the indices follows them.
    uint32_t first_binding;
};

// Where an attribute is for this thread. Offsets and strides may be any number of bytes.
struct attribute_address {
    struct ir_value *pointer;
    uint32_t alignment;
};

static struct ir_value *builtin(struct fetcher *fetcher, enum ir_builtin which,
                                uint32_t component) {
    return ir_slot(&fetcher->rewriter.builder, IR_BUILTIN, IR_I32, which, component);
}

static struct ir_value *look_up_control_point(struct fetcher *fetcher, struct ir_value *number) {
    struct ir_builder *builder = &fetcher->rewriter.builder;
    uint32_t binding = fetcher->first_binding + fetcher->rewriter.shader->inputs.count;
    struct ir_value *indices = ir_slot(builder, IR_BINDING, IR_DEVICE_POINTER, binding, 0);
    struct ir_value *index = NULL;
    ir_load(builder, ir_index(builder, indices, number, false, fetcher->index_size),
            (struct ir_access){.alignment = fetcher->index_size},
            ir_integer_of_size(fetcher->index_size), 1, &index);
    return ir_convert(builder, index, false, IR_I32, false);
}

// The element of its buffer that an INPUT or an INPUT_AT reads, unless the step is constant.
static struct ir_value *element_of(struct fetcher *fetcher, const struct ir_instruction *read,
                                   const pw_vertex_buffer_layout *layout) {
    struct ir_builder *builder = &fetcher->rewriter.builder;
    if (layout->step_function == PW_VERTEX_STEP_FUNCTION_PER_PATCH_CONTROL_POINT) {
        struct ir_value *number = ir_rewritten(&fetcher->rewriter, read->operands[0]);
        return fetcher->index_size ? look_up_control_point(fetcher, number) : number;
    }
    if (layout->step_function == PW_VERTEX_STEP_FUNCTION_PER_PATCH) {
        return builtin(fetcher, IR_BUILTIN_PATCH_ID, 0);
    }
    if (layout->step_function == PW_VERTEX_STEP_FUNCTION_PER_INSTANCE) {
        struct ir_value *base = builtin(fetcher, IR_BUILTIN_BASE_INSTANCE, 0);
        struct ir_value *instance =
            ir_binary(builder, IR_SUBTRACT, builtin(fetcher, IR_BUILTIN_INSTANCE_ID, 0), base);
        return ir_binary(
            builder, IR_ADD, base,
            ir_with_constant(builder, IR_DIVIDE_UNSIGNED, instance, layout->step_rate));
    }
    uint32_t axis = layout->step_function - PW_VERTEX_STEP_FUNCTION_THREAD_POSITION_IN_GRID_X;
    return ir_with_constant(builder, IR_DIVIDE_UNSIGNED,
                            builtin(fetcher, IR_BUILTIN_THREAD_POSITION_IN_GRID, axis),
                            layout->step_rate);
}

static struct attribute_address attribute_address(struct fetcher *fetcher,
                                                  const struct ir_instruction *read,
                                                  const pw_vertex_attribute *attribute) {
    struct ir_builder *builder = &fetcher->rewriter.builder;
    const pw_vertex_buffer_layout *layout = &fetcher->descriptor->layouts[attribute->buffer_index];
    struct ir_value *pointer = ir_slot(builder, IR_BINDING, IR_DEVICE_POINTER,
                                       fetcher->first_binding + read->immediate.slot.index, 0);
    if (layout->step_function != PW_VERTEX_STEP_FUNCTION_CONSTANT) {
        pointer =
            ir_index(builder, pointer, element_of(fetcher, read, layout), false, layout->stride);
    }
    return (struct attribute_address){ir_offset(builder, pointer, attribute->offset),
                                      1U << __builtin_ctz(attribute->offset | layout->stride | 4)};
}

static struct ir_value *load_bits(struct ir_builder *builder, struct attribute_address address,
                                  const struct vertex_format *format, struct channel channel) {
    uint32_t size = format->is_packed ? 4 : channel.bits / 8U;
    uint32_t start = format->is_packed ? 0 : channel.offset / 8U;
    struct ir_value *bits = NULL;
    ir_load(builder, ir_offset(builder, address.pointer, start),
            (struct ir_access){.alignment = MINIMUM(size, address.alignment)},
            ir_integer_of_size(size), 1, &bits);
    bits = ir_convert(builder, bits, false, IR_I32, false);
    bits = ir_with_constant(builder, IR_SHIFT_LEFT, bits,
                            32 - channel.bits - (channel.offset - start * 8));
    bool is_signed = format->encoding == CHANNEL_SINT || format->encoding == CHANNEL_SNORM;
    return ir_with_constant(builder, is_signed ? IR_SHIFT_RIGHT_SIGNED : IR_SHIFT_RIGHT_UNSIGNED,
                            bits, 32U - channel.bits);
}

static struct ir_value *from_half_bits(struct ir_builder *builder, struct ir_value *bits) {
    struct ir_value *half =
        ir_reinterpret(builder, IR_F16, ir_convert(builder, bits, false, IR_I16, false));
    return ir_convert(builder, half, true, IR_F32, true);
}

static struct ir_value *load_float(struct ir_builder *builder, struct attribute_address address,
                                   const struct vertex_format *format, struct channel channel) {
    struct ir_value *bits = load_bits(builder, address, format, channel);
    struct ir_value *number =
        ir_convert(builder, bits, format->encoding != CHANNEL_UINT, IR_F32, true);
    switch (format->encoding) {
    case CHANNEL_UNORM:
    case CHANNEL_SNORM: {
        uint32_t largest = (1U << (channel.bits - (format->encoding == CHANNEL_SNORM))) - 1;
        number = ir_binary(builder, IR_FLOAT_DIVIDE, number, ir_float(builder, IR_F32, largest));
        return ir_binary(builder, IR_FLOAT_MAXIMUM, number, ir_float(builder, IR_F32, -1));
    }
    case CHANNEL_FLOAT:
        return channel.bits == 32 ? ir_reinterpret(builder, IR_F32, bits)
                                  : from_half_bits(builder, bits);
    case CHANNEL_SMALL_FLOAT:
        return from_half_bits(builder,
                              ir_with_constant(builder, IR_SHIFT_LEFT, bits, 15U - channel.bits));
    case CHANNEL_SHARED_EXPONENT: {
        // The exponent's bias is 15, and the mantissa has 9 bits below the point.
        struct ir_value *exponent = load_bits(builder, address, format, (struct channel){27, 5});
        exponent = ir_with_constant(builder, IR_ADD, exponent, 127 - 15 - 9);
        struct ir_value *scale =
            ir_reinterpret(builder, IR_F32, ir_with_constant(builder, IR_SHIFT_LEFT, exponent, 23));
        return ir_binary(builder, IR_FLOAT_MULTIPLY, number, scale);
    }
    default:
        return number;
    }
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    if (old->opcode != IR_INPUT && old->opcode != IR_INPUT_AT) {
        ir_rewrite_copy(rewriter, old);
        return;
    }
    struct fetcher *fetcher = (struct fetcher *)rewriter;
    struct ir_builder *builder = &rewriter->builder;
    uint32_t input = old->immediate.slot.index;
    uint32_t component = old->immediate.slot.component;
    const pw_vertex_attribute *attribute =
        &fetcher->descriptor->attributes[rewriter->shader->inputs.items[input].index];
    const struct vertex_format *format = vertex_format_get(attribute->format);
    struct channel channel = format->channels[component];
    enum ir_type type = old->results->type;
    struct ir_value *value =
        ir_convert(builder, ir_constant(builder, IR_I32, component == 3), false, type, false);
    if (channel.bits > 0) {
        struct attribute_address address = attribute_address(fetcher, old, attribute);
        value = type == IR_F32 ? load_float(builder, address, format, channel)
                               : load_bits(builder, address, format, channel);
    }
    rewriter->values[old->results->id] = value;
}

void ir_fetch_attributes(struct ir_shader *shader, const pw_vertex_descriptor *descriptor,
                         uint32_t index_size) {
    struct fetcher fetcher = {
        {.shader = shader, .visit = visit}, descriptor, index_size, shader->bindings.count};
    ARRAY_FOR_EACH(input, &shader->inputs) {
        const pw_vertex_attribute *attribute = &descriptor->attributes[input->index];
        uint64_t end = (uint64_t)attribute->offset + vertex_format_get(attribute->format)->size;
        ARRAY_PUSH(&shader->arena, &shader->bindings,
                   {input->name, IR_BINDING_BUFFER, attribute->buffer_index, .minimum_size = end,
                    .alignment = 4});
    }
    if (index_size) {
        ARRAY_PUSH(&shader->arena, &shader->bindings,
                   {"controlPointIndexBuffer", IR_BINDING_BUFFER, IR_SUPPLIED_INDEX,
                    .alignment = index_size, .supply = IR_SUPPLY_CONTROL_POINT_INDICES});
    }
    ir_rewrite(&fetcher.rewriter);
    shader->inputs.count = 0;
    ir_summarize(shader);
}
