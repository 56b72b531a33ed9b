// A material as OBJ, FBX and the other formats but glTF describe one.
#pragma once

#include "scene/model/loader.h"

enum plain_map_kind {
    PLAIN_COLOR,
    PLAIN_EMISSIVE,
    PLAIN_NORMAL,
    PLAIN_BUMP, // Heights by right, but many exporters put a normal map here.
    PLAIN_OPACITY,
    PLAIN_ROUGHNESS,
    PLAIN_METALLIC,
    PLAIN_MAP_COUNT,
};

struct plain_material {
    vec3s color, emissive;
    float opacity;
    float shininess; // Phong's exponent.
    float roughness; // Negative if the file gives none.
    float metallic;
    float normal_scale;
    struct model_map maps[PLAIN_MAP_COUNT];
    bool names_emissive_map; // Whether or not it could be read.
};

struct plain_material plain_material_default(void);

// The nearest metallic-roughness material.
struct model_material plain_material_convert(struct loader *loader,
                                             const struct plain_material *plain);

// wavefront.c: what the MTL files of an OBJ model say of a material.
struct plain_material wavefront_material(struct loader *loader, const char *name);
