// A PNG, JPEG, OpenEXR or Radiance file. Other libraries decode their pixels, but Pewter feeds
// them, unpacks what they give, and reads Exif's orientation.
#include "fuzzer.h"
#include "image/formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pw_error error = {0};
    pw_image image;
    if (!pw_image_decode(&image, data, size, "input", &error)) {
        require_clean_refusal(&error);
        return 0;
    }
    require(image_check(&image, &error), error.message);
    size_t byte_size = pw_image_byte_size(&image);
    if (byte_size <= 1 << 20) {
        require(image_turn_upright(&image, &(struct image_input){data, size}, &error),
                error.message);
        require(pw_image_byte_size(&image) == byte_size, "turning an image changed its size");
    }
    (void)((const volatile uint8_t *)image.pixels)[byte_size - 1];
    pw_image_release(&image);
    return 0;
}
