#include "msl/interface/attributes.h"

#include <string.h>

enum {
    BOOLS = 1 << MSL_TYPE_BOOL,
    FLOATS = 1 << MSL_TYPE_FLOAT,
    COUNTS = 1 << MSL_TYPE_USHORT | 1 << MSL_TYPE_UINT,
    COLORS = COUNTS | FLOATS | 1 << MSL_TYPE_HALF | 1 << MSL_TYPE_SHORT | 1 << MSL_TYPE_INT,
    NUMBERS = COLORS | BOOLS | 1 << MSL_TYPE_CHAR | 1 << MSL_TYPE_UCHAR | 1 << MSL_TYPE_BFLOAT,

    PATCH_IN = MSL_PLACEMENT_PATCH_INPUT,
    VERTEX_IN = MSL_PLACEMENT_VERTEX_INPUT | PATCH_IN,
    VERTEX_OUT = MSL_PLACEMENT_VERTEX_OUTPUT,
    FRAGMENT_IN = MSL_PLACEMENT_FRAGMENT_INPUT,
    FRAGMENT_OUT = MSL_PLACEMENT_FRAGMENT_OUTPUT,
    KERNEL_IN = MSL_PLACEMENT_KERNEL_INPUT,
    OBJECT_IN = MSL_PLACEMENT_OBJECT_INPUT,
    MESH_IN = MSL_PLACEMENT_MESH_INPUT,
    PRIMITIVE_OUT = MSL_PLACEMENT_PRIMITIVE_OUTPUT,
    GRID_IN = KERNEL_IN | OBJECT_IN | MESH_IN,
    DRAW_IN = VERTEX_IN | OBJECT_IN | MESH_IN | FRAGMENT_IN,
    ANY_IN = DRAW_IN | KERNEL_IN,
};

const struct msl_stage_properties msl_stages[] = {
    [MSL_STAGE_NONE] = {IR_STAGE_KERNEL, PW_FUNCTION_TYPE_VISIBLE},
    [MSL_STAGE_VERTEX] = {IR_STAGE_VERTEX, PW_FUNCTION_TYPE_VERTEX, MSL_PLACEMENT_VERTEX_INPUT,
                          MSL_PLACEMENT_VERTEX_OUTPUT},
    [MSL_STAGE_FRAGMENT] = {IR_STAGE_FRAGMENT, PW_FUNCTION_TYPE_FRAGMENT,
                            MSL_PLACEMENT_FRAGMENT_INPUT, MSL_PLACEMENT_FRAGMENT_OUTPUT},
    [MSL_STAGE_KERNEL] = {IR_STAGE_KERNEL, PW_FUNCTION_TYPE_KERNEL, MSL_PLACEMENT_KERNEL_INPUT},
    [MSL_STAGE_OBJECT] = {IR_STAGE_OBJECT, PW_FUNCTION_TYPE_OBJECT, MSL_PLACEMENT_OBJECT_INPUT},
    [MSL_STAGE_MESH] = {IR_STAGE_MESH, PW_FUNCTION_TYPE_MESH, MSL_PLACEMENT_MESH_INPUT},
    [MSL_STAGE_INTERSECTION] = {IR_STAGE_KERNEL, PW_FUNCTION_TYPE_INTERSECTION},
};

static const struct msl_type_rule count = {"ushort or uint", COUNTS, 1, 1};
static const struct msl_type_rule grid = {"ushort or uint, or a vector of 2 or 3", COUNTS, 1, 3};
static const struct msl_type_rule pixels = {"ushort2 or uint2", COUNTS, 2, 2};
static const struct msl_type_rule layer = {"uchar, ushort or uint", COUNTS | 1 << MSL_TYPE_UCHAR, 1,
                                           1};
static const struct msl_type_rule word = {"uint", 1 << MSL_TYPE_UINT, 1, 1};
static const struct msl_type_rule flag = {"bool", BOOLS, 1, 1};
static const struct msl_type_rule float1 = {"float", FLOATS, 1, 1};
static const struct msl_type_rule float2 = {"float2", FLOATS, 2, 2};
static const struct msl_type_rule float4 = {"float4", FLOATS, 4, 4};
static const struct msl_type_rule weights = {"float, float2 or float3", FLOATS, 1, 3};
static const struct msl_type_rule domain = {"float2 or float3", FLOATS, 2, 3};
static const struct msl_type_rule distances = {"float, or an array of up to 8", FLOATS, 1, 8};
static const struct msl_type_rule color = {
    "a scalar or vector of float, half, int, uint, short or ushort", COLORS, 1, 4};
