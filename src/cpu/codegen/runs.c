// Loads and stores whose lanes fall into a few runs of memory: consecutive, strided, reversed,
// repeated or in rows. Each run is one plain vector access, and shuffles move its elements to or
// from their lanes. One scalar comparison bounds the whole access.
#include "cpu/codegen/address.h"

enum {
    WIDEST_GAP = 32,     // Bytes. Skipping more than this costs more than starting another run.
    MOST_ELEMENTS = 256, // In all runs together. Beyond it the shuffles cost more than gathers.
    WIDEST_CLASS = 1 << 24,
    FEW_RUNS = 4,
    MANY_ACCESSES = 24,
};

static uint32_t next_power_of_two(uint32_t value) {
    return value <= 1 ? 1 : 2U << (31 - __builtin_clz(value - 1));
}

static bool is_store(const struct cpu_address *address) {
    return address->instruction->opcode == IR_STORE;
}

// Elsewhere masked stores are missing or slow, so only whole runs of all lanes are stored at once.
static bool can_mask_stores(const struct cpu_builder *b) {
    return b->target.has_masked_stores;
}

// ---- Finding runs

static void sort_lanes(const struct ir_lane_pattern *pattern, int order[IR_LANE_COUNT]) {
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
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
static bool add_lane(struct cpu_emitter *e, const struct cpu_address *address,
                     struct cpu_runs *runs, int lane) {
    const struct ir_lane_pattern *pattern = address->pattern;
    int64_t size = ir_type_size(address->type);
    struct cpu_run *run = runs->count ? &runs->runs[runs->count - 1] : NULL;
    bool is_same_class = run && pattern->class_of[run->first_lane] == pattern->class_of[lane];
    int first_lane = is_same_class ? run->first_lane : lane;
    uint64_t distance = (uint64_t)pattern->offset[lane] - pattern->offset[first_lane];
    if (distance > WIDEST_CLASS) {
        return false;
    }
    int64_t offset = (int64_t)distance;
    int64_t gap = is_same_class ? offset - run->offset - run->element_count * size : INT64_MAX;
    if (gap < 0 && is_store(address)) {
        return false;
    }
    int64_t widest_gap = is_store(address) && !can_mask_stores(e->b) ? 0 : WIDEST_GAP;
    if (!run || gap > widest_gap || gap % size != 0) {
        if (runs->count == CPU_MAX_RUNS) {
            return false;
        }
        run = &runs->runs[runs->count++];
        *run = (struct cpu_run){.first_lane = first_lane, .offset = offset};
    }
    runs->run_of[lane] = runs->count - 1;
    runs->element[lane] = (offset - run->offset) / size;
    run->element_count = runs->element[lane] + address->count;
    runs->vector_length = MAXIMUM(runs->vector_length, next_power_of_two(run->element_count));
    return true;
}

bool cpu_find_runs(struct cpu_emitter *e, const struct cpu_address *address,
                   struct cpu_runs *runs) {
    const struct ir_lane_pattern *pattern = address->pattern;
    if (!pattern) {
        return false;
    }
    int order[IR_LANE_COUNT];
    sort_lanes(pattern, order);
    *runs = (struct cpu_runs){0};
    for (int i = 0; i < IR_LANE_COUNT; i++) {
        if (!add_lane(e, address, runs, order[i])) {
            return false;
        }
    }
    // A large kernel spends its time in its loops, and many runs elsewhere only slow compilation.
    bool is_worth_it = runs->count <= FEW_RUNS || e->access_count <= MANY_ACCESSES ||
                       !e->has_loops || ir_is_in_loop(address->instruction);
    return is_worth_it && runs->vector_length * next_power_of_two(runs->count) <= MOST_ELEMENTS;
}

// ---- Bounds

// How far the accesses go past the first lane of their class, in bytes.
static uint64_t reach_of(const struct cpu_address *address, const struct cpu_runs *runs) {
    // A load takes a whole vector. Threadgroup memory is padded for that, but a buffer is not.
    bool counts_padding = !is_store(address) && address->space != IR_THREADGROUP_POINTER;
    uint64_t reach = 0;
    for (const struct cpu_run *run = runs->runs; run < runs->runs + runs->count; run++) {
        uint64_t count = counts_padding ? runs->vector_length : run->element_count;
        reach = MAXIMUM(reach, run->offset + count * ir_type_size(address->type));
    }
    return reach;
}

// Whether the last lane of the class is as far from the first as the pattern has it.
static LLVMValueRef is_unwrapped(struct cpu_emitter *e, const struct cpu_address *address,
                                 int first_lane, LLVMValueRef first) {
    const struct ir_lane_pattern *pattern = address->pattern;
    int last_lane = first_lane;
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        if (pattern->class_of[lane] == pattern->class_of[first_lane] &&
            pattern->offset[lane] > pattern->offset[last_lane]) {
            last_lane = lane;
        }
    }
    LLVMValueRef distance = cpu_subtract(e->b, cpu_terms_in_lane(e, address, last_lane), first);
    return cpu_compare(e->b, LLVMIntEQ, distance,
                       cpu_i64(e->b, pattern->offset[last_lane] - pattern->offset[first_lane]));
}

