// A program written for Metal, with nothing of Pewter's in it: it squares some numbers.
//
//     pewter sdk clang -fobjc-arc squares.m -framework Metal -o squares
#import <Metal/Metal.h>

static NSString *const source =
    @"kernel void square(device int *x, uint i [[thread_position_in_grid]]) {"
     "    x[i] *= x[i];"
     "}";

int main(void) {
    @autoreleasepool {
        id<MTLDevice> device = MTLCreateSystemDefaultDevice();
        NSError *error = nil;
        id<MTLLibrary> library = [device newLibraryWithSource:source options:nil error:&error];
        id<MTLFunction> function = [library newFunctionWithName:@"square"];
        id<MTLComputePipelineState> pipeline =
            function ? [device newComputePipelineStateWithFunction:function error:&error] : nil;
        if (!pipeline) {
            NSLog(@"%@", error);
            return 1;
        }

        const int numbers[] = {1, 2, 3, 4};
        id<MTLBuffer> buffer = [device newBufferWithBytes:numbers
                                                   length:sizeof numbers
                                                  options:MTLResourceStorageModeShared];
        id<MTLCommandBuffer> commands = [[device newCommandQueue] commandBuffer];
        id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoder];
        [encoder setComputePipelineState:pipeline];
        [encoder setBuffer:buffer offset:0 atIndex:0];
        [encoder dispatchThreads:MTLSizeMake(4, 1, 1) threadsPerThreadgroup:MTLSizeMake(4, 1, 1)];
        [encoder endEncoding];
        [commands commit];
        [commands waitUntilCompleted];

        const int *squares = buffer.contents;
        printf("%d %d %d %d\n", squares[0], squares[1], squares[2], squares[3]);
    }
}
