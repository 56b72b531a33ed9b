// Runs a program as the specification describes it: a threadgroup at a time, with all its threads
// in step under a mask. Any other order gives the same result, unless the model finds a race.
#include "model_memory.h"

enum {
    MOST_STEPS = 6000, // Statements, times the SIMD-groups that run them.
};

// A pointer that is further than this from its object may have wrapped around.
#define FARTHEST_OFFSET (INT64_C(1) << 41)

// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is a name being declared.
#define FOR_EACH_LANE(lane, mask)                      \
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) \
        if ((mask) >> lane & 1)
// NOLINTEND(bugprone-macro-parentheses)

struct lanes {
    uint64_t of[LANE_COUNT];
};

struct simdgroup {
    struct lanes *variables;
    struct address (*pointers)[LANE_COUNT];
    uint32_t first_index; // In the threadgroup.
};

// A set of the threads of a threadgroup.
struct threads {
    uint32_t masks[MOST_SIMDGROUPS];
};

struct model {
    struct outcome outcome;
    struct memory memory;
    uint32_t steps;
    struct accessor first_thread; // Of the threadgroup.
    uint32_t simdgroup_count;
    struct simdgroup simdgroups[MOST_SIMDGROUPS];
    struct simdgroup *current;
    struct threads alive;
    struct threads *broken, *continued; // Those that wait at the end of the loop, or of its turn.
};

static void require(struct model *model, bool condition) {
    model->outcome.is_defined &= condition;
}

// ---- Memory

static struct lanes evaluate(struct model *model, const struct expression *expression,
                             uint32_t mask);

static struct accessor accessor_of(const struct model *model, uint32_t lane) {
    struct accessor accessor = model->first_thread;
    accessor.local_index = model->current->first_index + lane;
    accessor.thread += accessor.local_index;
    return accessor;
}

static struct address advance(struct model *model, struct address address, uint64_t index,
                              uint32_t stride) {
    __int128 offset = address.offset + (__int128)(int64_t)index * stride;
    require(model, offset > -FARTHEST_OFFSET && offset < FARTHEST_OFFSET);
    return (struct address){address.object, model->outcome.is_defined ? (int64_t)offset : 0};
}

static void locate(struct model *model, struct place place, uint32_t mask,
                   struct address addresses[LANE_COUNT]) {
    struct lanes indices = evaluate(model, place.index, mask);
    FOR_EACH_LANE(lane, mask) {
        addresses[lane] = advance(model, model->current->pointers[place.pointer->id][lane],
                                  indices.of[lane], stride_of(place.pointer->element));
    }
}

enum transfer {
    READS = 0,
    WRITES = 1,
    WHOLE = 2, // Without it, only the place's component moves.
};

static void transfer(struct model *model, struct place place, uint32_t mask, enum transfer how,
                     struct lanes *values) {
    struct element element = place.pointer->element;
    struct address addresses[LANE_COUNT];
    locate(model, place, mask, addresses);
    FOR_EACH_LANE(lane, mask) {
        struct accessor accessor = accessor_of(model, lane);
        struct address at = addresses[lane];
        bool reaches = memory_reaches(&model->memory, at, element, how & WHOLE, how & WRITES);
        at.offset += how & WHOLE ? 0 : (int64_t)place.component * scalars[element.type].size;
        for (uint32_t i = 0; i < (how & WHOLE ? element.count : 1); i++) {
            if (!(how & WRITES)) {
                values[i].of[lane] =
                    reaches ? memory_read(&model->memory, &accessor, at, element.type) : 0;
            } else if (reaches) {
                memory_write(&model->memory, &accessor, at, element.type, values[i].of[lane]);
            }
            at.offset += scalars[element.type].size;
        }
    }
}

// ---- SIMD-group and quad functions

static uint64_t combine(struct model *model, const struct expression *call,
                        const struct lanes *values, uint32_t mask) {
    if (!mask) {
        return call->operation == MULTIPLY;
    }
    uint64_t total = values->of[__builtin_ctz(mask)];
    FOR_EACH_LANE(lane, mask & (mask - 1)) {
        require(model, compute(call->operation, call->type, (uint64_t[3]){total, values->of[lane]},
                               &total));
    }
    return total;
}

