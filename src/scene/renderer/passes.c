// The passes that draw the model: its shadow maps, the scene, and the views that count fragments.
//
// The scene is one pass. Opaque surfaces fill a G-buffer that exists only in tile memory, and one
// triangle lights it. Then come the sky, alpha-tested surfaces, and transparent ones. With MSAA,
// or on a device that cannot read its attachments, opaque surfaces are shaded forward instead.
#include "scene/renderer/renderer.h"

enum pass_kind {
    PASS_SHADOW,
    PASS_DEFERRED,
    PASS_FORWARD,
    PASS_MULTISAMPLED,
    PASS_OVERDRAW,
    PASS_QUADS,
};

struct pass {
    const struct frame *frame;
    enum pass_kind kind;
    pw_render_encoder *encoder;
    pw_render_pipeline_descriptor formats;
};

static const pw_vertex_descriptor positions_only = {
    .attributes = {{PW_VERTEX_FORMAT_FLOAT3, 0, BUFFER_POSITIONS}},
    .layouts = {[BUFFER_POSITIONS] = {sizeof(vec3s)}},
};

static const pw_vertex_descriptor whole_vertices = {
    .attributes = {{PW_VERTEX_FORMAT_FLOAT3, 0, BUFFER_POSITIONS},
                   {PW_VERTEX_FORMAT_FLOAT3, 0, BUFFER_PREVIOUS_POSITIONS},
                   {PW_VERTEX_FORMAT_FLOAT3, offsetof(struct vertex_frame, normal), BUFFER_FRAMES},
                   {PW_VERTEX_FORMAT_FLOAT4, offsetof(struct vertex_frame, tangent), BUFFER_FRAMES},
                   {PW_VERTEX_FORMAT_FLOAT4, offsetof(struct vertex_surface, uvs), BUFFER_SURFACES},
                   {PW_VERTEX_FORMAT_FLOAT4, offsetof(struct vertex_surface, color),
                    BUFFER_SURFACES}},
    .layouts = {{sizeof(vec3s)},
                {sizeof(vec3s)},
                {sizeof(struct vertex_frame)},
                {sizeof(struct vertex_surface)}},
};

// The fragment function for each alpha mode.
static const char *const fragment_functions[][ALPHA_BLEND + 1] = {
    [PASS_SHADOW] = {NULL, "mask_shadow"},
    [PASS_DEFERRED] = {"fill_g_buffer", "shade_masked", "shade_blended"},
    [PASS_FORWARD] = {"shade_opaque", "shade_masked", "shade_blended"},
    [PASS_MULTISAMPLED] = {"shade_opaque", "shade_masked", "shade_blended"},
    [PASS_OVERDRAW] = {"count_fragment", "count_fragment", "count_fragment"},
    [PASS_QUADS] = {"count_helpers", "count_helpers", "count_helpers"},
};

static void begin_pass(struct pass *pass, const pw_render_pass_descriptor *descriptor,
                       mat4s view_projection) {
    const struct frame *frame = pass->frame;
    struct frame_uniforms uniforms = frame->uniforms;
    uniforms.view_projection = to_float4x4(view_projection);
    const pw_texture *depth = descriptor->depth_attachment.texture;
    for (int index = 0; index < ATTACHMENT_COUNT && descriptor->color_attachments[index].texture;
         index++) {
        pass->formats.color_attachments[index].pixel_format =
            pw_texture_get_descriptor(descriptor->color_attachments[index].texture)->pixel_format;
    }
    pass->formats.depth_attachment_pixel_format = pw_texture_get_descriptor(depth)->pixel_format;
    pass->formats.raster_sample_count = pw_texture_get_descriptor(depth)->sample_count;
    pass->encoder = pw_render_encoder_begin(frame->commands, descriptor);
    pw_render_encoder_set_vertex_buffer(pass->encoder, frame->instances, 0, BUFFER_INSTANCES);
    pw_render_encoder_set_vertex_bytes(pass->encoder, &uniforms, sizeof uniforms, BUFFER_FRAME);
    pw_render_encoder_set_fragment_bytes(pass->encoder, &uniforms, sizeof uniforms, BUFFER_FRAME);
}

