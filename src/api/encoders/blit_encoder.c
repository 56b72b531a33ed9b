// Records fills, copies and mipmap generation.
#include "api/commands/command_buffer.h"
#include "api/encoders/copies.h"
#include "api/resources/resources.h"

struct pw_blit_encoder {
    struct api_encoder base;
};

pw_blit_encoder *pw_blit_encoder_begin(pw_command_buffer *commands, const char *label) {
    return api_begin_encoder(commands, sizeof(pw_blit_encoder), label);
}

void pw_blit_encoder_end_encoding(pw_blit_encoder *encoder) {
    api_end_encoder(encoder);
}

void pw_blit_encoder_update_fence(pw_blit_encoder *encoder, pw_fence *fence) {
    api_encode_fence(encoder, fence, false);
}

void pw_blit_encoder_wait_for_fence(pw_blit_encoder *encoder, pw_fence *fence) {
    api_encode_fence(encoder, fence, true);
}

// Without its debug layer, Metal skips an empty range wherever it lies.
static bool use_blit_range(pw_command_buffer *commands, pw_buffer *buffer, uint64_t offset,
                           uint64_t length, const char *what) {
    if (length > 0) {
        return api_use_range(commands, buffer, offset, length, 1, what);
    }
    if (api_use(commands, buffer, what)) {
        api_relax(commands->object.device, &commands->failure, RULE_EMPTY_RANGE, "%s has no bytes",
                  what);
    }
    return false;
}

void pw_blit_encoder_fill_buffer(pw_blit_encoder *encoder, pw_buffer *buffer, uint64_t offset,
                                 uint64_t length, uint8_t value) {
    if (api_is_recording(encoder) &&
        use_blit_range(encoder->base.commands, buffer, offset, length, "the range to fill")) {
        api_record_blit(encoder->base.commands,
                        &(struct backend_blit){BACKEND_BLIT_FILL, .destination = {buffer, offset},
                                               .length = length, .value = value});
    }
}

void pw_blit_encoder_copy_buffer(pw_blit_encoder *encoder, pw_buffer *source,
                                 uint64_t source_offset, pw_buffer *destination,
                                 uint64_t destination_offset, uint64_t length) {
    if (!api_is_recording(encoder)) {
        return;
    }
    pw_command_buffer *commands = encoder->base.commands;
    if (use_blit_range(commands, source, source_offset, length, "the source of the copy") &&
        use_blit_range(commands, destination, destination_offset, length,
                       "the destination of the copy")) {
        api_record_copy_blit(commands, (struct backend_blit){BACKEND_BLIT_COPY_BUFFER,
                                                             {source, source_offset},
                                                             {destination, destination_offset},
                                                             length});
    }
}

static bool use_region(pw_command_buffer *commands, struct backend_blit_end *end) {
    return api_use(commands, end->texture, "the texture of a blit") &&
           api_resolve_region(end->texture, &end->region, &commands->failure);
}

static bool check_buffer_copy(const pw_texture *texture, pw_blit_option option, pw_error *error) {
    if (texture->descriptor.sample_count > 1) {
        return api_fail(error, RULE_TEXTURE_TYPE,
                        "multisample texture '%s' cannot be copied to or from a buffer",
                        api_name(texture));
    }
    bool has_parts = texture->descriptor.pixel_format == PW_PIXEL_FORMAT_DEPTH32_FLOAT_STENCIL8;
    return api_check_enum(PW_ENUM_BLIT_OPTION, option, "the blit option", error) &&
           (has_parts == (option != PW_BLIT_OPTION_NONE) || api_implied_blit_option(texture) ||
            api_fail(error, RULE_BLIT_OPTION, "texture '%s' is %s, and the copy has the option %s",
                     api_name(texture), api_format_of(texture)->name,
                     pw_enum_name(PW_ENUM_BLIT_OPTION, option)));
}

// A region may run past a compressed level's edge to the end of its last blocks. Metal's debug
// layer refuses that only in a copy from a buffer.
static bool check_overhang(const pw_buffer_texture_copy *copy, pw_size fitted, pw_error *error) {
    pw_size asked = copy->region.size;
    return (asked.width <= fitted.width && asked.height <= fitted.height) ||
           api_relax(copy->texture->object.device, error, RULE_BLOCK_OVERHANG,
                     "the copy has %ux%u texels, and level %u of texture '%s' has %ux%u from there",
                     asked.width, asked.height, copy->region.level, api_name(copy->texture),
                     fitted.width, fitted.height);
}

