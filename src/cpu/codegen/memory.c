// Chooses how each load, store and atomic reaches memory, from the cheapest way to the most
// general: one scalar access, a few vector accesses, gathers, or a routine that goes lane by lane.
// Every one of them stays inside the object that the pointer came from.
#include "cpu/codegen/address.h"

static LLVMValueRef access_values(struct cpu_emitter *e, uint32_t index) {
    return cpu_at(e->b, CPU_WORKER_MEMBER(e, scratch.access.values),
                  (int64_t)(index * sizeof(union cpu_lane_values)));
}

static void access_by_routine(struct cpu_emitter *e, const struct cpu_address *address,
                              LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    const struct ir_instruction *at = address->instruction;
    union cpu_access_shape shape = cpu_describe_access(e, address);
    for (uint32_t i = 0; i < (shape.is_atomic ? 2 : address->count); i++) {
        LLVMValueRef value = cpu_stored_value(e, address, i);
        if (value) {
            cpu_store(b, cpu_widen(b, value), access_values(e, i));
        }
    }
    enum cpu_routine_index plain = shape.is_write ? CPU_ROUTINE_STORE : CPU_ROUTINE_LOAD;
    cpu_call_routine(e, shape.is_atomic ? CPU_ROUTINE_ATOMIC : plain, at, address->mask,
                     shape.bits);
    for (uint32_t i = 0; i < MINIMUM(at->result_count, address->count); i++) {
        results[i] = cpu_load(b, cpu_lanes_of(b, cpu_type_of(b, address->type)),
                              access_values(e, shape.is_atomic ? 2 : i));
    }
}

// ---- One address for all lanes

static void load_scalars(struct cpu_emitter *e, const struct cpu_address *address,
                         LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    LLVMValueRef pointer = cpu_offset(b, address->object.memory, address->start);
    pointer = cpu_select(b, cpu_lanes_inside(e, address), pointer, e->zeros);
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
    LLVMValueRef stores = cpu_and(b, cpu_lanes_inside(e, address), cpu_any(b, address->mask));
    struct cpu_if branch = cpu_if(b, stores, CPU_LIKELY);
    LLVMValueRef lanes_after =
        cpu_intrinsic(b, "llvm.ctlz", CPU_TYPES(b->i32),
                      CPU_VALUES(cpu_mask_to_bits(b, address->mask), cpu_bool(b, true)));
    LLVMValueRef lane = cpu_subtract(b, cpu_i32(b, IR_LANE_COUNT - 1), lanes_after);
    LLVMValueRef pointer = cpu_offset(b, address->object.memory, address->start);
    for (uint32_t i = 0; i < address->count; i++) {
        cpu_store(b, cpu_lane(b, cpu_stored_value(e, address, i), lane),
                  cpu_at(b, pointer, (int64_t)i * ir_type_size(address->type)));
    }
    cpu_end_if(b, &branch);
}

// ---- An address for each lane

// A load's results, and after them the same interleaved.
struct loaded {
    LLVMValueRef values[5];
    uint32_t count;
};

static struct loaded move_runs(struct cpu_emitter *e, const struct cpu_address *parts,
                               uint32_t part_count, const struct cpu_runs *runs) {
    uint32_t result_count = parts->instruction->result_count;
    struct loaded loaded = {.count = result_count + (result_count && part_count == 1)};
    for (const struct cpu_address *part = parts; part < parts + part_count; part++) {
        if (result_count) {
            loaded.values[result_count] = cpu_load_runs(e, part, runs, loaded.values + part->first);
        } else {
            cpu_store_runs(e, part, runs);
        }
    }
    return loaded;
}

// The parts differ only in their planes, so one test serves them all.
static struct loaded move_runs_if_usable(struct cpu_emitter *e, const struct cpu_address *parts,
                                         uint32_t part_count, const struct cpu_runs *runs) {
    struct cpu_builder *b = e->b;
    LLVMValueRef usable = cpu_runs_are_usable(e, parts, runs);
    if (usable == cpu_bool(b, true)) {
        return move_runs(e, parts, part_count, runs);
    }
    LLVMValueRef variables[5];
    struct cpu_if branch = cpu_if(b, usable, CPU_LIKELY);
    struct loaded loaded = move_runs(e, parts, part_count, runs);
    for (uint32_t i = 0; i < loaded.count; i++) {
        variables[i] = cpu_variable(b, llvm.TypeOf(loaded.values[i]));
        cpu_set(b, variables[i], loaded.values[i]);
    }
    cpu_else(b, &branch);
    e->is_rare = true;
    for (const struct cpu_address *part = parts; part < parts + part_count; part++) {
        access_by_routine(e, part, loaded.values + part->first);
    }
    for (uint32_t i = 0; i < loaded.count; i++) {
        bool is_result = i < parts->instruction->result_count;
        cpu_set(b, variables[i],
                is_result ? loaded.values[i] : cpu_interleave(b, loaded.values, i));
    }
    cpu_end_rare(e, &branch);
    for (uint32_t i = 0; i < loaded.count; i++) {
        loaded.values[i] = cpu_get(b, variables[i]);
    }
    return loaded;
}

