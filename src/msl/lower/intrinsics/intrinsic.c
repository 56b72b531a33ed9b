// Lowers the intrinsics of intrinsics.h, apart from those of textures.
#include "msl/intrinsics.h"
#include "msl/lower/debug/debug.h"
#include "msl/lower/intrinsics/intrinsics.h"
#include "msl/lower/stages/stages.h"
#include <string.h>

const char *msl_walk_string(struct msl_walker *walker, const struct msl_expression *expression) {
    const struct msl_expression *inner = expression;
    while (inner->kind == MSL_EXPRESSION_ADDRESS || inner->kind == MSL_EXPRESSION_CONVERT) {
        inner = inner->operands[0];
    }
    if (inner->kind == MSL_EXPRESSION_STRING) {
        return inner->string;
    }
    uint64_t size = 0;
    const uint8_t *bytes = msl_known_bytes(msl_walk_scalar(walker, expression), &size);
    if (!bytes || !memchr(bytes, 0, size)) {
        msl_fail(walker, MSL_FAULT_INVALID, "this argument must be a string literal");
    }
    return (const char *)bytes;
}

uint32_t msl_walk_name(struct msl_walker *walker, const struct msl_expression *expression,
                       const char *const *names, size_t name_count) {
    const char *name = msl_walk_string(walker, expression);
    for (uint32_t i = 0; i < name_count; i++) {
        if (names[i] && strcmp(names[i], name) == 0) {
            return i;
        }
    }
    msl_fail(walker, MSL_FAULT_INVALID, "the intrinsic does not know \"%s\"", name);
}

enum ir_operation msl_walk_operation(struct msl_walker *walker,
                                     const struct msl_expression *expression, bool is_unsigned) {
    static const char *const names[] = {
        [IR_OPERATION_ADD] = "add",
        [IR_OPERATION_MINIMUM_SIGNED] = "min",
        [IR_OPERATION_MAXIMUM_SIGNED] = "max",
        [IR_OPERATION_AND] = "and",
        [IR_OPERATION_OR] = "or",
        [IR_OPERATION_XOR] = "xor",
        [IR_OPERATION_MULTIPLY] = "multiply",
        [IR_OPERATION_SUBTRACT] = "subtract",
        [IR_OPERATION_LOAD] = "load",
        [IR_OPERATION_STORE] = "store",
        [IR_OPERATION_EXCHANGE] = "exchange",
        [IR_OPERATION_COMPARE_EXCHANGE] = "compare_exchange",
    };
    enum ir_operation operation = msl_walk_name(walker, expression, names, COUNT_OF(names));
    if (is_unsigned && operation == IR_OPERATION_MINIMUM_SIGNED) {
        return IR_OPERATION_MINIMUM_UNSIGNED;
    }
    return is_unsigned && operation == IR_OPERATION_MAXIMUM_SIGNED ? IR_OPERATION_MAXIMUM_UNSIGNED
                                                                   : operation;
}

static bool is_unsigned(const struct msl_type *type) {
    return msl_is_integer(msl_scalar_of(type)) && !msl_is_signed(type);
}

static struct ir_value *walk_word(struct msl_walker *walker,
                                  const struct msl_expression *expression) {
    return msl_convert(walker, msl_walk_scalar(walker, expression), msl_is_signed(expression->type),
                       IR_I32, false);
}

static struct msl_value emit(struct msl_walker *walker, enum ir_opcode opcode,
                             union ir_immediate immediate, struct ir_value *const *operands,
                             uint32_t operand_count, enum ir_type type) {
    return msl_results_of(walker, ir_emit(&walker->builder, opcode, immediate, operands,
                                          operand_count, type, type != IR_VOID));
}

struct row {
    struct msl_value (*lower)(struct msl_walker *walker, const struct msl_expression *call,
                              const struct row *row);
    enum ir_opcode opcode; // On floats, or on anything.
    enum ir_opcode on_signed;
    enum ir_opcode on_unsigned;
};

