// The storage of a compressed texture on the CPU device.
//
// Shaders read a decoded copy, so they run as fast as on any other texture. Only copies write the
// blocks, and each decodes what it wrote before it ends, so the decoded texels are never stale. A
// heap holds the blocks alone: a texture placed there starts by decoding what it finds.
#pragma once

#include "backend/blocks.h"
#include "base/system/process.h"
#include "cpu/texture/texture.h"

enum {
    CPU_MAX_DECODINGS = 3 // ASTC as LDR, sRGB and HDR.
};

struct cpu_compressed {
    uint8_t *blocks;
    // A view can be made while a command writes the blocks.
    struct process_mutex lock;
    // A decoded copy of the whole root texture. There is one for each format in which it or a view
    // has been read.
    struct cpu_decoding {
        const struct pixel_format *format;
        struct cpu_texture texels;
        size_t size;
    } decodings[CPU_MAX_DECODINGS];
};

// NULL unless the texture is compressed. A view has its root's.
struct cpu_compressed *cpu_compressed_of(const pw_texture *texture);

// The root's texels as the texture's format reads them, made if there are none yet. NULL on
// failure.
const struct cpu_texture *cpu_decoded_texels(const pw_texture *texture, pw_error *error);

// Call after writing the blocks of a region.
void cpu_decode_again(const pw_texture *texture, pw_texture_region region);

// Frees the decoded copies, and leaves the blocks.
void cpu_release_decodings(struct cpu_compressed *compressed);
