// Operators: chooses between a user's function and the built-in meaning, and checks writes.
#include "msl/check/expressions/operator.h"
#include "msl/check/calls/call.h"
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/initializers/initializer.h"

static const uint8_t compound_operators[TOKEN_KIND_COUNT] = {
    [TOKEN_PLUS_EQUAL] = TOKEN_PLUS,
    [TOKEN_MINUS_EQUAL] = TOKEN_MINUS,
    [TOKEN_STAR_EQUAL] = TOKEN_STAR,
    [TOKEN_SLASH_EQUAL] = TOKEN_SLASH,
    [TOKEN_PERCENT_EQUAL] = TOKEN_PERCENT,
    [TOKEN_AMPERSAND_EQUAL] = TOKEN_AMPERSAND,
    [TOKEN_PIPE_EQUAL] = TOKEN_PIPE,
    [TOKEN_CARET_EQUAL] = TOKEN_CARET,
    [TOKEN_LESS_LESS_EQUAL] = TOKEN_LESS_LESS,
    [TOKEN_GREATER_GREATER_EQUAL] = TOKEN_GREATER_GREATER,
};

// An operator with its operands, and the user's functions that might implement it.
struct operation {
    enum msl_token_kind token;
    expression_ref operands[2];
    struct call call;
    struct msl_overloads overloads;
    struct resolution resolution;
};

static bool is_record(expression_ref operand) {
    return operand->type->kind == MSL_TYPE_RECORD;
}

// Matrices are classes in Apple's library, so users can overload operators on them.
bool msl_can_overload(type_ref type) {
    return type->kind == MSL_TYPE_RECORD || type->kind == MSL_TYPE_ENUM ||
           type->kind == MSL_TYPE_MATRIX;
}

static void find_operator_functions(struct msl_checker *checker, struct operation *operation) {
    name_ref name = checker->names.operators[operation->token];
    struct lookup *lookup = &operation->overloads.lookup;
    msl_find_overloads(checker, NULL, name, &operation->overloads);
    for (uint32_t i = 0; i < operation->call.operand_count; i++) {
        if (is_record(operation->operands[i])) {
            msl_complete_record(checker, operation->operands[i]->type->record,
                                operation->call.location);
        }
        msl_lookup_by_argument(checker, name, operation->operands[i]->type, lookup);
    }
    if (is_record(operation->operands[0])) {
        struct lookup members;
        msl_lookup_in(checker, operation->operands[0]->type->record->source->scope, name,
                      LOOKUP_ANYTHING, &members);
        for (uint32_t i = 0; i < members.chain_count; i++) {
            msl_add_chain(checker, lookup, members.chains[i]);
        }
    }
}

static void begin_operation(struct msl_checker *checker, struct operation *operation,
                            enum msl_token_kind token, expression_ref left, expression_ref right,
                            source_location location) {
    operation->token = token;
    operation->operands[0] = left;
    operation->operands[1] = right;
    operation->call = (struct call){
        .location = location,
        .operands = operation->operands,
        .operand_count = right ? 2 : 1,
        .is_operator = true,
        .is_assignment = token == TOKEN_EQUAL || compound_operators[token],
        .forbids_user_conversions = !is_record(left) && !(right && is_record(right)),
    };
    operation->overloads.lookup.symbol = NULL;
    operation->resolution.outcome = OUTCOME_NONE_VIABLE;
    if (msl_can_overload(left->type) || (right && msl_can_overload(right->type))) {
        find_operator_functions(checker, operation);
        operation->resolution =
            msl_resolve_overloads(checker, &operation->overloads, &operation->call);
    }
}

// Whether the best overload matches one of the operands directly. If not, the built-in operator is
// at least as good a match.
static bool is_direct_match(const struct operation *operation) {
    if (operation->resolution.outcome == OUTCOME_NONE_VIABLE) {
        return false;
    }
    for (uint32_t i = 0; i < operation->call.operand_count; i++) {
        expression_ref operand = operation->operands[i];
        enum rank rank = operation->resolution.conversions[i].rank;
        if (is_record(operand) ? rank < RANK_USER
                               : msl_can_overload(operand->type) && rank == RANK_EXACT) {
            return true;
        }
    }
    return false;
}

