// Grows a kernel one statement at a time. The model runs after each, and a statement that leaves
// the result undefined is taken back. So statements can be chosen freely, with no proof that they
// do not race.
#include "generator.h"

enum {
    MOST_DEPTH = 3,
    MOST_TRIES = 6, // For one statement.
};

static struct variable *new_variable(struct generator *g, const char *name, enum scalar type) {
    struct variable *variable = ARENA_NEW(g->arena, struct variable);
    *variable = (struct variable){name, g->program->variable_count++, type};
    variable->name = name ? name : arena_format(g->arena, "v%u", variable->id);
    return variable;
}

static bool is_acceptable(struct generator *g) {
    struct arena scratch = {0};
    struct outcome outcome = run_model(&scratch, g->program);
    arena_release(&scratch);
    return outcome.is_defined && (g->features.may_stray || !outcome.strays);
}

static struct statement *append(struct generator *g, struct block *block,
                                struct statement statement) {
    struct statement *copy = arena_copy(g->arena, &statement, sizeof statement);
    ARRAY_PUSH(g->arena, &block->statements, copy);
    return copy;
}

// NULL if the statement had to be taken back.
static struct statement *attempt(struct generator *g, struct block *block,
                                 struct statement statement) {
    struct statement *added = append(g, block, statement);
    if (!is_acceptable(g)) {
        block->statements.count--;
        return NULL;
    }
    for (uint32_t i = 0;
         i < MOST_COMPONENTS && added->variables[i] && added->kind != ASSIGN && added->kind < FOR;
         i++) {
        ARRAY_PUSH(g->arena, &g->variables, added->variables[i]);
    }
    return added;
}

static struct statement declaration(struct generator *g, expression_ref value) {
    struct variable *variable = new_variable(g, NULL, value->type);
    variable->is_assignable = true;
    return (struct statement){DECLARE, .variables = {variable}, .values = {value}};
}

// ---- Simple statements

static struct statement random_declaration(struct generator *g) {
    enum scalar type = random_type(g, NUMBERS | BOOLS);
    return declaration(g,
                       random_value(g, g->features.uses_groups && chance(g, 30) ? ULONG : type, 2));
}

static struct statement random_assignment(struct generator *g) {
    const struct variable *variable = g->variables.items[below(g, g->variables.count)];
    if (!variable->is_assignable) {
        return random_declaration(g);
    }
    expression_ref value = chance(g, 30) ? cast(g, variable->type, random_uniform(g))
                                         : random_value(g, variable->type, 2);
    if (variable->type != BOOL && chance(g, 60)) {
        value = binary(g, ADD, value_of(g, variable), value);
    }
    return (struct statement){ASSIGN, .variables = {variable}, .values = {value}};
}

static struct statement load_from(struct generator *g, const struct pointer *pointer) {
    struct statement load = {LOAD_ELEMENT,
                             arena_format(g->arena, "e%u", g->program->variable_count),
                             .source = random_place(g, pointer, false, 1)};
    for (uint32_t i = 0; i < pointer->element.count; i++) {
        load.variables[i] = new_variable(
            g, spell_component(g->arena, load.name, pointer->element, i), pointer->element.type);
    }
    return load;
}

static struct statement random_load(struct generator *g) {
    return load_from(g, random_pointer(g, false));
}

static struct statement store_to(struct generator *g, struct place target) {
    struct element element = target.pointer->element;
    struct statement store = {STORE_ELEMENT, .target = target};
    for (uint32_t i = 0; i < element.count; i++) {
        store.values[i] = random_value(g, element.type, i == 0 ? 1 : 0);
    }
    return store;
}

static struct statement random_store(struct generator *g) {
    struct place target = random_place(g, random_pointer(g, true), true, 1);
    struct element element = target.pointer->element;
    const struct pointer *source = random_pointer(g, false);
    if (source->element.type == element.type && source->element.count == element.count &&
        source->element.form == element.form && chance(g, 50)) {
        return (struct statement){COPY_ELEMENT, .target = target,
                                  .source = random_place(g, source, false, 1)};
    }
    if (chance(g, 15)) {
        return (struct statement){STORE_COMPONENT, .target = target,
                                  .values = {random_value(g, element.type, 1)}};
    }
    return store_to(g, target);
}

