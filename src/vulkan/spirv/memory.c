// Addresses, loads and stores. Device and constant pointers are buffer device addresses.
#include "vulkan/spirv/emitter.h"

#include <string.h>

static bool is_buffer_pointer(enum ir_type type) {
    return type == IR_DEVICE_POINTER || type == IR_CONSTANT_POINTER;
}

spirv_id spirv_emit_address(struct spirv_emitter *emitter,
                            const struct ir_instruction *instruction) {
    struct spirv_writer *writer = &emitter->writer;
    enum ir_type type = instruction->results->type;
    if (instruction->operand_count == 0) {
        if (type == IR_CONSTANT_POINTER) {
            return spirv_constant_address(emitter, instruction->immediate.variable);
        }
        return spirv_uint(writer, SPIRV_POINTER_BIAS +
                                      spirv_placement_of(emitter, instruction->results)->offset);
    }
    spirv_id bytes;
    if (instruction->opcode == IR_OFFSET) {
        bytes = spirv_constant(writer, type, instruction->immediate.offset);
    } else {
        enum ir_type index_type = instruction->operands[1]->type;
        spirv_id index = spirv_operand(emitter, instruction, 1);
        bool extends_sign = is_buffer_pointer(type) && index_type != IR_I64 &&
                            instruction->immediate.index.is_signed;
        index = extends_sign ? spirv_unary(writer, SpvOpSConvert, type, index)
                             : spirv_resize(writer, type, index_type, index);
        bytes = spirv_binary(writer, SpvOpIMul, type, index,
                             spirv_constant(writer, type, instruction->immediate.index.stride));
    }
    return spirv_binary(writer, SpvOpIAdd, type, spirv_operand(emitter, instruction, 0), bytes);
}

// Only the member of a block can be marked as read-only or coherent, so each type gets a block.
spirv_id spirv_buffer_pointer(struct spirv_emitter *emitter, spirv_id address, spirv_id type,
                              enum spirv_buffer_use use) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id *block = spirv_remember(writer, OPERANDS(SpvOpTypeStruct, type, use));
    if (!*block) {
        *block = spirv_new_id(writer);
        spirv_write(writer, SPIRV_DECLARATIONS, SpvOpTypeStruct, OPERANDS(*block, type));
        spirv_decorate(writer, *block, OPERANDS(SpvDecorationBlock));
        spirv_write(writer, SPIRV_DECORATIONS, SpvOpMemberDecorate,
                    OPERANDS(*block, 0, SpvDecorationOffset, 0));
        if (use != SPIRV_BUFFER_PLAIN) {
            SpvDecoration mark =
                use == SPIRV_BUFFER_READ_ONLY ? SpvDecorationNonWritable : SpvDecorationCoherent;
            spirv_write(writer, SPIRV_DECORATIONS, SpvOpMemberDecorate, OPERANDS(*block, 0, mark));
        }
    }
    SpvStorageClass storage = SpvStorageClassPhysicalStorageBuffer;
    spirv_id pointer = spirv_instruction(
        writer, SpvOpConvertUToPtr, spirv_pointer_type(writer, storage, *block), OPERANDS(address));
    return spirv_instruction(writer, SpvOpAccessChain, spirv_pointer_type(writer, storage, type),
                             OPERANDS(pointer, spirv_uint(writer, 0)));
}

// Whether `size` bytes at `pointer` lie within the `length` bytes at `start`.
static spirv_id lies_within(struct spirv_writer *writer, spirv_id pointer, uint32_t size,
                            spirv_id start, spirv_id length) {
    spirv_id offset = spirv_binary(writer, SpvOpISub, IR_I64, pointer, start);
    spirv_id end =
        spirv_binary(writer, SpvOpIAdd, IR_I64, offset, spirv_constant(writer, IR_I64, size));
    spirv_id starts_inside = spirv_binary(writer, SpvOpULessThan, IR_BOOL, offset, length);
    return spirv_binary(writer, SpvOpLogicalAnd, IR_BOOL, starts_inside,
                        spirv_binary(writer, SpvOpULessThanEqual, IR_BOOL, end, length));
}

