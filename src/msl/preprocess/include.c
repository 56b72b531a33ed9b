// Finds, reads and enters source files.
#include "msl/dialect/editor.h"
#include "msl/preprocess/preprocessor.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

extern const struct embedded_file stdlib_files[];

// Beginnings of the names of headers that come with Apple's compiler but not with this one.
static const char *const apple_only_headers[] = {
    "MetalPerformance", "RealityKit/", "SceneKit/", "metal_curves", "metal_packed_numeric",
};

// Where a header is: in a table if `embedded` is set, else at `path`, else nowhere.
struct found_header {
    const struct embedded_file *embedded;
    bool is_system;
    const char *path;
    bool differs_in_case;
};

static const struct embedded_file *find_unsaved(const struct preprocessor *preprocessor,
                                                const char *path) {
    struct msl_editor *editor = preprocessor->options->dialect->editor;
    return editor ? editor->find_file(editor, path) : NULL;
}

static bool is_file(const struct preprocessor *preprocessor, const char *path) {
    struct stat status;
    return (stat(path, &status) == 0 && S_ISREG(status.st_mode)) ||
           find_unsaved(preprocessor, path);
}

// Corrects the case of the last part of `path`, and of the parts before it, to that on disk.
static bool correct_case(char *path) {
    if (access(path, F_OK) == 0) {
        return true;
    }
    char *slash = strrchr(path, '/');
    if (slash == path) {
        return false;
    }
    DIR *directory;
    if (slash) {
        *slash = '\0';
        directory = correct_case(path) ? opendir(path) : NULL;
        *slash = '/';
    } else {
        directory = opendir(".");
    }
    if (!directory) {
        return false;
    }
    char *name = slash ? slash + 1 : path;
    const struct dirent *entry = readdir(directory);
    while (entry && strcasecmp(entry->d_name, name) != 0) {
        entry = readdir(directory);
    }
    if (entry) {
        memcpy(name, entry->d_name, strlen(name));
    }
    closedir(directory);
    return entry != NULL;
}

static const struct source_file *current_file(const struct preprocessor *preprocessor) {
    if (preprocessor->open_files.count == 0) {
        return NULL;
    }
    return ARRAY_LAST(&preprocessor->open_files).file->source;
}

// The path of `name` if it were beside the file that includes it.
static char *sibling_path(struct preprocessor *preprocessor, const char *name) {
    const struct source_file *includer = current_file(preprocessor);
    const char *slash = includer && name[0] != '/' ? strrchr(includer->path, '/') : NULL;
    return arena_format(preprocessor->arena, "%.*s%s",
                        slash ? (int)(slash + 1 - includer->path) : 0, slash ? includer->path : "",
                        name);
}

static const char *search_disk(struct preprocessor *preprocessor, struct header_name name,
                               enum include_kind kind, bool ignores_case) {
    const struct msl_preprocess_options *options = preprocessor->options;
    bool is_searching = kind != INCLUDE_NEXT;
    if (is_searching && (!name.is_angled || name.path[0] == '/')) {
        char *path = sibling_path(preprocessor, name.path);
        if ((!ignores_case || correct_case(path)) && is_file(preprocessor, path)) {
            return path;
        }
    }
    for (size_t i = 0; i < options->include_directory_count; i++) {
        char *path =
            arena_format(preprocessor->arena, "%s/%s", options->include_directories[i], name.path);
        if (!is_searching) {
            is_searching = strcmp(path, current_file(preprocessor)->path) == 0;
        } else if ((!ignores_case || correct_case(path)) && is_file(preprocessor, path)) {
            return path;
        }
    }
    return NULL;
}

