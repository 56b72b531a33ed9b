// The renderer's object, and the order of a frame: shadows, reflections, the scene, the post chain.
#include "scene/renderer/renderer.h"

#include "base/system/host.h"

extern const struct embedded_file renderer_files[];

static bool create_state(pw_renderer *renderer, pw_error *error) {
    static const pw_depth_stencil_descriptor tests[DEPTH_TEST_COUNT] = {
        [DEPTH_NEARER] = {NULL, PW_COMPARE_FUNCTION_GREATER_EQUAL, true},
        [DEPTH_NEARER_NO_WRITE] = {NULL, PW_COMPARE_FUNCTION_GREATER_EQUAL},
        [DEPTH_COVERED] = {NULL, PW_COMPARE_FUNCTION_LESS},
        [DEPTH_SHADOW] = {NULL, PW_COMPARE_FUNCTION_LESS, true},
    };
    for (int test = 0; test < DEPTH_TEST_COUNT; test++) {
        renderer->depth_tests[test] =
            pw_depth_stencil_state_create(renderer->device, &tests[test], error);
        if (!renderer->depth_tests[test]) {
            return false;
        }
    }
    renderer->items = memory_allocate(renderer->model->instances.count, sizeof *renderer->items);
    renderer->queue = pw_command_queue_create(renderer->device, error);
    renderer->post = pw_post_create(renderer->device, NULL, error);
    return (renderer->items || error_out_of_memory(error)) && renderer->queue && renderer->post &&
           shadows_create(renderer, error);
}

pw_renderer *pw_renderer_create(pw_device *device, const pw_renderer_descriptor *descriptor,
                                pw_error *error) {
    HOST_CALL();
    const pw_model *model = descriptor->model;
    if (descriptor->animation > 0 && descriptor->animation >= model->animations.count) {
        error_set(error, RULE_ANIMATION_MISSING,
                  "there is no animation %u: the model has %u, counted from 0",
                  descriptor->animation, model->animations.count);
        return NULL;
    }
    pw_renderer *renderer = memory_allocate(1, sizeof *renderer);
    if (!renderer) {
        error_out_of_memory(error);
        return NULL;
    }
    renderer->model = model;
    renderer->animation =
        model->animations.count > 0 ? &model->animations.items[descriptor->animation] : NULL;
    renderer->is_transparent = descriptor->transparent_background;
    renderer->device = pw_retain(device);
    renderer->shaders = (struct shader_set){device, renderer_files};
    renderer->light_gain = 1;
    bool is_metered = descriptor->meters_lights && model->lights.count > 0 && !model->is_built_in;
    if (!create_state(renderer, error) || !pose_create(&renderer->pose, model, error) ||
        !measure_model(renderer, descriptor->is_z_up, error) ||
        !environment_create(renderer, descriptor->environment, error) ||
        (is_metered && !meter_lights(renderer, error)) || !upload_model(renderer, error)) {
        pw_renderer_destroy(renderer);
        return NULL;
    }
    return renderer;
}

void pw_renderer_destroy(pw_renderer *renderer) {
    if (!renderer) {
        return;
    }
    for (int test = 0; test < DEPTH_TEST_COUNT; test++) {
        pw_release(renderer->depth_tests[test]);
    }
    release_targets(&renderer->targets);
    release_targets(&renderer->mirror_targets);
    release_targets(&renderer->behind_glass_targets);
    upload_release(renderer);
    pose_release(&renderer->pose);
    shader_set_release(&renderer->shaders);
    pw_post_destroy(renderer->post);
    environment_release(&renderer->environment);
    shadows_release(&renderer->shadows);
    pw_release(renderer->queue);
    pw_release(renderer->device);
    memory_free(renderer->items);
    memory_free(renderer);
}

pw_post_memory pw_renderer_get_post_memory(const pw_renderer *renderer) {
    return pw_post_get_memory(renderer->post);
}

// Creates or releases a target that only some frames need.
static bool prepare_optional(pw_renderer *renderer, pw_texture **target, const char *label,
                             bool is_needed, pw_error *error) {
    if (!is_needed) {
        pw_release(*target);
        *target = NULL;
    } else if (!*target) {
        *target = create_target(renderer, label, PW_PIXEL_FORMAT_RGBA16_FLOAT,
                                renderer->targets.width, renderer->targets.height, error);
    }
    return !is_needed || *target;
}

static bool prepare_destination(pw_renderer *renderer, const pw_renderer_frame *settings,
                                pw_error *error) {
    const pw_texture_descriptor *size = pw_texture_get_descriptor(settings->destination);
    struct targets *targets = &renderer->targets;
    if (!prepare_targets(renderer, targets, size->width, size->height, error)) {
        return false;
    }
    bool is_picture = settings->view == PW_RENDERER_VIEW_PICTURE;
    bool reflects = is_picture && settings->effects && settings->effects->reflections;
    return prepare_optional(renderer, &targets->scratch, "view", !is_picture, error) &&
           prepare_optional(renderer, &targets->reflectance, "reflectance", reflects, error);
}

