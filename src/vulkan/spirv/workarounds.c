// Code for drivers that mishandle loops, whose helper lanes cannot load from buffers, or whose
// points have a small limit on their size.
#include "vulkan/spirv/workarounds.h"
#include "base/numbers/floats.h"
#include "vulkan/spirv/arguments.h"
#include "vulkan/spirv/memory/memory.h"
#include "vulkan/spirv/textures/textures.h"
#include "vulkan/spirv/values/values.h"

static spirv_id faults_member(struct spirv_emitter *emitter, size_t offset) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id address =
        spirv_add_bytes(writer, spirv_read_word(emitter, SPIRV_WORD_FAULTS_ADDRESS, 0), offset);
    return spirv_buffer_pointer(emitter, address, spirv_type(writer, IR_I32), SPIRV_BUFFER_PLAIN);
}

void spirv_report_if(struct spirv_emitter *emitter, spirv_id condition, size_t fault) {
    struct spirv_writer *writer = &emitter->writer;
    struct spirv_guard guard = spirv_begin_guard(writer, condition);
    spirv_id flag = faults_member(emitter, fault);
    spirv_write(
        writer, SPIRV_BODY, SpvOpStore,
        OPERANDS(flag, spirv_uint(writer, 1), SpvMemoryAccessAlignedMask, sizeof(uint32_t)));
    spirv_end_guard(writer, guard, IR_VOID, NULL, 0);
}

void spirv_emit_fault(struct spirv_emitter *emitter, const struct ir_instruction *fault) {
    spirv_require(emitter, SPIRV_FEATURE_STORES);
    spirv_report_if(emitter, spirv_constant(&emitter->writer, IR_BOOL, true),
                    offsetof(struct spirv_faults, broken_rules) +
                        fault->operands[0]->bits * sizeof(uint32_t));
}

void spirv_check_point_size(struct spirv_emitter *emitter, const struct ir_value *size) {
    struct spirv_writer *writer = &emitter->writer;
    float largest = emitter->options->largest_point;
    if (largest == 0 || (ir_is_constant(size) && float_from_bits(size->bits) <= largest)) {
        return;
    }
    if (!spirv_has(emitter, SPIRV_FEATURE_STORES)) {
        spirv_refuse(emitter,
                     arena_format(emitter->arena, "points that may be larger than %g", largest),
                     "largePoints");
    }
    spirv_report_if(emitter,
                    spirv_binary(writer, SpvOpFOrdGreaterThan, IR_BOOL, spirv_value(emitter, size),
                                 spirv_float(writer, largest)),
                    offsetof(struct spirv_faults, was_point_too_large));
}

static spirv_id load_checked_iterations(struct spirv_emitter *emitter) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id pointer = faults_member(emitter, offsetof(struct spirv_faults, iterations));
    uint32_t mask = SpvMemoryAccessVolatileMask | SpvMemoryAccessAlignedMask;
    return spirv_instruction(writer, SpvOpLoad, spirv_type(writer, IR_I32),
                             OPERANDS(pointer, mask, sizeof(uint32_t)));
}

// Returns how many iterations a loop made that should have made `wanted`.
static spirv_id count_iterations(struct spirv_writer *writer, spirv_id wanted) {
    spirv_id type = spirv_type(writer, IR_I32);
    spirv_id before = writer->label;
    spirv_id loop = spirv_new_id(writer);
    spirv_id merge = spirv_new_id(writer);
    spirv_id iterations = spirv_new_id(writer);
    spirv_branch(writer, loop);
    spirv_label(writer, loop);
    spirv_id earlier = spirv_instruction(writer, SpvOpPhi, type,
                                         OPERANDS(spirv_uint(writer, 0), before, iterations, loop));
    spirv_write(writer, SPIRV_BODY, SpvOpIAdd,
                OPERANDS(type, iterations, earlier, spirv_uint(writer, 1)));
    spirv_id goes_on = spirv_binary(writer, SpvOpULessThan, IR_BOOL, iterations, wanted);
    spirv_write(writer, SPIRV_BODY, SpvOpLoopMerge, OPERANDS(merge, loop, 0));
    spirv_write(writer, SPIRV_BODY, SpvOpBranchConditional, OPERANDS(goes_on, loop, merge));
    spirv_label(writer, merge);
    return iterations;
}

// The lanes of a vector share the driver's limit, so no lane can count its own way to it. But once
// it is reached, every later loop ends after one iteration, and a short loop shows that.
void spirv_emit_loop_check(struct spirv_emitter *emitter) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id iterations = count_iterations(writer, load_checked_iterations(emitter));
    spirv_report_if(emitter,
                    spirv_with_uint(writer, SpvOpINotEqual, iterations, SPIRV_CHECKED_ITERATIONS),
                    offsetof(struct spirv_faults, was_loop_cut));
}

