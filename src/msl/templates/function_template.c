// Makes the specializations of function templates, and orders the templates.
#include "msl/check/calls/call.h"
#include "msl/check/expressions/expression.h"
#include "msl/templates/template.h"

const struct msl_function *msl_function_pattern(struct msl_checker *checker,
                                                struct msl_template *template_of) {
    struct msl_template_source *source = template_of->source;
    if (!source->pattern) {
        struct saved_context saved =
            msl_begin_definition(checker, msl_bind_arguments(checker, &source->declaration, NULL),
                                 checker->context.instantiation);
        checker->context.is_in_pattern = true;
        checker->context.is_in_template = true;
        source->pattern = msl_new_function(checker, source->declaration.syntax, false);
        msl_end_definition(checker, &saved);
    }
    return source->pattern;
}

static struct msl_function *substitute_signature(struct msl_checker *checker,
                                                 struct msl_template *template_of,
                                                 const struct template_text *text,
                                                 const struct msl_argument *arguments) {
    bool is_static = !msl_function_pattern(checker, template_of)->source->has_this;
    struct context before = msl_enter_point(checker, msl_bind_arguments(checker, text, arguments));
    checker->context.is_in_template = true;
    struct msl_function *function = msl_new_function(checker, text->syntax, is_static);
    checker->context = before;
    function->source->template_of = template_of;
    function->source->arguments = arguments;
    return function;
}

static struct msl_function *find_or_substitute(struct msl_checker *checker,
                                               struct msl_template *template_of,
                                               struct bindings *bindings,
                                               source_location location) {
    struct msl_template_source *source = template_of->source;
    const struct msl_argument *arguments =
        msl_complete_arguments(checker, &source->declaration, bindings, location);
    struct msl_function *function =
        arguments ? map_get_pointer(&source->instances, arguments) : NULL;
    if (function || !arguments) {
        return function;
    }
    function = substitute_signature(checker, template_of, &source->declaration, arguments);
    if (function->source->has_faulty_signature) {
        return NULL;
    }
    map_set_pointer(checker->arena, &source->instances, arguments, function);
    return function;
}

// Completes the arguments and substitutes them. The outcome is remembered, but a failure only until
// the next declaration, which may add what was missing.
static struct msl_function *substitute_once(struct msl_checker *checker,
                                            struct msl_template *template_of,
                                            struct bindings *bindings, source_location location,
                                            const char **reason) {
    struct msl_template_source *source = template_of->source;
    struct bindings deduced;
    size_t size = source->parameter_count * sizeof *deduced.arguments;
    void *known = map_get(&source->completions, bindings->arguments, size);
    if (known) {
        return known;
    }
    const void *failed_at = map_get(&source->failures, bindings->arguments, size);
    if (failed_at && failed_at == checker->last_declaration && !reason) {
        return NULL;
    }
    memcpy(deduced.arguments, bindings->arguments, size);
    struct sfinae_context sfinae;
    msl_begin_sfinae(checker, &sfinae);
    sfinae.trap.wants_message = reason != NULL;
    struct msl_function *function = find_or_substitute(checker, template_of, bindings, location);
    function = msl_end_sfinae(checker, &sfinae) ? function : NULL;
    if (!function && reason) {
        *reason = sfinae.trap.first.message ? sfinae.trap.first.message : "substitution failed";
    }
    struct map *outcomes = function ? &source->completions : &source->failures;
    map_insert(checker->arena, outcomes, deduced.arguments, size)->value =
        function ? (void *)function : (void *)checker->last_declaration;
    return function;
}

static struct msl_function *specialize(struct msl_checker *checker,
                                       struct msl_template *template_of, struct bindings *bindings,
                                       source_location location, const char **reason) {
    struct msl_function *function =
        substitute_once(checker, template_of, bindings, location, reason);
    if (!function || msl_has_value_types(bindings, function->source->arguments)) {
        return function;
    }
    if (reason) {
        *reason = "a deduced value has another type than its template parameter";
    }
    return NULL;
}

static bool begin_deduction(struct msl_checker *checker, struct msl_template *template_of,
                            const struct msl_overloads *overloads, struct bindings *bindings) {
    msl_clear_bindings(bindings, template_of->source->declaration.parameters);
    return !msl_function_pattern(checker, template_of)->source->has_faulty_signature &&
           (!overloads ||
            msl_give_arguments(checker, bindings, overloads->arguments, overloads->argument_count));
}

struct msl_function *msl_specialize_for_call(struct msl_checker *checker,
                                             struct msl_template *template_of,
                                             const struct msl_overloads *overloads,
                                             const expression_ref *arguments, uint32_t count,
                                             source_location location, const char **reason) {
    struct bindings bindings;
    if (!begin_deduction(checker, template_of, overloads, &bindings)) {
        if (reason) {
            *reason = "the template arguments are too many, or of the wrong kind";
        }
        return NULL;
    }
    type_ref pattern = template_of->source->pattern->source->type;
    uint32_t matched = msl_deduce_from_call(checker, &bindings, pattern, arguments, count);
    if (matched == count) {
        return specialize(checker, template_of, &bindings, location, reason);
    }
    if (reason) {
        *reason = arena_format(checker->arena,
                               "argument %u, of type '%s', does not match its parameter, or "
                               "conflicts with what an earlier one deduced",
                               matched + 1, msl_spell_operand(checker, arguments[matched]));
    }
    return NULL;
}

