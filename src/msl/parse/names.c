// Names: qualifiers, operators and template arguments.
#include "msl/parse/grammar.h"

// template-argument: (type | conditional-expression) "..."?
struct syntax_template_argument msl_parse_template_argument(struct parser *parser) {
    struct syntax_template_argument argument = {.location = parser->token->location};
    argument.type = msl_try_parse_type(parser);
    if (!argument.type) {
        argument.expression = msl_parse_conditional(parser);
    }
    argument.is_pack_expansion = consume(parser, TOKEN_ELLIPSIS);
    return argument;
}

// template-arguments: "<" (template-argument ("," template-argument)*)? ">"
static void parse_template_arguments(struct parser *parser, struct syntax_name_part *part) {
    part->has_template_arguments = true;
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LESS);
    if (is_before(parser, TOKEN_GREATER)) {
        do {
            ARRAY_PUSH(parser->arena, &part->template_arguments,
                       msl_parse_template_argument(parser));
        } while (consume(parser, TOKEN_COMMA));
    }
    msl_close_bracket(parser, bracket);
}

// `a.b < c && d > (e)` could be parsed as a call of a template, but in practice it is always two
// comparisons.
static bool has_logical_argument(const struct syntax_name_part *part) {
    ARRAY_FOR_EACH(argument, &part->template_arguments) {
        const struct syntax_expression *value = argument->expression;
        if (value && value->kind == SYNTAX_EXPRESSION_BINARY && !value->is_parenthesized &&
            (value->operator_token == TOKEN_AMPERSAND_AMPERSAND ||
             value->operator_token == TOKEN_PIPE_PIPE)) {
            return true;
        }
    }
    return false;
}

// A `<` that is followed by a type cannot be a comparison.
static bool begins_with_type(const struct syntax_name_part *part) {
    return part->template_arguments.count > 0 && part->template_arguments.items[0].type;
}

// For a name that may or may not be a template: takes the arguments if they make sense.
static void try_template_arguments(struct parser *parser, struct syntax_name_part *part,
                                   bool may_be_type) {
    struct syntax_name_part tried = *part;
    struct parser_attempt attempt = msl_begin_attempt(parser);
    parse_template_arguments(parser, &tried);
    bool fits = is_at(parser, TOKEN_LEFT_PAREN) || is_at(parser, TOKEN_COLON_COLON) ||
                is_at(parser, TOKEN_LEFT_BRACE) || is_at(parser, TOKEN_SEMICOLON) ||
                is_at(parser, TOKEN_RIGHT_PAREN) || is_at(parser, TOKEN_COMMA) ||
                (may_be_type && (is_at(parser, TOKEN_IDENTIFIER) || begins_with_type(&tried)));
    if (msl_end_attempt(parser, attempt, fits && !has_logical_argument(&tried))) {
        *part = tried;
    }
}

static bool is_overloadable(enum msl_token_kind kind) {
    return kind == TOKEN_COMMA || kind == TOKEN_TILDE ||
           (kind >= TOKEN_PLUS && kind <= TOKEN_GREATER_GREATER_EQUAL);
}

// literal-operator-name: '""' suffix, with or without a space between. It is an ordinary name.
static void parse_literal_operator_name(struct parser *parser, struct syntax_name_part *part) {
    const struct msl_token *string = parser->token;
    const char *suffix = msl_literal_suffix(string);
    if (strncmp(string->spelling->text, "\"\"", 2) != 0) {
        msl_expected(parser, "'\"\"' and a suffix");
    }
    advance(parser);
    part->kind = SYNTAX_NAME_IDENTIFIER;
    part->identifier =
        msl_literal_operator_name(parser, suffix ? suffix : msl_expect_identifier(parser)->text);
}

