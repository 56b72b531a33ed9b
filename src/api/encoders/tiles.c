#include "api/encoders/tiles.h"

#include "api/encoders/compute_encoder.h"
#include "api/pipelines/compute_pipeline.h"
#include "api/pipelines/depth_stencil.h"
#include "api/resources/resources.h"
#include "backend/imageblocks.h"
#include <inttypes.h>
#include <pewter/tiles.h>

// The limits are those of the Apple7 family.
enum {
    ALIGNMENT = 16,
    MOST_COLOR_BYTES = 128 << 10, // In a tile.
    MOST_TILE_SAMPLES = 2048,
    MOST_IMAGEBLOCK_PIXELS = 1024, // Of a compute kernel.
};

static const uint32_t tile_sizes[][2] = {{32, 32}, {32, 16}, {16, 16}};

// ---- The size of tiles

static uint32_t color_bytes_of(const pw_render_pass_descriptor *pass) {
    uint32_t end = 0;
    for (uint32_t i = 0; i < PW_MAX_COLOR_ATTACHMENTS; i++) {
        if (pass->color_attachments[i].texture) {
            backend_place_color(&end, api_format_of(pass->color_attachments[i].texture));
        }
    }
    return end;
}

static uint64_t samples_per_tile(const pw_render_pass_descriptor *pass) {
    return (uint64_t)pass->tile_width * pass->tile_height * pass->default_raster_sample_count;
}

static void choose_tile_size(pw_render_pass_descriptor *pass) {
    uint32_t sample_length = MAXIMUM(pass->imageblock_sample_length, color_bytes_of(pass));
    for (size_t i = 0; i < COUNT_OF(tile_sizes); i++) {
        pass->tile_width = tile_sizes[i][0];
        pass->tile_height = tile_sizes[i][1];
        uint64_t samples = samples_per_tile(pass);
        if (samples <= MOST_TILE_SAMPLES &&
            samples * sample_length + pass->threadgroup_memory_length <=
                PW_MAX_THREADGROUP_MEMORY) {
            return;
        }
    }
}

static bool check_tile_size(const pw_render_pass_descriptor *pass, pw_error *error) {
    bool is_known = false;
    for (size_t i = 0; i < COUNT_OF(tile_sizes); i++) {
        is_known |= pass->tile_width == tile_sizes[i][0] && pass->tile_height == tile_sizes[i][1];
    }
    if (!is_known || samples_per_tile(pass) > MOST_TILE_SAMPLES) {
        return api_fail(error, RULE_TILE_SIZE, "the pass has tiles of %ux%u, with %u sample%s",
                        pass->tile_width, pass->tile_height, pass->default_raster_sample_count,
                        pass->default_raster_sample_count == 1 ? "" : "s");
    }
    uint64_t bytes = samples_per_tile(pass) * color_bytes_of(pass);
    return bytes <= MOST_COLOR_BYTES ||
           api_fail(error, RULE_TILE_MEMORY,
                    "the colors of a tile of %ux%u take %" PRIu64
                    " bytes, and the limit is %d (128 KiB)",
                    pass->tile_width, pass->tile_height, bytes, MOST_COLOR_BYTES);
}

bool api_resolve_tile_size(pw_device *device, pw_render_pass_descriptor *pass, pw_error *error) {
    uint32_t length = pass->threadgroup_memory_length;
    if (length > PW_MAX_THREADGROUP_MEMORY) {
        return api_fail(error, RULE_THREADGROUP_MEMORY,
                        "the pass has %u bytes of threadgroup memory, and the limit is %d (32 KiB)",
                        length, PW_MAX_THREADGROUP_MEMORY);
    }
    if (length % ALIGNMENT != 0 &&
        !api_relax(device, error, RULE_THREADGROUP_MEMORY_LENGTH,
                   "the pass has %u bytes of threadgroup memory, which is not a multiple of %d",
                   length, ALIGNMENT)) {
        return false;
    }
    pass->threadgroup_memory_length = align_up(length, ALIGNMENT);
    if (pass->tile_width || pass->tile_height) {
        return check_tile_size(pass, error);
    }
    choose_tile_size(pass);
    return true;
}

pw_size pw_render_encoder_tile_size(const pw_render_encoder *encoder) {
    const pw_render_pass_descriptor *pass = encoder ? &encoder->pass.recorded->descriptor : NULL;
    return pass ? (pw_size){pass->tile_width, pass->tile_height, 1} : (pw_size){0};
}

// ---- Memory

