// A render encoder: the current state, and the snapshots of it that draws share.
#pragma once

#include "api/encoders/arguments.h"
#include "api/pipelines/attachments.h"

// The pass that an encoder is recording.
struct api_open_pass {
    struct backend_render_pass *recorded;
    // The store actions that were set later, for attachments whose action was `unknown`.
    pw_store_action late_store_actions[API_ATTACHMENT_COUNT];
};

struct pw_render_encoder {
    struct api_encoder base;
    struct api_open_pass pass;
    bool is_part; // It belongs to a parallel encoder, which records the pass when it ends.
    const pw_render_pipeline *pipeline;
    enum backend_draw_kind pipeline_kind;
    struct backend_render_state state;
    struct api_arguments *arguments; // By stage.
    struct backend_patches patches;  // Only the members that the encoder's setters control.
    uint32_t draw_values[IR_DRAW_VALUE_COUNT]; // The last that were recorded, or zeros.
    const struct backend_binding *recorded_draw_values;

    // Each is NULL when it is out of date.
    const struct backend_render_state *state_snapshot;
    const struct backend_binding *vertex_buffers;
    const struct backend_binding *indices;
    const struct backend_render_state *tile_state; // For tile functions, once there is one.
};

// Gives the encoder its first state, once it has its pass.
bool api_reset_render_state(pw_render_encoder *encoder);

// Begins a pass that is like one already recorded, but has no draws yet.
pw_render_encoder *api_resume_render_pass(pw_command_buffer *commands,
                                          const struct backend_render_pass *pass);
// Every kind of draw begins with this. It is false unless the encoder is recording, has a pipeline
// for that kind, and `descriptor` is there.
bool api_begin_draw(pw_render_encoder *encoder, enum backend_draw_kind kind,
                    const void *descriptor);

// Adds the pipeline, the state, the bindings and a number to what is particular to the draw, and
// records it for each view. One that has no work is only checked and counted.
void api_record_draw(pw_render_encoder *encoder, struct backend_draw *record, bool has_work);

// Gives the draw its indirect arguments, of `size` bytes.
bool api_use_indirect_arguments(pw_render_encoder *encoder, struct backend_draw *record,
                                pw_buffer *buffer, uint64_t offset, size_t size);
