// Reflects types and their layouts.
#include "msl/interface/reflect.h"
#include "msl/library_types.h"
#include "msl/msl.h"
#include <string.h>

enum {
    TYPE_LIMIT = 1 << 16 // A template can point at ever new specializations of itself.
};

_Static_assert(MSL_TYPE_FLOAT - MSL_TYPE_BOOL == PW_SCALAR_TYPE_FLOAT - PW_SCALAR_TYPE_BOOL,
               "both list the scalars in one order");

static struct msl_basic_type_info scalar_info(pw_scalar_type type) {
    if (type < PW_SCALAR_TYPE_BOOL || type > PW_SCALAR_TYPE_FLOAT) {
        return (struct msl_basic_type_info){0};
    }
    return msl_basic_types[MSL_TYPE_BOOL + (type - PW_SCALAR_TYPE_BOOL)];
}

const char *pw_scalar_type_name(pw_scalar_type type) {
    return scalar_info(type).name;
}

uint32_t pw_scalar_type_size(pw_scalar_type type) {
    return scalar_info(type).size;
}

pw_scalar_type msl_public_scalar(const struct msl_type *type) {
    const struct msl_type *scalar = msl_scalar_of(type);
    if (!msl_is_arithmetic(scalar)) {
        return PW_SCALAR_TYPE_NONE;
    }
    return (pw_scalar_type)(PW_SCALAR_TYPE_BOOL + (scalar->kind - MSL_TYPE_BOOL));
}

static void reflect_elements(struct msl_reflector *reflector, struct msl_checker *checker,
                             const struct msl_type *type, pw_type *result) {
    result->element = msl_public_type(reflector, checker, type->element);
    result->length = type->count;
    result->stride = result->element->size;
    result->holds_resources = result->element->holds_resources;
}

static void reflect_enumerators(struct msl_reflector *reflector, const struct msl_type *type,
                                pw_type *result) {
    uint32_t count = type->enumeration->enumerators.count;
    const pw_enumerator **list = ARENA_ARRAY(reflector->arena, const pw_enumerator *, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct msl_enumerator *source = type->enumeration->enumerators.items[i];
        pw_enumerator enumerator = {source->name, source->value};
        list[i] = arena_copy(reflector->arena, &enumerator, sizeof enumerator);
    }
    result->enumerators = list;
    result->enumerator_count = count;
}

uint64_t msl_argument_count(const pw_type *type) {
    if (type->kind == PW_TYPE_KIND_ARRAY) {
        return type->length * msl_argument_count(type->element);
    }
    if (type->kind != PW_TYPE_KIND_STRUCT || type->member_count == 0) {
        return 1;
    }
    const pw_struct_member *last = type->members[type->member_count - 1];
    return last->argument_index + msl_argument_count(last->type);
}

struct member_list {
    ARRAY(const pw_struct_member *) members;
    uint64_t next_argument;
};

static void add_members(struct msl_reflector *reflector, struct msl_checker *checker,
                        const struct msl_record *record, uint64_t offset,
                        struct member_list *list) {
    ARRAY_FOR_EACH(item, &record->fields) {
        const struct msl_field *field = *item;
        if (!*field->name) {
            if (field->type->kind == MSL_TYPE_RECORD) {
                add_members(reflector, checker, field->type->record, offset + field->offset, list);
            }
            continue;
        }
        const struct msl_attribute *id = msl_find_attribute(field->attributes, "id");
        if (msl_has_integer_argument(id)) {
            list->next_argument = (uint64_t)id->arguments->integer;
        }
        pw_struct_member member = {
            .name = field->name,
            .type = msl_public_type(reflector, checker, field->type),
            .offset = offset + field->offset,
            .argument_index = (uint32_t)list->next_argument,
            .bit_offset = field->bit_offset,
            .bit_width = field->bit_width,
        };
        list->next_argument += msl_argument_count(member.type);
        ARRAY_PUSH(reflector->arena, &list->members,
                   arena_copy(reflector->arena, &member, sizeof member));
    }
}

static void reflect_struct(struct msl_reflector *reflector, struct msl_checker *checker,
                           const struct msl_type *type, pw_type *result) {
    struct member_list list = {0};
    result->kind = PW_TYPE_KIND_STRUCT;
    add_members(reflector, checker, type->record, 0, &list);
    result->members = list.members.items;
    result->member_count = list.members.count;
    ARRAY_FOR_EACH(member, &list.members) {
        result->holds_resources |= (*member)->type->holds_resources;
    }
}

static void reflect_texture(const struct msl_type *type, pw_type *result) {
    static const pw_binding_access accesses[] = {
        [IR_ACCESS_WRITE] = PW_BINDING_ACCESS_WRITE_ONLY,
        [IR_ACCESS_READ_WRITE] = PW_BINDING_ACCESS_READ_WRITE,
    };
    struct ir_texture_type texture = msl_texture_type(type);
    result->kind = PW_TYPE_KIND_TEXTURE;
    result->scalar = msl_public_scalar(msl_component_type(type));
    result->access = accesses[texture.access % COUNT_OF(accesses)];
    result->texture_type = (pw_shader_texture_type)texture.shape;
    result->is_depth_texture = texture.is_depth;
    result->holds_resources = true;
}

