// The operations of ir/interface/rays.h, through ray queries.
//
// IR_RAY_TRACE wants the first hit after a given one, in a fixed order, and a driver offers
// candidates in any order. So the driver is told that nothing is opaque, and the shader keeps the
// best candidate itself. To confirm that one would hide the others at its distance, so only a
// triangle that lies behind the best is confirmed, which still lets the driver cut its search.
#include "ir/interface/rays.h"
#include "vulkan/spirv/emitter.h"
#include "vulkan/spirv/structures.h"
#include <math.h>
#include <pewter/acceleration_structures.h>

enum {
    HIT_WORDS = IR_HIT_INSTANCES + 1 // With one level of instances.
};

// Vulkan's range of distances leaves out its ends, so the driver gets one that is this much wider.
#define RANGE_MARGIN 0x1p-12F
// It stands in for zero where a distance or a divisor must be more.
#define TINY 0x1p-100F

// ---- Expressions

static spirv_id both(struct spirv_writer *writer, spirv_id a, spirv_id b) {
    return spirv_binary(writer, SpvOpLogicalAnd, IR_BOOL, a, b);
}

static spirv_id either(struct spirv_writer *writer, spirv_id a, spirv_id b) {
    return spirv_binary(writer, SpvOpLogicalOr, IR_BOOL, a, b);
}

static spirv_id negate(struct spirv_writer *writer, spirv_id a) {
    return spirv_unary(writer, SpvOpLogicalNot, IR_BOOL, a);
}

static spirv_id compare(struct spirv_writer *writer, SpvOp opcode, spirv_id a, spirv_id b) {
    return spirv_binary(writer, opcode, IR_BOOL, a, b);
}

static spirv_id has_bits(struct spirv_writer *writer, spirv_id word, uint32_t bits) {
    return spirv_with_uint(writer, SpvOpINotEqual,
                           spirv_with_uint(writer, SpvOpBitwiseAnd, word, bits), 0);
}

static spirv_id choose(struct spirv_writer *writer, spirv_id condition, uint32_t if_true,
                       uint32_t if_false) {
    return spirv_select(writer, IR_I32, condition, spirv_uint(writer, if_true),
                        spirv_uint(writer, if_false));
}

static spirv_id as_float(struct spirv_writer *writer, spirv_id word) {
    return spirv_resize(writer, IR_F32, IR_I32, word);
}

static spirv_id as_word(struct spirv_writer *writer, spirv_id value) {
    return spirv_resize(writer, IR_I32, IR_F32, value);
}

static spirv_id calculate(struct spirv_writer *writer, SpvOp opcode, spirv_id a, spirv_id b) {
    return spirv_binary(writer, opcode, IR_F32, a, b);
}

static spirv_id least(struct spirv_writer *writer, spirv_id a, spirv_id b) {
    return spirv_glsl(writer, GLSLstd450FMin, spirv_type(writer, IR_F32), OPERANDS(a, b));
}

static spirv_id greatest(struct spirv_writer *writer, spirv_id a, spirv_id b) {
    return spirv_glsl(writer, GLSLstd450FMax, spirv_type(writer, IR_F32), OPERANDS(a, b));
}

static spirv_id magnitude(struct spirv_writer *writer, spirv_id a) {
    return spirv_glsl(writer, GLSLstd450FAbs, spirv_type(writer, IR_F32), OPERANDS(a));
}

// ---- The tables of a structure

// Something in a structure. If it does not exist, it reads as zeros.
struct record {
    spirv_id address;
    spirv_id exists;
};

#define HEADER(member) offsetof(struct spirv_structure, member)
#define INSTANCE(member) offsetof(struct spirv_instance, member)
#define GEOMETRY(member) offsetof(struct spirv_geometry, member)

static spirv_id read_member(struct spirv_emitter *emitter, struct record record, enum ir_type type,
                            size_t offset) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id address = spirv_add_bytes(writer, record.address, offset);
    spirv_id zeros = spirv_read_word(emitter, SPIRV_WORD_ZEROS_ADDRESS, 0);
    return spirv_load_supplied(emitter, type,
                               spirv_select(writer, IR_I64, record.exists, address, zeros), 0);
}

static struct record header_at(struct spirv_writer *writer, spirv_id address) {
    return (struct record){
        address, compare(writer, SpvOpINotEqual, address, spirv_constant(writer, IR_I64, 0))};
}

static spirv_id element_address(struct spirv_writer *writer, spirv_id first, spirv_id index,
                                spirv_id size) {
    index = spirv_resize(writer, IR_I64, IR_I32, index);
    size = spirv_resize(writer, IR_I64, IR_I32, size);
    return spirv_binary(writer, SpvOpIAdd, IR_I64, first,
                        spirv_binary(writer, SpvOpIMul, IR_I64, index, size));
}

