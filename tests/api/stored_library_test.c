// Stored libraries: what is compiled when, and what is refused.
#include "base/memory.h"
#include "unit.h"
#include <endian.h>
#include <pewter/pewter.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum {
    VERSION_AT = 8,
    HEADER_SIZE = 12,
    TRAILER_SIZE = 12
};

static pw_error error;

// Each source warns, so that a handler hears when it is compiled.
static pw_data *store_example(void) {
    static const pw_source sources[] = {
        {"a.metal",
         "#warning a\n#include <metal_stdlib>\nconstant int n [[function_constant(0)]];\n"
         "struct S { int x = 1; };\n"
         "kernel void a(device float *p) { S s, t = s; *p = metal::sin(*p) + n + t.x; }"},
        {"b.metal", "#warning b\nkernel void b() {}"},
    };
    pw_library *library = pw_library_create(
        &(pw_library_descriptor){.sources = sources, .source_count = COUNT_OF(sources)}, &error);
    pw_data *data = library ? pw_library_serialize(library, &error) : NULL;
    pw_release(library);
    return data;
}

static void hear(const pw_diagnostic *diagnostic, void *context) {
    char *heard = context;
    heard[strlen(heard)] = diagnostic->file[0];
}

static void a_source_is_compiled_once_and_only_when_needed(void **state) {
    (void)state;
    pw_data *data = store_example();
    char heard[16] = "";
    pw_source source = {"both", pw_data_bytes(data), pw_data_size(data)};
    pw_library *library = pw_library_create(&(pw_library_descriptor){.sources = &source,
                                                                     .source_count = 1,
                                                                     .diagnostic_handler = hear,
                                                                     .diagnostic_context = heard},
                                            &error);
    pw_release(data);
    assert_int_equal(pw_library_function_count(library), 2);
    assert_string_equal(pw_library_function_name(library, 1), "b");
    assert_null(pw_function_create(library, "c", &error));
    assert_string_equal(error.rule, "unknown-function");
    assert_string_equal(heard, "");
    for (int i = 0; i < 2; i++) {
        assert_non_null(pw_library_reflect_function(library, "a", &error));
        assert_string_equal(heard, "a");
    }
    size_t count = 0;
    assert_string_equal(pw_library_function_constants(library, &count)[0]->name, "n");
    pw_release(library);
}

// Opens a copy of exactly that size, with one byte changed. Returns the rule, or "" if it opens.
static const char *open_changed(const pw_data *data, size_t size, size_t at, uint8_t flipped_bits,
                                bool repairs_checksum) {
    uint8_t *bytes = memcpy(malloc(size + !size), pw_data_bytes(data), size);
    if (at < size) {
        bytes[at] ^= flipped_bits;
    }
    if (repairs_checksum) {
        uint64_t checksum = htole64(XXH64(bytes, size - TRAILER_SIZE, 0));
        memcpy(bytes + size - TRAILER_SIZE, &checksum, sizeof checksum);
    }
    pw_library *library = pw_library_create_with_data(bytes, size, &error);
    const char *rule = library ? "" : error.rule;
    free(bytes);
    pw_release(library);
    return rule;
}

static void every_truncation_and_every_changed_byte_is_refused(void **state) {
    (void)state;
    pw_data *data = store_example();
    size_t size = pw_data_size(data);
    assert_string_equal(open_changed(data, size, 0, 0, false), "");
    assert_string_equal(open_changed(data, 0, 0, 0, false), "library-unknown-format");
    assert_string_equal(open_changed(data, size, 0, 1, false), "library-unknown-format");
    assert_string_equal(open_changed(data, size, VERSION_AT, 2, true), "library-too-new");
    for (size_t i = 1; i < size; i++) {
        assert_string_equal(open_changed(data, i, 0, 0, false), "library-damaged");
    }
    for (size_t i = VERSION_AT; i < size; i++) {
        assert_string_equal(open_changed(data, size, i, 1, false), "library-damaged");
    }
    // With the checksum corrected, a file whose text has changed may open. A changed size or count
    // must be refused, and not followed.
    for (size_t i = HEADER_SIZE; i < size - TRAILER_SIZE; i++) {
        const char *rule = open_changed(data, size, i, 0x80, true);
        assert_true(!rule[0] || strcmp(rule, "library-damaged") == 0);
    }
    pw_release(data);
}

static void running_out_of_memory_is_an_error(void **state) {
    (void)state;
    pw_data *data = store_example();
    for (long count = 0;; count++) {
        memory_fail_after(count);
        pw_library *library =
            pw_library_create_with_data(pw_data_bytes(data), pw_data_size(data), &error);
        pw_data *again = library ? pw_library_serialize(library, &error) : NULL;
        bool has_failed = memory_fail_after(-1) < 0;
        if (has_failed) {
            assert_null(again);
            assert_int_equal(error.status, PW_STATUS_OUT_OF_MEMORY);
        } else {
            assert_memory_equal(pw_data_bytes(again), pw_data_bytes(data), pw_data_size(data));
        }
        pw_release(again);
        pw_release(library);
        if (!has_failed) {
            break;
        }
    }
    pw_release(data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_source_is_compiled_once_and_only_when_needed),
        cmocka_unit_test(every_truncation_and_every_changed_byte_is_refused),
        cmocka_unit_test(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
