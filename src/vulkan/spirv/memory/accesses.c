// Addresses, loads and stores. Device and constant pointers are buffer device addresses.

#include "ir/analysis/accesses.h"
#include "vulkan/spirv/arguments.h"
#include "vulkan/spirv/memory/memory.h"
#include "vulkan/spirv/values/values.h"
#include "vulkan/spirv/workarounds.h"
#include <string.h>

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
        bool extends_sign = spirv_is_buffer_pointer(type) && index_type != IR_I64 &&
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
    if (use == SPIRV_BUFFER_COHERENT && emitter->has_tile_products) {
        use = SPIRV_BUFFER_PLAIN; // Vulkan's memory model marks each access instead.
    }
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

spirv_id spirv_load_supplied(struct spirv_emitter *emitter, enum ir_type type, spirv_id address,
                             uint32_t offset) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id scalar = spirv_type(writer, type);
    spirv_id pointer = spirv_buffer_pointer(emitter, spirv_add_bytes(writer, address, offset),
                                            scalar, SPIRV_BUFFER_READ_ONLY);
    return spirv_instruction(writer, SpvOpLoad, scalar,
                             OPERANDS(pointer, SpvMemoryAccessAlignedMask, ir_type_size(type)));
}

static enum spirv_buffer_use buffer_use(const struct spirv_emitter *emitter,
                                        const struct ir_instruction *access) {
    // A binding that is only read may be the same buffer as one that is written, and NVIDIA's
    // driver reads what is marked as read-only through a cache that writes do not reach.
    bool is_unwritten = access->operands[0]->type == IR_CONSTANT_POINTER ||
                        !emitter->shader->summary.has_side_effects;
    if (access->opcode == IR_LOAD && is_unwritten && !access->immediate.access.is_volatile) {
        return SPIRV_BUFFER_READ_ONLY;
    }
    return emitter->needs_coherence || access->immediate.access.is_volatile ? SPIRV_BUFFER_COHERENT
                                                                            : SPIRV_BUFFER_PLAIN;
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
    spirv_id address = spirv_add_bytes(writer, move->address, offset);
    spirv_id scalar_type = spirv_type(writer, type);
    spirv_id vector_type = spirv_vector_type(writer, scalar_type, count);
    enum spirv_buffer_use use = buffer_use(emitter, access);
    spirv_id pointer = spirv_buffer_pointer(emitter, address, vector_type, use);
    uint32_t mask = SpvMemoryAccessAlignedMask |
                    (access->immediate.access.is_volatile ? SpvMemoryAccessVolatileMask : 0);
    uint32_t alignment = 1U << __builtin_ctz(move->alignment | offset);
    spirv_id scope = 0;
    if (use == SPIRV_BUFFER_COHERENT && emitter->has_tile_products) {
        mask |= SpvMemoryAccessNonPrivatePointerMask |
                (access->opcode == IR_STORE ? SpvMemoryAccessMakePointerAvailableMask
                                            : SpvMemoryAccessMakePointerVisibleMask);
        scope = spirv_uint(writer, SpvScopeQueueFamily);
    }
    if (access->opcode == IR_STORE) {
        uint32_t words[] = {pointer, spirv_compose(writer, scalar_type, values, count), mask,
                            alignment, scope};
        spirv_write(writer, SPIRV_BODY, SpvOpStore,
                    (struct spirv_operands){words, COUNT_OF(words) - !scope});
        return;
    }
    uint32_t words[] = {pointer, mask, alignment, scope};
    spirv_id vector = spirv_instruction(writer, SpvOpLoad, vector_type,
                                        (struct spirv_operands){words, COUNT_OF(words) - !scope});
    for (uint32_t i = 0; i < count; i++) {
        values[i] = spirv_extract(writer, scalar_type, vector, count, i);
    }
}

