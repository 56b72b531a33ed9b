// The inside of a library, and the frame that each request of msl.h runs in.
#pragma once

#include "base/system/host.h"
#include "base/system/process.h"
#include "msl/interface/reflect.h"

struct msl_library {
    struct process_mutex lock; // Checking is lazy, so even questions change the units.
    struct arena arena;
    struct source_set sources;
    ARRAY(const char *) file_paths; // Of those that are not the standard library's.
    struct diagnostics diagnostics; // Of the current request.
    struct msl_program program;
    struct msl_reflector reflector;
    ARRAY(struct msl_snapshot) snapshots; // One for each source.
    struct map reflections;               // By entry.
    bool has_finished_snapshots;          // They have their entry points, and never change again.
    bool is_fast_math;
    bool is_broken; // Memory ran out part-way through a change, so nothing in it can be trusted.
};

struct msl_request {
    struct msl_library *library;
    const struct msl_listener *listener;
    pw_error *error;
    struct arena scratch; // Released when the request ends.

    // Runs with the library locked. It fails by reporting a diagnostic, or by setting `has_failed`
    // and the error.
    void (*work)(struct msl_request *request);
    // If set, runs after `work` has succeeded, while other threads may use the library.
    void (*finish)(struct msl_request *request);
    void *context;
    struct ir_shader *shader; // Destroyed if the request fails.
    bool has_failed;
    struct host_mode host; // That of the caller, for the listener.
};

// Returns whether the request succeeded.
bool msl_run_request(struct msl_request *request);

// The work of `msl_library_check`, for use within another request.
void msl_check_library(struct msl_request *request);
// Lowers an entry point only for its diagnostics, with no values for its function constants.
void msl_try_lowering(struct msl_request *request, const struct msl_program_entry *entry);

// A library of one unit, checked in full whatever errors it has, which stay in its diagnostics.
// NULL if the compilation was abandoned. `editor` must outlive it.
struct msl_library *msl_library_create_for_editor(const char *path,
                                                  const struct msl_options *options,
                                                  struct msl_editor *editor);
