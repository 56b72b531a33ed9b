// Decides where a barrier goes: only before a command that conflicts with one since the last, and
// never between the dispatches of a concurrent encoder.
#pragma once

#include "backend/accesses.h"
#include "vulkan/commands/recorder.h"

// What has been recorded since the last barrier. Zeros are the start of a submission.
struct vulkan_barriers {
    struct backend_accesses ordered;    // By commands that the next one has to follow.
    struct backend_accesses concurrent; // By the latest command, and those that it may overlap.
    bool has_other_work;                // Some of those commands are not plain dispatches.
    bool has_only_ordered_kernels;      // The last barrier holds back only kernels.
};

void vulkan_order_command(struct vulkan_recorder *recorder, struct vulkan_barriers *barriers,
                          const struct backend_command *command);