static bool set_pipeline(struct pass *pass, const char *vertex, const char *fragment,
                         pw_render_pipeline_descriptor descriptor, enum depth_test test) {
    pw_renderer *renderer = pass->frame->renderer;
    bool fills_g_buffer = fragment == fragment_functions[PASS_DEFERRED][ALPHA_OPAQUE];
    for (int index = ATTACHMENT_ALBEDO; !fills_g_buffer && index < ATTACHMENT_COUNT; index++) {
        descriptor.color_attachments[index].write_mask = PW_COLOR_WRITE_MASK_NONE;
    }
    pw_render_pipeline *pipeline = shader_set_render(
        &renderer->shaders, (struct render_shaders){"surface.metal", vertex, fragment, pass->kind},
        &descriptor, pass->frame->error);
    if (pipeline) {
        pw_render_encoder_set_pipeline(pass->encoder, pipeline);
        pw_render_encoder_set_depth_stencil_state(pass->encoder, renderer->depth_tests[test]);
    }
    return pipeline != NULL;
}

static void set_blend(pw_pipeline_color_attachment *attachment, pw_blend_factor source,
                      pw_blend_factor destination) {
    attachment->is_blending_enabled = true;
    attachment->source_rgb_blend_factor = attachment->source_alpha_blend_factor = source;
    attachment->destination_rgb_blend_factor = attachment->destination_alpha_blend_factor =
        destination;
}

static bool set_mesh_pipeline(struct pass *pass, enum model_alpha_mode mode) {
    const char *fragment = fragment_functions[pass->kind][mode];
    pw_render_pipeline_descriptor descriptor = pass->formats;
    pw_pipeline_color_attachment *attachments = descriptor.color_attachments;
    descriptor.vertex_descriptor = fragment ? whole_vertices : positions_only;
    enum depth_test test = pass->kind == PASS_SHADOW ? DEPTH_SHADOW : DEPTH_NEARER;
    if (pass->kind == PASS_OVERDRAW) {
        set_blend(&attachments[0], PW_BLEND_FACTOR_ONE, PW_BLEND_FACTOR_ONE);
        test = DEPTH_IGNORED;
    } else if (mode == ALPHA_BLEND && pass->kind != PASS_QUADS) {
        set_blend(&attachments[ATTACHMENT_COLOR], PW_BLEND_FACTOR_ONE,
                  PW_BLEND_FACTOR_ONE_MINUS_SOURCE_ALPHA);
        set_blend(&attachments[ATTACHMENT_NORMAL], PW_BLEND_FACTOR_ZERO,
                  PW_BLEND_FACTOR_ONE_MINUS_SOURCE_ALPHA);
        attachments[ATTACHMENT_NORMAL].write_mask = PW_COLOR_WRITE_MASK_ALPHA;
        attachments[ATTACHMENT_VELOCITY].write_mask = PW_COLOR_WRITE_MASK_NONE;
        test = DEPTH_NEARER_NO_WRITE;
    }
    return set_pipeline(pass, fragment ? "place_vertex" : "place_shadow_vertex", fragment,
                        descriptor, test);
}

