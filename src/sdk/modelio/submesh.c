// Submeshes and their indices.
#include "sdk/modelio/modelio.h"

void *MDLSubmesh_initWithName_indexBuffer_indexCount_indexType_geometryType_material(
    struct MDLSubmesh *self, struct NSString *name, void *buffer, NSUInteger count,
    MDLIndexBitDepth type, MDLGeometryType geometry, struct MDLMaterial *material) {
    self->name = native_copy(name);
    self->indexBuffer = native_retain(buffer);
    self->indexCount = count;
    self->indexType = type;
    self->geometryType = geometry;
    self->material = native_retain(material);
    return self;
}

static size_t index_size(MDLIndexBitDepth type) {
    if (type != MDLIndexBitDepthUInt8 && type != MDLIndexBitDepthUInt16 &&
        type != MDLIndexBitDepthUInt32) {
        ns_raise("NSInvalidArgumentException", "an index cannot have %lu bits", type);
    }
    return type / 8;
}

// Each is checked to be below `vertex_count`. Freed with the autorelease pool.
static uint32_t *submesh_read_indices(const struct MDLSubmesh *submesh, size_t vertex_count) {
    size_t size = index_size(submesh->indexType);
    if (SEND(NSUInteger, submesh->indexBuffer, "length") / size < submesh->indexCount) {
        ns_raise("NSRangeException", "a submesh's buffer is too short for its %lu indices",
                 submesh->indexCount);
    }
    const uint8_t *bytes = buffer_bytes(submesh->indexBuffer);
    uint32_t *indices = scratch(submesh->indexCount, sizeof *indices);
    for (size_t i = 0; i < submesh->indexCount; i++) {
        memcpy(&indices[i], bytes + i * size, size);
        if (indices[i] >= vertex_count) {
            ns_raise("NSRangeException", "a submesh has the index %u, which must be below %zu",
                     indices[i], vertex_count);
        }
    }
    return indices;
}

static void *index_buffer_create(void *allocator, const uint32_t *indices, size_t count,
                                 MDLIndexBitDepth type) {
    size_t size = index_size(type);
    void *buffer = buffer_create(allocator, NULL, count * size, MDLMeshBufferTypeIndex);
    uint8_t *bytes = buffer_bytes(buffer);
    for (size_t i = 0; i < count; i++) {
        memcpy(bytes + i * size, &indices[i], size);
    }
    return buffer;
}

void *MDLSubmesh_indexBufferAsIndexType(struct MDLSubmesh *self, MDLIndexBitDepth type) {
    if (type == self->indexType) {
        return self->indexBuffer;
    }
    return index_buffer_create(SEND(void *, self->indexBuffer, "allocator"),
                               submesh_read_indices(self, 1UL << 8 * index_size(type)),
                               self->indexCount, type);
}

uint32_t *mesh_read_indices(const struct MDLMesh *mesh, size_t *count) {
    *count = 0;
    FOR_EACH_OBJECT(struct MDLSubmesh, submesh, mesh->submeshes) {
        *count += submesh->indexCount;
    }
    uint32_t *indices = scratch(*count, sizeof *indices);
    uint32_t *end = indices;
    FOR_EACH_OBJECT(struct MDLSubmesh, submesh, mesh->submeshes) {
        end = mempcpy(end, submesh_read_indices(submesh, mesh->vertexCount),
                      submesh->indexCount * sizeof *end);
    }
    return indices;
}

void mesh_write_indices(struct MDLMesh *mesh, const uint32_t *indices) {
    FOR_EACH_OBJECT(struct MDLSubmesh, submesh, mesh->submeshes) {
        if (mesh->vertexCount >> submesh->indexType) {
            submesh->indexType = MDLIndexBitDepthUInt32;
        }
        native_assign(
            &submesh->indexBuffer,
            index_buffer_create(mesh->allocator, indices, submesh->indexCount, submesh->indexType));
        indices += submesh->indexCount;
    }
}

struct MDLSubmesh *mesh_add_submesh(struct MDLMesh *mesh, const uint32_t *indices, size_t count,
                                    MDLIndexBitDepth type, MDLGeometryType geometry) {
    struct MDLSubmesh *submesh =
        MDLSubmesh_initWithIndexBuffer_indexCount_indexType_geometryType_material(
            NATIVE_NEW(MDLSubmesh), index_buffer_create(mesh->allocator, indices, count, type),
            count, type, geometry, NULL);
    list_add(&mesh->submeshes, submesh);
    return native_autorelease(submesh);
}
