// The built-in operators on scalars, vectors, matrices and pointers.
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"

enum operator_class {
    CLASS_NONE,
    CLASS_ARITHMETIC,
    CLASS_INTEGER,
    CLASS_SHIFT,
    CLASS_COMPARISON,
    CLASS_LOGICAL,
};

static const struct binary_operator {
    enum operator_class class;
    enum msl_operation operation;
} binary_operators[TOKEN_KIND_COUNT] = {
    [TOKEN_PLUS] = {CLASS_ARITHMETIC, MSL_OPERATION_ADD},
    [TOKEN_MINUS] = {CLASS_ARITHMETIC, MSL_OPERATION_SUBTRACT},
    [TOKEN_STAR] = {CLASS_ARITHMETIC, MSL_OPERATION_MULTIPLY},
    [TOKEN_SLASH] = {CLASS_ARITHMETIC, MSL_OPERATION_DIVIDE},
    [TOKEN_PERCENT] = {CLASS_INTEGER, MSL_OPERATION_REMAINDER},
    [TOKEN_AMPERSAND] = {CLASS_INTEGER, MSL_OPERATION_AND},
    [TOKEN_PIPE] = {CLASS_INTEGER, MSL_OPERATION_OR},
    [TOKEN_CARET] = {CLASS_INTEGER, MSL_OPERATION_XOR},
    [TOKEN_LESS_LESS] = {CLASS_SHIFT, MSL_OPERATION_SHIFT_LEFT},
    [TOKEN_GREATER_GREATER] = {CLASS_SHIFT, MSL_OPERATION_SHIFT_RIGHT},
    [TOKEN_EQUAL_EQUAL] = {CLASS_COMPARISON, MSL_OPERATION_EQUAL},
    [TOKEN_EXCLAMATION_EQUAL] = {CLASS_COMPARISON, MSL_OPERATION_NOT_EQUAL},
    [TOKEN_LESS] = {CLASS_COMPARISON, MSL_OPERATION_LESS},
    [TOKEN_LESS_EQUAL] = {CLASS_COMPARISON, MSL_OPERATION_LESS_EQUAL},
    [TOKEN_GREATER] = {CLASS_COMPARISON, MSL_OPERATION_GREATER},
    [TOKEN_GREATER_EQUAL] = {CLASS_COMPARISON, MSL_OPERATION_GREATER_EQUAL},
    [TOKEN_AMPERSAND_AMPERSAND] = {CLASS_LOGICAL, MSL_OPERATION_LOGICAL_AND},
    [TOKEN_PIPE_PIPE] = {CLASS_LOGICAL, MSL_OPERATION_LOGICAL_OR},
};

bool msl_is_number(type_ref type) {
    return msl_is_arithmetic(type) ||
           (type->kind == MSL_TYPE_ENUM && !type->enumeration->is_scoped);
}

static bool is_integral(type_ref type) {
    return (msl_is_number(type) || msl_is_vector(type)) && msl_is_integer(msl_scalar_of(type));
}

type_ref msl_promoted_type(struct msl_checker *checker, type_ref type) {
    type = type->kind == MSL_TYPE_ENUM ? type->enumeration->promoted : type->unqualified;
    if (type->kind == MSL_TYPE_PACKED_VECTOR) {
        return msl_vector_type(checker->types, type->element, type->count);
    }
    bool is_narrow = msl_is_integer(type) && type->kind < MSL_TYPE_INT;
    return is_narrow ? msl_basic(checker, MSL_TYPE_INT) : type;
}

bool msl_is_narrow_bit_field(expression_ref place) {
    return place->kind == MSL_EXPRESSION_MEMBER && place->field->bit_width > 0 &&
           place->field->bit_width < 32;
}

static type_ref promoted_type_of(struct msl_checker *checker, expression_ref value) {
    if (value->kind == MSL_EXPRESSION_LOAD && msl_is_narrow_bit_field(value->operands[0])) {
        return msl_basic(checker, MSL_TYPE_INT);
    }
    return msl_promoted_type(checker, value->type);
}

