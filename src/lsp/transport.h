// JSON-RPC messages, each after a header that gives its Content-Length.
#pragma once

#include "base/common.h"
#include <jansson.h>

enum lsp_error_code {
    LSP_PARSE_ERROR = -32700,
    LSP_INVALID_REQUEST = -32600,
    LSP_METHOD_NOT_FOUND = -32601,
    LSP_INVALID_PARAMS = -32602,
    LSP_INTERNAL_ERROR = -32603,
    LSP_SERVER_NOT_INITIALIZED = -32002,
    LSP_REQUEST_CANCELLED = -32800,
    LSP_REQUEST_FAILED = -32803,
};

// `struct lsp_transport transport = {input, output, json_array()};`
struct lsp_transport {
    int input, output;
    json_t *queue;  // Messages that have been read but not handled.
    bool is_closed; // Either descriptor, so nothing more will be read.
    char *bytes;    // Input that is not yet a whole message.
    size_t size, capacity;
};

// Queues the messages that have arrived, and answers those that are not JSON. If there is none,
// waits so many milliseconds for one; or, if that is negative, until the transport is closed.
void lsp_receive(struct lsp_transport *transport, int patience);
void lsp_transport_release(struct lsp_transport *transport);

// These take over `result` and `params`. `id` is only borrowed, and may be NULL.
void lsp_send_result(struct lsp_transport *transport, json_t *id, json_t *result);
void lsp_send_error(struct lsp_transport *transport, json_t *id, enum lsp_error_code code,
                    const char *message);
void lsp_notify(struct lsp_transport *transport, const char *method, json_t *params);

// A JSON string of text that may come from a file which is not UTF-8.
json_t *lsp_text(const char *text);

// The string in a member of an object, or NULL.
static inline const char *lsp_string(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}
