// Finds texels and loads them, a vector at a time. For *_simd.c files.
#pragma once

#include "cpu/simd_quads.h"
#include "cpu/texture/convert.h"
#include "cpu/texture/routines.h"

enum {
    CHUNK_COUNT = IR_LANE_COUNT / SIMD_WIDTH
};

SIMD_INLINE simd_float *frame_result(struct cpu_texture_frame *frame, int index, int chunk) {
    return (simd_float *)frame->results[index].floats + chunk;
}

SIMD_INLINE simd_float *frame_operand(struct cpu_texture_frame *frame, int operand, int chunk) {
    return (simd_float *)frame->operands[operand].floats + chunk;
}

SIMD_INLINE simd_float frame_float(const struct cpu_texture_frame *frame, int operand, int chunk) {
    return ((const simd_float *)frame->operands[operand].floats)[chunk];
}

// Zero if the instruction lacks the operand.
SIMD_INLINE simd_int frame_optional(const struct cpu_texture_frame *frame,
                                    union cpu_texture_operation operation, int operand, int chunk) {
    return cpu_texture_has(operation, operand) ? (simd_int)frame_float(frame, operand, chunk)
                                               : simd_splat(0);
}

SIMD_INLINE uint32_t chunk_lanes(uint32_t active, int chunk) {
    return active >> (chunk * SIMD_WIDTH) & SIMD_ALL_LANES;
}

// The shape of each lane's level.
struct level_lanes {
    simd_int width;
    simd_int height;
    simd_int depth;
    simd_int start;
    simd_int row_pitch;
    simd_int slice_pitch;
};

SIMD_INLINE simd_int level_lookup(const int32_t *table, simd_int level) {
#if SIMD_WIDTH == 16
    return (simd_int)_mm512_permutexvar_epi32((simd_register)level,
                                              (simd_register)simd_load(table));
#elif SIMD_WIDTH == 8
    __m256 low = _mm256_permutevar8x32_ps((simd_float)simd_load(table), (simd_register)level);
    __m256 high = _mm256_permutevar8x32_ps((simd_float)simd_load(table + 8), (simd_register)level);
    return (simd_int)_mm256_blendv_ps(low, high, (simd_float)((simd_uint)level << 28));
#else
    return simd_gather(table, level);
#endif
}

SIMD_INLINE struct level_lanes level_splat(const struct cpu_texture *texture, int32_t level) {
    return (struct level_lanes){
        simd_splat(texture->width[level]),     simd_splat(texture->height[level]),
        simd_splat(texture->depth[level]),     simd_splat(texture->start[level]),
        simd_splat(texture->row_pitch[level]), simd_splat(texture->slice_pitch[level]),
    };
}

// Every lane's level must exist.
SIMD_INLINE struct level_lanes level_lanes_of(const struct cpu_texture *texture, simd_int level) {
    if (SIMD_WIDTH < 16 && simd_all_equal(level, simd_splat(level[0]))) {
        return level_splat(texture, level[0]);
    }
    return (struct level_lanes){
        level_lookup(texture->width, level),     level_lookup(texture->height, level),
        level_lookup(texture->depth, level),     level_lookup(texture->start, level),
        level_lookup(texture->row_pitch, level), level_lookup(texture->slice_pitch, level),
    };
}

// Makes the compiler read indices back from memory: taking each out of a register would cost two
// instructions on the port that the shuffles need.
SIMD_INLINE const uint32_t *lanes_in_memory(const simd_int *indices) {
    const uint32_t *lanes = (const uint32_t *)indices;
    __asm__("" : "+r"(lanes) : "m"(*indices));
    return lanes;
}

SIMD_INLINE int64_t load_pair(const uint8_t *from) {
    int64_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    return bytes;
}

