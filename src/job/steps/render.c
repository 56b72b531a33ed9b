// The `render` step: a pass, and the encoding of its draws.
#include "job/inspect/inspect.h"
#include "job/steps/draw.h"
#include "job/steps/steps.h"
#include <string.h>

#define AT(member) offsetof(pw_attachment, member)
#define ATTACHMENT_KEYS                                                                    \
    {"texture", JOB_KEY_TEXTURE, AT(texture)}, {"level", JOB_KEY_UINT, AT(level)},         \
        {"slice", JOB_KEY_UINT, AT(slice)}, {"depthPlane", JOB_KEY_UINT, AT(depth_plane)}, \
        {"loadAction", JOB_KEY_ENUM, AT(load_action), PW_ENUM_LOAD_ACTION},                \
        {"storeAction", JOB_KEY_ENUM, AT(store_action), PW_ENUM_STORE_ACTION},             \
        {"resolveTexture", JOB_KEY_TEXTURE, AT(resolve_texture)},                          \
        {"resolveLevel", JOB_KEY_UINT, AT(resolve_level)},                                 \
        {"resolveSlice", JOB_KEY_UINT, AT(resolve_slice)}, {                               \
        "resolveDepthPlane", JOB_KEY_UINT, AT(resolve_depth_plane)                         \
    }

static const struct job_key color_keys[] = {
    ATTACHMENT_KEYS,
    {"clearColor", JOB_KEY_DOUBLES, AT(clear_color), .count = 4},
    {0},
};

static const struct job_key depth_keys[] = {
    ATTACHMENT_KEYS,
    {"clearDepth", JOB_KEY_DOUBLE, AT(clear_depth)},
    {"depthResolveFilter", JOB_KEY_ENUM, AT(depth_resolve_filter), PW_ENUM_DEPTH_RESOLVE_FILTER},
    {0},
};

static const struct job_key stencil_keys[] = {
    ATTACHMENT_KEYS,
    {"clearStencil", JOB_KEY_UINT, AT(clear_stencil)},
    {"stencilResolveFilter", JOB_KEY_ENUM, AT(stencil_resolve_filter),
     PW_ENUM_STENCIL_RESOLVE_FILTER},
    {0},
};
#undef AT

struct pass {
    pw_render_pass_descriptor descriptor;
    const struct job_node *place, *draw_list;
    const char *updated_fence_name, *awaited_fence_name;

    uint32_t width, height;
    struct job_draws draws;
    pw_fence *updated_fence, *awaited_fence;
};

#define AT(member) offsetof(struct pass, member)
static const struct job_key render_keys[] = {
    {"colorAttachments", JOB_KEY_INDEXED, AT(descriptor.color_attachments), .keys = color_keys,
     PW_MAX_COLOR_ATTACHMENTS, sizeof(pw_attachment)},
    {"depthAttachment", JOB_KEY_STRUCT, AT(descriptor.depth_attachment), .keys = depth_keys},
    {"stencilAttachment", JOB_KEY_STRUCT, AT(descriptor.stencil_attachment), .keys = stencil_keys},
    {"draws", JOB_KEY_LIST, AT(draw_list), .keys = job_draw_keys},
    {"renderTargetArrayLength", JOB_KEY_UINT, AT(descriptor.render_target_array_length)},
    {"renderTargetWidth", JOB_KEY_UINT, AT(descriptor.render_target_width)},
    {"renderTargetHeight", JOB_KEY_UINT, AT(descriptor.render_target_height)},
    {"defaultRasterSampleCount", JOB_KEY_UINT, AT(descriptor.default_raster_sample_count)},
    {"visibilityResultBuffer", JOB_KEY_BUFFER, AT(descriptor.visibility_result_buffer)},
    {"tileWidth", JOB_KEY_POSITIVE, AT(descriptor.tile_width)},
    {"tileHeight", JOB_KEY_POSITIVE, AT(descriptor.tile_height)},
    {"imageblockSampleLength", JOB_KEY_UINT, AT(descriptor.imageblock_sample_length)},
    {"threadgroupMemoryLength", JOB_KEY_UINT, AT(descriptor.threadgroup_memory_length)},
    {"updateFence", JOB_KEY_STRING, AT(updated_fence_name)},
    {"waitForFence", JOB_KEY_STRING, AT(awaited_fence_name)},
    {"label", JOB_KEY_STRING, AT(descriptor.label)},
    {0},
};

