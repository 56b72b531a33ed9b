// A CGImage is pixels in one of CoreGraphics' layouts. Those that these functions make are
// autoreleased, or NULL if a file cannot be read.
#pragma once

#include "sdk/appkit/appkit.h"

// With no bytes it has its own, which are zero. A layout that Pewter lacks stops the program.
struct CGImage *bitmap_create(void *bytes, size_t width, size_t height, size_t bits_per_component,
                              size_t bits_per_pixel, size_t bytes_per_row, CGBitmapInfo info);
struct CGImage *bitmap_from_samples(unsigned char **planes, NSInteger width, NSInteger height,
                                    NSInteger bits, NSInteger bits_per_pixel,
                                    NSInteger bytes_per_row, bool has_alpha, NSBitmapFormat format);
struct CGImage *bitmap_load(const char *path);
struct CGImage *bitmap_decode(void *data);

// An autoreleased NSData. Decoding gives NULL for anything that encoding did not make.
void *tiff_encode(const struct CGImage *bitmap);
struct CGImage *tiff_decode(void *data);

// RGBA with straight alpha, which lasts as long as the autorelease pool.
pw_image bitmap_to_image(const struct CGImage *bitmap);

// These finish an `init`, which fails if there is no bitmap.
void *bitmap_representation(struct NSBitmapImageRep *representation, struct CGImage *bitmap);
void *image_adopt(struct NSImage *image, struct CGImage *bitmap);
