// Copies, fills and the contents of new resources, as an M3 Max ran them without its debug layer.
// Each test names the module of steelbrain/metal2vulkan that holds its recordings.
#import "fixture.h"

enum {
    GUARD = 0x7e
};

static NSMutableData *repeated(uint8_t byte, NSUInteger length) {
    NSMutableData *data = [NSMutableData dataWithLength:length];
    memset(data.mutableBytes, byte, length);
    return data;
}

static NSMutableData *counting(NSUInteger length) {
    NSMutableData *data = [NSMutableData dataWithLength:length];
    for (NSUInteger i = 0; i < length; i++) {
        ((uint8_t *)data.mutableBytes)[i] = i % 251;
    }
    return data;
}

static id<MTLBuffer> bufferOf(NSData *data) {
    return [device newBufferWithBytes:data.bytes length:data.length options:0];
}

static id<MTLBuffer> privateBuffer(NSUInteger length) {
    return [device newBufferWithLength:length options:MTLResourceStorageModePrivate];
}

static NSData *bytesOf(id<MTLBuffer> buffer) {
    id<MTLBuffer> copy = bufferOf(repeated(GUARD, buffer.length));
    blit(^(id<MTLBlitCommandEncoder> encoder) {
      [encoder copyFromBuffer:buffer
                 sourceOffset:0
                     toBuffer:copy
            destinationOffset:0
                         size:buffer.length];
    });
    return [NSData dataWithBytes:copy.contents length:copy.length];
}

// One level of one slice, with `texelSize` bytes a texel in a buffer.
struct image {
    id<MTLTexture> texture;
    NSUInteger texelSize, slice, level;
    MTLBlitOption option;
};

static MTLSize sizeOf(struct image image) {
    return MTLSizeMake(MAX(image.texture.width >> image.level, 1),
                       MAX(image.texture.height >> image.level, 1), 1);
}

static NSUInteger lengthOf(struct image image) {
    return sizeOf(image).width * sizeOf(image).height * image.texelSize;
}

static void upload(struct image image, const void *bytes) {
    id<MTLBuffer> buffer = bufferOf([NSData dataWithBytes:bytes length:lengthOf(image)]);
    blit(^(id<MTLBlitCommandEncoder> encoder) {
      [encoder copyFromBuffer:buffer
                 sourceOffset:0
            sourceBytesPerRow:sizeOf(image).width * image.texelSize
          sourceBytesPerImage:0
                   sourceSize:sizeOf(image)
                    toTexture:image.texture
             destinationSlice:image.slice
             destinationLevel:image.level
            destinationOrigin:MTLOriginMake(0, 0, 0)
                      options:image.option];
    });
}

// Also checks that the copy leaves the bytes on either side alone.
static bool holds(struct image image, const void *bytes) {
    const NSUInteger margin = 32;
    NSMutableData *expected = repeated(GUARD, lengthOf(image) + 2 * margin);
    id<MTLBuffer> buffer = bufferOf(expected);
    memcpy((char *)expected.mutableBytes + margin, bytes, lengthOf(image));
    blit(^(id<MTLBlitCommandEncoder> encoder) {
      [encoder copyFromTexture:image.texture
                       sourceSlice:image.slice
                       sourceLevel:image.level
                      sourceOrigin:MTLOriginMake(0, 0, 0)
                        sourceSize:sizeOf(image)
                          toBuffer:buffer
                 destinationOffset:margin
            destinationBytesPerRow:sizeOf(image).width * image.texelSize
          destinationBytesPerImage:0
                           options:image.option];
    });
    return memcmp(buffer.contents, expected.bytes, expected.length) == 0;
}

static void copyRegion(id<MTLTexture> from, MTLRegion region, id<MTLTexture> to, NSUInteger x,
                       NSUInteger y) {
    blit(^(id<MTLBlitCommandEncoder> encoder) {
      [encoder copyFromTexture:from
                   sourceSlice:0
                   sourceLevel:0
                  sourceOrigin:region.origin
                    sourceSize:region.size
                     toTexture:to
              destinationSlice:0
              destinationLevel:0
             destinationOrigin:MTLOriginMake(x, y, 0)];
    });
}

static id<MTLTexture> privateTexture(MTLPixelFormat format, NSUInteger width, NSUInteger height) {
    MTLTextureDescriptor *descriptor = plane(format, width, height);
    descriptor.storageMode = MTLStorageModePrivate;
    descriptor.usage |= MTLTextureUsagePixelFormatView;
    return [device newTextureWithDescriptor:descriptor];
}

