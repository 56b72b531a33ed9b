#include "api/encoders/copies.h"

#include "api/resources/resources.h"

static bool overlaps(uint64_t first, uint64_t second, uint64_t length) {
    return first < second + length && second < first + length;
}

// The bytes that an end of a copy lies between. `buffer` is NULL for a texture with its own memory.
struct span {
    const pw_buffer *buffer;
    uint64_t start, end;
};

static struct span span_of(const struct backend_blit_end *end, const struct backend_blit *blit) {
    if (end->buffer && blit->kind == BACKEND_BLIT_COPY_BUFFER) {
        return (struct span){end->buffer, end->offset, end->offset + blit->length};
    }
    if (end->buffer) {
        pw_size size = (blit->source.texture ? &blit->source : &blit->destination)->region.size;
        return (struct span){end->buffer, end->offset,
                             end->offset + end->layout.bytes_per_image * size.depth};
    }
    const pw_texture_descriptor *texture = &end->texture->descriptor;
    uint64_t start = texture->buffer_offset + end->region.origin.y * texture->bytes_per_row;
    return (struct span){texture->buffer, start,
                         start + end->region.size.height * texture->bytes_per_row};
}

static bool regions_overlap(const struct backend_blit_end *a, const struct backend_blit_end *b) {
    pw_size size = a->region.size;
    return a->texture->root == b->texture->root &&
           a->texture->first_level + a->region.level == b->texture->first_level + b->region.level &&
           a->texture->first_slice + a->region.slice == b->texture->first_slice + b->region.slice &&
           overlaps(a->region.origin.x, b->region.origin.x, size.width) &&
           overlaps(a->region.origin.y, b->region.origin.y, size.height) &&
           overlaps(a->region.origin.z, b->region.origin.z, size.depth);
}

static bool ends_overlap(const struct backend_blit *blit) {
    struct span from = span_of(&blit->source, blit);
    struct span to = span_of(&blit->destination, blit);
    return (from.buffer && from.buffer == to.buffer && from.start < to.end &&
            to.start < from.end) ||
           (blit->kind == BACKEND_BLIT_COPY_TEXTURE &&
            regions_overlap(&blit->source, &blit->destination));
}

// Back ends count an image's height in rows, so other spacings are copied an image at a time.
static void record_images(pw_command_buffer *commands, struct backend_blit blit) {
    struct backend_blit_end *linear = blit.source.buffer ? &blit.source : &blit.destination;
    struct backend_blit_end *textured = blit.source.buffer ? &blit.destination : &blit.source;
    pw_texel_layout layout = linear->layout;
    if (layout.bytes_per_image % layout.bytes_per_row == 0) {
        api_record_blit(commands, &blit);
        return;
    }
    uint32_t depth = textured->region.size.depth;
    textured->region.size.depth = 1;
    linear->layout.bytes_per_image =
        layout.bytes_per_row *
        backend_size_in_blocks(textured->texture, textured->region.size).height;
    for (uint32_t z = 0; z < depth; z++) {
        api_record_blit(commands, &blit);
        linear->offset += layout.bytes_per_image;
        textured->region.origin.z++;
    }
}

static void record_between(pw_command_buffer *commands, struct backend_blit_end from,
                           struct backend_blit_end to, uint64_t length, pw_blit_option option) {
    struct backend_blit blit = {BACKEND_BLIT_COPY_BUFFER, from, to, length, .option = option};
    if (from.buffer && to.buffer) {
        api_record_blit(commands, &blit);
    } else if (from.texture && to.texture) {
        blit.kind = BACKEND_BLIT_COPY_TEXTURE;
        api_record_blit(commands, &blit);
    } else {
        blit.kind = to.texture ? BACKEND_BLIT_BUFFER_TO_TEXTURE : BACKEND_BLIT_TEXTURE_TO_BUFFER;
        record_images(commands, blit);
    }
}

