#include "api/library/dynamic.h"

#include "api/library/library_stored.h"
#include "base/memory.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct loading {
    struct api_loaded_libraries *loaded;
    const pw_function *function;
    const pw_linked_functions *linked;
    pw_error *error;
    struct api_entry_point *entry_point;
    bool has_failed;
};

static bool run(void (*work)(void *), struct loading *loading) {
    return (memory_guard(work, loading) || error_out_of_memory(loading->error)) &&
           !loading->has_failed;
}

static bool is_new_name(struct api_loaded_libraries *loaded, const char *name) {
    struct map_entry *entry = map_insert(&loaded->arena, &loaded->names, name, strlen(name));
    bool is_new = !entry->value;
    entry->value = loaded;
    return is_new;
}

static void add_library(struct api_loaded_libraries *loaded, pw_library *library) {
    const char *name = library->names.install_name;
    if (!name || is_new_name(loaded, name)) {
        ARRAY_PUSH(&loaded->arena, &loaded->list, library);
        pw_retain(library);
    }
}

// A library from memory has no folder of its own, and takes the program's.
static const char *path_of(struct arena *arena, const pw_library *loader, const char *name) {
    static const char *const prefixes[] = {"@executable_path/", "@loader_path/", "@rpath/"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        char anchor[PATH_MAX];
        size_t length = strlen(prefixes[i]);
        if (strncmp(name, prefixes[i], length) == 0 &&
            realpath(i > 0 && loader->path ? loader->path : "/proc/self/exe", anchor)) {
            return arena_format(arena, "%.*s/%s", (int)(strrchr(anchor, '/') - anchor), anchor,
                                name + length);
        }
    }
    return name;
}

static bool open_library(struct loading *loading, const pw_library *loader, const char *name) {
    struct api_loaded_libraries *loaded = loading->loaded;
    const char *path = path_of(&loaded->arena, loader, name);
    if (!api_is_stored_source(&(struct msl_source){path})) {
        return api_fail(loading->error, RULE_DYNAMIC_LIBRARY,
                        "the dynamic library '%s' is not preloaded, and '%s' holds no library",
                        name, path);
    }
    ARRAY_PUSH(&loaded->arena, &loaded->list, NULL);
    pw_library *library = ARRAY_LAST(&loaded->list) = pw_library_open(path, loading->error);
    if (library && library->names.install_name) {
        return true;
    }
    if (library) {
        api_fail(loading->error, RULE_DYNAMIC_LIBRARY, "'%s' is not a dynamic library", path);
    }
    pw_release(library);
    loaded->list.count--;
    return false;
}

static void add_needed(struct loading *loading, const pw_library *library) {
    ARRAY_FOR_EACH(given, &library->libraries) {
        add_library(loading->loaded, *given);
    }
    for (size_t i = 0; i < library->part_count; i++) {
        add_needed(loading, library->parts[i]->library);
    }
    ARRAY_FOR_EACH(name, &library->names.needed) {
        if (!loading->has_failed && is_new_name(loading->loaded, *name)) {
            loading->has_failed = !open_library(loading, library, *name) && loading->linked;
        }
    }
}

static void load(void *context) {
    struct loading *loading = context;
    const pw_linked_functions *linked =
        loading->linked ? loading->linked : &(pw_linked_functions){0};
    for (size_t i = 0; i < linked->preloaded_library_count; i++) {
        add_library(loading->loaded, linked->preloaded_libraries[i]);
    }
    add_needed(loading, loading->function->library);
    for (size_t i = 0; i < linked->function_count; i++) {
        add_needed(loading, linked->functions[i]->library);
    }
    for (size_t i = 0; i < linked->private_function_count; i++) {
        add_needed(loading, linked->private_functions[i]->library);
    }
    for (uint32_t i = 0; i < loading->loaded->list.count; i++) {
        add_needed(loading, loading->loaded->list.items[i]);
    }
}

bool api_load_libraries(struct api_loaded_libraries *loaded, const pw_function *function,
                        const pw_linked_functions *linked, pw_error *error) {
    return run(load, &(struct loading){loaded, function, linked, error});
}

typedef ARRAY(struct msl_source) source_list;

// Returns whether any of them uses what it does not define.
static bool add_sources(struct loading *loading, source_list *sources, const pw_library *library,
                        bool is_imported) {
    size_t count = 0;
    const struct msl_snapshot *snapshots = api_snapshots_of(library, &count, NULL, loading->error);
    loading->has_failed |= !snapshots;
    bool needs_others = false;
    for (const struct msl_snapshot *each = snapshots; each && each < snapshots + count; each++) {
        ARRAY_PUSH(&loading->loaded->arena, sources,
                   {each->files.items[each->main_file].name, .snapshot = each,
                    .is_imported = is_imported});
        needs_others |= each->needs_other_files;
    }
    return needs_others;
}

static struct msl_library *combine(struct loading *loading, const pw_library *library) {
    struct api_loaded_libraries *loaded = loading->loaded;
    source_list sources = {0};
    if (!add_sources(loading, &sources, library, false)) {
        return NULL;
    }
    ARRAY_FOR_EACH(imported, &loaded->list) {
        add_sources(loading, &sources, *imported, true);
    }
    if (loading->has_failed) {
        return NULL;
    }
    ARRAY_PUSH(&loaded->arena, &loaded->compiled, NULL);
    ARRAY_LAST(&loaded->compiled) = msl_library_create(sources.items, sources.count, NULL,
                                                       api_listener(library), loading->error);
    loading->has_failed = !ARRAY_LAST(&loaded->compiled);
    return ARRAY_LAST(&loaded->compiled);
}

static void relink(void *context) {
    struct loading *loading = context;
    struct api_loaded_libraries *loaded = loading->loaded;
    const pw_function *function = loading->function;
    struct msl_library *combined = map_get_pointer(&loaded->combined, function->library);
    combined = combined ? combined : combine(loading, function->library);
    if (combined &&
        msl_find_entry_point(combined, function->reflection->name, &loading->entry_point->number)) {
        loading->entry_point->compiled = combined;
        map_set_pointer(&loaded->arena, &loaded->combined, function->library, combined);
    }
}

bool api_relink(struct api_loaded_libraries *loaded, const pw_function *function,
                struct api_entry_point *entry_point, pw_error *error) {
    *entry_point = function->entry_point;
    return loaded->list.count == 0 ||
           run(relink, &(struct loading){loaded, function, NULL, error, entry_point});
}

void api_unload_libraries(struct api_loaded_libraries *loaded) {
    ARRAY_FOR_EACH(compiled, &loaded->compiled) {
        msl_library_destroy(*compiled);
    }
    ARRAY_FOR_EACH(library, &loaded->list) {
        pw_release(*library);
    }
    arena_release(&loaded->arena);
    *loaded = (struct api_loaded_libraries){0};
}