// Whether every lane is where the pattern has it.
static LLVMValueRef follows_pattern(struct cpu_emitter *e, const struct cpu_address *address,
                                    const struct cpu_runs *runs) {
    struct cpu_builder *b = e->b;
    int32_t firsts[IR_LANE_COUNT];
    int32_t distances[IR_LANE_COUNT];
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        firsts[lane] = runs->runs[runs->run_of[lane]].first_lane;
        distances[lane] =
            (int32_t)(address->pattern->offset[lane] - address->pattern->offset[firsts[lane]]);
    }
    LLVMValueRef sums = cpu_sum_of_terms(e, address, b->i64);
    LLVMValueRef actual = cpu_subtract(b, sums, cpu_shuffle(b, sums, NULL, firsts, IR_LANE_COUNT));
    return cpu_all(b, cpu_compare(b, LLVMIntEQ, actual, cpu_constant_lanes(b->i64, distances)));
}

// All that depends on the lanes comes first, since it seldom changes from turn to turn of a loop.
LLVMValueRef cpu_runs_are_usable(struct cpu_emitter *e, const struct cpu_address *address,
                                 const struct cpu_runs *runs) {
    struct cpu_builder *b = e->b;
    LLVMValueRef usable =
        is_store(address) && !can_mask_stores(b) ? cpu_all(b, address->mask) : cpu_bool(b, true);
    bool reads_beyond = !is_store(address) && address->space != IR_THREADGROUP_POINTER;
    if (address->is_always_inside && !reads_beyond &&
        address->pattern->wrapping == IR_LANES_EXACT) {
        return usable;
    }
    if (address->pattern->wrapping == IR_LANES_MAY_WRAP_UNEQUALLY) {
        usable = cpu_and(b, usable, follows_pattern(e, address, runs));
    }
    LLVMValueRef lowest = NULL;
    LLVMValueRef highest = NULL;
    for (const struct cpu_run *run = runs->runs; run < runs->runs + runs->count; run++) {
        if (run->offset != 0) {
            continue;
        }
        LLVMValueRef first = cpu_terms_in_lane(e, address, run->first_lane);
        lowest = lowest ? cpu_math(b, "llvm.smin", CPU_VALUES(lowest, first)) : first;
        highest = highest ? cpu_math(b, "llvm.smax", CPU_VALUES(highest, first)) : first;
        if (address->pattern->wrapping == IR_LANES_MAY_WRAP) {
            usable = cpu_and(b, usable, is_unwrapped(e, address, run->first_lane, first));
        }
    }
    LLVMValueRef room = cpu_room_for(b, &address->object, reach_of(address, runs));
    if (lowest != highest) {
        room = cpu_math(b, "llvm.usub.sat", CPU_VALUES(room, cpu_subtract(b, highest, lowest)));
    }
    LLVMValueRef offset = cpu_add(b, cpu_add(b, lowest, address->object.before), address->start);
    return cpu_and(b, usable, cpu_compare(b, LLVMIntULT, offset, room));
}

// ---- Moving the values

