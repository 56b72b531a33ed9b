// Structured control flow.
//
// The IR can break out of any construct around it; SPIR-V only out of the innermost loop or
// switch. So a construct that is left from deep inside becomes a switch with one case, and a break
// that must pass others sets a flag in each, which breaks again after it. Results and loop
// parameters go through variables, which every driver turns back into SSA.
#include "vulkan/spirv/memory/memory.h"
#include "vulkan/spirv/stages/stages.h"
#include "vulkan/spirv/workarounds.h"

// The variables that carry one value. A pointer's bounds travel with it.
struct carrier {
    spirv_id value;
    struct spirv_bounds bounds; // Zero if it has none.
};

struct spirv_construct {
    spirv_id merge;
    spirv_id continue_label;
    struct carrier *results;
    struct carrier *parameters;
    bool is_breakable;
    spirv_id passing_flag; // A variable, if some break passes through.
};

static struct spirv_construct *construct_of(const struct spirv_emitter *emitter,
                                            const struct ir_instruction *instruction) {
    return emitter->constructs[instruction->id];
}

static const struct ir_instruction *enclosing_breakable(const struct spirv_emitter *emitter,
                                                        const struct ir_instruction *instruction) {
    const struct ir_instruction *owner = instruction->region->owner;
    while (!construct_of(emitter, owner)->is_breakable) {
        owner = owner->region->owner;
    }
    return owner;
}

// The construct to whose merge block a break branches: its target, or one on the way.
static const struct ir_instruction *first_exit(const struct spirv_emitter *emitter,
                                               const struct ir_instruction *jump) {
    if (jump->region->owner == jump->target) {
        return jump->target;
    }
    const struct ir_instruction *innermost = enclosing_breakable(emitter, jump);
    const struct ir_instruction *loop = innermost;
    while (loop != jump->target && loop->opcode != IR_LOOP) {
        loop = enclosing_breakable(emitter, loop);
    }
    return loop->opcode == IR_LOOP ? loop : innermost;
}

static struct carrier *make_variables(struct spirv_emitter *emitter, const struct ir_value *values,
                                      uint32_t count) {
    struct spirv_writer *writer = &emitter->writer;
    struct carrier *variables = ARENA_ARRAY(emitter->arena, struct carrier, count);
    for (uint32_t i = 0; i < count; i++) {
        spirv_id type = spirv_type(writer, values[i].type);
        variables[i].value = spirv_variable(writer, SpvStorageClassFunction, type);
        if (spirv_has_bounds(emitter, values[i].type)) {
            variables[i].bounds.start = spirv_variable(writer, SpvStorageClassFunction, type);
            variables[i].bounds.size = spirv_variable(writer, SpvStorageClassFunction, type);
        }
    }
    return variables;
}

void spirv_plan_control(struct spirv_emitter *emitter) {
    const struct ir_code *code = emitter->shader->code;
    struct spirv_writer *writer = &emitter->writer;
    emitter->constructs =
        ARENA_ARRAY(emitter->arena, struct spirv_construct *, code->instruction_count);
    for (const struct ir_instruction *at = code->body->first; at; at = ir_next_in_program(at)) {
        if (ir_opcode_is(at->opcode, IR_CONSTRUCT)) {
            struct spirv_construct *construct = ARENA_NEW(emitter->arena, struct spirv_construct);
            construct->merge = spirv_new_id(writer);
            construct->results = make_variables(emitter, at->results, at->result_count);
            construct->is_breakable = at->opcode != IR_IF;
            emitter->constructs[at->id] = construct;
        } else if (at->opcode == IR_BREAK && at->region->owner != at->target) {
            construct_of(emitter, at->target)->is_breakable = true;
        }
    }
    for (const struct ir_instruction *at = code->body->first; at; at = ir_next_in_program(at)) {
        if (at->opcode != IR_BREAK) {
            continue;
        }
        for (const struct ir_instruction *passed = first_exit(emitter, at); passed != at->target;
             passed = enclosing_breakable(emitter, passed)) {
            spirv_id *flag = &construct_of(emitter, passed)->passing_flag;
            *flag = *flag ? *flag
                          : spirv_variable(writer, SpvStorageClassFunction,
                                           spirv_type(writer, IR_BOOL));
        }
    }
}

