// Random programs write the same bytes before and after optimisation. They are built raw, past the
// builder's algebra, so that its rules are under test too.
#include "ir/builder/builder.h"
#include "ir/passes/passes.h"
#include "ir/text/text.h"
#include "random.h"
#include "reference.h"
#include "unit.h"
#include <string.h>

enum {
    MEMORY_SIZE = 64,
    LOCAL_SIZE = 16,
    MOST_DEPTH = 4,
};

struct generator {
    uint64_t state;
    struct ir_builder builder;
    struct ir_value *memory;
    // The first two locals are declared outermost, and one more in each construct.
    struct ir_value *locals[2 + MOST_DEPTH];
    struct ir_instruction *constructs[MOST_DEPTH];
    struct ir_value *counter;
    uint32_t depth;
};

static const struct ir_variable local = {"local", IR_THREAD_POINTER, LOCAL_SIZE, 8};

static uint32_t below(struct generator *generator, uint32_t limit) {
    return random_below(&generator->state, limit);
}

static struct ir_value *raw(struct generator *generator, enum ir_opcode opcode, enum ir_type type,
                            struct ir_value *a, struct ir_value *b) {
    struct ir_value *operands[] = {a, b};
    return ir_emit(&generator->builder, opcode, (union ir_immediate){0}, operands,
                   ir_opcodes[opcode].operand_count, type, 1)
        ->results;
}

static enum ir_type any_integer(struct generator *generator) {
    return IR_I8 + below(generator, 4);
}

static struct ir_value *any_place(struct generator *generator, enum ir_type type) {
    struct ir_builder *builder = &generator->builder;
    uint32_t size = ir_type_size(type);
    if (below(generator, 4) == 0) {
        return ir_offset(builder, generator->memory, below(generator, MEMORY_SIZE - size + 1));
    }
    struct ir_value *base = generator->locals[below(generator, 2 + generator->depth)];
    if (generator->counter && size <= 4 && below(generator, 6) == 0) {
        return ir_index(builder, base, generator->counter, false, 4);
    }
    uint32_t offset = below(generator, LOCAL_SIZE - size + 1);
    return ir_offset(builder, base, below(generator, 8) ? offset / size * size : offset);
}

static struct ir_value *any_value(struct generator *generator, enum ir_type type, int depth);

static struct ir_value *any_condition(struct generator *generator, int depth) {
    if (depth > 0 && below(generator, 3) == 0) {
        struct ir_value *left = any_condition(generator, depth - 1);
        struct ir_value *right = any_condition(generator, depth - 1);
        return raw(generator, IR_AND + below(generator, 4), IR_BOOL, left, right);
    }
    enum ir_type type = any_integer(generator);
    struct ir_value *left = any_value(generator, type, depth - 1);
    struct ir_value *right = any_value(generator, type, 0);
    return raw(generator, IR_EQUAL + below(generator, 6), IR_BOOL, left, right);
}

static struct ir_value *any_conversion(struct generator *generator, enum ir_type type, int depth) {
    enum ir_type from = IR_BOOL + below(generator, 5);
    struct ir_value *value =
        from == IR_BOOL ? any_condition(generator, depth) : any_value(generator, from, depth);
    enum ir_opcode opcode = from > type ? IR_TRUNCATE : IR_EXTEND_SIGNED + below(generator, 2);
    return from == type ? value : raw(generator, opcode, type, value, NULL);
}

static struct ir_value *any_choice(struct generator *generator, enum ir_type type, int depth) {
    struct ir_builder *builder = &generator->builder;
    struct ir_instruction *choice = ir_begin_if(builder, any_condition(generator, depth), &type, 1);
    struct ir_value *value = any_value(generator, type, depth);
    ir_break(builder, choice, &value);
    ir_begin_else(builder, choice);
    value = any_value(generator, type, depth);
    ir_break(builder, choice, &value);
    ir_end(builder, choice);
    return choice->results;
}

static struct ir_value *any_value(struct generator *generator, enum ir_type type, int depth) {
    static const int64_t constants[] = {0, 1, -1, 2, 8, 37, INT64_MIN};
    struct ir_value *value;
    switch (below(generator, depth > 0 ? 8 : 3)) {
    case 0:
        return ir_constant(&generator->builder, type,
                           constants[below(generator, COUNT_OF(constants))]);
    case 1:
    case 2:
        ir_load(&generator->builder, any_place(generator, type), (struct ir_access){1}, type, 1,
                &value);
        return value;
    case 3:
    case 4:
        return any_conversion(generator, type, depth - 1);
    case 5:
        return any_choice(generator, type, depth - 1);
    default:
        value = any_value(generator, type, depth - 1);
        struct ir_value *other = any_value(generator, type, depth - 1);
        return raw(generator, IR_ADD + below(generator, IR_NOT + 1), type, value, other);
    }
}

static void any_statements(struct generator *generator, uint32_t count);