// buffer_blits
static void fillsAndCopiesTakeAnyRange(void) {
    id<MTLBuffer> source = bufferOf(counting(64)), buffer = privateBuffer(64);
    blit(^(id<MTLBlitCommandEncoder> encoder) {
      [encoder fillBuffer:buffer range:NSMakeRange(0, 64) value:0xcd];
      [encoder fillBuffer:buffer range:NSMakeRange(1, 62) value:0x5a];
      [encoder copyFromBuffer:source sourceOffset:3 toBuffer:buffer destinationOffset:21 size:10];
      [encoder fillBuffer:buffer range:NSMakeRange(41, 2) value:0xee];
      [encoder fillBuffer:buffer range:NSMakeRange(48, 5) value:0x11];
    });
    NSMutableData *expected = repeated(0x5a, 64);
    uint8_t *bytes = expected.mutableBytes;
    bytes[0] = bytes[63] = 0xcd;
    memcpy(bytes + 21, (char *)source.contents + 3, 10);
    memset(bytes + 41, 0xee, 2);
    memset(bytes + 48, 0x11, 5);
    CHECK([bytesOf(buffer) isEqual:expected]);
}

// buffer_blits
static void laterFillsWin(void) {
    enum {
        LENGTH = 600 << 10
    };
    static const NSRange ranges[] = {
        {0, LENGTH}, {3, 65537}, {70001, 196614}, {300000, 262148}, {LENGTH - 9, 9}};
    id<MTLBuffer> buffer = privateBuffer(LENGTH);
    NSMutableData *expected = repeated(0, LENGTH);
    blit(^(id<MTLBlitCommandEncoder> encoder) {
      for (int i = 0; i < 5; i++) {
          [encoder fillBuffer:buffer range:ranges[i] value:0x11 * (i + 1)];
          memset((char *)expected.mutableBytes + ranges[i].location, 0x11 * (i + 1),
                 ranges[i].length);
      }
    });
    CHECK([bytesOf(buffer) isEqual:expected]);
}

static void moveWithin(id<MTLBuffer> buffer, NSMutableData *model, NSUInteger from, NSUInteger to,
                       NSUInteger length) {
    blit(^(id<MTLBlitCommandEncoder> encoder) {
      [encoder copyFromBuffer:buffer
                 sourceOffset:from
                     toBuffer:buffer
            destinationOffset:to
                         size:length];
    });
    memmove((char *)model.mutableBytes + to, (char *)model.mutableBytes + from, length);
    CHECK([bytesOf(buffer) isEqual:model]);
}

// buffer_blits
static void overlappingCopiesMoveTheOldBytes(void) {
    moveWithin(bufferOf(counting(4099)), counting(4099), 9, 2, 4000);
    NSMutableData *model = counting(4099);
    id<MTLBuffer> shared = bufferOf(model), hidden = privateBuffer(4099);
    moveWithin(shared, model, 1, 7, 4000);
    blit(^(id<MTLBlitCommandEncoder> encoder) {
      [encoder copyFromBuffer:shared sourceOffset:0 toBuffer:hidden destinationOffset:0 size:4099];
    });
    moveWithin(hidden, model, 5, 6, 4093);
}

// buffer_blits
static void emptyRangesAreSkippedWhereverTheyLie(void) {
    id<MTLBuffer> source = bufferOf(counting(32)), buffer = zeros(16);
    blit(^(id<MTLBlitCommandEncoder> encoder) {
      [encoder copyFromBuffer:source sourceOffset:0 toBuffer:buffer destinationOffset:0 size:0];
      [encoder copyFromBuffer:source sourceOffset:0 toBuffer:buffer destinationOffset:64 size:0];
      [encoder fillBuffer:buffer range:NSMakeRange(4, 0) value:1];
      [encoder fillBuffer:buffer range:NSMakeRange(64, 0) value:1];
    });
    CHECK([bytesOf(buffer) isEqual:repeated(0, 16)]);
}

