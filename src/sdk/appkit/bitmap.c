// CGImage, and CGContext as far as drawing an image goes.
#include "sdk/appkit/bitmap.h"

// Red, green, blue and alpha, from 0 to 255, with straight alpha.
struct color {
    double channels[4];
};

CGDataProviderRef CGDataProviderCreateWithData(void *context, const void *bytes, size_t size,
                                               CGDataProviderReleaseDataCallback release) {
    struct CGDataProvider *provider = NATIVE_NEW(CGDataProvider);
    provider->bytes = bytes;
    provider->size = size;
    provider->release = release;
    provider->context = context;
    return provider;
}

CGDataProviderRef CGDataProviderCreateWithCFData(CFDataRef data) {
    struct CGDataProvider *provider = NATIVE_NEW(CGDataProvider);
    provider->owner = native_retain(data);
    provider->bytes = ns_data_bytes(data, &provider->size);
    return provider;
}

void CGDataProvider_finalize(struct CGDataProvider *self) {
    if (self->release) {
        self->release(self->context, self->bytes, self->size);
    }
}

CFDataRef CGDataProviderCopyData(CGDataProviderRef provider) {
    return CFDataCreate(NULL, provider->bytes, (CFIndex)provider->size);
}

void CGDataProviderRelease(CGDataProviderRef provider) {
    native_release(provider);
}

static void free_bytes(void *context, const void *bytes, size_t size) {
    (void)context;
    (void)size;
    free((void *)bytes);
}

CGImageRef CGImageCreate(size_t width, size_t height, size_t bits_per_component,
                         size_t bits_per_pixel, size_t bytes_per_row, CGColorSpaceRef space,
                         CGBitmapInfo info, CGDataProviderRef provider, const CGFloat *decode,
                         bool interpolates, CGColorRenderingIntent intent) {
    (void)space;
    (void)interpolates;
    (void)intent;
    CGImageAlphaInfo alpha = info & kCGBitmapAlphaInfoMask;
    bool is_known = alpha == kCGImageAlphaNone
                        ? bits_per_pixel == 8 || bits_per_pixel == 24 || bits_per_pixel == 32
                        : alpha <= kCGImageAlphaNoneSkipFirst && bits_per_pixel == 32;
    if (bits_per_component != 8 || !is_known || decode) {
        sdk_unsupported(
            "an image that is not grey, RGB or RGBA with 8 bits a channel, side by side");
    }
    if (!provider || !width || !height || bytes_per_row / (bits_per_pixel / 8) < width ||
        provider->size / bytes_per_row < height) {
        return NULL;
    }
    struct CGImage *image = NATIVE_NEW(CGImage);
    image->provider = native_retain(provider);
    image->width = width;
    image->height = height;
    image->bytes_per_row = bytes_per_row;
    image->bytes_per_pixel = bits_per_pixel / 8;
    image->info = info;
    return image;
}

struct CGImage *bitmap_create(void *bytes, size_t width, size_t height, size_t bits_per_component,
                              size_t bits_per_pixel, size_t bytes_per_row, CGBitmapInfo info) {
    bytes_per_row = bytes_per_row ?: width * bits_per_pixel / 8;
    CGDataProviderRef provider = native_autorelease(
        CGDataProviderCreateWithData(NULL, bytes ?: sdk_allocate(height, bytes_per_row),
                                     height * bytes_per_row, bytes ? NULL : free_bytes));
    return native_autorelease(CGImageCreate(width, height, bits_per_component, bits_per_pixel,
                                            bytes_per_row, NULL, info, provider, NULL, false,
                                            kCGRenderingIntentDefault));
}

size_t CGImageGetWidth(CGImageRef image) {
    return image ? image->width : 0;
}

size_t CGImageGetHeight(CGImageRef image) {
    return image ? image->height : 0;
}

size_t CGImageGetBytesPerRow(CGImageRef image) {
    return image ? image->bytes_per_row : 0;
}

size_t CGImageGetBitsPerComponent(CGImageRef image) {
    return image ? 8 : 0;
}

size_t CGImageGetBitsPerPixel(CGImageRef image) {
    return image ? 8 * image->bytes_per_pixel : 0;
}

CGBitmapInfo CGImageGetBitmapInfo(CGImageRef image) {
    return image ? image->info : 0;
}

CGImageAlphaInfo CGImageGetAlphaInfo(CGImageRef image) {
    return CGImageGetBitmapInfo(image) & kCGBitmapAlphaInfoMask;
}

CGDataProviderRef CGImageGetDataProvider(CGImageRef image) {
    return image ? image->provider : NULL;
}

CGImageRef CGImageRetain(CGImageRef image) {
    return native_retain(image);
}

void CGImageRelease(CGImageRef image) {
    native_release(image);
}

static bool has_alpha(const struct CGImage *image) {
    CGImageAlphaInfo alpha = image->info & kCGBitmapAlphaInfoMask;
    return alpha != kCGImageAlphaNone && alpha <= kCGImageAlphaFirst;
}

static bool is_premultiplied(const struct CGImage *image) {
    return has_alpha(image) &&
           (image->info & kCGBitmapAlphaInfoMask) <= kCGImageAlphaPremultipliedFirst;
}

