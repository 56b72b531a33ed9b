// Reports unknown names, with the nearest known spelling.
#include "base/source/spelling.h"
#include "msl/check/declarations/declaration.h"
#include "msl/dialect/editor.h"
#include "msl/parse/standard_library.h"
#include <ctype.h>

struct suggestion {
    struct msl_checker *checker;
    name_ref misspelt;
    bool skips_library;
    const struct symbol *best;
    uint32_t distance;
};

// Of two that are as near, the one declared first wins, so the order of the table does not matter.
static void consider_table(struct suggestion *suggestion, const struct msl_scope *scope) {
    const struct symbol *best = NULL;
    for (uint32_t i = 0; i < scope->bucket_count; i++) {
        for (const struct symbol *symbol = scope->buckets[i]; symbol; symbol = symbol->next) {
            name_ref name = symbol->name;
            if (name == suggestion->misspelt || !isalpha((uint8_t)name->text[0]) ||
                !msl_is_in_sight(suggestion->checker, symbol) ||
                (suggestion->skips_library && symbol->is_system)) {
                continue;
            }
            uint32_t distance = spelling_distance(suggestion->misspelt->text, name->text);
            if (distance < suggestion->distance ||
                (best && distance == suggestion->distance && symbol->serial < best->serial)) {
                best = symbol;
                suggestion->best = symbol;
                suggestion->distance = distance;
            }
        }
    }
}

static void consider_scope(struct suggestion *suggestion, const struct msl_scope *scope) {
    consider_table(suggestion, scope);
    for (const struct using_directive *used = scope->directives; used; used = used->next) {
        consider_table(suggestion, used->target);
    }
    const struct msl_record *record = msl_scope_record(scope);
    for (uint32_t i = 0; record && i < record->fields.count; i++) {
        if (record->fields.items[i]->is_base) {
            consider_scope(suggestion, record->fields.items[i]->type->record->source->scope);
        }
    }
}

// The full name of an enumerator of an `enum class` in this scope, or NULL.
static const char *find_scoped_enumerator(struct msl_checker *checker,
                                          const struct msl_scope *scope, name_ref name) {
    for (uint32_t i = 0; i < scope->bucket_count; i++) {
        for (const struct symbol *symbol = scope->buckets[i]; symbol; symbol = symbol->next) {
            if (symbol->kind != SYMBOL_TYPE || symbol->type->kind != MSL_TYPE_ENUM) {
                continue;
            }
            ARRAY_FOR_EACH(enumerator, &symbol->type->enumeration->enumerators) {
                if ((*enumerator)->name == name->text && msl_is_in_sight(checker, symbol)) {
                    return arena_format(checker->arena, "%s::%s", symbol->name->text, name->text);
                }
            }
        }
    }
    return NULL;
}

// How an unqualified name is written in Metal, if it is known in another scope or language.
static const char *find_respelling(struct msl_checker *checker, name_ref name) {
    if (msl_find_symbol(checker, checker->metal_scope, name)) {
        return arena_format(checker->arena, "metal::%s", name->text);
    }
    const char *found = msl_translate_foreign_name(name->text);
    found = found ? found : find_scoped_enumerator(checker, checker->global_scope, name);
    return found ? found : find_scoped_enumerator(checker, checker->metal_scope, name);
}

static const char *suggest(struct msl_checker *checker, struct msl_scope *scope, name_ref name,
                           bool skips_library) {
    const char *respelling = scope || skips_library ? NULL : find_respelling(checker, name);
    if (respelling) {
        return arena_format(checker->arena, "; did you mean '%s'?", respelling);
    }
    struct suggestion suggestion = {checker, name, skips_library, NULL, name->length / 3 + 1};
    if (scope) {
        consider_scope(&suggestion, scope);
    }
    for (struct msl_scope *outer = checker->context.point.scope; outer && !scope;
         outer = outer->parent) {
        consider_scope(&suggestion, outer);
    }
    return suggestion.best
               ? arena_format(checker->arena, "; did you mean '%s'?", suggestion.best->name->text)
               : "";
}

