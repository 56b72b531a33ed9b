// The parser's scopes. One map holds the names of all of them, keyed by scope and identifier.
#include "msl/parse/scope.h"

#include <string.h>

// Beyond this many bases of bases, names are simply not known to the parser.
enum {
    IMPORT_DEPTH_LIMIT = 256
};

struct key {
    const struct parser_scope *scope;
    const struct msl_identifier *name;
};

// A variable or function may hide a type of the same name.
struct entry {
    struct parser_symbol value;
    struct parser_symbol type;
};

static uint64_t filter_bit(const struct msl_identifier *name) {
    return (uint64_t)1 << (name->hash % 64);
}

struct parser_scope *msl_scope_create(struct parser_scopes *scopes, struct parser_scope *parent,
                                      enum parser_scope_kind kind) {
    struct parser_scope *scope = ARENA_NEW(scopes->arena, struct parser_scope);
    scope->kind = kind;
    scope->parent = parent;
    return scope;
}

void msl_scope_declare(struct parser_scopes *scopes, struct parser_scope *scope,
                       const struct msl_identifier *name, struct parser_symbol symbol) {
    struct key key = {scope, name};
    struct map_entry *slot = map_insert(scopes->arena, &scopes->symbols, &key, sizeof key);
    if (!slot->value) {
        slot->value = ARENA_NEW(scopes->arena, struct entry);
    }
    struct entry *entry = slot->value;
    *(symbol.kind >= PARSER_TYPE ? &entry->type : &entry->value) = symbol;
    scope->filter |= filter_bit(name);
}

void msl_scope_import(struct parser_scopes *scopes, struct parser_scope *scope,
                      struct parser_scope *imported) {
    ARRAY_FOR_EACH(earlier, &scope->imports) {
        if (*earlier == imported) {
            return;
        }
    }
    if (imported) {
        ARRAY_PUSH(scopes->arena, &scope->imports, imported);
    }
}

struct parser_symbol msl_scope_find_own(struct parser_scopes *scopes, struct parser_scope *scope,
                                        const struct msl_identifier *name,
                                        enum parser_lookup lookup) {
    struct key key = {scope, name};
    const struct entry *entry =
        scope->filter & filter_bit(name) ? map_get(&scopes->symbols, &key, sizeof key) : NULL;
    if (!entry) {
        return (struct parser_symbol){0};
    }
    return lookup == PARSER_FIND_ANY && entry->value.kind ? entry->value : entry->type;
}

// Namespaces may import each other, so each search marks the scopes that it has seen.
static struct parser_symbol search(struct parser_scopes *scopes, struct parser_scope *scope,
                                   const struct msl_identifier *name, enum parser_lookup lookup,
                                   int depth) {
    if (scope->last_search == scopes->search_count || depth > IMPORT_DEPTH_LIMIT) {
        return (struct parser_symbol){0};
    }
    scope->last_search = scopes->search_count;
    struct parser_symbol symbol = msl_scope_find_own(scopes, scope, name, lookup);
    for (uint32_t i = 0; i < scope->imports.count && !symbol.kind; i++) {
        symbol = search(scopes, scope->imports.items[i], name, lookup, depth + 1);
    }
    return symbol;
}

struct parser_symbol msl_scope_find_member(struct parser_scopes *scopes, struct parser_scope *scope,
                                           const struct msl_identifier *name,
                                           enum parser_lookup lookup) {
    scopes->search_count++;
    return search(scopes, scope, name, lookup, 0);
}

