// The compiler: libraries of MSL source, and the functions in them. Neither belongs to a device.
#ifndef PEWTER_LIBRARY_H
#define PEWTER_LIBRARY_H

#include <pewter/reflection.h>
#include <pewter/types.h>

typedef enum pw_severity {
    PW_SEVERITY_NOTE, // Belongs to the nearest diagnostic before it that is not a note.
    PW_SEVERITY_WARNING,
    PW_SEVERITY_UNSUPPORTED, // Valid Metal that Pewter cannot run.
    PW_SEVERITY_ERROR,
} pw_severity;

typedef struct pw_diagnostic {
    pw_severity severity;
    const char *file; // "" if it has no place.
    uint32_t line, column;
    const char *message;
    const char *text; // For people: the place, the message, the source line and a caret.
} pw_diagnostic;

// The diagnostic is valid only during the call, which must not use the library.
typedef void (*pw_diagnostic_handler)(const pw_diagnostic *diagnostic, void *context);

typedef struct pw_source {
    const char *path; // Names it in diagnostics, and anchors its quoted includes.
    const char *text; // NULL to read the file at `path`. Either may be a stored library.
    size_t length;    // Default: up to the text's zero byte.
} pw_source;

typedef struct pw_compile_options {
    const char *const *include_folders;
    size_t include_folder_count;
    const char *const *definitions; // "NAME" or "NAME=VALUE".
    size_t definition_count;
    const char *const *forced_includes;
    size_t forced_include_count;
    uint32_t language_version; // 320 is Metal 3.2. Default: the newest that Pewter has in full.
    bool precise_math;         // The opposite of Metal's fastMathEnabled.
    // -ftexture-write-rounding-mode=rte. Default: a write to a texture of halves or smaller floats
    // rounds toward zero.
    bool rounds_texture_writes_to_even;
    bool targets_ios;    // Before version 3, the language of iOS and not that of macOS.
    bool hides_warnings; // As Clang's -w.
    const char *const *warning_options; // What follows Clang's -W: "error", "no-unused-variable".
    size_t warning_option_count;
} pw_compile_options;

typedef struct pw_library_descriptor {
    const char *label;
    const pw_source *sources; // Compiled apart and linked.
    size_t source_count;
    pw_compile_options options;
    // Gets every diagnostic for as long as the library lives, since a function is analysed only
    // when it is needed. With or without it, a pw_error holds the first errors as text.
    pw_diagnostic_handler diagnostic_handler;
    void *diagnostic_context;
    bool colors_diagnostics; // Puts terminal colours in `pw_diagnostic.text`.
    // Makes it a dynamic library. Stored libraries that link it will look for it under this path.
    const char *install_name;
    pw_library *const *libraries; // Dynamic ones, which define what the sources only declare.
    size_t library_count;
} pw_library_descriptor;

PW_API pw_library *pw_library_create(const pw_library_descriptor *descriptor, pw_error *error);

// Returns at once, and compiles on another thread. Unless it returns false, the handler follows.
PW_API bool pw_library_create_async(const pw_library_descriptor *descriptor,
                                    pw_creation_handler handler, void *context, pw_error *error);

// Shorthands for one source with the default options.
PW_API pw_library *pw_library_create_with_source(const char *text, pw_error *error);
PW_API pw_library *pw_library_create_with_file(const char *path, pw_error *error);

// Opens a stored library: an .air or .metallib file of Pewter's, or what `pw_library_serialize`
// gave. The bytes are copied. Its sources are compiled when their functions are first needed.
PW_API pw_library *pw_library_create_with_data(const void *bytes, size_t size, pw_error *error);

// The same from a file, which may not be source.
PW_API pw_library *pw_library_open(const char *path, pw_error *error);

// NULL unless it is a dynamic library.
PW_API const char *pw_library_install_name(const pw_library *library);

// Analyses every entry point now.
PW_API bool pw_library_check(pw_library *library, pw_error *error);

// The sources and the headers that the library was compiled from, without the standard library's.
// NULL past the last.
PW_API const char *pw_library_file(const pw_library *library, size_t index);

// The sources and the headers that a stored library holds in itself, with their texts. The path is
// NULL past the last, and for a library that was compiled from source.
PW_API pw_source pw_library_stored_source(const pw_library *library, size_t index);

