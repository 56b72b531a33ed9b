// What the tests of the kits' classes share.
#import "../metal/fixture.h"
#import <MetalKit/MetalKit.h>

#define NEAR(a, b) (simd_reduce_max(simd_abs((a) - (b))) < 1e-5f)

static NSString *scratchFolder;

static inline void removeScratchFolder(void) {
    [NSFileManager.defaultManager removeItemAtPath:scratchFolder error:nil];
}

// Returns a path in a folder that is removed when the program ends.
static inline NSURL *scratchFile(NSString *name) {
    if (!scratchFolder) {
        scratchFolder =
            [NSTemporaryDirectory() stringByAppendingPathComponent:NSUUID.UUID.UUIDString];
        atexit(removeScratchFolder);
    }
    NSString *path = [scratchFolder stringByAppendingPathComponent:name];
    CHECK([NSFileManager.defaultManager createDirectoryAtPath:path.stringByDeletingLastPathComponent
                                  withIntermediateDirectories:YES
                                                   attributes:nil
                                                        error:nil]);
    return [NSURL fileURLWithPath:path];
}

static inline NSURL *writeText(NSString *name, NSString *text) {
    NSURL *url = scratchFile(name);
    CHECK([text writeToFile:url.path atomically:NO encoding:NSUTF8StringEncoding error:nil]);
    return url;
}

// The pixel at (x, y) from the top left is red 10 x, green 10 y and blue 200.
static inline NSURL *writeRamp(NSString *name, int width, int height) {
    NSBitmapImageRep *bitmap =
        [[NSBitmapImageRep alloc] initWithBitmapDataPlanes:NULL
                                                pixelsWide:width
                                                pixelsHigh:height
                                             bitsPerSample:8
                                           samplesPerPixel:3
                                                  hasAlpha:NO
                                                  isPlanar:NO
                                            colorSpaceName:NSDeviceRGBColorSpace
                                               bytesPerRow:0
                                              bitsPerPixel:0];
    for (int i = 0; i < width * height; i++) {
        memcpy(bitmap.bitmapData + 3 * i, (uint8_t[]){10 * (i % width), 10 * (i / width), 200}, 3);
    }
    NSURL *url = scratchFile(name);
    CHECK([[bitmap representationUsingType:NSBitmapImageFileTypePNG
                                properties:@{}] writeToFile:url.path atomically:NO]);
    return url;
}

static inline uint32_t bgra(uint32_t red, uint32_t green, uint32_t blue) {
    return 0xff000000 | red << 16 | green << 8 | blue;
}
