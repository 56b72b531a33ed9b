// Events, their monitors, and the chain of responders.
#include "sdk/appkit/appkit.h"

struct input_state input_state;

struct NSEvent *event_create(NSEventType type, NSPoint location, NSEventModifierFlags flags,
                             NSTimeInterval time, NSInteger window_number) {
    struct NSEvent *event = NATIVE_NEW(NSEvent);
    event->type = type;
    event->locationInWindow = location;
    event->modifierFlags = flags;
    event->timestamp = time;
    event->window =
        native_retain(NSApplication_windowWithWindowNumber(application(), window_number));
    return native_autorelease(event);
}

void *event_with_clicks(struct NSEvent *event, NSInteger count) {
    event->clickCount = count;
    return event;
}

void *event_with_key(struct NSEvent *event, void *text, void *plain_text, BOOL repeats,
                     unsigned short code) {
    event->characters = native_copy(text);
    event->charactersIgnoringModifiers = native_copy(plain_text);
    event->ARepeat = repeats;
    event->keyCode = code;
    return event;
}

void *event_with_data(struct NSEvent *event, short subtype, NSInteger first, NSInteger second) {
    event->subtype = subtype;
    event->data1 = first;
    event->data2 = second;
    return event;
}

void *NSEvent_class_addLocalMonitorForEventsMatchingMask_handler(Class self, NSEventMask mask,
                                                                 NSEventMonitorHandler handler) {
    (void)self;
    struct EventMonitor *monitor = native_autorelease(NATIVE_NEW(EventMonitor));
    monitor->mask = mask;
    monitor->handler = native_copy_block(handler);
    list_add(&application()->monitors, monitor);
    return monitor;
}

void NSEvent_class_removeMonitor(Class self, void *monitor) {
    (void)self;
    list_remove(application()->monitors, monitor);
}

struct NSEvent *event_after_monitors(struct NSEvent *event) {
    FOR_EACH_OBJECT(struct EventMonitor, monitor, list_copy(application()->monitors)) {
        if (event && monitor->mask >> event->type & 1) {
            event = BLOCK_CALL(struct NSEvent *, monitor->handler, event);
        }
    }
    return event;
}

void pass_to_next(struct NSResponder *responder, SEL method, struct NSEvent *event) {
    void *next = SEND(void *, responder, "nextResponder");
    if (next) {
        perform(next, method, event, NULL);
    }
}

static bool is_text(const struct NSEvent *event) {
    if (event->modifierFlags & (NSEventModifierFlagCommand | NSEventModifierFlagControl) ||
        SEND(NSUInteger, event->characters, "length") == 0) {
        return false;
    }
    unichar first = SEND(unichar, event->characters, "characterAtIndex:", (NSUInteger)0);
    return first >= ' ' && first != NSDeleteCharacter && (first & 0xff00) != NSUpArrowFunctionKey;
}

void NSResponder_interpretKeyEvents(struct NSResponder *self, struct NSArray *events) {
    FOR_EACH_OBJECT(struct NSEvent, event, events) {
        if (is_text(event) && !SEND_OPTIONAL(self, "insertText:replacementRange:",
                                             event->characters, NSMakeRange(NSNotFound, 0))) {
            SEND_OPTIONAL(self, "insertText:", event->characters);
        }
    }
}
