// Turns the syntax of a type into the type.
#include "msl/check/expressions/expression.h"
#include "msl/templates/template.h"

type_ref msl_dependent_type(struct msl_checker *checker) {
    return msl_intern_type(checker->types, (struct msl_type){.kind = MSL_TYPE_DEPENDENT});
}

// `struct S *p` declares S if nothing has.
static type_ref declare_mentioned_record(struct msl_checker *checker,
                                         const struct syntax_name_part *part) {
    struct msl_scope *scope = msl_enclosing_namespace(checker->context.point.scope);
    struct msl_record *record =
        msl_new_record(checker, part->identifier->text, part->location, scope);
    msl_declare_symbol(checker, scope,
                       (struct symbol){.kind = SYMBOL_TYPE,
                                       .is_tag = true,
                                       .name = part->identifier,
                                       .location = part->location,
                                       .type = record->type});
    return record->type;
}

static type_ref resolve_type_name(struct msl_checker *checker, const struct syntax_type *syntax) {
    const struct syntax_name_part *part = &syntax->name->last;
    struct lookup lookup;
    struct msl_scope *scope;
    bool has_tag = syntax->tag != SYNTAX_TAG_NONE;
    switch (msl_resolve_name(checker, syntax->name, has_tag ? LOOKUP_TYPES : LOOKUP_ANYTHING,
                             &lookup, &scope)) {
    case NAME_DEPENDENT:
        return msl_dependent_type(checker);
    case NAME_UNKNOWN:
        if (has_tag && syntax->tag != SYNTAX_TAG_ENUM && !scope) {
            return declare_mentioned_record(checker, part);
        }
        msl_report_unknown_type(checker, scope, part->identifier, part->location);
        return msl_error_type(checker);
    case NAME_FAULTY:
        return msl_error_type(checker);
    default:
        break;
    }
    type_ref type = msl_symbol_type(checker, lookup.symbol, part);
    if (!type) {
        type =
            msl_type_error(checker, part->location, "'%s' is not a type", part->identifier->text);
        msl_note(checker, lookup.symbol->location, "declared here");
    }
    return type;
}

static type_ref resolve_fundamental(struct msl_checker *checker, const struct syntax_type *syntax) {
    static const enum msl_type_kind kinds[] = {
        [SYNTAX_VOID] = MSL_TYPE_VOID,
        [SYNTAX_BOOL] = MSL_TYPE_BOOL,
        [SYNTAX_CHAR] = MSL_TYPE_CHAR,
        [SYNTAX_SIGNED_CHAR] = MSL_TYPE_CHAR,
        [SYNTAX_UNSIGNED_CHAR] = MSL_TYPE_UCHAR,
        [SYNTAX_SHORT] = MSL_TYPE_SHORT,
        [SYNTAX_UNSIGNED_SHORT] = MSL_TYPE_USHORT,
        [SYNTAX_INT] = MSL_TYPE_INT,
        [SYNTAX_UNSIGNED_INT] = MSL_TYPE_UINT,
        [SYNTAX_LONG] = MSL_TYPE_LONG,
        [SYNTAX_UNSIGNED_LONG] = MSL_TYPE_ULONG,

        [SYNTAX_HALF] = MSL_TYPE_HALF,
        [SYNTAX_FLOAT] = MSL_TYPE_FLOAT,
    };
    if (syntax->fundamental == SYNTAX_DOUBLE) {
        return msl_type_error(checker, syntax->location, "'double' is not supported in Metal");
    }
    if (syntax->fundamental == SYNTAX_LONG_LONG ||
        syntax->fundamental == SYNTAX_UNSIGNED_LONG_LONG) {
        return msl_type_error(checker, syntax->location,
                              "'long long' is not supported in Metal; 'long' has 64 bits");
    }
    return msl_basic(checker, kinds[syntax->fundamental]);
}

// Whether a type is written as a template parameter or `auto`, which may bring an address space.
static bool may_bring_space(struct msl_checker *checker, const struct syntax_type *syntax) {
    while (syntax->kind == SYNTAX_TYPE_ARRAY) {
        syntax = syntax->inner;
    }
    return syntax->kind == SYNTAX_TYPE_AUTO || syntax->kind == SYNTAX_TYPE_DECLTYPE ||
           syntax->kind == SYNTAX_TYPE_TYPEOF || msl_mentions_template_parameter(checker, syntax);
}

