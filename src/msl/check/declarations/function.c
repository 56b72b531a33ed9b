// Declares functions: joins their redeclarations, and lists the entry points.
#include "msl/check/calls/call.h"
#include "msl/check/names/uses.h"
#include "msl/parse/parse.h"
#include "msl/templates/template.h"

bool msl_is_defaulted(const struct msl_function *function) {
    return function->source->syntax->function.body_kind == SYNTAX_BODY_DEFAULT;
}

bool msl_is_deleted(const struct msl_function *function) {
    return function->source->syntax->function.body_kind == SYNTAX_BODY_DELETED;
}

// Default arguments accumulate over the declarations of a function.
static void share_defaults(const struct msl_function *a, const struct msl_function *b) {
    for (uint32_t i = 0; i < MINIMUM(a->parameter_count, b->parameter_count); i++) {
        struct msl_variable_source *source = a->parameters[i]->source;
        source = source ? source : b->parameters[i]->source;
        a->parameters[i]->source = source;
        b->parameters[i]->source = source;
    }
}

void msl_adopt_definition(struct msl_checker *checker, struct msl_function *function,
                          const struct msl_function *definition) {
    share_defaults(function, definition);
    function->attributes =
        msl_join_attributes(checker, definition->attributes, function->attributes);
    function->parameters = definition->parameters;
    function->location = definition->location;
    function->has_definition = definition->has_definition;
    function->is_from_library = definition->is_from_library;
    function->is_contraction_off = definition->is_contraction_off;
    function->is_math_safe = definition->is_math_safe;
    function->is_external &= definition->is_external;
    function->stage = function->stage ? function->stage : definition->stage;
    function->source->syntax = definition->source->syntax;
    function->source->point = definition->source->point;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        function->parameters[i]->function = function;
    }
}

static const char *name_for_host(struct msl_checker *checker, struct arena *arena,
                                 const struct msl_function *function,
                                 const struct msl_attribute *attributes) {
    const struct msl_function_source *source = function->source;
    const char *host_name = msl_text_argument(msl_find_attribute(attributes, "host_name"));
    if (host_name) {
        return host_name;
    }
    struct text name = {.arena = arena};
    text_append(&name, msl_qualify(checker, source->point.scope->parent, function->name));
    if (source->template_of) {
        msl_append_arguments(&name, source->arguments,
                             source->template_of->source->parameter_count);
    }
    return text_string(&name);
}

const char *msl_host_name(struct msl_checker *checker, struct arena *arena,
                          const struct msl_function *function) {
    return name_for_host(checker, arena, function, function->attributes);
}

bool msl_has_unused_this(const struct msl_function *function) {
    return function->source->has_this && msl_is_plain_lambda(function->source->record->type);
}

// Visible functions may be overloaded, and the host's name then means the first one.
static bool is_overload_of_entry_point(const struct msl_checker *checker, const char *name) {
    ARRAY_FOR_EACH(point, &checker->unit->entry_points) {
        if (msl_is_visible(point->function) && strcmp(point->name, name) == 0) {
            return true;
        }
    }
    return false;
}

void msl_list_function(struct msl_checker *checker, struct msl_function *function,
                       const struct msl_attribute *attributes, source_location location) {
    ARRAY_PUSH(checker->arena, &checker->unit->functions, function);
    bool is_visible = msl_is_visible(function) && !function->source->has_this;
    if (function->stage == MSL_STAGE_NONE && !is_visible) {
        return;
    }
    const struct msl_attribute *host_name = msl_find_attribute(attributes, "host_name");
    if (host_name && !msl_text_argument(host_name)) {
        msl_error(checker, host_name->location, "host_name takes one string");
    }
    const char *name = name_for_host(checker, checker->arena, function, attributes);
    if (!is_visible || !is_overload_of_entry_point(checker, name)) {
        ARRAY_PUSH(checker->arena, &checker->unit->entry_points,
                   (struct msl_entry_point){name, location, function});
    }
}

bool msl_is_empty_destructor(struct msl_checker *checker, const struct syntax_declaration *syntax) {
    return syntax->function.body_kind >= SYNTAX_BODY_DEFAULT ||
           (syntax->function.body_kind == SYNTAX_BODY_PRESENT &&
            msl_function_body(checker, syntax)->statements.count == 0);
}

