// `swiftc` and `swift`: the user's own, told where Pewter's modules are.
#include "cli/sdk/swift.h"

#include "files/file.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_one_of(const char *word, const char *const *list) {
    while (*list && strcmp(*list, word) != 0) {
        list++;
    }
    return *list;
}
#define IS_ONE_OF(word, ...) is_one_of(word, (const char *[]){__VA_ARGS__, NULL})

static const char *folder_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? arena_copy_string(cli_arena(), path, slash - path + 1) : "./";
}

static bool is_outside_sdk(const char *path) {
    return !sdk_is_same_file(path, "/proc/self/exe");
}

// `pewter sdk` puts a folder first in which libFoundation.so is Pewter's, and not Swift's.
static void hide_frameworks(void) {
    const char *frameworks = sdk_path("lib"), *kept = "";
    for (const char *rest = getenv("LD_LIBRARY_PATH"); rest && *rest;) {
        const char *folder = arena_copy_string(cli_arena(), rest, strcspn(rest, ":"));
        rest += strlen(folder) + (rest[strlen(folder)] == ':');
        if (strcmp(folder, frameworks) != 0) {
            kept = arena_format(cli_arena(), "%s%s%s", kept, *kept ? ":" : "", folder);
        }
    }
    setenv("LD_LIBRARY_PATH", kept, true);
}

// Also makes the environment one that the tool can run in. Prints the reason and returns NULL if
// there is no such tool.
static const char *find_real_tool(const char *name) {
    hide_frameworks();
    const char *path = sdk_find_program(name, is_outside_sdk);
    if (!path) {
        cli_error("there is no '%s' on PATH; install Swift from swift.org", name);
    }
    return path;
}

// The flags for swiftc. The modules name their own libraries, so a program that imports none of
// them links none.
static int add_module_flags(sdk_words *flags) {
    char library[PATH_MAX];
    if (!realpath(sdk_path("swift/lib/libpewter-swift.so"), library)) {
        return cli_fail_with(CLI_EXIT_UNSUPPORTED, "this build of Pewter has no support for Swift");
    }
    const char *compiler = find_real_tool("swiftc"), *modules = NULL;
    if (!compiler) {
        return CLI_EXIT_FAILURE;
    }
    sdk_words command = {0};
    SDK_ADD(&command, sdk_path("swift/build-modules"), compiler);
    if (sdk_run_and_wait(&command, &modules) != CLI_EXIT_SUCCESS) {
        return cli_fail_with(CLI_EXIT_FAILURE, "%s could not build Pewter's modules", compiler);
    }
    SDK_ADD(flags, "-I", modules, "-I", sdk_path("swift/include"), "-L", modules, "-L",
            sdk_path("swift/lib"), "-Xlinker", "-rpath", "-Xlinker", folder_of(library));
    // DT_RPATH, unlike DT_RUNPATH, is searched before LD_LIBRARY_PATH, so the program finds Swift's
    // Foundation even under `pewter sdk`.
    SDK_ADD(flags, "-Xlinker", "--disable-new-dtags");
    return CLI_EXIT_SUCCESS;
}

enum compiler_meaning {
    KEPT,
    DROPPED,
    PLATFORM,
    OUTPUT,
    INCLUDE_FOLDER
};

static const struct sdk_option compiler_options[] = {
    {"-o", SDK_SEPARATE, OUTPUT},
    {"-I", SDK_EITHER, INCLUDE_FOLDER},
    {"-framework", SDK_SEPARATE, DROPPED}, // An import is enough, and fails if Pewter lacks it.
    {"-sdk", SDK_SEPARATE, PLATFORM},
    {"-target", SDK_SEPARATE, PLATFORM},
    {"-Xcc", SDK_SEPARATE, KEPT},
    {"-Xlinker", SDK_SEPARATE, KEPT},
    {0},
};

// A Mac's SDK or target means this machine.
static bool is_dropped(enum compiler_meaning meaning, const char *value) {
    return meaning == DROPPED || (meaning == PLATFORM && (strstr(value, "-apple-") ||
                                                          sdk_is_same_file(value, sdk_root())));
}

// Sorts the user's words into those for swiftc and those for the Metal compiler.
static int split_arguments(const sdk_words *arguments, sdk_words *command, sdk_words *metal,
                           bool *has_shaders) {
    const char *output = "main";
    for (size_t position = 0; position < arguments->count;) {
        struct sdk_argument argument;
        int status = sdk_read_argument(compiler_options, arguments, &position, &argument);
        if (status != CLI_EXIT_SUCCESS) {
            return status;
        }
        enum compiler_meaning meaning = argument.option ? argument.option->meaning : KEPT;
        bool is_shader = !argument.option && file_has_extension(argument.value, ".metal");
        if (is_shader || meaning == INCLUDE_FOLDER) {
            sdk_add_list(metal, argument.words, argument.word_count);
        }
        if (!is_shader && !is_dropped(meaning, argument.value)) {
            sdk_add_list(command, argument.words, argument.word_count);
        }
        *has_shaders |= is_shader;
        output = meaning == OUTPUT ? argument.value : output;
    }
    SDK_ADD(metal, "-o", arena_format(cli_arena(), "%sdefault.metallib", folder_of(output)));
    return CLI_EXIT_SUCCESS;
}

