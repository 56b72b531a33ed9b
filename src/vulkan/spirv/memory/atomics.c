// Atomics, barriers and fences. Metal's atomics are all relaxed.
#include "ir/analysis/accesses.h"
#include "vulkan/spirv/memory/memory.h"
#include "vulkan/spirv/stages/stages.h"
#include "vulkan/spirv/values/values.h"

spirv_id spirv_integer_atomic(struct spirv_writer *writer, enum ir_operation operation,
                              spirv_id type, spirv_id pointer, SpvScope scope, spirv_id value,
                              spirv_id expected) {
    static const SpvOp opcodes[] = {
        [IR_OPERATION_ADD] = SpvOpAtomicIAdd,
        [IR_OPERATION_MINIMUM_SIGNED] = SpvOpAtomicSMin,
        [IR_OPERATION_MINIMUM_UNSIGNED] = SpvOpAtomicUMin,
        [IR_OPERATION_MAXIMUM_SIGNED] = SpvOpAtomicSMax,
        [IR_OPERATION_MAXIMUM_UNSIGNED] = SpvOpAtomicUMax,
        [IR_OPERATION_AND] = SpvOpAtomicAnd,
        [IR_OPERATION_OR] = SpvOpAtomicOr,
        [IR_OPERATION_XOR] = SpvOpAtomicXor,
        [IR_OPERATION_SUBTRACT] = SpvOpAtomicISub,
        [IR_OPERATION_EXCHANGE] = SpvOpAtomicExchange,
    };
    spirv_id scope_id = spirv_uint(writer, scope);
    spirv_id relaxed = spirv_uint(writer, SpvMemorySemanticsMaskNone);
    switch (operation) {
    case IR_OPERATION_LOAD:
        return spirv_instruction(writer, SpvOpAtomicLoad, type,
                                 OPERANDS(pointer, scope_id, relaxed));
    case IR_OPERATION_STORE:
        spirv_write(writer, SPIRV_BODY, SpvOpAtomicStore,
                    OPERANDS(pointer, scope_id, relaxed, value));
        return value;
    case IR_OPERATION_COMPARE_EXCHANGE:
        return spirv_instruction(writer, SpvOpAtomicCompareExchange, type,
                                 OPERANDS(pointer, scope_id, relaxed, relaxed, value, expected));
    default:
        return spirv_instruction(writer, opcodes[operation], type,
                                 OPERANDS(pointer, scope_id, relaxed, value));
    }
}

// Float arithmetic on a word, as a loop of compare-and-exchange.
static spirv_id exchange_until_done(struct spirv_emitter *emitter, enum ir_operation operation,
                                    spirv_id pointer, SpvScope scope, spirv_id value) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id type = spirv_type(writer, IR_I32);
    spirv_id guess = spirv_variable(writer, SpvStorageClassFunction, type);
    spirv_store(writer, guess,
                spirv_integer_atomic(writer, IR_OPERATION_LOAD, type, pointer, scope, 0, 0));
    spirv_id header = spirv_new_id(writer);
    spirv_id retry = spirv_new_id(writer);
    spirv_id merge = spirv_new_id(writer);
    spirv_branch(writer, header);
    spirv_label(writer, header);

    spirv_id expected = spirv_load(writer, type, guess);
    spirv_id combined = spirv_combine(emitter, operation, IR_F32,
                                      spirv_resize(writer, IR_F32, IR_I32, expected), value);
    spirv_id old = spirv_integer_atomic(writer, IR_OPERATION_COMPARE_EXCHANGE, type, pointer, scope,
                                        spirv_resize(writer, IR_I32, IR_F32, combined), expected);
    spirv_store(writer, guess, old);
    spirv_id is_done = spirv_binary(writer, SpvOpIEqual, IR_BOOL, old, expected);
    emitter->has_loops = true;
    if (emitter->shader->stage == IR_STAGE_FRAGMENT && !emitter->options->helpers_cannot_load) {
        // A helper's atomics have no effect, and unless they give zero might never seem to succeed.
        is_done = spirv_binary(writer, SpvOpLogicalOr, IR_BOOL, is_done,
                               spirv_read_builtin(emitter, SpvBuiltInHelperInvocation, 0));
    }
    spirv_write(writer, SPIRV_BODY, SpvOpLoopMerge, OPERANDS(merge, retry, 0));
    spirv_write(writer, SPIRV_BODY, SpvOpBranchConditional, OPERANDS(is_done, merge, retry));
    spirv_label(writer, retry);
    spirv_branch(writer, header);
    spirv_label(writer, merge);
    return spirv_resize(writer, IR_F32, IR_I32, old);
}

static spirv_id add_float_natively(struct spirv_emitter *emitter,
                                   const struct ir_instruction *atomic) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_capability(writer, SpvCapabilityAtomicFloat32AddEXT, "SPV_EXT_shader_atomic_float_add");
    spirv_id type = spirv_type(writer, IR_F32);
    spirv_id pointer =
        spirv_buffer_pointer(emitter, spirv_operand(emitter, atomic, 0), type, SPIRV_BUFFER_PLAIN);
    spirv_id value = spirv_operand(emitter, atomic, 1);
    if (atomic->immediate.atomic == IR_OPERATION_SUBTRACT) {
        value = spirv_unary(writer, SpvOpFNegate, IR_F32, value);
    }
    return spirv_instruction(
        writer, SpvOpAtomicFAddEXT, type,
        OPERANDS(pointer, spirv_uint(writer, SpvScopeDevice), spirv_uint(writer, 0), value));
}

