#include "vulkan/arguments.h"

#include "vulkan/sampler.h"
#include "vulkan/texture.h"
#include <string.h>

static uint64_t grid_word(const struct spirv_word *word, const struct vulkan_grid *grid) {
    if (word->kind == SPIRV_WORD_FIRST_THREADGROUP) {
        return grid->first_threadgroup[word->index];
    }
    return (word->kind == SPIRV_WORD_THREADS ? grid->dispatch->threads
                                             : grid->dispatch->threadgroups)[word->index];
}

// A shader's slots: its own, and then the textures that it may find in argument buffers.
struct slots {
    const struct backend_binding *own;
    uint32_t own_count;
    const struct backend_binding *reachable;
};

static const struct backend_binding *slot_at(const struct slots *slots, uint32_t index) {
    return index < slots->own_count ? &slots->own[index]
                                    : &slots->reachable[index - slots->own_count];
}

static uint64_t word_value(const struct spirv_word *word, const struct vulkan_stage *stage,
                           const struct slots *slots, const struct vulkan_grid *grid,
                           uint64_t overflow_address) {
    switch (word->kind) {
    case SPIRV_WORD_BUFFER_ADDRESS:
        return slot_at(slots, word->index)->value;
    case SPIRV_WORD_BUFFER_LENGTH:
        return slot_at(slots, word->index)->length;
    case SPIRV_WORD_BUFFER_OFFSET:
        return slot_at(slots, word->index)->offset;
    case SPIRV_WORD_CONSTANTS_ADDRESS:
        return stage->constants.address;
    case SPIRV_WORD_OVERFLOW_ADDRESS:
        return overflow_address;
    default:
        return grid ? grid_word(word, grid) : 0;
    }
}

static bool write_words(struct vulkan_recorder *recorder, const struct vulkan_stage *stage,
                        const struct backend_binding *bindings, const struct vulkan_grid *grid,
                        uint8_t *pushed) {
    struct vulkan_scratch overflow = {0};
    if (stage->module.overflow_size > 0 &&
        !vulkan_take_scratch(recorder, stage->module.overflow_size, &overflow)) {
        return false;
    }
    struct slots slots = {bindings, stage->slot_count, recorder->reach.bindings.items};
    ARRAY_FOR_EACH(word, &stage->module.words) {
        uint64_t value = word_value(word, stage, &slots, grid, overflow.address);
        if (word->kind == SPIRV_WORD_LOOP_CHECK_ADDRESS) {
            value = vulkan_loop_check_address(recorder, stage->shader);
            if (!value) {
                return false;
            }
        }
        uint8_t *place =
            (word->is_in_overflow ? overflow.contents : pushed + stage->push_offset) + word->offset;
        if (spirv_word_size(word->kind) == sizeof(uint64_t)) {
            memcpy(place, &value, sizeof(uint64_t));
        } else {
            memcpy(place, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
        }
    }
    return true;
}

bool vulkan_push_words(struct vulkan_recorder *recorder, const struct vulkan_variant *variant,
                       const struct backend_binding *const bindings[],
                       const struct vulkan_grid *grid) {
    uint8_t pushed[VULKAN_MAX_PUSH_SIZE]; // No shader reads the gaps between words.
    for (uint32_t i = 0; i < variant->stage_count; i++) {
        if (!write_words(recorder, &variant->stages[i], bindings[i], grid, pushed)) {
            return false;
        }
    }
    if (variant->pushed_size > 0) {
        vkCmdPushConstants(recorder->commands, variant->layout, variant->stage_bits, 0,
                           variant->pushed_size, pushed);
    }
    return true;
}

// What a write of one descriptor points at.
struct contents {
    VkDescriptorImageInfo image;
    VkBufferView texels;
};

static bool describe_texture(struct vulkan_recorder *recorder,
                             const struct spirv_descriptor *descriptor, const pw_texture *texture,
                             struct contents *contents) {
    if (vulkan_is_texture_buffer(texture)) {
        contents->texels = ((const struct vulkan_texture *)texture->native)->texel_view;
        return true;
    }
    bool is_storage = descriptor->kind == SPIRV_DESCRIPTOR_STORAGE_IMAGE;
    struct vulkan_view_key key = {is_storage ? VK_IMAGE_USAGE_STORAGE_BIT
                                             : VK_IMAGE_USAGE_SAMPLED_BIT,
                                  descriptor->views_cube_as_array, descriptor->level};
    contents->image.imageView = vulkan_image_view(recorder, texture, key);
    return contents->image.imageView != VK_NULL_HANDLE;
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
    bool is_constant = descriptor->kind == SPIRV_DESCRIPTOR_CONSTANT_SAMPLER;
    uint64_t bits =
        is_constant ? descriptor->sampler_bits : slot_at(slots, descriptor->slot)->value;
    contents->image.sampler =
        vulkan_sampler(recorder, bits, descriptor->compares, descriptor->is_for_integers);
    return contents->image.sampler != VK_NULL_HANDLE;
}

bool vulkan_bind_descriptors(struct vulkan_recorder *recorder, const struct vulkan_variant *variant,
                             uint32_t stage, const struct backend_binding *bindings,
                             const VkImageView *colors) {
    const struct vulkan_stage *own = &variant->stages[stage];
    uint32_t count = own->module.descriptors.count;
    if (count == 0) {
        return true;
    }
    VkDescriptorSet set = vulkan_take_descriptor_set(recorder, own->set_layout);
    if (!set) {
        return false;
    }
    struct slots slots = {bindings, own->slot_count, recorder->reach.bindings.items};
    VkWriteDescriptorSet *writes = ARENA_ARRAY(&recorder->arena, VkWriteDescriptorSet, count);
    struct contents *contents = ARENA_ARRAY(&recorder->arena, struct contents, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct spirv_descriptor *descriptor = &own->module.descriptors.items[i];
        writes[i] = (VkWriteDescriptorSet){
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = set,
            .dstBinding = i,
            .descriptorCount = 1,
            .descriptorType = vulkan_descriptor_type(descriptor->kind),
            .pImageInfo = &contents[i].image,
            .pTexelBufferView = &contents[i].texels,
        };
        if (!describe(recorder, descriptor, &slots, colors, &contents[i])) {
            return false;
        }
    }
    vkUpdateDescriptorSets(recorder->device->handle, count, writes, 0, NULL);
    VkPipelineBindPoint point =
        colors ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;
    vkCmdBindDescriptorSets(recorder->commands, point, variant->layout, stage, 1, &set, 0, NULL);
    return true;
}

bool vulkan_same_descriptors(const struct ir_shader *shader, const struct backend_binding *first,
                             const struct backend_binding *second) {
    if (first == second) {
        return true;
    }
    uint32_t slot = 0;
    ARRAY_FOR_EACH(binding, &shader->bindings) {
        for (uint32_t i = 0; i < MAXIMUM(binding->array_length, 1U); i++, slot++) {
            if (binding->kind != IR_BINDING_BUFFER && first[slot].value != second[slot].value) {
                return false;
            }
        }
    }
    return true;
}
