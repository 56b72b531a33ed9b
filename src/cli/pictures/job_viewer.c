#include "cli/pictures/job_viewer.h"

#include "base/embedded.h"
#include "base/formats/pixel_format.h"
#include "base/system/clock.h"
#include "cli/pictures/canvas.h"
#include "cli/pictures/screenshot.h"
#include "cli/pictures/watch.h"
#include "files/file.h"
#include <pewter/job.h>
#include <pewter/window.h>
#include <stdio.h>
#include <string.h>

extern const struct embedded_file cli_shaders[];

static const char help[] = "Tab: next texture. Space: pause. N: next frame. R: run again. "
                           "S: screenshot. Q or Escape: quit.\n";

struct job_viewer {
    const char *path;
    struct canvas canvas;
    pw_window *window;
    pw_render_pipeline *pipeline;
    struct watch watch;
    uint32_t chosen; // 0 for the latest output, or else 1 more than a texture's index.
    double frame_start;
    bool is_paused, is_closed;
    bool runs_again, steps_once, needs_drawing; // What the latest events ask for.
    bool has_shown_frame;                       // In this run of the job.
};

bool job_viewer_takes(const char *path) {
    return path && (file_has_extension(path, ".yaml") || file_has_extension(path, ".yml") ||
                    file_has_extension(path, ".json"));
}

static bool can_show(const pw_texture *texture) {
    const pw_texture_descriptor *descriptor = texture ? pw_texture_get_descriptor(texture) : NULL;
    return descriptor && descriptor->texture_type == PW_TEXTURE_TYPE_2D &&
           descriptor->storage_mode != PW_STORAGE_MODE_MEMORYLESS &&
           (descriptor->usage & (PW_TEXTURE_USAGE_SHADER_READ | PW_TEXTURE_USAGE_UNKNOWN)) &&
           !channel_encoding_is_integer(pixel_format_get(descriptor->pixel_format)->encoding);
}

// The index of the first texture that can be shown, starting from the chosen one. `texture_count`
// if there is none.
static uint32_t find_texture(const struct job_viewer *viewer, const pw_job_frame *frame) {
    uint32_t first = viewer->chosen ? viewer->chosen - 1 : 0;
    for (uint32_t i = 0; viewer->chosen == 0 && i < frame->texture_count; i++) {
        first = frame->textures[i] == frame->latest_output ? i : first;
    }
    for (uint32_t i = 0; i < frame->texture_count; i++) {
        uint32_t index = (first + i) % frame->texture_count;
        if (can_show(frame->textures[index])) {
            return index;
        }
    }
    return frame->texture_count;
}

static void encode_picture(pw_render_encoder *encoder, pw_texture *texture, pw_texture *drawable) {
    const pw_texture_descriptor *picture = pw_texture_get_descriptor(texture);
    const pw_texture_descriptor *window = pw_texture_get_descriptor(drawable);
    double scale =
        MINIMUM((double)window->width / picture->width, (double)window->height / picture->height);
    double width = picture->width * scale;
    double height = picture->height * scale;
    pw_render_encoder_set_viewport(encoder, (pw_viewport){(window->width - width) / 2,
                                                          (window->height - height) / 2, width,
                                                          height, 0, 1});
    const struct pixel_format *format = pixel_format_get(picture->pixel_format);
    bool is_normalised = format->encoding == CHANNEL_UNORM || format->encoding == CHANNEL_SNORM;
    bool is_linear = format->is_srgb || !(is_normalised || format->has_depth);
    bool is_grey = format->channel_count == 1 || format->has_depth;
    pw_render_encoder_set_fragment_texture(encoder, texture, 0);
    pw_render_encoder_set_fragment_bytes(encoder, &is_linear, sizeof is_linear, 0);
    pw_render_encoder_set_fragment_bytes(encoder, &is_grey, sizeof is_grey, 1);
    pw_render_encoder_draw(encoder, &(pw_draw){.vertex_count = 3});
}

static bool present(struct job_viewer *viewer, pw_texture *texture, pw_error *error) {
    pw_texture *drawable = pw_window_next_drawable(viewer->window, error);
    pw_command_buffer *commands = drawable ? canvas_begin_frame(&viewer->canvas, error) : NULL;
    if (!commands) {
        return false;
    }
    const pw_render_pass_descriptor pass = {
        .color_attachments = {{drawable, .load_action = PW_LOAD_ACTION_CLEAR}}};
    pw_render_encoder *encoder = pw_render_encoder_begin(commands, &pass);
    if (texture) {
        pw_render_encoder_set_pipeline(encoder, viewer->pipeline);
        encode_picture(encoder, texture, drawable);
    }
    pw_render_encoder_end_encoding(encoder);
    bool succeeded = pw_window_present(viewer->window, commands, error);
    pw_release(commands);
    return succeeded;
}

static void draw(struct job_viewer *viewer, const pw_job_frame *frame) {
    uint32_t index = find_texture(viewer, frame);
    bool has_texture = index < frame->texture_count;
    char title[512];
    snprintf(title, sizeof title, "Pewter: %s (frame %u, %s)", viewer->path, frame->number,
             has_texture ? frame->texture_names[index] : "no 2D texture to show");
    pw_window_set_title(viewer->window, title);
    pw_error error;
    if (!present(viewer, has_texture ? frame->textures[index] : NULL, &error)) {
        cli_fail(&error);
    }
    viewer->needs_drawing = false;
}

