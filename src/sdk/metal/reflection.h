// Metal's reflection objects, over the C API's reflection.
#pragma once

#include "sdk/metal/bridge.h"

#define TYPE_OF(object) (((const struct MetalReflection *)(object))->reflected)

MTLDataType data_type_of(const pw_type *type);
MTLDataType data_type_of_scalar(pw_scalar_type scalar);

// A scalar, vector or matrix. The scalar is PW_SCALAR_TYPE_NONE for any other data type.
struct data_shape {
    pw_scalar_type scalar;
    uint32_t rows, columns;
};
struct data_shape shape_of(MTLDataType type);

// How many indices of an argument buffer the type takes.
NSUInteger argument_count_of(const pw_type *type);

// These give autoreleased objects. The first two describe the object's type, or that type's
// element, if it is of that kind, and otherwise give nil.
void *reflect_type(void *object, pw_type_kind kind);
void *reflect_element(void *object, pw_type_kind kind);
// An array, or nil for a nil function.
void *reflect_bindings(struct MTLFunction *function);