static void store_value(struct spirv_writer *writer, const struct carrier *variables,
                        spirv_id value, struct spirv_bounds bounds) {
    spirv_store(writer, variables->value, value);
    if (variables->bounds.start) {
        spirv_store(writer, variables->bounds.start, bounds.start);
        spirv_store(writer, variables->bounds.size, bounds.size);
    }
}

static void store_operands(struct spirv_emitter *emitter, const struct ir_instruction *instruction,
                           const struct carrier *variables) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const struct ir_value *operand = instruction->operands[i];
        store_value(&emitter->writer, &variables[i], spirv_value(emitter, operand),
                    variables[i].bounds.start ? spirv_bounds_of(emitter, operand)
                                              : (struct spirv_bounds){0});
    }
}

static void load_values(struct spirv_emitter *emitter, const struct ir_value *values,
                        uint32_t count, const struct carrier *variables) {
    struct spirv_writer *writer = &emitter->writer;
    for (uint32_t i = 0; i < count; i++) {
        spirv_id type = spirv_type(writer, values[i].type);
        emitter->values[values[i].id] = spirv_load(writer, type, variables[i].value);
        if (variables[i].bounds.start) {
            emitter->bounds[values[i].id].start =
                spirv_load(writer, type, variables[i].bounds.start);
            emitter->bounds[values[i].id].size = spirv_load(writer, type, variables[i].bounds.size);
        }
    }
}

static void emit_break(struct spirv_emitter *emitter, const struct ir_instruction *jump) {
    struct spirv_writer *writer = &emitter->writer;
    store_operands(emitter, jump, construct_of(emitter, jump->target)->results);
    const struct ir_instruction *exit = first_exit(emitter, jump);
    for (const struct ir_instruction *passed = exit; passed != jump->target;
         passed = enclosing_breakable(emitter, passed)) {
        spirv_store(writer, construct_of(emitter, passed)->passing_flag,
                    spirv_constant(writer, IR_BOOL, true));
    }
    spirv_branch(writer, construct_of(emitter, exit)->merge);
}

// Lavapipe 22.3 goes on computing in lanes that have left a loop, and keeps a value for them only
// if it differs between the exits. So there a loop gets another exit, on which every result is
// zero. Lanes that load only zeros take it, or they might use up the iterations that the driver
// allows the others.
static void emit_loop(struct spirv_emitter *emitter, const struct ir_instruction *loop) {
    struct spirv_writer *writer = &emitter->writer;
    struct spirv_construct *construct = construct_of(emitter, loop);
    construct->parameters = make_variables(emitter, loop->parameters, loop->operand_count);
    construct->continue_label = spirv_new_id(writer);
    store_operands(emitter, loop, construct->parameters);

    emitter->has_loops = true;
    spirv_id is_needed =
        emitter->options->needs_loop_workarounds ? spirv_is_lane_needed(emitter) : 0;
    spirv_id header = spirv_new_id(writer);
    spirv_id body = spirv_new_id(writer);
    spirv_branch(writer, header);
    spirv_label(writer, header);
    spirv_write(writer, SPIRV_BODY, SpvOpLoopMerge,
                OPERANDS(construct->merge, construct->continue_label, 0));
    if (is_needed) {
        spirv_write(writer, SPIRV_BODY, SpvOpBranchConditional,
                    OPERANDS(is_needed, body, construct->merge));
    } else {
        spirv_branch(writer, body);
    }
    spirv_label(writer, body);
    load_values(emitter, loop->parameters, loop->operand_count, construct->parameters);
    spirv_emit_region(emitter, loop->body);
    spirv_label(writer, construct->continue_label);
    spirv_branch(writer, header);
}

