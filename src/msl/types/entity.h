// What declarations declare: variables, functions, records and enumerations.
//
// Names end in a zero byte and last as long as the translation unit. An unnamed entity's is "".
#pragma once

#include "base/containers/array.h"
#include "base/source/source.h"
#include "msl/types/type.h"

struct msl_expression;
struct msl_statement;

// The value of a scalar or an enumeration; zero for a null pointer.
union msl_constant {
    uint64_t integer; // Sign-extended if its type is signed, else zero-extended.
    double real;      // Already rounded to its type.
};

struct msl_attribute_argument {
    source_location location;
    // The word in user(NAME), depth(less) or patch(quad), or the string in host_name("NAME").
    const char *text;
    // Any other argument. It is not constant in [[function_constant(has_color)]] on a parameter.
    const struct msl_expression *expression;
    const struct msl_type *type; // The one in imageblock_data(TYPE).
    bool is_integer;             // The expression is an integer constant, with this value.
    int64_t integer;
};

// The checker evaluates attributes but does not validate them, so unknown and misplaced ones are
// here too.
struct msl_attribute {
    const char *name; // Such as "buffer" or "clang::optnone".
    source_location location;
    const struct msl_attribute_argument *arguments;
    uint32_t argument_count;
    const struct msl_attribute *next; // In source order.
};

// The first attribute in the list with this name, or NULL.
const struct msl_attribute *msl_find_attribute(const struct msl_attribute *list, const char *name);

// The word or string that is an attribute's only argument, or NULL. `attribute` may be NULL.
const char *msl_text_argument(const struct msl_attribute *attribute);
// Whether an attribute's only argument is an integer constant. `attribute` may be NULL.
bool msl_has_integer_argument(const struct msl_attribute *attribute);

enum msl_storage {
    MSL_STORAGE_LOCAL, // In the thread or the threadgroup address space.
    MSL_STORAGE_PARAMETER,
    MSL_STORAGE_GLOBAL, // At program scope, a static member, or a static or `constant` local.
    MSL_STORAGE_FUNCTION_CONSTANT,
};

struct msl_variable {
    const char *name;
    source_location location;
    const struct msl_type *type; // With its address space, unless it is a reference.
    enum msl_storage storage;
    const struct msl_attribute *attributes;
    // A value of the variable's type (an address for a reference), or NULL. That of a global may
    // use function constants. It has been checked by the time that any tree names the variable.
    const struct msl_expression *initializer;
    // It is const or constexpr, so an initializer that is constant fixes its value.
    bool is_immutable;
    bool is_constexpr;
    bool is_result; // A local that the function returns, and that is built in the caller's memory.
    // Of a global that other units can name, else NULL. Without an initializer, another unit or a
    // binding attribute provides it.
    const char *link_name;
    // A local or a parameter: its position among those of its function, parameters first.
    uint32_t slot;
    const struct msl_function *function;
    struct msl_evaluated *evaluated; // For the constant evaluator's own use.

    struct msl_variable_source *source; // The checker's own.
};

// A local variable or a parameter, which belongs to one call of its function.
static inline bool msl_is_automatic(const struct msl_variable *variable) {
    return variable->storage == MSL_STORAGE_LOCAL || variable->storage == MSL_STORAGE_PARAMETER;
}

enum msl_stage {
    MSL_STAGE_NONE,
    MSL_STAGE_VERTEX,
    MSL_STAGE_FRAGMENT,
    MSL_STAGE_KERNEL,
    MSL_STAGE_OBJECT,
    MSL_STAGE_MESH,
    MSL_STAGE_INTERSECTION,
};

// A method, a constructor and a lambda are all plain functions here. Their first parameter is
// `this`, a pointer. A constructor returns void, and its body begins by initializing the members.
struct msl_function {
    const char *name;
    source_location location;
    const struct msl_type *result; // Unqualified.
    struct msl_variable **parameters;
    uint32_t parameter_count;
    enum msl_stage stage;
    const struct msl_attribute *attributes;
    bool is_constexpr;
    bool is_external;        // Other units can call it: it is not static, inline or a template.
    bool is_instantiated;    // Explicitly, or specialized: other units can call it even so.
    bool has_definition;     // In this unit.
    bool is_contraction_off; // By `#pragma METAL fp`: multiplies and adds stay apart.
    bool is_math_safe;       // By the same: they are fused only within an expression.
    bool is_from_library;    // Declared in one of the headers that come with Pewter.

