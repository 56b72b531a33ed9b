// Parses the precompiled headers once, and gives their declarations to each file that has them.
#include "msl/parse/grammar.h"

struct parsed_header {
    uint32_t number;
    uint32_t unnamed_count;
    syntax_declarations declarations;
};

static void parse_header(struct parser *parser, const struct msl_token *first, uint32_t count) {
    struct parsed_header header = {.number = ++parser->scopes.header_count};
    uint32_t earlier_unnamed_count = parser->unnamed_count;
    parser->token = first;
    while (parser->token < first + count) {
        msl_parse_declaration(parser, &header.declarations);
    }
    header.unnamed_count = parser->unnamed_count - earlier_unnamed_count;
    map_insert(parser->arena, &parser->headers, &first->location, sizeof first->location)->value =
        arena_copy(parser->arena, &header, sizeof header);
}

void msl_parse_precompiled(struct parser *parser, const struct msl_precompiled_headers *headers) {
    msl_set_tokens(parser, headers->tokens);
    ARRAY_FOR_EACH(header, &headers->list) {
        if ((*header)->token_count > 0) {
            parse_header(parser, headers->tokens.items + (*header)->first_token,
                         (*header)->token_count);
        }
    }
}

void msl_include_precompiled(struct parser *parser, syntax_declarations *output) {
    source_location location = advance(parser)->location;
    const struct parsed_header *header =
        map_get(&parser->precompiled->headers, &location, sizeof location);
    parser->scopes.is_included[header->number] = true;
    parser->unnamed_count += header->unnamed_count;
    ARRAY_FOR_EACH(declaration, &header->declarations) {
        ARRAY_PUSH(parser->arena, output, *declaration);
    }
}
