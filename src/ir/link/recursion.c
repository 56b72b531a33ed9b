// Runs a cycle of calls as one loop over an explicit stack.
//
// Inlining a recursion to its depth takes code that grows exponentially, and GPUs have no stack. So
// each function of the cycle is cut into states, at its recursive calls and wherever control flow
// around one parts or joins. Each iteration of the loop tries the states in order; a thread that
// leaves one names its next. Constructs that hold no recursive call stay as they are, and so do the
// values that one state keeps to itself. Any other value lives in the frame of the thread's depth:
//
//     the state to return to | results | arguments | values used across states
//
// Threads at different depths share a state freely, unless the code has instructions that involve
// other lanes. Then only the deepest threads run, and of those the ones in the earliest state,
// which keeps together exactly the threads that real calls would.
#include "ir/link/linker.h"

enum {
    STACK_SIZE_LIMIT = 16 << 20,
    RETURN_STATE_SIZE = 4,
    FRAME_ALIGNMENT = 8,
};

// Consecutive instructions of one region, with no recursive call among them.
struct state {
    const struct ir_instruction *first;
    const struct ir_instruction *follows; // The recursive call whose results it begins with.
    ARRAY(const struct ir_value *) imports;
};

// By the id of an old instruction.
struct cut {
    bool is_cut;    // It is a recursive call, or a construct around one.
    uint32_t state; // The state that the instruction is in.
    uint32_t body, otherwise, after;
    struct ir_value *locals; // Of a LOCAL: an array with an element for each depth.
};

struct link_machine {
    struct linker *linker;
    struct ir_builder *builder;
    struct link_component *component;
    struct arena *arena;
    struct cut *cuts;
    uint32_t *offsets; // By old value: its place in the frame, or 0.
    bool *is_fixed;    // By old value: a parameter that every recursive call passes on.
    uint32_t frame_size, largest_frame_size;
    ARRAY(struct state) states;

    struct ir_instruction *function;
    struct ir_value *stack, *next_state, *next_depth; // Pointers.
    struct ir_instruction *running;                   // The IF of the state being built.
    struct ir_value *depth;                           // In that state.
};

// ---- Cutting

static bool is_recursive_call(const struct link_machine *machine, const struct ir_instruction *at) {
    bool is_recursive = false;
    for (uint32_t i = 0; at->opcode == IR_CALL_INDIRECT && i < machine->component->members.count;
         i++) {
        is_recursive |= link_may_call(at, machine->component->members.items[i]);
    }
    return is_recursive;
}

static void find_cuts(struct link_machine *machine, const struct ir_instruction *function) {
    bool is_alone = machine->component->members.count == 1;
    for (uint32_t i = 0; i < function->operand_count; i++) {
        machine->is_fixed[function->parameters[i].id] = is_alone;
    }
    for (const struct ir_instruction *at = function; at != function->next;
         at = ir_next_in_program(at)) {
        if (!is_recursive_call(machine, at)) {
            continue;
        }
        for (const struct ir_instruction *cut = at; cut; cut = cut->region->owner) {
            machine->cuts[cut->id].is_cut = true;
        }
        for (uint32_t i = 0; is_alone && i < function->operand_count; i++) {
            const struct ir_value *parameter = &function->parameters[i];
            machine->is_fixed[parameter->id] &= at->operands[i + 1] == parameter;
        }
    }
}

static uint32_t add_state(struct link_machine *machine, const struct ir_instruction *first) {
    ARRAY_PUSH(machine->arena, &machine->states, {first});
    return machine->states.count - 1;
}

// States are numbered in program order, apart from the first of each function.
static void number_states(struct link_machine *machine, const struct ir_region *region,
                          uint32_t state) {
    IR_FOR_EACH(at, region) {
        struct cut *cut = &machine->cuts[at->id];
        cut->state = state;
        if (at->body) {
            cut->body = cut->is_cut ? add_state(machine, at->body->first) : state;
            number_states(machine, at->body, cut->body);
        }
        if (at->otherwise) {
            cut->otherwise = cut->is_cut ? add_state(machine, at->otherwise->first) : state;
            number_states(machine, at->otherwise, cut->otherwise);
        }
        if (cut->is_cut) {
            state = cut->after = add_state(machine, at->next);
            machine->states.items[state].follows = at->body ? NULL : at;
        }
    }
}

