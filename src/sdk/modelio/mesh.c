// A mesh's attributes: reading them, writing them, and laying them out anew.
#include "sdk/modelio/modelio.h"

// Where one attribute of every vertex is.
struct column {
    uint8_t *bytes;
    size_t stride;
    const struct vertex_format *format;
    void *buffer;
};

void *MDLMesh_initWithBufferAllocator(struct MDLMesh *self, void *allocator) {
    self->base.name = NATIVE_STRING("");
    self->allocator = native_retain(allocator);
    self->layout = MDLVertexDescriptor_init(NATIVE_NEW(MDLVertexDescriptor));
    self->vertexBuffers = native_retain(ns_array(NULL, 0));
    self->submeshes = native_retain(ns_mutable_array());
    return self;
}

void *MDLMesh_initWithVertexBuffers_vertexCount_descriptor_submeshes(
    struct MDLMesh *self, struct NSArray *buffers, NSUInteger count,
    struct MDLVertexDescriptor *descriptor, struct NSArray *submeshes) {
    MDLMesh_initWithBufferAllocator(
        self, SEND(void *, SEND(void *, buffers, "firstObject"), "allocator"));
    native_assign_copy(&self->layout, REQUIRED(descriptor));
    native_assign_copy(&self->vertexBuffers, buffers);
    self->vertexCount = count;
    FOR_EACH_OBJECT(void, submesh, submeshes) {
        ns_array_add(self->submeshes, submesh);
    }
    return self;
}

static struct column column_of(const struct MDLVertexDescriptor *layout, void *buffers,
                               size_t count, const struct MDLVertexAttribute *attribute) {
    struct column column = {.stride = stride_of(layout, attribute->bufferIndex),
                            .format = format_of(attribute->format)};
    column.buffer = attribute->bufferIndex < ns_array_count(buffers)
                        ? ns_array_at(buffers, attribute->bufferIndex)
                        : NULL;
    if (column.format->size == 0 || column.stride < column.format->size ||
        attribute->offset > column.stride - column.format->size ||
        SEND(NSUInteger, column.buffer, "length") / column.stride < count) {
        ns_raise("NSInvalidArgumentException",
                 "the vertex attribute \"%s\" does not fit in buffer %lu, whose stride is %zu",
                 ns_describe(attribute->name), attribute->bufferIndex, column.stride);
    }
    column.bytes = buffer_bytes(column.buffer) + attribute->offset;
    return column;
}

// Its format is NULL if the mesh has no such attribute.
static struct column find_column(const struct MDLMesh *mesh, const void *name) {
    const struct MDLVertexAttribute *attribute =
        mesh->layout ? find_named(mesh->layout->attributes, (void *)name) : NULL;
    return attribute && attribute->format != MDLVertexFormatInvalid
               ? column_of(mesh->layout, mesh->vertexBuffers, mesh->vertexCount, attribute)
               : (struct column){0};
}

vector_float4 *mesh_read(struct MDLMesh *mesh, const void *name) {
    struct column column = find_column(mesh, name);
    vector_float4 *values = column.format ? scratch(mesh->vertexCount, sizeof *values) : NULL;
    for (size_t i = 0; values && i < mesh->vertexCount; i++) {
        vertex_unpack(column.format, column.bytes + i * column.stride, (float *)&values[i]);
    }
    return values;
}

void mesh_write(struct MDLMesh *mesh, const void *name, MDLVertexFormat format,
                const vector_float4 *values) {
    MDLMesh_addAttributeWithName_format(mesh, (void *)name, format);
    struct column column = find_column(mesh, name);
    for (size_t i = 0; i < mesh->vertexCount; i++) {
        vertex_pack(column.format, (const float *)&values[i], column.bytes + i * column.stride);
    }
}

// An attribute that the mesh lacked takes its initial value.
static void copy_column(struct column to, struct column from, vector_float4 initial,
                        const uint32_t *sources, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint8_t *target = to.bytes + i * to.stride;
        const uint8_t *source =
            from.format ? from.bytes + (sources ? sources[i] : i) * from.stride : NULL;
        if (from.format == to.format) {
            memcpy(target, source, to.format->size);
            continue;
        }
        vector_float4 value = initial;
        if (source) {
            vertex_unpack(from.format, source, (float *)&value);
        }
        vertex_pack(to.format, (const float *)&value, target);
    }
}

static size_t used_buffer_count(const struct MDLVertexDescriptor *layout) {
    size_t count = 0;
    FOR_EACH_OBJECT(struct MDLVertexAttribute, attribute, layout->attributes) {
        if (attribute->format != MDLVertexFormatInvalid &&
            attribute->bufferIndex < PW_MAX_BUFFERS) {
            count = MAXIMUM(count, attribute->bufferIndex + 1);
        }
    }
    return count;
}

