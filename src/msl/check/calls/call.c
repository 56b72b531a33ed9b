// Calls of functions, methods and objects.
#include "msl/check/calls/call.h"
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"
#include "msl/check/initializers/initializer.h"
#include "msl/check/names/uses.h"
#include "msl/check/statements/statement.h"
#include "msl/templates/template.h"

expression_ref msl_default_argument(struct msl_checker *checker,
                                    const struct msl_variable *parameter) {
    struct msl_variable_source *source = parameter->source;
    if (source->progress == PROGRESS_UNDER_WAY) {
        return msl_error(checker, parameter->location, "this default argument depends on itself");
    }
    if (source->progress == PROGRESS_NOT_BEGUN) {
        source->progress = PROGRESS_UNDER_WAY;
        struct saved_context saved =
            msl_begin_definition(checker, source->point, checker->context.instantiation);
        source->default_value = msl_coerce(
            checker, msl_check_expression(checker, source->default_syntax), parameter->type);
        source->progress = msl_end_definition(checker, &saved) ? PROGRESS_DONE : PROGRESS_FAILED;
    }
    return source->progress == PROGRESS_DONE ? source->default_value
                                             : msl_error_expression(checker);
}

bool msl_check_callable(struct msl_checker *checker, const struct msl_function *function,
                        const struct call *call) {
    const struct msl_function_source *source = function->source;
    const char *feature = msl_missing_feature(function->attributes);
    if (feature) {
        msl_unsupported(checker, call->location, feature);
    } else if (msl_is_deleted(function)) {
        msl_error(checker, call->location, "call to deleted function '%s'", function->name);
        msl_note(checker, function->location, "deleted here");
    } else if (source->has_this && !source->is_constructor && !call->operands[0]) {
        msl_error(checker, call->location, "method '%s' cannot be called without an object",
                  function->name);
    } else if (function->stage != MSL_STAGE_NONE && !checker->context.is_unevaluated) {
        msl_error(checker, call->location, "'%s' is an entry point, which only the host can call",
                  function->name);
    } else if (source->is_variadic && !checker->context.is_unevaluated) {
        msl_error(checker, call->location, "variadic function '%s' cannot be called in Metal",
                  function->name);
    } else {
        return true;
    }
    return false;
}

// The address of the object, and the copy of the method that is for its address space.
static expression_ref this_argument(struct msl_checker *checker, struct msl_function **method,
                                    expression_ref object) {
    object =
        msl_make_subobject(checker, msl_make_place(checker, object), (*method)->source->record);
    *method = msl_function_in_space(checker, *method, object->type->qualifiers.space);
    return msl_make_convert(checker, msl_make_address(checker, object),
                            (*method)->parameters[0]->type);
}

static expression_ref pass_argument(struct msl_checker *checker, expression_ref argument,
                                    const struct msl_variable *parameter) {
    expression_ref value = msl_coerce(checker, argument, parameter->type);
    if (value->kind == MSL_EXPRESSION_CONSTANT && value->constant.integer != 0 &&
        msl_find_attribute(parameter->attributes, "__pewter_relaxed")) {
        return msl_error(checker, argument->location,
                         "an atomic operation takes only memory_order_relaxed; order it with "
                         "atomic_thread_fence");
    }
    union msl_constant level = {0};
    if (msl_find_attribute(parameter->attributes, "__pewter_zero") && !msl_is_error(value) &&
        (!checker->evaluator->evaluate_scalar(checker, value, &level, NULL) ||
         level.integer != 0)) {
        return msl_error(checker, argument->location,
                         "the level of a 1D texture must be the constant 0");
    }
    return value;
}

static expression_ref make_call(struct msl_checker *checker, struct msl_function *function,
                                const expression_list *arguments, source_location location) {
    bool constructs = function->source->is_constructor;
    type_ref result = constructs ? function->source->record->type : function->result;
    if (result->kind == MSL_TYPE_RECORD && !checker->context.is_unevaluated &&
        !msl_require_complete(checker, result, location)) {
        return msl_error_expression(checker);
    }
    struct msl_expression *node =
        msl_node(checker, constructs ? MSL_EXPRESSION_CONSTRUCT : MSL_EXPRESSION_CALL,
                 msl_representation(checker, result), location, arguments->items, arguments->count);
    node->function = function;
    return msl_follow_reference(checker, node, result);
}