#if SIMD_WIDTH > 4
// A broadcast from memory and a blend keep off the one port that does shuffles.
SIMD_INLINE __m256i load_four_pairs(const uint8_t *data, const uint32_t *lanes, size_t scale) {
    __m256i pairs[4];
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        pairs[i] = _mm256_set1_epi64x(load_pair(data + lanes[i / 2 * 4 + i % 2] * scale));
    }
    return _mm256_blend_epi32(_mm256_blend_epi32(pairs[0], pairs[1], 0x0c),
                              _mm256_blend_epi32(pairs[2], pairs[3], 0xc0), 0xf0);
}
#endif

// Eight bytes at `data + index * scale` for the first two of every four `lanes`: the order that
// shuffles within 128 bits can undo. Plain loads are as fast as a gather on the best processors for
// gathers, and twice as fast on others.
SIMD_INLINE simd_int load_pairs(const uint8_t *data, const uint32_t *lanes, size_t scale) {
#if SIMD_WIDTH == 16
    return (simd_int)_mm512_inserti64x4(_mm512_castsi256_si512(load_four_pairs(data, lanes, scale)),
                                        load_four_pairs(data, lanes + 8, scale), 1);
#elif SIMD_WIDTH == 8
    return (simd_int)load_four_pairs(data, lanes, scale);
#else
    typedef int64_t two_pairs __attribute__((vector_size(16)));
    return (simd_int)(two_pairs){load_pair(data + lanes[0] * scale),
                                 load_pair(data + lanes[1] * scale)};
#endif
}

// Two neighbouring 4-byte texels for each lane, from each of two rows.
SIMD_INLINE void load_two_rows_of_pairs(const uint8_t *top, const uint8_t *bottom,
                                        const simd_int *indices, simd_int pairs[2][2]) {
    const uint32_t *lanes = lanes_in_memory(indices);
    // Otherwise the pitch is added to every index, and indices wait in vector registers.
    const uint32_t *lanes_again = lanes;
    __asm__("" : "+r"(bottom), "+r"(lanes_again));
    SIMD_UNROLL
    for (size_t half = 0; half < 2; half++) {
        pairs[0][half] = load_pairs(top, lanes + 2 * half, 4);
        pairs[1][half] = load_pairs(bottom, lanes_again + 2 * half, 4);
    }
}

SIMD_INLINE void separate_pairs(const simd_int pairs[2], simd_int words[2]) {
#define FIRST_WORD(lane) (((lane)&2) * SIMD_WIDTH / 2 + ((lane) & ~3) + ((lane)&1) * 2)
#define SECOND_WORD(lane) (FIRST_WORD(lane) + 1)
    words[0] = (simd_int)SIMD_SHUFFLE((simd_float)pairs[0], (simd_float)pairs[1], FIRST_WORD);
    words[1] = (simd_int)SIMD_SHUFFLE((simd_float)pairs[0], (simd_float)pairs[1], SECOND_WORD);
}

// Eight bytes at `data + index * scale` for each lane, as two words.
SIMD_INLINE void fetch_pairs(const uint8_t *data, const simd_int *indices, size_t scale,
                             simd_int words[2]) {
    const uint32_t *lanes = lanes_in_memory(indices);
    simd_int pairs[] = {load_pairs(data, lanes, scale), load_pairs(data, lanes + 2, scale)};
    separate_pairs(pairs, words);
}

SIMD_INLINE int32_t load_unsigned(const uint8_t *from, size_t length) {
    typedef int32_t word __attribute__((aligned(1), may_alias));
    typedef uint16_t half_word __attribute__((aligned(1), may_alias));
    return length == 1 ? *from : length == 2 ? *(const half_word *)from : *(const word *)from;
}

// One, two or four bytes at `data + index * scale` for each lane.
SIMD_INLINE simd_int fetch_word(const uint8_t *data, const simd_int *indices, size_t scale,
                                size_t length) {
    const uint32_t *lanes = lanes_in_memory(indices);
    quad_int quads[SIMD_QUADS];
    SIMD_UNROLL
    for (int quad = 0; quad < SIMD_QUADS; quad++) {
        int32_t words[4] = {0};
        SIMD_UNROLL
        for (int i = 0; i < 4; i++) {
            words[i] = load_unsigned(data + lanes[4 * quad + i] * scale, length);
        }
        quads[quad] = (quad_int){words[0], words[1], words[2], words[3]};
    }
    return simd_join_quads(quads);
}

