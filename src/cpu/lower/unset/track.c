// Takes shadows through control flow and calls, and reports the uses of unset values.
#include "cpu/lower/unset/tracker.h"

#include "ir/analysis/accesses.h"
#include "ir/passes/passes.h"

// ---- Reports

struct unset_use unset_use_of(struct unset_tracker *tracker, const struct ir_instruction *old,
                              uint32_t first, uint32_t end) {
    struct unset_use use = {unset_of_operands(tracker, old, first, end)};
    for (uint32_t i = first; i < end; i++) {
        use.rules |= old->operands[i] ? tracker->sources[old->operands[i]->id].rules : 0;
    }
    return use;
}

static struct ir_value *breaks_rule(struct ir_builder *builder, struct ir_value *origin,
                                    enum cpu_rule rule) {
    struct ir_value *own = ir_binary(builder, IR_SHIFT_RIGHT_UNSIGNED, origin,
                                     ir_constant(builder, IR_I32, CPU_UNSET_RULE_SHIFT));
    return ir_binary(builder, IR_EQUAL, own, ir_constant(builder, IR_I32, rule));
}

struct ir_value *unset_bits_from_resource(struct ir_builder *builder, struct unset_shadow shadow) {
    return ir_select(builder, breaks_rule(builder, shadow.origin, CPU_RULE_UNDEFINED_CONTENTS),
                     shadow.bits, ir_constant(builder, shadow.bits->type, 0));
}

void unset_report_unless_copied(struct unset_tracker *tracker, struct unset_use use,
                                struct ir_value *is_copied) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    for (uint32_t left = use.rules; left; left &= left - 1) {
        enum cpu_rule rule = CPU_RULE_UNSET_VALUE + __builtin_ctz(left);
        struct ir_value *condition = use.shadow.bits;
        if (__builtin_popcount(use.rules) > 1) {
            condition = ir_binary(builder, IR_AND, condition,
                                  breaks_rule(builder, use.shadow.origin, rule));
        }
        if (rule == CPU_RULE_UNDEFINED_CONTENTS) {
            condition = ir_binary(builder, IR_AND, condition, ir_unary(builder, IR_NOT, is_copied));
        }
        struct ir_value *operands[] = {
            condition, use.shadow.origin,
            use.detail ? use.detail : ir_constant(builder, IR_I32, CPU_UNSET_IN_VALUE)};
        if (!ir_is_constant(condition) || condition->bits) {
            ir_emit(builder, IR_REPORT, (union ir_immediate){rule | use.flags}, operands,
                    COUNT_OF(operands), IR_VOID, 0);
        }
    }
}

void unset_report(struct unset_tracker *tracker, struct unset_use use) {
    unset_report_unless_copied(tracker, use,
                               ir_constant(&tracker->rewriter.builder, IR_BOOL, false));
}

// ---- Outputs

static const struct ir_stage_value *output_of(const struct unset_tracker *tracker,
                                              const struct ir_instruction *old) {
    return &tracker->program->shader->outputs.items[old->immediate.slot.index];
}

// A vertex function often culls a primitive by putting it beyond the near or the far plane, and
// sets no other output.
static struct ir_value *is_between_planes(struct unset_tracker *tracker) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    struct ir_value *position[4] = {0};
    ARRAY_FOR_EACH(old, &tracker->outputs) {
        if (output_of(tracker, *old)->semantic == IR_SEMANTIC_POSITION) {
            position[(*old)->immediate.slot.component] =
                ir_rewritten(&tracker->rewriter, (*old)->operands[0]);
        }
    }
    if (!position[2] || !position[3]) {
        return ir_constant(builder, IR_BOOL, true);
    }
    struct ir_value *zero = ir_float(builder, IR_F32, 0);
    struct ir_value *is_inside =
        ir_binary(builder, IR_AND, ir_binary(builder, IR_FLOAT_LESS_EQUAL, zero, position[2]),
                  ir_binary(builder, IR_FLOAT_LESS_EQUAL, position[2], position[3]));
    return ir_binary(builder, IR_AND, is_inside,
                     ir_binary(builder, IR_FLOAT_LESS, zero, position[3]));
}

