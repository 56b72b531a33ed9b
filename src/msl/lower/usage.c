// Finds which of a function's variables need memory, before its body is walked.
#include "msl/lower/walk.h"

struct scan {
    const struct msl_function *function;
    uint8_t *usage;
};

static void mark(const struct scan *scan, const struct msl_expression *place,
                 enum msl_usage usage) {
    const struct msl_variable *variable = msl_root_variable(place);
    if (variable && variable->function == scan->function && msl_is_automatic(variable)) {
        scan->usage[variable->slot] |= usage;
    }
}

static void scan_expression(void *scan, const struct msl_expression *expression) {
    const struct msl_expression *const *operands = expression->operands;
    if (expression->kind == MSL_EXPRESSION_ASSIGN || expression->kind == MSL_EXPRESSION_UPDATE ||
        expression->kind == MSL_EXPRESSION_ADDRESS) {
        mark(scan, operands[0], MSL_USAGE_NEEDS_MEMORY);
    } else if (expression->kind == MSL_EXPRESSION_INDEX && !msl_is_vector(operands[0]->type) &&
               operands[1]->kind != MSL_EXPRESSION_CONSTANT) {
        mark(scan, operands[0], MSL_USAGE_INDEXED);
    }
}

const uint8_t *msl_find_usage(struct msl_walker *walker, const struct msl_function *function) {
    struct scan scan = {function, map_get_pointer(&walker->usages, function)};
    if (!scan.usage) {
        scan.usage = ARENA_ARRAY(walker->arena, uint8_t, function->slot_count);
        msl_visit_expressions(function->body, scan_expression, &scan);
        map_set_pointer(walker->arena, &walker->usages, function, scan.usage);
    }
    return scan.usage;
}
