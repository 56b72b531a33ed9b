// An application that prints what happens to it. Frame n is green n / 255, red in its top left
// quarter. The argument says how it draws and presents.
#import "../metal/fixture.h"
#import <Cocoa/Cocoa.h>
#import <MetalKit/MetalKit.h>

static NSString *mode;
static id<MTLRenderPipelineState> pipeline;

static void drawFrame(id<CAMetalDrawable> drawable) {
    static int number;
    MTLRenderPassDescriptor *pass = [MTLRenderPassDescriptor renderPassDescriptor];
    pass.colorAttachments[0].texture = drawable.texture;
    pass.colorAttachments[0].loadAction = MTLLoadActionClear;
    pass.colorAttachments[0].clearColor = MTLClearColorMake(0, MIN(++number, 20) / 255.0, 0, 0);
    id<MTLCommandBuffer> commands = [queue commandBuffer];
    id<MTLRenderCommandEncoder> encoder = [commands renderCommandEncoderWithDescriptor:pass];
    [encoder setRenderPipelineState:pipeline];
    [encoder drawPrimitives:MTLPrimitiveTypeTriangleStrip vertexStart:0 vertexCount:4];
    [encoder endEncoding];
    if ([mode isEqual:@"scheduled"]) {
        [commands addScheduledHandler:^(id<MTLCommandBuffer> unused) {
          [drawable present];
        }];
    } else if (![mode isEqual:@"committed"]) {
        [commands presentDrawable:drawable];
    }
    [commands commit];
    if ([mode isEqual:@"committed"]) {
        [drawable present];
    }
}

@interface View : MTKView
@end

@implementation View
- (BOOL)acceptsFirstResponder {
    return YES;
}
- (void)drawRect:(NSRect)rect {
    drawFrame(self.currentDrawable);
}
- (void)report:(const char *)what event:(NSEvent *)event {
    NSPoint point = [self convertPoint:event.locationInWindow fromView:nil];
    printf("%s %g %g\n", what, point.x, point.y);
}
- (void)mouseDown:(NSEvent *)event {
    [self report:"down" event:event];
}
- (void)mouseDragged:(NSEvent *)event {
    [self report:"dragged" event:event];
}
- (void)rightMouseUp:(NSEvent *)event {
    [self report:"right up" event:event];
}
- (void)scrollWheel:(NSEvent *)event {
    printf("scroll %g\n", event.scrollingDeltaY);
}
- (void)keyDown:(NSEvent *)event {
    printf("key %d %#x %d\n", event.keyCode, [event.characters characterAtIndex:0],
           !!(event.modifierFlags & NSEventModifierFlagShift));
}
@end

static CVReturn onDisplayLink(CVDisplayLinkRef link, const CVTimeStamp *now,
                              const CVTimeStamp *output, CVOptionFlags flags,
                              CVOptionFlags *resultFlags, void *layer) {
    @autoreleasepool {
        drawFrame([(__bridge CAMetalLayer *)layer nextDrawable]);
    }
    return kCVReturnSuccess;
}

@interface Delegate : NSObject <NSApplicationDelegate, NSWindowDelegate>
@property NSWindow *window;
@end

@implementation Delegate
- (void)applicationDidFinishLaunching:(NSNotification *)notification {
    NSMenu *menu = [NSMenu new];
    [menu addItemWithTitle:@"Quit" action:@selector(terminate:) keyEquivalent:@"q"];
    [menu addItemWithTitle:@"Close" action:@selector(performClose:) keyEquivalent:@"w"];
    NSApp.mainMenu = [NSMenu new];
    [NSApp.mainMenu addItemWithTitle:@"" action:NULL keyEquivalent:@""].submenu = menu;

    View *view = [[View alloc] initWithFrame:NSZeroRect device:device];
    view.enableSetNeedsDisplay = [mode isEqual:@"on-demand"];
    view.paused = view.enableSetNeedsDisplay || [mode isEqual:@"display-link"];
    self.window =
        [[NSWindow alloc] initWithContentRect:NSMakeRect(0, 0, 64, 48)
                                    styleMask:NSWindowStyleMaskTitled | NSWindowStyleMaskResizable
                                      backing:NSBackingStoreBuffered
                                        defer:NO];
    self.window.title = @"Windowed";
    self.window.contentView = view;
    [self.window center];
    self.window.delegate = self;
    [self.window makeKeyAndOrderFront:nil];
    if ([mode isEqual:@"display-link"]) {
        static CVDisplayLinkRef link;
        CVDisplayLinkCreateWithActiveCGDisplays(&link);
        CVDisplayLinkSetOutputCallback(link, onDisplayLink, (__bridge void *)view.layer);
        CVDisplayLinkStart(link);
    }
    [NSTimer scheduledTimerWithTimeInterval:0.001
                                    repeats:NO
                                      block:^(NSTimer *timer) {
                                        puts("launched");
                                      }];
}
- (void)windowDidResize:(NSNotification *)notification {
    CGSize size = ((View *)self.window.contentView).drawableSize;
    printf("resized %g %g\n", size.width, size.height);
}
- (void)windowWillClose:(NSNotification *)notification {
    puts("closing");
}
- (void)applicationWillTerminate:(NSNotification *)notification {
    puts("terminating");
}
@end

static _Noreturn void drawWithNoApplication(MTLPixelFormat format) {
    CAMetalLayer *layer = [CAMetalLayer layer];
    layer.drawableSize = CGSizeMake(64, 48);
    layer.pixelFormat = format;
    for (;;) {
        @autoreleasepool {
            drawFrame([layer nextDrawable]);
        }
    }
}

int main(int argc, char **argv) {
    setlinebuf(stdout);
    @autoreleasepool {
        mode = @(argv[1]);
        device = MTLCreateSystemDefaultDevice();
        queue = [device newCommandQueue];
        id<MTLLibrary> library = compile(MSL(
            vertex float4 v(uint i [[vertex_id]]) {
                return float4(-float(i & 1), i / 2, 0, 1);
            } fragment float4 f() { return float4(1, 0, 0, 1); }));
        MTLRenderPipelineDescriptor *descriptor = [MTLRenderPipelineDescriptor new];
        descriptor.vertexFunction = [library newFunctionWithName:@"v"];
        descriptor.fragmentFunction = [library newFunctionWithName:@"f"];
        descriptor.colorAttachments[0].pixelFormat =
            [mode isEqual:@"half"] ? MTLPixelFormatRGBA16Float : MTLPixelFormatBGRA8Unorm;
        pipeline = [device newRenderPipelineStateWithDescriptor:descriptor error:nil];
        if ([mode isEqual:@"loop"] || [mode isEqual:@"half"]) {
            drawWithNoApplication(descriptor.colorAttachments[0].pixelFormat);
        }
        static Delegate *delegate;
        NSApplication.sharedApplication.delegate = delegate = [Delegate new];
        return NSApplicationMain(argc, (const char **)argv);
    }
}
