// The compiler through msl.h: linking, reflection, function constants and the limits of lowering.
#include "base/containers/text.h"
#include "ir/ir.h"
#include "msl/msl.h"
#include "unit.h"
#include <pthread.h>
#include <string.h>

static pw_error error;

static struct msl_library *try_compile(const char *first, const char *second) {
    struct msl_source sources[] = {{"first.metal", first, strlen(first)},
                                   {"second.metal", second, second ? strlen(second) : 0}};
    error = (pw_error){0};
    return msl_library_create(sources, second ? 2 : 1, NULL, NULL, &error);
}

static struct msl_library *compile(const char *first, const char *second) {
    struct msl_library *library = try_compile(first, second);
    assert_string_equal(error.message, "");
    return library;
}

static void assert_error(pw_status status, const char *text) {
    if (error.status != status || !strstr(error.message, text)) {
        fail_msg("wanted status %d and \"%s\", not status %d and: %s", status, text, error.status,
                 error.message);
    }
}

static void assert_not_lowered(const char *first, const char *second, pw_status status,
                               const char *text) {
    struct msl_library *library = compile(first, second);
    for (int attempt = 0; attempt < 2; attempt++) {
        error = (pw_error){0};
        assert_null(msl_lower_entry_point(library, 0, NULL, NULL, &error));
        assert_error(status, text);
    }
    msl_library_destroy(library);
}

static uint32_t count_opcode(const struct ir_shader *shader, enum ir_opcode opcode) {
    uint32_t count = 0;
    for (struct ir_instruction *at = shader->code->body->first; at; at = ir_next_in_program(at)) {
        count += at->opcode == opcode;
    }
    return count;
}

TEST(symbols_are_named_with_their_files) {
    assert_null(try_compile("int twice(int) { return 1; }", "int twice(int) { return 2; }"));
    assert_error(PW_STATUS_INVALID, "'twice(int)', defined in first.metal and second.metal");
    assert_null(try_compile("kernel void k() {}", "kernel void k(device int *) {}"));
    assert_error(PW_STATUS_INVALID, "duplicate symbol 'k'");
    assert_not_lowered("int f(int); kernel void k(device int *p) { *p = f(1); }",
                       "int f(uint) { return 1; }", PW_STATUS_INVALID,
                       "first.metal:1:49: error: undefined symbol 'f(int)'");
    assert_not_lowered("int f(int), g(); kernel void k(device int *p) { *p = f(g()); }", NULL,
                       PW_STATUS_INVALID, "undefined symbol 'g()'");
    assert_not_lowered("struct S { int a; }; S f(); kernel void k(device S *p) { *p = f(); }",
                       "struct S { float a; }; S f() { return {1}; }", PW_STATUS_INVALID,
                       "the file that defines it has another");
}

TEST(checking_first_leaves_a_refusal_a_refusal) {
    struct msl_library *library = compile("inline int f() { return __builtin_unheard_of(); }\n"
                                          "kernel void k(device int *p) { *p = f(); }",
                                          NULL);
    assert_false(msl_library_check(library, NULL, &error));
    error = (pw_error){0};
    assert_null(msl_lower_entry_point(library, 0, NULL, NULL, &error));
    assert_error(PW_STATUS_UNSUPPORTED, "__builtin_unheard_of");
    msl_library_destroy(library);
}

TEST(a_fragment_function_is_needed_for_derivatives) {
    assert_not_lowered("#include <metal_stdlib>\n"
                       "kernel void k(device float *p) { *p = metal::dfdx(*p); }",
                       NULL, PW_STATUS_INVALID, "first.metal:2:");
}

TEST(inlining_has_a_limit) {
    struct arena arena = {0};
    struct text source = {.arena = &arena};
    text_append(&source, "int f0(int x) { return x * x + 1; }\n");
    for (int i = 1; i <= 40; i++) {
        text_format(&source, "int f%d(int x) { return f%d(f%d(x)); }\n", i, i - 1, i - 1);
    }
    text_append(&source, "kernel void k(device int *p) { *p = f40(*p); }");
    struct msl_library *library = compile(text_string(&source), NULL);
    assert_null(msl_lower_entry_point(library, 0, NULL, NULL, &error));
    assert_error(PW_STATUS_INVALID, "too large");
    msl_library_destroy(library);
    arena_release(&arena);
}

