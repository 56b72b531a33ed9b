// Buffers of many gigabytes, which take no memory but the pages that are touched; and tiny ones.
#include "base/common.h"
#include "kit/kit.h"
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define GIBIBYTE (INT64_C(1) << 30)
#define LENGTH (64 * GIBIBYTE)
// The length of the guard pages. It covers the error of an offset that lost its upper bits or its
// sign.
#define MARGIN (8 * GIBIBYTE)

static uint8_t *memory;
static pw_buffer *large;
static pw_library *library;

static int set_up(void **state) {
    open_test_device(state);
    uint8_t *mapping = mmap(NULL, LENGTH + 2 * MARGIN, PROT_NONE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_ptr_not_equal(mapping, MAP_FAILED);
    memory = mapping + MARGIN;
    assert_int_equal(mprotect(memory, LENGTH, PROT_READ | PROT_WRITE), 0);
    pw_buffer_descriptor descriptor = {"large", LENGTH, .bytes_no_copy = memory};
    ASSERT_SUCCEEDS(large = pw_buffer_create(test_device, &descriptor, &test_error));
    ASSERT_SUCCEEDS(library = pw_library_create_with_file("buffers.metal", &test_error));
    return 0;
}

static int tear_down(void **state) {
    pw_release(library);
    pw_release(large);
    munmap(memory - MARGIN, LENGTH + 2 * MARGIN);
    return close_test_device(state);
}

static pw_buffer *buffer_of(const void *bytes, uint64_t length) {
    pw_buffer *buffer = pw_buffer_create(
        test_device, &(pw_buffer_descriptor){NULL, length, .bytes = bytes}, &test_error);
    ASSERT_SUCCEEDS(buffer);
    return buffer;
}

static pw_function *function_named(const char *name) {
    pw_function *function = pw_function_create(library, name, &test_error);
    ASSERT_SUCCEEDS(function);
    return function;
}

// Returns what the kernel found.
static pw_buffer *exchange(pw_compute_pipeline *pipeline, pw_buffer *values, uint64_t offset,
                           const int64_t *indices, uint32_t count) {
    pw_buffer *places = buffer_of(indices, count * sizeof *indices);
    pw_buffer *found = buffer_of(NULL, count * sizeof(uint32_t));
    uint64_t address = pw_buffer_gpu_address(values) + offset;
    pw_command_buffer *commands = begin_commands();
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, NULL);
    pw_compute_encoder_set_pipeline(encoder, pipeline);
    pw_compute_encoder_set_buffer(encoder, values, offset, 0);
    pw_compute_encoder_set_buffer(encoder, places, 0, 1);
    pw_compute_encoder_set_buffer(encoder, found, 0, 2);
    pw_compute_encoder_set_bytes(encoder, &address, sizeof address, 3);
    pw_compute_encoder_use_resource(encoder, values,
                                    PW_RESOURCE_USAGE_READ | PW_RESOURCE_USAGE_WRITE);
    pw_compute_encoder_dispatch_threads(encoder, (pw_size){count}, (pw_size){32});
    pw_compute_encoder_end_encoding(encoder);
    finish_commands(commands);
    pw_release(places);
    return found;
}

static void check_exchange(pw_compute_pipeline *pipeline, int64_t size, int64_t bound_at) {
    enum {
        INSIDE_COUNT = 8
    };
    const int64_t bytes[] = {
        0,
        2 * GIBIBYTE - size,
        2 * GIBIBYTE,
        4 * GIBIBYTE - size,
        4 * GIBIBYTE,
        (4 * GIBIBYTE + 5) * size,
        50 * GIBIBYTE,
        LENGTH - size,
        LENGTH,
        LENGTH + 4 * GIBIBYTE,
        -size,
        -4 * GIBIBYTE,
    };
    int64_t indices[COUNT_OF(bytes)];
    for (size_t i = 0; i < COUNT_OF(bytes); i++) {
        indices[i] = (bytes[i] - bound_at) / size;
        if (i < INSIDE_COUNT) {
            memcpy(memory + bytes[i], &(uint64_t){10 + i}, size);
        }
    }
    pw_buffer *found = exchange(pipeline, large, bound_at, indices, COUNT_OF(bytes));
    for (size_t i = 0; i < COUNT_OF(bytes); i++) {
        assert_int_equal(((uint32_t *)pw_buffer_contents(found))[i], i < INSIDE_COUNT ? 10 + i : 0);
        if (i < INSIDE_COUNT) {
            assert_int_equal(memory[bytes[i]], 11 + i);
        }
    }
    pw_release(found);
}

