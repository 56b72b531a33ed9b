// Types a call of an intrinsic from its signature.
#include "msl/intrinsics.h"

#include "msl/library_types.h"
#include <string.h>

#define INTRINSIC_ROW(identifier, name, signature) {"__pewter_" name, signature},
static const struct {
    const char *name;
    const char *signature;
} intrinsics[] = {MSL_INTRINSICS(INTRINSIC_ROW)};

bool msl_find_intrinsic(const char *name, enum msl_intrinsic *intrinsic) {
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++) {
        if (strcmp(intrinsics[i].name, name) == 0) {
            *intrinsic = (enum msl_intrinsic)i;
            return true;
        }
    }
    return false;
}

// What the capital letters and the texture of a signature have been matched with.
struct match {
    const struct msl_type *generic;
    const struct msl_type *texture;
};

static bool bind_generic(struct match *match, const struct msl_type *type) {
    if (!match->generic) {
        match->generic = type->unqualified;
    }
    return match->generic == type->unqualified;
}

static bool is_number(const struct msl_type *type) {
    return msl_is_arithmetic(type) || type->kind == MSL_TYPE_VECTOR;
}

static bool is_shared_pointer(const struct msl_type *type) {
    return type->kind == MSL_TYPE_POINTER &&
           (type->element->qualifiers.space == MSL_SPACE_DEVICE ||
            type->element->qualifiers.space == MSL_SPACE_THREADGROUP ||
            type->element->qualifiers.space == MSL_SPACE_OBJECT_DATA);
}

static bool fits(struct match *match, char letter, const struct msl_type *type) {
    const struct msl_type *scalar = msl_scalar_of(type);
    switch (letter) {
    case 'F':
        return is_number(type) && msl_is_floating(scalar) && bind_generic(match, type);
    case 'I':
        return is_number(type) && msl_is_integer(scalar) && scalar->kind != MSL_TYPE_BOOL &&
               bind_generic(match, type);
    case 'N':
        return is_number(type) && bind_generic(match, type);
    case 'B':
        return scalar->kind == MSL_TYPE_BOOL &&
               msl_component_count(type) == msl_component_count(match->generic);
    case 'P':
        return is_shared_pointer(type) && msl_is_arithmetic(type->element) &&
               msl_size_of(type->element) >= 4 && bind_generic(match, type->element);
    case 'b':
        return type->kind == MSL_TYPE_BOOL;
    case 'u':
        return msl_is_integer_or_enum(type);
    case '2':
        return type->kind == MSL_TYPE_VECTOR && type->count == 2 && msl_is_floating(scalar);
    case 's':
        return type->kind == MSL_TYPE_POINTER && type->element->kind == MSL_TYPE_CHAR;
    default:
        match->texture = type;
        return msl_library_type_of(type) == MSL_LIBRARY_TEXTURE;
    }
}

static const struct msl_type *result_of(struct msl_types *types, const struct match *match,
                                        char letter) {
    switch (letter) {
    case 'S':
        return msl_scalar_of(match->generic);
    case 'b':
        return msl_basic_type(types, MSL_TYPE_BOOL);
    case 'u':
        return msl_basic_type(types, MSL_TYPE_UINT);
    case 'v':
        return msl_basic_type(types, MSL_TYPE_VOID);
    case '2':
        return msl_vector_type(types, msl_basic_type(types, MSL_TYPE_FLOAT), 2);
    case 'x':
        return msl_vector_type(types, msl_component_type(match->texture), 4);
    default:
        return match->generic;
    }
}

const struct msl_type *msl_intrinsic_result(struct msl_types *types, enum msl_intrinsic intrinsic,
                                            const struct msl_type *explicit_type,
                                            const struct msl_type *const *arguments,
                                            size_t argument_count, const char **problem) {
    const char *signature = intrinsics[intrinsic].signature;
    const char *parameters = signature + 2;
    size_t fixed_count = strcspn(parameters, "*");
    if (argument_count < fixed_count ||
        (argument_count > fixed_count && !parameters[fixed_count])) {
        *problem = "it has the wrong number of arguments";
        return NULL;
    }
    if (signature[0] == 'A'
            ? !explicit_type
            : (signature[0] == 'E') != (explicit_type && is_number(explicit_type))) {
        *problem = "its template argument is missing or not wanted";
        return NULL;
    }
    struct match match = {.generic = explicit_type ? explicit_type->unqualified : NULL};
    for (size_t i = 0; i < fixed_count; i++) {
        if (!fits(&match, parameters[i], arguments[i])) {
            *problem = arena_format(types->arena, "argument %zu cannot be of type '%s'", i + 1,
                                    msl_type_name(types->arena, arguments[i]));
            return NULL;
        }
    }
    return result_of(types, &match, signature[0]);
}
