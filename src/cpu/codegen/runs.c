// Loads and stores whose lanes fall into a few runs of memory: consecutive, strided, reversed,
// repeated or in rows. Each run is one plain vector access, and shuffles move its elements to or
// from their lanes.
#include "cpu/codegen/address.h"

static LLVMValueRef pointer_to(struct cpu_emitter *e, const struct cpu_address *address,
                               const struct cpu_run *run) {
    LLVMValueRef common = cpu_offset(e->b, address->object.memory, address->start);
    return cpu_at(e->b, cpu_offset(e->b, common, cpu_terms_in_lane(e, address, run->first_lane)),
                  run->offset);
}

// Picks one element for each lane, and may overwrite `indices`. LLVM handles a wide stride poorly,
// so while all indices are even or all are odd, that half of the elements is taken first. Other
// components share that work.
static LLVMValueRef pick_lanes(struct cpu_builder *b, LLVMValueRef elements, uint32_t length,
                               int32_t *indices) {
    int parity = indices[0] % 2;
    bool can_halve = length > 2 * b->lanes;
    for (uint32_t lane = 0; lane < b->lanes; lane++) {
        can_halve &= indices[lane] % 2 == parity;
    }
    if (!can_halve) {
        return cpu_shuffle(b, elements, NULL, indices, b->lanes);
    }
    int32_t half[CPU_MAX_RUN_ELEMENTS / 2];
    for (uint32_t i = 0; i < length / 2; i++) {
        half[i] = (int32_t)(2 * i) + parity;
    }
    for (uint32_t lane = 0; lane < b->lanes; lane++) {
        indices[lane] /= 2;
    }
    return pick_lanes(b, cpu_shuffle(b, elements, NULL, half, length / 2), length / 2, indices);
}

static LLVMValueRef load_run(struct cpu_emitter *e, const struct cpu_address *address,
                             const struct cpu_access_path *path, const struct cpu_run *run) {
    uint32_t whole = path->runs->vector_length;
    uint32_t length = path->loads_whole_vectors ? whole : run->element_count;
    LLVMValueRef elements =
        cpu_load(e->b, llvm.VectorType(cpu_type_of(e->b, address->type), length),
                 pointer_to(e, address, run));
    int32_t indices[CPU_MAX_RUN_ELEMENTS];
    for (uint32_t i = 0; i < whole; i++) {
        indices[i] = i < length ? (int32_t)i : -1;
    }
    return length == whole ? elements : cpu_shuffle(e->b, elements, NULL, indices, whole);
}

LLVMValueRef cpu_load_runs(struct cpu_emitter *e, const struct cpu_address *address,
                           const struct cpu_access_path *path, LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    const struct cpu_runs *runs = path->runs;
    LLVMValueRef parts[CPU_MAX_RUNS];
    uint32_t part_count = 0;
    for (; part_count < runs->count; part_count++) {
        parts[part_count] = load_run(e, address, path, &runs->runs[part_count]);
    }
    for (; __builtin_popcount(part_count) > 1; part_count++) {
        parts[part_count] = llvm.GetPoison(llvm.TypeOf(parts[0]));
    }
    LLVMValueRef elements = cpu_concatenate(b, parts, part_count);
    int32_t in_memory_order[4 * IR_LANE_COUNT];
    for (uint32_t i = 0; i < address->count; i++) {
        int32_t indices[IR_LANE_COUNT];
        for (uint32_t lane = 0; lane < b->lanes; lane++) {
            indices[lane] =
                (int32_t)(runs->run_of[lane] * runs->vector_length + runs->element[lane] + i);
            in_memory_order[lane * address->count + i] = indices[lane];
        }
        results[i] = pick_lanes(b, elements, part_count * runs->vector_length, indices);
    }
    return cpu_shuffle(b, elements, NULL, in_memory_order, address->count * b->lanes);
}

static LLVMValueRef zip(struct cpu_builder *b, LLVMValueRef even, LLVMValueRef odd,
                        int32_t length) {
    int32_t indices[4 * IR_LANE_COUNT] = {0};
    for (int32_t i = 0; i < 2 * length; i++) {
        indices[i] = i % 2 * length + i / 2;
    }
    return cpu_shuffle(b, even, odd, indices, 2 * length);
}

