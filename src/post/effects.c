// The passes of each effect but tone mapping, with its defaults. The shaders are beside this file.
#include "base/system/host.h"
#include "post/chain.h"
#include <math.h>

enum {
    MAXIMUM_SAMPLE_COUNT = 64,
    MAXIMUM_LONG_SAMPLE_COUNT = 256, // Along a ray, or over a wide disc.
    MINIMUM_BLOOM_LEVELS = 4,
    MAXIMUM_BLOOM_LEVELS = 8,
};

static uint32_t sample_count_or(uint32_t count, uint32_t fallback) {
    return count ? MINIMUM(count, MAXIMUM_SAMPLE_COUNT) : fallback;
}

static uint32_t long_sample_count(uint32_t count) {
    return count ? MINIMUM(count, MAXIMUM_LONG_SAMPLE_COUNT) : MAXIMUM_SAMPLE_COUNT;
}

// The rotation of a sample pattern, in turns. It changes with each frame, so that TAA averages the
// patterns.
static float pattern_turn(const struct chain *chain) {
    return (chain->post->taa.frame_count % 64) * 0.381966F;
}

static struct graph_image *reduced(struct graph *graph, const struct graph_image *image,
                                   uint32_t factor, pw_pixel_format format) {
    return graph_temporary(graph, format, divide_rounding_up(image->width, factor),
                           divide_rounding_up(image->height, factor));
}

// The passes of one effect share a file and their uniforms.
static struct graph_image *add_step(struct graph *graph, struct graph_pass pass,
                                    const char *function, struct graph_image *output,
                                    struct graph_image *const inputs[GRAPH_INPUT_COUNT]) {
    pass.function = function;
    pass.output = output;
    memcpy(pass.inputs, inputs, sizeof pass.inputs);
    return graph_add(graph, &pass);
}
#define INPUTS(...) ((struct graph_image *[GRAPH_INPUT_COUNT]){__VA_ARGS__})

static void convert_input(struct chain *chain, const char *function) {
    chain->color = add_step(chain->graph, (struct graph_pass){"input.metal"}, function,
                            graph_color_like(chain->graph, chain->color), INPUTS(chain->color));
}

void decode_add(struct chain *chain) {
    convert_input(chain, "decode");
}

void premultiply_add(struct chain *chain) {
    convert_input(chain, "premultiply");
    chain->graph->is_premultiplied = true;
}

void ssao_add(struct chain *chain, const pw_ssao_parameters *parameters) {
    struct graph *graph = chain->graph;
    struct graph_pass pass = {"ssao.metal"};
    pass.uniforms.ssao = (struct ssao_uniforms){
        .projection = chain->projection,
        .radius = or_default(parameters->radius, 0.5F),
        .power = or_default(parameters->power, 2),
        .sample_count = sample_count_or(parameters->sample_count, 16),
        .turn = pattern_turn(chain),
    };
    const pw_pixel_format pair = PW_PIXEL_FORMAT_RG32_FLOAT;
    struct graph_image *light =
        add_step(graph, pass, "ssao_estimate", reduced(graph, chain->color, 2, pair),
                 INPUTS(chain->depth, chain->normals));
    light = add_step(graph, pass, "ssao_blur", reduced(graph, light, 1, pair), INPUTS(light));
    chain->color = add_step(graph, pass, "ssao_apply", graph_color_like(graph, chain->color),
                            INPUTS(chain->color, light, chain->depth, chain->normals));
}

void reflections_add(struct chain *chain, const pw_reflection_parameters *parameters) {
    struct graph_pass pass = {"reflections.metal"};
    pass.uniforms.reflection = (struct reflection_uniforms){
        .projection = chain->projection,
        .thickness = or_default(parameters->thickness, 0.02F),
        .step_count = long_sample_count(parameters->step_count),
        .turn = pattern_turn(chain),
    };
    chain->color =
        add_step(chain->graph, pass, "reflections", graph_color_like(chain->graph, chain->color),
                 INPUTS(chain->color, chain->depth, chain->normals, chain->reflectance));
}

