// Images made by code. Each repeats without a seam.
#include "base/memory.h"
#include "scene/built_in/shapes.h"

typedef vec4s (*pattern)(vec2s uv);

static float random_at(int x, int y, int period) {
    uint32_t bits = (uint32_t)(x % period) * 0x9e3779b1U + (uint32_t)(y % period) * 0x85ebca77U +
                    (uint32_t)period;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    bits = (bits ^ bits >> 12) * 0x297a2d39U;
    return (bits >> 8) * 0x1p-24F;
}

static float value_noise(vec2s uv, int period) {
    vec2s at = glms_vec2_scale(uv, period);
    int x = (int)at.x;
    int y = (int)at.y;
    float across = glm_smooth(at.x - x);
    return glm_lerp(glm_lerp(random_at(x, y, period), random_at(x + 1, y, period), across),
                    glm_lerp(random_at(x, y + 1, period), random_at(x + 1, y + 1, period), across),
                    glm_smooth(at.y - y));
}

// Four octaves, from 0 to about 1.
static float fractal_noise(vec2s uv, int period) {
    float total = 0;
    for (int octave = 0; octave < 4; octave++) {
        total += value_noise(uv, period << octave) / (2 << octave);
    }
    return total;
}

static const struct model_image *paint(pw_model *model, const char *name, uint32_t size,
                                       pattern color_at) {
    struct model_image *image = model_add_image(model, name);
    if (!pw_image_create(&image->pixels, size, size, 4, PW_IMAGE_TYPE_UINT8, NULL)) {
        memory_exhausted();
    }
    uint8_t *bytes = image->pixels.pixels;
    for (uint32_t y = 0; y < size; y++) {
        for (uint32_t x = 0; x < size; x++) {
            vec4s color = color_at((vec2s){{(x + 0.5F) / size, (y + 0.5F) / size}});
            for (int channel = 0; channel < 4; channel++) {
                *bytes++ = (uint8_t)lrintf(255 * glm_clamp_zo(color.raw[channel]));
            }
        }
    }
    return image;
}

// A texel of a normal map, for heights that are measured in the image's own width.
static vec4s slope_of(float (*height)(vec2s uv), vec2s uv) {
    const float step = 0.002F;
    float here = height(uv);
    vec3s normal =
        glms_vec3_normalize((vec3s){{here - height((vec2s){{uv.x + step, uv.y}}),
                                     height((vec2s){{uv.x, uv.y + step}}) - here, step}});
    return glms_vec4(glms_vec3_adds(glms_vec3_scale(normal, 0.5F), 0.5F), 1);
}

// The distance to the nearest line of a grid of `count` squares each way, in squares.
static float distance_to_grid(vec2s uv, float count) {
    return fminf(fabsf(uv.x * count - rintf(uv.x * count)),
                 fabsf(uv.y * count - rintf(uv.y * count)));
}

// Near 1 on thin, wandering lines, which fade in and out along their length.
static float veins(vec2s uv) {
    float swirl = fractal_noise(uv, 4);
    float coarse = fabsf(sinf(GLM_PIf * (2 * uv.x + 3 * uv.y + 2.6F * swirl)));
    float fine = fabsf(sinf(GLM_PIf * (5 * uv.y - 3 * uv.x + 7 * swirl)));
    float strength = value_noise(uv, 7);
    return strength * (0.7F / (1 + 900 * coarse * coarse) + 0.3F / (1 + 9 * coarse * coarse)) +
           (1 - strength) * 0.4F / (1 + 200 * fine * fine);
}

static vec4s white_marble(vec2s uv) {
    vec3s stone =
        glms_vec3_lerp((vec3s){{0.88F, 0.85F, 0.8F}}, (vec3s){{0.5F, 0.46F, 0.43F}}, veins(uv));
    return glms_vec4(glms_vec3_scale(stone, 0.86F + 0.2F * fractal_noise(uv, 16)), 1);
}

void pattern_white_marble(pw_model *model, struct model_material *material) {
    material->maps[MAP_BASE_COLOR].image = paint(model, "white marble", 256, white_marble);
}

static vec4s black_marble(vec2s uv) {
    return glms_vec4(
        glms_vec3_lerp((vec3s){{0.09F, 0.11F, 0.125F}}, (vec3s){{0.55F, 0.52F, 0.46F}}, veins(uv)),
        1);
}

void pattern_black_marble(pw_model *model, struct model_material *material) {
    material->maps[MAP_BASE_COLOR].image = paint(model, "black marble", 512, black_marble);
    material->maps[MAP_BASE_COLOR].sampler.max_anisotropy = 4;
}

static float off_grout(vec2s uv) {
    return glm_smoothstep(0.004F, 0.022F, distance_to_grid(uv, 4));
}

static vec4s tile_color(vec2s uv) {
    float shift = random_at((int)(uv.x * 4), (int)(uv.y * 4), 4);
    vec3s stone = glms_vec3(white_marble(glms_vec2_adds(uv, shift)));
    return glms_vec4(glms_vec3_scale(stone, glm_lerp(0.3F, 0.7F + 0.2F * shift, off_grout(uv))), 1);
}

static float tile_height(vec2s uv) {
    return 0.0012F * off_grout(uv) + 0.0008F * value_noise(uv, 16);
}

static vec4s tile_normal(vec2s uv) {
    return slope_of(tile_height, uv);
}

void pattern_tiles(pw_model *model, struct model_material *material) {
    material->maps[MAP_BASE_COLOR].image = paint(model, "tile colour", 256, tile_color);
    material->maps[MAP_NORMAL].image = paint(model, "tile normals", 256, tile_normal);
    material->maps[MAP_BASE_COLOR].sampler.max_anisotropy = 4;
}

static float wave_height(vec2s uv) {
    return 0.022F * fractal_noise(uv, 8);
}

static vec4s wave_normal(vec2s uv) {
    return slope_of(wave_height, uv);
}

void pattern_waves(pw_model *model, struct model_material *material) {
    material->maps[MAP_NORMAL].image = paint(model, "waves", 256, wave_normal);
    material->maps[MAP_NORMAL].scale = (vec2s){{0.16F, 0.11F}};
    material->maps[MAP_NORMAL].rotation = 0.5F;
}

static vec4s lattice_color(vec2s uv) {
    float distance = distance_to_grid((vec2s){{uv.x + uv.y, uv.x - uv.y}}, 1);
    return (vec4s){{1, 1, 1, 1 - glm_smoothstep(0.09F, 0.17F, distance)}};
}

void pattern_lattice(pw_model *model, struct model_material *material) {
    material->maps[MAP_BASE_COLOR].image = paint(model, "lattice", 64, lattice_color);
}
