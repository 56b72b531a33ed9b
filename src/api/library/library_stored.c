// Opens stored libraries, links them, and compiles their sources when they are needed.
#include "api/library/library_stored.h"

#include "base/containers/map.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/system/process.h"
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

struct api_stored_library {
    struct arena arena;
    api_snapshots snapshots;
    msl_strings entry_points;
    msl_strings paths;
    struct api_dynamic_names names;
    struct map sources_by_entry_point; // Of elements of `sources`.
    struct msl_source *sources;        // One for each snapshot.

    struct process_mutex lock;  // For the rest.
    struct msl_library **alone; // Each source, compiled without the others.
    struct msl_library *whole;
};

struct creation {
    struct api_stored_library *library;
    const struct msl_source *sources;
    size_t count;
    bool are_all_stored;
    const struct msl_options *options;
    const struct msl_listener *listener;
    pw_error *error;
    struct msl_library *compiled; // Of the text source that is being added.
    bool has_succeeded;
};

// Returns how many bytes it read, and leaves `errno` set if they are too few.
static size_t read_start(const char *path, void *bytes, size_t size) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return 0;
    }
    size_t count = fread(bytes, 1, size, file);
    int reason = ferror(file) ? errno : EIO;
    fclose(file);
    errno = reason;
    return count;
}

// What cannot be read counts as source, so that the compiler reports it.
bool api_is_stored_source(const struct msl_source *source) {
    if (source->text) {
        return api_is_stored_library(source->text, source->length);
    }
    char start[API_STORED_SIGNATURE_SIZE];
    struct stat status;
    return stat(source->path, &status) == 0 && S_ISREG(status.st_mode) &&
           api_is_stored_library(start, read_start(source->path, start, sizeof start));
}

static void add_path(struct api_stored_library *library, const char *path) {
    ARRAY_PUSH(&library->arena, &library->paths,
               arena_copy_string(&library->arena, path, strlen(path)));
}

static bool add_file(struct api_stored_library *library, const char *path, pw_error *error) {
    struct stat status;
    if (stat(path, &status) == 0) {
        size_t size = status.st_size;
        if (size > API_STORED_SIZE_LIMIT) {
            return error_set(error, RULE_LIBRARY_TOO_LARGE,
                             "'%s' exceeds the limit of %d MiB for a stored library", path,
                             API_STORED_SIZE_LIMIT >> 20);
        }
        char *bytes = ARENA_ARRAY(&library->arena, char, size);
        if (read_start(path, bytes, size) == size) {
            add_path(library, path);
            return api_decode_library(&library->arena, bytes, size, path, &library->snapshots,
                                      &library->names, error);
        }
    }
    return error_set(error, RULE_LIBRARY_UNREADABLE, "cannot read '%s': %s", path, strerror(errno));
}

// Going through the stored form gives a copy that outlives the compilation.
static bool add_text(struct creation *creation, const struct msl_source *source) {
    struct api_stored_library *library = creation->library;
    pw_error *error = creation->error;
    msl_library_destroy(creation->compiled);
    struct msl_library *compiled = creation->compiled =
        msl_library_create(source, 1, creation->options, creation->listener, error);
    size_t count = 0;
    const struct msl_snapshot *snapshot =
        compiled ? msl_library_snapshots(compiled, &count, creation->listener, error) : NULL;
    struct text bytes = {.arena = &library->arena};
    if (!snapshot ||
        !api_encode_library(snapshot, count, &(struct api_dynamic_names){0}, &bytes, error)) {
        return false;
    }
    ARRAY_FOR_EACH(file, &snapshot->files) {
        add_path(library, file->name);
    }
    return api_decode_library(&library->arena, bytes.characters, bytes.length, source->path,
                              &library->snapshots, &library->names, error);
}

static bool add_source(struct creation *creation, const struct msl_source *source) {
    struct api_stored_library *library = creation->library;
    if (!creation->are_all_stored && !api_is_stored_source(source)) {
        return add_text(creation, source);
    }
    if (!source->text) {
        return add_file(library, source->path, creation->error);
    }
    const char *bytes = arena_copy_string(&library->arena, source->text, source->length);
    return api_decode_library(&library->arena, bytes, source->length, source->path,
                              &library->snapshots, &library->names, creation->error);
}

