// Load and store actions: the only places where a tile meets its textures.
#include "cpu/raster/tile/tile.h"
#include "cpu/raster/vectors.h"
#include "cpu/texture/texture.h"

enum {
    CACHE_LINE = 64,
    DEPTH_STENCIL_SIZE = 8,
    STENCIL_OFFSET = 4,
};

// One sample of a target's planes, and the part of a texture that it corresponds to.
struct transfer {
    int32_t *planes;
    uint8_t *texels;
    size_t row_bytes;
    uint32_t texel_size;
    uint32_t size; // The bytes of each texel that move.
    uint32_t width, height;
};

// Two rows of pixels, from two vectors of quads and back. Pixels move in pairs.
#define UPPER_ROW(i) ((i) / 2 * 4 + (i) % 2)
#define LOWER_ROW(i) (UPPER_ROW(i) + 2)
#define LEFT_QUADS(i) ((i) / 4 * 2 + (i) % 2 + (i) % 4 / 2 * SIMD_WIDTH)
#define RIGHT_QUADS(i) (LEFT_QUADS(i) + SIMD_WIDTH / 2)
// Two vectors of words, to one of whole texels and back.
#define EVEN_WORDS(i) (2 * (i))
#define ODD_WORDS(i) (2 * (i) + 1)
#define LEFT_TEXELS(i) ((i) / 2 + (i) % 2 * SIMD_WIDTH)
#define RIGHT_TEXELS(i) (LEFT_TEXELS(i) + SIMD_WIDTH / 2)

typedef uint8_t simd_bytes __attribute__((vector_size(SIMD_WIDTH)));
typedef uint16_t simd_shorts __attribute__((vector_size(SIMD_WIDTH * 2)));

// Turns 2^n vectors of words into whole texels, or back, by n rounds of one shuffle.
SIMD_INLINE void interleave(simd_int words[4], uint32_t count, bool to_texels) {
    SIMD_UNROLL
    for (uint32_t round = 1; round < count; round *= 2) {
        simd_int from[4] = {words[0], words[1], words[2], words[3]};
        SIMD_UNROLL
        for (size_t i = 0; i < count / 2; i++) {
            size_t partner = i + count / 2;
            if (to_texels) {
                words[2 * i] = SIMD_SHUFFLE(from[i], from[partner], LEFT_TEXELS);
                words[2 * i + 1] = SIMD_SHUFFLE(from[i], from[partner], RIGHT_TEXELS);
            } else {
                words[i] = SIMD_SHUFFLE(from[2 * i], from[2 * i + 1], EVEN_WORDS);
                words[partner] = SIMD_SHUFFLE(from[2 * i], from[2 * i + 1], ODD_WORDS);
            }
        }
    }
}

SIMD_INLINE void read_texels(const uint8_t *from, uint32_t size, simd_int words[4]) {
    if (size == 1) {
        simd_bytes narrow;
        memcpy(&narrow, from, sizeof narrow);
        words[0] = __builtin_convertvector(narrow, simd_int);
    } else if (size == 2) {
        simd_shorts narrow;
        memcpy(&narrow, from, sizeof narrow);
        words[0] = __builtin_convertvector(narrow, simd_int);
    }
    SIMD_UNROLL
    for (size_t i = 0; i < size / 4; i++) {
        words[i] = simd_load(from + i * sizeof *words);
    }
    interleave(words, size / 4, false);
}

SIMD_INLINE void write_texels(uint8_t *to, uint32_t size, simd_int words[4]) {
    if (size == 1) {
        simd_bytes narrow = __builtin_convertvector(words[0], simd_bytes);
        memcpy(to, &narrow, sizeof narrow);
    } else if (size == 2) {
        simd_shorts narrow = __builtin_convertvector(words[0], simd_shorts);
        memcpy(to, &narrow, sizeof narrow);
    }
    interleave(words, size / 4, true);
    SIMD_UNROLL
    for (size_t i = 0; i < size / 4; i++) {
        simd_store(to + i * sizeof *words, words[i]);
    }
}

// These two move `size` bytes of each texel: all, or the depth or the stencil of one that has both.
SIMD_INLINE void read_part(const uint8_t *from, uint32_t size, uint32_t texel_size,
                           simd_int words[4]) {
    read_texels(from, texel_size, words);
    words[0] = size == 1 && texel_size > 1 ? words[1] & 0xff : words[0];
}

