// The state of the server, and what its files share.
//
// One thread handles the messages in order. Diagnostics are worked out when no message is waiting,
// and are abandoned as soon as one arrives. Nothing is kept from one compilation to the next.
#pragma once

#include "base/containers/map.h"
#include "base/memory.h"
#include "files/file.h"
#include "lsp/transport.h"
#include "msl/query/query.h"

struct lsp_document {
    char *uri;
    char *path;                // Without links. The URI itself, if that is not a file's.
    struct embedded_file file; // Its text, which it owns.
    json_int_t version;
    char *unit;          // The main file that it is compiled with; NULL until that is chosen.
    json_t *files;       // An object whose keys are the files that the unit read.
    json_t *diagnostics; // An array for each path, from the last compilation.
    bool is_stale;       // Its diagnostics are.
    bool wants_draft; // It is being typed in, so some diagnostics soon are better than all later.
    bool has_draft;   // Its diagnostics are those of a draft of its present text.
    struct lsp_document *next;
};

// The answers about one unit, for as long as none of its files changes.
struct lsp_cache {
    struct msl_analysis *analysis;
    char *unit;
    uint64_t disk_stamp;
    const char *flags_error; // In `arena`; NULL if the flags are sound.
    struct arena arena;
};

struct lsp_server {
    struct lsp_transport transport;
    struct arena arena; // Released after each message.
    bool is_initialized, is_shut_down, has_exited;
    json_t *capabilities; // The client's.
    json_t *roots;        // The paths of the workspace's folders.
    struct lsp_document *documents;
    struct lsp_cache cache;
    struct map renamed_files; // By path: texts that stand in for others while a rename is tried.
    char library_folder[PATH_MAX]; // Of library_copies.c; empty until a header is copied.

    json_t *database; // The last compile_commands.json that was read.
    uint64_t database_stamp;

    json_t *request_id; // Of the request being answered. NULL during diagnostics.
    bool is_drafting;
    bool is_cancelled;
    uint32_t poll_count;
    enum lsp_error_code error; // Of the request, or 0.
    const char *error_message;
};

// A request's parameters. `document` is set if it concerns one, and `offset` if it has a position.
struct lsp_request {
    const json_t *params;
    struct lsp_document *document;
    uint32_t offset;
};

// Returns the result, or NULL for null, or the value of `lsp_fail`.
typedef json_t *lsp_handler(struct lsp_server *server, const struct lsp_request *request);

// server.c

json_t *lsp_fail(struct lsp_server *server, enum lsp_error_code code, const char *format, ...)
    PRINTF_LIKE(3, 4);
// For a file provider: whether the work in hand is no longer wanted.
bool lsp_is_cancelled(void *context);
// The client's capability at a path such as "hover.contentFormat", under "textDocument"; or NULL.
const json_t *lsp_capability(const struct lsp_server *server, const char *path);

// documents.c

lsp_handler lsp_open, lsp_change, lsp_close, lsp_reread_files;
// Any spelling of the path finds it. NULL if it is not open.
struct lsp_document *lsp_find_document(const struct lsp_server *server, const char *path);
void lsp_destroy_document(struct lsp_document *document);

// positions.c

const char *lsp_path_of_uri(struct arena *arena, const char *uri);
const char *lsp_uri_of_path(struct lsp_server *server, const char *path);
// False if `position` is not one. A position past the end of a line or of the text means that end.
bool lsp_read_position(const struct embedded_file *file, const json_t *position, size_t *offset);
json_t *lsp_range(const struct lsp_server *server, struct msl_range range);
json_t *lsp_location(struct lsp_server *server, struct msl_range range);

// flags.c

// Returns what is wrong with the file that has the flags, or NULL.
const char *lsp_find_flags(struct lsp_server *server, const char *path,
                           struct msl_options *options);
// Changes whenever the file does; 0 if there is none.
uint64_t lsp_file_stamp(const char *path);

// workspace.c

struct lsp_workspace {
    struct file_list units;  // Every .metal file, and the unit of every open document.
    struct file_list others; // Headers, and the sources of host code.
    bool is_incomplete;      // It has too many files to go through, or a folder that is unreadable.
};

struct lsp_workspace lsp_list_workspace(struct lsp_server *server,
                                        const struct lsp_document *document);
// Whether the file on disk has `word`, and not only as part of a longer name.
bool lsp_file_mentions(const char *path, const char *word);

// library_copies.c

// Returns the path of the copy, or NULL after `lsp_fail`.
const char *lsp_copy_library_header(struct lsp_server *server, const struct source_file *header);
bool lsp_is_library_copy(const struct lsp_server *server, const char *path);
void lsp_remove_library_copies(const struct lsp_server *server);

// units.c

struct msl_query_unit lsp_describe_unit(struct lsp_server *server, const char *path);
// The result lasts until the next call. NULL after `lsp_fail`, if it was cancelled.
struct msl_analysis *lsp_analyze(struct lsp_server *server, const char *unit);
// The same, for the unit of a document, which it chooses if need be.
struct msl_analysis *lsp_analyze_document(struct lsp_server *server, struct lsp_document *document);
// Has the unit chosen again when it is next needed.
void lsp_drop_unit(struct lsp_document *document);
void lsp_forget_analysis(struct lsp_server *server);

// diagnostics.c

void lsp_diagnose(struct lsp_server *server, struct lsp_document *document);
// Sends the diagnostics of each path that is a key of `paths`.
void lsp_publish(struct lsp_server *server, json_t *paths);

// assistance.c, navigation.c and rename.c

lsp_handler lsp_hover, lsp_complete, lsp_help_with_signature, lsp_outline;
lsp_handler lsp_find_definition, lsp_find_references;
lsp_handler lsp_prepare_rename, lsp_rename;
// The units that may name a symbol, with the document's own first.
struct lsp_workspace lsp_units_to_search(struct lsp_server *server,
                                         const struct lsp_document *document,
                                         const struct msl_symbol *symbol);
// Different for each token of each file.
const char *lsp_key_of_range(struct arena *arena, struct msl_range range);
