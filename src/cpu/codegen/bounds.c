// The tests that keep accesses inside their objects. They are made on the parts of an address in 64
// bits, before anything is narrowed.
#include "cpu/codegen/address.h"

enum {
    LONGEST_NARROW_STRIDE = 1 << 28,
    // An access that starts more than 2 to this power from its object is outside for every 32-bit
    // index.
    FURTHEST_START_BITS = 61,
};

// How many offsets, counted from the object's first byte, leave room for `length` bytes.
static LLVMValueRef room_for(struct cpu_builder *b, const struct cpu_object *object,
                             uint64_t length) {
    if (llvm.IsAConstantInt(object->size)) {
        uint64_t size = llvm.ConstIntGetZExtValue(object->size);
        return cpu_i64(b, size >= length ? (int64_t)(size - length + 1) : 0);
    }
    return cpu_math(b, "llvm.usub.sat", CPU_VALUES(object->size, cpu_i64(b, (int64_t)length - 1)));
}

// ---- Lane by lane

static LLVMValueRef clamp(struct cpu_builder *b, LLVMValueRef value, int64_t low, int64_t high) {
    if (llvm.IsAConstantInt(value)) {
        return cpu_i64(b, CLAMP((int64_t)llvm.ConstIntGetZExtValue(value), low, high));
    }
    value = cpu_math(b, "llvm.smax", CPU_VALUES(value, cpu_i64(b, low)));
    return cpu_math(b, "llvm.smin", CPU_VALUES(value, cpu_i64(b, high)));
}

// The least index whose offset is at least `bytes`, clamped to the range of indices.
static LLVMValueRef index_reaching(struct cpu_builder *b, LLVMValueRef bytes,
                                   struct cpu_address_term term) {
    // The bias makes the dividend positive, so that the division rounds one way.
    int64_t bias = (INT64_C(2) << FURTHEST_START_BITS) / term.stride;
    LLVMValueRef dividend = cpu_add(b, bytes, cpu_i64(b, (bias + 1) * term.stride - 1));
    LLVMValueRef index = cpu_subtract(b, cpu_binary(b, LLVMUDiv, dividend, cpu_i64(b, term.stride)),
                                      cpu_i64(b, bias));
    int64_t lowest = term.is_signed ? INT32_MIN : 0;
    return clamp(b, index, lowest, lowest + UINT32_MAX + 1);
}

// Scalar code finds the range of 32-bit indices that are in bounds, so that no vector needs 64
// bits.
static LLVMValueRef indices_inside(struct cpu_emitter *e, const struct cpu_address *address,
                                   LLVMValueRef indices, struct cpu_address_term term) {
    struct cpu_builder *b = e->b;
    int64_t furthest = INT64_C(1) << FURTHEST_START_BITS;
    LLVMValueRef start =
        clamp(b, cpu_add(b, address->start, address->object.before), -furthest, furthest);
    LLVMValueRef room = room_for(b, &address->object, address->length);
    LLVMValueRef first = index_reaching(b, cpu_subtract(b, cpu_i64(b, 0), start), term);
    LLVMValueRef end = index_reaching(b, cpu_subtract(b, room, start), term);
    return cpu_compare(b, LLVMIntULT, cpu_subtract(b, indices, cpu_resize(b, first, b->i32, true)),
                       cpu_resize(b, cpu_subtract(b, end, first), b->i32, true));
}

LLVMValueRef cpu_lanes_inside(struct cpu_emitter *e, const struct cpu_address *address) {
    struct cpu_builder *b = e->b;
    if (address->plan->is_always_inside) {
        return cpu_bool(b, true);
    }
    const struct cpu_address_term *term = address->terms.items;
    bool is_narrow = address->terms.count && cpu_offset_type(e, address) == b->i32;
    if (is_narrow && address->terms.count == 1 && term->index->type == IR_I32 && term->stride &&
        term->stride <= LONGEST_NARROW_STRIDE) {
        return indices_inside(e, address, cpu_value(e, term->index), *term);
    }
    if (is_narrow && address->plan->has_small_offsets) {
        return indices_inside(e, address, cpu_sum_of_terms(e, address, b->i32),
                              (struct cpu_address_term){.stride = 1, .is_signed = true});
    }
    LLVMValueRef offsets = cpu_add(b, cpu_offsets(e, address, b->i64), address->object.before);
    return cpu_compare(b, LLVMIntULT, offsets, room_for(b, &address->object, address->length));
}

