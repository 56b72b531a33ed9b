// What the parser knows of names: only enough to tell types and templates from values, since
// `a * b` and `a < b` cannot be parsed without that. Real lookup is the checker's.
#pragma once

#include "base/containers/map.h"
#include "msl/preprocess/token.h"

enum parser_symbol_kind {
    PARSER_UNKNOWN, // Undeclared, or a member of a type that depends on template arguments.
    PARSER_VALUE,
    PARSER_FUNCTION, // May be a template: no `<` can follow a function's name otherwise.
    PARSER_VALUE_TEMPLATE,
    PARSER_TYPE,
    PARSER_TYPE_TEMPLATE,
    PARSER_NAMESPACE,
};

struct parser_symbol {
    enum parser_symbol_kind kind;
    struct parser_scope *members;     // NULL if there are none or they are not known.
    struct syntax_mentions *mentions; // Of a variable or a function; may be NULL.
};

enum parser_scope_kind {
    PARSER_SCOPE_NAMESPACE,
    PARSER_SCOPE_RECORD,
    PARSER_SCOPE_BLOCK,

    // These hold only their parameters. What is declared under them goes to the scope outside.
    PARSER_SCOPE_TEMPLATE,
    PARSER_SCOPE_TRANSPARENT,
};

struct parser_scope {
    enum parser_scope_kind kind;
    struct parser_scope *parent;
    const struct msl_identifier *record_name;
    ARRAY(struct parser_scope *) imports; // Bases, and namespaces whose names are visible here.
    uint64_t filter;                      // A bit for each name declared here, by its hash.
    uint64_t last_search;
    uint32_t number; // Counts the scopes of a file, after those of the precompiled headers.
};

// The scopes of the precompiled headers are shared, so a file never changes them. It keeps its own
// symbols for them, and on first use makes a copy of each for its imports and searches.
struct parser_scopes {
    struct arena *arena;
    struct map symbols;
    uint64_t search_count;
    uint32_t count;
    uint32_t header_count; // While headers are precompiled: the number of the current one.

    const struct parser_scopes *precompiled; // May be NULL.
    struct parser_scope **copies;            // By the number of the precompiled scope.
    bool *is_included;                       // By the number of the header.
};

enum parser_lookup {
    PARSER_FIND_ANY,
    PARSER_FIND_TYPES, // And namespaces, even where a value hides them: before `::`.
    // The same in all precompiled headers, whose scopes must be reused if they are included later.
    PARSER_FIND_TO_REOPEN,
};

struct parser_scopes msl_scopes_create(struct arena *arena,
                                       const struct parser_scopes *precompiled);
struct parser_scope *msl_scope_create(struct parser_scopes *scopes, struct parser_scope *parent,
                                      enum parser_scope_kind kind);
void msl_scope_declare(struct parser_scopes *scopes, struct parser_scope *scope,
                       const struct msl_identifier *name, struct parser_symbol symbol);

// `imported` may be NULL.
void msl_scope_import(struct parser_scopes *scopes, struct parser_scope *scope,
                      struct parser_scope *imported);

// Looks in the scope alone; also in its imports; also in the scopes around it.
struct parser_symbol msl_scope_find_own(struct parser_scopes *scopes, struct parser_scope *scope,
                                        const struct msl_identifier *name,
                                        enum parser_lookup lookup);
struct parser_symbol msl_scope_find_member(struct parser_scopes *scopes, struct parser_scope *scope,
                                           const struct msl_identifier *name,
                                           enum parser_lookup lookup);
struct parser_symbol msl_scope_find(struct parser_scopes *scopes, struct parser_scope *scope,
                                    const struct msl_identifier *name, enum parser_lookup lookup);

// The global scope, with the built-in names.
struct parser_scope *msl_scope_create_global(struct parser_scopes *scopes,
                                             struct msl_identifiers *identifiers);
