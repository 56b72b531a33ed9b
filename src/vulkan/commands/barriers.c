// Records a barrier before a command if it conflicts with an earlier one.
#include "vulkan/commands/barriers.h"

// This barrier flushes fewer of a GPU's caches than a full one.
static void barrier_between_kernels(struct vulkan_recorder *recorder) {
    const VkPipelineStageFlags kernels = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    vkCmdPipelineBarrier(recorder->commands, kernels, kernels, 0, 1, &barrier, 0, NULL, 0, NULL);
}

void vulkan_order_command(struct vulkan_recorder *recorder, struct vulkan_barriers *barriers,
                          const struct backend_command *command) {
    if (!command->is_concurrent) {
        backend_merge_accesses(&barriers->ordered, &barriers->concurrent);
        backend_clear_accesses(&barriers->concurrent);
    }
    struct backend_accesses own;
    backend_list_accesses(command, &own);
    // An indirect dispatch begins with a copy.
    bool is_kernel = command->kind == BACKEND_COMMAND_DISPATCH && !command->dispatch->indirect;
    // Passes are timed apart, so for statistics they must not overlap.
    bool is_timed = recorder->execution->statistics && !command->is_concurrent;
    if (is_timed || (barriers->has_only_ordered_kernels && !is_kernel) ||
        backend_accesses_conflict(&barriers->ordered, &own)) {
        barriers->has_only_ordered_kernels = is_kernel && !barriers->has_other_work;
        (barriers->has_only_ordered_kernels ? barrier_between_kernels : vulkan_barrier)(recorder);
        backend_clear_accesses(&barriers->ordered);
        backend_clear_accesses(&barriers->concurrent);
        barriers->has_other_work = false;
    }
    backend_merge_accesses(&barriers->concurrent, &own);
    barriers->has_other_work |= !is_kernel;
}
