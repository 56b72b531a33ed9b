// The checks of a shader's outputs, and the marks that say where a NaN began.
#include "cpu/lower/instrument/instrumenter.h"

#include "cpu/validation/nans.h"

static struct ir_value *is_nan(struct ir_builder *builder, struct ir_value *value) {
    return ir_binary(builder, IR_FLOAT_NOT_EQUAL, value, value);
}

// A constant NaN is deliberate, and bits that are only copied or cast may not be a float at all.
static bool may_be_unwanted_nan(const struct ir_instruction *at, const struct ir_value *value) {
    if (!value || !ir_is_float(value->type) || ir_is_constant(value)) {
        return false;
    }
    const struct ir_instruction *load = ir_defined_by(value, IR_LOAD);
    const struct ir_instruction *cast = ir_defined_by(value, IR_REINTERPRET);
    bool is_copy = load && at->opcode == IR_STORE && load->operands[0]->type <= IR_CONSTANT_POINTER;
    return !is_copy && !(cast && !(cast->position && cast->position->is_library));
}

// Checks operands `first` onwards, together.
static void check_for_nans(struct instrumenter *in, const struct ir_instruction *old,
                           uint32_t first) {
    struct ir_builder *builder = &in->rewriter.builder;
    struct ir_value *found = NULL;
    for (uint32_t i = old->operand_count; i-- > first;) {
        if (may_be_unwanted_nan(old, old->operands[i])) {
            struct ir_value *value = ir_convert(builder, operand(in, old, i), true, IR_F32, true);
            found = found ? ir_select(builder, is_nan(builder, value), value, found) : value;
        }
    }
    if (found) {
        instrument_report_if(builder, CPU_RULE_NAN_OUTPUT, is_nan(builder, found),
                             ir_reinterpret(builder, IR_I32, found), NULL);
    }
}

static void check_depth(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    const struct ir_shader *shader = in->rewriter.shader;
    if (shader->outputs.items[old->immediate.slot.index].semantic != IR_SEMANTIC_DEPTH ||
        shader->depth_promise == IR_DEPTH_ANY) {
        return;
    }
    struct ir_value *given = operand(in, old, 0);
    struct ir_value *rasterized = ir_slot(builder, IR_BUILTIN, IR_F32, IR_BUILTIN_POSITION, 2);
    struct ir_value *is_broken = shader->depth_promise == IR_DEPTH_GREATER
                                     ? ir_binary(builder, IR_FLOAT_LESS, given, rasterized)
                                     : ir_binary(builder, IR_FLOAT_LESS, rasterized, given);
    instrument_report_if(builder, CPU_RULE_DEPTH_PROMISE, is_broken,
                         ir_reinterpret(builder, IR_I32, given),
                         ir_reinterpret(builder, IR_I32, rasterized));
}

void instrument_outputs(struct instrumenter *in, const struct ir_instruction *old) {
    enum ir_opcode opcode = old->opcode;
    if (opcode == IR_OUTPUT || opcode == IR_TEXTURE_WRITE ||
        (opcode == IR_STORE && old->operands[0]->type == IR_DEVICE_POINTER)) {
        check_for_nans(in, old, opcode == IR_TEXTURE_WRITE ? IR_OPERAND_VALUE : opcode == IR_STORE);
    }
    if (opcode == IR_OUTPUT) {
        check_depth(in, old);
    }
}

// ---- Marks

// Writes the instruction's line into the NaNs among its results that do not have one.
static void mark_new_nans(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    for (uint32_t i = 0; i < old->result_count; i++) {
        uint32_t line = in->nan_lines[old->results[i].id];
        struct ir_value **value = &in->rewriter.values[old->results[i].id];
        if (!line || !*value) {
            continue;
        }
        struct ir_value *magnitude =
            ir_with_constant(builder, IR_AND, ir_reinterpret(builder, IR_I32, *value), INT32_MAX);
        struct ir_value *is_new =
            ir_with_constant(builder, IR_EQUAL, magnitude, cpu_nan_with_line(0));
        *value = ir_select(builder, is_new, ir_constant(builder, IR_F32, cpu_nan_with_line(line)),
                           *value);
    }
}

static bool interrupts_products(const struct ir_instruction *at) {
    bool uses_product = false;
    for (uint32_t i = 0; i < at->operand_count && at->opcode != IR_MATRIX_MULTIPLY_ADD; i++) {
        uses_product |= at->operands[i] && ir_defined_by(at->operands[i], IR_MATRIX_MULTIPLY_ADD);
    }
    return uses_product || ir_opcode_is(at->opcode, IR_CONSTRUCT | IR_TERMINATOR);
}

void instrument_mark_products(struct instrumenter *in, const struct ir_instruction *old) {
    if (in->unmarked.count && interrupts_products(old)) {
        ARRAY_FOR_EACH(product, &in->unmarked) {
            mark_new_nans(in, *product);
        }
        in->unmarked.count = 0;
    }
}

void instrument_mark_results(struct instrumenter *in, const struct ir_instruction *old) {
    if (old->opcode == IR_MATRIX_MULTIPLY_ADD) {
        ARRAY_PUSH(&in->rewriter.shader->scratch, &in->unmarked, old);
    } else {
        mark_new_nans(in, old);
    }
}
