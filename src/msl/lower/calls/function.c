// Lowers a large function once, to a function of the IR, where any other is expanded at each call.
//
// Which functions those are depends on their own source alone, and not on how often they are called
// or on the device: no product is fused into a sum across their boundary. Whether their calls are
// then inlined is for the optimiser to say.
#include "msl/interface/attributes.h"
#include "msl/intrinsics.h"
#include "msl/lower/calls/calls.h"
#include "msl/lower/debug/debug.h"
#include "msl/lower/intrinsics/intrinsics.h"
#include "msl/lower/stages/stages.h"

enum {
    // Expressions, with those of all that it calls. Smaller ones are always worth inlining.
    SMALLEST_FUNCTION = 256
};

struct summary {
    uint32_t size;
    uint32_t height; // Of the longest chain of calls below it.
    // The function must be expanded in place, since it may need its caller's constants: to end a
    // recursion, to name a function, a format or a barrier's flags, or to branch around something
    // that cannot be lowered.
    bool needs_caller;
    struct ir_instruction *lowered;
};

struct summarizer {
    struct msl_walker *walker;
    struct msl_checker *checker;
    uint32_t depth;
    struct summary summary;
};

static bool intrinsic_needs_caller(enum msl_intrinsic intrinsic) {
    return intrinsic >= MSL_INTRINSIC_TEXTURE_SAMPLE || intrinsic == MSL_INTRINSIC_BARRIER ||
           intrinsic == MSL_INTRINSIC_FENCE || intrinsic == MSL_INTRINSIC_INTERPOLATE ||
           msl_is_geometry_intrinsic(intrinsic) || msl_needs_fragment_stage(intrinsic);
}

static bool variable_needs_caller(const struct msl_variable *variable) {
    if (variable->type->qualifiers.space == MSL_SPACE_THREADGROUP) {
        return true;
    }
    return variable->storage == MSL_STORAGE_GLOBAL &&
           (!variable->initializer || msl_holds_pointers(variable->type));
}

// The call may never be lowered, so what is wrong with the body is not reported yet.
static bool has_valid_body(struct msl_walker *walker, struct msl_definition *definition) {
    struct msl_program *program = walker->environment->program;
    return msl_resolve_function(program, definition) &&
           msl_check_body_quietly(program, definition->checker, definition->function);
}

static void note_expression(void *context, const struct msl_expression *expression);

static struct summary *summarize(struct msl_walker *walker, struct msl_definition definition,
                                 uint32_t depth) {
    struct summary *summary = map_get_pointer(&walker->summaries, definition.function);
    if (summary) {
        return summary;
    }
    summary = ARENA_NEW(walker->arena, struct summary);
    summary->needs_caller = true; // A recursive call finds this value.
    if (depth >= IR_FUNCTION_HEIGHT_LIMIT) {
        return summary;
    }
    map_set_pointer(walker->arena, &walker->summaries, definition.function, summary);
    if (has_valid_body(walker, &definition)) {
        struct summarizer summarizer = {walker, definition.checker, depth};
        msl_visit_expressions(definition.function->body, note_expression, &summarizer);
        *summary = summarizer.summary;
        summary->needs_caller |= summary->height >= IR_FUNCTION_HEIGHT_LIMIT;
    }
    return summary;
}

static void note_expression(void *context, const struct msl_expression *expression) {
    struct summarizer *summarizer = context;
    struct summary *summary = &summarizer->summary;
    summary->size++;
    if (summary->needs_caller) {
        return;
    }
    if (expression->kind == MSL_EXPRESSION_CALL || expression->kind == MSL_EXPRESSION_CONSTRUCT) {
        const struct summary *callee = summarize(
            summarizer->walker, (struct msl_definition){summarizer->checker, expression->function},
            summarizer->depth + 1);
        summary->size += MINIMUM(callee->size, SMALLEST_FUNCTION);
        summary->height = MAXIMUM(summary->height, callee->height + 1);
        summary->needs_caller = callee->needs_caller;
    } else if (expression->kind == MSL_EXPRESSION_INDIRECT_CALL) {
        summary->needs_caller = true;
    } else if (expression->kind == MSL_EXPRESSION_INTRINSIC) {
        summary->needs_caller = intrinsic_needs_caller(expression->intrinsic);
    } else if (expression->kind == MSL_EXPRESSION_VARIABLE) {
        summary->needs_caller = variable_needs_caller(expression->variable);
    } else if (expression->kind == MSL_EXPRESSION_TEMPORARY) {
        summary->needs_caller = expression->type->qualifiers.space == MSL_SPACE_CONSTANT;
    }
}

