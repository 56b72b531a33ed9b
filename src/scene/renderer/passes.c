// The passes that draw the model: its shadow maps, the scene, and the views that count fragments.
//
// The scene is one pass. Opaque surfaces fill a G-buffer that exists only in tile memory, and one
// triangle lights it. Then come materials with more than the G-buffer holds, the sky, alpha-tested
// surfaces, and transparent ones. With MSAA, an orthographic camera, or a device that cannot read
// its attachments, all are shaded forward.
#include "scene/renderer/draws.h"

static void begin_pass(struct pass *pass, const pw_render_pass_descriptor *descriptor,
                       mat4s view_projection) {
    const struct frame *frame = pass->frame;
    struct frame_uniforms uniforms = frame->uniforms;
    uniforms.view_projection = to_float4x4(view_projection);
    const pw_texture *depth = descriptor->depth_attachment.texture;
    for (int index = 0; index < ATTACHMENT_COUNT; index++) {
        const pw_texture *texture = descriptor->color_attachments[index].texture;
        if (texture) {
            pass->formats.color_attachments[index].pixel_format =
                pw_texture_get_descriptor(texture)->pixel_format;
        }
    }
    pass->formats.depth_attachment_pixel_format = pw_texture_get_descriptor(depth)->pixel_format;
    pass->formats.raster_sample_count = pw_texture_get_descriptor(depth)->sample_count;
    pass->encoder = pw_render_encoder_begin(frame->commands, descriptor);
    pw_render_encoder_set_vertex_buffer(pass->encoder, frame->instances, 0, BUFFER_INSTANCES);
    pw_render_encoder_set_vertex_bytes(pass->encoder, &uniforms, sizeof uniforms, BUFFER_FRAME);
    pw_render_encoder_set_fragment_bytes(pass->encoder, &uniforms, sizeof uniforms, BUFFER_FRAME);
}

// Morph targets may add up to more than a mesh's box allows for.
void choose_visible(const struct frame *frame) {
    const pw_renderer *renderer = frame->renderer;
    for (uint32_t index = 0; index < renderer->model->instances.count; index++) {
        struct draw_item *item = &renderer->items[index];
        item->is_drawn =
            !item->is_hidden && (renderer->model->meshes.items[item->mesh].target_count > 0 ||
                                 may_be_seen(&item->box, frame->view_projection));
    }
}

// Whether the matrix flips winding. That depends on x, y and the forward axis, which is w, or z in
// a parallel projection.
static bool is_mirrored_view(mat4s matrix) {
    mat4s rows = glms_mat4_transpose(matrix);
    if (!glms_vec3_eq(glms_vec3(rows.col[3]), 0)) {
        rows.col[2] = rows.col[3];
    }
    return !is_mirrored(rows);
}

bool encode_shadow_pass(const struct frame *frame, mat4s matrix, pw_texture *map, uint32_t slice) {
    // The map from below measures how much of the sky is hidden. Faces block the sky from above, so
    // back faces must be drawn too.
    struct pass pass = {frame, PASS_SHADOW, is_mirrored_view(matrix),
                        .keeps_back_faces = map == frame->renderer->shadows.underside};
    pw_render_pass_descriptor descriptor = {
        "shadows",
        .depth_attachment = {map, .slice = slice, .store_action = PW_STORE_ACTION_STORE}};
    begin_pass(&pass, &descriptor, matrix);
    bool succeeded = draw_items(&pass, STAGE_PLAIN, STAGE_MASKED);
    pw_render_encoder_end_encoding(pass.encoder);
    return succeeded;
}

static pw_attachment cleared(pw_texture *texture) {
    return (pw_attachment){texture, .load_action = PW_LOAD_ACTION_CLEAR,
                           .store_action = PW_STORE_ACTION_STORE, .has_clear_color = true};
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
    for (int index = 0; succeeded && index < (pass->kind == PASS_DEFERRED ? ATTACHMENT_REFLECTANCE
                                                                          : ATTACHMENT_ALBEDO);
         index++) {
        pw_attachment *attachment = &descriptor->color_attachments[index];
        succeeded = index < ATTACHMENT_ALBEDO
                        ? attach_stored(pass, attachment, targets->stored[index])
                        : attach_transient(pass, attachment, g_buffer_formats[index], NULL);
    }
    return succeeded && (!targets->reflectance ||
                         attach_stored(pass, &descriptor->color_attachments[ATTACHMENT_REFLECTANCE],
                                       targets->reflectance));
}

