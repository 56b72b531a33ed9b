// The keys that a draw can have, and the struct that `job_draw_keys` reads them into.
#pragma once

#include "job/steps/draw.h"

struct job_draw_description {
    pw_render_pipeline_descriptor pipeline;
    struct job_draw_settings settings;
    pw_draw call;
    struct job_indirect indirect;
    struct job_patches patches;
    pw_mesh_draw meshes;
    pw_size threads_per_tile;
    const struct job_node *factors, *patch_indices, *control_point_indices;
    const struct job_node *functions[PW_RENDER_STAGE_COUNT];
    const struct job_node *linked_functions[PW_RENDER_STAGE_COUNT];
    const struct job_node *tables[PW_RENDER_STAGE_COUNT][JOB_BINDING_TYPE_COUNT];
    const struct job_node *constants, *depth_stencil, *stencil_reference, *depth_bias;
    const struct job_node *viewport, *viewports, *scissor_rect, *scissor_rects;
    const struct job_node *index_buffer, *mesh, *submeshes, *used_resources, *used_heaps;
};

// For the nodes that the description leaves unread.
extern const struct job_key job_depth_stencil_keys[];
extern const struct job_key job_depth_bias_keys[];
extern const struct job_key job_stencil_reference_keys[];