static type_ref resolve_indirection(struct msl_checker *checker, const struct syntax_type *syntax) {
    type_ref inner = msl_resolve_type(checker, syntax->inner);
    bool is_pointer = syntax->kind == SYNTAX_TYPE_POINTER;
    bool is_rvalue = syntax->kind == SYNTAX_TYPE_RVALUE_REFERENCE;
    if (msl_is_error_type(inner)) {
        return inner;
    }
    if (inner->kind == MSL_TYPE_REFERENCE && !is_pointer) {
        return msl_reference_type(checker->types, inner->element,
                                  is_rvalue && inner->is_rvalue_reference);
    }
    if (inner->kind == MSL_TYPE_REFERENCE || (inner->kind == MSL_TYPE_VOID && !is_pointer)) {
        return msl_type_error(checker, syntax->location, "cannot form a %s to '%s'",
                              is_pointer ? "pointer" : "reference", msl_spell(checker, inner));
    }
    if (inner->qualifiers.space == MSL_SPACE_NONE && inner->kind != MSL_TYPE_FUNCTION &&
        !inner->is_pattern) {
        // Apple's compiler needs no address space where the pointee or referent is itself a
        // pointer.
        bool refers_to_pointer = msl_innermost_element(inner)->kind == MSL_TYPE_POINTER;
        if (!checker->context.point.is_system && !refers_to_pointer &&
            !may_bring_space(checker, syntax->inner)) {
            return msl_type_error(checker, syntax->location,
                                  "%s type must have an explicit address space qualifier, such as "
                                  "'thread', 'device' or 'constant'",
                                  is_pointer ? "pointer" : "reference");
        }
        inner = msl_type_in_space(checker->types, inner, MSL_SPACE_THREAD);
    }
    return is_pointer ? msl_pointer_type(checker->types, inner)
                      : msl_reference_type(checker->types, inner, is_rvalue);
}

static type_ref array_pattern(struct msl_checker *checker, type_ref element,
                              const struct syntax_expression *length) {
    struct msl_argument argument = msl_value_pattern(checker, length);
    type_ref array = msl_intern_type(
        checker->types, (struct msl_type){.kind = MSL_TYPE_ARRAY,
                                          .element = element->unqualified,
                                          .arguments = msl_intern_list(checker->types, &argument,
                                                                       sizeof argument)});
    return msl_qualified_type(checker->types, array, element->qualifiers);
}

static type_ref resolve_array(struct msl_checker *checker, const struct syntax_type *syntax) {
    type_ref element = msl_resolve_type(checker, syntax->inner);
    if (element->kind == MSL_TYPE_REFERENCE || element->kind == MSL_TYPE_FUNCTION) {
        return msl_type_error(checker, syntax->location, "cannot form an array of '%s'",
                              msl_spell(checker, element));
    }
    if (!element->is_pattern && !msl_require_complete(checker, element, syntax->location)) {
        return msl_error_type(checker);
    }
    if (!syntax->expression) {
        return msl_array_type(checker->types, element, 0);
    }
    if (msl_is_dependent(checker, syntax->expression)) {
        return array_pattern(checker, element, syntax->expression);
    }
    expression_ref length = msl_integer_constant(
        checker, msl_check_expression(checker, syntax->expression), "the length of an array");
    if (msl_is_error(length)) {
        return msl_error_type(checker);
    }
    uint64_t count = length->constant.integer;
    if (count == 0 || (msl_is_signed(length->type) && (int64_t)count < 0)) {
        return msl_type_error(checker, length->location, "the length of an array must be positive");
    }
    if (count >
        MSL_OBJECT_SIZE_LIMIT / MAXIMUM(element->is_pattern ? 1 : msl_size_of(element), 1)) {
        return msl_type_error(checker, length->location, "this array exceeds the limit of %d bytes",
                              MSL_OBJECT_SIZE_LIMIT);
    }
    return msl_array_type(checker->types, element, count);
}