// `from_option` applies to the source and `to_option` to the destination, if that end is a texture.
static void copy_through_buffer(pw_command_buffer *commands, const struct backend_blit *blit,
                                pw_blit_option from_option, pw_blit_option to_option) {
    struct backend_blit_end middle = {0};
    uint64_t length = blit->length;
    if (blit->source.texture) {
        api_resolve_layout(
            &middle.layout, backend_size_in_blocks(blit->source.texture, blit->source.region.size),
            backend_copied_texel_size(blit->source.texture, from_option), &length, NULL);
    } else if (blit->destination.texture) {
        middle.layout = blit->source.layout;
        api_resolve_layout(&middle.layout, blit->destination.region.size,
                           backend_copied_texel_size(blit->destination.texture, to_option), &length,
                           NULL);
    }
    middle.buffer = api_record_buffer(commands, "the middle of a copy", NULL, length);
    if (middle.buffer) {
        record_between(commands, blit->source, middle, length, from_option);
        record_between(commands, middle, blit->destination, length, to_option);
    }
}

// Copies through a temporary texture where a temporary buffer will not do: for multisample texels,
// for depth and stencil together, and for a copy into a buffer, which must leave the bytes between
// rows alone.
static void copy_through_texture(pw_command_buffer *commands, const struct backend_blit *blit) {
    const pw_texture_descriptor *source = &blit->source.texture->root->descriptor;
    pw_size size = blit->source.region.size;
    pw_texture_descriptor descriptor = {
        "the middle of a copy",
        .texture_type = source->texture_type,
        .pixel_format = source->pixel_format,
        .width = size.width,
        .height = size.height,
        .sample_count = source->sample_count,
        .storage_mode = PW_STORAGE_MODE_PRIVATE,
    };
    if (backend_texture_is_cube(source)) {
        descriptor.texture_type = PW_TEXTURE_TYPE_2D;
    }
    struct backend_blit_end middle = {.region.size = size};
    middle.texture = pw_texture_create(commands->object.device, &descriptor, &commands->failure);
    if (middle.texture && api_use(commands, middle.texture, descriptor.label)) {
        record_between(commands, blit->source, middle, 0, PW_BLIT_OPTION_NONE);
        record_between(commands, middle, blit->destination, 0, PW_BLIT_OPTION_NONE);
    }
    pw_release(middle.texture);
}

static void copy_textures(pw_command_buffer *commands, const struct backend_blit *blit) {
    const pw_texture *source = blit->source.texture;
    const struct pixel_format *from = api_format_of(source);
    const struct pixel_format *to = api_format_of(blit->destination.texture);
    pw_blit_option option = api_implied_blit_option(source);
    bool fits_a_buffer =
        source->descriptor.sample_count == 1 && !(from->has_depth && from->has_stencil);
    // Vulkan copies neither between depth and colour, nor one part of a depth and stencil.
    bool is_direct =
        (from == to && !option) || (pixel_format_is_color(from) && pixel_format_is_color(to));
    // Blocks go through a buffer, since a device may keep those of each texture in another way.
    if (is_direct && !pixel_format_is_compressed(from) && !ends_overlap(blit)) {
        api_record_blit(commands, blit);
    } else if (fits_a_buffer) {
        copy_through_buffer(commands, blit, option,
                            api_implied_blit_option(blit->destination.texture));
    } else if (is_direct) {
        copy_through_texture(commands, blit);
    } else {
        api_fail(&commands->failure, RULE_MISSING_FEATURE,
                 "Pewter cannot copy only the stencil of multisample texture '%s'",
                 api_name(source));
    }
}

void api_record_copy_blit(pw_command_buffer *commands, struct backend_blit blit) {
    if (blit.kind == BACKEND_BLIT_COPY_TEXTURE) {
        copy_textures(commands, &blit);
    } else if (!ends_overlap(&blit)) {
        record_between(commands, blit.source, blit.destination, blit.length, blit.option);
    } else if (blit.kind == BACKEND_BLIT_TEXTURE_TO_BUFFER) {
        copy_through_texture(commands, &blit);
    } else {
        copy_through_buffer(commands, &blit, blit.option, blit.option);
    }
}
