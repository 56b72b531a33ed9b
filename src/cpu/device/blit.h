// Fills, copies and mipmap generation on the CPU device.
#pragma once

#include "cpu/device/device.h"

void cpu_blit_execute(struct cpu_device *device, const struct backend_blit *blit);

// Works on the calling thread alone, since the workers may be busy with a queue's commands.
bool cpu_transfer_texels(pw_texture *texture, pw_texture_region region, void *bytes,
                         pw_texel_layout layout, bool to_texture, pw_error *error);
