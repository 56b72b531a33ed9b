// MTKView: a Metal layer, the attachments that go with its drawables, and a timer.
#include "sdk/appkit/appkit.h"
#include "sdk/generated/MetalKit.h"

#include "base/formats/pixel_format.h"

void *MTKView_initWithFrame_device(struct MTKView *self, CGRect frame, struct MTLDevice *device) {
    NSView_initWithFrame(&self->base, frame);
    self->metal_layer = CAMetalLayer_init(NATIVE_NEW(CAMetalLayer));
    self->metal_layer->device = native_retain(device);
    self->metal_layer->chosen_size = CGSizeMake(round(frame.size.width), round(frame.size.height));
    NSView_setLayer(&self->base, &self->metal_layer->base);
    self->depthStencilStorageMode = MTLStorageModePrivate;
    self->depthStencilAttachmentTextureUsage = MTLTextureUsageRenderTarget;
    self->multisampleColorAttachmentTextureUsage = MTLTextureUsageRenderTarget;
    self->sampleCount = 1;
    self->clearColor = (MTLClearColor){0, 0, 0, 1};
    self->clearDepth = 1;
    self->autoResizeDrawable = YES;

    struct ViewTicker *ticker = native_autorelease(NATIVE_NEW(ViewTicker));
    ViewTicker_setView(ticker, self);
    self->link = native_retain(display_link(ticker, SELECTOR("tick:")));
    MTKView_setPreferredFramesPerSecond(self, DISPLAY_FRAMES_PER_SECOND);
    CADisplayLink_addToRunLoop_forMode(self->link, NULL, NULL);
    return self;
}

// With PEWTER_FRAMES set, even a view that draws on demand is drawn at each tick, or it would never
// reach that count.
void ViewTicker_tick(struct ViewTicker *self, struct CADisplayLink *link) {
    struct MTKView *view = ViewTicker_view(self);
    if (!view) {
        CADisplayLink_invalidate(link);
        return;
    }
    const struct NSWindow *window = NSView_window(&view->base);
    bool is_due = view->enableSetNeedsDisplay ? presentation_has_frame_limit() : !view->paused;
    if (is_due && !view->base.hidden && (!window || window->visible)) {
        SEND(void, view, "draw");
    }
}

void MTKView_display(struct MTKView *self) {
    if (self->enableSetNeedsDisplay) {
        SEND(void, self, "draw");
    }
}

static void tell_size(struct MTKView *view, CGSize size) {
    view->has_told_size = YES;
    SEND_OPTIONAL(MTKView_delegate(view), "mtkView:drawableSizeWillChange:", view, size);
}

void MTKView_setDrawableSize(struct MTKView *self, CGSize value) {
    value = CGSizeMake(round(value.width), round(value.height));
    if (!CGSizeEqualToSize(value, self->metal_layer->chosen_size)) {
        tell_size(self, value);
        self->metal_layer->chosen_size = value;
        native_autorelease(self->drawable);
        self->drawable = NULL;
    }
}

void MTKView_setFrameSize(struct MTKView *self, NSSize size) {
    NSView_setFrameSize(&self->base, size);
    if (self->autoResizeDrawable) {
        SEND(void, self, "setDrawableSize:", size);
    }
}

// A Mac's view changes its size on reaching a Retina screen, so programs count on being told the
// size before their first frame.
void MTKView_draw(struct MTKView *self) {
    if (self->is_drawing || !self->metal_layer->device) {
        return;
    }
    void *pool = native_push_pool();
    native_autorelease(native_retain(self));
    self->is_drawing = YES;
    if (!self->has_told_size) {
        tell_size(self, self->metal_layer->chosen_size);
    }
    SEND(void, self, "drawRect:", NSView_bounds(&self->base));
    self->is_drawing = NO;
    native_assign(&self->drawable, NULL);
    native_pop_pool(pool);
}

// Outside `draw`, nothing but its presentation marks the end of a drawable's frame.
void *MTKView_currentDrawable(struct MTKView *self) {
    const struct LayerDrawable *drawable = self->drawable;
    if (self->metal_layer->device && (!drawable || (!self->is_drawing && drawable->is_presented))) {
        native_assign(&self->drawable, CAMetalLayer_nextDrawable(self->metal_layer));
    }
    return self->drawable;
}

