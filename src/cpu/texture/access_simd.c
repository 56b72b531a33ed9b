// Reads, writes and atomics: texels by integer coordinates, with no sampler.
#include "cpu/combine.h"
#include "cpu/texture/blocks.h"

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
    if (operation.shape != IR_TEXTURE_2D || cpu_texture_has(operation, IR_OPERAND_LEVEL)) {
        return find_anywhere(texture, operation, frame, chunk);
    }
    return find_in_plane(level_splat(texture, 0),
                         (simd_int)frame_float(frame, IR_OPERAND_COORDINATE, chunk),
                         (simd_int)frame_float(frame, IR_OPERAND_COORDINATE + 1, chunk));
}

size_t CPU_SIMD_NAME(cpu_texture_locate)(const struct cpu_texture *texture,
                                         union cpu_texture_operation operation, uint32_t active,
                                         const struct cpu_texture_frame *frame,
                                         uint8_t *texels[IR_LANE_COUNT]) {
    size_t count = 0;
    for (int chunk = 0; chunk < CHUNK_COUNT && texture->data; chunk++) {
        struct texel_places places = find_anywhere(texture, operation, frame, chunk);
        uint32_t lanes = chunk_lanes(active, chunk) & simd_mask_to_bits(places.is_inside);
        for (; lanes; lanes &= lanes - 1) {
            size_t index = places.indices[__builtin_ctz(lanes)];
            texels[count++] = texture->data + index * texture->texel_size;
        }
    }
    return count;
}

// ---- Reading

SIMD_INLINE void load_texels(const uint8_t *data, size_t size, simd_int indices, bool is_in_quads,
                             simd_int words[4]) {
    prefetch_to_the_right(data, size, indices);
    if (is_block(indices, is_in_quads)) {
        struct block block = block_at((uint8_t *)data, size, &indices, is_in_quads);
        load_block(&block, size, is_in_quads, words);
    } else {
        fetch_texels(data, size, &indices, words);
    }
}

SIMD_INLINE void decode_wanted(const struct pixel_format *format, uint32_t wanted,
                               const simd_int words[4], struct cpu_texture_frame *frame,
                               int chunk) {
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        if (wanted >> i & 1) {
            *frame_result(frame, i, chunk) = texel_decode_channel(format, i, words);
        }
    }
}

SIMD_INLINE void read_as(const struct pixel_format *format, const struct cpu_texture *texture,
                         union cpu_texture_operation operation, uint32_t active,
                         struct cpu_texture_frame *frame) {
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        if (chunk_lanes(active, chunk) == 0) {
            continue;
        }
        struct texel_places places = find_texels(texture, operation, frame, chunk);
        simd_int words[4] = {0};
        load_texels(texture->data, format->size, places.indices, operation.is_in_quads, words);
        // All-zero bits decode as zeros in every format.
        for (int word = 0; word * 4 < format->size; word++) {
            words[word] &= places.is_inside;
        }
        decode_wanted(format, channels_before_swizzle(texture, operation.wanted), words, frame,
                      chunk);
        apply_swizzle(texture, frame, chunk);
    }
}

static __attribute__((noinline)) void read_anywhere CPU_TEXTURE_PARAMETERS {
    (void)sampler;
    union cpu_texture_operation request = {operation};
    if (!cpu_texture_refuses(texture, request, frame)) {
        TEXEL_SPECIALIZE(texture->layout, read_as, texture->format, texture, request, active, frame)
    }
}

// Kernels that work on pictures have threadgroups whose width is a multiple of this, so that so
// many lanes in a row take neighbouring texels.
enum {
    ROW_LENGTH = 8,
    ROW_COUNT = IR_LANE_COUNT / ROW_LENGTH,
};

// For each lane of a chunk, the value in the first lane of its row.
SIMD_INLINE simd_uint first_in_row(const int32_t *values, int chunk) {
    int first = chunk * SIMD_WIDTH / ROW_LENGTH * ROW_LENGTH;
    int last = ((chunk + 1) * SIMD_WIDTH - 1) / ROW_LENGTH * ROW_LENGTH;
    return (simd_uint)simd_select(SIMD_LANE_NUMBERS < ROW_LENGTH, simd_splat(values[first]),
                                  simd_splat(values[last]));
}

