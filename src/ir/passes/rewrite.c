#include "ir/passes/rewrite.h"

static struct ir_value **new_list(struct ir_rewriter *rewriter, uint32_t count) {
    return ARENA_ARRAY(&rewriter->shader->scratch, struct ir_value *, count);
}

static bool is_live(const struct ir_rewriter *rewriter, const struct ir_value *old) {
    return !rewriter->is_live || rewriter->is_live[old->id];
}

static ir_variable_list changed_in(const struct ir_rewriter *rewriter,
                                   const struct ir_instruction *old) {
    return rewriter->changed ? rewriter->changed[old->id] : (ir_variable_list){0};
}

static void save_variables(const struct ir_rewriter *rewriter, ir_variable_list list,
                           struct ir_value **values) {
    for (uint32_t i = 0; i < list.count; i++) {
        values[i] = rewriter->variables[list.items[i]];
    }
}

static void restore_variables(struct ir_rewriter *rewriter, ir_variable_list list,
                              struct ir_value *const *values) {
    for (uint32_t i = 0; i < list.count; i++) {
        rewriter->variables[list.items[i]] = values[i];
    }
}

struct ir_value *ir_rewritten(struct ir_rewriter *rewriter, const struct ir_value *old) {
    if (!old) {
        return NULL;
    }
    if (ir_is_constant(old) && !rewriter->values[old->id]) {
        rewriter->values[old->id] = ir_constant(&rewriter->builder, old->type, old->bits);
    }
    return rewriter->values[old->id];
}

struct ir_value **ir_rewritten_operands(struct ir_rewriter *rewriter,
                                        const struct ir_instruction *old) {
    struct ir_value **operands = new_list(rewriter, old->operand_count);
    for (uint32_t i = 0; i < old->operand_count; i++) {
        operands[i] = ir_rewritten(rewriter, old->operands[i]);
    }
    return operands;
}

void ir_rewrite_take_origin(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    rewriter->builder.position = old->position;
    rewriter->builder.source_id = rewriter->shader->borrows_code ? old->id : old->source_id;
}

void ir_rewrite_visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    if (ir_is_reachable(&rewriter->builder)) {
        ir_rewrite_take_origin(rewriter, old);
        rewriter->visit(rewriter, old);
    }
}

void ir_rewrite_until_terminator(struct ir_rewriter *rewriter, const struct ir_instruction *first) {
    for (const struct ir_instruction *old = first; old->next; old = old->next) {
        ir_rewrite_visit(rewriter, old);
    }
}

static void copy_region(struct ir_rewriter *rewriter, const struct ir_region *region) {
    ir_rewrite_until_terminator(rewriter, region->first);
    ir_rewrite_visit(rewriter, region->last);
}

// A new BREAK carries every value that could become a result: the old ones, NULL where dead, and
// then the variables. `settle_results` picks among these columns once all the BREAKs are known.
static void copy_break(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    ir_variable_list variables = changed_in(rewriter, old->target);
    uint32_t count = old->operand_count + variables.count;
    struct ir_value **values = new_list(rewriter, count);
    for (uint32_t i = 0; i < old->operand_count; i++) {
        if (is_live(rewriter, &old->target->results[i])) {
            values[i] = ir_rewritten(rewriter, old->operands[i]);
        }
    }
    save_variables(rewriter, variables, values + old->operand_count);
    ir_jump(&rewriter->builder, IR_BREAK, rewriter->constructs[old->target->id], values, count);
}

static bool needs_result(const struct ir_instruction *construct, uint32_t column) {
    const struct ir_value *value = construct->earlier_break->operands[column];
    if (value && ir_is_made_inside(value, construct)) {
        return true;
    }
    for (const struct ir_instruction *exit = construct->earlier_break; exit;
         exit = exit->earlier_break) {
        if (exit->operands[column] != value) {
            return true;
        }
    }
    return false;
}

