// Declarations of variables, functions, aliases and namespaces.
#include "msl/dialect/editor.h"
#include "msl/parse/grammar.h"

struct syntax_declaration *msl_make_declaration(struct parser *parser,
                                                enum syntax_declaration_kind kind) {
    struct syntax_declaration *declaration = ARENA_NEW(parser->arena, struct syntax_declaration);
    declaration->kind = kind;
    declaration->location = parser->token->location;
    declaration->is_system = (parser->token->flags & TOKEN_IS_SYSTEM) &&
                             source_is_system(parser->diagnostics->sources, declaration->location);
    return declaration;
}

static void set_name(struct syntax_declaration *declaration, struct syntax_name *name) {
    declaration->name = name;
    declaration->location = name->last.location;
}

static struct syntax_name *parse_plain_name(struct parser *parser) {
    source_location location = parser->token->location;
    return msl_make_name(parser, msl_expect_identifier(parser), location);
}

// Each declarator gets its own copy of the attributes that they share.
static struct syntax_declaration *begin_declarator(struct parser *parser,
                                                   const struct specifiers *specifiers) {
    struct syntax_declaration *declaration =
        msl_make_declaration(parser, SYNTAX_DECLARATION_VARIABLE);
    declaration->specifiers = specifiers->flags;
    declaration->type = specifiers->type;
    ARRAY_FOR_EACH(attribute, &specifiers->attributes) {
        ARRAY_PUSH(parser->arena, &declaration->attributes, *attribute);
    }
    return declaration;
}

// `[[kernel]]` means the same as `kernel`.
static void take_stage_attributes(struct parser *parser, struct syntax_declaration *declaration) {
    uint32_t kept = 0;
    ARRAY_FOR_EACH(attribute, &declaration->attributes) {
        enum msl_token_kind word = attribute->name->token_kind;
        unsigned stage = word == TOKEN_KERNEL     ? SYNTAX_KERNEL
                         : word == TOKEN_VERTEX   ? SYNTAX_VERTEX
                         : word == TOKEN_FRAGMENT ? SYNTAX_FRAGMENT
                                                  : 0;
        declaration->specifiers |= stage;
        if (!stage) {
            declaration->attributes.items[kept++] = *attribute;
        } else {
            msl_require_feature(parser->dialect, MSL_FEATURE_CONSTRUCT, MSL_STAGE_ATTRIBUTE,
                                attribute->location);
        }
    }
    declaration->attributes.count = kept;
}

static bool is_at_bindings(const struct parser *parser, const struct syntax_type *type) {
    int distance = is_at(parser, TOKEN_AMPERSAND) || is_at(parser, TOKEN_AMPERSAND_AMPERSAND);
    return type && type->kind == SYNTAX_TYPE_AUTO && peek(parser, distance) == TOKEN_LEFT_BRACKET &&
           peek(parser, distance + 1) == TOKEN_IDENTIFIER;
}

// bindings: ("&" | "&&")? "[" identifier ("," identifier)* "]" initializer
static void parse_bindings(struct parser *parser, struct syntax_declaration *declaration) {
    msl_note_cpp17_extension(parser, "a structured binding");
    declaration->kind = SYNTAX_DECLARATION_BINDINGS;
    declaration->type = msl_parse_pointer_operators(parser, declaration->type, NULL);
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_BRACKET);
    do {
        struct syntax_binding binding = {.location = parser->token->location};
        binding.name = msl_expect_identifier(parser);
        msl_declare_local(parser, binding.name, PARSER_VALUE);
        ARRAY_PUSH(parser->arena, &declaration->variable.bindings, binding);
    } while (consume(parser, TOKEN_COMMA));
    msl_close_bracket(parser, bracket);
    declaration->variable.initializer = msl_parse_initializer(parser);
}

// Functions with no result type: constructors, destructors and conversions.
static void complete_special_function(struct parser *parser,
                                      struct syntax_declaration *declaration) {
    const struct syntax_name_part *name = &declaration->name->last;
    bool is_special = name->kind == SYNTAX_NAME_CONVERSION || name->kind == SYNTAX_NAME_DESTRUCTOR;
    if (declaration->type->inner) {
        if (is_special) {
            msl_syntax_error(parser, name->location, "this function cannot have a result type");
        }
    } else if (name->kind == SYNTAX_NAME_CONVERSION) {
        declaration->type->inner = name->type;
    } else if (name->kind == SYNTAX_NAME_IDENTIFIER) {
        declaration->function.is_constructor = true;
    } else if (!is_special) {
        msl_syntax_error(parser, name->location, "this function needs a result type");
    }
}

