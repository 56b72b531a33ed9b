// Parses the precompiled headers once, and gives their declarations to each file that has them.
#include "msl/parse/grammar.h"
#include "msl/parse/standard_library.h"
#include <string.h>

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

static bool declares(const syntax_declarations *declarations, const char *name) {
    ARRAY_FOR_EACH(each, declarations) {
        const struct syntax_declaration *declaration = *each;
        const struct msl_identifier *declared =
            declaration->name ? declaration->name->last.identifier : NULL;
        if ((declared && strcmp(declared->text, name) == 0) ||
            (declaration->kind == SYNTAX_DECLARATION_NAMESPACE &&
             declares(&declaration->members, name))) {
            return true;
        }
        if (declaration->kind == SYNTAX_DECLARATION_ENUM && !declaration->enumeration.is_scoped) {
            ARRAY_FOR_EACH(enumerator, &declaration->enumeration.enumerators) {
                if (strcmp(enumerator->name->text, name) == 0) {
                    return true;
                }
            }
        }
    }
    return false;
}

bool msl_precompiled_declares(const struct msl_precompiled *library, const char *name) {
    ARRAY_FOR_EACH(header, &library->headers.list) {
        if ((*header)->token_count == 0) {
            continue;
        }
        source_location location = library->headers.tokens.items[(*header)->first_token].location;
        const struct parsed_header *parsed =
            map_get(&library->parser->headers, &location, sizeof location);
        if (declares(&parsed->declarations, name)) {
            return true;
        }
    }
    return false;
}