// ---- The frame

// Returns where a value of the type goes, and moves `end` past it.
static uint32_t allocate_in_frame(uint32_t *end, enum ir_type type) {
    uint32_t offset = (uint32_t)align_up(*end, ir_type_size(type));
    *end = offset + ir_type_size(type);
    return offset;
}

static void give_places(struct link_machine *machine, const struct ir_value *values,
                        uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!machine->offsets[values[i].id]) {
            machine->offsets[values[i].id] =
                allocate_in_frame(&machine->frame_size, values[i].type);
        }
    }
}

// Recomputing these pointers costs less than keeping them in the frame, and lets later passes see
// what they point into.
static bool is_rematerialized(const struct ir_value *value) {
    const struct ir_instruction *at = value->definition;
    if (value->kind != IR_VALUE_RESULT) {
        return false;
    }
    if (at->opcode == IR_OFFSET) {
        return !ir_is_constant(at->operands[0]) && is_rematerialized(at->operands[0]);
    }
    return at->opcode == IR_LOCAL || at->opcode == IR_GLOBAL ||
           (at->opcode == IR_BINDING && at->operand_count == 0);
}

static bool is_made_in(const struct link_machine *machine, const struct ir_value *value,
                       uint32_t state) {
    const struct cut *cut = &machine->cuts[value->definition->id];
    if (cut->is_cut) {
        return !value->definition->body && cut->after == state;
    }
    return cut->state == state;
}

static void note_use(struct link_machine *machine, const struct ir_value *value, uint32_t state,
                     uint32_t *imported_by) {
    if (!value || ir_is_constant(value) || machine->is_fixed[value->id] ||
        is_made_in(machine, value, state) || imported_by[value->id] == state + 1) {
        return;
    }
    imported_by[value->id] = state + 1;
    ARRAY_PUSH(machine->arena, &machine->states.items[state].imports, value);
    if (!is_rematerialized(value)) {
        give_places(machine, value, 1);
    }
}

static void lay_out_frame(struct link_machine *machine, const struct ir_instruction *function,
                          uint32_t *imported_by) {
    machine->frame_size = RETURN_STATE_SIZE;
    for (const struct ir_instruction *at = function; at != function->next;
         at = ir_next_in_program(at)) {
        const struct cut *cut = &machine->cuts[at->id];
        if (cut->is_cut && at->body) {
            give_places(machine, at->results, at->result_count);
            give_places(machine, at->parameters, at->parameters ? at->operand_count : 0);
        }
        for (uint32_t i = 0; i < at->operand_count; i++) {
            note_use(machine, at->operands[i], cut->state, imported_by);
        }
    }
    machine->largest_frame_size = MAXIMUM(machine->largest_frame_size,
                                          (uint32_t)align_up(machine->frame_size, FRAME_ALIGNMENT));
}

// ---- Memory

static struct ir_value *number(struct link_machine *machine, uint64_t value) {
    return ir_constant(machine->builder, IR_I32, value);
}

static struct ir_value *load(struct link_machine *machine, struct ir_value *pointer,
                             uint32_t offset, enum ir_type type) {
    struct ir_value *value = NULL;
    ir_load(machine->builder, ir_offset(machine->builder, pointer, offset),
            (struct ir_access){ir_type_size(type)}, type, 1, &value);
    return value;
}

static void store(struct link_machine *machine, struct ir_value *pointer, uint32_t offset,
                  struct ir_value *value) {
    ir_store(machine->builder, ir_offset(machine->builder, pointer, offset),
             (struct ir_access){ir_type_size(value->type)}, &value, 1);
}

