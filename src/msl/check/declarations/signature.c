// Makes a function, or the type of one, from the syntax of its signature.
#include "msl/templates/template.h"

typedef ARRAY(struct msl_variable *) variable_list;

// A parameter list being resolved.
struct signature {
    struct msl_function *function; // NULL in a function type.
    type_list types;
    variable_list variables;
};

type_ref msl_adjust_parameter_type(struct msl_checker *checker, type_ref type) {
    if (type->kind == MSL_TYPE_FUNCTION) {
        return msl_pointer_type(checker->types, type);
    }
    if (type->kind != MSL_TYPE_ARRAY) {
        return type;
    }
    bool needs_space = type->qualifiers.space == MSL_SPACE_NONE && !type->element->is_pattern;
    return msl_pointer_type(checker->types,
                            needs_space
                                ? msl_type_in_space(checker->types, type->element, MSL_SPACE_THREAD)
                                : type->element);
}

static struct msl_variable *new_parameter(struct msl_checker *checker,
                                          struct msl_function *function, const char *name,
                                          type_ref type, source_location location) {
    struct msl_variable *parameter = ARENA_NEW(checker->arena, struct msl_variable);
    parameter->name = name;
    parameter->location = location;
    parameter->storage = MSL_STORAGE_PARAMETER;
    parameter->type = msl_type_in_space(checker->types, type, MSL_SPACE_THREAD);
    parameter->function = function;
    parameter->slot = function ? function->slot_count++ : 0;
    return parameter;
}

static struct msl_variable *add_parameter(struct msl_checker *checker, struct signature *signature,
                                          const struct syntax_parameter *syntax,
                                          bool is_pattern_pack) {
    type_ref type = msl_adjust_parameter_type(checker, msl_resolve_type(checker, syntax->type));
    if (type->kind == MSL_TYPE_VOID) {
        type = msl_type_error(checker, syntax->location, "a parameter cannot have type 'void'");
    } else if (syntax->type->qualifiers.space > SYNTAX_SPACE_THREAD &&
               type->kind != MSL_TYPE_REFERENCE) {
        type =
            msl_type_error(checker, syntax->location,
                           "a parameter cannot itself be in the %s address space; pass a pointer "
                           "or a reference",
                           msl_address_space_name((int)syntax->type->qualifiers.space));
    }
    struct msl_variable *parameter =
        new_parameter(checker, signature->function, syntax->name ? syntax->name->text : "", type,
                      syntax->location);
    parameter->attributes = msl_check_attributes(checker, &syntax->attributes);
    if (syntax->default_value) {
        parameter->source = ARENA_NEW(checker->arena, struct msl_variable_source);
        parameter->source->default_syntax = syntax->default_value;
        parameter->source->point = checker->context.point;
        parameter->source->point.scope = checker->context.point.scope->parent;
    }
    ARRAY_PUSH(checker->arena, &signature->variables, parameter);
    ARRAY_PUSH(checker->arena, &signature->types,
               is_pattern_pack ? msl_expansion_type(checker, type->unqualified)
                               : type->unqualified);
    return parameter;
}

static const struct variable_pack *add_parameter_pack(struct msl_checker *checker,
                                                      struct signature *signature,
                                                      const struct syntax_parameter *syntax) {
    struct variable_pack *pack = ARENA_NEW(checker->arena, struct variable_pack);
    struct expansion expansion =
        msl_measure_expansion(checker, syntax->type, NULL, syntax->location);
    uint32_t outer_position = checker->context.pack_position;
    for (int64_t i = 0; i < expansion.length; i++) {
        checker->context.pack_position = i + 1;
        ARRAY_PUSH(checker->arena, &pack->variables,
                   add_parameter(checker, signature, syntax, expansion.is_pattern));
    }
    checker->context.pack_position = outer_position;
    return pack;
}

// Declares the parameters in the current scope.
static void add_parameters(struct msl_checker *checker, struct signature *signature,
                           const struct syntax_signature *syntax) {
    ARRAY_FOR_EACH(parameter, &syntax->parameters) {
        struct symbol symbol = {.name = parameter->name, .location = parameter->location};
        if (parameter->is_pack) {
            symbol.kind = SYMBOL_VARIABLE_PACK;
            symbol.pack = add_parameter_pack(checker, signature, parameter);
        } else {
            symbol.kind = SYMBOL_VARIABLE;
            symbol.variable = add_parameter(checker, signature, parameter, false);
            symbol.written_type = parameter->type;
        }
        if (symbol.name) {
            msl_declare_symbol(checker, checker->context.point.scope, symbol);
        }
    }
}

static type_ref resolve_result(struct msl_checker *checker, const struct syntax_type *syntax) {
    if (!syntax) {
        return msl_basic(checker, MSL_TYPE_VOID);
    }
    type_ref type = msl_resolve_type(checker, syntax);
    if (type->kind == MSL_TYPE_ARRAY || type->kind == MSL_TYPE_FUNCTION) {
        return msl_type_error(checker, syntax->location, "a function cannot return '%s'",
                              msl_spell(checker, type));
    }
    return type->unqualified;
}

