#include "api/pipelines/narrowing.h"

#include "api/library/links.h"
#include "api/pipelines/attachments.h"
#include "base/memory.h"

struct narrowed {
    uint32_t lacked; // A bit for each colour attachment.
    pw_render_pipeline *pipeline;
    struct narrowed *next;
};

struct api_narrowing {
    pw_render_pipeline_descriptor descriptor; // Its functions are retained.
    int copied_link_count;
    struct arena arena;
    struct narrowed *_Atomic made;
};

static void copy_links(void *context) {
    struct api_narrowing *narrowing = context;
    while (narrowing->copied_link_count < PW_RENDER_STAGE_COUNT) {
        api_copy_linked_functions(
            &narrowing->arena,
            &narrowing->descriptor.linked_functions[narrowing->copied_link_count++]);
    }
}

bool api_allow_narrowing(pw_render_pipeline *pipeline,
                         const pw_render_pipeline_descriptor *descriptor, pw_error *error) {
    if (!pipeline->object.device->options.relaxes_debug_rules) {
        return true;
    }
    struct api_narrowing *narrowing = pipeline->narrowing = memory_allocate(1, sizeof *narrowing);
    if (!narrowing) {
        return error_out_of_memory(error);
    }
    narrowing->descriptor = *descriptor;
    narrowing->descriptor.label = pipeline->descriptor.label;
    for (enum ir_stage stage = 0; stage < IR_RENDER_STAGE_COUNT; stage++) {
        pw_retain(*api_stage_function(&narrowing->descriptor, stage));
    }
    return memory_guard(copy_links, narrowing) || error_out_of_memory(error);
}

void api_destroy_narrowing(struct api_narrowing *narrowing) {
    if (!narrowing) {
        return;
    }
    for (enum ir_stage stage = 0; stage < IR_RENDER_STAGE_COUNT; stage++) {
        pw_release(*api_stage_function(&narrowing->descriptor, stage));
    }
    for (int i = 0; i < narrowing->copied_link_count; i++) {
        api_release_linked_functions(&narrowing->descriptor.linked_functions[i]);
    }
    for (struct narrowed *made = narrowing->made, *next = NULL; made; made = next) {
        next = made->next;
        pw_release(made->pipeline);
        memory_free(made);
    }
    arena_release(&narrowing->arena);
    memory_free(narrowing);
}

// Two threads may each make the same one, which is harmless.
static pw_render_pipeline *make(pw_device *device, struct api_narrowing *narrowing, uint32_t lacked,
                                pw_error *error) {
    pw_render_pipeline_descriptor descriptor = narrowing->descriptor;
    for (uint32_t left = lacked; left; left &= left - 1) {
        descriptor.color_attachments[__builtin_ctz(left)] = (pw_pipeline_color_attachment){0};
    }
    struct narrowed *made = memory_allocate(1, sizeof *made);
    if (!made) {
        error_out_of_memory(error);
        return NULL;
    }
    *made = (struct narrowed){lacked, pw_render_pipeline_create(device, &descriptor, error),
                              narrowing->made};
    if (!made->pipeline) {
        memory_free(made);
        return NULL;
    }
    while (!atomic_compare_exchange_weak(&narrowing->made, &made->next, made)) {
    }
    return made->pipeline;
}

pw_render_pipeline *api_narrow_pipeline(pw_render_pipeline *pipeline,
                                        pw_render_pass_descriptor *pass, pw_error *error) {
    uint32_t lacked = 0;
    for (uint32_t i = 0; i < PW_MAX_COLOR_ATTACHMENTS && pipeline->narrowing; i++) {
        bool is_lacked = pipeline->descriptor.color_attachments[i].pixel_format &&
                         !pass->color_attachments[i].texture;
        lacked |= (uint32_t)is_lacked << i;
    }
    if (!lacked) {
        return pipeline;
    }
    pw_device *device = pipeline->object.device;
    if (!api_relax(device, error, RULE_PIPELINE_FORMAT,
                   "%s is in pipeline '%s', and absent in the pass",
                   api_attachment_name(__builtin_ctz(lacked)), api_name(pipeline))) {
        return NULL;
    }
    for (struct narrowed *made = pipeline->narrowing->made; made; made = made->next) {
        if (made->lacked == lacked) {
            return made->pipeline;
        }
    }
    return make(device, pipeline->narrowing, lacked, error);
}
