// Sizes, alignments and the offsets of fields, as on Apple's GPUs.
#include "msl/types/entity.h"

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
        return type->kind <= MSL_TYPE_NULLPTR ? msl_basic_types[type->kind].size : POINTER_SIZE;
    }
}

uint64_t msl_data_size_of(const struct msl_type *type) {
    return type->kind == MSL_TYPE_RECORD ? type->record->size_as_base : msl_size_of(type);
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

// Whether an object of the empty class lies at the very start of the type.
static bool starts_with(const struct msl_type *type, const struct msl_record *empty) {
    type = msl_innermost_element(type);
    if (type->kind != MSL_TYPE_RECORD || type->record == empty) {
        return type->kind == MSL_TYPE_RECORD;
    }
    ARRAY_FOR_EACH(field, &type->record->fields) {
        if ((*field)->offset == 0 && starts_with((*field)->type, empty)) {
            return true;
        }
        if (!(*field)->is_base) {
            break;
        }
    }
    return false;
}

static bool starts_with_part_of(const struct msl_type *type, const struct msl_record *empty) {
    ARRAY_FOR_EACH(base, &empty->fields) {
        if ((*base)->offset == 0 && starts_with_part_of(type, (*base)->type->record)) {
            return true;
        }
    }
    return starts_with(type, empty);
}

// An empty base takes no room, yet two objects of one class may not have one address.
static bool collides(const struct msl_record *record, const struct msl_field *field) {
    for (uint32_t i = 0; i < field->index && record->fields.items[i]->is_base; i++) {
        const struct msl_field *base = record->fields.items[i];
        const struct msl_field *empty = is_empty_base(base) ? base : field;
        const struct msl_field *other = empty == base ? field : base;
        if (base->offset == field->offset && is_empty_base(empty) &&
            starts_with_part_of(other->type, empty->type->record)) {
            return true;
        }
    }
    return false;
}

// Returns the bit after the field's data.
static uint64_t place_field(const struct msl_record *record, struct msl_field *field,
                            uint32_t alignment, uint64_t next_bit) {
    if (is_empty_base(field) && !collides(record, field)) {
        return next_bit;
    }
    field->offset = align_up(divide_rounding_up(next_bit, 8), alignment);
    while (collides(record, field)) {
        field->offset += alignment;
    }
    if (is_empty_base(field)) {
        return next_bit;
    }
    uint64_t size = field->is_base ? msl_data_size_of(field->type) : msl_size_of(field->type);
    return (field->offset + size) * 8;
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

static uint64_t pack_bit_field(struct msl_field *field, uint64_t next_bit) {
    field->is_packed_bit_field = true;
    field->bit_offset = next_bit % 8;
    field->offset = next_bit / 8;
    return next_bit + field->bit_width;
}

static uint32_t field_alignment(const struct msl_field *field,
                                const struct msl_field_layout *layout) {
    uint32_t natural = layout->is_packed ? 1 : msl_alignment_of(field->type);
    uint32_t alignment = MAXIMUM(natural, layout->alignment);
    return layout->alignment_limit ? MINIMUM(alignment, layout->alignment_limit) : alignment;
}

void msl_lay_out_record(struct msl_record *record, const struct msl_field_layout *layouts) {
    uint64_t end_bit = 0;
    uint64_t empty_bases_end = 0;
    record->alignment = MAXIMUM(record->alignment, 1);
    for (uint32_t i = 0; i < record->fields.count; i++) {
        struct msl_field *field = record->fields.items[i];
        const struct msl_field_layout *layout = &layouts[i];
        uint32_t alignment = field_alignment(field, layout);
        record->alignment = MAXIMUM(record->alignment, alignment);
        end_bit = align_up(end_bit + layout->padding_bits, MAXIMUM(layout->boundary_bits, 1));

        uint64_t first_bit = record->is_union ? 0 : end_bit;
        bool is_packed = layout->is_packed || layout->alignment_limit;
        uint64_t next_bit = field->bit_width == 0 ? place_field(record, field, alignment, first_bit)
                            : is_packed           ? pack_bit_field(field, first_bit)
                                                  : place_bit_field(field, first_bit);
        if (is_empty_base(field) && field->offset > 0) {
            empty_bases_end = MAXIMUM(empty_bases_end, field->offset + msl_size_of(field->type));
        }
        end_bit = MAXIMUM(end_bit, next_bit);
    }
    const struct msl_field_layout *last = &layouts[record->fields.count];
    end_bit = align_up(end_bit + last->padding_bits, MAXIMUM(last->boundary_bits, 1));
    uint64_t used = MAXIMUM(divide_rounding_up(end_bit, 8), empty_bases_end);
    record->size = align_up(MAXIMUM(used, 1), record->alignment);
    record->size_as_base = record->is_plain_data ? record->size : used;
}
