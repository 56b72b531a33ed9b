// C++17's deduction guides. Each becomes the declaration of a function that no program can name.
#include "msl/parse/grammar.h"

const struct msl_identifier *msl_guide_name(struct msl_identifiers *identifiers,
                                            struct arena *arena, const char *template_name) {
    return msl_intern_string(identifiers,
                             arena_format(arena, "<deduction guide for %s>", template_name));
}

// No other declaration has a `->` after a lone name and its parentheses.
bool msl_is_at_deduction_guide(const struct parser *parser) {
    const struct msl_token *token = parser->token + is_at(parser, TOKEN_EXPLICIT);
    if (token->kind != TOKEN_IDENTIFIER || token[1].kind != TOKEN_LEFT_PAREN ||
        parser->scope->kind == PARSER_SCOPE_BLOCK) {
        return false;
    }
    int depth = 0;
    do {
        token++;
        depth += (token->kind == TOKEN_LEFT_PAREN) - (token->kind == TOKEN_RIGHT_PAREN);
    } while (depth > 0 && token->kind != TOKEN_END && token->kind != TOKEN_SEMICOLON);
    return depth == 0 && token[1].kind == TOKEN_ARROW;
}

// deduction-guide: "explicit"? identifier parameters "->" type ";"
struct syntax_declaration *msl_parse_deduction_guide(struct parser *parser) {
    msl_require_construct(parser, MSL_CLASS_DEDUCTION);
    unsigned specifiers = consume(parser, TOKEN_EXPLICIT) ? SYNTAX_EXPLICIT : 0;
    struct syntax_declaration *guide = msl_make_declaration(parser, SYNTAX_DECLARATION_FUNCTION);
    const struct msl_identifier *guided = advance(parser)->spelling;
    guide->specifiers = specifiers | SYNTAX_INLINE;
    guide->function.guide = SYNTAX_GUIDE_WRITTEN;
    guide->name = msl_make_name(
        parser, msl_guide_name(parser->identifiers, parser->arena, guided->text), guide->location);
    guide->type = msl_make_type(parser, SYNTAX_TYPE_FUNCTION, guide->location,
                                msl_make_type(parser, SYNTAX_TYPE_AUTO, guide->location, NULL));
    guide->type->signature = msl_parse_parameters(parser);
    msl_parse_function_trailer(parser, guide->type, &guide->attributes);
    const struct syntax_type *result = guide->type->inner;
    if (result->kind != SYNTAX_TYPE_NAME || result->name->last.identifier != guided ||
        !result->name->last.has_template_arguments) {
        msl_syntax_error(parser, result->location,
                         "a deduction guide must give a specialization of '%s'", guided->text);
    }
    msl_expect_semicolon(parser, "the deduction guide");
    return guide;
}
