// Loads what `render` and `view` draw, and encodes its frames.
#include "cli/pictures/subject.h"

#include "base/containers/text.h"
#include "base/error.h"
#include "cli/inputs.h"
#include "cli/library.h"
#include <cglm/struct.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define AT(member) offsetof(struct subject_settings, member)

enum {
    TAA_SETTLING_FRAMES = 8
};

const struct cli_option subject_options[] = {
    {"--size", "WxH", CLI_SIZE, AT(size), "The picture's size (default: 1280x720)"},
    {"--allow", "DIR", CLI_LIST, AT(allowed_folders),
     "Let the model read files under this folder too"},
    {"--env", "FILE", CLI_STRING, AT(environment),
     "Light the model with an equirectangular panorama"},
    {"--image", "FILE", CLI_STRING, AT(filter.stitchable.image),
     "What a stitchable function is applied to (default: a test card)"},
    {"--animation", "NAME|INDEX", CLI_STRING, AT(animation),
     "Which of the model's animations to play (default: its first)"},
    {"--variant", "NAME|INDEX", CLI_STRING, AT(variant),
     "Which of the model's sets of materials to use"},
    {"--camera", "NAME|INDEX", CLI_STRING, AT(camera), "Look through one of the model's cameras"},
    {"--time", "SECONDS", CLI_NUMBER, AT(time), "Where the animation starts", 0, 1e6},
    {"--yaw", "DEGREES", CLI_NUMBER, AT(yaw), "Move the camera around the model, to the right",
     -3600, 3600},
    {"--pitch", "DEGREES", CLI_NUMBER, AT(pitch), "Move the camera upwards", -180, 180},
    {"--zoom", "FACTOR", CLI_NUMBER, AT(zoom), "Move the camera so many times nearer", 0.001, 1000},
    {"--fov", "DEGREES", CLI_NUMBER, AT(field_of_view), "The vertical field of view", 1, 170},
    {"--eye", "X,Y,Z", CLI_STRING, AT(eye), "Put the camera here, in the model's own units"},
    {"--target", "X,Y,Z", CLI_STRING, AT(target), "Aim the camera here"},
    {"--up", "y|z", CLI_CHOICE, AT(up_axis), "The model's axis that points up (default: y)"},
    {"--show", "picture|overdraw|quads|depth|normals|ao|velocity", CLI_CHOICE, AT(view),
     "Draw one of the renderer's inner buffers, with a legend"},
    {"--transparent", NULL, CLI_FLAG, AT(is_transparent), "Leave the background out"},
    {"--aa", "none|fxaa|taa|msaa", CLI_CHOICE, AT(effects.anti_aliasing),
     "Anti-aliasing (default: taa)"},
    {"--no-ssao", NULL, CLI_FLAG, AT(effects.no_ssao), "Leave ambient occlusion out"},
    {"--motion-blur", "SHUTTER", CLI_NUMBER, AT(effects.shutter),
     "The share of a frame that is exposed (default: 0.5); 0 is off", 0, 4},
    {"--reflections", NULL, CLI_FLAG, AT(effects.has_reflections),
     "Mirror what is in the picture in glossy surfaces"},
    {"--dof", "RADIUS", CLI_NUMBER, AT(effects.defocus_radius),
     "Depth of field: how many pixels the far distance is blurred by", 0, 32},
    {"--focus", "DISTANCE", CLI_NUMBER, AT(effects.focus_distance),
     "What --dof keeps sharp, in the model's units (default: the camera's target)", 1e-9, 1e12},
    {0},
};

static bool parse_point(const char *text, float point[3]) {
    for (int axis = 0; text && axis < 3; axis++) {
        char *end;
        point[axis] = strtof(text, &end);
        if (end == text || *end != (axis < 2 ? ',' : '\0') || !isfinite(point[axis])) {
            return false;
        }
        text = end + 1;
    }
    return true;
}