static void emit_if(struct spirv_emitter *emitter, const struct ir_instruction *branch) {
    struct spirv_writer *writer = &emitter->writer;
    const struct spirv_construct *construct = construct_of(emitter, branch);
    spirv_id merge = construct->is_breakable ? spirv_new_id(writer) : construct->merge;
    spirv_id body = spirv_new_id(writer);
    spirv_id otherwise = spirv_new_id(writer);
    spirv_id condition = spirv_operand(emitter, branch, 0);
    spirv_write(writer, SPIRV_BODY, SpvOpSelectionMerge, OPERANDS(merge, 0));
    spirv_write(writer, SPIRV_BODY, SpvOpBranchConditional, OPERANDS(condition, body, otherwise));
    spirv_label(writer, body);
    spirv_emit_region(emitter, branch->body);
    spirv_label(writer, otherwise);
    spirv_emit_region(emitter, branch->otherwise);
    if (construct->is_breakable) {
        // Both arms leave the switch around it.
        spirv_label(writer, merge);
        spirv_branch(writer, construct->merge);
    }
}

static void begin_switch(struct spirv_writer *writer, spirv_id merge) {
    spirv_id body = spirv_new_id(writer);
    spirv_id selector = spirv_uint(writer, 0);
    spirv_write(writer, SPIRV_BODY, SpvOpSelectionMerge, OPERANDS(merge, 0));
    spirv_write(writer, SPIRV_BODY, SpvOpSwitch, OPERANDS(selector, body));
    spirv_label(writer, body);
}

static void pass_break_on(struct spirv_emitter *emitter, const struct ir_instruction *instruction) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id flag = construct_of(emitter, instruction)->passing_flag;
    struct spirv_guard guard =
        spirv_begin_guard(writer, spirv_load(writer, spirv_type(writer, IR_BOOL), flag));
    spirv_branch(writer, construct_of(emitter, enclosing_breakable(emitter, instruction))->merge);
    spirv_label(writer, guard.merge);
}

static void emit_construct(struct spirv_emitter *emitter,
                           const struct ir_instruction *instruction) {
    struct spirv_writer *writer = &emitter->writer;
    const struct spirv_construct *construct = construct_of(emitter, instruction);
    if (construct->passing_flag) {
        spirv_store(writer, construct->passing_flag, spirv_constant(writer, IR_BOOL, false));
    }
    for (uint32_t i = 0; emitter->options->needs_loop_workarounds && i < instruction->result_count;
         i++) {
        spirv_id zero = spirv_constant(writer, instruction->results[i].type, 0);
        store_value(writer, &construct->results[i], zero, (struct spirv_bounds){zero, zero});
    }
    if (construct->is_breakable && instruction->opcode != IR_LOOP) {
        begin_switch(writer, construct->merge);
    }
    if (instruction->opcode == IR_LOOP) {
        emit_loop(emitter, instruction);
    } else if (instruction->opcode == IR_IF) {
        emit_if(emitter, instruction);
    } else {
        spirv_emit_region(emitter, instruction->body);
    }
    spirv_label(writer, construct->merge);
    if (construct->passing_flag) {
        pass_break_on(emitter, instruction);
    }
    load_values(emitter, instruction->results, instruction->result_count, construct->results);
}

void spirv_emit_control(struct spirv_emitter *emitter, const struct ir_instruction *instruction) {
    switch (instruction->opcode) {
    case IR_BREAK:
        emit_break(emitter, instruction);
        break;
    case IR_CONTINUE:
        store_operands(emitter, instruction,
                       construct_of(emitter, instruction->target)->parameters);
        spirv_branch(&emitter->writer, construct_of(emitter, instruction->target)->continue_label);
        break;
    case IR_RETURN:
        spirv_emit_return(emitter);
        break;
    case IR_UNREACHABLE:
        spirv_write(&emitter->writer, SPIRV_BODY, SpvOpUnreachable, NO_OPERANDS);
        break;
    default:
        emit_construct(emitter, instruction);
    }
}
