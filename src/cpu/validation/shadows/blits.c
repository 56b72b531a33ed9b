// Applies a blit to the shadows of its resources. A blit only copies, so undefined contents stay
// undefined and nothing is reported.
#include "cpu/validation/shadows/storage.h"

#include <string.h>

struct end {
    const struct backend_blit_end *given;
    struct shadow_box box;
    uint8_t *bytes;
    uint32_t texel_size;
    const struct pixel_format *format; // Of the copy's texture. In a buffer, a block is one texel.
};

static struct end end_of(const struct backend_blit_end *given, uint32_t texel_size,
                         const pw_texture *texture) {
    struct end end = {given, .bytes = shadow_bytes_of(given->buffer), .texel_size = texel_size,
                      .format = pixel_format_get(texture->descriptor.pixel_format)};
    end.box = given->texture ? shadow_box_of(given->texture, given->region, 1) : end.box;
    return end;
}

static uint8_t *bytes_at(const struct end *end, pw_origin at) {
    const struct backend_blit_end *given = end->given;
    return end->bytes + given->offset + at.z * given->layout.bytes_per_image +
           at.y / end->format->block_height * given->layout.bytes_per_row +
           (size_t)(at.x / end->format->block_width) * end->texel_size;
}

static bool is_undefined_at(const struct end *end, pw_origin at) {
    if (end->bytes) {
        return memchr(bytes_at(end, at), 0, end->texel_size) != NULL;
    }
    const struct cpu_texture_shadow *shadow = end->box.shadow;
    return shadow &&
           (shadow->texels.data ? shadow_row(end->box, at.y, at.z)[at.x] : shadow->is_undefined);
}

static bool copy_texels(const struct backend_blit *blit) {
    const pw_texture *texture =
        blit->source.texture ? blit->source.texture : blit->destination.texture;
    uint32_t texel_size = backend_copied_texel_size(texture, blit->option);
    struct end from = end_of(&blit->source, texel_size, texture);
    struct end to = end_of(&blit->destination, texel_size, texture);
    if (!to.bytes && (!to.box.shadow || (!from.bytes && shadow_is_all_defined(from.box.shadow)))) {
        return shadow_fill(to.box, false);
    }
    if (!to.bytes && !shadow_expand(to.box.shadow)) {
        return false;
    }
    pw_size size = blit->source.texture ? from.box.size : to.box.size;
    for (pw_origin at = {0}; at.z < size.depth; at.z++) {
        for (at.y = 0; at.y < size.height; at.y++) {
            for (at.x = 0; at.x < size.width; at.x++) {
                bool is_undefined = is_undefined_at(&from, at);
                if (to.bytes) {
                    memset(bytes_at(&to, at), is_undefined ? 0 : SHADOW_DEFINED_BYTE, texel_size);
                } else {
                    shadow_row(to.box, at.y, at.z)[at.x] =
                        is_undefined ? SHADOW_UNDEFINED_TEXEL : 0;
                }
            }
        }
    }
    return true;
}

// The generated levels count as defined, unless the whole texture is undefined.
static bool generate_mipmaps(const pw_texture *texture) {
    const struct cpu_texture_shadow *shadow = texture->root->shadow;
    bool succeeded = true;
    for (uint32_t level = 1;
         shadow && shadow->texels.data && level < texture->descriptor.mipmap_level_count; level++) {
        pw_texture_region region = {level, .size = backend_level_size(&texture->descriptor, level)};
        succeeded &= shadow_fill(
            shadow_box_of(texture, region, backend_slice_count(&texture->descriptor)), false);
    }
    return succeeded;
}

bool shadow_blit(const struct backend_blit *blit) {
    const struct backend_blit_end *to = &blit->destination;
    uint8_t *bytes = shadow_bytes_of(to->buffer);
    const uint8_t *source =
        blit->kind == BACKEND_BLIT_COPY_BUFFER ? shadow_bytes_of(blit->source.buffer) : NULL;
    bool succeeded = true;
    if (blit->kind == BACKEND_BLIT_GENERATE_MIPMAPS) {
        succeeded = generate_mipmaps(to->texture);
    } else if (blit->kind != BACKEND_BLIT_FILL && blit->kind != BACKEND_BLIT_COPY_BUFFER) {
        succeeded = copy_texels(blit);
    } else if (bytes && source) {
        memmove(bytes + to->offset, source + blit->source.offset, blit->length);
    } else if (bytes) {
        memset(bytes + to->offset, SHADOW_DEFINED_BYTE, blit->length);
    }
    shadow_note_write(to->texture ? &to->texture->object : &to->buffer->object);
    return succeeded;
}
