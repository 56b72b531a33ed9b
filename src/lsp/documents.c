// The files that the client has open, whose text is the client's and not the disk's.
#include "lsp/server.h"

static struct lsp_document *find_exactly(const struct lsp_server *server, const char *path) {
    struct lsp_document *document = server->documents;
    while (document && strcmp(document->path, path) != 0) {
        document = document->next;
    }
    return document;
}

struct lsp_document *lsp_find_document(const struct lsp_server *server, const char *path) {
    struct lsp_document *document = find_exactly(server, path);
    char resolved[PATH_MAX];
    return !document && *path && file_resolve(path, resolved) ? find_exactly(server, resolved)
                                                              : document;
}

void lsp_destroy_document(struct lsp_document *document) {
    memory_free(document->uri);
    memory_free(document->path);
    memory_free((char *)document->file.contents);
    memory_free(document->unit);
    json_decref(document->files);
    json_decref(document->diagnostics);
    memory_free(document);
}

// If the file has appeared or gone, it may also be one that a document with errors is missing.
static void note_change(struct lsp_server *server, const char *path, bool has_appeared_or_gone) {
    lsp_forget_analysis(server);
    for (struct lsp_document *open = server->documents; open; open = open->next) {
        bool may_miss_it = has_appeared_or_gone &&
                           json_array_size(json_object_get(open->diagnostics, open->path)) > 0;
        open->is_stale |=
            strcmp(open->path, path) == 0 || json_object_get(open->files, path) || may_miss_it;
        if (may_miss_it) {
            lsp_drop_unit(open);
        }
    }
}

static void unlink_document(struct lsp_server *server, const struct lsp_document *document) {
    struct lsp_document **link = &server->documents;
    while (*link != document) {
        link = &(*link)->next;
    }
    *link = document->next;
}

// The first in the list is the first to get its diagnostics.
static void put_first(struct lsp_server *server, struct lsp_document *document) {
    document->next = server->documents;
    server->documents = document;
}

static void replace(struct embedded_file *file, size_t start, size_t end, const json_t *text) {
    size_t length = json_string_length(text);
    size_t size = file->size - (end - start) + length;
    char *contents = memory_allocate(size + 1, 1);
    if (!contents) {
        memory_exhausted();
    }
    memcpy(contents, file->contents, start);
    memcpy(contents + start, json_string_value(text), length);
    memcpy(contents + start + length, file->contents + end, file->size - end);
    memory_free((char *)file->contents);
    file->contents = contents;
    file->size = size;
}

static struct lsp_document *create_document(const char *uri, const char *path) {
    struct lsp_document *document = memory_allocate(1, sizeof *document);
    if (!document) {
        memory_exhausted();
    }
    document->uri = memory_copy_string(uri);
    document->path = memory_copy_string(path);
    document->file = (struct embedded_file){document->path, memory_copy_string("")};
    if (!document->uri || !document->path || !document->file.contents) {
        lsp_destroy_document(document);
        memory_exhausted();
    }
    return document;
}

json_t *lsp_open(struct lsp_server *server, const struct lsp_request *request) {
    const json_t *item = json_object_get(request->params, "textDocument");
    const char *uri = lsp_string(item, "uri");
    if (!uri || !lsp_string(item, "text")) {
        return lsp_fail(server, LSP_INVALID_PARAMS, "didOpen needs a uri and a text");
    }
    const char *path = lsp_path_of_uri(&server->arena, uri);
    struct lsp_document *document = lsp_find_document(server, path);
    if (!document) {
        document = create_document(uri, path);
        put_first(server, document);
    }
    document->version = json_integer_value(json_object_get(item, "version"));
    replace(&document->file, 0, document->file.size, json_object_get(item, "text"));
    note_change(server, document->path, true);
    return NULL;
}

json_t *lsp_change(struct lsp_server *server, const struct lsp_request *request) {
    struct lsp_document *document = request->document;
    const json_t *changes = json_object_get(request->params, "contentChanges");
    const json_t *identifier = json_object_get(request->params, "textDocument");
    if (!json_is_array(changes)) {
        return lsp_fail(server, LSP_INVALID_PARAMS, "didChange needs its contentChanges");
    }
    document->version = json_integer_value(json_object_get(identifier, "version"));
    document->wants_draft = true;
    document->has_draft = false;
    unlink_document(server, document);
    put_first(server, document);
    note_change(server, document->path, false);
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        const json_t *range = json_object_get(change, "range");
        size_t start = 0;
        size_t end = document->file.size;
        bool is_placed =
            !range || json_is_null(range) ||
            (lsp_read_position(&document->file, json_object_get(range, "start"), &start) &&
             lsp_read_position(&document->file, json_object_get(range, "end"), &end));
        if (!is_placed || start > end || !lsp_string(change, "text")) {
            return lsp_fail(server, LSP_INVALID_PARAMS,
                            "a change to %s has no text, or a bad range", document->uri);
        }
        replace(&document->file, start, end, json_object_get(change, "text"));
    }
    return NULL;
}

json_t *lsp_close(struct lsp_server *server, const struct lsp_request *request) {
    struct lsp_document *document = request->document;
    json_t *paths = document->diagnostics;
    document->diagnostics = NULL;
    lsp_publish(server, paths); // While the URI is still known as the client spelled it.
    json_decref(paths);
    unlink_document(server, document);
    note_change(server, document->path, true);
    lsp_destroy_document(document);
    return NULL;
}

json_t *lsp_reread_files(struct lsp_server *server, const struct lsp_request *request) {
    (void)request;
    lsp_forget_analysis(server);
    for (struct lsp_document *open = server->documents; open; open = open->next) {
        open->is_stale = true;
    }
    return NULL;
}
