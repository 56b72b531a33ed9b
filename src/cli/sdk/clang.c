// `clang` and `clang++`: takes a command line that was written for a Mac, and runs this machine's
// Clang with Pewter's headers and library.
#include "cli/sdk/clang.h"

#include "base/memory.h"
#include "files/file.h"
#include <stdlib.h>
#include <string.h>

enum {
    ASSEMBLY_SIZE_LIMIT = 1 << 30
};

enum meaning {
    KEPT, // Listed so that its value is not taken for an input, or for an option.
    DROPPED,
    TARGET, // Dropped if it names something of Apple's.
    SYSTEM_ROOT,
    OUTPUT,
    LANGUAGE,
    MAKES_OBJECTS,
    DOES_NOT_LINK,
    LINKS_ALONE, // With none of the usual libraries.
    MAKES_LIBRARY,
    CXX_LIBRARY,
    MODULES,
    LINKER_WORD,
    LINKER_LIST,
};

static const struct sdk_option options[] = {
    {"-isysroot", SDK_EITHER, DROPPED},
    {"-mmacosx-version-min=", SDK_JOINED, DROPPED},
    {"-mmacos-version-min=", SDK_JOINED, DROPPED},
    {"-Xarch_arm64", SDK_SEPARATE, DROPPED},
    {"-fobjc-link-runtime", SDK_FLAG, DROPPED},
    // The system's C++ library is the one that the system's other libraries were built with.
    {"-stdlib=libc++", SDK_FLAG, DROPPED},
    {"-lc++abi", SDK_FLAG, CXX_LIBRARY},
    {"-lc++", SDK_FLAG, CXX_LIBRARY},
    {"-fmodules", SDK_FLAG, MODULES},
    {"-fcxx-modules", SDK_FLAG, DROPPED},
    {"-target", SDK_SEPARATE, TARGET},
    {"--target=", SDK_JOINED, TARGET},
    {"-mcpu=", SDK_JOINED, TARGET},
    {"-mtune=", SDK_JOINED, TARGET},
    {"--sysroot=", SDK_JOINED, SYSTEM_ROOT},
    {"--sysroot", SDK_SEPARATE, SYSTEM_ROOT},
    {"-dynamiclib", SDK_FLAG, MAKES_LIBRARY},
    {"-bundle", SDK_FLAG, MAKES_LIBRARY},
    {"-Xlinker", SDK_SEPARATE, LINKER_WORD},
    {"-Wl,", SDK_JOINED, LINKER_LIST},
    {"-o", SDK_EITHER, OUTPUT},
    {"-x", SDK_EITHER, LANGUAGE},
    {"-c", SDK_FLAG, MAKES_OBJECTS},
    {"-S", SDK_FLAG, DOES_NOT_LINK},
    {"-E", SDK_FLAG, DOES_NOT_LINK},
    {"-M", SDK_FLAG, DOES_NOT_LINK},
    {"-MM", SDK_FLAG, DOES_NOT_LINK},
    {"-fsyntax-only", SDK_FLAG, DOES_NOT_LINK},
    {"--analyze", SDK_FLAG, DOES_NOT_LINK},
    {"--precompile", SDK_FLAG, DOES_NOT_LINK},
    {"-r", SDK_FLAG, LINKS_ALONE},
    {"-static", SDK_FLAG, LINKS_ALONE},
    {"-static-pie", SDK_FLAG, LINKS_ALONE},
    {"-nostdlib", SDK_FLAG, LINKS_ALONE},
    {"-nodefaultlibs", SDK_FLAG, LINKS_ALONE},
    {"-I", SDK_SEPARATE, KEPT},
    {"-D", SDK_SEPARATE, KEPT},
    {"-U", SDK_SEPARATE, KEPT},
    {"-L", SDK_SEPARATE, KEPT},
    {"-F", SDK_SEPARATE, KEPT},
    {"-MF", SDK_SEPARATE, KEPT},
    {"-MT", SDK_SEPARATE, KEPT},
    {"-MQ", SDK_SEPARATE, KEPT},
    {"-include", SDK_SEPARATE, KEPT},
    {"-include-pch", SDK_SEPARATE, KEPT},
    {"-isystem", SDK_SEPARATE, KEPT},
    {"-iquote", SDK_SEPARATE, KEPT},
    {"-idirafter", SDK_SEPARATE, KEPT},
    {"-mllvm", SDK_SEPARATE, KEPT},
    {"-Xclang", SDK_SEPARATE, KEPT},
    {"-Xassembler", SDK_SEPARATE, KEPT},
    {"-Xpreprocessor", SDK_SEPARATE, KEPT},
    {0},
};

struct translation {
    sdk_words words; // The user's, as this machine's Clang takes them.
    struct sdk_link link;
    const char *language;       // From the last -x.
    const char *renamed_object; // What -c calls the object of an input that was rewritten.
    bool has_other_language;    // The -x of such an input is still in force.
    bool has_output;
    bool has_code; // An input that is not a header.
    bool makes_objects;
    bool does_not_link;
    bool links_alone;
    bool uses_modules;
};

