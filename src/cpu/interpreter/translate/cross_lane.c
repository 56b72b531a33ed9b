// Derivatives, and SIMD-group and quad functions, as shuffles and ordinary arithmetic. Lanes are
// combined in the order that compiled code has, so that floats round alike.
#include "cpu/interpreter/translate/translator.h"

#include "ir/arithmetic.h"

enum {
    QUAD = 4
};

static struct cpu_temporary *shuffle(struct cpu_translator *t, struct cpu_temporary *value,
                                     struct cpu_temporary *sources) {
    if (is_uniform(value)) {
        return value;
    }
    struct cpu_step_forms forms = t->lane_steps->shuffle[is_wide(value)];
    struct cpu_temporary *result =
        translator_temporary_like(t, is_wide(value), is_uniform(sources));
    return translator_define(t, (struct draft){is_uniform(sources) ? forms.uniform : forms.varying,
                                               .flags = DRAFT_PURE, .result_count = 1,
                                               REGISTERS(result, value, sources)});
}

// Each lane takes the value of lane (its own number & keep) ^ flip.
static struct cpu_temporary *exchange(struct cpu_translator *t, struct cpu_temporary *value,
                                      uint32_t keep, uint32_t flip) {
    return shuffle(t, value, translator_lane_number(t, keep, flip));
}

struct cpu_temporary *translator_derivative(struct cpu_translator *t, struct cpu_temporary *value,
                                            uint32_t axis) {
    uint32_t bit = 1U << axis;
    struct cpu_temporary *after = exchange(t, value, ~bit, bit);
    return translator_compute(t, IR_FLOAT_SUBTRACT, IR_F32, after, exchange(t, value, ~bit, 0),
                              NULL);
}

static struct cpu_temporary *quad_shuffle(struct cpu_translator *t, struct cpu_temporary *value,
                                          struct cpu_temporary *source) {
    source = translator_compute(t, IR_AND, IR_I32, source, translator_constant(t, IR_I32, QUAD - 1),
                                NULL);
    return shuffle(
        t, value,
        translator_compute(t, IR_OR, IR_I32, source, translator_lane_number(t, -QUAD, 0), NULL));
}

// An instruction's first operand in the lanes that are on, and `filling` in the others.
static struct cpu_temporary *from_running_lanes(struct cpu_translator *t,
                                                const struct ir_instruction *at,
                                                struct cpu_temporary *filling) {
    struct cpu_temporary *value =
        translator_temporary_like(t, is_wide_type(at->results->type), false);
    translator_move(t, value, filling, false);
    translator_move(t, value, translator_value(t, at->operands[0]), true);
    return value;
}

// ---- Reductions and scans

struct combination {
    enum ir_opcode opcode;
    enum ir_type type;
    uint32_t width;
    struct cpu_temporary *identity;
};

static struct cpu_temporary *combine(struct cpu_translator *t, const struct combination *how,
                                     struct cpu_temporary *a, struct cpu_temporary *b) {
    return translator_compute(t, how->opcode, how->type, a, b, NULL);
}

static struct cpu_temporary *reduce(struct cpu_translator *t, const struct combination *how,
                                    struct cpu_temporary *value) {
    for (uint32_t bit = how->width / 2; bit > 0; bit /= 2) {
        struct cpu_temporary *lower = how->width == QUAD ? exchange(t, value, ~bit, 0) : value;
        value = combine(t, how, lower, exchange(t, value, ~bit, bit));
    }
    return how->width == QUAD ? value : shuffle(t, value, translator_constant(t, IR_I32, 0));
}

// Moves values `distance` lanes up within each group, and fills the gap with the identity.
static struct cpu_temporary *shift_up(struct cpu_translator *t, const struct combination *how,
                                      struct cpu_temporary *value, uint32_t distance) {
    uint32_t sources[IR_LANE_COUNT];
    uint32_t has_source[IR_LANE_COUNT];
    for (uint32_t lane = 0; lane < IR_LANE_COUNT; lane++) {
        sources[lane] = lane - distance;
        has_source[lane] = lane % how->width >= distance;
    }
    value = shuffle(t, value, translator_table(t, sources));
    return translator_compute(t, IR_SELECT, how->type, translator_table(t, has_source), value,
                              how->identity);
}

static struct cpu_temporary *reduce_or_scan(struct cpu_translator *t,
                                            const struct ir_instruction *at) {
    enum ir_operation operation = at->immediate.group.operation;
    enum ir_type type = at->results->type;
    struct combination how = {ir_combining_opcode(operation, type), type, at->immediate.group.width,
                              translator_constant(t, type, ir_identity_of(operation, type))};
    struct cpu_temporary *value = from_running_lanes(t, at, how.identity);
    if (at->opcode == IR_SIMD_REDUCE) {
        return reduce(t, &how, value);
    }
    for (uint32_t distance = 1; distance < how.width; distance *= 2) {
        value = combine(t, &how, shift_up(t, &how, value, distance), value);
    }
    if (at->opcode == IR_SIMD_SCAN_INCLUSIVE) {
        return value;
    }
    value = shift_up(t, &how, value, 1);
    // An empty sum is a positive zero.
    return how.opcode == IR_FLOAT_ADD ? combine(t, &how, value, translator_constant(t, type, 0))
                                      : value;
}

// ---- Instructions

static void multiply_matrices(struct cpu_translator *t, const struct ir_instruction *at) {
    struct cpu_temporary *registers[8];
    for (uint32_t i = 0; i < at->result_count; i++) {
        registers[i] = t->values[at->results[i].id] = translator_temporary(t, REGISTER_VARYING_32);
    }
    for (uint32_t i = 0; i < at->operand_count; i++) {
        registers[2 + i] = translator_varying(t, translator_value(t, at->operands[i]));
    }
    translator_define(t, (struct draft){t->lane_steps->matrix_multiply_add,
                                        {0},
                                        DRAFT_PURE | DRAFT_IN_PLACE,
                                        2,
                                        COUNT_OF(registers),
                                        registers});
}

static struct cpu_temporary *result_of(struct cpu_translator *t, const struct ir_instruction *at) {
    struct cpu_temporary *value = translator_value(t, at->operands[0]);
    switch (at->opcode) {
    case IR_DERIVATIVE_X:
    case IR_DERIVATIVE_Y:
        return translator_derivative(t, value, at->opcode == IR_DERIVATIVE_Y);
    case IR_SIMD_SHUFFLE:
    case IR_QUAD_SHUFFLE:
        // What an inactive lane holds depends on the engine, so reading from one gives zero.
        value = from_running_lanes(t, at, translator_constant(t, at->results->type, 0));
        return (at->opcode == IR_SIMD_SHUFFLE ? shuffle : quad_shuffle)(
            t, value, translator_value(t, at->operands[1]));
    case IR_SIMD_BALLOT: {
        struct cpu_temporary *result = translator_temporary(t, REGISTER_UNIFORM_32);
        return translator_define(t, (struct draft){t->lane_steps->ballot, .flags = DRAFT_REMOVABLE,
                                                   .result_count = 1, REGISTERS(result, value)});
    }
    default:
        return reduce_or_scan(t, at);
    }
}

void translate_cross_lane(struct cpu_translator *t, const struct ir_instruction *at) {
    if (at->opcode == IR_MATRIX_MULTIPLY_ADD) {
        multiply_matrices(t, at);
    } else {
        t->values[at->results->id] = result_of(t, at);
    }
}
