// The server's life: takes each message, checks it, and hands it to its handler.
#include "lsp/server.h"

#include "lsp/lsp.h"

enum {
    POLL_INTERVAL = 16, // The compiler asks far more often than is worth a system call.
    // In milliseconds. The whole check follows a draft only after this long without a message,
    // since the next keystroke would otherwise have to wait while that check is abandoned.
    TYPING_PAUSE = 150,
};

json_t *lsp_fail(struct lsp_server *server, enum lsp_error_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    server->error = code;
    server->error_message = arena_format_list(&server->arena, format, arguments);
    va_end(arguments);
    return NULL;
}

static bool has_cancellation(const struct lsp_server *server) {
    for (size_t i = 0; i < json_array_size(server->transport.queue); i++) {
        const json_t *message = json_array_get(server->transport.queue, i);
        const char *method = lsp_string(message, "method");
        if (method && strcmp(method, "$/cancelRequest") == 0 &&
            json_equal(json_object_get(json_object_get(message, "params"), "id"),
                       server->request_id)) {
            return true;
        }
    }
    return false;
}

bool lsp_is_cancelled(void *context) {
    struct lsp_server *server = context;
    if (!server->is_cancelled && server->poll_count++ % POLL_INTERVAL == 0) {
        lsp_receive(&server->transport, 0);
        server->is_cancelled = server->request_id ? has_cancellation(server)
                                                  : json_array_size(server->transport.queue) > 0;
    }
    return server->is_cancelled;
}

const json_t *lsp_capability(const struct lsp_server *server, const char *path) {
    const json_t *value = json_object_get(server->capabilities, "textDocument");
    while (*path) {
        size_t length = strcspn(path, ".");
        value = json_object_getn(value, path, length);
        path += length + (path[length] == '.');
    }
    return value;
}

static void add_root(struct lsp_server *server, const char *uri) {
    const char *path = uri ? lsp_path_of_uri(&server->arena, uri) : "";
    if (path[0] == '/') {
        json_array_append_new(server->roots, json_string_nocheck(path));
    }
}

static json_t *initialize(struct lsp_server *server, const struct lsp_request *request) {
    if (server->is_initialized) {
        return lsp_fail(server, LSP_INVALID_REQUEST, "the server is initialized already");
    }
    if (!json_is_object(request->params)) {
        return lsp_fail(server, LSP_INVALID_PARAMS, "initialize takes an object");
    }
    server->is_initialized = true;
    server->capabilities = json_incref(json_object_get(request->params, "capabilities"));
    const json_t *folders = json_object_get(request->params, "workspaceFolders");
    for (size_t i = 0; i < json_array_size(folders); i++) {
        add_root(server, lsp_string(json_array_get(folders, i), "uri"));
    }
    if (json_array_size(folders) == 0) {
        add_root(server, lsp_string(request->params, "rootUri"));
    }
    json_t *capabilities = json_loads(
        "{\"positionEncoding\": \"utf-16\","
        "\"textDocumentSync\": {\"openClose\": true, \"change\": 2, \"save\": true},"
        "\"completionProvider\": {\"triggerCharacters\": [\".\", \">\", \":\", \"[\"]},"
        "\"signatureHelpProvider\": {\"triggerCharacters\": [\"(\", \",\"]},"
        "\"hoverProvider\": true, \"definitionProvider\": true, \"referencesProvider\": true,"
        "\"documentSymbolProvider\": true}",
        0, NULL);
    // The protocol allows the options only if the client has said that it can prepare.
    json_object_set_new(capabilities, "renameProvider",
                        json_is_true(lsp_capability(server, "rename.prepareSupport"))
                            ? json_pack("{sb}", "prepareProvider", true)
                            : json_true());
    return json_pack("{so s{ss ss}}", "capabilities", capabilities, "serverInfo", "name", "pewter",
                     "version", PEWTER_VERSION);
}

static json_t *shut_down(struct lsp_server *server, const struct lsp_request *request) {
    (void)request;
    server->is_shut_down = true;
    return NULL;
}

enum subject {
    NO_SUBJECT,
    DOCUMENT,
    POSITION,
};

static const struct method {
    const char *name;
    lsp_handler *handle;
    enum subject subject;
    bool is_notification;
} methods[] = {
    {"initialize", initialize},
    {"shutdown", shut_down},
    {"textDocument/didOpen", lsp_open, NO_SUBJECT, true},
    {"textDocument/didChange", lsp_change, DOCUMENT, true},
    {"textDocument/didClose", lsp_close, DOCUMENT, true},
    {"textDocument/didSave", lsp_reread_files, NO_SUBJECT, true},
    {"workspace/didChangeWatchedFiles", lsp_reread_files, NO_SUBJECT, true},
    {"textDocument/hover", lsp_hover, POSITION},
    {"textDocument/completion", lsp_complete, POSITION},
    {"textDocument/signatureHelp", lsp_help_with_signature, POSITION},
    {"textDocument/documentSymbol", lsp_outline, DOCUMENT},
    {"textDocument/definition", lsp_find_definition, POSITION},
    {"textDocument/references", lsp_find_references, POSITION},
    {"textDocument/prepareRename", lsp_prepare_rename, POSITION},
    {"textDocument/rename", lsp_rename, POSITION},
};

