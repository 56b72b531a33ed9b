// Every entry point of the shaders here must give SPIR-V that Khronos's validator accepts, under
// each set of options. What the code computes is tested by the jobs, which run on both devices.
#include "ir/interface/sampler.h"
#include "msl/msl.h"
#include "unit.h"
#include "vulkan/spirv/spirv.h"
#include <spirv-tools/libspirv.h>
#include <spirv/unified1/spirv.h>
#include <string.h>

static struct arena arena;

static struct msl_library *compile(struct msl_source source) {
    pw_error error = {0};
    struct msl_library *library =
        msl_library_create(&source, 1, &(struct msl_options){0}, NULL, &error);
    assert_string_equal(error.message, "");
    return library;
}

static struct ir_shader *lower(struct msl_library *library, size_t entry_point) {
    pw_error error = {0};
    struct msl_specialization specialization = {.constants_at_run_time = true,
                                                .has_native_math = true};
    struct ir_shader *shader =
        msl_lower_entry_point(library, entry_point, &specialization, NULL, &error);
    assert_string_equal(error.message, "");
    return shader;
}

// From SPV_KHR_cooperative_matrix, which is newer than some of the headers that Pewter builds with.
enum {
    KHR_MATRIX_CAPABILITY = 6022,
    KHR_MATRIX_TYPE = 4456,
    KHR_MATRIX_PRODUCT = 4459,
    HEADER_WORDS = 5,
};

static uint32_t count_opcode(const struct spirv_module *module, uint32_t opcode) {
    uint32_t count = 0;
    for (size_t at = HEADER_WORDS; at < module->size / 4;
         at += module->code[at] >> SpvWordCountShift) {
        count += (module->code[at] & SpvOpCodeMask) == opcode;
    }
    return count;
}

static bool knows_khr_matrices(spv_context context) {
    static const char text[] = "OpCapability CooperativeMatrixKHR";
    spv_binary binary = NULL;
    bool knows = spvTextToBinary(context, text, strlen(text), &binary, NULL) == SPV_SUCCESS;
    spvBinaryDestroy(binary);
    return knows;
}

// An older validator knows SPV_NV_cooperative_matrix, which differs only in its numbers and in that
// a type does not say which operand it is for. So all but that can be validated.
static struct spirv_module with_nvidia_matrices(struct spirv_module module) {
    static const char khr_name[] = "SPV_KHR_cooperative_matrix";
    static const char nv_name[sizeof khr_name] = "SPV_NV_cooperative_matrix";
    uint32_t *code = arena_copy(&arena, module.code, module.size);
    uint32_t *end = code + HEADER_WORDS;
    for (size_t at = HEADER_WORDS; at < module.size / 4;
         at += module.code[at] >> SpvWordCountShift) {
        uint32_t opcode = module.code[at] & SpvOpCodeMask;
        uint32_t length = module.code[at] >> SpvWordCountShift;
        memcpy(end, module.code + at, length * sizeof *end);
        if (opcode == SpvOpCapability && end[1] == KHR_MATRIX_CAPABILITY) {
            end[1] = SpvCapabilityCooperativeMatrixNV;
        } else if (opcode == SpvOpExtension && strcmp((char *)(end + 1), khr_name) == 0) {
            memcpy(end + 1, nv_name, sizeof nv_name);
        } else if (opcode == KHR_MATRIX_TYPE) {
            opcode = SpvOpTypeCooperativeMatrixNV;
            length--;
        } else if (opcode == KHR_MATRIX_PRODUCT) {
            opcode = SpvOpCooperativeMatrixMulAddNV;
        }
        *end = length << SpvWordCountShift | opcode;
        end += length;
    }
    return (struct spirv_module){code, (end - code) * sizeof *code};
}

static struct spirv_module emit_valid(const struct ir_shader *shader,
                                      const struct spirv_options *options) {
    struct spirv_module module;
    pw_error error = {0};
    if (!spirv_emit(&arena, shader, options, &module, &error)) {
        fail_msg("%s", error.message);
    }
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spv_diagnostic diagnostic = NULL;
    struct spirv_module known = knows_khr_matrices(context) ? module : with_nvidia_matrices(module);
    if (spvValidateBinary(context, known.code, known.size / 4, &diagnostic) != SPV_SUCCESS) {
        fail_msg("%s: %s", shader->name, diagnostic->error);
    }
    spvContextDestroy(context);
    return module;
}

static struct spirv_options nvidia_options(bool has_tile_products, bool checks_bounds) {
    return (struct spirv_options){.features = SPIRV_FEATURE_ALL,
                                  .rounds_halves_to_even = true,
                                  .keeps_denormals = true,
                                  .flushes_arithmetic = true,
                                  .threadgroup_size = {64, 1, 1},
                                  .local_size = {64, 1, 1},
                                  .aliases_threadgroup_memory = true,
                                  .checks_bounds = checks_bounds,
                                  .has_tile_products = has_tile_products,
                                  .has_32_lanes = true};
}

