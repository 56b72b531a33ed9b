// Publishes the problems of each open document's unit, in the files that they are in.
#include "lsp/server.h"

enum {
    SEVERITY_ERROR = 1,
    SEVERITY_WARNING = 2,
};

static json_t *array_for(json_t *by_path, const char *path) {
    if (!json_object_get(by_path, path)) {
        json_object_set_new_nocheck(by_path, path, json_array());
    }
    return json_object_get(by_path, path);
}

static void add_related(struct lsp_server *server, json_t *related, struct msl_range range,
                        const char *message) {
    if (range.path) {
        json_array_append_new(related, json_pack("{so so}", "location", lsp_location(server, range),
                                                 "message", lsp_text(message)));
    }
}

// Takes over `related`.
static json_t *make_diagnostic(struct lsp_server *server, enum diagnostic_severity severity,
                               struct msl_range range, const char *message, json_t *related) {
    // What Pewter lacks is valid Metal, so it is no error in the editor.
    return json_pack("{so si ss so so}", "range", lsp_range(server, range), "severity",
                     severity == DIAGNOSTIC_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING, "source",
                     "pewter", "message", lsp_text(message), "relatedInformation", related);
}

static void add_problem(struct lsp_server *server, json_t *by_path, const char *unit,
                        const struct msl_problem *problem) {
    struct text message = {.arena = &server->arena};
    text_format(&message, "%s%s",
                problem->severity == DIAGNOSTIC_UNSUPPORTED ? "unsupported: " : "",
                problem->message);
    json_t *related = json_array();
    ARRAY_FOR_EACH(note, &problem->notes) {
        add_related(server, related, note->range, note->message);
        if (!note->range.path) {
            text_format(&message, "\nnote: %s", note->message);
        }
    }
    json_array_append_new(
        array_for(by_path, problem->range.path ? problem->range.path : unit),
        make_diagnostic(server, problem->severity, problem->range, text_string(&message), related));
    if (problem->cause.path && problem->severity != DIAGNOSTIC_WARNING) {
        related = json_array();
        add_related(server, related, problem->range, problem->message);
        const char *summary = arena_format(&server->arena, "in %s: %s",
                                           basename(problem->range.path), problem->message);
        json_array_append_new(
            array_for(by_path, problem->cause.path),
            make_diagnostic(server, problem->severity, problem->cause, summary, related));
    }
}

// Several units may find the same fault in a header.
static void add_distinct(json_t *all, const json_t *diagnostics) {
    size_t earlier_count = json_array_size(all);
    for (size_t i = 0; i < json_array_size(diagnostics); i++) {
        json_t *diagnostic = json_array_get(diagnostics, i);
        bool is_new = true;
        for (size_t j = 0; j < earlier_count && is_new; j++) {
            const json_t *known = json_array_get(all, j);
            is_new = !json_equal(json_object_get(known, "range"),
                                 json_object_get(diagnostic, "range")) ||
                     !json_equal(json_object_get(known, "message"),
                                 json_object_get(diagnostic, "message"));
        }
        if (is_new) {
            json_array_append(all, diagnostic);
        }
    }
}

void lsp_publish(struct lsp_server *server, json_t *paths) {
    for (void *entry = json_object_iter(paths); entry;
         entry = json_object_iter_next(paths, entry)) {
        const char *path = json_object_iter_key(entry);
        json_t *all = json_array();
        for (const struct lsp_document *open = server->documents; open; open = open->next) {
            // A stale document's ranges may be of older text. It publishes again in its turn.
            if (!open->is_stale) {
                add_distinct(all, json_object_get(open->diagnostics, path));
            }
        }
        json_t *params =
            json_pack("{ss so}", "uri", lsp_uri_of_path(server, path), "diagnostics", all);
        const struct lsp_document *document = lsp_find_document(server, path);
        if (document) {
            json_object_set_new(params, "version", json_integer(document->version));
        }
        lsp_notify(&server->transport, "textDocument/publishDiagnostics", params);
    }
}

// An open header that was checked alone, for want of an includer, may just have got one.
static void adopt_headers(const struct lsp_server *server, const struct lsp_document *document) {
    for (struct lsp_document *open = server->documents; open; open = open->next) {
        if (open->unit && strcmp(open->unit, open->path) == 0 &&
            !file_has_extension(open->path, ".metal") &&
            file_has_extension(document->unit, ".metal") &&
            json_object_get(document->files, open->path)) {
            lsp_drop_unit(open);
            open->is_stale = true;
        }
    }
}

void lsp_diagnose(struct lsp_server *server, struct lsp_document *document) {
    document->is_stale = false; // Even if memory runs out, so that it is not tried for ever.
    if (lsp_is_library_copy(server, document->path)) {
        return; // It is not valid as a user's code.
    }
    server->is_drafting = document->wants_draft;
    struct msl_analysis *analysis = lsp_analyze_document(server, document);
    if (!analysis) {
        document->is_stale = server->is_cancelled;
        return;
    }
    json_decref(document->files);
    document->files = json_object();
    for (size_t i = 0; msl_analysis_file(analysis, i); i++) {
        json_object_set_nocheck(document->files, msl_analysis_file(analysis, i), json_true());
    }
    adopt_headers(server, document);
    json_t *by_path = json_object();
    array_for(by_path, document->path);
    if (server->cache.flags_error) {
        add_problem(
            server, by_path, document->path,
            &(struct msl_problem){DIAGNOSTIC_WARNING, .message = server->cache.flags_error});
    }
    msl_problems problems = msl_query_problems(analysis, &server->arena);
    ARRAY_FOR_EACH(problem, &problems) {
        add_problem(server, by_path, document->unit, problem);
    }
    // Files that had problems before must hear that they have none now.
    json_t *paths = document->diagnostics ? document->diagnostics : json_object();
    document->diagnostics = by_path;
    for (void *entry = json_object_iter(by_path); entry;
         entry = json_object_iter_next(by_path, entry)) {
        array_for(paths, json_object_iter_key(entry));
    }
    lsp_publish(server, paths);
    json_decref(paths);
    document->wants_draft = false;
    document->has_draft = msl_analysis_is_partial(analysis);
    document->is_stale = document->has_draft;
}
