// Watches a render pass for `pw_command_buffer_inspect`.
//
// The pass runs as it always does, so its results, counters and reports stay the same. But then the
// fragments that hidden-surface removal drops are never shaded. So a watched tile also shades each
// draw at once, into a copy of its planes called the preview, and throws away the findings. A
// fragment that can be hidden has no side effects, which makes it safe to shade twice.
#pragma once

#include "base/containers/array.h"
#include "base/containers/map.h"
#include "cpu/raster/geometry/geometry.h"
#include "cpu/raster/tile/tile.h"

enum {
    RASTER_REASON_SIZE = 160
};

// What one triangle of a primitive does to the inspected pixel.
struct raster_event {
    pw_pixel_event told;
    uint32_t draw; // Its index in the pass.
    uint32_t piece;
    uint32_t sequence;
    uint32_t triangle[2]; // Its store and its byte offset, if it goes on to the tile.
    bool reaches_tile;
    bool has_no_place; // It is behind the eye, or not finite, so it might have been anywhere.
    bool was_shaded;   // By the pass itself, and not only for the preview.
    char reason[RASTER_REASON_SIZE];
};

// What the fragment function made of one sample of the pixel.
struct raster_shaded_sample {
    bool is_shaded, is_kept, has_discarded;
    float depth;
    int32_t stencil;
    pw_stage_values varyings, outputs;
};

// A worker's own part. The planes are laid out as a tile's.
struct raster_watch {
    struct cpu_shader_worker preview_worker;
    int32_t *preview; // Only colours are used: depth and stencil never wait for shading.
    int32_t *shown;   // What the patches so far have shown.
    int32_t *before_rehearsal;
    struct cpu_shader_worker *real_worker; // This and the counters are restored after a preview.
    uint64_t real_counters[PW_MAX_COUNTERS];
    uint64_t shaded_coverage[RASTER_LANES / SPAN_LANES]; // The queue's, before it was narrowed.
    bool is_previewing;
    bool has_pixel;
    struct raster_event *event; // Of the triangle that is being drawn alone, or NULL.
    struct raster_shaded_sample samples[RASTER_MAX_SAMPLES]; // Of that triangle.
    uint16_t fragment_counts[RASTER_TILE_SIZE][RASTER_TILE_SIZE][4];
    uint8_t texels[RASTER_TILE_SIZE * RASTER_TILE_SIZE * 16];
};

struct raster_inspection {
    const pw_inspection *asked;
    struct cpu_execution *execution;
    bool has_pixel; // A pixel was asked for, and it is inside the pass.
    _Atomic uint64_t (*draw_counters)[PW_MAX_COUNTERS];
    struct raster_watch *watches[CPU_MAX_WORKERS];
    uint32_t explained_count; // The draws before this one have had an event.

    pthread_mutex_t lock; // Guards the handlers, and the members below, which last for one flush.
    struct arena arena;
    ARRAY(struct raster_event *) events;
    struct map events_by_triangle;
};

// A handler runs in the host's floating-point mode, and a worker may have a mode of its own.
#define RASTER_CALL_HANDLER(pass, handler, argument)                    \
    do {                                                                \
        const pw_inspection *asked_for = (pass)->inspection->asked;     \
        fenv_t worker_mode;                                             \
        fegetenv(&worker_mode);                                         \
        pthread_mutex_lock(&(pass)->inspection->lock);                  \
        HOST_HANDLER((pass)->execution->inspection_mode,                \
                     asked_for->handler(argument, asked_for->context)); \
        pthread_mutex_unlock(&(pass)->inspection->lock);                \
        fesetenv(&worker_mode);                                         \
    } while (0)

// ---- inspection.c

// Gives the pass an `inspection` if one was asked for. The other functions here need one, unless
// they say otherwise.
void raster_begin_inspection(struct raster_pass *pass, struct cpu_execution *execution);
void raster_end_inspection(struct raster_pass *pass);

// The counters that each stage adds to, as bits.
enum raster_charge {
    CHARGE_GEOMETRY = 1 << PW_COUNTER_VERTEX_INVOCATIONS | 1 << PW_COUNTER_PRIMITIVES |
                      1 << PW_COUNTER_CULLED_PRIMITIVES | 1 << PW_COUNTER_CLIPPED_PRIMITIVES,
    CHARGE_EARLY_TESTS = 1 << PW_COUNTER_EARLY_DEPTH_REJECTED,
    CHARGE_SHADING = 1 << PW_COUNTER_QUADS | 1 << PW_COUNTER_FRAGMENT_INVOCATIONS |
                     1 << PW_COUNTER_HELPER_INVOCATIONS,
    CHARGE_TILE_FUNCTION = 1 << PW_COUNTER_KERNEL_INVOCATIONS,
};

// Attributes to a draw what the worker has added to those counters since the last call.
void raster_charge_draw(struct raster_worker *worker, uint32_t draw, enum raster_charge counters);

