// Dispatch data: an NSData whose bytes may belong to a destructor, or to other data.
#include "sdk/dispatch/internal.h"
#include "sdk/generated/Foundation.h"

struct dispatch_data_s {
    struct NSData base;
    dispatch_data_t whole; // Of a subrange.
    dispatch_queue_t queue;
    dispatch_block_t destructor;
};

// DISPATCH_DATA_DESTRUCTOR_FREE is only compared, never called. ARC may retain it, so it is a
// constant object.
static struct constant_string free_marker = NATIVE_LITERAL("free");
void *const _dispatch_data_destructor_free = &free_marker;

static void destroy_data(dispatch_data_t data) {
    if (data->destructor) {
        dispatch_async_f(data->queue, data->destructor, call_copied_block);
    }
    native_release(data->queue);
    native_release(data->whole);
}

DISPATCH_CLASS(OS_dispatch_data, NSData, struct dispatch_data_s, destroy_data);

static void *new_data(void) {
    return native_new(NATIVE_CLASS_OF(OS_dispatch_data));
}

dispatch_data_t pewter_empty_dispatch_data(void) {
    static struct dispatch_data_s empty = {
        .base.base = {NATIVE_CLASS_OF(OS_dispatch_data), ENDLESS_REFERENCES}};
    return &empty;
}

dispatch_data_t dispatch_data_create(const void *bytes, size_t size, dispatch_queue_t queue,
                                     dispatch_block_t destructor) {
    if (!destructor) {
        return NSData_initWithBytes_length(new_data(), bytes, size);
    }
    bool frees = destructor == DISPATCH_DATA_DESTRUCTOR_FREE;
    dispatch_data_t data =
        NSData_initWithBytesNoCopy_length_freeWhenDone(new_data(), (void *)bytes, size, frees);
    if (!frees) {
        data->queue = native_retain(queue ? queue : dispatch_get_global_queue(0, 0));
        data->destructor = native_copy_block(destructor);
    }
    return data;
}

dispatch_data_t dispatch_data_create_map(dispatch_data_t data, const void **bytes, size_t *size) {
    if (bytes) {
        *bytes = data->base.bytes;
    }
    if (size) {
        *size = data->base.length;
    }
    return native_retain(data);
}

dispatch_data_t dispatch_data_create_concat(dispatch_data_t first, dispatch_data_t second) {
    struct NSMutableData *joined = NSData_initWithData(new_data(), &first->base);
    NSMutableData_appendData(joined, &second->base);
    return (dispatch_data_t)joined;
}

dispatch_data_t dispatch_data_create_subrange(dispatch_data_t data, size_t offset, size_t size) {
    if (offset >= data->base.length) {
        return dispatch_data_empty;
    }
    size = MINIMUM(size, data->base.length - offset);
    dispatch_data_t part = NSData_initWithBytesNoCopy_length_freeWhenDone(
        new_data(), (char *)data->base.bytes + offset, size, NO);
    part->whole = native_retain(data);
    return part;
}

size_t dispatch_data_get_size(dispatch_data_t data) {
    return data->base.length;
}

bool dispatch_data_apply(dispatch_data_t data, dispatch_data_applier_t applier) {
    return !data->base.length ||
           BLOCK_CALL(bool, applier, data, (size_t)0, data->base.bytes, data->base.length);
}
