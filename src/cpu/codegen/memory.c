// Carries out the plan of each access: its fast paths in turn, and then its general method.
#include "cpu/codegen/address.h"

enum {
    MOST_RESULTS = CPU_MAX_SPAN_WORDS,
};

// An access, or one for each plane of its variable. The parts differ only in their plane, so they
// share one bounds test.
struct parts {
    struct cpu_address items[4];
    uint32_t count;
};

// A load's results, and their interleaved form if a path produced it.
struct loaded {
    LLVMValueRef values[MOST_RESULTS];
    LLVMValueRef interleaved;
};

static LLVMValueRef access_values(struct cpu_emitter *e, uint32_t index) {
    return cpu_at(e->b, CPU_WORKER_MEMBER(e, scratch.access.values),
                  (int64_t)(index * sizeof(union cpu_lane_values)));
}

static void access_by_routine(struct cpu_emitter *e, const struct cpu_address *address,
                              LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    const struct ir_instruction *at = address->instruction;
    const struct cpu_span *span = address->plan->span;
    union cpu_access_shape shape = cpu_describe_access(e, address);
    for (uint32_t i = 0; shape.is_write && i < (shape.is_atomic ? 2 : address->count); i++) {
        LLVMValueRef value = cpu_stored_value(e, address, i);
        if (value) {
            cpu_store_lanes_in(e, value, access_values(e, i));
        }
    }
    enum cpu_routine_index routine = shape.is_write ? CPU_ROUTINE_STORE : CPU_ROUTINE_LOAD;
    if (span) {
        routine = shape.is_write ? CPU_ROUTINE_STORE_SPAN : CPU_ROUTINE_LOAD_SPAN;
        cpu_store(b, cpu_embed(b, span, sizeof *span), CPU_WORKER_MEMBER(e, scratch.access.span));
    }
    if (span && span->index_stride) {
        cpu_store_lanes_in(e, cpu_value_afresh(e, at->operands[at->operand_count - 1]),
                           access_values(e, CPU_MAX_SPAN_WORDS));
    }
    cpu_call_routine(e, shape.is_atomic ? CPU_ROUTINE_ATOMIC : routine, at,
                     span && !shape.is_write ? cpu_bool(b, true) : address->mask, shape.bits);
    for (uint32_t i = 0; i < MINIMUM(at->result_count, address->count); i++) {
        results[i] = cpu_load_lanes_from(e, cpu_type_of(b, address->type),
                                         access_values(e, shape.is_atomic ? 2 : i));
    }
}

// ---- One address for all lanes

// The last word of a span may be only partly there.
static LLVMTypeRef element_type(struct cpu_builder *b, const struct cpu_address *address,
                                uint32_t index) {
    uint32_t left = address->length - index * ir_type_size(address->type);
    return left < ir_type_size(address->type) ? llvm.IntTypeInContext(b->context, 8 * left)
                                              : cpu_type_of(b, address->type);
}

static LLVMValueRef convert_element(struct cpu_builder *b, LLVMValueRef value, LLVMTypeRef type) {
    return llvm.TypeOf(value) == type ? value : cpu_resize(b, value, type, false);
}

// Sets a variable, which is created at the first call with the type of that call's value.
static void set_result(struct cpu_builder *b, LLVMValueRef *variable, LLVMValueRef value) {
    if (!*variable) {
        *variable = cpu_variable(b, llvm.TypeOf(value));
    }
    bool is_scalar = llvm.GetTypeKind(llvm.GetAllocatedType(*variable)) != LLVMVectorTypeKind;
    cpu_set(b, *variable, is_scalar ? cpu_lane(b, value, cpu_i32(b, 0)) : value);
}

static void load_scalars_at(struct cpu_emitter *e, const struct cpu_address *address,
                            LLVMValueRef pointer, LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    const struct ir_instruction *at = address->instruction;
    for (uint32_t i = 0; i < address->count; i++) {
        LLVMValueRef element = cpu_at(b, pointer, (int64_t)i * ir_type_size(address->type));
        LLVMTypeRef type = element_type(b, address, i);
        if (address->space == IR_CONSTANT_POINTER) {
            results[i] = cpu_load_invariant(b, type, element);
        } else {
            results[i] = cpu_load(b, type, element);
            llvm.SetVolatile(results[i], at->opcode == IR_LOAD && at->immediate.access.is_volatile);
        }
        results[i] = convert_element(b, results[i], cpu_type_of(b, address->type));
    }
}

