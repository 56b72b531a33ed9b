// Scopes as tables of symbols.
#include "msl/check/declarations/declaration.h"
#include "msl/check/names/uses.h"

enum {
    NAMES_PER_BUCKET = 4,
};

struct msl_scope *msl_new_scope(struct msl_checker *checker, enum scope_kind kind,
                                struct msl_scope *parent) {
    struct msl_scope *scope = ARENA_NEW(checker->arena, struct msl_scope);
    scope->kind = kind;
    scope->parent = parent;
    scope->buckets = &scope->only_bucket;
    scope->bucket_count = 1;
    return scope;
}

struct msl_scope *msl_new_named_scope(struct msl_checker *checker, enum scope_kind kind,
                                      struct msl_scope *parent, const char *name) {
    struct msl_scope *scope = msl_new_scope(checker, kind, parent);
    scope->details = ARENA_NEW(checker->arena, struct scope_details);
    scope->details->qualified_name = name;
    if (parent) {
        const struct scope_details *outer = msl_enclosing_namespace(parent)->details;
        scope->details->qualified_name = msl_qualify(checker, parent, name);
        scope->details->is_internal = outer->is_internal;
        scope->details->unsupported = outer->unsupported;
    }
    return scope;
}

void msl_push_block(struct msl_checker *checker) {
    checker->context.point.scope =
        msl_new_scope(checker, SCOPE_BLOCK, checker->context.point.scope);
}

void msl_pop_scope(struct msl_checker *checker) {
    checker->context.point.scope = checker->context.point.scope->parent;
}

struct msl_scope *msl_home_scope(struct msl_scope *scope) {
    while (scope->kind == SCOPE_TEMPLATE) {
        scope = scope->parent;
    }
    return scope;
}

struct msl_scope *msl_enclosing_namespace(struct msl_scope *scope) {
    while (scope->kind != SCOPE_NAMESPACE) {
        scope = scope->parent;
    }
    return scope;
}

struct msl_record *msl_scope_record(const struct msl_scope *scope) {
    return scope->kind == SCOPE_RECORD ? scope->details->record : NULL;
}

const char *msl_qualify(struct msl_checker *checker, struct msl_scope *scope, const char *name) {
    const struct scope_details *details = msl_home_scope(scope)->details;
    if (!details || !*details->qualified_name) {
        return name;
    }
    if (!*name) {
        return details->qualified_name;
    }
    return arena_format(checker->arena, "%s::%s", details->qualified_name, name);
}

// The link that leads to the newest symbol of a name, or else the end of its bucket.
static struct symbol **find_link(const struct msl_scope *scope, name_ref name) {
    struct symbol **link = &scope->buckets[name->index & (scope->bucket_count - 1)];
    while (*link && (*link)->name != name) {
        link = &(*link)->next;
    }
    return link;
}

static void grow_table(struct msl_checker *checker, struct msl_scope *scope) {
    struct symbol **old_buckets = scope->buckets;
    uint32_t old_count = scope->bucket_count;
    scope->bucket_count *= 8;
    scope->buckets = ARENA_ARRAY(checker->arena, struct symbol *, scope->bucket_count);
    for (uint32_t i = 0; i < old_count; i++) {
        for (struct symbol *symbol = old_buckets[i], *next; symbol; symbol = next) {
            next = symbol->next;
            symbol->next = NULL;
            *find_link(scope, symbol->name) = symbol;
        }
    }
}

struct symbol *msl_add_symbol(struct msl_checker *checker, struct msl_scope *scope,
                              struct symbol symbol) {
    if (scope->name_count >= (scope->bucket_count + 1) * NAMES_PER_BUCKET) {
        grow_table(checker, scope);
    }
    struct symbol **link = find_link(scope, symbol.name);
    symbol.owner = symbol.owner ? symbol.owner : scope;
    symbol.declaration_number = checker->context.point.declaration_number;
    symbol.is_system = checker->context.point.is_system;
    symbol.serial = ++checker->symbol_count;
    symbol.overload = *link;
    symbol.next = *link ? (*link)->next : NULL;
    scope->name_count += *link == NULL;
    *link = arena_copy(checker->arena, &symbol, sizeof symbol);
    if (checker->dialect->editor) {
        msl_record_symbol(checker, MSL_USE_DECLARATION, symbol.location, *link);
    }
    return *link;
}