// Both lanes count from the start of the quad or SIMD-group.
static uint32_t source_of_shuffle(const struct expression *call, uint32_t lane, uint32_t operand) {
    switch (call->function) {
    case SHUFFLE_XOR:
        return lane ^ operand;
    case SHUFFLE_UP:
        return lane >= operand ? lane - operand : lane;
    case SHUFFLE_DOWN:
        return lane + operand < call->width ? lane + operand : lane;
    case ROTATE_DOWN:
        return (lane + operand) % call->width;
    default:
        return operand;
    }
}

static uint64_t call_in_lane(struct model *model, const struct expression *call,
                             const struct lanes operands[2], uint32_t mask, uint32_t lane) {
    uint32_t first = lane / call->width * call->width;
    uint32_t active = mask & UINT32_MAX >> (LANE_COUNT - call->width) << first;
    uint32_t votes = 0;
    FOR_EACH_LANE(other, call->function >= BALLOT ? active : 0) {
        votes |= (uint32_t)(operands[0].of[other] != 0) << other;
    }
    switch (call->function) {
    case REDUCE:
        return combine(model, call, operands, active);
    case SCAN_INCLUSIVE:
        return combine(model, call, operands, active & ((2U << lane) - 1));
    case SCAN_EXCLUSIVE:
        return combine(model, call, operands, active & ((1U << lane) - 1));
    case BROADCAST_FIRST:
        return operands[0].of[__builtin_ctz(active)];
    case BALLOT:
        return votes >> first;
    case ACTIVE_MASK:
        return active >> first;
    case ANY:
        return votes != 0;
    case ALL:
        return votes == active;
    case IS_FIRST:
        return lane == (uint32_t)__builtin_ctz(active);
    default: {
        uint32_t source = first + source_of_shuffle(call, lane - first, operands[1].of[lane]);
        return active >> source & 1 ? operands[0].of[source] : 0;
    }
    }
}

// ---- Expressions

static uint32_t lanes_where(struct model *model, const struct expression *condition,
                            uint32_t mask) {
    struct lanes values = evaluate(model, condition, mask);
    uint32_t found = 0;
    FOR_EACH_LANE(lane, mask) {
        found |= (uint32_t)(values.of[lane] != 0) << lane;
    }
    return found;
}

static uint64_t evaluate_lane(struct model *model, const struct expression *expression,
                              const struct lanes operands[3], uint32_t mask, uint32_t lane) {
    uint64_t own[] = {operands[0].of[lane], operands[1].of[lane], operands[2].of[lane]};
    uint64_t result = 0;
    switch (expression->kind) {
    case LITERAL:
        return expression->value;
    case OPERATION:
        require(model, compute(expression->operation, expression->operands[0]->type, own, &result));
        return result;
    case CONVERSION:
        return convert(expression->operands[0]->type, own[0], expression->type);
    case REINTERPRETATION:
        return wrap(expression->type, own[0]);
    default:
        return call_in_lane(model, expression, operands, mask, lane);
    }
}

static void merge(struct lanes *into, struct lanes values, uint32_t mask) {
    FOR_EACH_LANE(lane, mask) {
        into->of[lane] = values.of[lane];
    }
}

static struct lanes evaluate(struct model *model, const struct expression *expression,
                             uint32_t mask) {
    struct lanes result = {0};
    if (expression->kind == VARIABLE) {
        return model->current->variables[expression->variable->id];
    }
    if (expression->kind == LOAD) {
        transfer(model, expression->place, mask, READS, &result);
        return result;
    }
    if (expression->kind == CONDITIONAL) {
        uint32_t chosen = lanes_where(model, expression->operands[0], mask);
        result = evaluate(model, expression->operands[2], mask & ~chosen);
        merge(&result, evaluate(model, expression->operands[1], chosen), chosen);
        return result;
    }
    struct lanes operands[3];
    for (int i = 0; i < 3; i++) {
        operands[i] =
            expression->operands[i] ? evaluate(model, expression->operands[i], mask) : result;
    }
    FOR_EACH_LANE(lane, mask) {
        result.of[lane] = evaluate_lane(model, expression, operands, mask, lane);
        require(model, is_portable(expression->type, result.of[lane]));
    }
    return result;
}

// ---- Simple statements, for one SIMD-group

static struct lanes *storage_of(struct model *model, const struct variable *variable) {
    return &model->current->variables[variable->id];
}

