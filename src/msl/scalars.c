#include "msl/scalars.h"

#include "msl/library_types.h"

static bool has_bit_fields(const struct msl_record *record) {
    ARRAY_FOR_EACH(field, &record->fields) {
        if ((*field)->bit_width > 0) {
            return true;
        }
    }
    return false;
}

struct msl_run msl_opaque_run(const struct msl_type *type) {
    const struct msl_record *record = type->record;
    enum msl_library_type kind = msl_library_type_of(type);
    if (kind == MSL_LIBRARY_TEXTURE || kind == MSL_LIBRARY_SAMPLER) {
        return (struct msl_run){0, kind == MSL_LIBRARY_TEXTURE ? IR_TEXTURE : IR_SAMPLER, 1};
    }
    if (!record->is_union && !has_bit_fields(record)) {
        return (struct msl_run){0};
    }
    uint64_t size = msl_data_size_of(type);
    uint32_t word = msl_alignment_at(4 | record->alignment, size);
    return (struct msl_run){0, ir_integer_of_size(word), (uint32_t)(size / word)};
}

// Nested structs can have exponentially many members, so each is looked through only once.
static const struct msl_record *summarize(const struct msl_type *type) {
    struct msl_record *record = type->record;
    if (!record->is_summarized) {
        uint32_t words = msl_opaque_run(type).count;
        record->is_opaque = words > 0;
        record->scalar_count = words > 0 ? words : msl_scalars_before(record, NULL);
        ARRAY_FOR_EACH(field, &record->fields) {
            record->holds_pointers |= msl_holds_pointers((*field)->type);
        }
        record->is_summarized = record->is_complete;
    }
    return record;
}

bool msl_is_opaque_record(const struct msl_type *type) {
    return type->kind == MSL_TYPE_RECORD && summarize(type)->is_opaque;
}

bool msl_holds_pointers(const struct msl_type *type) {
    if (type->kind == MSL_TYPE_ARRAY) {
        return msl_holds_pointers(type->element);
    }
    return type->kind == MSL_TYPE_RECORD ? summarize(type)->holds_pointers
                                         : msl_is_address(type) && !msl_is_function_address(type);
}

uint64_t msl_scalars_before(const struct msl_record *record, const struct msl_field *field) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < record->fields.count && record->fields.items[i] != field; i++) {
        count += msl_scalar_count(record->fields.items[i]->type);
    }
    return count;
}

uint64_t msl_scalar_count(const struct msl_type *type) {
    switch (type->kind) {
    case MSL_TYPE_VOID:
        return 0;
    case MSL_TYPE_ARRAY:
        return type->count * msl_scalar_count(type->element);
    case MSL_TYPE_RECORD:
        return summarize(type)->scalar_count;
    default:
        return msl_component_count(type);
    }
}
