// Conversions through constructors and conversion functions.
#include "msl/check/calls/call.h"
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/initializers/initializer.h"
#include "msl/check/statements/statement.h"
#include "msl/templates/template.h"

// The best conversion function so far.
struct choice {
    struct msl_function *function;
    struct conversion object;
    struct conversion result;
    bool is_ambiguous;
};

static void consider(struct choice *best, struct choice candidate) {
    int order = best->function ? msl_compare_conversions(&candidate.object, &best->object) : -1;
    if (order == 0) {
        order = msl_compare_conversions(&candidate.result, &best->result);
    }
    if (order == 0) {
        order = (candidate.function->source->template_of != NULL) -
                (best->function->source->template_of != NULL);
    }
    if (order < 0) {
        *best = candidate;
    } else if (order == 0 && candidate.function != best->function) {
        best->is_ambiguous = true;
    }
}

static bool is_builtin_operand(type_ref type) {
    type = msl_remove_reference(type);
    return type->kind != MSL_TYPE_RECORD && type->kind != MSL_TYPE_VOID;
}

// With `takes_any`, a result that is not of type `to` will do, if operators are built in for it.
struct request {
    expression_ref object;
    type_ref to; // May be NULL with `takes_any`.
    bool allows_explicit;
    bool takes_any;
};

static struct conversion rank_result(struct msl_checker *checker, const struct request *request,
                                     const struct msl_function *function) {
    expression_ref result = msl_make_placeholder(checker, function->result, 0);
    struct conversion conversion = {.rank = RANK_NONE};
    if (request->to) {
        conversion = msl_rank_conversion(checker, result, request->to, false);
    }
    if (function->source->is_explicit &&
        (!request->allows_explicit || conversion.rank != RANK_EXACT)) {
        conversion.rank = RANK_NONE;
    } else if (request->takes_any && conversion.rank == RANK_NONE &&
               is_builtin_operand(function->result)) {
        conversion.rank = RANK_ELLIPSIS;
    }
    return conversion;
}

static void consider_symbol(struct msl_checker *checker, const struct request *request,
                            const struct symbol *symbol, struct choice *best) {
    struct msl_function *function = symbol->function;
    if (symbol->kind == SYMBOL_FUNCTION_TEMPLATE) {
        const struct msl_function *pattern = msl_function_pattern(checker, symbol->template_of);
        bool is_callable =
            request->to && msl_rank_object(request->object, pattern).rank != RANK_NONE;
        function = is_callable
                       ? msl_specialize_conversion(checker, symbol->template_of, request->to)
                       : NULL;
    }
    if (!function) {
        return;
    }
    struct choice candidate = {function, msl_rank_object(request->object, function)};
    if (candidate.object.rank == RANK_NONE ||
        (!function->result && !msl_use_function(checker, function, request->object->location))) {
        return;
    }
    candidate.result = rank_result(checker, request, function);
    if (candidate.result.rank != RANK_NONE) {
        consider(best, candidate);
    }
}

// Whether a conversion function of a derived class, which has been chosen, hides one of a base.
static bool hides(const struct choice *best, const struct choice *inherited) {
    return best->function && best->function->result == inherited->function->result;
}

static struct choice choose_conversion_function(struct msl_checker *checker,
                                                const struct request *request,
                                                struct msl_record *record) {
    struct choice best = {0};
    if (!msl_complete_record(checker, record, request->object->location)) {
        return best;
    }
    for (const struct symbol *symbol =
             msl_find_symbol(checker, record->source->scope, checker->names.conversion);
         symbol; symbol = symbol->overload) {
        consider_symbol(checker, request, symbol, &best);
    }
    for (uint32_t i = 0; i < record->fields.count && record->fields.items[i]->is_base; i++) {
        struct choice inherited =
            choose_conversion_function(checker, request, record->fields.items[i]->type->record);
        if (inherited.function && !hides(&best, &inherited)) {
            consider(&best, inherited);
        }
    }
    return best;
}

