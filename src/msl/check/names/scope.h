// Scopes, the symbols in them, and name lookup.
#pragma once

#include "msl/check/checker.h"

enum symbol_kind {
    SYMBOL_NAMESPACE,
    SYMBOL_TYPE,
    SYMBOL_TEMPLATE, // Of a class, an alias or a variable.
    SYMBOL_ARGUMENT, // A template parameter, with what it stands for.
    SYMBOL_VARIABLE,
    SYMBOL_VARIABLE_PACK,
    SYMBOL_FIELD,
    SYMBOL_ENUMERATOR,
    SYMBOL_BINDING, // A structured binding, or a member of a local anonymous union.
    SYMBOL_BUILTIN, // A function that the checker itself implements.

    // These overload one another.
    SYMBOL_FUNCTION,
    SYMBOL_FUNCTION_TEMPLATE,
    SYMBOL_DEFERRED, // Functions that are declared when their name is first looked up.
};

struct symbol {
    uint8_t kind;   // enum symbol_kind
    uint8_t access; // enum syntax_access
    bool is_system;
    bool is_pack;
    bool is_reserved; // A name that Metal keeps for a type which it does not have.
    bool is_tag;      // A struct or an enum, which a variable or function of its name hides.
    source_location location;
    uint32_t declaration_number;
    // Of a function that a class first declared as its friend: only argument-dependent lookup finds
    // it until this declaration, which repeats it outside the class. 0 for anything else.
    uint32_t hidden_until;
    uint32_t serial;
    name_ref name;
    struct msl_scope *owner;
    union {
        const struct syntax_type *written_type; // Of a local or a parameter; may be NULL.
        const struct msl_record *friend_of;     // Of a function that has `hidden_until`.
    };
    struct symbol *overload; // The one before it that has the same name and scope.
    struct symbol *next;     // The newest symbol of another name, in its bucket.
    union {
        struct msl_scope *scope;
        type_ref type;
        struct msl_template *template_of;
        const struct msl_argument *argument;
        struct msl_variable *variable;
        const struct variable_pack *pack;
        const struct msl_field *field;
        const struct msl_enumerator *enumerator;
        expression_ref binding;
        struct msl_function *function;
        const struct syntax_declaration *deferred;
        const struct builtin *builtin;
    };
};

#define HIDDEN_FOR_GOOD UINT32_MAX

struct variable_pack {
    ARRAY(struct msl_variable *) variables;
};

enum scope_kind {
    SCOPE_NAMESPACE,
    SCOPE_RECORD,
    SCOPE_ENUM,
    SCOPE_TEMPLATE, // Holds only template parameters: declarations go to the scope around it.
    SCOPE_BLOCK,
};

struct using_directive {
    struct msl_scope *target;
    uint32_t declaration_number;
    bool is_inline; // Of an inline or unnamed namespace, whose members count as the parent's.
    struct using_directive *next;
};

// What only namespaces, records and enumerations have.
struct scope_details {
    const char *qualified_name;
    struct msl_record *record;
    const char *unsupported; // What using the members of this namespace needs.
    bool is_internal;        // Is, or is in, an unnamed namespace.
    uint32_t sealed_at;      // For a closure: locals after this serial came after the lambda.
};

struct msl_scope {
    enum scope_kind kind;
    uint32_t name_count;
    uint32_t bucket_count;  // A power of two.
    uint32_t list_position; // In the last list of scopes that a lookup put it in.
    struct symbol **buckets;
    struct symbol *only_bucket;
    struct msl_scope *parent;
    struct using_directive *directives;
    struct scope_details *details;
};

enum {
    LOOKUP_SCOPE_LIMIT = 12,
};

// What a name was found to mean: for each scope that has it, the chain of its overloads.
struct lookup {
    struct symbol *symbol; // The first visible one, or NULL if nothing was found.
    uint32_t chain_count;
    // A bit for each chain that argument-dependent lookup found for a template, which sees even its
    // later declarations.
    uint32_t unlimited_chains;
    uint32_t argument_chains; // A bit for each that argument-dependent lookup found at all.
    struct symbol *chains[LOOKUP_SCOPE_LIMIT];
};

enum lookup_filter {
    LOOKUP_ANYTHING,
    LOOKUP_TYPES, // And namespaces and templates, as before `::`.
    LOOKUP_NON_MEMBERS,
};

static inline bool msl_is_function_symbol(const struct symbol *symbol) {
    return symbol->kind >= SYMBOL_FUNCTION;
}

// A result that is this one chain, which may be NULL.
static inline struct lookup msl_lookup_of(struct symbol *chain) {
    return (struct lookup){.symbol = chain, .chain_count = chain != NULL, .chains = {chain}};
}

// scope.c

struct msl_scope *msl_new_scope(struct msl_checker *checker, enum scope_kind kind,
                                struct msl_scope *parent);
