// Keeps three frames in flight. A commit returns at once, so the host prepares the next frames
// while the device is still reading the uniforms of an earlier one. Each frame in flight therefore
// has its own part of the buffer, and a semaphore counts the parts that are free.
#include "../common.h"
#include <semaphore.h>

enum {
    FRAMES_IN_FLIGHT = 3,
    FRAME_COUNT = 256,
    HEIGHT = 256,
    UNIFORM_STRIDE = 256
};

// Runs on the queue's thread, whether the frame succeeded or not.
static void on_frame_done(pw_command_buffer *commands, void *free_parts) {
    (void)commands;
    sem_post(free_parts);
}

static pw_compute_pipeline *create_pipeline(pw_device *device) {
    pw_library *library = checked(pw_library_create_with_file("stripe.metal", &error));
    const pw_compute_pipeline_descriptor descriptor = {
        .compute_function = checked(pw_function_create(library, "paint", &error))};
    pw_compute_pipeline *pipeline =
        checked(pw_compute_pipeline_create(device, &descriptor, &error));
    pw_release(descriptor.compute_function);
    pw_release(library);
    return pipeline;
}

static void run_frames(pw_command_queue *queue, pw_compute_pipeline *pipeline, pw_buffer *uniforms,
                       pw_texture *target) {
    sem_t free_parts;
    sem_init(&free_parts, 0, FRAMES_IN_FLIGHT);
    pw_command_buffer *commands = NULL;
    for (uint32_t frame = 0; frame < FRAME_COUNT; frame++) {
        sem_wait(&free_parts);
        size_t offset = (size_t)(frame % FRAMES_IN_FLIGHT) * UNIFORM_STRIDE;
        *(uint32_t *)((char *)pw_buffer_contents(uniforms) + offset) = frame;

        pw_release(commands); // The queue keeps the one before until it has run.
        commands = checked(pw_command_buffer_create(queue, NULL, &error));
        pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, "paint");
        pw_compute_encoder_set_pipeline(encoder, pipeline);
        pw_compute_encoder_set_buffer(encoder, uniforms, offset, 0);
        pw_compute_encoder_set_texture(encoder, target, 0);
        pw_compute_encoder_dispatch_threads(encoder, (pw_size){HEIGHT}, (pw_size){64});
        pw_compute_encoder_end_encoding(encoder);
        pw_command_buffer_add_completed_handler(commands, on_frame_done, &free_parts);
        check(pw_command_buffer_commit(commands, &error));
    }
    // A queue runs in order, so when the last frame is done, all are.
    check(pw_command_buffer_wait_until_completed(commands, &error));
    pw_release(commands);
    sem_destroy(&free_parts);
}

int main(int argc, char **argv) {
    pw_device *device = checked(pw_device_create(NULL, &error));
    pw_command_queue *queue = checked(pw_command_queue_create(device, &error));
    pw_compute_pipeline *pipeline = create_pipeline(device);
    const pw_buffer_descriptor parts = {.length = (uint64_t)FRAMES_IN_FLIGHT * UNIFORM_STRIDE};
    pw_buffer *uniforms = checked(pw_buffer_create(device, &parts, &error));
    const pw_texture_descriptor size = {
        .width = FRAME_COUNT, .height = HEIGHT, .usage = PW_TEXTURE_USAGE_SHADER_WRITE};
    pw_texture *target = checked(pw_texture_create(device, &size, &error));

    run_frames(queue, pipeline, uniforms, target);
    uint32_t pixel = save_picture(target, argc > 1 ? argv[1] : "triple_buffering.png", 100, 0);

    pw_release(target);
    pw_release(uniforms);
    pw_release(pipeline);
    pw_release(queue);
    pw_release(device);
    // Had its uniforms been overwritten early, frame 100 would have painted another column.
    return (pixel & 0xff) == 100 ? 0 : 1;
}
