// Makes and keeps the device's VkRenderPass objects.
#include "vulkan/render/render.h"

struct description {
    VkAttachmentDescription2 attachments[2 * VULKAN_ATTACHMENT_COUNT];
    uint32_t attachment_count;
    VkAttachmentReference2 drawn[VULKAN_ATTACHMENT_COUNT];
    VkAttachmentReference2 resolved[VULKAN_ATTACHMENT_COUNT];
};

static VkAttachmentReference2 refer(uint32_t attachment, VkImageAspectFlags aspects) {
    return (VkAttachmentReference2){VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, NULL, attachment,
                                    VK_IMAGE_LAYOUT_GENERAL, aspects};
}

static void describe_attachment(struct description *description, const struct vulkan_pass_key *key,
                                uint32_t index) {
    description->drawn[index] = refer(VK_ATTACHMENT_UNUSED, 0);
    description->resolved[index] = refer(VK_ATTACHMENT_UNUSED, 0);
    if (key->attachments[index].format == VK_FORMAT_UNDEFINED) {
        return;
    }
    // Only an input attachment should need aspects, but NVIDIA's driver heeds them in all.
    VkImageAspectFlags aspects = index == VULKAN_DEPTH_STENCIL ? 0 : VK_IMAGE_ASPECT_COLOR_BIT;
    VkAttachmentDescription2 attachment = {
        .sType = VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
        .format = key->attachments[index].format,
        .samples = (VkSampleCountFlagBits)key->sample_count,
        .loadOp = key->attachments[index].load,
        .storeOp = key->attachments[index].store,
        .stencilLoadOp = key->attachments[index].stencil_load,
        .stencilStoreOp = key->attachments[index].stencil_store,
        .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
        .finalLayout = VK_IMAGE_LAYOUT_GENERAL,
    };
    description->drawn[index] = refer(description->attachment_count, aspects);
    description->attachments[description->attachment_count++] = attachment;
    if (key->attachments[index].resolve || key->attachments[index].stencil_resolve) {
        // An aspect that is not resolved keeps what it held.
        attachment.samples = VK_SAMPLE_COUNT_1_BIT;
        attachment.loadOp = key->attachments[index].resolve ? VK_ATTACHMENT_LOAD_OP_DONT_CARE
                                                            : VK_ATTACHMENT_LOAD_OP_LOAD;
        attachment.stencilLoadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
        attachment.storeOp = VK_ATTACHMENT_STORE_OP_STORE;
        attachment.stencilStoreOp = VK_ATTACHMENT_STORE_OP_STORE;
        description->resolved[index] = refer(description->attachment_count, aspects);
        description->attachments[description->attachment_count++] = attachment;
    }
}

static VkRenderPass create(struct vulkan_recorder *recorder, const struct vulkan_pass_key *key) {
    struct description description = {0};
    uint32_t color_count = 0;
    for (uint32_t i = 0; i < VULKAN_ATTACHMENT_COUNT; i++) {
        describe_attachment(&description, key, i);
        color_count = i != VULKAN_DEPTH_STENCIL && key->attachments[i].format ? i + 1 : color_count;
    }
    VkSubpassDescriptionDepthStencilResolve depth_resolve = {
        VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE, NULL,
        key->attachments[VULKAN_DEPTH_STENCIL].resolve,
        key->attachments[VULKAN_DEPTH_STENCIL].stencil_resolve,
        &description.resolved[VULKAN_DEPTH_STENCIL]};
    bool is_ordered = key->has_inputs && vulkan_has_ordered_attachments(recorder->device);
    VkSubpassDescription2 subpass = {
        .sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
        .pNext = depth_resolve.depthResolveMode || depth_resolve.stencilResolveMode ? &depth_resolve
                                                                                    : NULL,
        .flags = is_ordered
                     ? VK_SUBPASS_DESCRIPTION_RASTERIZATION_ORDER_ATTACHMENT_COLOR_ACCESS_BIT_EXT
                     : 0,
        .inputAttachmentCount = key->has_inputs ? color_count : 0,
        .pInputAttachments = description.drawn,
        .colorAttachmentCount = color_count,
        .pColorAttachments = description.drawn,
        .pResolveAttachments = key->sample_count > 1 ? description.resolved : NULL,
        .pDepthStencilAttachment = key->attachments[VULKAN_DEPTH_STENCIL].format
                                       ? &description.drawn[VULKAN_DEPTH_STENCIL]
                                       : NULL,
    };
    VkSubpassDependency2 feedback = {
        .sType = VK_STRUCTURE_TYPE_SUBPASS_DEPENDENCY_2,
        .srcStageMask = VULKAN_FEEDBACK_STAGES,
        .dstStageMask = VULKAN_FEEDBACK_STAGES,
        .srcAccessMask = VULKAN_FEEDBACK_WRITES,
        .dstAccessMask = VULKAN_FEEDBACK_ACCESSES,
        .dependencyFlags = VK_DEPENDENCY_BY_REGION_BIT,
    };
    VkRenderPassCreateInfo2 info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2,
        .attachmentCount = description.attachment_count,
        .pAttachments = description.attachments,
        .subpassCount = 1,
        .pSubpasses = &subpass,
        .dependencyCount = key->has_inputs ? 1 : 0,
        .pDependencies = &feedback,
    };
    VkRenderPass pass = VK_NULL_HANDLE;
    vulkan_check(vkCreateRenderPass2(recorder->device->handle, &info, NULL, &pass),
                 "create a render pass", recorder->error);
    return pass;
}

VkRenderPass vulkan_render_pass(struct vulkan_recorder *recorder,
                                const struct vulkan_pass_key *key) {
    void **kept =
        vulkan_cached(recorder->device, &recorder->device->render_passes, key, sizeof *key);
    if (!*kept) {
        *kept = create(recorder, key);
    }
    return *kept;
}
