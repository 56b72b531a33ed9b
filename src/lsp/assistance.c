// Hover, completion, signatures and the outline: answers about one document.
#include "lsp/server.h"

// The protocol's CompletionItemKind and SymbolKind.
static const struct {
    int completion, symbol;
} kinds[] = {
    [MSL_ITEM_NAMESPACE] = {9, 3},    [MSL_ITEM_STRUCT] = {22, 23},  [MSL_ITEM_ENUM] = {13, 10},
    [MSL_ITEM_ENUMERATOR] = {20, 22}, [MSL_ITEM_TYPE] = {7, 5},      [MSL_ITEM_FUNCTION] = {3, 12},
    [MSL_ITEM_METHOD] = {2, 6},       [MSL_ITEM_VARIABLE] = {6, 13}, [MSL_ITEM_FIELD] = {5, 8},
    [MSL_ITEM_KEYWORD] = {14},        [MSL_ITEM_ATTRIBUTE] = {10},   [MSL_ITEM_MACRO] = {21},
};

static bool takes_markdown(const struct lsp_server *server) {
    const json_t *formats = lsp_capability(server, "hover.contentFormat");
    for (size_t i = 0; i < json_array_size(formats); i++) {
        const char *format = json_string_value(json_array_get(formats, i));
        if (format && strcmp(format, "markdown") == 0) {
            return true;
        }
    }
    return false;
}

json_t *lsp_hover(struct lsp_server *server, const struct lsp_request *request) {
    struct msl_analysis *analysis = lsp_analyze_document(server, request->document);
    if (!analysis) {
        return NULL;
    }
    struct msl_hover hover =
        msl_query_hover(analysis, &server->arena, request->document->path, request->offset);
    if (hover.meanings.count == 0) {
        return NULL;
    }
    bool is_markdown = takes_markdown(server);
    struct text text = {.arena = &server->arena};
    ARRAY_FOR_EACH(meaning, &hover.meanings) {
        text_format(&text, "%s%s%s", text.length > 0 ? "\n\n" : "", is_markdown ? "```cpp\n" : "",
                    meaning->declaration);
        text_format(&text, "%s%s%s", *meaning->layout ? "\n// " : "", meaning->layout,
                    is_markdown ? "\n```" : "");
    }
    return json_pack("{s{ss so} so}", "contents", "kind", is_markdown ? "markdown" : "plaintext",
                     "value", lsp_text(text_string(&text)), "range",
                     lsp_range(server, hover.range));
}

// `>`, `:` and `[` start completion only as the end of `->`, `::` and `[[`.
static bool is_false_trigger(const struct lsp_request *request) {
    const char *trigger =
        lsp_string(json_object_get(request->params, "context"), "triggerCharacter");
    if (!trigger || !*trigger || !strchr(">:[", *trigger)) {
        return false;
    }
    const char *text = request->document->file.contents;
    text += msl_mark_size(text);
    return request->offset < 2 || text[request->offset - 2] != (*trigger == '>' ? '-' : *trigger);
}

// Returns false if it was cancelled.
static bool find_unit(struct lsp_server *server, struct lsp_document *document,
                      struct msl_query_unit *unit) {
    if (!document->unit && !lsp_analyze_document(server, document)) {
        return false;
    }
    *unit = lsp_describe_unit(server, document->unit);
    unit->is_draft = true;
    return true;
}

json_t *lsp_complete(struct lsp_server *server, const struct lsp_request *request) {
    struct msl_query_unit unit;
    msl_completions completions = {0};
    if (!is_false_trigger(request) && find_unit(server, request->document, &unit)) {
        completions =
            msl_query_completions(&unit, &server->arena, request->document->path, request->offset);
    }
    json_t *items = json_array();
    ARRAY_FOR_EACH(item, &completions) {
        const char *order = arena_format(&server->arena, "%d%s", item->is_from_library, item->name);
        json_array_append_new(items,
                              json_pack("{so si so so}", "label", lsp_text(item->name), "kind",
                                        kinds[item->kind].completion, "detail",
                                        lsp_text(item->detail), "sortText", lsp_text(order)));
    }
    return json_pack("{sb so}", "isIncomplete", false, "items", items);
}

json_t *lsp_help_with_signature(struct lsp_server *server, const struct lsp_request *request) {
    struct msl_query_unit unit;
    if (!find_unit(server, request->document, &unit)) {
        return NULL;
    }
    struct msl_signatures found =
        msl_query_signatures(&unit, &server->arena, request->document->path, request->offset);
    if (found.overloads.count == 0) {
        return NULL;
    }
    json_t *signatures = json_array();
    uint32_t active = 0;
    for (uint32_t i = 0; i < found.overloads.count; i++) {
        const struct msl_signature *overload = &found.overloads.items[i];
        json_t *parameters = json_array();
        ARRAY_FOR_EACH(parameter, &overload->parameters) {
            json_array_append_new(parameters, json_pack("{so}", "label", lsp_text(*parameter)));
        }
        json_array_append_new(signatures, json_pack("{so so}", "label", lsp_text(overload->label),
                                                    "parameters", parameters));
        // The first that takes so many arguments.
        if (found.overloads.items[active].parameters.count <= found.argument &&
            overload->parameters.count > found.argument) {
            active = i;
        }
    }
    return json_pack("{so si si}", "signatures", signatures, "activeSignature", active,
                     "activeParameter", found.argument);
}

static json_t *nested_symbols(struct lsp_server *server, const msl_outline *outline) {
    json_t *symbols = json_array();
    ARRAY_FOR_EACH(item, outline) {
        json_array_append_new(
            symbols, json_pack("{so so si so so so}", "name", lsp_text(item->name), "detail",
                               lsp_text(item->detail), "kind", kinds[item->kind].symbol, "range",
                               lsp_range(server, item->range), "selectionRange",
                               lsp_range(server, item->name_range), "children",
                               nested_symbols(server, &item->children)));
    }
    return symbols;
}

static json_t *add_flat_symbols(struct lsp_server *server, json_t *symbols,
                                const msl_outline *outline, const char *container) {
    ARRAY_FOR_EACH(item, outline) {
        json_array_append_new(symbols, json_pack("{so si so so}", "name", lsp_text(item->name),
                                                 "kind", kinds[item->kind].symbol, "location",
                                                 lsp_location(server, item->range), "containerName",
                                                 lsp_text(container)));
        add_flat_symbols(server, symbols, &item->children, item->name);
    }
    return symbols;
}

json_t *lsp_outline(struct lsp_server *server, const struct lsp_request *request) {
    struct msl_analysis *analysis = lsp_analyze_document(server, request->document);
    if (!analysis) {
        return NULL;
    }
    msl_outline outline = msl_query_outline(analysis, &server->arena, request->document->path);
    return json_is_true(lsp_capability(server, "documentSymbol.hierarchicalDocumentSymbolSupport"))
               ? nested_symbols(server, &outline)
               : add_flat_symbols(server, json_array(), &outline, "");
}
