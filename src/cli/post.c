// `pewter post`: puts an image through the chain's effects, or through the user's own filter.
#include "base/error.h"
#include "cli/inputs.h"
#include "cli/pictures/canvas.h"
#include "cli/pictures/effects.h"
#include "cli/pictures/filter.h"
#include "files/file.h"
#include <pewter/image_texture.h>

struct post_settings {
    const char *output;
    const char *library;
    const char *statistics;
    float time;
    bool is_premultiplied;
    bool skips_validation;
    bool is_strict;
    struct effect_settings effects;
    struct filter_settings filter;
    struct cli_compile_settings compile;
    struct cli_device_settings device;
};

#define AT(member) offsetof(struct post_settings, member)

static const struct cli_option options[] = {
    {"-o", "FILE", CLI_STRING, AT(output), "The picture to write: .png, .jpg, .exr, .hdr or .npy"},
    {"--aa", "none|fxaa", CLI_CHOICE, AT(effects.anti_aliasing), "Anti-aliasing (default: none)"},
    {"--library", "PATH", CLI_STRING, AT(library),
     "Run a filter or an effect from this .metal file or folder; --tonemap then defaults to none"},
    {"--time", "SECONDS", CLI_NUMBER, AT(time), "What a filter gets as its time", 0, 1e6},
    {"--no-validate", NULL, CLI_FLAG, AT(skips_validation),
     "Run a filter without shader validation, which is faster"},
    {"--strict", NULL, CLI_FLAG, AT(is_strict), "Fail on the warnings of shader validation too"},
    {"--premultiplied", NULL, CLI_FLAG, AT(is_premultiplied),
     "The colours of a float image are multiplied by alpha already, as an EXR's always are"},
    {"--stats", "FILE", CLI_STRING, AT(statistics), "Write each pass's time and counters, as JSON"},
    {0},
};

struct task {
    const struct post_settings *settings;
    struct canvas canvas;
    // Filters run on a device of their own, so that validation does not slow the chain's effects.
    struct canvas filter_canvas;
    pw_library *library;
    struct effects effects;
    struct picture picture; // Each filter replaces it with its own result.
    pw_post_memory memory;
    uint32_t channels; // Of the file to write.
};

static bool load_picture(struct task *task, const char *path, pw_error *error) {
    const pw_image *image = &task->picture.image;
    if (!picture_load(&task->picture, path, error)) {
        return false;
    }
    if (task->settings->is_premultiplied &&
        (image->type != PW_IMAGE_TYPE_FLOAT32 || image->channels != 4)) {
        return error_set(error, RULE_POST_ALPHA,
                         "--premultiplied is for an image of floats with alpha, which %s is not",
                         path);
    }
    task->picture.is_premultiplied |= task->settings->is_premultiplied;
    return true;
}

// Images of integers, and the results of filters, are already meant for a display, so by default
// they get no tone curve.
static void plan_output(struct task *task) {
    const struct post_settings *settings = task->settings;
    const struct effect_settings *effects = &settings->effects;
    const pw_image *image = &task->picture.image;
    if (effects->curve == CURVE_NOT_GIVEN &&
        (settings->library || image->type != PW_IMAGE_TYPE_FLOAT32)) {
        task->effects.settings.curve = PW_TONE_CURVE_NONE;
    }
    task->canvas.is_16_bit =
        image->type == PW_IMAGE_TYPE_UINT16 && file_has_extension(settings->output, ".png");
    bool stays_grey = image->channels == 1 && !task->canvas.is_linear && !settings->library &&
                      !effects->lut && effects->temperature == 0 && effects->tint == 0;
    bool has_alpha = image->channels == 4 && canvas_can_save_alpha(settings->output);
    task->channels = stays_grey ? 1 : has_alpha ? 4 : 3;
}

static bool run_filter(struct task *task, size_t position, pw_error *error) {
    struct canvas *canvas = &task->filter_canvas;
    pw_image *image = &task->picture.image;
    const uint32_t size[2] = {image->width, image->height};
    struct filter_settings settings = task->settings->filter;
    settings.stitchable.source = &task->picture;
    settings.stitchable.keeps_alpha = canvas_can_save_alpha(task->settings->output);
    struct filter filter;
    bool is_open = filter_open(&filter, canvas->device, task->library, &settings, position, error);
    pw_image_release(image);
    pw_command_buffer *commands = is_open ? canvas_begin_frame(canvas, error) : NULL;
    bool encoded = commands && filter_encode(&filter, commands, size, task->settings->time, error);
    bool succeeded = canvas_end_frame(canvas, commands, encoded, error) &&
                     picture_download(image, filter.result, error);
    canvas_carry_statistics(&task->canvas, canvas);
    // An effect may make part of an opaque image transparent.
    if (filter_is_stitchable(&filter) && settings.stitchable.keeps_alpha) {
        task->channels = 4;
    }
    filter_release(&filter);
    return succeeded;
}

