// `pewter check`: compiles files, each alone, and with --codegen also together.
#include "base/containers/map.h"
#include "base/memory.h"
#include "cli/json.h"
#include "cli/library.h"
#include <string.h>

struct settings {
    struct cli_compile_settings compile;
    struct cli_device_settings device;
    bool prints_json;
    bool generates_code;
    struct cli_list functions;
};

static const struct cli_option options[] = {
    {"--json", NULL, CLI_FLAG, offsetof(struct settings, prints_json),
     "Print the diagnostics and the counts as JSON"},
    {"--codegen", NULL, CLI_FLAG, offsetof(struct settings, generates_code),
     "Also link the files, and generate code for every entry point"},
    {"--function", "NAME", CLI_LIST, offsetof(struct settings, functions),
     "With --codegen, only this entry point"},
    {0},
};

// How many files or functions ended with each exit status.
struct tally {
    unsigned counts[CLI_EXIT_UNSUPPORTED + 1];
};

struct check {
    const struct settings *settings;
    pw_library_descriptor descriptor;
    // Diagnostics that were printed, since linking compiles each file again and must not repeat its
    // warnings.
    struct map printed;
    bool is_repeating;
    bool has_printed_error;
    const pw_diagnostic *diagnostic;
    json_t *diagnostics; // NULL without --json.
    json_t *files;
    struct tally file_tally, function_tally;
    int link_status;
};

static const char *const verdicts[] = {[CLI_EXIT_SUCCESS] = "accepted",
                                       [CLI_EXIT_FAILURE] = "invalid",
                                       [CLI_EXIT_UNSUPPORTED] = "unsupported"};

static void show_diagnostic(void *context) {
    static const char *const severities[] = {"note", "warning", "unsupported", "error"};
    struct check *check = context;
    const pw_diagnostic *diagnostic = check->diagnostic;
    check->has_printed_error |= diagnostic->severity >= PW_SEVERITY_UNSUPPORTED;
    if (diagnostic->severity != PW_SEVERITY_NOTE && check->settings->generates_code) {
        struct map_entry *entry =
            map_insert(cli_arena(), &check->printed, diagnostic->text, strlen(diagnostic->text));
        check->is_repeating = entry->value != NULL;
        entry->value = check;
    }
    if (check->is_repeating) {
        return;
    }
    if (!check->diagnostics) {
        fputs(diagnostic->text, stderr);
        return;
    }
    json_array_append_new(check->diagnostics,
                          json_pack("{so si si ss so}", "file", cli_json_text(diagnostic->file),
                                    "line", diagnostic->line, "column", diagnostic->column,
                                    "severity", severities[diagnostic->severity], "message",
                                    cli_json_text(diagnostic->message)));
}

// Running out of memory must not jump through the compiler, which is the caller here.
static void on_diagnostic(const pw_diagnostic *diagnostic, void *context) {
    struct check *check = context;
    check->diagnostic = diagnostic;
    memory_guard(show_diagnostic, check);
}

// Shows a failure that came with no diagnostic, and returns its exit status.
static int report_failure(struct check *check, const char *subject, const pw_error *error) {
    if (!check->has_printed_error || !cli_is_diagnostic(error)) {
        int length = (int)strlen(error->message);
        length -= length > 0 && error->message[length - 1] == '\n';
        const char *text =
            cli_is_diagnostic(error)
                ? arena_format(cli_arena(), "%.*s\n", length, error->message)
                : arena_format(cli_arena(), "%s: error: %.*s\n", subject, length, error->message);
        bool is_unsupported = error->status == PW_STATUS_UNSUPPORTED;
        on_diagnostic(&(pw_diagnostic){is_unsupported ? PW_SEVERITY_UNSUPPORTED : PW_SEVERITY_ERROR,
                                       subject, 0, 0, error->message, text},
                      check);
    }
    return cli_exit_status(error);
}

// Returns the file's library, unless it is invalid.
static pw_library *check_file(struct check *check, const char *path) {
    pw_error error;
    check->has_printed_error = false;
    pw_library *library = cli_link(check->descriptor, &path, 1, &error);
    int status = library && pw_library_check(library, &error) ? CLI_EXIT_SUCCESS
                                                              : report_failure(check, path, &error);
    check->file_tally.counts[status]++;
    json_array_append_new(check->files, json_pack("{so ss}", "file", cli_json_text(path), "status",
                                                  verdicts[status]));
    if (status == CLI_EXIT_FAILURE) {
        pw_release(library);
        return NULL;
    }
    return library;
}

static void generate_function(struct check *check, pw_library *library, pw_device *device,
                              const char *name) {
    const pw_function_descriptor descriptor = {.name = name, .leaves_constants_open = true};
    pw_error error;
    pw_function *function = pw_function_create_specialized(library, &descriptor, &error);
    int status = function && pw_function_check_codegen(function, device, &error)
                     ? CLI_EXIT_SUCCESS
                     : report_failure(check, name, &error);
    check->function_tally.counts[status]++;
    pw_release(function);
}

