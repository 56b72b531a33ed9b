// What the classes of Model I/O share. A mesh's vertices live only in its buffers: each operation
// reads the attributes that it needs as four floats a vertex, and writes its results back.
#pragma once

#include "base/formats/vertex_format.h"
#include "sdk/foundation/helpers.h"
#include "sdk/generated/ModelIO.h"
#include "sdk/metal/bridge.h"
#include <pewter/model.h>

static inline NSUInteger enumerate(void *array, NSFastEnumerationState *state, void *objects,
                                   NSUInteger count) {
    return SEND(NSUInteger, array, "countByEnumeratingWithState:objects:count:", state, objects,
                count);
}

// Zeroed, and freed with the autorelease pool.
void *scratch(size_t count, size_t size);

// vertex_descriptor.c

// Both give the invalid format for one that the other side lacks.
pw_vertex_format format_to_core(MDLVertexFormat format);
MDLVertexFormat format_from_core(pw_vertex_format format);
static inline const struct vertex_format *format_of(MDLVertexFormat format) {
    return vertex_format_get(format_to_core(format));
}
void *find_named(void *array, void *name);
// Autoreleased.
struct MDLVertexAttribute *attribute_create(const void *name, MDLVertexFormat format,
                                            NSUInteger offset, NSUInteger buffer_index);
// Zero for a buffer that has no layout.
NSUInteger stride_of(const struct MDLVertexDescriptor *descriptor, NSUInteger buffer_index);
// Position, normal, and then what is asked for, as floats in one buffer. Autoreleased.
struct MDLVertexDescriptor *standard_layout(bool has_texture_coordinates, bool has_colors);

// buffers.c

// Autoreleased. With no allocator it is an MDLMeshBufferData, and with no bytes it is zero.
void *buffer_create(void *allocator, const void *bytes, NSUInteger length, MDLMeshBufferType type);
// Valid as long as the autorelease pool.
uint8_t *buffer_bytes(void *buffer);

// mesh.c

// NULL if the mesh has no such attribute. Freed with the autorelease pool.
vector_float4 *mesh_read(struct MDLMesh *mesh, const void *name);
// An attribute that the mesh lacks is added, in that format.
void mesh_write(struct MDLMesh *mesh, const void *name, MDLVertexFormat format,
                const vector_float4 *values);
// Moves the vertices to new buffers with that layout. Vertex i is the one that was `sources[i]`, or
// with no sources the one that was i.
void mesh_rebuild(struct MDLMesh *mesh, struct MDLVertexDescriptor *layout, const uint32_t *sources,
                  size_t count);

#define EMPTY_BOX ((MDLAxisAlignedBoundingBox){{-1, -1, -1}, {0, 0, 0}})
void box_include(MDLAxisAlignedBoundingBox *box, vector_float3 point);

// submesh.c

// The indices of all of a mesh's submeshes, in turn.
uint32_t *mesh_read_indices(const struct MDLMesh *mesh, size_t *count);
void mesh_write_indices(struct MDLMesh *mesh, const uint32_t *indices);
// Autoreleased, and added to the mesh.
struct MDLSubmesh *mesh_add_submesh(struct MDLMesh *mesh, const uint32_t *indices, size_t count,
                                    MDLIndexBitDepth type, MDLGeometryType geometry);

// normals.c

// `bitangent` may be nil.
void mesh_add_tangents(struct MDLMesh *mesh, void *uv, void *normal, void *tangent,
                       void *bitangent);

// shapes.c: each is centred on the origin, and finishes the `init` of `mesh`.

struct shape_options {
    MDLGeometryType geometry;
    bool faces_inward;
    void *allocator;
    // Of the round shapes, whose axis is y.
    NSUInteger segments_around, segments_down;
    bool has_top, has_bottom;
};

void *shape_box(struct MDLMesh *mesh, struct shape_options options, vector_float3 extent,
                vector_uint3 segments);
void *shape_plane(struct MDLMesh *mesh, struct shape_options options, vector_float3 extent,
                  vector_uint2 segments);
void *shape_ellipsoid(struct MDLMesh *mesh, struct shape_options options, vector_float3 radii,
                      bool is_half);
// `size` is the bottom's radius in x, the height, and the radius in z. The top's radii are those
// times `top_scale`.
void *shape_frustum(struct MDLMesh *mesh, struct shape_options options, vector_float3 size,
                    float top_scale);

// material.c

void property_set_numbers(struct MDLMaterialProperty *property, MDLMaterialPropertyType type,
                          vector_float4 numbers);
// Autoreleased. The names of its maps are relative to the folder of `model_url`.
struct MDLMaterial *material_create(const pw_material *stated, void *model_url);
void material_load_textures(struct MDLMaterial *material);

// texture.c

// Autoreleased, with a copy of the pixels.
struct MDLTexture *texture_from_image(const pw_image *image, void *name);
// The pixels are the texture's own.
pw_image texture_image(const struct MDLTexture *texture);
// A copy, which is freed with the autorelease pool, with each band of `band_height` rows upside
// down.
pw_image flip_image(pw_image image, uint32_t band_height);
