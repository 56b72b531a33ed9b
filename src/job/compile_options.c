// Reads a job's `options` for the compiler.
#include "base/source/language_standard.h"
#include "job/files.h"
#include "job/library.h"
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

pw_compile_options job_read_compile_options(struct job *job, const struct job_node *node) {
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