// Gives the construct its results, and fills `values` with what each column is afterwards.
static void settle_results(struct ir_code *code, struct ir_instruction *construct,
                           struct ir_value **values, uint32_t column_count) {
    uint32_t needed = 0;
    for (uint32_t column = 0; column < column_count; column++) {
        needed += needs_result(construct, column);
    }
    construct->results = ir_new_values(code, construct, IR_VALUE_RESULT, needed);
    for (uint32_t column = 0; column < column_count; column++) {
        values[column] = construct->earlier_break->operands[column];
        if (!needs_result(construct, column)) {
            continue;
        }
        uint32_t kept = construct->result_count++;
        construct->results[kept].type = values[column]->type;
        values[column] = &construct->results[kept];
        for (struct ir_instruction *exit = construct->earlier_break; exit;
             exit = exit->earlier_break) {
            exit->operands[kept] = exit->operands[column];
        }
    }
    for (struct ir_instruction *exit = construct->earlier_break; exit; exit = exit->earlier_break) {
        exit->operand_count = needed;
    }
}

void ir_rewrite_begin_block(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    rewriter->constructs[old->id] = ir_begin_block(&rewriter->builder, NULL, 0);
}

void ir_rewrite_end(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct ir_instruction *construct = rewriter->constructs[old->id];
    bool is_dissolved = ir_dissolve_block(&rewriter->builder, construct);
    if (!is_dissolved) {
        ir_end(&rewriter->builder, construct);
    }
    if (construct->break_count == 0) {
        return;
    }
    uint32_t column_count = construct->earlier_break->operand_count;
    struct ir_value **values = construct->earlier_break->operands;
    if (!is_dissolved) {
        values = new_list(rewriter, column_count);
        settle_results(rewriter->builder.code, construct, values, column_count);
    }
    for (uint32_t i = 0; i < old->result_count; i++) {
        rewriter->values[old->results[i].id] = values[i];
    }
    restore_variables(rewriter, changed_in(rewriter, old), values + old->result_count);
}

void ir_rewrite_as_block(struct ir_rewriter *rewriter, const struct ir_instruction *old,
                         const struct ir_region *region) {
    ir_rewrite_begin_block(rewriter, old);
    copy_region(rewriter, region);
    ir_rewrite_end(rewriter, old);
}

static void copy_if(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct ir_value *condition = ir_rewritten(rewriter, old->operands[0]);
    if (ir_is_constant(condition)) {
        rewriter->has_changed = true;
        ir_rewrite_as_block(rewriter, old, condition->bits ? old->body : old->otherwise);
        return;
    }
    ir_variable_list variables = changed_in(rewriter, old);
    struct ir_value **before = new_list(rewriter, variables.count);
    save_variables(rewriter, variables, before);
    struct ir_instruction *construct = ir_begin_if(&rewriter->builder, condition, NULL, 0);
    rewriter->constructs[old->id] = construct;
    copy_region(rewriter, old->body);
    ir_begin_else(&rewriter->builder, construct);
    restore_variables(rewriter, variables, before);
    copy_region(rewriter, old->otherwise);
    ir_rewrite_end(rewriter, old);
}

bool ir_rewrite_keeps_parameter(const struct ir_rewriter *rewriter,
                                const struct ir_instruction *loop, uint32_t index) {
    const struct ir_instruction *back_edge = loop->body->last;
    if (back_edge->opcode != IR_CONTINUE || !is_live(rewriter, &loop->parameters[index])) {
        return false;
    }
    const struct ir_value *next = back_edge->operands[index];
    return next != &loop->parameters[index] && next != loop->operands[index];
}

// What a loop, or its back edge, hands to the parameters that stay and to the variables.
static uint32_t carried_values(struct ir_rewriter *rewriter, const struct ir_instruction *loop,
                               struct ir_value *const *given, struct ir_value ***values) {
    ir_variable_list variables = changed_in(rewriter, loop);
    *values = new_list(rewriter, loop->operand_count + variables.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < loop->operand_count; i++) {
        if (ir_rewrite_keeps_parameter(rewriter, loop, i)) {
            (*values)[count++] = given[i];
        }
    }
    save_variables(rewriter, variables, *values + count);
    return count + variables.count;
}

