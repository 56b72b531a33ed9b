// Turns a plain material into a metallic-roughness one, whose maps share images between them.
#include "scene/model/plain_material.h"

#include "base/memory.h"

enum {
    RED,
    GREEN,
    BLUE,
    ALPHA,
    SURVEY_SIDE = 64, // An image's nature is judged from a grid of this many texels each way.
};

// One channel of an image, or white if there is no image.
struct channel_source {
    const struct model_image *image;
    uint32_t channel;
};

struct plain_material plain_material_default(void) {
    struct plain_material plain = {
        .color = {{0.6F, 0.6F, 0.6F}}, .opacity = 1, .roughness = -1, .normal_scale = 1};
    for (int kind = 0; kind < PLAIN_MAP_COUNT; kind++) {
        plain.maps[kind] = model_default_material().maps[MAP_BASE_COLOR];
    }
    return plain;
}

// The value at texel (x, y) of the image, were it stretched to `width` by `height`.
static float read_stretched(struct channel_source source, size_t x, size_t y, size_t width,
                            size_t height) {
    const pw_image *image = source.image ? &source.image->pixels : NULL;
    if (!image || (source.channel == ALPHA && image->channels <= ALPHA)) {
        return 1;
    }
    size_t texel = y * image->height / height * image->width + x * image->width / width;
    size_t index = texel * image->channels + MINIMUM(source.channel, image->channels - 1);
    return image->type == PW_IMAGE_TYPE_UINT8 ? ((const uint8_t *)image->pixels)[index] / 255.0F
           : image->type == PW_IMAGE_TYPE_UINT16
               ? ((const uint16_t *)image->pixels)[index] / 65535.0F
               : ((const float *)image->pixels)[index];
}

static float average_of(const struct model_image *image, uint32_t channel) {
    float total = 0;
    for (size_t index = 0; index < (size_t)SURVEY_SIDE * SURVEY_SIDE; index++) {
        total += read_stretched((struct channel_source){image, channel}, index % SURVEY_SIDE,
                                index / SURVEY_SIDE, SURVEY_SIDE, SURVEY_SIDE);
    }
    return total / (SURVEY_SIDE * SURVEY_SIDE);
}

static void fill_packed(pw_image *packed, const struct channel_source sources[4]) {
    uint8_t *bytes = packed->pixels;
    for (size_t y = 0; y < packed->height; y++) {
        for (size_t x = 0; x < packed->width; x++) {
            for (int channel = 0; channel < 4; channel++) {
                float value = read_stretched(sources[channel], x, y, packed->width, packed->height);
                *bytes++ = (uint8_t)(255 * fminf(fmaxf(value, 0), 1) + 0.5F);
            }
        }
    }
}

// An image of four channels that are taken from others. Materials that need the same one share it.
static const struct model_image *pack(struct loader *loader,
                                      const struct channel_source sources[4]) {
    const char *name = "packed from";
    uint32_t width = 1;
    uint32_t height = 1;
    for (int channel = 0; channel < 4; channel++) {
        const struct model_image *image = sources[channel].image;
        name = arena_format(&loader->scratch, "%s '%s'", name, image ? image->name : "");
        width = MAXIMUM(width, image ? image->pixels.width : 1);
        height = MAXIMUM(height, image ? image->pixels.height : 1);
    }
    struct map_entry *entry =
        map_insert(&loader->scratch, &loader->images_by_name, name, strlen(name));
    if (!entry->value) {
        struct model_image *packed = model_add_image(loader->model, name);
        if (!pw_image_create(&packed->pixels, width, height, 4, PW_IMAGE_TYPE_UINT8, NULL)) {
            memory_exhausted();
        }
        fill_packed(&packed->pixels, sources);
        entry->value = packed;
    }
    return entry->value;
}

// A texture stands in for the colour, which exporters leave at a grey or at black. A mask is in its
// image's alpha if that is used, and otherwise is the image's grey.
static void convert_color(struct loader *loader, const struct plain_material *plain,
                          struct model_material *material) {
    const struct model_image *color = plain->maps[PW_MATERIAL_MAP_COLOR].image;
    const struct model_image *mask = plain->maps[PW_MATERIAL_MAP_OPACITY].image;
    struct model_map *map = &material->maps[MAP_BASE_COLOR];
    material->base_color = glms_vec4(color ? glms_vec3_one() : plain->color, 1);
    *map = plain->maps[color ? PW_MATERIAL_MAP_COLOR : PW_MATERIAL_MAP_OPACITY];
    if (mask && mask != color) {
        struct channel_source coverage = {mask, average_of(mask, ALPHA) < 1 ? ALPHA : RED};
        map->image =
            pack(loader,
                 (struct channel_source[]){{color, RED}, {color, GREEN}, {color, BLUE}, coverage});
    }
    // Exporters disagree on whether 0 is clear or solid, and nobody means an invisible surface.
    if (plain->opacity > 0 && plain->opacity < 1) {
        material->base_color.w = plain->opacity;
        material->alpha_mode = ALPHA_BLEND;
    } else if (mask) {
        material->alpha_mode = ALPHA_MASK;
    }
}

