// Checks statements.
#include "msl/check/statements/statement.h"
#include "msl/check/calls/call.h"
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"
#include "msl/check/initializers/initializer.h"
#include "msl/templates/template.h"

struct msl_statement *msl_append_statement(struct msl_checker *checker, struct block *block,
                                           enum msl_statement_kind kind, source_location location) {
    struct msl_statement *statement = ARENA_NEW(checker->arena, struct msl_statement);
    statement->kind = kind;
    statement->location = location;
    *(block->last ? &block->last->next : &block->first) = statement;
    block->last = statement;
    return statement;
}

void msl_append_expression(struct msl_checker *checker, struct block *block,
                           expression_ref expression) {
    msl_append_statement(checker, block, MSL_STATEMENT_EXPRESSION, expression->location)
        ->expression = msl_require_operand(checker, expression);
}

const struct msl_statement *msl_finish_block(struct msl_checker *checker, struct block contents,
                                             source_location location) {
    struct block holder = {0};
    msl_append_statement(checker, &holder, MSL_STATEMENT_BLOCK, location)->body = contents.first;
    return holder.first;
}

// Puts the statements of a block, or else the one statement, in `contents`.
static void check_contents(struct msl_checker *checker, const struct syntax_statement *syntax,
                           struct block *contents) {
    if (syntax->kind == SYNTAX_STATEMENT_BLOCK) {
        ARRAY_FOR_EACH(inner, &syntax->statements) {
            msl_check_statement(checker, *inner, contents);
        }
    } else {
        msl_check_statement(checker, syntax, contents);
    }
}

static void check_scoped(struct msl_checker *checker, const struct syntax_statement *syntax,
                         struct block *contents) {
    const struct live_object *outer = checker->context.live_objects;
    msl_push_block(checker);
    check_contents(checker, syntax, contents);
    msl_end_lifetimes(checker, outer, contents);
    msl_pop_scope(checker);
}

static const struct msl_statement *check_branch(struct msl_checker *checker,
                                                const struct syntax_statement *syntax) {
    struct block contents = {0};
    check_scoped(checker, syntax, &contents);
    return msl_finish_block(checker, contents, syntax->location);
}

static expression_ref check_condition(struct msl_checker *checker,
                                      const struct syntax_statement *syntax, struct block *block) {
    if (syntax->variable) {
        msl_check_declaration(checker, syntax->variable, block);
    }
    return msl_condition(checker, msl_check_expression(checker, syntax->expression));
}

static void check_if(struct msl_checker *checker, const struct syntax_statement *syntax,
                     struct block *block) {
    expression_ref condition = check_condition(checker, syntax, block);
    if (syntax->is_constexpr) {
        condition = msl_integer_constant(checker, condition, "the condition of 'if constexpr'");
        const struct syntax_statement *taken =
            condition->constant.integer ? syntax->body : syntax->otherwise;
        const struct syntax_statement *discarded =
            taken == syntax->body ? syntax->otherwise : syntax->body;
        if (taken && !msl_is_error(condition)) {
            check_scoped(checker, taken, block);
        }
        // Outside a template the other branch must be valid too, though its returns deduce nothing.
        if (discarded && !checker->context.is_in_template &&
            !checker->context.function->source->deduces_result) {
            check_scoped(checker, discarded, &(struct block){0});
        }
        return;
    }
    struct msl_statement *statement =
        msl_append_statement(checker, block, MSL_STATEMENT_IF, syntax->location);
    statement->expression = condition;
    statement->body = check_branch(checker, syntax->body);
    statement->otherwise = syntax->otherwise ? check_branch(checker, syntax->otherwise) : NULL;
}

// `contents` is what the body begins with, and `outer` the objects that were live before that.
static void check_loop_body(struct msl_checker *checker, const struct syntax_statement *syntax,
                            struct msl_statement *loop, struct block contents,
                            const struct live_object *outer) {
    struct control control = {checker->context.control, NULL, outer};
    checker->context.control = &control;
    if (syntax->setup || syntax->variable) {
        check_contents(checker, syntax->body,
                       &contents); // It shares the scope of the loop's variables.
    } else {
        check_scoped(checker, syntax->body, &contents);
    }
    msl_end_lifetimes(checker, outer, &contents);
    checker->context.control = control.outer;
    loop->body = msl_finish_block(checker, contents, syntax->location);
}

