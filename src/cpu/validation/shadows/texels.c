// Reads and changes the shadow of one texture.
#include "cpu/validation/shadows/storage.h"

#include "base/memory.h"
#include <string.h>

// Texture routines load small texels as whole words.
enum {
    PADDING = 64
};

struct shadow_box shadow_box_of(const pw_texture *texture, pw_texture_region region,
                                uint32_t layer_count) {
    uint32_t samples = texture->descriptor.sample_count;
    region.origin.z += (texture->first_slice + region.slice) * samples;
    region.size.depth *= layer_count * samples;
    return (struct shadow_box){texture->root->shadow, texture->first_level + region.level,
                               region.origin, region.size};
}

static struct shadow_box whole_level(struct cpu_texture_shadow *shadow, uint32_t level) {
    const struct cpu_texture *texels = &shadow->texels;
    return (struct shadow_box){
        shadow,
        level,
        {0},
        {texels->width[level], texels->height[level], cpu_texture_slice_count(texels, level)}};
}

bool shadow_is_all_defined(const struct cpu_texture_shadow *shadow) {
    return !shadow || (!shadow->texels.data && !shadow->is_undefined);
}

uint8_t *shadow_row(struct shadow_box box, uint32_t y, uint32_t z) {
    return cpu_texture_row(&box.shadow->texels, box.level, box.origin.z + z, box.origin.y + y) +
           box.origin.x;
}

static void fill_rows(struct shadow_box box, bool is_undefined) {
    for (uint32_t z = 0; z < box.size.depth; z++) {
        for (uint32_t y = 0; y < box.size.height; y++) {
            memset(shadow_row(box, y, z), is_undefined ? SHADOW_UNDEFINED_TEXEL : 0,
                   box.size.width);
        }
    }
}

// The padding between rows stays zero.
bool shadow_expand(struct cpu_texture_shadow *shadow) {
    if (!shadow->texels.data) {
        shadow->texels.data = memory_allocate(shadow->size + PADDING, 1);
        for (uint32_t level = 0;
             shadow->texels.data && shadow->is_undefined && level < shadow->texels.level_count;
             level++) {
            fill_rows(whole_level(shadow, level), true);
        }
    }
    return shadow->texels.data != NULL;
}

bool shadow_fill(struct shadow_box box, bool is_undefined) {
    struct cpu_texture_shadow *shadow = box.shadow;
    if (!shadow) {
        return true;
    }
    pw_size whole = whole_level(shadow, 0).size;
    bool is_whole = shadow->texels.level_count == 1 && memcmp(&box.size, &whole, sizeof whole) == 0;
    if (!shadow->texels.data && (is_whole || shadow->is_undefined == is_undefined)) {
        shadow->is_undefined = is_undefined;
        return true;
    }
    if (!shadow_expand(shadow)) {
        return false;
    }
    fill_rows(box, is_undefined);
    return true;
}

bool shadow_find_undefined(struct shadow_box box, pw_origin *first) {
    *first = (pw_origin){0};
    if (!box.shadow || !box.shadow->texels.data) {
        return box.shadow && box.shadow->is_undefined;
    }
    for (first->z = 0; first->z < box.size.depth; first->z++) {
        for (first->y = 0; first->y < box.size.height; first->y++) {
            const uint8_t *row = shadow_row(box, first->y, first->z);
            const uint8_t *found = memchr(row, SHADOW_UNDEFINED_TEXEL, box.size.width);
            if (found) {
                first->x = (uint32_t)(found - row);
                return true;
            }
        }
    }
    return false;
}

void shadow_set_all(struct cpu_texture_shadow *shadow, bool is_undefined) {
    memory_free(shadow->texels.data);
    shadow->texels.data = NULL;
    shadow->is_undefined = is_undefined;
}

void shadow_shrink(struct cpu_texture_shadow *shadow) {
    if (shadow && shadow->texels.data &&
        !memchr(shadow->texels.data, SHADOW_UNDEFINED_TEXEL, shadow->size)) {
        shadow_set_all(shadow, false);
    }
}

void shadow_view(struct cpu_texture *view, const struct cpu_texture *texels,
                 const pw_texture *texture) {
    const struct cpu_texture *own = texture->native;
    cpu_texture_initialize_view(view, texels,
                                &(struct cpu_texture_view){texels->format,
                                                           own->shape,
                                                           texture->first_level,
                                                           own->level_count,
                                                           texture->first_slice,
                                                           own->layer_count,
                                                           {CPU_SWIZZLE_RED, CPU_SWIZZLE_GREEN,
                                                            CPU_SWIZZLE_BLUE, CPU_SWIZZLE_ALPHA}});
}
