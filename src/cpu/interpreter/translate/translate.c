// Sets up the translator, hands each instruction to the file that knows it, and translates the
// shader's inputs, outputs and checks.
#include "cpu/interpreter/translate/translator.h"

#include "base/memory.h"
#include "ir/analysis/accesses.h"

// ---- The stage

struct cpu_temporary *translator_read_area(struct cpu_translator *t, uint32_t area, size_t offset,
                                           enum cpu_variation variation) {
    struct cpu_step_forms forms = t->lane_steps->read_area;
    struct cpu_temporary *result = translator_temporary_like(t, false, variation != CPU_PER_LANE);
    return translator_define(
        t, (struct draft){is_uniform(result) ? forms.uniform : forms.varying,
                          {.place = {area, offset}},
                          variation == CPU_PER_COMMAND ? DRAFT_PURE : DRAFT_REMOVABLE,
                          1,
                          REGISTERS(result)});
}

void translator_write_area(struct cpu_translator *t, uint32_t area, size_t offset,
                           struct cpu_temporary *value) {
    translator_add(
        t, (struct draft){t->lane_steps->write_area, {.place = {area, offset}}, REGISTERS(value)});
}

struct cpu_temporary *translator_output(struct cpu_translator *t, uint32_t index,
                                        uint32_t component) {
    return t->outputs[index][component];
}

void translator_keep_live(struct cpu_translator *t, struct cpu_temporary *flags) {
    translator_add(t, (struct draft){t->lane_steps->keep_live, REGISTERS(flags)});
}

static struct cpu_temporary *ask_about_lanes(struct cpu_translator *t, cpu_step_routine *question) {
    struct cpu_temporary *result = translator_temporary(t, REGISTER_VARYING_32);
    return translator_define(t, (struct draft){question, .flags = DRAFT_REMOVABLE,
                                               .result_count = 1, REGISTERS(result)});
}

struct cpu_temporary *translator_is_live(struct cpu_translator *t) {
    return ask_about_lanes(t, t->lane_steps->is_live);
}

static void name_lanes(struct cpu_translator *t) {
    if (t->lane_names[0]) {
        translator_add(t, (struct draft){t->lane_steps->name_lanes, .register_count = 3,
                                         .registers = t->lane_names});
    }
}

// ---- Instructions

static struct cpu_temporary *translate_origin(struct cpu_translator *t,
                                              const struct ir_instruction *at) {
    if (cpu_names_variable(at)) {
        return translator_constant(t, IR_I64, cpu_find_variable(t->program, at)->address);
    }
    const struct ir_shader *shader = t->program->shader;
    uint32_t binding = at->immediate.slot.index;
    struct cpu_temporary *index = at->operand_count ? translator_value(t, at->operands[0])
                                                    : translator_constant(t, IR_I32, 0);
    struct cpu_temporary *result = translator_temporary_like(t, true, is_uniform(index));
    return translator_define(
        t, (struct draft){cpu_step_binding,
                          {.array = {backend_first_slot(shader, binding),
                                     MAXIMUM(shader->bindings.items[binding].array_length, 1)}},
                          DRAFT_PURE,
                          1,
                          REGISTERS(result, index)});
}

// Other SIMD-groups run at a barrier and overwrite the worker's names of lanes, so those are set
// again afterwards.
static void translate_barrier(struct cpu_translator *t, const struct ir_instruction *at) {
    if (at->immediate.barrier.scope == IR_SCOPE_DEVICE) {
        translator_add(t, (struct draft){cpu_step_fence});
        t->bytecode->meets_other_threadgroups = true;
    }
    if (at->opcode == IR_BARRIER && at->immediate.barrier.scope == IR_SCOPE_THREADGROUP &&
        ir_has_threadgroups(t->program->shader)) {
        translator_add(t, (struct draft){cpu_step_barrier});
        name_lanes(t);
    }
}

