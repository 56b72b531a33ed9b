// Sorts declarations by kind, and handles those that only introduce names.
#include "msl/check/expressions/expression.h"
#include "msl/check/names/uses.h"
#include "msl/templates/template.h"

const struct syntax_declaration *
msl_strip_template_headers(const struct syntax_declaration *syntax) {
    while (syntax->kind >= SYNTAX_DECLARATION_TEMPLATE) {
        syntax = syntax->generic.declaration;
    }
    return syntax;
}

name_ref msl_declared_name(struct msl_checker *checker, const struct syntax_declaration *syntax) {
    syntax = msl_strip_template_headers(syntax);
    return syntax->kind == SYNTAX_DECLARATION_FUNCTION && syntax->function.is_constructor
               ? checker->names.constructor
               : syntax->name->last.identifier;
}

struct symbol msl_symbol_for(struct msl_checker *checker, const struct syntax_declaration *syntax,
                             enum symbol_kind kind) {
    syntax = msl_strip_template_headers(syntax);
    msl_record_special_member(checker, syntax);
    return (struct symbol){
        .kind = kind,
        .access = syntax->access,
        .hidden_until = syntax->specifiers & SYNTAX_FRIEND ? HIDDEN_FOR_GOOD : 0,
        .friend_of = syntax->specifiers & SYNTAX_FRIEND
                         ? msl_scope_record(msl_home_scope(checker->context.point.scope))
                         : NULL,
        .name = msl_declared_name(checker, syntax),
        .location = syntax->name->last.location,
    };
}

static struct msl_scope *open_namespace(struct msl_checker *checker,
                                        const struct syntax_declaration *syntax) {
    struct msl_scope *parent = checker->context.point.scope;
    name_ref name = syntax->name ? syntax->name->last.identifier
                                 : msl_intern_string(checker->identifiers, "(unnamed)");
    const struct symbol *old = msl_find_symbol(checker, parent, name);
    if (old && old->kind == SYMBOL_NAMESPACE) {
        msl_record_redeclaration(checker, name->text, syntax->location, old->location);
        return old->scope;
    }
    bool is_transparent = !syntax->name || (syntax->specifiers & SYNTAX_INLINE);
    struct msl_scope *scope =
        msl_new_named_scope(checker, SCOPE_NAMESPACE, parent, is_transparent ? "" : name->text);
    scope->details->is_internal |= !syntax->name;
    msl_declare_symbol(
        checker, parent,
        (struct symbol){
            .kind = SYMBOL_NAMESPACE, .name = name, .location = syntax->location, .scope = scope});
    if (is_transparent) {
        msl_add_directive(checker, parent, scope, true);
    }
    return scope;
}

void msl_declare_all(struct msl_checker *checker, const syntax_declarations *declarations) {
    ARRAY_FOR_EACH(declaration, declarations) {
        if (checker->is_past_limit || diagnostics_are_full(checker->diagnostics)) {
            return;
        }
        msl_poll_cancellation(checker->dialect->editor);
        checker->last_declaration = *declaration;
        checker->context.point.declaration_number++;
        checker->context.point.is_system = (*declaration)->is_system;
        if (!checker->dialect->editor || !msl_is_left_out_of_draft(checker, *declaration)) {
            msl_check_declaration(checker, *declaration, NULL);
        }
    }
}

static void declare_namespace(struct msl_checker *checker,
                              const struct syntax_declaration *syntax) {
    struct msl_scope *parent = checker->context.point.scope;
    struct msl_scope *scope = open_namespace(checker, syntax);
    const char *feature = msl_missing_feature(msl_check_attributes(checker, &syntax->attributes));
    if (feature) {
        scope->details->unsupported = feature;
    }
    checker->context.point.scope = scope;
    msl_declare_all(checker, &syntax->members);
    checker->context.point.scope = parent;
}

// Reports a name that is unknown. Returns whether it was found.
static bool find_name(struct msl_checker *checker, const struct syntax_name *name,
                      enum lookup_filter filter, struct lookup *lookup) {
    struct msl_scope *scope;
    enum name_status status = msl_resolve_name(checker, name, filter, lookup, &scope);
    if (status == NAME_UNKNOWN) {
        msl_report_unknown_name(checker, scope, name->last.identifier, name->last.location);
    }
    return status == NAME_FOUND;
}

