#include "lsp/transport.h"

#include "base/memory.h"
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    READ_SIZE = 64 << 10,
    HEADER_LIMIT = 4 << 10,
    CONTENT_LIMIT = 256 << 20,
};

json_t *lsp_text(const char *text) {
    json_t *value = json_string(text);
    char *copy = value ? NULL : memory_copy_string(text);
    if (copy) {
        for (char *character = copy; *character; character++) {
            *character = *character & 0x80 ? '?' : *character;
        }
        value = json_string(copy);
        memory_free(copy);
    }
    return value;
}

static void write_all(struct lsp_transport *transport, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t count = write(transport->output, bytes, size);
        if (count >= 0) {
            bytes += count;
            size -= count;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){transport->output, POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            transport->is_closed = true;
            return;
        }
    }
}

static void send_message(struct lsp_transport *transport, json_t *message) {
    char *content = json_dumps(message, JSON_COMPACT);
    json_decref(message);
    if (content) {
        char header[64];
        int length =
            snprintf(header, sizeof header, "Content-Length: %zu\r\n\r\n", strlen(content));
        write_all(transport, header, length);
        write_all(transport, content, strlen(content));
        free(content);
    }
}

void lsp_send_result(struct lsp_transport *transport, json_t *id, json_t *result) {
    send_message(transport,
                 json_pack("{ss sO? so?}", "jsonrpc", "2.0", "id", id, "result", result));
}

void lsp_send_error(struct lsp_transport *transport, json_t *id, enum lsp_error_code code,
                    const char *message) {
    send_message(transport, json_pack("{ss sO? s{si so}}", "jsonrpc", "2.0", "id", id, "error",
                                      "code", code, "message", lsp_text(message)));
}

void lsp_notify(struct lsp_transport *transport, const char *method, json_t *params) {
    send_message(transport,
                 json_pack("{ss ss so}", "jsonrpc", "2.0", "method", method, "params", params));
}

// Negative if there is no valid length. The field is sought anywhere, and the last one counts, so
// that the reader finds its place again after stray bytes or a wrong length.
static long content_length(const char *header, const char *end) {
    static const char field[] = "Content-Length:";
    long length = -1;
    for (const char *at = header; at + strlen(field) <= end; at++) {
        if (strncasecmp(at, field, strlen(field)) == 0) {
            const char *digits = at + strlen(field) + strspn(at + strlen(field), " \t");
            char *after = NULL;
            length = *digits >= '0' && *digits <= '9' ? strtol(digits, &after, 10) : -1;
            length = after && after[strspn(after, " \t")] == '\r' ? length : -1;
        }
    }
    return length <= CONTENT_LIMIT ? length : -1;
}

// Returns how many bytes it has used: 0 if the message is not whole yet.
static size_t take_message(struct lsp_transport *transport, const char *bytes, size_t size) {
    const char *blank_line = memmem(bytes, size, "\r\n\r\n", 4);
    if (!blank_line) {
        return size > HEADER_LIMIT ? size - HEADER_LIMIT : 0;
    }
    size_t header_size = blank_line + 4 - bytes;
    long length = content_length(bytes, blank_line);
    if (length < 0) {
        lsp_send_error(transport, NULL, LSP_PARSE_ERROR,
                       "a message needs a Content-Length, of at most 256 MiB");
        return header_size;
    }
    if (size - header_size < (size_t)length) {
        return 0;
    }
    json_error_t error;
    json_t *message =
        json_loadb(bytes + header_size, length, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
    if (message) {
        json_array_append_new(transport->queue, message);
    } else {
        lsp_send_error(transport, NULL, LSP_PARSE_ERROR, error.text);
    }
    return header_size + length;
}

static void read_some(struct lsp_transport *transport) {
    if (transport->capacity - transport->size < READ_SIZE) {
        size_t capacity = 2 * transport->size + READ_SIZE;
        char *bytes = memory_resize(transport->bytes, capacity, 1);
        if (!bytes) {
            transport->is_closed = true;
            return;
        }
        transport->bytes = bytes;
        transport->capacity = capacity;
    }
    ssize_t count = read(transport->input, transport->bytes + transport->size, READ_SIZE);
    transport->is_closed |= count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
    transport->size += MAXIMUM(count, 0);
    size_t used = 0;
    for (size_t taken;
         (taken = take_message(transport, transport->bytes + used, transport->size - used));) {
        used += taken;
    }
    transport->size -= used;
    memmove(transport->bytes, transport->bytes + used, transport->size);
}

void lsp_receive(struct lsp_transport *transport, int patience) {
    do {
        int timeout = json_array_size(transport->queue) == 0 ? patience : 0;
        if (!transport->is_closed &&
            poll(&(struct pollfd){transport->input, POLLIN}, 1, timeout) > 0) {
            read_some(transport);
        }
    } while (patience < 0 && !transport->is_closed && json_array_size(transport->queue) == 0);
}

void lsp_transport_release(struct lsp_transport *transport) {
    json_decref(transport->queue);
    memory_free(transport->bytes);
}
