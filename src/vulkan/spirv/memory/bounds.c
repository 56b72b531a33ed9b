// Keeps accesses inside the object that their pointer came from.
//
// It is not enough that an address lies in some buffer, since the next buffer may be close by. So
// each pointer to a buffer has that buffer's bounds beside it, through arithmetic, choices and
// loops. One that comes out of memory or an integer gets them from a table of the device's buffers.
#include "vulkan/spirv/arguments.h"
#include "vulkan/spirv/memory/memory.h"
#include "vulkan/spirv/values/values.h"
#include "vulkan/spirv/workarounds.h"

// Whether a pointer comes from an ASSUME_INSIDE, perhaps rounded down as merge_accesses.c does.
static bool is_assumed_inside(const struct ir_value *pointer) {
    const struct ir_value *base = ir_pointer_base(pointer);
    const struct ir_instruction *cast = ir_defined_by(base, IR_REINTERPRET);
    const struct ir_instruction *mask = cast ? ir_defined_by(cast->operands[0], IR_AND) : NULL;
    cast = mask ? ir_defined_by(mask->operands[0], IR_REINTERPRET) : NULL;
    return ir_defined_by(cast ? ir_pointer_base(cast->operands[0]) : base, IR_ASSUME_INSIDE) !=
           NULL;
}

static bool is_untraced(const struct ir_instruction *at) {
    bool is_from_integer = at->opcode == IR_REINTERPRET &&
                           !spirv_is_buffer_pointer(at->operands[0]->type) &&
                           !is_assumed_inside(at->results);
    return (at->opcode == IR_LOAD || is_from_integer) && spirv_is_buffer_pointer(at->results->type);
}

static bool uses_fixed_address(const struct ir_instruction *at) {
    for (uint32_t i = 0; i < at->operand_count; i++) {
        const struct ir_value *operand = at->operands[i];
        if (operand && spirv_is_buffer_pointer(operand->type) && ir_is_constant(operand) &&
            operand->bits) {
            return true;
        }
    }
    return false;
}

bool spirv_has_untraced_pointers(const struct ir_shader *shader) {
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (is_untraced(at) || uses_fixed_address(at) || at->opcode == IR_RAY_OPERATION) {
            return true;
        }
    }
    return false;
}

void spirv_plan_bounds(struct spirv_emitter *emitter) {
    if (emitter->options->checks_bounds || spirv_loads_for_helpers(emitter)) {
        emitter->bounds =
            ARENA_ARRAY(emitter->arena, struct spirv_bounds, emitter->shader->code->value_count);
        emitter->has_untraced_pointers = spirv_has_untraced_pointers(emitter->shader);
    }
}

static struct spirv_bounds no_bounds(struct spirv_writer *writer) {
    spirv_id zero = spirv_constant(writer, IR_I64, 0);
    return (struct spirv_bounds){zero, zero};
}

struct spirv_bounds spirv_bounds_of(struct spirv_emitter *emitter, const struct ir_value *pointer) {
    return ir_is_constant(pointer) ? no_bounds(&emitter->writer) : emitter->bounds[pointer->id];
}

static struct spirv_bounds select_bounds(struct spirv_writer *writer, spirv_id condition,
                                         struct spirv_bounds if_true,
                                         struct spirv_bounds if_false) {
    spirv_id start = spirv_select(writer, IR_I64, condition, if_true.start, if_false.start);
    return (struct spirv_bounds){
        start, spirv_select(writer, IR_I64, condition, if_true.size, if_false.size)};
}

// With a `size` of zero, the address just past the end lies within too.
static spirv_id lies_within(struct spirv_writer *writer, struct spirv_bounds bounds,
                            spirv_id address, uint32_t size) {
    spirv_id offset = spirv_binary(writer, SpvOpISub, IR_I64, address, bounds.start);
    spirv_id starts_inside =
        spirv_binary(writer, SpvOpULessThanEqual, IR_BOOL, offset, bounds.size);
    spirv_id ends_inside = spirv_binary(writer, SpvOpULessThanEqual, IR_BOOL,
                                        spirv_add_bytes(writer, offset, size), bounds.size);
    return spirv_binary(writer, SpvOpLogicalAnd, IR_BOOL, starts_inside, ends_inside);
}