static struct msl_scope *find_namespace(struct msl_checker *checker,
                                        const struct syntax_name *name) {
    struct lookup lookup;
    if (!find_name(checker, name, LOOKUP_TYPES, &lookup)) {
        return NULL;
    }
    if (lookup.symbol->kind != SYMBOL_NAMESPACE) {
        msl_error(checker, name->location, "'%s' is not a namespace", name->last.identifier->text);
        return NULL;
    }
    return lookup.symbol->scope;
}

static void use_namespace(struct msl_checker *checker, const struct syntax_declaration *syntax) {
    bool is_alias = syntax->kind == SYNTAX_DECLARATION_NAMESPACE_ALIAS;
    struct msl_scope *target = find_namespace(checker, is_alias ? syntax->target : syntax->name);
    if (target && is_alias) {
        struct symbol symbol = msl_symbol_for(checker, syntax, SYMBOL_NAMESPACE);
        symbol.scope = target;
        msl_add_symbol(checker, checker->context.point.scope, symbol);
    } else if (target) {
        msl_add_directive(checker, checker->context.point.scope, target, false);
    }
}

static void import_chain(struct msl_checker *checker, const struct symbol *chain,
                         const struct syntax_declaration *syntax) {
    struct msl_scope *scope = checker->context.point.scope;
    msl_find_symbol(checker, scope, chain->name);
    for (const struct symbol *symbol = chain; symbol; symbol = symbol->overload) {
        struct symbol copy = *symbol;
        copy.access = scope->kind == SCOPE_RECORD ? syntax->access : copy.access;
        msl_add_symbol(checker, scope, copy)->is_system = symbol->is_system;
        if (!msl_is_function_symbol(symbol)) {
            return;
        }
    }
}

// `using Base::Base`. Returns whether the declaration was that.
static bool inherit_constructors(struct msl_checker *checker,
                                 const struct syntax_declaration *syntax) {
    const struct syntax_name *name = syntax->name;
    struct msl_record *record = msl_scope_record(checker->context.point.scope);
    struct msl_scope *scope = NULL;
    if (!record || name->qualifiers.count == 0 ||
        msl_resolve_qualifiers(checker, name, &scope) != NAME_FOUND ||
        scope->kind != SCOPE_RECORD ||
        (ARRAY_LAST(&name->qualifiers).identifier != name->last.identifier &&
         scope->details->record->name != name->last.identifier->text)) {
        return false;
    }
    const struct symbol *chain = msl_find_symbol(checker, scope, checker->names.constructor);
    if (chain) {
        import_chain(checker, chain, syntax);
        record->source->has_constructors = true;
        record->source->is_aggregate = false;
    }
    return true;
}

static void declare_using(struct msl_checker *checker, const struct syntax_declaration *syntax) {
    struct lookup lookup;
    if (inherit_constructors(checker, syntax)) {
        return;
    }
    if (!find_name(checker, syntax->name, LOOKUP_ANYTHING, &lookup)) {
        // The name is declared as the error type, so that its uses give no further errors.
        struct symbol faulty = msl_symbol_for(checker, syntax, SYMBOL_TYPE);
        faulty.type = msl_error_type(checker);
        msl_add_symbol(checker, checker->context.point.scope, faulty);
        return;
    }
    for (uint32_t i = 0; i < lookup.chain_count; i++) {
        import_chain(checker, lookup.chains[i], syntax);
    }
}

static void expand_using(struct msl_checker *checker, const struct syntax_declaration *syntax) {
    struct syntax_expression name = {.kind = SYNTAX_EXPRESSION_NAME, .name = syntax->name};
    int64_t length = msl_measure_expansion(checker, NULL, &name, syntax->location).length;
    uint32_t outer_position = checker->context.pack_position;
    for (int64_t i = 0; i < length; i++) {
        checker->context.pack_position = i + 1;
        declare_using(checker, syntax);
    }
    checker->context.pack_position = outer_position;
}