// Overloads and repeated declarations share one count of mentions. The standard library's names
// have none, since nothing warns of them, and files share them.
static void declare_value(struct parser *parser, struct syntax_declaration *declaration,
                          enum parser_symbol_kind kind) {
    const struct syntax_name *name = declaration->name;
    if (name && name->last.kind == SYNTAX_NAME_IDENTIFIER && !syntax_name_is_qualified(name) &&
        !declaration->is_system) {
        struct syntax_mentions *earlier =
            msl_scope_find_own(&parser->scopes, msl_declaring_scope(parser), name->last.identifier,
                               PARSER_FIND_ANY)
                .mentions;
        declaration->mentions =
            earlier ? earlier : ARENA_NEW(parser->arena, struct syntax_mentions);
    }
    msl_declare(parser, name, (struct parser_symbol){kind, .mentions = declaration->mentions});
}

static void declare_function(struct parser *parser, struct syntax_declaration *declaration) {
    struct parser_scope *scope = parser->scope;
    while ((declaration->specifiers & SYNTAX_FRIEND) &&
           parser->scope->kind != PARSER_SCOPE_NAMESPACE) {
        pop_scope(parser);
    }
    if (!declaration->function.is_constructor) {
        declare_value(parser, declaration, PARSER_FUNCTION);
    }
    parser->scope = scope;
}

// What follows a variable's declarator: (":" conditional-expression)? initializer
static void complete_variable(struct parser *parser, struct syntax_declaration *declaration) {
    if (declaration->name && declaration->name->last.kind != SYNTAX_NAME_IDENTIFIER &&
        !declaration->name->last.has_template_arguments) {
        msl_expected(parser, "the function's parameters");
    }
    declare_value(parser, declaration, PARSER_VALUE);
    if (parser->scope->kind == PARSER_SCOPE_RECORD && consume(parser, TOKEN_COLON)) {
        declaration->variable.bit_width = msl_parse_conditional(parser);
        msl_parse_attributes(parser, &declaration->attributes);
    }
    const struct msl_token *start = parser->token;
    declaration->variable.initializer = msl_parse_initializer(parser);
    struct syntax_expression *error = msl_recover_expression(parser, start, TOKEN_SEMICOLON);
    if (error) {
        declaration->variable.initializer =
            (struct syntax_initializer){SYNTAX_INITIALIZER_COPY, start->location, error};
    }
    msl_parse_attributes(parser, &declaration->attributes);
}

// Returns true if it was a function with a body.
static bool complete_declarator(struct parser *parser, const struct specifiers *specifiers,
                                struct syntax_declaration *declaration) {
    if (specifiers->is_typedef) {
        declaration->kind = SYNTAX_DECLARATION_ALIAS;
        bool is_same_type = declaration->type == specifiers->type;
        msl_declare(
            parser, declaration->name,
            (struct parser_symbol){PARSER_TYPE, is_same_type ? specifiers->type_members : NULL});
        return false;
    }
    if (declaration->type->kind != SYNTAX_TYPE_FUNCTION) {
        complete_variable(parser, declaration);
        return false;
    }
    declaration->kind = SYNTAX_DECLARATION_FUNCTION;
    complete_special_function(parser, declaration);
    declare_function(parser, declaration);
    if (is_at(parser, TOKEN_LEFT_BRACE) &&
        msl_declaring_scope(parser)->kind == PARSER_SCOPE_BLOCK) {
        msl_syntax_error(
            parser, declaration->location,
            "a function cannot be defined inside another; is a '}' missing before it?");
    }
    return msl_parse_function_definition(parser, declaration);
}

// asm-label: "asm" "(" string+ ")". It renames a symbol, and Pewter links by the name in the
// source.
static void skip_asm_label(struct parser *parser) {
    if (consume(parser, TOKEN_ASM)) {
        struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_PAREN);
        do {
            msl_expect(parser, TOKEN_STRING);
        } while (is_at(parser, TOKEN_STRING));
        msl_close_bracket(parser, bracket);
    }
}

