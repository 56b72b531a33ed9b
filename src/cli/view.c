// `pewter view`: what `render` draws, in a window, with an orbiting camera and keys for the
// effects.
#include "base/system/clock.h"
#include "cli/pictures/canvas.h"
#include "cli/pictures/job_viewer.h"
#include "cli/pictures/screenshot.h"
#include "cli/pictures/watch.h"
#include <pewter/window.h>

#include <math.h>
#include <stdio.h>

#define DEGREES_PER_PIXEL 0.3F
#define USUAL_DEFOCUS_RADIUS 8.0F
#define SHORTEST_FRAME_SECONDS (1.0 / 60)

static const char help[] =
    "Drag to orbit, right-drag to pan, scroll to zoom. R: reset the camera. S: screenshot.\n"
    "Space: pause. 0: picture. 1 to 6: inner buffers. D: depth of field. G: reflections.\n"
    "A: anti-aliasing. B: bloom. M: motion blur. O: occlusion. T: tone curve.\n"
    "E: auto exposure. - and =: exposure. C: the model's next camera. Q or Escape: quit.\n";

struct viewer {
    const char *path;
    struct canvas canvas;
    struct subject subject;
    pw_window *window;
    float seconds;
    uint32_t frames_to_draw; // Until a picture that does not move has settled.
    bool is_paused;
    bool is_closed;
};

static void update_title(struct viewer *viewer) {
    static const char *const curves[] = {"ACES", "Reinhard", "AgX", "Neutral", "no curve"};
    static const char *const smoothing[] = {"no AA", "FXAA", "TAA", "MSAA"};
    const struct effects *effects = &viewer->subject.effects;
    const struct effect_settings *settings = &effects->settings;
    char title[512];
    snprintf(title, sizeof title, "Pewter: %s (%s, %s%+.1f stops, %s%s%s%s%s%s)",
             viewer->path ? viewer->path : "built-in scene", curves[MAXIMUM(settings->curve, 0)],
             effects->exposes_automatically ? "auto " : "", effects->tone_map.exposure,
             smoothing[settings->anti_aliasing], settings->no_ssao ? "" : ", SSAO",
             settings->bloom > 0 ? ", bloom" : "", settings->shutter > 0 ? ", motion blur" : "",
             settings->has_reflections ? ", reflections" : "",
             settings->defocus_radius > 0 ? ", depth of field" : "");
    pw_window_set_title(viewer->window, title);
}

// The keys for effects that need the renderer's depth, normals or velocity.
static void press_renderer_key(struct subject *subject, uint32_t key) {
    struct effect_settings *settings = &subject->effects.settings;
    if (key == 'a') {
        settings->anti_aliasing = (settings->anti_aliasing + 1) % (AA_MSAA + 1);
    } else if (key == 'm') {
        settings->shutter = settings->shutter > 0 ? 0 : 0.5F;
    } else if (key == 'o') {
        settings->no_ssao = !settings->no_ssao;
    } else if (key == 'g') {
        settings->has_reflections = !settings->has_reflections;
    } else if (key == 'd') {
        float given = subject->settings->effects.defocus_radius;
        float radius = given > 0 ? given : USUAL_DEFOCUS_RADIUS;
        settings->defocus_radius = settings->defocus_radius > 0 ? 0 : radius;
    } else if (key == 'c') {
        bool has_next = pw_model_camera_name(subject->model, subject->model_camera) != NULL;
        subject->model_camera = has_next ? subject->model_camera + 1 : 0;
    } else if (key == 'r') {
        subject_reset_camera(subject);
    } else if (key >= '0' && key <= '0' + PW_RENDERER_VIEW_VELOCITY) {
        subject->view = key - '0';
    }
}

static void press_key(struct viewer *viewer, uint32_t key) {
    struct effects *effects = &viewer->subject.effects;
    if (key == 'q' || key == ESCAPE_KEY) {
        viewer->is_closed = true;
    } else if (key == ' ') {
        viewer->is_paused = !viewer->is_paused;
    } else if (key == 's') {
        screenshot_save(viewer->window);
    } else if (key == 'b') {
        effects->settings.bloom = effects->settings.bloom > 0 ? 0 : USUAL_BLOOM;
    } else if (key == 't') {
        effects->settings.curve =
            (MAXIMUM(effects->settings.curve, 0) + 1) % (PW_TONE_CURVE_NONE + 1);
    } else if (key == 'e') {
        effects->exposes_automatically = !effects->exposes_automatically;
    } else if (key == '-' || key == '=' || key == '+') {
        effects->tone_map.exposure += key == '-' ? -0.5F : 0.5F;
    } else if (viewer->subject.renderer) {
        press_renderer_key(&viewer->subject, key);
    }
    update_title(viewer);
}

