// The attachments of a render pass as one numbered list, and what their store actions ask for.
#pragma once

#include "backend/commands.h"

// The colour attachments come first.
enum {
    BACKEND_DEPTH_ATTACHMENT = PW_MAX_COLOR_ATTACHMENTS,
    BACKEND_STENCIL_ATTACHMENT,
    BACKEND_ATTACHMENT_COUNT,
};

// Its `texture` is NULL if the pass has no such attachment.
static inline const pw_attachment *backend_attachment_at(const struct backend_render_pass *pass,
                                                         uint32_t index) {
    const pw_render_pass_descriptor *descriptor = &pass->descriptor;
    return index == BACKEND_DEPTH_ATTACHMENT     ? &descriptor->depth_attachment
           : index == BACKEND_STENCIL_ATTACHMENT ? &descriptor->stencil_attachment
                                                 : &descriptor->color_attachments[index];
}

static inline bool backend_attachment_is_stored(const pw_attachment *attachment) {
    return attachment->store_action == PW_STORE_ACTION_STORE ||
           attachment->store_action == PW_STORE_ACTION_STORE_AND_MULTISAMPLE_RESOLVE;
}

static inline bool backend_attachment_is_resolved(const pw_attachment *attachment) {
    return attachment->store_action == PW_STORE_ACTION_MULTISAMPLE_RESOLVE ||
           attachment->store_action == PW_STORE_ACTION_STORE_AND_MULTISAMPLE_RESOLVE;
}