// Adds the waiting fragments to their draws' counts of hidden ones or, with a `sign` of -1, takes
// them away. Without an inspection it does nothing.
void raster_charge_hidden(const struct raster_tile *tile, int sign);

// A copy that lasts for the flush. NULL if memory runs out, which stops the pass.
void *raster_keep(struct raster_pass *pass, const void *bytes, size_t size);

// ---- values.c

struct raster_values {
    pw_stage_value items[RASTER_MAX_VARYINGS + VERTEX_FIXED_ROWS];
    uint32_t count;
};

void raster_list_vertex(struct raster_values *values, const struct raster_geometry *geometry,
                        uint32_t slot);
// These two read one lane of the worker's rows, after the fragment function.
void raster_list_varyings(struct raster_values *values, const struct raster_tile *tile,
                          uint32_t lane);
void raster_list_outputs(struct raster_values *values, const struct raster_tile *tile,
                         uint32_t lane);
void raster_list_attachments(struct raster_values *values, const struct raster_pass *pass,
                             const int32_t words[RASTER_TARGET_COUNT][4]);
void raster_add_depth(struct raster_values *values, float depth);
pw_stage_values raster_keep_values(struct raster_pass *pass, const struct raster_values *values);

// ---- primitives.c

// The primitive that has just been added.
struct raster_added {
    const struct raster_piece *piece;
    uint32_t instance; // From 0.
    uint32_t index;    // In the piece.
    uint32_t first_triangle;
    bool is_culled, is_clipped;
};

// How many of the first primitives of one instance of the piece are to be inspected.
uint32_t raster_count_inspected_primitives(const struct raster_geometry *geometry,
                                           const struct raster_piece *piece, uint32_t instance);
void raster_inspect_primitive(struct raster_geometry *geometry, const struct raster_added *added);

// ---- events.c

void raster_add_event(struct raster_pass *pass, const struct raster_event *event);
// Passes the pixel's events to the handler. Call it after each flush.
void raster_tell_events(struct raster_pass *pass);

// ---- pixel.c

struct raster_event *raster_find_event(const struct raster_tile *tile,
                                       const struct raster_store *store, uint32_t triangle);

// What the pixel held before a triangle was drawn.
struct raster_pixel_state {
    int32_t words[RASTER_MAX_SAMPLES][RASTER_TARGET_COUNT][4];
};

// Call these before and after drawing the event's triangle alone.
void raster_begin_event(struct raster_tile *tile, struct raster_event *event,
                        struct raster_pixel_state *before);
void raster_end_event(struct raster_tile *tile, const struct raster_pixel_state *before);

// Call after a tile function, whose index in the pass is `draw`. It also brings the preview up to
// date.
void raster_watch_tile_function(struct raster_tile *tile, uint32_t draw);

// Call when the fragment function has run in the lane that has the inspected pixel, with the
// samples that it covered and kept.
void raster_watch_pixel(struct raster_tile *tile, uint32_t lane, uint32_t triangle,
                        uint32_t covered, uint32_t kept);

// depth_simd.c: a triangle's depth at a sample of the pixel, or else the one given, as a tile would
// hold it.
CPU_SIMD_DECLARE(float, raster_depth_of_sample,
                 (const struct raster_tile *tile, uint32_t triangle, uint32_t sample,
                  const float *written));

// ---- preview.c. The rest is called only if the tile has a `watch`.

// Call after the load actions. It gives the tile a `watch` if it needs one.
void raster_begin_watch(struct raster_tile *tile, bool was_spilled);

// Shades the newest fragments into the preview, unless none of them can be hidden.
void raster_preview(struct raster_tile *tile);

// Sorting a draw from front to back would hide the history of a pixel. So such a draw is first
// drawn in order between these two calls, which then put the tile back as it was.
void raster_begin_rehearsal(struct raster_tile *tile);
void raster_end_rehearsal(struct raster_tile *tile);

// Brings the preview up to date with all that has been rasterised.
void raster_catch_up(struct raster_tile *tile);

// Call after the fragment function, once its outputs have narrowed the queue's coverage.
void raster_watch_queue(struct raster_tile *tile);

// The first plane of a sample of a target, as every draw so far has left it.
const int32_t *raster_current_plane(const struct raster_tile *tile, uint32_t target,
                                    uint32_t sample);

// ---- patches.c

// Shows what has changed since the last time; for PW_NO_DRAW, everything.
void raster_show_changes(struct raster_tile *tile, uint32_t draw_number);
void raster_show_fragment_counts(struct raster_tile *tile);

// A tile holds a 16-bit depth as a whole number.
static inline float raster_depth_from_tile(const struct raster_pass *pass, float held) {
    return pass->targets[RASTER_DEPTH_TARGET].size == 2 ? held / 65535 : held;
}
