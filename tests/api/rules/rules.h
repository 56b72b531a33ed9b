// What the tests of the API's rules share.
#pragma once

#include "api/device.h"

#include "../fixture.h"

extern bool is_covered[API_RULE_COUNT];
extern const pw_draw triangle;
extern pw_library *library; // Of rules.metal.
extern pw_command_buffer *commands;

// The last error has to name the rule, and to have the words.
void expect(enum rule rule, const char *words);
// For a rule that an encoder enforces. It also starts the next command buffer.
void expect_at_commit(enum rule rule, const char *words);

pw_function *function(const char *name);
pw_compute_pipeline *kernel(const char *name);
pw_render_pipeline_descriptor describe(const char *vertex, const char *fragment);
void try_pipeline(pw_render_pipeline_descriptor descriptor); // It has to fail.
pw_texture *target(uint32_t sample_count, pw_storage_mode storage_mode);
pw_render_encoder *begin_pass(const pw_render_pipeline_descriptor *pipeline);

int set_up_with_library(void **state);

#define RULE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up_with_library, tear_down)

// One for each file of this folder. They return the number of failures.
int test_rules_of_resources(void);
int test_rules_of_pipelines(void);
int test_rules_of_render(void);
int test_rules_of_commands(void);
