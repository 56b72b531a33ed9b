// Render passes and their draws.
#include "rules.h"

#include <math.h>

static void try_pass(pw_attachment first, pw_attachment second) {
    assert_null(pw_render_encoder_begin(
        commands, &(pw_render_pass_descriptor){.color_attachments = {first, second}}));
}

TEST(passes) {
    const pw_attachment none = {0};
    const pw_attachment plain = {target(1, PW_STORAGE_MODE_SHARED)};
    try_pass(none, none);
    expect_at_commit(RULE_PASS_SIZE, "no attachment");
    try_pass((pw_attachment){make_texture(
                 (pw_texture_descriptor){"grey", .swizzle[1] = PW_TEXTURE_SWIZZLE_RED})},
             none);
    expect_at_commit(RULE_SWIZZLED_WRITE, "'grey'");
    try_pass(plain, plain);
    expect_at_commit(RULE_ATTACHMENT_REPEATED, "color attachment 1");
    try_pass(plain, (pw_attachment){target(4, PW_STORAGE_MODE_PRIVATE)});
    expect_at_commit(RULE_PASS_SAMPLE_COUNT, "has 4");
    try_pass((pw_attachment){target(1, PW_STORAGE_MODE_MEMORYLESS)}, none);
    expect_at_commit(RULE_MEMORYLESS_ACTION, "stored");
    try_pass((pw_attachment){target(4, PW_STORAGE_MODE_PRIVATE),
                             .store_action = PW_STORE_ACTION_MULTISAMPLE_RESOLVE},
             none);
    expect_at_commit(RULE_RESOLVE, "no resolve texture");
    pw_texture_descriptor integers = {.pixel_format = PW_PIXEL_FORMAT_R8_UINT};
    pw_texture *resolved = make_texture(integers);
    integers.texture_type = PW_TEXTURE_TYPE_2D_MULTISAMPLE;
    integers.sample_count = 4;
    try_pass((pw_attachment){make_texture(integers), .resolve_texture = resolved,
                             .store_action = PW_STORE_ACTION_MULTISAMPLE_RESOLVE},
             none);
    expect_at_commit(RULE_FORMAT_CAPABILITY, "r8Uint, which cannot be resolved");
}

static void try_patches(const pw_render_pipeline_descriptor *pipeline, pw_patch_draw draw) {
    pw_render_encoder *encoder = begin_pass(pipeline);
    pw_render_encoder_set_tessellation_factor_buffer(encoder, make_buffer(20, NULL), 0, 0);
    pw_render_encoder_draw_patches(encoder, &draw);
}

TEST(patches_and_views) {
    pw_render_pipeline_descriptor pipeline = describe("tessellated", "white");
    pipeline.tessellation.factor_step_function = PW_TESSELLATION_FACTOR_STEP_FUNCTION_PER_PATCH;
    pw_render_encoder_draw(begin_pass(&pipeline), &triangle);
    expect_at_commit(RULE_DRAW_KIND, "is for patches, and the draw is of primitives");
    pw_render_encoder_draw_patches(begin_pass(&pipeline), &(pw_patch_draw){.patch_count = 1});
    expect_at_commit(RULE_MISSING_ARGUMENT, "the tessellation factor buffer");
    try_patches(&pipeline, (pw_patch_draw){.control_point_count = 4, .patch_count = 1});
    expect_at_commit(RULE_CONTROL_POINTS, "takes 3");
    try_patches(&pipeline, (pw_patch_draw){.control_point_index_buffer = make_buffer(16, NULL)});
    expect_at_commit(RULE_CONTROL_POINTS, "is none");
    try_patches(&pipeline, (pw_patch_draw){.patch_start = 1, .patch_count = 2});
    expect_at_commit(RULE_BUFFER_RANGE, "end at byte 24");
    try_patches(&pipeline,
                (pw_patch_draw){.patch_count = 2, .patch_index_buffer = make_buffer(4, NULL)});
    expect_at_commit(RULE_BUFFER_RANGE, "patch indices");
    pipeline.tessellation.max_factor = 12;
    try_pipeline(pipeline);
    expect(RULE_TESSELLATION_FACTOR, "is 12, and the partition mode is pow2");

    pipeline = describe("place", "white");
    pw_render_encoder *encoder = begin_pass(&pipeline);
    pw_render_encoder_set_vertex_amplification(encoder, 2, NULL);
    pw_render_encoder_draw(encoder, &triangle);
    expect_at_commit(RULE_AMPLIFICATION_COUNT, "has 2 views");
    pipeline.max_vertex_amplification_count = 9;
    try_pipeline(pipeline);
    expect(RULE_AMPLIFICATION_COUNT, "is 9");
}

