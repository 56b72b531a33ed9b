// Gives the shaders a model's materials: their maps once, and their factors for each frame.
#include "scene/renderer/renderer.h"
#include <pewter/image_texture.h>

enum {
    SHEEN_TABLE_SIDE = 32
};

// The other maps hold numbers and not colours.
static const bool is_srgb_map[MAP_COUNT] = {
    [MAP_BASE_COLOR] = true,
    [MAP_EMISSIVE] = true,
    [MAP_SPECULAR_COLOR] = true,
    [MAP_SHEEN_COLOR] = true,
    [MAP_DIFFUSE_TRANSMISSION_COLOR] = true,
};

static pw_texture *get_texture(pw_renderer *renderer, const struct model_image *image, bool is_srgb,
                               pw_error *error) {
    if (!image) {
        return renderer->white;
    }
    pw_texture **texture = &renderer->images[2 * image->index + is_srgb];
    if (!*texture) {
        *texture = pw_texture_create_from_image(
            renderer->queue, &image->pixels,
            &(pw_image_texture_options){image->name, is_srgb, true}, error);
    }
    return *texture;
}

// KHR_texture_transform scales, then rotates, then offsets.
static struct map_uniforms describe_map(const struct model_map *map) {
    float cosine = cosf(map->rotation);
    float sine = sinf(map->rotation);
    float rows[2][4] = {0};
    for (int axis = 0; axis < 2; axis++) {
        rows[axis][2 * map->uv_set + axis] = cosine * map->scale.raw[axis];
        rows[1 - axis][2 * map->uv_set + axis] = (axis == 0 ? -sine : sine) * map->scale.raw[axis];
    }
    return (struct map_uniforms){{rows[0][0], rows[0][1], rows[0][2], rows[0][3]},
                                 {rows[1][0], rows[1][1], rows[1][2], rows[1][3]},
                                 {map->offset.x, map->offset.y},
                                 map->image != NULL};
}

bool upload_material(pw_renderer *renderer, uint32_t index, pw_error *error) {
    struct device_material *result = &renderer->materials[index];
    for (int kind = 0; kind < MAP_COUNT; kind++) {
        const struct model_map *map = &renderer->model->materials.items[index].maps[kind];
        if (kind >= BASE_MAP_COUNT && !map->image) {
            continue;
        }
        result->maps[kind] = get_texture(renderer, map->image, is_srgb_map[kind], error);
        result->samplers[kind] =
            result->maps[kind] ? pw_sampler_create(renderer->device, &map->sampler, error) : NULL;
        if (!result->samplers[kind]) {
            return false;
        }
    }
    return true;
}

// Emission is dimmed along with very bright lights, but is never boosted along with dim ones.
static void pose_material(const struct model_material *material, float light_gain,
                          struct device_material *result) {
    vec4s color = material->base_color;
    float glow = material->is_unlit ? 0 : material->emissive_strength * fminf(light_gain, 1);
    result->uniforms = (struct material_uniforms){
        .base_color = {color.x, color.y, color.z, color.w},
        .emissive = to_float3(glms_vec3_scale(material->emissive, glow)),
        .metallic = material->metallic,
        .roughness = material->roughness,
        .normal_scale = material->normal_scale,
        .occlusion_strength = material->occlusion_strength,
        .alpha_cutoff = material->alpha_cutoff,
        .is_unlit = material->is_unlit,
        .is_mirror = material->is_mirror,
    };
    result->features = model_material_features(material);
    result->layers.factors = material->layers;
    for (int kind = 0, slot = 0; kind < MAP_COUNT; kind++) {
        if (kind < BASE_MAP_COUNT) {
            result->uniforms.maps[kind] = describe_map(&material->maps[kind]);
        } else if (result->features >> kind & 1) {
            result->layers.maps[slot++] = describe_map(&material->maps[kind]);
        }
    }
}

