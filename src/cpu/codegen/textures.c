// Texture instructions: queries are read from the descriptor, and the rest call its routines.
#include "cpu/codegen/emitter.h"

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

static union cpu_texture_operation pass_operands(struct cpu_emitter *e,
                                                 const struct ir_instruction *at) {
    union cpu_texture_operation operation =
        cpu_texture_operation_for(at, e->shader->stage, e->is_used);
    CPU_FOR_EACH_LANE(i, operation.present & UINT32_MAX << IR_OPERAND_COORDINATE) {
        cpu_store(e->b, cpu_widen(e->b, cpu_operand(e, at, i)),
                  frame_row(e, offsetof(struct cpu_texture_frame, operands), i));
    }
    return operation;
}

static void check_races(struct cpu_emitter *e, const struct ir_instruction *at,
                        LLVMValueRef texture, LLVMValueRef sampler,
                        union cpu_texture_operation operation) {
    struct cpu_builder *b = e->b;
    struct cpu_if branch = cpu_begin_watched(e);
    cpu_store(b, texture, CPU_WORKER_MEMBER(e, texel_access.texture));
    cpu_store(b, sampler ? sampler : cpu_i64(b, 0), CPU_WORKER_MEMBER(e, texel_access.sampler));
    cpu_store(b, cpu_i32(b, cpu_texture_routine_for(at)),
              CPU_WORKER_MEMBER(e, texel_access.routine));
    cpu_call_routine(e, CPU_ROUTINE_CHECK_TEXEL_RACES, at, cpu_writing_mask(e), operation.bits);
    cpu_end_rare(e, &branch);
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
    if (cpu_watches_textures(e->program)) {
        check_races(e, at, texture, handles[1], operation);
    }
    size_t entry =
        offsetof(struct cpu_texture, routines) + cpu_texture_routine_for(at) * sizeof(void *);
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
