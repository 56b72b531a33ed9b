// Makes the specializations of class, alias and variable templates.
#include "msl/check/expressions/build.h"
#include "msl/templates/template.h"

static bool has_pattern(const struct msl_argument *arguments, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (msl_is_pattern_argument(&arguments[i])) {
            return true;
        }
    }
    return false;
}

// Matching visits every part of a pattern, shared or not, so they all count towards its depth.
static uint32_t pattern_size(const struct msl_argument *arguments, size_t count) {
    uint32_t size = 1;
    for (size_t i = 0; i < count; i++) {
        if (arguments[i].kind == MSL_ARGUMENT_PACK) {
            size += pattern_size(arguments[i].pack, arguments[i].value);
        } else if (msl_is_pattern_argument(&arguments[i])) {
            size += arguments[i].type->depth;
        }
    }
    return size;
}

// A pack that has not been expanded yet can go only to a parameter that is a pack.
static bool is_opaque_list(const syntax_template_parameters *parameters,
                           const argument_list *given) {
    uint32_t fixed_count = 0;
    while (fixed_count < parameters->count && !parameters->items[fixed_count].is_pack) {
        fixed_count++;
    }
    return msl_has_expansion(given->items, fixed_count == parameters->count
                                               ? given->count
                                               : MINIMUM(given->count, fixed_count));
}

const struct msl_argument *msl_template_id_arguments(struct msl_checker *checker,
                                                     struct msl_template *template_of,
                                                     const struct syntax_name_part *part,
                                                     bool *is_opaque) {
    struct msl_template_source *source = template_of->source;
    SMALL_LIST(argument_list, given, 16);
    if (!part->has_template_arguments) {
        msl_error(checker, part->location, "template '%s' needs arguments", template_of->name);
        return NULL;
    }
    if (!msl_resolve_arguments(checker, &part->template_arguments, &given)) {
        return NULL;
    }
    size_t key_size = given.count * sizeof *given.items;
    const struct msl_argument *arguments = map_get(&source->completions, given.items, key_size);
    *is_opaque = !arguments && is_opaque_list(source->declaration.parameters, &given);
    if (arguments || *is_opaque) {
        return arguments;
    }
    struct bindings bindings;
    msl_clear_bindings(&bindings, source->declaration.parameters);
    if (!msl_give_arguments(checker, &bindings, given.items, given.count)) {
        msl_error(
            checker, part->location,
            given.count > source->parameter_count
                ? "too many template arguments for '%s'"
                : "a template argument for '%s' is a type in place of a value, or the reverse",
            template_of->name);
        msl_note(checker, template_of->location, "the template is declared here");
        return NULL;
    }
    arguments = msl_complete_arguments(checker, &source->declaration, &bindings, part->location);
    if (arguments) {
        map_insert(checker->arena, &source->completions, given.items, key_size)->value =
            (void *)arguments;
    }
    return arguments;
}

struct msl_record *msl_record_instance(struct msl_checker *checker,
                                       struct msl_template *template_of,
                                       const struct msl_argument *arguments) {
    struct msl_template_source *source = template_of->source;
    struct msl_record *record = map_get_pointer(&source->instances, arguments);
    if (!record) {
        record = msl_new_record(checker, template_of->name, template_of->location,
                                source->declaration.point.scope);
        msl_set_record_arguments(record, template_of, arguments);
        map_set_pointer(checker->arena, &source->instances, arguments, record);
    }
    return record;
}

static type_ref builtin_instance(struct msl_checker *checker,
                                 const struct msl_template *template_of,
                                 const struct msl_argument *arguments, source_location location) {
    enum template_kind kind = template_of->source->kind;
    type_ref scalar = arguments[0].type->unqualified;
    int64_t count = arguments[1].value;
    int64_t rows = kind == TEMPLATE_MATRIX ? arguments[2].value : 2;
    bool is_matrix = kind == TEMPLATE_MATRIX;
    if (is_matrix ? !msl_is_floating(scalar) : !msl_is_arithmetic(scalar)) {
        return msl_type_error(checker, location, "'%s' cannot be made of '%s'", template_of->name,
                              msl_spell(checker, scalar));
    }
    if (!is_matrix && !msl_is_vector_length(count)) {
        return msl_type_error(checker, location, "the length of '%s' must be 2, 3, 4, 8 or 16",
                              template_of->name);
    }
    if (is_matrix && (count < 2 || count > 4 || rows < 2 || rows > 4)) {
        return msl_type_error(checker, location, "a matrix has 2, 3 or 4 columns and rows");
    }
    if (is_matrix) {
        return msl_matrix_type(checker->types, scalar, count, rows);
    }
    return kind == TEMPLATE_VECTOR ? msl_vector_type(checker->types, scalar, count)
                                   : msl_packed_vector_type(checker->types, scalar, count);
}