struct symbol *msl_prepend_overload(struct msl_checker *checker, const struct symbol *symbol,
                                    struct symbol *rest) {
    struct symbol *copy = arena_copy(checker->arena, symbol, sizeof *symbol);
    copy->overload = rest;
    return copy;
}

void msl_report_redefinition(struct msl_checker *checker, const char *name,
                             source_location location, source_location previous) {
    msl_error(checker, location, "redefinition of '%s'", name);
    msl_note(checker, previous, "previous definition is here");
}

static bool can_coexist(const struct symbol *old, const struct symbol *new) {
    if (old->kind == SYMBOL_TYPE && new->kind == SYMBOL_TYPE) {
        return old->type == new->type || msl_is_error_type(old->type) ||
               msl_is_error_type(new->type);
    }
    bool hides_tag = (old->is_tag && new->kind > SYMBOL_TEMPLATE) ||
                     (new->is_tag && old->kind > SYMBOL_TEMPLATE);
    return hides_tag || (msl_is_function_symbol(old) && msl_is_function_symbol(new));
}

struct symbol *msl_declare_symbol(struct msl_checker *checker, struct msl_scope *scope,
                                  struct symbol symbol) {
    const struct symbol *old = msl_find_symbol(checker, scope, symbol.name);
    if (old && !can_coexist(old, &symbol) && !msl_is_replaceable(checker, old)) {
        if (old->is_system) {
            msl_error(checker, symbol.location, "redefinition of '%s', which %s; rename yours",
                      symbol.name->text,
                      old->is_reserved ? "Metal reserves" : "Metal's standard library has");
        } else {
            msl_report_redefinition(checker, symbol.name->text, symbol.location, old->location);
        }
    }
    return msl_add_symbol(checker, scope, symbol);
}

// Replaces the deferred symbols of a chain with the functions that they stand for.
static void declare_deferred(struct msl_checker *checker, struct msl_scope *scope, name_ref name) {
    struct symbol **head = find_link(scope, name);
    struct symbol *chain = *head;
    *head = chain->next;
    scope->name_count--;

    struct symbol *oldest_first = NULL;
    while (chain) {
        struct symbol *older = chain->overload;
        chain->overload = oldest_first;
        oldest_first = chain;
        chain = older;
    }
    for (struct symbol *symbol = oldest_first; symbol; symbol = symbol->overload) {
        if (symbol->kind == SYMBOL_DEFERRED) {
            msl_declare_deferred(checker, scope, symbol);
        } else {
            struct symbol *copy = msl_add_symbol(checker, scope, *symbol);
            copy->declaration_number = symbol->declaration_number;
            copy->is_system = symbol->is_system;
        }
    }
}

struct symbol *msl_find_symbol(struct msl_checker *checker, struct msl_scope *scope,
                               name_ref name) {
    // Whatever joins a chain looks it up first, so a chain with deferred symbols begins with one.
    struct symbol *symbol = *find_link(scope, name);
    if (symbol && symbol->kind == SYMBOL_DEFERRED) {
        declare_deferred(checker, scope, name);
        symbol = *find_link(scope, name);
    }
    return symbol;
}

void msl_reveal_friend(struct msl_checker *checker, struct msl_scope *scope,
                       const struct symbol *again) {
    for (struct symbol *old = *find_link(scope, again->name); old; old = old->overload) {
        if (old->hidden_until == HIDDEN_FOR_GOOD && old->kind == again->kind &&
            (old->kind == SYMBOL_FUNCTION ? old->function == again->function
                                          : old->template_of == again->template_of)) {
            if (again->hidden_until) {
                msl_add_symbol(checker, scope, *again);
                return;
            }
            old->hidden_until = checker->context.point.declaration_number;
        }
    }
}

void msl_add_directive(struct msl_checker *checker, struct msl_scope *scope,
                       struct msl_scope *target, bool is_inline) {
    for (const struct using_directive *old = scope->directives; old; old = old->next) {
        if (old->target == target) {
            return;
        }
    }
    struct using_directive directive = {target, checker->context.point.declaration_number,
                                        is_inline, scope->directives};
    scope->directives = arena_copy(checker->arena, &directive, sizeof directive);
}