// format_copies
static void depthsAndStencilsAreCopiedAsBytes(void) {
    static const float words[] = {0.25f, 0.5f, 0.75f, 1};
    static const uint16_t halves[] = {0x1234, 0xffff, 1, 0x8000};
    static const uint8_t bytes[] = {0x5a, 0xff, 1, 0x80};
#define PAIR(from, to, texels) \
    { MTLPixelFormat##from, MTLPixelFormat##to, texels, sizeof *texels }
    static const struct {
        MTLPixelFormat from, to;
        const void *texels;
        NSUInteger size;
    } pairs[] = {
        PAIR(Depth32Float, R32Float, words),   PAIR(Depth32Float, R32Uint, words),
        PAIR(Depth32Float, RGBA8Unorm, words), PAIR(R32Float, Depth32Float, words),
        PAIR(R32Uint, Depth32Float, words),    PAIR(RGBA8Unorm, Depth32Float, words),
        PAIR(Depth16Unorm, R16Unorm, halves),  PAIR(Depth16Unorm, RG8Unorm, halves),
        PAIR(R16Uint, Depth16Unorm, halves),   PAIR(R16Float, Depth16Unorm, halves),
        PAIR(Stencil8, R8Uint, bytes),         PAIR(Stencil8, R8Sint, bytes),
        PAIR(R8Unorm, Stencil8, bytes),        PAIR(R8Snorm, Stencil8, bytes),
        PAIR(Stencil8, Stencil8, bytes),       PAIR(Depth16Unorm, Depth16Unorm, halves),
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        struct image from = {privateTexture(pairs[i].from, 4, 1), pairs[i].size};
        struct image to = {privateTexture(pairs[i].to, 4, 1), pairs[i].size};
        upload(to, repeated(0x3c, 16).bytes);
        upload(from, pairs[i].texels);
        copyRegion(from.texture, MTLRegionMake2D(0, 0, 4, 1), to.texture, 0, 0);
        CHECK(holds(to, pairs[i].texels) && holds(from, pairs[i].texels));
    }
}

static struct image depthOf(id<MTLTexture> texture) {
    return (struct image){texture, 4, .option = MTLBlitOptionDepthFromDepthStencil};
}

static struct image stencilOf(id<MTLTexture> texture) {
    return (struct image){texture, 1, .option = MTLBlitOptionStencilFromDepthStencil};
}

// depth_stencil_copies
static void aCopyMovesDepthAndStencilTogether(void) {
    float depths[2][32];
    uint8_t stencils[2][32];
    id<MTLTexture> textures[2];
    for (int i = 0; i < 32; i++) {
        depths[0][i] = (i + 1) / 64.0f;
        depths[1][i] = 0.5f + i / 128.0f;
        stencils[0][i] = i * 37 + 11;
        stencils[1][i] = 0xc0 ^ i;
    }
    for (int i = 0; i < 2; i++) {
        textures[i] = privateTexture(MTLPixelFormatDepth32Float_Stencil8, 8, 4);
        upload(depthOf(textures[i]), depths[i]);
        upload(stencilOf(textures[i]), stencils[i]);
    }
    copyRegion(textures[0], MTLRegionMake2D(1, 1, 5, 2), textures[1], 2, 2);
    for (int row = 1; row < 3; row++) {
        memcpy(&depths[1][row * 8 + 10], &depths[0][row * 8 + 1], 5 * sizeof(float));
        memcpy(&stencils[1][row * 8 + 10], &stencils[0][row * 8 + 1], 5);
    }
    for (int i = 0; i < 2; i++) {
        CHECK(holds(depthOf(textures[i]), depths[i]) && holds(stencilOf(textures[i]), stencils[i]));
    }
}

// format_copies states this rule, and has no recording of it.
static void aStencilViewCopiesOnlyTheStencil(void) {
    static const float depths[] = {0.25f, 0.5f, 0.75f, 1};
    id<MTLTexture> both = privateTexture(MTLPixelFormatDepth32Float_Stencil8, 4, 1);
    struct image view = {[both newTextureViewWithPixelFormat:MTLPixelFormatX32_Stencil8], 1};
    struct image plain = {privateTexture(MTLPixelFormatStencil8, 4, 1), 1};
    upload(depthOf(both), depths);
    upload(view, "abcd");
    upload(plain, "wxyz");
    copyRegion(plain.texture, MTLRegionMake2D(0, 0, 2, 1), view.texture, 1, 0);
    CHECK(holds(view, "awxd") && holds(stencilOf(both), "awxd") && holds(depthOf(both), depths));
    copyRegion(both, MTLRegionMake2D(0, 0, 3, 1), both, 1, 0);
    CHECK(holds(view, "aawx") && holds(depthOf(both), (float[]){0.25f, 0.25f, 0.5f, 0.75f}));
}

// Visits two slices of three levels, each with where its bytes start among those of all.
static void eachImage(id<MTLTexture> texture, void (^visit)(struct image, NSUInteger offset)) {
    NSUInteger offset = 0;
    for (NSUInteger i = 0; i < 6; i++) {
        struct image image = {texture, 4, i / 3, i % 3};
        visit(image, offset);
        offset += lengthOf(image);
    }
}

static id<MTLTexture> arrayOf(NSData *bytes) {
    MTLTextureDescriptor *descriptor = plane(MTLPixelFormatR32Uint, 4, 4);
    descriptor.textureType = MTLTextureType2DArray;
    descriptor.arrayLength = 2;
    descriptor.mipmapLevelCount = 3;
    id<MTLTexture> texture = [device newTextureWithDescriptor:descriptor];
    eachImage(texture, ^(struct image image, NSUInteger offset) {
      upload(image, (const char *)bytes.bytes + offset);
    });
    return texture;
}

// The levels from `firstCopied` on hold counting bytes, and the rest what they began with.
static void expectCopied(id<MTLTexture> texture, NSUInteger firstCopied) {
    eachImage(texture, ^(struct image image, NSUInteger offset) {
      NSData *bytes = image.level >= firstCopied ? counting(168) : repeated(0xcd, 168);
      CHECK(holds(image, (const char *)bytes.bytes + offset));
    });
}

// blit_encoder_commands
static void levelsAndSlicesAreCopiedInPairs(void) {
    id<MTLTexture> source = arrayOf(counting(168));
    id<MTLTexture> whole = arrayOf(repeated(0xcd, 168)), some = arrayOf(repeated(0xcd, 168)),
                   none = arrayOf(repeated(0xcd, 168));
    blit(^(id<MTLBlitCommandEncoder> encoder) {
      [encoder copyFromTexture:source toTexture:whole];
      [encoder copyFromTexture:source
                   sourceSlice:0
                   sourceLevel:1
                     toTexture:some
              destinationSlice:0
              destinationLevel:1
                    sliceCount:2
                    levelCount:2];
      for (int i = 0; i < 2; i++) {
          [encoder copyFromTexture:source
                       sourceSlice:0
                       sourceLevel:0
                         toTexture:none
                  destinationSlice:0
                  destinationLevel:0
                        sliceCount:2 * i
                        levelCount:3 * (1 - i)];
      }
      [encoder optimizeContentsForCPUAccess:source];
      [encoder optimizeContentsForGPUAccess:source slice:1 level:1];
      [encoder optimizeContentsForCPUAccess:source slice:0 level:0];
      [encoder optimizeContentsForGPUAccess:source];
    });
    expectCopied(source, 0);
    expectCopied(whole, 0);
    expectCopied(some, 1);
    expectCopied(none, 3);
}

// blit_encoder_commands
static void managedResourcesAreSynchronized(void) {
    id<MTLBuffer> buffer = [device newBufferWithLength:192 options:MTLResourceStorageModeManaged];
    MTLTextureDescriptor *descriptor = plane(MTLPixelFormatR32Uint, 4, 4);
    descriptor.storageMode = MTLStorageModeManaged;
    id<MTLTexture> texture = [device newTextureWithDescriptor:descriptor];
    id<MTLBuffer> texels = bufferOf(counting(64)), back = zeros(64);
    blit(^(id<MTLBlitCommandEncoder> encoder) {
      [encoder fillBuffer:buffer range:NSMakeRange(0, 192) value:GUARD];
      [encoder fillBuffer:buffer range:NSMakeRange(37, 70) value:0x9a];
      [encoder synchronizeResource:buffer];
      // These two are the forms that take no option.
      [encoder copyFromBuffer:texels
                 sourceOffset:0
            sourceBytesPerRow:16
          sourceBytesPerImage:0
                   sourceSize:MTLSizeMake(4, 4, 1)
                    toTexture:texture
             destinationSlice:0
             destinationLevel:0
            destinationOrigin:MTLOriginMake(0, 0, 0)];
      [encoder copyFromTexture:texture
                       sourceSlice:0
                       sourceLevel:0
                      sourceOrigin:MTLOriginMake(0, 0, 0)
                        sourceSize:MTLSizeMake(4, 4, 1)
                          toBuffer:back
                 destinationOffset:0
            destinationBytesPerRow:16
          destinationBytesPerImage:0];
      [encoder synchronizeTexture:texture slice:0 level:0];
    });
    NSMutableData *expected = repeated(GUARD, 192);
    memset((char *)expected.mutableBytes + 37, 0x9a, 70);
    CHECK(memcmp(buffer.contents, expected.bytes, 192) == 0);
    CHECK(memcmp(back.contents, texels.contents, 64) == 0 &&
          holds((struct image){texture, 4}, texels.contents));

    NSMutableData *read = repeated(GUARD, 4 * 96);
    expected = [read mutableCopy];
    for (int row = 0; row < 4; row++) {
        memcpy((char *)expected.mutableBytes + row * 96, (char *)texels.contents + row * 16, 16);
    }
    [texture getBytes:read.mutableBytes
          bytesPerRow:96
           fromRegion:MTLRegionMake2D(0, 0, 4, 4)
          mipmapLevel:0];
    CHECK([read isEqual:expected]);
}

// Fills a texture, lets it go, and expects zeros in the next of its kind.
static void expectFreshZeros(id<MTLTexture> (^make)(void), NSUInteger texelSize) {
    for (int round = 0; round < 2; round++) {
        @autoreleasepool {
            id<MTLTexture> texture = make();
            NSData *bytes = repeated(round == 0 ? 0xa5 : 0, 64 * 64 * texelSize);
            NSUInteger levels = texture.mipmapLevelCount;
            for (NSUInteger i = 0; i < levels * texture.arrayLength; i++) {
                struct image image = {texture, texelSize, i / levels, i % levels};
                if (round == 0) {
                    upload(image, bytes.bytes);
                }
                CHECK(holds(image, bytes.bytes));
            }
        }
    }
}

// fresh_contents
static void newResourcesHoldZeros(void) {
    for (MTLStorageMode mode = MTLStorageModeShared; mode <= MTLStorageModePrivate; mode++) {
        MTLResourceOptions options = mode << MTLResourceStorageModeShift;
        for (NSNumber *size in @[ @16, @4096, @65536, @(1 << 20), @(16 << 20) ]) {
            NSUInteger length = size.unsignedIntegerValue;
            @autoreleasepool {
                id<MTLBuffer> old = [device newBufferWithLength:length options:options];
                blit(^(id<MTLBlitCommandEncoder> encoder) {
                  [encoder fillBuffer:old range:NSMakeRange(0, length) value:0xa5];
                });
                CHECK([bytesOf(old) isEqual:repeated(0xa5, length)]);
            }
            CHECK([bytesOf([device newBufferWithLength:length
                                               options:options]) isEqual:repeated(0, length)]);
        }

        MTLTextureDescriptor *flat = plane(MTLPixelFormatRGBA8Unorm, 64, 64);
        MTLTextureDescriptor *written = plane(MTLPixelFormatR32Float, 64, 64);
        MTLTextureDescriptor *halves = plane(MTLPixelFormatRGBA16Float, 64, 64);
        MTLTextureDescriptor *chain = [flat copy],
                             *layers = plane(MTLPixelFormatRGBA8Unorm, 32, 32);
        written.usage = MTLTextureUsageShaderRead | MTLTextureUsageShaderWrite;
        chain.mipmapLevelCount = 7;
        layers.textureType = MTLTextureType2DArray;
        layers.arrayLength = 3;
        // Apple's GPUs compress the other private textures, which then begin as magenta.
        bool isPrivate = mode == MTLStorageModePrivate;
        flat.allowGPUOptimizedContents = !isPrivate;
        for (MTLTextureDescriptor *descriptor in isPrivate
                 ? @[ flat, written ]
                 : @[ flat, written, halves, chain, layers ]) {
            descriptor.storageMode = mode;
            expectFreshZeros(
                ^{
                  return [device newTextureWithDescriptor:descriptor];
                },
                descriptor == halves ? 8 : 4);
        }
        flat.usage = MTLTextureUsageShaderRead;
        expectFreshZeros(
            ^{
              return [[device newBufferWithLength:64 * 256
                                          options:options] newTextureWithDescriptor:flat
                                                                             offset:0
                                                                        bytesPerRow:256];
            },
            4);
    }
}

static bool isOnVulkan(void) {
    const char *name = getenv("PEWTER_TEST_DEVICE");
    return name && strcmp(name, "vulkan") == 0;
}

// blit_encoder_commands. Vulkan's drivers have their own rounding.
static void mipmapsAreRoundedMeans(void) {
    static const uint8_t recorded[84] = {
        18,  19,  20,  21,  26,  27,  28,  29,  34,  35,  36,  37,  42,  43,  44,  45,  82,
        83,  84,  85,  90,  91,  92,  93,  98,  99,  100, 101, 106, 107, 108, 109, 146, 147,
        148, 149, 154, 155, 156, 157, 162, 163, 164, 165, 170, 171, 172, 173, 210, 211, 212,
        213, 218, 219, 220, 221, 226, 227, 228, 229, 171, 172, 173, 112, 54,  55,  56,  57,
        70,  71,  72,  73,  182, 183, 184, 185, 182, 183, 184, 170, 122, 123, 124, 121};
    MTLTextureDescriptor *descriptor = plane(MTLPixelFormatRGBA8Unorm, 8, 8);
    descriptor.mipmapLevelCount = 4;
    id<MTLTexture> texture = [device newTextureWithDescriptor:descriptor];
    uint8_t bytes[256];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = i % 251;
    }
    [texture replaceRegion:MTLRegionMake2D(0, 0, 8, 8)
               mipmapLevel:0
                 withBytes:bytes
               bytesPerRow:32];
    blit(^(id<MTLBlitCommandEncoder> encoder) {
      [encoder generateMipmapsForTexture:texture];
    });
    const uint8_t *expected = recorded;
    for (NSUInteger level = 1; level < 4; level++) {
        NSUInteger side = 8 >> level;
        [texture getBytes:bytes
              bytesPerRow:4 * side
               fromRegion:MTLRegionMake2D(0, 0, side, side)
              mipmapLevel:level];
        for (NSUInteger i = 0; i < 4 * side * side; i++) {
            CHECK(abs(bytes[i] - *expected++) <= isOnVulkan());
        }
    }
}

