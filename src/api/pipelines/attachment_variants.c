#include "api/pipelines/attachment_variants.h"

#include "api/library/links.h"
#include "api/pipelines/attachments.h"
#include "base/memory.h"

struct variant {
    uint32_t missing; // A bit for each colour attachment that it leaves out.
    pw_render_pipeline *pipeline;
    struct variant *next;
};

struct api_attachment_variants {
    pw_render_pipeline_descriptor descriptor; // Its functions are retained.
    int copied_link_count;
    struct arena arena;
    struct variant *_Atomic made;
};

static void copy_links(void *context) {
    struct api_attachment_variants *variants = context;
    while (variants->copied_link_count < PW_RENDER_STAGE_COUNT) {
        api_copy_linked_functions(
            &variants->arena,
            &variants->descriptor.linked_functions[variants->copied_link_count++]);
    }
}

bool api_allow_attachment_variants(pw_render_pipeline *pipeline,
                                   const pw_render_pipeline_descriptor *descriptor,
                                   pw_error *error) {
    if (!pipeline->object.device->options.relaxes_debug_rules) {
        return true;
    }
    struct api_attachment_variants *variants = pipeline->attachment_variants =
        memory_allocate(1, sizeof *variants);
    if (!variants) {
        return error_out_of_memory(error);
    }
    variants->descriptor = *descriptor;
    variants->descriptor.label = pipeline->descriptor.label;
    for (enum ir_stage stage = 0; stage < IR_RENDER_STAGE_COUNT; stage++) {
        pw_retain(*api_stage_function(&variants->descriptor, stage));
    }
    return memory_guard(copy_links, variants) || error_out_of_memory(error);
}

void api_destroy_attachment_variants(struct api_attachment_variants *variants) {
    if (!variants) {
        return;
    }
    for (enum ir_stage stage = 0; stage < IR_RENDER_STAGE_COUNT; stage++) {
        pw_release(*api_stage_function(&variants->descriptor, stage));
    }
    for (int i = 0; i < variants->copied_link_count; i++) {
        api_release_linked_functions(&variants->descriptor.linked_functions[i]);
    }
    for (struct variant *made = variants->made, *next = NULL; made; made = next) {
        next = made->next;
        pw_release(made->pipeline);
        memory_free(made);
    }
    arena_release(&variants->arena);
    memory_free(variants);
}

// Two threads may each make the same one, which is harmless.
static pw_render_pipeline *make(pw_device *device, struct api_attachment_variants *variants,
                                uint32_t missing, pw_error *error) {
    pw_render_pipeline_descriptor descriptor = variants->descriptor;
    for (uint32_t left = missing; left; left &= left - 1) {
        descriptor.color_attachments[__builtin_ctz(left)] = (pw_pipeline_color_attachment){0};
    }
    struct variant *made = memory_allocate(1, sizeof *made);
    if (!made) {
        error_out_of_memory(error);
        return NULL;
    }
    *made = (struct variant){missing, pw_render_pipeline_create(device, &descriptor, error),
                             variants->made};
    if (!made->pipeline) {
        memory_free(made);
        return NULL;
    }
    while (!atomic_compare_exchange_weak(&variants->made, &made->next, made)) {
    }
    return made->pipeline;
}

pw_render_pipeline *api_pipeline_for_pass(pw_render_pipeline *pipeline,
                                          pw_render_pass_descriptor *pass, pw_error *error) {
    uint32_t missing = 0;
    for (uint32_t i = 0; i < PW_MAX_COLOR_ATTACHMENTS && pipeline->attachment_variants; i++) {
        bool is_missing = pipeline->descriptor.color_attachments[i].pixel_format &&
                          !pass->color_attachments[i].texture;
        missing |= (uint32_t)is_missing << i;
    }
    if (!missing) {
        return pipeline;
    }
    pw_device *device = pipeline->object.device;
    if (!api_relax(device, error, RULE_PIPELINE_FORMAT,
                   "%s is in pipeline '%s', and absent in the pass",
                   api_attachment_name(__builtin_ctz(missing)), api_name(pipeline))) {
        return NULL;
    }
    for (struct variant *made = pipeline->attachment_variants->made; made; made = made->next) {
        if (made->missing == missing) {
            return made->pipeline;
        }
    }
    return make(device, pipeline->attachment_variants, missing, error);
}
