// Bilinear filters over texels that have been loaded, with one method for each kind of format. For
// *_simd.c files. A sum is linear in the texels, so that two levels can be mixed before it is
// rounded.
#pragma once

#include "cpu/texture/filter.h"
#include "cpu/texture/texel_pairs.h"

// It is a constant in each use, and so gets code of its own.
enum bilinear_method {
    BILINEAR_DECODED,     // Any format.
    BILINEAR_BYTES,       // Normalised bytes.
    BILINEAR_SRGB,        // Four bytes, of which three are sRGB.
    BILINEAR_SHORTS,      // Decoded blocks, with normalised channels of 16 bits.
    BILINEAR_COMPARISONS, // The outcomes of comparing one channel with a reference.
};

// The layouts with a filter of their own. A linear filter treats red as it does blue, so the first
// two serve BGRA too.
#define BILINEAR_LAYOUTS(X)                  \
    X(TEXEL_RGBA8, BILINEAR_BYTES)           \
    X(TEXEL_RGBA8_SRGB, BILINEAR_SRGB)       \
    X(TEXEL_R8, BILINEAR_BYTES)              \
    X(TEXEL_RG8, BILINEAR_BYTES)             \
    X(TEXEL_R16_FLOAT, BILINEAR_DECODED)     \
    X(TEXEL_RG16_FLOAT, BILINEAR_DECODED)    \
    X(TEXEL_RGBA16_FLOAT, BILINEAR_DECODED)  \
    X(TEXEL_RG11B10_FLOAT, BILINEAR_DECODED) \
    X(TEXEL_R32_FLOAT, BILINEAR_DECODED)     \
    X(TEXEL_RGBA32_FLOAT, BILINEAR_DECODED)

SIMD_INLINE enum texel_layout bilinear_layout_of(const struct cpu_texture *texture) {
    return texture->layout == TEXEL_BGRA8        ? TEXEL_RGBA8
           : texture->layout == TEXEL_BGRA8_SRGB ? TEXEL_RGBA8_SRGB
                                                 : texture->layout;
}

struct bilinear_input {
    struct texel_pairs rows[2]; // Top, then bottom.
    simd_int weight_x;          // Of the right texels, in 256ths.
    simd_int weight_y;          // Of the bottom row.
};

// The weights of two texels, as the two halves of each lane.
SIMD_INLINE simd_int pair_of_weights(simd_int second) {
    return second * 0xffff + WHOLE_WEIGHT;
}

// ---- Any format

// As `blend`, but free to change the bits of a zero or a NaN, as rounding the sum does anyway.
SIMD_INLINE simd_float mix(const struct pixel_format *format, simd_float a, simd_float b,
                           simd_float weight) {
    if (format->encoding == CHANNEL_FLOAT || format->encoding == CHANNEL_SMALL_FLOAT) {
        if (SIMD_WIDTH == 16) {
            return blend(a, b, weight);
        }
        b = (simd_float)((simd_int)b & (weight != 0));
    }
    return simd_multiply_add(weight, b, (1 - weight) * a);
}

SIMD_INLINE simd_float decode_to_steps(const struct pixel_format *format, int index,
                                       const simd_int *words) {
    struct channel channel = format->channels[index];
    float steps = filter_steps(format, index, false);
    if (format->encoding == CHANNEL_UNORM && channel.bits >= 8 && !format->is_srgb &&
        !format->code_of_one) {
        return simd_to_float(texel_code(channel, words) << (12 - MINIMUM(channel.bits, 12)));
    }
    return to_steps(texel_decode_channel(format, index, words), steps);
}

// Mixes the two texels of one row. Sums are in steps.
SIMD_INLINE void sum_decoded_row(const struct pixel_format *format, const struct texel_pairs *row,
                                 simd_int weight_x, uint32_t wanted, simd_float sums[4]) {
    bool has_four_halves = __builtin_constant_p(format->size) &&
                           format->encoding == CHANNEL_FLOAT && format->channels[0].bits == 16 &&
                           format->size == 8;
    simd_float halves[8];
    simd_int words[2][4];
    if (has_four_halves) {
        decode_pairs_of_halves(row, halves);
    } else {
        separate_texel_pairs(format->size, row, words[0], words[1]);
    }
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        sums[i] = simd_splat_float(0);
        if (format->channels[i].bits && (i < 3 || wanted & 8)) {
            sums[i] =
                mix(format, has_four_halves ? halves[i] : decode_to_steps(format, i, words[0]),
                    has_four_halves ? halves[4 + i] : decode_to_steps(format, i, words[1]),
                    weight_as_fraction(weight_x));
        }
    }
}

// `sums` has those of the top row.
SIMD_INLINE void add_decoded_row(const struct pixel_format *format,
                                 const struct bilinear_input *input, uint32_t wanted,
                                 simd_float sums[4]) {
    simd_float bottom[4];
    sum_decoded_row(format, &input->rows[1], input->weight_x, wanted, bottom);
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        sums[i] = mix(format, sums[i], bottom[i], weight_as_fraction(input->weight_y));
    }
}

