// Finds the Clang that the SDK's compilers run.
#include "cli/sdk/clang.h"
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    OLDEST_CLANG = 19, // The one that the runtime is tested with.
    NEWEST_NAME = 40,  // The last N for which `clang-N` is tried.
};

// The major version, or zero if the program does not give one.
static long ask_version(const char *program) {
    int ends[2];
    if (pipe(ends) != 0) {
        return 0;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child = 0;
    char *const arguments[] = {(char *)program, "-dumpversion", NULL};
    bool has_started = posix_spawnp(&child, program, &actions, NULL, arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    char answer[32] = "";
    bool has_answer = has_started && read(ends[0], answer, sizeof answer - 1) > 0;
    close(ends[0]);
    if (has_started) {
        waitpid(child, NULL, 0);
    }
    return has_answer ? strtol(answer, NULL, 10) : 0;
}

// Whether running this program would run Pewter again: the SDK's own `clang` is on PATH, and
// ccache's would find it.
static bool leads_back_here(const char *path) {
    char target[PATH_MAX];
    return realpath(path, target) &&
           (strcmp(basename(target), "pewter") == 0 || strcmp(basename(target), "ccache") == 0);
}

static bool is_other_program(const char *path) {
    return !leads_back_here(path);
}

static bool is_new_enough(const char *path) {
    return is_other_program(path) && ask_version(path) >= OLDEST_CLANG;
}

static const char *report(const char *problem) {
    cli_error("%s. The SDK needs Clang %d or later: install it, as with 'apt install clang-%d', "
              "or set PEWTER_CLANG to its path",
              problem, OLDEST_CLANG, OLDEST_CLANG);
    return NULL;
}

static const char *check_version(const char *path) {
    long version = leads_back_here(path) ? 0 : ask_version(path);
    if (version >= OLDEST_CLANG) {
        return path;
    }
    return report(version ? arena_format(cli_arena(), "'%s' is version %ld", path, version)
                          : arena_format(cli_arena(), "'%s' is not Clang", path));
}

const char *sdk_find_clang(void) {
    const char *chosen = getenv("PEWTER_CLANG");
    if (chosen && chosen[0]) {
        const char *path =
            strchr(chosen, '/') ? chosen : sdk_find_program(chosen, is_other_program);
        return path ? check_version(path)
                    : report(arena_format(cli_arena(), "'%s' is not on PATH", chosen));
    }
    // A name such as clang-19 gives the version without running the compiler to ask.
    for (int version = OLDEST_CLANG; version <= NEWEST_NAME; version++) {
        const char *path =
            sdk_find_program(arena_format(cli_arena(), "clang-%d", version), is_other_program);
        if (path) {
            return path;
        }
    }
    const char *path = sdk_find_program("clang", is_new_enough);
    const char *old = path ? NULL : sdk_find_program("clang", is_other_program);
    if (old) {
        return check_version(old);
    }
    return path ? path : report("there is no Clang on PATH");
}
