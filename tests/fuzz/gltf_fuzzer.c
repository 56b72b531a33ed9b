// A glTF or GLB file. Its triangles are merged too, which poses its nodes and follows its indices.
#include "base/memory.h"
#include "fuzzer.h"
#include <pewter/model.h>
#include <string.h>

static bool contains(const uint8_t *data, size_t size, const char *text) {
    return memmem(data, size, text, strlen(text)) != NULL;
}

// glTF 1 goes to assimp, which is not Pewter's to fuzz.
static bool is_read_by_pewter(const uint8_t *data, size_t size) {
    return (contains(data, size, "\"version\":\"2.0\"") ||
            contains(data, size, "\"version\": \"2.0\"")) &&
           !contains(data, size, "glTF\1");
}

static void merge(const pw_model *model) {
    size_t vertex_count = 0;
    size_t index_count = 0;
    pw_model_part part;
    for (size_t index = 0; pw_model_get_part(model, index, &part); index++) {
        vertex_count += part.vertex_count;
        index_count += part.index_count;
    }
    if (index_count == 0 || vertex_count + index_count > 1 << 20) {
        return;
    }
    const pw_vertex_descriptor layout = {.attributes = {{PW_VERTEX_FORMAT_FLOAT3}},
                                         .layouts = {{3 * sizeof(float)}}};
    void *vertices = memory_allocate(vertex_count, 3 * sizeof(float));
    uint32_t *indices = memory_allocate(index_count, sizeof *indices);
    pw_error error = {0};
    require(vertices && indices, "out of memory");
    require(pw_mesh_fill(&(pw_mesh_descriptor){model, &layout}, &vertices, indices, &error),
            error.message);
    for (size_t index = 0; index < index_count; index++) {
        require(indices[index] < vertex_count, "an index is past the last vertex");
    }
    memory_free(vertices);
    memory_free(indices);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!is_read_by_pewter(data, size)) {
        return 0;
    }
    write_file("input.gltf", data, size);
    pw_error error = {0};
    pw_model *model = pw_model_load("input.gltf", &error);
    if (model) {
        merge(model);
    } else {
        require_clean_refusal(&error);
    }
    pw_model_destroy(model);
    return 0;
}