static uint8_t *channel_at(const struct CGImage *image, size_t x, size_t y, int channel) {
    CGImageAlphaInfo alpha = image->info & kCGBitmapAlphaInfoMask;
    bool is_alpha_first = alpha != kCGImageAlphaNone && alpha % 2 == 0;
    int place = (channel + is_alpha_first) % 4;
    if (image->bytes_per_pixel == 4 &&
        (image->info & kCGBitmapByteOrderMask) == kCGBitmapByteOrder32Little) {
        place = 3 - place;
    }
    return (uint8_t *)image->provider->bytes + y * image->bytes_per_row +
           x * image->bytes_per_pixel + place % image->bytes_per_pixel;
}

static struct color read_color(const struct CGImage *image, size_t x, size_t y) {
    struct color color = {{0, 0, 0, has_alpha(image) ? *channel_at(image, x, y, 3) : 255}};
    double scale = is_premultiplied(image) && color.channels[3] > 0 ? 255 / color.channels[3] : 1;
    for (int i = 0; i < 3; i++) {
        color.channels[i] = fmin(*channel_at(image, x, y, i) * scale, 255);
    }
    return color;
}

static void write_color(const struct CGImage *image, size_t x, size_t y, struct color color) {
    double scale = is_premultiplied(image) ? color.channels[3] / 255 : 1;
    for (int i = 0; i < (image->bytes_per_pixel == 4 ? 4 : 3); i++) {
        *channel_at(image, x, y, i) = (uint8_t)lrint(color.channels[i] * (i < 3 ? scale : 1));
    }
}

pw_image bitmap_to_image(const struct CGImage *bitmap) {
    struct CGImage *copy =
        bitmap_create(NULL, bitmap->width, bitmap->height, 8, 32, 0, kCGImageAlphaLast);
    for (size_t y = 0; y < bitmap->height; y++) {
        for (size_t x = 0; x < bitmap->width; x++) {
            write_color(copy, x, y, read_color(bitmap, x, y));
        }
    }
    return (pw_image){saturate(bitmap->width), saturate(bitmap->height), 4, PW_IMAGE_TYPE_UINT8,
                      (void *)copy->provider->bytes};
}

CGContextRef CGBitmapContextCreate(void *bytes, size_t width, size_t height,
                                   size_t bits_per_component, size_t bytes_per_row,
                                   CGColorSpaceRef space, CGBitmapInfo info) {
    (void)space;
    if ((info & kCGBitmapAlphaInfoMask) == kCGImageAlphaNone) {
        sdk_unsupported("a grey CGBitmapContext");
    }
    struct CGImage *image =
        bitmap_create(bytes, width, height, bits_per_component, 32, bytes_per_row, info);
    if (!image) {
        return NULL;
    }
    struct CGContext *context = NATIVE_NEW(CGContext);
    context->image = native_retain(image);
    context->scale = CGPointMake(1, 1);
    return context;
}

void *CGBitmapContextGetData(CGContextRef context) {
    return (void *)context->image->provider->bytes;
}

size_t CGBitmapContextGetBytesPerRow(CGContextRef context) {
    return context->image->bytes_per_row;
}

CGImageRef CGBitmapContextCreateImage(CGContextRef context) {
    const struct CGImage *from = context->image;
    struct CGImage *copy =
        bitmap_create(NULL, from->width, from->height, 8, 32, from->bytes_per_row, from->info);
    memcpy((void *)copy->provider->bytes, from->provider->bytes, from->provider->size);
    return native_retain(copy);
}

void CGContextTranslateCTM(CGContextRef context, CGFloat x, CGFloat y) {
    context->offset.x += x * context->scale.x;
    context->offset.y += y * context->scale.y;
}

void CGContextScaleCTM(CGContextRef context, CGFloat x, CGFloat y) {
    context->scale.x *= x;
    context->scale.y *= y;
}

static struct color over(struct color top, struct color bottom) {
    double rest = bottom.channels[3] * (1 - top.channels[3] / 255);
    struct color sum = {{0, 0, 0, top.channels[3] + rest}};
    for (int i = 0; i < 3 && sum.channels[3] > 0; i++) {
        sum.channels[i] =
            (top.channels[i] * top.channels[3] + bottom.channels[i] * rest) / sum.channels[3];
    }
    return sum;
}

// Gives each pixel whose centre is in the rectangle the image's nearest pixel, or with no image
// clears it. A context's origin is at the bottom left.
static void fill(const struct CGContext *context, CGRect rect, const struct CGImage *image) {
    const struct CGImage *target = context->image;
    rect = CGRectStandardize(rect);
    for (size_t y = 0; y < target->height; y++) {
        double up = ((double)(target->height - y) - 0.5 - context->offset.y) / context->scale.y;
        double v = 1 - (up - rect.origin.y) / rect.size.height;
        for (size_t x = 0; v >= 0 && v < 1 && x < target->width; x++) {
            double across = ((double)x + 0.5 - context->offset.x) / context->scale.x;
            double u = (across - rect.origin.x) / rect.size.width;
            if (!(u >= 0 && u < 1)) {
                continue;
            }
            struct color color = {0};
            if (image) {
                color = over(read_color(image, (size_t)(u * (double)image->width),
                                        (size_t)(v * (double)image->height)),
                             read_color(target, x, y));
            }
            write_color(target, x, y, color);
        }
    }
}

void CGContextClearRect(CGContextRef context, CGRect rect) {
    fill(context, rect, NULL);
}

void CGContextDrawImage(CGContextRef context, CGRect rect, CGImageRef image) {
    if (context && image) {
        fill(context, rect, image);
    }
}

void CGContextRelease(CGContextRef context) {
    native_release(context);
}
