// Emits the ray query that finds a ray's next hit.
//
// IR_RAY_TRACE wants the first hit after a given one, in a fixed order, and a driver offers
// candidates in any order. So the driver is told that nothing is opaque, and the shader keeps the
// best candidate itself. Confirming that candidate would hide the others at the same distance. So
// only a triangle that lies behind the best is confirmed, which still lets the driver shorten its
// search.
#include "vulkan/spirv/rays/query.h"

#include <math.h>

// Vulkan's range of distances leaves out its ends, so the driver gets one that is this much wider.
#define RANGE_MARGIN 0x1p-12F
static spirv_id best_word(const struct search *search, enum ir_hit_word word) {
    struct spirv_writer *writer = &search->emitter->writer;
    return spirv_load(writer, spirv_type(writer, IR_I32), search->best[word]);
}

// In the order of hits.
static spirv_id comes_before(struct spirv_writer *writer, const spirv_id *a, const spirv_id *b) {
    static const enum ir_hit_word keys[] = {IR_HIT_PRIMITIVE, IR_HIT_GEOMETRY, IR_HIT_INSTANCES};
    spirv_id is_before = spirv_constant(writer, IR_BOOL, false);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        spirv_id ties = compare(writer, SpvOpIEqual, a[keys[i]], b[keys[i]]);
        is_before = spirv_select(writer, IR_BOOL, ties, is_before,
                                 compare(writer, SpvOpULessThan, a[keys[i]], b[keys[i]]));
    }
    spirv_id first = as_float(writer, a[IR_HIT_DISTANCE]);
    spirv_id second = as_float(writer, b[IR_HIT_DISTANCE]);
    spirv_id ties = compare(writer, SpvOpFOrdEqual, first, second);
    return spirv_select(writer, IR_BOOL, ties, is_before,
                        compare(writer, SpvOpFOrdLessThan, first, second));
}

static spirv_id is_no_hit(struct spirv_writer *writer, const spirv_id *hit) {
    return spirv_with_uint(writer, SpvOpIEqual, hit[IR_HIT_TYPE], IR_HIT_NONE);
}

static void tell_query_if(const struct search *search, spirv_id condition, SpvOp opcode) {
    struct spirv_writer *writer = &search->emitter->writer;
    struct spirv_guard guard = spirv_begin_guard(writer, condition);
    spirv_write(writer, SPIRV_BODY, opcode, OPERANDS(search->query));
    spirv_end_guard(writer, guard, IR_VOID, NULL, 0);
}

static void consider_candidate(const struct search *search) {
    struct spirv_writer *writer = &search->emitter->writer;
    const spirv_id *previous = &search->operands[IR_RAY_PREVIOUS];
    struct candidate candidate;
    spirv_id is_better = spirv_read_candidate(search, &candidate);
    spirv_id best[HIT_WORDS];
    for (enum ir_hit_word word = 0; word < (enum ir_hit_word)HIT_WORDS; word++) {
        best[word] = best_word(search, word);
    }
    spirv_id distance = as_float(writer, candidate.words[IR_HIT_DISTANCE]);
    spirv_id limit = as_float(writer, best[IR_HIT_DISTANCE]);
    const spirv_id conditions[] = {
        compare(writer, SpvOpFOrdGreaterThanEqual, distance, search->minimum),
        compare(writer, SpvOpFOrdLessThanEqual, distance, limit),
        either(writer, is_no_hit(writer, previous),
               comes_before(writer, previous, candidate.words)),
        either(writer, is_no_hit(writer, best), comes_before(writer, candidate.words, best)),
    };
    for (size_t i = 0; i < COUNT_OF(conditions); i++) {
        is_better = both(writer, is_better, conditions[i]);
    }
    for (size_t word = 0; word < HIT_WORDS; word++) {
        spirv_store(writer, search->best[word],
                    spirv_select(writer, IR_I32, is_better, candidate.words[word], best[word]));
    }
    limit = calculate(writer, SpvOpFMul, limit, spirv_float(writer, 1 + RANGE_MARGIN));
    spirv_id is_behind = compare(writer, SpvOpFOrdGreaterThan, distance, limit);
    tell_query_if(search, both(writer, is_behind, negate(writer, candidate.is_box)),
                  SpvOpRayQueryConfirmIntersectionKHR);
    tell_query_if(search, both(writer, is_better, has_option(search, IR_RAY_TAKES_ANY_HIT)),
                  SpvOpRayQueryTerminateKHR);
}

