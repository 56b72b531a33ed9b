// Deduces the arguments of a class template by overload resolution among its guides.
//
// As C++17 describes it, each constructor gives a function template that has the parameters of the
// class and its own, and returns the class. Here that is made as syntax, in the scope around the
// class. The members that a constructor's parameters name are not visible there, so they are
// replaced: an alias by what it stands for, and any other by `Name<Parameters...>::member`.
#include "msl/templates/class_deduction.h"

#include "msl/check/calls/call.h"
#include "msl/check/expressions/build.h"
#include "msl/check/initializers/initializer.h"
#include "msl/parse/parse.h"

#define COPY(maker, object) arena_copy((maker)->checker->arena, object, sizeof *(object))

struct guide_maker {
    struct msl_checker *checker;
    struct template_text text;             // Of the class.
    syntax_template_parameters parameters; // Its own, each with a name and its default.
    struct syntax_type *own_type;          // `Name<Parameters...>`
    uint32_t visible_count;                // Of its members.
};

// ---- Guides from constructors

static struct syntax_name *plain_name(struct guide_maker *maker, name_ref identifier) {
    source_location location = maker->text.syntax->location;
    struct syntax_name name = {location, .last = {.location = location, .identifier = identifier}};
    return COPY(maker, &name);
}

static struct syntax_type *named_type(struct guide_maker *maker, struct syntax_name *name) {
    struct syntax_type type = {SYNTAX_TYPE_NAME, name->location, .name = name};
    return COPY(maker, &type);
}

static void describe_class(struct guide_maker *maker, const struct msl_template *template_of) {
    struct msl_checker *checker = maker->checker;
    struct syntax_name *own = plain_name(maker, maker->text.syntax->name->last.identifier);
    own->last.has_template_arguments = true;
    for (uint32_t i = 0; i < maker->text.parameters->count; i++) {
        struct syntax_template_parameter parameter = maker->text.parameters->items[i];
        parameter.default_argument =
            template_of->source->declaration.parameters->items[i].default_argument;
        if (!parameter.name) {
            parameter.name = msl_intern_string(checker->identifiers,
                                               arena_format(checker->arena, "parameter:%u", i));
        }
        ARRAY_PUSH(checker->arena, &maker->parameters, parameter);
        struct syntax_expression mention = {SYNTAX_EXPRESSION_NAME, own->location,
                                            .name = plain_name(maker, parameter.name)};
        ARRAY_PUSH(checker->arena, &own->last.template_arguments,
                   (struct syntax_template_argument){own->location, parameter.is_pack,
                                                     .expression = COPY(maker, &mention)});
    }
    maker->own_type = named_type(maker, own);
}

// The position of the member that a name begins with, or -1.
static int find_member(const struct guide_maker *maker, const struct syntax_name *name) {
    name_ref first =
        name->qualifiers.count > 0 ? name->qualifiers.items[0].identifier : name->last.identifier;
    for (uint32_t i = 0; i < maker->visible_count && !name->is_global; i++) {
        const struct syntax_declaration *member =
            msl_strip_template_headers(maker->text.syntax->record.members.items[i]);
        if (member->name && member->name->last.identifier == first &&
            member->kind != SYNTAX_DECLARATION_FUNCTION) {
            return (int)i;
        }
    }
    return -1;
}

static struct syntax_type *outside_type(struct guide_maker *maker, const struct syntax_type *type);
static struct syntax_expression *outside_value(struct guide_maker *maker,
                                               struct syntax_expression *value);

static struct syntax_template_argument outside_argument(struct guide_maker *maker,
                                                        struct syntax_template_argument argument) {
    argument.type = outside_type(maker, argument.type);
    argument.expression = outside_value(maker, argument.expression);
    return argument;
}

static struct syntax_name_part outside_part(struct guide_maker *maker,
                                            const struct syntax_name_part *part) {
    struct syntax_name_part copy = *part;
    copy.template_arguments = (syntax_template_arguments){0};
    ARRAY_FOR_EACH(argument, &part->template_arguments) {
        ARRAY_PUSH(maker->checker->arena, &copy.template_arguments,
                   outside_argument(maker, *argument));
    }
    return copy;
}

