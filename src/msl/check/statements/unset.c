// Warns of a local that is read before anything has set it, by Clang's rules.
//
// Only a plain read of a whole scalar, vector or pointer counts as a use. Any other mention, such
// as of a component or of its address, may set it. A loop or a switch is walked once, so a read in
// one is held back until it is known that no later statement of it sets the variable.
#include "msl/check/statements/statement.h"

enum {
    TRACKED_LIMIT = 64, // Variables without initializers that are in scope at once.
};

// Each mask has a bit for each tracked variable.
struct flow {
    uint64_t unset;
    uint64_t sometimes_unset; // Unset after one arm of an `if`, which has to lead here.
    bool is_unreachable;
};

struct tracked {
    const struct msl_variable *variable;
    source_location read_at; // Zero until it is read while unset.
    enum msl_warning warning;
};

struct analysis {
    struct msl_checker *checker;
    struct tracked tracked[TRACKED_LIMIT];
    uint32_t count;
    struct flow flow;
    uint64_t set;  // Since the innermost branch, loop or switch began.
    uint64_t read; // While unset, since the innermost loop or switch began.
    bool has_jumped;
};

static void walk_statements(struct analysis *analysis, const struct msl_statement *statement);

static uint64_t bit_of(const struct analysis *analysis, expression_ref place) {
    for (uint32_t i = 0; place->kind == MSL_EXPRESSION_VARIABLE && i < analysis->count; i++) {
        if (analysis->tracked[i].variable == place->variable) {
            return (uint64_t)1 << i;
        }
    }
    return 0;
}

static void note_read(struct analysis *analysis, expression_ref variable) {
    const struct flow *flow = &analysis->flow;
    uint64_t bit = bit_of(analysis, variable) & (flow->unset | flow->sometimes_unset);
    struct tracked *tracked = bit ? &analysis->tracked[__builtin_ctzll(bit)] : NULL;
    if (tracked && !tracked->read_at && !flow->is_unreachable) {
        tracked->read_at = variable->location;
        tracked->warning =
            flow->unset & bit ? MSL_WARNING_UNINITIALIZED : MSL_WARNING_SOMETIMES_UNINITIALIZED;
        analysis->read |= bit;
    }
}

static void note_set(struct analysis *analysis, uint64_t bits) {
    analysis->flow.unset &= ~bits;
    analysis->flow.sometimes_unset &= ~bits;
    analysis->set |= bits;
}

static bool evaluates_conditionally(expression_ref expression) {
    return expression->kind == MSL_EXPRESSION_CONDITIONAL || msl_is_logical(expression);
}

static void walk_expression(struct analysis *analysis, expression_ref expression) {
    if (!expression || !(analysis->flow.unset | analysis->flow.sometimes_unset)) {
        return;
    }
    const expression_ref *operands = expression->operands;
    bool reads =
        expression->kind == MSL_EXPRESSION_LOAD || expression->kind == MSL_EXPRESSION_UPDATE;
    if (reads && operands[0]->kind == MSL_EXPRESSION_VARIABLE) {
        note_read(analysis, operands[0]);
        walk_expression(analysis, expression->operand_count > 1 ? operands[1] : NULL);
    } else if (expression->kind == MSL_EXPRESSION_ASSIGN) {
        walk_expression(analysis, operands[1]);
        walk_expression(analysis, operands[0]);
    } else {
        note_set(analysis, bit_of(analysis, expression));
        for (uint32_t i = 0; i < expression->operand_count; i++) {
            walk_expression(analysis, operands[i]);
            analysis->flow.sometimes_unset &= evaluates_conditionally(expression) ? 0 : UINT64_MAX;
        }
    }
}

static bool is_trackable(const struct msl_variable *variable) {
    type_ref type = variable->type;
    bool is_simple = msl_is_arithmetic_or_enum(type) || type->kind == MSL_TYPE_VECTOR ||
                     type->kind == MSL_TYPE_POINTER;
    return is_simple && !variable->initializer && type->qualifiers.space == MSL_SPACE_THREAD;
}

static void declare(struct analysis *analysis, const struct msl_variable *variable) {
    if (is_trackable(variable) && analysis->count < TRACKED_LIMIT) {
        analysis->flow.unset |= (uint64_t)1 << analysis->count;
        analysis->tracked[analysis->count++] = (struct tracked){variable};
    }
    walk_expression(analysis, variable->initializer);
}

