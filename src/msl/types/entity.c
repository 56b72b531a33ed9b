// Answers questions about attributes and records.
#include "msl/types/entity.h"

#include <string.h>

const struct msl_attribute *msl_find_attribute(const struct msl_attribute *list, const char *name) {
    while (list && strcmp(list->name, name) != 0) {
        list = list->next;
    }
    return list;
}

const char *msl_text_argument(const struct msl_attribute *attribute) {
    return attribute && attribute->argument_count == 1 ? attribute->arguments->text : NULL;
}

bool msl_has_integer_argument(const struct msl_attribute *attribute) {
    return attribute && attribute->argument_count == 1 && attribute->arguments->is_integer;
}

int msl_base_distance(const struct msl_record *record, const struct msl_record *base) {
    if (record == base) {
        return 0;
    }
    for (uint32_t i = 0; i < record->fields.count && record->fields.items[i]->is_base; i++) {
        int distance = msl_base_distance(record->fields.items[i]->type->record, base);
        if (distance >= 0) {
            return distance + 1;
        }
    }
    return -1;
}

uint64_t msl_base_offset(const struct msl_record *record, const struct msl_record *base) {
    for (uint32_t i = 0; record != base; i++) {
        const struct msl_field *field = record->fields.items[i];
        if (msl_base_distance(field->type->record, base) >= 0) {
            return field->offset + msl_base_offset(field->type->record, base);
        }
    }
    return 0;
}

bool msl_may_need_destruction(const struct msl_type *type) {
    const struct msl_record *record = msl_element_record(type);
    return record && record->needs_destruction;
}
