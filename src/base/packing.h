// Packs values into memory by a shader's reflected types. Jobs, `--set` and <pewter/fields.h> each
// read their own notation, and use this to find where a value goes and to store it there.
#pragma once

#include "base/numbers/scalars.h"
#include <pewter/fields.h>

static inline bool field_has_elements(const pw_type *type) {
    return type->kind == PW_TYPE_KIND_VECTOR || type->kind == PW_TYPE_KIND_MATRIX ||
           type->kind == PW_TYPE_KIND_ARRAY;
}

static inline pw_field field_element(pw_field field, uint64_t index) {
    return (pw_field){field.type->element, field.offset + index * field.type->stride};
}

static inline pw_field field_member(pw_field field, const pw_struct_member *member) {
    return (pw_field){member->type, field.offset + member->offset, member->bit_offset,
                      member->bit_width};
}

// The type of the `length` values that a pointer to `element` points at.
static inline pw_type field_array_type(const pw_type *element, uint64_t length) {
    return (pw_type){.kind = PW_TYPE_KIND_ARRAY,
                     .name = element->name,
                     .size = length * element->size,
                     .length = length,
                     .stride = element->size,
                     .element = element};
}

// The type that is left when all vectors, matrices and arrays are taken apart, and how many values
// of it there are. They are numbered in the order of their addresses.
const pw_type *field_innermost_type(const pw_type *type);
uint64_t field_innermost_count(const pw_type *type);
pw_field field_innermost(pw_field field, uint64_t index);

// Whether the innermost type is a scalar or an enum.
bool field_holds_numbers(const pw_type *type);

// How one scalar, enum or resource is stored. A resource is its 64-bit GPU address or ID.
static inline pw_scalar_type field_scalar_type(pw_field field) {
    return field.type->kind >= PW_TYPE_KIND_POINTER ? PW_SCALAR_TYPE_ULONG : field.type->scalar;
}

// Returns false if the type has no enumerator of that name.
bool field_find_enumerator(const pw_type *type, const char *name, scalar_value *value);

// These take a field of one scalar, enum or resource, which may be a bit-field. `bytes` is the
// outermost value. With NULL there, storing only checks that the value fits.
bool field_store(pw_field field, scalar_value value, void *bytes, pw_error *error);
scalar_value field_load(pw_field field, const void *bytes);

// As `pw_field_set`, but with NULL `bytes` it only checks the text.
bool field_set(pw_field field, const char *text, void *bytes, pw_error *error);

// How many values such a text has.
uint64_t field_count_values(const char *text);