static bool is_header(const struct translation *translation, const char *path) {
    if (strcmp(translation->language, "none") != 0) {
        return strstr(translation->language, "-header");
    }
    return file_has_extension(path, ".h") || file_has_extension(path, ".hpp");
}

// A file that cannot be read is left for Clang to report.
static const char *translate_assembly_file(const char *path) {
    size_t size = 0;
    char *text = file_read(path, ASSEMBLY_SIZE_LIMIT, &size, NULL);
    const char *translated = text ? sdk_translate_assembly(text) : NULL;
    memory_free(text);
    return translated;
}

static int add_input(struct translation *translation, const char *path) {
    translation->has_code |= !is_header(translation, path);
    const char *assembly = file_has_extension(path, ".s") ? translate_assembly_file(path) : NULL;
    if (!assembly) {
        if (translation->has_other_language) {
            SDK_ADD(&translation->words, "-x", translation->language);
        }
        translation->has_other_language = false;
        sdk_add(&translation->words, path);
        return CLI_EXIT_SUCCESS;
    }
    const char *rewritten = sdk_memory_file(assembly);
    const char *folder = arena_format(cli_arena(), "%.*s.", (int)(basename(path) - path), path);
    bool is_preprocessed = path[strlen(path) - 1] == 'S';
    SDK_ADD(&translation->words, "--start-no-unused-arguments", "-iquote", folder,
            "--end-no-unused-arguments", "-x", is_preprocessed ? "assembler-with-cpp" : "assembler",
            rewritten);
    translation->has_other_language = true;
    translation->renamed_object = sdk_output_name(path, ".o");
    return rewritten ? CLI_EXIT_SUCCESS : CLI_EXIT_FAILURE;
}

static int add_linker_list(struct translation *translation, const char *list) {
    char *rest = arena_copy_string(cli_arena(), list, strlen(list));
    int status = CLI_EXIT_SUCCESS;
    while (rest && status == CLI_EXIT_SUCCESS) {
        status = sdk_link_add(&translation->link, strsep(&rest, ","), &translation->words);
    }
    return status;
}

static int add_option(struct translation *translation, const struct sdk_argument *argument) {
    enum meaning meaning = argument->option ? argument->option->meaning : KEPT;
    translation->has_output |= meaning == OUTPUT;
    translation->makes_objects |= meaning == MAKES_OBJECTS;
    translation->does_not_link |= meaning == MAKES_OBJECTS || meaning == DOES_NOT_LINK;
    translation->links_alone |= meaning == LINKS_ALONE;
    translation->uses_modules |= meaning == MODULES;
    translation->language = meaning == LANGUAGE ? argument->value : translation->language;
    bool is_dropped = meaning == DROPPED ||
                      (meaning == TARGET && strstr(argument->value, "apple")) ||
                      (meaning == SYSTEM_ROOT && strcmp(argument->value, sdk_root()) == 0);
    if (meaning == LINKER_WORD) {
        return sdk_link_add(&translation->link, argument->value, &translation->words);
    }
    if (meaning == LINKER_LIST) {
        return add_linker_list(translation, argument->value);
    }
    if (meaning == MAKES_LIBRARY || meaning == CXX_LIBRARY) {
        sdk_add(&translation->words, meaning == MAKES_LIBRARY ? "-shared" : "-lstdc++");
    } else if (!is_dropped) {
        sdk_add_list(&translation->words, argument->words, argument->word_count);
    }
    return CLI_EXIT_SUCCESS;
}

// Advances `position` past the argument and its values.
static int add_argument(struct translation *translation, const sdk_words *words, size_t *position) {
    int status = CLI_EXIT_SUCCESS;
    size_t value_count = 0;
    if (sdk_is_linker_option(words->items[*position], &value_count)) {
        size_t end = MINIMUM(*position + 1 + value_count, words->count);
        while (*position < end && status == CLI_EXIT_SUCCESS) {
            status =
                sdk_link_add(&translation->link, words->items[(*position)++], &translation->words);
        }
        return status;
    }
    struct sdk_argument argument;
    status = sdk_read_argument(options, words, position, &argument);
    if (status != CLI_EXIT_SUCCESS) {
        return status;
    }
    return !argument.option && sdk_is_input(argument.value) ? add_input(translation, argument.value)
                                                            : add_option(translation, &argument);
}

static int translate(struct translation *translation, const sdk_words *words) {
    int status = CLI_EXIT_SUCCESS;
    for (size_t position = 0; position < words->count && status == CLI_EXIT_SUCCESS;) {
        status = add_argument(translation, words, &position);
    }
    if (status == CLI_EXIT_SUCCESS && translation->link.pending.count > 0) {
        return cli_fail_with(CLI_EXIT_USAGE, "%s needs a value",
                             translation->link.pending.items[0]);
    }
    if (translation->renamed_object && translation->makes_objects && !translation->has_output) {
        SDK_ADD(&translation->words, "-o", translation->renamed_object);
    }
    return status;
}