static struct syntax_name *outside_name(struct guide_maker *maker, const struct syntax_name *name) {
    struct syntax_name copy = {name->location, name->is_global,
                               .last = outside_part(maker, &name->last)};
    if (find_member(maker, name) >= 0) {
        ARRAY_PUSH(maker->checker->arena, &copy.qualifiers, maker->own_type->name->last);
    }
    ARRAY_FOR_EACH(part, &name->qualifiers) {
        ARRAY_PUSH(maker->checker->arena, &copy.qualifiers, outside_part(maker, part));
    }
    return COPY(maker, &copy);
}

static struct syntax_expression *outside_value(struct guide_maker *maker,
                                               struct syntax_expression *value) {
    if (!value) {
        return NULL;
    }
    struct syntax_expression *copy = COPY(maker, value);
    if (value->kind == SYNTAX_EXPRESSION_NAME) {
        copy->name = outside_name(maker, value->name);
    } else if (value->kind == SYNTAX_EXPRESSION_UNARY) {
        copy->operand = outside_value(maker, value->operand);
    } else if (value->kind == SYNTAX_EXPRESSION_BINARY) {
        copy->binary.left = outside_value(maker, value->binary.left);
        copy->binary.right = outside_value(maker, value->binary.right);
    } else if (value->kind == SYNTAX_EXPRESSION_CALL) {
        copy->call.callee = outside_value(maker, value->call.callee);
    }
    return copy;
}

// What the class's own name or one of its aliases stands for; NULL for any other name.
static struct syntax_type *spell_out(struct guide_maker *maker, const struct syntax_name *name) {
    if (syntax_name_is_qualified(name) || name->last.has_template_arguments) {
        return NULL;
    }
    if (name->last.identifier == maker->own_type->name->last.identifier) {
        return COPY(maker, maker->own_type);
    }
    int position = find_member(maker, name);
    struct syntax_declaration **members = maker->text.syntax->record.members.items;
    if (position < 0 || members[position]->kind != SYNTAX_DECLARATION_ALIAS) {
        return NULL;
    }
    struct guide_maker earlier = *maker;
    earlier.visible_count = position;
    return outside_type(&earlier, members[position]->type);
}

static struct syntax_type *outside_type(struct guide_maker *maker, const struct syntax_type *type) {
    if (!type) {
        return NULL;
    }
    struct syntax_type *copy = type->kind == SYNTAX_TYPE_NAME ? spell_out(maker, type->name) : NULL;
    if (copy) {
        copy->qualifiers.space = MAXIMUM(copy->qualifiers.space, type->qualifiers.space);
        copy->qualifiers.is_const |= type->qualifiers.is_const;
        copy->qualifiers.is_volatile |= type->qualifiers.is_volatile;
        return copy;
    }
    copy = COPY(maker, type);
    copy->inner = outside_type(maker, type->inner);
    if (type->kind == SYNTAX_TYPE_NAME) {
        copy->name = outside_name(maker, type->name);
    } else if (type->kind == SYNTAX_TYPE_ARRAY) {
        copy->expression = outside_value(maker, type->expression);
    }
    return copy;
}

// A guide that takes no parameters yet.
static struct syntax_declaration *new_guide(struct guide_maker *maker, enum syntax_guide kind,
                                            source_location location) {
    struct syntax_type type = {SYNTAX_TYPE_FUNCTION, location, .inner = maker->own_type,
                               .signature =
                                   ARENA_NEW(maker->checker->arena, struct syntax_signature)};
    struct syntax_declaration guide = {
        .kind = SYNTAX_DECLARATION_FUNCTION,
        .location = location,
        .specifiers = SYNTAX_STATIC,
        .name = plain_name(maker, maker->own_type->name->last.identifier),
        .type = COPY(maker, &type),
        .function.guide = kind,
    };
    return COPY(maker, &guide);
}

// `own` is NULL unless the guide is from a constructor that is a template.
static void add_guide(struct guide_maker *maker, const struct syntax_declaration *guide,
                      const syntax_template_parameters *own, struct symbol **chain) {
    struct arena *arena = maker->checker->arena;
    syntax_template_parameters *parameters = ARENA_NEW(arena, syntax_template_parameters);
    ARRAY_FOR_EACH(parameter, &maker->parameters) {
        ARRAY_PUSH(arena, parameters, *parameter);
    }
    for (uint32_t i = 0; own && i < own->count; i++) {
        struct syntax_template_parameter parameter = own->items[i];
        parameter.type = outside_type(maker, parameter.type);
        if (parameter.default_argument) {
            struct syntax_template_argument value =
                outside_argument(maker, *parameter.default_argument);
            parameter.default_argument = COPY(maker, &value);
        }
        ARRAY_PUSH(arena, parameters, parameter);
    }
    if (parameters->count > MSL_TEMPLATE_PARAMETER_LIMIT) {
        return;
    }
    struct symbol symbol = {
        .kind = SYMBOL_FUNCTION_TEMPLATE,
        .location = guide->location,
        .name = guide->name->last.identifier,
        .owner = maker->checker->global_scope,
        .overload = *chain,
        .template_of =
            msl_new_template(maker->checker, TEMPLATE_FUNCTION, guide->name->last.identifier->text,
                             (struct template_text){parameters, guide, maker->text.point}),
    };
    *chain = COPY(maker, &symbol);
}

