// Destroys temporaries and arguments, in the order of Clang and the Itanium C++ ABI.
//
// A temporary that a local reference is bound to becomes a local itself. Every other one, and every
// argument, is destroyed by the caller at the end of its full expression, the last one first. Its
// memory is set aside around the whole expression. One that is made in only one arm of a choice
// also has a flag there, which says whether it was.
#include "msl/check/expressions/build.h"
#include "msl/check/statements/statement.h"

static struct msl_expression *copy_node(struct msl_checker *checker, expression_ref node) {
    return arena_copy(checker->arena, node,
                      sizeof *node + node->operand_count * sizeof(expression_ref));
}

static expression_ref with_operand(struct msl_checker *checker, expression_ref node, uint32_t index,
                                   expression_ref operand) {
    if (operand == node->operands[index]) {
        return node;
    }
    struct msl_expression *copy = copy_node(checker, node);
    copy->operands[index] = operand;
    return copy;
}

// `bound` is the address that a reference is bound to, or a step on the way from it to an object.
static expression_ref extend_referent(struct msl_checker *checker, expression_ref bound,
                                      struct block *block) {
    switch (bound->kind) {
    case MSL_EXPRESSION_CONVERT:
    case MSL_EXPRESSION_ADDRESS:
    case MSL_EXPRESSION_DEREFERENCE:
    case MSL_EXPRESSION_MEMBER:
    case MSL_EXPRESSION_INDEX:
        return with_operand(checker, bound, 0, extend_referent(checker, bound->operands[0], block));
    case MSL_EXPRESSION_TEMPORARY:
        break;
    default:
        return bound;
    }
    expression_ref value = msl_extend_temporaries(checker, bound->type, bound->operands[0], block);
    if (!msl_may_need_destruction(bound->type)) {
        return with_operand(checker, bound, 0, value);
    }
    struct msl_variable *holder =
        msl_new_scoped_local(checker, bound->type, NULL, bound->location, block);
    return msl_make_initialization(checker, msl_make_variable(checker, holder, bound->location),
                                   value);
}

expression_ref msl_extend_temporaries(struct msl_checker *checker, type_ref type,
                                      expression_ref initializer, struct block *block) {
    if (!initializer || !checker->has_destructors) {
        return initializer;
    }
    if (type->kind == MSL_TYPE_REFERENCE) {
        return extend_referent(checker, initializer, block);
    }
    const struct msl_record *record = msl_element_record(type);
    if (!record || initializer->kind != MSL_EXPRESSION_COMPOSE) {
        return initializer;
    }
    bool is_array = type->kind == MSL_TYPE_ARRAY;
    if (!is_array && msl_find_attribute(record->attributes, "__pewter_initializer_list")) {
        return with_operand(checker, initializer, 0,
                            extend_referent(checker, initializer->operands[0], block));
    }
    struct msl_expression *copy = copy_node(checker, initializer);
    for (uint32_t i = 0; i < copy->operand_count; i++) {
        type_ref part = is_array           ? type->element
                        : record->is_union ? copy->field->type
                                           : record->fields.items[i]->type;
        copy->operands[i] = msl_extend_temporaries(checker, part, copy->operands[i], block);
    }
    return copy;
}

// Memory that lasts through a full expression.
struct reserved {
    expression_ref address; // Makes it, zeroed.
    expression_ref place;
};

struct full_expression {
    struct msl_checker *checker;
    ARRAY(struct reserved) reserved;
    expression_ref cleanup; // NULL while there is nothing to destroy.
    bool is_conditional;    // What is being looked at may not be evaluated.
};

static expression_ref reserve(struct full_expression *full, type_ref type,
                              source_location location) {
    struct msl_checker *checker = full->checker;
    expression_ref address =
        msl_make_address(checker, msl_make_place(checker, msl_make_zero(checker, type, location)));
    struct reserved reserved = {
        address,
        msl_make_dereference(checker, msl_make_bound(checker, address, address->type, location))};
    ARRAY_PUSH(checker->arena, &full->reserved, reserved);
    return reserved.place;
}

static expression_ref discard(struct msl_checker *checker, expression_ref expression) {
    return msl_make_convert(checker, expression, msl_basic(checker, MSL_TYPE_VOID));
}

// Gives a place that `value` is made in, and that is destroyed in the end.
static expression_ref materialize(struct full_expression *full, expression_ref value) {
    struct msl_checker *checker = full->checker;
    source_location location = value->location;
    expression_ref object = reserve(full, value->type, location);
    expression_ref made = msl_make_initialization(checker, object, value);
    expression_ref destruction = discard(checker, msl_call_destructor(checker, object));
    if (full->is_conditional) {
        expression_ref yes = msl_make_integer(checker, MSL_TYPE_BOOL, true, location);
        expression_ref is_made = reserve(full, yes->type, location);
        expression_ref mark = msl_make_assign(checker, is_made, yes, location);
        made = msl_make_comma(checker, made, msl_make_comma(checker, mark, object));
        expression_ref choice[] = {msl_make_load(checker, is_made), destruction,
                                   discard(checker, yes)};
        destruction = msl_node(checker, MSL_EXPRESSION_CONDITIONAL, destruction->type, location,
                               choice, COUNT_OF(choice));
    }
    full->cleanup =
        full->cleanup ? msl_make_comma(checker, destruction, full->cleanup) : destruction;
    return made;
}

