// Fills memory in the layout of a shader's type, by the names of its members.
//
//     pw_field uniforms = {pw_library_reflect_type(library, "Uniforms", &error)};
//     pw_field light = pw_field_element(pw_field_member(uniforms, "lights"), 1);
//     pw_field_set(pw_field_member(light, "color"), "1, 0.5, 0", bytes, &error);
//
// Jobs, `--set` and the Python package convert, round and check their values in the same way.
#ifndef PEWTER_FIELDS_H
#define PEWTER_FIELDS_H

#include <pewter/reflection.h>

// A value inside a larger one. The outermost is its type, with the other members zero.
typedef struct pw_field {
    const pw_type *type; // NULL if there is no such field.
    uint64_t offset;     // In bytes, from the start of the outermost value.
    uint32_t bit_offset; // These two are as in `pw_struct_member`.
    uint32_t bit_width;
} pw_field;

// The member of a struct that has that name. A member hides one of a base class.
PW_API pw_field pw_field_member(pw_field field, const char *name);

// A component of a vector, a column of a matrix, or an element of an array.
PW_API pw_field pw_field_element(pw_field field, uint64_t index);

// Sets a scalar, an enum, or a vector, matrix or array of those. `bytes` is the outermost value.
//
// `text` has one value for each scalar, or a single one for a whole vector, between commas, spaces
// or brackets. A value is a number, `true`, `false` or the name of an enumerator. Floats round to
// nearest. A value that its type cannot hold is an error, and leaves the field partly set.
PW_API bool pw_field_set(pw_field field, const char *text, void *bytes, pw_error *error);

#endif