// The names of `using namespace metal;` in a function count as global ones, so they must not hide
// the function's own parameters or its class's members. They are therefore searched last.
struct parser_symbol msl_scope_find(struct parser_scopes *scopes, struct parser_scope *scope,
                                    const struct msl_identifier *name, enum parser_lookup lookup) {
    scopes->search_count++;
    struct parser_symbol symbol = {0};
    for (struct parser_scope *outer = scope; outer && !symbol.kind; outer = outer->parent) {
        symbol = outer->kind == PARSER_SCOPE_RECORD
                     ? search(scopes, outer, name, lookup, 0)
                     : msl_scope_find_own(scopes, outer, name, lookup);
    }
    for (struct parser_scope *outer = scope; outer && !symbol.kind; outer = outer->parent) {
        for (uint32_t i = 0; i < outer->imports.count && !symbol.kind; i++) {
            symbol = search(scopes, outer->imports.items[i], name, lookup, 0);
        }
    }
    return symbol;
}

struct builtins {
    struct parser_scopes *scopes;
    struct parser_scope *scope;
    struct msl_identifiers *identifiers;
};

static void declare_builtin(const struct builtins *builtins, const char *prefix, const char *stem,
                            const char *suffix, enum parser_symbol_kind kind) {
    char name[32];
    char *end = stpcpy(stpcpy(stpcpy(name, prefix), stem), suffix);
    msl_scope_declare(builtins->scopes, builtins->scope,
                      msl_intern(builtins->identifiers, name, end - name),
                      (struct parser_symbol){kind});
}

static void declare_builtins(const struct builtins *builtins) {
    static const char *const scalars[] = {"bool", "char", "uchar", "short", "ushort", "int",
                                          "uint", "long", "ulong", "half",  "float",  "bfloat"};
    static const char *const lengths[] = {"2", "3", "4"};
    static const char *const shapes[] = {"2x2", "2x3", "2x4", "3x2", "3x3",
                                         "3x4", "4x2", "4x3", "4x4"};
    static const char *const aliases[] = {"size",   "ptrdiff", "intptr", "uintptr", "int8",
                                          "int16",  "int32",   "int64",  "uint8",   "uint16",
                                          "uint32", "uint64",  "wchar",  "char16",  "char32"};
    static const char *const templates[] = {"vec", "packed_vec", "matrix"};
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        declare_builtin(builtins, "", scalars[i], "", PARSER_TYPE);
        for (size_t j = 0; j < COUNT_OF(lengths); j++) {
            declare_builtin(builtins, "", scalars[i], lengths[j], PARSER_TYPE);
            declare_builtin(builtins, "packed_", scalars[i], lengths[j], PARSER_TYPE);
        }
    }
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        declare_builtin(builtins, "", "half", shapes[i], PARSER_TYPE);
        declare_builtin(builtins, "", "float", shapes[i], PARSER_TYPE);
    }
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        declare_builtin(builtins, "", aliases[i], "_t", PARSER_TYPE);
    }
    for (size_t i = 0; i < COUNT_OF(templates); i++) {
        declare_builtin(builtins, "", templates[i], "", PARSER_TYPE_TEMPLATE);
    }
    declare_builtin(builtins, "", "thread_scope", "", PARSER_TYPE);
    declare_builtin(builtins, "", "as_type", "", PARSER_FUNCTION);
}

struct parser_scope *msl_scope_create_global(struct parser_scopes *scopes,
                                             struct msl_identifiers *identifiers) {
    struct builtins builtins = {scopes, msl_scope_create(scopes, NULL, PARSER_SCOPE_NAMESPACE),
                                identifiers};
    declare_builtins(&builtins);

    // As a parent, the built-in scope comes before imports, and the program's names hide it.
    struct parser_scope *global = msl_scope_create(scopes, builtins.scope, PARSER_SCOPE_NAMESPACE);
    msl_scope_import(scopes, global, builtins.scope);
    static const char *const namespaces[] = {"metal", "simd"};
    for (size_t i = 0; i < COUNT_OF(namespaces); i++) {
        struct parser_scope *members = msl_scope_create(scopes, global, PARSER_SCOPE_NAMESPACE);
        msl_scope_import(scopes, members, builtins.scope);
        msl_scope_declare(scopes, global, msl_intern_string(identifiers, namespaces[i]),
                          (struct parser_symbol){PARSER_NAMESPACE, members});
    }
    return global;
}
