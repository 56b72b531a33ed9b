// Templates, explicit instantiations, and the standard library's families of overloads.
#include "msl/parse/grammar.h"

static syntax_template_parameters parse_template_parameters(struct parser *parser);

// `typename T::type N` is a value, where `typename T` is a type.
static bool is_at_type_parameter(const struct parser *parser) {
    if (!is_at(parser, TOKEN_TYPENAME) && !is_at(parser, TOKEN_CLASS)) {
        return false;
    }
    enum msl_token_kind next = peek(parser, peek(parser, 1) == TOKEN_IDENTIFIER ? 2 : 1);
    return next == TOKEN_COMMA || next == TOKEN_GREATER || next == TOKEN_EQUAL ||
           next == TOKEN_ELLIPSIS;
}

// type-parameter: ("template" template-parameters)? ("typename" | "class") "..."? identifier?
//                 ("=" type)?
static struct syntax_template_parameter parse_type_parameter(struct parser *parser) {
    struct syntax_template_parameter parameter = {.kind = SYNTAX_PARAMETER_TYPE};
    if (consume(parser, TOKEN_TEMPLATE)) {
        parameter.kind = SYNTAX_PARAMETER_TEMPLATE;
        push_scope(parser, PARSER_SCOPE_TEMPLATE);
        parameter.parameters = parse_template_parameters(parser);
        pop_scope(parser);
    }
    if (!consume(parser, TOKEN_CLASS)) {
        msl_expect(parser, TOKEN_TYPENAME);
    }
    parameter.is_pack = consume(parser, TOKEN_ELLIPSIS);
    parameter.location = parser->token->location;
    parameter.name = is_at(parser, TOKEN_IDENTIFIER) ? advance(parser)->spelling : NULL;
    if (consume(parser, TOKEN_EQUAL)) {
        parameter.default_argument = ARENA_NEW(parser->arena, struct syntax_template_argument);
        parameter.default_argument->location = parser->token->location;
        parameter.default_argument->type = msl_parse_type(parser);
    }
    msl_declare_local(parser, parameter.name,
                      parameter.kind == SYNTAX_PARAMETER_TYPE ? PARSER_TYPE : PARSER_TYPE_TEMPLATE);
    return parameter;
}

// value-parameter: parameter
static struct syntax_template_parameter parse_value_parameter(struct parser *parser) {
    struct syntax_parameter written = msl_parse_parameter(parser);
    struct syntax_template_parameter parameter = {.kind = SYNTAX_PARAMETER_VALUE,
                                                  .location = written.location,
                                                  .name = written.name,
                                                  .is_pack = written.is_pack,
                                                  .type = written.type};
    if (written.default_value) {
        parameter.default_argument = ARENA_NEW(parser->arena, struct syntax_template_argument);
        parameter.default_argument->location = written.default_value->location;
        parameter.default_argument->expression = written.default_value;
    }
    return parameter;
}

// template-parameters: "<" (template-parameter ("," template-parameter)*)? ">"
// template-parameter: type-parameter | value-parameter
static syntax_template_parameters parse_template_parameters(struct parser *parser) {
    syntax_template_parameters parameters = {0};
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LESS);
    if (is_before(parser, TOKEN_GREATER)) {
        do {
            bool is_type = is_at(parser, TOKEN_TEMPLATE) || is_at_type_parameter(parser);
            ARRAY_PUSH(parser->arena, &parameters,
                       is_type ? parse_type_parameter(parser) : parse_value_parameter(parser));
        } while (consume(parser, TOKEN_COMMA));
    }
    msl_close_bracket(parser, bracket);
    return parameters;
}

static bool can_be_generic(enum syntax_declaration_kind kind) {
    return kind == SYNTAX_DECLARATION_VARIABLE || kind == SYNTAX_DECLARATION_FUNCTION ||
           kind == SYNTAX_DECLARATION_ALIAS || kind == SYNTAX_DECLARATION_RECORD ||
           kind == SYNTAX_DECLARATION_ENUM || kind == SYNTAX_DECLARATION_FRIEND_TYPE ||
           kind == SYNTAX_DECLARATION_TEMPLATE || kind == SYNTAX_DECLARATION_FOR_EACH_TYPE;
}

static void parse_wrapped(struct parser *parser, struct syntax_declaration *wrapper,
                          syntax_declarations *output) {
    syntax_declarations inner = {0};
    msl_nest(parser);
    msl_parse_declaration(parser, &inner);
    msl_unnest(parser);
    if (inner.count != 1 || !can_be_generic(inner.items[0]->kind) || !inner.items[0]->name) {
        msl_syntax_error(parser, wrapper->location,
                         "a template must declare exactly one function, type or variable");
        return;
    }
    wrapper->generic.declaration = inner.items[0];
    wrapper->name = inner.items[0]->name;
    wrapper->location = inner.items[0]->location;
    ARRAY_PUSH(parser->arena, output, wrapper);
}

// template: "template" template-parameters declaration | "extern"? "template" declaration
void msl_parse_template(struct parser *parser, syntax_declarations *output) {
    struct syntax_declaration *wrapper =
        msl_make_declaration(parser, SYNTAX_DECLARATION_INSTANTIATION);
    if (parser->scope->kind == PARSER_SCOPE_BLOCK) {
        msl_syntax_error(parser, wrapper->location, "a template cannot be declared in a function");
    }
    wrapper->specifiers = consume(parser, TOKEN_EXTERN) ? SYNTAX_EXTERN : 0;
    advance(parser);
    if (!is_at(parser, TOKEN_LESS)) {
        // An instantiation declares no new name, so whatever it would declare is thrown away.
        push_scope(parser, PARSER_SCOPE_NAMESPACE);
    } else {
        wrapper->kind = SYNTAX_DECLARATION_TEMPLATE;
        push_scope(parser, PARSER_SCOPE_TEMPLATE);
        wrapper->generic.parameters = parse_template_parameters(parser);
    }
    parse_wrapped(parser, wrapper, output);
    pop_scope(parser);
}

// for-each-type: "__for_each_type" "(" identifier ("," type)+ ")" declaration
void msl_parse_for_each_type(struct parser *parser, syntax_declarations *output) {
    struct syntax_declaration *wrapper =
        msl_make_declaration(parser, SYNTAX_DECLARATION_FOR_EACH_TYPE);
    advance(parser);
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_PAREN);
    wrapper->generic.type_name = msl_expect_identifier(parser);
    while (consume(parser, TOKEN_COMMA)) {
        ARRAY_PUSH(parser->arena, &wrapper->generic.types, msl_parse_type(parser));
    }
    msl_close_bracket(parser, bracket);
    push_scope(parser, PARSER_SCOPE_TRANSPARENT);
    msl_declare_local(parser, wrapper->generic.type_name, PARSER_TYPE);
    parse_wrapped(parser, wrapper, output);
    pop_scope(parser);
}
