// Declares templates, the specializations of classes and variables, and overload families.
#include "msl/check/calls/call.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/names/uses.h"
#include "msl/check/statements/statement.h"
#include "msl/templates/equivalence.h"

struct msl_template *msl_new_template(struct msl_checker *checker, enum template_kind kind,
                                      const char *name, struct template_text text) {
    struct msl_template *template_of = ARENA_NEW(checker->arena, struct msl_template);
    struct msl_template_source *source = ARENA_NEW(checker->arena, struct msl_template_source);
    template_of->name = name;
    template_of->location = text.syntax ? text.syntax->name->last.location : 0;
    template_of->source = source;
    source->kind = kind;
    source->parameter_count = text.parameters->count;
    source->declaration = text;
    return template_of;
}

static bool is_definition(const struct syntax_declaration *syntax) {
    if (syntax->kind == SYNTAX_DECLARATION_FUNCTION) {
        return syntax->function.body_kind == SYNTAX_BODY_PRESENT;
    }
    return syntax->kind != SYNTAX_DECLARATION_RECORD || syntax->record.is_definition;
}

static bool has_defaults(const syntax_template_parameters *parameters) {
    ARRAY_FOR_EACH(parameter, parameters) {
        if (parameter->default_argument) {
            return true;
        }
    }
    return false;
}

static bool are_alike(const syntax_template_parameters *a, const syntax_template_parameters *b) {
    for (uint32_t i = 0; i < MINIMUM(a->count, b->count); i++) {
        if (a->items[i].kind != b->items[i].kind || a->items[i].is_pack != b->items[i].is_pack ||
            !are_alike(&a->items[i].parameters, &b->items[i].parameters)) {
            return false;
        }
    }
    return a->count == b->count;
}

// Two definitions are never taken for the same template. The library does not repeat a prototype.
static bool may_be_same_function(struct msl_checker *checker, struct msl_template *old,
                                 struct msl_template *new) {
    const struct template_text *text = &new->source->declaration;
    if ((is_definition(text->syntax) ? old->source->definition.syntax != NULL
                                     : text->point.is_system) ||
        !are_alike(old->source->declaration.parameters, text->parameters) ||
        old->source->declaration.point.is_system != text->point.is_system) {
        return false;
    }
    const struct msl_function *a = msl_function_pattern(checker, old);
    const struct msl_function *b = msl_function_pattern(checker, new);
    return a->source->type == b->source->type && msl_have_same_parameters(a, b);
}

static struct msl_template *find_declared_function(struct msl_checker *checker,
                                                   const struct msl_scope *home,
                                                   const struct symbol *candidates,
                                                   struct msl_template *new) {
    struct msl_template *found[TEMPLATES_ARE_SAME + 1] = {0};
    uint32_t uncertain_count = 0;
    for (const struct symbol *old = candidates; old; old = old->overload) {
        if (old->kind == SYMBOL_FUNCTION_TEMPLATE && old->owner == home &&
            may_be_same_function(checker, old->template_of, new)) {
            enum equivalence equivalence = msl_compare_templates(checker, old->template_of, new);
            found[equivalence] = old->template_of;
            uncertain_count += equivalence == TEMPLATES_MAY_BE_SAME;
        }
    }
    // A qualified name cannot declare a new template, so it must mean the only one that it might.
    bool is_forced =
        uncertain_count == 1 && syntax_name_is_qualified(new->source->declaration.syntax->name);
    return found[found[TEMPLATES_ARE_SAME] || !is_forced ? TEMPLATES_ARE_SAME
                                                         : TEMPLATES_MAY_BE_SAME];
}

