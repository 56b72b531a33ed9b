// The identities that the builder applies. Each is exact, for NaN, denormals and the sign of zero
// too, so a shader gives the same bits whether or not a value happened to be known at compile time.
#include "ir/builder/emit.h"

#include "ir/analysis/denormals.h"
#include "ir/fold.h"
#include <float.h>
#include <math.h>

static bool is_number(const struct ir_value *value, uint64_t bits) {
    return ir_is_constant(value) && value->bits == (bits & ir_type_mask(value->type));
}

static bool is_float_number(const struct ir_value *value, float number) {
    return is_number(value, ir_bits_from_float(value->type, number));
}

static bool is_power_of_two(const struct ir_value *value) {
    return ir_is_constant(value) && __builtin_popcountll(value->bits) == 1;
}

// The operand of `value`, if `opcode` made it.
static struct ir_value *operand_of(const struct ir_value *value, enum ir_opcode opcode) {
    const struct ir_instruction *instruction = ir_defined_by(value, opcode);
    return instruction ? instruction->operands[0] : NULL;
}

static struct ir_value *before_extension(const struct ir_value *value) {
    struct ir_value *narrow = operand_of(value, IR_EXTEND_UNSIGNED);
    return narrow ? narrow : operand_of(value, IR_EXTEND_SIGNED);
}

static struct ir_value *before_bool_extension(const struct ir_value *value) {
    struct ir_value *narrow = operand_of(value, IR_EXTEND_UNSIGNED);
    return narrow && narrow->type == IR_BOOL ? narrow : NULL;
}

// C promotes bools to int before `&`, `|` and `^`; a lane mask is far cheaper.
static struct ir_value *simplify_bitwise(struct ir_builder *builder, enum ir_opcode opcode,
                                         struct ir_value *a, struct ir_value *b) {
    if (a == b) {
        return opcode == IR_XOR ? ir_constant(builder, a->type, 0) : a;
    }
    if (is_number(b, 0)) {
        return opcode == IR_AND ? b : a;
    }
    if (is_number(b, UINT64_MAX)) {
        if (opcode == IR_XOR) {
            return ir_unary(builder, IR_NOT, a);
        }
        return opcode == IR_AND ? a : b;
    }
    if (before_bool_extension(a) && before_bool_extension(b)) {
        struct ir_value *both =
            ir_binary(builder, opcode, before_bool_extension(a), before_bool_extension(b));
        return ir_convert(builder, both, false, a->type, false);
    }
    return NULL;
}

static struct ir_value *simplify_integer(struct ir_builder *builder,
                                         const struct ir_expression *expression) {
    struct ir_value *a = expression->operands[0];
    struct ir_value *b = expression->operands[1];
    switch (expression->opcode) {
    case IR_SUBTRACT:
        if (a == b) {
            return ir_constant(builder, a->type, 0);
        }
        return is_number(b, 0) ? a : NULL;
    case IR_ADD:
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT_SIGNED:
    case IR_SHIFT_RIGHT_UNSIGNED:
        return is_number(b, 0) ? a : NULL;
    case IR_MULTIPLY:
        if (is_number(b, 0)) {
            return b;
        }
        return is_number(b, 1) ? a : NULL;
    case IR_DIVIDE_SIGNED:
        return is_number(b, 1) ? a : NULL;
    case IR_DIVIDE_UNSIGNED:
        if (!is_power_of_two(b)) {
            return NULL;
        }
        return ir_binary(builder, IR_SHIFT_RIGHT_UNSIGNED, a,
                         ir_unary(builder, IR_TRAILING_ZEROS, b));
    case IR_REMAINDER_UNSIGNED:
        if (!is_power_of_two(b)) {
            return NULL;
        }
        return ir_binary(builder, IR_AND, a, ir_constant(builder, a->type, b->bits - 1));
    case IR_NOT:
        return operand_of(a, IR_NOT);
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        return simplify_bitwise(builder, expression->opcode, a, b);
    default:
        return NULL;
    }
}

// Two pointers into one object, as a range-for compares them, compare as their offsets do.
static struct ir_value *compare_pointers(struct ir_builder *builder, enum ir_opcode opcode,
                                         struct ir_value *a, struct ir_value *b) {
    struct ir_displacement left = ir_split_offset(a);
    struct ir_displacement right = ir_split_offset(b);
    if (left.base != right.base || (opcode != IR_EQUAL && opcode != IR_NOT_EQUAL)) {
        return NULL;
    }
    return ir_constant(builder, IR_BOOL, (left.bytes == right.bytes) == (opcode == IR_EQUAL));
}