void pose_materials(pw_renderer *renderer) {
    for (uint32_t index = 0; index < renderer->model->materials.count; index++) {
        pose_material(&renderer->pose.materials[index], renderer->light_gain,
                      &renderer->materials[index]);
    }
}

bool prepare_sheen(const struct frame *frame) {
    pw_renderer *renderer = frame->renderer;
    uint32_t features = 0;
    for (uint32_t index = 0; index < renderer->model->materials.count; index++) {
        features |= renderer->materials[index].features;
    }
    if (renderer->sheen_albedos || !(features & FEATURE_SHEEN)) {
        return true;
    }
    pw_compute_pipeline *pipeline =
        shader_set_kernel(&renderer->shaders, "sheen.metal", "integrate_sheen", frame->error);
    renderer->sheen_albedos =
        pipeline ? create_target(renderer, "sheen albedos", PW_PIXEL_FORMAT_RGBA16_FLOAT,
                                 SHEEN_TABLE_SIDE, SHEEN_TABLE_SIDE, frame->error)
                 : NULL;
    if (!renderer->sheen_albedos) {
        return false;
    }
    pw_compute_encoder *encoder = pw_compute_encoder_begin(frame->commands, "integrate_sheen");
    pw_compute_encoder_set_pipeline(encoder, pipeline);
    pw_compute_encoder_set_texture(encoder, renderer->sheen_albedos, 0);
    dispatch_over(encoder, SHEEN_TABLE_SIDE, SHEEN_TABLE_SIDE, 1);
    pw_compute_encoder_end_encoding(encoder);
    return true;
}

static void bind_layers(const pw_renderer *renderer, pw_render_encoder *encoder,
                        const struct draw_item *item, const struct device_material *material) {
    struct layer_uniforms layers = material->layers;
    mat3s to_world = glms_mat4_pick3(rough_transform(renderer, item->instance));
    // A node that is scaled flat has no inverse, and no inside.
    bool is_flat = !isnormal(glms_mat3_det(to_world));
    layers.to_mesh = to_float3x3(is_flat ? glms_mat3_identity() : glms_mat3_inv(to_world));
    layers.factors.thickness = is_flat ? 0 : layers.factors.thickness;
    pw_render_encoder_set_fragment_bytes(encoder, &layers, sizeof layers, BUFFER_LAYERS);
    uint32_t maps = material->features & ((1U << MAP_COUNT) - 1);
    for (uint32_t slot = 0; slot < LAYER_MAP_COUNT; slot++, maps &= maps - 1) {
        // A slot that is left over is not read, but something must be bound.
        int kind = maps ? __builtin_ctz(maps) : MAP_BASE_COLOR;
        pw_render_encoder_set_fragment_texture(encoder, material->maps[kind],
                                               TEXTURE_LAYER_MAPS + slot);
        if (slot < LAYER_SAMPLER_COUNT) {
            pw_render_encoder_set_fragment_sampler(encoder, material->samplers[kind],
                                                   BASE_MAP_COUNT + slot);
        }
    }
}

void bind_material(const pw_renderer *renderer, pw_render_encoder *encoder,
                   const struct draw_item *item) {
    const struct model_mesh *mesh = &renderer->model->meshes.items[item->mesh];
    const struct device_material *material = &renderer->materials[mesh->material];
    struct material_uniforms uniforms = material->uniforms;
    uniforms.is_unlit |=
        mesh->primitive_type != PW_PRIMITIVE_TYPE_TRIANGLE && !mesh->has_lit_vertices;
    pw_render_encoder_set_fragment_bytes(encoder, &uniforms, sizeof uniforms, BUFFER_MATERIAL);
    for (uint32_t kind = 0; kind < BASE_MAP_COUNT; kind++) {
        pw_render_encoder_set_fragment_texture(encoder, material->maps[kind], kind);
        pw_render_encoder_set_fragment_sampler(encoder, material->samplers[kind], kind);
    }
    if (item->features) {
        bind_layers(renderer, encoder, item, material);
    }
}