// Calls the best function, or reports that there is none.
static expression_ref finish_operation(struct msl_checker *checker,
                                       const struct operation *operation) {
    enum outcome outcome = operation->resolution.outcome;
    if (outcome == OUTCOME_FOUND) {
        return msl_call_function(checker, operation->resolution.function, &operation->call);
    }
    const char *spelling = checker->names.operators[operation->token]->text + strlen("operator");
    const char *problem = outcome == OUTCOME_AMBIGUOUS ? "ambiguous" : "invalid";
    const char *first = msl_spell(checker, operation->operands[0]->type->unqualified);
    if (operation->operands[1]) {
        msl_error(checker, operation->call.location, "%s operands to '%s' ('%s' and '%s')", problem,
                  spelling, first, msl_spell(checker, operation->operands[1]->type->unqualified));
    } else {
        msl_error(checker, operation->call.location, "%s operand to unary '%s' ('%s')", problem,
                  spelling, first);
    }
    if (operation->overloads.lookup.symbol) {
        msl_explain_overloads(checker, &operation->overloads, &operation->call, outcome);
    }
    return msl_error_expression(checker);
}

// The value that a built-in operator gets from an operand, or NULL.
static expression_ref builtin_operand(struct msl_checker *checker, expression_ref operand,
                                      type_ref other) {
    operand = msl_convert_to_builtin(checker, operand, other);
    return operand ? msl_value(checker, operand) : NULL;
}

static bool repeats_component(expression_ref swizzle) {
    uint32_t seen = 0;
    for (uint32_t i = 0; i < msl_component_count(swizzle->type); i++) {
        if (seen & 1U << swizzle->components[i]) {
            return true;
        }
        seen |= 1U << swizzle->components[i];
    }
    return false;
}

static bool check_writable(struct msl_checker *checker, expression_ref place,
                           source_location location) {
    if (!place->is_place || (place->is_expiring && !is_record(place))) {
        msl_error(checker, location, "expression is not assignable");
    } else if (place->type->qualifiers.is_const) {
        const struct msl_variable *variable = msl_root_variable(place);
        msl_error(checker, location, "cannot assign to something of read-only type '%s'",
                  msl_spell(checker, place->type));
        if (variable) {
            msl_note(checker, variable->location, "'%s' is declared here", variable->name);
        }
    } else if (place->type->kind == MSL_TYPE_ARRAY) {
        msl_error(checker, location, "array type '%s' is not assignable",
                  msl_spell(checker, place->type));
    } else if (place->kind == MSL_EXPRESSION_SWIZZLE && repeats_component(place)) {
        msl_error(checker, location, "a swizzle that repeats a component is not assignable");
    } else {
        return true;
    }
    return false;
}

// The UPDATE_RIGHT node for a compound assignment. It repeats the operation of a binary `right`, so
// that `a += b * c` is fused as `a + b * c` is.
static expression_ref make_update_right(struct msl_checker *checker, expression_ref right,
                                        source_location location) {
    struct msl_expression *stand_in =
        msl_node(checker, MSL_EXPRESSION_UPDATE_RIGHT, right->type, location, NULL, 0);
    if (right->kind == MSL_EXPRESSION_BINARY) {
        stand_in->operation = right->operation;
    }
    return stand_in;
}

// A compound assignment, an increment or a decrement. NULL if the operator does not apply.
static expression_ref make_update(struct msl_checker *checker, enum msl_token_kind token,
                                  expression_ref place, expression_ref right, bool yields_old,
                                  source_location location) {
    type_ref type = place->type->unqualified;
    if (type->kind == MSL_TYPE_RECORD || type->kind == MSL_TYPE_ENUM) {
        return NULL;
    }
    if (msl_is_error(right) || !check_writable(checker, place, location)) {
        return msl_error_expression(checker);
    }
    expression_ref old = msl_node(checker, MSL_EXPRESSION_UPDATE_OLD, type, location, NULL, 0);
    if (msl_is_narrow_bit_field(place)) {
        old = msl_make_convert(checker, old, msl_basic(checker, MSL_TYPE_INT));
    }
    expression_ref stand_in = right->kind == MSL_EXPRESSION_CONSTANT
                                  ? right
                                  : make_update_right(checker, right, location);
    expression_ref result = msl_builtin_binary(checker, token, old, stand_in, location);
    if (!result || msl_is_error(result)) {
        return result;
    }
    if (!(msl_is_arithmetic(type) && msl_is_arithmetic(result->type)) &&
        result->type != msl_promoted_type(checker, type)) {
        return NULL;
    }
    expression_ref operands[] = {place, right, msl_make_convert(checker, result, type)};
    struct msl_expression *update =
        msl_node(checker, MSL_EXPRESSION_UPDATE, yields_old ? type : place->type, location,
                 operands, COUNT_OF(operands));
    update->is_place = !yields_old;
    return update;
}

static expression_ref address_of(struct msl_checker *checker, expression_ref operand,
                                 source_location location) {
    if (!operand->is_place || operand->is_expiring) {
        return msl_error(checker, location, "cannot take the address of an rvalue of type '%s'",
                         msl_spell(checker, operand->type->unqualified));
    }
    if (!msl_has_own_address(operand)) {
        return msl_error(checker, location, "cannot take the address of %s",
                         operand->kind == MSL_EXPRESSION_MEMBER ? "a bit-field"
                                                                : "a vector component");
    }
    return msl_make_address(checker, operand);
}

