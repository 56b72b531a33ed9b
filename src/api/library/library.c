// Libraries: the public face of the compiler.
#include "api/library/library.h"

#include "api/data.h"
#include "api/library/library_stored.h"
#include "base/memory.h"
#include "base/source/diagnostics.h"
#include <stdio.h>
#include <string.h>

_Static_assert((int)PW_SEVERITY_UNSUPPORTED == DIAGNOSTIC_UNSUPPORTED, "the same order");

struct delivery {
    const pw_library *library;
    const struct diagnostics *diagnostics;
    struct arena arena;
};

static void deliver_each(void *context) {
    struct delivery *delivery = context;
    const pw_library *library = delivery->library;
    const struct source_set *sources = delivery->diagnostics->sources;
    ARRAY_FOR_EACH(item, &delivery->diagnostics->items) {
        struct text text = {.arena = &delivery->arena};
        diagnostic_render(sources, item, library->colors_diagnostics, &text);
        struct source_position position = source_resolve(sources, item->location);
        pw_diagnostic diagnostic = {
            .severity = (pw_severity)item->severity,
            .file = position.file ? position.file->path : "",
            .line = position.line,
            .column = position.column,
            .message = item->message,
            .text = text_string(&text),
        };
        HOST_HANDLER(host_mode(), library->handler(&diagnostic, library->handler_context));
    }
}

// If memory runs out here, the call's own error still holds the first diagnostics.
static void deliver(void *context, const struct diagnostics *diagnostics) {
    struct delivery delivery = {context, diagnostics};
    memory_guard(deliver_each, &delivery);
    arena_release(&delivery.arena);
}

static void destroy_library(void *object) {
    pw_library *library = object;
    msl_library_destroy(library->compiled);
    api_stored_destroy(library->stored);
    for (size_t i = 0; i < library->part_count; i++) {
        pw_release(library->parts[i]);
    }
    memory_free(library->parts);
    ARRAY_FOR_EACH(linked, &library->libraries) {
        pw_release(*linked);
    }
    arena_release(&library->arena);
}

static struct msl_source convert_source(const pw_source *source) {
    return (struct msl_source){
        .path = source->path ? source->path : "<source>",
        .text = source->text,
        .length = source->text && !source->length ? strlen(source->text) : source->length,
    };
}

static struct msl_options convert_options(const pw_compile_options *given) {
    return (struct msl_options){
        .include_folders = given->include_folders,
        .include_folder_count = given->include_folder_count,
        .definitions = given->definitions,
        .definition_count = given->definition_count,
        .forced_includes = given->forced_includes,
        .forced_include_count = given->forced_include_count,
        .language_version = given->language_version,
        .precise_math = given->precise_math,
        .rounds_texture_writes_to_even = given->rounds_texture_writes_to_even,
        .targets_ios = given->targets_ios,
        .hides_warnings = given->hides_warnings,
        .warning_options = given->warning_options,
        .warning_option_count = given->warning_option_count,
    };
}

static bool compile(pw_library *library, const pw_library_descriptor *descriptor, pw_error *error) {
    size_t count = descriptor->source_count;
    struct msl_source *sources = memory_allocate(count, sizeof *sources);
    if (!sources) {
        return error_out_of_memory(error);
    }
    bool has_stored = false;
    for (size_t i = 0; i < count; i++) {
        sources[i] = convert_source(&descriptor->sources[i]);
        has_stored |= api_is_stored_source(&sources[i]);
    }
    struct msl_options options = convert_options(&descriptor->options);
    const struct msl_listener *listener = api_listener(library);
    if (has_stored) {
        library->stored = api_stored_create(sources, count, false, &options, listener, error);
    } else {
        library->compiled = msl_library_create(sources, count, &options, listener, error);
    }
    memory_free(sources);
    return library->compiled || library->stored;
}

struct naming {
    pw_library *library;
    const pw_library_descriptor *descriptor;
};

static void copy_names(void *context) {
    pw_library *library = ((struct naming *)context)->library;
    const pw_library_descriptor *given = ((struct naming *)context)->descriptor;
    struct arena *arena = &library->arena;
    if (library->stored) {
        const struct api_dynamic_names *stored = api_stored_names(library->stored);
        library->names.install_name = stored->install_name;
        ARRAY_FOR_EACH(name, &stored->needed) {
            ARRAY_PUSH(arena, &library->names.needed, *name);
        }
    }
    if (given->install_name) {
        library->names.install_name = arena_format(arena, "%s", given->install_name);
    }
    if (given->source_count == 1 && !given->sources->text) {
        library->path = arena_format(arena, "%s", given->sources->path);
    }
    for (size_t i = 0; i < given->library_count; i++) {
        ARRAY_PUSH(arena, &library->names.needed, given->libraries[i]->names.install_name);
        ARRAY_PUSH(arena, &library->libraries, given->libraries[i]);
        pw_retain(given->libraries[i]);
    }
}

static pw_library *finish_library(pw_library *library, const pw_library_descriptor *descriptor,
                                  bool has_sources, pw_error *error) {
    struct naming naming = {library, descriptor};
    return api_object_finish(
        library, has_sources && (memory_guard(copy_names, &naming) || error_out_of_memory(error)));
}

