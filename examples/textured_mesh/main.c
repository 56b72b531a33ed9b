// Draws a model with a texture and a depth test.
#include "../common.h"
#include "shared.h"
#include <pewter/image_texture.h>
#include <pewter/model.h>

enum {
    SIZE = 256
};

// One description serves the pipeline, which reads the vertices, and the loader, which writes them.
static const pw_vertex_descriptor layout = {
    .attributes = {[POSITION_ATTRIBUTE] = {PW_VERTEX_FORMAT_FLOAT3, 0, VERTEX_BUFFER},
                   [NORMAL_ATTRIBUTE] = {PW_VERTEX_FORMAT_FLOAT3, 12, VERTEX_BUFFER},
                   [UV_ATTRIBUTE] = {PW_VERTEX_FORMAT_FLOAT2, 24, VERTEX_BUFFER}},
    .layouts = {[VERTEX_BUFFER] = {.stride = 32}},
};

struct scene {
    pw_render_pipeline *pipeline;
    pw_depth_stencil_state *depth_test;
    pw_mesh mesh;
    pw_texture *albedo, *colour, *depth;
};

static void create_states(struct scene *scene, pw_device *device) {
    pw_library *library = checked(pw_library_create_with_file("mesh.metal", &error));
    const pw_render_pipeline_descriptor pipeline = {
        .vertex_function = checked(pw_function_create(library, "place", &error)),
        .fragment_function = checked(pw_function_create(library, "shade", &error)),
        .vertex_descriptor = layout,
        .color_attachments = {{.pixel_format = PW_PIXEL_FORMAT_RGBA8_UNORM_SRGB}},
        .depth_attachment_pixel_format = PW_PIXEL_FORMAT_DEPTH32_FLOAT,
    };
    const pw_depth_stencil_descriptor nearest = {.depth_compare_function = PW_COMPARE_FUNCTION_LESS,
                                                 .is_depth_write_enabled = true};
    scene->pipeline = checked(pw_render_pipeline_create(device, &pipeline, &error));
    scene->depth_test = checked(pw_depth_stencil_state_create(device, &nearest, &error));
    pw_release(pipeline.vertex_function);
    pw_release(pipeline.fragment_function);
    pw_release(library);
}

static void create_resources(struct scene *scene, pw_device *device, pw_command_queue *queue) {
    pw_model *model = checked(pw_model_load("cube.obj", &error));
    check(pw_mesh_create(&scene->mesh, device, &(pw_mesh_descriptor){model, &layout}, &error));
    pw_model_destroy(model);

    // pw_texture_create_from_file does the same for a PNG, JPEG or EXR.
    uint8_t checks[4][3] = {{255, 128, 0}, {255, 255, 255}, {255, 255, 255}, {255, 128, 0}};
    const pw_image image = {2, 2, 3, PW_IMAGE_TYPE_UINT8, checks};
    const pw_image_texture_options options = {.is_srgb = true, .generates_mipmaps = true};
    scene->albedo = checked(pw_texture_create_from_image(queue, &image, &options, &error));

    pw_texture_descriptor target = {.pixel_format = PW_PIXEL_FORMAT_RGBA8_UNORM_SRGB,
                                    .width = SIZE,
                                    .height = SIZE,
                                    .usage = PW_TEXTURE_USAGE_RENDER_TARGET};
    scene->colour = checked(pw_texture_create(device, &target, &error));
    // Nothing reads the depth after the pass, so it needs no memory.
    target.pixel_format = PW_PIXEL_FORMAT_DEPTH32_FLOAT;
    target.storage_mode = PW_STORAGE_MODE_MEMORYLESS;
    scene->depth = checked(pw_texture_create(device, &target, &error));
}

static void draw(pw_command_buffer *commands, const struct scene *scene) {
    // An isometric view, from above the corner at (1, 1, 1). The matrix is written by columns.
    const Uniforms uniforms = {
        .model_to_clip = {{{0.4f, -0.23f, -0.1f, 0},
                           {0, 0.46f, -0.1f, 0},
                           {-0.4f, -0.23f, -0.1f, 0},
                           {0, 0, 0.5f, 1}}},
        .to_light = {0.36f, 0.8f, 0.48f},
        .ambient = 0.2f,
    };
    const pw_render_pass_descriptor pass = {
        .color_attachments = {{scene->colour, .load_action = PW_LOAD_ACTION_CLEAR,
                               .clear_color = {0, 0, 0, 1}}},
        .depth_attachment = {scene->depth},
    };
    pw_render_encoder *encoder = pw_render_encoder_begin(commands, &pass);
    pw_render_encoder_set_pipeline(encoder, scene->pipeline);
    pw_render_encoder_set_depth_stencil_state(encoder, scene->depth_test);
    pw_render_encoder_set_vertex_buffer(encoder, scene->mesh.vertex_buffers[VERTEX_BUFFER], 0,
                                        VERTEX_BUFFER);
    // Each stage has its own table of bindings.
    pw_render_encoder_set_vertex_bytes(encoder, &uniforms, sizeof uniforms, UNIFORM_BUFFER);
    pw_render_encoder_set_fragment_bytes(encoder, &uniforms, sizeof uniforms, UNIFORM_BUFFER);
    pw_render_encoder_set_fragment_texture(encoder, scene->albedo, 0);
    pw_render_encoder_draw(encoder, &(pw_draw){.index_buffer = scene->mesh.index_buffer,
                                               .index_type = PW_INDEX_TYPE_UINT32,
                                               .index_count = scene->mesh.index_count});
    pw_render_encoder_end_encoding(encoder);
}

int main(int argc, char **argv) {
    pw_device *device = checked(pw_device_create(NULL, &error));
    pw_command_queue *queue = checked(pw_command_queue_create(device, &error));
    struct scene scene;
    create_states(&scene, device);
    create_resources(&scene, device, queue);

    pw_command_buffer *commands = checked(pw_command_buffer_create(queue, NULL, &error));
    draw(commands, &scene);
    check(pw_command_buffer_commit(commands, &error));
    check(pw_command_buffer_wait_until_completed(commands, &error));
    uint32_t top =
        save_picture(scene.colour, argc > 1 ? argv[1] : "textured_mesh.png", SIZE / 2, SIZE / 4);

    void *objects[] = {commands,     scene.pipeline, scene.depth_test,
                       scene.albedo, scene.colour,   scene.depth,
                       queue,        device};
    for (size_t i = 0; i < sizeof objects / sizeof objects[0]; i++) {
        pw_release(objects[i]);
    }
    pw_mesh_release(&scene.mesh);
    // The top face has 0.8 from the light and 0.2 from the ambient, and both colours are fully red.
    return (top & 0xff) == 255 ? 0 : 1;
}
