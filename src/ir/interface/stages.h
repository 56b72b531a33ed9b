// The stages that a shader can run in, and one table of what sets them apart.
#pragma once

#include <stdbool.h>

// Those of a render pass come first, in the order in which they run. They have the numbers of
// `pw_render_stage`.
enum ir_stage {
    IR_STAGE_VERTEX, // After tessellation too.
    IR_STAGE_OBJECT,
    IR_STAGE_MESH,
    IR_STAGE_FRAGMENT,
    IR_STAGE_TILE, // A kernel in a tile pipeline.
    IR_STAGE_KERNEL,
    IR_STAGE_COUNT,
    IR_RENDER_STAGE_COUNT = IR_STAGE_KERNEL,
};

struct ir_stage_properties {
    const char *name;      // As in textual IR, and in the keys of a job: "vertex".
    const char *noun;      // For messages: "vertex function".
    bool has_threadgroups; // It runs over a grid, with threadgroup memory and barriers.
};

extern const struct ir_stage_properties ir_stages[IR_STAGE_COUNT];