// Finds an animation or a camera, which `kind` names, by its name or its index.
static bool find_part(const pw_model *model, const char *(*get_name)(const pw_model *, size_t),
                      const char *kind, enum rule missing, const char *wanted, uint32_t *found,
                      pw_error *error) {
    struct text choices = {.arena = cli_arena()};
    const char *name;
    for (uint32_t index = 0; (name = get_name(model, index)); index++) {
        if (strcmp(wanted, name) == 0 ||
            strcmp(wanted, arena_format(cli_arena(), "%u", index)) == 0) {
            *found = index;
            return true;
        }
        text_format(&choices, "%s%u '%s'", index ? ", " : "", index, name);
    }
    return error_set(error, missing, "the model has no %s '%s'; it has %s", kind, wanted,
                     choices.length ? text_string(&choices) : "none");
}

static bool open_model(struct subject *subject, pw_device *device, const char *path,
                       pw_error *error) {
    const struct subject_settings *settings = subject->settings;
    const pw_model_options options = {settings->allowed_folders.items,
                                      settings->allowed_folders.count,
                                      .variant = settings->variant};
    subject->model =
        path ? pw_model_load_with_options(path, &options, error) : pw_model_create_built_in(error);
    if (!subject->model) {
        return false;
    }
    for (size_t index = 0; pw_model_warning(subject->model, index); index++) {
        cli_warn("%s: %s", path, pw_model_warning(subject->model, index));
    }
    for (size_t index = 0; pw_model_file(subject->model, index); index++) {
        cli_note_input(pw_model_file(subject->model, index));
    }
    cli_note_input(settings->environment);
    if (settings->camera) {
        if (!find_part(subject->model, pw_model_camera_name, "camera", RULE_CAMERA_MISSING,
                       settings->camera, &subject->model_camera, error)) {
            return false;
        }
        subject->model_camera++;
    }
    bool is_exposure_open = !settings->effects.exposure || subject->effects.exposes_automatically;
    pw_image panorama = {0};
    pw_renderer_descriptor descriptor = {subject->model, settings->environment ? &panorama : NULL,
                                         .transparent_background = settings->is_transparent,
                                         .is_z_up = settings->up_axis == 1,
                                         .meters_lights = is_exposure_open};
    if ((!settings->animation ||
         find_part(subject->model, pw_model_animation_name, "animation", RULE_ANIMATION_MISSING,
                   settings->animation, &descriptor.animation, error)) &&
        (!settings->environment || pw_image_load(&panorama, settings->environment, error))) {
        subject->renderer = pw_renderer_create(device, &descriptor, error);
    }
    pw_image_release(&panorama);
    subject->animation_seconds = pw_model_animation_seconds(subject->model, descriptor.animation);
    // The built-in sky suits an exposure of 0, but a panorama or a model's own lights may have any
    // strength, so those get auto exposure. It never brightens a model that has lights, so that
    // unlit materials keep their colours.
    if (!settings->effects.exposure &&
        (settings->environment || pw_model_light_count(subject->model) > 0)) {
        subject->effects.exposes_automatically = true;
        subject->effects.auto_exposure = (pw_auto_exposure_parameters){
            .key = 0.15F, .maximum_gain = settings->environment ? 0 : 1};
    }
    return subject->renderer != NULL;
}

struct listener {
    pw_diagnostic_handler print;
    struct watch *watch;
};

// Watches each file that has a diagnostic. A header with an error belongs to no library, but saving
// it must still cause a reload.
static void on_diagnostic(const pw_diagnostic *diagnostic, void *context) {
    const struct listener *listener = context;
    watch_add(listener->watch, diagnostic->file);
    listener->print(diagnostic, NULL);
}

