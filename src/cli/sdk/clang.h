// The parts of the SDK's C, C++ and Objective-C compiler.
#pragma once

#include "cli/sdk/command_line.h"

// The path of a Clang that is new enough. If there is none, says what to install and returns NULL.
const char *sdk_find_clang(void);

// What a command line asks of Apple's linker, in the terms of an ELF linker.
struct sdk_link {
    sdk_words pending;   // Apple's words, which wait for the values that follow them.
    bool loads_archives; // Every member of every archive is linked, not only those that are named.
    bool has_groups;     // The command line says itself which archives to search again.
};

// Takes one word for the linker, and appends Clang's arguments for the options that it completes.
// Returns an exit status.
int sdk_link_add(struct sdk_link *link, const char *word, sdk_words *command);

// Whether Clang on a Mac hands this option to the linker. If so, gives the number of its values.
bool sdk_is_linker_option(const char *word, size_t *value_count);

// Assembly that was written for Mach-O, rewritten for ELF. NULL if the text shows no sign of
// Mach-O.
const char *sdk_translate_assembly(const char *text);
