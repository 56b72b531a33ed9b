// Layers, drawables and views that are never on a screen.
#import "kit_fixture.h"

@interface Recorder : NSObject <MTKViewDelegate>
@property NSMutableArray<NSString *> *calls;
@end

@implementation Recorder
- (void)mtkView:(MTKView *)view drawableSizeWillChange:(CGSize)size {
    [self.calls addObject:[NSString stringWithFormat:@"%gx%g", size.width, size.height]];
}
- (void)drawInMTKView:(MTKView *)view {
    [self.calls addObject:@"draw"];
}
@end

@interface FlippedView : NSView
@end

@implementation FlippedView
- (BOOL)isFlipped {
    return YES;
}
@end

static void aLayerLendsALimitedNumberOfDrawables(void) {
    CAMetalLayer *layer = [CAMetalLayer layer];
    layer.device = device;
    CHECK(![layer nextDrawable]);
    layer.frame = CGRectMake(0, 0, 8, 4);
    layer.contentsScale = 2;
    layer.maximumDrawableCount = 2;
    id<CAMetalDrawable> first = [layer nextDrawable];
    id<CAMetalDrawable> second = [layer nextDrawable];
    CHECK(first.texture.width == 16 && first.texture.height == 8 && first.texture.framebufferOnly);
    CHECK(second.texture != first.texture && second.drawableID == first.drawableID + 1);
    CHECK(![layer nextDrawable]);

    __block CFTimeInterval shown = 0;
    [first addPresentedHandler:^(id<MTLDrawable> drawable) {
      shown = drawable.presentedTime;
    }];
    CFTimeInterval before = CACurrentMediaTime();
    id<MTLCommandBuffer> commands = [queue commandBuffer];
    [commands presentDrawable:first];
    finish(commands);
    CHECK(shown >= before && shown <= CACurrentMediaTime());
    CHECK([layer nextDrawable]);
}

static void aViewsLayerHasNoSizeUntilItDraws(void) {
    NSView *view = [[NSView alloc] initWithFrame:NSMakeRect(0, 0, 6, 5)];
    CAMetalLayer *layer = [CAMetalLayer layer];
    view.layer = layer;
    CHECK(layer.drawableSize.width == 0);
    CHECK([layer nextDrawable].texture.width == 6 && layer.drawableSize.width == 6);
}

static void aViewsPassHasItsAttachments(void) {
    MTKView *view = [[MTKView alloc] initWithFrame:CGRectMake(0, 0, 6, 5) device:device];
    view.sampleCount = 4;
    view.depthStencilPixelFormat = MTLPixelFormatDepth32Float_Stencil8;
    view.clearColor = MTLClearColorMake(1, 0.2, 0, 1);
    view.clearStencil = 7;
    MTLRenderPassDescriptor *pass = view.currentRenderPassDescriptor;
    CHECK(pass.colorAttachments[0].texture == view.multisampleColorTexture &&
          view.multisampleColorTexture.sampleCount == 4);
    CHECK(pass.depthAttachment.texture == view.depthStencilTexture &&
          pass.stencilAttachment.clearStencil == 7);
    id<MTLCommandBuffer> commands = [queue commandBuffer];
    [[commands renderCommandEncoderWithDescriptor:pass] endEncoding];
    finish(commands);
    CHECK(texel(view.currentDrawable.texture, 5, 4) == bgra(255, 51, 0));
    [view setFrameSize:NSMakeSize(9, 3)];
    CHECK(view.currentDrawable.texture.width == 9 && view.depthStencilTexture.width == 9);
}

static void aDelegateLearnsTheSizeBeforeItDraws(void) {
    Recorder *recorder = [Recorder new];
    recorder.calls = [NSMutableArray new];
    MTKView *view = [[MTKView alloc] initWithFrame:CGRectMake(0, 0, 6, 5) device:device];
    view.delegate = recorder;
    view.paused = YES;
    [NSRunLoop.mainRunLoop runUntilDate:[NSDate dateWithTimeIntervalSinceNow:0.05]];
    [view draw];
    view.frame = CGRectMake(0, 0, 7, 8);
    view.autoResizeDrawable = NO;
    view.frame = CGRectMake(0, 0, 1, 1);
    CHECK([[recorder.calls componentsJoinedByString:@" "] isEqual:@"6x5 draw 7x8"]);
    view.paused = NO;
    while (recorder.calls.count < 5) {
        [NSRunLoop.mainRunLoop runUntilDate:[NSDate dateWithTimeIntervalSinceNow:0.01]];
    }
}

static void viewsResizeAndConvertPoints(void) {
    NSView *outer = [[NSView alloc] initWithFrame:NSMakeRect(0, 0, 100, 100)];
    NSView *inner = [[FlippedView alloc] initWithFrame:NSMakeRect(10, 20, 30, 40)];
    [outer addSubview:inner];
    CHECK(NSEqualPoints([inner convertPoint:NSMakePoint(15, 25) fromView:nil], NSMakePoint(5, 35)));
    CHECK(NSEqualRects([inner convertRect:NSMakeRect(0, 0, 5, 5) toView:outer],
                       NSMakeRect(10, 55, 5, 5)));
    CHECK([outer hitTest:NSMakePoint(15, 25)] == inner &&
          [outer hitTest:NSMakePoint(5, 25)] == outer);
    CHECK(inner.nextResponder == outer);
    inner.autoresizingMask = NSViewWidthSizable | NSViewMinYMargin;
    [outer setFrameSize:NSMakeSize(150, 110)];
    CHECK(NSEqualRects(inner.frame, NSMakeRect(10, 30, 80, 40)));
}

RUN(aViewsLayerHasNoSizeUntilItDraws, aLayerLendsALimitedNumberOfDrawables,
    aViewsPassHasItsAttachments, aDelegateLearnsTheSizeBeforeItDraws, viewsResizeAndConvertPoints)
