// `pewter render`: draws a model, the built-in scene or a shader into image files.
#include "cli/inputs.h"
#include "cli/pictures/canvas.h"
#include "cli/pictures/subject.h"
#include "files/file.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define TURNTABLE_SECONDS 8.0F

struct render_settings {
    struct subject_settings subject;
    const char *output;
    uint32_t frames;
    bool is_turntable;
    const char *statistics;
};

#define AT(member) offsetof(struct render_settings, member)

static const struct cli_option options[] = {
    {"-o", "FILE", CLI_STRING, AT(output), "The picture to write: .png, .jpg, .exr, .hdr or .npy"},
    {"--frames", "N", CLI_COUNT, AT(frames),
     "Write N pictures, FILE-0001 and on, of the animation or else a turntable", 1, 100000},
    {"--turntable", NULL, CLI_FLAG, AT(is_turntable),
     "Go round the model even if it has an animation"},
    {"--stats", "FILE", CLI_STRING, AT(statistics), "Write each pass's time and counters, as JSON"},
    {0},
};

struct film {
    const struct render_settings *settings;
    struct canvas canvas;
    struct subject subject;
    bool turns;
    bool moves;        // The scene moves between the frames that lead up to a picture.
    bool starts_still; // The animation may not loop, so its end must not blur into its start.
    float seconds;     // The time that all the pictures span.
};

static void plan_film(struct film *film, bool is_built_in) {
    const struct render_settings *settings = film->settings;
    struct subject *subject = &film->subject;
    bool is_animated = subject->animation_seconds > 0;
    bool shows_velocity = subject->view == PW_RENDERER_VIEW_VELOCITY;
    film->turns = subject->renderer && (settings->frames > 1 || shows_velocity) &&
                  (settings->is_turntable || !is_animated);
    // A model stands still when only one picture of it is drawn.
    film->moves = subject->renderer && (settings->frames > 1 || shows_velocity || is_built_in);
    film->starts_still =
        is_animated && !is_built_in && !shows_velocity && settings->subject.time == 0;
    film->seconds = is_animated         ? subject->animation_seconds
                    : subject->renderer ? TURNTABLE_SECONDS
                                        : settings->frames * FRAME_SECONDS;
    subject->framing.fits_every_yaw = film->turns;
    if (!film->moves) {
        subject->effects.settings.shutter = 0;
    }
}

static bool draw_frame(struct film *film, float elapsed, bool is_cut, pw_error *error) {
    const struct subject_settings *settings = &film->settings->subject;
    film->subject.framing.yaw = settings->yaw + (film->turns ? 360 * elapsed / film->seconds : 0);
    pw_command_buffer *commands = canvas_begin_frame(&film->canvas, error);
    bool encoded = commands && subject_encode(&film->subject, commands, film->canvas.texture,
                                              settings->time + elapsed, is_cut, error);
    return canvas_end_frame(&film->canvas, commands, encoded, error);
}

// A picture that closely follows the last one continues its history. Any other starts a few frames
// early, to give TAA and motion blur a history.
static bool draw_picture(struct film *film, uint32_t index, pw_error *error) {
    float interval = film->seconds / film->settings->frames;
    bool needs_motion = film->moves && (film->subject.effects.settings.shutter > 0 ||
                                        film->subject.view == PW_RENDERER_VIEW_VELOCITY);
    uint32_t settling = MAXIMUM(subject_settling_frames(&film->subject), needs_motion ? 2U : 1U);
    float since_last = ceilf(interval / FRAME_SECONDS - 0.01F);
    bool is_cut = index == 0 || since_last > settling;
    uint32_t count = is_cut ? settling : (uint32_t)fmaxf(since_last, 1);
    bool is_still = !film->moves || (index == 0 && film->starts_still);
    float step = is_still ? 0 : is_cut ? fminf(interval, FRAME_SECONDS) : interval / count;
    for (uint32_t frame = 0; frame < count; frame++) {
        if (!draw_frame(film, index * interval - (count - 1 - frame) * step, is_cut && frame == 0,
                        error)) {
            return false;
        }
    }
    return true;
}

static const char *picture_path(const struct render_settings *settings, uint32_t index) {
    const char *extension = strrchr(settings->output, '.');
    return settings->frames == 1
               ? settings->output
               : arena_format(cli_arena(), "%.*s-%04u%s", (int)(extension - settings->output),
                              settings->output, index + 1, extension);
}

static void show_progress(uint32_t done, uint32_t total) {
    static const char bar[] = "########################################";
    const int width = sizeof bar - 1;
    if (total > 1 && isatty(STDERR_FILENO)) {
        fprintf(stderr, "\r[%-*.*s] %u/%u%s", width, (int)(width * done / total), bar, done, total,
                done == total ? "\n" : "");
    }
}

static bool check_outputs(const struct render_settings *settings, pw_error *error) {
    for (uint32_t index = 0; index < settings->frames; index++) {
        if (!cli_check_picture_outputs(picture_path(settings, index), settings->statistics,
                                       error)) {
            return false;
        }
    }
    return true;
}

static bool draw_film(struct film *film, pw_error *error) {
    const struct render_settings *settings = film->settings;
    if (!check_outputs(settings, error) ||
        !canvas_set_size(&film->canvas, settings->subject.size[0], settings->subject.size[1],
                         error)) {
        return false;
    }
    for (uint32_t index = 0; index < settings->frames; index++) {
        show_progress(index, settings->frames);
        if (!draw_picture(film, index, error) ||
            !canvas_save(&film->canvas, picture_path(settings, index),
                         settings->subject.is_transparent ? 4 : 3, error)) {
            return false;
        }
    }
    show_progress(settings->frames, settings->frames);
    const struct subject *subject = &film->subject;
    return canvas_save_statistics(&film->canvas,
                                  subject->renderer ? pw_renderer_get_post_memory(subject->renderer)
                                                    : pw_post_get_memory(subject->post),
                                  error);
}

static int run(const void *given, const struct cli_list *operands) {
    const struct render_settings *settings = given;
    if (!settings->output) {
        return cli_usage_error("say where to write the picture, with -o FILE");
    }
    if (settings->subject.is_transparent && !canvas_can_save_alpha(settings->output)) {
        return cli_usage_error("--transparent needs a .png, .exr or .npy file, which has alpha");
    }
    struct film film = {settings};
    const char *path = operands->count ? operands->items[0] : NULL;
    int status = canvas_open(&film.canvas, settings->subject.device,
                             subject_is_shader(path) ? CANVAS_USER_SHADERS : CANVAS_OWN_SHADERS,
                             settings->output, settings->statistics);
    if (status == CLI_EXIT_SUCCESS) {
        status = subject_open(&film.subject, film.canvas.device, path, &settings->subject);
    }
    if (status == CLI_EXIT_SUCCESS) {
        plan_film(&film, path == NULL);
        pw_error error;
        status = draw_film(&film, &error) ? CLI_EXIT_SUCCESS : cli_fail(&error);
    }
    subject_release(&film.subject);
    canvas_release(&film.canvas);
    return status;
}

const struct cli_command cli_render_command = {
    .name = "render",
    .operands = "[MODEL|SHADER.metal] -o FILE",
    .summary = "Draw a model, or the built-in scene, through the whole post chain",
    .maximum_operands = 1,
    .groups = {{options}, SUBJECT_GROUPS},
    .settings_size = sizeof(struct render_settings),
    .defaults = &(const struct render_settings){SUBJECT_DEFAULTS, .frames = 1},
    .run = run,
};