static bool list_entry_points(struct api_stored_library *library, struct msl_source *source,
                              pw_error *error) {
    ARRAY_FOR_EACH(name, &source->snapshot->entry_points) {
        struct map_entry *entry =
            map_insert(&library->arena, &library->sources_by_entry_point, *name, strlen(*name));
        const struct msl_source *earlier = entry->value;
        if (earlier) {
            return error_set(error, RULE_SHADER_INVALID,
                             "duplicate symbol '%s', defined in %s and %s", *name, earlier->path,
                             source->path);
        }
        entry->value = source;
        ARRAY_PUSH(&library->arena, &library->entry_points, *name);
    }
    return true;
}

static bool link_snapshots(struct creation *creation) {
    struct api_stored_library *library = creation->library;
    uint32_t count = library->snapshots.count;
    library->sources = ARENA_ARRAY(&library->arena, struct msl_source, count);
    library->alone = ARENA_ARRAY(&library->arena, struct msl_library *, count);
    bool has_links = false;
    for (uint32_t i = 0; i < count; i++) {
        const struct msl_snapshot *snapshot = &library->snapshots.items[i];
        library->sources[i] = (struct msl_source){snapshot->files.items[snapshot->main_file].name,
                                                  .snapshot = snapshot};
        has_links |= snapshot->needs_other_files;
        if (!list_entry_points(library, &library->sources[i], creation->error)) {
            return false;
        }
    }
    // Sources that meet for the first time may define a symbol twice.
    return !has_links || creation->count == 1 ||
           api_stored_compile(library, NULL, creation->listener, creation->error);
}

static void create(void *context) {
    struct creation *creation = context;
    for (size_t i = 0; i < creation->count; i++) {
        if (!add_source(creation, &creation->sources[i])) {
            return;
        }
    }
    if (creation->count > 1) {
        creation->library->names.install_name = NULL; // The name was that of one input.
    }
    creation->has_succeeded = link_snapshots(creation);
}

struct api_stored_library *api_stored_create(const struct msl_source *sources, size_t count,
                                             bool are_all_stored, const struct msl_options *options,
                                             const struct msl_listener *listener, pw_error *error) {
    struct api_stored_library *library = memory_allocate(1, sizeof *library);
    if (!library) {
        error_out_of_memory(error);
        return NULL;
    }
    struct creation creation = {library, sources, count, are_all_stored, options, listener, error};
    if (!memory_guard(create, &creation)) {
        error_out_of_memory(error);
    }
    msl_library_destroy(creation.compiled);
    if (!creation.has_succeeded) {
        api_stored_destroy(library);
        return NULL;
    }
    return library;
}

void api_stored_destroy(struct api_stored_library *library) {
    if (!library) {
        return;
    }
    for (uint32_t i = 0; library->alone && i < library->snapshots.count; i++) {
        msl_library_destroy(library->alone[i]);
    }
    msl_library_destroy(library->whole);
    arena_release(&library->arena);
    memory_free(library);
}

const api_snapshots *api_stored_snapshots(const struct api_stored_library *library) {
    return &library->snapshots;
}

const msl_strings *api_stored_entry_points(const struct api_stored_library *library) {
    return &library->entry_points;
}

const struct api_dynamic_names *api_stored_names(const struct api_stored_library *library) {
    return &library->names;
}

const msl_strings *api_stored_paths(const struct api_stored_library *library) {
    return &library->paths;
}

static const struct msl_source *source_of(const struct api_stored_library *library,
                                          const char *entry_point) {
    return map_get(&library->sources_by_entry_point, entry_point, strlen(entry_point));
}

bool api_stored_has_entry_point(const struct api_stored_library *library, const char *name) {
    return source_of(library, name) != NULL;
}

// Whether a source is compiled alone must not depend on earlier requests. The whole library's maths
// mode may be stricter than the source's own, so results would depend on their order.
struct msl_library *api_stored_compile(struct api_stored_library *library, const char *entry_point,
                                       const struct msl_listener *listener, pw_error *error) {
    const struct msl_source *source = entry_point ? source_of(library, entry_point) : NULL;
    size_t count = library->snapshots.count;
    bool is_alone = source && !source->snapshot->needs_other_files && count > 1;
    struct msl_library **slot =
        is_alone ? &library->alone[source - library->sources] : &library->whole;
    process_mutex_lock(&library->lock);
    if (!*slot) {
        *slot = msl_library_create(is_alone ? source : library->sources, is_alone ? 1 : count, NULL,
                                   listener, error);
    }
    struct msl_library *compiled = *slot;
    process_mutex_unlock(&library->lock);
    return compiled;
}