// Neither of half and bfloat converts to the other.
static bool mixes_narrow_floats(type_ref a, type_ref b) {
    return (a->kind == MSL_TYPE_HALF && b->kind == MSL_TYPE_BFLOAT) ||
           (a->kind == MSL_TYPE_BFLOAT && b->kind == MSL_TYPE_HALF);
}

// A scalar takes the type of the vector, but never by losing its fraction.
static type_ref vector_with_scalar(type_ref vector, type_ref scalar) {
    bool truncates = msl_is_floating(scalar) && !msl_is_floating(vector->element);
    return msl_is_number(scalar) && !truncates && !mixes_narrow_floats(vector->element, scalar)
               ? vector
               : NULL;
}

type_ref msl_common_type(struct msl_checker *checker, expression_ref left, expression_ref right) {
    type_ref a = promoted_type_of(checker, left);
    type_ref b = promoted_type_of(checker, right);
    if (msl_is_vector(a) && msl_is_vector(b)) {
        return a == b ? a : NULL;
    }
    if (msl_is_vector(a) || msl_is_vector(b)) {
        return msl_is_vector(a) ? vector_with_scalar(a, right->type)
                                : vector_with_scalar(b, left->type);
    }
    if (!msl_is_number(left->type) || !msl_is_number(right->type)) {
        return NULL;
    }
    if (mixes_narrow_floats(a, b)) {
        return NULL;
    }
    // After promotion, the kinds are listed in the order that the usual conversions go in.
    return a->kind > b->kind ? a : b;
}

static type_ref with_scalar(struct msl_checker *checker, type_ref shape, enum msl_type_kind kind) {
    return msl_vector_type(checker->types, msl_basic(checker, kind), msl_component_count(shape));
}

static expression_ref make_unary(struct msl_checker *checker, enum msl_operation operation,
                                 expression_ref operand, source_location location) {
    struct msl_expression *node =
        msl_node(checker, MSL_EXPRESSION_UNARY, operand->type, location, &operand, 1);
    node->operation = operation;
    return node;
}

static expression_ref make_negation(struct msl_checker *checker, expression_ref operand,
                                    source_location location) {
    if (operand->kind != MSL_EXPRESSION_CONSTANT) {
        return make_unary(checker, MSL_OPERATION_NEGATE, operand, location);
    }
    union msl_constant negated = {.real = -operand->constant.real};
    if (msl_is_integer(operand->type)) {
        negated.integer = msl_wrap_integer(operand->type, -operand->constant.integer);
    }
    return msl_make_constant(checker, operand->type, negated, location);
}

static bool is_testable(type_ref type) {
    return msl_is_number(type) || msl_is_vector(type) || type->kind == MSL_TYPE_POINTER;
}

expression_ref msl_builtin_unary(struct msl_checker *checker, enum msl_token_kind token,
                                 expression_ref operand, source_location location) {
    type_ref type = operand->type;
    if (token == TOKEN_EXCLAMATION && is_testable(type)) {
        operand = msl_make_convert(checker, operand, with_scalar(checker, type, MSL_TYPE_BOOL));
        return make_unary(checker, MSL_OPERATION_NOT, operand, location);
    }
    if (!msl_is_number(type) && !msl_is_vector(type) && type->kind != MSL_TYPE_MATRIX) {
        return token == TOKEN_PLUS && type->kind == MSL_TYPE_POINTER ? operand : NULL;
    }
    operand = msl_make_convert(checker, operand, promoted_type_of(checker, operand));
    bool is_boolean = msl_scalar_of(operand->type)->kind == MSL_TYPE_BOOL;
    if (token == TOKEN_TILDE && is_integral(type)) {
        return make_unary(checker, is_boolean ? MSL_OPERATION_NOT : MSL_OPERATION_COMPLEMENT,
                          operand, location);
    }
    if (token == TOKEN_MINUS) {
        return is_boolean ? operand : make_negation(checker, operand, location);
    }
    return token == TOKEN_PLUS ? operand : NULL;
}

