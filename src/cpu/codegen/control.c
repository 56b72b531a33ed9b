// Structured control flow under masks.
//
// Where all lanes go the same way, a branch is a branch. Otherwise the construct is divergent (see
// ir/analysis/lanes.h): lanes that break add themselves to its mask of arrivals and their values to
// its results, and control moves on to whichever lanes still have work, in the innermost construct
// that is divergent. Masks and results are variables, which LLVM turns into registers.
#include "cpu/codegen/emitter.h"

// One lane of a loop's parameter.
struct carried_lane {
    uint32_t index;
    int lane;
    LLVMValueRef variable;
};

struct cpu_construct {
    const struct ir_instruction *instruction;
    struct ir_construct_lanes lanes;
    struct cpu_construct *outer;
    LLVMValueRef *results;
    LLVMValueRef arrived;
    bool has_results; // Some BREAK to it has been emitted.
    LLVMBasicBlockRef end;
    LLVMBasicBlockRef waiting; // Where the next lanes are to run: `end`, or the else of an IF.
    // Loops only.
    LLVMValueRef *parameters;
    LLVMValueRef continuing; // The lanes that take the next iteration.
    LLVMBasicBlockRef header;
    LLVMBasicBlockRef before; // Left unterminated until the loop is complete.
    ARRAY(struct carried_lane) carried_lanes;
};

void cpu_emit_region(struct cpu_emitter *e, const struct ir_region *region) {
    for (const struct ir_instruction *at = region->first; at;) {
        if (e->program->is_staggered && cpu_is_arithmetic(at->opcode)) {
            at = cpu_emit_staggered(e, at);
        } else {
            cpu_emit_instruction(e, at);
            at = at->next;
        }
    }
}

static LLVMValueRef *make_variables(struct cpu_emitter *e, const struct ir_value *values,
                                    uint32_t count) {
    LLVMValueRef *variables = ARENA_ARRAY(e->b->arena, LLVMValueRef, count);
    for (uint32_t i = 0; i < count; i++) {
        LLVMTypeRef type = cpu_type_of(e->b, values[i].type);
        type = ir_is_uniform(&e->lanes, &values[i]) ? type : cpu_lanes_of(e->b, type);
        variables[i] = cpu_variable(e->b, type);
        cpu_set(e->b, variables[i], llvm.ConstNull(type));
    }
    return variables;
}

static LLVMTypeRef mask_type(struct cpu_builder *b) {
    return b->lanes == 1 ? b->i1 : cpu_lanes_of(b, b->i1);
}

static void pass_operands(struct cpu_emitter *e, const struct ir_instruction *at,
                          const LLVMValueRef *variables) {
    for (uint32_t i = 0; i < at->operand_count; i++) {
        cpu_set(e->b, variables[i], cpu_operand(e, at, i));
    }
}

// Where control goes when the running lanes have all left.
static LLVMBasicBlockRef next_waiting(struct cpu_emitter *e) {
    for (struct cpu_construct *construct = e->innermost; construct; construct = construct->outer) {
        if (construct->lanes.is_divergent) {
            return construct->waiting;
        }
    }
    return e->exit;
}

static void continue_if_any(struct cpu_emitter *e) {
    LLVMBasicBlockRef next = cpu_new_block(e->b);
    cpu_branch(e->b, cpu_any(e->b, e->mask), CPU_EVEN, next, next_waiting(e));
    cpu_enter(e->b, next);
}

struct cpu_if cpu_begin_rare(struct cpu_emitter *e, LLVMValueRef condition) {
    e->is_rare = true;
    return cpu_if(e->b, condition, CPU_UNLIKELY);
}

void cpu_end_rare(struct cpu_emitter *e, struct cpu_if *branch) {
    e->is_rare = false;
    cpu_end_if(e->b, branch);
}

// ---- Guards

// Two scalars: whether a term holds in all lanes, and whether it holds in none. Both may be false.
struct verdict {
    LLVMValueRef all;
    LLVMValueRef none;
};

