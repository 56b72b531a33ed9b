// Walks the expressions that give values.
#include "ir/fold.h"
#include "msl/lower/calls/calls.h"
#include "msl/lower/debug/debug.h"
#include "msl/lower/intrinsics/intrinsics.h"
#include <string.h>

enum {
    SPECULATION_DEPTH = 4
};

struct ir_value *msl_walk_scalar(struct msl_walker *walker,
                                 const struct msl_expression *expression) {
    return msl_walk_value(walker, expression).scalars[0];
}

void msl_discard(struct msl_walker *walker, const struct msl_expression *expression) {
    if (!expression->is_place) {
        msl_walk_value(walker, expression);
    } else if (expression->kind != MSL_EXPRESSION_VARIABLE) {
        msl_walk_place(walker, expression, false);
    }
}

static struct msl_value literal(struct msl_walker *walker,
                                const struct msl_expression *expression) {
    enum ir_type type = msl_ir_type(walker, expression->type);
    uint64_t bits = ir_is_float(type) ? ir_bits_from_float(type, (float)expression->constant.real)
                                      : expression->constant.integer;
    return msl_single_value(walker, msl_constant(walker, type, bits));
}

static struct msl_value swizzle(struct msl_walker *walker,
                                const struct msl_expression *expression) {
    return msl_apply_swizzle(walker, expression,
                             msl_walk_value(walker, expression->operands[0]).scalars);
}

// One arm of a choice: an expression, or a scalar that is already known.
struct arm {
    const struct msl_expression *expression;
    struct ir_value *scalar;
};

static struct msl_value walk_arm(struct msl_walker *walker, struct arm arm) {
    return arm.expression ? msl_walk_value(walker, arm.expression)
                          : msl_single_value(walker, arm.scalar);
}

// Whether evaluating an arm that is not chosen is cheap, and cannot be noticed even by validation.
static bool can_speculate(const struct msl_expression *expression, uint32_t depth) {
    if (!expression) {
        return true;
    }
    switch (expression->kind) {
    case MSL_EXPRESSION_VARIABLE:
        return msl_is_automatic(expression->variable) &&
               expression->type->qualifiers.space == MSL_SPACE_THREAD;
    case MSL_EXPRESSION_UNARY:
    case MSL_EXPRESSION_BINARY:
        if (expression->operation <= MSL_OPERATION_REMAINDER &&
            !msl_is_floating(msl_scalar_of(expression->type))) {
            return false;
        }
        break;
    case MSL_EXPRESSION_CONSTANT:
    case MSL_EXPRESSION_ZERO:
    case MSL_EXPRESSION_LOAD:
    case MSL_EXPRESSION_MEMBER:
    case MSL_EXPRESSION_SWIZZLE:
    case MSL_EXPRESSION_CONVERT:
    case MSL_EXPRESSION_BITCAST:
    case MSL_EXPRESSION_SPLAT:
        break;
    default:
        return false;
    }
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        if (depth == 0 || !can_speculate(expression->operands[i], depth - 1)) {
            return false;
        }
    }
    return true;
}

// An arm is computed for every thread, but its branches count only for those that choose it.
static struct msl_value speculate_arm(struct msl_walker *walker, struct arm arm,
                                      struct ir_value *condition, bool is_chosen_if) {
    struct ir_value *outer = walker->arm_condition;
    if (walker->environment->specialization->counts_lines) {
        condition = is_chosen_if ? condition : msl_unary(walker, IR_NOT, condition);
        walker->arm_condition = outer ? msl_binary(walker, IR_AND, outer, condition) : condition;
    }
    struct msl_value value = walk_arm(walker, arm);
    walker->arm_condition = outer;
    return value;
}

static struct msl_value select_arm(struct msl_walker *walker, struct ir_value *condition,
                                   struct arm if_true, struct arm if_false) {
    struct msl_value first = speculate_arm(walker, if_true, condition, true);
    struct msl_value second = speculate_arm(walker, if_false, condition, false);
    struct msl_value result = msl_new_value(walker, first.count);
    for (uint32_t i = 0; i < result.count; i++) {
        result.scalars[i] = msl_select(walker, condition, first.scalars[i], second.scalars[i]);
    }
    return result;
}

