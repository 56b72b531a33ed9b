// BasisLZ, from the KTX 2.0 specification's appendix. Each block of ETC1S is a colour and an
// intensity from one codebook, and sixteen selectors from another. Huffman codes give their
// indices.
#include "image/containers/basis.h"

#include <string.h>

enum {
    LONGEST_CODE = 16,
    // Where a block has its endpoint from.
    FROM_LEFT = 0,
    FROM_ABOVE,
    FROM_ABOVE_LEFT,
    FROM_DIFFERENCE,
    SOURCES_REPEAT = 256,
    LONG_RUN = 63,
    SHORTEST_RUN = 3,
};

// After an error every read gives zero, so that callers need to check only at the end.
struct bit_reader {
    struct image_input input;
    size_t position;
    bool has_failed;
};

// Canonical, as in Deflate.
struct huffman_code {
    uint32_t counts[LONGEST_CODE + 1]; // By length.
    uint16_t *symbols;                 // In the order of their codes.
};

static uint32_t read_bits(struct bit_reader *reader, uint32_t count) {
    uint32_t value = 0;
    reader->has_failed |= reader->position + count > 8 * reader->input.size;
    for (uint32_t bit = 0; bit < count && !reader->has_failed; bit++, reader->position++) {
        value |= (reader->input.bytes[reader->position / 8] >> reader->position % 8 & 1U) << bit;
    }
    return value;
}

// Reads a variable-length number: chunks of bits, each followed by a bit that says whether there is
// another.
static uint32_t read_number(struct bit_reader *reader, uint32_t piece_bits) {
    uint32_t value = 0;
    for (uint32_t shift = 0, goes_on = 1; goes_on && shift < 32; shift += piece_bits) {
        value |= read_bits(reader, piece_bits) << shift;
        goes_on = read_bits(reader, 1);
    }
    return value;
}

static uint32_t read_symbol(struct bit_reader *reader, const struct huffman_code *code) {
    uint32_t rank = 0; // Among the codes of this length.
    for (uint32_t length = 1, shorter = 0; length <= LONGEST_CODE && !reader->has_failed;
         length++) {
        rank = 2 * rank + read_bits(reader, 1);
        if (rank < code->counts[length]) {
            return code->symbols[shorter + rank];
        }
        rank -= code->counts[length];
        shorter += code->counts[length];
    }
    reader->has_failed = true;
    return 0;
}

static struct huffman_code make_code(struct arena *arena, const uint8_t *lengths, uint32_t count) {
    struct huffman_code code = {.symbols = ARENA_ARRAY(arena, uint16_t, count)};
    for (uint32_t length = 1, used = 0; length <= LONGEST_CODE; length++) {
        for (uint32_t symbol = 0; symbol < count; symbol++) {
            if (lengths[symbol] == length) {
                code.symbols[used++] = symbol;
                code.counts[length]++;
            }
        }
    }
    return code;
}

