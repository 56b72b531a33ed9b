// An image on its way through `pewter post`, with what its alpha means.
#pragma once

#include <pewter/image.h>
#include <pewter/resources.h>

// In an image of integers the colours are sRGB-encoded, and in one of floats they are linear.
struct picture {
    pw_image image;
    bool is_premultiplied; // True only for an image of floats that has alpha.
};

// OpenEXR's specification says that its colours are premultiplied. Those of the other formats are
// not.
bool picture_file_is_premultiplied(const char *path);

// Turns a photograph upright, and notes the file as an input of the command.
bool picture_load(struct picture *picture, const char *path, pw_error *error);

// Multiplies or divides the colours by alpha, unless they are in that form already.
void picture_set_premultiplied(struct picture *picture, bool is_premultiplied);

// A texture of linear floats with mipmaps, which any filter can read.
pw_texture *picture_upload_for_filter(pw_device *device, const pw_image *image, const char *label,
                                      pw_error *error);

// From an rgba8Unorm or rgba32Float texture.
bool picture_download(pw_image *image, pw_texture *texture, pw_error *error);
