// Atomics, one lane at a time. Values are held extended by their sign, which keeps their unsigned
// order too.
#include "cpu/codegen/worker.h"

#include <math.h>
#include <string.h>

static int64_t combine_floats(enum ir_operation operation, int64_t old, int64_t operand) {
    union float_bits {
        int32_t bits;
        float number;
    } x = {(int32_t)old}, y = {(int32_t)operand};
    switch (operation) {
    case IR_OPERATION_ADD:
        x.number += y.number;
        return x.bits;
    case IR_OPERATION_SUBTRACT:
        x.number -= y.number;
        return x.bits;
    case IR_OPERATION_MINIMUM_SIGNED:
        return x.number < y.number || isnan(y.number) ? old : operand;
    default:
        return x.number > y.number || isnan(y.number) ? old : operand;
    }
}

static int64_t combine(union cpu_access_shape shape, int64_t old, int64_t operand,
                       int64_t expected) {
    if (shape.is_float && shape.operation <= IR_OPERATION_SUBTRACT) {
        return combine_floats(shape.operation, old, operand);
    }
    switch (shape.operation) {
    case IR_OPERATION_ADD:
        return (int64_t)((uint64_t)old + operand);
    case IR_OPERATION_SUBTRACT:
        return (int64_t)((uint64_t)old - operand);
    case IR_OPERATION_MINIMUM_SIGNED:
        return MINIMUM(old, operand);
    case IR_OPERATION_MAXIMUM_SIGNED:
        return MAXIMUM(old, operand);
    case IR_OPERATION_MINIMUM_UNSIGNED:
        return (uint64_t)old < (uint64_t)operand ? old : operand;
    case IR_OPERATION_MAXIMUM_UNSIGNED:
        return (uint64_t)old > (uint64_t)operand ? old : operand;
    case IR_OPERATION_AND:
        return old & operand;
    case IR_OPERATION_OR:
        return old | operand;
    case IR_OPERATION_XOR:
        return old ^ operand;
    case IR_OPERATION_LOAD:
        return old;
    case IR_OPERATION_COMPARE_EXCHANGE:
        return old == expected ? operand : old;
    default:
        return operand;
    }
}

// Applies the operation of each of `lanes` in turn to `value`, and returns what is left.
static int64_t combine_lanes(struct cpu_access *access, union cpu_access_shape shape,
                             uint32_t lanes, int64_t value) {
    union cpu_lane_values *values = access->values;
    CPU_FOR_EACH_LANE(lane, lanes) {
        if (shape.element_size == 8) {
            values[2].wide[lane] = value;
            value = combine(shape, value, values[0].wide[lane], values[1].wide[lane]);
        } else {
            values[2].narrow[lane] = (int32_t)value;
            value = (int32_t)combine(shape, value, values[0].narrow[lane], values[1].narrow[lane]);
        }
    }
    return value;
}

static int64_t read_cell(const void *cell, union cpu_access_shape shape) {
    return shape.element_size == 8 ? __atomic_load_n((const int64_t *)cell, __ATOMIC_ACQUIRE)
                                   : __atomic_load_n((const int32_t *)cell, __ATOMIC_ACQUIRE);
}

static bool replace_cell(void *cell, union cpu_access_shape shape, int64_t old, int64_t value) {
    if (shape.is_shared) {
        return shape.element_size == 8
                   ? __sync_bool_compare_and_swap((int64_t *)cell, old, value)
                   : __sync_bool_compare_and_swap((int32_t *)cell, (int32_t)old, (int32_t)value);
    }
    if (shape.element_size == 8) {
        *(int64_t *)cell = value;
    } else {
        *(int32_t *)cell = (int32_t)value;
    }
    return true;
}

// A misaligned atomic can trap, so it is dropped like one that is outside.
static bool is_usable(const struct cpu_access *access, int64_t offset, uint32_t size) {
    return cpu_access_is_inside(access, offset, size) &&
           ((uintptr_t)(access->memory + offset) & (size - 1)) == 0;
}

static void update_runs(struct cpu_access *access, union cpu_access_shape shape, uint32_t lanes) {
    while (lanes) {
        // Neighbours often share a counter. They then take one locked instruction between them.
        int64_t offset = cpu_access_offset(access, shape, __builtin_ctz(lanes));
        uint32_t run = 0;
        do {
            run |= lanes & -lanes;
            lanes &= lanes - 1;
        } while (lanes && cpu_access_offset(access, shape, __builtin_ctz(lanes)) == offset);

        if (!is_usable(access, offset, shape.element_size)) {
            continue;
        }
        void *cell = access->memory + offset;
        int64_t old;
        int64_t value;
        do {
            old = read_cell(cell, shape);
            value = combine_lanes(access, shape, run, old);
        } while (value != old && !replace_cell(cell, shape, old, value));
    }
}

// Counters and histograms are most uses of atomics, so adding to a 32-bit integer has its own loop.
static void add_integers(struct cpu_access *access, union cpu_access_shape shape, uint32_t lanes) {
    const int32_t *operands = access->values[0].narrow;
    int32_t *results = access->values[2].narrow;
    uint32_t run = 0;
    uint32_t sum = 0;
    CPU_FOR_EACH_LANE(lane, lanes) {
        int64_t offset = cpu_access_offset(access, shape, lane);
        if (!is_usable(access, offset, sizeof(uint32_t))) {
            continue;
        }
        uint32_t *cell = (uint32_t *)(access->memory + offset);
        if (!shape.is_shared) {
            results[lane] = (int32_t)*cell;
            *cell += (uint32_t)operands[lane];
            continue;
        }
        results[lane] = (int32_t)sum;
        sum += (uint32_t)operands[lane];
        run |= 1U << lane;
        uint32_t later = lanes & (~1U << lane);
        if (later && cpu_access_offset(access, shape, __builtin_ctz(later)) == offset) {
            continue;
        }
        uint32_t old = __atomic_fetch_add(cell, sum, __ATOMIC_SEQ_CST);
        CPU_FOR_EACH_LANE(member, run) {
            results[member] = (int32_t)((uint32_t)results[member] + old);
        }
        run = 0;
        sum = 0;
    }
}

void cpu_update_lanes(struct cpu_shader_worker *worker, uint32_t site, uint32_t lanes,
                      uint64_t detail) {
    (void)site;
    struct cpu_access *access = &worker->scratch.access;
    union cpu_access_shape shape = {detail};
    memset(&access->values[2], 0, sizeof access->values[2]);
    bool is_count = shape.operation == IR_OPERATION_ADD && !shape.is_float &&
                    shape.element_size == sizeof(uint32_t);
    (is_count ? add_integers : update_runs)(access, shape, lanes);
}