// The components of one output follow each other, and are reported together.
static void check_outputs(struct unset_tracker *tracker) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    struct unset_use use = {unset_shadow_of(tracker, NULL)};
    ARRAY_FOR_EACH(item, &tracker->outputs) {
        const struct ir_instruction *old = *item;
        const struct ir_stage_value *output = output_of(tracker, old);
        ir_rewrite_take_origin(&tracker->rewriter, old);
        if (!(output->unread_components >> old->immediate.slot.component & 1)) {
            struct unset_use own = unset_use_of(tracker, old, 0, 1);
            use = (struct unset_use){unset_either(builder, use.shadow, own.shadow),
                                     use.rules | own.rules};
        }
        if (old->immediate.slot.component + 1U < output->component_count) {
            continue;
        }
        if (output->semantic != IR_SEMANTIC_POSITION) {
            use.shadow.bits =
                ir_binary(builder, IR_AND, use.shadow.bits, is_between_planes(tracker));
        }
        use.flags = output->semantic == IR_SEMANTIC_POINT_SIZE ? CPU_REPORT_IS_FOR_POINTS : 0;
        unset_report(tracker, use);
        use = (struct unset_use){unset_shadow_of(tracker, NULL)};
    }
    tracker->outputs.count = 0;
}

// ---- Control flow. The rewriter takes the variables of a construct's values in and out of it.

static void list_variables(struct unset_tracker *tracker, ir_variable_list *list,
                           const struct ir_value *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        struct unset_sources sources = tracker->sources[values[i].id];
        uint32_t needed = (sources.rules != 0) + (sources.origin == UNSET_SEVERAL_ORIGINS);
        for (uint32_t part = 0; part < needed; part++) {
            ARRAY_PUSH(&tracker->program->shader->scratch, list, 2 * values[i].id + part);
        }
    }
}

// A parallel copy: a loop's next values may be each other's old ones, so all are read before any is
// set.
static void pass_shadows(struct unset_tracker *tracker, const struct ir_instruction *old,
                         const struct ir_value *receivers) {
    struct unset_shadow *shadows =
        ARENA_ARRAY(&tracker->program->shader->scratch, struct unset_shadow, old->operand_count);
    for (uint32_t i = 0; i < old->operand_count; i++) {
        shadows[i] = unset_shadow_of(tracker, old->operands[i]);
    }
    for (uint32_t i = 0; i < old->operand_count; i++) {
        unset_give_shadow(tracker, &receivers[i], shadows[i]);
    }
}

// The rewriter also carries the variables of a loop's results round the loop, so they need a value
// there.
static void idle_results(struct unset_tracker *tracker, const struct ir_instruction *loop) {
    for (uint32_t i = 0; i < loop->result_count; i++) {
        unset_give_shadow(tracker, &loop->results[i], unset_shadow_of(tracker, NULL));
    }
}

// The types of some values, and then those of the variables in `list`, which are their shadows'.
static enum ir_type *types_with_shadows(struct unset_tracker *tracker,
                                        const struct ir_value *values, uint32_t count,
                                        ir_variable_list *list) {
    list_variables(tracker, list, values, count);
    enum ir_type *types =
        ARENA_ARRAY(&tracker->program->shader->scratch, enum ir_type, count + list->count);
    for (uint32_t i = 0; i < count; i++) {
        types[i] = values[i].type;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t variable = list->items[i];
        types[count + i] =
            variable % 2 ? IR_I32 : unset_bits_type(values[variable / 2 - values->id].type);
    }
    return types;
}

static void copy_function(struct unset_tracker *tracker, const struct ir_instruction *old) {
    struct ir_rewriter *rewriter = &tracker->rewriter;
    struct ir_builder outer = rewriter->builder;
    ir_variable_list given = {0};
    ir_variable_list returned = {0};
    const enum ir_type *parameters =
        types_with_shadows(tracker, old->parameters, old->operand_count, &given);
    const enum ir_type *results =
        types_with_shadows(tracker, old->results, old->result_count, &returned);
    struct ir_instruction *function =
        ir_begin_function(&rewriter->builder, parameters, old->operand_count + given.count, results,
                          old->result_count + returned.count);
    function->immediate = old->immediate;
    rewriter->constructs[old->id] = function;
    for (uint32_t i = 0; i < function->operand_count; i++) {
        *(i < old->operand_count ? &rewriter->values[old->parameters[i].id]
                                 : &rewriter->variables[given.items[i - old->operand_count]]) =
            &function->parameters[i];
    }
    ir_rewrite_until_terminator(rewriter, old->body->first);
    ir_rewrite_visit(rewriter, old->body->last);
    ir_end_function(&rewriter->builder);
    rewriter->builder = outer;
}