static struct statement random_atomic(struct generator *g) {
    const struct pointer *pointer = random_pointer(g, true);
    if (pointer->space == THREAD || alignment_of(pointer->element) < 4) {
        return random_store(g);
    }
    bool is_wide = pointer->space == DEVICE && alignment_of(pointer->element) >= 8 && chance(g, 40);
    enum scalar type = is_wide                          ? ULONG
                       : pointer->element.type == FLOAT ? FLOAT
                                                        : ONE_OF(g, INT, UINT);
    // Atomics whose result is used must not meet, so the order of a float's sums does not matter.
    bool returns_old = type == FLOAT || (!is_wide && chance(g, 35));
    return (struct statement){
        ATOMIC,
        .variables = {returns_old ? new_variable(g, NULL, type) : NULL},
        .values = {random_value(g, type, 1)},
        .target = random_place(g, pointer, returns_old, 1),
        .operation = is_wide ? ONE_OF(g, LEAST, GREATEST)
                     : type == FLOAT
                         ? ONE_OF(g, ADD, SUBTRACT)
                         : ONE_OF(g, ADD, ADD, ADD, SUBTRACT, LEAST, GREATEST, AND, OR, XOR),
    };
}

static struct statement random_pointer_change(struct generator *g) {
    const struct pointer *base = random_pointer(g, false);
    if (!base->object && chance(g, 60)) {
        return (struct statement){
            ADVANCE_POINTER,
            .target = {base, chance(g, 70) ? random_uniform(g) : builtin(g, LOCAL_POSITION)}};
    }
    struct pointer *pointer = new_pointer(g, "pointer");
    struct statement statement = {DECLARE_POINTER, .target = {pointer},
                                  .source = random_place(g, base, false, 0)};
    pointer->space = base->space;
    pointer->element = base->first_index || chance(g, 65) ? base->element : random_element(g);
    pointer->is_writable = base->is_writable;
    pointer->index_count =
        MAXIMUM(base->index_count * stride_of(base->element) / stride_of(pointer->element) / 2, 1);
    if (!base->first_index && chance(g, 50)) {
        statement.source.index = random_uniform(g);
    }
    for (int tries = 0; tries < 3 && !statement.other && !base->first_index; tries++) {
        const struct pointer *other = random_pointer(g, false);
        if (other != base && other->space == base->space) {
            statement.other = other;
            statement.values[0] = random_condition(g, 0);
            pointer->is_writable &= other->is_writable;
        }
    }
    return statement;
}

static struct statement random_matrix_product(struct generator *g) {
    if (!g->factors) {
        return random_declaration(g);
    }
    struct expression first = {GROUP_CALL, UINT, .function = BROADCAST_FIRST, .width = LANE_COUNT,
                               .operands = {value_of(g, g->thread)}};
    expression_ref thread = arena_copy(g->arena, &first, sizeof first);
    return (struct statement){
        MATRIX_PRODUCT,
        .target = {g->products,
                   with_number(g, MULTIPLY, thread, (int64_t)MATRIX_SIDE * MATRIX_SIDE)},
        .source = {g->factors, binary(g, ADD, thread, parameter(g, OTHER_SMALL_NUMBER))},
    };
}

static struct statement random_barrier(struct generator *g) {
    return (struct statement){ONE_OF(g, BARRIER, BARRIER, THREADGROUP_BARRIER, SIMDGROUP_BARRIER)};
}

// ---- Compound statements. They start empty, and are filled once they are in place.

static struct statement random_branch(struct generator *g) {
    if (chance(g, 80)) {
        return (struct statement){IF, .values = {random_condition(g, 1)}};
    }
    return (struct statement){SWITCH,
                              .values = {with_number(g, REMAINDER, random_value(g, UINT, 0), 4)}};
}

static struct statement counting_loop(struct generator *g, expression_ref first,
                                      expression_ref limit, expression_ref step) {
    const struct variable *counter = new_variable(g, NULL, first->type);
    return (struct statement){FOR, .variables = {counter},
                              .values = {first, binary(g, LESS, value_of(g, counter), limit),
                                         cast(g, first->type, step)}};
}

