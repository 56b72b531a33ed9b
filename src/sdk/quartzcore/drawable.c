// CAMetalLayer and its drawables. A drawable counts against the layer's limit until it is shown,
// and its texture is used again once the drawable has been released.
#include "base/formats/pixel_format.h"
#include "sdk/dispatch/main_queue.h"
#include "sdk/quartzcore/presentation.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t drawable_returned = PTHREAD_COND_INITIALIZER;
static dispatch_queue_t _Atomic waiting_queue;

void *CAMetalLayer_init(struct CAMetalLayer *self) {
    CALayer_init(&self->base);
    self->base.opaque = YES;
    self->pixelFormat = MTLPixelFormatBGRA8Unorm;
    self->framebufferOnly = YES;
    self->maximumDrawableCount = 3;
    self->allowsNextDrawableTimeout = YES;
    self->displaySyncEnabled = YES;
    return self;
}

static CGSize size_of_next_drawable(struct CAMetalLayer *self) {
    if (self->chosen_size.width > 0 && self->chosen_size.height > 0) {
        return self->chosen_size;
    }
    CGSize size = self->base.place.size;
    return CGSizeMake(size.width * self->base.contentsScale,
                      size.height * self->base.contentsScale);
}

// Programs make their other attachments when the view's size differs from this one, and count on it
// to differ at first.
CGSize CAMetalLayer_drawableSize(struct CAMetalLayer *self) {
    bool is_undecided = self->base.is_sized_by_view && self->next_identifier == 0;
    return is_undecided ? self->chosen_size : size_of_next_drawable(self);
}

static bool wait_for_room(struct CAMetalLayer *layer, double seconds) {
    dispatch_time_t deadline = deadline_after(seconds);
    pthread_mutex_lock(&lock);
    while (layer->unpresented_count >= layer->maximumDrawableCount &&
           condition_wait(&drawable_returned, &lock, deadline)) {
    }
    bool has_room = layer->unpresented_count < layer->maximumDrawableCount;
    layer->unpresented_count += has_room;
    pthread_mutex_unlock(&lock);
    return has_room;
}

// A Mac gives up after a second. A frame may well take longer here, so only a program that holds
// every drawable unpresented gets nil.
static bool reserve_drawable(struct CAMetalLayer *layer) {
    if (wait_for_room(layer, layer->allowsNextDrawableTimeout ? 1 : INFINITY)) {
        return true;
    }
    pw_device_wait_until_idle(core_of(layer->device));
    drawables_wait();
    return wait_for_room(layer, 0);
}

static void give_back(struct CAMetalLayer *layer) {
    pthread_mutex_lock(&lock);
    layer->unpresented_count--;
    pthread_cond_broadcast(&drawable_returned);
    pthread_mutex_unlock(&lock);
}

static struct MTLTexture *take_spare(struct CAMetalLayer *layer) {
    pthread_mutex_lock(&lock);
    struct MTLTexture *texture = native_retain(SEND(void *, layer->spare_textures, "firstObject"));
    list_remove(layer->spare_textures, texture);
    pthread_mutex_unlock(&lock);
    return texture;
}

// The caller owns the texture.
static struct MTLTexture *take_texture(struct CAMetalLayer *layer, NSUInteger width,
                                       NSUInteger height) {
    for (struct MTLTexture *spare; (spare = take_spare(layer)); native_release(spare)) {
        if (MTLTexture_width(spare) == width && MTLTexture_height(spare) == height &&
            MTLTexture_pixelFormat(spare) == layer->pixelFormat &&
            device_of(spare) == layer->device && spare->framebufferOnly == layer->framebufferOnly) {
            return spare;
        }
    }
    struct MTLTextureDescriptor *descriptor =
        MTLTextureDescriptor_class_texture2DDescriptorWithPixelFormat_width_height_mipmapped(
            Nil, layer->pixelFormat, width, height, NO);
    descriptor->storageMode = MTLStorageModeManaged;
    descriptor->usage =
        layer->framebufferOnly ? MTLTextureUsageRenderTarget : MTLTextureUsageUnknown;
    struct MTLTexture *texture = MTLDevice_newTextureWithDescriptor(layer->device, descriptor);
    if (texture) {
        texture->framebufferOnly = layer->framebufferOnly;
    }
    return texture;
}