static void handle_event(struct viewer *viewer, const pw_window_event *event) {
    pw_framing *framing = &viewer->subject.framing;
    viewer->frames_to_draw = 3 * subject_settling_frames(&viewer->subject) + 1;
    if (event->type == PW_WINDOW_EVENT_DRAG || event->type == PW_WINDOW_EVENT_SCROLL) {
        viewer->subject.model_camera = 0;
    }
    if (event->type == PW_WINDOW_EVENT_CLOSE) {
        viewer->is_closed = true;
    } else if (event->type == PW_WINDOW_EVENT_KEY) {
        press_key(viewer, event->key);
    } else if (event->type == PW_WINDOW_EVENT_DRAG && event->button > 1) {
        subject_pan(&viewer->subject, event->x, event->y);
    } else if (event->type == PW_WINDOW_EVENT_DRAG) {
        framing->yaw -= event->x * DEGREES_PER_PIXEL;
        framing->pitch = CLAMP(framing->pitch + event->y * DEGREES_PER_PIXEL, -105, 90);
    } else if (event->type == PW_WINDOW_EVENT_SCROLL) {
        framing->zoom = CLAMP(framing->zoom * powf(1.1F, event->y), 0.01F, 100);
    }
}

// A shader with a mistake is reported, and the last good one stays.
static void reload_shader(struct viewer *viewer) {
    struct subject *subject = &viewer->subject;
    struct filter fresh;
    if (subject_open_filter(subject, viewer->canvas.device, viewer->path, &fresh) ==
        CLI_EXIT_SUCCESS) {
        filter_release(&subject->filter);
        subject->filter = fresh;
        viewer->frames_to_draw = 1;
        fprintf(stderr, "Reloaded %s\n", viewer->path);
    } else {
        filter_release(&fresh);
    }
}

static bool draw(struct viewer *viewer, pw_error *error) {
    pw_texture *drawable = pw_window_next_drawable(viewer->window, error);
    pw_command_buffer *commands = drawable ? canvas_begin_frame(&viewer->canvas, error) : NULL;
    bool succeeded =
        commands &&
        subject_encode(&viewer->subject, commands, drawable, viewer->seconds, false, error) &&
        pw_window_present(viewer->window, commands, error);
    pw_release(commands);
    return succeeded;
}

static int show(struct viewer *viewer) {
    bool is_shader = viewer->subject.renderer == NULL;
    bool is_stuck = false; // The shader compiled but cannot run, so it waits for the next save.
    double last_frame = monotonic_seconds();
    while (!viewer->is_closed) {
        bool is_moving = !viewer->is_paused && (is_shader || viewer->subject.animation_seconds > 0);
        bool is_busy = (is_moving || viewer->frames_to_draw > 0) && !is_stuck;
        pw_window_event event;
        for (double wait = is_busy ? last_frame + SHORTEST_FRAME_SECONDS - monotonic_seconds()
                                   : WATCH_SECONDS;
             pw_window_next_event(viewer->window, &event, wait); wait = 0) {
            handle_event(viewer, &event);
        }
        if (is_shader && watch_has_changed(&viewer->subject.watch)) {
            reload_shader(viewer);
            is_stuck = false;
        }
        double start = monotonic_seconds();
        viewer->seconds += is_moving ? start - last_frame : 0;
        viewer->subject.effects.frame_seconds = (float)(start - last_frame);
        last_frame = start;
        pw_error error;
        if (is_busy && !draw(viewer, &error)) {
            int status = cli_fail(&error);
            if (!is_shader) {
                return status;
            }
            is_stuck = true;
        }
        viewer->frames_to_draw -= is_busy && viewer->frames_to_draw > 0;
    }
    return CLI_EXIT_SUCCESS;
}

static int run(const void *given, const struct cli_list *operands) {
    const struct subject_settings *settings = given;
    struct viewer viewer = {operands->count ? operands->items[0] : NULL, .seconds = settings->time,
                            .frames_to_draw = 1};
    if (job_viewer_takes(viewer.path)) {
        return job_viewer_run(viewer.path, settings);
    }
    int status = canvas_open(
        &viewer.canvas, settings->device,
        subject_is_shader(viewer.path) ? CANVAS_USER_SHADERS : CANVAS_OWN_SHADERS, NULL, NULL);
    if (status == CLI_EXIT_SUCCESS) {
        status = subject_open(&viewer.subject, viewer.canvas.device, viewer.path, settings);
    }
    if (status == CLI_EXIT_SUCCESS) {
        pw_error error;
        viewer.window = pw_window_create(
            viewer.canvas.device,
            &(pw_window_descriptor){NULL, settings->size[0], settings->size[1]}, &error);
        status = viewer.window ? CLI_EXIT_SUCCESS : cli_fail(&error);
    }
    if (status == CLI_EXIT_SUCCESS) {
        viewer.subject.framing.fits_every_yaw = true;
        fputs(help, stdout);
        fflush(stdout);
        update_title(&viewer);
        status = show(&viewer);
    }
    pw_window_destroy(viewer.window);
    subject_release(&viewer.subject);
    canvas_release(&viewer.canvas);
    return status;
}

const struct cli_command cli_view_command = {
    .name = "view",
    .operands = "[MODEL|SHADER.metal|JOB]",
    .summary = "Show a model, the built-in scene, a shader or a job in a window",
    .maximum_operands = 1,
    .groups = {SUBJECT_GROUPS},
    .settings_size = sizeof(struct subject_settings),
    .defaults = &(const struct subject_settings)SUBJECT_DEFAULTS,
    .run = run,
};