// The code lengths are Huffman-coded themselves. The last four symbols of that code repeat a zero
// or the previous length.
static struct huffman_code read_code(struct arena *arena, struct bit_reader *reader) {
    static const uint8_t order[] = {17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                    11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
    static const struct { uint8_t shortest, bits; } runs[] = {{3, 3}, {11, 7}, {3, 2}, {7, 7}};
    uint32_t count = read_bits(reader, 14);
    uint32_t given = count > 0 ? read_bits(reader, 5) : 0;
    uint8_t inner_lengths[COUNT_OF(order)] = {0};
    reader->has_failed |= given > COUNT_OF(order);
    for (uint32_t index = 0; index < given && !reader->has_failed; index++) {
        inner_lengths[order[index]] = read_bits(reader, 3);
    }
    struct huffman_code inner = make_code(arena, inner_lengths, COUNT_OF(order));
    uint8_t *lengths = ARENA_ARRAY(arena, uint8_t, count);
    for (uint32_t symbol = 0; symbol < count;) {
        uint32_t length = read_symbol(reader, &inner);
        uint32_t repeats = 1;
        if (length > LONGEST_CODE) {
            uint32_t kind = length - LONGEST_CODE - 1;
            repeats = runs[kind].shortest + read_bits(reader, runs[kind].bits);
            length = kind >= 2 && symbol > 0 ? lengths[symbol - 1] : 0;
        }
        reader->has_failed |= repeats > count - symbol;
        for (; repeats > 0 && symbol < count; repeats--) {
            lengths[symbol++] = length;
        }
    }
    return make_code(arena, lengths, count);
}

// Both codebooks hold half of a block of ETC1.
typedef uint8_t half_block[4];

static half_block *read_endpoints(struct arena *arena, struct bit_reader *reader, uint32_t count) {
    struct huffman_code codes[4]; // For dark, middling and bright channels, and for the intensity.
    for (int index = 0; index < 4; index++) {
        codes[index] = read_code(arena, reader);
    }
    bool is_grey = read_bits(reader, 1);
    half_block *endpoints = ARENA_ARRAY(arena, half_block, count);
    uint32_t color[3] = {16, 16, 16};
    for (uint32_t index = 0, intensity = 0; index < count; index++) {
        intensity = (intensity + read_symbol(reader, &codes[3])) % 8;
        for (int channel = 0; channel < 3; channel++) {
            const struct huffman_code *code = &codes[(color[channel] > 9) + (color[channel] > 21)];
            color[channel] = is_grey && channel > 0
                                 ? color[0]
                                 : (color[channel] + read_symbol(reader, code)) % 32;
            endpoints[index][channel] = color[channel] << 3;
        }
        endpoints[index][3] = intensity << 5 | intensity << 2 | 2; // The differential mode.
    }
    return endpoints;
}

// ETC1 has the texels by columns, with a sign in one plane of bits and a size in another.
static void pack_selectors(const uint8_t rows[4], half_block packed) {
    uint32_t planes = 0;
    for (int texel = 0; texel < 16; texel++) {
        uint32_t selector = rows[texel % 4] >> 2 * (texel / 4) & 3;
        planes |= (uint32_t)(selector < 2) << (16 + texel) | (uint32_t)(selector % 3 == 0) << texel;
    }
    planes = __builtin_bswap32(planes);
    memcpy(packed, &planes, sizeof planes);
}

static half_block *read_selectors(struct arena *arena, struct bit_reader *reader, uint32_t count) {
    bool has_reserved_bits = read_bits(reader, 2) != 0;
    reader->has_failed |= has_reserved_bits;
    bool is_raw = read_bits(reader, 1);
    struct huffman_code changes = is_raw ? (struct huffman_code){0} : read_code(arena, reader);
    half_block *selectors = ARENA_ARRAY(arena, half_block, count);
    uint8_t rows[4] = {0};
    for (uint32_t index = 0; index < count; index++) {
        for (int row = 0; row < 4; row++) {
            rows[row] = is_raw || index == 0 ? read_bits(reader, 8)
                                             : rows[row] ^ read_symbol(reader, &changes);
        }
        pack_selectors(rows, selectors[index]);
    }
    return selectors;
}

struct slice {
    struct bit_reader reader;
    const struct etc1s_codebooks *codebooks;
    struct huffman_code source_code, endpoint_code, selector_code, run_code;
    uint32_t columns;
    uint8_t *sources; // Of each 2x2 blocks in this pair of rows: two bits for each.
    uint32_t last_sources, source_repeats;
    uint16_t *endpoints; // Of two rows, which take turns.
    uint32_t last_endpoint;
    // Recent selectors. A new one goes in the second half, and one that is used moves half-way up.
    uint16_t *history;
    uint32_t history_size, next_slot, selector_repeats;
};

static uint32_t read_sources(struct slice *slice) {
    if (slice->source_repeats > 0) {
        slice->source_repeats--;
        return slice->last_sources;
    }
    uint32_t symbol = read_symbol(&slice->reader, &slice->source_code);
    if (symbol == SOURCES_REPEAT) {
        slice->source_repeats = read_number(&slice->reader, 4) + SHORTEST_RUN - 1;
    } else {
        slice->last_sources = symbol;
    }
    return slice->last_sources;
}

static uint32_t read_endpoint(struct slice *slice, uint32_t x, uint32_t y) {
    if (x % 2 == 0 && y % 2 == 0) {
        slice->sources[x / 2] = read_sources(slice);
    }
    uint32_t source = slice->sources[x / 2] >> (y % 2 * 4 + x % 2 * 2) & 3;
    const uint16_t *above = slice->endpoints + (size_t)(1 - y % 2) * slice->columns;
    uint32_t endpoint = slice->last_endpoint;
    if (source == FROM_DIFFERENCE) {
        endpoint = (endpoint + read_symbol(&slice->reader, &slice->endpoint_code)) %
                   slice->codebooks->endpoint_count;
    } else if ((source != FROM_ABOVE && x == 0) || (source != FROM_LEFT && y == 0)) {
        slice->reader.has_failed = true;
    } else if (source != FROM_LEFT) {
        endpoint = above[x - (source == FROM_ABOVE_LEFT)];
    }
    slice->endpoints[y % 2 * slice->columns + x] = endpoint;
    return slice->last_endpoint = endpoint;
}

// After the selectors' own symbols come those of the history, and one for a run of its first.
static uint32_t read_selector(struct slice *slice) {
    uint32_t count = slice->codebooks->selector_count;
    uint32_t symbol =
        slice->selector_repeats > 0 ? count : read_symbol(&slice->reader, &slice->selector_code);
    if (slice->selector_repeats > 0) {
        slice->selector_repeats--;
    } else if (symbol == count + slice->history_size) {
        uint32_t run = read_symbol(&slice->reader, &slice->run_code);
        slice->selector_repeats =
            (run == LONG_RUN ? read_number(&slice->reader, 7) : run) + SHORTEST_RUN - 1;
        symbol = count;
    }
    if (symbol < count) {
        slice->history[slice->next_slot++] = symbol;
        slice->next_slot =
            slice->next_slot < slice->history_size ? slice->next_slot : slice->history_size / 2;
        return symbol;
    }
    uint32_t slot = symbol - count;
    if (slot >= slice->history_size) {
        slice->reader.has_failed = true;
        return 0;
    }
    uint32_t selector = slice->history[slot];
    slice->history[slot] = slice->history[slot / 2];
    slice->history[slot / 2] = selector;
    return selector;
}

const char *etc1s_decode(struct arena *arena, const struct etc1s_codebooks *codebooks,
                         struct image_input data, uint32_t columns, uint32_t rows,
                         uint8_t *blocks) {
    struct bit_reader readers[] = {
        {codebooks->endpoints}, {codebooks->selectors}, {codebooks->tables}};
    half_block *endpoints = read_endpoints(arena, &readers[0], codebooks->endpoint_count);
    half_block *selectors = read_selectors(arena, &readers[1], codebooks->selector_count);
    struct slice slice = {{data}, codebooks, .columns = columns};
    slice.source_code = read_code(arena, &readers[2]);
    slice.endpoint_code = read_code(arena, &readers[2]);
    slice.selector_code = read_code(arena, &readers[2]);
    slice.run_code = read_code(arena, &readers[2]);
    slice.history_size = read_bits(&readers[2], 13);
    if (readers[0].has_failed || readers[1].has_failed || readers[2].has_failed ||
        codebooks->endpoint_count == 0 || codebooks->selector_count == 0) {
        return "its Basis codebooks cannot be decoded";
    }
    slice.history = ARENA_ARRAY(arena, uint16_t, slice.history_size + 1);
    slice.next_slot = slice.history_size / 2;
    slice.sources = ARENA_ARRAY(arena, uint8_t, (columns + 1) / 2);
    slice.endpoints = ARENA_ARRAY(arena, uint16_t, 2 * (size_t)columns);
    for (uint32_t y = 0; y < rows && !slice.reader.has_failed; y++) {
        for (uint32_t x = 0; x < columns; x++, blocks += 8) {
            memcpy(blocks, endpoints[read_endpoint(&slice, x, y)], 4);
            memcpy(blocks + 4, selectors[read_selector(&slice)], 4);
        }
    }
    return slice.reader.has_failed ? "one of its Basis images cannot be decoded" : NULL;
}
