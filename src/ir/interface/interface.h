// What a shader takes from the pipeline and gives back to it. Arguments that function constants
// turn off are absent.
#pragma once

#include "ir/interface/stages.h"
#include "ir/types.h"
#include <pewter/reflection.h>

// Values that the device supplies. Each component is an IR_I32 unless stated, whatever type the
// shader declares.
enum ir_builtin {
    IR_BUILTIN_VERTEX_ID,
    IR_BUILTIN_INSTANCE_ID,
    IR_BUILTIN_BASE_VERTEX,
    IR_BUILTIN_BASE_INSTANCE,
    IR_BUILTIN_PATCH_ID,
    IR_BUILTIN_POSITION_IN_PATCH, // Three IR_F32.
    IR_BUILTIN_POSITION,          // Four IR_F32.
    IR_BUILTIN_FRONT_FACING,      // IR_BOOL.
    IR_BUILTIN_POINT_COORD,       // Two IR_F32.
    IR_BUILTIN_SAMPLE_ID,
    IR_BUILTIN_SAMPLE_MASK,
    IR_BUILTIN_SAMPLE_COUNT,
    IR_BUILTIN_PRIMITIVE_ID,
    IR_BUILTIN_BARYCENTRIC,                // Three IR_F32.
    IR_BUILTIN_BARYCENTRIC_NO_PERSPECTIVE, // Three IR_F32.
    IR_BUILTIN_RENDER_TARGET_ARRAY_INDEX,
    IR_BUILTIN_VIEWPORT_ARRAY_INDEX,
    IR_BUILTIN_TILE_SIZE, // Two components: of the tile, or of a compute kernel's imageblock.
    IR_BUILTIN_TILE_INDEX,
    IR_BUILTIN_IMAGEBLOCK_STRIDE, // Bytes from one sample of the explicit imageblock to the next.
    IR_BUILTIN_MATCHES_TILE_SIZE, // 1 if a tile pipeline says that its threadgroups do, or 0.
    // Three components each.
    IR_BUILTIN_THREAD_POSITION_IN_GRID,
    IR_BUILTIN_THREAD_POSITION_IN_THREADGROUP,
    IR_BUILTIN_THREADGROUP_POSITION_IN_GRID,
    IR_BUILTIN_THREADS_PER_GRID,
    IR_BUILTIN_THREADS_PER_THREADGROUP, // Smaller in a partial threadgroup.
    IR_BUILTIN_DISPATCH_THREADS_PER_THREADGROUP,
    IR_BUILTIN_THREADGROUPS_PER_GRID,
    IR_BUILTIN_GRID_ORIGIN,
    IR_BUILTIN_GRID_SIZE,
    // The front end derives the other SIMD-group and quad arguments from these and the above.
    IR_BUILTIN_THREAD_INDEX_IN_THREADGROUP,
    IR_BUILTIN_SIMDGROUP_INDEX_IN_THREADGROUP,
    IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP, // In any stage.
    IR_BUILTIN_THREAD_INDEX_IN_QUADGROUP, // In any stage.
    IR_BUILTIN_COUNT,
};

enum ir_semantic {
    IR_SEMANTIC_ATTRIBUTE, // Input of a vertex or kernel function: [[attribute(index)]].
    IR_SEMANTIC_VARYING,   // From the vertex to the fragment function, matched by `name`.
    IR_SEMANTIC_COLOR,     // Fragment output, or input from the tile: [[color(index)]].
    // Outputs only; as inputs they are built-ins.
    IR_SEMANTIC_POSITION,
    IR_SEMANTIC_POINT_SIZE,
    IR_SEMANTIC_CLIP_DISTANCE, // Up to 8 components.
    IR_SEMANTIC_RENDER_TARGET_ARRAY_INDEX,
    IR_SEMANTIC_VIEWPORT_ARRAY_INDEX,
    IR_SEMANTIC_DEPTH,
    IR_SEMANTIC_STENCIL,
    IR_SEMANTIC_SAMPLE_MASK,
    IR_SEMANTIC_PRIMITIVE_ID,
    IR_SEMANTIC_PRIMITIVE_CULLED,
    IR_SEMANTIC_IMAGEBLOCK, // The 32-bit word `index` of a sample of the explicit imageblock.
};

enum ir_interpolation {
    IR_INTERPOLATE_PERSPECTIVE,
    IR_INTERPOLATE_LINEAR,
    IR_INTERPOLATE_FLAT, // Always, for integers.
};

enum ir_location {
    IR_AT_CENTER,
    IR_AT_CENTROID,
    IR_AT_SAMPLE,
    IR_AT_OFFSET,
    IR_AT_CONTROL_POINT,
};

