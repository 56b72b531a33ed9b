// The sixteen ways in which two to eight values make a partition's two colours. In most, even
// values belong to the first colour and odd ones to the second.
#include "base/formats/blocks/astc.h"

enum {
    HDR_LARGEST = 0xfff,
    HDR_ONE = 0x780,
    COLOR_CHANNELS = 7,
    ALL_CHANNELS = 15,
};

// ---- Low dynamic range

// Luminance counts for red, green and blue. Without values of its own, alpha is opaque.
static struct astc_endpoints spread(int32_t pairs[4][2], uint32_t count) {
    struct astc_endpoints result = {0};
    for (int i = 0; i < 2; i++) {
        for (int c = 0; c < 3; c++) {
            result.colors[i][c] = pairs[count > 2 ? c : 0][i];
        }
        result.colors[i][3] = count % 2 ? UINT8_MAX : pairs[count - 1][i];
    }
    return result;
}

// Colours in falling order of brightness are swapped, and are stored with red and green twice as
// far from blue as they are.
static void undo_blue_contraction(struct astc_endpoints *endpoints) {
    const int32_t *first = endpoints->colors[0];
    const int32_t *second = endpoints->colors[1];
    if (second[0] + second[1] + second[2] >= first[0] + first[1] + first[2]) {
        return;
    }
    *endpoints = (struct astc_endpoints){{
        {(second[0] + second[2]) >> 1, (second[1] + second[2]) >> 1, second[2], second[3]},
        {(first[0] + first[2]) >> 1, (first[1] + first[2]) >> 1, first[2], first[3]},
    }};
}

// A pair for each channel: both values, or a base and a signed offset that lends it a bit.
static struct astc_endpoints from_pairs(const uint8_t *values, uint32_t count, bool has_offsets) {
    int32_t pairs[4][2] = {0};
    for (uint32_t c = 0; c < count; c++, values += 2) {
        pairs[c][0] = has_offsets ? values[0] >> 1 | (values[1] & 0x80) : values[0];
        pairs[c][1] = has_offsets ? pairs[c][0] + block_sign_extend(values[1] >> 1, 6) : values[1];
    }
    struct astc_endpoints result = spread(pairs, count);
    if (count > 2) {
        undo_blue_contraction(&result);
    }
    return result;
}

static struct astc_endpoints from_luminance_and_offset(const uint8_t *values) {
    int32_t base = values[0] >> 2 | (values[1] & 0xc0);
    return spread((int32_t[4][2]){{base, base + (values[1] & 0x3f)}}, 1);
}

static struct astc_endpoints from_color_and_scale(const uint8_t *values, bool has_alpha) {
    int32_t pairs[4][2] = {[3] = {has_alpha ? values[4] : 0, has_alpha ? values[5] : 0}};
    for (int c = 0; c < 3; c++) {
        pairs[c][0] = values[c] * values[3] >> 8;
        pairs[c][1] = values[c];
    }
    return spread(pairs, 3 + has_alpha);
}

// ---- High dynamic range

// The first channel is the `major` one, which changes places with red.
static struct astc_endpoints from_hdr_colors(const int32_t first[3], const int32_t second[3],
                                             uint32_t major) {
    struct astc_endpoints result = {{{[3] = HDR_ONE}, {[3] = HDR_ONE}}, ALL_CHANNELS};
    for (uint32_t c = 0; c < 3; c++) {
        uint32_t place = c == 0 ? major : c == major ? 0 : c;
        result.colors[0][place] = first[c];
        result.colors[1][place] = second[c];
    }
    return result;
}

static struct astc_endpoints from_hdr_luminances(int32_t first, int32_t second) {
    return from_hdr_colors((int32_t[]){first, first, first}, (int32_t[]){second, second, second},
                           0);
}

static struct astc_endpoints from_far_hdr_luminances(const uint8_t *values) {
    return values[1] >= values[0] ? from_hdr_luminances(values[0] << 4, values[1] << 4)
                                  : from_hdr_luminances((values[1] << 4) + 8, (values[0] << 4) - 8);
}

