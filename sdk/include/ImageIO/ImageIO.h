// Reads and writes one image a file, in the formats of Pewter's image kit. Options are not read.
#pragma once

#include <CoreGraphics/CGImage.h>

typedef struct CGImageSource *CGImageSourceRef;
typedef struct CGImageDestination *CGImageDestinationRef;

#define kUTTypePNG CFSTR("public.png")
#define kUTTypeJPEG CFSTR("public.jpeg")

CF_IMPLICIT_BRIDGING_ENABLED

CF_EXPORT CGImageSourceRef CGImageSourceCreateWithURL(CFURLRef url, CFDictionaryRef options);
CF_EXPORT CGImageSourceRef CGImageSourceCreateWithData(CFDataRef data, CFDictionaryRef options);
CF_EXPORT CGImageRef CGImageSourceCreateImageAtIndex(CGImageSourceRef source, size_t index,
                                                     CFDictionaryRef options);

// The file's extension chooses the format.
CF_EXPORT CGImageDestinationRef CGImageDestinationCreateWithURL(CFURLRef url, CFStringRef type,
                                                                size_t count,
                                                                CFDictionaryRef options);
CF_EXPORT void CGImageDestinationAddImage(CGImageDestinationRef destination, CGImageRef image,
                                          CFDictionaryRef properties);
CF_EXPORT bool CGImageDestinationFinalize(CGImageDestinationRef destination);

CF_IMPLICIT_BRIDGING_DISABLED