static void check_loop(struct msl_checker *checker, const struct syntax_statement *syntax,
                       struct block *block) {
    struct msl_statement *loop =
        msl_append_statement(checker, block, MSL_STATEMENT_LOOP, syntax->location);
    struct block contents = {0};
    const struct live_object *outer = checker->context.live_objects;
    struct control header = {checker->context.control, .is_in_header = true};
    loop->tests_last = syntax->kind == SYNTAX_STATEMENT_DO;
    checker->context.control = &header;
    if (syntax->expression && !loop->tests_last) {
        loop->expression = check_condition(checker, syntax, &contents);
    }
    if (syntax->variable) {
        // The variable is declared anew each time round, so the test moves into the body.
        struct block nothing = {0};
        struct block leave = {0};
        struct msl_statement *test =
            msl_append_statement(checker, &contents, MSL_STATEMENT_IF, syntax->location);
        msl_destroy_objects(checker, outer, &leave);
        msl_append_statement(checker, &leave, MSL_STATEMENT_BREAK, syntax->location);
        test->expression = loop->expression;
        test->body = msl_finish_block(checker, nothing, syntax->location);
        test->otherwise = msl_finish_block(checker, leave, syntax->location);
        loop->expression = NULL;
    }
    if (syntax->step) {
        loop->step = msl_require_operand(checker, msl_check_expression(checker, syntax->step));
    }
    check_loop_body(checker, syntax, loop, contents, outer);
    if (loop->tests_last) {
        loop->expression = check_condition(checker, syntax, block);
    }
    checker->context.control = header.outer;
}

expression_ref msl_store_in_hidden_local(struct msl_checker *checker, expression_ref value,
                                         struct block *block) {
    if (msl_is_error(value)) {
        return value;
    }
    return msl_make_variable(
        checker, msl_new_hidden_local(checker, value->type, value, value->location, block),
        value->location);
}

static expression_ref hold_in_scope(struct msl_checker *checker, type_ref type,
                                    expression_ref value, struct block *block) {
    if (msl_is_error(value)) {
        return value;
    }
    struct msl_variable *holder =
        msl_new_scoped_local(checker, type, value, value->location, block);
    return msl_follow_reference(checker, msl_make_variable(checker, holder, value->location), type);
}

// A list in braces is an array of the type of its first element.
static expression_ref check_range(struct msl_checker *checker,
                                  const struct syntax_expression *syntax) {
    expression_ref range = msl_check_expression(checker, syntax);
    if (range->kind != MSL_EXPRESSION_BRACED_LIST || range->operand_count == 0) {
        return msl_require_operand(checker, range);
    }
    expression_ref first = msl_value(checker, range->operands[0]);
    return msl_is_error(first)
               ? first
               : msl_list_initialize(
                     checker,
                     msl_array_type(checker->types, msl_add_const(checker, first->type), 0), range,
                     false);
}

static void check_range_for(struct msl_checker *checker, const struct syntax_statement *syntax,
                            struct block *block) {
    expression_ref range = check_range(checker, syntax->expression);
    source_location location = syntax->expression->location;
    bool is_array = range->type->kind == MSL_TYPE_ARRAY;
    if (!is_array && range->type->kind != MSL_TYPE_RECORD && !msl_is_error(range)) {
        range = msl_error(checker, location, "a value of type '%s' cannot be looped over",
                          msl_spell(checker, range->type->unqualified));
    }
    expression_ref position = range;
    expression_ref end = range;
    if (!msl_is_error(range)) {
        range = msl_make_place(checker, range);
        range = hold_in_scope(checker, msl_reference_type(checker->types, range->type, false),
                              msl_make_address(checker, range), block);
        position = is_array ? msl_make_integer(checker, MSL_TYPE_INT, 0, location)
                            : msl_call_method(checker, range, checker->names.begin, location);
        end = is_array ? msl_make_integer(checker, MSL_TYPE_INT, range->type->count, location)
                       : msl_call_method(checker, range, checker->names.end, location);
        position = hold_in_scope(checker, position->type->unqualified,
                                 msl_make_load(checker, position), block);
        end = hold_in_scope(checker, end->type->unqualified, msl_make_load(checker, end), block);
    }
    struct msl_statement *loop = msl_append_statement(checker, block, MSL_STATEMENT_LOOP, location);
    loop->expression = msl_condition(
        checker, msl_binary_operator(checker, TOKEN_EXCLAMATION_EQUAL, position, end, location));
    loop->step = msl_unary_operator(checker, TOKEN_PLUS_PLUS, position, false, location);
    expression_ref element =
        is_array ? msl_subscript(checker, range, position, location)
                 : msl_unary_operator(checker, TOKEN_STAR, position, false, location);
    struct block contents = {0};
    const struct live_object *outer = checker->context.live_objects;
    if (syntax->variable->kind == SYNTAX_DECLARATION_BINDINGS) {
        msl_declare_bindings_from(checker, syntax->variable, element, &contents);
    } else {
        msl_declare_local_from(checker, syntax->variable, element, &contents);
    }
    check_loop_body(checker, syntax, loop, contents, outer);
}

