// `xcrun` and `sw_vers`: what build scripts ask of a Mac about its tools and its version.
#include "cli/sdk/command_line.h"
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum meaning {
    IGNORED,
    FINDS,
    SHOWS_PATH,
    SHOWS_VERSION,
    SHOWS_OWN_VERSION,
    HELPS
};

// A long option takes one dash or two, so the table has each with one.
static const struct sdk_option options[] = {
    {"-sdk", SDK_SEPARATE, IGNORED},
    {"-toolchain", SDK_SEPARATE, IGNORED},
    {"-find", SDK_FLAG, FINDS},
    {"-f", SDK_FLAG, FINDS},
    {"-show-sdk-path", SDK_FLAG, SHOWS_PATH},
    {"-show-sdk-platform-path", SDK_FLAG, SHOWS_PATH},
    {"-show-sdk-version", SDK_FLAG, SHOWS_VERSION},
    {"-show-sdk-platform-version", SDK_FLAG, SHOWS_VERSION},
    {"-version", SDK_FLAG, SHOWS_OWN_VERSION},
    {"-help", SDK_FLAG, HELPS},
    {"-h", SDK_FLAG, HELPS},
    {"-run", SDK_FLAG, IGNORED},
    {"-r", SDK_FLAG, IGNORED},
    {"-no-cache", SDK_FLAG, IGNORED},
    {"-n", SDK_FLAG, IGNORED},
    {0},
};

static const char usage[] = "Usage: xcrun [--sdk NAME] TOOL [ARGUMENTS]\n"
                            "       xcrun [--sdk NAME] --find TOOL\n"
                            "       xcrun [--sdk NAME] --show-sdk-path | --show-sdk-version";

// The text that an option prints, or NULL if it is not a question.
static const char *answer(enum meaning meaning) {
    const char *answers[HELPS + 1] = {
        [SHOWS_PATH] = sdk_root(),
        [SHOWS_VERSION] = PEWTER_MACOS_VERSION,
        [SHOWS_OWN_VERSION] = arena_format(cli_arena(), "xcrun of Pewter %s", pw_version()),
        [HELPS] = usage,
    };
    return answers[meaning];
}

static int use_tool(const char *const *words, size_t count, bool only_finds) {
    const char *name = words[0];
    const char *path = sdk_find_tool(name) ? sdk_path(arena_format(cli_arena(), "bin/%s", name))
                                           : sdk_find_program(name, NULL);
    path = strchr(name, '/') ? name : path;
    if (!path) {
        return cli_fail_with(CLI_EXIT_FAILURE, "xcrun finds no tool '%s' in the SDK or on PATH",
                             name);
    }
    if (only_finds) {
        puts(path);
        return CLI_EXIT_SUCCESS;
    }
    sdk_words command = {0};
    sdk_add(&command, path);
    sdk_add_list(&command, words + 1, count - 1);
    return sdk_execute(&command);
}

// Every name of an SDK means the one that there is: a stored library runs on any device.
int sdk_run_xcrun(const sdk_words *arguments) {
    bool only_finds = false;
    size_t position = 0;
    while (position < arguments->count) {
        const char **word = &arguments->items[position];
        if (sdk_is_input(*word)) {
            return use_tool(word, arguments->count - position, only_finds);
        }
        const char *written = *word;
        *word += sdk_starts_with(*word, "--");
        struct sdk_argument argument;
        int status = sdk_read_argument(options, arguments, &position, &argument);
        if (status != CLI_EXIT_SUCCESS) {
            return status;
        }
        if (!argument.option) {
            return cli_fail_with(CLI_EXIT_USAGE, "xcrun has no option '%s'\n%s", written, usage);
        }
        if (answer(argument.option->meaning)) {
            puts(answer(argument.option->meaning));
            return CLI_EXIT_SUCCESS;
        }
        only_finds |= argument.option->meaning == FINDS;
    }
    return cli_fail_with(CLI_EXIT_USAGE, "xcrun needs the name of a tool\n%s", usage);
}

int sdk_run_sw_vers(const sdk_words *arguments) {
    static const char *const fields[][2] = {
        {"ProductName", "Pewter"},
        {"ProductVersion", PEWTER_MACOS_VERSION},
        {"BuildVersion", PEWTER_VERSION},
    };
    const char *asked = arguments->count ? arguments->items[0] : NULL;
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (!asked) {
            printf("%s:\t%s\n", fields[i][0], fields[i][1]);
        } else if (strcasecmp(asked + strspn(asked, "-"), fields[i][0]) == 0) {
            puts(fields[i][1]);
            return CLI_EXIT_SUCCESS;
        }
    }
    return asked ? cli_fail_with(CLI_EXIT_USAGE, "sw_vers has no option '%s'", asked)
                 : CLI_EXIT_SUCCESS;
}
