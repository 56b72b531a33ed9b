// With `allows_any_simd_width` the user vouches for their own code, but cannot for the library's.
// SIMD-group matrices and tensor operations deal their elements out to exactly 32 lanes.
#include "vulkan/pipelines/simd_width.h"

#include <string.h>

// Only a product has an opcode. The rest is ordinary arithmetic on the lane's index, and is
// recognised by the header that it was inlined from.
static bool needs_32_lanes(const struct ir_instruction *at) {
    for (const struct ir_position *position = at->position; position; position = position->caller) {
        if (position->is_library && (strstr(position->file, "metal_simdgroup_matrix") ||
                                     strstr(position->file, "pewter_internal/tensors/"))) {
            return true;
        }
    }
    return at->opcode == IR_MATRIX_MULTIPLY_ADD;
}

static bool joins_simdgroup(const struct ir_instruction *at) {
    switch (at->opcode) {
    case IR_BARRIER:
        return at->immediate.barrier.scope == IR_SCOPE_SIMDGROUP;
    case IR_SIMD_REDUCE:
    case IR_SIMD_SCAN_INCLUSIVE:
    case IR_SIMD_SCAN_EXCLUSIVE:
        return at->immediate.group.width == IR_LANE_COUNT;
    default:
        return at->opcode == IR_SIMD_SHUFFLE || at->opcode == IR_SIMD_BALLOT;
    }
}

bool vulkan_takes_any_simd_width(const struct ir_shader *shader) {
    // Without a threadgroup, even a lane's index can only be the device's.
    bool needs_subgroups = !ir_has_threadgroups(shader);
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (needs_32_lanes(at)) {
            return false;
        }
        needs_subgroups |= joins_simdgroup(at);
    }
    return needs_subgroups;
}
