// Derivatives, and SIMD-group and quad functions. Each combines lanes in one
// fixed order, so that floats round alike on every instruction set.
#include "cpu/codegen/emitter.h"

#include "ir/arithmetic.h"
#include "ir/interface/matrix_layout.h"

enum {
    QUAD = 4,
};

// Each lane takes the value of lane (its own number & keep) ^ flip.
static LLVMValueRef exchange(struct cpu_builder *b, LLVMValueRef value, int keep, int flip) {
    int32_t sources[CPU_MOST_LANES];
    for (int lane = 0; lane < CPU_MOST_LANES; lane++) {
        sources[lane] = (lane & keep) ^ flip;
    }
    return cpu_shuffle(b, value, NULL, sources, b->lanes);
}

static LLVMValueRef derivative(struct cpu_builder *b, LLVMValueRef value, int axis_bit) {
    return cpu_subtract(b, exchange(b, value, ~axis_bit, axis_bit),
                        exchange(b, value, ~axis_bit, 0));
}

// ---- Shuffles

static LLVMValueRef permute_words(struct cpu_emitter *e, LLVMValueRef words, LLVMValueRef sources) {
    struct cpu_builder *b = e->b;
    if (!b->target.has_wide_shuffles) {
        LLVMValueRef table = cpu_scratch_values(e, 0);
        cpu_store(b, words, table);
        LLVMValueRef offsets = cpu_multiply(b, sources, cpu_i32(b, sizeof(int32_t)));
        return cpu_gather(b, b->i32, cpu_offset(b, table, offsets), cpu_bool(b, true));
    }
    enum {
        HALF = IR_LANE_COUNT / 2
    };
    LLVMValueRef halves[2];
    for (int i = 0; i < 2; i++) {
        halves[i] = cpu_intrinsic(b, "llvm.x86.avx512.vpermi2var.d.512", NULL, 0,
                                  CPU_VALUES(cpu_slice(b, words, 0, HALF),
                                             cpu_slice(b, sources, i * HALF, HALF),
                                             cpu_slice(b, words, HALF, HALF)));
    }
    return cpu_concatenate(b, halves, 2);
}

static LLVMValueRef permute_by_constants(struct cpu_builder *b, LLVMValueRef value,
                                         LLVMValueRef sources) {
    int32_t indices[IR_LANE_COUNT];
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        indices[lane] = (int32_t)llvm.ConstIntGetZExtValue(llvm.GetAggregateElement(sources, lane));
    }
    return cpu_shuffle(b, value, NULL, indices, IR_LANE_COUNT);
}

// Each lane takes the value of the lane that `sources` names, which must be below 32.
static LLVMValueRef permute(struct cpu_emitter *e, LLVMValueRef value, LLVMValueRef sources) {
    struct cpu_builder *b = e->b;
    LLVMTypeRef type = cpu_element_type(value);
    if (!cpu_is_vector(value) || !cpu_is_vector(sources)) {
        return cpu_lane(b, value, sources);
    }
    if (llvm.IsConstant(sources)) {
        return permute_by_constants(b, value, sources);
    }
    if (type == b->f32) {
        LLVMValueRef words = permute_words(e, cpu_cast(b, LLVMBitCast, value, b->i32), sources);
        return cpu_cast(b, LLVMBitCast, words, type);
    }
    LLVMValueRef low = permute_words(e, cpu_resize(b, value, b->i32, false), sources);
    low = cpu_resize(b, low, type, false);
    if (type != b->i64) {
        return low;
    }
    LLVMValueRef high = permute(
        e, cpu_resize(b, cpu_binary(b, LLVMLShr, value, cpu_i64(b, 32)), b->i32, false), sources);
    return cpu_or(b, low, cpu_binary(b, LLVMShl, cpu_resize(b, high, type, false), cpu_i64(b, 32)));
}

static LLVMValueRef shuffle(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    int width = at->opcode == IR_QUAD_SHUFFLE ? QUAD : IR_LANE_COUNT;
    LLVMValueRef sources = cpu_and(b, cpu_operand(e, at, 1), cpu_i32(b, width - 1));
    if (width == QUAD) {
        sources = cpu_or(b, sources, cpu_and(b, cpu_lane_indices(b), cpu_i32(b, -QUAD)));
    }
    if (at->immediate.bits == IR_SHUFFLE_OF_MATRIX) {
        return permute(e, cpu_operand(e, at, 0), sources);
    }
    // What an inactive lane holds depends on the engine, so reading from one gives zero.
    LLVMValueRef zero = llvm.ConstNull(cpu_type_of(b, at->results->type));
    return permute(e, cpu_select(b, e->mask, cpu_operand(e, at, 0), zero), sources);
}

