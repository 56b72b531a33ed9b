// What portable programs and wrappers call even when they use none of the feature behind it.
#import "fixture.h"
#import <Metal/MTLComputePass.h>
#import <mach-o/dyld.h>

static void successClearsTheError(void) {
    NSError *error = [NSError errorWithDomain:@"stale" code:1 userInfo:nil];
    CHECK([device newLibraryWithSource:MSL(kernel void k(){}) options:nil error:&error] && !error);
}

static void aBadLibraryIsNamed(void) {
    NSString *path = [NSTemporaryDirectory() stringByAppendingPathComponent:NSUUID.UUID.UUIDString];
    CHECK([[NSData dataWithBytes:"MTLB\1\x80\2\0\7\0\0\0\0\0\0\0" length:16] writeToFile:path
                                                                              atomically:NO]);
    NSError *error = nil;
    id<MTLLibrary> library = [device newLibraryWithURL:[NSURL fileURLWithPath:path] error:&error];
    unlink(path.UTF8String);
    CHECK(!library && [error.localizedDescription containsString:path.lastPathComponent]);
    CHECK([error.localizedDescription containsString:@"Apple's format"]);
}

static void relaxedMathsIsNotFast(void) {
    MTLCompileOptions *options = [MTLCompileOptions new];
    NSString *source = @"#if __FAST_MATH__\n#error fast\n#endif\n";
    options.libraries = @[];
    CHECK(![device newLibraryWithSource:source options:options error:nil]);
    options.mathMode = MTLMathModeRelaxed;
    CHECK([device newLibraryWithSource:source options:options error:nil]);
}

static void staticStridesBindAsUsual(void) {
    id<MTLBuffer> buffer = zeros(32);
    MTLPackedFloat3 vector = MTLPackedFloat3Make(1, 2, 3);
    CHECK(sizeof vector == 12 && sizeof(MTLPackedFloat4x3) == 48);
    compute(kernel(MSL(kernel void k(device float *x, constant packed_float3 &v) { *x = v.z; })), 1,
            ^(id<MTLComputeCommandEncoder> encoder) {
              NSUInteger stride = MTLAttributeStrideStatic;
              [encoder setBuffer:buffer offset:16 attributeStride:stride atIndex:0];
              [encoder setBytes:&vector length:sizeof vector attributeStride:stride atIndex:1];
            });
    CHECK(((float *)buffer.contents)[4] == 3);
}

static void aDynamicStrideIsRefusedByName(void) {
    MTLComputePipelineDescriptor *descriptor = [MTLComputePipelineDescriptor new];
    descriptor.computeFunction = [compile(MSL(kernel void k(){})) newFunctionWithName:@"k"];
    descriptor.preloadedLibraries = @[];
    CHECK([device newComputePipelineStateWithDescriptor:descriptor
                                                options:0
                                             reflection:nil
                                                  error:nil]);
    descriptor.stageInputDescriptor.layouts[0].stride = MTLBufferLayoutStrideDynamic;
    NSError *error = nil;
    CHECK(![device newComputePipelineStateWithDescriptor:descriptor
                                                 options:0
                                              reflection:nil
                                                   error:&error]);
    CHECK([error.localizedDescription containsString:@"MTLBufferLayoutStrideDynamic"]);
}

static void aHandleGivesTheSameEvent(void) {
    id<MTLSharedEvent> event = [device newSharedEvent];
    event.label = @"frames";
    MTLSharedEventHandle *handle = [event newSharedEventHandle];
    [device newSharedEventWithHandle:handle].signaledValue = 7;
    CHECK(event.signaledValue == 7 && [handle.label isEqual:@"frames"]);
}

static void defaultsMayBeSetAgain(void) {
    MTLBlitPassDescriptor *blits = [MTLBlitPassDescriptor blitPassDescriptor];
    CHECK(blits.sampleBufferAttachments[0].startOfEncoderSampleIndex == MTLCounterDontSample);
    MTLRenderPassDescriptor *pass = [MTLRenderPassDescriptor renderPassDescriptor];
    pass.colorAttachments[0].texture =
        [device newTextureWithDescriptor:plane(MTLPixelFormatRGBA8Unorm, 1, 1)];
    id<MTLCommandBuffer> commands = [queue commandBuffer];
    id<MTLRenderCommandEncoder> encoder = [commands renderCommandEncoderWithDescriptor:pass];
    [encoder setVertexAmplificationCount:1 viewMappings:NULL];
    [encoder setColorStoreActionOptions:MTLStoreActionOptionNone atIndex:0];
    [encoder endEncoding];
    finish(commands);
}

static void foundationBringsPagesAndTheTimeOfDay(void) {
    struct timeval now;
    CHECK(PAGE_SIZE == (size_t)getpagesize() && gettimeofday(&now, NULL) == 0);
}

static void aProgramFindsItself(void) {
    char path[PATH_MAX];
    uint32_t size = 1;
    CHECK(_NSGetExecutablePath(path, &size) == -1 && _NSGetExecutablePath(path, &size) == 0);
    CHECK([@(path) hasSuffix:@"portability_test"] && size == strlen(path) + 1);
}

RUN(successClearsTheError, aBadLibraryIsNamed, relaxedMathsIsNotFast, staticStridesBindAsUsual,
    aDynamicStrideIsRefusedByName, aHandleGivesTheSameEvent, defaultsMayBeSetAgain,
    foundationBringsPagesAndTheTimeOfDay, aProgramFindsItself)
