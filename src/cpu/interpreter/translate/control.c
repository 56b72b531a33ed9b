// Structured control flow under a mask.
//
// Where all lanes go the same way, a branch is a jump. In a divergent construct (see
// ir/analysis/lanes.h), lanes that break leave their values in its results, and control moves on to
// whichever lanes still have work, in the innermost divergent construct. No step runs for an empty
// mask.
#include "cpu/interpreter/translate/translator.h"

struct construct {
    const struct ir_instruction *instruction;
    struct ir_construct_lanes lanes;
    struct construct *outer;
    // If it is divergent, the lanes that go on after it: those that entered it or, if some can
    // escape, those that have arrived at its end.
    struct cpu_temporary *leaving;
    bool has_results; // Some BREAK to it has been translated.
    struct label *end;
    struct label *waiting; // Where the next lanes are to run: `end`, or the else of an IF.
    struct label *header;  // Loops only.
    struct cpu_temporary *condition; // IF only.
};

void translate_region(struct cpu_translator *t, const struct ir_region *region) {
    IR_FOR_EACH(at, region) {
        translate_instruction(t, at);
    }
}

// Where control goes when the running lanes have all left.
static const struct label *next_waiting(const struct cpu_translator *t) {
    for (const struct construct *around = t->innermost; around; around = around->outer) {
        if (around->lanes.is_divergent) {
            return around->waiting;
        }
    }
    return &t->exit;
}

static struct cpu_temporary *new_lane_set(struct cpu_translator *t) {
    return translator_temporary(t, REGISTER_UNIFORM_32);
}

static void add_lane_step(struct cpu_translator *t, cpu_step_routine *run,
                          struct cpu_temporary *lanes, const struct label *target) {
    translator_add(t, (struct draft){run, REGISTERS(lanes), .target = target});
}

static void make_variables(struct cpu_translator *t, const struct ir_value *values,
                           uint32_t count) {
    for (const struct ir_value *value = values; value < values + count; value++) {
        t->values[value->id] = translator_temporary_like(t, is_wide_type(value->type),
                                                         ir_is_uniform(&t->lanes, value));
    }
}

// Begins the life of a register that only some lanes will write. What the other lanes hold can be
// seen only through a shuffle or a derivative, and must then not depend on what the worker ran
// before.
static void reserve(struct cpu_translator *t, struct cpu_temporary *variable) {
    const struct ir_summary *summary = &t->program->shader->summary;
    if (summary->uses_simdgroups || summary->uses_quads) {
        translator_move(t, variable, translator_constant(t, is_wide(variable) ? IR_I64 : IR_I32, 0),
                        false);
    } else {
        translator_add(t, (struct draft){.result_count = 1, REGISTERS(variable)});
    }
}

// ---- Constructs

static bool is_empty(const struct ir_region *region) {
    const struct ir_instruction *first = region->first;
    return first->opcode == IR_BREAK && first->target == region->owner && !first->operand_count;
}

static void begin_leaving(struct cpu_translator *t, struct construct *construct) {
    if (construct->lanes.is_divergent && construct->lanes.is_escaped) {
        translator_move(t, construct->leaving, translator_constant(t, IR_I32, 0), false);
    } else if (construct->lanes.is_divergent) {
        add_lane_step(t, cpu_step_save_lanes, construct->leaving, NULL);
    }
}

static void translate_uniform_if(struct cpu_translator *t, struct construct *construct,
                                 const struct ir_region *const regions[2], bool is_inverted) {
    struct label *second = translator_label(t);
    begin_leaving(t, construct);
    add_lane_step(t, is_inverted ? cpu_step_jump_if : cpu_step_jump_unless, construct->condition,
                  second);
    translate_region(t, regions[0]);
    translator_place(t, second);
    translate_region(t, regions[1]);
}

// Lanes that have nothing to do in the second region wait at the end at once.
static void translate_divergent_if(struct cpu_translator *t, struct construct *construct,
                                   const struct ir_region *const regions[2], bool is_inverted) {
    bool has_second = !is_empty(regions[1]);
    bool is_escaped = construct->lanes.is_escaped;
    if (has_second && is_escaped) {
        begin_leaving(t, construct);
    }
    struct cpu_temporary *waiting =
        is_escaped && !has_second ? construct->leaving : new_lane_set(t);
    struct cpu_temporary *entered = is_escaped ? new_lane_set(t) : construct->leaving;
    construct->waiting = has_second ? translator_label(t) : construct->end;
    translator_add(t, (struct draft){t->lane_steps->split[is_inverted],
                                     REGISTERS(waiting, entered, construct->condition),
                                     .target = construct->waiting});
    translate_region(t, regions[0]);
    if (has_second) {
        translator_place(t, construct->waiting);
        construct->waiting = construct->end;
        add_lane_step(t, cpu_step_take_lanes, waiting, construct->end);
        translate_region(t, regions[1]);
    }
}

