// Expands calls in place, from whichever file defines the function.
#include "msl/lower/calls/calls.h"
#include "msl/lower/debug/debug.h"

// Each undefined function is reported once, and lowering goes on so that all of them are named.
void msl_report_undefined(struct msl_walker *walker, struct msl_definition definition) {
    struct msl_function *function = definition.function;
    if (msl_is_evaluating(walker)) {
        msl_fail(walker, MSL_FAULT_INVALID, "'%s' has no definition", function->name);
    }
    if (map_add_pointer(walker->arena, &walker->undefined, function)) {
        msl_report_error(
            walker,
            arena_format(
                walker->arena,
                "undefined symbol '%s': it is declared, but no file of the library defines it%s",
                msl_function_signature(definition.checker, function),
                msl_is_visible(function) ? ", and no linked function has its name" : ""));
    }
}

static struct msl_value call_undefined(struct msl_walker *walker, struct msl_definition definition,
                                       const struct msl_expression *call,
                                       const struct msl_place *target) {
    uint64_t address = msl_is_evaluating(walker) ? 0 : msl_imported_address(walker, definition);
    if (address) {
        return msl_call_address(walker, address, call, target);
    }
    msl_report_undefined(walker, definition);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        msl_discard(walker, call->operands[i]);
    }
    return target ? msl_new_value(walker, 0) : msl_zero_value(walker, call->type);
}

// A recursion that constant arguments end within the limits is expanded in place. Any other needs a
// stack. That is found only by passing a limit, so the function is marked as recursive and lowering
// starts again.
static bool needs_stack(struct msl_walker *walker, struct msl_function *function) {
    struct msl_linkage *linkage = walker->environment->linkage;
    if (map_get_pointer(&linkage->recursive, function)) {
        return true;
    }
    const struct msl_frame *outermost = NULL;
    for (const struct msl_frame *frame = walker->frame; frame; frame = frame->caller) {
        outermost = frame->function == function ? frame : outermost;
    }
    if (outermost && (walker->frame->call_depth >= MSL_RECURSION_LIMIT ||
                      walker->steps - outermost->first_step > MSL_RECURSION_STEP_LIMIT)) {
        map_set_pointer(linkage->arena, &linkage->recursive, function, function);
        linkage->has_found_recursion = true;
        longjmp(walker->on_fault, 1);
    }
    return false;
}

static void require_body(struct msl_walker *walker, struct msl_definition definition) {
    struct msl_function *function = definition.function;
    if (!msl_is_evaluating(walker)) {
        if (!msl_require_body(walker->environment->program, definition.checker, function)) {
            longjmp(walker->on_fault, 1);
        }
    } else if (!function->is_constexpr && !walker->calls_any_function) {
        msl_fail(walker, MSL_FAULT_INVALID, "'%s' is not constexpr", function->name);
    } else if (!msl_check_function(definition.checker, function)) {
        msl_fail(walker, MSL_FAULT_INVALID, "'%s' has no valid definition yet", function->name);
    }
    if (walker->frame->call_depth >= MSL_CALL_DEPTH_LIMIT) {
        msl_fail(walker, MSL_FAULT_INVALID, "calls are nested more deeply than the limit of %d",
                 MSL_CALL_DEPTH_LIMIT);
    }
}

// Two files may each have their own struct of one name, and then a function's signature matches
// while its types do not.
static void require_same_layout(struct msl_walker *walker, const struct msl_function *function,
                                const struct msl_type *declared, const struct msl_type *defined) {
    uint64_t count = msl_scalar_count(declared);
    bool matches = count == msl_scalar_count(defined);
    const enum ir_type *declared_types = msl_scalar_types(walker, declared);
    const enum ir_type *defined_types = msl_scalar_types(walker, defined);
    for (uint64_t i = 0; matches && i < count; i++) {
        matches = declared_types[i] == defined_types[i];
    }
    if (!matches || (count > 0 && msl_size_of(declared) != msl_size_of(defined))) {
        msl_fail(walker, MSL_FAULT_INVALID,
                 "'%s' is declared with the type '%s', but the file that defines it has another",
                 function->name, msl_type_name(walker->arena, declared->unqualified));
    }
}

