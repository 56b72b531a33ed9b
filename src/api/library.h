// Libraries and functions, as pipelines see them.
#pragma once

#include "api/object.h"
#include "ir/ir.h"
#include "msl/msl.h"

struct pw_library {
    struct backend_object object;
    struct msl_library *compiled;
    struct msl_listener listener;
    pw_diagnostic_handler handler;
    void *handler_context;
    bool colors_diagnostics;
};

struct pw_function {
    struct backend_object object;
    pw_library *library;
    size_t entry_point;
    const pw_function_reflection *reflection;
    bool leaves_constants_open;
    size_t constant_count;
    struct msl_constant_value constants[];
};

static inline const struct msl_listener *api_listener(const pw_library *library) {
    return library->handler ? &library->listener : NULL;
}

bool api_find_entry_point(const pw_library *library, const char *name, size_t *entry_point,
                          pw_error *error);

// Lowers the function for one stage of a pipeline. The caller owns the result.
struct ir_shader *api_lower_stage(pw_function *function, const pw_device *device,
                                  pw_function_type stage, pw_error *error);
