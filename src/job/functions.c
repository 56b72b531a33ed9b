// Finds the functions that a job names, and gives them their constants.
#include "job/library.h"
#include "job/yaml/fields.h"
#include <stdlib.h>
#include <string.h>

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

static pw_library *find_library(struct job *job, const struct function_description *function) {
    if (!function->library) {
        job_require_library(job, function->name);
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