// Keeps `*texture` if it is still what the view needs.
static void *attachment(struct MTKView *view, struct MTLTexture **texture, MTLPixelFormat format,
                        MTLTextureUsage usage, MTLStorageMode storage) {
    CGSize size = CAMetalLayer_drawableSize(view->metal_layer);
    struct MTLDevice *device = view->metal_layer->device;
    NSUInteger samples = MAXIMUM(view->sampleCount, 1);
    if (format == MTLPixelFormatInvalid || !device || size.width < 1 || size.height < 1) {
        return NULL;
    }
    struct MTLTexture *old = *texture;
    if (old && device_of(old) == device && MTLTexture_width(old) == (NSUInteger)size.width &&
        MTLTexture_height(old) == (NSUInteger)size.height &&
        MTLTexture_pixelFormat(old) == format && MTLTexture_sampleCount(old) == samples &&
        old->usage == usage && SEND(MTLStorageMode, old, "storageMode") == storage) {
        return old;
    }
    struct MTLTextureDescriptor *descriptor =
        MTLTextureDescriptor_class_texture2DDescriptorWithPixelFormat_width_height_mipmapped(
            Nil, format, (NSUInteger)size.width, (NSUInteger)size.height, NO);
    descriptor->textureType = samples > 1 ? MTLTextureType2DMultisample : MTLTextureType2D;
    descriptor->sampleCount = samples;
    descriptor->usage = usage;
    descriptor->storageMode = storage;
    native_autorelease(old);
    return *texture = MTLDevice_newTextureWithDescriptor(device, descriptor);
}

void *MTKView_depthStencilTexture(struct MTKView *self) {
    return attachment(self, &self->depth_stencil, self->depthStencilPixelFormat,
                      self->depthStencilAttachmentTextureUsage, self->depthStencilStorageMode);
}

void *MTKView_multisampleColorTexture(struct MTKView *self) {
    return self->sampleCount > 1
               ? attachment(self, &self->multisampled, self->metal_layer->pixelFormat,
                            self->multisampleColorAttachmentTextureUsage, MTLStorageModePrivate)
               : NULL;
}

static void attach(void *descriptor, struct MTLTexture *texture, MTLStoreAction store_action) {
    struct MTLRenderPassAttachmentDescriptor *attached = descriptor;
    attached->texture = native_retain(texture);
    attached->loadAction = MTLLoadActionClear;
    attached->storeAction = store_action;
}

static void attach_depth_and_stencil(struct MTKView *view, struct MTLRenderPassDescriptor *pass) {
    struct MTLTexture *texture = MTKView_depthStencilTexture(view);
    const struct pixel_format *format =
        pixel_format_get(enum_to_core(&MTLPixelFormat_table, view->depthStencilPixelFormat, NULL));
    if (format->has_depth) {
        attach(MTLRenderPassDescriptor_depthAttachment(pass), texture, MTLStoreActionDontCare);
        pass->depthAttachment->clearDepth = view->clearDepth;
    }
    if (format->has_stencil) {
        attach(MTLRenderPassDescriptor_stencilAttachment(pass), texture, MTLStoreActionDontCare);
        pass->stencilAttachment->clearStencil = view->clearStencil;
    }
}

void *MTKView_currentRenderPassDescriptor(struct MTKView *self) {
    const struct LayerDrawable *drawable = MTKView_currentDrawable(self);
    if (!drawable) {
        return NULL;
    }
    struct MTLRenderPassDescriptor *pass = native_autorelease(MTLRenderPassDescriptor_create());
    struct MTLRenderPassColorAttachmentDescriptor *color =
        MTLRenderPassColorAttachmentDescriptorArray_objectAtIndexedSubscript(
            MTLRenderPassDescriptor_colorAttachments(pass), 0);
    struct MTLTexture *multisampled = MTKView_multisampleColorTexture(self);
    attach(color, multisampled ?: drawable->texture,
           multisampled ? MTLStoreActionMultisampleResolve : MTLStoreActionStore);
    color->base.resolveTexture = multisampled ? native_retain(drawable->texture) : NULL;
    color->clearColor = self->clearColor;
    attach_depth_and_stencil(self, pass);
    return pass;
}