// operator-name: "operator" (operator | "(" ")" | "[" "]" | type-specifiers pointer-operator*)
static void parse_operator_name(struct parser *parser, struct syntax_name_part *part) {
    part->identifier = advance(parser)->spelling;
    part->kind = SYNTAX_NAME_OPERATOR;
    enum msl_token_kind kind = parser->token->kind;
    const char *closer = "";
    if (kind == TOKEN_LEFT_PAREN || kind == TOKEN_LEFT_BRACKET) {
        msl_close_bracket(parser, msl_open_bracket(parser, kind));
        closer = kind == TOKEN_LEFT_PAREN ? ")" : "]";
    } else if (is_overloadable(kind)) {
        if (advance(parser)->flags & TOKEN_JOINS_NEXT) {
            advance(parser);
            kind = TOKEN_GREATER_GREATER;
        }
    } else if (kind == TOKEN_STRING) {
        parse_literal_operator_name(parser, part);
        return;
    } else if (kind == TOKEN_NEW || kind == TOKEN_DELETE) {
        msl_forbid(parser, "'new' and 'delete' are");
    } else {
        part->kind = SYNTAX_NAME_CONVERSION;
        msl_nest(parser);
        struct syntax_type *type = msl_parse_specifiers(parser, SPECIFIERS_OF_TYPE).type;
        part->type = msl_parse_pointer_operators(parser, type, NULL);
        msl_unnest(parser);
        return;
    }
    char spelling[32];
    stpcpy(stpcpy(stpcpy(spelling, "operator"), msl_token_kind_spelling(kind)), closer);
    part->identifier = msl_intern_string(parser->identifiers, spelling);
    part->operator_token = kind;
    if (is_at(parser, TOKEN_LESS)) {
        parse_template_arguments(parser, part);
    }
}

// destructor-name: "~" identifier template-arguments?
static void parse_destructor_name(struct parser *parser, struct syntax_name_part *part) {
    advance(parser);
    msl_expect_identifier(parser);
    if (is_at(parser, TOKEN_LESS)) {
        parse_template_arguments(parser, &(struct syntax_name_part){0});
    }
    part->kind = SYNTAX_NAME_DESTRUCTOR;
    part->identifier = msl_intern_string(parser->identifiers, "~");
}

static struct parser_symbol look_up(struct parser *parser, const struct parsed_name *parsed,
                                    const struct msl_identifier *identifier, enum name_use use) {
    bool is_qualifier = is_at(parser, TOKEN_COLON_COLON);
    enum parser_lookup lookup =
        is_qualifier || use == NAME_OF_TYPE ? PARSER_FIND_TYPES : PARSER_FIND_ANY;
    if (parsed->qualifier) {
        return msl_scope_find_member(&parser->scopes, parsed->qualifier, identifier, lookup);
    }
    if (syntax_name_is_qualified(parsed->name) || (use == NAME_OF_MEMBER && !is_qualifier)) {
        return (struct parser_symbol){0};
    }
    return msl_scope_find(&parser->scopes, parser->scope, identifier, lookup);
}

static bool names_member_template(struct parser *parser, const struct msl_identifier *name) {
    return msl_scope_find_own(&parser->scopes, parser->member_templates, name, PARSER_FIND_ANY)
        .kind;
}

// simple-name: "template"? identifier template-arguments?
static void parse_simple_name(struct parser *parser, struct parsed_name *parsed,
                              enum name_use use) {
    struct syntax_name_part *part = &parsed->name->last;
    bool is_template = consume(parser, TOKEN_TEMPLATE) || use >= NAME_OF_TYPE;
    part->location = parser->token->location;
    if (is_at(parser, TOKEN_OPERATOR)) {
        parse_operator_name(parser, part);
        return;
    }
    part->identifier = msl_expect_identifier(parser);
    parsed->symbol = look_up(parser, parsed, part->identifier, use);
    if (parsed->symbol.mentions && use != NAME_DECLARED) {
        parsed->symbol.mentions->count++;
    }
    if (!is_at(parser, TOKEN_LESS)) {
        return;
    }
    enum parser_symbol_kind kind = parsed->symbol.kind;
    bool is_member =
        use == NAME_OF_MEMBER || (syntax_name_is_qualified(parsed->name) && !parsed->qualifier);
    if (is_template || kind == PARSER_VALUE_TEMPLATE || kind == PARSER_TYPE_TEMPLATE) {
        parse_template_arguments(parser, part);
    } else if (kind == PARSER_FUNCTION) {
        // If the template arguments do not parse, the name is more likely a misspelt variable, for
        // which the checker has a better message.
        struct parser_attempt attempt = msl_begin_attempt(parser);
        parse_template_arguments(parser, part);
        if (!msl_end_attempt(parser, attempt, true)) {
            *part = (struct syntax_name_part){.location = part->location,
                                              .identifier = part->identifier};
        }
    } else if (kind == PARSER_UNKNOWN &&
               (!is_member || names_member_template(parser, part->identifier))) {
        try_template_arguments(parser, part, !is_member);
    }
}

