// The tree of views, their layers and their controllers.
#include "sdk/appkit/appkit.h"

void *NSView_initWithFrame(struct NSView *self, NSRect frame) {
    self->place = frame;
    self->autoresizesSubviews = YES;
    self->postsFrameChangedNotifications = YES;
    return self;
}

static void *enclosing_responder(struct NSView *view) {
    return view ? NSView_superview(view) ?: NSView_window(view) : NULL;
}

void *NSView_nextResponder(struct NSView *self) {
    return self->base.chosen_next ?: NSView_owningController(self) ?: enclosing_responder(self);
}

BOOL NSView_performKeyEquivalent(struct NSView *self, struct NSEvent *event) {
    FOR_EACH_OBJECT(struct NSView, child, list_copy(self->children)) {
        if (SEND(BOOL, child, "performKeyEquivalent:", event)) {
            return YES;
        }
    }
    return NO;
}

void view_tell_controllers(struct NSView *view, SEL method) {
    if (!view) {
        return;
    }
    void *controller = NSView_owningController(view);
    if (controller) {
        perform(controller, method, NULL, NULL);
    }
    FOR_EACH_OBJECT(struct NSView, child, list_copy(view->children)) {
        view_tell_controllers(child, method);
    }
}

static void lay_out(struct NSView *view) {
    SEND(void, NSView_owningController(view), "viewWillLayout");
    SEND(void, view, "layout");
    SEND(void, NSView_owningController(view), "viewDidLayout");
    SEND(void, view, "updateTrackingAreas");
    NSView_setNeedsDisplay(view, YES);
}

void view_set_window(struct NSView *view, struct NSWindow *window) {
    if (!view || NSView_window(view) == window) {
        return;
    }
    SEND(void, view, "viewWillMoveToWindow:", window);
    native_assign_weak(&view->window, window);
    FOR_EACH_OBJECT(struct NSView, child, list_copy(view->children)) {
        view_set_window(child, window);
    }
    SEND(void, view, "viewDidMoveToWindow");
    if (window) {
        SEND(void, view, "viewDidChangeBackingProperties");
        lay_out(view);
    }
}

void NSView_addSubview(struct NSView *self, struct NSView *view) {
    NSView_removeFromSuperview(REQUIRED(view));
    list_add(&self->children, view);
    native_assign_weak(&view->superview, self);
    SEND(void, view, "viewDidMoveToSuperview");
    view_set_window(view, NSView_window(self));
}

void NSView_removeFromSuperview(struct NSView *self) {
    struct NSView *parent = NSView_superview(self);
    if (!parent) {
        return;
    }
    struct NSWindow *window = NSView_window(self);
    if (window && window->responder == &self->base) {
        NSWindow_makeFirstResponder(window, NULL);
    }
    list_remove(parent->children, native_autorelease(native_retain(self)));
    native_assign_weak(&self->superview, NULL);
    view_set_window(self, NULL);
}

// Subclasses override these two to learn of every change.
void NSView_setFrame(struct NSView *self, NSRect value) {
    SEND(void, self, "setFrameOrigin:", value.origin);
    SEND(void, self, "setFrameSize:", value.size);
}

void NSView_setFrameOrigin(struct NSView *self, NSPoint origin) {
    self->place.origin = origin;
    SEND(void, self->own_layer, "setFrame:", self->place);
}

void NSView_setFrameSize(struct NSView *self, NSSize size) {
    NSSize before = self->place.size;
    if (CGSizeEqualToSize(before, size)) {
        return;
    }
    self->place.size = size;
    SEND(void, self->own_layer, "setFrame:", self->place);
    FOR_EACH_OBJECT(struct NSView, child,
                    self->autoresizesSubviews ? list_copy(self->children) : NULL) {
        SEND(void, child,
             "setFrame:", autoresized_frame(child->place, child->autoresizingMask, before, size));
    }
    if (NSView_window(self)) {
        lay_out(self);
    }
    if (self->postsFrameChangedNotifications) {
        announce(self, NULL, NULL, NSViewFrameDidChangeNotification);
    }
}

void view_set_bounds(struct NSView *view, NSRect bounds) {
    if (!CGRectEqualToRect(bounds, NSView_bounds(view))) {
        sdk_unsupported("an NSView whose bounds move or scale its contents");
    }
}

static bool is_flipped(struct NSView *view) {
    return SEND(BOOL, view, "isFlipped");
}

// Its own inverse: from the view's coordinates to ones that run as its superview's do, or back.
static NSPoint orient(NSPoint point, struct NSView *view) {
    if (is_flipped(view) != is_flipped(NSView_superview(view))) {
        point.y = view->place.size.height - point.y;
    }
    return point;
}

static NSPoint from_superview(NSPoint point, struct NSView *view) {
    return orient(CGPointMake(point.x - view->place.origin.x, point.y - view->place.origin.y),
                  view);
}

static NSPoint from_window(NSPoint point, struct NSView *view) {
    return view ? from_superview(from_window(point, NSView_superview(view)), view) : point;
}

