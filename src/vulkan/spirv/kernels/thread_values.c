#include "vulkan/spirv/kernels/thread_values.h"

#include "backend/commands.h"
#include "ir/analysis/accesses.h"
#include "ir/fold.h"
#include "ir/passes/rewrite.h"
#include "vulkan/spirv/kernels/passes.h"
#include "vulkan/spirv/kernels/scalars.h"

enum {
    DEPTH_LIMIT = 64
};

struct spirv_thread_values spirv_begin_thread_values(struct ir_shader *kernel,
                                                     const struct spirv_options *options) {
    const uint32_t *size = options->local_size;
    bool is_known = options->has_32_lanes && !options->guards_grid;
    return (struct spirv_thread_values){kernel, options, is_known ? size[0] * size[1] * size[2] : 0,
                                        IR_TABLE_BY_VALUE(kernel, const uint64_t *),
                                        IR_TABLE_BY_VALUE(kernel, bool)};
}

static bool evaluate_builtin(const struct spirv_thread_values *values,
                             const struct ir_instruction *at, uint32_t thread, uint64_t *result) {
    const uint32_t *size = values->options->local_size;
    switch (at->immediate.slot.index) {
    case IR_BUILTIN_THREAD_INDEX_IN_THREADGROUP:
        *result = thread;
        return true;
    case IR_BUILTIN_SIMDGROUP_INDEX_IN_THREADGROUP:
        *result = thread / IR_LANE_COUNT;
        return true;
    case IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP:
        *result = thread % IR_LANE_COUNT;
        return true;
    case IR_BUILTIN_THREAD_POSITION_IN_THREADGROUP:
        *result = (uint32_t[]){thread % size[0], thread / size[0] % size[1],
                               thread / size[0] / size[1]}[at->immediate.slot.component];
        return true;
    default:
        return false;
    }
}

static bool evaluate_once(const struct spirv_thread_values *values, const struct ir_instruction *at,
                          uint32_t thread, const uint64_t *bits, uint64_t *result) {
    switch (at->opcode) {
    case IR_BUILTIN:
        return evaluate_builtin(values, at, thread, result);
    case IR_GLOBAL:
    case IR_BINDING:
        *result = 0;
        return at->results->type == IR_THREADGROUP_POINTER;
    case IR_OFFSET:
        *result = (uint32_t)(bits[0] + at->immediate.offset);
        return true;
    case IR_INDEX:
        *result = (uint32_t)(bits[0] + bits[1] * at->immediate.index.stride);
        return true;
    case IR_SELECT:
        *result = bits[0] ? bits[1] : bits[2];
        return true;
    default:
        return at->operand_count > 0 && !ir_is_float(at->results->type) &&
               !ir_is_pointer(at->operands[0]->type) &&
               ir_fold(at->opcode, at->results->type, at->operands[0]->type, bits, result);
    }
}

static const uint64_t *evaluate(struct spirv_thread_values *values, const struct ir_value *value,
                                int depth) {
    if (values->is_evaluated[value->id]) {
        return values->by_thread[value->id];
    }
    values->is_evaluated[value->id] = true;
    const struct ir_instruction *at = ir_is_constant(value) ? NULL : value->definition;
    const uint64_t *operands[3] = {0};
    uint32_t operand_count = at ? at->operand_count : 0;
    if (at && (!ir_opcode_is(at->opcode, IR_PURE) || operand_count > COUNT_OF(operands) ||
               depth == DEPTH_LIMIT)) {
        return NULL;
    }
    for (uint32_t i = 0; i < operand_count; i++) {
        operands[i] = evaluate(values, at->operands[i], depth + 1);
        if (!operands[i]) {
            return NULL;
        }
    }
    uint64_t *results = ARENA_ARRAY(&values->kernel->scratch, uint64_t, values->thread_count);
    for (uint32_t thread = 0; thread < values->thread_count; thread++) {
        uint64_t bits[3] = {0};
        for (uint32_t i = 0; i < operand_count; i++) {
            bits[i] = operands[i][thread];
        }
        if (!at) {
            results[thread] = value->bits;
        } else if (!evaluate_once(values, at, thread, bits, &results[thread])) {
            return NULL;
        }
    }
    return values->by_thread[value->id] = results;
}

const uint64_t *spirv_offsets_by_thread(struct spirv_thread_values *values,
                                        const struct ir_value *pointer) {
    bool can_be_known = values->thread_count > 0 && pointer->type == IR_THREADGROUP_POINTER;
    return can_be_known && spirv_object_size(values, pointer) ? evaluate(values, pointer, 0) : NULL;
}

// The arguments are parts of one memory, so only a single one has a size that is known here.
uint32_t spirv_object_size(const struct spirv_thread_values *values,
                           const struct ir_value *pointer) {
    const struct ir_value *base = ir_pointer_base(pointer);
    if (ir_defined_by(base, IR_GLOBAL)) {
        return base->definition->immediate.variable->size;
    }
    uint32_t count = 0;
    ARRAY_FOR_EACH(binding, &values->kernel->bindings) {
        count += binding->kind == IR_BINDING_THREADGROUP;
    }
    if (count != 1 || !ir_defined_by(base, IR_BINDING)) {
        return 0;
    }
    const struct spirv_options *options = values->options;
    uint32_t slot = backend_first_slot(values->kernel, base->definition->immediate.slot.index);
    return options->slots && options->slots[slot].threadgroup_offset
               ? 0
               : options->dynamic_threadgroup_size;
}

bool spirv_stays_inside(struct spirv_thread_values *values, const struct ir_instruction *access) {
    const uint64_t *offsets = spirv_offsets_by_thread(values, access->operands[0]);
    uint64_t size = offsets ? spirv_object_size(values, access->operands[0]) : 0;
    uint32_t length = ir_accessed_count(access) * spirv_scalar_size(access);
    for (uint32_t thread = 0; offsets && thread < values->thread_count; thread++) {
        if (offsets[thread] + length > size) {
            return false;
        }
    }
    return offsets != NULL;
}

const bool *spirv_find_safe_accesses(struct ir_shader *kernel,
                                     const struct spirv_options *options) {
    struct spirv_thread_values values = spirv_begin_thread_values(kernel, options);
    bool *is_safe = IR_TABLE_BY_INSTRUCTION(kernel, bool);
    for (const struct ir_instruction *at = kernel->code->body->first; at;
         at = ir_next_in_program(at)) {
        is_safe[at->id] =
            (at->opcode == IR_LOAD || at->opcode == IR_STORE) && spirv_stays_inside(&values, at);
    }
    return is_safe;
}