// What a frame lacks is not read, but something must be bound.
static void bind_lighting(const struct pass *pass) {
    const struct frame *frame = pass->frame;
    const pw_renderer *renderer = frame->renderer;
    const struct environment *environment = &renderer->environment;
    const struct light_maps *nearest =
        frame->uniforms.probe_radius > 0 ? &environment->local : &environment->distant;
    pw_texture *const textures[TEXTURE_LAYER_MAPS] = {
        [TEXTURE_SHADOWS] = renderer->shadows.sun,
        [TEXTURE_LAMP_SHADOWS] = renderer->shadows.lamps,
        [TEXTURE_REFLECTIONS] = environment->distant.reflections,
        [TEXTURE_LOCAL_REFLECTIONS] = nearest->reflections,
        [TEXTURE_IRRADIANCE] = nearest->irradiance,
        [TEXTURE_MIRROR] = frame->mirror ? frame->mirror : renderer->white,
        [TEXTURE_PANORAMA] = environment->panorama,
        [TEXTURE_FLOOR] = renderer->shadows.floor,
        [TEXTURE_BEHIND_GLASS] = frame->behind_glass ?: renderer->white,
        [TEXTURE_SHEEN_ALBEDOS] = renderer->sheen_albedos ?: renderer->white,
    };
    for (uint32_t index = TEXTURE_SHADOWS; index < TEXTURE_LAYER_MAPS; index++) {
        pw_render_encoder_set_fragment_texture(pass->encoder, textures[index], index);
    }
    pw_render_encoder_set_fragment_buffer(pass->encoder, frame->lights, 0, BUFFER_LIGHTS);
}

static bool draw_scene(struct pass *pass) {
    bind_lighting(pass);
    return draw_items(pass, STAGE_PLAIN, STAGE_PLAIN) &&
           (pass->kind != PASS_DEFERRED || draw_screen(pass, "light_g_buffer", DEPTH_COVERED)) &&
           draw_items(pass, STAGE_LAYERED, STAGE_LAYERED) &&
           draw_screen(pass, "draw_sky", DEPTH_NEARER_NO_WRITE) &&
           draw_items(pass, STAGE_MASKED, STAGE_BLENDED);
}

bool encode_scene_pass(const struct frame *frame, const char *label) {
    bool can_defer =
        !frame->view.is_orthographic &&
        (pw_device_get_info(frame->renderer->device)->features & PW_FEATURE_FRAMEBUFFER_READS);
    struct pass pass = {frame, frame->settings->uses_msaa ? PASS_MULTISAMPLED
                               : can_defer                ? PASS_DEFERRED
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

bool encode_blurred_pass(const struct frame *frame, const char *label) {
    pw_texture *color = frame->targets->stored[ATTACHMENT_COLOR];
    if (!encode_scene_pass(frame, label)) {
        return false;
    }
    if (pw_texture_get_descriptor(color)->mipmap_level_count > 1) {
        pw_blit_encoder *encoder = pw_blit_encoder_begin(frame->commands, "mipmaps");
        pw_blit_encoder_generate_mipmaps(encoder, color);
        pw_blit_encoder_end_encoding(encoder);
    }
    return true;
}

bool encode_counting_pass(const struct frame *frame) {
    const struct targets *targets = frame->targets;
    struct pass pass = {frame, frame->settings->view == PW_RENDERER_VIEW_OVERDRAW ? PASS_OVERDRAW
                                                                                  : PASS_QUADS};
    pw_render_pass_descriptor descriptor = {
        "counting", {cleared(targets->scratch)}, cleared(targets->depth)};
    begin_pass(&pass, &descriptor, frame->view_projection);
    bool succeeded = draw_items(&pass, STAGE_PLAIN, STAGE_BLENDED);
    pw_render_encoder_end_encoding(pass.encoder);
    return succeeded;
}
