// What compute and render pipelines share: their variants, shader modules and layouts.
#include "vulkan/pipelines/pipeline.h"

#include "backend/slots.h"
#include "base/memory.h"
#include "ir/interface/sampler.h"
#include "vulkan/driver/drivers.h"
#include "vulkan/driver/gate.h"
#include "vulkan/driver/limits.h"
#include "vulkan/pipelines/simd_width.h"
#include "vulkan/pipelines/translate.h"
#include "vulkan/resources/texture.h"
#include <string.h>

static uint32_t shader_features(const pw_device *common, const struct ir_shader *shader) {
    const struct vulkan_device *device = common->native;
    bool takes_any_width =
        common->options.allows_any_simd_width && vulkan_takes_any_simd_width(shader);
    return vulkan_shader_features(&device->capabilities, shader->stage, takes_any_width);
}

const struct vulkan_accesses *vulkan_accesses_of(struct vulkan_pipeline *pipeline,
                                                 const struct ir_shader *shader) {
    struct vulkan_accesses *accesses = map_get_pointer(&pipeline->accesses, shader);
    if (!accesses) {
        accesses = vulkan_find_accesses(&pipeline->arena, shader);
        map_set_pointer(&pipeline->arena, &pipeline->accesses, shader, accesses);
    }
    return accesses;
}

// For a shader that writes nothing, the image's copy is as good, and needs no feature for storage.
bool vulkan_is_in_place(struct vulkan_pipeline *pipeline, const struct ir_shader *shader,
                        const struct ir_binding *binding, const pw_texture *texture) {
    return texture && vulkan_is_2d_over_buffer(texture) &&
           ((const struct vulkan_texture *)texture->native)->texel_view &&
           shader->summary.has_side_effects &&
           !vulkan_accesses_of(pipeline, shader)
                ->bindings[binding - shader->bindings.items]
                .is_sampled;
}

static struct spirv_slot describe_slot(struct vulkan_pipeline *pipeline,
                                       const struct ir_shader *shader,
                                       const struct ir_binding *binding,
                                       const struct backend_binding *bound) {
    struct spirv_slot slot = {0};
    const pw_texture *texture = binding->kind == IR_BINDING_TEXTURE ? bound->resource : NULL;
    if (texture) {
        slot.level_count =
            pipeline->needs.level_counts ? texture->descriptor.mipmap_level_count : 0;
        slot.is_in_place = vulkan_is_in_place(pipeline, shader, binding, texture);
        bool is_texel_buffer = slot.is_in_place || vulkan_is_texture_buffer(texture);
        slot.lacks_alpha = is_texel_buffer && vulkan_lacks_alpha(texture);
        if (pipeline->needs.formats || binding->texture.access >= IR_ACCESS_WRITE) {
            slot.pixel_format = texture->descriptor.pixel_format;
        }
        if (is_texel_buffer || binding->texture.access == IR_ACCESS_READ_WRITE) {
            slot.image_format = vulkan_storage_format(texture->descriptor.pixel_format);
        }
    } else if (binding->kind == IR_BINDING_TEXTURE) {
        slot.is_null = binding->is_used;
    } else if (binding->kind == IR_BINDING_SAMPLER) {
        union ir_sampler sampler = {bound->value};
        slot.has_pixel_coordinates = sampler.pixel_coordinates;
        slot.is_nearest = sampler.pixel_coordinates && sampler.magnify == IR_FILTER_NEAREST;
    } else if (binding->kind == IR_BINDING_THREADGROUP) {
        slot.threadgroup_offset = (uint16_t)bound->value;
    }
    return slot;
}

void vulkan_add_slots(struct vulkan_key *key, struct vulkan_pipeline *pipeline,
                      const struct ir_shader *shader, const struct backend_binding *bindings) {
    BACKEND_FOR_EACH_SLOT(binding, slot, shader, bindings) {
        key->slots[key->slot_count++] = describe_slot(pipeline, shader, binding, slot);
    }
}

