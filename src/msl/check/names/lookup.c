// Finds what a name means: from the current scope, within a given one, or by argument-dependent
// lookup.
#include "msl/check/declarations/declaration.h"
#include "msl/check/names/uses.h"
#include "msl/templates/template.h"
#include <string.h>

typedef ARRAY(struct msl_scope *) scope_list;

struct search {
    struct msl_checker *checker;
    name_ref name;
    enum lookup_filter filter;
    uint32_t last_serial; // Locals declared after it are not visible.
    struct lookup *result;
};

// `metal::raytracing` is enabled by a version of its own, and has names that `metal` gains only in
// a later one.
static bool is_for_ray_tracing(const struct symbol *symbol) {
    const struct scope_details *owner = symbol->owner->details;
    return symbol->owner->kind == SCOPE_NAMESPACE && owner && owner->qualified_name &&
           strcmp(owner->qualified_name, "metal::raytracing") == 0;
}

bool msl_is_in_sight(const struct msl_checker *checker, const struct symbol *symbol) {
    const struct declaration_point *point = &checker->context.point;
    if (symbol->is_system && !point->is_system && !is_for_ray_tracing(symbol) &&
        msl_lacks_feature(checker->dialect, MSL_FEATURE_NAME, symbol->name->text)) {
        return false;
    }
    return symbol->declaration_number <= point->declaration_number ||
           symbol->owner->kind != SCOPE_NAMESPACE || (point->is_system && symbol->is_system);
}

static bool passes_filter(const struct symbol *symbol, enum lookup_filter filter) {
    if (filter == LOOKUP_TYPES) {
        return symbol->kind <= SYMBOL_ARGUMENT;
    }
    return filter == LOOKUP_ANYTHING || symbol->owner->kind != SCOPE_RECORD;
}

uint32_t msl_add_chain(struct msl_checker *checker, struct lookup *result, struct symbol *chain) {
    for (uint32_t i = 0; i < result->chain_count; i++) {
        if (result->chains[i] == chain) {
            return i;
        }
    }
    if (result->chain_count == LOOKUP_SCOPE_LIMIT) {
        msl_limit_error(checker, chain->location, "the number of scopes that provide one name",
                        LOOKUP_SCOPE_LIMIT);
        return 0;
    }
    result->chains[result->chain_count++] = chain;
    // The user's declaration comes first, since it may replace the library's (see
    // `msl_is_replaceable`).
    if (!result->symbol || (result->symbol->is_system && !chain->is_system)) {
        result->symbol = chain;
    }
    return result->chain_count - 1;
}

static bool search_table(struct search *search, struct msl_scope *scope) {
    struct symbol *found = NULL;
    for (struct symbol *symbol = msl_find_symbol(search->checker, scope, search->name); symbol;
         symbol = symbol->overload) {
        bool is_later = scope->kind == SCOPE_BLOCK && symbol->serial > search->last_serial;
        bool is_hidden = symbol->hidden_until > search->checker->context.point.declaration_number;
        if (is_later || is_hidden || !passes_filter(symbol, search->filter) ||
            !msl_is_in_sight(search->checker, symbol)) {
            continue;
        }
        found = found && symbol->is_tag ? found : symbol;
        if (!symbol->is_tag) {
            break;
        }
    }
    if (found) {
        msl_add_chain(search->checker, search->result, found);
    }
    return found != NULL;
}

// A base that depends on a template parameter is searched only for a qualified name.
static bool search_record(struct search *search, struct msl_record *record, bool is_qualified) {
    if (search_table(search, record->source->scope)) {
        return true;
    }
    bool found = false;
    for (uint32_t i = 0; i < record->fields.count && record->fields.items[i]->is_base; i++) {
        const struct msl_field *base = record->fields.items[i];
        if (is_qualified || !base->source->is_dependent_base) {
            found |= search_record(search, base->type->record, true);
        }
    }
    return found;
}

// Each scope remembers its position, so that the list need not be searched. A lookup within a
// lookup, which is rare, overwrites the positions of the outer list.
static bool add_scope_once(struct msl_checker *checker, scope_list *list, struct msl_scope *scope) {
    for (uint32_t i = 0; checker->numbered_scope_list != (uintptr_t)list && i < list->count; i++) {
        list->items[i]->list_position = i;
    }
    checker->numbered_scope_list = (uintptr_t)list;
    if (scope->list_position < list->count && list->items[scope->list_position] == scope) {
        return false;
    }
    scope->list_position = list->count;
    ARRAY_PUSH(checker->arena, list, scope);
    return true;
}

static void collect_nominated(struct msl_checker *checker, const struct msl_scope *scope,
                              scope_list *nominated) {
    for (const struct using_directive *directive = scope->directives; directive;
         directive = directive->next) {
        if (directive->declaration_number <= checker->context.point.declaration_number &&
            add_scope_once(checker, nominated, directive->target)) {
            collect_nominated(checker, directive->target, nominated);
        }
    }
}

