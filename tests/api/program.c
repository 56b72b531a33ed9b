#include "program.h"

#include "base/error.h"

static const char source[] =
    "#include <metal_stdlib>\n"
    "using namespace metal;\n"
    "vertex float4 cover(uint id [[vertex_id]]) { return float4(id & 1 ? 3 : -1, id & 2 ? 3 : -1, "
    "0.5, 1); }\n"
    "fragment float4 paint(constant uint &shade) { return shade / 255.0; }\n"
    "kernel void measure(texture2d<float> image, sampler nearest, device uint &result) {\n"
    "    result = uint(image.sample(nearest, float2(0.5)).r * 255 + 0.5);\n"
    "}\n";

static bool create_pipelines(struct program *program, pw_error *error) {
    pw_function *cover = pw_function_create(program->library, "cover", error);
    pw_function *paint = cover ? pw_function_create(program->library, "paint", error) : NULL;
    pw_function *measure = paint ? pw_function_create(program->library, "measure", error) : NULL;
    pw_render_pipeline_descriptor render = {.vertex_function = cover,
                                            .fragment_function = paint,
                                            .color_attachments = {{PW_PIXEL_FORMAT_RGBA8_UNORM}},
                                            .depth_attachment_pixel_format =
                                                PW_PIXEL_FORMAT_DEPTH32_FLOAT};
    pw_compute_pipeline_descriptor compute = {.compute_function = measure};
    program->paint = measure ? pw_render_pipeline_create(program->device, &render, error) : NULL;
    program->measure =
        program->paint ? pw_compute_pipeline_create(program->device, &compute, error) : NULL;
    pw_release(cover);
    pw_release(paint);
    pw_release(measure);
    return program->measure != NULL;
}

static bool create_resources(struct program *program, pw_error *error) {
    pw_device *device = program->device;
    program->heap = pw_heap_create(
        device, &(pw_heap_descriptor){.size = 1 << 18, .storage_mode = PW_STORAGE_MODE_PRIVATE},
        error);
    pw_texture_descriptor color = {
        .width = 70, .height = 70, .usage = PW_TEXTURE_USAGE_UNKNOWN, .heap = program->heap};
    pw_texture_descriptor depth = {.pixel_format = PW_PIXEL_FORMAT_DEPTH32_FLOAT,
                                   .width = 70,
                                   .height = 70,
                                   .storage_mode = PW_STORAGE_MODE_MEMORYLESS,
                                   .usage = PW_TEXTURE_USAGE_RENDER_TARGET};
    pw_depth_stencil_descriptor tests = {.depth_compare_function = PW_COMPARE_FUNCTION_LESS,
                                         .is_depth_write_enabled = true};
    program->color = program->heap ? pw_texture_create(device, &color, error) : NULL;
    program->view = program->color ? pw_texture_create_view(program->color,
                                                            &(pw_texture_view_descriptor){0}, error)
                                   : NULL;
    program->depth = program->view ? pw_texture_create(device, &depth, error) : NULL;
    program->result = program->depth
                          ? pw_buffer_create(device, &(pw_buffer_descriptor){.length = 4}, error)
                          : NULL;
    program->sampler =
        program->result ? pw_sampler_create(device, &(pw_sampler_descriptor){0}, error) : NULL;
    program->tests = program->sampler ? pw_depth_stencil_state_create(device, &tests, error) : NULL;
    program->event = program->tests ? pw_event_create(device, error) : NULL;
    return program->event != NULL;
}

bool program_create(struct program *program, pw_error *error) {
    program->library = program->library ? pw_retain(program->library)
                                        : pw_library_create_with_source(source, error);
    return program->library && create_pipelines(program, error) && create_resources(program, error);
}

void program_destroy(struct program *program) {
    void *objects[] = {program->library, program->paint,  program->measure, program->sampler,
                       program->tests,   program->heap,   program->color,   program->view,
                       program->depth,   program->result, program->event};
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        pw_release(objects[i]);
    }
}

static void encode(struct program *program, pw_command_buffer *commands, uint32_t shade) {
    pw_blit_encoder *blit = pw_blit_encoder_begin(commands, "forget");
    pw_blit_encoder_fill_buffer(blit, program->result, 0, 4, 0xff);
    pw_blit_encoder_end_encoding(blit);

    pw_render_pass_descriptor pass = {"paint", {{program->color}}, {program->depth}};
    pw_render_encoder *render = pw_render_encoder_begin(commands, &pass);
    pw_render_encoder_set_pipeline(render, program->paint);
    pw_render_encoder_set_depth_stencil_state(render, program->tests);
    pw_render_encoder_set_fragment_bytes(render, &shade, sizeof shade, 0);
    pw_render_encoder_draw(render, &(pw_draw){.vertex_count = 3});
    pw_render_encoder_end_encoding(render);
    pw_command_buffer_encode_signal_event(commands, program->event, shade);

    pw_compute_encoder *compute = pw_compute_encoder_begin(commands, "measure");
    pw_compute_encoder_set_pipeline(compute, program->measure);
    pw_compute_encoder_use_heap(compute, program->heap);
    pw_compute_encoder_set_texture(compute, program->view, 0);
    pw_compute_encoder_set_sampler(compute, program->sampler, 0);
    pw_compute_encoder_set_buffer(compute, program->result, 0, 0);
    pw_compute_encoder_dispatch_threads(compute, (pw_size){1}, (pw_size){1});
    pw_compute_encoder_end_encoding(compute);
}

bool program_run_frame(struct program *program, pw_command_queue *queue, uint32_t shade,
                       pw_error *error) {
    pw_command_buffer *commands = pw_command_buffer_create(
        queue, &(pw_command_buffer_descriptor){.collects_statistics = true}, error);
    if (!commands) {
        return false;
    }
    encode(program, commands, shade);
    pw_command_buffer_commit(commands, error);
    bool has_run = pw_command_buffer_wait_until_completed(commands, error);
    pw_release(commands);
    uint32_t found = *(const uint32_t *)pw_buffer_contents(program->result);
    return has_run && (found == shade || error_forward(error, PW_STATUS_INTERNAL, "wrong",
                                                       "drew %u, found %u", shade, found));
}
