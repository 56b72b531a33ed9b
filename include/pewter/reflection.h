// What the compiler knows of a library: entry points, bindings, function constants and layouts.
//
// All of it is read-only, and lives as long as the library that it came from. Lists hold pointers,
// so that the structs can grow at the end.
#ifndef PEWTER_REFLECTION_H
#define PEWTER_REFLECTION_H

#include <pewter/error.h>
#include <pewter/types.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum pw_function_type {
    PW_FUNCTION_TYPE_VERTEX = 1,
    PW_FUNCTION_TYPE_FRAGMENT = 2,
    PW_FUNCTION_TYPE_KERNEL = 3,
    PW_FUNCTION_TYPE_OTHER = 4,        // Reserved. No function has this type.
    PW_FUNCTION_TYPE_VISIBLE = 5,      // Or [[stitchable]]. A pipeline can link it.
    PW_FUNCTION_TYPE_INTERSECTION = 6, // A pipeline can link this too.
    PW_FUNCTION_TYPE_MESH = 7,
    PW_FUNCTION_TYPE_OBJECT = 8,
} pw_function_type;

// The values are those of MTLPatchType.
typedef enum pw_patch_type {
    PW_PATCH_TYPE_NONE = 0,
    PW_PATCH_TYPE_TRIANGLE = 1,
    PW_PATCH_TYPE_QUAD = 2,
} pw_patch_type;

typedef enum pw_scalar_type {
    PW_SCALAR_TYPE_NONE = 0,
    PW_SCALAR_TYPE_BOOL = 1,
    PW_SCALAR_TYPE_CHAR = 2,
    PW_SCALAR_TYPE_UCHAR = 3,
    PW_SCALAR_TYPE_SHORT = 4,
    PW_SCALAR_TYPE_USHORT = 5,
    PW_SCALAR_TYPE_INT = 6,
    PW_SCALAR_TYPE_UINT = 7,
    PW_SCALAR_TYPE_LONG = 8,
    PW_SCALAR_TYPE_ULONG = 9,
    PW_SCALAR_TYPE_HALF = 10,
    PW_SCALAR_TYPE_BFLOAT = 11,
    PW_SCALAR_TYPE_FLOAT = 12,
} pw_scalar_type;

// The values are those of MTLTextureType.
typedef enum pw_shader_texture_type {
    PW_SHADER_TEXTURE_1D = 0,
    PW_SHADER_TEXTURE_1D_ARRAY = 1,
    PW_SHADER_TEXTURE_2D = 2,
    PW_SHADER_TEXTURE_2D_ARRAY = 3,
    PW_SHADER_TEXTURE_2D_MULTISAMPLE = 4,
    PW_SHADER_TEXTURE_CUBE = 5,
    PW_SHADER_TEXTURE_CUBE_ARRAY = 6,
    PW_SHADER_TEXTURE_3D = 7,
    PW_SHADER_TEXTURE_2D_MULTISAMPLE_ARRAY = 8,
    PW_SHADER_TEXTURE_BUFFER = 9,
} pw_shader_texture_type;

typedef enum pw_binding_access {
    PW_BINDING_ACCESS_READ_ONLY = 0,
    PW_BINDING_ACCESS_READ_WRITE = 1,
    PW_BINDING_ACCESS_WRITE_ONLY = 2,
} pw_binding_access;

typedef enum pw_type_kind {
    PW_TYPE_KIND_OPAQUE = 0, // void, an incomplete struct, or a type that Pewter cannot run.
    PW_TYPE_KIND_SCALAR = 1, // An atomic is reflected as the scalar that it holds.
    PW_TYPE_KIND_VECTOR = 2,
    PW_TYPE_KIND_MATRIX = 3,
    PW_TYPE_KIND_ENUM = 4,
    PW_TYPE_KIND_ARRAY = 5,   // T[N], and array<T, N>.
    PW_TYPE_KIND_STRUCT = 6,  // Also a union, whose members overlap.
    PW_TYPE_KIND_POINTER = 7, // Also a reference. In memory: a buffer's 8-byte GPU address.
    PW_TYPE_KIND_TEXTURE = 8, // In memory: the texture's 8-byte GPU resource ID.
    PW_TYPE_KIND_SAMPLER = 9, // In memory: the sampler's 8-byte GPU resource ID.
    // In memory, each of the rest is an 8-byte `pw_resource_gpu_id`.
    PW_TYPE_KIND_VISIBLE_FUNCTION_TABLE = 10,
    PW_TYPE_KIND_INTERSECTION_FUNCTION_TABLE = 11,
    PW_TYPE_KIND_PRIMITIVE_ACCELERATION_STRUCTURE = 12,
    PW_TYPE_KIND_INSTANCE_ACCELERATION_STRUCTURE = 13,
    PW_TYPE_KIND_TENSOR = 14,
    PW_TYPE_KIND_INDIRECT_COMMAND_BUFFER = 15,
    PW_TYPE_KIND_RENDER_PIPELINE = 16,
    PW_TYPE_KIND_COMPUTE_PIPELINE = 17,
    PW_TYPE_KIND_DEPTH_STENCIL_STATE = 18,
} pw_type_kind;

typedef struct pw_type pw_type;

typedef struct pw_struct_member {
    const char *name;
    const pw_type *type;
    uint64_t offset;
    uint32_t argument_index; // Its [[id(n)]] in an argument buffer, written or implied.
    uint32_t bit_offset;     // A bit-field starts this many bits above the lowest one at `offset`.
    uint32_t bit_width;      // 0 unless it is a bit-field.
} pw_struct_member;

