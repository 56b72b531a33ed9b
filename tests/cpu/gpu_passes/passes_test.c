// The passes of vulkan/spirv/kernels must do their work on kernels that check their own results,
// and those must still be right on the CPU device. No driver in CI has subgroups of 32.
#include "cpu/codegen/rig.h"
#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"
#include "ir/text/text.h"
#include "msl/msl.h"
#include "unit.h"
#include "vulkan/spirv/kernels/passes.h"
#include <string.h>

enum {
    THREAD_COUNT = 64,
    BUFFER_SIZE = 8192,
};

static const struct spirv_options options = {.local_size = {THREAD_COUNT, 1, 1},
                                             .has_tile_products = true,
                                             .aliases_threadgroup_memory = true,
                                             .has_32_lanes = true};
static struct msl_library *library;

static struct ir_shader *lower(const char *name) {
    size_t index = 0;
    assert_true(msl_find_entry_point(library, name, &index));
    pw_error error = {0};
    struct ir_shader *kernel = msl_lower_entry_point(
        library, index, &(struct msl_specialization){.has_native_math = true}, NULL, &error);
    assert_string_equal(error.message, "");
    // In the product, the alignments come from the buffers that a dispatch binds.
    ARRAY_FOR_EACH(binding, &kernel->bindings) {
        binding->alignment = 16;
    }
    return kernel;
}

static uint32_t count_if(const struct ir_shader *kernel,
                         bool (*holds)(const struct ir_instruction *)) {
    uint32_t count = 0;
    for (const struct ir_instruction *at = kernel->code->body->first; at;
         at = ir_next_in_program(at)) {
        count += holds(at);
    }
    return count;
}

// Returns one of a lane's two elements of a transposed matrix. `pair` holds those of the original.
static struct ir_value *transposed_element(struct ir_builder *builder, struct ir_value *const *pair,
                                           uint32_t element) {
    struct ir_value *own =
        ir_slot(builder, IR_BUILTIN, IR_I32, IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP, 0);
    struct ir_value *result = pair[0];
    for (uint32_t lane = 0; lane < IR_LANE_COUNT; lane++) {
        uint32_t row = IR_MATRIX_ROW(lane);
        uint32_t holder = ir_matrix_lane(IR_MATRIX_FIRST_COLUMN(lane) + element, row);
        struct ir_value *held = ir_compute(
            builder, IR_SIMD_SHUFFLE, IR_F32, (union ir_immediate){0},
            (struct ir_value *[]){pair[row % 2], ir_constant(builder, IR_I32, holder)}, 2);
        result = ir_select(builder,
                           ir_binary(builder, IR_EQUAL, own, ir_constant(builder, IR_I32, lane)),
                           held, result);
    }
    return result;
}

// Makes a tile product an ordinary one again.
static void transpose_back(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    if (!spirv_is_tile_product(old)) {
        ir_rewrite_copy(rewriter, old);
        return;
    }
    struct ir_value **operands = ir_rewritten_operands(rewriter, old);
    struct ir_value *given[] = {operands[2], operands[3]};
    for (uint32_t i = 0; i < 2; i++) {
        operands[2 + i] = transposed_element(&rewriter->builder, given, i);
    }
    struct ir_instruction *product =
        ir_emit(&rewriter->builder, old->opcode, (union ir_immediate){0}, operands,
                old->operand_count, IR_F32, 2);
    for (uint32_t i = 0; i < 2; i++) {
        rewriter->values[old->results[i].id] = &product->results[i];
    }
}

// Destroys the kernel.
static void expect_all_threads_right(struct ir_shader *kernel) {
    ir_rewrite(&(struct ir_rewriter){.shader = kernel, .visit = transpose_back});
    ir_summarize(kernel);
    struct rig_buffer buffers[3];
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffers[i] = rig_buffer_create(BUFFER_SIZE, false);
    }
    struct ir_shader *kernels[] = {lower("fill"), kernel};
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        rig_dispatch(kernels[i], buffers,
                     (struct rig_grid){{THREAD_COUNT, 1, 1}, {THREAD_COUNT, 1, 1}}, false);
        ir_shader_destroy(kernels[i]);
    }
    uint32_t right_count;
    memcpy(&right_count, buffers[2].bytes, sizeof right_count);
    assert_int_equal(right_count, THREAD_COUNT);
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        rig_buffer_destroy(&buffers[i]);
    }
}