SIMD_INLINE void write_part(uint8_t *to, uint32_t size, uint32_t texel_size, simd_int words[4]) {
    if (size != texel_size) {
        simd_int part = words[0];
        read_texels(to, texel_size, words);
        words[0] = size == 1 ? words[0] : part;
        words[1] = size == 1 ? (words[1] & ~0xff) | (part & 0xff) : words[1];
    }
    write_texels(to, texel_size, words);
}

// Moves two rows of SIMD_WIDTH pixels.
SIMD_INLINE void move_block(const struct transfer *transfer, uint32_t x, uint32_t y, uint32_t size,
                            uint32_t texel_size, bool stores) {
    uint8_t *texels = transfer->texels + y * transfer->row_bytes + (size_t)x * texel_size;
    texels -= size == 1 && texel_size > 1 ? STENCIL_OFFSET : 0;
    simd_int upper[4] = {0};
    simd_int lower[4] = {0};
    // A tile's share of a row is too short for the processor's own prefetcher. The tile to the
    // right usually comes next.
    SIMD_UNROLL
    for (size_t offset = 0; offset < (size_t)SIMD_WIDTH * texel_size; offset += CACHE_LINE) {
        uintptr_t next = (uintptr_t)texels + (size_t)RASTER_TILE_SIZE * texel_size + offset;
        __builtin_prefetch((const void *)next, 0, 2);
        __builtin_prefetch((const void *)(next + transfer->row_bytes), 0, 2);
    }
    if (!stores) {
        read_part(texels, size, texel_size, upper);
        read_part(texels + transfer->row_bytes, size, texel_size, lower);
    }
    SIMD_UNROLL
    for (size_t word = 0; word < (size + 3) / 4; word++) {
        int32_t *quads = &transfer->planes[word * PLANE_WORDS + raster_word_of_pixel(x, y)];
        if (stores) {
            upper[word] = SIMD_SHUFFLE(simd_load(quads), simd_load(quads + SIMD_WIDTH), UPPER_ROW);
            lower[word] = SIMD_SHUFFLE(simd_load(quads), simd_load(quads + SIMD_WIDTH), LOWER_ROW);
        } else {
            simd_store(quads, SIMD_SHUFFLE(upper[word], lower[word], LEFT_QUADS));
            simd_store(quads + SIMD_WIDTH, SIMD_SHUFFLE(upper[word], lower[word], RIGHT_QUADS));
        }
    }
    if (stores) {
        write_part(texels, size, texel_size, upper);
        write_part(texels + transfer->row_bytes, size, texel_size, lower);
    }
}

SIMD_INLINE void move_pixel(const struct transfer *transfer, uint32_t x, uint32_t y, uint32_t size,
                            bool stores) {
    uint8_t *texel = transfer->texels + y * transfer->row_bytes + (size_t)x * transfer->texel_size;
    for (size_t word = 0; word < (size + 3) / 4; word++) {
        int32_t *at = &transfer->planes[word * PLANE_WORDS + raster_word_of_pixel(x, y)];
        if (stores) {
            memcpy(texel + 4 * word, at, MINIMUM(size, 4U));
        } else {
            *at = 0;
            memcpy(at, texel + 4 * word, MINIMUM(size, 4U));
        }
    }
}

SIMD_INLINE void move_sized(struct transfer transfer, uint32_t size, uint32_t texel_size,
                            bool stores) {
    uint32_t block_width = transfer.width & ~(SIMD_WIDTH - 1U);
    uint32_t block_height = transfer.height & ~1U;
    for (uint32_t y = 0; y < block_height; y += 2) {
        for (uint32_t x = 0; x < block_width; x += SIMD_WIDTH) {
            move_block(&transfer, x, y, size, texel_size, stores);
        }
    }
    for (uint32_t y = 0; y < transfer.height; y++) {
        for (uint32_t x = y < block_height ? block_width : 0; x < transfer.width; x++) {
            move_pixel(&transfer, x, y, size, stores);
        }
    }
}

static void move(const struct transfer *transfer, bool stores) {
    if (transfer->size != transfer->texel_size) {
        if (transfer->size == 1) {
            move_sized(*transfer, 1, DEPTH_STENCIL_SIZE, stores);
        } else {
            move_sized(*transfer, 4, DEPTH_STENCIL_SIZE, stores);
        }
        return;
    }
    switch (transfer->size) {
    case 1:
        move_sized(*transfer, 1, 1, stores);
        break;
    case 2:
        move_sized(*transfer, 2, 2, stores);
        break;
    case 4:
        move_sized(*transfer, 4, 4, stores);
        break;
    case 8:
        move_sized(*transfer, 8, 8, stores);
        break;
    default:
        move_sized(*transfer, 16, 16, stores);
        break;
    }
}