static struct msl_value each_component(struct msl_walker *walker, const struct msl_expression *call,
                                       const struct row *row) {
    enum ir_opcode opcode = msl_is_signed(call->type) ? row->on_signed : row->on_unsigned;
    if (msl_is_floating(msl_scalar_of(call->type))) {
        opcode = row->opcode;
    } else if (msl_scalar_of(call->type)->kind == MSL_TYPE_BOOL) {
        opcode = call->intrinsic == MSL_INTRINSIC_MIN ? IR_AND : IR_OR;
    }
    struct msl_value arguments[3];
    for (uint32_t i = 0; i < call->operand_count; i++) {
        arguments[i] = msl_walk_value(walker, call->operands[i]);
    }
    struct msl_value result = msl_new_value(walker, msl_component_count(call->type));
    for (uint32_t component = 0; component < result.count; component++) {
        struct ir_value *operands[3];
        for (uint32_t i = 0; i < call->operand_count; i++) {
            operands[i] = arguments[i].scalars[component];
        }
        result.scalars[component] = msl_compute(walker, opcode, (union ir_immediate){0}, operands);
    }
    return result;
}

static struct msl_value select_components(struct msl_walker *walker,
                                          const struct msl_expression *call,
                                          const struct row *row) {
    (void)row;
    struct msl_value if_false = msl_walk_value(walker, call->operands[0]);
    struct msl_value if_true = msl_walk_value(walker, call->operands[1]);
    struct msl_value condition = msl_walk_value(walker, call->operands[2]);
    struct msl_value result = msl_new_value(walker, condition.count);
    for (uint32_t i = 0; i < result.count; i++) {
        result.scalars[i] =
            msl_select(walker, condition.scalars[i], if_true.scalars[i], if_false.scalars[i]);
    }
    return result;
}

static struct msl_value all_or_any(struct msl_walker *walker, const struct msl_expression *call,
                                   const struct row *row) {
    struct msl_value value = msl_walk_value(walker, call->operands[0]);
    struct ir_value *result = msl_constant(walker, IR_BOOL, row->opcode == IR_AND);
    for (uint32_t i = 0; i < value.count; i++) {
        result = msl_binary(walker, row->opcode, result,
                            msl_convert(walker, value.scalars[i], false, IR_BOOL, false));
    }
    return msl_single_value(walker, result);
}

static struct msl_value dot(struct msl_walker *walker, const struct msl_expression *call,
                            const struct row *row) {
    struct msl_value a = msl_walk_value(walker, call->operands[0]);
    struct msl_value b = msl_walk_value(walker, call->operands[1]);
    struct ir_value *sum = msl_binary(walker, IR_FLOAT_MULTIPLY, a.scalars[0], b.scalars[0]);
    for (uint32_t i = 1; i < a.count; i++) {
        sum = msl_compute(walker, row->opcode, (union ir_immediate){0},
                          (struct ir_value *[]){a.scalars[i], b.scalars[i], sum});
    }
    return msl_single_value(walker, sum);
}

static struct msl_value has_native_math(struct msl_walker *walker,
                                        const struct msl_expression *call, const struct row *row) {
    (void)call;
    (void)row;
    bool has = !msl_is_evaluating(walker) && walker->environment->specialization->has_native_math;
    return msl_single_value(walker, msl_constant(walker, IR_BOOL, has));
}

static struct msl_value validation(struct msl_walker *walker, const struct msl_expression *call,
                                   const struct row *row) {
    if (call->intrinsic == MSL_INTRINSIC_IS_VALIDATED) {
        return msl_single_value(walker, msl_constant(walker, IR_BOOL, msl_is_validated(walker)));
    }
    if (msl_is_validated(walker)) {
        (row->opcode == IR_CHECK_ASSERTION ? msl_check_assertion : msl_check_matrix_access)(walker,
                                                                                            call);
    }
    return msl_new_value(walker, 0);
}

static struct msl_value fault(struct msl_walker *walker, const struct msl_expression *call,
                              const struct row *row) {
    (void)row;
    msl_walk_fault(walker, call);
    return msl_new_value(walker, 0);
}

static struct msl_value ray_operation(struct msl_walker *walker, const struct msl_expression *call,
                                      const struct row *row) {
    (void)row;
    return msl_walk_ray_operation(walker, call);
}

static struct msl_value builtin(struct msl_walker *walker, const struct msl_expression *call,
                                const struct row *row) {
    (void)row;
    const char *name = msl_walk_string(walker, call->operands[0]);
    return msl_single_value(walker, msl_read_builtin(walker, name));
}

