// Windows, and how their events reach a view.
#include "sdk/appkit/display.h"

static void keep_open(struct NSWindow *window) {
    if (!NSApplication_windowWithWindowNumber(application(), window->windowNumber)) {
        list_add(&application()->open_windows, window);
    }
}

void *NSWindow_initWithContentRect_styleMask_backing_defer(struct NSWindow *self, NSRect rect,
                                                           NSWindowStyleMask style,
                                                           NSBackingStoreType backing,
                                                           BOOL defers) {
    static NSInteger last_number;
    (void)backing;
    (void)defers;
    self->windowNumber = ++last_number;
    self->frame = rect;
    self->styleMask = style;
    self->own_title = NATIVE_STRING("");
    self->opaque = self->hasShadow = self->releasedWhenClosed = YES;
    NSWindow_setContentView(self, native_autorelease(NSView_init(NATIVE_NEW(NSView))));
    keep_open(self);
    return self;
}

void *NSWindow_init(struct NSWindow *self) {
    const NSWindowStyleMask style = NSWindowStyleMaskTitled | NSWindowStyleMaskClosable |
                                    NSWindowStyleMaskMiniaturizable | NSWindowStyleMaskResizable;
    return SEND(void *, self,
                "initWithContentRect:styleMask:backing:defer:", CGRectMake(100, 100, 100, 100),
                style, NSBackingStoreBuffered, (BOOL)NO);
}

void *NSWindow_class_windowWithContentViewController(Class self,
                                                     struct NSViewController *controller) {
    struct NSWindow *window = native_autorelease(SEND(void *, self, "new"));
    NSWindow_setContentViewController(window, controller);
    NSWindow_center(window);
    return window;
}

void NSWindow_finalize(struct NSWindow *self) {
    display_close_window(self);
}

void NSWindow_setTitle(struct NSWindow *self, struct NSString *value) {
    native_assign_copy(&self->own_title, value ?: NATIVE_STRING(""));
    if (self->surface) {
        display()->SDL_SetWindowTitle(self->surface, ns_string_text(self->own_title));
    }
}

static void announce_appearance(struct NSWindow *window) {
    view_tell_controllers(window->content, SELECTOR("viewWillAppear"));
    view_tell_controllers(window->content, SELECTOR("viewDidAppear"));
    SEND(void, window->content, "setNeedsDisplay:", (BOOL)YES);
}

void NSWindow_setContentView(struct NSWindow *self, struct NSView *value) {
    if (value == self->content) {
        return;
    }
    native_assign(&self->responder, NULL);
    view_set_window(self->content, NULL);
    native_assign(&self->content, value);
    SEND(void, value, "setFrame:", NSWindow_contentLayoutRect(self));
    view_set_window(value, self);
    if (self->visible) {
        announce_appearance(self);
    }
}

// The window takes the size of the controller's view.
void NSWindow_setContentViewController(struct NSWindow *self, struct NSViewController *value) {
    native_assign(&self->content_controller, value);
    struct NSView *view = SEND(void *, value, "view");
    if (view && !CGRectIsEmpty(view->place)) {
        NSWindow_setContentSize(self, view->place.size);
    }
    NSWindow_setContentView(self, view);
}

void window_note_frame(struct NSWindow *window, NSRect frame) {
    NSRect before = window->frame;
    window->frame = frame;
    if (!CGSizeEqualToSize(before.size, frame.size)) {
        SEND(void, window->content, "setFrame:", NSWindow_contentLayoutRect(window));
        ANNOUNCE_WINDOW(window, DidResize);
    } else if (!CGPointEqualToPoint(before.origin, frame.origin)) {
        ANNOUNCE_WINDOW(window, DidMove);
    }
}

void window_place(struct NSWindow *window, NSRect frame) {
    window_note_frame(window, frame);
    display_place_window(window);
}

void NSWindow_center(struct NSWindow *self) {
    NSSize screen = ((struct NSScreen *)NSWindow_screen(self))->frame.size;
    NSWindow_setFrameOrigin(self,
                            CGPointMake(floor((screen.width - self->frame.size.width) / 2),
                                        floor((screen.height - self->frame.size.height) / 2)));
}

static struct NSView *first_key_view(struct NSView *view) {
    if (!view || SEND(BOOL, view, "acceptsFirstResponder")) {
        return view;
    }
    FOR_EACH_OBJECT(struct NSView, child, view->children) {
        struct NSView *found = first_key_view(child);
        if (found) {
            return found;
        }
    }
    return NULL;
}

void NSWindow_orderFront(struct NSWindow *self, void *sender) {
    (void)sender;
    if (self->visible) {
        return;
    }
    keep_open(self);
    display_open_window(self);
    self->visible = YES;
    if (!self->responder) {
        NSWindow_makeFirstResponder(self, NSWindow_initialFirstResponder(self)
                                              ?: first_key_view(self->content));
    }
    announce_appearance(self);
}

void NSWindow_orderOut(struct NSWindow *self, void *sender) {
    (void)sender;
    if (!self->visible) {
        return;
    }
    view_tell_controllers(self->content, SELECTOR("viewWillDisappear"));
    window_resign_key(self);
    self->visible = NO;
    display_close_window(self);
    view_tell_controllers(self->content, SELECTOR("viewDidDisappear"));
}

void window_resign_key(struct NSWindow *window) {
    if (window && NSWindow_isKeyWindow(window)) {
        native_assign_weak(&application()->keyWindow, NULL);
        ANNOUNCE_WINDOW(window, DidResignKey);
    }
}

