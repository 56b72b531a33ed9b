// Adds up the numbers from 1 to 64 with the kernel in sum.metal, which has a race.
//
//     pewter sdk xcrun metal sum.metal -o default.metallib
//     pewter sdk clang -fobjc-arc sum.m -framework Metal -o sum
//     MTL_SHADER_VALIDATION=1 ./sum
#import <Metal/Metal.h>

enum {
    COUNT = 64
};

int main(void) {
    @autoreleasepool {
        id<MTLDevice> device = MTLCreateSystemDefaultDevice();
        id<MTLFunction> function = [[device newDefaultLibrary] newFunctionWithName:@"sum"];
        if (!function) {
            NSLog(@"There is no default.metallib with the kernel 'sum' beside this program");
            return 1;
        }
        NSError *error = nil;
        id<MTLComputePipelineState> pipeline = [device newComputePipelineStateWithFunction:function
                                                                                     error:&error];
        if (!pipeline) {
            NSLog(@"%@", error);
            return 1;
        }

        int numbers[COUNT];
        for (int i = 0; i < COUNT; i++) {
            numbers[i] = i + 1;
        }
        id<MTLBuffer> total = [device newBufferWithLength:sizeof(int)
                                                  options:MTLResourceStorageModeShared];
        total.label = @"total";
        id<MTLCommandBuffer> commands = [[device newCommandQueue] commandBuffer];
        id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoder];
        [encoder setComputePipelineState:pipeline];
        [encoder setBytes:numbers length:sizeof numbers atIndex:0];
        [encoder setBuffer:total offset:0 atIndex:1];
        [encoder dispatchThreadgroups:MTLSizeMake(1, 1, 1)
                threadsPerThreadgroup:MTLSizeMake(COUNT, 1, 1)];
        [encoder endEncoding];
        [commands commit];
        [commands waitUntilCompleted];

        printf("%d\n", *(const int *)total.contents);
    }
}