static spirv_id ray_vector(const struct search *search, enum ir_ray_word first) {
    struct spirv_writer *writer = &search->emitter->writer;
    spirv_id components[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        components[axis] = as_float(writer, search->operands[first + axis]);
    }
    return spirv_compose(writer, spirv_type(writer, IR_F32), components, 3);
}

// As `spirv_fold_mask`. A ray has no mask in a structure of primitives.
static spirv_id folded_mask(const struct search *search) {
    struct spirv_writer *writer = &search->emitter->writer;
    spirv_id mask = spirv_select(writer, IR_I32, search->has_instances,
                                 search->operands[IR_RAY_MASK], spirv_uint(writer, UINT8_MAX));
    for (uint32_t shift = 16; shift >= 8; shift /= 2) {
        mask = spirv_binary(writer, SpvOpBitwiseOr, IR_I32, mask,
                            spirv_with_uint(writer, SpvOpShiftRightLogical, mask, shift));
    }
    return spirv_with_uint(writer, SpvOpBitwiseAnd, mask, UINT8_MAX);
}

static void begin_query(struct search *search) {
    struct spirv_writer *writer = &search->emitter->writer;
    spirv_capability(writer, SpvCapabilityRayQueryKHR, "SPV_KHR_ray_query");
    search->query = spirv_variable(writer, SpvStorageClassFunction,
                                   spirv_declare_type(writer, SpvOpTypeRayQueryKHR, NO_OPERANDS));
    spirv_id address =
        spirv_read_member(search->emitter, search->header, IR_I64, HEADER(top_level));
    spirv_id structure = spirv_instruction(
        writer, SpvOpConvertUToAccelerationStructureKHR,
        spirv_declare_type(writer, SpvOpTypeAccelerationStructureKHR, NO_OPERANDS),
        OPERANDS(address));
    spirv_id start = least(writer, greatest(writer, search->minimum, search->previous_distance),
                           search->maximum);
    start = calculate(writer, SpvOpFMul, start, spirv_float(writer, 1 - RANGE_MARGIN));
    spirv_id end =
        calculate(writer, SpvOpFMul, search->maximum, spirv_float(writer, 1 + RANGE_MARGIN));
    end = greatest(writer, end, spirv_float(writer, TINY));
    spirv_id mask = folded_mask(search);
    spirv_id origin = ray_vector(search, IR_RAY_ORIGIN);
    spirv_id direction = ray_vector(search, IR_RAY_DIRECTION);
    spirv_write(writer, SPIRV_BODY, SpvOpRayQueryInitializeKHR,
                OPERANDS(search->query, structure, spirv_uint(writer, SpvRayFlagsNoOpaqueKHRMask),
                         mask, origin, start, direction, end));
}

static void run_query(const struct search *search) {
    struct spirv_writer *writer = &search->emitter->writer;
    spirv_id header = spirv_new_id(writer);
    spirv_id body = spirv_new_id(writer);
    spirv_id next = spirv_new_id(writer);
    spirv_id merge = spirv_new_id(writer);
    search->emitter->has_loops = true;
    spirv_branch(writer, header);
    spirv_label(writer, header);
    spirv_id goes_on = spirv_unary(writer, SpvOpRayQueryProceedKHR, IR_BOOL, search->query);
    spirv_write(writer, SPIRV_BODY, SpvOpLoopMerge, OPERANDS(merge, next, 0));
    spirv_write(writer, SPIRV_BODY, SpvOpBranchConditional, OPERANDS(goes_on, body, merge));
    spirv_label(writer, body);
    consider_candidate(search);
    spirv_branch(writer, next);
    spirv_label(writer, next);
    spirv_branch(writer, header);
    spirv_label(writer, merge);
}

// The ray is tested by its bits, so that no driver may assume that floats are finite.
static spirv_id is_ray_valid(const struct search *search) {
    const uint32_t infinity = 0x7f800000;
    struct spirv_writer *writer = &search->emitter->writer;
    spirv_id is_valid = spirv_constant(writer, IR_BOOL, true);
    spirv_id has_direction = spirv_constant(writer, IR_BOOL, false);
    for (enum ir_ray_word word = IR_RAY_ORIGIN; word <= IR_RAY_MAXIMUM; word++) {
        spirv_id size = spirv_with_uint(writer, SpvOpBitwiseAnd, search->operands[word], INT32_MAX);
        is_valid = both(
            writer, is_valid,
            spirv_with_uint(writer, word < IR_RAY_MINIMUM ? SpvOpULessThan : SpvOpULessThanEqual,
                            size, infinity));
        if (word >= IR_RAY_DIRECTION && word < IR_RAY_MINIMUM) {
            has_direction = either(writer, has_direction, has_bits(writer, size, infinity));
        }
    }
    return both(writer, is_valid, has_direction);
}