static struct ir_value *new_local(struct link_machine *machine, const char *name, uint64_t size,
                                  uint32_t alignment) {
    struct ir_shader *shader = machine->linker->rewriter.shader;
    shader->is_too_large |= size > STACK_SIZE_LIMIT;
    struct ir_variable variable = {name, IR_THREAD_POINTER,
                                   (uint32_t)MINIMUM(size, STACK_SIZE_LIMIT), alignment};
    return ir_address_of(machine->builder, arena_copy(&shader->arena, &variable, sizeof variable));
}

static struct ir_value *frame_at(struct link_machine *machine, struct ir_value *depth) {
    return ir_index(machine->builder, machine->stack, depth, false, machine->largest_frame_size);
}

static struct ir_value *deeper(struct link_machine *machine, int32_t step) {
    return ir_binary(machine->builder, IR_ADD, machine->depth, number(machine, (uint64_t)step));
}

// Puts a new value in the place that an old one has, if it has one.
static void keep(struct link_machine *machine, const struct ir_value *old, struct ir_value *value) {
    if (machine->offsets[old->id]) {
        store(machine, frame_at(machine, machine->depth), machine->offsets[old->id], value);
    }
}

static void keep_operands(struct link_machine *machine, const struct ir_instruction *old,
                          const struct ir_value *places) {
    struct ir_value **values = ir_rewritten_operands(&machine->linker->rewriter, old);
    for (uint32_t i = 0; i < old->operand_count; i++) {
        keep(machine, &places[i], values[i]);
    }
}

static void rematerialize(struct link_machine *machine, const struct ir_instruction *old) {
    struct ir_rewriter *rewriter = &machine->linker->rewriter;
    if (old->opcode == IR_LOCAL) {
        rewriter->values[old->results->id] =
            ir_index(machine->builder, machine->cuts[old->id].locals, machine->depth, false,
                     old->immediate.variable->size);
        return;
    }
    if (old->opcode == IR_OFFSET) {
        rematerialize(machine, old->operands[0]->definition);
    }
    ir_rewrite_copy(rewriter, old);
}

static void import(struct link_machine *machine, const struct ir_value *old) {
    if (is_rematerialized(old)) {
        rematerialize(machine, old->definition);
    } else {
        machine->linker->rewriter.values[old->id] =
            load(machine, frame_at(machine, machine->depth), machine->offsets[old->id], old->type);
    }
}

// ---- Jumps

static void go_to(struct link_machine *machine, struct ir_value *state) {
    store(machine, machine->next_state, 0, state);
    ir_break(machine->builder, machine->running, NULL);
}

static void emit_return(struct link_machine *machine, const struct ir_instruction *old) {
    keep_operands(machine, old, old->target->results);
    store(machine, machine->next_depth, 0, deeper(machine, -1));
    go_to(machine, load(machine, frame_at(machine, machine->depth), 0, IR_I32));
}

bool link_visit_in_machine(struct linker *linker, const struct ir_instruction *old) {
    struct link_machine *machine = linker->machine;
    if (old->opcode == IR_LOCAL) {
        rematerialize(machine, old);
        return true;
    }
    if (!old->target || !machine->cuts[old->target->id].is_cut) {
        return false;
    }
    const struct cut *target = &machine->cuts[old->target->id];
    if (old->target->opcode == IR_FUNCTION) {
        emit_return(machine, old);
    } else if (old->opcode == IR_CONTINUE) {
        keep_operands(machine, old, old->target->parameters);
        go_to(machine, number(machine, target->body));
    } else {
        keep_operands(machine, old, old->target->results);
        go_to(machine, number(machine, target->after));
    }
    return true;
}