// Applies the job's default store action, and gives the pipelines their format and sample count.
static pw_pixel_format complete_attachment(struct pass *pass, pw_attachment *attachment,
                                           pw_render_pipeline_descriptor *pipeline) {
    if (!attachment->texture) {
        return PW_PIXEL_FORMAT_INVALID;
    }
    const pw_texture_descriptor *texture = pw_texture_get_descriptor(attachment->texture);
    if (attachment->store_action == PW_STORE_ACTION_DEFAULT) {
        attachment->store_action = attachment->resolve_texture ? PW_STORE_ACTION_MULTISAMPLE_RESOLVE
                                   : texture->storage_mode == PW_STORAGE_MODE_MEMORYLESS
                                       ? PW_STORE_ACTION_DONT_CARE
                                       : PW_STORE_ACTION_STORE;
    }
    uint32_t level = MINIMUM(attachment->level, PW_MAX_MIPMAP_LEVELS);
    pass->width = CLAMP(texture->width >> level, 1, pass->width);
    pass->height = CLAMP(texture->height >> level, 1, pass->height);
    pipeline->raster_sample_count = texture->sample_count;
    return texture->pixel_format;
}

static void read_pass(struct job *job, struct pass *pass, pw_render_pipeline_descriptor *pipeline) {
    pw_render_pass_descriptor *descriptor = &pass->descriptor;
    const pw_attachment cleared = {.load_action = PW_LOAD_ACTION_CLEAR,
                                   .clear_color = {0, 0, 0, 1},
                                   .has_clear_color = true,
                                   .clear_depth = 1};
    for (uint32_t i = 0; i < PW_MAX_COLOR_ATTACHMENTS; i++) {
        descriptor->color_attachments[i] = cleared;
    }
    descriptor->depth_attachment = cleared;
    descriptor->stencil_attachment = cleared;
    job_read_keys(job, pass->place, render_keys, pass);

    pass->width = descriptor->render_target_width ? descriptor->render_target_width : UINT32_MAX;
    pass->height = descriptor->render_target_height ? descriptor->render_target_height : UINT32_MAX;
    pipeline->raster_sample_count = descriptor->default_raster_sample_count;
    for (uint32_t i = 0; i < PW_MAX_COLOR_ATTACHMENTS; i++) {
        pipeline->color_attachments[i].pixel_format =
            complete_attachment(pass, &descriptor->color_attachments[i], pipeline);
    }
    pipeline->depth_attachment_pixel_format =
        complete_attachment(pass, &descriptor->depth_attachment, pipeline);
    pipeline->stencil_attachment_pixel_format =
        complete_attachment(pass, &descriptor->stencil_attachment, pipeline);
}

static void *load(struct job *job, const struct job_node *node) {
    struct pass *pass = ARENA_NEW(job->arena, struct pass);
    pw_render_pipeline_descriptor *defaults = ARENA_NEW(job->arena, pw_render_pipeline_descriptor);
    pass->place = node;
    read_pass(job, pass, defaults);
    pass->updated_fence = job_find_fence(job, pass->updated_fence_name);
    pass->awaited_fence = job_find_fence(job, pass->awaited_fence_name);
    for (uint32_t i = 0; i < job_item_count(pass->draw_list); i++) {
        const struct job_node *draw = pass->draw_list->items[i];
        if (job_find(draw, "submeshes")) {
            job_load_submeshes(job, draw, defaults, &pass->draws);
        } else {
            ARRAY_PUSH(job->arena, &pass->draws, (struct job_draw){0});
            job_load_draw(job, draw, defaults, &ARRAY_LAST(&pass->draws));
        }
        job_scope_end(&job->scratch);
    }
    job_lay_out_tiles(job, node, &pass->draws, &pass->descriptor);
    return pass;
}

static void bind(pw_render_encoder *encoder, pw_render_stage stage,
                 const struct job_binding *binding) {
    const struct job_bytes *data = &binding->inline_data;
    if (binding->type == PW_BINDING_TYPE_TEXTURE) {
        pw_render_encoder_set_texture(encoder, stage, binding->handle, binding->index);
    } else if (binding->type == PW_BINDING_TYPE_SAMPLER) {
        pw_render_encoder_set_sampler(encoder, stage, binding->handle, binding->index);
    } else if (binding->type == PW_BINDING_TYPE_THREADGROUP_MEMORY &&
               stage == PW_RENDER_STAGE_OBJECT) {
        pw_render_encoder_set_object_threadgroup_memory_length(encoder, data->length,
                                                               binding->index);
    } else if (binding->type == PW_BINDING_TYPE_THREADGROUP_MEMORY) {
        pw_render_encoder_set_threadgroup_memory(encoder, data->length, binding->offset,
                                                 binding->index);
    } else if (!binding->handle && data->bytes) {
        pw_render_encoder_set_bytes(encoder, stage, data->bytes, data->length, binding->index);
    } else {
        pw_render_encoder_set_buffer(encoder, stage, binding->handle, binding->offset,
                                     binding->index);
    }
}

static void encode_uses(pw_render_encoder *encoder, const struct job_uses *uses) {
    ARRAY_FOR_EACH(use, uses) {
        if (use->resource->kind == JOB_HEAP) {
            pw_render_encoder_use_heap(encoder, use->resource->handle);
        } else {
            pw_render_encoder_use_resource(encoder, use->resource->handle, use->usage);
        }
    }
}

