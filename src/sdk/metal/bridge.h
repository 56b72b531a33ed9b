// What joins Metal's objects to those of the C API, which holds all of their behaviour.
#pragma once

#include "sdk/description/enums.h"
#include "sdk/description/fields.h"
#include "sdk/foundation/values.h"
#include "sdk/generated/Metal.h"
#include "sdk/metal/conversions.h"
#include "sdk/metal/failure.h"

// The C API's object behind one of Metal's, or NULL for nil.
static inline void *core_of(const void *object) {
    return object ? ((const struct MetalHandle *)object)->core : NULL;
}

static inline struct MTLDevice *device_of(const void *object) {
    return ((const struct MetalObject *)object)->device;
}

// The C API's command buffer keeps a resource's memory. Metal's keeps the object as well, and
// programs that count their own references rely on that.
static inline void *core_held(void *encoder, void *object) {
    struct MTLCommandEncoder *holder = encoder;
    struct MTLResource *resource = object;
    uint64_t serial = holder->command_buffer->serial;
    if (resource && holder->resources &&
        __atomic_load_n(&resource->last_holder, __ATOMIC_RELAXED) != serial) {
        __atomic_store_n(&resource->last_holder, serial, __ATOMIC_RELAXED);
        ns_array_add(holder->resources, resource);
    }
    return core_of(resource);
}

// A new object of that class, which takes over the reference to `core`. If that is NULL, nil.
void *metal_wrap(Class cls, struct MTLDevice *device, void *core);
#define METAL_WRAP(Name, device, core) \
    ((struct Name *)metal_wrap(NATIVE_CLASS_OF(Name), device, core))

void metal_set_label(void *object, struct NSString *label);
// Gives a new object, or nil, the label that its descriptor gave the C API's. Returns it.
void *metal_labelled(void *object, struct NSString *label);

// Of an MTLLibrary or an MTLDynamicLibrary. nil if it has none.
void *metal_install_name(void *library);

// Calls `work` on another thread, inside an autorelease pool, with the objects kept until then.
// Objects that the caller could still change must be copies.
struct metal_task {
    void (*work)(const struct metal_task *task);
    void *receiver;
    void *arguments[2];
    NSUInteger options;
    void *handler; // A block.
};
void metal_run_later(struct metal_task task);

// Zeroed memory that is freed with the autorelease pool. (function_tables.c)
void *metal_allocate_for_now(size_t count, size_t size);

// With no `core`, it gives the failure as an error, and returns nil. (libraries.c)
struct MTLLibrary *metal_wrap_library(struct MTLDevice *device, pw_library *core,
                                      const pw_error *failure, struct NSError **error);

// Autoreleased. (command_buffer.c)
void *metal_command_buffer(struct MTLCommandQueue *queue, BOOL retains_references);

// True while a command buffer that has completed presents a drawable, which then need not wait.
extern _Thread_local bool metal_is_presenting;

// Passes on what the finished commands logged, and prints what went wrong. (debugging.c)
void metal_report_commands(struct MTLCommandBuffer *commands);

// A sampler like this one but for its range of levels. It lasts as long as the autorelease pool.
pw_sampler *clamped(struct MTLSamplerState *sampler, float least, float most);

// Gives a new buffer or texture what its descriptor said, and returns it. (resources.c)
void *metal_finish_resource(void *resource, MTLResourceOptions options, struct MTLHeap *heap);

// What a tensor descriptor's dimensions are at first: one element, of rank 1. (tensors.c)
void *MTLTensorExtents_create(void);

// An autoreleased copy.
static inline void *snapshot(const void *object) {
    return native_autorelease(native_copy(object));
}