void NSWindow_makeKeyWindow(struct NSWindow *self) {
    if (!NSWindow_isKeyWindow(self)) {
        window_resign_key(NSApplication_keyWindow(application()));
        native_assign_weak(&application()->keyWindow, self);
        ANNOUNCE_WINDOW(self, DidBecomeKey);
    }
}

// The reference that `releasedWhenClosed` would give up is kept. Under ARC that release is one too
// many, which programs get away with on a Mac only by luck.
void NSWindow_close(struct NSWindow *self) {
    if (!NSApplication_windowWithWindowNumber(application(), self->windowNumber)) {
        return;
    }
    list_remove(application()->open_windows, native_autorelease(native_retain(self)));
    ANNOUNCE_WINDOW(self, WillClose);
    NSWindow_orderOut(self, NULL);
    application_note_closed_window();
}

void NSWindow_performClose(struct NSWindow *self, void *sender) {
    (void)sender;
    void *judge = NSWindow_delegate(self) ?: self;
    if (!native_responds(judge, "windowShouldClose:") ||
        SEND(BOOL, judge, "windowShouldClose:", self)) {
        SEND(void, self, "close");
    }
}

void NSWindow_miniaturize(struct NSWindow *self, void *sender) {
    (void)sender;
    if (self->surface) {
        display()->SDL_MinimizeWindow(self->surface);
    }
}

void NSWindow_toggleFullScreen(struct NSWindow *self, void *sender) {
    (void)sender;
    self->styleMask ^= NSWindowStyleMaskFullScreen;
    bool is_full = self->styleMask & NSWindowStyleMaskFullScreen;
    if (self->surface) {
        display()->SDL_SetWindowFullscreen(self->surface,
                                           is_full ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    }
    if (is_full) {
        ANNOUNCE_WINDOW(self, DidEnterFullScreen);
    } else {
        ANNOUNCE_WINDOW(self, DidExitFullScreen);
    }
}

BOOL NSWindow_makeFirstResponder(struct NSWindow *self, struct NSResponder *responder) {
    responder = responder == &self->base ? NULL : responder;
    if (responder == self->responder) {
        return YES;
    }
    if (self->responder && !SEND(BOOL, self->responder, "resignFirstResponder")) {
        return NO;
    }
    native_assign(&self->responder,
                  SEND(BOOL, responder, "becomeFirstResponder") ? responder : NULL);
    return YES;
}

enum recipient {
    TO_FIRST_RESPONDER,
    TO_VIEW_UNDER_POINTER,
    TO_NEWLY_PRESSED_VIEW,
    TO_PRESSED_VIEW,
};

static const struct {
    const char *method;
    enum recipient recipient;
} routes[] = {
    [NSEventTypeLeftMouseDown] = {"mouseDown:", TO_NEWLY_PRESSED_VIEW},
    [NSEventTypeLeftMouseUp] = {"mouseUp:", TO_PRESSED_VIEW},
    [NSEventTypeLeftMouseDragged] = {"mouseDragged:", TO_PRESSED_VIEW},
    [NSEventTypeRightMouseDown] = {"rightMouseDown:", TO_NEWLY_PRESSED_VIEW},
    [NSEventTypeRightMouseUp] = {"rightMouseUp:", TO_PRESSED_VIEW},
    [NSEventTypeRightMouseDragged] = {"rightMouseDragged:", TO_PRESSED_VIEW},
    [NSEventTypeOtherMouseDown] = {"otherMouseDown:", TO_NEWLY_PRESSED_VIEW},
    [NSEventTypeOtherMouseUp] = {"otherMouseUp:", TO_PRESSED_VIEW},
    [NSEventTypeOtherMouseDragged] = {"otherMouseDragged:", TO_PRESSED_VIEW},
    [NSEventTypeScrollWheel] = {"scrollWheel:", TO_VIEW_UNDER_POINTER},
    [NSEventTypeMouseMoved] = {"mouseMoved:", TO_FIRST_RESPONDER},
    [NSEventTypeKeyDown] = {"keyDown:", TO_FIRST_RESPONDER},
    [NSEventTypeKeyUp] = {"keyUp:", TO_FIRST_RESPONDER},
    [NSEventTypeFlagsChanged] = {"flagsChanged:", TO_FIRST_RESPONDER},
};

static void *find_recipient(struct NSWindow *window, enum recipient recipient, NSPoint location) {
    if (recipient == TO_FIRST_RESPONDER) {
        return NSWindow_firstResponder(window);
    }
    if (recipient == TO_PRESSED_VIEW) {
        return window->pressed_view;
    }
    void *view = SEND(void *, window->content, "hitTest:", location);
    if (recipient == TO_NEWLY_PRESSED_VIEW) {
        native_assign(&window->pressed_view, view);
        if (SEND(BOOL, view, "acceptsFirstResponder")) {
            NSWindow_makeFirstResponder(window, view);
        }
    }
    return view;
}

void NSWindow_sendEvent(struct NSWindow *self, struct NSEvent *event) {
    if (event->type == NSEventTypeMouseMoved || event->type == NSEventTypeMouseExited) {
        view_track_pointer(self->content, event);
    }
    if (event->type >= COUNT_OF(routes) || !routes[event->type].method ||
        (event->type == NSEventTypeMouseMoved && !self->acceptsMouseMovedEvents)) {
        return;
    }
    void *recipient = find_recipient(self, routes[event->type].recipient, event->locationInWindow);
    perform(recipient ?: self, sel_registerName(routes[event->type].method), event, NULL);
}