static void parse_name_part(struct parser *parser, struct parsed_name *parsed, enum name_use use) {
    struct syntax_name_part *part = &parsed->name->last;
    *part = (struct syntax_name_part){.location = parser->token->location};
    parsed->symbol = (struct parser_symbol){PARSER_FUNCTION};
    if (is_at(parser, TOKEN_TILDE)) {
        parse_destructor_name(parser, part);
    } else if (is_at(parser, TOKEN_DECLTYPE) && !syntax_name_is_qualified(parsed->name)) {
        part->kind = SYNTAX_NAME_DECLTYPE;
        part->identifier = parser->token->spelling;
        part->type = msl_parse_decltype(parser);
        parsed->symbol.kind = PARSER_TYPE;
    } else {
        parse_simple_name(parser, parsed, use);
    }
}

static bool continues_name(const struct parser *parser, const struct syntax_name_part *part) {
    bool can_qualify = part->kind == SYNTAX_NAME_IDENTIFIER || part->kind == SYNTAX_NAME_DECLTYPE;
    return can_qualify && is_at(parser, TOKEN_COLON_COLON) && peek(parser, 1) != TOKEN_STAR;
}

bool msl_is_at_name(const struct parser *parser) {
    return is_at(parser, TOKEN_IDENTIFIER) || is_at(parser, TOKEN_COLON_COLON) ||
           is_at(parser, TOKEN_DECLTYPE);
}

// name: "::"? (name-part "::")* name-part
static struct parsed_name parse_new_name(struct parser *parser, enum name_use use) {
    struct syntax_name *name = msl_make_name(parser, NULL, parser->token->location);
    name->is_global = consume(parser, TOKEN_COLON_COLON);
    struct parsed_name parsed = {.name = name,
                                 .qualifier = name->is_global ? parser->global : NULL};
    parse_name_part(parser, &parsed, use);
    while (continues_name(parser, &name->last)) {
        advance(parser);
        ARRAY_PUSH(parser->arena, &name->qualifiers, name->last);
        parsed.qualifier = parsed.symbol.members;
        parse_name_part(parser, &parsed, use);
    }
    parsed.end = parser->token;
    if (parser->dialect->editor && use != NAME_DECLARED) {
        msl_note_cursor(parser, name, NULL);
    }
    return parsed;
}

struct parsed_name msl_parse_name(struct parser *parser, enum name_use use) {
    const struct msl_token *start = parser->token;
    bool is_long = start->kind != TOKEN_IDENTIFIER || peek(parser, 1) == TOKEN_LESS ||
                   peek(parser, 1) == TOKEN_COLON_COLON;
    const struct parsed_name *known = is_long ? map_get_pointer(&parser->known_names, start) : NULL;

    // Read as an expression, a name may have stopped short of its template arguments.
    if (known && (use == NAME_IN_EXPRESSION || known->end->kind != TOKEN_LESS)) {
        parser->token = known->end;
        return *known;
    }
    return parse_new_name(parser, use);
}

struct parsed_name msl_peek_name(struct parser *parser) {
    const struct msl_token *start = parser->token;
    if (start->kind == TOKEN_IDENTIFIER && peek(parser, 1) != TOKEN_COLON_COLON) {
        struct parser_symbol symbol =
            msl_scope_find(&parser->scopes, parser->scope, start->spelling, PARSER_FIND_ANY);
        if (peek(parser, 1) != TOKEN_LESS || symbol.kind == PARSER_VALUE) {
            return (struct parsed_name){.symbol = symbol, .end = start + 1};
        }
    }
    const struct parsed_name *known = map_get_pointer(&parser->known_names, start);
    if (known) {
        return *known;
    }
    // An error here would be an error however the name is read, so it is reported even during an
    // attempt.
    struct parsed_name parsed = parse_new_name(parser, NAME_IN_EXPRESSION);
    if (!parser->failed_at) {
        map_set_pointer(parser->arena, &parser->known_names, start,
                        arena_copy(parser->arena, &parsed, sizeof parsed));
        parser->token = start;
    }
    return parsed;
}

struct syntax_name *msl_make_name(struct parser *parser, const struct msl_identifier *identifier,
                                  source_location location) {
    struct syntax_name *name = ARENA_NEW(parser->arena, struct syntax_name);
    name->location = location;
    name->last.location = location;
    name->last.identifier = identifier;
    return name;
}
