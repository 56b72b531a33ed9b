#include "cli/pictures/watch.h"

#include <string.h>
#include <sys/stat.h>

// An editor may remove a file for a moment while it saves it, which is no change yet.
static bool has_changed(struct watched_file *file) {
    struct stat status;
    if (stat(file->path, &status) != 0 || (status.st_mtim.tv_sec == file->modified.tv_sec &&
                                           status.st_mtim.tv_nsec == file->modified.tv_nsec)) {
        return false;
    }
    file->modified = status.st_mtim;
    return true;
}

void watch_add(struct watch *watch, const char *path) {
    ARRAY_FOR_EACH(file, &watch->files) {
        if (strcmp(file->path, path) == 0) {
            return;
        }
    }
    struct watched_file file = {arena_copy_string(cli_arena(), path, strlen(path))};
    has_changed(&file);
    ARRAY_PUSH(cli_arena(), &watch->files, file);
}

void watch_add_library(struct watch *watch, const pw_library *library) {
    for (size_t i = 0; library && pw_library_file(library, i); i++) {
        watch_add(watch, pw_library_file(library, i));
    }
}

bool watch_has_changed(struct watch *watch) {
    bool is_any_changed = false;
    ARRAY_FOR_EACH(file, &watch->files) {
        is_any_changed |= has_changed(file);
    }
    return is_any_changed;
}
