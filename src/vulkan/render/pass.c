// Begins and ends a render pass: its attachments and their actions.
#include "vulkan/commands/commands.h"
#include "vulkan/driver/drivers.h"
#include "vulkan/driver/formats.h"
#include "vulkan/driver/limits.h"
#include "vulkan/render/render.h"
#include "vulkan/resources/texture.h"
#include <math.h>

struct framebuffer {
    VkImageView views[2 * VULKAN_ATTACHMENT_COUNT];
    VkClearValue clears[2 * VULKAN_ATTACHMENT_COUNT];
    uint32_t count;
};

// An aspect of a depth-stencil texture that is not attached keeps what it held.
static VkAttachmentLoadOp load_operation(const pw_attachment *attachment) {
    if (attachment->load_action == PW_LOAD_ACTION_CLEAR) {
        return VK_ATTACHMENT_LOAD_OP_CLEAR;
    }
    return attachment->load_action == PW_LOAD_ACTION_DONT_CARE ? VK_ATTACHMENT_LOAD_OP_DONT_CARE
                                                               : VK_ATTACHMENT_LOAD_OP_LOAD;
}

static VkAttachmentStoreOp store_operation(const pw_attachment *attachment) {
    bool discards = attachment->store_action == PW_STORE_ACTION_DONT_CARE ||
                    attachment->store_action == PW_STORE_ACTION_MULTISAMPLE_RESOLVE;
    return discards ? VK_ATTACHMENT_STORE_OP_DONT_CARE : VK_ATTACHMENT_STORE_OP_STORE;
}

static VkClearValue clear_color(const pw_attachment *attachment) {
    enum channel_encoding encoding =
        pixel_format_get(attachment->texture->descriptor.pixel_format)->encoding;
    VkClearValue clear;
    for (int i = 0; i < 4; i++) {
        double value = attachment->clear_color[i];
        if (encoding == CHANNEL_UINT) {
            clear.color.uint32[i] = (uint32_t)fmin(fmax(value, 0), UINT32_MAX);
        } else if (encoding == CHANNEL_SINT) {
            clear.color.int32[i] = (int32_t)fmin(fmax(value, INT32_MIN), INT32_MAX);
        } else {
            clear.color.float32[i] = (float)value;
        }
    }
    return clear;
}

static bool add_view(struct vulkan_pass *pass, struct framebuffer *framebuffer,
                     const pw_texture *texture, uint32_t level, uint32_t layer) {
    bool is_color = vulkan_aspects(texture->descriptor.pixel_format) == VK_IMAGE_ASPECT_COLOR_BIT;
    struct vulkan_view_key key = {
        .usage = is_color
                     ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT
                     : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
        .level = level,
        .first_layer = layer,
        .layer_count = pass->common->descriptor.render_target_array_length,
    };
    framebuffer->views[framebuffer->count] = vulkan_image_view(pass->recorder, texture, key);
    return framebuffer->views[framebuffer->count++] != VK_NULL_HANDLE;
}

// `resolved` is the attachment whose resolve texture counts.
static bool add_attachment(struct vulkan_pass *pass, struct framebuffer *framebuffer,
                           uint32_t index, const pw_attachment *drawn,
                           const pw_attachment *resolved) {
    pass->key.attachments[index].format =
        vulkan_pixel_format(drawn->texture->descriptor.pixel_format);
    if (!add_view(pass, framebuffer, drawn->texture, drawn->level,
                  drawn->slice + drawn->depth_plane)) {
        return false;
    }
    pass->views[index] = framebuffer->views[framebuffer->count - 1];
    return !resolved->resolve_texture ||
           (vulkan_check_resolve(resolved, pass->recorder->error) &&
            add_view(pass, framebuffer, resolved->resolve_texture, resolved->resolve_level,
                     resolved->resolve_slice + resolved->resolve_depth_plane));
}