// Clang's vector types, as host headers and ported code declare them.
static type_ref apply_type_attributes(struct msl_checker *checker, type_ref type,
                                      const struct msl_attribute *attributes) {
    const struct msl_attribute *vector = msl_find_attribute(attributes, "ext_vector_type");
    if (vector && vector->argument_count == 1 && msl_is_arithmetic(type) &&
        msl_is_vector_length(vector->arguments[0].integer)) {
        return msl_vector_type(checker->types, type, vector->arguments[0].integer);
    }
    const struct msl_attribute *packed = msl_find_attribute(attributes, "packed_vector_type");
    vector = vector ? vector : packed;
    vector = vector ? vector : msl_find_attribute(attributes, "vector_size");
    if (vector) {
        msl_unsupported(checker, vector->location, "this kind of vector type");
        return msl_error_type(checker);
    }
    uint32_t alignment = msl_requested_alignment(checker, attributes);
    if (alignment && msl_require_complete(checker, type, attributes->location) &&
        alignment != msl_alignment_of(type)) {
        msl_unsupported(checker, attributes->location, "a typedef that changes an alignment");
        return msl_error_type(checker);
    }
    return type;
}

static void declare_alias(struct msl_checker *checker, const struct syntax_declaration *syntax) {
    struct symbol symbol = msl_symbol_for(checker, syntax, SYMBOL_TYPE);
    symbol.type = apply_type_attributes(checker, msl_resolve_type(checker, syntax->type),
                                        msl_check_attributes(checker, &syntax->attributes));
    // In C's `typedef struct Name {...} Name;` a reader sees one name, and not two.
    if (symbol.type->kind == MSL_TYPE_RECORD && symbol.type->record->name == symbol.name->text &&
        syntax->type->kind == SYNTAX_TYPE_NAME && syntax->type->tag != SYNTAX_TAG_NONE) {
        msl_record_redeclaration(checker, symbol.name->text, symbol.location,
                                 symbol.type->record->location);
    }
    msl_declare_symbol(checker, msl_home_scope(checker->context.point.scope), symbol);
}

static void check_assertion(struct msl_checker *checker, const struct syntax_declaration *syntax) {
    expression_ref condition =
        msl_condition(checker, msl_check_expression(checker, syntax->assertion.condition));
    condition = msl_integer_constant(checker, condition, "the condition of static_assert");
    if (msl_is_error(condition) || condition->constant.integer) {
        return;
    }
    // The library's assertions are about how it is used, so they point at the use.
    source_location location = syntax->location;
    for (const struct instantiation *link = checker->context.instantiation;
         link && source_is_system(checker->diagnostics->sources, location); link = link->outer) {
        location = link->location;
    }
    const struct syntax_expression *message = syntax->assertion.message;
    msl_error(checker, location, "static_assert failed%s%s", message ? ": " : "",
              message ? message->string.bytes : "");
}

void msl_declare_here(struct msl_checker *checker, const struct syntax_declaration *syntax,
                      struct block *block) {
    switch (syntax->kind) {
    case SYNTAX_DECLARATION_VARIABLE:
        msl_declare_variable(checker, syntax, block);
        break;
    case SYNTAX_DECLARATION_BINDINGS:
        msl_declare_bindings(checker, syntax, block);
        break;
    case SYNTAX_DECLARATION_FUNCTION:
        msl_declare_function(checker, syntax);
        break;
    case SYNTAX_DECLARATION_ALIAS:
        declare_alias(checker, syntax);
        break;
    case SYNTAX_DECLARATION_RECORD:
        msl_declare_record(checker, syntax, block);
        break;
    case SYNTAX_DECLARATION_ENUM:
        msl_declare_enumeration(checker, syntax);
        break;
    case SYNTAX_DECLARATION_NAMESPACE:
        declare_namespace(checker, syntax);
        break;
    case SYNTAX_DECLARATION_NAMESPACE_ALIAS:
    case SYNTAX_DECLARATION_USING_NAMESPACE:
        use_namespace(checker, syntax);
        break;
    case SYNTAX_DECLARATION_USING:
        (syntax->specifiers & SYNTAX_EXPANDS_PACK ? expand_using : declare_using)(checker, syntax);
        break;
    case SYNTAX_DECLARATION_STATIC_ASSERT:
        check_assertion(checker, syntax);
        break;
    case SYNTAX_DECLARATION_FRIEND_TYPE:
        break;
    case SYNTAX_DECLARATION_TEMPLATE:
        msl_declare_template(checker, syntax);
        break;
    case SYNTAX_DECLARATION_INSTANTIATION:
        msl_declare_instantiation(checker, syntax);
        break;
    case SYNTAX_DECLARATION_FOR_EACH_TYPE:
        msl_declare_family(checker, syntax);
        break;
    }
}

