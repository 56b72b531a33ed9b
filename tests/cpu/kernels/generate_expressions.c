// Random values, conditions and indices. Indices come in the shapes that a compiler looks for, and
// in shapes that only nearly are: consecutive, strided, reversed, in rows, clamped and wrapping.
#include "generator.h"

// ---- Building

static expression_ref node(struct generator *g, struct expression expression) {
    return arena_copy(g->arena, &expression, sizeof expression);
}

expression_ref literal(struct generator *g, enum scalar type, int64_t number) {
    return node(g, (struct expression){LITERAL, type, convert(LONG, number, type)});
}

expression_ref value_of(struct generator *g, const struct variable *variable) {
    return node(g, (struct expression){VARIABLE, variable->type, .variable = variable});
}

expression_ref builtin(struct generator *g, uint32_t index) {
    return value_of(g, g->builtins[index]);
}

expression_ref cast(struct generator *g, enum scalar type, expression_ref value) {
    return value->type == type
               ? value
               : node(g, (struct expression){CONVERSION, type, .operands = {value}});
}

static expression_ref operate(struct generator *g, enum operation operation, expression_ref a,
                              expression_ref b, expression_ref c) {
    return node(g, (struct expression){OPERATION, operation >= FIRST_COMPARISON ? BOOL : a->type,
                                       .operation = operation, .operands = {a, b, c}});
}

expression_ref binary(struct generator *g, enum operation operation, expression_ref a,
                      expression_ref b) {
    return operate(g, operation, a, cast(g, a->type, b), NULL);
}

expression_ref with_number(struct generator *g, enum operation operation, expression_ref a,
                           int64_t b) {
    return binary(g, operation, a, literal(g, a->type, b));
}

static expression_ref conditional(struct generator *g, expression_ref condition, expression_ref a,
                                  expression_ref b) {
    return node(g, (struct expression){CONDITIONAL, a->type,
                                       .operands = {condition, a, cast(g, a->type, b)}});
}

expression_ref load_of(struct generator *g, struct place place) {
    return node(g, (struct expression){LOAD, place.pointer->element.type, .place = place});
}

expression_ref parameter(struct generator *g, enum parameter which) {
    return load_of(g, (struct place){g->parameters, literal(g, INT, which)});
}

expression_ref digest_of(struct generator *g, expression_ref value) {
    if (is_float(value->type)) {
        value = node(g, (struct expression){REINTERPRETATION, value->type == FLOAT ? UINT : USHORT,
                                            .operands = {value}});
    } else if (scalars[value->type].size == 8) {
        value = binary(g, ADD, value, with_number(g, SHIFT_RIGHT, value, 32));
    }
    return cast(g, UINT, value);
}

// ---- Leaves

enum scalar random_type(struct generator *g, uint32_t types) {
    types &= g->features.uses_floats || !(types & ~FLOATS) ? ~0 : ~FLOATS;
    for (;;) {
        enum scalar type = chance(g, 30) ? ONE_OF(g, INT, UINT, FLOAT) : below(g, SCALAR_COUNT);
        if (types >> type & 1) {
            return type;
        }
    }
}

uint64_t random_number(struct generator *g, enum scalar type) {
    if (type == BOOL) {
        return below(g, 2);
    }
    if (is_float(type) && chance(g, 4)) { // Denormal, or nearly.
        return from_real(type,
                         random_between(&g->random, -4, 4) * (type == HALF ? 0x1p-15 : 0x1p-127));
    }
    if (is_float(type)) {
        return from_real(type, chance(g, 30) ? (int)below(g, 40) - 8
                                             : random_between(&g->random, -20, 100));
    }
    uint64_t limit = UINT64_C(1) << (8 * scalars[type].size - 1);
    return wrap(type, chance(g, 60)   ? below(g, 70)
                      : chance(g, 50) ? random_next(&g->random)
                                      : limit * below(g, 2) + below(g, 5) - 2);
}

expression_ref random_uniform(struct generator *g) {
    switch (below(g, 6)) {
    case 0:
        return builtin(g,
                       ONE_OF(g, GROUP_POSITION, GROUP_POSITION, GROUP_POSITION + 1, GROUP_SIZE));
    case 1:
    case 2:
        return parameter(g, below(g, NEGATIVE_NUMBER + 1));
    case 3:
        return g->counter ? value_of(g, g->counter) : parameter(g, SMALL_NUMBER);
    default:
        return literal(g, INT, ONE_OF(g, 0, 1, 2, 3, 5, 8, 16, 31, 32, -1, -3));
    }
}

