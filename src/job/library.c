// Compiles a job's shaders, and specialises its functions.
#include "job/library.h"

#include "base/memory.h"
#include "base/source/language_standard.h"
#include "job/files.h"
#include "job/inspect/inspect.h"
#include "job/yaml/fields.h"
#include <stdlib.h>
#include <string.h>

enum {
    ROUNDING_TO_EVEN = 2
};

struct options {
    const struct job_node *include, *define, *forced_includes, *language_version, *warnings;
    bool precise_math;
    uint32_t math_mode, math_functions; // Zero is fast.
    uint32_t texture_write_rounding;    // Zero is native, which rounds toward zero.
};

#define AT(member) offsetof(struct options, member)
const struct job_key job_option_keys[] = {
    {"include", JOB_KEY_NODE, AT(include)},
    {"define", JOB_KEY_COLLECTION, AT(define)},
    {"preprocessorMacros", JOB_KEY_COLLECTION, AT(define)},
    {"forceInclude", JOB_KEY_NODE, AT(forced_includes)},
    {"fastMath", JOB_KEY_NOT, AT(precise_math)},
    {"fastMathEnabled", JOB_KEY_NOT, AT(precise_math)},
    {"mathMode", JOB_KEY_WORD, AT(math_mode), .words = JOB_WORDS("fast", "relaxed", "safe")},
    {"mathFloatingPointFunctions", JOB_KEY_WORD, AT(math_functions),
     .words = JOB_WORDS("fast", "precise")},
    {"textureWriteRoundingMode", JOB_KEY_WORD, AT(texture_write_rounding),
     .words = JOB_WORDS("native", "rtz", "rte")},
    {"languageVersion", JOB_KEY_NODE, AT(language_version)},
    {"warnings", JOB_KEY_NODE, AT(warnings)},
    {"preserveInvariance", JOB_KEY_BOOL, JOB_HINT},
    {"enableLogging", JOB_KEY_BOOL, JOB_HINT},
    {"optimizationLevel", JOB_KEY_WORD, JOB_HINT, .words = JOB_WORDS("default", "size")},
    {0},
};

struct heard_diagnostic {
    struct job *job;
    const pw_diagnostic *diagnostic;
};

static void pass_on(void *context) {
    static const pw_job_message_kind kinds[] = {[PW_SEVERITY_NOTE] = PW_JOB_MESSAGE_NOTE,
                                                [PW_SEVERITY_WARNING] = PW_JOB_MESSAGE_WARNING,
                                                [PW_SEVERITY_UNSUPPORTED] = PW_JOB_MESSAGE_ERROR,
                                                [PW_SEVERITY_ERROR] = PW_JOB_MESSAGE_ERROR};
    const struct heard_diagnostic *heard = context;
    pw_job_message_kind kind = kinds[heard->diagnostic->severity];
    job_emit(heard->job, kind, heard->diagnostic->text);
    heard->job->has_compiler_errors |= kind == PW_JOB_MESSAGE_ERROR;
}

// Running out of memory must not jump through the compiler, which is the caller here.
static void on_diagnostic(const pw_diagnostic *diagnostic, void *job) {
    memory_guard(pass_on, &(struct heard_diagnostic){job, diagnostic});
}

static const char *const *read_paths(struct job *job, const struct job_node *node, size_t *count) {
    *count = job_item_count(node);
    const char **paths = ARENA_ARRAY(job->arena, const char *, *count);
    for (uint32_t i = 0; i < *count; i++) {
        paths[i] = job_path(job, job_item(node, i));
    }
    return paths;
}

static const char *read_definition(struct job *job, struct job_pair pair) {
    if (pair.value->kind == JOB_NODE_NULL) {
        return pair.key->text;
    }
    // YAML also spells these True and FALSE, which MSL would take for unknown names.
    const char *value = job_read_string(job, pair.value);
    value = strcasecmp(value, "true") == 0    ? "true"
            : strcasecmp(value, "false") == 0 ? "false"
                                              : value;
    return arena_format(job->arena, "%s=%s", pair.key->text, value);
}

static const char *const *read_definitions(struct job *job, const struct job_node *node,
                                           size_t *count) {
    *count = node ? node->count : 0;
    const char **definitions = ARENA_ARRAY(job->arena, const char *, *count);
    for (uint32_t i = 0; i < *count; i++) {
        definitions[i] = node->kind == JOB_NODE_LIST ? job_read_string(job, node->items[i])
                                                     : read_definition(job, node->pairs[i]);
    }
    return definitions;
}

