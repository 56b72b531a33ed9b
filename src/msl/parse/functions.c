// Function bodies, which may be parsed later than they are met, and lambdas.
#include "msl/parse/grammar.h"

struct deferred_body {
    const struct parser *parser; // The parser that skipped the body.
    struct syntax_declaration *declaration;
    struct parser_scope *scope;
    const struct msl_token *start;
};

// member-initializers: ":" name (arguments | list) ("," name (arguments | list))*
static void parse_member_initializers(struct parser *parser, struct syntax_function *function) {
    if (!function->is_constructor) {
        msl_syntax_error(parser, parser->token->location,
                         "only a constructor can initialise members");
    }
    do {
        advance(parser);
        struct syntax_member_initializer member = {.name =
                                                       msl_parse_name(parser, NAME_OF_TYPE).name};
        if (!is_at(parser, TOKEN_LEFT_PAREN) && !is_at(parser, TOKEN_LEFT_BRACE)) {
            msl_expected(parser, "'(' or '{'");
        }
        member.initializer = msl_parse_initializer(parser);
        consume(parser, TOKEN_ELLIPSIS);
        ARRAY_PUSH(parser->arena, &function->member_initializers, member);
    } while (is_at(parser, TOKEN_COMMA));
}

static void note_math_pragmas(struct syntax_function *function, const struct msl_token *first,
                              const struct msl_token *end) {
    unsigned flags = 0;
    for (const struct msl_token *token = first; token < end; token++) {
        flags |= token->flags;
    }
    function->is_math_safe = flags & TOKEN_MATH_IS_SAFE;
    function->is_contraction_off = flags & TOKEN_CONTRACTION_IS_OFF;
}

// function-body: member-initializers? block
static void parse_body(struct parser *parser, struct syntax_declaration *declaration) {
    const struct msl_token *start = parser->token;
    uint32_t outer_record_depth = parser->record_depth;
    parser->record_depth = 0;
    push_scope(parser, PARSER_SCOPE_BLOCK);
    ARRAY_FOR_EACH(parameter, &declaration->type->signature->parameters) {
        if (declaration->is_system) {
            msl_declare_local(parser, parameter->name, PARSER_VALUE);
        } else {
            parameter->mentions = msl_declare_counted(parser, parameter->name);
        }
    }
    if (is_at(parser, TOKEN_COLON)) {
        parse_member_initializers(parser, &declaration->function);
    }
    declaration->function.body = msl_parse_block(parser);
    pop_scope(parser);
    parser->record_depth = outer_record_depth;
    note_math_pragmas(&declaration->function, start, parser->token);
}

// Among member initialisers, a `{` after a name is a list, and the body is the first that is not.
static void skip_body(struct parser *parser) {
    bool has_initializers = is_at(parser, TOKEN_COLON);
    while (has_initializers && !is_at(parser, TOKEN_END) && !is_at(parser, TOKEN_SEMICOLON)) {
        enum msl_token_kind previous = parser->token[-1].kind;
        if (is_at(parser, TOKEN_LEFT_BRACE) && previous != TOKEN_IDENTIFIER &&
            previous != TOKEN_GREATER) {
            break;
        }
        if (is_at(parser, TOKEN_LEFT_BRACE) || is_at(parser, TOKEN_LEFT_PAREN)) {
            msl_skip_brackets(parser);
        } else {
            advance(parser);
        }
    }
    if (is_at(parser, TOKEN_LEFT_BRACE)) {
        msl_skip_brackets(parser);
    } else {
        msl_expected(parser, "the constructor's body");
    }
}