const struct vulkan_variant *
vulkan_find_variant(struct vulkan_recorder *recorder, struct vulkan_pipeline *pipeline,
                    struct vulkan_key *key,
                    bool (*build)(struct vulkan_recorder *, const void *owner,
                                  const struct vulkan_key *, struct vulkan_variant *),
                    const void *owner) {
    if (pipeline->looks_up_buffers && !vulkan_make_buffer_table(recorder)) {
        return NULL;
    }
    recorder->has_shaders = true;
    key->buffer_search_steps = pipeline->looks_up_buffers ? recorder->buffer_table.search_steps : 0;
    key->bindless = pipeline->stores_handles ? recorder->bindless.identity : NULL;
    size_t size = offsetof(struct vulkan_key, slots) + key->slot_count * sizeof *key->slots;
    struct vulkan_variant *variant = map_get(&pipeline->variants, key, size);
    if (variant) {
        return variant;
    }
    variant = ARENA_NEW(&pipeline->arena, struct vulkan_variant);
    variant->next = pipeline->newest;
    pipeline->newest = variant;
    if (!build(recorder, owner, key, variant)) {
        return NULL;
    }
    map_insert(&pipeline->arena, &pipeline->variants, key, size)->value = variant;
    vulkan_deliver_signals();
    return variant;
}

VkDescriptorType vulkan_descriptor_type(enum spirv_descriptor_kind kind) {
    static const VkDescriptorType types[] = {
        [SPIRV_DESCRIPTOR_SAMPLED_IMAGE] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
        [SPIRV_DESCRIPTOR_STORAGE_IMAGE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
        [SPIRV_DESCRIPTOR_UNIFORM_TEXELS] = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
        [SPIRV_DESCRIPTOR_STORAGE_TEXELS] = VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
        [SPIRV_DESCRIPTOR_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
        [SPIRV_DESCRIPTOR_CONSTANT_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
        [SPIRV_DESCRIPTOR_INPUT_ATTACHMENT] = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
    };
    return types[kind];
}

static VkShaderStageFlagBits stage_bit_of(const struct ir_shader *shader) {
    return shader->patch.type ? VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT
                              : vulkan_stage_bit(shader->stage);
}

static bool create_set_layout(struct vulkan_recorder *recorder, const struct vulkan_stage *stage,
                              const spirv_descriptor_list *descriptors,
                              VkDescriptorSetLayout *layout) {
    VkDescriptorSetLayoutBinding *bindings =
        ARENA_ARRAY(&recorder->arena, VkDescriptorSetLayoutBinding, descriptors->count);
    for (uint32_t i = 0; i < descriptors->count; i++) {
        const struct spirv_descriptor *descriptor = &descriptors->items[i];
        bindings[i] = (VkDescriptorSetLayoutBinding){i, vulkan_descriptor_type(descriptor->kind),
                                                     MAXIMUM(descriptor->array_length, 1U),
                                                     stage_bit_of(stage->shader)};
    }
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = descriptors->count,
                                            .pBindings = bindings};
    return vulkan_check(vkCreateDescriptorSetLayout(recorder->device->handle, &info, NULL, layout),
                        "lay out descriptors", recorder->error);
}

static bool upload_constants(struct vulkan_recorder *recorder, struct vulkan_stage *stage) {
    uint32_t size = stage->module.constants_size;
    if (size == 0) {
        return true;
    }
    if (!vulkan_buffer_initialize(recorder->device, &stage->constants, size, VULKAN_MEMORY_SHARED,
                                  recorder->error)) {
        return false;
    }
    memcpy(stage->constants.contents, stage->module.constants, size);
    return true;
}

static uint32_t push_size(const struct vulkan_device *device) {
    return MINIMUM(vulkan_limits(device)->maxPushConstantsSize, (uint32_t)VULKAN_MAX_PUSH_SIZE);
}

static bool create_layout(struct vulkan_recorder *recorder, struct vulkan_variant *variant) {
    VkDescriptorSetLayout sets[2 * VULKAN_MAX_STAGES];
    uint32_t set_count = 0;
    bool has_arrays = false;
    for (uint32_t i = 0; i < variant->stage_count; i++) {
        sets[set_count++] = variant->stages[i].set_layout;
        has_arrays |= variant->stages[i].module.arrays.count > 0;
    }
    for (uint32_t i = 0; i < variant->stage_count && has_arrays; i++) {
        struct vulkan_stage *stage = &variant->stages[i];
        if (!create_set_layout(recorder, stage, &stage->module.arrays, &stage->array_layout)) {
            return false;
        }
        sets[set_count++] = stage->array_layout;
    }
    VkPushConstantRange range = {variant->stage_bits, 0, push_size(recorder->device)};
    VkPipelineLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, set_count, sets, 1, &range};
    return vulkan_check(
        vkCreatePipelineLayout(recorder->device->handle, &info, NULL, &variant->layout),
        "lay out a pipeline", recorder->error);
}

static void add_device_options(const struct vulkan_recorder *recorder,
                               const struct ir_shader *shader, struct spirv_options *options) {
    const struct vulkan_device *device = recorder->device;
    options->features = shader_features(device->common, shader);
    options->checks_bounds = device->common->options.shader_validation;
    options->buffer_search_steps = recorder->buffer_table.search_steps;
    options->bindless_textures = recorder->bindless.descriptions.items;
    options->bindless_texture_count = recorder->bindless.descriptions.count;
    options->bindless_samplers = recorder->bindless.samplers.items;
    options->bindless_sampler_count = recorder->bindless.samplers.count;
    options->indexes_samplers = vulkan_indexes_descriptors(&device->capabilities);
    options->quads_may_differ = device->capabilities.properties12.quadDivergentImplicitLod;
}

static uint32_t end_of_pushed_words(const struct vulkan_stage *stage) {
    uint32_t size = 0;
    ARRAY_FOR_EACH(word, &stage->module.words) {
        size =
            word->is_in_overflow ? size : MAXIMUM(size, word->offset + spirv_word_size(word->kind));
    }
    return stage->push_offset + align_up(size, sizeof(uint64_t));
}

static void sort_words(struct arena *arena, struct vulkan_variant *variant,
                       struct vulkan_stage *stage) {
    ARRAY_FOR_EACH(word, &stage->module.words) {
        if (word->kind == SPIRV_WORD_BUFFER_ADDRESS && !word->is_in_overflow &&
            word->index < stage->slot_count) {
            ARRAY_PUSH(arena, &variant->addresses,
                       (struct vulkan_pushed_address){stage - variant->stages, word->index,
                                                      stage->push_offset + word->offset,
                                                      word->alignment});
        } else {
            ARRAY_PUSH(arena, &stage->other_words, *word);
        }
    }
}

bool vulkan_load_module(const struct vulkan_recorder *recorder, const struct spirv_module *module,
                        VkShaderModule *handle) {
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = module->size, .pCode = module->code};
    return vulkan_check(vkCreateShaderModule(recorder->device->handle, &info, NULL, handle),
                        "load a shader", recorder->error);
}