static void bind_mesh(const struct pass *pass, const struct draw_item *item) {
    const pw_renderer *renderer = pass->frame->renderer;
    const struct model_mesh *source = &renderer->model->meshes.items[item->mesh];
    const struct device_mesh *mesh = &renderer->meshes[item->mesh];
    const struct device_instance *deformed = &renderer->instances[item->instance];
    pw_buffer *positions = deformed->positions ? deformed->positions : mesh->positions;
    bool has_moved = deformed->positions && renderer->frame_count > 0;
    pw_render_encoder_set_vertex_buffer(pass->encoder, positions, 0, BUFFER_POSITIONS);
    pw_render_encoder_set_vertex_buffer(pass->encoder,
                                        has_moved ? deformed->previous_positions : positions, 0,
                                        BUFFER_PREVIOUS_POSITIONS);
    pw_render_encoder_set_vertex_buffer(
        pass->encoder, deformed->frames ? deformed->frames : mesh->frames, 0, BUFFER_FRAMES);
    pw_render_encoder_set_vertex_buffer(pass->encoder, mesh->surfaces, 0, BUFFER_SURFACES);

    // Lines and points have no side for light to fall on.
    const struct device_material *material = &renderer->materials[source->material];
    struct material_uniforms uniforms = material->uniforms;
    uniforms.is_unlit |= source->primitive_type != PW_PRIMITIVE_TYPE_TRIANGLE;
    pw_render_encoder_set_fragment_bytes(pass->encoder, &uniforms, sizeof uniforms,
                                         BUFFER_MATERIAL);
    for (uint32_t kind = 0; kind < MAP_COUNT; kind++) {
        pw_render_encoder_set_fragment_texture(pass->encoder, material->maps[kind], kind);
        pw_render_encoder_set_fragment_sampler(pass->encoder, material->samplers[kind], kind);
    }
}

static void draw_batch(const struct pass *pass, uint32_t first, uint32_t count) {
    const pw_renderer *renderer = pass->frame->renderer;
    const struct draw_item *item = &renderer->items[first];
    const struct model_mesh *mesh = &renderer->model->meshes.items[item->mesh];
    const struct model_material *material = &renderer->model->materials.items[mesh->material];
    const struct detail_level *level = &renderer->meshes[item->mesh].levels[item->level];
    pw_draw draw = {mesh->primitive_type,
                    .index_buffer = level->indices,
                    .index_type = PW_INDEX_TYPE_UINT32,
                    .index_count = level->index_count,
                    .instance_count = count,
                    .base_instance = first};
    bind_mesh(pass, item);
    pw_render_encoder_set_front_facing(
        pass->encoder, item->is_mirrored ? PW_WINDING_CLOCKWISE : PW_WINDING_COUNTER_CLOCKWISE);
    pw_cull_mode cull = material->is_double_sided || pass->kind == PASS_SHADOW ? PW_CULL_MODE_NONE
                                                                               : PW_CULL_MODE_BACK;
    // The far side of a transparent shell is blended before its near side.
    if (cull == PW_CULL_MODE_NONE && item->alpha_mode == ALPHA_BLEND &&
        mesh->primitive_type == PW_PRIMITIVE_TYPE_TRIANGLE) {
        pw_render_encoder_set_cull_mode(pass->encoder, PW_CULL_MODE_FRONT);
        pw_render_encoder_draw(pass->encoder, &draw);
        cull = PW_CULL_MODE_BACK;
    }
    pw_render_encoder_set_cull_mode(pass->encoder, cull);
    pw_render_encoder_draw(pass->encoder, &draw);
}

static bool share_a_draw(const pw_renderer *renderer, const struct draw_item *a,
                         const struct draw_item *b) {
    return a->is_drawn == b->is_drawn && a->mesh == b->mesh && a->level == b->level &&
           a->is_mirrored == b->is_mirrored && a->alpha_mode != ALPHA_BLEND &&
           !renderer->instances[a->instance].positions;
}

static bool draw_items(struct pass *pass, enum model_alpha_mode mode) {
    const pw_renderer *renderer = pass->frame->renderer;
    const struct draw_item *items = renderer->items;
    uint32_t total = renderer->model->instances.count;
    bool has_pipeline = false;
    for (uint32_t first = 0, end = 1; first < total; first = end++) {
        while (end < total && share_a_draw(renderer, &items[first], &items[end])) {
            end++;
        }
        if (items[first].alpha_mode != mode || !items[first].is_drawn) {
            continue;
        }
        if (!has_pipeline && !set_mesh_pipeline(pass, mode)) {
            return false;
        }
        has_pipeline = true;
        draw_batch(pass, first, end - first);
    }
    return true;
}