TEST(shared_constants_and_structs_are_walked_once) {
    struct arena arena = {0};
    struct text source = {.arena = &arena};
    text_append(&source, "constant int c0 [[function_constant(0)]]; struct S0 {};\n");
    for (int i = 1; i <= 28; i++) {
        text_format(&source, "constant int c%d = c%d * c%d;\n", i, i - 1, i - 1);
        text_format(&source, "struct S%d { S%d a, b; };\n", i, i - 1);
    }
    text_append(&source, "kernel void k(device int *p, device S28 *s) { *p = c28; s[0] = s[1]; }");
    struct msl_library *library = compile(text_string(&source), NULL);
    struct msl_specialization specialization = {.constants_at_run_time = true};
    struct ir_shader *shader = msl_lower_entry_point(library, 0, &specialization, NULL, &error);
    assert_int_equal(count_opcode(shader, IR_MULTIPLY), 28);
    ir_shader_destroy(shader);
    msl_library_destroy(library);
    arena_release(&arena);
}

TEST(evaluation_has_limits) {
    assert_null(try_compile("constexpr int f() { for (;;) {} } constant int a[f()] = {};", NULL));
    assert_error(PW_STATUS_INVALID, "limit");
    assert_null(try_compile("constexpr int f(int n) { return f(n + 1); }\n"
                            "static_assert(f(0), \"\");",
                            NULL));
    assert_error(PW_STATUS_INVALID, "limit");
    assert_null(try_compile("constexpr int f(int n) { int a[2] = {}; return a[n]; }\n"
                            "static_assert(f(2) == 0, \"\");",
                            NULL));
    assert_error(PW_STATUS_INVALID, "out of range");
}

TEST(an_unsupported_entry_point_spares_the_others) {
    struct msl_library *library = compile(
        "vertex float4 v() { __pewter_unsupported(\"a feature\"); return 0; } kernel void k() {}",
        NULL);
    struct ir_shader *shader = msl_lower_entry_point(library, 1, NULL, NULL, &error);
    assert_non_null(shader);
    assert_null(msl_lower_entry_point(library, 0, NULL, NULL, &error));
    assert_error(PW_STATUS_UNSUPPORTED, "a feature");
    ir_shader_destroy(shader);
    msl_library_destroy(library);
}

static const char *const specialized_source =
    "constant bool adds [[function_constant(0)]];\n"
    "constant float amount [[function_constant(4)]];\n"
    "constant float twice = 2 * amount;\n"
    "kernel void k(device float *p, device float *q [[function_constant(adds)]]) {\n"
    "    if (adds) { *q = twice; }\n"
    "    *p = 1;\n"
    "}";

TEST(function_constants_remove_code_and_arguments) {
    struct msl_library *library = compile(specialized_source, NULL);
    struct msl_constant_value adds = {0, PW_SCALAR_TYPE_BOOL, 1, {0}};
    struct msl_specialization specialization = {&adds, 1};
    struct ir_shader *shader = msl_lower_entry_point(library, 0, &specialization, NULL, &error);
    assert_int_equal(shader->bindings.count, 1);
    assert_int_equal(count_opcode(shader, IR_STORE), 1);
    ir_shader_destroy(shader);

    adds.bytes[0] = 1;
    assert_null(msl_lower_entry_point(library, 0, &specialization, NULL, &error));
    assert_error(PW_STATUS_INVALID, "'amount' (index 4), which has no value");
    adds.scalar = PW_SCALAR_TYPE_INT;
    assert_null(msl_lower_entry_point(library, 0, &specialization, NULL, &error));
    assert_error(PW_STATUS_INVALID, "'adds' is of type 'bool'");

    specialization = (struct msl_specialization){.constants_at_run_time = true};
    shader = msl_lower_entry_point(library, 0, &specialization, NULL, &error);
    assert_int_equal(count_opcode(shader, IR_STORE), 2);
    ir_shader_destroy(shader);
    msl_library_destroy(library);
}