static void reflect_record(struct msl_reflector *reflector, struct msl_checker *checker,
                           const struct msl_type *type, pw_type *result) {
    const char *name = result->name;
    switch (msl_library_type_of(type)) {
    case MSL_LIBRARY_NONE:
        reflect_struct(reflector, checker, type, result);
        break;
    case MSL_LIBRARY_TEXTURE:
        reflect_texture(type, result);
        break;
    case MSL_LIBRARY_SAMPLER:
        result->kind = PW_TYPE_KIND_SAMPLER;
        result->holds_resources = true;
        break;
    case MSL_LIBRARY_RESOURCE:
        result->kind = msl_resource_kind(type);
        result->holds_resources = true;
        break;
    case MSL_LIBRARY_ATOMIC:
    case MSL_LIBRARY_ARRAY:
        *result = *msl_public_type(reflector, checker, msl_wrapped_type(type));
        result->name = name;
        break;
    default:
        break;
    }
}

static void reflect_pointer(struct msl_reflector *reflector, const struct msl_type *type,
                            pw_type *result) {
    struct msl_qualifiers qualifiers = type->element->qualifiers;
    bool is_read_only = qualifiers.is_const || qualifiers.space == MSL_SPACE_CONSTANT;
    result->kind = PW_TYPE_KIND_POINTER;
    result->access = is_read_only ? PW_BINDING_ACCESS_READ_ONLY : PW_BINDING_ACCESS_READ_WRITE;
    result->holds_resources = true;
    ARRAY_PUSH(reflector->arena, &reflector->pointers, {result, type->element});
}

// A pointer may lead back to a struct that is still being reflected, so what it points at waits
// until every struct around it is done.
static void reflect_pointees(struct msl_reflector *reflector, struct msl_checker *checker) {
    while (reflector->pointers.count > 0) {
        struct msl_pending_pointer pending = reflector->pointers.items[--reflector->pointers.count];
        pending.pointer->element = msl_public_type(reflector, checker, pending.pointee);
        pending.pointer->stride = pending.pointer->element->size;
    }
}

const pw_type *msl_public_type(struct msl_reflector *reflector, struct msl_checker *checker,
                               const struct msl_type *type) {
    type = type->unqualified;
    pw_type *result = map_get_pointer(&reflector->types, type);
    if (result) {
        return result;
    }
    result = ARENA_NEW(reflector->arena, pw_type);
    map_set_pointer(reflector->arena, &reflector->types, type, result);
    result->name = msl_type_name(reflector->arena, type);
    if (type->kind <= MSL_TYPE_VOID || type->kind >= MSL_TYPE_FUNCTION ||
        reflector->types.count > TYPE_LIMIT || !msl_complete_type(checker, type)) {
        return result;
    }
    result->size = msl_size_of(type);
    result->alignment = msl_alignment_of(type);
    result->scalar = msl_public_scalar(type);
    reflector->depth++;
    if (msl_is_arithmetic(type)) {
        result->kind = PW_TYPE_KIND_SCALAR;
    } else if (type->kind == MSL_TYPE_ENUM) {
        result->kind = PW_TYPE_KIND_ENUM;
        reflect_enumerators(reflector, type, result);
    } else if (msl_is_function_address(type)) {
        result->kind = PW_TYPE_KIND_SCALAR;
        result->scalar = PW_SCALAR_TYPE_ULONG;
    } else if (msl_is_address(type)) {
        reflect_pointer(reflector, type, result);
    } else if (type->kind == MSL_TYPE_RECORD) {
        reflect_record(reflector, checker, type, result);
    } else if (type->element) {
        pw_type_kind kind =
            type->kind == MSL_TYPE_MATRIX ? PW_TYPE_KIND_MATRIX : PW_TYPE_KIND_ARRAY;
        result->kind = msl_is_vector(type) ? PW_TYPE_KIND_VECTOR : kind;
        reflect_elements(reflector, checker, type, result);
    }
    if (reflector->depth == 1) {
        reflect_pointees(reflector, checker);
    }
    reflector->depth--;
    return result;
}

bool msl_have_same_layout(const pw_type *a, const pw_type *b) {
    if (a->kind != b->kind || a->size != b->size || a->scalar != b->scalar ||
        a->length != b->length || a->member_count != b->member_count) {
        return false;
    }
    for (uint32_t i = 0; i < a->member_count; i++) {
        const pw_struct_member *first = a->members[i];
        const pw_struct_member *second = b->members[i];
        if (first->offset != second->offset || strcmp(first->name, second->name) != 0 ||
            first->bit_width != second->bit_width ||
            !msl_have_same_layout(first->type, second->type)) {
            return false;
        }
    }
    return a->kind != PW_TYPE_KIND_ARRAY || msl_have_same_layout(a->element, b->element);
}
