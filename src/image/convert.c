// Changes the type, the channels and the transfer function of an image.
#include "base/formats/srgb.h"
#include "base/numbers/floats.h"
#include "base/system/host.h"
#include "image/formats.h"
#include <math.h>
#include <pthread.h>
#include <string.h>

static float apply_transfer(float value, pw_image_transfer transfer) {
    switch (transfer) {
    case PW_IMAGE_TRANSFER_DECODE_SRGB:
        return srgb_to_linear_float(value);
    case PW_IMAGE_TRANSFER_ENCODE_SRGB:
        return srgb_from_linear_float(value);
    default:
        return value;
    }
}

static uint32_t quantise(float value, float largest) {
    return value > 0 ? (uint32_t)(MINIMUM(value, 1.0f) * largest + 0.5f) : 0;
}

static void store(pw_image *image, size_t index, float value) {
    if (image->type == PW_IMAGE_TYPE_UINT8) {
        ((uint8_t *)image->pixels)[index] = quantise(value, UINT8_MAX);
    } else if (image->type == PW_IMAGE_TYPE_UINT16) {
        ((uint16_t *)image->pixels)[index] = quantise(value, UINT16_MAX);
    } else {
        ((float *)image->pixels)[index] = value;
    }
}

static float load(const pw_image *image, size_t index) {
    if (image->type == PW_IMAGE_TYPE_UINT8) {
        return ((const uint8_t *)image->pixels)[index] / (float)UINT8_MAX;
    }
    if (image->type == PW_IMAGE_TYPE_UINT16) {
        return ((const uint16_t *)image->pixels)[index] / (float)UINT16_MAX;
    }
    return ((const float *)image->pixels)[index];
}

// Bytes have so few values that each is converted once, into a table.
static void convert_bytes(pw_image *image, const pw_image *source, uint32_t channel,
                          uint32_t source_channel, pw_image_transfer transfer) {
    float values[256];
    uint8_t bytes[256];
    for (int i = 0; i < 256; i++) {
        values[i] = apply_transfer(i / 255.0f, transfer);
        bytes[i] = quantise(values[i], UINT8_MAX);
    }
    const uint8_t *from = (const uint8_t *)source->pixels + source_channel;
    size_t count = (size_t)source->width * source->height;
    for (size_t pixel = 0; pixel < count; pixel++, from += source->channels) {
        size_t index = pixel * image->channels + channel;
        if (image->type == PW_IMAGE_TYPE_UINT8) {
            ((uint8_t *)image->pixels)[index] = bytes[*from];
        } else {
            store(image, index, values[*from]);
        }
    }
}

// Gives the same bytes as `apply_transfer`, from a table of buckets instead of a call of `powf`. A
// bucket is narrower than any step of sRGB, so each value in it has the code of the bucket's start
// or the next code.
enum {
    BUCKET_COUNT = 4096
};
static uint8_t bucket_codes[BUCKET_COUNT + 1];
static float least_above_code[256];

static void tabulate_srgb(void) {
    for (uint32_t code = 0; code < UINT8_MAX; code++) {
        uint32_t bits = 0; // Of the largest float whose code is at most this one.
        for (uint32_t bit = 1U << 29; bit > 0; bit /= 2) {
            float encoded =
                apply_transfer(float_from_bits(bits | bit), PW_IMAGE_TRANSFER_ENCODE_SRGB);
            bits |= quantise(encoded, UINT8_MAX) <= code ? bit : 0;
        }
        least_above_code[code] = float_from_bits(bits + 1);
    }
    least_above_code[UINT8_MAX] = INFINITY;
    for (uint32_t bucket = 0, code = 0; bucket <= BUCKET_COUNT; bucket++) {
        code += (float)bucket / BUCKET_COUNT >= least_above_code[code];
        bucket_codes[bucket] = code;
    }
}

static void encode_srgb_bytes(pw_image *image, const pw_image *source, uint32_t channel,
                              uint32_t source_channel) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, tabulate_srgb);
    uint8_t *to = (uint8_t *)image->pixels + channel;
    size_t count = (size_t)source->width * source->height;
    for (size_t pixel = 0; pixel < count; pixel++, to += image->channels) {
        float value = load(source, pixel * source->channels + source_channel);
        value = value > 0 ? MINIMUM(value, 1.0f) : 0;
        uint8_t code = bucket_codes[(uint32_t)(value * BUCKET_COUNT)];
        *to = code + (value >= least_above_code[code]);
    }
}

static void convert_channel(pw_image *image, const pw_image *source, uint32_t channel,
                            pw_image_transfer transfer) {
    bool is_alpha = channel == 3;
    uint32_t source_channel = source->channels == 1 && !is_alpha ? 0 : channel;
    bool is_present = source_channel < source->channels;
    if (is_alpha) {
        transfer = PW_IMAGE_TRANSFER_NONE;
    }
    if (is_present && source->type == PW_IMAGE_TYPE_UINT8) {
        convert_bytes(image, source, channel, source_channel, transfer);
        return;
    }
    if (is_present && image->type == PW_IMAGE_TYPE_UINT8 &&
        transfer == PW_IMAGE_TRANSFER_ENCODE_SRGB) {
        encode_srgb_bytes(image, source, channel, source_channel);
        return;
    }
    size_t count = (size_t)source->width * source->height;
    for (size_t pixel = 0; pixel < count; pixel++) {
        float value =
            is_present ? load(source, pixel * source->channels + source_channel) : (float)is_alpha;
        store(image, pixel * image->channels + channel, apply_transfer(value, transfer));
    }
}

// Adding or dropping the alpha of a photograph takes one pass, not one for each channel.
static bool repack_colour_bytes(pw_image *image, const pw_image *source,
                                pw_image_transfer transfer) {
    if (transfer != PW_IMAGE_TRANSFER_NONE || image->type != PW_IMAGE_TYPE_UINT8 ||
        source->type != PW_IMAGE_TYPE_UINT8 || image->channels + source->channels != 3 + 4) {
        return false;
    }
    const uint8_t *from = source->pixels;
    uint8_t *to = image->pixels;
    size_t from_size = source->channels;
    size_t to_size = image->channels;
    // Pixels are moved as 4-byte words, whose last byte is the alpha or the next pixel's red. The
    // last pixel is moved apart, so as not to pass the end.
    for (size_t left = (size_t)source->width * source->height; left > 1; left--) {
        uint32_t word;
        memcpy(&word, from, sizeof word);
        word |= (uint32_t)UINT8_MAX << 24;
        memcpy(to, &word, sizeof word);
        from += from_size;
        to += to_size;
    }
    to[to_size - 1] = UINT8_MAX; // Blue replaces it where there is no alpha.
    memcpy(to, from, 3);
    return true;
}

bool pw_image_convert(pw_image *image, const pw_image *source, uint32_t channels,
                      pw_image_type type, pw_image_transfer transfer, pw_error *error) {
    HOST_CALL();
    pw_image converted = {0};
    bool created =
        image_check(source, error) &&
        pw_image_create(&converted, source->width, source->height, channels, type, error);
    bool is_done = !created || repack_colour_bytes(&converted, source, transfer);
    for (uint32_t channel = 0; !is_done && channel < channels; channel++) {
        convert_channel(&converted, source, channel, transfer);
    }
    *image = converted;
    return created;
}
