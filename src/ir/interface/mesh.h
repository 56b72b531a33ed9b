// The memory of a mesh function's `mesh`, in 32-bit words: the number of primitives, the vertex at
// each of their corners, and then a row for each component of each output. <metal_mesh> writes the
// first two itself.
#pragma once

#include "ir/ir.h"

enum {
    IR_MESH_PRIMITIVE_COUNT = 0,
    IR_MESH_INDICES = 4,
};

// Where the row of a component begins. For `outputs.count` it is the size of the whole.
static inline uint32_t ir_mesh_row(const struct ir_shader *shader, uint32_t output,
                                   uint32_t component) {
    const struct ir_mesh *mesh = &shader->mesh;
    uint32_t word = IR_MESH_INDICES + mesh->corner_count * mesh->max_primitives;
    for (uint32_t i = 0; i <= output && i < shader->outputs.count; i++) {
        const struct ir_stage_value *value = &shader->outputs.items[i];
        word += (i < output ? value->component_count : component) *
                (value->is_per_primitive ? mesh->max_primitives : mesh->max_vertices);
    }
    return word;
}