void mesh_rebuild(struct MDLMesh *mesh, struct MDLVertexDescriptor *layout, const uint32_t *sources,
                  size_t count) {
    layout = snapshot(REQUIRED(layout));
    void *buffers = ns_mutable_array();
    for (size_t i = 0; i < used_buffer_count(layout); i++) {
        ns_array_add(buffers, buffer_create(mesh->allocator, NULL, count * stride_of(layout, i),
                                            MDLMeshBufferTypeVertex));
    }
    FOR_EACH_OBJECT(struct MDLVertexAttribute, attribute, layout->attributes) {
        if (attribute->format == MDLVertexFormatInvalid) {
            continue;
        }
        // MTKModelIOVertexDescriptorFromMetal gives no names, and it is easy to forget them.
        if (SEND(NSUInteger, attribute->name, "length") == 0) {
            metal_print(
                "warning: a vertex attribute has no name, so no data of the mesh goes into it");
        }
        copy_column(column_of(layout, buffers, count, attribute),
                    find_column(mesh, attribute->name), attribute->initializationValue, sources,
                    count);
    }
    native_assign(&mesh->layout, layout);
    native_assign(&mesh->vertexBuffers, buffers);
    mesh->vertexCount = count;
}

// A new attribute gets a buffer of its own.
void MDLMesh_addAttributeWithName_format(struct MDLMesh *self, struct NSString *name,
                                         MDLVertexFormat format) {
    if (find_column(self, name).format) {
        return;
    }
    struct MDLVertexDescriptor *layout = snapshot(self->layout);
    size_t buffer_index = used_buffer_count(layout);
    MDLVertexDescriptor_addOrReplaceAttribute(layout,
                                              attribute_create(name, format, 0, buffer_index));
    MDLVertexBufferLayout_setStride(ns_array_at(layout->layouts, buffer_index),
                                    format_of(format)->size);
    mesh_rebuild(self, layout, NULL, self->vertexCount);
}

static void *attribute_data(struct column column, MDLVertexFormat format) {
    struct MDLVertexAttributeData *data = NATIVE_NEW(MDLVertexAttributeData);
    data->map = native_retain(SEND(void *, column.buffer, "map"));
    data->dataStart = column.bytes;
    data->stride = column.stride;
    data->format = format;
    data->bufferSize = SEND(NSUInteger, column.buffer, "length");
    return native_autorelease(data);
}

void *MDLMesh_vertexAttributeDataForAttributeNamed(struct MDLMesh *self, struct NSString *name) {
    struct column column = find_column(self, name);
    return column.format ? attribute_data(column, format_from_core(column.format - vertex_formats))
                         : NULL;
}

void *MDLMesh_vertexAttributeDataForAttributeNamed_asFormat(struct MDLMesh *self,
                                                            struct NSString *name,
                                                            MDLVertexFormat format) {
    struct column from = find_column(self, name);
    struct column to = {.format = format_of(format), .stride = format_of(format)->size};
    if (!from.format || to.stride == 0) {
        return NULL;
    }
    if (from.format == to.format) {
        return attribute_data(from, format);
    }
    to.buffer = buffer_create(NULL, NULL, self->vertexCount * to.stride, MDLMeshBufferTypeVertex);
    to.bytes = buffer_bytes(to.buffer);
    copy_column(to, from, (vector_float4){0}, NULL, self->vertexCount);
    return attribute_data(to, format);
}

MDLAxisAlignedBoundingBox MDLMesh_boundingBox(struct MDLMesh *self) {
    MDLAxisAlignedBoundingBox box = EMPTY_BOX;
    const vector_float4 *positions = mesh_read(self, MDLVertexAttributePosition);
    for (size_t i = 0; positions && i < self->vertexCount; i++) {
        box_include(&box, (vector_float3){positions[i][0], positions[i][1], positions[i][2]});
    }
    return box;
}

void box_include(MDLAxisAlignedBoundingBox *box, vector_float3 point) {
    bool is_empty = box->maxBounds[0] < box->minBounds[0];
    for (int axis = 0; axis < 3; axis++) {
        box->minBounds[axis] = is_empty ? point[axis] : fminf(box->minBounds[axis], point[axis]);
        box->maxBounds[axis] = is_empty ? point[axis] : fmaxf(box->maxBounds[axis], point[axis]);
    }
}

void MDLMesh_flipTextureCoordinatesInAttributeNamed(struct MDLMesh *self, struct NSString *name) {
    vector_float4 *values = mesh_read(self, name);
    if (!values) {
        ns_raise("NSInvalidArgumentException", "the mesh has no attribute \"%s\"",
                 ns_describe(name));
    }
    for (size_t i = 0; i < self->vertexCount; i++) {
        values[i][1] = 1 - values[i][1];
    }
    mesh_write(self, name, MDLVertexFormatFloat2, values);
}

void MDLMesh_makeVerticesUnique(struct MDLMesh *self) {
    size_t count;
    uint32_t *indices = mesh_read_indices(self, &count);
    mesh_rebuild(self, self->layout, indices, count);
    for (size_t i = 0; i < count; i++) {
        indices[i] = (uint32_t)i;
    }
    mesh_write_indices(self, indices);
}
