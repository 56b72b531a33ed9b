// A small program that uses every kind of object, for the tests that repeat it under stress. It
// asserts nothing, so it can run on any thread, and it cleans up after any failure.
#pragma once

#include <pewter/pewter.h>

struct program {
    pw_device *device; // Borrowed.
    pw_library *library;
    pw_render_pipeline *paint;
    pw_compute_pipeline *measure;
    pw_sampler *sampler;
    pw_depth_stencil_state *tests;
    pw_heap *heap;
    pw_texture *color, *view, *depth;
    pw_buffer *result;
    pw_event *event;
};

// `program_destroy` must follow, even if this fails. A library that is already set is retained.
bool program_create(struct program *program, pw_error *error);
void program_destroy(struct program *program);

// Draws `shade`, from 0 to 255, and returns true if a kernel then finds it in the picture.
bool program_run_frame(struct program *program, pw_command_queue *queue, uint32_t shade,
                       pw_error *error);
