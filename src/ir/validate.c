// Checks that a shader keeps the IR's rules. Each check returns the rule that is broken, or NULL.
#include "ir/ir.h"

#include "base/error.h"
#include "base/memory.h"

struct validator {
    const struct ir_shader *shader;
    bool *is_in_scope; // By value.
    bool *is_open;     // By construct.
    pw_error *error;
};

static enum ir_type operand_type(const struct ir_instruction *instruction, uint32_t index) {
    bool is_present = index < instruction->operand_count && instruction->operands[index];
    return is_present ? instruction->operands[index]->type : IR_VOID;
}

static enum ir_type result_type(const struct ir_instruction *instruction) {
    return instruction->result_count ? instruction->results->type : IR_VOID;
}

static bool have_one_type(const struct ir_instruction *instruction, uint32_t first) {
    for (uint32_t i = first; i < instruction->operand_count; i++) {
        if (operand_type(instruction, i) != operand_type(instruction, first)) {
            return false;
        }
    }
    return true;
}

static bool is_valid_conversion(enum ir_opcode opcode, enum ir_type from, enum ir_type to) {
    switch (opcode) {
    case IR_TRUNCATE:
        return ir_is_integer(from) && ir_is_integer(to) && to < from;
    case IR_EXTEND_SIGNED:
    case IR_EXTEND_UNSIGNED:
        return (ir_is_integer(from) || from == IR_BOOL) && ir_is_integer(to) && to > from;
    case IR_FLOAT_CONVERT:
        return ir_is_float(from) && ir_is_float(to) && (from == IR_F32) != (to == IR_F32);
    case IR_SIGNED_TO_FLOAT:
    case IR_UNSIGNED_TO_FLOAT:
        return ir_is_integer(from) && to == IR_F32;
    case IR_FLOAT_TO_SIGNED:
    case IR_FLOAT_TO_UNSIGNED:
        return from == IR_F32 && ir_is_integer(to);
    default:
        return from != to && ir_types[from].bits == ir_types[to].bits;
    }
}

static bool matches_signature(const struct ir_instruction *instruction) {
    enum ir_type from = operand_type(instruction, 0);
    enum ir_type to = result_type(instruction);
    bool is_bits = ir_is_integer(from) || from == IR_BOOL;
    if (instruction->result_count != 1 || !have_one_type(instruction, 0)) {
        return false;
    }
    switch (ir_opcodes[instruction->opcode].signature) {
    case IR_SIGNATURE_INTEGER:
        return ir_is_integer(from) && to == from;
    case IR_SIGNATURE_BITS:
        return is_bits && to == from;
    case IR_SIGNATURE_FLOAT:
        return ir_is_float(from) && to == from;
    case IR_SIGNATURE_COMPARE_INTEGER:
        return is_bits && to == IR_BOOL;
    case IR_SIGNATURE_COMPARE_FLOAT:
        return ir_is_float(from) && to == IR_BOOL;
    default:
        return is_valid_conversion(instruction->opcode, from, to);
    }
}

static bool has_special_types(const struct ir_instruction *instruction) {
    enum ir_type first = operand_type(instruction, 0);
    enum ir_type second = operand_type(instruction, 1);
    enum ir_type result = result_type(instruction);
    switch (instruction->opcode) {
    case IR_SELECT:
        return first == IR_BOOL && have_one_type(instruction, 1) && result == second;
    case IR_CHECK_ALIGNMENT:
    case IR_CHECK_BOUNDS:
    case IR_CHECK_RACE:
        return ir_is_pointer(first);
    case IR_LOAD_SPAN:
        return ir_is_pointer(first) && second == IR_I32 && result == IR_I32;
    case IR_STORE_SPAN:
        return ir_is_pointer(first) && second == IR_I32 && have_one_type(instruction, 1);
    case IR_ALL_INSIDE:
        return ir_is_pointer(first) && result == IR_BOOL;
    case IR_ASSUME_INSIDE:
    case IR_SLICE:
        return result == first;
    case IR_SAVE:
    case IR_RESTORE:
        return ir_defined_by(instruction->operands[0], IR_SLOT) &&
               first == (instruction->opcode == IR_SAVE ? second : result);
    case IR_CALL_INDIRECT:
        return first == IR_I64;
    case IR_FAULT:
        return ir_is_constant(instruction->operands[0]) &&
               instruction->operands[0]->bits < IR_FAULT_COUNT && second == IR_I32;
    case IR_REPORT:
        return first == IR_BOOL && instruction->operand_count <= 3 && have_one_type(instruction, 1);
    case IR_IF:
    case IR_ALL_LANES:
    case IR_SIMD_BALLOT:
        return first == IR_BOOL;
    case IR_LOOP:
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            if (operand_type(instruction, i) != instruction->parameters[i].type) {
                return false;
            }
        }
        return true;
    case IR_LOCAL:
    case IR_GLOBAL:
        return result == instruction->immediate.variable->pointer_type;
    case IR_OFFSET:
        return ir_is_pointer(first) && result == first;
    case IR_INDEX:
        return ir_is_pointer(first) && result == first && (second == IR_I32 || second == IR_I64);
    case IR_LOAD:
        return ir_is_pointer(first) && result > IR_BOOL && instruction->result_count <= 4;
    case IR_STORE:
        return ir_is_pointer(first) && second > IR_BOOL && instruction->operand_count <= 5 &&
               have_one_type(instruction, 1);
    case IR_ATOMIC:
        return ir_is_pointer(first) && have_one_type(instruction, 1);
    case IR_SIMD_SHUFFLE:
    case IR_QUAD_SHUFFLE:
        return result == first && second == IR_I32;
    case IR_MATRIX_MULTIPLY_ADD:
        return first == IR_F32 && have_one_type(instruction, 0) && instruction->result_count == 2;
    default:
        return true;
    }
}

