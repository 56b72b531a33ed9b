// Without its debug layer, Metal lets a pipeline name colours that its pass lacks, and draws into
// the others. A back end needs the two to agree, so such a pipeline is made again without them.
#pragma once

#include "api/object.h"

// Keeps what is needed for that, if the device relaxes the rules of the debug layer.
bool api_allow_attachment_variants(pw_render_pipeline *pipeline,
                                   const pw_render_pipeline_descriptor *descriptor,
                                   pw_error *error);
void api_destroy_attachment_variants(struct api_attachment_variants *variants);

// The pipeline to draw with in that pass, which is `pipeline` or is kept by it; or NULL.
pw_render_pipeline *api_pipeline_for_pass(pw_render_pipeline *pipeline,
                                          pw_render_pass_descriptor *pass, pw_error *error);