type_ref msl_resolve_function_type(struct msl_checker *checker, const struct syntax_type *syntax) {
    uint32_t fault_count = checker->fault_count;
    SMALL_LIST(type_list, types, 16);
    SMALL_LIST(variable_list, variables, 16);
    struct signature signature = {NULL, types, variables};
    msl_push_block(checker);
    add_parameters(checker, &signature, syntax->signature);
    type_ref result = resolve_result(checker, syntax->inner);
    msl_pop_scope(checker);
    return checker->fault_count == fault_count
               ? msl_function_type(checker->types, result, signature.types.items,
                                   signature.types.count)
               : msl_error_type(checker);
}

// A constructor makes its object in the thread address space, whichever it is declared for.
struct msl_variable *msl_new_this_parameter(struct msl_checker *checker,
                                            struct msl_function *function) {
    const struct msl_function_source *source = function->source;
    struct msl_qualifiers qualifiers = source->is_constructor
                                           ? (struct msl_qualifiers){.space = MSL_SPACE_THREAD}
                                           : source->this_qualifiers;
    type_ref object = msl_qualified_type(checker->types, source->record->type, qualifiers);
    return new_parameter(checker, function, "this", msl_pointer_type(checker->types, object),
                         function->location);
}

enum msl_stage msl_declared_stage(const struct syntax_declaration *syntax,
                                  const struct msl_attribute *attributes) {
    if (syntax->specifiers & SYNTAX_KERNEL) {
        return MSL_STAGE_KERNEL;
    }
    if (syntax->specifiers & (SYNTAX_VERTEX | SYNTAX_FRAGMENT)) {
        return syntax->specifiers & SYNTAX_VERTEX ? MSL_STAGE_VERTEX : MSL_STAGE_FRAGMENT;
    }
    if (msl_find_attribute(attributes, "object")) {
        return MSL_STAGE_OBJECT;
    }
    if (msl_find_attribute(attributes, "mesh")) {
        return MSL_STAGE_MESH;
    }
    return msl_find_attribute(attributes, "intersection") ? MSL_STAGE_INTERSECTION : MSL_STAGE_NONE;
}

static void describe_membership(struct msl_checker *checker, struct msl_function_source *source,
                                bool is_static, enum msl_address_space space) {
    const struct syntax_declaration *syntax = source->syntax;
    const struct syntax_signature *signature = syntax->type->signature;
    if (!(syntax->specifiers & SYNTAX_FRIEND)) {
        source->record = msl_scope_record(msl_home_scope(checker->context.point.scope));
    }
    source->has_this = source->record && !is_static;
    source->this_qualifiers = msl_qualifiers_from_syntax(signature->this_qualifiers);
    source->this_reference = signature->this_reference;
    if (source->has_this && source->this_qualifiers.space == MSL_SPACE_NONE) {
        source->takes_any_space = checker->context.point.is_system && !source->is_constructor;
        source->this_qualifiers.space = space;
    }
}

static void describe_function(struct msl_checker *checker, struct msl_function *function) {
    struct msl_function_source *source = function->source;
    const struct syntax_declaration *syntax = source->syntax;
    const struct syntax_type *result = syntax->type->inner;
    const struct msl_scope *namespace = msl_enclosing_namespace(checker->context.point.scope);
    source->is_explicit = (syntax->specifiers & SYNTAX_EXPLICIT) != 0;
    source->is_variadic = syntax->type->signature->is_variadic;
    source->is_templated = checker->context.is_in_template;
    source->deduces_result = result && msl_mentions_auto(result);
    function->name = syntax->name->last.identifier->text;
    function->location = syntax->name->last.location;
    function->attributes = msl_check_attributes(checker, &syntax->attributes);
    function->stage = msl_declared_stage(syntax, function->attributes);
    function->has_definition = syntax->function.body_kind == SYNTAX_BODY_PRESENT;
    function->is_contraction_off = syntax->function.is_contraction_off;
    function->is_math_safe = syntax->function.is_math_safe;
    function->is_from_library = checker->context.point.is_system;
    function->is_constexpr = (syntax->specifiers & SYNTAX_CONSTEXPR) ||
                             (source->record && source->record->source->is_closure);
    bool is_inline =
        (syntax->specifiers & (SYNTAX_INLINE | SYNTAX_CONSTEXPR | SYNTAX_FRIEND)) ||
        (source->record && function->has_definition && !syntax_name_is_qualified(syntax->name));
    bool is_static = (syntax->specifiers & SYNTAX_STATIC) && !source->record;
    function->is_external = !is_inline && !is_static && !source->is_templated &&
                            !function->is_from_library && !namespace->details->is_internal;
    msl_export_core_image_kernel(checker, function);
}