static const struct control *innermost(const struct msl_checker *checker, bool is_loop) {
    const struct control *control = checker->context.control;
    while (control && (control->cases == NULL) != is_loop) {
        control = control->outer;
    }
    return control;
}

bool msl_is_in_loop_or_switch(const struct msl_checker *checker, bool is_loop) {
    return innermost(checker, is_loop) != NULL;
}

static void check_jump(struct msl_checker *checker, const struct syntax_statement *syntax,
                       struct block *block) {
    bool is_break = syntax->kind == SYNTAX_STATEMENT_BREAK;
    const struct control *target = is_break ? checker->context.control : innermost(checker, true);
    if (!target) {
        msl_error(checker, syntax->location,
                  is_break ? "'break' is not in a loop or a switch"
                           : "'continue' is not in a loop");
        return;
    }
    // Clang takes such a jump to leave this loop, and GCC the one around it.
    if (target->is_in_header) {
        msl_unsupported(checker, syntax->location,
                        "'break' or 'continue' in the condition or the step of a loop");
        return;
    }
    msl_destroy_objects(checker, target->live_objects, block);
    msl_append_statement(checker, block, is_break ? MSL_STATEMENT_BREAK : MSL_STATEMENT_CONTINUE,
                         syntax->location);
}

static void deduce_result(struct msl_checker *checker, const struct syntax_statement *syntax,
                          expression_ref value) {
    struct msl_function *function = checker->context.function;
    type_ref type = msl_basic(checker, MSL_TYPE_VOID);
    if (value && (value->type != type || value->kind >= MSL_EXPRESSION_OVERLOADS)) {
        type = msl_deduce_auto(checker, function->source->syntax->type->inner, value,
                               msl_is_plain_name(syntax->expression))
                   ->unqualified;
    }
    if (!function->result) {
        function->result = type;
    } else if (function->result != type && !msl_is_error_type(type) &&
               !msl_is_error_type(function->result)) {
        msl_error(checker, syntax->location, "this returns '%s', but an earlier return gave '%s'",
                  msl_spell(checker, type), msl_spell(checker, function->result));
    }
}

// A local object that is returned by name is about to end, so it is moved from.
static expression_ref as_returned(struct msl_checker *checker, expression_ref value) {
    const struct msl_function *function = checker->context.function;
    if (value->kind != MSL_EXPRESSION_VARIABLE || !msl_is_automatic(value->variable) ||
        value->type->kind != MSL_TYPE_RECORD || value->type->qualifiers.space != MSL_SPACE_THREAD ||
        value->type->unqualified != function->result) {
        return value;
    }
    struct msl_expression *expiring = arena_copy(checker->arena, value, sizeof *value);
    expiring->is_expiring = true;
    return expiring;
}

static void check_return(struct msl_checker *checker, const struct syntax_statement *syntax,
                         struct block *block) {
    const struct msl_function *function = checker->context.function;
    expression_ref value =
        syntax->expression ? msl_check_expression(checker, syntax->expression) : NULL;
    expression_ref returned = value;
    if (function->source->deduces_result) {
        deduce_result(checker, syntax, value);
    }
    if (msl_is_error_type(function->result)) {
        value = msl_error_expression(checker);
    } else if (function->result->kind != MSL_TYPE_VOID) {
        value = value ? msl_coerce(checker, as_returned(checker, value), function->result)
                      : msl_error(checker, syntax->location, "'%s' must return a value",
                                  function->name);
    } else if (value) {
        if (value->type->kind != MSL_TYPE_VOID && !msl_is_error(value)) {
            msl_error(checker, value->location, "void function '%s' cannot return a value",
                      function->name);
        }
        msl_append_expression(checker, block, value);
        value = NULL;
    }
    msl_append_return(checker, returned, value, syntax->location, block);
}

// A statement with a condition, which has a scope for what it declares.
static void check_control(struct msl_checker *checker, const struct syntax_statement *syntax,
                          struct block *block) {
    const struct live_object *outer = checker->context.live_objects;
    bool declares = syntax->setup || syntax->variable;
    if (declares) {
        msl_push_block(checker);
    }
    if (syntax->setup) {
        msl_check_statement(checker, syntax->setup, block);
    }
    if (syntax->kind == SYNTAX_STATEMENT_IF) {
        check_if(checker, syntax, block);
    } else if (syntax->kind == SYNTAX_STATEMENT_SWITCH) {
        msl_check_switch(checker, syntax, block);
    } else if (syntax->kind == SYNTAX_STATEMENT_RANGE_FOR) {
        check_range_for(checker, syntax, block);
    } else {
        check_loop(checker, syntax, block);
    }
    if (declares) {
        msl_end_lifetimes(checker, outer, block);
        msl_pop_scope(checker);
    }
}