// The threads of a threadgroup share out `count` turns.
static struct statement shared_loop(struct generator *g, uint32_t count) {
    expression_ref step = builtin(g, GROUP_SIZE);
    for (uint32_t axis = 1; axis < 3; axis++) {
        step = g->program->group_size[axis] > 1
                   ? binary(g, MULTIPLY, step, builtin(g, GROUP_SIZE + axis))
                   : step;
    }
    return counting_loop(g, cast(g, ONE_OF(g, INT, INT, UINT), value_of(g, g->member)),
                         literal(g, INT, count), step);
}

static struct statement random_loop(struct generator *g) {
    if (chance(g, 20)) {
        return shared_loop(g, 1 + below(g, 3 * volume_of(g->program->group_size)));
    }
    enum scalar type = chance(g, 70) ? INT : random_type(g, INTEGERS);
    expression_ref first = chance(g, 60)   ? literal(g, type, 0)
                           : chance(g, 50) ? cast(g, type, value_of(g, g->member))
                                           : with_number(g, AND, random_value(g, type, 0), 3);
    int64_t step = ONE_OF(g, 1, 1, 1, 2, 32);
    expression_ref turns = chance(g, 30)   ? literal(g, type, 1 + below(g, 3))
                           : chance(g, 50) ? parameter(g, SMALL_NUMBER)
                                           : with_number(g, AND, random_value(g, type, 1), 3);
    expression_ref limit = with_number(g, MULTIPLY, turns, step);
    struct statement loop = counting_loop(
        g, first, chance(g, 30) ? binary(g, ADD, first, limit) : limit, literal(g, type, step));
    loop.kind = chance(g, 80) ? FOR : DO;
    return loop;
}

// ---- Idioms: several statements that a compiler treats as one thing

static const struct variable *declare_in(struct generator *g, struct block *block,
                                         expression_ref value) {
    struct statement *added = attempt(g, block, declaration(g, value));
    return added ? added->variables[0] : NULL;
}

static void add_access(struct generator *g, struct block *block, struct place place,
                       bool is_written) {
    struct statement load = load_from(g, place.pointer);
    load.source = place;
    attempt(g, block, is_written ? store_to(g, place) : load);
}

// The start of a thread's own row. Some rows start just before the index wraps around to zero.
static expression_ref row_start(struct generator *g, const struct pointer *pointer,
                                uint32_t length) {
    expression_ref row = value_of(g, pointer->space == THREADGROUP ? g->member : g->thread);
    if (chance(g, 30)) {
        row = with_number(g, REMAINDER, chance(g, 70) ? row : value_of(g, g->checksum),
                          MAXIMUM(pointer->index_count / length, 1));
    }
    row = cast(g, pointer->first_index > INT32_MAX ? LONG : ONE_OF(g, INT, UINT, UINT, ULONG), row);
    row = chance(g, 70) ? with_number(g, MULTIPLY, row, length)
                        : binary(g, MULTIPLY, row, parameter(g, SMALL_NUMBER));
    return with_number(g, ADD, row, (int64_t)pointer->first_index - ONE_OF(g, 0, 0, 0, 1, 2));
}

// Neighbouring elements, in any order, perhaps with gaps and repeats.
static void add_neighbours(struct generator *g, struct block *block) {
    bool is_written = chance(g, 40);
    const struct pointer *pointer = random_pointer(g, is_written);
    uint32_t length = ONE_OF(g, 2, 3, 4, 4, 5, 9);
    const struct variable *start = declare_in(g, block, row_start(g, pointer, length));
    uint32_t first = below(g, length);
    for (uint32_t i = 0; start && i < length; i++) {
        uint32_t element = chance(g, 90) ? (first + i) % length : below(g, length);
        add_access(g, block,
                   (struct place){pointer, with_number(g, ADD, value_of(g, start), element)},
                   is_written);
    }
}

static void fold_into_checksum(struct generator *g, struct block *block, uint32_t first_variable) {
    expression_ref checksum = value_of(g, g->checksum);
    for (uint32_t i = first_variable; i < g->variables.count; i++) {
        checksum = binary(g, MIX, checksum, digest_of(g, value_of(g, g->variables.items[i])));
    }
    if (checksum->kind != VARIABLE) {
        attempt(g, block,
                (struct statement){ASSIGN, .variables = {g->checksum}, .values = {checksum}});
    }
    g->variables.count = first_variable;
}

