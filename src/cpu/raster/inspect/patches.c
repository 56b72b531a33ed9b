// Shows the patch handler what each draw changes in a tile.
#include "base/formats/texel.h"
#include "base/numbers/floats.h"
#include "cpu/raster/inspect/inspection.h"
#include <string.h>

enum {
    QUAD_ROW_WORDS = 4 * QUADS_ACROSS
};

_Static_assert((int)PW_PATCH_SIZE == RASTER_TILE_SIZE &&
                   (int)PW_PATCH_DEPTH == RASTER_DEPTH_TARGET &&
                   (int)PW_PATCH_STENCIL == RASTER_STENCIL_TARGET,
               "patches are parts of tiles");

// Grows the box by the pixels in which two planes differ.
static void add_differences(struct raster_box *box, const int32_t *plane, const int32_t *shown) {
    for (int32_t row = 0; row < RASTER_TILE_SIZE / 2; row++) {
        const int32_t *now = plane + (ptrdiff_t)row * QUAD_ROW_WORDS;
        const int32_t *then = shown + (ptrdiff_t)row * QUAD_ROW_WORDS;
        bool differs = memcmp(now, then, QUAD_ROW_WORDS * sizeof *now) != 0;
        for (int32_t word = 0; differs && word < QUAD_ROW_WORDS; word++) {
            const int32_t pixel[2] = {word / 4 * 2 + word % 2, 2 * row + word / 2 % 2};
            for (int axis = 0; axis < 2 && now[word] != then[word]; axis++) {
                box->minimum[axis] = MINIMUM(box->minimum[axis], pixel[axis]);
                box->maximum[axis] = MAXIMUM(box->maximum[axis], pixel[axis]);
            }
        }
    }
}

static pw_attachment_patch patch_of(const struct raster_tile *tile, struct raster_box box) {
    const struct raster_pass *pass = tile->worker->pass;
    return (pw_attachment_patch){
        .pass = pass->execution->pass,
        .draw = PW_NO_DRAW,
        .target_width = pass->descriptor->render_target_width,
        .target_height = pass->descriptor->render_target_height,
        .layer = tile->layer,
        .x = tile->origin[0] + box.minimum[0],
        .y = tile->origin[1] + box.minimum[1],
        .width = box.maximum[0] - box.minimum[0] + 1,
        .height = box.maximum[1] - box.minimum[1] + 1,
        .texels = tile->watch->texels,
    };
}

static struct raster_box whole_tile(const struct raster_tile *tile) {
    return (struct raster_box){{0, 0}, {(int32_t)tile->size[0] - 1, (int32_t)tile->size[1] - 1}};
}

static void gather_texels(const struct raster_tile *tile, const pw_attachment_patch *patch) {
    const struct raster_pass *pass = tile->worker->pass;
    const int32_t *planes = raster_current_plane(tile, patch->attachment, patch->sample);
    uint32_t size = pixel_format_get(patch->pixel_format)->size;
    const struct raster_target *target = &pass->targets[patch->attachment];
    uint8_t *next = tile->watch->texels;
    for (uint32_t y = patch->y - tile->origin[1], bottom = y + patch->height; y < bottom; y++) {
        for (uint32_t x = patch->x - tile->origin[0], right = x + patch->width; x < right; x++) {
            union raster_cell texel = {0};
            for (size_t word = 0; word < target->word_count; word++) {
                texel.integers[word] = planes[word * PLANE_WORDS + raster_word_of_pixel(x, y)];
            }
            if (patch->attachment == RASTER_DEPTH_TARGET) {
                texel.floats[0] = raster_depth_from_tile(pass, texel.floats[0]);
            } else if (target->format != target->stored_format) {
                uint32_t channels[4];
                texel_unpack(target->format, &texel, channels);
                texel_pack(target->stored_format, channels, &texel);
            }
            memcpy(next, &texel, sizeof texel); // There is room for 16 bytes for each.
            next += size;
        }
    }
}

static void show_sample(struct raster_tile *tile, uint32_t draw, uint32_t target, uint32_t sample) {
    struct raster_pass *pass = tile->worker->pass;
    const struct raster_target *layout = &pass->targets[target];
    const int32_t *planes = raster_current_plane(tile, target, sample);
    int32_t *shown = tile->watch->shown + (raster_plane(tile, target, sample, 0) - tile->planes);
    struct raster_box box = whole_tile(tile);
    if (draw != PW_NO_DRAW) {
        box = (struct raster_box){{RASTER_TILE_SIZE, RASTER_TILE_SIZE}, {-1, -1}};
        for (size_t word = 0; word < layout->word_count; word++) {
            add_differences(&box, planes + word * PLANE_WORDS, shown + word * PLANE_WORDS);
        }
    }
    if (box.maximum[0] < 0) {
        return;
    }
    memcpy(shown, planes, (size_t)layout->word_count * PLANE_WORDS * sizeof *shown);
    pw_attachment_patch patch = patch_of(tile, box);
    patch.draw = draw;
    patch.attachment = target;
    patch.sample = sample;
    patch.pixel_format = target == RASTER_DEPTH_TARGET ? PW_PIXEL_FORMAT_DEPTH32_FLOAT
                         : target == RASTER_STENCIL_TARGET
                             ? PW_PIXEL_FORMAT_STENCIL8
                             : layout->attachment->texture->descriptor.pixel_format;
    gather_texels(tile, &patch);
    RASTER_CALL_HANDLER(pass, patch_handler, &patch);
}

void raster_show_changes(struct raster_tile *tile, uint32_t draw_number) {
    const struct raster_pass *pass = tile->worker->pass;
    for (uint32_t target = 0; target < RASTER_TARGET_COUNT; target++) {
        bool is_shown = pass->inspection->asked->patch_handler && pass->targets[target].attachment;
        for (uint32_t sample = 0; is_shown && sample < pass->sample_count; sample++) {
            show_sample(tile, draw_number, target, sample);
        }
    }
}

void raster_show_fragment_counts(struct raster_tile *tile) {
    struct raster_pass *pass = tile->worker->pass;
    struct raster_watch *watch = tile->watch;
    if (!pass->inspection->asked->patch_handler) {
        return;
    }
    pw_attachment_patch patch = patch_of(tile, whole_tile(tile));
    patch.attachment = PW_PATCH_FRAGMENT_COUNTS;
    patch.pixel_format = PW_PIXEL_FORMAT_RGBA16_UINT;
    size_t row_bytes = patch.width * sizeof **watch->fragment_counts;
    for (uint32_t y = 0; y < patch.height; y++) {
        memcpy(watch->texels + y * row_bytes, watch->fragment_counts[y], row_bytes);
    }
    RASTER_CALL_HANDLER(pass, patch_handler, &patch);
}