static void run_atomic(struct model *model, const struct statement *atomic,
                       const struct lanes *operands, uint32_t mask) {
    enum scalar type = atomic->values[0]->type;
    struct address addresses[LANE_COUNT];
    struct lanes old = {0};
    locate(model, atomic->target, mask, addresses);
    FOR_EACH_LANE(lane, mask) {
        struct accessor accessor = accessor_of(model, lane);
        struct address at = addresses[lane];
        // Only an atomic needs the host's own address to be aligned.
        require(model, !at.object->ends_at_page || at.object->size % scalars[type].size == 0);
        if (!memory_reaches(&model->memory, at, (struct element){type, 1}, true, true)) {
            continue;
        }
        if (atomic->variables[0]) {
            uint64_t result = 0;
            old.of[lane] = memory_read(&model->memory, &accessor, at, type);
            require(model, compute(atomic->operation, type,
                                   (uint64_t[3]){old.of[lane], operands->of[lane]}, &result));
            memory_write(&model->memory, &accessor, at, type, result);
        } else {
            memory_accumulate(&model->memory, &accessor, at, atomic, operands->of[lane]);
        }
    }
    if (atomic->variables[0]) {
        merge(storage_of(model, atomic->variables[0]), old, mask);
    }
}

static void declare_pointer(struct model *model, const struct statement *statement,
                            const struct lanes *condition, uint32_t mask) {
    struct address(*pointers)[LANE_COUNT] = model->current->pointers;
    const struct pointer *declared = statement->target.pointer;
    FOR_EACH_LANE(lane, mask) {
        const struct pointer *base =
            condition->of[lane] ? statement->other : statement->source.pointer;
        pointers[declared->id][lane] = pointers[base->id][lane];
    }
    locate(model, (struct place){declared, statement->source.index}, mask, pointers[declared->id]);
}

// Every lane names the same place. Small whole numbers keep every order of summing exact.
static void multiply_matrices(struct model *model, const struct statement *statement,
                              uint32_t mask) {
    struct element element = statement->source.pointer->element;
    struct accessor accessor = accessor_of(model, 0);
    struct address sources[LANE_COUNT];
    struct address targets[LANE_COUNT];
    long double rows[MATRIX_SIDE + 1][MATRIX_SIDE] = {0};
    require(model, mask == UINT32_MAX);
    locate(model, statement->source, mask, sources);
    locate(model, statement->target, mask, targets);
    for (uint32_t i = 0; i < (MATRIX_SIDE + 1) * MATRIX_SIDE && model->outcome.is_defined; i++) {
        struct address at = advance(model, sources[0], i, stride_of(element));
        require(model, memory_reaches(&model->memory, at, element, true, false));
        rows[i / MATRIX_SIDE][i % MATRIX_SIDE] =
            model->outcome.is_defined
                ? to_real(element.type, memory_read(&model->memory, &accessor, at, element.type))
                : 0;
    }
    for (uint32_t i = 0; i < 2 * MATRIX_SIDE * MATRIX_SIDE && model->outcome.is_defined; i++) {
        uint32_t row = i / MATRIX_SIDE % MATRIX_SIDE;
        uint32_t column = i % MATRIX_SIDE;
        long double sum = 0;
        for (uint32_t k = 0; k < MATRIX_SIDE; k++) {
            sum += i < MATRIX_SIDE * MATRIX_SIDE
                       ? rows[row][k] * rows[k + 1][column] + rows[row + 1][k] * rows[k][column]
                       : rows[row][k] * rows[k][column];
        }
        memory_write(&model->memory, &accessor, advance(model, targets[0], i, sizeof(float)), FLOAT,
                     from_real(FLOAT, sum));
    }
}

static void run_simple(struct model *model, const struct statement *statement, uint32_t mask) {
    struct lanes values[MOST_COMPONENTS] = {0};
    for (uint32_t i = 0; i < MOST_COMPONENTS && statement->values[i]; i++) {
        values[i] = evaluate(model, statement->values[i], mask);
    }
    if (statement->kind == LOAD_ELEMENT || statement->kind == COPY_ELEMENT) {
        transfer(model, statement->source, mask, READS | WHOLE, values);
    }
    switch (statement->kind) {
    case DECLARE:
    case ASSIGN:
    case LOAD_ELEMENT:
        for (uint32_t i = 0; i < MOST_COMPONENTS && statement->variables[i]; i++) {
            merge(storage_of(model, statement->variables[i]), values[i], mask);
        }
        break;
    case STORE_ELEMENT:
    case COPY_ELEMENT:
        transfer(model, statement->target, mask, WRITES | WHOLE, values);
        break;
    case STORE_COMPONENT:
        transfer(model, statement->target, mask, WRITES, values);
        break;
    case ATOMIC:
        run_atomic(model, statement, values, mask);
        break;
    case DECLARE_POINTER:
        declare_pointer(model, statement, values, mask);
        break;
    case ADVANCE_POINTER:
        locate(model, statement->target, mask,
               model->current->pointers[statement->target.pointer->id]);
        break;
    default:
        multiply_matrices(model, statement, mask);
    }
}

