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

int set_up(void **state) {
    (void)state;
    error = (pw_error){0};
    device =
        keep(pw_device_create(&(pw_device_descriptor){tested_kind(), .thread_count = 3}, &error));
    queue = keep(pw_command_queue_create(device, &error));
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
