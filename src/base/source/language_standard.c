#include "base/source/language_standard.h"

#include "base/containers/array.h"
#include <ctype.h>
#include <string.h>

enum {
    FIRST_UNIFIED_VERSION = 300,
};

bool language_version_exists(uint32_t version) {
    static const uint32_t versions[] = {100, 110, 120, 200, 210, 220, 230,
                                        240, 300, 310, 320, 400, 410};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        if (versions[i] == version) {
            return true;
        }
    }
    return false;
}

uint32_t language_version_parse(const char *text, const char *separators) {
    bool is_well_formed = strlen(text) == strlen("3.2") && isdigit((unsigned char)text[0]) &&
                          strchr(separators, text[1]) && isdigit((unsigned char)text[2]);
    return is_well_formed ? (text[0] - '0') * 100 + (text[2] - '0') * 10 : 0;
}

bool language_standard_parse(const char *name, struct language_standard *standard) {
    static const struct {
        const char *prefix;
        bool is_unified;
        bool is_ios;
    } forms[] = {{"metal", true}, {"macos-metal"}, {"osx-metal"}, {"ios-metal", false, true}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        size_t length = strlen(forms[i].prefix);
        if (strncmp(name, forms[i].prefix, length) == 0) {
            *standard = (struct language_standard){language_version_parse(name + length, "."),
                                                   forms[i].is_ios};
            return language_version_exists(standard->version) &&
                   forms[i].is_unified == (standard->version >= FIRST_UNIFIED_VERSION);
        }
    }
    return false;
}