static spirv_id lies_in_slot(struct spirv_emitter *emitter, spirv_id pointer, uint32_t size,
                             uint32_t slot) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id before = spirv_resize(writer, IR_I64, IR_I32,
                                   spirv_read_word(emitter, SPIRV_WORD_BUFFER_OFFSET, slot));
    spirv_id after = spirv_resize(writer, IR_I64, IR_I32,
                                  spirv_read_word(emitter, SPIRV_WORD_BUFFER_LENGTH, slot));
    spirv_id start =
        spirv_binary(writer, SpvOpISub, IR_I64,
                     spirv_read_word(emitter, SPIRV_WORD_BUFFER_ADDRESS, slot), before);
    return lies_within(writer, pointer, size, start,
                       spirv_binary(writer, SpvOpIAdd, IR_I64, before, after));
}

// A pointer whose origin is lost must lie in some bound buffer, or among the constants.
spirv_id spirv_lies_in_buffer(struct spirv_emitter *emitter, const struct ir_value *pointer,
                              spirv_id address, uint32_t size) {
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_shader *shader = emitter->shader;
    const struct ir_value *base = ir_pointer_base(pointer);
    if (ir_defined_by(base, IR_GLOBAL)) {
        spirv_id length =
            spirv_constant(writer, IR_I64, base->definition->immediate.variable->size);
        return lies_within(writer, address, size, spirv_value(emitter, base), length);
    }
    const struct ir_instruction *binding = ir_defined_by(base, IR_BINDING);
    if (!binding && shader->summary.uses_indirect_resources) {
        return 0;
    }
    spirv_id condition = spirv_constant(writer, IR_BOOL, false);
    if (!binding && emitter->module->constants) {
        spirv_id length = spirv_constant(writer, IR_I64, emitter->module->constants_size);
        condition = lies_within(writer, address, size,
                                spirv_read_word(emitter, SPIRV_WORD_CONSTANTS_ADDRESS, 0), length);
    }
    for (uint32_t i = 0; i < shader->bindings.count; i++) {
        const struct ir_binding *candidate = &shader->bindings.items[i];
        bool is_possible = binding ? i == binding->immediate.slot.index
                                   : candidate->kind == IR_BINDING_BUFFER && candidate->is_used;
        for (uint32_t slot = emitter->first_slots[i];
             is_possible && slot < emitter->first_slots[i + 1]; slot++) {
            condition = spirv_binary(writer, SpvOpLogicalOr, IR_BOOL, condition,
                                     lies_in_slot(emitter, address, size, slot));
        }
    }
    return condition;
}

spirv_id spirv_bounds_condition(struct spirv_emitter *emitter, const struct ir_value *pointer,
                                uint32_t size) {
    struct spirv_writer *writer = &emitter->writer;
    if (!emitter->options->checks_bounds) {
        return 0;
    }
    if (is_buffer_pointer(pointer->type)) {
        return spirv_lies_in_buffer(emitter, pointer, spirv_value(emitter, pointer), size);
    }
    const struct spirv_placement *placement = spirv_placement_of(emitter, pointer);
    uint32_t start = SPIRV_POINTER_BIAS + (placement ? placement->offset : 0);
    uint32_t length = placement ? placement->size : spirv_storage_of(emitter, pointer)->size;
    spirv_id offset = spirv_with_uint(writer, SpvOpISub, spirv_value(emitter, pointer), start);
    return spirv_with_uint(writer, SpvOpULessThan, offset, length >= size ? length - size + 1 : 0);
}

enum ir_type spirv_access_type(const struct ir_instruction *access) {
    return access->result_count > 0 ? access->results->type : access->operands[1]->type;
}