// The library declares only a few of the names in a namespace that Pewter does not support.
static const char *missing_feature(const struct msl_checker *checker,
                                   const struct msl_scope *scope) {
    if (scope) {
        return scope->details->unsupported;
    }
    for (scope = checker->context.point.scope; scope; scope = scope->parent) {
        for (const struct using_directive *used = scope->directives; used; used = used->next) {
            if (used->target->details->unsupported) {
                return used->target->details->unsupported;
            }
        }
    }
    return NULL;
}

// Apple's compiler has hundreds of built-ins, so one that is unknown here may well be valid.
static bool is_compiler_builtin(name_ref name) {
    static const char *const prefixes[] = {"__builtin_", "__metal_", "__PRETTY_FUNCTION__"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (strncmp(name->text, prefixes[i], strlen(prefixes[i])) == 0) {
            return true;
        }
    }
    return false;
}

// The library itself sees all its names, whatever the version.
static bool is_in_later_version(struct msl_checker *checker, struct msl_scope *scope,
                                name_ref name) {
    struct lookup lookup;
    bool was_system = checker->context.point.is_system;
    checker->context.point.is_system = true;
    msl_lookup_in(checker, scope ? scope : checker->metal_scope, name, LOOKUP_ANYTHING, &lookup);
    checker->context.point.is_system = was_system;
    return lookup.symbol && lookup.symbol->is_system;
}

// Said once, at the first unknown name that the #include would declare.
static void note_missing_include(struct msl_checker *checker, name_ref name,
                                 source_location location) {
    static const char note[] = "this file does not #include <metal_stdlib>";
    name_ref well_known = msl_intern_string(checker->identifiers, "normalize");
    if (msl_find_symbol(checker, checker->metal_scope, well_known) ||
        msl_find_symbol(checker, checker->metal_scope, name)) {
        return;
    }
    ARRAY_FOR_EACH(earlier, &checker->diagnostics->items) {
        if (strcmp(earlier->message, note) == 0) {
            return;
        }
    }
    if (msl_stdlib_has_name(checker->dialect->standard.version, name->text)) {
        msl_note(checker, location, "%s", note);
    }
}

// `what` begins the message for an unqualified name.
static void report_unknown(struct msl_checker *checker, struct msl_scope *scope, name_ref name,
                           source_location location, const char *what) {
    if (msl_is_lost_name(checker->dialect->editor, name)) {
        checker->fault_count++;
        return;
    }
    if (is_in_later_version(checker, scope, name) &&
        !msl_check_feature(checker, MSL_FEATURE_NAME, name->text, location)) {
        return;
    }
    const char *feature = missing_feature(checker, scope);
    // A name of a missing feature may well resemble one that the library has.
    const char *suggestion =
        msl_is_reporting(checker) ? suggest(checker, scope, name, feature != NULL) : "";
    if (is_compiler_builtin(name)) {
        msl_unsupported(checker, location,
                        arena_format(checker->arena, "the compiler built-in '%s'", name->text));
    } else if (feature && (scope || !*suggestion)) {
        msl_unsupported(checker, location, feature);
    } else if (!scope) {
        msl_error(checker, location, "%s '%s'%s", what, name->text, suggestion);
    } else if (scope->kind == SCOPE_RECORD) {
        msl_error(checker, location, "no member named '%s' in '%s'%s", name->text,
                  msl_spell(checker, scope->details->record->type), suggestion);
    } else {
        const char *owner = scope->details->qualified_name;
        msl_error(checker, location, "no member named '%s' in '%s'%s", name->text,
                  *owner ? owner : "::", suggestion);
    }
    if ((!scope || scope == checker->metal_scope) && msl_is_reporting(checker)) {
        note_missing_include(checker, name, location);
    }
}

void msl_report_unknown_name(struct msl_checker *checker, struct msl_scope *scope, name_ref name,
                             source_location location) {
    report_unknown(checker, scope, name, location, "use of undeclared identifier");
}

void msl_report_unknown_type(struct msl_checker *checker, struct msl_scope *scope, name_ref name,
                             source_location location) {
    report_unknown(checker, scope, name, location, "unknown type name");
}