static const char *check_texture(const struct ir_instruction *instruction) {
    bool has_sampler = ir_uses_sampler(instruction->opcode);
    if (operand_type(instruction, IR_OPERAND_TEXTURE) != IR_TEXTURE ||
        operand_type(instruction, IR_OPERAND_SAMPLER) != (has_sampler ? IR_SAMPLER : IR_VOID)) {
        return "it lacks its texture or sampler";
    }
    for (uint32_t i = IR_OPERAND_COORDINATE; i < IR_OPERAND_VALUE; i++) {
        bool is_integer = !has_sampler || i == IR_OPERAND_LAYER || i >= IR_OPERAND_OFFSET;
        if (instruction->operands[i] &&
            operand_type(instruction, i) != (is_integer ? IR_I32 : IR_F32)) {
            return "a coordinate or an option has the wrong type";
        }
    }
    return NULL;
}

static const char *check_slot(const struct ir_shader *shader,
                              const struct ir_instruction *instruction) {
    uint32_t index = instruction->immediate.slot.index;
    if (instruction->opcode == IR_BINDING) {
        return index < shader->bindings.count ? NULL : "there is no such binding";
    }
    bool is_output = instruction->opcode == IR_OUTPUT;
    if (index >= (is_output ? shader->outputs.count : shader->inputs.count)) {
        return "there is no such input or output";
    }
    const struct ir_stage_value *value =
        is_output ? &shader->outputs.items[index] : &shader->inputs.items[index];
    enum ir_type type = is_output ? operand_type(instruction, 0) : result_type(instruction);
    if (type != value->type || instruction->immediate.slot.component >= value->component_count) {
        return "it does not match the interface";
    }
    return is_output && instruction->region->owner ? "it is inside a construct" : NULL;
}

static const char *check_jump(const struct validator *validator,
                              const struct ir_instruction *jump) {
    const struct ir_instruction *target = jump->target;
    bool is_break = jump->opcode == IR_BREAK;
    if (!validator->is_open[target->id]) {
        return "its target is not around it";
    }
    if (!is_break && (target->opcode != IR_LOOP || jump->region != target->body)) {
        return "it is not directly in the body of its loop";
    }
    if (jump->operand_count != (is_break ? target->result_count : target->operand_count)) {
        return "it carries the wrong number of values";
    }
    for (uint32_t i = 0; i < jump->operand_count; i++) {
        if (operand_type(jump, i) != (is_break ? target->results : target->parameters)[i].type) {
            return "it carries a value of the wrong type";
        }
    }
    return NULL;
}

static const char *check_function(const struct ir_instruction *function) {
    if (function->region->owner ||
        (function->previous && function->previous->opcode != IR_FUNCTION)) {
        return "it does not come first in the outermost region";
    }
    return function->immediate.function.height < IR_FUNCTION_HEIGHT_LIMIT ? NULL : "it is too high";
}

static const char *check_call(const struct ir_instruction *call) {
    const struct ir_instruction *callee = call->callee;
    const struct ir_instruction *caller = ir_function_of(call);
    if (callee->opcode != IR_FUNCTION ||
        (caller && caller->immediate.function.height <= callee->immediate.function.height)) {
        return "it does not call a lower function";
    }
    bool matches =
        call->operand_count == callee->operand_count && call->result_count == callee->result_count;
    for (uint32_t i = 0; matches && i < call->operand_count; i++) {
        matches = operand_type(call, i) == callee->parameters[i].type;
    }
    for (uint32_t i = 0; matches && i < call->result_count; i++) {
        matches = call->results[i].type == callee->results[i].type;
    }
    return matches ? NULL : "its arguments or results do not match its function";
}

