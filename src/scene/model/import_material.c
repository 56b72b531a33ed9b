// Turns the materials of OBJ, FBX and the other formats into metallic-roughness ones.
#include "scene/model/loader.h"

#include <assimp/material.h>

// Leaves `values` alone if the material lacks the property. The middle three are one AI_MATKEY.
static bool read_property(const struct loader *loader, const struct aiMaterial *source,
                          const char *key, unsigned type, unsigned index, float *values,
                          unsigned count) {
    return loader->assimp.aiGetMaterialFloatArray(source, key, type, index, values, &count) ==
           aiReturn_SUCCESS;
}

static const char *base_name(const char *path) {
    for (const char *at = path; *at; at++) {
        path = *at == '/' || *at == '\\' ? at + 1 : path;
    }
    return path;
}

// An embedded image is named "*" and its number, or by the file that it once was.
static const struct model_image *find_image(struct loader *loader, const char *name) {
    for (unsigned index = 0; index < loader->scene->mNumTextures; index++) {
        const struct aiTexture *texture = loader->scene->mTextures[index];
        bool matches = name[0] == '*'
                           ? strtoul(name + 1, NULL, 10) == index
                           : strcmp(base_name(texture->mFilename.data), base_name(name)) == 0;
        if (matches && texture->mHeight == 0) { // Then it is a whole file, and the width its size.
            return loader_decode_image(
                loader, name,
                (struct byte_span){(const uint8_t *)texture->pcData, texture->mWidth});
        }
    }
    return loader_load_image(loader, name);
}

static pw_sampler_address_mode to_address_mode(enum aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Wrap     ? PW_SAMPLER_ADDRESS_MODE_REPEAT
           : mode == aiTextureMapMode_Mirror ? PW_SAMPLER_ADDRESS_MODE_MIRROR_REPEAT
                                             : PW_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
}

static bool read_map(struct loader *loader, const struct aiMaterial *source,
                     enum aiTextureType type, struct model_map *map) {
    struct aiString name;
    unsigned uv_set = 0;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (loader->assimp.aiGetMaterialTexture(source, type, 0, &name, NULL, &uv_set, NULL, NULL,
                                            modes, NULL) != aiReturn_SUCCESS ||
        name.length == 0) {
        return false;
    }
    map->image = find_image(loader, name.data);
    map->uv_set = uv_set == 1;
    map->sampler.s_address_mode = to_address_mode(modes[0]);
    map->sampler.t_address_mode = to_address_mode(modes[1]);
    return map->image != NULL;
}

static void read_finish(const struct loader *loader, const struct aiMaterial *source,
                        struct model_material *material) {
    float shininess = 0;
    material->roughness = 0.6F;
    read_property(loader, source, AI_MATKEY_METALLIC_FACTOR, &material->metallic, 1);
    if (!read_property(loader, source, AI_MATKEY_ROUGHNESS_FACTOR, &material->roughness, 1) ||
        material->roughness >= 1) {
        // A Phong exponent n gives the same highlight as a GGX alpha of sqrt(2 / (n + 2)).
        read_property(loader, source, AI_MATKEY_SHININESS, &shininess, 1);
        material->roughness = shininess > 1 ? powf(2 / (shininess + 2), 0.25F) : 0.6F;
    }
}

struct model_material import_material(struct loader *loader, const struct aiMaterial *source) {
    struct model_material material = model_default_material();
    material.is_double_sided = true; // These formats promise nothing about winding.
    // A texture stands in for the colour, which exporters leave at a grey or at black.
    if (!read_map(loader, source, aiTextureType_BASE_COLOR, &material.maps[MAP_BASE_COLOR]) &&
        !read_map(loader, source, aiTextureType_DIFFUSE, &material.maps[MAP_BASE_COLOR])) {
        read_property(loader, source, AI_MATKEY_COLOR_DIFFUSE, material.base_color.raw, 3);
    }
    read_property(loader, source, AI_MATKEY_COLOR_EMISSIVE, material.emissive.raw, 3);
    if (read_map(loader, source, aiTextureType_EMISSIVE, &material.maps[MAP_EMISSIVE]) &&
        glms_vec3_eq(material.emissive, 0)) {
        material.emissive = glms_vec3_one();
    }
    read_map(loader, source, aiTextureType_NORMALS, &material.maps[MAP_NORMAL]);
    read_finish(loader, source, &material);

    // Exporters disagree on whether 0 is clear or solid, and nobody means an invisible surface.
    float opacity = 1;
    read_property(loader, source, AI_MATKEY_OPACITY, &opacity, 1);
    struct aiString mask;
    if (opacity > 0 && opacity < 1) {
        material.base_color.w = opacity;
        material.alpha_mode = ALPHA_BLEND;
    } else if (loader->assimp.aiGetMaterialString(source, AI_MATKEY_TEXTURE_OPACITY(0), &mask) ==
               aiReturn_SUCCESS) {
        material.alpha_mode = ALPHA_MASK;
    }
    return material;
}