// function-definition: function-body | "=" ("default" | "delete")
bool msl_parse_function_definition(struct parser *parser, struct syntax_declaration *declaration) {
    struct syntax_function *function = &declaration->function;
    if (consume(parser, TOKEN_EQUAL)) {
        if (!is_at(parser, TOKEN_DEFAULT) && !is_at(parser, TOKEN_DELETE)) {
            msl_expected(parser, "'default' or 'delete'");
        }
        function->body_kind =
            advance(parser)->kind == TOKEN_DEFAULT ? SYNTAX_BODY_DEFAULT : SYNTAX_BODY_DELETED;
        return false;
    }
    if (!is_at(parser, TOKEN_LEFT_BRACE) && !is_at(parser, TOKEN_COLON)) {
        return false;
    }
    function->body_kind = SYNTAX_BODY_PRESENT;
    if (!declaration->is_system && parser->record_depth == 0) {
        parse_body(parser, declaration);
        return true;
    }
    struct deferred_body deferred = {parser, declaration, parser->scope, parser->token};
    function->deferred = arena_copy(parser->arena, &deferred, sizeof deferred);
    skip_body(parser);
    if (!declaration->is_system && !parser->failed_at) {
        ARRAY_PUSH(parser->arena, &parser->waiting_bodies, function);
    }
    return true;
}

static void parse_deferred_body(struct parser *parser, const struct deferred_body *deferred,
                                struct syntax_declaration *declaration) {
    const struct msl_token *token = parser->token;
    const struct msl_token *end = parser->end;
    const struct msl_token *failed_at = parser->failed_at;
    struct parser_scope *scope = parser->scope;
    struct diagnostic_trap *trap = diagnostics_set_trap(parser->diagnostics, NULL);

    parser->token = deferred->start;
    parser->end = deferred->parser->end;
    parser->failed_at = NULL;
    parser->scope = deferred->scope;
    parse_body(parser, declaration);
    if (parser->failed_at) {
        parser->has_lost_meaning = true;
        declaration->function.member_initializers.count = 0;
    }

    diagnostics_set_trap(parser->diagnostics, trap);
    parser->scope = scope;
    parser->end = end;
    parser->token = parser->has_stopped ? end : token;
    if (!parser->has_stopped) {
        parser->failed_at = failed_at;
    }
}

const struct syntax_function *msl_function_definition(struct parser *parser,
                                                      const struct syntax_function *function) {
    const struct deferred_body *deferred = function->deferred;
    if (function->body || !deferred) {
        return function;
    }
    struct syntax_declaration *declaration =
        deferred->parser == parser ? deferred->declaration
                                   : map_get_pointer(&parser->precompiled_bodies, function);
    if (!declaration) {
        declaration = arena_copy(parser->arena, deferred->declaration, sizeof *declaration);
        map_set_pointer(parser->arena, &parser->precompiled_bodies, function, declaration);
    }
    if (!declaration->function.body) {
        parse_deferred_body(parser, deferred, declaration);
    }
    return &declaration->function;
}

void msl_parse_waiting_bodies(struct parser *parser, uint32_t first) {
    for (uint32_t i = first; i < parser->waiting_bodies.count && !parser->failed_at; i++) {
        msl_function_definition(parser, parser->waiting_bodies.items[i]);
    }
    parser->waiting_bodies.count = first;
}

// capture: "*"? "this" | "&"? identifier "..."? ("=" initializer-value)?
static struct syntax_capture parse_capture(struct parser *parser) {
    struct syntax_capture capture = {.location = parser->token->location};
    capture.is_by_reference = is_at(parser, TOKEN_THIS) || consume(parser, TOKEN_AMPERSAND);
    if (consume(parser, TOKEN_STAR) || is_at(parser, TOKEN_THIS)) {
        msl_expect(parser, TOKEN_THIS);
        return capture;
    }
    capture.name = msl_expect_identifier(parser);
    consume(parser, TOKEN_ELLIPSIS);
    if (consume(parser, TOKEN_EQUAL)) {
        capture.value = msl_parse_initializer_value(parser);
        msl_declare_local(parser, capture.name, PARSER_VALUE);
    } else {
        msl_count_mention(parser, capture.name);
    }
    return capture;
}

