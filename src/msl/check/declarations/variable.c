// Declares variables: locals, globals, static members, function constants and bindings.
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"
#include "msl/check/initializers/initializer.h"
#include "msl/check/names/uses.h"
#include "msl/check/statements/statement.h"
#include "msl/templates/class_deduction.h"

static struct msl_variable *new_variable(struct msl_checker *checker, const char *name,
                                         source_location location, enum msl_storage storage) {
    struct msl_variable *variable = ARENA_NEW(checker->arena, struct msl_variable);
    variable->name = name;
    variable->location = location;
    variable->storage = storage;
    return variable;
}

static void add_local(struct msl_checker *checker, struct msl_variable *variable,
                      struct block *block) {
    variable->function = checker->context.function;
    variable->slot = checker->context.function->slot_count++;
    msl_append_statement(checker, block, MSL_STATEMENT_DECLARE, variable->location)->variable =
        variable;
}

struct msl_variable *msl_new_hidden_local(struct msl_checker *checker, type_ref type,
                                          expression_ref initializer, source_location location,
                                          struct block *block) {
    struct msl_variable *variable = new_variable(checker, "", location, MSL_STORAGE_LOCAL);
    variable->type = msl_type_in_space(checker->types, type, MSL_SPACE_THREAD);
    variable->initializer = initializer;
    add_local(checker, variable, block);
    return variable;
}

struct msl_variable *msl_new_scoped_local(struct msl_checker *checker, type_ref type,
                                          expression_ref initializer, source_location location,
                                          struct block *block) {
    initializer = msl_extend_temporaries(checker, type, initializer, block);
    struct msl_variable *variable =
        msl_new_hidden_local(checker, type, initializer, location, block);
    msl_begin_lifetime(checker, variable);
    return variable;
}

static bool is_sampler(struct msl_checker *checker, type_ref type, source_location location) {
    struct msl_record *record = msl_element_record(type);
    if (!record || !msl_complete_record(checker, record, location)) {
        return false;
    }
    bool is_array = msl_find_attribute(record->attributes, "__pewter_array") != NULL;
    return msl_find_attribute(record->attributes, "__pewter_sampler") ||
           (is_array && is_sampler(checker, record->fields.items[0]->type, location));
}

// Whether a variable at program scope may leave out `constant`.
static bool is_implicitly_constant(struct msl_checker *checker, const struct msl_variable *variable,
                                   type_ref type, const struct syntax_declaration *syntax) {
    bool is_bound = variable->attributes &&
                    syntax->variable.initializer.kind == SYNTAX_INITIALIZER_NONE &&
                    variable->storage != MSL_STORAGE_FUNCTION_CONSTANT;
    return is_bound || checker->context.point.is_system ||
           (type->qualifiers.is_const && is_sampler(checker, type, variable->location));
}

static type_ref place_global(struct msl_checker *checker, const struct msl_variable *variable,
                             type_ref type, const struct syntax_declaration *syntax) {
    enum msl_address_space space = type->qualifiers.space;
    if (space == MSL_SPACE_CONSTANT || type->kind == MSL_TYPE_REFERENCE) {
        return type;
    }
    if (space == MSL_SPACE_NONE && is_implicitly_constant(checker, variable, type, syntax)) {
        return msl_type_in_space(checker->types, type, MSL_SPACE_CONSTANT);
    }
    if (space == MSL_SPACE_THREADGROUP && variable->attributes) {
        return type;
    }
    bool is_member = msl_home_scope(checker->context.point.scope)->kind == SCOPE_RECORD;
    return msl_type_error(checker, variable->location,
                          "%s '%s' must be in the constant address space",
                          is_member ? "static member" : "program-scope variable", variable->name);
}

static type_ref place_local(struct msl_checker *checker, const struct msl_variable *variable,
                            type_ref type) {
    enum msl_address_space space = type->qualifiers.space;
    enum msl_stage stage = checker->context.function->stage;
    if (space <= MSL_SPACE_THREAD) {
        return msl_type_in_space(checker->types, type, MSL_SPACE_THREAD);
    }
    if (space != MSL_SPACE_THREADGROUP) {
        return msl_type_error(checker, variable->location,
                              "local variable '%s' cannot be in the %s address space",
                              variable->name, msl_address_space_name(space));
    }
    if (stage == MSL_STAGE_NONE || stage == MSL_STAGE_VERTEX || stage == MSL_STAGE_FRAGMENT) {
        return msl_type_error(
            checker, variable->location,
            "only a kernel can have threadgroup variables; declare '%s' in one, and pass it on",
            variable->name);
    }
    return type;
}