static struct msl_value choose(struct msl_walker *walker, const struct msl_type *type,
                               struct ir_value *condition, struct arm if_true,
                               struct arm if_false) {
    if (ir_is_constant(condition)) {
        return walk_arm(walker, condition->bits ? if_true : if_false);
    }
    if (!msl_holds_pointers(type) && can_speculate(if_true.expression, SPECULATION_DEPTH) &&
        can_speculate(if_false.expression, SPECULATION_DEPTH)) {
        return select_arm(walker, condition, if_true, if_false);
    }
    struct ir_builder *builder = &walker->builder;
    msl_check_branch_depth(walker);
    struct ir_instruction *choice = ir_begin_if(builder, condition, msl_scalar_types(walker, type),
                                                (uint32_t)msl_scalar_count(type));
    msl_break(walker, choice, type, walk_arm(walker, if_true));
    ir_begin_else(builder, choice);
    msl_break(walker, choice, type, walk_arm(walker, if_false));
    ir_end(builder, choice);
    return msl_results_of(walker, choice);
}

static struct msl_value conditional(struct msl_walker *walker,
                                    const struct msl_expression *expression) {
    struct ir_value *condition =
        msl_walk_condition(walker, expression->location, expression->operands[0]);
    msl_set_location(walker, expression->location);
    return choose(walker, expression->type, condition, (struct arm){expression->operands[1]},
                  (struct arm){expression->operands[2]});
}

static struct msl_value binary(struct msl_walker *walker, const struct msl_expression *expression) {
    const struct msl_expression *const *operands = expression->operands;
    enum msl_operation operation = expression->operation;
    if (msl_short_circuits(expression)) {
        struct ir_value *first = msl_walk_condition(walker, expression->location, operands[0]);
        bool is_and = operation == MSL_OPERATION_LOGICAL_AND;
        struct arm rest = {operands[1]};
        struct arm decided = {.scalar = msl_constant(walker, IR_BOOL, !is_and)};
        return choose(walker, expression->type, first, is_and ? rest : decided,
                      is_and ? decided : rest);
    }
    struct msl_value left = msl_walk_value(walker, operands[0]);
    struct msl_value right = msl_walk_value(walker, operands[1]);
    msl_set_location(walker, expression->location);
    return msl_apply_operator(walker, expression, left, right);
}

static struct msl_value product(struct msl_walker *walker,
                                const struct msl_expression *expression) {
    struct msl_value left = msl_walk_value(walker, expression->operands[0]);
    struct msl_value right = msl_walk_value(walker, expression->operands[1]);
    msl_set_location(walker, expression->location);
    return msl_multiply_matrices(walker, expression->operands[0]->type, left, right);
}

static struct msl_value splat_or_diagonal(struct msl_walker *walker,
                                          const struct msl_expression *expression) {
    struct ir_value *scalar = msl_walk_scalar(walker, expression->operands[0]);
    struct msl_value value = msl_new_value(walker, msl_component_count(expression->type));
    uint32_t rows = msl_component_count(expression->type->element);
    for (uint32_t i = 0; i < value.count; i++) {
        bool is_set = expression->kind == MSL_EXPRESSION_SPLAT || i / rows == i % rows;
        value.scalars[i] = is_set ? scalar : msl_constant(walker, scalar->type, 0);
    }
    return value;
}

static struct msl_value through_memory(struct msl_walker *walker,
                                       const struct msl_expression *expression) {
    struct msl_place place = msl_new_local(walker, "temporary", expression->type);
    msl_initialize(walker, place, expression);
    return msl_load(walker, place);
}

static struct msl_value compose(struct msl_walker *walker,
                                const struct msl_expression *expression) {
    const struct msl_type *type = expression->type;
    if (msl_is_opaque_record(type) || expression->uses_itself) {
        return through_memory(walker, expression);
    }
    bool is_partial = type->kind == MSL_TYPE_ARRAY && expression->operand_count < type->count;
    struct msl_value value =
        is_partial ? msl_zero_value(walker, type) : msl_new_value(walker, msl_scalar_count(type));
    struct ir_value **next = value.scalars;
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        struct msl_value part = msl_walk_value(walker, expression->operands[i]);
        memcpy(next, part.scalars, part.count * sizeof *next);
        next += part.count;
    }
    return value;
}