// A library with nothing in it yet.
static pw_library *allocate_library(const pw_library_descriptor *descriptor, pw_error *error) {
    pw_library *library =
        api_object_create(sizeof *library, NULL, descriptor->label, destroy_library, error);
    if (library) {
        library->listener = (struct msl_listener){deliver, library};
        library->handler = descriptor->diagnostic_handler;
        library->handler_context = descriptor->diagnostic_context;
        library->colors_diagnostics = descriptor->colors_diagnostics;
    }
    return library;
}

// What has to be compiled for an entry point, or with NULL for all of them.
static struct msl_library *compiled_part(const pw_library *library, const char *entry_point,
                                         pw_error *error) {
    return library->stored
               ? api_stored_compile(library->stored, entry_point, api_listener(library), error)
               : library->compiled;
}

static bool check_descriptor(const pw_library_descriptor *descriptor, pw_error *error) {
    if (!api_require(descriptor, "the descriptor", error) ||
        !api_require(descriptor->sources, "the list of sources", error)) {
        return false;
    }
    for (size_t i = 0; i < descriptor->source_count; i++) {
        const pw_source *source = &descriptor->sources[i];
        if (!source->text &&
            !api_require(source->path, "the path of a source with no text", error)) {
            return false;
        }
    }
    for (size_t i = 0; i < descriptor->library_count; i++) {
        if (!api_require(descriptor->libraries, "the list of libraries", error) ||
            !api_require(descriptor->libraries[i], "a library to link", error)) {
            return false;
        }
        if (!descriptor->libraries[i]->names.install_name) {
            return api_fail(error, RULE_DYNAMIC_LIBRARY, "'%s' is not a dynamic library",
                            api_name(descriptor->libraries[i]));
        }
    }
    return !descriptor->install_name || *descriptor->install_name ||
           api_fail(error, RULE_DYNAMIC_LIBRARY, "a dynamic library needs an install name");
}

pw_library *pw_library_create(const pw_library_descriptor *descriptor, pw_error *error) {
    HOST_CALL();
    if (!check_descriptor(descriptor, error)) {
        return NULL;
    }
    pw_library *library = allocate_library(descriptor, error);
    return library ? finish_library(library, descriptor, compile(library, descriptor, error), error)
                   : NULL;
}

static pw_library *open_stored(const char *label, pw_source given, pw_error *error) {
    pw_library_descriptor descriptor = {label, &given, 1};
    pw_library *library = allocate_library(&descriptor, error);
    if (!library) {
        return NULL;
    }
    struct msl_source source = {given.path, given.text, given.length};
    library->stored = api_stored_create(&source, 1, true, NULL, NULL, error);
    return finish_library(library, &descriptor, library->stored != NULL, error);
}

pw_library *pw_library_create_with_data(const void *bytes, size_t size, pw_error *error) {
    HOST_CALL();
    return size == 0 || api_require(bytes, "the data", error)
               ? open_stored(NULL, (pw_source){"<data>", size > 0 ? bytes : "", size}, error)
               : NULL;
}

pw_library *pw_library_open(const char *path, pw_error *error) {
    HOST_CALL();
    return api_require(path, "the path", error) ? open_stored(path, (pw_source){path}, error)
                                                : NULL;
}

const char *pw_library_install_name(const pw_library *library) {
    return library->names.install_name;
}

pw_library *pw_library_create_with_source(const char *text, pw_error *error) {
    pw_source source = {.text = text};
    return pw_library_create(&(pw_library_descriptor){.sources = &source, .source_count = 1},
                             error);
}

pw_library *pw_library_create_with_file(const char *path, pw_error *error) {
    pw_source source = {.path = path};
    return pw_library_create(&(pw_library_descriptor){path, &source, .source_count = 1}, error);
}

bool pw_library_check(pw_library *library, pw_error *error) {
    if (!api_require(library, "the library", error)) {
        return false;
    }
    struct msl_library *compiled = compiled_part(library, NULL, error);
    return compiled && msl_library_check(compiled, api_listener(library), error);
}

bool pw_library_list_sites(pw_library *library, pw_site_handler handler, void *context,
                           pw_error *error) {
    HOST_CALL();
    if (!api_require(library, "the library", error) ||
        !api_require(handler, "the handler", error)) {
        return false;
    }
    struct msl_library *compiled = compiled_part(library, NULL, error);
    return compiled && msl_list_sites(compiled, handler, context, error);
}

const char *pw_library_file(const pw_library *library, size_t index) {
    if (!library->stored) {
        return msl_file_path(library->compiled, index);
    }
    const msl_strings *paths = api_stored_paths(library->stored);
    return index < paths->count ? paths->items[index] : NULL;
}

pw_source pw_library_stored_source(const pw_library *library, size_t index) {
    const api_snapshots none = {0};
    ARRAY_FOR_EACH(snapshot, library->stored ? api_stored_snapshots(library->stored) : &none) {
        if (index < snapshot->files.count) {
            const struct embedded_file *file = &snapshot->files.items[index];
            return (pw_source){file->name, file->contents, file->size};
        }
        index -= snapshot->files.count;
    }
    return (pw_source){0};
}