static struct msl_value fragment_state(struct msl_walker *walker, const struct msl_expression *call,
                                       const struct row *row) {
    if (row->opcode == IR_BUILTIN) {
        return msl_single_value(
            walker, ir_slot(&walker->builder, IR_BUILTIN, IR_I32, IR_BUILTIN_SAMPLE_COUNT, 0));
    }
    if (row->opcode == IR_DISCARD) {
        return emit(walker, IR_DISCARD, (union ir_immediate){0}, NULL, 0, IR_VOID);
    }
    struct ir_value *sample = walk_word(walker, call->operands[0]);
    struct msl_value position = msl_new_value(walker, 2);
    for (uint32_t i = 0; i < position.count; i++) {
        union ir_immediate immediate = {.slot.component = (uint16_t)i};
        position.scalars[i] =
            ir_compute(&walker->builder, row->opcode, IR_F32, immediate, &sample, 1);
    }
    return position;
}

static struct msl_value is_helper(struct msl_walker *walker, const struct msl_expression *call,
                                  const struct row *row) {
    (void)call;
    if (walker->shader->stage != IR_STAGE_FRAGMENT) {
        return msl_single_value(walker, msl_constant(walker, IR_BOOL, false));
    }
    return emit(walker, row->opcode, (union ir_immediate){0}, NULL, 0, IR_BOOL);
}

// Which input an interpolant stands for may be known only after optimisation, so this chooses
// among all that it could be.
static struct msl_value interpolate(struct msl_walker *walker, const struct msl_expression *call,
                                    const struct row *row) {
    static const char *const names[] = {"center", "centroid", "sample", "offset"};
    struct ir_value *chosen = walk_word(walker, call->operands[0]);
    uint32_t location = msl_walk_name(walker, call->operands[1], names, COUNT_OF(names));
    struct msl_value where = {0};
    if (location == IR_AT_SAMPLE && call->operand_count > 2) {
        where = msl_single_value(walker, walk_word(walker, call->operands[2]));
    } else if (call->operand_count > 2) {
        where = msl_walk_value(walker, call->operands[2]);
    }
    struct msl_value result = msl_zero_value(walker, call->type);
    for (uint32_t input = 0; input < walker->shader->inputs.count; input++) {
        const struct ir_stage_value *candidate = &walker->shader->inputs.items[input];
        struct ir_value *matches =
            msl_binary(walker, IR_EQUAL, chosen, msl_constant(walker, IR_I32, input));
        if (candidate->semantic != IR_SEMANTIC_VARYING || candidate->type != IR_F32 ||
            candidate->interpolation == IR_INTERPOLATE_FLAT ||
            candidate->component_count != result.count) {
            continue;
        }
        for (uint32_t i = 0; i < result.count; i++) {
            union ir_immediate slot = {.slot = {input, (uint16_t)i, (uint16_t)location}};
            struct ir_value *value =
                ir_compute(&walker->builder, row->opcode, IR_F32, slot, where.scalars, where.count);
            value = msl_convert(walker, value, false, result.scalars[i]->type, false);
            result.scalars[i] = msl_select(walker, matches, value, result.scalars[i]);
        }
    }
    return result;
}

// Flags that are not constant get the strongest meaning that they could have.
static struct msl_value barrier(struct msl_walker *walker, const struct msl_expression *call,
                                const struct row *row) {
    const uint32_t all_memory = IR_MEMORY_DEVICE | IR_MEMORY_THREADGROUP | IR_MEMORY_TEXTURE;
    struct ir_value *scope = walk_word(walker, call->operands[0]);
    struct ir_value *memory = walk_word(walker, call->operands[1]);
    uint32_t widest = row->opcode == IR_FENCE ? IR_SCOPE_DEVICE : IR_SCOPE_THREADGROUP;
    union ir_immediate immediate = {
        .barrier.scope = ir_is_constant(scope) ? MINIMUM((uint32_t)scope->bits, widest) : widest,
        .barrier.memory = ir_is_constant(memory) ? memory->bits & all_memory : all_memory,
    };
    if (row->opcode == IR_BARRIER && immediate.barrier.scope == IR_SCOPE_THREADGROUP &&
        !ir_has_threadgroups(walker->shader)) {
        msl_fail(walker, MSL_FAULT_INVALID, "only a kernel can wait at a threadgroup barrier");
    }
    return emit(walker, row->opcode, immediate, NULL, 0, IR_VOID);
}