// ---- Bytes

// Within each quad: from two pairs of texels to their bytes, channel by channel.
#define BYTES_BY_CHANNEL(lane)                                      \
    (lane) / 4 * 16 + (lane) % 4, (lane) / 4 * 16 + (lane) % 4 + 4, \
        (lane) / 4 * 16 + (lane) % 4 + 8, (lane) / 4 * 16 + (lane) % 4 + 12

// For each of a texel's four bytes, a vector whose lanes hold that byte of the four corners.
SIMD_INLINE void sort_four_bytes(const struct texel_pairs rows[2], simd_int corners[4]) {
    simd_int low[2];
    simd_int high[2];
    SIMD_UNROLL
    for (int i = 0; i < 2; i++) {
        simd_bytes top = (simd_bytes)rows[0].pieces[i];
        simd_bytes bottom = (simd_bytes)rows[1].pieces[i];
        simd_shorts sorted_top = (simd_shorts)SIMD_SHUFFLE(top, top, BYTES_BY_CHANNEL);
        simd_shorts sorted_bottom = (simd_shorts)SIMD_SHUFFLE(bottom, bottom, BYTES_BY_CHANNEL);
        low[i] = (simd_int)SIMD_SHUFFLE(sorted_top, sorted_bottom, ZIP_LOW_SHORTS);
        high[i] = (simd_int)SIMD_SHUFFLE(sorted_top, sorted_bottom, ZIP_HIGH_SHORTS);
    }
    corners[0] = SIMD_SHUFFLE(low[0], low[1], PAIRS_LOW);
    corners[1] = SIMD_SHUFFLE(low[0], low[1], PAIRS_HIGH);
    corners[2] = SIMD_SHUFFLE(high[0], high[1], PAIRS_LOW);
    corners[3] = SIMD_SHUFFLE(high[0], high[1], PAIRS_HIGH);
}

// `near` weighs neighbouring bytes of a lane, and `far` its halves. The result is a code times
// WHOLE_WEIGHT squared, which a float holds exactly.
SIMD_INLINE simd_float sum_corner_bytes(simd_int corners, simd_int near, simd_int far) {
    // The instruction takes weights of one byte, so a whole weight is halved there and doubled
    // after.
    simd_int is_whole = near == 0;
    simd_uint near_weights =
        (simd_uint)near * 0x00ff00ff + 0x01000100 - ((simd_uint)is_whole & 0x00800080);
    simd_int far_weights = pair_of_weights(far);
    far_weights += far_weights & is_whole;
    // It also takes signed codes, so they are lowered by 128 and the sum is raised again.
    simd_int halves = simd_dot_byte_pairs((simd_int)near_weights, corners ^ (int32_t)0x80808080);
    return simd_to_float(simd_dot_halves(halves, far_weights) + (128 << 16));
}

// Sums are in the order of storage.
SIMD_INLINE void sum_bytes(size_t size, const struct bilinear_input *input, uint32_t wanted,
                           simd_float sums[4]) {
    simd_uint top = (simd_uint)input->rows[0].pieces[0];
    simd_uint bottom = (simd_uint)input->rows[1].pieces[0];
    simd_int corners[4] = {0};
    if (size == 1) {
        corners[0] = (simd_int)(top | bottom << 16);
    } else if (size == 2) { // These two have the corners column by column.
        corners[0] = (simd_int)((top & 0x00ff00ff) | (bottom << 8 & 0xff00ff00));
        corners[1] = (simd_int)((top >> 8 & 0x00ff00ff) | (bottom & 0xff00ff00));
    } else {
        sort_four_bytes(input->rows, corners);
    }
    SIMD_UNROLL
    for (size_t i = 0; i < size; i++) {
        if (i == 3 && !(wanted & 8)) {
            break;
        }
        sums[i] = size == 2 ? sum_corner_bytes(corners[i], input->weight_y, input->weight_x)
                            : sum_corner_bytes(corners[i], input->weight_x, input->weight_y);
    }
}

// A table would cost twelve gathers a footprint, which is three times as long as this. It is exact
// at 0 and 255, and within 0.00004 and 0.04% between them.
SIMD_INLINE simd_float approximate_srgb(simd_float code) {
    static const float coefficients[] = {-2.99975157e-16F,
                                         -1.71570104e-13F,
                                         -5.10244449e-11F,
                                         6.22636844e-09F,
                                         2.29280238e-05F,
                                         0.00891586239F,
                                         1};
    simd_float curve = simd_splat_float(coefficients[0]);
    SIMD_UNROLL
    for (size_t i = 1; i < COUNT_OF(coefficients); i++) {
        curve = simd_multiply_add(curve, code - 255, simd_splat_float(coefficients[i]));
    }
    return simd_select_if_less(simd_splat_float(10), code, curve, code * (1 / (255 * 12.92F)));
}

