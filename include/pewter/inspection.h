// Looking inside the work of a command buffer: what each draw did, and how often each line ran.
//
// None of it changes a result, a counter or a report, and none of it costs anything until it is
// asked for. Draws are numbered from 0 within their pass, in the order of the calls.
#ifndef PEWTER_INSPECTION_H
#define PEWTER_INSPECTION_H

#include <pewter/commands.h>
#include <pewter/formats.h>
#include <pewter/reflection.h>

// ---- Draws

typedef struct pw_draw_statistics {
    uint32_t pass, draw;
    const char *vertex_function;
    const char *fragment_function;      // "" if there is none.
    uint64_t counters[PW_MAX_COUNTERS]; // By pw_counter. Bytes are counted only for the pass.
} pw_draw_statistics;

// A scalar or a vector on its way through the pipeline.
typedef struct pw_stage_value {
    const char *name;    // A member's name, or "position", "color0", "depth", "stencil" and so on.
    pw_scalar_type type; // Float, int or uint.
    uint32_t component_count;
    double components[4];
} pw_stage_value;

typedef struct pw_stage_values {
    const pw_stage_value *items;
    uint32_t count;
} pw_stage_values;

// What became of a primitive, at one pixel or as a whole. They are in the order of the pipeline.
typedef enum pw_outcome {
    PW_OUTCOME_MISSED,  // It does not cover the pixel; as a whole, any sample.
    PW_OUTCOME_CULLED,  // By the way that it faces.
    PW_OUTCOME_CLIPPED, // By the view volume or a clip distance, or for a position that is no
                        // number.
    PW_OUTCOME_SCISSORED,
    PW_OUTCOME_STENCIL_FAILED,
    PW_OUTCOME_DEPTH_FAILED,
    PW_OUTCOME_DISCARDED, // By `discard_fragment`, the sample mask or alpha to coverage.
    PW_OUTCOME_HIDDEN,    // It passed the tests, but a later opaque fragment took its place.
    PW_OUTCOME_DRAWN,     // As a whole: it went on to the rasteriser.
} pw_outcome;

// "missed", "stencil-failed" and so on. NULL for any other number.
PW_API const char *pw_outcome_name(pw_outcome outcome);

// A point, line or triangle as the vertex function left it.
typedef struct pw_primitive {
    uint32_t pass, draw;
    uint32_t instance; // Its [[instance_id]].
    uint32_t id;       // Its [[primitive_id]].
    pw_outcome outcome;
    uint32_t vertex_count;
    uint32_t vertex_ids[3];
    // The clip-space position, then the other outputs that the pipeline uses.
    pw_stage_values vertices[3];
} pw_primitive;

// What one primitive did to the inspected pixel. A draw of which none came near it has one event,
// which is "missed".
typedef struct pw_pixel_event {
    uint32_t pass, draw;
    pw_outcome outcome;
    const char *reason;            // For people. It may be "".
    const pw_primitive *primitive; // NULL for "missed", and for a tile function.
    bool is_front_facing;
    uint32_t covered_samples, passed_samples; // A bit for each.
    uint32_t sample;                          // The one that the values are of.
    pw_stage_values inputs;                   // The fragment's depth, and its varyings if it ran.
    pw_stage_values outputs;                  // Of the fragment function, if it ran.
    pw_stage_values before, after;            // The attachments, as a shader would read them.
    uint32_t amplification_id, amplification_count; // The count is 1 unless the draw is amplified.
} pw_pixel_event;

// What a patch is of, if not of the colour attachment with that index.
enum {
    PW_PATCH_DEPTH = PW_MAX_COLOR_ATTACHMENTS, // As depth32Float.
    PW_PATCH_STENCIL,                          // As stencil8.
    // As rgba16Uint, to be added to the pass's earlier patches of this kind. For each pixel: the
    // fragments that passed the early tests, those that were shaded, helper lanes, and zero.
    PW_PATCH_FRAGMENT_COUNTS,
};