static struct msl_template *find_declared(struct msl_checker *checker, const struct msl_scope *home,
                                          const struct symbol *candidates,
                                          const struct symbol *symbol) {
    struct msl_template *found = NULL;
    struct msl_template *new = symbol->template_of;
    if (symbol->kind == SYMBOL_FUNCTION_TEMPLATE) {
        return find_declared_function(checker, home, candidates, new);
    }
    for (const struct symbol *old = candidates; old; old = old->overload) {
        if (old->kind != symbol->kind) {
            continue;
        }
        const struct msl_template_source *source = old->template_of->source;
        if (source->kind == new->source->kind &&
            source->parameter_count == new->source->parameter_count &&
            !(source->definition.syntax && is_definition(new->source->declaration.syntax))) {
            found = old->template_of;
        }
    }
    return found;
}

// Whether a pattern says all that there is to a type, so that two equal ones are the same.
static bool is_spelled_out(type_ref type) {
    for (uint64_t i = 0; type->kind == MSL_TYPE_FUNCTION && i < type->count; i++) {
        if (!is_spelled_out(type->parameters[i])) {
            return false;
        }
    }
    bool has_arguments =
        type->kind == MSL_TYPE_SPECIALIZATION || (type->kind == MSL_TYPE_ARRAY && type->arguments);
    return type->kind != MSL_TYPE_DEPENDENT && !has_arguments &&
           (!type->is_pattern || !type->element || is_spelled_out(type->element));
}

static bool has_plain_parameters(const syntax_template_parameters *parameters) {
    ARRAY_FOR_EACH(parameter, parameters) {
        if (parameter->kind != SYNTAX_PARAMETER_TYPE) {
            return false;
        }
    }
    return true;
}

static bool surely_redeclares(struct msl_checker *checker, struct msl_template *old,
                              struct msl_template *new) {
    const struct template_text *first = &old->source->declaration;
    const struct template_text *second = &new->source->declaration;
    if (first->point.is_system || first->point.scope != second->point.scope ||
        !are_alike(first->parameters, second->parameters)) {
        return false;
    }
    if (new->source->kind != TEMPLATE_FUNCTION) {
        return true;
    }
    if (!has_plain_parameters(second->parameters)) {
        return false;
    }
    const struct msl_function *a = msl_function_pattern(checker, old);
    const struct msl_function *b = msl_function_pattern(checker, new);
    return a->source->type == b->source->type && msl_have_same_parameters(a, b) &&
           !a->source->has_faulty_signature && is_spelled_out(a->source->type);
}

static void check_redeclaration(struct msl_checker *checker, struct msl_scope *home,
                                const struct symbol *candidates, const struct symbol *symbol) {
    const struct template_text *text = &symbol->template_of->source->declaration;
    for (const struct symbol *old = candidates; old; old = old->overload) {
        if (old->kind != symbol->kind || old->owner != home ||
            !surely_redeclares(checker, old->template_of, symbol->template_of)) {
            continue;
        }
        const struct msl_template_source *source = old->template_of->source;
        if (source->kind == TEMPLATE_FUNCTION && source->definition.syntax &&
            is_definition(text->syntax)) {
            msl_report_redefinition(checker, symbol->name->text, symbol->location, old->location);
            return;
        }
        for (uint32_t i = 0; i < text->parameters->count; i++) {
            if (text->parameters->items[i].default_argument &&
                source->declaration.parameters->items[i].default_argument) {
                msl_error(checker, text->parameters->items[i].location,
                          "an earlier declaration already gives this template parameter a default");
            }
        }
    }
}

// A function template can only redeclare one whose pattern has the same type. A name with many
// overloads is indexed by that type, so that declaring them does not take quadratic time. Other
// names are not, since a pattern is costly and most are never needed.
enum {
    FEWEST_INDEXED_OVERLOADS = 32
};

struct pattern_key {
    const struct msl_scope *home;
    name_ref name;
    type_ref type; // NULL for the entry that holds the newest overload in the index.
    // A bool, widened so that the key has no padding: the entry lists only those without a body.
    uintptr_t is_for_prototypes;
};