TEST(meshes) {
    pw_render_pipeline_descriptor pipeline = describe("place", "white");
    pipeline.mesh_function = function("meshing");
    try_pipeline(pipeline);
    expect(RULE_MESH_FUNCTION, "also has an object or mesh function");
    pipeline.vertex_function = NULL;
    pw_render_encoder_draw(begin_pass(&pipeline), &triangle);
    expect_at_commit(RULE_DRAW_KIND, "is for meshes");
    pw_mesh_draw draw = {{1024, 1024}, .threads_per_mesh_threadgroup = {1}};
    pw_render_encoder_draw_meshes(begin_pass(&pipeline), &draw);
    expect_at_commit(RULE_MESH_GRID, "1024x1024x1 mesh threadgroups");

    pipeline.object_function = function("launching");
    draw.threads_per_object_threadgroup = (pw_size){64, 32};
    pw_render_encoder_draw_meshes(begin_pass(&pipeline), &draw);
    expect_at_commit(RULE_THREADGROUP_SIZE, "'launching' takes");
    draw.grid.width = UINT32_MAX;
    draw.threads_per_object_threadgroup = (pw_size){2};
    pw_render_encoder_draw_meshes(begin_pass(&pipeline), &draw);
    expect_at_commit(RULE_GRID_SIZE, "more threads than can be numbered");
    draw = (pw_mesh_draw){{1U << 30, 1U << 30, 1U << 30},
                          .threads_per_object_threadgroup = {1},
                          .threads_per_mesh_threadgroup = {1}};
    pw_render_encoder_draw_meshes(begin_pass(&pipeline), &draw);
    expect_at_commit(RULE_GRID_SIZE, "more threads than can be numbered");
    pipeline.payload_memory_length = 12;
    try_pipeline(pipeline);
    expect(RULE_PAYLOAD_LENGTH, "has 16 bytes");
    pipeline.payload_memory_length = 16388;
    try_pipeline(pipeline);
    expect(RULE_PAYLOAD_LENGTH, "is 16388");
}

static pw_render_encoder *begin_tiles(const char *name, pw_render_pass_descriptor pass) {
    pass.color_attachments[0].texture = target(1, PW_STORAGE_MODE_SHARED);
    pw_render_pipeline_descriptor pipeline = {.tile_function = function(name),
                                              .color_attachments = {{PW_PIXEL_FORMAT_RGBA8_UNORM}}};
    pw_render_encoder *encoder = pw_render_encoder_begin(commands, &pass);
    pw_render_encoder_set_pipeline(encoder,
                                   keep(pw_render_pipeline_create(device, &pipeline, &error)));
    return encoder;
}

TEST(tiles) {
    const pw_render_pass_descriptor plain = {0};
    assert_null(kernel("coloured"));
    expect(RULE_TILE_FUNCTION, "which a compute pipeline lacks");
    pw_render_encoder_draw(begin_tiles("white", plain), &triangle);
    expect_at_commit(RULE_DRAW_KIND, "is for tiles");
    begin_tiles("coloured", (pw_render_pass_descriptor){.tile_width = 16, .tile_height = 32});
    expect_at_commit(RULE_TILE_SIZE, "16x32");
    begin_tiles("deep", plain);
    expect_at_commit(RULE_TILE_MEMORY, "32x32 needs 65536 bytes");
    begin_tiles("deep", (pw_render_pass_descriptor){.imageblock_sample_length = 60});
    expect_at_commit(RULE_IMAGEBLOCK_LENGTH, "takes 64");
    pw_render_encoder_set_threadgroup_memory(begin_tiles("coloured", plain), 16, 0, 0);
    expect_at_commit(RULE_TILE_THREADGROUP_RANGE, "the pass has 0");
    pw_render_encoder_dispatch_threads_per_tile(begin_tiles("coloured", plain), (pw_size){64});
    expect_at_commit(RULE_THREADS_PER_TILE, "64x1x1");
    pw_compute_encoder_set_imageblock_size(pw_compute_encoder_begin(commands, NULL), 3, 4);
    expect_at_commit(RULE_IMAGEBLOCK_SIZE, "3x4");
}