static struct record table_row(struct spirv_emitter *emitter, struct record header,
                               size_t count_offset, size_t size, spirv_id index) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id table = spirv_add_bytes(writer, header.address, sizeof(struct spirv_structure));
    spirv_id address = element_address(writer, table, index, spirv_uint(writer, size));
    spirv_id count = read_member(emitter, header, IR_I32, count_offset);
    return (struct record){address, compare(writer, SpvOpULessThan, index, count)};
}

static struct record instance_at(struct spirv_emitter *emitter, struct record header,
                                 spirv_id index) {
    return table_row(emitter, header, HEADER(instance_count), sizeof(struct spirv_instance), index);
}

static struct record geometry_at(struct spirv_emitter *emitter, struct record header,
                                 spirv_id index) {
    return table_row(emitter, header, HEADER(geometry_count), sizeof(struct spirv_geometry), index);
}

// Of an array that a geometry has the offset of.
static spirv_id array_address(struct spirv_emitter *emitter, struct record header,
                              struct record geometry, size_t member) {
    return spirv_binary(&emitter->writer, SpvOpIAdd, IR_I64, header.address,
                        read_member(emitter, geometry, IR_I64, member));
}

static void describe_primitive(struct spirv_emitter *emitter, struct record header,
                               const spirv_id *operands, spirv_id *results) {
    struct spirv_writer *writer = &emitter->writer;
    struct record geometry = geometry_at(emitter, header, operands[IR_RAY_INDEX]);
    spirv_id size = read_member(emitter, geometry, IR_I32, GEOMETRY(data_size));
    spirv_id data =
        element_address(writer, array_address(emitter, header, geometry, GEOMETRY(data_offset)),
                        operands[IR_RAY_DETAIL], size);
    spirv_id has_data = spirv_with_uint(writer, SpvOpINotEqual, size, 0);
    spirv_to_words(writer, IR_I64,
                   spirv_select(writer, IR_I64, has_data, data, spirv_constant(writer, IR_I64, 0)),
                   results);
    results[2] = read_member(emitter, geometry, IR_I32, GEOMETRY(table_offset));
}

// ---- The search

struct search {
    struct spirv_emitter *emitter;
    const spirv_id *operands;
    struct record header;
    spirv_id has_instances; // As the shader declares.
    spirv_id minimum, maximum;
    spirv_id previous_distance; // Or -1.
    spirv_id query;
    spirv_id best[HIT_WORDS]; // Variables.
};

// What the driver offers.
struct candidate {
    spirv_id words[HIT_WORDS]; // As a hit.
    spirv_id is_box;
    spirv_id instance_options;
    struct record structure; // The one that holds the primitive.
    struct record geometry;
};

static spirv_id has_option(const struct search *search, uint32_t option) {
    return has_bits(&search->emitter->writer, search->operands[IR_RAY_OPTIONS], option);
}

static spirv_id ask(const struct search *search, SpvOp question, enum ir_type type,
                    uint32_t count) {
    struct spirv_writer *writer = &search->emitter->writer;
    spirv_id which = spirv_uint(writer, SpvRayQueryIntersectionRayQueryCandidateIntersectionKHR);
    return spirv_instruction(writer, question,
                             spirv_vector_type(writer, spirv_type(writer, type), count),
                             OPERANDS(search->query, which));
}

static spirv_id best_word(const struct search *search, enum ir_hit_word word) {
    struct spirv_writer *writer = &search->emitter->writer;
    return spirv_load(writer, spirv_type(writer, IR_I32), search->best[word]);
}

