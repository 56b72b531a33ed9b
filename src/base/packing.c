#include "base/packing.h"

#include "base/error.h"
#include <inttypes.h>

const pw_type *field_innermost_type(const pw_type *type) {
    return field_has_elements(type) ? field_innermost_type(type->element) : type;
}

uint64_t field_innermost_count(const pw_type *type) {
    return field_has_elements(type) ? type->length * field_innermost_count(type->element) : 1;
}

pw_field field_innermost(pw_field field, uint64_t index) {
    while (field_has_elements(field.type)) {
        uint64_t each = MAXIMUM(field_innermost_count(field.type->element), 1UL);
        field = field_element(field, index / each);
        index %= each;
    }
    return field;
}

bool field_holds_numbers(const pw_type *type) {
    pw_type_kind kind = field_innermost_type(type)->kind;
    return kind == PW_TYPE_KIND_SCALAR || kind == PW_TYPE_KIND_ENUM;
}

bool field_find_enumerator(const pw_type *type, const char *name, scalar_value *value) {
    for (uint32_t i = 0; i < type->enumerator_count; i++) {
        if (strcmp(type->enumerators[i]->name, name) == 0) {
            *value = scalar_load(type->scalar, &type->enumerators[i]->value);
            return true;
        }
    }
    return false;
}

// ---- One scalar

static bool store_bit_field(pw_field field, scalar_value value, uint8_t *bytes, pw_error *error) {
    bool is_signed = scalar_is_signed(field.type->scalar);
    scalar_value limit = ldexpl(1, (int)field.bit_width - is_signed);
    if (!(value >= (is_signed ? -limit : 0) && value < limit)) {
        return error_set(error, RULE_SET_VALUE, "%Lg does not fit in a bit-field of %u bits", value,
                         field.bit_width);
    }
    uint64_t bits = 0;
    if (!scalar_store(field.type->scalar, value, &bits, error)) {
        return false;
    }
    for (uint32_t i = 0; bytes && i < field.bit_width; i++) {
        uint32_t bit = field.bit_offset + i;
        uint8_t *byte = &bytes[field.offset + bit / 8];
        *byte = (uint8_t)((*byte & ~(1U << bit % 8)) | (bits >> i & 1) << bit % 8);
    }
    return true;
}

bool field_store(pw_field field, scalar_value value, void *bytes, pw_error *error) {
    if (field.bit_width) {
        return store_bit_field(field, value, bytes, error);
    }
    uint64_t discarded = 0;
    return scalar_store(field_scalar_type(field), value,
                        bytes ? (char *)bytes + field.offset : (void *)&discarded, error);
}

scalar_value field_load(pw_field field, const void *bytes) {
    const uint8_t *start = (const uint8_t *)bytes + field.offset;
    if (field.bit_width == 0) {
        return scalar_load(field_scalar_type(field), start);
    }
    scalar_value value = 0;
    for (uint32_t i = 0; i < field.bit_width; i++) {
        uint32_t bit = field.bit_offset + i;
        bool is_sign = i + 1 == field.bit_width && scalar_is_signed(field.type->scalar);
        if (start[bit / 8] >> bit % 8 & 1) {
            value += ldexpl(is_sign ? -1 : 1, (int)i);
        }
    }
    return value;
}

// ---- Lists of values as text

static const char separators[] = ", []()";

uint64_t field_count_values(const char *text) {
    uint64_t count = 0;
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        text += strcspn(text, separators);
        count++;
    }
    return count;
}

static bool parse_word(const pw_type *type, const char *word, scalar_value *value) {
    if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0) {
        *value = word[0] == 't';
        return true;
    }
    return field_find_enumerator(type, word, value) || scalar_parse(word, value);
}

// Advances `*text` past the value.
static bool take_value(const pw_type *type, const char **text, scalar_value *value,
                       pw_error *error) {
    const char *start = *text + strspn(*text, separators);
    size_t length = strcspn(start, separators);
    *text = start + length;
    char word[512];
    size_t kept = MINIMUM(length, sizeof word - 1);
    memcpy(word, start, kept);
    word[kept] = '\0';
    return (kept == length && parse_word(type, word, value)) ||
           error_set(error, RULE_SET_VALUE, "'%s' is not a value of the type %s", word, type->name);
}

bool field_set(pw_field field, const char *text, void *bytes, pw_error *error) {
    if (!field_holds_numbers(field.type)) {
        return error_set(error, RULE_SET_VALUE, "%s is not made of numbers", field.type->name);
    }
    uint64_t needed = field_innermost_count(field.type);
    uint64_t given = field_count_values(text);
    if (given != needed && !(given == 1 && field.type->kind == PW_TYPE_KIND_VECTOR)) {
        return error_set(error, RULE_SET_VALUE, "it takes %" PRIu64 " value%s, not %" PRIu64,
                         needed, needed == 1 ? "" : "s", given);
    }
    scalar_value value = 0;
    for (uint64_t i = 0; i < needed; i++) {
        pw_field scalar = field_innermost(field, i);
        if ((i < given && !take_value(scalar.type, &text, &value, error)) ||
            !field_store(scalar, value, bytes, error)) {
            return false;
        }
    }
    return true;
}
