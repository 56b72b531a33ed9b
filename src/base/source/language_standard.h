// The versions of Metal's language, and the names that Apple's compiler has for them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct language_standard {
    uint32_t version; // As __METAL_VERSION__: 320 is Metal 3.2.
    bool is_ios;      // Before Metal 3, macOS and iOS each had a language of their own.
};

// For messages about a name that `language_standard_parse` does not take.
#define LANGUAGE_STANDARD_NAMES \
    "metal3.0 to metal4.1, macos-metal1.0 to macos-metal2.4, or ios-metal1.0 to ios-metal2.4"

bool language_version_exists(uint32_t version);

// Zero unless the text is two digits around one of the separators, as "3.2" is.
uint32_t language_version_parse(const char *text, const char *separators);

// Reads what follows `-std=`.
bool language_standard_parse(const char *name, struct language_standard *standard);
