#import "fixture.h"

static void handlersRunInOrderWithoutTheProgramsReference(void) {
    NSMutableArray *steps = [NSMutableArray array];
    dispatch_semaphore_t done = dispatch_semaphore_create(0);
    @autoreleasepool {
        id<MTLCommandBuffer> commands = [queue commandBuffer];
        commands.label = @"frame";
        [commands addCompletedHandler:^(id<MTLCommandBuffer> finished) {
          CHECK(finished.status == MTLCommandBufferStatusCompleted);
          CHECK(finished.GPUEndTime >= finished.GPUStartTime && finished.GPUStartTime > 0);
          [steps addObject:finished.label];
          dispatch_semaphore_signal(done);
        }];
        [commands addScheduledHandler:^(id<MTLCommandBuffer> scheduled) {
          [steps addObject:scheduled.label.uppercaseString];
        }];
        CHECK(commands.status == MTLCommandBufferStatusNotEnqueued);
        [commands commit];
    }
    dispatch_semaphore_wait(done, DISPATCH_TIME_FOREVER);
    CHECK(([steps isEqual:@[ @"FRAME", @"frame" ]]));
}

static void threadsEncodeInTheOrderOfEnqueuing(void) {
    id<MTLComputePipelineState> state = kernel(
        MSL(kernel void k(device uint * x, constant uint & digit) { x[0] = x[0] * 10 + digit; }));
    id<MTLBuffer> number = zeros(4);
    NSMutableArray<id<MTLCommandBuffer>> *all = [NSMutableArray array];
    for (int i = 0; i < 6; i++) {
        [all addObject:[queue commandBufferWithUnretainedReferences]];
        [all[i] enqueue];
    }
    dispatch_async(dispatch_get_global_queue(0, 0), ^{
      for (uint32_t digit = 6; digit > 0; digit--) {
          id<MTLComputeCommandEncoder> encoder =
              [all[digit - 1] computeCommandEncoderWithDispatchType:MTLDispatchTypeConcurrent];
          [encoder setComputePipelineState:state];
          [encoder setBuffer:number offset:0 atIndex:0];
          [encoder setBytes:&digit length:4 atIndex:1];
          [encoder dispatchThreadgroups:MTLSizeMake(1, 1, 1)
                  threadsPerThreadgroup:MTLSizeMake(1, 1, 1)];
          [encoder memoryBarrierWithScope:MTLBarrierScopeBuffers];
          // An empty grid runs nothing, whichever side is zero.
          [encoder dispatchThreadgroups:MTLSizeMake(1, 0, 1)
                  threadsPerThreadgroup:MTLSizeMake(1, 1, 1)];
          [encoder endEncoding];
          [all[digit - 1] commit];
      }
    });
    [all.lastObject waitUntilCompleted];
    CHECK(*(uint32_t *)number.contents == 123456);
}

static void eventsJoinTheHostAndTheDevice(void) {
    id<MTLSharedEvent> event = [device newSharedEvent];
    id<MTLBuffer> buffer = zeros(4);
    id<MTLCommandBuffer> commands = [queue commandBuffer];
    [commands encodeSignalEvent:event value:1];
    [commands encodeWaitForEvent:event value:2];
    id<MTLBlitCommandEncoder> encoder = [commands blitCommandEncoder];
    [encoder fillBuffer:buffer range:NSMakeRange(1, 2) value:0xff];
    [encoder endEncoding];
    [event notifyListener:[MTLSharedEventListener new]
                  atValue:1
                    block:^(id<MTLSharedEvent> reached, uint64_t value) {
                      CHECK(value == 1 && *(uint32_t *)buffer.contents == 0);
                      reached.signaledValue = 2;
                    }];
    finish(commands);
    CHECK(*(uint32_t *)buffer.contents == 0x00ffff00);
    CHECK(event.signaledValue == 2 && ![event waitUntilSignaledValue:3 timeoutMS:1]);
}

static void aFailureIsTheCommandBuffersError(void) {
    id<MTLCommandBuffer> commands = [queue commandBuffer];
    id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoder];
    [encoder dispatchThreads:MTLSizeMake(1, 1, 1) threadsPerThreadgroup:MTLSizeMake(1, 1, 1)];
    [encoder endEncoding];
    CHECK([commands blitCommandEncoder] && !commands.error);
    [commands commit];
    [commands waitUntilCompleted];
    CHECK(commands.status == MTLCommandBufferStatusError);
    CHECK([commands.error.domain isEqual:MTLCommandBufferErrorDomain]);
    CHECK([commands.error.localizedDescription containsString:@"no compute pipeline"]);
}

static void resourcesLiveUntilTheirCommandsComplete(void) {
    __weak id<MTLBuffer> buffer = nil;
    __weak id<MTLTexture> texture = nil;
    id<MTLCommandBuffer> commands = [queue commandBuffer];
    @autoreleasepool {
        MTLRenderPassDescriptor *pass = [MTLRenderPassDescriptor new];
        pass.colorAttachments[0].texture =
            [device newTextureWithDescriptor:plane(MTLPixelFormatR8Unorm, 1, 1)];
        texture = pass.colorAttachments[0].texture;
        id<MTLBuffer> made = zeros(4);
        buffer = made;
        id<MTLRenderCommandEncoder> encoder = [commands renderCommandEncoderWithDescriptor:pass];
        [encoder setVertexBuffer:made offset:0 atIndex:0];
        [encoder endEncoding];
    }
    [commands addCompletedHandler:^(__unused id finished) {
      CHECK(buffer && texture);
    }];
    finish(commands);
    CHECK(!buffer && !texture);
}

RUN(resourcesLiveUntilTheirCommandsComplete, handlersRunInOrderWithoutTheProgramsReference,
    threadsEncodeInTheOrderOfEnqueuing, eventsJoinTheHostAndTheDevice,
    aFailureIsTheCommandBuffersError)
