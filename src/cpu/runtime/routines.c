// Loads and stores, one lane at a time.
#include "cpu/runtime/worker.h"

#include "cpu/validation/findings.h"
#include "ir/analysis/accesses.h"
#include <string.h>

union cpu_access_shape cpu_shape_of(const struct ir_instruction *at) {
    struct ir_accessed accessed = ir_accessed_by(at);
    union cpu_access_shape shape = {0};
    shape.element_size = ir_type_size(accessed.type);
    shape.element_count = accessed.count;
    shape.is_atomic = accessed.opcode == IR_ATOMIC;
    shape.operation = accessed.operation;
    shape.is_write = accessed.opcode != IR_LOAD && accessed.operation != IR_OPERATION_LOAD;
    shape.is_float = ir_is_float(accessed.type);
    shape.is_shared = at->operands[0]->type == IR_DEVICE_POINTER;
    shape.rule = cpu_bounds_rule(at->operands[0]->type);
    return shape;
}

// `size` is a constant wherever this is inlined, so that each copy is one move.
static inline __attribute__((always_inline)) void copy_lanes(struct cpu_access *access,
                                                             union cpu_access_shape shape,
                                                             uint32_t lanes, size_t size,
                                                             bool is_write) {
    for (uint32_t i = 0; i < shape.element_count && !is_write; i++) {
        memset(access->values[i].bytes, 0, IR_LANE_COUNT * size);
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

void cpu_load_lanes(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                    uint64_t detail) {
    (void)source_id;
    copy_by_size(&worker->scratch.access, (union cpu_access_shape){detail}, lanes, false);
}

void cpu_store_lanes(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                     uint64_t detail) {
    (void)source_id;
    copy_by_size(&worker->scratch.access, (union cpu_access_shape){detail}, lanes, true);
}

// How far a member is from where it would be if the index did not wrap around.
static int64_t wrap_distance(const struct cpu_span *span, uint32_t index, int32_t step) {
    int64_t first = span->is_index_signed ? (int64_t)(int32_t)index : (int64_t)index;
    int64_t own =
        span->is_index_signed ? (int64_t)(int32_t)(index + step) : (int64_t)(index + step);
    return (int64_t)((uint64_t)(own - first - step) * span->index_stride);
}

static void copy_span(struct cpu_access *access, union cpu_access_shape shape, uint32_t lanes,
                      bool is_write) {
    const struct cpu_span *span = access->span;
    uint32_t word_count = divide_rounding_up(span->length, sizeof(int32_t));
    CPU_FOR_EACH_LANE(lane, lanes) {
        int32_t words[CPU_MAX_SPAN_WORDS] = {0};
        for (uint32_t i = 0; i < word_count && is_write; i++) {
            words[i] = access->values[i].narrow[lane];
        }
        uint32_t index = access->values[CPU_MAX_SPAN_WORDS].narrow[lane];
        for (uint32_t i = 0; i < span->member_count; i++) {
            struct cpu_span_member member = span->members[i];
            int64_t offset =
                (int64_t)((uint64_t)cpu_access_offset(access, shape, lane) + member.start +
                          wrap_distance(span, index, member.index_step));
            if (cpu_access_is_inside(access, offset, member.length)) {
                uint8_t *own = (uint8_t *)words + member.start;
                memcpy(is_write ? access->memory + offset : own,
                       is_write ? own : access->memory + offset, member.length);
            }
        }
        for (uint32_t i = 0; i < word_count && !is_write; i++) {
            access->values[i].narrow[lane] = words[i];
        }
    }
}

void cpu_load_span(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                   uint64_t detail) {
    (void)source_id;
    copy_span(&worker->scratch.access, (union cpu_access_shape){detail}, lanes, false);
}

void cpu_store_span(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                    uint64_t detail) {
    (void)source_id;
    copy_span(&worker->scratch.access, (union cpu_access_shape){detail}, lanes, true);
}