static void check_format(MTLPixelFormat pixel_format) {
    const struct pixel_format *format =
        pixel_format_get(enum_to_core(&MTLPixelFormat_table, pixel_format, NULL));
    if (format->channel_count < 4 || channel_encoding_is_integer(format->encoding)) {
        ns_raise("CAMetalLayerInvalid", "a layer cannot have the pixel format %s", format->name);
    }
}

void *CAMetalLayer_nextDrawable(struct CAMetalLayer *self) {
    presentation_catch_up();
    if (!self->device) {
        self->device = MTLCreateSystemDefaultDevice();
    }
    check_format(self->pixelFormat);
    CGSize size = size_of_next_drawable(self);
    if (!(size.width >= 1 && size.height >= 1) || !reserve_drawable(self)) {
        return NULL;
    }
    struct LayerDrawable *drawable = native_autorelease(NATIVE_NEW(LayerDrawable));
    drawable->layer = native_retain(self);
    drawable->drawableID = self->next_identifier++;
    drawable->texture = take_texture(self, (NSUInteger)size.width, (NSUInteger)size.height);
    return drawable->texture ? drawable : NULL;
}

static void call_handlers(struct LayerDrawable *drawable) {
    void *handlers = native_autorelease(drawable->handlers);
    drawable->handlers = NULL;
    FOR_EACH_OBJECT(void, handler, handlers) {
        BLOCK_CALL(void, handler, drawable);
    }
}

void LayerDrawable_finalize(struct LayerDrawable *self) {
    pthread_mutex_lock(&lock);
    if (self->texture &&
        ns_array_count(self->layer->spare_textures) < self->layer->maximumDrawableCount) {
        void *pool = native_push_pool();
        list_add(&self->layer->spare_textures, self->texture);
        native_pop_pool(pool);
    }
    pthread_mutex_unlock(&lock);
    if (!self->is_presented) {
        give_back(self->layer);
    }
}

void LayerDrawable_addPresentedHandler(struct LayerDrawable *self,
                                       MTLDrawablePresentedHandler handler) {
    list_add(&self->handlers, native_autorelease(native_copy_block(REQUIRED(handler))));
}

// Until it is shown, `presentedTime` holds the time that was asked for.
static void show(struct LayerDrawable *drawable) {
    double delay = drawable->presentedTime - CACurrentMediaTime();
    if (delay > 0 && !presentation_is_to_files()) {
        usleep((useconds_t)(fmin(delay, 1) * USEC_PER_SEC));
    }
    presentation_deliver(drawable->layer, drawable->texture);
    drawable->presentedTime = CACurrentMediaTime();
    give_back(drawable->layer);
    call_handlers(drawable);
}

static void show_when_drawn(void *context) {
    struct LayerDrawable *drawable = context;
    void *pool = native_push_pool();
    pw_device_wait_until_idle(core_of(device_of(drawable->texture)));
    show(drawable);
    native_release(drawable);
    native_pop_pool(pool);
}

static void do_nothing(void *unused) {
    (void)unused;
}

void drawables_wait(void) {
    if (waiting_queue && !dispatch_get_specific(&lock)) {
        dispatch_sync_f(waiting_queue, NULL, do_nothing);
    }
}

static void create_waiting_queue(void) {
    dispatch_queue_t queue = dispatch_queue_create("presentation", DISPATCH_QUEUE_SERIAL);
    dispatch_queue_set_specific(queue, &lock, &lock, NULL);
    waiting_queue = queue;
    atexit(drawables_wait);
}

// A program may present right after a commit, or from a scheduled handler. The commands have not
// run then, and cannot be waited for on that thread.
void LayerDrawable_presentAtTime(struct LayerDrawable *self, CFTimeInterval time) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (self->is_presented) {
        metal_print("warning: a drawable was presented twice");
        return;
    }
    self->is_presented = YES;
    self->presentedTime = time;
    if (metal_is_presenting) {
        show(self);
        return;
    }
    pthread_once(&once, create_waiting_queue);
    dispatch_async_f(waiting_queue, native_retain(self), show_when_drawn);
}