static bool draw_screen(struct pass *pass, const char *fragment, enum depth_test test) {
    if (!set_pipeline(pass, "cover_screen", fragment, pass->formats, test)) {
        return false;
    }
    pw_render_encoder_set_cull_mode(pass->encoder, PW_CULL_MODE_NONE);
    pw_render_encoder_draw(pass->encoder, &(pw_draw){.vertex_count = 3});
    return true;
}

// Morph targets may add up to more than a mesh's box allows for.
void choose_visible(const struct frame *frame) {
    const pw_renderer *renderer = frame->renderer;
    for (uint32_t index = 0; index < renderer->model->instances.count; index++) {
        struct draw_item *item = &renderer->items[index];
        item->is_drawn = renderer->model->meshes.items[item->mesh].target_count > 0 ||
                         may_be_seen(&item->box, frame->view_projection);
    }
}

bool encode_shadow_pass(const struct frame *frame, mat4s matrix, pw_texture *map, uint32_t slice) {
    struct pass pass = {frame, PASS_SHADOW};
    pw_render_pass_descriptor descriptor = {
        "shadows",
        .depth_attachment = {map, .slice = slice, .store_action = PW_STORE_ACTION_STORE}};
    begin_pass(&pass, &descriptor, matrix);
    bool succeeded = draw_items(&pass, ALPHA_OPAQUE) && draw_items(&pass, ALPHA_MASK);
    pw_render_encoder_end_encoding(pass.encoder);
    return succeeded;
}

static pw_attachment cleared(pw_texture *texture) {
    return (pw_attachment){texture, .load_action = PW_LOAD_ACTION_CLEAR,
                           .store_action = PW_STORE_ACTION_STORE};
}

// Makes an attachment that lives in tile memory, and is resolved to `stored` if that is given.
// Such a texture has no storage, so it costs nothing to make one for each frame.
static bool attach_transient(const struct pass *pass, pw_attachment *attachment,
                             pw_pixel_format format, pw_texture *stored) {
    const pw_renderer *renderer = pass->frame->renderer;
    pw_texture_descriptor descriptor = {"tile memory",
                                        stored ? PW_TEXTURE_TYPE_2D_MULTISAMPLE
                                               : PW_TEXTURE_TYPE_2D,
                                        format,
                                        pass->frame->targets->width,
                                        pass->frame->targets->height,
                                        .sample_count = stored ? MSAA_SAMPLE_COUNT : 1,
                                        .storage_mode = PW_STORAGE_MODE_MEMORYLESS,
                                        .usage = PW_TEXTURE_USAGE_RENDER_TARGET};
    *attachment = cleared(pw_texture_create(renderer->device, &descriptor, pass->frame->error));
    attachment->store_action =
        stored ? PW_STORE_ACTION_MULTISAMPLE_RESOLVE : PW_STORE_ACTION_DONT_CARE;
    attachment->resolve_texture = stored;
    return attachment->texture != NULL;
}

static bool attach_stored(const struct pass *pass, pw_attachment *attachment, pw_texture *stored) {
    if (pass->kind == PASS_MULTISAMPLED) {
        return attach_transient(pass, attachment, pw_texture_get_descriptor(stored)->pixel_format,
                                stored);
    }
    *attachment = cleared(pw_retain(stored));
    return true;
}

// The descriptor holds a reference to each of its attachments.
static bool describe_scene_pass(const struct pass *pass, pw_render_pass_descriptor *descriptor) {
    static const pw_pixel_format g_buffer_formats[ATTACHMENT_COUNT] = {
        [ATTACHMENT_ALBEDO] = PW_PIXEL_FORMAT_RGBA8_UNORM_SRGB,
        [ATTACHMENT_FINISH] = PW_PIXEL_FORMAT_RGBA8_UNORM,
        [ATTACHMENT_DISTANCE] = PW_PIXEL_FORMAT_R32_FLOAT,
    };
    const struct targets *targets = pass->frame->targets;
    bool succeeded = attach_stored(pass, &descriptor->depth_attachment, targets->depth);
    for (int index = 0;
         succeeded && index < (pass->kind == PASS_DEFERRED ? ATTACHMENT_COUNT : ATTACHMENT_ALBEDO);
         index++) {
        pw_attachment *attachment = &descriptor->color_attachments[index];
        succeeded = index < ATTACHMENT_ALBEDO
                        ? attach_stored(pass, attachment, targets->stored[index])
                        : attach_transient(pass, attachment, g_buffer_formats[index], NULL);
    }
    return succeeded;
}