// init-declarator: bindings | declarator (function-definition | bit-field? initializer) | bit-field
static struct syntax_declaration *
parse_init_declarator(struct parser *parser, const struct specifiers *specifiers, bool *has_body) {
    struct syntax_declaration *declaration = begin_declarator(parser, specifiers);
    if (is_at_bindings(parser, specifiers->type)) {
        parse_bindings(parser, declaration);
        return declaration;
    }
    if (is_at(parser, TOKEN_COLON) && specifiers->type &&
        parser->scope->kind == PARSER_SCOPE_RECORD) {
        complete_variable(parser, declaration);
        return declaration;
    }
    struct parser_scope *outer = parser->scope;
    msl_parse_attributes(parser, &declaration->attributes);
    struct declarator declarator =
        msl_parse_declarator(parser, specifiers->type, DECLARATOR_NAMED, &declaration->attributes);
    skip_asm_label(parser);
    msl_parse_attributes(parser, &declaration->attributes);
    set_name(declaration, declarator.name);
    declaration->type = declarator.type;
    if (!specifiers->type && (specifiers->is_typedef || !declarator.type ||
                              declarator.type->kind != SYNTAX_TYPE_FUNCTION)) {
        msl_syntax_error(parser, declaration->location, "this declaration needs a type");
    } else {
        *has_body = complete_declarator(parser, specifiers, declaration);
    }
    take_stage_attributes(parser, declaration);
    parser->scope = outer;
    return declaration;
}

struct syntax_declaration *msl_parse_single_variable(struct parser *parser) {
    struct specifiers specifiers = msl_parse_specifiers(parser, SPECIFIERS_OF_DECLARATION);
    bool has_body = false;
    struct syntax_declaration *declaration = parse_init_declarator(parser, &specifiers, &has_body);
    if (specifiers.tag || declaration->kind > SYNTAX_DECLARATION_BINDINGS) {
        msl_syntax_error(parser, declaration->location, "only a variable can be declared here");
    }
    return declaration;
}

// In `typedef struct {...} Name;` the struct takes the name. Returns true if no declarator is left.
static bool name_tag_by_typedef(struct parser *parser, const struct specifiers *specifiers) {
    const struct syntax_qualifiers *qualifiers = &specifiers->type->qualifiers;
    if (!specifiers->is_typedef || !specifiers->is_tag_unnamed ||
        !is_at(parser, TOKEN_IDENTIFIER) ||
        (peek(parser, 1) != TOKEN_SEMICOLON && peek(parser, 1) != TOKEN_COMMA) ||
        qualifiers->is_const || qualifiers->is_volatile || qualifiers->space) {
        return false;
    }
    *specifiers->tag->name = *parse_plain_name(parser);
    set_name(specifiers->tag, specifiers->tag->name);
    msl_declare(parser, specifiers->tag->name,
                (struct parser_symbol){PARSER_TYPE, specifiers->type_members});
    return !consume(parser, TOKEN_COMMA);
}

// Specifiers with no declarator: `struct S {...};`, an anonymous union, or `friend T;`.
static void complete_bare_specifiers(struct parser *parser, const struct specifiers *specifiers,
                                     syntax_declarations *output) {
    struct syntax_declaration *tag = specifiers->tag;
    if (tag) {
        tag->specifiers = specifiers->flags;
        ARRAY_FOR_EACH(attribute, &specifiers->attributes) {
            ARRAY_PUSH(parser->arena, &tag->attributes, *attribute);
        }
        if (tag->kind == SYNTAX_DECLARATION_RECORD && specifiers->is_tag_unnamed) {
            tag->record.is_anonymous = true;
            msl_scope_import(&parser->scopes, msl_declaring_scope(parser),
                             specifiers->type_members);
        }
    } else if (specifiers->type && (specifiers->flags & SYNTAX_FRIEND)) {
        struct syntax_declaration *declaration = begin_declarator(parser, specifiers);
        declaration->kind = SYNTAX_DECLARATION_FRIEND_TYPE;
        declaration->name =
            specifiers->type->kind == SYNTAX_TYPE_NAME ? specifiers->type->name : NULL;
        ARRAY_PUSH(parser->arena, output, declaration);
    } else if (specifiers->type) {
        msl_expected(parser, "a name to declare");
    }
}