// Draws in a job inherit nothing, so slots that only the previous draw bound are cleared.
static void encode_bindings(pw_render_encoder *encoder, const struct job_draw *draw,
                            const struct job_draw *previous) {
    for (uint32_t stage = 0; stage < PW_RENDER_STAGE_COUNT; stage++) {
        ARRAY_FOR_EACH(old, &previous->bindings[stage]) {
            if (!job_is_bound(&draw->bindings[stage], old->type, old->index)) {
                bind(encoder, stage, &(struct job_binding){old->type, old->index});
            }
        }
    }
    // Fragment and tile functions share their threadgroup memory, so all unbinding comes first.
    for (uint32_t stage = 0; stage < PW_RENDER_STAGE_COUNT; stage++) {
        ARRAY_FOR_EACH(binding, &draw->bindings[stage]) {
            bind(encoder, stage, binding);
        }
    }
    encode_uses(encoder, &draw->uses);
}

static void encode_settings(pw_render_encoder *encoder, const struct job_draw_settings *settings) {
    const struct job_depth_bias *bias = &settings->depth_bias;
    const double *color = settings->blend_color;
    pw_render_encoder_set_depth_stencil_state(encoder, settings->depth_stencil);
    pw_render_encoder_set_stencil_reference_values(encoder, settings->stencil_references[0],
                                                   settings->stencil_references[1]);
    pw_render_encoder_set_cull_mode(encoder, settings->cull_mode);
    pw_render_encoder_set_front_facing(encoder, settings->front_facing);
    pw_render_encoder_set_triangle_fill_mode(encoder, settings->fill_mode);
    pw_render_encoder_set_depth_clip_mode(encoder, settings->depth_clip_mode);
    pw_render_encoder_set_depth_bias(encoder, bias->bias, bias->slope_scale, bias->clamp);
    pw_render_encoder_set_blend_color(encoder, color[0], color[1], color[2], color[3]);
    pw_render_encoder_set_visibility_result_mode(encoder, settings->visibility_mode,
                                                 settings->visibility_offset);
    pw_render_encoder_set_vertex_amplification(encoder, MAXIMUM(settings->view_count, 1U),
                                               settings->views);
}

static void encode_regions(pw_render_encoder *encoder, const struct pass *pass,
                           const struct job_draw *draw, const struct job_draw *previous) {
    if (draw->viewports.count > 0) {
        pw_render_encoder_set_viewports(encoder, draw->viewports.items, draw->viewports.count);
    } else if (previous->viewports.count > 0) {
        pw_render_encoder_set_viewport(encoder,
                                       (pw_viewport){0, 0, pass->width, pass->height, 0, 1});
    }
    if (draw->scissor_rects.count > 0) {
        pw_render_encoder_set_scissor_rects(encoder, draw->scissor_rects.items,
                                            draw->scissor_rects.count);
    } else if (previous->scissor_rects.count > 0) {
        pw_render_encoder_set_scissor_rect(encoder,
                                           (pw_scissor_rect){0, 0, pass->width, pass->height});
    }
}

static void encode(struct job *job, const void *plan, pw_command_buffer *commands) {
    static const struct job_draw initial_state;
    const struct pass *pass = plan;
    pw_render_encoder *encoder = pw_render_encoder_begin(commands, &pass->descriptor);
    job_check_commands(job, pass->place, commands);
    job_inspect_pass(job, &pass->descriptor);
    if (pass->awaited_fence) {
        pw_render_encoder_wait_for_fence(encoder, pass->awaited_fence);
    }
    const struct job_draw *previous = &initial_state;
    ARRAY_FOR_EACH(draw, &pass->draws) {
        if (draw->indirect.encode_into) {
            continue;
        }
        if (draw->pipeline != previous->pipeline) {
            pw_render_encoder_set_pipeline(encoder, draw->pipeline);
        }
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference is harmless.
        if (memcmp(&draw->settings, &previous->settings, sizeof draw->settings) != 0) {
            encode_settings(encoder, &draw->settings);
        }
        encode_regions(encoder, pass, draw, previous);
        encode_bindings(encoder, draw, previous);
        if (draw->indirect.execute) {
            encode_uses(encoder, &draw->indirect.commands->uses);
            pw_render_encoder_execute_commands(encoder, draw->indirect.commands->handle,
                                               &draw->indirect.range);
        } else {
            job_encode_call(encoder, draw);
        }
        job_check_commands(job, draw->place, commands);
        job_inspect_draw(job, draw->place);
        previous = draw;
    }
    if (pass->updated_fence) {
        pw_render_encoder_update_fence(encoder, pass->updated_fence);
    }
    pw_render_encoder_end_encoding(encoder);
    const pw_attachment *color = &pass->descriptor.color_attachments[0];
    const pw_attachment *shown = color->texture ? color : &pass->descriptor.depth_attachment;
    job->latest_output = shown->resolve_texture ? shown->resolve_texture : shown->texture;
}

const struct job_step_type job_render_step = {"render", render_keys, load, encode};