// Reports and forgets the variables that were declared after the first `count`.
static void leave_scope(struct analysis *analysis, uint32_t count) {
    for (uint32_t i = count; i < analysis->count; i++) {
        const struct tracked *tracked = &analysis->tracked[i];
        const char *when = tracked->warning == MSL_WARNING_UNINITIALIZED
                               ? ""
                               : ", after a branch that does not set it";
        if (tracked->read_at && msl_warning(analysis->checker, tracked->warning, tracked->read_at,
                                            "variable '%s' is uninitialized when used here%s",
                                            tracked->variable->name, when)) {
            msl_note(analysis->checker, tracked->variable->location, "declared here");
        }
        note_set(analysis, (uint64_t)1 << i);
    }
    analysis->count = count;
}

static struct flow walk_branch(struct analysis *analysis, uint64_t unset,
                               const struct msl_statement *body) {
    analysis->flow = (struct flow){unset};
    walk_statements(analysis, body);
    return analysis->flow;
}

static void walk_if(struct analysis *analysis, const struct msl_statement *statement) {
    walk_expression(analysis, statement->expression);
    bool value = false;
    if (msl_is_constant_condition(analysis->checker, statement->expression, &value)) {
        walk_statements(analysis, value ? statement->body : statement->otherwise);
        return;
    }
    struct flow before = analysis->flow;
    uint64_t set_before = analysis->set;
    bool had_jumped = analysis->has_jumped;
    analysis->set = 0;
    analysis->has_jumped = false;
    struct flow first = walk_branch(analysis, before.unset, statement->body);
    struct flow second = walk_branch(analysis, before.unset, statement->otherwise);
    if (first.is_unreachable || second.is_unreachable) {
        analysis->flow = first.is_unreachable ? second : first;
    } else {
        uint64_t untouched = analysis->has_jumped ? 0 : before.sometimes_unset & ~analysis->set;
        analysis->flow = (struct flow){first.unset & second.unset,
                                       (first.unset ^ second.unset) | first.sometimes_unset |
                                           second.sometimes_unset | untouched};
    }
    analysis->set |= set_before;
    analysis->has_jumped |= had_jumped;
}

static void walk_loop_or_switch(struct analysis *analysis, const struct msl_statement *statement) {
    uint64_t unset = analysis->flow.unset;
    uint64_t set_before = analysis->set;
    uint64_t read_before = analysis->read;
    uint32_t count = analysis->count;
    analysis->set = 0;
    analysis->read = 0;
    walk_expression(analysis, statement->tests_last ? NULL : statement->expression);
    if (statement->kind == MSL_STATEMENT_LOOP) {
        walk_branch(analysis, unset & ~analysis->set, statement->body);
        analysis->flow = (struct flow){unset & ~analysis->set};
        walk_expression(analysis, statement->tests_last ? statement->expression : statement->step);
    } else {
        for (const struct msl_statement *label = statement->body; label; label = label->next) {
            walk_branch(analysis, unset & ~analysis->set, label->body);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if ((analysis->read & analysis->set) >> i & 1) {
            analysis->tracked[i].read_at = 0;
        }
    }
    analysis->flow = (struct flow){unset & ~analysis->set};
    analysis->set |= set_before;
    analysis->read |= read_before;
}

static void walk_statement(struct analysis *analysis, const struct msl_statement *statement) {
    switch (statement->kind) {
    case MSL_STATEMENT_BLOCK:
        walk_statements(analysis, statement->body);
        break;
    case MSL_STATEMENT_DECLARE:
        declare(analysis, statement->variable);
        break;
    case MSL_STATEMENT_IF:
        walk_if(analysis, statement);
        break;
    case MSL_STATEMENT_LOOP:
    case MSL_STATEMENT_SWITCH:
        walk_loop_or_switch(analysis, statement);
        break;
    default:
        walk_expression(analysis, statement->expression);
        analysis->flow.is_unreachable = statement->kind != MSL_STATEMENT_EXPRESSION;
        analysis->has_jumped |= analysis->flow.is_unreachable;
    }
}

static void walk_statements(struct analysis *analysis, const struct msl_statement *statement) {
    uint32_t count = analysis->count;
    for (; statement && !analysis->flow.is_unreachable; statement = statement->next) {
        walk_statement(analysis, statement);
    }
    leave_scope(analysis, count);
}

static bool declares_unset_variable(const struct msl_statement *statement) {
    for (; statement; statement = statement->next) {
        if ((statement->kind == MSL_STATEMENT_DECLARE && is_trackable(statement->variable)) ||
            declares_unset_variable(statement->body) ||
            (statement->kind == MSL_STATEMENT_IF &&
             declares_unset_variable(statement->otherwise))) {
            return true;
        }
    }
    return false;
}

void msl_warn_of_unset_variables(struct msl_checker *checker, const struct msl_statement *first) {
    if (declares_unset_variable(first)) {
        walk_statements(&(struct analysis){.checker = checker}, first);
    }
}
