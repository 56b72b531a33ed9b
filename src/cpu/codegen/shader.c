// Sets up the emitter, hands each instruction to the file that knows it, and emits the shader's
// inputs and outputs.
#include "cpu/codegen/emitter.h"

#include "cpu/codegen/address.h"
#include "ir/analysis/accesses.h"

enum {
    // Recomputing an index takes at most this many instructions; the rest is read from vectors.
    RECOMPUTE_LIMIT = 24,
    WORTH_SKIPPING = 48, // This many instructions repay a branch that is hard to predict.
};

// ---- Values

LLVMTypeRef cpu_type_of(struct cpu_builder *b, enum ir_type type) {
    return type == IR_F32 ? b->f32 : llvm.IntTypeInContext(b->context, ir_types[type].bits);
}

LLVMValueRef cpu_constant(struct cpu_builder *b, enum ir_type type, uint64_t bits) {
    LLVMTypeRef integer = llvm.IntTypeInContext(b->context, ir_types[type].bits);
    return cpu_cast(b, LLVMBitCast, llvm.ConstInt(integer, bits & ir_type_mask(type), false),
                    cpu_type_of(b, type));
}

LLVMValueRef cpu_value(struct cpu_emitter *e, const struct ir_value *value) {
    return ir_is_constant(value) ? cpu_constant(e->b, value->type, value->bits)
                                 : e->values[value->id];
}

LLVMValueRef cpu_operand(struct cpu_emitter *e, const struct ir_instruction *at, uint32_t index) {
    bool is_present = index < at->operand_count && at->operands[index];
    return is_present ? cpu_value(e, at->operands[index]) : NULL;
}

static LLVMValueRef offsets_of(struct cpu_emitter *e, const struct ir_value *value) {
    const struct ir_lane_pattern *pattern = e->lanes.patterns[value->id];
    LLVMValueRef lanes[IR_LANE_COUNT];
    uint32_t count = pattern->is_uniform ? 1 : e->b->lanes;
    for (uint32_t lane = 0; lane < count; lane++) {
        lanes[lane] = cpu_constant(e->b, value->type, pattern->offset[lane]);
    }
    return pattern->is_uniform ? lanes[0] : llvm.ConstVector(lanes, count);
}

static LLVMValueRef recompute(struct cpu_emitter *e, const struct ir_value *value, int lane,
                              int *budget) {
    LLVMValueRef whole = cpu_value(e, value);
    const struct ir_lane_pattern *pattern = e->lanes.patterns[value->id];
    if (!cpu_is_vector(whole) || llvm.IsConstant(whole) || !pattern) {
        return cpu_lane(e->b, whole, cpu_i32(e->b, lane));
    }
    if (value->kind == IR_VALUE_PARAMETER) {
        return cpu_parameter_in_lane(e, value, lane);
    }
    const struct ir_instruction *at = value->definition;
    if (at->opcode == IR_BUILTIN) {
        LLVMValueRef first = e->invocation->read(e->b, e->invocation->context, at, NULL);
        return cpu_add(e->b, first, cpu_i32(e->b, pattern->offset[lane]));
    }
    if (!cpu_is_arithmetic(at->opcode) || --*budget < 0) {
        return cpu_lane(e->b, whole, cpu_i32(e->b, lane));
    }
    LLVMValueRef operands[3] = {0};
    for (uint32_t i = 0; i < at->operand_count; i++) {
        operands[i] = recompute(e, at->operands[i], lane, budget);
    }
    return cpu_emit_arithmetic(e, at, operands);
}

LLVMValueRef cpu_value_in_lane(struct cpu_emitter *e, const struct ir_value *value, int lane) {
    int budget = RECOMPUTE_LIMIT;
    return recompute(e, value, lane, &budget);
}