// An 8-bit image is uploaded as it is, in a quarter of the memory of floats, unless the result
// needs more precision.
static bool upload_picture(struct task *task, pw_post_frame *frame, pw_error *error) {
    pw_image *image = &task->picture.image;
    pw_image decoded = {0};
    frame->is_srgb_encoded = image->type == PW_IMAGE_TYPE_UINT8 && !task->canvas.is_linear;
    frame->is_premultiplied = task->channels == 4 && task->picture.is_premultiplied;
    frame->has_straight_alpha = task->channels == 4 && !task->picture.is_premultiplied;
    bool is_ready = frame->is_srgb_encoded || image->type == PW_IMAGE_TYPE_FLOAT32;
    if (is_ready || pw_image_convert(&decoded, image, 4, PW_IMAGE_TYPE_FLOAT32,
                                     PW_IMAGE_TRANSFER_DECODE_SRGB, error)) {
        frame->color = pw_texture_create_from_image(task->canvas.queue, is_ready ? image : &decoded,
                                                    &(pw_image_texture_options){"image"}, error);
    }
    pw_image_release(&decoded);
    pw_image_release(image);
    return frame->color != NULL;
}

static bool run_effects(struct task *task, pw_error *error) {
    struct canvas *canvas = &task->canvas;
    const uint32_t size[2] = {task->picture.image.width, task->picture.image.height};
    pw_post_frame frame = {0};
    pw_post *post = NULL;
    if (upload_picture(task, &frame, error) && canvas_set_size(canvas, size[0], size[1], error)) {
        frame.destination = canvas->texture;
        post = pw_post_create(canvas->device, NULL, error);
    }
    canvas->multiplies_by_alpha =
        frame.has_straight_alpha && picture_file_is_premultiplied(task->settings->output);
    pw_post_effects effects = effects_choose(&task->effects);
    pw_command_buffer *commands = post ? canvas_begin_frame(canvas, error) : NULL;
    bool encoded = commands && pw_post_encode(post, commands, &effects, &frame, error);
    task->memory = encoded ? pw_post_get_memory(post) : (pw_post_memory){0};
    pw_post_destroy(post);
    pw_release(frame.color);
    return canvas_end_frame(canvas, commands, encoded, error);
}

static bool process(struct task *task, const char *path, pw_error *error) {
    const struct post_settings *settings = task->settings;
    if (!load_picture(task, path, error)) {
        return false;
    }
    plan_output(task);
    for (size_t index = 0; task->library && index < filter_count(&settings->filter); index++) {
        if (!run_filter(task, index, error)) {
            return false;
        }
    }
    // Only now are all the inputs known.
    return cli_check_picture_outputs(settings->output, settings->statistics, error) &&
           run_effects(task, error) &&
           canvas_save(&task->canvas, settings->output, task->channels, error) &&
           canvas_save_statistics(&task->canvas, task->memory, error);
}

static int open_filters(struct task *task) {
    const struct post_settings *settings = task->settings;
    const char *path = settings->library;
    int status =
        canvas_open(&task->filter_canvas, settings->device,
                    settings->skips_validation ? CANVAS_USER_SHADERS : CANVAS_VALIDATED_SHADERS,
                    NULL, settings->statistics);
    task->filter_canvas.is_strict = settings->is_strict;
    return status == CLI_EXIT_SUCCESS
               ? cli_load_library(&settings->compile, &(struct cli_list){&path, 1}, &task->library)
               : status;
}

static int run(const void *given, const struct cli_list *operands) {
    const struct post_settings *settings = given;
    if (!settings->output) {
        return cli_usage_error("say where to write the picture, with -o FILE");
    }
    if (!settings->library && filter_has_options(&settings->filter)) {
        return cli_usage_error("--function, --set, --scale and --fill need --library");
    }
    struct task task = {settings};
    int status = effects_open(&task.effects, &settings->effects);
    if (status == CLI_EXIT_SUCCESS) {
        status = canvas_open(&task.canvas, settings->device, CANVAS_OWN_SHADERS, settings->output,
                             settings->statistics);
    }
    if (status == CLI_EXIT_SUCCESS && settings->library) {
        status = open_filters(&task);
    }
    pw_error error;
    if (status == CLI_EXIT_SUCCESS && !process(&task, operands->items[0], &error)) {
        status = cli_fail(&error);
    }
    pw_image_release(&task.picture.image);
    pw_release(task.library);
    effects_release(&task.effects);
    canvas_release(&task.filter_canvas);
    canvas_release(&task.canvas);
    return status;
}

const struct cli_command cli_post_command = {
    .name = "post",
    .operands = "IMAGE -o FILE",
    .summary = "Apply the post chain's effects, or your own filter, to an image",
    .minimum_operands = 1,
    .maximum_operands = 1,
    .groups = {{options},
               {effect_options, AT(effects)},
               {filter_options, AT(filter)},
               {cli_compile_options, AT(compile)},
               {cli_device_options, AT(device)}},
    .settings_size = sizeof(struct post_settings),
    .defaults =
        &(const struct post_settings){.effects = {.curve = CURVE_NOT_GIVEN, .no_ssao = true}},
    .run = run,
};