// `direction` is 0 for across the quad, 1 for down and 2 for both.
static spirv_id swap_in_quad(struct spirv_writer *writer, enum ir_type type, spirv_id value,
                             uint32_t direction) {
    spirv_capability(writer, SpvCapabilityGroupNonUniformQuad, NULL);
    spirv_id scope = spirv_uint(writer, SpvScopeSubgroup);
    spirv_id words[2];
    uint32_t count = spirv_to_words(writer, type, value, words);
    for (uint32_t i = 0; i < count; i++) {
        words[i] =
            spirv_instruction(writer, SpvOpGroupNonUniformQuadSwap, spirv_type(writer, IR_I32),
                              OPERANDS(scope, words[i], spirv_uint(writer, direction)));
    }
    return spirv_from_words(writer, type, words);
}

// Combines two values that are equal, unless one is zero.
static spirv_id unite(struct spirv_writer *writer, enum ir_type type, spirv_id a, spirv_id b) {
    enum ir_type bits = ir_integer_of_size(ir_type_size(spirv_representation(type)));
    a = spirv_resize(writer, bits, type, a);
    b = spirv_resize(writer, bits, type, b);
    return spirv_resize(writer, type, bits, spirv_binary(writer, SpvOpBitwiseOr, bits, a, b));
}

spirv_id spirv_spread(struct spirv_writer *writer, enum ir_type type, spirv_id value) {
    value = unite(writer, type, value, swap_in_quad(writer, type, value, 0));
    return unite(writer, type, value, swap_in_quad(writer, type, value, 1));
}

spirv_id spirv_is_lane_needed(struct spirv_emitter *emitter) {
    spirv_id loaded = load_checked_iterations(emitter);
    if (spirv_loads_for_helpers(emitter)) {
        loaded = spirv_spread(&emitter->writer, IR_I32, loaded);
    }
    return spirv_with_uint(&emitter->writer, SpvOpINotEqual, loaded, 0);
}

// Each lane loads from a neighbour's address, and hands back what it found. A helper's address may
// be anywhere, so one that is outside its buffer gives zeros.
static void load_for_neighbour(struct spirv_emitter *emitter, const struct ir_instruction *load,
                               uint32_t direction, spirv_id *values) {
    struct spirv_writer *writer = &emitter->writer;
    enum ir_type type = load->results->type;
    const struct ir_value *pointer = load->operands[0];
    spirv_id theirs = swap_in_quad(writer, IR_I64, spirv_value(emitter, pointer), direction);
    struct spirv_bounds bounds = spirv_bounds_of(emitter, pointer);
    bounds.start = swap_in_quad(writer, IR_I64, bounds.start, direction);
    bounds.size = swap_in_quad(writer, IR_I64, bounds.size, direction);
    spirv_id is_inside = spirv_lies_in_buffer(emitter, pointer, bounds, theirs,
                                              load->result_count * ir_type_size(type));
    spirv_id found[4];
    spirv_load_if_inside(emitter, load, is_inside, theirs, found);
    for (uint32_t i = 0; i < load->result_count; i++) {
        values[i] = unite(writer, type, values[i], swap_in_quad(writer, type, found[i], direction));
    }
}

void spirv_load_for_helpers(struct spirv_emitter *emitter, const struct ir_instruction *load,
                            spirv_id *values) {
    if (spirv_is_flat(emitter->shader, load->operands[0])) {
        for (uint32_t i = 0; i < load->result_count; i++) {
            values[i] = spirv_spread(&emitter->writer, load->results->type, values[i]);
        }
        return;
    }
    for (uint32_t direction = 0; direction < 3; direction++) {
        load_for_neighbour(emitter, load, direction, values);
    }
}

static spirv_id load_entry(struct spirv_emitter *emitter, spirv_id table, spirv_id index,
                           spirv_id last) {
    struct spirv_writer *writer = &emitter->writer;
    index = spirv_combine(emitter, IR_OPERATION_MINIMUM_UNSIGNED, IR_I32, index, last);
    spirv_id offset = spirv_resize(writer, IR_I64, IR_I32,
                                   spirv_with_uint(writer, SpvOpIMul, index, sizeof(uint32_t)));
    return spirv_load_supplied(emitter, IR_I32,
                               spirv_binary(writer, SpvOpIAdd, IR_I64, table, offset), 0);
}

spirv_id spirv_load_entry(struct spirv_emitter *emitter, spirv_id table, spirv_id index,
                          spirv_id last) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id entry = load_entry(emitter, table, index, last);
    for (uint32_t direction = 0; direction < 3 && spirv_loads_for_helpers(emitter); direction++) {
        spirv_id theirs =
            load_entry(emitter, table, swap_in_quad(writer, IR_I32, index, direction), last);
        entry = unite(writer, IR_I32, entry, swap_in_quad(writer, IR_I32, theirs, direction));
    }
    return entry;
}