void depth_of_field_add(struct chain *chain, const pw_depth_of_field_parameters *parameters) {
    struct graph *graph = chain->graph;
    struct graph_pass pass = {"depth_of_field.metal"};
    pass.uniforms.focus = (struct focus_uniforms){
        .projection = chain->projection,
        .distance = or_default(parameters->focus_distance, 0),
        .radius = or_default(parameters->radius, 8),
        .sample_count = long_sample_count(parameters->sample_count),
        .turn = pattern_turn(chain),
    };
    const pw_pixel_format single = PW_PIXEL_FORMAT_R32_FLOAT;
    struct graph_image *circles =
        add_step(graph, pass, "focus_circles", reduced(graph, chain->color, 1, single),
                 INPUTS(chain->depth));
    struct graph_image *tiles =
        add_step(graph, pass, "focus_tiles", reduced(graph, circles, FOCUS_TILE_SIZE, single),
                 INPUTS(circles));
    tiles =
        add_step(graph, pass, "focus_neighbours", reduced(graph, tiles, 1, single), INPUTS(tiles));
    chain->color = add_step(graph, pass, "focus_gather", graph_color_like(graph, chain->color),
                            INPUTS(chain->color, circles, tiles));
}

// Returns what the frame before wrote, and sets `next` to where this one writes.
static struct graph_image *advance(struct graph *graph, struct history *history,
                                   struct graph_image **next) {
    uint32_t turn = history->frame_count++ % 2;
    *next = graph_import(graph, history->textures[turn]);
    return graph_import(graph, history->textures[1 - turn]);
}

void auto_exposure_add(struct chain *chain, const pw_auto_exposure_parameters *parameters) {
    bool is_first = chain->post->exposure.frame_count == 0;
    float elapsed = fmaxf(chain->frame->seconds, 0) / or_default(parameters->seconds, 0.5F);
    struct graph_pass pass = {"auto_exposure.metal", .threadgroups = {1},
                              .threads_per_threadgroup = EXPOSURE_GROUP_SIZE};
    pass.uniforms.exposure = (struct exposure_uniforms){
        .key = or_default(parameters->key, 0.18F),
        .adaptation = is_first ? 1 : -expm1f(-elapsed),
        .maximum_gain = or_default(parameters->maximum_gain, INFINITY),
        .weighs_alpha = chain->frame->is_premultiplied || chain->frame->has_straight_alpha,
    };
    struct graph_image *next;
    struct graph_image *previous = advance(chain->graph, &chain->post->exposure, &next);
    chain->exposure = add_step(chain->graph, pass, "auto_exposure", next,
                               INPUTS(chain->color, is_first ? chain->exposure : previous));
}

void bloom_add(struct chain *chain, const pw_bloom_parameters *parameters) {
    struct graph *graph = chain->graph;
    uint32_t count = parameters->levels
                         ? CLAMP(parameters->levels, MINIMUM_BLOOM_LEVELS, MAXIMUM_BLOOM_LEVELS)
                         : 6;
    float threshold = or_default(parameters->threshold, 1);
    struct graph_pass pass = {"bloom.metal"};
    pass.uniforms.bloom = (struct bloom_uniforms){
        .threshold = threshold,
        .knee = threshold * fminf(or_default(parameters->knee, 0.5F), 1),
        .gain = chain->gain,
        // Every level carries all of the extracted light, and they are summed.
        .strength = or_default(parameters->strength, 0.25F) / count,
        .weighs_alpha = chain->frame->has_straight_alpha,
    };
    struct graph_image *levels[MAXIMUM_BLOOM_LEVELS];
    struct graph_image *glow = chain->color;
    for (uint32_t level = 0; level < count; level++) {
        glow = add_step(graph, pass, level == 0 ? "bloom_extract" : "bloom_down",
                        reduced(graph, glow, 2, PW_PIXEL_FORMAT_RGBA16_FLOAT),
                        INPUTS(glow, chain->exposure));
        levels[level] = glow;
    }
    for (uint32_t level = count - 1; level-- > 0;) {
        glow = add_step(graph, pass, "bloom_up", graph_color_like(graph, levels[level]),
                        INPUTS(glow, levels[level]));
    }
    chain->color = add_step(graph, pass, "bloom_add", graph_color_like(graph, chain->color),
                            INPUTS(chain->color, glow));
}