static struct msl_value atomic(struct msl_walker *walker, const struct msl_expression *call,
                               const struct row *row) {
    union ir_immediate immediate = {.atomic = IR_OPERATION_COMPARE_EXCHANGE};
    uint32_t first = 0;
    if (call->intrinsic == MSL_INTRINSIC_ATOMIC) {
        immediate.atomic = msl_walk_operation(walker, call->operands[0], is_unsigned(call->type));
        first = 1;
    } else if (call->intrinsic != MSL_INTRINSIC_ATOMIC_COMPARE_EXCHANGE) {
        bool loads = call->intrinsic == MSL_INTRINSIC_ATOMIC_LOAD;
        immediate.atomic = loads ? IR_OPERATION_LOAD : IR_OPERATION_STORE;
    }
    struct ir_value *operands[3];
    for (uint32_t i = first; i < call->operand_count; i++) {
        operands[i - first] = msl_walk_scalar(walker, call->operands[i]);
    }
    enum ir_type type =
        call->type->kind == MSL_TYPE_VOID ? IR_VOID : msl_ir_type(walker, call->type);
    return emit(walker, row->opcode, immediate, operands, call->operand_count - first, type);
}

static struct msl_value across_lanes(struct msl_walker *walker, enum ir_opcode opcode,
                                     union ir_immediate immediate, struct msl_value value,
                                     struct ir_value *lane) {
    struct msl_value result = msl_new_value(walker, value.count);
    for (uint32_t i = 0; i < value.count; i++) {
        enum ir_type type = value.scalars[i]->type;
        enum ir_type carrier = type == IR_BOOL ? IR_I32 : type;
        struct ir_value *operands[] = {msl_convert(walker, value.scalars[i], false, carrier, false),
                                       lane};
        struct ir_value *moved =
            ir_compute(&walker->builder, opcode, carrier, immediate, operands, lane ? 2 : 1);
        result.scalars[i] = msl_convert(walker, moved, false, type, false);
    }
    return result;
}

static struct msl_value shuffle(struct msl_walker *walker, const struct msl_expression *call,
                                const struct row *row) {
    struct msl_value value = msl_walk_value(walker, call->operands[0]);
    struct ir_value *lane = walk_word(walker, call->operands[1]);
    return across_lanes(walker, row->opcode, (union ir_immediate){0}, value, lane);
}

static struct msl_value ballot(struct msl_walker *walker, const struct msl_expression *call,
                               const struct row *row) {
    struct ir_value *vote = msl_walk_scalar(walker, call->operands[0]);
    return emit(walker, row->opcode, (union ir_immediate){0}, &vote, 1, IR_I32);
}

static struct msl_value combine_lanes(struct msl_walker *walker, const struct msl_expression *call,
                                      const struct row *row) {
    union ir_immediate immediate = {
        .group.operation = msl_walk_operation(walker, call->operands[0], is_unsigned(call->type))};
    struct msl_value value = msl_walk_value(walker, call->operands[1]);
    struct ir_value *width = walk_word(walker, call->operands[2]);
    if (!ir_is_constant(width) || (width->bits != 4 && width->bits != 32)) {
        msl_fail(walker, MSL_FAULT_INVALID, "the width must be the constant 4 or 32");
    }
    immediate.group.width = (uint32_t)width->bits;
    return across_lanes(walker, row->opcode, immediate, value, NULL);
}

static struct msl_value matrix_multiply_add(struct msl_walker *walker,
                                            const struct msl_expression *call,
                                            const struct row *row) {
    struct ir_value *operands[6];
    for (size_t i = 0; i < call->operand_count; i++) {
        struct msl_value pair = msl_walk_value(walker, call->operands[i]);
        operands[2 * i] = msl_convert(walker, pair.scalars[0], false, IR_F32, false);
        operands[2 * i + 1] = msl_convert(walker, pair.scalars[1], false, IR_F32, false);
    }
    return msl_results_of(walker, ir_emit(&walker->builder, row->opcode, (union ir_immediate){0},
                                          operands, COUNT_OF(operands), IR_F32, 2));
}

