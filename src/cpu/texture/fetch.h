// Finds texels and loads them, a vector at a time. For *_simd.c files.
#pragma once

#include "cpu/texture/convert.h"
#include "cpu/texture/routines.h"

enum {
    CHUNK_COUNT = CPU_TEXTURE_LANES / SIMD_WIDTH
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
    if (SIMD_WIDTH < 16 && !simd_any(level != level[0])) {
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

// Half a vector's lanes, with eight bytes for each.
typedef int64_t simd_pairs __attribute__((vector_size(SIMD_WIDTH * 4)));

// Loads one lane's eight bytes into its place: lanes 0 and 1 of each four go to the first vector,
// and 2 and 3 to the second, which is the order that shuffles within 128 bits can undo.
// Plain loads are as fast as a gather on the best processors for gathers, and twice as fast on
// others.
SIMD_INLINE void load_pair(const uint8_t *from, int lane, simd_int pairs[2]) {
    int64_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    simd_int *half = &pairs[lane / 2 % 2];
    int place = lane / 4 * 2 + lane % 2;
    simd_pairs repeated = bytes + (simd_pairs){0};
    if (place == 0) {
        *half = (simd_int)repeated;
        return;
    }
    // A broadcast from memory and a blend keep off the one port that does shuffles.
#if SIMD_WIDTH == 16
    *half = (simd_int)_mm512_mask_set1_epi64((simd_register)*half, 1 << place, bytes);
#elif SIMD_WIDTH == 8
    __m256i old = (__m256i)*half;
    *half = (simd_int)(place == 1   ? _mm256_blend_epi32(old, (__m256i)repeated, 0x0c)
                       : place == 2 ? _mm256_blend_epi32(old, (__m256i)repeated, 0x30)
                                    : _mm256_blend_epi32(old, (__m256i)repeated, 0xc0));
#else
    *half = (simd_int)(simd_pairs){((simd_pairs)*half)[0], bytes};
#endif
}

// Two neighbouring 4-byte texels for each lane, from each of two rows.
SIMD_INLINE void load_two_rows_of_pairs(const uint8_t *top, const uint8_t *bottom,
                                        const simd_int *indices, simd_int pairs[2][2]) {
    const uint32_t *lanes = lanes_in_memory(indices);
    __asm__("" : "+r"(bottom)); // Otherwise the pitch is added to every index.
#pragma GCC unroll 16
    for (int lane = 0; lane < SIMD_WIDTH; lane++) {
        load_pair(top + (size_t)lanes[lane] * 4, lane, pairs[0]);
        load_pair(bottom + (size_t)lanes[lane] * 4, lane, pairs[1]);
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
    simd_int pairs[2];
#pragma GCC unroll 16
    for (int lane = 0; lane < SIMD_WIDTH; lane++) {
        load_pair(data + lanes[lane] * scale, lane, pairs);
    }
    separate_pairs(pairs, words);
}

// Every index must be inside the texture.
SIMD_INLINE void fetch_texels(const uint8_t *data, uint32_t size, const simd_int *indices,
                              simd_int words[4]) {
    typedef int32_t word __attribute__((aligned(1), may_alias));
    typedef uint16_t half_word __attribute__((aligned(1), may_alias));
    const uint32_t *lanes = lanes_in_memory(indices);
#define BYTE(lane) data[lanes[lane]]
#define HALF_WORD(lane) ((const half_word *)data)[lanes[lane]]
#define WORD(lane) ((const word *)data)[lanes[lane]]
    switch (size) {
    case 1:
        words[0] = (simd_int){SIMD_EACH(BYTE)};
        break;
    case 2:
        words[0] = (simd_int){SIMD_EACH(HALF_WORD)};
        break;
    case 4:
        words[0] = (simd_int){SIMD_EACH(WORD)};
        break;
    case 8:
        fetch_pairs(data, indices, 8, words);
        break;
    default:
        fetch_pairs(data, indices, 16, words);
        fetch_pairs(data + 8, indices, 16, words + 2);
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