// Whether nothing else owns an object that this operand makes.
static bool leaves_temporary(expression_ref parent, uint32_t index) {
    switch (parent->kind) {
    case MSL_EXPRESSION_TEMPORARY:
    case MSL_EXPRESSION_CALL:
    case MSL_EXPRESSION_INDIRECT_CALL:
    case MSL_EXPRESSION_CONSTRUCT:
        return true;
    case MSL_EXPRESSION_COMMA:
        return index == 0;
    case MSL_EXPRESSION_CONVERT:
        return parent->type->kind == MSL_TYPE_VOID;
    default:
        return false;
    }
}

static bool may_be_skipped(expression_ref parent, uint32_t index) {
    return index > 0 && (msl_is_logical(parent) || parent->kind == MSL_EXPRESSION_CONDITIONAL);
}

// The index of the operand that is evaluated at this step.
static uint32_t operand_at_step(expression_ref parent, uint32_t step) {
    bool starts_on_right = parent->kind == MSL_EXPRESSION_UPDATE ||
                           (parent->kind == MSL_EXPRESSION_ASSIGN && !parent->initializes);
    return starts_on_right && step < 2 ? 1 - step : step;
}

static bool is_new_object(struct msl_checker *checker, expression_ref expression) {
    return !expression->is_place &&
           msl_needs_destruction(checker, expression->type, expression->location);
}

// Nodes may be shared between trees, so those that change are copied.
static expression_ref find_temporaries(struct full_expression *full, expression_ref expression) {
    struct msl_checker *checker = full->checker;
    if (expression->kind == MSL_EXPRESSION_STATEMENTS && full->cleanup) {
        msl_unsupported(checker, expression->location,
                        "a jump out of an expression that has made a temporary with a destructor");
    } else if (expression->kind == MSL_EXPRESSION_STATEMENTS) {
        msl_destroy_temporaries(checker, expression->statements);
    }
    bool was_conditional = full->is_conditional;
    struct msl_expression *copy = NULL;
    for (uint32_t step = 0; step < expression->operand_count; step++) {
        uint32_t index = operand_at_step(expression, step);
        full->is_conditional = was_conditional || may_be_skipped(expression, index);
        expression_ref operand = find_temporaries(full, expression->operands[index]);
        if (leaves_temporary(expression, index) && is_new_object(checker, operand)) {
            operand = materialize(full, operand);
            if (expression->kind == MSL_EXPRESSION_TEMPORARY) {
                return operand;
            }
        }
        if (operand != expression->operands[index]) {
            copy = copy ? copy : copy_node(checker, expression);
            copy->operands[index] = operand;
        }
    }
    full->is_conditional = was_conditional;
    return copy ? copy : expression;
}

static expression_ref finish_expression(struct msl_checker *checker, expression_ref expression,
                                        bool is_discarded) {
    if (!expression) {
        return NULL;
    }
    struct full_expression full = {checker};
    expression_ref result =
        find_temporaries(&full, is_discarded ? discard(checker, expression) : expression);
    if (!full.cleanup) {
        return expression;
    }
    result = msl_node2(checker, MSL_EXPRESSION_CLEANUP, result->type, result->location, result,
                       full.cleanup);
    ARRAY_FOR_EACH(reserved, &full.reserved) {
        result =
            msl_make_bind(checker, reserved->address, reserved->address, result, result->location);
    }
    return result;
}

void msl_destroy_temporaries(struct msl_checker *checker, const struct msl_statement *first) {
    for (const struct msl_statement *next = first; next; next = next->next) {
        struct msl_statement *statement = (struct msl_statement *)next;
        statement->expression = finish_expression(checker, statement->expression,
                                                  statement->kind == MSL_STATEMENT_EXPRESSION);
        msl_destroy_temporaries(checker, statement->body);
        if (statement->kind == MSL_STATEMENT_IF) {
            msl_destroy_temporaries(checker, statement->otherwise);
        } else if (statement->kind == MSL_STATEMENT_LOOP) {
            statement->step = finish_expression(checker, statement->step, true);
        } else if (statement->kind == MSL_STATEMENT_DECLARE) {
            struct msl_variable *variable = statement->variable;
            variable->initializer = finish_expression(checker, variable->initializer, false);
        }
    }
}