static void convert_finish(struct loader *loader, const struct plain_material *plain,
                           struct model_material *material) {
    const struct model_image *roughness = plain->maps[PW_MATERIAL_MAP_ROUGHNESS].image;
    const struct model_image *metallic = plain->maps[PW_MATERIAL_MAP_METALLIC].image;
    // A Phong exponent n gives the same highlight as a GGX alpha of sqrt(2 / (n + 2)).
    float from_phong = plain->shininess > 1 ? powf(2 / (plain->shininess + 2), 0.25F) : 0.6F;
    material->roughness = roughness ? 1 : plain->roughness >= 0 ? plain->roughness : from_phong;
    material->metallic = metallic ? 1 : plain->metallic;
    if (roughness || metallic) {
        // Any channel will do for a grey image, and glTF's combined image has roughness in green
        // and metallic in blue.
        struct model_map *map = &material->maps[MAP_METALLIC_ROUGHNESS];
        *map = plain->maps[roughness ? PW_MATERIAL_MAP_ROUGHNESS : PW_MATERIAL_MAP_METALLIC];
        map->image =
            pack(loader,
                 (struct channel_source[]){{NULL}, {roughness, GREEN}, {metallic, BLUE}, {NULL}});
    }
}

// A normal map is mostly blue, where a map of heights is grey.
static void convert_normals(struct loader *loader, const struct plain_material *plain,
                            struct model_material *material) {
    const struct model_image *bump = plain->maps[PW_MATERIAL_MAP_BUMP].image;
    material->normal_scale = plain->normal_scale;
    material->maps[MAP_NORMAL] = plain->maps[PW_MATERIAL_MAP_NORMAL];
    if (!bump || material->maps[MAP_NORMAL].image) {
        return;
    }
    if (average_of(bump, BLUE) > average_of(bump, RED) + 0.2F) {
        material->maps[MAP_NORMAL] = plain->maps[PW_MATERIAL_MAP_BUMP];
    } else {
        model_warn(loader->model, "the bump map '%s' is left out, as it is not a normal map",
                   bump->name);
    }
}

// A map glows without a colour, but a colour whose map is lost would light the whole surface.
static void convert_emission(const struct plain_material *plain, struct model_material *material) {
    material->maps[MAP_EMISSIVE] = plain->maps[PW_MATERIAL_MAP_EMISSIVE];
    if (material->maps[MAP_EMISSIVE].image) {
        material->emissive = glms_vec3_eq(plain->emissive, 0) ? glms_vec3_one() : plain->emissive;
    } else if (!plain->map_names[PW_MATERIAL_MAP_EMISSIVE]) {
        material->emissive = plain->emissive;
    }
}

static pw_material *state(pw_model *model, const char *name, const struct plain_material *plain,
                          const struct model_material *converted) {
    pw_material *stated = ARENA_NEW(&model->arena, pw_material);
    *stated =
        (pw_material){arena_format(&model->arena, "%s", name), .opacity = plain->opacity,
                      .shininess = plain->shininess, .metallic = plain->metallic,
                      .roughness = plain->roughness >= 0 ? plain->roughness : converted->roughness};
    memcpy(stated->color, plain->color.raw, sizeof stated->color);
    memcpy(stated->specular, plain->specular.raw, sizeof stated->specular);
    memcpy(stated->emissive, plain->emissive.raw, sizeof stated->emissive);
    memcpy(stated->map_names, plain->map_names, sizeof stated->map_names);
    for (int kind = 0; kind < PLAIN_MAP_COUNT; kind++) {
        stated->map_images[kind] =
            plain->maps[kind].image ? &plain->maps[kind].image->pixels : NULL;
    }
    return stated;
}

struct model_material plain_material_convert(struct loader *loader, const char *name,
                                             const struct plain_material *plain) {
    struct model_material material = model_default_material();
    material.is_double_sided = true; // These formats promise nothing about winding.
    convert_color(loader, plain, &material);
    convert_finish(loader, plain, &material);
    convert_normals(loader, plain, &material);
    convert_emission(plain, &material);
    material.stated = state(loader->model, name, plain, &material);
    return material;
}