static LLVMValueRef recompute_vector(struct cpu_emitter *e, const struct ir_value *value,
                                     int *budget) {
    LLVMValueRef known = cpu_value(e, value);
    const struct ir_lane_pattern *pattern = e->lanes.patterns[value->id];
    if (!cpu_is_vector(known) || llvm.IsConstant(known) || !(pattern || value->type == IR_BOOL)) {
        return known;
    }
    if (value->type != IR_BOOL && pattern->class_count == 1 &&
        pattern->wrapping == IR_LANES_EXACT) {
        return cpu_from_first_lane(e, value, cpu_value_in_lane(e, value, 0));
    }
    const struct ir_instruction *at = value->definition;
    if (value->kind != IR_VALUE_RESULT || !cpu_is_arithmetic(at->opcode) || --*budget < 0) {
        return known;
    }
    LLVMValueRef operands[3] = {0};
    for (uint32_t i = 0; i < at->operand_count; i++) {
        operands[i] = recompute_vector(e, at->operands[i], budget);
    }
    return cpu_emit_arithmetic(e, at, operands);
}

LLVMValueRef cpu_value_afresh(struct cpu_emitter *e, const struct ir_value *value) {
    int budget = RECOMPUTE_LIMIT;
    return recompute_vector(e, value, &budget);
}

LLVMValueRef cpu_from_first_lane(struct cpu_emitter *e, const struct ir_value *value,
                                 LLVMValueRef first) {
    LLVMValueRef offsets = offsets_of(e, value);
    return cpu_add(e->b, first,
                   cpu_subtract(e->b, offsets, cpu_lane(e->b, offsets, cpu_i32(e->b, 0))));
}

void cpu_define(struct cpu_emitter *e, const struct ir_value *value, LLVMValueRef definition) {
    e->values[value->id] = definition;
    if (ir_pattern_is_constant(e->lanes.patterns[value->id])) {
        e->values[value->id] = offsets_of(e, value);
    } else if (ir_is_uniform(&e->lanes, value)) {
        e->values[value->id] = cpu_value_in_lane(e, value, 0);
    }
}

// ---- Services for the other files

static LLVMValueRef live_lanes(struct cpu_emitter *e) {
    return e->live ? cpu_get(e->b, e->live) : e->invocation->live;
}

LLVMValueRef cpu_writing_mask(struct cpu_emitter *e) {
    LLVMValueRef live = live_lanes(e);
    return live ? cpu_and(e->b, e->mask, live) : e->mask;
}

static LLVMValueRef own_lanes(struct cpu_emitter *e, LLVMTypeRef element, LLVMValueRef array) {
    struct cpu_builder *b = e->b;
    int64_t size = (int64_t)llvm.StoreSizeOfType(llvm.GetModuleDataLayout(b->module), element);
    return cpu_offset(b, array, cpu_multiply(b, e->first_lane, cpu_i32(b, size)));
}

void cpu_store_lanes_in(struct cpu_emitter *e, LLVMValueRef value, LLVMValueRef array) {
    cpu_store(e->b, cpu_widen(e->b, value), own_lanes(e, cpu_element_type(value), array));
}

LLVMValueRef cpu_load_lanes_from(struct cpu_emitter *e, LLVMTypeRef element, LLVMValueRef array) {
    LLVMTypeRef type = e->b->lanes == 1 ? element : cpu_lanes_of(e->b, element);
    return cpu_load(e->b, type, own_lanes(e, element, array));
}

LLVMValueRef cpu_load_binding(struct cpu_emitter *e, uint32_t slot, size_t member,
                              LLVMTypeRef type) {
    int64_t offset = (int64_t)(slot * sizeof(struct backend_binding) + member);
    return cpu_load_invariant(e->b, type, cpu_at(e->b, e->invocation->bindings, offset));
}

LLVMValueRef cpu_scratch_values(struct cpu_emitter *e, uint32_t index) {
    size_t offset =
        offsetof(struct cpu_shader_worker, scratch) + index * sizeof(union cpu_lane_values);
    return cpu_at(e->b, e->invocation->worker, (int64_t)offset);
}

void cpu_call_routine(struct cpu_emitter *e, enum cpu_routine_index routine,
                      const struct ir_instruction *at, LLVMValueRef mask, uint64_t detail) {
    struct cpu_builder *b = e->b;
    size_t entry = offsetof(struct cpu_shader_worker, routines) + routine * sizeof(cpu_routine *);
    LLVMValueRef function =
        cpu_load(b, b->pointer, cpu_at(b, e->invocation->worker, (int64_t)entry));
    LLVMValueRef arguments[] = {e->invocation->worker, cpu_i32(b, at->source_id),
                                cpu_binary(b, LLVMShl, cpu_mask_to_bits(b, mask), e->first_lane),
                                cpu_i64(b, (int64_t)detail)};
    if (e->is_rare) {
        cpu_call_rarely(b, function, arguments, COUNT_OF(arguments));
    } else {
        cpu_call(b, function, b->nothing, arguments, COUNT_OF(arguments));
    }
}

