// Checks switch statements.
//
// A plain one becomes a SWITCH of its cases. That cannot hold a range, or a label inside an `if` or
// a loop. Such a switch numbers its labels, computes the number of the label to jump to, and then
// runs through its body, skipping every statement until it reaches that label.
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"
#include "msl/check/statements/statement.h"
#include <inttypes.h>
#include <stdlib.h>

struct range {
    uint64_t first; // With `sign_bit` flipped, so that signed values sort as unsigned ones do.
    uint64_t last;
    uint32_t label; // From 1.
    source_location location;
};

// The labels of a switch, as they are gathered.
struct cases {
    type_ref type;
    type_ref scoped_type; // Of a switch on an `enum class`.
    uint64_t sign_bit;
    struct msl_scope *scope; // Around the body.
    ARRAY(struct range) ranges;
    uint32_t label_count;
    uint32_t default_label; // Or 0.
    bool has_jumped_past_variable;

    // Of a plain switch.
    struct block list;
    struct block contents; // Of the last case.
    ARRAY(uint64_t) values;

    expression_ref sought; // Of any other switch: the label to jump to, or 0 once it is reached.
};

static bool is_label(const struct syntax_statement *syntax) {
    return syntax->kind == SYNTAX_STATEMENT_CASE || syntax->kind == SYNTAX_STATEMENT_DEFAULT;
}

static const struct msl_variable *initialized_variable(const struct msl_scope *scope) {
    for (uint32_t i = 0; i < scope->bucket_count; i++) {
        for (const struct symbol *symbol = scope->buckets[i]; symbol; symbol = symbol->next) {
            const struct msl_variable *variable =
                symbol->kind == SYMBOL_VARIABLE ? symbol->variable : NULL;
            if (variable && variable->storage == MSL_STORAGE_LOCAL &&
                (variable->initializer || msl_may_need_destruction(variable->type))) {
                return variable;
            }
        }
    }
    return NULL;
}

static void check_skipped_variables(struct msl_checker *checker, struct cases *cases,
                                    source_location location) {
    for (const struct msl_scope *scope = checker->context.point.scope;
         scope != cases->scope && !cases->has_jumped_past_variable; scope = scope->parent) {
        const struct msl_variable *variable = initialized_variable(scope);
        if (variable) {
            msl_error(checker, location,
                      "this label jumps past the initialization of '%s'; put that in braces",
                      variable->name);
            cases->has_jumped_past_variable = true;
        }
    }
}

static bool check_value(struct msl_checker *checker, const struct cases *cases,
                        const struct syntax_expression *syntax, uint64_t *bits) {
    expression_ref value =
        msl_integer_constant(checker, msl_check_expression(checker, syntax), "a case");
    if (cases->scoped_type && !msl_is_error(value)) {
        value = msl_coerce(checker, value, cases->scoped_type);
    }
    if (msl_is_error(value) || msl_is_error_type(cases->type)) {
        return false;
    }
    if (!msl_fits_integer(value->type, value->constant.integer, cases->type)) {
        msl_warning(checker, MSL_WARNING_NARROWING, value->location,
                    "this case does not fit in '%s'; add a cast", msl_spell(checker, cases->type));
    }
    *bits = msl_wrap_integer(cases->type, value->constant.integer);
    return true;
}

static void add_label(struct msl_checker *checker, struct cases *cases,
                      const struct syntax_statement *label) {
    check_skipped_variables(checker, cases, label->location);
    cases->label_count++;
    if (label->kind == SYNTAX_STATEMENT_DEFAULT) {
        if (cases->default_label) {
            msl_error(checker, label->location, "this switch already has a default");
        }
        cases->default_label = cases->label_count;
        return;
    }
    uint64_t first = 0;
    uint64_t last = 0;
    if (check_value(checker, cases, label->expression, &first) &&
        (!label->step || check_value(checker, cases, label->step, &last))) {
        struct range range = {first ^ cases->sign_bit,
                              (label->step ? last : first) ^ cases->sign_bit, cases->label_count,
                              label->expression->location};
        ARRAY_PUSH(checker->arena, &cases->values, first);
        if (range.first <= range.last) {
            ARRAY_PUSH(checker->arena, &cases->ranges, range);
        }
    }
}

