// Turns a source file into the tokens that the parser reads.
#pragma once

#include "base/embedded.h"
#include "base/source/diagnostics.h"
#include "msl/dialect/dialect.h"
#include "msl/preprocess/precompiled.h"
#include "msl/snapshot.h"

enum {
    MSL_INCLUDE_DEPTH_LIMIT = 200,
    MSL_INCLUDE_COUNT_LIMIT = 100000,
    MSL_FILE_SIZE_LIMIT = 64 << 20,
    MSL_MACRO_DEPTH_LIMIT = 256, // Macro calls within the arguments of macro calls.
    MSL_TOKEN_LIMIT = 8 << 20,   // Tokens read from files and made by macros, for one file.
};

struct msl_preprocess_options {
    const char *path; // Read from disk, unless `text` is given: then it only names the text.
    const char *text; // Copied.
    size_t text_size;

    const char *const *include_directories;
    size_t include_directory_count;
    const char *const *definitions; // "NAME", "NAME=VALUE" or "NAME(a,b)=VALUE".
    size_t definition_count;
    const char *const *forced_includes; // As with -include.
    size_t forced_include_count;

    const char *implicit_header; // Of the standard library, read before all else. May be NULL.

    // Searched first, by the name as written in the directive. Ends with a NULL name; may be NULL.
    const struct embedded_file *virtual_files;

    // With `replayed`, the main file and the headers come from there, and the disk is not read.
    // `recorded` receives what was read. Both may be NULL.
    const struct msl_snapshot *replayed;
    struct msl_snapshot *recorded;

    struct msl_transcript *transcript; // Receives the result as text. May be NULL.

    // Both may be NULL. The sources and the identifiers must extend those that `precompiled` was
    // recorded with. `precompiling` receives the headers that are read, but not their tokens.
    const struct msl_precompiled_headers *precompiled;
    struct msl_precompiled_headers *precompiling;

    struct arena *scratch; // For the macros, which only this call needs. May be NULL.

    struct msl_dialect *dialect; // Receives the file's pragmas about warnings.
    bool is_fast_math;
    bool rounds_texture_writes_to_even;
};

// Returns tokens that end with TOKEN_END, in the arena of `sources`. After an error that makes the
// rest meaningless (a file that is missing, a limit) there is only the TOKEN_END. Every file that
// was read is added to `sources`.
msl_tokens msl_preprocess(const struct msl_preprocess_options *options, struct source_set *sources,
                          struct msl_identifiers *identifiers, struct diagnostics *diagnostics);
