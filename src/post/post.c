// The post chain's object: checks a frame, keeps the histories, and lists the effects in order.
#include "base/error.h"
#include "base/memory.h"
#include "base/system/host.h"
#include "post/chain.h"
#include <math.h>

extern const struct embedded_file post_files[];

static pw_texture *create_constant(pw_device *device, float value, pw_error *error) {
    pw_texture *texture = pw_texture_create(
        device, &(pw_texture_descriptor){.pixel_format = PW_PIXEL_FORMAT_R32_FLOAT}, error);
    if (texture && !pw_texture_replace_region(texture, (pw_texture_region){0}, &value,
                                              (pw_texel_layout){0}, error)) {
        pw_release(texture);
        return NULL;
    }
    return texture;
}

pw_post *pw_post_create(pw_device *device, const pw_post_descriptor *descriptor, pw_error *error) {
    HOST_CALL();
    pw_post *post = memory_allocate(1, sizeof *post);
    if (!post) {
        error_out_of_memory(error);
        return NULL;
    }
    post->resources.shaders = (struct shader_set){pw_retain(device), post_files};
    post->resources.options = descriptor ? *descriptor : (pw_post_descriptor){0};
    post->one = create_constant(device, 1, error);
    post->zero = post->one ? create_constant(device, 0, error) : NULL;
    if (!post->zero) {
        pw_post_destroy(post);
        return NULL;
    }
    return post;
}

void pw_post_destroy(pw_post *post) {
    if (!post) {
        return;
    }
    for (int turn = 0; turn < 2; turn++) {
        pw_release(post->exposure.textures[turn]);
        pw_release(post->taa.textures[turn]);
    }
    pw_release(post->tone_table.texture);
    pw_release(post->one);
    pw_release(post->zero);
    graph_resources_release(&post->resources);
    pw_release(post->resources.shaders.device);
    memory_free(post);
}

pw_post_memory pw_post_get_memory(const pw_post *post) {
    return post->resources.memory;
}

// `user` names an effect that needs the texture, or is NULL if none does.
static bool check_texture(const pw_post_frame *frame, const pw_texture *texture, const char *name,
                          const char *user, pw_error *error) {
    if (!texture) {
        return !user || error_set(error, RULE_POST_TEXTURE_MISSING,
                                  "%s needs the frame's `%s` texture", user, name);
    }
    const pw_texture_descriptor *has = pw_texture_get_descriptor(texture);
    const pw_texture_descriptor *color = pw_texture_get_descriptor(frame->color);
    if (has->texture_type != PW_TEXTURE_TYPE_2D || has->width != color->width ||
        has->height != color->height) {
        return error_set(error, RULE_POST_TEXTURE_SIZE,
                         "the frame's `%s` must be a 2D texture of %ux%u, as its `color` is", name,
                         color->width, color->height);
    }
    return true;
}

static bool check_frame(const pw_post_effects *effects, const pw_post_frame *frame,
                        pw_error *error) {
    const char *ssao = effects->ssao ? "SSAO" : NULL;
    const char *motion_blur = effects->motion_blur ? "motion blur" : NULL;
    const char *reflections = effects->reflections ? "screen-space reflection" : NULL;
    const char *normals_user = ssao ? ssao : reflections;
    const char *depth_user = normals_user              ? normals_user
                             : effects->depth_of_field ? "depth of field"
                                                       : motion_blur;
    if (frame->is_premultiplied && frame->has_straight_alpha) {
        return error_set(error, RULE_POST_ALPHA,
                         "a frame cannot set both `is_premultiplied` and `has_straight_alpha`");
    }
    if (depth_user && frame->projection[0] == 0) {
        return error_set(error, RULE_POST_PROJECTION_MISSING, "%s needs the frame's `projection`",
                         depth_user);
    }
    if (frame->color && frame->color == frame->destination) {
        return error_set(error, RULE_POST_IN_PLACE,
                         "the frame's `color` and `destination` must be different textures");
    }
    return check_texture(frame, frame->color, "color", "the post chain", error) &&
           check_texture(frame, frame->destination, "destination", "the post chain", error) &&
           check_texture(frame, frame->depth, "depth", depth_user, error) &&
           check_texture(frame, frame->normals, "normals", normals_user, error) &&
           check_texture(frame, frame->reflectance, "reflectance", reflections, error) &&
           check_texture(frame, frame->velocity, "velocity", motion_blur, error);
}