static expression_ref random_position(struct generator *g) {
    if (chance(g, 40)) {
        return value_of(g, chance(g, 70) ? g->thread : g->member);
    }
    if (g->features.sees_lanes && chance(g, 40)) {
        return builtin(g, ONE_OF(g, LOCAL_INDEX, LANE, LANE, SIMDGROUP_INDEX));
    }
    return builtin(g, ONE_OF(g, GRID_POSITION, LOCAL_POSITION) + ONE_OF(g, 0, 0, 0, 1, 1, 2));
}

// Recent variables are preferred, so that values flow on.
static expression_ref random_variable(struct generator *g) {
    uint32_t count = g->variables.count;
    return value_of(
        g, g->variables.items[count - 1 - below(g, chance(g, 50) ? MINIMUM(count, 4) : count)]);
}

static expression_ref random_leaf(struct generator *g, enum scalar type) {
    uint32_t roll = below(g, 10);
    if (roll < 2) {
        return node(g, (struct expression){LITERAL, type, random_number(g, type)});
    }
    return cast(g, type,
                roll < 3   ? random_uniform(g)
                : roll < 5 ? random_position(g)
                           : random_variable(g));
}

// ---- SIMD-group and quad functions

static expression_ref random_vote(struct generator *g, struct expression call, int depth) {
    if (call.function != ACTIVE_MASK && call.function != IS_FIRST) {
        call.operands[0] = random_condition(g, depth - 1);
    }
    call.type = call.function >= ANY ? BOOL : call.width == LANE_COUNT ? ULONG : USHORT;
    expression_ref vote = node(g, call);
    if (call.type != ULONG || chance(g, 60)) {
        return vote;
    }
    // A thread's rank among those that voted, as stream compaction finds it.
    expression_ref own_bit = binary(g, SHIFT_LEFT, literal(g, ULONG, 1), builtin(g, LANE));
    return operate(g, COUNT_ONES, binary(g, AND, vote, with_number(g, SUBTRACT, own_bit, 1)), NULL,
                   NULL);
}

static expression_ref random_group_call(struct generator *g, int depth) {
    struct expression call = {
        GROUP_CALL,
        .function =
            chance(g, 35) ? ONE_OF(g, BALLOT, ACTIVE_MASK, REDUCE) : below(g, GROUP_FUNCTION_COUNT),
        .width = chance(g, 80) ? LANE_COUNT : 4,
    };
    if (call.function >= BALLOT) {
        return random_vote(g, call, depth);
    }
    call.operation = call.function == REDUCE
                         ? ONE_OF(g, ADD, ADD, MULTIPLY, LEAST, GREATEST, AND, OR, XOR)
                         : ONE_OF(g, ADD, ADD, MULTIPLY);
    // The order in which floats are summed is the device's to choose.
    bool takes_floats =
        call.function > SCAN_EXCLUSIVE || call.operation == LEAST || call.operation == GREATEST;
    call.type = random_type(g, NARROW_INTEGERS | (takes_floats ? REALS : 0));
    call.operands[0] = random_value(g, call.type, depth - 1);
    if (call.operation == ADD && scalars[call.type].size <= 2 && !is_float(call.type) &&
        g->features.uses_floats) {
        call.type = FLOAT; // Sums of these are exact in any order.
        call.operands[0] = cast(g, FLOAT, call.operands[0]);
    }
    if (call.function >= SHUFFLE) {
        bool may_vary = call.function == SHUFFLE;
        expression_ref lane = may_vary && chance(g, 60) ? random_value(g, USHORT, depth - 1)
                              : chance(g, 70)           ? literal(g, USHORT, below(g, LANE_COUNT))
                                              : cast(g, USHORT, parameter(g, OTHER_SMALL_NUMBER));
        call.operands[1] = with_number(g, AND, lane, call.width - 1);
    }
    return node(g, call);
}

expression_ref random_wide_uniform(struct generator *g) {
    if (g->features.uses_groups && chance(g, 70)) {
        struct expression call = {GROUP_CALL, .function = ONE_OF(g, BALLOT, ACTIVE_MASK),
                                  .width = LANE_COUNT};
        return random_vote(g, call, 1);
    }
    return with_number(g, MULTIPLY, cast(g, ULONG, parameter(g, below(g, PARAMETER_COUNT))),
                       (int64_t)random_next(&g->random));
}

// ---- Values