static bool is_users_function_template(const struct symbol *symbol) {
    return symbol->kind == SYMBOL_FUNCTION_TEMPLATE &&
           !symbol->template_of->source->declaration.point.is_system;
}

static struct pattern_key key_of(struct msl_checker *checker, const struct msl_scope *home,
                                 const struct symbol *symbol) {
    return (struct pattern_key){home, symbol->name,
                                msl_function_pattern(checker, symbol->template_of)->source->type};
}

static struct map_entry *index_entry(struct msl_checker *checker, struct pattern_key key) {
    return map_insert(checker->arena, &checker->declared_signatures, &key, sizeof key);
}

static void add_to_index(struct msl_checker *checker, const struct msl_scope *home,
                         const struct symbol *symbol) {
    struct pattern_key key = key_of(checker, home, symbol);
    struct map_entry *entry = index_entry(checker, key);
    entry->value = msl_prepend_overload(checker, symbol, entry->value);
    if (!symbol->template_of->source->definition.syntax) {
        key.is_for_prototypes = true;
        entry = index_entry(checker, key);
        entry->value = msl_prepend_overload(checker, symbol, entry->value);
    }
}

// The chain of earlier symbols that `symbol` might redeclare, with the newest first.
static const struct symbol *find_candidates(struct msl_checker *checker, struct msl_scope *home,
                                            const struct symbol *symbol) {
    const struct symbol *chain = msl_find_symbol(checker, home, symbol->name);
    if (!chain || !is_users_function_template(symbol)) {
        return chain;
    }
    struct pattern_key name_key = {home, symbol->name};
    const struct symbol *indexed = index_entry(checker, name_key)->value;
    typedef ARRAY(const struct symbol *) symbol_list;
    SMALL_LIST(symbol_list, newer, FEWEST_INDEXED_OVERLOADS);
    for (const struct symbol *old = chain; old && old != indexed; old = old->overload) {
        ARRAY_PUSH(checker->arena, &newer, old);
    }
    if (!indexed && newer.count < FEWEST_INDEXED_OVERLOADS) {
        return chain;
    }
    index_entry(checker, name_key)->value = (void *)chain;
    for (uint32_t i = newer.count; i-- > 0;) {
        if (is_users_function_template(newer.items[i])) {
            add_to_index(checker, home, newer.items[i]);
        }
    }
    // Overloads that differ only in an enable_if share a pattern. A definition of one is never
    // taken to redeclare another definition.
    struct pattern_key key = key_of(checker, home, symbol);
    key.is_for_prototypes =
        is_definition(symbol->template_of->source->declaration.syntax) && !is_spelled_out(key.type);
    return index_entry(checker, key)->value;
}

// A function keeps its first declaration, which alone may give its own parameters defaults.
static void add_defaults(struct msl_checker *checker, struct msl_template_source *source,
                         struct template_text text) {
    struct template_text kept = source->kind == TEMPLATE_FUNCTION ? source->declaration : text;
    struct template_text other = source->kind == TEMPLATE_FUNCTION ? text : source->declaration;
    other.more_defaults = source->declaration.more_defaults;
    kept.more_defaults = arena_copy(checker->arena, &other, sizeof other);
    source->declaration = kept;
    source->completions = (struct map){0};
    source->failures = (struct map){0};
}

