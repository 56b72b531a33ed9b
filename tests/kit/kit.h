// What tests that use the public API share: a device, and checks that print the error.
#pragma once

#include "unit.h"
#include <pewter/pewter.h>

extern pw_device *test_device;
extern pw_command_queue *test_queue;
extern pw_error test_error;

// For a call that was given `&test_error`.
#define ASSERT_SUCCEEDS(call)                   \
    do {                                        \
        if (!(call)) {                          \
            fail_msg("%s", test_error.message); \
        }                                       \
    } while (0)

// cmocka's own comparison also passes values that are merely near in proportion.
#define ASSERT_BETWEEN(value, low, high)                                                         \
    do {                                                                                         \
        double measured = (value);                                                               \
        if (!(measured >= (low) && measured <= (high))) {                                        \
            fail_msg("%s is %g, not %g to %g", #value, measured, (double)(low), (double)(high)); \
        }                                                                                        \
    } while (0)
#define ASSERT_NEAR(value, expected, tolerance) \
    ASSERT_BETWEEN(value, (expected) - (tolerance), (expected) + (tolerance))

// A group's set-up and tear-down. The device is the one that PEWTER_TEST_DEVICE names, or else the
// CPU if the build has one.
int open_test_device(void **state);
int close_test_device(void **state);

pw_command_buffer *begin_commands(void);
void finish_commands(pw_command_buffer *commands); // Runs and releases them.