// 3.2, Swift's version3_2, or a name that -std takes.
static struct language_standard read_language_version(struct job *job,
                                                      const struct job_node *node) {
    const char *text = job_read_string(job, node);
    struct language_standard standard = {0};
    if (language_standard_parse(text, &standard)) {
        return standard;
    }
    text += strncmp(text, "version", strlen("version")) == 0 ? strlen("version") : 0;
    standard = (struct language_standard){language_version_parse(text, "._")};
    if (!language_version_exists(standard.version)) {
        job_fail(job, node, "expected a language version such as 3.2, version3_2 or ios-metal2.4");
    }
    return standard;
}

static const char *const *read_warning_options(struct job *job, const struct job_node *node,
                                               size_t *count) {
    *count = job_item_count(node);
    const char **options = ARENA_ARRAY(job->arena, const char *, *count);
    for (uint32_t i = 0; i < *count; i++) {
        options[i] = job_read_string(job, job_item(node, i));
        if (options[i][0] == '-') {
            job_fail(job, job_item(node, i),
                     "expected what follows -W, such as error or no-unused");
        }
    }
    return options;
}

static pw_compile_options read_options(struct job *job, const struct job_node *node) {
    struct options given = {0};
    if (node) {
        job_read_keys(job, node, job_option_keys, &given);
        job_choose_key(job, node, JOB_WORDS("define", "preprocessorMacros"), false);
        job_choose_key(job, node, JOB_WORDS("fastMath", "fastMathEnabled", "mathMode"), false);
    }
    // Pewter has only fast and precise maths. Precise maths is valid for Metal's modes in between
    // too.
    pw_compile_options options = {.precise_math = given.precise_math || given.math_mode ||
                                                  given.math_functions};
    options.rounds_texture_writes_to_even = given.texture_write_rounding == ROUNDING_TO_EVEN;
    options.include_folders = read_paths(job, given.include, &options.include_folder_count);
    options.forced_includes = read_paths(job, given.forced_includes, &options.forced_include_count);
    options.definitions = read_definitions(job, given.define, &options.definition_count);
    if (given.language_version) {
        struct language_standard standard = read_language_version(job, given.language_version);
        options.language_version = standard.version;
        options.targets_ios = standard.is_ios;
    }
    options.warning_options =
        read_warning_options(job, given.warnings, &options.warning_option_count);
    return options;
}

// The indentation of the first line with any text, after the line with that number.
static int indentation_after(const struct job *job, uint32_t number) {
    uint32_t line = 1;
    int spaces = 0;
    for (size_t i = 0; i < job->text_length; i++) {
        char character = job->text[i];
        if (character == '\n') {
            line++;
            spaces = 0;
        } else if (character == ' ') {
            spaces++;
        } else if (line > number && character != '\r' && character != '\0') {
            break;
        }
    }
    return spaces;
}

// A literal block, moved to its own lines and columns of the job, so that diagnostics point there.
static const char *text_in_place(struct job *job, const struct job_node *node) {
    struct text text = {.arena = job->arena};
    for (uint32_t line = 0; line < node->line; line++) {
        text_append(&text, "\n");
    }
    int indentation = MINIMUM(indentation_after(job, node->line), JOB_DEPTH_LIMIT);
    bool is_continued = false;
    for (const char *line = node->text; *line;) {
        int length = (int)strcspn(line, "\n");
        text_format(&text, "%*s%.*s\n", is_continued ? 0 : indentation, "", length, line);
        is_continued = length > 0 && line[length - 1] == '\\';
        line += length + (line[length] == '\n');
    }
    return text_string(&text);
}

static pw_source inline_source(struct job *job, const struct job_node *source) {
    const char *text = job_read_string(job, source);
    if (source->is_literal_block) {
        return (pw_source){job->path, text_in_place(job, source)};
    }
    const char *name = arena_format(job->arena, "%s(source)", job->path);
    job_report_source(job, name, text, strlen(text));
    return (pw_source){name, text};
}

struct header_search {
    struct input_set *inputs;
    const char *path;
    bool is_out_of_memory;
};

static void add_header(void *context) {
    const struct header_search *search = context;
    input_set_add(search->inputs, search->path);
}

static void on_header(const char *path, uint32_t depth, void *context) {
    (void)depth;
    struct header_search *search = context;
    search->path = path;
    search->is_out_of_memory |= !memory_guard(add_header, search);
}