TEST(layouts_are_reflected) {
    struct msl_library *library = compile(
        "#include <metal_stdlib>\n"
        "enum class Mode : short { off, on = 5 };\n"
        "struct Node { float3 a; float b; packed_float3 c; Mode mode; metal::half2x3 m[2];\n"
        "  metal::texture2d<half> image [[id(20)]]; device Node *next; };",
        NULL);
    const pw_type *node = msl_reflect_type(library, "Node", &error);
    static const uint64_t offsets[] = {0, 16, 20, 32, 40, 72, 80};
    assert_int_equal(node->member_count, COUNT_OF(offsets));
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        assert_int_equal(node->members[i]->offset, offsets[i]);
    }
    assert_int_equal(node->size, 96);
    assert_true(node->holds_resources);
    assert_int_equal(node->members[3]->type->enumerators[1]->value, 5);
    assert_int_equal(node->members[4]->type->element->stride, 8);
    assert_int_equal(node->members[5]->type->scalar, PW_SCALAR_TYPE_HALF);
    assert_int_equal(node->members[6]->argument_index, 21);
    assert_ptr_equal(node->members[6]->type->element, node);
    assert_null(msl_reflect_type(library, "Missing", &error));
    msl_library_destroy(library);
}

TEST(bindings_take_the_lowest_free_index) {
    struct msl_library *library =
        compile("#include <metal_stdlib>\nusing namespace metal;\n"
                "kernel void k(device int *a, constant int &b [[buffer(0)]], texture2d<float> c,\n"
                "  array<texture2d<float>, 2> d, texture2d<float> e [[texture(2)]], sampler f) {}",
                NULL);
    const pw_function_reflection *function = msl_reflect_entry_point(library, 0, NULL, &error);
    static const uint32_t indices[] = {1, 0, 0, 3, 2, 0};
    assert_int_equal(function->binding_count, COUNT_OF(indices));
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        assert_int_equal(function->bindings[i]->index, indices[i]);
    }
    assert_int_equal(function->bindings[1]->access, PW_BINDING_ACCESS_READ_ONLY);
    msl_library_destroy(library);
}

static void *lower_template(void *library) {
    return msl_lower_entry_point(library, 0, NULL, NULL, NULL);
}

TEST(threads_with_small_stacks_share_a_library) {
    struct msl_library *library =
        compile("template <int N> int sum(int x) { return x + sum<N - 1>(x * x); }\n"
                "template <> int sum<0>(int x) { return x; }\n"
                "template <int N> kernel void k(device int *p) { *p = sum<N>(*p); }\n"
                "template [[host_name(\"deep\")]] kernel void k<200>(device int *);",
                NULL);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 64 << 10);
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_int_equal(pthread_create(&threads[i], &attributes, lower_template, library), 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *shader = NULL;
        pthread_join(threads[i], &shader);
        assert_non_null(shader);
        assert_int_equal(count_opcode(shader, IR_MULTIPLY), 200);
        ir_shader_destroy(shader);
    }
    pthread_attr_destroy(&attributes);
    msl_library_destroy(library);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symbols_are_named_with_their_files),
        cmocka_unit_test(checking_first_leaves_a_refusal_a_refusal),
        cmocka_unit_test(a_fragment_function_is_needed_for_derivatives),
        cmocka_unit_test(inlining_has_a_limit),
        cmocka_unit_test(shared_constants_and_structs_are_walked_once),
        cmocka_unit_test(evaluation_has_limits),
        cmocka_unit_test(an_unsupported_entry_point_spares_the_others),
        cmocka_unit_test(function_constants_remove_code_and_arguments),
        cmocka_unit_test(layouts_are_reflected),
        cmocka_unit_test(bindings_take_the_lowest_free_index),
        cmocka_unit_test(threads_with_small_stacks_share_a_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