static struct found_header find_header(struct preprocessor *preprocessor, struct header_name name,
                                       enum include_kind kind) {
    const struct msl_snapshot *replayed = preprocessor->options->replayed;
    const struct msl_header_lookup *lookup = msl_replay_lookup(preprocessor, name, kind);
    if (lookup && lookup->file != MSL_FILE_NOT_READ) {
        return (struct found_header){.embedded = &replayed->files.items[lookup->file]};
    }
    const struct embedded_file *system = embedded_find(stdlib_files, name.path);
    const struct source_file *includer = current_file(preprocessor);
    if (includer && includer->is_system && !name.is_angled) {
        const struct embedded_file *sibling =
            embedded_find(stdlib_files, sibling_path(preprocessor, name.path));
        system = sibling ? sibling : system;
    }
    // A project's include folder may hold the host's <simd/simd.h>, which is not for shaders.
    if (replayed || (system && (name.is_angled || (includer && includer->is_system)))) {
        return (struct found_header){.embedded = system, .is_system = true};
    }
    const struct embedded_file *virtual_files = preprocessor->options->virtual_files;
    struct found_header found = {0};
    found.embedded = virtual_files ? embedded_find(virtual_files, name.path) : NULL;
    if (found.embedded || (found.path = search_disk(preprocessor, name, kind, false))) {
        return found;
    }
    if (system) {
        return (struct found_header){.embedded = system, .is_system = true};
    }
    // File names on a Mac ignore case, so projects written there get it wrong unnoticed.
    found.path = search_disk(preprocessor, name, kind, true);
    found.differs_in_case = true;
    return found;
}

bool msl_header_exists(struct preprocessor *preprocessor, struct header_name name) {
    struct found_header found = find_header(preprocessor, name, INCLUDE_PLAIN);
    if (found.path || (found.embedded && !found.is_system)) {
        msl_record_lookup(preprocessor, name, INCLUDE_PLAIN, NULL);
    }
    return found.embedded || found.path || msl_replay_lookup(preprocessor, name, INCLUDE_PLAIN);
}

static struct cached_file *add_file(struct preprocessor *preprocessor, const char *path,
                                    const char *text, size_t size, source_location included_at) {
    if (size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0)) {
        msl_preprocessor_stop(preprocessor, included_at, "'%s' is UTF-16; save it as UTF-8", path);
        return NULL;
    }
    if (memchr(text, 0, size)) {
        msl_preprocessor_stop(preprocessor, included_at, "'%s' is not text: it holds a zero byte",
                              path);
        return NULL;
    }
    size_t mark_size = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    struct cached_file *file = ARENA_NEW(preprocessor->arena, struct cached_file);
    path = arena_copy_string(preprocessor->arena, path, strlen(path));
    file->source = source_add_file(preprocessor->sources, path, text + mark_size, size - mark_size);
    if (!file->source) {
        msl_preprocessor_stop(preprocessor, included_at, "the sources exceed 1 GiB in all");
        return NULL;
    }
    file->source->included_at = included_at;
    return file;
}

// A carriage return alone ends a line too.
static char *normalize_line_endings(char *text) {
    for (char *found = strchr(text, '\r'); found; found = strchr(found + 1, '\r')) {
        if (found[1] != '\n') {
            *found = '\n';
        }
    }
    return text;
}

// Returns false with `errno` set. `*size` becomes smaller if the file has shrunk.
static bool read_bytes(const char *path, char *bytes, size_t *size) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    size_t total = 0;
    ssize_t count = 0;
    while (total < *size && (count = read(descriptor, bytes + total, *size - total)) > 0) {
        total += count;
    }
    int read_error = errno;
    close(descriptor);
    errno = read_error;
    *size = total;
    return count >= 0;
}

static bool check_size(struct preprocessor *preprocessor, const char *path, size_t size,
                       source_location location) {
    if (size > MSL_FILE_SIZE_LIMIT) {
        msl_preprocessor_stop(preprocessor, location, "'%s' exceeds the limit of %d MiB for a file",
                              path, MSL_FILE_SIZE_LIMIT >> 20);
    }
    return !preprocessor->has_stopped;
}

static struct cached_file *cannot_read(struct preprocessor *preprocessor, const char *path,
                                       const char *reason, source_location location) {
    msl_preprocessor_stop(preprocessor, location, "cannot read '%s': %s", path, reason);
    return NULL;
}

