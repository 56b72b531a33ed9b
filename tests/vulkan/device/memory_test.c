// Buffers over the program's own memory, the alignment of contents, and buffers as long as the
// device allows.
#include "base/common.h"
#include "kit/kit.h"
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char source[] =
    "kernel void copy_bytes(device const uchar *from, device uchar *to, constant long &first,\n"
    "                       uint i [[thread_position_in_grid]]) {\n"
    "    to[i] = from[first + i] + 1;\n"
    "}\n"
    "kernel void copy_words(device const uint *from, device uint *to) { *to = *from; }\n"
    "struct Holder { device uint *word; };\n"
    "kernel void follow(constant Holder &from, device uint *to) { *to = *from.word; }\n";

static pw_buffer *wrap(void *bytes, uint64_t length) {
    pw_buffer *buffer = pw_buffer_create(
        test_device, &(pw_buffer_descriptor){.bytes_no_copy = bytes, .length = length},
        &test_error);
    ASSERT_SUCCEEDS(buffer);
    assert_ptr_equal(pw_buffer_contents(buffer), bytes);
    return buffer;
}

static pw_buffer *make_buffer(uint64_t length, pw_storage_mode mode) {
    pw_buffer *buffer = pw_buffer_create(
        test_device, &(pw_buffer_descriptor){.length = length, .storage_mode = mode}, &test_error);
    ASSERT_SUCCEEDS(buffer);
    return buffer;
}

static void encode(pw_command_buffer *commands, const char *name, pw_buffer *from, uint64_t offset,
                   int64_t first, pw_buffer *to) {
    pw_library *library = pw_library_create_with_source(source, &test_error);
    pw_function *function = pw_function_create(library, name, &test_error);
    pw_compute_pipeline *pipeline = pw_compute_pipeline_create(
        test_device, &(pw_compute_pipeline_descriptor){.compute_function = function}, &test_error);
    ASSERT_SUCCEEDS(pipeline);
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, NULL);
    pw_compute_encoder_set_pipeline(encoder, pipeline);
    pw_compute_encoder_set_buffer(encoder, from, offset, 0);
    pw_compute_encoder_set_buffer(encoder, to, 0, 1);
    pw_compute_encoder_set_bytes(encoder, &first, sizeof first, 2);
    pw_compute_encoder_dispatch_threads(encoder, (pw_size){32}, (pw_size){32});
    pw_compute_encoder_end_encoding(encoder);
    pw_release(pipeline);
    pw_release(function);
    pw_release(library);
}

// Fills up to 32 bytes of `to` with one more than the bytes of `from`, from `offset + first`.
static void copy_bytes(pw_buffer *from, uint64_t offset, int64_t first, pw_buffer *to) {
    pw_command_buffer *commands = begin_commands();
    encode(commands, "copy_bytes", from, offset, first, to);
    finish_commands(commands);
}

static void fill(pw_buffer *buffer, uint64_t offset, uint64_t length, uint8_t value) {
    pw_command_buffer *commands = begin_commands();
    pw_blit_encoder *encoder = pw_blit_encoder_begin(commands, NULL);
    pw_blit_encoder_fill_buffer(encoder, buffer, offset, length, value);
    pw_blit_encoder_end_encoding(encoder);
    finish_commands(commands);
}

