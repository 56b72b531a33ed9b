// The results of jobs as JUnit XML, which CI servers display.
#pragma once

#include "base/containers/text.h"
#include <pewter/error.h>

struct cli_job_result {
    const char *path;
    double seconds;
    pw_status status;
    bool is_skipped;
    const char *reason; // Of a failure or a skip.
    struct text messages;
    struct text output;
};

bool cli_write_junit(const char *path, const struct cli_job_result *results, size_t count,
                     pw_error *error);
