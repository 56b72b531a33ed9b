// The checker's entry points.
#include "msl/check/expressions/build.h"
#include "msl/templates/template.h"

static struct msl_checker *new_checker(struct arena *arena, struct msl_dialect *dialect,
                                       struct msl_identifiers *identifiers) {
    struct msl_checker *checker = ARENA_NEW(arena, struct msl_checker);
    checker->arena = arena;
    checker->diagnostics = dialect->diagnostics;
    checker->dialect = dialect;
    checker->identifiers = identifiers;
    checker->unit = ARENA_NEW(arena, struct msl_unit);
    checker->unit->checker = checker;
    checker->types = &checker->unit->types;
    msl_types_initialize(checker->types, arena);
    checker->error_expression =
        msl_node(checker, MSL_EXPRESSION_ERROR, msl_basic(checker, MSL_TYPE_ERROR), 0, NULL, 0);
    checker->global_scope = msl_new_named_scope(checker, SCOPE_NAMESPACE, NULL, "");
    // Between calls of the checker, every declaration is visible.
    checker->context.point = (struct declaration_point){checker->global_scope, UINT32_MAX, false};
    return checker;
}

struct msl_unit *msl_check_unit(struct arena *arena, struct msl_dialect *dialect,
                                struct msl_identifiers *identifiers,
                                const struct msl_evaluator *evaluator, struct parser *parser,
                                syntax_declarations syntax) {
    struct msl_checker *checker = new_checker(arena, dialect, identifiers);
    checker->evaluator = evaluator;
    checker->parser = parser;
    struct saved_context saved = msl_begin_definition(
        checker, (struct declaration_point){checker->global_scope, 0, true}, NULL);
    msl_declare_builtin_names(checker);
    msl_declare_all(checker, &syntax);
    // A template may be used before it is defined.
    for (uint32_t i = 0; i < checker->used_functions.count; i++) {
        msl_find_definition(checker, checker->used_functions.items[i]);
    }
    msl_end_definition(checker, &saved);
    return checker->unit;
}

bool msl_needs_other_units(const struct msl_checker *checker) {
    bool needs = checker->is_past_limit;
    ARRAY_FOR_EACH(function, &checker->used_functions) {
        needs |= !(*function)->has_definition && !(*function)->is_from_library;
    }
    ARRAY_FOR_EACH(global, &checker->unit->globals) {
        needs |= (*global)->link_name && !(*global)->initializer &&
                 (*global)->storage != MSL_STORAGE_FUNCTION_CONSTANT;
    }
    return needs;
}

void msl_check_all_functions(struct msl_checker *checker) {
    uint32_t next_listed = 0;
    uint32_t next_used = 0;
    // Both lists grow during the loop. The functions that one uses are checked before the next
    // function of the file.
    while (!checker->is_past_limit && !diagnostics_are_full(checker->diagnostics)) {
        if (next_listed > 0 && next_used < checker->used_functions.count) {
            msl_check_function(checker, checker->used_functions.items[next_used++]);
        } else if (next_listed < checker->unit->functions.count) {
            msl_check_function(checker, checker->unit->functions.items[next_listed++]);
        } else {
            break;
        }
    }
    msl_check_unused_defaults(checker);
    msl_check_unused_templates(checker);
    msl_warn_of_unused_functions(checker);
}

bool msl_complete_type(struct msl_checker *checker, const struct msl_type *type) {
    struct msl_record *record = msl_element_record(type);
    return record ? msl_complete_record(checker, record, record->location)
                  : type->kind != MSL_TYPE_VOID && type->kind != MSL_TYPE_FUNCTION;
}

const struct msl_type *msl_find_type(struct msl_checker *checker, const char *qualified_name) {
    struct msl_scope *scope = checker->global_scope;
    for (const char *part = qualified_name; scope;) {
        const char *end = strstr(part, "::");
        name_ref name =
            msl_intern(checker->identifiers, part, end ? (size_t)(end - part) : strlen(part));
        struct lookup lookup;
        msl_lookup_in(checker, scope, name, LOOKUP_TYPES, &lookup);
        if (!lookup.symbol && part == qualified_name) {
            msl_lookup_in(checker, checker->metal_scope, name, LOOKUP_TYPES, &lookup);
        }
        const struct symbol *symbol = lookup.symbol;
        bool is_type =
            symbol && symbol->kind == SYMBOL_TYPE && msl_complete_type(checker, symbol->type);
        if (!end) {
            return is_type ? symbol->type->unqualified : NULL;
        }
        scope = symbol && symbol->kind == SYMBOL_NAMESPACE ? symbol->scope : NULL;
        if (is_type && symbol->type->kind == MSL_TYPE_RECORD) {
            scope = symbol->type->record->source->scope;
        }
        part = end + strlen("::");
    }
    return NULL;
}
