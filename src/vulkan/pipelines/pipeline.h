// Pipelines on the Vulkan device.
//
// Vulkan must know some things when it compiles that Metal learns only at a draw or a dispatch: the
// size of a threadgroup, the kind of primitive, the format of a texture that is read and written.
// So a pipeline is a family of variants, each compiled when a command first needs it.
#pragma once

#include "vulkan/commands/recorder.h"
#include "vulkan/pipelines/accesses.h"
#include "vulkan/pipelines/known_alignments.h"
#include "vulkan/spirv/spirv.h"
#include <string.h>

enum {
    VULKAN_MAX_SLOTS = 2 * PW_MAX_BUFFERS + PW_MAX_TEXTURES + PW_MAX_SAMPLERS,
    VULKAN_MAX_PUSH_SIZE = 256,
    VULKAN_MAX_STAGES = 3,
};

// The nth stage of a variant has descriptor set n. If any has arrays of descriptors, each also has
// a set for those, after the first sets of all.
struct vulkan_stage {
    const struct ir_shader *shader;
    struct spirv_module module;
    uint32_t slot_count;
    uint32_t push_offset;
    ARRAY(struct spirv_word) other_words; // Those of the module that are not pushed addresses.
    VkShaderModule handle;
    VkDescriptorSetLayout set_layout, array_layout;
    struct vulkan_buffer constants;
};

// A buffer's address in the push constants. Most words are of this kind, and many shaders have no
// other.
struct vulkan_pushed_address {
    uint32_t stage, slot;
    uint32_t offset; // In the push constants.
    uint32_t alignment;
};

struct vulkan_variant {
    struct vulkan_stage stages[VULKAN_MAX_STAGES];
    uint32_t stage_count;
    VkShaderModule patch_stages[2]; // The two before a post-tessellation vertex function.
    VkShaderStageFlags stage_bits;
    uint32_t pushed_size; // The stages' words follow each other, so that one command pushes all.
    ARRAY(struct vulkan_pushed_address) addresses;
    VkPipelineLayout layout;
    VkPipeline handle;
    struct vulkan_variant *next;
};

// The `native` of both kinds of pipeline.
struct vulkan_pipeline {
    struct arena arena;
    struct map variants; // By a key of the pipeline's own kind. Only those that were finished.
    struct vulkan_variant *newest;
    struct map accesses;                       // By shader, once they have been needed.
    struct vulkan_known_alignments alignments; // Of a kernel.
    bool stores_handles;                       // Textures or samplers pass through buffers.
    bool looks_up_buffers;
    struct vulkan_texture_needs needs;
    bool binds_only_buffers;
    bool only_reads_bound_buffers;
};

// What a variant is compiled for. Only the bytes up to `slot_count` slots are compared.
struct vulkan_key {
    // `vulkan_find_variant` fills in these two.
    const void *bindless;
    uint64_t buffer_search_steps;
    union {
        struct {
            const struct spirv_assumptions *assumptions;
            uint32_t threadgroup_size[3];
            uint32_t local_size[3];
            uint32_t dynamic_threadgroup_size;
            uint32_t guards_grid;
        } compute;
        struct {
            uint32_t topology; // pw_primitive_topology
            uint32_t fill_mode;
            uint32_t depth_clip_mode;
            uint32_t has_inputs; // The pass's colours are input attachments too.
            VkFormat depth_stencil_format;
            uint32_t layer_offset;
            struct vulkan_mesh_stage {
                uint16_t threadgroup_size[3];
                uint16_t argument_words; // Of threadgroup memory.
            } object, mesh;
        } render;
    };
    uint32_t slot_count;
    struct spirv_slot slots[VULKAN_MAX_STAGES * VULKAN_MAX_SLOTS]; // Of each stage in turn.
};

// The slots are most of a key, and are left for `vulkan_add_slots` to fill in.
static inline void vulkan_clear_key(struct vulkan_key *key) {
    memset(key, 0, offsetof(struct vulkan_key, slots));
}

// These three need the queue lock and a memory guard.
const struct vulkan_accesses *vulkan_accesses_of(struct vulkan_pipeline *pipeline,
                                                 const struct ir_shader *shader);

// Whether the shader reaches a 2D texture as the bytes of the buffer under it, and not as an image.
// `texture` is bound at `binding`, and may be NULL.
bool vulkan_is_in_place(struct vulkan_pipeline *pipeline, const struct ir_shader *shader,
                        const struct ir_binding *binding, const pw_texture *texture);

// Appends what a stage's bindings add to a key.
void vulkan_add_slots(struct vulkan_key *key, struct vulkan_pipeline *pipeline,
                      const struct ir_shader *shader, const struct backend_binding *bindings);

// Returns the variant, which `build` fills in if it is new; or NULL.
const struct vulkan_variant *
vulkan_find_variant(struct vulkan_recorder *recorder, struct vulkan_pipeline *pipeline,
                    struct vulkan_key *key,
                    bool (*build)(struct vulkan_recorder *, const void *owner,
                                  const struct vulkan_key *, struct vulkan_variant *),
                    const void *owner);

// Translates a shader as the next of the variant's `stage_total` stages. It fills in the options
// that come from the device. After the last stage the variant has its layout.
bool vulkan_add_stage(struct vulkan_recorder *recorder, struct vulkan_pipeline *pipeline,
                      struct vulkan_variant *variant, uint32_t stage_total,
                      const struct ir_shader *shader, struct spirv_options options);

bool vulkan_load_module(const struct vulkan_recorder *recorder, const struct spirv_module *module,
                        VkShaderModule *handle);
VkPipelineShaderStageCreateInfo vulkan_stage_info(const struct vulkan_device *device,
                                                  const struct vulkan_stage *stage);
VkDescriptorType vulkan_descriptor_type(enum spirv_descriptor_kind kind);

// Creates a pipeline, and checks that its shaders can be translated. Some of them may be NULL.
struct vulkan_pipeline *vulkan_pipeline_create(pw_device *common, struct ir_shader *const *shaders,
                                               uint32_t count, pw_error *error);
void vulkan_pipeline_destroy(struct vulkan_device *device, struct vulkan_pipeline *pipeline);

// For the back-end table.
bool vulkan_check_shader(pw_device *common, struct ir_shader *shader, pw_error *error);
bool vulkan_compute_pipeline_create(pw_compute_pipeline *pipeline, pw_error *error);
void vulkan_compute_pipeline_destroy(pw_compute_pipeline *pipeline);
bool vulkan_render_pipeline_create(pw_render_pipeline *pipeline, pw_error *error);
void vulkan_render_pipeline_destroy(pw_render_pipeline *pipeline);