static bool add_color(struct vulkan_pass *pass, struct framebuffer *framebuffer, uint32_t index) {
    const pw_attachment *color = &pass->common->descriptor.color_attachments[index];
    if (!color->texture) {
        return true;
    }
    pass->key.attachments[index].load = load_operation(color);
    pass->key.attachments[index].store = store_operation(color);
    pass->key.attachments[index].resolve =
        color->resolve_texture ? VK_RESOLVE_MODE_AVERAGE_BIT : VK_RESOLVE_MODE_NONE;
    framebuffer->clears[framebuffer->count] = clear_color(color);
    return add_attachment(pass, framebuffer, index, color, color);
}

static bool choose_resolve_modes(struct vulkan_pass *pass, const pw_attachment *depth,
                                 const pw_attachment *stencil) {
    static const VkResolveModeFlagBits filters[] = {
        VK_RESOLVE_MODE_SAMPLE_ZERO_BIT, VK_RESOLVE_MODE_MIN_BIT, VK_RESOLVE_MODE_MAX_BIT};
    const struct vulkan_device *device = pass->recorder->device;
    const VkPhysicalDeviceVulkan12Properties *modes = &device->capabilities.properties12;
    VkResolveModeFlagBits of_depth =
        depth->resolve_texture ? filters[depth->depth_resolve_filter] : VK_RESOLVE_MODE_NONE;
    VkResolveModeFlagBits of_stencil =
        stencil->resolve_texture ? VK_RESOLVE_MODE_SAMPLE_ZERO_BIT : VK_RESOLVE_MODE_NONE;
    pass->key.attachments[VULKAN_DEPTH_STENCIL].resolve = of_depth;
    pass->key.attachments[VULKAN_DEPTH_STENCIL].stencil_resolve = of_stencil;
    if (of_depth & ~modes->supportedDepthResolveModes) {
        return vulkan_refuse(
            device, pass->recorder->error, "the depth resolve filter %s",
            pw_enum_name(PW_ENUM_DEPTH_RESOLVE_FILTER, depth->depth_resolve_filter));
    }
    const pw_texture *texture = depth->texture ? depth->texture : stencil->texture;
    bool has_both =
        texture->root->descriptor.pixel_format == PW_PIXEL_FORMAT_DEPTH32_FLOAT_STENCIL8;
    bool may_differ = of_depth && of_stencil
                          ? modes->independentResolve && !stencil->stencil_resolve_filter
                          : modes->independentResolveNone;
    bool share_target =
        !of_depth || !of_stencil || depth->resolve_texture->root == stencil->resolve_texture->root;
    return ((!has_both || of_depth == of_stencil || may_differ) && share_target) ||
           vulkan_refuse(device, pass->recorder->error,
                         "resolving depth and stencil in these different ways");
}

static bool add_depth_stencil(struct vulkan_pass *pass, struct framebuffer *framebuffer) {
    const pw_attachment *depth = &pass->common->descriptor.depth_attachment;
    const pw_attachment *stencil = &pass->common->descriptor.stencil_attachment;
    if (!depth->texture && !stencil->texture) {
        return true;
    }
    if (depth->texture && stencil->texture &&
        (depth->texture->root != stencil->texture->root || depth->level != stencil->level ||
         depth->slice != stencil->slice)) {
        return vulkan_refuse(
            pass->recorder->device, pass->recorder->error,
            "separate depth and stencil textures; use one of depth32Float_stencil8");
    }
    pass->key.attachments[VULKAN_DEPTH_STENCIL].load = load_operation(depth);
    pass->key.attachments[VULKAN_DEPTH_STENCIL].store = store_operation(depth);
    pass->key.attachments[VULKAN_DEPTH_STENCIL].stencil_load = load_operation(stencil);
    pass->key.attachments[VULKAN_DEPTH_STENCIL].stencil_store = store_operation(stencil);
    framebuffer->clears[framebuffer->count].depthStencil = (VkClearDepthStencilValue){
        (float)fmin(fmax(depth->clear_depth, 0), 1), stencil->clear_stencil & 0xff};
    return choose_resolve_modes(pass, depth, stencil) &&
           add_attachment(pass, framebuffer, VULKAN_DEPTH_STENCIL, depth->texture ? depth : stencil,
                          depth->resolve_texture ? depth : stencil);
}

