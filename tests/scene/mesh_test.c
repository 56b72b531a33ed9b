// Models loaded into the layout of a vertex descriptor.
#include "base/common.h"
#include "base/numbers/floats.h"
#include "files/file.h"
#include "kit/kit.h"
#include <pewter/model.h>

struct packed_vertex {
    uint16_t uv[2];
    int8_t normal[4];
    float tangent[4];
};

static const pw_vertex_descriptor layout = {
    .attributes = {{PW_VERTEX_FORMAT_FLOAT3, 0, 3},
                   {PW_VERTEX_FORMAT_CHAR3_NORMALIZED, offsetof(struct packed_vertex, normal)},
                   {PW_VERTEX_FORMAT_HALF2, offsetof(struct packed_vertex, uv)},
                   [9] = {PW_VERTEX_FORMAT_FLOAT4, offsetof(struct packed_vertex, tangent)}},
    .layouts = {{sizeof(struct packed_vertex)}, [3] = {3 * sizeof(float)}},
};

static pw_model *load(const char *path, const char *text) {
    ASSERT_SUCCEEDS(file_write(path, text, strlen(text), &test_error));
    pw_model *model = pw_model_load(path, &test_error);
    ASSERT_SUCCEEDS(model);
    return model;
}

static pw_model *load_square(void) {
    return load(
        TEST_SCRATCH_DIRECTORY "/square.obj",
        "v 0 0 0\nv 2 0 0\nv 2 4 0\nv 0 4 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
}

TEST(attributes_take_their_formats_and_buffers) {
    pw_model *model = load_square();
    pw_mesh mesh;
    ASSERT_SUCCEEDS(pw_mesh_create(
        &mesh, test_device,
        &(pw_mesh_descriptor){model, &layout, {[9] = PW_VERTEX_SEMANTIC_TANGENT}}, &test_error));
    pw_model_destroy(model);
    assert_int_equal(mesh.vertex_count, 4);
    assert_int_equal(mesh.index_count, 6);
    assert_true(mesh.maximum[1] == 4 && !mesh.vertex_buffers[1]);
    const float(*positions)[3] = pw_buffer_contents(mesh.vertex_buffers[3]);
    const struct packed_vertex *vertices = pw_buffer_contents(mesh.vertex_buffers[0]);
    for (int index = 0; index < 4; index++) {
        assert_true(half_to_float(vertices[index].uv[0]) == positions[index][0] / 2);
        assert_true(half_to_float(vertices[index].uv[1]) == 1 - positions[index][1] / 4);
        assert_memory_equal(vertices[index].normal, ((int8_t[]){0, 0, 127}), 3);
        assert_true(vertices[index].tangent[0] == 1 && vertices[index].tangent[3] == 1);
    }
    pw_mesh_release(&mesh);
}

// The triangle (1, 0, 0), (0, 1, 0), (0, 0, 1), as bytes, on a node that mirrors and stretches it.
TEST(a_mirrored_node_keeps_its_front_and_turns_its_normal) {
    pw_model *model =
        load(TEST_SCRATCH_DIRECTORY "/mirrored.gltf",
             "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}],"
             " \"nodes\": [{\"mesh\": 0, \"scale\": [-2, 1, 1]}],"
             " \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
             " \"accessors\": [{\"bufferView\": 0, \"componentType\": 5121, \"count\": 3, "
             "\"type\": \"VEC3\"}],"
             " \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 12, \"byteStride\": 4}],"
             " \"buffers\": [{\"byteLength\": 12, \"uri\": \"data:;base64,AQAAAAABAAAAAAEA\"}]}");
    pw_mesh mesh;
    ASSERT_SUCCEEDS(pw_mesh_create(
        &mesh, test_device,
        &(pw_mesh_descriptor){model, &layout, {[9] = PW_VERTEX_SEMANTIC_TANGENT}}, &test_error));
    assert_true(mesh.minimum[0] == -2);
    assert_memory_equal(pw_buffer_contents(mesh.index_buffer), ((uint32_t[]){2, 1, 0}), 12);
    // The plane -x / 2 + y + z = 1 has the normal (-1, 2, 2) / 3.
    const struct packed_vertex *vertex = pw_buffer_contents(mesh.vertex_buffers[0]);
    assert_memory_equal(vertex->normal, ((int8_t[]){-42, 85, 85}), 3);
    pw_mesh_release(&mesh);
    pw_model_destroy(model);
}

TEST(a_layout_that_cannot_be_filled_is_refused) {
    pw_model *model = load_square();
    pw_mesh mesh;
    assert_false(
        pw_mesh_create(&mesh, test_device, &(pw_mesh_descriptor){model, &layout}, &test_error));
    assert_string_equal(test_error.rule, "mesh-attribute-semantic");
    pw_vertex_descriptor narrow = {{{PW_VERTEX_FORMAT_FLOAT3, 4}}, {{12}}};
    assert_false(
        pw_mesh_create(&mesh, test_device, &(pw_mesh_descriptor){model, &narrow}, &test_error));
    assert_string_equal(test_error.rule, "mesh-attribute-layout");
    pw_model_destroy(model);
}

TEST(names_suggest_semantics) {
    assert_int_equal(pw_vertex_semantic_from_name("texCoords"),
                     PW_VERTEX_SEMANTIC_TEXTURE_COORDINATE);
    assert_int_equal(pw_vertex_semantic_from_name("inBitangent"), PW_VERTEX_SEMANTIC_BITANGENT);
    assert_int_equal(pw_vertex_semantic_from_name("weights"), PW_VERTEX_SEMANTIC_DEFAULT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(attributes_take_their_formats_and_buffers),
        cmocka_unit_test(a_mirrored_node_keeps_its_front_and_turns_its_normal),
        cmocka_unit_test(a_layout_that_cannot_be_filled_is_refused),
        cmocka_unit_test(names_suggest_semantics),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