// textures. The recorded bytes are the written ones, with the gaps between rows left alone.
static void texelsComeBackAsTheyWereWritten(void) {
    static const struct {
        MTLPixelFormat first, last;
        NSUInteger texelSize;
    } runs[] = {{1, 1, 1},     {10, 14, 1},   {20, 20, 2},   {22, 25, 2},
                {30, 34, 2},   {40, 43, 2},   {53, 55, 4},   {60, 60, 4},
                {62, 65, 4},   {70, 74, 4},   {80, 81, 4},   {90, 94, 4},
                {103, 105, 8}, {110, 110, 8}, {112, 115, 8}, {123, 125, 16}};
    for (size_t run = 0; run < sizeof runs / sizeof *runs; run++) {
        for (MTLPixelFormat format = runs[run].first; format <= runs[run].last; format++) {
            if (isOnVulkan() &&
                (format == MTLPixelFormatR8Unorm_sRGB || format == MTLPixelFormatRG8Unorm_sRGB ||
                 format == MTLPixelFormatABGR4Unorm)) {
                continue; // Lavapipe lacks them.
            }
            MTLTextureDescriptor *descriptor = plane(format, 8, 8);
            descriptor.usage = MTLTextureUsageShaderRead;
            id<MTLTexture> texture = [device newTextureWithDescriptor:descriptor];
            NSUInteger row = 8 * runs[run].texelSize, pitch = row + runs[run].texelSize;
            uint8_t written[8 * 144], fresh[sizeof written], back[sizeof written];
            for (NSUInteger i = 0; i < sizeof written; i++) {
                written[i] = i * 31 + format;
                fresh[i] = back[i] = 0xee;
            }
            MTLRegion all = MTLRegionMake2D(0, 0, 8, 8);
            [texture getBytes:fresh bytesPerRow:pitch fromRegion:all mipmapLevel:0];
            [texture replaceRegion:all mipmapLevel:0 withBytes:written bytesPerRow:pitch];
            [texture getBytes:back bytesPerRow:pitch fromRegion:all mipmapLevel:0];
            for (NSUInteger i = 0; i < 8 * pitch; i++) {
                bool isGap = i % pitch >= row;
                CHECK(fresh[i] == (isGap ? 0xee : 0) && back[i] == (isGap ? 0xee : written[i]));
            }
        }
    }
}

RUN(fillsAndCopiesTakeAnyRange, laterFillsWin, overlappingCopiesMoveTheOldBytes,
    emptyRangesAreSkippedWhereverTheyLie, depthsAndStencilsAreCopiedAsBytes,
    aCopyMovesDepthAndStencilTogether, aStencilViewCopiesOnlyTheStencil,
    levelsAndSlicesAreCopiedInPairs, managedResourcesAreSynchronized, newResourcesHoldZeros,
    mipmapsAreRoundedMeans, texelsComeBackAsTheyWereWritten)
