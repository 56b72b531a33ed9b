// The types of MSL, with Apple's sizes and alignments.
//
// Types are interned in a `msl_types`, one for each translation unit: within a unit, two types are
// the same exactly when their pointers are equal.
#pragma once

#include "base/containers/map.h"
#include "base/containers/text.h"

struct msl_enumeration;
struct msl_expression;
struct msl_function;
struct msl_record;
struct msl_template;

enum msl_type_kind {
    MSL_TYPE_ERROR, // Of something already reported. Never in a tree that was checked successfully.
    MSL_TYPE_VOID,
    MSL_TYPE_BOOL,
    MSL_TYPE_CHAR,
    MSL_TYPE_UCHAR,
    MSL_TYPE_SHORT,
    MSL_TYPE_USHORT,
    MSL_TYPE_INT,
    MSL_TYPE_UINT,
    MSL_TYPE_LONG,
    MSL_TYPE_ULONG,
    MSL_TYPE_HALF,
    MSL_TYPE_BFLOAT,
    MSL_TYPE_FLOAT,
    MSL_TYPE_NULLPTR,
    MSL_TYPE_ENUM,          // `element` is the underlying integer type.
    MSL_TYPE_VECTOR,        // `count` scalars of type `element`.
    MSL_TYPE_PACKED_VECTOR, // The same, aligned like one scalar.
    MSL_TYPE_MATRIX,        // `count` columns; `element` is the column's vector type.
    MSL_TYPE_POINTER,       // To `element`, whose address space is never NONE.
    MSL_TYPE_REFERENCE,     // Represented exactly as a pointer is.
    MSL_TYPE_ARRAY,         // `count` is 0 if the length is not given.
    MSL_TYPE_RECORD,
    MSL_TYPE_FUNCTION, // Returns `element`; `count` parameters.

    // These occur only in the patterns that template arguments are deduced from.
    MSL_TYPE_PARAMETER,      // The template parameter at position `count`.
    MSL_TYPE_SPECIALIZATION, // `template_of`, or the parameter `element`, with `count` arguments.
    MSL_TYPE_EXPANSION,      // `element...`
    MSL_TYPE_DEPENDENT,      // Nothing can be deduced from it.
};

// The name and the size in bytes of each kind up to MSL_TYPE_NULLPTR.
struct msl_basic_type_info {
    const char *name;
    uint32_t size;
};
extern const struct msl_basic_type_info msl_basic_types[MSL_TYPE_NULLPTR + 1];

enum msl_address_space {
    MSL_SPACE_NONE, // Of a value, which is in no memory.
    MSL_SPACE_THREAD,
    MSL_SPACE_DEVICE,
    MSL_SPACE_CONSTANT,
    MSL_SPACE_THREADGROUP,
    MSL_SPACE_THREADGROUP_IMAGEBLOCK,
    MSL_SPACE_RAY_DATA,
    MSL_SPACE_OBJECT_DATA,
};

// As in C++, an array and its elements have the same qualifiers.
struct msl_qualifiers {
    bool is_const;
    bool is_volatile;
    uint8_t space; // enum msl_address_space
};

enum msl_argument_kind {
    MSL_ARGUMENT_NONE, // Not deduced yet.
    MSL_ARGUMENT_TYPE,
    MSL_ARGUMENT_INTEGER, // `value`, of type `type`.
    MSL_ARGUMENT_FUNCTION,
    MSL_ARGUMENT_OVERLOADS, // Becomes a FUNCTION once the parameter's type is known.
    MSL_ARGUMENT_TEMPLATE,
    MSL_ARGUMENT_PACK,    // `value` arguments at `pack`.
    MSL_ARGUMENT_PATTERN, // A value that depends on a parameter; `type` is a pattern kind.
    MSL_ARGUMENT_OBJECT,  // As a PACK, of a struct's type and then its integers.
};

// A template argument. It has no padding, so that a list of them can be a key.
struct msl_argument {
    uint64_t kind; // enum msl_argument_kind
    union {
        const struct msl_type *type;
        struct msl_function *function;
        struct msl_template *template_of;
        const struct msl_argument *pack;
        const struct msl_expression *overloads;
    };
    int64_t value;
};

struct msl_type {
    enum msl_type_kind kind;
    struct msl_qualifiers qualifiers;
    bool is_rvalue_reference;
    uint64_t count;
    const struct msl_type *element;
    union {
        struct msl_record *record;
        struct msl_enumeration *enumeration;
        struct msl_template *template_of;
    };
    union {
        const struct msl_type *const *parameters;
        const struct msl_argument *arguments; // Also the length of an array, if it is a pattern.
    };

    // The rest follows from what is above.
    const struct msl_type *unqualified;
    bool is_pattern; // Is, or is built from, one of the pattern kinds.
    uint32_t depth;  // How deeply types are nested in this one.
    struct msl_type *next_variant;
};

struct msl_types {
    struct arena *arena;
    struct map interned;
    struct map lists;
    const struct msl_type *basic[MSL_TYPE_NULLPTR + 1];
};

void msl_types_initialize(struct msl_types *types, struct arena *arena);

// `kind` is at most MSL_TYPE_NULLPTR.
static inline const struct msl_type *msl_basic_type(const struct msl_types *types,
                                                    enum msl_type_kind kind) {
    return types->basic[kind];
}

