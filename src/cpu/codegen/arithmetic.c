// The opcodes that work lane by lane. Where LLVM leaves a result undefined, or would take a vector
// apart to compute it, the meaning in ir/opcodes.h is spelt out here.
#include "cpu/codegen/emitter.h"

#include "ir/analysis/denormals.h"
#include "ir/fold.h"
#include <math.h>

// An opcode that maps straight to one LLVM instruction or intrinsic has one of these members set.
struct translation {
    LLVMOpcode binary;
    LLVMOpcode cast;
    LLVMIntPredicate integer_predicate;
    LLVMRealPredicate float_predicate;
    const char *intrinsic;
};

static const struct translation translations[IR_OPCODE_COUNT] = {
    [IR_ADD] = {.binary = LLVMAdd},
    [IR_SUBTRACT] = {.binary = LLVMSub},
    [IR_MULTIPLY] = {.binary = LLVMMul},
    [IR_AND] = {.binary = LLVMAnd},
    [IR_OR] = {.binary = LLVMOr},
    [IR_XOR] = {.binary = LLVMXor},
    [IR_FLOAT_ADD] = {.binary = LLVMFAdd},
    [IR_FLOAT_SUBTRACT] = {.binary = LLVMFSub},
    [IR_FLOAT_MULTIPLY] = {.binary = LLVMFMul},
    [IR_FLOAT_DIVIDE] = {.binary = LLVMFDiv},
    [IR_EXACT_DIVIDE] = {.binary = LLVMFDiv},
    [IR_TRUNCATE] = {.cast = LLVMTrunc},
    [IR_EXTEND_SIGNED] = {.cast = LLVMSExt},
    [IR_EXTEND_UNSIGNED] = {.cast = LLVMZExt},
    [IR_SIGNED_TO_FLOAT] = {.cast = LLVMSIToFP},
    [IR_UNSIGNED_TO_FLOAT] = {.cast = LLVMUIToFP},
    [IR_REINTERPRET] = {.cast = LLVMBitCast},
    [IR_EQUAL] = {.integer_predicate = LLVMIntEQ},
    [IR_NOT_EQUAL] = {.integer_predicate = LLVMIntNE},
    [IR_LESS_SIGNED] = {.integer_predicate = LLVMIntSLT},
    [IR_LESS_UNSIGNED] = {.integer_predicate = LLVMIntULT},
    [IR_LESS_EQUAL_SIGNED] = {.integer_predicate = LLVMIntSLE},
    [IR_LESS_EQUAL_UNSIGNED] = {.integer_predicate = LLVMIntULE},
    [IR_FLOAT_EQUAL] = {.float_predicate = LLVMRealOEQ},
    [IR_FLOAT_NOT_EQUAL] = {.float_predicate = LLVMRealUNE},
    [IR_FLOAT_LESS] = {.float_predicate = LLVMRealOLT},
    [IR_FLOAT_LESS_EQUAL] = {.float_predicate = LLVMRealOLE},
    [IR_MINIMUM_SIGNED] = {.intrinsic = "llvm.smin"},
    [IR_MINIMUM_UNSIGNED] = {.intrinsic = "llvm.umin"},
    [IR_MAXIMUM_SIGNED] = {.intrinsic = "llvm.smax"},
    [IR_MAXIMUM_UNSIGNED] = {.intrinsic = "llvm.umax"},
    [IR_COUNT_ONES] = {.intrinsic = "llvm.ctpop"},
    [IR_REVERSE_BITS] = {.intrinsic = "llvm.bitreverse"},
    [IR_MULTIPLY_ADD] = {.intrinsic = "llvm.fma"},
    [IR_ABSOLUTE] = {.intrinsic = "llvm.fabs"},
    [IR_SQUARE_ROOT] = {.intrinsic = "llvm.sqrt"},
    [IR_EXACT_SQUARE_ROOT] = {.intrinsic = "llvm.sqrt"},
    [IR_FLOOR] = {.intrinsic = "llvm.floor"},
    [IR_CEILING] = {.intrinsic = "llvm.ceil"},
    [IR_ROUND_TO_ZERO] = {.intrinsic = "llvm.trunc"},
    [IR_ROUND_TO_EVEN] = {.intrinsic = "llvm.nearbyint"},
};

