// Values that are one scalar or 32 lanes, and the operations that take either.
#include "cpu/jit/vector.h"

// ---- Types and constants

LLVMTypeRef cpu_lanes_of(const struct cpu_builder *b, LLVMTypeRef element) {
    return llvm.VectorType(element, b->lanes);
}

bool cpu_is_vector(LLVMValueRef value) {
    return llvm.GetTypeKind(llvm.TypeOf(value)) == LLVMVectorTypeKind;
}

static unsigned length_of(LLVMValueRef vector) {
    return llvm.GetVectorSize(llvm.TypeOf(vector));
}

LLVMTypeRef cpu_element_type(LLVMValueRef value) {
    return cpu_is_vector(value) ? llvm.GetElementType(llvm.TypeOf(value)) : llvm.TypeOf(value);
}

LLVMTypeRef cpu_shaped_like(LLVMValueRef value, LLVMTypeRef element) {
    return cpu_is_vector(value) ? llvm.VectorType(element, length_of(value)) : element;
}

LLVMValueRef cpu_bool(struct cpu_builder *b, bool value) {
    return llvm.ConstInt(b->i1, value, false);
}

LLVMValueRef cpu_i32(struct cpu_builder *b, int64_t value) {
    return llvm.ConstInt(b->i32, (uint32_t)value, false);
}

LLVMValueRef cpu_i64(struct cpu_builder *b, int64_t value) {
    return llvm.ConstInt(b->i64, value, true);
}

LLVMValueRef cpu_f32(struct cpu_builder *b, float value) {
    return llvm.ConstReal(b->f32, value);
}

static LLVMValueRef integer_of_type(LLVMTypeRef type, int64_t value) {
    uint64_t width_mask = UINT64_MAX >> (64 - llvm.GetIntTypeWidth(type));
    return llvm.ConstInt(type, (uint64_t)value & width_mask, false);
}

LLVMValueRef cpu_integer_like(LLVMValueRef model, int64_t value) {
    return integer_of_type(cpu_element_type(model), value);
}

LLVMValueRef cpu_constant_lanes(struct cpu_builder *b, LLVMTypeRef integer_type,
                                const int32_t *values) {
    LLVMValueRef lanes[CPU_MOST_LANES];
    for (uint32_t i = 0; i < b->lanes; i++) {
        lanes[i] = integer_of_type(integer_type, values[i]);
    }
    return llvm.ConstVector(lanes, b->lanes);
}

LLVMValueRef cpu_lane_indices(struct cpu_builder *b) {
    LLVMValueRef indices[CPU_MOST_LANES];
    for (uint32_t i = 0; i < b->lanes; i++) {
        indices[i] = cpu_i32(b, i);
    }
    return llvm.ConstVector(indices, b->lanes);
}

// ---- Across lanes

static LLVMValueRef repeat(struct cpu_builder *b, LLVMValueRef value, unsigned count) {
    if (cpu_is_vector(value)) {
        return value;
    }
    LLVMValueRef empty = llvm.GetPoison(llvm.VectorType(llvm.TypeOf(value), count));
    LLVMValueRef first = llvm.BuildInsertElement(b->ir, empty, value, cpu_i32(b, 0), "");
    return llvm.BuildShuffleVector(b->ir, first, empty,
                                   llvm.ConstNull(llvm.VectorType(b->i32, count)), "");
}

LLVMValueRef cpu_widen(struct cpu_builder *b, LLVMValueRef value) {
    return repeat(b, value, b->lanes);
}

// Gives all values the shape of the first vector among them, if there is one.
static void match_shapes(struct cpu_builder *b, LLVMValueRef *values, unsigned count) {
    unsigned length = 0;
    for (unsigned i = 0; i < count && !length; i++) {
        length = cpu_is_vector(values[i]) ? length_of(values[i]) : 0;
    }
    for (unsigned i = 0; i < count && length; i++) {
        values[i] = repeat(b, values[i], length);
    }
}

LLVMValueRef cpu_lane(struct cpu_builder *b, LLVMValueRef value, LLVMValueRef index) {
    return cpu_is_vector(value) ? llvm.BuildExtractElement(b->ir, value, index, "") : value;
}

LLVMValueRef cpu_shuffle(struct cpu_builder *b, LLVMValueRef first, LLVMValueRef second,
                         const int32_t *indices, unsigned count) {
    LLVMValueRef *picks = ARENA_ARRAY(b->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        picks[i] = indices[i] < 0 ? llvm.GetPoison(b->i32) : cpu_i32(b, indices[i]);
    }
    first = cpu_widen(b, first);
    second = second ? cpu_widen(b, second) : llvm.GetPoison(llvm.TypeOf(first));
    return llvm.BuildShuffleVector(b->ir, first, second, llvm.ConstVector(picks, count), "");
}

