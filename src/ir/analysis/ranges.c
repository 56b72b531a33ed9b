// Bounds the integers of a shader, so that indices which cannot leave their array need no check and
// arithmetic which cannot wrap keeps its pattern. One pass, which learns only from the tests of
// loops.
#include "ir/analysis/lanes.h"

#include "ir/fold.h"

enum {
    MOST_THREADS = 1024
};

static struct ir_range whole_range(enum ir_type type) {
    int64_t highest = (int64_t)(ir_type_mask(type) >> 1);
    return (struct ir_range){-highest - 1, highest};
}

static bool is_within(struct ir_range range, struct ir_range limits) {
    return range.low >= limits.low && range.high <= limits.high;
}

struct ir_range ir_range_of(const struct ir_lanes *lanes, const struct ir_value *value) {
    if (ir_is_constant(value)) {
        int64_t number = ir_bits_to_signed(value->type, value->bits);
        return (struct ir_range){number, number};
    }
    return lanes->ranges[value->id].is_known ? lanes->ranges[value->id] : whole_range(value->type);
}

// Of a sum, difference or product in unlimited precision. False if that does not fit the type.
static bool combine(enum ir_opcode opcode, struct ir_range x, struct ir_range y, enum ir_type type,
                    struct ir_range *result) {
    *result = (struct ir_range){INT64_MAX, INT64_MIN};
    for (int corner = 0; corner < 4; corner++) {
        int64_t a = corner & 1 ? x.high : x.low;
        int64_t b = corner & 2 ? y.high : y.low;
        int64_t value = 0;
        bool overflows = opcode == IR_ADD        ? __builtin_add_overflow(a, b, &value)
                         : opcode == IR_SUBTRACT ? __builtin_sub_overflow(a, b, &value)
                                                 : __builtin_mul_overflow(a, b, &value);
        if (overflows) {
            return false;
        }
        *result = (struct ir_range){MINIMUM(result->low, value), MAXIMUM(result->high, value)};
    }
    return is_within(*result, whole_range(type));
}

bool ir_can_overflow(const struct ir_lanes *lanes, const struct ir_instruction *at) {
    struct ir_range result;
    return !combine(at->opcode, ir_range_of(lanes, at->operands[0]),
                    ir_range_of(lanes, at->operands[1]), at->results->type, &result);
}

// Lanes that fill up a threadgroup's last SIMD-group count too.
static bool builtin_range(const struct ir_instruction *at, struct ir_lane_layout layout,
                          struct ir_range *result) {
    const uint16_t *size = layout.size_limit;
    uint64_t threads =
        size[0] ? align_up((uint64_t)size[0] * size[1] * size[2], IR_LANE_COUNT) : MOST_THREADS;
    uint32_t axis = at->immediate.slot.component;
    uint64_t count = 0;
    switch (at->immediate.slot.index) {
    case IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP:
    case IR_BUILTIN_THREAD_INDEX_IN_QUADGROUP:
        count = IR_LANE_COUNT;
        break;
    case IR_BUILTIN_THREAD_INDEX_IN_THREADGROUP:
        count = threads;
        break;
    case IR_BUILTIN_SIMDGROUP_INDEX_IN_THREADGROUP:
        count = threads / IR_LANE_COUNT;
        break;
    case IR_BUILTIN_THREADS_PER_THREADGROUP:
    case IR_BUILTIN_DISPATCH_THREADS_PER_THREADGROUP:
        *result = layout.has_exact_size ? (struct ir_range){size[axis], size[axis]}
                                        : (struct ir_range){1, MOST_THREADS};
        return true;
    case IR_BUILTIN_THREAD_POSITION_IN_THREADGROUP:
        count = size[0] ? size[axis] : MOST_THREADS;
        if (layout.row_length && axis < 2) {
            count =
                align_up(count, axis == 0 ? layout.row_length : IR_LANE_COUNT / layout.row_length);
        }
        count += !layout.row_length && axis == 2 ? IR_LANE_COUNT : 0;
        break;
    default:
        return false;
    }
    *result = (struct ir_range){0, (int64_t)count - 1};
    return true;
}

