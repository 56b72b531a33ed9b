// The `submeshes` key of a draw: one draw for each part of its model, with that part's material.
#include "job/steps/draw.h"
#include "job/yaml/variables.h"
#include <string.h>

// A material without a map gets one texel that changes nothing.
static const struct material_map {
    const char *variable;
    bool is_srgb;
    uint8_t neutral[4];
} maps[PW_MATERIAL_MAP_COUNT] = {
    [PW_MATERIAL_MAP_COLOR] = {"$material.colorMap", true, {255, 255, 255, 255}},
    [PW_MATERIAL_MAP_EMISSIVE] = {"$material.emissiveMap", true, {255, 255, 255, 255}},
    [PW_MATERIAL_MAP_NORMAL] = {"$material.normalMap", false, {128, 128, 255, 255}},
    [PW_MATERIAL_MAP_BUMP] = {"$material.bumpMap", false, {128, 128, 255, 255}},
    [PW_MATERIAL_MAP_OPACITY] = {"$material.opacityMap", false, {255, 255, 255, 255}},
    [PW_MATERIAL_MAP_ROUGHNESS] = {"$material.roughnessMap", false, {255, 255, 255, 255}},
    [PW_MATERIAL_MAP_METALLIC] = {"$material.metallicMap", false, {255, 255, 255, 255}},
    [PW_MATERIAL_MAP_SPECULAR] = {"$material.specularMap", true, {255, 255, 255, 255}},
    [PW_MATERIAL_MAP_OCCLUSION] = {"$material.occlusionMap", false, {255, 255, 255, 255}},
};

static const char *name_map(struct job *job, const struct job_node *place,
                            const pw_material *material, pw_material_map index) {
    const struct material_map *map = &maps[index];
    const pw_image neutral = {1, 1, 4, PW_IMAGE_TYPE_UINT8, (void *)map->neutral};
    const pw_image *image = material->map_images[index];
    return job_declare_image(job, place, image ? image : &neutral, map->is_srgb);
}

static struct job_variable color_variable(const char *name, const float *color, float opacity,
                                          uint32_t count) {
    return (struct job_variable){name, {color[0], color[1], color[2], opacity}, count};
}

static const struct job_node *with_material(struct job *job, const struct job_node *draw,
                                            uint32_t index, const pw_material *material) {
    const struct job_variable numbers[] = {
        {"$submesh", {index}, 1},
        color_variable("$material.color", material->color, 0, 3),
        color_variable("$material.colorAndOpacity", material->color, material->opacity, 4),
        color_variable("$material.emissive", material->emissive, 0, 3),
        color_variable("$material.specular", material->specular, 0, 3),
        {"$material.opacity", {material->opacity}, 1},
        {"$material.shininess", {material->shininess}, 1},
        {"$material.roughness", {material->roughness}, 1},
        {"$material.metallic", {material->metallic}, 1},
    };
    struct job_variable variables[PW_MATERIAL_MAP_COUNT + COUNT_OF(numbers) + 1] = {{0}};
    for (pw_material_map map = 0; map < PW_MATERIAL_MAP_COUNT; map++) {
        variables[map] =
            (struct job_variable){maps[map].variable, .text = name_map(job, draw, material, map)};
    }
    memcpy(variables + PW_MATERIAL_MAP_COUNT, numbers, sizeof numbers);
    job_count_copies(job, draw, 1);
    return job_substitute(job, draw, variables);
}

// Notes each entry that chooses the part: by its index, its name or its material's name.
static bool is_chosen(struct job *job, const struct job_node *choice, uint32_t index,
                      const pw_model_part *part, bool *was_found) {
    bool is_any = false;
    char number[16];
    snprintf(number, sizeof number, "%u", index);
    for (uint32_t i = 0; i < job_item_count(choice); i++) {
        const char *name = job_read_string(job, job_item(choice, i));
        bool matches = strcmp(name, "all") == 0 || strcmp(name, number) == 0 ||
                       strcmp(name, part->name) == 0 || strcmp(name, part->material->name) == 0;
        was_found[i] |= matches;
        is_any |= matches;
    }
    return is_any;
}

void job_load_submeshes(struct job *job, const struct job_node *node,
                        const pw_render_pipeline_descriptor *defaults, struct job_draws *draws) {
    const pw_model *model = job_find_model(job, job_require(job, node, "mesh"));
    job_forbid_keys(job, node, JOB_WORDS("indexCount", "indexBufferOffset", "indirectBuffer"),
                    "with 'submeshes', which choose the indices");
    const struct job_node *choice = job_find(node, "submeshes");
    bool *was_found = ARENA_ARRAY(job->arena, bool, job_item_count(choice));
    pw_model_part part;
    uint64_t first_index = 0;
    for (uint32_t i = 0; pw_model_get_part(model, i, &part); i++) {
        if (is_chosen(job, choice, i, &part, was_found) && part.index_count > 0) {
            struct job_draw draw = {0};
            job_load_draw(job, with_material(job, node, i, part.material), defaults, &draw);
            draw.call.index_buffer_offset = first_index * sizeof(uint32_t);
            draw.call.index_count = part.index_count;
            ARRAY_PUSH(job->arena, draws, draw);
            job_scope_end(&job->scratch);
        }
        first_index += part.index_count;
    }
    for (uint32_t i = 0; i < job_item_count(choice); i++) {
        if (!was_found[i]) {
            job_fail(job, job_item(choice, i),
                     "no submesh has the index, the name or the material '%.200s'",
                     job_item(choice, i)->text);
        }
    }
}