static void copy_call(struct unset_tracker *tracker, const struct ir_instruction *old) {
    struct ir_rewriter *rewriter = &tracker->rewriter;
    struct ir_instruction *function = rewriter->constructs[old->callee->id];
    ir_variable_list given = {0};
    list_variables(tracker, &given, old->callee->parameters, old->operand_count);
    pass_shadows(tracker, old, old->callee->parameters);
    struct ir_value **arguments =
        ARENA_ARRAY(&rewriter->shader->scratch, struct ir_value *, function->operand_count);
    for (uint32_t i = 0; i < function->operand_count; i++) {
        arguments[i] = i < old->operand_count
                           ? ir_rewritten(rewriter, old->operands[i])
                           : rewriter->variables[given.items[i - old->operand_count]];
    }
    struct ir_instruction *call = ir_call(&rewriter->builder, function, arguments);
    ir_variable_list returned = rewriter->changed[old->callee->id];
    for (uint32_t i = 0; i < returned.count; i++) {
        rewriter->variables[returned.items[i]] = &call->results[old->result_count + i];
    }
    for (uint32_t i = 0; i < old->result_count; i++) {
        rewriter->values[old->results[i].id] = &call->results[i];
        unset_give_shadow(tracker, &old->results[i],
                          unset_shadow_of(tracker, &old->callee->results[i]));
    }
}

// ---- By opcode

// The standard library branches on whatever it is given, and its result may go unused, so its
// branches are not checked.
static void before_copy(struct unset_tracker *tracker, const struct ir_instruction *old) {
    if (cpu_receivers_of(old)) {
        pass_shadows(tracker, old, cpu_receivers_of(old));
    }
    if (old->opcode == IR_LOOP || old->opcode == IR_CONTINUE) {
        idle_results(tracker, old->opcode == IR_LOOP ? old : old->target);
    } else if (old->opcode == IR_IF && !(old->position && old->position->is_library)) {
        unset_report(tracker, unset_use_of(tracker, old, 0, 1));
    } else if (old->opcode == IR_OUTPUT) {
        ARRAY_PUSH(&tracker->program->shader->scratch, &tracker->outputs, old);
    } else if (old->opcode == IR_RETURN) {
        check_outputs(tracker);
        ir_rewrite_take_origin(&tracker->rewriter, old);
    }
}

static void after_copy(struct unset_tracker *tracker, const struct ir_instruction *old) {
    enum ir_opcode opcode = old->opcode;
    if (opcode == IR_LOCAL || ir_accesses_memory(opcode)) {
        unset_follow_memory(tracker, old);
    } else if (ir_takes_texture(opcode)) {
        unset_follow_texture(tracker, old);
    } else if (old->result_count && unset_is_possible(tracker, old->results) &&
               !ir_opcode_is(opcode, IR_CONSTRUCT)) {
        bool crosses_lanes = ir_is_group_function(opcode);
        (crosses_lanes ? unset_follow_cross_lane : unset_follow_arithmetic)(tracker, old);
    }
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct unset_tracker *tracker = (struct unset_tracker *)rewriter;
    if (old->opcode == IR_UNSET) {
        rewriter->values[old->results->id] = ir_constant(&rewriter->builder, old->results->type, 0);
        unset_give_shadow(tracker, old->results,
                          (struct unset_shadow){ir_constant(&rewriter->builder, IR_BOOL, true)});
    } else if (old->opcode == IR_FUNCTION) {
        copy_function(tracker, old);
    } else if (old->opcode == IR_CALL) {
        copy_call(tracker, old);
    } else {
        before_copy(tracker, old);
        ir_rewrite_copy(rewriter, old);
        after_copy(tracker, old);
    }
}

void cpu_track_unset_values(struct cpu_program *program) {
    struct ir_shader *shader = program->shader;
    struct unset_tracker tracker = {{.shader = shader, .visit = visit}, program};
    if (!program->options.shader.validates || !unset_find_sources(&tracker)) {
        return;
    }
    ir_variable_list *changed = IR_TABLE_BY_INSTRUCTION(shader, ir_variable_list);
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        if (ir_opcode_is(at->opcode, IR_CONSTRUCT)) {
            list_variables(&tracker, &changed[at->id], at->results, at->result_count);
            list_variables(&tracker, &changed[at->id], at->parameters,
                           at->opcode == IR_LOOP ? at->operand_count : 0);
        }
    }
    tracker.rewriter.changed = changed;
    tracker.rewriter.variables =
        ARENA_ARRAY(&shader->scratch, struct ir_value *, 2 * (size_t)shader->code->value_count);
    ir_rewrite(&tracker.rewriter);
    ir_remove_dead_code(shader);
}