bool api_add_tile_use(pw_command_buffer *commands, struct backend_render_pass *pass,
                      const struct backend_tile_use *use) {
    const pw_render_pass_descriptor *descriptor = &pass->descriptor;
    struct backend_tile_use *all = &pass->tiles;
    uint32_t sample_length = 0;
    all->is_used |= use->is_used;
    all->variable_length = MAXIMUM(all->variable_length, use->variable_length);
    for (int i = 0; i < 2; i++) {
        all->sample_sizes[i] = MAXIMUM(all->sample_sizes[i], use->sample_sizes[i]);
        all->alignments[i] = MAXIMUM(all->alignments[i], use->alignments[i]);
        sample_length += backend_imageblock_stride(all, i);
    }
    uint32_t threadgroup_length = descriptor->threadgroup_memory_length + all->variable_length;
    uint64_t bytes = sample_length * samples_per_tile(descriptor) + threadgroup_length;
    if (bytes > PW_MAX_THREADGROUP_MEMORY) {
        return api_fail(&commands->failure, RULE_TILE_MEMORY,
                        "a tile of %ux%u needs %" PRIu64
                        " bytes, with %u of imageblock for each sample and %u of threadgroup "
                        "memory, and the limit is %d (32 KiB)",
                        descriptor->tile_width, descriptor->tile_height, bytes, sample_length,
                        threadgroup_length, PW_MAX_THREADGROUP_MEMORY);
    }
    uint32_t given = descriptor->imageblock_sample_length;
    return given == 0 || given >= use->sample_sizes[0] ||
           api_relax(commands->object.device, &commands->failure, RULE_IMAGEBLOCK_LENGTH,
                     "the pass has %u bytes for each sample, and a pipeline's imageblock takes %u",
                     given, use->sample_sizes[0]);
}

void pw_render_encoder_set_threadgroup_memory(pw_render_encoder *encoder, uint32_t length,
                                              uint32_t offset, uint32_t index) {
    static const enum ir_stage stages[] = {IR_STAGE_FRAGMENT, IR_STAGE_TILE};
    if (!api_is_recording(encoder)) {
        return;
    }
    pw_command_buffer *commands = encoder->base.commands;
    uint32_t held = encoder->pass.recorded->descriptor.threadgroup_memory_length;
    if (offset % ALIGNMENT != 0) {
        api_fail(&commands->failure, RULE_OFFSET_ALIGNMENT,
                 "threadgroup memory %u is at offset %u, which is not a multiple of %d", index,
                 offset, ALIGNMENT);
    } else if ((uint64_t)offset + length > held) {
        api_fail(&commands->failure, RULE_TILE_THREADGROUP_RANGE,
                 "threadgroup memory %u has %u bytes from offset %u, and the pass has %u", index,
                 length, offset, held);
    }
    for (size_t i = 0; i < COUNT_OF(stages) && api_is_recording(encoder); i++) {
        struct api_arguments *arguments = &encoder->arguments[stages[i]];
        api_bind_threadgroup_memory(commands, arguments, length, index);
        if (api_is_recording(encoder)) {
            arguments->threadgroup_offsets[index] = (uint16_t)offset;
        }
    }
}

void pw_compute_encoder_set_imageblock_size(pw_compute_encoder *encoder, uint32_t width,
                                            uint32_t height) {
    if (!api_is_recording(encoder)) {
        return;
    }
    if (__builtin_popcount(width) != 1 || __builtin_popcount(height) != 1 ||
        (uint64_t)width * height > MOST_IMAGEBLOCK_PIXELS) {
        api_fail(&encoder->base.commands->failure, RULE_IMAGEBLOCK_SIZE, "the imageblock is %ux%u",
                 width, height);
        return;
    }
    encoder->arguments->imageblock_shifts[0] = (uint8_t)__builtin_ctz(width);
    encoder->arguments->imageblock_shifts[1] = (uint8_t)__builtin_ctz(height);
    encoder->arguments->is_current = false;
}

// ---- Dispatches

static bool check_matches_tile(pw_render_encoder *encoder, pw_size threads, pw_size tile) {
    pw_command_buffer *commands = encoder->base.commands;
    return !encoder->pipeline->descriptor.threadgroup_size_matches_tile_size ||
           (threads.width == tile.width && threads.height == tile.height) ||
           api_relax(commands->object.device, &commands->failure, RULE_THREADS_PER_TILE,
                     "the dispatch has %ux%u threads, and pipeline '%s' says that they match the "
                     "%ux%u pixels of a tile",
                     threads.width, threads.height, api_name(encoder->pipeline), tile.width,
                     tile.height);
}