static void add_constructor(struct guide_maker *maker, const struct syntax_declaration *member,
                            struct symbol **chain) {
    const struct syntax_declaration *constructor = msl_strip_template_headers(member);
    bool is_template = member->kind == SYNTAX_DECLARATION_TEMPLATE;
    struct syntax_declaration *guide =
        new_guide(maker, is_template ? SYNTAX_GUIDE_CONSTRUCTOR_TEMPLATE : SYNTAX_GUIDE_CONSTRUCTOR,
                  constructor->location);
    guide->specifiers |= constructor->specifiers & SYNTAX_EXPLICIT;
    ARRAY_FOR_EACH(written, &constructor->type->signature->parameters) {
        struct syntax_parameter parameter = *written;
        parameter.type = outside_type(maker, parameter.type);
        ARRAY_PUSH(maker->checker->arena, &guide->type->signature->parameters, parameter);
    }
    add_guide(maker, guide, is_template ? &member->generic.parameters : NULL, chain);
}

static struct symbol *make_implicit_guides(struct msl_checker *checker,
                                           const struct msl_template *template_of) {
    struct guide_maker maker = {checker, template_of->source->definition};
    const syntax_declarations *members = &maker.text.syntax->record.members;
    struct symbol *chain = NULL;
    describe_class(&maker, template_of);
    for (; maker.visible_count < members->count; maker.visible_count++) {
        const struct syntax_declaration *member = members->items[maker.visible_count];
        const struct syntax_declaration *inner = msl_strip_template_headers(member);
        // Constructors for other address spaces would only repeat the guides of those for `thread`.
        if (inner->kind == SYNTAX_DECLARATION_FUNCTION && inner->function.is_constructor &&
            inner->type->signature->this_qualifiers.space <= SYNTAX_SPACE_THREAD) {
            add_constructor(&maker, member, &chain);
        }
    }
    source_location location = maker.text.syntax->location;
    if (!chain) {
        add_guide(&maker, new_guide(&maker, SYNTAX_GUIDE_CONSTRUCTOR, location), NULL, &chain);
    }
    struct syntax_declaration *copy = new_guide(&maker, SYNTAX_GUIDE_COPY, location);
    ARRAY_PUSH(checker->arena, &copy->type->signature->parameters,
               (struct syntax_parameter){location, .type = maker.own_type});
    add_guide(&maker, copy, NULL, &chain);
    return chain;
}

// ---- Deducing

struct msl_template *msl_template_to_deduce(struct msl_checker *checker,
                                            const struct syntax_type *syntax) {
    if (syntax->kind != SYNTAX_TYPE_NAME || syntax->name->last.has_template_arguments) {
        return NULL;
    }
    // If the name is no template, its errors are reported later, when it is resolved as a type.
    struct sfinae_context sfinae;
    struct lookup lookup;
    struct msl_scope *scope;
    msl_begin_sfinae(checker, &sfinae);
    enum name_status status =
        msl_resolve_name(checker, syntax->name, LOOKUP_ANYTHING, &lookup, &scope);
    if (!msl_end_sfinae(checker, &sfinae) || status != NAME_FOUND) {
        return NULL;
    }
    const struct symbol *symbol = lookup.symbol;
    struct msl_template *found = symbol->kind == SYMBOL_TEMPLATE ? symbol->template_of : NULL;
    if (symbol->kind == SYMBOL_ARGUMENT && symbol->argument->kind == MSL_ARGUMENT_TEMPLATE) {
        found = symbol->argument->template_of;
    }
    return found && found->source->kind == TEMPLATE_RECORD && !found->source->unsupported ? found
                                                                                          : NULL;
}