// ---- The shader's interface

static LLVMValueRef read_input(struct cpu_emitter *e, const struct ir_instruction *at) {
    const struct ir_lane_pattern *pattern = e->lanes.patterns[at->results->id];
    if (ir_pattern_is_constant(pattern)) {
        return offsets_of(e, at->results);
    }
    LLVMValueRef operands[] = {cpu_operand(e, at, 0), cpu_operand(e, at, 1)};
    LLVMValueRef value = e->invocation->read(e->b, e->invocation->context, at, operands);
    return pattern && !pattern->is_uniform ? cpu_add(e->b, value, offsets_of(e, at->results))
                                           : value;
}

static void write_output(struct cpu_emitter *e, const struct ir_instruction *at) {
    LLVMValueRef value = cpu_operand(e, at, 0);
    LLVMValueRef variable = cpu_variable(e->b, llvm.TypeOf(value));
    cpu_set(e->b, variable, value);
    e->outputs[at->immediate.slot.index][at->immediate.slot.component] = variable;
}

// A function constant has no value only in a shader that is compiled to be checked, and never run.
// The load keeps LLVM from folding away the code that depends on it.
static LLVMValueRef unknown_constant(struct cpu_emitter *e, const struct ir_instruction *at) {
    LLVMValueRef place = cpu_scratch_values(e, at->immediate.slot.index);
    return cpu_load(e->b, cpu_type_of(e->b, at->results->type),
                    cpu_at(e->b, place, at->immediate.slot.component * INT64_C(8)));
}

// Discarded lanes go on as helpers, which have no effect. So a SIMD-group with only helpers left
// ends early, unless checks or traces need it.
static void emit_discard(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    LLVMValueRef live = cpu_and(b, live_lanes(e), cpu_not(b, e->mask));
    cpu_set(b, e->live, live);
    if (e->shader->code->instruction_count - at->id >= WORTH_SKIPPING && !e->names_lanes) {
        LLVMBasicBlockRef next = cpu_new_block(b);
        cpu_branch(b, cpu_any(b, live), CPU_EVEN, next, e->exit);
        cpu_enter(b, next);
    }
}

static void emit_interface(struct cpu_emitter *e, const struct ir_instruction *at) {
    switch (at->opcode) {
    case IR_LOCAL:
    case IR_GLOBAL:
    case IR_BINDING:
        cpu_define(e, at->results, cpu_emit_origin(e, at));
        break;
    case IR_OUTPUT:
        write_output(e, at);
        break;
    case IR_FUNCTION_CONSTANT:
    case IR_FUNCTION_CONSTANT_DEFINED:
        cpu_define(e, at->results, unknown_constant(e, at));
        break;
    case IR_DISCARD:
        emit_discard(e, at);
        break;
    case IR_IS_HELPER:
        cpu_define(e, at->results, cpu_not(e->b, cpu_writing_mask(e)));
        break;
    default:
        cpu_define(e, at->results, read_input(e, at));
    }
}

// ---- Instructions

