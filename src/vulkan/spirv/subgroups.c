// SIMD-group and quad functions. Values travel as 32-bit words, which every device can exchange.

#include "vulkan/spirv/kernels/passes.h"
#include "vulkan/spirv/matrices.h"
#include "vulkan/spirv/stages/stages.h"
#include "vulkan/spirv/values/values.h"
#include <math.h>

// OpGroupNonUniformShuffle, or OpGroupNonUniformQuadBroadcast from a constant lane.
static spirv_id exchange(struct spirv_writer *writer, SpvOp opcode, enum ir_type type,
                         spirv_id value, spirv_id lane) {
    bool is_shuffle = opcode == SpvOpGroupNonUniformShuffle;
    spirv_capability(
        writer, is_shuffle ? SpvCapabilityGroupNonUniformShuffle : SpvCapabilityGroupNonUniformQuad,
        NULL);
    spirv_id scope = spirv_uint(writer, SpvScopeSubgroup);
    spirv_id words[2];
    uint32_t count = spirv_to_words(writer, type, value, words);
    for (uint32_t i = 0; i < count; i++) {
        words[i] = spirv_instruction(writer, opcode, spirv_type(writer, IR_I32),
                                     OPERANDS(scope, words[i], lane));
    }
    return spirv_from_words(writer, type, words);
}

static spirv_id ballot(struct spirv_writer *writer, spirv_id condition) {
    spirv_capability(writer, SpvCapabilityGroupNonUniformBallot, NULL);
    spirv_id type = spirv_vector_type(writer, spirv_type(writer, IR_I32), 4);
    return spirv_instruction(writer, SpvOpGroupNonUniformBallot, type,
                             OPERANDS(spirv_uint(writer, SpvScopeSubgroup), condition));
}

// A quad can broadcast only from a lane that all its threads agree on, so all four are broadcast
// and one is selected.
static spirv_id shuffle_quad(struct spirv_emitter *emitter, const struct ir_instruction *shuffle) {
    struct spirv_writer *writer = &emitter->writer;
    enum ir_type type = shuffle->results->type;
    spirv_id value = spirv_operand(emitter, shuffle, 0);
    const struct ir_value *lane = shuffle->operands[1];
    spirv_id result = exchange(writer, SpvOpGroupNonUniformQuadBroadcast, type, value,
                               spirv_uint(writer, ir_is_constant(lane) ? lane->bits % 4 : 0));
    for (uint32_t i = 1; i < 4 && !ir_is_constant(lane); i++) {
        spirv_id offered =
            exchange(writer, SpvOpGroupNonUniformQuadBroadcast, type, value, spirv_uint(writer, i));
        spirv_id wanted = spirv_with_uint(writer, SpvOpBitwiseAnd, spirv_value(emitter, lane), 3);
        result = spirv_select(writer, type, spirv_with_uint(writer, SpvOpIEqual, wanted, i),
                              offered, result);
    }
    return result;
}

static spirv_id identity_of(struct spirv_writer *writer, enum ir_operation operation,
                            enum ir_type type) {
    uint64_t ones = ir_type_mask(type);
    bool is_float = type == IR_F32;
    switch (operation) {
    case IR_OPERATION_MULTIPLY:
        return is_float ? spirv_float(writer, 1) : spirv_constant(writer, type, 1);
    case IR_OPERATION_MINIMUM_SIGNED:
        return is_float ? spirv_float(writer, INFINITY) : spirv_constant(writer, type, ones >> 1);
    case IR_OPERATION_MAXIMUM_SIGNED:
        return is_float ? spirv_float(writer, -INFINITY)
                        : spirv_constant(writer, type, ~(ones >> 1));
    case IR_OPERATION_MINIMUM_UNSIGNED:
    case IR_OPERATION_AND:
        return spirv_constant(writer, type, ones);
    default:
        return spirv_constant(writer, type, 0);
    }
}

