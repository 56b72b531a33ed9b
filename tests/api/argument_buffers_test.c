// Argument encoders and residency sets.
#include "fixture.h"

static const char source[] =
    HEADER "struct Inner { device const uint *value; };\n"
           "struct Layer { uint weight; texture2d<uint> image; };\n"
           "struct Scene {\n"
           "    uchar bias [[id(1)]];\n"
           "    float3 scale;\n"
           "    array<Layer, 2> layers [[id(10)]];\n"
           "    sampler wrap;\n"
           "    constant Inner *inner [[id(20)]];\n"
           "};\n"
           "kernel void compute(device uint *out, constant Scene &scene [[buffer(3)]]) {\n"
           "    out[0] = scene.bias + uint(scene.scale.z) + *scene.inner->value;\n"
           "    out[1] = scene.layers[0].image.read(uint2(0)).x;\n"
           "    out[2] = scene.layers[1].weight * scene.layers[1].image.sample(scene.wrap, "
           "float2(5.5)).x;\n"
           "}";

static pw_texture *texture_of(uint32_t value, pw_heap *heap) {
    pw_texture *texture = make_texture(
        (pw_texture_descriptor){.pixel_format = PW_PIXEL_FORMAT_R32_UINT, .heap = heap});
    assert_true(pw_texture_replace_region(texture, (pw_texture_region){0}, &value,
                                          (pw_texel_layout){0}, &error));
    return texture;
}

static void *constant_at(pw_argument_encoder *encoder, uint32_t index) {
    void *place = pw_argument_encoder_constant_data(encoder, index, &error);
    assert_non_null(place);
    return place;
}

struct scene {
    pw_buffer *arguments, *inner, *value;
    pw_texture *images[2];
    pw_heap *heap;
};

// Encodes the scene as the second element of an array.
static struct scene encode_scene(pw_argument_encoder *encoder, pw_argument_encoder *nested) {
    assert_int_equal(pw_argument_encoder_encoded_length(encoder), 80);
    assert_int_equal(pw_argument_encoder_alignment(encoder), 16);
    struct scene scene = {
        make_buffer(176, NULL), make_buffer(8, NULL), make_buffer(8, (uint32_t[]){0, 300}),
        .heap = keep(pw_heap_create(device, &(pw_heap_descriptor){.size = 1 << 20}, &error))};
    scene.images[0] = texture_of(5, NULL);
    scene.images[1] = texture_of(6, scene.heap);
    pw_sampler *wrap = keep(pw_sampler_create(device, &(pw_sampler_descriptor){0}, &error));
    assert_true(pw_argument_encoder_set_argument_buffer(encoder, scene.arguments, 16, 1, &error) &&
                pw_argument_encoder_set_texture(encoder, scene.images[0], 11, &error) &&
                pw_argument_encoder_set_texture(encoder, scene.images[1], 13, &error) &&
                pw_argument_encoder_set_sampler(encoder, wrap, 14, &error) &&
                pw_argument_encoder_set_buffer(encoder, scene.inner, 0, 20, &error) &&
                pw_argument_encoder_set_argument_buffer(nested, scene.inner, 0, 0, &error) &&
                pw_argument_encoder_set_buffer(nested, scene.value, 4, 0, &error));
    *(uint8_t *)constant_at(encoder, 1) = 1;
    ((float *)constant_at(encoder, 2))[2] = 20;
    *(uint32_t *)constant_at(encoder, 12) = 7;
    return scene;
}

static void expect_scene(const struct scene *scene, pw_command_buffer *commands,
                         pw_texture *declared) {
    pw_buffer *out = make_buffer(12, NULL);
    pw_compute_encoder *encoder = begin_compute(commands, make_kernel(source), out);
    pw_compute_encoder_set_buffer(encoder, scene->arguments, 96, 3);
    if (declared) {
        pw_compute_encoder_use_resource(encoder, declared, PW_RESOURCE_USAGE_READ);
    }
    end_with_one_thread(encoder);
    run(commands);
    assert_memory_equal(pw_buffer_contents(out), ((uint32_t[]){321, 5, 42}), 12);
}

static pw_residency_set *set_for_all_but_the_first_image(const struct scene *scene) {
    pw_residency_set *set = keep(pw_residency_set_create(device, NULL, &error));
    assert_true(pw_residency_set_add(set, scene->inner, &error) &&
                pw_residency_set_add(set, scene->value, &error) &&
                pw_residency_set_add(set, scene->heap, &error));
    pw_residency_set_commit(set);
    return set;
}