    // Set by `msl_check_function`, which may also replace the parameters.
    const struct msl_statement *body;
    uint32_t slot_count;
    bool has_statements_in_expressions;

    struct msl_function_source *source; // The checker's own.
};

// Whether the host can link it into a pipeline. Unlike a function of a stage, it can be called too.
static inline bool msl_is_visible(const struct msl_function *function) {
    return function->stage == MSL_STAGE_NONE &&
           (msl_find_attribute(function->attributes, "visible") ||
            msl_find_attribute(function->attributes, "stitchable"));
}

// A base class is a field with `is_base` and no name, ahead of the others. An anonymous struct or
// union is a field with no name.
struct msl_field {
    const char *name;
    source_location location;
    const struct msl_type *type; // With no address space: it takes that of its object.
    const struct msl_attribute *attributes;
    uint32_t index;
    uint64_t offset;
    // A bit-field (`bit_width` > 0) is these bits of the integer of its type that is at `offset`.
    // A packed one has no such integer: it begins in the byte at `offset`, and may run on for
    // eight.
    uint8_t bit_offset;
    uint8_t bit_width;
    bool is_packed_bit_field;
    bool is_base; // An empty base overlaps what follows it.
    bool is_mutable;

    struct msl_field_source *source; // The checker's own.
};

struct msl_record {
    const char *name;           // "texture2d". An unnamed struct takes that of its first typedef.
    const char *qualified_name; // "metal::texture2d", without template arguments.
    source_location location;
    const struct msl_type *type;
    const struct msl_attribute *attributes;
    const struct msl_argument *arguments; // If it is a specialization; defaults are filled in.
    uint32_t argument_count;
    bool is_union;
    bool is_complete;       // See `msl_complete_type`.
    bool needs_destruction; // It, or something in it, has a destructor that may do something.
    ARRAY(struct msl_field *) fields;
    uint64_t size;
    uint32_t alignment;
    // As in the Itanium C++ ABI, the members of a derived class go in the padding at the end of a
    // base, unless that is plain data.
    bool is_plain_data;
    uint64_t size_as_base;

    // Cached by msl/scalars.c when it first needs them.
    bool is_summarized;
    bool is_opaque;
    bool holds_pointers;
    uint64_t scalar_count;

    struct msl_record_source *source; // The checker's own.
};

// How many derivations lead from `base` to `record`; -1 if none do.
int msl_base_distance(const struct msl_record *record, const struct msl_record *base);
// `record` is `base`, or derives from it.
uint64_t msl_base_offset(const struct msl_record *record, const struct msl_record *base);
// Whether the type is a record that `needs_destruction`, or an array of one.
bool msl_may_need_destruction(const struct msl_type *type);

// A class, alias, variable or function template.
struct msl_template {
    const char *name;
    source_location location;

    struct msl_template_source *source; // The checker's own.
};

struct msl_enumerator {
    const char *name;
    const struct msl_type *type;
    int64_t value;
    const struct msl_attribute *attributes;
};

struct msl_enumeration {
    const char *name;
    const char *qualified_name;
    source_location location;
    const struct msl_type *type;
    const struct msl_type *promoted; // What it becomes in arithmetic, before integer promotion.
    bool is_scoped;
    bool is_defined;
    ARRAY(struct msl_enumerator *) enumerators;

    struct msl_scope *scope; // The checker's own.
};

// What moves a field from its natural place.
struct msl_field_layout {
    uint32_t alignment; // From `alignas`, or 0.
    bool is_packed;
    uint32_t alignment_limit; // From `#pragma pack`, or 0.
    uint32_t padding_bits;    // Unnamed bit-fields before it.
    uint32_t boundary_bits;   // The size of the type of a bit-field of width 0 before it, or 0.
};

// Gives the fields their offsets, and the record its size and alignment. There is a layout for each
// field and one for the end. The record's own `alignas` is already in `record->alignment`.
void msl_lay_out_record(struct msl_record *record, const struct msl_field_layout *layouts);

// The bytes that copying a value writes: the padding at its end may belong to a derived class.
uint64_t msl_data_size_of(const struct msl_type *type);

// Whether the record has no data, in itself or its bases.
bool msl_is_empty_record(const struct msl_record *record);