// For quads, and for the types that Vulkan may have no reduction for: one lane at a time.
static spirv_id reduce_by_lanes(struct spirv_emitter *emitter,
                                const struct ir_instruction *instruction) {
    struct spirv_writer *writer = &emitter->writer;
    enum ir_type type = instruction->results->type;
    enum ir_operation operation = instruction->immediate.group.operation;
    uint32_t width = instruction->immediate.group.width;
    spirv_id active = ballot(writer, spirv_constant(writer, IR_BOOL, true));
    spirv_id own = spirv_read_builtin(emitter, SpvBuiltInSubgroupLocalInvocationId, 0);
    spirv_id first = spirv_with_uint(writer, SpvOpBitwiseAnd, own, ~(width - 1));
    spirv_id total = identity_of(writer, operation, type);
    for (uint32_t i = 0; i < width; i++) {
        spirv_id lane = spirv_with_uint(writer, SpvOpIAdd, first, i);
        spirv_id counts = spirv_instruction(
            writer, SpvOpGroupNonUniformBallotBitExtract, spirv_type(writer, IR_BOOL),
            OPERANDS(spirv_uint(writer, SpvScopeSubgroup), active, lane));
        if (instruction->opcode != IR_SIMD_REDUCE) {
            SpvOp comparison = instruction->opcode == IR_SIMD_SCAN_INCLUSIVE ? SpvOpULessThanEqual
                                                                             : SpvOpULessThan;
            counts = spirv_binary(writer, SpvOpLogicalAnd, IR_BOOL, counts,
                                  spirv_binary(writer, comparison, IR_BOOL, lane, own));
        }
        spirv_id value = exchange(
            writer, width == 4 ? SpvOpGroupNonUniformQuadBroadcast : SpvOpGroupNonUniformShuffle,
            type, spirv_operand(emitter, instruction, 0), spirv_uint(writer, i));
        total = spirv_select(writer, type, counts,
                             spirv_combine(emitter, operation, type, total, value), total);
    }
    return total;
}

static spirv_id reduce(struct spirv_emitter *emitter, const struct ir_instruction *instruction) {
    // For integers, and for floats.
    static const SpvOp opcodes[][2] = {
        [IR_OPERATION_ADD] = {SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformFAdd},
        [IR_OPERATION_MINIMUM_SIGNED] = {SpvOpGroupNonUniformSMin, SpvOpGroupNonUniformFMin},
        [IR_OPERATION_MINIMUM_UNSIGNED] = {SpvOpGroupNonUniformUMin, SpvOpGroupNonUniformFMin},
        [IR_OPERATION_MAXIMUM_SIGNED] = {SpvOpGroupNonUniformSMax, SpvOpGroupNonUniformFMax},
        [IR_OPERATION_MAXIMUM_UNSIGNED] = {SpvOpGroupNonUniformUMax, SpvOpGroupNonUniformFMax},
        [IR_OPERATION_AND] = {SpvOpGroupNonUniformBitwiseAnd},
        [IR_OPERATION_OR] = {SpvOpGroupNonUniformBitwiseOr},
        [IR_OPERATION_XOR] = {SpvOpGroupNonUniformBitwiseXor},
        [IR_OPERATION_MULTIPLY] = {SpvOpGroupNonUniformIMul, SpvOpGroupNonUniformFMul},
    };
    struct spirv_writer *writer = &emitter->writer;
    enum ir_type type = instruction->results->type;
    enum ir_operation operation = instruction->immediate.group.operation;
    if (instruction->immediate.group.width == 4 || type == IR_I64 || type == IR_BOOL) {
        return reduce_by_lanes(emitter, instruction);
    }
    enum ir_type wide = type == IR_F32 ? IR_F32 : IR_I32;
    spirv_id value = spirv_operand(emitter, instruction, 0);
    if (type != wide) {
        bool is_signed =
            operation == IR_OPERATION_MINIMUM_SIGNED || operation == IR_OPERATION_MAXIMUM_SIGNED;
        value = spirv_unary(writer, is_signed ? SpvOpSConvert : SpvOpUConvert, wide, value);
    }
    SpvGroupOperation extent = instruction->opcode == IR_SIMD_REDUCE ? SpvGroupOperationReduce
                               : instruction->opcode == IR_SIMD_SCAN_INCLUSIVE
                                   ? SpvGroupOperationInclusiveScan
                                   : SpvGroupOperationExclusiveScan;
    spirv_capability(writer, SpvCapabilityGroupNonUniformArithmetic, NULL);
    spirv_id result =
        spirv_instruction(writer, opcodes[operation][type == IR_F32], spirv_type(writer, wide),
                          OPERANDS(spirv_uint(writer, SpvScopeSubgroup), extent, value));
    return spirv_resize(writer, type, wide, result);
}

// A tile of products uses each of its matrices many times, and a driver is slow to find that out.
// The same lanes run all of a block, so within one each shuffle is emitted only once.
static spirv_id shuffle_element(struct spirv_emitter *emitter, enum ir_type type, spirv_id value,
                                uint32_t own_bits, uint32_t other_bits) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id *lane =
        spirv_remember(writer, OPERANDS(SpvOpBitwiseOr, writer->label, own_bits, other_bits));
    if (!*lane) {
        spirv_id own = spirv_read_builtin(emitter, SpvBuiltInSubgroupLocalInvocationId, 0);
        own = spirv_with_uint(writer, SpvOpBitwiseAnd, own, own_bits);
        *lane =
            spirv_device_lane(emitter, spirv_with_uint(writer, SpvOpBitwiseOr, own, other_bits));
    }
    spirv_id *shuffled =
        spirv_remember(writer, OPERANDS(SpvOpGroupNonUniformShuffle, value, *lane));
    if (!*shuffled) {
        *shuffled = exchange(writer, SpvOpGroupNonUniformShuffle, type, value, *lane);
    }
    return *shuffled;
}