// ---- Integers

static unsigned width_of(LLVMValueRef value) {
    return llvm.GetIntTypeWidth(cpu_element_type(value));
}

static LLVMValueRef equals(struct cpu_builder *b, LLVMValueRef value, int64_t constant) {
    return cpu_compare(b, LLVMIntEQ, value, cpu_integer_like(value, constant));
}

static LLVMValueRef shift(struct cpu_builder *b, LLVMOpcode opcode, LLVMValueRef value,
                          LLVMValueRef count) {
    return cpu_binary(b, opcode, value,
                      cpu_and(b, count, cpu_integer_like(count, width_of(count) - 1)));
}

// Multiplies by 32-bit halves, since LLVM would scalarise a vector of 128-bit products.
static LLVMValueRef multiply_high_wide(struct cpu_builder *b, LLVMValueRef x, LLVMValueRef y,
                                       bool is_signed) {
    LLVMValueRef half = cpu_i64(b, 32);
    LLVMValueRef low_bits = cpu_i64(b, UINT32_MAX);
    LLVMValueRef x_low = cpu_and(b, x, low_bits);
    LLVMValueRef y_low = cpu_and(b, y, low_bits);
    LLVMValueRef x_high = cpu_binary(b, LLVMLShr, x, half);
    LLVMValueRef y_high = cpu_binary(b, LLVMLShr, y, half);
    LLVMValueRef carry = cpu_binary(b, LLVMLShr, cpu_multiply(b, x_low, y_low), half);
    LLVMValueRef first = cpu_add(b, cpu_multiply(b, x_high, y_low), carry);
    LLVMValueRef second = cpu_add(b, cpu_multiply(b, x_low, y_high), cpu_and(b, first, low_bits));
    LLVMValueRef carries =
        cpu_add(b, cpu_binary(b, LLVMLShr, first, half), cpu_binary(b, LLVMLShr, second, half));
    LLVMValueRef high = cpu_add(b, cpu_multiply(b, x_high, y_high), carries);
    if (!is_signed) {
        return high;
    }
    // Read as unsigned, a negative factor is 2^64 too large.
    high = cpu_subtract(b, high, cpu_and(b, cpu_binary(b, LLVMAShr, x, cpu_i64(b, 63)), y));
    return cpu_subtract(b, high, cpu_and(b, cpu_binary(b, LLVMAShr, y, cpu_i64(b, 63)), x));
}

static LLVMValueRef multiply_high(struct cpu_builder *b, LLVMValueRef x, LLVMValueRef y,
                                  bool is_signed) {
    if (width_of(x) == 64 && (cpu_is_vector(x) || cpu_is_vector(y))) {
        return multiply_high_wide(b, x, y, is_signed);
    }
    LLVMTypeRef wide = llvm.IntTypeInContext(b->context, 2 * width_of(x));
    LLVMValueRef product =
        cpu_multiply(b, cpu_resize(b, x, wide, is_signed), cpu_resize(b, y, wide, is_signed));
    LLVMValueRef high = cpu_binary(b, LLVMLShr, product, llvm.ConstInt(wide, width_of(x), false));
    return cpu_resize(b, high, cpu_element_type(x), false);
}

static LLVMValueRef divide_lane_by_lane(struct cpu_emitter *e, LLVMOpcode opcode, LLVMValueRef x,
                                        LLVMValueRef y) {
    struct cpu_builder *b = e->b;
    LLVMValueRef dividends = cpu_scratch_values(e, 0);
    LLVMValueRef divisors = cpu_scratch_values(e, 1);
    cpu_store(b, cpu_widen(b, x), dividends);
    cpu_store(b, cpu_widen(b, y), divisors);
    struct cpu_for lanes = cpu_for(b, cpu_i32(b, 0), cpu_i32(b, b->lanes));
    LLVMValueRef offset = cpu_multiply(b, lanes.index, cpu_i32(b, sizeof(int64_t)));
    LLVMValueRef place = cpu_offset(b, dividends, offset);
    LLVMValueRef divisor = cpu_load(b, b->i64, cpu_offset(b, divisors, offset));
    cpu_store(b, cpu_binary(b, opcode, cpu_load(b, b->i64, place), divisor), place);
    cpu_end_for(b, &lanes);
    return cpu_load(b, cpu_lanes_of(b, b->i64), dividends);
}

