// Definitions and references, in all the units of the workspace.
#include "lsp/server.h"

struct lsp_workspace lsp_units_to_search(struct lsp_server *server,
                                         const struct lsp_document *document,
                                         const struct msl_symbol *symbol) {
    if (!symbol->is_local && symbol->declarations.count > 0) {
        return lsp_list_workspace(server, document);
    }
    struct lsp_workspace workspace = {0};
    ARRAY_PUSH(&server->arena, &workspace.units, document->unit);
    return workspace;
}

const char *lsp_key_of_range(struct arena *arena, struct msl_range range) {
    return arena_format(arena, "%u:%s", range.start, range.path);
}

enum wanted {
    DEFINITIONS,
    DECLARATIONS,
    USES,
    USES_AND_DECLARATIONS,
};

static bool is_wanted(const struct msl_occurrence *occurrence, enum wanted wanted) {
    return (occurrence->meanings & MSL_MEANS_SYMBOL) &&
           (wanted == DEFINITIONS ? occurrence->is_definition
                                  : wanted == USES_AND_DECLARATIONS ||
                                        occurrence->is_declaration == (wanted == DECLARATIONS));
}

static json_t *search(struct lsp_server *server, const struct msl_symbol *symbol,
                      struct file_list units, enum wanted wanted) {
    struct arena *arena = &server->arena;
    struct map seen = {0};
    json_t *locations = json_array();
    ARRAY_FOR_EACH(unit, &units) {
        struct msl_analysis *analysis = lsp_analyze(server, *unit);
        if (!analysis) {
            break;
        }
        struct msl_occurrences found = msl_query_occurrences(analysis, arena, symbol, symbol->name);
        ARRAY_FOR_EACH(occurrence, &found.list) {
            const char *key = lsp_key_of_range(arena, occurrence->range);
            if (is_wanted(occurrence, wanted) && !map_get(&seen, key, strlen(key))) {
                map_insert(arena, &seen, key, strlen(key))->value = server;
                json_array_append_new(locations, lsp_location(server, occurrence->range));
            }
        }
    }
    return locations;
}

json_t *lsp_find_definition(struct lsp_server *server, const struct lsp_request *request) {
    const struct lsp_document *document = request->document;
    struct msl_analysis *analysis = lsp_analyze_document(server, request->document);
    if (!analysis) {
        return NULL;
    }
    const char *header = msl_query_included_file(analysis, document->path, request->offset);
    if (header) {
        return json_pack("[o]", lsp_location(server, (struct msl_range){header}));
    }
    struct msl_range range =
        msl_query_library_declaration(analysis, document->path, request->offset);
    if (range.path) {
        range.path = lsp_copy_library_header(server, range.file);
        return range.path ? json_pack("[o]", lsp_location(server, range)) : NULL;
    }
    struct msl_symbol symbol;
    if (!msl_query_symbol(analysis, &server->arena, document->path, request->offset, &symbol)
             .path) {
        return NULL;
    }
    const char *unit = document->unit;
    struct file_list own = {&unit, 1};
    bool is_elsewhere = symbol.link_name && !symbol.is_defined;
    json_t *locations = search(
        server, &symbol, is_elsewhere ? lsp_units_to_search(server, document, &symbol).units : own,
        DEFINITIONS);
    if (json_array_size(locations) > 0) {
        return locations;
    }
    json_decref(locations);
    return search(server, &symbol, own, DECLARATIONS);
}

json_t *lsp_find_references(struct lsp_server *server, const struct lsp_request *request) {
    struct msl_analysis *analysis = lsp_analyze_document(server, request->document);
    struct msl_symbol symbol;
    if (!analysis || !msl_query_symbol(analysis, &server->arena, request->document->path,
                                       request->offset, &symbol)
                          .path) {
        return NULL;
    }
    const json_t *context = json_object_get(request->params, "context");
    return search(server, &symbol, lsp_units_to_search(server, request->document, &symbol).units,
                  json_is_true(json_object_get(context, "includeDeclaration"))
                      ? USES_AND_DECLARATIONS
                      : USES);
}