// ---- Control flow, for a threadgroup

static bool is_empty(struct threads threads) {
    uint32_t all = 0;
    for (uint32_t i = 0; i < MOST_SIMDGROUPS; i++) {
        all |= threads.masks[i];
    }
    return all == 0;
}

static struct threads either(struct threads a, struct threads b) {
    for (uint32_t i = 0; i < MOST_SIMDGROUPS; i++) {
        a.masks[i] |= b.masks[i];
    }
    return a;
}

static struct threads without(struct threads a, struct threads b) {
    for (uint32_t i = 0; i < MOST_SIMDGROUPS; i++) {
        a.masks[i] &= ~b.masks[i];
    }
    return a;
}

static struct threads threads_where(struct model *model, const struct expression *condition,
                                    struct threads threads) {
    for (uint32_t i = 0; i < model->simdgroup_count; i++) {
        model->current = &model->simdgroups[i];
        threads.masks[i] = lanes_where(model, condition, threads.masks[i]);
    }
    return threads;
}

static void run_in_each_simdgroup(struct model *model, const struct statement *statement,
                                  struct threads threads) {
    for (uint32_t i = 0; i < model->simdgroup_count; i++) {
        model->current = &model->simdgroups[i];
        if (threads.masks[i]) {
            require(model, ++model->steps < MOST_STEPS);
            run_simple(model, statement, threads.masks[i]);
        }
    }
}

// These return the threads that come out at the end.
static struct threads run_block(struct model *model, struct block *block, struct threads threads);

static struct threads run_switch(struct model *model, struct statement *statement,
                                 struct threads threads) {
    struct threads broken = {0};
    struct threads *outer = model->broken;
    struct threads entering[3] = {0};
    for (uint32_t i = 0; i < model->simdgroup_count; i++) {
        model->current = &model->simdgroups[i];
        struct lanes values = evaluate(model, statement->values[0], threads.masks[i]);
        FOR_EACH_LANE(lane, threads.masks[i]) {
            entering[MINIMUM(values.of[lane], 2)].masks[i] |= 1U << lane;
        }
    }
    model->broken = &broken;
    struct threads falling = {0};
    for (int i = 0; i < 3; i++) {
        falling = run_block(model, &statement->blocks[i], either(falling, entering[i]));
    }
    model->broken = outer;
    return either(falling, broken);
}

static struct threads run_loop(struct model *model, struct statement *loop,
                               struct threads threads) {
    const struct variable *counter = loop->variables[0];
    struct expression count = {VARIABLE, counter->type, .variable = counter};
    struct expression next = {OPERATION, counter->type, .operation = ADD,
                              .operands = {&count, loop->values[2]}};
    struct statement step = {ASSIGN, .variables = {counter}, .values = {loop->values[0]}};
    run_in_each_simdgroup(model, &step, threads);
    step.values[0] = &next;

    struct threads *outer[] = {model->broken, model->continued};
    struct threads finished = {0};
    for (bool tests = loop->kind == FOR; !is_empty(threads) && model->outcome.is_defined;
         tests = true) {
        struct threads turning = tests ? threads_where(model, loop->values[1], threads) : threads;
        struct threads continued = {0};
        finished = either(finished, without(threads, turning));
        model->broken = &finished;
        model->continued = &continued;
        threads = run_block(model, loop->blocks, turning);
        threads = either(threads, continued);
        run_in_each_simdgroup(model, &step, threads);
    }
    model->broken = outer[0];
    model->continued = outer[1];
    return finished;
}

