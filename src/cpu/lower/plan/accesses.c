// Chooses how each load, store and atomic reaches memory. access_plans.h describes the choices.
#include "ir/analysis/accesses.h"
#include "cpu/lower/plan/access_planner.h"

enum {
    ROW_PREFETCH = 2 * CPU_CACHE_LINE
};

// A tiled kernel takes a little from each of many rows in every iteration, and then works on the
// tile for a long time. Those are more streams than the processor's prefetcher follows.
static bool loads_tile(const struct planner *planner, const struct access *access) {
    return !access->is_store && access->space == IR_DEVICE_POINTER && access->context.is_in_loop &&
           access->length >= 4 * WORD && !planner->is_data_dependent[access->at->operands[0]->id] &&
           planner->program->shader->summary.has_threadgroup_barrier;
}

// ---- Methods

static bool is_hot(const struct planner *planner, const struct access *access) {
    return access->context.is_in_loop || planner->access_count <= MANY_ACCESSES;
}

static enum cpu_access_method method_for_own_addresses(const struct planner *planner,
                                                       const struct access *access) {
    struct cpu_target target = planner->target;
    if (!access->is_store) {
        bool gathers = target.has_fast_gather || (target.has_gather && !is_hot(planner, access));
        return gathers && access->length <= WORD ? CPU_ACCESS_GATHER : CPU_ACCESS_EACH_LANE;
    }
    if (target.has_scatter && access->count == 1 && access->size >= WORD) {
        return CPU_ACCESS_GATHER;
    }
    if (!is_hot(planner, access)) {
        return is_threadgroup_branch(access) ? CPU_ACCESS_LANE_LOOP : CPU_ACCESS_ROUTINE;
    }
    return access->space == IR_THREADGROUP_POINTER ? CPU_ACCESS_EACH_LANE : CPU_ACCESS_LANE_LOOP;
}

// Threadgroup memory needs no lock, so its atomics are a load and a store for each lane in turn.
static enum cpu_access_method method_for_atomic(const struct access *access) {
    enum ir_operation operation = access->at->immediate.atomic;
    bool combines = operation <= IR_OPERATION_SUBTRACT;
    return access->space == IR_THREADGROUP_POINTER && combines && access->size == WORD
               ? CPU_ACCESS_EACH_LANE
               : CPU_ACCESS_ROUTINE;
}

// If the start is near the binding and the buffer is below 2 GiB, an index that is in bounds is far
// from wrapping.
static bool bounds_rule_out_wrapping(const struct planner *planner, const struct access *access) {
    const struct cpu_program *program = planner->program;
    const struct ir_value *pointer = access->at->operands[0];
    const struct ir_value *base = ir_pointer_base(pointer);
    int64_t start = cpu_constant_offset(pointer);
    const struct ir_instruction *index = ir_defined_by(
        ir_defined_by(pointer, IR_OFFSET) ? pointer->definition->operands[0] : pointer, IR_INDEX);
    if (!index || index->operands[0] != base || !ir_defined_by(base, IR_BINDING) ||
        access->space == IR_THREADGROUP_POINTER || program->options.shader.reaches_large_buffers) {
        return false;
    }
    const struct ir_lane_pattern *own = program->lanes.patterns[index->operands[1]->id];
    return own && own->wrapping == IR_LANES_EXACT && index->immediate.index.stride > 1 &&
           start >= -WIDEST_CLASS && start <= WIDEST_CLASS;
}

// The pointer's pattern, within one plane if the variable is stored in planes.
static bool find_pattern(const struct planner *planner, struct access *access,
                         struct ir_lane_pattern *pattern) {
    const struct ir_instruction *at = access->at;
    const struct ir_lane_pattern *known = planner->program->lanes.patterns[at->operands[0]->id];
    const struct cpu_variable *variable = cpu_accessed_variable(planner->program, at);
    *pattern = known ? *known : (struct ir_lane_pattern){0};
    if (bounds_rule_out_wrapping(planner, access)) {
        pattern->wrapping = IR_LANES_EXACT;
    }
    if (variable && variable->record_size && (at->opcode == IR_LOAD || at->opcode == IR_STORE)) {
        access->count = 1;
        access->length = access->size;
        for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
            pattern->offset[lane] /= variable->record_size / variable->member_size;
        }
    }
    return known != NULL;
}

