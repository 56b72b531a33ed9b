// Reads a glTF material, with its images and samplers.
#include "scene/model/gltf.h"

#include <assimp/material.h>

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

static pw_sampler_address_mode read_wrap(const json_t *sampler, const char *key) {
    double mode = gltf_number(sampler, key, 0);
    return mode == GL_CLAMP_TO_EDGE     ? PW_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
           : mode == GL_MIRRORED_REPEAT ? PW_SAMPLER_ADDRESS_MODE_MIRROR_REPEAT
                                        : PW_SAMPLER_ADDRESS_MODE_REPEAT;
}

static void read_sampler(const json_t *source, pw_sampler_descriptor *sampler) {
    double minify = gltf_number(source, "minFilter", 0);
    if (gltf_number(source, "magFilter", 0) == GL_NEAREST) {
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
    sampler->s_address_mode = read_wrap(source, "wrapS");
    sampler->t_address_mode = read_wrap(source, "wrapT");
}

static bool read_image(struct loader *loader, const json_t *index, struct model_map *map) {
    const json_t *image = gltf_element(loader, "images", index);
    const char *uri = gltf_string(image, "uri", NULL);
    const char *name =
        arena_format(&loader->scratch, "embedded image %lld", json_integer_value(index));
    struct byte_span file;
    if (!image) {
        model_warn(loader->model, "a material names a texture that has no PNG or JPEG image");
    } else if (uri) {
        map->image = gltf_is_data_uri(uri)
                         ? loader_decode_image(loader, name, gltf_decode_data_uri(loader, uri))
                         : loader_load_image(loader, gltf_decode_file_uri(loader, uri));
    } else if (gltf_read_view(loader, json_object_get(image, "bufferView"), &file)) {
        map->image = loader_decode_image(loader, name, file);
    } else {
        return false;
    }
    return true;
}

static bool read_map(struct loader *loader, const json_t *reference, struct model_map *map) {
    if (!reference) {
        return true;
    }
    const json_t *transform = gltf_extension(reference, "KHR_texture_transform");
    gltf_numbers(transform, "offset", map->offset.raw, 2);
    gltf_numbers(transform, "scale", map->scale.raw, 2);
    map->rotation = gltf_number(transform, "rotation", 0);
    double uv_set = gltf_number(transform, "texCoord", gltf_number(reference, "texCoord", 0));
    if (uv_set > 1) {
        model_warn(loader->model,
                   "a texture uses TEXCOORD_%.0f and is left out, as only two sets are supported",
                   uv_set);
        return true;
    }
    map->uv_set = uv_set == 1;
    const json_t *texture = gltf_element(loader, "textures", json_object_get(reference, "index"));
    read_sampler(gltf_element(loader, "samplers", json_object_get(texture, "sampler")),
                 &map->sampler);
    return read_image(loader, json_object_get(texture, "source"), map);
}

// The material that assimp's stands for. NULL, which has every default, if assimp made it up.
static const json_t *find_material(const struct loader *loader, const struct aiMaterial *source) {
    struct aiString name;
    if (loader->assimp.aiGetMaterialString(source, AI_MATKEY_NAME, &name) != aiReturn_SUCCESS ||
        name.data[0] != '#') {
        return NULL;
    }
    return json_array_get(json_object_get(loader->gltf, "materials"),
                          strtoul(name.data + 1, NULL, 10));
}

bool gltf_read_material(struct loader *loader, const struct aiMaterial *source,
                        struct model_material *material) {
    const json_t *root = find_material(loader, source);
    const json_t *pbr = json_object_get(root, "pbrMetallicRoughness");
    const json_t *const references[MAP_COUNT] = {
        [MAP_BASE_COLOR] = json_object_get(pbr, "baseColorTexture"),
        [MAP_METALLIC_ROUGHNESS] = json_object_get(pbr, "metallicRoughnessTexture"),
        [MAP_NORMAL] = json_object_get(root, "normalTexture"),
        [MAP_OCCLUSION] = json_object_get(root, "occlusionTexture"),
        [MAP_EMISSIVE] = json_object_get(root, "emissiveTexture"),
    };
    for (int kind = 0; kind < MAP_COUNT; kind++) {
        if (!read_map(loader, references[kind], &material->maps[kind])) {
            return false;
        }
    }
    gltf_numbers(pbr, "baseColorFactor", material->base_color.raw, 4);
    gltf_numbers(root, "emissiveFactor", material->emissive.raw, 3);
    double strength =
        gltf_number(gltf_extension(root, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    // Without its map, a factor would make the whole surface glow.
    bool lost_emissive_map = references[MAP_EMISSIVE] && !material->maps[MAP_EMISSIVE].image;
    material->emissive = glms_vec3_scale(material->emissive, lost_emissive_map ? 0 : strength);
    material->metallic = gltf_number(pbr, "metallicFactor", 1);
    material->roughness = gltf_number(pbr, "roughnessFactor", 1);
    material->normal_scale = gltf_number(references[MAP_NORMAL], "scale", 1);
    material->occlusion_strength = gltf_number(references[MAP_OCCLUSION], "strength", 1);
    material->alpha_cutoff = gltf_number(root, "alphaCutoff", 0.5);
    const char *mode = gltf_string(root, "alphaMode", "OPAQUE");
    material->alpha_mode = strcmp(mode, "MASK") == 0    ? ALPHA_MASK
                           : strcmp(mode, "BLEND") == 0 ? ALPHA_BLEND
                                                        : ALPHA_OPAQUE;
    material->is_double_sided = json_is_true(json_object_get(root, "doubleSided"));
    material->is_unlit = gltf_extension(root, "KHR_materials_unlit") != NULL;
    return true;
}