static struct ir_value *simplify_comparison(struct ir_builder *builder, enum ir_opcode opcode,
                                            struct ir_value *a, struct ir_value *b) {
    if (a == b) {
        bool holds = opcode == IR_EQUAL || opcode == IR_LESS_EQUAL_SIGNED ||
                     opcode == IR_LESS_EQUAL_UNSIGNED;
        return ir_constant(builder, IR_BOOL, holds);
    }
    if (operand_of(a, IR_REINTERPRET) && operand_of(b, IR_REINTERPRET)) {
        return compare_pointers(builder, opcode, operand_of(a, IR_REINTERPRET),
                                operand_of(b, IR_REINTERPRET));
    }
    if ((opcode != IR_EQUAL && opcode != IR_NOT_EQUAL) || !ir_is_constant(b)) {
        return NULL;
    }
    struct ir_value *truth = a->type == IR_BOOL ? a : before_bool_extension(a);
    if (truth && b->bits <= 1) {
        return (opcode == IR_EQUAL) == (b->bits == 1) ? truth : ir_unary(builder, IR_NOT, truth);
    }
    if (b->bits == 0 && before_extension(a)) {
        struct ir_value *narrow = before_extension(a);
        return ir_binary(builder, opcode, narrow, ir_constant(builder, narrow->type, 0));
    }
    return NULL;
}

// Dividing by a power of two is multiplying by another, if that is a normal number in every type.
static struct ir_value *simplify_division(struct ir_builder *builder,
                                          const struct ir_expression *expression) {
    const struct ir_value *divisor = expression->operands[1];
    if (!ir_is_constant(divisor)) {
        return NULL;
    }
    float number = ir_bits_to_float(divisor->type, divisor->bits);
    int exponent;
    int limit = divisor->type == IR_F16 ? 14 : 126;
    if (fabsf(frexpf(number, &exponent)) != 0.5F || exponent > limit || exponent < -limit) {
        return NULL;
    }
    return ir_binary(builder, IR_FLOAT_MULTIPLY, expression->operands[0],
                     ir_float(builder, divisor->type, 1 / number));
}

static struct ir_value *simplify_float(struct ir_builder *builder,
                                       const struct ir_expression *expression) {
    struct ir_value *a = expression->operands[0];
    struct ir_value *b = expression->operands[1];
    switch (expression->opcode) {
    case IR_FLOAT_ADD:
        return is_float_number(b, -0.0F) && !ir_may_be_denormal(a) ? a : NULL;
    case IR_FLOAT_SUBTRACT:
        return is_float_number(b, 0) && !ir_may_be_denormal(a) ? a : NULL;
    case IR_FLOAT_MULTIPLY:
        if (is_float_number(b, -1) && !ir_may_be_denormal(a)) {
            return ir_unary(builder, IR_NEGATE, a);
        }
        return is_float_number(b, 1) && !ir_may_be_denormal(a) ? a : NULL;
    case IR_FLOAT_DIVIDE:
        return simplify_division(builder, expression);
    case IR_MULTIPLY_ADD:
        if (!is_float_number(b, 1)) {
            return NULL;
        }
        return ir_binary(builder, IR_FLOAT_ADD, a, expression->operands[2]);
    case IR_NEGATE:
        return operand_of(a, IR_NEGATE);
    default:
        return NULL;
    }
}

static struct ir_value *simplify_resize(struct ir_builder *builder, enum ir_opcode opcode,
                                        enum ir_type type, struct ir_value *value) {
    struct ir_value *narrow = before_extension(value);
    if (opcode == IR_TRUNCATE && operand_of(value, IR_TRUNCATE)) {
        return ir_unary_of_type(builder, IR_TRUNCATE, type, operand_of(value, IR_TRUNCATE));
    }
    if (!narrow) {
        return NULL;
    }
    enum ir_opcode extension = value->definition->opcode;
    if (opcode == IR_EXTEND_UNSIGNED && extension == IR_EXTEND_SIGNED) {
        return NULL;
    }
    bool shrinks = ir_types[type].bits < ir_types[narrow->type].bits;
    return ir_unary_of_type(builder, shrinks ? IR_TRUNCATE : extension, type, narrow);
}

// Keeps the 24 bits of an integer that a float holds, and sets the last of them if any other was
// set. Rounding that float to a bfloat then gives what rounding the integer itself would.
static struct ir_value *round_integer_to_odd(struct ir_builder *builder, struct ir_value *value,
                                             bool is_signed) {
    enum ir_type type = value->type;
    struct ir_value *magnitude =
        is_signed ? ir_binary(builder, IR_MAXIMUM_SIGNED, value, ir_unary(builder, IR_NOT, value))
                  : value;
    magnitude = ir_binary(builder, IR_OR, magnitude, ir_constant(builder, type, 1));
    struct ir_value *dropped =
        ir_binary(builder, IR_SHIFT_RIGHT_UNSIGNED,
                  ir_constant(builder, type, ir_type_mask(type) >> FLT_MANT_DIG),
                  ir_unary(builder, IR_LEADING_ZEROS, magnitude));
    struct ir_value *carry =
        ir_binary(builder, IR_ADD, ir_binary(builder, IR_AND, value, dropped), dropped);
    return ir_binary(builder, IR_AND, ir_binary(builder, IR_OR, value, carry),
                     ir_unary(builder, IR_NOT, dropped));
}

