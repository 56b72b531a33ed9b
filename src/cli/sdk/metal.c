// `metal` and `metallib`: Apple's command lines over Pewter's compiler and its stored libraries.
#include "base/containers/map.h"
#include "base/containers/text.h"
#include "base/memory.h"
#include "cli/library.h"
#include "cli/sdk/command_line.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    INPUT_SIZE_LIMIT = 1 << 30
};

// Each indexes `invocation.values`.
enum meaning {
    IGNORED, // It changes nothing that Pewter would do.
    REFUSED,
    OUTPUT,
    INCLUDE_FOLDER,
    DEFINITION,
    UNDEFINITION,
    FORCED_INCLUDE,
    STANDARD,
    MACOS_VERSION,
    MATH_MODE,
    CORE_IMAGE,
    TEXTURE_WRITE_ROUNDING,
    COMPILES_ONLY,
    PREPROCESSES_ONLY,
    CHECKS_ONLY,
    LISTS_HEADERS,
    PRINTS_DEPENDENCIES,
    WRITES_DEPENDENCIES,
    DEPENDENCY_FILE,
    DEPENDENCY_TARGET,
    ADDS_PHONY_TARGETS,
    HIDES_WARNINGS,
    WARNING_OPTION,
    IS_DYNAMIC,
    INSTALL_NAME,
    LIBRARY_FOLDER,
    LIBRARY_NAME,
    SHOWS_VERSION,
    SHOWS_HELP,
    MEANING_COUNT,
};

static const struct sdk_option options[] = {
    {"-o", SDK_EITHER, OUTPUT},
    {"-I", SDK_EITHER, INCLUDE_FOLDER},
    {"-isystem", SDK_EITHER, INCLUDE_FOLDER},
    {"-iquote", SDK_EITHER, INCLUDE_FOLDER},
    {"-D", SDK_EITHER, DEFINITION},
    {"-U", SDK_EITHER, UNDEFINITION},
    {"-include", SDK_SEPARATE, FORCED_INCLUDE},
    {"-std=", SDK_JOINED, STANDARD},
    {"--std=", SDK_JOINED, STANDARD},
    {"-mmacosx-version-min=", SDK_JOINED, MACOS_VERSION},
    {"-mmacos-version-min=", SDK_JOINED, MACOS_VERSION},
    {"-ffast-math", SDK_FLAG, MATH_MODE},
    {"-fno-fast-math", SDK_FLAG, MATH_MODE},
    {"-fmetal-math-mode=", SDK_JOINED, MATH_MODE},
    {"-fmetal-math-fp32-functions=", SDK_JOINED, MATH_MODE},
    {"-ftexture-write-rounding-mode=", SDK_JOINED, TEXTURE_WRITE_ROUNDING},
    {"-c", SDK_FLAG, COMPILES_ONLY},
    {"-E", SDK_FLAG, PREPROCESSES_ONLY},
    {"-fsyntax-only", SDK_FLAG, CHECKS_ONLY},
    {"-H", SDK_FLAG, LISTS_HEADERS},
    {"-M", SDK_FLAG, PRINTS_DEPENDENCIES},
    {"-MM", SDK_FLAG, PRINTS_DEPENDENCIES},
    {"-MD", SDK_FLAG, WRITES_DEPENDENCIES},
    {"-MMD", SDK_FLAG, WRITES_DEPENDENCIES},
    {"-MF", SDK_EITHER, DEPENDENCY_FILE},
    {"-MT", SDK_EITHER, DEPENDENCY_TARGET},
    {"-MQ", SDK_EITHER, DEPENDENCY_TARGET},
    {"-MP", SDK_FLAG, ADDS_PHONY_TARGETS},
    {"-w", SDK_FLAG, HIDES_WARNINGS},
    {"-W", SDK_JOINED, WARNING_OPTION},
    {"-dynamiclib", SDK_FLAG, IS_DYNAMIC},
    {"-install_name", SDK_SEPARATE, INSTALL_NAME},
    {"-L", SDK_EITHER, LIBRARY_FOLDER},
    {"-l", SDK_EITHER, LIBRARY_NAME},
    {"--version", SDK_FLAG, SHOWS_VERSION},
    {"--help", SDK_FLAG, SHOWS_HELP},
    {"-help", SDK_FLAG, SHOWS_HELP},
    {"-S", SDK_FLAG, REFUSED},
    {"-dM", SDK_FLAG, REFUSED},
    {"-fcikernel", SDK_FLAG, CORE_IMAGE},
    {"-cikernel", SDK_FLAG, IGNORED},
    {"-ffp-contract=off", SDK_FLAG, REFUSED},
    {"-x", SDK_EITHER, IGNORED}, // A file's first bytes tell source from a library.
    {"-O", SDK_JOINED, IGNORED},
    {"-g", SDK_JOINED, IGNORED},
    {"-P", SDK_FLAG, IGNORED},
    {"-C", SDK_FLAG, IGNORED},
    {"-CC", SDK_FLAG, IGNORED},
    {"-MO", SDK_FLAG, IGNORED},
    {"-v", SDK_FLAG, IGNORED},
    {"-pedantic", SDK_FLAG, IGNORED},
    {"-emit-llvm", SDK_FLAG, IGNORED},
    {"-F", SDK_EITHER, IGNORED},
    {"-target", SDK_SEPARATE, IGNORED},
    {"--target=", SDK_JOINED, IGNORED},
    {"-arch", SDK_SEPARATE, IGNORED},
    {"-isysroot", SDK_EITHER, IGNORED},
    {"-mios", SDK_JOINED, IGNORED},
    {"-miphone", SDK_JOINED, IGNORED},
    {"-mtvos", SDK_JOINED, IGNORED},
    {"-mtargetos=", SDK_JOINED, IGNORED},
    {"--driver-mode=metal", SDK_FLAG, IGNORED},
    {"-serialize-diagnostics", SDK_SEPARATE, IGNORED},
    {"-index-store-path", SDK_SEPARATE, IGNORED},
    {"-frecord-sources", SDK_JOINED, IGNORED},
    {"-fvisibility=", SDK_JOINED, IGNORED},
    {"-fmodules", SDK_JOINED, IGNORED},
    {"-fno-modules", SDK_FLAG, IGNORED},
    {"-fno-inline", SDK_FLAG, IGNORED},
    {"-fno-unroll-loops", SDK_FLAG, IGNORED},
    {"-funroll-loops", SDK_FLAG, IGNORED},
    {"-ffp-contract=", SDK_JOINED, IGNORED},
    {"-fpreserve-invariance", SDK_FLAG, IGNORED},
    {"-fmetal-enable-logging", SDK_FLAG, IGNORED},
    {"-ferror-limit=", SDK_JOINED, IGNORED},
    {"-fmessage-length=", SDK_JOINED, IGNORED},
    {"-fdiagnostics-", SDK_JOINED, IGNORED},
    {"-fcolor-diagnostics", SDK_FLAG, IGNORED},
    {"-fno-color-diagnostics", SDK_FLAG, IGNORED},
    {"-fno-caret-diagnostics", SDK_FLAG, IGNORED},
    {0},
};