// Sixteen bytes at `data + index * scale` for each lane, as four words.
SIMD_INLINE void fetch_four_words(const uint8_t *data, const simd_int *indices, size_t scale,
                                  simd_int words[4]) {
    const uint32_t *lanes = lanes_in_memory(indices);
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        quad_int quads[SIMD_QUADS];
        SIMD_UNROLL
        for (int quad = 0; quad < SIMD_QUADS; quad++) {
            quads[quad] = quad_load(data + lanes[4 * quad + i] * scale);
        }
        words[i] = simd_join_quads(quads);
    }
    simd_transpose(words);
}

// Every index must be inside the texture.
SIMD_INLINE void fetch_texels(const uint8_t *data, uint32_t size, const simd_int *indices,
                              simd_int words[4]) {
    switch (size) {
    case 1:
        words[0] = fetch_word(data, indices, 1, 1);
        break;
    case 2:
        words[0] = fetch_word(data, indices, 2, 2);
        break;
    case 4:
        words[0] = fetch_word(data, indices, 4, 4);
        break;
    case 8:
        fetch_pairs(data, indices, 8, words);
        break;
    default:
        fetch_four_words(data, indices, 16, words);
    }
}

// Each lane's texel and the one after it, in one load where they fit. Bits beyond a texel's size
// may hold anything.
SIMD_INLINE void fetch_neighbours(const uint8_t *data, uint32_t size, const simd_int *indices,
                                  simd_int left[4], simd_int right[4]) {
    switch (size) {
    case 1:
    case 2:
        left[0] = size == 1 ? fetch_word(data, indices, 1, 2) : fetch_word(data, indices, 2, 4);
        right[0] = left[0] >> 8 * size;
        break;
    case 4:
        fetch_pairs(data, indices, 4, left);
        right[0] = left[1];
        break;
    case 8:
        fetch_four_words(data, indices, 8, left);
        right[0] = left[2];
        right[1] = left[3];
        break;
    default:
        fetch_four_words(data, indices, 16, left);
        fetch_four_words(data + 16, indices, 16, right);
    }
}

// Threadgroups run from left to right, each over more rows than the processor's own prefetcher
// follows. So every access asks for the texels that a later group will want in its rows.
enum {
    PREFETCH_DISTANCE = 32, // In texels.
    CACHE_LINE = 64,
};

SIMD_INLINE void prefetch_to_the_right(const uint8_t *data, size_t size, simd_int indices) {
    uintptr_t ahead = (uintptr_t)data + PREFETCH_DISTANCE * size;
    for (size_t offset = 0; offset < size * SIMD_WIDTH / 2; offset += CACHE_LINE) {
        __builtin_prefetch((const void *)(ahead + indices[0] * size + offset));
        __builtin_prefetch((const void *)(ahead + indices[SIMD_WIDTH - 1] * size - offset));
    }
}

// The stored channels that the wanted results come from.
SIMD_INLINE uint32_t channels_before_swizzle(const struct cpu_texture *texture, uint32_t wanted) {
    return texture->is_swizzled ? 15 : wanted;
}

SIMD_INLINE void apply_swizzle(const struct cpu_texture *texture, struct cpu_texture_frame *frame,
                               int chunk) {
    if (!texture->is_swizzled) {
        return;
    }
    simd_float sources[] = {[CPU_SWIZZLE_ONE] = texel_one(texture->format)};
    for (int i = 0; i < 4; i++) {
        sources[i] = *frame_result(frame, i, chunk);
    }
    for (int i = 0; i < 4; i++) {
        *frame_result(frame, i, chunk) = sources[texture->swizzle[i]];
    }
}