static struct verdict judge_term(struct cpu_emitter *e, const struct cpu_guard_term *term) {
    struct cpu_builder *b = e->b;
    if (ir_is_uniform(&e->lanes, term->condition)) {
        LLVMValueRef holds = cpu_value(e, term->condition);
        return (struct verdict){holds, cpu_not(b, holds)};
    }
    const struct ir_instruction *test = term->condition->definition;
    LLVMValueRef ends[2];
    LLVMValueRef holds[2];
    for (int i = 0; i < 2; i++) {
        LLVMValueRef operands[3] = {cpu_operand(e, test, 0), cpu_operand(e, test, 1)};
        operands[term->varying] = ends[i] =
            cpu_value_in_lane(e, test->operands[term->varying], term->lanes[i]);
        holds[i] = cpu_emit_arithmetic(e, test, operands);
    }
    bool is_signed = test->opcode == IR_LESS_SIGNED || test->opcode == IR_LESS_EQUAL_SIGNED;
    LLVMValueRef is_unwrapped =
        term->may_wrap ? cpu_compare(b, is_signed ? LLVMIntSLT : LLVMIntULT, ends[0], ends[1])
                       : cpu_bool(b, true);
    // `x < n` holds most easily where x is least, and `n < x` where it is greatest.
    return (struct verdict){cpu_and(b, is_unwrapped, holds[!term->varying]),
                            cpu_and(b, is_unwrapped, cpu_not(b, holds[term->varying]))};
}

static void emit_side_if(struct cpu_emitter *e, LLVMValueRef condition,
                         const struct ir_region *side) {
    if (!side) {
        return;
    }
    LLVMValueRef mask = e->mask;
    struct cpu_if branch = cpu_if(e->b, condition, CPU_EVEN);
    cpu_emit_region(e, side);
    cpu_enter(e->b, branch.otherwise);
    e->mask = mask;
    e->innermost->has_results = false;
}

static void emit_shortcuts(struct cpu_emitter *e, const struct cpu_branch_plan *plan) {
    struct cpu_builder *b = e->b;
    struct verdict whole = {cpu_bool(b, true), cpu_bool(b, false)};
    for (const struct cpu_guard_term *term = plan->terms; term < plan->terms + plan->term_count;
         term++) {
        struct verdict own = judge_term(e, term);
        whole.all = cpu_and(b, whole.all, term->is_negated ? own.none : own.all);
        whole.none = cpu_or(b, whole.none, term->is_negated ? own.all : own.none);
    }
    emit_side_if(e, whole.all, plan->if_all);
    emit_side_if(e, whole.none, plan->if_none);
}

// ---- Constructs

static void emit_for_lanes(struct cpu_emitter *e, const struct ir_region *region, LLVMValueRef mask,
                           LLVMBasicBlockRef next) {
    e->innermost->waiting = next;
    e->mask = mask;
    if (!cpu_region_is_cheap(region)) {
        continue_if_any(e);
    }
    cpu_emit_region(e, region);
}

static void emit_if(struct cpu_emitter *e, struct cpu_construct *construct) {
    struct cpu_builder *b = e->b;
    const struct ir_instruction *at = construct->instruction;
    LLVMValueRef condition = cpu_operand(e, at, 0);
    LLVMValueRef mask = e->mask;
    LLVMBasicBlockRef otherwise = cpu_new_block(b);
    if (!ir_is_uniform(&e->lanes, at->operands[0])) {
        if (e->program->branches[at->id]) {
            emit_shortcuts(e, e->program->branches[at->id]);
            condition = cpu_value_afresh(e, at->operands[0]);
        }
        emit_for_lanes(e, at->body, cpu_and(b, mask, condition), otherwise);
        cpu_enter(b, otherwise);
        emit_for_lanes(e, at->otherwise, cpu_and(b, mask, cpu_not(b, condition)), construct->end);
        return;
    }
    LLVMBasicBlockRef then = cpu_new_block(b);
    cpu_branch(b, condition, CPU_EVEN, then, otherwise);
    cpu_enter(b, then);
    cpu_emit_region(e, at->body);
    cpu_enter(b, otherwise);
    e->mask = mask;
    cpu_emit_region(e, at->otherwise);
}

