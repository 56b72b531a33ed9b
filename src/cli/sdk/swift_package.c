// Compiles a Swift package's shaders, as Xcode does and Swift's package manager does not.
#include "cli/sdk/swift.h"

#include "files/file.h"
#include <glob.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct build {
    const char *swift;
    const sdk_words *options;
    const char *products; // Asked for when the first library needs a place.
    sdk_words packages;   // Every one that has been found, by its resolved path.
};

static const char *path_in(const char *folder, const char *name) {
    return arena_format(cli_arena(), "%s/%s", folder, name);
}

static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static void add_package(struct build *build, const char *folder) {
    char path[PATH_MAX];
    if (!folder || !realpath(folder, path) || !file_is_regular(path_in(path, "Package.swift"))) {
        return;
    }
    for (size_t i = 0; i < build->packages.count; i++) {
        if (strcmp(build->packages.items[i], path) == 0) {
            return;
        }
    }
    sdk_add(&build->packages, arena_copy_string(cli_arena(), path, strlen(path)));
}

static const char *target_folder(const char *package, const json_t *target) {
    static const char *const parents[] = {"Sources", "Source", "src", "srcs", "Tests"};
    if (text_at(target, "path")) {
        return path_in(package, text_at(target, "path"));
    }
    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        const char *folder = path_in(path_in(package, parents[i]), text_at(target, "name"));
        if (file_is_folder(folder)) {
            return folder;
        }
    }
    // A package's only target can lie directly in Sources.
    const char *type = text_at(target, "type") ?: "";
    bool has_sources = strcmp(type, "regular") == 0 || strcmp(type, "executable") == 0;
    return has_sources ? path_in(package, parents[0]) : NULL;
}

static bool is_within(const char *path, const char *folder, const char *name) {
    char outer[PATH_MAX], inner[PATH_MAX];
    return name && realpath(path_in(folder, name), outer) && realpath(path, inner) &&
           sdk_starts_with(path_in(inner, ""), path_in(outer, ""));
}

// A file that the target excludes is not compiled, and nor is one that it copies as it is.
static bool is_compiled(const char *path, const char *folder, const json_t *target) {
    size_t i;
    const json_t *item;
    json_array_foreach(json_object_get(target, "exclude"), i, item) {
        if (is_within(path, folder, json_string_value(item))) {
            return false;
        }
    }
    json_array_foreach(json_object_get(target, "resources"), i, item) {
        bool is_processed = json_object_get(json_object_get(item, "rule"), "process");
        if (!is_processed && is_within(path, folder, text_at(item, "path"))) {
            return false;
        }
    }
    return true;
}

static sdk_words find_shaders(const char *folder, const json_t *target) {
    struct file_list files = {0};
    sdk_words shaders = {0};
    if (folder && file_is_folder(folder)) {
        file_list_add(cli_arena(), &files, folder, (const char *[]){".metal", NULL}, NULL);
    }
    for (size_t i = 0; i < files.count; i++) {
        if (is_compiled(files.items[i], folder, target)) {
            sdk_add(&shaders, files.items[i]);
        }
    }
    return shaders;
}

static int find_products(struct build *build) {
    sdk_words command = {0};
    SDK_ADD(&command, build->swift, "build", "--show-bin-path");
    sdk_add_list(&command, build->options->items, build->options->count);
    return build->products ? CLI_EXIT_SUCCESS : sdk_run_and_wait(&command, &build->products);
}

// Shaders can include the public headers of any C target of their package.
static void add_header_folders(sdk_words *command, const char *package, const json_t *manifest) {
    size_t i;
    const json_t *target;
    json_array_foreach(json_object_get(manifest, "targets"), i, target) {
        const char *folder = target_folder(package, target);
        if (folder) {
            SDK_ADD(command, "-I",
                    path_in(folder, text_at(target, "publicHeadersPath") ?: "include"));
        }
    }
}