static bool fits_function_constant(type_ref type) {
    return msl_is_number(type) || (msl_is_vector(type) && type->count <= 4);
}

// Gives a declared type the address space and the constness that the variable has.
static void set_type(struct msl_checker *checker, struct msl_variable *variable, type_ref type,
                     const struct syntax_declaration *syntax) {
    type = variable->is_constexpr ? msl_add_const(checker, type) : type;
    // The library keeps its tables beside the code that uses them.
    if (type->qualifiers.space == MSL_SPACE_CONSTANT && variable->storage == MSL_STORAGE_LOCAL &&
        checker->context.point.is_system) {
        variable->storage = MSL_STORAGE_GLOBAL;
    }
    bool is_unsized = msl_is_unsized_array(type);
    if (type->kind == MSL_TYPE_FUNCTION) {
        type = msl_type_error(checker, variable->location,
                              "variable '%s' cannot have the type of a function", variable->name);
    } else if (variable->storage == MSL_STORAGE_FUNCTION_CONSTANT && !msl_is_error_type(type) &&
               !fits_function_constant(type)) {
        type =
            msl_type_error(checker, variable->location,
                           "a function constant must be a scalar or a vector of up to 4, not '%s'",
                           msl_spell(checker, type->unqualified));
    } else if (!is_unsized && !msl_require_complete(checker, type, variable->location)) {
        type = msl_error_type(checker);
    } else {
        type = variable->storage == MSL_STORAGE_LOCAL
                   ? place_local(checker, variable, type)
                   : place_global(checker, variable, type, syntax);
    }
    variable->type = type;
    variable->is_immutable = type->qualifiers.is_const && !type->qualifiers.is_volatile;
}

static expression_ref missing_initializer(struct msl_checker *checker,
                                          const struct msl_variable *variable,
                                          const struct syntax_declaration *syntax) {
    type_ref type = variable->type;
    bool is_provided = variable->storage != MSL_STORAGE_LOCAL &&
                       (variable->attributes || (syntax->specifiers & SYNTAX_EXTERN));
    bool is_defined_outside = msl_home_scope(checker->context.point.scope)->kind == SCOPE_RECORD &&
                              !variable->is_constexpr && !syntax_name_is_qualified(syntax->name);
    if (is_provided || is_defined_outside) {
        return NULL;
    }
    bool is_unsized = msl_is_unsized_array(type);
    if (type->qualifiers.space == MSL_SPACE_THREADGROUP) {
        return is_unsized ? msl_error(checker, variable->location,
                                      "threadgroup array '%s' needs a length; for one that the "
                                      "host chooses, take a [[threadgroup(n)]] argument",
                                      variable->name)
                          : NULL;
    }
    if (is_unsized) {
        return msl_error(checker, variable->location, "array '%s' needs a length or an initializer",
                         variable->name);
    }
    expression_ref value = msl_default_initialize(checker, type, variable->location);
    if (value || !type->qualifiers.is_const) {
        return value;
    }
    const struct msl_record *record = msl_element_record(type);
    return record ? msl_make_zero(checker, type, variable->location)
                  : msl_error(checker, variable->location, "constant '%s' needs an initializer",
                              variable->name);
}

// Folds what later code may need as a constant, and reports what must be constant but is not.
static expression_ref fold_initializer(struct msl_checker *checker,
                                       const struct msl_variable *variable, expression_ref value) {
    bool is_global = variable->storage == MSL_STORAGE_GLOBAL;
    bool is_integer = msl_is_integer_or_enum(value->type);
    bool is_wanted =
        is_integer || (msl_is_floating(value->type) && (variable->is_constexpr || is_global));
    union msl_constant constant;
    if (value->kind == MSL_EXPRESSION_CONSTANT || msl_is_error(value) || !variable->is_immutable) {
        return value;
    }
    if (is_wanted && checker->evaluator->evaluate_scalar(checker, value, &constant, NULL)) {
        return msl_make_constant(checker, value->type, constant, value->location);
    }
    struct msl_evaluation_failure failure = {0};
    // What a global's initializer calls may be defined later, so only lowering can judge it.
    bool must_be_constant = variable->is_constexpr || (is_global && checker->context.function);
    if (must_be_constant && !checker->evaluator->is_constant(checker, value, is_global, &failure)) {
        msl_error(checker, variable->location, "'%s' must be initialized by a constant expression",
                  variable->name);
        msl_note(checker, failure.location, "%s", failure.reason);
        return msl_error_expression(checker);
    }
    return value;
}