// One scalar or vector that enters or leaves the stage.
struct ir_stage_value {
    const char *name;      // Its [[user(name)]], or else the member's name.
    const char *type_name; // As declared, such as "half3". Varyings must agree in it.
    enum ir_semantic semantic;
    uint32_t index;
    uint32_t blend_source; // [[index(1)]] of a dual-source colour.
    enum ir_type type;     // IR_F32 or IR_I32: the front end converts from and to narrower types.
    bool is_signed;
    uint8_t declared_bits; // Of each component.
    bool is_used;          // Inputs: the optimised code reads it.
    bool is_per_primitive; // Outputs of a mesh function.
    uint8_t corner; // A varying as the primitive's first, second or third vertex has it; else 0.
    uint32_t component_count;
    uint32_t unread_components; // Outputs: a bit for each that the pipeline makes no use of.
    uint8_t written_bytes;      // Of an imageblock's word: a bit for each.
    enum ir_interpolation interpolation;
    enum ir_location location;
};

enum ir_texture_shape {
    IR_TEXTURE_1D,
    IR_TEXTURE_1D_ARRAY,
    IR_TEXTURE_2D,
    IR_TEXTURE_2D_ARRAY,
    IR_TEXTURE_2D_MULTISAMPLE,
    IR_TEXTURE_CUBE,
    IR_TEXTURE_CUBE_ARRAY,
    IR_TEXTURE_3D,
    IR_TEXTURE_2D_MULTISAMPLE_ARRAY,
    IR_TEXTURE_BUFFER,
};

enum ir_texel_kind {
    IR_TEXEL_FLOAT,
    IR_TEXEL_SIGNED,
    IR_TEXEL_UNSIGNED,
};

enum ir_texture_access {
    IR_ACCESS_SAMPLE,
    IR_ACCESS_READ,
    IR_ACCESS_WRITE,
    IR_ACCESS_READ_WRITE,
};

// A texture as the shader declares it. Bytes, so that it fits in an instruction's immediate.
struct ir_texture_type {
    uint8_t shape;  // enum ir_texture_shape
    uint8_t texel;  // enum ir_texel_kind
    uint8_t access; // enum ir_texture_access
    bool is_depth;
};

enum ir_binding_kind {
    IR_BINDING_BUFFER,
    IR_BINDING_TEXTURE,
    IR_BINDING_SAMPLER,
    IR_BINDING_THREADGROUP,
    // The device supplies the rest. This is the explicit imageblock, as threadgroup memory; its
    // `minimum_size` is that of one sample. An `index` of n + 1 makes it an alias of the colour
    // attachments from n on.
    IR_BINDING_IMAGEBLOCK_DATA,
    // A colour of the implicit imageblock, by its attachment, or else IR_IMAGEBLOCK_GROUPS.
    IR_BINDING_IMAGEBLOCK_TEXTURE,
};

// The texture that says which samples of each pixel share a colour. See <metal_imageblocks>.
enum {
    IR_IMAGEBLOCK_GROUPS = 8
};

// What a draw gives a shader through a binding that is in none of the encoder's tables.
enum ir_supply {
    IR_SUPPLY_NOTHING,
    IR_SUPPLY_DRAW_VALUES,           // A constant buffer with an IR_I32 for each `ir_draw_value`.
    IR_SUPPLY_CONTROL_POINT_INDICES, // The draw's buffer of them.
    // Threadgroup memory of `minimum_size` bytes.
    IR_SUPPLY_PAYLOAD,
    IR_SUPPLY_MESH_GRID, // Three IR_I32, which count threadgroups.
    IR_SUPPLY_MESH,      // As ir/interface/mesh.h lays it out.
};

enum ir_draw_value {
    IR_DRAW_AMPLIFICATION_ID,
    IR_DRAW_AMPLIFICATION_COUNT,
    IR_DRAW_VIEWPORT_OFFSET,
    IR_DRAW_LAYER_OFFSET,
    IR_DRAW_CONTROL_POINT_COUNT,
    IR_DRAW_VALUE_COUNT,
};

// The `index` of a supplied binding, which is past the end of its table.
enum {
    IR_SUPPLIED_INDEX = 31
};

struct ir_binding {
    const char *name;
    enum ir_binding_kind kind;
    uint32_t index;        // The first slot that it takes in its table.
    uint32_t array_length; // 0 if it is not an array.
    uint64_t minimum_size; // Buffers and threadgroup memory: the size of what it points to.
    bool may_be_short;     // Fewer bytes than that may be bound.
    uint32_t alignment;
    bool is_writable; // A buffer that is declared neither `const` nor `constant`.
    bool is_constant; // A buffer in the constant address space.
    struct ir_texture_type texture;
    uint8_t opaque_kind; // The pw_type_kind of a buffer that holds an opaque resource, or else 0.
    enum ir_supply supply;
    // Set by `ir_summarize`.
    bool is_used;
    bool is_written;     // Perhaps.
    bool is_null_tested; // A texture given to `is_null_texture`, which may therefore be unbound.
};

// The [[patch]] of a post-tessellation vertex function.
struct ir_patch {
    pw_patch_type type;
    uint32_t control_point_count; // 0 if each draw says.
};

// The type of a mesh function's `mesh`.
struct ir_mesh {
    uint32_t corner_count; // Of each primitive. 0 if the function takes no mesh.
    uint32_t max_vertices, max_primitives;
};

enum ir_depth_promise {
    IR_DEPTH_ANY,
    IR_DEPTH_GREATER,
    IR_DEPTH_LESS,
};
