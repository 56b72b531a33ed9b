// Attributes, in their three spellings.
#include "msl/parse/grammar.h"

// These take arguments that are not expressions, and that matter only to Apple's tools.
static const char *const opaque_attributes[] = {"availability", "format", "swift_name"};

bool msl_is_at_attribute(const struct parser *parser) {
    return is_at(parser, TOKEN_ATTRIBUTE) || is_at(parser, TOKEN_ALIGNAS) ||
           (is_at(parser, TOKEN_LEFT_BRACKET) && peek(parser, 1) == TOKEN_LEFT_BRACKET);
}

// Keywords count as names here: `[[kernel]]`, `[[threadgroup(0)]]`.
static const struct msl_identifier *parse_word(struct parser *parser) {
    if (!(parser->token->flags & TOKEN_IS_WORD)) {
        return msl_expect_identifier(parser);
    }
    const struct msl_identifier *word = advance(parser)->spelling;
    if (word->length > 4 && strncmp(word->text, "__", 2) == 0 &&
        strcmp(word->text + word->length - 2, "__") == 0) {
        return msl_intern(parser->identifiers, word->text + 2, word->length - 4);
    }
    return word;
}

// attribute-argument: word | assignment-expression
static struct syntax_expression *parse_argument(struct parser *parser) {
    bool is_alone = peek(parser, 1) == TOKEN_COMMA || peek(parser, 1) == TOKEN_RIGHT_PAREN;
    if (!is_alone || !(parser->token->flags & TOKEN_IS_WORD) || is_at(parser, TOKEN_TRUE) ||
        is_at(parser, TOKEN_FALSE)) {
        return msl_parse_assignment(parser);
    }
    const struct msl_token *word = advance(parser);
    msl_count_mention(parser, word->spelling);
    struct syntax_expression *name = msl_make_expression(parser, SYNTAX_EXPRESSION_NAME, word);
    name->name = msl_make_name(parser, word->spelling, word->location);
    return name;
}

// "(" (type | conditional-expression) ")". A type is kept as the expression alignof(type).
static void parse_type_argument(struct parser *parser, struct syntax_attribute *attribute) {
    const struct msl_token *first = parser->token;
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_PAREN);
    struct syntax_template_argument argument = msl_parse_template_argument(parser);
    msl_close_bracket(parser, bracket);
    if (argument.type) {
        argument.expression = msl_make_expression(parser, SYNTAX_EXPRESSION_ALIGNOF, first);
        argument.expression->cast.type = argument.type;
    }
    ARRAY_PUSH(parser->arena, &attribute->arguments, argument.expression);
}

static void parse_arguments(struct parser *parser, struct syntax_attribute *attribute) {
    if (strcmp(attribute->name->text, "imageblock_data") == 0) {
        parse_type_argument(parser, attribute);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(opaque_attributes); i++) {
        if (strcmp(attribute->name->text, opaque_attributes[i]) == 0) {
            msl_skip_brackets(parser);
            return;
        }
    }
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_PAREN);
    if (is_before(parser, TOKEN_RIGHT_PAREN)) {
        do {
            ARRAY_PUSH(parser->arena, &attribute->arguments, parse_argument(parser));
        } while (consume(parser, TOKEN_COMMA));
    }
    msl_close_bracket(parser, bracket);
}

// attribute-list: "[[" ("using" word ":")? attribute? (","? attribute?)* "]]", or the same in "(("
// and "))" attribute: (word "::")? word ("(" attribute-arguments ")")?
static void parse_list(struct parser *parser, bool is_gnu, syntax_attributes *attributes) {
    enum msl_token_kind opener = is_gnu ? TOKEN_LEFT_PAREN : TOKEN_LEFT_BRACKET;
    struct parser_bracket outer = msl_open_bracket(parser, opener);
    struct parser_bracket inner = msl_open_bracket(parser, opener);
    const struct msl_identifier *shared_scope = NULL;
    if (!is_gnu && consume(parser, TOKEN_USING)) {
        msl_note_cpp17_extension(parser, "'using' among attributes");
        shared_scope = parse_word(parser);
        msl_expect(parser, TOKEN_COLON);
    }
    do {
        if (!(parser->token->flags & TOKEN_IS_WORD)) {
            continue;
        }
        struct syntax_attribute attribute = {.location = parser->token->location, .is_gnu = is_gnu};
        attribute.scope = shared_scope;
        attribute.name = parse_word(parser);
        if (consume(parser, TOKEN_COLON_COLON)) {
            attribute.scope = attribute.name;
            attribute.name = parse_word(parser);
        }
        if (is_at(parser, TOKEN_LEFT_PAREN)) {
            parse_arguments(parser, &attribute);
        }
        ARRAY_PUSH(parser->arena, attributes, attribute);
    } while (consume(parser, TOKEN_COMMA) || (!is_gnu && is_at(parser, TOKEN_IDENTIFIER)));
    msl_close_bracket(parser, inner);
    msl_close_bracket(parser, outer);
}

// alignment: "alignas" "(" (type | conditional-expression) ")"
static void parse_alignas(struct parser *parser, syntax_attributes *attributes) {
    const struct msl_token *keyword = advance(parser);
    struct syntax_attribute attribute = {.location = keyword->location, .name = keyword->spelling};
    parse_type_argument(parser, &attribute);
    ARRAY_PUSH(parser->arena, attributes, attribute);
}

// attributes: (attribute-list | "__attribute__" attribute-list | alignment)*
void msl_parse_attributes(struct parser *parser, syntax_attributes *attributes) {
    syntax_attributes ignored = {0};
    while (msl_is_at_attribute(parser)) {
        if (is_at(parser, TOKEN_ALIGNAS)) {
            parse_alignas(parser, attributes ? attributes : &ignored);
        } else {
            parse_list(parser, consume(parser, TOKEN_ATTRIBUTE),
                       attributes ? attributes : &ignored);
        }
    }
}