// A lane's two elements of the right factor as one word, if they were halves. Otherwise zero.
static spirv_id pack_right_factor(struct spirv_emitter *emitter,
                                  const struct ir_instruction *product) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id halves[2];
    for (uint32_t i = 0; i < 2; i++) {
        const struct ir_value *half = spirv_widened_half(product->operands[2 + i]);
        if (!half) {
            return 0;
        }
        halves[i] = spirv_value(emitter, half);
    }
    spirv_id *word =
        spirv_remember(writer, OPERANDS(SpvOpBitcast, writer->label, halves[0], halves[1]));
    if (!*word) {
        *word = spirv_unary(writer, SpvOpBitcast, IR_I32,
                            spirv_compose(writer, spirv_type(writer, IR_F16), halves, 2));
    }
    return *word;
}

static spirv_id widen_from_word(struct spirv_writer *writer, spirv_id word, uint32_t index) {
    spirv_id *number = spirv_remember(writer, OPERANDS(SpvOpFConvert, word, index));
    if (!*number) {
        spirv_id half = spirv_type(writer, IR_F16);
        spirv_id pair = spirv_instruction(writer, SpvOpBitcast, spirv_vector_type(writer, half, 2),
                                          OPERANDS(word));
        *number =
            spirv_unary(writer, SpvOpFConvert, IR_F32, spirv_extract(writer, half, pair, 2, index));
    }
    return *number;
}

// Some bits of a lane's number give its row, and the others its pair of columns.
static void multiply_matrices(struct spirv_emitter *emitter,
                              const struct ir_instruction *instruction, spirv_id *sums) {
    const uint32_t row = ir_matrix_lane(7, 0);
    const uint32_t columns = ir_matrix_lane(0, 7);
    sums[0] = spirv_operand(emitter, instruction, 4);
    sums[1] = spirv_operand(emitter, instruction, 5);
    spirv_id word = pack_right_factor(emitter, instruction);
    for (uint32_t k = 0; k < 8; k++) {
        spirv_id a = shuffle_element(emitter, IR_F32, spirv_operand(emitter, instruction, k % 2),
                                     row, ir_matrix_lane(0, k));
        for (uint32_t i = 0; i < 2; i++) {
            spirv_id b = word ? word : spirv_operand(emitter, instruction, 2 + i);
            b = shuffle_element(emitter, word ? IR_I32 : IR_F32, b, columns, ir_matrix_lane(k, 0));
            b = word ? widen_from_word(&emitter->writer, b, i) : b;
            sums[i] = spirv_multiply_add(emitter, a, b, sums[i]);
        }
    }
}

void spirv_emit_subgroup(struct spirv_emitter *emitter, const struct ir_instruction *instruction) {
    struct spirv_writer *writer = &emitter->writer;
    enum ir_opcode opcode = instruction->opcode;
    bool is_reduction = opcode >= IR_SIMD_REDUCE && opcode <= IR_SIMD_SCAN_EXCLUSIVE;
    bool is_quad =
        opcode == IR_QUAD_SHUFFLE || (is_reduction && instruction->immediate.group.width == 4);
    spirv_require(emitter, is_quad ? SPIRV_FEATURE_QUADS : SPIRV_FEATURE_SUBGROUPS);
    spirv_id value = spirv_operand(emitter, instruction, 0);
    spirv_id results[2];
    if (is_reduction) {
        results[0] = reduce(emitter, instruction);
    } else if (opcode == IR_QUAD_SHUFFLE) {
        results[0] = shuffle_quad(emitter, instruction);
    } else if (opcode == IR_SIMD_SHUFFLE) {
        spirv_id lane =
            spirv_with_uint(writer, SpvOpBitwiseAnd, spirv_operand(emitter, instruction, 1), 31);
        results[0] = exchange(writer, SpvOpGroupNonUniformShuffle, instruction->results->type,
                              value, spirv_device_lane(emitter, lane));
    } else if (opcode == IR_SIMD_BALLOT) {
        results[0] = spirv_metal_ballot(emitter, spirv_extract(writer, spirv_type(writer, IR_I32),
                                                               ballot(writer, value), 4, 0));
    } else if (spirv_is_tile_product(instruction)) {
        spirv_emit_tile_product(emitter, instruction);
        return;
    } else {
        multiply_matrices(emitter, instruction, results);
    }
    spirv_set_results(emitter, instruction, results);
}