static int compile_target(struct build *build, const char *package, const json_t *manifest,
                          const json_t *target) {
    const char *folder = target_folder(package, target);
    sdk_words command = find_shaders(folder, target);
    int status = command.count ? find_products(build) : CLI_EXIT_SUCCESS;
    if (!command.count || status != CLI_EXIT_SUCCESS) {
        return status;
    }
    const char *bundle = arena_format(cli_arena(), "%s/%s_%s.resources", build->products,
                                      text_at(manifest, "name"), text_at(target, "name"));
    pw_error error;
    if (!file_make_folder(bundle, &error)) {
        return cli_fail_with(CLI_EXIT_FAILURE, "%s", error.message);
    }
    SDK_ADD(&command, "-o", path_in(bundle, "default.metallib"), "-I", folder);
    add_header_folders(&command, package, manifest);
    return sdk_run_metal(&command);
}

// Returns whether the package depends on one that is not a folder of this machine.
static bool add_local_dependencies(struct build *build, const json_t *manifest) {
    bool has_others = false;
    size_t i;
    const json_t *dependency;
    json_array_foreach(json_object_get(manifest, "dependencies"), i, dependency) {
        const json_t *local = json_array_get(json_object_get(dependency, "fileSystem"), 0);
        add_package(build, text_at(local, "path"));
        has_others |= !local;
    }
    return has_others;
}

// The package manager keeps its checkouts two folders above its products.
static int add_checkouts(struct build *build) {
    sdk_words command = {0};
    SDK_ADD(&command, build->swift, "package");
    sdk_add_list(&command, build->options->items, build->options->count);
    sdk_add(&command, "resolve");
    int status = sdk_run_and_wait(&command, NULL) ?: find_products(build);
    char pattern[PATH_MAX];
    glob_t found = {0};
    if (status == CLI_EXIT_SUCCESS &&
        file_resolve(path_in(build->products, "../../checkouts/*"), pattern)) {
        glob(pattern, 0, NULL, &found);
    }
    for (size_t i = 0; i < found.gl_pathc; i++) {
        add_package(build, found.gl_pathv[i]);
    }
    globfree(&found);
    return status;
}

static int compile_package(struct build *build, const char *package, bool *has_checkouts) {
    sdk_words command = {0};
    const char *text = NULL;
    SDK_ADD(&command, build->swift, "package");
    sdk_add_list(&command, build->options->items, build->options->count);
    SDK_ADD(&command, "--package-path", package, "dump-package");
    int status = sdk_run_and_wait(&command, &text);
    json_t *manifest = status == CLI_EXIT_SUCCESS ? json_loads(text, 0, NULL) : NULL;
    if (status == CLI_EXIT_SUCCESS && !text_at(manifest, "name")) {
        status = cli_fail_with(CLI_EXIT_FAILURE, "cannot read the manifest of %s", package);
    }
    size_t i;
    const json_t *target;
    json_array_foreach(json_object_get(manifest, "targets"), i, target) {
        status = status ?: compile_target(build, package, manifest, target);
    }
    if (add_local_dependencies(build, manifest) && !*has_checkouts) {
        *has_checkouts = true;
        status = status ?: add_checkouts(build);
    }
    json_decref(manifest);
    return status;
}

int sdk_compile_package_shaders(const char *swift, const char *package, const sdk_words *options) {
    struct build build = {swift, options};
    // The package manager looks upwards for the manifest, and says so itself if there is none.
    for (const char *folder = package;
         !build.packages.count && file_is_folder(folder) && !sdk_is_same_file(folder, "/");) {
        add_package(&build, folder);
        folder = path_in(folder, "..");
    }
    int status = CLI_EXIT_SUCCESS;
    bool has_checkouts = false;
    for (size_t i = 0; i < build.packages.count && status == CLI_EXIT_SUCCESS; i++) {
        status = compile_package(&build, build.packages.items[i], &has_checkouts);
    }
    return status;
}
