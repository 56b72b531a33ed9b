// The tree of layers. Only a CAMetalLayer has anything to show.
#include "sdk/dispatch/main_queue.h"
#include "sdk/quartzcore/presentation.h"

struct main_queue_call {
    void (*function)(void *object);
    void *object;
};

static void make_call(void *context) {
    struct main_queue_call call = *(struct main_queue_call *)context;
    free(context);
    void *pool = native_push_pool();
    call.function(native_autorelease(call.object));
    native_pop_pool(pool);
}

void on_main_queue(CFTimeInterval delay, void *object, void (*function)(void *object)) {
    struct main_queue_call *call = sdk_allocate(1, sizeof *call);
    *call = (struct main_queue_call){function, native_retain(object)};
    if (delay > 0) {
        dispatch_after_f(deadline_after(delay), dispatch_get_main_queue(), call, make_call);
    } else {
        dispatch_async_f(dispatch_get_main_queue(), call, make_call);
    }
}

// The margin before, the length and the margin after share the change in proportion to their sizes,
// each if its bit is set.
static void autoresize(CGFloat *start, CGFloat *length, NSUInteger bits, CGFloat before,
                       CGFloat after) {
    const CGFloat parts[] = {*start, *length, before - *start - *length};
    CGFloat total = 0;
    int count = 0;
    for (int i = 0; i < 3; i++) {
        total += bits >> i & 1 ? parts[i] : 0;
        count += bits >> i & 1;
    }
    CGFloat *changed[] = {start, length};
    for (int i = 0; i < 2; i++) {
        if (bits >> i & 1) {
            *changed[i] += (after - before) * (total > 0 ? parts[i] / total : 1.0 / count);
        }
    }
}

CGRect autoresized_frame(CGRect frame, NSUInteger mask, CGSize before, CGSize after) {
    autoresize(&frame.origin.x, &frame.size.width, mask, before.width, after.width);
    autoresize(&frame.origin.y, &frame.size.height, mask >> 3, before.height, after.height);
    return frame;
}

void CALayer_setFrame(struct CALayer *self, CGRect value) {
    CGSize before = self->place.size;
    self->place = value;
    if (CGSizeEqualToSize(before, value.size)) {
        return;
    }
    FOR_EACH_OBJECT(struct CALayer, child, list_copy(self->children)) {
        SEND(void, child, "setFrame:",
             autoresized_frame(child->place, child->autoresizingMask, before, value.size));
    }
    SEND_OPTIONAL(CALayer_delegate(self), "layoutSublayersOfLayer:", self);
    if (self->needsDisplayOnBoundsChange) {
        CALayer_setNeedsDisplay(self);
    }
}

void CALayer_addSublayer(struct CALayer *self, struct CALayer *layer) {
    CALayer_removeFromSuperlayer(layer);
    list_add(&self->children, layer);
    native_assign_weak(&layer->superlayer, self);
}

void CALayer_removeFromSuperlayer(struct CALayer *self) {
    struct CALayer *parent = CALayer_superlayer(self);
    if (parent) {
        native_assign_weak(&self->superlayer, NULL);
        list_remove(parent->children, native_autorelease(native_retain(self)));
    }
}

static void display_if_needed(void *layer) {
    CALayer_displayIfNeeded(layer);
}

void CALayer_setNeedsDisplay(struct CALayer *self) {
    if (!self->is_display_pending) {
        self->is_display_pending = YES;
        on_main_queue(0, self, display_if_needed);
    }
}

void CALayer_displayIfNeeded(struct CALayer *self) {
    if (self->is_display_pending) {
        self->is_display_pending = NO;
        SEND(void, self, "display");
    }
}

void CALayer_display(struct CALayer *self) {
    SEND_OPTIONAL(CALayer_delegate(self), "displayLayer:", self);
}