TEST(render_state) {
    pw_render_encoder_draw(begin_pass(NULL), &triangle);
    expect_at_commit(RULE_NO_PIPELINE, "draw");
    pw_render_encoder_set_viewport(begin_pass(NULL), (pw_viewport){.width = NAN});
    expect_at_commit(RULE_VIEWPORT, "nan");
    pw_render_encoder_set_scissor_rect(begin_pass(NULL), (pw_scissor_rect){4, 0, 5, 8});
    expect_at_commit(RULE_SCISSOR, "8x8");
    pw_render_pass_descriptor counted = {.color_attachments = {{target(1, PW_STORAGE_MODE_SHARED)}},
                                         .visibility_result_buffer = make_buffer(1 << 19, NULL)};
    pw_render_encoder_set_visibility_result_mode(pw_render_encoder_begin(commands, &counted),
                                                 PW_VISIBILITY_RESULT_MODE_BOOLEAN, 1 << 18);
    expect_at_commit(RULE_VISIBILITY_OFFSET, "262144");

    pw_render_pipeline_descriptor pipeline = describe("place", "white");
    pw_render_encoder_draw(begin_pass(&pipeline),
                           &(pw_draw){.index_buffer = make_buffer(4, NULL), .index_count = 3});
    expect_at_commit(RULE_BUFFER_RANGE, "needs 6 bytes");
    pipeline.raster_sample_count = 4;
    begin_pass(&pipeline);
    expect_at_commit(RULE_PIPELINE_SAMPLE_COUNT, "is 4 in pipeline 'place', and 1");
    pipeline.color_attachments[0].pixel_format = PW_PIXEL_FORMAT_BGRA8_UNORM;
    begin_pass(&pipeline);
    expect_at_commit(RULE_PIPELINE_FORMAT,
                     "color attachment 0 is bgra8Unorm in pipeline 'place', and rgba8Unorm");
}

TEST(ends_of_passes) {
    pw_render_pass_descriptor pass = {
        .color_attachments = {
            {target(1, PW_STORAGE_MODE_MEMORYLESS), .store_action = PW_STORE_ACTION_UNKNOWN}}};
    pw_render_encoder_end_encoding(pw_render_encoder_begin(commands, &pass));
    expect_at_commit(RULE_STORE_ACTION, "still unknown");
    pw_render_encoder_set_color_store_action(begin_pass(NULL), PW_STORE_ACTION_DONT_CARE, 0);
    expect_at_commit(RULE_STORE_ACTION, "when the pass began");

    pw_render_pipeline_descriptor pipeline = describe("place", "white");
    pw_render_encoder *encoder = pw_render_encoder_begin(commands, &pass);
    pw_render_encoder_set_pipeline(encoder,
                                   keep(pw_render_pipeline_create(device, &pipeline, &error)));
    pw_render_encoder_set_color_store_action(encoder, PW_STORE_ACTION_DONT_CARE, 0);
    pw_render_encoder_draw(encoder, &triangle);
    pw_render_encoder_memory_barrier(encoder);
    pw_render_encoder_draw(encoder, &triangle);
    pw_render_encoder_end_encoding(encoder);
    expect_at_commit(RULE_RENDER_BARRIER, "memoryless");
}

// The barrier splits the pass before it is known that an indirect command uses an imageblock.
TEST(barrier_before_an_indirect_imageblock) {
    pw_render_pipeline_descriptor descriptor = describe("place", "counted");
    descriptor.supports_indirect_commands = true;
    pw_indirect_command_buffer *indirect = keep(pw_indirect_command_buffer_create(
        device, &(pw_indirect_command_buffer_descriptor){"list", PW_INDIRECT_COMMAND_TYPE_DRAW, 1},
        &error));
    pw_indirect_command_set_pipeline(
        indirect, 0, keep(pw_render_pipeline_create(device, &descriptor, &error)), &error);
    assert_true(pw_indirect_command_draw(indirect, 0, &triangle, &error));
    pw_render_encoder *encoder = begin_pass(NULL);
    pw_render_encoder_execute_commands(encoder, indirect, &(pw_indirect_command_range){0, 1});
    pw_render_encoder_memory_barrier(encoder);
    pw_render_encoder_execute_commands(encoder, indirect, &(pw_indirect_command_range){0, 1});
    pw_render_encoder_end_encoding(encoder);
    assert_true(pw_command_buffer_commit(commands, &error));
    assert_false(pw_command_buffer_wait_until_completed(commands, &error));
    expect(RULE_RENDER_BARRIER, "keeps memory in its tiles");
}

int test_rules_of_render(void) {
    const struct CMUnitTest tests[] = {
        RULE_TEST(passes),
        RULE_TEST(patches_and_views),
        RULE_TEST(meshes),
        RULE_TEST(tiles),
        RULE_TEST(render_state),
        RULE_TEST(ends_of_passes),
        RULE_TEST(barrier_before_an_indirect_imageblock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
