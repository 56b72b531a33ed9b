// Random kernels must do what a one-thread-at-a-time reference does. They mix divergent branches,
// loops, breaks, returns and barriers with indices of every lane pattern, many out of bounds.
// `programs_test FIRST COUNT` runs other seeds.
#include "reference.h"

#include "ir/passes/passes.h"
#include "ir/text/text.h"
#include "unit.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    INPUT,
    OTHER_INPUT,
    SUMS,
    SCATTERED,
    BUFFER_COUNT,
    VARIABLE_COUNT = 3,
    MAX_DEPTH = 4,
};

struct generator {
    uint64_t seed;
    struct ir_builder builder;
    struct ir_value *buffers[BUFFER_COUNT];
    struct ir_value *variables[VARIABLE_COUNT];
    struct ir_value *cursor; // Holds a pointer to an input.
    struct ir_value *arrays[2];
    struct ir_value *record; // The thread's own four words of threadgroup memory.
    struct ir_value *thread; // A different number in each.
    uint32_t scatter_stride;
    bool sees_lanes;
    struct ir_instruction *open[2 * MAX_DEPTH];
    uint32_t depth;
};

static uint32_t first_seed;
static uint32_t seed_count = 16;

static uint32_t choose(struct generator *g, uint32_t limit) {
    return rig_random(&g->seed, limit);
}

#define CHOOSE(g, type, ...) \
    ((const type[]){__VA_ARGS__})[choose(g, COUNT_OF(((const type[]){__VA_ARGS__})))]

static struct ir_value *number(struct generator *g, int64_t value) {
    return ir_constant(&g->builder, IR_I32, value);
}

static struct ir_value *builtin(struct generator *g, enum ir_builtin which, uint32_t axis) {
    return ir_slot(&g->builder, IR_BUILTIN, IR_I32, which, axis);
}

static struct ir_value *get(struct generator *g, struct ir_value *pointer, enum ir_type type) {
    struct ir_value *value = NULL;
    ir_load(&g->builder, pointer, (struct ir_access){4}, type, 1, &value);
    return value;
}

static void set(struct generator *g, struct ir_value *pointer, struct ir_value *value) {
    ir_store(&g->builder, pointer, (struct ir_access){4}, &value, 1);
}

// ---- Expressions

static struct ir_value *leaf(struct generator *g) {
    switch (choose(g, 6)) {
    case 0:
        return get(g, g->variables[choose(g, VARIABLE_COUNT)], IR_I32);
    case 1:
        return builtin(g,
                       CHOOSE(g, int, IR_BUILTIN_THREADGROUP_POSITION_IN_GRID,
                              IR_BUILTIN_THREADS_PER_THREADGROUP),
                       choose(g, 2));
    case 2:
    case 3:
        if (g->sees_lanes) {
            return builtin(g,
                           CHOOSE(g, int, IR_BUILTIN_THREAD_INDEX_IN_THREADGROUP,
                                  IR_BUILTIN_SIMDGROUP_INDEX_IN_THREADGROUP,
                                  IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP),
                           0);
        }
        return builtin(g, IR_BUILTIN_THREAD_POSITION_IN_THREADGROUP, choose(g, 2));
    default:
        return builtin(g, IR_BUILTIN_THREAD_POSITION_IN_GRID, CHOOSE(g, int, 0, 0, 1, 2));
    }
}

static struct ir_value *expression(struct generator *g, int depth) {
    if (depth == 0 || choose(g, 5) == 0) {
        return leaf(g);
    }
    struct ir_value *x = expression(g, depth - 1);
    if (choose(g, 12) == 0) {
        bool is_signed = choose(g, 2);
        x = ir_convert(&g->builder, x, false, CHOOSE(g, int, IR_I8, IR_I16), false);
        return ir_convert(&g->builder, x, is_signed, IR_I32, is_signed);
    }
    enum ir_opcode opcode =
        CHOOSE(g, int, IR_ADD, IR_ADD, IR_ADD, IR_SUBTRACT, IR_MULTIPLY, IR_MULTIPLY, IR_AND,
               IR_XOR, IR_SHIFT_LEFT, IR_SHIFT_RIGHT_SIGNED, IR_DIVIDE_UNSIGNED,
               IR_REMAINDER_UNSIGNED, IR_REMAINDER_SIGNED, IR_MINIMUM_SIGNED);
    struct ir_value *y = choose(g, 2) ? number(g, CHOOSE(g, int, -3, 1, 2, 3, 4, 7, 8, 16, 33, 250))
                                      : expression(g, depth - 1);
    return ir_binary(&g->builder, opcode, x, y);
}

static struct ir_value *condition(struct generator *g) {
    struct ir_value *low = ir_binary(&g->builder, IR_AND, expression(g, 2), number(g, 7));
    return ir_binary(&g->builder, IR_LESS_UNSIGNED, low, number(g, 1 + choose(g, 6)));
}