static void validate_file(const char *path) {
    const struct spirv_options option_sets[] = {
        {.features = SPIRV_FEATURE_ALL},
        nvidia_options(false, true),
        nvidia_options(true, true),
        {.features =
             SPIRV_FEATURE_ALL & ~(SPIRV_FEATURE_FLOAT_ATOMIC_ADD | SPIRV_FEATURE_PRESERVES_NAN),
         .checks_bounds = true,
         .splits_multiply_add = true,
         .push_offset = 64,
         .push_size = 16,
         .threadgroup_size = {8, 4, 1},
         .local_size = {8, 4, 1},
         .dynamic_threadgroup_size = 256,
         .guards_grid = true,
         .draws_points = true,
         .signed_attributes = 1,
         .sample_count = 4},
        {.features = SPIRV_FEATURE_ALL,
         .checks_bounds = true,
         .buffer_search_steps = 4,
         .dropped_colors = 1,
         .bindless_textures =
             (struct spirv_bindless_texture[]){{IR_TEXTURE_2D, IR_TEXEL_FLOAT, true, true},
                                               {IR_TEXTURE_2D, IR_TEXEL_FLOAT, true}},
         .bindless_texture_count = 2,
         .bindless_samplers = &(union ir_sampler){.is_state = 1}.bits,
         .bindless_sampler_count = 1},
        {.features = SPIRV_FEATURE_ALL,
         .bindless_textures = &(struct spirv_bindless_texture){IR_TEXTURE_2D, IR_TEXEL_FLOAT, true,
                                                               true, .capacity_shift = 4},
         .bindless_texture_count = 1,
         .bindless_samplers = (uint64_t[]){(union ir_sampler){.is_state = 1}.bits,
                                           (union ir_sampler){.is_state = 1, .magnify = 1}.bits},
         .bindless_sampler_count = 2,
         .indexes_samplers = true,
         .array_set = 1},
    };
    struct msl_library *library = compile((struct msl_source){.path = path});
    assert_true(msl_entry_point_count(library) > 0);
    for (size_t i = 0; i < msl_entry_point_count(library); i++) {
        struct ir_shader *shader = lower(library, i);
        for (size_t j = 0; j < COUNT_OF(option_sets); j++) {
            emit_valid(shader, &option_sets[j]);
        }
        ir_shader_destroy(shader);
    }
    msl_library_destroy(library);
}

TEST(translates_kernels) {
    validate_file("kernels.metal");
    validate_file("../../jobs/compute/gpu_patterns.metal");
}

TEST(translates_stages) {
    validate_file("stages.metal");
}

TEST(translates_textures) {
    validate_file("textures.metal");
}

TEST(translates_rays) {
    validate_file("rays.metal");
}

static struct ir_shader *lower_text(const char *body) {
    const char *text =
        arena_format(&arena, "#include <metal_stdlib>\nusing namespace metal;\n%s", body);
    struct msl_library *library = compile((struct msl_source){"test.metal", text, strlen(text)});
    struct ir_shader *shader = lower(library, 0);
    msl_library_destroy(library);
    return shader;
}

// Such a kernel is under Vulkan's memory model, which changes its barriers, atomics and accesses.
TEST(multiplies_halves_as_cooperative_matrices) {
    static const struct {
        const char *products;
        uint32_t count; // With the one that checks the layout.
    } cases[] = {
        {"simdgroup_multiply_accumulate(c, a, b, c);", 2},
        {"simdgroup_multiply_accumulate(c, a, b, c); simdgroup_multiply_accumulate(d, b, b, d);",
         2},
        {"simdgroup_multiply_accumulate(c, a, b, c); simdgroup_multiply_accumulate(d, b, a, d);",
         3},
        {"simdgroup_multiply_accumulate(c, a, d, c);", 0}, // One factor is of floats.
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct ir_shader *shader = lower_text(arena_format(
            &arena,
            "kernel void k(coherent(device) device half *in, device float *out,"
            "              device atomic_uint *done, uint i [[thread_index_in_threadgroup]]) {"
            "    threadgroup half staged[64];"
            "    staged[i] = in[i];"
            "    threadgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device);"
            "    simdgroup_half8x8 a, b; simdgroup_float8x8 c, d;"
            "    simdgroup_load(a, staged); simdgroup_load(b, staged, 8, 0, true);"
            "    simdgroup_load(c, out); simdgroup_load(d, out + 64);"
            "    %s"
            "    simdgroup_store(c, out); simdgroup_store(d, out + 64);"
            "    in[i] = atomic_fetch_add_explicit(done, uint(ulong(simd_ballot(i & 1))),"
            "                                      memory_order_relaxed); }",
            cases[i].products));
        for (int checks_bounds = 0; checks_bounds < 2; checks_bounds++) {
            struct spirv_options options = nvidia_options(true, checks_bounds);
            struct spirv_module module = emit_valid(shader, &options);
            assert_int_equal(count_opcode(&module, KHR_MATRIX_PRODUCT), cases[i].count);
        }
        ir_shader_destroy(shader);
    }
}

