#include "cli/tools.h"

#include "base/error.h"
#include "files/file.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define AT(member) offsetof(struct cli_tool_settings, member)
const struct cli_option cli_tool_options[] = {
    {"--trace", "X,Y[,Z]", CLI_STRING, AT(trace),
     "List the lines and values of one thread or pixel"},
    {"--pixel", "X,Y[,LAYER]", CLI_STRING, AT(pixel), "Say what each draw did to that pixel"},
    {"--counters", NULL, CLI_FLAG, AT(lists_counters), "List the counters of each draw"},
    {"--coverage", "FILE", CLI_STRING, AT(coverage_path),
     "Write the lines and branches that ran, in lcov's format"},
    {"--counts", "FILE", CLI_STRING, AT(counts_path),
     "Write each line's runs, divergence and memory traffic"},
    {"--report", "FILE.html", CLI_STRING, AT(report_path),
     "Write a page with the steps, pictures and source"},
    {0},
};

static bool parse_position(const char *text, pw_origin *position) {
    uint32_t values[3] = {0};
    for (size_t i = 0; i < COUNT_OF(values) && isdigit((unsigned char)*text); i++) {
        char *end = NULL;
        unsigned long value = strtoul(text, &end, 10);
        values[i] = MINIMUM(value, UINT32_MAX);
        if (*end != ',') {
            *position = (pw_origin){values[0], values[1], values[2]};
            return *end == '\0';
        }
        text = end + 1;
    }
    return false;
}

// The first tool option that was given, or NULL.
static const char *find_given(const struct cli_tool_settings *settings) {
    const struct cli_option *option = cli_tool_options;
    for (; option->name; option++) {
        const void *value = (const char *)settings + option->offset;
        if (option->kind == CLI_FLAG ? *(const bool *)value : *(const char *const *)value != NULL) {
            break;
        }
    }
    return option->name;
}

int cli_tools_read(struct cli_tools *tools, const char *device_name) {
    const struct cli_tool_settings *settings = tools->settings;
    if (settings->trace && !parse_position(settings->trace, &tools->trace_position)) {
        return cli_usage_error("--trace takes X,Y or X,Y,Z, not '%s'", settings->trace);
    }
    if (settings->pixel &&
        !(strchr(settings->pixel, ',') && parse_position(settings->pixel, &tools->pixel))) {
        return cli_usage_error("--pixel takes X,Y or X,Y,LAYER, not '%s'", settings->pixel);
    }
    pw_device_descriptor device = {0};
    if (device_name && pw_device_descriptor_set_name(&device, device_name) &&
        device.kind != PW_DEVICE_KIND_CPU && find_given(settings)) {
        pw_error error;
        error_set(&error, RULE_MISSING_FEATURE,
                  "%s is not supported on Vulkan: it needs --device cpu", find_given(settings));
        return cli_fail(&error);
    }
    return CLI_EXIT_SUCCESS;
}

static bool counts_lines(const struct cli_tool_settings *settings) {
    return settings->coverage_path || settings->counts_path;
}

void cli_tools_describe_device(const struct cli_tools *tools, pw_device_descriptor *descriptor) {
    descriptor->traces = tools->settings->trace != NULL;
    descriptor->trace_position = tools->trace_position;
    descriptor->counts_lines = counts_lines(tools->settings) || tools->settings->report_path;
}

// A terminal or a pipe does not count, since several outputs may share one.
static bool is_same_file(const char *first, const char *second) {
    char paths[2][PATH_MAX];
    return file_resolve(first, paths[0]) && file_resolve(second, paths[1]) &&
           strcmp(paths[0], paths[1]) == 0 && (file_is_regular(first) || access(first, F_OK) != 0);
}

static bool check_outputs(const struct cli_tool_settings *settings, const char *other_output,
                          pw_job_batch *batch, pw_error *error) {
    const char *paths[] = {other_output, settings->coverage_path, settings->counts_path,
                           settings->report_path};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (paths[i] && !pw_job_batch_check_output(batch, paths[i], error)) {
            return false;
        }
        for (size_t j = 0; paths[i] && j < i; j++) {
            if (paths[j] && is_same_file(paths[i], paths[j])) {
                return error_set(error, RULE_OUTPUT_TWICE, "two options would write '%s'",
                                 paths[i]);
            }
        }
    }
    return true;
}

bool cli_tools_begin(struct cli_tools *tools, const char *other_output, pw_job_options *options,
                     pw_error *error) {
    const struct cli_tool_settings *settings = tools->settings;
    if (!check_outputs(settings, other_output, options->batch, error) ||
        (counts_lines(settings) && !(tools->coverage = pw_coverage_create(error))) ||
        (settings->report_path && !(tools->report = pw_job_report_create(error)))) {
        return false;
    }
    options->explained_pixel = settings->pixel ? &tools->pixel : NULL;
    options->lists_counters = settings->lists_counters;
    options->coverage = tools->coverage;
    options->report = tools->report;
    return true;
}

static bool complain(const pw_error *error) {
    cli_fail(error);
    return false;
}

bool cli_tools_save(const struct cli_tools *tools) {
    const struct cli_tool_settings *settings = tools->settings;
    pw_error error;
    bool succeeded = !settings->coverage_path ||
                     pw_coverage_save_lcov(tools->coverage, settings->coverage_path, &error) ||
                     complain(&error);
    succeeded &= !settings->counts_path ||
                 pw_coverage_save_counts(tools->coverage, settings->counts_path, &error) ||
                 complain(&error);
    succeeded &= !settings->report_path ||
                 pw_job_report_save(tools->report, settings->report_path, &error) ||
                 complain(&error);
    return succeeded;
}

void cli_tools_release(struct cli_tools *tools) {
    pw_coverage_destroy(tools->coverage);
    pw_job_report_destroy(tools->report);
}