static struct astc_endpoints from_near_hdr_luminances(const uint8_t *values) {
    int shift = 1 + (values[0] >> 7);
    int32_t offset_mask = (8 << shift) - 1;
    int32_t base = (values[1] & ~offset_mask) << 4 | (values[0] & 0x7f) << shift;
    return from_hdr_luminances(base, base + ((values[1] & offset_mask) << shift));
}

// A submode says which field each of the values' spare bits belongs to.
struct bit_place {
    uint8_t index, bit;
};

static void move_spare_bits(const uint8_t *values, const struct bit_place *from,
                            const struct bit_place *to, size_t count, int32_t *fields) {
    for (size_t i = 0; i < count; i++) {
        fields[to[i].index] |= (values[from[i].index] >> from[i].bit & 1) << to[i].bit;
    }
}

static struct astc_endpoints from_hdr_color_and_scale(const uint8_t *values) {
    // clang-format off
    enum { R, G, B, S };
    static const struct bit_place spare[] = {{1, 6}, {1, 5}, {2, 6}, {2, 5}, {3, 7}, {3, 6}, {3, 5}};
    static const struct bit_place places[][COUNT_OF(spare)] = {
        {{R, 9}, {R, 8}, {R, 7}, {R, 10}, {R, 6}, {S, 6},  {S, 5}},
        {{R, 8}, {G, 5}, {R, 7}, {B, 5},  {R, 6}, {R, 10}, {R, 9}},
        {{R, 9}, {R, 8}, {R, 7}, {R, 6},  {S, 7}, {S, 6},  {S, 5}},
        {{R, 8}, {G, 5}, {R, 7}, {B, 5},  {R, 6}, {S, 6},  {S, 5}},
        {{G, 6}, {G, 5}, {B, 6}, {B, 5},  {R, 6}, {R, 7},  {S, 5}},
        {{G, 6}, {G, 5}, {B, 6}, {B, 5},  {R, 6}, {S, 6},  {S, 5}},
    };
    // clang-format on
    uint32_t submode = values[0] >> 6;
    uint32_t major = values[1] >> 7 | values[2] >> 7 << 1;
    if (major == 3) {
        major = submode % 3;
        submode = submode == 3 ? 5 : 4;
    }
    int32_t fields[] = {values[0] & 0x3f, values[1] & 0x1f, values[2] & 0x1f, values[3] & 0x1f};
    move_spare_bits(values, spare, places[submode], COUNT_OF(spare), fields);
    int32_t unit = 1 << MAXIMUM(submode, 1U);
    int32_t colors[2][3];
    for (int c = 0; c < 3; c++) {
        colors[1][c] = (c == R || submode == 5 ? fields[c] : fields[R] - fields[c]) * unit;
        colors[0][c] = colors[1][c] - fields[S] * unit;
    }
    return from_hdr_colors(colors[0], colors[1], major);
}

