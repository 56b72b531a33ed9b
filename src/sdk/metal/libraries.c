// Libraries, from source and from files.
#include "sdk/metal/bridge.h"

#include <stdio.h>
#include <stdlib.h>

struct MTLLibrary *metal_wrap_library(struct MTLDevice *device, pw_library *core,
                                      const pw_error *failure, struct NSError **error) {
    return core ? METAL_WRAP(MTLLibrary, device, core) : metal_set_library_error(error, failure);
}

// The caller frees the list. Its text lasts as long as the autorelease pool.
static const char **list_definitions(struct NSDictionary *macros, size_t *count) {
    void *names = ns_dictionary_keys(macros);
    *count = ns_array_count(names);
    const char **definitions = sdk_allocate(*count, sizeof *definitions);
    for (size_t i = 0; i < *count; i++) {
        void *name = ns_array_at(names, i);
        definitions[i] = ns_string_text(ns_string_format(
            "%s=%s", ns_describe(name), ns_describe(ns_dictionary_get(macros, name))));
    }
    return definitions;
}

// Pewter has two kinds of maths, so asking for any precision gets all of it.
static pw_compile_options convert_options(const struct MTLCompileOptions *options,
                                          pw_error *failure) {
    // Public programs compile source that uses the standard library without including it.
    static const char *const standard_library = "metal_stdlib";
    pw_compile_options core = {.forced_includes = &standard_library, .forced_include_count = 1};
    if (options) {
        MTLCompileOptions_to_core(options, &core, failure);
        core.definitions = list_definitions(options->preprocessorMacros, &core.definition_count);
        // A program that leaves the version alone expects the newest of its Mac.
        NSUInteger version =
            options->languageVersion == MTLLanguageVersion3_2 ? 0 : options->languageVersion;
        core.language_version = (version >> 16) * 100 + (version & 0xffff) * 10;
        core.targets_ios = version == MTLLanguageVersion1_0; // macOS began with 1.1.
        core.precise_math =
            options->mathMode != MTLMathModeFast ||
            options->mathFloatingPointFunctions == MTLMathFloatingPointFunctionsPrecise;
    }
    return core;
}

void MTLCompileOptions_setFastMathEnabled(struct MTLCompileOptions *self, BOOL value) {
    self->mathMode = value ? MTLMathModeFast : MTLMathModeSafe;
    self->mathFloatingPointFunctions =
        value ? MTLMathFloatingPointFunctionsFast : MTLMathFloatingPointFunctionsPrecise;
}

// Metal reports a mistake in any function now. One that Pewter only cannot run waits until it is
// asked for, so that the rest of the library can be used.
static pw_library *compile(const pw_library_descriptor *descriptor, pw_error *failure) {
    pw_library *core = pw_library_create(descriptor, failure);
    if (core && !pw_library_check(core, failure) && failure->status != PW_STATUS_UNSUPPORTED) {
        pw_release(core);
        return NULL;
    }
    return core;
}

void *MTLDevice_newLibraryWithSource_options_error(struct MTLDevice *self, struct NSString *source,
                                                   struct MTLCompileOptions *options,
                                                   struct NSError **error) {
    pw_error failure = {PW_STATUS_OK};
    void *pool = native_push_pool();
    pw_source text = {"program_source", ns_string_text(REQUIRED(source))};
    pw_library_descriptor descriptor = {
        .sources = &text, .source_count = 1, .options = convert_options(options, &failure)};
    if (options) {
        descriptor.libraries =
            metal_list_cores(options->libraries, NULL, &descriptor.library_count);
    }
    if (options && options->libraryType == MTLLibraryTypeDynamic) {
        descriptor.install_name = options->installName ? ns_string_text(options->installName) : "";
    }
    pw_library *core = failure.status ? NULL : compile(&descriptor, &failure);
    free((void *)descriptor.options.definitions);
    native_pop_pool(pool);
    struct MTLLibrary *library = metal_wrap_library(self, core, &failure, error);
    if (library && options) {
        library->max_total_threads = options->maxTotalThreadsPerThreadgroup;
    }
    return library;
}

static void finish_library(const struct metal_task *task) {
    struct NSError *error = NULL;
    void *library = MTLDevice_newLibraryWithSource_options_error(task->receiver, task->arguments[0],
                                                                 task->arguments[1], &error);
    BLOCK_CALL(void, task->handler, native_autorelease(library), error);
}