// simple-declaration: specifiers (init-declarator ("," init-declarator)*)? ";"
static void parse_simple_declaration(struct parser *parser, syntax_declarations *output) {
    const struct msl_token *start = parser->token;
    struct specifiers specifiers = msl_parse_specifiers(parser, SPECIFIERS_OF_DECLARATION);
    if (parser->token == start && !msl_is_at_name(parser) && !is_at(parser, TOKEN_OPERATOR) &&
        !is_at(parser, TOKEN_TILDE)) {
        msl_expected(parser, "a declaration");
    }
    if (specifiers.tag) {
        ARRAY_PUSH(parser->arena, output, specifiers.tag);
    }
    if (is_at(parser, TOKEN_SEMICOLON) || (specifiers.tag && msl_is_at_next_declaration(parser))) {
        complete_bare_specifiers(parser, &specifiers, output);
    } else if (!specifiers.tag || !name_tag_by_typedef(parser, &specifiers)) {
        bool has_body = false;
        do {
            ARRAY_PUSH(parser->arena, output,
                       parse_init_declarator(parser, &specifiers, &has_body));
        } while (!has_body && consume(parser, TOKEN_COMMA));
        if (has_body) {
            return;
        }
    }
    msl_expect_semicolon(parser, "the declaration");
}

// The scope of a namespace, which may have been opened before. `name` is NULL for an unnamed one.
static struct parser_scope *open_namespace(struct parser *parser, const struct syntax_name *name,
                                           bool is_inline) {
    const struct msl_identifier *identifier =
        name ? name->last.identifier : msl_intern_string(parser->identifiers, "");
    struct parser_symbol symbol =
        msl_scope_find_own(&parser->scopes, parser->scope, identifier, PARSER_FIND_TO_REOPEN);
    if (symbol.kind != PARSER_NAMESPACE || !symbol.members) {
        symbol.kind = PARSER_NAMESPACE;
        symbol.members = msl_scope_create(&parser->scopes, parser->scope, PARSER_SCOPE_NAMESPACE);
    }
    msl_scope_declare(&parser->scopes, parser->scope, identifier, symbol);
    if (is_inline || !name) {
        msl_scope_import(&parser->scopes, parser->scope, symbol.members);
    }
    return symbol.members;
}

// namespace-body: identifier? attributes ("::" namespace-body | "{" declaration* "}")
static struct syntax_declaration *parse_namespace_body(struct parser *parser, bool is_inline,
                                                       syntax_attributes attributes) {
    struct syntax_declaration *declaration =
        msl_make_declaration(parser, SYNTAX_DECLARATION_NAMESPACE);
    declaration->specifiers = is_inline ? SYNTAX_INLINE : 0;
    declaration->attributes = attributes;
    if (!is_at(parser, TOKEN_LEFT_BRACE)) {
        set_name(declaration, parse_plain_name(parser));
    }
    msl_parse_attributes(parser, &declaration->attributes);
    struct parser_scope *outer = parser->scope;
    parser->scope = open_namespace(parser, declaration->name, is_inline);
    if (consume(parser, TOKEN_COLON_COLON)) {
        msl_note_cpp17_extension(parser, "a nested namespace definition");
        msl_nest(parser);
        ARRAY_PUSH(parser->arena, &declaration->members,
                   parse_namespace_body(parser, false, (syntax_attributes){0}));
        msl_unnest(parser);
    } else {
        struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_BRACE);
        msl_parse_declarations(parser, &declaration->members);
        msl_close_bracket(parser, bracket);
    }
    parser->scope = outer;
    return declaration;
}

// namespace: "inline"? "namespace" namespace-body | "namespace" identifier "=" name ";"
static struct syntax_declaration *parse_namespace(struct parser *parser) {
    bool is_inline = consume(parser, TOKEN_INLINE);
    source_location location = advance(parser)->location;
    syntax_attributes attributes = {0};
    msl_parse_attributes(parser, &attributes);
    if (peek(parser, 1) != TOKEN_EQUAL) {
        if (parser->scope->kind != PARSER_SCOPE_NAMESPACE) {
            msl_syntax_error(parser, location, "a namespace cannot be defined here");
        }
        return parse_namespace_body(parser, is_inline, attributes);
    }
    struct syntax_declaration *alias =
        msl_make_declaration(parser, SYNTAX_DECLARATION_NAMESPACE_ALIAS);
    set_name(alias, parse_plain_name(parser));
    advance(parser);
    struct parsed_name target = msl_parse_name(parser, NAME_OF_TYPE);
    alias->target = target.name;
    msl_declare(parser, alias->name,
                (struct parser_symbol){PARSER_NAMESPACE, target.symbol.members});
    msl_expect_semicolon(parser, "the alias");
    return alias;
}