LLVMValueRef cpu_parameter_in_lane(struct cpu_emitter *e, const struct ir_value *parameter,
                                   int lane) {
    struct cpu_builder *b = e->b;
    struct cpu_construct *loop = e->innermost;
    while (loop->instruction != parameter->definition) {
        loop = loop->outer;
    }
    uint32_t index = parameter - loop->instruction->parameters;
    ARRAY_FOR_EACH(carried, &loop->carried_lanes) {
        if (carried->index == index && carried->lane == lane) {
            return cpu_get(b, carried->variable);
        }
    }
    LLVMValueRef variable = cpu_variable(b, cpu_type_of(b, parameter->type));
    ARRAY_PUSH(b->arena, &loop->carried_lanes, (struct carried_lane){index, lane, variable});
    LLVMBasicBlockRef current = cpu_current_block(b);
    cpu_enter(b, loop->before);
    cpu_set(b, variable, cpu_value_in_lane(e, loop->instruction->operands[index], lane));
    cpu_enter(b, current);
    return cpu_get(b, variable);
}

// Computing one carried lane may add another to the list. All are computed before any is set.
static void pass_carried_lanes(struct cpu_emitter *e, const struct ir_instruction *back_edge,
                               struct cpu_construct *loop) {
    ARRAY(LLVMValueRef) values = {0};
    for (uint32_t i = 0; i < loop->carried_lanes.count; i++) {
        struct carried_lane carried = loop->carried_lanes.items[i];
        ARRAY_PUSH(e->b->arena, &values,
                   cpu_value_in_lane(e, back_edge->operands[carried.index], carried.lane));
    }
    for (uint32_t i = 0; i < values.count; i++) {
        cpu_set(e->b, loop->carried_lanes.items[i].variable, values.items[i]);
    }
}

// A parameter whose lanes keep their distances is carried as its first lane alone.
static LLVMValueRef read_parameter(struct cpu_emitter *e, struct cpu_construct *loop,
                                   uint32_t index) {
    const struct ir_value *parameter = &loop->instruction->parameters[index];
    const struct ir_lane_pattern *pattern = e->lanes.patterns[parameter->id];
    if (!pattern || pattern->is_uniform || pattern->class_count > 1 ||
        pattern->wrapping != IR_LANES_EXACT) {
        return cpu_get(e->b, loop->parameters[index]);
    }
    return cpu_from_first_lane(e, parameter, cpu_parameter_in_lane(e, parameter, 0));
}

// Ends the shader once the worker's `iterations_left` has run out.
static void emit_stopping(struct cpu_emitter *e, const struct ir_instruction *loop,
                          LLVMBasicBlockRef next_iteration) {
    struct cpu_builder *b = e->b;
    LLVMValueRef outermost = CPU_WORKER_MEMBER(e, stopped_loop);
    LLVMValueRef invocation = cpu_i32(b, loop->source_id);
    cpu_store(b, cpu_math(b, "llvm.umin", CPU_VALUES(cpu_load(b, b->i32, outermost), invocation)),
              outermost);
    LLVMValueRef counter = CPU_WORKER_MEMBER(e, iterations_left);
    LLVMValueRef left = cpu_subtract(b, cpu_load(b, b->i32, counter), cpu_i32(b, 1));
    cpu_store(b, left, counter);
    LLVMBasicBlockRef stopped = cpu_new_block(b);
    cpu_branch(b, cpu_compare(b, LLVMIntSGT, left, cpu_i32(b, 0)), CPU_LIKELY, next_iteration,
               stopped);
    cpu_enter(b, stopped);
    cpu_call_routine(e, CPU_ROUTINE_STOPPED, loop, cpu_bool(b, true), 0);
    cpu_jump(b, e->exit);
}

// Polls the stop flag at the start of an iteration. If the test came at the end, LLVM would sink
// the iteration's arithmetic below it, and keep the results of all its loads live at once.
static void emit_poll(struct cpu_emitter *e, const struct ir_instruction *loop) {
    struct cpu_builder *b = e->b;
    LLVMValueRef flag = cpu_load_invariant(b, b->pointer, CPU_WORKER_MEMBER(e, stop));
    LLVMValueRef stop = cpu_load(b, b->i32, flag);
    llvm.SetVolatile(stop, true);
    LLVMBasicBlockRef stopping = cpu_new_block(b);
    LLVMBasicBlockRef iteration = cpu_new_block(b);
    cpu_branch(b, cpu_compare(b, LLVMIntEQ, stop, cpu_i32(b, 0)), CPU_LIKELY, iteration, stopping);
    cpu_enter(b, stopping);
    emit_stopping(e, loop, iteration);
    cpu_enter(b, iteration);
}