static int compare_ranges(const void *a, const void *b) {
    const struct range *x = a;
    const struct range *y = b;
    return x->first != y->first ? (x->first > y->first ? 1 : -1) : (int)x->label - (int)y->label;
}

static void check_overlaps(struct msl_checker *checker, struct cases *cases) {
    struct range *ranges = cases->ranges.items;
    if (cases->ranges.count > 1) {
        qsort(ranges, cases->ranges.count, sizeof *ranges, compare_ranges);
    }
    for (uint32_t i = 1; i < cases->ranges.count; i++) {
        if (ranges[i].first <= ranges[i - 1].last) {
            msl_error(checker, ranges[i].location, "duplicate case value %" PRId64,
                      (int64_t)(ranges[i].first ^ cases->sign_bit));
        }
    }
}

static void finish_case(struct msl_checker *checker, struct cases *cases) {
    struct msl_statement *last = cases->list.last;
    if (last) {
        last->body = msl_finish_block(checker, cases->contents, last->location);
        last->values = cases->values.items;
        last->value_count = cases->values.count;
    }
    cases->contents = (struct block){0};
    memset(&cases->values, 0, sizeof cases->values);
}

// Labels may be in nested blocks, whose statements then join those around them.
static void gather_cases(struct msl_checker *checker, struct cases *cases,
                         const struct syntax_statement *syntax) {
    if (syntax->kind == SYNTAX_STATEMENT_BLOCK) {
        const struct live_object *outer = checker->context.live_objects;
        msl_push_block(checker);
        ARRAY_FOR_EACH(inner, &syntax->statements) {
            gather_cases(checker, cases, *inner);
        }
        msl_end_lifetimes(checker, outer, &cases->contents);
        msl_pop_scope(checker);
        return;
    }
    // What comes before the first label goes in a case that nothing leads to.
    if (!cases->list.last || (is_label(syntax) && cases->contents.first)) {
        finish_case(checker, cases);
        msl_append_statement(checker, &cases->list, MSL_STATEMENT_CASE, syntax->location);
    }
    if (is_label(syntax)) {
        add_label(checker, cases, syntax);
        cases->list.last->is_default |= syntax->kind == SYNTAX_STATEMENT_DEFAULT;
    } else {
        msl_check_statement(checker, syntax, &cases->contents);
    }
}

static bool is_plain(const struct syntax_statement *syntax, bool is_nested) {
    if (!syntax || syntax->kind < SYNTAX_STATEMENT_BLOCK ||
        syntax->kind == SYNTAX_STATEMENT_SWITCH) {
        return true;
    }
    if (syntax->kind != SYNTAX_STATEMENT_BLOCK) {
        return is_label(syntax) ? !is_nested && !syntax->step
                                : is_plain(syntax->body, true) && is_plain(syntax->otherwise, true);
    }
    ARRAY_FOR_EACH(inner, &syntax->statements) {
        if (!is_plain(*inner, is_nested)) {
            return false;
        }
    }
    return true;
}

void msl_check_label(struct msl_checker *checker, const struct syntax_statement *syntax,
                     struct block *block) {
    const struct control *control = checker->context.control;
    while (control && !control->cases) {
        control = control->outer;
    }
    if (!control) {
        msl_error(checker, syntax->location, "this label is not in a switch");
        return;
    }
    add_label(checker, control->cases, syntax);
    msl_append_statement(checker, block, MSL_STATEMENT_CASE, syntax->location)->value_count =
        control->cases->label_count;
}

// The numbers of the first and the last label in some statements; zeros if there is none.
struct span {
    uint32_t first;
    uint32_t last;
};

static void extend_span(const struct msl_statement *statement, struct span *span) {
    if (statement->kind == MSL_STATEMENT_CASE) {
        span->first = span->first ? span->first : statement->value_count;
        span->last = statement->value_count;
    } else if (statement->kind != MSL_STATEMENT_SWITCH) {
        for (const struct msl_statement *inner = statement->body; inner; inner = inner->next) {
            extend_span(inner, span);
        }
        if (statement->kind == MSL_STATEMENT_IF && statement->otherwise) {
            extend_span(statement->otherwise, span);
        }
    }
}

static struct span labels_in(const struct msl_statement *statement) {
    struct span span = {0};
    extend_span(statement, &span);
    return span;
}