// captures: "[" (("&" | "=" | capture) ("," capture)*)? "]"
static void parse_captures(struct parser *parser, struct syntax_lambda *lambda) {
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_BRACKET);
    bool has_more = is_before(parser, TOKEN_RIGHT_BRACKET);
    if (is_at(parser, TOKEN_EQUAL) ||
        (is_at(parser, TOKEN_AMPERSAND) && peek(parser, 1) != TOKEN_IDENTIFIER)) {
        lambda->default_capture = advance(parser)->kind;
        has_more = consume(parser, TOKEN_COMMA);
    }
    for (; has_more; has_more = consume(parser, TOKEN_COMMA)) {
        ARRAY_PUSH(parser->arena, &lambda->captures, parse_capture(parser));
    }
    msl_close_bracket(parser, bracket);
}

// Gives each `auto` parameter a template parameter, and returns the template if there was one.
static struct syntax_declaration *make_generic(struct parser *parser,
                                               struct syntax_declaration *function) {
    syntax_template_parameters invented = {0};
    ARRAY_FOR_EACH(parameter, &function->type->signature->parameters) {
        struct syntax_type *type = parameter->type;
        while (type->inner) {
            type = type->inner;
        }
        if (type->kind == SYNTAX_TYPE_AUTO) {
            const struct msl_identifier *name =
                msl_intern_string(parser->identifiers,
                                  arena_format(parser->arena, "auto:%u", ++parser->unnamed_count));
            type->kind = SYNTAX_TYPE_NAME;
            type->name = msl_make_name(parser, name, type->location);
            ARRAY_PUSH(parser->arena, &invented,
                       (struct syntax_template_parameter){.location = type->location,
                                                          .name = name,
                                                          .is_pack = parameter->is_pack});
        }
    }
    if (invented.count == 0) {
        return function;
    }
    struct syntax_declaration *generic = msl_make_declaration(parser, SYNTAX_DECLARATION_TEMPLATE);
    generic->location = function->location;
    generic->name = function->name;
    generic->generic.declaration = function;
    generic->generic.parameters = invented;
    return generic;
}

static struct syntax_declaration *make_call_operator(struct parser *parser) {
    source_location location = parser->token->location;
    struct syntax_declaration *function = msl_make_declaration(parser, SYNTAX_DECLARATION_FUNCTION);
    function->name =
        msl_make_name(parser, msl_intern_string(parser->identifiers, "operator()"), location);
    function->name->last.kind = SYNTAX_NAME_OPERATOR;
    function->name->last.operator_token = TOKEN_LEFT_PAREN;
    function->type = msl_make_type(parser, SYNTAX_TYPE_FUNCTION, location,
                                   msl_make_type(parser, SYNTAX_TYPE_AUTO, location, NULL));
    function->function.body_kind = SYNTAX_BODY_PRESENT;
    return function;
}

// lambda: captures (parameters ("mutable" | "constexpr")* function-trailer)? block
struct syntax_expression *msl_parse_lambda(struct parser *parser) {
    struct syntax_expression *result =
        msl_make_expression(parser, SYNTAX_EXPRESSION_LAMBDA, parser->token);
    msl_require_construct(parser, MSL_LAMBDA);
    struct syntax_lambda *lambda = ARENA_NEW(parser->arena, struct syntax_lambda);
    struct syntax_declaration *function = make_call_operator(parser);
    push_scope(parser, PARSER_SCOPE_BLOCK);
    parse_captures(parser, lambda);
    function->type->signature = is_at(parser, TOKEN_LEFT_PAREN)
                                    ? msl_parse_parameters(parser)
                                    : ARENA_NEW(parser->arena, struct syntax_signature);
    msl_parse_attributes(parser, &function->attributes);
    while (is_at(parser, TOKEN_MUTABLE) || is_at(parser, TOKEN_CONSTEXPR)) {
        lambda->is_mutable |= is_at(parser, TOKEN_MUTABLE);
        function->specifiers |= advance(parser)->kind == TOKEN_CONSTEXPR ? SYNTAX_CONSTEXPR : 0;
    }
    function->type->signature->this_qualifiers.is_const = !lambda->is_mutable;
    msl_parse_function_trailer(parser, function->type, &function->attributes);
    parse_body(parser, function);
    pop_scope(parser);
    lambda->call_operator = make_generic(parser, function);
    result->lambda = lambda;
    return result;
}