// Fills the start of a frame. All the members that one call may reach lay that out alike.
static void begin_frame(struct link_machine *machine, struct ir_value *frame,
                        const struct ir_instruction *call, struct ir_value *const *arguments,
                        uint32_t return_state) {
    const struct ir_instruction *callee = NULL;
    ARRAY_FOR_EACH(member, &machine->component->members) {
        callee = link_has_signature((*member)->function, 0, call) ? (*member)->function : callee;
    }
    store(machine, frame, 0, number(machine, return_state));
    for (uint32_t i = 0; callee && i < callee->operand_count; i++) {
        if (!machine->is_fixed[callee->parameters[i].id]) {
            store(machine, frame, machine->offsets[callee->parameters[i].id], arguments[i]);
        }
    }
}

static struct ir_value **load_results(struct link_machine *machine, struct ir_value *frame,
                                      const struct ir_instruction *call) {
    struct ir_value **results = ARENA_ARRAY(machine->arena, struct ir_value *, call->result_count);
    uint32_t end = RETURN_STATE_SIZE;
    for (uint32_t i = 0; i < call->result_count; i++) {
        enum ir_type type = call->results[i].type;
        results[i] = load(machine, frame, allocate_in_frame(&end, type), type);
    }
    return results;
}

// The whole recursion is given up, since one that branches without end would take for ever to
// unwind call by call.
static void check_depth(struct link_machine *machine) {
    struct ir_shader *shader = machine->linker->rewriter.shader;
    struct ir_builder *builder = machine->builder;
    struct ir_value *limit = number(machine, shader->call_stack_depth);
    struct ir_instruction *test = ir_begin_if(
        builder, ir_binary(builder, IR_LESS_EQUAL_UNSIGNED, limit, deeper(machine, 1)), NULL, 0);
    ir_fault(builder, shader, IR_FAULT_CALL_STACK,
             "this call goes deeper than the pipeline's maxCallStackDepth of %u", limit);
    struct ir_value **zeros =
        ARENA_ARRAY(machine->arena, struct ir_value *, machine->function->result_count);
    for (uint32_t i = 0; i < machine->function->result_count; i++) {
        zeros[i] = ir_constant(builder, machine->function->results[i].type, 0);
    }
    ir_break(builder, machine->function, zeros);
    ir_end(builder, test);
}

// A function outside the cycle is called on the spot, and its results are put where a member's
// would be.
static void emit_recursive_call(struct link_machine *machine, const struct ir_instruction *call) {
    struct linker *linker = machine->linker;
    struct ir_builder *builder = machine->builder;
    uint32_t after = machine->cuts[call->id].after;
    struct ir_value *frame = frame_at(machine, deeper(machine, 1));
    struct ir_value *state = link_choose_member(linker, call, machine->component);
    struct ir_instruction *test = ir_begin_if(
        builder, ir_binary(builder, IR_NOT_EQUAL, state, number(machine, LINK_NO_STATE)), NULL, 0);
    check_depth(machine);
    begin_frame(machine, frame, call, ir_rewritten_operands(&linker->rewriter, call) + 1, after);
    store(machine, machine->next_depth, 0, deeper(machine, 1));
    go_to(machine, state);
    ir_end(builder, test);

    struct ir_instruction *choice = link_emit_choice(linker, call, machine->component);
    uint32_t end = RETURN_STATE_SIZE;
    for (uint32_t i = 0; i < call->result_count; i++) {
        store(machine, frame, allocate_in_frame(&end, call->results[i].type), &choice->results[i]);
    }
    go_to(machine, number(machine, after));
}

static void emit_cut(struct link_machine *machine, const struct ir_instruction *old) {
    struct ir_rewriter *rewriter = &machine->linker->rewriter;
    const struct cut *cut = &machine->cuts[old->id];
    ir_rewrite_take_origin(rewriter, old);
    if (old->opcode == IR_CALL_INDIRECT) {
        emit_recursive_call(machine, old);
    } else if (old->opcode == IR_IF) {
        go_to(machine, ir_select(machine->builder, ir_rewritten(rewriter, old->operands[0]),
                                 number(machine, cut->body), number(machine, cut->otherwise)));
    } else {
        keep_operands(machine, old, old->parameters);
        go_to(machine, number(machine, cut->body));
    }
}