static uint8_t *map_pages(size_t count) {
    uint8_t *pages = mmap(NULL, count * getpagesize(), PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(pages, MAP_FAILED);
    return pages;
}

TEST(your_own_memory_may_begin_and_end_anywhere) {
    size_t page = getpagesize();
    uint8_t *pages = map_pages(3);
    mprotect(pages + 2 * page, page, PROT_NONE);
    uint8_t *across = pages + page - 3;
    pw_buffer *from = wrap(pages + 2 * page - 5, 5);
    pw_buffer *to = wrap(across, 7);
    memcpy(pages + 2 * page - 6, (uint8_t[]){9, 1, 2, 3, 4, 5}, 6);
    copy_bytes(from, 0, -1, to);
    assert_memory_equal(across - 1, ((uint8_t[]){0, 1, 2, 3, 4, 5, 6, 1, 0}), 9);
    fill(to, 1, 6, 8);
    assert_memory_equal(across - 1, ((uint8_t[]){0, 1, 8, 8, 8, 8, 8, 8, 0}), 9);
    pw_release(from);
    pw_release(to);
    munmap(pages, 3 * page);
}

TEST(buffers_over_the_same_memory_see_each_other) {
    size_t page = getpagesize();
    uint8_t *pages = map_pages(3);
    pw_buffer *lower = wrap(pages, 2 * page);
    pw_buffer *upper = wrap(pages + page, 2 * page);
    pw_buffer *out = make_buffer(2, PW_STORAGE_MODE_SHARED);
    pw_command_buffer *commands = begin_commands();
    encode(commands, "copy_bytes", out, 0, 0, upper);
    encode(commands, "copy_bytes", lower, page, 31, out);
    finish_commands(commands);
    assert_memory_equal(pw_buffer_contents(out), ((uint8_t[]){2, 1}), 2);
    pw_release(lower);
    fill(upper, 0, 1, 7);
    assert_int_equal(pages[page], 7);
    pw_release(upper);
    pw_release(out);
    munmap(pages, 3 * page);
}

TEST(your_own_memory_has_an_address) {
    uint32_t word = 77;
    pw_buffer *wrapped = wrap(&word, sizeof word);
    pw_buffer *holder = make_buffer(sizeof(uint64_t), PW_STORAGE_MODE_SHARED);
    *(uint64_t *)pw_buffer_contents(holder) = pw_buffer_gpu_address(wrapped);
    pw_buffer *out = make_buffer(sizeof word, PW_STORAGE_MODE_SHARED);
    pw_command_buffer *commands = begin_commands();
    encode(commands, "follow", holder, 0, 0, out);
    finish_commands(commands);
    assert_int_equal(*(uint32_t *)pw_buffer_contents(out), 77);
    pw_release(out);
    pw_release(holder);
    pw_release(wrapped);
}

TEST(a_misaligned_argument_is_refused) {
    _Alignas(4) uint8_t bytes[16] = {0};
    pw_buffer *odd = wrap(bytes + 1, 8);
    pw_command_buffer *commands = begin_commands();
    encode(commands, "copy_words", odd, 0, 0, odd);
    pw_command_buffer_commit(commands, NULL);
    assert_false(pw_command_buffer_wait_until_completed(commands, &test_error));
    assert_non_null(strstr(test_error.message, "not multiples of 4"));
    pw_release(commands);
    pw_release(odd);
}

// The file is this program, since every ELF file begins with the same four bytes.
TEST(a_mapped_file_is_copied_and_is_read_or_refused) {
    int file = open("/proc/self/exe", O_RDONLY);
    void *mapping = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, file, 0);
    assert_ptr_not_equal(mapping, MAP_FAILED);
    pw_buffer *mapped = wrap(mapping, getpagesize());
    pw_buffer *out = make_buffer(3, PW_STORAGE_MODE_SHARED);
    pw_command_buffer *commands = begin_commands();
    pw_blit_encoder *encoder = pw_blit_encoder_begin(commands, NULL);
    pw_blit_encoder_copy_buffer(encoder, mapped, 1, out, 0, 3);
    pw_blit_encoder_end_encoding(encoder);
    finish_commands(commands);
    assert_memory_equal(pw_buffer_contents(out), "ELF", 3);

    commands = begin_commands();
    encode(commands, "copy_bytes", mapped, 1, 0, out);
    pw_command_buffer_commit(commands, NULL);
    if (pw_command_buffer_wait_until_completed(commands, &test_error)) {
        assert_memory_equal(pw_buffer_contents(out), "FMG", 3);
    } else {
        print_message("%s\n", test_error.message);
        assert_int_equal(test_error.status, PW_STATUS_UNSUPPORTED);
    }
    pw_release(commands);
    pw_release(mapped);
    pw_release(out);
    munmap(mapping, getpagesize());
    close(file);
}

TEST(contents_begin_at_a_page) {
    const uint64_t lengths[] = {1, 5000, 3, 20 << 20};
    pw_buffer *buffers[COUNT_OF(lengths)];
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        buffers[i] =
            make_buffer(lengths[i], i == 2 ? PW_STORAGE_MODE_MANAGED : PW_STORAGE_MODE_SHARED);
        assert_int_equal((uintptr_t)pw_buffer_contents(buffers[i]) % getpagesize(), 0);
    }
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        pw_release(buffers[i]);
    }
}

// The buffer is in a heap, so that only the pages that are touched take up memory.
TEST(a_long_buffer_is_bounded_at_its_end) {
    const uint64_t heap_alignment = 64 << 10;
    uint64_t length = MINIMUM(
        pw_device_get_info(test_device)->max_buffer_length - 2 * heap_alignment, UINT64_C(5) << 30);
    pw_heap *heap = pw_heap_create(
        test_device, &(pw_heap_descriptor){.size = length + heap_alignment}, &test_error);
    ASSERT_SUCCEEDS(heap);
    pw_buffer *large = pw_buffer_create(
        test_device, &(pw_buffer_descriptor){.length = length, .heap = heap}, &test_error);
    ASSERT_SUCCEEDS(large);
    print_message("The buffer has %.3f GiB.\n", (double)length / (1 << 30));
    pw_buffer *out = make_buffer(4, PW_STORAGE_MODE_SHARED);
    fill(large, length - 2, 2, 6);
    copy_bytes(large, 0, (int64_t)length - 2, out);
    assert_memory_equal(pw_buffer_contents(out), ((uint8_t[]){7, 7, 1, 1}), 4);
    copy_bytes(large, length - 1, 0, out);
    assert_memory_equal(pw_buffer_contents(out), ((uint8_t[]){7, 1, 1, 1}), 4);
    pw_release(out);
    pw_release(large);
    pw_release(heap);
}

static int open_bounded_device(void **state) {
    (void)state;
    test_device = pw_device_create(
        &(pw_device_descriptor){PW_DEVICE_KIND_VULKAN, .shader_validation = true}, &test_error);
    ASSERT_SUCCEEDS(test_device);
    ASSERT_SUCCEEDS(test_queue = pw_command_queue_create(test_device, &test_error));
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(your_own_memory_may_begin_and_end_anywhere),
        cmocka_unit_test(buffers_over_the_same_memory_see_each_other),
        cmocka_unit_test(your_own_memory_has_an_address),
        cmocka_unit_test(a_misaligned_argument_is_refused),
        cmocka_unit_test(a_mapped_file_is_copied_and_is_read_or_refused),
        cmocka_unit_test(contents_begin_at_a_page),
        cmocka_unit_test(a_long_buffer_is_bounded_at_its_end),
    };
    return cmocka_run_group_tests(tests, open_bounded_device, close_test_device);
}
