// Turns a candidate that the driver offers into one of Metal's hits: its distance, facing and
// opacity, and whether the ray culls it.
#include "vulkan/spirv/rays/query.h"

#include <math.h>
#include <pewter/acceleration_structures.h>

static spirv_id ask(const struct search *search, SpvOp question, enum ir_type type,
                    uint32_t count) {
    struct spirv_writer *writer = &search->emitter->writer;
    spirv_id which = spirv_uint(writer, SpvRayQueryIntersectionRayQueryCandidateIntersectionKHR);
    return spirv_instruction(writer, question,
                             spirv_vector_type(writer, spirv_type(writer, type), count),
                             OPERANDS(search->query, which));
}

// Gives the distance at which the ray enters the box, or a negative infinity if it
// misses. The driver offers more boxes than are hit, and does not say where.
static void measure_box(const struct search *search, const struct candidate *candidate,
                        spirv_id *distance) {
    struct spirv_emitter *emitter = search->emitter;
    struct spirv_writer *writer = &emitter->writer;
    spirv_id type = spirv_type(writer, IR_F32);
    spirv_id boxes = spirv_array_address(emitter, candidate->structure, candidate->geometry,
                                         GEOMETRY(boxes_offset));
    struct record box = {spirv_element_address(writer, boxes, candidate->words[IR_HIT_PRIMITIVE],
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
            planes[side] =
                spirv_read_member(emitter, box, IR_F32, (3 * side + axis) * sizeof(float));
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
        writer,
        spirv_read_member(search->emitter, candidate->geometry, IR_I32, GEOMETRY(is_opaque)), 1);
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

spirv_id spirv_read_candidate(const struct search *search, struct candidate *candidate) {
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

    struct record instance = spirv_instance_at(emitter, search->header, words[IR_HIT_INSTANCES]);
    spirv_id inner = spirv_read_member(emitter, instance, IR_I64, INSTANCE(structure));
    candidate->instance_options = spirv_read_member(emitter, instance, IR_I32, INSTANCE(options));
    candidate->structure = spirv_header_at(
        writer, spirv_select(writer, IR_I64, search->has_instances, inner, search->header.address));
    candidate->geometry = spirv_geometry_at(emitter, candidate->structure, words[IR_HIT_GEOMETRY]);
    measure(search, candidate);
    words[IR_HIT_FLAGS] =
        spirv_binary(writer, SpvOpBitwiseOr, IR_I32, words[IR_HIT_FLAGS],
                     choose(writer, find_opacity(search, candidate), IR_HIT_IS_OPAQUE, 0));

    spirv_id shared = spirv_binary(writer, SpvOpBitwiseAnd, IR_I32, search->operands[IR_RAY_MASK],
                                   spirv_read_member(emitter, instance, IR_I32, INSTANCE(mask)));
    spirv_id is_masked =
        both(writer, search->has_instances, spirv_with_uint(writer, SpvOpIEqual, shared, 0));
    return negate(writer, either(writer, is_masked, is_culled(search, candidate)));
}
