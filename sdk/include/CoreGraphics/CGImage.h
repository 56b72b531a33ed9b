// Images with 8 bits a channel, and contexts into which they can be drawn. Nothing else draws.
#pragma once

#include <CoreGraphics/CGColorSpace.h>
#include <CoreGraphics/CGGeometry.h>

typedef struct CGImage *CGImageRef;
typedef struct CGContext *CGContextRef;
typedef struct CGDataProvider *CGDataProviderRef;

typedef uint32_t CGImageAlphaInfo, CGBitmapInfo;
enum {
    kCGImageAlphaNone = 0,
    kCGImageAlphaPremultipliedLast = 1,
    kCGImageAlphaPremultipliedFirst = 2,
    kCGImageAlphaLast = 3,
    kCGImageAlphaFirst = 4,
    kCGImageAlphaNoneSkipLast = 5,
    kCGImageAlphaNoneSkipFirst = 6,
    kCGBitmapAlphaInfoMask = 0x1f,
    kCGBitmapFloatComponents = 0x100,
    kCGBitmapByteOrderMask = 0x7000,
    kCGBitmapByteOrderDefault = 0,
    kCGBitmapByteOrder32Little = 0x2000,
    kCGBitmapByteOrder32Big = 0x4000,
    kCGBitmapByteOrder32Host = 0x2000,
    kCGImageByteOrderDefault = 0,
    kCGImageByteOrder32Little = 0x2000,
    kCGImageByteOrder32Big = 0x4000,
};

typedef enum {
    kCGRenderingIntentDefault = 0
} CGColorRenderingIntent;

typedef void (*CGDataProviderReleaseDataCallback)(void *context, const void *bytes, size_t size);
CF_IMPLICIT_BRIDGING_ENABLED

CF_EXPORT CGDataProviderRef CGDataProviderCreateWithData(void *context, const void *bytes,
                                                         size_t size,
                                                         CGDataProviderReleaseDataCallback release);
CF_EXPORT CGDataProviderRef CGDataProviderCreateWithCFData(CFDataRef data);
CF_EXPORT CFDataRef CGDataProviderCopyData(CGDataProviderRef provider);
CF_EXPORT void CGDataProviderRelease(CGDataProviderRef provider);

CF_EXPORT CGImageRef CGImageCreate(size_t width, size_t height, size_t bits_per_component,
                                   size_t bits_per_pixel, size_t bytes_per_row,
                                   CGColorSpaceRef space, CGBitmapInfo info,
                                   CGDataProviderRef provider, const CGFloat *decode,
                                   bool interpolates, CGColorRenderingIntent intent);
CF_EXPORT size_t CGImageGetWidth(CGImageRef image);
CF_EXPORT size_t CGImageGetHeight(CGImageRef image);
CF_EXPORT size_t CGImageGetBytesPerRow(CGImageRef image);
CF_EXPORT size_t CGImageGetBitsPerComponent(CGImageRef image);
CF_EXPORT size_t CGImageGetBitsPerPixel(CGImageRef image);
CF_EXPORT CGBitmapInfo CGImageGetBitmapInfo(CGImageRef image);
CF_EXPORT CGImageAlphaInfo CGImageGetAlphaInfo(CGImageRef image);
CF_EXPORT CGDataProviderRef CGImageGetDataProvider(CGImageRef image);
CF_EXPORT CGImageRef CGImageRetain(CGImageRef image);
CF_EXPORT void CGImageRelease(CGImageRef image);

CF_EXPORT CGContextRef CGBitmapContextCreate(void *bytes, size_t width, size_t height,
                                             size_t bits_per_component, size_t bytes_per_row,
                                             CGColorSpaceRef space, CGBitmapInfo info);
CF_EXPORT void *CGBitmapContextGetData(CGContextRef context);
CF_EXPORT size_t CGBitmapContextGetBytesPerRow(CGContextRef context);
CF_EXPORT CGImageRef CGBitmapContextCreateImage(CGContextRef context);
CF_EXPORT void CGContextTranslateCTM(CGContextRef context, CGFloat x, CGFloat y);
CF_EXPORT void CGContextScaleCTM(CGContextRef context, CGFloat x, CGFloat y);
CF_EXPORT void CGContextClearRect(CGContextRef context, CGRect rect);
CF_EXPORT void CGContextDrawImage(CGContextRef context, CGRect rect, CGImageRef image);
CF_EXPORT void CGContextRelease(CGContextRef context);

CF_IMPLICIT_BRIDGING_DISABLED
