// Adds up what the lines of shaders did, over any number of command buffers. Part of the kits
// library. The counts come from a device that `counts_lines`.
#ifndef PEWTER_COVERAGE_H
#define PEWTER_COVERAGE_H

#include <pewter/inspection.h>

// It is for one thread at a time.
typedef struct pw_coverage pw_coverage;

PW_API pw_coverage *pw_coverage_create(pw_error *error);
// NULL is fine.
PW_API void pw_coverage_destroy(pw_coverage *coverage);

// Makes the library's code known, so that what never ran counts as 0.
PW_API bool pw_coverage_add_library(pw_coverage *coverage, pw_library *library, pw_error *error);

// Adds the counts of a command buffer that has finished.
PW_API bool pw_coverage_add_commands(pw_coverage *coverage, pw_command_buffer *commands,
                                     pw_error *error);

typedef struct pw_line_counts {
    const char *file;
    uint32_t line;
    // The runs are those of the line's busiest site, and the rest are sums over its sites.
    pw_code_counts counts;
    uint32_t branch_count; // Each condition makes two.
    uint32_t taken_branch_count;
} pw_line_counts;

// The lines that have code, by file and number. They are valid until the next call that is given
// this coverage. NULL on failure.
PW_API const pw_line_counts *pw_coverage_lines(pw_coverage *coverage, size_t *count,
                                               pw_error *error);

// Both write the file whole or not at all: lcov's trace file, or the lines as tab-separated values.
PW_API bool pw_coverage_save_lcov(pw_coverage *coverage, const char *path, pw_error *error);
PW_API bool pw_coverage_save_counts(pw_coverage *coverage, const char *path, pw_error *error);

#endif
