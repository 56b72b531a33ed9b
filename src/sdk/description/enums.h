// Converts between Metal's enumerators and the C API's, by tables made from the description.
#pragma once

#include "sdk/objc/native.h"
#include <pewter/error.h>

#define ENUM_UNSUPPORTED UINT32_MAX

struct enum_entry {
    const char *name;
    NSUInteger value;
    uint32_t core; // Or ENUM_UNSUPPORTED.
};

struct enum_table {
    const char *name;
    const struct enum_entry *entries;
    uint32_t count;
    bool is_options;
};

__attribute__((cold)) uint32_t enum_search(const struct enum_table *table, NSUInteger value,
                                           pw_error *error);

// A value that Pewter lacks, or that is none of the enum's, goes into `error`, which keeps its
// first failure. With no `error`, it stops the program.
static inline uint32_t enum_to_core(const struct enum_table *table, NSUInteger value,
                                    pw_error *error) {
    // Most enums count from zero.
    if (value < table->count && table->entries[value].value == value &&
        table->entries[value].core != ENUM_UNSUPPORTED) {
        return table->entries[value].core;
    }
    return enum_search(table, value, error);
}

NSUInteger enum_from_core(const struct enum_table *table, uint32_t core);
