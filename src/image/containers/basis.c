// Finds the blocks of a KTX2 file of Basis Universal, and stores their texels.
#include "image/containers/basis.h"

#include "base/error.h"
#include "base/formats/blocks/decoders.h"
#include "base/memory.h"

enum {
    KTX2_DEPTH = 28,
    KTX2_DESCRIPTOR_OFFSET = 48,
    KTX2_GLOBAL_OFFSET = 64,
    // In the data format descriptor.
    DESCRIPTOR_MODEL = 12,
    DESCRIPTOR_TRANSFER = 14,
    DESCRIPTOR_SECOND_CHANNEL = 47,
    MODEL_ETC1S = 163,
    MODEL_UASTC = 166,
    TRANSFER_SRGB = 2,
    CHANNEL_GREEN = 4,
    // In BasisLZ's global data.
    GLOBAL_HEADER_SIZE = 20,
    IMAGE_ENTRY_SIZE = 20,
    PREDICTED_FRAME = 2,
    // Run-length coding lets a few bytes claim any size. A file may have this many texels for each
    // of its bytes, on top of a fixed allowance.
    TEXELS_PER_BYTE = 1 << 14,
    FREE_TEXELS = 1 << 26,
    VULKAN_RGBA8_UNORM = 37,
    VULKAN_RGBA8_SRGB = 43,
};

struct basis_level {
    const struct container *container;
    uint32_t number, columns, rows;
    struct image_input packed;
    struct arena arena;
    bool is_stored;
};

// A byte of the data format descriptor, or 0 past the end of the file.
static uint8_t descriptor_byte(const struct container *container, uint32_t offset) {
    uint64_t at = (uint64_t)container_word(container, KTX2_DESCRIPTOR_OFFSET) + offset;
    return at < container->input->size ? container->input->bytes[at] : 0;
}

const struct container_format *basis_find_format(const struct container *container,
                                                 uint32_t scheme) {
    uint32_t model = descriptor_byte(container, DESCRIPTOR_MODEL);
    if (model != (scheme == SCHEME_BASIS_LZ ? MODEL_ETC1S : MODEL_UASTC)) {
        container_lacks(container, "the colour model %u, and not Basis Universal's ETC1S or UASTC",
                        model);
        return NULL;
    }
    if (container_word(container, KTX2_DEPTH) > 0) {
        container_lacks(container, "a volume of Basis Universal data");
        return NULL;
    }
    bool is_srgb = descriptor_byte(container, DESCRIPTOR_TRANSFER) == TRANSFER_SRGB;
    return container_find_format(
        (struct container_format){.vulkan = is_srgb ? VULKAN_RGBA8_SRGB : VULKAN_RGBA8_UNORM});
}

// Decodes whole blocks into `texels`. If a `channel` is given, only that channel is written, from
// the blocks' green.
static void decode_blocks(const struct basis_level *level, block_decoder *decode,
                          const uint8_t *blocks, size_t block_size, int channel, uint8_t *texels) {
    const struct pixel_format *format =
        pixel_format_get(level->container->file->descriptor.pixel_format);
    for (size_t block = 0; block < (size_t)level->columns * level->rows; block++) {
        union block_texels decoded;
        decode(format, blocks + block * block_size, &decoded);
        for (size_t texel = 0; texel < 16; texel++) {
            size_t y = block / level->columns * 4 + texel / 4;
            uint8_t *to =
                texels + 4 * ((y * level->columns + block % level->columns) * 4 + texel % 4);
            if (channel) {
                to[channel] = decoded.bytes[texel][1];
            } else {
                memcpy(to, decoded.bytes[texel], 4);
            }
        }
    }
}

static bool store(const struct basis_level *level, uint32_t slice, const uint8_t *texels) {
    return container_store(level->container, level->number, slice, 1, texels,
                           16 * (uint64_t)level->columns);
}

static bool read_uastc(const struct basis_level *level, uint32_t scheme) {
    const struct container *container = level->container;
    uint32_t slices = pw_texture_file_slice_count(container->file);
    uint64_t size = 16 * (uint64_t)level->columns * level->rows;
    if (scheme == SCHEME_NONE && level->packed.size != size * slices) {
        return container_damaged(container, "a level's length does not fit its size and format");
    }
    uint8_t *inflated = scheme == SCHEME_NONE
                            ? NULL
                            : container_inflate(container, scheme, level->packed, size * slices);
    if (scheme != SCHEME_NONE && !inflated) {
        return false;
    }
    uint8_t *texels = memory_allocate(size, 4);
    bool is_stored = texels || error_out_of_memory(container->error);
    for (uint32_t slice = 0; texels && is_stored && slice < slices; slice++) {
        decode_blocks(level, block_decode_uastc, (inflated ?: level->packed.bytes) + slice * size,
                      16, 0, texels);
        is_stored = store(level, slice, texels);
    }
    memory_free(texels);
    memory_free(inflated);
    return is_stored;
}