// Substituting into an alias belongs to the context of its use, so its errors may be substitution
// failures.
static type_ref alias_instance(struct msl_checker *checker, struct msl_template *template_of,
                               const struct msl_argument *arguments) {
    struct msl_template_source *source = template_of->source;
    type_ref type = map_get_pointer(&source->instances, arguments);
    if (type) {
        return type;
    }
    for (uint32_t i = 0; i < source->parameter_count; i++) {
        if (arguments[i].kind == MSL_ARGUMENT_PACK &&
            msl_has_expansion(arguments[i].pack, arguments[i].value)) {
            return msl_dependent_type(checker);
        }
    }
    struct context before =
        msl_enter_point(checker, msl_bind_arguments(checker, &source->definition, arguments));
    checker->context.is_in_pattern = has_pattern(arguments, source->parameter_count);
    checker->context.is_in_template = true;
    type = msl_resolve_type(checker, source->definition.syntax->type);
    checker->context = before;
    if (!msl_is_error_type(type)) {
        map_set_pointer(checker->arena, &source->instances, arguments, (void *)type);
    }
    return type;
}

type_ref msl_specialize_type(struct msl_checker *checker, struct msl_template *template_of,
                             const struct syntax_name_part *part) {
    const struct msl_template_source *source = template_of->source;
    if (source->unsupported && !checker->context.point.is_system) {
        return msl_unsupported(checker, part->location, source->unsupported)->type;
    }
    bool is_opaque = false;
    const struct msl_argument *arguments =
        msl_template_id_arguments(checker, template_of, part, &is_opaque);
    if (is_opaque && source->kind == TEMPLATE_RECORD) {
        struct msl_type name = {.kind = MSL_TYPE_SPECIALIZATION, .template_of = template_of};
        return msl_specialize_parameter(checker, msl_intern_type(checker->types, name), part);
    }
    if (!arguments) {
        return is_opaque ? msl_dependent_type(checker) : msl_error_type(checker);
    }
    if (source->kind == TEMPLATE_ALIAS) {
        return alias_instance(checker, template_of, arguments);
    }
    if (has_pattern(arguments, source->parameter_count)) {
        return msl_intern_type(
            checker->types,
            (struct msl_type){.kind = MSL_TYPE_SPECIALIZATION,
                              .depth = pattern_size(arguments, source->parameter_count),
                              .count = source->parameter_count,
                              .template_of = template_of,
                              .arguments = arguments});
    }
    return source->kind == TEMPLATE_RECORD
               ? msl_record_instance(checker, template_of, arguments)->type
               : builtin_instance(checker, template_of, arguments, part->location);
}

type_ref msl_specialize_parameter(struct msl_checker *checker, type_ref parameter,
                                  const struct syntax_name_part *part) {
    SMALL_LIST(argument_list, given, 16);
    if (!msl_resolve_arguments(checker, &part->template_arguments, &given)) {
        return msl_error_type(checker);
    }
    return msl_intern_type(checker->types,
                           (struct msl_type){
                               .kind = MSL_TYPE_SPECIALIZATION,
                               .depth = pattern_size(given.items, given.count),
                               .count = given.count,
                               .element = parameter,
                               .arguments = msl_intern_list(checker->types, given.items,
                                                            given.count * sizeof *given.items),
                           });
}