static void fill_region(struct generator *generator, struct ir_instruction *construct) {
    generator->locals[2 + generator->depth] = ir_address_of(&generator->builder, &local);
    generator->constructs[generator->depth++] = construct;
    any_statements(generator, below(generator, 4));
    if (construct->opcode == IR_IF && below(generator, 3) == 0) {
        ir_break(&generator->builder, generator->constructs[below(generator, generator->depth)],
                 NULL);
    }
    generator->depth--;
}

// Up to four turns, of a count that is constant half of the time.
static void any_loop(struct generator *generator) {
    struct ir_builder *builder = &generator->builder;
    struct ir_value *limit = ir_constant(builder, IR_I32, below(generator, 5));
    if (below(generator, 2)) {
        limit = ir_binary(builder, IR_AND, any_value(generator, IR_I32, 1),
                          ir_constant(builder, IR_I32, 3));
    }
    struct ir_value *zero = ir_constant(builder, IR_I32, 0);
    struct ir_instruction *loop = ir_begin_loop(builder, &zero, 1, NULL, 0);
    struct ir_instruction *test =
        ir_begin_if(builder, ir_binary(builder, IR_EQUAL, loop->parameters, limit), NULL, 0);
    ir_break(builder, loop, NULL);
    ir_end(builder, test);
    struct ir_value *outer = generator->counter;
    generator->counter = loop->parameters;
    fill_region(generator, loop);
    generator->counter = outer;
    struct ir_value *next =
        ir_binary(builder, IR_ADD, loop->parameters, ir_constant(builder, IR_I32, 1));
    ir_continue(builder, loop, &next);
    ir_end(builder, loop);
}

static void any_statements(struct generator *generator, uint32_t count) {
    struct ir_builder *builder = &generator->builder;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t kind = generator->depth < MOST_DEPTH ? below(generator, 8) : 7;
        if (kind < 2) {
            struct ir_instruction *branch =
                ir_begin_if(builder, any_condition(generator, 2), NULL, 0);
            fill_region(generator, branch);
            ir_begin_else(builder, branch);
            fill_region(generator, branch);
            ir_end(builder, branch);
        } else if (kind == 2) {
            struct ir_instruction *block = ir_begin_block(builder, NULL, 0);
            fill_region(generator, block);
            ir_end(builder, block);
        } else if (kind == 3) {
            any_loop(generator);
        } else {
            struct ir_value *value = any_value(generator, any_integer(generator), 3);
            ir_store(builder, any_place(generator, value->type), (struct ir_access){1}, &value, 1);
        }
    }
}

static void copy_locals(struct generator *generator, bool is_inwards) {
    for (int i = 0; i < 2; i++) {
        struct ir_value *outside =
            ir_offset(&generator->builder, generator->memory, (int64_t)i * LOCAL_SIZE);
        struct ir_value *values[4];
        ir_load(&generator->builder, is_inwards ? outside : generator->locals[i],
                (struct ir_access){1}, IR_I32, 4, values);
        ir_store(&generator->builder, is_inwards ? generator->locals[i] : outside,
                 (struct ir_access){1}, values, 4);
    }
}

static struct ir_shader *generate(uint64_t seed) {
    struct ir_shader *shader = ir_shader_create(IR_STAGE_KERNEL, "random");
    ARRAY_PUSH(&shader->arena, &shader->bindings, {.name = "memory"});
    struct generator generator = {.state = seed, .builder = ir_builder_begin(shader)};
    generator.memory = ir_slot(&generator.builder, IR_BINDING, IR_DEVICE_POINTER, 0, 0);
    generator.locals[0] = ir_address_of(&generator.builder, &local);
    generator.locals[1] = ir_address_of(&generator.builder, &local);
    copy_locals(&generator, true);
    any_statements(&generator, 6);
    copy_locals(&generator, false);
    ir_return(&generator.builder);
    return shader;
}

static void run_valid(const struct ir_shader *shader, uint64_t seed,
                      uint8_t (*memories)[MEMORY_SIZE], size_t count) {
    pw_error error;
    if (!ir_validate(shader, &error)) {
        fail_msg("seed %d: %s", (int)seed, error.message);
    }
    for (size_t i = 0; i < count; i++) {
        for (int byte = 0; byte < MEMORY_SIZE; byte++) {
            memories[i][byte] = (uint8_t)random_below(&seed, i % 2 ? 256 : 2);
        }
        reference_run(shader, memories[i]);
    }
}

TEST(optimisation_changes_no_result) {
    for (uint64_t seed = 0; seed < 1500; seed++) {
        uint8_t before[4][MEMORY_SIZE];
        uint8_t after[4][MEMORY_SIZE];
        struct ir_shader *shader = generate(seed);
        run_valid(shader, seed, before, COUNT_OF(before));
        ir_optimize(shader);
        run_valid(shader, seed, after, COUNT_OF(after));
        if (memcmp(before, after, sizeof before) != 0) {
            fail_msg("seed %d gives other bytes as:\n%s", (int)seed,
                     ir_print(&shader->arena, shader));
        }
        ir_shader_destroy(shader);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(optimisation_changes_no_result)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
