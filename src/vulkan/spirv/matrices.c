// Tile products (kernels/passes.h) on VK_KHR_cooperative_matrix, and the order of lanes that they
// need. The headers that Pewter builds with may be older than that extension.

#include "vulkan/spirv/matrices.h"
#include "ir/fold.h"
#include "vulkan/spirv/kernels/passes.h"
#include "vulkan/spirv/stages/stages.h"
#include "vulkan/spirv/workarounds.h"

static const SpvCapability cooperative_matrix_capability = 6022;
static const SpvOp cooperative_matrix_type = 4456;
static const SpvOp cooperative_matrix_multiply_add = 4459;

// In the order of SPIR-V's uses of a matrix, and of a product's operands.
static const struct {
    enum ir_type type;
    uint32_t rows;
} matrices[] = {{IR_F16, 16}, {IR_F16, 8}, {IR_F32, 16}};

enum {
    LEFT,
    RIGHT,
    SUMS,
    TILE_SIZE = 8,
};

void spirv_plan_matrices(struct spirv_emitter *emitter) {
    emitter->has_tile_products = spirv_has_tile_products(emitter->shader);
    if (emitter->has_tile_products) {
        struct spirv_writer *writer = &emitter->writer;
        spirv_capability(writer, cooperative_matrix_capability, "SPV_KHR_cooperative_matrix");
        spirv_capability(writer, SpvCapabilityVulkanMemoryModel, NULL);
        spirv_capability(writer, SpvCapabilityVulkanMemoryModelDeviceScope, NULL);
    }
}

// `spirv_tile_lane` moves each bit of a lane's number by itself. This does the same, or the
// reverse.
static spirv_id move_lane_bits(struct spirv_writer *writer, spirv_id number, bool is_reverse) {
    uint32_t kept = UINT32_MAX;
    spirv_id moved = spirv_uint(writer, 0);
    for (uint32_t bit = 0; 1U << bit < IR_LANE_COUNT; bit++) {
        uint32_t other = __builtin_ctz(spirv_tile_lane(1U << bit));
        if (other != bit) {
            spirv_id part =
                spirv_with_uint(writer, SpvOpShiftRightLogical, number, is_reverse ? other : bit);
            part = spirv_with_uint(writer, SpvOpBitwiseAnd, part, 1);
            part = spirv_with_uint(writer, SpvOpShiftLeftLogical, part, is_reverse ? bit : other);
            moved = spirv_binary(writer, SpvOpBitwiseOr, IR_I32, moved, part);
            kept &= ~(1U << bit);
        }
    }
    return spirv_binary(writer, SpvOpBitwiseOr, IR_I32, moved,
                        spirv_with_uint(writer, SpvOpBitwiseAnd, number, kept));
}

spirv_id spirv_device_lane(struct spirv_emitter *emitter, spirv_id lane) {
    return emitter->has_tile_products ? move_lane_bits(&emitter->writer, lane, false) : lane;
}

spirv_id spirv_metal_index(struct spirv_emitter *emitter, spirv_id index) {
    return emitter->has_tile_products ? move_lane_bits(&emitter->writer, index, true) : index;
}

// The bits that move by the same distance move together.
spirv_id spirv_metal_ballot(struct spirv_emitter *emitter, spirv_id ballot) {
    struct spirv_writer *writer = &emitter->writer;
    if (!emitter->has_tile_products) {
        return ballot;
    }
    spirv_id result = spirv_uint(writer, 0);
    for (int distance = 1 - IR_LANE_COUNT; distance < IR_LANE_COUNT; distance++) {
        uint32_t mask = 0;
        for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
            mask |= (uint32_t)((int)spirv_tile_lane(lane) - lane == distance) << lane;
        }
        if (mask) {
            spirv_id moved = spirv_with_uint(
                writer, distance < 0 ? SpvOpShiftLeftLogical : SpvOpShiftRightLogical, ballot,
                distance < 0 ? -distance : distance);
            result = spirv_binary(writer, SpvOpBitwiseOr, IR_I32, result,
                                  spirv_with_uint(writer, SpvOpBitwiseAnd, moved, mask));
        }
    }
    return result;
}

static uint32_t element_count(uint32_t use) {
    return matrices[use].rows * TILE_SIZE / IR_LANE_COUNT;
}

static spirv_id matrix_type(struct spirv_writer *writer, uint32_t use) {
    return spirv_declare_type(writer, cooperative_matrix_type,
                              OPERANDS(spirv_type(writer, matrices[use].type),
                                       spirv_uint(writer, SpvScopeSubgroup),
                                       spirv_uint(writer, matrices[use].rows),
                                       spirv_uint(writer, TILE_SIZE), spirv_uint(writer, use)));
}

static spirv_id element_of(struct spirv_emitter *emitter, const struct ir_value *value,
                           enum ir_type type) {
    if (type == value->type) {
        return spirv_value(emitter, value);
    }
    return ir_is_constant(value)
               ? spirv_constant(&emitter->writer, type,
                                ir_fold_convert(value->bits, value->type, true, type, true))
               : spirv_value(emitter, value->definition->operands[0]);
}