// No processor divides vectors of integers. In a float with more bits than the operands have, the
// rounded quotient never reaches the next integer, so truncating it is exact.
static LLVMValueRef divide_as_floats(struct cpu_builder *b, LLVMValueRef x, LLVMValueRef y,
                                     bool is_signed) {
    LLVMTypeRef real = width_of(x) == 32 ? b->f64 : b->f32;
    LLVMOpcode to_real = is_signed ? LLVMSIToFP : LLVMUIToFP;
    LLVMValueRef ratio =
        cpu_binary(b, LLVMFDiv, cpu_cast(b, to_real, x, real), cpu_cast(b, to_real, y, real));
    return cpu_cast(b, is_signed ? LLVMFPToSI : LLVMFPToUI, ratio, cpu_element_type(x));
}

// Most 64-bit operands of a division are indices that fit in 31 bits, so a narrower division is
// tried first.
static LLVMValueRef divide_wide(struct cpu_emitter *e, LLVMOpcode opcode, LLVMValueRef x,
                                LLVMValueRef y) {
    struct cpu_builder *b = e->b;
    LLVMValueRef quotient = cpu_variable(b, cpu_lanes_of(b, b->i64));
    LLVMValueRef are_small = cpu_compare(b, LLVMIntULE, cpu_or(b, x, y), cpu_i64(b, INT32_MAX));
    struct cpu_if branch = cpu_if(b, cpu_all(b, are_small), CPU_LIKELY);
    LLVMValueRef narrow =
        divide_as_floats(b, cpu_resize(b, x, b->i32, true), cpu_resize(b, y, b->i32, true), true);
    cpu_set(b, quotient, cpu_resize(b, narrow, b->i64, false));
    cpu_else(b, &branch);
    cpu_set(b, quotient, divide_lane_by_lane(e, opcode, x, y));
    cpu_end_if(b, &branch);
    return cpu_get(b, quotient);
}

// `y` must not be zero, and the quotient must fit in the type.
static LLVMValueRef quotient_of(struct cpu_emitter *e, LLVMValueRef x, LLVMValueRef y,
                                bool is_signed) {
    LLVMOpcode opcode = is_signed ? LLVMSDiv : LLVMUDiv;
    if (llvm.IsAConstantInt(y) || (!cpu_is_vector(x) && !cpu_is_vector(y))) {
        return cpu_binary(e->b, opcode, x, y);
    }
    return width_of(x) == 64 ? divide_wide(e, opcode, x, y)
                             : divide_as_floats(e->b, x, y, is_signed);
}

static LLVMValueRef divide(struct cpu_emitter *e, enum ir_opcode opcode, LLVMValueRef x,
                           LLVMValueRef y) {
    struct cpu_builder *b = e->b;
    bool is_signed = opcode == IR_DIVIDE_SIGNED || opcode == IR_REMAINDER_SIGNED;
    LLVMValueRef zero = cpu_integer_like(x, 0);
    LLVMValueRef by_zero = equals(b, y, 0);
    LLVMValueRef by_minus_one = is_signed ? equals(b, y, -1) : cpu_bool(b, false);
    // Division by 0 or by -1 can trap, so 1 stands in for both. The remainder then needs no
    // correction.
    LLVMValueRef divisor =
        cpu_select(b, cpu_or(b, by_zero, by_minus_one), cpu_integer_like(y, 1), y);
    LLVMValueRef quotient = quotient_of(e, x, divisor, is_signed);
    if (opcode == IR_REMAINDER_SIGNED || opcode == IR_REMAINDER_UNSIGNED) {
        return cpu_subtract(b, x, cpu_multiply(b, quotient, divisor));
    }
    quotient = cpu_select(b, by_minus_one, cpu_subtract(b, zero, x), quotient);
    return cpu_select(b, by_zero, zero, quotient);
}

