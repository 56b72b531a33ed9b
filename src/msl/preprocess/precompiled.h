// Headers of the standard library that were preprocessed once, for all the files of a process.
//
// A header's body is what follows its last #include or `#pragma once`. The tokens of a body depend
// only on the macros that it looks up. So wherever a file has the same macros, the preprocessor
// skips the body, defines what it defined, and gives out one TOKEN_PRECOMPILED for all its tokens.
// Anywhere else the header is read like any other.
#pragma once

#include "base/containers/map.h"
#include "msl/preprocess/token.h"

// What a body found under a name, or left there.
struct msl_macro_binding {
    const struct msl_identifier *name;
    const struct msl_macro *macro; // NULL for none.
    bool sees_user_macros;         // As in #ifdef. The library's own tokens do not expand them.
};

struct msl_precompiled_header {
    struct source_file *source;
    const char *body; // In the text of `source`.
    ARRAY(struct msl_macro_binding) found;
    ARRAY(struct msl_macro_binding) defined; // In order, with what it undefines.
    uint32_t first_token;
    uint32_t token_count;
};

// Nothing changes it once it is recorded, so any number of threads may use it.
struct msl_precompiled_headers {
    ARRAY(struct msl_precompiled_header *) list; // In the order of their tokens.
    struct map by_text;
    msl_tokens tokens;
};
