// The device that tests of the public API share.
#include "kit/kit.h"

#include <stdlib.h>

pw_device *test_device;
pw_command_queue *test_queue;
pw_error test_error;

int open_test_device(void **state) {
    (void)state;
    uint32_t kind = PEWTER_CPU ? PW_DEVICE_KIND_CPU : PW_DEVICE_KIND_VULKAN;
    pw_enum_value(PW_ENUM_DEVICE_KIND, getenv("PEWTER_TEST_DEVICE"), &kind);
    pw_device_descriptor descriptor = {(pw_device_kind)kind};
    ASSERT_SUCCEEDS(test_device = pw_device_create(&descriptor, &test_error));
    ASSERT_SUCCEEDS(test_queue = pw_command_queue_create(test_device, &test_error));
    return 0;
}

int close_test_device(void **state) {
    (void)state;
    pw_release(test_queue);
    pw_release(test_device);
    return 0;
}

pw_command_buffer *begin_commands(void) {
    pw_command_buffer *commands = pw_command_buffer_create(test_queue, NULL, &test_error);
    ASSERT_SUCCEEDS(commands);
    return commands;
}

void finish_commands(pw_command_buffer *commands) {
    ASSERT_SUCCEEDS(pw_command_buffer_commit(commands, &test_error));
    ASSERT_SUCCEEDS(pw_command_buffer_wait_until_completed(commands, &test_error));
    pw_release(commands);
}
