// Marks the pixels that are drawn as defined, in the shadow of a colour attachment that has
// undefined texels.
#include "cpu/raster/tile/tile.h"
#include "cpu/validation/shadows/shadows.h"

// Blending that keeps some of an undefined colour leaves the pixel undefined.
static bool replaces(const struct raster_tile *tile, const struct raster_output *output,
                     uint32_t lane) {
    pw_blend_factor factor = output->state.destination_rgb_blend_factor;
    float alpha = tile->worker->rows[FRAGMENT_ROW_COLOR + 4 * output->index + 3].floats[lane];
    if (!output->state.is_blending_enabled) {
        return true;
    }
    return factor == PW_BLEND_FACTOR_ONE_MINUS_SOURCE_ALPHA ? alpha >= 1
                                                            : factor != PW_BLEND_FACTOR_ONE;
}

void raster_define_pixels(const struct raster_tile *tile, const struct raster_output *output) {
    const struct raster_pass *pass = tile->worker->pass;
    const pw_attachment *attachment = pass->targets[output->index].attachment;
    for (uint32_t sample = 0; sample < pass->sample_count; sample++) {
        uint8_t *top = cpu_shadow_attachment_row(attachment, tile->layer, sample, tile->origin[1]);
        if (!top) {
            return;
        }
        size_t pitch =
            cpu_shadow_attachment_row(attachment, tile->layer, sample, tile->origin[1] + 1) - top;
        for (uint32_t index = 0; index < raster_queued_lanes(&tile->queue) / 4; index++) {
            struct raster_fragments quad = raster_queued_quad(&tile->queue, index);
            uint8_t *corner = top + quad.quad / QUADS_ACROSS * pitch * 2 + tile->origin[0] +
                              (size_t)(quad.quad % QUADS_ACROSS) * 2;
            CPU_FOR_EACH_LANE(lane, quad.coverage >> SPAN_LANES * sample & 0xf) {
                if (replaces(tile, output, 4 * index + lane)) {
                    corner[lane / 2 * pitch + lane % 2] = 0;
                }
            }
        }
    }
}
