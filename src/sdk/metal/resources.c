// Buffers and heaps, and what they share with textures.
#include "sdk/metal/bridge.h"

#include <string.h>

enum {
    APPLE_PAGE_SIZE = 16 << 10
};

// Nothing is ever purged, which every state allows.
MTLPurgeableState MetalAllocation_setPurgeableState(struct MetalAllocation *self,
                                                    MTLPurgeableState state) {
    MTLPurgeableState before = self->purgeable_state ?: MTLPurgeableStateNonVolatile;
    bool stays = state == MTLPurgeableStateKeepCurrent ||
                 (state == MTLPurgeableStateVolatile && before == MTLPurgeableStateEmpty);
    self->purgeable_state = stays ? before : state;
    return before;
}

static MTLResourceOptions with_tracking(MTLResourceOptions options, MTLResourceOptions usual) {
    bool is_chosen = options & MTLResourceHazardTrackingModeMask;
    return is_chosen ? options : options | (usual & MTLResourceHazardTrackingModeMask);
}

void *metal_finish_resource(void *resource, MTLResourceOptions options, struct MTLHeap *heap) {
    struct MTLResource *self = resource;
    self->base.resourceOptions = heap
                                     ? heap->base.resourceOptions
                                     : with_tracking(options, MTLResourceHazardTrackingModeTracked);
    self->heap = native_retain(heap);
    return self;
}

// As on a Mac, only a placement heap reveals the offsets of its resources.
NSUInteger MTLResource_heapOffset(struct MTLResource *self) {
    const struct MTLHeap *heap = self->heap;
    return heap && heap->type == MTLHeapTypePlacement ? pw_resource_heap_offset(core_of(self)) : 0;
}

void MTLResource_makeAliasable(struct MTLResource *self) {
    if (native_is_kind(self, NATIVE_CLASS_OF(MTLTexture))) {
        pw_texture_make_aliasable(core_of(self));
    } else {
        pw_buffer_make_aliasable(core_of(self));
    }
}

// Programs expect nil, and no more, from a length that is 0 or too large.
static void *create_buffer(struct MTLDevice *device, pw_buffer_descriptor descriptor,
                           MTLResourceOptions options, struct MTLHeap *heap) {
    descriptor.storage_mode =
        enum_to_core(&MTLStorageMode_table, OPTION_FIELD(options, StorageMode), NULL);
    descriptor.heap = core_of(heap);
    descriptor.hazard_tracking_mode = hazard_tracking_of(options);
    pw_error failure;
    pw_buffer *core = pw_buffer_create(core_of(device), &descriptor, &failure);
    if (core) {
        return metal_finish_resource(METAL_WRAP(MTLBuffer, device, core), options, heap);
    }
    if (error_is(&failure, RULE_BUFFER_LENGTH)) {
        metal_print("warning: %s [%s]", failure.message, failure.rule);
        return NULL;
    }
    return metal_refuse(&failure);
}

void *MTLDevice_newBufferWithBytes_length_options(struct MTLDevice *self, const void *bytes,
                                                  NSUInteger length, MTLResourceOptions options) {
    return create_buffer(self, (pw_buffer_descriptor){.length = length, .bytes = bytes}, options,
                         NULL);
}

static void call_deallocator(void *bytes, uint64_t length, void *block) {
    void *pool = native_push_pool();
    BLOCK_CALL(void, block, bytes, (NSUInteger)length);
    native_release(block);
    native_pop_pool(pool);
}

void *MTLDevice_newBufferWithBytesNoCopy_length_options_deallocator(struct MTLDevice *self,
                                                                    void *bytes, NSUInteger length,
                                                                    MTLResourceOptions options,
                                                                    void *deallocator) {
    pw_buffer_descriptor descriptor = {
        .length = length,
        .bytes_no_copy = REQUIRED(bytes),
        .deallocator = deallocator ? call_deallocator : NULL,
        .deallocator_context = native_copy_block(deallocator),
    };
    void *buffer = create_buffer(self, descriptor, options, NULL);
    if (!buffer) {
        native_release(descriptor.deallocator_context);
    }
    return buffer;
}

void *MTLHeap_newBufferWithLength_options_offset(struct MTLHeap *self, NSUInteger length,
                                                 MTLResourceOptions options, NSUInteger offset) {
    pw_buffer_descriptor descriptor = {.length = length, .heap_offset = offset};
    return create_buffer(device_of(self), descriptor, options, self);
}

void *MTLDevice_newHeapWithDescriptor(struct MTLDevice *self,
                                      struct MTLHeapDescriptor *descriptor) {
    pw_heap_descriptor wanted = {0};
    MTLHeapDescriptor_to_core(REQUIRED(descriptor), &wanted, NULL);
    wanted.size = MAXIMUM(wanted.size, align_up(wanted.size, APPLE_PAGE_SIZE));
    MTLResourceOptions options =
        with_tracking(JOIN_OPTIONS(descriptor), MTLResourceHazardTrackingModeUntracked);
    wanted.hazard_tracking_mode = hazard_tracking_of(options);
    pw_heap *core = MUST_SUCCEED(pw_heap_create, core_of(self), &wanted);
    if (!core) {
        return NULL;
    }
    struct MTLHeap *heap = METAL_WRAP(MTLHeap, self, core);
    heap->base.resourceOptions = options;
    heap->type = descriptor->type;
    return heap;
}