// Plans a path for when some lanes are off. At the edge of an image, or in the last steps of a
// reduction, that happens too often to call the routine.
static void plan_partial_access(const struct planner *planner, const struct access *access,
                                struct cpu_access_plan *plan) {
    struct cpu_access_path *path = plan->paths;
    if (plan->span) {
        return;
    }
    if (!access->is_store) {
        if (is_threadgroup_branch(access) && !plan->is_always_inside &&
            !path->tests_running_lanes && access->count == 1) {
            plan->method = CPU_ACCESS_LANE_LOOP;
        }
        return;
    }
    if (!path->needs_all_lanes || !access->context.may_be_partial ||
        planner->access_count > MANY_ACCESSES) {
        return;
    }
    if (path->runs && access->size >= WORD && planner->target.has_masked_word_stores) {
        struct cpu_access_path *masked = &plan->paths[plan->path_count++];
        *masked = *path;
        masked->needs_all_lanes = false;
        masked->is_masked = true;
    } else {
        plan->method = CPU_ACCESS_LANE_LOOP;
    }
}

// Where each thread runs its own loop, checks are most of the work. An array that starts at its
// binding needs only one comparison.
static bool is_element_of_buffer(const struct planner *planner, const struct access *access) {
    const struct ir_value *pointer = access->at->operands[0];
    const struct ir_instruction *offset = ir_defined_by(pointer, IR_OFFSET);
    const struct ir_instruction *index =
        ir_defined_by(offset ? offset->operands[0] : pointer, IR_INDEX);
    const struct ir_instruction *origin = planner->program->origins.of_value[pointer->id];
    int64_t start = cpu_constant_offset(pointer);
    return access->context.lane_count == 1 && access->context.is_in_loop &&
           access->at->opcode == IR_LOAD && index && origin && !cpu_names_variable(origin) &&
           index->operands[0] == origin->results && index->immediate.index.stride && start >= 0 &&
           start <= WIDEST_CLASS;
}

static void plan_movement(const struct planner *planner, struct access *access,
                          struct cpu_access_plan *plan) {
    struct ir_lane_pattern pattern;
    bool has_pattern = find_pattern(planner, access, &pattern);
    if (pattern.is_uniform) {
        bool is_element = !plan->is_always_inside && is_element_of_buffer(planner, access);
        plan->method = is_element ? CPU_ACCESS_ELEMENT : CPU_ACCESS_SCALAR;
        return;
    }
    if (has_pattern && cpu_add_path(planner, access, plan, pattern)) {
        cpu_plan_history(planner, access, plan);
        plan->method = CPU_ACCESS_ROUTINE;
        plan_partial_access(planner, access, plan);
        return;
    }
    cpu_add_butterfly_path(planner, access, plan);
    if (plan->path_count) {
        plan->method = CPU_ACCESS_ROUTINE;
        return;
    }
    if (!has_pattern) {
        cpu_add_guessed_paths(planner, access, plan);
        plan->row_prefetch = loads_tile(planner, access) ? ROW_PREFETCH : 0;
    }
    plan->method = plan->span ? CPU_ACCESS_ROUTINE : method_for_own_addresses(planner, access);
    if (plan->span) {
        bool needs_all_lanes = access->is_store && access->space != IR_THREADGROUP_POINTER;
        plan->paths[plan->path_count++] =
            (struct cpu_access_path){.needs_all_lanes = needs_all_lanes};
    }
}

// A check moves no data, so it needs only the classes of a pattern.
static void plan_check(const struct planner *planner, struct access *access,
                       struct cpu_access_plan *plan) {
    struct ir_lane_pattern pattern;
    if (find_pattern(planner, access, &pattern) && !pattern.is_uniform) {
        plan->paths->pattern = arena_copy(&planner->program->arena, &pattern, sizeof pattern);
        cpu_measure_classes(access, &plan->paths[plan->path_count++]);
    }
    plan->method = CPU_ACCESS_ROUTINE;
}