static expression_ref is_between(struct msl_checker *checker, expression_ref variable,
                                 uint64_t first, uint64_t last) {
    source_location location = variable->location;
    enum msl_type_kind kind = variable->type->kind;
    expression_ref low = msl_make_integer(checker, kind, first, location);
    expression_ref high = msl_make_integer(checker, kind, last, location);
    return msl_binary_operator(
        checker, TOKEN_AMPERSAND_AMPERSAND,
        msl_binary_operator(checker, TOKEN_GREATER_EQUAL, variable, low, location),
        msl_binary_operator(checker, TOKEN_LESS_EQUAL, variable, high, location), location);
}

static void append_if(struct msl_checker *checker, struct block *block, expression_ref condition,
                      struct block body) {
    struct msl_statement *statement =
        msl_append_statement(checker, block, MSL_STATEMENT_IF, condition->location);
    statement->expression = condition;
    statement->body = msl_finish_block(checker, body, condition->location);
}

static void seek_if(struct msl_checker *checker, const struct cases *cases, struct block *block,
                    expression_ref condition, uint32_t label) {
    struct block body = {0};
    expression_ref number = msl_make_integer(checker, MSL_TYPE_UINT, label, condition->location);
    msl_append_expression(checker, &body,
                          msl_make_assign(checker, cases->sought, number, condition->location));
    append_if(checker, block, condition, body);
}

static struct msl_statement *append_copy(struct msl_checker *checker, struct block *block,
                                         const struct msl_statement *statement) {
    struct msl_statement *copy = msl_append_statement(checker, block, statement->kind, 0);
    *copy = *statement;
    copy->next = NULL;
    return copy;
}

static const struct msl_statement *skip_until_sought(struct msl_checker *checker,
                                                     const struct cases *cases,
                                                     const struct msl_statement *statement);

// While a label is sought, an `if` or a loop enters its body only if the label is in there.
static void lead_to_labels(struct msl_checker *checker, const struct cases *cases,
                           struct msl_statement *statement) {
    if (statement->kind != MSL_STATEMENT_BLOCK) {
        struct span span = labels_in(statement->body);
        expression_ref condition = statement->expression ? statement->expression
                                                         : msl_make_integer(checker, MSL_TYPE_BOOL,
                                                                            1, statement->location);
        statement->expression = msl_conditional(
            checker, is_between(checker, cases->sought, 0, 0), condition,
            is_between(checker, cases->sought, span.first, span.last), statement->location);
    }
    statement->body = skip_until_sought(checker, cases, statement->body);
    if (statement->kind == MSL_STATEMENT_IF) {
        statement->otherwise = skip_until_sought(checker, cases, statement->otherwise);
    }
}

static const struct msl_statement *skip_until_sought(struct msl_checker *checker,
                                                     const struct cases *cases,
                                                     const struct msl_statement *statement) {
    struct block result = {0};
    struct block run = {0};
    for (; statement; statement = statement->next) {
        struct span span = labels_in(statement);
        bool is_bare_variable =
            statement->kind == MSL_STATEMENT_DECLARE && !statement->variable->initializer;
        if (!span.first) {
            append_copy(checker, is_bare_variable ? &result : &run, statement);
        }
        if (run.first && (span.first || !statement->next)) {
            append_if(checker, &result, is_between(checker, cases->sought, 0, 0), run);
            run = (struct block){0};
        }
        if (statement->kind == MSL_STATEMENT_CASE) {
            seek_if(checker, cases, &result,
                    is_between(checker, cases->sought, span.first, span.last), 0);
        } else if (span.first) {
            lead_to_labels(checker, cases, append_copy(checker, &result, statement));
        }
    }
    return result.first;
}

