// Conversions between float and the two 16-bit formats. They give the same bits on every
// instruction set, and never call a run-time library.
#include "cpu/jit/vector.h"

enum {
    FLOAT_INFINITY = 0x7f800000,
    HALF_INFINITY = 0x7c00,
    HALF_SMALLEST_NORMAL = 0x400,
    HALF_EXTRA_BITS = 13, // How many more bits of fraction a float has.
};

static LLVMValueRef bits_of(struct cpu_builder *b, LLVMValueRef value) {
    return cpu_cast(b, LLVMBitCast, value, b->i32);
}

static LLVMValueRef float_of(struct cpu_builder *b, LLVMValueRef bits) {
    return cpu_cast(b, LLVMBitCast, bits, b->f32);
}

static LLVMValueRef with_constant(struct cpu_builder *b, LLVMOpcode opcode, LLVMValueRef bits,
                                  int64_t constant) {
    return cpu_binary(b, opcode, bits, cpu_i32(b, constant));
}

static LLVMValueRef at_least(struct cpu_builder *b, LLVMValueRef bits, int64_t constant) {
    return cpu_compare(b, LLVMIntSGE, bits, cpu_i32(b, constant));
}

// Drops the low `count` bits, rounding to nearest even.
static LLVMValueRef round_off(struct cpu_builder *b, LLVMValueRef bits, int count) {
    LLVMValueRef odd = with_constant(b, LLVMAnd, with_constant(b, LLVMLShr, bits, count), 1);
    LLVMValueRef bias = with_constant(b, LLVMAdd, odd, (1 << (count - 1)) - 1);
    return with_constant(b, LLVMLShr, cpu_add(b, bits, bias), count);
}

// Converts one register at a time, or LLVM would pack the halves together only to unpack them
// again.
static LLVMValueRef convert_by_registers(struct cpu_builder *b, LLVMOpcode opcode,
                                         LLVMValueRef value, LLVMTypeRef element) {
    unsigned width = b->target.vector_lanes;
    unsigned count = cpu_is_vector(value) ? llvm.GetVectorSize(llvm.TypeOf(value)) / width : 0;
    LLVMValueRef *parts = ARENA_ARRAY(b->arena, LLVMValueRef, count + 1);
    for (unsigned i = 0; i < MAXIMUM(count, 1); i++) {
        LLVMValueRef part = count ? cpu_slice(b, value, i * width, width) : value;
        LLVMTypeRef half = llvm.HalfTypeInContext(b->context);
        part = opcode == LLVMFPExt ? cpu_cast(b, LLVMBitCast, part, half)
                                   : cpu_cast(b, LLVMFPTrunc, part, half);
        parts[i] = cpu_cast(b, opcode == LLVMFPExt ? LLVMFPExt : LLVMBitCast, part, element);
    }
    return cpu_concatenate(b, parts, MAXIMUM(count, 1));
}

LLVMValueRef cpu_half_to_float(struct cpu_builder *b, LLVMValueRef bits) {
    if (b->target.converts_halves) {
        return convert_by_registers(b, LLVMFPExt, bits, b->f32);
    }
    LLVMValueRef wide = cpu_resize(b, bits, b->i32, false);
    LLVMValueRef magnitude = with_constant(b, LLVMAnd, wide, 0x7fff);
    LLVMValueRef shifted = with_constant(b, LLVMShl, magnitude, HALF_EXTRA_BITS);
    LLVMValueRef denormal =
        cpu_multiply(b, cpu_cast(b, LLVMSIToFP, magnitude, b->f32), cpu_f32(b, 0x1p-24F));
    LLVMValueRef finite =
        cpu_select(b, at_least(b, magnitude, HALF_SMALLEST_NORMAL),
                   with_constant(b, LLVMAdd, shifted, 112 << 23), bits_of(b, denormal));
    LLVMValueRef special = with_constant(b, LLVMOr, shifted, FLOAT_INFINITY);
    LLVMValueRef sign = with_constant(b, LLVMShl, with_constant(b, LLVMAnd, wide, 0x8000), 16);
    LLVMValueRef result = cpu_select(b, at_least(b, magnitude, HALF_INFINITY), special, finite);
    return float_of(b, cpu_or(b, result, sign));
}

static LLVMValueRef float_to_half_by_integers(struct cpu_builder *b, LLVMValueRef value) {
    enum {
        SMALLEST_NORMAL = 113 << 23,
        TOO_LARGE = 143 << 23,
        ONE_HALF = 126 << 23
    };
    LLVMValueRef bits = bits_of(b, value);
    LLVMValueRef magnitude = with_constant(b, LLVMAnd, bits, INT32_MAX);
    // Adding 0.5 leaves a subnormal's fraction, rounded, in the low bits.
    LLVMValueRef sum = cpu_add(b, float_of(b, magnitude), cpu_f32(b, 0.5F));
    LLVMValueRef result = with_constant(b, LLVMSub, bits_of(b, sum), ONE_HALF);
    LLVMValueRef normal =
        round_off(b, with_constant(b, LLVMSub, magnitude, 112 << 23), HALF_EXTRA_BITS);
    result = cpu_select(b, at_least(b, magnitude, SMALLEST_NORMAL), normal, result);
    result = cpu_select(b, at_least(b, magnitude, TOO_LARGE), cpu_i32(b, HALF_INFINITY), result);
    result = cpu_select(b, at_least(b, magnitude, FLOAT_INFINITY + 1), cpu_i32(b, 0x7e00), result);
    LLVMValueRef sign = with_constant(b, LLVMAnd, with_constant(b, LLVMLShr, bits, 16), 0x8000);
    return cpu_resize(b, cpu_or(b, result, sign), b->i16, false);
}

LLVMValueRef cpu_float_to_half(struct cpu_builder *b, LLVMValueRef value) {
    if (!b->target.converts_halves) {
        return float_to_half_by_integers(b, value);
    }
    return convert_by_registers(b, LLVMFPTrunc, value, b->i16);
}

LLVMValueRef cpu_bfloat_to_float(struct cpu_builder *b, LLVMValueRef bits) {
    return float_of(b, with_constant(b, LLVMShl, cpu_resize(b, bits, b->i32, false), 16));
}

LLVMValueRef cpu_float_to_bfloat(struct cpu_builder *b, LLVMValueRef value) {
    LLVMValueRef is_nan = cpu_compare_floats(b, LLVMRealUNO, value, value);
    LLVMValueRef rounded = round_off(b, bits_of(b, value), 16);
    return cpu_resize(b, cpu_select(b, is_nan, cpu_i32(b, 0x7fc0), rounded), b->i16, false);
}
