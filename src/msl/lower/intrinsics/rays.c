// Lowers the ray-tracing intrinsic, whose operands and results are all 32-bit words.
#include "ir/interface/rays.h"
#include "msl/lower/intrinsics/intrinsics.h"

struct msl_value msl_walk_ray_operation(struct msl_walker *walker,
                                        const struct msl_expression *call) {
    struct ir_builder *builder = &walker->builder;
    const struct ir_value *operation = msl_walk_scalar(walker, call->operands[0]);
    ARRAY(struct ir_value *) words = {0};
    bool fits = ir_is_constant(operation) && operation->bits <= IR_RAY_DESCRIBE_PRIMITIVE;
    for (uint32_t i = 1; i < call->operand_count; i++) {
        struct msl_value value = msl_walk_value(walker, call->operands[i]);
        for (uint32_t k = 0; k < value.count; k++) {
            fits = fits && ir_types[value.scalars[k]->type].bits == 32;
            ARRAY_PUSH(walker->arena, &words,
                       fits ? ir_reinterpret(builder, IR_I32, value.scalars[k]) : NULL);
        }
    }
    struct msl_value result = msl_zero_value(walker, call->type);
    for (uint32_t i = 0; i < result.count; i++) {
        fits = fits && ir_types[result.scalars[i]->type].bits == 32;
    }
    if (!fits || words.count > IR_RAY_MOST_WORDS || result.count > IR_HIT_MOST_WORDS) {
        msl_fail(walker, MSL_FAULT_INVALID, "these are not the words of a ray operation");
    }
    msl_set_location(walker, call->location);
    struct ir_instruction *emitted =
        ir_emit(builder, IR_RAY_OPERATION, (union ir_immediate){operation->bits}, words.items,
                words.count, IR_I32, result.count);
    for (uint32_t i = 0; i < result.count; i++) {
        result.scalars[i] = ir_reinterpret(builder, result.scalars[i]->type, &emitted->results[i]);
    }
    return result;
}
