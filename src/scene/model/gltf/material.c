// Reads a glTF material, with its images and samplers.
#include "scene/model/gltf/reader.h"

// OpenGL's numbers, which glTF keeps.
enum {
    GL_NEAREST = 9728,
    GL_LINEAR = 9729,
    GL_NEAREST_MIPMAP_NEAREST = 9984,
    GL_LINEAR_MIPMAP_NEAREST = 9985,
    GL_NEAREST_MIPMAP_LINEAR = 9986,
    GL_CLAMP_TO_EDGE = 33071,
    GL_MIRRORED_REPEAT = 33648,
};

static pw_sampler_address_mode read_wrap(struct gltf *gltf, struct gltf_value sampler,
                                         const char *key) {
    double mode = gltf_number(gltf, sampler, key, 0);
    return mode == GL_CLAMP_TO_EDGE     ? PW_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
           : mode == GL_MIRRORED_REPEAT ? PW_SAMPLER_ADDRESS_MODE_MIRROR_REPEAT
                                        : PW_SAMPLER_ADDRESS_MODE_REPEAT;
}

static void read_sampler(struct gltf *gltf, struct gltf_value source,
                         pw_sampler_descriptor *sampler) {
    double minify = gltf_number(gltf, source, "minFilter", 0);
    if (gltf_number(gltf, source, "magFilter", 0) == GL_NEAREST) {
        sampler->mag_filter = PW_SAMPLER_FILTER_NEAREST;
    }
    if (minify == GL_NEAREST || minify == GL_NEAREST_MIPMAP_NEAREST ||
        minify == GL_NEAREST_MIPMAP_LINEAR) {
        sampler->min_filter = PW_SAMPLER_FILTER_NEAREST;
    }
    if (minify == GL_NEAREST || minify == GL_LINEAR) {
        sampler->mip_filter = PW_SAMPLER_MIP_FILTER_NOT_MIPMAPPED;
    } else if (minify == GL_NEAREST_MIPMAP_NEAREST || minify == GL_LINEAR_MIPMAP_NEAREST) {
        sampler->mip_filter = PW_SAMPLER_MIP_FILTER_NEAREST;
    }
    sampler->s_address_mode = read_wrap(gltf, source, "wrapS");
    sampler->t_address_mode = read_wrap(gltf, source, "wrapT");
}

// NULL, with a warning, if the image cannot be read.
static const struct model_image *read_image(struct gltf *gltf, struct gltf_value image) {
    const char *uri = gltf_string(gltf, image, "uri", NULL);
    if (uri && !gltf_is_data_uri(uri)) {
        return loader_load_image(gltf->loader, gltf_decode_file_uri(gltf, uri));
    }
    const char *name = arena_format(gltf->scratch, "embedded image %u", image.index);
    struct gltf_value view = gltf_member(gltf, image, "bufferView");
    return loader_decode_image(gltf->loader, name,
                               uri ? gltf_decode_data_uri(gltf, uri)
                                   : gltf_read_view(gltf, gltf_follow(gltf, view, "bufferViews")));
}

static void read_texture(struct gltf *gltf, struct gltf_value reference, struct model_map *map) {
    struct gltf_value texture = gltf_try_follow(gltf, gltf_member(gltf, reference, "index"),
                                                gltf_member(gltf, gltf->root, "textures"));
    read_sampler(gltf,
                 gltf_try_follow(gltf, gltf_member(gltf, texture, "sampler"),
                                 gltf_member(gltf, gltf->root, "samplers")),
                 &map->sampler);
    // The possible sources of the image, in order of preference.
    const struct gltf_value owners[] = {gltf_extension(gltf, texture, "EXT_texture_webp"),
                                        gltf_extension(gltf, texture, "KHR_texture_basisu"),
                                        texture};
    bool has_source = false;
    for (size_t index = 0; index < COUNT_OF(owners) && !map->image; index++) {
        struct gltf_value image = gltf_try_follow(gltf, gltf_member(gltf, owners[index], "source"),
                                                  gltf_member(gltf, gltf->root, "images"));
        if (image.json) {
            has_source = true;
            map->image = read_image(gltf, image);
        }
    }
    if (!has_source) {
        gltf_warn(gltf, reference, "has no PNG, JPEG, WebP or KTX2 image, and is left out");
    }
}

static void read_map(struct gltf *gltf, struct gltf_value reference, struct model_map *map) {
    struct gltf_value transform = gltf_extension(gltf, reference, "KHR_texture_transform");
    gltf_read_properties(gltf, reference, gltf_map_properties, map);
    double uv_set =
        gltf_number(gltf, transform, "texCoord", gltf_number(gltf, reference, "texCoord", 0));
    if (uv_set > 1) {
        gltf_warn(gltf, reference,
                  "uses TEXCOORD_%.0f and is left out, as only two sets are supported", uv_set);
        return;
    }
    map->uv_set = uv_set == 1;
    read_texture(gltf, reference, map);
}

