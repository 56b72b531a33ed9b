// What each pass is there to achieve, and what the validator and the digest are there to notice.
#include "base/numbers/floats.h"
#include "ir/builder/builder.h"
#include "ir/fold.h"
#include "ir/passes/passes.h"
#include "reference.h"
#include "unit.h"
#include <math.h>

struct kernel {
    struct ir_shader *shader;
    struct ir_builder builder;
    struct ir_value *memory;
};

static struct kernel begin_kernel(void) {
    struct kernel kernel = {.shader = ir_shader_create(IR_STAGE_KERNEL, "test")};
    ARRAY_PUSH(&kernel.shader->arena, &kernel.shader->bindings, {.name = "memory"});
    kernel.builder = ir_builder_begin(kernel.shader);
    kernel.memory = ir_slot(&kernel.builder, IR_BINDING, IR_DEVICE_POINTER, 0, 0);
    return kernel;
}

static struct ir_value *load(struct kernel *kernel, struct ir_value *pointer, int64_t offset) {
    struct ir_value *value;
    ir_load(&kernel->builder, ir_offset(&kernel->builder, pointer, offset), (struct ir_access){4},
            IR_F32, 1, &value);
    return value;
}

static void finish_with(struct kernel *kernel, struct ir_value *result) {
    ir_store(&kernel->builder, kernel->memory, (struct ir_access){4}, &result, 1);
    ir_return(&kernel->builder);
    ir_optimize(kernel->shader);
    assert_true(ir_validate(kernel->shader, NULL));
}

static struct ir_value *fusing(struct kernel *kernel, enum ir_opcode opcode, struct ir_value *a,
                               struct ir_value *b) {
    return ir_compute(&kernel->builder, opcode, IR_F32,
                      (union ir_immediate){.arithmetic.may_fuse = true},
                      (struct ir_value *[]){a, b}, 2);
}

TEST(an_array_indexed_by_a_counter_leaves_memory) {
    static const struct ir_variable array = {"array", IR_THREAD_POINTER, 16, 4};
    struct kernel kernel = begin_kernel();
    struct ir_builder *builder = &kernel.builder;
    struct ir_value *base = ir_address_of(builder, &array);
    struct ir_value *index = ir_constant(builder, IR_I32, 0);
    struct ir_instruction *loop = ir_begin_loop(builder, &index, 1, NULL, 0);
    index = loop->parameters;
    struct ir_instruction *test = ir_begin_if(
        builder, ir_binary(builder, IR_EQUAL, index, ir_constant(builder, IR_I32, 4)), NULL, 0);
    ir_break(builder, loop, NULL);
    ir_end(builder, test);
    struct ir_value *element = load(&kernel, ir_index(builder, kernel.memory, index, true, 4), 0);
    ir_store(builder, ir_index(builder, base, index, true, 4), (struct ir_access){4}, &element, 1);
    index = ir_binary(builder, IR_ADD, index, ir_constant(builder, IR_I32, 1));
    ir_continue(builder, loop, &index);
    ir_end(builder, loop);
    finish_with(&kernel, load(&kernel, base, 8));

    assert_int_equal(count_instructions(kernel.shader, IR_LOCAL), 0);
    assert_int_equal(count_instructions(kernel.shader, IR_LOOP), 0);
    assert_int_equal(count_instructions(kernel.shader, IR_LOAD), 1);
    float memory[] = {1, 2, 3, 4};
    reference_run(kernel.shader, memory);
    assert_float_equal(memory[0], 3, 0);
    ir_shader_destroy(kernel.shader);
}