// Adds a step that is given the instruction itself, and its operands unchanged.
static void pass_instruction(struct cpu_translator *t, const struct ir_instruction *at,
                             cpu_step_routine *run) {
    struct cpu_temporary **registers =
        ARENA_ARRAY(t->arena, struct cpu_temporary *, at->operand_count);
    for (uint32_t i = 0; i < at->operand_count; i++) {
        registers[i] = translator_value(t, at->operands[i]);
    }
    translator_add(t, (struct draft){run,
                                     {.instruction = at},
                                     .register_count = at->operand_count,
                                     .registers = registers});
}

static void translate_ray_operation(struct cpu_translator *t, const struct ir_instruction *at) {
    uint32_t count = at->result_count + at->operand_count;
    struct cpu_temporary **registers = ARENA_ARRAY(t->arena, struct cpu_temporary *, count);
    for (uint32_t i = 0; i < at->operand_count; i++) {
        registers[at->result_count + i] =
            translator_varying(t, translator_value(t, at->operands[i]));
    }
    for (uint32_t i = 0; i < at->result_count; i++) {
        registers[i] = t->values[at->results[i].id] = translator_temporary(t, REGISTER_VARYING_32);
    }
    translator_define(t, (struct draft){cpu_step_ray_operation,
                                        {.instruction = at},
                                        DRAFT_IN_PLACE,
                                        at->result_count,
                                        count,
                                        registers});
}

static void translate_special(struct cpu_translator *t, const struct ir_instruction *at) {
    switch (at->opcode) {
    case IR_LOCAL:
    case IR_GLOBAL:
    case IR_BINDING:
        t->values[at->results->id] = translate_origin(t, at);
        break;
    case IR_BUILTIN:
    case IR_INPUT:
    case IR_INPUT_AT:
    case IR_SAMPLE_POSITION:
        t->values[at->results->id] = t->stage->read(t, t->context, at);
        break;
    case IR_OUTPUT:
        t->outputs[at->immediate.slot.index][at->immediate.slot.component] =
            translator_value(t, at->operands[0]);
        break;
    case IR_FUNCTION_CONSTANT: // Only in code that is translated to be checked.
    case IR_FUNCTION_CONSTANT_DEFINED:
        t->values[at->results->id] = translator_constant(t, at->results->type, 0);
        break;
    case IR_CALL:
        translate_call(t, at);
        break;
    case IR_RAY_OPERATION:
        translate_ray_operation(t, at);
        break;
    case IR_IS_HELPER:
        t->values[at->results->id] = ask_about_lanes(t, t->lane_steps->is_helper);
        break;
    case IR_DISCARD:
        pass_instruction(t, at, cpu_step_discard);
        break;
    case IR_BARRIER:
    case IR_FENCE:
        translate_barrier(t, at);
        break;
    case IR_LOG:
    case IR_TRACE:
    case IR_COUNTER:
        pass_instruction(t, at, cpu_step_print);
        break;
    case IR_REPORT:
        pass_instruction(t, at, t->lane_steps->report);
        break;
    case IR_CHECK_BARRIER:
    case IR_NOTE_RETURN:
    case IR_NOTE_LANES_MET:
        pass_instruction(t, at, cpu_step_note);
        break;
    case IR_DERIVATIVE_X:
    case IR_DERIVATIVE_Y:
    case IR_SIMD_SHUFFLE:
    case IR_QUAD_SHUFFLE:
    case IR_SIMD_BALLOT:
    case IR_SIMD_REDUCE:
    case IR_SIMD_SCAN_INCLUSIVE:
    case IR_SIMD_SCAN_EXCLUSIVE:
    case IR_MATRIX_MULTIPLY_ADD:
        translate_cross_lane(t, at);
        break;
    default:
        translator_refuse(t, at);
    }
}

// A constant for a value that is known in every lane, such as a thread's index in its SIMD-group
// and all that follows from it alone. Otherwise NULL.
static struct cpu_temporary *known_in_every_lane(struct cpu_translator *t,
                                                 const struct ir_value *value) {
    const struct ir_lane_pattern *pattern = t->lanes.patterns[value->id];
    if (!ir_pattern_is_constant(pattern)) {
        return NULL;
    }
    if (pattern->is_uniform) {
        return translator_constant(t, value->type, pattern->offset[0]);
    }
    uint32_t values[IR_LANE_COUNT];
    for (uint32_t lane = 0; lane < IR_LANE_COUNT; lane++) {
        values[lane] = pattern->offset[lane] & ir_type_mask(value->type);
    }
    return is_wide_type(value->type) ? NULL : translator_table(t, values);
}