static expression_ref make_binary(struct msl_checker *checker, struct binary_operator binary,
                                  type_ref type, expression_ref left, expression_ref right,
                                  source_location location) {
    type_ref result =
        binary.class == CLASS_COMPARISON ? with_scalar(checker, type, MSL_TYPE_BOOL) : type;
    struct msl_expression *node =
        msl_node2(checker, MSL_EXPRESSION_BINARY, result, location,
                  msl_change_type(checker, left, type), msl_change_type(checker, right, type));
    node->operation = binary.operation;
    return node;
}

static expression_ref matrix_product(struct msl_checker *checker, expression_ref left,
                                     expression_ref right, source_location location) {
    type_ref a = msl_promoted_type(checker, left->type);
    type_ref b = msl_promoted_type(checker, right->type);
    type_ref scalar = msl_scalar_of(a);
    uint64_t right_rows = b->kind == MSL_TYPE_MATRIX ? b->element->count : b->count;
    if (scalar != msl_scalar_of(b) || a->count != right_rows) {
        return NULL;
    }
    type_ref result = a->element;
    if (a->kind != MSL_TYPE_MATRIX) {
        result = msl_vector_type(checker->types, scalar, b->count);
    } else if (b->kind == MSL_TYPE_MATRIX) {
        result = msl_matrix_type(checker->types, scalar, b->count, a->element->count);
    }
    return msl_node2(checker, MSL_EXPRESSION_MATRIX_PRODUCT, result, location,
                     msl_make_convert(checker, left, a), msl_make_convert(checker, right, b));
}

static expression_ref matrix_binary(struct msl_checker *checker, struct binary_operator binary,
                                    expression_ref left, expression_ref right,
                                    source_location location) {
    bool is_left = left->type->kind == MSL_TYPE_MATRIX;
    type_ref matrix = is_left ? left->type : right->type;
    type_ref other = is_left ? right->type : left->type;
    bool is_product = binary.operation == MSL_OPERATION_MULTIPLY;
    // Apple's operators are templates, whose arguments a packed vector does not deduce.
    if (is_product && (other->kind == MSL_TYPE_VECTOR || other->kind == MSL_TYPE_MATRIX)) {
        return matrix_product(checker, left, right, location);
    }
    bool is_scaling = is_product || (binary.operation == MSL_OPERATION_DIVIDE && is_left);
    bool is_sum =
        binary.operation == MSL_OPERATION_ADD || binary.operation == MSL_OPERATION_SUBTRACT;
    if ((is_scaling && msl_is_number(other)) || (is_sum && other == matrix)) {
        return make_binary(checker, binary, matrix, left, right, location);
    }
    return NULL;
}

static expression_ref pointer_offset(struct msl_checker *checker, enum msl_operation operation,
                                     expression_ref pointer, expression_ref offset,
                                     source_location location) {
    if (!msl_require_complete(checker, pointer->type->element, location)) {
        return msl_error_expression(checker);
    }
    offset = msl_make_convert(checker, offset, msl_promoted_type(checker, offset->type));
    struct msl_expression *node =
        msl_node2(checker, MSL_EXPRESSION_POINTER_OFFSET, pointer->type, location, pointer, offset);
    node->operation = operation;
    return node;
}

type_ref msl_common_pointer_type(struct msl_checker *checker, expression_ref left,
                                 expression_ref right) {
    for (int i = 0; i < 2; i++) {
        type_ref type = (i == 0 ? left : right)->type;
        bool is_pointer = type->kind == MSL_TYPE_POINTER || type->kind == MSL_TYPE_NULLPTR;
        if (is_pointer &&
            msl_rank_conversion(checker, i == 0 ? right : left, type, false).rank != RANK_NONE) {
            return type;
        }
    }
    return NULL;
}

