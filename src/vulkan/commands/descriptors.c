// Fills and binds the descriptor sets that hold a shader's textures and samplers.
#include "vulkan/commands/arguments.h"

#include "backend/slots.h"
#include "vulkan/resources/sampler.h"
#include "vulkan/resources/texture.h"

// What a write of one descriptor points at.
struct contents {
    VkDescriptorImageInfo image;
    VkBufferView texels;
};

static bool describe_texture(struct vulkan_recorder *recorder,
                             const struct spirv_descriptor *descriptor, const pw_texture *texture,
                             struct contents *contents) {
    VkFormatFeatureFlags2 needed =
        (descriptor->is_read_without_format ? VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT
                                            : 0) |
        (descriptor->is_written_without_format
             ? VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT
             : 0);
    if (descriptor->kind == SPIRV_DESCRIPTOR_UNIFORM_TEXELS ||
        descriptor->kind == SPIRV_DESCRIPTOR_STORAGE_TEXELS) {
        contents->texels = ((const struct vulkan_texture *)texture->native)->texel_view;
        return true;
    }
    bool is_storage = descriptor->kind == SPIRV_DESCRIPTOR_STORAGE_IMAGE;
    struct vulkan_view_key key = {is_storage ? VK_IMAGE_USAGE_STORAGE_BIT
                                             : VK_IMAGE_USAGE_SAMPLED_BIT,
                                  descriptor->views_cube_as_array, descriptor->level};
    contents->image.imageView = vulkan_image_view(recorder, texture, key);
    return contents->image.imageView &&
           (!needed ||
            vulkan_check_format(recorder->device, texture->descriptor.pixel_format, needed,
                                descriptor->is_read_without_format ? "reads of writable textures"
                                                                   : "shader writes",
                                recorder->error));
}

static uint64_t sampler_bits(const struct spirv_descriptor *descriptor, const struct slots *slots) {
    bool is_constant = descriptor->kind == SPIRV_DESCRIPTOR_CONSTANT_SAMPLER;
    return is_constant ? descriptor->sampler_bits : slot_at(slots, descriptor->slot)->value;
}

static bool check_filtering(struct vulkan_recorder *recorder, const struct spirv_module *module,
                            const struct slots *slots) {
    ARRAY_FOR_EACH(sampling, &module->samplings) {
        const pw_texture *texture = slot_at(slots, sampling->image.slot)->resource;
        if (vulkan_sampler_filters(sampler_bits(&sampling->sampler, slots)) &&
            !vulkan_check_format(recorder->device, texture->descriptor.pixel_format,
                                 VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT,
                                 "linear filtering", recorder->error)) {
            return false;
        }
    }
    return true;
}

static bool describe(struct vulkan_recorder *recorder, const struct spirv_descriptor *descriptor,
                     const struct slots *slots, const VkImageView *colors,
                     struct contents *contents) {
    contents->image.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
    if (descriptor->kind == SPIRV_DESCRIPTOR_INPUT_ATTACHMENT) {
        contents->image.imageView = colors ? colors[descriptor->slot] : VK_NULL_HANDLE;
        return true;
    }
    if (vulkan_descriptor_type(descriptor->kind) != VK_DESCRIPTOR_TYPE_SAMPLER) {
        return describe_texture(recorder, descriptor, slot_at(slots, descriptor->slot)->resource,
                                contents);
    }
    contents->image.sampler = vulkan_sampler(recorder, sampler_bits(descriptor, slots), descriptor);
    return contents->image.sampler != VK_NULL_HANDLE;
}

static VkWriteDescriptorSet describe_write(VkDescriptorSet set, uint32_t binding,
                                           const struct spirv_descriptor *descriptor,
                                           const VkDescriptorImageInfo *images) {
    return (VkWriteDescriptorSet){
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = set,
        .dstBinding = binding,
        .descriptorCount = MAXIMUM(descriptor->array_length, 1U),
        .descriptorType = vulkan_descriptor_type(descriptor->kind),
        .pImageInfo = images,
    };
}

// Returns null on failure.
static VkDescriptorSet make_set(struct vulkan_recorder *recorder, const struct vulkan_stage *stage,
                                const struct slots *slots, const VkImageView *colors) {
    uint32_t count = stage->module.descriptors.count;
    VkDescriptorSet set = vulkan_take_descriptor_set(recorder, stage->set_layout);
    if (!set) {
        return VK_NULL_HANDLE;
    }
    VkWriteDescriptorSet *writes = ARENA_ARRAY(&recorder->arena, VkWriteDescriptorSet, count);
    struct contents *contents = ARENA_ARRAY(&recorder->arena, struct contents, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct spirv_descriptor *descriptor = &stage->module.descriptors.items[i];
        writes[i] = describe_write(set, i, descriptor, &contents[i].image);
        writes[i].pTexelBufferView = &contents[i].texels;
        if (!describe(recorder, descriptor, slots, colors, &contents[i])) {
            return VK_NULL_HANDLE;
        }
    }
    vkUpdateDescriptorSets(recorder->device->handle, count, writes, 0, NULL);
    return set;
}

