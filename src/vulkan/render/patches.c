// What a draw of patches adds to a pipeline and to a pass. spirv/stages/patches.c describes its
// stages.
#include "vulkan/driver/drivers.h"
#include "vulkan/driver/limits.h"
#include "vulkan/render/render.h"
#include <math.h>

bool vulkan_check_tessellation(const struct vulkan_device *device, pw_error *error) {
    return (device->capabilities.core.features.tessellationShader ||
            vulkan_refuse(device, error, "tessellationShader")) &&
           (device->capabilities.core11.shaderDrawParameters ||
            vulkan_refuse(device, error, "shaderDrawParameters, which tessellation needs"));
}

bool vulkan_add_patch_stages(struct vulkan_recorder *recorder, const pw_render_pipeline *pipeline,
                             struct vulkan_variant *variant) {
    variant->stage_bits = VK_SHADER_STAGE_VERTEX_BIT;
    variant->pushed_size = sizeof(struct spirv_patch_words);
    for (uint32_t i = 0; i < COUNT_OF(variant->patch_stages); i++) {
        struct spirv_module module =
            spirv_emit_patch_stage(&recorder->arena, i, &pipeline->descriptor.tessellation,
                                   pipeline->shaders[IR_STAGE_VERTEX]->patch.type);
        if (!vulkan_load_module(recorder, &module, &variant->patch_stages[i])) {
            return false;
        }
    }
    return true;
}

static bool reads(const struct backend_draw *draw, enum ir_stage stage, enum ir_builtin builtin) {
    const struct ir_shader *shader = draw->pipeline->shaders[stage];
    return shader && shader->summary.builtins >> builtin & 1;
}

// Vulkan counts a draw's patches from 0.
static bool check_primitive_ids(const struct vulkan_recorder *recorder,
                                const struct backend_draw *draw) {
    return !reads(draw, IR_STAGE_FRAGMENT, IR_BUILTIN_PRIMITIVE_ID) ||
           !(draw->first || draw->indirect || draw->patches->patch_indices) ||
           vulkan_refuse(recorder->device, recorder->error,
                         "a [[primitive_id]] for patches that are indexed, indirect or not from 0");
}

bool vulkan_push_patches(struct vulkan_recorder *recorder, const struct vulkan_variant *variant,
                         const struct backend_draw *draw) {
    const float beyond_any_factor = 1e12F;
    const struct backend_patches *patches = draw->patches;
    const struct backend_binding *indices = patches->patch_indices;
    bool steps = draw->pipeline->descriptor.tessellation.factor_step_function &
                 PW_TESSELLATION_FACTOR_STEP_FUNCTION_PER_INSTANCE;
    bool has_scale = patches->factor_scale > 0;
    struct spirv_patch_words words = {
        .factors = patches->factors->value,
        .factors_length = has_scale ? patches->factors->length : 0,
        .instance_stride = steps ? patches->factor_instance_stride : 0,
        .patch_indices = indices ? indices->value : 0,
        .patch_index_count = indices ? MINIMUM(indices->length / sizeof(uint32_t), UINT32_MAX) : 0,
        .scale = has_scale ? fminf(patches->factor_scale, beyond_any_factor) : 1,
    };
    if (words.instance_stride > INT32_MAX) {
        return vulkan_refuse(recorder->device, recorder->error,
                             "2 GiB between the tessellation factors of two instances");
    }
    if (!check_primitive_ids(recorder, draw) ||
        !vulkan_check_alignment(
            recorder->device, words.factors | words.instance_stride | words.patch_indices,
            sizeof(uint32_t), "tessellation factors or patch indices", recorder->error)) {
        return false;
    }
    vkCmdPushConstants(recorder->commands, variant->layout, variant->stage_bits, 0, sizeof words,
                       &words);
    return true;
}

static uint64_t patches_at_once(const struct vulkan_device *device,
                                const struct backend_draw *draw) {
    uint64_t side = draw->pipeline->descriptor.tessellation.max_factor + 2;
    return vulkan_most_tessellated_points(device) / (side * side);
}

// Patches without factors make no points.
bool vulkan_must_split_patches(const struct vulkan_device *device,
                               const struct backend_draw *draw) {
    uint64_t count = draw->indirect ? UINT32_MAX : draw->count;
    if (draw->pipeline->descriptor.tessellation.factor_step_function &
        PW_TESSELLATION_FACTOR_STEP_FUNCTION_PER_PATCH) {
        count =
            MINIMUM(count, draw->patches->factors->length / backend_factors_size(draw->pipeline));
    }
    return count > patches_at_once(device, draw);
}

bool vulkan_issue_patches_in_parts(struct vulkan_recorder *recorder,
                                   const struct backend_draw *draw) {
    const uint64_t most_parts = 1 << 20;
    uint64_t step = patches_at_once(recorder->device, draw);
    if (draw->indirect || reads(draw, IR_STAGE_FRAGMENT, IR_BUILTIN_PRIMITIVE_ID) ||
        (draw->instance_count > 1 && reads(draw, IR_STAGE_VERTEX, IR_BUILTIN_BASE_INSTANCE)) ||
        draw->count / step * draw->instance_count > most_parts) {
        return vulkan_refuse(recorder->device, recorder->error,
                             "a tessellator for over %u patches at once, which this draw may need",
                             (uint32_t)step);
    }
    for (uint32_t instance = 0; instance < draw->instance_count; instance++) {
        for (uint64_t done = 0; done < draw->count; done += step) {
            vkCmdDraw(recorder->commands, MINIMUM(draw->count - done, step), 1, draw->first + done,
                      draw->base_instance + instance);
        }
    }
    return true;
}