// These come before the user's words, which can therefore undo them. On a Mac all code is position
// independent, `char` is signed, and the C library shows POSIX under -std=c11 too. Long vectors are
// passed only to inline functions, so the warning about their ABI is noise.
static void add_defaults(const struct translation *translation, sdk_words *command) {
    SDK_ADD(command, "--start-no-unused-arguments", "-fobjc-runtime=gnustep-2.2", "-fblocks",
            "-fobjc-exceptions", "-fexceptions", "-fPIC", "-fsigned-char", "-Wno-psabi",
            "-D_DEFAULT_SOURCE=", "-D__PEWTER_SDK__");
    if (translation->uses_modules) {
        // Only Pewter's module map is used, so that `#import` of the C library's headers stays a
        // textual include, as they require.
        SDK_ADD(command, "-fno-implicit-module-maps",
                arena_format(cli_arena(), "-fmodule-map-file=%s", sdk_path("modules/modules.map")));
    }
    sdk_add(command, "--end-no-unused-arguments");
}

// These come after the user's words, so that the user's folders are searched first.
static void add_folders(sdk_words *command) {
    // In a build tree, the headers that are not generated are in a separate folder.
    SDK_ADD(command, "--start-no-unused-arguments", "-isystem", sdk_path("include"), "-isystem",
            sdk_path("source-include"), "-isystem", sdk_path("c++"), "--end-no-unused-arguments");
}

// Apple's linker searches an archive again when a later input needs it, and links every program
// with blocks, dispatch and the maths library. A program may reach the SDK only through dlsym.
static int add_link(const struct translation *translation, sdk_words *command) {
    char library[PATH_MAX];
    if (!realpath(sdk_path("lib/libSystem.so"), library)) {
        return cli_fail_with(CLI_EXIT_FAILURE, "the SDK's library is missing: %s leads nowhere",
                             sdk_path("lib/libSystem.so"));
    }
    const char *path = arena_copy_string(cli_arena(), library, strlen(library));
    const char *folder = arena_copy_string(cli_arena(), path, basename(path) - 1 - path);
    const struct sdk_link *link = &translation->link;
    SDK_ADD(command, "-L", sdk_path("lib"),
            link->loads_archives ? "-Wl,--whole-archive" : "-Wl,--no-whole-archive");
    sdk_add_list(command, (const char *[]){"-Wl,--start-group"}, !link->has_groups);
    sdk_add_list(command, translation->words.items, translation->words.count);
    sdk_add_list(command, (const char *[]){"-Wl,--end-group"}, !link->has_groups);
    SDK_ADD(command, "-Wl,--no-whole-archive,--push-state,-Bdynamic,--no-as-needed", "-Xlinker",
            path, "-Wl,--as-needed", "-lm", "-Wl,--pop-state", "-Xlinker", "-rpath", "-Xlinker",
            folder);
    return CLI_EXIT_SUCCESS;
}

static int build_command(const struct translation *translation, sdk_words *command) {
    int status = CLI_EXIT_SUCCESS;
    add_defaults(translation, command);
    if (translation->has_code && !translation->does_not_link && !translation->links_alone) {
        status = add_link(translation, command);
    } else {
        sdk_add_list(command, translation->words.items, translation->words.count);
    }
    add_folders(command);
    return status;
}

static int run(const sdk_words *arguments, const char *mode) {
    sdk_words expanded = {0};
    sdk_words words = {0};
    struct translation translation = {.language = "none"};
    int status = sdk_expand_response_files(arguments, &expanded);
    status = status == CLI_EXIT_SUCCESS ? translate(&translation, &expanded) : status;
    status = status == CLI_EXIT_SUCCESS ? build_command(&translation, &words) : status;
    if (status != CLI_EXIT_SUCCESS) {
        return status;
    }
    const char *clang = sdk_find_clang();
    if (!clang) {
        return CLI_EXIT_FAILURE;
    }
    sdk_words command = {0};
    SDK_ADD(&command, clang, mode);
    if (expanded.count <= arguments->count) {
        sdk_add_list(&command, words.items, words.count);
        return sdk_execute(&command);
    }
    // The arguments came from a response file and may not fit on a command line, so they are passed
    // on in one.
    const char *file = sdk_memory_file(sdk_response_text(words.items, words.count));
    if (!file) {
        return CLI_EXIT_FAILURE;
    }
    sdk_add(&command, arena_format(cli_arena(), "@%s", file));
    return sdk_execute(&command);
}

int sdk_run_c_compiler(const sdk_words *arguments) {
    return run(arguments, "--driver-mode=gcc");
}

int sdk_run_cxx_compiler(const sdk_words *arguments) {
    return run(arguments, "--driver-mode=g++");
}