static void handle_event(struct job_viewer *viewer, const pw_job_frame *frame,
                         const pw_window_event *event) {
    uint32_t key = event->type == PW_WINDOW_EVENT_KEY ? event->key : 0;
    viewer->is_closed |= event->type == PW_WINDOW_EVENT_CLOSE || key == 'q' || key == ESCAPE_KEY;
    viewer->is_paused = (viewer->is_paused != (key == ' ')) || key == 'n';
    viewer->steps_once |= key == 'n';
    viewer->runs_again |= key == 'r';
    viewer->needs_drawing |= key == '\t' || event->type == PW_WINDOW_EVENT_REDRAW;
    if (key == 's') {
        screenshot_save(viewer->window);
    }
    if (key == '\t' && frame->texture_count > 0) {
        viewer->chosen = (find_texture(viewer, frame) + 1) % frame->texture_count + 1;
    }
}

// Holds the frame until its time is up, or the user or a saved file asks for something else.
static void hold(struct job_viewer *viewer, const pw_job_frame *frame) {
    viewer->needs_drawing = true;
    viewer->steps_once = false;
    bool is_still = frame->is_last && frame->seconds == 0 && frame->number == 0;
    for (bool is_over = false; !is_over;) {
        if (viewer->needs_drawing) {
            draw(viewer, frame);
        }
        bool stays = is_still || viewer->is_paused;
        double left = viewer->frame_start + frame->seconds - monotonic_seconds();
        pw_window_event event;
        for (double wait = stays ? WATCH_SECONDS : MINIMUM(left, WATCH_SECONDS);
             pw_window_next_event(viewer->window, &event, wait); wait = 0) {
            handle_event(viewer, frame, &event);
        }
        viewer->runs_again |= watch_has_changed(&viewer->watch);
        is_over = viewer->is_closed || viewer->runs_again || (viewer->steps_once && !is_still) ||
                  (!stays && !viewer->is_paused && left <= WATCH_SECONDS);
    }
    viewer->frame_start = monotonic_seconds();
}

static bool on_frame(const pw_job_frame *frame, void *context) {
    struct job_viewer *viewer = context;
    if (!viewer->has_shown_frame) {
        watch_add_library(&viewer->watch, frame->library);
        viewer->frame_start = monotonic_seconds();
    }
    viewer->has_shown_frame = true;
    hold(viewer, frame);
    return !viewer->is_closed && !viewer->runs_again;
}

static void print_message(pw_job_message_kind kind, const char *text, void *context) {
    (void)context;
    fputs(text, kind == PW_JOB_MESSAGE_OUTPUT ? stdout : stderr);
}

// A job that fails to start is run again when its file is next saved.
static int run_until_closed(struct job_viewer *viewer, const struct subject_settings *settings) {
    const pw_job_options options = {.colors_messages = cli_use_colour(),
                                    .message_handler = print_message,
                                    .allowed_folders = settings->allowed_folders.items,
                                    .allowed_folder_count = settings->allowed_folders.count,
                                    .frame_handler = on_frame,
                                    .frame_context = viewer};
    int status = CLI_EXIT_SUCCESS;
    watch_add(&viewer->watch, viewer->path);
    while (!viewer->is_closed) {
        viewer->runs_again = viewer->has_shown_frame = false;
        pw_error error;
        bool passed = pw_job_run(viewer->canvas.device, viewer->path, &options, &error);
        status = passed ? CLI_EXIT_SUCCESS : cli_exit_status(&error);
        if (!viewer->has_shown_frame) {
            hold(viewer, &(pw_job_frame){.is_last = true});
        }
    }
    return status;
}

static pw_render_pipeline *create_pipeline(pw_device *device, pw_error *error) {
    const pw_source source = {cli_shaders->name, cli_shaders->contents, cli_shaders->size};
    pw_library *library =
        pw_library_create(&(pw_library_descriptor){.sources = &source, .source_count = 1}, error);
    pw_render_pipeline_descriptor descriptor = {
        .color_attachments = {{PW_PIXEL_FORMAT_BGRA8_UNORM}}};
    descriptor.vertex_function = library ? pw_function_create(library, "cover", error) : NULL;
    descriptor.fragment_function =
        descriptor.vertex_function ? pw_function_create(library, "show", error) : NULL;
    pw_render_pipeline *pipeline =
        descriptor.fragment_function ? pw_render_pipeline_create(device, &descriptor, error) : NULL;
    pw_release(descriptor.vertex_function);
    pw_release(descriptor.fragment_function);
    pw_release(library);
    return pipeline;
}

static bool open_window(struct job_viewer *viewer, const uint32_t size[2], pw_error *error) {
    pw_device *device = viewer->canvas.device;
    viewer->window =
        pw_window_create(device, &(pw_window_descriptor){NULL, size[0], size[1]}, error);
    viewer->pipeline = viewer->window ? create_pipeline(device, error) : NULL;
    return viewer->pipeline != NULL;
}

int job_viewer_run(const char *path, const struct subject_settings *settings) {
    if (!file_is_regular(path)) {
        return cli_fail_with(CLI_EXIT_FAILURE, "there is no job file '%s'", path);
    }
    struct job_viewer viewer = {path};
    int status = canvas_open(&viewer.canvas, settings->device, CANVAS_USER_SHADERS, NULL, NULL);
    pw_error error;
    if (status == CLI_EXIT_SUCCESS && !open_window(&viewer, settings->size, &error)) {
        status = cli_fail(&error);
    }
    if (status == CLI_EXIT_SUCCESS) {
        fputs(help, stdout);
        fflush(stdout);
        status = run_until_closed(&viewer, settings);
    }
    pw_release(viewer.pipeline);
    pw_window_destroy(viewer.window);
    canvas_release(&viewer.canvas);
    return status;
}
