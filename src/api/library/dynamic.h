// Dynamic libraries: finds those that a stage needs, and compiles its functions' libraries again
// together with them. A call into one is then like a call into another file of the same library.
#pragma once

#include "api/library/library.h"
#include "base/containers/map.h"
#include <pewter/pipelines.h>

// It starts zeroed, and needs `api_unload_libraries` even after a failure.
struct api_loaded_libraries {
    struct arena arena;
    ARRAY(pw_library *) list; // Retained. The first to define a symbol supplies it.
    struct map names;         // The install names that have been met.
    struct map combined;      // By pw_library: a `struct msl_library`.
    ARRAY(struct msl_library *) compiled;
};

// Without `linked` there is no pipeline yet, so a library that is not found may still be preloaded,
// and is passed over.
bool api_load_libraries(struct api_loaded_libraries *loaded, const pw_function *function,
                        const pw_linked_functions *linked, pw_error *error);

// Where the function is with those libraries. It lasts until they are unloaded.
bool api_relink(struct api_loaded_libraries *loaded, const pw_function *function,
                struct api_entry_point *entry_point, pw_error *error);

void api_unload_libraries(struct api_loaded_libraries *loaded);