static LLVMValueRef count_zeros(struct cpu_builder *b, const char *name, LLVMValueRef value) {
    return cpu_intrinsic(b, name, CPU_TYPES(llvm.TypeOf(value)),
                         CPU_VALUES(value, cpu_bool(b, false)));
}

// ---- Floats

// The same value, at no cost, but LLVM cannot tell. Two of its rewrites are wrong for denormals: it
// drops a product with 1, which flushes them, and it makes a comparison and a choice into x86's
// minimum, which flushes what a choice keeps.
static LLVMValueRef opaque(struct cpu_builder *b, LLVMValueRef value) {
    return cpu_math(b, "llvm.arithmetic.fence", CPU_VALUES(value));
}

// The inner choice is one instruction on x86, unless it keeps denormals. The outer vanishes if `y`
// is a constant.
static LLVMValueRef extreme(struct cpu_builder *b, bool is_maximum, bool keeps_denormals,
                            LLVMValueRef x, LLVMValueRef y) {
    LLVMValueRef x_wins = cpu_compare_floats(b, is_maximum ? LLVMRealOGT : LLVMRealOLT,
                                             keeps_denormals ? opaque(b, x) : x, y);
    return cpu_select(b, cpu_compare_floats(b, LLVMRealUNO, y, y), x, cpu_select(b, x_wins, x, y));
}

LLVMValueRef cpu_float_extreme(struct cpu_builder *b, bool is_maximum, LLVMValueRef x,
                               LLVMValueRef y) {
    return extreme(b, is_maximum, true, x, y);
}

// Whether LLVM could treat the value as the 0 of a sum or the 1 of a product, and drop the
// operation.
static bool may_be_identity(const struct ir_value *value) {
    if (!ir_is_constant(value)) {
        return ir_defined_by(value, IR_SELECT) != NULL;
    }
    float size = fabsf(ir_bits_to_float(value->type, value->bits));
    return size == 0 || size == 1;
}

static bool must_be_opaque(const struct ir_instruction *at, int side) {
    if (at->opcode == IR_FLOAT_LESS || at->opcode == IR_FLOAT_LESS_EQUAL) {
        return ir_may_be_denormal(at->operands[side]);
    }
    return at->opcode >= IR_FLOAT_ADD && at->opcode <= IR_FLOAT_DIVIDE &&
           may_be_identity(at->operands[side]) && ir_may_be_denormal(at->operands[1 - side]);
}

static LLVMValueRef to_integer(struct cpu_builder *b, LLVMValueRef value, enum ir_type type,
                               bool is_signed) {
    int magnitude_bits = ir_types[type].bits - is_signed;
    LLVMValueRef limit = cpu_f32(b, ldexpf(1, magnitude_bits));
    LLVMValueRef lowest = cpu_f32(b, is_signed ? -ldexpf(1, magnitude_bits) : 0);
    LLVMValueRef result = cpu_cast(b, is_signed ? LLVMFPToSI : LLVMFPToUI,
                                   extreme(b, true, false, value, lowest), cpu_type_of(b, type));
    LLVMValueRef highest = cpu_integer_like(result, (int64_t)(ir_type_mask(type) >> is_signed));
    result = cpu_select(b, cpu_compare_floats(b, LLVMRealOGE, value, limit), highest, result);
    LLVMValueRef is_nan = cpu_compare_floats(b, LLVMRealUNO, value, value);
    return is_signed ? cpu_select(b, is_nan, cpu_integer_like(result, 0), result) : result;
}

LLVMValueRef cpu_to_float(struct cpu_builder *b, LLVMValueRef value, enum ir_type type) {
    if (type == IR_F32) {
        return value;
    }
    return type == IR_F16 ? cpu_half_to_float(b, value) : cpu_bfloat_to_float(b, value);
}