// For a `y` that is known to be one positive number.
static bool range_with_constant(enum ir_opcode opcode, struct ir_range x, int64_t y,
                                enum ir_type type, struct ir_range *result) {
    int shift = (int)(y & (ir_types[type].bits - 1));
    switch (opcode) {
    case IR_SHIFT_LEFT:
        return shift < 63 &&
               combine(IR_MULTIPLY, x, (struct ir_range){INT64_C(1) << shift, INT64_C(1) << shift},
                       type, result);
    case IR_SHIFT_RIGHT_SIGNED:
    case IR_SHIFT_RIGHT_UNSIGNED:
        *result = (struct ir_range){x.low >> shift, x.high >> shift};
        if (opcode == IR_SHIFT_RIGHT_UNSIGNED && x.low < 0 && shift > 0) {
            *result = (struct ir_range){0, (int64_t)(ir_type_mask(type) >> shift)};
        }
        return true;
    case IR_DIVIDE_SIGNED:
    case IR_DIVIDE_UNSIGNED:
        *result = (struct ir_range){x.low / y, x.high / y};
        return opcode == IR_DIVIDE_SIGNED || x.low >= 0;
    case IR_REMAINDER_SIGNED:
    case IR_REMAINDER_UNSIGNED:
        *result = (struct ir_range){opcode == IR_REMAINDER_SIGNED && x.low < 0 ? 1 - y : 0, y - 1};
        return true;
    default:
        return false;
    }
}

static bool binary_range(enum ir_opcode opcode, struct ir_range x, struct ir_range y,
                         enum ir_type type, struct ir_range *result) {
    switch (opcode) {
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
        return combine(opcode, x, y, type, result);
    case IR_AND:
    case IR_MINIMUM_UNSIGNED:
        *result = (struct ir_range){0, (int64_t)MINIMUM((uint64_t)(x.low < 0 ? -1 : x.high),
                                                        (uint64_t)(y.low < 0 ? -1 : y.high))};
        return x.low >= 0 || y.low >= 0;
    case IR_OR:
    case IR_XOR:
        *result =
            (struct ir_range){0, (int64_t)(UINT64_MAX >> __builtin_clzll(x.high | y.high | 1))};
        return x.low >= 0 && y.low >= 0;
    case IR_MINIMUM_SIGNED:
        *result = (struct ir_range){MINIMUM(x.low, y.low), MINIMUM(x.high, y.high)};
        return true;
    case IR_MAXIMUM_SIGNED:
        *result = (struct ir_range){MAXIMUM(x.low, y.low), MAXIMUM(x.high, y.high)};
        return true;
    default:
        return y.low == y.high && y.low > 0 && range_with_constant(opcode, x, y.low, type, result);
    }
}

static bool find_range(const struct ir_lanes *lanes, const struct ir_instruction *at,
                       struct ir_lane_layout layout, struct ir_range *result) {
    enum ir_type type = at->results->type;
    switch (at->opcode) {
    case IR_BUILTIN:
        return builtin_range(at, layout, result);
    case IR_SLICE:
    case IR_TRUNCATE:
    case IR_EXTEND_SIGNED:
    case IR_EXTEND_UNSIGNED:
        *result = ir_range_of(lanes, at->operands[0]);
        if (at->opcode == IR_EXTEND_UNSIGNED && result->low < 0) {
            *result = (struct ir_range){0, (int64_t)ir_type_mask(at->operands[0]->type)};
        }
        return is_within(*result, whole_range(type));
    case IR_SELECT: {
        struct ir_range x = ir_range_of(lanes, at->operands[1]);
        struct ir_range y = ir_range_of(lanes, at->operands[2]);
        *result = (struct ir_range){MINIMUM(x.low, y.low), MAXIMUM(x.high, y.high)};
        return true;
    }
    default:
        return at->operand_count == 2 && ir_opcodes[at->opcode].signature <= IR_SIGNATURE_BITS &&
               binary_range(at->opcode, ir_range_of(lanes, at->operands[0]),
                            ir_range_of(lanes, at->operands[1]), type, result);
    }
}

