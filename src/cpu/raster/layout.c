// Lays out a render pass: the planes that its attachments have in a tile, and the levels of its
// bins.
#include "cpu/raster/pass.h"

#include "backend/attachments.h"
#include <stdlib.h>

// An Apple GPU keeps an extended-range attachment as halves from one draw to the next. Tile
// functions see an attachment's bytes, so their passes keep it in its stored format.
static bool holds_halves(const struct raster_pass *pass, const struct pixel_format *format) {
    return format->encoding == CHANNEL_EXTENDED_RANGE && pass->source->draw_count > 0 &&
           !pass->source->tiles.is_used;
}

// A pass that draws nothing has a fast clear, if an Apple GPU keeps the level compressed. Only the
// extended-range formats show it.
static bool has_fast_clear(const struct raster_pass *pass, const pw_attachment *attachment) {
    const pw_texture_descriptor *root = &attachment->texture->root->descriptor;
    uint32_t level = attachment->texture->first_level + attachment->level;
    return pixel_format_get(root->pixel_format)->encoding == CHANNEL_EXTENDED_RANGE &&
           pass->source->draw_count == 0 && root->storage_mode == PW_STORAGE_MODE_PRIVATE &&
           !root->buffer &&
           !(attachment->texture->root->declared_usage &
             (PW_TEXTURE_USAGE_SHADER_WRITE | PW_TEXTURE_USAGE_PIXEL_FORMAT_VIEW)) &&
           MINIMUM(root->width, root->height) >> level >= 16;
}

static void add_target(struct raster_pass *pass, uint32_t index, const pw_attachment *attachment) {
    if (!attachment->texture) {
        return;
    }
    const struct pixel_format *format =
        pixel_format_get(attachment->texture->descriptor.pixel_format);
    uint32_t size = index == RASTER_STENCIL_TARGET ? 1
                    : index == RASTER_DEPTH_TARGET ? format->channels[0].bits / 8
                                                   : format->size;
    const struct pixel_format *held =
        holds_halves(pass, format) ? pixel_format_get(PW_PIXEL_FORMAT_RGBA16_FLOAT) : format;
    pass->targets[index] = (struct raster_target){
        .attachment = attachment,
        .format = held,
        .stored_format = format,
        .first_plane = pass->plane_count,
        .word_count = ((held == format ? size : held->size) + 3) / 4,
        .size = size,
        .loads = attachment->load_action == PW_LOAD_ACTION_LOAD,
        .stores = backend_attachment_is_stored(attachment),
        .resolves = backend_attachment_is_resolved(attachment),
        .has_fast_clear = has_fast_clear(pass, attachment),
    };
    pass->plane_count += pass->targets[index].word_count * pass->sample_count;
}

void raster_lay_out_pass(struct raster_pass *pass) {
    const pw_render_pass_descriptor *descriptor = pass->descriptor;
    pass->sample_count = descriptor->default_raster_sample_count;
    pass->layer_count = descriptor->render_target_array_length;
    for (uint32_t i = 0; i < pass->sample_count; i++) {
        int32_t distance = abs(raster_sample_places(pass->sample_count)[i][0] - RASTER_PIXEL / 2);
        pass->sample_reach = MAXIMUM(pass->sample_reach, distance);
    }
    for (uint32_t i = 0; i < BACKEND_ATTACHMENT_COUNT; i++) {
        add_target(pass, i, backend_attachment_at(pass->source, i));
    }

    struct raster_bin_level level;
    do {
        uint32_t size = RASTER_TILE_SIZE << pass->level_count;
        level = (struct raster_bin_level){
            .first = pass->bin_count,
            .columns = (uint32_t)divide_rounding_up(descriptor->render_target_width, size),
            .rows = (uint32_t)divide_rounding_up(descriptor->render_target_height, size),
        };
        pass->levels[pass->level_count++] = level;
        pass->bin_count += level.columns * level.rows * pass->layer_count;
    } while (level.columns * level.rows > 1);
}
