// The debugging tools of `pewter run`, and the files that they write when all jobs have run.
#pragma once

#include "cli/cli.h"
#include <pewter/job.h>

struct cli_tool_settings {
    const char *trace, *pixel;
    const char *coverage_path, *counts_path, *report_path;
    bool lists_counters;
};

extern const struct cli_option cli_tool_options[];

// Zero all but the settings to begin.
struct cli_tools {
    const struct cli_tool_settings *settings;
    pw_origin trace_position, pixel;
    pw_coverage *coverage;
    pw_job_report *report;
};

// Reads the positions, and refuses tools that the device with that name lacks. Returns a status.
int cli_tools_read(struct cli_tools *tools, const char *device_name);
void cli_tools_describe_device(const struct cli_tools *tools, pw_device_descriptor *descriptor);

// Checks that the files, and `other_output` unless it is NULL, can be written and replace neither
// an input of the batch nor each other. Then gives the tools to the options.
bool cli_tools_begin(struct cli_tools *tools, const char *other_output, pw_job_options *options,
                     pw_error *error);

// Writes every file that it can, and prints why it could not write the others.
bool cli_tools_save(const struct cli_tools *tools);
void cli_tools_release(struct cli_tools *tools);