static LLVMValueRef running_lanes_are_inside(struct cpu_emitter *e,
                                             const struct cpu_address *address) {
    struct cpu_builder *b = e->b;
    LLVMValueRef inside = cpu_lanes_inside(e, address);
    bool counts_all = !cpu_is_vector(inside) || address->instruction->opcode == IR_ALL_INSIDE;
    return cpu_all(b, counts_all ? inside : cpu_or(b, inside, cpu_not(b, address->mask)));
}

LLVMValueRef cpu_is_element_inside(struct cpu_emitter *e, const struct cpu_address *address) {
    struct cpu_builder *b = e->b;
    const struct ir_value *pointer = address->instruction->operands[0];
    const struct ir_instruction *element = pointer->definition;
    element = element->opcode == IR_INDEX ? element : element->operands[0]->definition;
    int64_t stride = element->immediate.index.stride;
    struct cpu_object bound = {.size =
                                   cpu_subtract(b, address->object.size, address->object.before)};
    LLVMValueRef room = room_for(b, &bound, cpu_constant_offset(pointer) + address->length);
    LLVMValueRef count =
        cpu_binary(b, LLVMUDiv, cpu_add(b, room, cpu_i64(b, stride - 1)), cpu_i64(b, stride));
    LLVMValueRef index =
        cpu_resize(b, cpu_operand(e, element, 1), b->i64, element->immediate.index.is_signed);
    return cpu_compare(b, LLVMIntULT, index, count);
}

// ---- By patterns

// Whether the last lane of each class is as far from the first as the pattern has it.
static LLVMValueRef is_unwrapped(struct cpu_emitter *e, const struct cpu_address *address,
                                 const struct cpu_access_path *path) {
    struct cpu_builder *b = e->b;
    LLVMValueRef holds = cpu_bool(b, true);
    for (uint32_t i = 0; i < path->pattern->class_count; i++) {
        int first = path->first_lane[i];
        int last = path->last_lane[i];
        uint64_t expected = (uint64_t)path->pattern->offset[last] - path->pattern->offset[first];
        LLVMValueRef distance = cpu_subtract(b, cpu_terms_in_lane(e, address, last),
                                             cpu_terms_in_lane(e, address, first));
        holds =
            cpu_and(b, holds, cpu_compare(b, LLVMIntEQ, distance, cpu_i64(b, (int64_t)expected)));
    }
    return holds;
}

// Whether the address has one 32-bit index, in whole steps of which the pattern can be stated.
static bool has_narrow_pattern(const struct cpu_emitter *e, const struct cpu_address *address,
                               const struct cpu_access_path *path) {
    const struct cpu_address_term *term = address->terms.items;
    bool holds = address->terms.count == 1 && term->index->type == IR_I32 && term->stride &&
                 path->extent <= INT32_MAX;
    for (uint32_t lane = 0; holds && lane < e->b->lanes; lane++) {
        holds = cpu_distance_in_class(path, lane) % term->stride == 0;
    }
    return holds;
}

// Whether every lane is where the pattern has it. Indices that agree with it in 32 bits can only
// have wrapped once, which shows at the ends.
static LLVMValueRef follows_pattern(struct cpu_emitter *e, const struct cpu_address *address,
                                    const struct cpu_access_path *path) {
    struct cpu_builder *b = e->b;
    const struct cpu_address_term *term = address->terms.items;
    bool is_narrow = has_narrow_pattern(e, address, path);
    LLVMValueRef places =
        is_narrow ? cpu_value(e, term->index) : cpu_sum_of_terms(e, address, b->i64);
    int32_t firsts[IR_LANE_COUNT];
    LLVMValueRef distances[IR_LANE_COUNT];
    for (uint32_t lane = 0; lane < b->lanes; lane++) {
        firsts[lane] = path->first_lane[path->pattern->class_of[lane]];
        int64_t bytes = cpu_distance_in_class(path, lane);
        distances[lane] = is_narrow ? cpu_i32(b, bytes / term->stride) : cpu_i64(b, bytes);
    }
    LLVMValueRef actual = cpu_subtract(b, places, cpu_shuffle(b, places, NULL, firsts, b->lanes));
    LLVMValueRef agrees =
        cpu_all(b, cpu_compare(b, LLVMIntEQ, actual, llvm.ConstVector(distances, b->lanes)));
    return is_narrow ? cpu_and(b, agrees, is_unwrapped(e, address, path)) : agrees;
}

