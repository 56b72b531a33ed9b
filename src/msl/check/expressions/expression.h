// Checks expressions, and the names, members and lambdas in them.
#pragma once

#include "msl/check/declarations/declaration.h"

// The functions that a name may mean, before a call or a type picks one.
struct msl_overloads {
    name_ref name;
    source_location location; // Of the name; 0 if it is not written.
    struct lookup lookup;
    expression_ref object;                // Of `object.name`, or the implied `*this`; or NULL.
    const struct msl_argument *arguments; // As in `name<arguments>`.
    uint32_t argument_count;
    bool has_arguments;
    bool is_qualified; // Or parenthesized: there is no argument-dependent lookup.
};

// expression.c

// The result may be a set of overloads or a braced list.
expression_ref msl_check_expression(struct msl_checker *checker,
                                    const struct syntax_expression *syntax);
// Expands packs. Returns false if any has a fault.
bool msl_check_expressions(struct msl_checker *checker, const syntax_expressions *syntax,
                           expression_list *results);
// As the operand of sizeof or decltype.
expression_ref msl_check_unevaluated(struct msl_checker *checker,
                                     const struct syntax_expression *syntax);
// Reports a set of overloads or a braced list.
expression_ref msl_require_operand(struct msl_checker *checker, expression_ref expression);
// Loads a place, and turns an array into a pointer.
expression_ref msl_value(struct msl_checker *checker, expression_ref expression);
expression_ref msl_condition(struct msl_checker *checker, expression_ref expression);
// An integer or an enumeration, through a conversion function if need be.
expression_ref msl_integer_value(struct msl_checker *checker, expression_ref expression);
// A CONSTANT of an integer or enumeration type, or an error that begins with `what`.
expression_ref msl_integer_constant(struct msl_checker *checker, expression_ref expression,
                                    const char *what);

// decltype.c

type_ref msl_decltype_of(struct msl_checker *checker, expression_ref expression, bool is_name);
type_ref msl_decltype(struct msl_checker *checker, const struct syntax_expression *syntax);
// A name or a member, of which decltype gives the declared type.
bool msl_is_plain_name(const struct syntax_expression *syntax);

// name.c. Where these return NULL, they have filled in `overloads` or `type` instead.

expression_ref msl_check_name(struct msl_checker *checker, const struct syntax_name *name,
                              struct msl_overloads *overloads, type_ref *type);
expression_ref msl_symbol_expression(struct msl_checker *checker, const struct symbol *symbol,
                                     source_location location);
// An element of a parameter pack, or the field in which a lambda has captured it.
expression_ref msl_pack_element(struct msl_checker *checker, const struct symbol *pack,
                                uint32_t index, source_location location);
name_ref msl_pack_capture_name(struct msl_checker *checker, const struct symbol *pack,
                               uint32_t index);
// As `msl_symbol_expression`, but the symbol may be a variable template.
expression_ref msl_value_of_name(struct msl_checker *checker, const struct symbol *symbol,
                                 const struct syntax_name_part *part);
expression_ref msl_field_expression(struct msl_checker *checker, expression_ref object,
                                    const struct msl_field *field, source_location location);
// `*this`, also from within a lambda; NULL if there is none.
expression_ref msl_current_object(struct msl_checker *checker, source_location location);
// Whether a local can be used in a lambda without being captured.
bool msl_needs_no_capture(const struct msl_variable *variable);
// Looks up a member, or with `scope` NULL, a function that is no member.
void msl_find_overloads(struct msl_checker *checker, struct msl_scope *scope, name_ref name,
                        struct msl_overloads *overloads);

// Applies the template arguments or the type that follow a name. Returns NULL, or else the error
// expression.
expression_ref msl_refine_overloads(struct msl_checker *checker,
                                    const struct syntax_name_part *part,
                                    struct msl_overloads *overloads);

// member.c

// Returns NULL, and fills in `overloads`, if the member is a function.
expression_ref msl_check_member(struct msl_checker *checker, const struct syntax_expression *syntax,
                                struct msl_overloads *overloads);
// What comes before the `.` or `->` of a member.
expression_ref msl_check_object(struct msl_checker *checker,
                                const struct syntax_expression *syntax);

// sign_compare.c

// `result` is what an operator made of these operands.
void msl_warn_of_mixed_signs(struct msl_checker *checker, expression_ref left, expression_ref right,
                             expression_ref result);

// member_pointer.c

bool msl_is_member_pointer(struct msl_checker *checker, type_ref type);
// A pointer of this type whose only field is `place`.
expression_ref msl_make_member_pointer(struct msl_checker *checker, type_ref type, uint64_t place,
                                       source_location location);
bool msl_is_method_pointer(struct msl_checker *checker, type_ref type);
expression_ref msl_point_at_method(struct msl_checker *checker, struct msl_function *method,
                                   source_location location);
// The method that a pointer is written as, or that a constexpr one was set to; else NULL.
struct msl_function *msl_pointed_method(expression_ref pointer);
// If `from` is a set of overloads, the method among them that a `pointer` can hold; else NULL.
struct msl_function *msl_select_method(struct msl_checker *checker, expression_ref from,
                                       type_ref pointer);
// For a call of `object.*pointer`: gives a function pointer, and makes `object` its first argument.
expression_ref msl_bind_method(struct msl_checker *checker, expression_ref *object,
                               expression_ref pointer, bool is_arrow, source_location location);
// `&Class::member`, or NULL if the operand is no member, or a static one.
expression_ref msl_check_member_address(struct msl_checker *checker,
                                        const struct syntax_expression *operand);
// `object.*pointer`, or with `is_arrow`, `object->*pointer`.
expression_ref msl_follow_member_pointer(struct msl_checker *checker, expression_ref object,
                                         expression_ref pointer, bool is_arrow,
                                         source_location location);

// lambda.c

expression_ref msl_check_lambda(struct msl_checker *checker,
                                const struct syntax_expression *syntax);
