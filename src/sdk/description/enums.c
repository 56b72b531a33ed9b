#include "sdk/description/enums.h"

#include "base/error.h"
#include "sdk/description/fields.h"
#include <stdio.h>

static uint32_t core_value(const struct enum_entry *entry, pw_error *error) {
    if (entry->core != ENUM_UNSUPPORTED) {
        return entry->core;
    }
    refuse_unsupported(error, entry->name);
    return 0;
}

static void refuse_value(const struct enum_table *table, NSUInteger value, pw_error *error) {
    if (!error) {
        sdk_abort("%lu is not a value of %s", value, table->name);
    }
    if (error->status == PW_STATUS_OK) {
        error_set(error, RULE_INVALID_ENUM, "%lu is not a value of %s", value, table->name);
    }
}

static bool is_one_bit(NSUInteger value) {
    return __builtin_popcountl(value) == 1;
}

uint32_t enum_search(const struct enum_table *table, NSUInteger value, pw_error *error) {
    uint32_t bits = 0;
    NSUInteger unknown = value;
    for (const struct enum_entry *entry = table->entries; entry < table->entries + table->count;
         entry++) {
        if (entry->value == value) {
            return core_value(entry, error);
        }
        if (table->is_options && is_one_bit(entry->value & value) && is_one_bit(entry->value)) {
            bits |= core_value(entry, error);
            unknown &= ~entry->value;
        }
    }
    if (unknown || !table->is_options) {
        refuse_value(table, value, error);
    }
    return bits;
}

NSUInteger enum_from_core(const struct enum_table *table, uint32_t core) {
    NSUInteger bits = 0;
    for (const struct enum_entry *entry = table->entries; entry < table->entries + table->count;
         entry++) {
        if (entry->core == core) {
            return entry->value;
        }
        if (table->is_options && is_one_bit(entry->core) && (entry->core & core)) {
            bits |= entry->value;
        }
    }
    return bits;
}