// Entry points, in source order. The name is NULL past the last.
PW_API size_t pw_library_function_count(const pw_library *library);
PW_API const char *pw_library_function_name(const pw_library *library, size_t index);

// Reflection lives as long as the library.
PW_API const pw_function_reflection *pw_library_reflect_function(pw_library *library,
                                                                 const char *name, pw_error *error);
PW_API const pw_type *pw_library_reflect_type(pw_library *library, const char *name,
                                              pw_error *error);
PW_API const pw_function_constant *const *pw_library_function_constants(const pw_library *library,
                                                                        size_t *count);

// The value of a function constant, which the library must declare.
typedef struct pw_constant_value {
    const char *name; // NULL to go by `index`.
    uint32_t index;
    pw_scalar_type scalar; // With `length`, it must be the type that the shader declares.
    uint32_t length;       // Of a vector. Default: 1.
    const void *value;     // The components, tightly packed; a bool takes one byte.
} pw_constant_value;

typedef struct pw_function_descriptor {
    const char *name;
    const pw_constant_value *constants;
    size_t constant_count;
    // Leaves the function constants unknown, so that no code is folded away. Such a function can
    // be checked and translated, but makes no pipeline.
    bool leaves_constants_open;
    bool ignores_unknown_constants; // As Metal does, so that one list can serve several libraries.
    const char *specialized_name;   // What it is linked under. Default: `name`.
} pw_function_descriptor;

PW_API pw_function *pw_function_create(pw_library *library, const char *name, pw_error *error);
PW_API pw_function *pw_function_create_specialized(pw_library *library,
                                                   const pw_function_descriptor *descriptor,
                                                   pw_error *error);
PW_API const char *pw_function_name(const pw_function *function); // The specialized one.
PW_API const pw_function_reflection *pw_function_get_reflection(const pw_function *function);

// Gives each binding of the function's reflection the index that it has under these function
// constants, or PW_INDEX_ABSENT if they leave it out. `indices` has room for `binding_count`.
PW_API bool pw_function_get_binding_indices(pw_function *function, uint32_t *indices,
                                            pw_error *error);

// Says of each binding of the reflection whether the code uses it, under these function constants.
PW_API bool pw_function_get_binding_uses(pw_function *function, bool *is_used, pw_error *error);

// Says of each constant of the reflection how the function's source uses it, whatever the values.
PW_API bool pw_function_get_constant_uses(pw_function *function, pw_constant_use *uses,
                                          pw_error *error);

// Takes the function through the device's code generator, with no pipeline around it.
PW_API bool pw_function_check_codegen(pw_function *function, pw_device *device, pw_error *error);

typedef enum pw_translation {
    PW_TRANSLATION_IR,    // Text, for reading.
    PW_TRANSLATION_SPIRV, // For a Vulkan 1.3 device that has every optional feature.
} pw_translation;

// Bytes, followed by a zero byte that the size does not count. Release it with `pw_release`.
typedef struct pw_data pw_data;

PW_API pw_data *pw_function_translate(pw_function *function, pw_translation translation,
                                      pw_error *error);

// The function's IR as text, after the pass of that name: one of the optimiser's, or one of
// `device`'s, which may be NULL. An unknown name gives an error that lists them all. A device's
// passes take a kernel to run in whole threadgroups of the given size.
PW_API pw_data *pw_function_print_ir(pw_function *function, pw_device *device, const char *pass,
                                     pw_size threads_per_threadgroup, pw_error *error);

// The library in a form that every later release opens, and that needs no other file. It analyses
// every entry point first, and fails on an error, but not on what is only unsupported.
PW_API pw_data *pw_library_serialize(pw_library *library, pw_error *error);

// `depth` is 1 for a header that the source itself includes.
typedef void (*pw_include_handler)(const char *path, uint32_t depth, void *context);

// The text of the descriptor's one source after preprocessing, in which the standard library stays
// as #include lines. The handler, which may be NULL, is given each other header in turn, even if
// preprocessing fails.
PW_API pw_data *pw_preprocess(const pw_library_descriptor *descriptor, pw_include_handler handler,
                              void *context, pw_error *error);

PW_API const void *pw_data_bytes(const pw_data *data);
PW_API size_t pw_data_size(const pw_data *data);

#endif
