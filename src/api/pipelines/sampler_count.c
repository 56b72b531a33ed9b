#include "api/pipelines/sampler_count.h"

#include "api/rules.h"
#include <pewter/pewter.h>

// The distinct `constexpr` samplers of a shader. Counting stops at one past the limit.
struct sampler_set {
    uint64_t states[PW_MAX_SAMPLERS + 1];
    uint32_t count;
};

static void add_sampler(struct sampler_set *set, uint64_t state) {
    for (uint32_t i = 0; i < set->count; i++) {
        if (set->states[i] == state) {
            return;
        }
    }
    if (set->count < COUNT_OF(set->states)) {
        set->states[set->count++] = state;
    }
}

static uint32_t count_constant_samplers(const struct ir_shader *shader) {
    struct sampler_set set = {0};
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        for (uint32_t i = 0; i < at->operand_count; i++) {
            const struct ir_value *operand = at->operands[i];
            if (operand && operand->type == IR_SAMPLER && ir_is_constant(operand) &&
                operand->bits != 0) {
                add_sampler(&set, operand->bits);
            }
        }
    }
    return set.count;
}

bool api_check_sampler_count(const struct ir_shader *shader, pw_error *error) {
    uint32_t bound = 0;
    ARRAY_FOR_EACH(binding, &shader->bindings) {
        if (binding->kind == IR_BINDING_SAMPLER && binding->is_used) {
            bound += MAXIMUM(binding->array_length, 1U);
        }
    }
    uint32_t constant = count_constant_samplers(shader);
    return bound + constant <= PW_MAX_SAMPLERS ||
           api_fail(error, RULE_SAMPLER_COUNT,
                    "'%s' has %u samplers as arguments and %s%u in its source, and the limit for "
                    "both together is %d",
                    shader->name, bound, constant > PW_MAX_SAMPLERS ? "at least " : "", constant,
                    PW_MAX_SAMPLERS);
}