static void load_scalars(struct cpu_emitter *e, const struct cpu_address *address,
                         LLVMValueRef inside, LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    // The offset is counted from the object's first byte, as in the bounds test.
    LLVMValueRef before = address->plan->is_always_inside ? cpu_i64(b, 0) : address->object.before;
    LLVMValueRef first =
        cpu_offset(b, address->object.memory, cpu_subtract(b, cpu_i64(b, 0), before));
    LLVMValueRef pointer = cpu_offset(b, first, cpu_add(b, address->start, before));
    pointer = cpu_select(b, inside, pointer, e->zeros);
    if (address->plan->is_in_loop && !llvm.IsConstant(inside)) {
        cpu_set_odds(b, pointer, CPU_LIKELY); // With a branch, the load need not wait for the test.
    }
    load_scalars_at(e, address, pointer, results);
}

// An index that fails the comparison may still reach the bytes before the binding's offset.
static void load_element(struct cpu_emitter *e, const struct cpu_address *address,
                         LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    LLVMValueRef variables[MOST_RESULTS] = {0};
    struct cpu_if branch = cpu_if(b, cpu_is_element_inside(e, address), CPU_LIKELY);
    for (int is_other = 0; is_other < 2; is_other++) {
        if (is_other) {
            load_scalars(e, address, cpu_lanes_inside(e, address), results);
        } else {
            load_scalars_at(e, address, cpu_offset(b, address->object.memory, address->start),
                            results);
        }
        for (uint32_t i = 0; i < address->count; i++) {
            set_result(b, &variables[i], results[i]);
        }
        (is_other ? cpu_end_if : cpu_else)(b, &branch);
    }
    for (uint32_t i = 0; i < address->count; i++) {
        results[i] = cpu_get(b, variables[i]);
    }
}

// The last lane wins, as it does when lanes store one by one.
static void store_scalars(struct cpu_emitter *e, const struct cpu_address *address,
                          LLVMValueRef inside) {
    struct cpu_builder *b = e->b;
    struct cpu_if branch = cpu_if(b, cpu_and(b, inside, cpu_any(b, address->mask)), CPU_LIKELY);
    LLVMValueRef lanes_after =
        cpu_intrinsic(b, "llvm.ctlz", CPU_TYPES(b->i32),
                      CPU_VALUES(cpu_mask_to_bits(b, address->mask), cpu_bool(b, true)));
    LLVMValueRef lane = cpu_subtract(b, cpu_i32(b, IR_LANE_COUNT - 1), lanes_after);
    LLVMValueRef pointer = cpu_offset(b, address->object.memory, address->start);
    for (uint32_t i = 0; i < address->count; i++) {
        LLVMValueRef value = cpu_lane(b, cpu_stored_value(e, address, i), lane);
        cpu_store(b, convert_element(b, value, element_type(b, address, i)),
                  cpu_at(b, pointer, (int64_t)i * ir_type_size(address->type)));
    }
    cpu_end_if(b, &branch);
}

static void move_scalars(struct cpu_emitter *e, const struct cpu_address *address,
                         LLVMValueRef inside, LLVMValueRef *results) {
    if (address->instruction->result_count) {
        load_scalars(e, address, inside, results);
    } else {
        store_scalars(e, address, inside);
    }
}

// ---- Paths and methods

static void use_method(struct cpu_emitter *e, const struct cpu_address *address,
                       enum cpu_access_method method, LLVMValueRef *results) {
    bool is_load = address->instruction->result_count > 0;
    switch (method) {
    case CPU_ACCESS_LOCAL:
        is_load ? cpu_load_local(e, address, results) : cpu_store_local(e, address);
        break;
    case CPU_ACCESS_SCALAR:
        move_scalars(e, address, cpu_lanes_inside(e, address), results);
        break;
    case CPU_ACCESS_ELEMENT:
        load_element(e, address, results);
        break;
    case CPU_ACCESS_GATHER:
        is_load ? cpu_gather_values(e, address, results) : cpu_scatter_values(e, address);
        break;
    case CPU_ACCESS_EACH_LANE:
        if (address->instruction->opcode == IR_ATOMIC) {
            cpu_update_each_lane(e, address, results);
        } else {
            cpu_move_each_lane(e, address, NULL, results);
        }
        break;
    case CPU_ACCESS_LANE_LOOP:
        cpu_move_in_lane_loop(e, address, results);
        break;
    default:
        access_by_routine(e, address, results);
    }
}

// The shuffle is emitted inside each path, where LLVM can see that it undoes the load's own
// shuffle.
static LLVMValueRef in_wanted_order(struct cpu_emitter *e, const struct cpu_address *address,
                                    LLVMValueRef interleaved) {
    return address->plan->is_matrix ? cpu_in_row_order(e->b, interleaved) : interleaved;
}