// Arithmetic on a pointer to void counts bytes.
static uint64_t stride_of(const struct msl_type *pointer) {
    return pointer->element->kind == MSL_TYPE_VOID ? 1 : msl_size_of(pointer->element);
}

static struct ir_value *pointer_offset(struct msl_walker *walker,
                                       const struct msl_expression *expression) {
    struct ir_value *pointer = msl_walk_scalar(walker, expression->operands[0]);
    struct ir_value *index = msl_walk_scalar(walker, expression->operands[1]);
    bool is_signed = msl_is_signed(expression->operands[1]->type);
    msl_set_location(walker, expression->location);
    if (expression->operation == MSL_OPERATION_SUBTRACT) {
        index = msl_convert(walker, index, is_signed, IR_I64, is_signed);
        index = msl_binary(walker, IR_SUBTRACT, msl_constant(walker, IR_I64, 0), index);
        is_signed = true;
    }
    return msl_index(walker, pointer, index, is_signed, stride_of(expression->type));
}

static struct ir_value *pointer_difference(struct msl_walker *walker,
                                           const struct msl_expression *expression) {
    struct ir_value *ends[2];
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        ends[i] = msl_reinterpret(walker, IR_I64, msl_walk_scalar(walker, expression->operands[i]));
    }
    msl_set_location(walker, expression->location);
    uint64_t stride = stride_of(expression->operands[0]->type);
    return msl_binary(walker, IR_DIVIDE_SIGNED, msl_binary(walker, IR_SUBTRACT, ends[0], ends[1]),
                      msl_constant(walker, IR_I64, stride));
}

static struct msl_value of_one_operand(struct msl_walker *walker,
                                       const struct msl_expression *expression) {
    const struct msl_expression *operand = expression->operands[0];
    if (expression->type->kind == MSL_TYPE_VOID) {
        msl_discard(walker, operand);
        return msl_new_value(walker, 0);
    }
    struct msl_value value = msl_walk_value(walker, operand);
    // A BITCAST keeps the address of a method in a pointer to a member, where nothing can read it.
    if (expression->kind == MSL_EXPRESSION_CONVERT && msl_is_function_address(operand->type) &&
        !msl_is_function_address(expression->type) && expression->type->kind != MSL_TYPE_BOOL) {
        msl_require_lowering(walker, "the address of a function");
    }
    switch (expression->kind) {
    case MSL_EXPRESSION_CONVERT:
        return msl_convert_value(walker, value, operand->type, expression->type);
    case MSL_EXPRESSION_BITCAST:
        return msl_bitcast_value(walker, value, operand->type, expression->type);
    default:
        msl_set_location(walker, expression->location);
        return msl_apply_unary(walker, expression->operation, operand->type, value);
    }
}

static struct msl_value load(struct msl_walker *walker, const struct msl_expression *expression) {
    struct msl_place place = msl_walk_place(walker, expression->operands[0], false);
    if (place.pointer) {
        msl_set_location(walker, expression->location);
    }
    return msl_load(walker, place);
}

static struct msl_value bind(struct msl_walker *walker, const struct msl_expression *expression) {
    struct msl_value value = msl_walk_value(walker, expression->operands[0]);
    struct msl_binding binding = {walker->bindings, expression->key, value};
    walker->bindings = &binding;
    struct msl_value result = msl_walk_value(walker, expression->operands[1]);
    walker->bindings = binding.outer;
    return result;
}

static struct msl_value bound(struct msl_walker *walker, const struct msl_expression *expression) {
    const struct msl_binding *binding = walker->bindings;
    while (binding && binding->key != expression->key) {
        binding = binding->outer;
    }
    if (!binding) {
        // The checker is asking whether this part of a larger expression is constant.
        msl_fail(walker, MSL_FAULT_INVALID, "it uses an object that is not a constant");
    }
    return binding->value;
}