// A pack may spread over single parameters, so neither list is grouped by those of the template.
static bool deduce_partial(struct msl_checker *checker, const struct partial *partial,
                           const struct msl_argument *arguments, uint32_t count,
                           struct bindings *bindings) {
    SMALL_LIST(argument_list, patterns, 16);
    SMALL_LIST(argument_list, actuals, 16);
    msl_flatten_arguments(checker, partial->patterns, partial->pattern_count, &patterns);
    msl_flatten_arguments(checker, arguments, count, &actuals);
    msl_clear_bindings(bindings, partial->text.parameters);
    return msl_deduce_arguments(checker, bindings, patterns.items, patterns.count, actuals.items,
                                actuals.count);
}

// As in Clang, integers are compared by value alone, so `S<1>` matches an `auto` argument `1u`.
static bool have_same_values(const struct msl_argument *a, const struct msl_argument *b,
                             size_t count) {
    bool are_same = true;
    for (size_t i = 0; a != b && i < count && are_same; i++) {
        if (a[i].kind != b[i].kind || a[i].value != b[i].value) {
            return false;
        }
        if (a[i].kind == MSL_ARGUMENT_PACK) {
            are_same = have_same_values(a[i].pack, b[i].pack, a[i].value);
        } else if (a[i].type != b[i].type) {
            are_same = a[i].kind == MSL_ARGUMENT_INTEGER && msl_is_integer(a[i].type) &&
                       msl_is_integer_or_enum(b[i].type) &&
                       msl_fits_integer(b[i].type, b[i].value, a[i].type);
        }
    }
    return are_same;
}

// The partial specialization's own arguments, if it applies; else NULL.
static const struct msl_argument *match_partial(struct msl_checker *checker,
                                                struct msl_template *primary,
                                                const struct partial *partial,
                                                const struct msl_argument *arguments) {
    struct bindings bindings;
    if (!deduce_partial(checker, partial, arguments, primary->source->parameter_count, &bindings)) {
        return NULL;
    }
    struct sfinae_context sfinae;
    msl_begin_sfinae(checker, &sfinae);
    const struct msl_argument *own =
        msl_complete_arguments(checker, &partial->text, &bindings, partial->id->location);
    const struct msl_argument *substituted = NULL;
    if (own) {
        bool is_opaque;
        struct context before =
            msl_enter_point(checker, msl_bind_arguments(checker, &partial->text, own));
        checker->context.is_in_template = true;
        substituted = msl_template_id_arguments(checker, primary, partial->id, &is_opaque);
        checker->context = before;
    }
    bool is_match = msl_end_sfinae(checker, &sfinae) && substituted &&
                    have_same_values(substituted, arguments, primary->source->parameter_count);
    return is_match ? own : NULL;
}

static bool is_more_specialized(struct msl_checker *checker, const struct partial *a,
                                const struct partial *b) {
    struct bindings bindings;
    return deduce_partial(checker, b, a->patterns, a->pattern_count, &bindings) &&
           !deduce_partial(checker, a, b->patterns, b->pattern_count, &bindings);
}

// A definition, with the arguments for its own parameters.
struct choice {
    const struct partial *partial;
    const struct msl_argument *arguments;
};
typedef ARRAY(struct choice) choice_list;

// C++ applies such a partial specialization, and Clang ignores it.
static void refuse_late_partial(struct msl_checker *checker, const struct msl_template *template_of,
                                const struct partial *partial, source_location location) {
    const struct msl_record *owner =
        msl_scope_record(msl_home_scope(template_of->source->declaration.point.scope));
    if (owner && owner->source->instantiated_at &&
        partial->text.point.declaration_number >
            MAXIMUM(owner->source->instantiated_at, owner->source->point.declaration_number)) {
        struct saved_context saved =
            msl_begin_definition(checker, checker->context.point, checker->context.instantiation);
        msl_unsupported(checker, location,
                        "a member template's partial specialization that is declared after its "
                        "class was instantiated");
        msl_end_definition(checker, &saved);
    }
}

