// The standard library, preprocessed and parsed once for all the libraries of a process.
#pragma once

#include "msl/msl.h"
#include "msl/parse/parse.h"
#include "msl/preprocess/preprocess.h"

#define MSL_IMPLICIT_HEADER "pewter_internal/implicit"

// It never changes, and lasts as long as the process. A library's own sources, identifiers and
// parsers extend these.
struct msl_precompiled {
    struct arena arena;
    struct source_set sources;
    struct diagnostics diagnostics;
    struct msl_identifiers *identifiers;
    struct msl_precompiled_headers headers;
    struct parser *parser;
};

// Any result is right for any file, but the one for the file's own options saves the most work.
// It has the implicit header, and with `is_whole` all of <metal_stdlib>. Call it under
// `memory_guard`, after `process_begin_compiling`.
const struct msl_precompiled *msl_precompile(const struct msl_options *options, bool is_whole);

// Whether one of its headers declares the name in a namespace, or at program scope.
bool msl_precompiled_declares(const struct msl_precompiled *library, const char *name);

// Whether <metal_stdlib> has a macro of this name, or declares it. This
// precompiles the library if nothing has yet, so it is for explaining errors.
bool msl_stdlib_has_name(uint32_t language_version, const char *name);

// False only for a source that includes nothing, which need not wait for <metal_stdlib>.
bool msl_may_include(const struct msl_source *source);
