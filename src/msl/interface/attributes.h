// The attributes that connect an entry point to the pipeline: where each may stand, and on what.
#pragma once

#include "ir/interface/interface.h"
#include "msl/types/entity.h"
#include <pewter/reflection.h>

enum msl_role {
    // In the order of `enum ir_binding_kind`.
    MSL_ROLE_BUFFER,
    MSL_ROLE_TEXTURE,
    MSL_ROLE_SAMPLER,
    MSL_ROLE_THREADGROUP,
    MSL_ROLE_BUILTIN,
    MSL_ROLE_STAGE_VALUE, // An `ir_stage_value`.
    MSL_ROLE_UNDEFINED,   // A fragment function may declare it, to share a struct, but not read it.
    MSL_ROLE_IMAGEBLOCK,
    MSL_ROLE_SUPPLIED, // Threadgroup memory of the `enum ir_supply` in its `source`.
};

// Where a declaration stands, as bits.
enum msl_placement {
    MSL_PLACEMENT_VERTEX_INPUT = 1,
    MSL_PLACEMENT_VERTEX_OUTPUT = 2,
    MSL_PLACEMENT_FRAGMENT_INPUT = 4,
    MSL_PLACEMENT_FRAGMENT_OUTPUT = 8,
    MSL_PLACEMENT_KERNEL_INPUT = 16,
    MSL_PLACEMENT_OBJECT_INPUT = 32,
    MSL_PLACEMENT_MESH_INPUT = 64,
    MSL_PLACEMENT_PATCH_INPUT = 1 << 12,      // Of a post-tessellation vertex function.
    MSL_PLACEMENT_PRIMITIVE_OUTPUT = 1 << 13, // Of a mesh function, beside its vertices.
};

// What sets the kinds of entry point apart.
struct msl_stage_properties {
    enum ir_stage stage;
    pw_function_type function_type;
    enum msl_placement input;
    enum msl_placement output; // 0 if it returns void.
};

extern const struct msl_stage_properties msl_stages[]; // By `enum msl_stage`.

struct msl_type_rule {
    const char *description;
    uint32_t scalars; // A bit for each `enum msl_type_kind`.
    uint32_t fewest_components;
    uint32_t most_components;
};

// How a built-in input follows from what the device supplies.
enum msl_derivation {
    MSL_DERIVE_NOTHING,
    MSL_DERIVE_CONSTANT,      // It is `number`.
    MSL_DERIVE_QUOTIENT,      // It is the device's value divided by `number`.
    MSL_DERIVE_GROUP_COUNT,   // It is how many groups of `number` cover the device's three sizes.
    MSL_DERIVE_DRAW_VALUE,    // It is the `enum ir_draw_value` in `number`.
    MSL_DERIVE_VIEW_OFFSET,   // It is the device's value plus that one.
    MSL_DERIVE_PLACE_IN_TILE, // It is the pixel's position within its tile.
};

struct msl_attribute_rule {
    const char *name;
    uint32_t placements;
    enum msl_role role;
    const struct msl_type_rule *types; // NULL for a resource.
    uint32_t source;                   // An `enum ir_builtin`, or an `enum ir_semantic`.
    enum msl_derivation derivation;
    uint32_t number;
    uint32_t index_count; // How many indices there are, if it takes one.
};

// The rule of that name for one of `placements`, or NULL.
const struct msl_attribute_rule *msl_find_attribute_rule(const char *name, uint32_t placements);

// The first in the list that has a rule for any placement, or NULL.
const struct msl_attribute *msl_find_pipeline_attribute(const struct msl_attribute *list);

// Whether the attribute only adds detail to one that has a rule, or means nothing to Pewter.
bool msl_is_qualifying_attribute(const char *name);

bool msl_find_interpolation(const char *name, enum ir_interpolation *interpolation,
                            enum ir_location *location);

// The names of the attributes, some more than once, for completion. NULL past the last.
const char *msl_attribute_name(size_t index);