static spirv_id load_from_table(struct spirv_emitter *emitter, spirv_id index, uint32_t member) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id bytes =
        spirv_resize(writer, IR_I64, IR_I32,
                     spirv_with_uint(writer, SpvOpIMul, index, sizeof(struct spirv_buffer_range)));
    spirv_id entry =
        spirv_binary(writer, SpvOpIAdd, IR_I64,
                     spirv_read_word(emitter, SPIRV_WORD_BUFFER_TABLE_ADDRESS, 0), bytes);
    return spirv_load_supplied(emitter, IR_I64, entry, member);
}

// A binary search. It has no loop, since a driver may limit the iterations of a shader's loops.
static struct spirv_bounds search_table(struct spirv_emitter *emitter, spirv_id address) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id last = spirv_read_word(emitter, SPIRV_WORD_LAST_BUFFER, 0);
    spirv_id index = spirv_uint(writer, 0);
    for (uint32_t step = emitter->options->buffer_search_steps; step-- > 0;) {
        spirv_id tried = spirv_combine(emitter, IR_OPERATION_MINIMUM_UNSIGNED, IR_I32,
                                       spirv_with_uint(writer, SpvOpIAdd, index, 1U << step), last);
        spirv_id start =
            load_from_table(emitter, tried, offsetof(struct spirv_buffer_range, start));
        index = spirv_select(writer, IR_I32,
                             spirv_binary(writer, SpvOpULessThanEqual, IR_BOOL, start, address),
                             tried, index);
    }
    spirv_id start = load_from_table(emitter, index, offsetof(struct spirv_buffer_range, start));
    return (struct spirv_bounds){
        start, load_from_table(emitter, index, offsetof(struct spirv_buffer_range, size))};
}

static struct spirv_bounds look_up(struct spirv_emitter *emitter, spirv_id address) {
    struct spirv_writer *writer = &emitter->writer;
    struct spirv_bounds found = search_table(emitter, address);
    found = select_bounds(writer, lies_within(writer, found, address, 0), found, no_bounds(writer));
    if (!emitter->module->constants) {
        return found;
    }
    struct spirv_bounds constants = {spirv_read_word(emitter, SPIRV_WORD_CONSTANTS_ADDRESS, 0)};
    constants.size = spirv_constant(writer, IR_I64, emitter->module->constants_size);
    return select_bounds(writer, lies_within(writer, constants, address, 0), constants, found);
}

spirv_id spirv_lies_in_any_buffer(struct spirv_emitter *emitter, spirv_id address, uint32_t size) {
    return lies_within(&emitter->writer, look_up(emitter, address), address, size);
}

static struct spirv_bounds find_bounds(struct spirv_emitter *emitter,
                                       const struct ir_value *result) {
    const struct ir_instruction *at = result->definition;
    if (is_untraced(at)) {
        return look_up(emitter, spirv_value(emitter, result));
    }
    switch (at->opcode) {
    case IR_GLOBAL:
        return (struct spirv_bounds){
            spirv_value(emitter, result),
            spirv_constant(&emitter->writer, IR_I64, at->immediate.variable->size)};
    case IR_BINDING: {
        spirv_id start = spirv_binding_word(emitter, at, SPIRV_WORD_BUFFER_START);
        return (struct spirv_bounds){start,
                                     spirv_binding_word(emitter, at, SPIRV_WORD_BUFFER_SIZE)};
    }
    case IR_SELECT:
        return select_bounds(&emitter->writer, spirv_operand(emitter, at, 0),
                             spirv_bounds_of(emitter, at->operands[1]),
                             spirv_bounds_of(emitter, at->operands[2]));
    default:
        return spirv_bounds_of(emitter, at->operands[0]);
    }
}

