// Model I/O's meshes in Metal's buffers, and vertex descriptors from one to the other.
#include "base/error.h"
#include "sdk/generated/MetalKit.h"
#include "sdk/modelio/modelio.h"

static void *refuse(struct NSError **error, const char *reason) {
    pw_error failure;
    error_set(&failure, RULE_MESH, "%s", reason);
    return metal_set_error(error, MTKModelErrorDomain, 0, &failure);
}

static struct MTLVertexAttributeDescriptor *metal_attribute(struct MTLVertexDescriptor *descriptor,
                                                            NSUInteger index) {
    return MTLVertexAttributeDescriptorArray_objectAtIndexedSubscript(
        MTLVertexDescriptor_attributes(descriptor), index);
}

static struct MTLVertexBufferLayoutDescriptor *metal_layout(struct MTLVertexDescriptor *descriptor,
                                                            NSUInteger index) {
    return MTLVertexBufferLayoutDescriptorArray_objectAtIndexedSubscript(
        MTLVertexDescriptor_layouts(descriptor), index);
}

void *MTKModelIOVertexDescriptorFromMetalWithError(struct MTLVertexDescriptor *descriptor,
                                                   struct NSError **error) {
    struct MDLVertexDescriptor *result =
        native_autorelease(MDLVertexDescriptor_init(NATIVE_NEW(MDLVertexDescriptor)));
    for (NSUInteger i = 0; i < PW_MAX_VERTEX_ATTRIBUTES; i++) {
        const struct MTLVertexAttributeDescriptor *from = metal_attribute(REQUIRED(descriptor), i);
        struct MDLVertexAttribute *to = ns_array_at(result->attributes, i);
        to->format = MTKModelIOVertexFormatFromMetal(from->format);
        to->offset = from->offset;
        to->bufferIndex = from->bufferIndex;
        if (from->format != MTLVertexFormatInvalid && to->format == MDLVertexFormatInvalid) {
            return refuse(error, "the vertex descriptor has a format that Model I/O lacks");
        }
        MDLVertexBufferLayout_setStride(ns_array_at(result->layouts, i),
                                        metal_layout(descriptor, i)->stride);
    }
    return result;
}

void *MTKMetalVertexDescriptorFromModelIOWithError(struct MDLVertexDescriptor *descriptor,
                                                   struct NSError **error) {
    struct MTLVertexDescriptor *result = native_autorelease(MTLVertexDescriptor_create());
    for (NSUInteger i = 0; i < ns_array_count(REQUIRED(descriptor)->attributes); i++) {
        const struct MDLVertexAttribute *from = ns_array_at(descriptor->attributes, i);
        if (from->format == MDLVertexFormatInvalid) {
            continue;
        }
        if (i >= PW_MAX_VERTEX_ATTRIBUTES || from->bufferIndex >= PW_MAX_BUFFERS ||
            !format_to_core(from->format)) {
            return refuse(error,
                          "the vertex descriptor has an attribute that Metal cannot describe");
        }
        struct MTLVertexAttributeDescriptor *to = metal_attribute(result, i);
        to->format = MTKMetalVertexFormatFromModelIO(from->format);
        to->offset = from->offset;
        to->bufferIndex = from->bufferIndex;
        metal_layout(result, from->bufferIndex)->stride = stride_of(descriptor, from->bufferIndex);
    }
    return result;
}

void *MTKMeshBufferAllocator_newBuffer_type(struct MTKMeshBufferAllocator *self, NSUInteger length,
                                            MDLMeshBufferType type) {
    // Metal has no empty buffers.
    void *storage =
        SEND(void *, self->device, "newBufferWithLength:options:", (NSUInteger)MAXIMUM(length, 4),
             MTLResourceStorageModeShared);
    if (!storage) {
        return NULL;
    }
    struct MTKMeshBuffer *buffer = NATIVE_NEW(MTKMeshBuffer);
    buffer->base.storage = storage;
    buffer->base.bytes = MTLBuffer_contents(storage);
    buffer->base.length = length;
    buffer->base.type = type;
    buffer->base.allocator = native_retain(self);
    return buffer;
}