static void emit_loop(struct cpu_emitter *e, struct cpu_construct *loop) {
    struct cpu_builder *b = e->b;
    const struct ir_instruction *at = loop->instruction;
    loop->parameters = make_variables(e, at->parameters, at->operand_count);
    pass_operands(e, at, loop->parameters);
    loop->continuing = cpu_variable(b, mask_type(b));
    cpu_set(b, loop->continuing, e->mask);
    loop->before = cpu_current_block(b);
    loop->header = cpu_new_block(b);
    cpu_enter(b, loop->header);
    emit_poll(e, at);
    for (uint32_t i = 0; i < at->operand_count; i++) {
        cpu_define(e, &at->parameters[i], read_parameter(e, loop, i));
    }
    if (loop->lanes.is_divergent || loop->lanes.is_escaped) {
        e->mask = cpu_get(b, loop->continuing);
    }
    cpu_emit_region(e, at->body);
    LLVMBasicBlockRef last = cpu_current_block(b);
    cpu_enter(b, loop->before);
    cpu_jump(b, loop->header);
    cpu_enter(b, last);
}

static void emit_construct(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    LLVMValueRef mask = e->mask;
    struct cpu_construct construct = {
        .instruction = at,
        .lanes = e->lanes.constructs[at->id],
        .outer = e->innermost,
        .results = make_variables(e, at->results, at->result_count),
        .end = cpu_new_block(b),
    };
    construct.waiting = construct.end;
    if (construct.lanes.is_escaped) {
        construct.arrived = cpu_variable(b, mask_type(b));
        cpu_set(b, construct.arrived, cpu_bool(b, false));
    }

    e->innermost = &construct;
    if (at->opcode == IR_IF) {
        emit_if(e, &construct);
    } else if (at->opcode == IR_LOOP) {
        emit_loop(e, &construct);
    } else {
        cpu_emit_region(e, at->body);
    }
    e->innermost = construct.outer;

    llvm.MoveBasicBlockAfter(construct.end, cpu_current_block(b));
    cpu_enter(b, construct.end);
    for (uint32_t i = 0; i < at->result_count; i++) {
        cpu_define(e, &at->results[i], cpu_get(b, construct.results[i]));
    }
    e->mask = construct.arrived ? cpu_get(b, construct.arrived) : mask;
    if (construct.arrived && construct.lanes.is_divergent) {
        continue_if_any(e);
    }
}

LLVMValueRef cpu_emit_loop_body(struct cpu_emitter *e, const struct ir_instruction *at,
                                LLVMBasicBlockRef next) {
    // If all lanes return, control goes on to `next`.
    struct cpu_construct body = {at, {.is_divergent = true}, e->innermost, .waiting = next};
    e->innermost = &body;
    for (const struct ir_instruction *inner = at->body->first; inner->next; inner = inner->next) {
        cpu_emit_instruction(e, inner);
    }
    e->innermost = body.outer;
    return at->break_count ? e->mask : cpu_bool(e->b, false);
}

// ---- Terminators

static void emit_break(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    struct cpu_construct *target = e->innermost;
    bool may_repeat = target->instruction->opcode == IR_LOOP;
    while (target->instruction != at->target) {
        target = target->outer;
        may_repeat |= target->instruction->opcode == IR_LOOP;
    }
    bool keeps_others = target->lanes.is_divergent && (target->has_results || may_repeat);
    for (uint32_t i = 0; i < at->operand_count; i++) {
        LLVMValueRef value = cpu_operand(e, at, i);
        if (keeps_others) {
            value = cpu_select(b, e->mask, value, cpu_get(b, target->results[i]));
        }
        cpu_set(b, target->results[i], value);
    }
    if (target->arrived) {
        LLVMValueRef earlier = keeps_others ? cpu_get(b, target->arrived) : cpu_bool(b, false);
        cpu_set(b, target->arrived, cpu_or(b, earlier, e->mask));
    }
    target->has_results = true;
    cpu_jump(b, target->lanes.is_divergent ? next_waiting(e) : target->end);
}