// A shader with a mistake leaves no library to ask for its headers, but they are still inputs.
static void note_headers(struct job *job, const pw_library_descriptor *failed) {
    struct header_search search = {&job->inputs->read};
    for (size_t i = 0; i < failed->source_count; i++) {
        const pw_library_descriptor one = {NULL, &failed->sources[i], 1, failed->options};
        pw_release(pw_preprocess(&one, on_header, &search, NULL));
    }
    if (search.is_out_of_memory) {
        memory_exhausted();
    }
}

// NULL if there are no sources.
static pw_library *create_library(struct job *job, const struct job_node *library,
                                  const struct job_node *source) {
    pw_library_descriptor descriptor = {
        .options = job->compile_options,
        .diagnostic_handler = on_diagnostic,
        .diagnostic_context = job,
        .colors_diagnostics = job->options.colors_messages,
    };
    struct file_list files = {0};
    for (uint32_t i = 0; i < job_item_count(library); i++) {
        const struct job_node *item = job_item(library, i);
        job_check(job, item,
                  file_list_add(job->arena, &files, job_path(job, item), JOB_WORDS(".metal"),
                                &job->api_error));
    }
    pw_source *sources = ARENA_ARRAY(job->arena, pw_source, files.count + 1);
    ARRAY_FOR_EACH(path, &files) {
        sources[descriptor.source_count++].path = *path;
        input_set_add(&job->inputs->read, *path);
    }
    if (source) {
        sources[descriptor.source_count++] = inline_source(job, source);
    }
    descriptor.sources = sources;
    if (descriptor.source_count == 0) {
        return NULL;
    }
    pw_library *created = pw_library_create(&descriptor, &job->api_error);
    if (!created) {
        note_headers(job, &descriptor);
    }
    ARRAY_PUSH(job->arena, &job->libraries, job_keep(job, library ? library : source, created));
    for (size_t i = 0; pw_library_file(created, i); i++) {
        input_set_add(&job->inputs->read, pw_library_file(created, i));
    }
    return created;
}

void job_load_library(struct job *job, const struct job_node *library,
                      const struct job_node *source, const struct job_node *options) {
    job->compile_options = read_options(job, options);
    job->library = create_library(job, library, source);
}

static void require_library(struct job *job, const struct job_node *name) {
    if (!job->library) {
        job_fail(job, name, "'%s' is needed here, but the job has no 'library' or 'source'",
                 name->text);
    }
}

const pw_type *job_find_type(struct job *job, const struct job_node *name) {
    const char *text = job_read_string(job, name);
    require_library(job, name);
    const pw_type *type = pw_library_reflect_type(job->library, text, &job->api_error);
    job_check(job, name, type != NULL);
    return type;
}

static _Noreturn void fail_unknown_index(struct job *job, const struct job_entry *entry,
                                         const pw_function_constant *const *constants,
                                         size_t count) {
    if (count == 0) {
        job_fail(job, entry->place, "unknown function constant %u; there are none", entry->index);
    }
    const pw_function_constant *nearest = constants[0];
    for (size_t i = 1; i < count; i++) {
        if (llabs((int64_t)constants[i]->index - entry->index) <
            llabs((int64_t)nearest->index - entry->index)) {
            nearest = constants[i];
        }
    }
    job_fail(job, entry->place, "unknown function constant %u; did you mean %u, which is '%s'?",
             entry->index, nearest->index, nearest->name);
}

static const pw_function_constant *constant_among(const struct job_entry *entry,
                                                  const pw_function_constant *const *constants,
                                                  size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (entry->name ? strcmp(constants[i]->name, entry->name) == 0
                        : constants[i]->index == entry->index) {
            return constants[i];
        }
    }
    return NULL;
}

// A constant may be any of the library's, since a draw gives the same constants to both its
// functions, and jobs share them between steps. An unknown one is an error, because ignoring it
// would run the wrong variant. The function's own constants are tried first, as listing those of a
// stored library compiles the whole library.
static const pw_function_constant *find_constant(struct job *job, pw_library *library,
                                                 const pw_function_reflection *function,
                                                 const struct job_entry *entry) {
    const pw_function_constant *found =
        constant_among(entry, function->constants, function->constant_count);
    if (found) {
        return found;
    }
    size_t count = 0;
    const pw_function_constant *const *constants = pw_library_function_constants(library, &count);
    found = constant_among(entry, constants, count);
    if (found) {
        return found;
    }
    if (!entry->name) {
        fail_unknown_index(job, entry, constants, count);
    }
    struct job_suggestion suggestion = {entry->place};
    for (size_t i = 0; i < count; i++) {
        job_suggest(&suggestion, constants[i]->name);
    }
    job_fail_unknown(job, &suggestion, "function constant");
}