static enum spirv_buffer_use buffer_use(const struct spirv_emitter *emitter,
                                        const struct ir_instruction *access) {
    const struct ir_value *pointer = access->operands[0];
    const struct ir_instruction *binding = ir_defined_by(ir_pointer_base(pointer), IR_BINDING);
    bool is_unwritten =
        pointer->type == IR_CONSTANT_POINTER || !emitter->shader->summary.has_side_effects ||
        (binding && !emitter->shader->bindings.items[binding->immediate.slot.index].is_written);
    if (access->opcode == IR_LOAD && is_unwritten && !access->immediate.access.is_volatile) {
        return SPIRV_BUFFER_READ_ONLY;
    }
    return emitter->needs_coherence || access->immediate.access.is_volatile ? SPIRV_BUFFER_COHERENT
                                                                            : SPIRV_BUFFER_PLAIN;
}

// The largest power of two that divides the number, up to the most that any access needs.
static uint32_t alignment_of(uint64_t number) {
    return 1U << __builtin_ctzll(number | 16);
}

// What holds whatever the shader's casts claim. The API checks the offset of each binding.
static uint32_t proven_alignment(const struct ir_shader *shader, const struct ir_value *pointer) {
    const struct ir_value *base = ir_pointer_base(pointer);
    uint64_t steps = 1;
    if (ir_defined_by(base, IR_BINDING)) {
        steps =
            MAXIMUM(shader->bindings.items[base->definition->immediate.slot.index].alignment, 1);
    } else if (ir_defined_by(base, IR_GLOBAL)) {
        steps = base->definition->immediate.variable->alignment;
    }
    for (; pointer != base; pointer = pointer->definition->operands[0]) {
        const struct ir_instruction *step = pointer->definition;
        steps |= step->opcode == IR_OFFSET ? (uint64_t)step->immediate.offset
                                           : (uint64_t)step->immediate.index.stride;
    }
    return alignment_of(steps);
}

// A LOAD or a STORE at an address of known alignment.
struct move {
    const struct ir_instruction *access;
    spirv_id address;
    uint32_t alignment;
};

// Moves `count` scalars of `type` at `offset` bytes from the address, as one vector.
static void move_vector(struct spirv_emitter *emitter, const struct move *move, uint32_t offset,
                        enum ir_type type, spirv_id *values, uint32_t count) {
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_instruction *access = move->access;
    spirv_id address = move->address;
    spirv_id scalar_type = spirv_type(writer, type);
    spirv_id vector_type = spirv_vector_type(writer, scalar_type, count);
    if (offset > 0) {
        address = spirv_binary(writer, SpvOpIAdd, IR_I64, address,
                               spirv_constant(writer, IR_I64, offset));
    }
    spirv_id pointer =
        spirv_buffer_pointer(emitter, address, vector_type, buffer_use(emitter, access));
    uint32_t mask = SpvMemoryAccessAlignedMask |
                    (access->immediate.access.is_volatile ? SpvMemoryAccessVolatileMask : 0);
    uint32_t alignment = alignment_of(move->alignment | offset);
    if (access->opcode == IR_STORE) {
        spirv_id vector = spirv_compose(writer, scalar_type, values, count);
        spirv_write(writer, SPIRV_BODY, SpvOpStore, OPERANDS(pointer, vector, mask, alignment));
        return;
    }
    spirv_id vector =
        spirv_instruction(writer, SpvOpLoad, vector_type, OPERANDS(pointer, mask, alignment));
    for (uint32_t i = 0; i < count; i++) {
        values[i] = spirv_extract(writer, scalar_type, vector, count, i);
    }
}

