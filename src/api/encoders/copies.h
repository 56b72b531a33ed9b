// Turns the copies that Metal allows into the plainer ones that back ends run.
#pragma once

#include "api/commands/command_buffer.h"

// A stencil view's copies move the stencil alone, whatever option they are given.
static inline pw_blit_option api_implied_blit_option(const pw_texture *texture) {
    return texture->descriptor.pixel_format == PW_PIXEL_FORMAT_X32_STENCIL8
               ? PW_BLIT_OPTION_STENCIL_FROM_DEPTH_STENCIL
               : PW_BLIT_OPTION_NONE;
}

// Records a copy that has passed its checks. Its ends may overlap, and the destination then gets
// what the source held before, as on a Mac.
void api_record_copy_blit(pw_command_buffer *commands, struct backend_blit blit);
