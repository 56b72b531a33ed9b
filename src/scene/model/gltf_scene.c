// Reads a glTF file's lights, instances and animations.
#include "scene/model/gltf.h"

// -1 for a node that is not in the scene.
static int32_t find_node(const struct loader *loader, json_int_t index) {
    char name[32];
    snprintf(name, sizeof name, "#%lld", index);
    return loader_find_node(loader, name);
}

static void read_light(struct loader *loader, const json_t *index, uint32_t node) {
    const json_t *lights =
        json_object_get(gltf_extension(loader->gltf, "KHR_lights_punctual"), "lights");
    const json_t *source = json_array_get(lights, json_integer_value(index));
    if (!source) {
        return;
    }
    const char *type = gltf_string(source, "type", "point");
    struct model_light light = {node,
                                strcmp(type, "directional") == 0,
                                glms_vec3_one(),
                                gltf_number(source, "range", 0),
                                -1,
                                -2};
    gltf_numbers(source, "color", light.color.raw, 3);
    light.color = glms_vec3_scale(light.color, gltf_number(source, "intensity", 1));
    if (strcmp(type, "spot") == 0) {
        light.inner_cosine = cos(gltf_number(json_object_get(source, "spot"), "innerConeAngle", 0));
        light.outer_cosine =
            cos(gltf_number(json_object_get(source, "spot"), "outerConeAngle", GLM_PI_4));
    }
    ARRAY_PUSH(&loader->model->arena, &loader->model->lights, light);
}

// Adds a child of `node` for each copy that EXT_mesh_gpu_instancing gives, and counts them.
static bool read_copies(struct loader *loader, const json_t *attributes, uint32_t node,
                        size_t *count) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    struct gltf_floats parts[3] = {0};
    for (int part = 0; part < 3; part++) {
        const json_t *accessor = json_object_get(attributes, names[part]);
        if (!accessor) {
            continue;
        }
        if (!gltf_read_floats(loader, &loader->scratch, accessor, &parts[part])) {
            return false;
        }
        if (parts[part].width != (part == PATH_ROTATION ? 4 : 3) ||
            (*count && *count != parts[part].count)) {
            return loader_fail(loader, "the %s of a node's instances has the wrong type or count",
                               names[part]);
        }
        *count = parts[part].count;
    }
    pw_model *model = loader->model;
    for (size_t copy = 0; copy < *count; copy++) {
        struct model_node child = {.rotation = glms_quat_identity(), .scale = glms_vec3_one()};
        float *const targets[] = {child.translation.raw, child.rotation.raw, child.scale.raw};
        for (int part = 0; part < 3; part++) {
            if (parts[part].values) {
                memcpy(targets[part], parts[part].values + copy * parts[part].width,
                       parts[part].width * sizeof(float));
            }
        }
        model_add_node(model, (int32_t)node, child.translation, child.rotation, child.scale);
        ARRAY_LAST(&model->nodes).first_weight = model->nodes.items[node].first_weight;
    }
    return true;
}

// The node's meshes are drawn at each copy, and no longer at the node itself.
static bool read_instances(struct loader *loader, const json_t *attributes, uint32_t node) {
    pw_model *model = loader->model;
    uint32_t first_copy = model->nodes.count;
    size_t copy_count = 0;
    if (!read_copies(loader, attributes, node, &copy_count)) {
        return false;
    }
    for (uint32_t index = 0, end = model->instances.count; copy_count > 0 && index < end; index++) {
        if (model->instances.items[index].node == node) {
            model->instances.items[index].node = first_copy;
            for (uint32_t copy = 1; copy < copy_count; copy++) {
                ARRAY_PUSH(&model->arena, &model->instances,
                           {first_copy + copy, model->instances.items[index].mesh});
            }
        }
    }
    return true;
}