static struct msl_value clean_up(struct msl_walker *walker,
                                 const struct msl_expression *expression) {
    struct msl_value value = msl_walk_value(walker, expression->operands[0]);
    msl_discard(walker, expression->operands[1]);
    return value;
}

static struct msl_value run_statements(struct msl_walker *walker,
                                       const struct msl_expression *expression) {
    msl_require_lowering(walker, "a statement expression with a jump");
    msl_walk_statement(walker, expression->statements);
    return msl_walk_value(walker, expression->operands[0]);
}

static struct msl_value walk_value(struct msl_walker *walker,
                                   const struct msl_expression *expression) {
    struct msl_value old;
    switch (expression->kind) {
    case MSL_EXPRESSION_SWIZZLE:
        return swizzle(walker, expression);
    case MSL_EXPRESSION_CONDITIONAL:
        return conditional(walker, expression);
    case MSL_EXPRESSION_COMMA:
        msl_discard(walker, expression->operands[0]);
        return msl_walk_value(walker, expression->operands[1]);
    case MSL_EXPRESSION_UPDATE:
        msl_walk_update(walker, expression, &old);
        return old;
    case MSL_EXPRESSION_BIND:
        return bind(walker, expression);
    case MSL_EXPRESSION_BOUND:
        return bound(walker, expression);
    case MSL_EXPRESSION_CLEANUP:
        return clean_up(walker, expression);
    case MSL_EXPRESSION_STATEMENTS:
        return run_statements(walker, expression);
    case MSL_EXPRESSION_UPDATE_OLD:
        return walker->frame->update_old;
    case MSL_EXPRESSION_UPDATE_RIGHT:
        return walker->frame->update_right;
    case MSL_EXPRESSION_CONSTANT:
        return literal(walker, expression);
    case MSL_EXPRESSION_ZERO:
        return msl_zero_value(walker, expression->type);
    case MSL_EXPRESSION_LOAD:
        return load(walker, expression);
    case MSL_EXPRESSION_ADDRESS:
        return msl_single_value(walker, msl_walk_address(walker, expression->operands[0]));
    case MSL_EXPRESSION_CONVERT:
    case MSL_EXPRESSION_BITCAST:
    case MSL_EXPRESSION_UNARY:
        return of_one_operand(walker, expression);
    case MSL_EXPRESSION_SPLAT:
    case MSL_EXPRESSION_DIAGONAL:
        return splat_or_diagonal(walker, expression);
    case MSL_EXPRESSION_COMPOSE:
        return compose(walker, expression);
    case MSL_EXPRESSION_BINARY:
        return binary(walker, expression);
    case MSL_EXPRESSION_MATRIX_PRODUCT:
        return product(walker, expression);
    case MSL_EXPRESSION_POINTER_OFFSET:
        return msl_single_value(walker, pointer_offset(walker, expression));
    case MSL_EXPRESSION_POINTER_DIFFERENCE:
        return msl_single_value(walker, pointer_difference(walker, expression));
    case MSL_EXPRESSION_CALL:
        return msl_walk_call(walker, expression, NULL);
    case MSL_EXPRESSION_FUNCTION:
        return msl_single_value(walker, msl_walk_function_address(walker, expression));
    case MSL_EXPRESSION_INDIRECT_CALL:
        return msl_walk_indirect_call(walker, expression, NULL);
    case MSL_EXPRESSION_CONSTRUCT:
        return through_memory(walker, expression);
    case MSL_EXPRESSION_INTRINSIC:
        return msl_walk_intrinsic(walker, expression);
    case MSL_EXPRESSION_IS_CONSTANT_DEFINED:
        msl_set_location(walker, expression->location);
        return msl_single_value(walker, msl_is_constant_defined(walker, expression->variable));
    default:
        msl_set_location(walker, expression->location);
        msl_fail(walker, MSL_FAULT_INVALID, "the expression is not valid");
    }
}

struct msl_value msl_walk_value(struct msl_walker *walker,
                                const struct msl_expression *expression) {
    if (expression->is_place) {
        return msl_load(walker, msl_walk_place(walker, expression, false));
    }
    msl_descend(walker);
    struct msl_value value = walk_value(walker, expression);
    walker->depth--;
    return value;
}