static const char usage[] =
    "Usage: metal [OPTIONS] -c FILE.metal -o FILE.air\n"
    "       metal [OPTIONS] FILE... -o FILE.metallib\n"
    "       metallib FILE.air... -o FILE.metallib\n"
    "Options: -I DIR, -D NAME[=VALUE], -include FILE, -std=metalX.Y, -fno-fast-math, -E, -H, -M,\n"
    "         -MMD, -MF FILE, -w, -WOPTION, -dynamiclib, -install_name PATH, -L DIR, -lNAME.\n"
    "A FILE of - is standard input or output.";

struct invocation {
    sdk_words values[MEANING_COUNT];
    ARRAY(pw_source) inputs;
    pw_library_descriptor descriptor;

    bool hides_notes; // The last diagnostic that is not a note was not shown.
    bool has_printed_error;
    sdk_words headers; // Those of the inputs of the output that is being made.
};

static bool has(const struct invocation *invocation, enum meaning meaning) {
    return invocation->values[meaning].count > 0;
}

static const char *last_value(const struct invocation *invocation, enum meaning meaning,
                              const char *fallback) {
    return has(invocation, meaning) ? ARRAY_LAST(&invocation->values[meaning]) : fallback;
}

static int add_input(struct invocation *invocation, const char *path) {
    pw_source source = {path};
    if (strcmp(path, "-") == 0) {
        struct text text = {.arena = cli_arena()};
        char block[1 << 16];
        while (text.length <= INPUT_SIZE_LIMIT && !feof(stdin) && !ferror(stdin)) {
            text_append_bytes(&text, block, fread(block, 1, sizeof block, stdin));
        }
        if (!feof(stdin)) {
            return cli_fail_with(CLI_EXIT_FAILURE, "cannot read standard input: %s",
                                 strerror(ferror(stdin) ? errno : EFBIG));
        }
        source = (pw_source){"<stdin>", text_string(&text), text.length};
    }
    ARRAY_PUSH(cli_arena(), &invocation->inputs, source);
    return CLI_EXIT_SUCCESS;
}