void translate_instruction(struct cpu_translator *t, const struct ir_instruction *at) {
    enum ir_opcode opcode = at->opcode;
    if (cpu_is_arithmetic(opcode) || opcode == IR_BUILTIN) {
        t->values[at->results->id] = known_in_every_lane(t, at->results);
        if (t->values[at->results->id]) {
            return;
        }
    }
    if (cpu_is_arithmetic(opcode)) {
        translate_arithmetic(t, at);
    } else if (ir_opcode_is(opcode, IR_CONSTRUCT | IR_TERMINATOR)) {
        translate_control(t, at);
    } else if (ir_follows_pointer(opcode)) {
        translate_access(t, at);
    } else if (ir_takes_texture(opcode) || opcode == IR_TEXTURE_TYPE) {
        translate_texture(t, at);
    } else {
        translate_special(t, at);
    }
}

// ---- The shader

static void translate_shader(void *context) {
    struct cpu_translator *t = context;
    const struct ir_shader *shader = t->program->shader;
    t->lanes = ir_analyze_lanes(t->arena, shader, t->program->options.layout);
    t->values = ARENA_ARRAY(t->arena, struct cpu_temporary *, shader->code->value_count);
    t->is_used = cpu_find_used_values(t->arena, t->program);
    t->outputs = arena_allocate(t->arena, shader->outputs.count, sizeof *t->outputs);

    struct cpu_temporary *names[3] = {0};
    t->stage->begin(t, t->context, names);
    if (cpu_names_lanes(t->program)) {
        for (int axis = 0; axis < 3; axis++) {
            t->lane_names[axis] = names[axis] ? names[axis] : translator_constant(t, IR_I32, 0);
        }
    }
    name_lanes(t);
    translate_region(t, shader->code->body);
    translator_place(t, &t->exit);
    if (t->stage->end) {
        t->stage->end(t, t->context);
    }
    translator_finish(t);
}

void translator_refuse(struct cpu_translator *t, const struct ir_instruction *at) {
    t->refused = at;
    for (uint32_t i = 0; i < at->result_count; i++) {
        t->values[at->results[i].id] = translator_constant(t, at->results[i].type, 0);
    }
}

static bool translate(struct cpu_translator *t, pw_error *error) {
    t->bytecode->chunk_lanes = t->arithmetic_steps->chunk_lanes;
    if (!memory_guard(translate_shader, t)) {
        return error_out_of_memory(error);
    }
    return !t->refused || error_set(error, RULE_UNKNOWN_OPCODE, "the CPU device was given '%s'",
                                    ir_opcodes[t->refused->opcode].name);
}

struct cpu_bytecode *cpu_translate(const struct ir_shader *shader,
                                   struct cpu_lowering_options options,
                                   const struct cpu_stage_translator *stage, const void *context,
                                   pw_error *error) {
    struct cpu_bytecode *bytecode = memory_allocate(1, sizeof *bytecode);
    if (!bytecode) {
        error_out_of_memory(error);
        return NULL;
    }
    bytecode->program = cpu_lower(shader, options, CPU_LAST_SEMANTIC_PASS, error);
    struct arena arena = {0};
    struct cpu_translator translator = {
        .arena = &arena,
        .bytecode = bytecode,
        .program = bytecode->program,
        .stage = stage,
        .context = context,
        .arithmetic_steps = CPU_SIMD_SELECT(cpu_arithmetic_steps)(),
        .lane_steps = CPU_SIMD_SELECT(cpu_lane_steps)(),
        .memory_steps = CPU_SIMD_SELECT(cpu_memory_steps)(),
    };
    bool succeeded = bytecode->program && translate(&translator, error);
    arena_release(&arena);
    if (!succeeded) {
        cpu_bytecode_destroy(bytecode);
        return NULL;
    }
    return bytecode;
}