// An animation replaces one of a node's three parts at a time, so they are kept as they were
// written.
static bool read_node(struct loader *loader, const json_t *source, uint32_t index) {
    struct model_node *node = &loader->model->nodes.items[index];
    gltf_numbers(source, "translation", node->translation.raw, 3);
    gltf_numbers(source, "rotation", node->rotation.raw, 4);
    gltf_numbers(source, "scale", node->scale.raw, 3);
    if (node->weight_count > 0) {
        gltf_numbers(source, "weights", loader->model->weights.items + node->first_weight,
                     node->weight_count);
    }
    const json_t *light = json_object_get(gltf_extension(source, "KHR_lights_punctual"), "light");
    if (light) {
        read_light(loader, light, index);
    }
    return read_instances(
        loader, json_object_get(gltf_extension(source, "EXT_mesh_gpu_instancing"), "attributes"),
        index);
}

// The index of `word` among `words`, or `count`.
static uint32_t find_word(const char *word, const char *const *words, uint32_t count) {
    uint32_t index = 0;
    while (index < count && strcmp(word, words[index]) != 0) {
        index++;
    }
    return index;
}

static bool read_channel(struct loader *loader, const json_t *source, const json_t *samplers,
                         struct model_animation *animation) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    pw_model *model = loader->model;
    const json_t *target = json_object_get(source, "target");
    const json_t *sampler =
        json_array_get(samplers, json_integer_value(json_object_get(source, "sampler")));
    const json_t *node_index = json_object_get(target, "node");
    int32_t node = node_index ? find_node(loader, json_integer_value(node_index)) : -1;
    struct model_channel channel = {
        node, find_word(gltf_string(target, "path", ""), paths, COUNT_OF(paths)),
        find_word(gltf_string(sampler, "interpolation", "LINEAR"), interpolations,
                  COUNT_OF(interpolations))};
    if (node < 0 || channel.path > PATH_WEIGHTS) {
        return true; // It moves something that is not drawn.
    }
    struct gltf_floats times;
    struct gltf_floats values;
    if (!gltf_read_floats(loader, &model->arena, json_object_get(sampler, "input"), &times) ||
        !gltf_read_floats(loader, &model->arena, json_object_get(sampler, "output"), &values)) {
        return false;
    }
    channel.width = channel.path == PATH_WEIGHTS    ? model->nodes.items[node].weight_count
                    : channel.path == PATH_ROTATION ? 4
                                                    : 3;
    size_t needed =
        times.count * channel.width * (channel.interpolation == INTERPOLATION_CUBIC ? 3 : 1);
    if (channel.interpolation > INTERPOLATION_CUBIC || values.count * values.width < needed) {
        return loader_fail(
            loader, "animation \"%s\" has an unknown interpolation, or fewer values than keys",
            animation->name);
    }
    channel.key_count = times.count;
    channel.times = times.values;
    channel.values = values.values;
    model_add_channel(model, animation, channel);
    return true;
}

static bool read_animation(struct loader *loader, const json_t *source) {
    pw_model *model = loader->model;
    struct model_animation animation = {
        arena_format(&model->arena, "%s", gltf_string(source, "name", ""))};
    size_t index;
    const json_t *channel;
    json_array_foreach(json_object_get(source, "channels"), index, channel) {
        if (!read_channel(loader, channel, json_object_get(source, "samplers"), &animation)) {
            return false;
        }
    }
    ARRAY_PUSH(&model->arena, &model->animations, animation);
    return true;
}

bool gltf_read_scene(struct loader *loader) {
    size_t index;
    const json_t *source;
    json_array_foreach(json_object_get(loader->gltf, "nodes"), index, source) {
        int32_t node = find_node(loader, (json_int_t)index);
        if (node >= 0 && !read_node(loader, source, node)) {
            return false;
        }
    }
    json_array_foreach(json_object_get(loader->gltf, "animations"), index, source) {
        if (!read_animation(loader, source)) {
            return false;
        }
    }
    return true;
}
