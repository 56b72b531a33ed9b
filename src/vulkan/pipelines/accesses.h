// Where in its code a shader reads and writes each of its resources.
#pragma once

#include "ir/ir.h"

// Places are the IDs of instructions, plus one. Zero is never. Within a loop, a write counts from
// where the loop begins, since it comes before the reads of the next iteration.
struct vulkan_access {
    uint32_t first_write;
    uint32_t last_read;
    bool is_sampled;
};

struct vulkan_accesses {
    struct vulkan_access *bindings;
    // Accesses whose resource is not known. They are also counted in each binding that it could be.
    struct vulkan_access unknown_buffer;
    struct vulkan_access unknown_texture;
};

// The result is in `arena`. Needs a memory guard.
struct vulkan_accesses *vulkan_find_accesses(struct arena *arena, const struct ir_shader *shader);

static inline bool vulkan_may_see_write(struct vulkan_access reader, struct vulkan_access writer) {
    return writer.first_write && reader.last_read > writer.first_write;
}
