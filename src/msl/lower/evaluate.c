// Runs the walk of walker.h without a shader, and hands back what it computed.
#include "base/memory.h"
#include "ir/fold.h"
#include "msl/lower/lower.h"
#include "msl/lower/values/object.h"
#include "msl/lower/walk.h"
#include <string.h>

static bool try_walk(struct msl_walker *walker, const struct msl_expression *expression,
                     const uint8_t **bytes) {
    if (setjmp(walker->on_fault)) {
        return false;
    }
    if (expression->type->kind == MSL_TYPE_VOID) {
        msl_discard(walker, expression);
        return true;
    }
    struct msl_place result = msl_new_local(walker, "result", expression->type);
    msl_initialize(walker, result, expression);
    *bytes = msl_object_bytes(walker, result.pointer, 0, false);
    return true;
}

bool msl_evaluate(struct msl_evaluation *evaluation, const struct msl_expression *expression) {
    struct msl_frame frame = {.checker = evaluation->checker};
    struct msl_walker walker = {
        .arena = evaluation->arena,
        .environment = evaluation->environment,
        .frame = &frame,
        .location = expression->location,
        .depth = evaluation->depth,
        .calls_any_function = evaluation->calls_any_function,
        .addresses = evaluation->addresses,
    };
    bool succeeded = try_walk(&walker, expression, &evaluation->bytes);
    evaluation->has_read_function_constants = walker.has_read_function_constants;
    evaluation->addresses = walker.addresses;
    evaluation->fault = walker.fault;
    evaluation->failure = walker.failure;
    return succeeded;
}

union msl_constant msl_constant_from_bytes(const struct msl_type *type, const uint8_t *bytes) {
    uint64_t bits = 0;
    uint32_t size = (uint32_t)msl_size_of(type);
    memcpy(&bits, bytes, size);
    if (msl_is_floating(type)) {
        enum ir_type narrow = type->kind == MSL_TYPE_HALF ? IR_F16 : IR_BF16;
        return (union msl_constant){.real = ir_bits_to_float(size == 4 ? IR_F32 : narrow, bits)};
    }
    if (msl_is_signed(type)) {
        bits = (uint64_t)ir_bits_to_signed(ir_integer_of_size(size), bits);
    }
    return (union msl_constant){.integer = bits};
}

// One question from the checker, with memory of its own.
struct request {
    struct arena arena;
    struct msl_evaluation evaluation;
    const struct msl_expression *expression;
    union msl_constant *scalar; // NULL if the value is not wanted.
    bool succeeded;
};

static void answer(void *context) {
    struct request *request = context;
    request->succeeded = msl_evaluate(&request->evaluation, request->expression);
    if (request->succeeded && request->scalar) {
        *request->scalar =
            msl_constant_from_bytes(request->expression->type, request->evaluation.bytes);
    }
}

static bool ask(struct request *request, struct msl_evaluation_failure *failure) {
    request->evaluation.arena = &request->arena;
    bool had_memory = memory_guard(answer, request);
    arena_release(&request->arena);
    if (!had_memory) {
        memory_exhausted();
    }
    if (!request->succeeded && failure) {
        *failure = request->evaluation.failure;
    }
    return request->succeeded;
}

// Most template arguments are literals, or variables whose value is known by now.
static bool is_known(const struct msl_expression *expression, union msl_constant *result) {
    if (expression->kind == MSL_EXPRESSION_CONSTANT) {
        *result = expression->constant;
        return true;
    }
    const struct msl_expression *place =
        expression->kind == MSL_EXPRESSION_LOAD ? expression->operands[0] : expression;
    const struct msl_evaluated *known =
        place->kind == MSL_EXPRESSION_VARIABLE ? place->variable->evaluated : NULL;
    if (!known || !known->bytes) {
        return false;
    }
    *result = msl_constant_from_bytes(expression->type, known->bytes);
    return true;
}

static bool evaluate_scalar(struct msl_checker *checker, const struct msl_expression *expression,
                            union msl_constant *result, struct msl_evaluation_failure *failure) {
    if (is_known(expression, result)) {
        return true;
    }
    struct request request = {
        .evaluation.checker = checker, .expression = expression, .scalar = result};
    return ask(&request, failure);
}

static bool is_constant(struct msl_checker *checker, const struct msl_expression *expression,
                        bool at_program_scope, struct msl_evaluation_failure *failure) {
    if (expression->kind == MSL_EXPRESSION_CONSTANT || expression->kind == MSL_EXPRESSION_ZERO) {
        return true;
    }
    struct request request = {
        .evaluation = {.checker = checker, .calls_any_function = at_program_scope},
        .expression = expression,
    };
    return ask(&request, failure) ||
           (at_program_scope && request.evaluation.fault == MSL_FAULT_UNKNOWN_CONSTANT);
}

const struct msl_evaluator msl_evaluator = {evaluate_scalar, is_constant};
