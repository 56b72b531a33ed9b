// Devices, buffers, textures, tensors and acceleration structures.
#include "rules.h"

#include <string.h>

static void try_texture(pw_texture_descriptor descriptor) {
    assert_null(pw_texture_create(device, &descriptor, &error));
}

static void try_view(pw_texture *texture, pw_texture_view_descriptor descriptor) {
    assert_null(pw_texture_create_view(texture, &descriptor, &error));
}

TEST(devices_and_buffers) {
    assert_null(pw_buffer_create(device, NULL, &error));
    expect(RULE_MISSING_ARGUMENT, "the descriptor");
    assert_null(pw_device_create(&(pw_device_descriptor){.kind = 9}, &error));
    expect(RULE_UNKNOWN_ENUMERATOR, "kind is 9");
    assert_null(pw_device_create(&(pw_device_descriptor){.thread_count = 1000}, &error));
    expect(RULE_DEVICE_OPTION, "256");
    assert_null(
        pw_buffer_create(device, &(pw_buffer_descriptor){.length = UINT64_C(1) << 41}, &error));
    expect(RULE_BUFFER_LENGTH, "2199023255552");
    assert_null(pw_buffer_create(
        device, &(pw_buffer_descriptor){.length = 4, .storage_mode = PW_STORAGE_MODE_MEMORYLESS},
        &error));
    expect(RULE_STORAGE_MODE, "memoryless");

    assert_null(pw_heap_create(
        device, &(pw_heap_descriptor){.size = 256, .storage_mode = PW_STORAGE_MODE_MANAGED},
        &error));
    expect(RULE_STORAGE_MODE, "managed");
    pw_heap *heap = keep(pw_heap_create(device, &(pw_heap_descriptor){"small", 256}, &error));
    assert_null(
        pw_buffer_create(device, &(pw_buffer_descriptor){.length = 257, .heap = heap}, &error));
    expect(RULE_HEAP_FULL, "'small'");
    heap = keep(pw_heap_create(
        device, &(pw_heap_descriptor){.size = 256, .type = PW_HEAP_TYPE_PLACEMENT}, &error));
    assert_null(pw_buffer_create(
        device, &(pw_buffer_descriptor){.length = 4, .heap = heap, .heap_offset = 3}, &error));
    expect(RULE_HEAP_PLACEMENT, "offset 3");
    pw_device *other = keep(pw_device_create(&(pw_device_descriptor){.thread_count = 1}, &error));
    assert_null(
        pw_buffer_create(other, &(pw_buffer_descriptor){.length = 4, .heap = heap}, &error));
    expect(RULE_OTHER_DEVICE, "the heap");

    // These two states are set up by hand: the CPU has every feature, and a million buffers are
    // slow.
    other->info.features &= ~PW_FEATURE_MSAA_2X;
    assert_null(pw_texture_create(
        other,
        &(pw_texture_descriptor){.texture_type = PW_TEXTURE_TYPE_2D_MULTISAMPLE, .sample_count = 2},
        &error));
    expect(RULE_MISSING_FEATURE, "msaa2x");
    memset(api_device(other)->buffer_ids.taken, 0xff, sizeof api_device(other)->buffer_ids.taken);
    assert_null(pw_buffer_create(other, &(pw_buffer_descriptor){.length = 4}, &error));
    expect(RULE_TOO_MANY_RESOURCES, "1044479");
}