// What a frame lacks is not read, but something must be bound.
static void bind_lighting(const struct pass *pass) {
    const struct frame *frame = pass->frame;
    const pw_renderer *renderer = frame->renderer;
    const struct environment *environment = &renderer->environment;
    const struct light_maps *nearest =
        frame->uniforms.probe_radius > 0 ? &environment->local : &environment->distant;
    pw_texture *const textures[TEXTURE_COUNT] = {
        [TEXTURE_SHADOWS] = renderer->shadows.sun,
        [TEXTURE_LAMP_SHADOWS] = renderer->shadows.lamps,
        [TEXTURE_REFLECTIONS] = environment->distant.reflections,
        [TEXTURE_LOCAL_REFLECTIONS] = nearest->reflections,
        [TEXTURE_IRRADIANCE] = nearest->irradiance,
        [TEXTURE_MIRROR] = frame->mirror ? frame->mirror : renderer->white,
        [TEXTURE_PANORAMA] = environment->panorama,
        [TEXTURE_FLOOR] = renderer->shadows.floor,
    };
    for (uint32_t index = TEXTURE_SHADOWS; index < TEXTURE_COUNT; index++) {
        pw_render_encoder_set_fragment_texture(pass->encoder, textures[index], index);
    }
    pw_render_encoder_set_fragment_buffer(pass->encoder, frame->lights, 0, BUFFER_LIGHTS);
}

static bool draw_scene(struct pass *pass) {
    bind_lighting(pass);
    return draw_items(pass, ALPHA_OPAQUE) &&
           (pass->kind != PASS_DEFERRED || draw_screen(pass, "light_g_buffer", DEPTH_COVERED)) &&
           draw_screen(pass, "draw_sky", DEPTH_NEARER_NO_WRITE) && draw_items(pass, ALPHA_MASK) &&
           draw_items(pass, ALPHA_BLEND);
}

bool encode_scene_pass(const struct frame *frame, const char *label) {
    bool reads_attachments =
        pw_device_get_info(frame->renderer->device)->features & PW_FEATURE_FRAMEBUFFER_READS;
    struct pass pass = {frame, frame->settings->uses_msaa ? PASS_MULTISAMPLED
                               : reads_attachments        ? PASS_DEFERRED
                                                          : PASS_FORWARD};
    pw_render_pass_descriptor descriptor = {label};
    bool succeeded = describe_scene_pass(&pass, &descriptor);
    if (succeeded) {
        begin_pass(&pass, &descriptor, frame->view_projection);
        succeeded = draw_scene(&pass);
        pw_render_encoder_end_encoding(pass.encoder);
    }
    for (int index = 0; index < ATTACHMENT_COUNT; index++) {
        pw_release(descriptor.color_attachments[index].texture);
    }
    pw_release(descriptor.depth_attachment.texture);
    return succeeded;
}

bool encode_counting_pass(const struct frame *frame) {
    const struct targets *targets = frame->targets;
    struct pass pass = {frame, frame->settings->view == PW_RENDERER_VIEW_OVERDRAW ? PASS_OVERDRAW
                                                                                  : PASS_QUADS};
    pw_render_pass_descriptor descriptor = {
        "counting", {cleared(targets->scratch)}, cleared(targets->depth)};
    begin_pass(&pass, &descriptor, frame->view_projection);
    bool succeeded = draw_items(&pass, ALPHA_OPAQUE) && draw_items(&pass, ALPHA_MASK) &&
                     draw_items(&pass, ALPHA_BLEND);
    pw_render_encoder_end_encoding(pass.encoder);
    return succeeded;
}
