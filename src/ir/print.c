// Writes a shader as text, for people and for tests.
#include "ir/ir.h"

#include "base/text.h"
#include "ir/fold.h"
#include <inttypes.h>

static const char *const stage_names[] = {"vertex", "fragment", "kernel"};
static const char *const binding_names[] = {"buffer", "texture", "sampler", "threadgroup"};
static const char *const operation_names[] = {
    "add",
    "minimum_signed",
    "minimum_unsigned",
    "maximum_signed",
    "maximum_unsigned",
    "and",
    "or",
    "xor",
    "multiply",
    "subtract",
    "load",
    "store",
    "exchange",
    "compare_exchange",
};

static void print_value(struct text *text, const struct ir_value *value) {
    if (!value) {
        text_append(text, "_");
    } else if (!ir_is_constant(value)) {
        text_format(text, "%%%u", value->id);
    } else if (value->type == IR_BOOL) {
        text_append(text, value->bits ? "true" : "false");
    } else if (ir_is_float(value->type)) {
        text_format(text, "%.9g", ir_bits_to_float(value->type, value->bits));
    } else if (ir_is_integer(value->type)) {
        text_format(text, "%" PRId64, ir_bits_to_signed(value->type, value->bits));
    } else {
        text_format(text, "0x%" PRIx64, value->bits);
    }
}

static void print_definitions(struct text *text, const struct ir_value *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        text_format(text, "%s%%%u: %s", i ? ", " : "", values[i].id, ir_types[values[i].type].name);
    }
}

static void print_immediate(struct text *text, const struct ir_shader *shader,
                            const struct ir_instruction *instruction) {
    union ir_immediate immediate = instruction->immediate;
    switch (instruction->opcode) {
    case IR_LOCAL:
    case IR_GLOBAL:
        text_format(text, " [%s, %u bytes]",
                    immediate.variable->name ? immediate.variable->name : "",
                    immediate.variable->size);
        break;
    case IR_BINDING:
        text_format(text, " [%s]", shader->bindings.items[immediate.slot.index].name);
        break;
    case IR_BUILTIN:
    case IR_INPUT:
    case IR_INPUT_AT:
    case IR_OUTPUT:
    case IR_FUNCTION_CONSTANT:
    case IR_FUNCTION_CONSTANT_DEFINED:
        text_format(text, " [%u.%u]", immediate.slot.index, immediate.slot.component);
        break;
    case IR_OFFSET:
        text_format(text, " [%" PRId64 "]", immediate.offset);
        break;
    case IR_INDEX:
        text_format(text, " [stride %u%s]", immediate.index.stride,
                    immediate.index.is_signed ? ", signed" : "");
        break;
    case IR_ATOMIC:
        text_format(text, " [%s]", operation_names[immediate.atomic]);
        break;
    case IR_SIMD_REDUCE:
    case IR_SIMD_SCAN_INCLUSIVE:
    case IR_SIMD_SCAN_EXCLUSIVE:
        text_format(text, " [%s over %u]", operation_names[immediate.group.operation],
                    immediate.group.width);
        break;
    case IR_LOG:
    case IR_TRACE:
        text_format(text, " [\"%s\"]", immediate.message->text ? immediate.message->text : "");
        break;
    case IR_CHECK_INDEX:
        text_format(text, " [%s, length %" PRIu64 "]", immediate.subscript->name,
                    immediate.subscript->length);
        break;
    default:
        if (immediate.bits != 0) {
            text_format(text, " [0x%" PRIx64 "]", immediate.bits);
        }
    }
}

static void print_region(struct text *text, const struct ir_shader *shader,
                         const struct ir_region *region, int depth);

static void print_instruction(struct text *text, const struct ir_shader *shader,
                              const struct ir_instruction *instruction, int depth) {
    text_format(text, "%*s", depth * 2, "");
    print_definitions(text, instruction->results, instruction->result_count);
    text_append(text, instruction->result_count ? " = " : "");
    text_append(text, ir_opcodes[instruction->opcode].name);
    if (instruction->body || instruction->target) {
        text_format(text, " @%u", instruction->body ? instruction->id : instruction->target->id);
    }
    print_immediate(text, shader, instruction);
    uint32_t count = instruction->operand_count;
    while (count > 0 && !instruction->operands[count - 1]) {
        count--;
    }
    for (uint32_t i = 0; i < count; i++) {
        text_append(text, i ? ", " : " ");
        if (instruction->opcode == IR_LOOP) {
            print_definitions(text, &instruction->parameters[i], 1);
            text_append(text, " = ");
        }
        print_value(text, instruction->operands[i]);
    }
    if (instruction->body) {
        print_region(text, shader, instruction->body, depth);
    }
    if (instruction->otherwise) {
        text_append(text, " else");
        print_region(text, shader, instruction->otherwise, depth);
    }
    const struct ir_position *position = ir_user_position(instruction->position);
    if (position && !instruction->body) {
        text_format(text, "  ; line %u", position->line);
    }
    text_append(text, "\n");
}

static void print_region(struct text *text, const struct ir_shader *shader,
                         const struct ir_region *region, int depth) {
    text_append(text, " {\n");
    IR_FOR_EACH(instruction, region) {
        print_instruction(text, shader, instruction, depth + 1);
    }
    text_format(text, "%*s}", depth * 2, "");
}

static void print_stage_value(struct text *text, const char *direction, ptrdiff_t slot,
                              const struct ir_stage_value *value) {
    text_format(text, "; %s %td: %s, %u x %s\n", direction, slot, value->name ? value->name : "",
                value->component_count, ir_types[value->type].name);
}

const char *ir_print(struct arena *arena, const struct ir_shader *shader) {
    struct text text = {.arena = arena};
    ARRAY_FOR_EACH(binding, &shader->bindings) {
        text_format(&text, "; %s(%u): %s\n", binding_names[binding->kind], binding->index,
                    binding->name);
    }
    ARRAY_FOR_EACH(input, &shader->inputs) {
        print_stage_value(&text, "input", input - shader->inputs.items, input);
    }
    ARRAY_FOR_EACH(output, &shader->outputs) {
        print_stage_value(&text, "output", output - shader->outputs.items, output);
    }
    text_format(&text, "%s %s", stage_names[shader->stage], shader->name);
    print_region(&text, shader, shader->code->body, 0);
    text_append(&text, "\n");
    return text_string(&text);
}