TEST(an_encoder_from_a_function_with_a_set_on_the_command_buffer) {
    pw_argument_encoder *encoder =
        keep(pw_argument_encoder_create_with_function(make_function(source, "compute"), 3, &error));
    struct scene scene =
        encode_scene(encoder, keep(pw_argument_encoder_create_nested(encoder, 20, &error)));
    pw_command_buffer *commands = make_commands();
    pw_command_buffer_use_residency_set(commands, set_for_all_but_the_first_image(&scene));
    expect_scene(&scene, commands, scene.images[0]);

    const uint32_t not_textures[] = {0, 1, 3, 10, 14, 15, 20, 21, UINT32_MAX};
    for (size_t i = 0; i < sizeof not_textures / sizeof *not_textures; i++) {
        assert_false(pw_argument_encoder_set_texture(encoder, NULL, not_textures[i], &error));
        assert_string_equal(error.rule, "argument-index");
    }
    assert_false(pw_argument_encoder_set_argument_buffer(encoder, scene.arguments, 32, 1, &error));
    assert_string_equal(error.rule, "buffer-range");
    assert_null(pw_argument_encoder_constant_data(encoder, 1, &error));
}

TEST(an_encoder_from_descriptors_with_a_set_on_the_queue) {
    const pw_argument_descriptor members[] = {
        {20, PW_TYPE_KIND_POINTER},
        {1, PW_TYPE_KIND_SCALAR, PW_SCALAR_TYPE_UCHAR},
        {2, PW_TYPE_KIND_VECTOR, PW_SCALAR_TYPE_FLOAT, .rows = 3},
        {9, PW_TYPE_KIND_SCALAR, PW_SCALAR_TYPE_USHORT, .array_length = 2},
        {11, PW_TYPE_KIND_TEXTURE},
        {12, PW_TYPE_KIND_SCALAR, PW_SCALAR_TYPE_UINT},
        {13, PW_TYPE_KIND_TEXTURE},
        {14, PW_TYPE_KIND_SAMPLER},
    };
    const pw_argument_descriptor pointer = {0, PW_TYPE_KIND_POINTER};
    struct scene scene = encode_scene(keep(pw_argument_encoder_create(members, 8, &error)),
                                      keep(pw_argument_encoder_create(&pointer, 1, &error)));
    pw_residency_set *set = set_for_all_but_the_first_image(&scene);
    assert_true(pw_command_queue_add_residency_set(queue, set, &error));
    assert_true(pw_residency_set_add(set, scene.images[0], &error));
    pw_residency_set_commit(set);
    pw_residency_set_remove_all(set); // Not committed, so it does not count.
    expect_scene(&scene, make_commands(), NULL);
    pw_command_queue_remove_residency_set(queue, set);
}

TEST(a_set_keeps_its_allocations_until_their_removal_is_committed) {
    pw_residency_set *set = keep(pw_residency_set_create(device, "weights", &error));
    uint64_t before = pw_device_allocated_size(device);
    pw_buffer *buffer =
        pw_buffer_create(device, &(pw_buffer_descriptor){.length = 1 << 16}, &error);
    assert_true(pw_residency_set_add(set, buffer, &error) &&
                pw_residency_set_add(set, buffer, &error));
    uint64_t size = pw_resource_allocated_size(buffer);
    assert_true(size >= 1 << 16);
    pw_release(buffer);
    void *listed[2] = {0};
    assert_int_equal(pw_residency_set_list(set, listed, 2), 1);
    assert_ptr_equal(listed[0], buffer);
    assert_int_equal(pw_residency_set_allocated_size(set), 0);
    pw_residency_set_commit(set);
    assert_true(pw_residency_set_contains(set, buffer));
    pw_residency_set_remove(set, buffer);
    assert_false(pw_residency_set_contains(set, buffer));
    assert_int_equal(pw_residency_set_allocated_size(set), size);
    assert_int_equal(pw_device_allocated_size(device), before + size);
    pw_residency_set_commit(set);
    assert_int_equal(pw_residency_set_allocated_size(set), 0);
    assert_int_equal(pw_device_allocated_size(device), before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        API_TEST(an_encoder_from_a_function_with_a_set_on_the_command_buffer),
        API_TEST(an_encoder_from_descriptors_with_a_set_on_the_queue),
        API_TEST(a_set_keeps_its_allocations_until_their_removal_is_committed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
