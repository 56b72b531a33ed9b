// The typed tree: function bodies and initializers with every rule of C++ already applied.
//
// An expression is a place or a value. A place is somewhere in memory, and its type has an address
// space. A value's type is unqualified. Nothing is implicit: a place becomes a value only by LOAD,
// and a value a place only by TEMPORARY. No expression has reference type: a variable, field,
// parameter or result that is a reference holds a pointer, which the tree makes by ADDRESS and
// follows by DEREFERENCE. Operands are evaluated from first to last unless a kind says otherwise.
// One node may appear in several trees, as a default argument does.
#pragma once

#include "msl/types/entity.h"

enum msl_expression_kind {
    MSL_EXPRESSION_ERROR, // Never in a tree that was checked successfully.

    // Places.
    MSL_EXPRESSION_VARIABLE,    // `variable`.
    MSL_EXPRESSION_DEREFERENCE, // (pointer)
    MSL_EXPRESSION_MEMBER,      // (record place), `field`.
    MSL_EXPRESSION_INDEX,       // (array, vector or matrix place; integer of any type)
    MSL_EXPRESSION_TEMPORARY,   // (value): new memory that holds it until the enclosing block ends.
    MSL_EXPRESSION_STRING,      // `string`: the bytes of an array of characters in `constant`.

    // A place if its operand is, else a value.
    // (vector), `components`, as many as the type has. The operand is never itself a SWIZZLE. As a
    // place it is only loaded, assigned or updated, and if written it repeats no component.
    MSL_EXPRESSION_SWIZZLE,

    // (bool, first, second): evaluates only the one chosen. Always a value (perhaps void): a choice
    // between places is a choice between their addresses.
    MSL_EXPRESSION_CONDITIONAL,
    MSL_EXPRESSION_COMMA, // (discarded, result). Always a value, in the same way.

    // Writes. They yield the place that they wrote.
    // (place, value of its type). The value is evaluated first, unless the node `initializes` part
    // of an object under construction: then the value is made in the place, which is still zero.
    MSL_EXPRESSION_ASSIGN,
    // (place, right, new value): `a += b` and `a++`. Evaluates `right`, then the place, once, then
    // stores the third operand, in which UPDATE_OLD and UPDATE_RIGHT stand for the place's value
    // and for `right`. If the node is a value (`a++`), it yields the old value.
    MSL_EXPRESSION_UPDATE,

    // Values.
    MSL_EXPRESSION_UPDATE_OLD,
    MSL_EXPRESSION_UPDATE_RIGHT,
    MSL_EXPRESSION_CONSTANT, // `constant`: a scalar, an enumeration or a null pointer.
    MSL_EXPRESSION_ZERO,     // Any type, with every byte zero.
    MSL_EXPRESSION_LOAD,     // (place) of any type, arrays and records included.
    MSL_EXPRESSION_ADDRESS,  // (place). The pointee may be the element type of an array place.
    // (value): component by component between scalars and enumerations, vectors (packed or not) of
    // one length, or matrices of one shape. To bool is `!= 0`. Also pointer to pointer, bool or
    // integer, and integer to pointer. To void, it discards its operand, which may be a place.
    MSL_EXPRESSION_CONVERT,
    MSL_EXPRESSION_BITCAST,  // (value of the same size): as_type.
    MSL_EXPRESSION_SPLAT,    // (scalar): a vector or a matrix with it in every component.
    MSL_EXPRESSION_DIAGONAL, // (scalar): a matrix with it on the diagonal, and zero elsewhere.
    // A vector from scalars and vectors of its scalar type, whose components add up to its own; a
    // matrix from all its columns; an array from its first elements, the rest being zero; a record
    // from one value for each field; or a union from one value, for `field`.
    MSL_EXPRESSION_COMPOSE,
    MSL_EXPRESSION_UNARY, // (value), `operation`, component by component.
    // (value, value), `operation`, component by component. Both have one type, shifts included:
    // a scalar, an unpacked vector, a matrix, or for comparisons a pointer. Comparisons give bool
    // or a vector of it. LOGICAL_AND and LOGICAL_OR skip the second operand if they are scalar.
    MSL_EXPRESSION_BINARY,
    MSL_EXPRESSION_MATRIX_PRODUCT,     // (matrix, matrix), (matrix, vector) or (vector, matrix).
    MSL_EXPRESSION_POINTER_OFFSET,     // (pointer, integer of any type): ADD or SUBTRACT elements.
    MSL_EXPRESSION_POINTER_DIFFERENCE, // (pointer, pointer): in elements, as a long.
    // (a value for each parameter), `function`. An argument that has a destructor is a place
    // instead, which serves as the parameter, so that the caller can destroy it afterwards.
    MSL_EXPRESSION_CALL,
    // (a value for each parameter but `this`), `function`: runs a constructor on a new, zeroed
    // object in the thread address space, and yields that object.
    MSL_EXPRESSION_CONSTRUCT,
    MSL_EXPRESSION_FUNCTION, // A pointer to `function`.
    // (function pointer, a value for each parameter), with the [[function_groups]] in `groups`.
    MSL_EXPRESSION_INDIRECT_CALL,
    MSL_EXPRESSION_INTRINSIC, // (values), `intrinsic`.
    // is_function_constant_defined(`variable`).
    MSL_EXPRESSION_IS_CONSTANT_DEFINED,

    // (value, result), `key`: evaluates the value once, for the BOUND nodes in the result.
    MSL_EXPRESSION_BIND,
    // `key`: the value of the BIND around it that has this key. If the key is a record, it is the
    // address of the object that a COMPOSE around it is making.
    MSL_EXPRESSION_BOUND,
    // (result, discarded): the second destroys the temporaries of the first.
    MSL_EXPRESSION_CLEANUP,
    // (result), `statements`: runs that block first, which may jump out of
    // the expression.
    MSL_EXPRESSION_STATEMENTS,