NSPoint convert_point(NSPoint point, struct NSView *from, struct NSView *to) {
    for (; from; from = NSView_superview(from)) {
        point = orient(point, from);
        point = CGPointMake(point.x + from->place.origin.x, point.y + from->place.origin.y);
    }
    return from_window(point, to);
}

NSRect convert_rect(NSRect rect, struct NSView *from, struct NSView *to) {
    rect.origin = convert_point(rect.origin, from, to);
    rect.size.height *= is_flipped(from) == is_flipped(to) ? 1 : -1;
    return CGRectStandardize(rect);
}

void *NSView_hitTest(struct NSView *self, NSPoint point) {
    point = from_superview(point, self);
    // The bounds are widened a little, because the pointer's y in the top row of pixels equals the
    // full height.
    if (self->hidden || !CGRectContainsPoint(CGRectInset(NSView_bounds(self), 0, -0.25), point)) {
        return NULL;
    }
    void *found = self;
    FOR_EACH_OBJECT(struct NSView, child, self->children) {
        found = SEND(void *, child, "hitTest:", point) ?: found;
    }
    return found;
}

void NSView_setLayer(struct NSView *self, struct CALayer *value) {
    native_assign(&self->own_layer, value);
    if (value) {
        value->is_sized_by_view = YES;
    }
    SEND(void, value, "setFrame:", self->place);
}

void NSView_setWantsLayer(struct NSView *self, BOOL value) {
    if (value && !self->own_layer) {
        NSView_setLayer(self, SEND(void *, self, "makeBackingLayer"));
        SEND(void, self->own_layer, "setDelegate:", self);
    }
}

static void display_if_needed(void *view) {
    NSView_displayIfNeeded(view);
}

// A view that asks again from its drawRect: is drawn no faster than the display's rate.
void NSView_setNeedsDisplay(struct NSView *self, BOOL value) {
    if (value && !self->is_display_pending) {
        on_main_queue(time_to_next_tick(1.0 / DISPLAY_FRAMES_PER_SECOND), self, display_if_needed);
    }
    self->is_display_pending = value;
}

void NSView_displayIfNeeded(struct NSView *self) {
    bool is_needed = self->is_display_pending;
    self->is_display_pending = NO;
    if (is_needed && SEND(BOOL, NSView_window(self), "isVisible") && !presentation_has_finished()) {
        SEND(void, self, "display");
    }
}

void NSView_display(struct NSView *self) {
    if (self->hidden) {
        return;
    }
    if (SEND(BOOL, self, "wantsUpdateLayer")) {
        SEND(void, self, "updateLayer");
    } else if (!self->own_layer || !SEND_OPTIONAL(CALayer_delegate(self->own_layer),
                                                  "displayLayer:", self->own_layer)) {
        SEND(void, self, "drawRect:", NSView_bounds(self));
    }
    FOR_EACH_OBJECT(struct NSView, child, list_copy(self->children)) {
        NSView_setNeedsDisplay(child, YES);
    }
}

void warn_of_controls(void) {
    static bool has_warned;
    if (!has_warned) {
        metal_print("warning: buttons, sliders and text fields are not shown");
    }
    has_warned = true;
}

void *NSTrackingArea_initWithRect_options_owner_userInfo(struct NSTrackingArea *self, NSRect rect,
                                                         NSTrackingAreaOptions options, void *owner,
                                                         struct NSDictionary *info) {
    self->rect = rect;
    self->options = options;
    self->userInfo = native_copy(info);
    native_assign_weak(&self->owner, owner);
    return self;
}

static void track(struct NSView *view, struct NSTrackingArea *area, struct NSEvent *event) {
    NSRect rect = area->options & NSTrackingInVisibleRect ? NSView_bounds(view) : area->rect;
    bool is_inside = event->type == NSEventTypeMouseMoved &&
                     CGRectContainsPoint(rect, from_window(event->locationInWindow, view));
    bool has_crossed = is_inside != area->has_pointer;
    area->has_pointer = is_inside;
    void *owner = NSTrackingArea_owner(area);
    if (has_crossed && area->options & NSTrackingMouseEnteredAndExited) {
        void *crossing = event_create(is_inside ? NSEventTypeMouseEntered : NSEventTypeMouseExited,
                                      event->locationInWindow, event->modifierFlags,
                                      event->timestamp, NSEvent_windowNumber(event));
        if (is_inside) {
            SEND_OPTIONAL(owner, "mouseEntered:", crossing);
        } else {
            SEND_OPTIONAL(owner, "mouseExited:", crossing);
        }
    }
    if (has_crossed && is_inside && area->options & NSTrackingCursorUpdate) {
        SEND_OPTIONAL(owner, "cursorUpdate:", event);
    }
    if (is_inside && area->options & NSTrackingMouseMoved) {
        SEND_OPTIONAL(owner, "mouseMoved:", event);
    }
}

void view_track_pointer(struct NSView *view, struct NSEvent *event) {
    if (!view || view->hidden) {
        return;
    }
    FOR_EACH_OBJECT(struct NSTrackingArea, area, list_copy(view->areas)) {
        track(view, area, event);
    }
    FOR_EACH_OBJECT(struct NSView, child, list_copy(view->children)) {
        view_track_pointer(child, event);
    }
}
