// What glTF's extensions add to a metallic-roughness material, for the model and its shaders alike.
#ifndef PEWTER_RENDERER_LAYERS_H
#define PEWTER_RENDERER_LAYERS_H

#include <simd/simd.h>

enum model_map_kind {
    MAP_BASE_COLOR,
    MAP_METALLIC_ROUGHNESS,
    MAP_NORMAL,
    MAP_OCCLUSION,
    MAP_EMISSIVE,
    BASE_MAP_COUNT,
    MAP_SPECULAR = BASE_MAP_COUNT,
    MAP_SPECULAR_COLOR,
    MAP_TRANSMISSION,
    MAP_THICKNESS,
    MAP_CLEARCOAT,
    MAP_CLEARCOAT_ROUGHNESS,
    MAP_CLEARCOAT_NORMAL,
    MAP_SHEEN_COLOR,
    MAP_SHEEN_ROUGHNESS,
    MAP_IRIDESCENCE,
    MAP_IRIDESCENCE_THICKNESS,
    MAP_ANISOTROPY,
    MAP_DIFFUSE_TRANSMISSION,
    MAP_DIFFUSE_TRANSMISSION_COLOR,
    MAP_COUNT,
};

enum {
    LAYER_MAP_COUNT = MAP_COUNT - BASE_MAP_COUNT,
    // A shader has 16 samplers, of which lighting takes two. Further maps share the last.
    LAYER_SAMPLER_COUNT = 14 - BASE_MAP_COUNT,
};

// A material's features are these bits, and the bit `1 << kind` for each map past the base ones.
enum material_feature {
    FEATURE_SPECULAR = 1 << MAP_COUNT, // Or another index of refraction.
    FEATURE_GLOSSINESS = FEATURE_SPECULAR << 1,
    FEATURE_TRANSMISSION = FEATURE_SPECULAR << 2,
    FEATURE_DIFFUSE_TRANSMISSION = FEATURE_SPECULAR << 3,
    FEATURE_VOLUME = FEATURE_SPECULAR << 4,
    FEATURE_DISPERSION = FEATURE_SPECULAR << 5,
    FEATURE_CLEARCOAT = FEATURE_SPECULAR << 6,
    FEATURE_SHEEN = FEATURE_SPECULAR << 7,
    FEATURE_IRIDESCENCE = FEATURE_SPECULAR << 8,
    FEATURE_ANISOTROPY = FEATURE_SPECULAR << 9,
};

struct material_layers {
    simd_float3 specular_color, attenuation_color, sheen_color, diffuse_transmission_color;
    float ior; // 0 stands for infinity.
    float specular;
    float glossiness; // Negative unless the material is specular-glossiness.
    float transmission, diffuse_transmission;
    float thickness;            // In the mesh's own space.
    float attenuation_distance; // In the world's.
    float dispersion;           // 20 over the Abbe number.
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    float sheen_roughness;
    float iridescence, iridescence_ior;
    float thinnest_film, thickest_film; // In nanometres.
    float anisotropy, anisotropy_rotation;
};

#endif