TEST(a_product_is_fused_only_if_nothing_needs_it_rounded) {
    for (int is_floored = 0; is_floored < 2; is_floored++) {
        struct kernel kernel = begin_kernel();
        struct ir_value *a = load(&kernel, kernel.memory, 0);
        struct ir_value *product =
            fusing(&kernel, IR_FLOAT_MULTIPLY, a, load(&kernel, kernel.memory, 4));
        struct ir_value *whole = is_floored ? ir_unary(&kernel.builder, IR_FLOOR, product)
                                            : ir_float(&kernel.builder, IR_F32, 1);
        finish_with(&kernel, fusing(&kernel, IR_FLOAT_SUBTRACT, product, whole));
        // The exact product is 1 - 2^-26, which rounds to 1.
        float memory[] = {1 + 0x1p-13F, 1 - 0x1p-13F};
        reference_run(kernel.shader, memory);
        assert_int_equal(float_to_bits(memory[0]), float_to_bits(is_floored ? 0 : -0x1p-26F));
        ir_shader_destroy(kernel.shader);
    }
}

TEST(folding_follows_the_table_at_the_edges) {
    const struct {
        enum ir_opcode opcode;
        enum ir_type to;
        enum ir_type from;
        uint64_t operands[3];
        uint64_t expected;
    } cases[] = {
        {IR_DIVIDE_SIGNED, IR_I32, IR_I32, {0x80000000, 0xffffffff}, 0x80000000},
        {IR_DIVIDE_UNSIGNED, IR_I32, IR_I32, {7, 0}, 0},
        {IR_REMAINDER_SIGNED, IR_I8, IR_I8, {0xf9, 2}, 0xff},
        {IR_SHIFT_LEFT, IR_I32, IR_I32, {1, 33}, 2},
        {IR_MULTIPLY_HIGH_SIGNED, IR_I64, IR_I64, {UINT64_MAX, 2}, UINT64_MAX},
        {IR_LEADING_ZEROS, IR_I16, IR_I16, {1}, 15},
        {IR_FLOAT_TO_SIGNED, IR_I32, IR_F32, {float_to_bits(-3e9F)}, 0x80000000},
        {IR_FLOAT_TO_UNSIGNED, IR_I8, IR_F32, {float_to_bits(300)}, 255},
        {IR_FLOAT_TO_SIGNED, IR_I32, IR_F32, {float_to_bits(NAN)}, 0},
        {IR_FLOAT_MINIMUM,
         IR_F32,
         IR_F32,
         {float_to_bits(NAN), float_to_bits(2)},
         float_to_bits(2)},
        {IR_FLOAT_ADD, IR_F16, IR_F16, {0x6800, 0x3c00}, 0x6800}, // 2048 + 1 is a tie.
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint64_t result;
        assert_true(
            ir_fold(cases[i].opcode, cases[i].to, cases[i].from, cases[i].operands, &result));
        assert_int_equal(result, cases[i].expected);
    }
}

TEST(the_validator_refuses_a_value_from_a_closed_region) {
    struct kernel kernel = begin_kernel();
    struct ir_instruction *block = ir_begin_block(&kernel.builder, NULL, 0);
    struct ir_value *inner = load(&kernel, kernel.memory, 0);
    ir_end(&kernel.builder, block);
    ir_store(&kernel.builder, kernel.memory, (struct ir_access){4}, &inner, 1);
    ir_return(&kernel.builder);
    pw_error error;
    assert_false(ir_validate(kernel.shader, &error));
    assert_non_null(strstr(error.message, "(store) is invalid: an operand is not in scope"));
    ir_shader_destroy(kernel.shader);
}

static uint64_t digest_of_storing(float value) {
    struct kernel kernel = begin_kernel();
    finish_with(&kernel, ir_float(&kernel.builder, IR_F32, value));
    uint64_t digest = ir_digest(kernel.shader, false).low;
    ir_shader_destroy(kernel.shader);
    return digest;
}

TEST(the_digest_depends_on_the_code_alone) {
    assert_int_equal(digest_of_storing(1), digest_of_storing(1));
    assert_int_not_equal(digest_of_storing(0), digest_of_storing(-0.0F));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_array_indexed_by_a_counter_leaves_memory),
        cmocka_unit_test(a_product_is_fused_only_if_nothing_needs_it_rounded),
        cmocka_unit_test(folding_follows_the_table_at_the_edges),
        cmocka_unit_test(the_validator_refuses_a_value_from_a_closed_region),
        cmocka_unit_test(the_digest_depends_on_the_code_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
