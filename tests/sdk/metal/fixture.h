// What the tests of Metal's classes share. Each is a program written for Metal, built with ARC.
#import <Metal/Metal.h>

#define CHECK(condition)                                                             \
    do {                                                                             \
        if (!(condition)) {                                                          \
            fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition); \
            exit(1);                                                                 \
        }                                                                            \
    } while (0)

#define MSL(...) @"#include <metal_stdlib>\nusing namespace metal;\n" #__VA_ARGS__

static id<MTLDevice> device;
static id<MTLCommandQueue> queue;

static inline id<MTLLibrary> compile(NSString *source) {
    NSError *error = nil;
    id<MTLLibrary> library = [device newLibraryWithSource:source options:nil error:&error];
    if (!library) {
        NSLog(@"%@", error);
    }
    CHECK(library);
    return library;
}

static inline id<MTLComputePipelineState> pipelineOf(id<MTLFunction> function) {
    id<MTLComputePipelineState> state = [device newComputePipelineStateWithFunction:function
                                                                              error:nil];
    CHECK(state);
    return state;
}

static inline id<MTLComputePipelineState> kernel(NSString *source) {
    return pipelineOf([compile(source) newFunctionWithName:@"k"]);
}

static inline id<MTLBuffer> zeros(NSUInteger length) {
    return [device newBufferWithLength:length options:MTLResourceStorageModeShared];
}

static inline void finish(id<MTLCommandBuffer> commands) {
    [commands commit];
    [commands waitUntilCompleted];
    CHECK(commands.status == MTLCommandBufferStatusCompleted && !commands.error);
}

static inline void compute(id<MTLComputePipelineState> state, NSUInteger threads,
                           void (^bind)(id<MTLComputeCommandEncoder>)) {
    id<MTLCommandBuffer> commands = [queue commandBuffer];
    id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoder];
    [encoder setComputePipelineState:state];
    bind(encoder);
    [encoder dispatchThreads:MTLSizeMake(threads, 1, 1)
        threadsPerThreadgroup:MTLSizeMake(32, 1, 1)];
    [encoder endEncoding];
    finish(commands);
}

static inline void blit(void (^encode)(id<MTLBlitCommandEncoder>)) {
    id<MTLCommandBuffer> commands = [queue commandBuffer];
    id<MTLBlitCommandEncoder> encoder = [commands blitCommandEncoder];
    encode(encoder);
    [encoder endEncoding];
    finish(commands);
}

static inline MTLTextureDescriptor *plane(MTLPixelFormat format, NSUInteger width,
                                          NSUInteger height) {
    MTLTextureDescriptor *descriptor =
        [MTLTextureDescriptor texture2DDescriptorWithPixelFormat:format
                                                           width:width
                                                          height:height
                                                       mipmapped:NO];
    descriptor.usage = MTLTextureUsageShaderRead | MTLTextureUsageRenderTarget;
    return descriptor;
}

// Reads one texel of a texture that has four bytes to a texel.
static inline uint32_t texel(id<MTLTexture> texture, NSUInteger x, NSUInteger y) {
    uint32_t value = 0;
    [texture getBytes:&value bytesPerRow:4 fromRegion:MTLRegionMake2D(x, y, 1, 1) mipmapLevel:0];
    return value;
}

// Runs each test in a pool of its own, and checks that it leaves no memory on the device.
static inline int run(void (*const tests[])(void), size_t count) {
    device = MTLCreateSystemDefaultDevice();
    for (size_t i = 0; i < count; i++) {
        @autoreleasepool {
            queue = [device newCommandQueue];
            tests[i]();
            queue = nil;
        }
        for (int tries = 0; device.currentAllocatedSize && tries < 10000; tries++) {
            usleep(1000); // A queue's thread may be the last to let go.
        }
        CHECK(device.currentAllocatedSize == 0);
    }
    printf("%zu passed, 0 failed\n", count);
    return 0;
}

#define RUN(...)                                            \
    int main(void) {                                        \
        static void (*const tests[])(void) = {__VA_ARGS__}; \
        return run(tests, sizeof tests / sizeof *tests);    \
    }