static struct loaded take_path(struct cpu_emitter *e, const struct parts *parts,
                               const struct cpu_access_path *path) {
    struct loaded loaded = {0};
    if (parts->items->terms.count) {
        cpu_prefetch(e, parts->items, path);
    }
    for (const struct cpu_address *part = parts->items; part < parts->items + parts->count;
         part++) {
        LLVMValueRef *results = loaded.values + part->first;
        if (part->terms.count == 0) {
            move_scalars(e, part, cpu_bool(e->b, true), results);
        } else if (path->flipped_bits) {
            cpu_move_butterfly(e, part, path, results);
        } else if (!path->runs) {
            cpu_move_each_lane(e, part, path->pattern ? path : NULL, results);
        } else if (part->instruction->result_count) {
            LLVMValueRef interleaved = cpu_load_runs(e, part, path, results);
            loaded.interleaved = parts->count == 1 ? in_wanted_order(e, part, interleaved) : NULL;
        } else {
            cpu_store_runs(e, part, path);
        }
    }
    return loaded;
}

static struct loaded try_paths(struct cpu_emitter *e, const struct parts *parts,
                               const struct cpu_access_path *path, uint32_t path_count,
                               enum cpu_access_method method) {
    struct cpu_builder *b = e->b;
    struct loaded loaded = {0};
    if (path_count == 0) {
        for (uint32_t i = 0; i < parts->count; i++) {
            use_method(e, &parts->items[i], method, loaded.values + parts->items[i].first);
        }
        return loaded;
    }
    LLVMValueRef usable = cpu_path_is_usable(e, parts->items, path);
    if (usable == cpu_bool(b, true)) {
        return take_path(e, parts, path);
    }
    bool is_last_resort = path_count == 1 && method == CPU_ACCESS_ROUTINE;
    uint32_t count = parts->items->instruction->result_count;
    struct loaded variables = {0};
    struct cpu_if branch = cpu_if(b, usable, is_last_resort ? CPU_LIKELY : CPU_EVEN);
    for (int is_other = 0; is_other < 2; is_other++) {
        e->is_rare = is_other && is_last_resort;
        loaded = is_other ? try_paths(e, parts, path + 1, path_count - 1, method)
                          : take_path(e, parts, path);
        for (uint32_t i = 0; i < count; i++) {
            set_result(b, &variables.values[i], loaded.values[i]);
        }
        if (is_other ? variables.interleaved : loaded.interleaved) {
            set_result(
                b, &variables.interleaved,
                loaded.interleaved
                    ?: in_wanted_order(e, parts->items, cpu_interleave(b, loaded.values, count)));
        }
        is_other ? cpu_end_rare(e, &branch) : cpu_else(b, &branch);
    }
    for (uint32_t i = 0; i < count; i++) {
        loaded.values[i] = cpu_get(b, variables.values[i]);
    }
    loaded.interleaved = variables.interleaved ? cpu_get(b, variables.interleaved) : NULL;
    return loaded;
}

static struct loaded follow_plan(struct cpu_emitter *e, const struct cpu_address *address) {
    static const struct cpu_access_path one_address = {0};
    const struct cpu_access_plan *plan = address->plan;
    struct parts parts = {{*address}};
    parts.count = MAXIMUM(cpu_split_into_planes(e, address, parts.items), 1);
    // A stage may supply a scalar, such as the instance ID, for a value that the analysis took to
    // vary.
    if (address->terms.count == 0 && plan->method != CPU_ACCESS_LOCAL &&
        plan->method != CPU_ACCESS_ELEMENT && address->instruction->opcode != IR_ATOMIC) {
        return plan->span ? try_paths(e, &parts, &one_address, 1, CPU_ACCESS_ROUTINE)
                          : try_paths(e, &parts, NULL, 0, CPU_ACCESS_SCALAR);
    }
    return try_paths(e, &parts, plan->paths, plan->path_count, plan->method);
}

static void emit_for_object(struct cpu_emitter *e, const struct ir_instruction *at,
                            const LLVMValueRef *keys, LLVMValueRef *results) {
    struct cpu_address address = cpu_resolve_address(e, at, keys[0]);
    if (at->opcode == IR_ALL_INSIDE) {
        results[0] = cpu_path_is_usable(e, &address, address.plan->paths);
        return;
    }
    if (cpu_is_check(at->opcode)) {
        cpu_emit_access_check(e, &address);
        return;
    }
    struct loaded loaded = follow_plan(e, &address);
    for (uint32_t i = 0; i < at->result_count; i++) {
        results[i] = loaded.values[i];
    }
    // With an unknown origin, this may be only one iteration of a loop over objects.
    if (loaded.interleaved && !keys[0]) {
        map_set_pointer(e->b->arena, &e->interleaved, at, loaded.interleaved);
    }
}

void cpu_emit_memory(struct cpu_emitter *e, const struct ir_instruction *at) {
    cpu_emit_for_each_key(e, at, (LLVMValueRef[CPU_KEY_COUNT]){cpu_object_key(e, at)},
                          emit_for_object);
}