static expression_ref random_operation(struct generator *g, enum scalar type, int depth) {
    enum operation operation;
    do {
        operation = below(g, chance(g, 35) ? DIVIDE : FIRST_COMPARISON);
    } while (!(operations[operation].types >> type & 1));
    expression_ref operands[3] = {random_value(g, type, depth - 1)};
    for (uint32_t i = 1; i < operations[operation].operand_count; i++) {
        operands[i] = random_value(g, type, (int)below(g, depth));
    }
    if ((operation == SHIFT_LEFT || operation == SHIFT_RIGHT) &&
        (scalars[type].size < 4 || chance(g, 50))) {
        operands[1] = literal(g, type, below(g, 8 * scalars[type].size));
    } else if (operation == CLAMP) {
        operands[2] = binary(g, GREATEST, operands[1], operands[2]);
    } else if (operation == SQUARE_ROOT) {
        operands[0] = operate(g, ABSOLUTE, operands[0], NULL, NULL);
    }
    return operate(g, operation, operands[0], operands[1], operands[2]);
}

expression_ref random_value(struct generator *g, enum scalar type, int depth) {
    if (type == BOOL) {
        return random_condition(g, depth);
    }
    if (depth <= 0) {
        return random_leaf(g, type);
    }
    uint32_t roll = below(g, 100);
    if (roll < 12) {
        return cast(g, type,
                    load_of(g, random_place(g, random_pointer(g, false), false, depth - 1)));
    }
    if (roll < 25) {
        return cast(g, type, random_value(g, random_type(g, NUMBERS), depth - 1));
    }
    if (roll < 33) {
        return conditional(g, random_condition(g, depth - 1), random_value(g, type, depth - 1),
                           random_leaf(g, type));
    }
    if (roll < 58 && g->features.uses_groups) {
        return cast(g, type, random_group_call(g, depth));
    }
    return random_operation(g, type, depth);
}

expression_ref random_condition(struct generator *g, int depth) {
    enum operation comparison = FIRST_COMPARISON + below(g, OPERATION_COUNT - FIRST_COMPARISON);
    switch (below(g, depth > 0 ? 9 : 6)) {
    case 0:
        return binary(g, comparison, random_uniform(g), random_uniform(g));
    case 1:
    case 2:
        return with_number(g, ONE_OF(g, LESS, AT_LEAST), random_position(g),
                           below(g, g->program->threads[0] + 1));
    case 3:
        return with_number(g, UNEQUAL,
                           with_number(g, REMAINDER, random_position(g), 2 + below(g, 5)), 0);
    case 4:
    case 5:
        return cast(g, BOOL,
                    with_number(g, AND, digest_of(g, random_variable(g)), ONE_OF(g, 1, 2, 3, 8)));
    case 6:
        return chance(g, 50)
                   ? binary(g, ONE_OF(g, AND, OR, XOR), random_condition(g, 0),
                            random_condition(g, 0))
                   : conditional(g, random_condition(g, 0), random_condition(g, depth - 1),
                                 literal(g, BOOL, below(g, 2)));
    default: {
        expression_ref value = random_value(g, random_type(g, NUMBERS), depth);
        return binary(g, comparison, value, random_leaf(g, value->type));
    }
    }
}

// ---- Places

const struct pointer *random_pointer(struct generator *g, bool is_written) {
    for (;;) {
        uint32_t count = g->pointers.count;
        const struct pointer *pointer =
            g->pointers.items[chance(g, 20) ? count - 1 : below(g, count)];
        if (pointer->is_writable || !is_written) {
            return pointer;
        }
    }
}

static expression_ref start_of_index(struct generator *g, const struct pointer *pointer,
                                     bool is_written, int depth) {
    bool must_vary = is_written && pointer->space != THREAD;
    if (chance(g, must_vary ? 85 : 35)) {
        return value_of(g, pointer->space == THREADGROUP ? g->member : g->thread);
    }
    switch (below(g, 6)) {
    case 0:
        return random_uniform(g);
    case 1:
        return random_variable(g);
    case 2:
        return random_value(g, random_type(g, INTEGERS), depth);
    case 3: {
        uint32_t origin = ONE_OF(g, GRID_POSITION, LOCAL_POSITION);
        uint32_t across = below(g, 2);
        expression_ref width = chance(g, 50) ? parameter(g, GRID_WIDTH)
                                             : literal(g, UINT, ONE_OF(g, 4, 8, 16, 17, 33));
        return binary(g, ADD, binary(g, MULTIPLY, builtin(g, origin + 1 - across), width),
                      builtin(g, origin + across));
    }
    default:
        return random_position(g);
    }
}

