// Texture instructions: queries are read from the descriptor, and the rest call its routines.
#include "cpu/interpreter/translate/translator.h"

static struct cpu_temporary *describe(struct cpu_translator *t, struct cpu_temporary *texture,
                                      size_t member) {
    struct cpu_temporary *result = translator_temporary(t, REGISTER_UNIFORM_32);
    return translator_define(
        t, (struct draft){
               cpu_step_describe_texture, {member}, DRAFT_PURE, 1, REGISTERS(result, texture)});
}

static struct cpu_temporary *at_most(struct cpu_translator *t, struct cpu_temporary *value,
                                     uint32_t limit) {
    return translator_compute(t, IR_MINIMUM_UNSIGNED, IR_I32, value,
                              translator_constant(t, IR_I32, limit), NULL);
}

static struct cpu_temporary *query(struct cpu_translator *t, const struct ir_instruction *at,
                                   struct cpu_temporary *texture) {
    enum ir_texture_query asked = at->immediate.texture.query;
    struct cpu_temporary *answer =
        describe(t, texture, offsetof(struct cpu_texture, queries) + asked * sizeof(uint32_t));
    struct cpu_temporary *level = translator_value(t, at->operands[IR_OPERAND_LEVEL]);
    if (!level || asked > IR_QUERY_DEPTH) {
        return answer;
    }
    struct cpu_temporary *size =
        translator_compute(t, IR_SHIFT_RIGHT_UNSIGNED, IR_I32, answer, at_most(t, level, 31), NULL);
    struct cpu_temporary *least = at_most(t, answer, 1); // 0 if the texture is null.
    return translator_compute(t, IR_MAXIMUM_UNSIGNED, IR_I32, size, least, NULL);
}

static void call_routine(struct cpu_translator *t, const struct ir_instruction *at,
                         struct cpu_temporary *const handles[2], struct cpu_temporary **results) {
    struct cpu_texture_step call = {
        cpu_texture_routine_for(at),
        cpu_texture_operation_for(at, t->program->shader->stage, t->is_used),
        at->result_count,
        ir_opcode_is(at->opcode, IR_HAS_EFFECT),
        cpu_watches_textures(t->program),
        at->source_id,
    };
    t->bytecode->meets_other_threadgroups |= at->opcode == IR_TEXTURE_ATOMIC;
    struct cpu_temporary *registers[4 + IR_TEXTURE_OPERAND_COUNT];
    uint32_t count = 0;
    for (; count < at->result_count; count++) {
        registers[count] = results[count] = translator_temporary(t, REGISTER_VARYING_32);
    }
    registers[count++] = handles[0];
    registers[count++] = handles[1];
    CPU_FOR_EACH_LANE(operand, call.operation.present & UINT32_MAX << IR_OPERAND_COORDINATE) {
        registers[count++] = translator_value(t, at->operands[operand]);
    }
    translator_define(
        t, (struct draft){t->lane_steps->texture,
                          {.texture = arena_copy(&t->bytecode->arena, &call, sizeof call)},
                          DRAFT_IN_PLACE,
                          at->result_count,
                          count,
                          registers});
}

static void translate_with_handles(struct cpu_translator *t, const struct ir_instruction *at,
                                   struct cpu_temporary *const handles[2],
                                   struct cpu_temporary **results) {
    if (at->opcode == IR_TEXTURE_TYPE) {
        results[0] = describe(t, handles[0], offsetof(struct cpu_texture, shape));
        results[1] = describe(t, handles[0], offsetof(struct cpu_texture, kind));
    } else if (at->opcode == IR_TEXTURE_QUERY) {
        results[0] = query(t, at, handles[0]);
    } else {
        call_routine(t, at, handles, results);
    }
}

void translate_texture(struct cpu_translator *t, const struct ir_instruction *at) {
    bool has_sampler = at->operand_count > IR_OPERAND_SAMPLER && at->operands[IR_OPERAND_SAMPLER];
    struct cpu_temporary *handles[] = {
        translator_value(t, at->operands[IR_OPERAND_TEXTURE]),
        has_sampler ? translator_value(t, at->operands[IR_OPERAND_SAMPLER])
                    : translator_constant(t, IR_SAMPLER, 0),
    };
    translate_for_each_key(t, at, handles, translate_with_handles);
}