static bool is_on_device(void *buffer, const struct MTLDevice *device) {
    return native_is_kind(buffer, NATIVE_CLASS_OF(MTKMeshBuffer)) &&
           device_of(MTKMeshBuffer_buffer(buffer)) == device;
}

static const char *find_obstacle(const struct MDLMesh *mesh, const struct MTLDevice *device) {
    const char *elsewhere =
        "the mesh's buffers were not made by an MTKMeshBufferAllocator for this device";
    FOR_EACH_OBJECT(void, buffer, mesh->vertexBuffers) {
        if (!is_on_device(buffer, device)) {
            return elsewhere;
        }
    }
    FOR_EACH_OBJECT(struct MDLSubmesh, submesh, mesh->submeshes) {
        if (!is_on_device(submesh->indexBuffer, device)) {
            return elsewhere;
        }
        if ((NSUInteger)submesh->geometryType > MDLGeometryTypeTriangleStrips) {
            return "Metal cannot draw a submesh of quads or polygons";
        }
    }
    return NULL;
}

static void *create_submesh(struct MTKMesh *mesh, struct MDLSubmesh *from) {
    static const MTLPrimitiveType types[] = {
        [MDLGeometryTypePoints] = MTLPrimitiveTypePoint,
        [MDLGeometryTypeLines] = MTLPrimitiveTypeLine,
        [MDLGeometryTypeTriangles] = MTLPrimitiveTypeTriangle,
        [MDLGeometryTypeTriangleStrips] = MTLPrimitiveTypeTriangleStrip,
    };
    bool is_wide = from->indexType == MDLIndexBitDepthUInt32;
    struct MTKSubmesh *submesh = NATIVE_NEW(MTKSubmesh);
    submesh->name = native_copy(from->name);
    submesh->primitiveType = types[from->geometryType];
    submesh->indexType = is_wide ? MTLIndexTypeUInt32 : MTLIndexTypeUInt16;
    submesh->indexBuffer = native_retain(MDLSubmesh_indexBufferAsIndexType(
        from, is_wide ? MDLIndexBitDepthUInt32 : MDLIndexBitDepthUInt16));
    submesh->indexCount = from->indexCount;
    native_assign_weak(&submesh->mesh, mesh);
    return native_autorelease(submesh);
}

void *MTKMesh_initWithMesh_device_error(struct MTKMesh *self, struct MDLMesh *mesh,
                                        struct MTLDevice *device, struct NSError **error) {
    const char *obstacle = mesh ? find_obstacle(mesh, device) : "the mesh is nil";
    if (obstacle) {
        refuse(error, obstacle);
        return fail_init(self);
    }
    self->name = native_copy(mesh->base.name);
    self->vertexBuffers = native_copy(mesh->vertexBuffers);
    self->vertexDescriptor = native_copy(mesh->layout);
    self->vertexCount = mesh->vertexCount;
    self->submeshes = native_retain(ns_mutable_array());
    FOR_EACH_OBJECT(struct MDLSubmesh, submesh, mesh->submeshes) {
        ns_array_add(self->submeshes, create_submesh(self, submesh));
    }
    return self;
}

void *MTKMesh_class_newMeshesFromAsset_device_sourceMeshes_error(Class self, struct MDLAsset *asset,
                                                                 struct MTLDevice *device,
                                                                 struct NSArray **sources,
                                                                 struct NSError **error) {
    void *originals = MDLAsset_childObjectsOfClass(REQUIRED(asset), NATIVE_CLASS_OF(MDLMesh));
    void *meshes = ns_mutable_array();
    FOR_EACH_OBJECT(struct MDLMesh, original, originals) {
        void *mesh = MTKMesh_initWithMesh_device_error(native_new(self), original, device, error);
        if (!mesh) {
            return NULL;
        }
        ns_array_add(meshes, native_autorelease(mesh));
    }
    if (sources) {
        *sources = originals;
    }
    return native_retain(meshes);
}