static bool prepare_history(pw_post *post, struct history *history, pw_pixel_format format,
                            uint32_t width, uint32_t height, pw_error *error) {
    pw_texture_descriptor descriptor = {"history",
                                        PW_TEXTURE_TYPE_2D,
                                        format,
                                        width,
                                        height,
                                        .storage_mode = PW_STORAGE_MODE_PRIVATE,
                                        .usage = PW_TEXTURE_USAGE_SHADER_READ |
                                                 PW_TEXTURE_USAGE_SHADER_WRITE |
                                                 PW_TEXTURE_USAGE_RENDER_TARGET};
    for (int turn = 0; turn < 2; turn++) {
        pw_texture **texture = &history->textures[turn];
        const pw_texture_descriptor *has = *texture ? pw_texture_get_descriptor(*texture) : NULL;
        if (!has || has->width != width || has->height != height) {
            history->frame_count = 0;
            pw_release(*texture);
            *texture = pw_texture_create(post->resources.shaders.device, &descriptor, error);
        }
        if (!*texture) {
            return false;
        }
    }
    return true;
}

// An effect's history is also reset by a frame that does not use the effect.
static bool prepare_histories(pw_post *post, const pw_post_effects *effects,
                              const pw_post_frame *frame, pw_error *error) {
    if (frame->resets_history || !effects->auto_exposure) {
        post->exposure.frame_count = 0;
    }
    if (frame->resets_history || !effects->taa) {
        post->taa.frame_count = 0;
    }
    const pw_texture_descriptor *color = pw_texture_get_descriptor(frame->color);
    return (!effects->auto_exposure ||
            prepare_history(post, &post->exposure, PW_PIXEL_FORMAT_R32_FLOAT, 1, 1, error)) &&
           (!effects->taa || prepare_history(post, &post->taa, PW_PIXEL_FORMAT_RGBA16_FLOAT,
                                             color->width, color->height, error));
}

static bool mixes_pixels(const pw_post_effects *effects) {
    return effects->depth_of_field || effects->bloom || effects->motion_blur ||
           effects->gaussian_blur || effects->fxaa || effects->taa;
}

static void add_effects(struct chain *chain, const pw_post_effects *effects,
                        const pw_tone_map_parameters *tone_map) {
    if (chain->frame->is_srgb_encoded) {
        decode_add(chain);
    }
    if (effects->ssao) {
        ssao_add(chain, effects->ssao);
    }
    if (effects->reflections) {
        reflections_add(chain, effects->reflections);
    }
    if (effects->auto_exposure) {
        auto_exposure_add(chain, effects->auto_exposure);
    }
    if (chain->frame->has_straight_alpha && mixes_pixels(effects)) {
        premultiply_add(chain);
    }
    if (effects->depth_of_field) {
        depth_of_field_add(chain, effects->depth_of_field);
    }
    if (effects->bloom) {
        bloom_add(chain, effects->bloom);
    }
    if (effects->motion_blur) {
        motion_blur_add(chain, effects->motion_blur);
    }
    if (effects->gaussian_blur) {
        gaussian_blur_add(chain, effects->gaussian_blur);
    }
    if (tone_map) {
        tone_map_add(chain, tone_map);
    }
    if (effects->fxaa) {
        fxaa_add(chain, effects->fxaa);
    }
    if (effects->taa) {
        taa_add(chain, effects->taa);
    }
}

bool pw_post_encode(pw_post *post, pw_command_buffer *commands, const pw_post_effects *effects,
                    const pw_post_frame *frame, pw_error *error) {
    HOST_CALL();
    // Auto exposure alone still needs a pass to apply its gain.
    static const pw_tone_map_parameters gain_only = {.curve = PW_TONE_CURVE_NONE};
    const pw_tone_map_parameters *tone_map =
        !effects->tone_map && effects->auto_exposure ? &gain_only : effects->tone_map;
    if (!check_frame(effects, frame, error) || !prepare_histories(post, effects, frame, error) ||
        (tone_map && !tone_table_update(post, commands, tone_map, error))) {
        return false;
    }
    struct graph *graph = &post->graph;
    graph->pass_count = 0;
    graph->image_count = 0;
    graph->is_premultiplied = frame->is_premultiplied;
    graph->has_straight_alpha = frame->has_straight_alpha;
    graph->destination = graph_import(graph, frame->destination);

    struct chain chain = {post, graph, frame, .gain = tone_map ? exp2f(tone_map->exposure) : 1};
    chain.color = graph_import(graph, frame->color);
    chain.depth = graph_import(graph, frame->depth);
    chain.normals = graph_import(graph, frame->normals);
    chain.velocity = graph_import(graph, frame->velocity ? frame->velocity : post->zero);
    chain.reflectance = graph_import(graph, frame->reflectance);
    chain.exposure = graph_import(graph, post->one);
    memcpy(&chain.projection, frame->projection, sizeof frame->projection);
    add_effects(&chain, effects, tone_map);
    return graph_encode(graph, chain.color, &post->resources, commands, error);
}