// Specular-glossiness takes the place of metallic-roughness, and of the specular layer.
static struct gltf_value find_map(struct gltf *gltf, struct gltf_value source,
                                  struct gltf_value glossy, enum model_map_kind kind) {
    if (!glossy.json || kind == MAP_NORMAL || kind == MAP_OCCLUSION || kind == MAP_EMISSIVE) {
        return gltf_find(gltf, source, gltf_map_paths[kind]);
    }
    return kind == MAP_BASE_COLOR       ? gltf_member(gltf, glossy, "diffuseTexture")
           : kind == MAP_SPECULAR_COLOR ? gltf_member(gltf, glossy, "specularGlossinessTexture")
                                        : (struct gltf_value){0};
}

static bool samplers_agree(const pw_sampler_descriptor *a, const pw_sampler_descriptor *b) {
    return a->min_filter == b->min_filter && a->mag_filter == b->mag_filter &&
           a->mip_filter == b->mip_filter && a->s_address_mode == b->s_address_mode &&
           a->t_address_mode == b->t_address_mode;
}

// The extensions may have more maps than a shader has samplers, and the last one serves the rest.
static void share_last_sampler(struct gltf *gltf, struct gltf_value source,
                               struct model_material *material) {
    const pw_sampler_descriptor *last = NULL;
    for (int kind = BASE_MAP_COUNT, used = 0; kind < MAP_COUNT; kind++) {
        struct model_map *map = &material->maps[kind];
        if (map->image && used++ < LAYER_SAMPLER_COUNT) {
            last = &map->sampler;
        } else if (map->image && !samplers_agree(&map->sampler, last)) {
            gltf_warn(gltf, gltf_find(gltf, source, gltf_map_paths[kind]),
                      "is filtered and wrapped as the map before it, as a material's extensions "
                      "may have %d samplers",
                      LAYER_SAMPLER_COUNT);
            map->sampler = *last;
        }
    }
}

static void read_maps(struct gltf *gltf, struct gltf_value source, struct gltf_value glossy,
                      struct model_material *material) {
    for (int kind = 0; kind < MAP_COUNT; kind++) {
        struct gltf_value reference = find_map(gltf, source, glossy, kind);
        if (!reference.json) {
            continue;
        }
        read_map(gltf, reference, &material->maps[kind]);
        // Without its map, a factor would make the whole surface glow.
        if (kind == MAP_EMISSIVE && !material->maps[kind].image) {
            material->emissive_strength = 0;
        }
    }
}

// It is a dielectric whose index of refraction is infinite, so that its specular colour is its
// reflectance.
static void read_glossiness(struct gltf *gltf, struct gltf_value glossy,
                            struct model_material *material) {
    material->base_color = glms_vec4_one();
    material->metallic = 0;
    material->layers = model_default_layers;
    material->layers.ior = 0;
    material->layers.glossiness = 1;
    gltf_read_properties(gltf, glossy, gltf_glossiness_properties, material);
    material->roughness = 1 - material->layers.glossiness;
}

// An absent `source` has every default.
static struct model_material read_material(struct gltf *gltf, struct gltf_value source) {
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    struct model_material material = model_default_material();
    material.metallic = 1;
    gltf_read_properties(gltf, source, gltf_material_properties, &material);
    struct gltf_value glossy = gltf_find(gltf, source, GLTF_LAYER "pbrSpecularGlossiness");
    if (glossy.json) {
        read_glossiness(gltf, glossy, &material);
    }
    read_maps(gltf, source, glossy, &material);
    share_last_sampler(gltf, source, &material);
    int mode = gltf_choice(gltf, source, "alphaMode", "OPAQUE", modes);
    if (mode < 0) {
        gltf_warn(gltf, source, "has an unknown alphaMode, and is drawn opaque");
    }
    material.alpha_mode = mode < 0 ? ALPHA_OPAQUE : mode;
    material.is_double_sided = gltf_flag(gltf, source, "doubleSided");
    material.is_unlit = gltf_extension(gltf, source, "KHR_materials_unlit").json != NULL;
    material.stated = model_state_material(gltf->model, &material);
    return material;
}

uint32_t gltf_read_material(struct gltf *gltf, struct gltf_value reference) {
    struct gltf_value source =
        reference.json ? gltf_follow(gltf, reference, "materials") : reference;
    uint32_t *known = source.json ? &gltf->materials[source.index] : &gltf->default_material;
    if (!*known) {
        ARRAY_PUSH(&gltf->model->arena, &gltf->model->materials, read_material(gltf, source));
        *known = gltf->model->materials.count;
    }
    return *known - 1;
}
