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

static float off_grout(vec2s uv) {
    return glm_smoothstep(0.004F, 0.022F, distance_to_grid(uv, 4));
}

static vec4s tile_color(vec2s uv) {
    int column = (int)(uv.x * 4);
    int row = (int)(uv.y * 4);
    float shift = random_at(column, row, 4);
    float swirl = fractal_noise(glms_vec2_adds(uv, shift), 6);
    float vein = powf(1 - fabsf(sinf(9 * (uv.x + uv.y) + 11 * swirl)), 5);
    vec3s stone =
        (column + row) % 2
            ? glms_vec3_lerp((vec3s){{0.80F, 0.77F, 0.72F}}, (vec3s){{0.60F, 0.57F, 0.55F}}, vein)
            : glms_vec3_lerp((vec3s){{0.20F, 0.25F, 0.28F}}, (vec3s){{0.36F, 0.41F, 0.43F}}, vein);
    return glms_vec4(glms_vec3_lerp(glms_vec3_broadcast(0.24F),
                                    glms_vec3_scale(stone, 0.84F + 0.1F * shift + 0.15F * swirl),
                                    off_grout(uv)),
                     1);
}

static vec4s tile_finish(vec2s uv) {
    return (vec4s){{1, glm_lerp(0.9F, 0.24F + 0.36F * fractal_noise(uv, 8), off_grout(uv)), 0, 1}};
}

static float tile_height(vec2s uv) {
    return 0.0012F * off_grout(uv) + 0.0008F * value_noise(uv, 16);
}

static vec4s tile_normal(vec2s uv) {
    return slope_of(tile_height, uv);
}

void pattern_tiles(pw_model *model, struct model_material *material) {
    material->maps[MAP_BASE_COLOR].image = paint(model, "tile colour", 512, tile_color);
    material->maps[MAP_METALLIC_ROUGHNESS].image = paint(model, "tile finish", 256, tile_finish);
    material->maps[MAP_NORMAL].image = paint(model, "tile normals", 512, tile_normal);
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
