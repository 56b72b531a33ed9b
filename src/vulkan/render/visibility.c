// Visibility results, which are Vulkan's occlusion queries.
//
// If only one query uses an offset of the result buffer, the device copies its count there. But a
// query cannot be resumed once it has ended, and a boolean one may give any number. The host
// finishes those.
#include "vulkan/render/render.h"

bool vulkan_prepare_queries(struct vulkan_pass *pass) {
    if (!pass->common->descriptor.visibility_result_buffer || pass->common->draw_count == 0) {
        return true;
    }
    pass->query_pool =
        vulkan_take_queries(pass->recorder, VK_QUERY_TYPE_OCCLUSION, pass->common->draw_count);
    return pass->query_pool != VK_NULL_HANDLE;
}

void vulkan_stop_counting(struct vulkan_pass *pass) {
    if (pass->is_counting) {
        vkCmdEndQuery(pass->recorder->commands, pass->query_pool, pass->queries.count - 1);
        pass->is_counting = false;
    }
}

bool vulkan_set_visibility(struct vulkan_pass *pass, const struct backend_render_state *state) {
    struct vulkan_recorder *recorder = pass->recorder;
    struct vulkan_query query = {state->visibility_offset, state->visibility_mode};
    if (pass->is_counting && ARRAY_LAST(&pass->queries).mode == query.mode &&
        ARRAY_LAST(&pass->queries).offset == query.offset) {
        return true;
    }
    vulkan_stop_counting(pass);
    if (query.mode == PW_VISIBILITY_RESULT_MODE_DISABLED) {
        return true;
    }
    bool is_exact = query.mode == PW_VISIBILITY_RESULT_MODE_COUNTING;
    if (is_exact && !recorder->device->capabilities.core.features.occlusionQueryPrecise) {
        return vulkan_refuse(recorder->device, recorder->error, "occlusionQueryPrecise");
    }
    vkCmdBeginQuery(recorder->commands, pass->query_pool, pass->queries.count,
                    is_exact ? VK_QUERY_CONTROL_PRECISE_BIT : 0);
    ARRAY_PUSH(&recorder->arena, &pass->queries, query);
    pass->is_counting = true;
    return true;
}

// Adds each query's count to that of the first query with its offset, in place.
static void combine_counts(const struct vulkan_pass *pass, const uint32_t *firsts,
                           uint64_t *counts) {
    for (uint32_t i = 0; i < pass->queries.count; i++) {
        uint64_t count = counts[i];
        uint64_t earlier = firsts[i] == i ? 0 : counts[firsts[i]];
        bool is_boolean = pass->queries.items[i].mode == PW_VISIBILITY_RESULT_MODE_BOOLEAN;
        counts[firsts[i]] = is_boolean && count > 0 ? 1 : earlier + count;
    }
}

// For each query, finds the first that has the same offset. Returns whether the host has work to
// do.
static bool group_queries(const struct vulkan_pass *pass, uint32_t *firsts) {
    struct map by_offset = {0};
    bool needs_host = false;
    for (uint32_t i = 0; i < pass->queries.count; i++) {
        struct vulkan_query *query = &pass->queries.items[i];
        struct map_entry *entry =
            map_insert(&pass->recorder->arena, &by_offset, &query->offset, sizeof query->offset);
        entry->value = entry->value ? entry->value : query;
        firsts[i] = (struct vulkan_query *)entry->value - pass->queries.items;
        needs_host |= firsts[i] != i || query->mode == PW_VISIBILITY_RESULT_MODE_BOOLEAN;
    }
    return needs_host;
}

bool vulkan_write_visibility_results(struct vulkan_pass *pass) {
    struct vulkan_recorder *recorder = pass->recorder;
    uint32_t count = pass->queries.count;
    if (count == 0) {
        return true;
    }
    struct vulkan_scratch counts;
    if (!vulkan_take_scratch(recorder, count * sizeof(uint64_t), &counts)) {
        return false;
    }
    vkCmdCopyQueryPoolResults(recorder->commands, pass->query_pool, 0, count, counts.place.buffer,
                              counts.place.offset, sizeof(uint64_t),
                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    uint32_t *firsts = ARENA_ARRAY(&recorder->arena, uint32_t, count);
    if (group_queries(pass, firsts)) {
        if (!vulkan_flush(recorder)) {
            return false;
        }
        combine_counts(pass, firsts, (uint64_t *)counts.contents);
    }
    vulkan_barrier(recorder);
    for (uint32_t i = 0; i < count; i++, counts.place.offset += sizeof(uint64_t)) {
        if (firsts[i] == i) {
            vulkan_copy_bytes(recorder, counts.place,
                              vulkan_place_of(pass->common->descriptor.visibility_result_buffer,
                                              pass->queries.items[i].offset),
                              sizeof(uint64_t));
        }
    }
    return true;
}