void spirv_pass_on_bounds(struct spirv_emitter *emitter, const struct ir_instruction *instruction) {
    for (uint32_t i = 0; i < instruction->result_count; i++) {
        const struct ir_value *result = &instruction->results[i];
        if (spirv_has_bounds(emitter, result->type)) {
            emitter->bounds[result->id] = find_bounds(emitter, result);
        }
    }
}

// A pointer may have been outside its buffer when it was looked up, and have come back since.
spirv_id spirv_lies_in_buffer(struct spirv_emitter *emitter, const struct ir_value *pointer,
                              struct spirv_bounds bounds, spirv_id address, uint32_t size) {
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_value *base = ir_pointer_base(pointer);
    spirv_id is_inside = lies_within(writer, bounds, address, size);
    if (!emitter->has_untraced_pointers || ir_defined_by(base, IR_BINDING) ||
        ir_defined_by(base, IR_GLOBAL)) {
        return is_inside;
    }
    struct spirv_guard guard =
        spirv_begin_guard(writer, spirv_binary(writer, SpvOpIEqual, IR_BOOL, bounds.size,
                                               spirv_constant(writer, IR_I64, 0)));
    spirv_id is_back = spirv_lies_in_any_buffer(emitter, address, size);
    spirv_end_guard(writer, guard, IR_BOOL, &is_back, 1);
    return spirv_binary(writer, SpvOpLogicalOr, IR_BOOL, is_inside, is_back);
}

// The number of valid offsets is the same in every iteration of a loop, which leaves two 32-bit
// comparisons inside it. NVIDIA's driver 580 gets a single 64-bit comparison wrong for a pointer
// that a loop advances.
spirv_id spirv_surely_lies_in_buffer(struct spirv_emitter *emitter, const struct ir_value *pointer,
                                     uint32_t size) {
    struct spirv_writer *writer = &emitter->writer;
    struct spirv_bounds bounds = spirv_bounds_of(emitter, pointer);
    spirv_id length = spirv_combine(emitter, IR_OPERATION_MINIMUM_UNSIGNED, IR_I64, bounds.size,
                                    spirv_constant(writer, IR_I64, UINT32_MAX));
    length =
        spirv_combine(emitter, IR_OPERATION_MAXIMUM_UNSIGNED, IR_I32,
                      spirv_resize(writer, IR_I32, IR_I64, length), spirv_uint(writer, size - 1));
    spirv_id room = spirv_with_uint(writer, SpvOpISub, length, size - 1);
    spirv_id offset[2];
    spirv_to_words(
        writer, IR_I64,
        spirv_binary(writer, SpvOpISub, IR_I64, spirv_value(emitter, pointer), bounds.start),
        offset);
    spirv_id is_near = spirv_with_uint(writer, SpvOpIEqual, offset[1], 0);
    return spirv_binary(writer, SpvOpLogicalAnd, IR_BOOL, is_near,
                        spirv_binary(writer, SpvOpULessThan, IR_BOOL, offset[0], room));
}

spirv_id spirv_bounds_condition(struct spirv_emitter *emitter, const struct ir_value *pointer,
                                uint32_t size) {
    struct spirv_writer *writer = &emitter->writer;
    if (!emitter->options->checks_bounds || is_assumed_inside(pointer) ||
        (emitter->safe_accesses && emitter->safe_accesses[emitter->instruction->id])) {
        return 0;
    }
    if (spirv_is_buffer_pointer(pointer->type)) {
        return spirv_lies_in_buffer(emitter, pointer, spirv_bounds_of(emitter, pointer),
                                    spirv_value(emitter, pointer), size);
    }
    const struct spirv_placement *placement = spirv_placement_of(emitter, pointer);
    uint32_t start = SPIRV_POINTER_BIAS + (placement ? placement->offset : 0);
    uint32_t length = placement ? placement->size : spirv_storage_of(emitter, pointer)->size;
    spirv_id offset = spirv_with_uint(writer, SpvOpISub, spirv_value(emitter, pointer), start);
    return spirv_with_uint(writer, SpvOpULessThan, offset, length >= size ? length - size + 1 : 0);
}