bool msl_becomes_ir_function(struct msl_walker *walker, struct msl_definition definition) {
    const struct msl_function *function = definition.function;
    if (msl_is_evaluating(walker) || function->is_from_library ||
        msl_holds_pointers(function->result) || msl_is_built_in_place(function->result)) {
        return false;
    }
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (msl_is_built_in_place(function->parameters[i]->type)) {
            return false;
        }
    }
    const struct summary *summary = summarize(walker, definition, 0);
    return !summary->needs_caller && summary->size >= SMALLEST_FUNCTION;
}

// Gives each parameter of a frame its share of the scalars.
static void bind_parameters(struct msl_walker *walker, struct msl_frame *frame,
                            struct ir_value **scalars) {
    for (uint32_t i = 0; i < frame->function->parameter_count; i++) {
        const struct msl_variable *parameter = frame->function->parameters[i];
        struct msl_value value = {scalars, (uint32_t)msl_scalar_count(parameter->type)};
        frame->slots[parameter->slot] = msl_bind_value(walker, frame, parameter, value);
        scalars += value.count;
    }
}

struct msl_caller msl_enter_ir_function(struct msl_walker *walker,
                                        struct msl_definition definition) {
    struct msl_frame *frame = msl_new_frame(walker, definition.checker, definition.function);
    struct msl_caller caller = {walker->frame, walker->builder, walker->computed};
    frame->call_position = NULL;
    walker->frame = frame;
    walker->computed = (struct map){0};
    msl_set_location(walker, definition.function->location);
    return caller;
}

void msl_leave_ir_function(struct msl_walker *walker, struct msl_caller caller) {
    const struct msl_frame *frame = walker->frame;
    walker->frame = caller.frame;
    walker->builder = caller.builder;
    walker->computed = caller.computed;
    msl_set_location(walker, frame->call_location);
}

struct ir_instruction *msl_lower_function(struct msl_walker *walker,
                                          struct msl_definition definition,
                                          uint32_t first_parameter) {
    const struct msl_function *function = definition.function;
    ARRAY(enum ir_type) types = {0};
    for (uint32_t i = first_parameter; i < function->parameter_count; i++) {
        const struct msl_type *type = function->parameters[i]->type;
        const enum ir_type *declared = msl_scalar_types(walker, type);
        for (uint64_t k = 0; k < msl_scalar_count(type); k++) {
            ARRAY_PUSH(walker->arena, &types, declared[k]);
        }
    }
    struct msl_caller caller = msl_enter_ir_function(walker, definition);
    struct msl_frame *frame = walker->frame;
    struct ir_instruction *lowered = ir_begin_function(
        &walker->builder, types.items, types.count, msl_scalar_types(walker, function->result),
        (uint32_t)msl_scalar_count(function->result));
    lowered->immediate.function.is_noinline =
        msl_find_attribute(function->attributes, "noinline") != NULL;
    struct msl_value parameters = msl_new_value(walker, first_parameter + types.count);
    for (uint32_t i = 0; i < parameters.count; i++) {
        parameters.scalars[i] = i < first_parameter ? msl_constant(walker, IR_THREAD_POINTER, 0)
                                                    : &lowered->parameters[i - first_parameter];
    }
    bind_parameters(walker, frame, parameters.scalars);
    frame->exit = lowered;
    msl_count_function(walker);
    msl_walk_statement(walker, function->body);
    ir_end_function(&walker->builder);
    msl_leave_ir_function(walker, caller);
    return lowered;
}

struct msl_value msl_call_ir_function(struct msl_walker *walker, struct msl_definition definition,
                                      const struct msl_expression *call, struct ir_value *object) {
    const struct msl_function *function = definition.function;
    ARRAY(struct ir_value *) arguments = {0};
    bool has_declared_types = true;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        struct msl_value value = object && i == 0
                                     ? msl_single_value(walker, object)
                                     : msl_walk_value(walker, call->operands[i - (object != NULL)]);
        const enum ir_type *declared = msl_scalar_types(walker, function->parameters[i]->type);
        for (uint32_t k = 0; k < value.count; k++) {
            ARRAY_PUSH(walker->arena, &arguments, value.scalars[k]);
            has_declared_types &= value.scalars[k]->type == declared[k];
        }
    }
    msl_set_location(walker, call->location);
    // A pointer to a computed constant does not have its declared type in the IR (see
    // `msl_require_ir_types`), so the call is expanded in place.
    if (!has_declared_types) {
        struct msl_frame *frame = msl_new_frame(walker, definition.checker, function);
        bind_parameters(walker, frame, arguments.items);
        return msl_run_frame(walker, frame);
    }
    struct summary *summary = summarize(walker, definition, 0);
    if (!summary->lowered) {
        summary->lowered = msl_lower_function(walker, definition, 0);
    }
    return msl_results_of(walker, ir_call(&walker->builder, summary->lowered, arguments.items));
}
