// Fences, events and their listeners.
#include "sdk/metal/bridge.h"

#include <dispatch/dispatch.h>
#include <stdlib.h>

void *MTLDevice_newFence(struct MTLDevice *self) {
    return METAL_WRAP(MTLFence, self, MUST_SUCCEED(pw_fence_create, core_of(self)));
}

void *MTLDevice_newSharedEvent(struct MTLDevice *self) {
    return METAL_WRAP(MTLSharedEvent, self, MUST_SUCCEED(pw_event_create, core_of(self)));
}

void *MTLSharedEvent_newSharedEventHandle(struct MTLSharedEvent *self) {
    struct MTLSharedEventHandle *handle = NATIVE_NEW(MTLSharedEventHandle);
    handle->event = native_retain(self);
    handle->label = native_retain(self->base.base.own_label);
    return handle;
}

void *MTLSharedEventListener_init(struct MTLSharedEventListener *self) {
    self->dispatchQueue = dispatch_queue_create("MTLSharedEventListener", DISPATCH_QUEUE_SERIAL);
    return self;
}

void *MTLSharedEventListener_initWithDispatchQueue(struct MTLSharedEventListener *self,
                                                   dispatch_queue_t queue) {
    self->dispatchQueue = native_retain(REQUIRED(queue));
    return self;
}

static void create_shared_listener(void *listener) {
    *(void **)listener = MTLSharedEventListener_init(NATIVE_NEW(MTLSharedEventListener));
}

void *MTLSharedEventListener_class_sharedListener(Class self) {
    (void)self;
    static dispatch_once_t once;
    static void *listener;
    dispatch_once_f(&once, &listener, create_shared_listener);
    return listener;
}

// A pending notification retains its event, queue and block. An event that never reaches the value
// is therefore never freed.
struct notification {
    struct MTLSharedEvent *event;
    dispatch_queue_t queue;
    void *block;
    uint64_t value;
};

static void deliver(void *context) {
    struct notification *notification = context;
    BLOCK_CALL(void, notification->block, notification->event, notification->value);
    native_release(notification->block);
    native_release(notification->queue);
    native_release(notification->event);
    free(notification);
}

static void on_reached(pw_event *event, uint64_t value, void *context) {
    (void)event;
    struct notification *notification = context;
    notification->value = value;
    dispatch_async_f(notification->queue, notification, deliver);
}

void MTLSharedEvent_notifyListener_atValue_block(struct MTLSharedEvent *self,
                                                 struct MTLSharedEventListener *listener,
                                                 uint64_t value, void *block) {
    struct notification *notification = sdk_allocate(1, sizeof *notification);
    *notification =
        (struct notification){native_retain(self), native_retain(REQUIRED(listener)->dispatchQueue),
                              native_copy_block(REQUIRED(block))};
    if (!MUST_SUCCEED(pw_event_notify, core_of(self), value, on_reached, notification)) {
        sdk_abort("an event's listener could not be added");
    }
}