static LLVMValueRef pointer_to(struct cpu_emitter *e, const struct cpu_address *address,
                               const struct cpu_run *run) {
    LLVMValueRef common = cpu_offset(e->b, address->object.memory, address->start);
    return cpu_at(e->b, cpu_offset(e->b, common, cpu_terms_in_lane(e, address, run->first_lane)),
                  run->offset);
}

// LLVM handles a wide stride poorly, so while all of them
// are even or all odd, that half is taken first. Other components then share that work.
LLVMValueRef cpu_pick_lanes(struct cpu_builder *b, LLVMValueRef elements, uint32_t length,
                            int32_t *indices) {
    int parity = indices[0] % 2;
    bool can_halve = length > 2 * IR_LANE_COUNT;
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        can_halve &= indices[lane] % 2 == parity;
    }
    if (!can_halve) {
        return cpu_shuffle(b, elements, NULL, indices, IR_LANE_COUNT);
    }
    int32_t half[MOST_ELEMENTS / 2];
    for (uint32_t i = 0; i < length / 2; i++) {
        half[i] = (int32_t)(2 * i) + parity;
    }
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        indices[lane] /= 2;
    }
    return cpu_pick_lanes(b, cpu_shuffle(b, elements, NULL, half, length / 2), length / 2, indices);
}

// A loop that walks down the rows of a matrix takes steps too long for the processor to follow, and
// would wait for every load. So each load asks for what it will need if it takes the same step
// again.
static void prefetch_next_turn(struct cpu_emitter *e, const struct cpu_address *address,
                               const struct cpu_runs *runs) {
    enum {
        CACHE_LINE = 64,
        INTO_SECOND_LEVEL = 2
    };
    struct cpu_builder *b = e->b;
    LLVMValueRef first =
        cpu_add(b, address->start, cpu_terms_in_lane(e, address, runs->runs->first_lane));
    LLVMValueRef previous = cpu_variable(b, b->i64);
    LLVMValueRef step = cpu_subtract(b, first, llvm.BuildFreeze(b->ir, cpu_get(b, previous), ""));
    cpu_set(b, previous, first);
    for (const struct cpu_run *run = runs->runs; run < runs->runs + runs->count; run++) {
        LLVMValueRef next = cpu_offset(b, pointer_to(e, address, run), step);
        for (uint32_t byte = 0; byte < run->element_count * ir_type_size(address->type);
             byte += CACHE_LINE) {
            cpu_intrinsic(b, "llvm.prefetch", CPU_TYPES(b->pointer),
                          CPU_VALUES(cpu_at(b, next, byte), cpu_i32(b, 0),
                                     cpu_i32(b, INTO_SECOND_LEVEL), cpu_i32(b, 1)));
        }
    }
}

LLVMValueRef cpu_load_runs(struct cpu_emitter *e, const struct cpu_address *address,
                           const struct cpu_runs *runs, LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    LLVMTypeRef type = llvm.VectorType(cpu_type_of(b, address->type), runs->vector_length);
    uint32_t part_count = next_power_of_two(runs->count);
    LLVMValueRef parts[CPU_MAX_RUNS];
    for (uint32_t i = 0; i < part_count; i++) {
        parts[i] = i < runs->count ? cpu_load(b, type, pointer_to(e, address, &runs->runs[i]))
                                   : llvm.GetPoison(type);
    }
    if (address->space == IR_DEVICE_POINTER && runs->count > 1 &&
        ir_is_in_loop(address->instruction)) {
        prefetch_next_turn(e, address, runs);
    }
    LLVMValueRef elements = cpu_concatenate(b, parts, part_count);
    int32_t in_memory_order[4 * IR_LANE_COUNT];
    for (uint32_t i = 0; i < address->count; i++) {
        int32_t indices[IR_LANE_COUNT];
        for (uint32_t lane = 0; lane < IR_LANE_COUNT; lane++) {
            indices[lane] =
                (int32_t)(runs->run_of[lane] * runs->vector_length + runs->element[lane] + i);
            in_memory_order[lane * address->count + i] = indices[lane];
        }
        results[i] = cpu_pick_lanes(b, elements, part_count * runs->vector_length, indices);
    }
    return cpu_shuffle(b, elements, NULL, in_memory_order, address->count * IR_LANE_COUNT);
}