// Some lanes wrap around in a narrow type. The index is then brought back to where the others are,
// or to where those are.
static expression_ref wrap_index(struct generator *g, expression_ref index) {
    static const struct {
        enum scalar type;
        enum parameter start;
        int64_t after_wrapping;
    } ways[] = {
        {CHAR, OTHER_SMALL_NUMBER, INT8_MIN}, {UCHAR, NEGATIVE_NUMBER},
        {SHORT, NEAR_SHORT_LIMIT, INT16_MIN}, {USHORT, NEAR_USHORT_LIMIT},
        {INT, NEAR_INT_LIMIT, INT32_MIN},     {UINT, NEGATIVE_NUMBER},
    };
    uint32_t way = below(g, COUNT_OF(ways));
    enum scalar narrow = ways[way].type;
    enum scalar wide = scalars[narrow].size == 4 || chance(g, 30) ? LONG : INT;
    expression_ref start = cast(g, narrow, parameter(g, ways[way].start));
    index = cast(g, wide, binary(g, ADD, start, index));
    return chance(g, 50) ? binary(g, SUBTRACT, index, start)
                         : with_number(g, SUBTRACT, index, ways[way].after_wrapping);
}

// The first kinds keep different indices different.
static expression_ref reshape_index(struct generator *g, expression_ref index, uint32_t length,
                                    bool must_vary) {
    switch (below(g, must_vary && chance(g, 85) ? 8 : 12)) {
    case 0:
    case 1:
        return with_number(g, MULTIPLY, index, ONE_OF(g, 2, 2, 3, 4, 4, 8, 9, -1, -2));
    case 2:
    case 3:
        return binary(g, ONE_OF(g, ADD, ADD, SUBTRACT), index, random_uniform(g));
    case 4:
        return binary(g, SUBTRACT, literal(g, index->type, length - 1), index);
    case 5:
        return wrap_index(g, index);
    case 6:
        return cast(g, random_type(g, INTEGERS), index);
    case 7:
        return chance(g, 50) ? with_number(g, XOR, index, ONE_OF(g, 1, 3, 8, 16, 31))
                             : binary(g, MULTIPLY, index, parameter(g, SMALL_NUMBER));
    case 8:
        return with_number(g, ONE_OF(g, DIVIDE, REMAINDER, AND), index,
                           ONE_OF(g, 2, 3, 4, 7, 8, 15, 16, 32));
    case 9:
        return binary(g, ONE_OF(g, DIVIDE, REMAINDER), index,
                      parameter(g, ONE_OF(g, GRID_WIDTH, SMALL_NUMBER)));
    case 10:
        return with_number(g, ONE_OF(g, SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT), index,
                           1 + below(g, 5));
    default:
        return binary(g, ONE_OF(g, ADD, SUBTRACT), index, random_position(g));
    }
}

static expression_ref confine_index(struct generator *g, expression_ref index, uint32_t length) {
    switch (below(g, 4)) {
    case 0:
        index = cast(g, ONE_OF(g, INT, INT, LONG), index);
        return operate(g, CLAMP, index, literal(g, index->type, 0),
                       literal(g, index->type, length - 1));
    case 1:
        return with_number(g, LEAST, cast(g, ONE_OF(g, UINT, ULONG), index), length - 1);
    case 2:
        return with_number(g, AND, cast(g, INT, index), (1 << (31 - __builtin_clz(length))) - 1);
    default:
        return with_number(g, REMAINDER, cast(g, UINT, index), length);
    }
}

struct place random_place(struct generator *g, const struct pointer *pointer, bool is_written,
                          int depth) {
    bool must_vary = is_written && pointer->space != THREAD;
    expression_ref index = start_of_index(g, pointer, is_written, depth);
    bool is_wild = index->kind != VARIABLE || index->variable->id > g->member->id;
    if (!(INTEGERS >> index->type & 1) || chance(g, 40)) {
        index = cast(g, ONE_OF(g, INT, INT, INT, LONG, ULONG, USHORT, SHORT), index);
    }
    for (uint32_t left = ONE_OF(g, 0, 0, 1, 1, 1, 2, 2, 3); left; left--) {
        index = reshape_index(g, index, pointer->index_count, must_vary);
    }
    if (chance(g, pointer->space == THREAD ? 75 : is_wild ? 55 : must_vary ? 10 : 25)) {
        index = confine_index(g, index, pointer->index_count);
    }
    if (pointer->first_index) {
        bool fits_uint = pointer->first_index <= UINT32_MAX && chance(g, 60);
        index = with_number(g, ADD, cast(g, fits_uint ? UINT : LONG, index),
                            (int64_t)pointer->first_index);
    }
    return (struct place){pointer, index, below(g, pointer->element.count)};
}