static bool is_fixed_address(expression_ref address) {
    while (address->kind == MSL_EXPRESSION_CONVERT || address->kind == MSL_EXPRESSION_ADDRESS ||
           address->kind == MSL_EXPRESSION_MEMBER) {
        address = address->operands[0];
    }
    return address->kind == MSL_EXPRESSION_VARIABLE;
}

// An object that is passed by value is made in its parameter, so it cannot be made beforehand.
static bool must_start_on_right(const struct msl_function *function, const expression_ref *sides) {
    return !function->is_from_library && sides[1]->type->kind != MSL_TYPE_RECORD &&
           !is_fixed_address(sides[0]) && (msl_has_effects(sides[0]) || msl_has_effects(sides[1]));
}

static expression_ref call_from_right(struct msl_checker *checker, struct msl_function *function,
                                      expression_list *arguments, source_location location) {
    expression_ref right = arguments->items[1];
    arguments->items[1] = msl_make_bound(checker, right, right->type, right->location);
    return msl_bind_always(checker, right, make_call(checker, function, arguments, location));
}

expression_ref msl_call_function(struct msl_checker *checker, struct msl_function *function,
                                 const struct call *call) {
    if (!msl_check_callable(checker, function, call)) {
        return msl_error_expression(checker);
    }
    SMALL_LIST(expression_list, arguments, 16);
    uint32_t fault_count = checker->fault_count;
    bool has_this = function->source->has_this;
    expression_ref object = call->is_operator && !has_this ? NULL : call->operands[0];
    if (has_this && !function->source->is_constructor) {
        ARRAY_PUSH(checker->arena, &arguments, this_argument(checker, &function, object));
    }
    uint32_t operand = call->is_operator && !has_this ? 0 : 1;
    for (uint32_t i = has_this; i < function->parameter_count; i++, operand++) {
        const struct msl_variable *parameter = function->parameters[i];
        ARRAY_PUSH(checker->arena, &arguments,
                   operand < call->operand_count
                       ? pass_argument(checker, call->operands[operand], parameter)
                       : msl_default_argument(checker, parameter));
    }
    if (checker->fault_count != fault_count ||
        !msl_use_function(checker, function, call->location)) {
        return msl_error_expression(checker);
    }
    if (call->is_assignment && arguments.count == 2 &&
        must_start_on_right(function, arguments.items)) {
        return call_from_right(checker, function, &arguments, call->location);
    }
    expression_ref result = make_call(checker, function, &arguments, call->location);
    bool keeps_object = !has_this && object && msl_has_effects(object) && !msl_is_error(result);
    return keeps_object ? msl_make_comma(checker, object, result) : result;
}

const char *msl_spell_arguments(struct msl_checker *checker, const struct call *call) {
    struct text text = {.arena = checker->arena};
    for (uint32_t i = 1; i < call->operand_count && msl_is_reporting(checker); i++) {
        text_format(&text, "%s%s", i > 1 ? ", " : "",
                    msl_spell_operand(checker, call->operands[i]));
    }
    return text_string(&text);
}

const char *msl_spell_operand(struct msl_checker *checker, expression_ref operand) {
    if (operand->kind >= MSL_EXPRESSION_OVERLOADS) {
        return operand->kind == MSL_EXPRESSION_OVERLOADS ? operand->overloads->name->text : "{...}";
    }
    return msl_spell(checker, operand->type);
}

// A failed call is not reported if a candidate has a faulty signature, since that error has been
// reported and is the likely cause.
static bool has_faulty_candidate(const struct msl_checker *checker, const struct lookup *lookup) {
    for (const struct symbol *symbol = lookup->symbol; symbol; symbol = symbol->overload) {
        const struct msl_function *function =
            symbol->kind == SYMBOL_FUNCTION ? symbol->function : NULL;
        if (symbol->kind == SYMBOL_FUNCTION_TEMPLATE && checker->dialect->editor) {
            function = symbol->template_of->source->pattern;
        }
        if (function && function->source->has_faulty_signature) {
            return true;
        }
    }
    return false;
}