static void declare_primary(struct msl_checker *checker, const struct syntax_declaration *syntax,
                            enum template_kind kind, struct template_text text) {
    struct symbol symbol = msl_symbol_for(
        checker, syntax, kind == TEMPLATE_FUNCTION ? SYMBOL_FUNCTION_TEMPLATE : SYMBOL_TEMPLATE);
    struct msl_scope *home = msl_home_scope(checker->context.point.scope);
    home = text.syntax->specifiers & SYNTAX_FRIEND ? msl_enclosing_namespace(home) : home;
    symbol.template_of =
        msl_new_template(checker, kind, text.syntax->name->last.identifier->text, text);
    const struct symbol *candidates = find_candidates(checker, home, &symbol);
    if (!text.point.is_system && !checker->context.is_in_template) {
        check_redeclaration(checker, home, candidates, &symbol);
    }
    struct msl_template *template_of = find_declared(checker, home, candidates, &symbol);
    if (template_of) {
        msl_record_redeclaration(checker, symbol.name->text, symbol.location,
                                 template_of->location);
        symbol.template_of = template_of;
        msl_reveal_friend(checker, home, &symbol);
    }
    if (!template_of) {
        template_of = symbol.template_of;
        msl_declare_symbol(checker, home, symbol);
    } else if (has_defaults(text.parameters)) {
        add_defaults(checker, template_of->source, text);
    }
    if (is_definition(text.syntax)) {
        template_of->source->definition = text;
        if (!text.point.is_system && text.point.scope->kind == SCOPE_NAMESPACE) {
            ARRAY_PUSH(checker->arena, &checker->templates, template_of);
        }
    }
    ARRAY_FOR_EACH(attribute, &text.syntax->attributes) {
        if (strcmp(attribute->name->text, "__pewter_unsupported") == 0 && text.syntax->is_system) {
            template_of->source->unsupported = attribute->arguments.items[0]->string.bytes;
        }
    }
}

// The class or variable template that `part` specializes; NULL after an error.
static struct msl_template *find_primary(struct msl_checker *checker,
                                         const struct syntax_name_part *part,
                                         enum template_kind kind) {
    struct lookup lookup;
    msl_lookup(checker, part->identifier, LOOKUP_ANYTHING, &lookup);
    if (lookup.symbol && lookup.symbol->kind == SYMBOL_TEMPLATE &&
        lookup.symbol->template_of->source->kind == kind) {
        msl_record_redeclaration(checker, part->identifier->text, part->location,
                                 lookup.symbol->location);
        return lookup.symbol->template_of;
    }
    msl_error(checker, part->location, "there is no %s template named '%s' to specialize",
              kind == TEMPLATE_RECORD ? "class" : "variable", part->identifier->text);
    return NULL;
}

static bool make_partial(struct msl_checker *checker, struct msl_template *primary,
                         struct partial *partial) {
    bool is_opaque = false;
    struct context before =
        msl_enter_point(checker, msl_bind_arguments(checker, &partial->text, NULL));
    checker->context.is_in_pattern = true;
    partial->patterns = msl_template_id_arguments(checker, primary, partial->id, &is_opaque);
    partial->pattern_count = primary->source->parameter_count;
    argument_list written = {0};
    if (is_opaque && msl_resolve_arguments(checker, &partial->id->template_arguments, &written)) {
        partial->patterns = written.items;
        partial->pattern_count = written.count;
        partial->spreads_pack = true;
    }
    checker->context = before;
    return partial->patterns != NULL;
}

static void declare_partial(struct msl_checker *checker, enum template_kind kind,
                            struct template_text text) {
    struct partial partial = {.text = text, .id = &text.syntax->name->last};
    struct msl_template *primary = find_primary(checker, partial.id, kind);
    if (!primary || !make_partial(checker, primary, &partial)) {
        return;
    }
    if (partial.spreads_pack && is_definition(text.syntax)) {
        msl_warning(checker, MSL_WARNING_PARTIAL_SPECIALIZATION, partial.id->location,
                    "a partial specialization that spreads a pack over single parameters is "
                    "not more specialized than the primary template");
    }
    ARRAY_FOR_EACH(old, &primary->source->partials) {
        bool is_defined = is_definition(old->text.syntax);
        if (!(is_defined && is_definition(text.syntax)) && msl_have_same_patterns(old, &partial)) {
            *old = is_defined ? *old : partial;
            return;
        }
    }
    ARRAY_PUSH(checker->arena, &primary->source->partials, partial);
}

