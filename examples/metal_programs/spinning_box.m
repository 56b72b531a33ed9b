// A box from Model I/O that turns in an MTKView. Command-Q or Control-Q quits. Build it with
//
//     pewter sdk xcrun metal spinning_box.metal -o default.metallib
//     pewter sdk clang -fobjc-arc spinning_box.m -o spinning_box -framework MetalKit
//
// With no display, `PEWTER_PRESENT=frames PEWTER_FRAMES=60 ./spinning_box` writes PNG files.
#import <Cocoa/Cocoa.h>
#import <MetalKit/MetalKit.h>

@interface Renderer : NSObject <MTKViewDelegate>
@end

@implementation Renderer {
    id<MTLCommandQueue> _queue;
    id<MTLRenderPipelineState> _pipeline;
    MTKMesh *_mesh;
    float _aspect, _angle;
}

- (instancetype)initWithView:(MTKView *)view {
    self = [super init];
    id<MTLDevice> device = view.device;
    MDLMesh *box =
        [MDLMesh newBoxWithDimensions:simd_make_float3(1, 1, 1)
                             segments:simd_make_uint3(1, 1, 1)
                         geometryType:MDLGeometryTypeTriangles
                        inwardNormals:NO
                            allocator:[[MTKMeshBufferAllocator alloc] initWithDevice:device]];
    _mesh = [[MTKMesh alloc] initWithMesh:box device:device error:nil];

    id<MTLLibrary> library = [device newDefaultLibrary];
    MTLRenderPipelineDescriptor *descriptor = [MTLRenderPipelineDescriptor new];
    descriptor.vertexFunction = [library newFunctionWithName:@"place"];
    descriptor.fragmentFunction = [library newFunctionWithName:@"shade"];
    descriptor.vertexDescriptor = MTKMetalVertexDescriptorFromModelIO(_mesh.vertexDescriptor);
    descriptor.colorAttachments[0].pixelFormat = view.colorPixelFormat;
    descriptor.rasterSampleCount = view.sampleCount;
    _pipeline = [device newRenderPipelineStateWithDescriptor:descriptor error:nil];
    _queue = [device newCommandQueue];
    [self mtkView:view drawableSizeWillChange:view.drawableSize];
    return self;
}

- (void)mtkView:(MTKView *)view drawableSizeWillChange:(CGSize)size {
    _aspect = size.width / size.height;
}

- (void)drawInMTKView:(MTKView *)view {
    simd_float4x4 turn =
        simd_matrix4x4(simd_quaternion(_angle, simd_normalize(simd_make_float3(1, 1, 0))));
    simd_float4x4 projection = {
        {{1 / _aspect, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, -0.5, 0}, {0, 0, 0.5, 1}}};
    simd_float4x4 transform = simd_mul(projection, turn);
    _angle += 0.02;

    id<MTLCommandBuffer> commands = [_queue commandBuffer];
    id<MTLRenderCommandEncoder> encoder =
        [commands renderCommandEncoderWithDescriptor:view.currentRenderPassDescriptor];
    [encoder setRenderPipelineState:_pipeline];
    [encoder setFrontFacingWinding:MTLWindingCounterClockwise];
    [encoder setCullMode:MTLCullModeBack];
    [encoder setVertexBuffer:_mesh.vertexBuffers[0].buffer
                      offset:_mesh.vertexBuffers[0].offset
                     atIndex:0];
    [encoder setVertexBytes:&transform length:sizeof transform atIndex:1];
    for (MTKSubmesh *submesh in _mesh.submeshes) {
        [encoder drawIndexedPrimitives:submesh.primitiveType
                            indexCount:submesh.indexCount
                             indexType:submesh.indexType
                           indexBuffer:submesh.indexBuffer.buffer
                     indexBufferOffset:submesh.indexBuffer.offset];
    }
    [encoder endEncoding];
    [commands presentDrawable:view.currentDrawable];
    [commands commit];
}
@end

int main(void) {
    @autoreleasepool {
        [NSApplication.sharedApplication setActivationPolicy:NSApplicationActivationPolicyRegular];
        NSMenu *menu = [NSMenu new];
        [menu addItemWithTitle:@"Quit" action:@selector(terminate:) keyEquivalent:@"q"];
        NSApp.mainMenu = [NSMenu new];
        [NSApp.mainMenu addItemWithTitle:@"" action:NULL keyEquivalent:@""].submenu = menu;

        NSRect frame = NSMakeRect(0, 0, 640, 480);
        MTKView *view = [[MTKView alloc] initWithFrame:frame device:MTLCreateSystemDefaultDevice()];
        view.sampleCount = 4;
        static Renderer *renderer; // The view does not keep its delegate alive.
        view.delegate = renderer = [[Renderer alloc] initWithView:view];

        NSWindow *window = [[NSWindow alloc]
            initWithContentRect:frame
                      styleMask:NSWindowStyleMaskTitled | NSWindowStyleMaskClosable |
                                NSWindowStyleMaskResizable
                        backing:NSBackingStoreBuffered
                          defer:NO];
        window.title = @"Spinning box";
        window.contentView = view;
        [window center];
        [window makeKeyAndOrderFront:nil];
        [NSApp run];
    }
}
