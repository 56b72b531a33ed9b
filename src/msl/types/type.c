// Makes and interns types.
#include "msl/types/type.h"

const struct msl_basic_type_info msl_basic_types[MSL_TYPE_NULLPTR + 1] = {
    [MSL_TYPE_ERROR] = {"<error>", 1},     [MSL_TYPE_VOID] = {"void", 1},
    [MSL_TYPE_BOOL] = {"bool", 1},         [MSL_TYPE_CHAR] = {"char", 1},
    [MSL_TYPE_UCHAR] = {"uchar", 1},       [MSL_TYPE_SHORT] = {"short", 2},
    [MSL_TYPE_USHORT] = {"ushort", 2},     [MSL_TYPE_INT] = {"int", 4},
    [MSL_TYPE_UINT] = {"uint", 4},         [MSL_TYPE_LONG] = {"long", 8},
    [MSL_TYPE_ULONG] = {"ulong", 8},       [MSL_TYPE_HALF] = {"half", 2},
    [MSL_TYPE_BFLOAT] = {"bfloat", 2},     [MSL_TYPE_FLOAT] = {"float", 4},
    [MSL_TYPE_NULLPTR] = {"nullptr_t", 8},
};

// What tells one unqualified type from another, with no padding.
struct type_key {
    uint32_t kind;
    uint32_t is_rvalue_reference;
    uint64_t count;
    const void *element;
    const void *entity;
    const void *list;
};

static bool has_pattern_argument(const struct msl_type *shape) {
    if (shape->kind == MSL_TYPE_ARRAY) {
        return shape->arguments != NULL;
    }
    for (uint64_t i = 0; shape->kind == MSL_TYPE_FUNCTION && i < shape->count; i++) {
        if (shape->parameters[i]->is_pattern) {
            return true;
        }
    }
    return false;
}

const struct msl_type *msl_intern_type(struct msl_types *types, struct msl_type shape) {
    struct type_key key = {shape.kind,   shape.is_rvalue_reference, shape.count, shape.element,
                           shape.record, shape.parameters};
    struct map_entry *entry = map_insert(types->arena, &types->interned, &key, sizeof key);
    if (!entry->value) {
        struct msl_type *type = arena_copy(types->arena, &shape, sizeof shape);
        type->qualifiers = (struct msl_qualifiers){0};
        type->unqualified = type;
        type->next_variant = NULL;
        type->is_pattern = shape.kind >= MSL_TYPE_PARAMETER || has_pattern_argument(&shape) ||
                           (shape.element && shape.element->is_pattern);
        type->depth = MAXIMUM(shape.element ? shape.element->depth + 1 : 0, shape.depth);
        entry->value = type;
    }
    return entry->value;
}

const void *msl_intern_list(struct msl_types *types, const void *items, size_t size) {
    if (size == 0) {
        return types;
    }
    return map_insert(types->arena, &types->lists, items, size)->key;
}

void msl_types_initialize(struct msl_types *types, struct arena *arena) {
    *types = (struct msl_types){.arena = arena};
    for (enum msl_type_kind kind = 0; kind <= MSL_TYPE_NULLPTR; kind++) {
        types->basic[kind] = msl_intern_type(types, (struct msl_type){.kind = kind});
    }
}

static const struct msl_type *sequence_type(struct msl_types *types, enum msl_type_kind kind,
                                            const struct msl_type *element, uint64_t count) {
    return msl_intern_type(
        types, (struct msl_type){.kind = kind, .element = element->unqualified, .count = count});
}

bool msl_is_vector_length(int64_t count) {
    return (count >= 1 && count <= 4) || count == 8 || count == MSL_VECTOR_LENGTH_LIMIT;
}

const struct msl_type *msl_vector_type(struct msl_types *types, const struct msl_type *scalar,
                                       uint64_t count) {
    return count == 1 ? scalar->unqualified : sequence_type(types, MSL_TYPE_VECTOR, scalar, count);
}

const struct msl_type *msl_packed_vector_type(struct msl_types *types,
                                              const struct msl_type *scalar, uint64_t count) {
    return count == 1 ? scalar->unqualified
                      : sequence_type(types, MSL_TYPE_PACKED_VECTOR, scalar, count);
}

