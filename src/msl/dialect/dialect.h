// The language that one file is compiled in: its version, and what it warns of.
#pragma once

#include "base/containers/map.h"
#include "base/containers/text.h"
#include "base/source/diagnostics.h"
#include "base/source/language_standard.h"

enum {
    MSL_DEFAULT_VERSION = 320, // The newest that Pewter has in full.
    MSL_CPP17_VERSION = 400,   // The first that is based on C++17.
};

enum msl_feature_kind {
    MSL_FEATURE_NAME,               // Of the standard library, or of a member of one of its types.
    MSL_FEATURE_ATTRIBUTE,          // Wherever it stands.
    MSL_FEATURE_FRAGMENT_ATTRIBUTE, // On the input of a fragment function.
    MSL_FEATURE_CONSTRUCT,          // MSL_LAMBDA, or another of the macros beside it.
};

// Each is named after Clang's option, in the table of warnings.c.
enum msl_warning {
    MSL_WARNING_UNUSED_VARIABLE,
    MSL_WARNING_UNUSED_CONSTANT,
    MSL_WARNING_UNUSED_BUT_SET,
    MSL_WARNING_UNUSED_PARAMETER,
    MSL_WARNING_UNUSED_FUNCTION,
    MSL_WARNING_UNUSED_VALUE,
    MSL_WARNING_UNINITIALIZED,
    MSL_WARNING_SOMETIMES_UNINITIALIZED,
    MSL_WARNING_RETURN_TYPE,
    MSL_WARNING_SHADER_RETURN_TYPE,
    MSL_WARNING_NARROWING,
    MSL_WARNING_SIGN_COMPARE,
    MSL_WARNING_PARTIAL_SPECIALIZATION,
    MSL_WARNING_ARRAY_BOUNDS,
    MSL_WARNING_VECTOR_BOUNDS,
    MSL_WARNING_SHORT_CONSTRUCTOR,
    MSL_WARNING_EXCESS_INITIALIZERS,
    MSL_WARNING_INITIALIZER_OVERRIDES,
    MSL_WARNING_THREADGROUP_INITIALIZER,
    MSL_WARNING_UNKNOWN_ATTRIBUTE,
    MSL_WARNING_CPP17_EXTENSION,
    MSL_WARNING_MACRO_REDEFINED,
    MSL_WARNING_DIRECTIVE,
    MSL_WARNING_INCLUDE_CASE,
    MSL_WARNING_COUNT,
};

// Each mask has a bit for each `enum msl_warning`.
struct msl_warning_state {
    uint32_t enabled;
    uint32_t errors;       // Whether or not `all_are_errors`.
    uint32_t never_errors; // The same.
    bool all_are_errors;
    bool allows_internals; // Not a warning, but it too is set by pragmas.
};

struct msl_dialect {
    struct arena *arena;
    struct diagnostics *diagnostics;
    struct language_standard standard;
    // No version was asked for. A Mac would then take its newest, so a feature of Metal 4 is
    // reported as unsupported rather than as an error.
    bool is_default;
    struct map known_features[MSL_FEATURE_CONSTRUCT + 1]; // A cache for versions.c.

    bool hides_warnings;
    struct msl_warning_state initial_warnings; // From the options.
    struct msl_warning_state current_warnings; // As far as the preprocessor has come.
    ARRAY(struct msl_warning_state) pushed_warnings;
    struct map warning_changes; // For each file, where pragmas change the state.

    struct msl_editor *editor; // See editor.h. NULL in an ordinary compilation.
};

// A version of zero is the default.
struct msl_dialect *msl_new_dialect(struct arena *arena, struct diagnostics *diagnostics,
                                    struct language_standard standard);

// versions.c

#define MSL_LAMBDA "a lambda"
#define MSL_COHERENT "'coherent'"
#define MSL_STAGE_ATTRIBUTE "a stage in double brackets"
#define MSL_TEMPLATED_ENTRY_POINT "an entry point that is a template"
#define MSL_RESOURCE_ARRAY "an array of textures or samplers"
#define MSL_ARGUMENT_BUFFER "a buffer that holds resources"
#define MSL_LONG_BUFFER "a buffer of 64-bit integers"
#define MSL_GLOBAL_BUILTIN "a built-in input at program scope"
#define MSL_GLOBAL_BINDING "a binding at program scope"
#define MSL_PACKED_COMPONENT "naming a component of a packed vector"
#define MSL_CLASS_DEDUCTION "deducing the arguments of a class template"

// The first version that has a feature, or zero if every one has it.
uint32_t msl_first_version(struct msl_dialect *dialect, enum msl_feature_kind kind,
                           const char *name);
bool msl_lacks_feature(struct msl_dialect *dialect, enum msl_feature_kind kind, const char *name);
// Reports an error unless the version has the feature, and returns whether it does.
bool msl_require_feature(struct msl_dialect *dialect, enum msl_feature_kind kind, const char *name,
                         source_location location);
// Appends the #define lines that tell a shader what the version has.
void msl_define_version_macros(const struct msl_dialect *dialect, struct text *output);

// warnings.c

struct msl_warning_state msl_default_warnings(void);
// `option` is what follows Clang's -W: "error", "all", "no-unused-variable", "error=return-type".
// One that concerns a warning which Pewter never gives has no effect.
void msl_apply_warning_option(struct msl_warning_state *state, const char *option);
// `#pragma clang diagnostic VERB "OPTION"`. `option` is "" if there is none.
void msl_obey_diagnostic_pragma(struct msl_dialect *dialect, const char *verb, const char *option,
                                source_location location);
// `#pragma METAL internals : enable` allows what is otherwise only for Apple's own headers.
void msl_obey_internals_pragma(struct msl_dialect *dialect, bool enables, source_location location);
bool msl_allows_internals(const struct msl_dialect *dialect, source_location location);

// Returns the severity that was reported: a warning, an error, or DIAGNOSTIC_NOTE if the warning is
// off.
enum diagnostic_severity msl_warn_list(const struct msl_dialect *dialect, enum msl_warning warning,
                                       source_location location, const char *format,
                                       va_list arguments) PRINTF_LIKE(4, 0);
enum diagnostic_severity msl_warn(const struct msl_dialect *dialect, enum msl_warning warning,
                                  source_location location, const char *format, ...)
    PRINTF_LIKE(4, 5);