static struct msl_function *make_function(struct msl_checker *checker,
                                          const struct syntax_declaration *syntax, bool is_static,
                                          enum msl_address_space space) {
    struct msl_function *function = ARENA_NEW(checker->arena, struct msl_function);
    struct msl_function_source *source = ARENA_NEW(checker->arena, struct msl_function_source);
    uint32_t fault_count = checker->fault_count;
    struct context before = checker->context;
    function->source = source;
    source->syntax = syntax;
    source->is_constructor = syntax->function.is_constructor;
    describe_membership(checker, source, is_static, space);
    describe_function(checker, function);

    SMALL_LIST(type_list, types, 24);
    SMALL_LIST(variable_list, variables, 24);
    struct signature signature = {function, types, variables};
    if (source->has_this) {
        ARRAY_PUSH(checker->arena, &signature.variables, msl_new_this_parameter(checker, function));
    }
    function->parameters = signature.variables.items; // The rest of the signature may use `this`.
    checker->context.function = function;
    type_ref result = source->deduces_result ? msl_dependent_type(checker) : NULL;
    if (!result && !syntax->type->signature->has_trailing_result) {
        result = resolve_result(checker, syntax->type->inner);
    }
    msl_push_block(checker);
    add_parameters(checker, &signature, syntax->type->signature);
    result = result ? result : resolve_result(checker, syntax->type->inner);
    source->point = checker->context.point;
    checker->context = before;

    function->result = source->deduces_result ? NULL : result;
    function->parameter_count = signature.variables.count;
    function->parameters = arena_copy(checker->arena, signature.variables.items,
                                      signature.variables.count * sizeof *function->parameters);
    source->type =
        msl_function_type(checker->types, result, signature.types.items, signature.types.count);
    source->has_faulty_signature = checker->fault_count != fault_count;
    return function;
}

struct msl_function *msl_new_function(struct msl_checker *checker,
                                      const struct syntax_declaration *syntax, bool is_static) {
    return make_function(checker, syntax, is_static || (syntax->specifiers & SYNTAX_STATIC),
                         MSL_SPACE_THREAD);
}

struct msl_function *msl_function_in_space(struct msl_checker *checker,
                                           struct msl_function *function,
                                           enum msl_address_space space) {
    struct msl_function_source *source = function->source;
    if (!source->takes_any_space || source->this_qualifiers.space == space) {
        return function;
    }
    if (!source->other_space) {
        struct declaration_point point = source->point;
        point.scope = point.scope->parent;
        struct context before = msl_enter_point(checker, point);
        checker->context.is_in_template = source->is_templated;
        source->other_space = make_function(checker, source->syntax, false, space);
        source->other_space->source->template_of = source->template_of;
        source->other_space->source->arguments = source->arguments;
        checker->context = before;
    }
    return msl_function_in_space(checker, source->other_space, space);
}

// A static method has no `this` to tell it from another.
bool msl_have_same_this(const struct msl_function *a, const struct msl_function *b) {
    const struct msl_function_source *x = a->source;
    const struct msl_function_source *y = b->source;
    return !x->has_this || !y->has_this ||
           (memcmp(&x->this_qualifiers, &y->this_qualifiers, sizeof x->this_qualifiers) == 0 &&
            x->this_reference == y->this_reference);
}

bool msl_have_same_parameters(const struct msl_function *a, const struct msl_function *b) {
    const struct msl_function_source *x = a->source;
    const struct msl_function_source *y = b->source;
    bool is_conversion = x->syntax->name->last.kind == SYNTAX_NAME_CONVERSION;
    return x->type->parameters == y->type->parameters && x->is_variadic == y->is_variadic &&
           msl_have_same_this(a, b) && (!is_conversion || x->type == y->type);
}

const char *msl_function_signature(struct msl_checker *checker,
                                   const struct msl_function *function) {
    const struct msl_function_source *source = function->source;
    struct text text = {.arena = checker->arena};
    if (source->record) {
        msl_append_type_name(&text, source->record->type);
        text_format(&text, "::%s", function->name);
    } else {
        text_append(&text, msl_qualify(checker, msl_enclosing_namespace(source->point.scope),
                                       function->name));
    }
    if (source->template_of) {
        msl_append_arguments(&text, source->arguments,
                             source->template_of->source->parameter_count);
    }
    text_append(&text, "(");
    for (uint64_t i = 0; i < source->type->count; i++) {
        text_append(&text, i > 0 ? ", " : "");
        msl_append_type_name(&text, source->type->parameters[i]);
    }
    text_format(&text, ")%s", source->this_qualifiers.is_const ? " const" : "");
    if (source->this_qualifiers.space > MSL_SPACE_THREAD) {
        text_format(&text, " %s", msl_address_space_name(source->this_qualifiers.space));
    }
    return text_string(&text);
}