static void move_values(struct spirv_emitter *emitter, const struct move *move, spirv_id *values,
                        uint32_t count) {
    const struct ir_instruction *access = move->access;
    enum ir_type type = spirv_access_type(access);
    uint32_t size = ir_type_size(type);
    uint32_t part_size = MINIMUM(move->alignment, ir_type_size(spirv_representation(type)));
    if (part_size == size) {
        move_vector(emitter, move, 0, type, values, count);
        return;
    }
    // A scalar of a packed struct may be aligned to less than its size.
    for (uint32_t i = 0; i < count; i++) {
        spirv_id parts[8];
        if (access->opcode == IR_STORE) {
            spirv_split(&emitter->writer, type, values[i], part_size, parts);
        }
        for (uint32_t j = 0; j < size / part_size; j++) {
            move_vector(emitter, move, i * size + j * part_size, ir_integer_of_size(part_size),
                        &parts[j], 1);
        }
        if (access->opcode == IR_LOAD) {
            values[i] = spirv_join(&emitter->writer, type, part_size, parts);
        }
    }
}

// Moves the values if `condition` holds. Otherwise a load leaves them as they are.
static void move_if(struct spirv_emitter *emitter, spirv_id condition, const struct move *move,
                    spirv_id *values, uint32_t count) {
    struct spirv_writer *writer = &emitter->writer;
    enum ir_type type = spirv_access_type(move->access);
    uint32_t result_count = move->access->result_count;
    spirv_id moved[4];
    memcpy(moved, values, count * sizeof *values);
    struct spirv_guard guard = spirv_begin_guard(writer, condition);
    move_values(emitter, move, moved, count);
    spirv_end_guard(writer, guard, type, moved, result_count);
    for (uint32_t i = 0; i < result_count; i++) {
        values[i] = spirv_select(writer, type, condition, moved[i], values[i]);
    }
}

// Real shaders cast pointers to types that are more aligned than their addresses, and a GPU may
// then ignore the low bits. So an alignment that is only promised is tested, and failing that the
// value moves in smaller parts. The driver whose helpers are blind needs no test, and could not
// bear one.
void spirv_access_buffer(struct spirv_emitter *emitter, const struct ir_instruction *access,
                         spirv_id address, spirv_id *values, uint32_t count) {
    struct spirv_writer *writer = &emitter->writer;
    struct move promised = {access, address,
                            alignment_of(MAXIMUM(access->immediate.access.alignment, 1))};
    struct move proven = {access, address, proven_alignment(emitter->shader, access->operands[0])};
    if (proven.alignment >= promised.alignment || emitter->options->has_blind_helpers) {
        move_values(emitter, &promised, values, count);
        return;
    }
    for (uint32_t i = 0; i < access->result_count; i++) {
        values[i] = spirv_constant(writer, access->results->type, 0);
    }
    spirv_id low_bits =
        spirv_with_uint(writer, SpvOpBitwiseAnd, spirv_resize(writer, IR_I32, IR_I64, address),
                        promised.alignment - 1);
    move_if(emitter, spirv_with_uint(writer, SpvOpIEqual, low_bits, 0), &promised, values, count);
    move_if(emitter, spirv_with_uint(writer, SpvOpINotEqual, low_bits, 0), &proven, values, count);
}

void spirv_emit_access(struct spirv_emitter *emitter, const struct ir_instruction *access) {
    enum ir_type type = spirv_access_type(access);
    uint32_t count = access->opcode == IR_LOAD ? access->result_count : access->operand_count - 1;
    spirv_id values[4];
    for (uint32_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = spirv_operand(emitter, access, 1 + i);
    }
    spirv_id condition =
        spirv_bounds_condition(emitter, access->operands[0], count * ir_type_size(type));
    struct spirv_guard guard = spirv_begin_guard(&emitter->writer, condition);
    if (is_buffer_pointer(access->operands[0]->type)) {
        spirv_access_buffer(emitter, access, spirv_operand(emitter, access, 0), values, count);
    } else {
        spirv_access_storage(emitter, access, values, count);
    }
    spirv_end_guard(&emitter->writer, guard, type, values, access->result_count);
    if (emitter->options->has_blind_helpers && emitter->shader->summary.uses_quads &&
        access->opcode == IR_LOAD && is_buffer_pointer(access->operands[0]->type)) {
        spirv_load_for_helpers(emitter, access, values);
    }
    spirv_set_results(emitter, access, values);
}
