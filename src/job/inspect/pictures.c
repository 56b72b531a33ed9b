#include "job/inspect/pictures.h"

#include "base/formats/pixel_format.h"
#include "base/memory.h"
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    MOST_PIXELS = 2560 * 1600, // A browser takes too long to redraw a larger picture.
    MOST_BYTES = 128 << 20,    // The most that the browser has to unpack for one pass.
};

// As the page reads it. The rectangle counts the pixels that are kept.
struct header {
    uint32_t draw; // One more than its number, or 0 for none.
    uint32_t attachment, layer, sample;
    uint32_t x, y, width, height;
};

struct job_patch {
    struct header header;
    uint32_t square; // Of the grid of PW_PATCH_SIZE.
    uint32_t arrival;
    uint8_t *texels;
};

static size_t texel_size_of(const struct job_pictures *pictures, const struct job_patch *patch) {
    return pixel_format_get(pictures->formats[patch->header.attachment])->size;
}

static size_t size_of(const struct job_pictures *pictures, const struct job_patch *patch) {
    return texel_size_of(pictures, patch) * patch->header.width * patch->header.height;
}

// Keeps the pixels of `texels` at multiples of `step`. They may be the patch's own.
static void thin(struct job_patch *patch, const uint8_t *texels, size_t texel_size, uint32_t step) {
    struct header whole = patch->header;
    struct header *kept = &patch->header;
    kept->x = (uint32_t)divide_rounding_up(whole.x, step);
    kept->y = (uint32_t)divide_rounding_up(whole.y, step);
    kept->width = (uint32_t)divide_rounding_up(whole.x + whole.width, step) - kept->x;
    kept->height = (uint32_t)divide_rounding_up(whole.y + whole.height, step) - kept->y;
    size_t row_size = kept->width * texel_size;
    uint8_t *old = patch->texels;
    patch->texels = NULL;
    if (row_size * kept->height > 0 && !(patch->texels = memory_allocate(kept->height, row_size))) {
        patch->texels = old;
        memory_exhausted();
    }
    for (size_t y = 0; patch->texels && y < kept->height; y++) {
        const uint8_t *from = texels + (((kept->y + y) * step - whole.y) * whole.width +
                                        (size_t)kept->x * step - whole.x) *
                                           texel_size;
        size_t run = step == 1 ? row_size : texel_size;
        for (size_t done = 0; done < row_size; done += run) {
            memcpy(patch->texels + y * row_size + done, from + done * step, run);
        }
    }
    memory_free(old);
}

static void thin_all(struct job_pictures *pictures) {
    ARRAY_FOR_EACH(patch, &pictures->patches) {
        thin(patch, patch->texels, texel_size_of(pictures, patch), 2);
    }
    uint32_t kept = 0;
    pictures->size = 0;
    ARRAY_FOR_EACH(patch, &pictures->patches) {
        if (patch->texels) {
            pictures->size += sizeof *patch + size_of(pictures, patch);
            pictures->patches.items[kept++] = *patch;
        }
    }
    pictures->patches.count = kept;
    pictures->step_bits++;
}

static bool can_be_thinned(const struct job_pictures *pictures) {
    return MAXIMUM(pictures->width, pictures->height) > 1U << pictures->step_bits;
}

void job_pictures_add(struct job_pictures *pictures, const pw_attachment_patch *patch) {
    pictures->width = patch->target_width;
    pictures->height = patch->target_height;
    pictures->layer_count = MAXIMUM(pictures->layer_count, patch->layer + 1);
    pictures->sample_count = MAXIMUM(pictures->sample_count, patch->sample + 1);
    pictures->formats[patch->attachment] = patch->pixel_format;
    while (pictures->width * pictures->height >> 2 * pictures->step_bits > MOST_PIXELS) {
        pictures->step_bits++;
    }
    ARRAY_PUSH(&pictures->arena, &pictures->patches,
               {{patch->draw + 1, patch->attachment, patch->layer, patch->sample, patch->x,
                 patch->y, patch->width, patch->height},
                patch->y / PW_PATCH_SIZE << 16 | patch->x / PW_PATCH_SIZE,
                pictures->arrivals++});
    struct job_patch *kept = &ARRAY_LAST(&pictures->patches);
    thin(kept, patch->texels, texel_size_of(pictures, kept), 1U << pictures->step_bits);
    pictures->patches.count -= !kept->texels;
    pictures->size += kept->texels ? sizeof *kept + size_of(pictures, kept) : 0;
    while (pictures->size > MOST_BYTES && can_be_thinned(pictures)) {
        thin_all(pictures);
    }
}

// Sorts patches by draw, in an order that does not depend on which thread drew them.
static int compare_patches(const void *left, const void *right) {
    const struct job_patch *patches[] = {left, right};
    uint32_t keys[2][6];
    for (int i = 0; i < 2; i++) {
        const struct header *header = &patches[i]->header;
        const uint32_t key[] = {header->draw,   header->attachment, header->layer,
                                header->sample, patches[i]->square, patches[i]->arrival};
        memcpy(keys[i], key, sizeof key);
    }
    size_t at = 0;
    while (at + 1 < COUNT_OF(*keys) && keys[0][at] == keys[1][at]) {
        at++;
    }
    return (keys[0][at] > keys[1][at]) - (keys[0][at] < keys[1][at]);
}

// Each byte is given as its difference from that of the texel before, which compresses better.
static size_t serialize(const struct job_pictures *pictures, uint8_t *bytes) {
    uint8_t *next = mempcpy(bytes, &pictures->patches.count, sizeof(uint32_t));
    ARRAY_FOR_EACH(patch, &pictures->patches) {
        next = mempcpy(next, &patch->header, sizeof patch->header);
    }
    ARRAY_FOR_EACH(patch, &pictures->patches) {
        size_t texel_size = texel_size_of(pictures, patch);
        size_t size = size_of(pictures, patch);
        memcpy(next, patch->texels, texel_size);
        for (size_t i = texel_size; i < size; i++) {
            next[i] = patch->texels[i] - patch->texels[i - texel_size];
        }
        next += size;
    }
    return (size_t)(next - bytes);
}

// Returns 0 if it does not fit.
static size_t try_packing(struct job_pictures *pictures, size_t limit) {
    uint8_t *bytes = memory_allocate(1, sizeof(uint32_t) + pictures->size);
    if (!bytes) {
        memory_exhausted();
    }
    uLongf size = limit;
    int status =
        compress2(pictures->packed, &size, bytes, serialize(pictures, bytes), Z_BEST_SPEED);
    memory_free(bytes);
    if (status == Z_MEM_ERROR) {
        memory_exhausted();
    }
    return status == Z_OK ? size : 0;
}

size_t job_pictures_pack(struct job_pictures *pictures, size_t limit) {
    if (pictures->patches.count == 0) {
        return 0;
    }
    qsort(pictures->patches.items, pictures->patches.count, sizeof(struct job_patch),
          compare_patches);
    limit = MINIMUM(limit, compressBound(sizeof(uint32_t) + pictures->size));
    pictures->packed = arena_allocate(&pictures->arena, 1, limit);
    size_t size;
    while ((size = try_packing(pictures, limit)) == 0 && can_be_thinned(pictures)) {
        thin_all(pictures);
    }
    return size;
}

void job_pictures_release(struct job_pictures *pictures) {
    ARRAY_FOR_EACH(patch, &pictures->patches) {
        memory_free(patch->texels);
    }
    arena_release(&pictures->arena);
    *pictures = (struct job_pictures){0};
}