static void undefine(sdk_words *definitions, const char *name) {
    uint32_t kept = 0;
    ARRAY_FOR_EACH(definition, definitions) {
        if (!sdk_starts_with(*definition, name) || strcspn(*definition, "=(") != strlen(name)) {
            definitions->items[kept++] = *definition;
        }
    }
    definitions->count = kept;
}

static int add_argument(struct invocation *invocation, const struct sdk_argument *argument) {
    if (!argument->option) {
        return sdk_is_input(argument->value)
                   ? add_input(invocation, argument->value)
                   : cli_fail_with(CLI_EXIT_USAGE, "unknown option '%s'", argument->value);
    }
    enum meaning meaning = argument->option->meaning;
    if (meaning == REFUSED) {
        return cli_fail_with(CLI_EXIT_UNSUPPORTED, "%s is not supported", argument->option->name);
    }
    if (meaning == UNDEFINITION) {
        undefine(&invocation->values[DEFINITION], argument->value);
    } else if (meaning == MATH_MODE) {
        sdk_add(&invocation->values[meaning], argument->option->name);
    }
    sdk_add(&invocation->values[meaning], argument->value);
    return CLI_EXIT_SUCCESS;
}

// What is unsupported stops only the pipelines that need it, so here it is a warning.
static void print_diagnostic(const pw_diagnostic *diagnostic, void *context) {
    struct invocation *invocation = context;
    if (diagnostic->severity != PW_SEVERITY_NOTE) {
        invocation->hides_notes =
            diagnostic->severity != PW_SEVERITY_ERROR && has(invocation, HIDES_WARNINGS);
    }
    if (invocation->hides_notes) {
        return;
    }
    invocation->has_printed_error |= diagnostic->severity == PW_SEVERITY_ERROR;
    if (diagnostic->severity == PW_SEVERITY_UNSUPPORTED) {
        fprintf(stderr, "%s:%u:%u: warning: unsupported: %s\n", diagnostic->file, diagnostic->line,
                diagnostic->column, diagnostic->message);
    } else {
        fputs(diagnostic->text, stderr);
    }
}

// Without -std, the oldest macOS that a library is for chooses the language.
static const char *standard_for_macos(const char *version) {
    static const char *const standards[] = {
        [11] = "macos-metal2.3", [12] = "macos-metal2.4", [13] = "metal3.0", [14] = "metal3.1"};
    unsigned long major = strtoul(version, NULL, 10);
    return major < COUNT_OF(standards) ? standards[major] : NULL;
}

static struct cli_list as_list(const sdk_words *words) {
    return (struct cli_list){words->items, words->count};
}

static int parse(struct invocation *invocation, const sdk_words *arguments) {
    sdk_words words = {0};
    int status = sdk_expand_response_files(arguments, &words);
    for (size_t position = 0; position < words.count && status == CLI_EXIT_SUCCESS;) {
        struct sdk_argument argument;
        status = sdk_read_argument(options, &words, &position, &argument);
        status = status == CLI_EXIT_SUCCESS ? add_argument(invocation, &argument) : status;
    }
    if (status != CLI_EXIT_SUCCESS) {
        return status;
    }
    const struct cli_compile_settings settings = {
        .include_directories = as_list(&invocation->values[INCLUDE_FOLDER]),
        .defines = as_list(&invocation->values[DEFINITION]),
        .forced_includes = as_list(&invocation->values[FORCED_INCLUDE]),
        .standard = last_value(invocation, STANDARD,
                               standard_for_macos(last_value(invocation, MACOS_VERSION, ""))),
        .is_for_core_image = has(invocation, CORE_IMAGE),
        .math_options = as_list(&invocation->values[MATH_MODE]),
        .texture_write_rounding = last_value(invocation, TEXTURE_WRITE_ROUNDING, NULL),
        .warnings = as_list(&invocation->values[WARNING_OPTION]),
        .hides_warnings = has(invocation, HIDES_WARNINGS),
    };
    status = cli_describe_library(&settings, &invocation->descriptor);
    invocation->descriptor.diagnostic_handler = print_diagnostic;
    invocation->descriptor.diagnostic_context = invocation;
    return status;
}

static int fail(const struct invocation *invocation, const pw_error *error) {
    return invocation->has_printed_error ? cli_exit_status(error) : cli_fail(error);
}

