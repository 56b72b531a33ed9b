// The one capture of a process, and what its parts share.
//
// Commands are written down just before they run, a batch at a time: those of a command buffer
// between two of its events, or up to a use of aliased memory. The host writes to shared memory
// without telling anyone, so each resource has a digest of every block of its contents. What
// differs before a batch becomes a `write` step, and what differs after it an `expect`.
#pragma once

#include "api/capture/capture.h"
#include "api/library/library.h"
#include "base/containers/map.h"

// A buffer, or a texture. Only one that owns its memory has digests.
struct captured_resource {
    const char *name;
    struct backend_object *object; // Valid only while a batch uses it.
    uint64_t batch;                // The latest batch that used it.
    bool is_written;               // That batch may have written it.
    bool is_discarded;             // That batch leaves it undefined, so it gets no `expect`.
    uint64_t *digests;             // Of a buffer's blocks, or of a texture's levels and aspects.

    const char *swizzled_name; // Of the view that stands for a texture with a swizzle of its own.

    pw_scalar_type scalar; // Of a buffer's elements.
    bool holds_references;
    struct map references; // What the job has put at each offset of an argument buffer.
};

struct captured_pipeline {
    const char *keys; // Entries of a draw's or a dispatch's map.
    const pw_function_reflection *functions[IR_STAGE_COUNT];
};

// A part of the job's text.
struct capture_text {
    struct text text;
    size_t complete_length; // Up to the end of the last batch that was captured in full.
};

struct capture {
    const char *folder;
    int folder_descriptor;
    bool has_ended;
    struct arena arena;
    struct arena scratch; // For one batch.
    struct arena texels;  // For one level of a texture.

    struct capture_text buffers, textures, function_tables, steps;
    bool relaxes_rules;
    uint64_t node_count, data_size;
    size_t saved_length;
    uint32_t name_count;
    ARRAY(pw_library *) libraries; // Retained.

    pw_command_buffer *commands;
    uint64_t batch;
    ARRAY(struct captured_resource *) used;
    bool uses_aliasable;        // One of those may share its memory with another resource.
    bool has_indexed_resources; // In the next two, as argument buffers name them.
    struct map textures_by_id;
    ARRAY(pw_buffer *) buffers_by_address;
    struct map walked; // The parts of argument buffers that the current command has met.
};

// session.c

// Does the work under the capture's lock, unless the capture has ended.
void capture_do(void (*work)(struct capture *capture, void *context), void *context);
void capture_end(struct capture *capture, const char *format, ...) PRINTF_LIKE(2, 3);

// Stores the bytes under a name that depends only on them, and returns that as the job gives it.
const char *capture_store(struct capture *capture, const void *bytes, uint64_t size,
                          const char *extension);

// Makes the text so far a part of the job, and saves that if it is time to.
void capture_complete(struct capture *capture, bool must_save);

// yaml.c: these append to a flow map, whose every entry ends in ", ".

void capture_string(struct text *text, const char *string);
void capture_enum(struct text *text, const char *key, pw_enum type, uint32_t value);
void capture_number(struct text *text, const char *key, uint64_t value, uint64_t usual);
void capture_flag(struct text *text, const char *key, bool value, bool usual);
void capture_close(struct text *text, const char *closing);
void capture_sampler(struct text *text, uint64_t bits);

// pipelines.c

// Appends a function as an item of a list.
void capture_function(struct capture *capture, struct text *text, pw_function *function);

// resources.c

// Both declare the resource at its first use, bring its contents up to date, and return its name.
// `type` is what the shader takes the buffer to hold, or NULL.
const char *capture_buffer(struct capture *capture, pw_buffer *buffer, const pw_type *type,
                           bool is_written);
const char *capture_texture(struct capture *capture, pw_texture *texture, bool is_written);

// Notes that a pass leaves the texture undefined, so that it gets no `expect`.
void capture_discard(pw_texture *texture);

// function_tables.c

const char *capture_function_table(struct capture *capture, pw_buffer *buffer);

// contents.c

void capture_start_contents(struct capture *capture, struct captured_resource *resource);

// Adds a step of that kind, "write" or "expect", for each part that has changed. A texture also
// takes NULL, which only notes the changes.
void capture_changes(struct capture *capture, struct captured_resource *resource, const char *step);

// references.c

// Adds `write` steps for the resources that an argument buffer points at, and those that they do.
void capture_references(struct capture *capture, const struct backend_binding *slot,
                        const pw_binding *argument);
// The same for inline bytes, whose own references are appended to `text` as a key.
void capture_inline_references(struct capture *capture, const struct backend_binding *slot,
                               const pw_binding *argument, struct text *text);

// bindings.c

// The function may be NULL.
bool capture_takes_argument_buffer(const pw_function_reflection *function);

struct capture_stage {
    const char *keys[IR_BINDING_THREADGROUP + 1];
    const struct ir_shader *shader;
    const pw_function_reflection *function;
    const struct backend_binding *slots;
    uint32_t fetched_buffers;
    const struct backend_binding *vertex_buffers;
};

void capture_bindings(struct capture *capture, const struct capture_stage *stage,
                      struct text *text);

// geometry.c

// The keys of a pipeline and of a draw that tessellation and amplification add.
void capture_geometry_pipeline(struct text *text, const pw_render_pipeline *pipeline);
void capture_views(struct text *text, const struct backend_render_state *state);
// The whole call.
void capture_patches(struct capture *capture, const struct backend_draw *draw, struct text *text);
void capture_meshes(struct capture *capture, const struct backend_draw *draw, struct text *text);

// steps.c

void capture_indirect(struct capture *capture, const struct backend_binding *arguments,
                      struct text *text);
void capture_step(struct capture *capture, const struct backend_command *command);

// render.c

void capture_render_pass(struct capture *capture, const struct backend_render_pass *pass,
                         struct text *text);