bool vulkan_add_stage(struct vulkan_recorder *recorder, struct vulkan_pipeline *pipeline,
                      struct vulkan_variant *variant, uint32_t stage_total,
                      const struct ir_shader *shader, struct spirv_options options) {
    struct vulkan_device *device = recorder->device;
    add_device_options(recorder, shader, &options);
    vulkan_adapt_shader(device, &options);
    options.descriptor_set = variant->stage_count;
    options.array_set = stage_total + variant->stage_count;
    uint32_t taken = variant->patch_stages[0] ? sizeof(struct spirv_patch_words) : 0;
    options.push_size =
        (push_size(device) - taken) / stage_total / sizeof(uint64_t) * sizeof(uint64_t);
    options.push_offset = variant->pushed_size;

    struct vulkan_stage *stage = &variant->stages[variant->stage_count++];
    *stage = (struct vulkan_stage){shader, .slot_count = backend_slots_of_shader(shader),
                                   .push_offset = options.push_offset};
    variant->stage_bits |= stage_bit_of(shader);
    if (!spirv_emit(&pipeline->arena, shader, &options, &stage->module, recorder->error)) {
        return false;
    }
    sort_words(&pipeline->arena, variant, stage);
    variant->pushed_size = end_of_pushed_words(stage);
    return vulkan_check_descriptor_limits(device, variant, recorder->error) &&
           vulkan_load_module(recorder, &stage->module, &stage->handle) &&
           create_set_layout(recorder, stage, &stage->module.descriptors, &stage->set_layout) &&
           upload_constants(recorder, stage) &&
           (variant->stage_count < stage_total || create_layout(recorder, variant));
}

VkPipelineShaderStageCreateInfo vulkan_stage_info(const struct vulkan_device *device,
                                                  const struct vulkan_stage *stage) {
    static const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo width_32 = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, NULL,
        IR_LANE_COUNT};
    return (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .pNext = vulkan_requires_width_32(device, stage->shader) ? &width_32 : NULL,
        .stage = stage_bit_of(stage->shader),
        .module = stage->handle,
        .pName = "main",
    };
}

