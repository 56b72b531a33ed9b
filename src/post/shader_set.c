// Compiles embedded shaders and keeps the libraries and pipelines.
#include "post/shader_set.h"

#include "base/containers/text.h"
#include "base/error.h"
#include "base/memory.h"
#include <stdio.h>

enum {
    KEY_SIZE = 160
};

struct shader_entry {
    struct shader_entry *next;
    char key[KEY_SIZE];
    void *object;
};

static void *find(const struct shader_set *set, const char *key) {
    for (const struct shader_entry *entry = set->entries; entry; entry = entry->next) {
        if (strcmp(entry->key, key) == 0) {
            return entry->object;
        }
    }
    return NULL;
}

// Takes over `object`, which may be NULL, and returns it unless memory runs out.
static void *keep(struct shader_set *set, const char *key, void *object, pw_error *error) {
    if (!object) {
        return NULL;
    }
    struct shader_entry *entry = memory_allocate(1, sizeof *entry);
    if (!entry) {
        pw_release(object);
        error_out_of_memory(error);
        return NULL;
    }
    *entry = (struct shader_entry){.next = set->entries, .object = object};
    snprintf(entry->key, sizeof entry->key, "%s", key);
    set->entries = entry;
    return object;
}

struct expansion {
    const struct embedded_file *files;
    const char *name;
    struct text text;
};

// The compiler reads quoted includes from disk, where these files are not, so each is put in place
// of the line that names it.
static void expand_file(struct expansion *expansion, const char *name) {
    const char *line = embedded_find(expansion->files, name)->contents;
    text_format(&expansion->text, "#line 1 \"%s\"\n", name);
    for (int number = 1; *line; number++) {
        size_t length = strcspn(line, "\n") + 1;
        char included[64];
        if (line[0] == '#' && sscanf(line, "#include \"%63[^\"]", included) == 1) {
            expand_file(expansion, included);
            text_format(&expansion->text, "#line %d \"%s\"\n", number + 1, name);
        } else {
            text_append_bytes(&expansion->text, line, length);
        }
        line += length;
    }
}

static void expand(void *context) {
    struct expansion *expansion = context;
    expand_file(expansion, expansion->name);
}

static pw_library *get_library(struct shader_set *set, const char *file, pw_error *error) {
    pw_library *library = find(set, file);
    if (library) {
        return library;
    }
    struct arena arena = {0};
    struct expansion expansion = {set->files, file, {.arena = &arena}};
    if (memory_guard(expand, &expansion)) {
        pw_source source = {.path = file, .text = text_string(&expansion.text)};
        // Rounding toward zero would darken the picture a little at every stage.
        library = pw_library_create(
            &(pw_library_descriptor){.sources = &source,
                                     .source_count = 1,
                                     .options.rounds_texture_writes_to_even = true},
            error);
    } else {
        error_out_of_memory(error);
    }
    arena_release(&arena);
    return keep(set, file, library, error);
}

static pw_function *get_function(struct shader_set *set, const char *file, const char *name,
                                 uint32_t constant, pw_error *error) {
    char key[KEY_SIZE];
    snprintf(key, sizeof key, "%s %s %x", file, name, constant);
    pw_function *function = find(set, key);
    if (function) {
        return function;
    }
    pw_library *library = get_library(set, file, error);
    pw_function_descriptor descriptor = {
        name, &(pw_constant_value){.scalar = PW_SCALAR_TYPE_UINT, .value = &constant}, 1,
        .ignores_unknown_constants = true};
    return library
               ? keep(set, key, pw_function_create_specialized(library, &descriptor, error), error)
               : NULL;
}

pw_compute_pipeline *shader_set_kernel(struct shader_set *set, const char *file, const char *name,
                                       pw_error *error) {
    char key[KEY_SIZE];
    snprintf(key, sizeof key, "%s %s pipeline", file, name);
    pw_compute_pipeline *pipeline = find(set, key);
    if (pipeline) {
        return pipeline;
    }
    pw_compute_pipeline_descriptor descriptor = {name, get_function(set, file, name, 0, error)};
    if (!descriptor.compute_function) {
        return NULL;
    }
    return keep(set, key, pw_compute_pipeline_create(set->device, &descriptor, error), error);
}

pw_render_pipeline *shader_set_render(struct shader_set *set, struct render_shaders shaders,
                                      const pw_render_pipeline_descriptor *descriptor,
                                      pw_error *error) {
    char key[KEY_SIZE];
    const char *label = shaders.fragment ? shaders.fragment : shaders.vertex;
    snprintf(key, sizeof key, "%s %s %s %u %x", shaders.file, shaders.vertex, label,
             shaders.variant, shaders.constant);
    pw_render_pipeline *pipeline = find(set, key);
    if (pipeline) {
        return pipeline;
    }
    pw_render_pipeline_descriptor complete = *descriptor;
    complete.label = label;
    complete.vertex_function = get_function(set, shaders.file, shaders.vertex, 0, error);
    if (!complete.vertex_function) {
        return NULL;
    }
    if (shaders.fragment) {
        complete.fragment_function =
            get_function(set, shaders.file, shaders.fragment, shaders.constant, error);
        if (!complete.fragment_function) {
            return NULL;
        }
    }
    return keep(set, key, pw_render_pipeline_create(set->device, &complete, error), error);
}

void shader_set_release(struct shader_set *set) {
    while (set->entries) {
        struct shader_entry *entry = set->entries;
        set->entries = entry->next;
        pw_release(entry->object);
        memory_free(entry);
    }
}

void dispatch_over(pw_compute_encoder *encoder, uint32_t width, uint32_t height, uint32_t depth) {
    // A SIMD-group is then a run of one row, whose reads and writes are consecutive.
    pw_compute_encoder_dispatch_threads(encoder, (pw_size){width, height, depth},
                                        (pw_size){32, 8, 1});
}
