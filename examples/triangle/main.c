// Draws one triangle. In a descriptor, whatever is left at zero takes Metal's default.
#include "../common.h"

enum {
    SIZE = 256
};

static pw_render_pipeline *create_pipeline(pw_device *device) {
    pw_library *library = checked(pw_library_create_with_file("triangle.metal", &error));
    const pw_render_pipeline_descriptor descriptor = {
        .vertex_function = checked(pw_function_create(library, "place", &error)),
        .fragment_function = checked(pw_function_create(library, "shade", &error)),
        .color_attachments = {{.pixel_format = PW_PIXEL_FORMAT_RGBA8_UNORM}},
    };
    pw_render_pipeline *pipeline = checked(pw_render_pipeline_create(device, &descriptor, &error));
    // The pipeline keeps what it needs of these.
    pw_release(descriptor.vertex_function);
    pw_release(descriptor.fragment_function);
    pw_release(library);
    return pipeline;
}

static void draw(pw_command_buffer *commands, pw_render_pipeline *pipeline, pw_texture *target) {
    const float positions[3][2] = {{0, 0.75f}, {0.75f, -0.75f}, {-0.75f, -0.75f}};
    const pw_render_pass_descriptor pass = {
        .color_attachments = {{target, .load_action = PW_LOAD_ACTION_CLEAR,
                               .clear_color = {0, 0, 0, 1}}},
    };
    // Encoders return nothing. A mistake is kept, and reported by the commit.
    pw_render_encoder *encoder = pw_render_encoder_begin(commands, &pass);
    pw_render_encoder_set_pipeline(encoder, pipeline);
    pw_render_encoder_set_vertex_bytes(encoder, positions, sizeof positions, 0);
    pw_render_encoder_draw(encoder, &(pw_draw){.vertex_count = 3});
    pw_render_encoder_end_encoding(encoder);
}

int main(int argc, char **argv) {
    pw_device *device = checked(pw_device_create(NULL, &error));
    pw_command_queue *queue = checked(pw_command_queue_create(device, &error));
    pw_render_pipeline *pipeline = create_pipeline(device);
    const pw_texture_descriptor size = {
        .width = SIZE, .height = SIZE, .usage = PW_TEXTURE_USAGE_RENDER_TARGET};
    pw_texture *target = checked(pw_texture_create(device, &size, &error));

    pw_command_buffer *commands = checked(pw_command_buffer_create(queue, NULL, &error));
    draw(commands, pipeline, target);
    check(pw_command_buffer_commit(commands, &error));
    check(pw_command_buffer_wait_until_completed(commands, &error));
    uint32_t centre = save_picture(target, argc > 1 ? argv[1] : "triangle.png", SIZE / 2, SIZE / 2);

    pw_release(commands);
    pw_release(target);
    pw_release(pipeline);
    pw_release(queue);
    pw_release(device);
    // The centre is just under halfway from the base to the red corner.
    return (centre & 0xff) == 127 ? 0 : 1;
}