expression_ref msl_call_overloads(struct msl_checker *checker,
                                  const struct msl_overloads *overloads, const struct call *call) {
    struct resolution resolution = msl_resolve_overloads(checker, overloads, call);
    if (resolution.outcome == OUTCOME_FOUND) {
        msl_record_choice(checker, overloads, resolution.function);
        return msl_call_function(checker, resolution.function, call);
    }
    if (has_faulty_candidate(checker, &overloads->lookup)) {
        return msl_error_expression(checker);
    }
    const char *arguments = msl_spell_arguments(checker, call);
    if (resolution.outcome == OUTCOME_AMBIGUOUS) {
        msl_error(checker, call->location, "call to '%s' is ambiguous with arguments (%s)",
                  overloads->name->text, arguments);
    } else {
        msl_error(checker, call->location, "no matching function for call to '%s' with (%s)",
                  overloads->name->text, arguments);
    }
    msl_explain_overloads(checker, overloads, call, resolution.outcome);
    return msl_error_expression(checker);
}

static expression_ref call_member(struct msl_checker *checker, name_ref name,
                                  const struct call *call) {
    type_ref type = call->operands[0]->type;
    if (!msl_require_complete(checker, type, call->location)) {
        return msl_error_expression(checker);
    }
    struct msl_overloads overloads;
    msl_find_overloads(checker, type->record->source->scope, name, &overloads);
    if (!overloads.lookup.symbol) {
        return msl_error(checker, call->location, "no member named '%s' in '%s'", name->text,
                         msl_spell(checker, type->unqualified));
    }
    return msl_call_overloads(checker, &overloads, call);
}

expression_ref msl_call_method(struct msl_checker *checker, expression_ref object, name_ref name,
                               source_location location) {
    struct call call = {.location = location, .operands = &object, .operand_count = 1};
    return call_member(checker, name, &call);
}

// In a template, only a call that depends on it finds overloads that are declared later.
static void hide_later_overloads(struct msl_checker *checker,
                                 const struct syntax_expression *syntax, struct lookup *lookup) {
    bool has_later = false;
    for (uint32_t i = 0; i < lookup->chain_count; i++) {
        const struct symbol *newest = lookup->chains[i];
        has_later |= (lookup->argument_chains >> i & 1) && !newest->is_system &&
                     !msl_is_in_sight(checker, newest);
    }
    if (has_later && !checker->context.point.is_system &&
        !msl_may_be_type_dependent(checker, syntax)) {
        lookup->unlimited_chains = 0;
    }
}

static expression_ref call_by_name(struct msl_checker *checker,
                                   const struct syntax_expression *syntax,
                                   struct msl_overloads *overloads, const struct call *call) {
    const struct symbol *symbol = overloads->lookup.symbol;
    if (symbol && symbol->kind == SYMBOL_BUILTIN) {
        return symbol->builtin->check(checker, overloads, call);
    }
    expression_ref intrinsic = symbol ? NULL : msl_call_intrinsic(checker, overloads, call);
    if (intrinsic) {
        return intrinsic;
    }
    for (uint32_t i = 1; i < call->operand_count && !overloads->is_qualified; i++) {
        msl_lookup_by_argument(checker, overloads->name, call->operands[i]->type,
                               &overloads->lookup);
    }
    if (!overloads->lookup.symbol) {
        msl_report_unknown_name(checker, NULL, overloads->name, call->location);
        return msl_error_expression(checker);
    }
    hide_later_overloads(checker, syntax, &overloads->lookup);
    return msl_call_overloads(checker, overloads, call);
}