// An instruction that makes a pointer moves it by a multiple of this many bytes.
static uint64_t step_of(const struct ir_instruction *at) {
    return at->opcode == IR_OFFSET  ? (uint64_t)at->immediate.offset
           : at->opcode == IR_INDEX ? at->immediate.index.stride
                                    : at->opcode == IR_REINTERPRET;
}

// A cast can misalign a pointer, so this goes by the steps that made it, and not by its type.
static uint32_t piece_size_for(const struct planner *planner, const struct access *access) {
    uint64_t sizes = WORD | access->size;
    const struct ir_value *pointer = access->at->operands[0];
    for (const struct ir_value *base = ir_pointer_base(pointer); pointer != base;
         pointer = pointer->definition->operands[0]) {
        sizes |= step_of(pointer->definition);
    }
    sizes |= ir_defined_by(pointer, IR_LOCAL) ? 0 : planner->thread_pointer_steps;
    return (uint32_t)(sizes & -sizes);
}

static bool has_small_offsets(const struct cpu_program *program, const struct ir_value *pointer) {
    const struct ir_value *base = ir_pointer_base(pointer);
    __int128 sum = 0;
    for (; pointer != base; pointer = pointer->definition->operands[0]) {
        const struct ir_instruction *index = ir_defined_by(pointer, IR_INDEX);
        if (!index || ir_is_uniform(&program->lanes, index->operands[1])) {
            continue;
        }
        struct ir_range range = ir_range_of(&program->lanes, index->operands[1]);
        if (range.low < 0 && !index->immediate.index.is_signed) {
            return false;
        }
        sum += MAXIMUM(-(__int128)range.low, (__int128)range.high) * index->immediate.index.stride;
        sum = MINIMUM(sum, INT32_MAX);
    }
    return sum < INT32_MAX && ir_is_uniform(&program->lanes, base);
}

// If the lanes' indices lie at known distances, only the first lane's has to be tested.
static void plan_index_test(const struct cpu_program *program, const struct ir_value *index,
                            struct cpu_access_plan *plan) {
    const struct ir_lane_pattern *pattern = program->lanes.patterns[index->id];
    int64_t least = 0;
    int64_t greatest = 0;
    for (int lane = 0; pattern && lane < IR_LANE_COUNT; lane++) {
        least = MINIMUM(least, pattern->offset[lane] - pattern->offset[0]);
        greatest = MAXIMUM(greatest, pattern->offset[lane] - pattern->offset[0]);
    }
    bool is_first = pattern && pattern->class_count == 1 && pattern->wrapping == IR_LANES_EXACT &&
                    greatest - least <= WIDEST_CLASS;
    plan->index_test = (struct cpu_index_test){
        .is_needed = true,
        .takes_first_lane = is_first,
        .below = -(plan->span->least_index_step + (is_first ? least : 0)),
        .above = plan->span->greatest_index_step + (is_first ? greatest : 0),
    };
}

