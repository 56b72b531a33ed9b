// What the preprocessor can keep of a file: all that went in, or all that came out.
#pragma once

#include "base/containers/array.h"
#include "base/containers/text.h"
#include "base/embedded.h"

#define MSL_FILE_NOT_READ UINT32_MAX

typedef ARRAY(const char *) msl_strings;

// One search for a header, and what it found. Keeping the result and not the include folders makes
// a snapshot independent of links, of the case of names, and of the rules of the search.
struct msl_header_lookup {
    const char *includer; // The path of the file that asked, or "" for a forced include.
    const char *name;     // As it was written.
    bool is_angled;
    bool is_next;  // #include_next.
    uint32_t file; // A position in `files`, or MSL_FILE_NOT_READ if only __has_include asked.
};

// All that is needed to compile a file again, apart from the standard library.
struct msl_snapshot {
    uint32_t language_version;
    bool targets_ios;
    bool precise_math;
    bool rounds_texture_writes_to_even;
    msl_strings definitions;
    msl_strings forced_includes;
    ARRAY(struct embedded_file) files;
    uint32_t main_file; // A position in `files`.
    ARRAY(struct msl_header_lookup) lookups;

    // What compiling it found.
    msl_strings entry_points;
    bool needs_other_files;
};

struct msl_included_file {
    const char *path;
    uint32_t depth; // 1 if the main file includes it.
};

// A preprocessed file. The standard library stays as the #include lines that name it.
struct msl_transcript {
    struct text text; // Its arena holds `files` too.
    ARRAY(struct msl_included_file) files;
};
