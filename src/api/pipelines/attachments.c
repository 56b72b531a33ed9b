// The rules of a render pass's attachments.
#include "api/pipelines/attachments.h"

#include "api/resources/resources.h"
#include <string.h>

const char *api_attachment_name(uint32_t attachment) {
    static const char *const names[API_ATTACHMENT_COUNT] = {
        "color attachment 0",     "color attachment 1", "color attachment 2",
        "color attachment 3",     "color attachment 4", "color attachment 5",
        "color attachment 6",     "color attachment 7", "the depth attachment",
        "the stencil attachment",
    };
    return names[attachment];
}

pw_pixel_format api_pipeline_format(const pw_render_pipeline_descriptor *pipeline,
                                    uint32_t attachment) {
    if (attachment < PW_MAX_COLOR_ATTACHMENTS) {
        return pipeline->color_attachments[attachment].pixel_format;
    }
    return attachment == API_DEPTH_ATTACHMENT ? pipeline->depth_attachment_pixel_format
                                              : pipeline->stencil_attachment_pixel_format;
}

pw_attachment *api_pass_attachment(pw_render_pass_descriptor *pass, uint32_t attachment) {
    if (attachment < PW_MAX_COLOR_ATTACHMENTS) {
        return &pass->color_attachments[attachment];
    }
    return attachment == API_DEPTH_ATTACHMENT ? &pass->depth_attachment : &pass->stencil_attachment;
}

bool api_check_attachment_format(uint32_t attachment, pw_pixel_format format, pw_error *error) {
    const struct pixel_format *info = pixel_format_get(format);
    bool suits = attachment == API_DEPTH_ATTACHMENT     ? info->has_depth
                 : attachment == API_STENCIL_ATTACHMENT ? info->has_stencil
                                                        : pixel_format_is_color(info);
    return suits || format == PW_PIXEL_FORMAT_INVALID ||
           api_fail(error, RULE_ATTACHMENT_FORMAT, "%s cannot have the format %s",
                    api_attachment_name(attachment), info->name);
}

// What an attachment draws into, or resolves into.
struct image {
    const pw_texture *texture;
    uint32_t level, slice, depth_plane;
};

static struct image drawn_image(const pw_attachment *attachment) {
    return (struct image){attachment->texture, attachment->level, attachment->slice,
                          attachment->depth_plane};
}

static pw_size image_size(struct image image) {
    return backend_level_size(&image.texture->descriptor, image.level);
}

static bool check_image(const pw_device *device, struct image image, uint32_t layers,
                        const char *name, pw_error *error) {
    if (!api_check_device(device, image.texture, name, error)) {
        return false;
    }
    const pw_texture_descriptor *texture = &image.texture->descriptor;
    bool is_3d = texture->texture_type == PW_TEXTURE_TYPE_3D;
    uint64_t slice_end = (uint64_t)image.slice + (is_3d ? 1 : layers);
    uint64_t plane_end = (uint64_t)image.depth_plane + (is_3d ? layers : 1);
    return (image.level < texture->mipmap_level_count &&
            slice_end <= backend_slice_count(texture) && plane_end <= image_size(image).depth) ||
           api_fail(error, RULE_TEXTURE_RANGE,
                    "%s needs %u layers from level %u, slice %u, depth plane %u, which texture "
                    "'%s' lacks",
                    name, layers, image.level, image.slice, image.depth_plane,
                    api_name(image.texture));
}

// By its bits: comparing a double would depend on the host's floating-point mode.
static bool is_left_at_zero(const void *member, size_t size) {
    static const char zeros[sizeof(pw_attachment)];
    return memcmp(member, zeros, size) == 0;
}

static void resolve_clear(pw_attachment *attachment, uint32_t index) {
    if (!attachment->has_clear_color &&
        is_left_at_zero(attachment->clear_color, sizeof attachment->clear_color)) {
        attachment->clear_color[3] = 1;
    }
    if (attachment->load_action != PW_LOAD_ACTION_DEFAULT) {
        return;
    }
    attachment->load_action =
        index < PW_MAX_COLOR_ATTACHMENTS ? PW_LOAD_ACTION_DONT_CARE : PW_LOAD_ACTION_CLEAR;
    if (is_left_at_zero(&attachment->clear_depth, sizeof attachment->clear_depth)) {
        attachment->clear_depth = 1;
    }
}

