// What a report needs of a coverage beyond its public functions.
#pragma once

#include <pewter/coverage.h>

// The one name that the coverage has for a file: the first by which it was reached. Needs a memory
// guard.
const char *coverage_file_name(pw_coverage *coverage, const char *path);

// The counts of a line that people are shown. The list ends with a NULL name.
struct coverage_column {
    const char *name;
    size_t offset;
};
extern const struct coverage_column coverage_columns[];

static inline uint64_t coverage_count(const pw_code_counts *counts,
                                      const struct coverage_column *column) {
    return *(const uint64_t *)((const char *)counts + column->offset);
}