static expression_ref builtin_unary(struct msl_checker *checker, enum msl_token_kind token,
                                    expression_ref operand, bool is_postfix,
                                    source_location location) {
    if (token == TOKEN_AMPERSAND) {
        return address_of(checker, operand, location);
    }
    if (token == TOKEN_MINUS_MINUS && operand->type->kind == MSL_TYPE_BOOL) {
        return NULL;
    }
    if (token == TOKEN_PLUS_PLUS || token == TOKEN_MINUS_MINUS) {
        return make_update(checker, token == TOKEN_PLUS_PLUS ? TOKEN_PLUS : TOKEN_MINUS, operand,
                           msl_make_integer(checker, MSL_TYPE_INT, 1, location), is_postfix,
                           location);
    }
    expression_ref value = token == TOKEN_EXCLAMATION && is_record(operand)
                               ? msl_condition(checker, operand)
                               : builtin_operand(checker, operand, NULL);
    if (!value || msl_is_error(value)) {
        return value;
    }
    if (token != TOKEN_STAR) {
        return msl_builtin_unary(checker, token, value, location);
    }
    if (value->type->kind != MSL_TYPE_POINTER || value->type->element->kind == MSL_TYPE_VOID) {
        return NULL;
    }
    return msl_node(checker, MSL_EXPRESSION_DEREFERENCE, value->type->element, location, &value, 1);
}

expression_ref msl_unary_operator(struct msl_checker *checker, enum msl_token_kind token,
                                  expression_ref operand, bool is_postfix,
                                  source_location location) {
    if (operand->kind == MSL_EXPRESSION_OVERLOADS &&
        (token == TOKEN_AMPERSAND || token == TOKEN_STAR)) {
        return operand;
    }
    if (token == TOKEN_PLUS &&
        (operand->kind == MSL_EXPRESSION_OVERLOADS || msl_is_plain_lambda(operand->type))) {
        return msl_function_address(checker, operand, NULL);
    }
    operand = msl_require_operand(checker, operand);
    if (msl_is_error(operand)) {
        return operand;
    }
    struct operation operation;
    expression_ref marker =
        is_postfix ? msl_make_integer(checker, MSL_TYPE_INT, 0, location) : NULL;
    begin_operation(checker, &operation, token, operand, marker, location);
    expression_ref result = is_direct_match(&operation)
                                ? NULL
                                : builtin_unary(checker, token, operand, is_postfix, location);
    return result ? result : finish_operation(checker, &operation);
}

static expression_ref builtin_binary(struct msl_checker *checker, enum msl_token_kind token,
                                     expression_ref left, expression_ref right,
                                     source_location location) {
    if (token == TOKEN_COMMA) {
        right = msl_require_operand(checker, right);
        return msl_is_error(right) ? right : msl_make_comma(checker, left, right);
    }
    if (token == TOKEN_AMPERSAND_AMPERSAND || token == TOKEN_PIPE_PIPE) {
        left = is_record(left) ? msl_condition(checker, left) : left;
        right = is_record(right) ? msl_condition(checker, right) : right;
    }
    expression_ref right_value = builtin_operand(checker, right, left->type);
    if (compound_operators[token]) {
        return right_value ? make_update(checker, compound_operators[token], left, right_value,
                                         false, location)
                           : NULL;
    }
    expression_ref left_value = builtin_operand(checker, left, right->type);
    if (!left_value || !right_value) {
        return NULL;
    }
    if (msl_is_error(left_value) || msl_is_error(right_value)) {
        return msl_error_expression(checker);
    }
    return msl_builtin_binary(checker, token, left_value, right_value, location);
}

expression_ref msl_binary_operator(struct msl_checker *checker, enum msl_token_kind token,
                                   expression_ref left, expression_ref right,
                                   source_location location) {
    if (token == TOKEN_EQUAL_EQUAL || token == TOKEN_EXCLAMATION_EQUAL) {
        left = msl_decay_function(checker, left, right->type);
        right = msl_decay_function(checker, right, left->type);
    }
    left = msl_require_operand(checker, left);
    if (msl_is_error(left) || msl_is_error(right)) {
        return msl_error_expression(checker);
    }
    if (token == TOKEN_EQUAL) {
        return msl_assign(checker, left, right, location);
    }
    if (token == TOKEN_DOT_STAR || token == TOKEN_ARROW_STAR) {
        return msl_follow_member_pointer(checker, left, right, token == TOKEN_ARROW_STAR, location);
    }
    struct operation operation;
    begin_operation(checker, &operation, token, left, right, location);
    expression_ref result =
        is_direct_match(&operation) ? NULL : builtin_binary(checker, token, left, right, location);
    return result ? result : finish_operation(checker, &operation);
}