static void generate_code(struct check *check, pw_library *library, pw_device *device) {
    const struct cli_list *chosen = &check->settings->functions;
    size_t count = chosen->count ? chosen->count : pw_library_function_count(library);
    for (size_t i = 0; i < count; i++) {
        generate_function(check, library, device,
                          chosen->count ? chosen->items[i] : pw_library_function_name(library, i));
    }
}

static void check_files(struct check *check, const struct file_list *files, pw_device *device) {
    struct file_list usable = {0};
    pw_library *library = NULL;
    ARRAY_FOR_EACH(path, files) {
        pw_release(library);
        library = check_file(check, *path);
        if (library) {
            ARRAY_PUSH(cli_arena(), &usable, *path);
        }
    }
    if (device && files->count > 1 && usable.count > 0) {
        pw_error error;
        pw_release(library);
        check->has_printed_error = false;
        library = cli_link(check->descriptor, usable.items, usable.count, &error);
        check->link_status = library ? CLI_EXIT_SUCCESS : report_failure(check, "pewter", &error);
    }
    if (device && library) {
        generate_code(check, library, device);
    }
    pw_release(library);
}

static json_t *tally_as_json(const struct tally *tally) {
    return json_pack("{si si si}", "accepted", tally->counts[CLI_EXIT_SUCCESS], "invalid",
                     tally->counts[CLI_EXIT_FAILURE], "unsupported",
                     tally->counts[CLI_EXIT_UNSUPPORTED]);
}

static void print_tally(const char *noun, const struct tally *tally) {
    const unsigned *counts = tally->counts;
    printf("%s: %u accepted, %u invalid, %u unsupported\n", noun, counts[CLI_EXIT_SUCCESS],
           counts[CLI_EXIT_FAILURE], counts[CLI_EXIT_UNSUPPORTED]);
}

static int print_summary(struct check *check, bool has_many_files) {
    bool has_functions = check->settings->generates_code && check->link_status == CLI_EXIT_SUCCESS;
    if (check->settings->prints_json) {
        return cli_print_json(
            json_pack("{so so so so*}", "diagnostics", check->diagnostics, "files", check->files,
                      "counts", tally_as_json(&check->file_tally), "entryPoints",
                      has_functions ? tally_as_json(&check->function_tally) : NULL));
    }
    if (has_functions) {
        print_tally("Entry points", &check->function_tally);
    }
    if (has_many_files) {
        print_tally("Files", &check->file_tally);
    }
    return CLI_EXIT_SUCCESS;
}

// Invalid input outranks what is only unsupported.
static int worst_status(const struct check *check) {
    static const int order[] = {CLI_EXIT_FAILURE, CLI_EXIT_UNSUPPORTED};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (check->file_tally.counts[order[i]] || check->function_tally.counts[order[i]] ||
            check->link_status == order[i]) {
            return order[i];
        }
    }
    return CLI_EXIT_SUCCESS;
}

static int run(const void *given, const struct cli_list *operands) {
    const struct settings *settings = given;
    if (settings->functions.count > 0 && !settings->generates_code) {
        return cli_usage_error("--function needs --codegen");
    }
    struct check check = {settings};
    struct file_list files = {0};
    pw_device *device = NULL;
    int status = cli_describe_library(&settings->compile, &check.descriptor);
    if (status == CLI_EXIT_SUCCESS) {
        status = cli_list_files(operands, cli_shader_extensions, &files);
    }
    if (status == CLI_EXIT_SUCCESS && settings->generates_code) {
        status = cli_open_device(&settings->device, &device);
    }
    if (status != CLI_EXIT_SUCCESS) {
        return status;
    }
    check.descriptor.diagnostic_handler = on_diagnostic;
    check.descriptor.diagnostic_context = &check;
    check.diagnostics = settings->prints_json ? json_array() : NULL;
    check.files = settings->prints_json ? json_array() : NULL;
    check_files(&check, &files, device);
    pw_release(device);
    status = print_summary(&check, operands->count > 1 || file_is_folder(operands->items[0]));
    return status == CLI_EXIT_SUCCESS ? worst_status(&check) : status;
}

const struct cli_command cli_check_command = {
    .name = "check",
    .operands = "PATH...",
    .summary = "Compile files, or every .metal file under a folder, each alone",
    .minimum_operands = 1,
    .maximum_operands = SIZE_MAX,
    .groups = {{cli_compile_options, offsetof(struct settings, compile)},
               {options},
               {cli_device_options, offsetof(struct settings, device)}},
    .settings_size = sizeof(struct settings),
    .run = run,
};
