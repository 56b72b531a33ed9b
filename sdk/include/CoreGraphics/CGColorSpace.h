// A colour space is only its name: Pewter converts no colours between them.
#pragma once

#include <CoreFoundation/CoreFoundation.h>

typedef struct CGColorSpace *CGColorSpaceRef;
typedef struct CGColor *CGColorRef; // From an NSColor.

CF_EXPORT const CFStringRef kCGColorSpaceSRGB;
CF_EXPORT const CFStringRef kCGColorSpaceLinearSRGB;
CF_EXPORT const CFStringRef kCGColorSpaceExtendedSRGB;
CF_EXPORT const CFStringRef kCGColorSpaceExtendedLinearSRGB;
CF_EXPORT const CFStringRef kCGColorSpaceDisplayP3;
CF_EXPORT const CFStringRef kCGColorSpaceExtendedLinearDisplayP3;
CF_EXPORT const CFStringRef kCGColorSpaceGenericRGBLinear;

CF_IMPLICIT_BRIDGING_ENABLED

CF_EXPORT CGColorSpaceRef CGColorSpaceCreateWithName(CFStringRef name);
CF_EXPORT CGColorSpaceRef CGColorSpaceCreateDeviceRGB(void);
CF_EXPORT CGColorSpaceRef CGColorSpaceCreateDeviceGray(void);
CF_EXPORT CFStringRef CGColorSpaceGetName(CGColorSpaceRef space);
CF_EXPORT CGColorSpaceRef CGColorSpaceRetain(CGColorSpaceRef space);
CF_EXPORT void CGColorSpaceRelease(CGColorSpaceRef space);

CF_IMPLICIT_BRIDGING_DISABLED