// Sums are in the order of storage. Those of colours are linear values from 0 to 1.
SIMD_INLINE void sum_srgb(const struct bilinear_input *input, uint32_t wanted, simd_float sums[4]) {
    simd_int corners[4];
    sort_four_bytes(input->rows, corners);
    simd_float weight_x = weight_as_fraction(input->weight_x);
    simd_float weight_y = weight_as_fraction(input->weight_y);
    SIMD_UNROLL
    for (int i = 0; i < 3; i++) {
        simd_float values[4];
        SIMD_UNROLL
        for (int corner = 0; corner < 4; corner++) {
            simd_uint code = (simd_uint)corners[i] >> 8 * corner & 0xff;
            values[corner] = approximate_srgb(simd_to_float((simd_int)code));
        }
        simd_float top = simd_multiply_add(weight_x, values[1] - values[0], values[0]);
        simd_float bottom = simd_multiply_add(weight_x, values[3] - values[2], values[2]);
        sums[i] = simd_multiply_add(weight_y, bottom - top, top);
    }
    if (wanted & 8) {
        sums[3] = sum_corner_bytes(corners[3], input->weight_x, input->weight_y);
    }
}

// ---- Shorts

// One channel of the left texel and of the right one, as the two halves of each lane.
SIMD_INLINE simd_int pair_of_shorts(size_t size, const struct texel_pairs *row, int index) {
    if (size == 2) {
        return row->pieces[0];
    }
    simd_int left[4];
    simd_int right[4];
    separate_texel_pairs(size, row, left, right);
    simd_uint first = (simd_uint)left[index / 2];
    simd_uint second = (simd_uint)right[index / 2];
    return (simd_int)(index % 2 ? first >> 16 | (second & 0xffff0000)
                                : (first & 0xffff) | second << 16);
}

// A channel has up to 14 bits and a sign. Each sum is a code times WHOLE_WEIGHT.
SIMD_INLINE void sum_shorts(size_t size, const struct bilinear_input *input, simd_float sums[4]) {
    simd_int weights = pair_of_weights(input->weight_x);
    SIMD_UNROLL
    for (int i = 0; i < (int)size / 2; i++) {
        simd_int top = simd_dot_halves(pair_of_shorts(size, &input->rows[0], i), weights);
        simd_int bottom = simd_dot_halves(pair_of_shorts(size, &input->rows[1], i), weights);
        sums[i] = simd_multiply_add(weight_as_fraction(input->weight_y),
                                    simd_to_float(bottom - top), simd_to_float(top));
    }
}

// ---- Comparisons

// An outcome counts as a byte, so the sum is as `sum_corner_bytes` gives it.
SIMD_INLINE simd_float sum_comparisons(const struct pixel_format *format,
                                       const struct bilinear_input *input, enum ir_compare compare,
                                       simd_float reference) {
    simd_int words[4][4];
    separate_texel_pairs(format->size, &input->rows[0], words[0], words[1]);
    separate_texel_pairs(format->size, &input->rows[1], words[2], words[3]);
    simd_float depths[4];
    SIMD_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        depths[corner] = texel_decode_channel(format, 0, words[corner]);
    }
    simd_float right = simd_to_float(input->weight_x);
    simd_float shares[4] = {WHOLE_WEIGHT - right, right, WHOLE_WEIGHT - right, right};
    keep_where_passing(compare, nearest_depth(format, reference), depths, 4, shares);
    simd_float top = shares[0] + shares[1];
    simd_float bottom = shares[2] + shares[3];
    return simd_multiply_add(weight_as_fraction(input->weight_y), bottom - top, top) *
           (255 * WHOLE_WEIGHT);
}

// ---- All methods

// Sets the sums of the channels that the format has, but may leave out an alpha that is not wanted.
// It does not compare.
SIMD_INLINE void bilinear_sums(const struct pixel_format *format, enum bilinear_method method,
                               const struct bilinear_input *input, uint32_t wanted,
                               simd_float sums[4]) {
    switch (method) {
    case BILINEAR_BYTES:
        sum_bytes(format->size, input, wanted, sums);
        break;
    case BILINEAR_SRGB:
        sum_srgb(input, wanted, sums);
        break;
    case BILINEAR_SHORTS:
        sum_shorts(format->size, input, sums);
        break;
    default:
        sum_decoded_row(format, &input->rows[0], input->weight_x, wanted, sums);
        add_decoded_row(format, input, wanted, sums);
    }
}

// The result that sum number `index` gives. BILINEAR_SHORTS has its own rounding.
SIMD_INLINE simd_float bilinear_round(const struct pixel_format *format,
                                      enum bilinear_method method, int index, simd_float sum) {
    if (method == BILINEAR_DECODED) {
        return from_steps(format, sum, filter_steps(format, index, false));
    }
    bool is_srgb = method == BILINEAR_SRGB && index < 3;
    float scale = is_srgb ? SRGB_STEPS : 16.0F / WHOLE_WEIGHT / WHOLE_WEIGHT;
    simd_float steps =
        simd_floor(simd_multiply_add(sum, simd_splat_float(scale), simd_splat_float(0.5F)));
    return texel_divide(steps, is_srgb ? SRGB_STEPS : BYTE_STEPS);
}