// Tiles hold 16-bit depth as floats, so that one test serves both depth formats.
static void convert_depth(int32_t *plane, bool to_floats) {
    for (size_t i = 0; i < TILE_PIXELS; i += SIMD_WIDTH) {
        simd_int value = simd_load(&plane[i]);
        simd_store(&plane[i],
                   to_floats ? (simd_int)simd_to_float(value) : simd_to_int((simd_float)value));
    }
}

static void convert_planes(const struct pixel_format *from_format, const int32_t *from,
                           const struct pixel_format *to_format, int32_t *to) {
    for (size_t i = 0; i < TILE_PIXELS; i += SIMD_WIDTH) {
        simd_int words[4] = {0};
        simd_float channels[4];
        for (size_t word = 0; 4 * word < from_format->size; word++) {
            words[word] = simd_load(&from[word * PLANE_WORDS + i]);
        }
        raster_decode(from_format, words, channels);
        for (int c = 0; c < 4 && from_format->encoding == CHANNEL_EXTENDED_RANGE; c++) {
            channels[c] *= EXTENDED_TIE_BREAK;
        }
        texel_encode(to_format, channels, words);
        for (size_t word = 0; 4 * word < to_format->size; word++) {
            simd_store(&to[word * PLANE_WORDS + i], words[word]);
        }
    }
}

// A store leaves the planes as they are, since a resolve may follow it.
static void move_converted(const struct raster_target *target, struct transfer transfer,
                           bool stores) {
    _Alignas(64) int32_t codes[2 * PLANE_WORDS] = {0};
    int32_t *planes = transfer.planes;
    transfer.planes = codes;
    if (stores) {
        convert_planes(target->format, planes, target->stored_format, codes);
    }
    move(&transfer, stores);
    if (!stores) {
        convert_planes(target->stored_format, codes, target->format, planes);
    }
}

static void move_samples(struct raster_tile *tile, uint32_t index, bool resolves, bool stores) {
    const struct raster_target *target = &tile->worker->pass->targets[index];
    const pw_attachment *attachment = target->attachment;
    const struct cpu_texture *texture =
        (resolves ? attachment->resolve_texture : attachment->texture)->native;
    uint32_t level = resolves ? attachment->resolve_level : attachment->level;
    uint32_t layer =
        tile->layer + (resolves ? attachment->resolve_slice + attachment->resolve_depth_plane
                                : attachment->slice + attachment->depth_plane);
    bool is_unorm_depth = index == RASTER_DEPTH_TARGET && target->size == 2;
    size_t offset = index == RASTER_STENCIL_TARGET ? texture->format->stencil_offset : 0;
    for (uint32_t sample = 0; sample < texture->sample_count; sample++) {
        uint8_t *row = cpu_texture_row(texture, level, layer * texture->sample_count + sample,
                                       tile->origin[1]);
        struct transfer transfer = {
            .planes = raster_plane(tile, index, sample, 0),
            .texels = row + (size_t)tile->origin[0] * texture->texel_size + offset,
            .row_bytes = cpu_texture_row_bytes(texture, level),
            .texel_size = texture->texel_size,
            .size = target->size,
            .width = tile->size[0],
            .height = tile->size[1],
        };
        if (target->format != target->stored_format) {
            move_converted(target, transfer, stores);
            continue;
        }
        if (is_unorm_depth && stores) {
            convert_depth(transfer.planes, false);
        }
        move(&transfer, stores);
        if (is_unorm_depth) {
            convert_depth(transfer.planes, true);
        }
    }
    tile->worker->counters[stores ? PW_COUNTER_BYTES_STORED : PW_COUNTER_BYTES_LOADED] +=
        (uint64_t)tile->size[0] * tile->size[1] * target->size * texture->sample_count;
}