static bool encloses(const struct msl_scope *outer, const struct msl_scope *inner) {
    while (inner && inner != outer) {
        inner = inner->parent;
    }
    return inner != NULL;
}

static void begin_lookup(struct lookup *result) {
    result->symbol = NULL;
    result->chain_count = 0;
    result->unlimited_chains = 0;
    result->argument_chains = 0;
}

void msl_lookup(struct msl_checker *checker, name_ref name, enum lookup_filter filter,
                struct lookup *result) {
    struct search search = {checker, name, filter, UINT32_MAX, result};
    SMALL_LIST(scope_list, nominated, 8);
    begin_lookup(result);
    for (struct msl_scope *scope = checker->context.point.scope; scope && !result->symbol;
         scope = scope->parent) {
        if (scope->kind == SCOPE_RECORD) {
            search_record(&search, scope->details->record, false);
            if (scope->details->sealed_at) {
                search.last_serial = scope->details->sealed_at;
            }
            continue;
        }
        if (scope->name_count > 0) {
            search_table(&search, scope);
        }
        collect_nominated(checker, scope, &nominated);
        // The members of a namespace in a using-directive appear in the nearest namespace that
        // encloses both it and the current scope.
        for (uint32_t i = 0; scope->kind == SCOPE_NAMESPACE && i < nominated.count; i++) {
            if (encloses(scope, nominated.items[i])) {
                search_table(&search, nominated.items[i]);
            }
        }
    }
}

static bool search_namespace(struct search *search, struct msl_scope *scope, scope_list *visited) {
    if (!add_scope_once(search->checker, visited, scope)) {
        return false;
    }
    bool found = search_table(search, scope);
    for (const struct using_directive *used = scope->directives; used; used = used->next) {
        found |= used->is_inline && search_namespace(search, used->target, visited);
    }
    if (found) {
        return true;
    }
    for (const struct using_directive *used = scope->directives; used; used = used->next) {
        found |= search_namespace(search, used->target, visited);
    }
    return found;
}

void msl_lookup_in(struct msl_checker *checker, struct msl_scope *scope, name_ref name,
                   enum lookup_filter filter, struct lookup *result) {
    struct search search = {checker, name, filter, UINT32_MAX, result};
    begin_lookup(result);
    if (scope->kind == SCOPE_RECORD) {
        search_record(&search, scope->details->record, true);
    } else {
        SMALL_LIST(scope_list, visited, 8);
        search_namespace(&search, scope, &visited);
    }
}

static void collect_associated(struct msl_checker *checker, type_ref type, scope_list *scopes);

static void collect_from_arguments(struct msl_checker *checker,
                                   const struct msl_argument *arguments, size_t count,
                                   scope_list *scopes) {
    for (size_t i = 0; i < count; i++) {
        if (arguments[i].kind == MSL_ARGUMENT_TYPE) {
            collect_associated(checker, arguments[i].type, scopes);
        } else if (arguments[i].kind == MSL_ARGUMENT_TEMPLATE) {
            struct msl_scope *scope = arguments[i].template_of->source->declaration.point.scope;
            if (scope) {
                add_scope_once(checker, scopes, msl_enclosing_namespace(scope));
            }
        } else if (arguments[i].kind == MSL_ARGUMENT_PACK) {
            collect_from_arguments(checker, arguments[i].pack, arguments[i].value, scopes);
        }
    }
}

static void mark_enclosing_class(struct msl_checker *checker, struct msl_scope *scope) {
    const struct msl_record *outer = msl_scope_record(msl_home_scope(scope->parent));
    if (outer) {
        outer->source->last_association = checker->search_count;
    }
}

// The template arguments of a base are not associated.
static void collect_with_bases(struct msl_checker *checker, const struct msl_record *record,
                               scope_list *scopes) {
    record->source->last_association = checker->search_count;
    add_scope_once(checker, scopes, msl_enclosing_namespace(record->source->scope));
    for (uint32_t i = 0; i < record->fields.count && record->fields.items[i]->is_base; i++) {
        collect_with_bases(checker, record->fields.items[i]->type->record, scopes);
    }
}

static void collect_associated(struct msl_checker *checker, type_ref type, scope_list *scopes) {
    type = msl_innermost_pointee(type);
    if (type->kind == MSL_TYPE_MATRIX) {
        add_scope_once(checker, scopes, checker->metal_scope);
    } else if (type->kind == MSL_TYPE_ENUM) {
        add_scope_once(checker, scopes, msl_enclosing_namespace(type->enumeration->scope));
        mark_enclosing_class(checker, type->enumeration->scope);
    } else if (type->kind == MSL_TYPE_RECORD &&
               type->record->source->last_search != checker->search_count) {
        const struct msl_record *record = type->record;
        record->source->last_search = checker->search_count;
        mark_enclosing_class(checker, record->source->scope);
        collect_with_bases(checker, record, scopes);
        collect_from_arguments(checker, record->arguments, record->argument_count, scopes);
    }
}