// The unqualified type with the kind, count, element and so on of `shape`.
const struct msl_type *msl_intern_type(struct msl_types *types, struct msl_type shape);
// A lasting copy that is the same pointer for the same bytes.
const void *msl_intern_list(struct msl_types *types, const void *items, size_t size);

enum {
    MSL_VECTOR_LENGTH_LIMIT = 16,
};

// Lengths above 4 are not in the specification, but kernels for machine learning use them.
bool msl_is_vector_length(int64_t count);
// A count of 1 gives the scalar itself.
const struct msl_type *msl_vector_type(struct msl_types *types, const struct msl_type *scalar,
                                       uint64_t count);
const struct msl_type *msl_packed_vector_type(struct msl_types *types,
                                              const struct msl_type *scalar, uint64_t count);
const struct msl_type *msl_matrix_type(struct msl_types *types, const struct msl_type *scalar,
                                       uint64_t columns, uint64_t rows);
const struct msl_type *msl_pointer_type(struct msl_types *types, const struct msl_type *pointee);
const struct msl_type *msl_reference_type(struct msl_types *types, const struct msl_type *referent,
                                          bool is_rvalue);
const struct msl_type *msl_array_type(struct msl_types *types, const struct msl_type *element,
                                      uint64_t count);
const struct msl_type *msl_function_type(struct msl_types *types, const struct msl_type *result,
                                         const struct msl_type *const *parameters, size_t count);

// `type` with exactly these qualifiers. References and functions take none.
const struct msl_type *msl_qualified_type(struct msl_types *types, const struct msl_type *type,
                                          struct msl_qualifiers qualifiers);
const struct msl_type *msl_type_in_space(struct msl_types *types, const struct msl_type *type,
                                         enum msl_address_space space);

// Includes bool, but not enumerations.
static inline bool msl_is_integer(const struct msl_type *type) {
    return type->kind >= MSL_TYPE_BOOL && type->kind <= MSL_TYPE_ULONG;
}

static inline bool msl_is_floating(const struct msl_type *type) {
    return type->kind >= MSL_TYPE_HALF && type->kind <= MSL_TYPE_FLOAT;
}

static inline bool msl_is_arithmetic(const struct msl_type *type) {
    return type->kind >= MSL_TYPE_BOOL && type->kind <= MSL_TYPE_FLOAT;
}

static inline bool msl_is_integer_or_enum(const struct msl_type *type) {
    return msl_is_integer(type) || type->kind == MSL_TYPE_ENUM;
}

static inline bool msl_is_arithmetic_or_enum(const struct msl_type *type) {
    return msl_is_arithmetic(type) || type->kind == MSL_TYPE_ENUM;
}

// An array whose length is not given, as in `int a[]`.
static inline bool msl_is_unsized_array(const struct msl_type *type) {
    return type->kind == MSL_TYPE_ARRAY && type->count == 0;
}

// Packed or not.
static inline bool msl_is_vector(const struct msl_type *type) {
    return type->kind == MSL_TYPE_VECTOR || type->kind == MSL_TYPE_PACKED_VECTOR;
}

// A pointer or a reference.
static inline bool msl_is_address(const struct msl_type *type) {
    return type->kind == MSL_TYPE_POINTER || type->kind == MSL_TYPE_REFERENCE;
}

// A pointer or a reference to a function. Its value is a number, which points into no memory.
static inline bool msl_is_function_address(const struct msl_type *type) {
    return msl_is_address(type) && type->element->kind == MSL_TYPE_FUNCTION;
}

// What a reference refers to. Any other type gives itself.
static inline const struct msl_type *msl_remove_reference(const struct msl_type *type) {
    return type->kind == MSL_TYPE_REFERENCE ? type->element : type;
}

// What an array of any number of dimensions is made of. Any other type gives itself.
static inline const struct msl_type *msl_innermost_element(const struct msl_type *type) {
    while (type->kind == MSL_TYPE_ARRAY) {
        type = type->element;
    }
    return type;
}

// What is left of a type without its pointers, references and arrays.
const struct msl_type *msl_innermost_pointee(const struct msl_type *type);

// The record that a type is, or is an array of; else NULL.
static inline struct msl_record *msl_element_record(const struct msl_type *type) {
    type = msl_innermost_element(type);
    return type->kind == MSL_TYPE_RECORD ? type->record : NULL;
}

// The scalar that a vector or matrix is made of, or that underlies an enumeration. Any other type
// gives itself, unqualified.
const struct msl_type *msl_scalar_of(const struct msl_type *type);
// How many scalars a vector or a matrix has; 1 for anything else.
uint32_t msl_component_count(const struct msl_type *type);
// Whether `msl_scalar_of(type)` is a signed integer.
bool msl_is_signed(const struct msl_type *type);

// In bytes. Records must be complete, as those of a checked tree's values are.
uint64_t msl_size_of(const struct msl_type *type);
uint32_t msl_alignment_of(const struct msl_type *type);

// The type as a user would write it, such as "const device float4 *". Types of different units
// that have the same name have the same spelling.
const char *msl_type_name(struct arena *arena, const struct msl_type *type);
void msl_append_type_name(struct text *text, const struct msl_type *type);
void msl_append_arguments(struct text *text, const struct msl_argument *arguments, size_t count);
const char *msl_address_space_name(enum msl_address_space space);
