#include "vulkan/driver/drivers.h"

static bool is_lavapipe(const struct vulkan_device *device) {
    return device->capabilities.properties12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
}

static bool is_nvidia(const struct vulkan_device *device) {
    return device->capabilities.properties12.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY;
}

bool vulkan_helpers_cannot_load(const struct vulkan_device *device) {
    return is_lavapipe(device);
}

// Lavapipe numbers the points in 16 bits, and joins the wrong ones beyond that.
uint64_t vulkan_most_tessellated_points(const struct vulkan_device *device) {
    return is_lavapipe(device) ? UINT16_MAX : UINT64_MAX;
}

// Lavapipe loses the first pixel of a steep line that runs upwards from exactly a pixel's centre.
// This breaks the tie, and is below the precision to which it then rounds the ends.
float vulkan_line_shift(const struct vulkan_device *device) {
    return is_lavapipe(device) ? -1.0F / 1024 : 0;
}

void vulkan_adapt_shader(const struct vulkan_device *device, struct spirv_options *options) {
    options->splits_multiply_add =
        is_lavapipe(device) && device->capabilities.core.features.shaderFloat64;
    options->keeps_half_rounding = is_lavapipe(device);
    options->keeps_denormals = !(options->features & SPIRV_FEATURE_FLUSHES_FLOATS);
    options->needs_loop_workarounds = is_lavapipe(device);
    options->flushes_arithmetic = is_nvidia(device);
    options->rounds_halves_to_even = is_nvidia(device);
    options->has_32_lanes = is_nvidia(device);
    // Volta, the last generation without mesh shaders, spreads a matrix over the lanes in another
    // way.
    options->has_tile_products = is_nvidia(device) && device->capabilities.has_tile_products &&
                                 device->capabilities.meshes.meshShader;
    const VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR *layouts =
        &device->capabilities.threadgroup_layouts;
    options->aliases_threadgroup_memory = layouts->workgroupMemoryExplicitLayout8BitAccess &&
                                          layouts->workgroupMemoryExplicitLayout16BitAccess;
}

// The name of a function that the shader uses and lavapipe gets wrong or aborts on, or NULL.
static const char *broken_function(const struct ir_shader *shader) {
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (at->opcode == IR_INPUT_AT && at->immediate.slot.location == IR_AT_OFFSET) {
            return "interpolate_at_offset";
        }
        if (at->opcode == IR_IS_HELPER) {
            return "simd_is_helper_thread";
        }
    }
    return NULL;
}

// Whether its side effects must happen even for fragments that fail a test, and nothing else
// about it would make the tests late.
static bool needs_late_tests(const pw_render_pipeline *pipeline) {
    const struct ir_shader *shader = pipeline->shaders[IR_STAGE_FRAGMENT];
    ARRAY_FOR_EACH(output, &shader->outputs) {
        if (output->semantic == IR_SEMANTIC_DEPTH) {
            return false;
        }
    }
    return shader->summary.has_side_effects && !shader->has_early_fragment_tests &&
           !shader->has_post_depth_coverage &&
           (pipeline->descriptor.depth_attachment_pixel_format ||
            pipeline->descriptor.stencil_attachment_pixel_format);
}

// Lavapipe 22.3 divides by the w of the pixel's centre wherever it interpolates. Through a buffer's
// address it loads nothing in helper lanes, which spoils derivatives, and it does not count a write
// as a side effect.
bool vulkan_adapt_fragment(const pw_render_pipeline *pipeline, struct spirv_options *options,
                           pw_error *error) {
    const struct vulkan_device *device = vulkan_device_of(pipeline);
    if (!is_lavapipe(device)) {
        return true;
    }
    const char *broken = broken_function(pipeline->shaders[IR_STAGE_FRAGMENT]);
    if (broken) {
        return vulkan_refuse(device, error, "a working %s", broken);
    }
    options->helpers_cannot_load = vulkan_helpers_cannot_load(device);
    options->rewrites_depth = needs_late_tests(pipeline);
    return !options->rewrites_depth || pipeline->descriptor.raster_sample_count == 1 ||
           vulkan_refuse(device, error, "late tests for a multisampled draw with side effects");
}

// A shader that runs for each sample or has side effects asks for its varyings at the pixel's
// centre, which on lavapipe 22.3 gives zeros for lines.
bool vulkan_check_lines(const pw_render_pipeline *pipeline, pw_error *error) {
    const struct vulkan_device *device = vulkan_device_of(pipeline);
    const struct ir_shader *shader = pipeline->shaders[IR_STAGE_FRAGMENT];
    if (!is_lavapipe(device) || !shader || pipeline->descriptor.raster_sample_count == 1 ||
        !(shader->runs_per_sample || shader->summary.has_side_effects)) {
        return true;
    }
    ARRAY_FOR_EACH(input, &shader->inputs) {
        if (input->is_used && input->semantic == IR_SEMANTIC_VARYING &&
            input->interpolation != IR_INTERPOLATE_FLAT && input->location == IR_AT_CENTER) {
            return vulkan_refuse(device, error,
                                 "working varyings on lines that are shaded for each sample");
        }
    }
    return true;
}

// Vulkan allows a unit of up to two steps.
float vulkan_unorm_bias_unit(const struct vulkan_device *device) {
    return is_lavapipe(device) || is_nvidia(device) ? 2 : 1;
}

static bool may_leave_first_layer(const struct backend_draw *draw) {
    bool chooses_layer = false;
    BACKEND_FOR_EACH_STAGE(stage, draw->pipeline) {
        ARRAY_FOR_EACH(output, &draw->pipeline->shaders[stage]->outputs) {
            chooses_layer |= output->semantic == IR_SEMANTIC_RENDER_TARGET_ARRAY_INDEX;
        }
    }
    return chooses_layer || draw->state->view.render_target_array_index_offset > 0;
}

// Lavapipe, up to 26.2 at least, reads an input attachment from the pass's first layer.
bool vulkan_check_layered_reads(const struct backend_draw *draw, pw_error *error) {
    const struct vulkan_device *device = vulkan_device_of(draw->pipeline);
    return !is_lavapipe(device) || !may_leave_first_layer(draw) ||
           vulkan_refuse(device, error, "working reads of colours in a layer other than the first");
}

// Lavapipe 22.3 always starts from the first slice of both images.
bool vulkan_check_resolve(const pw_attachment *attachment, pw_error *error) {
    const struct vulkan_device *device = vulkan_device_of(attachment->texture);
    uint32_t from = attachment->texture->first_slice + attachment->slice;
    uint32_t to = attachment->resolve_texture->first_slice + attachment->resolve_slice +
                  attachment->resolve_depth_plane;
    return !is_lavapipe(device) || (from == 0 && to == 0) ||
           vulkan_refuse(device, error,
                         "working resolves from or into a slice or plane other than the first");
}