void msl_mark_associated_classes(struct msl_checker *checker, const expression_ref *arguments,
                                 uint32_t count) {
    SMALL_LIST(scope_list, scopes, 16);
    checker->search_count++;
    for (uint32_t i = 0; i < count; i++) {
        collect_associated(checker, arguments[i]->type, &scopes);
    }
}

static bool has_overload_in_sight(const struct msl_checker *checker, const struct symbol *chain) {
    while (chain && !msl_is_in_sight(checker, chain)) {
        chain = chain->overload;
    }
    return chain != NULL;
}

// An unnamed namespace has the same kind of directive, but is not inline.
static bool is_inline_namespace(const struct msl_scope *scope) {
    if (!scope->parent || scope->details->is_internal != scope->parent->details->is_internal) {
        return false;
    }
    const struct using_directive *used = scope->parent->directives;
    while (used && used->target != scope) {
        used = used->next;
    }
    return used && used->is_inline;
}

void msl_lookup_by_argument(struct msl_checker *checker, name_ref name, type_ref type,
                            struct lookup *result) {
    SMALL_LIST(scope_list, scopes, 16);
    checker->search_count++;
    collect_associated(checker, type, &scopes);
    for (uint32_t i = 0; i < scopes.count; i++) {
        struct msl_scope *scope = scopes.items[i];
        if (is_inline_namespace(scope)) {
            add_scope_once(checker, &scopes, scope->parent);
        }
        for (const struct using_directive *used = scope->directives; used; used = used->next) {
            if (used->is_inline) {
                add_scope_once(checker, &scopes, used->target);
            }
        }
        struct symbol *chain = msl_find_symbol(checker, scope, name);
        chain = chain && chain->is_tag ? chain->overload : chain;
        if (chain && msl_is_function_symbol(chain) &&
            (checker->context.is_in_template || has_overload_in_sight(checker, chain))) {
            uint32_t position = msl_add_chain(checker, result, chain);
            result->unlimited_chains |= (uint32_t)checker->context.is_in_template << position;
            result->argument_chains |= 1U << position;
        }
    }
}

// Whether two symbols of one name make it ambiguous. Functions do not, since they overload.
static bool are_different(const struct symbol *a, const struct symbol *b) {
    bool are_functions = msl_is_function_symbol(a) && msl_is_function_symbol(b);
    return !are_functions && (a->kind != b->kind || a->type != b->type);
}

static const char *unsupported_feature(const struct symbol *symbol) {
    const struct msl_attribute *attributes = NULL;
    if (symbol->owner->details && symbol->owner->details->unsupported) {
        return symbol->owner->details->unsupported;
    }
    if (symbol->kind == SYMBOL_TYPE && symbol->type->kind == MSL_TYPE_RECORD) {
        attributes = symbol->type->record->attributes;
    } else if (symbol->kind == SYMBOL_ENUMERATOR) {
        attributes = symbol->enumerator->attributes;
    }
    return msl_missing_feature(attributes);
}

bool msl_is_replaceable(const struct msl_checker *checker, const struct symbol *symbol) {
    const char *name = symbol->name->text;
    // Apple's library has these names in another form, or only with a header, so a valid shader may
    // declare them itself.
    bool is_implementation_name =
        symbol->kind == SYMBOL_BUILTIN || name[0] == '_' || strcmp(name, "simd") == 0;
    return symbol->is_system &&
           (is_implementation_name || msl_first_version(checker->dialect, MSL_FEATURE_NAME, name) >
                                          checker->dialect->standard.version);
}

void msl_advise_renaming(struct msl_checker *checker, const char *name, source_location location) {
    msl_note(checker, location, "'%s' is also a name in Metal's standard library; rename yours",
             name);
}

bool msl_check_use(struct msl_checker *checker, struct lookup *lookup, source_location location) {
    const struct symbol *symbol = lookup->symbol;
    msl_record_lookup_result(checker, lookup, location);
    for (uint32_t i = 0; i < lookup->chain_count; i++) {
        const struct symbol *rival = lookup->chains[i];
        if (!are_different(symbol, rival) ||
            (rival->is_system && (symbol->is_system || msl_is_replaceable(checker, rival)))) {
            continue;
        }
        msl_error(checker, location, "reference to '%s' is ambiguous", symbol->name->text);
        if (rival->is_system) {
            msl_advise_renaming(checker, symbol->name->text, symbol->location);
        } else {
            msl_note(checker, symbol->location, "one candidate is here");
            msl_note(checker, rival->location, "another is here");
        }
        return false;
    }
    if (symbol->is_reserved) {
        msl_error(checker, location,
                  "'%s' is a reserved name in Metal, and no type that can be used",
                  symbol->name->text);
        return false;
    }
    if (symbol->is_system && !checker->context.point.is_system) {
        const char *feature = unsupported_feature(symbol);
        if (feature) {
            msl_unsupported(checker, location, feature);
            return false;
        }
    }
    return msl_is_function_symbol(symbol) || msl_check_access(checker, symbol, location);
}