// ---- The loop

static void keep_results(struct link_machine *machine, const struct ir_instruction *old) {
    for (uint32_t i = 0; i < old->result_count && ir_is_reachable(machine->builder); i++) {
        keep(machine, &old->results[i], machine->linker->rewriter.values[old->results[i].id]);
    }
}

static void emit_state(struct link_machine *machine, const struct state *state) {
    struct ir_rewriter *rewriter = &machine->linker->rewriter;
    ir_rewrite_take_origin(rewriter, state->first);
    machine->depth = load(machine, machine->next_depth, 0, IR_I32);
    ARRAY_FOR_EACH(old, &state->imports) {
        import(machine, *old);
    }
    if (state->follows) {
        struct ir_value **results =
            load_results(machine, frame_at(machine, deeper(machine, 1)), state->follows);
        for (uint32_t i = 0; i < state->follows->result_count; i++) {
            rewriter->values[state->follows->results[i].id] = results[i];
        }
        keep_results(machine, state->follows);
    }
    const struct ir_instruction *at = state->first;
    for (; at && !machine->cuts[at->id].is_cut; at = at->next) {
        ir_rewrite_visit(rewriter, at);
        keep_results(machine, at);
    }
    if (at && ir_is_reachable(machine->builder)) {
        emit_cut(machine, at);
    }
}

// The state of the threads whose turn it is, and LINK_NO_STATE in those that wait.
static struct ir_value *take_turn(struct link_machine *machine, struct ir_value *state) {
    struct ir_builder *builder = machine->builder;
    struct ir_value *depth = load(machine, machine->next_depth, 0, IR_I32);
    struct ir_value *priority =
        ir_binary(builder, IR_OR, ir_binary(builder, IR_SHIFT_LEFT, depth, number(machine, 16)),
                  ir_binary(builder, IR_SUBTRACT, number(machine, LINK_NO_STATE), state));
    union ir_immediate maximum = {
        .group = {IR_OPERATION_MAXIMUM_UNSIGNED, machine->component->cooperating_lanes}};
    struct ir_value *highest = ir_compute(builder, IR_SIMD_REDUCE, IR_I32, maximum, &priority, 1);
    // A GPU may leave its helper lanes out of the maximum, and they must not wait for ever.
    return ir_select(builder, ir_binary(builder, IR_LESS_EQUAL_UNSIGNED, highest, priority), state,
                     number(machine, LINK_NO_STATE));
}

static void emit_loop(struct link_machine *machine) {
    struct ir_builder *builder = machine->builder;
    const struct ir_position *position = builder->position;
    struct ir_instruction *loop = ir_begin_loop(builder, NULL, 0, NULL, 0);
    struct ir_value *state = load(machine, machine->next_state, 0, IR_I32);
    struct ir_instruction *test = ir_begin_if(
        builder, ir_binary(builder, IR_EQUAL, state, number(machine, LINK_NO_STATE)), NULL, 0);
    ir_break(builder, loop, NULL);
    ir_end(builder, test);
    bool takes_turns = machine->component->cooperating_lanes > 1;
    state = takes_turns ? take_turn(machine, state) : state;
    for (uint32_t i = 0; i < machine->states.count; i++) {
        if (machine->states.items[i].first->opcode == IR_UNREACHABLE) {
            continue;
        }
        state = takes_turns ? state : load(machine, machine->next_state, 0, IR_I32);
        machine->running =
            ir_begin_if(builder, ir_binary(builder, IR_EQUAL, state, number(machine, i)), NULL, 0);
        emit_state(machine, &machine->states.items[i]);
        builder->position = position;
        ir_end(builder, machine->running);
    }
    ir_end(builder, loop);
}