LLVMValueRef cpu_interleave(struct cpu_builder *b, const LLVMValueRef *values, uint32_t count) {
    int32_t lanes = (int32_t)b->lanes;
    if (count <= 2) {
        return count == 1 ? cpu_widen(b, values[0]) : zip(b, values[0], values[1], lanes);
    }
    LLVMValueRef fourth = count == 4 ? values[3] : NULL;
    LLVMValueRef all =
        zip(b, zip(b, values[0], values[2], lanes), zip(b, values[1], fourth, lanes), 2 * lanes);
    int32_t kept[3 * IR_LANE_COUNT];
    for (int32_t i = 0; i < 3 * lanes; i++) {
        kept[i] = i + i / 3;
    }
    return count == 4 ? all : cpu_shuffle(b, all, NULL, kept, 3 * lanes);
}

// LLVM shuffles a mask bit by bit, so it is shuffled as integers.
static LLVMValueRef shuffle_mask(struct cpu_builder *b, LLVMValueRef mask, const int32_t *owners,
                                 uint32_t length) {
    LLVMValueRef wide = cpu_resize(b, mask, b->target.has_mask_registers ? b->i8 : b->i32, true);
    LLVMValueRef zero = cpu_integer_like(wide, 0);
    return cpu_compare(b, LLVMIntSLT, cpu_shuffle(b, wide, zero, owners, length), zero);
}

// `values` are interleaved.
static void store_run(struct cpu_emitter *e, const struct cpu_address *address,
                      const struct cpu_access_path *path, uint32_t index, LLVMValueRef values) {
    struct cpu_builder *b = e->b;
    const struct cpu_runs *runs = path->runs;
    const struct cpu_run *run = &runs->runs[index];
    uint32_t length = path->is_masked ? runs->vector_length : run->element_count;
    int32_t sources[CPU_MAX_RUN_ELEMENTS];
    int32_t owners[CPU_MAX_RUN_ELEMENTS];
    uint32_t stored_count = 0;
    for (uint32_t i = 0; i < length; i++) {
        sources[i] = -1;
        owners[i] = (int32_t)b->lanes; // A lane that is always off.
    }
    for (uint32_t lane = 0; lane < b->lanes; lane++) {
        for (uint32_t i = 0; i < address->count && runs->run_of[lane] == index; i++) {
            sources[runs->element[lane] + i] = (int32_t)(lane * address->count + i);
            owners[runs->element[lane] + i] = (int32_t)lane;
            stored_count++;
        }
    }
    LLVMValueRef elements = cpu_shuffle(b, values, NULL, sources, length);
    LLVMValueRef pointer = pointer_to(e, address, run);
    if (path->needs_all_lanes || (address->mask == cpu_bool(b, true) && stored_count == length)) {
        cpu_store(b, elements, pointer);
        return;
    }
    LLVMValueRef mask = shuffle_mask(b, address->mask, owners, length);
    if (path->is_masked) {
        cpu_store_masked(b, elements, pointer, mask);
    } else {
        // No other worker touches threadgroup memory, so the lanes that are off can write back what
        // was there.
        cpu_store(b, cpu_select(b, mask, elements, cpu_load(b, llvm.TypeOf(elements), pointer)),
                  pointer);
    }
}

static LLVMValueRef values_to_store(struct cpu_emitter *e, const struct cpu_address *address) {
    const struct ir_instruction *load = cpu_copied_load(address->instruction);
    bool is_copy =
        load && load->result_count == address->count && !e->program->plans[load->id]->is_matrix;
    LLVMValueRef loaded = is_copy ? map_get_pointer(&e->interleaved, load) : NULL;
    LLVMValueRef values[4];
    for (uint32_t i = 0; i < address->count; i++) {
        values[i] = cpu_stored_value(e, address, i);
    }
    return loaded ? loaded : cpu_interleave(e->b, values, address->count);
}

void cpu_store_runs(struct cpu_emitter *e, const struct cpu_address *address,
                    const struct cpu_access_path *path) {
    LLVMValueRef values = values_to_store(e, address);
    for (uint32_t i = 0; i < path->runs->count; i++) {
        store_run(e, address, path, i, values);
    }
}