// What any draw of a pass does. One walk finds all of these, since there may be very many draws.
struct survey {
    bool reads_colors;
    bool has_meshes;
    bool has_misaligned_vertices;
};

static struct survey survey_draws(const struct backend_render_pass *pass) {
    struct survey survey = {0};
    const pw_render_pipeline *pipeline = NULL;
    const struct backend_binding *vertex_buffers = NULL;
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        const struct backend_draw *draw = &pass->draws[i];
        if (draw->pipeline != pipeline || draw->vertex_buffers != vertex_buffers) {
            survey.reads_colors |= draw->pipeline != pipeline && vulkan_colors_read(draw->pipeline);
            survey.has_meshes |= draw->kind == BACKEND_DRAW_MESHES;
            survey.has_misaligned_vertices |= vulkan_has_misaligned_vertices(draw);
            pipeline = draw->pipeline;
            vertex_buffers = draw->vertex_buffers;
        }
    }
    return survey;
}

static bool check_reads_of_colors(const struct backend_render_pass *pass, pw_error *error) {
    for (uint32_t i = 0; i < pass->draw_count && pass->descriptor.render_target_array_length > 1;
         i++) {
        const struct backend_draw *draw = &pass->draws[i];
        if (vulkan_colors_read(draw->pipeline) && !vulkan_check_layered_reads(draw, error)) {
            return false;
        }
    }
    return true;
}

static bool begin(struct vulkan_pass *pass, const struct framebuffer *framebuffer) {
    struct vulkan_recorder *recorder = pass->recorder;
    const pw_render_pass_descriptor *descriptor = &pass->common->descriptor;
    VkFramebufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = vulkan_render_pass(recorder, &pass->key),
        .attachmentCount = framebuffer->count,
        .pAttachments = framebuffer->views,
        .width = descriptor->render_target_width,
        .height = descriptor->render_target_height,
        .layers = descriptor->render_target_array_length,
    };
    ARRAY_PUSH(&recorder->arena, &recorder->framebuffers, VK_NULL_HANDLE);
    VkFramebuffer *handle = &ARRAY_LAST(&recorder->framebuffers);
    if (!info.renderPass ||
        !vulkan_check(vkCreateFramebuffer(recorder->device->handle, &info, NULL, handle),
                      "create a framebuffer", recorder->error)) {
        return false;
    }
    VkRenderPassBeginInfo start = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   NULL,
                                   info.renderPass,
                                   *handle,
                                   {{0, 0}, {info.width, info.height}},
                                   framebuffer->count,
                                   framebuffer->clears};
    vkCmdBeginRenderPass(recorder->commands, &start, VK_SUBPASS_CONTENTS_INLINE);
    return true;
}

bool vulkan_record_render_pass(struct vulkan_recorder *recorder,
                               const struct backend_render_pass *pass) {
    struct backend_render_pass direct = *pass;
    struct survey survey = survey_draws(pass);
    if (survey.has_meshes && !vulkan_read_mesh_grids(recorder, &direct)) {
        return false;
    }
    struct vulkan_pass own = {
        recorder, &direct, {pass->descriptor.default_raster_sample_count, survey.reads_colors}};
    if (!vulkan_check_drawing(recorder->device, "render passes", recorder->error) ||
        !vulkan_check_pass_limits(recorder->device, &pass->descriptor, own.key.has_inputs,
                                  recorder->error) ||
        (own.key.has_inputs && !check_reads_of_colors(pass, recorder->error))) {
        return false;
    }
    struct framebuffer framebuffer = {0};
    for (uint32_t i = 0; i < PW_MAX_COLOR_ATTACHMENTS; i++) {
        if (!add_color(&own, &framebuffer, i)) {
            return false;
        }
    }
    if (!add_depth_stencil(&own, &framebuffer) || !vulkan_prepare_queries(&own) ||
        (survey.has_misaligned_vertices && !vulkan_realign_vertex_buffers(&own)) ||
        !begin(&own, &framebuffer) || !vulkan_record_draws(&own)) {
        return false;
    }
    vkCmdEndRenderPass(recorder->commands);
    return vulkan_write_visibility_results(&own);
}