// Returns whether the dispatch runs.
static bool check_threads(pw_render_encoder *encoder, pw_size threads) {
    pw_command_buffer *commands = encoder->base.commands;
    const pw_render_pipeline *pipeline = encoder->pipeline;
    pw_size tile = pw_render_encoder_tile_size(encoder);
    uint32_t limit = pipeline->descriptor.max_total_threads_per_threadgroup;
    if (threads.width == 0 || threads.width > tile.width || threads.height > tile.height ||
        threads.depth != 1) {
        return api_fail(&commands->failure, RULE_THREADS_PER_TILE,
                        "the dispatch has %ux%ux%u threads, and a tile has %ux%u pixels",
                        threads.width, threads.height, threads.depth, tile.width, tile.height);
    }
    if (!pipeline->shaders[IR_STAGE_TILE]) {
        return (threads.width == tile.width && threads.height == tile.height) ||
               api_relax(commands->object.device, &commands->failure, RULE_THREADS_PER_TILE,
                         "the dispatch has %ux%u threads, and fragment function '%s' runs in all "
                         "%ux%u pixels of a tile",
                         threads.width, threads.height, pipeline->shaders[IR_STAGE_FRAGMENT]->name,
                         tile.width, tile.height);
    }
    if (!api_check_required_threads(pipeline->descriptor.required_threads_per_threadgroup, threads,
                                    pipeline->shaders[IR_STAGE_TILE]->name, &commands->failure) ||
        !check_matches_tile(encoder, threads, tile)) {
        return false;
    }
    uint64_t count = align_up(threads.width, 2) * align_up(threads.height, 2);
    if (count > limit) { // Without the debug layer, an Apple GPU leaves such a dispatch out.
        api_relax(commands->object.device, &commands->failure, RULE_THREADGROUP_SIZE,
                  "the dispatch has %ux%u threads, which take %u in whole quads, and pipeline '%s' "
                  "has a limit of %u",
                  threads.width, threads.height, (uint32_t)count, api_name(pipeline), limit);
    }
    return count <= limit;
}

// A default state for tile functions, which the encoder's settings for draws must not affect.
static const struct backend_render_state *plain_state(pw_render_encoder *encoder) {
    if (encoder->tile_state) {
        return encoder->tile_state;
    }
    struct {
        struct backend_render_state state;
        pw_viewport viewport;
        pw_scissor_rect scissor;
        struct backend_binding draw_values;
    } *own = api_record_allocate(encoder->base.commands, sizeof *own);
    if (!own) {
        return NULL;
    }
    const pw_render_pass_descriptor *pass = &encoder->pass.recorded->descriptor;
    own->scissor = (pw_scissor_rect){0, 0, pass->render_target_width, pass->render_target_height};
    own->viewport = (pw_viewport){0, 0, own->scissor.width, own->scissor.height, 0, 1};
    own->state = (struct backend_render_state){
        .depth_stencil = api_default_depth_stencil,
        .amplification_count = 1,
        .viewport_count = 1,
        .scissor_count = 1,
        .viewports = &own->viewport,
        .scissors = &own->scissor,
    };
    const uint32_t values[IR_DRAW_VALUE_COUNT] = {[IR_DRAW_AMPLIFICATION_COUNT] = 1};
    if (!api_record_inline_bytes(encoder->base.commands, values, sizeof values,
                                 &own->draw_values)) {
        return NULL;
    }
    encoder->arguments[IR_STAGE_TILE].draw_values = &own->draw_values;
    return encoder->tile_state = &own->state;
}

void pw_render_encoder_dispatch_threads_per_tile(pw_render_encoder *encoder,
                                                 pw_size threads_per_tile) {
    pw_size threads = api_resolve_size(threads_per_tile);
    if (!api_begin_draw(encoder, BACKEND_DRAW_TILES, &threads) ||
        !check_threads(encoder, threads)) {
        return;
    }
    pw_command_buffer *commands = encoder->base.commands;
    struct backend_render_pass *pass = encoder->pass.recorded;
    bool is_kernel = encoder->pipeline->shaders[IR_STAGE_TILE] != NULL;
    enum ir_stage stage = is_kernel ? IR_STAGE_TILE : IR_STAGE_FRAGMENT;
    struct api_arguments *arguments = &encoder->arguments[IR_STAGE_TILE];
    struct backend_draw record = {
        .pipeline = encoder->pipeline,
        .state = plain_state(encoder),
        .count = is_kernel ? 0 : 3,
        .instance_count = pass->descriptor.render_target_array_length,
        .number = pass->call_count++,
        .kind = is_kernel ? BACKEND_DRAW_TILES : BACKEND_DRAW_PRIMITIVES,
        .threads_per_tile = threads,
    };
    if (record.state &&
        api_snapshot_arguments(commands, arguments, encoder->pipeline->shaders[stage])) {
        record.bindings[stage] = arguments->snapshot;
        pass->draw_count += API_APPEND(commands, &commands->workspace->draws, record);
    }
}