static struct astc_endpoints from_two_hdr_colors(const uint8_t *values) {
    // A is the second colour's major channel, and the others are differences that lead from it.
    // clang-format off
    enum { A, C, B0, B1, D0, D1 };
    static const struct bit_place spare[] = {{2, 6}, {3, 6}, {4, 6}, {5, 6}, {4, 5}, {5, 5}};
    static const struct bit_place places[][COUNT_OF(spare)] = {
        {{B0, 6}, {B1, 6}, {D0, 6}, {D1, 6}, {D0, 5}, {D1, 5}},
        {{B0, 6}, {B1, 6}, {B0, 7}, {B1, 7}, {D0, 5}, {D1, 5}},
        {{A, 9},  {C, 6},  {D0, 6}, {D1, 6}, {D0, 5}, {D1, 5}},
        {{B0, 6}, {B1, 6}, {A, 9},  {C, 6},  {D0, 5}, {D1, 5}},
        {{B0, 6}, {B1, 6}, {B0, 7}, {B1, 7}, {A, 9},  {A, 10}},
        {{A, 9},  {A, 10}, {C, 7},  {C, 6},  {D0, 5}, {D1, 5}},
        {{B0, 6}, {B1, 6}, {A, 11}, {C, 6},  {A, 9},  {A, 10}},
        {{A, 9},  {A, 10}, {A, 11}, {C, 6},  {D0, 5}, {D1, 5}},
    };
    // clang-format on
    static const uint8_t d_bits[] = {7, 6, 7, 6, 5, 6, 5, 6};
    uint32_t major = values[4] >> 7 | values[5] >> 7 << 1;
    if (major == 3) {
        return from_hdr_colors((int32_t[]){values[0] << 4, values[2] << 4, (values[4] & 0x7f) << 5},
                               (int32_t[]){values[1] << 4, values[3] << 4, (values[5] & 0x7f) << 5},
                               0);
    }
    uint32_t submode = values[1] >> 7 | values[2] >> 7 << 1 | values[3] >> 7 << 2;
    int32_t fields[] = {values[0] | (values[1] & 0x40) << 2,
                        values[1] & 0x3f,
                        values[2] & 0x3f,
                        values[3] & 0x3f,
                        values[4] & 0x1f,
                        values[5] & 0x1f};
    move_spare_bits(values, spare, places[submode], COUNT_OF(spare), fields);
    int32_t unit = 8 >> submode / 2;
    int32_t colors[2][3] = {{(fields[A] - fields[C]) * unit}, {fields[A] * unit}};
    for (int c = 1; c < 3; c++) {
        int32_t difference = block_sign_extend((uint32_t)fields[D0 + c - 1], d_bits[submode]);
        colors[1][c] = (fields[A] - fields[B0 + c - 1]) * unit;
        colors[0][c] = colors[1][c] - (fields[C] + difference) * unit;
    }
    return from_hdr_colors(colors[0], colors[1], major);
}

static struct astc_endpoints with_alpha(struct astc_endpoints endpoints, const uint8_t *values,
                                        bool is_hdr) {
    int32_t first = values[0];
    int32_t second = values[1];
    int submode = values[0] >> 7 | values[1] >> 7 << 1;
    if (is_hdr && submode == 3) {
        first = (first & 0x7f) << 5;
        second = (second & 0x7f) << 5;
    } else if (is_hdr) {
        first = ((first & 0x7f) | ((second & 0x7f) << (submode + 1) & 0x780)) << (4 - submode);
        second = first + block_sign_extend((uint32_t)second, 6 - submode) * (16 >> submode);
    }
    endpoints.colors[0][3] = first;
    endpoints.colors[1][3] = second;
    endpoints.hdr_channels = is_hdr ? ALL_CHANNELS : COLOR_CHANNELS;
    return endpoints;
}

static struct astc_endpoints decode_unclamped(uint32_t mode, const uint8_t *values) {
    switch (mode) {
    case 1:
        return from_luminance_and_offset(values);
    case 2:
        return from_far_hdr_luminances(values);
    case 3:
        return from_near_hdr_luminances(values);
    case 6:
    case 10:
        return from_color_and_scale(values, mode == 10);
    case 7:
        return from_hdr_color_and_scale(values);
    case 11:
        return from_two_hdr_colors(values);
    case 14:
    case 15:
        return with_alpha(from_two_hdr_colors(values), values + 6, mode == 15);
    default:
        return from_pairs(values, astc_value_count(mode) / 2, mode % 2);
    }
}

struct astc_endpoints astc_decode_endpoints(uint32_t endpoint_mode, const uint8_t *values) {
    struct astc_endpoints result = decode_unclamped(endpoint_mode, values);
    for (int c = 0; c < 4; c++) {
        int32_t largest = result.hdr_channels >> c & 1 ? HDR_LARGEST : UINT8_MAX;
        result.colors[0][c] = CLAMP(result.colors[0][c], 0, largest);
        result.colors[1][c] = CLAMP(result.colors[1][c], 0, largest);
    }
    return result;
}