static spirv_id perform_atomic(struct spirv_emitter *emitter, const struct ir_instruction *atomic) {
    struct spirv_writer *writer = &emitter->writer;
    enum ir_operation operation = atomic->immediate.atomic;
    enum ir_type type = ir_accessed_type(atomic);
    enum ir_type bits = ir_integer_of_size(ir_type_size(type));
    bool is_shared = atomic->operands[0]->type == IR_THREADGROUP_POINTER;
    bool is_sum = operation == IR_OPERATION_ADD || operation == IR_OPERATION_SUBTRACT;
    if (type == IR_F32 && is_sum && !is_shared &&
        spirv_has(emitter, SPIRV_FEATURE_FLOAT_ATOMIC_ADD)) {
        return add_float_natively(emitter, atomic);
    }
    if (atomic->operands[0]->type == IR_THREAD_POINTER || (type == IR_I64 && is_shared)) {
        spirv_refuse(emitter, "atomics in thread memory, or of 64 bits in threadgroup memory",
                     NULL);
        return 0;
    }
    if (type == IR_I64) {
        spirv_require(emitter, SPIRV_FEATURE_INT64_ATOMICS);
        spirv_capability(writer, SpvCapabilityInt64Atomics, NULL);
    }
    SpvScope scope = is_shared ? SpvScopeWorkgroup : SpvScopeDevice;
    spirv_id pointer = is_shared
                           ? spirv_storage_word(emitter, atomic->operands[0])
                           : spirv_buffer_pointer(emitter, spirv_operand(emitter, atomic, 0),
                                                  spirv_type(writer, bits), SPIRV_BUFFER_COHERENT);
    if (type == IR_F32 && operation < IR_OPERATION_LOAD) {
        return exchange_until_done(emitter, operation, pointer, scope,
                                   spirv_operand(emitter, atomic, 1));
    }
    spirv_id operands[2] = {0};
    for (uint32_t i = 1; i < atomic->operand_count; i++) {
        operands[i - 1] = spirv_resize(writer, bits, type, spirv_operand(emitter, atomic, i));
    }
    return spirv_resize(writer, type, bits,
                        spirv_integer_atomic(writer, operation, spirv_type(writer, bits), pointer,
                                             scope, operands[0], operands[1]));
}

void spirv_emit_atomic(struct spirv_emitter *emitter, const struct ir_instruction *atomic) {
    enum ir_type type = ir_accessed_type(atomic);
    spirv_id condition = spirv_bounds_condition(emitter, atomic->operands[0], ir_type_size(type));
    struct spirv_guard guard = spirv_begin_guard(&emitter->writer, condition);
    spirv_id old = perform_atomic(emitter, atomic);
    spirv_end_guard(&emitter->writer, guard, type, &old, atomic->result_count);
    spirv_set_results(emitter, atomic, &old);
}

void spirv_emit_barrier(struct spirv_emitter *emitter, const struct ir_instruction *barrier) {
    static const SpvScope scopes[] = {
        [IR_SCOPE_SIMDGROUP] = SpvScopeSubgroup,
        [IR_SCOPE_THREADGROUP] = SpvScopeWorkgroup,
        [IR_SCOPE_DEVICE] = SpvScopeDevice,
    };
    struct spirv_writer *writer = &emitter->writer;
    bool is_kernel = ir_has_threadgroups(emitter->shader);
    bool waits = barrier->opcode == IR_BARRIER;
    SpvScope scope = scopes[barrier->immediate.barrier.scope];
    if (scope == SpvScopeSubgroup && waits) {
        spirv_require(emitter, SPIRV_FEATURE_SUBGROUPS);
    } else if (waits && !is_kernel) {
        spirv_refuse(emitter, "a threadgroup barrier outside a kernel", NULL);
    } else if (!waits && (scope == SpvScopeSubgroup || !is_kernel)) {
        scope = is_kernel ? SpvScopeWorkgroup : SpvScopeDevice;
    }
    // Threadgroup memory is ordered whatever the flags: real kernels say `mem_none` and rely on it.
    uint32_t memory = barrier->immediate.barrier.memory;
    uint32_t semantics =
        is_kernel ? SpvMemorySemanticsWorkgroupMemoryMask : SpvMemorySemanticsUniformMemoryMask;
    semantics |= memory & IR_MEMORY_DEVICE ? SpvMemorySemanticsUniformMemoryMask : 0;
    semantics |= memory & IR_MEMORY_TEXTURE ? SpvMemorySemanticsImageMemoryMask : 0;
    if (emitter->has_tile_products) {
        semantics |= SpvMemorySemanticsMakeAvailableMask | SpvMemorySemanticsMakeVisibleMask;
    }
    spirv_id scope_id = spirv_uint(writer, scope);
    spirv_id semantics_id = spirv_uint(writer, semantics | SpvMemorySemanticsAcquireReleaseMask);
    if (waits) {
        spirv_write(writer, SPIRV_BODY, SpvOpControlBarrier,
                    OPERANDS(scope_id, scope_id, semantics_id));
    } else {
        spirv_write(writer, SPIRV_BODY, SpvOpMemoryBarrier, OPERANDS(scope_id, semantics_id));
    }
}