// alias: identifier attributes "=" type, from after "using"
static void parse_alias(struct parser *parser, struct syntax_declaration *declaration,
                        syntax_declarations *output) {
    declaration->kind = SYNTAX_DECLARATION_ALIAS;
    set_name(declaration, parse_plain_name(parser));
    msl_parse_attributes(parser, &declaration->attributes);
    msl_expect(parser, TOKEN_EQUAL);
    bool may_define = is_at(parser, TOKEN_STRUCT) || is_at(parser, TOKEN_CLASS) ||
                      is_at(parser, TOKEN_UNION) || is_at(parser, TOKEN_ENUM);
    struct specifiers specifiers =
        msl_parse_specifiers(parser, may_define ? SPECIFIERS_OF_DECLARATION : SPECIFIERS_OF_TYPE);
    if (specifiers.tag && parser->token[-1].kind == TOKEN_RIGHT_BRACE) {
        ARRAY_PUSH(parser->arena, output, specifiers.tag);
    }
    ARRAY_FOR_EACH(attribute, &specifiers.attributes) {
        ARRAY_PUSH(parser->arena, &declaration->attributes, *attribute);
    }
    declaration->type =
        msl_parse_declarator(parser, specifiers.type, DECLARATOR_ABSTRACT, &declaration->attributes)
            .type;
    bool is_same_type = declaration->type == specifiers.type;
    msl_declare(parser, declaration->name,
                (struct parser_symbol){PARSER_TYPE, is_same_type ? specifiers.type_members : NULL});
}

// used-name: "typename"? name "..."?
static void parse_used_name(struct parser *parser, struct syntax_declaration *declaration) {
    bool is_type = consume(parser, TOKEN_TYPENAME);
    struct parsed_name parsed = msl_parse_name(parser, NAME_DECLARED);
    set_name(declaration, parsed.name);
    if (is_type && !parsed.symbol.kind) {
        parsed.symbol.kind = PARSER_TYPE;
    }
    if (parsed.symbol.kind) {
        msl_scope_declare(&parser->scopes, parser->scope, parsed.name->last.identifier,
                          parsed.symbol);
    }
    if (consume(parser, TOKEN_ELLIPSIS)) {
        msl_note_cpp17_extension(parser, "a pack expansion after 'using'");
        declaration->specifiers |= SYNTAX_EXPANDS_PACK;
    }
}

// using: "using" ("namespace" name | alias | used-name ("," used-name)*) ";"
static struct syntax_declaration *parse_using(struct parser *parser, syntax_declarations *output) {
    struct syntax_declaration *declaration = msl_make_declaration(parser, SYNTAX_DECLARATION_USING);
    advance(parser);
    if (consume(parser, TOKEN_NAMESPACE)) {
        struct parsed_name parsed = msl_parse_name(parser, NAME_OF_TYPE);
        declaration->kind = SYNTAX_DECLARATION_USING_NAMESPACE;
        set_name(declaration, parsed.name);
        msl_scope_import(&parser->scopes, parser->scope, parsed.symbol.members);
    } else if (is_at(parser, TOKEN_IDENTIFIER) && peek(parser, 1) != TOKEN_COLON_COLON &&
               peek(parser, 1) != TOKEN_LESS) {
        parse_alias(parser, declaration, output);
    } else {
        parse_used_name(parser, declaration);
        while (consume(parser, TOKEN_COMMA)) {
            msl_note_cpp17_extension(parser, "a list of names after 'using'");
            ARRAY_PUSH(parser->arena, output, declaration);
            declaration = msl_make_declaration(parser, SYNTAX_DECLARATION_USING);
            parse_used_name(parser, declaration);
        }
    }
    msl_expect_semicolon(parser, "the declaration");
    return declaration;
}

