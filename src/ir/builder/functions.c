// Builds functions and calls.
#include "ir/builder/emit.h"

struct ir_instruction *ir_begin_function(struct ir_builder *builder,
                                         const enum ir_type *parameter_types,
                                         uint32_t parameter_count, const enum ir_type *result_types,
                                         uint32_t result_count) {
    struct ir_code *code = builder->code;
    struct ir_value **zeros = ARENA_ARRAY(&code->arena, struct ir_value *, parameter_count);
    for (uint32_t i = 0; i < parameter_count; i++) {
        zeros[i] = ir_constant(builder, parameter_types[i], 0);
    }
    // The function is built in a region of its own and linked in by `ir_end_function`, since the
    // functions that it calls must come before it.
    builder->region = ARENA_NEW(&code->arena, struct ir_region);
    struct ir_instruction *function = ir_begin_with_parameters(
        builder, IR_FUNCTION, zeros, parameter_count, result_types, result_count);
    builder->function = function;
    return function;
}

void ir_end_function(struct ir_builder *builder) {
    struct ir_instruction *function = builder->function;
    struct ir_code *code = builder->code;
    ir_end(builder, function);
    struct ir_instruction **link =
        code->last_function ? &code->last_function->next : &code->body->first;
    function->region = code->body;
    function->previous = code->last_function;
    function->next = *link;
    *(function->next ? &function->next->previous : &code->body->last) = function;
    *link = function;
    code->last_function = function;
}

struct ir_instruction *ir_call(struct ir_builder *builder, struct ir_instruction *function,
                               struct ir_value *const *arguments) {
    struct ir_instruction *call = ir_emit(builder, IR_CALL, (union ir_immediate){0}, arguments,
                                          function->operand_count, IR_VOID, function->result_count);
    call->callee = function;
    for (uint32_t i = 0; i < call->result_count; i++) {
        call->results[i].type = function->results[i].type;
    }
    if (builder->function) {
        uint32_t *height = &builder->function->immediate.function.height;
        *height = MAXIMUM(*height, function->immediate.function.height + 1);
    }
    return call;
}

struct ir_instruction *ir_call_indirect(struct ir_builder *builder, const struct ir_message *type,
                                        struct ir_value *const *operands, uint32_t operand_count,
                                        const enum ir_type *result_types, uint32_t result_count) {
    struct ir_instruction *call =
        ir_emit(builder, IR_CALL_INDIRECT, (union ir_immediate){.message = type}, operands,
                operand_count, IR_VOID, result_count);
    for (uint32_t i = 0; i < result_count; i++) {
        call->results[i].type = result_types[i];
    }
    return call;
}

void ir_fault(struct ir_builder *builder, struct ir_shader *shader, enum ir_fault fault,
              const char *text, struct ir_value *number) {
    struct ir_message *message = ARENA_NEW(&shader->arena, struct ir_message);
    *message = (struct ir_message){arena_format(&shader->arena, "%s", text), "uu"};
    struct ir_value *operands[] = {ir_constant(builder, IR_I32, fault),
                                   number ? number : ir_constant(builder, IR_I32, 0)};
    ir_emit(builder, IR_FAULT, (union ir_immediate){.message = message}, operands,
            COUNT_OF(operands), IR_VOID, 0);
}

void ir_renumber(struct ir_code *code) {
    code->instruction_count = 0;
    for (struct ir_instruction *at = code->body->first; at; at = ir_next_in_program(at)) {
        at->id = code->instruction_count++;
    }
}
