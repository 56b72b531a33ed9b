// What each stage of a pipeline links: checked, and kept for its handles and for added functions.
#pragma once

#include "api/library/library.h"
#include "base/containers/map.h"
#include <pewter/pipelines.h>

struct api_links {
    struct api_links *next; // Of another stage.
    enum ir_stage stage;
    pw_function *entry_point;    // Retained.
    pw_linked_functions given;   // A copy, whose functions are retained.
    struct map public_functions; // Of those, the ones that can have handles, by name.
    // A kernel's descriptor, for making it again. That of a render pipeline is in the pipeline.
    pw_compute_pipeline_descriptor compute;
    struct arena arena;
};

// Makes `linked` independent of the caller's memory, and retains its functions. It needs a memory
// guard, and leaves `linked` fit to release even if memory runs out.
void api_copy_linked_functions(struct arena *arena, pw_linked_functions *linked);
void api_release_linked_functions(const pw_linked_functions *linked);
bool api_check_linkable(const pw_function *function, pw_error *error);
bool api_check_linked_lists(const pw_linked_functions *linked, pw_error *error);

// Whether a stage has to be remembered. Other pipelines do not keep their libraries alive.
static inline bool api_has_links(const pw_linked_functions *linked) {
    return linked->function_count || linked->private_function_count ||
           linked->supports_adding_functions || linked->max_call_stack_depth > 1;
}

// Lowers the function for the caller to own, and adds the stage to `*links` unless that is NULL.
struct ir_shader *api_lower_linked_stage(pw_function *function, const pw_linked_functions *linked,
                                         struct api_links **links, pw_device *device,
                                         pw_function_type stage, pw_error *error);
// The same for a render pipeline, whose shader of that stage it sets.
bool api_lower_render_stage(pw_render_pipeline *pipeline,
                            const pw_render_pipeline_descriptor *descriptor, enum ir_stage stage,
                            pw_error *error);
pw_function **api_stage_function(pw_render_pipeline_descriptor *descriptor, enum ir_stage stage);

// NULL if the stage links nothing.
struct api_links *api_links_of(struct api_links *links, enum ir_stage stage);
void api_destroy_links(struct api_links *links);