static type_ref resolve_by_kind(struct msl_checker *checker, const struct syntax_type *syntax) {
    switch (syntax->kind) {
    case SYNTAX_TYPE_FUNDAMENTAL:
        return resolve_fundamental(checker, syntax);
    case SYNTAX_TYPE_NAME:
        return resolve_type_name(checker, syntax);
    case SYNTAX_TYPE_AUTO:
    case SYNTAX_TYPE_DECLTYPE_AUTO:
        return checker->context.auto_type
                   ? checker->context.auto_type
                   : msl_type_error(checker, syntax->location, "'auto' is not allowed here");
    case SYNTAX_TYPE_DECLTYPE:
        return msl_decltype(checker, syntax->expression);
    case SYNTAX_TYPE_TYPEOF: {
        type_ref type = msl_decltype(checker, syntax->expression);
        return msl_remove_reference(type);
    }
    case SYNTAX_TYPE_ARRAY:
        return resolve_array(checker, syntax);
    case SYNTAX_TYPE_FUNCTION:
        return msl_resolve_function_type(checker, syntax);
    default:
        return resolve_indirection(checker, syntax);
    }
}

struct msl_qualifiers msl_qualifiers_from_syntax(struct syntax_qualifiers syntax) {
    _Static_assert((int)SYNTAX_SPACE_OBJECT_DATA == (int)MSL_SPACE_OBJECT_DATA,
                   "address spaces are numbered alike");
    return (struct msl_qualifiers){
        .is_const = syntax.is_const || syntax.space == SYNTAX_SPACE_CONSTANT,
        .is_volatile = syntax.is_volatile,
        .space = syntax.space,
    };
}

type_ref msl_resolve_type(struct msl_checker *checker, const struct syntax_type *syntax) {
    if (!msl_go_deeper(checker, syntax->location)) {
        return msl_error_type(checker);
    }
    type_ref type = resolve_by_kind(checker, syntax);
    msl_come_back(checker);
    if (type->depth > MSL_TYPE_DEPTH_LIMIT) {
        msl_limit_error(checker, syntax->location, "the nesting of a type", MSL_TYPE_DEPTH_LIMIT);
        return msl_error_type(checker);
    }
    struct msl_qualifiers added = msl_qualifiers_from_syntax(syntax->qualifiers);
    if (!added.is_const && !added.is_volatile && added.space == MSL_SPACE_NONE) {
        return type;
    }
    added.is_const |= type->qualifiers.is_const;
    added.is_volatile |= type->qualifiers.is_volatile;
    // `thread` is the default address space, so that of a template argument overrides it.
    added.space = added.space <= MSL_SPACE_THREAD ? MAXIMUM(added.space, type->qualifiers.space)
                                                  : added.space;
    return msl_qualified_type(checker->types, type, added);
}

type_ref msl_add_const(struct msl_checker *checker, type_ref type) {
    struct msl_qualifiers qualifiers = type->qualifiers;
    qualifiers.is_const = true;
    return msl_qualified_type(checker->types, type, qualifiers);
}

bool msl_require_complete(struct msl_checker *checker, type_ref type, source_location location) {
    bool is_complete = type->kind != MSL_TYPE_VOID && type->kind != MSL_TYPE_FUNCTION &&
                       !msl_is_unsized_array(type);
    if (type->kind == MSL_TYPE_RECORD) {
        is_complete = msl_complete_record(checker, type->record, location);
    }
    if (msl_is_error_type(type) ||
        (type->kind == MSL_TYPE_RECORD && type->record->source->progress == PROGRESS_FAILED)) {
        msl_error_type(checker);
        return false;
    }
    if (!is_complete) {
        msl_error(checker, location, "type '%s' is incomplete",
                  msl_spell(checker, type->unqualified));
    }
    return is_complete;
}

bool msl_mentions_auto(const struct syntax_type *syntax) {
    while (syntax->inner) {
        syntax = syntax->inner;
    }
    return syntax->kind == SYNTAX_TYPE_AUTO || syntax->kind == SYNTAX_TYPE_DECLTYPE_AUTO;
}
