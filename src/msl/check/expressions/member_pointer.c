// Pointers to members. One is an object of the library's `__member_pointer<Class, T>`, whose only
// field is one more than a data member's offset, or the address of a method as a plain function.
// For a method, `Class` has the qualifiers of its `this`.
#include "msl/check/calls/call.h"
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"
#include "msl/check/statements/statement.h"
#include "msl/templates/template.h"

static struct msl_template *pointer_template(struct msl_checker *checker) {
    name_ref name = msl_intern_string(checker->identifiers, MSL_MEMBER_POINTER);
    const struct symbol *symbol = msl_find_symbol(checker, checker->global_scope, name);
    while (!symbol->is_system) {
        symbol = symbol->overload;
    }
    return symbol->template_of;
}

bool msl_is_member_pointer(struct msl_checker *checker, type_ref type) {
    return type->kind == MSL_TYPE_RECORD &&
           type->record->source->template_of == pointer_template(checker);
}

bool msl_is_method_pointer(struct msl_checker *checker, type_ref type) {
    return msl_is_member_pointer(checker, type) &&
           type->record->arguments[1].type->kind == MSL_TYPE_FUNCTION;
}

static type_ref pointer_type(struct msl_checker *checker, type_ref owner, type_ref member) {
    struct msl_argument arguments[] = {msl_type_argument(owner), msl_type_argument(member)};
    return msl_record_instance(checker, pointer_template(checker),
                               msl_intern_list(checker->types, arguments, sizeof arguments))
        ->type;
}

expression_ref msl_make_member_pointer(struct msl_checker *checker, type_ref type, uint64_t place,
                                       source_location location) {
    if (!msl_require_complete(checker, type, location)) {
        return msl_error_expression(checker);
    }
    return msl_node1(checker, MSL_EXPRESSION_COMPOSE, type,
                     msl_make_integer(checker, MSL_TYPE_LONG, place, location));
}

static expression_ref point_at_field(struct msl_checker *checker, const struct msl_record *owner,
                                     const struct msl_field *field, source_location location) {
    if (field->bit_width > 0 || field->type->kind == MSL_TYPE_REFERENCE) {
        return msl_error(checker, location, "cannot point at '%s', a bit-field or a reference",
                         field->name);
    }
    if (!owner->is_complete || !*owner->name) {
        return msl_unsupported(checker, location,
                               "a pointer to a member of an incomplete or anonymous class");
    }
    return msl_make_member_pointer(checker, pointer_type(checker, owner->type, field->type),
                                   field->offset + 1, location);
}

// `thread` is left out, since it is the default address space.
static type_ref owner_of(struct msl_checker *checker, const struct msl_function *method) {
    struct msl_qualifiers qualifiers = method->source->this_qualifiers;
    qualifiers.space = qualifiers.space == MSL_SPACE_THREAD ? MSL_SPACE_NONE : qualifiers.space;
    return msl_qualified_type(checker->types, method->source->record->type, qualifiers);
}

// The pointer to a function that takes the object first.
static type_ref plain_pointer_type(struct msl_checker *checker, type_ref pointer) {
    type_ref owner = pointer->record->arguments[0].type;
    type_ref method = pointer->record->arguments[1].type;
    SMALL_LIST(type_list, parameters, 16);
    owner = msl_type_in_space(checker->types, owner,
                              MAXIMUM(owner->qualifiers.space, MSL_SPACE_THREAD));
    ARRAY_PUSH(checker->arena, &parameters, msl_pointer_type(checker->types, owner));
    for (uint64_t i = 0; i < method->count; i++) {
        ARRAY_PUSH(checker->arena, &parameters, method->parameters[i]);
    }
    return msl_pointer_type(checker->types, msl_function_type(checker->types, method->element,
                                                              parameters.items, parameters.count));
}

expression_ref msl_point_at_method(struct msl_checker *checker, struct msl_function *method,
                                   source_location location) {
    struct call call = {location, &checker->error_expression, 1};
    if (!msl_check_callable(checker, method, &call) ||
        !msl_use_function(checker, method, location)) {
        return msl_error_expression(checker);
    }
    type_ref declared = method->source->type;
    type_ref type = pointer_type(
        checker, owner_of(checker, method),
        msl_function_type(checker->types, method->result, declared->parameters, declared->count));
    if (!msl_require_complete(checker, type, location)) {
        return msl_error_expression(checker);
    }
    struct msl_expression *address = msl_node(checker, MSL_EXPRESSION_FUNCTION,
                                              plain_pointer_type(checker, type), location, NULL, 0);
    address->function = method;
    return msl_node1(
        checker, MSL_EXPRESSION_COMPOSE, type,
        msl_node1(checker, MSL_EXPRESSION_BITCAST, msl_basic(checker, MSL_TYPE_LONG), address));
}

struct msl_function *msl_pointed_method(expression_ref pointer) {
    while (pointer->kind != MSL_EXPRESSION_FUNCTION) {
        const struct msl_variable *variable =
            pointer->kind == MSL_EXPRESSION_VARIABLE ? pointer->variable : NULL;
        if (variable && variable->is_constexpr && variable->initializer) {
            pointer = variable->initializer;
        } else if (pointer->kind == MSL_EXPRESSION_COMPOSE ||
                   pointer->kind == MSL_EXPRESSION_LOAD ||
                   pointer->kind == MSL_EXPRESSION_BITCAST) {
            pointer = pointer->operands[0];
        } else {
            return NULL;
        }
    }
    return pointer->function;
}