static struct frame_uniforms start_uniforms(const pw_renderer *renderer,
                                            const pw_renderer_frame *settings) {
    const struct environment *environment = &renderer->environment;
    bool is_picture = settings->view == PW_RENDERER_VIEW_PICTURE;
    bool accumulates = is_picture && settings->effects && settings->effects->taa;
    float jitter[2] = {0};
    if (accumulates) {
        pw_post_jitter(renderer->frame_count, jitter);
    }
    return (struct frame_uniforms){
        .sky = environment->sky,
        .sun_direction = to_float3(environment->sun_direction),
        .sun_color = to_float3(environment->sun_color),
        .sun_disc = to_float3(environment->sun_disc),
        .texture_bias = accumulates ? -0.75F : 0,
        .jitter = {jitter[0], jitter[1]},
        .ambient_gain = environment->gain,
        .fog_density = renderer->model->is_built_in ? 0.0009F : 0,
        .shadow_turn = accumulates ? renderer->frame_count % 64 : 0,
        .has_panorama = environment->is_given,
        .is_transparent = renderer->is_transparent && is_picture,
        .is_white = !is_picture,
    };
}

static bool encode_post(const struct frame *frame, pw_post_effects effects,
                        pw_texture *destination) {
    const pw_renderer *renderer = frame->renderer;
    const struct targets *targets = &renderer->targets;
    pw_ssao_parameters ssao = effects.ssao ? *effects.ssao : (pw_ssao_parameters){0};
    ssao.radius = ssao.radius > 0 ? ssao.radius
                                  : (renderer->model->is_built_in ? 0.055F : 0.12F) *
                                        box_radius(&renderer->shadow_box);
    effects.ssao = effects.ssao ? &ssao : NULL;
    // The smallest level is about a dozen rows, so that a glow is as wide at any size of picture.
    pw_bloom_parameters bloom = effects.bloom ? *effects.bloom : (pw_bloom_parameters){0};
    bloom.levels =
        bloom.levels > 0 ? bloom.levels : (uint32_t)MAXIMUM(ilogbf(targets->height) - 3, 1);
    effects.bloom = effects.bloom ? &bloom : NULL;
    pw_depth_of_field_parameters lens =
        effects.depth_of_field ? *effects.depth_of_field : (pw_depth_of_field_parameters){0};
    lens.focus_distance =
        lens.focus_distance > 0 ? lens.focus_distance : glms_vec3_norm(frame->view.backwards);
    effects.depth_of_field = effects.depth_of_field ? &lens : NULL;
    pw_post_frame post = {
        .color = targets->stored[ATTACHMENT_COLOR],
        .destination = destination,
        .depth = targets->depth,
        .normals = targets->stored[ATTACHMENT_NORMAL],
        .velocity = targets->stored[ATTACHMENT_VELOCITY],
        .seconds = frame->settings->seconds - renderer->previous_seconds,
        .resets_history = renderer->frame_count == 0,
        .is_premultiplied = frame->uniforms.is_transparent,
        .reflectance = targets->reflectance,
    };
    memcpy(post.projection, frame->projection.raw, sizeof post.projection);
    return pw_post_encode(renderer->post, frame->commands, &effects, &post, frame->error);
}

// Draws what a view shows, and returns the texture that holds it.
static pw_texture *encode_view_source(struct frame *frame, const pw_post_effects *effects) {
    static const pw_ssao_parameters default_ssao = {0};
    const struct targets *targets = &frame->renderer->targets;
    pw_renderer_view view = frame->settings->view;
    choose_visible(frame);
    if (view == PW_RENDERER_VIEW_OVERDRAW || view == PW_RENDERER_VIEW_QUADS) {
        return encode_counting_pass(frame) ? targets->scratch : NULL;
    }
    if (!encode_scene_pass(frame, "scene")) {
        return NULL;
    }
    if (view == PW_RENDERER_VIEW_OCCLUSION) {
        return encode_post(frame, (pw_post_effects){effects->ssao ? effects->ssao : &default_ssao},
                           targets->scratch)
                   ? targets->scratch
                   : NULL;
    }
    return view == PW_RENDERER_VIEW_DEPTH
               ? targets->depth
               : targets->stored[view == PW_RENDERER_VIEW_NORMALS ? ATTACHMENT_NORMAL
                                                                  : ATTACHMENT_VELOCITY];
}

static bool encode_passes(struct frame *frame) {
    const pw_renderer_frame *settings = frame->settings;
    pw_post_effects effects = settings->effects ? *settings->effects : (pw_post_effects){0};
    if (settings->view == PW_RENDERER_VIEW_PICTURE) {
        if (!encode_shadows(frame) || !encode_reflections(frame) || !encode_behind_glass(frame)) {
            return false;
        }
        choose_visible(frame);
        return encode_scene_pass(frame, "scene") &&
               encode_post(frame, effects, settings->destination);
    }
    pw_texture *source = encode_view_source(frame, &effects);
    return source && encode_view(frame, source) &&
           encode_post(frame, (pw_post_effects){0}, settings->destination);
}

bool pw_renderer_encode(pw_renderer *renderer, pw_command_buffer *commands,
                        const pw_renderer_frame *frame, pw_error *error) {
    HOST_CALL();
    if (!frame->destination || (unsigned)frame->view > PW_RENDERER_VIEW_VELOCITY) {
        return error_set(error, RULE_RENDERER_FRAME_INVALID,
                         "a frame needs a `destination`, and a `view` that is a pw_renderer_view");
    }
    if (!prepare_destination(renderer, frame, error)) {
        return false;
    }
    renderer->frame_count = frame->resets_history ? 0 : renderer->frame_count;
    renderer->clock++;
    struct frame state = {
        renderer, frame, commands, error, start_uniforms(renderer, frame), &renderer->targets};
    bool succeeded = prepare_frame(&state) && encode_passes(&state);
    pw_release(state.instances);
    pw_release(state.lights);
    renderer->previous_seconds = frame->seconds;
    renderer->frame_count = succeeded ? renderer->frame_count + 1 : 0;
    return succeeded;
}
