// Sizes, alignments and the offsets of fields, as on Apple's GPUs.
#include "msl/types/entity.h"

static const uint8_t scalar_sizes[MSL_TYPE_NULLPTR + 1] = {
    [MSL_TYPE_ERROR] = 1, [MSL_TYPE_VOID] = 1,   [MSL_TYPE_BOOL] = 1,    [MSL_TYPE_CHAR] = 1,
    [MSL_TYPE_UCHAR] = 1, [MSL_TYPE_SHORT] = 2,  [MSL_TYPE_USHORT] = 2,  [MSL_TYPE_INT] = 4,
    [MSL_TYPE_UINT] = 4,  [MSL_TYPE_LONG] = 8,   [MSL_TYPE_ULONG] = 8,   [MSL_TYPE_HALF] = 2,
    [MSL_TYPE_FLOAT] = 4, [MSL_TYPE_BFLOAT] = 2, [MSL_TYPE_NULLPTR] = 8,
};

enum {
    POINTER_SIZE = 8,
};

uint64_t msl_size_of(const struct msl_type *type) {
    switch (type->kind) {
    case MSL_TYPE_ENUM:
        return msl_size_of(type->element);
    case MSL_TYPE_VECTOR:
        return (type->count == 3 ? 4 : type->count) * msl_size_of(type->element);
    case MSL_TYPE_PACKED_VECTOR:
    case MSL_TYPE_MATRIX:
    case MSL_TYPE_ARRAY:
        return type->count * msl_size_of(type->element);
    case MSL_TYPE_RECORD:
        return type->record->size;
    default:
        return type->kind <= MSL_TYPE_NULLPTR ? scalar_sizes[type->kind] : POINTER_SIZE;
    }
}

uint32_t msl_alignment_of(const struct msl_type *type) {
    switch (type->kind) {
    case MSL_TYPE_PACKED_VECTOR:
    case MSL_TYPE_MATRIX:
    case MSL_TYPE_ARRAY:
        return msl_alignment_of(type->element);
    case MSL_TYPE_RECORD:
        return MAXIMUM(type->record->alignment, 1);
    default:
        return msl_size_of(type);
    }
}

static bool is_empty_base(const struct msl_field *field) {
    return field->is_base && msl_is_empty_record(field->type->record);
}

bool msl_is_empty_record(const struct msl_record *record) {
    ARRAY_FOR_EACH(field, &record->fields) {
        if (!is_empty_base(*field)) {
            return false;
        }
    }
    return true;
}

// A bit-field follows the one before it unless it would then straddle two integers of its type.
static uint64_t place_bit_field(struct msl_field *field, uint64_t next_bit) {
    uint64_t unit_bits = msl_size_of(field->type) * 8;
    if (next_bit % unit_bits + field->bit_width > unit_bits) {
        next_bit = align_up(next_bit, unit_bits);
    }
    field->bit_offset = next_bit % unit_bits;
    field->offset = (next_bit - field->bit_offset) / 8;
    return next_bit + field->bit_width;
}

void msl_lay_out_record(struct msl_record *record, const struct msl_field_layout *layouts,
                        bool is_packed) {
    uint64_t end_bit = 0;
    uint32_t record_alignment = MAXIMUM(record->alignment, 1);
    for (uint32_t i = 0; i < record->fields.count; i++) {
        struct msl_field *field = record->fields.items[i];
        uint32_t alignment = is_packed || layouts[i].is_packed ? 1 : msl_alignment_of(field->type);
        alignment = MAXIMUM(alignment, layouts[i].alignment);
        record_alignment = MAXIMUM(record_alignment, alignment);
        end_bit = align_up(end_bit + layouts[i].padding_bits, MAXIMUM(layouts[i].boundary_bits, 1));

        uint64_t next_bit = record->is_union ? 0 : end_bit;
        if (field->bit_width > 0) {
            next_bit = place_bit_field(field, next_bit);
        } else if (!is_empty_base(field)) {
            field->offset = align_up(divide_rounding_up(next_bit, 8), alignment);
            uint64_t size =
                field->is_base ? field->type->record->size_as_base : msl_size_of(field->type);
            next_bit = (field->offset + size) * 8;
        }
        end_bit = MAXIMUM(end_bit, next_bit);
    }
    end_bit += layouts[record->fields.count].padding_bits;
    record->alignment = record_alignment;
    record->size = align_up(MAXIMUM(divide_rounding_up(end_bit, 8), 1), record_alignment);
    record->size_as_base = record->is_plain_data ? record->size : divide_rounding_up(end_bit, 8);
}