// The three parts follow an entry for each image of each level.
static bool find_codebooks(const struct container *container, uint64_t start,
                           struct etc1s_codebooks *codebooks) {
    if (!container_require(container, start, GLOBAL_HEADER_SIZE)) {
        return false;
    }
    uint32_t counts = container_word(container, start);
    *codebooks = (struct etc1s_codebooks){counts & 0xffff, counts >> 16};
    struct image_input *const parts[] = {&codebooks->endpoints, &codebooks->selectors,
                                         &codebooks->tables};
    const pw_texture_file *file = container->file;
    uint64_t offset = start + GLOBAL_HEADER_SIZE +
                      (uint64_t)IMAGE_ENTRY_SIZE * file->descriptor.mipmap_level_count *
                          pw_texture_file_slice_count(file);
    for (size_t index = 0; index < COUNT_OF(parts); index++) {
        uint32_t size = container_word(container, start + 4 + 4 * index);
        if (!container_require(container, offset, size)) {
            return false;
        }
        *parts[index] = (struct image_input){container->input->bytes + offset, size};
        offset += size;
    }
    return true;
}

// An image has its colour, and may have a second, grey slice for its alpha or its green.
static bool read_etc1s_image(struct basis_level *level, const struct etc1s_codebooks *codebooks,
                             uint64_t entry, uint32_t slice) {
    const struct container *container = level->container;
    if (container_word(container, entry) & PREDICTED_FRAME) {
        return container_lacks(container, "Basis Universal video");
    }
    size_t count = (size_t)level->columns * level->rows;
    uint8_t *blocks = arena_allocate(&level->arena, count, 8);
    uint8_t *texels = arena_allocate(&level->arena, count, 64);
    int second =
        (descriptor_byte(container, DESCRIPTOR_SECOND_CHANNEL) & 15) == CHANNEL_GREEN ? 1 : 3;
    for (size_t part = 0; part < 2; part++) {
        uint64_t offset = container_word(container, entry + 4 + 8 * part);
        uint64_t size = container_word(container, entry + 8 + 8 * part);
        if (part == 1 && size == 0) {
            break;
        }
        const char *fault =
            offset + size > level->packed.size
                ? "an image reaches past its level"
                : etc1s_decode(&level->arena, codebooks,
                               (struct image_input){level->packed.bytes + offset, size},
                               level->columns, level->rows, blocks);
        if (fault) {
            return container_damaged(container, fault);
        }
        decode_blocks(level, block_decode_etc2, blocks, 8, part == 0 ? 0 : second, texels);
    }
    return store(level, slice, texels);
}

static void read_etc1s(void *context) {
    struct basis_level *level = context;
    const struct container *container = level->container;
    uint64_t slices = pw_texture_file_slice_count(container->file);
    uint64_t start = container_word(container, KTX2_GLOBAL_OFFSET);
    if (16 * slices * level->columns * level->rows >
        FREE_TEXELS + TEXELS_PER_BYTE * container->input->size) {
        container_damaged(container, "it has too few bytes for its size");
        return;
    }
    struct etc1s_codebooks codebooks;
    bool is_stored = find_codebooks(container, start, &codebooks);
    for (uint32_t slice = 0; is_stored && slice < slices; slice++) {
        uint64_t entry =
            start + GLOBAL_HEADER_SIZE + IMAGE_ENTRY_SIZE * (level->number * slices + slice);
        is_stored = read_etc1s_image(level, &codebooks, entry, slice);
        arena_release(&level->arena);
    }
    level->is_stored = is_stored;
}

bool basis_read_level(const struct container *container, uint32_t level, uint32_t scheme,
                      struct image_input packed) {
    struct container_rows texels = container_rows_of(container, level);
    struct basis_level state = {container, level, divide_rounding_up(texels.size, 16),
                                divide_rounding_up(texels.count, 4), packed};
    if (scheme != SCHEME_BASIS_LZ) {
        return read_uastc(&state, scheme);
    }
    if (!memory_guard(read_etc1s, &state)) {
        error_out_of_memory(container->error);
    }
    arena_release(&state.arena);
    return state.is_stored;
}