// The constant that `counter` must be below for any lane to get past the loop's first branch.
static const struct ir_value *limit_of(const struct ir_instruction *loop,
                                       const struct ir_value *counter) {
    const struct ir_instruction *test = loop->body->first;
    while (ir_opcode_is(test->opcode, IR_PURE) || test->opcode == IR_SLICE) {
        test = test->next;
    }
    if (test->opcode != IR_IF || test->body->first->opcode != IR_BREAK ||
        test->body->first->target != loop) {
        return NULL;
    }
    const struct ir_instruction *negation = ir_defined_by(test->operands[0], IR_NOT);
    const struct ir_instruction *less =
        negation ? ir_defined_by(negation->operands[0], IR_LESS_SIGNED) : NULL;
    if (negation && !less) {
        // Below a limit that is not negative, unsigned implies signed.
        less = ir_defined_by(negation->operands[0], IR_LESS_UNSIGNED);
        less = less && ir_is_constant(less->operands[1]) && less->operands[1]->bits <= INT32_MAX
                   ? less
                   : NULL;
    }
    return less && less->operands[0] == counter && ir_is_constant(less->operands[1])
               ? less->operands[1]
               : NULL;
}

// `for (int i = thread; i < 64; i += step)`. Lanes that have left go on counting, but in step with
// one that has not.
static void bound_counter(struct ir_lanes *lanes, const struct ir_instruction *loop, uint32_t index,
                          struct ir_lane_layout layout) {
    const struct ir_value *counter = &loop->parameters[index];
    const struct ir_value *limit = limit_of(loop, counter);
    const struct ir_instruction *last = loop->body->last;
    const struct ir_instruction *sum =
        last->opcode == IR_CONTINUE ? ir_defined_by(last->operands[index], IR_ADD) : NULL;
    if (!limit || counter->type != IR_I32 || !sum ||
        (sum->operands[0] != counter && sum->operands[1] != counter)) {
        return;
    }
    const struct ir_value *step = sum->operands[sum->operands[0] == counter];
    const struct ir_instruction *builtin = ir_defined_by(step, IR_BUILTIN);
    struct ir_range steps = ir_range_of(lanes, step);
    bool is_group_size = builtin &&
                         builtin->immediate.slot.index == IR_BUILTIN_THREADS_PER_THREADGROUP &&
                         builtin_range(builtin, layout, &steps);
    struct ir_range first = ir_range_of(lanes, loop->operands[index]);
    int64_t highest = ir_range_of(lanes, limit).high - 1 + steps.high + (first.high - first.low);
    struct ir_range range = {first.low, MAXIMUM(first.high, highest)};
    range.is_known = (is_group_size || ir_is_constant(step)) && steps.low > 0 &&
                     is_within(range, whole_range(IR_I32));
    lanes->ranges[counter->id] = range;
}

void ir_find_ranges(struct arena *arena, const struct ir_shader *shader,
                    struct ir_lane_layout layout, struct ir_lanes *lanes) {
    lanes->ranges = ARENA_ARRAY(arena, struct ir_range, shader->code->value_count);
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        for (uint32_t i = 0; at->opcode == IR_LOOP && i < at->operand_count; i++) {
            bound_counter(lanes, at, i, layout);
        }
        if (at->result_count == 1 && ir_is_integer(at->results->type)) {
            struct ir_range range = {0};
            range.is_known = find_range(lanes, at, layout, &range);
            lanes->ranges[at->results->id] = range;
        }
    }
}
