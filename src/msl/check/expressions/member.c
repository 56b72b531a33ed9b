// Member access: `object.name` and `pointer->name`.
#include "msl/check/calls/call.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"
#include "msl/check/names/uses.h"
#include "msl/templates/object_arguments.h"

static expression_ref follow_arrow(struct msl_checker *checker, expression_ref object,
                                   source_location location) {
    for (int i = 0; object->type->kind == MSL_TYPE_RECORD && i < MSL_INSTANTIATION_DEPTH_LIMIT;
         i++) {
        name_ref arrow = checker->names.operators[TOKEN_ARROW];
        struct lookup lookup;
        msl_complete_record(checker, object->type->record, location);
        msl_lookup_in(checker, object->type->record->source->scope, arrow, LOOKUP_ANYTHING,
                      &lookup);
        if (!lookup.symbol) {
            break;
        }
        object = msl_call_method(checker, object, arrow, location);
    }
    expression_ref pointer = msl_value(checker, object);
    if (pointer->type->kind == MSL_TYPE_POINTER) {
        return msl_make_dereference(checker, pointer);
    }
    return msl_is_error(pointer)
               ? pointer
               : msl_error(checker, location, "'%s' is not a pointer; did you mean to use '.'?",
                           msl_spell(checker, pointer->type));
}

// In `object.Base::name`, the scope is the base's.
static struct msl_scope *member_scope(struct msl_checker *checker, const struct msl_record *record,
                                      const struct syntax_name *name) {
    struct msl_scope *scope = record->source->scope;
    if (syntax_name_is_qualified(name) &&
        msl_resolve_qualifiers(checker, name, &scope) != NAME_FOUND) {
        return NULL;
    }
    return scope;
}

static expression_ref record_member(struct msl_checker *checker, expression_ref object,
                                    const struct syntax_name *name,
                                    struct msl_overloads *overloads) {
    const struct syntax_name_part *part = &name->last;
    if (!msl_require_complete(checker, object->type, part->location)) {
        return msl_error_expression(checker);
    }
    struct msl_scope *scope = member_scope(checker, object->type->record, name);
    if (!scope) {
        return msl_error_expression(checker);
    }
    msl_find_overloads(checker, scope, part->identifier, overloads);
    overloads->location = part->location;
    const struct symbol *symbol = overloads->lookup.symbol;
    if (!symbol) {
        msl_report_unknown_name(checker, scope, part->identifier, part->location);
    }
    if (!symbol || !msl_check_use(checker, &overloads->lookup, part->location)) {
        return msl_error_expression(checker);
    }
    bool needs_object = symbol->kind == SYMBOL_FIELD ||
                        (symbol->kind == SYMBOL_FUNCTION && symbol->function->source->has_this);
    if (needs_object && !syntax_name_is_qualified(name) && overloads->lookup.chain_count == 1 &&
        !msl_check_base_path(checker, object->type->record, msl_scope_record(symbol->owner),
                             symbol->name, part->location)) {
        return msl_error_expression(checker);
    }
    if (msl_is_function_symbol(symbol)) {
        overloads->object = object;
        return msl_refine_overloads(checker, part, overloads);
    }
    if (symbol->kind != SYMBOL_FIELD) {
        expression_ref value = msl_value_of_name(checker, symbol, part);
        bool keeps_object = msl_has_effects(object) && !checker->context.is_unevaluated;
        return keeps_object && !msl_is_error(value) ? msl_make_comma(checker, object, value)
                                                    : value;
    }
    expression_ref owner = msl_make_subobject(checker, object, msl_scope_record(symbol->owner));
    return owner ? msl_field_expression(checker, owner, symbol->field, part->location)
                 : msl_error(checker, part->location, "'%s' is not a member of '%s'",
                             symbol->name->text, msl_spell(checker, object->type->unqualified));
}

static expression_ref report_other_member(struct msl_checker *checker, expression_ref object,
                                          const struct syntax_name_part *part) {
    const char *type = msl_spell(checker, object->type->unqualified);
    if (object->type->kind == MSL_TYPE_POINTER) {
        return msl_error(checker, part->location, "'%s' is a pointer; did you mean to use '->'?",
                         type);
    }
    return msl_error(checker, part->location, "no member named '%s' in '%s'",
                     part->identifier->text, type);
}

expression_ref msl_check_object(struct msl_checker *checker,
                                const struct syntax_expression *syntax) {
    expression_ref object =
        msl_require_operand(checker, msl_check_expression(checker, syntax->member.object));
    return syntax->operator_token == TOKEN_ARROW ? follow_arrow(checker, object, syntax->location)
                                                 : object;
}

expression_ref msl_check_member(struct msl_checker *checker, const struct syntax_expression *syntax,
                                struct msl_overloads *overloads) {
    const struct syntax_name *name = syntax->member.name;
    expression_ref object = msl_check_object(checker, syntax);
    if (msl_is_error(object)) {
        return object;
    }
    msl_watch_for_cursor(checker, name->last.identifier, NULL, object->type);
    if (name->last.kind == SYNTAX_NAME_DESTRUCTOR) {
        return msl_error(checker, syntax->location,
                         "a destructor can only be called, with no arguments");
    }
    if (object->type->kind == MSL_TYPE_RECORD) {
        return record_member(checker, object, name, overloads);
    }
    if (msl_is_vector(object->type)) {
        return msl_record_components(
            checker, &name->last,
            msl_check_swizzle(checker, object, name->last.identifier, syntax->location));
    }
    if (object->type->kind == MSL_TYPE_MATRIX &&
        strcmp(name->last.identifier->text, "columns") == 0) {
        // It is indexed just as its columns are.
        return msl_record_components(checker, &name->last, object);
    }
    return report_other_member(checker, object, &name->last);
}