static const int32_t *run_of_indices(struct cpu_builder *b, unsigned first, unsigned count) {
    int32_t *indices = ARENA_ARRAY(b->arena, int32_t, count);
    for (unsigned i = 0; i < count; i++) {
        indices[i] = (int32_t)(first + i);
    }
    return indices;
}

static bool is_concatenation(LLVMValueRef value) {
    bool holds = llvm.IsAInstruction(value) &&
                 llvm.GetInstructionOpcode(value) == LLVMShuffleVector &&
                 length_of(value) == 2 * length_of(llvm.GetOperand(value, 0));
    for (unsigned i = 0; holds && i < length_of(value); i++) {
        holds = llvm.GetMaskValue(value, i) == (int)i;
    }
    return holds;
}

LLVMValueRef cpu_slice(struct cpu_builder *b, LLVMValueRef vector, unsigned first, unsigned count) {
    if (cpu_is_vector(vector) && length_of(vector) == count) {
        return vector;
    }
    // A slice of a concatenation is taken straight from the part that holds it.
    if (is_concatenation(vector) && first % count == 0 && 2 * count <= length_of(vector)) {
        unsigned half = length_of(vector) / 2;
        return cpu_slice(b, llvm.GetOperand(vector, first / half), first % half, count);
    }
    return cpu_shuffle(b, vector, NULL, run_of_indices(b, first, count), count);
}

LLVMValueRef cpu_concatenate(struct cpu_builder *b, const LLVMValueRef *parts, unsigned count) {
    if (count == 1) {
        return parts[0];
    }
    LLVMValueRef low = cpu_concatenate(b, parts, count / 2);
    LLVMValueRef high = cpu_concatenate(b, parts + count / 2, count / 2);
    unsigned length = 2 * length_of(low);
    return cpu_shuffle(b, low, high, run_of_indices(b, 0, length), length);
}

static LLVMValueRef packed(struct cpu_builder *b, LLVMValueRef mask) {
    return llvm.BuildBitCast(b->ir, mask, llvm.IntTypeInContext(b->context, length_of(mask)), "");
}

LLVMValueRef cpu_mask_to_bits(struct cpu_builder *b, LLVMValueRef mask) {
    if (!cpu_is_vector(mask)) {
        return cpu_select(b, mask, cpu_i32(b, UINT32_MAX >> (32 - MINIMUM(b->lanes, 32))),
                          cpu_i32(b, 0));
    }
    return cpu_resize(b, packed(b, mask), b->i32, false);
}

LLVMValueRef cpu_bits_to_mask(struct cpu_builder *b, LLVMValueRef bits) {
    return llvm.BuildBitCast(b->ir, bits, cpu_lanes_of(b, b->i1), "");
}

// Without mask registers, gathering the bits of several vectors costs more than combining them.
static LLVMValueRef fold_to_one_register(struct cpu_builder *b, LLVMOpcode opcode,
                                         LLVMValueRef mask) {
    while (!b->target.has_mask_registers && length_of(mask) > b->target.vector_lanes) {
        unsigned half = length_of(mask) / 2;
        mask = cpu_binary(b, opcode, cpu_slice(b, mask, 0, half), cpu_slice(b, mask, half, half));
    }
    return mask;
}

LLVMValueRef cpu_any(struct cpu_builder *b, LLVMValueRef mask) {
    if (!cpu_is_vector(mask)) {
        return mask;
    }
    LLVMValueRef bits = packed(b, fold_to_one_register(b, LLVMOr, mask));
    return cpu_compare(b, LLVMIntNE, bits, cpu_integer_like(bits, 0));
}

LLVMValueRef cpu_all(struct cpu_builder *b, LLVMValueRef mask) {
    if (!cpu_is_vector(mask)) {
        return mask;
    }
    LLVMValueRef bits = packed(b, fold_to_one_register(b, LLVMAnd, mask));
    return cpu_compare(b, LLVMIntEQ, bits, cpu_integer_like(bits, -1));
}

// ---- Lane by lane

LLVMValueRef cpu_binary(struct cpu_builder *b, LLVMOpcode opcode, LLVMValueRef x, LLVMValueRef y) {
    LLVMValueRef operands[] = {x, y};
    match_shapes(b, operands, 2);
    return llvm.BuildBinOp(b->ir, opcode, operands[0], operands[1], "");
}