// A lane's elements of each matrix. Its first two are in the upper 8 rows, and 0 stands for zero.
struct tile_elements {
    spirv_id of[COUNT_OF(matrices)][4];
};

// Replaces the elements of the sums.
static void multiply(struct spirv_writer *writer, struct tile_elements *elements) {
    spirv_id operands[COUNT_OF(matrices)];
    for (uint32_t use = 0; use < COUNT_OF(matrices); use++) {
        spirv_id type = matrix_type(writer, use);
        operands[use] = spirv_instruction(writer, SpvOpCompositeConstruct, type,
                                          OPERANDS(spirv_constant(writer, matrices[use].type, 0)));
        for (uint32_t i = 0; i < element_count(use) && elements->of[use][i]; i++) {
            operands[use] = spirv_instruction(writer, SpvOpCompositeInsert, type,
                                              OPERANDS(elements->of[use][i], operands[use], i));
        }
    }
    spirv_id sums =
        spirv_instruction(writer, cooperative_matrix_multiply_add, matrix_type(writer, SUMS),
                          (struct spirv_operands){operands, COUNT_OF(operands)});
    for (uint32_t i = 0; i < element_count(SUMS); i++) {
        elements->of[SUMS][i] = spirv_instruction(writer, SpvOpCompositeExtract,
                                                  spirv_type(writer, IR_F32), OPERANDS(sums, i));
    }
}

void spirv_emit_tile_product(struct spirv_emitter *emitter, const struct ir_instruction *product) {
    if (emitter->values[product->results->id]) {
        return; // It was emitted with the first of its pair.
    }
    const struct ir_instruction *products[] = {product, product->next};
    uint32_t count = spirv_begins_tile_pair(product) ? 4 : 2;
    struct tile_elements elements = {0};
    for (uint32_t use = 0; use < COUNT_OF(matrices); use++) {
        for (uint32_t i = 0; i < MINIMUM(count, element_count(use)); i++) {
            elements.of[use][i] =
                element_of(emitter, products[i / 2]->operands[2 * use + i % 2], matrices[use].type);
        }
    }
    multiply(&emitter->writer, &elements);
    for (uint32_t i = 0; i < count; i++) {
        emitter->values[products[i / 2]->results[i % 2].id] = elements.of[SUMS][i];
    }
}

static spirv_id add_scaled(struct spirv_writer *writer, spirv_id a, spirv_id b, uint32_t scale) {
    return spirv_binary(writer, SpvOpIAdd, IR_I32, a, spirv_with_uint(writer, SpvOpIMul, b, scale));
}

// With A[r][k] = r + 16 k and B[k][c] = k + 8 c, the product's element is the sum over k of theirs:
// 28 r + 64 r c + 3584 c + 2240.
void spirv_check_tile_layout(struct spirv_emitter *emitter) {
    struct spirv_writer *writer = &emitter->writer;
    if (!emitter->has_tile_products) {
        return;
    }
    spirv_id lane = spirv_device_lane(
        emitter, spirv_read_builtin(emitter, SpvBuiltInSubgroupLocalInvocationId, 0));
    spirv_id first_row = spirv_with_uint(writer, SpvOpUDiv, lane, 4);
    spirv_id first_column =
        spirv_with_uint(writer, SpvOpIMul, spirv_with_uint(writer, SpvOpUMod, lane, 4), 2);
    struct tile_elements elements = {0};
    spirv_id wanted[4];
    for (uint32_t i = 0; i < COUNT_OF(wanted); i++) {
        spirv_id row = spirv_with_uint(writer, SpvOpIAdd, first_row, i / 2 * TILE_SIZE);
        spirv_id column = spirv_with_uint(writer, SpvOpIAdd, first_column, i % 2);
        elements.of[LEFT][i] =
            spirv_unary(writer, SpvOpConvertUToF, IR_F16, add_scaled(writer, row, column, 16));
        elements.of[RIGHT][i] =
            spirv_unary(writer, SpvOpConvertUToF, IR_F16, add_scaled(writer, column, row, 8));
        spirv_id sum = add_scaled(writer, spirv_uint(writer, 2240), row, 28);
        sum = add_scaled(writer, sum, spirv_binary(writer, SpvOpIMul, IR_I32, row, column), 64);
        wanted[i] =
            spirv_unary(writer, SpvOpConvertUToF, IR_F32, add_scaled(writer, sum, column, 3584));
    }
    multiply(writer, &elements);
    spirv_id is_wrong = spirv_constant(writer, IR_BOOL, false);
    for (uint32_t i = 0; i < COUNT_OF(wanted); i++) {
        spirv_id differs =
            spirv_binary(writer, SpvOpFUnordNotEqual, IR_BOOL, elements.of[SUMS][i], wanted[i]);
        is_wrong = spirv_binary(writer, SpvOpLogicalOr, IR_BOOL, is_wrong, differs);
    }
    spirv_report_if(emitter, is_wrong, offsetof(struct spirv_faults, was_tile_layout_wrong));
}
