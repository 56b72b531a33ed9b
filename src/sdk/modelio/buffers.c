// Buffers of vertices and indices, wherever their allocator puts them.
#include "sdk/modelio/modelio.h"

static void *zeroed_data(NSUInteger length) {
    return SEND(void *, NATIVE_CLASS_OF(NSMutableData), "dataWithLength:", length);
}

void *scratch(size_t count, size_t size) {
    void *bytes = sdk_allocate(count, size);
    SEND(void *, NATIVE_CLASS_OF(NSData), "dataWithBytesNoCopy:length:freeWhenDone:", bytes,
         count *size, (BOOL)YES);
    return bytes;
}

void *MDLMeshBufferData_initWithType_length(struct MDLMeshBufferData *self, MDLMeshBufferType type,
                                            NSUInteger length) {
    self->base.storage = native_retain(zeroed_data(length));
    self->base.bytes = SEND(void *, self->base.storage, "mutableBytes");
    self->base.length = length;
    self->base.type = type;
    return self;
}

void *MDLMeshBufferData_initWithType_data(struct MDLMeshBufferData *self, MDLMeshBufferType type,
                                          struct NSData *data) {
    MDLMeshBufferData_initWithType_length(self, type, SEND(NSUInteger, data, "length"));
    MeshBuffer_fillData_offset(&self->base, data, 0);
    return self;
}

// What does not fit is left out, as on a Mac.
void MeshBuffer_fillData_offset(struct MeshBuffer *self, struct NSData *data, NSUInteger offset) {
    size_t length;
    const void *bytes = ns_data_bytes(data, &length);
    if (offset < self->length && length > 0) {
        memcpy((uint8_t *)self->bytes + offset, bytes, MINIMUM(length, self->length - offset));
    }
}

void *MeshBuffer_map(struct MeshBuffer *self) {
    struct MDLMeshBufferMap *map = NATIVE_NEW(MDLMeshBufferMap);
    map->owner = native_retain(self);
    map->bytes = self->bytes;
    return native_autorelease(map);
}

uint8_t *buffer_bytes(void *buffer) {
    return SEND(void *, SEND(void *, buffer, "map"), "bytes");
}

void *buffer_create(void *allocator, const void *bytes, NSUInteger length, MDLMeshBufferType type) {
    void *buffer = allocator ? SEND(void *, allocator, "newBuffer:type:", length, type)
                             : MDLMeshBufferData_initWithType_length(NATIVE_NEW(MDLMeshBufferData),
                                                                     type, length);
    if (!buffer) {
        ns_raise("NSMallocException", "a mesh buffer of %lu bytes could not be made", length);
    }
    if (bytes && length > 0) {
        memcpy(buffer_bytes(buffer), bytes, length);
    }
    return native_autorelease(buffer);
}

void *MeshBufferAllocator_newBufferWithData_type(struct MeshBufferAllocator *self,
                                                 struct NSData *data, MDLMeshBufferType type) {
    size_t length;
    const void *bytes = ns_data_bytes(data, &length);
    return native_retain(buffer_create(self, bytes, length, type));
}
