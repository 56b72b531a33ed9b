// Chooses the pipeline for each kind of pass, and draws the items in instanced batches.
#include "scene/renderer/draws.h"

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

// The fragment function for each stage.
static const char *const fragment_functions[][STAGE_COUNT] = {
    [PASS_SHADOW] = {NULL, NULL, "mask_shadow"},
    [PASS_DEFERRED] = {"fill_g_buffer", "shade_opaque", "shade_masked", "shade_blended"},
    [PASS_FORWARD] = {"shade_opaque", "shade_opaque", "shade_masked", "shade_blended"},
    [PASS_MULTISAMPLED] = {"shade_opaque", "shade_opaque", "shade_masked", "shade_blended"},
    [PASS_OVERDRAW] = {"count_fragment", "count_fragment", "count_fragment", "count_fragment"},
    [PASS_QUADS] = {"count_helpers", "count_helpers", "count_helpers", "count_helpers"},
};

static bool has_reflectance(const struct pass *pass) {
    return pass->formats.color_attachments[ATTACHMENT_REFLECTANCE].pixel_format != 0;
}

static bool set_pipeline(struct pass *pass, const char *vertex, const char *fragment,
                         uint32_t features, pw_render_pipeline_descriptor descriptor,
                         enum depth_test test) {
    pw_renderer *renderer = pass->frame->renderer;
    bool fills_g_buffer = fragment == fragment_functions[PASS_DEFERRED][STAGE_PLAIN];
    for (int index = ATTACHMENT_ALBEDO; index < ATTACHMENT_COUNT; index++) {
        if (fills_g_buffer == (index == ATTACHMENT_REFLECTANCE)) {
            descriptor.color_attachments[index].write_mask = PW_COLOR_WRITE_MASK_NONE;
        }
    }
    uint32_t variant = 2 * pass->kind + has_reflectance(pass);
    pw_render_pipeline *pipeline = shader_set_render(
        &renderer->shaders,
        (struct render_shaders){"surface.metal", vertex, fragment, variant, features}, &descriptor,
        pass->frame->error);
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

static bool set_mesh_pipeline(struct pass *pass, const struct draw_item *item) {
    const char *fragment = fragment_functions[pass->kind][item->stage];
    bool is_shaded =
        pass->kind != PASS_SHADOW && pass->kind != PASS_OVERDRAW && pass->kind != PASS_QUADS;
    pw_render_pipeline_descriptor descriptor = pass->formats;
    pw_pipeline_color_attachment *attachments = descriptor.color_attachments;
    descriptor.vertex_descriptor = fragment ? whole_vertices : positions_only;
    enum depth_test test = pass->kind == PASS_SHADOW ? DEPTH_SHADOW : DEPTH_NEARER;
    if (pass->kind == PASS_OVERDRAW) {
        set_blend(&attachments[0], PW_BLEND_FACTOR_ONE, PW_BLEND_FACTOR_ONE);
        test = DEPTH_IGNORED;
    } else if (item->stage == STAGE_BLENDED && is_shaded) {
        set_blend(&attachments[ATTACHMENT_COLOR], PW_BLEND_FACTOR_ONE,
                  PW_BLEND_FACTOR_ONE_MINUS_SOURCE_ALPHA);
        set_blend(&attachments[ATTACHMENT_NORMAL], PW_BLEND_FACTOR_ZERO,
                  PW_BLEND_FACTOR_ONE_MINUS_SOURCE_ALPHA);
        attachments[ATTACHMENT_NORMAL].write_mask = PW_COLOR_WRITE_MASK_ALPHA;
        attachments[ATTACHMENT_VELOCITY].write_mask = PW_COLOR_WRITE_MASK_NONE;
        if (has_reflectance(pass)) {
            set_blend(&attachments[ATTACHMENT_REFLECTANCE], PW_BLEND_FACTOR_ZERO,
                      PW_BLEND_FACTOR_ONE_MINUS_SOURCE_ALPHA);
        }
        test = DEPTH_NEARER_NO_WRITE;
    }
    return set_pipeline(pass, fragment ? "place_vertex" : "place_shadow_vertex", fragment,
                        is_shaded ? item->features : 0, descriptor, test);
}

static void bind_mesh(const struct pass *pass, const struct draw_item *item) {
    const pw_renderer *renderer = pass->frame->renderer;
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
    pw_render_encoder_set_vertex_buffer(pass->encoder,
                                        deformed->surfaces ? deformed->surfaces : mesh->surfaces, 0,
                                        BUFFER_SURFACES);
    bind_material(renderer, pass->encoder, item);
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
    pw_render_encoder_set_front_facing(pass->encoder, item->is_mirrored != pass->is_mirrored
                                                          ? PW_WINDING_CLOCKWISE
                                                          : PW_WINDING_COUNTER_CLOCKWISE);
    // Shadow passes cull back faces too. Otherwise a face that cannot be seen would cast a shadow.
    pw_cull_mode cull =
        material->is_double_sided || pass->keeps_back_faces ? PW_CULL_MODE_NONE : PW_CULL_MODE_BACK;
    // The far side of a transparent shell is blended before its near side.
    if (cull == PW_CULL_MODE_NONE && item->stage == STAGE_BLENDED &&
        mesh->primitive_type == PW_PRIMITIVE_TYPE_TRIANGLE) {
        pw_render_encoder_set_cull_mode(pass->encoder, PW_CULL_MODE_FRONT);
        pw_render_encoder_draw(pass->encoder, &draw);
        cull = PW_CULL_MODE_BACK;
    }
    pw_render_encoder_set_cull_mode(pass->encoder, cull);
    pw_render_encoder_draw(pass->encoder, &draw);
}

// A volume's thickness depends on its own transform.
static bool share_a_draw(const pw_renderer *renderer, const struct draw_item *a,
                         const struct draw_item *b) {
    return a->is_drawn == b->is_drawn && a->mesh == b->mesh && a->level == b->level &&
           a->is_mirrored == b->is_mirrored && a->stage != STAGE_BLENDED &&
           !(a->features & FEATURE_VOLUME) && !renderer->instances[a->instance].positions;
}

bool draw_items(struct pass *pass, enum draw_stage first_stage, enum draw_stage last_stage) {
    const pw_renderer *renderer = pass->frame->renderer;
    const struct draw_item *items = renderer->items;
    uint32_t total = renderer->model->instances.count;
    const struct draw_item *previous = NULL;
    for (uint32_t first = 0, end = 1; first < total; first = end++) {
        while (end < total && share_a_draw(renderer, &items[first], &items[end])) {
            end++;
        }
        const struct draw_item *item = &items[first];
        if (item->stage < first_stage || item->stage > last_stage || !item->is_drawn) {
            continue;
        }
        bool has_pipeline =
            previous && previous->stage == item->stage && previous->features == item->features;
        if (!has_pipeline && !set_mesh_pipeline(pass, item)) {
            return false;
        }
        previous = item;
        draw_batch(pass, first, end - first);
    }
    return true;
}

bool draw_screen(struct pass *pass, const char *fragment, enum depth_test test) {
    if (!set_pipeline(pass, "cover_screen", fragment, 0, pass->formats, test)) {
        return false;
    }
    pw_render_encoder_set_cull_mode(pass->encoder, PW_CULL_MODE_NONE);
    pw_render_encoder_draw(pass->encoder, &(pw_draw){.vertex_count = 3});
    return true;
}
