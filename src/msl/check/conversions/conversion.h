// Ranks and performs implicit conversions, and checks casts.
#pragma once

#include "msl/check/checker.h"

// How good an implicit conversion is, best first.
enum rank {
    RANK_EXACT,
    RANK_PROMOTION,
    RANK_CONVERSION,
    RANK_SPLAT,
    RANK_CONVERTING_SPLAT,
    RANK_USER,
    RANK_ELLIPSIS,
    RANK_NONE,
};

enum indirection {
    INDIRECTION_NONE,
    INDIRECTION_POINTER,
    INDIRECTION_LVALUE_REFERENCE,
    INDIRECTION_RVALUE_REFERENCE,
};

struct conversion {
    uint8_t rank;        // enum rank
    uint8_t final_rank;  // Of what follows `function`.
    uint8_t indirection; // enum indirection
    uint8_t added_qualifiers;
    uint16_t base_distance;
    bool is_ambiguous;
    bool is_ignored;               // The object of a static method.
    struct msl_function *function; // The constructor or conversion function of RANK_USER.
};

// rank.c

// 0 for the same type, more if `to` is a base of `from`, else -1.
int msl_type_distance(struct msl_checker *checker, type_ref from, type_ref to);
bool msl_has_own_address(expression_ref from);
struct conversion msl_rank_conversion(struct msl_checker *checker, expression_ref from, type_ref to,
                                      bool allows_user);
struct conversion msl_rank_object(expression_ref object, const struct msl_function *method);
// Negative if `a` is the better, positive if `b` is.
int msl_compare_conversions(const struct conversion *a, const struct conversion *b);

// conversion.c

// Copy-initialization: a value of the type, or for a reference the address that it binds to.
expression_ref msl_coerce(struct msl_checker *checker, expression_ref from, type_ref to);
// Between scalars, vectors, matrices and pointers, whether or not that could be implicit.
expression_ref msl_change_type(struct msl_checker *checker, expression_ref value, type_ref to);

// To a pointer to the same object, or to a base of it. The address is not null.
expression_ref msl_convert_address(struct msl_checker *checker, expression_ref address,
                                   type_ref to);
// Keeps a null pointer null in a conversion that adds the offset of a base. `converted` is the
// converted pointer, made from the `msl_stand_in` of `pointer`.
expression_ref msl_keep_null(struct msl_checker *checker, expression_ref pointer,
                             expression_ref stand_in, expression_ref converted);

// user_conversion.c

struct conversion msl_find_user_conversion(struct msl_checker *checker, expression_ref from,
                                           type_ref to, bool allows_explicit);
// The conversion function of a class object that matches it better than this constructor; or NULL.
struct resolution;
struct msl_function *msl_find_better_conversion(struct msl_checker *checker, expression_ref from,
                                                type_ref to, const struct resolution *constructor);
expression_ref msl_apply_user_conversion(struct msl_checker *checker, expression_ref from,
                                         struct msl_function *function, type_ref to);
// Converts an object for a built-in operator; NULL if it cannot. `other` is the other operand's
// type, or NULL. What is not an object is returned as it is.
expression_ref msl_convert_to_builtin(struct msl_checker *checker, expression_ref object,
                                      type_ref other);

// cast.c

// `token` is the keyword, or TOKEN_LEFT_PAREN.
expression_ref msl_cast(struct msl_checker *checker, enum msl_token_kind token, expression_ref from,
                        type_ref to, source_location location);
expression_ref msl_bit_cast(struct msl_checker *checker, expression_ref from, type_ref to,
                            source_location location);
