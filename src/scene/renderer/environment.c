// The light around the model: a sky or a panorama, filtered into cube maps, and a sun.
#include "base/numbers/floats.h"
#include "scene/renderer/renderer.h"

enum {
    SKY_WIDTH = 1024,
    REFLECTION_SIZE = 256,
    IRRADIANCE_SIZE = 16,
};

static const struct environment sunset = {
    .sky = {.zenith = {0.02F, 0.11F, 0.30F},
            .horizon = {0.30F, 0.38F, 0.44F},
            .ground = {0.11F, 0.085F, 0.07F},
            .glow = {1.35F, 0.46F, 0.04F},
            .cloud_cover = 0.47F},
    .sun_direction = {{-0.395F, 0.125F, -0.91F}},
    .sun_color = {{5.5F, 2.5F, 0.8F}},
    .sun_disc = {{260, 120, 40}},
};

// Grey, so that a model's own colours show.
static const struct environment studio = {
    .sky = {.zenith = {0.11F, 0.117F, 0.135F},
            .horizon = {0.08F, 0.085F, 0.095F},
            .ground = {0.06F, 0.06F, 0.066F},
            .soft_box = 1.1F},
    .sun_direction = {{-0.36F, 0.75F, 0.555F}},
    .sun_color = {{1.7F, 1.62F, 1.5F}},
    .has_floor = true,
};

static float brightness_of(const float *color) {
    return 0.2126F * color[0] + 0.7152F * color[1] + 0.0722F * color[2];
}

// Where a texel of a panorama looks, with a length that is the solid angle it covers.
static vec3s texel_direction(const pw_image *panorama, size_t index) {
    size_t row = index / panorama->width;
    float around = ((index % panorama->width + 0.5F) / panorama->width - 0.5F) * 2 * GLM_PIf;
    float down = (row + 0.5F) / panorama->height * GLM_PIf;
    float solid_angle = 2 * GLM_PIf * GLM_PIf * sinf(down) / panorama->width / panorama->height;
    return glms_vec3_scale(
        (vec3s){{sinf(around) * sinf(down), cosf(down), -cosf(around) * sinf(down)}}, solid_angle);
}

// Moves the light of the brightest spot out of the panorama and into the sun, where it casts a
// shadow and makes no speckles in the filtered maps.
static void extract_sun(pw_image *panorama, struct environment *environment) {
    const float within_five_degrees = 0.996F;
    float *texels = panorama->pixels;
    size_t count = (size_t)panorama->width * panorama->height;
    size_t brightest = 0;
    double total = 0;
    for (size_t index = 0; index < count; index++) {
        for (int channel = 0; channel < 3; channel++) {
            texels[4 * index + channel] = fminf(fmaxf(texels[4 * index + channel], 0), 1e9F);
        }
        total += brightness_of(&texels[4 * index]);
        brightest = brightness_of(&texels[4 * index]) > brightness_of(&texels[4 * brightest])
                        ? index
                        : brightest;
    }
    environment->mean_lux = GLM_PIf * total / count;
    float limit = 16 * total / count;
    environment->sun_direction = glms_vec3_normalize(texel_direction(panorama, brightest));
    for (size_t index = 0; index < count; index++) {
        float *color = &texels[4 * index];
        vec3s direction =
            brightness_of(color) > limit ? texel_direction(panorama, index) : glms_vec3_zero();
        float solid_angle = glms_vec3_norm(direction);
        float kept =
            glms_vec3_dot(direction, environment->sun_direction) > within_five_degrees * solid_angle
                ? limit / brightness_of(color)
                : 1;
        for (int channel = 0; channel < 3; channel++) {
            environment->sun_color.raw[channel] += color[channel] * (1 - kept) * solid_angle;
            color[channel] *= kept;
        }
    }
}

static pw_texture *create_texture(pw_renderer *renderer, pw_texture_type type, uint32_t width,
                                  uint32_t height, uint32_t level_count, pw_error *error) {
    pw_texture_descriptor descriptor = {
        "environment",
        type,
        PW_PIXEL_FORMAT_RGBA16_FLOAT,
        width,
        height,
        .mipmap_level_count = level_count,
        .usage = PW_TEXTURE_USAGE_SHADER_READ | PW_TEXTURE_USAGE_SHADER_WRITE |
                 PW_TEXTURE_USAGE_RENDER_TARGET | PW_TEXTURE_USAGE_PIXEL_FORMAT_VIEW};
    return pw_texture_create(renderer->device, &descriptor, error);
}

pw_texture *create_panorama(pw_renderer *renderer, uint32_t width, uint32_t height,
                            pw_error *error) {
    return create_texture(renderer, PW_TEXTURE_TYPE_2D, width, height,
                          ilogbf(MAXIMUM(width, height)) + 1, error);
}

static bool load_panorama(pw_renderer *renderer, const pw_image *source, pw_error *error) {
    pw_image linear;
    pw_image_transfer transfer = source->type == PW_IMAGE_TYPE_FLOAT32
                                     ? PW_IMAGE_TRANSFER_NONE
                                     : PW_IMAGE_TRANSFER_DECODE_SRGB;
    if (!pw_image_convert(&linear, source, 4, PW_IMAGE_TYPE_FLOAT32, transfer, error)) {
        return false;
    }
    extract_sun(&linear, &renderer->environment);
    // Converts to halves in place: each overwrites only floats that have been read.
    for (size_t index = 0; index < (size_t)4 * linear.width * linear.height; index++) {
        uint16_t half = half_from_float(fminf(((const float *)linear.pixels)[index], 60000));
        memcpy((char *)linear.pixels + index * sizeof half, &half, sizeof half);
    }
    renderer->environment.panorama = create_panorama(renderer, linear.width, linear.height, error);
    bool succeeded =
        renderer->environment.panorama &&
        pw_texture_replace_region(renderer->environment.panorama, (pw_texture_region){0},
                                  linear.pixels, (pw_texel_layout){0}, error);
    pw_image_release(&linear);
    return succeeded;
}