// Whether each row of lanes takes neighbouring texels inside the first level of a 2D texture. The
// indices in `starts` come from each row's first lane alone, so loads need not wait for the test.
SIMD_INLINE bool find_rows(const struct cpu_texture *texture, const struct cpu_texture_frame *frame,
                           size_t starts[ROW_COUNT]) {
    const int32_t *xs = frame->operands[IR_OPERAND_COORDINATE].integers;
    const int32_t *ys = frame->operands[IR_OPERAND_COORDINATE + 1].integers;
    SIMD_UNROLL
    for (size_t row = 0; row < ROW_COUNT; row++) {
        size_t x = (uint32_t)xs[row * ROW_LENGTH];
        size_t y = (uint32_t)ys[row * ROW_LENGTH];
        if (x + ROW_LENGTH > (size_t)texture->width[0] || y >= (size_t)texture->height[0]) {
            return false;
        }
        starts[row] = (size_t)texture->start[0] + y * (size_t)texture->row_pitch[0] + x;
    }
    simd_uint differences = {0};
    SIMD_UNROLL
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        simd_uint places = (simd_uint)(SIMD_LANE_NUMBERS + chunk * SIMD_WIDTH) % ROW_LENGTH;
        differences |= ((const simd_uint *)xs)[chunk] ^ (first_in_row(xs, chunk) + places);
        differences |= ((const simd_uint *)ys)[chunk] ^ first_in_row(ys, chunk);
    }
    return simd_all_equal((simd_int)differences, simd_splat(0));
}

SIMD_INLINE struct block block_in_rows(uint8_t *data, size_t size, const size_t starts[ROW_COUNT],
                                       int chunk) {
    struct block block;
    SIMD_UNROLL
    for (int run = 0; run < 2; run++) {
        int lane = chunk * SIMD_WIDTH + run * HALF_WIDTH;
        block.runs[run] = data + (starts[lane / ROW_LENGTH] + lane % ROW_LENGTH) * size;
    }
    return block;
}

SIMD_INLINE void read_rows(const struct pixel_format *format, uint8_t *data, const size_t *starts,
                           uint32_t wanted, struct cpu_texture_frame *frame) {
    SIMD_UNROLL
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        struct block block = block_in_rows(data, format->size, starts, chunk);
        simd_int words[4] = {0};
        prefetch_next_block(&block, format->size);
        load_block(&block, format->size, false, words);
        decode_wanted(format, wanted, words, frame, chunk);
    }
}

// Whether it is a kernel's access to the first level of a 2D texture that has no swizzle.
SIMD_INLINE bool is_plain(const struct cpu_texture *texture, uint64_t operation) {
    static const union cpu_texture_operation any_channels = {
        .present = 15 << IR_OPERAND_VALUE, .wanted = UINT8_MAX, .flags = 15};
    static const union cpu_texture_operation plain = {
        .present = 1 << IR_OPERAND_TEXTURE | 3 << IR_OPERAND_COORDINATE, .shape = IR_TEXTURE_2D};
    return (operation & ~any_channels.bits) == plain.bits && texture->shape == IR_TEXTURE_2D &&
           texture->data && !texture->is_swizzled;
}

// An image filter makes dozens of these calls for each thread, so its case comes first, and calls
// nothing.
void CPU_SIMD_NAME(cpu_texture_read) CPU_TEXTURE_PARAMETERS {
    size_t starts[ROW_COUNT];
    if (!is_plain(texture, operation) || !find_rows(texture, frame, starts)) {
        read_anywhere(texture, sampler, operation, active, frame);
        return;
    }
    uint32_t wanted = (union cpu_texture_operation){operation}.wanted;
    TEXEL_SPECIALIZE(texture->layout, read_rows, texture->format, texture->data, starts, wanted,
                     frame)
}

// ---- Writing

SIMD_INLINE void store_lanes(uint8_t *data, size_t size, simd_int indices, uint32_t lanes,
                             const simd_int words[4]) {
    simd_int texels[4];
    interleave(words, size, texels);
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        memcpy(data + indices[lane] * size, (const uint8_t *)texels + lane * MAXIMUM(size, 4),
               size);
    }
}