static void plan(struct link_machine *machine) {
    struct ir_shader *shader = machine->linker->rewriter.shader;
    machine->cuts = IR_TABLE_BY_INSTRUCTION(shader, struct cut);
    machine->offsets = IR_TABLE_BY_VALUE(shader, uint32_t);
    machine->is_fixed = IR_TABLE_BY_VALUE(shader, bool);
    uint32_t *imported_by = IR_TABLE_BY_VALUE(shader, uint32_t);
    ARRAY_FOR_EACH(member, &machine->component->members) {
        add_state(machine, (*member)->function->body->first);
    }
    ARRAY_FOR_EACH(member, &machine->component->members) {
        const struct ir_instruction *function = (*member)->function;
        find_cuts(machine, function);
        number_states(machine, function->body, (*member)->first_state);
        lay_out_frame(machine, function, imported_by);
    }
    shader->is_too_large |= machine->states.count >= LINK_NO_STATE;
}

static void declare_memory(struct link_machine *machine) {
    uint64_t depth = machine->linker->rewriter.shader->call_stack_depth;
    machine->next_state = new_local(machine, "state", 4, 4);
    machine->next_depth = new_local(machine, "depth", 4, 4);
    // The deepest frame needs one beyond it, for the results of functions outside the cycle.
    machine->stack = new_local(machine, "call stack", (depth + 1) * machine->largest_frame_size,
                               FRAME_ALIGNMENT);
    ARRAY_FOR_EACH(member, &machine->component->members) {
        const struct ir_instruction *function = (*member)->function;
        for (const struct ir_instruction *at = function; at != function->next;
             at = ir_next_in_program(at)) {
            if (at->opcode == IR_LOCAL) {
                const struct ir_variable *variable = at->immediate.variable;
                machine->cuts[at->id].locals =
                    new_local(machine, variable->name, depth * variable->size, variable->alignment);
            }
        }
    }
}

static void emit_machine(struct link_machine *machine, const struct ir_instruction *call) {
    struct linker *linker = machine->linker;
    enum ir_type *types = ARENA_ARRAY(machine->arena, enum ir_type, call->operand_count);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        types[i] = i == 0 ? IR_I32 : call->operands[i]->type;
    }
    const struct ir_instruction *first = machine->component->members.items[0]->function;
    ir_rewrite_take_origin(&linker->rewriter, first);
    struct ir_instruction *function = machine->function = ir_begin_function(
        machine->builder, types, call->operand_count,
        ir_types_of(&linker->rewriter, call->results, call->result_count), call->result_count);
    struct ir_value **arguments =
        ARENA_ARRAY(machine->arena, struct ir_value *, call->operand_count - 1);
    for (uint32_t i = 0; i + 1 < call->operand_count; i++) {
        arguments[i] = &function->parameters[i + 1];
        if (i < first->operand_count && machine->is_fixed[first->parameters[i].id]) {
            linker->rewriter.values[first->parameters[i].id] = arguments[i];
        }
    }
    declare_memory(machine);
    store(machine, machine->next_state, 0, &function->parameters[0]);
    store(machine, machine->next_depth, 0, number(machine, 0));
    begin_frame(machine, machine->stack, call, arguments, LINK_NO_STATE);
    emit_loop(machine);
    ir_break(machine->builder, function, load_results(machine, machine->stack, call));
    ir_end_function(machine->builder);
}

struct ir_instruction *link_machine_for(struct linker *linker, struct link_component *component,
                                        const struct ir_instruction *call) {
    ARRAY_FOR_EACH(function, &component->machines) {
        if (link_has_signature(*function, 1, call)) {
            return *function;
        }
    }
    struct link_machine machine = {linker, &linker->rewriter.builder, component,
                                   &linker->rewriter.shader->scratch};
    struct link_machine *outer = linker->machine;
    struct ir_builder caller = linker->rewriter.builder;
    linker->machine = &machine;
    plan(&machine);
    emit_machine(&machine, call);
    linker->machine = outer;
    linker->rewriter.builder = caller;
    ARRAY_PUSH(machine.arena, &component->machines, machine.function);
    return machine.function;
}