static struct cached_file *load_from_disk(struct preprocessor *preprocessor, const char *path,
                                          source_location location) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return cannot_read(preprocessor, path, strerror(errno), location);
    }
    if (!S_ISREG(status.st_mode)) {
        return cannot_read(preprocessor, path, "it is not a regular file", location);
    }
    uint64_t identity[] = {status.st_dev, status.st_ino};
    struct map_entry *entry =
        map_insert(preprocessor->arena, &preprocessor->files, identity, sizeof identity);
    size_t size = status.st_size;
    if (!entry->value && check_size(preprocessor, path, size, location)) {
        char *text = ARENA_ARRAY(preprocessor->arena, char, size + 1);
        if (!read_bytes(path, text, &size)) {
            return cannot_read(preprocessor, path, strerror(errno), location);
        }
        entry->value = add_file(preprocessor, path, normalize_line_endings(text), size, location);
    }
    return entry->value;
}

static struct cached_file *load_from_memory(struct preprocessor *preprocessor, const char *name,
                                            const char *text, size_t size,
                                            source_location location) {
    if (!check_size(preprocessor, name, size, location)) {
        return NULL;
    }
    char *copy = normalize_line_endings(arena_copy_string(preprocessor->arena, text, size));
    return add_file(preprocessor, name, copy, size, location);
}

// The standard library outlives every compilation, so it needs no copy.
static struct cached_file *load_system_file(struct preprocessor *preprocessor,
                                            const struct embedded_file *embedded,
                                            source_location location) {
    struct cached_file precompiled = {msl_precompiled_source(preprocessor, embedded->contents)};
    if (precompiled.source) {
        return arena_copy(preprocessor->arena, &precompiled, sizeof precompiled);
    }
    struct cached_file *file =
        add_file(preprocessor, embedded->name, embedded->contents, embedded->size, location);
    if (file) {
        file->source->is_system = true;
    }
    return file;
}

static struct cached_file *load_embedded(struct preprocessor *preprocessor,
                                         struct found_header found, source_location location) {
    const struct embedded_file *embedded = found.embedded;
    struct cached_file *file = map_get_pointer(&preprocessor->files, embedded);
    if (!file) {
        file = found.is_system ? load_system_file(preprocessor, embedded, location)
                               : load_from_memory(preprocessor, embedded->name, embedded->contents,
                                                  embedded->size, location);
        map_set_pointer(preprocessor->arena, &preprocessor->files, embedded, file);
    }
    return file;
}

static struct cached_file *load_path(struct preprocessor *preprocessor, const char *path,
                                     source_location location) {
    struct found_header unsaved = {.embedded = find_unsaved(preprocessor, path)};
    return unsaved.embedded ? load_embedded(preprocessor, unsaved, location)
                            : load_from_disk(preprocessor, path, location);
}

static void enter_file(struct preprocessor *preprocessor, struct cached_file *file) {
    if (!file) {
        return;
    }
    file->was_entered = true;
    struct open_file open = {.file = file,
                             .outer_conditional_count = preprocessor->conditionals.count};
    open.lexer = (struct msl_lexer){.identifiers = preprocessor->identifiers,
                                    .text = file->source->text,
                                    .cursor = file->source->text,
                                    .start = file->source->start,
                                    .common_flags = file->source->is_system ? TOKEN_IS_SYSTEM : 0};
    ARRAY_PUSH(preprocessor->arena, &preprocessor->open_files, open);
}

void msl_enter_text(struct preprocessor *preprocessor, const char *name, const char *text) {
    enter_file(preprocessor, add_file(preprocessor, name, text, strlen(text), 0));
}

void msl_enter_main_file(struct preprocessor *preprocessor) {
    const struct msl_preprocess_options *options = preprocessor->options;
    const char *path = options->path ? options->path : "<source>";
    struct cached_file *file = NULL;
    if (options->replayed) {
        const struct msl_snapshot *snapshot = options->replayed;
        struct found_header found = {.embedded = &snapshot->files.items[snapshot->main_file]};
        file = load_embedded(preprocessor, found, 0);
    } else if (options->text) {
        file = load_from_memory(preprocessor, path, options->text, options->text_size, 0);
    } else {
        file = load_path(preprocessor, path, 0);
    }
    if (file && options->recorded) {
        options->recorded->main_file = msl_record_file(preprocessor, file);
    }
    enter_file(preprocessor, file);
}

