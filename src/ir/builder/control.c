// Builds constructs and terminators.
#include "ir/builder/emit.h"

static struct ir_region *new_region(struct ir_builder *builder, struct ir_instruction *owner) {
    struct ir_region *region = ARENA_NEW(&builder->code->arena, struct ir_region);
    region->owner = owner;
    region->is_discarded = !ir_is_reachable(builder);
    return region;
}

static struct ir_instruction *begin(struct ir_builder *builder, enum ir_opcode opcode,
                                    struct ir_value *const *operands, uint32_t operand_count,
                                    const enum ir_type *result_types, uint32_t result_count) {
    struct ir_instruction *construct = ir_append(builder, opcode, operands, operand_count);
    construct->results = ir_new_values(builder->code, construct, IR_VALUE_RESULT, result_count);
    construct->result_count = result_count;
    for (uint32_t i = 0; i < result_count; i++) {
        construct->results[i].type = result_types[i];
    }
    construct->body = new_region(builder, construct);
    construct->otherwise = opcode == IR_IF ? new_region(builder, construct) : NULL;
    builder->region = construct->body;
    return construct;
}

struct ir_instruction *ir_begin_if(struct ir_builder *builder, struct ir_value *condition,
                                   const enum ir_type *result_types, uint32_t result_count) {
    return begin(builder, IR_IF, &condition, 1, result_types, result_count);
}

struct ir_instruction *ir_begin_block(struct ir_builder *builder, const enum ir_type *result_types,
                                      uint32_t result_count) {
    return begin(builder, IR_BLOCK, NULL, 0, result_types, result_count);
}

struct ir_instruction *ir_begin_with_parameters(struct ir_builder *builder, enum ir_opcode opcode,
                                                struct ir_value *const *operands,
                                                uint32_t operand_count,
                                                const enum ir_type *result_types,
                                                uint32_t result_count) {
    struct ir_instruction *construct =
        begin(builder, opcode, operands, operand_count, result_types, result_count);
    construct->parameters =
        ir_new_values(builder->code, construct, IR_VALUE_PARAMETER, operand_count);
    for (uint32_t i = 0; i < operand_count; i++) {
        construct->parameters[i].type = operands[i]->type;
    }
    return construct;
}

struct ir_instruction *ir_begin_loop(struct ir_builder *builder, struct ir_value *const *initial,
                                     uint32_t parameter_count, const enum ir_type *result_types,
                                     uint32_t result_count) {
    return ir_begin_with_parameters(builder, IR_LOOP, initial, parameter_count, result_types,
                                    result_count);
}

void ir_jump(struct ir_builder *builder, enum ir_opcode opcode, struct ir_instruction *target,
             struct ir_value *const *values, uint32_t count) {
    if (!ir_is_reachable(builder)) {
        return;
    }
    struct ir_instruction *jump = ir_append(builder, opcode, values, count);
    jump->target = target;
    if (opcode == IR_BREAK) {
        jump->earlier_break = target->earlier_break;
        target->earlier_break = jump;
        target->break_count++;
    }
}

void ir_break(struct ir_builder *builder, struct ir_instruction *target,
              struct ir_value *const *values) {
    ir_jump(builder, IR_BREAK, target, values, target->result_count);
}

void ir_continue(struct ir_builder *builder, struct ir_instruction *loop,
                 struct ir_value *const *values) {
    ir_jump(builder, IR_CONTINUE, loop, values, loop->operand_count);
}

void ir_return(struct ir_builder *builder) {
    ir_append(builder, IR_RETURN, NULL, 0);
}

static void close_region(struct ir_builder *builder, struct ir_instruction *construct) {
    if (ir_is_reachable(builder)) {
        bool is_loop = construct->opcode == IR_LOOP;
        uint32_t count = is_loop ? construct->operand_count : construct->result_count;
        struct ir_value **values = ARENA_ARRAY(&builder->code->arena, struct ir_value *, count);
        for (uint32_t i = 0; i < count; i++) {
            values[i] = is_loop ? &construct->parameters[i]
                                : ir_constant(builder, construct->results[i].type, 0);
        }
        ir_jump(builder, is_loop ? IR_CONTINUE : IR_BREAK, construct, values, count);
    }
    builder->region->is_closed = true;
}

void ir_begin_else(struct ir_builder *builder, struct ir_instruction *construct) {
    close_region(builder, construct);
    builder->region = construct->otherwise;
}

void ir_end(struct ir_builder *builder, struct ir_instruction *construct) {
    if (construct->otherwise && builder->region == construct->body) {
        ir_begin_else(builder, construct);
    }
    close_region(builder, construct);
    builder->region = construct->region;
    if (construct->break_count == 0) {
        ir_append(builder, IR_UNREACHABLE, NULL, 0);
    }
}

bool ir_dissolve_block(struct ir_builder *builder, struct ir_instruction *block) {
    struct ir_region *inner = block->body;
    struct ir_region *outer = block->region;
    bool is_left_at_end = block->break_count == 1 && block->earlier_break == inner->last;
    if (block->opcode != IR_BLOCK || inner->is_discarded ||
        !(is_left_at_end || block->break_count == 0)) {
        return false;
    }
    outer->last = block->previous;
    for (struct ir_instruction *moved = inner->first; moved != block->earlier_break;
         moved = moved->next) {
        moved->region = outer;
        moved->previous = outer->last;
        *(outer->last ? &outer->last->next : &outer->first) = moved;
        outer->last = moved;
    }
    *(outer->last ? &outer->last->next : &outer->first) = NULL;
    builder->region = outer;
    return true;
}