static int compile_shader(struct subject *subject, const char *path, pw_library **library) {
    pw_library_descriptor descriptor;
    int status = cli_describe_library(&subject->settings->compile, &descriptor);
    if (status != CLI_EXIT_SUCCESS) {
        return status;
    }
    struct listener listener = {descriptor.diagnostic_handler, &subject->watch};
    descriptor.diagnostic_handler = on_diagnostic;
    descriptor.diagnostic_context = &listener;
    watch_add(&subject->watch, path);
    pw_error error;
    *library = cli_link(descriptor, &path, 1, &error);
    watch_add_library(&subject->watch, *library);
    for (size_t index = 0; *library && pw_library_file(*library, index); index++) {
        cli_note_input(pw_library_file(*library, index));
    }
    return *library ? CLI_EXIT_SUCCESS : cli_fail(&error);
}

int subject_open_filter(struct subject *subject, pw_device *device, const char *path,
                        struct filter *filter) {
    subject->filter_settings = subject->settings->filter;
    subject->filter_settings.stitchable.keeps_alpha = subject->settings->is_transparent;
    *filter = (struct filter){0};
    if (filter_count(&subject->filter_settings) > 1) {
        return cli_usage_error("only 'pewter post' takes more than one --function");
    }
    pw_library *library = NULL;
    int status = compile_shader(subject, path, &library);
    pw_error error;
    if (status == CLI_EXIT_SUCCESS &&
        !filter_open(filter, device, library, &subject->filter_settings, 0, &error)) {
        status = cli_fail(&error);
    }
    pw_release(library);
    if (status == CLI_EXIT_SUCCESS && subject->filter_settings.stitchable.image &&
        !filter_is_stitchable(filter)) {
        return cli_usage_error("--image is for a stitchable function; 'pewter post' runs other "
                               "filters on an image");
    }
    return status;
}

// A shader's picture is shown as it is, with only the effects that it was asked to have.
static int open_shader(struct subject *subject, pw_device *device, const char *path) {
    struct effect_settings *effects = &subject->effects.settings;
    if (effects->has_reflections || effects->defocus_radius > 0) {
        return cli_usage_error(
            "--reflections and --dof need a model, since a shader gives no depth");
    }
    effects->curve = effects->curve == CURVE_NOT_GIVEN ? PW_TONE_CURVE_NONE : effects->curve;
    effects->bloom = effects->bloom == BLOOM_NOT_GIVEN ? 0 : effects->bloom;
    effects->anti_aliasing = effects->anti_aliasing == AA_FXAA ? AA_FXAA : AA_NONE;
    effects->no_ssao = true;
    effects->shutter = 0;
    pw_error error;
    subject->post = pw_post_create(device, NULL, &error);
    return subject->post ? subject_open_filter(subject, device, path, &subject->filter)
                         : cli_fail(&error);
}

bool subject_is_shader(const char *path) {
    return path && file_has_extension(path, ".metal");
}

int subject_open(struct subject *subject, pw_device *device, const char *path,
                 const struct subject_settings *settings) {
    *subject = (struct subject){settings, .view = settings->view};
    subject_reset_camera(subject);
    if (settings->effects.focus_distance > 0 && settings->effects.defocus_radius == 0) {
        return cli_usage_error("--focus needs --dof RADIUS");
    }
    if (!parse_point(settings->eye, subject->eye) ||
        !parse_point(settings->target, subject->target)) {
        return cli_usage_error("--eye and --target each take three numbers, such as 0,1.5,4");
    }
    if ((settings->variant || settings->camera) && (!path || subject_is_shader(path))) {
        return cli_usage_error("--variant and --camera are for a model's file");
    }
    int status = effects_open(&subject->effects, &settings->effects);
    if (status != CLI_EXIT_SUCCESS) {
        return status;
    }
    if (subject_is_shader(path)) {
        return open_shader(subject, device, path);
    }
    if (filter_has_options(&settings->filter) || settings->filter.stitchable.image) {
        return cli_usage_error(
            "--function, --set, --image, --scale and --fill are for a .metal file, not a model");
    }
    if (settings->effects.bloom == BLOOM_NOT_GIVEN) {
        subject->effects.settings.bloom = USUAL_BLOOM;
    }
    pw_error error;
    return open_model(subject, device, path, &error) ? CLI_EXIT_SUCCESS : cli_fail(&error);
}

