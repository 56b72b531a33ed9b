// Operations on single scalars: emitted when lowering, and folded when evaluating.
#include "ir/fold.h"
#include "msl/lower/values/object.h"
#include "msl/lower/values/value.h"

struct ir_value *msl_constant(struct msl_walker *walker, enum ir_type type, uint64_t bits) {
    if (!msl_is_evaluating(walker)) {
        return ir_constant(&walker->builder, type, bits);
    }
    struct ir_value *value = ARENA_NEW(walker->arena, struct ir_value);
    value->type = type;
    value->kind = IR_VALUE_CONSTANT;
    value->bits = bits & ir_type_mask(type);
    return value;
}

struct ir_value *msl_compute(struct msl_walker *walker, enum ir_opcode opcode,
                             union ir_immediate immediate, struct ir_value *const *operands) {
    const struct ir_opcode_info *info = &ir_opcodes[opcode];
    enum ir_type type = ir_is_comparison(opcode) ? IR_BOOL : operands[0]->type;
    if (!msl_is_evaluating(walker)) {
        return ir_compute(&walker->builder, opcode, type, immediate, operands, info->operand_count);
    }
    uint64_t bits[3] = {0};
    for (int i = 0; i < info->operand_count; i++) {
        bits[i] = operands[i]->bits;
    }
    if (ir_divides_integers(opcode) && bits[1] == 0) {
        msl_fail(walker, MSL_FAULT_INVALID, "it divides by zero");
    }
    uint64_t result = 0;
    if (!ir_fold(opcode, type, operands[0]->type, bits, &result)) {
        msl_require_lowering(walker, info->name);
    }
    return msl_constant(walker, type, result);
}

struct ir_value *msl_unary(struct msl_walker *walker, enum ir_opcode opcode, struct ir_value *a) {
    return msl_compute(walker, opcode, (union ir_immediate){0}, &a);
}

struct ir_value *msl_binary(struct msl_walker *walker, enum ir_opcode opcode, struct ir_value *a,
                            struct ir_value *b) {
    return msl_compute(walker, opcode, (union ir_immediate){0}, (struct ir_value *[]){a, b});
}

struct ir_value *msl_select(struct msl_walker *walker, struct ir_value *condition,
                            struct ir_value *if_true, struct ir_value *if_false) {
    if (ir_is_constant(condition)) {
        return condition->bits ? if_true : if_false;
    }
    return ir_select(&walker->builder, condition, if_true, if_false);
}

struct ir_value *msl_reinterpret(struct msl_walker *walker, enum ir_type type,
                                 struct ir_value *value) {
    if (value->type == type) {
        return value;
    }
    if (msl_is_evaluating(walker)) {
        return msl_constant(walker, type, value->bits);
    }
    return ir_reinterpret(&walker->builder, type, value);
}

struct ir_value *msl_convert(struct msl_walker *walker, struct ir_value *value, bool from_signed,
                             enum ir_type type, bool to_signed) {
    if (value->type == type) {
        return value;
    }
    if (msl_is_evaluating(walker)) {
        uint64_t bits = ir_fold_convert(value->bits, value->type, from_signed, type, to_signed);
        return msl_constant(walker, type, bits);
    }
    return ir_convert(&walker->builder, value, from_signed, type, to_signed);
}

struct ir_value *msl_offset(struct msl_walker *walker, struct ir_value *pointer, int64_t bytes) {
    if (bytes == 0) {
        return pointer;
    }
    if (msl_is_evaluating(walker)) {
        return msl_object_offset(walker, pointer, bytes);
    }
    return ir_offset(&walker->builder, pointer, bytes);
}

struct ir_value *msl_index(struct msl_walker *walker, struct ir_value *pointer,
                           struct ir_value *index, bool is_signed, uint64_t stride) {
    if (ir_is_constant(index) || stride > UINT32_MAX) {
        struct ir_value *wide = msl_convert(walker, index, is_signed, IR_I64, is_signed);
        if (ir_is_constant(wide)) {
            return msl_offset(walker, pointer, (int64_t)(wide->bits * stride));
        }
        index = msl_binary(walker, IR_MULTIPLY, wide, msl_constant(walker, IR_I64, stride));
        stride = 1;
    }
    return ir_index(&walker->builder, pointer, index, is_signed, (uint32_t)stride);
}

struct ir_value *msl_as_integer(struct msl_walker *walker, struct ir_value *scalar) {
    if (scalar->type == IR_BOOL) {
        return msl_convert(walker, scalar, false, IR_I8, false);
    }
    return msl_reinterpret(walker, ir_integer_of_size(ir_type_size(scalar->type)), scalar);
}
