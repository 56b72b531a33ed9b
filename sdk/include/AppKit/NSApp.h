// What AppKit.h gives that must follow its classes.
#pragma once

// Nil until the first +[NSApplication sharedApplication].
OBJC_EXTERN __kindof NSApplication *NSApp;
