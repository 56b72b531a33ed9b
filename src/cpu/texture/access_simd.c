// Reads, writes and atomics: texels by integer coordinates, with no sampler.
#include "cpu/texture/fetch.h"

struct texel_places {
    simd_int indices; // 0 where `is_inside` is not set.
    simd_int is_inside;
};

SIMD_INLINE simd_int is_below(simd_int value, simd_int limit) {
    return (simd_uint)value < (simd_uint)limit;
}

SIMD_INLINE struct texel_places find_in_plane(struct level_lanes level, simd_int x, simd_int y) {
    simd_int is_inside = is_below(x, level.width) & is_below(y, level.height);
    simd_uint indices =
        (simd_uint)level.start + (simd_uint)y * (simd_uint)level.row_pitch + (simd_uint)x;
    return (struct texel_places){(simd_int)indices & is_inside, is_inside};
}

static struct texel_places find_anywhere(const struct cpu_texture *texture,
                                         union cpu_texture_operation operation,
                                         const struct cpu_texture_frame *frame, int chunk) {
    simd_int level = frame_optional(frame, operation, IR_OPERAND_LEVEL, chunk);
    simd_int is_inside = is_below(level, simd_splat((int32_t)texture->level_count));
    struct level_lanes shape = level_lanes_of(texture, level & is_inside);
    struct texel_places places =
        find_in_plane(shape, frame_optional(frame, operation, IR_OPERAND_COORDINATE, chunk),
                      frame_optional(frame, operation, IR_OPERAND_COORDINATE + 1, chunk));
    simd_int z = frame_optional(frame, operation, IR_OPERAND_COORDINATE + 2, chunk);
    simd_int layer = frame_optional(frame, operation, IR_OPERAND_LAYER, chunk);
    simd_int sample = frame_optional(frame, operation, IR_OPERAND_SAMPLE_INDEX, chunk);
    is_inside &= places.is_inside & is_below(z, shape.depth) &
                 is_below(layer, simd_splat((int32_t)texture->layer_count)) &
                 is_below(sample, simd_splat((int32_t)texture->sample_count));
    simd_uint slice = (simd_uint)z + (simd_uint)layer * texture->sample_count + (simd_uint)sample;
    simd_uint indices = (simd_uint)places.indices + slice * (simd_uint)shape.slice_pitch;
    return (struct texel_places){(simd_int)indices & is_inside, is_inside};
}

SIMD_INLINE struct texel_places find_texels(const struct cpu_texture *texture,
                                            union cpu_texture_operation operation,
                                            const struct cpu_texture_frame *frame, int chunk) {
    bool is_plain = operation.shape == IR_TEXTURE_2D &&
                    !simd_any(frame_optional(frame, operation, IR_OPERAND_LEVEL, chunk) != 0);
    if (!is_plain) {
        return find_anywhere(texture, operation, frame, chunk);
    }
    return find_in_plane(level_splat(texture, 0),
                         (simd_int)frame_float(frame, IR_OPERAND_COORDINATE, chunk),
                         (simd_int)frame_float(frame, IR_OPERAND_COORDINATE + 1, chunk));
}

// Neighbouring threads usually take neighbouring texels, which whole vectors can move.
SIMD_INLINE bool is_one_run(simd_int indices) {
    return !simd_any(indices - SIMD_LANE_NUMBERS != indices[0]);
}

// Threadgroups run from left to right, each over more rows than the processor's own prefetcher
// follows. So every access asks for the texels that the group after next will want in its rows.
SIMD_INLINE void prefetch_to_the_right(const uint8_t *data, size_t size, simd_int indices) {
    enum {
        DISTANCE = 32, // In texels.
        CACHE_LINE = 64,
    };
    uintptr_t ahead = (uintptr_t)data + DISTANCE * size;
    for (size_t offset = 0; offset < size * SIMD_WIDTH / 2; offset += CACHE_LINE) {
        __builtin_prefetch((const void *)(ahead + indices[0] * size + offset));
        __builtin_prefetch((const void *)(ahead + indices[SIMD_WIDTH - 1] * size - offset));
    }
}

#define EVEN_WORD(lane) (2 * (lane))
#define ODD_WORD(lane) (2 * (lane) + 1)
#define LOW_INTERLEAVED(lane) ((lane) / 2 + (lane) % 2 * SIMD_WIDTH)
#define HIGH_INTERLEAVED(lane) (LOW_INTERLEAVED(lane) + SIMD_WIDTH / 2)

SIMD_INLINE void split_words(simd_int low, simd_int high, simd_int *even, simd_int *odd) {
    *even = SIMD_SHUFFLE(low, high, EVEN_WORD);
    *odd = SIMD_SHUFFLE(low, high, ODD_WORD);
}

SIMD_INLINE void join_words(simd_int even, simd_int odd, simd_int *joined) {
    joined[0] = SIMD_SHUFFLE(even, odd, LOW_INTERLEAVED);
    joined[1] = SIMD_SHUFFLE(even, odd, HIGH_INTERLEAVED);
}