void ir_rewrite_copy_loop(struct ir_rewriter *rewriter, const struct ir_instruction *old,
                          struct ir_value *const *first_values) {
    for (uint32_t i = 0; i < old->operand_count; i++) {
        rewriter->values[old->parameters[i].id] = first_values[i];
    }
    if (old->body->last->opcode != IR_CONTINUE) {
        rewriter->has_changed = true;
        ir_rewrite_as_block(rewriter, old, old->body);
        return;
    }
    struct ir_value **initial;
    uint32_t count = carried_values(rewriter, old, first_values, &initial);
    struct ir_instruction *loop = ir_begin_loop(&rewriter->builder, initial, count, NULL, 0);
    rewriter->constructs[old->id] = loop;
    uint32_t next = 0;
    for (uint32_t i = 0; i < old->operand_count; i++) {
        if (ir_rewrite_keeps_parameter(rewriter, old, i)) {
            rewriter->values[old->parameters[i].id] = &loop->parameters[next++];
        }
    }
    rewriter->has_changed |= next < old->operand_count;
    ir_variable_list variables = changed_in(rewriter, old);
    ARRAY_FOR_EACH(variable, &variables) {
        rewriter->variables[*variable] = &loop->parameters[next++];
    }
    copy_region(rewriter, old->body);
    ir_rewrite_end(rewriter, old);
}

static void copy_continue(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct ir_value **values;
    carried_values(rewriter, old->target, ir_rewritten_operands(rewriter, old), &values);
    ir_continue(&rewriter->builder, rewriter->constructs[old->target->id], values);
}

const enum ir_type *ir_types_of(struct ir_rewriter *rewriter, const struct ir_value *values,
                                uint32_t count) {
    enum ir_type *types = ARENA_ARRAY(&rewriter->shader->scratch, enum ir_type, count);
    for (uint32_t i = 0; i < count; i++) {
        types[i] = values[i].type;
    }
    return types;
}

// A function keeps its parameters and results, whether or not they are used.
static void copy_function(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct ir_builder outer = rewriter->builder;
    struct ir_instruction *function = ir_begin_function(
        &rewriter->builder, ir_types_of(rewriter, old->parameters, old->operand_count),
        old->operand_count, ir_types_of(rewriter, old->results, old->result_count),
        old->result_count);
    // Validation's reports look calls up by their heights in the shader that was forked, so the
    // heights must not be recomputed.
    function->immediate = old->immediate;
    rewriter->constructs[old->id] = function;
    for (uint32_t i = 0; i < old->operand_count; i++) {
        rewriter->values[old->parameters[i].id] = &function->parameters[i];
    }
    copy_region(rewriter, old->body);
    ir_end_function(&rewriter->builder);
    rewriter->builder = outer;
}

// An EACH_SLICE also keeps all its results, since its immediate counts the uniform ones.
static void copy_slices(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct ir_instruction *slices =
        ir_begin_block(&rewriter->builder, ir_types_of(rewriter, old->results, old->result_count),
                       old->result_count);
    slices->opcode = old->opcode;
    slices->immediate = old->immediate;
    rewriter->constructs[old->id] = slices;
    copy_region(rewriter, old->body);
    ir_end(&rewriter->builder, slices);
    for (uint32_t i = 0; i < old->result_count; i++) {
        rewriter->values[old->results[i].id] = &slices->results[i];
    }
}

static void copy_call(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct ir_value **operands = ir_rewritten_operands(rewriter, old);
    struct ir_instruction *call =
        old->callee ? ir_call(&rewriter->builder, rewriter->constructs[old->callee->id], operands)
                    : ir_call_indirect(&rewriter->builder, old->immediate.message, operands,
                                       old->operand_count,
                                       ir_types_of(rewriter, old->results, old->result_count),
                                       old->result_count);
    for (uint32_t i = 0; i < old->result_count; i++) {
        rewriter->values[old->results[i].id] = &call->results[i];
    }
}

