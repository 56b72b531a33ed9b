// Numbers, characters and strings, and the calls that user-defined literals stand for.
#include "msl/parse/grammar.h"
#include "msl/preprocess/literal.h"

static struct syntax_expression *parse_number(struct parser *parser) {
    static const enum syntax_float_suffix suffixes[] = {
        [MSL_NUMBER_UNSUFFIXED_FLOAT] = SYNTAX_SUFFIX_NONE,
        [MSL_NUMBER_FLOAT] = SYNTAX_SUFFIX_FLOAT,
        [MSL_NUMBER_HALF] = SYNTAX_SUFFIX_HALF,
        [MSL_NUMBER_BFLOAT] = SYNTAX_SUFFIX_BFLOAT,
    };
    struct msl_number number;
    const char *problem = msl_decode_number(parser->arena, parser->token, &number);
    if (problem) {
        msl_syntax_error(parser, parser->token->location, "%s", problem);
    }
    struct syntax_expression *literal =
        msl_make_expression(parser, SYNTAX_EXPRESSION_INTEGER, advance(parser));
    if (number.kind == MSL_NUMBER_INTEGER) {
        literal->integer.value = number.integer;
        literal->integer.is_unsigned = number.is_unsigned;
        literal->integer.is_long = number.is_long;
        literal->integer.is_decimal = number.is_decimal;
    } else {
        literal->kind = SYNTAX_EXPRESSION_FLOAT;
        literal->floating.value = number.floating;
        literal->floating.suffix = suffixes[number.kind];
    }
    return literal;
}

static struct syntax_expression *parse_character(struct parser *parser) {
    int64_t value = 0;
    enum msl_encoding encoding;
    const char *problem = msl_decode_character(parser->arena, parser->token, &value, &encoding);
    if (problem) {
        msl_syntax_error(parser, parser->token->location, "%s", problem);
    }
    struct syntax_expression *literal =
        msl_make_expression(parser, SYNTAX_EXPRESSION_CHARACTER, advance(parser));
    literal->integer.value = value;
    literal->encoding = encoding;
    return literal;
}

// Strings side by side take the prefix that any of them has.
static enum msl_encoding common_encoding(struct parser *parser) {
    enum msl_encoding common = MSL_ENCODING_PLAIN;
    for (const struct msl_token *token = parser->token; token->kind == TOKEN_STRING; token++) {
        enum msl_encoding own = msl_encoding_of(token);
        if (own && common && own != common) {
            msl_syntax_error(parser, token->location,
                             "strings with different prefixes cannot be joined");
        }
        common = own ? own : common;
    }
    return common;
}

static struct syntax_expression *parse_strings(struct parser *parser, const char **suffix) {
    struct syntax_expression *literal =
        msl_make_expression(parser, SYNTAX_EXPRESSION_STRING, parser->token);
    struct text bytes = {.arena = parser->arena};
    literal->encoding = common_encoding(parser);
    for (; is_at(parser, TOKEN_STRING); advance(parser)) {
        *suffix = *suffix ? *suffix : msl_literal_suffix(parser->token);
        const char *problem = msl_decode_string(parser->token, literal->encoding, &bytes);
        if (problem || bytes.length > MSL_STRING_LIMIT) {
            msl_syntax_error(parser, parser->token->location, "%s",
                             problem ? problem : "this string exceeds the limit of 64 KiB");
        }
    }
    literal->string.length = bytes.length;
    text_append_bytes(&bytes, "\0\0\0",
                      3); // With the text's own zero, this ends a wide string too.
    literal->string.bytes = text_string(&bytes);
    return literal;
}

const struct msl_identifier *msl_literal_operator_name(struct parser *parser, const char *suffix) {
    return msl_intern_string(parser->identifiers,
                             arena_format(parser->arena, "operator\"\"%s", suffix));
}

static struct syntax_expression *
call_literal_operator(struct parser *parser, const struct msl_token *token, const char *suffix) {
    struct syntax_expression *call = msl_make_expression(parser, SYNTAX_EXPRESSION_CALL, token);
    call->call.callee = msl_make_expression(parser, SYNTAX_EXPRESSION_NAME, token);
    call->call.callee->name =
        msl_make_name(parser, msl_literal_operator_name(parser, suffix), token->location);
    msl_count_mention(parser, call->call.callee->name->last.identifier);
    return call;
}

// Metal has neither `long long` nor `long double`, so an operator for numbers takes their spelling:
// as a string, or as the characters that are a template's arguments.
static struct syntax_expression *parse_user_number(struct parser *parser, const char *suffix) {
    const struct msl_token *token = advance(parser);
    const char *digits = token->spelling->text;
    struct syntax_expression *call = call_literal_operator(parser, token, suffix);
    struct syntax_name_part *name = &call->call.callee->name->last;
    name->has_template_arguments =
        msl_scope_find(&parser->scopes, parser->scope, name->identifier, PARSER_FIND_ANY).kind ==
        PARSER_VALUE_TEMPLATE;
    if (!name->has_template_arguments) {
        struct syntax_expression *string =
            msl_make_expression(parser, SYNTAX_EXPRESSION_STRING, token);
        string->string.length = suffix - digits;
        string->string.bytes = arena_copy_string(parser->arena, digits, suffix - digits);
        ARRAY_PUSH(parser->arena, &call->call.arguments, string);
        return call;
    }
    for (; digits < suffix; digits++) {
        struct syntax_expression *character =
            msl_make_expression(parser, SYNTAX_EXPRESSION_CHARACTER, token);
        character->integer.value = (unsigned char)*digits;
        ARRAY_PUSH(parser->arena, &name->template_arguments,
                   (struct syntax_template_argument){token->location, .expression = character});
    }
    return call;
}

struct syntax_expression *msl_parse_literal(struct parser *parser) {
    const struct msl_token *token = parser->token;
    const char *suffix = msl_literal_suffix(token);
    if (token->kind == TOKEN_NUMBER) {
        return suffix ? parse_user_number(parser, suffix) : parse_number(parser);
    }
    struct syntax_expression *literal =
        token->kind == TOKEN_STRING ? parse_strings(parser, &suffix) : parse_character(parser);
    if (!suffix) {
        return literal;
    }
    struct syntax_expression *call = call_literal_operator(parser, token, suffix);
    ARRAY_PUSH(parser->arena, &call->call.arguments, literal);
    if (token->kind == TOKEN_STRING) {
        struct syntax_expression *length =
            msl_make_expression(parser, SYNTAX_EXPRESSION_INTEGER, token);
        length->integer.value = literal->string.length / msl_unit_size(literal->encoding);
        length->integer.is_unsigned = true;
        length->integer.is_long = true;
        ARRAY_PUSH(parser->arena, &call->call.arguments, length);
    }
    return call;
}
