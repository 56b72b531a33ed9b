// Declares enumerations.
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"

static struct msl_enumeration *new_enumeration(struct msl_checker *checker,
                                               const struct syntax_declaration *syntax,
                                               type_ref underlying) {
    struct msl_scope *scope = checker->context.point.scope;
    struct msl_enumeration *enumeration = ARENA_NEW(checker->arena, struct msl_enumeration);
    enumeration->name = syntax->name ? syntax->name->last.identifier->text : "";
    enumeration->location = syntax->location;
    enumeration->is_scoped = syntax->enumeration.is_scoped;
    enumeration->scope = msl_new_named_scope(checker, SCOPE_ENUM, scope, enumeration->name);
    enumeration->qualified_name = enumeration->scope->details->qualified_name;
    enumeration->promoted = underlying;
    enumeration->type =
        msl_intern_type(checker->types, (struct msl_type){.kind = MSL_TYPE_ENUM,
                                                          .element = underlying,
                                                          .enumeration = enumeration});
    if (syntax->name) {
        struct symbol symbol = msl_symbol_for(checker, syntax, SYMBOL_TYPE);
        symbol.type = enumeration->type;
        symbol.is_tag = true;
        msl_declare_symbol(checker, msl_home_scope(scope), symbol);
    }
    return enumeration;
}

static struct msl_enumeration *find_declared(struct msl_checker *checker,
                                             const struct syntax_declaration *syntax) {
    const struct symbol *old =
        syntax->name ? msl_find_symbol(checker, msl_home_scope(checker->context.point.scope),
                                       syntax->name->last.identifier)
                     : NULL;
    if (!old || old->kind != SYMBOL_TYPE || old->type->kind != MSL_TYPE_ENUM ||
        (old->type->enumeration->is_defined && syntax->enumeration.is_definition)) {
        return NULL;
    }
    return old->type->enumeration;
}

// Until the enumeration is closed, an enumerator has the type of its value.
static void declare_enumerator(struct msl_checker *checker, struct msl_enumeration *enumeration,
                               const struct syntax_enumerator *syntax, bool is_fixed,
                               enum syntax_access access) {
    struct msl_enumerator *enumerator = ARENA_NEW(checker->arena, struct msl_enumerator);
    type_ref underlying = enumeration->type->element;
    *enumerator = (struct msl_enumerator){syntax->name->text, underlying, 0,
                                          msl_check_attributes(checker, &syntax->attributes)};
    if (enumeration->enumerators.count > 0) {
        const struct msl_enumerator *previous = ARRAY_LAST(&enumeration->enumerators);
        enumerator->type = previous->type;
        enumerator->value = (int64_t)((uint64_t)previous->value + 1);
    }
    if (syntax->value) {
        expression_ref value = msl_integer_constant(
            checker, msl_check_expression(checker, syntax->value), "the value of an enumerator");
        if (!msl_is_error(value)) {
            enumerator->type = is_fixed ? underlying : msl_promoted_type(checker, value->type);
            enumerator->value = (int64_t)value->constant.integer;
        }
    }
    if (msl_wrap_integer(enumerator->type, enumerator->value) != (uint64_t)enumerator->value) {
        enumerator->type = msl_basic(checker, MSL_TYPE_LONG);
        if (is_fixed) {
            msl_error(checker, syntax->location, "the value of '%s' does not fit in '%s'",
                      enumerator->name, msl_spell(checker, underlying));
        }
    }
    ARRAY_PUSH(checker->arena, &enumeration->enumerators, enumerator);
    struct symbol symbol = {.kind = SYMBOL_ENUMERATOR,
                            .access = access,
                            .name = syntax->name,
                            .location = syntax->location,
                            .enumerator = enumerator};
    if (enumeration->is_scoped) {
        msl_declare_symbol(checker, enumeration->scope, symbol);
    } else {
        msl_add_symbol(checker, enumeration->scope, symbol);
        msl_declare_symbol(checker, msl_home_scope(enumeration->scope->parent), symbol);
    }
}

// As in Clang: stored unsigned unless a value is negative, yet promoted to int if all fit there.
static void choose_underlying_type(struct msl_checker *checker,
                                   struct msl_enumeration *enumeration) {
    int64_t lowest = 0;
    uint64_t highest = 0;
    ARRAY_FOR_EACH(item, &enumeration->enumerators) {
        if (msl_is_signed((*item)->type) && (*item)->value < 0) {
            lowest = MINIMUM(lowest, (*item)->value);
        } else {
            highest = MAXIMUM(highest, (uint64_t)(*item)->value);
        }
    }
    bool fits_int = lowest >= INT32_MIN && highest <= INT32_MAX;
    enum msl_type_kind kind = highest <= UINT32_MAX ? MSL_TYPE_UINT : MSL_TYPE_ULONG;
    if (lowest < 0) {
        kind = fits_int ? MSL_TYPE_INT : MSL_TYPE_LONG;
    }
    enumeration->promoted = msl_basic(checker, fits_int ? MSL_TYPE_INT : kind);
    for (struct msl_type *variant = (struct msl_type *)enumeration->type; variant;
         variant = variant->next_variant) {
        variant->element = msl_basic(checker, kind);
    }
}

static type_ref written_underlying_type(struct msl_checker *checker,
                                        const struct syntax_declaration *syntax) {
    type_ref type = syntax->type ? msl_resolve_type(checker, syntax->type)->unqualified : NULL;
    if (type && !msl_is_integer(type) && !msl_is_error_type(type)) {
        msl_error(checker, syntax->type->location, "an enumeration cannot be based on '%s'",
                  msl_spell(checker, type));
    }
    return type && msl_is_integer(type) ? type : msl_basic(checker, MSL_TYPE_INT);
}

void msl_declare_enumeration(struct msl_checker *checker, const struct syntax_declaration *syntax) {
    struct msl_enumeration *enumeration = find_declared(checker, syntax);
    if (!enumeration) {
        enumeration = new_enumeration(checker, syntax, written_underlying_type(checker, syntax));
    }
    if (!syntax->enumeration.is_definition) {
        return;
    }
    bool is_fixed = syntax->type || enumeration->is_scoped;
    struct msl_scope *outer = checker->context.point.scope;
    checker->context.point.scope = enumeration->scope;
    ARRAY_FOR_EACH(enumerator, &syntax->enumeration.enumerators) {
        declare_enumerator(checker, enumeration, enumerator, is_fixed, syntax->access);
    }
    checker->context.point.scope = outer;
    if (!is_fixed) {
        choose_underlying_type(checker, enumeration);
    }
    ARRAY_FOR_EACH(enumerator, &enumeration->enumerators) {
        (*enumerator)->type = enumeration->type;
    }
    enumeration->is_defined = true;
}