static void emit_continue(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    struct cpu_construct *loop = e->innermost;
    pass_carried_lanes(e, at, loop);
    pass_operands(e, at, loop->parameters);
    cpu_set(b, loop->continuing, e->mask);
    cpu_jump(b, loop->header);
}

void cpu_emit_control(struct cpu_emitter *e, const struct ir_instruction *at) {
    if (ir_opcode_is(at->opcode, IR_CONSTRUCT)) {
        emit_construct(e, at);
    } else if (at->opcode == IR_BREAK) {
        emit_break(e, at);
    } else if (at->opcode == IR_CONTINUE) {
        emit_continue(e, at);
    } else {
        cpu_jump(e->b, next_waiting(e));
    }
}

// ---- Instructions that need uniform operands

static void emit_for_first_key(struct cpu_emitter *e, const struct ir_instruction *at,
                               const LLVMValueRef *keys, cpu_keyed_emit *emit,
                               const LLVMValueRef *variables) {
    struct cpu_builder *b = e->b;
    LLVMValueRef lane = cpu_intrinsic(b, "llvm.cttz", CPU_TYPES(b->i32),
                                      CPU_VALUES(cpu_mask_to_bits(b, e->mask), cpu_bool(b, true)));
    LLVMValueRef chosen[CPU_KEY_COUNT] = {0};
    for (int i = 0; i < CPU_KEY_COUNT; i++) {
        if (keys[i]) {
            chosen[i] = cpu_lane(b, keys[i], lane);
            e->mask = cpu_and(b, e->mask, cpu_compare(b, LLVMIntEQ, keys[i], chosen[i]));
        }
    }
    LLVMValueRef results[CPU_MAX_SPAN_WORDS] = {0};
    emit(e, at, chosen, results);
    for (uint32_t i = 0; i < at->result_count; i++) {
        cpu_set(b, variables[i], cpu_select(b, e->mask, results[i], cpu_get(b, variables[i])));
    }
}

static void emit_key_loop(struct cpu_emitter *e, const struct ir_instruction *at,
                          const LLVMValueRef *keys, cpu_keyed_emit *emit, LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    LLVMValueRef mask = e->mask;
    LLVMValueRef *variables = make_variables(e, at->results, at->result_count);
    LLVMValueRef remaining = cpu_variable(b, mask_type(b));
    cpu_set(b, remaining, mask);
    LLVMBasicBlockRef test = cpu_new_block(b);
    cpu_jump(b, test);
    cpu_enter(b, test);
    LLVMValueRef unserved = cpu_get(b, remaining);
    struct cpu_if more = cpu_if(b, cpu_any(b, unserved), CPU_EVEN);
    e->mask = unserved;
    emit_for_first_key(e, at, keys, emit, variables);
    cpu_set(b, remaining, cpu_and(b, unserved, cpu_not(b, e->mask)));
    cpu_jump(b, test);

    cpu_enter(b, more.otherwise);
    e->mask = mask;
    for (uint32_t i = 0; i < at->result_count; i++) {
        results[i] = cpu_get(b, variables[i]);
    }
}

void cpu_emit_for_each_key(struct cpu_emitter *e, const struct ir_instruction *at,
                           const LLVMValueRef keys[CPU_KEY_COUNT], cpu_keyed_emit *emit) {
    bool varies = false;
    for (int i = 0; i < CPU_KEY_COUNT; i++) {
        varies |= keys[i] && cpu_is_vector(keys[i]);
    }
    LLVMValueRef results[CPU_MAX_SPAN_WORDS] = {0};
    if (varies) {
        emit_key_loop(e, at, keys, emit, results);
    } else {
        emit(e, at, keys, results);
    }
    for (uint32_t i = 0; i < at->result_count; i++) {
        cpu_define(e, &at->results[i], results[i]);
    }
}