static bool paint_sky(pw_renderer *renderer, pw_command_buffer *commands, pw_error *error) {
    pw_compute_pipeline *pipeline =
        shader_set_kernel(&renderer->shaders, "environment.metal", "paint_sky", error);
    renderer->environment.panorama =
        pipeline ? create_panorama(renderer, SKY_WIDTH, SKY_WIDTH / 2, error) : NULL;
    if (!renderer->environment.panorama) {
        return false;
    }
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, "paint_sky");
    pw_compute_encoder_set_pipeline(encoder, pipeline);
    pw_compute_encoder_set_bytes(encoder, &renderer->environment.sky,
                                 sizeof renderer->environment.sky, 0);
    pw_compute_encoder_set_texture(encoder, renderer->environment.panorama, 0);
    dispatch_over(encoder, SKY_WIDTH, SKY_WIDTH / 2, 1);
    pw_compute_encoder_end_encoding(encoder);
    return true;
}

static bool filter_level(pw_renderer *renderer, pw_command_buffer *commands, pw_texture *panorama,
                         pw_texture *cube, uint32_t level, float roughness, pw_error *error) {
    pw_compute_pipeline *pipeline =
        shader_set_kernel(&renderer->shaders, "environment.metal", "filter_environment", error);
    pw_texture_view_descriptor one_level = {
        .texture_type = PW_TEXTURE_TYPE_2D_ARRAY, .first_level = level, .level_count = 1};
    pw_texture *faces = pipeline ? pw_texture_create_view(cube, &one_level, error) : NULL;
    if (!faces) {
        return false;
    }
    uint32_t size = pw_texture_get_descriptor(cube)->width >> level;
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, "filter_environment");
    pw_compute_encoder_set_pipeline(encoder, pipeline);
    pw_compute_encoder_set_bytes(encoder, &roughness, sizeof roughness, 0);
    pw_compute_encoder_set_texture(encoder, faces, 0);
    pw_compute_encoder_set_texture(encoder, panorama, 1);
    dispatch_over(encoder, size, size, 6);
    pw_compute_encoder_end_encoding(encoder);
    pw_release(faces);
    return true;
}

bool filter_panorama(pw_renderer *renderer, pw_command_buffer *commands, pw_texture *panorama,
                     struct light_maps *maps, pw_error *error) {
    if (pw_texture_get_descriptor(panorama)->mipmap_level_count > 1) {
        pw_blit_encoder *encoder = pw_blit_encoder_begin(commands, "panorama mipmaps");
        pw_blit_encoder_generate_mipmaps(encoder, panorama);
        pw_blit_encoder_end_encoding(encoder);
    }
    maps->reflections = create_texture(renderer, PW_TEXTURE_TYPE_CUBE, REFLECTION_SIZE,
                                       REFLECTION_SIZE, REFLECTION_LEVEL_COUNT, error);
    maps->irradiance =
        create_texture(renderer, PW_TEXTURE_TYPE_CUBE, IRRADIANCE_SIZE, IRRADIANCE_SIZE, 1, error);
    bool succeeded = maps->reflections && maps->irradiance &&
                     filter_level(renderer, commands, panorama, maps->irradiance, 0, 1, error);
    for (uint32_t level = 0; succeeded && level < REFLECTION_LEVEL_COUNT; level++) {
        succeeded = filter_level(renderer, commands, panorama, maps->reflections, level,
                                 level / (REFLECTION_LEVEL_COUNT - 1.0F), error);
    }
    return succeeded;
}

bool environment_create(pw_renderer *renderer, const pw_image *panorama, pw_error *error) {
    const pw_model *model = renderer->model;
    struct environment *environment = &renderer->environment;
    *environment = panorama             ? (struct environment){.is_given = true}
                   : model->is_built_in ? sunset
                                        : studio;
    environment->sky.sun_direction = to_float3(environment->sun_direction);
    // A model that brings its own lights is meant to be seen by them, but its metal and glass still
    // need something to reflect.
    bool is_dimmed = !panorama && !model->is_built_in && model->lights.count > 0;
    environment->gain = is_dimmed ? 0.33F : 1;
    environment->sun_color = glms_vec3_scale(environment->sun_color, is_dimmed ? 0.1F : 1);
    environment->has_floor &= model->lights.count == 0;

    pw_command_buffer *commands = pw_command_buffer_create(renderer->queue, NULL, error);
    bool succeeded =
        commands &&
        (panorama ? load_panorama(renderer, panorama, error)
                  : paint_sky(renderer, commands, error)) &&
        filter_panorama(renderer, commands, environment->panorama, &environment->distant, error) &&
        pw_command_buffer_commit(commands, error) &&
        pw_command_buffer_wait_until_completed(commands, error);
    pw_release(commands);
    return succeeded;
}

void environment_release(struct environment *environment) {
    pw_release(environment->panorama);
    pw_release(environment->distant.reflections);
    pw_release(environment->distant.irradiance);
    pw_release(environment->local.reflections);
    pw_release(environment->local.irradiance);
}