// A long loop along rows or down columns, with a count that all threads share or one from memory.
static void add_sweep(struct generator *g, struct block *block) {
    enum scalar type = ONE_OF(g, INT, UINT);
    bool follows_data = chance(g, 25);
    expression_ref first = follows_data
                               ? with_number(g, AND, cast(g, type, value_of(g, g->checksum)), 7)
                               : literal(g, type, ONE_OF(g, 0, 0, 1));
    struct statement *loop = attempt(g, block,
                                     counting_loop(g, first, parameter(g, OTHER_SMALL_NUMBER),
                                                   literal(g, type, ONE_OF(g, 1, 1, 1, 2))));
    uint32_t variable_count = g->variables.count;
    for (uint32_t left = ONE_OF(g, 1, 1, 2); loop && left; left--) {
        bool is_written = chance(g, 20);
        const struct pointer *pointer = random_pointer(g, is_written);
        expression_ref start = row_start(g, pointer, ONE_OF(g, 1, 1, 2, 40));
        expression_ref counter = value_of(g, loop->variables[0]);
        if (chance(g, 30)) {
            counter = binary(g, MULTIPLY, counter,
                             chance(g, 50) ? literal(g, type, 2) : parameter(g, SMALL_NUMBER));
        }
        expression_ref index = binary(g, chance(g, 90) ? ADD : SUBTRACT, start, counter);
        for (int64_t i = ONE_OF(g, 0, 0, 0, 1); i >= 0; i--) {
            add_access(g, loop->blocks, (struct place){pointer, with_number(g, ADD, index, i)},
                       is_written);
        }
    }
    if (loop) {
        fold_into_checksum(g, loop->blocks, variable_count);
    }
}

// A loop that does little but follow indices from memory.
static void add_chase(struct generator *g, struct block *block) {
    const struct pointer *table = g->parameters;
    expression_ref first =
        load_of(g, (struct place){table, with_number(g, AND, value_of(g, g->thread), 3)});
    struct statement *loop =
        attempt(g, block,
                counting_loop(g, with_number(g, AND, first, 3), literal(g, INT, PARAMETER_COUNT),
                              literal(g, INT, 1)));
    if (loop) {
        expression_ref index = value_of(g, loop->variables[0]);
        for (int i = 0; i < 4; i++) {
            index = load_of(g, (struct place){table, i ? with_number(g, AND, index, 3) : index});
        }
        attempt(g, loop->blocks,
                (struct statement){ASSIGN, .variables = {g->checksum},
                                   .values = {binary(g, ADD, value_of(g, g->checksum), index)}});
    }
}

// Threads exchange words with a partner, as in a sorting network.
static void add_butterfly(struct generator *g, struct block *block) {
    const struct pointer *pointer = random_pointer(g, true);
    ARRAY_FOR_EACH(other, &g->pointers) {
        bool suits = (*other)->space == THREADGROUP && stride_of((*other)->element) == 4;
        pointer = suits && (*other)->is_writable ? *other : pointer;
    }
    expression_ref partner =
        binary(g, XOR, value_of(g, g->member), parameter(g, OTHER_SMALL_NUMBER));
    for (int is_written = 0; is_written < 2; is_written++) {
        attempt(g, block, (struct statement){THREADGROUP_BARRIER});
        add_access(g, block, (struct place){pointer, partner}, is_written);
    }
}

static void fill(struct generator *g, struct block *block, uint32_t count, int depth);

static struct statement checksum_store(struct generator *g) {
    return (struct statement){STORE_ELEMENT, .target = {g->checksums, value_of(g, g->thread)},
                              .values = {value_of(g, g->checksum)}};
}

static void end_with_jump(struct generator *g, struct block *block, bool is_case) {
    if (g->may_break && chance(g, is_case ? 60 : 30)) {
        attempt(g, block, (struct statement){BREAK});
    } else if (g->counter && chance(g, 25)) {
        attempt(g, block, (struct statement){CONTINUE});
    } else if (chance(g, 20) && attempt(g, block, checksum_store(g))) {
        attempt(g, block, (struct statement){RETURN});
    }
}

