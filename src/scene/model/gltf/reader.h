// Reads glTF 2.0. A fault in the file's structure leaves through `gltf_fail`, so all memory is in
// the loader's arenas. A fault that leaves the rest drawable is a warning. Both name their place.
#pragma once

#include "scene/model/loader.h"

#include <setjmp.h>

#define GLTF_DRACO "KHR_draco_mesh_compression"
#define GLTF_LAYER "extensions/KHR_materials_"
#define GLTF_MESHOPT "EXT_meshopt_compression"

// OpenGL's numbers, which glTF keeps.
enum gltf_component_type {
    COMPONENT_BYTE = 5120,
    COMPONENT_UNSIGNED_BYTE,
    COMPONENT_SHORT,
    COMPONENT_UNSIGNED_SHORT,
    COMPONENT_UNSIGNED_INT = 5125,
    COMPONENT_FLOAT,
};

// A part of the JSON, and the path to it, such as "meshes[2].primitives[0]".
struct gltf_value {
    json_t *json; // NULL if the file does not have it.
    const char *place;
    uint32_t index; // In its array.
};

struct gltf {
    struct loader *loader;
    pw_model *model;
    struct arena *scratch;
    struct arena *transient; // Emptied after each primitive.
    jmp_buf on_failure;
    struct gltf_value root;
    size_t file_bytes; // Of the JSON and its buffers.

    // Each of these is by the file's own index, and zero until that element is first needed.
    struct byte_span *buffers, *views;
    struct gltf_mesh *meshes;
    uint32_t *materials; // The model's index plus one.
    uint32_t *nodes;     // The same.
    uint32_t default_material;
    int32_t variant; // The chosen one, or -1.

    struct map mesh_ranges; // By mesh and skin: the model's meshes that were made for the pair.
};

// json.c

_Noreturn void gltf_fail(struct gltf *gltf, struct gltf_value value, const char *format, ...)
    PRINTF_LIKE(3, 4);
void gltf_warn(struct gltf *gltf, struct gltf_value value, const char *format, ...)
    PRINTF_LIKE(3, 4);

// Leaves with the error that the loader already has.
_Noreturn void gltf_stop(struct gltf *gltf);

struct gltf_value gltf_member(struct gltf *gltf, struct gltf_value object, const char *key);
struct gltf_value gltf_extension(struct gltf *gltf, struct gltf_value object, const char *name);
struct gltf_value gltf_item(struct gltf *gltf, struct gltf_value array, size_t index);
// An array that is absent has no items.
uint32_t gltf_count(struct gltf *gltf, struct gltf_value array);

// The object in `array` whose index `reference` holds. `gltf_follow` takes a top-level array, and
// `gltf_try_follow` warns and gives an absent value where that would fail.
struct gltf_value gltf_follow_in(struct gltf *gltf, struct gltf_value reference,
                                 struct gltf_value array);
struct gltf_value gltf_follow(struct gltf *gltf, struct gltf_value reference, const char *array);
struct gltf_value gltf_try_follow(struct gltf *gltf, struct gltf_value reference,
                                  struct gltf_value array);

// A whole number that fits in 32 bits. It may be written as 1.0 or 1e3.
uint32_t gltf_size(struct gltf *gltf, struct gltf_value object, const char *key);
uint32_t gltf_size_or(struct gltf *gltf, struct gltf_value object, const char *key,
                      uint32_t fallback);

// A member of the wrong type is a warning, and counts as absent.
double gltf_number(struct gltf *gltf, struct gltf_value object, const char *key, double fallback);
const char *gltf_string(struct gltf *gltf, struct gltf_value object, const char *key,
                        const char *fallback);
bool gltf_flag(struct gltf *gltf, struct gltf_value object, const char *key);
bool gltf_numbers(struct gltf *gltf, struct gltf_value object, const char *key, float *values,
                  size_t count);

// The index among `words`, which end with NULL, of a string member; or -1.
int gltf_choice(struct gltf *gltf, struct gltf_value object, const char *key, const char *fallback,
                const char *const *words);

