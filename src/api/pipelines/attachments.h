// The attachments of a pass or a pipeline, numbered so that one loop covers them all.
#pragma once

#include "api/object.h"

// Colour attachments come first.
enum {
    API_DEPTH_ATTACHMENT = PW_MAX_COLOR_ATTACHMENTS,
    API_STENCIL_ATTACHMENT,
    API_ATTACHMENT_COUNT,
};

// Such as "color attachment 2".
const char *api_attachment_name(uint32_t attachment);

pw_pixel_format api_pipeline_format(const pw_render_pipeline_descriptor *pipeline,
                                    uint32_t attachment);

// Checks that a format is of the attachment's kind, or is the invalid format.
bool api_check_attachment_format(uint32_t attachment, pw_pixel_format format, pw_error *error);

pw_attachment *api_pass_attachment(pw_render_pass_descriptor *pass, uint32_t attachment);

// Checks a pass, and fills it in as `struct backend_render_pass` describes.
bool api_resolve_pass(const pw_device *device, pw_render_pass_descriptor *pass, pw_error *error);

// An Apple GPU clears whole tiles of 32x32 pixels, also where they reach past the render target's
// size, and a pass of one layer that has no draws clears everything. This enlarges the size to
// match, once the draws have been recorded with scissors that keep them inside the old one.
void api_extend_clears(pw_render_pass_descriptor *pass, bool has_draws);

// Checks and sets the store action of an attachment whose action was left unknown.
bool api_settle_store_action(pw_render_pass_descriptor *pass, uint32_t index,
                             pw_store_action action, pw_error *error);

bool api_check_pipeline_fits_pass(const pw_render_pipeline *pipeline,
                                  pw_render_pass_descriptor *pass, pw_error *error);