static void fill_compound(struct generator *g, struct statement *statement, int depth) {
    const struct variable *outer_counter = g->counter;
    bool could_break = g->may_break;
    g->may_break |= statement->kind != IF;
    if (statement->kind >= FOR) {
        g->counter = statement->variables[0];
        ARRAY_PUSH(g->arena, &g->variables, g->counter);
        fill(g, statement->blocks, 1 + below(g, 3), depth);
        g->variables.count--;
    } else {
        uint32_t block_count = statement->kind == SWITCH ? 3 : ONE_OF(g, 1, 1, 2);
        for (struct block *block = statement->blocks; block < statement->blocks + block_count;
             block++) {
            fill(g, block, statement->kind == SWITCH ? 1 : 1 + below(g, 2), depth);
            // Some threads must stay for what follows.
            if (statement->kind == SWITCH || (block == statement->blocks && block[1].was_entered)) {
                end_with_jump(g, block, statement->kind == SWITCH);
            }
        }
    }
    g->counter = outer_counter;
    g->may_break = could_break;
}

// ---- Blocks

static struct statement random_statement(struct generator *g, int depth) {
    static const struct {
        struct statement (*make)(struct generator *g);
        uint32_t weight;
    } kinds[] = {
        {random_declaration, 12},   {random_assignment, 8}, {random_load, 20},
        {random_store, 26},         {random_atomic, 7},     {random_pointer_change, 7},
        {random_matrix_product, 4}, {random_barrier, 2},    {random_branch, 15},
        {random_loop, 9},
    };
    enum {
        COMPOUND_KINDS = 2,
        MOST_WEIGHT = 26
    };
    for (;;) {
        uint32_t kind = below(g, COUNT_OF(kinds) - (depth < MOST_DEPTH ? 0 : COMPOUND_KINDS));
        if (below(g, MOST_WEIGHT) < kinds[kind].weight) {
            return kinds[kind].make(g);
        }
    }
}

// An access that races may be fine after a barrier, which is how threads exchange values.
static struct statement *attempt_after_barrier(struct generator *g, struct block *block,
                                               struct statement statement) {
    if (statement.kind > ATOMIC || !chance(g, 60)) {
        return NULL;
    }
    append(g, block, (struct statement){ONE_OF(g, BARRIER, BARRIER, THREADGROUP_BARRIER)});
    struct statement *added = attempt(g, block, statement);
    block->statements.count -= !added;
    return added;
}

static bool add_statement(struct generator *g, struct block *block, struct statement statement,
                          int depth) {
    struct statement *added = attempt(g, block, statement);
    added = added ? added : attempt_after_barrier(g, block, statement);
    if (added && added->kind == DECLARE_POINTER) {
        ARRAY_PUSH(g->arena, &g->pointers, added->target.pointer);
    } else if (added && added->kind >= IF) {
        if (!added->blocks[0].was_entered && chance(g, 85)) {
            block->statements.count--;
            return false;
        }
        fill_compound(g, added, depth + 1);
    }
    return added != NULL;
}

// The block's variables go into the checksum only at its end, so that they compete for registers.
static void fill(struct generator *g, struct block *block, uint32_t count, int depth) {
    uint32_t variable_count = g->variables.count;
    uint32_t pointer_count = g->pointers.count;
    for (uint32_t left = g->features.keeps_wide_values ? below(g, depth ? 2 : 5) : 0; left;
         left--) {
        attempt(g, block, declaration(g, random_wide_uniform(g)));
    }
    for (uint32_t i = 0; i < count; i++) {
        if (g->features.uses_idioms && chance(g, 30)) {
            static void (*const idioms[])(struct generator * g, struct block * block) = {
                add_neighbours, add_neighbours, add_neighbours, add_sweep,
                add_sweep,      add_chase,      add_butterfly};
            idioms[below(g, COUNT_OF(idioms))](g, block);
            continue;
        }
        for (int tries = 0;
             tries < MOST_TRIES && !add_statement(g, block, random_statement(g, depth), depth);
             tries++) {
        }
    }
    // A pointer variable, or an array that no other thread sees, shows only in what is loaded from
    // it.
    for (uint32_t i = 0; i < g->pointers.count; i++) {
        const struct pointer *pointer = g->pointers.items[i];
        bool is_hidden =
            i >= pointer_count || (depth == 0 && pointer->is_writable && pointer->space != DEVICE);
        for (int tries = 0; is_hidden && tries < MOST_TRIES &&
                            !add_statement(g, block, load_from(g, pointer), depth);
             tries++) {
        }
    }
    fold_into_checksum(g, block, variable_count);
    g->pointers.count = pointer_count;
}