static bool resolve_actions(pw_attachment *attachment, uint32_t index, pw_error *error) {
    resolve_clear(attachment, index);
    if (attachment->store_action == PW_STORE_ACTION_DEFAULT) {
        attachment->store_action =
            index < PW_MAX_COLOR_ATTACHMENTS ? PW_STORE_ACTION_STORE : PW_STORE_ACTION_DONT_CARE;
    }
    if (!api_check_enum(PW_ENUM_LOAD_ACTION, attachment->load_action, "load_action", error) ||
        !api_check_enum(PW_ENUM_STORE_ACTION, attachment->store_action, "store_action", error) ||
        !api_check_enum(PW_ENUM_DEPTH_RESOLVE_FILTER, attachment->depth_resolve_filter,
                        "depth_resolve_filter", error) ||
        !api_check_enum(PW_ENUM_STENCIL_RESOLVE_FILTER, attachment->stencil_resolve_filter,
                        "stencil_resolve_filter", error)) {
        return false;
    }
    bool loads = attachment->load_action == PW_LOAD_ACTION_LOAD;
    bool stores = attachment->store_action == PW_STORE_ACTION_STORE ||
                  attachment->store_action == PW_STORE_ACTION_STORE_AND_MULTISAMPLE_RESOLVE;
    return attachment->texture->descriptor.storage_mode != PW_STORAGE_MODE_MEMORYLESS ||
           !(loads || stores) ||
           api_fail(error, RULE_MEMORYLESS_ACTION, "%s ('%s') is memoryless, so it cannot be %s",
                    api_attachment_name(index), api_name(attachment->texture),
                    loads ? "loaded" : "stored");
}

static bool check_resolve(const pw_device *device, pw_attachment *attachment, uint32_t layers,
                          const char *name, pw_error *error) {
    if (attachment->store_action == PW_STORE_ACTION_UNKNOWN) {
        return true;
    }
    const char *action = pw_enum_name(PW_ENUM_STORE_ACTION, attachment->store_action);
    if (attachment->store_action < PW_STORE_ACTION_MULTISAMPLE_RESOLVE) {
        bool has_target = attachment->resolve_texture != NULL;
        attachment->resolve_texture = NULL;
        return !has_target ||
               api_relax(attachment->texture->object.device, error, RULE_RESOLVE,
                         "%s has the store action %s, and a resolve texture", name, action);
    }
    if (!attachment->resolve_texture) {
        return api_fail(error, RULE_RESOLVE, "%s has the store action %s, and no resolve texture",
                        name, action);
    }
    struct image target = {attachment->resolve_texture, attachment->resolve_level,
                           attachment->resolve_slice, attachment->resolve_depth_plane};
    if (!check_image(device, target, layers, "a resolve texture", error)) {
        return false;
    }
    const pw_texture_descriptor *from = &attachment->texture->descriptor;
    const pw_texture_descriptor *to = &target.texture->descriptor;
    const struct pixel_format *format = api_format_of(attachment->texture);
    if (!(format->capabilities & FORMAT_RESOLVE) &&
        !api_relax(attachment->texture->object.device, error, RULE_FORMAT_CAPABILITY,
                   "%s is %s, which cannot be resolved", name, format->name)) {
        return false;
    }
    pw_size size = image_size(target);
    return (from->sample_count > 1 && to->sample_count == 1 &&
            from->pixel_format == to->pixel_format &&
            to->storage_mode != PW_STORAGE_MODE_MEMORYLESS && size.width == from->width &&
            size.height == from->height) ||
           api_fail(
               error, RULE_RESOLVE,
               "%s is %ux%u %s with %u samples, and its resolve texture is %s %ux%u %s with %u",
               name, from->width, from->height, format->name, from->sample_count,
               pw_enum_name(PW_ENUM_STORAGE_MODE, to->storage_mode), size.width, size.height,
               api_format_of(target.texture)->name, to->sample_count);
}