// properties.c

// Floats at a path of member names with slashes between them, and at an offset in a struct.
struct gltf_property {
    const char *path; // NULL ends a table.
    uint32_t offset, width;
};

extern const struct gltf_property gltf_material_properties[], gltf_glossiness_properties[],
    gltf_map_properties[], gltf_light_properties[], gltf_camera_properties[];
extern const char *const gltf_map_paths[MAP_COUNT];

struct gltf_value gltf_find(struct gltf *gltf, struct gltf_value object, const char *path);
// What the file lacks stays as it is.
void gltf_read_properties(struct gltf *gltf, struct gltf_value object,
                          const struct gltf_property *properties, void *result);

// buffers.c

bool gltf_is_data_uri(const char *uri);
struct byte_span gltf_decode_data_uri(struct gltf *gltf, const char *uri);
const char *gltf_decode_file_uri(struct gltf *gltf, const char *uri);

void gltf_read_buffers(struct gltf *gltf, struct byte_span binary_chunk);
// The bytes that the members "buffer", "byteOffset" and "byteLength" give.
struct byte_span gltf_slice_buffer(struct gltf *gltf, struct gltf_value object);
struct byte_span gltf_read_view(struct gltf *gltf, struct gltf_value view);

// accessors.c

struct gltf_accessor {
    struct gltf_value source;
    uint32_t count; // Of elements.
    uint32_t width; // The components in each.
    enum gltf_component_type type;
    bool is_normalized;
    // One of these, once it has been read.
    float *floats;
    uint32_t *integers;
};

// Reads no data yet. The width must be from `narrowest` to `widest`.
struct gltf_accessor gltf_find_accessor(struct gltf *gltf, struct gltf_value reference,
                                        uint32_t narrowest, uint32_t widest);
void gltf_read_floats(struct gltf *gltf, struct gltf_accessor *accessor, struct arena *arena);
void gltf_read_integers(struct gltf *gltf, struct gltf_accessor *accessor, struct arena *arena);

// meshopt.c and draco.c

struct byte_span gltf_decode_meshopt(struct gltf *gltf, struct gltf_value compression);

struct gltf_draco {
    struct map attributes; // By name, to their floats.
    uint32_t *indices;     // Of separate triangles, whatever the primitive's mode.
    // These hold whatever the accessors say, since encoders split and drop vertices and may leave
    // the old counts.
    uint32_t point_count, index_count;
};
struct gltf_draco gltf_decode_draco(struct gltf *gltf, struct gltf_value primitive);

// material.c: returns the index in the model. An absent reference gives the default material.
uint32_t gltf_read_material(struct gltf *gltf, struct gltf_value reference);

// variants.c
void gltf_read_variants(struct gltf *gltf);
// The reference to the primitive's material in the chosen variant.
struct gltf_value gltf_choose_material(struct gltf *gltf, struct gltf_value primitive);

// primitive.c

struct gltf_primitive {
    struct model_mesh mesh; // With any joints and weights of its vertices, but no skeleton.
    uint32_t joints_needed;
};

struct gltf_mesh {
    bool is_read;
    uint32_t target_count;
    ARRAY(struct gltf_primitive) primitives; // Those that draw something.
};

const struct gltf_mesh *gltf_read_mesh(struct gltf *gltf, struct gltf_value source);

// pointer.c: each adds a channel with no keys for everything in the model that a property of the
// file stands for, and returns false if there is no such property to animate.
struct gltf_targets {
    struct model_channel *items;
    uint32_t count, capacity;
};
bool gltf_aim_at_node(struct gltf *gltf, uint32_t node, const char *path,
                      struct gltf_targets *targets);
bool gltf_aim_at_pointer(struct gltf *gltf, const char *pointer, struct gltf_targets *targets);

// scene.c and animation.c
void gltf_read_scene(struct gltf *gltf);
void gltf_read_animations(struct gltf *gltf);