static void copy_with_buffer(pw_blit_encoder *encoder, const pw_buffer_texture_copy *copy,
                             enum backend_blit_kind kind) {
    if (!api_is_recording(encoder)) {
        return;
    }
    pw_command_buffer *commands = encoder->base.commands;
    if (!api_require(copy, "the copy", &commands->failure)) {
        return;
    }
    struct backend_blit_end buffer = {copy->buffer, copy->offset, copy->layout};
    struct backend_blit_end texture = {.texture = copy->texture, .region = copy->region};
    bool to_texture = kind == BACKEND_BLIT_BUFFER_TO_TEXTURE;
    if (!use_region(commands, &texture) ||
        !check_buffer_copy(copy->texture, copy->option, &commands->failure) ||
        (to_texture && !check_overhang(copy, texture.region.size, &commands->failure))) {
        return;
    }
    pw_blit_option implied = api_implied_blit_option(copy->texture);
    pw_blit_option option = implied ? implied : copy->option;
    uint32_t texel_size = backend_copied_texel_size(copy->texture, option);
    uint64_t extent = 0;
    if (api_resolve_layout(&buffer.layout,
                           backend_size_in_blocks(copy->texture, texture.region.size), texel_size,
                           &extent, &commands->failure) &&
        api_use_range(commands, copy->buffer, copy->offset, extent, texel_size,
                      "the buffer's side of the copy") &&
        texture.region.size.width > 0) {
        api_record_copy_blit(commands, (struct backend_blit){kind, to_texture ? buffer : texture,
                                                             to_texture ? texture : buffer,
                                                             .option = option});
    }
}

void pw_blit_encoder_copy_buffer_to_texture(pw_blit_encoder *encoder,
                                            const pw_buffer_texture_copy *copy) {
    copy_with_buffer(encoder, copy, BACKEND_BLIT_BUFFER_TO_TEXTURE);
}

void pw_blit_encoder_copy_texture_to_buffer(pw_blit_encoder *encoder,
                                            const pw_buffer_texture_copy *copy) {
    copy_with_buffer(encoder, copy, BACKEND_BLIT_TEXTURE_TO_BUFFER);
}

// Without its debug layer, Metal moves the bytes between any two formats with texels of one size.
static bool check_texture_copy(const struct backend_blit *blit, pw_error *error) {
    const pw_texture *source = blit->source.texture;
    const pw_texture *destination = blit->destination.texture;
    const struct pixel_format *from = api_format_of(source);
    const struct pixel_format *to = api_format_of(destination);
    uint32_t samples = source->descriptor.sample_count;
    if (samples != destination->descriptor.sample_count) {
        return api_fail(error, RULE_COPY_MISMATCH, "texture '%s' has %u samples, and '%s' has %u",
                        api_name(source), samples, api_name(destination),
                        destination->descriptor.sample_count);
    }
    if (api_without_srgb(source->descriptor.pixel_format) ==
        api_without_srgb(destination->descriptor.pixel_format)) {
        return true;
    }
    bool has_parts = (from->has_depth && from->has_stencil) || (to->has_depth && to->has_stencil);
    bool are_colors = pixel_format_is_color(from) && pixel_format_is_color(to);
    bool blocks_match =
        from->block_width == to->block_width && from->block_height == to->block_height;
    if (has_parts || !blocks_match || (samples > 1 && !are_colors) ||
        backend_copied_texel_size(source, api_implied_blit_option(source)) !=
            backend_copied_texel_size(destination, api_implied_blit_option(destination))) {
        return api_fail(error, RULE_COPY_MISMATCH,
                        "texture '%s' is %s, and '%s' is %s, whose texels are unlike",
                        api_name(source), from->name, api_name(destination), to->name);
    }
    return api_relax(source->object.device, error, RULE_COPY_MISMATCH,
                     "texture '%s' is %s, and '%s' is %s", api_name(source), from->name,
                     api_name(destination), to->name);
}