TEST(compressed_textures) {
    const pw_pixel_format astc = PW_PIXEL_FORMAT_ASTC_6X5_LDR;
    try_texture((pw_texture_descriptor){.texture_type = PW_TEXTURE_TYPE_1D, .pixel_format = astc});
    expect(RULE_TEXTURE_TYPE, "astc_6x5_ldr");
    try_texture(
        (pw_texture_descriptor){.pixel_format = astc, .usage = PW_TEXTURE_USAGE_RENDER_TARGET});
    expect(RULE_TEXTURE_USAGE, "renderTarget");
    try_texture((pw_texture_descriptor){.pixel_format = astc, .buffer = make_buffer(64, NULL)});
    expect(RULE_TEXTURE_OVER_BUFFER, "uncompressed");
    try_texture((pw_texture_descriptor){.pixel_format = PW_PIXEL_FORMAT_GBGR422, .width = 3});
    expect(RULE_BLOCK_ALIGNMENT, "3 wide");

    pw_texture *texture = make_texture((pw_texture_descriptor){
        .pixel_format = astc, .width = 8, .height = 8, .mipmap_level_count = 2});
    try_view(texture, (pw_texture_view_descriptor){.pixel_format = PW_PIXEL_FORMAT_RGBA32_UINT});
    expect(RULE_VIEW_FORMAT, "rgba32Uint");
    uint8_t bytes[64];
    pw_texture_get_bytes(texture, (pw_texture_region){.origin = {4}}, bytes, (pw_texel_layout){0},
                         &error);
    expect(RULE_BLOCK_ALIGNMENT, "6x5 blocks");
    pw_texture_get_bytes(texture, (pw_texture_region){.size = {6, 4}}, bytes, (pw_texel_layout){0},
                         &error);
    expect(RULE_BLOCK_ALIGNMENT, "6x4 texels");
    pw_texture_get_bytes(texture, (pw_texture_region){.size = {18, 5}}, bytes, (pw_texel_layout){0},
                         &error);
    expect(RULE_TEXTURE_RANGE, "18x5");
    pw_texture_get_bytes(texture, (pw_texture_region){0}, bytes, (pw_texel_layout){16}, &error);
    expect(RULE_TEXEL_LAYOUT, "from 32");
    pw_blit_encoder_copy_buffer_to_texture(
        pw_blit_encoder_begin(commands, NULL),
        &(pw_buffer_texture_copy){.buffer = make_buffer(64, NULL),
                                  .texture = texture,
                                  .region = {.level = 1, .size = {6, 5}}});
    expect_at_commit(RULE_BLOCK_OVERHANG, "has 4x4");
    pw_blit_encoder_generate_mipmaps(pw_blit_encoder_begin(commands, NULL), texture);
    expect_at_commit(RULE_MIPMAP_GENERATION, "astc_6x5_ldr");
    pw_blit_encoder_copy_texture(
        pw_blit_encoder_begin(commands, NULL), texture,
        make_texture((pw_texture_descriptor){
            .pixel_format = PW_PIXEL_FORMAT_BC7_RGBA_UNORM, .width = 8, .height = 8}));
    expect_at_commit(RULE_COPY_MISMATCH, "unlike");
}