struct msl_scope *msl_new_named_scope(struct msl_checker *checker, enum scope_kind kind,
                                      struct msl_scope *parent, const char *name);
void msl_push_block(struct msl_checker *checker);
void msl_pop_scope(struct msl_checker *checker);
// The nearest scope, from `scope` outwards, that can hold a declaration.
struct msl_scope *msl_home_scope(struct msl_scope *scope);
struct msl_scope *msl_enclosing_namespace(struct msl_scope *scope);
struct msl_record *msl_scope_record(const struct msl_scope *scope);
const char *msl_qualify(struct msl_checker *checker, struct msl_scope *scope, const char *name);

// Adds a copy of `symbol` without looking for a conflict.
struct symbol *msl_add_symbol(struct msl_checker *checker, struct msl_scope *scope,
                              struct symbol symbol);
// The same, but reports a redefinition.
struct symbol *msl_declare_symbol(struct msl_checker *checker, struct msl_scope *scope,
                                  struct symbol symbol);
// A copy of `symbol` at the head of the chain `rest`, for making a set of overloads that is in no
// scope.
struct symbol *msl_prepend_overload(struct msl_checker *checker, const struct symbol *symbol,
                                    struct symbol *rest);
void msl_report_redefinition(struct msl_checker *checker, const char *name,
                             source_location location, source_location previous);
// The newest symbol of this name in this scope alone, with deferred functions declared.
struct symbol *msl_find_symbol(struct msl_checker *checker, struct msl_scope *scope, name_ref name);
// From here on, lets ordinary lookup find the friend that `again` redeclares. If `again` is a
// friend too, lets argument-dependent lookup find it by that class as well.
void msl_reveal_friend(struct msl_checker *checker, struct msl_scope *scope,
                       const struct symbol *again);
void msl_add_directive(struct msl_checker *checker, struct msl_scope *scope,
                       struct msl_scope *target, bool is_inline);

// lookup.c

bool msl_is_in_sight(const struct msl_checker *checker, const struct symbol *symbol);
void msl_lookup(struct msl_checker *checker, name_ref name, enum lookup_filter filter,
                struct lookup *result);
// In a namespace, a record with its bases, or an enumeration.
void msl_lookup_in(struct msl_checker *checker, struct msl_scope *scope, name_ref name,
                   enum lookup_filter filter, struct lookup *result);
// Adds a chain of overloads to a result, and returns its index.
uint32_t msl_add_chain(struct msl_checker *checker, struct lookup *result, struct symbol *chain);
// Argument-dependent lookup: adds the functions of the namespaces that are associated with a type.
void msl_lookup_by_argument(struct msl_checker *checker, name_ref name, type_ref type,
                            struct lookup *result);
// Marks the classes that are associated with these arguments, until the next such lookup.
void msl_mark_associated_classes(struct msl_checker *checker, const expression_ref *arguments,
                                 uint32_t count);
// Whether a user's declaration of the same name replaces this symbol of the library, where C++
// would report a conflict.
bool msl_is_replaceable(const struct msl_checker *checker, const struct symbol *symbol);
// The note after an ambiguity between a name of the user's and one of the library's.
void msl_advise_renaming(struct msl_checker *checker, const char *name, source_location location);

// Reports an ambiguous, private or unsupported name. Returns whether it may be used.
bool msl_check_use(struct msl_checker *checker, struct lookup *lookup, source_location location);

// suggest.c

// These report that `name` was not found in `scope`, or from the current scope if that is NULL.
void msl_report_unknown_name(struct msl_checker *checker, struct msl_scope *scope, name_ref name,
                             source_location location);
void msl_report_unknown_type(struct msl_checker *checker, struct msl_scope *scope, name_ref name,
                             source_location location);

// foreign_names.c

// What Metal has for a name of GLSL, HLSL, CUDA, C or C++; or NULL.
const char *msl_translate_foreign_name(const char *name);

// mentions.c

// Calls `visit` for each unqualified name, or first qualifier, in a piece of syntax.
struct mention_visitor {
    struct msl_checker *checker;
    void (*visit)(struct mention_visitor *visitor, struct symbol *symbol);
    bool skips_expansions; // Leaves out what `...` already expands.
    void *result;

    // These may be NULL. The first is for a name that has no visible declaration, unless
    // argument-dependent lookup might find it; the second for each declaration in the syntax.
    void (*visit_unknown)(struct mention_visitor *visitor, const struct syntax_name_part *name);
    void (*visit_declaration)(struct mention_visitor *visitor,
                              const struct syntax_declaration *declaration);
    void (*visit_this)(struct mention_visitor *visitor); // May be NULL too.
};
void msl_visit_type(struct mention_visitor *visitor, const struct syntax_type *type);
void msl_visit_expression(struct mention_visitor *visitor,
                          const struct syntax_expression *expression);
void msl_visit_declaration(struct mention_visitor *visitor,
                           const struct syntax_declaration *declaration);
