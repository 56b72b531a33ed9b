// Wavefront's OBJ and MTL files.
//
// assimp reads the geometry, from a tidied copy. The materials are read here, since assimp drops
// the options of a texture, misreads some of them as its name, and crashes on an indented `newmtl`.
#include "scene/model/plain_material.h"

#include <assimp/material.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define BLANKS " \t"

static const struct {
    const char *keyword;
    pw_material_map kind;
} map_statements[] = {
    {"map_Kd", PW_MATERIAL_MAP_COLOR},          {"map_Ke", PW_MATERIAL_MAP_EMISSIVE},
    {"map_emissive", PW_MATERIAL_MAP_EMISSIVE}, {"norm", PW_MATERIAL_MAP_NORMAL},
    {"map_Kn", PW_MATERIAL_MAP_NORMAL},         {"bump", PW_MATERIAL_MAP_BUMP},
    {"map_bump", PW_MATERIAL_MAP_BUMP},         {"map_d", PW_MATERIAL_MAP_OPACITY},
    {"map_Pr", PW_MATERIAL_MAP_ROUGHNESS},      {"map_Pm", PW_MATERIAL_MAP_METALLIC},
    {"map_Ks", PW_MATERIAL_MAP_SPECULAR},       {"map_ao", PW_MATERIAL_MAP_OCCLUSION},
};

// Takes the next line of `rest`, without the blanks around it.
static struct byte_span take_line(struct byte_span *rest) {
    const uint8_t *end = rest->bytes + rest->size;
    const uint8_t *first = rest->bytes;
    while (first < end && isspace(*first)) {
        first++;
    }
    const uint8_t *last = first;
    while (last < end && *last != '\n' && *last != '\r') {
        last++;
    }
    *rest = (struct byte_span){last, end - last};
    while (last > first && isspace(last[-1])) {
        last--;
    }
    return (struct byte_span){first, last - first};
}

static char *to_string(struct loader *loader, struct byte_span line) {
    return arena_copy_string(&loader->scratch, (const char *)line.bytes, line.size);
}

static void skip_word(char **at) {
    *at += strcspn(*at, BLANKS);
    *at += strspn(*at, BLANKS);
}

static bool takes(char **at, const char *word) {
    bool matches =
        strcspn(*at, BLANKS) == strlen(word) && strncasecmp(*at, word, strlen(word)) == 0;
    if (matches) {
        skip_word(at);
    }
    return matches;
}

// Takes up to `most` numbers, which may have a decimal comma, and returns how many there were.
static int take_numbers(char **at, float *numbers, int most) {
    int count = 0;
    for (; count < most; count++) {
        char word[64];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(*at, BLANKS), *at);
        for (char *comma = strchr(word, ','); comma; comma = strchr(comma, ',')) {
            *comma = '.';
        }
        char *end;
        float number = strtof(word, &end);
        if (end == word || *end || !isfinite(number)) {
            break;
        }
        numbers[count] = number;
        skip_word(at);
    }
    return count;
}

static char *without_quotes(char *name) {
    size_t length = strlen(name);
    if (length < 2 || name[0] != '"' || name[length - 1] != '"') {
        return name;
    }
    name[length - 1] = '\0';
    return name + 1;
}

// Returns false at the first word that is no option, where the file's name starts.
static bool take_map_option(char **at, struct plain_material *material, struct model_map *map) {
    static const char *const unused_with_word[] = {"-blendu", "-blendv", "-cc", "-imfchan",
                                                   "-type"};
    static const char *const unused_with_numbers[] = {"-boost", "-mm", "-t", "-texres"};
    float unused[3];
    vec2s *pair = takes(at, "-s") ? &map->scale : takes(at, "-o") ? &map->offset : NULL;
    if (pair) {
        take_numbers(at, pair->raw, 2);
        take_numbers(at, unused, 1);
        return true;
    }
    if (takes(at, "-bm")) {
        take_numbers(at, &material->normal_scale, 1);
        return true;
    }
    if (takes(at, "-clamp")) {
        if (takes(at, "on")) {
            map->sampler.s_address_mode = PW_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
            map->sampler.t_address_mode = PW_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
        }
        takes(at, "off");
        return true;
    }
    for (size_t index = 0; index < COUNT_OF(unused_with_word); index++) {
        if (takes(at, unused_with_word[index])) {
            skip_word(at);
            return true;
        }
    }
    for (size_t index = 0; index < COUNT_OF(unused_with_numbers); index++) {
        if (takes(at, unused_with_numbers[index])) {
            take_numbers(at, unused, 3);
            return true;
        }
    }
    return false;
}

