// Places a frame's temporary images in one heap, and encodes its passes.
#include "post/graph.h"

#include "base/formats/pixel_format.h"
#include <stdio.h>

struct graph_image *graph_import(struct graph *graph, pw_texture *texture) {
    if (!texture) {
        return NULL;
    }
    const pw_texture_descriptor *descriptor = pw_texture_get_descriptor(texture);
    struct graph_image *image = &graph->images[graph->image_count++];
    *image = (struct graph_image){texture, descriptor->pixel_format, descriptor->width,
                                  descriptor->height};
    return image;
}

struct graph_image *graph_temporary(struct graph *graph, pw_pixel_format format, uint32_t width,
                                    uint32_t height) {
    struct graph_image *image = &graph->images[graph->image_count++];
    *image = (struct graph_image){NULL, format, width, height, .is_temporary = true};
    return image;
}

struct graph_image *graph_color_like(struct graph *graph, const struct graph_image *image) {
    return graph_temporary(graph, PW_PIXEL_FORMAT_RGBA16_FLOAT, image->width, image->height);
}

struct graph_image *graph_add(struct graph *graph, const struct graph_pass *pass) {
    uint32_t index = graph->pass_count++;
    graph->passes[index] = *pass;
    for (int input = 0; input < GRAPH_INPUT_COUNT; input++) {
        if (pass->inputs[input]) {
            pass->inputs[input]->last_pass = index;
        }
    }
    pass->output->first_pass = index;
    pass->output->last_pass = index;
    return pass->output;
}

// The last effect writes straight to the destination if it can, which saves a copy.
static void send_to_destination(struct graph *graph, struct graph_image *result) {
    struct graph_pass *producer = &graph->passes[result->first_pass];
    if (result->is_temporary && producer->threadgroups.width == 0) {
        producer->output = graph->destination;
        result->is_temporary = false;
    } else {
        graph_add(graph, &(struct graph_pass){"copy.metal", "copy", {result}, graph->destination});
    }
}

static pw_texture_descriptor describe(const struct graph_image *image) {
    return (pw_texture_descriptor){
        .label = "post chain",
        .pixel_format = image->format,
        .width = image->width,
        .height = image->height,
        .storage_mode = PW_STORAGE_MODE_PRIVATE,
        .usage = PW_TEXTURE_USAGE_SHADER_READ | PW_TEXTURE_USAGE_SHADER_WRITE |
                 PW_TEXTURE_USAGE_RENDER_TARGET,
        .heap_offset = image->offset,
    };
}

static bool collides(const struct graph_image *a, const struct graph_image *b, bool may_alias) {
    bool live_together = a->first_pass <= b->last_pass && b->first_pass <= a->last_pass;
    bool overlap = a->offset < b->offset + b->size && b->offset < a->offset + a->size;
    return overlap && (live_together || !may_alias);
}

// Each image takes the lowest offset at which it overlaps no earlier image that is alive at the
// same time.
static pw_post_memory place_images(struct graph *graph, const struct graph_resources *resources) {
    pw_post_memory memory = {0};
    for (uint32_t index = 0; index < graph->image_count; index++) {
        struct graph_image *image = &graph->images[index];
        if (!image->is_temporary) {
            continue;
        }
        pw_texture_descriptor descriptor = describe(image);
        pw_size_and_align needs =
            pw_heap_texture_size_and_align(resources->shaders.device, &descriptor);
        image->size = needs.size;
        for (uint32_t other = 0; other < index;) {
            const struct graph_image *placed = &graph->images[other++];
            if (collides(image, placed, !resources->options.disables_aliasing)) {
                image->offset = align_up(placed->offset + placed->size, needs.align);
                other = 0;
            }
        }
        memory.texture_bytes += align_up(needs.size, needs.align);
        memory.heap_bytes =
            MAXIMUM(memory.heap_bytes, align_up(image->offset + needs.size, needs.align));
    }
    return memory;
}

static void release_heap(struct graph_resources *resources) {
    for (int index = 0; index < GRAPH_MAXIMUM_IMAGES; index++) {
        pw_release(resources->textures[index]);
        resources->textures[index] = NULL;
    }
    pw_release(resources->heap);
    resources->heap = NULL;
}

static bool matches(const pw_texture *texture, const struct graph_image *image) {
    const pw_texture_descriptor *has = pw_texture_get_descriptor(texture);
    return has->pixel_format == image->format && has->width == image->width &&
           has->height == image->height && has->heap_offset == image->offset;
}

// Frames usually repeat one plan, so the textures of the last are kept and used again.
static bool create_textures(struct graph *graph, struct graph_resources *resources,
                            pw_error *error) {
    pw_device *device = resources->shaders.device;
    resources->memory = place_images(graph, resources);
    if (resources->memory.heap_bytes > (resources->heap ? pw_heap_size(resources->heap) : 0)) {
        release_heap(resources);
        pw_heap_descriptor heap = {"post chain", resources->memory.heap_bytes,
                                   PW_STORAGE_MODE_PRIVATE, PW_HEAP_TYPE_PLACEMENT};
        resources->heap = pw_heap_create(device, &heap, error);
        if (!resources->heap) {
            return false;
        }
    }
    for (uint32_t index = 0; index < graph->image_count; index++) {
        struct graph_image *image = &graph->images[index];
        pw_texture **kept = &resources->textures[index];
        if (!image->is_temporary) {
            continue;
        }
        if (!*kept || !matches(*kept, image)) {
            pw_texture_descriptor descriptor = describe(image);
            descriptor.heap = resources->heap;
            pw_release(*kept);
            *kept = pw_texture_create(device, &descriptor, error);
        }
        image->texture = *kept;
        if (!image->texture) {
            return false;
        }
    }
    return true;
}