static struct ir_value *simplify_conversion(struct ir_builder *builder, enum ir_opcode opcode,
                                            enum ir_type type, struct ir_value *value) {
    if (value->type == type) {
        return value;
    }
    struct ir_value *source = operand_of(value, opcode);
    if (opcode == IR_REINTERPRET) {
        return source ? ir_reinterpret(builder, type, source) : NULL;
    }
    if (!ir_is_float(type) && !ir_is_float(value->type)) {
        return simplify_resize(builder, opcode, type, value);
    }
    if (type != IR_F32 && value->type != IR_F32) {
        bool widens_first = ir_is_float(value->type);
        // A half needs no such care: an integer that a float cannot hold is infinite as a half.
        if (type == IR_BF16 && ir_types[value->type].bits > FLT_MANT_DIG) {
            value = round_integer_to_odd(builder, value, opcode == IR_SIGNED_TO_FLOAT);
        }
        value = ir_unary_of_type(builder, widens_first ? IR_FLOAT_CONVERT : opcode, IR_F32, value);
        return ir_unary_of_type(builder, widens_first ? opcode : IR_FLOAT_CONVERT, type, value);
    }
    // Widening is exact, so narrowing again gives the same value back.
    bool undoes_widening = opcode == IR_FLOAT_CONVERT && source && value->type == IR_F32;
    return undoes_widening && source->type == type ? source : NULL;
}

static struct ir_value *simplify_select(struct ir_builder *builder, struct ir_value *condition,
                                        struct ir_value *if_true, struct ir_value *if_false) {
    if (ir_is_constant(condition) || if_true == if_false) {
        return is_number(condition, 0) ? if_false : if_true;
    }
    if (operand_of(condition, IR_NOT)) {
        return ir_select(builder, operand_of(condition, IR_NOT), if_false, if_true);
    }
    if (if_true->type != IR_BOOL) {
        return NULL;
    }
    if (is_number(if_false, 0) || if_false == condition) {
        return ir_binary(builder, IR_AND, condition, if_true);
    }
    if (is_number(if_true, 1) || if_true == condition) {
        return ir_binary(builder, IR_OR, condition, if_false);
    }
    if (is_number(if_true, 0)) {
        return ir_binary(builder, IR_AND, ir_unary(builder, IR_NOT, condition), if_false);
    }
    return NULL;
}

// Constants move outwards and merge, so a pointer is a base, some indices, and one offset.
static struct ir_value *simplify_offset(struct ir_builder *builder, struct ir_value *pointer,
                                        int64_t bytes) {
    struct ir_displacement inner = ir_split_offset(pointer);
    if (inner.base != pointer) {
        return ir_offset(builder, inner.base, (int64_t)((uint64_t)inner.bytes + bytes));
    }
    return bytes == 0 ? pointer : NULL;
}

static struct ir_value *simplify_index(struct ir_builder *builder,
                                       const struct ir_expression *expression) {
    struct ir_value *pointer = expression->operands[0];
    struct ir_value *index = expression->operands[1];
    bool is_signed = expression->immediate.index.is_signed;
    uint32_t stride = expression->immediate.index.stride;
    if (ir_is_constant(index)) {
        uint64_t wide = ir_fold_convert(index->bits, index->type, is_signed, IR_I64, false);
        return ir_offset(builder, pointer, (int64_t)(wide * stride));
    }
    if (index->type == IR_I64 && before_extension(index) && !before_bool_extension(index)) {
        bool was_signed = index->definition->opcode == IR_EXTEND_SIGNED;
        return ir_index(builder, pointer, before_extension(index), was_signed, stride);
    }
    struct ir_displacement inner = ir_split_offset(pointer);
    if (inner.base != pointer) {
        return ir_offset(builder, ir_index(builder, inner.base, index, is_signed, stride),
                         inner.bytes);
    }
    return NULL;
}

struct ir_value *ir_simplify_expression(struct ir_builder *builder,
                                        const struct ir_expression *expression) {
    struct ir_value *const *operands = expression->operands;
    switch (ir_opcodes[expression->opcode].signature) {
    case IR_SIGNATURE_INTEGER:
    case IR_SIGNATURE_BITS:
        return simplify_integer(builder, expression);
    case IR_SIGNATURE_COMPARE_INTEGER:
        return simplify_comparison(builder, expression->opcode, operands[0], operands[1]);
    case IR_SIGNATURE_FLOAT:
        return simplify_float(builder, expression);
    case IR_SIGNATURE_CONVERT:
        return simplify_conversion(builder, expression->opcode, expression->type, operands[0]);
    default:
        break;
    }
    switch (expression->opcode) {
    case IR_SELECT:
        return simplify_select(builder, operands[0], operands[1], operands[2]);
    case IR_OFFSET:
        return simplify_offset(builder, operands[0], expression->immediate.offset);
    case IR_INDEX:
        return simplify_index(builder, expression);
    default:
        return NULL;
    }
}