static void specialize_record(struct msl_checker *checker, struct msl_record *record,
                              const struct syntax_declaration *syntax) {
    struct msl_record_source *source = record->source;
    if (source->progress != PROGRESS_NOT_BEGUN || source->pending) {
        msl_error(checker, syntax->location, "'%s' is already defined or instantiated",
                  msl_spell(checker, record->type));
        return;
    }
    source->is_templated = checker->context.is_in_template;
    source->is_specialized = true;
    record->location = syntax->location;
    if (checker->context.point.is_system || source->is_templated) {
        source->pending = syntax;
        source->point = checker->context.point;
    } else {
        msl_define_record(checker, record, syntax);
    }
}

static void specialize_explicitly(struct msl_checker *checker, enum template_kind kind,
                                  const struct syntax_declaration *syntax) {
    bool is_opaque;
    const struct syntax_name_part *part = &syntax->name->last;
    struct msl_template *primary = find_primary(checker, part, kind);
    const struct msl_argument *arguments =
        primary ? msl_template_id_arguments(checker, primary, part, &is_opaque) : NULL;
    if (!arguments) {
        return;
    }
    if (!is_definition(syntax)) {
        struct msl_record_source *source = msl_record_instance(checker, primary, arguments)->source;
        source->is_specialized |= source->progress == PROGRESS_NOT_BEGUN;
    } else if (kind == TEMPLATE_RECORD) {
        specialize_record(checker, msl_record_instance(checker, primary, arguments), syntax);
    } else if (map_get_pointer(&primary->source->instances, arguments)) {
        msl_error(checker, part->location,
                  "'%s' is already defined or instantiated for these arguments", primary->name);
    } else {
        map_set_pointer(checker->arena, &primary->source->instances, arguments,
                        msl_new_pending_variable(checker, syntax));
    }
}

static bool specializes_function(const struct syntax_declaration *syntax) {
    while (syntax->kind == SYNTAX_DECLARATION_TEMPLATE && syntax->generic.parameters.count == 0) {
        syntax = syntax->generic.declaration;
    }
    return syntax->kind == SYNTAX_DECLARATION_FUNCTION;
}

void msl_declare_template(struct msl_checker *checker, const struct syntax_declaration *syntax) {
    const struct syntax_declaration *inner = syntax->generic.declaration;
    struct template_text text = {&syntax->generic.parameters, inner, checker->context.point};
    bool is_explicit = text.parameters->count == 0;
    enum template_kind kind =
        inner->kind == SYNTAX_DECLARATION_RECORD ? TEMPLATE_RECORD : TEMPLATE_VARIABLE;
    if (text.parameters->count > MSL_TEMPLATE_PARAMETER_LIMIT) {
        msl_limit_error(checker, syntax->location, "the number of template parameters",
                        MSL_TEMPLATE_PARAMETER_LIMIT);
    } else if (specializes_function(syntax)) {
        msl_declare_function_specialization(checker, syntax);
    } else if (inner->kind == SYNTAX_DECLARATION_TEMPLATE && is_explicit) {
        msl_declare_template(checker, inner);
    } else if (inner->kind == SYNTAX_DECLARATION_FUNCTION ||
               inner->kind == SYNTAX_DECLARATION_ALIAS) {
        declare_primary(
            checker, syntax,
            inner->kind == SYNTAX_DECLARATION_ALIAS ? TEMPLATE_ALIAS : TEMPLATE_FUNCTION, text);
    } else if (!inner->name || (inner->kind != SYNTAX_DECLARATION_RECORD &&
                                inner->kind != SYNTAX_DECLARATION_VARIABLE)) {
        msl_error(checker, syntax->location, "this cannot be a template");
    } else if (!inner->name->last.has_template_arguments) {
        if (is_explicit) {
            msl_declare_here(checker, inner, NULL);
        } else {
            declare_primary(checker, syntax, kind, text);
        }
    } else if (is_explicit) {
        specialize_explicitly(checker, kind, inner);
    } else {
        declare_partial(checker, kind, text);
    }
}