static void translate_if(struct cpu_translator *t, struct construct *construct) {
    const struct ir_instruction *at = construct->instruction;
    bool is_inverted = is_empty(at->body);
    const struct ir_region *regions[] = {is_inverted ? at->otherwise : at->body,
                                         is_inverted ? at->body : at->otherwise};
    const struct ir_instruction *negation = ir_defined_by(at->operands[0], IR_NOT);
    construct->condition = translator_value(t, (negation ? negation : at)->operands[0]);
    is_inverted ^= negation != NULL;
    if (ir_is_uniform(&t->lanes, at->operands[0])) {
        translate_uniform_if(t, construct, regions, is_inverted);
    } else {
        translate_divergent_if(t, construct, regions, is_inverted);
    }
}

static void translate_loop(struct cpu_translator *t, struct construct *loop) {
    const struct ir_instruction *at = loop->instruction;
    make_variables(t, at->parameters, at->operand_count);
    for (uint32_t i = 0; i < at->operand_count; i++) {
        translator_move(t, t->values[at->parameters[i].id], translator_value(t, at->operands[i]),
                        false);
    }
    begin_leaving(t, loop);
    loop->header = translator_begin_loop(t);
    for (uint32_t i = 0; i < at->operand_count; i++) {
        t->values[at->parameters[i].id]->parameter_of = t->loop;
    }
    translate_region(t, at->body);
    translator_end_loop(t);
}

static void translate_construct(struct cpu_translator *t, const struct ir_instruction *at) {
    struct construct construct = {
        .instruction = at,
        .lanes = t->lanes.constructs[at->id],
        .outer = t->innermost,
        .leaving = new_lane_set(t),
        .end = translator_label(t),
    };
    construct.waiting = construct.end;
    make_variables(t, at->results, at->result_count);
    for (uint32_t i = 0; i < at->result_count && construct.lanes.is_divergent; i++) {
        reserve(t, t->values[at->results[i].id]);
    }

    t->innermost = &construct;
    if (at->opcode == IR_IF) {
        translate_if(t, &construct);
    } else if (at->opcode == IR_LOOP) {
        translate_loop(t, &construct);
    } else {
        begin_leaving(t, &construct);
        translate_region(t, at->body);
    }
    t->innermost = construct.outer;

    translator_place(t, construct.end);
    if (construct.lanes.is_divergent) {
        add_lane_step(t, cpu_step_take_lanes, construct.leaving, next_waiting(t));
    }
}

// ---- Functions
//
// None calls itself, so each has registers of its own, and there is no stack.

struct function {
    struct label entry;
    struct cpu_temporary *return_address;
};

static void pin(struct cpu_translator *t, const struct ir_value *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        t->values[values[i].id]->is_pinned = true;
    }
}

static void translate_function(struct cpu_translator *t, const struct ir_instruction *at) {
    struct function *function = ARENA_NEW(t->arena, struct function);
    map_set_pointer(t->arena, &t->functions, at, function);
    function->return_address = translator_temporary(t, REGISTER_UNIFORM_64);
    function->return_address->is_pinned = true;
    struct label *after = translator_label(t);
    translator_jump(t, after);
    translator_place(t, &function->entry);
    make_variables(t, at->parameters, at->operand_count);
    translate_construct(t, at);
    pin(t, at->parameters, at->operand_count);
    pin(t, at->results, at->result_count);
    translator_add(t, (struct draft){cpu_step_return, REGISTERS(function->return_address)});
    translator_place(t, after);
}

void translate_call(struct cpu_translator *t, const struct ir_instruction *at) {
    const struct ir_instruction *callee = at->callee;
    struct function *function = map_get_pointer(&t->functions, callee);
    for (uint32_t i = 0; i < at->operand_count; i++) {
        translator_move(t, t->values[callee->parameters[i].id],
                        translator_value(t, at->operands[i]), false);
    }
    struct cpu_temporary *height =
        translator_constant(t, IR_I32, callee->immediate.function.height);
    translator_add(t, (struct draft){cpu_step_call,
                                     {.jump.source_id = at->source_id},
                                     REGISTERS(function->return_address, height),
                                     .target = &function->entry});
    make_variables(t, at->results, at->result_count);
    for (uint32_t i = 0; i < at->result_count; i++) {
        translator_move(t, t->values[at->results[i].id], t->values[callee->results[i].id], false);
    }
}

// ---- Terminators