static LLVMValueRef convert_float(struct cpu_builder *b, LLVMValueRef value, enum ir_type from,
                                  enum ir_type to) {
    value = cpu_to_float(b, value, from);
    if (to == IR_F32) {
        return value;
    }
    return to == IR_F16 ? cpu_float_to_half(b, value) : cpu_float_to_bfloat(b, value);
}

// ---- By opcode

static LLVMValueRef spell_out(struct cpu_emitter *e, const struct ir_instruction *at,
                              LLVMValueRef x, LLVMValueRef y) {
    struct cpu_builder *b = e->b;
    switch (at->opcode) {
    case IR_MULTIPLY_HIGH_SIGNED:
    case IR_MULTIPLY_HIGH_UNSIGNED:
        return multiply_high(b, x, y, at->opcode == IR_MULTIPLY_HIGH_SIGNED);
    case IR_DIVIDE_SIGNED:
    case IR_DIVIDE_UNSIGNED:
    case IR_REMAINDER_SIGNED:
    case IR_REMAINDER_UNSIGNED:
        return divide(e, ir_simplest_opcode(&e->lanes, at), x, y);
    case IR_SHIFT_LEFT:
        return shift(b, LLVMShl, x, y);
    case IR_SHIFT_RIGHT_SIGNED:
        return shift(b, LLVMAShr, x, y);
    case IR_SHIFT_RIGHT_UNSIGNED:
        return shift(b, LLVMLShr, x, y);
    case IR_LEADING_ZEROS:
        return count_zeros(b, "llvm.ctlz", x);
    case IR_TRAILING_ZEROS:
        return count_zeros(b, "llvm.cttz", x);
    case IR_NOT:
        return cpu_not(b, x);
    case IR_NEGATE:
        return llvm.BuildFNeg(b->ir, x, "");
    case IR_FLOAT_MINIMUM:
    case IR_FLOAT_MAXIMUM:
        return extreme(b, at->opcode == IR_FLOAT_MAXIMUM, ir_may_be_denormal(at->results), x, y);
    case IR_FLOAT_CONVERT:
        return convert_float(b, x, at->operands[0]->type, at->results->type);
    case IR_FLOAT_TO_SIGNED:
    case IR_FLOAT_TO_UNSIGNED:
        return to_integer(b, x, at->results->type, at->opcode == IR_FLOAT_TO_SIGNED);
    case IR_ASSUME_INSIDE:
        return x;
    case IR_OFFSET:
        return cpu_add(b, x, cpu_i64(b, at->immediate.offset));
    case IR_INDEX:
        y = cpu_resize(b, y, b->i64, at->immediate.index.is_signed);
        return cpu_add(b, x, cpu_multiply(b, y, cpu_i64(b, at->immediate.index.stride)));
    default:
        cpu_fail(b, RULE_UNKNOWN_OPCODE, "the CPU device was given '%s'",
                 ir_opcodes[at->opcode].name);
        return x;
    }
}

LLVMValueRef cpu_emit_arithmetic(struct cpu_emitter *e, const struct ir_instruction *at,
                                 const LLVMValueRef *operands) {
    struct cpu_builder *b = e->b;
    const struct translation *translation = &translations[at->opcode];
    LLVMValueRef x = must_be_opaque(at, 0) ? opaque(b, operands[0]) : operands[0];
    LLVMValueRef y = must_be_opaque(at, 1) ? opaque(b, operands[1]) : operands[1];
    if (translation->binary) {
        return cpu_binary(b, translation->binary, x, y);
    }
    if (translation->cast) {
        return cpu_cast(b, translation->cast, x, cpu_type_of(b, at->results->type));
    }
    if (translation->integer_predicate) {
        return cpu_compare(b, translation->integer_predicate, x, y);
    }
    if (translation->float_predicate) {
        return cpu_compare_floats(b, translation->float_predicate, x, y);
    }
    if (translation->intrinsic) {
        return cpu_math(b, translation->intrinsic, operands, at->operand_count);
    }
    return at->opcode == IR_SELECT ? cpu_select(b, x, y, operands[2]) : spell_out(e, at, x, y);
}
