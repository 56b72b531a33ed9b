#include "ir/interface/stages.h"

const struct ir_stage_properties ir_stages[IR_STAGE_COUNT] = {
    [IR_STAGE_VERTEX] = {"vertex", "vertex function"},
    [IR_STAGE_OBJECT] = {"object", "object function", .has_threadgroups = true},
    [IR_STAGE_MESH] = {"mesh", "mesh function", .has_threadgroups = true},
    [IR_STAGE_FRAGMENT] = {"fragment", "fragment function"},
    [IR_STAGE_TILE] = {"tile", "tile function", .has_threadgroups = true},
    [IR_STAGE_KERNEL] = {"kernel", "kernel", .has_threadgroups = true},
};