// Compiles the shaders among the arguments, and makes the command for the rest.
static int prepare_compiler(const sdk_words *arguments, sdk_words *command) {
    sdk_words metal = {0};
    bool has_shaders = false;
    sdk_add(command, find_real_tool("swiftc"));
    if (!command->items[0]) {
        return CLI_EXIT_FAILURE;
    }
    int status = split_arguments(arguments, command, &metal, &has_shaders);
    if (status == CLI_EXIT_SUCCESS && has_shaders) {
        status = sdk_run_metal(&metal);
    }
    return status == CLI_EXIT_SUCCESS ? add_module_flags(command) : status;
}

int sdk_run_swiftc(const sdk_words *arguments) {
    sdk_words command = {0};
    int status = prepare_compiler(arguments, &command);
    return status == CLI_EXIT_SUCCESS ? sdk_execute(&command) : status;
}

// Swift's interpreter cannot load the modules' archive, so a script is compiled and then run.
static int run_script(const sdk_words *arguments, size_t script) {
    char *folder =
        (char *)arena_format(cli_arena(), "%s/pewter-XXXXXX", getenv("TMPDIR") ?: "/tmp");
    if (!mkdtemp(folder)) {
        return cli_fail_with(CLI_EXIT_FAILURE, "cannot make the folder %s", folder);
    }
    const char *program = arena_format(cli_arena(), "%s/main", folder);
    sdk_words for_compiler = {0}, compiler = {0}, command = {0};
    sdk_add_list(&for_compiler, arguments->items, script + 1);
    SDK_ADD(&for_compiler, "-o", program);
    sdk_add(&command, program);
    sdk_add_list(&command, arguments->items + script + 1, arguments->count - script - 1);
    int status = prepare_compiler(&for_compiler, &compiler);
    status = status == CLI_EXIT_SUCCESS ? sdk_run_and_wait(&compiler, NULL) : status;
    status = status == CLI_EXIT_SUCCESS ? sdk_run_and_wait(&command, NULL) : status;
    unlink(program);
    unlink(arena_format(cli_arena(), "%s/default.metallib", folder));
    rmdir(folder);
    return status;
}

// What the package manager's arguments say about where to put the shaders, and whether to.
struct request {
    const char *package;
    sdk_words places; // The options that decide where the package and its products are.
    bool only_asks;
};

static struct request read_request(const sdk_words *arguments) {
    struct request request = {.package = "."};
    bool runs = strcmp(arguments->items[0], "run") == 0;
    for (size_t i = 1; i < arguments->count; i++) {
        const char *word = arguments->items[i], *equals = strchr(word, '=');
        const char *name = equals ? arena_copy_string(cli_arena(), word, equals - word) : word;
        bool is_place = IS_ONE_OF(name, "-c", "--configuration", "--package-path", "--scratch-path",
                                  "--build-path", "--triple", "--build-system");
        bool has_value = is_place || sdk_starts_with(name, "-X") ||
                         IS_ONE_OF(name, "-j", "--jobs", "--traits", "--cache-path", "--sanitize");
        const char *value = equals ? equals + 1 : NULL;
        if (has_value && !value && i + 1 < arguments->count) {
            value = arguments->items[++i];
        }
        if (is_place && value) {
            SDK_ADD(&request.places, name, value);
            request.package = strcmp(name, "--package-path") == 0 ? value : request.package;
        }
        request.only_asks |= IS_ONE_OF(name, "--help", "-h", "--version", "--show-bin-path");
        if (runs && sdk_is_input(word)) {
            break; // The rest are the program's.
        }
    }
    return request;
}

static int run_package_manager(const char *swift, const sdk_words *arguments) {
    // `pewter sdk` sets these to its own Clang, which would link the Objective-C runtime into C
    // targets.
    unsetenv("CC");
    unsetenv("CXX");
    sdk_words flags = {0}, command = {0};
    struct request request = read_request(arguments);
    int status = add_module_flags(&flags);
    if (status == CLI_EXIT_SUCCESS && !request.only_asks) {
        status = sdk_compile_package_shaders(swift, request.package, &request.places);
    }
    // These come first, because `swift run` gives the program whatever follows its name.
    SDK_ADD(&command, swift, arguments->items[0], "-Xcc",
            arena_format(cli_arena(), "-I%s", sdk_path("swift/include")));
    for (size_t i = 0; i < flags.count; i++) {
        SDK_ADD(&command, "-Xswiftc", flags.items[i]);
    }
    sdk_add_list(&command, arguments->items + 1, arguments->count - 1);
    return status == CLI_EXIT_SUCCESS ? sdk_execute(&command) : status;
}

int sdk_run_swift(const sdk_words *arguments) {
    const char *swift = find_real_tool("swift");
    if (!swift) {
        return CLI_EXIT_FAILURE;
    }
    const char *first = arguments->count ? arguments->items[0] : "";
    if (IS_ONE_OF(first, "build", "test", "run")) {
        return run_package_manager(swift, arguments);
    }
    bool is_subcommand = sdk_is_input(first) && !file_is_regular(first);
    for (size_t i = 0; i < arguments->count && !is_subcommand; i++) {
        if (file_has_extension(arguments->items[i], ".swift")) {
            return run_script(arguments, i);
        }
    }
    sdk_words command = {0};
    sdk_add(&command, swift);
    sdk_add_list(&command, arguments->items, arguments->count);
    return sdk_execute(&command);
}
