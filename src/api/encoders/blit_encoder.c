// Records fills, copies and mipmap generation.
#include "api/commands/command_buffer.h"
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

void pw_blit_encoder_fill_buffer(pw_blit_encoder *encoder, pw_buffer *buffer, uint64_t offset,
                                 uint64_t length, uint8_t value) {
    if (api_is_recording(encoder) &&
        api_use_range(encoder->base.commands, buffer, offset, length, 1, "the range to fill") &&
        length > 0) {
        api_record_blit(encoder->base.commands,
                        &(struct backend_blit){BACKEND_BLIT_FILL, .destination = {buffer, offset},
                                               .length = length, .value = value});
    }
}

static bool overlaps(uint64_t first, uint64_t second, uint64_t length) {
    return first < second + length && second < first + length;
}

void pw_blit_encoder_copy_buffer(pw_blit_encoder *encoder, pw_buffer *source,
                                 uint64_t source_offset, pw_buffer *destination,
                                 uint64_t destination_offset, uint64_t length) {
    if (!api_is_recording(encoder)) {
        return;
    }
    pw_command_buffer *commands = encoder->base.commands;
    if (!api_use_range(commands, source, source_offset, length, 1, "the source of the copy") ||
        !api_use_range(commands, destination, destination_offset, length, 1,
                       "the destination of the copy")) {
        return;
    }
    if (source == destination && overlaps(source_offset, destination_offset, length)) {
        api_fail(&commands->failure, API_RULE_COPY_OVERLAP,
                 "a copy within buffer '%s' overlaps itself", api_name(source));
    } else if (length > 0) {
        api_record_blit(commands, &(struct backend_blit){BACKEND_BLIT_COPY_BUFFER,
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
        return api_fail(error, API_RULE_TEXTURE_TYPE,
                        "multisample texture '%s' cannot be copied to or from a buffer",
                        api_name(texture));
    }
    bool has_parts =
        texture->root->descriptor.pixel_format == PW_PIXEL_FORMAT_DEPTH32_FLOAT_STENCIL8;
    return api_check_enum(PW_ENUM_BLIT_OPTION, option, "the blit option", error) &&
           (has_parts == (option != PW_BLIT_OPTION_NONE) ||
            api_fail(error, API_RULE_BLIT_OPTION,
                     "texture '%s' is %s, and the copy has the option %s", api_name(texture),
                     api_format_of(texture)->name, pw_enum_name(PW_ENUM_BLIT_OPTION, option)));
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
    if (!use_region(commands, &texture) ||
        !check_buffer_copy(copy->texture, copy->option, &commands->failure)) {
        return;
    }
    uint32_t texel_size = backend_copied_texel_size(copy->texture, copy->option);
    uint64_t extent = 0;
    if (api_resolve_layout(&buffer.layout, texture.region.size, texel_size, &extent,
                           &commands->failure) &&
        api_use_range(commands, copy->buffer, copy->offset, extent, texel_size,
                      "the buffer's side of the copy") &&
        texture.region.size.width > 0) {
        bool to_texture = kind == BACKEND_BLIT_BUFFER_TO_TEXTURE;
        api_record_blit(commands, &(struct backend_blit){kind, to_texture ? buffer : texture,
                                                         to_texture ? texture : buffer,
                                                         .option = copy->option});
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

static bool regions_overlap(const struct backend_blit_end *a, const struct backend_blit_end *b) {
    pw_size size = a->region.size;
    return a->texture->root == b->texture->root &&
           a->texture->first_level + a->region.level == b->texture->first_level + b->region.level &&
           a->texture->first_slice + a->region.slice == b->texture->first_slice + b->region.slice &&
           overlaps(a->region.origin.x, b->region.origin.x, size.width) &&
           overlaps(a->region.origin.y, b->region.origin.y, size.height) &&
           overlaps(a->region.origin.z, b->region.origin.z, size.depth);
}

static bool check_texture_copy(const struct backend_blit *blit, pw_error *error) {
    const pw_texture *source = blit->source.texture;
    const pw_texture *destination = blit->destination.texture;
    if (api_without_srgb(source->descriptor.pixel_format) !=
            api_without_srgb(destination->descriptor.pixel_format) ||
        source->descriptor.sample_count != destination->descriptor.sample_count) {
        return api_fail(error, API_RULE_COPY_MISMATCH,
                        "texture '%s' is %s with %u samples, and '%s' is %s with %u",
                        api_name(source), api_format_of(source)->name,
                        source->descriptor.sample_count, api_name(destination),
                        api_format_of(destination)->name, destination->descriptor.sample_count);
    }
    return !regions_overlap(&blit->source, &blit->destination) ||
           api_fail(error, API_RULE_COPY_OVERLAP, "a copy within texture '%s' overlaps itself",
                    api_name(source));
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
    blit.destination.region.size = blit.source.region.size;
    if (use_region(commands, &blit.destination) && check_texture_copy(&blit, &commands->failure) &&
        blit.source.region.size.width > 0) {
        api_record_blit(commands, &blit);
    }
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
    if (from->width != to->width || from->height != to->height || from->depth != to->depth) {
        api_fail(&encoder->base.commands->failure, API_RULE_COPY_MISMATCH,
                 "texture '%s' is %ux%ux%u, and '%s' is %ux%ux%u", api_name(source), from->width,
                 from->height, from->depth, api_name(destination), to->width, to->height,
                 to->depth);
        return;
    }
    uint32_t levels = MINIMUM(from->mipmap_level_count, to->mipmap_level_count);
    uint32_t slices = MINIMUM(backend_slice_count(from), backend_slice_count(to));
    for (uint32_t i = 0; i < levels * slices; i++) {
        pw_texture_region region = {.level = i / slices, .slice = i % slices};
        pw_blit_encoder_copy_texture_region(encoder, source, region, destination, region);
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
        api_relax(commands->object.device, &commands->failure, API_RULE_MIPMAP_GENERATION,
                  "texture '%s' has a mipmapLevelCount of 1", api_name(texture));
        return;
    }
    if (!pixel_format_is_color(format) || channel_encoding_is_integer(format->encoding)) {
        api_fail(&commands->failure, API_RULE_MIPMAP_GENERATION, "texture '%s' is %s",
                 api_name(texture), format->name);
        return;
    }
    api_record_blit(commands, &(struct backend_blit){BACKEND_BLIT_GENERATE_MIPMAPS,
                                                     .destination.texture = texture});
}
