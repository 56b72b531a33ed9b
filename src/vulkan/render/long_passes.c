// Cuts a long render pass into several, so that a GPU runs each while the host records the next.
//
// Thousands of draws take the host as long to record as a GPU takes to run them. The GPU has
// nothing to do until it gets the first part, so that is short. Each cut costs both sides as much
// as some 300 draws, so the others are longer.
#include "vulkan/commands/commands.h"

enum {
    PART_SIZE = 2300
};

static void join_attachment(pw_attachment *attachment, bool is_first, bool is_last) {
    if (!is_first) {
        attachment->load_action = PW_LOAD_ACTION_LOAD;
    }
    if (!is_last) {
        attachment->store_action = PW_STORE_ACTION_STORE;
        attachment->resolve_texture = NULL;
    }
}

// A part of the pass that starts at draw `first`. It loads the attachments that the part before
// stored.
static struct backend_render_pass part_from(const struct backend_render_pass *pass,
                                            uint32_t first) {
    struct backend_render_pass part = *pass;
    uint32_t size = first == 0 ? VULKAN_LONG_PASS : PART_SIZE;
    bool is_last = pass->draw_count - first < size + PART_SIZE / 2;
    part.draws += first;
    part.draw_count = is_last ? pass->draw_count - first : size;
    for (int i = 0; i < PW_MAX_COLOR_ATTACHMENTS; i++) {
        join_attachment(&part.descriptor.color_attachments[i], first == 0, is_last);
    }
    join_attachment(&part.descriptor.depth_attachment, first == 0, is_last);
    join_attachment(&part.descriptor.stencil_attachment, first == 0, is_last);
    return part;
}

static bool can_cut(const struct backend_command *command) {
    return vulkan_is_long_pass(command) && !command->render->descriptor.visibility_result_buffer;
}

// Passes are not cut on a GPU that shares the host's memory, which may be tile-based and would pay
// dearly for each part. Nor are they cut for statistics, where a pass's time would include waiting
// for the host.
const struct backend_command *vulkan_cut_long_passes(struct vulkan_recorder *recorder,
                                                     const struct backend_command *commands,
                                                     uint32_t *count) {
    bool has_any = false;
    for (uint32_t i = 0; i < *count && !has_any; i++) {
        has_any = can_cut(&commands[i]);
    }
    if (!has_any || recorder->device->common->info.has_unified_memory ||
        recorder->execution->statistics) {
        return commands;
    }
    ARRAY(struct backend_command) cut = {0};
    for (uint32_t i = 0; i < *count; i++) {
        if (!can_cut(&commands[i])) {
            ARRAY_PUSH(&recorder->arena, &cut, commands[i]);
            continue;
        }
        for (uint32_t first = 0; first < commands[i].render->draw_count;) {
            struct backend_render_pass part = part_from(commands[i].render, first);
            ARRAY_PUSH(&recorder->arena, &cut, commands[i]);
            ARRAY_LAST(&cut).render = arena_copy(&recorder->arena, &part, sizeof part);
            first += part.draw_count;
        }
    }
    *count = cut.count;
    return cut.items;
}
