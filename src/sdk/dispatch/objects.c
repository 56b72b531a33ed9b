// What can be done to several kinds of dispatch object.
#include "sdk/dispatch/internal.h"

void dispatch_retain(dispatch_object_t object) {
    native_retain(object);
}

void dispatch_release(dispatch_object_t object) {
    native_release(object);
}

// The global queue and the main queue have no `proceed` function, and cannot be suspended.
void dispatch_suspend(dispatch_object_t object) {
    struct dispatch_object *self = object;
    HOLD_LOCK(&dispatch_lock);
    self->suspensions += self->proceed != NULL;
}

static void resume(struct dispatch_object *self) {
    if (!self->suspensions) {
        sdk_abort("a dispatch object was resumed more often than it was suspended");
    }
    self->suspensions--;
    self->is_inactive = false;
    self->proceed(self);
}

void dispatch_resume(dispatch_object_t object) {
    struct dispatch_object *self = object;
    HOLD_LOCK(&dispatch_lock);
    if (self->proceed) {
        resume(self);
    }
}

void dispatch_activate(dispatch_object_t object) {
    struct dispatch_object *self = object;
    HOLD_LOCK(&dispatch_lock);
    if (self->is_inactive) {
        resume(self);
    }
}

void dispatch_set_target_queue(dispatch_object_t object, dispatch_queue_t target) {
    struct dispatch_object *self = object;
    if (self->proceed) {
        pthread_mutex_lock(&dispatch_lock);
        dispatch_queue_t previous = self->target;
        self->target = native_retain(target);
        pthread_mutex_unlock(&dispatch_lock);
        native_release(previous);
    }
}