static bool lists_parameters(struct msl_checker *checker, const struct partial *member) {
    for (uint32_t i = 0; i < member->pattern_count; i++) {
        const struct msl_argument *pattern = &member->patterns[i];
        type_ref type = NULL;
        if (pattern->kind != MSL_ARGUMENT_PACK) {
            type = msl_is_pattern_argument(pattern) ? pattern->type : NULL;
        } else if (pattern->value == 1 && msl_has_expansion(pattern->pack, 1)) {
            type = pattern->pack->type->element;
        }
        if (!type || type != msl_parameter_pattern(checker, i)) {
            return false;
        }
    }
    return true;
}

void msl_add_outside_member(struct msl_checker *checker, const struct syntax_declaration *syntax,
                            const struct syntax_name_part *id, struct msl_scope *scope,
                            const struct enclosing_arguments *enclosing) {
    if (syntax->kind != SYNTAX_DECLARATION_TEMPLATE) {
        msl_error(checker, id->location, "'%s' needs a 'template <...>' of its own",
                  id->identifier->text);
        return;
    }
    if (syntax->generic.parameters.count > MSL_TEMPLATE_PARAMETER_LIMIT) {
        msl_limit_error(checker, syntax->location, "the number of template parameters",
                        MSL_TEMPLATE_PARAMETER_LIMIT);
        return;
    }
    struct partial member = {
        .text = {&syntax->generic.parameters, syntax->generic.declaration, checker->context.point},
        .id = id,
        .enclosing = enclosing,
    };
    checker->context.point.scope = scope;
    struct msl_template *primary = find_primary(checker, id, TEMPLATE_RECORD);
    checker->context.point.scope = member.text.point.scope;
    if (primary && make_partial(checker, primary, &member)) {
        member.is_for_partial = !lists_parameters(checker, &member);
        ARRAY_PUSH(checker->arena, &primary->source->outside_members, member);
    }
}

bool msl_declare_outside_member(struct msl_checker *checker,
                                const struct syntax_declaration *syntax) {
    if (syntax->kind != SYNTAX_DECLARATION_TEMPLATE || syntax->generic.parameters.count == 0) {
        return false;
    }
    struct syntax_name owner = *msl_strip_template_headers(syntax)->name;
    uint32_t position = 0;
    while (position < owner.qualifiers.count &&
           !owner.qualifiers.items[position].has_template_arguments) {
        position++;
    }
    if (position == owner.qualifiers.count) {
        return false;
    }
    owner.qualifiers.count = position;
    struct msl_scope *scope;
    if (msl_resolve_qualifiers(checker, &owner, &scope) == NAME_FOUND) {
        msl_add_outside_member(checker, syntax, &owner.qualifiers.items[position],
                               scope ? scope : checker->context.point.scope, NULL);
    }
    return true;
}

void msl_declare_family(struct msl_checker *checker, const struct syntax_declaration *syntax) {
    struct msl_scope *outer = checker->context.point.scope;
    ARRAY_FOR_EACH(type, &syntax->generic.types) {
        struct msl_argument argument = msl_type_argument(msl_resolve_type(checker, *type));
        if (msl_scalar_of(argument.type)->kind == MSL_TYPE_BFLOAT &&
            msl_lacks_feature(checker->dialect, MSL_FEATURE_NAME, "bfloat")) {
            continue;
        }
        checker->context.point.scope = msl_new_scope(checker, SCOPE_TEMPLATE, outer);
        msl_add_symbol(
            checker, checker->context.point.scope,
            (struct symbol){.kind = SYMBOL_ARGUMENT,
                            .name = syntax->generic.type_name,
                            .argument = arena_copy(checker->arena, &argument, sizeof argument)});
        msl_declare_here(checker, syntax->generic.declaration, NULL);
        checker->context.point.scope = outer;
    }
}