static void access_runs(struct cpu_emitter *e, const struct cpu_address *parts, uint32_t part_count,
                        const struct cpu_runs *runs, LLVMValueRef *results) {
    const struct ir_instruction *at = parts->instruction;
    struct loaded loaded = move_runs_if_usable(e, parts, part_count, runs);
    for (uint32_t i = 0; i < at->result_count; i++) {
        results[i] = loaded.values[i];
    }
    // With an unknown origin, this may be only one turn of a loop over objects.
    if (loaded.count > at->result_count && e->program->origins.of_value[at->operands[0]->id]) {
        map_set_pointer(e->b->arena, &e->interleaved, at, loaded.values[at->result_count]);
    }
}

// ---- Choosing

static void load(struct cpu_emitter *e, const struct cpu_address *address, LLVMValueRef *results) {
    if (address->space == IR_THREAD_POINTER) {
        cpu_load_local(e, address, cpu_lanes_inside(e, address), results);
    } else if (address->terms.count == 0) {
        load_scalars(e, address, results);
    } else {
        cpu_gather_values(e, address, cpu_lanes_inside(e, address), results);
    }
}

static void store(struct cpu_emitter *e, const struct cpu_address *address) {
    if (address->space == IR_THREAD_POINTER) {
        cpu_store_local(e, address, cpu_lanes_inside(e, address));
    } else if (address->terms.count == 0) {
        store_scalars(e, address);
    } else if (e->access_count > CPU_MANY_ACCESSES && !ir_is_in_loop(address->instruction)) {
        LLVMValueRef no_results[4];
        access_by_routine(e, address, no_results);
    } else {
        cpu_scatter_values(e, address, cpu_lanes_inside(e, address));
    }
}

// Tests for each of `count` patterns in turn, and goes lane by lane if none holds.
static void access_by_guesses(struct cpu_emitter *e, const struct cpu_address *address,
                              const struct ir_lane_pattern *guesses, uint32_t count,
                              LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    struct cpu_address guessed = *address;
    guessed.pattern = count ? guesses : NULL;
    struct cpu_runs runs;
    if (!cpu_find_runs(e, &guessed, &runs)) {
        if (address->instruction->opcode == IR_LOAD) {
            load(e, address, results);
        } else {
            store(e, address);
        }
        return;
    }
    uint32_t result_count = address->instruction->result_count;
    LLVMValueRef variables[4];
    struct cpu_if branch = cpu_if(b, cpu_runs_are_usable(e, &guessed, &runs), CPU_EVEN);
    struct loaded loaded = move_runs(e, &guessed, 1, &runs);
    for (uint32_t i = 0; i < result_count; i++) {
        variables[i] = cpu_variable(b, llvm.TypeOf(loaded.values[i]));
        cpu_set(b, variables[i], loaded.values[i]);
    }
    cpu_else(b, &branch);
    access_by_guesses(e, address, guesses + 1, count - 1, results);
    for (uint32_t i = 0; i < result_count; i++) {
        cpu_set(b, variables[i], results[i]);
    }
    cpu_end_if(b, &branch);
    for (uint32_t i = 0; i < result_count; i++) {
        results[i] = cpu_get(b, variables[i]);
    }
}

static void load_or_store(struct cpu_emitter *e, const struct cpu_address *address,
                          LLVMValueRef *results) {
    struct cpu_address parts[4] = {*address};
    uint32_t part_count = cpu_split_into_planes(e, address, parts);
    part_count = MAXIMUM(part_count, 1);
    struct cpu_runs runs;
    if (address->space != IR_THREAD_POINTER && address->terms.count &&
        cpu_find_runs(e, parts, &runs)) {
        access_runs(e, parts, part_count, &runs, results);
        return;
    }
    struct ir_lane_pattern guesses[CPU_MAX_GUESSES];
    uint32_t guess_count = part_count == 1 ? cpu_guess_patterns(e, parts, guesses) : 0;
    for (const struct cpu_address *part = parts; part < parts + part_count; part++) {
        access_by_guesses(e, part, guesses, guess_count, results + part->first);
    }
}

static void emit_for_object(struct cpu_emitter *e, const struct ir_instruction *at,
                            const LLVMValueRef *keys, LLVMValueRef *results) {
    struct cpu_address address = cpu_resolve_address(e, at, keys[0]);
    if (at->opcode == IR_CHECK_BOUNDS || at->opcode == IR_CHECK_RACE) {
        cpu_emit_access_check(e, &address);
    } else if (at->opcode == IR_ATOMIC) {
        access_by_routine(e, &address, results);
    } else {
        load_or_store(e, &address, results);
    }
}

void cpu_emit_memory(struct cpu_emitter *e, const struct ir_instruction *at) {
    cpu_emit_for_each_key(e, at, (LLVMValueRef[CPU_KEY_COUNT]){cpu_object_key(e, at)},
                          emit_for_object);
}