TEST(textures_and_samplers) {
    try_texture((pw_texture_descriptor){.width = 16385});
    expect(RULE_TEXTURE_SIZE, "16384");
    try_texture(
        (pw_texture_descriptor){.texture_type = PW_TEXTURE_TYPE_CUBE, .width = 4, .height = 2});
    expect(RULE_TEXTURE_TYPE, "4x2");
    try_texture((pw_texture_descriptor){.width = 7, .height = 3, .mipmap_level_count = 4});
    expect(RULE_MIPMAP_COUNT, "at most 3");
    try_texture(
        (pw_texture_descriptor){.texture_type = PW_TEXTURE_TYPE_2D_MULTISAMPLE, .sample_count = 3});
    expect(RULE_SAMPLE_COUNT, "is 3");
    try_texture((pw_texture_descriptor){.pixel_format = PW_PIXEL_FORMAT_DEPTH32_FLOAT,
                                        .usage = PW_TEXTURE_USAGE_SHADER_WRITE});
    expect(RULE_TEXTURE_USAGE, "shaderWrite");
    try_texture((pw_texture_descriptor){.texture_type = PW_TEXTURE_TYPE_3D,
                                        .buffer = make_buffer(64, NULL)});
    expect(RULE_TEXTURE_OVER_BUFFER, "type2D");
    try_texture((pw_texture_descriptor){.buffer = make_buffer(64, NULL),
                                        .storage_mode = PW_STORAGE_MODE_PRIVATE});
    expect(RULE_BUFFER_STORAGE_MODE, "is private, and its buffer");
    try_texture((pw_texture_descriptor){.buffer = make_buffer(64, NULL), .bytes_per_row = 8});
    expect(RULE_TEXEL_LAYOUT, "multiple of 16");
    try_texture((pw_texture_descriptor){.buffer = make_buffer(64, NULL), .buffer_offset = 4});
    expect(RULE_OFFSET_ALIGNMENT, "multiple of 16");
    try_texture((pw_texture_descriptor){.pixel_format = PW_PIXEL_FORMAT_B5G6R5_UNORM,
                                        .usage = PW_TEXTURE_USAGE_SHADER_WRITE});
    expect(RULE_FORMAT_CAPABILITY, "shaderWrite");
    try_texture((pw_texture_descriptor){.pixel_format = PW_PIXEL_FORMAT_RGBA32_UINT,
                                        .usage = PW_TEXTURE_USAGE_SHADER_ATOMIC});
    expect(RULE_FORMAT_CAPABILITY, "shaderAtomic");
    try_texture((pw_texture_descriptor){.texture_type = PW_TEXTURE_TYPE_TEXTURE_BUFFER,
                                        .pixel_format = PW_PIXEL_FORMAT_RGBA8_UNORM_SRGB});
    expect(RULE_FORMAT_CAPABILITY, "shaderRead");

    pw_texture *texture = make_texture((pw_texture_descriptor){"albedo", .width = 4, .height = 4});
    try_view(texture, (pw_texture_view_descriptor){.pixel_format = PW_PIXEL_FORMAT_R8_UNORM});
    expect(RULE_VIEW_FORMAT, "r8Unorm");
    try_view(texture, (pw_texture_view_descriptor){.texture_type = PW_TEXTURE_TYPE_3D});
    expect(RULE_VIEW_TYPE, "type3D");
    uint8_t bytes[64];
    assert_false(pw_texture_get_bytes(texture, (pw_texture_region){.origin = {3}, .size = {2}},
                                      bytes, (pw_texel_layout){0}, &error));
    expect(RULE_TEXTURE_RANGE, "'albedo'");
    assert_false(pw_texture_get_bytes(texture, (pw_texture_region){0}, bytes, (pw_texel_layout){12},
                                      &error));
    expect(RULE_TEXEL_LAYOUT, "bytesPerRow is 12");

    assert_null(pw_sampler_create(device, &(pw_sampler_descriptor){.max_anisotropy = 17}, &error));
    expect(RULE_SAMPLER_RANGE, "17");
    assert_null(pw_sampler_create(
        device,
        &(pw_sampler_descriptor){.pixel_coordinates = true,
                                 .s_address_mode = PW_SAMPLER_ADDRESS_MODE_REPEAT},
        &error));
    expect(RULE_SAMPLER_PIXEL_COORDINATES, "clamp");
}

static void try_tensor(pw_tensor_descriptor descriptor, enum rule rule, const char *words) {
    assert_null(pw_tensor_create(device, &descriptor, &error));
    expect(rule, words);
}