static json_t *call(struct lsp_server *server, const struct method *method, const json_t *params) {
    struct lsp_request request = {params};
    if (method->subject >= DOCUMENT) {
        const char *uri = lsp_string(json_object_get(params, "textDocument"), "uri");
        request.document =
            uri ? lsp_find_document(server, lsp_path_of_uri(&server->arena, uri)) : NULL;
        if (!request.document) {
            return lsp_fail(server, LSP_INVALID_PARAMS, "%s needs a textDocument that is open",
                            method->name);
        }
    }
    if (method->subject == POSITION) {
        const struct embedded_file *file = &request.document->file;
        size_t offset;
        if (!lsp_read_position(file, json_object_get(params, "position"), &offset)) {
            return lsp_fail(server, LSP_INVALID_PARAMS, "%s needs a position", method->name);
        }
        request.offset = offset - MINIMUM(offset, msl_mark_size(file->contents));
    }
    return method->handle(server, &request);
}

static json_t *dispatch(struct lsp_server *server, const char *name, const json_t *params) {
    if (!server->is_initialized && strcmp(name, "initialize") != 0) {
        return lsp_fail(server, LSP_SERVER_NOT_INITIALIZED, "initialize must come first");
    }
    if (server->is_shut_down) {
        return lsp_fail(server, LSP_INVALID_REQUEST, "the server has been shut down");
    }
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        if (strcmp(methods[i].name, name) == 0 &&
            methods[i].is_notification == !server->request_id) {
            return call(server, &methods[i], params);
        }
    }
    return lsp_fail(server, LSP_METHOD_NOT_FOUND, "there is no request '%s'", name);
}

static bool is_id(const json_t *id) {
    return json_is_integer(id) || json_is_string(id);
}

static void handle_message(struct lsp_server *server, const json_t *message) {
    json_t *id = json_object_get(message, "id");
    const char *method = lsp_string(message, "method");
    const char *version = lsp_string(message, "jsonrpc");
    if (!method && (json_object_get(message, "result") || json_object_get(message, "error"))) {
        return; // A response, though the server asks for none.
    }
    if (!method || !version || strcmp(version, "2.0") != 0 || (id && !is_id(id))) {
        lsp_send_error(&server->transport, is_id(id) ? id : NULL, LSP_INVALID_REQUEST,
                       "this is not a request or a notification of JSON-RPC 2.0");
        return;
    }
    server->request_id = id;
    server->has_exited = !id && strcmp(method, "exit") == 0;
    json_t *result = dispatch(server, method, json_object_get(message, "params"));
    if (id && server->is_cancelled) {
        lsp_fail(server, LSP_REQUEST_CANCELLED, "the request was cancelled");
    }
    if (id && !server->error) {
        lsp_send_result(&server->transport, id, result);
        return;
    }
    json_decref(result);
    if (id) {
        lsp_send_error(&server->transport, id, server->error, server->error_message);
    } else if (server->error == LSP_INVALID_PARAMS) {
        // A notification has no response.
        lsp_notify(&server->transport, "window/logMessage",
                   json_pack("{si so}", "type", 1, "message", lsp_text(server->error_message)));
    }
}

struct task {
    struct lsp_server *server;
    json_t *message;
    struct lsp_document *stale; // If there is no message.
};

static void run_task(void *context) {
    const struct task *task = context;
    if (task->message) {
        handle_message(task->server, task->message);
    } else {
        lsp_diagnose(task->server, task->stale);
    }
}

// Returns false once there is nothing more to do.
static bool take_turn(struct lsp_server *server) {
    struct task task = {server, .stale = server->is_shut_down ? NULL : server->documents};
    while (task.stale && !task.stale->is_stale) {
        task.stale = task.stale->next;
    }
    lsp_receive(&server->transport, !task.stale ? -1 : task.stale->has_draft ? TYPING_PAUSE : 0);
    task.message = json_incref(json_array_get(server->transport.queue, 0));
    if (!task.message && !task.stale) {
        return false;
    }
    json_array_remove(server->transport.queue, 0);
    if (!memory_guard(run_task, &task)) {
        lsp_forget_analysis(server);
        if (server->request_id) {
            lsp_send_error(&server->transport, server->request_id, LSP_INTERNAL_ERROR,
                           "out of memory");
        }
    }
    json_decref(task.message);
    arena_release(&server->arena);
    server->renamed_files = (struct map){0};
    server->request_id = NULL;
    server->is_drafting = false;
    server->is_cancelled = false;
    server->poll_count = 0;
    server->error = 0;
    return !server->has_exited;
}

bool lsp_serve(int input, int output) {
    struct lsp_server server = {{input, output, json_array()}, .roots = json_array()};
    while (server.transport.queue && take_turn(&server)) {
    }
    while (server.documents) {
        struct lsp_document *document = server.documents;
        server.documents = document->next;
        lsp_destroy_document(document);
    }
    lsp_forget_analysis(&server);
    lsp_remove_library_copies(&server);
    json_decref(server.capabilities);
    json_decref(server.roots);
    json_decref(server.database);
    lsp_transport_release(&server.transport);
    return server.is_shut_down;
}