static LLVMValueRef classes_are_inside(struct cpu_emitter *e, const struct cpu_address *address,
                                       const struct cpu_access_path *path) {
    struct cpu_builder *b = e->b;
    LLVMValueRef room = room_for(b, &address->object, path->extent);
    LLVMValueRef highest = NULL;
    for (uint32_t i = 0; i < path->pattern->class_count; i++) {
        // The terms that depend on the lanes are added first, since they seldom change between
        // iterations of a loop.
        LLVMValueRef offset = cpu_terms_in_lane(e, address, path->first_lane[i]);
        offset = cpu_add(b, cpu_add(b, offset, address->object.before), address->start);
        highest = highest ? cpu_math(b, "llvm.umax", CPU_VALUES(highest, offset)) : offset;
    }
    LLVMValueRef are_inside = cpu_compare(b, LLVMIntULT, highest, room);
    if (!path->tests_running_lanes) {
        return are_inside;
    }
    LLVMValueRef answer = cpu_variable(b, b->i1);
    cpu_set(b, answer, are_inside);
    struct cpu_if branch = cpu_if(b, cpu_not(b, are_inside), CPU_UNLIKELY);
    cpu_set(b, answer, cpu_and(b, cpu_any(b, address->mask), running_lanes_are_inside(e, address)));
    cpu_end_if(b, &branch);
    return cpu_get(b, answer);
}

static LLVMValueRef passes_index_test(struct cpu_emitter *e, const struct cpu_address *address) {
    struct cpu_builder *b = e->b;
    struct cpu_index_test test = address->plan->index_test;
    const struct ir_instruction *at = address->instruction;
    const struct ir_value *operand = at->operands[at->operand_count - 1];
    LLVMValueRef index =
        test.takes_first_lane ? cpu_value_in_lane(e, operand, 0) : cpu_value(e, operand);
    int64_t lowest = address->plan->span->is_index_signed ? INT32_MIN : 0;
    return cpu_all(b, cpu_compare(b, LLVMIntULE,
                                  cpu_subtract(b, index, cpu_i32(b, lowest + test.below)),
                                  cpu_i32(b, UINT32_MAX - test.below - test.above)));
}

static LLVMValueRef is_usable(struct cpu_emitter *e, const struct cpu_address *address,
                              const struct cpu_access_path *path) {
    struct cpu_builder *b = e->b;
    LLVMValueRef usable = path->needs_all_lanes ? cpu_all(b, address->mask) : cpu_bool(b, true);
    if (address->plan->index_test.is_needed) {
        usable = cpu_and(b, usable, passes_index_test(e, address));
    }
    if (path->flipped_bits) {
        LLVMValueRef offset = cpu_add(b, cpu_butterfly_block(e, address), address->start);
        return cpu_compare(b, LLVMIntULT, offset, room_for(b, &address->object, path->extent));
    }
    if (!path->pattern || address->terms.count == 0) {
        return cpu_and(b, usable, running_lanes_are_inside(e, address));
    }
    if (path->pattern->wrapping != IR_LANES_EXACT) {
        bool shows_at_ends = path->pattern->wrapping == IR_LANES_MAY_WRAP;
        usable =
            cpu_and(b, usable, (shows_at_ends ? is_unwrapped : follows_pattern)(e, address, path));
    }
    return address->plan->is_always_inside
               ? usable
               : cpu_and(b, usable, classes_are_inside(e, address, path));
}

// Under validation, an access before a binding's offset takes the slow path, where it is reported.
LLVMValueRef cpu_path_is_usable(struct cpu_emitter *e, const struct cpu_address *address,
                                const struct cpu_access_path *path) {
    struct cpu_address bounded = *address;
    if (e->program->options.shader.validates) {
        bounded.object.size = cpu_subtract(e->b, address->object.size, address->object.before);
        bounded.object.before = cpu_i64(e->b, 0);
    }
    return is_usable(e, &bounded, path);
}
