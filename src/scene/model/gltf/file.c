// Opens a .gltf or .glb file, checks its version and extensions, and reads it.
#include "scene/model/gltf/reader.h"

enum {
    GLB_HEADER_SIZE = 12,
    GLB_CHUNK_HEADER_SIZE = 8,
};

static const char *const supported_extensions[] = {
    GLTF_DRACO,
    GLTF_MESHOPT,
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    // Metadata, which changes nothing that is drawn.
    "KHR_xmp",
    "KHR_xmp_json_ld",
};

static uint32_t read_word(const uint8_t *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// Takes the chunk at the start of `rest`, if there is a whole one.
static struct byte_span take_chunk(struct byte_span *rest) {
    if (rest->size < GLB_CHUNK_HEADER_SIZE ||
        read_word(rest->bytes) > rest->size - GLB_CHUNK_HEADER_SIZE) {
        return (struct byte_span){0};
    }
    struct byte_span chunk = {rest->bytes + GLB_CHUNK_HEADER_SIZE, read_word(rest->bytes)};
    *rest = (struct byte_span){chunk.bytes + chunk.size,
                               rest->size - GLB_CHUNK_HEADER_SIZE - chunk.size};
    return chunk;
}

static bool parse_json(struct loader *loader, struct byte_span text) {
    json_error_t problem;
    loader->gltf =
        json_loadb((const char *)text.bytes, text.size,
                   JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &problem);
    return loader->gltf ||
           loader_fail(loader, "the glTF is not valid JSON at line %d, column %d: %s", problem.line,
                       problem.column, problem.text);
}

static bool is_supported(const char *extension) {
    for (size_t index = 0; index < COUNT_OF(supported_extensions); index++) {
        if (strcmp(extension, supported_extensions[index]) == 0) {
            return true;
        }
    }
    return false;
}

static void check_extensions(struct gltf *gltf) {
    size_t index;
    const json_t *item;
    json_array_foreach(json_object_get(gltf->root.json, "extensionsRequired"), index, item) {
        const char *name = json_string_value(item);
        if (name && !is_supported(name)) {
            error_set(gltf->loader->error, RULE_GLTF_EXTENSION,
                      "%s requires the glTF extension %s, which Pewter does not support",
                      gltf->loader->path, name);
            gltf_stop(gltf);
        }
    }
    json_array_foreach(json_object_get(gltf->root.json, "extensionsUsed"), index, item) {
        const char *name = json_string_value(item);
        if (name && !is_supported(name)) {
            model_warn(gltf->model,
                       "the optional glTF extension %s is not supported, and is ignored", name);
        }
    }
}

// A later minor version can be read as 2.0, unless the file says that it needs more.
static void check_version(struct gltf *gltf) {
    struct gltf_value asset = gltf_member(gltf, gltf->root, "asset");
    if (!gltf_member(gltf, asset, "version").json) {
        gltf_fail(gltf, gltf_member(gltf, asset, "version"), "is missing");
    }
    const char *version = gltf_string(gltf, asset, "version", "2.0");
    const char *needed =
        version[0] == '2' ? gltf_string(gltf, asset, "minVersion", "2.0") : version;
    if (strcmp(needed, "2.0") != 0) {
        error_set(gltf->loader->error, RULE_GLTF_VERSION, "%s needs glTF %s, but Pewter reads 2.0",
                  gltf->loader->path, needed);
        gltf_stop(gltf);
    }
}

static void *allocate_for_each(struct gltf *gltf, const char *array, size_t size) {
    return arena_allocate(gltf->scratch, gltf_count(gltf, gltf_member(gltf, gltf->root, array)),
                          size);
}

static bool read_model(struct gltf *gltf, struct byte_span binary_chunk) {
    if (setjmp(gltf->on_failure) != 0) {
        return false;
    }
    check_version(gltf);
    check_extensions(gltf);
    gltf->views = allocate_for_each(gltf, "bufferViews", sizeof *gltf->views);
    gltf->meshes = allocate_for_each(gltf, "meshes", sizeof *gltf->meshes);
    gltf->materials = allocate_for_each(gltf, "materials", sizeof *gltf->materials);
    gltf->nodes = allocate_for_each(gltf, "nodes", sizeof *gltf->nodes);
    gltf_read_buffers(gltf, binary_chunk);
    gltf_read_variants(gltf);
    gltf_read_scene(gltf);
    gltf_read_animations(gltf);
    return true;
}

// Version 1 keeps its meshes by name, and need not state its version.
static bool is_version_one(const json_t *root) {
    const char *version =
        json_string_value(json_object_get(json_object_get(root, "asset"), "version"));
    return (!version || version[0] != '2') && json_is_object(json_object_get(root, "meshes"));
}

bool gltf_open(struct loader *loader) {
    struct byte_span file;
    struct byte_span binary_chunk = {0};
    if (!loader_read_text(loader, loader->path, &file)) {
        return false;
    }
    if (file.size >= GLB_HEADER_SIZE && memcmp(file.bytes, "glTF", 4) == 0) {
        if (read_word(file.bytes + 4) == 1) {
            return true;
        }
        struct byte_span rest = {file.bytes + GLB_HEADER_SIZE, file.size - GLB_HEADER_SIZE};
        file = take_chunk(&rest);
        // Chunks of other types are for extensions.
        bool is_binary =
            rest.size >= GLB_CHUNK_HEADER_SIZE && memcmp(rest.bytes + 4, "BIN", 4) == 0;
        binary_chunk = is_binary ? take_chunk(&rest) : binary_chunk;
        if (!file.bytes || (is_binary && !binary_chunk.bytes)) {
            return loader_fail(loader, "the file is cut short in its %s chunk",
                               file.bytes ? "binary" : "JSON");
        }
    }
    if (!parse_json(loader, file)) {
        return false;
    }
    if (!json_is_object(loader->gltf)) {
        return loader_fail(loader, "the glTF is not a JSON object");
    }
    if (is_version_one(loader->gltf)) {
        json_decref(loader->gltf);
        loader->gltf = NULL;
        return true;
    }
    struct gltf gltf = {loader,
                        loader->model,
                        &loader->scratch,
                        &loader->transient,
                        .root = {loader->gltf, ""},
                        .file_bytes = file.size};
    return read_model(&gltf, binary_chunk);
}