static struct resolution choose_constructor(struct msl_checker *checker, expression_ref from,
                                            struct msl_record *record) {
    if (!msl_complete_record(checker, record, from->location) ||
        !record->source->has_constructors) {
        return (struct resolution){.outcome = OUTCOME_NONE_VIABLE};
    }
    struct msl_overloads overloads;
    msl_find_constructors(checker, record, &overloads);
    struct call call = {
        .location = from->location,
        .operands = (expression_ref[]){NULL, from},
        .operand_count = 2,
        .skips_explicit = true,
        .forbids_user_conversions = true,
        .constructed_space = MSL_SPACE_THREAD,
    };
    return msl_resolve_overloads(checker, &overloads, &call);
}

// The object of the conversion function competes with the argument of the constructor.
static bool beats_constructor(const struct choice *choice, const struct resolution *constructor) {
    const struct conversion *argument = &constructor->conversions[1];
    struct conversion object = choice->object;
    if (choice->function->source->this_reference == SYNTAX_REFERENCE_NONE &&
        argument->indirection == INDIRECTION_RVALUE_REFERENCE) {
        object.indirection = INDIRECTION_RVALUE_REFERENCE;
    }
    int order = msl_compare_conversions(&object, argument);
    return order ? order < 0
                 : constructor->function->source->template_of &&
                       !choice->function->source->template_of;
}

struct conversion msl_find_user_conversion(struct msl_checker *checker, expression_ref from,
                                           type_ref to, bool allows_explicit) {
    struct choice choice = {0};
    struct resolution constructor = {.outcome = OUTCOME_NONE_VIABLE};
    if (from->type->kind == MSL_TYPE_RECORD) {
        struct request request = {from, to, allows_explicit};
        choice = choose_conversion_function(checker, &request, from->type->record);
    }
    if (to->kind == MSL_TYPE_RECORD) {
        constructor = choose_constructor(checker, from, to->record);
    }
    bool has_constructor = constructor.outcome != OUTCOME_NONE_VIABLE;
    if (has_constructor && !(choice.function && beats_constructor(&choice, &constructor))) {
        return (struct conversion){.rank = RANK_USER,
                                   .function = constructor.function,
                                   .is_ambiguous = constructor.outcome == OUTCOME_AMBIGUOUS};
    }
    return (struct conversion){.rank = choice.function ? RANK_USER : RANK_NONE,
                               .final_rank = choice.result.rank,
                               .function = choice.function,
                               .is_ambiguous = choice.is_ambiguous};
}

struct msl_function *msl_find_better_conversion(struct msl_checker *checker, expression_ref from,
                                                type_ref to, const struct resolution *constructor) {
    struct request request = {from, to, true};
    struct choice choice = choose_conversion_function(checker, &request, from->type->record);
    return choice.function && !choice.is_ambiguous && choice.result.rank == RANK_EXACT &&
                   beats_constructor(&choice, constructor)
               ? choice.function
               : NULL;
}

static expression_ref call_conversion_function(struct msl_checker *checker, expression_ref object,
                                               struct msl_function *function) {
    struct call call = {.location = object->location, .operands = &object, .operand_count = 1};
    return msl_call_function(checker, function, &call);
}

expression_ref msl_apply_user_conversion(struct msl_checker *checker, expression_ref from,
                                         struct msl_function *function, type_ref to) {
    if (!function->source->is_constructor) {
        return msl_coerce(checker, call_conversion_function(checker, from, function), to);
    }
    struct call call = {
        .location = from->location,
        .operands = (expression_ref[]){NULL, from},
        .operand_count = 2,
    };
    type_ref type = msl_remove_reference(to);
    return msl_coerce(checker, msl_call_constructor(checker, type->record, function, &call), to);
}

expression_ref msl_convert_to_builtin(struct msl_checker *checker, expression_ref object,
                                      type_ref other) {
    if (object->type->kind != MSL_TYPE_RECORD) {
        return object;
    }
    bool has_guide = other && is_builtin_operand(other) && other->kind != MSL_TYPE_ARRAY;
    struct request request = {object, has_guide ? other->unqualified : NULL, false, true};
    struct choice choice = choose_conversion_function(checker, &request, object->type->record);
    return choice.function && !choice.is_ambiguous
               ? call_conversion_function(checker, object, choice.function)
               : NULL;
}
