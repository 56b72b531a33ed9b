// Loads, stores and atomics, one lane at a time.
#include "cpu/codegen/worker.h"

#include <math.h>
#include <string.h>

// `size` is a constant wherever this is inlined, so that each copy is one move.
static inline __attribute__((always_inline)) void copy_lanes(struct cpu_access *access,
                                                             union cpu_access_shape shape,
                                                             uint32_t lanes, size_t size,
                                                             bool is_write) {
    for (uint32_t i = 0; i < shape.element_count && !is_write; i++) {
        memset(access->values[i].bytes, 0, 32 * size);
    }
    CPU_FOR_EACH_LANE(lane, lanes) {
        int64_t offset = cpu_access_offset(access, shape, lane);
        if (!cpu_access_is_inside(access, offset, size * shape.element_count)) {
            continue;
        }
        for (uint32_t i = 0; i < shape.element_count; i++) {
            uint8_t *element = access->memory + offset + i * size;
            uint8_t *value = access->values[i].bytes + lane * size;
            memcpy(is_write ? element : value, is_write ? value : element, size);
        }
    }
}

static inline __attribute__((always_inline)) void copy_by_size(struct cpu_access *access,
                                                               union cpu_access_shape shape,
                                                               uint32_t lanes, bool is_write) {
    switch (shape.element_size) {
    case 1:
        copy_lanes(access, shape, lanes, 1, is_write);
        break;
    case 2:
        copy_lanes(access, shape, lanes, 2, is_write);
        break;
    case 4:
        copy_lanes(access, shape, lanes, 4, is_write);
        break;
    default:
        copy_lanes(access, shape, lanes, 8, is_write);
    }
}

void cpu_load_lanes(struct cpu_shader_worker *worker, uint32_t site, uint32_t lanes,
                    uint64_t detail) {
    (void)site;
    copy_by_size(&worker->scratch.access, (union cpu_access_shape){detail}, lanes, false);
}

void cpu_store_lanes(struct cpu_shader_worker *worker, uint32_t site, uint32_t lanes,
                     uint64_t detail) {
    (void)site;
    copy_by_size(&worker->scratch.access, (union cpu_access_shape){detail}, lanes, true);
}

// ---- Atomics. Values are held extended by their sign, which keeps their unsigned order too.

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

void cpu_update_lanes(struct cpu_shader_worker *worker, uint32_t site, uint32_t lanes,
                      uint64_t detail) {
    (void)site;
    struct cpu_access *access = &worker->scratch.access;
    union cpu_access_shape shape = {detail};
    memset(&access->values[2], 0, sizeof access->values[2]);
    while (lanes) {
        // Neighbours often share a counter. They then take one locked instruction between them.
        int64_t offset = cpu_access_offset(access, shape, __builtin_ctz(lanes));
        uint32_t run = 0;
        do {
            run |= lanes & -lanes;
            lanes &= lanes - 1;
        } while (lanes && cpu_access_offset(access, shape, __builtin_ctz(lanes)) == offset);

        // A misaligned atomic can trap, so it is dropped.
        if (!cpu_access_is_inside(access, offset, shape.element_size) ||
            ((uintptr_t)(access->memory + offset) & (shape.element_size - 1)) != 0) {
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
