// A lost device fails its command buffers, and all that it held can still be released. No driver
// loses a device on request, so the test stands between Pewter and the driver.
#include "kit/kit.h"
#include "vulkan/driver/loader.h"

static PFN_vkWaitForFences real_wait;

static VkResult refuse_submission(VkQueue queue, uint32_t count, const VkSubmitInfo *work,
                                  VkFence fence) {
    (void)queue, (void)count, (void)work, (void)fence;
    return VK_ERROR_DEVICE_LOST;
}

static VkResult wait_in_vain(VkDevice device, uint32_t count, const VkFence *fences,
                             VkBool32 waits_for_all, uint64_t timeout) {
    (void)timeout;
    real_wait(device, count, fences, waits_for_all, UINT64_MAX);
    return VK_ERROR_DEVICE_LOST;
}

static void note_status(pw_command_buffer *commands, void *status) {
    *(pw_command_buffer_status *)status = pw_command_buffer_get_status(commands);
}

static void assert_commands_fail(pw_buffer *buffer) {
    pw_command_buffer_status status = PW_COMMAND_BUFFER_STATUS_NOT_ENQUEUED;
    pw_command_buffer *commands = begin_commands();
    pw_blit_encoder *encoder = pw_blit_encoder_begin(commands, NULL);
    pw_blit_encoder_fill_buffer(encoder, buffer, 1, 6, 0xff);
    pw_blit_encoder_end_encoding(encoder);
    pw_command_buffer_add_completed_handler(commands, note_status, &status);
    ASSERT_SUCCEEDS(pw_command_buffer_commit(commands, &test_error));
    assert_false(pw_command_buffer_wait_until_completed(commands, &test_error));
    assert_int_equal(test_error.status, PW_STATUS_EXECUTION);
    assert_string_equal(test_error.rule, "device-lost");
    assert_int_equal(status, PW_COMMAND_BUFFER_STATUS_ERROR);
    pw_release(commands);
}

static pw_buffer *make_buffer(void) {
    pw_buffer *buffer =
        pw_buffer_create(test_device, &(pw_buffer_descriptor){.length = 8}, &test_error);
    ASSERT_SUCCEEDS(buffer);
    return buffer;
}

TEST(a_loss_at_submission_is_an_error) {
    pw_buffer *buffer = make_buffer();
    PFN_vkQueueSubmit real_submit = vkQueueSubmit;
    vkQueueSubmit = refuse_submission;
    assert_commands_fail(buffer);
    vkQueueSubmit = real_submit;
    pw_release(buffer);
}

TEST(a_loss_while_running_fails_later_commands_too) {
    pw_buffer *buffer = make_buffer();
    real_wait = vkWaitForFences;
    vkWaitForFences = wait_in_vain;
    assert_commands_fail(buffer);
    vkWaitForFences = real_wait;
    assert_commands_fail(buffer);
    pw_release(buffer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_loss_at_submission_is_an_error, open_test_device,
                                        close_test_device),
        cmocka_unit_test_setup_teardown(a_loss_while_running_fails_later_commands_too,
                                        open_test_device, close_test_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