static struct ir_value *indexed(struct generator *g, struct ir_value *pointer, uint32_t stride) {
    bool is_signed = choose(g, 2);
    struct ir_value *index = expression(g, 2);
    if (choose(g, 3) == 0) {
        index = ir_convert(&g->builder, index, is_signed, IR_I64, is_signed);
        struct ir_value *other = ir_convert(&g->builder, leaf(g), false, IR_I64, false);
        index = ir_binary(&g->builder, CHOOSE(g, int, IR_ADD, IR_SUBTRACT), index, other);
    }
    return ir_index(&g->builder, pointer, index, is_signed, stride);
}

// ---- Statements

static void add_to_sum(struct generator *g, struct ir_value *value) {
    struct ir_value *sum = ir_index(&g->builder, g->buffers[SUMS], g->thread, false, 4);
    struct ir_value *old = ir_binary(&g->builder, IR_MULTIPLY, get(g, sum, IR_I32), number(g, 31));
    set(g, sum, ir_binary(&g->builder, IR_ADD, old, value));
}

static void load_statement(struct generator *g, struct ir_value *base) {
    enum ir_type type = CHOOSE(g, int, IR_I8, IR_I16, IR_I32, IR_I32, IR_I64);
    uint32_t count = CHOOSE(g, int, 1, 1, 2, 3, 4);
    uint32_t size = ir_type_size(type);
    uint32_t alignment = choose(g, 5) ? size : 1;
    struct ir_value *pointer = indexed(g, base, alignment * CHOOSE(g, int, count, count, 1, 4, 9));
    if (choose(g, 3) == 0) {
        pointer = indexed(g, pointer, size * 16);
    }
    struct ir_value *values[4];
    ir_load(&g->builder, pointer, (struct ir_access){alignment}, type, count, values);
    struct ir_value *mixed = number(g, 0);
    for (uint32_t i = 0; i < count; i++) {
        struct ir_value *value = values[i];
        if (type == IR_I64) {
            value = ir_binary(&g->builder, IR_SHIFT_RIGHT_UNSIGNED, value,
                              ir_constant(&g->builder, IR_I64, 16));
        }
        mixed = ir_binary(&g->builder, IR_MULTIPLY, mixed, number(g, 3));
        mixed = ir_binary(&g->builder, IR_ADD, mixed,
                          ir_convert(&g->builder, value, false, IR_I32, false));
    }
    add_to_sum(g, mixed);
}

static void store_values(struct generator *g, struct ir_value *pointer, enum ir_type type,
                         uint32_t count) {
    struct ir_value *values[4];
    for (uint32_t i = 0; i < count; i++) {
        values[i] = ir_convert(&g->builder, expression(g, 2), true, type, true);
    }
    ir_store(&g->builder, pointer, (struct ir_access){ir_type_size(type)}, values, count);
}

// Each thread has its own `scatter_stride` bytes.
static void scatter_statement(struct generator *g) {
    uint32_t size = MINIMUM(1U << choose(g, 4), 8);
    size = g->scatter_stride % size == 0 ? size : 1;
    uint32_t room = MINIMUM(g->scatter_stride / size, 4);
    struct ir_value *pointer =
        ir_index(&g->builder, g->buffers[SCATTERED], g->thread, false, g->scatter_stride);
    uint32_t count = choose(g, 2) ? room : 1 + choose(g, room);
    if (choose(g, 2)) {
        store_values(g, pointer, ir_integer_of_size(size), count);
        return;
    }
    struct ir_value *copied[4];
    ir_load(&g->builder, indexed(g, g->buffers[INPUT], size * count), (struct ir_access){size},
            ir_integer_of_size(size), count, copied);
    ir_store(&g->builder, pointer, (struct ir_access){size}, copied, count);
}

static void record_statement(struct generator *g) {
    uint32_t first = choose(g, 4);
    uint32_t count = 1 + choose(g, 4 - first);
    store_values(g, ir_offset(&g->builder, g->record, first * INT64_C(4)), IR_I32, count);
    struct ir_value *values[4];
    ir_load(&g->builder, g->record, (struct ir_access){4}, IR_I32, 4, values);
    add_to_sum(g,
               ir_binary(&g->builder, IR_SUBTRACT, values[choose(g, 2)], values[2 + choose(g, 2)]));
}

static struct ir_value *either(struct generator *g, struct ir_value *a, struct ir_value *b) {
    return choose(g, 3) == 0 ? ir_select(&g->builder, condition(g), a, b) : a;
}