static struct msl_value message(struct msl_walker *walker, const struct msl_expression *call,
                                const struct row *row) {
    if (row->opcode != IR_LOG) {
        msl_fail(walker, MSL_FAULT_UNSUPPORTED, "%s", msl_walk_string(walker, call->operands[0]));
    }
    msl_walk_log(walker, call);
    return msl_new_value(walker, 0);
}

static struct msl_value imageblock(struct msl_walker *walker, const struct msl_expression *call,
                                   const struct row *row) {
    (void)row;
    return msl_walk_imageblock_call(walker, call);
}

// Intrinsics with no row are those of textures, and of stages/geometry.c.
static const struct row rows[MSL_INTRINSIC_COUNT] = {
    [MSL_INTRINSIC_MIN] = {each_component, IR_FLOAT_MINIMUM, IR_MINIMUM_SIGNED,
                           IR_MINIMUM_UNSIGNED},
    [MSL_INTRINSIC_MAX] = {each_component, IR_FLOAT_MAXIMUM, IR_MAXIMUM_SIGNED,
                           IR_MAXIMUM_UNSIGNED},
    [MSL_INTRINSIC_MULHI] = {each_component, 0, IR_MULTIPLY_HIGH_SIGNED, IR_MULTIPLY_HIGH_UNSIGNED},
    [MSL_INTRINSIC_CLZ] = {each_component, 0, IR_LEADING_ZEROS, IR_LEADING_ZEROS},
    [MSL_INTRINSIC_CTZ] = {each_component, 0, IR_TRAILING_ZEROS, IR_TRAILING_ZEROS},
    [MSL_INTRINSIC_POPCOUNT] = {each_component, 0, IR_COUNT_ONES, IR_COUNT_ONES},
    [MSL_INTRINSIC_REVERSE_BITS] = {each_component, 0, IR_REVERSE_BITS, IR_REVERSE_BITS},
    [MSL_INTRINSIC_FMA] = {each_component, IR_MULTIPLY_ADD},
    [MSL_INTRINSIC_FABS] = {each_component, IR_ABSOLUTE},
    [MSL_INTRINSIC_SQRT] = {each_component, IR_SQUARE_ROOT},
    [MSL_INTRINSIC_FLOOR] = {each_component, IR_FLOOR},
    [MSL_INTRINSIC_CEIL] = {each_component, IR_CEILING},
    [MSL_INTRINSIC_TRUNC] = {each_component, IR_ROUND_TO_ZERO},
    [MSL_INTRINSIC_RINT] = {each_component, IR_ROUND_TO_EVEN},
    [MSL_INTRINSIC_DFDX] = {each_component, IR_DERIVATIVE_X},
    [MSL_INTRINSIC_DFDY] = {each_component, IR_DERIVATIVE_Y},
    [MSL_INTRINSIC_NATIVE_EXP2] = {each_component, IR_NATIVE_EXP2},
    [MSL_INTRINSIC_NATIVE_LOG2] = {each_component, IR_NATIVE_LOG2},
    [MSL_INTRINSIC_NATIVE_SIN] = {each_component, IR_NATIVE_SINE},
    [MSL_INTRINSIC_NATIVE_COS] = {each_component, IR_NATIVE_COSINE},
    [MSL_INTRINSIC_NATIVE_RSQRT] = {each_component, IR_NATIVE_INVERSE_ROOT},
    [MSL_INTRINSIC_EXACT_DIVIDE] = {each_component, IR_EXACT_DIVIDE},
    [MSL_INTRINSIC_EXACT_SQRT] = {each_component, IR_EXACT_SQUARE_ROOT},
    [MSL_INTRINSIC_HAS_NATIVE_MATH] = {has_native_math},
    [MSL_INTRINSIC_IS_VALIDATED] = {validation},
    [MSL_INTRINSIC_CHECK_ASSERTION] = {validation, IR_CHECK_ASSERTION},
    [MSL_INTRINSIC_CHECK_MATRIX_ACCESS] = {validation, IR_CHECK_MATRIX_ACCESS},
    [MSL_INTRINSIC_SELECT] = {select_components, IR_SELECT},
    [MSL_INTRINSIC_ALL] = {all_or_any, IR_AND},
    [MSL_INTRINSIC_ANY] = {all_or_any, IR_OR},
    [MSL_INTRINSIC_DOT] = {dot, IR_MULTIPLY_ADD},
    [MSL_INTRINSIC_BUILTIN] = {builtin, IR_BUILTIN},
    [MSL_INTRINSIC_DISCARD] = {fragment_state, IR_DISCARD},
    [MSL_INTRINSIC_IS_HELPER] = {is_helper, IR_IS_HELPER},
    [MSL_INTRINSIC_SAMPLE_COUNT] = {fragment_state, IR_BUILTIN},
    [MSL_INTRINSIC_SAMPLE_POSITION] = {fragment_state, IR_SAMPLE_POSITION},
    [MSL_INTRINSIC_INTERPOLATE] = {interpolate, IR_INPUT_AT},
    [MSL_INTRINSIC_BARRIER] = {barrier, IR_BARRIER},
    [MSL_INTRINSIC_FENCE] = {barrier, IR_FENCE},
    [MSL_INTRINSIC_ATOMIC] = {atomic, IR_ATOMIC},
    [MSL_INTRINSIC_ATOMIC_LOAD] = {atomic, IR_ATOMIC},
    [MSL_INTRINSIC_ATOMIC_STORE] = {atomic, IR_ATOMIC},
    [MSL_INTRINSIC_ATOMIC_COMPARE_EXCHANGE] = {atomic, IR_ATOMIC},
    [MSL_INTRINSIC_SIMD_SHUFFLE] = {shuffle, IR_SIMD_SHUFFLE},
    [MSL_INTRINSIC_QUAD_SHUFFLE] = {shuffle, IR_QUAD_SHUFFLE},
    [MSL_INTRINSIC_SIMD_BALLOT] = {ballot, IR_SIMD_BALLOT},
    [MSL_INTRINSIC_SIMD_REDUCE] = {combine_lanes, IR_SIMD_REDUCE},
    [MSL_INTRINSIC_SIMD_SCAN_INCLUSIVE] = {combine_lanes, IR_SIMD_SCAN_INCLUSIVE},
    [MSL_INTRINSIC_SIMD_SCAN_EXCLUSIVE] = {combine_lanes, IR_SIMD_SCAN_EXCLUSIVE},
    [MSL_INTRINSIC_MATRIX_MULTIPLY_ADD] = {matrix_multiply_add, IR_MATRIX_MULTIPLY_ADD},
    [MSL_INTRINSIC_HAS_COLORS] = {imageblock},
    [MSL_INTRINSIC_IMAGEBLOCK_READ] = {imageblock},
    [MSL_INTRINSIC_IMAGEBLOCK_WRITE] = {imageblock},
    [MSL_INTRINSIC_IMAGEBLOCK_COLOR] = {imageblock},
    [MSL_INTRINSIC_RAY_OPERATION] = {ray_operation, IR_RAY_OPERATION},
    [MSL_INTRINSIC_LOG] = {message, IR_LOG},
    [MSL_INTRINSIC_FAULT] = {fault, IR_FAULT},
    [MSL_INTRINSIC_UNSUPPORTED] = {message},
};

