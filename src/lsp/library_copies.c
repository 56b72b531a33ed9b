// The standard library is built into the program, but an editor can open only files. So a header
// that is wanted is copied into a temporary folder, which lasts as long as the server.
#include "lsp/server.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    OPEN_FOLDER_LIMIT = 8,
};

static bool make_folder(struct lsp_server *server) {
    const char *parent = getenv("TMPDIR");
    char *folder = arena_format(&server->arena, "%s/pewter-stdlib-XXXXXX",
                                parent && *parent ? parent : "/tmp");
    if (mkdtemp(folder) && realpath(folder, server->library_folder)) {
        return true;
    }
    server->library_folder[0] = '\0';
    lsp_fail(server, LSP_REQUEST_FAILED, "cannot create %s: %s", folder, strerror(errno));
    return false;
}

const char *lsp_copy_library_header(struct lsp_server *server, const struct source_file *header) {
    if (!server->library_folder[0] && !make_folder(server)) {
        return NULL;
    }
    // With an extension, editors colour it as C++.
    const char *path = arena_format(&server->arena, "%s/%s%s", server->library_folder, header->path,
                                    file_has_extension(header->path, ".h") ? "" : ".h");
    pw_error error;
    if (!file_is_regular(path) && !(file_make_folder_for(path, &error) &&
                                    file_write(path, header->text, header->size, &error))) {
        lsp_fail(server, LSP_REQUEST_FAILED, "%s", error.message);
        return NULL;
    }
    chmod(path, S_IRUSR); // Editing it would change nothing.
    return path;
}

bool lsp_is_library_copy(const struct lsp_server *server, const char *path) {
    size_t length = strlen(server->library_folder);
    return length > 0 && strncmp(path, server->library_folder, length) == 0 && path[length] == '/';
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

void lsp_remove_library_copies(const struct lsp_server *server) {
    if (server->library_folder[0]) {
        nftw(server->library_folder, remove_entry, OPEN_FOLDER_LIMIT, FTW_DEPTH | FTW_PHYS);
    }
}
