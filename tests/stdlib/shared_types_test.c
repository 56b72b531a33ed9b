// Checks that <simd/simd.h> lays a struct out in C as it does in a shader.
#include "base/common.h"
#include "kit/kit.h"
#include "stdlib/shared_types.h"

TEST(both_sides_agree) {
    static const size_t offsets[] = {
        offsetof(Shared, first),  offsetof(Shared, direction), offsetof(Shared, after_three),
        offsetof(Shared, pair),   offsetof(Shared, bytes),     offsetof(Shared, shorts),
        offsetof(Shared, packed), offsetof(Shared, rotation),  offsetof(Shared, flag),
        offsetof(Shared, wide),   offsetof(Shared, longs),
    };
    static const size_t specified[] = {0, 16, 32, 40, 48, 56, 64, 80, 128, 136, 160};
    pw_library *library = pw_library_create_with_file("shared_types.h", &test_error);
    ASSERT_SUCCEEDS(library);
    const pw_type *type = pw_library_reflect_type(library, "Shared", &test_error);
    ASSERT_SUCCEEDS(type);
    assert_int_equal(type->size, sizeof(Shared));
    assert_int_equal(type->member_count, COUNT_OF(offsets));
    for (size_t index = 0; index < COUNT_OF(offsets); index++) {
        assert_int_equal(offsets[index], specified[index]);
        assert_int_equal(type->members[index]->offset, specified[index]);
    }
    pw_release(library);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_sides_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