static struct threads run_statement(struct model *model, struct statement *statement,
                                    struct threads threads) {
    switch (statement->kind) {
    case BARRIER:
    case THREADGROUP_BARRIER:
        require(model, is_empty(without(model->alive, threads)));
        model->first_thread.epochs[DEVICE] += statement->kind == BARRIER;
        model->first_thread.epochs[THREADGROUP]++;
        return threads;
    case SIMDGROUP_BARRIER:
        for (uint32_t i = 0; i < model->simdgroup_count; i++) {
            require(model, !threads.masks[i] || threads.masks[i] == model->alive.masks[i]);
        }
        return threads;
    case BREAK:
    case CONTINUE: {
        struct threads *waiting = statement->kind == BREAK ? model->broken : model->continued;
        *waiting = either(*waiting, threads);
        return (struct threads){0};
    }
    case RETURN:
        model->alive = without(model->alive, threads);
        return (struct threads){0};
    case IF: {
        struct threads chosen = threads_where(model, statement->values[0], threads);
        struct threads out = run_block(model, &statement->blocks[0], chosen);
        return either(out, run_block(model, &statement->blocks[1], without(threads, chosen)));
    }
    case SWITCH:
        return run_switch(model, statement, threads);
    case FOR:
    case DO:
        return run_loop(model, statement, threads);
    default:
        run_in_each_simdgroup(model, statement, threads);
        return threads;
    }
}

static struct threads run_block(struct model *model, struct block *block, struct threads threads) {
    block->was_entered |= !is_empty(threads);
    for (uint32_t i = 0;
         i < block->statements.count && !is_empty(threads) && model->outcome.is_defined; i++) {
        threads = run_statement(model, block->statements.items[i], threads);
    }
    return threads;
}

// ---- The grid

// Threads are numbered within the threadgroup's own size, which is smaller at the grid's far edges.
static void run_threadgroup(struct model *model, struct program *program, const uint32_t group[3]) {
    uint32_t size[3];
    for (int axis = 0; axis < 3; axis++) {
        uint32_t full = program->group_size[axis];
        size[axis] = MINIMUM(full, program->threads[axis] - group[axis] * full);
    }
    model->alive = (struct threads){0};
    for (uint32_t index = 0; index < volume_of(size); index++) {
        uint32_t lane = index % LANE_COUNT;
        struct simdgroup *simdgroup = &model->simdgroups[index / LANE_COUNT];
        struct lanes *builtins = simdgroup->variables;
        uint32_t local[] = {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
        for (int axis = 0; axis < 3; axis++) {
            builtins[GRID_POSITION + axis].of[lane] =
                group[axis] * program->group_size[axis] + local[axis];
            builtins[LOCAL_POSITION + axis].of[lane] = local[axis];
            builtins[GROUP_POSITION + axis].of[lane] = group[axis];
            builtins[GROUP_SIZE + axis].of[lane] = size[axis];
        }
        builtins[LOCAL_INDEX].of[lane] = index;
        builtins[LANE].of[lane] = lane;
        builtins[SIMDGROUP_INDEX].of[lane] = index / LANE_COUNT;
        ARRAY_FOR_EACH(root, &program->roots) {
            const struct object *object = (*root)->object;
            simdgroup->pointers[(*root)->id][lane] =
                (struct address){object, (int64_t)((*root)->bound_offset - object->skipped)};
        }
        model->alive.masks[index / LANE_COUNT] |= 1U << lane;
    }
    memory_begin_threadgroup(&model->memory);
    run_block(model, &program->body, model->alive);
    model->first_thread.thread += volume_of(size);
    model->first_thread.group++;
}

struct outcome run_model(struct arena *arena, struct program *program) {
    struct model model = {
        .outcome.is_defined = true,
        .first_thread.thread = 1,
        .simdgroup_count = divide_rounding_up(volume_of(program->group_size), LANE_COUNT),
    };
    model.memory = memory_create(arena, program, &model.outcome);
    for (uint32_t i = 0; i < model.simdgroup_count; i++) {
        model.simdgroups[i] = (struct simdgroup){
            ARENA_ARRAY(arena, struct lanes, program->variable_count),
            arena_allocate(arena, program->pointer_count, sizeof(struct address[LANE_COUNT])),
            i * LANE_COUNT,
        };
    }
    uint32_t counts[3];
    for (int axis = 0; axis < 3; axis++) {
        counts[axis] = divide_rounding_up(program->threads[axis], program->group_size[axis]);
    }
    for (uint32_t i = 0; i < volume_of(counts); i++) {
        run_threadgroup(
            &model, program,
            (uint32_t[]){i % counts[0], i / counts[0] % counts[1], i / counts[0] / counts[1]});
    }
    return model.outcome;
}