static struct output_uniforms describe_output(const struct graph *graph,
                                              const struct graph_image *image) {
    struct output_uniforms output = {{1.0F / image->width, 1.0F / image->height}, OUTPUT_LINEAR};
    const struct pixel_format *format = pixel_format_get(image->format);
    bool is_encoded = image == graph->destination && format->channels[0].bits == 8;
    if (is_encoded) {
        output.encoding = format->is_srgb ? OUTPUT_SRGB : OUTPUT_ENCODED;
    }
    output.straightens_alpha = image == graph->destination && graph->is_premultiplied &&
                               (is_encoded || graph->has_straight_alpha);
    return output;
}

static bool dispatch_pass(const struct graph_pass *pass, const struct output_uniforms *output,
                          struct shader_set *shaders, pw_command_buffer *commands,
                          pw_error *error) {
    bool is_pixel_effect = pass->threadgroups.width == 0;
    char name[64];
    snprintf(name, sizeof name, "%s%s", pass->function, is_pixel_effect ? "_kernel" : "");
    pw_compute_pipeline *pipeline = shader_set_kernel(shaders, pass->file, name, error);
    if (!pipeline) {
        return false;
    }
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, pass->function);
    pw_compute_encoder_set_pipeline(encoder, pipeline);
    pw_compute_encoder_set_bytes(encoder, &pass->uniforms, sizeof pass->uniforms, 0);
    pw_compute_encoder_set_bytes(encoder, output, sizeof *output, 1);
    for (uint32_t index = 0; index < GRAPH_INPUT_COUNT; index++) {
        pw_compute_encoder_set_texture(
            encoder, pass->inputs[index] ? pass->inputs[index]->texture : NULL, index);
    }
    pw_compute_encoder_set_texture(encoder, pass->output->texture, RESULT_TEXTURE);
    if (is_pixel_effect) {
        dispatch_over(encoder, pass->output->width, pass->output->height, 1);
    } else {
        pw_compute_encoder_dispatch_threadgroups(encoder, pass->threadgroups,
                                                 (pw_size){pass->threads_per_threadgroup});
    }
    pw_compute_encoder_end_encoding(encoder);
    return true;
}

static bool draw_pass(const struct graph_pass *pass, const struct output_uniforms *output,
                      struct shader_set *shaders, pw_command_buffer *commands, pw_error *error) {
    char name[64];
    snprintf(name, sizeof name, "%s_fragment", pass->function);
    pw_render_pipeline *pipeline = shader_set_render(
        shaders, (struct render_shaders){pass->file, "cover_screen", name, pass->output->format},
        &(pw_render_pipeline_descriptor){.color_attachments = {{pass->output->format}}}, error);
    if (!pipeline) {
        return false;
    }
    pw_render_encoder *encoder = pw_render_encoder_begin(
        commands, &(pw_render_pass_descriptor){pass->function, {{pass->output->texture}}});
    pw_render_encoder_set_pipeline(encoder, pipeline);
    pw_render_encoder_set_fragment_bytes(encoder, &pass->uniforms, sizeof pass->uniforms, 0);
    pw_render_encoder_set_fragment_bytes(encoder, output, sizeof *output, 1);
    for (uint32_t index = 0; index < GRAPH_INPUT_COUNT; index++) {
        pw_render_encoder_set_fragment_texture(
            encoder, pass->inputs[index] ? pass->inputs[index]->texture : NULL, index);
    }
    pw_render_encoder_draw(encoder, &(pw_draw){.vertex_count = 3});
    pw_render_encoder_end_encoding(encoder);
    return true;
}

// Few GPUs let a kernel write an sRGB format.
static bool is_drawn(const struct graph_pass *pass, const pw_post_descriptor *options) {
    uint32_t usage = pw_texture_get_descriptor(pass->output->texture)->usage;
    bool can_write = usage & (PW_TEXTURE_USAGE_SHADER_WRITE | PW_TEXTURE_USAGE_UNKNOWN);
    bool can_draw = usage & (PW_TEXTURE_USAGE_RENDER_TARGET | PW_TEXTURE_USAGE_UNKNOWN);
    bool prefers_triangle =
        options->method == PW_POST_METHOD_TRIANGLE ||
        (options->method == PW_POST_METHOD_AUTOMATIC && pass->is_faster_drawn) ||
        pixel_format_get(pass->output->format)->is_srgb;
    return pass->threadgroups.width == 0 && can_draw && (prefers_triangle || !can_write);
}

bool graph_encode(struct graph *graph, struct graph_image *result,
                  struct graph_resources *resources, pw_command_buffer *commands, pw_error *error) {
    send_to_destination(graph, result);
    bool succeeded = create_textures(graph, resources, error);
    for (uint32_t index = 0; succeeded && index < graph->pass_count; index++) {
        const struct graph_pass *pass = &graph->passes[index];
        struct output_uniforms output = describe_output(graph, pass->output);
        succeeded = is_drawn(pass, &resources->options)
                        ? draw_pass(pass, &output, &resources->shaders, commands, error)
                        : dispatch_pass(pass, &output, &resources->shaders, commands, error);
    }
    return succeeded && pw_command_buffer_check(commands, error);
}

void graph_resources_release(struct graph_resources *resources) {
    release_heap(resources);
    shader_set_release(&resources->shaders);
}