static void copy_operation(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct ir_builder *builder = &rewriter->builder;
    struct ir_value **operands = ir_rewritten_operands(rewriter, old);
    enum ir_type type = old->result_count ? old->results[0].type : IR_VOID;
    // The results of one instruction have consecutive numbers.
    struct ir_value **results = old->result_count ? &rewriter->values[old->results[0].id] : NULL;
    if (old->opcode == IR_LOAD) {
        struct ir_access access = {old->immediate.access.alignment,
                                   old->immediate.access.is_volatile};
        ir_load(builder, operands[0], access, type, old->result_count, results);
    } else if (old->opcode == IR_CHECK_INDEX) {
        ir_check_index(builder, operands[0], old->immediate.subscript);
    } else if (old->result_count == 1) {
        *results =
            ir_compute(builder, old->opcode, type, old->immediate, operands, old->operand_count);
    } else {
        struct ir_instruction *copy = ir_emit(builder, old->opcode, old->immediate, operands,
                                              old->operand_count, type, old->result_count);
        for (uint32_t i = 0; i < old->result_count; i++) {
            results[i] = &copy->results[i];
        }
    }
}

void ir_rewrite_copy(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    switch (old->opcode) {
    case IR_IF:
        copy_if(rewriter, old);
        break;
    case IR_BLOCK:
        ir_rewrite_as_block(rewriter, old, old->body);
        break;
    case IR_EACH_SIMDGROUP:
        ir_rewrite_begin_block(rewriter, old);
        rewriter->constructs[old->id]->opcode = old->opcode;
        copy_region(rewriter, old->body);
        ir_rewrite_end(rewriter, old);
        break;
    case IR_EACH_SLICE:
        copy_slices(rewriter, old);
        break;
    case IR_LOOP:
        ir_rewrite_copy_loop(rewriter, old, ir_rewritten_operands(rewriter, old));
        break;
    case IR_FUNCTION:
        copy_function(rewriter, old);
        break;
    case IR_CALL:
    case IR_CALL_INDIRECT:
        copy_call(rewriter, old);
        break;
    case IR_BREAK:
        copy_break(rewriter, old);
        break;
    case IR_CONTINUE:
        copy_continue(rewriter, old);
        break;
    default:
        copy_operation(rewriter, old);
    }
}

bool ir_rewrite(struct ir_rewriter *rewriter) {
    struct ir_shader *shader = rewriter->shader;
    rewriter->values = IR_TABLE_BY_VALUE(shader, struct ir_value *);
    rewriter->constructs = IR_TABLE_BY_INSTRUCTION(shader, struct ir_instruction *);
    ir_code_create(&shader->code_in_progress);
    struct ir_code *code = shader->code_in_progress;
    ir_code_reserve(code, shader->code->instruction_count);
    rewriter->builder = (struct ir_builder){.code = code, .region = code->body};
    copy_region(rewriter, shader->code->body);

    ir_code_destroy(shader->borrows_code ? NULL : shader->code);
    shader->borrows_code = false;
    shader->code = code;
    shader->code_in_progress = NULL;
    arena_release(&shader->scratch);
    return rewriter->has_changed;
}

bool ir_rewrite_if_any(struct ir_rewriter *rewriter,
                       bool (*is_wanted)(const struct ir_instruction *instruction)) {
    for (const struct ir_instruction *at = rewriter->shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (is_wanted(at)) {
            return ir_rewrite(rewriter);
        }
    }
    arena_release(&rewriter->shader->scratch);
    return false;
}

// Signed arithmetic and divisions are not speculated: validation would warn of an overflow or a
// division by zero that the source guards against.
bool ir_can_speculate(const struct ir_instruction *instruction) {
    switch (instruction->opcode) {
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
        return !instruction->immediate.arithmetic.is_signed;
    case IR_DIVIDE_SIGNED:
    case IR_DIVIDE_UNSIGNED:
    case IR_REMAINDER_SIGNED:
    case IR_REMAINDER_UNSIGNED:
        return ir_is_constant(instruction->operands[1]) && instruction->operands[1]->bits != 0;
    case IR_BINDING:
        return instruction->operand_count == 0;
    case IR_TEXTURE_QUERY:
        return false;
    default:
        return ir_opcode_is(instruction->opcode, IR_PURE);
    }
}
