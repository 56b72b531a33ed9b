// Recognizes the structs of the standard library that mean something to the compiler. intrinsics.h
// describes the attributes that mark them.
#pragma once

#include "base/resource_kind.h"
#include "ir/interface/interface.h"
#include "msl/types/entity.h"

enum msl_library_type {
    MSL_LIBRARY_NONE,
    MSL_LIBRARY_TEXTURE,
    MSL_LIBRARY_SAMPLER,
    MSL_LIBRARY_ATOMIC,
    MSL_LIBRARY_ARRAY,
    MSL_LIBRARY_INTERPOLANT,
    MSL_LIBRARY_VERTEX_VALUE,
    MSL_LIBRARY_CONTROL_POINTS,
    MSL_LIBRARY_MESH,
    MSL_LIBRARY_MESH_GRID,
    MSL_LIBRARY_IMAGEBLOCK,
    MSL_LIBRARY_RESOURCE,
    MSL_LIBRARY_UNSUPPORTED,
};

enum msl_library_type msl_library_type_of(const struct msl_type *type);

// A record that the compiler gives no special meaning, such as a user's struct.
static inline bool msl_is_ordinary_record(const struct msl_type *type) {
    return type->kind == MSL_TYPE_RECORD && msl_library_type_of(type) == MSL_LIBRARY_NONE;
}

// The only data of an atomic or an array.
const struct msl_type *msl_wrapped_type(const struct msl_type *type);

// What a texture reads and writes, what an interpolant, a vertex value or a list of control points
// gives, or an imageblock's struct.
const struct msl_type *msl_component_type(const struct msl_type *type);

// The kind of texel that holds a scalar or a vector of this type.
enum ir_texel_kind msl_texel_kind(const struct msl_type *type);
struct ir_texture_type msl_texture_type(const struct msl_type *type);
// The kind of a resource that is no pointer, texture or sampler; else PW_TYPE_KIND_OPAQUE.
pw_type_kind msl_resource_kind(const struct msl_type *type);
bool msl_is_perspective_interpolant(const struct msl_type *type);
bool msl_is_implicit_imageblock(const struct msl_type *type);

struct msl_mesh_type {
    const struct msl_type *vertex, *primitive;
    struct ir_mesh shape;
};

struct msl_mesh_type msl_mesh_type(const struct msl_type *type);

// The feature that an unsupported type belongs to, such as "sparse textures".
const char *msl_unsupported_feature(const struct msl_type *type);