enum {
    PW_PATCH_SIZE = 64 // A patch lies within one square of a grid of this many pixels.
};

// The `draw` of a patch that is what the load action left, or that belongs to the whole pass.
#define PW_NO_DRAW UINT32_MAX

// A rectangle of an attachment that a draw changed, as it was after that draw, with nothing removed
// that a later draw hides. The patches of one pixel come in order.
typedef struct pw_attachment_patch {
    uint32_t pass, draw;
    uint32_t attachment;
    pw_pixel_format pixel_format;
    uint32_t target_width, target_height;
    uint32_t layer, sample;
    uint32_t x, y, width, height;
    const void *texels; // Tightly packed, top row first.
} pw_attachment_patch;

// What a handler is given is valid only during the call.
typedef void (*pw_draw_handler)(const pw_draw_statistics *draw, void *context);
typedef void (*pw_pixel_handler)(const pw_pixel_event *event, void *context);
typedef void (*pw_primitive_handler)(const pw_primitive *primitive, void *context);
typedef void (*pw_patch_handler)(const pw_attachment_patch *patch, void *context);

// Any handler may be NULL. They are called while the commands run, one at a time but on any thread,
// and must not wait for the device. A draw of no vertices or no instances is not reported.
typedef struct pw_inspection {
    void *context;
    pw_draw_handler draw_handler;           // In order, when each pass ends.
    pw_pixel_handler pixel_handler;         // In order.
    pw_origin pixel;                        // z is the layer. A pass that lacks it says nothing.
    pw_primitive_handler primitive_handler; // In no order.
    uint32_t primitive_limit;               // How many of each draw's first primitives it gets.
    pw_patch_handler patch_handler;
} pw_inspection;

// Call it before the commit. It fails on a device that lacks PW_FEATURE_DRAW_INSPECTION.
PW_API bool pw_command_buffer_inspect(pw_command_buffer *commands, const pw_inspection *inspection,
                                      pw_error *error);

// ---- Lines. They are counted on a device that `counts_lines`.

typedef enum pw_code_kind {
    PW_CODE_KIND_FUNCTION,
    PW_CODE_KIND_STATEMENT,
    PW_CODE_KIND_BRANCH, // A condition: of `if`, a loop, `?:`, `&&` or `||`, or a case's label.
    PW_CODE_KIND_ACCESS, // To a buffer, threadgroup memory or a texture.
} pw_code_kind;

// Sums over threads, without helper lanes. docs/debugging.md defines each.
typedef struct pw_code_counts {
    uint64_t runs;
    uint64_t simdgroup_runs;
    uint64_t taken;     // The runs of a branch in which its condition held.
    uint64_t divergent; // The SIMD-group runs of a branch in which it held for only some lanes.
    uint64_t buffer_bytes_read, buffer_bytes_written;
    uint64_t threadgroup_bytes_read, threadgroup_bytes_written;
    uint64_t texture_accesses;
    uint64_t uncoalesced_accesses;
    uint64_t bank_conflicts;
} pw_code_counts;

// One place in the user's source, with the counts of all its template instances and inlined copies.
typedef struct pw_code_site {
    pw_code_kind kind;
    const char *file;
    uint32_t line, column;
    uint32_t discriminator; // Tells apart the sites that one use of a macro puts at one column.
    const char *function;   // The function that the site is in.
    pw_code_counts counts;
} pw_code_site;

// The sites that ran, in an order that does not depend on threads. There are none until the command
// buffer has finished, and they live as long as it does.
PW_API uint32_t pw_command_buffer_site_count(pw_command_buffer *commands);
PW_API const pw_code_site *pw_command_buffer_site(pw_command_buffer *commands, uint32_t index);

typedef void (*pw_site_handler)(const pw_code_site *site, void *context);

// Gives the handler every function, statement and branch of the library that could run, with counts
// of zero. A site may come more than once. A template has sites once something has instantiated it.
// The handler must not use the library.
PW_API bool pw_library_list_sites(pw_library *library, pw_site_handler handler, void *context,
                                  pw_error *error);

#endif