static const struct msl_type_rule number = {
    "a scalar or a vector, of at most 32 bits and not packed", NUMBERS, 1, 4};

#define RESOURCE(name, placements, role, limit) \
    { name, placements, MSL_ROLE_##role, .index_count = (limit) }
#define BUILTIN(name, placements, types, builtin) \
    { name, placements, MSL_ROLE_BUILTIN, &(types), IR_BUILTIN_##builtin }
#define DERIVED(name, derivation, builtin, number)                                              \
    {                                                                                           \
        name, GRID_IN, MSL_ROLE_BUILTIN, &count, IR_BUILTIN_##builtin, MSL_DERIVE_##derivation, \
            number                                                                              \
    }
#define FIXED(name, placements, number) \
    { name, placements, MSL_ROLE_BUILTIN, &count, 0, MSL_DERIVE_CONSTANT, number }
#define FROM_DRAW(name, placements, value) \
    { name, placements, MSL_ROLE_BUILTIN, &count, 0, MSL_DERIVE_DRAW_VALUE, IR_DRAW_##value }
#define OF_VIEW(name, builtin, offset)                                                             \
    {                                                                                              \
        name, FRAGMENT_IN, MSL_ROLE_BUILTIN, &layer, IR_BUILTIN_##builtin, MSL_DERIVE_VIEW_OFFSET, \
            IR_DRAW_##offset                                                                       \
    }
#define STAGE_VALUE(name, placements, types, semantic, limit)                     \
    {                                                                             \
        name, placements, MSL_ROLE_STAGE_VALUE, &(types), IR_SEMANTIC_##semantic, \
            .index_count = (limit)                                                \
    }

static const struct msl_attribute_rule rules[] = {
    RESOURCE("buffer", ANY_IN, BUFFER, 31),
    RESOURCE("texture", ANY_IN, TEXTURE, 128),
    RESOURCE("sampler", ANY_IN, SAMPLER, 16),
    RESOURCE("threadgroup", KERNEL_IN | OBJECT_IN | FRAGMENT_IN, THREADGROUP, 31),

    STAGE_VALUE("attribute", VERTEX_IN | KERNEL_IN, number, ATTRIBUTE, 31),
    STAGE_VALUE("user", VERTEX_OUT | PRIMITIVE_OUT | FRAGMENT_IN, number, VARYING, 0),
    STAGE_VALUE("color", FRAGMENT_IN | FRAGMENT_OUT, color, COLOR, 8),
    STAGE_VALUE("position", VERTEX_OUT, float4, POSITION, 0),
    STAGE_VALUE("point_size", VERTEX_OUT, float1, POINT_SIZE, 0),
    STAGE_VALUE("clip_distance", VERTEX_OUT, distances, CLIP_DISTANCE, 0),
    STAGE_VALUE("render_target_array_index", VERTEX_OUT | PRIMITIVE_OUT, layer,
                RENDER_TARGET_ARRAY_INDEX, 0),
    STAGE_VALUE("viewport_array_index", VERTEX_OUT | PRIMITIVE_OUT, layer, VIEWPORT_ARRAY_INDEX, 0),
    STAGE_VALUE("depth", FRAGMENT_OUT, float1, DEPTH, 0),
    STAGE_VALUE("stencil", FRAGMENT_OUT, word, STENCIL, 0),
    STAGE_VALUE("sample_mask", FRAGMENT_OUT, word, SAMPLE_MASK, 0),
    STAGE_VALUE("primitive_id", PRIMITIVE_OUT, word, PRIMITIVE_ID, 0),
    STAGE_VALUE("primitive_culled", PRIMITIVE_OUT, flag, PRIMITIVE_CULLED, 0),
    {"primitive_culled", FRAGMENT_IN, MSL_ROLE_UNDEFINED, &flag},
    {"point_size", FRAGMENT_IN, MSL_ROLE_UNDEFINED, &float1},
    {"clip_distance", FRAGMENT_IN, MSL_ROLE_UNDEFINED, &distances},

    BUILTIN("vertex_id", MSL_PLACEMENT_VERTEX_INPUT, count, VERTEX_ID),
    BUILTIN("instance_id", VERTEX_IN, count, INSTANCE_ID),
    BUILTIN("base_vertex", MSL_PLACEMENT_VERTEX_INPUT, count, BASE_VERTEX),
    BUILTIN("base_instance", VERTEX_IN, count, BASE_INSTANCE),
    BUILTIN("patch_id", PATCH_IN, count, PATCH_ID),
    BUILTIN("position_in_patch", PATCH_IN, domain, POSITION_IN_PATCH),
    FROM_DRAW("amplification_id", DRAW_IN, AMPLIFICATION_ID),
    FROM_DRAW("amplification_count", DRAW_IN, AMPLIFICATION_COUNT),

    BUILTIN("position", FRAGMENT_IN, float4, POSITION),
    BUILTIN("front_facing", FRAGMENT_IN, flag, FRONT_FACING),
    BUILTIN("point_coord", FRAGMENT_IN, float2, POINT_COORD),
    BUILTIN("sample_id", FRAGMENT_IN, count, SAMPLE_ID),
    BUILTIN("sample_mask", FRAGMENT_IN, word, SAMPLE_MASK),
    BUILTIN("primitive_id", FRAGMENT_IN, word, PRIMITIVE_ID),
    BUILTIN("barycentric_coord", FRAGMENT_IN, weights, BARYCENTRIC),
    OF_VIEW("render_target_array_index", RENDER_TARGET_ARRAY_INDEX, LAYER_OFFSET),
    OF_VIEW("viewport_array_index", VIEWPORT_ARRAY_INDEX, VIEWPORT_OFFSET),

    {"payload", OBJECT_IN | MESH_IN, MSL_ROLE_SUPPLIED, NULL, IR_SUPPLY_PAYLOAD},
    // A parameter has one of these two by its type.
    {"mesh_grid_properties", OBJECT_IN, MSL_ROLE_SUPPLIED, NULL, IR_SUPPLY_MESH_GRID},
    {"mesh_output", MESH_IN, MSL_ROLE_SUPPLIED, NULL, IR_SUPPLY_MESH},

    {"imageblock_data", FRAGMENT_IN | FRAGMENT_OUT, MSL_ROLE_IMAGEBLOCK},
    // An imageblock<T> has one of these by its type.
    {"imageblock_layout_explicit", KERNEL_IN, MSL_ROLE_IMAGEBLOCK},
    {"imageblock_layout_implicit", KERNEL_IN, MSL_ROLE_IMAGEBLOCK},
    {"pixel_position_in_tile", FRAGMENT_IN, MSL_ROLE_BUILTIN, &pixels, 0, MSL_DERIVE_PLACE_IN_TILE},
    BUILTIN("pixels_per_tile", FRAGMENT_IN, pixels, TILE_SIZE),
    BUILTIN("tile_index", FRAGMENT_IN, count, TILE_INDEX),
    BUILTIN("render_target_array_index", KERNEL_IN, layer, RENDER_TARGET_ARRAY_INDEX),

    BUILTIN("thread_position_in_grid", GRID_IN, grid, THREAD_POSITION_IN_GRID),
    BUILTIN("thread_position_in_threadgroup", GRID_IN, grid, THREAD_POSITION_IN_THREADGROUP),
    BUILTIN("threadgroup_position_in_grid", GRID_IN, grid, THREADGROUP_POSITION_IN_GRID),
    BUILTIN("threads_per_grid", GRID_IN, grid, THREADS_PER_GRID),
    BUILTIN("threads_per_threadgroup", GRID_IN, grid, THREADS_PER_THREADGROUP),
    BUILTIN("dispatch_threads_per_threadgroup", GRID_IN, grid, DISPATCH_THREADS_PER_THREADGROUP),
    BUILTIN("threadgroups_per_grid", GRID_IN, grid, THREADGROUPS_PER_GRID),
    BUILTIN("grid_origin", KERNEL_IN, grid, GRID_ORIGIN),
    BUILTIN("grid_size", KERNEL_IN, grid, GRID_SIZE),
    BUILTIN("thread_index_in_threadgroup", GRID_IN, count, THREAD_INDEX_IN_THREADGROUP),
    BUILTIN("simdgroup_index_in_threadgroup", GRID_IN, count, SIMDGROUP_INDEX_IN_THREADGROUP),
    BUILTIN("thread_index_in_simdgroup", GRID_IN | FRAGMENT_IN, count, THREAD_INDEX_IN_SIMDGROUP),
    BUILTIN("thread_index_in_quadgroup", GRID_IN | FRAGMENT_IN, count, THREAD_INDEX_IN_QUADGROUP),
    FIXED("threads_per_simdgroup", GRID_IN | FRAGMENT_IN, IR_LANE_COUNT),
    FIXED("thread_execution_width", GRID_IN, IR_LANE_COUNT),
    DERIVED("quadgroup_index_in_threadgroup", QUOTIENT, THREAD_INDEX_IN_THREADGROUP, 4),
    DERIVED("simdgroups_per_threadgroup", GROUP_COUNT, THREADS_PER_THREADGROUP, IR_LANE_COUNT),
    DERIVED("quadgroups_per_threadgroup", GROUP_COUNT, THREADS_PER_THREADGROUP, 4),
    DERIVED("dispatch_simdgroups_per_threadgroup", GROUP_COUNT, DISPATCH_THREADS_PER_THREADGROUP,
            IR_LANE_COUNT),
    DERIVED("dispatch_quadgroups_per_threadgroup", GROUP_COUNT, DISPATCH_THREADS_PER_THREADGROUP,
            4),

};

const struct msl_attribute_rule *msl_find_attribute_rule(const char *name, uint32_t placements) {
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if ((rules[i].placements & placements) && strcmp(rules[i].name, name) == 0) {
            return &rules[i];
        }
    }
    return NULL;
}

const struct msl_attribute *msl_find_pipeline_attribute(const struct msl_attribute *list) {
    while (list && !msl_find_attribute_rule(list->name, UINT32_MAX)) {
        list = list->next;
    }
    return list;
}

static const struct {
    const char *name;
    enum ir_interpolation interpolation;
    enum ir_location location;
} modes[] = {
    {"center_perspective", IR_INTERPOLATE_PERSPECTIVE, IR_AT_CENTER},
    {"center_no_perspective", IR_INTERPOLATE_LINEAR, IR_AT_CENTER},
    {"centroid_perspective", IR_INTERPOLATE_PERSPECTIVE, IR_AT_CENTROID},
    {"centroid_no_perspective", IR_INTERPOLATE_LINEAR, IR_AT_CENTROID},
    {"sample_perspective", IR_INTERPOLATE_PERSPECTIVE, IR_AT_SAMPLE},
    {"sample_no_perspective", IR_INTERPOLATE_LINEAR, IR_AT_SAMPLE},
    {"flat", IR_INTERPOLATE_FLAT, IR_AT_CENTER},
};

bool msl_find_interpolation(const char *name, enum ir_interpolation *interpolation,
                            enum ir_location *location) {
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (strcmp(modes[i].name, name) == 0) {
            *interpolation = modes[i].interpolation;
            *location = modes[i].location;
            return true;
        }
    }
    return false;
}

static const char *const qualifiers[] = {
    "stage_in",
    "function_constant",
    "raster_order_group",
    "index",
    "invariant",
    "shared",
    "id",
    "post_depth_coverage",
    "maybe_unused",
    "deprecated",
    "unused",
    "aligned",
    "alignas",
    "packed",
    "early_fragment_tests",
    "alias_implicit_imageblock",
    "alias_implicit_imageblock_color",
};

bool msl_is_qualifying_attribute(const char *name) {
    for (size_t i = 0; i < COUNT_OF(qualifiers); i++) {
        if (strcmp(qualifiers[i], name) == 0) {
            return true;
        }
    }
    return strstr(name, "::") != NULL;
}

const char *msl_attribute_name(size_t index) {
    static const char *const of_functions[] = {
        "kernel",
        "vertex",
        "fragment",
        "object",
        "mesh",
        "intersection",
        "visible",
        "stitchable",
        "patch",
        "host_name",
        "max_total_threads_per_threadgroup",
        "max_total_threadgroups_per_mesh_grid",
        "required_threads_per_threadgroup",
    };
    if (index < COUNT_OF(rules)) {
        return rules[index].name;
    }
    index -= COUNT_OF(rules);
    if (index < COUNT_OF(modes)) {
        return modes[index].name;
    }
    index -= COUNT_OF(modes);
    if (index < COUNT_OF(qualifiers)) {
        return qualifiers[index];
    }
    index -= COUNT_OF(qualifiers);
    return index < COUNT_OF(of_functions) ? of_functions[index] : NULL;
}