// `size` is at least 4.
SIMD_INLINE void load_run(const uint8_t *from, uint32_t size, simd_int words[4]) {
    words[0] = simd_load(from);
    if (size == 8) {
        split_words(words[0], simd_load(from + sizeof(simd_int)), &words[0], &words[1]);
    } else if (size == 16) {
        simd_int even[2];
        simd_int odd[2];
        for (size_t i = 0; i < 2; i++) {
            split_words(simd_load(from + 2 * i * sizeof(simd_int)),
                        simd_load(from + (2 * i + 1) * sizeof(simd_int)), &even[i], &odd[i]);
        }
        split_words(even[0], even[1], &words[0], &words[2]);
        split_words(odd[0], odd[1], &words[1], &words[3]);
    }
}

SIMD_INLINE simd_int permute(simd_int values, simd_int sources) {
#if SIMD_WIDTH == 16
    return (simd_int)_mm512_permutexvar_epi32((simd_register)sources, (simd_register)values);
#elif SIMD_WIDTH == 8
    return (simd_int)_mm256_permutevar8x32_epi32((simd_register)values, (simd_register)sources);
#else
    return simd_gather(&values, sources);
#endif
}

// A row of quads, or a narrow threadgroup, reads from two runs of half a vector each: one from the
// first lane's texel, and one up to the last lane's. Returns false if any lane is outside them.
SIMD_INLINE bool load_two_runs(const uint8_t *data, size_t size, simd_int indices,
                               simd_int words[4]) {
    enum {
        RUN = SIMD_WIDTH / 2
    };
    int32_t first = indices[0];
    int32_t second = indices[SIMD_WIDTH - 1] - (RUN - 1);
    simd_int is_in_first = is_below(indices - first, simd_splat(RUN));
    if (first > second || simd_any(~(is_in_first | is_below(indices - second, simd_splat(RUN))))) {
        return false;
    }
    simd_int sources =
        indices - simd_select(is_in_first, simd_splat(first), simd_splat(second - RUN));
    const uint8_t *runs[] = {data + first * size, data + second * size};
    if (size == 4) {
        typedef int32_t half_vector __attribute__((vector_size(RUN * 4), aligned(1)));
        words[0] = SIMD_SHUFFLE(*(const half_vector *)runs[0], *(const half_vector *)runs[1],
                                SIMD_SAME_LANE);
    } else {
        split_words(simd_load(runs[0]), simd_load(runs[1]), &words[0], &words[1]);
        words[1] = permute(words[1], sources);
    }
    words[0] = permute(words[0], sources);
    return true;
}

SIMD_INLINE void load_texels(const uint8_t *data, size_t size, simd_int indices,
                             simd_int words[4]) {
    if (size >= 4 && is_one_run(indices)) {
        load_run(data + indices[0] * size, size, words);
    } else if (size >= 4 && !simd_any(indices != indices[0])) {
        for (size_t i = 0; i < size / 4; i++) {
            int32_t word;
            memcpy(&word, data + indices[0] * size + i * 4, sizeof word);
            words[i] = simd_splat(word);
        }
    } else if ((size != 4 && size != 8) || !load_two_runs(data, size, indices, words)) {
        simd_int stored = indices;
        fetch_texels(data, size, &stored, words);
    }
}

// Lane by lane, as memory holds them, with a whole word for a texel that is smaller.
SIMD_INLINE void interleave(const simd_int words[4], uint32_t size, simd_int texels[4]) {
    texels[0] = words[0];
    if (size == 8) {
        join_words(words[0], words[1], texels);
    } else if (size == 16) {
        simd_int even[2];
        simd_int odd[2];
        join_words(words[0], words[2], even);
        join_words(words[1], words[3], odd);
        join_words(even[0], odd[0], texels);
        join_words(even[1], odd[1], texels + 2);
    }
}

SIMD_INLINE void read_as(const struct pixel_format *format, const struct cpu_texture *texture,
                         union cpu_texture_operation operation, uint32_t active,
                         struct cpu_texture_frame *frame) {
    uint32_t wanted = channels_before_swizzle(texture, operation.wanted);
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        if (chunk_lanes(active, chunk) == 0) {
            continue;
        }
        struct texel_places places = find_texels(texture, operation, frame, chunk);
        simd_int words[4];
        prefetch_to_the_right(texture->data, format->size, places.indices);
        load_texels(texture->data, format->size, places.indices, words);
        // All-zero bits decode as zeros in every format.
        for (int word = 0; word * 4 < format->size; word++) {
            words[word] &= places.is_inside;
        }
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            if (wanted >> i & 1) {
                *frame_result(frame, i, chunk) = texel_decode_channel(format, i, words);
            }
        }
        apply_swizzle(texture, frame, chunk);
    }
}

void CPU_SIMD_NAME(cpu_texture_read) CPU_TEXTURE_PARAMETERS {
    (void)sampler;
    union cpu_texture_operation request = {operation};
    if (cpu_texture_refuses(texture, request, frame)) {
        return;
    }
    if (texel_has_layout(texture->format, &texel_rgba16_float)) {
        read_as(&texel_rgba16_float, texture, request, active, frame);
    } else if (texel_has_layout(texture->format, &texel_rgba8)) {
        read_as(&texel_rgba8, texture, request, active, frame);
    } else {
        read_as(texture->format, texture, request, active, frame);
    }
}