void cpu_emit_instruction(struct cpu_emitter *e, const struct ir_instruction *at) {
    enum ir_opcode opcode = at->opcode;
    if (cpu_is_arithmetic(opcode)) {
        LLVMValueRef operands[] = {cpu_operand(e, at, 0), cpu_operand(e, at, 1),
                                   cpu_operand(e, at, 2)};
        cpu_define(e, at->results, cpu_emit_arithmetic(e, at, operands));
    } else if (opcode >= IR_EACH_SIMDGROUP && opcode <= IR_SLICE) {
        cpu_emit_lane_loop(e, at);
    } else if (opcode == IR_FUNCTION) {
        cpu_emit_function(e, at);
    } else if (opcode == IR_CALL) {
        cpu_emit_call(e, at);
    } else if (opcode == IR_ALL_LANES) {
        cpu_define(e, at->results, cpu_all(e->b, cpu_operand(e, at, 0)));
    } else if (ir_opcode_is(opcode, IR_CONSTRUCT | IR_TERMINATOR)) {
        cpu_emit_control(e, at);
    } else if (ir_follows_pointer(opcode)) {
        cpu_emit_memory(e, at);
    } else if (opcode == IR_BARRIER || opcode == IR_FENCE) {
        cpu_emit_barrier(e, at);
    } else if (opcode == IR_LOG || opcode == IR_TRACE || opcode == IR_COUNTER) {
        cpu_emit_print(e, at);
    } else if (ir_takes_texture(opcode) || opcode == IR_TEXTURE_TYPE) {
        cpu_emit_texture(e, at);
    } else if (opcode == IR_RAY_OPERATION) {
        cpu_emit_ray_operation(e, at);
    } else if (cpu_is_check(opcode)) {
        cpu_emit_check(e, at);
    } else if (ir_opcode_is(opcode, IR_CROSS_LANE)) {
        cpu_emit_cross_lane(e, at);
    } else {
        emit_interface(e, at);
    }
}

static struct cpu_shader_result collect_results(struct cpu_emitter *e) {
    for (uint32_t i = 0; i < e->shader->outputs.count; i++) {
        for (int component = 0; component < CPU_MAX_OUTPUT_COMPONENTS; component++) {
            LLVMValueRef *output = &e->outputs[i][component];
            // If the watchdog stopped the shader, an output may never have been set, and the stage
            // must still get some value.
            *output = *output ? llvm.BuildFreeze(e->b->ir, cpu_get(e->b, *output), "") : NULL;
        }
    }
    LLVMValueRef live = live_lanes(e);
    return (struct cpu_shader_result){e->outputs, live ? live : e->invocation->mask};
}

struct cpu_program *cpu_lower_for(struct cpu_builder *b, const struct ir_shader *shader,
                                  struct cpu_shader_options options, struct ir_lane_layout layout) {
    struct cpu_program *program = cpu_lower(
        shader, (struct cpu_lowering_options){options, layout, b->target}, NULL, b->error);
    b->failed |= !program;
    b->lanes = program ? program->lane_count : b->lanes;
    return program;
}

struct cpu_shader_result cpu_emit_shader(struct cpu_builder *b,
                                         const struct cpu_invocation *invocation) {
    const struct cpu_program *program = invocation->program;
    const struct ir_shader *shader = program->shader;
    struct cpu_emitter e = {
        .b = b,
        .invocation = invocation,
        .shader = shader,
        .program = program,
        .lanes = program->lanes,
        .values = ARENA_ARRAY(b->arena, LLVMValueRef, shader->code->value_count),
        .parts = ARENA_ARRAY(b->arena, LLVMValueRef *, shader->code->value_count),
        .is_used = cpu_find_used_values(b->arena, program),
        .mask = invocation->mask,
        .first_lane = cpu_i32(b, 0),
        .lane_table = cpu_stack(b, sizeof(union cpu_lane_values)),
        .exit = cpu_new_block(b),
        .outputs = arena_allocate(b->arena, shader->outputs.count, sizeof *e.outputs),
    };
    e.names_lanes = cpu_names_lanes(program);
    if (e.names_lanes && !program->runs_threadgroup) {
        cpu_begin_checks(&e, invocation->position);
    }
    if (shader->summary.discards) {
        e.live = cpu_variable(b, cpu_lanes_of(b, b->i1));
        cpu_set(b, e.live, invocation->live ? invocation->live : invocation->mask);
    }
    if (invocation->kernel && !program->runs_threadgroup) {
        cpu_begin_resumable(&e);
    }
    cpu_emit_constants(&e);
    cpu_prepare_frames(&e);
    cpu_begin_prefetching(&e);
    cpu_emit_region(&e, shader->code->body);
    cpu_enter(b, e.exit);

    struct cpu_shader_result result = collect_results(&e);
    if (program->runs_threadgroup) {
        llvm.BuildRetVoid(b->ir);
        result.frame_size = program->frame_size;
    } else if (invocation->kernel) {
        result.frame_size = cpu_finish_resumable(&e, program->frame_size);
    }
    return result;
}