bool msl_needs_fragment_stage(uint32_t intrinsic) {
    const struct row *row = &rows[intrinsic];
    return row->lower == fragment_state || row->opcode == IR_DERIVATIVE_X ||
           row->opcode == IR_DERIVATIVE_Y || intrinsic == MSL_INTRINSIC_TEXTURE_LEVEL_OF_DETAIL;
}

struct msl_value msl_walk_intrinsic(struct msl_walker *walker, const struct msl_expression *call) {
    const struct row *row = &rows[call->intrinsic];
    msl_set_location(walker, call->location);
    // The table lists first those that depend on their arguments alone.
    if (call->intrinsic >= MSL_INTRINSIC_BUILTIN) {
        msl_require_lowering(walker, "what this call does");
    }
    if (msl_needs_fragment_stage(call->intrinsic) && walker->shader &&
        walker->shader->stage != IR_STAGE_FRAGMENT) {
        const struct msl_function *function = walker->frame->function;
        msl_fail(walker, MSL_FAULT_INVALID, "'%s' can be used only in a fragment function",
                 function ? function->name : "the intrinsic");
    }
    if (msl_is_geometry_intrinsic(call->intrinsic)) {
        return msl_walk_geometry_call(walker, call);
    }
    return row->lower ? row->lower(walker, call, row) : msl_walk_texture_call(walker, call);
}
