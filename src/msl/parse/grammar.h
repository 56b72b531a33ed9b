// The grammar rules that the parser's files share. parser.h describes how they handle errors.
#pragma once

#include "msl/parse/parser.h"

// names.c

enum name_use {
    NAME_IN_EXPRESSION, // A `<` after it depends on what it names.
    NAME_OF_MEMBER,     // After `.` or `->`.
    NAME_OF_TYPE,       // A `<` after it always begins template arguments.
    NAME_DECLARED,      // The same, but it may be an operator.
};

bool msl_is_at_name(const struct parser *parser);
struct parsed_name msl_parse_name(struct parser *parser, enum name_use use);

// What the name at the cursor means and where it ends, without moving. `name` may be NULL.
struct parsed_name msl_peek_name(struct parser *parser);
struct syntax_name *msl_make_name(struct parser *parser, const struct msl_identifier *identifier,
                                  source_location location);
struct syntax_template_argument msl_parse_template_argument(struct parser *parser);

// attributes.c

bool msl_is_at_attribute(const struct parser *parser);

// `attributes` may be NULL where they have no meaning.
void msl_parse_attributes(struct parser *parser, syntax_attributes *attributes);

// specifiers.c

struct specifiers {
    bool has_unknown_type; // A name that nothing so far declares.
    source_location location;
    unsigned flags; // enum syntax_specifier
    bool is_typedef;
    syntax_attributes attributes;
    struct syntax_type *type;          // NULL before a constructor, destructor or conversion.
    struct parser_scope *type_members; // If known.

    // A struct or enum that was defined here, or declared alone as in `struct S;`.
    struct syntax_declaration *tag;
    bool is_tag_unnamed;
};

enum specifier_place {
    SPECIFIERS_OF_DECLARATION,
    SPECIFIERS_OF_TYPE, // A type is required, and no struct may be defined.
};

struct specifiers msl_parse_specifiers(struct parser *parser, enum specifier_place place);

// After the body of a struct: whether the next line is no declarator, but a declaration of its own.
bool msl_is_at_next_declaration(const struct parser *parser);
bool msl_parse_qualifier(struct parser *parser, struct syntax_qualifiers *qualifiers);
struct syntax_type *msl_make_type(struct parser *parser, enum syntax_type_kind kind,
                                  source_location location, struct syntax_type *inner);
struct syntax_type *msl_make_named_type(struct parser *parser, struct syntax_name *name);
struct syntax_type *msl_parse_decltype(struct parser *parser);

// A type that begins with a keyword, as before the brackets of `float(x)`.
bool msl_is_at_simple_type(const struct parser *parser);
struct syntax_type *msl_parse_simple_type(struct parser *parser);

enum type_start {
    STARTS_NO_TYPE,
    STARTS_TYPE,
    STARTS_TYPE_OR_EXPRESSION, // A type and then `(`, as in both `int(x)` and `int (*)[2]`.
};
enum type_start msl_classify_type_start(struct parser *parser);

// declarators.c

enum declarator_form {
    DECLARATOR_NAMED,
    DECLARATOR_OPTIONAL_NAME,
    DECLARATOR_ABSTRACT,
};

struct declarator {
    struct syntax_name *name;
    struct syntax_type *type;
    bool is_pack;
};

// The rest of `A::f(...) {...}` sees the members of `A`, and of the scopes around `A`.
void msl_enter_qualifier(struct parser *parser, struct parser_scope *qualifier);

// After a qualified name, enters the scope that it names: the caller restores `parser->scope`.
struct declarator msl_parse_declarator(struct parser *parser, struct syntax_type *base,
                                       enum declarator_form form, syntax_attributes *attributes);
struct syntax_type *msl_parse_type(struct parser *parser);
struct syntax_type *msl_parse_pointer_operators(struct parser *parser, struct syntax_type *type,
                                                syntax_attributes *attributes);
struct syntax_parameter msl_parse_parameter(struct parser *parser);
struct syntax_signature *msl_parse_parameters(struct parser *parser);

// What follows a function's parameters. Changes `function->inner` if the result trails.
void msl_parse_function_trailer(struct parser *parser, struct syntax_type *function,
                                syntax_attributes *attributes);

// The type at the cursor, or NULL, without moving, if an expression is there.
struct syntax_type *msl_try_parse_type(struct parser *parser);

// expressions.c and primaries.c

struct syntax_expression *msl_make_expression(struct parser *parser,
                                              enum syntax_expression_kind kind,
                                              const struct msl_token *token);
struct syntax_expression *msl_parse_expression(struct parser *parser);
struct syntax_expression *msl_parse_assignment(struct parser *parser);
struct syntax_expression *msl_parse_conditional(struct parser *parser);
struct syntax_expression *msl_parse_primary(struct parser *parser);
struct syntax_expression *msl_parse_parenthesized(struct parser *parser);

// An assignment expression or a list in braces.
struct syntax_expression *msl_parse_initializer_value(struct parser *parser);
syntax_expressions msl_parse_arguments(struct parser *parser);
struct syntax_initializer msl_parse_initializer(struct parser *parser);

// literals.c

// A number, a character, or strings side by side. A user-defined literal is a call.
struct syntax_expression *msl_parse_literal(struct parser *parser);
const struct msl_identifier *msl_literal_operator_name(struct parser *parser, const char *suffix);

// statements.c

struct syntax_statement *msl_parse_block(struct parser *parser);

// functions.c

// What follows a function's declarator. Returns true if that was a body, which needs no `;`.
bool msl_parse_function_definition(struct parser *parser, struct syntax_declaration *declaration);
void msl_parse_waiting_bodies(struct parser *parser, uint32_t first);
struct syntax_expression *msl_parse_lambda(struct parser *parser);
// `({ ... })`, from its brace.
struct syntax_expression *msl_parse_statement_expression(struct parser *parser);

// records.c

// `struct`, `class`, `union` or `enum`, with or without a body.
void msl_parse_tag(struct parser *parser, struct specifiers *specifiers,
                   enum specifier_place place);

// declarations.c

struct syntax_declaration *msl_make_declaration(struct parser *parser,
                                                enum syntax_declaration_kind kind);
void msl_parse_declaration(struct parser *parser, syntax_declarations *output);

// Declarations up to a `}` or the end, recovering from errors.
void msl_parse_declarations(struct parser *parser, syntax_declarations *output);

// One variable or structured binding with no `;`, as in a condition or a range-based `for`.
struct syntax_declaration *msl_parse_single_variable(struct parser *parser);

// templates.c

void msl_parse_template(struct parser *parser, syntax_declarations *output);
void msl_parse_for_each_type(struct parser *parser, syntax_declarations *output);

// precompiled.c

// At a TOKEN_PRECOMPILED.
void msl_include_precompiled(struct parser *parser, syntax_declarations *output);

// deduction_guides.c

bool msl_is_at_deduction_guide(const struct parser *parser);
struct syntax_declaration *msl_parse_deduction_guide(struct parser *parser);
