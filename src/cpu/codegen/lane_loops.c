// The loops over a threadgroup's SIMD-groups and over the slices of one, and the memory through
// which values enter and leave them.
#include "cpu/codegen/emitter.h"

static LLVMValueRef to_stored(struct cpu_builder *b, LLVMValueRef value, enum ir_type type) {
    return type == IR_BOOL ? cpu_resize(b, value, b->i32, true) : value;
}

static LLVMValueRef from_stored(struct cpu_builder *b, LLVMValueRef value, enum ir_type type) {
    return type == IR_BOOL ? cpu_compare(b, LLVMIntSLT, value, cpu_i32(b, 0)) : value;
}

void cpu_spill(struct cpu_emitter *e, LLVMValueRef value, enum ir_type type, bool is_uniform,
               LLVMValueRef place) {
    value = to_stored(e->b, value, type);
    if (is_uniform) {
        cpu_store(e->b, cpu_lane(e->b, value, cpu_i32(e->b, 0)), place);
    } else {
        cpu_store_lanes_in(e, value, place);
    }
}

LLVMValueRef cpu_reload(struct cpu_emitter *e, enum ir_type type, bool is_uniform,
                        LLVMValueRef place) {
    LLVMTypeRef element = cpu_type_of(e->b, cpu_stored_type(type));
    return from_stored(
        e->b, is_uniform ? cpu_load(e->b, element, place) : cpu_load_lanes_from(e, element, place),
        type);
}

// ---- SIMD-groups

static void clear_thread_memory(struct cpu_emitter *e) {
    struct cpu_builder *b = e->b;
    if (e->program->thread_memory_size == 0) {
        return;
    }
    LLVMTypeRef row = cpu_lanes_of(b, b->i64);
    struct cpu_for rows = cpu_for(b, cpu_i64(b, 0), cpu_i64(b, e->program->thread_memory_size / 8));
    LLVMValueRef offset = cpu_multiply(b, rows.index, cpu_i64(b, sizeof(int64_t[IR_LANE_COUNT])));
    cpu_store(b, llvm.ConstNull(row), cpu_offset(b, e->frame, offset));
    cpu_end_for(b, &rows);
}

// Without a barrier each SIMD-group ends before the next begins, so they share one frame.
static bool has_own_frames(const struct cpu_emitter *e) {
    return e->shader->summary.has_threadgroup_barrier;
}

static struct cpu_for begin_simdgroups(struct cpu_emitter *e, LLVMValueRef positions[3]) {
    struct cpu_builder *b = e->b;
    const struct cpu_kernel_invocation *kernel = e->invocation->kernel;
    struct cpu_for groups = cpu_for(b, cpu_i32(b, 0), kernel->simdgroup_count);
    LLVMValueRef step = cpu_i32(b, has_own_frames(e) ? e->program->frame_size : 0);
    e->frame = cpu_offset(b, kernel->frames, cpu_multiply(b, groups.index, step));
    e->mask = kernel->enter_simdgroup(b, e->invocation->context, groups.index, positions);
    return groups;
}

static LLVMValueRef remaining_lanes(struct cpu_emitter *e) {
    return cpu_at(e->b, e->frame, e->program->mask_offset);
}

void cpu_prepare_frames(struct cpu_emitter *e) {
    const struct cpu_program *program = e->program;
    if (!program->runs_threadgroup) {
        const struct cpu_kernel_invocation *kernel = e->invocation->kernel;
        e->frame = kernel ? kernel->frames : cpu_stack(e->b, program->frame_size);
        clear_thread_memory(e);
    } else if (has_own_frames(e) && (program->thread_memory_size || program->tracks_returns)) {
        LLVMValueRef positions[3];
        struct cpu_for groups = begin_simdgroups(e, positions);
        clear_thread_memory(e);
        if (program->tracks_returns) {
            cpu_store(e->b, cpu_mask_to_bits(e->b, e->mask), remaining_lanes(e));
        }
        cpu_end_for(e->b, &groups);
        e->mask = e->invocation->mask;
    }
}

static void skip_if_none(struct cpu_emitter *e, LLVMBasicBlockRef next) {
    LLVMBasicBlockRef body = cpu_new_block(e->b);
    cpu_branch(e->b, cpu_any(e->b, e->mask), CPU_EVEN, body, next);
    cpu_enter(e->b, body);
}

