// The Swift names of the public enums.
#include <pewter/pewter.h>

#include "base/common.h"
#include <string.h>

struct enum_table {
    uint32_t count;
    const pw_enum_entry *entries;
};

// Generated from the description in api/.
#include "api/enum_tables.h"

pw_enum_entry pw_enum_entry_at(pw_enum type, uint32_t index) {
    bool exists = (unsigned)type < COUNT_OF(enum_tables) && index < enum_tables[type].count;
    return exists ? enum_tables[type].entries[index] : (pw_enum_entry){0};
}

const char *pw_enum_name(pw_enum type, uint32_t value) {
    for (uint32_t i = 0;; i++) {
        pw_enum_entry entry = pw_enum_entry_at(type, i);
        if (!entry.name || entry.value == value) {
            return entry.name;
        }
    }
}

bool pw_enum_value(pw_enum type, const char *name, uint32_t *value) {
    for (uint32_t i = 0;; i++) {
        pw_enum_entry entry = pw_enum_entry_at(type, i);
        if (!entry.name || !name) {
            return false;
        }
        if (strcmp(entry.name, name) == 0) {
            *value = entry.value;
            return true;
        }
    }
}