// Returns NULL, and fills in `overloads` or `type`, if the callee is a set of overloads or a type.
static expression_ref check_callee(struct msl_checker *checker,
                                   const struct syntax_expression *syntax,
                                   struct msl_overloads *overloads, type_ref *type) {
    if (syntax->kind == SYNTAX_EXPRESSION_NAME) {
        expression_ref callee = msl_check_name(checker, syntax->name, overloads, type);
        overloads->is_qualified |= syntax->is_parenthesized;
        return callee;
    }
    if (syntax->kind == SYNTAX_EXPRESSION_MEMBER) {
        return msl_check_member(checker, syntax, overloads);
    }
    expression_ref callee = msl_check_expression(checker, syntax);
    if (callee->kind == MSL_EXPRESSION_OVERLOADS) {
        *overloads = *callee->overloads;
        return NULL;
    }
    return callee;
}

static bool follows_member_pointer(const struct syntax_expression *syntax) {
    return syntax->kind == SYNTAX_EXPRESSION_BINARY &&
           (syntax->operator_token == TOKEN_DOT_STAR || syntax->operator_token == TOKEN_ARROW_STAR);
}

// For a method, `object` receives what the call passes first.
static expression_ref check_pointed_callee(struct msl_checker *checker,
                                           const struct syntax_expression *syntax,
                                           expression_ref *object) {
    expression_ref left = msl_check_expression(checker, syntax->binary.left);
    expression_ref right = msl_check_expression(checker, syntax->binary.right);
    if (!msl_is_method_pointer(checker, right->type)) {
        return msl_binary_operator(checker, syntax->operator_token, left, right, syntax->location);
    }
    *object = msl_require_operand(checker, left);
    return msl_bind_method(checker, object, right, syntax->operator_token == TOKEN_ARROW_STAR,
                           syntax->location);
}

static bool calls_destructor(const struct syntax_expression *syntax) {
    const struct syntax_expression *callee = syntax->call.callee;
    return callee->kind == SYNTAX_EXPRESSION_MEMBER &&
           callee->member.name->last.kind == SYNTAX_NAME_DESTRUCTOR &&
           syntax->call.arguments.count == 0;
}

expression_ref msl_check_call(struct msl_checker *checker, const struct syntax_expression *syntax) {
    if (calls_destructor(syntax)) {
        return msl_call_destructor(checker, msl_check_object(checker, syntax->call.callee));
    }
    struct msl_overloads overloads;
    type_ref type = NULL;
    expression_ref object = NULL;
    expression_ref callee = follows_member_pointer(syntax->call.callee)
                                ? check_pointed_callee(checker, syntax->call.callee, &object)
                                : check_callee(checker, syntax->call.callee, &overloads, &type);
    SMALL_LIST(expression_list, operands, 16);
    ARRAY_PUSH(checker->arena, &operands, callee || type ? callee : overloads.object);
    if (object) {
        ARRAY_PUSH(checker->arena, &operands, msl_stand_in(checker, object));
    }
    if (!msl_check_expressions(checker, &syntax->call.arguments, &operands) ||
        (callee && msl_is_error(callee))) {
        return msl_error_expression(checker);
    }
    struct call call = {syntax->call.callee->location, operands.items, operands.count};
    if (type && operands.count == 2) {
        return msl_cast(checker, TOKEN_LEFT_PAREN, operands.items[1], type, call.location);
    }
    if (type) {
        return msl_direct_initialize(checker, type, operands.items + 1, operands.count - 1,
                                     call.location);
    }
    if (!callee) {
        return call_by_name(checker, syntax, &overloads, &call);
    }
    if (callee->type->kind == MSL_TYPE_RECORD) {
        return call_member(checker, checker->names.operators[TOKEN_LEFT_PAREN], &call);
    }
    type_ref called = msl_is_address(callee->type) ? callee->type->element : callee->type;
    if (called->kind == MSL_TYPE_FUNCTION) {
        // The object is evaluated before the pointer to its method.
        expression_ref result = msl_call_pointer(checker, &call);
        return object ? msl_bind(checker, object, result) : result;
    }
    return msl_error(checker, call.location, "a value of type '%s' cannot be called",
                     msl_spell(checker, callee->type->unqualified));
}
