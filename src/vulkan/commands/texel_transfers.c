// The host's access to a texture's texels, through a staging buffer.
#include "vulkan/commands/commands.h"

#include "backend/blocks.h"
#include <string.h>

// Vulkan copies depth and stencil apart, so a transfer has one part or two.
struct transfer {
    struct backend_blit_end textured;
    uint8_t *bytes;
    pw_texel_layout layout;
    bool to_texture;
    uint32_t part_count;
    pw_blit_option options[2];
    struct vulkan_scratch staging[2];
};

// Moves one part of each texel between the user's memory and tightly packed staging memory.
static void move_part(const struct transfer *transfer, uint32_t part) {
    const pw_texture *texture = transfer->textured.texture;
    const struct pixel_format *format = pixel_format_get(texture->descriptor.pixel_format);
    pw_size size = backend_size_in_blocks(texture, transfer->textured.region.size);
    size_t part_size = backend_copied_texel_size(texture, transfer->options[part]);
    size_t run = part_size == format->size ? size.width * part_size : part_size;
    size_t runs_per_row = size.width * part_size / run;
    uint8_t *staged = transfer->staging[part].contents;
    for (size_t row = 0; row < (size_t)size.height * size.depth; row++) {
        uint8_t *user = transfer->bytes + row / size.height * transfer->layout.bytes_per_image +
                        row % size.height * transfer->layout.bytes_per_row +
                        (part ? format->stencil_offset : 0);
        for (size_t i = 0; i < runs_per_row; i++, user += format->size, staged += run) {
            memcpy(transfer->to_texture ? staged : user, transfer->to_texture ? user : staged, run);
        }
    }
}

static bool record_transfer(struct vulkan_recorder *recorder, void *context) {
    struct transfer *transfer = context;
    const pw_texture *texture = transfer->textured.texture;
    pw_size size = backend_size_in_blocks(texture, transfer->textured.region.size);
    vulkan_use_pages(&recorder->arena, &recorder->paged_uses, &texture->object,
                     transfer->to_texture);
    vulkan_barrier(recorder);
    if (!vulkan_acquire(recorder, &texture->object)) {
        return false;
    }
    for (uint32_t part = 0; part < transfer->part_count; part++) {
        uint64_t row =
            (uint64_t)size.width * backend_copied_texel_size(texture, transfer->options[part]);
        struct vulkan_scratch *staging = &transfer->staging[part];
        if (!vulkan_take_scratch(recorder, row * size.height * size.depth, staging)) {
            return false;
        }
        if (transfer->to_texture) {
            move_part(transfer, part);
        }
        struct vulkan_linear_texels linear = {staging->place, {row, row * size.height}};
        if (!vulkan_copy_linear(recorder, linear, &transfer->textured, transfer->options[part],
                                transfer->to_texture)) {
            return false;
        }
        vulkan_barrier(recorder);
    }
    return !transfer->to_texture || vulkan_write_back(recorder, texture, transfer->textured.region);
}

static void collect_transfer(struct vulkan_recorder *recorder, void *context) {
    (void)recorder;
    const struct transfer *transfer = context;
    for (uint32_t part = 0; part < transfer->part_count && !transfer->to_texture; part++) {
        move_part(transfer, part);
    }
}

bool vulkan_transfer_texels(pw_texture *texture, pw_texture_region region, void *bytes,
                            pw_texel_layout layout, bool to_texture, pw_error *error) {
    struct transfer transfer = {
        {.texture = texture, .region = region}, bytes, layout, to_texture, .part_count = 1};
    if (texture->root->descriptor.pixel_format == PW_PIXEL_FORMAT_DEPTH32_FLOAT_STENCIL8) {
        transfer.part_count = 2;
        transfer.options[0] = PW_BLIT_OPTION_DEPTH_FROM_DEPTH_STENCIL;
        transfer.options[1] = PW_BLIT_OPTION_STENCIL_FROM_DEPTH_STENCIL;
    }
    return vulkan_run(vulkan_device_of(texture),
                      &(struct vulkan_job){record_transfer, collect_transfer, &transfer}, error);
}
