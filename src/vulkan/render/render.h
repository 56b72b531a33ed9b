// What the parts of the Vulkan device's render pipeline share.
//
// A fragment function reads colour attachments as input attachments, after a barrier inside the
// pass. That leaves a draw whose primitives overlap and read what they write. It uses ordered
// attachment access if the device has it, and is otherwise drawn one primitive at a time.
#pragma once

#include "vulkan/pipelines/pipeline.h"

enum {
    VULKAN_DEPTH_STENCIL = PW_MAX_COLOR_ATTACHMENTS, // Its place in the arrays below.
    VULKAN_ATTACHMENT_COUNT,
};

// All that a VkRenderPass depends on. With only formats, samples and `has_inputs` set, it gives a
// pass that is compatible with every other that has those.
struct vulkan_pass_key {
    uint32_t sample_count;
    uint32_t has_inputs;
    struct {
        VkFormat format; // Undefined for one that is not there.
        VkAttachmentLoadOp load, stencil_load;
        VkAttachmentStoreOp store, stencil_store;
        VkResolveModeFlagBits resolve, stencil_resolve;
    } attachments[VULKAN_ATTACHMENT_COUNT];
};

// Null on failure. The framebuffer lists the attachments that are there, each followed by what it
// resolves into, if anything.
VkRenderPass vulkan_render_pass(struct vulkan_recorder *recorder,
                                const struct vulkan_pass_key *key);

// An occlusion query, and where in the visibility result buffer it counts.
struct vulkan_query {
    uint64_t offset;
    pw_visibility_result_mode mode;
};

// A pass that is being recorded.
struct vulkan_pass {
    struct vulkan_recorder *recorder;
    const struct backend_render_pass *common;
    struct vulkan_pass_key key;
    VkImageView views[VULKAN_ATTACHMENT_COUNT];
    VkQueryPool query_pool;
    ARRAY(struct vulkan_query) queries;
    bool is_counting;             // The last query is open.
    struct map realigned_buffers; // See vertex_buffers.c.
};

bool vulkan_record_draws(struct vulkan_pass *pass);

// ---- visibility.c

// Call before the pass begins.
bool vulkan_prepare_queries(struct vulkan_pass *pass);
bool vulkan_set_visibility(struct vulkan_pass *pass, const struct backend_render_state *state);
void vulkan_stop_counting(struct vulkan_pass *pass);
// Call after the pass has ended.
bool vulkan_write_visibility_results(struct vulkan_pass *pass);

// ---- vertex_buffers.c

bool vulkan_has_misaligned_vertices(const struct backend_draw *draw);
// Call before the pass begins.
bool vulkan_realign_vertex_buffers(struct vulkan_pass *pass);
bool vulkan_bind_vertex_buffers(struct vulkan_pass *pass, const struct backend_draw *draw);

// ---- meshes.c

void vulkan_add_meshes_to_key(struct vulkan_key *key, const struct backend_draw *draw);
// Adds to the options of an object or mesh function, and checks it against the device's limits.
bool vulkan_describe_mesh_stage(const struct vulkan_recorder *recorder,
                                const pw_render_pipeline *pipeline, enum ir_stage stage,
                                const struct vulkan_key *key, struct spirv_options *options);
// Makes the pass's indirect draws of meshes direct. If it has any, the commands so far are run.
bool vulkan_read_mesh_grids(struct vulkan_recorder *recorder, struct backend_render_pass *pass);
bool vulkan_issue_meshes(struct vulkan_recorder *recorder, const struct backend_draw *draw);

// ---- patches.c

bool vulkan_check_tessellation(const struct vulkan_device *device, pw_error *error);
// Call before adding the variant's own stages.
bool vulkan_add_patch_stages(struct vulkan_recorder *recorder, const pw_render_pipeline *pipeline,
                             struct vulkan_variant *variant);
// Call after `vulkan_push_words`.
bool vulkan_push_patches(struct vulkan_recorder *recorder, const struct vulkan_variant *variant,
                         const struct backend_draw *draw);

// Whether the draw has more patches than the driver takes at once. If so,
// `vulkan_issue_patches_in_parts` issues it.
bool vulkan_must_split_patches(const struct vulkan_device *device, const struct backend_draw *draw);
bool vulkan_issue_patches_in_parts(struct vulkan_recorder *recorder,
                                   const struct backend_draw *draw);

// ---- stages.c

bool vulkan_add_render_stages(struct vulkan_recorder *recorder, const pw_render_pipeline *pipeline,
                              const struct vulkan_key *key, struct vulkan_variant *variant);

// ---- variants.c

// The variant that the draw needs, compiled now if it is new. NULL on failure.
const struct vulkan_variant *vulkan_render_variant(const struct vulkan_pass *pass,
                                                   const struct backend_draw *draw);

// ---- render_pipeline.c

// A bit for each colour attachment.
uint32_t vulkan_colors_read(const pw_render_pipeline *pipeline);
uint32_t vulkan_colors_written(const pw_render_pipeline *pipeline);

bool vulkan_blends_two_sources(const pw_render_pipeline *pipeline);

static inline bool vulkan_draws_lines(pw_primitive_topology topology,
                                      pw_triangle_fill_mode fill_mode) {
    return topology == PW_PRIMITIVE_TOPOLOGY_LINE ||
           (topology == PW_PRIMITIVE_TOPOLOGY_TRIANGLE && fill_mode == PW_TRIANGLE_FILL_MODE_LINES);
}

static inline bool vulkan_has_ordered_attachments(const struct vulkan_device *device) {
    return device->capabilities.ordered_attachments.rasterizationOrderColorAttachmentAccess;
}

// The dependency of a pass on itself, and so of the barrier inside it.
enum {
    VULKAN_FEEDBACK_STAGES =
        VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
    VULKAN_FEEDBACK_WRITES = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
    VULKAN_FEEDBACK_ACCESSES = VK_ACCESS_INPUT_ATTACHMENT_READ_BIT |
                               VK_ACCESS_COLOR_ATTACHMENT_READ_BIT |
                               VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
};
