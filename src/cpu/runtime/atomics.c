// Atomics, one lane at a time. Values are held extended by their sign.
#include "cpu/runtime/worker.h"

#include "cpu/combine.h"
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
    return cpu_combine_integers(shape.operation, old, operand, expected);
}

// Applies the operation of each of `lanes` in turn to `value`, and returns the result.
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

// Neighbouring lanes often share a counter, and can then share one locked instruction. Removes from
// `lanes` the first lane and those after it that have the same `offset`, and returns them.
static inline uint32_t take_run(const struct cpu_access *access, union cpu_access_shape shape,
                                uint32_t *lanes, int64_t *offset) {
    *offset = cpu_access_offset(access, shape, __builtin_ctz(*lanes));
    uint32_t run = 0;
    do {
        run |= *lanes & -*lanes;
        *lanes &= *lanes - 1;
    } while (*lanes && cpu_access_offset(access, shape, __builtin_ctz(*lanes)) == *offset);
    return run;
}

static void update_runs(struct cpu_access *access, union cpu_access_shape shape, uint32_t lanes) {
    while (lanes) {
        int64_t offset;
        uint32_t run = take_run(access, shape, &lanes, &offset);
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

static bool shares_counters(const struct cpu_access *access, union cpu_access_shape shape) {
    const union cpu_lane_values *index = &access->index;
    uint32_t count = shape.stride == 0;
    for (uint32_t lane = 1; lane < IR_LANE_COUNT; lane++) {
        count += shape.index_kind == CPU_INDEX_WIDE
                     ? index->wide[lane] == index->wide[lane - 1]
                     : index->narrow[lane] == index->narrow[lane - 1];
    }
    return count > 0;
}

// Counters and histograms are most uses of atomics, so adding to a 32-bit integer has its own
// loops.
static void add_in_runs(struct cpu_access *access, union cpu_access_shape shape, uint32_t lanes) {
    const int32_t *operands = access->values[0].narrow;
    while (lanes) {
        int64_t offset;
        uint32_t run = take_run(access, shape, &lanes, &offset);
        if (!is_usable(access, offset, sizeof(uint32_t))) {
            continue;
        }
        uint32_t sum = 0;
        CPU_FOR_EACH_LANE(lane, run) {
            sum += (uint32_t)operands[lane];
        }
        uint32_t value =
            __atomic_fetch_add((uint32_t *)(access->memory + offset), sum, __ATOMIC_SEQ_CST);
        CPU_FOR_EACH_LANE(lane, run) {
            access->values[2].narrow[lane] = (int32_t)value;
            value += (uint32_t)operands[lane];
        }
    }
}

// Loads and stores wait for a locked instruction, so all the addresses are worked out first.
static void add_lane_by_lane(struct cpu_access *access, union cpu_access_shape shape,
                             uint32_t lanes) {
    uint32_t *cells[IR_LANE_COUNT];
    CPU_FOR_EACH_LANE(lane, lanes) {
        int64_t offset = cpu_access_offset(access, shape, lane);
        if (is_usable(access, offset, sizeof(uint32_t))) {
            cells[lane] = (uint32_t *)(access->memory + offset);
        } else {
            lanes &= ~(1U << lane);
        }
    }
    CPU_FOR_EACH_LANE(lane, lanes) {
        uint32_t operand = (uint32_t)access->values[0].narrow[lane];
        uint32_t old = shape.is_shared ? __atomic_fetch_add(cells[lane], operand, __ATOMIC_SEQ_CST)
                                       : (*cells[lane] += operand) - operand;
        access->values[2].narrow[lane] = (int32_t)old;
    }
}

void cpu_update_lanes(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                      uint64_t detail) {
    (void)source_id;
    struct cpu_access *access = &worker->scratch.access;
    union cpu_access_shape shape = {detail};
    memset(&access->values[2], 0, sizeof access->values[2]);
    bool is_count = shape.operation == IR_OPERATION_ADD && !shape.is_float &&
                    shape.element_size == sizeof(uint32_t);
    if (worker->schedule != PW_SCHEDULE_FORWARD) {
        while (lanes) {
            update_runs(access, shape,
                        1U << cpu_take_scheduled(&lanes, worker->schedule, &worker->random));
        }
    } else if (!is_count) {
        update_runs(access, shape, lanes);
    } else if (shape.is_shared && shares_counters(access, shape)) {
        add_in_runs(access, shape, lanes);
    } else {
        add_lane_by_lane(access, shape, lanes);
    }
}
