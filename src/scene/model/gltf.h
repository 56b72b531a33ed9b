// The parts of a glTF 2 file that are read from its JSON instead of through assimp.
#pragma once

#include "scene/model/loader.h"

#define GLTF_NAME_FOR_ASSIMP "model.gltf"

// gltf_file.c

// Sets `loader->gltf` if the file is glTF 2, and prepares the copy of it that assimp reads. In that
// copy each node and material is named by its index.
bool gltf_open(struct loader *loader);

// gltf_data.c

struct gltf_floats {
    float *values;
    size_t count; // Of elements.
    size_t width; // The floats in each.
};

// The element of a top-level list, such as "accessors", that `index` names; or NULL.
json_t *gltf_element(const struct loader *loader, const char *list, const json_t *index);

// A member of an object, or `fallback` if it has none.
double gltf_number(const json_t *object, const char *key, double fallback);
const char *gltf_string(const json_t *object, const char *key, const char *fallback);
void gltf_numbers(const json_t *object, const char *key, float *values, size_t count);
json_t *gltf_extension(const json_t *object, const char *name);

bool gltf_is_data_uri(const char *uri);
struct byte_span gltf_decode_data_uri(struct loader *loader, const char *uri);
const char *gltf_decode_file_uri(struct loader *loader, const char *uri);

bool gltf_read_view(struct loader *loader, const json_t *index, struct byte_span *view);
bool gltf_read_floats(struct loader *loader, struct arena *arena, const json_t *index,
                      struct gltf_floats *floats);

// gltf_material.c and gltf_scene.c

bool gltf_read_material(struct loader *loader, const struct aiMaterial *source,
                        struct model_material *material);

// Lights, instances and animations, once the nodes have been imported.
bool gltf_read_scene(struct loader *loader);
