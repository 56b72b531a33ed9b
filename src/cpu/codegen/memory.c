// Chooses how each load, store and atomic reaches memory, from the cheapest way to the most
// general: one scalar access, a few vector accesses, gathers, or a routine that goes lane by lane.
// Every one of them stays inside the object that the pointer came from.
#include "cpu/codegen/address.h"

#include "cpu/validation/checks.h"

static LLVMValueRef access_values(struct cpu_emitter *e, uint32_t index) {
    return cpu_at(e->b, CPU_WORKER_MEMBER(e, scratch.access.values),
                  (int64_t)(index * sizeof(union cpu_lane_values)));
}

// Which lanes are inside the object. Validation reports the others.
static LLVMValueRef find_inside(struct cpu_emitter *e, const struct cpu_address *address) {
    struct cpu_builder *b = e->b;
    LLVMValueRef inside = cpu_is_inside(b, address, cpu_offsets(e, address, b->i64));
    if (e->validates && inside != cpu_bool(b, true)) {
        LLVMValueRef strays = cpu_and(b, address->mask, cpu_not(b, inside));
        struct cpu_if branch = cpu_if(b, cpu_any(b, strays), CPU_UNLIKELY);
        cpu_emit_bounds_check(e, address, cpu_describe_access(e, address));
        cpu_end_if(b, &branch);
    }
    return inside;
}

static void access_by_routine(struct cpu_emitter *e, const struct cpu_address *address,
                              LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    const struct ir_instruction *at = address->instruction;
    union cpu_access_shape shape = cpu_describe_access(e, address);
    if (e->validates) {
        cpu_emit_bounds_check(e, address, shape);
    }
    for (uint32_t i = 1; i < at->operand_count; i++) {
        if (at->operands[i]) {
            cpu_store(b, cpu_widen(b, cpu_operand(e, at, i)), access_values(e, i - 1));
        }
    }
    enum cpu_routine_index plain = shape.is_write ? CPU_ROUTINE_STORE : CPU_ROUTINE_LOAD;
    cpu_call_routine(e, shape.is_atomic ? CPU_ROUTINE_ATOMIC : plain, at, address->mask,
                     shape.bits);
    for (uint32_t i = 0; i < at->result_count; i++) {
        results[i] = cpu_load(b, cpu_lanes_of(cpu_type_of(b, address->type)),
                              access_values(e, shape.is_atomic ? 2 : i));
    }
}

// ---- One address for all lanes

static void load_scalars(struct cpu_emitter *e, const struct cpu_address *address,
                         LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    LLVMValueRef pointer = cpu_offset(b, address->object.memory, address->start);
    pointer = cpu_select(b, find_inside(e, address), pointer, e->zeros);
    LLVMTypeRef type = cpu_type_of(b, address->type);
    for (uint32_t i = 0; i < address->count; i++) {
        LLVMValueRef element = cpu_at(b, pointer, (int64_t)i * ir_type_size(address->type));
        if (address->space == IR_CONSTANT_POINTER) {
            results[i] = cpu_load_invariant(b, type, element);
        } else {
            results[i] = cpu_load(b, type, element);
            llvm.SetVolatile(results[i],
                             (LLVMBool)address->instruction->immediate.access.is_volatile);
        }
    }
}

// The last lane wins, as it does when lanes store one by one.
static void store_scalars(struct cpu_emitter *e, const struct cpu_address *address) {
    struct cpu_builder *b = e->b;
    LLVMValueRef stores = cpu_and(b, find_inside(e, address), cpu_any(b, address->mask));
    struct cpu_if branch = cpu_if(b, stores, CPU_LIKELY);
    LLVMValueRef lanes_after =
        cpu_intrinsic(b, "llvm.ctlz", CPU_TYPES(b->i32),
                      CPU_VALUES(cpu_mask_to_bits(b, address->mask), cpu_bool(b, true)));
    LLVMValueRef lane = cpu_subtract(b, cpu_i32(b, CPU_LANES - 1), lanes_after);
    LLVMValueRef pointer = cpu_offset(b, address->object.memory, address->start);
    for (uint32_t i = 0; i < address->count; i++) {
        cpu_store(b, cpu_lane(b, cpu_operand(e, address->instruction, i + 1), lane),
                  cpu_at(b, pointer, (int64_t)i * ir_type_size(address->type)));
    }
    cpu_end_if(b, &branch);
}