TEST(names_the_missing_feature) {
    static const struct {
        const char *source;
        uint32_t missing;
        const char *name;
    } cases[] = {
        {"kernel void k(device half *p) { p[0] += p[1]; }", SPIRV_FEATURE_FLOAT16, "shaderFloat16"},
        {"kernel void k(device char *p) { p[0]++; }", SPIRV_FEATURE_INT8, "shaderInt8"},
        {"kernel void k(device int *p) { *p = simd_sum(*p); }", SPIRV_FEATURE_SUBGROUPS,
         "test.metal:3:"},
        {"fragment float4 f(float3 b [[barycentric_coord]]) { return b.xyzz; }",
         SPIRV_FEATURE_BARYCENTRICS, "fragmentShaderBarycentric"},
        {"kernel void k(raytracing::instance_acceleration_structure s, device uint *p) {"
         "*p = s.get_instance_count(); }",
         SPIRV_FEATURE_RAY_QUERIES, "VK_KHR_ray_query"},
        {"using namespace raytracing; kernel void k(instance_acceleration_structure s, device "
         "float *p) {"
         "*p = intersector<instancing, max_levels<3>>().intersect(ray(0, 1), s).distance; }",
         0, "several levels of instances"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct ir_shader *shader = lower_text(cases[i].source);
        struct spirv_options options = {.features = SPIRV_FEATURE_ALL & ~cases[i].missing};
        struct spirv_module module;
        pw_error error = {0};
        assert_false(spirv_emit(&arena, shader, &options, &module, &error));
        assert_int_equal(error.status, PW_STATUS_UNSUPPORTED);
        assert_non_null(strstr(error.message, cases[i].name));
        ir_shader_destroy(shader);
    }
}

TEST(spills_words_that_do_not_fit) {
    struct ir_shader *shader = lower_text("kernel void k(device int *a, device int *b, device int "
                                          "*c, device int *d) { *a = *b + *c + *d; }");
    struct spirv_module module =
        emit_valid(shader, &(struct spirv_options){SPIRV_FEATURE_ALL, .push_size = 24});
    assert_int_equal(module.words.count, 5);
    assert_int_equal(module.overflow_size, 16);
    ARRAY_FOR_EACH(word, &module.words) {
        assert_true(word->offset + 8 <= (word->is_in_overflow ? 16 : 24));
    }
    ir_shader_destroy(shader);
}

TEST(tests_only_the_alignments_that_known_strides_leave_in_doubt) {
    struct ir_shader *shader = lower_text("kernel void k(device char *bytes, constant uint "
                                          "&stride, uint i [[thread_position_in_grid]]) {"
                                          "    *(device float4 *)(bytes + i * stride) = 1; }");
    spirv_known_numbers numbers = spirv_find_known_numbers(&arena, shader);
    assert_int_equal(numbers.count, 3); // Two addresses and the stride.
    struct spirv_options options = {SPIRV_FEATURE_ALL};
    struct spirv_assumptions assumptions = {&numbers, (uint8_t[]){4, 4, 3}};
    options.assumptions = &assumptions;
    size_t tested_size = emit_valid(shader, &options).size;
    assumptions.zero_bits = (uint8_t[]){4, 4, 4};
    spirv_weaken_assumptions(shader, &assumptions, &arena);
    assert_memory_equal(assumptions.zero_bits, ((uint8_t[]){4, 0, 4}), 3);
    assert_true(emit_valid(shader, &options).size < tested_size);
    ir_shader_destroy(shader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(translates_kernels),
        cmocka_unit_test(translates_stages),
        cmocka_unit_test(translates_textures),
        cmocka_unit_test(translates_rays),
        cmocka_unit_test(multiplies_halves_as_cooperative_matrices),
        cmocka_unit_test(names_the_missing_feature),
        cmocka_unit_test(spills_words_that_do_not_fit),
        cmocka_unit_test(tests_only_the_alignments_that_known_strides_leave_in_doubt),
    };
    int failure_count = cmocka_run_group_tests(tests, NULL, NULL);
    arena_release(&arena);
    return failure_count;
}