// Whether a `return`, or a `break` or `continue` that is not in a loop of its own, is within it.
static bool jumps_out(const struct syntax_statement *statement, bool may_break, bool may_continue) {
    if (!statement || statement->kind < SYNTAX_STATEMENT_BLOCK) {
        return false;
    }
    if (statement->kind >= SYNTAX_STATEMENT_BREAK) {
        return statement->kind == SYNTAX_STATEMENT_BREAK
                   ? !may_break
                   : statement->kind == SYNTAX_STATEMENT_RETURN || !may_continue;
    }
    if (statement->kind == SYNTAX_STATEMENT_BLOCK) {
        ARRAY_FOR_EACH(inner, &statement->statements) {
            if (jumps_out(*inner, may_break, may_continue)) {
                return true;
            }
        }
        return false;
    }
    may_break |= statement->kind >= SYNTAX_STATEMENT_SWITCH;
    may_continue |= statement->kind >= SYNTAX_STATEMENT_WHILE;
    return jumps_out(statement->body, may_break, may_continue) ||
           jumps_out(statement->otherwise, may_break, may_continue);
}

// Whether a `case` or a `default` is within it, but not in a switch of its own.
static bool has_stray_label(const struct syntax_statement *statement) {
    if (!statement || statement->kind < SYNTAX_STATEMENT_BLOCK ||
        statement->kind == SYNTAX_STATEMENT_SWITCH || statement->kind >= SYNTAX_STATEMENT_BREAK) {
        return false;
    }
    if (statement->kind != SYNTAX_STATEMENT_BLOCK) {
        return statement->kind >= SYNTAX_STATEMENT_CASE || has_stray_label(statement->body) ||
               has_stray_label(statement->otherwise);
    }
    ARRAY_FOR_EACH(inner, &statement->statements) {
        if (has_stray_label(*inner)) {
            return true;
        }
    }
    return false;
}

// A statement expression becomes `[&] { ...; return last; }()`, which can be part of a constant.
// One that may jump out runs in place instead, and so must any around it.
struct syntax_expression *msl_parse_statement_expression(struct parser *parser) {
    struct syntax_expression *call =
        msl_make_expression(parser, SYNTAX_EXPRESSION_CALL, parser->token);
    call->call.callee = msl_make_expression(parser, SYNTAX_EXPRESSION_LAMBDA, parser->token);
    struct syntax_declaration *function = make_call_operator(parser);
    function->type->signature = ARENA_NEW(parser->arena, struct syntax_signature);
    struct syntax_lambda *lambda = ARENA_NEW(parser->arena, struct syntax_lambda);
    lambda->default_capture = TOKEN_AMPERSAND;
    lambda->is_statement_expression = true;
    lambda->call_operator = function;
    call->call.callee->lambda = lambda;
    uint32_t earlier_count = parser->jumping_expression_count;
    parse_body(parser, function);
    const struct syntax_statement *body = function->function.body;
    parser->jumping_expression_count += jumps_out(body, false, false);
    lambda->runs_in_place =
        parser->jumping_expression_count != earlier_count && !has_stray_label(body);
    if (lambda->runs_in_place) {
        return call->call.callee;
    }
    struct syntax_statement *last =
        body->statements.count > 0 ? ARRAY_LAST(&body->statements) : NULL;
    if (last && last->kind == SYNTAX_STATEMENT_EXPRESSION) {
        last->kind = SYNTAX_STATEMENT_RETURN;
    }
    return call;
}
