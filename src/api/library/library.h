// Libraries and functions, as pipelines see them.
#pragma once

#include "api/library/library_format.h"
#include "api/object.h"
#include "ir/ir.h"
#include "msl/msl.h"

struct pw_library {
    struct backend_object object;
    struct msl_library *compiled; // One of these two is NULL.
    struct api_stored_library *stored;
    struct msl_listener listener;
    pw_diagnostic_handler handler;
    void *handler_context;
    bool colors_diagnostics;
    // Of a stitched library: what its functions call, under names of their own. It owns them.
    pw_function **parts;
    size_t part_count;

    struct api_dynamic_names names;
    ARRAY(pw_library *) libraries; // Retained: those of `names.needed` that it was given.
    const char *path;              // The path of its file, if it was made from exactly one.
    struct arena arena;
};

// A stored library is compiled in parts, so an entry point has to say which it is in.
struct api_entry_point {
    struct msl_library *compiled;
    size_t number;
};

struct pw_function {
    struct backend_object object;
    pw_library *library;
    const char *name; // The specialized one.
    struct api_entry_point entry_point;
    const pw_function_reflection *reflection;
    bool leaves_constants_open;
    size_t constant_count;
    struct msl_constant_value constants[];
};

static inline const struct msl_listener *api_listener(const pw_library *library) {
    return library->handler ? &library->listener : NULL;
}

bool api_find_entry_point(const pw_library *library, const char *name,
                          struct api_entry_point *entry_point, pw_error *error);

// The sources of a library in their stored form, which last as long as the library. NULL on
// failure.
const struct msl_snapshot *api_snapshots_of(const pw_library *library, size_t *count,
                                            const struct msl_listener *listener, pw_error *error);

// The same entry point and constants, under another name.
pw_function *api_rename_function(const pw_function *function, const char *name, pw_error *error);

// Whether they are one entry point with the same constants.
bool api_is_same_function(const pw_function *a, const pw_function *b);
