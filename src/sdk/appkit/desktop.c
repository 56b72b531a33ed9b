// The pointer's shape, the clipboard and colours.
#include "sdk/appkit/display.h"

static struct NSCursor *current_cursor;
static int hidden_count;

void *system_cursor(SDL_SystemCursor shape) {
    static struct NSCursor *cursors[SDL_NUM_SYSTEM_CURSORS];
    if (!cursors[shape]) {
        cursors[shape] = NATIVE_NEW(NSCursor);
        cursors[shape]->shape = shape;
    }
    return cursors[shape];
}

void *NSCursor_class_currentCursor(Class self) {
    return current_cursor ?: NSCursor_class_arrowCursor(self);
}

void NSCursor_set(struct NSCursor *self) {
    native_assign(&current_cursor, self);
    if (display()) {
        self->loaded = self->loaded ?: display()->SDL_CreateSystemCursor(self->shape);
        display()->SDL_SetCursor(self->loaded);
    }
}

static CGError count_hiding(int change) {
    hidden_count = MAXIMUM(hidden_count + change, 0);
    if (display()) {
        display()->SDL_ShowCursor(hidden_count == 0);
    }
    return kCGErrorSuccess;
}

CGError CGDisplayHideCursor(CGDirectDisplayID identifier) {
    return identifier == CGMainDisplayID() ? count_hiding(1) : kCGErrorFailure;
}

CGError CGDisplayShowCursor(CGDirectDisplayID identifier) {
    return identifier == CGMainDisplayID() ? count_hiding(-1) : kCGErrorFailure;
}

CGError CGAssociateMouseAndMouseCursorPosition(int is_connected) {
    bool has_failed = display() && display()->SDL_SetRelativeMouseMode(!is_connected) != 0;
    return has_failed ? kCGErrorFailure : kCGErrorSuccess;
}

void *NSPasteboard_class_generalPasteboard(Class self) {
    static void *pasteboard;
    return pasteboard ?: (pasteboard = native_new(self));
}

static bool is_text_type(NSPasteboardType type) {
    return SEND(BOOL, type, "isEqual:", NSPasteboardTypeString);
}

BOOL NSPasteboard_setString_forType(struct NSPasteboard *self, struct NSString *string,
                                    NSPasteboardType type) {
    if (!is_text_type(type)) {
        return NO;
    }
    native_assign_copy(&self->text, string);
    return !display() || display()->SDL_SetClipboardText(ns_string_text(string) ?: "") == 0;
}

void *NSPasteboard_stringForType(struct NSPasteboard *self, NSPasteboardType type) {
    if (display()) {
        char *text = display()->SDL_GetClipboardText();
        native_assign(&self->text, text && *text ? ns_string(text) : NULL);
        display()->SDL_free(text);
    }
    return is_text_type(type) ? snapshot(self->text) : NULL;
}

void *NSPasteboard_types(struct NSPasteboard *self) {
    return ns_array(&NSPasteboardTypeString,
                    NSPasteboard_stringForType(self, NSPasteboardTypeString) != NULL);
}

void *NSPasteboard_availableTypeFromArray(struct NSPasteboard *self, struct NSArray *types) {
    FOR_EACH_OBJECT(struct NSString, type, types) {
        if (NSPasteboard_stringForType(self, type)) {
            return type;
        }
    }
    return NULL;
}

void *color_create(CGFloat red, CGFloat green, CGFloat blue, CGFloat alpha) {
    struct NSColor *color = NATIVE_NEW(NSColor);
    color->redComponent = red;
    color->greenComponent = green;
    color->blueComponent = blue;
    color->alphaComponent = alpha;
    return native_autorelease(color);
}