TEST(tensors) {
    pw_buffer *buffer = make_buffer(256, NULL);
    const pw_tensor_extents shape = {2, {4, 3}};
    try_tensor((pw_tensor_descriptor){.dimensions = {17}}, RULE_TENSOR_SHAPE, "rank is 17");
    try_tensor((pw_tensor_descriptor){.dimensions = {2, {4, 0}}}, RULE_TENSOR_SHAPE, "1 is 0");
    try_tensor((pw_tensor_descriptor){.dimensions = {1, {INT64_MAX}}}, RULE_TENSOR_SHAPE,
               "too large");
    try_tensor((pw_tensor_descriptor){.data_type = PW_TENSOR_DATA_TYPE_INT4, .dimensions = shape},
               RULE_TENSOR_SHAPE, "multiple of 32");
    try_tensor((pw_tensor_descriptor){.data_type = 999}, RULE_UNKNOWN_ENUMERATOR, "999");
    try_tensor((pw_tensor_descriptor){.dimensions = shape, .strides = {2, {1, 4}}},
               RULE_TENSOR_STRIDES, "over a buffer");

    pw_tensor_descriptor shared = {.dimensions = shape, .buffer = buffer, .strides = {2, {2, 8}}};
    try_tensor(shared, RULE_TENSOR_STRIDES, "stride 0 is 2");
    shared.strides = (pw_tensor_extents){2, {1, 3}};
    try_tensor(shared, RULE_TENSOR_STRIDES, "at least");
    shared.strides.values[1] = 31;
    try_tensor(shared, RULE_BUFFER_RANGE, "264 bytes");
    shared.usage = PW_TENSOR_USAGE_MACHINE_LEARNING;
    try_tensor(shared, RULE_TENSOR_STRIDES, "64 bytes");
    shared.strides.values[1] = 16;
    pw_tensor *tensor = keep(pw_tensor_create(device, &shared, &error));

    float values[12];
    pw_tensor_slice slice = {{2, {1, 0}}, shape};
    assert_false(pw_tensor_get_bytes(tensor, &slice, values, NULL, &error));
    expect(RULE_TENSOR_SLICE, "4 elements from 1");
    assert_false(
        pw_tensor_get_bytes(tensor, NULL, values, &(pw_tensor_extents){2, {1, -4}}, &error));
    expect(RULE_TENSOR_STRIDES, "positive");
    pw_tensor *hidden = keep(pw_tensor_create(
        device, &(pw_tensor_descriptor){.storage_mode = PW_STORAGE_MODE_PRIVATE}, &error));
    assert_false(pw_tensor_replace_slice(hidden, NULL, values, NULL, &error));
    expect(RULE_STORAGE_MODE, "private");
    pw_blit_encoder *encoder = pw_blit_encoder_begin(commands, NULL);
    pw_blit_encoder_copy_tensor(encoder, tensor, NULL, hidden, NULL);
    pw_blit_encoder_end_encoding(encoder);
    expect_at_commit(RULE_TENSOR_SLICE, "from 12 elements of float32 to 1");
    encoder = pw_blit_encoder_begin(commands, NULL);
    pw_blit_encoder_copy_tensor(encoder, tensor, NULL, (pw_tensor *)buffer, NULL);
    pw_blit_encoder_end_encoding(encoder);
    expect_at_commit(RULE_RESOURCE_KIND, "is not a tensor");
}

static void try_build(pw_acceleration_structure_descriptor descriptor, uint64_t size,
                      enum rule rule, const char *words) {
    pw_acceleration_structure *structure =
        keep(pw_acceleration_structure_create(device, size, NULL, 0, &error));
    pw_acceleration_structure_encoder *encoder =
        pw_acceleration_structure_encoder_begin(commands, NULL);
    pw_acceleration_structure_encoder_build(encoder, structure, &descriptor, make_buffer(256, NULL),
                                            0);
    pw_acceleration_structure_encoder_end_encoding(encoder);
    expect_at_commit(rule, words);
}

TEST(acceleration_structures) {
    if (!pw_device_supports(device, PW_CAPABILITY_RAYTRACING)) {
        assert_null(pw_acceleration_structure_create(device, 4096, NULL, 0, &error));
        expect(RULE_MISSING_FEATURE, "ray tracing");
        is_covered[RULE_STRUCTURE_DESCRIPTOR] = is_covered[RULE_STRUCTURE_SIZE] = true;
        return;
    }
    pw_geometry_descriptor geometry = {.primitive_count = 1, .elements = {make_buffer(36, NULL)}};
    pw_acceleration_structure_descriptor descriptor = {.geometries = &geometry,
                                                       .geometry_count = 1};
    try_build(descriptor, 64, RULE_STRUCTURE_SIZE, "has 64 bytes");
    geometry.stride = 4;
    try_build(descriptor, 4096, RULE_STRUCTURE_DESCRIPTOR, "an element has 12 bytes");
    geometry.stride = 16;
    try_build(descriptor, 4096, RULE_BUFFER_RANGE, "the vertex buffer");
    geometry.primitive_count = UINT64_MAX;
    try_build(descriptor, 4096, RULE_STRUCTURE_DESCRIPTOR, "the limit is");
}

int test_rules_of_resources(void) {
    const struct CMUnitTest tests[] = {
        RULE_TEST(devices_and_buffers),     RULE_TEST(compressed_textures),
        RULE_TEST(textures_and_samplers),   RULE_TEST(tensors),
        RULE_TEST(acceleration_structures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