static bool is_same_image(struct image a, struct image b) {
    return a.texture->root == b.texture->root && a.depth_plane == b.depth_plane &&
           a.texture->first_level + a.level == b.texture->first_level + b.level &&
           a.texture->first_slice + a.slice == b.texture->first_slice + b.slice;
}

static bool check_against_earlier(pw_render_pass_descriptor *pass, uint32_t index,
                                  pw_error *error) {
    const pw_attachment *attachment = api_pass_attachment(pass, index);
    uint32_t samples = attachment->texture->descriptor.sample_count;
    for (uint32_t i = 0; i < index; i++) {
        const pw_attachment *earlier = api_pass_attachment(pass, i);
        if (!earlier->texture) {
            continue;
        }
        if (earlier->texture->descriptor.sample_count != samples) {
            return api_fail(error, RULE_PASS_SAMPLE_COUNT, "%s has %u samples, and %s has %u",
                            api_attachment_name(i), earlier->texture->descriptor.sample_count,
                            api_attachment_name(index), samples);
        }
        if (i < PW_MAX_COLOR_ATTACHMENTS &&
            is_same_image(drawn_image(earlier), drawn_image(attachment))) {
            return api_fail(error, RULE_ATTACHMENT_REPEATED, "%s and %s are both texture '%s'",
                            api_attachment_name(i), api_attachment_name(index),
                            api_name(attachment->texture));
        }
    }
    return true;
}

static bool resolve_attachment(const pw_device *device, pw_render_pass_descriptor *pass,
                               uint32_t index, pw_error *error) {
    pw_attachment *attachment = api_pass_attachment(pass, index);
    const char *name = api_attachment_name(index);
    uint32_t layers = pass->render_target_array_length;
    return check_image(device, drawn_image(attachment), layers, name, error) &&
           api_check_attachment_format(index, attachment->texture->descriptor.pixel_format,
                                       error) &&
           api_check_usage(attachment->texture, PW_TEXTURE_USAGE_RENDER_TARGET, name, error) &&
           api_check_unswizzled(attachment->texture, error) &&
           resolve_actions(attachment, index, error) &&
           check_resolve(device, attachment, layers, name, error) &&
           check_against_earlier(pass, index, error);
}

static pw_size largest_target(pw_render_pass_descriptor *pass) {
    pw_size limit = {PW_MAX_TEXTURE_SIZE, PW_MAX_TEXTURE_SIZE, PW_MAX_TEXTURE_LAYERS};
    for (uint32_t i = 0; i < API_ATTACHMENT_COUNT; i++) {
        const pw_attachment *attachment = api_pass_attachment(pass, i);
        if (attachment->texture) {
            pw_size size = image_size(drawn_image(attachment));
            limit.width = MINIMUM(limit.width, size.width);
            limit.height = MINIMUM(limit.height, size.height);
        }
    }
    return limit;
}

static bool resolve_target_size(pw_render_pass_descriptor *pass, pw_size limit, bool has_attachment,
                                pw_error *error) {
    if (has_attachment) {
        pass->render_target_width =
            pass->render_target_width ? pass->render_target_width : limit.width;
        pass->render_target_height =
            pass->render_target_height ? pass->render_target_height : limit.height;
    }
    uint32_t width = pass->render_target_width;
    uint32_t height = pass->render_target_height;
    if (width == 0 || height == 0) {
        return api_fail(error, RULE_PASS_SIZE, "the pass has no attachment and no size");
    }
    return (width <= limit.width && height <= limit.height &&
            pass->render_target_array_length <= limit.depth) ||
           api_fail(error, RULE_PASS_SIZE,
                    "the render target is %ux%u with %u layers, and can be at most %ux%u with %u",
                    width, height, pass->render_target_array_length, limit.width, limit.height,
                    limit.depth);
}