// Gives the distance at which the ray enters the box, or a negative infinity if it
// misses. The driver offers more boxes than are hit, and does not say where.
static void measure_box(const struct search *search, const struct candidate *candidate,
                        spirv_id *distance) {
    struct spirv_emitter *emitter = search->emitter;
    struct spirv_writer *writer = &emitter->writer;
    spirv_id type = spirv_type(writer, IR_F32);
    spirv_id boxes =
        array_address(emitter, candidate->structure, candidate->geometry, GEOMETRY(boxes_offset));
    struct record box = {element_address(writer, boxes, candidate->words[IR_HIT_PRIMITIVE],
                                         spirv_uint(writer, sizeof(float[6]))),
                         candidate->geometry.exists};
    spirv_id origins = ask(search, SpvOpRayQueryGetIntersectionObjectRayOriginKHR, IR_F32, 3);
    spirv_id directions = ask(search, SpvOpRayQueryGetIntersectionObjectRayDirectionKHR, IR_F32, 3);
    spirv_id origin[3];
    spirv_id padding = spirv_float(writer, 0);
    for (uint32_t axis = 0; axis < 3; axis++) {
        origin[axis] = spirv_extract(writer, type, origins, 3, axis);
        padding = greatest(writer, padding, magnitude(writer, origin[axis]));
    }
    padding = calculate(writer, SpvOpFMul, padding, spirv_float(writer, SPIRV_BOX_PADDING));
    spirv_id entry = search->minimum;
    spirv_id exit = search->maximum;
    spirv_id is_hit = box.exists;
    for (uint32_t axis = 0; axis < 3; axis++) {
        spirv_id step = spirv_extract(writer, type, directions, 3, axis);
        spirv_id tiny = spirv_float(writer, TINY);
        step = spirv_select(writer, IR_F32,
                            compare(writer, SpvOpFOrdLessThan, magnitude(writer, step), tiny), tiny,
                            step);
        spirv_id planes[2];
        spirv_id crossings[2];
        for (uint32_t side = 0; side < 2; side++) {
            planes[side] = read_member(emitter, box, IR_F32, (3 * side + axis) * sizeof(float));
            spirv_id gap = calculate(writer, SpvOpFSub, planes[side], origin[axis]);
            crossings[side] =
                calculate(writer, SpvOpFDiv,
                          calculate(writer, side ? SpvOpFAdd : SpvOpFSub, gap, padding), step);
        }
        is_hit =
            both(writer, is_hit, compare(writer, SpvOpFOrdLessThanEqual, planes[0], planes[1]));
        entry = greatest(writer, entry, least(writer, crossings[0], crossings[1]));
        exit = least(writer, exit, greatest(writer, crossings[0], crossings[1]));
    }
    is_hit = both(writer, is_hit, compare(writer, SpvOpFOrdLessThanEqual, entry, exit));
    *distance = as_word(
        writer, spirv_select(writer, IR_F32, is_hit, entry, spirv_float(writer, -INFINITY)));
}

// Gives the distance, the two coordinates and the flag for facing.
static void measure_triangle(const struct search *search, const struct candidate *candidate,
                             spirv_id words[4]) {
    struct spirv_writer *writer = &search->emitter->writer;
    words[0] = as_word(writer, ask(search, SpvOpRayQueryGetIntersectionTKHR, IR_F32, 1));
    spirv_id coordinates = ask(search, SpvOpRayQueryGetIntersectionBarycentricsKHR, IR_F32, 2);
    for (uint32_t i = 0; i < 2; i++) {
        words[1 + i] =
            as_word(writer, spirv_extract(writer, spirv_type(writer, IR_F32), coordinates, 2, i));
    }
    spirv_id is_flipped =
        either(writer, has_option(search, IR_RAY_FRONT_IS_COUNTERCLOCKWISE),
               has_bits(writer, candidate->instance_options,
                        PW_INSTANCE_OPTION_TRIANGLE_FRONT_FACING_WINDING_COUNTER_CLOCKWISE));
    spirv_id is_front = compare(writer, SpvOpLogicalNotEqual, is_flipped,
                                ask(search, SpvOpRayQueryGetIntersectionFrontFaceKHR, IR_BOOL, 1));
    words[3] = choose(writer, is_front, IR_HIT_IS_FRONT_FACING, 0);
}

static void measure(const struct search *search, struct candidate *candidate) {
    struct spirv_writer *writer = &search->emitter->writer;
    spirv_id entry;
    struct spirv_guard guard = spirv_begin_guard(writer, candidate->is_box);
    measure_box(search, candidate, &entry);
    spirv_end_guard(writer, guard, IR_I32, &entry, 1);
    spirv_id triangle[4];
    guard = spirv_begin_guard(writer, negate(writer, candidate->is_box));
    measure_triangle(search, candidate, triangle);
    spirv_end_guard(writer, guard, IR_I32, triangle, 4);
    candidate->words[IR_HIT_DISTANCE] =
        spirv_binary(writer, SpvOpBitwiseOr, IR_I32, entry, triangle[0]);
    candidate->words[IR_HIT_U] = triangle[1];
    candidate->words[IR_HIT_V] = triangle[2];
    candidate->words[IR_HIT_FLAGS] = triangle[3];
}

