#include "sdk/metal/bridge.h"

#include <dispatch/dispatch.h>
#include <stdlib.h>

// Devices last as long as the program, so their objects need not retain them.
void *metal_wrap(Class cls, struct MTLDevice *device, void *core) {
    if (!core) {
        return NULL;
    }
    struct MetalObject *object = native_new(cls);
    object->base.core = core;
    object->device = device;
    return object;
}

void MetalHandle_finalize(struct MetalHandle *self) {
    pw_release(self->core);
}

void metal_set_label(void *object, struct NSString *label) {
    native_assign_copy(&((struct MetalObject *)object)->own_label, label);
    if (core_of(object)) {
        pw_set_label(core_of(object), ns_string_text(label), NULL);
    }
}

void *metal_labelled(void *object, struct NSString *label) {
    if (object) {
        native_assign(&((struct MetalObject *)object)->own_label, label);
    }
    return object;
}

static void run_task(void *context) {
    struct metal_task *task = context;
    void *pool = native_push_pool();
    task->work(task);
    native_release(task->receiver);
    native_release(task->arguments[0]);
    native_release(task->arguments[1]);
    native_release(task->handler);
    native_pop_pool(pool);
    free(task);
}

void metal_run_later(struct metal_task task) {
    struct metal_task *kept = sdk_allocate(1, sizeof *kept);
    *kept = task;
    kept->handler = native_copy_block(REQUIRED(task.handler));
    native_retain(task.receiver);
    native_retain(task.arguments[0]);
    native_retain(task.arguments[1]);
    dispatch_async_f(dispatch_get_global_queue(DISPATCH_QUEUE_PRIORITY_DEFAULT, 0), kept, run_task);
}