bool api_resolve_pass(const pw_device *device, pw_render_pass_descriptor *pass, pw_error *error) {
    pass->render_target_array_length = MAXIMUM(pass->render_target_array_length, 1U);
    pass->default_raster_sample_count = MAXIMUM(pass->default_raster_sample_count, 1U);
    bool has_attachment = false;
    for (uint32_t i = 0; i < API_ATTACHMENT_COUNT; i++) {
        pw_attachment *attachment = api_pass_attachment(pass, i);
        if (!attachment->texture) {
            *attachment = (pw_attachment){0};
            continue;
        }
        if (!resolve_attachment(device, pass, i, error)) {
            return false;
        }
        pass->default_raster_sample_count = attachment->texture->descriptor.sample_count;
        has_attachment = true;
    }
    return resolve_target_size(pass, largest_target(pass), has_attachment, error) &&
           api_check_sample_count(device, pass->default_raster_sample_count, error);
}

void api_extend_clears(pw_render_pass_descriptor *pass, bool has_draws) {
    bool clears = false;
    for (uint32_t i = 0; i < API_ATTACHMENT_COUNT; i++) {
        const pw_attachment *attachment = api_pass_attachment(pass, i);
        clears |= attachment->texture && attachment->load_action == PW_LOAD_ACTION_CLEAR;
    }
    if (clears) {
        uint32_t tile =
            has_draws || pass->render_target_array_length > 1 ? 32 : PW_MAX_TEXTURE_SIZE;
        pw_size limit = largest_target(pass);
        pass->render_target_width =
            MINIMUM((uint32_t)align_up(pass->render_target_width, tile), limit.width);
        pass->render_target_height =
            MINIMUM((uint32_t)align_up(pass->render_target_height, tile), limit.height);
    }
}

bool api_settle_store_action(pw_render_pass_descriptor *pass, uint32_t index,
                             pw_store_action action, pw_error *error) {
    pw_attachment *attachment = api_pass_attachment(pass, index);
    const char *name = api_attachment_name(index);
    if (action == PW_STORE_ACTION_UNKNOWN) {
        return api_fail(error, RULE_STORE_ACTION,
                        "the store action of %s is still unknown at the end of the pass", name);
    }
    attachment->store_action = action;
    // An action that is chosen late may leave the resolve texture unused.
    if (action < PW_STORE_ACTION_MULTISAMPLE_RESOLVE) {
        attachment->resolve_texture = NULL;
    }
    return resolve_actions(attachment, index, error) &&
           check_resolve(attachment->texture->object.device, attachment,
                         pass->render_target_array_length, name, error);
}

bool api_check_pipeline_fits_pass(const pw_render_pipeline *pipeline,
                                  pw_render_pass_descriptor *pass, pw_error *error) {
    uint32_t count = pipeline->is_for_tiles ? PW_MAX_COLOR_ATTACHMENTS : API_ATTACHMENT_COUNT;
    for (uint32_t i = 0; i < count; i++) {
        const pw_texture *texture = api_pass_attachment(pass, i)->texture;
        pw_pixel_format attached =
            texture ? texture->descriptor.pixel_format : PW_PIXEL_FORMAT_INVALID;
        pw_pixel_format declared = api_pipeline_format(&pipeline->descriptor, i);
        if (attached != declared) {
            return api_fail(
                error, RULE_PIPELINE_FORMAT, "%s is %s in pipeline '%s', and %s in the pass",
                api_attachment_name(i), declared ? pixel_format_get(declared)->name : "absent",
                api_name(pipeline), attached ? pixel_format_get(attached)->name : "absent");
        }
    }
    uint32_t samples = pipeline->descriptor.raster_sample_count;
    return samples == pass->default_raster_sample_count ||
           api_fail(
               error, RULE_PIPELINE_SAMPLE_COUNT,
               "the sample count is %u in pipeline '%s', and %u in the attachments of the pass",
               samples, api_name(pipeline), pass->default_raster_sample_count);
}