// A write undoes a swizzle: a channel takes the first component that reads it, or else its own.
SIMD_INLINE int component_for(const struct cpu_texture *texture, int channel) {
    const uint8_t *reader = texture->is_swizzled ? memchr(texture->swizzle, channel, 4) : NULL;
    return reader ? (int)(reader - texture->swizzle) : channel;
}

// `components` says which of the value's goes to each channel.
SIMD_INLINE void encode_chunk(const struct pixel_format *format,
                              union cpu_texture_operation operation, const int components[4],
                              const struct cpu_texture_frame *frame, int chunk, simd_int words[4]) {
    simd_float values[4];
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        values[i] =
            texel_with_plain_nan(format, operation.flags & IR_TEXEL_IS_HALF ? 16 : 32,
                                 frame_float(frame, IR_OPERAND_VALUE + components[i], chunk));
    }
    texel_encode_rounding(format, values, !(operation.flags & IR_TEXEL_ROUNDS_TO_EVEN), words);
}

SIMD_INLINE void write_as(const struct pixel_format *format, const struct cpu_texture *texture,
                          union cpu_texture_operation operation, uint32_t active,
                          struct cpu_texture_frame *frame) {
    const int components[] = {component_for(texture, 0), component_for(texture, 1),
                              component_for(texture, 2), component_for(texture, 3)};
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        simd_int words[4];
        encode_chunk(format, operation, components, frame, chunk, words);
        struct texel_places places = find_texels(texture, operation, frame, chunk);
        uint32_t lanes = chunk_lanes(active, chunk) & simd_mask_to_bits(places.is_inside);
        prefetch_to_the_right(texture->data, format->size, places.indices);
        if (lanes == SIMD_ALL_LANES && is_block(places.indices, operation.is_in_quads)) {
            struct block block =
                block_at(texture->data, format->size, &places.indices, operation.is_in_quads);
            store_block(&block, format->size, operation.is_in_quads, words);
        } else {
            store_lanes(texture->data, format->size, places.indices, lanes, words);
        }
    }
}

static __attribute__((noinline)) void write_anywhere CPU_TEXTURE_PARAMETERS {
    (void)sampler;
    union cpu_texture_operation request = {operation};
    if (cpu_texture_refuses(texture, request, frame)) {
        return;
    }
    TEXEL_SPECIALIZE(texture->layout, write_as, texture->format, texture, request, active, frame)
}

SIMD_INLINE void write_rows(const struct pixel_format *format, uint8_t *data, const size_t *starts,
                            union cpu_texture_operation operation,
                            const struct cpu_texture_frame *frame) {
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        struct block block = block_in_rows(data, format->size, starts, chunk);
        simd_int words[4];
        prefetch_next_block(&block, format->size);
        encode_chunk(format, operation, (const int[]){0, 1, 2, 3}, frame, chunk, words);
        store_block(&block, format->size, false, words);
    }
}

void CPU_SIMD_NAME(cpu_texture_write) CPU_TEXTURE_PARAMETERS {
    size_t starts[ROW_COUNT];
    if (active != UINT32_MAX || !is_plain(texture, operation) ||
        !find_rows(texture, frame, starts)) {
        write_anywhere(texture, sampler, operation, active, frame);
        return;
    }
    union cpu_texture_operation request = {operation};
    TEXEL_SPECIALIZE(texture->layout, write_rows, texture->format, texture->data, starts, request,
                     frame)
}

// ---- Atomics

static int32_t update(int32_t *texel, enum ir_operation operation, int32_t value,
                      int32_t expected) {
    int32_t old = __atomic_load_n(texel, __ATOMIC_RELAXED);
    int32_t combined;
    do {
        combined = (int32_t)cpu_combine_integers(operation, old, value, expected);
    } while (!__atomic_compare_exchange_n(texel, &old, combined, true, __ATOMIC_RELAXED,
                                          __ATOMIC_RELAXED));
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
            int32_t *texel = (int32_t *)texture->data + places.indices[lane];
            frame->results[0].integers[chunk * SIMD_WIDTH + lane] =
                update(texel, request.selector, values[lane], expected[lane]);
        }
    }
}
