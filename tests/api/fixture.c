#include "fixture.h"

#include <stdlib.h>

pw_device *device;
pw_command_queue *queue;
pw_error error;

static void *kept[2048];
static size_t kept_count;

pw_device_kind tested_kind(void) {
    uint32_t kind = PW_DEVICE_KIND_CPU;
    pw_enum_value(PW_ENUM_DEVICE_KIND, getenv("PEWTER_TEST_DEVICE"), &kind);
    return (pw_device_kind)kind;
}

void *keep(void *object) {
    if (!object) {
        fail_msg("%s", error.message);
    }
    assert_true(kept_count < sizeof kept / sizeof *kept);
    kept[kept_count++] = object;
    return object;
}

void use_device(pw_device_descriptor descriptor) {
    descriptor.kind = tested_kind();
    device = keep(pw_device_create(&descriptor, &error));
    queue = keep(pw_command_queue_create(device, &error));
}

int set_up(void **state) {
    (void)state;
    error = (pw_error){0};
    use_device((pw_device_descriptor){.thread_count = 3});
    return 0;
}

int tear_down(void **state) {
    (void)state;
    while (kept_count > 0) {
        pw_release(kept[--kept_count]);
    }
    return 0;
}

pw_buffer *make_buffer(uint64_t length, const void *bytes) {
    return keep(pw_buffer_create(device, &(pw_buffer_descriptor){.length = length, .bytes = bytes},
                                 &error));
}

pw_texture *make_texture(pw_texture_descriptor descriptor) {
    descriptor.usage = descriptor.usage ? descriptor.usage : PW_TEXTURE_USAGE_UNKNOWN;
    return keep(pw_texture_create(device, &descriptor, &error));
}

pw_function *make_function(const char *source, const char *name) {
    return keep(
        pw_function_create(keep(pw_library_create_with_source(source, &error)), name, &error));
}

pw_compute_pipeline *make_kernel(const char *source) {
    pw_compute_pipeline_descriptor descriptor = {.compute_function =
                                                     make_function(source, "compute")};
    return keep(pw_compute_pipeline_create(device, &descriptor, &error));
}

pw_command_buffer *make_commands(void) {
    return keep(pw_command_buffer_create(queue, NULL, &error));
}

void run(pw_command_buffer *commands) {
    if (!pw_command_buffer_commit(commands, &error) ||
        !pw_command_buffer_wait_until_completed(commands, &error)) {
        fail_msg("%s", error.message);
    }
}

void expect_refusal(pw_command_buffer *commands, const char *rule) {
    assert_false(pw_command_buffer_commit(commands, &error));
    assert_string_equal(error.rule, rule);
}

pw_compute_encoder *begin_compute(pw_command_buffer *commands, pw_compute_pipeline *pipeline,
                                  pw_buffer *buffer) {
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, NULL);
    pw_compute_encoder_set_pipeline(encoder, pipeline);
    pw_compute_encoder_set_buffer(encoder, buffer, 0, 0);
    return encoder;
}

void end_with_one_thread(pw_compute_encoder *encoder) {
    pw_compute_encoder_dispatch_threads(encoder, (pw_size){1}, (pw_size){1});
    pw_compute_encoder_end_encoding(encoder);
}

uint32_t word_of(pw_buffer *buffer, size_t index) {
    return ((const uint32_t *)pw_buffer_contents(buffer))[index];
}

uint32_t first_texel(pw_texture *texture) {
    uint32_t texel = 0;
    assert_true(pw_texture_get_bytes(texture, (pw_texture_region){.size = {1}}, &texel,
                                     (pw_texel_layout){0}, &error));
    return texel;
}