static void translate_break(struct cpu_translator *t, const struct ir_instruction *at) {
    struct construct *target = t->innermost;
    bool may_repeat = target->instruction->opcode == IR_LOOP;
    while (target->instruction != at->target) {
        target = target->outer;
        may_repeat |= target->instruction->opcode == IR_LOOP;
    }
    bool is_divergent = target->lanes.is_divergent;
    bool keeps_others = is_divergent && (target->has_results || may_repeat);
    for (uint32_t i = 0; i < at->operand_count; i++) {
        translator_move(t, t->values[at->target->results[i].id],
                        translator_value(t, at->operands[i]), keeps_others);
    }
    target->has_results = true;
    if (is_divergent && target->lanes.is_escaped) {
        add_lane_step(t, cpu_step_add_lanes, target->leaving, next_waiting(t));
    } else {
        translator_jump(t, is_divergent ? next_waiting(t) : target->end);
    }
}

// Computes `next` in the parameter's own register, if the parameter is not needed after that.
static bool coalesce(struct cpu_translator *t, struct cpu_temporary *parameter,
                     struct cpu_temporary *next) {
    if (!next->has_one_definition || next->is_invariant || next->coalesced ||
        next->class != parameter->class) {
        return false;
    }
    struct draft *draft = &t->body.items[next->definition];
    bool may_share = draft->flags & DRAFT_IN_PLACE;
    if (draft->loop != t->loop || parameter->last_use >= next->definition + may_share) {
        return false;
    }
    draft->flags &= ~DRAFT_REMOVABLE;
    next->coalesced = parameter;
    return true;
}

// A parallel copy: all parameters change at once, and the next value of one may be the present
// value of another.
static void pass_parameters(struct cpu_translator *t, const struct ir_instruction *at) {
    struct cpu_temporary **sources =
        ARENA_ARRAY(t->arena, struct cpu_temporary *, at->operand_count);
    for (uint32_t i = 0; i < at->operand_count; i++) {
        struct cpu_temporary *source = sources[i] = translator_value(t, at->operands[i]);
        if (source->parameter_of == t->loop && source != t->values[at->target->parameters[i].id]) {
            sources[i] = translator_temporary(t, source->class);
            translator_move(t, sources[i], source, false);
        }
    }
    for (uint32_t i = 0; i < at->operand_count; i++) {
        struct cpu_temporary *parameter = t->values[at->target->parameters[i].id];
        if (sources[i] != parameter && !coalesce(t, parameter, sources[i])) {
            translator_move(t, parameter, sources[i], false);
        }
    }
}

void translate_control(struct cpu_translator *t, const struct ir_instruction *at) {
    if (at->opcode == IR_FUNCTION) {
        translate_function(t, at);
    } else if (ir_opcode_is(at->opcode, IR_CONSTRUCT)) {
        translate_construct(t, at);
    } else if (at->opcode == IR_BREAK) {
        translate_break(t, at);
    } else if (at->opcode == IR_CONTINUE) {
        pass_parameters(t, at);
        translator_add(t, (struct draft){cpu_step_next_iteration,
                                         {.jump.source_id = at->target->source_id},
                                         .target = t->innermost->header});
        t->bytecode->has_loops = true;
    } else {
        translator_jump(t, next_waiting(t));
    }
}

// ---- Instructions that need uniform operands

static void translate_key_loop(struct cpu_translator *t, const struct ir_instruction *at,
                               struct cpu_temporary *const keys[2], keyed_translation *translate) {
    for (uint32_t i = 0; i < at->result_count; i++) {
        t->values[at->results[i].id] =
            translator_temporary_like(t, is_wide_type(at->results[i].type), false);
        reserve(t, t->values[at->results[i].id]);
    }
    struct cpu_temporary *entered = new_lane_set(t);
    struct cpu_temporary *waiting = new_lane_set(t);
    add_lane_step(t, cpu_step_save_lanes, entered, NULL);
    add_lane_step(t, cpu_step_save_lanes, waiting, NULL);

    struct label *header = translator_begin_loop(t);
    struct cpu_temporary *chosen[] = {translator_temporary(t, REGISTER_UNIFORM_64),
                                      translator_temporary(t, REGISTER_UNIFORM_64)};
    translator_add(t, (struct draft){t->lane_steps->take_equal_keys, .result_count = 2,
                                     REGISTERS(chosen[0], chosen[1], waiting, keys[0], keys[1])});
    struct cpu_temporary *results[4];
    translate(t, at, chosen, results);
    for (uint32_t i = 0; i < at->result_count; i++) {
        translator_move(t, t->values[at->results[i].id], results[i], true);
    }
    add_lane_step(t, cpu_step_jump_if, waiting, header);
    translator_end_loop(t);
    add_lane_step(t, cpu_step_take_lanes, entered, next_waiting(t));
}

void translate_for_each_key(struct cpu_translator *t, const struct ir_instruction *at,
                            struct cpu_temporary *const keys[2], keyed_translation *translate) {
    if (!is_uniform(keys[0]) || !is_uniform(keys[1])) {
        translate_key_loop(t, at, keys, translate);
        return;
    }
    struct cpu_temporary *results[4];
    translate(t, at, keys, results);
    for (uint32_t i = 0; i < at->result_count; i++) {
        t->values[at->results[i].id] = results[i];
    }
}
