// What people write on command lines, and in the files that stand for them. No command is run.
// Unless a parser says otherwise, each line of the input is a word.
#include "cli/options.h"
#include "cli/pictures/members.h"
#include "cli/pictures/stitchable/arguments.h"
#include "cli/sdk/clang.h"
#include "fuzzer.h"
#include "lsp/server.h"
#include <unistd.h>

static sdk_words split_lines(char *text) {
    sdk_words words = {0};
    while (text) {
        sdk_add(&words, strsep(&text, "\n"));
    }
    return words;
}

// The first word is one of the commands of `pewter`.
static void parse_options(char *text, size_t size) {
    (void)size;
    sdk_words words = split_lines(text);
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        if (strcmp((*command)->name, words.items[0]) == 0) {
            void *settings = calloc((*command)->settings_size + 1, 1);
            int status = cli_parse(*command, (int)words.count - 1, (char **)words.items + 1,
                                   settings, &(struct cli_list){0});
            require(status == CLI_EXIT_SUCCESS || status == CLI_EXIT_USAGE, "a wrong exit status");
            free(settings);
        }
    }
}

static const pw_function_reflection *reflect(const char *name) {
    static pw_library *library;
    pw_error error = {0};
    if (!library) {
        library = pw_library_create_with_source(
            "enum Mode { off, on = 7 };"
            "struct Light { float3 color; metal::half2x2 turn; uchar flags[2]; };"
            "struct Scene { Light lights[2]; Mode mode; bool flag; long big; float time; };"
            "constant int2 pair [[function_constant(0)]];"
            "kernel void filter(constant Scene &scene, device float2 *list) { *list = pair.x; }"
            "[[stitchable]] half4 effect(float2 at, half4 color, half4 tint, float2 size,"
            "                            device const float *weights, int count) { return tint; }",
            &error);
        require(library, error.message);
    }
    const pw_function_reflection *function = pw_library_reflect_function(library, name, &error);
    require(function, error.message);
    return function;
}

// The words of --set, for a filter and for a stitchable effect.
static void parse_assignments(char *text, size_t size) {
    if (memchr(text, '@', size)) {
        return; // It names a file, which the program would remember until it ends.
    }
    sdk_words words = split_lines(text);
    struct cli_list list = {words.items, words.count};
    pw_error error = {0};
    const pw_function_reflection *filter = reflect("filter");
    if (members_check(filter, &list, &error)) {
        members_specialize(filter, &list);
        for (uint32_t i = 0; i < filter->binding_count; i++) {
            uint8_t *bytes = calloc(members_size(filter->bindings[i], &list), 1);
            members_fill(filter->bindings[i], &(struct member_values){&list}, bytes);
            free(bytes);
        }
    } else {
        require_clean_refusal(&error);
    }
    struct effect_signature signature;
    require(effect_read_signature(&signature, reflect("effect"), false, &error), error.message);
    if (!effect_read_arguments(&(struct effect_arguments){0}, &signature, &list, &error)) {
        require_clean_refusal(&error);
    }
}

// A response file for `metal`, which stops at --version once it has read its options.
static void parse_response_file(char *text, size_t size) {
    if (memchr(text, '/', size)) {
        return; // It may name another, which must be in this folder.
    }
    require(freopen("/dev/null", "r", stdin), "cannot close standard input");
    write_file("words", text, size);
    sdk_words arguments = {0};
    SDK_ADD(&arguments, "--version", "@words");
    sdk_run_metal(&arguments);
}

static void parse_linker_options(char *text, size_t size) {
    (void)size;
    sdk_words words = split_lines(text);
    struct sdk_link link = {0};
    sdk_words command = {0};
    ARRAY_FOR_EACH(word, &words) {
        if (sdk_link_add(&link, *word, &command) != CLI_EXIT_SUCCESS) {
            break;
        }
    }
}

static void parse_assembly(char *text, size_t size) {
    (void)size;
    sdk_translate_assembly(text);
}

// The flags reach the compiler too, which reads their macros, warnings and version.
static void find_flags_in(const char *name, const char *text, size_t size) {
    write_file(name, text, size);
    write_file("input.metal", "int i = VALUE;", strlen("int i = VALUE;"));
    char path[PATH_MAX];
    require(file_resolve("input.metal", path), "cannot find the current folder");
    struct lsp_server server = {{.is_closed = true}};
    lsp_analyze(&server, path);
    lsp_forget_analysis(&server);
    json_decref(server.database);
    arena_release(&server.arena);
    unlink(name);
}

static void parse_compile_flags(char *text, size_t size) {
    find_flags_in("compile_flags.txt", text, size);
}

static void parse_compile_commands(char *text, size_t size) {
    find_flags_in("compile_commands.json", text, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct parser parsers[] = {
        {'o', parse_options},          {'s', parse_assignments},
        {'r', parse_response_file},    {'l', parse_linker_options},
        {'a', parse_assembly},         {'f', parse_compile_flags},
        {'c', parse_compile_commands}, {0},
    };
    run_parser(parsers, data, size);
    arena_release(cli_arena());
    return 0;
}