struct msl_function *msl_specialize_for_type(struct msl_checker *checker,
                                             struct msl_template *template_of,
                                             const struct msl_overloads *overloads, type_ref type,
                                             source_location location) {
    struct bindings bindings;
    if (!begin_deduction(checker, template_of, overloads, &bindings)) {
        return NULL;
    }
    uint32_t count = template_of->source->parameter_count;
    bool needs_deduction = type && overloads->argument_count < count;
    if (needs_deduction &&
        !msl_deduce_type(checker, &bindings, template_of->source->pattern->source->type, type)) {
        return NULL;
    }
    return specialize(checker, template_of, &bindings, location, NULL);
}

struct msl_function *msl_specialize_conversion(struct msl_checker *checker,
                                               struct msl_template *template_of, type_ref result) {
    struct bindings bindings;
    if (!begin_deduction(checker, template_of, NULL, &bindings)) {
        return NULL;
    }
    type_ref pattern = template_of->source->pattern->source->type->element;
    if (pattern->kind != MSL_TYPE_REFERENCE && result->kind == MSL_TYPE_REFERENCE) {
        result = result->element->unqualified;
    } else if (pattern->kind == MSL_TYPE_REFERENCE && result->kind != MSL_TYPE_REFERENCE) {
        pattern = pattern->element->unqualified;
    }
    return msl_deduce_type(checker, &bindings, pattern, result)
               ? specialize(checker, template_of, &bindings, template_of->location, NULL)
               : NULL;
}

// The first `count` parameters, as they are compared: without references, or qualifiers on top.
static void list_compared(struct msl_checker *checker, type_ref function, uint32_t count,
                          argument_list *list) {
    for (uint64_t i = 0; i < function->count; i++) {
        type_ref type = function->parameters[i];
        bool is_pack = type->kind == MSL_TYPE_EXPANSION;
        if (i >= count && !(is_pack && i == count)) {
            return;
        }
        type = is_pack ? type->element : type;
        type = msl_remove_reference(type)->unqualified;
        ARRAY_PUSH(checker->arena, list,
                   msl_type_argument(is_pack ? msl_expansion_type(checker, type) : type));
    }
}

// Whether `general` accepts whatever `special` does.
static bool accepts(struct msl_checker *checker, struct msl_template *general,
                    struct msl_template *special, uint32_t count) {
    SMALL_LIST(argument_list, patterns, 24);
    SMALL_LIST(argument_list, actuals, 24);
    list_compared(checker, msl_function_pattern(checker, general)->source->type, count, &patterns);
    list_compared(checker, msl_function_pattern(checker, special)->source->type, count, &actuals);
    // Parameters that no template argument appears in, on either side, do not affect the ordering.
    for (uint32_t i = 0; i < MINIMUM(patterns.count, actuals.count); i++) {
        if (!patterns.items[i].type->is_pattern && !actuals.items[i].type->is_pattern) {
            patterns.items[i] = actuals.items[i];
        }
    }
    struct bindings bindings;
    msl_clear_bindings(&bindings, general->source->declaration.parameters);
    return msl_deduce_arguments(checker, &bindings, patterns.items, patterns.count, actuals.items,
                                actuals.count);
}

// Between references that are otherwise alike, the lvalue one and then the const one is the more
// specialized.
static int reference_weight(type_ref type) {
    return type->kind != MSL_TYPE_REFERENCE
               ? -1
               : 2 * !type->is_rvalue_reference + type->element->qualifiers.is_const;
}

int msl_order_templates(struct msl_checker *checker, struct msl_template *a, struct msl_template *b,
                        uint32_t count) {
    bool a_accepts = accepts(checker, a, b, count);
    bool b_accepts = accepts(checker, b, a, count);
    if (!a_accepts || !b_accepts) {
        return a_accepts - b_accepts;
    }
    type_ref x = a->source->pattern->source->type;
    type_ref y = b->source->pattern->source->type;
    for (uint64_t i = 0; i < MINIMUM(count, MINIMUM(x->count, y->count)); i++) {
        int x_weight = reference_weight(x->parameters[i]);
        int y_weight = reference_weight(y->parameters[i]);
        if (x_weight >= 0 && y_weight >= 0 && x_weight != y_weight) {
            return y_weight - x_weight;
        }
    }
    return 0;
}

void msl_find_definition(struct msl_checker *checker, struct msl_function *function) {
    struct msl_function_source *source = function->source;
    if (function->has_definition || source->is_specialized) {
        return;
    }
    if (source->record) {
        msl_apply_outside_members(checker, source->record);
    }
    struct msl_template *template_of = source->template_of;
    if (template_of && template_of->source->definition.syntax) {
        struct saved_context saved =
            msl_begin_definition(checker, source->point, source->instantiation);
        msl_adopt_definition(checker, function,
                             substitute_signature(checker, template_of,
                                                  &template_of->source->definition,
                                                  source->arguments));
        msl_end_definition(checker, &saved);
    }
}
