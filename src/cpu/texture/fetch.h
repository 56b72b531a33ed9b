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

// Loads eight bytes at `data + index * scale` for each lane, as two words. Plain loads do this as
// fast as a gather on the best processors for gathers, and several times as fast on the worst.
SIMD_INLINE void fetch_pairs(const uint8_t *data, const simd_int *indices, size_t scale,
                             simd_int words[2]) {
    typedef int64_t pair __attribute__((aligned(1), may_alias));
    typedef int64_t pairs __attribute__((vector_size(SIMD_WIDTH * 4)));
    const uint32_t *lanes = lanes_in_memory(indices);
    // Lanes go in the order that one shuffle within each 128 bits puts right.
#define PAIR(lane) *(const pair *)(data + lanes[lane] * scale)
#if SIMD_WIDTH == 16
#define PAIRS(first)                                                              \
    {PAIR(first),       PAIR((first) + 1), PAIR((first) + 4),  PAIR((first) + 5), \
     PAIR((first) + 8), PAIR((first) + 9), PAIR((first) + 12), PAIR((first) + 13)}
#elif SIMD_WIDTH == 8
#define PAIRS(first) \
    { PAIR(first), PAIR((first) + 1), PAIR((first) + 4), PAIR((first) + 5) }
#else
#define PAIRS(first) \
    { PAIR(first), PAIR((first) + 1) }
#endif
#define FIRST_WORD(lane) (((lane)&2) * SIMD_WIDTH / 2 + ((lane) & ~3) + ((lane)&1) * 2)
#define SECOND_WORD(lane) (FIRST_WORD(lane) + 1)
    simd_float a = (simd_float)(pairs)PAIRS(0);
    simd_float b = (simd_float)(pairs)PAIRS(2);
    words[0] = (simd_int)SIMD_SHUFFLE(a, b, FIRST_WORD);
    words[1] = (simd_int)SIMD_SHUFFLE(a, b, SECOND_WORD);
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