// An array may be longer than its group. The rest repeats the last texture, so that all is valid.
static bool describe_element(struct vulkan_recorder *recorder, const struct vulkan_stage *stage,
                             const struct spirv_descriptor *array, uint32_t index,
                             struct contents *contents) {
    if (array->kind == SPIRV_DESCRIPTOR_CONSTANT_SAMPLER) {
        contents->image.sampler =
            vulkan_sampler(recorder, stage->module.indexed_samplers.items[index], array);
        return contents->image.sampler != VK_NULL_HANDLE;
    }
    const vulkan_texture_list *members =
        &recorder->bindless.groups.items[array->slot - stage->slot_count]->members;
    return index >= members->count ||
           describe_texture(recorder, array, members->items[index], contents);
}

static VkDescriptorSet make_array_set(struct vulkan_recorder *recorder,
                                      const struct vulkan_stage *stage) {
    uint32_t totals[SPIRV_DESCRIPTOR_INPUT_ATTACHMENT] = {0};
    ARRAY_FOR_EACH(array, &stage->module.arrays) {
        totals[array->kind] += array->array_length;
    }
    VkDescriptorSet set = vulkan_take_array_set(
        recorder, stage->array_layout, totals[SPIRV_DESCRIPTOR_SAMPLED_IMAGE],
        totals[SPIRV_DESCRIPTOR_STORAGE_IMAGE], totals[SPIRV_DESCRIPTOR_CONSTANT_SAMPLER]);
    for (uint32_t binding = 0; binding < stage->module.arrays.count && set; binding++) {
        const struct spirv_descriptor *array = &stage->module.arrays.items[binding];
        VkDescriptorImageInfo *images =
            ARENA_ARRAY(&recorder->arena, VkDescriptorImageInfo, array->array_length);
        struct contents contents = {{.imageLayout = VK_IMAGE_LAYOUT_GENERAL}};
        for (uint32_t i = 0; i < array->array_length; i++) {
            if (!describe_element(recorder, stage, array, i, &contents)) {
                return VK_NULL_HANDLE;
            }
            images[i] = contents.image;
        }
        VkWriteDescriptorSet write = describe_write(set, binding, array, images);
        vkUpdateDescriptorSets(recorder->device->handle, 1, &write, 0, NULL);
    }
    return set;
}

// The set's contents do not depend on what is bound, so it is filled once for each set of bindless
// resources.
static VkDescriptorSet find_array_set(struct vulkan_recorder *recorder,
                                      const struct vulkan_stage *stage) {
    VkDescriptorSet set = map_get_pointer(&recorder->bindless.array_sets, stage);
    if (!set) {
        set = make_array_set(recorder, stage);
        map_set_pointer(&recorder->arena, &recorder->bindless.array_sets, stage, set);
    }
    return set;
}

static bool bind_set(const struct vulkan_recorder *recorder, const struct vulkan_variant *variant,
                     uint32_t number, VkDescriptorSet set) {
    VkPipelineBindPoint point = variant->stage_bits == VK_SHADER_STAGE_COMPUTE_BIT
                                    ? VK_PIPELINE_BIND_POINT_COMPUTE
                                    : VK_PIPELINE_BIND_POINT_GRAPHICS;
    if (set) {
        vkCmdBindDescriptorSets(recorder->commands, point, variant->layout, number, 1, &set, 0,
                                NULL);
    }
    return set != VK_NULL_HANDLE;
}

bool vulkan_bind_descriptors(struct vulkan_recorder *recorder, const struct vulkan_variant *variant,
                             uint32_t stage, const struct backend_binding *bindings,
                             const VkImageView *colors) {
    const struct vulkan_stage *own = &variant->stages[stage];
    struct slots slots = {bindings, own->slot_count, recorder->bindless.bindings.items};
    return check_filtering(recorder, &own->module, &slots) &&
           (own->module.descriptors.count == 0 ||
            bind_set(recorder, variant, stage, make_set(recorder, own, &slots, colors))) &&
           (own->module.arrays.count == 0 ||
            bind_set(recorder, variant, variant->stage_count + stage,
                     find_array_set(recorder, own)));
}

bool vulkan_same_descriptors(const struct ir_shader *shader, const struct backend_binding *first,
                             const struct backend_binding *second) {
    if (first == second) {
        return true;
    }
    BACKEND_FOR_EACH_SLOT(binding, slot, shader, first) {
        if (binding->kind != IR_BINDING_BUFFER && slot->value != second[slot - first].value) {
            return false;
        }
    }
    return true;
}