// ---- Reductions and scans

LLVMValueRef cpu_combine(struct cpu_builder *b, enum ir_operation operation, LLVMValueRef x,
                         LLVMValueRef y) {
    bool is_float = cpu_element_type(x) == b->f32;
    switch (operation) {
    case IR_OPERATION_ADD:
        return cpu_add(b, x, y);
    case IR_OPERATION_SUBTRACT:
        return cpu_subtract(b, x, y);
    case IR_OPERATION_MULTIPLY:
        return cpu_multiply(b, x, y);
    case IR_OPERATION_MINIMUM_SIGNED:
        return is_float ? cpu_float_extreme(b, false, x, y)
                        : cpu_math(b, "llvm.smin", CPU_VALUES(x, y));
    case IR_OPERATION_MAXIMUM_SIGNED:
        return is_float ? cpu_float_extreme(b, true, x, y)
                        : cpu_math(b, "llvm.smax", CPU_VALUES(x, y));
    case IR_OPERATION_MINIMUM_UNSIGNED:
        return cpu_math(b, "llvm.umin", CPU_VALUES(x, y));
    case IR_OPERATION_MAXIMUM_UNSIGNED:
        return cpu_math(b, "llvm.umax", CPU_VALUES(x, y));
    case IR_OPERATION_AND:
        return cpu_and(b, x, y);
    case IR_OPERATION_OR:
        return cpu_or(b, x, y);
    default:
        return cpu_binary(b, LLVMXor, x, y);
    }
}

static LLVMValueRef reduce(struct cpu_builder *b, enum ir_operation operation, LLVMValueRef value,
                           unsigned width) {
    if (width == QUAD) {
        LLVMValueRef pairs =
            cpu_combine(b, operation, exchange(b, value, ~2, 0), exchange(b, value, ~2, 2));
        return cpu_combine(b, operation, exchange(b, pairs, ~1, 0), exchange(b, pairs, ~1, 1));
    }
    for (unsigned half = IR_LANE_COUNT / 2; half > 0; half /= 2) {
        value = cpu_combine(b, operation, cpu_slice(b, value, 0, half),
                            cpu_slice(b, value, half, half));
    }
    return cpu_lane(b, value, cpu_i32(b, 0));
}

// Moves values `distance` lanes up within each `width`, and fills the gap.
static LLVMValueRef shift_up(struct cpu_builder *b, LLVMValueRef value, LLVMValueRef fill,
                             int distance, int width) {
    int32_t sources[IR_LANE_COUNT];
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        sources[lane] = lane % width >= distance ? lane - distance : IR_LANE_COUNT + lane;
    }
    return cpu_shuffle(b, value, fill, sources, IR_LANE_COUNT);
}

static LLVMValueRef reduce_or_scan(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    enum ir_operation operation = at->immediate.group.operation;
    int width = (int)at->immediate.group.width;
    LLVMValueRef identity =
        cpu_constant(b, at->results->type, ir_identity_of(operation, at->results->type));
    LLVMValueRef value = cpu_widen(b, cpu_select(b, e->mask, cpu_operand(e, at, 0), identity));
    if (at->opcode == IR_SIMD_REDUCE) {
        return reduce(b, operation, value, width);
    }
    for (int distance = 1; distance < width; distance *= 2) {
        value = cpu_combine(b, operation, shift_up(b, value, identity, distance, width), value);
    }
    if (at->opcode == IR_SIMD_SCAN_INCLUSIVE) {
        return value;
    }
    value = shift_up(b, value, identity, 1, width);
    // An empty sum is a positive zero.
    bool is_float_sum = at->results->type == IR_F32 && operation == IR_OPERATION_ADD;
    return is_float_sum ? cpu_add(b, value, cpu_f32(b, 0)) : value;
}

void cpu_emit_cross_lane(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    LLVMValueRef value = cpu_operand(e, at, 0);
    switch (at->opcode) {
    case IR_DERIVATIVE_X:
    case IR_DERIVATIVE_Y:
        cpu_define(e, at->results, derivative(b, value, at->opcode == IR_DERIVATIVE_X ? 1 : 2));
        break;
    case IR_SIMD_SHUFFLE:
    case IR_QUAD_SHUFFLE:
        cpu_define(e, at->results, shuffle(e, at));
        break;
    case IR_SIMD_BALLOT:
        cpu_define(e, at->results, cpu_mask_to_bits(b, cpu_and(b, e->mask, value)));
        break;
    case IR_MATRIX_MULTIPLY_ADD:
        cpu_emit_matrix_product(e, at);
        break;
    default:
        cpu_define(e, at->results, reduce_or_scan(e, at));
    }
}
