// Plans the fast paths of an access, on which the pattern of the lanes' addresses makes it a few
// vector loads or stores.
#include "cpu/lower/plan/access_planner.h"

#include "cpu/runtime/worker.h"

enum {
    WIDEST_GAP = 32, // Bytes. Skipping more than this costs more than starting another run.
    MOST_PREFETCHED_LINES = 16,
};

static uint32_t next_power_of_two(uint32_t value) {
    return value <= 1 ? 1 : 2U << (31 - __builtin_clz(value - 1));
}

// ---- Runs: consecutive, strided, reversed, repeated or in rows

static void sort_lanes(const struct ir_lane_pattern *pattern, uint32_t count, int *order) {
    for (int lane = 0; lane < (int)count; lane++) {
        int place = lane;
        for (; place > 0; place--) {
            int other = order[place - 1];
            int by_class = pattern->class_of[other] - pattern->class_of[lane];
            if (by_class < 0 ||
                (by_class == 0 && pattern->offset[other] <= pattern->offset[lane])) {
                break;
            }
            order[place] = other;
        }
        order[place] = lane;
    }
}

// Adds a lane that lies at or beyond all those of its class so far.
static bool add_lane(const struct planner *planner, const struct access *access,
                     const struct cpu_access_path *path, struct cpu_runs *runs, int lane) {
    const struct ir_lane_pattern *pattern = path->pattern;
    int64_t size = access->size;
    struct cpu_run *run = runs->count ? &runs->runs[runs->count - 1] : NULL;
    int first_lane = path->first_lane[pattern->class_of[lane]];
    int64_t offset = cpu_distance_in_class(path, lane);
    bool is_same_class = run && run->first_lane == first_lane;
    int64_t gap = is_same_class ? offset - run->offset - run->element_count * size : INT64_MAX;
    if (gap < 0 && access->is_store) {
        return false;
    }
    // In threadgroup memory, a store can write back what it found in the gaps.
    bool can_skip = !access->is_store || planner->target.has_masked_stores ||
                    access->space == IR_THREADGROUP_POINTER;
    int64_t widest_gap = can_skip ? WIDEST_GAP : 0;
    if (!run || gap > widest_gap || gap % size != 0) {
        if (runs->count == CPU_MAX_RUNS) {
            return false;
        }
        run = &runs->runs[runs->count++];
        *run = (struct cpu_run){.first_lane = first_lane, .offset = offset};
    }
    runs->run_of[lane] = runs->count - 1;
    runs->element[lane] = (offset - run->offset) / size;
    run->element_count = runs->element[lane] + access->count;
    runs->vector_length = MAXIMUM(runs->vector_length, next_power_of_two(run->element_count));
    return true;
}

// Without shuffles across whole pairs of registers, wide or sparse elements are quicker transposed.
static bool are_worth_it(const struct planner *planner, const struct access *access,
                         const struct cpu_runs *runs) {
    uint32_t elements = runs->vector_length * next_power_of_two(runs->count);
    uint32_t lane_count = access->context.lane_count;
    if (elements > CPU_MAX_RUN_ELEMENTS || access->count > 4) {
        return false;
    }
    if (planner->target.has_wide_shuffles || planner->is_copied[access->at->id]) {
        return true;
    }
    bool is_repeated = elements < lane_count * access->count;
    return (access->count <= 2 || access->size < WORD || is_repeated) &&
           elements * access->size <= lane_count * MAXIMUM(access->length, 4 * WORD);
}

static const struct cpu_runs *find_runs(const struct planner *planner, const struct access *access,
                                        const struct cpu_access_path *path) {
    int order[IR_LANE_COUNT];
    sort_lanes(path->pattern, access->context.lane_count, order);
    struct cpu_runs runs = {0};
    bool fits = access->length == access->count * access->size;
    for (uint32_t i = 0; i < access->context.lane_count && fits; i++) {
        fits = add_lane(planner, access, path, &runs, order[i]);
    }
    return fits && are_worth_it(planner, access, &runs)
               ? arena_copy(&planner->program->arena, &runs, sizeof runs)
               : NULL;
}

// ---- Paths

uint64_t cpu_measure_classes(const struct access *access, struct cpu_access_path *path) {
    const struct ir_lane_pattern *pattern = path->pattern;
    for (uint32_t lane = access->context.lane_count; lane-- > 0;) {
        path->first_lane[pattern->class_of[lane]] = path->last_lane[pattern->class_of[lane]] = lane;
    }
    uint64_t widest = 0;
    for (uint32_t lane = 0; lane < access->context.lane_count; lane++) {
        uint8_t *first = &path->first_lane[pattern->class_of[lane]];
        uint8_t *last = &path->last_lane[pattern->class_of[lane]];
        *first = pattern->offset[lane] < pattern->offset[*first] ? lane : *first;
        *last = pattern->offset[lane] > pattern->offset[*last] ? lane : *last;
        widest = MAXIMUM(widest, (uint64_t)pattern->offset[*last] - pattern->offset[*first]);
    }
    path->extent = MINIMUM(widest, UINT64_MAX / 2) + access->length;
    return widest;
}