// ---- An address for each lane

static void access_runs(struct cpu_emitter *e, const struct cpu_address *address,
                        const struct cpu_runs *runs, LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    uint32_t result_count = address->instruction->result_count;
    LLVMValueRef variables[4];
    struct cpu_if branch = cpu_if(b, cpu_runs_are_usable(e, address, runs), CPU_LIKELY);
    if (result_count) {
        cpu_load_runs(e, address, runs, results);
    } else {
        cpu_store_runs(e, address, runs);
    }
    for (uint32_t i = 0; i < result_count; i++) {
        variables[i] = cpu_variable(b, llvm.TypeOf(results[i]));
        cpu_set(b, variables[i], results[i]);
    }
    cpu_else(b, &branch);
    access_by_routine(e, address, results);
    for (uint32_t i = 0; i < result_count; i++) {
        cpu_set(b, variables[i], results[i]);
    }
    cpu_end_if(b, &branch);
    for (uint32_t i = 0; i < result_count; i++) {
        results[i] = cpu_get(b, variables[i]);
    }
}

static void scatter_values(struct cpu_emitter *e, const struct cpu_address *address) {
    struct cpu_builder *b = e->b;
    LLVMValueRef mask = cpu_and(b, address->mask, find_inside(e, address));
    cpu_scatter(b, cpu_operand(e, address->instruction, 1),
                cpu_offset(b, address->object.memory, cpu_offsets(e, address, b->i32)), mask);
}

static void load(struct cpu_emitter *e, const struct cpu_address *address, LLVMValueRef *results) {
    struct cpu_runs runs;
    if (address->space == IR_THREAD_POINTER) {
        cpu_load_local(e, address, find_inside(e, address), results);
    } else if (address->terms.count == 0) {
        load_scalars(e, address, results);
    } else if (cpu_find_runs(e, address, &runs)) {
        access_runs(e, address, &runs, results);
    } else if (e->b->isa != CPU_ISA_BASELINE) {
        LLVMValueRef inside = cpu_and(e->b, address->mask, find_inside(e, address));
        cpu_gather_values(e, address, inside, results);
    } else {
        access_by_routine(e, address, results);
    }
}

static void store(struct cpu_emitter *e, const struct cpu_address *address) {
    struct cpu_runs runs;
    LLVMValueRef no_results[4];
    // Scattering a vector one component at a time could leave it mixed from several lanes.
    bool can_scatter =
        e->b->isa == CPU_ISA_AVX512 && address->count == 1 && address->length >= sizeof(int32_t);
    if (address->space == IR_THREAD_POINTER) {
        cpu_store_local(e, address, find_inside(e, address));
    } else if (address->terms.count == 0) {
        store_scalars(e, address);
    } else if (cpu_find_runs(e, address, &runs)) {
        access_runs(e, address, &runs, no_results);
    } else if (can_scatter) {
        scatter_values(e, address);
    } else {
        access_by_routine(e, address, no_results);
    }
}

static void emit_for_object(struct cpu_emitter *e, const struct ir_instruction *at,
                            const LLVMValueRef *keys, LLVMValueRef *results) {
    struct cpu_address address = cpu_resolve_address(e, at, keys[0]);
    if (e->validates && address.space == IR_THREADGROUP_POINTER) {
        cpu_emit_race_check(e, &address);
    }
    bool is_writable =
        address.space == IR_DEVICE_POINTER || address.space == IR_THREADGROUP_POINTER;
    if (at->opcode == IR_LOAD) {
        load(e, &address, results);
    } else if (at->opcode == IR_STORE && (is_writable || address.space == IR_THREAD_POINTER)) {
        store(e, &address);
    } else if (is_writable) {
        access_by_routine(e, &address, results);
    } else {
        cpu_fail(e->b, PW_STATUS_UNSUPPORTED, "address-space",
                 "'%s' writes to constant memory, or has an atomic in thread memory",
                 e->shader->name);
        results[0] = llvm.ConstNull(cpu_type_of(e->b, address.type));
    }
}

void cpu_emit_memory(struct cpu_emitter *e, const struct ir_instruction *at) {
    cpu_emit_for_each_key(e, at, (LLVMValueRef[CPU_KEY_COUNT]){cpu_object_key(e, at)},
                          emit_for_object);
}