static spirv_id find_fault(const struct search *search) {
    struct spirv_writer *writer = &search->emitter->writer;
    spirv_id signature =
        spirv_read_member(search->emitter, search->header, IR_I32, HEADER(signature));
    spirv_id wanted =
        choose(writer, search->has_instances, SPIRV_HOLDS_INSTANCES, SPIRV_HOLDS_PRIMITIVES);
    spirv_id other =
        choose(writer, search->has_instances, SPIRV_HOLDS_PRIMITIVES, SPIRV_HOLDS_INSTANCES);
    const struct {
        spirv_id applies;
        enum ir_ray_fault fault;
    } rising[] = {
        {compare(writer, SpvOpINotEqual, signature, wanted), IR_RAY_NOT_BUILT},
        {compare(writer, SpvOpIEqual, signature, other), IR_RAY_WRONG_KIND},
        {negate(writer, search->header.exists), IR_RAY_NOT_RESIDENT},
        {negate(writer, spirv_header_at(writer, search->header.address).exists),
         IR_RAY_NULL_STRUCTURE},
        {negate(writer, is_ray_valid(search)), IR_RAY_NOT_FINITE},
    };
    spirv_id fault = spirv_uint(writer, IR_RAY_SOUND);
    for (size_t i = 0; i < COUNT_OF(rising); i++) {
        fault = spirv_select(writer, IR_I32, rising[i].applies, spirv_uint(writer, rising[i].fault),
                             fault);
    }
    return fault;
}

// Programs make a ray idle with a range that is empty, so that is no fault.
static spirv_id is_idle(const struct search *search) {
    struct spirv_writer *writer = &search->emitter->writer;
    spirv_id is_empty = compare(writer, SpvOpFOrdGreaterThan, search->minimum, search->maximum);
    spirv_id is_negative =
        compare(writer, SpvOpFOrdLessThan, search->minimum, spirv_float(writer, 0));
    spirv_id is_infinite =
        compare(writer, SpvOpFOrdEqual, search->minimum, spirv_float(writer, INFINITY));
    return either(writer, is_empty, either(writer, is_negative, is_infinite));
}

void spirv_trace_ray(struct spirv_emitter *emitter, struct record header, const spirv_id *operands,
                     spirv_id *results) {
    struct spirv_writer *writer = &emitter->writer;
    const spirv_id *previous = &operands[IR_RAY_PREVIOUS];
    struct search search = {emitter, operands, header};
    search.has_instances = has_option(&search, UINT32_MAX << IR_RAY_LEVELS_SHIFT);
    search.minimum = as_float(writer, operands[IR_RAY_MINIMUM]);
    search.maximum = as_float(writer, operands[IR_RAY_MAXIMUM]);
    spirv_id is_first = is_no_hit(writer, previous);
    search.previous_distance = spirv_select(writer, IR_F32, is_first, spirv_float(writer, -1),
                                            as_float(writer, previous[IR_HIT_DISTANCE]));
    for (size_t word = 0; word < HIT_WORDS; word++) {
        search.best[word] =
            spirv_variable(writer, SpvStorageClassFunction, spirv_type(writer, IR_I32));
        spirv_store(writer, search.best[word],
                    word == IR_HIT_DISTANCE ? operands[IR_RAY_MAXIMUM] : spirv_uint(writer, 0));
    }
    spirv_id is_wanted = negate(writer, is_idle(&search));
    spirv_id fault = find_fault(&search);
    struct spirv_guard guard = spirv_begin_guard(
        writer, both(writer, is_wanted, spirv_with_uint(writer, SpvOpIEqual, fault, IR_RAY_SOUND)));
    begin_query(&search);
    run_query(&search);
    spirv_end_guard(writer, guard, IR_VOID, NULL, 0);
    for (enum ir_hit_word word = 0; word < (enum ir_hit_word)HIT_WORDS; word++) {
        results[word] = best_word(&search, word);
    }
    results[IR_HIT_FAULT] =
        spirv_select(writer, IR_I32, is_wanted, fault, spirv_uint(writer, IR_RAY_SOUND));
}
