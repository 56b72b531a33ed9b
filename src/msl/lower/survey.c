// Looks through the calls of an entry point, without inlining them, for what lowering may refuse.
#include "msl/interface/attributes.h"
#include "msl/intrinsics.h"
#include "msl/lower/intrinsics/intrinsics.h"
#include "msl/lower/lower.h"

enum finding {
    FOUND_POSSIBLE_FAULT = 1, // Recursion, a format to check, or something unsupported.
    FOUND_FRAGMENT_ONLY = 2,
    FOUND_KERNEL_ONLY = 4,
    FOUND_UNDEFINED = 8,
};

struct survey {
    struct arena *arena;
    struct map *known; // The findings of each function.
    uint32_t depth;
    uint8_t findings;
};

static void note_expression(void *context, const struct msl_expression *expression);

static uint8_t survey_function(const struct survey *caller, const struct msl_function *function) {
    uint8_t *findings = map_get_pointer(caller->known, function);
    if (findings) {
        return *findings;
    }
    if (!function->body) {
        return FOUND_UNDEFINED;
    }
    if (caller->depth >= MSL_RECURSION_LIMIT) {
        return FOUND_POSSIBLE_FAULT;
    }
    findings = ARENA_NEW(caller->arena, uint8_t);
    *findings = FOUND_POSSIBLE_FAULT; // A recursive call finds this value.
    map_set_pointer(caller->arena, caller->known, function, findings);
    struct survey survey = {caller->arena, caller->known, caller->depth + 1};
    msl_visit_expressions(function->body, note_expression, &survey);
    *findings = survey.findings;
    return *findings;
}

static uint8_t survey_intrinsic(enum msl_intrinsic intrinsic) {
    if (intrinsic == MSL_INTRINSIC_LOG || intrinsic == MSL_INTRINSIC_UNSUPPORTED) {
        return FOUND_POSSIBLE_FAULT;
    }
    if (intrinsic == MSL_INTRINSIC_BARRIER) {
        return FOUND_KERNEL_ONLY;
    }
    return msl_needs_fragment_stage(intrinsic) ? FOUND_FRAGMENT_ONLY : 0;
}

static uint8_t survey_variable(const struct msl_variable *variable) {
    if (variable->storage != MSL_STORAGE_GLOBAL || variable->initializer) {
        return 0;
    }
    return msl_find_pipeline_attribute(variable->attributes) ? FOUND_KERNEL_ONLY : FOUND_UNDEFINED;
}

static void note_expression(void *context, const struct msl_expression *expression) {
    struct survey *survey = context;
    if (msl_names_function(expression)) {
        survey->findings |= survey_function(survey, expression->function);
    } else if (expression->kind == MSL_EXPRESSION_INTRINSIC) {
        survey->findings |= survey_intrinsic(expression->intrinsic);
    } else if (expression->kind == MSL_EXPRESSION_VARIABLE) {
        survey->findings |= survey_variable(expression->variable);
    }
}

bool msl_may_fail_to_lower(struct arena *arena, struct map *surveys,
                           const struct msl_function *entry_point) {
    uint8_t findings = survey_function(&(struct survey){arena, surveys}, entry_point);
    uint8_t possible_faults = FOUND_POSSIBLE_FAULT;
    possible_faults |= entry_point->stage == MSL_STAGE_FRAGMENT ? 0 : FOUND_FRAGMENT_ONLY;
    possible_faults |=
        ir_stages[msl_stages[entry_point->stage].stage].has_threadgroups ? 0 : FOUND_KERNEL_ONLY;
    return (findings & possible_faults) && !(findings & FOUND_UNDEFINED);
}

bool msl_needs_fragment(struct arena *arena, const struct msl_function *function) {
    return survey_function(&(struct survey){arena, &(struct map){0}}, function) &
           FOUND_FRAGMENT_ONLY;
}
