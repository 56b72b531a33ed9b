// The standard library is shared where that changes nothing, and read again where it would.
#include "base/memory.h"
#include "msl/parse/standard_library.h"
#include "unit.h"
#include <pthread.h>
#include <string.h>

// These two tests come first, while no variant of the standard library has been precompiled.
TEST(running_out_of_memory_leaves_it_to_the_next_library) {
    const struct msl_source source = {"k.metal", "kernel void k() {}", 18};
    const struct msl_options options = {.rounds_texture_writes_to_even = true};
    pw_error error = {0};
    memory_fail_after(5);
    assert_null(msl_library_create(&source, 1, &options, NULL, &error));
    assert_int_equal(error.status, PW_STATUS_OUT_OF_MEMORY);
    struct msl_library *library = msl_library_create(&source, 1, &options, NULL, &error);
    assert_non_null(library);
    msl_library_destroy(library);
}

static bool is_valid(const char *text) {
    struct msl_library *library = msl_library_create(
        &(struct msl_source){"k.metal", text, strlen(text)}, 1, NULL, NULL, NULL);
    bool is_checked = library && msl_library_check(library, NULL, NULL);
    msl_library_destroy(library);
    return is_checked;
}

static void *compile_on_thread(void *text) {
    return is_valid(text) ? text : NULL;
}

TEST(threads_make_and_use_it_at_once) {
    char text[] = "#include <metal_stdlib>\n"
                  "namespace metal { template <> struct numeric_limits<struct S> { int i; }; }\n"
                  "kernel void k(device float *p) { using namespace metal; *p = sin(*p); }";
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, compile_on_thread, text), 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
}

// How many tokens of the standard library the file's own parser has to read.
static uint32_t count_unshared(const char *before, struct msl_options options) {
    const struct msl_precompiled *precompiled = msl_precompile(&options, true);
    assert_int_equal(precompiled->diagnostics.items.count, 0);
    struct arena arena = {0};
    struct source_set sources = source_extend(&arena, &precompiled->sources);
    struct diagnostics diagnostics = {.arena = &arena, .sources = &sources};
    const char *text = arena_format(&arena, "%s\n#include <metal_stdlib>\n", before);
    struct msl_preprocess_options preprocessing = {
        .text = text,
        .text_size = strlen(text),
        .implicit_header = MSL_IMPLICIT_HEADER,
        .precompiled = &precompiled->headers,
        .dialect = msl_new_dialect(&arena, &diagnostics,
                                   (struct language_standard){options.language_version}),
        .is_fast_math = !options.precise_math,
        .rounds_texture_writes_to_even = options.rounds_texture_writes_to_even};
    msl_tokens tokens =
        msl_preprocess(&preprocessing, &sources,
                       msl_identifiers_create(&arena, precompiled->identifiers), &diagnostics);
    assert_int_equal(diagnostics.error_count, 0);
    uint32_t count = 0;
    ARRAY_FOR_EACH(token, &tokens) {
        count += token->kind != TOKEN_PRECOMPILED && (token->flags & TOKEN_IS_SYSTEM);
    }
    arena_release(&arena);
    return count;
}

TEST(all_of_it_is_shared_under_any_options) {
    for (int variant = 0; variant < 8; variant++) {
        struct msl_options options = {.precise_math = variant & 1,
                                      .rounds_texture_writes_to_even = variant & 2,
                                      .language_version = variant & 4 ? 230 : 0};
        assert_int_equal(count_unshared("", options), 0);
    }
}

TEST(what_comes_before_it_matters_only_if_the_headers_would_see_it) {
    static const char *const harmless[] = {
        "#define T float\n#define __MY_HEADER__\n#define NDEBUG",
        "struct S { int i; }; namespace metal { void f() {} }",
        "#include <metal_simdgroup>\n#include <metal_math>",
    };
    static const char *const seen[] = {
        "#undef __FAST_MATH__",
        "#pragma METAL fp contract(off)",
        "#pragma pack(1)",
        "namespace outer {",
    };
    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        assert_int_equal(count_unshared(harmless[i], (struct msl_options){0}), 0);
    }
    for (size_t i = 0; i < COUNT_OF(seen); i++) {
        assert_true(count_unshared(seen[i], (struct msl_options){0}) > 1000);
    }
}

TEST(a_header_is_known_only_from_its_include) {
    assert_true(is_valid("#include <metal_common>\nusing namespace metal; namespace mine { "
                         "constant int array = 1; }\n"
                         "using namespace mine; constant bool is_less = array < 2;"));
    assert_false(is_valid("metal::array<int, 2> f();\n#include <metal_array>"));
    assert_true(is_valid("#include <metal_array>\nmetal::array<int, 2> f();"));
    assert_true(is_valid("namespace metal { namespace fast {} }\n#include <metal_math>\n"
                         "float f(float x) { return metal::fast::sin(x); }"));
}

TEST(a_file_leaves_nothing_for_the_next) {
    assert_true(is_valid("#include <metal_stdlib>\n#undef INT_MAX\n#define MINE\n"
                         "namespace metal { template <int> struct mine {}; }"));
    assert_true(is_valid("#include <metal_stdlib>\n#ifdef MINE\n#error\n#endif\n"
                         "namespace other { constant int mine = 1; }\n"
                         "using namespace metal; using namespace other;\n"
                         "constant bool is_less = mine < INT_MAX;"));
}

TEST(macros_before_the_include_take_effect) {
    assert_true(is_valid("#define NDEBUG\n#include <metal_stdlib>\nvoid f() { assert(nothing); }"));
    assert_false(is_valid("#include <metal_stdlib>\nvoid f() { assert(nothing); }"));
    assert_true(is_valid("#define assert 3\n#include <metal_stdlib>\nstatic_assert(assert == 3);"));
    assert_true(is_valid("#define __floats renamed\n#include <metal_stdlib>\n"
                         "metal::renamed<half2> f(float2 x) { return metal::sin(x); }"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(running_out_of_memory_leaves_it_to_the_next_library),
        cmocka_unit_test(threads_make_and_use_it_at_once),
        cmocka_unit_test(all_of_it_is_shared_under_any_options),
        cmocka_unit_test(what_comes_before_it_matters_only_if_the_headers_would_see_it),
        cmocka_unit_test(a_header_is_known_only_from_its_include),
        cmocka_unit_test(a_file_leaves_nothing_for_the_next),
        cmocka_unit_test(macros_before_the_include_take_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