static void check_expression_statement(struct msl_checker *checker,
                                       const struct syntax_expression *syntax,
                                       struct block *block) {
    expression_ref value = msl_check_expression(checker, syntax);
    // Macros and templates get no warning, since other expansions of the same code may have an
    // effect.
    bool is_unused_value = !msl_is_error(value) && value->type->kind != MSL_TYPE_VOID &&
                           !msl_has_effects(value) && !value->type->qualifiers.is_volatile &&
                           value->type->kind != MSL_TYPE_RECORD &&
                           !checker->context.is_in_template &&
                           !source_expansion_at(checker->diagnostics->sources, syntax->location);
    if (is_unused_value) {
        msl_warning(checker, MSL_WARNING_UNUSED_VALUE, syntax->location,
                    "expression result unused");
    }
    msl_append_expression(checker, block, value);
}

void msl_check_statement(struct msl_checker *checker, const struct syntax_statement *syntax,
                         struct block *block) {
    if (!msl_go_deeper(checker, syntax->location)) {
        return;
    }
    if (checker->lacks_arguments && checker->diagnostics->trap) {
        checker->faults_before_statement = checker->fault_count;
    }
    const struct msl_attribute *outer_groups = checker->context.function_groups;
    checker->context.function_groups =
        syntax->function_groups ? msl_check_function_groups(checker, syntax->function_groups)
                                : NULL;
    switch (syntax->kind) {
    case SYNTAX_STATEMENT_EMPTY:
        if (syntax->is_fallthrough && !msl_is_in_loop_or_switch(checker, false)) {
            msl_error(checker, syntax->location, "[[fallthrough]] is not in a switch");
        }
        break;
    case SYNTAX_STATEMENT_EXPRESSION:
        check_expression_statement(checker, syntax->expression, block);
        break;
    case SYNTAX_STATEMENT_DECLARATION:
        ARRAY_FOR_EACH(declaration, &syntax->declarations) {
            msl_check_declaration(checker, *declaration, block);
        }
        break;
    case SYNTAX_STATEMENT_BLOCK: {
        struct block contents = {0};
        check_scoped(checker, syntax, &contents);
        msl_append_statement(checker, block, MSL_STATEMENT_BLOCK, syntax->location)->body =
            contents.first;
        break;
    }
    case SYNTAX_STATEMENT_CASE:
    case SYNTAX_STATEMENT_DEFAULT:
        msl_check_label(checker, syntax, block);
        break;
    case SYNTAX_STATEMENT_BREAK:
    case SYNTAX_STATEMENT_CONTINUE:
        check_jump(checker, syntax, block);
        break;
    case SYNTAX_STATEMENT_RETURN:
        check_return(checker, syntax, block);
        break;
    default:
        check_control(checker, syntax, block);
        break;
    }
    checker->context.function_groups = outer_groups;
    msl_come_back(checker);
}

// The value of the last statement, in a local that outlasts the others.
static expression_ref hold_last_value(struct msl_checker *checker,
                                      const struct syntax_expression *syntax, struct block *block) {
    expression_ref value = msl_require_operand(checker, msl_check_expression(checker, syntax));
    if (value->type->kind == MSL_TYPE_VOID) {
        msl_append_expression(checker, block, value);
        return NULL;
    }
    value = value->type->kind == MSL_TYPE_RECORD
                ? msl_coerce(checker, value, value->type->unqualified)
                : msl_value(checker, value);
    return msl_make_load(checker, msl_store_in_hidden_local(checker, value, block));
}

expression_ref msl_check_statement_expression(struct msl_checker *checker,
                                              const struct syntax_statement *body) {
    struct msl_function *function = checker->context.function;
    if (!function || function->source->progress != PROGRESS_UNDER_WAY) {
        return msl_error(checker, body->location, "only the body of a function can have a jump");
    }
    function->has_statements_in_expressions = true;
    const struct live_object *outer = checker->context.live_objects;
    struct block contents = {0};
    expression_ref value = NULL;
    msl_push_block(checker);
    ARRAY_FOR_EACH(inner, &body->statements) {
        if (*inner == ARRAY_LAST(&body->statements) &&
            (*inner)->kind == SYNTAX_STATEMENT_EXPRESSION) {
            value = hold_last_value(checker, (*inner)->expression, &contents);
        } else {
            msl_check_statement(checker, *inner, &contents);
        }
    }
    msl_end_lifetimes(checker, outer, &contents);
    msl_pop_scope(checker);
    value =
        value ? value : msl_make_zero(checker, msl_basic(checker, MSL_TYPE_VOID), body->location);
    struct msl_expression *node = msl_node1(checker, MSL_EXPRESSION_STATEMENTS, value->type, value);
    node->statements = msl_finish_block(checker, contents, body->location);
    return node;
}