    // These exist only while an expression is being checked.
    MSL_EXPRESSION_OVERLOADS,
    MSL_EXPRESSION_BRACED_LIST,
    MSL_EXPRESSION_DESIGNATED, // (value), `string`; or (value, first index, last index).
};

enum msl_operation {
    MSL_OPERATION_NEGATE,
    MSL_OPERATION_COMPLEMENT,
    MSL_OPERATION_NOT, // Of bool or a vector of it.
    MSL_OPERATION_ADD,
    MSL_OPERATION_SUBTRACT,
    MSL_OPERATION_MULTIPLY,
    MSL_OPERATION_DIVIDE,
    MSL_OPERATION_REMAINDER,
    MSL_OPERATION_SHIFT_LEFT,
    MSL_OPERATION_SHIFT_RIGHT,
    MSL_OPERATION_AND,
    MSL_OPERATION_OR,
    MSL_OPERATION_XOR,
    MSL_OPERATION_LOGICAL_AND,
    MSL_OPERATION_LOGICAL_OR,
    MSL_OPERATION_EQUAL,
    MSL_OPERATION_NOT_EQUAL,
    MSL_OPERATION_LESS,
    MSL_OPERATION_LESS_EQUAL,
    MSL_OPERATION_GREATER,
    MSL_OPERATION_GREATER_EQUAL,
};

struct msl_expression {
    uint8_t kind; // enum msl_expression_kind
    bool is_place;
    bool is_expiring; // A place that C++ counts as an rvalue. Only the checker cares.
    bool uses_itself; // A COMPOSE of a record, in which the value of a member uses the object.
    uint16_t depth;   // Of the tree below it, which is limited so that walking it may recurse.
    uint32_t operand_count;
    source_location location;
    const struct msl_type *type;
    union {
        union msl_constant constant;
        struct msl_variable *variable;
        struct msl_function *function;
        const struct msl_field *field;
        const char *string; // Its length is in the type.
        uint8_t components[4];
        bool initializes;
        enum msl_operation operation;
        uint32_t intrinsic; // enum msl_intrinsic
        const void *key;
        const struct msl_statement *statements;
        const struct msl_attribute *groups; // May be NULL.
        const struct msl_overloads *overloads;
    };
    const struct msl_expression *operands[];
};

static inline bool msl_names_function(const struct msl_expression *expression) {
    return expression->kind >= MSL_EXPRESSION_CALL && expression->kind <= MSL_EXPRESSION_FUNCTION;
}

// `&&` or `||`, on scalars or on vectors.
static inline bool msl_is_logical(const struct msl_expression *expression) {
    return expression->kind == MSL_EXPRESSION_BINARY &&
           (expression->operation == MSL_OPERATION_LOGICAL_AND ||
            expression->operation == MSL_OPERATION_LOGICAL_OR);
}

// Whether it is `&&` or `||` on scalars, which may skip the second operand.
static inline bool msl_short_circuits(const struct msl_expression *expression) {
    return msl_is_logical(expression) && !msl_is_vector(expression->type);
}

enum msl_statement_kind {
    MSL_STATEMENT_BLOCK,      // `body` is its first statement, or NULL.
    MSL_STATEMENT_EXPRESSION, // `expression`, a place or a value, is evaluated and discarded.
    MSL_STATEMENT_DECLARE,    // The local `variable` begins its life, with its initializer if any.
    MSL_STATEMENT_IF,         // `expression` (bool), `body`, `otherwise` (or NULL).
    // while (`expression`) { `body`; `step`; }, where `continue` goes to the step. Either
    // expression may be NULL. With `tests_last`, it is do-while.
    MSL_STATEMENT_LOOP,
    MSL_STATEMENT_SWITCH, // `expression` (int, uint, long or ulong); `body` is its first CASE.
    // `values` and `is_default` lead here. `body` is a block, from whose end control falls into the
    // `next` case. A variable that is declared in one case may be used in a later one.
    MSL_STATEMENT_CASE,
    MSL_STATEMENT_BREAK,
    MSL_STATEMENT_CONTINUE,
    MSL_STATEMENT_RETURN, // `expression`, or NULL in a function that returns void.
};

struct msl_statement {
    uint8_t kind; // enum msl_statement_kind
    bool tests_last;
    bool is_default;
    uint32_t value_count;
    source_location location;
    const struct msl_statement *next; // In its block.
    const struct msl_expression *expression;
    const struct msl_statement *body; // Of an IF or a LOOP: always a block, as `otherwise` is.
    union {
        const struct msl_statement *otherwise;
        const struct msl_expression *step;
        struct msl_variable *variable;
        const uint64_t *values; // As in `union msl_constant`.
    };
};

// Visits every expression in a list of statements, at any depth.
typedef void msl_visitor(void *context, const struct msl_expression *expression);
void msl_visit_expressions(const struct msl_statement *statement, msl_visitor *visit,
                           void *context);
// Whether a statement of this kind is in `statement`. Loops inside it keep their own CONTINUEs.
bool msl_contains_jump(const struct msl_statement *statement, enum msl_statement_kind kind);

// Whether the expression or an operand of it, at any depth, passes a test.
typedef bool msl_expression_test(const struct msl_expression *expression, const void *context);
bool msl_contains_expression(const struct msl_expression *expression, msl_expression_test *matches,
                             const void *context);
// Whether the expression contains a write or a call.
bool msl_has_effects(const struct msl_expression *expression);
// The variable that a place is, or is a member, an element or a component of; else NULL.
const struct msl_variable *msl_root_variable(const struct msl_expression *place);