// static-assert: "static_assert" "(" conditional-expression ("," string)? ")" ";"
static struct syntax_declaration *parse_static_assert(struct parser *parser) {
    struct syntax_declaration *declaration =
        msl_make_declaration(parser, SYNTAX_DECLARATION_STATIC_ASSERT);
    advance(parser);
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_PAREN);
    declaration->assertion.condition = msl_parse_conditional(parser);
    if (consume(parser, TOKEN_COMMA)) {
        if (!is_at(parser, TOKEN_STRING)) {
            msl_expected(parser, "a string");
        }
        declaration->assertion.message = msl_parse_primary(parser);
        if (declaration->assertion.message->kind != SYNTAX_EXPRESSION_STRING) {
            msl_syntax_error(parser, declaration->location, "the message must be a plain string");
        }
    }
    msl_close_bracket(parser, bracket);
    msl_expect_semicolon(parser, "the assertion");
    return declaration;
}

static void give_c_linkage(const syntax_declarations *declarations, uint32_t first) {
    for (uint32_t i = first; i < declarations->count; i++) {
        struct syntax_declaration *declaration = declarations->items[i];
        if (declaration->kind == SYNTAX_DECLARATION_FUNCTION) {
            declaration->specifiers |= SYNTAX_C_LINKAGE;
        } else if (declaration->kind == SYNTAX_DECLARATION_NAMESPACE) {
            give_c_linkage(&declaration->members, 0);
        }
    }
}

// linkage: "extern" string ("{" declaration* "}" | declaration)
static void parse_linkage(struct parser *parser, syntax_declarations *output) {
    advance(parser);
    bool is_c = strcmp(msl_token_spelling(advance(parser)), "\"C\"") == 0;
    uint32_t first = output->count;
    if (is_at(parser, TOKEN_LEFT_BRACE)) {
        struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_BRACE);
        msl_parse_declarations(parser, output);
        msl_close_bracket(parser, bracket);
    } else {
        msl_nest(parser);
        msl_parse_declaration(parser, output);
        msl_unnest(parser);
    }
    if (is_c) {
        give_c_linkage(output, first);
    }
}

// declaration: ";" | namespace | using | static-assert | linkage | template | for-each-type
//            | deduction-guide | simple-declaration
static void parse_declaration(struct parser *parser, syntax_declarations *output) {
    enum msl_token_kind first = parser->token->kind;
    enum msl_token_kind second = peek(parser, 1);
    if (first == TOKEN_SEMICOLON) {
        advance(parser);
    } else if (first == TOKEN_PRECOMPILED) {
        msl_include_precompiled(parser, output);
    } else if (first == TOKEN_NAMESPACE || (first == TOKEN_INLINE && second == TOKEN_NAMESPACE)) {
        ARRAY_PUSH(parser->arena, output, parse_namespace(parser));
    } else if (first == TOKEN_USING) {
        struct syntax_declaration *last = parse_using(parser, output);
        ARRAY_PUSH(parser->arena, output, last);
    } else if (first == TOKEN_STATIC_ASSERT) {
        ARRAY_PUSH(parser->arena, output, parse_static_assert(parser));
    } else if (first == TOKEN_EXTERN && second == TOKEN_STRING) {
        parse_linkage(parser, output);
    } else if (first == TOKEN_TEMPLATE || (first == TOKEN_EXTERN && second == TOKEN_TEMPLATE)) {
        msl_parse_template(parser, output);
    } else if (first == TOKEN_FOR_EACH_TYPE) {
        msl_parse_for_each_type(parser, output);
    } else if (msl_is_at_deduction_guide(parser)) {
        ARRAY_PUSH(parser->arena, output, msl_parse_deduction_guide(parser));
    } else {
        parse_simple_declaration(parser, output);
    }
}

void msl_parse_declaration(struct parser *parser, syntax_declarations *output) {
    const struct msl_token *start = parser->token;
    uint32_t count = output->count;
    parse_declaration(parser, output);
    // Declarations within `extern "C" {}` have their own ranges, and precompiled ones must not
    // change.
    for (uint32_t i = count; i < output->count && !parser->failed_at; i++) {
        if (!output->items[i]->first && !output->items[i]->is_system) {
            output->items[i]->first = start->location;
            output->items[i]->last = parser->token[-1].location;
        }
    }
}

void msl_parse_declarations(struct parser *parser, syntax_declarations *output) {
    while (is_before(parser, TOKEN_RIGHT_BRACE)) {
        const struct msl_token *start = parser->token;
        uint32_t count = output->count;
        msl_poll_cancellation(parser->dialect->editor);
        msl_parse_declaration(parser, output);
        if (msl_recover(parser, start)) {
            parser->has_lost_meaning = true;
            output->count = count;
        }
    }
}