static void simple_statement(struct generator *g) {
    struct ir_value *cursor = get(g, g->cursor, IR_DEVICE_POINTER);
    uint32_t size = 1U << choose(g, 4);
    switch (choose(g, 11)) {
    case 0:
    case 1:
        set(g, g->variables[choose(g, VARIABLE_COUNT)], expression(g, 2));
        break;
    case 2:
        add_to_sum(g, expression(g, 3));
        break;
    case 3:
        set(g, g->cursor, either(g, indexed(g, cursor, 8), g->buffers[OTHER_INPUT]));
        break;
    case 4:
        scatter_statement(g);
        break;
    case 5:
        store_values(g, indexed(g, either(g, g->arrays[0], g->arrays[1]), size),
                     ir_integer_of_size(size), 1 + choose(g, 2));
        break;
    case 6:
        load_statement(g, either(g, g->arrays[0], g->arrays[1]));
        break;
    case 7:
        ir_emit(&g->builder, IR_BARRIER,
                (union ir_immediate){.barrier = {IR_SCOPE_THREADGROUP, IR_MEMORY_THREADGROUP}},
                NULL, 0, IR_VOID, 0);
        break;
    case 8:
        record_statement(g);
        break;
    default:
        load_statement(g, choose(g, 2) ? cursor : g->buffers[INPUT]);
    }
}

static void statements(struct generator *g, uint32_t count);

static void leave_if(struct generator *g, struct ir_value *test, struct ir_instruction *target) {
    struct ir_instruction *branch = ir_begin_if(&g->builder, test, NULL, 0);
    if (target) {
        ir_break(&g->builder, target, NULL);
    } else {
        ir_return(&g->builder);
    }
    ir_end(&g->builder, branch);
}

static void nested(struct generator *g, struct ir_instruction *construct) {
    g->open[g->depth++] = construct;
    statements(g, 1 + choose(g, 3));
    g->depth--;
}

static void loop_statement(struct generator *g) {
    struct ir_value *limit = ir_binary(&g->builder, IR_AND, leaf(g), number(g, 3));
    struct ir_instruction *loop =
        ir_begin_loop(&g->builder, (struct ir_value *[]){number(g, 0)}, 1, NULL, 0);
    leave_if(g, ir_binary(&g->builder, IR_LESS_UNSIGNED, limit, loop->parameters), loop);
    struct ir_value *variable = g->variables[choose(g, VARIABLE_COUNT)];
    set(g, variable, ir_binary(&g->builder, IR_ADD, get(g, variable, IR_I32), loop->parameters));
    nested(g, loop);
    struct ir_value *next = ir_binary(&g->builder, IR_ADD, loop->parameters, number(g, 1));
    ir_continue(&g->builder, loop, &next);
    ir_end(&g->builder, loop);
}

static void statements(struct generator *g, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t kind = g->depth < MAX_DEPTH ? choose(g, 12) : 3 + choose(g, 9);
        if (kind <= 1) {
            struct ir_instruction *branch = ir_begin_if(&g->builder, condition(g), NULL, 0);
            nested(g, branch);
            if (kind == 1) {
                ir_begin_else(&g->builder, branch);
                nested(g, branch);
            }
            ir_end(&g->builder, branch);
        } else if (kind == 2) {
            loop_statement(g);
        } else if (kind <= 4 && g->depth) {
            leave_if(g, condition(g), choose(g, 6) ? g->open[choose(g, g->depth)] : NULL);
        } else {
            simple_statement(g);
        }
    }
}

static struct ir_value *local(struct generator *g, struct ir_shader *kernel, uint32_t size) {
    struct ir_variable variable = {"local", IR_THREAD_POINTER, size, 8};
    return ir_address_of(&g->builder, arena_copy(&kernel->arena, &variable, sizeof variable));
}

// Rows may have gaps between them, and the array may be too short for the last threads.
static struct ir_value *own_record(struct generator *g, struct ir_shader *kernel,
                                   const uint32_t size[3]) {
    struct ir_value *index = number(g, 0);
    uint32_t count = 1;
    for (int axis = 2; axis >= 0; axis--) {
        uint32_t pitch = size[axis] + choose(g, 2);
        index = ir_binary(&g->builder, IR_ADD,
                          ir_binary(&g->builder, IR_MULTIPLY, index, number(g, pitch)),
                          builtin(g, IR_BUILTIN_THREAD_POSITION_IN_THREADGROUP, axis));
        count *= pitch;
    }
    struct ir_variable variable = {"records", IR_THREADGROUP_POINTER,
                                   16 * (count - 9 * choose(g, 2)), 16};
    return ir_index(
        &g->builder,
        ir_address_of(&g->builder, arena_copy(&kernel->arena, &variable, sizeof variable)), index,
        false, 16);
}

