// Keeps the decoded copies of a compressed texture up to date with its blocks.
#include "cpu/device/compressed.h"

#include "cpu/device/resources.h"

static void decode(const struct cpu_decoding *decoding, const pw_texture *root,
                   pw_texture_region region) {
    const struct cpu_texture *texels = &decoding->texels;
    uint8_t *row =
        cpu_texture_row(texels, region.level, region.slice + region.origin.z, region.origin.y);
    pw_texel_layout layout = {cpu_texture_row_bytes(texels, region.level),
                              (uint64_t)texels->slice_pitch[region.level] * texels->texel_size};
    backend_decode_region(root, region, decoding->format, cpu_compressed_of(root)->blocks,
                          row + (size_t)region.origin.x * texels->texel_size, layout);
}

static bool add_decoding(struct cpu_decoding *decoding, const pw_texture *texture,
                         pw_error *error) {
    const pw_texture *root = texture->root;
    const struct pixel_format *format = backend_format_of(texture);
    if (!cpu_lay_out_texels(root, format->decoded, &decoding->texels, &decoding->size, error)) {
        return false;
    }
    decoding->texels.data = cpu_allocate_zeroed(decoding->size, texture, error);
    if (!decoding->texels.data) {
        return false;
    }
    decoding->format = format;
    for (uint32_t level = 0; level < root->descriptor.mipmap_level_count; level++) {
        pw_size size = backend_level_size(&root->descriptor, level);
        for (uint32_t slice = 0; slice < backend_slice_count(&root->descriptor); slice++) {
            decode(decoding, root, (pw_texture_region){level, slice, .size = size});
        }
    }
    return true;
}

const struct cpu_texture *cpu_decoded_texels(const pw_texture *texture, pw_error *error) {
    struct cpu_compressed *compressed = cpu_compressed_of(texture);
    process_mutex_lock(&compressed->lock);
    struct cpu_decoding *decoding = compressed->decodings;
    while (decoding->format && !blocks_decode_alike(decoding->format, backend_format_of(texture))) {
        decoding++;
    }
    bool exists = decoding->format || add_decoding(decoding, texture, error);
    process_mutex_unlock(&compressed->lock);
    return exists ? &decoding->texels : NULL;
}

void cpu_decode_again(const pw_texture *texture, pw_texture_region region) {
    struct cpu_compressed *compressed = cpu_compressed_of(texture);
    region = backend_region_in_root(texture, backend_affected_region(texture, region));
    process_mutex_lock(&compressed->lock);
    for (size_t i = 0; i < CPU_MAX_DECODINGS && compressed->decodings[i].format; i++) {
        decode(&compressed->decodings[i], texture->root, region);
    }
    process_mutex_unlock(&compressed->lock);
}

void cpu_release_decodings(struct cpu_compressed *compressed) {
    for (size_t i = 0; i < CPU_MAX_DECODINGS && compressed->decodings[i].format; i++) {
        cpu_release_memory(compressed->decodings[i].texels.data, compressed->decodings[i].size);
    }
}