static void report_missing(struct preprocessor *preprocessor, struct header_name name) {
    for (size_t i = 0; i < COUNT_OF(apple_only_headers); i++) {
        if (strncmp(name.path, apple_only_headers[i], strlen(apple_only_headers[i])) == 0) {
            diagnostics_unsupported(preprocessor->diagnostics, name.location,
                                    "Apple's header <%s> is not available", name.path);
            preprocessor->has_stopped = !preprocessor->options->dialect->editor;
            return;
        }
    }
    msl_stop_unless_editing(preprocessor, name.location,
                            arena_format(preprocessor->arena, "'%s' file not found", name.path));
}

void msl_include(struct preprocessor *preprocessor, struct header_name name,
                 enum include_kind kind) {
    if (preprocessor->open_files.count > MSL_INCLUDE_DEPTH_LIMIT) {
        msl_preprocessor_stop(preprocessor, name.location, "#include is nested more than %d deep",
                              MSL_INCLUDE_DEPTH_LIMIT);
    } else if (++preprocessor->include_count > MSL_INCLUDE_COUNT_LIMIT) {
        msl_preprocessor_stop(preprocessor, name.location, "more than %d files are included",
                              MSL_INCLUDE_COUNT_LIMIT);
    }
    if (preprocessor->has_stopped) {
        return;
    }
    struct found_header found = find_header(preprocessor, name, kind);
    if (!found.embedded && !found.path) {
        report_missing(preprocessor, name);
        msl_note_lost_header(preprocessor->options->dialect->editor);
        return;
    }
    if (found.differs_in_case) {
        msl_warn(preprocessor->options->dialect, MSL_WARNING_INCLUDE_CASE, name.location,
                 "'%s' differs in case from the file '%s'", name.path, found.path);
    }
    struct cached_file *file = found.embedded ? load_embedded(preprocessor, found, name.location)
                                              : load_path(preprocessor, found.path, name.location);
    if (!file) {
        return;
    }
    if (!found.is_system) {
        msl_record_lookup(preprocessor, name, kind, file);
    }
    file->is_once_only |= kind == INCLUDE_IMPORT;
    // Comments make no tokens, but reading them again and again is work too.
    if (!(file->is_once_only && file->was_entered) &&
        msl_count_tokens(preprocessor, file->source->size / 64, name.location)) {
        msl_transcribe_include(preprocessor, name, file);
        enter_file(preprocessor, file);
    }
}

bool msl_read_header_name(struct preprocessor *preprocessor, source_location location,
                          struct header_name *name) {
    struct msl_token token = msl_expand_token(preprocessor);
    *name = (struct header_name){.location = token.location, .is_angled = token.kind == TOKEN_LESS};
    struct text path = {.arena = preprocessor->arena};
    if (token.kind == TOKEN_STRING) {
        text_append_bytes(&path, token.spelling->text + 1, token.spelling->length - 2);
    } else if (name->is_angled) {
        bool is_from_macro = source_expansion_at(preprocessor->sources, token.location);
        struct msl_token (*next)(struct preprocessor *) =
            is_from_macro ? msl_expand_token : msl_read_token;
        while ((token = next(preprocessor)).kind != TOKEN_GREATER && token.kind != TOKEN_END) {
            bool has_space = path.length > 0 && (token.flags & TOKEN_FOLLOWS_SPACE);
            text_format(&path, "%s%s", has_space ? " " : "", msl_token_spelling(&token));
        }
    }
    if (path.length == 0 || path.length >= PATH_MAX || token.kind == TOKEN_END) {
        msl_stop_unless_editing(preprocessor, location, "expected \"FILENAME\" or <FILENAME>");
        msl_note_lost_header(preprocessor->options->dialect->editor);
        return false;
    }
    name->path = text_string(&path);
    return true;
}
