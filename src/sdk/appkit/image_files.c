// Bitmaps from files and into them: Image I/O's functions, NSImage and NSBitmapImageRep.
#include "sdk/appkit/bitmap.h"

// Releases the image.
static struct CGImage *from_image(pw_image *image) {
    pw_image rgba;
    struct CGImage *bitmap = NULL;
    pw_image_transfer transfer = image->type == PW_IMAGE_TYPE_FLOAT32
                                     ? PW_IMAGE_TRANSFER_ENCODE_SRGB
                                     : PW_IMAGE_TRANSFER_NONE;
    if (pw_image_convert(&rgba, image, 4, PW_IMAGE_TYPE_UINT8, transfer, NULL)) {
        bitmap =
            bitmap_create(NULL, rgba.width, rgba.height, 8, 32, 0,
                          image->channels == 4 ? kCGImageAlphaLast : kCGImageAlphaNoneSkipLast);
        memcpy((void *)bitmap->provider->bytes, rgba.pixels, pw_image_byte_size(&rgba));
    }
    pw_image_release(&rgba);
    pw_image_release(image);
    return bitmap;
}

// These calls have no way to give a reason, so it is printed.
static void *warn(const pw_error *error) {
    metal_print("warning: %s", error->message);
    return NULL;
}

struct CGImage *bitmap_load(const char *path) {
    pw_image image;
    pw_error error;
    return !path ? NULL : pw_image_load(&image, path, &error) ? from_image(&image) : warn(&error);
}

struct CGImage *bitmap_decode(void *data) {
    struct CGImage *own = tiff_decode(data);
    if (own) {
        return own;
    }
    size_t size;
    const void *bytes = ns_data_bytes(data, &size);
    pw_image image;
    pw_error error;
    return pw_image_decode(&image, bytes, size, "the image's data", &error) ? from_image(&image)
                                                                            : warn(&error);
}

static bool bitmap_save(const struct CGImage *bitmap, const char *path) {
    pw_image image = bitmap_to_image(bitmap);
    pw_error error;
    return pw_image_save(&image, path, &error) || warn(&error);
}

CGImageSourceRef CGImageSourceCreateWithURL(CFURLRef url, CFDictionaryRef options) {
    (void)options;
    return native_retain(bitmap_load(ns_url_path(url)));
}

CGImageSourceRef CGImageSourceCreateWithData(CFDataRef data, CFDictionaryRef options) {
    (void)options;
    return native_retain(bitmap_decode((void *)data));
}

// A source is its only image.
CGImageRef CGImageSourceCreateImageAtIndex(CGImageSourceRef source, size_t index,
                                           CFDictionaryRef options) {
    (void)options;
    return index == 0 ? native_retain(source) : NULL;
}

CGImageDestinationRef CGImageDestinationCreateWithURL(CFURLRef url, CFStringRef type, size_t count,
                                                      CFDictionaryRef options) {
    (void)type;
    (void)options;
    if (count > 1) {
        sdk_unsupported("writing several images to one file");
    }
    struct CGImageDestination *destination = NATIVE_NEW(CGImageDestination);
    destination->url = native_retain(url);
    return destination;
}

void CGImageDestinationAddImage(CGImageDestinationRef destination, CGImageRef image,
                                CFDictionaryRef properties) {
    (void)properties;
    native_assign(&destination->image, image);
}

bool CGImageDestinationFinalize(CGImageDestinationRef destination) {
    return destination->image && destination->url &&
           bitmap_save(destination->image, ns_url_path(destination->url));
}

struct CGImage *bitmap_from_samples(unsigned char **planes, NSInteger width, NSInteger height,
                                    NSInteger bits, NSInteger bits_per_pixel,
                                    NSInteger bytes_per_row, bool has_alpha,
                                    NSBitmapFormat format) {
    static const CGBitmapInfo layouts[] = {kCGImageAlphaPremultipliedLast,
                                           kCGImageAlphaPremultipliedFirst, kCGImageAlphaLast,
                                           kCGImageAlphaFirst};
    if (format >= COUNT_OF(layouts)) {
        sdk_unsupported("the NSBitmapFormat %lu", format);
    }
    return bitmap_create(planes ? planes[0] : NULL, width, height, bits, bits_per_pixel,
                         bytes_per_row, has_alpha ? layouts[format] : kCGImageAlphaNone);
}

void *bitmap_representation(struct NSBitmapImageRep *representation, struct CGImage *bitmap) {
    representation->image = native_retain(bitmap);
    return bitmap ? representation : fail_init(representation);
}

// The image kit encodes only into files.
void *NSBitmapImageRep_representationUsingType_properties(struct NSBitmapImageRep *self,
                                                          NSBitmapImageFileType type,
                                                          struct NSDictionary *properties) {
    (void)properties;
    if (type != NSBitmapImageFileTypePNG && type != NSBitmapImageFileTypeJPEG) {
        sdk_unsupported("an image file that is not PNG or JPEG");
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/pewter-XXXXXX.%s", ns_string_text(NSTemporaryDirectory()),
             type == NSBitmapImageFileTypePNG ? "png" : "jpg");
    int file = mkstemps(path, strlen(".png"));
    if (file < 0) {
        return NULL;
    }
    close(file);
    void *data = bitmap_save(self->image, path) ? SEND(void *, NATIVE_CLASS_OF(NSData),
                                                       "dataWithContentsOfFile:", ns_string(path))
                                                : NULL;
    unlink(path);
    return data;
}

void *image_adopt(struct NSImage *image, struct CGImage *bitmap) {
    image->image = native_retain(bitmap);
    image->size = CGSizeMake((CGFloat)CGImageGetWidth(bitmap), (CGFloat)CGImageGetHeight(bitmap));
    return bitmap ? image : fail_init(image);
}

void *NSImage_initWithCGImage_size(struct NSImage *self, CGImageRef image, NSSize size) {
    self = image_adopt(self, image);
    if (self && size.width > 0) {
        self->size = size;
    }
    return self;
}

void *NSImage_class_imageNamed(Class self, struct NSString *name) {
    return native_autorelease(
        image_adopt(native_new(self), bitmap_load(find_image_named(NULL, ns_string_text(name)))));
}

void *NSImageView_class_imageViewWithImage(Class self, struct NSImage *image) {
    struct NSImageView *view = SEND(void *, self, "new");
    view->image = native_retain(image);
    return native_autorelease(view);
}