static bool is_integer(LLVMValueRef value) {
    return llvm.GetTypeKind(cpu_element_type(value)) == LLVMIntegerTypeKind;
}

LLVMValueRef cpu_add(struct cpu_builder *b, LLVMValueRef x, LLVMValueRef y) {
    return cpu_binary(b, is_integer(x) ? LLVMAdd : LLVMFAdd, x, y);
}

LLVMValueRef cpu_subtract(struct cpu_builder *b, LLVMValueRef x, LLVMValueRef y) {
    return cpu_binary(b, is_integer(x) ? LLVMSub : LLVMFSub, x, y);
}

LLVMValueRef cpu_multiply(struct cpu_builder *b, LLVMValueRef x, LLVMValueRef y) {
    return cpu_binary(b, is_integer(x) ? LLVMMul : LLVMFMul, x, y);
}

LLVMValueRef cpu_and(struct cpu_builder *b, LLVMValueRef x, LLVMValueRef y) {
    // Masks are often known to be full, and later code takes shorter paths if they stay so.
    LLVMValueRef full = cpu_bool(b, true);
    if (x == full || y == full) {
        return x == full ? y : x;
    }
    return cpu_binary(b, LLVMAnd, x, y);
}

LLVMValueRef cpu_or(struct cpu_builder *b, LLVMValueRef x, LLVMValueRef y) {
    LLVMValueRef empty = cpu_bool(b, false);
    if (x == empty || y == empty) {
        return x == empty ? y : x;
    }
    return cpu_binary(b, LLVMOr, x, y);
}

LLVMValueRef cpu_not(struct cpu_builder *b, LLVMValueRef x) {
    return cpu_binary(b, LLVMXor, x, llvm.ConstAllOnes(llvm.TypeOf(x)));
}

LLVMValueRef cpu_compare(struct cpu_builder *b, LLVMIntPredicate predicate, LLVMValueRef x,
                         LLVMValueRef y) {
    LLVMValueRef operands[] = {x, y};
    match_shapes(b, operands, 2);
    return llvm.BuildICmp(b->ir, predicate, operands[0], operands[1], "");
}

LLVMValueRef cpu_compare_floats(struct cpu_builder *b, LLVMRealPredicate predicate, LLVMValueRef x,
                                LLVMValueRef y) {
    LLVMValueRef operands[] = {x, y};
    match_shapes(b, operands, 2);
    return llvm.BuildFCmp(b->ir, predicate, operands[0], operands[1], "");
}

LLVMValueRef cpu_select(struct cpu_builder *b, LLVMValueRef condition, LLVMValueRef if_true,
                        LLVMValueRef if_false) {
    LLVMValueRef operands[] = {if_true, if_false, condition};
    match_shapes(b, operands, cpu_is_vector(condition) ? 3 : 2);
    if (llvm.IsAConstantInt(condition)) {
        return operands[llvm.IsNull(condition)];
    }
    return llvm.BuildSelect(b->ir, condition, operands[0], operands[1], "");
}

LLVMValueRef cpu_math(struct cpu_builder *b, const char *name, const LLVMValueRef *operands,
                      unsigned count) {
    LLVMValueRef *matched = arena_copy(b->arena, operands, count * sizeof *operands);
    match_shapes(b, matched, count);
    return cpu_intrinsic(b, name, CPU_TYPES(llvm.TypeOf(matched[0])), matched, count);
}

LLVMValueRef cpu_fma(struct cpu_builder *b, LLVMValueRef x, LLVMValueRef y, LLVMValueRef addend) {
    return cpu_math(b, "llvm.fma", CPU_VALUES(x, y, addend));
}

LLVMValueRef cpu_cast(struct cpu_builder *b, LLVMOpcode opcode, LLVMValueRef value,
                      LLVMTypeRef element) {
    return llvm.BuildCast(b->ir, opcode, value, cpu_shaped_like(value, element), "");
}

LLVMValueRef cpu_resize(struct cpu_builder *b, LLVMValueRef value, LLVMTypeRef element,
                        bool is_signed) {
    unsigned from = llvm.GetIntTypeWidth(cpu_element_type(value));
    unsigned to = llvm.GetIntTypeWidth(element);
    if (from == to) {
        return value;
    }
    LLVMOpcode extend = is_signed ? LLVMSExt : LLVMZExt;
    return cpu_cast(b, to < from ? LLVMTrunc : extend, value, element);
}
