// Chooses the translation unit that a document belongs to, and compiles it.
#include "lsp/server.h"

enum {
    INCLUDER_ATTEMPT_LIMIT = 24,
};

static const struct embedded_file *find_file(void *context, const char *path) {
    const struct lsp_server *server = context;
    char resolved[PATH_MAX];
    const struct lsp_document *document = lsp_find_document(server, path);
    const struct embedded_file *renamed = NULL;
    if (server->renamed_files.count > 0) {
        path = document ? document->path : file_resolve(path, resolved) ? resolved : path;
        renamed = map_get(&server->renamed_files, path, strlen(path));
    }
    return renamed ? renamed : document ? &document->file : NULL;
}

static struct msl_query_unit describe(struct lsp_server *server, const char *path,
                                      const char **flags_error) {
    struct msl_query_unit unit = {path, .provider = {find_file, lsp_is_cancelled, server},
                                  .is_draft = server->is_drafting};
    *flags_error = lsp_find_flags(server, path, &unit.options);
    return unit;
}

struct msl_query_unit lsp_describe_unit(struct lsp_server *server, const char *path) {
    const char *flags_error;
    return describe(server, path, &flags_error);
}

void lsp_forget_analysis(struct lsp_server *server) {
    msl_analysis_destroy(server->cache.analysis);
    arena_release(&server->cache.arena);
    server->cache = (struct lsp_cache){0};
}

static uint64_t stamp_files(const struct msl_analysis *analysis) {
    uint64_t stamp = 0;
    for (size_t i = 0; msl_analysis_file(analysis, i); i++) {
        stamp = stamp * 31 + lsp_file_stamp(msl_analysis_file(analysis, i));
    }
    return stamp;
}

struct msl_analysis *lsp_analyze(struct lsp_server *server, const char *unit) {
    struct lsp_cache *cache = &server->cache;
    if (cache->analysis && strcmp(cache->unit, unit) == 0 &&
        !msl_analysis_is_partial(cache->analysis) &&
        cache->disk_stamp == stamp_files(cache->analysis)) {
        return cache->analysis;
    }
    lsp_forget_analysis(server);
    const char *flags_error;
    struct msl_query_unit described = describe(server, unit, &flags_error);
    cache->unit = arena_format(&cache->arena, "%s", unit);
    cache->flags_error = flags_error ? arena_format(&cache->arena, "%s", flags_error) : NULL;
    cache->analysis = msl_analyze(&described);
    if (cache->analysis) {
        cache->disk_stamp = stamp_files(cache->analysis);
    } else {
        lsp_fail(server, LSP_INTERNAL_ERROR, "out of memory"); // Cancellation replaces this.
    }
    return cache->analysis;
}

static bool includes(const struct msl_analysis *analysis, const char *path) {
    for (size_t i = 0; analysis && msl_analysis_file(analysis, i); i++) {
        if (strcmp(msl_analysis_file(analysis, i), path) == 0) {
            return true;
        }
    }
    return false;
}

// A header often relies on what its includer declares first, so it is checked as part of one.
static const char *choose_unit(struct lsp_server *server, const struct lsp_document *document) {
    if (file_has_extension(document->path, ".metal") || document->path[0] != '/') {
        return document->path;
    }
    for (const struct lsp_document *open = server->documents; open; open = open->next) {
        if (open->unit && open != document && json_object_get(open->files, document->path) &&
            includes(lsp_analyze(server, open->unit), document->path)) {
            return open->unit;
        }
    }
    struct file_list units = lsp_list_workspace(server, document).units;
    const char *name = strrchr(document->path, '/') + 1;
    uint32_t attempts = 0;
    // First the files that name it, then those that may include it through another header.
    for (uint32_t i = 0; i < 2 * units.count && attempts < INCLUDER_ATTEMPT_LIMIT; i++) {
        const char *unit = units.items[i % units.count];
        if (lsp_file_mentions(unit, name) == (i < units.count)) {
            attempts++;
            if (includes(lsp_analyze(server, unit), document->path)) {
                return unit;
            }
        }
    }
    return document->path;
}

void lsp_drop_unit(struct lsp_document *document) {
    memory_free(document->unit);
    document->unit = NULL;
}

struct msl_analysis *lsp_analyze_document(struct lsp_server *server,
                                          struct lsp_document *document) {
    if (document->unit) {
        struct msl_analysis *analysis = lsp_analyze(server, document->unit);
        if (!analysis || includes(analysis, document->path)) {
            return analysis;
        }
        lsp_drop_unit(document);
    }
    const char *unit = choose_unit(server, document);
    if (server->is_cancelled) {
        return NULL;
    }
    document->unit = memory_copy_string(unit);
    if (!document->unit) {
        memory_exhausted();
    }
    return lsp_analyze(server, document->unit);
}
