// Texture instructions: queries are read from the descriptor, and the rest call its routines.
#include "cpu/codegen/emitter.h"

static const enum cpu_texture_routine_index routine_of[IR_OPCODE_COUNT] = {
    [IR_TEXTURE_SAMPLE] = CPU_TEXTURE_SAMPLE,
    [IR_TEXTURE_GATHER] = CPU_TEXTURE_GATHER,
    [IR_TEXTURE_READ] = CPU_TEXTURE_READ,
    [IR_TEXTURE_WRITE] = CPU_TEXTURE_WRITE,
    [IR_TEXTURE_ATOMIC] = CPU_TEXTURE_ATOMIC,
    [IR_TEXTURE_LEVEL_OF_DETAIL] = CPU_TEXTURE_LEVEL_OF_DETAIL,
};

static LLVMValueRef find_texture(struct cpu_emitter *e, LLVMValueRef id) {
    struct cpu_builder *b = e->b;
    LLVMValueRef table = cpu_load_invariant(b, b->pointer, CPU_WORKER_MEMBER(e, textures));
    LLVMValueRef index = cpu_and(b, id, cpu_i64(b, BACKEND_RESOURCE_ID_COUNT - 1));
    LLVMValueRef entry = cpu_offset(b, table, cpu_multiply(b, index, cpu_i64(b, sizeof(void *))));
    LLVMValueRef texture = cpu_load_invariant(b, b->pointer, entry);
    LLVMValueRef is_null = cpu_compare(b, LLVMIntEQ, texture, llvm.ConstNull(b->pointer));
    LLVMValueRef stand_in = cpu_load_invariant(b, b->pointer, CPU_WORKER_MEMBER(e, null_texture));
    return cpu_select(b, is_null, stand_in, texture);
}

static LLVMValueRef query(struct cpu_emitter *e, const struct ir_instruction *at,
                          LLVMValueRef texture) {
    struct cpu_builder *b = e->b;
    enum ir_texture_query asked = at->immediate.texture.query;
    size_t offset = offsetof(struct cpu_texture, queries) + asked * sizeof(uint32_t);
    LLVMValueRef answer = cpu_load_invariant(b, b->i32, cpu_at(b, texture, (int64_t)offset));
    LLVMValueRef level = cpu_operand(e, at, IR_OPERAND_LEVEL);
    if (!level || asked > IR_QUERY_DEPTH) {
        return answer;
    }
    level = cpu_math(b, "llvm.umin", CPU_VALUES(level, cpu_i32(b, 31)));
    LLVMValueRef least = cpu_math(b, "llvm.umin", CPU_VALUES(answer, cpu_i32(b, 1))); // 0 if null.
    return cpu_math(b, "llvm.umax", CPU_VALUES(cpu_binary(b, LLVMLShr, answer, level), least));
}

static LLVMValueRef frame_row(struct cpu_emitter *e, size_t first, uint32_t index) {
    size_t offset = offsetof(struct cpu_shader_worker, scratch.texture) + first +
                    index * sizeof(union cpu_texture_lanes);
    return cpu_at(e->b, e->invocation->worker, (int64_t)offset);
}

// Most reads and writes name level 0, which the routines assume if they are given none.
static bool is_default_level(const struct ir_instruction *at, uint32_t operand) {
    const struct ir_value *value = at->operands[operand];
    return (at->opcode == IR_TEXTURE_READ || at->opcode == IR_TEXTURE_WRITE) &&
           operand == IR_OPERAND_LEVEL && ir_is_constant(value) && value->bits == 0;
}

static union cpu_texture_operation pass_operands(struct cpu_emitter *e,
                                                 const struct ir_instruction *at) {
    union cpu_texture_operation operation = {0};
    operation.shape = at->immediate.texture.type.shape;
    operation.selector = at->opcode == IR_TEXTURE_ATOMIC ? at->immediate.texture.atomic
                                                         : at->immediate.texture.component;
    operation.is_in_quads = e->shader->stage == IR_STAGE_FRAGMENT;
    for (uint32_t i = 0; i < at->operand_count; i++) {
        if (!at->operands[i] || is_default_level(at, i)) {
            continue;
        }
        operation.present |= 1U << i;
        if (i > IR_OPERAND_SAMPLER) {
            cpu_store(e->b, cpu_widen(e->b, cpu_operand(e, at, i)),
                      frame_row(e, offsetof(struct cpu_texture_frame, operands), i));
        }
    }
    for (uint32_t i = 0; i < at->result_count; i++) {
        operation.wanted |= e->is_used[at->results[i].id] << i;
    }
    return operation;
}

static void emit_with_handles(struct cpu_emitter *e, const struct ir_instruction *at,
                              const LLVMValueRef *handles, LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    LLVMValueRef texture = find_texture(e, handles[0]);
    if (at->opcode == IR_TEXTURE_TYPE) {
        results[0] = CPU_LOAD_MEMBER(b, b->i32, texture, struct cpu_texture, shape);
        results[1] = CPU_LOAD_MEMBER(b, b->i32, texture, struct cpu_texture, kind);
        return;
    }
    if (at->opcode == IR_TEXTURE_QUERY) {
        results[0] = query(e, at, texture);
        return;
    }
    union cpu_texture_operation operation = pass_operands(e, at);
    size_t entry = offsetof(struct cpu_texture, routines) + routine_of[at->opcode] * sizeof(void *);
    LLVMValueRef routine = cpu_load_invariant(b, b->pointer, cpu_at(b, texture, (int64_t)entry));
    LLVMValueRef mask = ir_opcode_is(at->opcode, IR_HAS_EFFECT) ? cpu_writing_mask(e) : e->mask;
    cpu_call(b, routine, b->nothing,
             CPU_VALUES(texture, handles[1] ? handles[1] : cpu_i64(b, 0),
                        cpu_i64(b, (int64_t)operation.bits), cpu_mask_to_bits(b, mask),
                        frame_row(e, 0, 0)));
    for (uint32_t i = 0; i < at->result_count; i++) {
        results[i] = cpu_load(b, cpu_lanes_of(b, cpu_type_of(b, at->results[i].type)),
                              frame_row(e, offsetof(struct cpu_texture_frame, results), i));
    }
}

void cpu_emit_texture(struct cpu_emitter *e, const struct ir_instruction *at) {
    LLVMValueRef handles[] = {cpu_operand(e, at, IR_OPERAND_TEXTURE),
                              cpu_operand(e, at, IR_OPERAND_SAMPLER)};
    cpu_emit_for_each_key(e, at, handles, emit_with_handles);
}