// Whether the implicit assignment, from the same type, is a better match than the user's.
static bool prefers_implicit_assignment(const struct operation *operation) {
    const struct resolution *resolution = &operation->resolution;
    if (resolution->outcome == OUTCOME_NONE_VIABLE) {
        return true;
    }
    type_ref type = operation->operands[0]->type->unqualified;
    const struct msl_function_source *best = resolution->function->source;
    if (best->record != type->record && !best->template_of) {
        return true;
    }
    if (resolution->function->source->syntax->function.body_kind == SYNTAX_BODY_DEFAULT) {
        return true;
    }
    return operation->operands[1]->type->unqualified == type &&
           (best->template_of || resolution->conversions[1].rank != RANK_EXACT) &&
           !(best->record == type->record &&
             msl_beats_implicit_copy(resolution, operation->operands[1]));
}

expression_ref msl_assign(struct msl_checker *checker, expression_ref left, expression_ref right,
                          source_location location) {
    if (is_record(left)) {
        struct operation operation;
        begin_operation(checker, &operation, TOKEN_EQUAL, left, right, location);
        if (!prefers_implicit_assignment(&operation)) {
            return finish_operation(checker, &operation);
        }
        left = msl_make_place(checker, left);
    }
    if (!check_writable(checker, left, location)) {
        return msl_error_expression(checker);
    }
    if (is_record(left)) {
        return msl_assign_object(checker, left, right, location);
    }
    return msl_make_assign(checker, left, msl_coerce(checker, right, left->type->unqualified),
                           location);
}

static expression_ref builtin_subscript(struct msl_checker *checker, expression_ref base,
                                        expression_ref index, source_location location) {
    if (msl_is_integer(base->type) &&
        (index->type->kind == MSL_TYPE_POINTER || index->type->kind == MSL_TYPE_ARRAY)) {
        return builtin_subscript(checker, index, base, location);
    }
    if (!msl_is_vector(base->type) && base->type->kind != MSL_TYPE_MATRIX &&
        base->type->kind != MSL_TYPE_ARRAY) {
        base = builtin_operand(checker, base, NULL);
        if (!base || base->type->kind != MSL_TYPE_POINTER) {
            return base && msl_is_error(base) ? base : NULL;
        }
    }
    index = msl_integer_value(checker, index);
    if (!msl_is_number(index->type)) {
        return msl_is_error(index) ? index : NULL;
    }
    index = msl_make_convert(checker, index, msl_promoted_type(checker, index->type));
    if (base->type->kind == MSL_TYPE_POINTER) {
        expression_ref address = msl_builtin_binary(checker, TOKEN_PLUS, base, index, location);
        return msl_is_error(address) ? address : msl_make_dereference(checker, address);
    }
    uint64_t position = index->constant.integer;
    // Templates get no warning, since there such an index is often in code that the arguments make
    // unreachable.
    if (index->kind == MSL_EXPRESSION_CONSTANT && base->type->count > 1 &&
        position > base->type->count - (base->type->kind != MSL_TYPE_ARRAY) &&
        !checker->context.is_in_template) {
        msl_warning(checker,
                    base->type->kind == MSL_TYPE_ARRAY ? MSL_WARNING_ARRAY_BOUNDS
                                                       : MSL_WARNING_VECTOR_BOUNDS,
                    index->location, "index %lld is outside '%s'", (long long)position,
                    msl_spell(checker, base->type->unqualified));
    }
    if (msl_is_vector(base->type)) {
        return msl_index_vector(checker, base, index, location);
    }
    // A matrix is a class in Apple's library, whose operator gives an lvalue even on a temporary.
    struct msl_expression *element = (struct msl_expression *)msl_make_index(
        checker, msl_make_place(checker, base), index, location);
    element->is_expiring &= base->type->kind != MSL_TYPE_MATRIX;
    return element;
}

expression_ref msl_subscript(struct msl_checker *checker, expression_ref base, expression_ref index,
                             source_location location) {
    base = msl_require_operand(checker, base);
    if (msl_is_error(base) || msl_is_error(index)) {
        return msl_error_expression(checker);
    }
    struct operation operation;
    begin_operation(checker, &operation, TOKEN_LEFT_BRACKET, base, index, location);
    expression_ref result =
        is_direct_match(&operation) ? NULL : builtin_subscript(checker, base, index, location);
    return result ? result : finish_operation(checker, &operation);
}