// ---- The kernel

static void declare_builtins(struct generator *g) {
    static const char *const names[BUILTIN_COUNT] = {
        "grid.x",  "grid.y", "grid.z", "local.x", "local.y", "local.z", "group.x",   "group.y",
        "group.z", "size.x", "size.y", "size.z",  "index",   "lane",    "simdgroup",
    };
    for (uint32_t i = 0; i < BUILTIN_COUNT; i++) {
        g->builtins[i] = new_variable(g, names[i], UINT);
    }
}

static const struct variable *declare(struct generator *g, const char *name, expression_ref value) {
    const struct variable *variable = new_variable(g, name, UINT);
    append(g, &g->program->body,
           (struct statement){DECLARE, .variables = {variable}, .values = {value}});
    return variable;
}

// x + width * (y + height * z), without the terms that are always zero.
static expression_ref linear_index(struct generator *g, uint32_t position, const uint32_t size[3],
                                   expression_ref width, expression_ref height) {
    expression_ref row = builtin(g, position + 1);
    if (size[2] > 1) {
        row = binary(g, ADD, row, binary(g, MULTIPLY, builtin(g, position + 2), height));
    }
    return size[1] * size[2] == 1
               ? builtin(g, position)
               : binary(g, ADD, builtin(g, position), binary(g, MULTIPLY, row, width));
}

static void number_threads(struct generator *g) {
    const uint32_t *threads = g->program->threads;
    expression_ref width = chance(g, 50) ? parameter(g, GRID_WIDTH) : literal(g, UINT, threads[0]);
    g->thread = declare(
        g, "me", linear_index(g, GRID_POSITION, threads, width, literal(g, UINT, threads[1])));
    g->member = declare(g, "member",
                        g->features.sees_lanes && chance(g, 70)
                            ? builtin(g, LOCAL_INDEX)
                            : linear_index(g, LOCAL_POSITION, g->program->group_size,
                                           builtin(g, GROUP_SIZE), builtin(g, GROUP_SIZE + 1)));
    g->checksum = declare(g, "checksum", value_of(g, g->thread));
    ARRAY_PUSH(g->arena, &g->variables, g->checksum);
}

static void initialize_threadgroup_memory(struct generator *g) {
    struct block *body = &g->program->body;
    bool has_any = false;
    ARRAY_FOR_EACH(pointer, &g->pointers) {
        struct statement *loop = (*pointer)->space == THREADGROUP
                                     ? attempt(g, body, shared_loop(g, (*pointer)->index_count))
                                     : NULL;
        if (loop) {
            struct statement store = {STORE_ELEMENT,
                                      .target = {*pointer, value_of(g, loop->variables[0])}};
            for (uint32_t i = 0; i < (*pointer)->element.count; i++) {
                store.values[i] =
                    cast(g, (*pointer)->element.type, with_number(g, ADD, store.target.index, i));
            }
            attempt(g, loop->blocks, store);
            has_any = true;
        }
    }
    if (has_any) {
        append(g, body, (struct statement){THREADGROUP_BARRIER});
    }
}

void generate_program(struct program *program, uint64_t seed) {
    *program = (struct program){0};
    struct generator generator = {program, &program->arena, random_next(&seed)};
    struct generator *g = &generator;
    g->features.uses_groups = chance(g, 50);
    g->features.sees_lanes = g->features.uses_groups || chance(g, 40);
    g->features.uses_floats = chance(g, 60);
    g->features.may_stray = chance(g, 55);
    g->features.keeps_wide_values = chance(g, 40);
    g->features.uses_idioms = chance(g, 60);
    g->features.is_long = chance(g, 1);
    declare_builtins(g);
    generate_resources(g);
    number_threads(g);
    initialize_threadgroup_memory(g);
    fill(g, &program->body, g->features.is_long ? 60 : 2 + below(g, 4),
         g->features.is_long ? MOST_DEPTH - 1 : 0);
    // Only the model's limit on steps can refuse this.
    while (!attempt(g, &program->body, checksum_store(g))) {
        program->body.statements.count--;
    }
}
