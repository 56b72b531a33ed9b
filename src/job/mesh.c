// The `mesh` key of a draw: a model, in the layout of the draw's vertex descriptor.
#include "job/draw.h"

void job_load_mesh(struct job *job, const struct job_node *file,
                   const pw_render_pipeline_descriptor *pipeline, struct job_draw *draw) {
    (void)pipeline;
    (void)draw;
    job_fail_unsupported(job, file, "'mesh' is not supported");
}