static bool is_shuffle(const struct ir_instruction *at) {
    return at->opcode == IR_SIMD_SHUFFLE;
}

TEST(pairs_products_and_transposes_their_right_factors) {
    static const struct {
        const char *name;
        uint32_t products, pairs, shuffles;
    } cases[] = {
        {"staged_tiles", 6, 2, 0},
        {"other_factors", 4, 1, 4}, // Its product of floats stays as it was.
        {"lanes_beside_tiles", 2, 0, 1},
        {"interleaved_tiles", 1, 0, 0},
        {"deep_tensors", 32, 16, 40},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct ir_shader *kernel = lower(cases[i].name);
        spirv_fit_kernel(kernel, &options);
        assert_int_equal(count_if(kernel, spirv_is_tile_product), cases[i].products);
        assert_int_equal(count_if(kernel, spirv_begins_tile_pair), cases[i].pairs);
        assert_int_equal(count_if(kernel, is_shuffle), cases[i].shuffles);
        expect_all_threads_right(kernel);
    }
}

TEST(leaves_products_that_lanes_may_be_missing_from) {
    struct ir_shader *kernel = lower("staged_tiles");
    spirv_tile_products(kernel, (uint32_t[]){48, 1, 1});
    assert_false(spirv_has_tile_products(kernel));
    ir_shader_destroy(kernel);
    kernel = lower("unsure_lanes");
    spirv_tile_products(kernel, options.local_size);
    assert_int_equal(count_if(kernel, spirv_is_tile_product), 1);
    expect_all_threads_right(kernel);
}

static bool is_barrier(const struct ir_instruction *at) {
    return at->opcode == IR_BARRIER;
}

TEST(removes_barriers_between_loads) {
    struct ir_shader *kernel = lower("staged_tiles");
    assert_int_equal(count_if(kernel, is_barrier), 5);
    spirv_remove_idle_barriers(kernel);
    assert_int_equal(count_if(kernel, is_barrier), 3);
    ir_shader_destroy(kernel);
}

static bool loads_in_loop(const struct ir_instruction *at) {
    return at->opcode == IR_LOAD && ir_is_in_loop(at);
}

// The second load's address changes with each iteration, and the third may never be reached.
TEST(hoists_only_the_constants_that_every_turn_loads) {
    pw_error error = {0};
    struct ir_shader *kernel =
        ir_parse("binding $limits [kind buffer]\n"
                 "kernel count {\n"
                 "  %limits: constant* = binding $limits\n"
                 "  %steps: constant* = offset [bytes 4] %limits\n"
                 "  loop @turns %i: i32 = 0 {\n"
                 "    %limit: i32 = load [alignment 4] %limits\n"
                 "    %place: constant* = index [stride 4] %limits, %i\n"
                 "    %value: i32 = load [alignment 4] %place\n"
                 "    %ends: bool = equal %limit, %value\n"
                 "    if @end %ends {\nbreak @turns\n} else {\nbreak @end\n}\n"
                 "    %step: i32 = load [alignment 4] %steps\n"
                 "    %next: i32 = add %i, %step\n"
                 "    continue @turns %next\n"
                 "  }\n"
                 "  return\n"
                 "}\n",
                 &error);
    assert_string_equal(error.message, "");
    spirv_hoist_constants(kernel);
    assert_int_equal(count_if(kernel, loads_in_loop), 2);
    ir_shader_destroy(kernel);
}