void pw_blit_encoder_copy_texture_region(pw_blit_encoder *encoder, pw_texture *source,
                                         pw_texture_region source_region, pw_texture *destination,
                                         pw_texture_region destination_region) {
    struct backend_blit blit = {
        .kind = BACKEND_BLIT_COPY_TEXTURE,
        .source = {.texture = source, .region = source_region},
        .destination = {.texture = destination, .region = destination_region},
    };
    if (!api_is_recording(encoder) || !use_region(encoder->base.commands, &blit.source)) {
        return;
    }
    pw_command_buffer *commands = encoder->base.commands;
    // Whole blocks move, even where the source's level ends inside them.
    pw_size blocks = backend_size_in_blocks(source, blit.source.region.size);
    blit.destination.region.size =
        (pw_size){blocks.width * api_format_of(source)->block_width,
                  blocks.height * api_format_of(source)->block_height, blocks.depth};
    if (api_use(commands, destination, "the texture of a blit") &&
        check_texture_copy(&blit, &commands->failure) && use_region(commands, &blit.destination) &&
        blit.source.region.size.width > 0) {
        api_record_copy_blit(commands, blit);
    }
}

// The first level of `texture` that is as large as level 0 of `other`, or else its level count.
static uint32_t matching_level(const pw_texture_descriptor *texture,
                               const pw_texture_descriptor *other) {
    uint32_t level = 0;
    for (; level < texture->mipmap_level_count; level++) {
        pw_size size = backend_level_size(texture, level);
        if (size.width == other->width && size.height == other->height &&
            size.depth == other->depth) {
            break;
        }
    }
    return level;
}

void pw_blit_encoder_copy_texture(pw_blit_encoder *encoder, pw_texture *source,
                                  pw_texture *destination) {
    if (!api_is_recording(encoder) ||
        !api_use(encoder->base.commands, source, "the source of the copy") ||
        !api_use(encoder->base.commands, destination, "the destination of the copy")) {
        return;
    }
    const pw_texture_descriptor *from = &source->descriptor;
    const pw_texture_descriptor *to = &destination->descriptor;
    uint32_t from_level = matching_level(from, to);
    uint32_t to_level = 0;
    if (from_level == from->mipmap_level_count) {
        from_level = 0;
        to_level = matching_level(to, from);
    }
    if (to_level == to->mipmap_level_count) {
        api_fail(&encoder->base.commands->failure, RULE_COPY_MISMATCH,
                 "texture '%s' is %ux%ux%u and '%s' is %ux%ux%u, and neither has a level of the "
                 "other's size",
                 api_name(source), from->width, from->height, from->depth, api_name(destination),
                 to->width, to->height, to->depth);
        return;
    }
    uint32_t levels =
        MINIMUM(from->mipmap_level_count - from_level, to->mipmap_level_count - to_level);
    uint32_t slices = MINIMUM(backend_slice_count(from), backend_slice_count(to));
    for (uint32_t i = 0; i < levels * slices; i++) {
        pw_blit_encoder_copy_texture_region(
            encoder, source, (pw_texture_region){from_level + i / slices, i % slices}, destination,
            (pw_texture_region){to_level + i / slices, i % slices});
    }
}

void pw_blit_encoder_generate_mipmaps(pw_blit_encoder *encoder, pw_texture *texture) {
    if (!api_is_recording(encoder) ||
        !api_use(encoder->base.commands, texture, "the texture of a blit")) {
        return;
    }
    pw_command_buffer *commands = encoder->base.commands;
    const struct pixel_format *format = api_format_of(texture);
    if (texture->descriptor.mipmap_level_count == 1) {
        api_relax(commands->object.device, &commands->failure, RULE_MIPMAP_GENERATION,
                  "texture '%s' has a mipmapLevelCount of 1", api_name(texture));
        return;
    }
    if (!pixel_format_is_color(format) || !(format->capabilities & FORMAT_FILTER)) {
        api_fail(&commands->failure, RULE_MIPMAP_GENERATION, "texture '%s' is %s",
                 api_name(texture), format->name);
        return;
    }
    api_record_blit(commands, &(struct backend_blit){BACKEND_BLIT_GENERATE_MIPMAPS,
                                                     .destination.texture = texture});
}