// A function can only redeclare one that has the same key. Looking for the key first keeps a name
// with thousands of overloads from taking quadratic time.
struct signature_key {
    const struct msl_scope *home;
    name_ref name;
    const type_ref *parameters; // Interned.
};

static struct msl_function *find_declared(struct msl_checker *checker, struct msl_scope *home,
                                          name_ref name, const struct msl_function *function) {
    const struct symbol *chain = msl_find_symbol(checker, home, name);
    struct signature_key key = {home, name, function->source->type->parameters};
    if (!map_get(&checker->declared_signatures, &key, sizeof key)) {
        return NULL;
    }
    for (const struct symbol *old = chain; old; old = old->overload) {
        if (old->kind == SYMBOL_FUNCTION && old->owner == home &&
            old->function->is_from_library == function->is_from_library &&
            !old->function->source->has_faulty_signature &&
            msl_have_same_parameters(old->function, function)) {
            return old->function;
        }
    }
    return NULL;
}

static void check_repeated_defaults(struct msl_checker *checker,
                                    const struct msl_function *function,
                                    const struct msl_function *again) {
    for (uint32_t i = 0; i < MINIMUM(function->parameter_count, again->parameter_count); i++) {
        if (function->parameters[i]->source && again->parameters[i]->source &&
            !checker->context.function && !function->is_from_library) {
            msl_error(checker, again->parameters[i]->location,
                      "an earlier declaration already gives this parameter a default");
        }
    }
}

// Returns whether `function` has just gained its definition.
static bool redeclare(struct msl_checker *checker, struct msl_function *function,
                      const struct msl_function *again) {
    const struct syntax_declaration *syntax = again->source->syntax;
    bool is_definition = syntax->function.body_kind != SYNTAX_BODY_NONE;
    // A member of one specialization may be given a body in place of the template's.
    bool overrides =
        function->source->is_templated && !again->source->is_templated && function->source->record;
    if (function->source->type != again->source->type && !again->source->has_faulty_signature) {
        msl_error(checker, again->location, "'%s' is declared again with another result type",
                  function->name);
        msl_note(checker, function->location, "previous declaration is here");
        return false;
    }
    if (function->source->is_specialized && !overrides) {
        return false;
    }
    if (is_definition && function->has_definition && !overrides) {
        if (!function->is_from_library) {
            msl_report_redefinition(checker, function->name, again->location, function->location);
        }
        return false;
    }
    check_repeated_defaults(checker, function, again);
    share_defaults(function, again);
    if (is_definition || (overrides && !function->source->is_specialized)) {
        msl_adopt_definition(checker, function, again);
        function->source->is_specialized = overrides;
    }
    return is_definition;
}

// A definition outside its class does not repeat `static`.
static bool is_static_member(struct msl_checker *checker, struct msl_scope *home, name_ref name,
                             const struct msl_function *function) {
    const struct msl_function *declared = find_declared(checker, home, name, function);
    return declared && function->source->has_this && !declared->source->has_this;
}