// The search's own choice comes first, then the instance's, and then the geometry's.
static spirv_id find_opacity(const struct search *search, const struct candidate *candidate) {
    struct spirv_writer *writer = &search->emitter->writer;
    spirv_id is_opaque = has_bits(
        writer, read_member(search->emitter, candidate->geometry, IR_I32, GEOMETRY(is_opaque)), 1);
    const struct {
        spirv_id options;
        uint32_t opaque, non_opaque;
    } choices[] = {
        {candidate->instance_options, PW_INSTANCE_OPTION_OPAQUE, PW_INSTANCE_OPTION_NON_OPAQUE},
        {search->operands[IR_RAY_OPTIONS], IR_RAY_FORCES_OPAQUE, IR_RAY_FORCES_NON_OPAQUE},
    };
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        is_opaque =
            both(writer, is_opaque,
                 negate(writer, has_bits(writer, choices[i].options, choices[i].non_opaque)));
        is_opaque =
            either(writer, is_opaque, has_bits(writer, choices[i].options, choices[i].opaque));
    }
    return is_opaque;
}

// Whether the search has the first option if `condition` holds, and otherwise the second.
static spirv_id has_option_for(const struct search *search, spirv_id condition, uint32_t first,
                               uint32_t second) {
    struct spirv_writer *writer = &search->emitter->writer;
    return spirv_select(writer, IR_BOOL, condition, has_option(search, first),
                        has_option(search, second));
}

static spirv_id is_culled(const struct search *search, const struct candidate *candidate) {
    struct spirv_writer *writer = &search->emitter->writer;
    spirv_id flags = candidate->words[IR_HIT_FLAGS];
    spirv_id has_no_faces = either(
        writer, candidate->is_box,
        has_bits(writer, candidate->instance_options, PW_INSTANCE_OPTION_DISABLE_TRIANGLE_CULLING));
    spirv_id by_face = has_option_for(search, has_bits(writer, flags, IR_HIT_IS_FRONT_FACING),
                                      IR_RAY_CULLS_FRONT, IR_RAY_CULLS_BACK);
    spirv_id by_opacity = has_option_for(search, has_bits(writer, flags, IR_HIT_IS_OPAQUE),
                                         IR_RAY_CULLS_OPAQUE, IR_RAY_CULLS_NON_OPAQUE);
    spirv_id by_type = has_option_for(search, candidate->is_box, IR_RAY_SKIPS_BOUNDING_BOXES,
                                      IR_RAY_SKIPS_TRIANGLES);
    by_face = both(writer, by_face, negate(writer, has_no_faces));
    return either(writer, by_face, either(writer, by_opacity, by_type));
}

