// Basis Universal in KTX2. No device samples it, so it is decoded to 8-bit RGBA.
#pragma once

#include "base/containers/arena.h"
#include "image/containers/container.h"

// basis.c

// Gives the format that the file is decoded to, or NULL with the error.
const struct container_format *basis_find_format(const struct container *container,
                                                 uint32_t scheme);
bool basis_read_level(const struct container *container, uint32_t level, uint32_t scheme,
                      struct image_input packed);

// etc1s.c

// The parts of BasisLZ's global data.
struct etc1s_codebooks {
    uint32_t endpoint_count, selector_count;
    struct image_input endpoints, selectors, tables;
};

// Makes a block of ETC1, of 8 bytes, for each of a slice's. Returns NULL, or what is wrong with the
// data. It needs a `memory_guard`.
const char *etc1s_decode(struct arena *arena, const struct etc1s_codebooks *codebooks,
                         struct image_input data, uint32_t columns, uint32_t rows, uint8_t *blocks);
