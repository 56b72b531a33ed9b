// Meshes and images made by code, for the built-in scene. All need a `memory_guard`.
#pragma once

#include "scene/model/model.h"

// A solid of revolution about +y.
struct lathe {
    const vec2s *profile; // Radius and height, from the bottom up. Every corner is sharp.
    uint32_t point_count;
    uint32_t sides;
    float turns;     // How far round it goes. Default: 1.
    uint32_t flutes; // Grooves, as on a column.
    // Around it and along each segment. With zero, an image keeps its size: it is laid on a level
    // segment from above, and wrapped around any other.
    vec2s uv_repeats;
};

// Each returns the mesh's index.
uint32_t shape_lathe(pw_model *model, uint32_t material, const struct lathe *lathe);
uint32_t shape_sphere(pw_model *model, uint32_t material);
uint32_t shape_knot(pw_model *model, uint32_t material);

// Each gives the material its maps.
void pattern_tiles(pw_model *model, struct model_material *material);
void pattern_white_marble(pw_model *model, struct model_material *material);
void pattern_black_marble(pw_model *model, struct model_material *material);
void pattern_waves(pw_model *model, struct model_material *material);
void pattern_lattice(pw_model *model, struct model_material *material);
