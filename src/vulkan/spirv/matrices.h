// Emits products of cooperative matrices, and converts between the two orders of lanes.
#pragma once

#include "vulkan/spirv/emitter.h"

void spirv_plan_matrices(struct spirv_emitter *emitter);
void spirv_check_tile_layout(struct spirv_emitter *emitter); // Call where all lanes still run.
void spirv_emit_tile_product(struct spirv_emitter *emitter, const struct ir_instruction *product);

// These convert between Metal's order of lanes and the device's: for a lane, for the index of a
// thread or its position along x, and for a ballot.
spirv_id spirv_device_lane(struct spirv_emitter *emitter, spirv_id lane);
spirv_id spirv_metal_index(struct spirv_emitter *emitter, spirv_id index);
spirv_id spirv_metal_ballot(struct spirv_emitter *emitter, spirv_id ballot);