static bool accesses_buffer(const struct ir_instruction *at) {
    return (at->opcode == IR_LOAD || at->opcode == IR_STORE) &&
           at->operands[0]->type == IR_DEVICE_POINTER;
}

TEST(merges_accesses) {
    static const struct {
        const char *name;
        uint32_t saved;
    } cases[] = {{"unaligned_blocks", 9}, {"overlapping_accesses", 8}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct ir_shader *kernel = lower(cases[i].name);
        uint32_t before = count_if(kernel, accesses_buffer);
        spirv_merge_accesses(kernel, &options);
        assert_in_range(before - count_if(kernel, accesses_buffer), cases[i].saved, before);
        expect_all_threads_right(kernel);
    }
}

static bool moves_one_half_in_loop(const struct ir_instruction *at) {
    return (at->opcode == IR_LOAD || at->opcode == IR_STORE) &&
           at->operands[0]->type == IR_THREADGROUP_POINTER && at->immediate.access.alignment == 2 &&
           ir_is_in_loop(at);
}

TEST(interleaves_rows_that_move_in_pairs) {
    struct ir_shader *kernel = lower("interleaved_tiles");
    assert_int_equal(count_if(kernel, moves_one_half_in_loop), 9);
    spirv_fit_kernel(kernel, &options);
    assert_int_equal(count_if(kernel, moves_one_half_in_loop), 0);
    expect_all_threads_right(kernel);
}

static bool tests_bounds(const struct ir_instruction *at) {
    return at->opcode == IR_ALL_INSIDE;
}

// A job checks this kernel's results with bounds checks on, on lavapipe.
TEST(tests_the_bounds_of_a_turn_once) {
    struct ir_shader *kernel = lower("loads_in_a_loop");
    spirv_fit_kernel(kernel, &(struct spirv_options){.checks_bounds = true});
    assert_int_equal(count_if(kernel, tests_bounds), 1);
    ir_shader_destroy(kernel);
}

TEST(proves_only_what_stays_inside_threadgroup_memory) {
    // In larger threadgroups, the stores and the first load leave the square.
    static const struct { uint32_t thread_count, safe_count; } cases[] = {{64, 10}, {96, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct ir_shader *kernel = lower("transposed_in_banks");
        const bool *is_safe = spirv_find_safe_accesses(
            kernel, &(struct spirv_options){.local_size = {cases[i].thread_count, 1, 1},
                                            .has_32_lanes = true});
        uint32_t count = 0;
        for (uint32_t id = 0; id < kernel->code->instruction_count; id++) {
            count += is_safe[id];
        }
        assert_int_equal(count, cases[i].safe_count);
        ir_shader_destroy(kernel);
    }
}

TEST(swizzles_memory_whose_lanes_meet_in_banks) {
    static const char *const names[] = {"transposed_in_banks", "staged_tiles"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct ir_shader *kernel = lower(names[i]);
        struct ir_digest before = ir_digest(kernel, false);
        spirv_swizzle_banks(kernel, &options);
        assert_int_not_equal(ir_digest(kernel, false).low, before.low);
        expect_all_threads_right(kernel);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_products_and_transposes_their_right_factors),
        cmocka_unit_test(leaves_products_that_lanes_may_be_missing_from),
        cmocka_unit_test(removes_barriers_between_loads),
        cmocka_unit_test(hoists_only_the_constants_that_every_turn_loads),
        cmocka_unit_test(merges_accesses),
        cmocka_unit_test(interleaves_rows_that_move_in_pairs),
        cmocka_unit_test(tests_the_bounds_of_a_turn_once),
        cmocka_unit_test(proves_only_what_stays_inside_threadgroup_memory),
        cmocka_unit_test(swizzles_memory_whose_lanes_meet_in_banks),
    };
    pw_error error = {0};
    library =
        msl_library_create(&(struct msl_source){.path = "../../jobs/compute/gpu_patterns.metal"}, 1,
                           &(struct msl_options){0}, NULL, &error);
    int failure_count = library ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    msl_library_destroy(library);
    return failure_count;
}