static const char *check_operands(const struct validator *validator,
                                  const struct ir_instruction *instruction) {
    int expected = ir_opcodes[instruction->opcode].operand_count;
    if (expected != IR_ANY_COUNT && instruction->operand_count != (uint32_t)expected) {
        return "it has the wrong number of operands";
    }
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const struct ir_value *operand = instruction->operands[i];
        if (!operand && expected != IR_TEXTURE_OPERAND_COUNT) {
            return "an operand is missing";
        }
        if (operand && !ir_is_constant(operand) && !validator->is_in_scope[operand->id]) {
            return "an operand is not in scope";
        }
    }
    return NULL;
}

static const char *check_instruction(const struct validator *validator,
                                     const struct ir_instruction *instruction) {
    const struct ir_opcode_info *info = &ir_opcodes[instruction->opcode];
    const char *fault = check_operands(validator, instruction);
    if (fault) {
        return fault;
    }
    if (ir_opcode_is(instruction->opcode, IR_TERMINATOR) != (instruction->next == NULL)) {
        return "a region must end in its only terminator";
    }
    if (info->operand_count == IR_TEXTURE_OPERAND_COUNT) {
        return check_texture(instruction);
    }
    switch (instruction->opcode) {
    case IR_BREAK:
    case IR_CONTINUE:
        return check_jump(validator, instruction);
    case IR_FUNCTION:
        return check_function(instruction);
    case IR_CALL:
        return check_call(instruction);
    case IR_BINDING:
    case IR_INPUT:
    case IR_INPUT_AT:
    case IR_OUTPUT:
        return check_slot(validator->shader, instruction);
    case IR_RETURN:
        if (ir_function_of(instruction)) {
            return "it is inside a function";
        }
        return !ir_has_threadgroups(validator->shader) && instruction->region->owner
                   ? "only a kernel may return from inside a construct"
                   : NULL;
    default:
        break;
    }
    bool is_special = info->signature == IR_SIGNATURE_SPECIAL;
    bool is_typed = is_special ? has_special_types(instruction) : matches_signature(instruction);
    return is_typed ? NULL : "its operands or results have the wrong types";
}

static void set_scope(struct validator *validator, const struct ir_value *values, uint32_t count,
                      bool is_in_scope) {
    for (uint32_t i = 0; values && i < count; i++) {
        validator->is_in_scope[values[i].id] = is_in_scope;
    }
}

static bool report(const struct validator *validator, const struct ir_instruction *instruction,
                   const char *fault) {
    const struct ir_position *position = ir_user_position(instruction->position);
    return error_set(validator->error, RULE_INVALID_IR,
                     "internal error in '%s', line %u: instruction %u (%s) is invalid: %s",
                     validator->shader->name, position ? position->line : 0, instruction->id,
                     ir_opcodes[instruction->opcode].name, fault);
}

static bool check_region(struct validator *validator, const struct ir_region *region) {
    if (!region->first) {
        return error_set(validator->error, RULE_INVALID_IR,
                         "internal error in '%s': a region is empty", validator->shader->name);
    }
    IR_FOR_EACH(instruction, region) {
        const char *fault = check_instruction(validator, instruction);
        if (fault) {
            return report(validator, instruction, fault);
        }
        validator->is_open[instruction->id] = true;
        set_scope(validator, instruction->parameters, instruction->operand_count, true);
        if ((instruction->body && !check_region(validator, instruction->body)) ||
            (instruction->otherwise && !check_region(validator, instruction->otherwise))) {
            return false;
        }
        validator->is_open[instruction->id] = false;
        set_scope(validator, instruction->parameters, instruction->operand_count, false);
        set_scope(validator, instruction->results, instruction->result_count,
                  instruction->opcode != IR_FUNCTION);
    }
    IR_FOR_EACH(instruction, region) {
        set_scope(validator, instruction->results, instruction->result_count, false);
    }
    return true;
}

bool ir_validate(const struct ir_shader *shader, pw_error *error) {
    struct validator validator = {
        .shader = shader,
        .is_in_scope = memory_allocate(shader->code->value_count, sizeof(bool)),
        .is_open = memory_allocate(shader->code->instruction_count, sizeof(bool)),
        .error = error,
    };
    bool is_valid = validator.is_in_scope && validator.is_open
                        ? check_region(&validator, shader->code->body)
                        : error_out_of_memory(error);
    memory_free(validator.is_in_scope);
    memory_free(validator.is_open);
    return is_valid;
}
