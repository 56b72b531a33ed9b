// The MSL compiler as the rest of Pewter sees it: source files in; reflection and IR out.
//
// Every function may be called from any thread. The work runs on a stack of the compiler's own,
// so deeply nested source cannot overflow the caller's.
#pragma once

#include "msl/snapshot.h"
#include <pewter/error.h>
#include <pewter/inspection.h>
#include <pewter/reflection.h>

struct diagnostics;
struct ir_shader;

// Several files, compiled apart and linked.
struct msl_library;

// Nothing that these point at has to outlive `msl_library_create`.
struct msl_source {
    const char *path; // Names it in diagnostics, and anchors its quoted includes.
    const char *text; // NULL to read the file at `path`.
    size_t length;
    const struct msl_snapshot *snapshot; // If set, it replaces the fields above and the options.
    bool is_imported; // From a dynamic library: it only supplies symbols that no earlier one has.
};

struct msl_options {
    const char *const *include_folders;
    size_t include_folder_count;
    const char *const *definitions; // "NAME" or "NAME=VALUE".
    size_t definition_count;
    const char *const *forced_includes;
    size_t forced_include_count;
    uint32_t language_version; // As __METAL_VERSION__: 320 is Metal 3.2. 0 is the default.
    bool precise_math;         // Turns fast maths off.
    bool rounds_texture_writes_to_even;
    bool targets_ios;
    bool hides_warnings;
    const char *const *warning_options; // What follows Clang's -W.
    size_t warning_option_count;
};

// Receives all the errors and warnings of one call, if there were any, just before it returns. They
// are valid only during `report`, which must not call the compiler. Wherever one is taken it may be
// NULL: the `pw_error` holds the first errors as text in any case, and its status tells invalid
// source from unsupported source.
struct msl_listener {
    void (*report)(void *context, const struct diagnostics *diagnostics);
    void *context;
};

// Compiles each source and links them. Function templates, explicitly instantiated ones too, are
// analysed only when something needs them.
struct msl_library *msl_library_create(const struct msl_source *sources, size_t source_count,
                                       const struct msl_options *options,
                                       const struct msl_listener *listener, pw_error *error);
void msl_library_destroy(struct msl_library *library);

// Analyses every entry point: its body, all that it calls, and its interface. A function that is
// declared but not defined is no error here, since another file may define it; lowering names it.
bool msl_library_check(struct msl_library *library, const struct msl_listener *listener,
                       pw_error *error);

// Analyses as `msl_library_check` does, but fails only on errors: what is unsupported is reported,
// and left for whoever needs it. Gives a snapshot of each source, which lives as long as the
// library.
const struct msl_snapshot *msl_library_snapshots(struct msl_library *library, size_t *count,
                                                 const struct msl_listener *listener,
                                                 pw_error *error);

// Only preprocesses, into `transcript`, whose text has an arena of the caller's.
bool msl_transcribe(const struct msl_source *source, const struct msl_options *options,
                    struct msl_transcript *transcript, const struct msl_listener *listener,
                    pw_error *error);

// Entry points are numbered in source order, and named as the host sees them.
size_t msl_entry_point_count(const struct msl_library *library);
const char *msl_entry_point_name(const struct msl_library *library, size_t entry_point);
bool msl_find_entry_point(const struct msl_library *library, const char *name, size_t *entry_point);

// Reflection lives as long as the library. NULL if the entry point's interface is invalid.
const pw_function_reflection *msl_reflect_entry_point(struct msl_library *library,
                                                      size_t entry_point,
                                                      const struct msl_listener *listener,
                                                      pw_error *error);

// As `pw_function_get_constant_uses`.
bool msl_get_constant_uses(struct msl_library *library, size_t entry_point, pw_constant_use *uses,
                           pw_error *error);

// Finds a struct, enum, alias or built-in type by name, which may be qualified. It is an error if
// there is none, or if two files lay it out differently.
const pw_type *msl_reflect_type(struct msl_library *library, const char *name, pw_error *error);

// The files that were read, without the standard library's. NULL past the last.
const char *msl_file_path(const struct msl_library *library, size_t index);

// As `pw_library_list_sites`.
bool msl_list_sites(struct msl_library *library, pw_site_handler handler, void *context,
                    pw_error *error);

// The function constants of all the files, in order of index.
const pw_function_constant *const *msl_function_constants(const struct msl_library *library,
                                                          size_t *count);

struct msl_constant_value {
    uint32_t index;
    pw_scalar_type scalar; // With `length`, it must be the type that the shader declares.
    uint32_t length;       // 1 for a scalar.
    uint8_t bytes[32];     // The components, tightly packed; a bool takes one byte.
};

// A visible function, with values for the function constants of its own library.
struct msl_linked_function {
    const char *name;
    struct msl_library *library;
    size_t entry_point;
    const struct msl_constant_value *constants;
    size_t constant_count;
    const struct msl_listener *listener;
};

struct msl_function_group {
    const char *name;
    const char *const *functions; // Their names.
    size_t function_count;
};

// What a stage of a pipeline can call beside its own library's functions.
struct msl_links {
    const struct msl_linked_function *functions; // Each with a name of its own.
    size_t function_count;
    const struct msl_function_group *groups;
    size_t group_count;
    uint32_t call_stack_depth; // 0 for the default.
    bool is_final;             // If false, a visible function need not be defined yet.
    bool may_get_libraries;    // If true, no function need be defined yet.
};

// The value of a pointer to the linked function of that name.
uint64_t msl_linked_address(const char *name);

struct msl_specialization {
    const struct msl_constant_value *constants; // Those that the library lacks are ignored.
    size_t constant_count;

    // For checking the back ends: function constants become values that are unknown until run
    // time, so no branch is folded away. The result is not fit to run.
    bool constants_at_run_time;

    bool missing_constants_are_zero; // is_function_constant_defined stays false for them.

    bool is_for_tiles; // A kernel becomes a tile function.

    bool has_native_math; // Fast maths may use the IR's NATIVE opcodes.
    bool runs_calls;      // The device can run calls in kernels. Otherwise all are inlined.
    bool is_traced;       // Statements and assignments also emit IR_TRACE.
    bool counts_lines;    // Functions, statements and conditions also emit IR_COUNTER.
    bool is_validated;    // The code has the opcodes that are only for validation.

    struct msl_links links;

    const struct ir_pass *last_pass; // For printing: the optimiser stops after it, unless NULL.
};

// Returns the entry point's optimised IR, which the caller owns and which does not refer to the
// library. `specialization` may be NULL.
struct ir_shader *msl_lower_entry_point(struct msl_library *library, size_t entry_point,
                                        const struct msl_specialization *specialization,
                                        const struct msl_listener *listener, pw_error *error);

// How many [[id(n)]] a member of that type takes in an argument buffer.
uint64_t msl_argument_count(const pw_type *type);
