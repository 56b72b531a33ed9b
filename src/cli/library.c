// The options of the compiler, and libraries made from the paths on the command line.
#include "cli/library.h"

#include "base/source/language_standard.h"
#include "cli/inputs.h"
#include <stdatomic.h>
#include <string.h>

#define AT(member) offsetof(struct cli_compile_settings, member)
const struct cli_option cli_compile_options[] = {
    {"-I", "DIR", CLI_LIST, AT(include_directories), "Look for included files in this folder"},
    {"-D", "NAME[=VALUE]", CLI_LIST, AT(defines), "Define a macro"},
    {"-include", "FILE", CLI_LIST, AT(forced_includes), "Include this file before each source"},
    {"-std", "metalX.Y", CLI_STRING, AT(standard), "The language version (default: metal3.2)"},
    {"-ffast-math", NULL, CLI_SEQUENCE, AT(math_options), "Use fast maths (the default)"},
    {"-fno-fast-math", NULL, CLI_SEQUENCE, AT(math_options), "Use precise maths"},
    {"-fmetal-math-mode", "fast|relaxed|safe", CLI_SEQUENCE, AT(math_options),
     "Any but fast gives precise maths"},
    {"-fmetal-math-fp32-functions", "fast|precise", CLI_SEQUENCE, AT(math_options),
     "precise gives precise maths"},
    {"-ftexture-write-rounding-mode", "MODE", CLI_STRING, AT(texture_write_rounding),
     "native or rtz (toward zero), or rte (to nearest even)"},
    {"-fcikernel", NULL, CLI_FLAG, AT(is_for_core_image), "Define __METAL_CIKERNEL__"},
    {"-W", "OPTION", CLI_LIST, AT(warnings), "As Clang's: -Werror, -Wall, -Wno-unused-variable"},
    {"-w", NULL, CLI_FLAG, AT(hides_warnings), "Give no warnings"},
    {0},
};

const char *const cli_shader_extensions[] = {".metal", NULL};

static atomic_bool has_printed_errors;

bool cli_has_printed_diagnostics(void) {
    return has_printed_errors;
}

static void print_diagnostic(const pw_diagnostic *diagnostic, void *context) {
    (void)context;
    fputs(diagnostic->text, stderr);
    has_printed_errors |= diagnostic->severity >= PW_SEVERITY_UNSUPPORTED;
}

// Apple sets the mode of operators and that of functions apart, each by the last option for it.
// Pewter has one mode, which is fast only if both are.
static int read_math_options(const struct cli_list *options, bool *is_precise) {
    bool has_precise_operators = false;
    bool has_precise_functions = false;
    for (size_t i = 0; i < options->count; i += 2) {
        const char *name = options->items[i];
        const char *value = options->items[i + 1];
        bool is_for_operators = strstr(name, "math-mode") != NULL;
        bool is_for_functions = strstr(name, "fp32-functions") != NULL;
        bool is_fast = strcmp(name, "-ffast-math") == 0 || strcmp(value, "fast") == 0;
        if (is_for_operators && !is_fast && strcmp(value, "relaxed") != 0 &&
            strcmp(value, "safe") != 0) {
            return cli_fail_with(CLI_EXIT_USAGE,
                                 "-fmetal-math-mode takes fast, relaxed or safe, not '%s'", value);
        }
        if (is_for_functions && !is_fast && strcmp(value, "precise") != 0) {
            return cli_fail_with(CLI_EXIT_USAGE,
                                 "-fmetal-math-fp32-functions takes fast or precise, not '%s'",
                                 value);
        }
        has_precise_operators = is_for_functions ? has_precise_operators : !is_fast;
        has_precise_functions = is_for_operators ? has_precise_functions : !is_fast;
    }
    *is_precise = has_precise_operators || has_precise_functions;
    return CLI_EXIT_SUCCESS;
}

static struct cli_list definitions_of(const struct cli_compile_settings *settings) {
    struct cli_list all = {ARENA_ARRAY(cli_arena(), const char *, settings->defines.count + 1)};
    for (size_t i = 0; i < settings->defines.count; i++) {
        all.items[all.count++] = settings->defines.items[i];
    }
    if (settings->is_for_core_image) {
        all.items[all.count++] = "__METAL_CIKERNEL__=1";
    }
    return all;
}

int cli_describe_library(const struct cli_compile_settings *settings,
                         pw_library_descriptor *descriptor) {
    const char *rounding =
        settings->texture_write_rounding ? settings->texture_write_rounding : "native";
    bool rounds_to_even = strcmp(rounding, "rte") == 0;
    if (!rounds_to_even && strcmp(rounding, "rtz") != 0 && strcmp(rounding, "native") != 0) {
        return cli_fail_with(CLI_EXIT_USAGE,
                             "-ftexture-write-rounding-mode takes native, rtz or rte, not '%s'",
                             rounding);
    }
    struct language_standard standard = {0};
    if (settings->standard && !language_standard_parse(settings->standard, &standard)) {
        return cli_usage_error("-std takes " LANGUAGE_STANDARD_NAMES ", not '%s'",
                               settings->standard);
    }
    struct cli_list definitions = definitions_of(settings);
    *descriptor = (pw_library_descriptor){
        .options =
            {
                .include_folders = settings->include_directories.items,
                .include_folder_count = settings->include_directories.count,
                .definitions = definitions.items,
                .definition_count = definitions.count,
                .forced_includes = settings->forced_includes.items,
                .forced_include_count = settings->forced_includes.count,
                .rounds_texture_writes_to_even = rounds_to_even,
                .language_version = standard.version,
                .targets_ios = standard.is_ios,
                .hides_warnings = settings->hides_warnings,
                .warning_options = settings->warnings.items,
                .warning_option_count = settings->warnings.count,
            },
        .diagnostic_handler = print_diagnostic,
        .colors_diagnostics = cli_use_colour(),
    };
    return read_math_options(&settings->math_options, &descriptor->options.precise_math);
}

int cli_list_files(const struct cli_list *paths, const char *const *extensions,
                   struct file_list *files) {
    for (size_t i = 0; i < paths->count; i++) {
        pw_error error;
        if (!file_list_add(cli_arena(), files, paths->items[i], extensions, &error)) {
            return cli_fail(&error);
        }
    }
    return CLI_EXIT_SUCCESS;
}

pw_library *cli_link(pw_library_descriptor descriptor, const char *const *paths, size_t count,
                     pw_error *error) {
    pw_source *sources = ARENA_ARRAY(cli_arena(), pw_source, count);
    for (size_t i = 0; i < count; i++) {
        sources[i].path = paths[i];
    }
    descriptor.sources = sources;
    descriptor.source_count = count;
    return pw_library_create(&descriptor, error);
}

int cli_load_library(const struct cli_compile_settings *settings, const struct cli_list *paths,
                     pw_library **library) {
    pw_library_descriptor descriptor;
    struct file_list files = {0};
    has_printed_errors = false;
    int status = cli_describe_library(settings, &descriptor);
    if (status == CLI_EXIT_SUCCESS) {
        status = cli_list_files(paths, cli_shader_extensions, &files);
    }
    if (status != CLI_EXIT_SUCCESS) {
        return status;
    }
    pw_error error;
    *library = cli_link(descriptor, files.items, files.count, &error);
    for (size_t i = 0; *library && pw_library_file(*library, i); i++) {
        cli_note_input(pw_library_file(*library, i));
    }
    return *library ? CLI_EXIT_SUCCESS : cli_fail(&error);
}