static void set_initializer(struct msl_checker *checker, struct msl_variable *variable,
                            expression_ref value) {
    if (!value) {
        return;
    }
    type_ref type = variable->type;
    if (variable->storage == MSL_STORAGE_FUNCTION_CONSTANT) {
        value = msl_error(checker, variable->location,
                          "a function constant cannot have an initializer");
    }
    if (msl_is_unsized_array(type)) {
        variable->type = msl_qualified_type(checker->types, value->type, type->qualifiers);
    }
    if (type->qualifiers.space == MSL_SPACE_THREADGROUP) {
        msl_warning(checker, MSL_WARNING_THREADGROUP_INITIALIZER, variable->location,
                    "the initializer of threadgroup variable '%s' has no effect; store the "
                    "values, then use a barrier",
                    variable->name);
        return;
    }
    variable->initializer = fold_initializer(checker, variable, value);
    if (msl_is_error(variable->initializer) && variable->is_immutable) {
        variable->type = msl_error_type(checker); // Its uses would only repeat the error.
    }
}

// The one expression that `auto` is deduced from.
static expression_ref deduction_source(struct msl_checker *checker,
                                       const struct syntax_declaration *syntax) {
    const struct syntax_initializer *initializer = &syntax->variable.initializer;
    if (initializer->kind == SYNTAX_INITIALIZER_PARENTHESES && initializer->arguments.count == 1) {
        return msl_check_expression(checker, initializer->arguments.items[0]);
    }
    if (!initializer->value) {
        return msl_error(checker, syntax->location, "'auto' needs one initializer to deduce from");
    }
    expression_ref value = msl_check_expression(checker, initializer->value);
    bool is_braced = initializer->kind == SYNTAX_INITIALIZER_BRACES && value->operand_count == 1;
    return is_braced ? value->operands[0] : value;
}

// `given` stands in for the written initializer, if it is not NULL.
static void define_variable(struct msl_checker *checker, struct msl_variable *variable,
                            const struct syntax_declaration *syntax, expression_ref given) {
    const struct syntax_initializer *initializer = &syntax->variable.initializer;
    struct msl_template *deduced =
        variable->type || given ? NULL : msl_template_to_deduce(checker, syntax->type);
    if (deduced) {
        struct syntax_initializer located = *initializer;
        located.location = variable->location;
        given = msl_deduce_and_initialize(checker, deduced, &located);
        set_type(checker, variable,
                 msl_qualified_type(checker->types, given->type,
                                    msl_qualifiers_from_syntax(syntax->type->qualifiers)),
                 syntax);
    } else if (msl_mentions_auto(syntax->type)) {
        bool is_name = initializer->value && msl_is_plain_name(initializer->value);
        given = given ? given : deduction_source(checker, syntax);
        set_type(checker, variable, msl_deduce_auto(checker, syntax->type, given, is_name), syntax);
    } else if (!variable->type) {
        set_type(checker, variable, msl_resolve_type(checker, syntax->type), syntax);
    }
    if (given) {
        set_initializer(checker, variable, msl_coerce(checker, given, variable->type));
    } else if (initializer->kind != SYNTAX_INITIALIZER_NONE) {
        set_initializer(checker, variable,
                        msl_check_initializer(checker, variable->type, initializer));
    } else if (!msl_is_error_type(variable->type)) {
        set_initializer(checker, variable, missing_initializer(checker, variable, syntax));
    }
}

static struct msl_variable *variable_from_syntax(struct msl_checker *checker,
                                                 const struct syntax_declaration *syntax,
                                                 enum msl_storage storage) {
    const struct syntax_name_part *part = &syntax->name->last;
    struct msl_variable *variable =
        new_variable(checker, part->identifier->text, part->location, storage);
    variable->is_constexpr = (syntax->specifiers & SYNTAX_CONSTEXPR) != 0;
    variable->attributes = msl_check_attributes(checker, &syntax->attributes);
    return variable;
}

static void name_variable(struct msl_checker *checker, struct msl_variable *variable,
                          const struct syntax_declaration *syntax) {
    struct symbol symbol = msl_symbol_for(checker, syntax, SYMBOL_VARIABLE);
    symbol.variable = variable;
    symbol.written_type = variable->storage == MSL_STORAGE_LOCAL ? syntax->type : NULL;
    msl_declare_symbol(checker, msl_home_scope(checker->context.point.scope), symbol);
}

