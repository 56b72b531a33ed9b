// Loads one row of a linear filter's footprint: two texels side by side for each lane. For *_simd.c
// files.
#pragma once

#include "cpu/simd_bytes.h"
#include "cpu/texture/footprint.h"

// The pairs lie as they do in memory, so that a load needs no shuffle, and each filter sorts them
// in its own way. A pair of up to four bytes is in its lane of the first piece. Larger ones fill
// the pieces in turn: in each piece, a quad holds the next 16 bytes of that quad's four pairs.
struct texel_pairs {
    simd_int pieces[8];
};

// For texels of four bytes or more.
SIMD_INLINE size_t piece_count(size_t size) {
    return size == 4 ? 2 : size == 8 ? 4 : 8;
}

// `lefts` has the indices of the left texels.
SIMD_INLINE void load_texel_pairs(const uint8_t *data, size_t size, const simd_int *lefts,
                                  struct texel_pairs *pairs) {
    const uint32_t *lanes = lanes_in_memory(lefts);
    if (size <= 2) {
        pairs->pieces[0] =
            size == 1 ? load_words(data, lanes, 1, 2) : load_words(data, lanes, 2, 4);
        return;
    }
    SIMD_UNROLL
    for (size_t i = 0; i < piece_count(size); i++) {
        pairs->pieces[i] = size == 4   ? load_eights(data, lanes + 2 * i, 4)
                           : size == 8 ? simd_load_quads(data, lanes + i, 4, 8)
                                       : simd_load_quads(data + i % 2 * 16, lanes + i / 2, 4, 16);
    }
}

// For pairs that the edge of a texture may part.
SIMD_INLINE void load_parted_texel_pairs(const uint8_t *data, size_t size, const simd_int *lefts,
                                         const simd_int *rights, struct texel_pairs *pairs) {
    simd_int *pieces = pairs->pieces;
    if (size <= 4) {
        simd_int left = fetch_small_texels(data, size, lefts);
        simd_int right = fetch_small_texels(data, size, rights);
        pieces[0] = size == 4 ? SIMD_SHUFFLE(left, right, ZIP_LOW)
                              : (simd_int)((simd_uint)left | (simd_uint)right << 8 * (size % 4));
        pieces[1] = SIMD_SHUFFLE(left, right, ZIP_HIGH);
        return;
    }
    const uint32_t *left_lanes = lanes_in_memory(lefts);
    const uint32_t *right_lanes = lanes_in_memory(rights);
    SIMD_UNROLL
    for (size_t i = 0; i < piece_count(size); i += 2) {
        if (size == 8) {
            simd_int left = load_eights(data, left_lanes + i, 8);
            simd_int right = load_eights(data, right_lanes + i, 8);
            pieces[i] = SIMD_SHUFFLE(left, right, PAIRS_LOW);
            pieces[i + 1] = SIMD_SHUFFLE(left, right, PAIRS_HIGH);
        } else {
            pieces[i] = simd_load_quads(data, left_lanes + i / 2, 4, 16);
            pieces[i + 1] = simd_load_quads(data, right_lanes + i / 2, 4, 16);
        }
    }
}

// Row 0 is the top one.
SIMD_INLINE void load_footprint_row(const uint8_t *data, size_t size,
                                    const struct footprint *footprint, int row,
                                    struct texel_pairs *pairs) {
    if (__builtin_expect(footprint->is_parted, false)) {
        load_parted_texel_pairs(data, size, &footprint->lefts[row], &footprint->rights[row], pairs);
    } else {
        load_texel_pairs(data, size, &footprint->lefts[row], pairs);
    }
}

// Each lane takes the next two texels of one run.
SIMD_INLINE void load_run_of_texel_pairs(const uint8_t *run, size_t size,
                                         struct texel_pairs *pairs) {
    typedef uint16_t byte_pairs __attribute__((vector_size(SIMD_WIDTH * 2), aligned(1), may_alias));
    if (size <= 2) {
        pairs->pieces[0] = size == 2 ? simd_load(run)
                                     : __builtin_convertvector(*(const byte_pairs *)run, simd_int);
        return;
    }
    SIMD_UNROLL
    for (size_t i = 0; i < piece_count(size); i++) {
        quad_int quads[SIMD_QUADS];
        SIMD_UNROLL
        for (size_t quad = 0; quad < SIMD_QUADS; quad++) {
            quads[quad] = quad_load(run + 8 * size * quad + 16 * i);
        }
        pairs->pieces[i] = simd_join_quads(quads);
    }
}

// As `fetch_texels` gives them. Bits beyond a texel's size may hold anything.
SIMD_INLINE void separate_texel_pairs(size_t size, const struct texel_pairs *pairs,
                                      simd_int left[4], simd_int right[4]) {
    const simd_int *pieces = pairs->pieces;
    if (size <= 2) {
        left[0] = pieces[0];
        right[0] = pieces[0] >> 8 * size;
    } else if (size == 4) {
        separate_words(pieces, left);
        right[0] = left[1];
    } else if (size == 8) {
        SIMD_UNROLL
        for (size_t i = 0; i < 4; i++) {
            left[i] = pieces[i];
        }
        simd_transpose(left);
        right[0] = left[2];
        right[1] = left[3];
    } else {
        SIMD_UNROLL
        for (size_t i = 0; i < 4; i++) {
            left[i] = pieces[2 * i];
            right[i] = pieces[2 * i + 1];
        }
        simd_transpose(left);
        simd_transpose(right);
    }
}

// From two channels in each quad to one in each half of the vector.
#define TWO_CHANNELS(lane) \
    ((lane) % (SIMD_WIDTH / 2) / 2 * 4 + (lane) % 2 + (lane) / (SIMD_WIDTH / 2) * 2)

// For texels of four halves: the left one's channels, then the right one's. It sorts them before it
// widens them, which takes fewer shuffles than `separate_texel_pairs` and decoding do.
SIMD_INLINE void decode_pairs_of_halves(const struct texel_pairs *pairs, simd_float values[8]) {
    const simd_shorts *pieces = (const simd_shorts *)pairs->pieces;
    simd_int sides[2][2] = {
        {(simd_int)SIMD_SHUFFLE(pieces[0], pieces[1], ZIP_LOW_SHORTS),
         (simd_int)SIMD_SHUFFLE(pieces[2], pieces[3], ZIP_LOW_SHORTS)},
        {(simd_int)SIMD_SHUFFLE(pieces[0], pieces[1], ZIP_HIGH_SHORTS),
         (simd_int)SIMD_SHUFFLE(pieces[2], pieces[3], ZIP_HIGH_SHORTS)},
    };
    SIMD_UNROLL
    for (size_t i = 0; i < 4; i++) {
        const simd_int *side = sides[i / 2];
        simd_int both = i % 2 ? SIMD_SHUFFLE(side[0], side[1], ZIP_HIGH)
                              : SIMD_SHUFFLE(side[0], side[1], ZIP_LOW);
        simd_widen_halves(SIMD_SHUFFLE(both, both, TWO_CHANNELS), &values[2 * i]);
    }
}
