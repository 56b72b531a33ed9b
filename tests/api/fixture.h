// A device, a queue and shorthands for the tests of the API. Whatever a test makes through these
// is released when it ends. PEWTER_TEST_DEVICE=vulkan moves the tests to that device.
#pragma once

#include "unit.h"
#include <pewter/pewter.h>

extern pw_device *device;
extern pw_command_queue *queue;
extern pw_error error;

pw_device_kind tested_kind(void);
void use_device(pw_device_descriptor descriptor); // Replaces the device and the queue.
int set_up(void **state);
int tear_down(void **state);

#define API_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

// Fails the test, with the error's message, if the object is NULL.
void *keep(void *object);

pw_buffer *make_buffer(uint64_t length, const void *bytes);
pw_texture *make_texture(pw_texture_descriptor descriptor); // With every usage, unless it has one.
pw_function *make_function(const char *source, const char *name);
pw_compute_pipeline *make_kernel(const char *source); // The function is called "compute".
pw_command_buffer *make_commands(void);

// Commits and waits, and fails the test if that fails.
void run(pw_command_buffer *commands);

// Commits, and fails the test unless that fails under the rule.
void expect_refusal(pw_command_buffer *commands, const char *rule);

// Begins a compute pass with that kernel, and `buffer` at index 0.
pw_compute_encoder *begin_compute(pw_command_buffer *commands, pw_compute_pipeline *pipeline,
                                  pw_buffer *buffer);
void end_with_one_thread(pw_compute_encoder *encoder); // Dispatches it, and ends the pass.

uint32_t word_of(pw_buffer *buffer, size_t index);
uint32_t first_texel(pw_texture *texture); // Of four bytes.

#define HEADER "#include <metal_stdlib>\nusing namespace metal;\n"
