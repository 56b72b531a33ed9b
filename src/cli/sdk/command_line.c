// Command lines in the style of Clang: response files, and tables of options.
#include "cli/sdk/command_line.h"

#include "base/containers/text.h"
#include "base/memory.h"
#include "files/file.h"
#include <ctype.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    RESPONSE_FILE_SIZE_LIMIT = 64 << 20,
    RESPONSE_FILE_DEPTH_LIMIT = 16,
};

void sdk_add(sdk_words *words, const char *word) {
    ARRAY_PUSH(cli_arena(), words, word);
}

void sdk_add_list(sdk_words *words, const char *const *list, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sdk_add(words, list[i]);
    }
}

bool sdk_starts_with(const char *word, const char *prefix) {
    return strncmp(word, prefix, strlen(prefix)) == 0;
}

// As in GCC and Clang, quotes of either kind keep spaces, and a backslash keeps the next character.
static const char *read_word(const char *cursor, sdk_words *words) {
    struct text word = {.arena = cli_arena()};
    char quote = 0;
    for (; *cursor && (quote || !isspace((unsigned char)*cursor)); cursor++) {
        if (*cursor == '\\' && cursor[1]) {
            text_append_bytes(&word, ++cursor, 1);
        } else if (*cursor == quote) {
            quote = 0;
        } else if (!quote && (*cursor == '"' || *cursor == '\'')) {
            quote = *cursor;
        } else {
            text_append_bytes(&word, cursor, 1);
        }
    }
    sdk_add(words, text_string(&word));
    return cursor;
}

static int read_response_file(const char *path, sdk_words *words) {
    pw_error error;
    size_t size = 0;
    char *text = file_read(path, RESPONSE_FILE_SIZE_LIMIT, &size, &error);
    if (!text) {
        return cli_fail(&error);
    }
    for (const char *cursor = text; *cursor;) {
        cursor = isspace((unsigned char)*cursor) ? cursor + 1 : read_word(cursor, words);
    }
    memory_free(text);
    return CLI_EXIT_SUCCESS;
}

static int expand(const sdk_words *words, sdk_words *expanded, int depth) {
    ARRAY_FOR_EACH(word, words) {
        // A word such as @loader_path names no file.
        if (**word != '@' || access(*word + 1, F_OK) != 0) {
            sdk_add(expanded, *word);
            continue;
        }
        if (depth == RESPONSE_FILE_DEPTH_LIMIT) {
            return cli_fail_with(CLI_EXIT_FAILURE,
                                 "response files are nested more than %d deep at '%s'",
                                 RESPONSE_FILE_DEPTH_LIMIT, *word);
        }
        sdk_words inner = {0};
        int status = read_response_file(*word + 1, &inner);
        status = status == CLI_EXIT_SUCCESS ? expand(&inner, expanded, depth + 1) : status;
        if (status != CLI_EXIT_SUCCESS) {
            return status;
        }
    }
    return CLI_EXIT_SUCCESS;
}

int sdk_expand_response_files(const sdk_words *words, sdk_words *expanded) {
    return expand(words, expanded, 0);
}

const char *sdk_response_text(const char *const *words, size_t count) {
    struct text text = {.arena = cli_arena()};
    for (size_t i = 0; i < count; i++) {
        text_append(&text, "\"");
        for (const char *character = words[i]; *character; character++) {
            text_append(&text, strchr("\"\\", *character) ? "\\" : "");
            text_append_bytes(&text, character, 1);
        }
        text_append(&text, "\"\n");
    }
    return text_string(&text);
}

static bool matches(const struct sdk_option *option, const char *word) {
    bool is_prefix = option->form == SDK_JOINED || option->form == SDK_EITHER;
    return is_prefix ? sdk_starts_with(word, option->name) : strcmp(word, option->name) == 0;
}

int sdk_read_argument(const struct sdk_option *table, const sdk_words *words, size_t *position,
                      struct sdk_argument *argument) {
    const char *const *first = &words->items[(*position)++];
    *argument = (struct sdk_argument){.value = *first, .words = first, .word_count = 1};
    const struct sdk_option *option = table;
    while (option->name && !matches(option, *first)) {
        option++;
    }
    if (!option->name) {
        return CLI_EXIT_SUCCESS;
    }
    argument->option = option;
    argument->value += strlen(option->name);
    if (option->form == SDK_SEPARATE || (option->form == SDK_EITHER && !argument->value[0])) {
        if (*position == words->count) {
            return cli_fail_with(CLI_EXIT_USAGE, "%s needs a value", option->name);
        }
        argument->value = words->items[(*position)++];
        argument->word_count = 2;
    }
    return CLI_EXIT_SUCCESS;
}

bool sdk_is_input(const char *word) {
    return word[0] != '-' || !word[1];
}

const char *sdk_output_name(const char *input, const char *extension) {
    const char *name = basename(input);
    const char *dot = strrchr(name, '.');
    return arena_format(cli_arena(), "%.*s%s", (int)(dot ? (size_t)(dot - name) : strlen(name)),
                        name, extension);
}

bool sdk_is_same_file(const char *first, const char *second) {
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}