static bool binds_only_buffers(const struct ir_shader *shader) {
    ARRAY_FOR_EACH(binding, &shader->bindings) {
        if (binding->is_used && binding->kind != IR_BINDING_BUFFER) {
            return false;
        }
    }
    return true;
}

struct vulkan_pipeline *vulkan_pipeline_create(pw_device *common, struct ir_shader *const *shaders,
                                               uint32_t count, pw_error *error) {
    struct vulkan_pipeline described = {.binds_only_buffers = true,
                                        .only_reads_bound_buffers = true};
    bool needs_bounds = common->options.shader_validation;
    for (uint32_t i = 0; i < count; i++) {
        if (shaders[i] && !vulkan_check_shader(common, shaders[i], error)) {
            return NULL;
        }
        needs_bounds |= shaders[i] && shaders[i]->stage == IR_STAGE_FRAGMENT &&
                        shaders[i]->summary.uses_quads &&
                        vulkan_helpers_cannot_load(common->native);
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct ir_shader *shader = shaders[i];
        if (shader) {
            described.stores_handles |= spirv_stores_handles(shader);
            described.looks_up_buffers |= needs_bounds && spirv_has_untraced_pointers(shader);
            described.needs.storage |= spirv_has_storage_textures(shader);
            described.needs.level_counts |= spirv_needs_level_counts(shader);
            described.needs.formats |= spirv_needs_formats(shader);
            described.binds_only_buffers &= binds_only_buffers(shader);
            described.only_reads_bound_buffers &=
                described.binds_only_buffers && !described.stores_handles &&
                !shader->summary.has_side_effects && !shader->summary.uses_indirect_resources;
        }
    }
    struct vulkan_pipeline *pipeline = memory_allocate(1, sizeof *pipeline);
    if (!pipeline) {
        error_out_of_memory(error);
        return NULL;
    }
    *pipeline = described;
    return pipeline;
}

void vulkan_pipeline_destroy(struct vulkan_device *device, struct vulkan_pipeline *pipeline) {
    for (struct vulkan_variant *variant = pipeline->newest; variant; variant = variant->next) {
        vkDestroyPipeline(device->handle, variant->handle, NULL);
        vkDestroyPipelineLayout(device->handle, variant->layout, NULL);
        vkDestroyShaderModule(device->handle, variant->patch_stages[0], NULL);
        vkDestroyShaderModule(device->handle, variant->patch_stages[1], NULL);
        for (uint32_t i = 0; i < variant->stage_count; i++) {
            vkDestroyShaderModule(device->handle, variant->stages[i].handle, NULL);
            vkDestroyDescriptorSetLayout(device->handle, variant->stages[i].set_layout, NULL);
            vkDestroyDescriptorSetLayout(device->handle, variant->stages[i].array_layout, NULL);
            vulkan_buffer_release(device, &variant->stages[i].constants);
        }
    }
    arena_release(&pipeline->arena);
    memory_free(pipeline);
}

struct check {
    const struct ir_shader *shader;
    struct spirv_options options;
    pw_error *error;
    struct arena arena;
    bool succeeded;
};

static void translate_and_discard(void *context) {
    struct check *check = context;
    struct spirv_module module;
    check->succeeded =
        spirv_emit(&check->arena, check->shader, &check->options, &module, check->error);
}

// Formats are not known yet, so a device that needs them is not refused here.
bool vulkan_check_shader(pw_device *common, struct ir_shader *shader, pw_error *error) {
    uint32_t features = shader_features(common, shader) | SPIRV_FEATURE_READ_WITHOUT_FORMAT |
                        SPIRV_FEATURE_WRITE_WITHOUT_FORMAT;
    struct check check = {shader, {features}, error};
    bool has_finished = memory_guard(translate_and_discard, &check) || error_out_of_memory(error);
    arena_release(&check.arena);
    return has_finished && check.succeeded;
}

const void *vulkan_translate(struct arena *arena, struct ir_shader *shader, size_t *size,
                             pw_error *error) {
    struct spirv_module module;
    if (!spirv_emit(arena, shader, &(struct spirv_options){SPIRV_FEATURE_ALL}, &module, error)) {
        return NULL;
    }
    *size = module.size;
    return module.code;
}
