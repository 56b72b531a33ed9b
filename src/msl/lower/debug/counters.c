// Marks the places whose runs are counted, for coverage. msl/driver/coverage.c lists the same
// places.
#include "msl/lower/debug/debug.h"

// Tells apart the sites within one use of a macro, by hashing their offsets in each enclosing
// expansion. Unlike a location, the hash is the same in every file that has the code.
uint32_t msl_discriminator(const struct source_set *sources, source_location location) {
    uint32_t hash = 0;
    for (const struct source_expansion *macro; (macro = source_expansion_at(sources, location));
         location = macro->invocation) {
        hash = hash * 0x9e3779b1U + (location - macro->start + 1);
    }
    return hash;
}

static void count(struct msl_walker *walker, pw_code_kind kind, source_location location,
                  struct ir_value *condition) {
    const struct msl_function *function = walker->frame->function;
    if (msl_is_evaluating(walker) || !walker->environment->specialization->counts_lines ||
        !function || function->is_from_library || !location) {
        return;
    }
    struct ir_builder *builder = &walker->builder;
    const struct source_set *sources = walker->environment->program->diagnostics->sources;
    union ir_immediate site = {.site = {kind, msl_discriminator(sources, location)}};
    source_location outer = walker->location;
    msl_set_location(walker, location);
    struct ir_instruction *guard =
        walker->arm_condition ? ir_begin_if(builder, walker->arm_condition, NULL, 0) : NULL;
    ir_emit(builder, IR_COUNTER, site, &condition, condition != NULL, IR_VOID, 0);
    if (guard) {
        ir_end(builder, guard);
    }
    msl_set_location(walker, outer);
}

void msl_count_function(struct msl_walker *walker) {
    count(walker, PW_CODE_KIND_FUNCTION, walker->frame->function->location, NULL);
}

void msl_count_statement(struct msl_walker *walker, const struct msl_statement *statement) {
    if (msl_statement_has_code(statement)) {
        count(walker, PW_CODE_KIND_STATEMENT, statement->location, NULL);
    }
}

void msl_count_branch(struct msl_walker *walker, source_location location,
                      struct ir_value *condition) {
    count(walker, PW_CODE_KIND_BRANCH, location, condition);
}

struct ir_value *msl_walk_condition(struct msl_walker *walker, source_location location,
                                    const struct msl_expression *expression) {
    struct ir_value *condition = msl_walk_scalar(walker, expression);
    if (msl_is_nonconstant_condition(expression)) {
        msl_count_branch(walker, location, condition);
    }
    return condition;
}

bool msl_statement_has_code(const struct msl_statement *statement) {
    return statement->kind != MSL_STATEMENT_BLOCK && statement->kind != MSL_STATEMENT_CASE &&
           (statement->kind != MSL_STATEMENT_DECLARE || statement->variable->initializer);
}

bool msl_is_nonconstant_condition(const struct msl_expression *expression) {
    while (expression->kind == MSL_EXPRESSION_CONVERT) {
        expression = expression->operands[0];
    }
    return expression->kind != MSL_EXPRESSION_CONSTANT;
}