static LLVMValueRef zip(struct cpu_builder *b, LLVMValueRef even, LLVMValueRef odd,
                        int32_t length) {
    int32_t indices[4 * IR_LANE_COUNT];
    for (int32_t i = 0; i < 2 * length; i++) {
        indices[i] = i % 2 * length + i / 2;
    }
    return cpu_shuffle(b, even, odd, indices, 2 * length);
}

LLVMValueRef cpu_interleave(struct cpu_builder *b, const LLVMValueRef *values, uint32_t count) {
    if (count <= 2) {
        return count == 1 ? cpu_widen(b, values[0]) : zip(b, values[0], values[1], IR_LANE_COUNT);
    }
    LLVMValueRef fourth = count == 4 ? values[3] : NULL;
    LLVMValueRef all = zip(b, zip(b, values[0], values[2], IR_LANE_COUNT),
                           zip(b, values[1], fourth, IR_LANE_COUNT), 2 * IR_LANE_COUNT);
    int32_t kept[3 * IR_LANE_COUNT];
    for (int32_t i = 0; i < 3 * IR_LANE_COUNT; i++) {
        kept[i] = i + i / 3;
    }
    return count == 4 ? all : cpu_shuffle(b, all, NULL, kept, 3 * IR_LANE_COUNT);
}

// `values` are interleaved.
static void store_run(struct cpu_emitter *e, const struct cpu_address *address,
                      const struct cpu_runs *runs, uint32_t index, LLVMValueRef values) {
    struct cpu_builder *b = e->b;
    const struct cpu_run *run = &runs->runs[index];
    uint32_t length = can_mask_stores(b) ? runs->vector_length : run->element_count;
    int32_t sources[MOST_ELEMENTS];
    int32_t owners[MOST_ELEMENTS];
    uint32_t stored_count = 0;
    for (uint32_t i = 0; i < length; i++) {
        sources[i] = -1;
        owners[i] = IR_LANE_COUNT; // A lane that is always off.
    }
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        for (uint32_t i = 0; i < address->count && runs->run_of[lane] == index; i++) {
            sources[runs->element[lane] + i] = (int32_t)(lane * address->count + i);
            owners[runs->element[lane] + i] = lane;
            stored_count++;
        }
    }
    LLVMValueRef elements = cpu_shuffle(b, values, NULL, sources, length);
    if (!can_mask_stores(b) || (address->mask == cpu_bool(b, true) && stored_count == length)) {
        cpu_store(b, elements, pointer_to(e, address, run));
        return;
    }
    // LLVM shuffles a mask bit by bit, so it is shuffled as bytes.
    LLVMValueRef bytes = cpu_resize(b, address->mask, b->i8, true);
    LLVMValueRef zero = cpu_integer_like(bytes, 0);
    LLVMValueRef mask =
        cpu_compare(b, LLVMIntSLT, cpu_shuffle(b, bytes, zero, owners, length), zero);
    cpu_store_masked(b, elements, pointer_to(e, address, run), mask);
}

// A vector that is only copied need not be taken apart into lanes and put together again.
static LLVMValueRef values_to_store(struct cpu_emitter *e, const struct cpu_address *address) {
    struct ir_value *const *stored = address->instruction->operands + 1 + address->first;
    const struct ir_instruction *load = ir_defined_by(stored[0], IR_LOAD);
    bool is_copy = load && load->result_count == address->count;
    LLVMValueRef values[4];
    for (uint32_t i = 0; i < address->count; i++) {
        is_copy = is_copy && stored[i] == &load->results[i];
        values[i] = cpu_stored_value(e, address, i);
    }
    LLVMValueRef loaded = is_copy ? map_get_pointer(&e->interleaved, load) : NULL;
    return loaded ? loaded : cpu_interleave(e->b, values, address->count);
}

void cpu_store_runs(struct cpu_emitter *e, const struct cpu_address *address,
                    const struct cpu_runs *runs) {
    LLVMValueRef values = values_to_store(e, address);
    for (uint32_t i = 0; i < runs->count; i++) {
        store_run(e, address, runs, i, values);
    }
}