void msl_declare_local_from(struct msl_checker *checker, const struct syntax_declaration *syntax,
                            expression_ref value, struct block *block) {
    bool is_extern = (syntax->specifiers & SYNTAX_EXTERN) != 0;
    struct msl_variable *variable =
        variable_from_syntax(checker, syntax, is_extern ? MSL_STORAGE_GLOBAL : MSL_STORAGE_LOCAL);
    variable->function = checker->context.function;
    // The type is worked out before the name is in scope, and the initializer after.
    if (syntax->specifiers & SYNTAX_STATIC) {
        variable->type = msl_type_error(checker, variable->location,
                                        "local variable '%s' cannot be static in Metal; leave that "
                                        "out, or move it to program scope as 'constant'",
                                        variable->name);
    } else if (!msl_mentions_auto(syntax->type) && !msl_template_to_deduce(checker, syntax->type)) {
        set_type(checker, variable, msl_resolve_type(checker, syntax->type), syntax);
    }
    name_variable(checker, variable, syntax);
    define_variable(checker, variable, syntax, value);
    msl_warn_of_unused_variable(checker, variable, syntax);
    if (variable->storage == MSL_STORAGE_LOCAL) {
        variable->initializer =
            msl_extend_temporaries(checker, variable->type, variable->initializer, block);
        add_local(checker, variable, block);
        msl_begin_lifetime(checker, variable);
    } else {
        variable->function = NULL;
    }
}

static void make_pending(struct msl_checker *checker, struct msl_variable *variable,
                         const struct syntax_declaration *syntax) {
    variable->source = ARENA_NEW(checker->arena, struct msl_variable_source);
    variable->source->syntax = syntax;
    variable->source->point = checker->context.point;
}

struct msl_variable *msl_new_pending_variable(struct msl_checker *checker,
                                              const struct syntax_declaration *syntax) {
    struct msl_variable *variable = variable_from_syntax(checker, syntax, MSL_STORAGE_GLOBAL);
    make_pending(checker, variable, syntax);
    return variable;
}

static void define_pending(struct msl_checker *checker, struct msl_variable *variable,
                           source_location location) {
    struct msl_variable_source *source = variable->source;
    if (source->awaits_specialization) {
        variable->type = msl_unsupported(checker, location,
                                         "a static member whose explicit specialization is "
                                         "declared, but not defined in this file")
                             ->type;
        source->progress = PROGRESS_FAILED;
        return;
    }
    struct msl_record *record = msl_scope_record(msl_home_scope(source->point.scope));
    if (record && source->syntax->variable.initializer.kind == SYNTAX_INITIALIZER_NONE) {
        msl_apply_outside_members(checker, record);
        source = variable->source;
    }
    const struct instantiation *chain = checker->context.instantiation;
    if (source->arguments || (record && record->source->is_templated)) {
        chain = msl_instantiation(checker, (struct instantiation){
                                               .location = location,
                                               .name = variable->name,
                                               .arguments = source->arguments,
                                               .argument_count = source->argument_count,
                                           });
    }
    source->progress = PROGRESS_UNDER_WAY;
    struct saved_context saved = msl_begin_definition(checker, source->point, chain);
    define_variable(checker, variable, source->syntax, NULL);
    source->progress = msl_end_definition(checker, &saved) ? PROGRESS_DONE : PROGRESS_FAILED;
}

bool msl_prepare_variable(struct msl_checker *checker, struct msl_variable *variable,
                          source_location location) {
    bool is_lazy = variable->storage == MSL_STORAGE_GLOBAL && variable->source;
    if (is_lazy && variable->source->progress == PROGRESS_NOT_BEGUN) {
        define_pending(checker, variable, location);
    }
    if (!variable->type) {
        msl_error(checker, location,
                  "'%s' is used in its own initializer, before its type is known", variable->name);
        return false;
    }
    return !msl_is_error_type(variable->type) &&
           !(is_lazy && variable->source->progress == PROGRESS_FAILED);
}

// The earlier declaration, with `extern` or in a class, that this one repeats or defines.
static struct msl_variable *find_declared(struct msl_checker *checker,
                                          const struct syntax_declaration *syntax) {
    const struct symbol *old = msl_find_symbol(
        checker, msl_home_scope(checker->context.point.scope), syntax->name->last.identifier);
    if (!old || old->kind != SYMBOL_VARIABLE || old->variable->storage != MSL_STORAGE_GLOBAL) {
        return NULL;
    }
    bool is_definition = syntax->variable.initializer.kind != SYNTAX_INITIALIZER_NONE;
    bool may_repeat =
        (syntax->specifiers & SYNTAX_EXTERN) || syntax_name_is_qualified(syntax->name);
    bool awaits_definition = !old->variable->initializer && !old->variable->attributes;
    return (is_definition ? awaits_definition : may_repeat) ? old->variable : NULL;
}