static int write_output(const char *path, const void *bytes, size_t size) {
    if (strcmp(path, "-") == 0) {
        fwrite(bytes, 1, size, stdout); // `main` reports a failure.
        return CLI_EXIT_SUCCESS;
    }
    pw_error error;
    return file_write(path, bytes, size, &error) ? CLI_EXIT_SUCCESS : cli_fail(&error);
}

// Make's rules for the characters of a path.
static void append_path(struct text *rule, const char *path) {
    for (; *path; path++) {
        text_append(rule, *path == '$' ? "$" : strchr(" #", *path) ? "\\" : "");
        text_append_bytes(rule, path, 1);
    }
}

// `paths` are the inputs and their headers.
static int write_dependencies(const struct invocation *invocation, const sdk_words *paths,
                              const char *target, const char *file) {
    struct text rule = {.arena = cli_arena()};
    struct text phony = {.arena = cli_arena()};
    struct map listed = {0};
    ARRAY_FOR_EACH(named, &invocation->values[DEPENDENCY_TARGET]) {
        text_format(&rule, "%s%s", rule.length ? " " : "", *named);
    }
    append_path(&rule, rule.length ? "" : target);
    text_append(&rule, ":");
    ARRAY_FOR_EACH(path, paths) {
        struct map_entry *entry = map_insert(cli_arena(), &listed, *path, strlen(*path));
        if (entry->value || strcmp(*path, "<stdin>") == 0) {
            continue;
        }
        entry->value = &listed;
        text_append(&rule, " ");
        append_path(&rule, *path);
        if (has(invocation, ADDS_PHONY_TARGETS) && path != paths->items) {
            append_path(&phony, *path);
            text_append(&phony, ":\n");
        }
    }
    text_format(&rule, "\n%s", text_string(&phony));
    return write_output(last_value(invocation, DEPENDENCY_FILE, file), rule.characters,
                        rule.length);
}

static void on_header(const char *path, uint32_t depth, void *context) {
    struct invocation *invocation = context;
    sdk_add(&invocation->headers, arena_copy_string(cli_arena(), path, strlen(path)));
    if (has(invocation, LISTS_HEADERS)) {
        for (uint32_t i = 0; i < depth; i++) {
            fputc('.', stderr);
        }
        fprintf(stderr, " %s\n", path);
    }
}

static int preprocess(struct invocation *invocation, const pw_source *input, const char *output) {
    pw_error error;
    invocation->descriptor.sources = input;
    invocation->descriptor.source_count = 1;
    invocation->headers = (sdk_words){0};
    sdk_add(&invocation->headers, input->path);
    pw_data *text = pw_preprocess(&invocation->descriptor, on_header, invocation, &error);
    if (!text) {
        return fail(invocation, &error);
    }
    const char *lines = arena_format(cli_arena(), "%s\n", (const char *)pw_data_bytes(text));
    pw_release(text);
    if (has(invocation, PRINTS_DEPENDENCIES)) {
        return write_dependencies(invocation, &invocation->headers,
                                  sdk_output_name(input->path, ".air"), output);
    }
    return has(invocation, PREPROCESSES_ONLY) ? write_output(output, lines, strlen(lines))
                                              : CLI_EXIT_SUCCESS;
}

static int store(struct invocation *invocation, pw_library *library, const char *output) {
    pw_error error;
    pw_data *data = pw_library_serialize(library, &error);
    int status = data ? CLI_EXIT_SUCCESS : fail(invocation, &error);
    if (data && !has(invocation, CHECKS_ONLY)) {
        status = write_output(output, pw_data_bytes(data), pw_data_size(data));
    }
    pw_release(data);
    return status;
}

static int compile(struct invocation *invocation, const pw_source *inputs, size_t count,
                   const char *output) {
    pw_error error;
    invocation->descriptor.sources = inputs;
    invocation->descriptor.source_count = count;
    pw_library *library = pw_library_create(&invocation->descriptor, &error);
    if (!library) {
        return fail(invocation, &error);
    }
    sdk_words paths = {0};
    int status = CLI_EXIT_SUCCESS;
    for (const char *path = NULL; (path = pw_library_file(library, paths.count));) {
        sdk_add(&paths, path);
        if (status == CLI_EXIT_SUCCESS && sdk_is_same_file(path, output)) {
            status = cli_fail_with(CLI_EXIT_USAGE, "the output '%s' is also an input", output);
        }
    }
    status = status == CLI_EXIT_SUCCESS ? store(invocation, library, output) : status;
    if (status == CLI_EXIT_SUCCESS && has(invocation, WRITES_DEPENDENCIES)) {
        const char *beside = arena_format(cli_arena(), "%.*s%s", (int)(basename(output) - output),
                                          output, sdk_output_name(output, ".d"));
        status = write_dependencies(invocation, &paths, output, beside);
    }
    pw_release(library);
    return status;
}

