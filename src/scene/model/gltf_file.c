// Opens a .gltf or .glb file, and makes from it the plainer one that assimp reads.
#include "base/memory.h"
#include "scene/model/gltf.h"

enum {
    GLB_HEADER_SIZE = 12,
    GLB_CHUNK_HEADER_SIZE = 8,
    COMPONENT_FLOAT = 5126,
};

static const char *const supported_extensions[] = {
    "EXT_mesh_gpu_instancing",         "KHR_draco_mesh_compression", "KHR_lights_punctual",
    "KHR_materials_emissive_strength", "KHR_materials_unlit",        "KHR_mesh_quantization",
    "KHR_texture_transform",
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
        json_loadb((const char *)text.bytes, text.size, JSON_DISABLE_EOF_CHECK, &problem);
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

static bool check_extensions(struct loader *loader) {
    size_t index;
    const json_t *name;
    json_array_foreach(json_object_get(loader->gltf, "extensionsRequired"), index, name) {
        if (json_is_string(name) && !is_supported(json_string_value(name))) {
            return error_set(loader->error, PW_STATUS_UNSUPPORTED, "gltf-extension",
                             "%s requires the glTF extension %s, which Pewter does not support",
                             loader->path, json_string_value(name));
        }
    }
    json_array_foreach(json_object_get(loader->gltf, "extensionsUsed"), index, name) {
        if (json_is_string(name) && !is_supported(json_string_value(name))) {
            model_warn(loader->model,
                       "the optional glTF extension %s is not supported, and is ignored",
                       json_string_value(name));
        }
    }
    return true;
}

static bool read_buffers(struct loader *loader, struct byte_span binary_chunk) {
    size_t index;
    const json_t *source;
    json_array_foreach(json_object_get(loader->gltf, "buffers"), index, source) {
        const char *uri = gltf_string(source, "uri", NULL);
        struct byte_span buffer = binary_chunk;
        char found[PATH_MAX];
        if (uri && gltf_is_data_uri(uri)) {
            buffer = gltf_decode_data_uri(loader, uri);
        } else if (uri && !loader_find_file(loader, gltf_decode_file_uri(loader, uri), found)) {
            return loader_fail(loader, "cannot find its buffer %s", uri);
        } else if (uri && !loader_read_file(loader, found, &buffer)) {
            return false;
        }
        if (buffer.size < gltf_number(source, "byteLength", 0)) {
            return loader_fail(loader,
                               "buffer %zu has %zu of its %.0f bytes; the file may be cut short",
                               index, buffer.size, gltf_number(source, "byteLength", 0));
        }
        ARRAY_PUSH(&loader->scratch, &loader->gltf_buffers, buffer);
    }
    return true;
}

// Adds to one of the copy's top-level lists, and returns the new element's index.
static int append(struct loader *loader, const char *list_name, json_t *element) {
    json_t *list = json_object_get(loader->gltf_for_assimp, list_name);
    if (json_array_append_new(list, element) != 0) {
        memory_exhausted();
    }
    return (int)json_array_size(list) - 1;
}

static int append_buffer(struct loader *loader, struct byte_span buffer) {
    const char *name = arena_format(&loader->scratch, "%u.bin", loader->memory_files.count);
    loader_substitute(loader, name, buffer);
    return append(loader, "buffers",
                  json_pack("{sssI}", "uri", name, "byteLength", (json_int_t)buffer.size));
}

// assimp takes the integers of most attributes for floats, so it is given floats.
static bool widen_attributes(struct loader *loader, json_t *attributes) {
    const char *name;
    json_t *index;
    json_object_foreach(attributes, name, index) {
        json_t *accessor = json_array_get(json_object_get(loader->gltf_for_assimp, "accessors"),
                                          json_integer_value(index));
        if (strncmp(name, "JOINTS", 6) == 0 || name[0] == '_' ||
            !json_object_get(accessor, "bufferView") ||
            gltf_number(accessor, "componentType", 0) == COMPONENT_FLOAT) {
            continue;
        }
        struct gltf_floats floats;
        if (!gltf_read_floats(loader, &loader->scratch, index, &floats)) {
            return false;
        }
        struct byte_span bytes = {(const uint8_t *)floats.values,
                                  floats.count * floats.width * sizeof(float)};
        int view = append(loader, "bufferViews",
                          json_pack("{sisI}", "buffer", append_buffer(loader, bytes), "byteLength",
                                    (json_int_t)bytes.size));
        json_object_del(accessor, "sparse");
        json_object_update_new(accessor,
                               json_pack("{sisisisb}", "bufferView", view, "byteOffset", 0,
                                         "componentType", COMPONENT_FLOAT, "normalized", false));
    }
    return true;
}

static bool widen_mesh(struct loader *loader, const json_t *mesh) {
    size_t index;
    const json_t *primitive;
    json_array_foreach(json_object_get(mesh, "primitives"), index, primitive) {
        const json_t *targets = json_object_get(primitive, "targets");
        bool succeeded = widen_attributes(loader, json_object_get(primitive, "attributes"));
        for (size_t target = 0; succeeded && target < json_array_size(targets); target++) {
            succeeded = widen_attributes(loader, json_array_get(targets, target));
        }
        if (!succeeded) {
            return false;
        }
    }
    return true;
}

// Names are optional and may repeat, but they are all that assimp keeps of an element's identity.
static void name_by_index(struct loader *loader, const char *list, bool keeps_members) {
    size_t index;
    json_t *element;
    json_array_foreach(json_object_get(loader->gltf_for_assimp, list), index, element) {
        if (!keeps_members) {
            json_object_clear(element);
        }
        json_object_del(element, "extensions");
        json_object_del(element, "camera");
        json_object_set_new(element, "name", json_sprintf("#%zu", index));
    }
}

static bool prepare_for_assimp(struct loader *loader) {
    static const char *const read_here[] = {"animations", "cameras",  "extensions",
                                            "images",     "samplers", "textures"};
    json_t *copy = loader->gltf_for_assimp = json_deep_copy(loader->gltf);
    if (!copy || json_object_set_new(copy, "buffers", json_array()) != 0) {
        memory_exhausted();
    }
    for (size_t index = 0; index < COUNT_OF(read_here); index++) {
        json_object_del(copy, read_here[index]);
    }
    if (!json_object_get(copy, "scene")) {
        json_object_set_new(copy, "scene", json_integer(0));
    }
    name_by_index(loader, "nodes", true);
    name_by_index(loader, "materials", false);
    ARRAY_FOR_EACH(buffer, &loader->gltf_buffers) {
        append_buffer(loader, *buffer);
    }
    size_t index;
    const json_t *mesh;
    json_array_foreach(json_object_get(loader->gltf, "meshes"), index, mesh) {
        if (!widen_mesh(loader, mesh)) {
            return false;
        }
    }
    size_t size = json_dumpb(copy, NULL, 0, JSON_COMPACT);
    char *text = arena_allocate(&loader->scratch, size + 1, 1);
    json_dumpb(copy, text, size, JSON_COMPACT);
    loader_substitute(loader, GLTF_NAME_FOR_ASSIMP,
                      (struct byte_span){(const uint8_t *)text, size});
    return true;
}

bool gltf_open(struct loader *loader) {
    struct byte_span file;
    struct byte_span binary_chunk = {0};
    if (!loader_read_text(loader, loader->path, &file)) {
        return false;
    }
    if (file.size >= GLB_HEADER_SIZE && memcmp(file.bytes, "glTF", 4) == 0) {
        if (read_word(file.bytes + 4) == 1) {
            return true; // Version 1 is assimp's alone.
        }
        struct byte_span rest = {file.bytes + GLB_HEADER_SIZE, file.size - GLB_HEADER_SIZE};
        file = take_chunk(&rest);
        binary_chunk = take_chunk(&rest);
        if (!file.bytes) {
            return loader_fail(loader, "the file is cut short");
        }
    }
    if (!parse_json(loader, file)) {
        return false;
    }
    if (gltf_string(json_object_get(loader->gltf, "asset"), "version", "1")[0] != '2') {
        json_decref(loader->gltf);
        loader->gltf = NULL;
        return true;
    }
    return check_extensions(loader) && read_buffers(loader, binary_chunk) &&
           prepare_for_assimp(loader);
}
