// The API's own part of a compute pipeline.
#pragma once

#include "api/object.h"

// The three sizes of a dispatch that a kernel can ask about.
enum api_grid_measure {
    API_THREADS_PER_GRID,
    API_THREADGROUPS_PER_GRID,
    API_THREADS_PER_THREADGROUP,
    API_GRID_MEASURE_COUNT,
};

// How large one of them may be along each axis, for the kernel's arguments to hold it.
struct api_grid_limit {
    uint64_t sizes[3];
    // That of the argument with the narrowest type. NULL if the kernel has none.
    const char *attribute;
};

struct api_compute_pipeline {
    pw_compute_pipeline common;
    struct api_grid_limit limits[API_GRID_MEASURE_COUNT];
    pw_size required_threads; // Its width is 0 if threadgroups may have any size.
};

// These also serve the other stages that have threadgroups.
bool api_check_threadgroup_variables(const struct ir_shader *shader, pw_error *error);
// `count` is what was asked for, or 0, and becomes the pipeline's limit.
bool api_resolve_max_threads(const struct ir_shader *shader, uint32_t *count, pw_error *error);
// `group` has no zero for a default.
bool api_check_required_threads(pw_size required, pw_size group, const char *function,
                                pw_error *error);
