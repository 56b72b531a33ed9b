// `pewter sdk`: finds the SDK's folder, and runs a command with its tools.
#include "base/memory.h"
#include "cli/sdk/command_line.h"
#include "files/file.h"
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
};

// sdk/CMakeLists.txt makes a link for each. On a Mac too, `gcc` is Clang.
static const struct {
    const char *name;
    sdk_tool *run;
} tools[] = {
    {"cc", sdk_run_c_compiler},    {"clang", sdk_run_c_compiler},     {"gcc", sdk_run_c_compiler},
    {"c++", sdk_run_cxx_compiler}, {"clang++", sdk_run_cxx_compiler}, {"g++", sdk_run_cxx_compiler},
    {"metal", sdk_run_metal},      {"metallib", sdk_run_metal},       {"xcrun", sdk_run_xcrun},
    {"sw_vers", sdk_run_sw_vers},  {"swiftc", sdk_run_swiftc},        {"swift", sdk_run_swift},
};

static const char *root;

sdk_tool *sdk_find_tool(const char *path) {
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (strcmp(tools[i].name, basename(path)) == 0) {
            return tools[i].run;
        }
    }
    return NULL;
}

int sdk_run_tool(sdk_tool *tool, int count, char **arguments) {
    sdk_words words = {0};
    sdk_add_list(&words, (const char *const *)arguments, count);
    return sdk_root() ? tool(&words) : CLI_EXIT_FAILURE;
}

// The folder is found from where the program is, so that an installation can be moved.
static const char *find_root(void) {
    static const char *const places[] = {"sdk", PEWTER_SDK_FROM_PROGRAM}; // Built, and installed.
    char program[PATH_MAX] = "";
    if (!realpath("/proc/self/exe", program)) {
        cli_error("cannot find this program: %s", strerror(errno));
        return NULL;
    }
    *strrchr(program, '/') = '\0';
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char folder[PATH_MAX];
        if (realpath(arena_format(cli_arena(), "%s/%s", program, places[i]), folder) &&
            access(arena_format(cli_arena(), "%s/bin/xcrun", folder), X_OK) == 0) {
            return arena_copy_string(cli_arena(), folder, strlen(folder));
        }
    }
    cli_error("the SDK is missing from %s/%s; install Pewter again", program,
              PEWTER_SDK_FROM_PROGRAM);
    return NULL;
}

const char *sdk_root(void) {
    root = root ? root : find_root();
    return root;
}

const char *sdk_path(const char *relative) {
    return arena_format(cli_arena(), "%s/%s", root, relative);
}

const char *sdk_find_program(const char *name, bool (*accepts)(const char *path)) {
    for (const char *folder = getenv("PATH"); folder && *folder;) {
        int length = (int)strcspn(folder, ":");
        const char *path = arena_format(cli_arena(), "%.*s/%s", length, folder, name);
        if (length && access(path, X_OK) == 0 && !file_is_folder(path) &&
            (!accepts || accepts(path))) {
            return path;
        }
        folder += length + (folder[length] == ':');
    }
    return NULL;
}

int sdk_execute(sdk_words *command) {
    sdk_add(command, NULL);
    signal(SIGXFSZ, SIG_DFL); // `main` ignores it, which the command would inherit.
    execvp(command->items[0], (char *const *)command->items);
    return cli_fail_with(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run '%s': %s",
                         command->items[0], strerror(errno));
}

const char *sdk_memory_file(const char *text) {
    int descriptor = memfd_create("pewter", 0);
    if (descriptor < 0 || dprintf(descriptor, "%s", text) < 0) {
        cli_error("cannot make a temporary file: %s", strerror(errno));
        return NULL;
    }
    return arena_format(cli_arena(), "/proc/self/fd/%d", descriptor);
}

static void set_variable(const char *name, const char *value) {
    if (setenv(name, value, true) != 0) {
        memory_exhausted();
    }
}

// `fallback` is what the system searches when the variable is not set, or NULL.
static void search_first(const char *variable, const char *folder, const char *fallback) {
    const char *rest = getenv(variable);
    rest = rest && rest[0] ? rest : fallback;
    set_variable(variable, rest ? arena_format(cli_arena(), "%s:%s", folder, rest) : folder);
}

static int run(const void *settings, const struct cli_list *operands) {
    (void)settings;
    if (!sdk_root()) {
        return CLI_EXIT_FAILURE;
    }
    if (strchr(root, ':')) {
        return cli_fail_with(CLI_EXIT_FAILURE,
                             "PATH cannot hold '%s'; move it to a path with no colon", root);
    }
    search_first("PATH", sdk_path("bin"), "/usr/bin:/bin");
    search_first("LD_LIBRARY_PATH", sdk_path("lib"), NULL);
    search_first("PYTHONPATH", sdk_path("python"), NULL);
    set_variable("CMAKE_TOOLCHAIN_FILE", sdk_path("cmake/Toolchain.cmake"));
    // Names and not paths, because Make splits a path that has a space.
    set_variable("CC", "clang");
    set_variable("OBJC", "clang");
    set_variable("CXX", "clang++");
    set_variable("OBJCXX", "clang++");
    sdk_words command = {0};
    sdk_add_list(&command, operands->items, operands->count);
    return sdk_execute(&command);
}

const struct cli_command cli_sdk_command = {
    .name = "sdk",
    .operands = "COMMAND...",
    .summary = "Run a command with the compilers and tools that build programs written for Metal",
    .minimum_operands = 1,
    .maximum_operands = SIZE_MAX,
    .runs_operands = true,
    .run = run,
};
