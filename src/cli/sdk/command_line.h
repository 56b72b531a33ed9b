// Command lines in the style of Clang: response files, and tables of options.
#pragma once

#include "cli/sdk/sdk.h"

void sdk_add(sdk_words *words, const char *word);
void sdk_add_list(sdk_words *words, const char *const *list, size_t count);
#define SDK_ADD(words, ...)                            \
    sdk_add_list(words, (const char *[]){__VA_ARGS__}, \
                 sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *))

bool sdk_starts_with(const char *word, const char *prefix);

// Appends the words, with each `@FILE` that names a file replaced by the words in it. Returns an
// exit status.
int sdk_expand_response_files(const sdk_words *words, sdk_words *expanded);

// The text of a response file that holds the words.
const char *sdk_response_text(const char *const *words, size_t count);

enum sdk_option_form {
    SDK_FLAG,     // -c
    SDK_JOINED,   // -std=c11: the name is a prefix, and the rest is the value.
    SDK_SEPARATE, // -arch arm64
    SDK_EITHER,   // -Ifolder or -I folder
};

// A table of these ends with an entry whose name is NULL. The first that matches is taken.
struct sdk_option {
    const char *name;
    enum sdk_option_form form;
    int meaning; // Of an enumeration that belongs to the table.
};

struct sdk_argument {
    const struct sdk_option *option; // NULL if the table does not have the word.
    const char *value;               // The word itself if `option` is NULL.
    const char *const *words;        // As written: one word or two.
    size_t word_count;
};

// Reads the argument at `*position` and advances past it. Returns an exit status.
int sdk_read_argument(const struct sdk_option *table, const sdk_words *words, size_t *position,
                      struct sdk_argument *argument);

// Whether the word is a file to work on, and not an option. `-` is standard input.
bool sdk_is_input(const char *word);

// The name of an input's file, without its folder and with another extension.
const char *sdk_output_name(const char *input, const char *extension);

// Whether both paths lead to one file that exists.
bool sdk_is_same_file(const char *first, const char *second);