// The declaration that defines a specialization, and the point to check it at.
static struct template_text choose_definition(struct msl_checker *checker,
                                              struct msl_template *template_of,
                                              const struct msl_argument *arguments,
                                              source_location location) {
    const struct msl_template_source *source = template_of->source;
    SMALL_LIST(choice_list, matches, 8);
    struct choice best = {NULL, arguments};
    for (uint32_t i = 0; i < source->partials.count; i++) {
        struct choice choice = {&source->partials.items[i]};
        choice.arguments = match_partial(checker, template_of, choice.partial, arguments);
        if (!choice.arguments) {
            continue;
        }
        ARRAY_PUSH(checker->arena, &matches, choice);
        if (!best.partial || is_more_specialized(checker, choice.partial, best.partial)) {
            best = choice;
        }
    }
    ARRAY_FOR_EACH(match, &matches) {
        if (match->partial != best.partial &&
            !is_more_specialized(checker, best.partial, match->partial)) {
            msl_error(checker, location, "the partial specializations of '%s' are ambiguous here",
                      template_of->name);
            msl_note(checker, best.partial->id->location, "one matches here");
            msl_note(checker, match->partial->id->location, "another matches here");
            return (struct template_text){0};
        }
    }
    if (best.partial) {
        refuse_late_partial(checker, template_of, best.partial, location);
    }
    struct template_text text = best.partial ? best.partial->text : source->definition;
    if (text.syntax) {
        text.point = msl_bind_arguments(checker, &text, best.arguments);
    }
    return text;
}

void msl_choose_record_definition(struct msl_checker *checker, struct msl_record *record,
                                  source_location location) {
    uint32_t fault_count = checker->fault_count;
    struct template_text text =
        choose_definition(checker, record->source->template_of, record->arguments, location);
    if (checker->fault_count != fault_count && msl_is_reporting(checker)) {
        record->source->progress = PROGRESS_FAILED;
    }
    record->source->pending = text.syntax && text.syntax->record.is_definition ? text.syntax : NULL;
    record->source->point = text.point;
}

struct msl_variable *msl_specialize_variable(struct msl_checker *checker,
                                             struct msl_template *template_of,
                                             const struct syntax_name_part *part) {
    struct msl_template_source *source = template_of->source;
    bool is_opaque = false;
    const struct msl_argument *arguments =
        msl_template_id_arguments(checker, template_of, part, &is_opaque);
    struct msl_variable *variable =
        arguments ? map_get_pointer(&source->instances, arguments) : NULL;
    if (variable || !arguments) {
        return variable;
    }
    struct msl_record *owner = msl_scope_record(msl_home_scope(source->declaration.point.scope));
    if (owner && owner->source->progress == PROGRESS_DONE) {
        msl_apply_outside_members(checker, owner); // Partial specializations may be among them.
    }
    struct template_text text = choose_definition(checker, template_of, arguments, part->location);
    if (!text.syntax) {
        return NULL;
    }
    struct context before = msl_enter_point(checker, text.point);
    variable = msl_new_pending_variable(checker, text.syntax);
    checker->context = before;
    variable->source->arguments = arguments;
    variable->source->argument_count = source->parameter_count;
    map_set_pointer(checker->arena, &source->instances, arguments, variable);
    return variable;
}

// Follows the qualifiers of a member's name from `record` through its inner classes. Stops at the
// end, or at an inner template, which `inner` then names. NULL after an error.
static struct msl_scope *owner_of(struct msl_checker *checker, struct msl_record *record,
                                  const struct partial *member,
                                  const struct syntax_name_part **inner) {
    const struct syntax_name *name = msl_strip_template_headers(member->text.syntax)->name;
    for (const struct syntax_name_part *part = member->id + 1;
         part < name->qualifiers.items + name->qualifiers.count; part++) {
        if (part->has_template_arguments) {
            *inner = part;
            break;
        }
        const struct symbol *symbol =
            msl_find_symbol(checker, record->source->scope, part->identifier);
        if (!symbol || symbol->kind != SYMBOL_TYPE || symbol->type->kind != MSL_TYPE_RECORD) {
            msl_error(checker, part->location, "'%s' has no inner class named '%s'", record->name,
                      part->identifier->text);
            return NULL;
        }
        record = symbol->type->record;
        msl_complete_record(checker, record, part->location);
    }
    return record->source->scope;
}

