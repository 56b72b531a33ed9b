// Code for drivers whose loops are fragile, or whose helper lanes are blind. Lavapipe has both.
#include "vulkan/spirv/emitter.h"

static spirv_id loop_check_member(struct spirv_emitter *emitter, size_t offset) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id check = spirv_read_word(emitter, SPIRV_WORD_LOOP_CHECK_ADDRESS, 0);
    spirv_id address =
        spirv_binary(writer, SpvOpIAdd, IR_I64, check, spirv_constant(writer, IR_I64, offset));
    return spirv_buffer_pointer(emitter, address, spirv_type(writer, IR_I32), SPIRV_BUFFER_PLAIN);
}

static spirv_id load_checked_turns(struct spirv_emitter *emitter) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id pointer = loop_check_member(emitter, offsetof(struct spirv_loop_check, turns));
    uint32_t mask = SpvMemoryAccessVolatileMask | SpvMemoryAccessAlignedMask;
    return spirv_instruction(writer, SpvOpLoad, spirv_type(writer, IR_I32),
                             OPERANDS(pointer, mask, sizeof(uint32_t)));
}

// Returns how many turns a loop made that should have made `wanted`.
static spirv_id count_turns(struct spirv_writer *writer, spirv_id wanted) {
    spirv_id type = spirv_type(writer, IR_I32);
    spirv_id before = writer->label;
    spirv_id loop = spirv_new_id(writer);
    spirv_id merge = spirv_new_id(writer);
    spirv_id turns = spirv_new_id(writer);
    spirv_branch(writer, loop);
    spirv_label(writer, loop);
    spirv_id earlier = spirv_instruction(writer, SpvOpPhi, type,
                                         OPERANDS(spirv_uint(writer, 0), before, turns, loop));
    spirv_write(writer, SPIRV_BODY, SpvOpIAdd,
                OPERANDS(type, turns, earlier, spirv_uint(writer, 1)));
    spirv_id goes_on = spirv_binary(writer, SpvOpULessThan, IR_BOOL, turns, wanted);
    spirv_write(writer, SPIRV_BODY, SpvOpLoopMerge, OPERANDS(merge, loop, 0));
    spirv_write(writer, SPIRV_BODY, SpvOpBranchConditional, OPERANDS(goes_on, loop, merge));
    spirv_label(writer, merge);
    return turns;
}

// The lanes of a vector share the limit, so no lane can count its own way to it. But once it is
// reached, every later loop ends after one turn, and a short loop shows that.
void spirv_emit_loop_check(struct spirv_emitter *emitter) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_continue_after_call(writer);
    spirv_id turns = count_turns(writer, load_checked_turns(emitter));
    struct spirv_guard guard = spirv_begin_guard(
        writer, spirv_with_uint(writer, SpvOpINotEqual, turns, SPIRV_CHECKED_TURNS));
    spirv_id flag = loop_check_member(emitter, offsetof(struct spirv_loop_check, was_cut));
    spirv_write(
        writer, SPIRV_BODY, SpvOpStore,
        OPERANDS(flag, spirv_uint(writer, 1), SpvMemoryAccessAlignedMask, sizeof(uint32_t)));
    spirv_end_guard(writer, guard, IR_VOID, NULL, 0);
    spirv_write(writer, SPIRV_BODY, SpvOpReturn, NO_OPERANDS);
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

// The two are equal, unless one is zero.
static spirv_id unite(struct spirv_writer *writer, enum ir_type type, spirv_id a, spirv_id b) {
    enum ir_type bits = ir_integer_of_size(ir_type_size(spirv_representation(type)));
    a = spirv_resize(writer, bits, type, a);
    b = spirv_resize(writer, bits, type, b);
    return spirv_resize(writer, type, bits, spirv_binary(writer, SpvOpBitwiseOr, bits, a, b));
}

// Spreads over a quad a value that its live lanes share, and that is zero in the others.
static spirv_id spread(struct spirv_writer *writer, enum ir_type type, spirv_id value) {
    value = unite(writer, type, value, swap_in_quad(writer, type, value, 0));
    return unite(writer, type, value, swap_in_quad(writer, type, value, 1));
}

spirv_id spirv_is_lane_needed(struct spirv_emitter *emitter) {
    spirv_id loaded = load_checked_turns(emitter);
    if (emitter->options->has_blind_helpers && emitter->shader->summary.uses_quads) {
        loaded = spread(&emitter->writer, IR_I32, loaded);
    }
    return spirv_with_uint(&emitter->writer, SpvOpINotEqual, loaded, 0);
}

// Each lane loads from a neighbour's address, and hands back what it found. A helper's address may
// be anywhere, so one that is outside its buffer gives zeros.
static void load_for_neighbour(struct spirv_emitter *emitter, const struct ir_instruction *load,
                               uint32_t direction, spirv_id *values) {
    struct spirv_writer *writer = &emitter->writer;
    enum ir_type type = load->results->type;
    spirv_id own = spirv_operand(emitter, load, 0);
    spirv_id theirs = swap_in_quad(writer, IR_I64, own, direction);
    spirv_id is_inside = spirv_lies_in_buffer(emitter, load->operands[0], theirs,
                                              load->result_count * ir_type_size(type));
    if (!is_inside) {
        return;
    }
    // A branch would leave stale values in the lanes that are not running, where this leaves zeros.
    spirv_id harmless = spirv_read_word(emitter, SPIRV_WORD_LOOP_CHECK_ADDRESS, 0);
    spirv_id found[4];
    spirv_access_buffer(emitter, load, spirv_select(writer, IR_I64, is_inside, theirs, harmless),
                        found, load->result_count);
    for (uint32_t i = 0; i < load->result_count; i++) {
        spirv_id kept =
            spirv_select(writer, type, is_inside, found[i], spirv_constant(writer, type, 0));
        values[i] = unite(writer, type, values[i], swap_in_quad(writer, type, kept, direction));
    }
}

void spirv_load_for_helpers(struct spirv_emitter *emitter, const struct ir_instruction *load,
                            spirv_id *values) {
    if (spirv_is_flat(emitter->shader, load->operands[0])) {
        for (uint32_t i = 0; i < load->result_count; i++) {
            values[i] = spread(&emitter->writer, load->results->type, values[i]);
        }
        return;
    }
    for (uint32_t direction = 0; direction < 3; direction++) {
        load_for_neighbour(emitter, load, direction, values);
    }
}