const struct msl_type *msl_matrix_type(struct msl_types *types, const struct msl_type *scalar,
                                       uint64_t columns, uint64_t rows) {
    return sequence_type(types, MSL_TYPE_MATRIX, msl_vector_type(types, scalar, rows), columns);
}

const struct msl_type *msl_pointer_type(struct msl_types *types, const struct msl_type *pointee) {
    return msl_intern_type(types, (struct msl_type){.kind = MSL_TYPE_POINTER, .element = pointee});
}

const struct msl_type *msl_reference_type(struct msl_types *types, const struct msl_type *referent,
                                          bool is_rvalue) {
    return msl_intern_type(types, (struct msl_type){.kind = MSL_TYPE_REFERENCE,
                                                    .element = referent,
                                                    .is_rvalue_reference = is_rvalue});
}

const struct msl_type *msl_array_type(struct msl_types *types, const struct msl_type *element,
                                      uint64_t count) {
    return msl_qualified_type(types, sequence_type(types, MSL_TYPE_ARRAY, element, count),
                              element->qualifiers);
}

const struct msl_type *msl_function_type(struct msl_types *types, const struct msl_type *result,
                                         const struct msl_type *const *parameters, size_t count) {
    return msl_intern_type(
        types, (struct msl_type){
                   .kind = MSL_TYPE_FUNCTION,
                   .element = result,
                   .count = count,
                   .parameters = msl_intern_list(types, parameters, count * sizeof *parameters),
               });
}

static bool are_same_qualifiers(struct msl_qualifiers a, struct msl_qualifiers b) {
    return a.is_const == b.is_const && a.is_volatile == b.is_volatile && a.space == b.space;
}

const struct msl_type *msl_qualified_type(struct msl_types *types, const struct msl_type *type,
                                          struct msl_qualifiers qualifiers) {
    if (type->kind == MSL_TYPE_REFERENCE || type->kind == MSL_TYPE_FUNCTION ||
        type->kind == MSL_TYPE_ERROR) {
        return type;
    }
    qualifiers.is_const |= qualifiers.space == MSL_SPACE_CONSTANT;
    struct msl_type *plain = (struct msl_type *)type->unqualified;
    for (const struct msl_type *variant = plain; variant; variant = variant->next_variant) {
        if (are_same_qualifiers(variant->qualifiers, qualifiers)) {
            return variant;
        }
    }
    struct msl_type *variant = arena_copy(types->arena, plain, sizeof *plain);
    variant->qualifiers = qualifiers;
    if (plain->kind == MSL_TYPE_ARRAY) {
        variant->element = msl_qualified_type(types, plain->element, qualifiers);
    }
    plain->next_variant = variant;
    return variant;
}

const struct msl_type *msl_type_in_space(struct msl_types *types, const struct msl_type *type,
                                         enum msl_address_space space) {
    struct msl_qualifiers qualifiers = type->qualifiers;
    qualifiers.space = space;
    return msl_qualified_type(types, type, qualifiers);
}

const struct msl_type *msl_scalar_of(const struct msl_type *type) {
    if (type->kind == MSL_TYPE_MATRIX) {
        return type->element->element;
    }
    return msl_is_vector(type) || type->kind == MSL_TYPE_ENUM ? type->element : type->unqualified;
}

const struct msl_type *msl_innermost_pointee(const struct msl_type *type) {
    while (msl_is_address(type) || type->kind == MSL_TYPE_ARRAY) {
        type = type->element;
    }
    return type;
}

uint32_t msl_component_count(const struct msl_type *type) {
    if (type->kind == MSL_TYPE_MATRIX) {
        return type->count * type->element->count;
    }
    return msl_is_vector(type) ? type->count : 1;
}

bool msl_is_signed(const struct msl_type *type) {
    enum msl_type_kind kind = msl_scalar_of(type)->kind;
    return kind == MSL_TYPE_CHAR || kind == MSL_TYPE_SHORT || kind == MSL_TYPE_INT ||
           kind == MSL_TYPE_LONG;
}
