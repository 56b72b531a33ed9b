// Libraries: the public face of the compiler.
#include "api/library.h"

#include "base/diagnostics.h"
#include "base/memory.h"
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
        library->handler(&diagnostic, library->handler_context);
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
    if (library->compiled) {
        msl_library_destroy(library->compiled);
    }
}

static bool compile(pw_library *library, const pw_library_descriptor *descriptor, pw_error *error) {
    struct msl_source *sources = memory_allocate(descriptor->source_count, sizeof *sources);
    if (!sources) {
        return error_out_of_memory(error);
    }
    for (size_t i = 0; i < descriptor->source_count; i++) {
        const pw_source *source = &descriptor->sources[i];
        sources[i] = (struct msl_source){
            .path = source->path ? source->path : "<source>",
            .text = source->text,
            .length = source->text && !source->length ? strlen(source->text) : source->length,
        };
    }
    const pw_compile_options *given = &descriptor->options;
    struct msl_options options = {
        .include_folders = given->include_folders,
        .include_folder_count = given->include_folder_count,
        .definitions = given->definitions,
        .definition_count = given->definition_count,
        .forced_includes = given->forced_includes,
        .forced_include_count = given->forced_include_count,
        .language_version = given->language_version,
        .precise_math = given->precise_math,
    };
    library->compiled = msl_library_create(sources, descriptor->source_count, &options,
                                           api_listener(library), error);
    memory_free(sources);
    return library->compiled != NULL;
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
    return true;
}

pw_library *pw_library_create(const pw_library_descriptor *descriptor, pw_error *error) {
    if (!check_descriptor(descriptor, error)) {
        return NULL;
    }
    pw_library *library =
        api_object_create(sizeof *library, NULL, descriptor->label, destroy_library, error);
    if (!library) {
        return NULL;
    }
    library->listener = (struct msl_listener){deliver, library};
    library->handler = descriptor->diagnostic_handler;
    library->handler_context = descriptor->diagnostic_context;
    library->colors_diagnostics = descriptor->colors_diagnostics;
    return api_object_finish(library, compile(library, descriptor, error));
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
    return api_require(library, "the library", error) &&
           msl_library_check(library->compiled, api_listener(library), error);
}

const char *pw_library_file(const pw_library *library, size_t index) {
    return msl_file_path(library->compiled, index);
}

size_t pw_library_function_count(const pw_library *library) {
    return msl_entry_point_count(library->compiled);
}

const char *pw_library_function_name(const pw_library *library, size_t index) {
    bool exists = index < pw_library_function_count(library);
    return exists ? msl_entry_point_name(library->compiled, index) : NULL;
}

bool api_find_entry_point(const pw_library *library, const char *name, size_t *entry_point,
                          pw_error *error) {
    if (!api_require(library, "the library", error) ||
        !api_require(name, "the function's name", error)) {
        return false;
    }
    if (msl_find_entry_point(library->compiled, name, entry_point)) {
        return true;
    }
    const size_t most_listed = 8;
    size_t count = pw_library_function_count(library);
    char names[1024] = "";
    for (size_t i = 0; i < MINIMUM(count, most_listed); i++) {
        size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s%.100s", i ? ", " : "",
                 pw_library_function_name(library, i));
    }
    return api_fail(error, API_RULE_UNKNOWN_FUNCTION,
                    "there is no entry point '%s'; the library has %s%s", name,
                    count ? names : "none", count > most_listed ? " and more" : "");
}

const pw_function_reflection *pw_library_reflect_function(pw_library *library, const char *name,
                                                          pw_error *error) {
    size_t entry_point = 0;
    if (!api_find_entry_point(library, name, &entry_point, error)) {
        return NULL;
    }
    return msl_reflect_entry_point(library->compiled, entry_point, api_listener(library), error);
}

const pw_type *pw_library_reflect_type(pw_library *library, const char *name, pw_error *error) {
    if (!api_require(library, "the library", error) ||
        !api_require(name, "the type's name", error)) {
        return NULL;
    }
    return msl_reflect_type(library->compiled, name, error);
}

const pw_function_constant *const *pw_library_function_constants(const pw_library *library,
                                                                 size_t *count) {
    return msl_function_constants(library->compiled, count);
}