// Gives the descriptor its constants, and appends all that they say to `identity`.
static void read_constants(struct job *job, pw_library *library,
                           const pw_function_reflection *function, const struct job_node *node,
                           pw_function_descriptor *descriptor, struct text *identity) {
    struct arena *arena = &job->scratch.arena;
    pw_constant_value *values = ARENA_ARRAY(arena, pw_constant_value, node->count);
    descriptor->constants = values;
    // Backwards, so that a map's own entry comes after a merged one for the same constant, and
    // wins.
    for (uint32_t i = node->count; i-- > 0;) {
        struct job_entry entry;
        if (!job_read_entry(job, node, i, UINT32_MAX, &entry)) {
            continue;
        }
        const pw_function_constant *constant = find_constant(job, library, function, &entry);
        const pw_type *type = constant->type;
        if (job_element_count(type, entry.value) != 1) {
            job_fail(job, entry.value, "the constant '%s' is one %s", constant->name, type->name);
        }
        void *bytes = arena_allocate(arena, 1, type->size);
        job_write_fields(job, type, entry.value, bytes, NULL);
        uint32_t length = type->kind == PW_TYPE_KIND_VECTOR ? type->length : 1;
        values[descriptor->constant_count++] =
            (pw_constant_value){entry.name, constant->index, type->scalar, length, bytes};
        text_format(identity, " %s=", constant->name);
        text_append_bytes(identity, bytes, type->size);
    }
}

static void check_function_name(struct job *job, pw_library *library, const struct job_node *name) {
    size_t count = pw_library_function_count(library);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(pw_library_function_name(library, i), name->text) == 0) {
            return;
        }
    }
    struct job_suggestion suggestion = {name};
    for (size_t i = 0; i < count; i++) {
        job_suggest(&suggestion, pw_library_function_name(library, i));
    }
    job_fail_unknown(job, &suggestion, "function");
}

static const pw_function_reflection *reflect(struct job *job, pw_library *library,
                                             const struct job_node *name) {
    const char *identity = arena_format(&job->scratch.arena, "%p %s", (void *)library, name->text);
    void **reflection = job_shared_object(job, "reflection", identity, strlen(identity));
    if (!*reflection) {
        check_function_name(job, library, name);
        *reflection = (void *)pw_library_reflect_function(library, name->text, &job->api_error);
        job_check(job, name, *reflection != NULL);
    }
    return *reflection;
}

struct function_description {
    const struct job_node *name, *library, *constants;
    const char *specialized_name;
};

const struct job_key job_function_keys[] = {
    {"name", JOB_KEY_NODE, offsetof(struct function_description, name)},
    {"library", JOB_KEY_NODE, offsetof(struct function_description, library)},
    {"constants", JOB_KEY_COLLECTION, offsetof(struct function_description, constants)},
    {"specializedName", JOB_KEY_STRING, offsetof(struct function_description, specialized_name)},
    {0},
};

pw_library *job_find_library(struct job *job, const struct job_node *node) {
    const char *path = job_read_string(job, node);
    void **library = job_shared_object(job, "library", path, strlen(path));
    if (!*library) {
        *library = create_library(job, node, NULL);
    }
    if (!*library) {
        job_fail(job, node, "there is no shader in '%s'", path);
    }
    return *library;
}

static pw_library *find_library(struct job *job, const struct function_description *function) {
    if (!function->library) {
        require_library(job, function->name);
        return job->library;
    }
    return job_find_library(job, function->library);
}

pw_function *job_find_function(struct job *job, const struct job_node *node,
                               const struct job_node *constants) {
    struct function_description given = {.name = node, .constants = constants};
    if (node->kind == JOB_NODE_MAP) {
        job_read_keys(job, node, job_function_keys, &given);
        job_require(job, node, "name");
    }
    pw_function_descriptor descriptor = {.name = job_read_string(job, given.name),
                                         .specialized_name = given.specialized_name};
    pw_library *library = find_library(job, &given);
    const pw_function_reflection *reflection = reflect(job, library, given.name);
    struct text identity = {.arena = &job->scratch.arena};
    text_format(&identity, "%p %s;", (const void *)reflection,
                given.specialized_name ? given.specialized_name : "");
    if (given.constants) {
        read_constants(job, library, reflection, given.constants, &descriptor, &identity);
    }
    void **function = job_shared_object(job, "function", identity.characters, identity.length);
    if (!*function) {
        *function = job_keep(job, given.name,
                             pw_function_create_specialized(library, &descriptor, &job->api_error));
    }
    return *function;
}