static void declare_global(struct msl_checker *checker, const struct syntax_declaration *syntax) {
    struct msl_scope *home = msl_home_scope(checker->context.point.scope);
    bool is_lazy = checker->context.point.is_system || checker->context.is_in_template;
    struct msl_variable *variable = find_declared(checker, syntax);
    if (variable) {
        msl_record_redeclaration(checker, variable->name, syntax->location, variable->location);
    }
    struct msl_variable_source *pending = variable ? variable->source : NULL;
    if (variable && syntax->variable.initializer.kind == SYNTAX_INITIALIZER_NONE) {
        const struct msl_record *record = msl_scope_record(home);
        if (pending && record && record->source->is_templated && !is_lazy) {
            pending->awaits_specialization = true;
        }
        return;
    }
    if (pending && pending->awaits_specialization && is_lazy) {
        return;
    }
    if (!variable) {
        variable = variable_from_syntax(checker, syntax, MSL_STORAGE_GLOBAL);
        name_variable(checker, variable, syntax);
        if (!is_lazy && home->kind == SCOPE_NAMESPACE) {
            ARRAY_PUSH(checker->arena, &checker->unit->globals, variable);
        }
    }
    if (msl_find_attribute(variable->attributes, "function_constant")) {
        variable->storage = MSL_STORAGE_FUNCTION_CONSTANT;
    } else if (syntax->specifiers & SYNTAX_EXTERN) {
        variable->link_name = msl_qualify(checker, home, variable->name);
    }
    variable->type = NULL;
    variable->source = NULL;
    // A static member that is defined later may be of the very class that declares it.
    bool is_only_declared =
        home->kind == SCOPE_RECORD && syntax->variable.initializer.kind == SYNTAX_INITIALIZER_NONE;
    if ((is_lazy || is_only_declared) && variable->storage == MSL_STORAGE_GLOBAL) {
        make_pending(checker, variable, syntax);
    } else {
        define_variable(checker, variable, syntax, NULL);
        if (home->kind == SCOPE_NAMESPACE) {
            msl_warn_of_unused_variable(checker, variable, syntax);
        }
    }
}

void msl_declare_variable(struct msl_checker *checker, const struct syntax_declaration *syntax,
                          struct block *block) {
    if (msl_declare_function_by_type(checker, syntax)) {
        return;
    }
    if (block) {
        msl_declare_local_from(checker, syntax, NULL, block);
    } else {
        declare_global(checker, syntax);
    }
}

static uint64_t binding_count(type_ref type) {
    if (type->kind == MSL_TYPE_RECORD) {
        return type->record->fields.count;
    }
    return type->kind == MSL_TYPE_ARRAY || msl_is_vector(type) ? type->count : 0;
}

void msl_declare_bindings_from(struct msl_checker *checker, const struct syntax_declaration *syntax,
                               expression_ref value, struct block *block) {
    bool copies_array =
        value->type->kind == MSL_TYPE_ARRAY && syntax->type->kind == SYNTAX_TYPE_AUTO;
    type_ref type = copies_array ? value->type->unqualified
                                 : msl_deduce_auto(checker, syntax->type, value, false);
    value = msl_coerce(checker, value, type);
    struct msl_variable *holder =
        msl_new_scoped_local(checker, type, value, syntax->location, block);
    expression_ref whole =
        msl_follow_reference(checker, msl_make_variable(checker, holder, syntax->location), type);
    uint32_t count = syntax->variable.bindings.count;
    if (!msl_is_error(value) && binding_count(whole->type) != count) {
        value = msl_error(checker, syntax->location, "'%s' does not have %u parts to bind",
                          msl_spell(checker, whole->type), count);
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct syntax_binding *binding = &syntax->variable.bindings.items[i];
        struct symbol symbol = {.kind = SYMBOL_BINDING,
                                .name = binding->name,
                                .location = binding->location,
                                .binding = value};
        if (!msl_is_error(value)) {
            symbol.binding =
                whole->type->kind == MSL_TYPE_RECORD
                    ? msl_field_expression(checker, whole, whole->type->record->fields.items[i],
                                           binding->location)
                    : msl_make_index(checker, whole,
                                     msl_make_integer(checker, MSL_TYPE_INT, i, binding->location),
                                     binding->location);
        }
        msl_declare_symbol(checker, checker->context.point.scope, symbol);
    }
}

void msl_declare_bindings(struct msl_checker *checker, const struct syntax_declaration *syntax,
                          struct block *block) {
    if (block) {
        msl_declare_bindings_from(checker, syntax, deduction_source(checker, syntax), block);
    } else {
        msl_error(checker, syntax->location, "structured bindings must be within a function");
    }
}
