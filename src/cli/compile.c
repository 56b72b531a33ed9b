// `pewter compile`: one entry point as SPIR-V, or as Pewter's IR.
#include "cli/cli.h"
#include "cli/inputs.h"
#include "files/file.h"

struct settings {
    struct cli_compile_settings compile;
    const char *function;
    const char *output;
    bool prints_ir;
    const char *last_pass;
    bool validates;
    uint32_t threadgroup_size[2];
};

static const struct cli_option options[] = {
    {"--function", "NAME", CLI_STRING, offsetof(struct settings, function),
     "The entry point, if there is more than one"},
    {"-o", "FILE", CLI_STRING, offsetof(struct settings, output),
     "Where the SPIR-V or the IR goes"},
    {"--ir", NULL, CLI_FLAG, offsetof(struct settings, prints_ir),
     "Give Pewter's IR as text, by default on standard output"},
    {"--after", "PASS", CLI_STRING, offsetof(struct settings, last_pass),
     "Give the IR after this pass of the optimiser or of the CPU device"},
    {"--validate", NULL, CLI_FLAG, offsetof(struct settings, validates),
     "With --after, include the checks of validation"},
    {"--threadgroup", "WxH", CLI_SIZE, offsetof(struct settings, threadgroup_size),
     "With --after, the size of a kernel's threadgroups (default: 256x1)"},
    {0},
};

// A build without the CPU device can still show the optimiser's passes.
static pw_data *print_after_pass(const struct settings *settings, pw_function *function,
                                 pw_error *error) {
    const uint32_t *size = settings->threadgroup_size;
    pw_device *device =
        pw_device_create(&(pw_device_descriptor){.shader_validation = settings->validates}, NULL);
    pw_data *data = pw_function_print_ir(function, device, settings->last_pass,
                                         (pw_size){size[0] ? size[0] : 256, size[1]}, error);
    pw_release(device);
    return data;
}

static int translate(const struct settings *settings, pw_library *library) {
    size_t count = pw_library_function_count(library);
    if (!settings->function && count != 1) {
        return cli_usage_error("there are %zu entry points; choose one with --function", count);
    }
    const pw_function_descriptor descriptor = {
        .name = settings->function ? settings->function : pw_library_function_name(library, 0),
        .leaves_constants_open = true,
    };
    pw_translation translation = settings->prints_ir ? PW_TRANSLATION_IR : PW_TRANSLATION_SPIRV;
    pw_error error;
    pw_function *function = pw_function_create_specialized(library, &descriptor, &error);
    pw_data *data = NULL;
    if (function) {
        data = settings->last_pass ? print_after_pass(settings, function, &error)
                                   : pw_function_translate(function, translation, &error);
    }
    bool done = data != NULL;
    if (done && settings->output) {
        done = cli_check_output(settings->output, &error) &&
               file_write(settings->output, pw_data_bytes(data), pw_data_size(data), &error);
    } else if (done) {
        fputs(pw_data_bytes(data), stdout);
    }
    pw_release(data);
    pw_release(function);
    return done ? CLI_EXIT_SUCCESS : cli_fail(&error);
}

static int run(const void *given, const struct cli_list *operands) {
    const struct settings *settings = given;
    if (!settings->last_pass && (settings->validates || settings->threadgroup_size[0])) {
        return cli_usage_error("--validate and --threadgroup need --after PASS");
    }
    if (!settings->output && !settings->prints_ir && !settings->last_pass) {
        return cli_usage_error("give -o FILE for SPIR-V, or --ir");
    }
    pw_library *library = NULL;
    int status = cli_load_library(&settings->compile, operands, &library);
    if (status == CLI_EXIT_SUCCESS) {
        status = translate(settings, library);
    }
    pw_release(library);
    return status;
}

const struct cli_command cli_compile_command = {
    .name = "compile",
    .operands = "FILE... --function NAME -o FILE",
    .summary = "Translate one entry point to SPIR-V, or print its IR",
    .minimum_operands = 1,
    .maximum_operands = SIZE_MAX,
    .groups = {{options}, {cli_compile_options, offsetof(struct settings, compile)}},
    .settings_size = sizeof(struct settings),
    .run = run,
};
