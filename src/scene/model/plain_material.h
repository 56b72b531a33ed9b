// A material as OBJ, FBX and the other formats but glTF describe one.
#pragma once

#include "scene/model/loader.h"

// The renderer uses the maps before this one, and only those are read.
enum {
    PLAIN_MAP_COUNT = PW_MATERIAL_MAP_SPECULAR
};

struct plain_material {
    vec3s color, specular, emissive;
    float opacity;
    float shininess; // Phong's exponent.
    float roughness; // Negative if the file gives none.
    float metallic;
    float normal_scale;
    struct model_map maps[PLAIN_MAP_COUNT];
    const char *map_names[PW_MATERIAL_MAP_COUNT]; // Whether or not they could be read.
};

struct plain_material plain_material_default(void);

// The nearest metallic-roughness material.
struct model_material plain_material_convert(struct loader *loader, const char *name,
                                             const struct plain_material *plain);

// wavefront.c: what the MTL files of an OBJ model say of a material.
struct plain_material wavefront_material(struct loader *loader, const char *name);