void subject_release(struct subject *subject) {
    pw_renderer_destroy(subject->renderer);
    pw_model_destroy(subject->model);
    filter_release(&subject->filter);
    pw_post_destroy(subject->post);
    effects_release(&subject->effects);
}

static pw_camera place_camera(const struct subject *subject, const pw_framing *framing) {
    pw_camera camera = pw_renderer_camera(subject->renderer, framing);
    for (int axis = 0; axis < 3; axis++) {
        float shift = subject->settings->target ? subject->target[axis] - camera.target[axis] : 0;
        camera.target[axis] += shift;
        camera.position[axis] =
            subject->settings->eye ? subject->eye[axis] : camera.position[axis] + shift;
        camera.target[axis] += subject->pan[axis];
        camera.position[axis] += subject->pan[axis];
    }
    return camera;
}

void subject_reset_camera(struct subject *subject) {
    const struct subject_settings *settings = subject->settings;
    subject->framing.yaw = settings->yaw;
    subject->framing.pitch = settings->pitch;
    subject->framing.zoom = settings->zoom;
    subject->framing.field_of_view = settings->field_of_view;
    subject->model_camera = 0;
    memset(subject->pan, 0, sizeof subject->pan);
}

static vec3s backwards_of(pw_camera camera) {
    vec3s backwards;
    glm_vec3_sub(camera.position, camera.target, backwards.raw);
    return backwards;
}

void subject_pan(struct subject *subject, float right, float down) {
    if (!subject->renderer || subject->height == 0) {
        return;
    }
    // A camera that looks straight down has no defined right-hand side, so that is taken from a
    // level camera.
    pw_framing level = subject->framing;
    level.pitch = 0;
    vec3s sky = {{0, subject->settings->up_axis == 0, subject->settings->up_axis == 1}};
    vec3s side = glms_vec3_crossn(sky, backwards_of(place_camera(subject, &level)));
    pw_camera camera = place_camera(subject, &subject->framing);
    vec3s backwards = backwards_of(camera);
    vec3s up = glms_vec3_crossn(backwards, side);
    float pixel = 2 * glms_vec3_norm(backwards) * tanf(glm_rad(camera.field_of_view) / 2) /
                  (float)subject->height;
    for (int axis = 0; axis < 3; axis++) {
        subject->pan[axis] += pixel * (down * up.raw[axis] - right * side.raw[axis]);
    }
}

bool subject_encode(struct subject *subject, pw_command_buffer *commands, pw_texture *destination,
                    float seconds, bool is_cut, pw_error *error) {
    const pw_texture_descriptor *picture = pw_texture_get_descriptor(destination);
    pw_post_effects effects = effects_choose(&subject->effects);
    if (!subject->renderer) {
        return filter_encode(&subject->filter, commands,
                             (uint32_t[]){picture->width, picture->height}, seconds, error) &&
               pw_post_encode(
                   subject->post, commands, &effects,
                   &(pw_post_frame){subject->filter.result, destination, .resets_history = true,
                                    .has_straight_alpha = subject->settings->is_transparent},
                   error);
    }
    subject->height = picture->height;
    subject->framing.aspect_ratio = (float)picture->width / picture->height;
    pw_renderer_frame frame = {
        destination,   place_camera(subject, &subject->framing),           seconds, &effects,
        subject->view, subject->effects.settings.anti_aliasing == AA_MSAA, is_cut};
    if (subject->model_camera > 0) {
        pw_renderer_model_camera(subject->renderer, subject->model_camera - 1, seconds,
                                 &frame.camera);
    }
    return pw_renderer_encode(subject->renderer, commands, &frame, error);
}

uint32_t subject_settling_frames(const struct subject *subject) {
    return subject->view == PW_RENDERER_VIEW_PICTURE &&
                   subject->effects.settings.anti_aliasing == AA_TAA
               ? TAA_SETTLING_FRAMES
               : 1;
}
