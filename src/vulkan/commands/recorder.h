// Records commands for Vulkan, submits them and waits for them.
#pragma once

#include "vulkan/paging/pager.h"
#include "vulkan/spirv/spirv.h"

typedef ARRAY(const pw_texture *) vulkan_texture_list;

// What the code of some shaders depends on in a texture, besides its type.
struct vulkan_texture_needs {
    bool storage; // They have textures that can be written.
    bool level_counts;
    bool formats;
};

struct vulkan_texture_group {
    struct spirv_bindless_texture description;
    vulkan_texture_list members;
};

// Bindless resources: the textures and samplers that the shaders of one command may find in
// argument buffers.
struct vulkan_bindless {
    vulkan_texture_list textures;
    vulkan_texture_list over_buffers; // Those of them that lie over buffers.
    // These three have an entry for each group.
    ARRAY(struct vulkan_texture_group *) groups;
    ARRAY(struct spirv_bindless_texture) descriptions;
    ARRAY(struct backend_binding) bindings; // They continue the slots of each shader.
    uint64_t table_address;                 // See SPIRV_WORD_TEXTURE_TABLE_ADDRESS.
    uint32_t last_id;
    ARRAY(uint64_t) samplers;
    const void *identity;  // Equal for sets of resources that need the same code.
    struct map array_sets; // The VkDescriptorSets that have been filled from it.
    // The command and the state that it was made for.
    const struct backend_command *command;
    struct vulkan_texture_needs needs;
    uint64_t image_changes;
};

// Mapped memory, aligned for any use.
struct vulkan_scratch {
    struct vulkan_place place;
    uint8_t *contents;
    uint64_t address;
};

struct vulkan_faults {
    const struct ir_shader *shader;
    struct vulkan_scratch memory; // A `struct spirv_faults`.
};

struct vulkan_buffer_table {
    struct spirv_buffer_range *ranges; // The host's copy, which the recorder frees.
    uint64_t address;                  // Zero until it has been made.
    uint32_t last;
    uint32_t search_steps;
};

enum {
    VULKAN_MAX_PARTS = 64
};

// The objects that a recorder needs, which pass from one to the next.
struct vulkan_frame {
    VkCommandPool command_pool;
    VkCommandBuffer parts[VULKAN_MAX_PARTS]; // Allocated when first needed.
    VkFence fence;
    VkQueryPool timestamps;
    ARRAY(VkDescriptorPool) descriptor_pools;
    struct vulkan_frame *next;
};

struct vulkan_recorder;

struct vulkan_job {
    bool (*record)(struct vulkan_recorder *recorder, void *context);
    void (*collect)(struct vulkan_recorder *recorder, void *context); // After the run. May be NULL.
    void *context;
    struct backend_execution *execution; // Waiting ends if this is to stop. May be NULL.
};

// Everything here lasts until the commands have finished. Functions that take a recorder run under
// the queue lock and a memory guard, and return false after filling in `error`.
struct vulkan_recorder {
    struct vulkan_device *device;
    VkCommandBuffer commands;
    pw_error *error;
    struct backend_execution *execution; // May be NULL.
    struct vulkan_job job;
    struct vulkan_frame *frame;
    uint32_t part_count; // The last is `commands`.
    bool was_recorded;   // What the job's `record` returned.
    bool is_running;     // Some part has been sent, and not waited for.
    double recording_start;
    bool was_stopped; // A function returned false for the execution's `stop`, with no error.
    bool has_shaders;
    bool has_pending_copies; // One of `vulkan_copy_bytes`, or an earlier job, may not have run.
    struct arena arena;
    ARRAY(struct vulkan_buffer *) scratch_buffers;
    const struct vulkan_buffer *scratch; // The one of them that is being filled.
    uint64_t scratch_left;
    ARRAY(VkFramebuffer) framebuffers;
    ARRAY(VkQueryPool) query_pools;
    ARRAY(VkDescriptorPool) array_pools;
    uint64_t image_changes; // How often an image has been initialised, or has lost its memory.
    // Those whose first transition has not yet run.
    ARRAY(struct vulkan_texture *) initialized_textures;
    ARRAY(struct vulkan_faults) faults;
    struct vulkan_scratch zeros;
    struct vulkan_buffer_table buffer_table;
    uint32_t descriptor_pools_used;
    VkPipeline bound_kernel; // In `commands`.
    struct vulkan_paged_uses paged_uses;
    struct vulkan_bindless bindless; // Of the command being recorded.
};

// Records a job and submits it. Unless that failed or was stopped, `running` is set, and must be
// finished. `error` has to last until then.
bool vulkan_start(struct vulkan_device *device, const struct vulkan_job *job,
                  struct vulkan_recorder **running, pw_error *error);
bool vulkan_finish(struct vulkan_recorder *recorder);
// Starts a job, and waits for it to finish.
bool vulkan_run(struct vulkan_device *device, const struct vulkan_job *job, pw_error *error);

void vulkan_destroy_frames(struct vulkan_device *device);

// Lets the device begin what has been recorded so far. Not inside a render pass. Nothing stays
// bound.
bool vulkan_send(struct vulkan_recorder *recorder);

// Runs what has been recorded so far and waits for it, so that the host can read its results and go
// on recording. Not inside a render pass. Nothing stays bound.
bool vulkan_flush(struct vulkan_recorder *recorder);

// Makes all that was written so far visible to all that follows, the host included.
void vulkan_full_barrier(VkCommandBuffer commands);

static inline void vulkan_barrier(struct vulkan_recorder *recorder) {
    vulkan_full_barrier(recorder->commands);
}

bool vulkan_take_scratch(struct vulkan_recorder *recorder, uint64_t size,
                         struct vulkan_scratch *scratch);
bool vulkan_copy_to_scratch(struct vulkan_recorder *recorder, const void *bytes, uint64_t size,
                            struct vulkan_scratch *scratch);
// For what shaders read often. Returns the address of a copy, or zero on failure.
uint64_t vulkan_upload(struct vulkan_recorder *recorder, const void *bytes, uint64_t size);
void vulkan_copy_bytes(struct vulkan_recorder *recorder, struct vulkan_place from,
                       struct vulkan_place to, uint64_t size);

// Each fills in the recorder's member of that name, unless that has been done.
bool vulkan_make_zeros(struct vulkan_recorder *recorder);
bool vulkan_make_buffer_table(struct vulkan_recorder *recorder);

// The address at which a shader reports a broken rule or a limit of the driver, which fails the
// commands. Zero on failure.
uint64_t vulkan_faults_address(struct vulkan_recorder *recorder, const struct ir_shader *shader);

bool vulkan_check_faults(const struct vulkan_recorder *recorder);

// These return null on failure. The queries have been reset, so call it outside a render pass.
VkQueryPool vulkan_take_queries(struct vulkan_recorder *recorder, VkQueryType type, uint32_t count);
VkQueryPool vulkan_take_timestamps(struct vulkan_recorder *recorder, uint32_t count);
VkDescriptorSet vulkan_take_descriptor_set(struct vulkan_recorder *recorder,
                                           VkDescriptorSetLayout layout);
// For a set of arrays of that many descriptors in all.
VkDescriptorSet vulkan_take_array_set(struct vulkan_recorder *recorder,
                                      VkDescriptorSetLayout layout, uint32_t sampled_images,
                                      uint32_t storage_images, uint32_t samplers);