static expression_ref pointer_binary(struct msl_checker *checker, struct binary_operator binary,
                                     expression_ref left, expression_ref right,
                                     source_location location) {
    bool adds = binary.operation == MSL_OPERATION_ADD;
    bool subtracts = binary.operation == MSL_OPERATION_SUBTRACT;
    if ((adds || subtracts) && left->type->kind == MSL_TYPE_POINTER && msl_is_number(right->type) &&
        is_integral(right->type)) {
        return pointer_offset(checker, binary.operation, left, right, location);
    }
    if (adds && right->type->kind == MSL_TYPE_POINTER && msl_is_number(left->type) &&
        is_integral(left->type)) {
        return pointer_offset(checker, binary.operation, right, left, location);
    }
    type_ref type = msl_common_pointer_type(checker, left, right);
    if (type && binary.class == CLASS_COMPARISON) {
        return make_binary(checker, binary, type, left, right, location);
    }
    if (!type || !subtracts || left->type->kind != right->type->kind ||
        type->kind != MSL_TYPE_POINTER) {
        return NULL;
    }
    if (!msl_require_complete(checker, type->element, location)) {
        return msl_error_expression(checker);
    }
    return msl_node2(checker, MSL_EXPRESSION_POINTER_DIFFERENCE, msl_basic(checker, MSL_TYPE_LONG),
                     location, msl_change_type(checker, left, type),
                     msl_change_type(checker, right, type));
}

// A shift keeps the type of its left operand, and a logical operator tests both operands. Either
// way, the operands need only agree in length. Returns that length, or 0.
static uint32_t common_length(type_ref left, type_ref right) {
    uint32_t a = msl_component_count(left);
    uint32_t b = msl_component_count(right);
    return a == b || a == 1 || b == 1 ? MAXIMUM(a, b) : 0;
}

static type_ref operand_type(struct msl_checker *checker, enum operator_class class,
                             expression_ref left, expression_ref right) {
    uint32_t length = common_length(left->type, right->type);
    if (class == CLASS_LOGICAL) {
        return length > 0 && is_testable(left->type) && is_testable(right->type)
                   ? msl_vector_type(checker->types, msl_basic(checker, MSL_TYPE_BOOL), length)
                   : NULL;
    }
    if (class == CLASS_COMPARISON && left->type->kind == MSL_TYPE_ENUM &&
        left->type == right->type) {
        return left->type->element;
    }
    bool needs_integers = class == CLASS_INTEGER || class == CLASS_SHIFT;
    if (length == 0 || (needs_integers && !(is_integral(left->type) && is_integral(right->type)))) {
        return NULL;
    }
    if (class == CLASS_SHIFT && msl_component_count(left->type) == length) {
        return promoted_type_of(checker, left);
    }
    return msl_common_type(checker, left, right);
}

static bool is_pointer_like(type_ref type) {
    return type->kind == MSL_TYPE_POINTER || type->kind == MSL_TYPE_NULLPTR;
}

expression_ref msl_builtin_binary(struct msl_checker *checker, enum msl_token_kind token,
                                  expression_ref left, expression_ref right,
                                  source_location location) {
    struct binary_operator binary = binary_operators[token];
    if (binary.class == CLASS_NONE) {
        return NULL;
    }
    if (left->type->kind == MSL_TYPE_MATRIX || right->type->kind == MSL_TYPE_MATRIX) {
        return matrix_binary(checker, binary, left, right, location);
    }
    if (binary.class != CLASS_LOGICAL &&
        (is_pointer_like(left->type) || is_pointer_like(right->type))) {
        return pointer_binary(checker, binary, left, right, location);
    }
    type_ref type = operand_type(checker, binary.class, left, right);
    if (!type) {
        return NULL;
    }
    // Vectors of bool have logic and comparisons of their own; the rest is done on integers.
    bool is_bitwise = binary.class == CLASS_INTEGER && binary.operation != MSL_OPERATION_REMAINDER;
    if (msl_scalar_of(type)->kind == MSL_TYPE_BOOL && binary.class < CLASS_COMPARISON &&
        !is_bitwise) {
        expression_ref wide = make_binary(checker, binary, with_scalar(checker, type, MSL_TYPE_INT),
                                          msl_change_type(checker, left, type),
                                          msl_change_type(checker, right, type), location);
        return msl_make_convert(checker, wide, type);
    }
    return make_binary(checker, binary, type, left, right, location);
}
