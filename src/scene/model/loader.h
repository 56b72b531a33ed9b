// The state of one model being loaded, and the parts of the loader.
//
// glTF 2 has a reader of its own, in gltf/. assimp reads the other formats.
#pragma once

#include "base/containers/map.h"
#include "base/shared_library.h"
#include "files/confinement.h"
#include "scene/model/model.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <jansson.h>
#include <limits.h>

// clang-format off
#define ASSIMP_FUNCTIONS(X) \
    X(aiImportFileExWithProperties) X(aiReleaseImport) X(aiGetErrorString) \
    X(aiCreatePropertyStore) X(aiReleasePropertyStore) X(aiSetImportPropertyFloat) \
    X(aiSetImportPropertyInteger) X(aiGetMaterialFloatArray) X(aiGetMaterialString) \
    X(aiGetMaterialTexture)
// clang-format on

struct byte_span {
    const uint8_t *bytes;
    size_t size;
};

// A file that assimp finds by name, but that exists only in memory.
struct memory_file {
    const char *name;
    struct byte_span contents;
};

struct loader {
    pw_model *model;
    const char *path;
    char folder[PATH_MAX]; // Empty, or ending in a slash.
    pw_error *error;
    bool succeeded;
    bool keeps_normals;
    const char *variant; // As the options give it.
    struct arena scratch;
    struct arena transient; // For what a reader needs only briefly. It empties this itself.

    struct confinement confinement;
    // Why a file that exists was withheld. It fails the load, even if the file was optional.
    pw_error refusal;
    struct map files_by_path; // The model's files, each once.

    struct {
        ASSIMP_FUNCTIONS(SHARED_FUNCTION_MEMBER)
    } assimp;
    const struct aiScene *scene;
    ARRAY(struct memory_file) memory_files;
    struct map nodes_by_name;  // Each to its index plus one.
    struct map images_by_name; // Also those that could not be read.

    ARRAY(void *) allocations; // To free with the loader.

    bool is_wavefront;
    bool lacks_material_file;
    struct map wavefront_materials; // By name.

    json_t *gltf; // NULL for every other format.
};

// load.c

// Reports what is wrong with the model, after its name, and returns false.
bool loader_fail(struct loader *loader, const char *format, ...) PRINTF_LIKE(2, 3);

// The index among the model's variants of the one that was asked for, or -1.
int32_t loader_find_variant(struct loader *loader);

// gltf/file.c: reads a whole model, and sets `gltf`. It leaves glTF 1 to assimp.
bool gltf_open(struct loader *loader);

// files.c

// Finds a file that a model names, perhaps with backslashes, in another case, or by a path that was
// only right on its author's machine. A file that the model may not read is not found, and sets
// `refusal`. This never leaves for a `memory_guard`, so assimp may call it.
bool loader_find_file(struct loader *loader, const char *name, char found[PATH_MAX]);

// Adds to the list of the model's files.
void loader_note_file(struct loader *loader, const char *path);

// The contents last as long as the loader, and a zero byte follows them.
bool loader_read_file(struct loader *loader, const char *path, struct byte_span *file);
// The same, without a byte-order mark.
bool loader_read_text(struct loader *loader, const char *path, struct byte_span *file);

// Makes assimp find `contents` when it opens `name`.
void loader_substitute(struct loader *loader, const char *name, struct byte_span contents);
struct aiFileIO loader_file_system(struct loader *loader);

// textures.c

// Both remember the image by name. If it cannot be read they warn, and return NULL.
const struct model_image *loader_load_image(struct loader *loader, const char *name);
const struct model_image *loader_decode_image(struct loader *loader, const char *name,
                                              struct byte_span file);

// wavefront.c and mesh_files.c: each checks a file, and prepares the copy of it that assimp reads.

bool wavefront_open(struct loader *loader);
bool ply_open(struct loader *loader);
bool stl_open(struct loader *loader);
bool off_open(struct loader *loader);

// import.c and import_material.c: from assimp's scene.

bool import_scene(struct loader *loader);
struct model_material import_material(struct loader *loader, const struct aiMaterial *source);