typedef struct pw_enumerator {
    const char *name;
    int64_t value;
} pw_enumerator;

// Types may form cycles through pointers.
struct pw_type {
    pw_type_kind kind;
    const char *name; // As MSL spells it: "float3", "Uniforms".
    uint64_t size;
    uint32_t alignment;

    // The component type of a scalar, vector, matrix, enum or texture.
    pw_scalar_type scalar;

    // A vector's components, a matrix's columns, an array's elements, or what a pointer points at.
    const pw_type *element;
    uint64_t length; // Not for pointers.
    uint64_t stride; // Bytes from one element to the next.

    // Members of base classes and of anonymous structs and unions are listed as the struct's own.
    const pw_struct_member *const *members;
    uint32_t member_count;

    const pw_enumerator *const *enumerators;
    uint32_t enumerator_count;

    pw_binding_access access; // Of a pointer or a texture.
    pw_shader_texture_type texture_type;
    bool is_depth_texture;
    bool holds_resources; // A pointer or another resource is inside: it makes an argument buffer.
};

// Stands for an index that is written with a function constant, and so is not known yet.
#define PW_INDEX_FROM_FUNCTION_CONSTANT UINT32_MAX
// Stands for the index of a binding that function constants leave out.
#define PW_INDEX_ABSENT (UINT32_MAX - 1)

typedef enum pw_binding_type {
    PW_BINDING_TYPE_BUFFER = 0,
    PW_BINDING_TYPE_THREADGROUP_MEMORY = 1,
    PW_BINDING_TYPE_TEXTURE = 2,
    PW_BINDING_TYPE_SAMPLER = 3,
    // The device supplies these two. Their `type` is the master struct, and their index is 0.
    PW_BINDING_TYPE_IMAGEBLOCK_DATA = 16, // A fragment function's input.
    PW_BINDING_TYPE_IMAGEBLOCK = 17,      // A kernel's.
    // These take the indices of buffers.
    PW_BINDING_TYPE_VISIBLE_FUNCTION_TABLE = 24,
    PW_BINDING_TYPE_PRIMITIVE_ACCELERATION_STRUCTURE = 25,
    PW_BINDING_TYPE_INSTANCE_ACCELERATION_STRUCTURE = 26,
    PW_BINDING_TYPE_INTERSECTION_FUNCTION_TABLE = 27,
    PW_BINDING_TYPE_TENSOR = 37,
    PW_BINDING_TYPE_OBJECT_PAYLOAD = 34, // The device supplies it, and its index is 0.
} pw_binding_type;

typedef struct pw_binding {
    const char *name;
    pw_binding_type binding_type;
    uint32_t index;
    uint32_t array_length; // The number of consecutive indices that it takes: 1 unless an array.
    const pw_type *type;   // What the pointer or reference refers to, or one of another resource.
    pw_binding_access access;
    bool is_reference; // Declared with `&`, so the buffer holds exactly one `type`.
    bool is_optional;  // Present only for some values of the function constants.
    bool is_constant;  // A buffer in the `constant` address space.
} pw_binding;

// One input or output of a stage.
typedef struct pw_stage_variable {
    const char *name;
    const pw_type *type;
    // "attribute", "color", "position", "thread_position_in_grid" and so on; or "user" for a value
    // that passes from the vertex function to the fragment function. A visible function has a
    // "result", and for each parameter a "parameter", or a "sample" if it is one of Core Image's.
    const char *attribute;
    uint32_t index;        // The n of [[attribute(n)]] or [[color(n)]]; a parameter's position.
    const char *user_name; // For "user": the name that the two stages are matched by.
    bool is_optional;
    bool is_per_control_point; // An input that is a member of a `patch_control_point`.
    bool is_per_primitive;     // An output of a mesh function that is not part of its vertices.
} pw_stage_variable;

typedef struct pw_function_constant {
    const char *name;
    uint32_t index;
    const pw_type *type; // A scalar or a vector.
} pw_function_constant;

typedef enum pw_constant_use {
    PW_CONSTANT_USE_NONE,
    PW_CONSTANT_USE_REQUIRED, // The function reads it, and never asks whether it is defined.
    PW_CONSTANT_USE_OPTIONAL, // The function asks.
} pw_constant_use;

// An entry point as it is declared, whatever its function constants will be.
typedef struct pw_function_reflection {
    const char *name;
    pw_function_type function_type;
    const char *file;
    uint32_t line;
    const pw_binding *const *bindings;
    uint32_t binding_count;
    const pw_stage_variable *const *inputs;
    uint32_t input_count;
    const pw_stage_variable *const *outputs;
    uint32_t output_count;
    const pw_function_constant *const *constants; // All those of its library.
    uint32_t constant_count;
    uint32_t max_total_threads_per_threadgroup; // 0 if it declares none.
    pw_size required_threads_per_threadgroup;   // The same.
    pw_patch_type patch_type;                   // Of a post-tessellation vertex function.
    uint32_t patch_control_point_count;         // 0 if it leaves that to each draw.
} pw_function_reflection;

// "float", "uint" and so on; NULL for a value that is no scalar type.
PW_API const char *pw_scalar_type_name(pw_scalar_type type);

// In bytes; 0 for a value that is no scalar type.
PW_API uint32_t pw_scalar_type_size(pw_scalar_type type);

#endif