static void read_map(struct loader *loader, char *at, struct plain_material *material,
                     pw_material_map kind) {
    struct model_map map = plain_material_default().maps[PW_MATERIAL_MAP_COLOR];
    while (take_map_option(&at, material, &map)) {
    }
    map.offset.y = 1 - map.scale.y - map.offset.y; // In the file, v = 0 is the image's bottom.
    const char *name = *at ? arena_format(&loader->model->arena, "%s", without_quotes(at)) : NULL;
    material->map_names[kind] = name;
    if ((int)kind < PLAIN_MAP_COUNT) {
        map.image = name ? loader_load_image(loader, name) : NULL;
        material->maps[kind] = map;
    }
}

// One number stands for a grey.
static void read_color(char *at, vec3s *color) {
    if (take_numbers(&at, color->raw, 3) == 1) {
        *color = glms_vec3_broadcast(color->x);
    }
}

static void read_statement(struct loader *loader, char *at, struct plain_material *material) {
    float *number = takes(&at, "d")    ? &material->opacity
                    : takes(&at, "Ns") ? &material->shininess
                    : takes(&at, "Pr") ? &material->roughness
                    : takes(&at, "Pm") ? &material->metallic
                                       : NULL;
    float transparency;
    if (number) {
        take_numbers(&at, number, 1);
    } else if (takes(&at, "Tr") && take_numbers(&at, &transparency, 1) == 1) {
        material->opacity = 1 - transparency;
    } else if (takes(&at, "Kd")) {
        read_color(at, &material->color);
    } else if (takes(&at, "Ks")) {
        read_color(at, &material->specular);
    } else if (takes(&at, "Ke")) {
        read_color(at, &material->emissive);
    }
    for (size_t index = 0; index < COUNT_OF(map_statements); index++) {
        if (takes(&at, map_statements[index].keyword)) {
            read_map(loader, at, material, map_statements[index].kind);
            return;
        }
    }
}

static bool read_material_file(struct loader *loader, const char *path) {
    struct byte_span rest;
    if (!loader_read_text(loader, path, &rest)) {
        return false;
    }
    struct plain_material *material = NULL;
    while (rest.size > 0) {
        char *at = to_string(loader, take_line(&rest));
        if (takes(&at, "newmtl")) {
            material = ARENA_NEW(&loader->scratch, struct plain_material);
            *material = plain_material_default();
            map_insert(&loader->scratch, &loader->wavefront_materials, at, strlen(at))->value =
                material;
        } else if (material) {
            read_statement(loader, at, material);
        }
    }
    return true;
}

// A model that has been renamed with its material file still names the old one.
static bool find_namesake(struct loader *loader, char found[PATH_MAX]) {
    const char *name = loader->path + strlen(loader->folder);
    int stem = (int)(strrchr(name, '.') - name);
    return loader_find_file(loader, arena_format(&loader->scratch, "%.*s.mtl", stem, name), found);
}

// `names` is one name, which may have spaces in it, or else several.
static bool read_material_files(struct loader *loader, char *names) {
    char found[PATH_MAX];
    if (loader_find_file(loader, without_quotes(names), found)) {
        return read_material_file(loader, found);
    }
    char *second = strcasestr(names, ".mtl ");
    if (second) {
        second[strlen(".mtl")] = '\0';
        second += strlen(".mtl ");
        return read_material_files(loader, names) &&
               read_material_files(loader, second + strspn(second, BLANKS));
    }
    if (find_namesake(loader, found)) {
        return read_material_file(loader, found);
    }
    model_warn(loader->model, "cannot find the material file %s", names);
    loader->lacks_material_file = true;
    return true;
}

bool wavefront_open(struct loader *loader) {
    struct byte_span rest;
    if (!loader_read_text(loader, loader->path, &rest)) {
        return false;
    }
    uint8_t *tidy = arena_allocate(&loader->scratch, rest.size + 2, 1);
    size_t size = 0;
    while (rest.size > 0) {
        struct byte_span line = take_line(&rest);
        if (line.size >= strlen("mtllib") && memcmp(line.bytes, "mtllib", strlen("mtllib")) == 0) {
            char *names = to_string(loader, line);
            skip_word(&names);
            if (!read_material_files(loader, names)) {
                return false;
            }
        } else {
            memcpy(tidy + size, line.bytes, line.size);
            size += line.size;
            tidy[size++] = '\n';
        }
    }
    loader_substitute(loader, loader->path, (struct byte_span){tidy, size});
    loader->is_wavefront = true;
    return true;
}

struct plain_material wavefront_material(struct loader *loader, const char *name) {
    const struct plain_material *material =
        map_get(&loader->wavefront_materials, name, strlen(name));
    bool is_expected = loader->wavefront_materials.count > 0 && !loader->lacks_material_file &&
                       strcmp(name, AI_DEFAULT_MATERIAL_NAME) != 0;
    if (!material && is_expected) {
        model_warn(loader->model, "no material file defines the material '%s'", name);
    }
    return material ? *material : plain_material_default();
}