struct msl_function *msl_select_method(struct msl_checker *checker, expression_ref from,
                                       type_ref pointer) {
    if (from->kind != MSL_EXPRESSION_OVERLOADS || !msl_is_method_pointer(checker, pointer)) {
        return NULL;
    }
    struct msl_overloads overloads = *from->overloads;
    struct symbol *kept = NULL;
    for (const struct symbol *symbol = overloads.lookup.symbol; symbol; symbol = symbol->overload) {
        const struct msl_function *function =
            msl_is_function_symbol(symbol) ? msl_signature_of(checker, symbol) : NULL;
        if (function && function->source->has_this &&
            owner_of(checker, function) == pointer->record->arguments[0].type) {
            kept = msl_prepend_overload(checker, symbol, kept);
        }
    }
    overloads.lookup = msl_lookup_of(kept);
    return msl_select_function(checker, &overloads, pointer->record->arguments[1].type,
                               from->location);
}

// Among overloads, only the type that the pointer is converted to can choose.
static expression_ref check_function_address(struct msl_checker *checker,
                                             const struct syntax_expression *operand) {
    expression_ref name = msl_check_expression(checker, operand);
    struct msl_function *only =
        name->kind == MSL_EXPRESSION_OVERLOADS
            ? msl_select_function(checker, name->overloads, NULL, name->location)
            : NULL;
    if (only && !only->source->has_this) {
        return NULL;
    }
    return only ? msl_point_at_method(checker, only, name->location) : name;
}

expression_ref msl_check_member_address(struct msl_checker *checker,
                                        const struct syntax_expression *operand) {
    if (operand->kind != SYNTAX_EXPRESSION_NAME || operand->is_parenthesized ||
        operand->name->qualifiers.count == 0) {
        return NULL;
    }
    struct lookup lookup;
    struct msl_scope *scope;
    enum name_status status =
        msl_resolve_name(checker, operand->name, LOOKUP_ANYTHING, &lookup, &scope);
    if (status != NAME_FOUND) {
        return status == NAME_FAULTY ? msl_error_expression(checker) : NULL;
    }
    const struct symbol *symbol = lookup.symbol;
    if (msl_is_function_symbol(symbol) && symbol->owner->kind == SCOPE_RECORD) {
        return check_function_address(checker, operand);
    }
    return symbol->kind == SYMBOL_FIELD ? point_at_field(checker, msl_scope_record(symbol->owner),
                                                         symbol->field, operand->location)
                                        : NULL;
}

// The place of the part of `object` that has the pointer's member.
static expression_ref find_owner(struct msl_checker *checker, expression_ref object,
                                 expression_ref pointer, bool is_arrow, source_location location) {
    if (is_arrow) {
        object = msl_unary_operator(checker, TOKEN_STAR, object, false, location);
    }
    const struct msl_record *record =
        msl_is_member_pointer(checker, pointer->type) ? pointer->type->record : NULL;
    if (msl_is_error(object)) {
        return object;
    }
    if (!record || !msl_require_complete(checker, pointer->type, location) ||
        object->type->kind != MSL_TYPE_RECORD ||
        msl_type_distance(checker, object->type, record->arguments[0].type) < 0) {
        return msl_error(checker, location, "'%s' does not point at a member of '%s'",
                         msl_spell(checker, pointer->type), msl_spell(checker, object->type));
    }
    return msl_make_subobject(checker, msl_make_place(checker, object),
                              record->arguments[0].type->record);
}

static expression_ref field_of(struct msl_checker *checker, expression_ref pointer) {
    return msl_make_load(checker,
                         msl_make_member(checker, pointer, pointer->type->record->fields.items[0],
                                         pointer->location));
}

expression_ref msl_bind_method(struct msl_checker *checker, expression_ref *object,
                               expression_ref pointer, bool is_arrow, source_location location) {
    expression_ref owner = find_owner(checker, *object, pointer, is_arrow, location);
    if (msl_is_error(owner)) {
        return owner;
    }
    *object = msl_make_address(checker, owner);
    return msl_node1(checker, MSL_EXPRESSION_BITCAST, plain_pointer_type(checker, pointer->type),
                     field_of(checker, pointer));
}

expression_ref msl_follow_member_pointer(struct msl_checker *checker, expression_ref object,
                                         expression_ref pointer, bool is_arrow,
                                         source_location location) {
    object = find_owner(checker, object, pointer, is_arrow, location);
    if (msl_is_error(object)) {
        return object;
    }
    type_ref member = pointer->type->record->arguments[1].type;
    if (member->kind == MSL_TYPE_FUNCTION) {
        return msl_error(checker, location, "a method that is found by a pointer must be called");
    }
    struct msl_qualifiers qualifiers = object->type->qualifiers;
    qualifiers.is_const |= member->qualifiers.is_const;
    type_ref byte =
        msl_qualified_type(checker->types, msl_basic(checker, MSL_TYPE_CHAR), qualifiers);
    member = msl_qualified_type(checker->types, member, qualifiers);
    expression_ref offset =
        msl_binary_operator(checker, TOKEN_MINUS, field_of(checker, pointer),
                            msl_make_integer(checker, MSL_TYPE_LONG, 1, location), location);
    expression_ref start = msl_make_convert(checker, msl_make_address(checker, object),
                                            msl_pointer_type(checker->types, byte));
    expression_ref address = msl_binary_operator(checker, TOKEN_PLUS, start, offset, location);
    return msl_make_dereference(
        checker, msl_make_convert(checker, address, msl_pointer_type(checker->types, member)));
}