void MTLDevice_newLibraryWithSource_options_completionHandler(struct MTLDevice *self,
                                                              struct NSString *source,
                                                              struct MTLCompileOptions *options,
                                                              void *handler) {
    metal_run_later((struct metal_task){
        finish_library, self, {snapshot(source), snapshot(options)}, .handler = handler});
}

void *MTLDevice_newLibraryWithData_error(struct MTLDevice *self, dispatch_data_t data,
                                         struct NSError **error) {
    size_t size = 0;
    const void *bytes = ns_data_bytes(REQUIRED(data), &size);
    pw_error failure;
    return metal_wrap_library(self, pw_library_create_with_data(bytes, size, &failure), &failure,
                              error);
}

void *MTLDevice_newLibraryWithFile_error(struct MTLDevice *self, struct NSString *path,
                                         struct NSError **error) {
    pw_error failure;
    pw_library *core = pw_library_open(path ? ns_string_text(path) : "", &failure);
    return metal_wrap_library(self, core, &failure, error);
}

void *MTLDevice_newDefaultLibraryWithBundle_error(struct MTLDevice *self, struct NSBundle *bundle,
                                                  struct NSError **error) {
    void *folder = SEND(id, REQUIRED(bundle), "resourcePath");
    void *path = ns_string_format("%s/default.metallib", ns_string_text(folder));
    return MTLDevice_newLibraryWithFile_error(self, path, error);
}

void *MTLDevice_newDefaultLibrary(struct MTLDevice *self) {
    void *bundle = SEND(id, NATIVE_CLASS_OF(NSBundle), "mainBundle");
    return MTLDevice_newDefaultLibraryWithBundle_error(self, bundle, NULL);
}

void *MTLLibrary_functionNames(struct MTLLibrary *self) {
    void *names = ns_mutable_array();
    for (size_t i = 0; i < pw_library_function_count(core_of(self)); i++) {
        ns_array_add(names, ns_string(pw_library_function_name(core_of(self), i)));
    }
    return names;
}

// ---- Dynamic libraries

void *metal_install_name(void *library) {
    const char *name = pw_library_install_name(core_of(library));
    return name ? ns_string(name) : NULL;
}

// Takes over `core`, which may be NULL after `failure`.
static void *wrap_dynamic(struct MTLDevice *device, pw_library *core, pw_error *failure,
                          MTLDynamicLibraryError code, struct NSError **error) {
    if (core && pw_library_install_name(core)) {
        return METAL_WRAP(MTLDynamicLibrary, device, core);
    }
    if (core) {
        error_set(failure, RULE_DYNAMIC_LIBRARY, "the library's type is not MTLLibraryTypeDynamic");
        pw_release(core);
    }
    return metal_set_error(error, MTLDynamicLibraryDomain, code, failure);
}

void *MTLDevice_newDynamicLibrary_error(struct MTLDevice *self, struct MTLLibrary *library,
                                        struct NSError **error) {
    return wrap_dynamic(self, pw_retain(core_of(REQUIRED(library))), &(pw_error){PW_STATUS_OK},
                        MTLDynamicLibraryErrorCompilationFailure, error);
}

void *MTLDevice_newDynamicLibraryWithURL_error(struct MTLDevice *self, struct NSURL *url,
                                               struct NSError **error) {
    pw_error failure;
    return wrap_dynamic(self, pw_library_open(ns_url_path(REQUIRED(url)), &failure), &failure,
                        MTLDynamicLibraryErrorInvalidFile, error);
}

BOOL MTLDynamicLibrary_serializeToURL_error(struct MTLDynamicLibrary *self, struct NSURL *url,
                                            struct NSError **error) {
    pw_error failure = {rule_status(RULE_LIBRARY_UNWRITABLE), rule_name(RULE_LIBRARY_UNWRITABLE)};
    pw_data *data = pw_library_serialize(core_of(self), &failure);
    BOOL is_written = NO;
    if (data) {
        void *bytes = SEND(id, NATIVE_CLASS_OF(NSData),
                           "dataWithBytes:length:", pw_data_bytes(data), pw_data_size(data));
        is_written = SEND(BOOL, bytes, "writeToURL:atomically:", REQUIRED(url), (BOOL)YES);
        snprintf(failure.message, sizeof failure.message, "cannot write '%s'", ns_url_path(url));
        pw_release(data);
    }
    if (!is_written) {
        metal_set_error(error, MTLDynamicLibraryDomain, MTLDynamicLibraryErrorInvalidFile,
                        &failure);
    }
    return is_written;
}