static void plan_runs(const struct planner *planner, const struct access *access,
                      const struct cpu_access_plan *plan, struct cpu_access_path *path) {
    const struct cpu_runs *runs = path->runs;
    bool is_padded = access->space == IR_THREADGROUP_POINTER;
    // Reading on to the end of a vector is quicker, if a test or the padding makes it safe.
    path->loads_whole_vectors = !access->is_store && (is_padded || !plan->is_always_inside);
    for (uint32_t i = 0; i < runs->count && path->loads_whole_vectors && !is_padded; i++) {
        uint64_t end = runs->runs[i].offset + (uint64_t)runs->vector_length * access->size;
        path->extent = MAXIMUM(path->extent, end);
    }
    path->is_masked = access->is_store && planner->target.has_masked_stores;
    path->needs_all_lanes &= !path->is_masked && !is_padded;
    // Strides down the rows of a matrix are too long for the processor's prefetcher.
    path->prefetches = access->space == IR_DEVICE_POINTER && !access->is_store &&
                       access->context.is_in_loop && path->pattern->class_count > 2 &&
                       runs->vector_length > 1 && path->extent <= (uint64_t)2 * CPU_CACHE_LINE;
}

bool cpu_add_path(const struct planner *planner, const struct access *access,
                  struct cpu_access_plan *plan, struct ir_lane_pattern pattern) {
    struct cpu_access_path path = {
        .pattern = arena_copy(&planner->program->arena, &pattern, sizeof pattern),
        .needs_all_lanes = access->is_store,
    };
    if (cpu_measure_classes(access, &path) > WIDEST_CLASS) {
        return false;
    }
    path.runs = find_runs(planner, access, &path);
    if (path.runs) {
        plan_runs(planner, access, plan, &path);
    }
    bool may_be_partial = is_threadgroup_branch(access);
    path.tests_running_lanes = may_be_partial && !plan->is_always_inside && !plan->span &&
                               pattern.class_count == 1 &&
                               path.extent <= CPU_THREADGROUP_PADDING / 2;
    if (may_be_partial && path.needs_all_lanes) {
        return false;
    }
    plan->paths[plan->path_count++] = path;
    return true;
}

// Testing for a likely pattern costs far less than a gather.
void cpu_add_guessed_paths(const struct planner *planner, const struct access *access,
                           struct cpu_access_plan *plan) {
    uint32_t lane_count = access->context.lane_count;
    uint32_t row_length = MINIMUM(planner->program->options.layout.row_length, lane_count);
    if (row_length < IR_LANE_COUNT / CPU_MAX_RUNS || planner->access_count > MANY_ACCESSES) {
        return;
    }
    uint64_t step =
        cpu_guess_lane_step(planner->program, planner->is_data_dependent, access->at->operands[0]);
    const struct cpu_variable *variable = cpu_accessed_variable(planner->program, access->at);
    step /= variable && variable->record_size ? variable->record_size / variable->member_size : 1;
    uint64_t steps[] = {MAXIMUM(step, access->length), 0};
    for (uint32_t i = 0; step && i < (access->is_store || plan->span ? 1 : COUNT_OF(steps)); i++) {
        struct ir_lane_pattern rows = {
            .class_count = lane_count / row_length,
            .wrapping = IR_LANES_MAY_WRAP_UNEQUALLY, // So that every lane is checked.
        };
        for (uint32_t lane = 0; lane < lane_count; lane++) {
            rows.class_of[lane] = lane / row_length;
            rows.offset[lane] = (int64_t)(lane % row_length * steps[i]);
        }
        // Only whole vectors gain enough to pay for the test.
        if (cpu_add_path(planner, access, plan, rows) && !plan->paths[plan->path_count - 1].runs) {
            plan->path_count--;
        }
    }
}

void cpu_add_butterfly_path(const struct planner *planner, const struct access *access,
                            struct cpu_access_plan *plan) {
    const struct ir_lanes *lanes = &planner->program->lanes;
    const struct ir_instruction *index = ir_defined_by(access->at->operands[0], IR_INDEX);
    const struct ir_instruction *flip = index ? ir_defined_by(index->operands[1], IR_XOR) : NULL;
    if (!flip || access->space != IR_THREADGROUP_POINTER ||
        !planner->target.has_variable_shuffles || index->immediate.index.stride != WORD ||
        access->size != WORD || access->count != 1 || flip->results->type != IR_I32 ||
        !ir_is_uniform(lanes, index->operands[0]) ||
        !cpu_is_plain_access(planner->program, access->at)) {
        return;
    }
    bool is_first = ir_is_uniform(lanes, flip->operands[0]);
    const struct ir_lane_pattern *counter = lanes->patterns[flip->operands[is_first]->id];
    uint32_t lane_count = access->context.lane_count;
    bool holds = ir_is_uniform(lanes, flip->operands[!is_first]) && counter &&
                 counter->class_count == 1 && counter->wrapping == IR_LANES_EXACT &&
                 counter->zero_bits >= __builtin_ctz(lane_count);
    for (uint32_t lane = 0; lane < lane_count && holds; lane++) {
        holds = counter->offset[lane] == lane;
    }
    if (holds) {
        plan->paths[plan->path_count++] = (struct cpu_access_path){
            .extent = (uint64_t)lane_count * WORD, .flipped_bits = flip->operands[!is_first]};
    }
}

// A loop whose bounds were hoisted is short and regular enough for the processor's own prefetching.
void cpu_plan_history(const struct planner *planner, const struct access *access,
                      struct cpu_access_plan *plan) {
    struct cpu_program *program = planner->program;
    const struct ir_value *pointer = access->at->operands[0];
    struct cpu_access_path *path = plan->paths;
    if (program->runs_threadgroup && access->space == IR_DEVICE_POINTER && !access->is_store &&
        planner->is_grid_dependent[pointer->id] && program->origins.of_value[pointer->id] &&
        !plan->is_always_inside && !path->prefetches &&
        program->history_count < CPU_MAX_LOAD_HISTORIES &&
        path->extent * path->pattern->class_count <=
            (uint64_t)MOST_PREFETCHED_LINES * CPU_CACHE_LINE) {
        path->history = ++program->history_count;
    }
}
