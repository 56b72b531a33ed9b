// Parameter packs, and what depends on a template's parameters.
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"
#include "msl/templates/template.h"

struct measurement {
    struct expansion expansion;
    bool has_mismatch;
};

static bool is_pattern_variable(const struct msl_variable *variable) {
    return variable->storage == MSL_STORAGE_PARAMETER && variable->type->is_pattern;
}

static bool is_pattern_symbol(const struct symbol *symbol) {
    switch (symbol->kind) {
    case SYMBOL_ARGUMENT:
        return msl_is_pattern_argument(symbol->argument);
    case SYMBOL_VARIABLE:
        return is_pattern_variable(symbol->variable);
    case SYMBOL_VARIABLE_PACK:
        return symbol->pack->variables.count > 0 &&
               is_pattern_variable(symbol->pack->variables.items[0]);
    default:
        return false;
    }
}

static bool is_expansion_argument(const struct msl_argument *argument) {
    return (argument->kind == MSL_ARGUMENT_TYPE || argument->kind == MSL_ARGUMENT_PATTERN) &&
           argument->type->kind == MSL_TYPE_EXPANSION;
}

static void measure_pack(struct mention_visitor *visitor, struct symbol *symbol) {
    struct measurement *measurement = visitor->result;
    int64_t length = 1;
    if (symbol->kind == SYMBOL_VARIABLE_PACK) {
        length = symbol->pack->variables.count;
        measurement->expansion.is_pattern |= is_pattern_symbol(symbol);
    } else if (symbol->kind != SYMBOL_ARGUMENT || !symbol->is_pack) {
        return;
    } else if (symbol->argument->kind == MSL_ARGUMENT_PACK) {
        length = symbol->argument->value;
    } else {
        measurement->expansion.is_pattern = true;
    }
    int64_t known = measurement->expansion.length;
    measurement->has_mismatch |= known >= 0 && known != length;
    measurement->expansion.length = length;
}

struct expansion msl_measure_expansion(struct msl_checker *checker, const struct syntax_type *type,
                                       const struct syntax_expression *expression,
                                       source_location location) {
    struct measurement measurement = {{.length = -1}};
    struct mention_visitor visitor = {checker, measure_pack, true, &measurement};
    msl_visit_type(&visitor, type);
    msl_visit_expression(&visitor, expression);
    if (measurement.expansion.is_pattern) {
        return (struct expansion){1, true};
    }
    if (measurement.expansion.length < 0 || measurement.has_mismatch) {
        msl_error(checker, location,
                  measurement.has_mismatch ? "the packs that '...' expands differ in length"
                                           : "there is no pack here for '...' to expand");
        return (struct expansion){-1};
    }
    return measurement.expansion;
}

bool msl_has_expansion(const struct msl_argument *arguments, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (is_expansion_argument(&arguments[i])) {
            return true;
        }
    }
    return false;
}

static void note_pattern(struct mention_visitor *visitor, struct symbol *symbol) {
    *(bool *)visitor->result |= is_pattern_symbol(symbol);
}

bool msl_is_dependent(struct msl_checker *checker, const struct syntax_expression *expression) {
    bool is_dependent = false;
    if (checker->context.is_in_pattern) {
        msl_visit_expression(&(struct mention_visitor){checker, note_pattern, false, &is_dependent},
                             expression);
    }
    return is_dependent;
}

static void note_parameter(struct mention_visitor *visitor, struct symbol *symbol) {
    const struct msl_record *record = msl_scope_record(symbol->owner);
    *(bool *)visitor->result |=
        symbol->kind == SYMBOL_ARGUMENT ||
        (symbol->kind == SYMBOL_TYPE && record && record->source->is_templated);
}

bool msl_mentions_template_parameter(struct msl_checker *checker, const struct syntax_type *type) {
    bool mentions = false;
    msl_visit_type(&(struct mention_visitor){checker, note_parameter, false, &mentions}, type);
    return mentions;
}

struct dependence {
    uint32_t before_serial; // What a variable's type names was declared before the variable.
    bool is_possible;
};

static void note_this(struct mention_visitor *visitor) {
    ((struct dependence *)visitor->result)->is_possible = true;
}

static void note_lambda(struct mention_visitor *visitor,
                        const struct syntax_declaration *declaration) {
    (void)declaration;
    note_this(visitor);
}

