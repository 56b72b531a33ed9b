// What a command draws into: a device, a texture in the form that the output file needs, and the
// statistics of the work.
#pragma once

#include "cli/cli.h"
#include <jansson.h>
#include <pewter/post.h>

struct canvas {
    pw_device *device;
    pw_command_queue *queue;
    pw_texture *texture;
    bool is_linear;
    bool is_16_bit;              // For a PNG. Set it before the size.
    bool multiplies_by_alpha;    // When it is saved.
    bool is_strict;              // A warning of shader validation fails the frame.
    const char *statistics_path; // NULL if none are wanted.
    json_t *passes;              // Of the last frame.
    json_t *milliseconds;        // Of each frame.
    size_t carried_pass_count;
    double carried_milliseconds;
};

// Whose shaders a canvas runs.
enum canvas_shaders {
    CANVAS_OWN_SHADERS,
    CANVAS_USER_SHADERS,
    CANVAS_VALIDATED_SHADERS,
};

// Checks first that both files, either of which may be NULL, can be written. Returns an exit
// status; the canvas needs releasing either way.
int canvas_open(struct canvas *canvas, struct cli_device_settings device,
                enum canvas_shaders shaders, const char *output, const char *statistics);
void canvas_release(struct canvas *canvas);

bool canvas_set_size(struct canvas *canvas, uint32_t width, uint32_t height, pw_error *error);

pw_command_buffer *canvas_begin_frame(struct canvas *canvas, pw_error *error);

// Runs the commands if they were `encoded`, prints what shaders logged and what validation found,
// and releases them.
bool canvas_end_frame(struct canvas *canvas, pw_command_buffer *commands, bool encoded,
                      pw_error *error);

// Adds the passes of `earlier`'s last frame to the statistics of this canvas's next frame.
void canvas_carry_statistics(struct canvas *canvas, const struct canvas *earlier);

bool canvas_can_save_alpha(const char *path);
// `channels` is 1 for a grey picture, 3, or 4 to keep alpha.
bool canvas_save(const struct canvas *canvas, const char *path, uint32_t channels, pw_error *error);
bool canvas_save_statistics(const struct canvas *canvas, pw_post_memory memory, pw_error *error);