// Most functions of the library, and most methods of a specialization, are never named.
static bool can_defer(const struct msl_checker *checker, const struct syntax_declaration *syntax) {
    const struct syntax_declaration *function = msl_strip_template_headers(syntax);
    enum scope_kind kind = checker->context.point.scope->kind;
    bool is_lazy = checker->context.point.is_system ||
                   (kind == SCOPE_RECORD && checker->context.is_in_template);
    return is_lazy && kind != SCOPE_BLOCK && kind != SCOPE_TEMPLATE &&
           function->kind == SYNTAX_DECLARATION_FUNCTION &&
           syntax->kind != SYNTAX_DECLARATION_INSTANTIATION &&
           !(function->specifiers & SYNTAX_FRIEND) && !syntax_name_is_qualified(function->name) &&
           function->name->last.kind != SYNTAX_NAME_DESTRUCTOR;
}

void msl_declare_deferred(struct msl_checker *checker, struct msl_scope *scope,
                          const struct symbol *symbol) {
    const struct msl_record *record = msl_scope_record(scope);
    struct declaration_point point = {scope, symbol->declaration_number, symbol->is_system};
    struct saved_context saved =
        msl_begin_definition(checker, point, checker->context.instantiation);
    checker->context.is_in_template = record && record->source->is_templated;
    msl_declare_here(checker, symbol->deferred, NULL);
    msl_end_definition(checker, &saved);
}

// Whether the name's qualifiers say where the declaration belongs.
static bool is_placed_by_name(const struct syntax_declaration *syntax) {
    const struct syntax_declaration *inner = msl_strip_template_headers(syntax);
    bool has_entity =
        inner->kind == SYNTAX_DECLARATION_VARIABLE || inner->kind == SYNTAX_DECLARATION_FUNCTION ||
        inner->kind == SYNTAX_DECLARATION_RECORD || inner->kind == SYNTAX_DECLARATION_ENUM;
    return has_entity && inner->name && syntax_name_is_qualified(inner->name) &&
           syntax->kind != SYNTAX_DECLARATION_INSTANTIATION;
}

static void declare_elsewhere(struct msl_checker *checker,
                              const struct syntax_declaration *syntax) {
    const struct syntax_declaration *inner = msl_strip_template_headers(syntax);
    struct msl_scope *here = checker->context.point.scope;
    struct msl_scope *scope;
    if ((inner->specifiers & SYNTAX_FRIEND) || msl_declare_outside_member(checker, syntax) ||
        msl_resolve_qualifiers(checker, inner->name, &scope) != NAME_FOUND) {
        return;
    }
    checker->context.point.scope = scope;
    msl_declare_here(checker, syntax, NULL);
    checker->context.point.scope = here;
}

void msl_check_declaration(struct msl_checker *checker, const struct syntax_declaration *syntax,
                           struct block *block) {
    if (can_defer(checker, syntax)) {
        struct symbol symbol = msl_symbol_for(checker, syntax, SYMBOL_DEFERRED);
        symbol.deferred = syntax;
        msl_add_symbol(checker, checker->context.point.scope, symbol);
    } else if (is_placed_by_name(syntax)) {
        declare_elsewhere(checker, syntax);
    } else {
        msl_declare_here(checker, syntax, block);
    }
}