static struct ir_shader *generate(struct generator *g, struct rig_grid grid) {
    struct ir_shader *kernel = rig_kernel_create(BUFFER_COUNT);
    g->builder = ir_builder_begin(kernel);
    g->sees_lanes = choose(g, 2);
    g->scatter_stride = CHOOSE(g, int, 1, 2, 4, 8, 12, 16, 32, 80);
    for (uint32_t i = 0; i < BUFFER_COUNT; i++) {
        g->buffers[i] = ir_slot(&g->builder, IR_BINDING, IR_DEVICE_POINTER, i, 0);
    }
    g->thread = number(g, 0);
    for (int axis = 2; axis >= 0; axis--) {
        g->thread = ir_binary(&g->builder, IR_MULTIPLY, g->thread,
                              builtin(g, IR_BUILTIN_THREADS_PER_GRID, axis));
        g->thread = ir_binary(&g->builder, IR_ADD, g->thread,
                              builtin(g, IR_BUILTIN_THREAD_POSITION_IN_GRID, axis));
    }
    for (uint32_t i = 0; i < VARIABLE_COUNT; i++) {
        g->variables[i] = local(g, kernel, 4);
    }
    g->arrays[0] = local(g, kernel, 96);
    g->arrays[1] = local(g, kernel, 40);
    g->record = own_record(g, kernel, grid.per_threadgroup);
    g->cursor = local(g, kernel, 8);
    set(g, g->cursor, g->buffers[INPUT]);
    statements(g, 7);
    for (uint32_t i = 0; i < VARIABLE_COUNT; i++) {
        add_to_sum(g, get(g, g->variables[i], IR_I32));
    }
    load_statement(g, g->arrays[0]);
    ir_return(&g->builder);
    return kernel;
}

// ---- The comparison

static const struct rig_grid grids[] = {
    {{200, 1, 1}, {64, 1, 1}}, {{100, 1, 1}, {40, 1, 1}}, {{40, 9, 1}, {16, 4, 1}},
    {{20, 17, 1}, {8, 8, 1}},  {{70, 3, 1}, {32, 2, 1}},  {{11, 7, 3}, {5, 3, 2}},
    {{8, 12, 4}, {4, 8, 2}},   {{16, 15, 1}, {8, 5, 1}},  {{2, 70, 1}, {1, 64, 1}},
};

static void fill(struct rig_buffer *buffers, uint64_t seed, struct rig_grid grid, uint32_t stride) {
    uint32_t threads = grid.threads[0] * grid.threads[1] * grid.threads[2];
    uint32_t sizes[] = {[INPUT] = 600 + rig_random(&seed, 9000),
                        [OTHER_INPUT] = 4 + rig_random(&seed, 300),
                        [SUMS] = 4 * threads,
                        [SCATTERED] = stride * threads - 5};
    for (uint32_t i = 0; i < BUFFER_COUNT; i++) {
        buffers[i] = rig_buffer_create(sizes[i], rig_random(&seed, 4) != 0);
        for (uint32_t byte = 0; byte < sizes[i]; byte++) {
            buffers[i].bytes[byte] = rig_random(&seed, 256);
        }
    }
}

static void compare_with_reference(uint32_t seed) {
    struct generator g = {.seed = seed * UINT64_C(0x9e3779b97f4a7c15)};
    struct rig_grid grid = grids[choose(&g, COUNT_OF(grids))];
    struct ir_shader *kernel = generate(&g, grid);
    struct rig_buffer expected[BUFFER_COUNT];
    struct rig_buffer actual[BUFFER_COUNT];
    fill(expected, g.seed, grid, g.scatter_stride);
    fill(actual, g.seed, grid, g.scatter_stride);
    reference_dispatch(kernel, expected, grid);
    ir_optimize(kernel);
    rig_choose_isa(CHOOSE(&g, int, 0, 0, 0, 1, 1, 2));
    rig_dispatch(kernel, actual, grid, seed % 4 == 0);
    for (uint32_t i = 0; i < BUFFER_COUNT; i++) {
        for (uint32_t byte = 0; byte < expected[i].size; byte++) {
            if (actual[i].bytes[byte] != expected[i].bytes[byte]) {
                fputs(ir_print(&kernel->arena, kernel), stderr);
                fail_msg("seed %u differs at byte %u of buffer %u", seed, byte, i);
            }
        }
        rig_buffer_destroy(&expected[i]);
        rig_buffer_destroy(&actual[i]);
    }
    ir_shader_destroy(kernel);
}

TEST(random_kernels_match_the_reference) {
    for (uint32_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        compare_with_reference(seed);
    }
}

int main(int argument_count, char **arguments) {
    if (argument_count == 3) {
        first_seed = strtoul(arguments[1], NULL, 10);
        seed_count = strtoul(arguments[2], NULL, 10);
    }
    setenv("PEWTER_CACHE", "off", true);
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_kernels_match_the_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