// Leaves one case in `cases->list`, for `break` to leave, and returns the value that leads to it.
static expression_ref seek_labels(struct msl_checker *checker, struct cases *cases,
                                  expression_ref value, const struct syntax_statement *syntax,
                                  struct block *block) {
    struct block body = {0};
    msl_check_statement(checker, syntax, &body);
    if (msl_is_error(value)) {
        return value;
    }
    value = msl_store_in_hidden_local(checker, value, block);
    uint32_t fallback = cases->default_label ? cases->default_label : UINT32_MAX;
    cases->sought = msl_store_in_hidden_local(
        checker, msl_make_integer(checker, MSL_TYPE_UINT, fallback, value->location), block);
    ARRAY_FOR_EACH(range, &cases->ranges) {
        seek_if(checker, cases, block,
                is_between(checker, value, range->first ^ cases->sign_bit,
                           range->last ^ cases->sign_bit),
                range->label);
    }
    struct msl_statement *only =
        msl_append_statement(checker, &cases->list, MSL_STATEMENT_CASE, syntax->location);
    only->is_default = true;
    only->body = msl_finish_block(
        checker, (struct block){skip_until_sought(checker, cases, body.first)}, syntax->location);
    return msl_make_integer(checker, MSL_TYPE_INT, 0, value->location);
}

static bool begins_with_label(const struct syntax_statement *syntax) {
    bool is_block = syntax->kind == SYNTAX_STATEMENT_BLOCK && syntax->statements.count > 0;
    return is_block ? begins_with_label(syntax->statements.items[0]) : is_label(syntax);
}

static bool always_jumps(const struct syntax_statement *syntax) {
    if (syntax->kind == SYNTAX_STATEMENT_BLOCK) {
        return syntax->statements.count > 0 && always_jumps(ARRAY_LAST(&syntax->statements));
    }
    if (syntax->kind == SYNTAX_STATEMENT_IF) {
        return syntax->otherwise && always_jumps(syntax->body) && always_jumps(syntax->otherwise);
    }
    bool is_endless = syntax->kind == SYNTAX_STATEMENT_WHILE &&
                      syntax->expression->kind == SYNTAX_EXPRESSION_BOOL;
    return is_endless || syntax->kind >= SYNTAX_STATEMENT_BREAK;
}

// `[[fallthrough]];` must come just before a label, unless control cannot come to it.
static void check_fallthrough(struct msl_checker *checker, const struct syntax_statement *syntax,
                              bool precedes_label) {
    if (!syntax || syntax->kind == SYNTAX_STATEMENT_DECLARATION ||
        syntax->kind == SYNTAX_STATEMENT_SWITCH) {
        return;
    }
    if (syntax->is_fallthrough && !precedes_label) {
        msl_error(checker, syntax->location, "[[fallthrough]] must come just before a label");
    } else if (syntax->kind == SYNTAX_STATEMENT_BLOCK) {
        struct syntax_statement *const *items = syntax->statements.items;
        for (uint32_t i = syntax->statements.count; i-- > 0;) {
            check_fallthrough(checker, items[i],
                              precedes_label || (i > 0 && items[i]->is_fallthrough &&
                                                 always_jumps(items[i - 1])));
            precedes_label = begins_with_label(items[i]) ||
                             (precedes_label && items[i]->kind == SYNTAX_STATEMENT_EMPTY);
        }
    } else {
        precedes_label &= syntax->kind == SYNTAX_STATEMENT_IF;
        check_fallthrough(checker, syntax->body, precedes_label);
        check_fallthrough(checker, syntax->otherwise, precedes_label);
    }
}

void msl_check_switch(struct msl_checker *checker, const struct syntax_statement *syntax,
                      struct block *block) {
    if (syntax->variable) {
        msl_check_declaration(checker, syntax->variable, block);
    }
    expression_ref value =
        msl_integer_value(checker, msl_check_expression(checker, syntax->expression));
    struct cases cases = {msl_promoted_type(checker, value->type),
                          msl_is_number(value->type) ? NULL : value->type};
    cases.sign_bit = (uint64_t)msl_is_signed(cases.type) << 63;
    cases.scope = checker->context.point.scope;
    value = msl_make_convert(checker, value, cases.type);
    check_fallthrough(checker, syntax->body, msl_is_in_loop_or_switch(checker, false));
    struct control control = {checker->context.control, &cases, checker->context.live_objects};
    checker->context.control = &control;
    if (is_plain(syntax->body, false)) {
        gather_cases(checker, &cases, syntax->body);
        finish_case(checker, &cases);
    } else {
        value = seek_labels(checker, &cases, value, syntax->body, block);
    }
    checker->context.control = control.outer;
    check_overlaps(checker, &cases);
    struct msl_statement *statement =
        msl_append_statement(checker, block, MSL_STATEMENT_SWITCH, syntax->location);
    statement->expression = value;
    statement->body = cases.list.first;
}
