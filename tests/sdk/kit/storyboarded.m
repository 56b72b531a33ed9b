// An application that is made by Main.storyboard, and prints what it was given.
#import <MetalKit/MetalKit.h>

// The C library's __nonnull and Objective-C's must work side by side.
#include <glob.h>
typedef NSString *__nonnull (^Namer)(id __nullable object);

@interface Controller : NSViewController <MTKViewDelegate>
@property(weak) IBOutlet MTKView *metalView;
@end

@implementation Controller {
    IBOutlet NSSlider *slider;
}
- (void)viewDidLoad {
    printf("loaded %lu %d %g\n", self.metalView.sampleCount,
           self.metalView.depthStencilPixelFormat == MTLPixelFormatDepth32Float,
           slider.doubleValue);
    self.metalView.device = MTLCreateSystemDefaultDevice();
    self.metalView.delegate = self;
}
- (BOOL)acceptsFirstResponder {
    return YES;
}
- (IBAction)jump:(NSMenuItem *)sender {
    puts(sender.title.UTF8String);
}
- (void)mtkView:(MTKView *)view drawableSizeWillChange:(CGSize)size {
}
- (void)drawInMTKView:(MTKView *)view {
    id<MTLCommandBuffer> commands = [[view.device newCommandQueue] commandBuffer];
    [[commands renderCommandEncoderWithDescriptor:view.currentRenderPassDescriptor] endEncoding];
    [commands presentDrawable:view.currentDrawable];
    [commands commit];
}
@end

@interface Delegate : NSObject <NSApplicationDelegate>
@end

@implementation Delegate
- (void)applicationDidFinishLaunching:(NSNotification *)notification {
    NSWindow *window = NSApp.keyWindow;
    printf("%s %g\n", window.title.UTF8String, window.frame.size.width);
    [window makeFirstResponder:window.contentViewController];
    [NSApp sendEvent:[NSEvent keyEventWithType:NSEventTypeKeyDown
                                            location:NSZeroPoint
                                       modifierFlags:NSEventModifierFlagOption
                                           timestamp:0
                                        windowNumber:0
                                             context:nil
                                          characters:@"j"
                         charactersIgnoringModifiers:@"j"
                                           isARepeat:NO
                                             keyCode:0]];
}
@end

int main(int argc, const char **argv) {
    return NSApplicationMain(argc, argv);
}