static void emit_each_simdgroup(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    bool tracks_returns = e->program->tracks_returns;
    bool may_return = tracks_returns && e->lanes.constructs[at->id].is_escaped;
    LLVMValueRef survivors = cpu_variable(b, b->i32);
    cpu_set(b, survivors, cpu_i32(b, !may_return));
    LLVMValueRef positions[3];
    struct cpu_for groups = begin_simdgroups(e, positions);
    if (tracks_returns) {
        e->mask = cpu_bits_to_mask(b, cpu_load(b, b->i32, remaining_lanes(e)));
    }
    skip_if_none(e, groups.next);
    if (!has_own_frames(e)) {
        clear_thread_memory(e);
    }
    if (e->names_lanes) {
        cpu_begin_checks(e, positions);
    }
    cpu_note_simdgroup(e, groups.index);
    if (may_return) {
        cpu_store(b, cpu_i32(b, 0), remaining_lanes(e));
    }
    LLVMValueRef arrived = cpu_mask_to_bits(b, cpu_emit_loop_body(e, at, groups.next));
    if (may_return) {
        cpu_store(b, arrived, remaining_lanes(e));
        cpu_set(b, survivors, cpu_or(b, cpu_get(b, survivors), arrived));
    }
    cpu_end_for(b, &groups);
    e->mask = cpu_compare(b, LLVMIntNE, cpu_get(b, survivors), cpu_i32(b, 0));
    skip_if_none(e, e->exit);
    e->mask = e->invocation->mask;
}

static void emit_slot_access(struct cpu_emitter *e, const struct ir_instruction *at) {
    const struct ir_value *slot = at->operands[0];
    LLVMValueRef place = cpu_at(e->b, e->frame, e->program->slot_offsets[slot->definition->id]);
    bool is_uniform = ir_is_uniform(&e->lanes, slot);
    if (at->opcode == IR_SAVE) {
        cpu_spill(e, cpu_operand(e, at, 1), slot->type, is_uniform, place);
    } else {
        cpu_define(e, at->results, cpu_reload(e, slot->type, is_uniform, place));
    }
}

// ---- Slices

static LLVMValueRef new_array(struct cpu_builder *b, enum ir_type type) {
    return cpu_stack(b, (size_t)IR_LANE_COUNT * ir_type_size(cpu_stored_type(type)));
}

static LLVMValueRef import(struct cpu_emitter *e, LLVMValueRef whole, enum ir_type type) {
    struct cpu_builder *b = e->b;
    if (!cpu_is_vector(whole)) {
        return whole;
    }
    LLVMValueRef array = map_get_pointer(&e->imports, whole);
    if (!array) {
        array = new_array(b, type);
        map_set_pointer(b->arena, &e->imports, whole, array);
        LLVMBasicBlockRef current = cpu_current_block(b);
        cpu_enter(b, e->before_slices);
        cpu_store(b, to_stored(b, whole, type), array);
        cpu_enter(b, current);
    }
    return cpu_reload(e, type, false, array);
}

// Slices in which no lane is on are skipped, and give zeros.
static void emit_each_slice(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    LLVMValueRef mask = e->mask;
    uint32_t uniform_count = at->immediate.slices.uniform_count;
    LLVMValueRef *results = ARENA_ARRAY(b->arena, LLVMValueRef, at->result_count);
    for (uint32_t i = 0; i < at->result_count; i++) {
        enum ir_type type = at->results[i].type;
        results[i] = new_array(b, type);
        if (mask != cpu_bool(b, true)) {
            cpu_spill(e, llvm.ConstNull(cpu_type_of(b, type)), type, false, results[i]);
        }
    }
    e->imports = (struct map){0};
    e->before_slices = cpu_current_block(b);
    LLVMBasicBlockRef start = cpu_new_block(b);
    cpu_enter(b, start);

    b->lanes = at->immediate.slices.lane_count;
    struct cpu_for slices = cpu_for(b, cpu_i32(b, 0), cpu_i32(b, IR_LANE_COUNT / b->lanes));
    e->first_lane = cpu_multiply(b, slices.index, cpu_i32(b, b->lanes));
    e->mask = import(e, mask, IR_BOOL);
    skip_if_none(e, slices.next);
    e->mask = b->lanes == 1 ? cpu_bool(b, true) : e->mask;
    cpu_emit_loop_body(e, at, slices.next);
    for (uint32_t i = 0; i < at->result_count; i++) {
        cpu_spill(e, cpu_operand(e, at->body->last, i), at->results[i].type, i < uniform_count,
                  results[i]);
    }
    cpu_end_for(b, &slices);
    b->lanes = IR_LANE_COUNT;
    e->first_lane = cpu_i32(b, 0);
    e->mask = mask;

    cpu_enter(b, e->before_slices);
    cpu_jump(b, start);
    cpu_enter(b, slices.end);
    for (uint32_t i = 0; i < at->result_count; i++) {
        cpu_define(e, &at->results[i],
                   cpu_reload(e, at->results[i].type, i < uniform_count, results[i]));
    }
}

void cpu_emit_lane_loop(struct cpu_emitter *e, const struct ir_instruction *at) {
    if (at->opcode == IR_EACH_SIMDGROUP) {
        emit_each_simdgroup(e, at);
    } else if (at->opcode == IR_EACH_SLICE) {
        emit_each_slice(e, at);
    } else if (at->opcode == IR_SLICE) {
        cpu_define(e, at->results, import(e, cpu_operand(e, at, 0), at->results->type));
    } else if (at->opcode != IR_SLOT) {
        emit_slot_access(e, at);
    }
}