void motion_blur_add(struct chain *chain, const pw_motion_blur_parameters *parameters) {
    struct graph *graph = chain->graph;
    float half_shutter = 0.5F * or_default(parameters->shutter, 0.5F);
    struct graph_pass pass = {"motion_blur.metal"};
    pass.uniforms.motion = (struct motion_uniforms){
        .projection = chain->projection,
        .reach = {half_shutter * chain->color->width, half_shutter * chain->color->height},
        .sample_count = sample_count_or(parameters->sample_count, 32),
    };
    const pw_pixel_format pair = PW_PIXEL_FORMAT_RG16_FLOAT;
    struct graph_image *smears =
        add_step(graph, pass, "motion_prepare", graph_color_like(graph, chain->color),
                 INPUTS(chain->velocity, chain->depth));
    struct graph_image *tiles =
        add_step(graph, pass, "motion_tiles", reduced(graph, smears, MOTION_TILE_SIZE, pair),
                 INPUTS(smears));
    tiles =
        add_step(graph, pass, "motion_neighbours", reduced(graph, tiles, 1, pair), INPUTS(tiles));
    chain->color = add_step(graph, pass, "motion_gather", graph_color_like(graph, chain->color),
                            INPUTS(chain->color, smears, tiles));
}

// Out to three standard deviations, and scaled so that the weights sum to one.
static struct blur_uniforms gaussian_weights(float sigma) {
    struct blur_uniforms blur = {.radius = (int32_t)ceilf(3 * sigma), .weights = {1}};
    float total = 1;
    for (int offset = 1; offset <= blur.radius; offset++) {
        blur.weights[offset] = expf(-0.5F * (offset / sigma) * (offset / sigma));
        total += 2 * blur.weights[offset];
    }
    for (int offset = 0; offset <= blur.radius; offset++) {
        blur.weights[offset] /= total;
    }
    return blur;
}

void gaussian_blur_add(struct chain *chain, const pw_gaussian_blur_parameters *parameters) {
    struct graph_pass pass = {"gaussian_blur.metal", .threads_per_threadgroup = BLUR_GROUP_SIZE};
    pass.uniforms.blur =
        gaussian_weights(fminf(or_default(parameters->sigma, 2), BLUR_MAXIMUM_RADIUS / 3.0F));
    const uint32_t sizes[2] = {chain->color->width, chain->color->height};
    for (int axis = 0; axis < 2; axis++) {
        pass.uniforms.blur.axis = (simd_int2){axis == 0, axis == 1};
        pass.threadgroups =
            (pw_size){divide_rounding_up(sizes[axis], BLUR_GROUP_SIZE), sizes[1 - axis]};
        chain->color = add_step(chain->graph, pass, "gaussian_blur",
                                graph_color_like(chain->graph, chain->color), INPUTS(chain->color));
    }
}

void fxaa_add(struct chain *chain, const pw_fxaa_parameters *parameters) {
    // Only pixels on an edge do much work. A draw groups pixels in blocks, so fewer SIMD-groups
    // touch an edge than with a kernel's rows.
    struct graph_pass pass = {"fxaa.metal", .is_faster_drawn = true,
                              .uniforms.fxaa = {or_default(parameters->threshold, 0.125F)}};
    chain->color = add_step(chain->graph, pass, "fxaa",
                            graph_color_like(chain->graph, chain->color), INPUTS(chain->color));
}

void taa_add(struct chain *chain, const pw_taa_parameters *parameters) {
    // The first frames weigh the same, so that a still picture converges as fast as it can.
    float blend =
        fmaxf(or_default(parameters->blend, 0.1F), 1.0F / (chain->post->taa.frame_count + 1.0F));
    const simd_float4 *columns = chain->projection.columns;
    float depth_slope = columns[2].z * columns[3].w - columns[3].z * columns[2].w;
    struct graph_pass pass = {"taa.metal", .uniforms.taa = {blend, chain->depth ? depth_slope : 0}};
    struct graph_image *next;
    struct graph_image *previous = advance(chain->graph, &chain->post->taa, &next);
    chain->color = add_step(chain->graph, pass, "taa", next,
                            INPUTS(chain->color, previous, chain->velocity,
                                   chain->depth ? chain->depth : chain->velocity));
}

static float radical_inverse(uint32_t index, uint32_t base) {
    float result = 0;
    float place = 1;
    for (; index > 0; index /= base) {
        place /= base;
        result += place * (index % base);
    }
    return result;
}

// Halton's sequence, which covers the pixel evenly however many of its points are used.
void pw_post_jitter(uint32_t frame_index, float offset[2]) {
    HOST_CALL();
    offset[0] = radical_inverse(frame_index % 64 + 1, 2) - 0.5F;
    offset[1] = radical_inverse(frame_index % 64 + 1, 3) - 0.5F;
}