static int run_on_each_input(struct invocation *invocation, bool only_preprocesses) {
    if (invocation->inputs.count > 1 && has(invocation, OUTPUT)) {
        return cli_fail_with(CLI_EXIT_USAGE, "-o names one file, but each input has an output");
    }
    int status = CLI_EXIT_SUCCESS;
    for (uint32_t i = 0; i < invocation->inputs.count && status == CLI_EXIT_SUCCESS; i++) {
        const pw_source *input = &invocation->inputs.items[i];
        const char *output = last_value(
            invocation, OUTPUT, only_preprocesses ? "-" : sdk_output_name(input->path, ".air"));
        if (sdk_is_same_file(input->path, output)) {
            return cli_fail_with(CLI_EXIT_USAGE, "the output '%s' is also an input", output);
        }
        if (only_preprocesses || has(invocation, LISTS_HEADERS)) {
            status = preprocess(invocation, input, output);
        }
        if (!only_preprocesses && status == CLI_EXIT_SUCCESS) {
            status = compile(invocation, input, 1, output);
        }
    }
    return status;
}

static int add_named_library(struct invocation *invocation, const char *name) {
    ARRAY_FOR_EACH(folder, &invocation->values[LIBRARY_FOLDER]) {
        const char *path = arena_format(cli_arena(), "%s/lib%s.metallib", *folder, name);
        if (access(path, F_OK) == 0) {
            return add_input(invocation, path);
        }
    }
    return cli_fail_with(CLI_EXIT_FAILURE, "no folder given with -L has lib%s.metallib", name);
}

// Of an input that is a dynamic library, the output keeps only the install name.
static int link_inputs(struct invocation *invocation) {
    ARRAY_FOR_EACH(name, &invocation->values[LIBRARY_NAME]) {
        int status = add_named_library(invocation, *name);
        if (status != CLI_EXIT_SUCCESS) {
            return status;
        }
    }
    ARRAY(pw_source) sources = {0};
    ARRAY(pw_library *) libraries = {0};
    ARRAY_FOR_EACH(input, &invocation->inputs) {
        const char *extension = strrchr(input->path, '.');
        bool may_be_dynamic = extension && strcmp(extension, ".metallib") == 0;
        pw_library *library = may_be_dynamic ? pw_library_open(input->path, NULL) : NULL;
        if (library && pw_library_install_name(library) && invocation->inputs.count > 1) {
            ARRAY_PUSH(cli_arena(), &libraries, library);
        } else {
            ARRAY_PUSH(cli_arena(), &sources, *input);
            pw_release(library);
        }
    }
    const char *output = last_value(invocation, OUTPUT, "default.metallib");
    invocation->descriptor.libraries = libraries.items;
    invocation->descriptor.library_count = libraries.count;
    invocation->descriptor.install_name =
        has(invocation, IS_DYNAMIC) ? last_value(invocation, INSTALL_NAME, output) : NULL;
    int status = compile(invocation, sources.items, sources.count, output);
    ARRAY_FOR_EACH(library, &libraries) {
        pw_release(*library);
    }
    return status;
}

int sdk_run_metal(const sdk_words *arguments) {
    struct invocation invocation = {0};
    int status = parse(&invocation, arguments);
    if (status != CLI_EXIT_SUCCESS) {
        return status;
    }
    if (has(&invocation, SHOWS_VERSION) || has(&invocation, SHOWS_HELP)) {
        puts(has(&invocation, SHOWS_HELP) ? usage : "Pewter metal version " PEWTER_VERSION);
        return CLI_EXIT_SUCCESS;
    }
    if (invocation.inputs.count == 0) {
        return cli_fail_with(CLI_EXIT_USAGE, "no input files\n%s", usage);
    }
    bool only_preprocesses =
        has(&invocation, PREPROCESSES_ONLY) || has(&invocation, PRINTS_DEPENDENCIES);
    if (only_preprocesses || has(&invocation, COMPILES_ONLY) || has(&invocation, CHECKS_ONLY)) {
        return run_on_each_input(&invocation, only_preprocesses);
    }
    return link_inputs(&invocation);
}
