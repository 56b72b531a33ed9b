// What the classes of AppKit share. They are used from the main thread only.
#pragma once

#include "sdk/generated/AppKit.h"
#include "sdk/quartzcore/presentation.h"

// application.c

// The shared application, which this makes if there is none.
struct NSApplication *application(void);
void application_set_active(bool is_active);
void application_note_closed_window(void);

// Tells the delegate, through its method of that name, and then the notification centre.
void announce(void *sender, void *delegate, const char *method, const void *notification_name);
#define ANNOUNCE_WINDOW(window, What) \
    announce(window, NSWindow_delegate(window), "window" #What ":", NSWindow##What##Notification)

static inline void *display_link(void *target, SEL selector) {
    return CADisplayLink_class_displayLinkWithTarget_selector(NATIVE_CLASS_OF(CADisplayLink),
                                                              target, selector);
}

// event.c

extern struct input_state {
    NSEventModifierFlags modifiers;
    NSUInteger buttons;
    NSPoint location; // On the screen.
} input_state;

// Autoreleased. The three that follow fill in more, and return the event.
struct NSEvent *event_create(NSEventType type, NSPoint location, NSEventModifierFlags flags,
                             NSTimeInterval time, NSInteger window_number);
void *event_with_clicks(struct NSEvent *event, NSInteger count);
void *event_with_key(struct NSEvent *event, void *text, void *plain_text, BOOL repeats,
                     unsigned short code);
void *event_with_data(struct NSEvent *event, short subtype, NSInteger first, NSInteger second);

// What the local monitors make of an event. Nil if one of them took it.
struct NSEvent *event_after_monitors(struct NSEvent *event);
void pass_to_next(struct NSResponder *responder, SEL method, struct NSEvent *event);

// resources.c: each gives the path of the first match among the bundle's resources, or NULL. With
// no bundle it is the main one.

// `pattern` is for glob, with one %s for the folder and then one for the name.
const char *find_resource(void *bundle, const char *pattern, const char *name);
// Also looks in asset catalogues. The name may lack its extension.
const char *find_image_named(void *bundle, const char *name);

// storyboard.c

// Returns false if the program has no storyboard or xib.
bool load_main_interface(void);
NSRect decoded_frame(struct NSCoder *coder);

// view.c

void view_set_window(struct NSView *view, struct NSWindow *window);
void warn_of_controls(void);
void view_set_bounds(struct NSView *view, NSRect bounds);
// Sends a message to the controllers of the view and of those below it.
void view_tell_controllers(struct NSView *view, SEL method);
// Tells the owners of tracking areas what the pointer did.
void view_track_pointer(struct NSView *view, struct NSEvent *event);
// Nil stands for the window, whose origin is at the bottom left.
NSPoint convert_point(NSPoint point, struct NSView *from, struct NSView *to);
NSRect convert_rect(NSRect rect, struct NSView *from, struct NSView *to);

// window.c

// Moves and resizes the window, as the program asks.
void window_place(struct NSWindow *window, NSRect frame);
// Takes note of where the window now is.
void window_note_frame(struct NSWindow *window, NSRect frame);
void window_resign_key(struct NSWindow *window);