void CPU_SIMD_NAME(raster_move_block)(struct raster_tile *tile, uint32_t index,
                                      const uint32_t corner[2], const struct cpu_texture *texture,
                                      bool to_texture) {
    for (uint32_t sample = 0; sample < texture->sample_count; sample++) {
        struct transfer transfer = {
            .planes =
                raster_plane(tile, index, sample, 0) + raster_word_of_pixel(corner[0], corner[1]),
            .texels = cpu_texture_row(texture, 0, sample, 0),
            .row_bytes = cpu_texture_row_bytes(texture, 0),
            .texel_size = texture->texel_size,
            .size = texture->texel_size,
            .width = (uint32_t)texture->width[0],
            .height = (uint32_t)texture->height[0],
        };
        move(&transfer, to_texture);
    }
}

static void encode_clear_value(const struct raster_target *target, uint32_t index,
                               simd_int words[4]) {
    const pw_attachment *attachment = target->attachment;
    if (index == RASTER_STENCIL_TARGET) {
        words[0] = simd_splat((int32_t)(attachment->clear_stencil & 0xff));
        return;
    }
    if (index == RASTER_DEPTH_TARGET) {
        simd_float depth = simd_splat_float((float)attachment->clear_depth);
        simd_float whole = simd_to_float(texel_encode_channel(target->format, 0, depth, false));
        words[0] = (simd_int)(target->size == 2 ? whole : depth);
        return;
    }
    if (target->has_fast_clear) {
        uint32_t texel[2];
        extended_pack_fast_clear(target->format, attachment->clear_color, texel);
        words[0] = simd_splat((int32_t)texel[0]);
        words[1] = simd_splat((int32_t)texel[1]);
        return;
    }
    simd_float channels[4];
    for (int c = 0; c < 4; c++) {
        double value = attachment->clear_color[c];
        channels[c] = simd_splat_float((float)value);
        if (target->stored_format->encoding == CHANNEL_EXTENDED_RANGE) {
            channels[c] = target->stored_format->channels[c].bits ? simd_round_to_half(channels[c])
                                                                  : simd_splat_float(1);
        } else if (channel_encoding_is_integer(target->format->encoding)) {
            bool is_signed = target->format->encoding == CHANNEL_SINT;
            double raised = __builtin_fmax(value, is_signed ? INT32_MIN : 0);
            double clamped =
                __builtin_fmin(raised, is_signed ? (double)INT32_MAX : (double)UINT32_MAX);
            channels[c] = (simd_float)simd_splat((int32_t)(int64_t)clamped);
        }
    }
    texel_encode(target->format, channels, words);
}

// An Apple GPU's tile holds values and not bits. So where a format has two encodings of a value, a
// pass that draws leaves the canonical one, even in texels that it does not draw.
static void encode_again(struct raster_tile *tile, uint32_t index) {
    const struct raster_target *target = &tile->worker->pass->targets[index];
    for (uint32_t sample = 0; sample < tile->worker->pass->sample_count; sample++) {
        int32_t *planes = raster_plane(tile, index, sample, 0);
        convert_planes(target->format, planes, target->format, planes);
    }
}

// "Don't care" clears too, so that no result depends on which tile a worker drew before.
void CPU_SIMD_NAME(raster_load_target)(struct raster_tile *tile, uint32_t index) {
    const struct raster_target *target = &tile->worker->pass->targets[index];
    if (target->loads) {
        move_samples(tile, index, false, false);
        enum channel_encoding encoding = target->format->encoding;
        if (tile->worker->pass->source->draw_count > 0 &&
            (encoding == CHANNEL_SNORM || encoding == CHANNEL_SHARED_EXPONENT)) {
            encode_again(tile, index);
        }
        return;
    }
    simd_int words[4] = {0};
    encode_clear_value(target, index, words);
    for (uint32_t sample = 0; sample < tile->worker->pass->sample_count; sample++) {
        for (uint32_t word = 0; word < target->word_count; word++) {
            int32_t *plane = raster_plane(tile, index, sample, word);
            simd_int value = words[word];
#pragma GCC unroll 4
            for (size_t i = 0; i < TILE_PIXELS; i += SIMD_WIDTH) {
                simd_store(&plane[i], value);
            }
        }
    }
}

void CPU_SIMD_NAME(raster_store_target)(struct raster_tile *tile, uint32_t index) {
    move_samples(tile, index, false, true);
}

void CPU_SIMD_NAME(raster_resolve_target)(struct raster_tile *tile, uint32_t index) {
    CPU_SIMD_NAME(raster_resolve_samples)(tile, index);
    move_samples(tile, index, true, true);
}
