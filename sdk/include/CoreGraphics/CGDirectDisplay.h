// The one display, and its pointer.
#pragma once

#include <CoreFoundation/CoreFoundation.h>

typedef uint32_t CGDirectDisplayID;
typedef int32_t CGError;
enum {
    kCGErrorSuccess = 0,
    kCGErrorFailure = 1000,
};

#define kCGDirectMainDisplay CGMainDisplayID()
static inline CGDirectDisplayID CGMainDisplayID(void) {
    return 1;
}

CF_EXPORT CGError CGDisplayHideCursor(CGDirectDisplayID display);
CF_EXPORT CGError CGDisplayShowCursor(CGDirectDisplayID display);
CF_EXPORT CGError CGAssociateMouseAndMouseCursorPosition(int is_connected);
