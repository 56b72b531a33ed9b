// Finds the files under a folder.
#include "base/error.h"
#include "base/memory.h"
#include "files/file.h"
#include <fts.h>
#include <string.h>

struct search {
    struct arena *arena;
    struct file_list *list;
    const char *const *extensions;
    FTS *tree;
    FTSENT *unreadable;
};

static int compare_names(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool is_wanted(const struct search *search, const FTSENT *entry) {
    for (const char *const *extension = search->extensions; *extension; extension++) {
        if (file_has_extension(entry->fts_name, *extension)) {
            return !file_is_folder(entry->fts_path);
        }
    }
    return false;
}

static void collect(void *context) {
    struct search *search = context;
    for (FTSENT *entry = fts_read(search->tree); entry; entry = fts_read(search->tree)) {
        if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(search->tree, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
            search->unreadable = entry;
            return;
        } else if (is_wanted(search, entry)) {
            ARRAY_PUSH(search->arena, search->list,
                       arena_format(search->arena, "%s", entry->fts_path));
        }
    }
}

bool file_list_add(struct arena *arena, struct file_list *list, const char *path,
                   const char *const *extensions, pw_error *error) {
    if (!file_is_folder(path)) {
        ARRAY_PUSH(arena, list, path);
        return true;
    }
    char *roots[] = {(char *)path, NULL};
    struct search search = {arena, list, extensions};
    search.tree = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names);
    if (!search.tree) {
        return error_out_of_memory(error);
    }
    uint32_t count_before = list->count;
    bool found = memory_guard(collect, &search) || error_out_of_memory(error);
    if (search.unreadable) {
        found = error_set(error, RULE_FILE_UNREADABLE, "cannot read '%s': %s",
                          search.unreadable->fts_path, strerror(search.unreadable->fts_errno));
    } else if (found && list->count == count_before) {
        found = error_set(error, RULE_FOLDER_EMPTY, "there is no %s file under '%s'", extensions[0],
                          path);
    }
    fts_close(search.tree);
    return found;
}