static void plan_access(struct planner *planner, const struct ir_instruction *at,
                        struct context context) {
    struct cpu_program *program = planner->program;
    struct ir_accessed accessed = ir_accessed_by(at);
    struct cpu_access_plan *plan = ARENA_NEW(&program->arena, struct cpu_access_plan);
    program->plans[at->id] = plan;
    uint32_t size = ir_type_size(accessed.type);
    plan->span = cpu_span_of(program, at);
    plan->length = cpu_length_of(program, at);
    plan->is_always_inside = cpu_is_always_inside(program, at);
    if (plan->span && plan->span->index_stride && !plan->is_always_inside) {
        plan_index_test(program, at->operands[at->operand_count - 1], plan);
    }
    // In other stages threadgroup memory has no padding.
    bool is_missing =
        at->operands[0]->type == IR_THREADGROUP_POINTER && !ir_has_threadgroups(program->shader);
    enum ir_type space = is_missing ? IR_DEVICE_POINTER : at->operands[0]->type;
    plan->is_in_loop = context.is_in_loop;
    plan->is_matrix = planner->is_matrix[at->id];
    plan->has_small_offsets = has_small_offsets(program, at->operands[0]);
    struct access access = {
        at, context, space, accessed.opcode == IR_STORE, size, accessed.count, plan->length,
    };
    if (at->opcode == IR_CHECK_BOUNDS || at->opcode == IR_CHECK_RACE ||
        at->opcode == IR_ALL_INSIDE) {
        plan_check(planner, &access, plan);
    } else if (access.space == IR_THREAD_POINTER) {
        plan->method = CPU_ACCESS_LOCAL;
        plan->piece_size = piece_size_for(planner, &access);
    } else if (at->opcode == IR_ATOMIC) {
        plan->method = program->options.shader.kernel.orders_atomics ? CPU_ACCESS_ROUTINE
                                                                     : method_for_atomic(&access);
    } else {
        plan_movement(planner, &access, plan);
    }
}

static void plan_region(struct planner *planner, const struct ir_region *region,
                        struct context context) {
    const struct ir_lanes *lanes = &planner->program->lanes;
    IR_FOR_EACH(at, region) {
        if (cpu_is_access(at->opcode)) {
            plan_access(planner, at, context);
        }
        struct context inner = context;
        inner.is_in_loop |= at->opcode == IR_LOOP;
        inner.is_in_branch |= at->opcode == IR_IF && !ir_is_uniform(lanes, at->operands[0]);
        struct ir_construct_lanes construct = lanes->constructs[at->id];
        inner.may_be_partial |= construct.is_divergent;
        context.may_be_partial |= construct.is_divergent && construct.is_escaped;
        if (at->opcode == IR_EACH_SLICE) {
            inner.lane_count = at->immediate.slices.lane_count;
        }
        if (at->body) {
            plan_region(planner, at->body, inner);
        }
        if (at->otherwise) {
            plan_region(planner, at->otherwise, inner);
        }
    }
}

static bool is_dense(const struct cpu_program *program, const struct ir_instruction *at) {
    const struct ir_lane_pattern *pattern = program->lanes.patterns[at->operands[0]->id];
    return pattern && cpu_least_lane_step(pattern, IR_LANE_COUNT) == cpu_length_of(program, at);
}

// A vector that is only copied need not be taken apart into lanes and put together again.
static void note_copy(struct planner *planner, const struct ir_instruction *store) {
    const struct ir_instruction *load = cpu_copied_load(store);
    if (load && is_dense(planner->program, load) && is_dense(planner->program, store)) {
        planner->is_copied[load->id] = planner->is_copied[store->id] = true;
    }
}

void cpu_plan_accesses(struct cpu_program *program) {
    const struct ir_code *code = program->shader->code;
    struct planner planner = {
        .program = program,
        .target = program->options.target,
        .is_data_dependent = cpu_find_data_dependent(program),
        .is_matrix = cpu_find_matrix_loads(program),
        .is_grid_dependent = cpu_find_grid_dependent(program),
        .is_copied = IR_TABLE_BY_INSTRUCTION(program->shader, bool),
    };
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        bool is_store = at->opcode == IR_STORE || at->opcode == IR_STORE_SPAN;
        bool is_load = at->opcode == IR_LOAD || at->opcode == IR_LOAD_SPAN;
        planner.access_count +=
            (is_load || is_store) && !ir_is_uniform(&program->lanes, at->operands[0]);
        if (at->result_count && at->results->type == IR_THREAD_POINTER) {
            planner.thread_pointer_steps |= step_of(at);
        }
        if (is_store) {
            note_copy(&planner, at);
        }
    }
    program->plans =
        ARENA_ARRAY(&program->arena, struct cpu_access_plan *, code->instruction_count);
    plan_region(
        &planner, code->body,
        (struct context){IR_LANE_COUNT, .may_be_partial = ir_has_threadgroups(program->shader) &&
                                                          !program->options.layout.is_full});
}