// Returns whether the ray's mask and options let it hit.
static spirv_id read_candidate(const struct search *search, struct candidate *candidate) {
    struct spirv_emitter *emitter = search->emitter;
    struct spirv_writer *writer = &emitter->writer;
    spirv_id *words = candidate->words;
    candidate->is_box = spirv_with_uint(
        writer, SpvOpIEqual, ask(search, SpvOpRayQueryGetIntersectionTypeKHR, IR_I32, 1),
        SpvRayQueryCandidateIntersectionTypeRayQueryCandidateIntersectionAABBKHR);
    words[IR_HIT_TYPE] = choose(writer, candidate->is_box, IR_HIT_BOUNDING_BOX, IR_HIT_TRIANGLE);
    words[IR_HIT_GEOMETRY] = ask(search, SpvOpRayQueryGetIntersectionGeometryIndexKHR, IR_I32, 1);
    words[IR_HIT_PRIMITIVE] = ask(search, SpvOpRayQueryGetIntersectionPrimitiveIndexKHR, IR_I32, 1);
    words[IR_HIT_FAULT] = spirv_uint(writer, IR_RAY_SOUND);
    words[IR_HIT_INSTANCE_COUNT] = choose(writer, search->has_instances, 1, 0);
    words[IR_HIT_INSTANCES] =
        ask(search, SpvOpRayQueryGetIntersectionInstanceCustomIndexKHR, IR_I32, 1);

    struct record instance = instance_at(emitter, search->header, words[IR_HIT_INSTANCES]);
    spirv_id inner = read_member(emitter, instance, IR_I64, INSTANCE(structure));
    candidate->instance_options = read_member(emitter, instance, IR_I32, INSTANCE(options));
    candidate->structure = header_at(
        writer, spirv_select(writer, IR_I64, search->has_instances, inner, search->header.address));
    candidate->geometry = geometry_at(emitter, candidate->structure, words[IR_HIT_GEOMETRY]);
    measure(search, candidate);
    words[IR_HIT_FLAGS] =
        spirv_binary(writer, SpvOpBitwiseOr, IR_I32, words[IR_HIT_FLAGS],
                     choose(writer, find_opacity(search, candidate), IR_HIT_IS_OPAQUE, 0));

    spirv_id shared = spirv_binary(writer, SpvOpBitwiseAnd, IR_I32, search->operands[IR_RAY_MASK],
                                   read_member(emitter, instance, IR_I32, INSTANCE(mask)));
    spirv_id is_masked =
        both(writer, search->has_instances, spirv_with_uint(writer, SpvOpIEqual, shared, 0));
    return negate(writer, either(writer, is_masked, is_culled(search, candidate)));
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
    spirv_id is_better = read_candidate(search, &candidate);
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
    spirv_id address = read_member(search->emitter, search->header, IR_I64, HEADER(top_level));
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

// By its bits, so that no driver may assume an answer.
static spirv_id is_ray_sound(const struct search *search) {
    const uint32_t infinity = 0x7f800000;
    struct spirv_writer *writer = &search->emitter->writer;
    spirv_id is_sound = spirv_constant(writer, IR_BOOL, true);
    spirv_id has_direction = spirv_constant(writer, IR_BOOL, false);
    for (enum ir_ray_word word = IR_RAY_ORIGIN; word <= IR_RAY_MAXIMUM; word++) {
        spirv_id size = spirv_with_uint(writer, SpvOpBitwiseAnd, search->operands[word], INT32_MAX);
        is_sound = both(
            writer, is_sound,
            spirv_with_uint(writer, word < IR_RAY_MINIMUM ? SpvOpULessThan : SpvOpULessThanEqual,
                            size, infinity));
        if (word >= IR_RAY_DIRECTION && word < IR_RAY_MINIMUM) {
            has_direction = either(writer, has_direction, has_bits(writer, size, infinity));
        }
    }
    return both(writer, is_sound, has_direction);
}

static spirv_id find_fault(const struct search *search) {
    struct spirv_writer *writer = &search->emitter->writer;
    spirv_id signature = read_member(search->emitter, search->header, IR_I32, HEADER(signature));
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
        {negate(writer, header_at(writer, search->header.address).exists), IR_RAY_NULL_STRUCTURE},
        {negate(writer, is_ray_sound(search)), IR_RAY_NOT_FINITE},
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

static void trace(struct spirv_emitter *emitter, struct record header, const spirv_id *operands,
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

// ---- Operations

static void read_words(struct spirv_emitter *emitter, struct record record, size_t offset,
                       spirv_id *words, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        words[i] = read_member(emitter, record, IR_I32, offset + i * sizeof(uint32_t));
    }
}

void spirv_emit_ray_operation(struct spirv_emitter *emitter,
                              const struct ir_instruction *instruction) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_require(emitter, SPIRV_FEATURE_RAY_QUERIES);
    if (spirv_loads_for_helpers(emitter)) {
        spirv_refuse(emitter, "ray tracing beside derivatives or quad functions",
                     "loads in helper threads");
    }
    spirv_id operands[IR_RAY_MOST_WORDS];
    spirv_id results[IR_HIT_MOST_WORDS];
    for (uint32_t i = 0; i < COUNT_OF(operands); i++) {
        operands[i] = i < instruction->operand_count ? spirv_operand(emitter, instruction, i)
                                                     : spirv_uint(writer, 0);
    }
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        results[i] = spirv_uint(writer, 0);
    }
    struct record header =
        header_at(writer, spirv_from_words(writer, IR_I64, &operands[IR_RAY_STRUCTURE]));
    if (emitter->options->checks_bounds) { // The structure may have been released.
        header.exists =
            both(writer, header.exists,
                 spirv_lies_in_any_buffer(emitter, header.address, sizeof(struct spirv_structure)));
    }
    switch ((enum ir_ray_operation)instruction->immediate.bits) {
    case IR_RAY_TRACE:
        if (instruction->result_count > HIT_WORDS) {
            spirv_refuse(emitter, "ray tracing through several levels of instances", NULL);
        }
        trace(emitter, header, operands, results);
        break;
    case IR_RAY_DESCRIBE_STRUCTURE:
        read_words(emitter, header, HEADER(instance_count), results, 4);
        break;
    case IR_RAY_DESCRIBE_INSTANCE:
        read_words(emitter, instance_at(emitter, header, operands[IR_RAY_INDEX]),
                   INSTANCE(structure), results, 4);
        break;
    case IR_RAY_TRANSFORMS:
        read_words(emitter, instance_at(emitter, header, operands[IR_RAY_INDEX]),
                   INSTANCE(to_world), results, 24);
        break;
    case IR_RAY_DESCRIBE_PRIMITIVE:
        describe_primitive(emitter, header, operands, results);
        break;
    }
    spirv_set_results(emitter, instruction, results);
}
