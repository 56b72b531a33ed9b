// Values of MSL's scalar types: parsing, range checks, rounding, and their bytes in memory.
#pragma once

#include "base/numbers/narrowing.h"
#include <pewter/reflection.h>

// Holds every double and every 64-bit integer exactly.
typedef long double scalar_value;

// A whole number in decimal, or after 0x, 0o or 0b; a float as C writes it; or YAML's .inf or .nan.
bool scalar_parse(const char *text, scalar_value *value);

// The type's letter in NumPy: 'b' for bool, 'i', 'u' or 'f'.
char scalar_kind(pw_scalar_type type);
scalar_value scalar_maximum(pw_scalar_type type);

static inline bool scalar_is_float(pw_scalar_type type) {
    return type >= PW_SCALAR_TYPE_HALF;
}

static inline bool scalar_is_signed(pw_scalar_type type) {
    return scalar_kind(type) == 'i';
}

// Fails unless the value is a whole number in that range.
bool scalar_check_integer(scalar_value value, scalar_value minimum, scalar_value maximum,
                          pw_error *error);

// Fails if the type cannot hold the value. Floats round to nearest.
bool scalar_store(pw_scalar_type type, scalar_value value, void *bytes, pw_error *error);
// The same for a floating-point type, and much faster.
bool scalar_store_float(pw_scalar_type type, double value, void *bytes, pw_error *error);
scalar_value scalar_load(pw_scalar_type type, const void *bytes);

// The nearest value of a floating-point type.
float scalar_round(pw_scalar_type type, double value);