static void require_same_types(struct msl_walker *walker, const struct msl_function *declared,
                               const struct msl_function *defined) {
    require_same_layout(walker, declared, declared->result, defined->result);
    for (uint32_t i = 0; i < declared->parameter_count; i++) {
        require_same_layout(walker, declared, declared->parameters[i]->type,
                            defined->parameters[i]->type);
    }
}

struct msl_frame *msl_new_frame(struct msl_walker *walker, struct msl_checker *checker,
                                const struct msl_function *function) {
    msl_count_steps(walker, 4 + function->slot_count);
    struct msl_frame *frame = ARENA_NEW(walker->arena, struct msl_frame);
    frame->caller = walker->frame;
    frame->checker = checker;
    frame->function = function;
    frame->result_type = function->result;
    frame->call_location = walker->location;
    frame->call_depth = walker->frame->call_depth + 1;
    frame->first_step = walker->steps;
    frame->call_position = walker->frame->function ? walker->builder.position : NULL;
    frame->slots = ARENA_ARRAY(walker->arena, struct msl_place, function->slot_count);
    frame->usage =
        arena_copy(walker->arena, msl_find_usage(walker, function), function->slot_count);
    return frame;
}

struct msl_value msl_run_frame(struct msl_walker *walker, struct msl_frame *frame) {
    const struct msl_function *function = frame->function;
    walker->frame = frame;
    msl_set_location(walker, function->location);
    msl_count_function(walker);
    enum msl_flow flow = msl_walk_statement(walker, function->body);
    struct msl_value result = frame->result;
    if (frame->exit) {
        if (msl_is_validated(walker) && ir_is_reachable(&walker->builder) &&
            !msl_holds_pointers(frame->result_type)) {
            msl_break(walker, frame->exit, frame->result_type, msl_missing_result(walker, frame));
        }
        ir_end(&walker->builder, frame->exit);
        result = msl_results_of(walker, frame->exit);
    } else if (flow != MSL_FLOW_RETURN) {
        if (msl_is_evaluating(walker) && function->result->kind != MSL_TYPE_VOID) {
            msl_fail(walker, MSL_FAULT_INVALID, "'%s' ends without a result", function->name);
        }
        result = msl_missing_result(walker, frame);
    }
    walker->frame = frame->caller;
    msl_set_location(walker, frame->call_location);
    return result;
}

struct msl_value msl_walk_call(struct msl_walker *walker, const struct msl_expression *call,
                               const struct msl_place *target) {
    msl_set_location(walker, call->location);
    struct msl_definition definition = {walker->frame->checker, call->function};
    bool is_defined = walker->environment
                          ? msl_resolve_function(walker->environment->program, &definition)
                          : call->function->has_definition;
    if (!is_defined) {
        return call_undefined(walker, definition, call, target);
    }
    require_body(walker, definition);
    const struct msl_function *function = definition.function;
    if (function != call->function) {
        require_same_types(walker, call->function, function);
    }
    if (!msl_is_evaluating(walker) && needs_stack(walker, definition.function)) {
        return msl_call_recursive(walker, definition, call, target);
    }
    if (msl_becomes_ir_function(walker, definition)) {
        return msl_call_ir_function(walker, definition, call, target ? target->pointer : NULL);
    }
    struct msl_frame *frame = msl_new_frame(walker, definition.checker, function);
    struct msl_variable *const *parameter = function->parameters;
    if (call->kind == MSL_EXPRESSION_CONSTRUCT) {
        frame->slots[(*parameter)->slot] =
            msl_bind_value(walker, frame, *parameter, msl_single_value(walker, target->pointer));
        parameter++;
    } else if (target) {
        static const struct msl_type nothing = {.kind = MSL_TYPE_VOID, .unqualified = &nothing};
        frame->target = target;
        frame->result_type = &nothing;
    }
    for (uint32_t i = 0; i < call->operand_count; i++, parameter++) {
        frame->slots[(*parameter)->slot] =
            msl_bind_expression(walker, frame, *parameter, call->operands[i]);
    }
    struct msl_value result = msl_run_frame(walker, frame);
    msl_trace_written_arguments(walker, call, frame);
    return result;
}