static struct declaration_point bind_enclosing(struct msl_checker *checker,
                                               const struct enclosing_arguments *enclosing,
                                               struct declaration_point point) {
    if (!enclosing) {
        return point;
    }
    struct template_text text = {enclosing->parameters, NULL,
                                 bind_enclosing(checker, enclosing->outer, point)};
    return msl_bind_arguments(checker, &text, enclosing->arguments);
}

// In C++ a member hides a parameter of its class template after the declarator's name, and not
// before it. Here the parameter would win in both places. The current scope is that of the member's
// class.
static void refuse_hidden_parameters(struct msl_checker *checker, const struct msl_record *record,
                                     const struct enclosing_arguments *known) {
    const struct msl_record *inner = msl_scope_record(checker->context.point.scope);
    for (uint32_t i = 0; i < known->parameters->count; i++) {
        const struct syntax_template_parameter *parameter = &known->parameters->items[i];
        if (!parameter->name) {
            continue;
        }
        struct lookup lookup;
        msl_lookup(checker, parameter->name, LOOKUP_ANYTHING, &lookup);
        const struct symbol *symbol = lookup.symbol;
        const struct msl_record *owner = symbol ? msl_scope_record(symbol->owner) : NULL;
        if (owner &&
            (msl_base_distance(inner, owner) >= 0 || msl_base_distance(record, owner) >= 0) &&
            !(symbol->kind == SYMBOL_TYPE && symbol->type == known->arguments[i].type)) {
            msl_unsupported(checker, parameter->location,
                            "a template parameter with the name of a member, in a definition "
                            "outside the class");
        }
    }
}

// A member of an inner template is handed on to that, with what is known of its arguments so far.
static void apply_outside_member(struct msl_checker *checker, struct msl_record *record,
                                 const struct partial *member,
                                 const struct msl_argument *arguments) {
    const struct syntax_name_part *inner = NULL;
    struct declaration_point point = member->text.point;
    point.scope = owner_of(checker, record, member, &inner);
    if (!point.scope) {
        return;
    }
    struct enclosing_arguments known = {member->enclosing, member->text.parameters, arguments};
    struct saved_context saved =
        msl_begin_definition(checker, point, checker->context.instantiation);
    if (!point.is_system) {
        refuse_hidden_parameters(checker, record, &known);
    }
    checker->context.point = bind_enclosing(checker, &known, point);
    checker->context.is_in_template = true;
    if (inner) {
        msl_add_outside_member(checker, member->text.syntax, inner, point.scope,
                               arena_copy(checker->arena, &known, sizeof known));
    } else {
        msl_declare_here(checker, member->text.syntax, NULL);
    }
    msl_end_definition(checker, &saved);
}

bool msl_have_same_patterns(const struct partial *a, const struct partial *b) {
    return a->pattern_count == b->pattern_count &&
           memcmp(a->patterns, b->patterns, a->pattern_count * sizeof *a->patterns) == 0;
}

// A record may match several partial specializations, but has the members of only the chosen one.
static bool is_member_of(const struct msl_template *template_of, const struct partial *member,
                         const struct syntax_declaration *definition) {
    ARRAY_FOR_EACH(partial, &template_of->source->partials) {
        if (partial->text.syntax == definition) {
            return member->is_for_partial && msl_have_same_patterns(member, partial);
        }
    }
    return !member->is_for_partial;
}

void msl_apply_outside_members(struct msl_checker *checker, struct msl_record *record) {
    struct msl_template *template_of = record->source->template_of;
    struct msl_record *outer = msl_scope_record(msl_home_scope(record->source->scope->parent));
    if (outer && record->source->progress == PROGRESS_DONE &&
        (!template_of || outer->source->progress == PROGRESS_DONE)) {
        msl_apply_outside_members(checker, outer);
    }
    while (template_of && record->source->pending && !record->source->is_specialized &&
           record->source->outside_member_count < template_of->source->outside_members.count) {
        struct partial member =
            template_of->source->outside_members.items[record->source->outside_member_count++];
        const struct msl_argument *arguments =
            match_partial(checker, template_of, &member, record->arguments);
        if (arguments && is_member_of(template_of, &member, record->source->pending)) {
            apply_outside_member(checker, record, &member, arguments);
        }
    }
}
