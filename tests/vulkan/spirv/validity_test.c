// Every entry point of the shaders here must give SPIR-V that Khronos's validator accepts, under
// each set of options. What the code computes is tested by the jobs, which run on both devices.
#include "ir/interface/sampler.h"
#include "msl/msl.h"
#include "unit.h"
#include "vulkan/spirv/spirv.h"
#include <spirv-tools/libspirv.h>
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

static struct spirv_module emit_valid(const struct ir_shader *shader,
                                      const struct spirv_options *options) {
    struct spirv_module module;
    pw_error error = {0};
    if (!spirv_emit(&arena, shader, options, &module, &error)) {
        fail_msg("%s", error.message);
    }
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spv_diagnostic diagnostic = NULL;
    if (spvValidateBinary(context, module.code, module.size / 4, &diagnostic) != SPV_SUCCESS) {
        fail_msg("%s: %s", shader->name, diagnostic->error);
    }
    spvContextDestroy(context);
    return module;
}

static void validate_file(const char *path) {
    const struct spirv_options option_sets[] = {
        {.features = SPIRV_FEATURE_ALL},
        {.features = SPIRV_FEATURE_ALL,
         .rounds_halves_to_even = true,
         .keeps_denormals = true,
         .flushes_arithmetic = true,
         .threadgroup_size = {64, 1, 1},
         .local_size = {64, 1, 1},
         .aliases_threadgroup_memory = true,
         .checks_bounds = true,
         .has_32_lanes = true},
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
        cmocka_unit_test(names_the_missing_feature),
        cmocka_unit_test(spills_words_that_do_not_fit),
        cmocka_unit_test(tests_only_the_alignments_that_known_strides_leave_in_doubt),
    };
    int failure_count = cmocka_run_group_tests(tests, NULL, NULL);
    arena_release(&arena);
    return failure_count;
}