// The size is a constant in each call, so that the copies are single moves.
SIMD_INLINE void store_texels(uint8_t *data, size_t size, simd_int indices, uint32_t lanes,
                              const simd_int words[4]) {
    simd_int texels[4];
    interleave(words, size, texels);
    if (size >= 4 && lanes == SIMD_ALL_LANES && is_one_run(indices)) {
        for (size_t i = 0; i < size / 4; i++) {
            simd_store(data + indices[0] * size + i * sizeof(simd_int), texels[i]);
        }
        return;
    }
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        memcpy(data + indices[lane] * size, (const uint8_t *)texels + lane * MAXIMUM(size, 4),
               size);
    }
}

SIMD_INLINE void write_as(const struct pixel_format *format, const struct cpu_texture *texture,
                          union cpu_texture_operation operation, uint32_t active,
                          struct cpu_texture_frame *frame) {
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        struct texel_places places = find_texels(texture, operation, frame, chunk);
        uint32_t lanes = chunk_lanes(active, chunk) & simd_mask_to_bits(places.is_inside);
        simd_float values[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            values[i] = frame_float(frame, IR_OPERAND_VALUE + i, chunk);
        }
        simd_int words[4];
        texel_encode(format, values, words);
        prefetch_to_the_right(texture->data, format->size, places.indices);
        switch (format->size) {
        case 1:
            store_texels(texture->data, 1, places.indices, lanes, words);
            break;
        case 2:
            store_texels(texture->data, 2, places.indices, lanes, words);
            break;
        case 4:
            store_texels(texture->data, 4, places.indices, lanes, words);
            break;
        case 8:
            store_texels(texture->data, 8, places.indices, lanes, words);
            break;
        default:
            store_texels(texture->data, 16, places.indices, lanes, words);
        }
    }
}

void CPU_SIMD_NAME(cpu_texture_write) CPU_TEXTURE_PARAMETERS {
    (void)sampler;
    union cpu_texture_operation request = {operation};
    if (cpu_texture_refuses(texture, request, frame)) {
        return;
    }
    if (texel_has_layout(texture->format, &texel_rgba16_float)) {
        write_as(&texel_rgba16_float, texture, request, active, frame);
    } else if (texel_has_layout(texture->format, &texel_rgba8)) {
        write_as(&texel_rgba8, texture, request, active, frame);
    } else {
        write_as(texture->format, texture, request, active, frame);
    }
}

static uint32_t combine(enum ir_operation operation, uint32_t old, uint32_t value,
                        uint32_t expected) {
    switch (operation) {
    case IR_OPERATION_ADD:
        return old + value;
    case IR_OPERATION_SUBTRACT:
        return old - value;
    case IR_OPERATION_MINIMUM_SIGNED:
        return MINIMUM((int32_t)old, (int32_t)value);
    case IR_OPERATION_MINIMUM_UNSIGNED:
        return MINIMUM(old, value);
    case IR_OPERATION_MAXIMUM_SIGNED:
        return MAXIMUM((int32_t)old, (int32_t)value);
    case IR_OPERATION_MAXIMUM_UNSIGNED:
        return MAXIMUM(old, value);
    case IR_OPERATION_AND:
        return old & value;
    case IR_OPERATION_OR:
        return old | value;
    case IR_OPERATION_XOR:
        return old ^ value;
    case IR_OPERATION_LOAD:
        return old;
    case IR_OPERATION_COMPARE_EXCHANGE:
        return old == expected ? value : old;
    default:
        return value;
    }
}

static uint32_t update(uint32_t *texel, enum ir_operation operation, uint32_t value,
                       uint32_t expected) {
    uint32_t old = __atomic_load_n(texel, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(texel, &old, combine(operation, old, value, expected), true,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return old;
}

void CPU_SIMD_NAME(cpu_texture_atomic) CPU_TEXTURE_PARAMETERS {
    (void)sampler;
    union cpu_texture_operation request = {operation};
    frame->results[0] = (union cpu_texture_lanes){0};
    if (cpu_texture_refuses(texture, request, frame) || texture->texel_size != 4) {
        return;
    }
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        struct texel_places places = find_anywhere(texture, request, frame, chunk);
        simd_int values = frame_optional(frame, request, IR_OPERAND_VALUE, chunk);
        simd_int expected = frame_optional(frame, request, IR_OPERAND_VALUE + 1, chunk);
        uint32_t lanes = chunk_lanes(active, chunk) & simd_mask_to_bits(places.is_inside);
        for (; lanes; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            uint32_t *texel = (uint32_t *)texture->data + places.indices[lane];
            frame->results[0].integers[chunk * SIMD_WIDTH + lane] =
                (int32_t)update(texel, request.selector, values[lane], expected[lane]);
        }
    }
}