// Whether an initializer has no part in the type.
static bool is_written_in_full(const struct syntax_type *written, type_ref type) {
    bool is_deduced = written->kind == SYNTAX_TYPE_NAME && type->kind == MSL_TYPE_RECORD &&
                      type->record->arguments && !written->name->last.has_template_arguments;
    return !is_deduced && !msl_mentions_auto(written) &&
           !(written->kind == SYNTAX_TYPE_ARRAY && !written->expression);
}

static void note_dependence(struct mention_visitor *visitor, struct symbol *symbol) {
    struct dependence *dependence = visitor->result;
    if (dependence->is_possible || symbol->owner->kind == SCOPE_NAMESPACE) {
        return;
    }
    if (symbol->kind != SYMBOL_VARIABLE || !symbol->written_type || !symbol->variable->type ||
        symbol->serial >= dependence->before_serial ||
        !is_written_in_full(symbol->written_type, symbol->variable->type)) {
        dependence->is_possible = true;
        return;
    }
    struct declaration_point *point = &visitor->checker->context.point;
    struct msl_scope *scope = point->scope;
    uint32_t serial = dependence->before_serial;
    point->scope = symbol->owner;
    dependence->before_serial = symbol->serial;
    msl_visit_type(visitor, symbol->written_type);
    dependence->before_serial = serial;
    point->scope = scope;
}

bool msl_may_be_type_dependent(struct msl_checker *checker,
                               const struct syntax_expression *expression) {
    struct dependence dependence = {UINT32_MAX};
    struct mention_visitor visitor = {checker,
                                      note_dependence,
                                      false,
                                      &dependence,
                                      .visit_declaration = note_lambda,
                                      .visit_this = note_this};
    msl_visit_expression(&visitor, expression);
    return dependence.is_possible;
}

type_ref msl_expansion_type(struct msl_checker *checker, type_ref pattern) {
    return msl_intern_type(checker->types,
                           (struct msl_type){.kind = MSL_TYPE_EXPANSION, .element = pattern});
}

static bool mentions_pack(struct msl_checker *checker, const struct syntax_expression *expression) {
    struct measurement measurement = {{.length = -1}};
    msl_visit_expression(&(struct mention_visitor){checker, measure_pack, true, &measurement},
                         expression);
    return measurement.expansion.length >= 0;
}

static expression_ref empty_fold(struct msl_checker *checker,
                                 const struct syntax_expression *syntax) {
    enum msl_token_kind token = syntax->operator_token;
    if (token == TOKEN_AMPERSAND_AMPERSAND || token == TOKEN_PIPE_PIPE) {
        return msl_make_integer(checker, MSL_TYPE_BOOL, token == TOKEN_AMPERSAND_AMPERSAND,
                                syntax->location);
    }
    return token == TOKEN_COMMA
               ? msl_make_zero(checker, msl_basic(checker, MSL_TYPE_VOID), syntax->location)
               : msl_error(checker, syntax->location, "this fold is over an empty pack");
}

expression_ref msl_check_fold(struct msl_checker *checker, const struct syntax_expression *syntax) {
    bool is_from_right = mentions_pack(checker, syntax->binary.left);
    const struct syntax_expression *pattern =
        is_from_right ? syntax->binary.left : syntax->binary.right;
    const struct syntax_expression *start =
        is_from_right ? syntax->binary.right : syntax->binary.left;
    int64_t length = msl_measure_expansion(checker, NULL, pattern, syntax->location).length;
    if (length < 0) {
        return msl_error_expression(checker);
    }
    expression_ref result = start ? msl_check_expression(checker, start) : NULL;
    uint32_t outer_position = checker->context.pack_position;
    for (int64_t i = 0; i < length; i++) {
        checker->context.pack_position = is_from_right ? length - i : i + 1;
        expression_ref element = msl_check_expression(checker, pattern);
        result = !result ? element
                         : msl_binary_operator(checker, syntax->operator_token,
                                               is_from_right ? element : result,
                                               is_from_right ? result : element, syntax->location);
    }
    checker->context.pack_position = outer_position;
    return result ? result : empty_fold(checker, syntax);
}

expression_ref msl_check_pack_size(struct msl_checker *checker,
                                   const struct syntax_expression *syntax) {
    struct syntax_expression name = {.kind = SYNTAX_EXPRESSION_NAME, .name = syntax->name};
    int64_t length = msl_measure_expansion(checker, NULL, &name, syntax->location).length;
    return length < 0 ? msl_error_expression(checker)
                      : msl_make_integer(checker, MSL_TYPE_ULONG, length, syntax->location);
}
