// Translates the options of Apple's linker for the linkers of ELF systems.
#include "cli/sdk/clang.h"
#include <string.h>

enum meaning {
    DROPPED, // It changes nothing that a program can see, or has no counterpart in ELF.
    REFUSED,
    FRAMEWORK,
    WEAK_FRAMEWORK,
    INSTALL_NAME,
    RUN_PATH,
    LOADS_ARCHIVE,
    LOADS_ALL_ARCHIVES,
};

static const struct linker_option {
    const char *name;
    size_t value_count;
    enum meaning meaning;
    bool needs_prefix; // Without -Wl, it means something else to Clang.
} options[] = {
    {"-framework", 1, FRAMEWORK},
    {"-needed_framework", 1, FRAMEWORK},
    {"-weak_framework", 1, WEAK_FRAMEWORK},
    {"-install_name", 1, INSTALL_NAME},
    {"-rpath", 1, RUN_PATH},
    {"-force_load", 1, LOADS_ARCHIVE},
    {"-all_load", 0, LOADS_ALL_ARCHIVES},
    {"-ObjC", 0, LOADS_ALL_ARCHIVES, .needs_prefix = true},
    {"-dead_strip", 0, DROPPED},
    {"-dead_strip_dylibs", 0, DROPPED},
    {"-search_paths_first", 0, DROPPED},
    {"-headerpad_max_install_names", 0, DROPPED},
    {"-no_warn_duplicate_libraries", 0, DROPPED},
    {"-no_compact_unwind", 0, DROPPED},
    {"-no_deduplicate", 0, DROPPED},
    {"-no_fixup_chains", 0, DROPPED},
    {"-ld_classic", 0, DROPPED},
    {"-flat_namespace", 0, DROPPED},
    {"-single_module", 0, DROPPED},
    {"-adhoc_codesign", 0, DROPPED},
    {"-undefined", 1, DROPPED}, // A shared library may have undefined symbols in any case.
    {"-arch", 1, DROPPED},
    {"-syslibroot", 1, DROPPED},
    {"-current_version", 1, DROPPED},
    {"-compatibility_version", 1, DROPPED},
    {"-macosx_version_min", 1, DROPPED},
    {"-macos_version_min", 1, DROPPED},
    {"-object_path_lto", 1, DROPPED},
    {"-platform_version", 3, DROPPED},
    // GNU ld would take these for -s and -e with a value, and say nothing.
    {"-sectcreate", 3, REFUSED},
    {"-stack_size", 1, REFUSED},
    {"-exported_symbol", 1, REFUSED},
    {"-exported_symbols_list", 1, REFUSED},
    {"-unexported_symbols_list", 1, REFUSED},
};

static const struct linker_option *find_option(const char *word) {
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (strcmp(options[i].name, word) == 0) {
            return &options[i];
        }
    }
    return NULL;
}

bool sdk_is_linker_option(const char *word, size_t *value_count) {
    const struct linker_option *option = find_option(word);
    *value_count = option ? option->value_count : 0;
    return option && !option->needs_prefix;
}

// All the frameworks are one library, which every program is linked with.
static int check_framework(const char *name) {
    if (strstr(" " PEWTER_FRAMEWORKS " ", arena_format(cli_arena(), " %s ", name))) {
        return CLI_EXIT_SUCCESS;
    }
    return cli_fail_with(CLI_EXIT_UNSUPPORTED, "Pewter has no framework '%s'; it has %s", name,
                         PEWTER_FRAMEWORKS);
}

static const char *translate_run_path(const char *path) {
    static const char *const origins[] = {"@loader_path", "@executable_path"};
    for (size_t i = 0; i < COUNT_OF(origins); i++) {
        if (sdk_starts_with(path, origins[i])) {
            return arena_format(cli_arena(), "$ORIGIN%s", path + strlen(origins[i]));
        }
    }
    return path;
}

static int translate(struct sdk_link *link, const struct linker_option *option, const char *value,
                     sdk_words *command) {
    switch (option->meaning) {
    case DROPPED:
    case WEAK_FRAMEWORK: // The program is ready to do without it.
        break;
    case REFUSED:
        return cli_fail_with(CLI_EXIT_UNSUPPORTED, "the linker option %s is not supported",
                             option->name);
    case FRAMEWORK:
        return check_framework(value);
    case INSTALL_NAME:
        SDK_ADD(command, "-Xlinker", "-soname", "-Xlinker",
                value[0] == '@' ? basename(value) : value);
        break;
    case RUN_PATH:
        SDK_ADD(command, "-Xlinker", "-rpath", "-Xlinker", translate_run_path(value));
        break;
    case LOADS_ARCHIVE:
        SDK_ADD(command, "-Wl,--push-state,--whole-archive", "-Xlinker", value, "-Wl,--pop-state");
        break;
    case LOADS_ALL_ARCHIVES:
        link->loads_archives = true;
        break;
    }
    return CLI_EXIT_SUCCESS;
}

int sdk_link_add(struct sdk_link *link, const char *word, sdk_words *command) {
    const struct linker_option *option =
        find_option(link->pending.count ? link->pending.items[0] : word);
    if (!option) {
        link->has_groups |= strcmp(word, "--start-group") == 0 || strcmp(word, "-(") == 0;
        SDK_ADD(command, "-Xlinker", word);
        return CLI_EXIT_SUCCESS;
    }
    sdk_add(&link->pending, word);
    if (link->pending.count <= option->value_count) {
        return CLI_EXIT_SUCCESS;
    }
    link->pending.count = 0;
    return translate(link, option, word, command);
}
