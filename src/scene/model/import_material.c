// Reads assimp's materials, for FBX and the other formats whose materials are not read here.
#include "scene/model/plain_material.h"

#include <assimp/material.h>

// Leaves `values` alone if the material lacks the property. The middle three are one AI_MATKEY.
static void read_property(const struct loader *loader, const struct aiMaterial *source,
                          const char *key, unsigned type, unsigned index, float *values,
                          unsigned count) {
    loader->assimp.aiGetMaterialFloatArray(source, key, type, index, values, &count);
}

static pw_sampler_address_mode to_address_mode(enum aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Wrap     ? PW_SAMPLER_ADDRESS_MODE_REPEAT
           : mode == aiTextureMapMode_Mirror ? PW_SAMPLER_ADDRESS_MODE_MIRROR_REPEAT
                                             : PW_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
}

static void read_map(struct loader *loader, const struct aiMaterial *source,
                     enum aiTextureType type, pw_material_map kind,
                     struct plain_material *material) {
    struct model_map *map = &material->maps[kind];
    struct aiString name;
    unsigned uv_set = 0;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (loader->assimp.aiGetMaterialTexture(source, type, 0, &name, NULL, &uv_set, NULL, NULL,
                                            modes, NULL) != aiReturn_SUCCESS ||
        name.length == 0) {
        return;
    }
    material->map_names[kind] = arena_format(&loader->model->arena, "%s", name.data);
    map->image = loader_load_image(loader, name.data);
    map->uv_set = uv_set == 1;
    map->sampler.s_address_mode = to_address_mode(modes[0]);
    map->sampler.t_address_mode = to_address_mode(modes[1]);
}

static struct plain_material read_material(struct loader *loader, const struct aiMaterial *source) {
    // Where two of assimp's texture types give the same map, the earlier row wins.
    static const struct {
        enum aiTextureType type;
        pw_material_map kind;
    } maps[] = {
        {aiTextureType_BASE_COLOR, PW_MATERIAL_MAP_COLOR},
        {aiTextureType_DIFFUSE, PW_MATERIAL_MAP_COLOR},
        {aiTextureType_EMISSIVE, PW_MATERIAL_MAP_EMISSIVE},
        {aiTextureType_EMISSION_COLOR, PW_MATERIAL_MAP_EMISSIVE},
        {aiTextureType_NORMALS, PW_MATERIAL_MAP_NORMAL},
        {aiTextureType_NORMAL_CAMERA, PW_MATERIAL_MAP_NORMAL},
        {aiTextureType_HEIGHT, PW_MATERIAL_MAP_BUMP},
        {aiTextureType_OPACITY, PW_MATERIAL_MAP_OPACITY},
        {aiTextureType_DIFFUSE_ROUGHNESS, PW_MATERIAL_MAP_ROUGHNESS},
        {aiTextureType_METALNESS, PW_MATERIAL_MAP_METALLIC},
    };
    struct plain_material material = plain_material_default();
    for (size_t index = 0; index < COUNT_OF(maps); index++) {
        if (!material.maps[maps[index].kind].image) {
            read_map(loader, source, maps[index].type, maps[index].kind, &material);
        }
    }
    read_property(loader, source, AI_MATKEY_COLOR_DIFFUSE, material.color.raw, 3);
    read_property(loader, source, AI_MATKEY_COLOR_SPECULAR, material.specular.raw, 3);
    read_property(loader, source, AI_MATKEY_COLOR_EMISSIVE, material.emissive.raw, 3);
    read_property(loader, source, AI_MATKEY_OPACITY, &material.opacity, 1);
    read_property(loader, source, AI_MATKEY_SHININESS, &material.shininess, 1);
    read_property(loader, source, AI_MATKEY_METALLIC_FACTOR, &material.metallic, 1);
    read_property(loader, source, AI_MATKEY_ROUGHNESS_FACTOR, &material.roughness, 1);
    return material;
}

struct model_material import_material(struct loader *loader, const struct aiMaterial *source) {
    struct aiString name = {0};
    loader->assimp.aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    struct plain_material material = loader->is_wavefront ? wavefront_material(loader, name.data)
                                                          : read_material(loader, source);
    return plain_material_convert(loader, name.data, &material);
}