void msl_declare_function(struct msl_checker *checker, const struct syntax_declaration *syntax) {
    if ((syntax->specifiers & SYNTAX_FRIEND) && syntax->name->last.has_template_arguments) {
        return; // It names a specialization of a template, and declares nothing.
    }
    struct symbol symbol = msl_symbol_for(checker, syntax, SYMBOL_FUNCTION);
    struct msl_scope *scope = msl_home_scope(checker->context.point.scope);
    bool is_in_namespace = (syntax->specifiers & SYNTAX_FRIEND) || scope->kind == SCOPE_BLOCK;
    struct msl_scope *home = is_in_namespace ? msl_enclosing_namespace(scope) : scope;
    struct msl_function *function = msl_new_function(checker, syntax, false);
    bool is_outside = syntax_name_is_qualified(syntax->name);
    if (is_outside && is_static_member(checker, home, symbol.name, function)) {
        function = msl_new_function(checker, syntax, true);
    }
    symbol.function = find_declared(checker, home, symbol.name, function);
    bool is_defined_now = function->has_definition;
    if (symbol.function) {
        msl_record_redeclaration(checker, symbol.name->text, symbol.location,
                                 symbol.function->location);
        msl_reveal_friend(checker, home, &symbol);
        is_defined_now = redeclare(checker, symbol.function, function);
    } else if (is_outside && !function->source->has_faulty_signature) {
        msl_error(checker, symbol.location, "'%s' matches no declaration in '%s'", function->name,
                  home->details->qualified_name);
        return;
    } else {
        symbol.function = function;
        msl_declare_symbol(checker, home, symbol);
        struct signature_key key = {home, symbol.name, function->source->type->parameters};
        map_insert(checker->arena, &checker->declared_signatures, &key, sizeof key)->value =
            function;
    }
    if (scope->kind == SCOPE_BLOCK) {
        msl_add_symbol(checker, scope, symbol); // It hides the overloads outside the block.
    }
    msl_check_function_rules(checker, function);
    if (is_defined_now && !function->source->is_templated && !function->is_from_library) {
        msl_list_function(checker, symbol.function, symbol.function->attributes, symbol.location);
    }
}

// Syntax that stands for a type, by way of a name in `scope` that no program can spell.
static struct syntax_type *spell_type(struct msl_checker *checker, struct msl_scope *scope,
                                      type_ref type, source_location location) {
    struct syntax_name name = {location, .last = {.location = location}};
    name.last.identifier = msl_intern_string(
        checker->identifiers, arena_format(checker->arena, "(type %u)", scope->name_count));
    msl_add_symbol(
        checker, scope,
        (struct symbol){.kind = SYMBOL_TYPE, .name = name.last.identifier, .type = type});
    struct syntax_type syntax = {SYNTAX_TYPE_NAME, location,
                                 .name = arena_copy(checker->arena, &name, sizeof name)};
    return arena_copy(checker->arena, &syntax, sizeof syntax);
}

// The type of a function that a plain name or decltype stands for, or NULL. Faults are left for
// the declaration of a variable to report.
static type_ref named_function_type(struct msl_checker *checker, const struct syntax_type *syntax) {
    bool is_plain =
        syntax->kind == SYNTAX_TYPE_DECLTYPE ||
        (syntax->kind == SYNTAX_TYPE_NAME && !syntax->name->last.has_template_arguments);
    if (!is_plain) {
        return NULL;
    }
    struct sfinae_context sfinae;
    msl_begin_sfinae(checker, &sfinae);
    type_ref type = msl_resolve_type(checker, syntax);
    return msl_end_sfinae(checker, &sfinae) && type->kind == MSL_TYPE_FUNCTION ? type : NULL;
}

bool msl_declare_function_by_type(struct msl_checker *checker,
                                  const struct syntax_declaration *syntax) {
    bool is_bare = syntax->name && !syntax->is_system && !syntax->variable.bit_width &&
                   syntax->variable.initializer.kind == SYNTAX_INITIALIZER_NONE;
    type_ref type = is_bare ? named_function_type(checker, syntax->type) : NULL;
    if (!type) {
        return false;
    }
    struct msl_scope *scope = msl_new_scope(checker, SCOPE_TEMPLATE, checker->context.point.scope);
    struct syntax_type written = {SYNTAX_TYPE_FUNCTION, syntax->location,
                                  .inner =
                                      spell_type(checker, scope, type->element, syntax->location),
                                  .signature = ARENA_NEW(checker->arena, struct syntax_signature)};
    for (uint64_t i = 0; i < type->count; i++) {
        ARRAY_PUSH(checker->arena, &written.signature->parameters,
                   (struct syntax_parameter){
                       syntax->location,
                       .type = spell_type(checker, scope, type->parameters[i], syntax->location)});
    }
    struct syntax_declaration *function = arena_copy(checker->arena, syntax, sizeof *syntax);
    function->kind = SYNTAX_DECLARATION_FUNCTION;
    function->type = arena_copy(checker->arena, &written, sizeof written);
    function->function = (struct syntax_function){0};
    checker->context.point.scope = scope;
    msl_declare_function(checker, function);
    msl_pop_scope(checker);
    return true;
}