TEST(kernels_reach_all_of_a_large_buffer_and_nothing_else) {
    static const struct {
        const char *name;
        int64_t size;
    } kernels[] = {{"exchange_uchar", 1},
                   {"exchange_uint", 4},
                   {"exchange_ulong", 8},
                   {"exchange_atomic", 4},
                   {"exchange_indirect", 4}};
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        pw_function *function = function_named(kernels[i].name);
        pw_compute_pipeline *pipeline = pw_compute_pipeline_create(
            test_device, &(pw_compute_pipeline_descriptor){NULL, function}, &test_error);
        ASSERT_SUCCEEDS(pipeline);
        // Code that was made for a small buffer must not be used again for a large one.
        pw_buffer *small = buffer_of(NULL, 16);
        pw_release(exchange(pipeline, small, 0, (int64_t[12]){0}, 12));
        check_exchange(pipeline, kernels[i].size, 0);
        check_exchange(pipeline, kernels[i].size, 9 * GIBIBYTE);
        pw_release(small);
        pw_release(pipeline);
        pw_release(function);
    }
}

TEST(draws_reach_far_into_a_large_buffer) {
    enum {
        COUNT = 7
    };
    const int64_t indices_start = 40 * GIBIBYTE;
    uint32_t *values = (uint32_t *)memory;
    for (uint32_t i = 0; i < COUNT; i++) {
        values[indices_start / 4 + i] = i << 29 | i;
        values[i << 29 | i] = 100 + i;
    }
    pw_render_pipeline_descriptor descriptor = {
        .vertex_function = function_named("read_vertices"),
        .vertex_descriptor = {.attributes = {{PW_VERTEX_FORMAT_UINT}},
                              .layouts = {{sizeof(uint32_t)}}},
        .is_rasterization_disabled = true,
    };
    pw_render_pipeline *pipeline = pw_render_pipeline_create(test_device, &descriptor, &test_error);
    ASSERT_SUCCEEDS(pipeline);
    pw_buffer *found = buffer_of(NULL, sizeof(uint32_t[COUNT][2]));
    pw_command_buffer *commands = begin_commands();
    pw_render_encoder *encoder =
        pw_render_encoder_begin(commands, &(pw_render_pass_descriptor){.render_target_width = 1,
                                                                       .render_target_height = 1});
    pw_render_encoder_set_pipeline(encoder, pipeline);
    pw_render_encoder_set_vertex_buffer(encoder, large, 0, 0);
    pw_render_encoder_set_vertex_buffer(encoder, large, 0, 1);
    pw_render_encoder_set_vertex_buffer(encoder, found, 0, 2);
    pw_render_encoder_draw(encoder,
                           &(pw_draw){PW_PRIMITIVE_TYPE_POINT, .index_buffer = large,
                                      .index_buffer_offset = indices_start,
                                      .index_type = PW_INDEX_TYPE_UINT32, .index_count = COUNT});
    pw_render_encoder_end_encoding(encoder);
    finish_commands(commands);
    for (uint32_t i = 0; i < 2 * COUNT; i++) {
        assert_int_equal(((uint32_t *)pw_buffer_contents(found))[i], 100 + i / 2);
    }
    pw_release(found);
    pw_release(pipeline);
    pw_release(descriptor.vertex_function);
}

TEST(blits_reach_far_into_large_buffers) {
    pw_buffer *owned = buffer_of(NULL, 2 * GIBIBYTE + 16);
    pw_command_buffer *commands = begin_commands();
    pw_blit_encoder *encoder = pw_blit_encoder_begin(commands, NULL);
    pw_blit_encoder_fill_buffer(encoder, large, 33 * GIBIBYTE, 4, 7);
    pw_blit_encoder_copy_buffer(encoder, large, 33 * GIBIBYTE - 2, owned, 2 * GIBIBYTE, 8);
    pw_blit_encoder_end_encoding(encoder);
    finish_commands(commands);
    assert_memory_equal((uint8_t *)pw_buffer_contents(owned) + 2 * GIBIBYTE,
                        ((uint8_t[]){0, 0, 7, 7, 7, 7, 0, 0}), 8);
    pw_release(owned);
}

TEST(contents_start_at_a_page) {
    static const uint64_t lengths[] = {1, 1, 48, 4096, 5000, 100000, 1 << 20};
    pw_buffer *buffers[COUNT_OF(lengths)];
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        buffers[i] = buffer_of(NULL, lengths[i]);
        assert_int_equal((uintptr_t)pw_buffer_contents(buffers[i]) % sysconf(_SC_PAGESIZE), 0);
    }
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        pw_release(buffers[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_reach_all_of_a_large_buffer_and_nothing_else),
        cmocka_unit_test(draws_reach_far_into_a_large_buffer),
        cmocka_unit_test(blits_reach_far_into_large_buffers),
        cmocka_unit_test(contents_start_at_a_page),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