static void move_values(struct spirv_emitter *emitter, const struct move *move, spirv_id *values,
                        uint32_t count) {
    const struct ir_instruction *access = move->access;
    if (!spirv_is_buffer_pointer(access->operands[0]->type)) {
        spirv_access_storage(emitter, access, move->alignment, values, count);
        return;
    }
    enum ir_type type = ir_accessed_type(access);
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
    enum ir_type type = ir_accessed_type(move->access);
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

// What the quick way of moving the values relies on. Thread and threadgroup memory moves no more
// than one word of one scalar at a time.
static uint32_t useful_alignment(const struct ir_instruction *access) {
    uint32_t promised = spirv_promised_alignment(access);
    return spirv_is_buffer_pointer(access->operands[0]->type)
               ? promised
               : MINIMUM(promised, spirv_largest_piece(access));
}

// A GPU may ignore the low bits of an address that should be aligned. So an alignment that is only
// promised is tested, and failing that the value moves in smaller parts. The driver whose helpers
// cannot load needs no such test in a buffer, and its workaround would not survive the branch.
static void access_at(struct spirv_emitter *emitter, const struct ir_instruction *access,
                      spirv_id address, spirv_id *values, uint32_t count) {
    struct spirv_writer *writer = &emitter->writer;
    enum ir_type pointer_type = access->operands[0]->type;
    struct move promised = {access, address, useful_alignment(access)};
    struct move proven = {access, address, spirv_proven_alignment(emitter, access)};
    if (proven.alignment >= promised.alignment ||
        (emitter->options->helpers_cannot_load && spirv_is_buffer_pointer(pointer_type))) {
        move_values(emitter, &promised, values, count);
        return;
    }
    for (uint32_t i = 0; i < access->result_count; i++) {
        values[i] = spirv_constant(writer, access->results->type, 0);
    }
    spirv_id low_bits = spirv_with_uint(writer, SpvOpBitwiseAnd,
                                        spirv_resize(writer, IR_I32, pointer_type, address),
                                        promised.alignment - 1);
    move_if(emitter, spirv_with_uint(writer, SpvOpIEqual, low_bits, 0), &promised, values, count);
    move_if(emitter, spirv_with_uint(writer, SpvOpINotEqual, low_bits, 0), &proven, values, count);
}

// An access that is outside loads from zeros, instead of branching. That is less for a driver to
// compile, and a branch would leave stale values in lanes that are not running, which would break
// the loads for helpers.
void spirv_load_if_inside(struct spirv_emitter *emitter, const struct ir_instruction *load,
                          spirv_id is_inside, spirv_id address, spirv_id *values) {
    if (is_inside) {
        address = spirv_select(&emitter->writer, IR_I64, is_inside, address,
                               spirv_read_word(emitter, SPIRV_WORD_ZEROS_ADDRESS, 0));
    }
    access_at(emitter, load, address, values, load->result_count);
}

void spirv_emit_access(struct spirv_emitter *emitter, const struct ir_instruction *access) {
    enum ir_type type = ir_accessed_type(access);
    uint32_t count = access->opcode == IR_LOAD ? access->result_count : access->operand_count - 1;
    spirv_id address = spirv_operand(emitter, access, 0);
    spirv_id values[4];
    for (uint32_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = spirv_operand(emitter, access, 1 + i);
    }
    spirv_id is_inside =
        spirv_bounds_condition(emitter, access->operands[0], count * ir_type_size(type));
    if (access->opcode == IR_LOAD && spirv_is_buffer_pointer(access->operands[0]->type)) {
        spirv_load_if_inside(emitter, access, is_inside, address, values);
        if (spirv_loads_for_helpers(emitter)) {
            spirv_load_for_helpers(emitter, access, values);
        }
    } else {
        struct spirv_guard guard = spirv_begin_guard(&emitter->writer, is_inside);
        access_at(emitter, access, address, values, count);
        spirv_end_guard(&emitter->writer, guard, type, values, access->result_count);
    }
    spirv_set_results(emitter, access, values);
}