// Copy-initialization leaves out the explicit guides.
static void gather_guides(struct msl_checker *checker, const struct symbol *chain, bool is_direct,
                          struct symbol **gathered) {
    for (const struct symbol *symbol = chain; symbol; symbol = symbol->overload) {
        const struct syntax_declaration *syntax =
            symbol->kind == SYMBOL_FUNCTION ? symbol->function->source->syntax
                                            : symbol->template_of->source->declaration.syntax;
        if (is_direct || !(syntax->specifiers & SYNTAX_EXPLICIT)) {
            *gathered = msl_prepend_overload(checker, symbol, *gathered);
        }
    }
}

static struct msl_overloads find_guides(struct msl_checker *checker,
                                        struct msl_template *template_of, bool is_direct) {
    struct msl_template_source *source = template_of->source;
    if (!source->implicit_guides && source->definition.syntax) {
        source->implicit_guides = make_implicit_guides(checker, template_of);
    }
    name_ref name = msl_guide_name(checker->identifiers, checker->arena, template_of->name);
    struct msl_scope *home = msl_home_scope(source->declaration.point.scope);
    struct symbol *guides = NULL;
    gather_guides(checker, source->implicit_guides, is_direct, &guides);
    gather_guides(checker, msl_find_symbol(checker, home, name), is_direct, &guides);
    struct msl_overloads overloads = {.name = name, .lookup = msl_lookup_of(guides)};
    overloads.lookup.unlimited_chains = 1;
    return overloads;
}

// The call's first operand is NULL, since a guide takes no object.
static type_ref deduce_class(struct msl_checker *checker, struct msl_template *template_of,
                             const struct call *call, bool is_direct) {
    if (!msl_check_feature(checker, MSL_FEATURE_CONSTRUCT, MSL_CLASS_DEDUCTION, call->location)) {
        return msl_error_type(checker);
    }
    struct msl_overloads guides = find_guides(checker, template_of, is_direct);
    struct resolution resolution = msl_resolve_overloads(checker, &guides, call);
    if (resolution.outcome == OUTCOME_FOUND) {
        return resolution.function->result;
    }
    msl_error(checker, call->location, "%s constructor or deduction guide for '%s' with (%s)",
              resolution.outcome == OUTCOME_AMBIGUOUS ? "ambiguous" : "no matching",
              template_of->name, msl_spell_arguments(checker, call));
    msl_explain_overloads(checker, &guides, call, resolution.outcome);
    return msl_error_type(checker);
}

// The arguments are checked only once, since each check of a lambda makes another type.
static expression_ref deduce_from(struct msl_checker *checker, struct msl_template *template_of,
                                  const syntax_expressions *syntax, bool has_braces, bool is_direct,
                                  source_location location) {
    SMALL_LIST(expression_list, operands, 16);
    ARRAY_PUSH(checker->arena, &operands, NULL);
    if (!msl_check_expressions(checker, syntax, &operands)) {
        return msl_error_expression(checker);
    }
    struct call call = {location, operands.items, operands.count};
    type_ref type = deduce_class(checker, template_of, &call, is_direct);
    const expression_ref *arguments = operands.items + 1;
    uint32_t count = operands.count - 1;
    if (msl_is_error_type(type)) {
        return msl_error_expression(checker);
    }
    if (has_braces) {
        expression_ref list =
            msl_node(checker, MSL_EXPRESSION_BRACED_LIST, msl_basic(checker, MSL_TYPE_VOID),
                     location, arguments, count);
        return msl_list_initialize(checker, type, list, is_direct);
    }
    return is_direct ? msl_direct_initialize(checker, type, arguments, count, location)
                     : msl_coerce(checker, arguments[0], type);
}

expression_ref msl_deduce_and_initialize(struct msl_checker *checker,
                                         struct msl_template *template_of,
                                         const struct syntax_initializer *initializer) {
    struct syntax_expression *value = initializer->value;
    bool has_braces = value && value->kind == SYNTAX_EXPRESSION_LIST;
    const syntax_expressions only = {&value, 1, 1};
    const syntax_expressions *arguments = has_braces ? &value->elements
                                          : value    ? &only
                                                     : &initializer->arguments;
    return deduce_from(checker, template_of, arguments, has_braces,
                       initializer->kind != SYNTAX_INITIALIZER_COPY, initializer->location);
}

expression_ref msl_deduce_and_construct(struct msl_checker *checker,
                                        struct msl_template *template_of,
                                        const struct syntax_expression *syntax) {
    return deduce_from(checker, template_of, &syntax->construct.arguments,
                       syntax->construct.has_braces, true, syntax->location);
}
