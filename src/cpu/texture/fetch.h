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

#define LEVEL_LANES(look_up, texture, skipped, level)           \
    (struct level_lanes) {                                      \
        look_up((texture)->width + (skipped), level),           \
            look_up((texture)->height + (skipped), level),      \
            look_up((texture)->depth + (skipped), level),       \
            look_up((texture)->start + (skipped), level),       \
            look_up((texture)->row_pitch + (skipped), level),   \
            look_up((texture)->slice_pitch + (skipped), level), \
    }

// Every lane's level must exist. If `skipped` is 1 these are the next levels, or the last again,
// and the texture must have fewer than the most.
SIMD_INLINE struct level_lanes level_lanes_after(const struct cpu_texture *texture, simd_int level,
                                                 int skipped) {
    if (SIMD_WIDTH == 8 && __builtin_expect(!simd_any(level > 7), true)) {
        return LEVEL_LANES(simd_look_up_in_eight, texture, skipped, level);
    }
    return LEVEL_LANES(level_lookup, texture, skipped, level);
}

SIMD_INLINE struct level_lanes level_lanes_of(const struct cpu_texture *texture, simd_int level) {
    return level_lanes_after(texture, level, 0);
}

// Makes the compiler read indices back from memory: taking each out of a register would cost two
// instructions on the port that the shuffles need.
SIMD_INLINE const uint32_t *lanes_in_memory(const simd_int *indices) {
    const uint32_t *lanes = (const uint32_t *)indices;
    __asm__("" : "+r"(lanes) : "m"(*indices));
    return lanes;
}

// Eight bytes at `data + index * scale` for the first two of every four `lanes`: the
// order that shuffles within 128 bits can undo. Plain loads are as fast as a gather on the best
// processors for gathers, and twice as fast on others.
SIMD_INLINE simd_int load_eights(const uint8_t *data, const uint32_t *lanes, size_t scale) {
    typedef double two_eights __attribute__((vector_size(16)));
    typedef double eight __attribute__((aligned(1), may_alias));
    quad_int quads[SIMD_QUADS];
    SIMD_UNROLL
    for (size_t quad = 0; quad < SIMD_QUADS; quad++) {
        quads[quad] = (quad_int)(two_eights){*(const eight *)(data + lanes[4 * quad] * scale),
                                             *(const eight *)(data + lanes[4 * quad + 1] * scale)};
    }
    return simd_join_quads(quads);
}

// From what `load_eights` gives for the first and the last two of each quad's lanes.
SIMD_INLINE void separate_words(const simd_int eights[2], simd_int words[2]) {
#define FIRST_WORD(lane) (((lane)&2) * SIMD_WIDTH / 2 + ((lane) & ~3) + ((lane)&1) * 2)
#define SECOND_WORD(lane) (FIRST_WORD(lane) + 1)
    words[0] = (simd_int)SIMD_SHUFFLE((simd_float)eights[0], (simd_float)eights[1], FIRST_WORD);
    words[1] = (simd_int)SIMD_SHUFFLE((simd_float)eights[0], (simd_float)eights[1], SECOND_WORD);
}

// One, two or four bytes at `data + index * scale` for the four `lanes`. Each load inserts itself.
SIMD_INLINE quad_int load_quad_of_words(const uint8_t *data, const uint32_t *lanes, size_t scale,
                                        size_t length) {
    typedef int32_t word __attribute__((aligned(1), may_alias));
    typedef uint16_t half_word __attribute__((aligned(1), may_alias));
    uint8_t __attribute__((vector_size(16))) bytes = {0};
    uint16_t __attribute__((vector_size(16))) halves = {0};
    int32_t words[4];
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        const uint8_t *from = data + lanes[i] * scale;
        if (length == 1) {
            bytes[4 * i] = *from;
        } else if (length == 2) {
            halves[2 * i] = *(const half_word *)from;
        } else {
            words[i] = *(const word *)from;
        }
    }
    return length == 1   ? (quad_int)bytes
           : length == 2 ? (quad_int)halves
                         : (quad_int){words[0], words[1], words[2], words[3]};
}

SIMD_INLINE simd_int load_words(const uint8_t *data, const uint32_t *lanes, size_t scale,
                                size_t length) {
    quad_int quads[SIMD_QUADS];
    SIMD_UNROLL
    for (size_t quad = 0; quad < SIMD_QUADS; quad++) {
        quads[quad] = load_quad_of_words(data, lanes + 4 * quad, scale, length);
    }
    return simd_join_quads(quads);
}

SIMD_INLINE simd_int fetch_small_texels(const uint8_t *data, size_t size, const simd_int *indices) {
    const uint32_t *lanes = lanes_in_memory(indices);
    return size == 1   ? load_words(data, lanes, 1, 1)
           : size == 2 ? load_words(data, lanes, 2, 2)
                       : load_words(data, lanes, 4, 4);
}

// Every index must be inside the texture.
SIMD_INLINE void fetch_texels(const uint8_t *data, uint32_t size, const simd_int *indices,
                              simd_int words[4]) {
    if (size <= 4) {
        words[0] = fetch_small_texels(data, size, indices);
        return;
    }
    const uint32_t *lanes = lanes_in_memory(indices);
    if (size == 8) {
        separate_words((simd_int[]){load_eights(data, lanes, 8), load_eights(data, lanes + 2, 8)},
                       words);
        return;
    }
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        words[i] = simd_load_quads(data, lanes + i, 4, 16);
    }
    simd_transpose(words);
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