size_t pw_library_function_count(const pw_library *library) {
    return library->stored ? api_stored_entry_points(library->stored)->count
                           : msl_entry_point_count(library->compiled);
}

const char *pw_library_function_name(const pw_library *library, size_t index) {
    if (index >= pw_library_function_count(library)) {
        return NULL;
    }
    return library->stored ? api_stored_entry_points(library->stored)->items[index]
                           : msl_entry_point_name(library->compiled, index);
}

bool api_find_entry_point(const pw_library *library, const char *name,
                          struct api_entry_point *entry_point, pw_error *error) {
    if (!api_require(library, "the library", error) ||
        !api_require(name, "the function's name", error)) {
        return false;
    }
    if (!library->stored || api_stored_has_entry_point(library->stored, name)) {
        entry_point->compiled = compiled_part(library, name, error);
        if (!entry_point->compiled) {
            return false;
        }
        if (msl_find_entry_point(entry_point->compiled, name, &entry_point->number)) {
            return true;
        }
    }
    const size_t most_listed = 8;
    size_t count = pw_library_function_count(library);
    char names[1024] = "";
    for (size_t i = 0; i < MINIMUM(count, most_listed); i++) {
        size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s%.100s", i ? ", " : "",
                 pw_library_function_name(library, i));
    }
    return api_fail(error, RULE_UNKNOWN_FUNCTION,
                    "there is no entry point '%s'; the library has %s%s", name,
                    count ? names : "none", count > most_listed ? " and more" : "");
}

const pw_function_reflection *pw_library_reflect_function(pw_library *library, const char *name,
                                                          pw_error *error) {
    struct api_entry_point entry_point;
    if (!api_find_entry_point(library, name, &entry_point, error)) {
        return NULL;
    }
    return msl_reflect_entry_point(entry_point.compiled, entry_point.number, api_listener(library),
                                   error);
}

const pw_type *pw_library_reflect_type(pw_library *library, const char *name, pw_error *error) {
    if (!api_require(library, "the library", error) ||
        !api_require(name, "the type's name", error)) {
        return NULL;
    }
    struct msl_library *compiled = compiled_part(library, NULL, error);
    return compiled ? msl_reflect_type(compiled, name, error) : NULL;
}

const pw_function_constant *const *pw_library_function_constants(const pw_library *library,
                                                                 size_t *count) {
    struct msl_library *compiled = compiled_part(library, NULL, NULL);
    *count = 0;
    return compiled ? msl_function_constants(compiled, count) : NULL;
}

const struct msl_snapshot *api_snapshots_of(const pw_library *library, size_t *count,
                                            const struct msl_listener *listener, pw_error *error) {
    static const struct msl_snapshot none;
    if (!library->stored) {
        return msl_library_snapshots(library->compiled, count, listener, error);
    }
    *count = api_stored_snapshots(library->stored)->count;
    return *count ? api_stored_snapshots(library->stored)->items : &none;
}

struct encoding {
    const struct api_dynamic_names *names;
    const struct msl_snapshot *snapshots;
    size_t count;
    struct arena arena;
    pw_error *error;
    pw_data *data;
};

static void encode(void *context) {
    struct encoding *encoding = context;
    struct text bytes = {.arena = &encoding->arena};
    if (api_encode_library(encoding->snapshots, encoding->count, encoding->names, &bytes,
                           encoding->error)) {
        encoding->data = api_data_create(bytes.characters, bytes.length, encoding->error);
    }
}

pw_data *pw_library_serialize(pw_library *library, pw_error *error) {
    HOST_CALL();
    if (!api_require(library, "the library", error)) {
        return NULL;
    }
    struct encoding encoding = {&library->names, .error = error};
    encoding.snapshots = api_snapshots_of(library, &encoding.count, api_listener(library), error);
    if (encoding.snapshots && !memory_guard(encode, &encoding)) {
        error_out_of_memory(error);
    }
    arena_release(&encoding.arena);
    return encoding.data;
}

pw_data *pw_preprocess(const pw_library_descriptor *descriptor, pw_include_handler handler,
                       void *context, pw_error *error) {
    HOST_CALL();
    if (!check_descriptor(descriptor, error) ||
        !api_require(descriptor->source_count == 1 ? descriptor : NULL, "exactly one source",
                     error)) {
        return NULL;
    }
    pw_library *library = allocate_library(descriptor, error);
    struct msl_source source = convert_source(descriptor->sources);
    struct msl_options options = convert_options(&descriptor->options);
    struct arena arena = {0};
    struct msl_transcript transcript = {.text.arena = &arena};
    pw_data *data = NULL;
    if (library && msl_transcribe(&source, &options, &transcript, api_listener(library), error)) {
        data = api_data_create(text_string(&transcript.text), transcript.text.length, error);
    }
    for (uint32_t i = 0; handler && i < transcript.files.count; i++) {
        HOST_HANDLER(host_mode(), handler(transcript.files.items[i].path,
                                          transcript.files.items[i].depth, context));
    }
    arena_release(&arena);
    pw_release(library);
    return data;
}
